import subprocess
import sys

import pytest
import sympy

import sgaproof as sga
from sgaproof.errors import InputError
from sgaproof.kernel.facts import obligations
from sgaproof.language import parse, to_sympy
from sgaproof.search import ceiling
from sgaproof.search.certify import find_certificate

ALPHA = "1 - 2*nu*mu + (delta**2 + beta**2)*mu**2"
SQUARES = "(2*nu**2 + delta**2 + 4*beta**2)"
FOURTHS = "(delta**4 + 8*beta**2*delta**2 + 3*beta_4**4)"


def is_exact(facts, goal, var, bound):
    facts = [*facts, 0 < var, *obligations(goal, bound), goal]
    return find_certificate(facts, var <= bound, 2_000_000, effort=1) is not None


def equal(expr, text):
    return sympy.simplify(expr - to_sympy(parse(text))) == 0


@pytest.mark.parametrize(
    ("claim", "given", "expected", "strict"),
    [
        (f"{ALPHA} < 1", ["0 < nu <= delta"], "2*nu/(delta**2 + beta**2)", True),
        ("alpha < 1", ["0 < nu <= delta", f"alpha == {ALPHA}"], "2*nu/(delta**2 + beta**2)", True),
        ("abs(1 - mu*L) <= 1", ["L > 0"], "2/L", False),
        ("max((1 - mu*nu)**2, (1 - mu*delta)**2) < 1", ["0 < nu <= delta"], "2/delta", True),
        ("a*mu**2 + b*mu <= 1", ["a > 0", "b > 0"], "2/(b + sqrt(b**2 + 4*a))", False),
        ("mu/(1 - mu*L) <= 2*mu", ["L > 0", "mu*L < 1"], "1/(2*L)", False),
        ("sqrt(1 - mu*a) <= 1 - mu*a/2", ["a > 0"], "1/a", False),
        ("mu*a < 1 and mu*b < 1", ["a > 0", "b > 0"], "min(1/a, 1/b)", True),
    ],
)
def test_exact_ceilings(claim, given, expected, strict):
    found = sga.step_range(claim, "mu", given, timeout=120)
    assert equal(found.ceiling, expected) and found.strict == strict
    assert found and found.exact and "exact" in repr(found)
    assert sga.recheck(found.verdict.certificate.to_json()).statement.given[-1] is found.condition


def test_a_sufficient_ceiling_comes_with_a_larger_step_that_also_works():
    found = sga.step_range("a*mu**3 + b*mu <= 1", "mu", ["a > 0", "b > 0"], timeout=120)
    at = {sympy.Symbol(name): value for name, value in found.converse.counterexample.items()}
    assert found and not found.exact and "only sufficient" in repr(found)
    assert (sympy.Symbol("mu") - found.ceiling).subs(at) > 0
    assert sympy.sympify("a*mu**3 + b*mu").subs(at) <= 1


@pytest.mark.parametrize(
    ("claim", "given", "vectors", "expected"),
    [
        ("norm(e - mu*g) <= norm(e)", ["0 < m <= L", "dot(g - m*e, L*e - g) >= 0"], "e g", "2/L"),
        ("F <= f - mu/2*norm(g)**2", ["L > 0", "F <= f - (mu - L*mu**2/2)*norm(g)**2"], "g", "1/L"),
    ],
)
def test_a_ceiling_mentions_only_parameters(claim, given, vectors, expected):
    assert equal(sga.step_range(claim, "mu", given, vectors, timeout=120).ceiling, expected)


def test_the_parameters_can_be_chosen():
    found = sga.step_range("(1 - mu*h)**2 < 1", "mu", "0 < m <= h <= L", in_terms_of="m, L")
    assert equal(found.ceiling, "2/L")


def test_no_ceiling_is_needed_or_none_exists():
    assert sga.step_range("mu**2 + mu > 0", "mu").ceiling == sympy.oo
    for claim in ("mu > 1", "mu*L < -1", "(1 + mu*L)**2 < 1"):
        found = sga.step_range(claim, "mu", "L > 0")
        assert (found.status, found.ceiling, found.exact) == ("unknown", None, False)
    assert "beta**2 > 0" in sga.step_range("mu*beta**2 < 1", "mu").message


def test_bad_input():
    with pytest.raises(InputError, match="eta is not a scalar variable"):
        sga.step_range("mu < 1", "eta")
    with pytest.raises(InputError, match="contradict"):
        sga.step_range("mu < 1", "mu", "mu < 0")


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("4*mu*nu < 2", "1/(2*nu)"),
        (f"mu**4*{FOURTHS} < mu**2*{SQUARES}", f"sqrt({SQUARES}/{FOURTHS})"),
        (f"mu**2*{SQUARES} < mu*nu", f"nu/{SQUARES}"),
    ],
)
def test_the_budget_of_the_fourth_moment_is_solved(goal, expected):
    arguments = [parse("0 < nu <= delta")], parse(goal), parse("mu")
    bound = ceiling(*arguments)
    assert equal(to_sympy(bound), expected)
    assert is_exact(*arguments, bound) and not is_exact(*arguments, bound / 2)


def test_a_ceiling_needs_neither_sympy_nor_z3():
    script = """
import sys
from sgaproof.language import parse
from sgaproof.search import ceiling
print(ceiling([parse("L > 0")], parse("mu*L < 2"), parse("mu")), {"sympy", "z3"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "2/L set()\n"
