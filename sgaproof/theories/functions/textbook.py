"""Textbook theorems on differentiable costs. Each result lists those that it `cites`."""

from __future__ import annotations

from collections.abc import Iterator

from sgaproof.errors import InputError
from sgaproof.kernel import cited, cited_derivatives, cited_limits, rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import TRIVIAL, all_of, eq, finite, grad, hessian
from sgaproof.kernel.terms import Like, Term, fresh, open_binder
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import ANY_VECTOR
from sgaproof.proof.boundary import user_step
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.theories.declaring import ORIGIN


def curvature(J: Term, x: Term, y: Term) -> Term:
    """The second derivative of a cost `J` at `x` along `y`: `dot(y, hessian(J)(x) @ y)`.

    >>> S = sga.Setting()
    >>> curvature(S.cost("J"), S.vector("x"), S.vector("y"))
    dot(y, hessian(J)(x)...y...)
    """
    return cited_derivatives.curvature(J, x, y)


def strongly_convex(J: Term, nu: Like) -> Term:
    """The formula that a cost `J` lies below each chord, by `nu/2*t*(1 - t)*norm(x - y)**2`.

    >>> strongly_convex(sga.Setting().cost("J"), 0)
    for all ... J(t*x + (1 - t)*y) <= t*J(x) + (1 - t)*J(y)
    """
    return cited_derivatives.strongly_convex(J, nu)


def lipschitz_gradient(J: Term, delta: Term) -> Term:
    """The formula that the gradient of a cost `J` is Lipschitz, with the constant `delta`.

    >>> S = sga.Setting()
    >>> lipschitz_gradient(S.cost("J"), S["L"])
    for all ... norm(grad(J)(x) - grad(J)(y)) <= L*norm(x - y)
    """
    return cited_derivatives.lipschitz_gradient(J, delta)


def hessian_bounds(S: Context, J: Term) -> Iterator[tuple[Term, Term]]:
    """Each pair of bounds that the spectrum of a Hessian is known to have at every point."""
    x = fresh(VECTOR, random=True)
    for fact in (fact.statement for fact in list(S._scope.facts)):
        if fact.op == "forall" and fact.data == ANY_VECTOR and fact.args[0].op == "spectrum":
            H, low, high = open_binder(fact, x).args
            if H is hessian(J)(x) and x not in low.variables | high.variables:
                yield low, high


def mean_value(S: Context, J: Term, x: Text, y: Text, label: str = "") -> Result:
    """Prove the mean-value theorem, `grad(J)(x) - grad(J)(y) == H (x - y)`, at `x` and `y`.

    The cost `J` has bounds on its Hessian, as `cost(..., hessian=)` declares. H is the mean of the
    Hessian between the two points, and the result says that it has those bounds too.

    >>> S = sga.Setting("0 < nu <= delta")
    >>> J = S.cost("J", hessian=("nu", "delta"))
    >>> difference, bounded = S.split(S.mean_value(J, S.vector("x"), S.vector("y")))
    >>> difference.statement
    grad(J)(x) - grad(J)(y) == mean_hessian(J, x, y)...(x - y)
    """
    for low, high in hessian_bounds(S, J):
        return S.apply(cited.mean_value(J, low, high, S[x], S[y]), label=label)
    raise InputError(f"the Hessian of {J} has no bounds; declare them by `cost(..., hessian=)`")


def differentiate_mean(
    S: Context,
    J: Term,
    loss: Term,
    bound: Text,
    x: Text,
    given: Term = TRIVIAL,
    using: Using = (),
    label: str = "",
) -> Result:
    """Differentiate under the mean: if `J(w) == E[Q(w)]`, then `grad(J)(x) == E[grad(Q)(x)]`.

    The result says the same of the Hessian, and that J is twice differentiable and the means exist.
    In `using` go the equation for J at all constant points, `differentiate(Q)`, and the bound.

    Args:
        J: The risk.
        loss: The random function Q. It and its gradient have finite means at the origin.
        bound: An M with a finite mean, and `abs(curvature(Q, w, y)) <= M*norm(y)**2` for all w, y.
        x: The point, which is known where the mean is taken.
        given: The sigma-field that the means are given; by default, none.

    >>> S = sga.Setting()
    >>> J, u = S.symbol("J", sga.COST), S.draw("u", bound=1)
    >>> Q = S.function("Q", "dot(u(k), y)")
    >>> risk = S.assume(sga.forall(sga.VECTOR, lambda w: sga.eq(J(w), sga.E(Q(w)))))
    >>> S.differentiate_mean(J, Q, 0, S.vector("x"), using=[risk, S.differentiate(Q)]).cites
    ['differentiation_of_means', 'quadratic_rule']
    """
    facts = S._adopt(using)
    for law in list(facts):
        if law.statement.op == "forall" and law.statement.data == ANY_VECTOR:
            facts += conjuncts(rules.specialize(law, ORIGIN))
    # The values at the origin are simplified first, so that log(1 + exp(0)) is seen to be constant.
    slope = grad(loss)(ORIGIN)
    for equation in [f for f in facts if f.statement.op == "eq" and f.statement.args[0] is slope]:
        simplified = S._scope.show(eq(slope, canonical(equation.statement.args[1])), facts)
        facts.append(S._scope.show(finite(slope, given), [simplified]))
    value = S._scope.show(finite(canonical(loss(ORIGIN)), given), facts)
    facts.append(rules.restate(finite(loss(ORIGIN), given), value))
    law = cited_derivatives.differentiation_of_means(J, loss, S[bound], given, S[x])
    return S._record(S._scope.detach(law, facts), "differentiation of means", label)


def convexity_by_hessian(S: Context, J: Term, nu: Text, label: str = "") -> Result:
    """Cite that `strongly_convex(J, nu)` holds if and only if `nu*I <= hessian(J)` everywhere.

    Unless it is a hypothesis that the cost `J` is twice differentiable, the result has that
    condition. The modulus `nu` may be 0.

    >>> S = sga.Setting()
    >>> convexity_by_hessian(S, S.cost("J", hessian=(1, 2)), 1).status
    'cited'
    """
    return _cite(S, cited_derivatives.strong_convexity(J, S[nu]), label)


def lipschitz_by_hessian(S: Context, J: Term, delta: Text, label: str = "") -> Result:
    """Cite that `lipschitz_gradient(J, delta)` holds if and only if `hessian(J) <= delta*I`.

    The cost `J` must be twice differentiable and convex. The result has as its conditions whichever
    of the two are not hypotheses.

    >>> S = sga.Setting()
    >>> lipschitz_by_hessian(S, S.cost("J", hessian=(1, 2)), 2).cites
    ['smoothness']
    """
    return _cite(S, cited_derivatives.smoothness(J, S[delta]), label)


def _cite(S: Context, law: Theorem, label: str) -> Result:
    """A cited implication, without those of its conditions that are hypotheses."""
    condition, _ = law.statement.args
    conditions = condition.args if condition.op == "and" else [condition]
    remaining = [each for each in conditions if each not in S._scope.declared]
    if len(remaining) < len(conditions):
        T = S.case(all_of(remaining)) if remaining else S
        law = S.close(T.apply(law)).proof
    return S._record(law, "cited", label, "cited")


@user_step
def descent_lemma(S: Context, V: Text, L: Text, x: Text, y: Text) -> Result:
    """Prove `V(y) <= V(x) + dot(grad(V)(x), y - x) + L*norm(y - x)**2/2` at `x` and `y`.

    The cost `V` is differentiable, and `L` is the Lipschitz constant of its gradient.

    >>> S = sga.Setting()
    >>> _ = S.assume(lipschitz_gradient(S.cost("V"), S["L"]))
    >>> descent_lemma(S, "V", "L", S.vector("a"), S.vector("b")).rhs
    V(a) + dot(grad(V)(a), b - a) + L*norm(b - a)**2/2
    """
    return S.apply(cited_limits.descent_lemma(S[V], S[L], S[x], S[y]))


@user_step
def extreme_value(
    S: Context, V: Text, L: Text, centre: Text, low: Text, high: Text, using: Using = ()
) -> Result:
    """Prove that a gradient with no zero on a shell has a positive least `norm(grad(V)(x))**2`.

    The gradient of `V` is `L`-Lipschitz, and the shell is `low <= norm(x - centre)**2 <= high`.

    >>> S = sga.Setting()
    >>> _ = S.assume(lipschitz_gradient(S.cost("V"), S["L"]))
    >>> steep = S.assume("for all x: norm(grad(V)(x))**2 > 0")
    >>> extreme_value(S, "V", "L", S.vector("c"), 1, 2, steep).statement
    for some t: t > 0 and (for all x: 1 <= ... <= 2 implies t <= norm(grad(V)(x))**2)
    """
    return S.apply(cited_limits.extreme_value(S[V], S[L], S[centre], S[low], S[high]), using)
