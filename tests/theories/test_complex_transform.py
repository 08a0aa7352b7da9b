"""`complex_transform`, against mpmath's numerical derivatives and against known answers."""

import random
from unittest import mock

import mpmath
import pytest
import sympy
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st
from sympy import Abs, I, Matrix, Rational, conjugate, cos, exp, im, log, re, sin, sqrt

import sgaproof as sga
from sgaproof.errors import LimitError
from sgaproof.theories.complex.symbolic import chain_rule, zero_test
from sgaproof.theories.complex.symbolic.zero_test import ZeroTest

w, w1, w2, u, d = sympy.symbols("w w1 w2 u d")
x, y, r = sympy.symbols("x y r", real=True)
rho = sympy.Symbol("rho", positive=True)
W, R = Matrix([w1, w2]), Matrix([[2, 1 + I], [1 - I, 3]])
POINT = {w1: Rational(3, 7) + I * Rational(5, 11), w2: Rational(-8, 13) + I * Rational(4, 17)}
PARAMETERS = {u: Rational(2, 3) - I / 5, r: Rational(-3, 4), rho: Rational(5, 4)}

constants = st.builds(lambda a, b: (a + I * b) / 2, st.integers(-3, 3), st.integers(1, 3))
complex_terms = st.recursive(
    st.sampled_from([w1, w2, conjugate(w1), conjugate(w2), u * w1, r * w2]),
    lambda inner: st.one_of(
        st.builds(lambda a, b, c: a + c * b, inner, inner, constants),
        st.builds(lambda a, b: a * b, inner, inner),
        st.builds(lambda a, c: 1 / (a + c), inner, constants),
        st.builds(
            lambda f, a, c: f(a + c), st.sampled_from([exp, log, sqrt, sin]), inner, constants
        ),
    ),
    max_leaves=3,
)
REAL_PARTS = [re, im, Abs, sympy.arg, lambda z: z * conjugate(z), lambda z: z + conjugate(z)]
REAL_FUNCTIONS = [exp, cos, Abs, lambda a: sqrt(rho + a**2), lambda a: log(1 + exp(a))]
REAL_FUNCTIONS += [lambda a: a**3, lambda a: (1 + a**2) ** r]


def unevaluated(f, z):
    """SymPy can take long to split the argument of `re` or `Abs`, or to compare one."""
    with sympy.evaluate(not isinstance(f, type)):
        return f(z)


costs = st.recursive(
    st.builds(unevaluated, st.sampled_from(REAL_PARTS), complex_terms),
    lambda inner: st.one_of(
        st.builds(lambda a, b: a - 2 * b, inner, inner),
        st.builds(lambda a, b: a * b, inner, inner),
        st.builds(unevaluated, st.sampled_from(REAL_FUNCTIONS), inner),
    ),
    max_leaves=3,
)


def assert_agrees_with_mpmath(J):
    t = sga.complex_transform(J, W)
    assert t.status == "checked"
    with mpmath.workdps(40):

        def number(z):
            return mpmath.mpmathify(sympy.N(z, 50))

        f = sympy.lambdify([w1, w2, *PARAMETERS], J, "mpmath")
        given = [*map(number, PARAMETERS.values())]
        v = [number(part(POINT[z])) for part in (re, im) for z in W]

        def partial(*places):
            orders = [places.count(k) for k in range(4)]
            real = lambda a, b, c, d: mpmath.re(f(a + 1j * c, b + 1j * d, *given))  # noqa: E731
            return mpmath.diff(real, v, orders)

        g = mpmath.matrix([[partial(k) for k in range(4)]])
        H = mpmath.matrix([[partial(k, n) for n in range(4)] for k in range(4)])
        # Each column holds one of Wirtinger's operators: by w1, by w2, and by their conjugates.
        by = mpmath.matrix([[1, 0, 1, 0], [0, 1, 0, 1], [-1j, 0, 1j, 0], [0, -1j, 0, 1j]]) / 2
        expected = {"real_gradient": g, "real_hessian": H}
        expected |= dict.fromkeys(["complex_gradient", "gradient_in_w"], g * by)
        expected |= dict.fromkeys(["complex_hessian", "hessian_in_w"], by.H * H * by)
        point = [*v, *map(number, POINT.values()), *given]
        for name, value in expected.items():
            entries = getattr(t, name).tolist()
            at = sympy.lambdify([*t.x, *t.y, *W, *PARAMETERS], entries, "mpmath", cse=True)
            error = mpmath.norm(mpmath.matrix(at(*point)) - value)
            assert error <= 1e-20 * (1 + mpmath.norm(value)), name


def spend(self, products):
    """Sets aside the few costs whose check would take seconds. Every other must be checked."""
    self.products += products
    assume(self.products < zero_test.MAX_PRODUCTS / 20)


def on_random_costs(examples):
    @settings(
        max_examples=examples, deadline=None, derandomize=True, suppress_health_check=[*HealthCheck]
    )
    @given(costs)
    @example(Abs(w1) ** Abs(w2))
    def test(J):
        assume(not J.has(sympy.zoo, sympy.nan))
        with mock.patch.object(ZeroTest, "spend", spend):
            assert_agrees_with_mpmath(J)

    return test


test_random_costs = on_random_costs(4)
test_many_random_costs = pytest.mark.long(on_random_costs(30))


@pytest.mark.parametrize(
    "J",
    [
        sympy.Max(0, 1 - re(u * w1)) ** 2 + sympy.Min(Abs(w2), re(w1)),
        sympy.Piecewise((Abs(w1) ** 2 / 2, Abs(w1 + w2) <= 1), (Abs(w1) - Rational(1, 2), True)),
        (W.H * R * W)[0] / (W.H * W)[0],
        sympy.Piecewise((0, sympy.Eq(w1, 0)), (Abs(w1) ** 2 * log(Abs(w1)), True)),
        Abs(w2 - sympy.sign(re(w2)) - I * sympy.sign(im(w2))) ** 2 + Abs(re(w1)),
        Abs(re(1 / (w1 + I), evaluate=False), evaluate=False) ** 3,
        1 / Abs(r * w2 + 1 + I) ** 2 - 2 / ((r * w2 + I) * conjugate(r * w2 + I)),
        Abs(w1 - sympy.sign(w1)) ** 2 + Abs(w2 - sympy.Max(0, im(w2))) ** 2,
        re(sympy.sign(w1)) * sympy.atan(im(w2)) + 2 ** Abs(re(w2)),
    ],
)
def test_costs_with_cases_and_quotients(J):
    assert_agrees_with_mpmath(J)


@pytest.mark.parametrize("variables", [W, W.T, [w1, w2], (z for z in (w1, w2))])
def test_a_hermitian_form(variables):
    t = sga.complex_transform(W.H * R * W, variables)
    z = Matrix(t.x) + I * Matrix(t.y)
    assert t.complex_hessian == sympy.diag(R, R.T) and t.status == "checked"
    assert (t.complex_gradient - (z.H * R).row_join((R * z).T)).expand().is_zero_matrix
    assert t.real_hessian == 2 * Matrix(sympy.BlockMatrix([[re(R), -im(R)], [im(R), re(R)]]))
    assert t.D * Matrix(t.x + t.y) == z.col_join(z.conjugate())
    assert t.D == sga.result("D-definition").expr.rhs.subs("M", 2).as_explicit()


def test_the_gradient_of_lms_is_the_lectures():
    t = sga.complex_transform(Abs(d - u * w) ** 2, w)
    assert sympy.expand(t.gradient_in_w[1] + conjugate(u) * (d - u * w)) == 0
    assert t.complex_hessian == (re(u) ** 2 + im(u) ** 2) * sympy.eye(2)


def test_entries_of_symbolic_vectors_serve_as_variables():
    v, b, k = sympy.MatrixSymbol("v", 2, 1), sympy.IndexedBase("b"), sympy.Symbol("k", integer=True)
    forms = [(v.adjoint() * v, v), (sympy.Trace(v * v.adjoint()), v)]
    for J, variables in [*forms, (sympy.Sum(Abs(b[k]) ** 2, (k, 0, 1)), [b[0], b[1]])]:
        assert sga.complex_transform(J, variables).complex_hessian == sympy.eye(4)


def test_the_real_symbols_keep_off_the_users_names():
    x1, y_1 = sympy.Symbol("x1", real=True), sympy.Symbol("yy_1")
    t = sga.complex_transform(x1 * Abs(y_1) ** 2, y_1)
    assert [*map(str, t.x + t.y)] == ["xxx1", "yyy1"] and t.real_gradient[0] == 2 * x1 * t.x[0]


def test_an_indexed_parameter_keeps_its_sign():
    p = sympy.IndexedBase("p", positive=True)
    t = sga.complex_transform(sqrt(p[0]) * Abs(w) ** 2, w)
    assert t.status == "checked" and t.real_hessian == 2 * sqrt(p[0]) * sympy.eye(2)


def test_a_float_is_read_as_it_is_typed():
    assert sga.complex_transform(0.1 * Abs(w) ** 2.0, w).complex_hessian[0] == Rational(1, 10)


@pytest.mark.parametrize(
    ("J", "where"),
    [
        (w**2, r"it is 2.0\*I at w = 1 \+ I"),
        (Abs(w) ** 2 + I / 10**30, "1.0e-30"),
        (sqrt(re(w)), "at w = -1 - I"),
        (log(1 - Abs(w) ** 2), r"give re\(J\)"),
        (log(r + Abs(w) ** 2), "if r should be real or positive"),
        (u * Abs(w) ** 2, r"u = 1 \+ I; if u should be real"),
        (sympy.MatrixSymbol("A", 2, 2)[0, 0] * Abs(w) ** 2, "; if A should be Hermitian"),
        (I * (1 - sympy.sign(Abs(re(w)) + re(w)) ** 2), r"1.0\*I at w = -1 - I"),
    ],
)
def test_a_cost_that_is_not_real_is_refused_at_a_point(J, where):
    with pytest.raises(sga.InputError, match=f"J is not real-valued: .*{where}"):
        sga.complex_transform(J, w)


@pytest.mark.long
def test_the_prover_settles_the_sign_under_a_root_or_a_log():
    for J in (log(1 + (W.H * R * W)[0]), sqrt(2 + sin(re(w1)))):
        assert sga.complex_transform(J, W).status == "checked"
    with pytest.raises(sga.InputError, match="not real-valued"):
        sga.complex_transform(sqrt(10**12 - Abs(w) ** 2), w)


def test_what_cannot_be_decided_is_not_called_checked():
    zero = sympy.atan(exp(re(w))) + sympy.atan(exp(-re(w))) - sympy.pi / 2
    t = sga.complex_transform(Abs(w) ** 2 + I * zero, w)
    assert (t.status, t.checks["real"]) == ("unknown", False)
    assert "not decided: J is real" in repr(t) and "not decided" in t.latex()


def test_a_check_that_is_too_large_is_not_decided(monkeypatch):
    monkeypatch.setattr(zero_test, "MAX_PRODUCTS", 5)
    assert not any(sga.complex_transform(W.H * R * W, W).checks.values())


def test_a_wrong_rule_of_differentiation_is_noticed(monkeypatch):
    by_rule = chain_rule.Derivatives.by_rule

    def unconjugated(self, f, w, bar):
        return by_rule(self, f, w, bar and f.func is not conjugate)

    monkeypatch.setattr(chain_rule.Derivatives, "by_rule", unconjugated)
    checks = sga.complex_transform(w * conjugate(w), w).checks
    assert checks == {"real": True, "gradient": False, "hessian": False}


LONG = x + 2 * y + r + x * y + 1


@pytest.mark.parametrize(
    "zero",
    [
        sin(2 * x) - 2 * sin(x) * cos(x),
        sympy.tanh(x) * (exp(2 * x) + 1) - exp(2 * x) + 1,
        (x**2 + 1) ** r - (x**2 + 1) ** (r - 1) * x**2 - (x**2 + 1) ** (r - 1),
        1 / (x + 1) - 1 / (x + 2) - 1 / (x**2 + 3 * x + 2),
        (sqrt(2) + x) * (sqrt(3) + x) - sqrt(6) - x * (sqrt(2) + sqrt(3) + x),
        sqrt((x + 1) ** 2 - x**2 - 2 * x - 1) + x * (y + 1) - x * y - x,
        x * (3 * LONG) + y * (LONG + rho) - (3 * x + y) * LONG - y * rho,
    ],
)
def test_the_zero_test_tells_zero_from_what_is_near_it(zero):
    assert ZeroTest()((sympy.S.One, zero))
    for term in (term for term in zero.args if term.expand() != 0):
        assert not ZeroTest()((sympy.S.One, zero + term / 10**20))


@pytest.mark.parametrize(
    "gap",
    [
        Abs(x) - x,
        sqrt(x * y) - sqrt(x) * sqrt(y),
        sqrt((x + 1) ** 2 - x**2 - 2 * x - 1) + y,
        log(x**2) - 2 * log(x),
        sympy.atan2(-y, -x) - sympy.atan2(y, x),
        sympy.Piecewise((1, x < y), (0, True)) - sympy.Piecewise((1, x <= y), (0, True)),
    ],
)
def test_the_zero_test_respects_branches(gap):
    assert not ZeroTest()((sympy.S.One, gap))


@pytest.mark.parametrize(
    ("J", "variables", "message"),
    [
        ("Abs(w)", w, "must be a SymPy expression"),
        (sympy.Eq(w, 1), w, "must be a SymPy expression"),
        (R, W, "not 2 by 2"),
        (sympy.oo * w, w, "not finite"),
        (1 / ((w + 1) ** 2 - w**2 - 2 * w - 1), w, "which is 0"),
        (Abs(w), "w", "w is a SymPy symbol"),
        (Abs(w), {w}, "w is a SymPy symbol"),
        (Abs(w), [w + 1], r"got w \+ 1"),
        (Abs(w), [], "no entries"),
        (Abs(w), [w, w], "more than once"),
        (Abs(w), sympy.MatrixSymbol("v", u, 1), "of known size"),
        (x**2, x, "x is declared real"),
        (Abs(w), sympy.Symbol("w", complex=True), "two symbols named w"),
        (Abs(sympy.gamma(w)), w, "parts are not known"),
        (sympy.floor(re(w)), w, "derivative is not known"),
        (sympy.Piecewise((1, w > 0), (0, True)), w, "w must be real"),
    ],
)
def test_bad_arguments_are_named(J, variables, message):
    with pytest.raises(sga.InputError, match=message):
        sga.complex_transform(J, variables)


def test_limits_of_size():
    for J, variables in [(Abs(w) ** 101, w), (1, sympy.symbols("w:65"))]:
        with pytest.raises(LimitError, match="past the limit"):
            sga.complex_transform(J, variables)


@pytest.mark.long
def test_twenty_variables():
    rng, z = random.Random(0), Matrix(sympy.symbols("w:20"))
    A = Matrix(20, 20, lambda *_: rng.randint(-3, 3) + I * rng.randint(-3, 3))
    t = sga.complex_transform((z.H * (A + A.H) * z)[0] + (Abs((A * z)[0]) ** 2 - 1) ** 2, z)
    assert t.status == "checked" and len(repr(t)) < 3000 and len(t._repr_latex_()) < 3000
    at_zero = t.complex_hessian[:20, :20].xreplace(dict.fromkeys(t.x + t.y, sympy.S.Zero))
    assert (at_zero - A - A.H + 2 * A[0, :].H * A[0, :]).expand().is_zero_matrix
