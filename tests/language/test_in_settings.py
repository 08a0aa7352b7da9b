"""Text in a setting: sequences, iterates, the reach of an operator, and closing conditions."""

import re

import pytest

import sgaproof as sga
from sgaproof.errors import InputError
from sgaproof.kernel import syntax


@pytest.fixture(scope="module")
def sgd():
    S = sga.Setting("0 < mu <= L", "0 < gamma_k <= 1/L", step="gamma")
    f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
    S.gradient_estimate("g", of=f, variance="sigma**2")
    S.update(S.process("x"), "x_k - gamma_k*g(k, x_k)")
    S.process("z", sga.REAL, start=2)
    S.integer("N")
    S.sequence("r", "norm(x(k) - x_star)**2")
    S.define("W", "norm(x(k))**2")
    return S


@pytest.fixture
def S(sgd):
    return sgd.branch()


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (
            r"\gamma_{k+1} \le \gamma_k + \gamma^2_{k-1}",
            "gamma(k + 1) <= gamma(k) + gamma(k - 1)**2",
        ),
        ("γₖ₊₁ + gamma_0 + gamma_N", "gamma(k + 1) + gamma(0) + gamma(N)"),
        (r"x_{2k} + x_{k-N} + x_{2(k + 1)}", "x(2*k) + x(k - N) + x(2*k + 2)"),
        (r"\gamma_k(1 - \mu) g_k(x_k)", "gamma(k)*(1 - mu)*g(k, x(k))"),
        (r"z^{k+1} \le z^k + z^0 + z^{(2)}", "z(k + 1) <= z(k) + z(0) + z(2)"),
        (r"\|x^{k+1} - x^*\|^2 \le \mu^k r^0", "r(k + 1) <= mu**k*r(0)"),
        (r"f \left( x_k \right) - f^* + f_{\min}", "f(x(k)) - f(x_star) + f(x_star)"),
        (r"\nabla f(x_k)^\top x_0", "dot(grad(f)(x(k)), x(0))"),
        (r"\mathbb{E} z_0^2 \mu - \mathbb{E}[z_0]^2", "E[z(0)**2]*mu - E[z(0)]**2"),
        (r"E z_0 + \mathbb{E}\, x_k^\top x_0", "E[z(0)] + E[dot(x(k), x(0))]"),
        (r"\mathbb{E}[z_{k+1} \mid \mathcal F_k]", "E[z(k + 1) | past]"),
        (r"e^{-\mu k}", "exp(-mu*k)"),
        ("z_k > 0 almost surely, if mu > 0 and L > 1", "L > 1 implies z(k) > 0"),
        (r"z_k > 0 \quad \text{if } \gamma_k \le 1/L \text{ for all } k", "z(k) > 0"),
    ],
)
def test_paper_notation_means_what_the_plain_one_does(S, typed, plain):
    assert S[typed] is S[plain]


def test_sums_limits_and_quantifiers_bind_their_variables(S):
    means = syntax.sequence(lambda j: sga.E(S.r(j)))
    for text, term in {
        "limsup_i E[r_i] <= mu": syntax.limsup_le(means, S.mu),
        r"\mu \ge \limsup_{k \to \infty} \mathbb{E} r_k": syntax.limsup_le(means, S.mu),
        r"\mathbb{E} r_k \to 0": syntax.tends_to(means, 0),
        r"\sum_{j=0}^{N-1} \mathbb{E} r_j + \mu": sga.total(means, 0, S.N) + S.mu,
        "sum(E[r(k)] for 0 <= k < N)": sga.total(means, 0, S.N),
        "z_j > 0 for all j >= 1": sga.forall(sga.INT, lambda j: sga.implies(j >= 1, S.z(j) > 0)),
        r"\forall x\colon f(x) \ge f^*": sga.forall(sga.VECTOR, lambda y: S.f(y) >= S["f(x_star)"]),
    }.items():
        assert S[text] is term


@pytest.mark.parametrize(
    ("text", "outside", "inside"),
    [
        (r"\mathbb{E}(z_0 - \mathbb{E}z_0)^2", "E[z_0 - E[z_0]]**2", "E[(z_0 - E[z_0])**2]"),
        (r"\mathbb{E}\left[z_0 - 1\right]^{2}", "E[z_0 - 1]**2", "E[(z_0 - 1)**2]"),
        ("E(z_0 + 1)²", "E[z_0 + 1]**2", "E[(z_0 + 1)**2]"),
        ("E(z_0 - E(z_0))**2", "E[z_0 - E[z_0]]**2", "E[(z_0 - E[z_0])**2]"),
        (r"\mathbb{E} z_0 z_1", "E[z_0]*z_1", "E[z_0*z_1]"),
        (r"\mathbb{E} z_0 \cdot z_1", "E[z_0]*z_1", "E[z_0*z_1]"),
        (r"\mathbb{E} z_0 / z_1", "E[z_0]/z_1", "E[z_0/z_1]"),
        (r"\mathbb{E}(z_0 - 1)(z_1 - 1)", "E[z_0 - 1]*(z_1 - 1)", "E[(z_0 - 1)*(z_1 - 1)]"),
        (
            r"\sum_{k=0}^{N} r_k + z_k",
            "sum(r_j for 0 <= j <= N) + z_k",
            "sum(r_j + z_j for 0 <= j <= N)",
        ),
    ],
)
def test_both_reaches_of_an_operator_are_offered_and_can_be_pasted(S, text, outside, inside):
    with pytest.raises(InputError, match="ambiguous") as caught:
        S[text]
    one, other = re.findall("`(.*?)`", str(caught.value))
    assert (S[one], S[other]) == (S[outside], S[inside])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("L_k > 0", "either L, which is not a sequence here, or a sequence"),
        ("eta_k <= eta", "either eta, which is not a sequence here"),
        ("W_{k+1} <= W", "either W, which is not a sequence here"),
        ("gamma < 1", "this is a sequence"),
        ("gamma^2", "either the power gamma(k)**2 or the iterate gamma(2)"),
        (r"\Psi^{k+1} \le \Psi^k", "either the power Psi**(k+1) or the iterate Psi_{k+1}"),
        ("W^k", "either the power W**k or the iterate"),
        ("mu(k + 1)", "either mu*(k + 1) or a sequence"),
        (r"\eta_{t+1}", "the index here is k"),
        ("eta_kp1", "the index here is k"),
        ("x_t", "x_t is not declared"),
        ("muL < 1", "either mu*L"),
        (r"\mathbb{E}_N[z_{k+1}]", "what the mean is given"),
        ("E_N[z_{k+1} + 1]", "E_N is not a known function"),
        (r"\limsup_k r_k \le \gamma_k", "cannot occur in the limit"),
        (r"\limsup_k r_k < 1", "stands only as in"),
        (r"\sum_{j=0}^{N} z_j \le j", "out of reach"),
        (r"\sum_k \gamma_k", "first and last index"),
        ("z_k > 0 or z_k < 1 almost surely", "either `(z_k > 0 or z_k < 1) almost surely`"),
        ("z_k > 0 implies z_0 > 0 for all k", "or `z_k > 0 implies (z_0 > 0 for all k)`"),
    ],
)
def test_what_may_mean_something_else_is_refused(S, text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        S[text]


def test_varying_steps_do_not_unroll_as_a_constant_one(S):
    step = S.prove(
        "E[r_{k+1} | past] <= (1 - gamma_k*mu)*r_k + gamma_k**2*sigma**2",
        using=[S.convexity(S.f, "x_star", "x_k"), S.gradient_bound(S.f, "x_k")],
    )
    unrolled = S.unroll(S.average(step))
    assert "exp(-sum(gamma(j)*mu for 0 <= j <= k - 1))*E[r_0]" in unrolled.text()


def test_the_least_value_is_below_every_value(S):
    assert S.prove(r"f(x_k) - f^* \ge 0").statement is S["f(x(k)) - f(x_star) >= 0"]


def test_a_least_value_needs_a_minimiser_or_a_bound():
    S = sga.Setting()
    S.cost("f"), S.cost("h", at_least="h_star"), S.vector("y")
    with pytest.raises(InputError, match=r"`minimiser`.*at_least"):
        S["f(y) - f^* >= 0"]
    assert S.prove("h(y) - h^* >= 0").status == "proved"


def test_a_least_value_that_is_older_than_its_cost_must_be_related_to_it():
    S = sga.Setting("f_star >= 0")
    S.cost("f", minimiser="x_star"), S.vector("y")
    with pytest.raises(InputError, match="no hypothesis relates it to f"):
        S.prove("f(y) >= f^*")
    S.assume("f^* == f(x_star)")
    assert S.prove("f(y) >= f^*").status == "proved"


def test_any_index_makes_a_sequence_whose_first_value_was_named_before():
    S = sga.Setting("eta_0 > 0", "eta_t == eta_0/(t + 1)", index="t", step="eta")
    assert S.eta.sort == (sga.INT, sga.REAL) and S.step is S["eta(t)"]
    assert S["eta(0) == eta_0"] in S._scope.declared


def test_a_constant_may_not_be_named_like_an_iterate():
    S = sga.Setting()
    S.process("x"), S.symbol("eta_k")
    with pytest.raises(InputError, match="with eta declared a sequence"):
        S["eta_k*x_k"]


def test_e_and_pi_are_numbers_unless_pi_has_a_hypothesis_of_its_own():
    assert sga.Setting().prove(r"\pi > 3").status == "proved"
    assert sga.Setting().prove(r"1 - x \le e^{-x}").status == "proved"
    assert sga.Setting(r"0 < \pi < 1").prove(r"\pi^2 < \pi").status == "proved"


def test_a_notation_does_not_take_the_place_of_another_name():
    S = sga.Setting("a > b", "mu > nu", notation={"a": "b", "mu": r"\nu"})
    assert S[r"a - b \le \mu - \nu"] is S["a - b <= mu - nu"]


def test_text_in_a_lambda_sees_its_argument(S):
    assert sga.total(lambda j: S["z(j)"], 0, S.N) is sga.total(S.z, 0, S.N)
    assert sga.total(lambda k: S["r_k"], 0, S.N) is sga.total(S.r, 0, S.N)
    assert S.function("h", lambda y: S["2*f(y)"])(S.x_star) is S["2*f(x_star)"]
    assert "j" not in S._names and "y" not in S._names
