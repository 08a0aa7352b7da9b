"""Bounds on E[exp(X) | G] for a random number X: Hoeffding's lemma and its relatives.

Each is proved once, on plain symbols. It says that the mean is finite, and at most exp of a term
that G knows. All put exp(X) below something whose mean is at hand, outcome by outcome.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from sgaproof.kernel import axioms, cited_derivatives, cited_limits, expectation, rules
from sgaproof.kernel.signature import FIELD, REAL, VECTOR
from sgaproof.kernel.syntax import (
    IDENTITY,
    E,
    add_up,
    coarser,
    dot,
    eq,
    exp,
    finite,
    function,
    hessian,
    known,
    log,
    norm,
)
from sgaproof.kernel.terms import Term, fresh, substitute, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import conjuncts, replace, rewrite
from sgaproof.proof.errors import ProofError
from sgaproof.theories.declaring import ORIGIN, conjoined
from sgaproof.theories.functions import derivatives
from sgaproof.theories.functions.exponentials import (
    exp_monotone,
    exp_of_log,
    exp_of_sum,
    exp_positive,
    laws,
    log_bounds,
)

Proof = Callable[[Context], Result]


def given_a_field(
    unknown: str, fixed: str, *hypotheses: str
) -> Callable[[Proof], Callable[[], Result]]:
    """Run a proof once, on a sigma-field G, `unknown` numbers, and `fixed` ones that G knows."""

    def prove(proof: Proof) -> Result:
        S = Context(index="n")
        G = S.symbol("G", FIELD)
        for name in unknown.split():
            S.symbol(name, random=True)
        for name in fixed.split():
            S.assume(known(S.symbol(name, random=True), G))
        return proof(S.assuming(*hypotheses))

    return lambda proof: cache(lambda: prove(proof))


def _from(S: Context, goal: Text, *facts: Result | Theorem) -> Theorem:
    """A goal from just some facts, with exp and the means left whole."""
    given = (fact.proof if isinstance(fact, Result) else fact for fact in facts)
    return by_certificate(S[goal], [part for fact in given for part in conjuncts(fact)])


def _of_exp(S: Context, goal: str) -> Theorem:
    """A goal by the laws of exp, which the setting of a lemma does not offer by itself."""
    facts: list[Theorem] = []
    for group in laws(S._scope, S[goal], []):
        facts += group
        if found := S._scope.attempt(S[goal], facts):
            return found
    raise ProofError(S[goal])


def _hypotheses(S: Context, *formulas: str) -> list[Theorem]:
    return [S._scope.show(S[formula]) for formula in formulas]


def _averaged(S: Context, below: Theorem, psi: Text, *facts: Result | Theorem) -> Result:
    """From exp(X) <= Z, that E[exp(X) | G] is finite and at most exp(psi), if E[Z | G] is."""
    scope, G, (value, above) = S._scope, S.G, below.statement.args
    given = [part for f in facts for part in conjuncts(f.proof if isinstance(f, Result) else f)]
    inner = expectations.knowing(scope, given)
    parts = expectations.premises(inner, above, G)
    upper, linear = expectation.integrable(above, G, *parts), expectation.linear(above, G, *parts)
    sign = _from(S, 0 <= value, exp_positive(S, value.args[0]))
    zero = expectation.integrable(S[0], G)
    exists = rules.modus_ponens(axioms.dominated(S[0], value, above, G), sign, below, zero, upper)
    ordered = rules.modus_ponens(axioms.monotone(value, above, G), below, exists, upper)
    numeric = (fact for fact in given if fact.statement.op != "finite")
    bound = _from(S, E(value, G) <= exp(S[psi]), ordered, linear, *numeric)
    return S._record(conjoined(exists, bound), "averaged", kind="assumption")


# At one outcome


@lemmas.on(REAL, "t z", "0 <= t <= 1")
def _chord(S: Context) -> Result:
    """exp is convex."""
    tangents = [exp_of_sum(S, f"{end} - t*z", "t*z") for end in ("z", 0)]
    signs = [exp_positive(S, "t*z"), *_hypotheses(S, "0 <= t <= 1")]
    ends = [
        _from(S, f"exp(t*z)*(1 + {end} - t*z) <= {value}", tangent, signs[0])
        for end, value, tangent in zip(("z", 0), ("exp(z)", 1), tangents, strict=True)
    ]
    return S._record(_from(S, "exp(t*z) <= 1 - t + t*exp(z)", *ends, signs[1]), "by tangents")


def _taylor(T: Context, V: Term, L: Term, y: Term) -> list[Theorem]:
    """V(y) below its parabola at the origin, and the slope there, for the V of `_two_points`."""
    X, x, d = T.vector("X", random=True), T.vector("x"), T.vector("d")
    chance, grows = _hypotheses(T, "0 <= p <= 1"), exp_positive(T, "dot(u, X)")
    positive = T._record(_from(T, "0 < 1 - p + p*exp(dot(u, X))", grows, *chance), "a mixture")
    T.remember(T.close(T.use(positive, X=x), [x]))
    formulas = derivatives.differentiate(T, V, T.close(positive, [X])).proof
    smooth, _, second = conjuncts(rules.specialize(formulas, x))

    # Along d, the curvature is dot(u, d)**2 times the variance w(1 - w) of a tilted coin.
    w, tilted = T.symbol("w"), T["p*exp(dot(u, x))/(1 - p + p*exp(dot(u, x)))"]
    signs = [*chance, T.use(grows, X=x), T.use(positive, X=x).proof]
    inside = _from(T, (0 <= tilted) & (tilted <= 1), *signs)
    along, spread = dot(d, hessian(V)(x) @ d), T["w*(1 - w)*dot(u, d)**2"]
    curved = T._scope.show(eq(along, substitute(spread, {w: tilted})), [second, signs[-1]])
    facts, between = [smooth], rules.assume(T["0 <= w <= 1"])
    for law, low, high in (
        (cited_derivatives.strong_convexity(V, T[0]), 0 * norm(d) ** 2, spread),
        (cited_derivatives.smoothness(V, L), spread, L * norm(d) ** 2),
    ):
        bound = rules.cut(rules.substitute(_from(T, low <= high, between), w, tilted), inside)
        bound = _from(T, replace(low <= high, {spread: along}), curved, bound)
        _, by_hessian = conjuncts(rules.modus_ponens(law, *facts))
        facts.append(
            rules.modus_ponens(by_hessian, rules.generalize(rules.generalize(bound, d), x))
        )
    _, slope, _ = conjuncts(rules.specialize(formulas, ORIGIN))
    return [T._scope.detach(cited_limits.descent_lemma(V, L, ORIGIN, y), facts), slope]


@cache
def _two_points() -> Theorem:
    """Hoeffding's lemma for a coin, by Taylor's theorem on the logarithm of its left side.

    The kernel differentiates functions of a vector, so t runs along some vector u.
    """
    S = Context()
    u, chance, claim = S.vector("u"), S["0 <= p <= 1"], S["1 - p + p*exp(t) <= exp(p*t + t**2/8)"]
    T, y = S.assuming(chance, "0 < norm(u)**2"), S["t/norm(u)**2*u"]
    V = T.name("V", function(VECTOR, lambda y: log(1 - T.p + T.p * exp(dot(u, y)))))
    below, slope = _taylor(T, V, norm(u) ** 2 / 4, y)
    [long], at_zero = _hypotheses(T, "0 < norm(u)**2"), exp_of_sum(T, 0, 0)
    below = rewrite(below, [slope, _from(T, eq(dot(u, y), T.t), long)])
    facts = below, long, at_zero, log_bounds(T, "1 - p + p*exp(0)", at_zero)
    logs = _from(T, "log(1 - p + p*exp(t)) <= p*t + t**2/8", *facts)
    T._scope.keep(_from(T, "0 < 1 - p + p*exp(t)", exp_positive(T, "t"), rules.assume(chance)))
    ordered = exp_monotone(T, *logs.statement.args, T._record(logs, "Taylor's theorem"))
    shown = _from(T, claim, ordered, exp_of_log(T, "1 - p + p*exp(t)"))

    # If the claim failed, every vector would be 0, and so would the dimension.
    x, denied = fresh(VECTOR, True), rules.assume(~claim)
    flat = _from(S, 0 <= dot(u, -IDENTITY @ u), rules.discharge(shown, long.statement), denied)
    flat = rules.generalize(rules.pathwise(flat, u, x), x)
    absurd = _from(S, claim, axioms.trace_means(-IDENTITY, IDENTITY), flat)
    return rules.discharge(_from(S, claim, rules.discharge(absurd, ~claim)), chance)


# In the mean


@given_a_field("Y Z", "K psi", "Y <= Z + K", "finite(exp(Z), G)", "E[exp(Z) | G] <= exp(psi)")
def shifted(S: Context) -> Result:
    """A known term comes out."""
    below = _from(
        S, "exp(Y) <= exp(K)*exp(Z)", exp_monotone(S, "Y", "Z + K"), exp_of_sum(S, "K", "Z")
    )
    facts = exp_of_sum(S, "K", "psi"), exp_positive(S, "K")
    return _averaged(S, below, "psi + K", *facts, *_hypotheses(S, "E[exp(Z) | G] <= exp(psi)"))


@given_a_field("Z", "t psi", "0 <= t <= 1", "finite(exp(Z), G)", "E[exp(Z) | G] <= exp(psi)")
def scaled(S: Context) -> Result:
    """Jensen's inequality, for the concave power t of exp(Z)."""
    chord, factor = S.use(_chord(), z="Z - psi"), exp_positive(S, "t*psi")
    sums = exp_of_sum(S, "t*psi", "t*(Z - psi)"), exp_of_sum(S, "Z", "-psi")
    below = _from(S, "exp(t*Z) <= exp(t*psi)*(1 - t + t*exp(-psi)*exp(Z))", chord, factor, *sums)
    bound, signs = _hypotheses(S, "E[exp(Z) | G] <= exp(psi)", "0 <= t <= 1")
    inverse = exp_of_sum(S, "psi", "-psi"), exp_positive(S, "-psi")
    at_most_one = _from(S, "exp(-psi)*E[exp(Z) | G] <= 1", bound, *inverse)
    return _averaged(S, below, "t*psi", at_most_one, factor, signs)


@given_a_field(
    "A B",
    "a b",
    *("finite(exp(A), G)", "E[exp(A) | G] <= exp(a)"),
    *("finite(exp(B), G)", "E[exp(B) | G] <= exp(b)"),
)
def halves(S: Context) -> Result:
    """The inequality of Cauchy and Schwarz, for the roots of exp(A) and exp(B)."""
    psi, X = S["(a + b)/2"], S["(A + B)/2"]
    tangents, means = [], []
    for Z, z in (S.A, S.a), (S.B, S.b):  # each shifted to the level of psi
        weight, shift = exp(psi - z), Z + psi - z
        facts = [exp_of_sum(S, psi - z, Z), exp_of_sum(S, shift - X, X), exp_positive(S, X)]
        tangents.append(_from(S, exp(X) * (1 + shift - X) <= weight * exp(Z), *facts))
        facts = [exp_of_sum(S, psi - z, z), exp_positive(S, psi - z)]
        given = S._scope.show(E(exp(Z), S.G) <= exp(z))
        means.append(_from(S, weight * E(exp(Z), S.G) <= exp(psi), given, *facts))
    above = add_up(tangent.statement.args[1] for tangent in tangents) / 2
    return _averaged(S, _from(S, exp(X) <= above, *tangents), psi, *means)


@given_a_field("X", "", "X <= 1", "finite(X**2, G)")
def bounded_above(S: Context) -> Result:
    """The bound by the second moment, which gives Bernstein's and Freedman's inequalities."""
    psi = "E[X | G] + E[X**2 | G]"
    return _averaged(S, _of_exp(S, "exp(X) <= 1 + X + X**2"), psi, exp_of_sum(S, psi, 0))


@given_a_field("X", "a b", "a <= X", "X <= b")
def bounded(S: Context) -> Result:
    """Hoeffding's lemma. X is a + (b - a) U, for a U between 0 and 1."""
    G, sides = S.G, _hypotheses(S, "a <= X", "X <= b")
    U, d, p = S.symbol("U", random=True), S["b - a"], S["E[U | G]"]
    T = S.assuming("0 <= U", "U <= 1", "X == a + (b - a)*U")
    scope = T._scope
    scope.keep(scope.detach(axioms.dominated(S[0], U, S[1], G)))
    scope.keep(scope.detach(axioms.dominated(S.a, S.X, S.b, G)))
    *unit, affine = _hypotheses(T, "0 <= U", "U <= 1", "X == a + (b - a)*U")
    chance, mean = (
        scope.show((0 <= p) & (p <= 1), unit),
        scope.show(T["E[X | G] == a + (b - a)*E[U | G]"], [affine]),
    )
    coin = rules.pathwise(_two_points(), variable("p"), p, variable("t"), d)
    coin = rules.modus_ponens(coin, chance)
    chord = _from(T, exp(U * d) <= 1 + (exp(d) - 1) * U, T.use(_chord(), t=U, z=d))
    part = _averaged(T, chord, p * d + d**2 / 8, coin)
    values = {"Y": S.X, "Z": U * d, "K": S.a, "psi": p * d + d**2 / 8}
    whole = lemmas.reuse(T, shifted(), *conjuncts(part.proof), **values)
    psi = S["E[X | G] + (b - a)**2/8"]
    whole = rewrite(whole, [_from(T, eq(values["psi"] + S.a, psi), mean)])
    share = S["if(a < b, (X - a)/(b - a), 0)"]
    return S._record(S._scope.reuse(whole, {U: share}, sides), "averaged", kind="assumption")


@given_a_field("X", "c", "X**2 <= c")
def bounded_in_size(S: Context) -> Result:
    """Hoeffding's lemma, for the range from -sqrt(c) to sqrt(c)."""
    S._scope.keep(S._scope.show(S["0 <= c"]))
    whole = lemmas.reuse(S, bounded(), a=S["-sqrt(c)"], b=S["sqrt(c)"])
    width = S._scope.show(S["(sqrt(c) - (-sqrt(c)))**2/8 == c/2"])
    return S._record(rewrite(whole, [width]), "averaged", kind="assumption")


@given_a_field("U", "t a b", "a <= U", "U <= b")
def in_a_range(S: Context) -> Result:
    """Hoeffding's lemma, for a multiple of either sign."""
    low, high = S["min(t*a, t*b)"], S["max(t*a, t*b)"]
    whole = lemmas.reuse(S, bounded(), X=S["t*U"], a=low, b=high)
    width = S._scope.show(eq((high - low) ** 2 / 8, S["t**2*(b - a)**2/8"]))
    return S._record(rewrite(whole, [width]), "averaged", kind="assumption")


@given_a_field("Y", "psi")
def towered(S: Context) -> Result:
    """A bound given a finer sigma-field H."""
    H, value, bound = S.symbol("H", FIELD), S["exp(Y)"], S["exp(psi)"]
    T = S.assuming(coarser(S.G, H), finite(value, H), E(value, H) <= bound)
    given, scope = T._scope.show(E(value, H) <= bound), T._scope
    sign = _from(T, 0 <= value, exp_positive(T, "Y"))
    exists, *others = expectations.finite_in_stages(scope, given, S.G, [sign])
    facts = [expectations.tower(scope, value, S.G, H, [exists])[-1]]
    facts += [
        expectations.monotone(scope, given, S.G, others),
        expectations.mean(scope, bound, S.G),
    ]
    whole = conjoined(exists, _from(T, E(value, S.G) <= bound, *facts))
    return T._record(whole, "averaged", kind="assumption")


@given_a_field(
    "X Z",
    "c",
    "0 <= c",
    "0 <= Z",
    "X**2 <= c*Z",
    "finite(X, G)",
    "E[X | G] <= 0",
    "finite(exp(Z), G)",
    "E[exp(Z) | G] <= exp(1)",
)
def light_tailed(S: Context) -> Result:
    """For c <= 1, use exp(X) <= X + exp(c Z), and otherwise X <= (c + Z)/2."""
    signs = _hypotheses(S, "0 <= c", "0 <= Z", "X**2 <= c*Z")
    S.name("m", S["if(c <= 1, 1, 0)"])
    share = S["min(c, 1)"]
    one = lemmas.reuse(S, scaled(), t=share, psi=1)
    two = lemmas.reuse(S, scaled(), t=S["1/2"], psi=1)
    S.name("t", share)
    capped = exp_monotone(S, "min(X**2, Z)", "t*Z")
    same = axioms.congruence(function(REAL, exp), S["X**2"], S["min(X**2, Z)"])
    fits = _from(S, "c <= 1 implies X**2 == min(X**2, Z)", *signs)
    first = _from(
        S,
        "c <= 1 implies exp(X) <= X + exp(t*Z)",
        _of_exp(S, "exp(X) <= X + exp(X**2)"),
        capped,
        same,
        fits,
    )
    second = _from(
        S,
        "exp(X) <= exp(c/2)*exp(Z/2)",
        exp_monotone(S, "X", "c/2 + Z/2"),
        exp_of_sum(S, "c/2", "Z/2"),
    )
    below = _from(S, "exp(X) <= m*(X + exp(t*Z)) + (1 - m)*exp(c/2)*exp((1/2)*Z)", first, second)
    low = _from(
        S,
        "E[X | G] + E[exp(t*Z) | G] <= exp(c)",
        one,
        exp_monotone(S, "t", "c"),
        *_hypotheses(S, "E[X | G] <= 0"),
    )
    growth = exp_of_sum(S, "(c - 1)/2", "(c + 1)/2"), exp_positive(S, "(c + 1)/2")
    high = _from(
        S,
        "exp(c/2)*E[exp(Z/2) | G] <= exp((c + 1)/2)",
        two,
        exp_of_sum(S, "c/2", "1/2"),
        exp_positive(S, "c/2"),
    )
    large = _from(S, "c <= 1 or exp((c + 1)/2) <= exp(c)", *growth)
    exist = (next(conjuncts(law)) for law in (one, two))
    return _averaged(S, below, "c", low, high, large, *exist)
