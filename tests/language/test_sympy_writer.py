"""Vectors, operators and block matrices in SymPy, handled as a user would handle them."""

import pickle

import pytest
import sympy
from sympy import BlockMatrix, I, Matrix, block_collapse, eye

import sgaproof as sga
from sgaproof.language import to_sympy
from sgaproof.lectures.catalogue import sections
from sgaproof.theories import complex as cx

M = sympy.Symbol("M")
IDENTITIES = ["D-definition", "D-gram", "D-inverse", "D-stack", "D-gradient", "D-hessian"]
CONJUNCTIONS = ["D-parts", "D-wirtinger", "D-hermitian"]


def the_matrix_D(size):
    return Matrix(BlockMatrix([[eye(size), I * eye(size)], [eye(size), -I * eye(size)]]))


@pytest.mark.parametrize("label", IDENTITIES + CONJUNCTIONS)
def test_each_identity_multiplies_out(label):
    formula = sga.result(label).expr
    assert M in formula.free_symbols and formula.has(BlockMatrix)
    assert isinstance(formula, sympy.Eq) or label in CONJUNCTIONS
    assert formula.doit() is block_collapse(formula) is sympy.true
    for equation in sympy.And.make_args(formula):
        assert block_collapse(equation.lhs - equation.rhs).doit().is_ZeroMatrix
        for size in (1, 2, 3):
            sized = equation.subs("M", size)
            assert sized.lhs.as_explicit() == sized.rhs.as_explicit() == sized.as_explicit().lhs
            assert 2 * size in sized.lhs.shape
            assert sized.doit() is sympy.true


@pytest.mark.parametrize("label", IDENTITIES)
def test_an_altered_identity_fails(label):
    equation = sga.result(label).expr
    for lhs in (2 * equation.lhs, equation.lhs.doit().xreplace({I: sympy.S.One})):
        if lhs != equation.lhs.doit():
            altered = equation.func(lhs, equation.rhs)
            assert altered.doit() is not sympy.true
            assert altered.subs(M, 2).doit() is not sympy.true
            assert altered.subs(M, 2).as_explicit().lhs != altered.subs(M, 2).as_explicit().rhs


def test_the_factors_of_the_hessians_identity_are_those_of_the_lecture():
    # The Hessian of w* R w is diag(R, R^T), and with R = A + j B its real one is this.
    A, B = Matrix([[2, 1], [1, 3]]), Matrix([[0, 5], [-5, 0]])
    equation = sga.result("D-hessian").expr.subs(M, 2)
    equation = equation.subs({"J_xx": 2 * A, "J_xy": -2 * B, "J_yy": 2 * A})
    left, middle, right = (factor.as_explicit() for factor in equation.rhs.args)
    assert (left, right) == (the_matrix_D(2).H, the_matrix_D(2))
    assert middle == sympy.diag(A + I * B, (A + I * B).T) and equation.doit() is sympy.true


def test_an_equation_that_fails_at_numbers_is_false():
    equation = sga.result("D-gram").expr
    assert equation.func(equation.lhs, 2 * equation.rhs).subs(M, 1).doit() is sympy.false
    assert equation.subs(M, 1) and sympy.simplify(equation) is sympy.true
    with pytest.raises(ValueError, match="give it a number"):
        equation.as_explicit()


@pytest.mark.long
def test_no_complex_result_hides_a_formula_in_a_name():
    parts = [part for part in sections() if "complex_domain" in part.derive.__module__]
    for label in (label for part in parts for label in part.labels):
        expr = sga.result(label).expr
        assert all(x.name.isidentifier() for x in expr.atoms(sympy.Symbol, sympy.MatrixSymbol))
        assert pickle.loads(pickle.dumps(expr)) == expr and sympy.latex(expr), label
        sized = expr.subs(M, 2)
        assert not sized.has(M) and sympy.pretty(sized) and sized.doit() is not sympy.false, label
        for equation in sized.atoms(sympy.Eq):
            if equation.lhs.is_Matrix:
                assert equation.as_explicit().lhs.shape == equation.rhs.as_explicit().shape, label


@pytest.mark.long
def test_the_lms_step_takes_numbers_by_its_printed_names():
    step = sga.result("3.125").expr.subs(M, 2)
    u, w, d = Matrix([[1, I]]), Matrix([2, 1 - I]), Matrix([[3 * I]])
    new = step.rhs.subs({"u_i": u, "w(i - 1)": w, "d(i)": d, "mu": 2})
    assert new.as_explicit().expand() == (w + 2 * u.H * (d - u * w)).expand()
    assert "w(i" not in str(step.subs("i", 1))


def complex_setting():
    S = sga.Setting()
    cx.use_complex_vectors(S)
    return S


def written(S, term):
    return S.notion(term, "1").expr


def test_a_complex_vector_has_half_as_many_entries_as_its_coordinates():
    S = complex_setting()
    v = S.vector("v")
    w = cx.complex_vector(v)
    equation = written(S, cx.block_eq(cx.adjoint(w) @ w, sga.norm(v) ** 2)).subs(M, 2)
    assert equation.doit() is sympy.true
    assert equation.subs("v", Matrix([1, 2, 3, 4])).as_explicit().lhs == Matrix([[30]])


def test_halves_that_are_used_as_whole_vectors_keep_their_zeros():
    S = complex_setting()
    v = S.vector("v")
    total = written(S, sga.eq(S.P @ v + v, v)).subs(M, 1).subs("v", Matrix([1, 5])).as_explicit()
    assert total.lhs == Matrix([2, 5])


def test_an_identity_in_a_hypothesis_is_not_cut_down():
    # With its zeros P P^T is not I, so this is true. Without them it would say that 1 == 0.
    S = complex_setting()
    square, one = cx.block(S.P @ sga.transpose(S.P)), cx.block(sga.IDENTITY)
    premise = cx.block_eq(cx.block([square, square]), cx.block([one, one]))
    assert written(S, sga.implies(premise, sga.eq(S["a"], 0))).subs(M, 1).doit() is sympy.true


def test_plain_symbols_in_a_complex_number_are_real():
    S = sga.Setting()
    z = cx.name_block(S, "z", cx.block(S["a"]) + cx.j @ cx.block(S["b"]))
    assert (
        cx.blockwise(S, cx.block_eq(cx.adjoint(z) @ z, S["a**2 + b**2"])).expr.doit() is sympy.true
    )


def test_traces_inverses_and_orders_of_real_operators():
    S = sga.Setting()
    H, R = (S.symbol(name, sga.OPERATOR) for name in "HR")
    term = to_sympy(S["mu"] / 2 * sga.trace(sga.inverse(H) @ R))
    assert {x.name for x in term.free_symbols} == {"mu", "H", "R", "M"}
    values = {"H": sympy.diag(1, 2), "R": Matrix([[2, 1], [1, 8]]), "mu": 1}
    assert term.subs(values).doit() == term.subs(M, 2).subs(values).doit() == 3
    between = to_sympy(sga.spectrum(H, 1, S["c"])).subs(M, 2).subs("H", Matrix([[2, 1], [1, 2]]))
    assert [between.subs("c", c).doit() for c in (3, 2)] == [sympy.true, sympy.false]


def test_the_size_gives_way_to_a_parameter_named_M():
    S = sga.Setting()
    term = to_sympy(S["M"] * sga.trace(S.symbol("A", sga.OPERATOR)))
    assert {x.name for x in term.free_symbols} == {"M", "A", "N"}


def test_means_norms_and_sequences_hold_their_arguments():
    S = sga.Setting()
    x, gamma = S.process("x"), S.symbol("gamma", (sga.INT, sga.REAL))
    k, m = sympy.symbols("k m")
    term = to_sympy(gamma(S.k) * sga.E(sga.norm(x(S.k + 1)) ** 2))
    assert str(term.subs(k, 2)) == "E[norm(x(3))**2]*gamma(2)"
    assert term.subs("E[norm(x(k + 1))**2]", m).subs("gamma", sympy.Lambda(m, 1 / m)) == m / k
    assert term.subs({"x(k + 1)": Matrix([3, 4]), sympy.Function("gamma")(k): 2}).doit() == 50


def test_a_bound_variable_is_not_free():
    S = sga.Setting()
    claim = to_sympy(sga.forall(sga.VECTOR, lambda x: sga.dot(x, S.vector("x")) <= S["t"]))
    assert {x.name for x in claim.free_symbols} == {"x", "t", "M"}
    assert str(claim.subs("y", 0).subs("t", 1)) == "for all y: dot(y, x) <= 1"
    assert to_sympy(sga.total(lambda j: j**2, 0, S.k)).subs("k", 4).doit() == 14
