"""The theorems on n workers, their wording, and the slips beside them."""

from fractions import Fraction

import pytest
from derivation_files import run, source

import sgaproof as sga
from sgaproof.kernel.normal import same

pytestmark = pytest.mark.long

LOCAL = "norm(x_0 - x_star)**2/(gamma*T) + gamma*sigma**2/n + 3*L*gamma**2*(H - 1)*sigma**2"
HETEROGENEITY = " + 9*L*gamma**2*(H - 1)**2*zeta**2"
GAP = "sum(E[f(x_bar(k)) - f(x_star)] for 0 <= k < T)/T"
TRACKING = (
    "sum(E[norm(grad(f)(x_bar(k)))**2] for 0 <= k < T)/T <= 2*(f(x_bar(0)) - f_inf)/(gamma*T)"
    " + gamma*L*sigma**2/n + 36*gamma**2*L**2*sigma**2/p**3 + 2*L**2*X(0)/(p*T)"
    " + 4*gamma**2*L**2*U(0)/(p**3*T)"
)
DIFFUSION = "limsup_k E[M(k)] <= mu*sigma**2/(nu*N) + 6*mu**2*delta**2*sigma**2/(nu**2*p)"
EF21 = "sum(E[norm(grad(f)(x(k)))**2] for 0 <= k < T)/T <= 2*(f(x(0)) - f_inf)/(gamma*T)"
DECENTRALISED = (
    "sum(E[G(k)] for 0 <= k < T)/T <= 2*(f(x_0) - f_inf)/(gamma*T) + gamma*L*sigma**2/n"
    " + 2*gamma**2*L**2*sigma**2/p"
)
THEOREMS = {
    ("ef21", "theorem"): f"{EF21} + 2*G(0)/(alpha*T)",
    ("local_sgd", "theorem"): f"{GAP} <= {LOCAL}{HETEROGENEITY}",
    ("local_sgd", "theorem-b"): (
        f"E[f(sum(x_bar(k) for 0 <= k < T)/T) - f(x_star)] <= {LOCAL}{HETEROGENEITY}"
    ),
    ("gradient_tracking", "theorem"): TRACKING,
    ("diffusion", "theorem"): DIFFUSION,
    ("decentralised_sgd", "theorem"): f"{DECENTRALISED} + 4*gamma**2*L**2*zeta**2/p**2",
}


@pytest.mark.parametrize(("name", "label"), THEOREMS)
def test_the_theorem_is_the_published_one(name, label):
    theorem = run(name)["S"].results[label]
    assert theorem.status == "proved"
    assert same(theorem.statement, theorem.setting[THEOREMS[name, label]])


def setting(name, *slip):
    """The setting of a proof before its first step, with one phrase replaced by another."""
    paragraphs, names = source(name).split("\n\n"), {}
    steps = next(n for n, text in enumerate(paragraphs) if ".prove(" in text)
    text = "\n\n".join(paragraphs[:steps])
    assert not slip or slip[0] in text
    exec(text.replace(*slip) if slip else text, names)
    return names["S"]


def test_the_tracker_obeys_the_published_recursion():
    S = setting("gradient_tracking")
    recursion = "y(k + 1, i) == sum(W(i, j)*y(k, j) for j) + g(k + 1, i) - g(k, i)"
    assert not S.prove(f"y(0, i) == g(0, i) and {recursion}").admitted


def test_local_sgd_pays_for_heterogeneity():
    numbers = {"L": 1, "sigma": 0, "zeta": 1, "H": 2, "T": 3, "gamma": "1/16", "x_0": 0}
    costs = {"f_i": ["y**2/2 - y", "y"], "f": "y**2/4", "g": "grad(f_i(i))(y)", "x_star": 0}
    finding = setting("local_sgd").example(**numbers, **costs).check(f"{GAP} <= {LOCAL}")
    assert (finding.status, finding.left) == ("violated", Fraction(1, 512) ** 2 / 12)


def test_decentralised_sgd_pays_for_heterogeneity():
    numbers = {"L": 1, "sigma": 0, "zeta": 2, "p": "1/2", "gamma": "1/4", "T": 3, "x_0": 0}
    huber = "if(abs(y) <= 1, y**2/2, abs(y) - 1/2)"
    costs = {"f_i": [f"{huber} - y", "y"], "f_inf": 0, "g": "grad(f_i(i))(y)"}
    W = [["3/4", "1/4"], ["1/4", "3/4"]]
    finding = setting("decentralised_sgd").example(**numbers, **costs, W=W).check(DECENTRALISED)
    assert (finding.status, finding.left) == ("violated", Fraction(1, 128) ** 2 / 3)


def test_a_tracker_must_start_at_the_gradient():
    S = setting("gradient_tracking", ", initial=0", "")
    numbers = {"L": 1, "p": 1, "sigma": 0, "gamma": "1/8", "T": 9, "f_inf": 0, "xi": 0}
    example = S.example(**numbers, n=1, W=1, f_i="y**2/2", f="y**2/2", x=1, v=-1)
    finding = example.check(TRACKING)
    assert (finding.status, finding.left, finding.right) == ("violated", 1, Fraction(8, 9))


def test_diffusion_gains_nothing_from_a_shared_noise():
    S = setting("diffusion", "S.uncorrelated(s)\n", "")
    numbers = {"nu": 1, "delta": 1, "beta": 0, "sigma_i": 1, "sigma": 1, "p": 1, "mu": "1/100"}
    costs = {"J_i": "y**2/2", "J": "y**2/2", "w_o": 0, "w": 0}
    example = S.example(**numbers, **costs, N=4, a="1/4", s=sga.one_of(-1, 1, shared=True))
    finding = example.check(DIFFUSION)
    assert (finding.status, finding.left) == ("violated", Fraction(1, 199))


def test_ef21_pays_for_its_first_estimates():
    numbers = {"n": 1, "L": 1, "alpha": 1, "gamma": "1/4", "T": 2, "f_inf": 0, "x": 0, "g": 4}
    finding = setting("ef21").example(**numbers, f_i="y**2/2", C="y").check(EF21)
    assert (finding.status, finding.left, finding.right) == ("violated", Fraction(1, 2), 0)


def test_a_network_is_worded_as_in_a_paper():
    text = " ".join(run("gradient_tracking")["S"].results["theorem"].theorem().split())
    for phrase in (
        r"Let $f_{1}, \dots, f_{n}\colon \mathbb{R}^{M} \to \mathbb{R}$ be $L$-smooth",
        r"Let $W \in \mathbb{R}^{n \times n}$ be doubly stochastic",
        r"\lVert W - \mathbf{1}\mathbf{1}^{\top}/n \rVert_{2} \le 1 - p",
        r"all $i, j \in \{1, \dots, n\}$ with $i \ne j$",
    ):
        assert phrase in text
