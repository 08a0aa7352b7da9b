"""Facts for a step that has failed without them: general inequalities at the points in play.

Each assumption that bears on the goal is asked what it offers there. A hypothesis for all vectors
that was given as a bare formula, and that no single call matches, is taken at those points too.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations
from typing import TYPE_CHECKING

from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import ANY_VECTOR, ASKED, Assumption, arity, instances, offered
from sgaproof.proof.engine import gathering
from sgaproof.proof.engine.patterns import calls
from sgaproof.proof.engine.relevance import linked, objects
from sgaproof.proof.points import Points

if TYPE_CHECKING:
    from sgaproof.proof.context import Context


def in_play(S: Context, goal: Term, using: Sequence[Theorem] = ()) -> list[Theorem]:
    """What the assumptions in force, and the other hypotheses for all vectors, say near a goal."""
    matched = {pattern.theorem for pattern in S._scope.patterns}
    general = [f for f in S._scope.facts if f.statement.data == ANY_VECTOR and f not in matched]
    general = [fact for fact in general if fact.statement.op == "forall"]
    if not general and not any(assumption._offers for assumption in S._assumptions):
        return []
    unfolded, _, gathered = gathering.gather(S._scope, goal, using)
    terms = [unfolded, *(fact.statement for fact in gathered)]
    relevant = _bearing_on(terms, S._assumptions)
    points = Points(
        [call for call in calls(*terms) if call.args[1].sort == VECTOR],
        [a.solution for a in relevant if a.solution is not None],
        S._scope,
        S.past,
        terms[: 1 + len(using)],
        {a.subject for a in S._assumptions if not a.shares_points},
    )
    facts = []
    for assumption in (a for a in relevant if a._offers):
        if id(assumption) in ASKED.get():  # this step is in the proof of one of its own offers
            general += assumption._on_pairs()
        else:
            facts += offered(S, assumption, "inequalities", points)
    formulas = [law.statement for law in general]
    near = linked(formulas, terms, objects) & linked(formulas, terms)
    for law in (law for law in general if law.statement in near):
        facts += instances(S, law, permutations(points.of(law.statement), arity(law.statement)))
    return facts


def _bearing_on(terms: Sequence[Term], assumptions: Sequence[Assumption]) -> list[Assumption]:
    """The assumptions on each symbol that is in some terms, or whose minimiser is."""
    in_use = frozenset().union(*map(objects, terms))
    named = {a.subject for a in assumptions if any(objects(h) & in_use for h in a.formulas)}
    return [a for a in assumptions if a.subject in named]
