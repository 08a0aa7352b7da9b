"""Each kind of line is proved as stated, and its false twin is not."""

from functools import cache

import pytest

import sgaproof as sga
from sgaproof.kernel import saved
from sgaproof.kernel.terms import bind, variable
from sgaproof.papers.tactics import CHEAP, THOROUGH, establish
from sgaproof.search import budget

GRAD, GAP = "grad(f)(x(k))", "(f(x(k)) - f(x_star))"
NOW, NEXT, START, END = (f"norm(x({i}) - x_star)**2" for i in ("k", "k + 1", "0", "T"))
ONE_STEP = f"E[{NEXT} | past] <= (1 - gamma*mu)*{NOW} - gamma*{GAP} + gamma**2*sigma**2"
AVERAGE, AVERAGE_NEXT, AVERAGE_START, AVERAGE_END = (
    f"mean(x({time}, i) for i)" for time in ("k", "k + 1", "0", "T")
)
DIRECTION = "mean(g(k, i) for i)"


def over_time(term, start=0):
    return f"sum({term} for {start} <= k < T)"


def with_horizon(*hypotheses):
    S = sga.Setting(*hypotheses)
    S.assume(S.integer("T") >= 1)
    return S


@cache
def sgd():
    S = with_horizon("0 < mu <= L", "0 < gamma <= 1/(2*L)", "sigma >= 0", "a > 0")
    S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
    x = S.process("x")
    S.noise("g", mean=GRAD, variance="sigma**2")
    S.update(x, "x(k) - gamma*g(k)")
    S.assume("finite(norm(x(k))**2)")
    S.assume("finite(norm(g(k))**2)")
    return S


@cache
def decaying():
    S = with_horizon("G > 0", "D > 0")
    S.symbol("eta", (sga.INT, sga.REAL))
    S.assume("eta(k) == D/(G*sqrt(k + 1))")
    X, f = S.convex_set("X", diameter="D"), S.cost("f", convex=True)
    S.minimiser("x_star", of=f, over=X), S.projection("P", onto=X)
    S.assume(S.for_all("y", "norm(grad(f)(y)) <= G"))
    x = S.process("x")
    S.assume("x(0) in X")
    S.update(x, f"P(x(k) - eta(k)*{GRAD})")
    return S


@cache
def loopless():
    S = with_horizon("L > 0", "gamma > 0", "0 < p <= 1")
    i = S.members("i", size="n")
    f_i = S.cost("f_i", over=i, smooth="L", convex=True)
    S.cost("f", mean_of=f_i, minimiser="x_star")
    x, w, j = S.process("x"), S.process("w"), S.pick("j", i)
    S.coin("c", "p", after=j)
    S.sequence("v", "grad(f_i(j(k)))(x(k)) - grad(f_i(j(k)))(w(k)) + grad(f)(w(k))")
    S.sequence("H", "mean(norm(grad(f_i(i))(w(k)) - grad(f_i(i))(x_star))**2 for i)")
    S.update(x, "x(k) - gamma*v(k)")
    S.update(w, "c(k)*x(k) + (1 - c(k))*w(k)")
    return S


@cache
def sequences():
    S = sga.Setting("0 < r < 1", "c >= 0")
    S.symbol("u", (sga.INT, sga.REAL))
    S.assume("u(k + 1) <= r*u(k) + c")
    return S


@cache
def workers():
    S = sga.Setting("sigma >= 0")
    S.independent(S.noise("s", variance="sigma**2", over=S.members("i", size="n")))
    return S


@cache
def momentum():
    S = sga.Setting("G > 0", "0 < beta < 1")
    S.process("g"), S.update(S.process("m"), "beta*m(k) + (1 - beta)*g(k)")
    S.assume("norm(g(k)) <= G"), S.assume("norm(m(0)) <= G")
    return S


@cache
def reciprocals():
    S = with_horizon("w > 0")
    S.symbol("u", (sga.INT, sga.REAL))
    S.assume("u(k) > 0")
    return S


@cache
def enough_steps():
    S = with_horizon("0 < r < 1", "e > 0", "C > 0")
    S.assume("T >= log(2*C/e)/r")
    return S


@cache
def local():
    """Workers that average their iterates from time to time."""
    S = with_horizon("gamma > 0", "L > 0")
    i, _ = S.members("i", size="n"), S.assume(S.integer("H") >= 1)
    S.cost("f", smooth="L"), S.process("g", over=i)
    own, shared = "x(k, i) - gamma*g(k, i)", "mean(x(k, i) - gamma*g(k, i) for i)"
    S.update(S.process("x", over=i), f"{shared} if mod(k + 1, H) == 0 else {own}")
    return S


@cache
def unequal():
    """Each member has a constant of its own."""
    S = sga.Setting("M > 0")
    i, _ = S.members("i", size="n"), S.symbol("L", (sga.INT, sga.REAL))
    S.assume("0 < L(i)"), S.assume("L(i) <= M"), S.vector("a")
    S.cost("f", mean_of=S.cost("f_i", over=i, smooth="L(i)", convex=True), minimiser="x_star")
    return S


@cache
def along_a_line():
    S = sga.Setting("L > 0")
    f, a, e = S.cost("f"), S.vector("a"), S.vector("e")
    t = variable("t", random=True)
    bound = f(a + t * e) <= f(a) + t * S["dot(grad(f)(a), e)"] + S["L"] / 2 * t**2
    S.assume(bind("forall", t, bound))
    return S


def put(setting, goal, *earlier, work=THOROUGH, cited=()):
    S = setting().branch()
    facts = ([S.assume(fact, automatic=False) for fact in some] for some in (cited, earlier))
    result = establish(S, S[goal], *facts, work=work)
    assert result is None or (result.statement is S[goal] and not result.admitted)
    return result


def line(setting, claim, right, wrong, *earlier, long=False):
    """A claim that is true with one text in its braces, and false with another."""
    marks = [pytest.mark.long] * long
    true, false = (claim.replace("{}", text) for text in (right, wrong))
    return pytest.param(setting, true, false, earlier, marks=marks, id=true[:70])


LINES = [
    line(
        sgd,
        f"{NEXT} == {NOW} {{}} 2*gamma*dot(g(k), x(k) - x_star) + gamma**2*norm(g(k))**2",
        "-",
        "+",
    ),
    line(sgd, f"E[norm(g(k))**2 | past] <= norm({GRAD})**2 + {{}}*sigma**2", "1", "1/2"),
    line(sgd, f"2*dot(g(k), {GRAD}) <= a*norm(g(k))**2 + {{}}*norm({GRAD})**2", "1/a", "a"),
    line(
        sgd, f"E[{NEXT}] <= (1 - gamma*mu)*E[{NOW}] + {{}}*gamma**2*sigma**2", "1", "1/2", ONE_STEP
    ),
    line(
        sgd,
        f"{over_time(f'E[{NOW}] - E[{NEXT}]')} == {START} - E[norm(x({{}}) - x_star)**2]",
        "T",
        "T - 1",
    ),
    line(
        sgd,
        "E[norm(g(k) + x(k))**2] <= (1 + a)*E[norm(g(k))**2] + (1 + {})*E[norm(x(k))**2]",
        "1/a",
        "a",
    ),
    line(sgd, f"E[dot(g(k) - {GRAD}, x({{}}))] == 0", "k", "k + 1"),
    line(
        sgd,
        f"{over_time(f'E[{GAP}]')}/T <= {START}/({{}}*gamma*T) + gamma*sigma**2",
        "1",
        "9",
        ONE_STEP,
        long=True,
    ),
    line(
        sgd,
        f"E[f({over_time('x(k)')}/T)] <= {over_time('E[f(x(k))]')}/{{}}",
        "T",
        "(T + 1)",
        long=True,
    ),
    line(
        sgd,
        f"E[{END}] <= (1 - gamma*mu)**T*{START} + {{}}*sigma**2/mu",
        "gamma",
        "gamma**2",
        ONE_STEP,
        long=True,
    ),
    line(
        sgd,
        f"E[{END}] <= exp(-{{}}*gamma*mu*T)*{START} + gamma*sigma**2/mu",
        "1",
        "3",
        ONE_STEP,
        long=True,
    ),
    line(sgd, f"E[norm(g(k) - {GRAD})] <= {{}}", "sigma", "sigma**2", long=True),
    line(sgd, f"sqrt(E[norm({GRAD})**2])*sqrt(E[{NOW}]) <= {{}}*E[{NOW}]", "L", "mu", long=True),
    line(
        sgd,
        f"{over_time('(1 - gamma*mu)**k')} == (1 - (1 - gamma*mu)**({{}}))/(gamma*mu)",
        "T",
        "T - 1",
        long=True,
    ),
    line(sgd, f"{over_time('1/(k + 1)')} <= {{}} + log(T)", "1", "0", long=True),
    line(
        sgd,
        f"norm(x(T) - x(0))**2 <= {{}}*{over_time('norm(x(k + 1) - x(k))**2')}",
        "T",
        "1",
        long=True,
    ),
    line(
        sgd,
        f"{over_time('(1 - gamma*mu)**(-k - 1)')} >= (1 - gamma*mu)**(-T{{}})",
        "",
        " - 1",
        long=True,
    ),
    line(sequences, "u(k) <= r**k*u(0) + c/{}", "(1 - r)", "(1 + r)", long=True),
    line(
        decaying,
        f"{NEXT} <= {NOW} - 2*eta(k)*{GAP} + {{}}*G**2",
        "eta(k)**2",
        "eta(k)**2/2",
        long=True,
    ),
    line(
        decaying,
        f"{over_time(f'({NOW} - {NEXT})/eta(k)')} <= D**2/eta({{}})",
        "T - 1",
        "0",
        f"{NOW} <= D**2",
        long=True,
    ),
    line(decaying, f"{over_time('eta(k)')} <= {{}}*D*sqrt(T)/G", "2", "1", long=True),
    line(loopless, "E[v(k) | past] == grad(f)({}(k))", "x", "w", long=True),
    line(loopless, f"E[H(k + 1) | past] <= (1 - p)*H(k) + {{}}*p*L*{GAP}", "2", "1", long=True),
    line(workers, "E[norm(mean(s(k, i) for i))**2 | past] <= sigma**2/{}", "n", "n**2", long=True),
    line(sequences, "sum(r**(2*j) for 0 <= j < k) <= {}/(1 - r**2)", "1", "1/2", long=True),
    line(sgd, f"E[{NEXT}] < E[{NOW}] + gamma**2*sigma**2 + {{}}*a", "1", "0", ONE_STEP, long=True),
    line(
        sgd,
        "E[dot(g(k), x(k))] <= sqrt({}*E[norm(g(k))**2]*E[norm(x(k))**2])",
        "1",
        "1/2",
        long=True,
    ),
    line(enough_steps, "(1 - r)**T*C <= e/{}", "2", "3", long=True),
    line(
        momentum,
        "norm(sum(beta**j*g(j) for 0 <= j < k))**2"
        " <= sum(beta**j*norm(g(j))**2 for 0 <= j < k)/(1 {} beta)",
        "-",
        "+",
        long=True,
    ),
    line(
        sgd,
        over_time("sum((1 - gamma*mu)**(k - j)*E[norm(g(j))**2] for 0 <= j <= k)")
        + f" <= {over_time('E[norm(g(k))**2]')}/({{}}*gamma*mu)",
        "1",
        "2",
        long=True,
    ),
    line(momentum, "norm(m(k)) <= {}*G", "1", "beta", long=True),
    line(
        decaying,
        "norm(x(k) - x_star) <= {}*norm(x(0) - x_star)",
        "1",
        "1/2",
        f"{NEXT} <= {NOW}",
        long=True,
    ),
    line(decaying, f"{NOW} == norm(x(k) - P({{}}))**2", "x_star", "2*x_star", long=True),
    line(reciprocals, "1/u(T) >= {}*w*T", "1", "2", "1/u(k + 1) - 1/u(k) >= w", long=True),
    line(reciprocals, "u(T) <= 1/({}*w*T)", "1", "9", "u(k + 1) <= u(k) - w*u(k)**2", long=True),
    line(local, f"{AVERAGE_NEXT} == {AVERAGE} {{}} gamma*{DIRECTION}", "-", "+", long=True),
    line(
        local,
        f"f({AVERAGE_END}) <= f({AVERAGE_START}) - {{}}*gamma*T",
        "1",
        "2",
        f"f({AVERAGE_NEXT}) <= f({AVERAGE}) - gamma",
        long=True,
    ),
    line(
        local,
        "mean(norm(sum(g(j, i) for 0 <= j < k))**2 for i)"
        " <= {}*mean(sum(norm(g(j, i))**2 for 0 <= j < k) for i)",
        "k",
        "1",
        long=True,
    ),
    line(
        unequal,
        "mean(norm(grad(f_i(i))(a) - grad(f_i(i))(x_star))**2 for i) <= {}*M*(f(a) - f(x_star))",
        "2",
        "1",
        long=True,
    ),
    line(
        along_a_line,
        "f(a - dot(grad(f)(a), e)/L*e) <= f(a) - dot(grad(f)(a), e)**2/({}*L)",
        "2",
        "1",
        long=True,
    ),
]


@pytest.mark.parametrize(("setting", "true", "false", "earlier"), LINES)
def test_a_true_line_is_proved_and_its_false_twin_is_not(setting, true, false, earlier):
    assert put(setting, true, *earlier)
    assert put(setting, false, *earlier, work=CHEAP / 2) is None


def test_a_line_rests_on_no_earlier_fact_that_it_can_do_without():
    S = sgd().branch()
    idle, used = (S.assume(fact, automatic=False) for fact in (f"{GAP} <= a", ONE_STEP))
    goal = S[f"E[{NEXT} | past] <= {NOW} + gamma**2*sigma**2 - gamma*{GAP}"]
    rests = establish(S, goal, [used], [idle]).proof.hypotheses
    assert used.proof.hypotheses <= rests and not idle.proof.hypotheses <= rests


@pytest.mark.long
def test_a_cited_recursion_is_written_out_inside_a_function():
    step, slope = f"{AVERAGE_NEXT} == {AVERAGE} - gamma*{DIRECTION}", f"grad(f)({AVERAGE})"
    goal = f"f({AVERAGE_NEXT}) == f({AVERAGE} - gamma*{DIRECTION})"
    assert put(local, goal, cited=[step], work=CHEAP)
    descent = f"f({AVERAGE_NEXT}) <= f({AVERAGE}) - gamma*dot({slope}, {DIRECTION})"
    assert put(local, f"{descent} + L*gamma**2/2*norm({DIRECTION})**2", cited=[step], work=CHEAP)
    assert put(local, descent, cited=[step], work=CHEAP) is None


def test_a_lemma_for_all_points_serves_at_the_iterate():
    lemma = sgd().for_all("y", "f(y) - f(x_star) <= a*norm(y)")
    assert put(sgd, f"2*{GAP} <= 2*a*norm(x(k))", lemma)


def test_a_claim_of_the_form_of_an_update_is_not_written_out_unasked():
    result = put(sgd, "x(k + 1) - x(k) == -gamma*g(k)", "x(k + 1) == x(k)")
    assert result.proof.hypotheses <= set(sgd()._scope.declared)


def test_an_undefined_line_is_not_proved():
    assert put(sgd, f"{NOW}/(1 - a) == {NOW}/(1 - a)", work=CHEAP) is None


def test_the_work_is_kept_to_and_running_out_spoils_nothing():
    S = sgd().branch()
    goal = S[f"f(x(k + 1)) <= f(x(k)) - gamma*dot({GRAD}, g(k)) + L*gamma**2*norm(g(k))**2"]
    before = budget.used()
    assert establish(S, goal, work=3000) is None
    assert budget.used() - before < 10_000
    assert establish(S, goal)


def test_the_proof_is_one_that_the_kernel_can_replay():
    theorem = put(sgd, f"E[dot(g(k), x(k))] == E[dot({GRAD}, x(k))]").proof
    assert saved.load(saved.dump({"line": theorem}))[0]["line"].statement is theorem.statement


@pytest.mark.long
def test_strong_convexity_is_below_expected_smoothness():
    S = sga.Setting("mu > 0", "A > 0", "0 < gamma <= 1/A")
    S.sampled_cost("F", mean=S.cost("f", strongly_convex="mu", minimiser="x_star"))
    spread = "E[norm(grad(F(k))(y) - grad(F(k))(x_star))**2 | past]"
    S.assume(S.for_all("y", f"{spread} <= 2*A*(f(y) - f(x_star))"))
    assert establish(S, S["gamma*mu <= 1"])
    assert establish(S, S["gamma*mu <= 1/2"], work=CHEAP) is None


@pytest.mark.long
def test_jensen_beneath_a_mean_needs_no_gradient():
    S = with_horizon()
    S.convex_function("h"), S.process("x")
    at_the_average, average = f"h({over_time('x(k)')}/T)", f"{over_time('E[h(x(k))]')}/T"
    S.assume("finite(h(x(k)))")
    S.assume(f"finite({at_the_average})")
    assert establish(S, S[f"E[{at_the_average}] <= {average}"], work=CHEAP)
    assert establish(S, S[f"E[{at_the_average}] <= {average}/2"], work=CHEAP) is None


def test_the_gradient_of_a_convex_cost_is_monotone_beside_a_mirror_step():
    S = sga.Setting("mu > 0")
    S.cost("h", strongly_convex="mu"), S.process("x"), S.process("g")
    S.assume("grad(h)(x(k + 1)) == grad(h)(x(k)) - g(k)")
    product = "dot(grad(h)(x(k + 1)) - grad(h)(x(k)), x(k + 1) - x(k))"
    assert establish(S, S[f"mu*norm(x(k + 1) - x(k))**2 <= {product}"])
    assert not establish(S, S[f"2*mu*norm(x(k + 1) - x(k))**2 <= {product}"], work=4e5)
