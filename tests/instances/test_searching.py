"""The search for instances: what it finds unaided, what it must not accept, and what it says."""

import re

import pytest
from instances.honest_settings import SETTINGS, SLOW, declared, for_all, is_met, sgd, some_result

import sgaproof as sga
from sgaproof import language
from sgaproof.instances.search.families import tidied
from sgaproof.instances.search.refutations import refutation
from sgaproof.instances.search.results import instance_of, why_none
from sgaproof.kernel import rules

pytestmark = pytest.mark.long

USUAL = "0 < mu <= L", "0 < gamma <= 1/L"
Z = 'S.process("z")\nS.assume("z(k) == x(k) - gamma*g(k, x(k))")'


def walk(hypothesis, variance="v"):
    return f"""
S = Setting()
x = S.process("x", REAL)
S.noise("s", sort=REAL, variance={variance!r})
S.update(x, "x(k)/2 + s(k)"), S.assume({hypothesis!r})
"""


def varies(instance, term, at):
    return len(instance.law(f"{term} - E[{term} | past]", at)) > 1


@pytest.mark.parametrize("name", [name for name in SETTINGS if name not in SLOW])
def test_an_honest_setting_needs_no_example(name):
    assert is_met(name)


def test_the_instance_is_telling_and_can_be_given_as_an_example():
    S = declared(sgd("0 <= mu <= L", "L > 0", "0 <= gamma <= 1/L"))
    instance = S.example(**instance_of(some_result(S)).values)
    assert min(instance.value(name) for name in ("mu", "gamma", "norm(x(0) - x_star)")) > 0
    assert all(varies(instance, "x(k + 1)", at) for at in range(3))


SILENCED = {
    "where the step may be 0": """
S = Setting("gamma >= 0")
S.noise("s", variance="v"), S.process("x"), S.process("z")
S.assume("z(k) == x(k) - gamma*s(k)")
""",
    "known beforehand": sgd(*USUAL, more='S.assume("known(g(k, x(k)), past)")'),
    "the next iterate known": walk("known(x(k + 1), past)"),
    "from the second step on": walk("s(k + 1)**2 <= 0"),
    "from a late step on": walk("k < 500 or x(k + 1) == x(k)/2"),
    "at the first step": walk("x(1) == x(0)/2"),
    "an almost sure bound": walk("(s(k) + 1)**2 <= 1"),
    "one sign and mean 0": walk("s(k) >= 0"),
    "a relative bound, from the optimum": walk("x(0) == 0", variance="v*x(k)**2"),
    "a second moment for a variance": walk("E[x(k + 1)**2 | past] <= x(k)**2/4"),
    "equal and independent": walk("v >= 0")
    + 'S.noise("t", sort=REAL, variance=1), S.assume("t(k) == s(k)")\n'
    + 'S.assume("independent(s(k), t(k), past)")',
    "a noise declared by hand": """
S = Setting()
S.symbol("s", (INT, REAL), random=True), S.process("x", REAL)
S.assume("E[s(k) | past] == 0, s(k) >= 0, x(k) >= 0, E[s(k)*x(k) | past] <= 1")
""",
    "in a case that leaves one index": walk("x(k + 1) == x(k)/2") + 'S = S.case("k == m, m == 7")',
    "at a point that another draw moves": """
S = Setting()
S.noise("s", variance=1), S.random_map("h", mean="y", variance="v")
S.assume(S.for_all("y", "h(k, y) == y"))
S.update(S.process("x"), "x(k) - h(k, x(k) + s(k))")
""",
    "a coin that the past knows": """
S = Setting("0 < p <= 1")
S.coin("c", "p"), S.assume("known(c(k), past)")
S.update(S.process("x"), "c(k)*x(k)")
""",
    "a later draw that repeats an earlier one": """
S = Setting()
S.draw("b", after=S.draw("a")), S.assume("b(k) == a(k)")
S.update(S.process("x"), "x(k) + a(k) + b(k)")
""",
}


@pytest.mark.parametrize("name", SILENCED)
def test_a_noise_that_is_silenced_leaves_no_instance(name):
    result = some_result(declared(SILENCED[name]))
    assert instance_of(result) is None
    assert re.search(r"the noise of \w+( or \w+)? (must vanish|vanishes)", why_none(result))


def test_the_reason_names_the_hypotheses_that_silence_a_noise():
    reason = why_none(some_result(declared(sgd(*USUAL, more=Z)))).splitlines()[0]
    assert reason.startswith("the noise of g must vanish: g(k, x(k)) is not random given the past")
    assert "z(k) is known given past" in reason and "z(k) == x(k) - gamma*g(k, x(k))" in reason
    assert "sigma" not in reason


@pytest.mark.parametrize(
    "text",
    [
        sgd(*USUAL, estimate='S.gradient_estimate("g", of=f, variance=0)', more=Z),
        sgd(*USUAL, "sigma == 0", more=Z),
        sgd(*USUAL, "sigma**2 <= a - b", "a <= b", more=Z),
        sgd(*USUAL, "omega == 0", estimate='S.compressor("g", variance="omega")'),
        sgd(*USUAL, "delta == 1", estimate='S.compressor("g", contraction="delta")'),
        sgd(*USUAL, "B == 0", more='S.draw("u", bound="B"), S.assume("dot(u(k), x(k)) <= 1")'),
        sgd(
            *USUAL,
            "rho == 1",
            estimate='S.gradient_estimate("g", of=f)',
            more=for_all("y", "E[norm(g(k, y))**2 | past] <= rho*norm(grad(f)(y))**2"),
        ),
        'S = Setting("p == 1")\nS.coin("c", "p")\nS.update(S.process("x"), "c(k)*x(k)")',
        walk("v >= 0", variance="k/(k + 1)"),
    ],
)
def test_a_noise_may_vanish_if_that_is_said_openly(text):
    assert instance_of(some_result(declared(text))) is not None


@pytest.mark.parametrize("law", ["y", "y + if(k < 100, s, 0)"])
def test_a_noiseless_example_is_passed_over(law):
    S = declared(sgd(*USUAL))
    helper = {"s": sga.one_of(-1, 1)} if "s" in law else {}
    given = S.example(mu=1, L=1, gamma="1/2", sigma=1, f="y**2/2", x_star=0, x=1, g=law, **helper)
    found = instance_of(some_result(S))
    assert found is not given and varies(found, "x(k + 1)", 1)
    noisy = S.example(**given.values | {"g": "y + s", "s": sga.one_of(-1, 1)})
    assert instance_of(some_result(S)) is noisy


def test_a_constant_that_lost_its_index_may_not_be_zero():
    S = declared(sgd("0 < mu <= L", "0 <= gamma <= 1/(k + 1)"))
    assert "write gamma(k)" in why_none(some_result(S))


def test_a_hypothesis_counts_if_symbols_link_it_to_the_result():
    S = declared(sgd(*USUAL, more=for_all("y", "norm(grad(f)(y)) <= G")))
    linked, apart = S.prove("G**2 >= 0"), S.prove("c**2 >= 0")
    assert not linked.hypotheses and instance_of(linked) is None
    assert instance_of(apart).values == {"c": 1}
    *reason, call = why_none(linked).splitlines()
    assert re.search(r"mu/2\*norm.*norm\(grad\(f\)\(\w\)\) <= G$", reason[0])
    example = eval(call[call.index("S.example") :])
    assert [h.formula for h in example.hypotheses if not h] == [linked._context[-1]]


@pytest.mark.parametrize(
    ("claim", "met"),
    [
        ("a > 3 implies (a < 4 implies a**2 > 9)", True),
        ("a > 3 implies (a < 2 implies a**2 < 0)", False),
        ("for all t: t > a implies t > 0", True),
        ("for all t: t**2 + a < 0 implies t > 0", False),
        ("(a > 1 implies a**2 > a) and (a < 1 implies a**2 < a)", True),
        ("(a > 1 implies a**2 > a) and (a < 0 implies a > 7)", False),
        ("k >= 10**9*a + 10**9 implies k > 5", True),
        ("k < 0 implies a < 0", False),
        ("c(k) == 1 implies c(k) > 0", True),
        ("c(k) == 2 implies c(k) < 0", False),
    ],
)
def test_the_conditions_of_an_implication_must_be_met(claim, met):
    S = sga.Setting("a > 0")
    S.coin("c", "1/2")
    statement = S[claim]
    result = S._record(rules.assume(statement), "for the test")
    assert (instance_of(result) is not None) == met


def test_the_results_of_a_setting_share_one_search():
    S = declared(sgd(*USUAL))
    first = instance_of(some_result(S))
    assert instance_of(S.prove("gamma*mu <= 1")) is first
    assert instance_of(some_result(S.assuming("gamma <= 3/(4*L)"))) is first
    quiet = instance_of(some_result(S.assuming("sigma == 0")))
    assert quiet.value("sigma") == 0
    assert instance_of(some_result(S)).values["sigma"] == 1


@pytest.mark.parametrize(("label", "name"), [("3.87", "mu_o"), ("3.77", "a1")])
def test_a_derived_constant_has_its_derived_value(label, name):
    result = sga.result(label)
    values = instance_of(result).values
    numbers = {x.name: values[x.name] for x in result.term.variables}
    derived = result.expr.subs({x: numbers[x.name] for x in result.expr.free_symbols})
    assert (derived - language.to_sympy(language.parse(str(values[name])))).equals(0)


@pytest.mark.parametrize(
    "claim",
    [
        "E[norm(x(k + 1) - x_star)**2 | past] <= (1 - gamma*mu)*norm(x(k) - x_star)**2",
        "E[norm(g(k, x(k)))**2 | past] <= sigma**2",
        "k*(k - 1)*(k - 2)*gamma*f(x(k)) <= k*(k - 1)*(k - 2)*gamma*f(x_star)",
    ],
)
def test_a_refutation_meets_every_hypothesis_and_breaks_the_claim(claim):
    S = declared(sgd("0 < 3*mu <= L", "0 < gamma <= 1/(50*L)", "unrelated > 7"))
    again = S.example(**refutation(S, tuple(S._scope.declared), S[claim]).instance.values)
    assert {(h.status, h.scope) for h in again.hypotheses} == {("confirmed", "always")}
    assert again.check(claim).status == "violated"


def test_a_claim_that_holds_by_a_hypothesis_is_not_refuted():
    S = declared(walk("v <= 1"))
    assert refutation(S, tuple(S._scope.declared), S["E[s(k)**2 | past] <= 1"]) is None
    assert refutation(S, tuple(S._scope.declared)[:-1], S["E[s(k)**2 | past] <= 1"]) is not None


def test_members_that_are_alike_are_shown_with_no_cases():
    names = {"i": sga.Setting().members("i")}
    assert tidied("if(i == 1, 1, 1)*y", names) == "y"
    assert "i == 1" in tidied("if(i == 1, 2, 1)*y", names)
