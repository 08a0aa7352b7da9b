"""Weighted norms, powers of matrices and their order."""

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
