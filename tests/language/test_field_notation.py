"""A claim and a setting read the notation of papers."""

import pytest

import sgaproof as sga
from sgaproof.language import read_claim

STEP = [
    r"x^+ = x - \gamma \nabla f(x)",
    r"f(x^+) \le f(x) + \nabla f(x)^\top (x^+ - x) + \frac L2 \|x^+ - x\|^2",
    "0 < gamma <= 1/L",
    "L > 0",
]


@pytest.mark.long
def test_a_claim_with_gradients():
    descent = r"f(x^+) \le f(x) - %s \|\nabla f(x)\|^2"
    assert sga.prove(descent % r"\frac\gamma2", STEP).status == "proved"
    assert sga.prove(descent % r"\gamma", STEP, "x").status == "refuted"
    assert sga.prove(r"\nabla f(x) = \nabla f(y)", "x == y", "x, y").status == "proved"


def test_each_value_in_a_claim_is_a_variable():
    claim = read_claim(r"\|x^{k+1} - x^*\| \le \rho^k \|\nabla f(x^0)\| + \rho", vectors="x")
    assert str(claim.claim) == "norm(x_k_plus_1 - x_star) <= rho**k*norm(grad_f_x_0) + rho"


@pytest.mark.parametrize(
    "text",
    [
        r"g(x) \le \|\nabla f(x)\|",
        r"\nabla f(x_*) = \nabla f(x^*)",
        r"\|\Pi_C(x)\| \le \|\nabla f(x)\|",
        r"\mathbb{E}\|\nabla f(x)\| \ge 0",
        r"\delta^k \le \|\nabla f(x)\|",
    ],
)
def test_a_claim_has_nothing_whose_meaning_a_counterexample_could_ignore(text):
    with pytest.raises(sga.InputError):
        read_claim(text)


@pytest.fixture(scope="module")
def S():
    S = sga.Setting("gamma > 0")
    S.process("y", over=S.members("i", "n"))
    S.process("x"), S.process("x_half"), S.vector("a"), S.vector("a_plus")
    S.sampled_cost("f_xi", mean=S.cost("f"))
    S.prox("prox_h", of=S.regulariser("h"))
    S.projection("proj_C", onto=S.convex_set("C"))
    return S


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"x^{k+\frac12} - \beta a^+", "x_half(k) - beta*a_plus"),
        (r"\sum_i y_i^{k+1}", "sum(y(k + 1, i) for i)"),
        (r"\nabla f(x^k; \xi^k)", "grad(f_xi(k))(x(k))"),
        (r"\operatorname{prox}_{\gamma h}(\Pi_C(a))", "prox_h(gamma, proj_C(a))"),
        (r"\mathbb{E}[x_{k+1/2} \mid \mathcal{F}_k]", "E[x_half(k) | past]"),
    ],
)
def test_a_setting_reads_it_in_its_own_names(S, latex, plain):
    assert S[latex] is S[plain]


@pytest.mark.parametrize("latex", [r"z_{k+1/2}", r"\Pi_D(a)", r"\gamma^+", r"a^+ + \mathbf{a}^+"])
def test_a_setting_refuses_what_it_has_not_declared(S, latex):
    with pytest.raises(sga.InputError):
        S[latex]
