import pytest
import sympy
from hypothesis import assume, given
from language.term_strategies import rational_functions

from sgaproof.errors import InputError, LimitError
from sgaproof.language import cancel, from_sympy, parse, read_claim, to_sympy

x, y, a, b = sympy.symbols("x y a b")


@given(rational_functions)
def test_a_rational_function_survives_the_trip(term):
    expression = to_sympy(term)
    assume(not expression.has(sympy.nan, sympy.zoo))
    try:
        difference = cancel(from_sympy(expression) - term)
    except InputError:
        assume(False)
    assert difference is parse("0")


def test_grouping_is_kept():
    assert to_sympy(parse("2*(x + 1)*y")).args == (2, y, x + 1)
    assert to_sympy(parse("norm(a)**2", vectors="a")).subs("norm(a)", y) == y**2
    assert to_sympy(parse("0 < x <= min(1, sqrt(y))")) == (0 < x).reversed & (
        x <= sympy.Min(1, y**sympy.S.Half)
    )


def test_a_symbol_and_its_twin_in_text_are_one_variable():
    mu = sympy.Symbol(r"\mu", positive=True)
    claim = read_claim("μ*x <= 1", [x <= 1 / mu])
    assert claim.given == (parse("x <= 1/mu"), parse("mu > 0"))
    assert claim.claim.variables == claim.given[0].variables


@pytest.mark.parametrize(
    ("assumed", "shown"),
    [
        ({}, []),
        ({"real": True}, []),
        ({"nonnegative": True}, ["n >= 0"]),
        ({"negative": True}, ["n < 0"]),
        ({"nonzero": True}, ["n != 0"]),
        ({"integer": True, "positive": True}, ["n >= 1", "ceil(n) == n"]),
    ],
)
def test_assumptions_become_hypotheses(assumed, shown):
    assert list(map(str, read_claim(sympy.Symbol("n", **assumed) <= x).given)) == shown


def test_vectors_may_be_symbols():
    claim = read_claim(sympy.Function("dot")(a, b) <= abs(a + x * b) ** 2, vectors=[a, b])
    assert str(claim.claim) == "dot(a, b) <= norm(a + x*b)**2"
    with pytest.raises(InputError, match="has no sign"):
        read_claim(abs(a + sympy.Symbol("b", positive=True)) <= x, vectors="a b")


def test_what_sympy_left_unevaluated_stays():
    ratio = sympy.Mul(x, sympy.Pow(x, -1), evaluate=False)
    assert read_claim(sympy.Le(ratio, 0.1, evaluate=False)).claim is parse("x/x <= 1/10")


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (sympy.Eq((x - 1) / (x - 1), 1), "became True before it could be read"),
        (x == y, "became False before it could be read"),
        (x + 1, "expected a comparison"),
        (sympy.sin(x) <= 1, "sin cannot be part"),
        (sympy.Eq(x, sympy.I), "ImaginaryUnit cannot be part"),
        (x < sympy.oo, "Infinity cannot be part"),
        (x <= 1 / 3, "exact"),
        (sympy.Dummy("x") <= x, "two different symbols"),
        (sympy.Symbol("μ") <= sympy.Symbol("mu"), "two different symbols"),
        (sympy.Symbol("n", even=True) <= x, "n is even"),
        (sympy.Eq(sympy.Symbol("j", imaginary=True), x), "not to be a real number"),
        (None, "got NoneType"),
    ],
    ids=str,
)
def test_what_cannot_be_read_faithfully_is_refused(claim, message):
    with pytest.raises(InputError, match=message):
        read_claim(claim)


def test_limits_hold_for_sympy_too():
    with pytest.raises(LimitError):
        from_sympy(x**10**9)
