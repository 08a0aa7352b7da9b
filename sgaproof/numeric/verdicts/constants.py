"""Results that speak of a model through its constants, such as its curvature and its noise.

The key of a number is a term, or its text as for `Result.evaluate`. The key "norm" stands for every
norm, and "trace" for every trace. A symbol that has a default takes that.
"""

import math
from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from sgaproof.errors import InputError
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.syntax import E
from sgaproof.kernel.terms import Term, substitute, subterms
from sgaproof.numeric.engine import schedules
from sgaproof.numeric.engine.model import Line, Model
from sgaproof.numeric.engine.schedules import Harmonic
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.verdicts.bounds import Bound, Settling, in_words
from sgaproof.numeric.verdicts.valuation import EARLIER, LOWER, MomentBound, Valuation
from sgaproof.proof.engine.logic import at, replace
from sgaproof.proof.evaluation import conditions_of, quantities
from sgaproof.proof.result import Result
from sgaproof.semantics import floating
from sgaproof.semantics.algebraic import Undecided, to_float
from sgaproof.semantics.exact import Evaluation, Undefined

Values = Mapping[Any, Any]

_conditions = lru_cache(maxsize=256)(conditions_of)
_quantities = lru_cache(maxsize=4096)(quantities)


def _with_defaults(result: Result, term: Term, values: Values) -> Term:
    """A parameter that has no value, such as b, is replaced by its default."""
    for symbol, default in reversed(result._setting._defaults.items()):
        if symbol in term.variables and symbol not in values and symbol.name not in values:
            term = _substituted(term, symbol, default)
    return term


@lru_cache(maxsize=4096)
def _substituted(term: Term, symbol: Term, value: Term) -> Term:
    return substitute(term, {symbol: value})


@lru_cache(maxsize=4096)
def _with_expanded_divisors(term: Term) -> Term:
    """A divisor such as 1 - (1 - 2*mu*nu) would lose its digits at a small step."""
    divisors = (part.args[1] for part in subterms(term) if part.op == "div" and not part.loose)
    return replace(term, {divisor: canonical(divisor) for divisor in divisors})


def _point(term: Term, values: Values) -> dict[Term, Any]:
    """The number for each parameter, moment or norm in a term; None if it has none."""
    every = {op: values.get(op) for op in ("norm", "trace")}
    named = _quantities(term).items()
    return {part: values.get(part, values.get(text, every.get(part.op))) for text, part in named}


def _exactly(term: Term, values: Values) -> Evaluation | None:
    """The numbers as typed, so that 0.1 is 1/10. None if one that the term needs is missing."""
    point = _point(term, values)
    if None in point.values():
        return None
    return Evaluation({part: Fraction(str(number)) for part, number in point.items()})


def approximate(result: Result, values: Values, term: Term | None = None) -> Any:
    """A result's formula, or another `term`, in double precision and on arrays too.

    Unlike `Result.evaluate` it checks no hypothesis, and ignores the `values` that it does not use.
    """
    term = _with_defaults(result, result.term if term is None else term, values)
    term = _with_expanded_divisors(term)
    point = _point(term, values)
    for part in (part for part, number in point.items() if number is None):
        raise InputError(f"a value is needed for {result.text(part)}")
    return floating.value(term, point)


def _holds(formula: Term, evaluation: Evaluation) -> bool:
    """Exactly; but an equation between computed constants can hold only up to their rounding."""
    if formula.op != "eq":
        return evaluation.holds(formula)
    left, right = formula.args
    return evaluation.holds(abs(left - right) * 10**12 <= abs(right))


def _unmet(result: Result, values: Values) -> str:
    """The parameters that have no number, or else the hypothesis that the numbers fail."""
    point = _point(_with_defaults(result, result.term, values), values)
    if missing := [part.name for part, x in point.items() if x is None and part.op == "var"]:
        return f"a value is needed for {', '.join(missing)}"
    for condition in _conditions(result):
        formula = _with_defaults(result, condition, values)
        try:
            holds = (evaluation := _exactly(formula, values)) is None or _holds(formula, evaluation)
        except Undefined:
            holds = False
        if not holds:
            return f"these values fail the hypothesis {result.text(condition)}"
    return ""


class Constants(Valuation):
    """A model's constants, as the values of the parameters in results about its error.

    The hypotheses on numbers are checked exactly. That the model meets those on functions and
    laws, and that the bounded quantity is a power of its error, is the word of the subclass.
    """

    scale = 1  # the squared error, over the quantity that the results bound
    curves: tuple[str, ...]  # the labels that a plot draws beside the learning curve
    of_excess: Collection[str] = ()  # the labels that speak of the excess risk
    needs: tuple[str, ...] = ()  # the constants without which no result applies

    def __init__(self, model: Model, schedule: schedules.Schedule, steps: int) -> None:
        self.model, self.schedule = model, schedule
        self.mu, self.index = schedules.values(schedule, steps), np.arange(steps)
        self.start = model.initial_error

    @abstractmethod
    def parameters(self, result: Result) -> dict[str, Any]:
        """The numbers for a result's parameters, by name."""

    @abstractmethod
    def sizes(self) -> tuple[float, float, float]:
        """The power of the additive noise, and the least and the largest curvature.

        They only choose the states to try, and estimate how long a run needs to settle.
        """

    @abstractmethod
    def bounds_of(self, label: str) -> list[Bound]:
        """The bounds that one of them gives."""

    @abstractmethod
    def contraction(self) -> Any:
        """The factor by which each step shrinks the mean-square error, at the least."""

    @cached_property
    def is_finite(self) -> bool:
        """Whether none of the model's constants has overflowed."""
        return all(np.isfinite(x).all() for x in self.model.constants.values())

    def refusal(self) -> str:
        """What keeps the model from every result in the table, if anything does."""
        if self.model.length:
            return "it assumes independent rows, and these are in file order"
        if not (self.is_finite and math.isfinite(self.start * self.start)):
            return "the fourth powers of the model's numbers overflow; rescale it"
        missing = [name for name in self.needs if name not in self.model.constants]
        return f"the model does not state {', '.join(missing)}" if missing else ""

    def all_bounds(self, labels: Collection[str] | None) -> list[Bound]:
        wanted = [*self.table()] if labels is None else [x for x in self.covers() if x in labels]
        if wanted and (failed := self.refusal()):
            return [Bound(label, outside=failed) for label in wanted]
        with np.errstate(all="ignore"):
            return [bound for label in wanted for bound in self.bounds_of(label)]

    def learning_bounds(self) -> list[Line]:
        """The printed bound on the whole curve of the second moment."""
        found = self.all_bounds(self.table().keys() & self.curves)
        curves = (bound for bound in found if not bound.model and not bound.outside)
        return [Line("printed", f"bound ({bound.label})", bound.values) for bound in curves]

    def _values(self, result: Result, i: Any, mu: Any) -> dict[Any, Any]:
        return {**self.parameters(result), result._setting.index: i, result._setting.step: mu}

    def _step_to_try(self, result: Result) -> int:
        """The largest step; or the last, for a result that holds only at some indices."""
        k = result._setting.index
        late = any(k in h.variables and h is not (k >= 0) for h in result._context)
        return len(self.mu) - 1 if late else int(self.mu.argmax())

    def unmet(self, result: Result, i: int | None = None) -> str:
        i, schedule = self._step_to_try(result) if i is None else i, self.schedule
        mu = Fraction(str(schedule.tau)) / (i + 1) if isinstance(schedule, Harmonic) else self.mu[i]
        failed = _unmet(result, self._values(result, i, mu))
        if failed and mu >= (ceiling := self.ceiling(result)) * (1 - 1e-12) > 0:
            return f"{failed}; the step must be below {ceiling:.4g}"
        return failed

    def ceiling(self, result: Result) -> float:
        """The least step-size that fails a hypothesis `a*mu < b`, for numbers a and b."""
        values, step, found = self.parameters(result), result._setting.step, [math.inf]
        sizes: Values = {**values, step: np.array([1.0, 2.0])}
        for condition in (h for h in result._context if h.op in ("lt", "le")):
            low, high = condition.args
            given = all(x is not None for x in _point(condition, sizes).values())
            if given and step in low.variables - high.variables:
                once, twice = approximate(result, sizes, low)
                if twice == 2 * once > 0:
                    found.append(float(approximate(result, values, high) / once))
        return min(found)

    def exact(self, result: Result, mu: float) -> float:
        """A result's formula without cancellation, at a step-size that meets its hypotheses."""
        term = _with_defaults(result, result.term, values := self._values(result, 0, mu))
        evaluation = _exactly(term, values)
        assert evaluation is not None
        return value if (value := to_float(evaluation.scalar(term))) < 1e300 else math.inf

    def numbers(
        self, claim: MomentBound, earlier: Any = 0, lower: Any = 0, step: Any = None, **given: Any
    ) -> Array:
        """At one `step`, or at all. What is `given` replaces the parameters of those names."""
        i = self.index if step is None else step
        S = claim.result._setting
        first = int(S.now is S.index) - claim.ahead  # the index that speaks of the first update
        values = self._values(claim.result, i + first, self.mu[i]) | given
        values |= {EARLIER: earlier / self.scale, LOWER: lower}
        start = at(E(claim.quantity), S.index, at(S.now, S.index, 0))
        values[start] = self.known_means(claim)[0] / self.scale
        bound = approximate(claim.result, values, claim.bound)
        return np.asarray(self.scale * bound + np.zeros(np.shape(i)))

    def known_means(self, claim: MomentBound) -> Array:
        return np.array([self.start * self.start if claim.order == 4 else self.start])

    @cached_property
    def states(self) -> dict[str, Model]:
        """The model at the target, at the start, and near and far where bounds may be tight."""
        model, noise = self.model, math.sqrt(self.sizes()[0]) or 1
        radii = noise * math.sqrt(self.mu.max()), 100 * (math.sqrt(self.start) or noise)
        states = {"the target": model.centre, "the start": model.state}
        for k, way in enumerate(model._directions(), start=1):
            states |= {f"{r:.3g} away in direction {k}": model.centre + r * way for r in radii}
        return {place: model._started_at(state) for place, state in states.items()}

    def at_fixed_states(self, claim: MomentBound) -> list[Bound]:
        label, order, i = claim.result.label, claim.order, self._step_to_try(claim.result)
        squared = np.array([model.initial_error for model in self.states.values()])
        values = self.numbers(claim, squared ** (order // 2), lower=squared, step=i)
        return [
            Bound(label, [value], order, model=model, mu=self.mu[i], place=f"one step from {place}")
            for (place, model), value in zip(self.states.items(), values, strict=True)
        ]

    def in_the_limit(self, claim: MomentBound, recursions: Sequence[Result]) -> list[Bound]:
        result, schedule = claim.result, self.schedule
        if not isinstance(schedule, Harmonic if claim.kind == "rate" else float):
            return [Bound(result.label, outside="it speaks of other step-sizes")]
        decay = 2 * schedule.tau * self.sizes()[1] - 1 if isinstance(schedule, Harmonic) else None
        rates = [self.coefficients(recursion)[0] for recursion in recursions]
        settling, excess = None, result.label in self.of_excess
        if excess and not self.model._excess():
            return [Bound(result.label, outside=f"there is no excess risk: {self.model.no_cost}")]
        # The excess risk lies between these multiples of the squared error.
        low, high = (x / 2 for x in self.sizes()[1:]) if excess else (1, 1)
        with suppress(Undecided):  # its numbers overflow
            envelope = high * self.unroll(*recursions)[-1]
            settling = Settling(rates, high * self.start, envelope, low * self._low_level, decay)
        if claim.around is None:
            limit, around = self.exact(result, self.mu[0]), None
        else:
            limit, around = (self.level(result, x, self.mu[0]) for x in (claim.bound, claim.around))
        more: dict[str, Any] = {"settling": settling, "around": around, "excess": excess}
        return [Bound(result.label, order=claim.order, limit=limit, **more)]

    def level(self, result: Result, term: Term, mu: Any) -> Any:
        """A term of a result on the steady state, at some step-sizes. It checks no hypothesis."""
        # A real result speaks of the cost of a complex model over h.
        scale = self.model.h if result.label in self.of_excess else self.scale
        return scale * approximate(result, self._values(result, 0, mu), term)[()]

    @cached_property
    def _low_level(self) -> float:
        """The second moment at which the last step-size would settle, or a low estimate of it."""
        model, mu, (power, _, steepest) = self.model, self.mu[-1], self.sizes()
        if (level := model.steady_state(mu)) is not None and level < math.inf:
            return level / (2 if callable(self.schedule) else 1)
        # The noise of one step at the target, as it builds up along the steepest direction.
        noise = min([mu**2 * power, *model._started_at(model.centre).exact_moments(mu, 1)])
        return float(noise / (4 * mu * steepest))

    def advice(self) -> str:
        if self.refusal():
            return ""
        settling = Settling([self.contraction()], self.start, math.inf, self._low_level)
        # Without noise, a run has settled once the error is tiny.
        needed = settling.steps_needed(self._low_level or 1e-12 * self.start or 1)
        return (needed > len(self.mu)) * (
            f"With the default mu = {self.schedule:g}, the run needs {in_words(needed)} to be sure "
            "to settle. Give more steps, or a larger mu, which fewer bounds may cover."
        )
