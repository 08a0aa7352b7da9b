"""Ways in which provers are known to go wrong."""

import pytest
import sympy
from search.oracle import refutes

import sgaproof as sga
from sgaproof.errors import InputError


@pytest.mark.parametrize(
    ("claim", "given", "place", "repair"),
    [
        ("(x - 1)/(x - 1) == 1", [], "x = 1", "x != 1"),
        ("m*(1/m) <= 1", [], "m = 0", "m != 0"),
        ("0*(1/x) == 0", [], "x = 0", "x > 0"),
        ("1/x - 1/x == 0", ["x >= 0"], "x = 0", "x != 0"),
        ("x**-2 >= 0", [], "x = 0", "x < 0"),
        ("1/(1/x) == x", [], "x = 0", "x > 0"),
        ("(x**2 - 2)/(x**2 - 2) == 1", ["x > 0"], "x = sqrt(2)", "x > 2"),
        ("1/(37*x - 101)**2 > 0", [], "x = 101/37", "x < 0"),
        ("sqrt(x)**2 == x", [], "x = -1", "x >= 0"),
        ("sqrt(x*x*x) >= 0", ["x <= 1"], "x = -1", "x >= 0"),
        ("x**(1/3) <= 1", ["x <= 1"], "x = -1", "x >= 0"),
        ("log(x) == log(x)", ["x >= 0"], "x = 0", "x > 0"),
        ("x**y >= x**y", ["x >= 0"], "x = 0", "x > 0"),
        ("min(1, 1/x) <= 1", [], "x = 0", "x > 0"),
        ("mu > 0", ["0 < mu < 1/L"], "L = 0", "L > 0"),
        ("x != 0", ["x/x == 1"], "x = 0", "x > 0"),
        ("x >= 0", ["sqrt(x)**2 == x"], "x = -1", "x > 0"),
    ],
)
def test_an_allowed_point_where_something_is_undefined_is_named(claim, given, place, repair):
    with pytest.raises(InputError, match="undefined") as error:
        sga.prove(claim, given)
    assert f"at {place}," in str(error.value)
    assert sga.prove(claim, [*given, repair]).basis == "certificate"


@pytest.mark.parametrize(
    "given",
    [
        ["x*(1/y) == 1", "y*(1/x) == 1"],
        ["sqrt(x) <= y", "sqrt(y) <= x", "sqrt(x)**2 <= y", "sqrt(y)**2 <= x"],
        ["1/0 <= 1", "x/x <= -1/2", "y > 0"],
    ],
)
def test_hypotheses_cannot_make_each_other_defined(given):
    with pytest.raises(InputError, match="undefined"):
        sga.prove("x**2 + y**2 >= 0", given)


def test_a_hypothesis_that_is_defined_can_make_another_so():
    verdict = sga.prove("1/x > 0", ["x >= 1/(1 + (y + 1)**2)", "1/x < y"])
    assert verdict.basis == "certificate"
    assert "x >= 1/(1 + (y + 1)**2)" not in map(str, verdict.unused)


def test_a_false_claim_is_still_checked_for_being_defined():
    with pytest.raises(InputError, match="1/x is undefined at x = 0"):
        sga.prove("1/x > 0")


@pytest.mark.parametrize("claim", ["1/0 > 0", "sqrt(-1) >= 0", "1/(x - x) == 0"])
def test_what_is_never_defined(claim):
    with pytest.raises(InputError, match=r"undefined|zero"):
        sga.prove(claim)


def test_a_vector_may_be_zero():
    with pytest.raises(InputError, match=r"undefined at a = \[0\]"):
        sga.prove("norm(a/norm(a)) == 1", vectors="a")
    assert sga.prove("norm(a/norm(a)) == 1", "norm(a) > 0", "a")


@pytest.mark.parametrize(
    ("given", "vectors"),
    [
        (["x > 1", "x < 0"], ""),
        (["x**2 < 0"], ""),
        (["0 < x < y", "x*y > 1", "y < 1"], ""),
        (["x == 1", "x != 1"], ""),
        (["sqrt(x**2 + 1) < 1"], ""),
        (["norm(a) <= 1", "norm(b) <= 1", "dot(a, b) > x**2 + 1"], "a, b"),
    ],
)
@pytest.mark.parametrize("claim", ["x == 7", "x**2 >= 0"])
def test_contradictory_hypotheses_prove_nothing(claim, given, vectors):
    with pytest.raises(InputError, match="contradict") as error:
        sga.prove(claim, ["idle > 0", *given], vectors)
    assert "idle" not in str(error.value)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("x*y < 1", ["0 < x < 1", "0 < y < 1"]),
        ("x**2 < x", ["0 < x < 1"]),
        ("x + 1e-30 > x", []),
        ("0.1 + 0.2 == 0.3", []),
        ("x*y <= 1/4", ["x + y == 1"]),
    ],
)
def test_no_false_counterexample(claim, given):
    assert sga.prove(claim, given).basis == "certificate"


@pytest.mark.parametrize(
    ("claim", "given"),
    [("y >= 0", ["x >= 0", "x*y >= 0"]), ("x**2 + y**2 > 0", []), ("beta**3 >= 0", [])],
)
def test_zero_and_negative_values_are_not_overlooked(claim, given):
    assert refutes(sga.prove(claim, given).counterexample, {"claim": claim, "given": given})


def test_inner_products_are_those_of_real_vectors():
    units = [f"norm({v}) == 1" for v in "abc"]
    # Pairwise Cauchy-Schwarz would allow -3.
    assert sga.prove("dot(a, b) + dot(b, c) + dot(a, c) >= -3/2", units, "a b c", timeout=30)
    with pytest.raises(InputError, match="contradict"):
        sga.prove("x > 0", [*units, "dot(a, b) == 1", "dot(b, c) == 1", "dot(a, c) == 0"], "a b c")


def test_bad_scaling_hides_nothing():
    given = ["dot(g - 1e3*x, 1e4*x - g) >= 0", "norm(x) == 1"]
    assert sga.prove("norm(x - 3e-4*g)**2 <= 4", given, "x, g", timeout=30)
    for claim in ("norm(x - 3e-4*g)**2 < 4", "norm(x - 3e-4*g)**2 <= 0"):
        point = sga.prove(claim, given, "x, g", timeout=30).counterexample
        assert refutes(point, {"claim": claim, "given": given})


def test_reserved_names_are_plain_variables():
    assert sga.prove("E*I*I <= 0", "E > 0").status == "refuted"
    names = ["beta", "gamma", "lambda", "N", "S", "e"]
    assert sga.prove(f"{'*'.join(names)} > 0", [f"{name} > 0" for name in names])


def test_text_is_never_run():
    with pytest.raises(InputError):
        sga.prove("len([7, 8, 9]) == 3")


def test_the_assumptions_of_a_sympy_symbol_count_and_are_shown():
    mu = sympy.Symbol("mu", positive=True)
    verdict = sga.prove(mu**3 + mu > mu**2 * sympy.Symbol("t"), given=["t < 2", "mu < 5"])
    assert verdict and "given   mu > 0" in repr(verdict)


@pytest.mark.parametrize(
    ("claim", "given"), [("x <= 1e400", []), ("x**999 <= 10**999*x", ["x >= 1e9"])]
)
def test_numbers_past_the_range_of_floats(claim, given):
    verdict = sga.prove(claim, given, timeout=30)
    assert repr(verdict).startswith("refuted")
    assert refutes(
        verdict.counterexample, {"claim": claim.replace("1e400", "10**400"), "given": given}
    )
