"""A small probability space, drawn so that it meets a result's hypotheses.

Parameters come from their domain, a cost is a quadratic, a noise is a finite law scaled up to its
moment bounds, and whatever an equation defines is computed from it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from typing import Any, TypeAlias

from hypothesis import strategies as st

from sgaproof.instances import deciding
from sgaproof.kernel.signature import FIELD, INT, OPERATOR, VECTOR, Sort
from sgaproof.kernel.terms import Term
from sgaproof.semantics import algebraic, arrays, scalars
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.frames import Frame
from sgaproof.semantics.operations import apply
from sgaproof.semantics.spaces import Field, Law, Observable, Space
from sgaproof.strategies import laws
from sgaproof.strategies.numbers import directions, root_below, scaled, spots
from sgaproof.strategies.points import domain
from sgaproof.strategies.roles import (
    MAX_INDEX,
    Roles,
    Rule,
    is_steady,
    offset,
    present_value,
    unfolded,
)
from sgaproof.strategies.spectra import unit_matrices

MAX_OUTCOMES = 9  # for a second step to be taken

Path: TypeAlias = tuple[tuple[int, ...], ...]  # at each time, the atom that each source shows


class Beyond(Undecided):
    """A draw is needed from after the last step."""


class Case(Space):
    """The same few sources of randomness are drawn afresh at each step."""

    def __init__(
        self, draw: st.DrawFn, roles: Roles, dimension: int, lag: int, fixed: Mapping[Term, Value]
    ) -> None:
        super().__init__(dimension, deciding)
        self.roles, self.lag = roles, lag
        free = [x for x in roles.symbols if x not in roles.definitions and x not in fixed]
        moving = [x for x in free if x in roles.varying - roles.known]
        self.source = {x: x if x in roles.apart else None for x in moving}
        self.sources = list(dict.fromkeys(self.source.values()))
        few = 2 if len(self.sources) > 2 or (moving and roles.least_index > 1) else None
        self.weights = [
            [1, 1] if x in roles.signs else draw(laws.weights)[:few] for x in self.sources
        ]
        self.atoms = list(product(*(range(len(w)) for w in self.weights)))

        indices = [x for x in roles.parameters if x.sort == INT]
        short = []
        if any(INT in unfolded(x.sort)[0] for x in roles.symbols):
            steps = int(len(self.atoms) ** 2 <= MAX_OUTCOMES) if moving else MAX_INDEX
            short = [(-2 <= x) & (x <= max(roles.least_index, steps)) for x in indices]
        points = domain((*roles.conditions, *short), tuple(roles.parameters))
        self.point: dict[Term, Value] = {**points.draw(draw, dimension), **fixed}
        self.now = max([0, *(int(self.point[x]) for x in indices if short)])
        self.horizon = self.now + max(1, roles.reach + lag)
        self.unused = set(roles.starts.values())
        self.tables = {x: self._table(draw, x) for x in free if x not in self.point}
        self._values: dict[Any, Value] = {}
        self._frames: dict[Path | None, Frame] = {}

    def _table(self, draw: st.DrawFn, var: Term) -> list[Value]:
        """For each atom of a symbol's source, a value; or a matrix and a vector, for a map."""
        _, sort = unfolded(var.sort)
        size = self.dimension if sort == VECTOR else 1
        if sort == FIELD or is_steady(var) or INT in (sort, var.sort):
            return []
        if var in self.roles.signs:
            unit = arrays.identity(size)[0] if sort == VECTOR else Fraction(1)
            return [unit, arrays.scaled(Fraction(-1), unit)]
        count = len(self.chances(var))
        if sort == OPERATOR or self.roles.is_map(var):
            matrices = (draw(unit_matrices(self.dimension))[0] for _ in range(count))
            vector = partial(draw, directions(self.dimension))
            return [(tuple(map(tuple, matrix)), vector()) for matrix in matrices]
        spot = draw(spots)
        values: Sequence[Any] = [draw(directions(size)) for _ in range(count)]
        if var in self.roles.centred and count > 1:
            values = laws.centred(values, self.chances(var)).values
        if var not in self.roles.moments:
            values = [scaled(spot, value) for value in values]
        return [value if sort == VECTOR else value[0] for value in values]

    def chances(self, var: Term) -> list[int]:
        return self.weights[self.sources.index(self.source[var])] if var in self.source else [1]

    def frame(self, outcome: Path | None) -> Frame:
        if outcome not in self._frames:
            self._frames[outcome] = Frame(self, outcome)
        return self._frames[outcome]

    def law(self, observe: Observable, time: int, outcome: Path | None) -> Law:
        return [(p, observe(path)) for p, path in self.paths((outcome or ())[: max(time, 0)])]

    def paths(self, start: Path = ()) -> Iterator[tuple[Fraction, Path]]:
        for rest in product(self.atoms, repeat=self.horizon - len(start) if self.sources else 0):
            shown = (zip(self.weights, atom, strict=True) for atom in rest)
            shares = (Fraction(w[n], sum(w)) for pairs in shown for w, n in pairs)
            yield prod(shares, start=Fraction(1)), start + rest

    def symbol(self, var: Term, outcome: Path | None) -> Value:
        if var in self.point:
            return self.point[var]
        count = len(unfolded(var.sort)[0])

        def taking(*arguments: Value) -> Value:
            if len(arguments) < count:
                return partial(taking, *arguments)
            key = var, arguments, outcome
            if key not in self._values:
                self._values[key] = None
                try:
                    self._values[key] = self._value(var, arguments, outcome)
                except BaseException:
                    del self._values[key]
                    raise
            if self._values[key] is None:
                raise Undecided(f"{var} is defined by itself")
            return self._values[key]

        return taking()

    def _value(self, var: Term, arguments: tuple[Value, ...], outcome: Path | None) -> Value:
        sorts, sort = unfolded(var.sort)
        time = scalars.integer(arguments[0]) if sorts[:1] == [INT] else self.horizon - 1
        if sort == FIELD:
            return Field(time + self.lag if sorts else 0)
        if rule := self.roles.definitions.get(var):
            frame = self._applying(rule, arguments, outcome)
            if all(frame(guard) is True for guard in rule.guards):
                value = frame(rule.value)
                return value if rule.order == 1 else apply("root", value, data=rule.order)
            if var not in self.roles.starts:
                raise Undecided(f"{var} has no start")
            self.unused.discard(self.roles.starts[var])
            return self.point[self.roles.starts[var]]
        if is_steady(var):
            share = Fraction(self.now + 1, max(time, 0) + 1)
            return scalars.times(share, self.point[present_value(var)])
        if not self.tables[var]:
            raise Undecided(f"{var} is not drawn")
        entry = self.tables[var][self.atom(var, time, outcome)]
        if sort == OPERATOR:
            return self.between(var, entry[0])
        if var in self.roles.moments:
            return arrays.scaled(self._scale(var, arguments, outcome), entry)
        if self.roles.is_map(var):
            return self._map(var, sort, arguments[sorts.index(VECTOR)], *entry)
        return entry

    def atom(self, var: Term, time: int, outcome: Path | None) -> int:
        if var not in self.source or time < 0:
            return 0
        if time >= len(outcome or ()):
            raise Beyond
        return (outcome or ())[time][self.sources.index(self.source[var])]

    def _applying(self, rule: Rule, arguments: Sequence[Value], outcome: Path | None) -> Frame:
        bindings = {}
        for pattern, value in zip(rule.arguments, arguments, strict=False):
            if place := offset(pattern):
                bindings[place[0]] = value - place[1] if place[1] else value
        return Frame(self, outcome, bindings)

    def between(self, var: Term, unit: Value) -> Value:
        """The matrix between 0 and I, stretched to the bounds on the spectrum."""
        if var not in self.roles.spectra:
            return unit
        low, high = map(self.frame(None), self.roles.spectra[var])
        floor = arrays.scaled(low, arrays.identity(self.dimension))
        return arrays.add([floor, arrays.scaled(scalars.minus(high, low), unit)])

    def _map(self, var: Term, sort: Sort, x: Value, unit: Value, anywhere: Value) -> Value:
        """A quadratic that is least at its centre, or an affine map that fixes it."""
        centre = self.centre(var, anywhere)
        away = arrays.add([x, arrays.scaled(Fraction(-1), centre)])
        image = arrays.product(self.between(var, unit), away)
        if sort == VECTOR:
            return arrays.add([centre, image])
        return scalars.times(Fraction(1, 2), arrays.dot(away, image))

    def centre(self, var: Term, anywhere: Value) -> Value:
        return self.frame(None)(self.roles.centres[var]) if var in self.roles.centres else anywhere

    def _scale(self, var: Term, arguments: Sequence[Value], outcome: Path | None) -> Value:
        """The largest factor, to four digits, that keeps a noise within its bounds."""
        points = tuple(x if isinstance(x, tuple) else (x,) for x in self.tables[var])
        weights, factors = self.chances(var), []
        law = laws.NoiseLaw(points, tuple(Fraction(w, sum(weights)) for w in weights))
        for rule in self.roles.moments[var]:
            bound = self._applying(rule, arguments, outcome)(rule.value)
            if isinstance(bound, Term) or rule.order % 2:
                raise Undecided(f"the size of {var} is not a number")
            room = (bound if isinstance(bound, Fraction) else bound.low) / law.moment(rule.order)
            if room <= 0 or rule.exact:
                return algebraic.root(max(room, Fraction(0)), rule.order)
            factors.append(root_below(room, rule.order))
        return min(factors)
