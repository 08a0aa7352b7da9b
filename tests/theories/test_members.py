"""Families, a picked member, inner loops and blocks: what is proved, and what must not be."""

import pytest

import sgaproof as sga

long = pytest.mark.long


def fails(S, claim, using=()):
    S.seconds = 1
    with pytest.raises(sga.ProofError):
        S.prove(claim, using)


@pytest.fixture
def S():
    S = sga.Setting("gamma > 0", step="gamma")
    S.members("i", size="n")
    S.members("l", size="n")
    return S


@pytest.mark.parametrize(
    "text",
    [
        "mean(a(i)*sum(a(l) for l) for i)",
        "a(i) - mean(a(l) for l)",
        "a(i) + a(l) + sum(a(i) for i)",
        "sum(norm(y(k + 1, i))**2 for i)/n**2",
        "a(i) > 0 for all i",
    ],
)
def test_what_is_printed_reads_back(S, text):
    S.symbol("a", over="i"), S.process("y", over="i")
    term, result = S[text], S.prove("n >= 1")
    assert S[result.text(term)] is term and S[result.latex(term)] is term


def test_the_sums_over_members_and_stages_have_their_ranges(S):
    S.loop("t", length="m"), S.symbol("a", (sga.INT, sga.REAL))
    assert S["mean(a(i) for i)"] is S["sum(a(j) for 1 <= j <= n)/n"]
    assert S[r"\sum_t a_t"] is S["sum(a(j) for 0 <= j < m)"]


def test_a_hypothesis_holds_of_the_members_and_of_no_other_integer(S):
    S.assume("a(i) > 0 and a(i) + a(l) > 1")
    S.pick("j", S.i)
    S.prove("a(1) + a(n) + a(j(k)) > 0")
    fails(S, "a(0) > 0")
    fails(S, "a(n + 1) > 0")


def test_a_result_without_the_member_does_not_rest_on_its_range(S):
    assert all(S.i not in h.variables for h in S.prove("n > 0").hypotheses)


def test_a_result_is_taken_at_the_picked_member(S):
    S.assume("a(i) > 1"), S.pick("j", S.i)
    each = S.prove("a(i) > 0")
    assert each("j(k)").statement is S.use(each, i="j(k)").statement is S["a(j(k)) > 0"]


def test_a_special_member_is_not_every_member(S):
    S.symbol("a", over=S.i)
    special = S.case("a(i) >= 1").prove("a(i) > 0")
    with pytest.raises(sga.InputError, match="special i"):
        special(1)


def test_a_class_of_ones_own_is_lifted(S):
    S.assume("mu(i) > 0")
    f = S.cost("f", over=S.i, at_least="low(i)")
    S.vector("v"), S.assume(sga.PolyakLojasiewicz(f, "mu(i)"))
    S.prove("2*mu(n)*(f(n)(v) - low(n)) <= norm(grad(f(n))(v))**2")


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda S: S.members("i"), "new name"),
        (lambda S: S.members("b", size="gamma"), "not a constant integer"),
        (lambda S: S.vector("v", over="k"), "`over` is an index"),
        (lambda S: S.vector("v", over=("i", "i")), "one index or two"),
        (lambda S: S["sum(gamma for q)"], "not a member index"),
        (lambda S: S["mean(gamma)"], "over members"),
        (lambda S: S.update(S.process("x", sga.REAL), "a(i)"), "over=i"),
        (lambda S: S.update(S.vector("v", over="i"), "v(i)"), "does not change with time"),
        (lambda S: S.pick("j", S.index), "`members` or `loop`"),
        (lambda S: S.cost("f", mean_of=S.cost("g")), "not a family of costs"),
        (lambda S: S.blocks("P"), "`over`"),
        (lambda S: S.process("x", over=S.loop("t"), initial="x(k, t)"), "before its loop"),
        (lambda S: S.update(S.process("x", over=S.loop("t")), "x(k, t + 1)"), "on itself"),
    ],
)
def test_bad_input_is_named(S, step, message):
    with pytest.raises(sga.InputError, match=message):
        step(S)


@long
def test_probabilities_must_be_a_law(S):
    with pytest.raises(sga.ProofError, match="add up to 1"):
        S.pick("j", S.i, probability="1/(2*n)")


@long
def test_a_mean_cost_inherits_and_assumes_no_more(S):
    S.assume("L(i) > 0 and mu(i) >= 0")
    f_i = S.cost("f_i", over=S.i, smooth="L(i)", strongly_convex="mu(i)")
    before = len(S.prove("n >= 1")._context)
    f, u, v = S.cost("f", mean_of=f_i), S.vector("u"), S.vector("v")
    assert len(S.prove("n >= 1")._context) == before + 2
    gap = "f(u) - f(v) - dot(grad(f)(v), u - v)"
    S.prove(f"{gap} <= mean(L(i) for i)/2*norm(u - v)**2", S.smoothness(f, u, v))
    S.prove(f"{gap} >= mean(mu(i) for i)/2*norm(u - v)**2", S.convexity(f, u, v))
    fails(S, f"{gap} <= L(1)/2*norm(u - v)**2")


@long
def test_a_member_that_is_never_picked_adds_nothing(S):
    S.symbol("a", over=S.i), S.pick("j", S.i, probability="p(i)")
    S.prove("E[a(j(k))**2/p(j(k)) | past] <= sum(a(i)**2 for i)")
    fails(S, "E[a(j(k))**2/p(j(k)) | past] == sum(a(i)**2 for i)")
    T = S.assuming("p(i) > 0")
    T.prove("E[a(j(k))/p(j(k)) | past] == sum(a(i) for i)")


@long
def test_the_law_of_each_member_passes_only_to_a_member_picked_before(S):
    j = S.pick("j", S.i)
    S.random_map("g", mean="y", variance="sigma**2", over=S.i, after=j)
    S.random_map("h", mean="y", variance="sigma**2", over=S.i)
    S.vector("v")
    S.prove("E[g(k, j(k), v) | past] == v")
    S.prove("E[norm(g(k, j(k), v) - v)**2 | past] <= sigma**2")
    fails(S, "E[h(k, j(k), v) | past] == v")


@long
def test_every_mean_exists_if_only_picks_move_the_state(S):
    S.cost("f", over=S.i), S.pick("j", S.i), S.noise("s", variance=1)
    S.update(S.process("x"), "x(k) - grad(f(j(k)))(x(k))")
    S.update(S.process("w"), "w(k) - grad(f(j(k)))(w(k)) + s(k)")
    S.prove("finite(exp(f(1)(x(k))))")
    fails(S, "finite(exp(f(1)(w(k))))")


@long
def test_a_mean_in_a_term_is_no_function_of_the_states(S):
    S.vector("a", over=S.i), S.pick("j", S.i)
    S.update(S.process("x"), "x(k) + a(j(k))")
    S.assume("norm(a(i)) <= 1 and mean(a(i) for i) == 0")
    step = S.prove("E[norm(x(k + 1))**2 | past] <= norm(x(k))**2 + 1")
    S.prove("E[norm(x(k + 1))**2] <= E[norm(x(k))**2] + 1", step)
    fails(S, "E[norm(x(k + 1))**2] <= E[norm(x(k))**2]", step)


@long
def test_a_picked_member_is_unbiased_in_the_full_mean(S):
    S.cost("f", mean_of=S.cost("f_i", over=S.i, smooth="gamma")), S.pick("j", S.i)
    S.update(S.process("x"), "x(k) - grad(f_i(j(k)))(x(k))")
    S.prove("E[f_i(j(k))(x(k))] == E[f(x(k))]")
    S.prove("E[dot(x(k), grad(f_i(j(k)))(x(k)))] == E[dot(x(k), grad(f)(x(k)))]")
    fails(S, "E[f_i(j(k))(x(k + 1))] == E[f(x(k + 1))]")


def test_the_range_of_a_pick_is_part_of_the_model_and_no_condition(S):
    S.symbol("a", over=S.i), S.pick("j", S.i)
    result = S.prove("E[a(j(k)) | past] == mean(a(i) for i)")
    assert "j(k) <= n" not in result.text() and r"1 \le j_{k} \le n" in result.theorem()


@long
def test_a_recursive_estimate_in_an_inner_loop(S):
    f_i = S.cost("f_i", over=S.i, smooth="gamma", convex=True)
    S.cost("f", mean_of=f_i, minimiser="x_star")
    t, z = S.loop("t"), S.process("z")
    x, v = S.process("x", over=t, initial="z(k)"), S.process("v", over=t, initial="grad(f)(z(k))")
    S.pick("j", S.i, over=t)
    S.update(x, "x(k, t) - gamma*v(k, t)")
    S.update(v, "v(k, t) + grad(f_i(j(k, t)))(x(k, t + 1)) - grad(f_i(j(k, t)))(x(k, t))")
    S.update(z, "mean(x(k, t) for t)")
    S.prove("E[v(k, t + 1) - grad(f)(x(k, t + 1)) | inner] == v(k, t) - grad(f)(x(k, t))")
    S.prove("E[f(z(k + 1))] <= mean(E[f(x(k, t))] for t)")
    S.induct("x(k, t) == z(k) - gamma*sum(v(k, j) for 0 <= j < t)")
    fails(S, "E[v(k, t + 1) | past] == v(k, t + 1)")
    fails(S, "x(k, m + 1) == x(k, m) - gamma*v(k, m)")


@long
def test_local_steps_in_an_inner_loop(S):
    f, t, z = S.cost("f", over=S.i, smooth="gamma"), S.loop("t", "H"), S.process("z")
    x = S.process("x", over=(t, S.i), initial="z(k)")
    S.gradient_estimate("g", of=f, variance="sigma**2", over=(t, S.i))
    S.update(x, "x(k, t, i) - g(k, t, i, x(k, t, i))"), S.update(z, "mean(x(k, H, i) for i)")
    drift = "mean(x(k, t, i) - grad(f(i))(x(k, t, i)) for i)"
    S.prove(f"E[mean(x(k, t + 1, i) for i) | inner] == {drift}")
    S.prove("finite(norm(z(k))**2)")


@long
def test_blocks(S):
    S.blocks("P", over=S.i), S.vector("u"), S.vector("v")
    S.prove("sum(dot(P(i) u, P(i) v) for i) == dot(u, v)")
    S.prove("norm(P(1) v)**2 <= norm(v)**2")
    S.prove("i != l implies dot(P(i) u, P(l) v) == 0")
    fails(S, "dot(P(i) u, P(l) v) == 0")
    fails(S, "norm(P(1) v)**2 <= norm(v)**2/n")
