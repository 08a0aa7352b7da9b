"""Each proof holds on its example, and its wrong variant fails on an instance, at exact figures."""

from fractions import Fraction as F
from functools import cache

import pytest
from derivation_files import source

import sgaproof as sga
from sgaproof.instances.instance import Instance
from sgaproof.instances.search.results import instance_of

pytestmark = pytest.mark.long

PROOFS = [
    *("switching_sgd", "loopless_svrg", "minibatch_sgd", "heavy_ball"),
    *("nonconvex_sgd", "td0", "leaky_lms", "extragradient", "diana"),
]


def setting(text):
    exec(text, names := {})
    return names["S"]


@cache
def example(name):
    [found] = setting(source(name))._book.examples
    return found


def altered(name, before, after, until):
    """The declarations of a proof, up to its first step, with one piece changed."""
    declarations = source(name).partition(until)[0]
    assert before in declarations
    return setting(declarations.replace(before, after))


def figures(finding):
    return finding.status, finding.left, finding.right


def assert_meets_its_hypotheses(instance):
    assert {(found.status, found.scope) for found in instance.hypotheses} == {
        ("confirmed", "always")
    }


@pytest.mark.parametrize("name", PROOFS)
def test_the_example_meets_every_hypothesis_and_confirms_every_result(name):
    assert_meets_its_hypotheses(example(name))
    findings = example(name).but(steps=4 if name == "switching_sgd" else 2).results
    assert "theorem" in findings
    assert {found.status for found in findings.values()} == {"confirmed"}


@pytest.mark.parametrize("name", PROOFS)
def test_the_search_finds_an_instance_without_the_example(name, monkeypatch):
    given = example(name)
    monkeypatch.setattr(given.setting._book, "examples", [])
    for result in given._argued:
        assert instance_of(result) not in (None, given)


@pytest.mark.parametrize(
    ("name", "claim", "at", "left", "right"),
    [
        ("switching_sgd", "r(k) <= 8*sigma**2/(mu**2*k)", 6, F(2, 9), F(8, 6)),
        ("loopless_svrg", "one-step", 0, F(181, 4), F(95, 2)),
        ("minibatch_sgd", "recursion", 0, F(1, 2), F(1, 2)),
        ("heavy_ball", "one-step", 0, F(5, 4), F(25, 16)),
        ("nonconvex_sgd", "theorem", 0, F(1, 4), F(43, 48)),
        ("td0", "recursion", 0, F(62933, 65536), F(1009, 1024)),
        ("leaky_lms", "theorem", 0, 1 + F(1, 11), 1 + F(1, 4)),
    ],
)
def test_confirmed_figures(name, claim, at, left, right):
    instance = example(name)
    found = instance.check(instance.setting.results.get(claim, claim), at)
    assert figures(found) == ("confirmed", left, right)


def test_leaky_lms_from_its_biased_point():
    instance = example("leaky_lms")
    assert [instance.value(f"{name}**2") for name in ("beta", "sigma_s")] == [2, 2]
    found = instance.check(instance.setting.results["recursion"], at=0)
    assert figures(found) == ("confirmed", F(1, 16), F(1, 8))
    assert instance.limit("E(norm(e(i))**2)") == F(1, 11)


@pytest.mark.parametrize(
    ("name", "claim", "left", "right"),
    [
        ("loopless_svrg", "E[Phi(k + 1) | past] <= (1 - eta*mu)*Phi(k)", F(181, 4), F(400, 9)),
        (
            "minibatch_sgd",
            "E(norm(e(i))**2) <= (1 - 2*nu*mu + (delta**2 + beta**2)/B*mu**2)*E(norm(e(i - 1))**2)"
            " + mu**2*sigma_s**2/B",
            F(1, 2),
            F(3, 8),
        ),
        (
            "heavy_ball",
            "E[V(k + 1) | past] <= (1 - eta*mu)*V(k) + eta**2*sigma**2",
            F(5, 4),
            F(9, 8),
        ),
    ],
)
def test_a_wrong_rate_is_refuted(name, claim, left, right):
    assert figures(example(name).check(claim)) == ("violated", left, right)


def test_the_last_iterate_of_nonconvex_sgd_need_not_be_good():
    instance = example("nonconvex_sgd").but(s=0, sigma=0)
    found = instance.check("E(G(N - 1)) <= 2*Delta/(gamma*N) + L*gamma*sigma**2")
    assert figures(found) == ("violated", 1, F(31, 48))


def test_a_step_that_decays_from_the_start_is_refuted():
    S = altered("switching_sgd", "if_else(k < m,", "if_else(k < 0,", "\nmoment =")
    instance = S.example(mu=1, L=4, f="y**2/2", x_star=0, g="a*y", a=sga.one_of(0, 0, 0, 4), x=1)
    assert_meets_its_hypotheses(instance)
    found = instance.check("r(k) <= 8*sigma**2/(mu**2*k) + exp(-2)*m**2*r(0)/k**2", at=16)
    steps = [F(2 * k + 1, (k + 1) ** 2) for k in range(16)]
    expected = 1
    for step in steps:
        expected *= F(3, 4) + (1 - 4 * step) ** 2 / 4
    assert (found.status, found.left) == ("violated", expected)
    assert expected > F(1, 4) > found.right.high


def test_td0_diverges_without_the_same_law():
    values = {"omega": "5/8", "gamma": "9/10", "alpha": "1/80", "sigma": 0, "theta_star": 0}
    values |= {"phi": sga.one_of("1/2", 1), "psi": 1, "R": 0, "theta": 1}
    S = altered("td0", "S.same_law(phi, psi)", "None", "S.remember")
    found = S.example(**values).check("E(norm(e(k + 1))**2) <= (1 - alpha*kappa)*E(norm(e(k))**2)")
    assert figures(found)[:2] == ("violated", F(256321, 256000))

    proved = example("td0").setting
    found = Instance(proved, values).check(proved.results["recursion"])
    assert found.status == "not_applicable"
    assert "phi(k)" in found.reason and "psi(k)" in found.reason


def test_leaky_lms_has_more_noise_than_plain_lms():
    S = altered("leaky_lms", "== 8*c*norm(b)**2 + 4*", "== 4*", "\ngradient =")
    instance = S.example(**example("leaky_lms").values)
    found = instance.check(
        "E(norm(e(i))**2) <= (1 - 2*mu*nu + mu**2*(beta**2 + delta**2))*E(norm(e(i - 1))**2)"
        " + mu**2*sigma_s**2"
    )
    assert figures(found) == ("violated", F(1, 16), 0)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("heavy_ball", "(1 - gamma*mu)*V(k)", "(1 - eta*mu)*V(k)"),
        ("loopless_svrg", "max(1 - eta*mu, 1 - p/2)*", "(1 - eta*mu)*"),
        ("minibatch_sgd", "delta**2 + beta**2/B", "(delta**2 + beta**2)/B"),
        ("leaky_lms", "== 8*c*norm(b)**2 + 4*", "== 4*"),
    ],
)
def test_a_wrong_step_comes_with_an_instance_that_refutes_it(name, before, after):
    with pytest.raises(sga.ProofError) as failure:
        setting(source(name).replace(before, after))
    instance, finding = failure.value.refutation
    assert_meets_its_hypotheses(instance)
    assert finding.status == "violated"
    assert f"every hypothesis holds at {instance}" in str(failure.value)
