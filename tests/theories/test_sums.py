"""Finite sums in a step, and the steps that add up or solve a recursion."""

import pytest
from theories.sum_claims import FALSE, LONG, QUICK, setting, written_out

import sgaproof as sga
from sgaproof.kernel.normal import same

long = pytest.mark.long


@pytest.mark.parametrize(
    ("claim", "hypotheses"), [*QUICK, *(pytest.param(*case, marks=long) for case in LONG)]
)
def test_a_law_of_sums_takes_one_step(claim, hypotheses):
    S = setting(hypotheses)
    assert S.prove(written_out(claim)).proof.statement is S[written_out(claim)]


@long
@pytest.mark.parametrize(("claim", "hypotheses"), FALSE)
def test_its_false_twin_is_not_proved(claim, hypotheses):
    S = setting(hypotheses)
    S.seconds = 1.5
    with pytest.raises(sga.ProofError):
        S.prove(written_out(claim))


def test_a_result_is_added_up_only_where_it_holds():
    S = setting("m >= 0")
    late = S.close(S.case("k >= m").admit("a(k) <= b(k)"))
    S.prove("sum(a(j) for m <= j < m + n) <= sum(b(j) for m <= j < m + n)", late)
    S.seconds = 1
    with pytest.raises(sga.ProofError):
        S.prove(written_out("Σ[a(j)] <= Σ[b(j)]"), late)


def test_updates_of_a_family_unfold_beneath_a_mean_of_members():
    S = sga.Setting()
    i = S.members("i", size="n")
    y, _ = S.process("y", over=i), S.noise("s", variance="sigma**2", over=i)
    S.update(y, "y(k, i) - gamma*s(k, i)")
    claim = "E[mean(norm(y(k + 1, i))**2 for i) | past] <= mean(norm(y(k, i))**2 for i) + c"
    assert S.assuming("c >= gamma**2*sigma**2").prove(claim).proof.hypotheses


def test_hypotheses_with_sums_do_not_lead_from_member_to_member():
    S = sga.Setting()
    S.members("i", size="n"), S.members("l", size="n")
    S.symbol("W", (sga.INT, (sga.INT, sga.REAL)))
    S.assume("sum(W(i, l) for l) == 1"), S.assume("sum(W(i, l) for i) == 1")
    assert S.prove("sum(sum(W(i, l) for l) for i) == n").rhs is S.n


@pytest.mark.parametrize(
    ("recursion", "weight", "expected"),
    [
        ("a(k + 1) + b(k) <= a(k) + c", 1, "a(n) + Σ[b(j)] <= a(0) + c*n"),
        (
            "a(k + 1) + b(k)/(k + 2) <= (1 - 2/(k + 2))*a(k)",
            "(k + 1)*(k + 2)",
            "n*(n + 1)*a(n) + Σ[(j + 1)*b(j)] <= 0",
        ),
        (
            "a(k + 1) + w(k)*b(k) <= a(k)",
            "1/w(k)",
            "a(n)/w(n - 1) + Σ[b(j)] <= a(0)/w(0) + sum((1/w(j) - 1/w(j - 1))*a(j) for 1 <= j < n)",
        ),
    ],
)
def test_telescope_sums_by_parts(recursion, weight, expected):
    S = setting("w(k) > 0")
    found = S.telescope(S.assume(recursion), stop="n", weight=weight)
    assert same(found.statement, S[written_out(expected)])


def test_telescope_cancels_numbers_and_drops_a_start_of_weight_zero():
    S = setting()
    step = S.assume("a(k + 1) <= k/(k + 2)*a(k) - 4*b(k)/(k + 2)")
    found = S.telescope(step, stop="n", weight="(k + 1)/(4/(k + 2))")
    assert found.rhs is S["-sum((k + 1)*b(k) for 0 <= k < n)"]


def test_a_bound_takes_no_weight_of_unknown_sign():
    S = setting()
    S.seconds = 1
    with pytest.raises(sga.ProofError) as failure:
        S.sum_over(S.assume("a(k) <= b(k)"), stop="n", weight="w(k)")
    assert failure.value.goal is S["0 <= w(k)"]


def test_an_equation_of_vectors_is_added_up():
    S = setting()
    found = S.sum_over(S.assume("x(k) == y(k) + v"), stop="n", weight="w(k)")
    assert same(found.statement, S[written_out("Σ[w(j)*x(j)] == Σ[w(j)*(y(j) + v)]")])


@pytest.mark.parametrize(
    ("recursion", "expected"),
    [
        ("a(k + 1) <= r*a(k) + b(k)", "a(n) <= r**n*a(0) + Σ[r**(n - 1 - j)*b(j)]"),
        ("x(k + 1) == r*x(k) + y(k)", "x(n) == r**n*x(0) + Σ[r**(n - 1 - j)*y(j)]"),
        ("a(k + 1) <= (1 - w(k))*a(k)", "a(n) <= exp(-Σ[w(j)])*a(0)"),
        (
            "a(k + 1) <= (1 - w(k))*a(k) + b(k)",
            "a(n) <= exp(-Σ[w(j)])*a(0) + Σ[exp(-sum(w(l) for j + 1 <= l < n))*b(j)]",
        ),
    ],
)
def test_unroll_lets_the_forcing_and_the_rate_vary(recursion, expected):
    S = setting("r >= 0; a(k) >= 0")
    assert same(S.unroll(S.assume(recursion), until="n").statement, S[written_out(expected)])


def test_a_varying_rate_needs_a_sequence_that_is_not_negative():
    S = setting()
    S.seconds = 1
    with pytest.raises(sga.ProofError, match=r"a\(\w\) >= 0"):
        S.unroll(S.assume("a(k + 1) <= (1 - w(k))*a(k)"))


def test_unroll_starts_anywhere_and_holds_at_each_outcome():
    S = setting("0 < r < 1; c >= 0")
    S.process("z")
    found = S.unroll(S.assume("norm(z(k + 1)) <= r*norm(z(k)) + c"), start="n")
    assert same(found.statement, S["norm(z(k)) <= r**(k - n)*norm(z(n)) + c/(1 - r)"])
    assert S["n <= k"] in found.proof.hypotheses


@long
def test_jensen_takes_weights_and_a_start():
    S = setting("convex")
    z, _ = S.process("z"), S.assume("finite(z(k)) and finite(f(z(k)))")
    found = S.jensen(S.f, z, "n", weight="k", start=1)
    over = "for 1 <= j <= n"
    average = f"sum(j*z(j) {over})/sum(j {over})"
    assert same(found.statement, S[f"E[f({average})] <= sum(j*E[f(z(j))] {over})/sum(j {over})"])
