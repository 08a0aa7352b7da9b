"""Assumption 3.1 on the cost, what it amounts to, and exact gradient descent under it."""

from sgaproof import COST, Result, Setting, Term, always, dot, hessian, norm, substitute
from sgaproof.lectures.catalogue import section
from sgaproof.lectures.sayed import algorithm, risk
from sgaproof.lectures.sayed.algorithm import BOUNDED_HESSIAN
from sgaproof.lectures.sayed.lms import lms
from sgaproof.lectures.sayed.logistic import logistic
from sgaproof.lectures.sayed.mean_square import mean_square
from sgaproof.theories.functions import convexity_by_hessian, lipschitz_by_hessian, strongly_convex


def equivalence(S: Setting) -> Result:
    """(3.2) says that J is strongly convex and has a Lipschitz gradient."""
    J, x, y = S.J, S.vector("x"), S.vector("y")
    from_convexity, to_convexity = S.split(
        convexity_by_hessian(S, J, "nu", "slide9-strong-convexity")
    )
    _, to_plain_convexity = S.split(convexity_by_hessian(S, J, 0))
    if_convex = lipschitz_by_hessian(S, J, "delta", "slide9-lipschitz")
    along, size = dot(y, hessian(J)(x) @ y), norm(y) ** 2
    lower, upper, signed = S.nu * size <= along, along <= S.delta * size, 0 * size <= along

    def everywhere(T: Setting, claim: Term, *facts: Result) -> Result:
        return T.close(T.prove(claim, facts), for_all=[x, y])

    T = S.branch()
    form = T.spectral(T.assume(BOUNDED_HESSIAN)(x), y)
    convex = T.apply(to_plain_convexity, everywhere(T, signed, form))
    _, to_lipschitz = T.split(T.apply(if_convex, convex))
    forwards = T.together(
        T.apply(to_convexity, everywhere(T, lower, form)),
        T.apply(to_lipschitz, everywhere(T, upper, form)),
    )

    U = S.assuming(forwards.statement)
    at_least = U.apply(from_convexity)(x, y)
    convex = U.apply(to_plain_convexity, everywhere(U, signed, at_least))
    from_lipschitz, _ = U.split(U.apply(if_convex, convex))
    between = everywhere(U, lower & upper, at_least, U.apply(from_lipschitz)(x, y))
    backwards = U.prove(always(U[BOUNDED_HESSIAN]), U.bound_hessian(J, between))
    return S.together(S.close(forwards), S.close(backwards), label="assumption-3.1-equivalence")


@section("""
    10  Assumption 3.1: conditions on the cost
    assumption-3.1              a cost with a bounded, positive definite Hessian
    recall6-definition          strong convexity
    recall6-real                strong convexity, by the Hessian
    recall7-real                a Lipschitz gradient, by the Hessian
    slide9-strong-convexity     the lower bound in (3.2)
    slide9-lipschitz            the upper bound in (3.2), for a convex cost
    assumption-3.1-equivalence  both bounds together
""")
def conditions_on_the_cost() -> Setting:
    S = Setting(notation=algorithm.NOTATION)
    J = S.symbol("J", COST)
    S.notion(strongly_convex(J, S["nu"]), "recall6-definition")
    convexity_by_hessian(S, J, "nu", "recall6-real")
    lipschitz_by_hessian(S, J, "delta", "recall7-real")
    smooth = [S.assume("0 < nu <= delta"), S.assume("J is twice differentiable")]
    T = S.branch()
    T.bundle([*smooth, T.assume(BOUNDED_HESSIAN)], "assumption-3.1")
    equivalence(S)
    return S


@section("""
    11  Exact gradient descent
    3.4                the exact gradient step
    recall1-lemma-2.1  the error shrinks by a fixed factor
                         printed: (1 - 2*mu*nu + mu**2*delta**2)*norm(e(i - 1))**2
""")
def exact_descent() -> Setting:
    S = algorithm.iterates()
    step = S.assume("w(i) == w(i - 1) - mu*grad(J)(w(i - 1))", "3.4", automatic=False)
    error = S.definition(S.e)
    silent = {"s": S.sequence("no_noise", "0*w_o"), "beta": S[0], "sigma_s": S[0]}
    noiseless = S.use(mean_square().results["3.45"], silent, [step, error]).expand()
    S.remember(S.prove("e(i) is known given past", [error("i"), step]))
    S.prove(S["norm(e(i))**2"] <= noiseless.rhs, noiseless, "recall1-lemma-2.1")
    return S


@section("""
    15  The two examples meet Assumption 3.1
    slide9-examples  the Hessians of the quadratic and the logistic risk are bounded
""")
def examples() -> Setting:
    notation = risk.NOTATION | risk.eigenvalue_notation("u") | risk.eigenvalue_notation("h")
    S, parts = Setting(index="i", lag=1, notation=notation), []
    for name, example in {"J_quadratic": lms(), "J_logistic": logistic()}.items():
        bounded, cost = example.results["assumption-3.1-holds"], {example.J: S.symbol(name, COST)}
        for hypothesis in bounded.hypotheses:
            if S.i not in hypothesis.variables:  # all but i >= 0, which S has
                S.assume(substitute(hypothesis, cost), automatic=False)
        parts.append(S.use(bounded, cost))
    S.together(*parts, label="slide9-examples")
    return S
