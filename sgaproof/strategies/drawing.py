"""Draw the cases that meet some requirements.

For an instance, Hypothesis draws the dimension, a family for each symbol, and then the coefficients
and the parameters. The search for instances says which conditions those must meet. Draws seldom put
every constant at its edge at once, so the corners of the main families are listed besides.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
from sgaproof.strategies.cases import Case, ExampleCase, InstanceCase
from sgaproof.strategies.points import SIMPLEST, Spot, in_turn, points, spots, walk

FURTHER = 12, 1_500_000  # attempts and work, for a search after the first
WORK = 300_000  # to solve for one choice of families
LONGEST = 1_000  # operations in the conditions of a variation
ATTEMPTS = 6  # to carry the first family into a larger dimension
LARGEST = 4  # real dimension of complex vectors, unless no smaller one is asked for
EDGE = Spot(0, "edge", 1, 0, True)
STEP_SIZES = SIMPLEST, Spot(0, "inner end", 1, -9, True), Spot(0, "outer end", 1, 3, True)


class Cases(NamedTuple):
    """The `simplest` case, if one is plain; the `corners` of each main family; and draws."""

    simplest: Case | None
    corners: Iterable[list[Case]]
    drawn: st.SearchStrategy[Case]


class Family(NamedTuple):
    """An ansatz, the conditions on its unknowns, and a point that meets them.

    The point lists the coefficients first and the steps last. So a model is drawn, then constants
    that it obeys, and then a step-size that those allow.
    """

    ansatz: Ansatz
    conditions: list[Term]
    point: dict[Term, Any]

    @staticmethod
    def of(ansatz: Ansatz) -> Family:
        """The family of an ansatz that is solved."""
        return Family(ansatz, ansatz.solver.conditions(), _in_order(ansatz, ansatz.solver.point))

    def changed(self, choices: Choices, chosen: Mapping[Term, Any]) -> Family:
        """Another choice of families for the same requirements; or a `Conflict`."""

        def solve() -> Family:
            ansatz = Ansatz(choices, chosen)
            conditions, solver = ansatz.sketch(self.ansatz.unread), ansatz.solver
            if max(LONGEST, 2 * _size(self.conditions)) < _size(conditions):
                raise Conflict  # each drawn number would be tried on all of them
            solver.point = start = solver.wanted | {x: self.point[x] for x in ansatz.parameters}
            aims = dict.fromkeys(_in_order(ansatz, start), SIMPLEST._replace(rational=True))
            found = in_turn(conditions, aims, start)
            if found is None and choices is self.ansatz.choices:  # a variation is worth no search
                raise Conflict
            point = _in_order(ansatz, solver.require([]) if found is None else found)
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
        aims = {x: draw(spots)._replace(rational=True) for x in self.point}
        for x in aims:  # half of the constants are the least or the most that the model allows
            if x in self.ansatz.parameters and draw(st.booleans()):
                aims[x] = aims[x]._replace(aim="edge")
        return self._aimed(aims, draw(_STEPS))

    def corners(self) -> list[Case]:
        """Small coefficients, each constant at its edge, and a plain, a short or a long step."""
        ansatz, aims, axes = self.ansatz, dict[Term, Spot](), Counter[Term | None]()
        for x in self.point:  # coefficients of one symbol differ, so that no axis is like another
            axes[symbol := ansatz.positive.get(x)] += 1
            size = SIMPLEST._replace(
                digit=1 + axes[symbol] if symbol is not None else 1, rational=True
            )
            aims[x] = EDGE if x in ansatz.parameters else size
        steps = [x for x in _steps(ansatz) if x in aims]
        sizes = STEP_SIZES if steps else STEP_SIZES[:1]
        return [self._aimed(aims | dict.fromkeys(steps, size)) for size in sizes]

    def _aimed(self, aims: Mapping[Term, Spot], steps: int = 1) -> Case:
        ansatz, conditions, known = self
        offsets = {x: known[x] for x in aims if ansatz.solver.wanted[x] == 0}
        point = in_turn(conditions, aims, safe=offsets) or walk(conditions, aims, known)
        return InstanceCase(point, conditions, ansatz=ansatz, steps=steps)


_STEPS = st.sampled_from([1, 1, 2, 4])


def _size(conditions: Sequence[Term]) -> int:
    return sum(1 for _ in subterms(*conditions))


def _steps(ansatz: Ansatz) -> list[Term]:
    S, gains = ansatz.needs.S, ansatz.needs.nonzero
    return variables_of(gains if S.step is None else [*gains, S.step])


def _in_order(ansatz: Ansatz, point: Mapping[Term, Any]) -> dict[Term, Any]:
    S, steps = ansatz.needs.S, _steps(ansatz)
    unknowns = [x for x in ansatz.solver.wanted if x is not S.index]
    unknowns.sort(key=lambda x: (x in ansatz.parameters, x in steps))
    return {x: point[x] for x in unknowns}


def cases(needs: Requirements, dimensions: Sequence[int]) -> Cases:
    """Those that meet some requirements, in some dimensions."""
    formulas = (*needs.assumed, *needs.subject)
    variables = variables_of(formulas)
    if all(map(is_interpreted, subterms(*formulas))):
        return _points(needs.assumed, variables, dimensions)
    sorts = (signature(x.sort) for x in variables)
    if not any({VECTOR, OPERATOR} & {*arguments, value} for arguments, value in sorts):
        dimensions = [1]
    elif needs.is_complex():
        dimensions = [2 * n for n in dimensions if 2 * n <= max(LARGEST, 2 * min(dimensions))]
    if isinstance(found := _first(needs, dimensions), Instance):
        case = ExampleCase({}, needs=needs, written=found)
        return Cases(case, (), st.just(case))
    search, instance = found
    first, least = Family.of(search.ansatz), search.dimension

    @cache
    def in_dimension(dimension: int) -> Variations:
        if dimension == least:
            return Variations(first)
        return _widened(first, dimension) or in_dimension(least)

    @cache
    def in_case(equation: Term) -> Variations:
        other = Search(replace(needs, assumed=(equation, *needs.assumed)), dimension=least)
        met = other.run(*FURTHER)
        return Variations(Family.of(other.ansatz)) if met else in_dimension(least)

    # Half of the cases are in the least dimension, and the next is twice as likely as any other.
    larger = sorted(n for n in dimensions if n > least)
    ways = [partial(in_dimension, n) for n in [least] * (1 + len(larger)) + larger[:1] + larger]
    others = [partial(in_case, equation) for equation in _other_cases(needs, instance)]
    way = st.sampled_from(ways + others)
    main = [partial(in_dimension, n) for n in (least, *larger[:1])] + others
    return Cases(
        InstanceCase(first.point, first.conditions, ansatz=first.ansatz, written=instance),
        (family.corners() for variations in main for family in variations().richer()),
        st.composite(lambda draw: draw(way)().drawn(draw))(),
    )


def _points(assumed: Sequence[Term], variables: Sequence[Term], dimensions: Sequence[int]) -> Cases:
    given, ones = list(conjuncts(assumed)), dict.fromkeys(variables, scalars.ONE)
    drawn = points(given, variables, dimensions).map(partial(Case, conditions=given))
    numbers = all(x.sort in SCALARS for x in variables)
    simplest = in_turn(given, dict.fromkeys(variables, SIMPLEST), ones) if numbers else None
    return Cases(Case(simplest, given) if simplest else None, (), drawn)


def _other_cases(needs: Requirements, instance: Instance) -> Iterator[Term]:
    """Of a hypothesis that lists a constant's values, as h == 1 or h == 2, those not yet met."""
    for either in needs.hypotheses:
        listing = either.op == "or" and len(either.variables) == 1 and not either.random
        if listing and all(part.op == "eq" and part not in needs.assumed for part in either.args):
            yield from (x for x in either.args if not always.hold_at(instance.tree, [x], 0))


def _first(needs: Requirements, dimensions: Sequence[int]) -> tuple[Search, Instance] | Instance:
    """A search and its instance, in the least dimension that has one.

    Failing that, it is an example that cannot be varied, or else an `InputError`.
    """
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
    for example in needs.S._book.examples:
        if needs.unmet(example) is None:
            return example  # type: ignore[no-any-return]
    raise InputError(f"there is no case to test: {explain(failed[0])}")


def _widened(first: Family, dimension: int) -> Variations | None:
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
                wide = first.changed(choices, chosen)
                unmet = InstanceCase(wide.point, ansatz=wide.ansatz).verified()
                if isinstance(unmet, Term):
                    raise Conflict(unmet)
                return Variations(wide, {x: own[-1] for x, own in options.items()})
            except (InputError, *scalars.OPEN):  # a number cannot be written down
                failures.append(chosen)
            except Conflict as conflict:
                blamed = choices.affecting(conflict.sources, chosen[PATH])
                failures.append({x: chosen[x] for x in chosen if x in blamed})
    return None


class Variations:
    """A family, and those that differ from it in some symbols.

    One that was carried into a larger dimension comes with its `plain` form there.
    """

    def __init__(self, base: Family, plain: Mapping[Term, Any] | None = None) -> None:
        self.base, self.varied, self.solved = base, dict[Term, list[Any]](), cache(self._solved)
        choices, chosen = base.ansatz.choices, base.ansatz.chosen
        self.forms = {x: choices.general.richer(x, own) for x, own in (plain or chosen).items()}
        for x, options in choices.options.items():
            options = options[:3] if x is choices.k else options  # a late index has many outcomes
            options = [*self.forms[x], *options]
            if plain and VECTOR in signature(x.sort)[0]:
                options = [one for one in options if not _is_in_pieces(one)]  # slow there
            others = {repr(one): one for one in options if one != chosen[x]}
            rigid = x.sort == OPERATOR and "$" not in str(chosen[x])  # such as a real part
            if others and not (rigid or x is PATH or x in choices.defined):
                self.varied[x] = list(others.values())

    def _solved(self, *changes: tuple[Term, int]) -> Family:
        """With these changes, less those that a conflict blames."""
        choices, chosen = self.base.ansatz.choices, self.base.ansatz.chosen
        try:
            others = {x: self.varied[x][i] for x, i in changes}
            return self.base.changed(choices, {**chosen, **others}) if changes else self.base
        except Conflict as conflict:
            blamed = choices.affecting(conflict.sources, chosen[PATH])
        dropped = ([change for change in changes if change[0] in blamed] or changes)[0]
        return self.solved(*(change for change in changes if change is not dropped))

    def drawn(self, draw: st.DrawFn) -> Case:
        picks = {x: draw(_others(len(options))) for x, options in self.varied.items()}
        return self.solved(*((x, i) for x, i in picks.items() if i is not None)).drawn(draw)

    def richer(self) -> Iterator[Family]:
        """The family, and its richer forms. Symbols that can take one form take it together."""
        changes = defaultdict[str, list[tuple[Term, int]]](list)
        for x, options in self.varied.items():
            for form in filter(options.__contains__, self.forms[x]):
                changes[repr(form)].append((x, options.index(form)))
        yield self.base
        yield from (one for c in changes.values() if (one := self.solved(*c)) is not self.base)


def _is_in_pieces(family: Any) -> bool:
    return any(f"{word}(" in str(family) for word in ("if", "min", "max"))


@cache
def _others(count: int) -> st.SearchStrategy[int | None]:
    """None, for no change, half of the time; else a position, with the earlier ones more likely."""
    positions = [i for i in range(count) for _ in range(max(1, 8 >> i))]
    return st.sampled_from([*[None] * len(positions), *positions])
