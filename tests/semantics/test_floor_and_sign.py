"""Two operations that are their kernel meaning and one record each, as a user meets them."""

from fractions import Fraction as F

import numpy as np
import pytest
import sympy

import sgaproof as sga
from sgaproof.language import parse, to_latex, to_text

TWINS = [
    ("floor(x) <= x", "floor(x) < x"),
    ("x < floor(x) + 1", "x <= floor(x) + 1/2"),
    ("floor(x) + floor(y) <= floor(x + y)", "floor(x) + floor(y) == floor(x + y)"),
    ("floor(5/2) == 2", "floor(-5/2) == -2"),
    ("sign(x)*x == abs(x)", "sign(x)*x == x"),
    ("sign(x)**2 <= 1", "sign(x)**2 == 1"),
    ("sign(x*y) == sign(x)*sign(y)", "sign(x + y) == sign(x) + sign(y)"),
]


@pytest.mark.parametrize(("true", "false"), TWINS)
def test_a_claim_is_proved_and_its_twin_refuted(true, false):
    assert (sga.prove(true).status, sga.prove(false).status) == ("proved", "refuted")
    assert sga.Setting().prove(true).status == "proved"
    with pytest.raises(sga.ProofError, match="this is false"):
        sga.Setting().prove(false)


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        (r"\left\lfloor x/2 \right\rfloor^2", "floor(x/2)**2"),
        ("⌊x⌋⌈y⌉", "floor(x)*ceil(y)"),
        (r"\operatorname{sign}(x)^2 y", "sign(x)**2*y"),
        (r"\operatorname{sgn} x", "sign(x)"),
    ],
)
def test_reading_and_printing(typed, text):
    term = parse(typed)
    assert to_text(term) == text and parse(text) is parse(to_latex(term)) is term


def test_sympy():
    x = sympy.Symbol("x", real=True)
    assert sga.prove(sympy.floor(x) * sympy.sign(x) >= 0).status == "proved"
    assert sga.prove(sympy.floor(x) * sympy.sign(x) >= x).status == "refuted"


def test_evaluate():
    S = sga.Setting()
    assert S.chain("floor(a) + sign(a - 3)").evaluate(a="sqrt(5)") == 1
    assert S.chain("floor(log(a)/log(2))").evaluate(a=8) == 3


def test_sign_sgd_is_evaluated_exactly_and_simulated():
    S = sga.Setting("mu > 0")
    S.draw("s", sga.REAL)
    S.update(S.process("w", sga.REAL), "w(k) - mu*sign(w(k) + s(k))")
    example = S.example(mu="1/2", w=1, s=sga.one_of(-1, 1), steps=2)
    assert example.law("w(1)") == {1: F(1, 2), F(1, 2): F(1, 2)}
    assert example.value("E[floor(w(1))]") == F(1, 2)

    for quantity in ["w(k)**2", "floor(w(k))**2"]:
        run = sga.simulate(example.watching(quantity), runs=2000, steps=6)
        exact = np.array([example.value(f"E[{quantity}]", at=n) for n in range(1, 7)], float)
        assert (abs(run.m2 - exact) <= 5 * run.se2).all()
