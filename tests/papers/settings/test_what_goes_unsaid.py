"""A proof that rests on what a paper does not state names it, and one that does not is clear."""

import pytest
from short_papers import outline_of, readings

from sgaproof.papers.settings import Settings
from sgaproof.papers.settings.caveats import caveats_in
from sgaproof.papers.settings.independence import only_in_time
from sgaproof.papers.tactics import establish


def needs(givens, claim, words=""):
    """What a proof needs. The phrases among the givens all stand in one sentence of `words`."""
    outline = outline_of(givens, [claim])
    for given in outline.statements:
        given.words = words if words and given.words.startswith(("iid", "indep")) else given.words
    reading = Settings(outline).at(outline.statements[-1])
    proof = establish(reading.setting, reading.goal)
    assert proof and not reading.missed
    return " ".join(reading.needs(proof.proof.hypotheses))


MEAN = r"def: f(x) = \frac1n \sum_{i=1}^n f_i(x)"
WORKERS = [
    MEAN,
    r"\mathbb{E}[\nabla f_i(x, \xi_i)] = \nabla f_i(x) @ x i",
    r"\mathbb{E} \|\nabla f_i(x, \xi_i) - \nabla f_i(x)\|^2 \le \sigma^2 @ x i",
    r"def: g^k = \frac1n \sum_{i=1}^n \nabla f_i(x^k, \xi_i^k)",
    r"step: x^{k+1} = x^k - \gamma g^k",
]
SPREAD = r"\mathbb{E}_k \|g^k - \nabla f(x^k)\|^2 \le \sigma^2 / n"
BATCH = [
    MEAN,
    "uniform index(i_{k,j})",
    r"def: g_k = \frac1b \sum_{j=1}^b \nabla f_{i_{k,j}}(x_k)",
    r"step: x_{k+1} = x_k - \gamma g_k",
]
OF_BATCH = (
    r"\mathbb{E}_k \|g_k - \nabla f(x_k)\|^2 \le \frac{1}{b n} \sum_{i=1}^n \|\nabla f_i(x_k)\|^2"
)
UNBIASED = r"\mathbb{E}_k[x_{k+1}] = x_k - \nabla f(x_k)"
PICKED = [MEAN, r"step: x_{k+1} = x_k - \nabla f_{i_k}(x_k)"]
STEP = r"step: x_{k+1} = x_k - \gamma g_k"
GD = r"step: x_{k+1} = x_k - \gamma \nabla f(x_k)"
UP_TO = r" ? k = 0, \dots, K-1"
STEEP = [GD, r"strongly convex(f; \mu)", "minimiser(x^*; f)", r"\|\nabla f(x_k)\| \le G" + UP_TO]
SHORT = [STEP, r"\|g_k\| \le G" + UP_TO]
NOISY = [STEP, r"\mathbb{E}_k[g_k] = \nabla f(x_k)", r"\mathbb{E}_k \|g_k\|^2 \le G^2" + UP_TO]
EPOCH = ["def: x_0^s = z^s", r"step: x_{k+1}^s = x_k^s - g_k^s", "step: z^{s+1} = x_m^s"]
PHASE = [GD.replace("gamma", "gamma_k"), "integer(m)", r"\gamma_k = 1 ? k \le m"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("givens", "claim", "needed"),
    [
        (WORKERS, SPREAD, "members are independent"),
        (WORKERS, r"\mathbb{E}_k[g^k] = \nabla f(x^k)", ""),
        ([*WORKERS, r"independent(\xi_i^k)"], SPREAD, ""),
        (BATCH, OF_BATCH, "members are independent"),
        ([*BATCH, "independent(i_{k,j})"], OF_BATCH, ""),
        (PICKED, UNBIASED, "is uniform"),
        ([*PICKED, "uniform index(i_k)"], UNBIASED, ""),
        ([r"step: x_{k+1} = x_k - \nabla f(x_k, \xi_k)"], UNBIASED, "unbiased"),
        (
            [r"def: g_k \in \partial f(x_k)", STEP],
            r"f(x_k) - f(u) \le g_k^\top (x_k - u)",
            "convex",
        ),
        ([GD, r"\gamma \ne 0"], r"\gamma \ge 0", "gamma > 0"),
        ([GD], r"\gamma \ge 0", ""),
        ([r"step: x_{k+1} = x_k + \alpha_k h(x_k)"], r"\alpha_k > 0", ""),
        (EPOCH, r"\mathbb{E} \|z^s\|^2 = \|\mathbb{E} z^s\|^2", "start of the epoch"),
        (EPOCH, r"\mathbb{E} \|x_0^s\|^2 = \mathbb{E} \|z^s\|^2", ""),
    ],
)
def test_a_proof_names_what_is_not_stated(givens, claim, needed):
    found = needs(givens, claim)
    assert needed in found if needed else not found


@pytest.mark.long
@pytest.mark.parametrize(
    ("givens", "claim", "needed"),
    [
        (STEEP, r"\mu^2 \|x_K - x^*\|^2 \le G^2", "x(K)"),
        (STEEP, r"\mu^2 \|x_{K-1} - x^*\|^2 \le G^2", ""),
        (STEEP, r"\mu^2 \|x_{k+1} - x^*\|^2 \le G^2" + UP_TO, "x(K)"),
        (SHORT, r"\|x_{K+1} - x_K\|^2 \le \gamma^2 G^2", "g(K)"),
        (SHORT, r"\|x_K - x_{K-1}\|^2 \le \gamma^2 G^2", ""),
        (SHORT, r"\sum_{k=0}^{K} \|x_{k+1} - x_k\|^2 \le (K + 1) \gamma^2 G^2", "g(K)"),
        (SHORT, r"\sum_{k=0}^{K-1} \|x_{k+1} - x_k\|^2 \le K \gamma^2 G^2", ""),
        (SHORT, r"\|g_T\| \le G", "g(K)"),
        (SHORT, r"\|g_k\| \le G ? k \ge K", "g(K)"),
        (NOISY, r"\|\nabla f(x_K)\|^2 \le G^2", "g(K)"),
        (NOISY, r"\mathbb{E}_k \|x_{k+1} - x_k\|^2 \le \gamma^2 G^2" + UP_TO, ""),
        ([r"step: x_{k+1} = \Pi_C(x_k - g_k)", r"x_k \in C" + UP_TO], r"x_K \in C", ""),
        ([STEP, r"x_k \in C" + UP_TO], r"x_K \in C", "x(K)"),
        (NOISY, r"\frac1K \sum_{k=1}^K \mathbb{E} \|\nabla f(x_k)\|^2 \le G^2", "g(K)"),
        (PHASE, r"\gamma_k \le 1", "gamma"),
        (PHASE, r"\gamma_k \le 1 ? k \le m", ""),
    ],
)
def test_an_assumption_ends_at_its_horizon(givens, claim, needed):
    [reading] = readings(givens, claim)
    found = " ".join(reading.needs(reading.setting._scope.declared))
    assert needed in found if needed else not found


@pytest.mark.parametrize(
    "words",
    [
        "They are independent over $k$.",
        "They are independent from one iteration to the next.",
        "For fixed $i$, they are i.i.d.",
        "It has independent coordinates.",
        r"It is independent of $u_0^i, \dots, u_{k-1}^i$.",
    ],
)
def test_independence_in_time_is_not_that_of_the_members(words):
    assert only_in_time(words) and not only_in_time(words + " So too across independent workers.")


@pytest.mark.parametrize(
    ("words", "caveats"),
    [
        ("The index follows a random walk on the graph.", {"dependent"}),
        ("The same batch is reused for several steps.", {"dependent"}),
        ("The samples come from a geometrically mixing process.", {"dependent"}),
        ("We sample with a higher weight on the steep losses.", {"biased"}),
        ("Here $x_0$ is the output of the last stage.", {"random start"}),
        ("The ergodic average converges for any mixing matrix.", set()),
    ],
)
def test_words_speak_against_a_convention(words, caveats):
    assert caveats_in(words) == caveats


def test_a_delayed_update_is_one_step():
    outline = outline_of(["def: g_{-1} = 0", "step: x_{k+1} = x_k - g_{k-1}"], ["x_1 = x_0"])
    assert Settings(outline).at(outline.statements[1]).as_read == "x(k + 1) == x(k) - g(k - 1)"


def test_a_rule_with_some_member_is_not_one_for_each():
    givens = [MEAN, r"def: g_k = \nabla f_j(x_k)", STEP]
    [reading] = readings(givens, r"g_k = \nabla f(x_k)")
    assert [one.cause for one in reading.missed] == ["it is not known which member j is"]


def test_a_bound_on_the_start_leaves_a_solution_what_it_is():
    givens = ["monotone(F)", "solution(x^*)", r"\|x_0 - x^*\| \le R", "step: x_{k+1} = F(x_k)"]
    assert needs(givens, "F(x^*) = 0") == "F(x_star) == 0"


def test_a_compressor_of_its_own_result_is_missed():
    givens = [r"compressor(Q; \omega)", r"def: v_k = Q(x_k)", "step: x_{k+1} = x_k - Q(v_k)"]
    [reading] = readings(givens, r"\mathbb{E}_k[x_{k+1}] = 0")
    assert [one.cause for one in reading.missed] == ["a second call may draw afresh"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("words", "is_stated"),
    [
        ("The $u_k$ are i.i.d., and so are the $v_k$.", False),
        ("The $u_k$ are independent, and so are the $v_k$.", False),
        ("Both $u_k$ and $v_k$ are i.i.d. sequences.", False),
        ("The $u_k$ and $v_k$ are independent of the past.", False),
        ("The $u_k$ and $v_k$ are i.i.d. and independent of each other.", True),
        ("The $u_k$ are i.i.d., and the $v_k$ are i.i.d. and independent of the $u_k$.", True),
        ("The $u_k$ are independent of each other, and so are the $v_k$.", False),
        ("The $u_k$ are i.i.d., and so are the $v_k$; the two are mutually independent.", True),
        ("The noises $u_k$ and $v_k$ are independent.", True),
    ],
)
def test_two_sequences_are_independent_only_if_that_is_said(words, is_stated):
    givens = [r"step: x_{k+1} = x_k + u_k + v_k", "iid(u_k)", "iid(v_k)"]
    givens += [r"\mathbb{E}[u_k] = 0", r"\mathbb{E}[v_k] = 0"]
    assert bool(needs(givens, r"\mathbb{E} \langle u_k, v_k \rangle = 0", words)) != is_stated


@pytest.mark.long
@pytest.mark.parametrize(
    ("words", "is_assumed"),
    [("From now on $C$ is so.", True), ("Let us say that $C$ may be so.", False)],
)
def test_a_set_is_the_whole_space_only_if_that_is_assumed(words, is_assumed):
    givens = ["convex set(C)", r"def: C = \mathbb{R}^d", "step: x_{k+1} = P_C(x_k - g_k)"]
    outline = outline_of(givens, [r"x_k - g_k \in C"])
    outline.statements[1].words = words
    reading = Settings(outline).at(outline.statements[-1])
    assert bool(establish(reading.setting, reading.goal)) == is_assumed
    assert bool(reading.missed) != is_assumed
    assert ("C is the whole space" in [text for _, text in reading.assumptions]) == is_assumed
