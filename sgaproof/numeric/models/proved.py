"""The update of a setting, at an instance, as a model that the engine runs."""

from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from math import prod
from typing import Any, NamedTuple

import numpy as np

from sgaproof.errors import InputError, LimitError
from sgaproof.instances.checking.findings import reason
from sgaproof.instances.deciding import proves
from sgaproof.instances.instance import Instance
from sgaproof.instances.model.meanings import Draw, Meaning, draws_in, signature, terms_in
from sgaproof.instances.model.tables import is_table
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.model.valuation import ANY, Outcome, Unplaced, index_of
from sgaproof.kernel import normal
from sgaproof.kernel.signature import INT, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import add_up, if_else, implies, maximum, norm, total
from sgaproof.kernel.terms import Term, fresh, subterms, variable
from sgaproof.numeric.engine import schedules
from sgaproof.numeric.inputs import Array
from sgaproof.numeric.laws import Finite, Gaussian, Law, Uniform
from sgaproof.numeric.models.custom import Update
from sgaproof.semantics import arrays
from sgaproof.semantics.algebraic import Undecided, to_float
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.exact import Undefined
from sgaproof.semantics.floating import Program
from sgaproof.semantics.frames import Frame
from sgaproof.semantics.scalars import symbolic
from sgaproof.semantics.spaces import FAR, Undrawn

STEP = variable("_step")
MOMENT_ROOM = 5_000_000  # products that a curve of exact moments may take


class Sampled(NamedTuple):
    """A draw that the engine makes: its value, or else the number of its option."""

    value: Value
    numbered: bool = False


class _OneStep(Tree):
    """One step from a state of symbols, in which each draw is a symbol too."""

    def chosen(self, draw: Draw, choice: Any, frame: Frame) -> Value:
        if not isinstance(choice, Sampled):
            return super().chosen(draw, choice, frame)
        if not choice.numbered:
            return choice.value

        def among(low: int, high: int) -> Value:
            if high - low == 1:
                return self.evaluate(draw.options[low], frame)
            middle = (low + high) // 2
            early, halves = choice.value < middle, (among(low, middle), among(middle, high))
            return arrays.entrywise(lambda a, b: if_else(early, symbolic(a), symbolic(b)), *halves)

        return among(0, len(draw.options))

    def _places(self, time: int) -> list[tuple[Term, int]]:
        """The sequences that are not random, and the indices at which the state holds them."""
        return [(x, time + self.model.recursions[x].shift - 1 - back) for x, back in self.sequences]

    def fixed(self, time: int) -> tuple[Value, ...]:
        return tuple(self._sequence(x, n) for x, n in self._places(time))

    def let_fixed(self, time: int, values: tuple[Value, ...]) -> None:
        self._sequences.update(zip(self._places(time), values, strict=True))

    def follow(self, state: tuple[Value, ...]) -> tuple[Value, list[Law], list[Term]]:
        """The next state, the laws that it draws from, and the symbols for their entries."""
        draws, laws, symbols = dict[Any, Any](), list[Law](), list[Term]()
        while True:
            try:
                return self.state(FAR + 1, Outcome(FAR, state, draws, {})), laws, symbols
            except Undrawn as need:
                self._distinguish([need.key], draws)
                law, draws[need.key], own = self._sampled(need)
                laws.append(law)
                symbols += own

    def _sampled(self, need: Undrawn) -> tuple[Law, Any, list[Term]]:
        draw, frame = need.key[1], Frame(self, need.outcome, need.bindings)
        if not draw.options:
            return Gaussian(), (z := fresh(REAL)), [z]
        weights = self.weights(draw, frame, need.key[0])
        if any(isinstance(weight, Term) for weight in weights):  # by the inverse of its law
            ends, uniform = [*accumulate(map(symbolic, weights))], fresh(REAL)
            passed = (if_else(end <= (uniform + 0.5) * ends[-1], 1, 0) for end in ends[:-1])
            return Uniform(deviation=12**-0.5), Sampled(add_up(passed), numbered=True), [uniform]
        chances = np.zeros(len(draw.options))
        for chance, choice in self._branches(need):
            chances[choice] = chance
        integers = (m for x, m in self.model.meanings.items() if signature(x.sort)[1] == INT)
        is_index = any(draw in draws_in(meaning.body) for meaning in integers)
        if not is_index and all(not term.variables for term in terms_in(draw.options)):
            try:
                rows = [self.evaluate(option, frame) for option in draw.options]
                value = arrays.entrywise(lambda _: fresh(REAL), rows[0])
                return Finite([*map(_floats, rows)], chances), Sampled(value), _terms(value)
            except Undrawn:  # the options are draws themselves
                pass
        number = fresh(REAL)
        return Finite(range(len(chances)), chances), Sampled(number, numbered=True), [number]


def _floats(value: Value) -> list[float]:
    return [to_float(x) for x in arrays.entries(value)]  # type: ignore[arg-type]


def _terms(value: Value) -> list[Term]:
    return [symbolic(x) for x in arrays.entries(value)]


def _iterate(instance: Instance) -> Term:
    """The first process at which the updates call a function, as at x but not at its velocity.

    Of a family, it is the mean of the members.
    """
    model, now = instance.model, instance.setting.now
    if not (recursions := model.recursions):
        raise InputError("the setting has no update to run")
    calls = (t for t in subterms(*model.terms_needed(*recursions)) if t.op == "call")
    points = [x for call in calls for x in call.args[1:] if x.sort == VECTOR]
    vectors = [x for x in recursions if signature(x.sort)[1] == VECTOR]
    called = (x for x in vectors if any(x in point.variables for point in points))
    x = next(called, next(iter([*vectors, *recursions])))
    if not is_table(x):
        return x(now)
    if (size := recursions[x].size) is None:
        raise InputError(f"{x} is a table, and cannot be simulated")
    return total(x(now), 1, size + 1) / size


def squared_error(instance: Instance) -> Term:
    """The squared distance of the iterate from a minimiser, or else from zero."""
    x = _iterate(instance)
    best = [a.solution for a in instance.setting._assumptions if a.solution is not None]
    return norm(x - best[0] if best and x.sort == VECTOR else x) ** 2


class Proved(Update):
    """The state holds each recursion, then the index of the last step and its step-size.

    The squared error is the `watched` quantity: after n updates, at the index n + `shift`.
    With `steered`, the engine's step-size stands for that of the setting.
    """

    own_results = True
    no_cost = "the setting declares no cost with a minimiser"

    def __init__(self, instance: Instance, watched: Term, steered: bool) -> None:
        self.instance, self.watched, self.steered = instance, watched, steered
        tree = _OneStep(self._model(), instance.assumed)
        if not tree.model.recursions:
            raise InputError("the setting has no update to run")
        for table in (x for x, _ in tree.slots if is_table(x) and x not in tree.rows):
            raise InputError(f"{table} is a table, and cannot be simulated")
        state, step = tree.symbols(), instance.setting.step
        try:
            following, laws, drawn = tree.follow(state)
            fixed, later = tree.fixed(FAR), _OneStep(tree.stated, instance.assumed)
            following = following, tree.fixed(FAR + 1)
            later.let_fixed(FAR + 1, fixed)
            error = self._error(later, state)
            self._symbolic = tree, _terms(state), error
            signed = proves(implies(STEP > 0, ANY >= -1, error >= 0))
            start = [*_floats((instance.tree.start, tree.fixed(0))), -1.0]
            start.append(1.0 if step is None else to_float(instance.value(step, at=0)))
        except (Undecided, Undefined, Unplaced) as failure:
            raise InputError(f"the update cannot be run: {reason(failure)}") from None
        size = len(start) - 2
        inputs = {x: f"state[{i}]" for i, x in enumerate(_terms((state, fixed)))}
        during = {x: f"x[{i}]" for i, x in enumerate(drawn)} | {ANY: f"state[{size}] + 1"}
        after = {ANY: f"state[{size}]", STEP: f"state[{size + 1}]"}
        moved = [*_terms(following), ANY, STEP]
        self.programs = (
            Program("state, x, mu", inputs | during | {STEP: "mu"}, moved),
            # Rounding must not make negative what cannot be.
            Program("state", inputs | after, maximum(error, 0) if signed else error),
        )
        update, squared = (program.function() for program in self.programs)
        super().__init__(update, start, laws or [Finite([0])], error=squared)
        numbers = [abs(t.data) for t in subterms(error, *_terms(following)) if t.op == "number"]
        # What rounding errors are relative to: a difference of such squares may cancel.
        self._scale = max(squared(self.state), float(max(1, *numbers, *np.abs(start))) ** 2)
        self.step_name = step.name if step is not None and step.op == "var" else "step"
        self.name = f"E[{instance._text(watched)}]"
        is_msd = normal.same(watched, squared_error(instance))
        self.error_name = Update.error_name if is_msd else self.name

    def _excess(self) -> Update | None:
        return self._of_the_cost

    @cached_property
    def _of_the_cost(self) -> "Proved | None":
        """The same update, which watches the first cost that has a minimiser."""
        S, x = self.instance.setting, _iterate(self.instance)
        least = ((f, a._least_point(f)) for a in S._assumptions if (f := a.subject) is not None)
        costs = [(f, best) for f, best in least if best is not None and not f.random]
        if not costs or x.sort != VECTOR:
            return None
        f, best = costs[0]
        try:
            other = Proved(self.instance, excess := f(x) - f(best), self.steered)
        except InputError as error:
            self.no_cost = f"a run cannot follow {self.instance._text(excess)} ({error})"
            return None
        other.error_name, other.is_excess = f"excess risk, {other.name}", True
        return other

    def _model(self) -> Any:
        model, step = self.instance.model, self.instance.setting.step
        if not self.steered:
            return model
        if step is None:
            raise InputError("the setting has no step-size for mu to replace; see its step=")
        symbol = step.args[0] if step.op == "call" else step
        used = subterms(*model.terms_needed(self.watched, *model.recursions))
        if any(t.op == "call" and t.args[0] is symbol and t is not step for t in used):
            raise InputError(f"{symbol} is used at several indices; give it in the example instead")
        return replace(model, meanings=model.meanings | {symbol: Meaning(step.args[1:], STEP)})

    def _error(self, tree: Tree, state: tuple[Value, ...]) -> Term:
        """The watched quantity as a function of the state."""
        lag, name = tree.model.lag, self.instance._text(self.watched)
        if self.watched.sort not in SCALARS:
            raise InputError(f"{name} is not a number; watch its squared norm")
        for self.shift in (-lag, -lag - 1, -lag + 1):
            bindings = {tree.model.index: index_of(FAR + 1 + self.shift)}
            try:
                frame = Frame(tree, Outcome(FAR + 1, state, {}, {}), bindings)
                return symbolic(frame(self.watched))
            except (Undrawn, Unplaced):
                continue
        raise InputError(f"{name} is not a function of the present state")

    def _rounding_at(self, state: Array, x: Array, mu: float) -> tuple[float, float]:
        """The exact moments are sums of the state's raw moments, which may cancel."""
        return 0.0, 2e-15 * max(self._scale, state[:-2] @ state[:-2])

    def exact_moments(self, mu: schedules.Schedule, steps: int, order: int = 2) -> Array:
        """At every step, if the update is affine and the error a polynomial."""
        early = super().exact_moments(mu, steps, order)
        tree, symbols, error = self._symbolic
        if tree.sequences:
            return early
        try:
            weights, involved = tree.moments.closure(error ** (order // 2), symbols)
        except (Undecided, LimitError):
            return early
        rows = [weights, *(tree.moments.step(FAR, powers) for powers in involved)]
        if sum(map(len, rows)) * steps > MOMENT_ROOM:
            return early
        moments = {powers: fresh(REAL) for powers in involved}
        inputs = {x: f"state[{i}]" for i, x in enumerate(moments.values())} | {ANY: "k", STEP: "mu"}
        mean, *following = (
            symbolic(arrays.dot([*row.values()], [moments[p] for p in row])) for row in rows
        )
        programs = (Program("state, k, mu", inputs, x) for x in (following, mean))
        advance, observe = (program.function() for program in programs)
        state = np.array([prod(self.state[i] for i in powers) for powers in involved], float)
        sizes = schedules.values(schedules.schedules(mu)[0], steps)
        with np.errstate(all="ignore"):
            pairs = zip(np.arange(steps, dtype=float), sizes, strict=True)
            curve = np.array([observe(advance(state, k, size), k, size) for k, size in pairs])
        return np.where(np.isfinite(curve), curve, np.inf)

    def _call(self, x: Array) -> Any:
        return self.function(self.state.copy(), x.copy(), self.state[-1])

    def __getstate__(self) -> dict[str, Any]:
        """Workers get the programs, since a generated function cannot be pickled."""
        dropped = {"instance", "watched", "_symbolic", "_of_the_cost"}
        dropped |= set() if self.compiled else {"function", "error"}
        return {key: value for key, value in super().__getstate__().items() if key not in dropped}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if not self.compiled:
            self.function, self.error = (program.function() for program in self.programs)
