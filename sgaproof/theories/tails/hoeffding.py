"""Bounds on E[exp(X) | G] for a random number X: Hoeffding's lemma and its relatives.

Each is proved once, on plain symbols. It says that the mean is finite, and at most exp of a term
that G knows. All put exp(X) below something whose mean is at hand, outcome by outcome.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.signature import FIELD
from sgaproof.kernel.syntax import E, add_up, coarser, eq, exp, finite, if_else, implies, known
from sgaproof.kernel.terms import variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.logic import conjuncts, rewrite
from sgaproof.search.elementary.lemmas import increasing
from sgaproof.theories.declaring import conjoined
from sgaproof.theories.functions.exponentials import exp_monotone, exp_of_sum, exp_positive
from sgaproof.theories.tails.majorants import (
    X,
    below_a_fraction,
    below_a_square,
    chord,
    from_facts,
    in_force,
    two_points,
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


def _averaged(S: Context, below: Theorem, psi: Text, *facts: Result | Theorem) -> Result:
    """From exp(X) <= Z, that E[exp(X) | G] is finite and at most exp(psi), if E[Z | G] is."""
    scope, G, (value, above) = S._scope, S.G, below.statement.args
    given = [part for f in facts for part in conjuncts(f.proof if isinstance(f, Result) else f)]
    inner = expectations.knowing(scope, given)
    parts = expectations.premises(inner, above, G)
    upper, linear = expectation.integrable(above, G, *parts), expectation.linear(above, G, *parts)
    sign = from_facts(S, 0 <= value, exp_positive(S, value.args[0]))
    zero = expectation.integrable(S[0], G)
    exists = rules.modus_ponens(axioms.dominated(S[0], value, above, G), sign, below, zero, upper)
    ordered = rules.modus_ponens(axioms.monotone(value, above, G), below, exists, upper)
    numeric = (fact for fact in given if fact.statement.op != "finite")
    bound = from_facts(S, E(value, G) <= exp(S[psi]), ordered, linear, *numeric)
    return S._record(conjoined(exists, bound), "averaged", kind="assumption")


@given_a_field("Y Z", "K psi", "Y <= Z + K", "finite(exp(Z), G)", "E[exp(Z) | G] <= exp(psi)")
def shifted(S: Context) -> Result:
    """A known term comes out."""
    below = from_facts(
        S, "exp(Y) <= exp(K)*exp(Z)", exp_monotone(S, "Y", "Z + K"), exp_of_sum(S, "K", "Z")
    )
    facts = exp_of_sum(S, "K", "psi"), exp_positive(S, "K")
    return _averaged(S, below, "psi + K", *facts, *in_force(S, "E[exp(Z) | G] <= exp(psi)"))


@given_a_field("Z", "t psi", "0 <= t <= 1", "finite(exp(Z), G)", "E[exp(Z) | G] <= exp(psi)")
def scaled(S: Context) -> Result:
    """Jensen's inequality, for the concave power t of exp(Z)."""
    convex, factor = S.use(chord(), z="Z - psi"), exp_positive(S, "t*psi")
    sums = exp_of_sum(S, "t*psi", "t*(Z - psi)"), exp_of_sum(S, "Z", "-psi")
    below = from_facts(
        S, "exp(t*Z) <= exp(t*psi)*(1 - t + t*exp(-psi)*exp(Z))", convex, factor, *sums
    )
    bound, signs = in_force(S, "E[exp(Z) | G] <= exp(psi)", "0 <= t <= 1")
    inverse = exp_of_sum(S, "psi", "-psi"), exp_positive(S, "-psi")
    at_most_one = from_facts(S, "exp(-psi)*E[exp(Z) | G] <= 1", bound, *inverse)
    return _averaged(S, below, "t*psi", at_most_one, factor, signs)


@given_a_field(
    "A B",
    "a b",
    *("finite(exp(A), G)", "E[exp(A) | G] <= exp(a)"),
    *("finite(exp(B), G)", "E[exp(B) | G] <= exp(b)"),
)
def halves(S: Context) -> Result:
    """The inequality of Cauchy and Schwarz, for the roots of exp(A) and exp(B)."""
    psi, Y = S["(a + b)/2"], S["(A + B)/2"]
    tangents, means = [], []
    for Z, z in (S.A, S.a), (S.B, S.b):  # each shifted to the level of psi
        weight, shift = exp(psi - z), Z + psi - z
        facts = [exp_of_sum(S, psi - z, Z), exp_of_sum(S, shift - Y, Y), exp_positive(S, Y)]
        tangents.append(from_facts(S, exp(Y) * (1 + shift - Y) <= weight * exp(Z), *facts))
        facts = [exp_of_sum(S, psi - z, z), exp_positive(S, psi - z)]
        given = S._scope.show(E(exp(Z), S.G) <= exp(z))
        means.append(from_facts(S, weight * E(exp(Z), S.G) <= exp(psi), given, *facts))
    above = add_up(tangent.statement.args[1] for tangent in tangents) / 2
    return _averaged(S, from_facts(S, exp(Y) <= above, *tangents), psi, *means)


@given_a_field("X", "b", "X <= b", "b < 3", "finite(X**2, G)")
def bounded_above(S: Context) -> Result:
    """The bound by the second moment, which gives Bernstein's and Freedman's inequalities."""
    sides, psi = in_force(S, "X <= b", "b < 3"), "E[X | G] + E[X**2 | G]/(2*(1 - b/3))"
    sharp = rules.modus_ponens(
        rules.substitute(below_a_fraction(), X, S.X), from_facts(S, "X < 3", *sides)
    )
    wider = from_facts(S, "X**2/(2*(1 - X/3)) <= X**2/(2*(1 - b/3))", *sides)
    below = from_facts(S, "exp(X) <= 1 + X + X**2/(2*(1 - b/3))", sharp, wider)
    return _averaged(S, below, psi, exp_of_sum(S, psi, 0))


@given_a_field("X", "a b", "a <= X", "X <= b")
def bounded(S: Context) -> Result:
    """Hoeffding's lemma. X is a + (b - a) U, for a U between 0 and 1."""
    G, sides = S.G, in_force(S, "a <= X", "X <= b")
    U, d, p = S.symbol("U", random=True), S["b - a"], S["E[U | G]"]
    T = S.assuming("0 <= U", "U <= 1", "X == a + (b - a)*U")
    scope = T._scope
    scope.keep(scope.detach(axioms.dominated(S[0], U, S[1], G)))
    scope.keep(scope.detach(axioms.dominated(S.a, S.X, S.b, G)))
    *unit, affine = in_force(T, "0 <= U", "U <= 1", "X == a + (b - a)*U")
    chance, mean = (
        scope.show((0 <= p) & (p <= 1), unit),
        scope.show(T["E[X | G] == a + (b - a)*E[U | G]"], [affine]),
    )
    coin = rules.pathwise(two_points(), variable("p"), p, variable("t"), d)
    coin = rules.modus_ponens(coin, chance)
    convex = from_facts(T, exp(U * d) <= 1 + (exp(d) - 1) * U, T.use(chord(), t=U, z=d))
    part = _averaged(T, convex, p * d + d**2 / 8, coin)
    values = {"Y": S.X, "Z": U * d, "K": S.a, "psi": p * d + d**2 / 8}
    whole = lemmas.reuse(T, shifted(), *conjuncts(part.proof), **values)
    psi = S["E[X | G] + (b - a)**2/8"]
    whole = rewrite(whole, [from_facts(T, eq(values["psi"] + S.a, psi), mean)])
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
    sign = from_facts(T, 0 <= value, exp_positive(T, "Y"))
    exists, *others = expectations.finite_in_stages(scope, given, S.G, [sign])
    facts = [expectations.tower(scope, value, S.G, H, [exists])[-1]]
    facts += [
        expectations.monotone(scope, given, S.G, others),
        expectations.mean(scope, bound, S.G),
    ]
    whole = conjoined(exists, from_facts(T, E(value, S.G) <= bound, *facts))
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
    """For c <= 16/9, use exp(X) <= X + exp(9 c Z/16), and otherwise X <= 3 c/8 + 2 Z/3."""
    signs = in_force(S, "0 <= c", "0 <= Z", "X**2 <= c*Z")
    small, t = S["c <= 16/9"], S.name("t", S["min(9*c/16, 1)"])
    one, two = (lemmas.reuse(S, scaled(), t=share, psi=1) for share in (t, S["2/3"]))
    facts = [rules.substitute(below_a_square(), X, S.X), increasing(S["9*X**2/16"], t * S.Z)]
    facts.append(from_facts(S, implies(small, S["9*X**2/16 <= t*Z"]), *signs))
    first = from_facts(S, implies(small, S["exp(X) <= X + exp(t*Z)"]), *facts)
    young = exp_monotone(S, "X", "3*c/8 + 2*Z/3"), exp_of_sum(S, "3*c/8", "2*Z/3")
    second = from_facts(S, "exp(X) <= exp(3*c/8)*exp(2*Z/3)", *young)
    S.name("m", if_else(small, 1, 0))
    below = from_facts(
        S, "exp(X) <= m*(X + exp(t*Z)) + (1 - m)*exp(3*c/8)*exp((2/3)*Z)", first, second
    )

    facts = [one, exp_monotone(S, t, "3*c/4").proof, *in_force(S, "E[X | G] <= 0")]
    low = from_facts(S, "E[X | G] + E[exp(t*Z) | G] <= exp(3*c/4)", *facts)
    product = exp_of_sum(S, "3*c/8", "2/3"), exp_positive(S, "3*c/8")
    high = from_facts(S, "exp(3*c/8)*E[exp(2*Z/3) | G] <= exp(3*c/8 + 2/3)", two, *product)
    growth = increasing(S["3*c/8 + 2/3"], S["3*c/4"])
    large = from_facts(S, small | S["exp(3*c/8 + 2/3) <= exp(3*c/4)"], growth)
    exist = (next(conjuncts(law)) for law in (one, two))
    return _averaged(S, below, "3*c/4", low, high, large, *exist)
