"""The language that proofs are written in. It finds steps; only the kernel accepts them."""

from sgaproof.calculus.errors import ProofError
from sgaproof.calculus.result import Result
from sgaproof.calculus.setting import Setting

__all__ = ["ProofError", "Result", "Setting"]
