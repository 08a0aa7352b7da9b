"""Weighted norms, powers of matrices and their order."""

import re

import pytest

import sgaproof as sga
from sgaproof import IDENTITY, dot, inverse
from sgaproof.language import to_latex, to_text

S = sga.Setting()
H, W, x, y = S.matrix("H"), S.matrix("W_o"), S.vector("x"), S.vector("y")
SQUARE = dot(x, H @ x)


@pytest.mark.parametrize(
    "text, term",
    [
        *((text, SQUARE) for text in ("‖x‖²_H", "‖x‖_H²", r"\|x\|_H^2", r"\|x\|^{2}_{H}")),
        *((text, SQUARE) for text in ("||x||_H^2", "norm(x, H)**2", "x^T H x", "(‖x‖_H)²")),
        ("||x||^2_W_o", dot(x, W @ x)),
        (r"\lVert x - y \rVert^4_{H^{-1}}", dot(x - y, inverse(H) @ (x - y)) ** 2),
        ("‖x‖²_{I - 2 H}", dot(x, (IDENTITY - 2 * H) @ x)),
        (r"\|x\|_H \|y\|", sga.sqrt(SQUARE) * sga.norm(y)),
        (r"\|x\|_{H}^{-1}", 1 / sga.sqrt(SQUARE)),
        (r"\|x\|_2^2", sga.norm(x) ** 2),
        (r"\langle x, y \rangle_H", dot(x, H @ y)),
        (r"x^\top H^{-1} W_o y", dot(x, inverse(H) @ W @ y)),
        ("H(I + W_o)^-1", H @ inverse(IDENTITY + W)),
        ("(H)(W_o)^T", H @ sga.transpose(W)),
        ("x H(y)^T", sga.outer(x, H @ y)),
        (r"\|x\|^2_{W_{\mathrm{o}}^{-1}}", dot(x, inverse(W) @ x)),
        ("H^2", H @ H),
        ("H^-2", inverse(H) @ inverse(H)),
        ("dot(x, I x)", dot(x, IDENTITY @ x)),
        (r"H \succeq 0", S["0*I <= H"]),
    ],
)
def test_what_is_read_and_reads_back(text, term):
    assert S[text] is term
    assert S[to_text(term)] is term and S[to_latex(term)] is term


@pytest.mark.parametrize(
    "text, message",
    [
        ("‖x‖²_H⁻¹", r"either `‖...‖_\{H⁻¹\}` for the weight or .* a power of the norm"),
        ("||x||_H^-1", "ambiguous"),
        (r"\|x\|^2_{H}^2", "ambiguous"),
        (r"\|x\|_H^T", "ambiguous"),
        *((text, "only the Euclidean") for text in (r"\|x\|_p", r"\|x\|_1", "norm(x, 2)")),
        *((text, "only the Euclidean") for text in (r"\|H\|_H", r"\|x\|_y", r"\|x\|_\infty")),
        ("H(W_o)**-1", "ambiguous"),
        ("H^(1/2)", "whole number"),
        ("H > 0", "nu\\*I <= H"),
    ],
)
def test_what_is_refused(text, message):
    with pytest.raises(sga.InputError, match=message):
        S[text]


@pytest.mark.parametrize(
    "claim, meant",
    [
        ("Tr(A' A) >= 0", "A^T"),
        ("Tr(A^* A) >= 0", "A^T"),
        ("x' x == y' y", "x^T"),
        ("AB == BA", "A*B"),
        ("abs(Ax) <= ‖A‖*‖x‖", "A*x"),
        ("abs(Ae_k) <= ‖A‖*‖e_k‖", "A*e"),
        ("dot(x, muI x) >= 0", "mu*I"),
        ("dot(x, I_M x) == ‖x‖²", "I for"),
        ("dot(x, Id x) == ‖x‖²", "I for"),
        ("abs(x_1) <= ‖x‖", "an entry of x"),
        ("abs(A_{11}) <= ‖A‖", "an entry of A"),
        ("(x^T x + 1)^T == x^T x + 1", "the number without"),
        ("Tr(mu I) == M mu", "trace(I)"),
    ],
)
def test_linear_algebra_is_not_refuted_as_a_claim_on_new_numbers(claim, meant):
    T = sga.Setting("mu > 0")
    T.matrix("A"), T.matrix("B"), T.vector("x"), T.vector("y"), T.process("e")
    with pytest.raises(sga.InputError, match=re.escape(f"is ambiguous: write either {meant}")):
        T.prove(claim)


def test_a_hypothesis_may_bring_a_number_with_such_a_name():
    T = sga.Setting("L > 0")
    T.matrix("A"), T.vector("x")
    T.assume("Tr(I) == M and ‖x‖ <= Lx and Lx <= x_0")
    assert T.prove("Tr(L I) == M L and ‖x‖ <= x_0").status == "proved"
    with pytest.raises(sga.InputError, match="ambiguous"):
        T.assume("A' A == I")
