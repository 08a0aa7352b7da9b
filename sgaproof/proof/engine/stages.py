"""Within an inner loop: the order of its sigma-fields, and the moments of its states."""

from collections.abc import Callable
from functools import lru_cache

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import all_of, coarser, eq, finite, implies, norm
from sgaproof.kernel.terms import Term, as_term, bind, fresh, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.proof.engine.logic import conjuncts, follows, tidy_indices
from sgaproof.proof.engine.members import Loop, in_range
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import trying

Moment = Callable[[Scope, Term], Theorem | None]


def ordered(S: Scope, G: Term, H: Term) -> Theorem | None:
    """That G is coarser than H, where one of them belongs to a loop or comes after one."""
    loop = next((loop for loop in S.loops.values() if head(loop.field) is head(G)), None)
    if loop and head(H) is head(G) and same(G.args[0], H.args[0]):
        with trying("compare {} with {}", G, H):
            law = S.instantiate(loop.grows, [*indices(G), H.args[1]], effort=1)
            return rules.restate(coarser(G, H), law)
        return None
    stated = list(S.about([G, H], ["coarser"]))
    for fact in (fact for fact in stated if same(fact.statement, coarser(G, H))):
        return rules.restate(coarser(G, H), fact)
    for between in (*_neighbours(S, H, 0, stated), *_neighbours(S, G, 1, stated)):
        first = S.attempt(coarser(G, between))
        if first and (second := S.attempt(coarser(between, H))):
            *_, law = conjuncts(axioms.field_order(G, between, H))
            return rules.modus_ponens(law, first, second)
    return None


def _neighbours(S: Scope, field: Term, side: int, stated: Facts) -> list[Term]:
    """The next sigma-fields below (side 0) or above one that lies between two pasts."""
    for loop in (loop for loop in S.loops.values() if head(field) is head(loop.field)):
        if not same(field.args[1], end := loop.length if side else as_term(0)):
            return [field.args[0](end)]
    pairs = (fact.statement.args for fact in stated if head(field) is not FILTRATION)
    return [pair[side] for pair in pairs if same(pair[1 - side], field)]


def loop_of(S: Scope, call: Term) -> Loop | None:
    """The loop of which a call is a state, at some index and stage."""
    is_value = not isinstance(call.sort, tuple) and len(indices(call)) >= 2
    return next((loop for loop in S.loops.values() if is_value and head(call) in loop.steps), None)


def given_by(S: Scope, loop: Loop, call: Term) -> Theorem | None:
    """The equation for a state at the first stage, or at the next one in an induction."""
    x, (k, t, *member) = head(call), indices(call)
    at_start = same(t, as_term(0))
    law = loop.starts.get(x) if at_start else loop.steps[x]
    if law and (at_start or canonical(t - 1) in S.stages):
        with trying("unfold {}", call):
            found = S.instantiate(law, [k, *[canonical(t - 1)] * (not at_start), *member], effort=1)
            return rules.restate(eq(call, tidy_indices(found.statement.args[1])), found)
    return None


@lru_cache(maxsize=1 << 8)
def _proved(update: Theorem, k: Term, order: int, field: Term) -> list[Theorem]:
    return []


def at_every_stage(
    S: Scope, loop: Loop, call: Term, order: int, field: Term, moment: Moment
) -> Theorem | None:
    """That a state has a moment of some order at each stage, by induction along the updates.

    The states on which it depends are taken with it.
    """
    x, (k, stage, *_) = head(call), indices(call)
    if k.random or not stage.variables.isdisjoint(S.stages) or same(stage, as_term(0)):
        return None
    proved = _proved(loop.steps[x], canonical(k), order, field)
    if found := next((law for law in proved if law.hypotheses <= S.declared.keys()), None):
        return found
    group = [x]
    for y in group:
        uses = loop.steps[y].statement.variables
        group += [z for z in loop.steps if z in uses and z not in group]
    t, m, i = fresh(INT), loop.length, fresh(INT)

    def of_each(T: Scope, y: Term, stage: Term, prove: bool) -> tuple[Term, Theorem | None]:
        value, n = y(k, canonical(stage)), loop.sizes.get(y)
        value, inner = value if n is None else value(i), T.branch()
        claim = finite(norm(value) ** order, field)
        if n is not None:
            inner.suppose(in_range(i, n))
        found = moment(inner, value) if prove else None
        if n is None:
            return claim, found
        found = found and rules.generalize(rules.discharge(found, in_range(i, n)), i)
        return bind("forall", i, implies(in_range(i, n), claim)), found

    claim = all_of(of_each(S, y, t, False)[0] for y in group)

    def at(T: Scope, stage: Term) -> Theorem | None:
        parts = list[Theorem]()
        for y in group:
            if (found := of_each(T, y, stage, True)[1]) is None:
                return None
            parts.append(found)
        return rules.restate(substitute(claim, {t: stage}), *parts)

    if (base := at(S, as_term(0))) is None:
        return None
    T, so_far = S.branch(), implies(t <= m, claim)
    T.stages.add(t)
    bounds = [T.declare(0 <= t), T.declare(t + 1 <= m)]
    T.keep(rules.modus_ponens(T.declare(so_far, False), by_certificate(t <= m, bounds)))
    if (step := at(T, t + 1)) is None:
        return None
    base = follows(substitute(so_far, {t: as_term(0)}), base)
    law = rules.induct(so_far, t, as_term(0), base, rules.discharge(step, t + 1 <= m))
    within = rules.assume((0 <= t) & (t <= m))
    law = rules.modus_ponens(rules.modus_ponens(rules.specialize(law, t), within), within)
    own = next(conjuncts(law))
    proved.append(rules.generalize(rules.discharge(own, within.statement), t))
    return proved[-1]
