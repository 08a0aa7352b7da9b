"""Above the kernel, nothing is called proved in another sense than it was."""

import json

import pytest

import sgaproof as sga
from sgaproof.kernel import blocks, rules, saved
from sgaproof.kernel import syntax as s
from sgaproof.kernel.terms import variable
from sgaproof.report.cards import Card
from sgaproof.report.saving import to_json


def checked(tmp_path, source):
    path = tmp_path / "proof.py"
    path.write_text(f"import sgaproof as sga\nS = sga.Setting()\n{source}", "utf-8")
    return {record.label: record for record in sga.check(path, symbolic=True)}


@pytest.mark.parametrize("kind", ["proved", "derived", "cited"])
def test_a_result_cannot_borrow_the_theorem_of_another(kind):
    S = sga.Setting()
    c = variable("c")
    for statement in (s.eq(0, 1), s.eq(c, c + 1), c < 1):
        value = statement.args[1]
        borrowed = sga.Result(S, statement, S.prove("1 < 2")._theorem, "", kind=kind, value=value)
        assert borrowed.status == "unknown"


def test_a_misspelt_noise_is_not_taken_for_a_constant():
    S = sga.Setting("c > 0")
    S.symbol("noise", random=True)
    with pytest.raises(sga.InputError, match="a new name, such as nosie, is a constant"):
        S.prove("E[nosie**2] == E[nosie]**2")
    with pytest.raises(sga.InputError, match="nothing is random in c"):
        S.prove("E[c**2] == E[c]**2")


def test_two_symbols_cannot_share_a_name():
    S = sga.Setting()
    S.symbol("x", random=True)
    with pytest.raises(sga.InputError, match="random scalar here"):
        S.prove(s.eq(s.E(variable("x")), variable("x")))


def test_a_variable_cannot_pass_for_the_imaginary_unit():
    formula = blocks.block_eq(blocks.j @ blocks.j, -1) & (variable("j") ** 2 >= 0)
    with pytest.raises(sga.InputError, match="named j"):
        sga.recheck(saved.dump({"both": rules.assume(formula)}))


def test_show_says_what_each_symbol_ranges_over(tmp_path):
    source = "S.integer('n')\nS.symbol('x', random=True)\nS.prove('(n*x*c)**2 >= 0', label='a')"
    record = checked(tmp_path, source)["a"]
    assert Card(record, record.result, [record]).to_dict()["symbols"] == {
        "constant scalar": ["c"],
        "constant integer": ["n"],
        "random scalar": ["x"],
    }


def test_a_clash_beneath_an_expectation_proves_nothing(tmp_path):
    source = """
from sgaproof.kernel import axioms, syntax
x = S.symbol("x", random=True)
for hypothesis in (syntax.finite(x), "x >= 1", "E[x] == 0"):
    S.assume(hypothesis)
S.prove("0 == 1", S.apply(axioms.monotone(S["1"], x, syntax.TRIVIAL)), label="absurd")
"""
    record = checked(tmp_path, source)["absurd"]
    assert not record.holds and record.status != "proved"
    assert "contradict each other" in record.failure.message


def test_an_admitted_step_shows_on_replay_with_or_without_its_note(tmp_path):
    records = checked(tmp_path, "S.prove('x > 0', S.admit('x > 1'), label='a')")
    proof = json.loads(to_json([records["a"]]))
    verdict = sga.recheck(json.dumps(proof))
    assert verdict.status == "unknown" and "admitted without proof" in repr(verdict)
    del proof["assumed"]
    assert sga.recheck(json.dumps(proof)).theorems[0].hypotheses == ("x > 1",)
