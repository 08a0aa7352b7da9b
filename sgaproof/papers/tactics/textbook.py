"""The textbook inequalities of each smooth cost, which a paper uses without a word."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics.equations import remembered
from sgaproof.proof.context import Context, Result
from sgaproof.proof.errors import ProofError
from sgaproof.theories.declaring import U, V
from sgaproof.theories.functions.convex import Convex, cocoercivity
from sgaproof.theories.functions.costs import BoundedBelow, Minimiser, gradient_bound
from sgaproof.theories.functions.smooth import Smooth, lipschitz


def consequences(S: Context) -> Iterator[Theorem]:
    """Each is proved once, for all points."""
    for f in (assumption.f for assumption in S._assumptions if isinstance(assumption, Smooth)):
        steps: dict[Callable[..., Result], tuple[Term, ...]] = {lipschitz: (U, V)}
        if Convex.find(S, f):
            steps[cocoercivity] = U, V
        if Minimiser.find(S, f) or BoundedBelow.find(S, f):
            steps[gradient_bound] = (U,)
        for step, points in steps.items():
            with suppress(ProofError, InputError):
                yield remembered(S, (step, f), partial(_for_all, step, S, f, points))


def _for_all(step: Callable[..., Result], S: Context, f: Term, points: tuple[Term, ...]) -> Theorem:
    theorem = step(S, f, *points).proof
    for point in reversed(points):
        theorem = rules.generalize(theorem, point)
    return theorem
