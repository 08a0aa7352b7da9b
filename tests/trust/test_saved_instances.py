"""A saved theorem passes only with an instance, and nothing about that is taken on trust."""

import json

import pytest
from derivation_files import FILES
from trust.damaged_files import SAVED

import sgaproof as sga
from sgaproof import INT, REAL
from sgaproof.instances.deciding import Evidence
from sgaproof.instances.model.meanings import Draw, Meaning, Model, Recursion
from sgaproof.instances.saved import witnesses as saved
from sgaproof.kernel import rules
from sgaproof.kernel.saved import dump
from sgaproof.kernel.syntax import all_of, eq, implies
from sgaproof.kernel.terms import as_term, bind, variable
from sgaproof.report import saving

k, c, n = variable("k", INT), variable("c"), variable("n", INT)
u = variable("u", (INT, REAL))
s, x = (variable(name, (INT, REAL), random=True) for name in "sx")
ZERO, ONE = as_term(0), as_term(1)
SIGN = Meaning((k,), Draw((k,), (as_term(-1), ONE), (ONE, ONE)))


def kept(name):
    return json.loads((SAVED / f"{name}.json").read_text("utf-8"))


def recheck(proof):
    return sga.recheck(json.dumps(proof))


def every(formula):
    return bind("forall", k, implies(k >= 0, formula))


def with_model(hypotheses, meanings, recursions, at=0):
    """A file that offers a model for some hypotheses."""
    theorem = rules.restate(all_of(hypotheses), *map(rules.assume, hypotheses))
    witness = saved.Witness(Model(k, 0, 1, meanings, recursions), at)
    return json.loads(dump({"it": theorem}, **saved.write({"it": witness}, Evidence())))


def test_a_model_of_the_hypotheses_passes():
    hypotheses = [c > 0, k >= 5, every(eq(x(k + 1), x(k) + s(k))), every(eq(s(k) ** 2, c))]
    meanings = {c: Meaning((), ONE), s: SIGN, x: Meaning((k,), ZERO)}
    verdict = recheck(with_model(hypotheses, meanings, {x: Recursion(1, x(k) + s(k))}, at=7))
    assert verdict.to_dict()["theorems"][0]["instance"] == (
        "c = 1; s(k) = one of {-1, 1}; x(k) = 0 for k <= 0; at k = 7"
    )
    assert verdict


@pytest.mark.parametrize(
    ("hypotheses", "meanings", "recursions"),
    [
        ([c > 0], {c: Meaning((), ZERO)}, {}),
        ([c > 0], {}, {}),
        ([k >= 5], {}, {}),
        ([eq(c, c + 1)], {c: Meaning((), c + 1)}, {}),
        ([eq(2 * n, 1)], {n: Meaning((), ONE / 2)}, {}),
        ([eq(c, 1 / ZERO)], {c: Meaning((), 1 / ZERO)}, {}),
        ([every(eq(c, k))], {c: Meaning((), k)}, {}),
        ([every(eq(c, k))], {c: Meaning((), variable("_any", INT))}, {}),
        ([every(eq(u(k), s(k)))], {u: Meaning((k,), s(k)), s: SIGN}, {}),
        ([every(eq(u(k) ** 2, 1))], {u: SIGN}, {}),
        ([every(u(k) < 50)], {u: Meaning((k,), k)}, {}),
        (
            [every(eq(u(k + 1), u(k + 1) + 1))],
            {u: Meaning((k,), ZERO)},
            {u: Recursion(1, u(k + 1) + 1)},
        ),
        (
            [every(eq(x(k + 1), s(k + 1))), every(eq(sga.E(x(k), sga.Setting().past), x(k)))],
            {x: Meaning((k,), ZERO), s: SIGN},
            {x: Recursion(1, s(k + 1))},
        ),
    ],
)
def test_what_is_no_model_of_the_hypotheses_is_refused(hypotheses, meanings, recursions):
    with pytest.raises(sga.InputError, match=r"instance|defined by itself|cannot depend"):
        recheck(with_model(hypotheses, meanings, recursions))


def test_an_instance_meets_the_conditions_of_an_implication():
    theorem = rules.discharge(rules.assume(c < 0), c < 0)
    for value, passes in (-1, True), (1, False):
        witness = saved.Witness(Model(k, 0, 1, {c: Meaning((), as_term(value))}), 0)
        assert (not saved.unmet({"it": theorem}, {"it": witness})) is passes
    assert sga.recheck(dump({"it": theorem})).status == "unknown"


def test_each_certificate_is_checked():
    proof = kept("evidence-2")
    assert recheck(proof) and len(proof["certificates"]) > 1
    formulas, certificates = zip(*proof["certificates"], strict=True)
    for altered in [], [*zip(formulas, [*certificates[1:], certificates[0]], strict=True)]:
        with pytest.raises(sga.InputError):
            recheck(proof | {"certificates": altered})


@pytest.mark.parametrize("edit", [{"met_by": {}}, {"doubts": {"step": "its noise vanishes"}}])
def test_a_theorem_with_no_instance_or_with_a_doubt_does_not_pass(edit):
    verdict = recheck(kept("proof-2") | edit)
    assert verdict.status == "unknown" and verdict.theorems[0].doubt in verdict.message
    assert verdict.theorems[0].doubt


def test_the_doubt_of_a_result_is_saved_with_it(tmp_path):
    (path := tmp_path / "paper.py").write_text(
        "import sgaproof as sga\n"
        "S = sga.Setting()\n"
        "S.noise('s', moments={2: 'sigma**2'}, sort=sga.REAL)\n"
        "S.prove('a**2 >= 0', label='fine')\n"
        "S.assume('s(k) == c')\n"
        "S.prove('s(k)**2 == c**2', label='still')\n"
    )
    report = sga.check(path, symbolic=True)
    verdict = sga.recheck(saving.to_json(report))
    doubt = " ".join(report["still"].result.doubt.split())
    assert verdict.status == "unknown" and doubt
    assert {shown.name: shown.doubt for shown in verdict.theorems} == {"fine": "", "still": doubt}


def test_equal_instances_are_saved_once_and_format_1_finds_its_own():
    proof = json.loads(saving.to_json(sga.check(FILES["minibatch_sgd"], symbolic=True)))
    assert len(proof["instances"]) < len(proof["met_by"]) == len(proof["theorems"])
    assert recheck(proof)
    earlier = {key: proof[key] for key in ("format", "statements", "theorems", "terms", "steps")}
    assert recheck(earlier | {"version": 1})
    assert recheck(earlier | {"version": 2}).status == "unknown"
