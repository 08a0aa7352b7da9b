"""The exact rates of gradient descent and the bound of AdaGrad-Norm, and their wrong variants."""

from fractions import Fraction

import pytest
from derivation_files import run

import sgaproof as sga
from sgaproof.kernel.normal import same

pytestmark = pytest.mark.long
RATE = "max(abs(1 - gamma*mu), abs(1 - gamma*L))**(2*k)"


@pytest.mark.parametrize(
    ("label", "size", "ceiling"),
    [
        ("theorem", "norm(x({}) - x_star)**2", False),
        ("theorem-b", "norm(grad(f)(x({})))**2", False),
        ("theorem-c", "(f(x({})) - f(x_star))", True),
    ],
)
def test_the_exact_rates_are_as_published(label, size, ceiling):
    S = run("tight_gradient_descent")["S"]
    result = S.results[label]
    assert same(result.statement, S[f"{size.format('k')} <= {RATE}*{size.format(0)}"])
    assert (S["gamma <= 2/L"] in result.hypotheses) == ceiling
    assert result.status == "proved"


def test_a_strongly_monotone_map_does_not_have_the_rate_of_a_gradient():
    S = sga.Setting("0 < mu < L", "gamma >= 0")
    S.vector_field("F", lipschitz="L", strongly_monotone="mu", zero="x_star")
    S.update(S.process("x"), "x(k) - gamma*F(x(k))")
    turning = "(3*y1 - 4*y2)*unit1 + (4*y1 + 3*y2)*unit2"
    example = S.example(mu=3, L=5, gamma="1/4", F=turning, x_star=[0, 0], x=[1, 0])
    found = example.check(f"norm(x(k) - x_star)**2 <= {RATE}*norm(x(0) - x_star)**2", at=1)
    assert (found.status, found.left, found.right) == (
        "violated",
        Fraction(17, 16),
        Fraction(1, 16),
    )


def test_the_bound_of_adagrad_norm_is_as_published():
    S = run("adagrad_norm")["S"]
    A = "sum(norm(grad(f)(x(j)))**2 for 0 <= j < T)/T"
    Q = "2*(f(x_0) - f_inf)/eta + (2*G + eta*L)*log(1 + T*G**2/b_0**2)"
    bound = f"({Q})*sqrt(b_0**2 + T*G**2)/T"
    first, second = S.results["theorem"], S.results["theorem-b"]
    assert same(first.statement, S[f"E[sqrt({A})]**2 <= {bound}"])
    assert same(second.statement, S[f"E[{A}] <= {bound}"])
    bounded = "norm(g(k, x(k))) <= G"
    assert [any(bounded in str(h) for h in r.hypotheses) for r in (first, second)] == [False, True]


def test_a_step_that_depends_on_the_draw_may_go_uphill_on_average():
    S = run("adagrad_norm")["S"].branch()
    noisy = {"g": "grad(f)(y) + s", "s": sga.one_of(-11, -11, -11, 33), "G": 20}
    huber = "if(abs(y) <= 2, y**2/2, 2*abs(y) - 2)"
    example = S.example(L=1, eta=1, b_0=12, T=1, f=huber, f_inf=0, x_0=2, **noisy)
    found = example.check("E[dot(grad(f)(x(k)), v)/b(k + 1)] >= 0", at=0)
    assert found.status == "violated"
    assert {found.left, found.right} == {0, Fraction(-79, 185)}
