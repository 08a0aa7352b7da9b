"""Printing and tidying keep values, and whatever is printed reads back."""

import re
from fractions import Fraction
from random import Random

import pytest
from language.random_terms_of_proofs import Terms, arithmetic

from sgaproof.kernel.terms import variable
from sgaproof.language import cancel, parse, tidy, to_latex, to_text
from sgaproof.proof.reading.recognition import plain_form
from sgaproof.semantics.exact import Evaluation, Undefined

NAMES = [variable(name) for name in "abc"]


def in_python(printed):
    """Text or LaTeX as Python's own arithmetic, so that sgaproof's reader has no part in it."""
    text = re.sub(r"\\[bB]ig[lr]", "", printed).replace(r"\cdot", "*").replace("^", "**")
    text = (
        text.replace(r"\frac", "quotient").replace("}{", ", ").replace("{", "(").replace("}", ")")
    )
    text = re.sub(r"(?<=[\w)]) (?=[\w(])", "*", text)
    return re.sub(r"\d+", r"Fraction(\g<0>)", text)


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("1*(-a + b)/c", r"\frac{-a + b}{c}"),
        ("1*(-a + b)*c", "(-a + b) c"),
        ("c - 1*(-a + b)", "c - (-a + b)"),
        ("1*(-a)/c", r"-\frac{a}{c}"),
    ],
)
def test_a_factor_of_one_moves_no_sign(text, latex):
    assert to_latex(parse(text)) == latex


def test_text_and_latex_have_the_value_of_the_term():
    random, compared = Random(1), 0
    for _ in range(500):
        term = arithmetic(random, lambda: random.choice(NAMES), 4)
        point = {x: Fraction(random.randint(-40, 40), 7) for x in NAMES}
        try:
            value = Evaluation(point).value(term)
        except Undefined:
            continue
        names = {x.name: number for x, number in point.items()}
        names |= {"Fraction": Fraction, "quotient": Fraction.__truediv__}
        for form in (term, tidy(term), tidy(term, NAMES[0]), cancel(term)):
            for printed in (to_text(form), to_latex(form), to_latex(form, width=1)):
                assert eval(in_python(printed), names) == value, (to_text(term), printed)
        compared += 1
    assert compared > 400


def test_random_formulas_of_a_proof_read_back():
    for seed in range(200):
        terms = Terms(Random(seed))
        formula, notation = terms.formula(seed % 3), terms.S._notation
        for printed in (to_text(formula), to_latex(formula, notation, width=4 + seed % 2 * 99)):
            assert plain_form(terms.S.branch()[printed]) is plain_form(formula), printed
