"""Probabilities, sub-Gaussian noise, concentration and Markov sampling."""

from functools import cache

import pytest
from theories.tail_claims import EVENTS, MOMENTS, TAILS, prove, setting

import sgaproof as sga
from sgaproof.kernel.normal import same

CLAIMS = [*EVENTS, *TAILS, *MOMENTS]
QUICK = [*EVENTS[:5], TAILS[5], TAILS[15], *MOMENTS[7:12]]


@pytest.mark.parametrize(
    "case",
    [pytest.param(c, marks=[] if c in QUICK else pytest.mark.long, id=c[0]) for c in CLAIMS],
)
def test_one_step_proves_it(case):
    claim, _, _, *premises = case
    result = prove(claim, *premises)
    assert result.statement is setting()[claim] and not result.admitted


@pytest.mark.long
@pytest.mark.parametrize("case", CLAIMS[::2], ids=lambda case: case[0])
def test_its_false_twin_is_not_proved(case):
    claim, old, new, *premises = case
    assert old in claim
    with pytest.raises(sga.ProofError):
        prove(claim.replace(old, new), *premises, seconds=0.5)


def scalar_noise(**declared):
    S = sga.Setting("0 < delta < 1", "sigma > 0")
    S.assume(S.integer("T") >= 1)
    S.noise("u", sort=sga.REAL, **declared)
    return S


@pytest.mark.long
def test_a_false_tail_is_refuted():
    with pytest.raises(sga.ProofError) as caught:
        scalar_noise(variance="sigma**2").prove("P(abs(u(k)) >= sigma) <= 1/2")
    assert caught.value.refutation is not None


def test_a_failed_argument_on_events_names_the_implication():
    S = scalar_noise()
    with pytest.raises(sga.ProofError) as caught:
        S.prove("P(u(k) <= 1) >= 1 - delta", S.assume("P(u(k) <= 2) >= 1 - delta"))
    assert caught.value.goal is S["u(k) <= 2 implies u(k) <= 1"]


@pytest.mark.long
def test_a_bare_bound_on_an_exponential_needs_its_mean_to_exist():
    S, bound = scalar_noise(), "E[exp(u(k)**2) | past] <= 2"
    with pytest.raises(sga.ProofError) as caught:
        S.assuming(bound).prove("E[exp(u(k)) | past] <= exp(1)")
    assert "finite(exp(...), past)" in "".join(caught.value.explanation())
    T = S.assuming(f"finite(exp(u(k)**2), past) and {bound}")
    assert T.prove("E[exp(u(k)) | past] <= exp(1)").statement.op == "le"


@pytest.mark.long
@pytest.mark.parametrize(("throughout", "chance"), [(False, "7/8"), (True, "1/2")])
def test_chernoff_holds_on_a_random_walk(throughout, chance):
    S = scalar_noise()
    S.sub_gaussian(S.u, proxy="sigma**2")
    step = S.prove("E[exp(u(k)) | past] <= exp(sigma**2/2)")
    result = S.chernoff(step, "delta", "T", throughout=throughout)
    walk = S.example(sigma=1, delta="3/4", T=3, u=sga.one_of(-1, 1))
    assert walk.check(result).status == "confirmed"
    assert str(walk.value(result.statement.args[1])) == chance
    assert "with probability at least $1 - \\delta$" in result.theorem()
    assert same(S[result.text(result.statement)], result.statement)


def test_a_lagged_setting_has_azuma_too():
    S = sga.Setting("a > 0", lag=1, index="t")
    S.assume(S.integer("T") >= 1)
    S.draw("u", sga.REAL, bound=1)
    S.assume("E[u(t) | past] == 0")
    claim = "P(sum(u(t) for 1 <= t <= T) >= a) <= exp(-a**2/(2*T))"
    assert S.prove(claim).statement is S[claim]


@pytest.fixture
def chain():
    return chain_setting().branch()


@cache
def chain_setting():
    S = sga.Setting()
    i = S.members("i", size="n")
    S.markov_chain("s", i), S.vector("b", over=i), S.vector("a"), S.process("x")
    S.assume("norm(b(i)) <= 1"), S.assume(S.integer("tau") >= 0)
    S.sample("g", "b(s(k + 1)) - y", mean="h")
    return S


@pytest.mark.long
@pytest.mark.parametrize(
    ("claim", "mean"),
    [
        ("norm(g(k, a) + a)**2 <= 1", "norm(h(a) + a)**2 <= 1"),
        ("dot(g(k, a) - g(k, 0), a) == -norm(a)**2", "dot(h(a) - h(0), a) == -norm(a)**2"),
        (
            "2*dot(b(s(k)), b(s(k + 1))) <= 1 + norm(b(s(k + 1)))**2",
            "2*sum(sum(pi(i)*p(i, j)*dot(b(i), b(j)) for j) for i)"
            " <= 1 + sum(pi(i)*norm(b(i))**2 for i)",
        ),
    ],
)
def test_a_claim_in_every_state_holds_in_the_stationary_mean(chain, claim, mean):
    along, averaged = chain.stationary(claim).statement.args
    assert along is chain[claim] and same(averaged, chain[mean])


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda S: S.sub_gaussian(S.noise("w")), "either a scale or a variance proxy"),
        (lambda S: S.sub_gaussian(S.x, proxy=1), "the past knows"),
        (lambda S: S.sub_gaussian("a", proxy=1), "is not one"),
        (lambda S: S.chernoff(S.prove("tau >= 0"), "1/2", 3), "expected a bound"),
        (lambda S: S.markov_chain("z", S.tau), "an index from `members`"),
        (lambda S: S.sample("q", "y", mean="m"), "one `markov_chain`"),
        (lambda S: S.sample("q", "b(s(k - 1))", mean="m"), "only the present state"),
        (lambda S: S.sample("q", "b(s(k)) + x(k)", mean="m"), "depends on more"),
        (lambda S: S.stationary("norm(g(k, a)) != -1"), "expected a bound"),
        (lambda S: S.stationary("0 <= dot(g(k, a), g(k, a))"), "not linear"),
        (lambda S: S.mixes(S.a, 0, "tau", 1), "expected a sequence"),
        (lambda S: S.mixes(S.g, "h(y)", "c", 1), "not a constant integer"),
        (lambda S: S.mixing_bound(S.g, "a", "a"), "not declared to mix"),
        (lambda S: S.drift(S.prove("0 <= norm(x(k))"), "tau"), "expected a bound on norm"),
    ],
)
def test_bad_input_is_refused(chain, step, message):
    with pytest.raises(sga.InputError, match=message):
        step(chain)


def test_mixing_is_not_used_at_a_point_that_the_earlier_past_may_not_know(chain):
    chain.mixes(chain.g, "h(y)", "tau", "eps")
    with pytest.raises(sga.ProofError) as caught:
        chain.mixing_bound(chain.g, along="a", point="x(k)")
    assert caught.value.goal is chain["x(k) is known given past(k - tau)"]


@pytest.mark.long
def test_a_sample_of_a_finite_chain_has_a_mean_unasked(chain):
    chain.sample("q", "dot(b(s(k)), y)*y", mean="m")
    chain.mixes(chain.q, "m(y)", "tau", "eps")
    bound = chain.mixing_bound(chain.q, along="a", point="x(k - tau)").statement
    mean = "E[dot(q(k, x(k - tau)) - m(x(k - tau)), a) | past(k - tau)]"
    assert bound is chain[f"abs({mean}) <= eps*norm(a)"]


@pytest.mark.long
def test_the_drift_of_a_square_grows_with_the_square_of_the_delay(chain):
    moved = chain.drift(chain.assume("norm(x(k) - x(k + 1))**2 <= c"), "tau")
    assert moved.statement is chain["norm(x(k) - x(k - tau))**2 <= tau*(c*tau)"]
