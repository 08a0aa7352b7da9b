"""Sets, regularisers, proximal maps, resolvents, oracles and norms: what follows, and what not."""

from functools import cache

import pytest

import sgaproof as sga


def vectors(S, names):
    return [S.vector(name) for name in names]


def on_a_set():
    S = sga.Setting("0 <= t <= 1", "D > 0")
    X = S.convex_set("X", diameter="D")
    S.convex_function("f", on=X)
    S.projection("P", onto=X)
    S.linear_oracle("s", over=X)
    vectors(S, "abcv")
    return S.assuming("a, b, c in X")


def iterates():
    S = sga.Setting("0 <= theta <= 1", "0 < w_k")
    X = S.convex_set("X", containing="c")
    S.projection("P", onto=X)
    x, y, z = (S.process(name) for name in "xyz")
    S.assume("x(0) in X and y(0) in X and z(0) in X")
    S.assume(S.integer("T") >= 1)
    S.update(x, "P(x(k) - y(k))")
    S.update(y, "theta*y(k) + (1 - theta)*x(k + 1)")
    S.update(z, "2*z(k) - x(k)")
    return S


def proximal():
    S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/L", "eta > 0")
    f, h = S.cost("f", smooth="L", strongly_convex="mu"), S.regulariser("h")
    S.minimiser("x_star", of=[f, h])
    S.prox("prox", of=h)
    S.function("F", "f(y) + h(y)")
    vectors(S, "abu")
    S.define("p", "prox(gamma, a - gamma*grad(f)(a))")
    return S.assuming("u in dom h")


def strongly_convex_regulariser():
    S = sga.Setting("mu > 0", "gamma > 0")
    S.prox("prox", of=S.regulariser("h", strongly_convex="mu"))
    vectors(S, "ab")
    return S


def constrained():
    S = sga.Setting("gamma > 0")
    X, f = S.convex_set("X", containing="u"), S.cost("f")
    S.minimiser("x_star", of=f, over=X)
    S.projection("P", onto=X)
    return S


def splitting():
    S = sga.Setting("mu > 0", "0 < gamma < 2*beta", "eta > 0")
    S.resolvent("J", of=S.monotone_operator("A", strongly_monotone="mu"))
    S.assume(sga.Cocoercive(S.vector_field("F"), "beta"))
    vectors(S, "abz")
    return S.assuming("-F(z) in A(z)")


def normed():
    S = sga.Setting("0 <= t <= 1", "r > 0")
    S.abstract_norm("N")
    vectors(S, "abc")
    return S


def mirror():
    S = sga.Setting("alpha > 0")
    X, N = S.convex_set("X"), S.abstract_norm("N")
    w = S.convex_function("w", on=X, strongly_convex="alpha", norm=N, differentiable=True)
    S.mirror_step("M", of=S.bregman("B", of=w))
    vectors(S, "auv")
    return S.assuming("a, u in X")


def smooth_in_a_norm():
    S = sga.Setting("L > 0")
    S.assume(sga.SmoothInNorm(S.cost("f"), "L", S.abstract_norm("N")))
    vectors(S, "ab")
    return S


def subgradients():
    S = sga.Setting("G > 0", "gamma > 0")
    X = S.convex_set("X", containing="u")
    f = S.convex_function("f", on=X)
    S.subgradient("d", of=f, bound="G")
    S.subgradient_estimate("g", of=f, second_moment="G**2")
    S.projection("P", onto=X)
    x = S.process("x")
    S.assume("x(0) in X")
    S.assume(S.integer("T") >= 1)
    S.update(x, "P(x(k) - gamma*g(k, x(k)))")
    return S


def strong_subgradients():
    S = sga.Setting("mu > 0", "nu > 0")
    X = S.convex_set("X", containing="u")
    f = S.convex_function("f", on=X, strongly_convex="mu")
    S.subgradient("d", of=f)
    S.subgradient_estimate("g", of=f, second_moment="G**2")
    S.subgradient("e", of=S.convex_function("h", strongly_convex="nu"))
    S.process("x")
    S.assume("x(k) in X")
    return S


setting = cache(lambda make: make())

# Each claim, and a twin that is false.
CLAIMS = {
    on_a_set: [
        ("t*a + (1 - t)*b in X", "t*a + (1 + t)*b in X"),
        ("(a + b + 2*c)/4 in X", "a + b - c in X"),
        ("if(t > 1/2, a, P(v)) in X", "if(t > 1/2, a, v) in X"),
        ("3*f((a + b + c)/3) <= f(a) + f(b) + f(c)", "3*f((a + b + c)/3) >= f(a) + f(b) + f(c)"),
        ("norm(P(v) - s(v)) <= D", "norm(P(v) - v) <= D"),
        ("dot(v - P(v), a - P(v)) <= 0", "dot(v - P(v), a - P(v)) >= 0"),
        ("P(a) == a", "P(v) == v"),
        ("dot(v, s(v)) <= dot(v, a)", "dot(v, s(v)) <= dot(v, v)"),
    ],
    iterates: [
        ("x(k) in X and y(k) in X", "z(k) in X"),
        ("sum(y(k) for 0 <= k < T)/T in X", "sum(y(k) for 0 <= k < T) in X"),
        (
            "sum(w(k)*x(k) for 0 <= k < T)/sum(w(k) for 0 <= k < T) in X",
            "sum(w(k)*x(k) for 0 <= k < T)/T in X",
        ),
    ],
    proximal: [
        ("p in dom h", "a in dom h"),
        (
            "norm(prox(gamma, a) - prox(gamma, b))**2"
            " <= dot(prox(gamma, a) - prox(gamma, b), a - b)",
            "norm(prox(gamma, a) - prox(eta, b))**2 <= dot(prox(gamma, a) - prox(eta, b), a - b)",
        ),
        ("prox(eta, x_star - eta*grad(f)(x_star)) == x_star", "prox(eta, x_star) == x_star"),
        ("F(u) - F(x_star) >= mu/2*norm(u - x_star)**2", "f(u) >= f(x_star)"),
        (
            "norm(p - x_star)**2 <= (1 - gamma*mu)*norm(a - x_star)**2",
            "norm(p - x_star)**2 <= (1 - 2*gamma*mu)*norm(a - x_star)**2",
        ),
        (
            "eta*h(prox(eta, a)) + dot(a - prox(eta, a), u - prox(eta, a)) <= eta*h(u)",
            "h(prox(eta, a)) <= h(u)",
        ),
    ],
    strongly_convex_regulariser: [
        (
            "(1 + gamma*mu)*norm(prox(gamma, a) - prox(gamma, b)) <= norm(a - b)",
            "(1 + 2*gamma*mu)*norm(prox(gamma, a) - prox(gamma, b)) <= norm(a - b)",
        )
    ],
    constrained: [
        ("dot(grad(f)(x_star), u - x_star) >= 0", "grad(f)(x_star) == 0"),
        (
            "P(x_star - gamma*grad(f)(x_star)) == x_star",
            "P(x_star + gamma*grad(f)(x_star)) == x_star",
        ),
    ],
    splitting: [
        ("J(gamma, z - gamma*F(z)) == z", "J(gamma, z) == z"),
        (
            "(1 + gamma*mu)**2*norm(J(gamma, a - gamma*F(a)) - z)**2 <= norm(a - z)**2",
            "(1 + 2*gamma*mu)**2*norm(J(gamma, a - gamma*F(a)) - z)**2 <= norm(a - z)**2",
        ),
        ("(a - J(eta, a - eta*b))/eta - b in A(J(eta, a - eta*b))", "a in A(J(eta, a))"),
    ],
    normed: [
        ("N(a - c) <= N(a - b) + N(c - b)", "N(a - c) <= N(a - b)"),
        ("N_dual(a + b + c) <= N_dual(a) + N_dual(b) + N_dual(c)", "N(a) + N(b) <= N(a + b)"),
        ("N(t*a + (1 - t)*b) <= t*N(a) + (1 - t)*N(b)", "N(t*a) == N(a)"),
        ("N_dual(r*a) == r*N_dual(a)", "N_dual(-r*a) == -r*N_dual(a)"),
        ("N_dual(a) == 0 implies a == 0", "N(a) > 0"),
        ("2*dot(a, b) <= r*N(a)**2 + N_dual(b)**2/r", "dot(a, b) <= N(a)*N(b)"),
    ],
    mirror: [
        ("alpha*N(M(a, 2*v) - a) <= 2*N_dual(v)", "alpha*N(M(a, 2*v) - a) <= N_dual(v)"),
        ("B(u, a) >= alpha/2*N(a - u)**2", "B(u, a) >= alpha*N(a - u)**2"),
        (
            "dot(v, M(a, v) - u) <= B(u, a) - B(u, M(a, v)) - B(M(a, v), a)",
            "dot(v, a - u) <= B(u, a) - B(u, M(a, v))",
        ),
    ],
    smooth_in_a_norm: [
        (
            "f(b) <= f(a) + dot(grad(f)(a), b - a) + L/2*N(b - a)**2",
            "f(b) <= f(a) + dot(grad(f)(a), b - a) + L/4*N(b - a)**2",
        ),
        (
            "f(a - N_sharp(grad(f)(a))/L) <= f(a) - N_dual(grad(f)(a))**2/(2*L)",
            "f(a - N_sharp(grad(f)(a))/L) <= f(a) - N_dual(grad(f)(a))**2/L",
        ),
    ],
    subgradients: [
        ("f(x(k)) - f(u) <= dot(d(x(k)), x(k) - u)", "f(x(k)) - f(u) >= dot(d(x(k)), x(k) - u)"),
        (
            "E[norm(x(k + 1) - u)**2 | past]"
            " <= norm(x(k) - u)**2 - 2*gamma*(f(x(k)) - f(u)) + gamma**2*G**2",
            "E[norm(x(k + 1) - u)**2 | past] <= norm(x(k) - u)**2 - 2*gamma*(f(x(k)) - f(u))",
        ),
        (
            "E[f(sum(x(k) for 0 <= k < T)/T)] <= sum(E[f(x(k))] for 0 <= k < T)/T",
            "E[f(sum(x(k) for 0 <= k < T)/T)] >= sum(E[f(x(k))] for 0 <= k < T)/T",
        ),
    ],
    strong_subgradients: [
        (
            "f(x(k)) - f(u) + mu/2*norm(x(k) - u)**2 <= dot(E[g(k, x(k)) | past], x(k) - u)",
            "f(x(k)) - f(u) + mu*norm(x(k) - u)**2 <= dot(E[g(k, x(k)) | past], x(k) - u)",
        ),
        (
            "dot(d(x(k)) - d(u), x(k) - u) >= mu*norm(x(k) - u)**2",
            "dot(d(2*u) - d(u), u) >= mu*norm(u)**2",
        ),
        (
            "dot(e(2*u) - e(u), u) >= nu*norm(u)**2",
            "dot(e(2*u) - e(u), u) >= 2*nu*norm(u)**2",
        ),
    ],
}
CASES = [(make, *pair) for make, pairs in CLAIMS.items() for pair in pairs]
QUICK = (on_a_set, normed)


@pytest.mark.parametrize(
    ("make", "claim"),
    [pytest.param(m, c, marks=[] if m in QUICK else pytest.mark.long) for m, c, _ in CASES],
)
def test_a_textbook_fact_takes_one_step(make, claim):
    S = setting(make)
    assert S.prove(claim).statement is S[claim]


@pytest.mark.long
@pytest.mark.parametrize(("make", "twin"), [(make, twin) for make, _, twin in CASES])
def test_its_false_twin_is_not_proved(make, twin):
    S = setting(make).branch()
    S.seconds = 2  # twice what any of the true claims takes
    with pytest.raises(sga.ProofError):
        S.prove(twin)


@pytest.mark.long
@pytest.mark.parametrize("make", CLAIMS)
def test_the_samples_give_each_setting_an_instance(make):
    assert setting(make).prove(CLAIMS[make][-1][0]).status == "proved"


@pytest.mark.long
@pytest.mark.parametrize(
    ("claim", "need"),
    [
        ("h(a) == h(a)", "a in dom_h"),
        ("F(a) >= F(x_star)", "a in dom_h"),
        ("for all z: h(z) <= h(z)", "in dom_h"),
        ("grad(h)(u) == grad(h)(u)", "h is differentiable"),
        ("norm(prox(r, a) - prox(r, b)) <= norm(a - b)", "r > 0"),
    ],
)
def test_nothing_is_said_outside_a_domain(claim, need):
    with pytest.raises(sga.ProofError, match=need) as failure:
        setting(proximal).branch().prove(claim)
    assert failure.value.refutation is None


@pytest.mark.long
def test_nothing_is_refuted_outside_a_domain():
    S = sga.Setting()
    S.regulariser("h"), S.vector("a")
    S.assume("not a in dom h")
    example = S.example(h=0, dom_h="y <= 0", a=1)
    assert example.check("h(a) >= 1").status == "unknown"
    with pytest.raises(sga.ProofError) as failure:
        S.prove("h(a) >= 1")
    assert failure.value.refutation is None


def test_a_guard_keeps_a_regulariser_in_its_domain():
    claim = "for all z in dom h: F(z) >= F(x_star)"
    assert setting(proximal).prove(claim).statement is setting(proximal)[claim]


@pytest.mark.long
def test_a_mirror_map_has_a_gradient_only_where_it_is_declared():
    S = sga.Setting()
    w = S.convex_function("w", on=S.convex_set("X", containing="u"), differentiable="X_o")
    S.bregman("B", of=w)
    T = S.assuming(sga.inside(S.vector("a"), S.X_o))
    assert T.prove("B(u, a) >= 0").cites == []
    with pytest.raises(sga.ProofError, match="u in X_o"):
        T.prove("B(a, u) >= 0")


@pytest.mark.long
@pytest.mark.parametrize("vector", ["z", "random z"])
def test_a_hypothesis_on_all_members_holds_at_the_iterates(vector):
    S = iterates().assuming(f"for all {vector} in X: norm(z) <= R")
    assert S.prove("norm(x(k + 1) - y(k)) <= 2*R").status == "proved"
    with pytest.raises(sga.ProofError):
        S.prove("norm(z(k)) <= R")


@pytest.mark.long
def test_the_extragradient_step_on_a_variational_inequality():
    S = sga.Setting("L > 0", "0 < gamma <= 1/L")
    S.projection("P", onto=S.convex_set("X", containing="z"))
    S.vector_field("F", lipschitz="L", monotone=True)
    S.assume("for all u in X: dot(F(z), u - z) >= 0")
    x = S.process("x")
    S.sequence("y", "P(x(k) - gamma*F(x(k)))")
    S.update(x, "P(x(k) - gamma*F(y(k)))")
    gain = "(1 - gamma**2*L**2)*norm(x(k) - y(k))**2"
    assert S.prove(f"norm(x(k + 1) - z)**2 <= norm(x(k) - z)**2 - {gain}").status == "proved"


@pytest.mark.long
def test_the_prox_of_a_differentiable_cost_is_an_implicit_step():
    S = sga.Setting("gamma > 0")
    S.prox("prox", of=S.cost("f", convex=True))
    S.vector("a")
    step = S.prove("prox(gamma, a) + gamma*grad(f)(prox(gamma, a)) == a")
    assert step.cites == ["mean_value_inequality"]


@pytest.mark.long
def test_means_exist_after_a_proximal_step_with_noise():
    S = sga.Setting("gamma_k > 0", "L > 0")
    S.gradient_estimate("g", of=S.cost("f", smooth="L"), variance="sigma**2")
    S.prox("prox", of=S.regulariser("h"))
    S.update(S.process("x"), "prox(gamma(k), x(k) - gamma(k)*g(k, x(k)))")
    assert S.prove("finite(norm(x(k))**2) and finite(h(x(k + 1)))").status == "proved"


@pytest.mark.long
def test_the_average_iterate_of_proximal_sgd():
    S = sga.Setting("L > 0", "0 < gamma <= 1/(2*L)")
    f, h = S.cost("f", smooth="L", convex=True), S.regulariser("h")
    S.minimiser("x_star", of=[f, h]), S.prox("prox", of=h), S.noise("s", variance="sigma**2")
    S.update(S.process("x", initial="x0"), "prox(gamma, x(k) - gamma*(grad(f)(x(k)) + s(k)))")
    S.assume(S.integer("T") >= 1)
    S.function("F", "f(y) + h(y) - f(x_star) - h(x_star)")
    S.sequence("r", "norm(x(k) - x_star)**2")
    noise = "2*gamma**2*norm(s(k))**2 - 2*gamma*dot(s(k), x(k) - x_star)"
    step = S.prove(f"r(k + 1) + 2*gamma*F(x(k + 1)) <= r(k) + {noise}")
    step = S.prove("E[r(k + 1) + 2*gamma*F(x(k + 1)) | past] <= r(k) + 2*gamma**2*sigma**2", step)
    means = "E[r(k + 1)] <= E[r(k)] - 2*gamma*E[F(x(k + 1))] + 2*gamma**2*sigma**2"
    facts = [S.telescope(S.prove(means, S.average(step)), stop="T"), S.prove("E[r(T)] >= 0")]
    facts += [S.jensen(part, "x(k + 1)", "T") for part in (f, h)]
    bound = "norm(x0 - x_star)**2/(2*gamma*T) + gamma*sigma**2"
    assert S.prove(f"E[F(sum(x(k + 1) for 0 <= k < T)/T)] <= {bound}", facts).status == "proved"


@pytest.mark.long
def test_means_exist_in_an_abstract_norm():
    S = setting(smooth_in_a_norm).branch()
    S.noise("s", variance="sigma**2")
    exist = S.prove("finite(N(s(k))**2) and finite(f(s(k))) and finite(norm(grad(f)(s(k)))**2)")
    assert "equivalent_norms" in exist.cites


def test_an_arbitrary_vector_may_be_taken_nonzero():
    S = sga.Setting()
    S.vector("a")
    law = S.assume(S.for_all("y", "mu*norm(y)**2 <= L*norm(y)**2"), automatic=False)
    assert S.prove("mu <= L", law("a")).statement is S["mu <= L"]


@pytest.mark.long
def test_a_particular_vector_may_not():
    S = sga.Setting()
    S.vector("a")
    with pytest.raises(sga.ProofError):
        S.prove("mu <= L", S.assume("mu*norm(a)**2 <= L*norm(a)**2"))


@pytest.mark.parametrize(
    ("declare", "cause"),
    [
        (lambda S: S.projection("P", onto="f"), "expected a set"),
        (lambda S: S.prox("prox", of="f"), "not declared to be convex"),
        (lambda S: S.minimiser("z", of=[]), "a declared function"),
        (lambda S: S.minimiser("z", of="X"), "a declared function"),
        (lambda S: S.resolvent("J", of="f"), "a monotone operator"),
        (lambda S: S.bregman("B", of=S.regulariser("h")), "not declared to be differentiable"),
        (lambda S: S.mirror_step("M", of="f"), "as `bregman` gives"),
        (lambda S: S.convex_function("w", strongly_convex=1, norm="f"), "abstract_norm"),
        (lambda S: S.optimality(S.vector("a"), "a"), "not a declared minimiser"),
    ],
)
def test_a_wrong_argument_is_named(declare, cause):
    S = sga.Setting()
    S.cost("f"), S.convex_set("X")
    with pytest.raises(sga.InputError, match=cause):
        declare(S)
