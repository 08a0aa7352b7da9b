"""`moments` gives the same bounds however gradient descent is declared, and covers its variants."""

from fractions import Fraction

import pytest

import sgaproof as sga
from sgaproof.language import cancel

ERROR, NOISE = "x(k) - x_star", {2: "sigma**2", 4: "kappa**4"}
ESTIMATED, NOISY = "x(k) - gamma*g(k, x(k))", "x(k) - gamma*(grad(f)(x(k)) + s(k))"
LEAKY = "(1 - gamma*rho)*x(k) - gamma*g(k, x(k))"


def smooth(S):
    return S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")


def curved(S):
    return S.cost("f", hessian=("mu", "L"), minimiser="x_star")


def linear(S):
    S.vector("x_star")
    S.assume(sga.spectrum(S.symbol("H", sga.OPERATOR), S.mu, S.L))


def field(S):
    S.vector_field("F", lipschitz="L", strongly_monotone="mu", zero="x_star")


def noise(S):
    S.noise("s", moments=NOISE)


def estimate(S, variance="sigma**2", fourth="kappa**4"):
    S.gradient_estimate("g", of="f", variance=variance, moments={4: fourth})


def growing(length):
    return lambda S: estimate(S, f"norm({length})**2 + sigma**2", f"norm({length})**4 + kappa**4")


def batch(S):
    S.batch_mean("s", S.batch("t", size="B", variance="sigma**2", moments={4: "kappa**4"}))


def preconditioner(S):
    S.assume("0 < a <= b, (b - a)*L < (a + b)*mu")
    S.assume(sga.spectrum(S.symbol("P", sga.OPERATOR), S.a, S.b))


def shifted(S):
    S.vector("z")
    S.assume("grad(f)(z) + rho*z == 0")


def setting(update, *declarations):
    S = sga.Setting("0 < mu <= L", "gamma > 0", "rho > 0", step="gamma")
    x = S.process("x")
    for declare in declarations:
        declare(S)
    S.update(x, update)
    return S


def agree(result, text):
    return cancel(result.term - result.setting[text]) is result.setting[0]


@pytest.mark.parametrize(
    ("update", "declarations", "error"),
    [
        (ESTIMATED, (smooth, estimate), ERROR),
        (ESTIMATED, (smooth, estimate), "x_star - x(k)"),
        (ESTIMATED, (curved, estimate), ERROR),
        (NOISY, (smooth, noise), ERROR),
        (NOISY, (curved, noise), ERROR),
        ("x(k) - gamma*(H(x(k) - x_star) + s(k))", (linear, noise), ERROR),
        ("x(k) - gamma*(F(x(k)) + s(k))", (field, noise), ERROR),
    ],
)
def test_every_declaration_gives_the_same_bounds(update, declarations, error):
    S = setting(update, *declarations)
    second, fourth = S.moments(error), S.moments(error, 4)
    assert agree(second.step_range, "2*mu/L**2")
    assert agree(second.limit, "gamma*sigma**2/(2*mu - gamma*L**2)")
    at = {"mu": 1, "L": 2, "sigma": 1, "kappa": 1, "gamma": Fraction(1, 10)}
    # The mean contracts by 21/25 in the square, and the limit of the second moment is 1/16.
    rate, forcing = Fraction(21, 25) ** 2, Fraction(8 * 21, 100 * 25 * 16) + Fraction(3, 10**4)
    assert float(fourth.limit.evaluate(**at)) == pytest.approx(forcing / (1 - rate))


variants = pytest.mark.parametrize(
    ("update", "declarations", "error", "limit"),
    [
        (NOISY, (smooth, batch), ERROR, "gamma*sigma**2/(B*(2*mu - gamma*L**2))"),
        ("x(k) - gamma*grad(f)(x(k))", (smooth,), ERROR, "0"),
        (
            LEAKY,
            (smooth, estimate, shifted),
            "x(k) - z",
            "gamma*sigma**2/(2*(mu + rho) - gamma*(L + rho)**2)",
        ),
        (
            "x(k) - gamma*rho*g(k, x(k))",
            (smooth, estimate),
            ERROR,
            "gamma*rho*sigma**2/(2*mu - gamma*rho*L**2)",
        ),
        (
            "x(k) - gamma*P(g(k, x(k)))",
            (smooth, estimate, preconditioner),
            ERROR,
            "gamma*b**2*sigma**2/((a + b)*mu - (b - a)*L - gamma*b**2*L**2)",
        ),
        (
            "x(k) - gamma*(g(k, x(k)) + s(k))",
            (smooth, estimate, noise),
            ERROR,
            "4*gamma*sigma**2/(2*mu - gamma*L**2)",
        ),
        (
            ESTIMATED,
            (smooth, growing("grad(f)(y)")),
            ERROR,
            "gamma*sigma**2/(2*mu - 2*gamma*L**2)",
        ),
        (
            ESTIMATED,
            (smooth, growing("y")),
            ERROR,
            "gamma*(2*norm(x_star)**2 + sigma**2)/(2*mu - gamma*(L**2 + 2))",
        ),
    ],
)


@variants
def test_a_variant(update, declarations, error, limit):
    assert agree(setting(update, *declarations).moments(error).limit, limit)


@pytest.mark.long
@variants
def test_the_fourth_moment_of_a_variant(update, declarations, error, limit):
    assert setting(update, *declarations).moments(error, 4).limit.status == "proved"


@pytest.mark.long
def test_a_leak_leaves_a_bias_that_is_sharp_for_small_steps():
    S = setting(LEAKY, smooth, estimate)
    limit = S.moments(ERROR).limit
    at = {"mu": 1, "L": 1, "rho": 1, "sigma": 1, "gamma": "1e-9", "norm(x_star)": 2}
    assert float(limit.evaluate(**at)) == pytest.approx(1)  # the iterates settle at x_star/2


def test_independent_noises_add_their_variances():
    update = "x(k) - gamma*(grad(f)(x(k)) + s(k) + t(k))"
    S = setting(update, smooth, noise, lambda S: S.noise("t", variance="tau**2"))
    S.assume("independent(s(k), t(k), past)")
    assert agree(S.moments(ERROR).limit, "gamma*(sigma**2 + tau**2)/(2*mu - gamma*L**2)")


def test_a_missing_moment_is_asked_for():
    S = setting(NOISY, smooth, lambda S: S.noise("s", variance="sigma**2"))
    with pytest.raises(sga.ProofError, match=r"moments=\{4: "):
        S.moments(ERROR, 4)


class InSector(sga.Assumption):
    def __init__(self, F, low, high):
        self.F, self.low, self.high = F, low, high

    def hypotheses(self, S):
        yield S.for_all("x y", f"dot(F(x) - F(y), x - y) >= {self.low}*norm(x - y)**2")
        yield S.for_all("x y", f"norm(F(x) - F(y))**2 <= {self.high}**2*norm(x - y)**2")


def own_class(S):
    S.assume(InSector(S.vector_field("F", zero="x_star"), "mu", "L"))


def bare_hessian(S):
    S.cost("f", minimiser="x_star")
    S.assume("f is twice differentiable")
    S.assume("for all random y: mu*I <= hessian(f)(y) <= L*I")


@pytest.mark.parametrize(("declare", "direction"), [(own_class, "F"), (bare_hessian, "grad(f)")])
def test_a_sector_bound_needs_no_built_in_class(declare, direction):
    S = setting(f"x(k) - gamma*({direction}(x(k)) + s(k))", declare, noise)
    assert agree(S.moments(ERROR).limit, "gamma*sigma**2/(2*mu - gamma*L**2)")
