"""The steps of a regret bound: bounded sets, adaptive projected steps, and summation by parts."""

import pytest

import sgaproof as sga

pytestmark = pytest.mark.long
FALLS = "sum({}*(r(j) - r(j + 1)) for 0 <= j < T)"


def setting(diameter="D"):
    S = sga.Setting("D > 0", "b_0 > 0")
    X = S.convex_set("X", containing="u", diameter=diameter)
    S.cost("f", convex=True), S.projection("P", onto=X), S.noise("s"), S.integer("T")
    x, b = S.process("x", initial="x_0"), S.process("b", sga.REAL, initial="b_0")
    S.assume("x_0 in X"), S.assume("T >= 1")
    S.update(b, "sqrt(b(k)**2 + norm(s(k))**2)")
    S.update(x, "P(x(k) - D*s(k)/b(k + 1))")
    S.remember(S.induct("b(k) >= b_0"))
    S.sequence("r", "norm(x(k) - u)**2")
    return S


@pytest.mark.parametrize(
    "claim",
    [
        "finite(f(x(k)))",
        "finite(f(sum(x(j) for 0 <= j < T)/T))",
        "finite(norm(grad(f)(x(k)))**2)",
        "finite(exp(norm(x(k))))",
        "r(k + 1) <= r(k) - 2*D*dot(s(k), x(k) - u)/b(k + 1) + D**2*norm(s(k))**2/b(k + 1)**2",
        FALLS.format("b(j + 1)") + " <= D**2*b(T)",
        FALLS.format("sqrt(j + 1)/(2*D)") + " <= D*sqrt(T)/2",
    ],
)
def test_a_step_on_a_bounded_set(claim):
    S = setting()
    assert S.prove(claim).statement is S[claim]


@pytest.mark.parametrize(
    ("claim", "diameter"),
    [("finite(f(x(k) + s(k)))", "D"), (FALLS.format("b(j + 1)") + " <= D**2*b(T)", None)],
)
def test_nothing_bounds_a_point_outside_a_bounded_set(claim, diameter):
    S = setting(diameter)
    S.seconds = 2
    with pytest.raises(sga.ProofError):
        S.prove(claim)


def sequences(order):
    S = sga.Setting()
    S.integer("T"), S.symbol("r", (sga.INT, sga.REAL)), S.symbol("eta", (sga.INT, sga.REAL))
    return S.assuming("T >= 1", "0 <= r(k) <= B", "eta(k) > 0", order)


def test_summation_by_parts_needs_a_weight_that_grows():
    claim = "sum((r(j) - r(j + 1))/(2*eta(j)) for 1 <= j <= T) <= B/(2*eta(T))"
    assert sequences("eta(k + 1) <= eta(k)").prove(claim).status == "proved"
    S = sequences("eta(k + 1) >= eta(k)")
    S.seconds = 2
    with pytest.raises(sga.ProofError):
        S.prove(claim)
