"""The one probability space: the tree of outcomes, with its means, limits and sigma-fields.

Under an affine update, the mean of a polynomial in the state needs no enumeration: one step takes
each moment to a combination of moments of no higher degree. The limit of a formula in the index
follows from the growth of its parts.
"""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property, partial, reduce
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from sgaproof.instances.deciding import shown
from sgaproof.instances.model.outcomes import Leaves, Outcomes, average
from sgaproof.instances.model.valuation import ANY, Outcome, State, Unplaced, is_table
from sgaproof.kernel.polynomials import Monomial
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import all_of, implies
from sgaproof.kernel.terms import Term, fresh, subterms
from sgaproof.proof.engine.logic import replace
from sgaproof.search.refute.local_search import as_ratio
from sgaproof.semantics import algebraic as real
from sgaproof.semantics import arrays, scalars
from sgaproof.semantics.algebraic import Real, Undecided, fraction
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.definedness import needs
from sgaproof.semantics.exact import Evaluation
from sgaproof.semantics.frames import Frame
from sgaproof.semantics.operations import DISCONTINUOUS, PIECEWISE, TRANSCENDENTAL, apply, cases_of
from sgaproof.semantics.scalars import NORMAL, ONE, STATE, ZERO, Scalar, Truth, symbols_in
from sgaproof.semantics.spaces import FAR, Field, Key, Observable, Undrawn, comparable, is_far

MAX_MOMENTS = 150  # that a limit may depend on
MAX_TIME = 1_000
STRIDE = 20  # steps of one recursive call

LATE = fresh(INT)  # the index of a sequence whose limit is sought

Powers = tuple[int, ...]  # positions in the state, with repeats
Weights = dict[Powers, Scalar]


def _weights(value: Scalar, symbols: list[Any]) -> Weights:
    """A value as a polynomial in the entries of a state."""
    parts = scalars.coefficients(value, symbols).items()
    return {tuple(sorted(map(symbols.index, monomial))): c for monomial, c in parts}


def _product(state: State, powers: Powers) -> Scalar:
    entries = list(arrays.entries(state))
    return reduce(scalars.times, [ONE, *(entries[i] for i in powers)])


class Moments:
    def __init__(self, tree: Outcomes) -> None:
        if any(is_table(x) for x, _ in tree.slots):
            raise Undecided("the moments of a table are not followed")
        self.tree, self.state = tree, tree.symbols()
        self.step, self.moment = cache(self._step), cache(self._moment)
        self.successors = cache(lambda time: tree.successors(time, self.state))

    def _step(self, time: int, powers: Powers) -> Weights:
        """A monomial's mean after the step at a time, as a polynomial in the state before it."""
        leaves: Leaves = [
            (chance, _product(state, powers), outcome)
            for chance, state, outcome in self.successors(time)
        ]
        weights = _weights(average(leaves), list(arrays.entries(self.state)))
        if any(len(lower) > len(powers) for lower in weights):
            raise Undecided("the update is not affine")
        return weights

    def _moment(self, time: int, powers: Powers, steady: bool = False) -> Scalar:
        if not time or not powers:
            return _product(self.tree.start, powers)
        step = self.step(FAR if steady else time - 1, powers)
        return scalars.add(
            scalars.times(c, self.moment(time - 1, lower, steady)) for lower, c in step.items()
        )

    def _polynomial(self, observe: Observable) -> tuple[int, list[Term], Value]:
        """A time, and a quantity's mean given the state then, as a formula in new symbols."""
        state, tree = self.tree.symbols(), self.tree
        leaves = tree.from_states(observe, lambda time: [(ONE, state if time else tree.start)])
        return leaves[0][2].time or 0, list(arrays.entries(state)), average(leaves)  # type: ignore[arg-type]

    def mean(self, observe: Observable) -> Value:
        time, symbols, value = self._polynomial(observe)
        if time > MAX_TIME:
            raise Undecided(f"moments are computed for at most {MAX_TIME:,} steps")

        def moment(monomial: Monomial) -> Scalar:
            powers = tuple(sorted(map(symbols.index, monomial)))
            return [self.moment(t, powers, False) for t in (*range(0, time, STRIDE), time)][-1]

        return arrays.polynomial_mean(value, symbols, moment) if time else value

    def limit(self, observe: Observable) -> Value:
        """The limit of a quantity's mean, where the quantity is observed at the index ANY."""
        time, symbols, value = self._polynomial(observe)
        if time and not is_far(time):
            return self.mean(observe)
        return arrays.entrywise(lambda x: self._limit(*self.closure(x, symbols)), value)

    def closure(self, value: Scalar, symbols: list[Term]) -> tuple[Weights, list[Powers]]:
        """A polynomial in the state, and the moments that its mean depends on at any index."""
        weights = _weights(value, symbols)
        involved = list(dict.fromkeys([(), *weights]))
        for powers in involved:
            involved += [lower for lower in self.step(FAR, powers) if lower not in involved]
            if len(involved) > MAX_MOMENTS:
                raise Undecided(f"a mean depends on more than {MAX_MOMENTS} moments")
        return weights, involved

    def _limit(self, weights: Weights, involved: list[Powers]) -> Fraction:
        numbers = [*weights.values(), *(c for p in involved for c in self.step(FAR, p).values())]
        if not all(isinstance(c, Fraction) for c in numbers):
            raise Undecided("a limit is computed only where the step does not vary")
        means = [
            scalars.add(scalars.times(c, self.moment(t, p, True)) for p, c in weights.items())
            for t in range(2 * len(involved))
        ]
        return _settled(means)


def _settled(u: list[Scalar]) -> Fraction:
    """The limit of a sequence that obeys a linear recurrence, of at most half the given length."""
    order = arrays.rational([u[i : i + len(u) // 2] for i in range(len(u) // 2)]).rank()
    if not order:
        return Fraction(0)
    hankel = arrays.rational([u[i : i + order] for i in range(order)])
    recurrence = hankel.solve(arrays.rational([[x] for x in u[order : 2 * order]])).entries()
    modes, constant = fmpq_poly([-c for c in recurrence] + [1]), fmpq_poly([-1, 1])
    passing = modes // constant if modes(1) == 0 else modes
    roots: list[Any] = passing.complex_roots()
    if not all(abs(root) < 1 for root, _ in roots):
        raise Undecided("a mean does not settle")
    if passing == modes:
        return Fraction(0)
    # This polynomial in the shift removes every mode but the constant one.
    kept = arrays.dot([fraction(c) for c in passing.coeffs()], u)
    return kept / fraction(passing(1))  # type: ignore[operator, return-value]


class Tree(Outcomes):
    """The outcomes of a model. It answers from the way of drawing where that spares enumeration."""

    def mean(self, observe: Observable, field: Field, outcome: Outcome | None) -> Value:
        if field.seen:
            return super().mean(observe, field, outcome)
        if not field.time and self.slots:
            with suppress(*scalars.OPEN):
                return self.moments.mean(observe)
        return average(self._leaves(observe, field.time, outcome), field.time)

    @cached_property
    def moments(self) -> Moments:
        return Moments(self)

    def limit(self, op: str, sequence: Term, bindings: Mapping[Term, Value], *more: Value) -> Truth:
        try:
            if op == "summable":
                return _is_summable(scalars.symbolic(self._late(bindings)(sequence(LATE))))
            value = self.limit_of(sequence, bindings)
        except Unbounded as growth:
            return op == "limsup_le" and not growth.upward
        except (Unplaced, Undrawn):
            raise Undecided("a limit along each path is not computed") from None
        if op == "limsup_le":
            return scalars.compare("le", value, *more)
        return op == "converges" or arrays.equal(value, *more)

    def _late(self, bindings: Mapping[Term, Value]) -> Frame:
        values = arrays.entries(tuple(bindings.values()))
        if any(isinstance(x, Term) and ANY in x.variables for x in values):
            raise Undecided("a limit stands within a statement for every index")
        return Frame(self, None, {**bindings, LATE: ANY})

    def limit_of(self, sequence: Term, bindings: Mapping[Term, Value] = {}) -> Value:
        """The limit of a sequence that is not random; `Unbounded` if it is infinite."""
        body, frame, settled = sequence(LATE), self._late(bindings), self.moments.limit
        means: dict[Term, Term] = {}

        def named(term: Term) -> Term | None:
            return means.setdefault(term, fresh(term.sort)) if term.op == "expect" else None

        try:
            return arrays.entrywise(_at_infinity, frame(body))
        except Undecided:
            outside = replace(body, named)
            if any(mean.random for mean in means):
                raise
        unknown = partial(scalars.symbol, scalars.ARBITRARY)
        ends = tuple(settled(frame.observable(mean.args[0])) for mean in means)
        symbols = {var: arrays.filled(var.sort, self.dimension, unknown) for var in means.values()}
        places = dict(zip(arrays.entries((*symbols.values(),)), arrays.entries(ends), strict=True))
        value = frame.binding(symbols)(outside)
        return arrays.entrywise(lambda x: _along(frame, x, places), value)

    def finite(self, observe: Observable) -> bool:
        if self.gaussian:
            following = [state for _, state, _ in self.successors(FAR, self.symbols())]
            values = arrays.entries((*self.values(observe), *following))
            for part in subterms(*(x for x in values if isinstance(x, Term))):
                wild = part.args[part.op == "div" :] if part.op in ("div", *TRANSCENDENTAL) else ()
                if any(symbols_in(arg, NORMAL, STATE) for arg in wild):
                    raise Undecided("a function of a normal draw may grow too fast")
        return True

    def _drawn_for(self, seen: tuple[Observable, ...], time: int) -> set[Key]:
        """The draws from a time on that some quantities depend on, with no state at hand."""
        leaves = self.grow(lambda o: [f(o) for f in seen], Outcome(), time)
        return {key for _, _, leaf in leaves for key in leaf.draws if key[0] >= time}

    def _new_draws(self, seen: tuple[Observable, ...], time: int, outcome: Outcome) -> set[Key]:
        leaves = self._leaves(lambda o: [f(o) for f in seen], time, outcome)
        return {key for _, _, leaf in leaves for key in leaf.draws if key[0] >= time}

    def _disjoint(self, keys: set[Key], others: set[Key]) -> bool:
        self._distinguish(keys, others)
        return keys.isdisjoint(others)

    def known(self, observe: Observable, field: Field) -> bool:
        if field.time:
            if not any(self.values(lambda o: self._new_draws((observe,), field.time, o))):
                return True
        else:
            with suppress(Unplaced, Undrawn):
                observe(Outcome())
                return True
        return super().known(observe, field)

    def independent(self, A: Field, B: Field, G: Field) -> bool:
        """So they are if A has draws of its own, and needs no more of the past than G knows."""
        A, B = sorted([A, B], key=lambda field: field.time)
        comparable(A.time, B.time, G.time)
        time = max(B.time, G.time)

        def apart(outcome: Outcome) -> bool:
            if time and time == G.time:
                own = self._new_draws(A.seen, time, outcome)
            else:
                try:
                    own = self._drawn_for(A.seen, time)
                except (Unplaced, Undrawn):
                    return False
            return self._disjoint(own, self._new_draws(B.seen + G.seen, time, outcome))

        if A.time <= G.time and time and all(self.values(apart)):
            return True
        if not time:
            with suppress(Unplaced):
                own, other = (self._drawn_for(f.seen, 0) for f in (A, B | G))
                if self._disjoint(own, other):
                    return True
        return super().independent(A, B, G)


class Growth(NamedTuple):
    """A sequence is asymptotic to factor * rate**k * k**order * log(k)**logs, or is 0 for good."""

    factor: Real
    rate: Fraction = ONE
    order: Fraction = ZERO
    logs: Fraction = ZERO

    @property
    def speed(self) -> tuple[Fraction, ...]:
        return self[1:] if real.sign(self.factor) else (ZERO,)


STEADY, HARMONIC = Growth(ONE).speed, Growth(ONE, order=-ONE, logs=-ONE).speed


class Unbounded(Exception):
    def __init__(self, upward: bool) -> None:
        self.upward = upward


def _is_summable(term: Term) -> bool:
    if needs(term) and not shown(implies(ANY >= 0, all_of(needs(term)))):
        raise Undecided("a term of a series is not shown to be defined")
    return _growth(term).speed < HARMONIC


def _along(frame: Frame, x: Scalar, limits: dict[Value, Value]) -> Scalar:
    """The limit of a formula in the index, and in some symbols that have limits."""
    if not isinstance(x, Term):
        return x
    if x.variables <= limits.keys() and not any(t.op in DISCONTINUOUS for t in subterms(x)):
        return frame.binding(limits)(x)  # type: ignore[no-any-return]
    try:
        parts = {m: _at_infinity(c) for m, c in scalars.coefficients(x, limits).items()}
    except Unbounded:
        raise Undecided("a mean stands beside a term that grows") from None
    return scalars.add(reduce(scalars.times, [limits[z] for z in m], c) for m, c in parts.items())


def _at_infinity(x: Scalar) -> Scalar:
    if not isinstance(x, Term) or not (ANY in x.variables or symbols_in(x, STATE)):
        return x
    growth = _growth(x)
    if growth.speed > STEADY:
        raise Unbounded(real.sign(growth.factor) > 0)
    return growth.factor if growth.speed == STEADY else ZERO


def _growth(x: Scalar) -> Growth:
    if not isinstance(x, Term) or not x.variables:
        return Growth(Evaluation({}).scalar(x) if isinstance(x, Term) else x)
    if x.variables != {ANY}:
        raise Undecided("a sequence is not a formula in its index")
    if all(part.op in ("var", "number", "add", "neg", "mul", "div", "pow") for part in subterms(x)):
        top, bottom = _ratio(x)
        leading = fraction(top.leading_coefficient() / bottom.leading_coefficient())
        return Growth(leading, order=Fraction(top.degree() - bottom.degree()))
    if x.op in PIECEWISE:
        condition, if_so, if_not = cases_of(x)
        return _growth(if_so if _in_the_end(condition) else if_not)
    first, *others = map(_growth, x.args)
    match x.op:
        case "add":
            speed = max(part.speed for part in (first, *others))
            fastest = [part for part in (first, *others) if part.speed == speed]
            factor = reduce(real.add, (part.factor for part in fastest))
            if speed == (ZERO,) or real.sign(factor):
                return fastest[0]._replace(factor=factor)
        case "neg":
            return first._replace(factor=real.negate(first.factor))
        case "mul" | "div":
            a, b = first, others[0] if x.op == "mul" else _raised(others[0], -ONE)
            factor = real.multiply(a.factor, b.factor)
            return Growth(factor, a.rate * b.rate, a.order + b.order, a.logs + b.logs)
        case "pow" | "root":
            return _raised(first, Fraction(x.data) if x.op == "pow" else Fraction(1, x.data))
        case "log" if first.rate == 1 and first.order and real.sign(first.factor) > 0:
            return Growth(first.order, logs=ONE)
        case "power" if isinstance(first.factor, Fraction) and not x.args[0].variables:
            line = scalars.coefficients(x.args[1], [ANY])
            slope, offset = line.pop((ANY,), ZERO), line.pop((), ZERO)
            rate, factor = (apply("power", first.factor, n) for n in (slope, offset))
            if first.factor > 0 and not line and isinstance(rate, Fraction):
                return Growth(factor, rate)
        case "power" if not x.args[1].variables and isinstance(others[0].factor, Fraction):
            return _raised(first, others[0].factor)
    raise Undecided("the growth of a sequence is not known")


def _in_the_end(condition: Term) -> bool:
    if condition.op not in ("lt", "le", "eq", "ne"):
        raise Undecided("a sequence goes by cases")
    lead = _growth(condition.args[1] - condition.args[0]).factor
    return scalars.compare(condition.op, ZERO, lead) is True


def _raised(a: Growth, exponent: Fraction) -> Growth:
    sign = real.sign(a.factor)
    if (sign == 0 and exponent <= 0) or (sign < 0 and exponent.denominator > 1):
        raise Undecided("a sequence is undefined at large indices")
    if sign == 0:
        return a
    size = apply("power", apply("abs", a.factor), exponent)
    rate = apply("power", a.rate, exponent)
    if not isinstance(rate, Fraction):
        raise Undecided("a geometric rate is not rational")
    factor = real.negate(size) if sign < 0 and exponent.numerator % 2 else size
    return Growth(factor, rate, a.order * exponent, a.logs * exponent)


def _ratio(x: Term) -> tuple[fmpq_poly, fmpq_poly]:
    """The numerator and the denominator of a rational function of the index."""

    def polynomial(part: Term) -> fmpq_poly:
        if part is ANY:
            return fmpq_poly([0, 1])
        return fmpq_poly([fmpq(*Evaluation({})(part).as_integer_ratio())])

    denominators = (part.args[1] for part in subterms(x) if part.op == "div")
    if any(as_ratio(bottom, ANY, polynomial)[0].is_zero() for bottom in denominators):
        raise Undecided("a denominator vanishes")
    return as_ratio(x, ANY, polynomial)
