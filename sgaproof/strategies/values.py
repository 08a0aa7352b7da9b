"""The strategies for numbers, vectors, matrices and noise laws. Every value is exact."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
from hypothesis import strategies as st

from sgaproof import language, numeric
from sgaproof.errors import InputError, LimitError
from sgaproof.kernel.signature import INT, SCALARS
from sgaproof.kernel.syntax import TRUE
from sgaproof.kernel.terms import Term, substitute, variable
from sgaproof.proof import evaluation
from sgaproof.proof.engine.logic import replace
from sgaproof.proof.result import Result
from sgaproof.search.claims.values import value_to_sympy
from sgaproof.semantics.coordinates import variables_of
from sgaproof.semantics.exact import Evaluation, Undefined, Value
from sgaproof.strategies.points import Interval, directions, points, roots_around, scaled, spots

MAX_DIMENSION = 100
_UNIT = Interval(1, Fraction(0), Fraction(1))
_SHARES = st.sampled_from([Fraction(0), Fraction(1)]) | spots.map(_UNIT.number)

Dimension: TypeAlias = int | Sequence[int]
Names: TypeAlias = str | Iterable[str]
_WEIGHTS = st.lists(st.sampled_from([1, 1, 1, 2, 3, 9, 99, 9999]), min_size=2, max_size=3)


def parameters(
    hypotheses: Result | Any,
    given: Any = (),
    *,
    vectors: Names = (),
    integers: Names = (),
    dimension: Dimension = (1, 2, 3),
) -> st.SearchStrategy[dict[str, Any]]:
    """Values that meet the `hypotheses` of a result, or hypotheses as text or in SymPy.

    Each draw is a dict by name; for a result, `result.evaluate(**draw)` takes it. `given` adds
    hypotheses. A number is a Fraction, an int for an integer, and a SymPy number if irrational.
    `vectors` and `integers` name those in the text, and `dimension` is a number or a list.

    >>> from hypothesis import find
    >>> find(parameters("0 < mu <= 1/L"), lambda p: p["mu"] * p["L"] == 1)
    {'mu': Fraction(1, 1), 'L': Fraction(1, 1)}
    """
    if isinstance(hypotheses, Result):
        names, conditions = _quantities(hypotheses, given)
    else:
        read = read_claim(TRUE, [*listed(hypotheses), *listed(given)], vectors, integers)
        conditions = list(read.given)
        names = {var: var.name for condition in conditions for var in condition.variables}
    return points(conditions, sorted(names, key=names.__getitem__), dimensions(dimension)).map(
        lambda point: {names[x]: _plain(value, x.sort == INT) for x, value in point.items()}
    )


def _quantities(result: Result, given: Any) -> tuple[dict[Term, str], list[Term]]:
    """A variable for each number that `evaluate` takes, such as a moment, and their conditions."""
    conditions = evaluation.conditions_of(result) + [result.setting[h] for h in listed(given)]
    found = {
        part: name
        for term in [*conditions, result.term]
        for name, part in evaluation.quantities(term).items()
        if part.sort in SCALARS
    }
    found |= {x: x.name for x in result.statement.variables if x.sort in SCALARS and not x.random}
    stand_ins = {
        part: part if part.op == "var" else variable(f"_quantity{n}", part.sort)
        for n, part in enumerate(found)
    }
    conditions += [0 <= part for part in found if evaluation.is_a_size(part)]
    names = {stand_ins[part]: name for part, name in found.items()}
    return names, [replace(condition, stand_ins) for condition in conditions]


def read_claim(claim: Any, given: Any, vectors: Names, integers: Names) -> language.Claim:
    """A claim in which some names stand for integers."""
    read = language.read_claim(claim, given, vectors)
    scalars = {x.name: x for x in variables_of([read.claim, *read.given]) if x.sort in SCALARS}
    whole = {}
    for name in integers.replace(",", " ").split() if isinstance(integers, str) else integers:
        if name not in scalars:
            raise InputError(f"{name} is declared an integer, but no scalar has that name")
        whole[scalars[name]] = variable(name, INT)
    hypotheses = tuple(substitute(hypothesis, whole) for hypothesis in read.given)
    return language.Claim(substitute(read.claim, whole), hypotheses, read.vectors)


def vectors(dimension: Dimension = (1, 2, 3)) -> st.SearchStrategy[Any]:
    """NumPy arrays of Fractions in some `dimension`, of any size from 1e-9 to 1e9, and zero.

    >>> from hypothesis import find
    >>> find(vectors(2), any)
    array([Fraction(1, 1), Fraction(0, 1)], dtype=object)
    """
    ways = st.sampled_from(dimensions(dimension)).flatmap(directions)
    return st.builds(scaled, spots, ways).map(_plain)


def matrices(
    low: object, high: object, dimension: Dimension = (1, 2, 3), field: str = "real"
) -> st.SearchStrategy[Any]:
    """Symmetric or Hermitian matrices with `low*I <= H <= high*I`, mostly with both ends attained.

    Each is an array in some `dimension`, of Fractions or, if `field="complex"`, of SymPy numbers.

    >>> from hypothesis import find
    >>> find(matrices(1, 3, dimension=2), lambda H: True).astype(int).tolist()
    [[1, 0], [0, 3]]
    """
    if field not in ("real", "complex"):
        raise InputError(f'field is "real" or "complex", not {field!r}')
    a, b, sizes = _rational("low", low), _rational("high", high), dimensions(dimension)
    if a > b:
        raise InputError(f"no spectrum lies between low = {a} and high = {b}")

    if field == "complex":
        import sympy

    @st.composite
    def values(draw: st.DrawFn) -> Any:
        size = draw(st.sampled_from(sizes))
        shares = [draw(_SHARES) for _ in range(size)]
        if size > 1 and draw(st.integers(0, 3)) < 3:
            shares[:2] = Fraction(0), Fraction(1)
        H, ways = np.diag([a + (b - a) * t for t in shares]) + 0 * a, directions(size)
        for _ in range(min(size - 1, 2)):  # a reflection, I - 2 v v*/|v|^2, keeps the spectrum
            x = np.array(draw(ways))
            y = np.array(draw(ways)) * sympy.I if field == "complex" else 0 * x
            Q = np.eye(size, dtype=object) - 2 * np.outer(x + y, x - y) / (x @ x - y @ y)
            H = Q @ H @ Q
        return np.frompyfunc(sympy.expand, 1, 1)(H) if field == "complex" else H

    return values()


def noise_laws(
    moments: Mapping[int, object], dimension: Dimension = (1, 2, 3)
) -> st.SearchStrategy[NoiseLaw]:
    """Centred finite laws with `E|s|^p <= moments[p]` for each even p, and equality for some p.

    The `dimension` is a number or a list to draw from.

    >>> from hypothesis import find
    >>> find(noise_laws({2: 4}, dimension=1), lambda law: True)
    NoiseLaw([2]: 1/2, [-2]: 1/2)
    """
    if not isinstance(moments, Mapping) or not moments:
        raise InputError("moments gives a bound for each order, such as {2: 1, 4: 3}")
    bounds = {p: _rational(f"the bound of order {p}", bound) for p, bound in moments.items()}
    for order, bound in bounds.items():
        if not isinstance(order, int) or order <= 0 or order % 2:
            raise InputError(f"the order of a moment is a positive even integer, not {order!r}")
        if bound < 0:
            raise InputError(f"no moment of order {order} is at most {bound}")
    shapes = st.sampled_from(dimensions(dimension)).flatmap(_shapes)
    return shapes.map(lambda shape: _attaining(shape, bounds))


def dimensions(dimension: Dimension) -> list[int]:
    sizes = listed(dimension)
    if not sizes or not all(isinstance(n, int) and n > 0 for n in sizes):
        raise InputError(f"a dimension is a positive integer or a list of them, not {dimension!r}")
    if max(sizes) > MAX_DIMENSION:
        raise LimitError(f"a dimension is past the limit of {MAX_DIMENSION}")
    return sizes


def listed(items: Any) -> list[Any]:
    return list(items) if isinstance(items, list | tuple | range) else [items]


def _rational(name: str, value: object) -> Fraction:
    try:
        number = Evaluation({}).value(evaluation.exact(name, value))
    except Undefined:
        raise InputError(f"{name} is undefined: {value}") from None
    if not isinstance(number, Fraction):
        raise InputError(f"{name} must be rational, not {value}")
    return number


def _plain(value: Value, whole: bool = False) -> Any:
    if isinstance(value, tuple):
        return np.array([_plain(x) for x in value], dtype=object)
    if isinstance(value, Fraction):
        return int(value) if whole else value
    return value_to_sympy(value)


@dataclass(frozen=True)
class NoiseLaw:
    """Finitely many vectors, the `values`, with their `probabilities`. All are Fractions.

    >>> from hypothesis import find
    >>> law = find(sga.strategies.noise_laws({2: 4}, dimension=1), lambda law: True)
    >>> law.mean(lambda s: abs(s[0])), law.moment(4), law.finite().probabilities
    (Fraction(2, 1), Fraction(16, 1), array([0.5, 0.5]))
    """

    values: tuple[tuple[Fraction, ...], ...]
    probabilities: tuple[Fraction, ...]

    def mean(self, function: Callable[[Any], Any] | None = None) -> Any:
        """The mean of a `function` of s, which is a NumPy array of Fractions; by default of s."""
        atoms = zip(self.values, self.probabilities, strict=True)
        return sum(p * (function or np.asarray)(np.array(s, dtype=object)) for s, p in atoms)

    def moment(self, order: int) -> Fraction:
        """`E|s|^order`, for an even `order`."""
        return Fraction(self.mean(lambda s: (s @ s) ** (order // 2)))

    def finite(self) -> numeric.Finite:
        """The same law in floating point, for `simulate` and `confirm`."""
        return numeric.Finite(np.array(self.values, float), np.array(self.probabilities, float))

    def _scaled(self, c: Fraction) -> NoiseLaw:
        return NoiseLaw(tuple(tuple(c * x for x in s) for s in self.values), self.probabilities)

    def __repr__(self) -> str:
        atoms = zip(self.values, self.probabilities, strict=True)
        listed = ", ".join(f"[{', '.join(map(str, s))}]: {p}" for s, p in atoms)
        return f"NoiseLaw({listed})"


def _centred(values: Sequence[Any], chances: Sequence[int | Fraction]) -> NoiseLaw:
    """The points less their mean. If they are all one, the last is first reversed."""
    if len(set(values)) == 1:
        values = [*values[:-1], tuple(-x for x in values[-1])]
    law = NoiseLaw(tuple(values), tuple(Fraction(c) / sum(chances) for c in chances))
    return NoiseLaw(tuple(tuple(s - law.mean()) for s in values), law.probabilities)


@st.composite
def _shapes(draw: st.DrawFn, dimension: int) -> NoiseLaw:
    """Centred laws that are not zero: symmetric ones, and ones with a rare large value."""
    chances = draw(_WEIGHTS)
    return _centred([draw(directions(dimension)) for _ in chances], chances)


def _attaining(shape: NoiseLaw, bounds: Mapping[int, Fraction]) -> NoiseLaw:
    """Copies of a shape, scaled and mixed with zero, so that the moments reach their bounds.

    Scaling alone would need irrational numbers. At least one bound is attained, and two where the
    shape or a fair sign allows it.
    """
    if not all(bounds.values()):
        return _mixed([(Fraction(0), shape)])
    first = max(shape.values, key=any)
    for law in shape, _centred([first, first], [1, 1]):
        for pair in combinations(sorted(bounds), 2):
            mixture = _attaining_two(law, {order: bounds[order] for order in pair})
            if mixture and all(mixture.moment(p) <= bound for p, bound in bounds.items()):
                return mixture
    large = shape._scaled(min(roots_around(b / shape.moment(p), p)[1] for p, b in bounds.items()))
    return _mixed([(min(b / large.moment(p) for p, b in bounds.items()), large)])


def _attaining_two(shape: NoiseLaw, bounds: Mapping[int, Fraction]) -> NoiseLaw | None:
    """One copy has too small a ratio of the two moments, and one too large."""
    (p, low), (q, high) = bounds.items()
    ratio = high / low * shape.moment(p) / shape.moment(q)
    small, large = map(shape._scaled, roots_around(ratio, q - p))
    if small == large:
        parts = [(low / small.moment(p), small)]
    else:
        (a, b), (c, d) = ([law.moment(order) for law in (small, large)] for order in (p, q))
        determinant = a * d - b * c
        parts = [((low * d - b * high) / determinant, small)]
        parts += [((a * high - low * c) / determinant, large)]
    return _mixed(parts) if sum(share for share, _ in parts) <= 1 else None


def _mixed(parts: Sequence[tuple[Fraction, NoiseLaw]]) -> NoiseLaw:
    """Each law with its share of the probability, and zero with the rest."""
    origin = tuple(0 * x for x in parts[0][1].values[0])
    chances = {origin: Fraction(1) - sum(share for share, _ in parts)}
    for share, law in parts:
        for s, p in zip(law.values, law.probabilities, strict=True):
            chances[s] = chances.get(s, 0) + share * p
    kept = {s: p for s, p in chances.items() if p}
    return NoiseLaw(tuple(kept), tuple(kept.values()))
