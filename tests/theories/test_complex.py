"""A complex cost, from the public names alone."""

import pytest

import sgaproof as sga
from sgaproof.theories.complex import (
    ComplexHessian,
    block,
    block_eq,
    block_mean,
    blockwise,
    complex_hessian,
    complex_vector,
    d_dx,
    differentiate,
    hermitian_product,
    j,
    multiplied_out,
    re_im,
    real_form,
    use_complex_vectors,
    wirtinger,
)


def descent():
    """One step along the Wirtinger gradient, from v to new."""
    S = sga.Setting("0 < nu <= delta", "0 < mu <= 1/delta")
    J = S.cost("J", minimiser="v_o")
    S.assume(ComplexHessian(J, "nu", "delta"))
    v, new = S.vector("v"), S.vector("new")
    step = complex_vector(v) - S.mu * wirtinger(sga.grad(J)(v))
    return S, real_form(S, S.assume(block_eq(complex_vector(new), step)))


def test_a_complex_gradient_step_is_a_real_one_of_half_the_size():
    S, step = descent()
    assert S.prove("new == v - mu/2*grad(J)(v)", step).status == "proved"
    with pytest.raises(sga.ProofError):
        S.prove("new == v - mu*grad(J)(v)", step)


def test_the_real_hessian_has_twice_the_bounds():
    S, _ = descent()
    _, bounds = S.split(S.mean_value("J", "v", "v_o"))
    assert str(bounds.statement) == "2*nu*I <= mean_hessian(J, v, v_o) <= 2*delta*I"


def test_with_a_symbol_for_the_data_type_the_bounds_are_multiplied_by_it():
    S = sga.Setting("0 < a <= b")
    S.assume(ComplexHessian(S.cost("J"), "a", "b", "h"))
    _, bounds = S.split(S.mean_value("J", S.vector("u"), S.vector("v")))
    assert str(bounds.statement) == "h*a*I <= mean_hessian(J, u, v) <= h*b*I"
    assert bounds.status == "proved"
    with pytest.raises(sga.InputError, match="data type of this setting is h"):
        use_complex_vectors(S)
    with pytest.raises(sga.ProofError):  # this needs a second half, which real data lack
        blockwise(S, block_eq(S.Q @ sga.transpose(S.Q), S.P @ sga.transpose(S.P)))


@pytest.mark.parametrize("h", [1, 3, "2*h"])
def test_the_data_type_is_two_or_a_symbol(h):
    with pytest.raises(sga.InputError, match="data type"):
        use_complex_vectors(sga.Setting(), h)


def test_only_a_cost_and_its_first_derivatives_are_differentiated():
    S = sga.Setting()
    J, v = S.cost("J"), S.vector("v")
    column = differentiate(d_dx, J(v))
    varying = block(sga.hessian(J)(v)) @ block(sga.grad(J)(v))
    for f in (column, sga.transpose(varying), J(v) ** 2, v, complex_hessian(J, v)):
        with pytest.raises(sga.InputError, match="a cost at a point"):
            differentiate(d_dx, f)


def test_a_cost_that_is_a_formula_has_a_complex_hessian():
    S = sga.Setting()
    J, v = S.function("J", "norm(y)**2"), S.vector("v")
    assert complex_hessian(J, v) is sga.substitute(complex_hessian(f := S.cost("f"), v), {f: J})


def test_a_matrix_equals_itself_multiplied_out():
    S = sga.Setting()
    w = block(S.vector("x")) / 3 - j @ block(S.vector("y")) / 2
    for A in (w, sga.transpose(w), w @ sga.transpose(w), sga.transpose(w) @ w, j @ j, j - j):
        assert blockwise(S, block_eq(A, multiplied_out(A))).status == "proved"
    assert str(multiplied_out(w)) == "(2*x - j*3*y)/6"
    with pytest.raises(sga.InputError, match="one complex"):
        re_im(block([w, w]))


def test_coordinates_need_complex_vectors():
    S = sga.Setting()
    with pytest.raises(sga.InputError, match="use_complex_vectors"):
        hermitian_product(S, S.vector("u"), S.vector("v"))


def test_the_halves_cannot_be_mistaken_for_a_symbol_of_the_user():
    S = sga.Setting()
    S.symbol("P", sga.OPERATOR)
    with pytest.raises(sga.InputError, match="P"):
        use_complex_vectors(S)


def test_a_false_identity_is_not_proved():
    with pytest.raises(sga.ProofError):
        blockwise(sga.Setting(), block_eq(j @ j, 1))


@pytest.mark.parametrize("step", [real_form, lambda S, fact: block_mean(S, fact, [])])
def test_a_real_fact_is_not_a_block_equation(step):
    S = sga.Setting()
    use_complex_vectors(S)
    with pytest.raises(sga.InputError, match="block matrices"):
        step(S, S.assume("a > 0"))


def test_blocks_are_nested_as_in_numpy():
    assert str(block([[1, 2], [3, 4]])) == "col(row(1, 2), row(3, 4))"
    assert block([[1], [2]]) is block([[block(1)], [block([2])]])
    with pytest.raises(sga.InputError):
        block([])
