"""A moment from a bound: one at each outcome, or one on a mean given a later sigma-field."""

from collections.abc import Callable, Iterator
from functools import reduce

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import FIELD, REAL, SCALARS
from sgaproof.kernel.syntax import E, coarser, eq, finite, known, maximum, norm
from sgaproof.kernel.terms import Term, as_term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.expectations import knows
from sgaproof.proof.engine.integrability.norm_laws import (
    ONE,
    A,
    B,
    X,
    Y,
    about_centre,
    factored,
    itself,
    raised,
    sides,
    spread_of,
    times,
    within,
)
from sgaproof.proof.engine.lemmas import applied
from sgaproof.proof.engine.logic import conjuncts, follows, occurrences, rewrite
from sgaproof.proof.engine.scope import Facts, Scope

G, H, W = variable("G", FIELD), variable("H", FIELD), variable("w", REAL, True)
Moment = Callable[[Term, int], Theorem | None]


def dominated(bound: Theorem, above: Theorem, order: int) -> Theorem:
    """From `0 <= size <= M` and a moment of M, that moment of the size."""
    (size, high), field = sides(bound), above.statement.args[1]
    return applied(_dominated(order), {X: size, A: high, G: field}, bound, above)


def by_conditioning(
    S: Scope, term: Term, drawn: Term, order: int, field: Term, using: Facts, moment: Moment
) -> Theorem | None:
    """A moment of a product, from a bound on one of its factor `drawn` given the other factors."""
    whole, factors = factored(term, lambda part: knows(S, part, field))
    others = [t for t in factors if t is not drawn]
    n = order * (len(factors) - len(others))
    rest = raised(reduce(times, map(itself, others), follows(within(ONE, ONE))), order)
    w = sides(rest)[0]
    for fact, spread, centre, q in _conditional_bounds(S, drawn, using):
        (size, later), high = fact.statement.args[0].args, fact.statement.args[1]
        finer = q >= n and not same(later, field) and S.attempt(coarser(field, later))
        if not (finer and knows(S, w, later) and (exists := S.attempt(finite(size, later), (), 0))):
            continue
        parts = [moment(t, 1) for t in (w * high, w, w * norm(centre) ** n)]
        if all(parts):
            same_size = [S.show(eq(size, norm(spread) ** q))]
            below = follows(E(norm(spread) ** q, later) <= high, rewrite(fact, same_size))
            given = [below, rewrite(exists, same_size), finer, S.show(known(w, later)), rest]
            given += [about_centre(drawn, spread, centre, itself(spread)), *filter(None, parts)]
            values = {X: norm(drawn), Y: norm(spread), A: norm(centre), B: high}
            values |= {W: w, G: field, H: later}
            law = applied(_conditioned(n, q), values, *given, itself(spread), itself(centre))
            above = expectation.integrable(abs(law.statement.args[0]), field, law)
            return dominated(raised(whole, order), above, 1)
    return None


def _conditional_bounds(
    S: Scope, drawn: Term, using: Facts
) -> Iterator[tuple[Theorem, Term, Term, int]]:
    """Each fact `E[|v|**q | H] <= b` on a draw less a centre; with v, that centre and q."""
    for fact in [*using, *S.about([drawn], ["le", "eq"])]:
        if fact.statement.op in ("le", "eq") and fact.statement.args[0].op == "expect":
            (size, later), high = fact.statement.args[0].args, fact.statement.args[1]
            found = spread_of(size, drawn) if size.sort in SCALARS else None
            fresh = found and knows(S, found[1], later) and not knows(S, drawn, later)
            if found and fresh and not occurrences(drawn, high):
                yield fact, *found


@once
def _dominated(order: int) -> Theorem:
    """What lies between 0 and something with a moment has that moment."""
    between, zero = raised(rules.assume(within(X, A)), order), as_term(0)
    above = expectation.integrable(A**order, G, rules.assume(finite(abs(A) ** order, G)))
    law = axioms.dominated(zero, X**order, A**order, G)
    return rules.modus_ponens(law, between, expectation.integrable(zero, G), above)


@once
def _conditioned(n: int, q: int) -> Theorem:
    """w x**n has a mean, if x <= y + A and E[y**q | H] <= B, for n <= q and a w that H knows."""
    zero, size = as_term(0), W * Y**q
    signs = w, y, a = [rules.assume(0 <= t) for t in (W, Y, A)]
    finer, *given = map(rules.assume, (coarser(G, H), known(W, H), finite(Y**q, H)))
    plain = [rules.assume(finite(abs(t), G)) for t in (W * B, W, W * A**n)]
    sign, exists = by_certificate(0 <= size, signs), expectation.integrable(size, H, *given)
    nought = expectation.linear(zero, H)
    above_0 = rules.modus_ponens(
        axioms.monotone(zero, size, H), sign, exists, expectation.integrable(zero, H)
    )
    facts = [w, above_0, nought, expectation.linear(size, H, *given), rules.assume(E(Y**q, H) <= B)]
    inner = by_certificate(within(E(size, H), W * B), facts)
    mean = applied(_dominated(1), {X: E(size, H), A: W * B}, inner, plain[0])
    averaged = rules.modus_ponens(axioms.tonelli(size, G, H), finer, sign, exists, mean)

    larger, top = maximum(Y, A), 2**n * (1 + Y**q + A**n)
    near = by_certificate(within(X, 2 * larger), [*conjuncts(rules.assume(within(X, Y + A)))])
    steps = by_certificate(larger**n <= Y**n + A**n, [y, a]), by_certificate(Y**n <= 1 + Y**q, [y])
    below = by_certificate(within(X**n, top), [*conjuncts(raised(near, n)), *steps])
    bound = times(follows(within(W, W), w), below)
    spread = 2**n * (W + size + W * A**n)
    parts = expectation.integrable(abs(spread), G, averaged, *plain[1:])
    return applied(_dominated(1), {X: W * X**n, A: spread}, bound, parts)
