"""The interpolation inequality of a class of smooth costs (Taylor, Hendrickx and Glineur, 2017).

It is all that the class says of the values and gradients at finitely many points.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import permutations

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import dot, eq, grad, if_else, implies, norm
from sgaproof.kernel.terms import Term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine import gathering
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.expectations import knowledge
from sgaproof.proof.engine.logic import rewrite
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import Facts, calls
from sgaproof.proof.errors import trying
from sgaproof.proof.suggestions import MAX_POINTS
from sgaproof.theories.functions.convex import Convex, convex_cost
from sgaproof.theories.functions.costs import BoundedBelow, HessianBounds, Minimiser, gradient_bound
from sgaproof.theories.functions.curvature import Curvature, tangent
from sgaproof.theories.functions.smooth import Smooth, smooth_cost

_L, _GAP, _FAR = (variable(name, random=True) for name in ("_L", "_gap", "_far"))
_D, _W = (variable(name, VECTOR, random=True) for name in ("_d", "_w"))


def interpolation(S: Context, f: Term, x: Text, y: Text, label: str = "") -> Result:
    """Prove the interpolation inequality of a smooth cost `f`, at any points `x` and `y`.

    With `d = x - y` and `v = grad f(x) - grad f(y)`, it is
    `|v - mu d|^2 <= 2 (L - mu) (f(x) - f(y) - dot(grad f(y), d) - mu/2 |d|^2)`. Here mu is the
    constant of strong convexity: 0 if f is only convex, and -L if it need not be.

    >>> S = sga.Setting("L > 0")
    >>> S.interpolation(S.cost("f", smooth="L", convex=True), S.vector("a"), S.vector("b"))
    proved: norm(grad(f)(a) - grad(f)(b))**2 <= 2*L*(f(a) - f(b) - dot(grad(f)(b), a - b))
    """
    return S._record(between(S, f, S[x], S[y]), "interpolation", label)


def in_play(S: Context, goal: Term, using: Facts) -> list[Theorem]:
    """The inequality of each smooth cost, between all the points at which a step has it."""
    classes = [a for a in S._assumptions if isinstance(a, Smooth | HessianBounds)]
    if not classes:
        return []
    unfolded, _, equations = gathering.unfold(S._scope, goal, using)
    terms = [unfolded, *(rewrite(fact, equations).statement for fact in using)]
    fields = {mean.args[1] for mean in expectations_in(unfolded)}
    found: list[Theorem] = []
    for f in dict.fromkeys(m.f for a in classes for m in a._for_members_in(S, terms)):
        points = [call.args[1] for call in calls(*terms) if call.args[0] in (f, grad(f))]
        if fields:  # beneath a mean, the gradient at a point that the draw has moved is of no use
            points = [x for x in points if knowledge(S._scope, x, S.past).knows(x)]
        with trying("interpolate {} at the points in play", f):
            if points and BoundedBelow.find(S, f):
                found += [gradient_bound(S, f, x).proof for x in points[:MAX_POINTS]]
            least = Minimiser.find(S, f) if points else None
            distinct = {canonical(x): x for x in [*points, *([least.point] if least else [])]}
            if len(distinct) <= MAX_POINTS:
                found += [between(S, f, x, y, True) for x, y in permutations(distinct.values(), 2)]
    return found


def between(S: Context, f: Term, x: Term, y: Term, by_cases: bool = False) -> Theorem:
    """With `by_cases`, also what is left to say if mu may be L: that f is a parabola."""
    smooth = smooth_cost(S, f)
    f, L = smooth.f, S[smooth.L]
    below: Callable[[Context, Term, Term], Theorem]
    if Convex.find(S, f) or (not Smooth.find(S, f) and Curvature.of(S, f)):
        convex = convex_cost(S, f, weakly=True)
        mu, below = S[0 if convex.mu is None else convex.mu], convex.at
    else:
        mu, below = -L, smooth._below
    d, w, gap = x - y, grad(f)(x) - grad(f)(y), f(x) - f(y) - dot(grad(f)(y), x - y)
    room = L
    if mu is not S[0]:
        w, room, gap = w - mu * d, L - mu, gap - mu / 2 * norm(d) ** 2
    z = x - _step(room) * w  # where the two parabolas are nearest to each other
    facts = smooth.at(S, z, x), below(S, z, y), smooth.at(S, x, y), below(S, x, y)
    far = f(z) - tangent(f, z, y) - mu / 2 * norm(z - y) ** 2
    lemma = _lemma(by_cases and not S._scope.attempt(0 < room))
    law = rules.substitute(lemma, _L, room, _GAP, gap, _FAR, far, _D, d, _W, w)
    return rules.modus_ponens(law, *facts)


def _step(room: Term) -> Term:
    return if_else(0 < room, 1 / room, 1)


@cache
def _lemma(by_cases: bool) -> Theorem:
    """For a convex function with the curvature at most L, whose tangent at y is 0."""
    t, size = _step(_L), norm(_W) ** 2
    above = _FAR <= _GAP - t * size + _L / 2 * t**2 * size
    given = above & (0 <= _FAR) & (_GAP <= _L / 2 * norm(_D) ** 2) & (0 <= _GAP)
    claim = size <= 2 * _L * _GAP
    if by_cases:
        claim = implies(0 < _L, claim) & implies(_L <= 0, eq(_W, 0) & eq(_GAP, 0))
    return by_certificate(implies(given, claim), [])
