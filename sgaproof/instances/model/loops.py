"""What happens within one index: an inner loop, and the sigma-fields between its draws.

A loop x(k, t + 1) == ... has a few stages in an example, and each gets a symbol of its own.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from sgaproof.errors import LimitError
from sgaproof.instances.model.meanings import (
    MAX_MEMBERS,
    Meaning,
    Model,
    Recursion,
    Revealed,
    Seen,
    among,
    called,
    draws_in,
    offset,
    signature,
)
from sgaproof.kernel.signature import FIELD, INT
from sgaproof.kernel.terms import Term, as_term, substitute, subterms, variable
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.logic import replace

STAGE = variable("_stage", INT)


class Range(NamedTuple):
    """The members of a family, which count from 1, or the stages of a loop, which count from 0."""

    first: int
    last: Term

    def within(self, model: Model) -> range:
        """The integers. While their number is open, the first shows what all depend on."""
        if (last := max(model.whole(self.last) or 0, self.first)) > MAX_MEMBERS:
            raise LimitError(f"{self.last} is {last}; an example writes out at most {MAX_MEMBERS}")
        return range(self.first, last + 1)


Bound: TypeAlias = dict[Term, Range | None]  # the variables of a hypothesis


class Equation(NamedTuple):
    side: Term
    value: Term
    bound: Bound


def range_of(var: Term, conditions: Collection[Term]) -> tuple[Range | None, set[Term]]:
    """The range to which two of some conditions confine an integer, and those two."""
    for first in (1, 0) if var.sort == INT else ():
        above = (c for c in conditions if c.op in ("lt", "le") and c.args[0] is var)
        for c in sorted(above, key=lambda c: c.order) if (first <= var) in conditions else ():
            if (end := c.args[1]).sort == INT and not end.random and var not in end.variables:
                return Range(first, end - 1 if c.op == "lt" else end), {first <= var, c}
    return None, set()


def states_in(model: Model, equations: Iterable[Equation]) -> set[Term]:
    """The symbols with no meaning whose value at each stage of a loop an equation gives."""
    found = set()
    for side, _, bound in equations:
        x, arguments = called(side)
        stages = (t for t, span in bound.items() if span and span.first == 0)
        staged = arguments[1:] and any(offset(arguments[1], t) is not None for t in stages)
        if x.op == "var" and staged and arguments[0] is model.index and x not in model.meanings:
            found.add(x)
    return found


def write_out(model: Model, equations: Iterable[Equation]) -> None:
    """Give a loop's states the meanings that its equations give them, stage by stage."""
    k, stages = model.index, defaultdict[Term, dict[int, tuple[list[Term], Term]]](dict)
    sizes: dict[Term, Term] = {}  # of the states that are families
    for side, value, bound in equations:
        x, (time, stage, *rest) = called(side)
        own = [(t, span) for t, span in bound.items() if t in stage.variables and span]
        spans = (span.within(model) for _, span in own)
        plain = len({*rest}) == len(rest) and {*rest} == bound.keys() - stage.variables
        for values in product(*spans) if plain else ():
            here = {t: as_term(n) for (t, _), n in zip(own, values, strict=True)}
            if time is k and (n := model.whole(substitute(stage, here))) is not None:
                stages[x].setdefault(n, (rest, substitute(value, here)))
                if len(rest) == 1 and (members := bound[rest[0]]) and members.first == 1:
                    sizes[x] = members.last
    parts = {
        (x, n): variable(f"_{x.name}_at{n}", (INT, x.sort[1][1]), x.random)
        for x, own in stages.items()
        for n in range(len(own))
        if own.keys() == {*range(len(own))}
    }

    def part(term: Term) -> Term | None:
        x, arguments = called(term)
        found = parts.get((x, model.whole(arguments[1]))) if len(arguments) == 2 else None  # type: ignore[arg-type]
        return None if found is None else found(arguments[0])

    for (x, n), symbol in parts.items():
        rest, value = stages[x][n]
        model.meanings[symbol] = Meaning((k, *rest), replace(value, part))
        if n == 0:
            each = [parts[x, stage](k, *rest) for stage in range(len(stages[x]))]
            value = among(STAGE, each, first=0)
            if x in sizes:  # as in a table, the other rows are 0
                value = Recursion.of_rows(0, rest[0], sizes[x], value).body(rest[0])
            model.meanings[x] = Meaning((k, STAGE, *rest), value)


def reveal(
    model: Model, hypotheses: Sequence[Term], clauses: Iterable[tuple[Bound, Term]], past: Term
) -> None:
    """A sequence of sigma-fields with no meaning knows the past, and what it is said to know."""
    k, one_step = model.index, model.in_one_step()
    if not (unset := [x for x in model.missing(*hypotheses) if _is_field(x)]):
        return
    told = [t.args for t in subterms(*hypotheses) if t.op in ("known", "coarser")]
    ranges: dict[tuple[Term, int], list[Range]] = {}  # of a symbol's arguments after the time
    for bound, clause in clauses:
        for x, (_, *rest) in (called(t) for t in subterms(clause) if t.op == "call"):
            if rest and len(spans := [span for i in rest if (span := bound.get(i))]) == len(rest):
                ranges.setdefault((x, len(rest)), spans)

    def known_to(field: Term, seen: tuple[Term, ...] = ()) -> Iterator[Term]:
        for x in (x for known, G in told if field in G.variables for x in known.variables):
            if _is_field(x) and x not in (FILTRATION, *seen):
                yield from known_to(x, (*seen, field))
            elif x.random:
                yield x

    def symbols(*terms: Term) -> list[Term]:
        return [x for x in subterms(*one_step.terms_needed(*terms)) if x in model.meanings]

    for field in unset:
        places = {}
        for x in symbols(*sorted(known_to(field), key=lambda x: x.order)):
            # A helper has the range of the nearest symbol that uses it.
            for draw in (d for y in symbols(x) for d in draws_in(model.meanings[y].body)):
                further = len(draw.indices) - 1
                if draw.indices[0] is k and (not further or (x, further) in ranges):
                    places[draw] = ranges.get((x, further), [])
        draws = (
            Seen(draw, members, members[0] if spans and spans[0].first == 0 else -1)
            for draw, spans in places.items()
            for members in product(*(span.within(model) for span in spans))
        )
        parameters = (k, STAGE)[: len(signature(field.sort)[0])]
        model.meanings[field] = Meaning(parameters, Revealed(past, tuple(draws)))


def _is_field(x: Term) -> bool:
    return x.sort in ((INT, FIELD), (INT, (INT, FIELD)))
