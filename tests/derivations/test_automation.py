"""What one `prove` finds unasked; each bound is sharp, or a tighter one is refused."""

import pytest

import sgaproof as sga
from sgaproof.kernel.normal import same

pytestmark = pytest.mark.long


def only(S, goal, right, wrong, using=()):
    """The goal is proved, and is not once a piece of it is changed."""
    assert goal.count(right) == 1
    with pytest.raises(sga.ProofError):
        S.prove(goal.replace(right, wrong), using)
    return S.prove(goal, using)


def compressed():
    S = sga.Setting("L > 0", "omega >= 0", "0 < gamma <= 1/((1 + omega)*L)", step="gamma")
    g = S.gradient_estimate("g", of=S.cost("f", smooth="L"), variance="sigma**2")
    S.compressor("Q", variance="omega", after=g)
    S.update(S.process("x"), "x(k) - gamma*Q(k, g(k, x(k)))")
    return S


def test_a_later_draw_is_averaged_first():
    S = compressed()
    only(S, "E[Q(k, g(k, x(k))) | past] == grad(f)(x(k))", "grad(f)(x(k))", "g(k, x(k))")
    descent = (
        "E[f(x(k + 1)) | past] <= f(x(k)) - gamma/2*norm(grad(f)(x(k)))**2"
        " + (1 + omega)*L*gamma**2*sigma**2/2"
    )
    only(S, descent, "(1 + omega)*L", "L")


def test_three_draws_in_a_row_multiply_their_variances():
    S = compressed()
    S.compressor("R", variance="omega", after=[S.g, S.Q])
    bound = "(1 + omega)**2*(norm(grad(f)(x(k)))**2 + sigma**2)"
    only(S, f"E[norm(R(k, Q(k, g(k, x(k)))))**2 | past] <= {bound}", "omega)**2", "omega)")


def test_a_draw_that_is_not_declared_later_says_nothing_of_an_earlier_one():
    S = compressed()
    S.compressor("R", variance="omega")
    with pytest.raises(sga.ProofError):
        S.prove("E[R(k, g(k, x(k))) | past] == grad(f)(x(k))")


def test_extragradient_takes_one_step_with_the_right_variances():
    S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/(4*L)", step="gamma", seconds=30)
    S.vector_field("F", lipschitz="L", strongly_monotone="mu", zero="x_star")
    g = S.random_map("g", mean="F(y)", variance="sigma**2")
    S.random_map("h", mean="F(y)", variance="sigma**2", after=g)
    S.update(S.process("x"), "x(k) - gamma*h(k, x(k) - gamma*g(k, x(k)))")
    S.sequence("r", "norm(x(k) - x_star)**2")
    only(S, "E[r(k + 1) | past] <= (1 - gamma*mu)*r(k) + 3*gamma**2*sigma**2", "3*", "1/2*")


def test_a_projection_and_a_vector_field_are_used_at_the_points_in_play():
    S = sga.Setting("0 < mu <= L", "0 < gamma <= mu/L**2", step="gamma")
    S.vector_field("F", lipschitz="L", strongly_monotone="mu")
    S.projection("P"), S.vector("x_star")
    S.assume("P(x_star - gamma*F(x_star)) == x_star")
    S.random_map("g", mean="F(y)", variance="sigma**2")
    S.update(S.process("x"), "P(x(k) - gamma*g(k, x(k)))")
    S.sequence("r", "norm(x(k) - x_star)**2")
    step = "E[r(k + 1) | past] <= (1 - gamma*mu)*r(k) + gamma**2*sigma**2"
    only(S, step, "1 - gamma*mu", "1 - 2*gamma*mu")


def test_no_vector_field_is_more_monotone_than_it_is_lipschitz():
    with pytest.raises(sga.InputError, match="no map is"):
        sga.Setting().vector_field("F", lipschitz=1, strongly_monotone=2)


def test_a_hypothesis_on_two_points_is_taken_at_its_function_s_arguments():
    S = sga.Setting("c > 0")
    S.symbol("T", (sga.VECTOR, sga.VECTOR)), S.vector("a"), S.vector("b")
    S.assume(S.for_all("x y", "norm(T(x) - T(y))**2 <= c*norm(x - y)**2"))
    only(S, "norm(T(T(a)) - T(T(b)))**2 <= c**2*norm(a - b)**2", "c**2", "c")


def test_normalised_lms_uses_a_hypothesis_that_has_no_function():
    S = sga.Setting("0 < mu < 2", "eps > 0", "0 < lam <= U**2")
    S.draw("u", bound="U"), S.vector("w_o")
    S.assume(S.for_all("y", "E[dot(u(k), y)**2 | past] >= lam*norm(y)**2"))
    w = S.process("w")
    S.define("d", "dot(u(k), w_o - w(k))")
    S.update(w, "w(k) + mu*d/(eps + norm(u(k))**2)*u(k)")
    S.sequence("r", "norm(w(k) - w_o)**2")
    pathwise = S.prove("r(k + 1) <= r(k) - mu*(2 - mu)*d**2/(eps + U**2)")
    rate = "(1 - mu*(2 - mu)*lam/(eps + U**2))"
    step = only(S, f"E[r(k + 1) | past] <= {rate}*r(k)", "2 - mu", "2", pathwise)
    bound = S.unroll(S.average(step))
    assert bound.text(bound.statement) == f"E[r_k] <= {rate}**k*E[r_0]"


def test_the_variance_of_a_noise_is_about_its_mean():
    S = sga.Setting()
    S.noise("s", mean=S.vector("b"), variance="sigma**2")
    only(S, "E[norm(s(k))**2 | past] <= sigma**2 + norm(b)**2", " + norm(b)**2", "")


@pytest.mark.parametrize(
    ("recursion", "floor"),
    [
        ("(1 - a*b)*u(k) + a**2*c**2", "a*c**2/b"),
        ("(1 - a*b)*u(k) + a*c**2 + a**2", "(a + c**2)/b"),
        ("(1 - a*b)*u(k) + c**2", "c**2/(a*b)"),
        ("(1 - a*b + a**2*b/2)*u(k) + a**2", "a**2/(a*b - a**2*b/2)"),
    ],
)
def test_unroll_cancels_a_factor_of_its_floor(recursion, floor):
    S = sga.Setting("0 < a <= 1", "0 < b <= 1", step="a")
    S.symbol("u", (sga.INT, sga.REAL))
    bound = S.unroll(S.assume(f"u(k + 1) <= {recursion}"))
    assert same(bound.rhs.args[-1], S[floor])


def sgd():
    S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/L", "0 < p <= 1", step="gamma")
    S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
    S.gradient_estimate("g", of="f", variance="sigma**2")
    S.process("x")
    S.sequence("r", "norm(x(k) - x_star)**2")
    return S


@pytest.mark.parametrize("later", [True, False])
def test_a_coin_must_be_flipped_after_the_draw_that_it_drops(later):
    S = sgd()
    S.coin("xi", "p", after="g" if later else ())
    S.update("x", "x(k) - gamma*xi(k)*g(k, x(k))")
    step = "E[r(k + 1) | past] <= (1 - p*gamma*mu)*r(k) + p*gamma**2*sigma**2"
    if later:
        only(S, step, "1 - p*", "1 - ")
    else:
        with pytest.raises(sga.ProofError):
            S.prove(step)


def test_a_class_s_inequalities_reach_the_point_of_a_second_local_step():
    S = sgd()
    S.gradient_estimate("h", of="f", variance="sigma**2", after="g")
    S.define("z", "x(k) - gamma*g(k, x(k))")
    S.update("x", "z - gamma*h(k, z)")
    bound = "(1 - gamma*mu)*E[norm(z - x_star)**2 | past] + gamma**2*sigma**2"
    only(S, f"E[r(k + 1) | past] <= {bound}", " + gamma**2*sigma**2", "")
