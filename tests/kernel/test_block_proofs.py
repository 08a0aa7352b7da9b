"""Proofs on block matrices, through the proof language."""

import pytest
from kernel.test_blocks import LEAVES, A, B, t, values, x, y

from sgaproof import ProofError, Setting
from sgaproof.errors import Rejected
from sgaproof.kernel import blocks, rules, saved
from sgaproof.kernel.blocks import adjoint, block, block_eq, block_le, column, j
from sgaproof.kernel.syntax import IDENTITY, E, transpose
from sgaproof.theories.complex.matrices import blockwise, conjugate, identity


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


def test_a_block_proof_replays():
    theorem = identity(adjoint(LEAVES[3] @ LEAVES[1]), adjoint(LEAVES[1]) @ adjoint(LEAVES[3]))
    assert saved.load(saved.dump({"adjoint": theorem}))[0]["adjoint"].statement is theorem.statement
