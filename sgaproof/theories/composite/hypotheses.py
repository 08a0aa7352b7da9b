"""Take a user's own hypothesis on all the members of a set, or of a graph, at those in play."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import all_of
from sgaproof.kernel.terms import Term, bind, fresh, open_binder, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.sets import membership_in
from sgaproof.proof.context import Context
from sgaproof.proof.engine.scope import Facts
from sgaproof.theories.composite.laws import derived, taken


@dataclass
class OnMembers:
    """A `fact` for all values of some `variables`, whose `conditions` put points in sets."""

    fact: Theorem
    variables: list[Term]
    conditions: list[Term]

    @property
    def places(self) -> list[tuple[Term, Term]]:
        """Each point with its set."""
        return list(filter(None, map(membership_in, subterms(*self.conditions))))

    def at(self, S: Context, values: Mapping[Term, Term], given: Facts) -> Theorem:
        """Its claim at some values. If it speaks of constants, it holds outcome by outcome."""
        points = [values[var] for var in self.variables]
        if any(var.random for var in self.variables):
            return S._scope.instantiate(self.fact, points, given, 0)

        def proof(known: list[Theorem]) -> Theorem:
            fact = self.fact
            for var in self.variables:
                fact = taken(fact, [var], known)
            return fact

        law = derived(self.variables, self.conditions, proof)
        return S._scope.instantiate(law, points, given, 0)


def on_members(S: Context, symbol: Term) -> Iterator[OnMembers]:
    """The hypotheses for all vectors that have a set or an operator in their conditions."""
    declared = {formula for assumption in S._assumptions for formula in assumption.formulas}
    for fact in S._scope.facts:
        body, variables, conditions = fact.statement, list[Term](), list[Term]()
        if body.op != "forall" or body not in S._scope.declared or body in declared:
            continue
        while body.op in ("forall", "implies"):
            if body.op == "forall":
                variables.append(fresh(*body.data))
            else:
                conditions.append(body.args[0])
            body = open_binder(body, variables[-1]) if body.op == "forall" else body.args[1]
        found, kinds = (
            OnMembers(fact, variables, conditions),
            {(x.sort, x.random) for x in variables},
        )
        liftable = (
            kinds == {(VECTOR, False)}
            and not fact.statement.random
            and _is_pointwise(all_of([*conditions, body]), variables)
        )
        if (liftable or kinds == {(VECTOR, True)}) and any(
            symbol in X.variables for _, X in found.places
        ):
            yield found


def _is_pointwise(claim: Term, variables: list[Term]) -> bool:
    return not any(bind("forall", var, claim).args[0].pinned for var in variables)
