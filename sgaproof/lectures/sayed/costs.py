"""Assumption 3.1 on the cost, what it amounts to, and exact gradient descent under it."""

from sgaproof import Result, Setting
from sgaproof.kernel import cited_derivatives as laws
from sgaproof.kernel.cited_derivatives import curvature, lipschitz_gradient, strongly_convex
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import (
    ZERO,
    all_of,
    always,
    eq,
    forall,
    grad,
    hessian,
    iff,
    known,
    norm,
    sequence,
    spectrum,
    twice_differentiable,
)
from sgaproof.kernel.terms import Term, substitute
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed import algorithm
from sgaproof.lectures.sayed.lms import lms
from sgaproof.lectures.sayed.logistic import logistic
from sgaproof.lectures.sayed.mean_square import mean_square
from sgaproof.proof.engine.logic import follows


def bounded_hessian(S: Setting) -> Term:
    """(3.2)."""
    return forall(VECTOR, lambda x: spectrum(hessian(S.J)(x), S.nu, S.delta), random=True)


def by_logic(S: Setting, goal: Term, *facts: Result) -> Result:
    """A goal that follows from some facts with their quantified parts left whole."""
    return S._record(follows(goal, *S._adopt(facts)), "by logic")


def equivalence(S: Setting) -> Result:
    """(3.2) says that J is strongly convex and has a Lipschitz gradient."""
    J, nu, delta, x, y = S.J, S.nu, S.delta, S.vector("x"), S.vector("y")
    cited = S.apply(laws.strong_convexity(J, nu))
    below = S._record(cited.proof, "cited", "slide9-strong-convexity", "cited")
    plain = S.apply(laws.strong_convexity(J, S[0]))
    above = S.assuming(strongly_convex(J, 0)).apply(laws.smoothness(J, delta))
    S._record(S.close(above).proof, "cited", "slide9-lipschitz", "cited")
    matches = [below, plain, S.results["slide9-lipschitz"]]
    along, size = curvature(J, x, y), norm(y) ** 2
    lower, upper, flat = nu * size <= along, along <= delta * size, 0 * size <= along

    T = S.branch()
    form = T.spectral(T.assume(bounded_hessian(S))(x), y)
    bounds = [T.close(T.prove(claim, form), [x, y]) for claim in (lower, upper, flat)]
    forwards = by_logic(T, strongly_convex(J, nu) & lipschitz_gradient(J, delta), *matches, *bounds)

    U = S.branch()
    given = U.assume(forwards.statement)
    at_least = by_logic(U, bounds[0].statement, given, below)(x, y)
    at_most = by_logic(
        U, bounds[1].statement, given, *matches, U.close(U.prove(flat, at_least), [x, y])
    )
    between = U.close(U.prove(lower & upper, [at_least, at_most(x, y)]), [x, y])
    backwards = U.prove(always(bounded_hessian(S)), U.bound_hessian(J, between))
    both = [S.close(forwards), S.close(backwards)]
    return S.prove(iff(backwards.statement, forwards.statement), both, "assumption-3.1-equivalence")


@section(
    10,
    "Assumption 3.1: conditions on the cost",
    {
        "assumption-3.1": "a cost with a bounded, positive definite Hessian",
        "recall6-definition": "strong convexity",
        "recall6-real": "strong convexity, by the Hessian",
        "recall7-real": "a Lipschitz gradient, by the Hessian",
        "slide9-strong-convexity": "the lower bound in (3.2)",
        "slide9-lipschitz": "the upper bound in (3.2), for a convex cost",
        "assumption-3.1-equivalence": "both bounds together",
    },
)
def conditions_on_the_cost() -> Setting:
    S = Setting(notation=algorithm.NOTATION)
    J, nu, delta = S.symbol("J", COST), S["nu"], S["delta"]
    S.notion(strongly_convex(J, nu), "recall6-definition")
    S._record(laws.strong_convexity(J, nu), "cited", "recall6-real", "cited")
    S._record(laws.smoothness(J, delta), "cited", "recall7-real", "cited")
    smooth = [S.assume("0 < nu <= delta"), S.assume(twice_differentiable(J))]
    T = S.branch()
    T.bundle([*smooth, T.assume(bounded_hessian(S))], "assumption-3.1")
    equivalence(S)
    return S


@section(
    11,
    "Exact gradient descent",
    {"3.4": "the exact gradient step", "recall1-lemma-2.1": "the error shrinks by a fixed factor"},
)
def exact_descent() -> Setting:
    S = algorithm.iterates()
    J, w, i = S.J, S.w, S.i
    step = S.assume(eq(w(i), w(i - 1) - S.mu * grad(J)(w(i - 1))), "3.4", automatic=False)

    silent = {"s": sequence(lambda _: ZERO[VECTOR]), "beta": S[0], "sigma_s": S[0]}
    noiseless = S.use(mean_square().results["3.45"], silent, [step, S.definition(S.e)]).expand()
    S.remember(S.prove(known(S.e(i), S.past), [S.definition(S.e)(i), step]))
    S.prove(norm(S.e(i)) ** 2 <= noiseless.rhs, noiseless, "recall1-lemma-2.1")
    S.compare({"recall1-lemma-2.1": "(1 - 2*mu*nu + mu**2*delta**2)*norm(e(i - 1))**2"})
    return S


@section(
    15,
    "The two examples meet Assumption 3.1",
    {"slide9-examples": "the Hessians of the quadratic and the logistic risk are bounded"},
)
def examples() -> Setting:
    S, parts = Setting(index="i", lag=1, notation=lms()._notation | logistic()._notation), []
    for name, example in {"J_quadratic": lms(), "J_logistic": logistic()}.items():
        bounded, cost = example.results["assumption-3.1-holds"], {example.J: S.symbol(name, COST)}
        for hypothesis in bounded.hypotheses:
            S._scope.declare(substitute(hypothesis, cost), automatic=False)
        parts.append(S.use(bounded, cost))
    S.prove(all_of(part.statement for part in parts), parts, "slide9-examples")
    return S
