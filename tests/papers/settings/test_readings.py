"""What a setting assumes, at which indices, and what it tells of the rest."""

import pytest
from short_papers import outline_of, readings, statement

from sgaproof.errors import InputError
from sgaproof.kernel.syntax import known
from sgaproof.papers.document import Sentence
from sgaproof.papers.settings import Settings

GD = r"step: x_{k+1} = x_k - \gamma \nabla f(x_k)"
FROM_ONE = ["index(t; 1)", r"step: w_{t+1} = w_t - \eta_t g_t"]
UNBIASED = r"\mathbb{E}_t[g_t] = \nabla f(w_t)"


def goals(givens, *claims):
    return [reading.goal for reading in readings(givens, *claims)]


def read_after(remark, givens, claim):
    outline = outline_of(givens, [claim])
    last = outline.statements[-1]
    outline.sentences.append(Sentence(remark, [], last.place, last.region))
    return Settings(outline).at(last)


def conventions(reading):
    return {
        words.removesuffix(" (by convention)")
        for _, words in reading.assumptions
        if "by conv" in words
    }


def classes(reading):
    return {type(assumption).__name__ for assumption in reading.setting._assumptions}


def test_each_sequence_counts_from_0_and_prints_as_in_the_paper():
    momentum = ["def: m_0 = 0", r"step: m_t = \rho m_{t-1} + g_t", r"def: \eta_t = 1/t"]
    claim = r"\sum_{t=1}^T \|m_{t-1}\|^2 \le t \|w_1 - w_{T+1}\|^2"
    [reading] = readings([*FROM_ONE, *momentum], claim)
    S = reading.setting
    inner = "sum(norm(m(j))**2 for 0 <= j < T) <= (t + 1)*norm(w(0) - w(T))**2"
    assert reading.goal is S[inner]
    assert reading.text(reading.goal) == reading.as_read
    assert reading.as_read.endswith("- 1))**2 for 1 <= k <= T) <= t*norm(w(1) - w(T + 1))**2")
    assert [reading.first(x) for x in (S.index, S.w, S.m)] == [1, 1, 0]
    [schedule] = reading.equations
    assert reading.text(schedule.statement).endswith("(t) == 1/t")


@pytest.mark.parametrize(
    ("claim", "condition"),
    [
        (r"f(x_k) \le f(x_{k-1})", "k >= 1"),
        (r"f(x_k) \le C / \sqrt{k}", "k >= 1"),
        (r"\sum_{j=2}^{k-1} f(x_j) \le C", "k >= 2"),
        (r"f(x_k) \le C ? k > 2", "k >= 3"),
        (r"f(x_{K-2}) \le C", "K - 2 >= 0"),
        (r"f(x_{k+1}) \le f(x_k) ? k = 0, \dots, K-1", ""),
        (r"k f(x_k) \le C ? k = 0, \dots, K-1", "k <= K - 1"),
    ],
)
def test_a_step_is_claimed_where_it_is_stated_and_defined(claim, condition):
    [reading] = readings([GD, "f(x_0) = 1"], claim)
    assert reading.as_read.partition(", if ")[2] == condition


def test_a_claim_from_0_covers_the_start_of_a_lagged_method():
    lagged = [r"step: x_k = x_{k-1}/2", r"\|x_0\| = 1"]
    [reading] = readings(lagged, r"\|x_k\| \le 1/2 ? k \ge 0")
    assert reading.goal is reading.setting["norm(x(k)) <= 1/2"]


def test_a_value_before_the_start_is_not_known():
    [reading] = readings([*FROM_ONE, r"\eta_t > 0"], r"\sum_{t=1}^T \eta_{t-1} \ge 0")
    assert [x.sort for x in reading.unknown] == [("integer", "scalar")]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\|\nabla f(y) - \nabla f(x)\| \le L \|x - y\|", "Smooth"),
        (r"\|\nabla f(x) - \nabla f(y)\|^2 \le L^2 \|x - y\|^2", "Smooth"),
        (r"f(y) - f(x) - \nabla f(x)^\top (y - x) \le L \|x - y\|^2 / 2", "Descent"),
        (r"f(y) \ge f(x) + \nabla f(x)^\top (y - x) + \frac\mu2 \|x - y\|^2", "Convex"),
        (r"\langle \nabla f(x) - \nabla f(y), x - y \rangle \ge 0", "Convex"),
        (r"\langle F(x) - F(y), x - y \rangle \ge \mu \|x - y\|^2", "Monotone"),
        (r"\|F(x) - F(y)\|^2 \le \ell \langle F(x) - F(y), x - y \rangle", "Cocoercive"),
        (r"f(x) - f^* \le \frac{1}{2\mu} \|\nabla f(x)\|^2", "PolyakLojasiewicz"),
        (r"f(y) \ge f(x) + \nabla f(x)^\top (y - x) - \frac\mu2 \|x - y\|^2", None),
        (r"f(y) \le f(x) + \nabla f(x)^\top (y - x)", None),
        (r"f(y) \ge f(x) + \nabla f(x)^\top (x - y)", None),
        (r"\|\nabla f(x) + \nabla f(y)\| \le L \|x - y\|", None),
        (r"c f(y) \ge c f(x) + c \nabla f(x)^\top (y - x)", None),
        (r"f(x) - f^* \ge \frac{1}{2\mu} \|\nabla f(x)\|^2", None),
    ],
)
def test_a_standard_assumption_is_recognised_and_its_neighbours_are_not(formula, expected):
    [reading] = readings([f"{formula} @ x y"], "1 > 0")
    assert classes(reading) - {"BoundedBelow"} == ({expected} if expected else set())
    assert not reading.missed and reading.given(reading.statement.givens[0])


def test_what_cannot_be_read_is_missed_and_the_rest_goes_on():
    [reading] = readings(
        ["smooth(f; L)", "def: r_k = x_k - x^*", r"\|r_k\| \lesssim 1", GD], r"f(x_{k+1}) \le 0"
    )
    [missed] = reading.missed
    assert missed.statement.place.line == 3 and {"r", "x", "x_star"} <= missed.names
    assert "Smooth" in classes(reading) and reading.goal is not None


@pytest.mark.parametrize(
    ("givens", "cause"),
    [
        (["def: u = v + a", r"def: v = u - \nabla f(a)"], "is defined by itself"),
        ([r"step: x_{k+1} = 2 x_k", GD], "gives x another value"),
        ([GD, r"def: \gamma = 1/\sqrt{k}"], "may vary with k"),
        (["strongly convex(f)"], "no constant is named"),
        ([r"\|\nabla f(z)\| \le 1"], "for one z or for all"),
        ([r"def: g_k \gets \nabla f(x_k)", r"step: g_k \gets g_k + x_k"], "value"),
        (["cocoercive(F; L)"], "on either side"),
        ([r"a > 0", "a < 0"], "contradict each other"),
    ],
)
def test_a_given_with_two_readings_is_missed(givens, cause):
    [reading] = readings(givens, "1 > 0")
    assert reading.missed and all(cause in missed.cause for missed in reading.missed)


def test_givens_that_contradict_each_other_both_stay():
    [reading] = readings(["a > 0", "a < 0"], "a > 1")
    S = reading.setting
    assert {S["a > 0"], S["a < 0"]} <= S._scope.declared.keys()


def test_a_case_holds_at_the_present_index_alone():
    [reading] = readings([GD, r"case: f(x_k) \le 1"], r"f(x_{k+1}) \le 1")
    [case] = reading.given(reading.statement.givens[1])
    assert case.proof.hypotheses == {reading.setting["f(x(k)) <= 1"]}


@pytest.mark.parametrize(
    ("stated", "is_known"),
    [
        (r"known(b_t; g_1, \dots, g_{t-1})", True),
        ("known(b_t; w_t)", True),
        (r"known(b_t; \mathcal{F}_{t-1})", True),
        (r"known(b_t; g_1, \dots, g_t)", False),
        (r"known(b_t; \mathcal{F}_t)", False),
        (r"\|b_t\| \le 1", False),
    ],
)
def test_the_past_knows_an_error_only_if_the_paper_says_so(stated, is_known):
    givens = ["index(t; 1)", r"step: w_{t+1} = w_t - g_t - b_t", stated]
    givens += [r"\mathbb{E}[g_t \mid \mathcal{F}_{t-1}] = \nabla f(w_t)"]
    S = readings(givens, r"\mathbb{E}[b_t \mid \mathcal{F}_{t-1}] = b_t")[0].setting
    assert bool(S._scope.attempt(known(S.b(S.index), S.past))) == is_known


def test_a_start_is_fixed_unless_it_is_said_to_be_random():
    fixed, random = (
        readings([*FROM_ONE, UNBIASED, *more], "1 > 0")[0] for more in ([], ["random(w_1)"])
    )
    assert "w(1) is not random" in conventions(fixed) - conventions(random)
    assert fixed.setting._scope.attempt(fixed.setting["E[w(0)] == w(0)"])
    assert not random.setting._scope.attempt(random.setting["E[w(0)] == w(0)"])


def test_conventions_are_listed_only_where_the_paper_is_silent():
    claim = r"f(x_K) - f^* \le L \|x_0 - x^*\|^2 / K"
    [silent] = readings(["smooth(f; L)", GD], claim)
    assert conventions(silent) == {"L > 0", "K >= 1", "gamma > 0", "x_star is a minimiser"}
    stated = ["L > 1", r"K \ge 2", r"\gamma = 1/L", "minimiser(x^*; f)"]
    [explicit] = readings(["smooth(f; L)", GD, *stated], claim)
    assert not conventions(explicit) and explicit.goal is silent.goal
    assert "there is a minimiser x_star of f" in dict(explicit.assumptions).values()


def test_a_minimiser_of_a_projected_method_need_not_be_stationary():
    givens = ["smooth(f; L)", "minimiser(x^*; f)", r"step: x_{k+1} = \Pi_C(x_k - \nabla f(x_k))"]
    [reading] = readings(givens, r"\nabla f(x^*) = 0")
    assert "x_star is a minimiser over C" in conventions(reading)
    assert not reading.setting._scope.attempt(reading.goal)


def test_a_result_names_the_givens_and_the_definitions_that_it_used():
    givens = ["smooth(f; L)", "a > 0", GD, "def: d_k = x_{k+1} - x_k", "def: e_k = 2 x_k"]
    [reading] = readings(givens, r"d_k = -\gamma \nabla f(x_k)")
    assert [place.line for place in reading.places(reading.setting.prove(reading.goal))] == [3, 4]


def test_a_lemma_for_all_points_serves_at_the_iterates():
    laws = [
        r"\mathbb{E}_\xi \|\nabla f_\xi(x)\|^2 \le G^2 @ x",
        r"step: x^{k+1} = x^k - \nabla f_{\xi^k}(x^k)",
    ]
    lemma, step = readings(
        laws,
        r"\mathbb{E}_\xi \|\nabla f_\xi(y)\|^2 \le 2 G^2 @ y",
        r"\mathbb{E}_k \|\nabla f_{\xi^k}(x^k)\|^2 \le 2 G^2",
    )
    assert lemma.setting is step.setting
    general = lemma.general(lemma.setting.prove(lemma.goal))
    assert general("x(k)").statement is step.goal


def test_further_givens_leave_the_first_setting_as_it_was():
    [reading] = readings(["a > 0"], "a > 1")
    wider = reading.assuming(statement("a > 2", 9, reading.statement.region))
    assert wider.setting._scope.attempt(wider.goal) and not reading.setting._scope.attempt(
        reading.goal
    )


def test_a_setting_file_takes_formulas_in_the_papers_own_numbers():
    outline = outline_of(FROM_ONE, [r"\|\nabla f(y)\| \le G", r"\eta_1 = 1"])
    outline.statements[2].says.labels.append("eq:bound")
    outline.statements[0].region.labels.append("sec:all")

    def extend(S, paper):
        assert paper.within("sec:all") and "w" in paper and "mu" not in paper
        S.assume(paper["eq:bound"])
        S.assume(paper.read(r"\eta_t = 1/t"))

    reading = Settings(outline, extend).at(outline.statements[-1])
    S = reading.setting
    [place] = reading.places(S.prove(reading.goal))
    assert place == (__file__, extend.__code__.co_firstlineno + 3)
    assert S.prove("norm(grad(f)(w(t))) <= G")
    with pytest.raises(InputError, match="did you mean eq:bound"):
        Settings(outline, lambda S, paper: paper["eq:bond"]).at(outline.statements[-1]).setting  # noqa: B018


def test_samples_that_may_depend_on_each_other_have_no_law_given_the_past():
    givens = [
        r"def: f(x) = \mathbb{E}_\xi f(x, \xi)",
        r"step: x_{k+1} = x_k - \nabla f(x_k, \xi_k)",
    ]
    claim = r"\mathbb{E}_k[x_{k+1}] = x_k - \nabla f(x_k)"
    [fresh], [chain] = (
        readings(givens, claim),
        readings([*givens, r"\xi_k \text{ Markov chain}"], claim),
    )
    assert fresh.setting._scope.attempt(fresh.goal, effort=2)
    assert chain.unknown and not chain.setting._scope.attempt(chain.goal, effort=2)


def test_a_plain_mean_beside_an_iterate_is_said_to_be_conditional():
    [reading] = readings(
        [*FROM_ONE, r"\mathbb{E}[g_t] = \nabla f(w_t)"], r"\mathbb{E} w_{t+1} = w_t"
    )
    assert "its means are given the past" in conventions(reading)
    assert reading.as_read == "E[w(t + 1) | past(t)] == w(t)"
    [literal] = readings([*FROM_ONE, UNBIASED], r"\mathbb{E} w_{t+1} = w_t")
    assert literal.as_read == "E[w(t + 1)] == w(t)"


def test_a_minimiser_over_the_whole_space_need_not_be_feasible():
    givens = [r"def: x^* \in \arg\min_{x \in \mathbb{R}^d} f(x)", r"step: x_{k+1} = \Pi_C(x_k)"]
    [reading] = readings(givens, r"x^* \in C")
    assert "Minimiser" in classes(reading) and not reading.setting._scope.attempt(reading.goal)


def test_a_noise_in_a_dual_norm_is_no_iterate():
    givens = [*FROM_ONE, UNBIASED, r"\mathbb{E}_t \|g_t\|_*^2 \le G^2"]
    [reading] = readings(givens, r"\mathbb{E}_t[g_t] = g_t")
    assert not reading.missed and reading.setting.g in reading.setting._drawn


@pytest.mark.parametrize(
    ("remark", "stated", "is_uniform"),
    [
        ("The method is simple.", [], True),
        ("The indices are sampled without replacement.", [], False),
        ("We choose greedily.", [], False),
        ("This is not random reshuffling.", ["uniform index(i_k)"], True),
    ],
)
def test_an_index_is_not_taken_for_uniform_where_the_text_hints_otherwise(
    remark, stated, is_uniform
):
    givens = [r"def: f(x) = \frac1n \sum_{i=1}^n f_i(x)", r"step: x_{k+1} = \nabla f_{i_k}(x_k)"]
    reading = read_after(remark, [*givens, *stated], r"\mathbb{E}_k[x_{k+1}] = \nabla f(x_k)")
    assert ("Pick" in classes(reading)) == is_uniform != bool(reading.unknown)


@pytest.mark.parametrize(
    ("remark", "convention"),
    [
        ("The workers share the same random seed.", "are independent"),
        ("The network is initialised at random.", "is not random"),
        ("We minimise the loss subject to a budget.", "is a minimiser"),
    ],
)
def test_a_convention_yields_to_the_text(remark, convention):
    givens = [
        r"def: f(x) = \frac1n \sum_{i=1}^n f_i(x)",
        r"step: x_{k+1} = x_k - \frac{\gamma}{n} \sum_{i=1}^n \nabla f_i(x_k, \xi_i^k)",
    ]
    claim = r"\mathbb{E}_k \|x_{k+1} - x^*\|^2 \le f(x_k) - f(x^*)"
    for words, is_kept in (("The method is simple.", True), (remark, False)):
        taken = conventions(read_after(words, givens, claim))
        assert any(convention in text for text in taken) == is_kept


def test_only_a_square_that_bounds_a_size_has_a_root_with_a_sign():
    [reading] = readings([r"a^2 + b^2 = 1", r"\|u\|^2 \le c^2"], "a < b + c")
    assert conventions(reading) == {"c >= 0"}


def test_a_minimiser_keeps_to_a_set_that_an_unread_update_names():
    givens = ["convex set(C)", "minimiser(x^*; f)", r"step: x_{k+1} \approx \Pi_C(x_k)"]
    assert "x_star is a minimiser over C" in conventions(readings(givens, r"f(x^*) = 0")[0])


def test_a_plain_mean_stays_plain_beside_conditional_ones():
    laws = [*FROM_ONE, UNBIASED, "independent(g_t)", r"\mathbb{E} \|g_t\|^2 \le G^2"]
    S = readings(laws, "1 > 0")[0].setting
    assert S._scope.attempt(S["E[norm(g(t))**2] <= G**2"])
    assert not S._scope.attempt(S["E[norm(g(t))**2 | past] <= G**2"])


@pytest.mark.parametrize(("size", "holds"), [("d", True), ("n", False)])
def test_partial_derivatives_add_up_over_the_dimension_alone(size, holds):
    claim = rf"\sum_{{i=1}}^{size} (\nabla_i f(x))^2 = \|\nabla f(x)\|^2"
    [reading] = readings([r"x \in \mathbb{R}^d"], claim)
    assert bool(reading.setting._scope.attempt(reading.goal, effort=2)) == holds


def test_a_definition_is_not_for_all_values_of_what_its_name_does_not_show():
    [reading] = readings([r"def: c = f(u) @ u ? u \in K", r"v \in K"], "c = f(v)")
    assert reading.goal is reading.setting["f(u) == f(v)"]
    assert not reading.setting._scope.attempt(reading.goal, effort=2)


def test_across_epochs_only_the_moments_of_the_outer_iterates_are_known():
    givens = [
        r"def: y^r_0 = x^r",
        r"step: y^r_{k+1} = y^r_k - g^r_k",
        r"step: x^{r+1} = y^r_K",
        r"\mathbb{E}_k[g^r_k] = \nabla f(y^r_k)",
    ]
    across, mixed = readings(
        givens, r"\mathbb{E} f(x^{r+2}) = f(x^{r+2})", r"\mathbb{E} f(x^r) = f(x^r)"
    )
    assert across.unknown and not across.setting._scope.attempt(across.goal)
    assert "both averaged and taken as given" in mixed.unread


def test_a_method_that_looks_one_step_back_starts_from_0():
    step = r"step: x_k = x_{k-1} - \gamma \nabla f(x_{k-1})"
    [reading] = readings([step, "def: e_k = x_k - u"], r"\|e_k\| \le \|e_0\|")
    assert reading.first(reading.setting.x) == 0
