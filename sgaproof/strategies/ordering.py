"""An order in which to draw variables, so that each finds its interval nonempty.

Variables are eliminated from the last to the first. One that is bounded linearly hands on to the
earlier ones the condition that its floors lie below its ceilings (Fourier-Motzkin).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product

from sgaproof.kernel.signature import COMPARISONS, INT, SCALARS, VECTOR
from sgaproof.kernel.syntax import ZERO, add_up, ne
from sgaproof.kernel.terms import Term, as_term, substitute, subterms
from sgaproof.search.certify import find_certificate

MAX_PAIRS = 16


@dataclass
class Step:
    """A variable, and the conditions on it that mention only itself and earlier ones."""

    var: Term
    conditions: list[Term]
    solution: Term | None = None  # where an equation gives its value
    floors: list[tuple[Term, bool]] = field(default_factory=list)  # and whether each is strict
    ceilings: list[tuple[Term, bool]] = field(default_factory=list)
    slopes: list[Term] = field(default_factory=list)  # the signs that those rest on
    obstacles: int = 0  # the conditions that might leave it no value

    def cost(self) -> tuple[int, int]:
        if self.solution is not None:
            return -1, self.var.sort == INT
        pairs = product(self.floors, self.ceilings)
        # A vector has room to dodge a condition where a scalar has none.
        risk = self.obstacles * (2 if self.var.sort == VECTOR else 3)
        return risk, sum(bool(a.variables and b.variables) for (a, _), (b, _) in pairs)

    def consequences(self) -> list[Term]:
        if self.solution is not None:
            value = {self.var: self.solution}
            others = [c for c in self.conditions[1:] if self.var.sort != INT]
            return self.slopes + [substitute(c, value) for c in others]
        pairs = list(product(self.floors, self.ceilings))[:MAX_PAIRS]
        return self.slopes + [a < b if s or t else a <= b for (a, s), (b, t) in pairs]


def plan(variables: Sequence[Term], conditions: Sequence[Term]) -> list[Step]:
    @cache
    def sign(slope: Term) -> int:
        signs = [(1, 0 < slope), (-1, slope < 0)]
        return next((s for s, claim in signs if _follows(claim, conditions)), 0)

    left, remaining, steps = list(variables), list(conditions), []
    while left:
        step = min((_step(x, remaining, sign) for x in reversed(left)), key=Step.cost)
        steps.append(step)
        left.remove(step.var)
        remaining = [c for c in remaining if step.var not in c.variables]
        for handed_on in step.consequences():
            if _is_algebraic(handed_on) and not _follows(handed_on, remaining):
                remaining.append(handed_on)
    return steps[::-1]


def _is_algebraic(formula: Term) -> bool:
    """Any other condition costs more to solve than a fresh attempt does."""
    return not any(part.op in ("exp", "log", "power") for part in subterms(formula))


def _follows(goal: Term, facts: Sequence[Term]) -> bool:
    return find_certificate(facts if goal.variables else [], goal, effort=0) is not None


def _step(var: Term, conditions: list[Term], sign: Callable[[Term], int]) -> Step:
    step = Step(var, [c for c in conditions if var in c.variables])
    for condition in step.conditions:
        if condition.op == "ne":
            continue
        gap = condition.args[1] - condition.args[0] if condition.op in COMPARISONS else None
        slope = None if gap is None else slope_in(gap, var)
        if gap is None or slope is None or not (condition.op == "eq" or sign(slope)):
            step.obstacles += not (len(condition.variables) == 1 or _names_a_power(condition, var))
            continue
        end = -substitute(gap, {var: ZERO[var.sort]}) / slope
        if condition.op == "eq" and sign(slope):
            others = [c for c in step.conditions if c is not condition]
            return Step(var, [condition, *others], solution=end, slopes=[ne(slope, 0)])
        if condition.op == "eq":
            step.obstacles += 1
        else:
            (step.floors if sign(slope) > 0 else step.ceilings).append((end, condition.op == "lt"))
            step.slopes.append(0 < slope if sign(slope) > 0 else slope < 0)
    return step


def _names_a_power(condition: Term, var: Term) -> bool:
    """Whether it reads var**n == ..., or bounds var**n or the norm of var by the others."""
    if condition.op not in COMPARISONS:
        return False
    own, other = sorted(condition.args, key=lambda side: var not in side.variables)
    while own.op in ("pow", "norm", "abs"):
        own = own.args[0]
    return own is var and var not in other.variables


@cache
def slope_in(term: Term, var: Term) -> Term | None:
    """The scalar a, free of the variable, if the term is a*var + b."""
    if var not in term.variables:
        return as_term(0)
    if term is var:
        return as_term(1)
    if (term.sort == VECTOR) != (var.sort == VECTOR):
        return None
    moving = [arg for arg in term.args if var in arg.variables]
    slopes = [slope for arg in moving if (slope := slope_in(arg, var)) is not None]
    if len(slopes) < len(moving):
        return None
    match term.op, term.args:
        case "add", _:
            return add_up(slopes)
        case "neg", _:
            return -slopes[0]
        case "mul", factors if len(moving) == 1:
            [other] = (factor for factor in factors if factor is not moving[0])
            return other * slopes[0] if other.sort in SCALARS else None
        case "div", [_, bottom] if var not in bottom.variables:
            return slopes[0] / bottom
    return None
