"""A sign that follows from the givens serves a step as one that is stated does."""

from short_papers import readings

from sgaproof.papers.tactics import establish


def test_a_constant_step_size_has_the_sign_of_its_sequence():
    givens = [r"step: x_{k+1} = x_k - \eta_k \nabla f(x_k)", r"\eta_k > 0", r"def: \eta_k = \eta"]
    givens += [r"\eta \le 1", r"\mu > 0"]
    claim = r"\frac{\eta}{\mu} (1 - (1 - \eta)^k) RELATION \frac{\eta}{\mu}"
    true, false = readings(givens, *(claim.replace("RELATION", r) for r in (r"\le", r"\ge")))
    assert establish(true.setting, true.goal, [], [])
    assert establish(false.setting, false.goal, [], []) is None
