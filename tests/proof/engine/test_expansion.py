import sgaproof as sga
from sgaproof.kernel.normal import same
from sgaproof.proof.engine.expansion import Expansion, scaled


def multiplied_out(term, keep=(), by=None):
    view = Expansion(keep, by)
    return view.term(view.polynomial(term), term.sort)


def test_coefficients_are_grouped_by_norms_and_by_powers_of_the_step(S):
    term = S["norm(a - mu*a)**2 + c"]
    assert str(multiplied_out(term, by=S.mu)) == "(1 - 2*mu + mu**2)*norm(a)**2 + c"
    assert same(multiplied_out(term), term)


def test_what_is_kept_or_not_algebraic_stays_as_written(S):
    term = S["2*(p + q)**2 + exp((p + 1)**2)"]
    assert "(p + q)**2" in str(multiplied_out(term, [S["p + q"]]))
    assert "(p + q)" not in str(multiplied_out(term)) and "(p + 1)**2" in str(multiplied_out(term))


def test_one_part_written_in_two_ways_is_one_atom(S):
    assert not Expansion().polynomial(S["exp(p + q) - exp(q + p)"]).coefficients


def test_a_moment_is_not_a_parameter(S):
    view = Expansion()
    atoms = view.polynomial(S["exp(c) + E[norm(s(k))**2]"]).atoms()
    assert [view.restore(atom) for atom in atoms if view.is_parameter(atom)] == [S["exp(c)"]]


def test_a_sign_goes_in_front_and_a_factor_one_goes(S):
    assert scaled(S["1"], S.a) is S.a and scaled(S["-2"], S.a) is -(2 * S.a)
    assert scaled(-S["c"], sga.norm(S.a)) is -(S.c * sga.norm(S.a))
