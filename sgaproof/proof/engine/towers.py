"""The tower rule, unasked: the last draw in a mean is averaged first, given what precedes it.

So a noise is uncorrelated with all that came before it, and a bound on one of its conditional
moments holds given any earlier past.
"""

from collections.abc import Iterator
from functools import reduce

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import TRIVIAL, E, coarser, finite, known
from sgaproof.kernel.terms import Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import expectations, logic, means
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.expectations import knowing, knows, mean
from sgaproof.proof.engine.logic import occurrences, rewrite
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.errors import trying

MAX_MEANS = 60


def averaged(S: Scope, goal: Term, facts: Facts, using: Facts) -> list[Theorem]:
    """What the laws of later draws say of the means in a goal and in the results in `using`."""
    laws = {law.statement.args[0]: law.statement.args[1] for law in means.means_in(facts)}
    waiting = means.expectations_in(goal, *(fact.statement for fact in using))
    S, found, seen = knowing(S, using) if waiting else S, list[Theorem](), set[Term]()
    while waiting and len(seen) < MAX_MEANS:
        if (average := waiting.pop()) in seen:
            continue
        seen.add(average)
        if average in laws and not same(laws[average], average):
            waiting += means.expectations_in(laws[average])
            continue
        for fact in _given_its_last_draw(S, average, using):
            if fact.statement not in seen:
                seen.add(fact.statement)
                found.append(fact)
                waiting += means.expectations_in(fact.statement)
    return found + means.with_means([f for f in facts if _holds_any(f, found)], found)


def _holds_any(fact: Theorem, laws: Facts) -> bool:
    """Whether a fact has the mean of a vector that a law gives, where no certificate reaches."""
    vectors = (
        x for x, _ in (f.statement.args for f in means.means_in(laws)) if x.sort not in SCALARS
    )
    return any(occurrences(x, fact.statement) for x in vectors)


def _laws_of_draws(S: Scope, term: Term, field: Term) -> tuple[Term, list[Theorem]]:
    """The finest sigma-field given which something is assumed of the calls in a term, and that."""
    drawn = [call for call in calls(term) if call.random and not isinstance(call.sort, tuple)]
    found: dict[Term, list[Theorem]] = {}
    for fact in S.about(drawn, ["eq", "le"]) if drawn else ():
        for side in (side for side in fact.statement.args if side.op == "expect"):
            inside, later = side.args
            if later is not TRIVIAL and not same(later, field):
                spoken_of = (call for call in drawn if occurrences(call, inside))
                if any(not knows(S, call, later) for call in spoken_of):
                    found.setdefault(canonical(later), []).append(fact)
    for fact in expectations.fresh_data(S, term):
        data, later, _ = fact.statement.args
        if not knows(S, term, data) and any(knows(S, call, data) for call in drawn):
            found.setdefault(canonical(later), []).append(fact)
    finest = field
    for later in found:
        finest = later if S.attempt(coarser(finest, later)) else finest
    return finest, list(dict.fromkeys(found.get(finest, [])))


def _given_its_last_draw(S: Scope, average: Term, using: Facts) -> Iterator[Theorem]:
    term, field = average.args
    later, laws = _laws_of_draws(S, term, field)
    within_a_step = field.op == later.op == "call" and same(field.args[1], later.args[1])
    if not laws or (within_a_step and later in S.later.values()):  # `means` sees to that
        return
    with trying("average {} given {} first", term, later):
        [inner] = means.with_values(S, [mean(S, term, later, using=using)], laws)[:1]
        inner = logic.transitive(*_with_laws(S, term, later, inner, laws))
        value = inner.statement.args[1]
        if not any(same(t.args[1], later) for t in means.expectations_in(value)):
            *_, tower = expectations.tower(S, term, field, later, using)
            steps = (
                logic.both_sides(lambda t: E(t, field), inner),
                mean(S, value, field, using=using),
            )
            yield reduce(logic.transitive, steps, logic.reverse(tower))
            return
        weight = _known_factor(S, term, later)
        for law in (law for law in laws if law.statement.args[0].sort in SCALARS):
            with trying("average {} by the tower rule", law.statement):
                yield _weighted(S, law, weight, field, later, using)


def _with_laws(S: Scope, term: Term, later: Term, inner: Theorem, laws: Facts) -> list[Theorem]:
    """E[term | later] expanded, and then with the assumed means put in."""
    if inner.statement.args[0] is not E(term, later):  # a law gives it outright
        inner = logic.follows(inner.statement.with_args([E(term, later)] * 2))
    return [inner, logic.rewritten(inner.statement.args[1], means.means_in(laws))]


def _known_factor(S: Scope, term: Term, field: Term) -> Term:
    monomials = list(normal(term).coefficients)
    atoms = monomials[0] if len(monomials) == 1 else ()
    factors = (a for a in atoms if a.sort in SCALARS and a.random and knows(S, a, field))
    return canonical(reduce(Term.__mul__, factors, as_term(1)))


def _weighted(S: Scope, law: Theorem, w: Term, field: Term, later: Term, using: Facts) -> Theorem:
    """A law given `later`, times a weight that is known there, and averaged."""

    def inside(side: Term) -> Term:
        whole = side.args[0] if side.op == "expect" and same(side.args[1], later) else side
        return whole if w is as_term(1) else w * whole

    law = rewrite(law, list(means.without_abs(S, law.statement)))
    low, high = map(inside, law.statement.args)
    facts = [law]
    if w is not as_term(1) and law.statement.op == "le":
        facts.append(S.show(0 <= w, using, effort=1))
    towers = []
    for side, whole in zip(law.statement.args, (low, high), strict=True):
        _, exists, tower = expectations.tower(S, whole, field, later, using)
        towers.append((exists, tower))
        if side.op == "expect" and same(side.args[1], later):
            given = [S.show(finite(side.args[0], later)), S.show(known(w, later))]
        else:
            given = [S.show(known(whole, later))]
        facts.append(expectation.linear(whole, later, *given))
    (exists, first), (too, second) = towers
    ordered = by_certificate(law.statement.with_args([E(low, later), E(high, later)]), facts)
    if law.statement.op == "eq":
        outer = logic.both_sides(lambda t: E(t, field), ordered)
    else:
        monotone = axioms.monotone(*ordered.statement.args, field)
        outer = rules.modus_ponens(monotone, ordered, exists, too)
    expanded = (mean(S, side, field, using=using) for side in (low, high))
    return rewrite(outer, [first, second, *expanded])
