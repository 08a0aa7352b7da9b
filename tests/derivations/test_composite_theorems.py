"""The theorems on composite problems, and the slips beside them."""

from fractions import Fraction

import pytest
from derivation_files import run, source

import sgaproof as sga
from sgaproof.kernel.normal import same

pytestmark = pytest.mark.long

FISTA = "v(k) <= 2*norm(x(0) - x_star)**2/(gamma*(k + 1)**2)"
PROX_SGD = "E[norm(e(k))**2] <= (1 - gamma*mu)**k*norm(x0 - x_star)**2 + 2*gamma*sigma**2/(b*mu)"
MIRROR = "E[f(y)] - f(u) <= (B(u, x0) + G**2*sum(gamma(k)**2 for 0 <= k < T)/(2*alpha))/Gamma"
SUBGRADIENT = "E[f(y)] - f(x_star) <= 2*G**2/(mu*(T + 1))"
THEOREMS = {
    ("projected_subgradient", "theorem"): SUBGRADIENT,
    ("fista", "theorem"): FISTA,
    ("prox_sgd", "theorem"): PROX_SGD,
    ("frank_wolfe", "theorem"): "x(k) in X and f(x(k)) - f_star <= 2*C*(1 + delta)/(k + 2)",
    ("mirror_descent", "theorem"): MIRROR,
    ("mirror_descent", "theorem-b"): "E[f(y)] - f(u) <= G*sqrt(2*Omega/(alpha*T))",
    ("douglas_rachford", "theorem"): (
        "norm(z(k + 1) - z(k))**2 <= lambda*d(0)**2/((2 - lambda)*(k + 1))"
    ),
    ("douglas_rachford", "theorem-b"): "d(k) <= (1 - lambda*(1 - delta)/2)**k*d(0)",
    ("douglas_rachford", "theorem-c"): "norm(x(k) - x_star) <= norm(z(k) - x_star - gamma*v)",
}


@pytest.mark.parametrize(("name", "label"), THEOREMS)
def test_the_theorem_is_the_published_one(name, label):
    theorem = run(name)["S"].results[label]
    assert theorem.status == "proved"
    assert same(theorem.statement, theorem.setting[THEOREMS[name, label]])


def setting(name, *slip):
    """The setting of a proof before its first step, with one phrase replaced by another."""
    text, names = "\n\n".join(source(name).split("\n\n")[:3]), {}
    assert ".prove(" not in text and (not slip or slip[0] in text)
    exec(text.replace(*slip) if slip else text, names)
    return names["S"]


def violated(finding):
    assert finding.status == "violated", finding
    return finding.left, finding.right


def test_fista_needs_the_ceiling_of_one_over_l():
    S = setting("fista", "gamma <= 1/L", "gamma <= 2/L")
    problem = {"f": "y**2/2", "h": 0, "dom_h": True, "prox": "y", "x_star": 0}
    example = S.example(L=1, gamma="7/4", x={0: 1, -1: 1}, t=0, **problem)
    assert violated(example.check(FISTA, at=2)) == (Fraction(81, 512), Fraction(8, 63))


def test_fista_may_start_where_the_regulariser_is_infinite():
    S = run("fista")["S"]
    with pytest.raises(sga.ProofError, match="x\\(0\\) in dom_h"):
        S.prove("v(0) >= 0")


def test_proximal_sgd_needs_the_smoothness_of_the_samples():
    S = setting("prox_sgd", "gamma <= 1/(2*L_b)", "gamma <= 1/(2*L_f)")
    problem = {"f": "y**2/2", "h": 0, "dom_h": True, "prox": "y", "x_star": 0}
    drawn = {"f_xi": "s*y**2/2", "s": sga.one_of(0, 0, 0, 4)}
    example = S.example(L=4, L_f=1, mu=1, sigma=0, b=1, gamma="1/2", x0=1, **problem, **drawn)
    assert violated(example.check(PROX_SGD, at=1)) == (1, Fraction(1, 2))


def test_frank_wolfe_says_nothing_of_the_start():
    problem = {"X": "0 <= y <= 1", "f": "2*y + y**2/2", "x_star": 0, "s": "if(y > 0, 0, 1)"}
    example = setting("frank_wolfe").example(C=1, delta=0, x=1, **problem)
    assert violated(example.check("h(k) <= 2*K/(k + 2)", at=0)) == (Fraction(5, 2), 1)


def test_the_steps_of_douglas_rachford_do_not_shrink_faster():
    axis = {"A": "y2 == 0 and z1 == 0", "J_A": "y1*unit1"}
    line = {"B": "y1 == 2*y2 and 2*z1 + z2 == 0", "J_B": "(2*y1 + y2)/5*(2*unit1 + unit2)"}
    start = {"lambda": 1, "gamma": 1, "x_star": 0, "v": 0, "z": [1, 0]}
    example = setting("douglas_rachford").example(**start, **axis, **line)
    finding = example.check("r(k) <= lambda*d(0)**2/((2 - lambda)*(k + 1)**2)", at=3)
    assert violated(finding) == (Fraction(64, 625), Fraction(1, 16))


def test_the_subgradient_method_needs_strong_convexity():
    S = setting("projected_subgradient", ', strongly_convex="mu"', "")
    problem = {"X": True, "P": "y", "f": "abs(y)", "g": "sign(y)", "x_star": 0}
    example = S.example(mu=1, G=1, T=2, x0=4, **problem)
    assert violated(example.check(SUBGRADIENT)) == (Fraction(10, 3), Fraction(2, 3))


def test_mirror_descent_needs_the_dual_norm():
    S = setting("mirror_descent", 'norm="N_dual"', 'norm="N"')
    signs = "if(y1 >= 0, 1, -1)*unit1 + if(y2 >= 0, 1, -1)*unit2"
    norms = {"N": "max(abs(y1), abs(y2))", "N_dual": "abs(y1) + abs(y2)"}
    norms["N_sharp"] = f"(abs(y1) + abs(y2))*({signs})"
    mirror = {"X": True, "X_o": True, "omega": "norm(y)**2/2", "M": "y - z"}
    problem = {"f": "abs(y1) + abs(y2)", "g": signs, "u": [0, 0], "x0": [0, 0]}
    example = S.example(alpha=1, gamma=1, G=1, T=2, **norms, **mirror, **problem)
    assert violated(example.check(MIRROR)) == (1, Fraction(1, 2))
