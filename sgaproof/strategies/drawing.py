"""Draw the cases that meet some requirements.

For an instance, Hypothesis draws the dimension, a family for each symbol, and then the coefficients
and the parameters. The search for instances says which conditions those must meet.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

from hypothesis import strategies as st

from sgaproof.errors import InputError
from sgaproof.instances.checking import always
from sgaproof.instances.instance import Instance
from sgaproof.instances.model.meanings import signature
from sgaproof.instances.search.ansatz import PATH, Ansatz, Choices
from sgaproof.instances.search.backtracking import Search
from sgaproof.instances.search.coefficients import Conflict
from sgaproof.instances.search.families import least_dimension
from sgaproof.instances.search.requirements import Requirements
from sgaproof.instances.search.results import explain
from sgaproof.kernel.signature import OPERATOR, SCALARS, VECTOR
from sgaproof.kernel.terms import Term, subterms
from sgaproof.search import budget
from sgaproof.semantics import scalars
from sgaproof.semantics.coordinates import conjuncts, is_interpreted, variables_of
from sgaproof.semantics.exact import Point
from sgaproof.strategies.cases import Case, InstanceCase
from sgaproof.strategies.points import SIMPLEST, in_turn, points, spots, walk

FURTHER = 12, 1_500_000  # attempts and work, for a search after the first
WORK = 300_000  # to solve for one choice of families
ATTEMPTS = 6  # to carry the first family into a larger dimension
LARGEST = 4  # real dimension of complex vectors, unless no smaller one is asked for

Drawer = Callable[[st.DrawFn], Case]


class Family(NamedTuple):
    """An ansatz, the conditions on its unknowns, and a point that meets them.

    The point lists the coefficients first and the steps last. So a model is drawn, then constants
    that it obeys, and then a step-size that those allow.
    """

    ansatz: Ansatz
    conditions: list[Term]
    point: Point

    @staticmethod
    def of(ansatz: Ansatz) -> Family:
        """The family of an ansatz that is solved."""
        return Family(ansatz, ansatz.solver.conditions(), _in_order(ansatz, ansatz.solver.point))

    def changed(self, choices: Choices, chosen: Mapping[Term, Any]) -> Family:
        """Another choice of families for the same requirements; or a `Conflict`."""

        def solve() -> Family:
            ansatz = Ansatz(choices, chosen)
            conditions, solver = ansatz.sketch(self.ansatz.unread), ansatz.solver
            solver.point = start = solver.wanted | {x: self.point[x] for x in ansatz.parameters}
            aims = dict.fromkeys(_in_order(ansatz, start), SIMPLEST._replace(rational=True))
            point = in_turn(conditions, aims, start)
            if point is None and choices is self.ansatz.choices:  # a variation is worth no search
                raise Conflict
            point = _in_order(ansatz, solver.require([]) if point is None else point)
            tree = ansatz.tree_at(point)
            for h in ansatz.unread:
                if not always.holds_always(tree, h, chosen[PATH]):
                    raise Conflict(h)
            return Family(ansatz, conditions, point)

        try:
            return budget.within(WORK, solve)
        except (InputError, budget.OutOfBudget, *scalars.OPEN):
            raise Conflict(*choices.needs.assumed) from None

    def drawn(self, draw: st.DrawFn) -> Case:
        ansatz, conditions, known = self
        aims = {x: draw(spots)._replace(rational=True) for x in known}
        for x in aims:  # half of the constants are the least or the most that the model allows
            if x in ansatz.parameters and draw(st.booleans()):
                aims[x] = aims[x]._replace(aim="edge")
        offsets = {x: known[x] for x in aims if ansatz.solver.wanted[x] == 0}
        point = in_turn(conditions, aims, safe=offsets) or walk(conditions, aims, known)
        return InstanceCase(point, conditions, ansatz=ansatz, steps=draw(_STEPS))


_STEPS = st.sampled_from([1, 1, 2, 4])


def _in_order(ansatz: Ansatz, point: Mapping[Term, Any]) -> dict[Term, Any]:
    S, gains = ansatz.needs.S, ansatz.needs.nonzero
    steps = variables_of(gains if S.step is None else [*gains, S.step])
    unknowns = [x for x in ansatz.solver.wanted if x is not S.index]
    unknowns.sort(key=lambda x: (x in ansatz.parameters, x in steps))
    return {x: point[x] for x in unknowns}


def cases(
    needs: Requirements, dimensions: Sequence[int]
) -> tuple[Case | None, st.SearchStrategy[Case]]:
    """The simplest case that meets some requirements, if one is plain; and drawn cases."""
    formulas = (*needs.assumed, *needs.subject)
    variables = variables_of(formulas)
    if all(map(is_interpreted, subterms(*formulas))):
        return _points(needs.assumed, variables, dimensions)
    sorts = (signature(x.sort) for x in variables)
    if not any({VECTOR, OPERATOR} & {*arguments, value} for arguments, value in sorts):
        dimensions = [1]
    elif needs.is_complex():
        dimensions = [2 * n for n in dimensions if 2 * n <= max(LARGEST, 2 * min(dimensions))]
    search, instance = _first(needs, dimensions)
    first, least = Family.of(search.ansatz), search.dimension

    @cache
    def in_dimension(dimension: int) -> Drawer:
        base = first if dimension == least else _widened(first, dimension)
        return in_dimension(least) if base is None else _variations(base, base is first)

    @cache
    def in_case(equation: Term) -> Drawer:
        other = Search(replace(needs, assumed=(equation, *needs.assumed)), dimension=least)
        met = other.run(*FURTHER)
        return _variations(Family.of(other.ansatz), True) if met else in_dimension(least)

    # Half of the cases are in the least dimension, and the next is twice as likely as any other.
    larger = sorted(n for n in dimensions if n > least)
    ways = [partial(in_dimension, n) for n in [least] * (1 + len(larger)) + larger[:1] + larger]
    ways += [partial(in_case, equation) for equation in _other_cases(needs, instance)]
    way = st.sampled_from(ways)
    simplest = InstanceCase(first.point, first.conditions, ansatz=first.ansatz, written=instance)
    return simplest, st.composite(lambda draw: draw(way)()(draw))()


def _points(
    assumed: Sequence[Term], variables: Sequence[Term], dimensions: Sequence[int]
) -> tuple[Case | None, st.SearchStrategy[Case]]:
    given, ones = list(conjuncts(assumed)), dict.fromkeys(variables, scalars.ONE)
    drawn = points(given, variables, dimensions).map(partial(Case, conditions=given))
    numbers = all(x.sort in SCALARS for x in variables)
    simplest = in_turn(given, dict.fromkeys(variables, SIMPLEST), ones) if numbers else None
    return Case(simplest, given) if simplest else None, drawn


def _other_cases(needs: Requirements, instance: Instance) -> Iterator[Term]:
    """Of a hypothesis that lists a constant's values, as h == 1 or h == 2, those not yet met."""
    for either in needs.hypotheses:
        listing = either.op == "or" and len(either.variables) == 1 and not either.random
        if listing and all(part.op == "eq" and part not in needs.assumed for part in either.args):
            yield from (x for x in either.args if not always.hold_at(instance.tree, [x], 0))


def _first(needs: Requirements, dimensions: Sequence[int]) -> tuple[Search, Instance]:
    """A search and its instance, in the least dimension that has one; or else an `InputError`."""
    coins = {coin.symbol: None for coin in needs.randoms if coin.is_coin}  # so that chances vary
    failed = []
    for dimension in sorted(dimensions):
        failed.append(search := Search(needs, hints=coins, dimension=dimension))
        if met := search.run():
            return search, met.instance
    for example in needs.S._book.examples:
        whole = replace(needs, assumed=tuple(dict.fromkeys([*example.assumed, *needs.assumed])))
        search = Search(whole, dimension=example.tree.dimension, example=example)
        if example.tree.dimension in dimensions and (met := search.run(*FURTHER)):
            return search, met.instance
    raise InputError(f"there is no case to test: {explain(failed[0])}")


def _widened(first: Family, dimension: int) -> Family | None:
    """A family like the first in a larger dimension, which uses that dimension if it can."""
    small, options = first.ansatz.choices, dict[Term, list[Any]]()
    choices = Choices(small.needs, dimension=dimension)
    for x, own in choices.options.items():
        chosen = first.ansatz.chosen[x]
        place = small.options[x].index(chosen)  # a list of entries has its like in the same place
        [alike] = [chosen] if chosen in own else own[place : place + 1] or own[:1]
        rich = choices.general.richer(x, alike)
        options[x] = [*(one for one in rich if least_dimension(one) > 1), alike]
    failures: list[dict[Term, Any]] = []
    for families in product(*options.values()):
        chosen = dict(zip(options, families, strict=True))
        if len(failures) < ATTEMPTS and not any(chosen | failure == chosen for failure in failures):
            try:
                return first.changed(choices, chosen)
            except Conflict as conflict:
                blamed = choices.affecting(conflict.sources, chosen[PATH])
                failures.append({x: chosen[x] for x in chosen if x in blamed})
    return None


def _variations(base: Family, is_first: bool) -> Drawer:
    """Instances of a family, or of others that differ from it in some symbols."""
    choices, chosen = base.ansatz.choices, base.ansatz.chosen
    varied = dict[Term, list[Any]]()
    for x, options in choices.options.items():
        options = options[:3] if x is choices.k else options  # a late index has too many outcomes
        options = [*choices.general.richer(x, chosen[x]), *options]
        if not is_first and VECTOR in signature(x.sort)[0]:
            options = [one for one in options if not _is_in_pieces(one)]  # which is slow there
        others = {repr(one): one for one in options if one != chosen[x]}
        rigid = x.sort == OPERATOR and "$" not in str(chosen[x])  # such as a real part
        if others and not (rigid or x is PATH or x in choices.defined):
            varied[x] = list(others.values())

    @cache
    def solved(*changes: tuple[Term, int]) -> Family:
        """With these changes, less those that a conflict blames."""
        try:
            others = {x: varied[x][i] for x, i in changes}
            return base.changed(choices, {**chosen, **others}) if changes else base
        except Conflict as conflict:
            blamed = choices.affecting(conflict.sources, chosen[PATH])
        dropped = ([change for change in changes if change[0] in blamed] or changes)[0]
        return solved(*(change for change in changes if change is not dropped))

    def drawn(draw: st.DrawFn) -> Case:
        picks = {x: draw(_others(len(options))) for x, options in varied.items()}
        return solved(*((x, i) for x, i in picks.items() if i is not None)).drawn(draw)

    return drawn


def _is_in_pieces(family: Any) -> bool:
    return any(f"{word}(" in str(family) for word in ("if", "min", "max"))


@cache
def _others(count: int) -> st.SearchStrategy[int | None]:
    """None, for no change, half of the time; else a position, with the earlier ones more likely."""
    positions = [i for i in range(count) for _ in range(max(1, 8 >> i))]
    return st.sampled_from([*[None] * len(positions), *positions])
