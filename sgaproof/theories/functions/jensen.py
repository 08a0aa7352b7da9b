"""The inequalities of Jensen, Lyapunov and Cauchy-Schwarz, for the means in play.

Each is a tangent at a point that the sigma-field knows, averaged.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations

from sgaproof.kernel import expectation, rules
from sgaproof.kernel.normal import by_order, canonical, gap, normal, same, to_term
from sgaproof.kernel.signature import FIELD, REAL
from sgaproof.kernel.syntax import E, dot, eq, exp, finite, implies, known, log, ne, norm
from sgaproof.kernel.terms import Term, as_term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.expectations import knowledge
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.errors import trying
from sgaproof.search.elementary import lemmas as exps

MAX_MEANS = 4  # in a goal, for them to be taken three at a time
MAX_ORDER = 8
_T, _Y = variable("t"), variable("y")


def positive(S: Context, mean: Term, using: Sequence[Theorem]) -> list[Theorem]:
    """A positive term has a positive mean, if its log has a mean too."""
    x, G = mean.args
    with trying("show {} positive", mean):
        sign = S._scope.show(0 < x, using)
        return [next(conjuncts(lemmas.reuse(S, _of_log(), sign, *using, G=G, x=x)))]
    return []


def of_functions(S: Context, means: Sequence[Term], using: Sequence[Theorem]) -> list[Theorem]:
    """Jensen's inequality for each mean of an exp, a log, a root or a power."""
    found: list[Theorem] = []

    def use(lemma: Result, G: Term, *facts: Theorem, **values: Term) -> None:
        with trying("use Jensen's inequality on {}", values["x"]):
            found.extend(conjuncts(lemmas.reuse(S, lemma, *using, *facts, G=G, **values)))

    insides = [(canonical(mean.args[0]), mean.args[1]) for mean in means]
    for inside, G in insides:
        match inside.op, inside.args:
            case "exp", [x]:
                use(_of_exp(), G, x=x)
            case "log", [x]:
                use(_of_log(), G, x=x)
            case "power", [x, p] if knowledge(S._scope, p, G).knows(p):
                concave = S._scope.attempt((0 <= p) & (p <= 1), using)
                use(_of_power(bool(concave)), G, x=x, p=p)
    for (a, G), (b, H) in permutations(insides, 2):
        ratio = _ratio(S, a.args[0], b.args[0], G) if a.op == b.op == "exp" and G is H else None
        if ratio is not None and (within := S._scope.attempt((0 <= ratio) & (ratio <= 1), using)):
            use(_of_power_of_exp(), G, within, x=b.args[0], y=a.args[0], p=ratio)
    for (w, j), (x, n), G in _moments(insides):
        if (order := j / n).denominator <= MAX_ORDER:
            use(_of_moments(*order.as_integer_ratio()), G, x=x, w=w)
    return found


def _ratio(S: Context, a: Term, b: Term, G: Term) -> Term | None:
    """The number p, known given G, for which a may be p*b."""
    left, right = (
        normal(t).split(lambda x: not knowledge(S._scope, x, G).knows(x)) for t in (a, b)
    )
    if left.keys() != right.keys() or not any(left):
        return None
    first = min(filter(None, left), key=lambda monomial: [atom.order for atom in monomial])
    return to_term(left[first]) / to_term(right[first])


def _as_power(term: Term) -> tuple[Term, Fraction]:
    """A base and an exponent. That of a norm or an absolute value is its square."""
    match term.op, term.args:
        case "pow" | "root", [inner]:
            base, exponent = _as_power(inner)
            return base, exponent * term.data if term.op == "pow" else exponent / term.data
        case "norm", [v]:
            return canonical(dot(v, v)), Fraction(1, 2)
        case "abs", [x]:
            return _as_power(x)
        case "mul", [a, b] if (first := _as_power(a))[0] is (second := _as_power(b))[0]:
            return first[0], first[1] + second[1]
    return term, Fraction(1)


Moment = tuple[Term, Fraction]  # a power, and its exponent


def _moments(insides: Sequence[tuple[Term, Term]]) -> Iterator[tuple[Moment, Moment, Term]]:
    """Pairs of powers of one base under one sigma-field, the lower first."""
    groups: dict[tuple[Term, Term], dict[Term, Fraction]] = {}
    for inside, G in insides:
        base, exponent = _as_power(inside)
        powers = groups.setdefault((base, G), {})
        powers[inside] = exponent
        if exponent.denominator > 1:
            powers[base] = Fraction(1)
    for (_, G), powers in groups.items():
        for low, high in combinations(sorted(powers.items(), key=lambda item: item[1]), 2):
            if 0 < low[1] < high[1]:
                yield low, high, G


def of_products(
    S: Context, means: Sequence[Term], stated: Sequence[Term], using: Sequence[Theorem]
) -> Iterator[Theorem]:
    """Cauchy-Schwarz, for each mean of a product and for any three means that are `stated`."""
    triples: dict[tuple[Term, Term, Term, Term], None] = {}
    for inside, G in (mean.args for mean in means):
        for u, v in _squares_of_factors(inside):
            triples[canonical(inside), canonical(u), canonical(v), G] = None
    for mean in stated if len(stated) <= MAX_MEANS else ():
        w, G = mean.args
        others = [other.args[0] for other in stated if other is not mean and other.args[1] is G]
        triples |= {(w, u, v, G): None for u, v in combinations(others, 2)}
    for a, b in combinations(stated if len(stated) <= MAX_MEANS else (), 2):
        if a.args[1] is b.args[1]:
            triples[as_term(1), a.args[0], b.args[0], a.args[1]] = None
    for w, u, v, G in triples:
        if below := S._scope.attempt(w**2 <= u * v, using):
            with trying("use the inequality of Cauchy-Schwarz on {}", E(w, G)):
                yield lemmas.reuse(S, _cauchy_schwarz(), below, *using, w=w, u=u, v=v, G=G)


def as_stated(S: Context, goal: Term, using: Sequence[Theorem]) -> Theorem | None:
    """A goal `E[w]**2 <= c*E[u]*E[v]`, if `w**2 <= c*u*v` at every outcome."""
    parts, show = normal(gap(goal)).split(lambda x: x.op == "expect"), S._scope.show
    for (square, low), (product, high) in permutations(parts.items()) if len(parts) == 2 else ():
        if len(square) == len(product) == 2 and square[0] is square[1]:
            spelt = {canonical(mean): mean.args for mean in expectations_in(goal)}
            (w, G), (u, _), (v, _) = (spelt[m] for m in (square[0], *sorted(product, key=by_order)))
            c = to_term(high) / to_term(-low)
            with trying("use the inequality of Cauchy-Schwarz on {}", E(w, G)):
                size = w.args[0] if w.op == "root" and w.data == 2 else w**2
                signs = [show(0 <= x, using, 1) for x in (size, c, u, v)]
                below = by_certificate(
                    w**2 <= c * u * v, [show(size <= c * u * v, using, 1), signs[0]]
                )
                scaled = expectation.linear(c * u, G, show(known(c, G)), show(finite(u, G), using))
                facts = below, by_certificate(0 <= c * u, signs[1:3]), signs[3], *using
                law = lemmas.reuse(S, _cauchy_schwarz(), *facts, w=w, u=c * u, v=v, G=G)
                return by_certificate(goal, [law, scaled, show(0 < to_term(-low), using, 1)])
    return None


def _squares_of_factors(term: Term) -> Iterator[tuple[Term, Term]]:
    """The squares of a and b, if a term is a*b, dot(a, b) or the size of either."""
    inner = term.args[0] if term.op == "abs" else term
    if inner.op == "dot" and not same(*inner.args):
        yield norm(inner.args[0]) ** 2, norm(inner.args[1]) ** 2
    elif inner.op in ("mul", "div") and all(x.random for x in inner.args):
        a, b = inner.args
        yield a**2, b**2 if inner.op == "mul" else (1 / b) ** 2


def _with_means(S: Context, *terms: Term) -> Term:
    """Declare the sigma-field of a lemma, and that some terms have means given it."""
    G = S.symbol("G", FIELD)
    for term in terms:
        S.assume(finite(term, G))
    return G


@lemmas.on(REAL, "x")
def _of_exp(S: Context) -> Result:
    x, G = S.x, _with_means(S, S.x, exp(S.x))
    shown = S._scope.show(exp(E(x, G)) <= E(exp(x), G), [exps.above_tangent(E(x, G), x)])
    return S._record(shown, "Jensen's inequality")


@lemmas.on(REAL, "x", "x > 0")
def _of_log(S: Context) -> Result:
    x, G = S.x, _with_means(S, S.x, log(S.x))
    m, c, show = E(x, G), E(log(x), G), S._scope.show
    tangent = show(exp(c) * (1 + log(x) - c) <= x, [exps.above_tangent(c, log(x)), exps.of_log(x)])
    above = show(exp(c) <= m, [tangent])
    facts = [above, exps.positive(c), exps.of_log(m), exps.increasing(log(m), c)]
    return S._record(by_certificate((0 < m) & (c <= log(m)), facts), "Jensen's inequality")


@lemmas.on(REAL, "x p", "x > 0")
def _of_power(S: Context, concave: bool) -> Result:
    x, p, G = S.x, S.p, _with_means(S, S.x, S.x**S.p)
    m = E(x, G)
    facts = [S.assume(h).proof for h in (known(p, G), 0 < m)]
    facts[0] = S.assume((0 <= p) & (p <= 1) if concave else (p <= 0) | (1 <= p)).proof
    for r in (x, m):
        facts.append(S._scope.detach(exps.of_log(r)))
        facts.append(rules.modus_ponens(exps.of_power(log(r), r, p), facts[-1]))
    law = exps.concave_power if concave else exps.convex_power
    tangent = rules.modus_ponens(law(log(m), m, log(x), x, p, m**p, x**p), *facts)
    claim = E(x**p, G) <= m**p if concave else m**p <= E(x**p, G)
    return S._record(S._scope.show(claim, [tangent]), "Jensen's inequality")


@lemmas.on(REAL, "x y p", "0 <= p <= 1", "y == p*x")
def _of_power_of_exp(S: Context) -> Result:
    """The mean of exp(p*x) is at most exp(p*c), where exp(c) is that of exp(x)."""
    x, y, p, show = S.x, S.y, S.p, S._scope.show
    G = _with_means(S, exp(x), exp(y))
    S.assume(known(p, G))
    m = E(exp(x), G)
    positive = S.assume(0 < m).proof
    points = [
        rules.modus_ponens(exps.of_log(m), positive),
        show(exps.on(p * x, exp(y)), [exps.congruent(y, p * x)]),
    ]
    law = exps.concave_power(log(m), m, x, exp(x), p, exp(p * log(m)), exp(y))
    tangent = S._scope.detach(law, points)
    return S._record(show(E(exp(y), G) <= exp(p * log(m)), [tangent]), "Jensen's inequality")


@lemmas.on(REAL, "w x", "w >= 0", "x >= 0")
def _of_moments(S: Context, j: int, n: int) -> Result:
    """If w**n <= x**j with j < n, the same holds of the means."""
    w, x, G, show = S.w, S.x, _with_means(S, S.w, S.x), S._scope.show
    given = S.assume(w**n <= x**j, automatic=False).proof
    S._scope.keep(signed := show(0 <= E(w, G), [show(0 <= w)]))
    t, y = (z ** Fraction(1, j) for z in (E(w, G), w))
    facts = [signed, show(0 <= w), show(0 <= x)]
    young = rules.pathwise(_young(j, n), _T, t, _Y, y)
    below = by_certificate(y**n <= x, [given, *facts[1:]])
    tangent = by_certificate(n * t ** (n - j) * w <= j * x + (n - j) * t**n, [young, below, *facts])
    averaged = show(n * t ** (n - j) * E(w, G) <= j * E(x, G) + (n - j) * t**n, [tangent], 1)
    claim = (0 <= E(w, G)) & (0 <= E(x, G)) & (E(w, G) ** n <= E(x, G) ** j)
    root = by_certificate(t**n <= E(x, G), [averaged, signed])
    return S._record(by_certificate(claim, [root, signed]), "Jensen's inequality")


def _young(j: int, n: int) -> Theorem:
    t, y = _T, _Y
    claim = n * t ** (n - j) * y**j <= j * y**n + (n - j) * t**n
    return by_certificate(implies(0 <= t, 0 <= y, claim), [])


@lemmas.on(REAL, "w u v", "u >= 0", "v >= 0")
def _cauchy_schwarz(S: Context) -> Result:
    """If w**2 <= u*v, then 2*t*w <= t**2*u + v for every t. Average that, and choose t."""
    w, u, v, show = S.w, S.u, S.v, S._scope.show
    G, given = _with_means(S, w, u, v), S.assume(w**2 <= u * v, automatic=False).proof
    signs = [show(0 <= u), show(0 <= v)]
    a, b, c = E(u, G), E(v, G), E(w, G)
    facts = [show(0 <= a, signs), show(0 <= b, signs)]
    t = S.symbol("t", random=True)
    line = by_certificate(2 * t * w <= t**2 * u + v, [given, *signs])
    line = S.assuming(known(t, G))._scope.show(2 * t * c <= t**2 * a + b, [line])
    facts += [S._scope.reuse(line, {t: value}) for value in (c / a, (b + 1) / c)]  # c/a if a > 0
    parts = [by_certificate(implies(0 < a, c**2 <= a * b), facts[:3])]
    parts.append(by_certificate(implies(eq(a, 0), ne(c, 0), c**2 <= 0), [facts[1], facts[3]]))
    claim = (0 <= a) & (0 <= b) & (c**2 <= a * b)
    return S._record(by_certificate(claim, [*parts, *facts[:2]]), "Cauchy-Schwarz")
