"""`where` gives a special case: proved, tidy, with its own hypotheses, and never vacuous."""

import re

import pytest
import sympy

import sgaproof as sga


def test_the_values_go_into_the_statement_and_the_hypotheses():
    general = sga.result("3.47")
    before, special = repr(general), general.where(beta=0)
    assert special.status == "proved"
    assert special.proof.statement is special.statement
    assert special.text(special.term) == "mu*sigma_s**2/(2*nu - mu*delta**2)"
    assert "beta" not in repr(special) + str(special.hypotheses)
    assert "(3.32)" not in repr(special) and "<= sigma_s**2 almost surely" in special.text()
    assert special.evaluate(mu="0.45", nu=1, delta=2, sigma_s=1) == 2.25
    assert repr(general) == before


def test_a_constant_keeps_its_name():
    assert sga.result("alpha").where(beta=0, nu=1).expr == sympy.sympify(
        "1 - 2*mu + mu**2*delta**2"
    )
    assert "where alpha == 1 - 2*mu*nu + mu**2*delta**2" in repr(sga.result("3.46").where(beta=0))


def test_a_proof_goes_on_from_a_special_case():
    special = sga.result("3.47").where(beta=0).where(delta="nu")
    halved = special.setting.assuming("mu <= 1/nu").use(special).at_most("mu*sigma_s**2/nu")
    assert halved.status == "proved"


def test_another_value_of_a_fixed_symbol_is_warned_of():
    with pytest.warns(UserWarning, match="is for beta = 0"):
        sga.result("3.36").where(beta=0).evaluate(nu=1, delta=2, beta=1)


@pytest.mark.parametrize(
    ("text", "values", "tidy"),
    [
        ("a + b**2*c", {"b": 0}, "a"),
        ("a*b/c + b", {"b": 1, "c": 1}, "a + 1"),
        ("c - a*b", {"b": -1}, "c + a"),
        ("(a + b)**2*(c + 2*b)", {"b": "c"}, "(a + c)**2*3*c"),
        ("min(a, b, c) + max(a, d)", {"b": 2, "c": 3, "d": "a"}, "min(a, 2) + a"),
        ("abs(b)*a + sqrt(c**2 + 9)", {"b": -2, "c": 4}, "2*a + 5"),
    ],
)
def test_what_is_left_is_tidy(text, values, tidy):
    S = sga.Setting("c > 0")
    assert str(S.chain(text).where(**values).rhs).replace("(3*c)", "3*c") == tidy


@pytest.mark.parametrize(
    ("label", "values", "message"),
    [
        ("3.47", {"nu": 0}, "fail the hypothesis nu > 0"),
        ("3.47", {"mu": "1/nu", "delta": "2*nu"}, "fail .* mu < 2"),
        ("3.36", {"mu": 1, "nu": 1, "delta": 2, "beta": 0}, "says nothing"),
        ("3.47", {"betta": 0}, "did you mean beta"),
        ("3.47", {"M": 3}, "use expr.subs"),
        ("3.46", {"alpha": 0}, "alpha stands for"),
        ("3.47", {"mu": [1, 2]}, "`evaluate` takes arrays"),
        ("3.47", {"beta": "norm(w(i))"}, "is random"),
        ("3.46", {"i": 0.5}, "cannot stand for i"),
    ],
)
def test_bad_values_are_refused(label, values, message):
    with pytest.raises(sga.InputError, match=message):
        sga.result(label).where(**values)


def test_a_definition_is_specialised_unless_it_becomes_undefined():
    S = sga.Setting()
    S.define("r", "a/(b - 1)", "r")
    assert repr(S.results["r"].where(b=3)) == "definition: r == a/2"
    with pytest.raises(sga.InputError, match=r"a/\(b - 1\) is undefined"):
        S.results["r"].where(a=0, b=1)


def test_hypotheses_that_nothing_meets_are_not_proved():
    S = sga.Setting()
    S.vector("a")
    S.assume("norm(a)**2 <= c")
    with pytest.raises(sga.InputError, match="fail"):
        S.prove("norm(a)**2 <= c + 1").where(c=-1)
    S.noise("s", variance="sigma**2")
    S.assume("E[norm(s(k))**2 | past] >= 1")
    assert S.prove("sigma**2 >= E[norm(s(k))**2 | past] >= 1").where(sigma=0).status == "unknown"


def test_an_admitted_step_stays_admitted():
    S = sga.Setting("a > 0")
    assert S.prove("b > 0", S.admit("b >= a")).where(a=2).status == "assumed"


def test_the_setting_is_kept_if_it_proves_the_hypotheses_and_is_never_changed():
    S = sga.Setting("0 < mu < 1/L", "L > 0")
    fact, before = S.prove("mu**2*L < mu"), repr(S)
    assert fact.where(mu="mu/2").setting is S
    special = fact.where(L=2, label="two")
    assert (special.text(), repr(S)) == ("2*mu**2 < mu, if 0 < mu < 1/2", before)
    assert S.results["two"] is special
    with pytest.raises(sga.ProofError):
        S.use(special)


def test_a_quotient_cancels_if_its_divisor_is_not_zero():
    fast, critical = (sga.result("3.111").where(tau=tau) for tau in ("2/nu", "1/nu"))
    assert (fast.status, critical.status) == ("proved", "proved")
    assert fast.expr == sympy.sympify("4*sigma_s**2/nu**2") and "implies" not in fast.text()
    assert critical.expr == sympy.sympify("sigma_s**2/nu**2") and "log(i)" in critical.text()
    with pytest.raises(sga.ProofError, match="b != 0"):
        sga.Setting("c > 0").prove("a*b <= a*b + c").where(a="1/b")


def test_only_the_case_that_applies_is_kept():
    S = sga.Setting()
    both = S.prove(
        "(a > 1 implies b**2 <= a*b**2) and (a < 1 implies a*b**2/(1 - a) <= b**2/(1 - a))"
    )
    assert both.where(a=2).text() == "b**2 <= 2*b**2"


@pytest.mark.long
def test_results_with_beta_have_a_tidy_case_without_it():
    count = 0
    for label in [*sga.labels("Lemma 3.1"), "a1", "mu_o", "3.90", "3.109", "3.156", "sharper-a"]:
        general = sga.result(label)
        if any(x.name == "beta" for x in general.statement.variables):
            special, count = general.where(beta=0), count + 1
            assert special.status in ("proved", general.status), label
            assert not re.search(r"\bbeta\b|\b0\*\*|[-+] 0\b(?!\*I)", special.text()), label
    assert count > 12


@pytest.mark.long
def test_the_complex_lemma_for_real_data_is_the_real_one():
    assert sga.result("3.142").where(h=1).expr == sga.result("3.38").expr
    assert sga.result("3.141").where(h=2).status == "proved"
    with pytest.raises(sga.InputError, match=r"fail the hypothesis h == 2$"):
        sga.result("3.156").where(h=1)
    with pytest.raises(sga.InputError, match=r"fail the hypothesis h == 2$"):
        sga.result("3.156").evaluate(mu=[0.01], h=1, nu=1, delta=2, beta=1, sigma_s=1)
