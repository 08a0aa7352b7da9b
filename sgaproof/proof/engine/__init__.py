"""The private prover behind each step. It finds proofs; only the kernel accepts them."""
