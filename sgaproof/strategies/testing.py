"""A Hypothesis test, made from a statement.

Its cases are points, for a statement on numbers and vectors, and else instances. For an instance,
Hypothesis draws the dimension, a family for each symbol, and then the parameters and the
coefficients. The search for instances says which conditions those must meet.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from math import inf
from typing import Any, NamedTuple

import hypothesis
from hypothesis import strategies as st

from sgaproof.errors import InputError
from sgaproof.instances.checking import findings
from sgaproof.instances.checking.findings import Finding
from sgaproof.instances.instance import Instance
from sgaproof.instances.model.meanings import Model, signature
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.model.valuation import ANY
from sgaproof.instances.search.ansatz import PATH, Ansatz
from sgaproof.instances.search.backtracking import Search
from sgaproof.instances.search.coefficients import Conflict
from sgaproof.instances.search.requirements import Requirements, conclusions
from sgaproof.instances.search.results import explain
from sgaproof.kernel.signature import OPERATOR, SCALARS, VECTOR
from sgaproof.kernel.syntax import implies, norm
from sgaproof.kernel.terms import Term, subterms
from sgaproof.proof.context import Context
from sgaproof.proof.result import Result
from sgaproof.search import budget
from sgaproof.search.claims.values import value_to_text
from sgaproof.semantics import scalars
from sgaproof.semantics.algebraic import to_float
from sgaproof.semantics.coordinates import conjuncts, is_interpreted, variables_of
from sgaproof.semantics.exact import Evaluation, Point, Value
from sgaproof.semantics.frames import LIMITS
from sgaproof.strategies import values
from sgaproof.strategies.points import in_turn, points, spots, walk

FURTHER = 12, 3_000_000  # attempts and work, for each dimension after the first
WORK = 300_000  # to solve for one choice of families, or to judge one goal
LONG = 24  # characters, past which a number is rounded
# Hypothesis's own explanation of a failure is slow, and speaks of draws that the user never sees.
SETTINGS: dict[str, Any] = {
    "deadline": None,
    "database": None,
    "report_multiple_bugs": False,
    "phases": [phase for phase in hypothesis.Phase if phase.name != "explain"],
    "suppress_health_check": [hypothesis.HealthCheck.too_slow],
}
TOLERANCE = Fraction(1, 10**60)  # between sides with exp or log that cannot be told apart
ENDLESS = LIMITS | {"exists"}


class PointCase(NamedTuple):
    """Numbers and vectors that meet the hypotheses."""

    point: Point

    def judge(self, goal: Term) -> Finding:
        tree = Tree(Model(ANY, 0, Evaluation(self.point).dimension))
        return findings.along(tree, goal, [0], bindings=self.point)

    def unmet(self) -> Term | None:
        return None

    def __repr__(self) -> str:
        return ", ".join(f"{x.name} = {_shown(value)}" for x, value in self.point.items())


class InstanceCase(NamedTuple):
    """An instance that is meant to meet the hypotheses, and how many steps of it to check."""

    instance: Instance
    needs: Requirements
    steps: int

    def judge(self, goal: Term) -> Finding:
        """The finding on a goal, whether or not the hypotheses hold."""
        conditions = self.needs.conditions
        with budget.limit(WORK):
            first = self.instance._index_meeting(conditions) or 0
            found = self.instance._judge(goal, conditions, range(first, first + self.steps + 1))
            if found.status == "unknown" and not found._undefined:  # it may look back too far
                found = self.instance._judge(goal, conditions, [first + 1])
            if not found or found._always:
                return found
            late = findings.failure_in_the_limit(self.instance.tree, goal, conditions)
            return found if late is None else late

    def unmet(self) -> Term | None:
        """A hypothesis that is not shown to hold, at every index and every point."""
        return self.instance._failing(self.needs.assumed)

    def __repr__(self) -> str:
        return str(self.instance).replace("; ", ", ")


Case = PointCase | InstanceCase


def cases(
    needs: Requirements, dimensions: Sequence[int]
) -> tuple[Case | None, st.SearchStrategy[Case]]:
    """An instance that is shown to meet some requirements, unless points serve; and drawn cases."""
    formulas = (*needs.assumed, *needs.subject)
    if all(map(is_interpreted, subterms(*formulas))):
        return None, points(needs.assumed, variables_of(formulas), dimensions).map(PointCase)
    sorts = (signature(x.sort) for x in variables_of(formulas))
    spatial = any({VECTOR, OPERATOR} & {*arguments, value} for arguments, value in sorts)
    (first, instance), *others = _searches(needs, dimensions if spatial else [1])
    larger = (_variations(search, first.options) for search, _ in others)
    return InstanceCase(instance, first.needs, 1), st.one_of(_variations(first), *larger)


def _searches(needs: Requirements, dimensions: Sequence[int]) -> list[tuple[Search, Instance]]:
    """A search and its instance, for each dimension that has one; or else an `InputError`."""
    coins = {coin.symbol: None for coin in needs.randoms if coin.is_coin}  # so that chances vary
    tried, found = dict[int, Search](), list[tuple[Search, Instance]]()
    for dimension in dimensions:
        search = Search(needs, hints=coins, dimension=dimension)
        if found:  # the noises keep their random families, but are not shown again to be alive
            search.needs = replace(needs, noises=())
        new = tried.setdefault(search.dimension, search) is search
        if new and (met := search.run(*FURTHER) if found else search.run()):
            found.append((search, met.instance))
    for example in () if found else needs.S._book.examples:
        whole = replace(needs, assumed=tuple(dict.fromkeys([*example.assumed, *needs.assumed])))
        search = Search(whole, dimension=example.tree.dimension, example=example)
        if example.tree.dimension in dimensions and (met := search.run(*FURTHER)):
            found.append((search, met.instance))
    if not found:
        raise InputError(f"there is no case to test: {explain(next(iter(tried.values())))}")
    return found


def _variations(search: Search, covered: Mapping[Term, Any] = {}) -> st.SearchStrategy[Case]:
    """Instances with the families that a search found, or with others that serve as well.

    The families of functions that are `covered` in a smaller dimension cost too much to repeat.
    """
    base, varied = search.ansatz, dict[Term, list[Any]]()
    for x, options in search.options.items():
        repeated = covered.get(x, ()) if VECTOR in signature(x.sort)[0] else ()
        options = options[:3] if x is search.k else options  # a late index has too many outcomes
        others = [option for option in options if option not in (base.chosen[x], *repeated)]
        if others and x is not PATH:
            varied[x] = others

    @cache
    def solved(*changes: tuple[Term, int]) -> tuple[Ansatz, list[Term]] | None:
        ansatz = Ansatz(search, {**base.chosen, **{x: varied[x][i] for x, i in changes}})
        ansatz.solver.point = ansatz.solver.wanted if changes else base.solver.point
        with suppress(Conflict, InputError, budget.OutOfBudget, *scalars.OPEN):
            budget.within(WORK if changes else inf, partial(ansatz.solve, noisy=False))
            return ansatz, ansatz.solver.conditions()
        return None

    @st.composite
    def drawn(draw: st.DrawFn) -> Case:
        picks = {x: draw(_others(len(options))) for x, options in varied.items()}
        changes = [(x, i) for x, i in picks.items() if i is not None and solved((x, i))]
        ansatz, conditions = solved(*changes) or solved() or (base, base.solver.conditions())
        unknowns = (x for x in ansatz.solver.wanted if x is not search.k)
        aims = {x: draw(spots)._replace(rational=True) for x in unknowns}
        # As a rule a curvature or an amplitude reaches its bound. In a corner, all else does too.
        corner = draw(st.sampled_from([False, False, True]))
        for x in aims if corner else ansatz.positive:
            aims[x] = aims[x]._replace(aim="edge") if draw(st.integers(0, 3)) < 3 else aims[x]
        known = ansatz.solver.point
        offsets = {x: known[x] for x in aims if ansatz.solver.wanted[x] == 0}
        point: Any = in_turn(conditions, aims, safe=offsets) or walk(conditions, aims, known)
        try:
            instance = ansatz.instance(point)
        except (InputError, *scalars.OPEN):  # a number cannot be written down
            instance = base.instance(base.solver.point)
        return InstanceCase(instance, search.needs, draw(st.sampled_from([1, 1, 2, 4])))

    return drawn()


def _others(count: int) -> st.SearchStrategy[int | None]:
    """None, for no change, half of the time; else a position, with the earlier ones more likely."""
    positions = [i for i in range(count) for _ in range(max(1, 4 >> i))]
    return st.sampled_from([*[None] * len(positions), *positions])


def _shown(value: Value) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_shown, value))}]"
    text = value_to_text(value)
    return text if len(text) <= LONG else f"about {to_float(value):.15g}"


def property_test(
    statement: Result | Any,
    given: Any = (),
    *,
    vectors: values.Names = (),
    integers: values.Names = (),
    dimension: values.Dimension = (1, 2, 3),
    **settings: Any,
) -> Callable[[], None]:
    """A test that holds a statement against drawn cases: `test_it = property_test(result)`.

    The test raises an AssertionError that shows a small failing case, on which every hypothesis
    is verified exactly. It raises an `InputError` if no case put some part of the statement to
    the test. A part about a limit may go untested, but only if another part is tested.

    The `statement` is a result, a step left by `S.admit`, or a claim as text or in SymPy, whose
    `vectors` and `integers` are named. `given` adds hypotheses. `dimension` is a number or a list
    to draw from, and other keywords go to `hypothesis.settings`.

    >>> sga.strategies.property_test("a**2 < a", given="0 < a <= 1", derandomize=True)()
    Traceback (most recent call last):
    AssertionError: this fails: a**2 < a
      a = 1
      left side:  1
      right side: 1
    """
    sizes, is_result = values.dimensions(dimension), isinstance(statement, Result)
    if is_result:
        # A step that was admitted without proof is no hypothesis: it is what most needs a test.
        declared = statement._kind in ("assumption", "definition") and not statement.admitted
        if statement._theorem is None or declared:
            raise InputError(f"there is nothing to test in {statement!r}")
        S, formula = statement.setting.branch(), statement._theorem.statement
        context = statement._context if statement.admitted else statement.hypotheses
        hypotheses = [*context, *(S[hypothesis] for hypothesis in values.listed(given))]
    else:
        claim = values.read_claim(statement, given, vectors, integers)
        S, formula, hypotheses = Context(index="k_"), claim.claim, list(claim.given)

    def test() -> None:
        __tracebackhide__ = True
        untested, some = dict[Term, str](), False
        for conditions, goals in goals_of(S, formula, hypotheses).items():
            needs = Requirements.of(S, hypotheses, conditions, goals)
            left = run(needs, sizes, settings, must_be_defined=not is_result)
            untested, some = untested | left, some or len(left) < len({*goals})
        for goal, reason in untested.items():
            if not some or not any(part.op in ENDLESS for part in subterms(goal)):
                raise InputError(f"{goal} was not tested: {reason}")

    return test


def goals_of(
    S: Context, statement: Term, hypotheses: Sequence[Term]
) -> dict[tuple[Term, ...], list[Term]]:
    """The conclusions of a statement, by their conditions. One on an event keeps that condition."""
    goals = defaultdict[tuple[Term, ...], list[Term]](list)
    for part in conjuncts([statement]):  # goals share a case, so their symbols must not clash
        taken = [*hypotheses, statement, *(goal for own in goals.values() for goal in own)]
        for conditions, goal in conclusions(S, part, taken):
            goals[conditions].append(implies(*(c for c in conditions if c.random), goal))
    return goals


def run(
    needs: Requirements, dimensions: Sequence[int], settings: Any, must_be_defined: bool = False
) -> dict[Term, str]:
    """Test each subject of some requirements. Return those left untested, each with the reason."""
    __tracebackhide__ = True
    untested = dict.fromkeys(needs.subject, "no case was drawn")
    verified, drawn = cases(needs, dimensions)

    @hypothesis.settings(**SETTINGS | settings)
    @hypothesis.given(drawn)
    def holds(case: Case) -> None:
        for goal in needs.subject:
            found = _judged(case, goal)
            fails = found.status == "violated" or (must_be_defined and found._undefined)
            # The hypotheses cost most, so they are verified only where the verdict rests on them.
            if not fails and goal not in untested:
                continue
            if not (found or fails):
                untested[goal] = f"no drawn case decides it ({found.reason})"
            elif (unmet := case.unmet()) is None:
                untested.pop(goal, None)
                if fails:
                    raise AssertionError(_report(case, found))
            elif goal in untested:
                untested[goal] = f"no drawn case met {unmet}"

    try:
        (hypothesis.example(verified)(holds) if verified else holds)()
    except AssertionError as failure:  # its text says all, so the frames of the search are left out
        raise AssertionError(str(failure)) from None
    return untested


def _judged(case: Case, goal: Term) -> Finding:
    """The exact finding; or else, whether the two sides agree within the tolerance."""
    found = case.judge(goal)
    if found.status == "unknown" and goal.op in ("eq", "le"):
        left, right = goal.args
        if left.sort in (*SCALARS, VECTOR):
            near = norm(left - right) ** 2 <= TOLERANCE**2 * (1 + norm(left) ** 2)
            return case.judge(near) or found
    return found


def _report(case: Case, found: Finding) -> str:
    lines = [found.reason if found._undefined else f"this fails: {found.formula}", repr(case)]
    if found.index is not None:
        lines.append(f"at {found._index_name} = {found.index}")
    if found.reason and not found._undefined:
        lines.append(found.reason)
    if found.left is not None and found.right is not None:
        lines += [f"left side:  {_shown(found.left)}", f"right side: {_shown(found.right)}"]
    return "\n  ".join(lines)
