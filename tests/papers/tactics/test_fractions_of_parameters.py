import pytest

import sgaproof as sga
from sgaproof.kernel.normal import normal, same
from sgaproof.papers.tactics import fractions
from sgaproof.papers.tactics.samples import Samples

S = sga.Setting()


def test_a_linear_system_is_solved_in_the_parameters():
    rows = [["a", "1", "1"], ["1/b", "-1", "0"]]
    x, y = fractions.solution([[normal(S[entry]) for entry in row] for row in rows])
    assert fractions.vanishes(normal(x.term - S["b/(a*b + 1)"]))
    assert fractions.vanishes(normal(y.term - S["1/(a*b + 1)"]))


def test_a_singular_system_has_no_solution():
    rows = [["a", "a*b", "1"], ["1", "b", "0"]]
    assert fractions.solution([[normal(S[entry]) for entry in row] for row in rows]) is None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("k/(k + 1)", "1 - 1/(k + 1)"),
        ("1/((k + 1)*(k + 2))", "1/(k + 1) - 1/(k + 2)"),
        ("1/(2/sqrt(k + 1))", "(k + 1)/(2*sqrt(k + 1))"),
    ],
)
def test_equal_terms_of_a_sum_get_one_form(one, other):
    assert same(*(fractions.in_partial_fractions(S[text], S.index) for text in (one, other)))


def test_samples_meet_bounds_and_equations():
    bounds = ["0 < mu", "mu <= L", "0 < gamma", "gamma <= mu/(100*L**2)", "t**2 - t == L", "c < 0"]
    samples = Samples([S[text] for text in bounds])
    assert len(samples) > 10
    for text in ("mu/(100*L**2) - gamma", "L - mu", "gamma", "-c"):
        assert (samples.value(normal(S[text])) >= 0).all()
    assert not samples.value(normal(S["t**2 - t - L"])).any()


def test_contradictory_bounds_have_no_samples():
    assert not len(Samples([S["a < 1"], S["a > 2"]]))
