"""The tower rule, independence, and the cases that the past decides, with nothing in `using`."""

import pytest

import sgaproof as sga


def holds(S, claim, using=()):
    """Whether a claim is proved, by a search that is too short for a counterexample."""
    try:
        S._scope.show(S[claim], [fact.proof for fact in using])
    except sga.ProofError:
        return False
    return True


@pytest.fixture(scope="module")
def sgd():
    S = sga.Setting("L > 0")
    S.gradient_estimate("g", of=S.cost("f", smooth="L", at_least="f_inf"), variance="sigma**2")
    S.update(S.process("x", initial="x0"), "x(k) - gamma*g(k, x(k))")
    S.sequence("s", "g(k, x(k)) - grad(f)(x(k))")
    S.assume(S.integer("j") >= 0)
    return S


@pytest.mark.parametrize(
    "claim",
    [
        "E[g(k, x(k))] == E[grad(f)(x(k))]",
        "E[norm(s(k))**2] <= sigma**2",
        "E[E[f(x(k + 1)) | past]] == E[f(x(k + 1))]",
        "E[f(x(k))] >= f_inf",
        "E[x(1)] == x0 - gamma*grad(f)(x0)",
        "j < k implies E[dot(s(j), s(k))] == 0",
        "j < k implies E[norm(s(j) + s(k))**2] <= 2*sigma**2",
        "j < k implies E[s(j) | past] == s(j)",
        "j <= k implies E[dot(s(k), x(k - j)) | past(k - j)] == 0",
        "j <= k implies E[E[f(x(k + 1)) | past] | past(j)] == E[f(x(k + 1)) | past(j)]",
        "E[if(norm(x(k)) <= c, s(k), x(k)) | past] == if(norm(x(k)) <= c, 0*x0, x(k))",
    ],
)
def test_the_last_draw_is_averaged_first(sgd, claim):
    assert holds(sgd, claim)


@pytest.mark.long
@pytest.mark.parametrize(
    "claim",
    [
        "j <= k implies E[dot(s(j), s(k))] == 0",
        "j <= k implies E[s(j) | past] == s(j)",
        "E[dot(s(k), x(k + 1))] == 0",
        "E[E[x(k) | past(j)] | past] == E[x(k) | past(j)]",
        "E[if(norm(s(k)) <= c, s(k), 0*x0) | past] == 0",
    ],
)
def test_what_depends_on_the_draw_is_not_known(sgd, claim):
    assert not holds(sgd, claim)


def test_a_case_is_split_beneath_a_mean_only_if_the_past_decides_it():
    S = sga.Setting()
    S.process("x", sga.REAL), S.draw("z", sga.REAL, moments=1), S.noise("s", sort=sga.REAL)
    for case, decided in (("x(k) > 0", True), ("s(k) > 0", False)):
        fact = S.branch().assume(f"{case} implies z(k) <= s(k)", automatic=False)
        assert holds(fact.setting, f"{case} implies E[z(k) | past] <= 0", [fact]) == decided


def test_a_sure_bound_on_a_size_bounds_the_mean_square():
    S = sga.Setting()
    S.noise("s"), S.vector("a"), S.assume("norm(s(k)) <= sigma")
    assert holds(S, "E[norm(a + s(k))**2 | past] <= norm(a)**2 + sigma**2")


def test_functions_of_independent_draws_are_independent():
    S = sga.Setting()
    S.draw("u", moments=2), S.draw("v", moments=2), S.cost("h"), S.process("x")
    S.assume("independent(u(k), v(k), past)")
    assert holds(S, "independent(norm(v(k)), h(x(k) + u(k)), past)")
    assert not holds(S, "independent(u(k) + v(k), v(k), past)")


def test_fresh_data_have_their_plain_mean_given_the_past():
    S = sga.Setting()
    S.draw("u", bound="R")
    S.update(S.process("x"), "x(k) + u(k)")
    T = S.branch()
    T.fresh("u(k)")
    for claim in (
        "E[norm(u(k)) | past] == E[norm(u(k))]",
        "E[dot(x(k), u(k))] == dot(E[x(k)], E[u(k)])",
    ):
        assert holds(T, claim) and not holds(S, claim)


def test_draws_at_different_indices_are_uncorrelated_in_either_order():
    S = sga.Setting()
    S.noise("s", variance="v"), S.assume(S.integer("j") >= 0)
    assert holds(S, "j != k implies E[dot(s(j), s(k))] == 0")


def test_the_past_knows_a_history_as_far_back_as_it_goes():
    S = sga.Setting()
    S.assume(S.integer("tau") >= 0), S.integer("j")
    S.history(S.process("x"), "tau")
    assert holds(S, "0 <= j <= tau implies known(x(k - j), past)")
    assert not holds(S, "0 <= j <= tau + 1 implies known(x(k - j), past)")


def test_a_coin_may_stand_beneath_two_means():
    S = sga.Setting("0 <= p <= 1")
    S.coin("xi", "p"), S.vector("a")
    assert holds(S, "E[E[xi(k)*a | past]] == p*a")
