"""The gradient of a formula is a hypothesis, so it is held against an exact difference quotient."""

import pytest
from short_papers import readings

import sgaproof as sga
from sgaproof.errors import InputError
from sgaproof.kernel.normal import normal
from sgaproof.kernel.terms import substitute
from sgaproof.papers.settings.gradients import gradient


@pytest.fixture
def S():
    S = sga.Setting()
    for name in "xbd":
        S.vector(name)
    S.symbol("A", sga.OPERATOR), S.symbol("f", sga.COST)
    return S


@pytest.mark.parametrize(
    "formula",
    [
        "norm(b - 2*x)**2/3 - c",
        "c*dot(b, x)**3 - dot(x, x)*dot(x, b)",
        "-norm((x - b)/c)**2*dot(x, b)",
        "dot(x - b, c*(d - x/2))**2/c - (dot(x, b) - c)**4",
        "norm(-x)**2*norm(x + b)**2 + dot(-(x + x), x)",
    ],
)
def test_the_gradient_gives_the_linear_part(S, formula):
    t, value = S["t"], S[formula]
    change = substitute(value, {S.x: S.x + t * S.d}) - t * sga.dot(gradient(value, S.x), S.d)
    assert (t,) not in normal(change).split(lambda atom: atom is t)


def test_a_sum_is_differentiated_term_by_term(S):
    S.symbol("a", (sga.INT, sga.VECTOR))
    found = gradient(S["sum(dot(a(j), x)**2 for 0 <= j < 5)"], S.x)
    assert S.prove(sga.eq(found, S["sum(2*dot(a(j), x)*a(j) for 0 <= j < 5)"]))


@pytest.mark.parametrize(
    "givens",
    [
        [r"def: F(x) = \|x\|^2 + \|x\|_1"],
        [r"def: F(x) = \|x - p\|^2", r"def: p = \int_0^1 \lesssim x"],
    ],
)
def test_no_gradient_is_taken_through_what_was_not_read(givens):
    [reading] = readings(givens, r"\nabla F(u) = 0")
    assert any("not worked out" in missed.cause for missed in reading.missed)


def test_a_matrix_is_transposed(S):
    assert gradient(S["f(A x - b)"], S.x) is sga.transpose(S.A) @ S["grad(f)(A x - b)"]


@pytest.mark.parametrize("formula", ["norm(x)", "1/dot(x, b)", "f(dot(x, b)*x)", "abs(dot(x, b))"])
def test_other_formulas_are_refused(S, formula):
    with pytest.raises(InputError, match="not worked out"):
        gradient(S[formula], S.x)
