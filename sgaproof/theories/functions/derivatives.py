"""Differentiate a loss by the rules of calculus, and bound a Hessian."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel import cited_derivatives as laws
from sgaproof.kernel.normal import canonical, normal, to_term
from sgaproof.kernel.signature import COST, OPERATOR, VECTOR, fits
from sgaproof.kernel.syntax import IDENTITY, add_up, hessian, outer
from sgaproof.kernel.terms import Term, bind, fresh
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine.logic import conjuncts, rewritten, transitive
from sgaproof.theories.declaring import conjoined, differentiated


def differentiate(S: Context, f: Term, using: Using = (), label: str = "") -> Result:
    """Prove the gradient and the Hessian, at every point, of a `function` `f`.

    It is built from quadratics, `exp` and `log`. `using` helps to show that the argument of each
    logarithm is positive.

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
    """Of the function w -> body, at x: its quadratic part first, then each exp or log added."""
    c, b, A, others = [], [], [], []
    for monomial, weight in normal(body).split(lambda atom: w in atom.variables).items():
        a = to_term(weight)
        match [_partner(atom, w) for atom in monomial]:
            case []:
                c.append(a)
            case [Term() as u] if u is w:
                A.append(a * IDENTITY)
            case [Term() as u]:
                b.append(a * u)
            case [Term() as u, Term() as v] if w not in (u, v):
                A.append(a * outer(u, v))
            case [None] if monomial[0].op in ("exp", "log"):
                others.append((a, monomial[0]))
            case [None] if (M := _matrix(monomial[0], w)) is not None:
                A.append(a * M)
            case _:
                raise InputError(f"only quadratics, exp and log are differentiated, not {body}")
    law = laws.quadratic_rule(add_up(c), add_up(b, VECTOR), add_up(A, OPERATOR), x)
    for a, atom in others:
        inner = _derivatives(S, atom.args[0], w, x, facts)
        composed = laws.exp_and_log_rules(differentiated(inner.statement), x)
        *of_exp, of_log = conjuncts(rules.modus_ponens(composed, inner))
        part = conjoined(*of_exp) if atom.op == "exp" else S._scope.detach(of_log, facts)
        part = _put(part, inner)
        both = laws.sum_rule(a, differentiated(part.statement), differentiated(law.statement), x)
        law = _put(rules.modus_ponens(both, part, law), part, law)
    first, second = (canonical(equation.args[1]) for equation in law.statement.args[1:])
    return rules.restate(laws.derivatives(bind("lambda", w, body), x, first, second), law)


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
