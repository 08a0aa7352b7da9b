"""A slip that would assume more than was meant is refused, and text means what it seems to."""

import pytest

import sgaproof as sga


@pytest.fixture
def S():
    S = sga.Setting()
    i = S.members("i", size="n")
    S.members("l", size="n")
    S.vector("a", over=i)
    S.symbol("c", over=i)
    S.cost("f_i", over=i)
    S.process("x")
    return S


@pytest.fixture
def looping(S):
    t = S.loop("t", length="m")
    S.process("w", over=t, initial="x(k)")
    S.process("v", over=t, initial="x(k)")
    S.noise("q", over=t)
    S.pick("j", t)
    S.noise("u")
    return S


@pytest.mark.parametrize(
    "declare",
    [
        lambda S: S.process("w", initial="a(i)"),
        lambda S: S.process("w", over=S.i, initial="a(l)"),
        lambda S: S.gradient_estimate("g", of=S.f_i(S.i)),
        lambda S: S.gradient_estimate("g", of=S.f_i(S.l), over=S.i),
        lambda S: S.random_map("g", mean="a(i)"),
        lambda S: S.pick("j", S.i, probability="c(l)"),
        lambda S: S.cost("f", mean_of=S.f_i, weights="c(l)"),
        lambda S: (S.markov_chain("s", S.i), S.sample("g", "a(s(k)) - a(i)", mean="h")),
    ],
)
def test_a_stray_member_does_not_make_all_members_equal(S, declare):
    with pytest.raises(sga.InputError, match=r"for every [il]"):
        declare(S)


def test_one_symbol_may_be_related_to_every_member(S):
    S.convex_set("X", containing="a(i)")
    assert S.prove("a(1) in X").status == "proved"


def test_what_is_fixed_does_not_vary(S):
    with pytest.raises(sga.InputError, match="differs from one i"):
        S.let("u", "c(i) + k")
    with pytest.raises(sga.InputError, match="not constants"):
        S.cost("f", mean_of=S.f_i, weights="c(k)")


def test_a_law_that_rests_on_a_draw_comes_after_it(S):
    j = S.pick("j", S.i)
    with pytest.raises(sga.InputError, match="after=j"):
        S.random_map("g", mean="a(j(k))")
    with pytest.raises(sga.InputError, match="after=j"):
        S.pick("p", S.i, probability="if(i == j(k), 1, 0)")
    S.random_map("h", mean="a(j(k))", after=j)
    assert S.prove("E[h(k, x(k)) | before_h] == a(j(k))").status == "proved"


@pytest.mark.parametrize(
    "later", ["q(k, t + 1)", "q(k, m - 1)", "w(k, m)", "v(k, t + 2)", "x(k + 1)", "j(k)*a(1)"]
)
def test_a_stage_does_not_look_ahead(looping, later):
    with pytest.raises(sga.InputError, match="may come after"):
        looping.update(looping.w, f"w(k, t) + {later}")


def test_a_stage_uses_what_came_before(looping):
    looping.update(looping.w, "w(k, 0) + v(k, t + 1) + sum(q(k, r) for 0 <= r <= t) + u(k) + x(k)")
    with pytest.raises(sga.InputError, match="may come after"):
        looping.update(looping.x, "w(k + 1, 0)")
    looping.update(looping.x, "w(k, j(k))")


def test_an_update_sees_one_transition_of_a_chain(S):
    s = S.markov_chain("s", S.i)
    S.sample("g", "a(s(k + 1)) - y", mean="h")
    for later in "a(s(k + 2))", "g(k + 1, x(k))":
        with pytest.raises(sga.InputError, match="is drawn after"):
            S.update(S.x, later)
    with pytest.raises(sga.InputError, match="takes no update"):
        S.update(s, "1")
    S.update(S.x, "g(k, x(k)) + a(s(k + 1))")


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("for all i: c(i) > 0", "for all 1 <= r <= n: c(r) > 0"),
        ("c(i) > 0 for all i", "for all 1 <= r <= n: c(r) > 0"),
        ("for all i: 1 <= i <= n implies c(i) > 0", "for all 1 <= r <= n: c(r) > 0"),
        ("for all 0 <= i < n: c(i) > 0", "for all 0 <= r < n: c(r) > 0"),
        ("c(l) > 0 for all l != i", "for all 1 <= r <= n: r != i implies c(r) > 0"),
        ("c(i) > 0 for all i >= 2", "for all 1 <= r <= n: r >= 2 implies c(r) > 0"),
        ("for some i: c(i) > 0", "for some 1 <= r <= n: c(r) > 0"),
        ("for all i, l: c(i) <= c(l)", "for all 1 <= r <= n: for all 1 <= q <= n: c(r) <= c(q)"),
    ],
)
def test_a_quantified_member_index_runs_over_the_members(S, text, meaning):
    assert S[text] is S[meaning]


def test_each_member_of_a_family_has_its_domain(S):
    S.regulariser("h", over=S.i)
    with pytest.raises(sga.ProofError):
        S.prove("h(1)(a(1)) < h(1)(a(1)) + 1")
    with pytest.raises(sga.InputError, match="may be infinite"):
        S.cost("F", mean_of=S.h)
    inside = S.assuming("a(1) in dom_h(1)")
    assert inside.prove("h(1)(a(1)) < h(1)(a(1)) + 1").status == "proved"


def test_a_theorem_says_where_a_step_is_taken(S):
    X = S.convex_set("X")
    S.prox("J", of=S.convex_function("g", on=X))
    S.mirror_step("M", of=S.bregman("B", of=S.cost("w")), over=X)
    S.prox("K", of=S.regulariser("h"))
    assert "proximal map of $g$ over $X$" in S.prove("J(1, a(1)) in X").theorem()
    assert "mirror step of $B$ over $X$" in S.prove("M(a(1), a(1)) in X").theorem()
    assert r"\mathbb{R} \cup \{+\infty\}" in S.prove("K(1, a(1)) in dom h").theorem()


def test_a_name_shows_the_indices_that_its_value_has(S):
    S.define("u_bar", "2*x(k)")
    S.define("d", "x(k) - a(i)")
    theorem = S.prove("norm(u_bar)**2 + norm(d)**2 >= 0").theorem()
    assert r"\bar{u}_{k} = " in theorem
    assert "d_{k,i} = " in theorem


@pytest.mark.parametrize("hypothesis", ["i == 1", "i == l", "i <= 2", "t == 0", "t == j(k)"])
def test_a_hypothesis_does_not_single_out_a_member(looping, hypothesis):
    with pytest.raises(sga.InputError, match=r"S\.case"):
        looping.assuming(hypothesis)
    assert looping[hypothesis] in looping.case(hypothesis).prove(hypothesis).hypotheses


def test_a_law_in_a_loop_comes_after_the_draws_of_its_stage(looping):
    p = looping.pick("p", looping.i, over=looping.t)
    with pytest.raises(sga.InputError, match="after=p"):
        looping.random_map("g", mean="a(p(k, t))", over=looping.t)
    looping.random_map("h", mean="a(p(k, t)) + u(k)", over=looping.t, after=p)


def test_a_matrix_that_varies_is_described_as_a_whole(S):
    S.mixing_matrix("W", over=S.i, varying=True)
    theorem = S.prove("W(k, i, l) >= 0").theorem()
    assert "$(W_{k})$ be a sequence of matrices" in theorem
    assert r"W_{k,i,l} \ge 0" in theorem
