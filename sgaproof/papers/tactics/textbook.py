"""The textbook inequalities of each smooth or convex cost, which a paper uses without a word."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.syntax import dot, grad, norm
from sgaproof.kernel.terms import Term, as_term, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics.equations import remembered
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.certificates import combine
from sgaproof.proof.engine.iterates import head
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import follows, replace
from sgaproof.proof.errors import ProofError
from sgaproof.theories.composite.proximal import NearestPoint, Prox
from sgaproof.theories.declaring import U, V, declared
from sgaproof.theories.functions.convex import Convex, cocoercivity
from sgaproof.theories.functions.costs import BoundedBelow, Minimiser, gradient_bound
from sgaproof.theories.functions.smooth import Smooth, lipschitz

A, B, C, D = (variable(f"_{name}", random=True) for name in "abcd")


def consequences(S: Context) -> Iterator[Theorem]:
    """Each is proved once, for all points."""
    for prox in (a for a in S._assumptions if isinstance(a, Prox)):
        yield prox.members_stay if isinstance(prox, NearestPoint) else prox.subgradient
    for f in (assumption.f for assumption in S._assumptions if isinstance(assumption, Smooth)):
        steps: dict[Callable[..., Result], tuple[Term, ...]] = {lipschitz: (U, V), _lengths: (U, V)}
        if Convex.find(S, f):
            steps[cocoercivity] = U, V
        if Minimiser.find(S, f) or BoundedBelow.find(S, f):
            steps[gradient_bound] = (U,)
        for step, points in steps.items():
            with suppress(ProofError, InputError):
                yield remembered(S, (step, f), partial(_for_all, step, S, f, points))
                for bound in _largest(S, S[declared(S, Smooth, f).L]):
                    loosened = partial(_with_the_largest, step, bound)
                    yield remembered(S, (step, f, bound), partial(_for_all, loosened, S, f, points))


def _largest(S: Context, L: Term) -> list[Theorem]:
    """That the constant of one member is at most one for all of them, such as L_max."""
    scope = S._scope
    own = L.variables & scope.members.keys()
    facts = scope.about([L], ["le"]) if own else ()
    bounds = (f for f in facts if f.statement.args[0] is L)
    return [f for f in bounds if own.isdisjoint(f.statement.args[1].variables)][:1]


def _with_the_largest(
    step: Callable[..., Result], bound: Theorem, S: Context, f: Term, *points: Term
) -> Result:
    """Each step bounds a size by L, or by its square, times something else."""
    fact, (L, largest) = step(S, f, *points), bound.statement.args
    rest = replace(fact.rhs, {L: as_term(1)})
    n = 1 if same(fact.rhs, L * rest) else 2
    law = lemma(0 <= A, 0 < B, B <= D, A <= B**n * C, A <= D**n * C)
    signs = S._scope.show(0 <= fact.lhs, (), 0), S._scope.show(0 < L)
    theorem = applied(law, {A: fact.lhs, B: L, C: rest, D: largest}, fact.proof, bound, *signs)
    return S._record(theorem, "smoothness")


def monotonicity(S: Context, goal: Term) -> Iterator[Theorem]:
    """For each convex cost whose gradient a goal takes at two points."""
    slopes = [
        t.args[0].args[0] for t in subterms(goal) if t.op == "call" and t.args[0].op == "grad"
    ]
    for f in (a.f for a in S._assumptions if isinstance(a, Convex) and not a.f.random):
        if sum(head(one) is head(f) for one in slopes) > 1:
            with suppress(ProofError, InputError):
                yield remembered(S, (_monotone, f), partial(_for_all, _monotone, S, f, (U, V)))


def _monotone(S: Context, f: Term, x: Term, y: Term) -> Result:
    """The sum of the tangents at two points, in which the values of f cancel."""
    convex = declared(S, Convex, f)
    least = 0 if convex.mu is None else S[convex.mu] * norm(x - y) ** 2
    claim = least <= dot(grad(f)(x) - grad(f)(y), x - y)
    tangents = [(None, convex.at(S, *pair)) for pair in ((x, y), (y, x))]
    return S._record(combine(claim, tangents), "convexity")


def _lengths(S: Context, f: Term, x: Term, y: Term) -> Result:
    """That the gradient is Lipschitz, without the squares."""
    squares = lipschitz(S, f, x, y)
    change, L = squares.lhs.args[0], S[declared(S, Smooth, f).L]
    law = lemma(0 <= A, 0 < B, 0 <= C, A**2 <= B**2 * C**2, A <= B * C)
    signs = follows(0 <= change), S._scope.show(0 < L), follows(0 <= norm(x - y))
    theorem = applied(law, {A: change, B: L, C: norm(x - y)}, squares.proof, *signs)
    return S._record(theorem, "smoothness")


def _for_all(step: Callable[..., Result], S: Context, f: Term, points: tuple[Term, ...]) -> Theorem:
    theorem = step(S, f, *points).proof
    for point in reversed(points):
        theorem = rules.generalize(theorem, point)
    return theorem
