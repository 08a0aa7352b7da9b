"""Hold a hypothesis or a claim against a tree of outcomes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from sgaproof.instances.checking import always, limits
from sgaproof.instances.deciding import settle
from sgaproof.instances.model.growth import Unbounded
from sgaproof.instances.model.meanings import (
    at_present,
    from_the_start,
    is_for_every_index,
    is_over_members,
)
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.model.valuation import Misfit
from sgaproof.kernel.signature import SCALARS, VECTOR
from sgaproof.kernel.syntax import implies
from sgaproof.kernel.terms import Term, bind, open_binder, variable
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Irrational, Real, Undecided, add, negate, sign, to_float
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.exact import Undefined
from sgaproof.semantics.frames import Frame, cases_of_all, holds

Status = Literal["violated", "unknown", "not_applicable", "confirmed"]
Bindings = dict[Term, Value]

CROWD = 40  # a check stops after the first index that has more outcomes
POINTS = 6  # in play, at which a hypothesis for all vectors is tried if no certificate is found
EVERYWHERE = "always"


@dataclass(frozen=True, repr=False)
class Finding:
    """What an instance shows of one formula. It is true if its `status` is "confirmed".

    The other statuses are "violated", "not_applicable" and "unknown", and `reason` explains them.
    `left` and `right` are the exact sides where it is violated, or else where it is tightest, at
    the `index`. `scope` is "always", or else says how far it was checked.

    >>> sga.Setting("a > 0").example(a=2).check("a**2 <= a")
    a**2 <= a: violated, 4 > 2
    """

    formula: Term
    status: Status
    left: Real | None = None
    right: Real | None = None
    index: int | None = None
    scope: str = ""
    reason: str = ""
    label: str = ""
    _index_name: str = "k"
    _undefined: bool = False

    @property
    def _always(self) -> bool:
        """Whether it is confirmed at every index and at every point."""
        return self.status == "confirmed" and self.scope == EVERYWHERE

    @property
    def slack(self) -> float | None:
        """The right side over the left, if neither is negative; 1 where the bound is attained."""
        if self.left is None or self.right is None:
            return None
        left, right = to_float(self.left), to_float(self.right)
        if left == right:
            return 1.0
        return None if min(left, right) < 0 else right / left if left else float("inf")

    @property
    def sides(self) -> str:
        """The comparison at its numbers, such as "2/9 < 4/3 at k = 6"."""
        place = "" if self.index is None else f"at {self._index_name} = {self.index}"
        if self.left is None or self.right is None:
            return place
        relation = "~"  # too close to tell apart
        with suppress(Undecided):
            relation = "=><"[sign(add(self.left, negate(self.right)))]
        return f"{shown(self.left)} {relation} {shown(self.right)} {place}".strip()

    @property
    def _detail(self) -> str:
        confirmed = self.status == "confirmed"
        slack = f"slack {self.slack:.4g}" if confirmed and self.slack is not None else ""
        sides = self.sides if self.left is not None or not confirmed else ""
        scope = "" if self.scope == EVERYWHERE and self.left is not None else self.scope
        return ", ".join(filter(None, [slack, sides, self.reason])) + (scope and f" ({scope})")

    def __bool__(self) -> bool:
        return self.status == "confirmed"

    def __repr__(self) -> str:
        joint = ", " if self._detail[:1].strip() else ""
        return f"{self.label or self.formula}: {self.status}{joint}{self._detail}"


def shown(x: Real) -> str:
    """Exactly if that is short, and else to six digits."""
    if isinstance(x, Fraction) and (x.numerator * x.denominator).bit_length() < 40:
        return str(x)
    return str(x) if isinstance(x, Irrational) and len(str(x)) < 14 else f"{to_float(x):.6g}..."


def tightness(finding: Finding) -> tuple[bool, float]:
    """Least for a violation, and then for the least relative gap; 0 <= 0 says nothing."""
    if finding.left is None or finding.right is None:
        return bool(finding), 2.0
    left, right = to_float(finding.left), to_float(finding.right)
    return bool(finding), (right - left) / (abs(left) + abs(right)) if left or right else 1.5


def _at(tree: Tree, formula: Term, bindings: Bindings) -> Finding:
    """A formula at one index, on every outcome."""
    frame = Frame(tree, None, bindings)
    if formula.op == "and" and formula.args:
        return min((_at(tree, part, bindings) for part in formula.args), key=tightness)
    if formula.op == "implies" and not formula.args[0].random:
        if settle(frame(formula.args[0])):
            return _at(tree, formula.args[1], bindings)
        return Finding(formula, "confirmed")
    if is_over_members(formula) and (members := cases_of_all(frame, formula)):
        return min((_at(tree, one, bindings) for one in members), key=tightness)
    with suppress(Undecided, Unbounded):
        fault = limits.fault(tree, formula, bindings)
        return Finding(formula, "violated" if fault else "confirmed", reason=fault)
    if formula.op in ("limsup_le", "tends_to") and not formula.random:
        return _of_a_limit(tree, formula, frame)
    compared = formula.op in ("lt", "le", "eq") and formula.args[0].sort in SCALARS

    def observe(outcome: object) -> tuple[Value, ...]:
        here = Frame(tree, outcome, bindings)
        return here(formula), *(map(here, formula.args) if compared else ())

    seen = dict.fromkeys(tree.values(observe))
    findings = (
        Finding(formula, "confirmed" if settle(truth) else "violated", *_numbers(sides))
        for truth, *sides in seen
    )
    return min(findings, key=tightness)


def _of_a_limit(tree: Tree, formula: Term, frame: Frame) -> Finding:
    """A limit that is not random, beside its bound or its stated value."""
    stated, is_bound = frame(formula.args[1]), formula.op == "limsup_le"
    try:
        limit = tree.limit_of(formula.args[0], frame.bindings)
    except Unbounded as endless:
        if is_bound and not endless.upward:
            return Finding(formula, "confirmed")
        return Finding(formula, "violated", reason=reason(endless))
    true = settle(scalars.compare("le", limit, stated) if is_bound else arrays.equal(limit, stated))
    sides = [limit, stated] if is_bound or not (true or isinstance(limit, tuple)) else []
    return Finding(formula, "confirmed" if true else "violated", *_numbers(sides))


def _numbers(sides: list[Value]) -> tuple[Real | None, Real | None]:
    numeric = sides and not any(isinstance(side, Term) for side in sides)
    return (sides[0], sides[1]) if numeric else (None, None)


def along(
    tree: Tree,
    formula: Term,
    indices: Iterable[int],
    applies: Callable[[int], bool] = lambda index: True,
    bindings: Mapping[Term, Value] = {},
    misfit: Status = "unknown",
) -> Finding:
    """A formula at each index, until it fails or the outcomes grow too many.

    Its status is `misfit` if it needs a symbol to take a value that the symbol cannot.
    """
    k, found = tree.model.index, list[Finding]()
    timed = k in formula.variables
    try:
        for index in indices:
            tree.visited = 0
            if applies(index):
                here = _at(tree, formula, {**bindings, k: Fraction(index)})
                found.append(replace(here, index=index if timed else None))
                if not here or not timed or tree.visited > CROWD:
                    break
    except Misfit as error:
        return Finding(formula, misfit, reason=reason(error))
    except scalars.OPEN as error:
        if (undefined := isinstance(error, Undefined)) or not found:
            return Finding(formula, "unknown", reason=reason(error), _undefined=undefined)
    if not found:
        why = f"no {k} that was tried meets its conditions"
        return Finding(formula, "not_applicable", reason=why)
    first, last = found[0].index, found[-1].index
    scope = f"{k} = {first}" + f" to {last}" * (first != last) if timed else EVERYWHERE
    # The start often attains a bound by its form alone, so a later index says more.
    telling = [one for one in found if not one or one.index or one.left != one.right] or found
    worst = min(telling, key=tightness)
    return replace(worst, formula=formula, scope=scope if worst else "", _index_name=k.name)


def reason(error: Exception) -> str:
    """Why an evaluation failed, in words."""
    if isinstance(error, Undefined):
        return f"{error.term} is undefined"
    if isinstance(error, RecursionError):
        return "its definitions are nested too deeply"
    if isinstance(error, Unbounded):
        return "it grows without bound"
    return str(error) or "two numbers are too close to tell apart"


def claim(
    tree: Tree, formula: Term, conditions: Sequence[Term], indices: Sequence[int], onward: bool
) -> Finding:
    """At the indices that meet the conditions; with `onward`, also at later ones where it shows."""
    k, conditions = tree.model.index, [*conditions, *always.conditions_of(formula)]

    def applies(index: int) -> bool:
        return all(holds(tree, h, {k: Fraction(index)}) for h in conditions)

    found = along(tree, formula, indices, applies)
    if found.status == "unknown" and is_for_every_index(formula, k) and any(map(applies, indices)):
        found = claim(tree, open_binder(formula, k), [], indices, False)
        return replace(found, formula=formula)
    if not found or not onward or found.scope == EVERYWHERE:
        return found
    guarded = implies(*conditions, formula)
    if always.holds_from(tree, guarded, 0):
        return replace(found, scope=EVERYWHERE)
    if (late := _late_failure(tree, guarded)) is None:
        late = failure_in_the_limit(tree, formula, conditions)
    return found if late is None else replace(late, formula=formula)


def _late_failure(tree: Tree, formula: Term) -> Finding | None:
    index = always.failing_index(tree, formula)
    found = None if index is None else along(tree, formula, [index])
    return found if found is not None and found.status == "violated" else None


def failure_in_the_limit(tree: Tree, formula: Term, conditions: Sequence[Term]) -> Finding | None:
    """A bound fails at every large index if the limits or the rates of its sides break it."""
    k = tree.model.index
    while formula.op == "implies" and not formula.args[0].random:
        formula = formula.args[1]
    if formula.op not in ("lt", "le", "eq") or formula.args[0].sort not in SCALARS:
        return None
    first = max(always.least_index(tree, conditions) or 0, 0)
    if formula.random or not all(always.holds_from(tree, h, first) for h in conditions):
        return None
    with suppress(*scalars.OPEN):
        with suppress(Unbounded):
            sides = [tree.limit_of(bind("lambda", k, x)) for x in formula.args]
            if scalars.compare("eq" if formula.op == "eq" else "le", *sides) is False:
                where = f"in the limit, and so at every large {k}"
                return Finding(formula, "violated", *_numbers(sides), reason=where)
            if scalars.compare("eq", *sides) is not True:
                return None
        if not limits.holds_late(tree, formula):
            return Finding(formula, "violated", reason=f"at every large {k}, by its leading terms")
    return None


def hypothesis(tree: Tree, assumed: Term, steps: int) -> Finding:
    """At every index and in every state if that can be shown; else on the first steps."""
    if always.holds_always(tree, assumed, thorough=False):
        return Finding(assumed, "confirmed", scope=EVERYWHERE)
    found = _on_first_steps(tree, from_the_start(assumed), steps)
    if found.status == "violated" and from_the_start(assumed) is assumed:
        return replace(found, formula=assumed)
    if always.holds_always(tree, assumed):
        return Finding(assumed, "confirmed", scope=EVERYWHERE)
    if found.status in ("violated", "not_applicable") or found.scope == EVERYWHERE:
        return Finding(assumed, "unknown", reason="it was neither shown nor refuted")
    return replace(found, formula=assumed)


def _on_first_steps(tree: Tree, assumed: Term, steps: int) -> Finding:
    k = tree.model.index
    few = is_over_members(assumed) and cases_of_all(Frame(tree, None), assumed) is not None
    formula = open_binder(assumed, k) if is_for_every_index(assumed, k) and not few else assumed
    first = always.least_index(tree, always.conditions_of(formula))
    with suppress(*scalars.OPEN):
        if first is None and formula is not assumed and not holds(tree, assumed):
            early = along(tree, formula, [*range(steps + 1), *range(-1, -steps - 1, -1)])
            other = Finding(assumed, "violated", reason=f"at some {k} past those that were tried")
            return early if early.status == "violated" else other
    indices = range(first or 0, (first or 0) + steps + 1)
    found = along(tree, formula, indices, misfit="violated")
    if found.status == "unknown":
        with suppress(*scalars.OPEN):
            found = _sampled(tree, at_present(assumed, k), steps)
    late = _late_failure(tree, formula) if k in formula.variables else None
    return found if late is None or found.status == "violated" else late


def _points_in_play(tree: Tree, steps: int) -> Bindings:
    """The named vectors, and the first states."""
    frame, size = Frame(tree, None), tree.dimension
    points = [frame(var) for var in tree.model.meanings if var.sort == VECTOR and not var.random]
    points = [point for point in points if point not in arrays.identity(size)[1:]]
    with suppress(*scalars.OPEN):
        for time in range(steps + 1):
            if len(set(points)) < POINTS:
                states = (zip(tree.slots, state, strict=True) for _, state in tree.states(time))
                points += [v for pairs in states for (x, _), v in pairs if x.sort[1] == VECTOR]
    chosen = list(dict.fromkeys([*points, (Fraction(-2),) * size]))[:POINTS]
    return {variable(f"_point{i}", VECTOR): point for i, point in enumerate(chosen)}


def _sampled(tree: Tree, formula: Term, steps: int) -> Finding:
    """At the points in play, less those where two enclosures are too close to tell apart."""
    points = _points_in_play(tree, steps)
    cases = list(_at_points(formula, list(points)))
    if not cases[1:]:
        raise Undecided
    found = [along(tree, case, range(min(steps, 1) + 1), bindings=points) for case in cases]
    decided = [one for one in found if one.status != "unknown"]
    if 2 * len(decided) <= len(found):
        raise Undecided
    worst = min(decided, key=tightness)
    scope = "" if worst.scope == EVERYWHERE else f"{worst.scope}, "
    return replace(worst, scope=f"{scope}at the points in play") if worst else worst


def _at_points(formula: Term, points: list[Term]) -> Iterator[Term]:
    """Consequences of a formula: "for all vectors" is taken at some points only."""
    if formula.op == "forall" and formula.data[0] == VECTOR:
        for point in points:
            yield from _at_points(open_binder(formula, point), points)
    elif formula.op == "implies":
        yield from (implies(formula.args[0], case) for case in _at_points(formula.args[1], points))
    else:
        yield formula
