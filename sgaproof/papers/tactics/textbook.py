"""The textbook inequalities of each smooth cost, which a paper uses without a word."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.syntax import norm
from sgaproof.kernel.terms import Term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics.equations import remembered
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import follows
from sgaproof.proof.errors import ProofError
from sgaproof.theories.declaring import U, V, declared
from sgaproof.theories.functions.convex import Convex, cocoercivity
from sgaproof.theories.functions.costs import BoundedBelow, Minimiser, gradient_bound
from sgaproof.theories.functions.smooth import Smooth, lipschitz

A, B, C = (variable(f"_{name}", random=True) for name in "abc")


def consequences(S: Context) -> Iterator[Theorem]:
    """Each is proved once, for all points."""
    for f in (assumption.f for assumption in S._assumptions if isinstance(assumption, Smooth)):
        steps: dict[Callable[..., Result], tuple[Term, ...]] = {lipschitz: (U, V), _lengths: (U, V)}
        if Convex.find(S, f):
            steps[cocoercivity] = U, V
        if Minimiser.find(S, f) or BoundedBelow.find(S, f):
            steps[gradient_bound] = (U,)
        for step, points in steps.items():
            with suppress(ProofError, InputError):
                yield remembered(S, (step, f), partial(_for_all, step, S, f, points))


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
