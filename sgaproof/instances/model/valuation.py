"""The value of each symbol at one outcome: by its formula, its draw or its recursion.

An outcome is the state at one time, and the draws since then that have been needed. Evaluation
stops where it needs more. The index may also be the symbol `ANY`, and the state is then made of
symbols too. What is shown there holds at every index and in every state.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from sgaproof.instances import deciding
from sgaproof.instances.model import meanings
from sgaproof.instances.model.delays import RUNNING, depths, with_stored_draws
from sgaproof.instances.model.loops import STAGE
from sgaproof.instances.model.meanings import Body, Draw, Model, signature
from sgaproof.instances.model.tables import ROW, among, at_row, by_cases, is_table
from sgaproof.kernel.signature import FIELD, INT, REAL, Sort
from sgaproof.kernel.syntax import implies, total
from sgaproof.kernel.terms import Term, bind, subterms, variable
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.search import budget
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.exact import Evaluation
from sgaproof.semantics.frames import Frame
from sgaproof.semantics.operations import apply
from sgaproof.semantics.scalars import NORMAL, STATE, Scalar, symbols_in
from sgaproof.semantics.spaces import FAR, Field, Key, Observable, Space, Undrawn, is_far

MAX_STEPS = 10_000  # of a recursion that is not random
PER_PART = 6  # work
MAX_SPAN = 40  # steps between the earliest and the latest value in one term

ANY = variable("_any", INT)  # an index from 0 on, whose time is FAR
State = tuple[Value, ...]


class Outcome(NamedTuple):
    time: int | None = None
    state: State = ()
    draws: Mapping[Key, Any] = {}
    later: dict[tuple[Term, int], Value] | None = None  # the processes after `time`, once computed

    def normals(self, time: int) -> list[Term]:
        return [z for key, z in self.draws.items() if key[0] >= time and isinstance(z, Term)]


class Misfit(Undecided):
    """A symbol would take a value that its declaration rules out."""


class Unplaced(Exception):
    """The state at this time, or an earlier one, is needed."""

    def __init__(self, time: int) -> None:
        self.time = time


def time_of(index: Scalar) -> int:
    fixed = isinstance(index, Fraction)
    steps = scalars.integer(index if fixed else scalars.minus(index, ANY))
    if abs(steps) >= FAR // 4:
        raise Undecided("an index is too large to follow")
    return steps if fixed else FAR + steps


def index_of(time: int) -> Scalar:
    return scalars.add([ANY, Fraction(time - FAR)]) if is_far(time) else Fraction(time)


def _one_among(lag: Term, value_at: Callable[[int], Value]) -> Value:
    """The value at a distance from the index that varies, but is shown to be bounded."""
    if any(isinstance(x.sort, tuple) for x in lag.variables):
        raise Undecided("an index is read from a table")
    points = (Evaluation(dict.fromkeys(lag.variables, Fraction(n))) for n in range(MAX_SPAN))
    seen = [scalars.integer(point(lag)) for point in points]
    low, high = min(seen), max(seen)
    bounded = implies(ANY >= 0, (low <= lag) & (lag <= high))
    if high - low >= MAX_SPAN // 2 or not deciding.proves(bounded, 2):
        raise Undecided("an index is not a fixed integer, nor shown to stay near the present one")
    values = list(map(value_at, range(low, high + 1)))
    if callable(values[0]) and not isinstance(values[0], Term):
        return lambda row: among(lag - low + 1, [value(row) for value in values])
    return among(lag - low + 1, values)


def _is_before_the_start(term: Term) -> bool:
    """Whether a term is a random sequence at a fixed index below 0."""
    if term.op != "call" or not term.args[0].random or term.args[1].op != "number":
        return False
    return term.args[1].sort == INT and bool(term.args[1].data < 0)


class Valuation(Space):
    def __init__(self, model: Model, known: Sequence[Term] = ()) -> None:
        """A symbol with no meaning stays a symbol. `known` hypotheses show what lags are in use."""
        super().__init__(model.dimension, deciding)
        self.stated = model
        self.model = model = with_stored_draws(model)
        self._sequences: dict[tuple[Term, int], Value] = {}  # recursions that are not random
        self._updating: list[tuple[Term, int]] = []  # the values being computed, with their times
        sizes = ((x, r.size) for x, r in model.recursions.items())
        counts = ((x, model.whole(size)) for x, size in sizes if size is not None)
        # For each table that is held row by row, the members.
        self.rows = {
            x: [*map(Fraction, range(1, n + 1))]
            for x, n in counts
            if n and 0 < n <= meanings.MAX_MEMBERS
        }
        self._sums = [
            x
            for x in model.recursions
            if x not in self.stated.recursions and x.name.startswith(RUNNING)
        ]
        self._starting = False  # whether the start of a stored draw is being computed
        early = (t.args[0] for t in subterms(*known) if _is_before_the_start(t))
        self._draws_early = any(
            x not in model.recursions and signature(x.sort)[1] != INT for x in early
        )
        held = [(x, back) for x, depth in depths(model, known).items() for back in range(depth)]
        # A process and how many steps ago, for each place in the state; and the same of the others.
        self.slots = [(x, back) for x, back in held if x.random]
        self.sequences = [(x, back) for x, back in held if not x.random]

    def symbol(self, var: Term, outcome: Outcome | None) -> Value:
        if var is FILTRATION:
            return lambda index: Field(max(time_of(index) + self.model.lag, 0))
        if var in self.model.recursions and var.random:
            return partial(self._read, var, outcome or Outcome())
        if var in self.model.recursions:
            return lambda index: self._sequence(var, time_of(index))
        if var in self.model.meanings:
            return self._applied(var, var.sort, (), outcome)
        if var.random or var.sort not in (INT, REAL):
            raise Undecided(f"{var} has no value")
        return var

    def _read(self, x: Term, outcome: Outcome, index: Scalar) -> Value:
        timed = isinstance(index, Term) and ANY in index.variables
        if timed and isinstance(lag := scalars.simplified(scalars.minus(index, ANY)), Term):
            return _one_among(lag, lambda n: self._read(x, outcome, index_of(FAR + n)))
        held = self._process(x, time_of(index), outcome)
        if x in self.rows:
            return lambda row: by_cases(row, held, partial(self._outside, x, index, row))
        return (lambda row: arrays.entrywise(partial(at_row, row), held)) if is_table(x) else held

    def _outside(self, x: Term, index: Scalar, row: Scalar) -> Value:
        """A row that is no member's. It has its start, and is 0 from the first update on."""
        zero = arrays.filled(signature(x.sort)[1], self.dimension, lambda: scalars.ZERO)
        shift, time = self.model.recursions[x].shift, time_of(index)
        if time - FAR * is_far(time) >= shift:
            return zero
        start = self._applied(x, x.sort, (), None)(index)(row)
        early = scalars.compare("lt", index, Fraction(shift))
        return (
            start if early is True else arrays.entrywise(partial(apply, "if", early), start, zero)
        )

    def _held(self, x: Term, value: Value) -> Value:
        """A value of a process, as a state holds it."""
        sort = signature(x.sort)[1]
        if x in self.rows:
            return tuple(self._of_sort(x, sort, value(row)) for row in self.rows[x])
        return self._of_sort(x, sort, value(ROW) if is_table(x) else value)

    def _applied(self, var: Term, sort: Sort, given: State, outcome: Outcome | None) -> Value:
        if isinstance(sort, tuple):
            return lambda argument: self._applied(var, sort[1], (*given, argument), outcome)
        parameters, body = self.model.meanings[var]
        bindings = dict(zip(parameters, given, strict=True))
        if isinstance(body, Term) and body.random and not var.random:
            value = self._fixed(var, Frame(self, None, bindings).observable(body))
        else:
            value = self.evaluate(body, Frame(self, outcome or Outcome(), bindings))
        return self._of_sort(var, sort, value)

    def _of_sort(self, var: Term, sort: Sort, value: Value) -> Value:
        if scalars.BRIEF.get():  # with open coefficients, each value is a longer formula
            formulas = (x for x in arrays.entries(value) if isinstance(x, Term))
            budget.charge(PER_PART * sum(1 for _ in subterms(*formulas)))
        if self.dimension == 1 and sort != FIELD:  # a number serves as a vector or an operator
            [entry] = arrays.entries(value)
            value = arrays.filled(sort, 1, lambda: entry)
        if sort == INT and isinstance(value, Fraction) and value.denominator > 1:
            raise Misfit(f"{var} is an integer, and cannot be {value}")
        if sort == INT and not meanings.is_whole(scalars.symbolic(value)):
            raise Undecided(f"{var} is not shown to be an integer")
        return value

    def _fixed(self, var: Term, observe: Observable) -> Value:
        """The value of a symbol that is not random, by a formula that may be."""

        def with_state(outcome: Outcome) -> tuple[Value, set[Term]]:
            own = [*arrays.entries(outcome.state), *outcome.normals(0)]
            return observe(outcome), {y for x in own for y in symbols_in(x, NORMAL, STATE)}

        pairs = self.values(with_state)
        values = [arrays.entrywise(scalars.simplified, value) for value, _ in pairs]
        for value, (_, own) in zip(values, pairs, strict=True):
            if any(symbols_in(x, NORMAL, STATE) & own for x in arrays.entries(value)):
                raise Undecided(f"{var} is not random, but its value may be")
            if len(values) > 1 and (equal := arrays.equal(value, values[0])) is not True:
                error = Misfit if equal is False else Undecided
                raise error(f"{var} is not random, but its value differs between outcomes")
        return values[0]

    def _sequence(self, x: Term, n: int) -> Value:
        """A recursion that is not random. Up to the index ANY, each value is a symbol."""
        (shift, body), values = self.model.recursions[x], self._sequences
        start = (FAR if is_far(n) else 0) + shift  # the first that the recursion gives
        if n < start and not is_far(n):
            return self._start(x, n)
        if n < start and (x, n) not in values:
            values[x, n] = self._unknown(x)
        if n - start > MAX_STEPS:
            raise Undecided(f"a sequence is followed for at most {MAX_STEPS:,} steps")
        for m in range(start, n + 1) if (x, n) not in values else ():
            if (x, m) not in values:
                frame = Frame(self, None, {self.model.index: index_of(m - shift)})
                with self._computing(x, m - shift + 1):
                    value = self._fixed(x, frame.observable(body))
                values[x, m] = self._of_sort(x, x.sort[1], value)
        return values[x, n]

    def long_sum(self, term: Term, outcome: Outcome, bindings: Mapping[Term, Value]) -> Value:
        """Its process if it is stored; else a symbol for the sum up to ANY, and the later terms."""
        frame, (summand, start, stop) = Frame(self, outcome, bindings), term.args
        for x in self._sums if summand.variables.isdisjoint(bindings) else ():
            if self.model.meanings[x].body is total(summand, start, self.model.index):
                return frame(x(stop))
        count, first = time_of(frame(stop)) - FAR, frame(start)
        plain = not summand.random and summand.variables.isdisjoint(frame.bindings)
        if not plain or first != 0 or not 0 <= count <= MAX_SPAN:
            raise Undecided("a sum does not end at a fixed integer")
        if (summand, FAR) not in self.constants:
            symbols = arrays.filled(term.sort, self.dimension, lambda: scalars.symbol(STATE))
            self.constants[summand, FAR] = symbols
        later = (frame(summand)(index_of(FAR + j)) for j in range(count))
        return arrays.add([self.constants[summand, FAR], *later])

    def _start(self, x: Term, n: int) -> Value:
        if x not in self.model.meanings:
            raise Undecided(f"{x} has no start")
        outer, self._starting = self._starting, x not in self.stated.recursions
        try:
            return self._held(x, self._applied(x, x.sort, (), None)(Fraction(n)))
        finally:
            self._starting = outer

    def _unknown(self, x: Term) -> Value:
        _, sort = signature(x.sort)
        number = INT if sort == INT else REAL

        if x in self.rows:
            each = partial(scalars.symbol, STATE, number)
            return tuple(arrays.filled(sort, self.dimension, each) for _ in self.rows[x])

        def entry() -> Term:
            symbol = scalars.symbol(STATE, (INT, number) if is_table(x) else number)
            return symbol(ROW) if is_table(x) else symbol

        return arrays.filled(sort, self.dimension, entry)

    @contextmanager
    def _computing(self, x: Term, time: int) -> Iterator[None]:
        if any(other is x and time >= then for other, then in self._updating):
            raise Undecided(f"an update needs {x} at an index where that is not known yet")
        self._updating.append((x, time))
        try:
            yield
        finally:
            self._updating.pop()

    def evaluate(self, body: Body, frame: Frame) -> Value:
        if isinstance(body, Term):
            return frame(body)
        if isinstance(body, tuple):
            return tuple(self.evaluate(part, frame) for part in body)
        if isinstance(body, meanings.Revealed):
            return self._field(body, frame)
        if self._draws_early and not self._starting and time_of(frame(body.indices[0])) < 0:
            return self._mean_of(body, frame)
        return self.chosen(body, self._choice(body, frame.bindings, frame.outcome), frame)

    def _mean_of(self, draw: Draw, frame: Frame) -> Value:
        """A start is not random, so a draw that is taken for it has no noise."""
        weights = [frame(weight) for weight in draw.weights if not weight.random]
        if len(weights) != len(draw.options):
            raise Undecided("nothing is drawn before the start")
        shares = (scalars.times(w, scalars.reciprocal(scalars.add(weights))) for w in weights)
        values = (self.evaluate(option, frame) for option in draw.options)
        return arrays.add(list(map(arrays.scaled, shares, values)))

    def _field(self, body: meanings.Revealed, frame: Frame) -> Field:
        now, stage = frame.bindings[self.model.index], frame.bindings.get(STAGE)
        seen, keys = [], []
        for draw, members, own in body.draws:
            if stage is None or own < 0 or own < scalars.integer(stage):
                place = dict(zip(draw.indices, [now, *map(Fraction, members)], strict=True))
                seen.append(partial(self._choice, draw, place))
                keys.append((time_of(now), draw, *map(Fraction, members)))
        time = frame(body.past).time
        return Field(time, tuple(seen), tuple(key for key in keys if key[0] == time))

    def rows_of(self, family: Term) -> list[Fraction] | None:
        symbol, arguments = meanings.called(family)
        parameters, body = self.model.meanings.get(symbol, ((), None))
        if symbol in self.model.recursions or len(parameters) != len(arguments) + 1:
            return None
        if isinstance(body, Term) and parameters[-1].sort == INT:
            size = meanings.Recursion(0, bind("lambda", parameters[-1], body)).size
            if size is not None and size.variables.isdisjoint(parameters):
                count = self.model.whole(size) or 0
                return (
                    [*map(Fraction, range(1, count + 1))] if count <= meanings.MAX_MEMBERS else None
                )
        return None

    def _choice(self, draw: Draw, bindings: Mapping[Term, Value], outcome: Outcome) -> Any:
        frame = Frame(self, outcome, bindings)
        index, *members = map(frame, draw.indices)
        key: Key = time_of(index), draw, *map(scalars.simplified, members)
        if key[0] < 0 and self._starting:  # no hypothesis that is verified speaks of it
            return 0 if draw.options else scalars.ZERO
        if key[0] < (FAR if is_far(key[0]) else 0):
            raise Undecided("nothing is drawn before the start")
        if any(isinstance(member, Term) and ROW in member.variables for member in members):
            raise Undecided("one draw cannot stand for those of all the rows")
        if key not in outcome.draws:
            if any(weight.random for weight in draw.weights):  # what they need comes first
                self.weights(draw, frame, key[0])
            raise Undrawn(key, outcome, bindings)
        return outcome.draws[key]

    def weights(self, draw: Draw, frame: Frame, time: int) -> list[Any]:
        """They depend on the past alone, so that draws of one index are independent given it."""
        outcome = frame.outcome
        earlier = {key: choice for key, choice in outcome.draws.items() if key[0] < time}
        if outcome.time is not None and outcome.time > time and any(w.random for w in draw.weights):
            raise Unplaced(time)
        past = outcome._replace(draws=earlier, later=None if outcome.later is None else {})
        try:
            return list(map(Frame(self, past, frame.bindings), draw.weights))
        except Undrawn as need:
            if need.key[0] >= time:
                raise Undecided("the weights of a draw depend on another draw") from None
            raise
        except Unplaced as need:
            if need.time > time:
                raise Undecided("the weights of a draw depend on a later state") from None
            raise

    def chosen(self, draw: Draw, choice: Any, frame: Frame) -> Value:
        """The option with a number or, of a normal draw, the value at a symbol."""
        if choice is None:  # it only matters that the draw is needed
            values = [self.evaluate(option, frame) for option in draw.options or draw.weights]
            return arrays.entrywise(lambda _: scalars.symbol(STATE), values[0])
        if draw.options:
            return self.evaluate(draw.options[choice], frame)
        return scalars.times(frame(draw.weights[0]), choice)

    def _process(self, x: Term, n: int, outcome: Outcome) -> Value:
        shift, body = self.model.recursions[x]
        ready = n - shift + 1  # the time at which x(n) is known
        if ready <= 0:
            return self._start(x, n)
        latest = max(ready, FAR) if is_far(ready) else ready  # the state before ANY is not known
        if outcome.time is None or outcome.later is None:
            raise Unplaced(latest)
        if ready <= outcome.time:
            if (x, outcome.time - ready) not in self.slots:
                raise Unplaced(ready if outcome.time == FAR else latest)
            return outcome.state[self.slots.index((x, outcome.time - ready))]
        if ready - outcome.time > MAX_SPAN:
            raise Undecided(f"one term spans more than {MAX_SPAN} steps")
        if (x, n) not in outcome.later:
            if (x, n - 1) not in outcome.later and ready - outcome.time > 2:
                for earlier in range(n - ready + outcome.time + 1, n):  # a loop, and no deep calls
                    self._process(x, earlier, outcome)
            bindings = {self.model.index: index_of(ready - 1)}
            with self._computing(x, ready):
                outcome.later[x, n] = self._held(x, Frame(self, outcome, bindings)(body))
        return outcome.later[x, n]
