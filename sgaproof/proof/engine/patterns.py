"""A fact for all arguments is put to use at the points in play, found by matching one call."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import INT, fits
from sgaproof.kernel.terms import Term, fresh, open_binder, subterms
from sgaproof.kernel.theorem import Theorem


@dataclass(frozen=True, eq=False)
class Pattern:
    """A quantified fact, with the calls in it that hold all its variables."""

    theorem: Theorem
    variables: tuple[Term, ...]
    triggers: tuple[Term, ...]
    constants: frozenset[Term]  # the variables that take no random value
    kinds: frozenset[str]  # the operations at the head of its conclusions
    _matches: dict[Term, list[tuple[Term, ...]]] = field(default_factory=dict)

    @staticmethod
    def of(theorem: Theorem) -> Pattern | None:
        """The pattern of a quantified fact, or None if no call holds all its variables."""
        body, variables, constants = theorem.statement, [], set()
        while body.op in ("forall", "implies"):
            if body.op == "forall":
                variables.append(var := fresh(*body.data))
                by_outcome = var.sort == INT and (0, INT, False) not in body.args[0].pinned
                constants |= set() if var.random or by_outcome else {var}
            body = open_binder(body, variables[-1]) if body.op == "forall" else body.args[1]
        kinds = frozenset(part.op for part in (body.args if body.op == "and" else [body]))
        bound = frozenset(variables)
        triggers = [
            call for call in calls(body) if call.variables >= bound and _can_match(call, bound)
        ]
        # Every sequence is called at the index, so a fact about time alone follows its first call.
        if all(var.sort == INT for var in variables):
            triggers = triggers[:1]
        if not triggers:
            return None
        return Pattern(theorem, tuple(variables), tuple(triggers), frozenset(constants), kinds)

    def matches(self, call: Term) -> list[tuple[Term, ...]]:
        """The values of the variables that turn a trigger into the call."""
        if call not in self._matches:
            found = self._matches[call] = []
            for trigger in self.triggers:
                values: dict[Term, Term] = {}
                if self._match(trigger, call, values):
                    found.append(tuple(values[var] for var in self.variables))
        return self._matches[call]

    def _match(self, pattern: Term, target: Term, values: dict[Term, Term]) -> bool:
        match [var for var in self.variables if var in pattern.variables]:
            case []:
                return pattern.sort == target.sort and same(pattern, target)
            case [var] if var is pattern:
                value = target
            case [var] if pattern.sort == target.sort == var.sort == INT:
                if var in normal(pattern - var).atoms():
                    return False
                value = canonical(target - pattern + var)
            case _:
                alike = pattern.op == target.op and pattern.sort == target.sort != INT
                pairs = zip(pattern.args, target.args, strict=False)
                return alike and all(self._match(*pair, values) for pair in pairs)
        usable = fits(value.sort, var.sort) and not (value.random and var in self.constants)
        return usable and same(values.setdefault(var, value), value)


def _can_match(term: Term, bound: frozenset[Term]) -> bool:
    """Whether the variables stand in a call as whole arguments, or in an index."""
    if term in bound or term.sort == INT or term.variables.isdisjoint(bound):
        return True
    return term.op in ("call", "grad", "hessian") and all(_can_match(a, bound) for a in term.args)


def calls(*terms: Term) -> Iterator[Term]:
    """The calls of functions and sequences in some terms, other than at a bound variable."""
    return (term for term in subterms(*terms) if term.op == "call" and not term.loose)
