"""Workers' draws, mixing matrices and periods: what a step knows of them, and what it must not."""

import pytest

import sgaproof as sga

long = pytest.mark.long
MIXED, SPREAD = "sum(W(i, j)*z(j) for j)", "mean(norm(z(i) - z_bar)**2 for i)"


def network(sort=sga.VECTOR, **options):
    S = sga.Setting("0 < p <= 1", seconds=3)
    i = S.members("i", size="n")
    S.mixing_matrix("W", over=i, **options)
    S.symbol("z", sort, random=True, over=i)
    S.define("z_bar", "mean(z(i) for i)")
    return S


def workers(*relations):
    S = sga.Setting(seconds=3)
    i, _ = S.members("i", size="n"), S.members("j", size="n")
    s = S.noise("s", over=i, variance="sigma**2")
    for relation in relations:
        getattr(S, relation)(s)
    return S


@pytest.mark.parametrize("sort", [sga.VECTOR, pytest.param(sga.REAL, marks=long)])
@pytest.mark.parametrize("mixed", [MIXED, "sum(W(j, i)*z(j) for j)"])
def test_the_laws_of_mixing(mixed, sort):
    S = network(sort, gap="p")
    size, spread = ("", SPREAD.replace("norm", "")) if sort == sga.REAL else ("norm", SPREAD)
    for claim in (
        f"mean({mixed} for i) == z_bar",
        f"mean({size}({mixed} - z_bar)**2 for i) <= (1 - p)**2*{spread}",
        f"mean({size}({mixed})**2 for i) <= mean({size}(z(i))**2 for i)",
        f"mean({size}({mixed} - z(i))**2 for i) <= (2 - p)**2*{spread}",
        f"mean({size}(z(i) - {mixed})**2 for i) <= 4*{spread}",
    ):
        assert not S.prove(claim).admitted


@long
def test_a_matrix_with_no_gap_does_not_expand():
    assert network().prove(f"mean(norm({MIXED} - z_bar)**2 for i) <= {SPREAD}").status == "proved"


@long
def test_a_matrix_that_varies():
    S = network(rho="1 - p", varying=True)
    S.update(S.process("x", over=S.i), "sum(W(k, i, j)*x(k, j) for j)")
    S.sequence("X", "mean(norm(x(k, i) - mean(x(k, j) for j))**2 for i)")
    assert not S.prove("X(k + 1) <= (1 - p)**2*X(k)").admitted


@long
@pytest.mark.parametrize(
    "claim",
    [
        f"mean(norm({MIXED} - z_bar)**2 for i) <= (1 - p)**3*{SPREAD}",
        f"mean(norm({MIXED} - z(i))**2 for i) <= {SPREAD}",
    ],
)
def test_no_more_is_proved_of_mixing(claim):
    S = network(gap="p")
    S.seconds = 1
    with pytest.raises(sga.ProofError):
        S.prove(claim)


@pytest.mark.parametrize("relation", ["uncorrelated", pytest.param("independent", marks=long)])
def test_the_variances_of_workers_add_up(relation):
    S = workers(relation)
    for claim in (
        "E[norm(mean(s(k, i) for i))**2 | past] <= sigma**2/n",
        "E[norm(sum(w(i)*s(k, i) for i))**2 | past] <= sigma**2*sum(w(i)**2 for i)",
        "i != j implies E[dot(s(k, i), s(k, j)) | past] == 0",
    ):
        assert not S.prove(claim).admitted


@long
@pytest.mark.parametrize(("relations", "divisor"), [((), "n"), (("independent",), "n**2")])
def test_no_more_is_proved_of_workers(relations, divisor):
    S = workers(*relations)
    S.seconds = 1
    with pytest.raises(sga.ProofError):
        S.prove(f"E[norm(mean(s(k, i) for i))**2 | past] <= sigma**2/{divisor}")


@pytest.mark.parametrize(
    "claim",
    [
        "0 <= mod(k, H) <= H - 1",
        "mod(0, H) == 0",
        "mod(k*H, H) == 0",
        "mod(k + 1, H) == 0 or mod(k + 1, H) == mod(k, H) + 1",
        "0 <= k - mod(k, H) <= k",
        "mod(k, 2) + mod(k + 1, 2) == 1",
    ],
)
def test_remainders(claim):
    S = sga.Setting()
    S.assume(S.integer("H") >= 1)
    assert S.prove(claim).status == "proved"
    assert S[str(S[claim])] is S[claim]


def test_a_remainder_does_not_always_grow():
    S = sga.Setting()
    S.assume(S.integer("H") >= 1)
    with pytest.raises(sga.ProofError, match="this is false"):
        S.prove("mod(k + 1, H) == mod(k, H) + 1")


def test_the_constants_of_a_cost_are_ordered():
    S = sga.Setting("mu > 0", "L > 0")
    S.cost("f", smooth="L", strongly_convex="mu")
    assert S.prove("mu <= L").status == "proved"


def test_bad_declarations_are_refused():
    S = workers()
    with pytest.raises(sga.InputError, match="not drawn by each member"):
        S.uncorrelated(S.noise("t"))
    with pytest.raises(sga.InputError, match="`after` another"):
        S.independent(S.s, S.draw("u", over=S.i, after=S.s))
    with pytest.raises(sga.InputError, match="index from `members`"):
        S.mixing_matrix("W", over=S.index)
    with pytest.raises(sga.InputError, match="either a gap or rho"):
        S.mixing_matrix("W", over=S.i, gap="1/2", rho="1/2")
    with pytest.raises(sga.ProofError, match="assume this of the constant"):
        S.mixing_matrix("W", over=S.i, gap="p")


@long
@pytest.mark.parametrize(("total", "count"), [("mean", "1"), ("sum", "n")])
def test_a_bound_on_averages_is_proved_worker_by_worker(total, count):
    S = sga.Setting("0 < a <= 1", seconds=3)
    i = S.members("i", size="n")
    S.vector("u", over=i), S.vector("v", over=i)
    each = S.assume("norm(v(i))**2 <= r", automatic=False)
    moved, held = (f"{total}(norm({z})**2 for i)" for z in ("u(i) + v(i)", "u(i)"))
    assert not S.prove(f"(1 - a)*{moved} <= (1 - a/2)*{held} + 2*{count}*r/a", each).admitted
    with pytest.raises(sga.ProofError):
        S.prove(f"(1 - a)*{moved} <= (1 - a)*{held} + 2*{count}*r/a", each)


@long
def test_the_last_term_is_dropped_only_if_it_has_a_sign():
    S = sga.Setting("c > 0", seconds=3)
    i, _ = S.members("i", size="n"), S.symbol("d", (sga.INT, sga.REAL))
    S.assume(S.integer("T") >= 1)
    S.cost("f", smooth=1, at_least="f_inf"), S.process("x"), S.process("y", over=i)
    S.assume("finite(norm(x(T))**2) and finite(norm(y(T, i))**2)")
    S.define("G", "mean(norm(y(T, i) - x(T))**2 for i)")
    goal = "sum(d(k) for 0 <= k < T)/T <= b/T"
    summed = "E[f(x(T)) - f_inf {} c*G] <= b - sum(d(k) for 0 <= k < T)"
    plus, minus = S.branch(), S.branch()
    assert not plus.prove(goal, plus.assume(summed.format("+"), automatic=False)).admitted
    with pytest.raises(sga.ProofError):
        minus.prove(goal, minus.assume(summed.format("-"), automatic=False))


def similar(bound):
    S = sga.Setting("L > 0", seconds=3)
    i = S.members("i", size="n")
    f_i = S.cost("f_i", over=i, smooth="L")
    S.cost("f", mean_of=f_i), S.process("x"), S.process("z", over=i)
    S.gradient_estimate("g", of=f_i, over=i, variance="sigma**2")
    S.assume(S.for_all("y", bound))
    return S


@pytest.mark.parametrize("less", ["", " - grad(f)(y)"])
def test_a_bound_on_heterogeneity_is_taken_where_the_workers_meet(less):
    S = similar(f"mean(norm(grad(f_i(i))(y){less})**2 for i) <= G**2")
    spread = "mean(norm(grad(f_i(i))(z(k, i)) - mean(grad(f_i(i))(z(k, i)) for i))**2 for i)"
    claim = f"{spread} <= 2*G**2 + 2*L**2*mean(norm(z(k, i) - x(k))**2 for i)"
    assert not S.prove(claim, S.lipschitz(S.f_i(S.i), "z(k, i)", "x(k)")).admitted


@long
def test_a_bound_on_the_gradients_serves_their_estimates_at_a_shared_point_only():
    S = similar("mean(norm(grad(f_i(i))(y))**2 for i) <= G**2")
    claim = "E[mean(norm(g(k, i, {}))**2 for i) | past] <= G**2 + sigma**2"
    assert not S.prove(claim.format("x(k)")).admitted
    S.seconds = 1
    with pytest.raises(sga.ProofError):
        S.prove(claim.format("z(k, i)"))


@long
def test_a_covariance_is_bounded_by_the_variances():
    S = sga.Setting(seconds=3)
    i = S.members("i", size="n")
    for name in "uv":
        S.vector(name, over=i)
        S.define(name.upper(), f"mean(norm({name}(i) - mean({name}(i) for i))**2 for i)")
    S.define("C", "mean(dot(u(i), v(i)) for i) - dot(mean(u(i) for i), mean(v(i) for i))")
    assert not S.prove("C**2 <= U*V").admitted
    S.seconds = 1
    with pytest.raises(sga.ProofError):
        S.prove("C**2 <= U*V/2")
