"""Derivatives of costs: the rules of calculus, and textbook theorems, which a result `cites`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, cited, cited_limits, rules, syntax
from sgaproof.kernel import cited_derivatives as laws
from sgaproof.kernel.normal import canonical, normal, to_term
from sgaproof.kernel.signature import COST, OPERATOR, VECTOR, fits
from sgaproof.kernel.syntax import TRIVIAL, add_up, all_of, hessian
from sgaproof.kernel.terms import Like, Term, bind, fresh, open_binder
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import ANY_VECTOR
from sgaproof.proof.boundary import user_step
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine.logic import conjuncts, rewritten, transitive
from sgaproof.theories.declaring import ORIGIN, conjoined, differentiated


def differentiate(S: Context, f: Term, using: Using = (), label: str = "") -> Result:
    """Prove the gradient and the Hessian, at every point, of a `function` `f`.

    It is built from quadratics, `exp`, `log` and twice differentiable costs. `using` helps to show
    that the argument of each logarithm is positive.

    >>> S = sga.Setting()
    >>> h, a = S.vector("h"), S.vector("a")
    >>> rules = S.differentiate(S.function("Q", "exp(dot(h, y))"))
    >>> S.prove("grad(Q)(a) == exp(dot(h, a))*h", rules(a)).status
    'proved'
    """
    if f.op != "lambda" or not fits(f.sort, COST):
        raise InputError(f"expected a formula for a scalar function of a vector, got {f}")
    w, x = fresh(VECTOR), fresh(VECTOR, random=True)
    theorem = _derivatives(S, f(w), w, x, S._adopt(using))
    return S._record(rules.generalize(theorem, x), "differentiated", label)


def _derivatives(S: Context, body: Term, w: Term, x: Term, facts: Sequence[Theorem]) -> Theorem:
    """Of the function w -> body, at x: its quadratic part first, then each other term added."""
    c, b, A, others = [], [], [], []
    for monomial, weight in normal(body).split(lambda atom: w in atom.variables).items():
        a = to_term(weight)
        match [_partner(atom, w) for atom in monomial]:
            case []:
                c.append(a)
            case [Term() as u] if u is w:
                A.append(a * syntax.IDENTITY)
            case [Term() as u]:
                b.append(a * u)
            case [Term() as u, Term() as v] if w not in (u, v):
                A.append(a * syntax.outer(u, v))
            case [None] if monomial[0].op in ("exp", "log") or _is_call_at(monomial[0], w):
                others.append((a, monomial[0]))
            case [None] if (M := _matrix(monomial[0], w)) is not None:
                A.append(a * M)
            case _:
                raise InputError(f"only quadratics, exp, log and costs are differentiated: {body}")
    law = laws.quadratic_rule(add_up(c), add_up(b, VECTOR), add_up(A, OPERATOR), x)
    for a, atom in others:
        if atom.op == "call":
            both = laws.sum_rule(a, atom.args[0], differentiated(law.statement), x)
            law = _put(S._scope.detach(both, [law, *facts]), law)
            continue
        inner = _derivatives(S, atom.args[0], w, x, facts)
        composed = laws.exp_and_log_rules(differentiated(inner.statement), x)
        *of_exp, of_log = conjuncts(rules.modus_ponens(composed, inner))
        part = conjoined(*of_exp) if atom.op == "exp" else S._scope.detach(of_log, facts)
        part = _put(part, inner)
        both = laws.sum_rule(a, differentiated(part.statement), differentiated(law.statement), x)
        law = _put(rules.modus_ponens(both, part, law), part, law)
    first, second = (canonical(equation.args[1]) for equation in law.statement.args[1:])
    return rules.restate(laws.derivatives(bind("lambda", w, body), x, first, second), law)


def _is_call_at(atom: Term, w: Term) -> bool:
    """Whether the atom is f(w), with f free of w."""
    return atom.op == "call" and atom.args[1] is w and w not in atom.args[0].variables


def _partner(atom: Term, w: Term) -> Term | None:
    """The vector u, if the atom is dot(u, w) with u free of w or w itself."""
    if atom.op != "dot" or w not in atom.args:
        return None
    u = atom.args[atom.args[0] is w]
    return u if u is w or w not in u.variables else None


def _matrix(atom: Term, w: Term) -> Term | None:
    """The operator M, if the atom is the quadratic form dot(w, M w) with M free of w."""
    image = atom.args[atom.args[0] is w] if atom.op == "dot" and w in atom.args else atom
    if image is atom or image.op != "matmul":
        return None
    M, x = image.args
    return M if x is w and w not in M.variables else None


def _put(theorem: Theorem, *derivatives: Theorem) -> Theorem:
    """Write out, on the right sides, the derivatives of the parts."""
    values = [fact for each in derivatives for fact in list(conjuncts(each))[1:]]
    smooth, *equations = conjuncts(theorem)
    written = (transitive(e, rewritten(e.statement.args[1], values)) for e in equations)
    return conjoined(smooth, *written)


def pathwise(S: Context, fact: Result, *values: Text, label: str = "") -> Result:
    """Take a `fact` for all constant arguments at random `values`: it holds outcome by outcome.

    >>> S = sga.Setting()
    >>> f, x = S.cost("f"), S.process("x")
    >>> signed = S.assume(sga.forall(sga.VECTOR, lambda y: 0 <= f(y)))
    >>> S.pathwise(signed, "x(k)").statement
    f(x(k)) >= 0
    """
    [theorem] = S._adopt(fact)
    return S._record(_pathwise(theorem, [*map(S.__getitem__, values)]), "at each outcome", label)


def _pathwise(theorem: Theorem, values: Sequence[Term]) -> Theorem:
    law, pairs = rules.assume(theorem.statement), []
    for value in values:
        pairs.append((fresh(value.sort), value))
        law = rules.specialize(law, pairs[-1][0])
    law = rules.pathwise(rules.discharge(law, theorem.statement), *chain.from_iterable(pairs))
    return rules.modus_ponens(law, theorem)


def bound_hessian(S: Context, J: Term, between: Result, label: str = "") -> Result:
    """Prove `spectrum(hessian(J)(x), low, high)` at every x, for a twice differentiable `J`.

    The result `between` bounds its quadratic form for all constant x and y, as below.

    >>> S = sga.Setting()
    >>> J, x, y = S.cost("J"), S.vector("x"), S.vector("y")
    >>> smooth = S.assume("J is twice differentiable")
    >>> form = S["a*norm(y)**2 <= dot(y, hessian(J)(x) @ y) <= b*norm(y)**2"]
    >>> every = lambda u: sga.forall(sga.VECTOR, lambda v: sga.substitute(form, {x: u, y: v}))
    >>> S.bound_hessian(J, S.assume(sga.forall(sga.VECTOR, every))).statement
    for all random x: a*I <= hessian(J)(x) <= b*I
    """
    x, y = fresh(VECTOR, random=True), fresh(VECTOR, random=True)
    form = _pathwise(S._adopt(between)[0], [x, y])
    (least, _), (_, most) = (bound.args for bound in form.statement.args)
    (low, _), (high, _) = least.args, most.args
    _, meaning = conjuncts(axioms.spectrum_means(hessian(J)(x), low, high))
    symmetric = S._scope.detach(laws.schwarz(J, x))
    theorem = rules.modus_ponens(meaning, symmetric, rules.generalize(form, y))
    return S._record(rules.generalize(theorem, x), "bounds on a symmetric matrix", label)


def strongly_convex(J: Term, nu: Like) -> Term:
    """The formula that a cost `J` lies below each chord, by `nu/2*t*(1 - t)*norm(x - y)**2`.

    >>> strongly_convex(sga.Setting().cost("J"), 0)
    for all ... J(t*x + (1 - t)*y) <= t*J(x) + (1 - t)*J(y)
    """
    return laws.strongly_convex(J, nu)


def lipschitz_gradient(J: Term, delta: Term) -> Term:
    """The formula that the gradient of a cost `J` is Lipschitz, with the constant `delta`.

    >>> S = sga.Setting()
    >>> lipschitz_gradient(S.cost("J"), S["L"])
    for all ... norm(grad(J)(x) - grad(J)(y)) <= L*norm(x - y)
    """
    return laws.lipschitz_gradient(J, delta)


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
        bound: An M with a finite mean, and `abs(dot(y, hessian(Q)(w) @ y)) <= M*norm(y)**2`
            for all w and y.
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
    law = laws.differentiation_of_means(J, loss, S[bound], given, S[x])
    return S._record(S._scope.detach(law, facts), "differentiation of means", label)


def convexity_by_hessian(S: Context, J: Term, nu: Text, label: str = "") -> Result:
    """Cite that `strongly_convex(J, nu)` holds if and only if `nu*I <= hessian(J)` everywhere.

    Unless it is a hypothesis that the cost `J` is twice differentiable, the result has that
    condition. The modulus `nu` may be 0.

    >>> S = sga.Setting()
    >>> convexity_by_hessian(S, S.cost("J", hessian=(1, 2)), 1).status
    'cited'
    """
    return _cite(S, laws.strong_convexity(J, S[nu]), label)


def lipschitz_by_hessian(S: Context, J: Term, delta: Text, label: str = "") -> Result:
    """Cite that `lipschitz_gradient(J, delta)` holds if and only if `hessian(J) <= delta*I`.

    The cost `J` must be twice differentiable and convex. The result has as its conditions whichever
    of the two are not hypotheses.

    >>> S = sga.Setting()
    >>> lipschitz_by_hessian(S, S.cost("J", hessian=(1, 2)), 2).cites
    ['smoothness']
    """
    return _cite(S, laws.smoothness(J, S[delta]), label)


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
