"""STORM and clipped SGD: their statements, and the variants that are false."""

import pytest
from derivation_files import run

import sgaproof as sga

pytestmark = pytest.mark.long


def test_clipped_sgd_has_the_published_bound():
    S = run("clipped_sgd")["S"]
    theorem = S.results["theorem"]
    average = "sum(E[min(norm(grad(f)(x(k)))**2, c*norm(grad(f)(x(k))))] for 0 <= k < T)/T"
    bound = "4*(f(x_init) - f_inf)/(gamma*T) + 2*gamma*(L_0 + L_1*c)*sigma**2"
    assert theorem.status == "proved" and theorem.statement is S[f"{average} <= {bound}"]


def test_clipping_below_the_noise_is_biased():
    S = sga.Setting("L_0 > 0", "L_1 >= 0", "c > 0", "0 < gamma <= 1/(2*(L_0 + L_1*c))")
    S.assume(sga.GeneralisedSmooth(S.cost("f", at_least="f_inf"), "L_0", "L_1"))
    S.noise("s"), S.assume("norm(s(k)) <= sigma"), S.assume(S.integer("T") >= 1)
    S.define("g", S["grad(f)"](S.process("x", initial="x_init")(S.index)) + S["s(k)"])
    S.update(S.x, "x(k) - gamma*c*g/max(c, norm(g))")
    S.seconds = 60
    numbers = {"L_0": 1, "L_1": 0, "c": "1/2", "sigma": 2, "gamma": "1/1000", "T": 1000}
    example = S.example(f="y**2/2", f_inf=0, x_init=0, s=sga.one_of(-1, -1, 2), **numbers)
    found = example.check(
        "sum(E[min(norm(grad(f)(x(k)))**2, c*norm(grad(f)(x(k))))] for 0 <= k < T)/T"
        " <= 4*(f(x_init) - f_inf)/(gamma*T) + 2*gamma*(L_0 + L_1*c)*sigma**2"
    )
    assert found.status == "violated" and float(found.left) == pytest.approx(0.00936, abs=1e-5)


BOUND = (
    "sum(E[norm(grad(f)(x(k)))**2] for 0 <= k < T)/T <= u(T)/T*(2*L*(f(x_init) - f_inf)/theta"
    " + sigma**2*(w**(1/3) + 2*c**2*log(1 + T/(w - 1)))/(4*theta**2))"
)


def test_storm_has_the_published_bound():
    S = run("storm")["S"]
    theorem = S.results["theorem"]
    assert theorem.status == "proved" and theorem.statement is S[BOUND]


def test_the_estimate_of_storm_obeys_the_published_recursion():
    names = run("storm")
    S, d, b = names["S"].branch(), names["d"], names["b"]
    weight = S.prove("b(k + 1) == 1 - c/u(k)**2", b("k + 1"))
    following = "G(k + 1, x(k + 1)) + (1 - c/u(k)**2)*(d(k) - G(k + 1, x(k)))"
    assert S.prove(f"d(k + 1) == {following}", [d("k + 1"), weight]).status == "proved"
    assert S.prove("d(0) == G(0, x_init)", [d(0), b(0)]).status == "proved"


def test_storm_fails_with_a_second_sample_at_the_old_point():
    S = sga.Setting("L > 0", "theta > 0", "w > 1", "4*theta**2 + 1/w**(1/3) <= c <= w**(2/3)")
    f = S.cost("f", at_least="f_inf")
    for name in "GH":
        S.gradient_estimate(name, of=f, variance="sigma**2", lipschitz="L")
    S.assume(S.integer("T") >= 1), S.let("u", "(k + w)**(1/3)")
    x, z, p = (
        S.process("x", initial="x_init"),
        S.process("z", initial="x_init"),
        S.process("p", initial=0),
    )
    S.let("b", "if(k == 0, 0, 1 - c/u(k - 1)**2)")
    S.define("d", "G(k, x(k)) + b(k)*(p(k) - H(k, z(k)))")
    S.update(x, "x(k) - theta/(L*u(k))*d"), S.update(z, "x(k)"), S.update(p, "d")
    noises = {"G": "y + s", "H": "y + t", "s": sga.one_of(-1, 1), "t": sga.one_of(-1, 1)}
    numbers = {"L": 1, "theta": "1/2", "w": 8, "c": "3/2", "T": 100, "sigma": 1}
    found = S.example(f="y**2/2", f_inf=0, x_init=0, **noises, **numbers).check(BOUND)
    assert found.status == "violated" and 4.29 < found.left.low < found.left.high < 4.31
