"""The proofs in derivations/ reach their theorems, and their wrong variants are rejected."""

import ast
import re
from pathlib import Path

import numpy as np
import pytest
from derivation_files import DERIVATIONS, cases, run, source

import sgaproof as sga
from sgaproof.kernel import saved
from sgaproof.kernel.normal import same

ROOT = Path(__file__).parents[2]

ROW = r"(?m)^\| \[(\w+)\].* \| (?:`(.*)`)? \|$"
INDEX = dict(re.findall(ROW, (ROOT / "docs" / "theorems.md").read_text("utf-8")))

# The file, a piece of it, what replaces that piece, and a piece of the step that must fail.
WRONG = [
    ("switching_sgd", "if_else(k < m,", "if_else(k < 0,", "small-steps"),
    ("switching_sgd", "exp(-2)*r(0) +", "exp(-3)*r(0) +", "switch"),
    ("loopless_svrg", "max(1 - eta*mu, 1 - p/2)*", "(1 - eta*mu)*", "at_most"),
    ("loopless_svrg", "1/(6*L)", "1/(2*L)", "one-step"),
    ("minibatch_sgd", "delta**2 + beta**2/B", "(delta**2 + beta**2)/B", "recursion"),
    ("heavy_ball", "(1 - gamma*mu)*V(k)", "(1 - eta*mu)*V(k)", "one-step"),
    ("nonconvex_sgd", '"A <= 2*Delta', '"E(G(N - 1)) <= 2*Delta', "theorem"),
    ("nonconvex_sgd", 'S.assume("N >= 1")', "", "telescope"),
    ("td0", "S.same_law(phi, psi)", "lambda *_, label: []", "drift"),
    ("leaky_lms", "== 8*c*norm(b)**2 + 4*", "== 4*", "noise"),
    ("leaky_lms", "independent(v(i), u(i), past), ", "", "unbiased"),
    ("weighted_energy", "Tr(P R))", "2*Tr(P R))", "energy"),
    ("extragradient", "1/(3*L)", "1/L", "extragradient-step"),
    ("extragradient", ", after=g", "", "second-sample"),
    ("extragradient", "3*gamma**2*sigma**2", "gamma**2*sigma**2", "one-step"),
    ("diana", "alpha <= 1/(1 + omega)", "alpha <= 1", "memory"),
    ("diana", "(1 + 6*omega)*gamma**2*sigma**2", "gamma**2*sigma**2", "one-step"),
    ("compressed_sgd", ", after=g", "", "before_Q"),
    ("compressed_sgd", "(1 + omega)*gamma**2*sigma**2", "gamma**2*sigma**2", "at_most"),
    ("error_feedback", "(1 - delta/2)*G(k)", "(1 - delta)*G(k)", "at_most"),
    ("page", "(1 - p)*(G(k)", "(1 - p)**2*(G(k)", "at_most"),
    ("projected_averaged", "convex=True, ", "", "convexity"),
    ("projected_averaged", "gamma*G**2/2", "gamma*G**2/3", "theorem"),
]


@pytest.mark.parametrize("name", cases())
def test_every_result_is_proved_and_replays(name):
    results = run(name)["S"].results.values()
    assert {r.status for r in results} <= {"proved", "definition", "assumption"}
    proved = {r.label: r.proof for r in results if r.status == "proved"}
    replayed, _ = saved.load(saved.dump(proved))
    assert proved and all(replayed[label].statement is t.statement for label, t in proved.items())


def test_the_index_lists_every_derivation():
    assert INDEX.keys() == {path.stem for path in DERIVATIONS.rglob("*.py")}


@pytest.mark.parametrize("name", cases(filter(INDEX.get, INDEX)))
def test_the_theorem_is_the_one_in_the_index(name):
    theorem = run(name)["S"].results["theorem"]
    assert same(theorem.statement, theorem.setting.branch()[INDEX[name]])


@pytest.mark.long
def test_the_mean_of_leaky_lms_tends_to_the_bias():
    S = run("leaky_lms")["S"]
    mean = S.results["mean"]
    assert mean.statement.op == "tends_to" and mean.rhs is S.b
    assert same(mean.lhs(S.index), S["E(w_o - w(i))"])


@pytest.mark.parametrize(("name", "right", "wrong", "step"), WRONG)
@pytest.mark.long
def test_a_wrong_variant_fails_at_its_step(name, right, wrong, step):
    assert source(name).count(right) == 1
    text, names, failed = source(name).replace(right, wrong), {}, ""
    for statement in ast.parse(text).body:
        try:
            exec(compile(ast.Module([statement], []), name, "exec"), names)
        except (sga.ProofError, sga.InputError):
            failed = ast.get_source_segment(text, statement)
            break
    assert step in failed


@pytest.mark.parametrize("name", cases())
def test_a_proof_is_short_and_uses_documented_names(name):
    tree = ast.parse(source(name))
    manual = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/reference/*.md"))
    nodes = list(ast.walk(tree))
    assert sum(isinstance(node, ast.stmt) for node in nodes) <= 40
    imports = [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]
    assert imports == ["import sgaproof as sga"]
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    assert used - run(name)["S"]._names.keys() <= set(re.findall(r"\w+", manual))


@pytest.mark.long
@pytest.mark.parametrize("name", [*filter(INDEX.get, INDEX)])
def test_the_example_is_confirmed_and_can_be_simulated(name):
    theorem = run(name)["S"].results["theorem"]
    example = theorem.setting._book.examples[-1]
    assert example.check(theorem).status == "confirmed"
    curve = sga.simulate(example, runs=64, steps=6).m2
    assert curve.shape == (6,) and np.isfinite(curve).all() and curve.any()
