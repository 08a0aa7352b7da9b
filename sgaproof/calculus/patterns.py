"""A fact for all arguments is put to use at the points in play, found by matching one call."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import INT, fits
from sgaproof.kernel.terms import Term, fresh, open_binder, subterms
from sgaproof.kernel.theorem import Theorem


@dataclass(frozen=True, eq=False)
class Pattern:
    """A quantified fact, with the first call in it that holds all its variables."""

    theorem: Theorem
    variables: tuple[Term, ...]
    trigger: Term
    kinds: frozenset[str]  # the operations at the head of its conclusions

    @staticmethod
    def of(theorem: Theorem) -> Pattern | None:
        body, variables = theorem.statement, []
        while body.op in ("forall", "implies"):
            if body.op == "forall":
                variables.append(fresh(*body.data))
            body = open_binder(body, variables[-1]) if body.op == "forall" else body.args[1]
        parts = body.args if body.op == "and" else [body]
        for call in calls(body):
            plain = all(
                a in variables or a.sort == INT or not a.variables & {*variables}
                for a in spine(call)
            )
            if plain and call.variables >= {*variables}:
                return Pattern(theorem, tuple(variables), call, frozenset(p.op for p in parts))
        return None

    def match(self, call: Term) -> tuple[Term, ...] | None:
        """The values of the variables that turn the trigger into the call."""
        patterns, targets = spine(self.trigger), spine(call)
        if len(patterns) != len(targets) or patterns[0] is not targets[0]:
            return None
        values: dict[Term, Term] = {}
        for pattern, target in zip(patterns[1:], targets[1:], strict=True):
            match [var for var in self.variables if var in pattern.variables]:
                case [] if same(pattern, target):
                    continue
                case [var] if var is pattern:
                    value = target
                case [var] if var.sort == INT and var not in normal(pattern - var).atoms():
                    value = canonical(target - pattern + var)
                case _:
                    return None
            if not fits(value.sort, var.sort) or not same(values.setdefault(var, value), value):
                return None
        return (
            tuple(values[var] for var in self.variables)
            if len(values) == len(self.variables)
            else None
        )


def spine(call: Term) -> list[Term]:
    """The function of a call, and then its arguments."""
    return [*spine(call.args[0]), call.args[1]] if call.op == "call" else [call]


def calls(*terms: Term) -> Iterator[Term]:
    return (term for term in subterms(*terms) if term.op == "call" and not term.loose)
