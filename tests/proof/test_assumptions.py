"""What `Assumption` does for a subclass, and what a faulty subclass cannot do."""

from dataclasses import dataclass

import pytest

import sgaproof as sga
from sgaproof.theories.functions import Convex, Smooth

SHORTER = "norm(T(a) - T(b))**2 <= norm(a - b)**2"
HALF = "norm(T(a) - T(b))**2 <= norm(a - b)**2/2"


class Nonexpansive(sga.Assumption):
    def __init__(self, T):
        self.T = T

    def hypotheses(self, S):
        yield S.for_all("x y", f"norm({self.T}(x) - {self.T}(y))**2 <= norm(x - y)**2")


def setting(**members):
    """A setting with a subclass of `Nonexpansive` in force."""
    S = sga.Setting()
    S.vector_field("T"), S.vector("a"), S.vector("b")
    S.assume(type("Mine", (Nonexpansive,), members)("T"))
    return S


def test_hypotheses_alone_are_enough():
    S = setting()
    step = S.prove(SHORTER)
    [assumption] = step.assumptions
    assert step.status == "proved" and assumption.subject is S.T
    assert Nonexpansive.find(S, S.T) is assumption and Convex.find(S, S.T) is None
    assert S.prove("norm(a)**2 >= 0").assumptions == []


def test_a_result_prints_the_formulas_whatever_the_sentence_says():
    step = setting(sentence="{T} is any map").prove(SHORTER)
    assert "norm(T(x) - T(y))**2 <= norm(x - y)**2" in step.text()
    assert "any map" not in step.text()


def test_an_assumption_stays_in_its_branch_and_can_serve_in_two():
    S = sga.Setting()
    given, _, _ = Nonexpansive(S.vector_field("T")), S.vector("a"), S.vector("b")
    for branch in S.branch(), S.branch():
        law = branch.assume(given)
        assert law("a", "b").statement is branch.prove(SHORTER).statement
    assert Nonexpansive.find(S, S.T) is None
    with pytest.raises(sga.ProofError, match="this is false"):
        S.prove(SHORTER)


def test_an_assumption_may_consist_of_others_and_be_frozen():
    @dataclass(frozen=True)
    class WellConditioned(sga.Assumption):
        f: sga.Term

        def hypotheses(self, S):
            return [Smooth(self.f, 2), Convex(self.f, 1)]

    S = sga.Setting()
    f, a = S.cost("f"), S.vector("a")
    assert S.assume(WellConditioned(f), "class").status == "assumption"
    step = S.cocoercivity(f, a, 2 * a)
    assert step.status == "proved"
    assert [*map(type, step.assumptions)] == [Smooth, Convex, WellConditioned]


def test_an_offer_may_be_proved_by_a_step_that_needs_the_hypotheses():
    def between(self, S, x, y):
        yield S.prove(sga.dot(self.T(x) - self.T(y), x - y) <= sga.norm(x - y) ** 2)

    S = setting(between=between)
    assert S.prove("dot(T(a) - T(b), a - b) <= 2*norm(a - b)**2").status == "proved"


def test_a_false_offer_is_a_fault_of_the_class_and_refutes_nothing():
    S = setting(between=lambda self, S, x, y: [S.prove(HALF)])
    with pytest.raises(sga.InputError, match=r"(?s)in Mine.inequalities: .*this is false"):
        S.prove(SHORTER)


def test_an_admitted_offer_gives_no_proof():
    S = setting(between=lambda self, S, x, y: [S.admit(HALF)])
    assert S.prove(HALF).status == "assumed"


def test_an_offer_from_other_hypotheses_gives_no_proof():
    S = setting(between=lambda self, S, x, y: [S.branch().assume(HALF).proof])
    assert S.prove(HALF).status == "assumed"


def test_an_offer_that_assumes_is_refused_and_leaves_nothing_in_force():
    S = setting(between=lambda self, S, x, y: [S.assume(HALF)])
    before = repr(S)
    for _ in range(2):
        with pytest.raises(sga.InputError, match="only `hypotheses` may assume"):
            S.prove(HALF)
    assert repr(S) == before


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"hypotheses": lambda self, S: None}, "Mine.hypotheses: nothing is assumed"),
        ({"hypotheses": lambda self, S: ["norm(a)"]}, "Mine.hypotheses: a hypothesis is a formula"),
        ({"hypotheses": lambda self, S: [True]}, "Mine.hypotheses: expected a formula"),
        ({"sentence": "{F} is good"}, "Mine.sentence: there is no attribute {F}"),
        ({"sentence": "{T is good"}, "Mine.sentence: expected text"),
        ({"consequences": lambda self, S: [HALF]}, "Mine.consequences: .* is not proved"),
        ({"between": lambda self, S, x, y: [HALF]}, "Mine.inequalities: .* is not proved"),
        ({"between": lambda self, S, x, y: [3]}, "Mine.inequalities: expected a result"),
        ({"samples": lambda self, S: {"T": ["y +* 3"]}}, "the sample .* cannot be read"),
        ({"samples": lambda self, S: ["y"]}, "Mine.samples: expected a list of values"),
        ({"samples": lambda self, S: {"T": "y"}}, "Mine.samples: expected a list of values for T"),
        ({"samples": lambda self, S: {"U": ["y"]}}, "Mine.samples: the setting has no symbol U"),
    ],
)
def test_a_faulty_member_is_named(members, message):
    with pytest.raises(sga.InputError, match=message):
        assert setting(**members).prove(SHORTER).status


def test_an_assumption_that_fails_leaves_nothing_in_force():
    class Broken(Nonexpansive):
        sentence = "{missing}"

    S = sga.Setting()
    T, before = S.vector_field("T"), repr(S)
    with pytest.raises(sga.InputError):
        S.assume(Broken(T))
    assert repr(S) == before


def test_a_class_in_place_of_its_object_is_refused():
    with pytest.raises(sga.InputError, match=r"Nonexpansive\(\.\.\.\)"):
        sga.Setting().assume(Nonexpansive)


def test_a_sample_outside_the_class_refutes_nothing():
    S = setting(samples=lambda self, S: {self.T: ["3*y"]})
    step = S.prove(SHORTER)
    assert step.status == "proved" and step.instance.values["T"] != "3*y"
    with pytest.raises(sga.ProofError) as failure:
        S.prove(HALF)
    assert failure.value.refutation.instance.values["T"] != "3*y"


def test_its_samples_give_an_instance_that_the_general_families_lack():
    class Cubic(sga.Assumption):
        def __init__(self, T, families):
            self.T, self.families = T, families

        def hypotheses(self, S):
            yield S.for_all("x", "norm(x)**4 <= dot(T(x), x)")

        def samples(self, S):
            return {self.T: self.families}

    def status(*families):
        S = sga.Setting()
        S.assume(Cubic(S.vector_field("T"), families))
        return S.prove(0 <= sga.dot(S.T(S.vector("a")), S.a)).status

    assert status("$a*norm(y)**2*y") == "proved"
    assert status() == "unknown"


def test_a_class_chooses_its_own_points_and_its_solution_is_among_them():
    class Towards(sga.Assumption):
        def __init__(self, T, solution):
            self.T, self.solution = T, solution

        def hypotheses(self, S):
            yield S.assume(S.for_all("x y", "dot(T(x), x - y) >= -norm(y - z)**2"), automatic=False)

        def inequalities(self, S, points):
            assert points.solutions == [S.z] and points.iterates == [S.a]
            yield self.at(S, *points.iterates, *points.solutions)

    S = sga.Setting()
    S.vector_field("T"), S.vector("a"), S.vector("z")
    S.assume(Towards("T", "z"))
    assert S.prove("dot(T(a), a - z) >= 0").assumptions[0].solution is S.z


def test_a_law_on_a_gradient_brings_in_the_laws_on_the_value():
    class StarConvex(sga.Assumption):
        def hypotheses(self, S):
            yield S.for_all("x", "f(z) >= f(x) + dot(grad(f)(x), z - x)")

    S = sga.Setting("mu > 0")
    S.cost("f"), S.vector("z"), S.vector("a")
    S.assume(StarConvex())
    S.assume(S.for_all("x", "f(x) - f(z) >= mu/2*norm(x - z)**2"))
    assert S.prove("dot(grad(f)(a), a - z) >= mu/2*norm(a - z)**2").status == "proved"
    with pytest.raises(sga.ProofError):
        S.prove("dot(grad(f)(a), a - z) >= mu*norm(a - z)**2")


def test_a_draw_may_return_one_formula_as_its_law():
    class Positive(sga.Draw):
        def law(self, S):
            return self.value > 0

    S = sga.Setting()
    S.assume(Positive(S.symbol("u", (sga.INT, sga.REAL), random=True)))
    assert S.prove("u(k) >= 0").status == "proved"


def test_a_draw_that_keeps_its_symbol_to_itself_is_told_what_to_call():
    class Forgetful(sga.Draw):
        def __init__(self, u):
            self.u = u

    S = sga.Setting()
    with pytest.raises(sga.InputError, match=r"Forgetful.hypotheses: .* call `super"):
        S.assume(Forgetful(S.symbol("u", (sga.INT, sga.REAL), random=True)))
