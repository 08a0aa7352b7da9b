"""A class in one file, or in a user's own, is picked up by every part of the program."""

import inspect
from dataclasses import dataclass

import pytest

import sgaproof as sga
from sgaproof.report.latex import document
from sgaproof.report.proof_files import read
from sgaproof.strategies import property_test
from sgaproof.theories.operators import finite_moments


@dataclass
class Contraction(sga.Assumption):
    T: sga.Term
    q: str
    sentence = "{T} is a contraction with modulus {q}"

    def hypotheses(self, S):
        T, q = self.T, self.q
        yield S.for_all("x y", f"norm({T}(x) - {T}(y))**2 <= ({q})**2*norm(x - y)**2")

    def consequences(self, S):
        return finite_moments(S, self.T, self.q)

    def samples(self, S):
        return {self.T: ["$a*y + $m*unit1"]}


@dataclass
class RandomGain(sga.Draw):
    c: str
    sentence = "{symbol} is a random gain with relative variance {c}"

    def law(self, S):
        g = self.symbol
        yield f"finite(norm({g}(k, y))**2, past)"
        yield f"E[{g}(k, y) | past] == y"
        yield f"E[norm({g}(k, y) - y)**2 | past] <= ({self.c})*norm(y)**2"

    def samples(self, S):
        return {self.symbol: [sga.one_of("(1 - $b)*y", "(1 + $b)*y")]}


def cocoercive():
    S = sga.Setting("beta > 0", "0 < gamma <= 2*beta", step="gamma")
    F = S.vector_field("F", zero="x_star")
    S.assume(sga.Cocoercive(F, "beta"))
    S.update(S.process("x"), "x(k) - gamma*F(x(k))")
    S.sequence("r", "norm(x(k) - x_star)**2")
    return S


def descent(noisy=False):
    S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/L", step="gamma")
    f = S.cost("f", smooth="L", minimiser="x_star")
    S.assume(sga.PolyakLojasiewicz(f, "mu"))
    if noisy:
        S.gradient_estimate("g", of=f, variance="sigma**2")
    S.update(S.process("x"), "x(k) - gamma*" + ("g(k, x(k))" if noisy else "grad(f)(x(k))"))
    S.sequence("r", "f(x(k)) - f(x_star)")
    return S


def stochastic_descent():
    return descent(noisy=True)


def contraction():
    S = sga.Setting("0 < q < 1")
    T, z = S.vector_field("T"), S.vector("z")
    S.assume(Contraction(T, "q"))
    S.assume(sga.eq(T(z), z))
    S.noise("s", variance="sigma**2")
    S.update(S.process("x"), "T(x(k)) + s(k)")
    S.sequence("r", "norm(x(k) - z)**2")
    return S


def random_gain():
    S = sga.Setting("c > 0", "0 < gamma < 1", step="gamma")
    S.assume(RandomGain(S.symbol("g", (sga.INT, (sga.VECTOR, sga.VECTOR)), random=True), "c"))
    S.update(S.process("x"), "x(k) - gamma*g(k, x(k))")
    S.sequence("r", "norm(x(k))**2")
    return S


# The setting, its class, the standard step, a false twin of that, and the sentence in LaTeX.
CASES = {
    cocoercive: (
        sga.Cocoercive,
        "r(k + 1) <= r(k) - gamma*(2*beta - gamma)*norm(F(x(k)))**2",
        "r(k + 1) <= r(k) - 2*gamma*beta*norm(F(x(k)))**2",
        r"$\beta$-cocoercive",
    ),
    descent: (
        sga.PolyakLojasiewicz,
        "r(k + 1) <= (1 - gamma*mu)*r(k)",
        "r(k + 1) <= (1 - 2*gamma*mu)*r(k)",
        r"$f$ satisfies the Polyak--\L{}ojasiewicz inequality with constant $\mu$",
    ),
    stochastic_descent: (
        sga.PolyakLojasiewicz,
        "E[r(k + 1) | past] <= (1 - gamma*mu)*r(k) + L*gamma**2*sigma**2/2",
        "E[r(k + 1) | past] <= (1 - gamma*mu)*r(k)",
        r"each an unbiased estimate of the gradient of $f$",
    ),
    contraction: (
        Contraction,
        "E[r(k + 1) | past] <= q**2*r(k) + sigma**2",
        "E[r(k + 1) | past] <= q**2*r(k) + sigma**2/2",
        r"be a contraction with modulus $q$",
    ),
    random_gain: (
        RandomGain,
        "E[r(k + 1) | past] <= ((1 - gamma)**2 + c*gamma**2)*r(k)",
        "E[r(k + 1) | past] <= (1 - gamma)**2*r(k)",
        r"each a random gain with relative variance $c$",
    ),
}
each_case = pytest.mark.parametrize("setting", CASES)


@each_case
def test_the_standard_step_needs_no_hint_and_no_example(setting):
    kind, claim, _, _ = CASES[setting]
    step = setting().prove(claim)
    assert step.status == "proved" and step.instance is not None
    assert kind in map(type, step.assumptions)


@each_case
def test_a_false_twin_is_refuted_on_an_instance(setting):
    _, _, twin, _ = CASES[setting]
    with pytest.raises(sga.ProofError, match="this is false") as failure:
        setting().prove(twin)
    assert failure.value.refutation.finding.status == "violated"


@each_case
def test_the_step_passes_a_property_test(setting):
    _, claim, _, _ = CASES[setting]
    property_test(setting().prove(claim), max_examples=3)()


@pytest.mark.long
@each_case
def test_a_false_twin_fails_a_property_test(setting):
    _, _, twin, _ = CASES[setting]
    with pytest.raises(AssertionError):
        property_test(setting().admit(twin), max_examples=10)()


@each_case
def test_a_document_states_the_class_in_its_sentence(setting, tmp_path):
    _, claim, _, sentence = CASES[setting]
    path = tmp_path / "proof.py"
    step = f"S = {setting.__name__}()\nS.prove({claim!r}, label='step')\n"
    path.write_text(inspect.getsource(inspect.getmodule(setting)) + step, encoding="utf-8")
    assert sentence in document(read(path).records)


@pytest.mark.parametrize(
    ("setting", "moment"),
    [(cocoercive, "norm(F(v))**2"), (descent, "f(v)"), (contraction, "norm(T(v))**2")],
)
def test_finite_moments_come_unasked(setting, moment):
    S = setting()
    S.vector("v", random=True)
    with pytest.raises(sga.ProofError):
        S.prove(f"finite({moment})")
    assert S.assuming("finite(norm(v)**2)").prove(f"finite({moment})").status == "proved"


def test_the_rate_of_sgd_is_unrolled_with_no_word_on_finite_means():
    S = stochastic_descent()
    theorem = S.unroll(S.average(S.prove(CASES[stochastic_descent][1])))
    assert theorem.status == "proved"
    assert str(theorem.text(theorem.rhs)).endswith("L*gamma*sigma**2/(2*mu)")


def not_convex(*hypotheses):
    S = sga.Setting("0 < mu <= L")
    f, _, _ = S.cost("f", smooth="L", at_least="f_inf"), S.vector("a"), S.vector("b")
    S.assume(sga.PolyakLojasiewicz(f, "mu"))
    return S.assuming(*hypotheses)


TANGENT = "f(b) + dot(grad(f)(b), a - b)"


def test_an_instance_is_found_when_convexity_is_denied():
    S = not_convex(f"f(a) < {TANGENT}")
    step = S.prove("f(a - grad(f)(a)/L) - f_inf <= (1 - mu/L)*(f(a) - f_inf)")
    assert step.status == "proved" and "3/4" in step.instance.values["f"]


def test_the_inequality_is_refuted_to_imply_convexity():
    with pytest.raises(sga.ProofError, match="this is false"):
        not_convex().prove(f"f(a) >= {TANGENT}")


def test_a_constant_without_its_sign_and_a_cost_without_a_least_value_are_refused():
    S = sga.Setting("mu > 0")
    with pytest.raises(sga.ProofError, match="beta > 0"):
        S.assume(sga.Cocoercive(S.vector_field("F"), "beta"))
    with pytest.raises(sga.InputError, match="no least value"):
        S.assume(sga.PolyakLojasiewicz(S.cost("f"), "mu"))


@pytest.mark.parametrize("subject", ["f", "G"])
def test_a_class_of_maps_is_refused_of_a_cost_or_of_an_unknown_name(subject):
    S = sga.Setting("beta > 0")
    S.cost("f")
    with pytest.raises(sga.InputError, match=f"Cocoercive is assumed of .* {subject} is not one"):
        S.assume(sga.Cocoercive(subject, "beta"))


def test_a_moment_recursion_is_derived_from_cocoercivity():
    S = sga.Setting("0 < mu <= 1/beta", "beta > 0", "gamma > 0", step="gamma")
    S.assume(sga.Cocoercive(S.vector_field("F", strongly_monotone="mu", zero="z"), "beta"))
    S.noise("s", variance="sigma**2")
    S.update(S.process("x"), "x(k) - gamma*(F(x(k)) + s(k))")
    limit = S.moments("x(k) - z").limit
    assert limit.status == "proved" and sga.Cocoercive in map(type, limit.assumptions)
