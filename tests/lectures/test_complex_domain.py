"""The complex domain: its statements on random complex data, and its derived constants."""

from itertools import product

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from kernel.matrices import Values, gradient, hessian

import sgaproof as sga
from sgaproof import ProofError, Setting
from sgaproof.errors import InputError
from sgaproof.kernel import saved
from sgaproof.kernel.blocks import adjoint, block_eq, j
from sgaproof.kernel.syntax import transpose
from sgaproof.kernel.terms import subterms
from sgaproof.lectures import result, sections
from sgaproof.lectures.sayed.complex_domain import algorithm, lemmas, transform
from sgaproof.lectures.sayed.complex_domain.transform import D
from sgaproof.proof.evaluation import quantities
from sgaproof.theories import complex as cx
from sgaproof.theories.complex import blockwise, complex_vector, d_dx, d_dy, derivatives, real_form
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
    w = normal(np.random.default_rng(seed), M, 1)
    at = Values(M, {"x": w.real, "y": w.imag})
    for label in ("D-definition", "D-gram", "D-inverse", "D-stack"):
        assert at.holds(result(label).statement), label
        assert not result(label).hypotheses and not result(label).cites
    assert np.array_equal(at(D), np.kron([[1, 1j], [1, -1j]], np.eye(M)))


@settings(max_examples=6)
@given(seed=st.integers(0, 2**32), M=st.integers(1, 3))
def test_the_derivatives_are_those_that_wirtingers_rules_give_by_hand(seed, M):
    rng = np.random.default_rng(seed)
    J, w = Cost(rng, M), normal(rng, M, 1)
    values = {"J": J, "v": coordinates(w), "P": np.eye(M, 2 * M), "Q": np.eye(M, 2 * M, M)}
    at = Values(M, values)  # the identities in D are of size M
    for label in ("D-wirtinger", "D-gradient", "D-hessian", "D-hermitian"):
        assert at.holds(result(label).statement), label
    assert np.allclose(at(named("D-gradient", "grad_v(J)")), gradient(J)(coordinates(w)).T)
    assert np.allclose(at(named("D-gradient", "grad_w*(J)")), J.slope(w))
    assert np.allclose(at(named("D-gradient", "grad_w(J)")), J.slope(w).conj().T)
    assert np.allclose(at(named("D-hessian", "hessian_v(J)")), hessian(J)(coordinates(w)))
    assert np.allclose(at(named("D-hessian", "hessian_w(J)")), J.hessian)


def test_the_D_results_speak_of_a_cost_and_only_symmetry_needs_schwarz():
    S = result("D-hessian").setting
    assert S["grad(J)(v)"] in subterms(result("D-gradient").statement)
    assert S["hessian(J)(v)"] in subterms(result("D-hessian").statement)
    assert S["J is twice differentiable"] in result("D-hessian").hypotheses
    assert (result("D-hessian").cites, result("D-hermitian").cites) == ([], ["schwarz"])
    H = named("D-hessian", "hessian_w(J)")
    with pytest.raises(ProofError):
        blockwise(S, block_eq(adjoint(H), H))


def test_the_lemmas_bound_the_hessian_that_is_derived():
    S = result("D-wirtinger").setting
    assert cx.complex_hessian(S.J, S.v) in subterms(result("D-wirtinger").statement)
    S = result("3.114").setting
    assert cx.complex_hessian(S.J, S.x, S.h) in subterms(result("3.114").statement)


MINUS, PLUS = d_dx - j @ d_dy, d_dx + j @ d_dy


@pytest.mark.parametrize(
    "wrong",
    [(PLUS / 2, MINUS / 2), (PLUS / 2, PLUS / 2), (MINUS / 2, MINUS / 2), (MINUS, PLUS)],
    ids=["both signs", "first sign", "second sign", "no half"],
)
def test_wrong_operators_are_not_proved(wrong, monkeypatch):
    monkeypatch.setattr(derivatives, "wirtinger_operators", lambda h=2: wrong)
    with pytest.raises(ProofError):
        transform.derivatives(S := Setting())
    assert "D-gradient" not in S.results
    real = named("D-hessian", "hessian_v(J)")
    with pytest.raises(ProofError):
        blockwise(S, block_eq(real, adjoint(D) @ cx.complex_hessian(S.J, S.v) @ D))


@pytest.mark.parametrize("order", ["2301", "1032", "0213", "3120"])
def test_a_wrong_arrangement_of_the_blocks_is_not_proved(order, monkeypatch):
    def rearranged(J, v):
        parts = [part for line in derivatives.complex_hessian(J, v).args for part in line.args]
        a, b, c, d = (parts[int(place)] for place in order)
        return cx.block([[a, b], [c, d]])

    monkeypatch.setattr(cx, "complex_hessian", rearranged)
    with pytest.raises(ProofError):
        transform.derivatives(S := Setting())
    assert "D-gradient" in S.results and "D-hessian" not in S.results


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


@settings(max_examples=10)
@data
def test_a_real_step_meets_the_hypotheses_with_h_one(seed, M):
    rng = np.random.default_rng(seed)
    A, (w, s), mu = rng.normal(size=(M, M)), rng.normal(size=(2, M, 1)), rng.uniform(0.01, 1)
    H = A @ A.T + np.eye(M)
    curvatures, estimate = np.linalg.eigvalsh(H), H @ w + s
    values = {"P": np.eye(M), "Q": np.zeros((M, M)), "h": 1, "i": 1, "x": w, "mu": mu}
    values |= {"J": lambda y: y.T @ H @ y / 2, "nu": curvatures[0], "delta": curvatures[-1]}
    values |= {"v": lambda k: w - k * mu * estimate, "g": lambda _: estimate}
    at = Values(M, values | {"s": lambda _: s, "t": lambda _: s})
    for label in ["3.114", "3.115", "3.116", "3.118", "3.144-general", "3.150-general"]:
        assert at.holds(result(label).statement), label
    assert not at.given({"nu": 1.01 * curvatures[0]}).holds(result("3.114").statement)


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
    for label in [
        "3.129-matrix",
        "trace-R_u",
        "3.128-trace",
        *(f"3.{number}" for number in range(119, 131)),
    ]:
        assert at.holds(result(label).statement), label
    assert not at.given({"trace_R_u": 2 * R_u.trace().real}).holds(result("trace-R_u").statement)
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


def test_h_is_two_unless_it_is_given():
    point = {"mu": "1/2", "nu": 1, "delta": 2, "beta": 2}
    assert sympy.Symbol("h") in result("3.142").expr.free_symbols
    assert sympy.Symbol("h") not in result("3.155").expr.free_symbols | result("3.156").expr.atoms()
    assert result("3.142").evaluate(h=2, **point) == result("3.155").evaluate(**point) == 1
    assert result("3.170").evaluate(nu=2, tau=2, sigma_s=1, h=2) == 4
    with pytest.raises(InputError, match="h == 1 or h == 2"):
        result("3.142").evaluate(h="3/2", **point)
    with pytest.raises(InputError, match="mu/h <"):
        result("3.156").evaluate(sigma_s=1, **point)
    with pytest.raises(InputError, match="tau"):
        result("3.170").evaluate(nu=1, tau=2, sigma_s=1)


REAL_OF = {"3.140": "3.36", "3.142": "3.38", "3.141": "3.37", "3.141-limit": "3.47"}
REAL_OF |= {"3.143": "3.39", "3.165": "3.66", "3.166": "3.90", "3.170": "3.111", "3.134": "3.32"}
REAL_OF |= {"3.160": "3.56", "3.166-recursion": "3.76", "3.141-unrolled": "3.46"}


@pytest.mark.parametrize(("label", "real"), REAL_OF.items())
def test_with_h_one_a_formula_is_the_real_one(label, real):
    found = result(label)
    assert found.setting["h == 2"] not in found._context
    assert sympy.cancel(found.expr.subs("h", 1) - result(real).expr) == 0


@pytest.mark.parametrize("label", ["3.154", "3.155", "3.156", "3.153-remark", "3.171"])
def test_what_is_stated_for_complex_data_refuses_h_one(label):
    found = result(label)
    assert found.setting["h == 2"] in found.hypotheses
    values = dict.fromkeys(quantities(found.term), "1/10")
    with pytest.raises(InputError, match="h == 2"):
        found.evaluate(**values | {"h": 1} | ({"i": 1} if "i" in values else {}))


@pytest.mark.parametrize(
    ("mu", "pairs"),
    [(0.02, ["3.141", "3.141-limit", "3.143", "3.166"]), (sga.Harmonic(2), ["3.170"])],
)
def test_a_real_model_confirms_the_results_for_both_types(mu, pairs):
    model, labels = sga.Quadratic(H=1, w_o=1, beta=0.5), [*pairs, *map(REAL_OF.get, pairs)]
    found = sga.confirm(model, mu, runs=8, steps=20, labels=labels)
    for label in pairs:
        assert found[label].status == found[REAL_OF[label]].status != "violated"
        assert found[label].bound == pytest.approx(found[REAL_OF[label]].bound)
    assert found[pairs[0]].status == "confirmed"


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
