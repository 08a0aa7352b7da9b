"""Hold goals against cases: count those that decide them, and report one on which a goal fails."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice, product

from sgaproof.errors import InputError
from sgaproof.instances.checking.findings import Finding, reason, tightness
from sgaproof.kernel.signature import SCALARS, VECTOR
from sgaproof.kernel.syntax import norm
from sgaproof.kernel.terms import Term
from sgaproof.search.refute.local_search import suits
from sgaproof.semantics import scalars
from sgaproof.semantics.algebraic import Real, to_float
from sgaproof.semantics.exact import satisfies
from sgaproof.strategies.cases import Case, shown
from sgaproof.strategies.points import DECADES, ENDS, TEN, walk

TOLERANCE = Fraction(1, 10**60)  # between sides with exp or log that cannot be told apart
TIGHT = 1e-4  # a relative gap between two sides, at which the climb ends
ROUND = [Fraction(text) for text in ("1", "0", "2", "1/2", "-1", "3", "1/4", "3/4")]
ROUND += [TEN ** (sign * n) for n in range(1, DECADES + 1) for sign in (1, -1)]


@dataclass
class Coverage:
    """What a test that did not fail has done.

    Attributes:
        cases: For each part of the statement that was tested, how many cases decided it.
        untested: Each other part, with the reason.
        dimensions: Those of the cases that decided something.
    """

    cases: Counter[Term] = field(default_factory=Counter)
    untested: dict[Term, str] = field(default_factory=dict)
    dimensions: set[int] = field(default_factory=set)


class Failure(AssertionError):
    """A goal fails on a case, on which every hypothesis is verified."""

    def __init__(self, case: Case, goal: Term, found: Finding) -> None:
        lines = [found.reason if found._undefined else f"this fails: {goal}", repr(case)]
        if found.index is not None:
            lines.append(f"at {found._index_name} = {found.index}")
        if found.reason and not found._undefined:
            lines.append(found.reason)
        if found.left is not None and found.right is not None:
            lines += [f"left side:  {shown(found.left)}", f"right side: {shown(found.right)}"]
        super().__init__("\n  ".join(lines))
        self.case, self.goal = case, goal


class Trial:
    """If `must_be_defined`, a goal also fails on a case at which it has no value."""

    def __init__(self, goals: Sequence[Term], must_be_defined: bool) -> None:
        self.coverage = Coverage(untested=dict.fromkeys(goals, "no case was drawn"))
        self.must_be_defined = must_be_defined

    def hold(self, case: Case, goal: Term) -> Finding:
        """Count a case that decides a goal, or raise a `Failure`."""
        found, untested = _judged(case, goal), self.coverage.untested
        # The hypotheses cost most, so they are verified only where the verdict rests on them.
        if self._fails(found) or (found and goal in untested):
            if isinstance(checked := _verified(case), str):
                untested |= {goal: checked} if goal in untested else {}
                return replace(found, status="unknown")
            if self._fails(found) and self._fails(found := _judged(checked, goal)):
                raise Failure(checked, goal, found)
        if found:
            untested.pop(goal, None)
            self.coverage.cases[goal] += 1
            self.coverage.dimensions.add(case.tree.dimension)
        elif goal in untested:
            untested[goal] = f"no drawn case decides it ({found.reason})"
        return found

    def _fails(self, found: Finding) -> bool:
        return found.status == "violated" or (self.must_be_defined and found._undefined)

    def climb(self, start: Case, goal: Term, moves: int) -> None:
        """Move one number at a time to an end of its range, as long as the sides draw together."""
        best, found = start, self.hold(start, goal)

        def neighbours() -> Iterator[tuple[Term, Case]]:
            seen, before = {tuple(start.point.values())}, None
            while before is not best:
                before = best
                for end, x in product(ENDS, start.point):
                    point = walk(start.conditions, {x: end}, best.point)
                    if (key := tuple(point.values())) not in seen:
                        seen.add(key)
                        yield x, best.at(point)

        def rank(case: Case, finding: Finding, x: Term) -> tuple[float, float]:
            """Of two cases that are equally tight, the smaller leaves the others more room."""
            return tightness(finding)[1], abs(to_float(case.point[x]))  # type: ignore[arg-type]

        if found and found.left is not None and goal.op != "eq" and tightness(found)[1] > TIGHT:
            for x, case in islice(neighbours(), moves):
                if (here := self.hold(case, goal)) and rank(case, here, x) < rank(best, found, x):
                    best, found = case, here
                    if tightness(found)[1] <= TIGHT:
                        break

    def rounded(self, failure: Failure) -> Failure:
        """The same failure, with each number as round as it allows."""
        for x in [*reversed(failure.case.point), *failure.case.point]:
            for value in _rounder(x, failure.case):
                case = failure.case.at(failure.case.point | {x: value})
                try:
                    self.hold(case, failure.goal)
                except Failure as smaller:
                    failure = smaller
                    break
        return failure


def _rounder(x: Term, case: Case) -> Iterator[Real]:
    conditions = [condition for condition in case.conditions if x in condition.variables]
    for value in ROUND if x.sort in SCALARS else ():
        if value == case.point[x] or (value == 1 and case.point[x] == 0):
            return
        if suits(x, value) and satisfies(case.point | {x: value}, conditions):
            yield value


def _verified(case: Case) -> Case | str:
    """The case as it is printed, or else why it does not count."""
    try:
        checked = case.verified()
    except (InputError, *scalars.OPEN) as error:  # a number cannot be written down
        return f"no drawn case was verified ({reason(error)})"
    return f"no drawn case met {checked}" if isinstance(checked, Term) else checked


def _judged(case: Case, goal: Term) -> Finding:
    """The exact finding; or else, whether the two sides agree within the tolerance."""
    try:
        found = case.judge(goal)
    except scalars.OPEN as error:
        return Finding(goal, "unknown", reason=reason(error))
    if found.status == "unknown" and goal.op in ("eq", "le"):
        left, right = goal.args
        if left.sort in (*SCALARS, VECTOR):
            near = norm(left - right) ** 2 <= TOLERANCE**2 * (1 + norm(left) ** 2)
            if agreed := case.judge(near):
                return replace(agreed, left=None, right=None)
    return found
