"""Exact linear algebra. A vector is a tuple of scalars, and an operator a tuple of rows."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from math import lcm
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat

from sgaproof.kernel.signature import OPERATOR, VECTOR, Sort
from sgaproof.kernel.terms import Term
from sgaproof.semantics import algebraic as real
from sgaproof.semantics import scalars
from sgaproof.semantics.algebraic import Undecided, fraction
from sgaproof.semantics.scalars import ONE, ZERO, Scalar, Truth

Value: TypeAlias = Any  # a scalar, a vector, an operator, a truth, a sigma-field or a function
Matrix: TypeAlias = Sequence[Sequence[Scalar]]

MAX_BLOCK = 4  # rows of a matrix with symbols, whose minors are all written out


def filled(sort: Sort, dimension: int, entry: Callable[[], Scalar]) -> Value:
    if sort == OPERATOR:
        return tuple(filled(VECTOR, dimension, entry) for _ in range(dimension))
    return tuple(entry() for _ in range(dimension)) if sort == VECTOR else entry()


def entrywise(function: Callable[..., Any], *values: Value) -> Value:
    if isinstance(values[0], tuple):
        return tuple(entrywise(function, *parts) for parts in zip(*values, strict=True))
    return function(*values)


def entries(value: Value) -> Iterator[Scalar]:
    if isinstance(value, tuple):
        for part in value:
            yield from entries(part)
    else:
        yield value


def add(values: Sequence[Value]) -> Value:
    if isinstance(values[0], tuple):
        return tuple(map(add, zip(*values, strict=True)))
    return scalars.add(values)


def scaled(c: Scalar, value: Value) -> Value:
    if isinstance(value, tuple):
        return tuple(scaled(c, part) for part in value)
    return scalars.times(c, value)


def dot(u: Sequence[Scalar], v: Sequence[Scalar]) -> Scalar:
    return scalars.add(map(scalars.times, u, v))


def identity(dimension: int) -> Matrix:
    return tuple(tuple(ONE if i == j else ZERO for j in range(dimension)) for i in range(dimension))


def transpose(A: Matrix) -> Matrix:
    return tuple(zip(*A, strict=True))


def product(A: Matrix, other: Value) -> Value:
    if isinstance(other[0], tuple):
        return transpose([product(A, column) for column in transpose(other)])
    return tuple(dot(row, other) for row in A)


def equal(a: Value, b: Value) -> Truth:
    pairs = zip(entries(a), entries(b), strict=True)
    return scalars.every(scalars.compare("eq", x, y) for x, y in pairs)


def _diagonal(A: Matrix) -> list[Scalar] | None:
    """The diagonal, if all other entries are zero. Only then may a matrix hold symbols."""
    off = (x for i, row in enumerate(A) for j, x in enumerate(row) if i != j)
    zero = all(scalars.simplified(x) == 0 for x in off)
    return [row[i] for i, row in enumerate(A)] if zero else None


def rational(A: Matrix) -> fmpq_mat:
    rows = [[scalars.simplified(x) for x in row] for row in A]
    if not all(isinstance(x, Fraction) for row in rows for x in row):
        raise Undecided("a matrix that is not diagonal needs rational entries")
    return fmpq_mat([[fmpq(*x.as_integer_ratio()) for x in row] for row in rows])  # type: ignore[union-attr]


def gram(*vectors: Sequence[Scalar]) -> Scalar:
    """The determinant of the inner products."""
    A = [[dot(u, v) for u in vectors] for v in vectors]
    return A[0][0] if len(A) == 1 else fraction(rational(A).det())


def inverse(A: Matrix) -> Matrix:
    if diagonal := _diagonal(A):
        rows = zip(diagonal, identity(len(A)), strict=True)
        return tuple(scaled(scalars.reciprocal(x), row) for x, row in rows)
    if len(A) == 2 and any(isinstance(scalars.simplified(x), Term) for row in A for x in row):
        (a, b), (c, d) = A
        adjugate = (d, scalars.times(-ONE, b)), (scalars.times(-ONE, c), a)
        return tuple(scaled(scalars.reciprocal(_determinant(A)), row) for row in adjugate)
    if not rational(A).det():
        raise Undecided("a matrix has no inverse")
    return tuple(tuple(map(fraction, row)) for row in rational(A).inv().tolist())


def eigenvalues(A: Matrix) -> Sequence[Scalar]:
    """The distinct eigenvalues of a symmetric matrix."""
    if diagonal := _diagonal(A):
        return list(dict.fromkeys(map(scalars.simplified, diagonal)))
    polynomial = [fraction(c) for c in rational(A).charpoly().coeffs()]
    scale = lcm(*(c.denominator for c in polynomial))
    return real.real_roots([int(c * scale) for c in polynomial])


def semidefinite(A: Matrix) -> Truth:
    """Whether a matrix is symmetric, with no negative eigenvalue."""
    if diagonal := _diagonal(A):
        return scalars.every(scalars.compare("le", ZERO, x) for x in diagonal)
    if any(isinstance(scalars.simplified(x), Term) for row in A for x in row):
        signs = (scalars.compare("le", ZERO, minor) for minor in _principal_minors(A))
        return scalars.every([equal(tuple(map(tuple, A)), transpose(A)), *signs])
    matrix = rational(A)
    # The roots of the polynomial of -A are real; none is positive if no coefficient is negative.
    return matrix == matrix.transpose() and all(c >= 0 for c in (-matrix).charpoly().coeffs())


def _principal_minors(A: Matrix) -> Iterator[Scalar]:
    """Those within each block of rows that the entries off the diagonal link."""
    blocks: list[set[int]] = []
    for i, row in enumerate(A):
        near = {i} | {j for j, x in enumerate(row) if scalars.simplified(x) != 0}
        linked = near.union(*(block for block in blocks if block & near))
        blocks = [*(block for block in blocks if not block & near), linked]
    if max(map(len, blocks)) > MAX_BLOCK:
        raise Undecided(f"a matrix with symbols links more than {MAX_BLOCK} rows")
    for block in blocks:
        for size in range(1, len(block) + 1):
            for rows in combinations(sorted(block), size):
                yield _determinant([[A[i][j] for j in rows] for i in rows])


def _determinant(A: Matrix) -> Scalar:
    minors = ([[*row[:j], *row[j + 1 :]] for row in A[1:]] for j in range(len(A)))
    cofactors = [scalars.times(Fraction((-1) ** j), _determinant(M)) for j, M in enumerate(minors)]
    return dot(A[0], cofactors) if A else ONE


def polynomial_mean(value: Value, variables: Sequence[Term], moment: Callable[..., Any]) -> Value:
    """The mean of polynomials in some variables, from the `moment` of each monomial."""
    if isinstance(value, tuple):
        return tuple(polynomial_mean(part, variables, moment) for part in value)
    parts = scalars.coefficients(value, variables).items()
    return scalars.simplified(scalars.add(scalars.times(c, moment(m)) for m, c in parts))
