import subprocess
import sys

import pytest
import sympy
from hypothesis import assume, given, settings
from language.term_strategies import rational_functions, scalars, vectors

from sgaproof.errors import InputError
from sgaproof.kernel.normal import same
from sgaproof.kernel.terms import variable
from sgaproof.language import cancel, parse, tidy, to_sympy, to_text

mu = variable("mu")


@settings(max_examples=200)
@given(scalars | vectors(scalars))
def test_tidying_keeps_the_normal_form(term):
    assert same(tidy(term, mu), term)
    assert same(tidy(term), term)


@pytest.mark.parametrize(
    ("text", "tidied"),
    [
        ("1 - (1 - 2*mu*nu)**2 - 6*mu**2*beta**2", "4*mu*nu - 2*mu**2*(3*beta**2 + 2*nu**2)"),
        ("mu**2*s + dot(a, a) - mu*nu*dot(a, a)", "(1 - mu*nu)*norm(a)**2 + mu**2*s"),
        ("a - mu*(b + nu*a)/2", "(1 - mu*nu/2)*a - mu/2*b"),
        ("norm(a)*dot(a, a) - 1 + x - x", "norm(a)**3 - 1"),
        ("-1 + x + y", "x + y - 1"),
    ],
)
def test_tidying_groups_as_on_paper(text, tidied):
    assert to_text(tidy(parse(text, vectors="a b"), mu)) == tidied


@pytest.mark.parametrize(
    ("text", "lowest"),
    [
        ("mu**2*s/(1 - (1 - 2*mu*nu + mu**2*d))", "mu*s/(2*nu - d*mu)"),
        ("(x**2 - 1)/(2*x + 2)", "(x - 1)/2"),
        ("1/(1 + 1/x) - 1", "-1/(1 + x)"),
        ("x/x - 3/2", "-1/2"),
        ("sqrt(y)*x/x", "sqrt(y)"),
    ],
)
def test_cancelling_gives_lowest_terms(text, lowest):
    assert to_text(cancel(parse(text))) == lowest


@given(rational_functions)
def test_cancelling_agrees_with_sympy(term):
    try:
        lowest = cancel(term)
    except InputError:
        assume(False)
    assume(not to_sympy(term).has(sympy.nan, sympy.zoo))
    assert sympy.cancel(to_sympy(lowest) - to_sympy(term)) == 0


def test_the_result_is_the_same_in_every_run_and_needs_no_sympy():
    script = (
        "import sys; from sgaproof.language import *; kept = [parse(n) for n in sys.argv[1]];"
        "t = parse('(a + b - c*d)**3/(b - a) + 1/c'); print(tidy(t, parse('c')), cancel(t));"
        "assert 'sympy' not in sys.modules"
    )
    runs = {subprocess.check_output([sys.executable, "-c", script, n]) for n in ("abcd", "dcba")}
    assert len(runs) == 1
