"""The theorems on a randomly picked summand, row or block, and the slips beside them."""

from fractions import Fraction

import pytest
from derivation_files import run, source

import sgaproof as sga
from sgaproof.kernel.normal import same

pytestmark = pytest.mark.long

TABLE = "4*n*gamma**2*mean(norm(y({0}, i) - grad(f_i(i))(x_star))**2 for i)"
PHI = "E[norm(x({0}) - x_star)**2 + " + TABLE + "]"
ALPHA = "(1/(mu*gamma*(1 - 2*L*gamma)*m) + 2*L*gamma/(1 - 2*L*gamma))"
ROWS, LIPSCHITZ = "sum(norm(a(i))**2 for i)", "sum(L(i) for i)"
GAP = "(f(x({0})) - f(x_star))"
STATEMENTS = {
    ("saga", "theorem"): f"{PHI.format('k')} <= (1 - min(gamma*mu, 1/(2*n)))**k*{PHI.format(0)}",
    ("svrg", "theorem"): f"E[f(z(s)) - f(x_star)] <= {ALPHA}**s*(f(z0) - f(x_star))",
    ("sarah", "theorem"): "sum(E[norm(grad(f)(x(k)))**2] for 0 <= k < m)/m"
    " <= 2*(f(x0) - f_inf)/(gamma*m)",
    ("kaczmarz", "theorem"): f"E[norm(x(k) - x_star)**2] <= (1 - lam/{ROWS})**k"
    "*norm(x0 - x_star)**2 + sum((d(i) - dot(a(i), x_star))**2 for i)/lam",
    ("coordinate_descent", "theorem"): f"E[{GAP.format('k')}] <= n/(n + k)"
    f"*(sum(L(i)*norm(P(i) (x(0) - x_star))**2 for i)/2 + {GAP.format(0)})",
    ("coordinate_descent", "theorem-b"): f"E[{GAP.format('k')}]"
    f" <= (1 - mu/{LIPSCHITZ})**k*E[{GAP.format(0)}]",
}


@pytest.mark.parametrize(("name", "label"), STATEMENTS)
def test_the_theorem_is_the_published_one(name, label):
    theorem = run(name)["S"].results[label]
    assert theorem.status == "proved"
    assert same(theorem.statement, theorem.setting[STATEMENTS[name, label]])


def declarations(name, *changes):
    """The setting of a proof, as its file has it before the first step."""
    text = source(name)
    text = text[: min(text.find(step) % len(text) for step in ("S.prove(", "S.induct("))]
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    exec(text[: text.rindex("\n")], names := {})
    return names["S"]


def test_saga_contracts_no_faster_than_its_table():
    values = {"f_i": "y**2/2", "f": "y**2/2", "y": [-1, 1] * 3}
    example = declarations("saga").example(n=6, mu=1, L=1, gamma="1/6", x_star=0, x=0, **values)
    finding = example.check("E[Phi(k)] <= (1 - gamma*mu)**k*Phi(0)", at=1)
    assert (finding.status, finding.left, finding.right) == (
        "violated",
        Fraction(7, 12),
        Fraction(5, 9),
    )


def test_svrg_needs_both_terms_of_its_rate():
    """One epoch of 400 steps, with the time as its inner index."""
    S = sga.Setting("0 < mu <= L", "0 < gamma < 1/(2*L)", step="gamma")
    i = S.members("i", size="n")
    f_i = S.cost("f_i", over=i, smooth="L", convex=True)
    S.cost("f", mean_of=f_i, strongly_convex="mu", minimiser="x_star")
    S.pick("j", i)
    x = S.process("x", initial="z")
    S.update(x, "x(k) - gamma*(grad(f_i(j(k)))(x(k)) - grad(f_i(j(k)))(z) + grad(f)(z))")
    S.assume(S.integer("m") >= 1)
    S.function("D", "f(y) - f(x_star)")
    costs = {"f_i": [0, "y**2"], "f": "y**2/2"}
    example = S.example(n=2, m=400, mu=1, L=2, gamma="1/8", x_star=0, z=1, **costs)
    finding = example.check("sum(E[D(x(k))] for 0 <= k < m)/m <= D(z)/(mu*gamma*(1 - 2*L*gamma)*m)")
    assert (finding.status, finding.right) == ("violated", Fraction(1, 50))
    assert round(2 * float(finding.left), 3) == 0.079


def test_kaczmarz_needs_its_probabilities():
    uniform = ', probability="norm(a(i))**2/F"', ""
    S = declarations("kaczmarz", uniform, ('S.assume("F > 0")', 'S.assume("norm(a(i)) > 0")'))
    system = {"a": [[3, 0], [0, 2], [0, 2]], "d": 0, "Pi": [[1, 0], [0, 1]]}
    example = S.example(**system, n=3, lam=8, x_star=[0, 0], x0=[1, 0])
    finding = example.check("E[norm(e(k))**2] <= (1 - lam/F)**k*norm(e(0))**2 + rho/lam", at=1)
    assert (finding.status, finding.left, finding.right) == (
        "violated",
        Fraction(2, 3),
        Fraction(9, 17),
    )


def test_the_linear_rate_of_coordinate_descent_needs_its_probabilities():
    S = declarations("coordinate_descent").assuming("mu > 0", "p(i) == 1/n")
    S.assume(sga.Convex(S.f, "mu"))
    P = [[[int(a == b == c) for a in range(3)] for b in range(3)] for c in range(3)]
    f = "(5*y1**2 + 8*y1*y2 + 5*y2**2 + y3**2)/2"
    example = S.example(n=3, L=[5, 5, 1], mu=1, p="1/3", P=P, f=f, x_star=[0, 0, 0], x=[1, -1, 0])
    finding = example.check(f"E[D(k)] <= (1 - mu/{LIPSCHITZ})**k*D(0)", at=1)
    assert (finding.status, finding.left, finding.right) == (
        "violated",
        Fraction(14, 15),
        Fraction(10, 11),
    )
