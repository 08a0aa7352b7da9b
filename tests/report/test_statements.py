"""A printed statement has every condition that its proof needs, through every interface."""

import re

import pytest

import sgaproof as sga
from sgaproof.kernel.syntax import exists, summable
from sgaproof.proof.statements.statement import Statement
from sgaproof.report import latex
from sgaproof.report.cards import Card

SGD = """
import sgaproof as sga
S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/L")
f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
g = S.gradient_estimate("g", of=f, variance="sigma**2")
S.update(S.process("x"), "x(k) - gamma*g(k, x(k))")
S.sequence("r", "norm(x(k) - x_star)**2")
facts = [S.convexity(f, "x_star", "x(k)"), S.gradient_bound(f, "x(k)")]
"""
NOISELESS = (
    'S.assuming("sigma == 0").prove("E[r(k + 1) | past] <= (1 - gamma*mu)*r(k)", facts, "it")'
)
PROJECTED = """
import sgaproof as sga
S = sga.Setting("0 < mu <= L")
%s
S.vector("y")
moved = "y - grad(f)(y)/L"
S.prove("f(x_star) <= f(P(y)) and P(x_star) == x_star", label="it")
"""


@pytest.fixture
def printed(tmp_path):
    """What each interface prints of the result "it" of a proof file: in text, and in LaTeX."""

    def printed(source):
        (tmp_path / "paper.py").write_text(source)
        report = sga.check(tmp_path / "paper.py")
        record = report["it"]
        result, card, data = record.result, Card(record, record.result, report), record.to_dict()
        texts = [
            repr(result),
            result.text(),
            repr(record),
            str(report._screen()),
            data["statement"],
        ]
        texts += [str(card.screen()).partition("Symbols")[0]]
        [macro] = re.findall(r"\\newcommand\{\\SGAit\}.*", latex.macros(report))
        typeset = [result.latex(), result._repr_latex_(), report._repr_markdown_(), macro]
        typeset += [data["latex"], card.to_dict()["latex"], latex.fragment(report)]
        typeset += [latex.document(report).partition(r"{(it)}")[2]]
        return texts, typeset, data

    return printed


def sequence(*hypotheses, random=False):
    S = sga.Setting()
    S.symbol("u", (sga.INT, sga.REAL), random)
    return S.assuming(*hypotheses)


def test_every_interface_gives_the_equation_the_ceiling_and_the_sense(printed):
    texts, typeset, data = printed(SGD + NOISELESS)
    conditions = ["0 < mu <= L", "0 < gamma <= 1/L", "sigma == 0", "k >= 0"]
    assert data["conditions"] == conditions and data["formula"].endswith(" almost surely")
    assert data["where"]["r_k"] == "norm(x(k) - x_star)**2"
    for part in [*conditions, "almost surely", "r_k == norm(x(k) - x_star)**2"]:
        assert [text for text in texts if part not in text] == []
    typeset = [text.replace(r"\frac{1}{L}", "1/L") for text in typeset]
    for part in [r"\mu \le L", r"\gamma \le 1/L", r"\sigma = 0", "almost surely", "r_{k} ="]:
        assert [text for text in typeset if part not in text] == []


def test_every_interface_says_that_a_step_was_admitted(printed):
    texts, typeset, _ = printed(SGD + 'S.prove("r(k) <= 2", S.admit("r(k) <= 1"), "it")')
    assert all("assumed" in text and "r_k <= 1 almost surely" in text for text in texts)
    assert all("assumed, not proved" in text for text in typeset)


def test_no_interface_prints_a_theorem_that_has_no_instance(printed, monkeypatch):
    monkeypatch.setattr("sgaproof.Setting._doubt", lambda *_: "none was found, 100%")
    texts, typeset, _ = printed(SGD + NOISELESS)
    assert all("unknown" in text and "none was found, 100%" in text for text in texts)
    assert all("unknown" in text and r"none was found, 100\%" in text for text in typeset)
    assert not any("proved" in text for text in texts + typeset)


def test_each_macro_of_a_result_that_is_no_theorem_says_so(tmp_path):
    (tmp_path / "paper.py").write_text(SGD + 'S.prove("r(k) <= 2", S.admit("r(k) <= 1"), "it")')
    lines = latex.macros(sga.check(tmp_path / "paper.py")).splitlines()
    claims = [line for line in lines if re.search(r"\{\\SGAit(Bound)?\}", line)]
    assert len(claims) == 2 and all("assumed, not proved" in line for line in claims)


def test_a_minimiser_beside_a_projection_is_called_unconstrained(printed):
    declared = 'S.cost("f", smooth="L", minimiser="x_star"); S.projection("P", containing="x_star")'
    texts, typeset, data = printed(PROJECTED % declared)
    assert all("unconstrained minimiser" in text for text in texts + typeset)
    assert "x_star is an unconstrained minimiser of f" in data["conditions"]


def test_a_minimiser_over_the_set_is_not(printed):
    declared = 'S.cost("f", smooth="L", minimiser="x_star", over=S.projection("P"))'
    texts, typeset, _ = printed(PROJECTED % declared)
    assert not any("unconstrained" in text for text in texts + typeset)


@pytest.mark.parametrize(
    ("hypotheses", "goal", "conditions"),
    [
        (["a == 1 or a == 2"], "a**2 <= 4", "a == 1 or a == 2"),
        (["a == 1 or a == 2", "b > 0"], "a*b > 0", "(a == 1 or a == 2) and b > 0"),
        (["a != 0"], "a**2 > 0", "a != 0"),
        (["a > 0"], "a**3 > 0", "a > 0"),
        (["a > 0", "b > 0", "a < 1"], "a**2*b < a*b", "0 < a < 1 and b > 0"),
        (["a > 0", "unused > 0"], "2*a > 0", "a > 0"),
        (["0 < a <= 3", "a >= 1"], "1 <= a**2 <= 9", "1 <= a <= 3"),
        (["u(k) > 0"], "u(k)**3 > 0", "k >= 0 and u(k) > 0 for all k >= 0"),
        (["u(k) > 0"], "u(3)**3 > 0", "u(k) > 0 for all k >= 0"),
        (["u(0) == 2"], "u(0)**2 == 4", "u(0) == 2"),
    ],
)
def test_a_condition_of_any_form_is_printed(hypotheses, goal, conditions):
    assert " and ".join(Statement(sequence(*hypotheses).prove(goal)).given()) == conditions


def test_a_case_is_not_taken_for_a_hypothesis_at_every_index():
    result = sequence("u(k) > 0").case("k >= 2 and u(k) < 1").prove("u(k)*u(k - 1) < u(k - 1)")
    assert result.text().endswith(", if k >= 2 and u(n) > 0 for all n >= 0 and u(k) < 1")


def test_a_random_condition_holds_almost_surely():
    S = sequence(random=True)
    every, once = S.assuming("0 < u(k) <= 1"), S.case("0 < u(k) <= 1")
    claim = "u(k)**2 <= 1 almost surely, if "
    assert once.prove("u(k)**2 <= 1").text() == claim + "0 < u(k) <= 1 almost surely"
    assert every.prove("u(k)**2 <= 1").text().endswith("<= 1 almost surely for all k >= 0")


def test_almost_surely_covers_the_whole_formula():
    result = sequence(random=True).prove("u(k) > 0 or u(k) <= 0")
    assert result.text() == "(u(k) > 0 or u(k) <= 0) almost surely"


def test_an_integer_is_said_to_be_one():
    assert sga.Setting().case("k >= 1").prove("k**2 >= k").text().endswith("k is an integer")
    assert "integer" not in sequence().prove("u(k)**2 >= 0").text()


def test_a_parameter_or_a_sequence_comes_with_its_definition():
    S = sga.Setting("L >= 1")
    S.above("b", "L"), S.denote("beta**2", "L")
    assert S.prove("b >= 1").text() == "b >= 1, if 1 <= L <= b"
    assert S.prove("beta**2 >= 1").text().endswith("L >= 1 and beta**2 == L")
    eta = S.let("eta", lambda k: 1 / (k**2 + 1))
    assert S.prove("eta(k) > 0", eta("k")).text().endswith("1/(k**2 + 1) for all integers k")
    witness = S.obtain(S.exhibit(exists(sga.REAL, lambda t: t > 2), 3), "c")
    assert witness.setting.prove("c**2 > 4").text() == "c**2 > 4, if c > 2"


def test_a_declaration_hides_no_condition_on_numbers():
    S = sga.Setting("sigma > 0")
    assert "B >= 1" in S.batch_mean("h", S.batch("s", "B", "sigma**2")).text()
    T = sga.Setting()
    halving = T.update(T.process("step", sga.REAL), "step(k)/2")
    assert "step(k + 1) == step(k)/2" in T.prove("2*step(k + 1) == step(k)", halving).text()
    T.draw("eta", sga.REAL, bound="1/2")
    assert "<= (1/2)**2 almost surely for all k >= 0" in T.prove("eta(k) <= 1").text()


def test_a_formula_that_does_not_mention_the_model_has_it_among_its_conditions():
    S = sga.Setting()
    s = S.noise("s", moments={2: "c"})
    result = S.prove("c >= 0", [S.moment(s, 2), S.prove("E[norm(s(k))**2 | past] >= 0")])
    assert "E[norm(s(k))**2 | past(k)] <= c almost surely" in result.text()


def test_a_zero_of_a_field_beside_a_projection_is_said_to_be_one():
    S = sga.Setting()
    S.vector_field("F", zero="z"), S.projection("P", containing="z")
    assert S.prove("P(z - F(z)) == z").text().endswith(", if F(z) == 0 and P(z) == z")


def test_what_a_user_assumes_of_the_model_is_a_condition():
    S = sga.Setting()
    S.cost("f"), S.process("x")
    S.assume(S.for_all("y", "norm(grad(f)(y)) <= G"), "bounded")
    assert "norm(grad(f)(y)) <= G" in S.prove("norm(grad(f)(x(k)))**2 <= G**2").text()


def test_almost_sure_convergence_has_its_conditions_on_the_steps():
    result = sga.result("3.95")
    formula, _, conditions = result.text().partition(", if ")
    assert formula.endswith("almost surely") and "almost surely" in result.latex()
    divergent = result.text(~summable(result.setting.mu))
    for part in "mu(i) > 0 for all i >= 0", divergent, "sum_i mu(i)**2 converges":
        assert part in conditions
    assert {"3.1", "3.2", "3.93"} <= {*Statement(result).cited} and "(3.93)" in repr(result)


def test_two_things_are_not_typeset_alike():
    S = sga.Setting("a > b", notation={"a": "b"})
    assert S.prove("a - b > 0").latex().startswith("a - b > 0")
    assert S.prove("a**2 >= 0").latex() == r"a^{2} \ge 0"
    S = sga.Setting(notation={"a1": "a_1"})
    assert S.prove("(a1 - a_1)**2 >= 0").latex().startswith(r"(\mathit{a1} - a_{1})")
    S.vector("x_0"), S.process("x")
    assert "x(0) - x_{0}" in S.prove("norm(x(0) - x_0)**2 >= 0").latex()


def test_an_abbreviation_gives_way_to_a_parameter_of_its_name():
    S = sga.Setting("r_0 == 7")
    S.process("x"), S.sequence("r", "norm(x(k))**2")
    assert S.prove("r(0) + r_0 >= 7").text().startswith("norm(x(0))**2 + r_0 >= 7")


def test_a_bound_variable_has_a_name_of_its_own():
    S = sga.Setting()
    S.cost("f"), S.vector("x")
    S.assume(S.for_all("y", "f(y) >= 1"))
    assert "for all random y: f(y) >= 1" in S.prove("f(x) >= 0").text()


def test_a_sequence_of_vectors_is_defined_after_where():
    S = sga.Setting("c > 0")
    S.process("w"), S.vector("w_o")
    e = S.let("e", "w_o - w(k)")
    result = S.prove("norm(e(k) + w(k) - w_o) < c", e("k"))
    assert result.text().endswith("if c > 0, where e(k) == w_o - w(k) for all integers k")
    assert Statement(result).to_dict()["where"] == {"e(k)": "w_o - w(k)"}
    assert S[result.text()] is S[result.latex()] is result.statement


def test_an_update_is_a_condition_once_another_branch_has_a_different_one():
    S = sga.Setting("0 < q < 1")
    x, down, up = S.process("x"), S.branch(), S.branch()
    down.update(x, "q*x(k)")
    shrinks = down.prove("norm(x(k + 1)) <= norm(x(k))")
    assert "q*x(k)" not in shrinks.text()
    up.update(x, "x(k)/q")
    assert "x(k + 1) == q*x(k)" in shrinks.text()
    assert "x(k + 1) == x(k)/q" in up.prove("norm(x(k + 1)) >= norm(x(k))").text()


def test_a_condition_that_is_stated_elsewhere_does_not_become_a_definition():
    statement = Statement(sga.Setting("a > 0").prove("a >= 0"))
    statement.conditions = []
    assert statement.where() == []
