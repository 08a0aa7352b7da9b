import json
import random
import re
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from search.oracle import refutes

import sgaproof as sga
from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.certificate import Certificate
from sgaproof.search import budget
from sgaproof.search.claims.proof import Proof
from sgaproof.search.claims.statement import Statement
from sgaproof.search.decide import schedule
from sgaproof.search.decide.decision import decide
from sgaproof.search.decide.prover import rechecked

CLAIMS = Path(__file__).parents[2] / "benchmarks" / "claims"
STEPS = [json.loads(line) for line in (CLAIMS / "steps.jsonl").read_text("utf-8").splitlines()]
RATE = "1 - 2*nu*mu + (delta**2 + beta**2)*mu**2 < 1"
SMALL_STEP = ["0 < nu <= delta", "0 < mu < 2*nu/(delta**2 + beta**2)"]


def refuted(claim, given=(), vectors=()):
    verdict = sga.prove(claim, given, vectors, timeout=30)
    assert (verdict.status, verdict.basis, bool(verdict)) == ("refuted", None, False)
    assert verdict.certificate is None
    assert refutes(verdict.counterexample, {"claim": claim, "given": given})
    return verdict.counterexample


def test_a_proof_has_a_certificate_an_instance_and_names_what_it_did_not_use():
    verdict = sga.prove(RATE, [*SMALL_STEP, "tau > 3"])
    assert (verdict.status, verdict.basis, bool(verdict)) == ("proved", "certificate", True)
    assert verdict.counterexample is None
    assert list(map(str, verdict.unused)) == ["tau > 3"]
    at = {x.name: value for x, value in verdict.instance.items()}
    assert 0 < at["nu"] <= at["delta"] and at["tau"] > 3
    assert 0 < at["mu"] < 2 * at["nu"] / (at["delta"] ** 2 + at["beta"] ** 2)
    assert f"claim   {RATE}" in repr(verdict) and "not used: tau > 3" in repr(verdict)
    assert r"\frac{2 \nu}" in verdict._repr_markdown_()


def test_a_hypothesis_that_only_makes_the_claim_defined_is_used():
    assert sga.prove("(1/x)**2 >= 0", ["x > 0"]).unused == ()


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (RATE, SMALL_STEP),
        ("2*x*y <= t*x**2 + y**2/t", ["t > 0"]),
        ("0 <= (1 - mu*L)**2 < 1", ["L > 0", "0 < mu < 2/L"]),
        ("max(x, y) <= x + y", ["x >= 0", "y >= 0"]),
        ("x <= 1", ["x**2 + y**2 == 1"]),
    ],
)
def test_each_printed_identity_is_one(claim, given):
    certificate = sga.prove(claim, given).certificate
    text = re.sub(r"\n\s+([-+=] )", r" \1", str(certificate))
    identities = re.findall(r"(?:^|since |zero: )([^,:\n]*(?:\(.*\))?[^,:\n]*) = (.+)$", text, re.M)
    names = {name: sympy.Symbol(name) for name in re.findall(r"[A-Za-z]+", text)}
    names["max"] = sympy.Function("max")
    assert len(identities) == text.count(" = ") > 0
    for left, right in identities:
        gap = sympy.sympify(f"({left.split('since ')[-1]}) - ({right})", locals=names)
        assert sympy.cancel(gap) == 0
    assert certificate.latex().startswith(r"\begin{align*}")


def test_the_callers_kernel_checks_what_the_worker_sends():
    false = Statement.read("x >= 0")
    forged = sga.Verdict("proved", "certificate", false, Proof(false, Certificate()))
    with pytest.raises(Rejected):
        rechecked(forged, false)
    with pytest.raises(Rejected):
        rechecked(sga.prove("x**2 >= 0"), false)


def test_a_search_that_offers_bad_certificates_proves_nothing(monkeypatch):
    monkeypatch.setattr(schedule, "find_certificate", lambda *_: Certificate())
    statement = Statement.read("exp(x) + exp(-x) >= 2 + x**2 + x**4/12")
    with budget.limit(500_000):
        assert {verdict.status for verdict in decide(statement)} == {"unknown"}


def test_a_counterexample_shows_both_sides():
    verdict = sga.prove("(a + b)**2 <= a**2 + b**2")
    assert verdict.counterexample == {"a": 1, "b": 1}
    assert [(left, right) for _, left, right in verdict.sides] == [(4, 2)]
    assert "(a + b)**2 = 4" in repr(verdict)
    assert verdict.to_dict()["counterexample"] == {"a": "1", "b": "1"}


def test_a_claim_that_fails_only_on_a_boundary_or_a_thin_region():
    assert refuted("(7*x - 3)**2 + (y - 11*x)**2 > 0") == {
        "x": Fraction(3, 7),
        "y": Fraction(33, 7),
    }
    refuted("(x - 17.3)**2 + (x*y - 5)**2 >= 1e-12")
    refuted("(1 - mu*L)**2 <= 1", ["L > 0", "0 < mu <= 2.000001/L"])
    refuted("x*y <= 1e12", ["0 < x < 1e-9", "y > 0"])


@pytest.mark.parametrize(
    ("claim", "given", "dimension"),
    [
        ("norm(a + b + c) <= 2*norm(a) + norm(b)", [], 1),
        ("dot(a, b)**2 + dot(a, c)**2 >= norm(a)**2*norm(b)**2", [], 2),
        ("norm(a)*norm(b)*norm(c) == 0", ["dot(a, b) == 0", "dot(a, c) == 0", "dot(b, c) == 0"], 3),
    ],
)
def test_vectors_get_coordinates_in_the_least_dimension(claim, given, dimension):
    assert {len(v) for v in refuted(claim, given, "a, b, c").values()} == {dimension}


def test_irrational_counterexamples_are_exact():
    assert refuted("x < 0", ["x**2 == 2"]) == {"x": sympy.sqrt(2)}
    root = refuted("x < 1", ["x**5 - x - 1 == 0"])["x"]
    assert sympy.minimal_polynomial(root, "t") == sympy.sympify("t**5 - t - 1")
    saved = sga.prove("x < 1", ["x**5 - x - 1 == 0"]).to_dict()["counterexample"]["x"]
    assert sympy.sympify(saved) == root


def test_roots_are_compared_exactly():
    assert refuted("sqrt(2) + sqrt(3) < sqrt(5 + 2*sqrt(6))") == {}
    assert sga.prove("sqrt(2) + sqrt(3) == sqrt(5 + 2*sqrt(6))")
    assert sga.prove("sqrt(1e40 + 1) > 1e20")


@pytest.mark.parametrize(
    ("claim", "given", "truth"),
    [
        ("1 - x <= exp(-x)", [], True),
        ("1 - x < exp(-x)", [], False),
        ("log(1 + x) <= x", ["x > -1"], True),
        ("log(x) >= 0", ["x > 0"], False),
        ("exp(x) <= 1 + x + x**2", [], False),
        ("exp(x) <= 1 + x + x**2", ["x <= 1"], True),
        ("exp(x)*exp(y) == exp(x + y)", [], True),
        ("exp(log(x)) >= x", ["x > 0"], True),
        ("ceil(x) < x + 1", [], True),
        ("ceil(x) <= x + 1/2", [], False),
        ("ceil(x) >= 1", ["x > 0"], True),
        ("r**k <= 1", ["0 < r < 1"], False),
        ("r**k <= 1", ["0 < r < 1", "k >= 0"], True),
        ("r**k*r**k == r**(2*k)", ["r > 0"], True),
    ],
)
def test_exp_log_ceil_and_powers_never_give_a_wrong_verdict(claim, given, truth):
    verdict = sga.prove(claim, given, timeout=0.7 if truth else 30)
    assert verdict.status in (("proved", "unknown") if truth else ("refuted",))


def test_what_only_z3_shows_says_so():
    verdict = sga.prove("ceil(x) >= 1", "x > 0")
    assert (verdict.status, verdict.basis, verdict.certificate) == ("proved", "z3", None)
    assert "no certificate" in repr(verdict)


def test_unknown_says_what_was_tried_and_what_might_help():
    verdict = sga.prove("exp(x) + exp(-x) >= 2 + x**2 + x**4/12", timeout=2)
    assert (verdict.status, verdict.basis, bool(verdict)) == ("unknown", None, False)
    assert "small numbers at random" in verdict.tried
    assert "name each exp" in repr(verdict)


@pytest.mark.parametrize("record", STEPS[::4], ids=lambda record: record["id"])
def test_verdicts_are_right_whatever_the_names_and_the_order(record):
    shuffle = random.Random(record["id"]).shuffle
    texts = [record["claim"], *record["given"]]
    names = sorted(set(re.findall(r"\b[A-Za-z]\w*\b(?!\()", " ".join(texts))))
    others = [f"q{k}" for k in range(len(names))]
    shuffle(others)
    new = dict(zip(names, others, strict=True))
    claim, *given = (re.sub(r"\b[A-Za-z]\w*", lambda m: new.get(m[0], m[0]), t) for t in texts)
    shuffle(given)
    first = sga.prove(record["claim"], record["given"], record["vectors"], timeout=15)
    second = sga.prove(claim, given, [new[v] for v in record["vectors"]], timeout=15)
    assert first.status == second.status == ("proved" if record["truth"] else "refuted")
    assert record["truth"] or refutes(first.counterexample, record)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), "5", None, True])
def test_a_bad_timeout_is_named(timeout):
    with pytest.raises(InputError, match="timeout"):
        sga.prove("x > 0", timeout=timeout)
