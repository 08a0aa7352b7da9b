"""Holding a clause against a drawn case, and saying what failed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import product

from hypothesis import strategies as st

from sgaproof.instances.deciding import decide
from sgaproof.kernel.signature import COMPARISONS, OPERATOR, VECTOR
from sgaproof.kernel.syntax import implies
from sgaproof.kernel.terms import Term, bind
from sgaproof.proof.result import Result
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Irrational, Undecided
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.exact import Undefined
from sgaproof.semantics.frames import Frame
from sgaproof.strategies.cases import Beyond, Case, Path
from sgaproof.strategies.clauses import Clause, is_bound, is_running_index
from sgaproof.strategies.describing import describe, shown
from sgaproof.strategies.roles import Roles, parts

FURTHER = 8  # indices past the last step at which constants are checked, before a failure counts
DIGITS = 60  # sides with exp or log count as equal if they agree this far


class Trial:
    """One drawn case, and the verdicts on it."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self._met: dict[Term, bool] = {}

    def __repr__(self) -> str:
        return f"<{'; '.join(describe(self.case))}>"

    def unmet(self, clause: Clause) -> Term | None:
        """A hypothesis that is not seen to hold. "For all x" is tried at drawn points."""
        for hypothesis in clause.given:
            if hypothesis not in self._met:
                self._met[hypothesis] = self._meets(hypothesis, thoroughly=False)
            if not self._met[hypothesis]:
                return hypothesis
        return None

    def holds(self, clause: Clause, must_be_defined: bool = False) -> bool:
        """Whether the clause was put to the test. If it fails, this raises an AssertionError."""
        if self.unmet(clause) is not None:
            return False
        try:
            wrong = [p for _, p in self.case.paths() if not _true(self.case.frame(p), clause.goal)]
        except Undecided:
            return False
        except Undefined as error:
            if must_be_defined:
                lines = [f"{error.term} is undefined", *describe(self.case)]
                raise AssertionError("\n  ".join(lines)) from None
            return False
        if wrong and all(self._meets(h, thoroughly=True) for h in clause.given):
            raise AssertionError(self._report(clause.goal, wrong[0]))
        return not wrong

    def _meets(self, hypothesis: Term, thoroughly: bool) -> bool:
        try:
            return all(self._at_each_index(part, thoroughly) for part in parts(hypothesis))
        except (Undecided, Undefined):
            return False

    def _at_each_index(self, clause: Clause, thoroughly: bool) -> bool:
        formula, indices = _closed(clause, thoroughly)
        paths = [path for _, path in self.case.paths()] if formula.random else [None]
        stop = self.case.horizon + (FURTHER if thoroughly and not formula.random else 0)
        for values in product(range(-1, stop), repeat=len(indices)):
            bindings = dict(zip(indices, map(Fraction, values), strict=True))
            try:
                if not all(_true(Frame(self.case, path, bindings), formula) for path in paths):
                    return False
            except Beyond:
                continue
        return True

    def _report(self, goal: Term, path: Path) -> str:
        frame = self.case.frame(path)
        lines = [f"this fails: {goal}", *describe(self.case, path if goal.random else None)]
        if goal.op in COMPARISONS:
            left, right = (shown(frame(side)) for side in goal.args)
            lines += [f"left side:  {left}", f"right side: {right}"]
        return "\n  ".join(lines)


@cache
def _closed(clause: Clause, thoroughly: bool) -> tuple[Term, list[Term]]:
    """The clause as a formula, and its indices. To be thorough, its points are bound again."""
    formula = implies(*clause.given, clause.goal)
    bound = sorted((x for x in formula.variables if is_bound(x)), key=str)
    has_sequences = any(isinstance(var.sort, tuple) for var in formula.variables)
    indices = [var for var in bound if is_running_index(var) and has_sequences]
    for var in bound:
        if var not in indices and (thoroughly or is_running_index(var)):
            formula = bind("forall", var, formula)
    return formula, indices


def _true(frame: Frame, formula: Term) -> bool:
    if formula.op == "implies":
        return not _true(frame, formula.args[0]) or _true(frame, formula.args[1])
    try:
        return decide(frame(formula))
    except Undecided:
        if formula.op not in ("eq", "le"):
            raise
        left, right = (arrays.entries(frame(side)) for side in formula.args)
        if all(map(_agree, left, right)):
            return True
        raise


def _agree(a: Value, b: Value) -> bool:
    gap = scalars.minus(a, b)
    if not isinstance(gap, Irrational):
        return bool(gap == 0)
    size = abs(a.low if isinstance(a, Irrational) else a)
    return bool(max(abs(gap.low), abs(gap.high)) * 10**DIGITS <= max(size, 1))


def trials(
    clauses: Sequence[Clause],
    dimensions: Sequence[int] = (1, 2, 3),
    lag: int = 0,
    fixed: Mapping[Term, Value] = {},
    hints: Sequence[Term] = (),
) -> st.SearchStrategy[Trial]:
    """Cases for clauses whose hypotheses can hold together. `hints` only guide the drawing."""
    hypotheses = dict.fromkeys(h for clause in clauses for h in clause.given)
    roles = Roles([*hints, *hypotheses], [clause.goal for clause in clauses], set(fixed))
    spatial = any(word in str(x.sort) for x in roles.symbols for word in (VECTOR, OPERATOR))

    @st.composite
    def drawn(draw: st.DrawFn) -> Trial:
        dimension = draw(st.sampled_from(dimensions)) if spatial else dimensions[0]
        return Trial(Case(draw, roles, dimension, lag, fixed))

    return drawn()


def lag_of(result: Result) -> int:
    """1 if the noise at index i is fresh for past(i - 1), and 0 if it is for past(i)."""
    return int(result.setting.now is not result.setting.index)
