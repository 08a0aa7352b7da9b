"""The complex domain: its statements on random complex data, and its derived constants."""

from itertools import product

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from kernel.matrices import Values, gradient, hessian

from sgaproof import ProofError, Setting
from sgaproof.errors import InputError
from sgaproof.kernel import saved
from sgaproof.kernel.blocks import adjoint, block_eq, j
from sgaproof.kernel.syntax import transpose
from sgaproof.lectures import result, sections
from sgaproof.lectures.sayed.complex_domain import algorithm, lemmas
from sgaproof.lectures.sayed.complex_domain.transform import D
from sgaproof.theories.complex import blockwise, complex_vector, real_form
from sgaproof.theories.complex.coordinates import HALVES

SECTIONS = [s for s in sections() if "complex_domain" in s.derive.__module__]
data = given(seed=st.integers(0, 2**32), M=st.integers(1, 5))


def normal(rng, *shape):
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


def coordinates(w):
    return np.vstack([w.real, w.imag])


def real_matrix(A):
    return np.block([[A.real, -A.imag], [A.imag, A.real]])


def halves(M):
    P, Q = (np.kron(corner, np.eye(M)) for corner in ([[1, 0], [0, 0]], [[0, 1], [0, 0]]))
    return {"P": P, "Q": Q, "I_M": P, "h": 2, "i": 1}


class Cost:
    """w* R w + Re(w^T C w) + 2 Re(b* w), whose Wirtinger derivatives are known."""

    def __init__(self, rng, M):
        A, B, self.b = normal(rng, M, M), normal(rng, M, M), normal(rng, M, 1)
        self.C = B + B.T
        self.R = A @ A.conj().T + (1 + np.linalg.norm(self.C, 2)) * np.eye(M)
        self.hessian = np.block([[self.R, self.C.conj()], [self.C, self.R.T]])

    def __call__(self, v):
        x, y = np.split(v, 2)
        w = x + 1j * y
        return (w.conj().T @ self.R @ w + w.T @ self.C @ w + 2 * self.b.conj().T @ w).real

    def slope(self, w):
        return self.R @ w + (self.C @ w).conj() + self.b


def named(label, name):
    return next(term for term, shown in result(label)._abbreviations.items() if shown == name)


@data
def test_the_D_identities_on_complex_data(seed, M):
    rng = np.random.default_rng(seed)
    J, w = Cost(rng, M), normal(rng, M, 1)
    g, H, half = gradient(J)(coordinates(w)), hessian(J)(coordinates(w)), [slice(M), slice(M, None)]
    values = {"x": w.real, "y": w.imag, "J_x": g[:M], "J_y": g[M:]}
    values |= {f"J_{'xy'[a]}{'xy'[b]}": H[half[a], half[b]] for a in (0, 1) for b in (0, 1)}
    at = Values(M, values)
    for label in ("D-definition", "D-gram", "D-stack", "D-gradient", "D-hessian"):
        assert at.holds(result(label).statement), label
        assert not result(label).hypotheses and not result(label).cites
    assert np.array_equal(at(D), np.kron([[1, 1j], [1, -1j]], np.eye(M)))
    assert np.allclose(at(named("D-gradient", "grad_w*(J)")), J.slope(w))
    assert np.allclose(at(named("D-gradient", "grad_w(J)")), J.slope(w).conj().T)
    assert np.allclose(at(named("D-hessian", "hessian_w(J)")), J.hessian)


def test_D_is_not_orthogonal_without_the_conjugate():
    with pytest.raises(ProofError):
        blockwise(Setting(), block_eq(D @ transpose(D), D @ adjoint(D)))


def test_coordinates_are_not_read_off_wrongly():
    S = algorithm.complex_data()
    x, y = S.vector("x"), S.vector("y")
    with pytest.raises(ProofError):
        blockwise(S, block_eq(j @ complex_vector(x), complex_vector(y)))
    half = S.assume(block_eq(complex_vector(x) / 2, complex_vector(y)))
    assert str(real_form(S, half, scale=2).statement) == "x == 2*y"


@settings(max_examples=15)
@data
def test_a_complex_step_meets_the_hypotheses_and_has_the_real_form(seed, M):
    rng = np.random.default_rng(seed)
    J, w, s, mu = Cost(rng, M), normal(rng, M, 1), normal(rng, M, 1), rng.uniform(0.01, 1)
    estimate, curvatures = J.slope(w) + s, 2 * np.linalg.eigvalsh(J.hessian)
    values = {"J": J, "x": coordinates(w), "mu": mu, "nu": curvatures[0], "delta": curvatures[-1]}
    values |= {"v": lambda k: coordinates(w - k * mu * estimate), "s": lambda _: coordinates(s)}
    values |= {"g": lambda _: 2 * coordinates(estimate)}
    values |= {"t": lambda _: 2 * coordinates(estimate) - gradient(J)(coordinates(w))}
    at = Values(2 * M, halves(M) | values)
    assert all(map(at.holds, HALVES))
    labels = "3.114 3.116 3.118 3.144 3.146 3.147 3.148 3.149 3.150 complex-norm complex-gradient"
    for label in labels.split():
        assert at.holds(result(label).statement), label
    # The bounds of (3.114) are those of the real Hessian, and no tighter ones hold.
    assert np.allclose(np.linalg.eigvalsh(hessian(J)(coordinates(w))), curvatures)
    for tighter in ({"nu": 1.01 * curvatures[0]}, {"delta": 0.99 * curvatures[-1]}):
        assert not at.given(tighter).holds(result("3.114").statement)


@settings(max_examples=6)
@given(seed=st.integers(0, 2**32), M=st.integers(1, 3))
def test_the_LMS_statements_on_a_finite_law(seed, M):
    rng = np.random.default_rng(seed)
    rows, w_o, w, n, mu = normal(rng, 3, 1, M), normal(rng, M, 1), normal(rng, M, 1), 1 + 2j, 0.1
    R_u = np.mean([u.conj().T @ u for u in rows], axis=0)

    def outcome(u, n):
        d = u @ w_o + n
        step = u.conj().T @ (d - u @ w)
        parts = {"d_R": d.real, "d_I": d.imag, "n_R": n.real, "n_I": n.imag}
        parts |= {"u": coordinates(u.conj().T), "s": coordinates(-step - R_u @ (w - w_o))}
        drawn = {name: lambda _, value=value: value for name, value in parts.items()}
        return drawn | {"v": lambda k: coordinates(w + k * mu * step)}

    outcomes = [outcome(u, noise) for u, noise in product(rows, (n, -n))]
    values = {"mu": mu, "v_o": coordinates(w_o), "e": lambda _: coordinates(w_o - w)}
    values |= {"x": coordinates(w), "X": coordinates(w), "R": real_matrix(R_u)}
    values |= {"r": coordinates(R_u @ w_o), "sigma_v": abs(n), "trace_R_u": R_u.trace().real}
    values["sigma_d"] = np.sqrt((w_o.conj().T @ R_u @ w_o).real + abs(n) ** 2)
    values["c"] = np.mean([np.linalg.norm(R_u - u.conj().T @ u, 2) ** 2 for u in rows])
    at = Values(2 * M, halves(M) | values | outcomes[0], outcomes)
    for label in ["3.129-matrix", *(f"3.{number}" for number in range(119, 131))]:
        assert at.holds(result(label).statement), label
    if M == 1:  # the bound is attained
        assert not at.given({"c": 0.99 * values["c"]}).holds(result("3.128").statement)


@pytest.mark.parametrize("part", SECTIONS, ids=lambda part: part.title)
def test_every_label_has_a_verdict_and_prints(part):
    for label in part.labels:
        found = part.result(label)
        assert found.status in ("proved", "definition", "assumption", "erratum", "remark")
        assert found.latex() and found.text().isascii()


@pytest.mark.parametrize(
    "label, real",
    [
        ("3.134", "3.32"),
        ("3.141", "3.37"),
        ("3.156", "3.47"),
        ("3.160", "3.56"),
        ("3.166", "3.67"),
        ("lemma-3.7", "3.94"),
        ("lemma-3.7", "3.95"),
        ("3.170", "lemma-3.4"),
    ],
)
def test_each_complex_result_reuses_the_real_one(label, real):
    assert result(real)._theorem in saved.derivation(result(label)._theorem)
    assert set(result(label).cites) >= set(result(real).cites)


def test_the_lemma_assumes_the_complex_recursion_and_not_the_real_one():
    hypotheses = " ; ".join(map(str, result("3.156").hypotheses))
    assert "P(v(k)) + j*Q(v(k)) == " in hypotheses
    assert "v(k) == " not in hypotheses and "nu*I <= hessian" not in hypotheses


def test_the_real_hessian_bounds_show_where_they_come_from():
    assert "multiplied by D* and D" in [step._reason for step in result("3.144-remark").steps]


def test_a_complex_proof_replays():
    theorem = result("3.156")._theorem
    replayed = saved.load(saved.dump({"limit": theorem}))[0]["limit"]
    assert (replayed.statement, replayed.hypotheses) == (theorem.statement, theorem.hypotheses)


def test_h_is_a_symbol_that_must_be_two():
    point = {"mu": "1/2", "nu": 1, "delta": 2, "beta": 2}
    assert sympy.Symbol("h") in result("3.142").expr.free_symbols
    assert sympy.Symbol("h") not in result("3.155").expr.free_symbols | result("3.156").expr.atoms()
    assert result("3.142").evaluate(h=2, **point) == result("3.155").evaluate(**point) == 1
    assert result("3.170").evaluate(nu=2, tau=2, sigma_s=1, h=2) == 4
    with pytest.raises(InputError, match="h == 2"):
        result("3.142").evaluate(h=1, **point)
    with pytest.raises(InputError, match="mu/h <"):
        result("3.156").evaluate(sigma_s=1, **point)
    with pytest.raises(InputError, match="tau"):
        result("3.170").evaluate(nu=1, tau=2, sigma_s=1)


@pytest.mark.parametrize("mu", ["1/100", "1/10", "1"])
def test_the_limits_against_a_filter_with_noise_on_the_unit_circle(mu):
    # J = |w|**2 has nu = delta = 2, and its error obeys e <- (1 - mu) e + mu s with |s| = 1.
    step, constants = sympy.Rational(mu), {"nu": 2, "delta": 2, "beta": 0, "sigma_s": 1}
    rate = (1 - step) ** 2
    second = step**2 / (1 - rate)
    assert float(result("3.156").evaluate(mu=mu, **constants)) == pytest.approx(float(second))
    if step < sympy.Rational(1, 3):
        fourth = (4 * rate * step**2 * second + step**4) / (1 - rate**2)
        assert fourth < result("3.166").evaluate(mu=mu, beta_4=0, sigma_s4=1, **constants)


def test_the_constants_follow_the_noise_bound():
    noise = {"beta": "0", "sigma_s": "3*sigma_s"}
    S = lemmas.derive(algorithm.stochastic_gradient(noise=noise), noise)
    mu, nu, delta, sigma = sympy.symbols("mu nu delta sigma_s")
    assert sympy.cancel(S.results["3.155"].expr - (1 - mu * nu + mu**2 * delta**2 / 4)) == 0
    assert sympy.cancel(S.results["3.156"].expr - 9 * mu * sigma**2 / (nu - mu * delta**2 / 4)) == 0


def test_constants_that_the_noise_does_not_meet_are_refused():
    with pytest.raises(ProofError):
        lemmas.derive(algorithm.stochastic_gradient(), {"beta": "0", "sigma_s": "sigma_s"})
