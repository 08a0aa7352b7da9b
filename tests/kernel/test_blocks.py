import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kernel.matrices import Values

from sgaproof.calculus import ProofError, Setting
from sgaproof.calculus.complex_blocks import blockwise, conjugate, identity
from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import blocks, expectation, rules, saved
from sgaproof.kernel.blocks import adjoint, block, block_eq, block_le, column, entries, j, row
from sgaproof.kernel.signature import BLOCK, OPERATOR, VECTOR
from sgaproof.kernel.syntax import IDENTITY, TRIVIAL, E, transpose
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


@settings(max_examples=30)
@given(st.integers(0, 2**32), st.integers(2, 4))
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


def test_the_hermitian_product_conjugates():
    z = column(1, j)
    identity(adjoint(z) @ z, block(2))
    identity(transpose(z) @ z, block(0))
    with pytest.raises(Rejected):
        identity(adjoint(z) @ z, block(0))


@pytest.mark.parametrize(
    "left, right",
    [
        (j @ j, block(1)),
        (block(A) @ block(B), block(B) @ block(A)),
        (conjugate(LEAVES[3]), LEAVES[3]),
        (adjoint(LEAVES[3]), conjugate(LEAVES[3])),
        (adjoint(LEAVES[1]) @ block(y), adjoint(y) @ LEAVES[1]),
        (E(block(A) @ block(x)), E(block(A)) @ E(block(x))),
    ],
)
def test_false_equations_are_not_proved(left, right):
    assert not values(1).holds(block_eq(left, right))
    with pytest.raises(ProofError):
        blockwise(Setting(), block_eq(left, right))


def test_an_order_passes_through_a_congruence_and_no_further():
    order, L = rules.assume(block_le(0 * IDENTITY, B)), j @ block(IDENTITY)

    def conclude(high):
        law = blocks.congruent(0 * IDENTITY, B, L, 0 * IDENTITY, high)
        return rules.modus_ponens(law, order, identity(*law.statement.args[0].args[1].args))

    assert conclude(adjoint(L) @ block(B) @ L).statement.op == "block_le"
    with pytest.raises(Rejected):
        conclude(transpose(L) @ block(B) @ L)  # this is -B
    with pytest.raises(Rejected, match="fit together"):
        conclude(block(t))
    with pytest.raises(Rejected, match="wrong sort"):
        blocks.order_means(L, B)


def test_blocks_stay_out_of_the_real_rules():
    with pytest.raises(InputError):
        variable("Z", BLOCK)
    with pytest.raises(InputError):
        expectation.linear(block(y), TRIVIAL)


def test_a_block_proof_replays():
    theorem = identity(adjoint(LEAVES[3] @ LEAVES[1]), adjoint(LEAVES[1]) @ adjoint(LEAVES[3]))
    assert saved.load(saved.dump({"adjoint": theorem}))[0]["adjoint"].statement is theorem.statement
