"""The exact inequalities of smooth costs, and the descent lemma of (L0, L1)-smooth ones."""

import pytest

import sgaproof as sga

GAP, NEXT_GAP = "(f(x(k)) - f(x_star))", "f(x(k + 1)) - f(x_star)"
START, SLOPE = "norm(x(k) - x_star)**2", "norm(grad(f)(x(k)))**2"
NEXT_SLOPE = "norm(grad(f)(x(k + 1)))**2"
CONVEX, STRONG = {"smooth": "L", "convex": True}, {"smooth": "L", "strongly_convex": "mu"}

# A class, a step-size, and a bound whose constant c cannot be lowered from 1.
RATES = [
    (CONVEX, "1/L", f"{NEXT_GAP} <= c*L/6*{START}"),
    (CONVEX, "1/L", f"f(x(k + 2)) - f(x_star) <= c*L/10*{START}"),
    (CONVEX, "2/L", f"{NEXT_SLOPE} <= c*{SLOPE}"),
    (STRONG, "2/(L + mu)", f"{NEXT_GAP} <= c*((L - mu)/(L + mu))**2*{GAP}"),
    ({"hessian": ("mu", "L")}, "1/L", f"{NEXT_GAP} <= c*(1 - mu/L)**2*{GAP}"),
    ({"smooth": "L"}, "1/L", f"2*{SLOPE} + {NEXT_SLOPE} <= c*4*L*(f(x(k)) - f(x(k + 1)))"),
]


def descent(cost, step):
    S = sga.Setting("0 < mu <= L")
    S.cost("f", minimiser="x_star", **cost)
    S.update(S.process("x"), f"x(k) - {step}*grad(f)(x(k))")
    return S


@pytest.mark.long
@pytest.mark.parametrize(("cost", "step", "bound"), RATES)
def test_a_tight_rate_takes_one_step_and_cannot_be_lowered(cost, step, bound):
    S = descent(cost, step)
    assert S.prove(bound.replace("c*", "")).status == "proved"
    assert S._scope.attempt(S[bound.replace("c*", "(99/100)*")], effort=2) is None


def test_interpolation_rests_on_the_definition_of_the_class_alone():
    S = descent({"smooth": "L"}, "1/L")
    law = S.interpolation(S.f, S.vector("a"), S.vector("b"))
    assert not law.cites
    assert [type(assumption).__name__ for assumption in law.assumptions] == ["Smooth"]


def test_a_lower_bound_serves_for_the_bound_on_the_gradient():
    S = sga.Setting("L > 0")
    f, a = S.cost("f", smooth="L", at_least="f_inf"), S.vector("a")
    assert S.gradient_bound(f, a).statement is S["norm(grad(f)(a))**2 <= 2*L*(f(a) - f_inf)"]


@pytest.mark.long
def test_a_picked_member_has_the_inequalities_of_its_family():
    S = sga.Setting("0 < mu < L", "L_0 > 0", "L_1 >= 0")
    i, a, b = S.members("i", size="n"), S.vector("a"), S.vector("b")
    S.cost("f_i", over=i, **STRONG), S.pick("j", i)
    S.assume(sga.GeneralisedSmooth(S.cost("h_i", over=i), "L_0", "L_1"))
    moved = "a - b - 2/(L + mu)*(grad(f_i(j(k)))(a) - grad(f_i(j(k)))(b))"
    assert S.prove(f"norm({moved}) <= (L - mu)/(L + mu)*norm(a - b)").status == "proved"
    condition, bound = S.smoothness(S["h_i(j(k))"], a, b).statement.args
    assert (condition, bound.args[0]) == (S["L_1*norm(a - b) <= 1"], S["h_i(j(k))(a)"])


def generalised(*hypotheses):
    S = sga.Setting(*hypotheses)
    S.assume(sga.GeneralisedSmooth(S.cost("f"), "L_0", "L_1"))
    return S


def test_the_descent_lemma_holds_only_nearby():
    S = generalised("L_0 > 0", "L_1 >= 0")
    a, b = S.vector("a", random=True), S.vector("b", random=True)
    law = S.smoothness(S.f, a, b)
    assert law.statement.args[0] is S["L_1*norm(a - b) <= 1"]
    assert law.cites == ["mean_value_inequality"]
    near = S.assuming("L_1*norm(a - b) <= 1/2").smoothness(S.f, a, b)
    assert near.statement is law.statement.args[1]


def test_the_constants_need_their_signs():
    with pytest.raises(sga.ProofError, match="L_1 >= 0"):
        generalised("L_0 > 0")
