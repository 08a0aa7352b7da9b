"""SGD with a tuned step, and with a delay: their statements, and the variants that are false."""

import pytest
from derivation_files import run

import sgaproof as sga

pytestmark = pytest.mark.long

ELL = "log(max(2, mu**2*norm(x0 - x_star)**2*T**2/sigma**2))"
TUNED = f"2*L*norm(x0 - x_star)**2*exp(-mu*T/(2*L)) + ({ELL} + 1/{ELL})*sigma**2/(mu*T)"


def error(weight):
    average = f"sum({weight}*x(k) for 0 <= k < T)/sum({weight} for 0 <= k < T)"
    return f"E[f({average}) - f(x_star)] + mu*E[norm(x(T) - x_star)**2]"


def test_tuned_sgd_has_the_published_bounds():
    S = run("tuned_sgd")["S"]
    fixed, tuned = S.results["theorem"], S.results["theorem-b"]
    left = error("(1 - mu*gamma)**(-(k + 1))")
    bound = "norm(x0 - x_star)**2*exp(-mu*gamma*T)/gamma + gamma*sigma**2"
    assert fixed.status == tuned.status == "proved"
    assert fixed.statement is S[f"{left} <= {bound}"] and tuned.statement is S[f"{left} <= {TUNED}"]
    further = tuned.proof.hypotheses - fixed.proof.hypotheses
    assert further <= {S["sigma > 0"], S[f"gamma == min(1/(2*L), {ELL}/(mu*T))"]}


def test_equal_weights_miss_the_tuned_bound():
    S = run("tuned_sgd")["S"].assuming(f"gamma == min(1/(2*L), {ELL}/(mu*T))")
    numbers = {"L": 1, "mu": 1, "sigma": "1/100", "T": 20, "gamma": "1/2"}
    example = S.example(f="y**2/2", g="y", x_star=0, x0=1, **numbers)
    found = example.check(f"{error(1)} <= {TUNED}")
    assert found.status == "violated" and float(found.left) == pytest.approx(0.005, abs=1e-5)


BOUND = (
    "sum(E[norm(grad(f)(x(k)))**2] for 0 <= k < T)/T"
    " <= 4*(f(x0) - f_inf)/(gamma*T) + 4*gamma*L*sigma**2"
)


def test_delayed_sgd_has_the_published_bound():
    S = run("delayed_sgd")["S"]
    theorem = S.results["theorem"]
    assert theorem.status == "proved" and theorem.statement is S[BOUND]
    assert S["gamma <= 1/(2*L*(tau + 1))"] in theorem.proof.hypotheses


def test_the_ceiling_must_fall_with_the_delay():
    S = sga.Setting("L > 0", "0 < gamma <= 1/(2*L)")
    S.gradient_estimate("g", of=S.cost("f", smooth="L", at_least="f_inf"), variance="sigma**2")
    x, _, _ = S.process("x", initial="x0"), S.integer("tau"), S.integer("T")
    S.assume("tau >= 0 and T >= 1")
    S.update(x, "if(k < tau, x(k), x(k) - gamma*g(k - tau, x(k - tau)))")
    example = S.example(L=1, gamma="1/2", tau=4, T=5, sigma=0, f="y**2/2", g="y", f_inf=0, x0=1)
    found = example.check(BOUND)
    assert found.status == "violated" and (found.left, 5 * found.right) == (1, 4)
