import numpy as np
import pytest
from kernel.instances import check_instance
from kernel.matrices import Values

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import blocks, expectation
from sgaproof.kernel.blocks import adjoint, block, block_eq, block_le, column, entries, j, row
from sgaproof.kernel.signature import BLOCK, OPERATOR, VECTOR
from sgaproof.kernel.syntax import (
    TRIVIAL,
    E,
    all_of,
    dot,
    eq,
    forall,
    iff,
    implies,
    transpose,
)
from sgaproof.kernel.terms import variable

t, x, y = variable("t", random=True), variable("x", VECTOR, True), variable("y", VECTOR)
A, B = variable("A", OPERATOR, True), variable("B", OPERATOR)
LEAVES = [
    block(t) + 3 * j,
    block(x) + j @ block(y),
    transpose(block(y) - j @ block(x)),
    block(A) + j @ block(B),
    block(B),
]
UNARY = [adjoint, transpose, E, lambda a: -a, lambda a: t * a, lambda a: a / 3]
BINARY = [row, column, lambda a, b: a + b, lambda a, b: a @ b]


def values(seed, dimension=3):
    rng = np.random.default_rng(seed)

    def draw():
        shapes = {"t": (1, 1), "x": (dimension, 1), "A": (dimension, dimension)}
        return {name: rng.normal(size=shape) for name, shape in shapes.items()}

    constants = {"y": draw()["x"], "B": draw()["A"]}
    return Values(dimension, draw() | constants, [draw(), draw()])


def assembled(term, at):
    def array(entry):
        value = at(entry.re) + 1j * at(entry.im)
        return value.T if entry.wide and not entry.tall else value

    return np.block([[array(entry) for entry in line] for line in entries(term)])


@pytest.mark.parametrize("seed, dimension", [(0, 2), (1, 3), (2, 4)])
def test_entries_agree_with_complex_arithmetic(seed, dimension):
    rng, at, pool = np.random.default_rng(seed), values(seed, dimension), list(LEAVES)
    while len(pool) < 30:
        a, b = (pool[k] for k in rng.integers(len(pool), size=2))
        unary = rng.random() < 0.1
        term = UNARY[rng.integers(6)](a) if unary else BINARY[rng.integers(4)](a, b)
        try:
            value = assembled(term, at)
        except Rejected:
            continue
        assert value.shape == at(term).shape
        assert np.allclose(value, at(term))
        pool.append(term if term.depth < 7 else a)


@pytest.mark.parametrize("a", LEAVES)
@pytest.mark.parametrize("b", LEAVES)
@pytest.mark.parametrize("operation", BINARY)
def test_exactly_the_shapes_that_fit_are_accepted(a, b, operation):
    term, at = operation(a, b), values(0)
    try:
        expected = at(term)
    except ValueError:
        with pytest.raises(Rejected, match="fit together"):
            blocks.equality_means(term, term)
    else:
        assert np.allclose(assembled(term, at), expected)


def test_grids_of_different_sizes_do_not_fit():
    for term in (row(A, B) + block(A), row(A, B) @ column(A, B, A), column(row(A, B), A)):
        with pytest.raises(Rejected, match="fit together"):
            entries(term)


def test_blocks_stay_out_of_the_real_rules():
    with pytest.raises(InputError):
        variable("Z", BLOCK)
    with pytest.raises(InputError):
        expectation.linear(block(y), TRIVIAL)


def test_equality_is_that_of_all_real_and_imaginary_parts():
    left, right = row(LEAVES[1], y), row(x, x)
    parts = [part for entry in entries(left - right)[0] for part in (entry.re, entry.im)]
    meaning = iff(block_eq(left, right), all_of(eq(part, 0) for part in parts))
    check_instance(blocks.equality_means, [left, right], meaning, set(), unlimited=[0, 1])


def test_the_order_of_real_operators():
    C = variable("C", OPERATOR, True)
    forms = forall(VECTOR, lambda v: dot(v, A @ v) <= dot(v, C @ v), random=True)
    meaning = iff(block_le(A, C), eq(transpose(C - A), C - A) & forms)
    check_instance(blocks.order_means, [A, C], meaning, set())


def test_the_congruence_of_an_order():
    low, high, L = block(t), block(2), LEAVES[1]
    equal = block_eq(high - low, adjoint(L) @ ((block(B) - block(A)) @ L))
    law = implies(block_le(A, B), equal, block_le(low, high))
    check_instance(blocks.congruent, [A, B, L, low, high], law, set(), unlimited=range(5))
    with pytest.raises(Rejected, match="fit together"):
        blocks.congruent(A, B, L, A, B)


@pytest.mark.parametrize("term", [-x, transpose(A), A @ B, A + B, x])
def test_a_real_term_has_no_entries(term):
    with pytest.raises(Rejected, match="not a block"):
        entries(term)


@pytest.mark.parametrize("operation", UNARY)
def test_each_operation_on_one_matrix(operation):
    term, at = operation(row(LEAVES[1], LEAVES[3])), values(0)
    assert np.allclose(assembled(term, at), at(term))


def test_a_product_of_grids_with_blocks_of_every_shape():
    grid, at = column(row(LEAVES[0], LEAVES[2]), row(LEAVES[1], LEAVES[3])), values(0)
    assert np.allclose(assembled(grid @ grid, at), at(grid @ grid))
