"""Bound the size of a random term, so that what is bounded in it gives way to a known constant.

Each bound is a theorem `0 <= |t| <= M`. A quotient is bounded if its denominator is bounded away
from 0, or is at least a multiple of its numerator, as in a clipped or a normalised step.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, reduce
from itertools import islice, product

from sgaproof.kernel import axioms, cited, rules
from sgaproof.kernel.expectation import NORMS
from sgaproof.kernel.normal import canonical, gap, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import OPERATOR, REAL, SCALARS, VECTOR, Sort
from sgaproof.kernel.syntax import add_up, eq, exp, implies, log, ne, norm, power
from sgaproof.kernel.terms import Term, as_term, fresh, make, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.expectations import knows
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import conjuncts, follows, occurrences, replace, reverse
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.search.elementary import lemmas as elementary

Minorant = tuple[Term, tuple[Term, ...]]  # a known coefficient, times the sizes of some terms
ONE = as_term(1)
X, Y, A, B = (variable(name, REAL, True) for name in "xyAB")
PRODUCTS, PIECEWISE = ("mul", "div", "dot", "pow"), ("min", "max", "if")
MAX_TRIED = 4  # of the bounds on one term


def within(size: Term, bound: Term) -> Term:
    return (0 <= size) & (size <= bound)


def sides(bound: Theorem) -> tuple[Term, ...]:
    """The size and its bound."""
    return bound.statement.args[1].args


def itself(term: Term) -> Theorem:
    return follows(within(norm(term), norm(term)))


def times(first: Theorem, second: Theorem) -> Theorem:
    (x, a), (y, b) = sides(first), sides(second)
    law = lemma(within(X, A), within(Y, B), within(X * Y, A * B))
    return applied(law, {X: x, A: a, Y: y, B: b}, first, second)


def raised(bound: Theorem, n: int) -> Theorem:
    x, a = sides(bound)
    return rules.restate(within(x**n, a**n), reduce(times, [bound] * n))


def chained(first: Theorem, second: Theorem) -> Theorem:
    (x, y), (_, b) = sides(first), sides(second)
    law = lemma(within(X, Y), Y <= B, within(X, B))
    return applied(law, {X: x, Y: y, B: b}, first, second)


@cache
def _operands(*sorts: Sort) -> list[Term]:
    pairs = zip("uv", sorts, strict=False)
    return [variable(name, REAL if sort in SCALARS else sort, True) for name, sort in pairs]


def _by_parts(op: str, terms: Sequence[Term], bounds: Facts) -> Theorem:
    """The bound on a sum, a product, a minimum or a maximum of two terms, from theirs."""
    u, v = _operands(*(term.sort for term in terms))
    join: Callable[[Term, Term], Term] = Term.__mul__ if op in PRODUCTS else Term.__add__
    size, both = norm(make(op, [u, v])), join(norm(u), norm(v))
    (x, a), (y, b) = map(sides, bounds)
    law = lemma(within(X, A), within(Y, B), within(join(X, Y), join(A, B)))
    wider = applied(law, {X: x, A: a, Y: y, B: b}, *bounds)
    return chained(applied(lemma(within(size, both)), {u: terms[0], v: terms[1]}), wider)


def _same_size(term: Term, bound: Theorem) -> Theorem:
    """The bound on -t or on |t|, from that on t."""
    [u] = _operands(term.args[0].sort)
    law = lemma(within(norm(term.with_args([u])), norm(u)))
    return chained(applied(law, {u: term.args[0]}), bound)


def of_equal(equation: Theorem, bound: Theorem) -> Theorem:
    """The bound on the left side of an equation, from that on its right."""
    (term, value), high = equation.statement.args, sides(bound)[1]
    hole = fresh(REAL if term.sort in SCALARS else term.sort, True)
    law = axioms.leibniz(hole, within(norm(hole), high), value, term)
    return rules.modus_ponens(law, reverse(equation), bound)


def factored(term: Term, whole: Callable[[Term], bool]) -> tuple[Theorem, list[Term]]:
    """A product is at most the product of the sizes of its factors, among them each 1/d."""
    if term.op in ("neg", "abs", "norm") and term.args[0].sort != OPERATOR and not whole(term):
        bound, factors = factored(term.args[0], whole)
        return _same_size(term, bound), factors
    if term.op not in PRODUCTS or term.sort == OPERATOR or whole(term):
        return itself(term), [term]
    op, parts = "dot" if term.op == "dot" else "mul", list(term.args)
    if term.op == "div" and parts[0] is not ONE:
        parts = [1 / parts[1], parts[0]]
    elif term.op == "pow" and term.data > 1:
        parts = [parts[0], parts[0] ** (term.data - 1)]
    elif term.op in ("div", "pow"):
        return itself(term), [term]
    (first, some), (second, others) = (factored(part, whole) for part in parts)
    bound = _by_parts(op, parts, [first, second])
    return rules.restate(within(norm(term), sides(bound)[1]), bound), some + others


def bounds(S: Scope, term: Term, using: Facts, above: bool) -> Iterator[tuple[Term, Theorem]]:
    """What the facts put above a term, or below it, each with its fact."""
    whole = len(normal(term).coefficients) > 1  # as the square of a distance, which stays whole
    unknown = fresh(REAL, True) if whole else term
    for fact in inequalities(S, term, using):
        difference = replace(gap(fact.statement), {term: unknown} if whole else {})
        parts = normal(difference).split(normal(unknown).atoms().__contains__)
        rest = parts.pop((), Polynomial())
        if parts.keys() == normal(unknown).coefficients.keys() and len(parts) == 1:
            [(monomial, factor)] = parts.items()
            c = (factor.constant() or 0) / normal(unknown).coefficients[monomial]
            if c and (c < 0) == above:
                alone = fact.statement.args[not above] is term
                yield (
                    fact.statement.args[above]
                    if alone
                    else to_term(rest * Polynomial.of(times=-1 / c)),
                    fact,
                )


def inequalities(S: Scope, term: Term, using: Facts) -> list[Theorem]:
    facts = (f for f in [*using, *S.about([term], ["le", "lt"])] if f.statement.op in ("le", "lt"))
    return [fact for fact in facts if term.variables <= fact.statement.variables]


def spread_of(size: Term, term: Term) -> tuple[Term, Term, int] | None:
    """The v, c and n, if a size is |v|**n and v is the term less c, or c less the term."""
    base, order = (size.args[0], size.data) if size.op == "pow" else (size, 1)
    if base.op not in NORMS and (order % 2 or base.sort not in SCALARS):
        return None
    spread = base.args[0] if base.op in NORMS else base
    if order and (spread.sort == term.sort or {spread.sort, term.sort} <= {*SCALARS}):
        for centre in (canonical(term - spread), canonical(term + spread)):
            if not occurrences(term, centre) and occurrences(term, spread):
                return spread, centre, order
    return None


def about_centre(term: Term, spread: Term, centre: Term, bound: Theorem) -> Theorem:
    """The bound on a term, from one on its distance to a centre."""
    if not same(term, spread + centre):
        spread, bound = -spread, _same_size(-spread, bound)
    total = _by_parts("add", [spread, centre], [bound, itself(centre)])
    return rules.restate(within(norm(term), sides(total)[1]), total)


class Sizes:
    """Bounds on terms, in what one sigma-field knows and in the parts that are not bounded."""

    def __init__(self, S: Scope, field: Term, using: Facts) -> None:
        self.S, self.field = S, field
        # A fact on a mean would lead back here, to show that the mean exists.
        self.using = [fact for fact in using if not expectations_in(fact.statement)]
        self._bounds: dict[Term, Theorem] = {}

    def knows(self, term: Term) -> bool:
        return knows(self.S, term, self.field)

    def bound(self, term: Term) -> Theorem:
        """The best bound that is found; at worst, the size itself."""
        if term not in self._bounds:
            self._bounds[term] = itself(term)  # a stated bound may lead back to the term
            if not self.knows(term) and term.sort != OPERATOR:
                self._bounds[term] = self._stated_constant(term) or self._by_form(term)
        return self._bounds[term]

    def constant(self, term: Term) -> Theorem | None:
        """A bound that the sigma-field knows."""
        return bound if self.knows(sides(bound := self.bound(term))[1]) else None

    def _stated_constant(self, term: Term, more: Facts = ()) -> Theorem | None:
        for bound in self.stated(term, more):
            high = sides(bound)[1]
            if self.knows(high):
                return bound
            if outer := self.constant(high):
                return chained(chained(bound, _below_size(bound)), outer)
        return None

    def stated(self, term: Term, more: Facts = ()) -> Iterator[Theorem]:
        """The bounds that facts put on a term as a whole, or on its distance to a centre."""
        S, given = self.S, [*more, *self.using]
        if term.op not in ("call", "var", "sum", "expect"):
            given = [fact for fact in given if occurrences(term, fact.statement)]
            if not given and not any(occurrences(term, f.statement) for f in S.about([], ["le"])):
                return
        for flip, two_valued in S.coins.items():
            if term.op == "call" and term.args[0] is flip.args[0] and S.attempt(0 <= term.args[1]):
                law = lemma(eq(X, 0) | eq(X, 1), within(abs(X), ONE))
                yield applied(law, {X: term}, S.reuse(two_valued, {S.index: term.args[1]}))
        facts = inequalities(S, term, given)
        for size in (t for t in subterms(*(fact.statement for fact in facts)) if not t.loose):
            if found := spread_of(size, term):
                spread, centre, n = found
                for high, fact in bounds(S, size, facts, True):
                    if not occurrences(term, high):
                        near = _root_of(fact, size, high, spread, n)
                        yield about_centre(term, spread, centre, near)
        if term.sort in SCALARS:
            lows, highs = ([*bounds(S, term, facts, above)][::-1] for above in (False, True))
            if highs and not lows and (sign := S.attempt(0 <= term, given, effort=0)):
                lows = [(as_term(0), sign)]
            law = lemma(A <= X, X <= B, within(abs(X), abs(A) + abs(B)))
            for (low, below), (high, above) in islice(product(lows, highs), MAX_TRIED**2):
                if not occurrences(term, low, high):
                    between = (
                        by_certificate(low <= term, [below]),
                        by_certificate(term <= high, [above]),
                    )
                    yield applied(law, {A: low, X: term, B: high}, *between)

    def _by_form(self, term: Term) -> Theorem:
        if term.op in ("neg", "abs", "norm"):
            return _same_size(term, self.bound(term.args[0]))
        if term.op in PRODUCTS:
            return self._product(term)
        if term.op in PIECEWISE and (found := self._piecewise(term)):
            return found
        if term.op in ("add", "min", "max") and len(term.args) > 1:
            *others, last = term.args
            parts = [term.with_args(others) if others[1:] else others[0], last]
            total = _by_parts(term.op, parts, [self.bound(part) for part in parts])
            if term.op == "add" or len(others) == 1:
                return rules.restate(within(norm(term), sides(total)[1]), total)
        if term.op == "matmul" and all(map(self.constant, term.args)):
            (H, x), values = _operands(OPERATOR, VECTOR), term.args
            image = applied(_stretch(), dict(zip((H, x), values, strict=True)))
            return chained(image, times(*map(self.bound, values)))
        return self._function_of_number(term) or itself(term)

    def _function_of_number(self, term: Term) -> Theorem | None:
        x = term.args[0] if term.args else term
        if term.op == "sign":
            return applied(lemma(within(abs(term.with_args([X])), ONE)), {X: x})
        if term.op in ("floor", "ceil"):
            law = lemma(within(abs(X), A), within(abs(term.with_args([X])), A + 1))
            return applied(law, {X: x, A: sides(self.bound(x))[1]}, self.bound(x))
        if term.op == "exp" and (below := self.S.attempt(x <= 0, self.using, effort=0)):
            return applied(_exp_below(), {X: x, A: as_term(0)}, below)
        if term.op == "exp" and (bound := self.constant(x)):
            values = {X: x, A: sides(bound)[1]}
            return applied(_exp_below(), values, applied(lemma(abs(X) <= A, X <= A), values, bound))
        if term.op == "log" and (sign := self.shown(0 < x)):
            first = applied(_log_between(), {X: x}, sign)
            return chained(chained(first, _below_size(first)), self.bound(sides(first)[1]))
        if term.op == "power" and (found := self._power(term)):
            return found
        if term.op == "root" and (found := self._root_of_sum(term)):
            return found
        if term.op == "root" and (bound := self.constant(x)) and (sign := self.sign(x)):
            law = lemma(0 <= X, within(abs(X), A), within(abs(term.with_args([X])), A + 1))
            return applied(law, {X: x, A: sides(bound)[1]}, sign, bound)
        return None

    def _root_of_sum(self, term: Term) -> Theorem | None:
        """A root is at most the sum of the roots of its terms, which may be powers."""
        n, parts = term.data, term.args[0].args
        if term.args[0].op != "add" or not (sign := self.sign(term.args[0])):
            return None
        roots = []
        for part in parts:
            whole, factors = factored(part, self.knows)
            counts = Counter(t for t in factors if not self.knows(t))
            if any(count % n for count in counts.values()):
                return None
            c = reduce(Term.__mul__, (norm(t) for t in factors if t not in counts), ONE)
            v = reduce(Term.__mul__, (norm(t) ** (m // n) for t, m in counts.items()), ONE)
            signs = (by_certificate(0 <= t, []) for t in (c, v))
            law = lemma(0 <= Y, 0 <= A, abs(X) <= A * Y**n, X <= (A + 1) * Y**n)
            law = applied(law, {X: part, A: c, Y: v}, whole, *(signs := list(signs)))
            roots.append(applied(_below_power(n), {X: part, A: c, Y: v}, law, *signs))
        both = reduce(lambda a, b: _added_powers(a, b, n), roots)
        x, top = both.statement.args[1].args[0], both.statement.args[0].args[1]
        law = lemma(0 <= X, 0 <= A, X <= A**n, within(abs(term.with_args([X])), A))
        found = applied(law, {X: x, A: top}, sign, both)
        return rules.restate(within(norm(term), top), found)

    def _power(self, term: Term) -> Theorem | None:
        """x**p lies between 0 and the larger of 1 and a whole power of x that is at least p."""
        x, p = term.args
        if not self.knows(p) or not self.shown(0 < x):
            return None
        claims = [
            within(term, (1 + x) ** n) for n in (1, 2, 4) if self.S.attempt(within(p, as_term(n)))
        ]
        if bound := self.constant(x):
            claims.insert(0, within(term, power(sides(bound)[1], p)))
        facts = [*self.using, *(conjuncts(bound) if bound else ())]
        for claim in claims[:2]:
            if shown := self.S.attempt(claim, facts, effort=2):
                law = lemma(within(X, A), within(abs(X), A))
                return applied(law, {X: term, A: sides(shown)[1]}, shown)
        return None

    def sign(self, term: Term) -> Theorem | None:
        return self.shown(0 <= term)

    def shown(self, claim: Term) -> Theorem | None:
        """A claim on numbers, by the hypotheses alone if they suffice."""
        powers = (t.args[0] for t in subterms(claim) if t.op == "exp" and not t.loose)
        facts = [*self.using, *map(elementary.positive, powers)]
        return self.S.attempt(claim) or (self.S.attempt(claim, facts) if facts else None)

    def _piecewise(self, term: Term, factor: Term | None = None) -> Theorem | None:
        """A clipped term, perhaps times the factor that it clips: the constants in it bound it."""
        facts, parts = list[Theorem](), []
        for piece in _pieces(term):
            scaled = piece if factor is None or self.knows(piece) else piece * norm(factor)
            if bound := self.constant(scaled):
                facts += conjuncts(bound)
                parts.append(sides(bound)[1])
        size = norm(term) if factor is None else norm(term) * norm(factor)
        claim = within(size, add_up(dict.fromkeys(parts)))
        return self.S.attempt(claim, [*facts, *self.using]) if parts else None

    def _product(self, term: Term) -> Theorem:
        whole, factors = factored(term, self.knows)
        found = []
        for factor in [f for f in factors if not self.knows(f) and f.op in ("div", *PIECEWISE)]:
            if factor in factors:
                factors.remove(factor)
                if bound := self._with_partners(factor, factors):
                    found.append(bound)
                else:
                    found.append(itself(factor) if factor is term else self.bound(factor))
        found += [itself(factor) if factor is term else self.bound(factor) for factor in factors]
        return chained(whole, reduce(times, found))

    def _with_partners(self, factor: Term, others: list[Term]) -> Theorem | None:
        """A constant bound on 1/d or a clipping factor, times some others, which are taken out."""
        free = [t for t in others if not self.constant(t)]
        if factor.op != "div":
            for partner in (t for t in free if occurrences(t, factor)):
                if bound := self._piecewise(factor, partner):
                    others.remove(partner)
                    return bound
            return None
        d = factor.args[1]
        for c, sizes in islice(sorted(self._minorants(d), key=lambda m: -len(m[1])), MAX_TRIED**2):
            rest = [t for t in others if not self.knows(t)]
            partners = [_taken(rest, size) for size in sizes]
            if all(t is not None for t in partners):
                chosen = [t for t in partners if t is not None]
                n = reduce(times, map(itself, chosen), follows(within(ONE, ONE)))
                claim = (0 < c) & (c * sides(n)[0] <= d)
                if shown := self.shown(claim):
                    for partner in chosen:
                        others.remove(partner)
                    return applied(_quotient(), {X: sides(n)[0], A: c, Y: d}, n, shown)
        return None

    def _minorants(self, d: Term) -> Iterator[Minorant]:
        """Guesses at what lies beneath a denominator."""
        if self.knows(d):
            yield d, ()
            return
        yield from ((low, ()) for low, _ in bounds(self.S, d, self.using, False) if self.knows(low))
        match d.op, d.args:
            case "add" | "max", parts:
                yield from (found for part in parts for found in self._minorants(part))
            case "mul", [a, b]:
                pairs = product(self._minorants(a), self._minorants(b))
                yield from ((c * e, u + v) for (c, u), (e, v) in pairs)
            case "div", [a, b] if self.knows(b):
                yield from ((c / b, u) for c, u in self._minorants(a))
            case "pow", [a]:
                yield from ((c**d.data, u * d.data) for c, u in self._minorants(a))
            case "root", [a]:
                for c, u in self._minorants(a):
                    if not len(u) % d.data and len(set(u)) <= 1:
                        yield c if same(c, ONE) else d.with_args([c]), u[:: d.data]
            case "dot", [u, v] if same(u, v):
                yield ONE, (u, v)
            case "norm" | "abs", [v]:
                yield ONE, (v,)
            case _:
                yield ONE, (d,)


def _taken(terms: list[Term], wanted: Term) -> Term | None:
    found = next((t for t in terms if t.sort == wanted.sort and same(t, wanted)), None)
    if found is not None:
        terms.remove(found)
    return found


def _pieces(term: Term) -> Iterator[Term]:
    """The values that a term chooses between, and what it compares in order to choose."""
    if term.op in PIECEWISE or term.sort not in (*SCALARS, VECTOR):
        yield from (piece for part in term.args for piece in _pieces(part))
    else:
        yield term


def _below_size(bound: Theorem) -> Theorem:
    """A bound is at most its own size."""
    x, a = sides(bound)
    return applied(lemma(within(X, A), within(A, abs(A))), {X: x, A: a}, bound)


def _root_of(fact: Theorem, size: Term, high: Term, spread: Term, n: int) -> Theorem:
    """From a fact that |v|**n is at most some h, that |v| is at most the root of |h|."""
    below = fact if fact.statement is (size <= high) else by_certificate(size <= high, [fact])
    if not same(size, norm(spread) ** n):
        below = applied(lemma(X**n <= A, abs(X) ** n <= A), {X: spread, A: high}, below)
    root = A if n == 1 else make("root", [abs(A)], n)
    law = lemma(0 <= X, X**n <= A, within(X, root))
    return applied(law, {X: norm(spread), A: high}, below, itself(spread))


def _below_power(n: int) -> Theorem:
    """(A + 1) y**n is at most the n-th power of (A + 1) y."""
    top = (A + 1) * Y
    return lemma(0 <= Y, 0 <= A, X <= (A + 1) * Y**n, (0 <= top) & (X <= top**n))


def _added_powers(first: Theorem, second: Theorem, n: int) -> Theorem:
    """From `0 <= a and x <= a**n`, and the same of b and y, the same of a + b and x + y."""
    (a, x), (b, y) = (
        (f.statement.args[0].args[1], f.statement.args[1].args[0]) for f in (first, second)
    )
    law = lemma(0 <= A, X <= A**n, 0 <= B, Y <= B**n, (0 <= A + B) & (X + Y <= (A + B) ** n))
    return applied(law, {A: a, X: x, B: b, Y: y}, first, second)


@cache
def _quotient() -> Theorem:
    """x/y <= 1/A, if A x <= y. That holds for y == 0 too, since 0 times anything is 0."""
    given, bounded = [rules.assume(h) for h in (0 <= X, 0 < A, A * X <= Y)], X * abs(1 / Y) <= 1 / A
    cases = [by_certificate(implies(case, bounded), given) for case in (eq(Y, 0), ne(Y, 0))]
    sign = by_certificate(0 <= X * abs(1 / Y), given)
    return rules.restate(within(*bounded.args), sign, follows(bounded, *cases))


@cache
def _stretch() -> Theorem:
    H, x = _operands(OPERATOR, VECTOR)
    law = lemma(0 <= X, 0 <= A, 0 <= B, X**2 <= A**2 * B**2, within(X, A * B))
    values = {X: norm(H @ x), A: norm(H), B: norm(x)}
    return applied(law, values, axioms.norm_bounds(H, x), *map(itself, (H, x, H @ x)))


@cache
def _exp_below() -> Theorem:
    sign = follows(0 <= exp(X), elementary.positive(X))
    below = follows(exp(X) <= exp(A), elementary.increasing(X, A), rules.assume(X <= A))
    law = lemma(within(Y, B), within(abs(Y), B))
    return applied(law, {Y: exp(X), B: exp(A)}, sign, below)


@cache
def _log_between() -> Theorem:
    """1 - 1/x <= log(x) <= x - 1."""
    positive = rules.assume(0 < X)
    undone = rules.modus_ponens(axioms.real_power_means(X, ONE), positive)
    laws = undone, cited.exponential(log(X), as_term(0)), cited.exponential(-log(X), log(X))
    facts = [positive, *(part for law in laws for part in conjuncts(law))]
    between = (by_certificate(claim, facts) for claim in (-1 / X <= log(X), log(X) <= X))
    law = lemma(-A <= Y, Y <= B, within(abs(Y), abs(A) + abs(B)))
    return applied(law, {A: 1 / X, Y: log(X), B: X}, *between)
