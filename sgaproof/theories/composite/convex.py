"""Convex functions that need not be differentiable: on a set, or with the value +infinity."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import cast

from sgaproof.kernel import syntax
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import COST
from sgaproof.kernel.syntax import eq, grad
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel
from sgaproof.language.sets import SET
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import conjuncts, occurrences, rewrite
from sgaproof.proof.engine.scope import Facts, Rule, Scope, calls
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.errors import trying
from sgaproof.proof.suggestions import Points
from sgaproof.theories.composite.chords import BETWEEN, ON_A_SEGMENT, Chords
from sgaproof.theories.composite.first_order import Derivative, DifferentiableOn
from sgaproof.theories.composite.geometry import NamedSet
from sgaproof.theories.composite.laws import (
    derived,
    law,
    shown_at,
    t,
    weights_in,
    within,
    x,
    y,
)
from sgaproof.theories.composite.membership import Members
from sgaproof.theories.composite.norms import a_norm, size
from sgaproof.theories.composite.sets import SETS, WHOLE_SPACE, Subset, a_convex_set
from sgaproof.theories.declaring import needs
from sgaproof.theories.functions.convex import convex_cost
from sgaproof.theories.functions.curvature import tangent
from sgaproof.theories.samples import BOWL, CONE, SHIFTED_BOWL


@dataclass(eq=False)
class ConvexOn(Assumption):
    """A function `f` that lies below its chords on a convex set `X`, or everywhere if X is None.

    That is `f(t*x + (1 - t)*y) <= t*f(x) + (1 - t)*f(y) - mu/2*t*(1 - t)*norm(x - y)**2`. The
    constant `mu` of strong convexity may be left out, and may refer to an abstract `norm`. Steps
    know Jensen's inequality and, if f is differentiable, that it lies above its tangents on X.

    >>> S = sga.Setting()
    >>> X, f = S.convex_set("X", containing="c"), S.cost("f")
    >>> convex, a = S.assume(sga.ConvexOn(f, X)), S.vector("a")
    >>> S.assuming("a in X").prove("f(a) >= f(c) + dot(grad(f)(c), a - c)").status
    'proved'
    """

    f: Term
    X: Term | None = None
    mu: Text | None = None
    norm: Term | None = None
    about = COST
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        f, chord = self.f, t * self.f(x) + (1 - t) * self.f(y)
        self._set = None if self.X is None else a_convex_set(S, self.X)
        self.X = self._set.X if self._set else None
        self.norm, self._sign = a_norm(S, self.norm), None
        if self.mu is not None:
            needs(S, (mu := S[self.mu]) >= 0)
            self._sign = S._scope.show(0 <= mu)
            chord -= mu / 2 * t * (1 - t) * size(self.norm, x - y) ** 2
        self.sentence = self._sentence()
        formula = law([x, y, t], *within(self.X, x, y), *ON_A_SEGMENT, f(BETWEEN) <= chord)
        yield S.assume(formula, automatic=False)

    def _sentence(self) -> str:
        quality = "convex" if self.mu is None else "{mu}-strongly convex"
        where = " on {X}" * (self.X is not None)
        return f"{{f}} is {quality}{where}" + " in the norm {norm}" * (self.norm is not None)

    @cached_property
    def chords(self) -> Chords:
        """Its convexity, for any number of points."""
        closed = self._set.chords.closed if self._set else None
        return Chords(self.X, closed, self.f, self.assumed[0].proof, self._sign, self.norm)

    def consequences(self, S: Context) -> Iterable[Theorem]:
        S._scope.rules.append(_AtAverages(self))
        return ()

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """Jensen's inequality at the `points` that are combinations, and the tangents of f."""
        f, using = self.f, points._using
        for point in (point for point in points.of(f) if not sums_in(point)):
            yield from filter(None, [Members(S, self.X, using).mixture(self.chords, point)])
            if self.mu is not None and len(weights := weights_in(point)) == 2:
                (p, share), (q, _) = weights.items()
                with trying("use strong convexity at {}", point):
                    yield shown_at(S, self.assumed[0].proof, [p, q, share], using)
        if derivative := Derivative.of(S, f):
            for p, q in product(points.of(f, grad(f)), points.of(grad(f))):
                if not same(p, q):
                    with trying("take the tangent of {} at {}", f, q):
                        yield shown_at(S, tangents(self.chords, derivative), [p, q], using, 0)

    def samples(self, S: Context) -> Samples:
        return {self.f: [CONE, BOWL, SHIFTED_BOWL]}


@dataclass(eq=False)
class _AtAverages(Rule):
    """Jensen's inequality at each average in a goal, unless a result speaks of that value."""

    convex: ConvexOn

    def facts(self, scope: Scope, goal: Term, using: Facts, effort: int) -> Iterator[Theorem]:
        f, stated = self.convex.f, [fact.statement for fact in using]
        for value in calls(goal) if effort > 1 and f in goal.variables else ():
            if value.args[0] is f and sums_in(value) and not occurrences(value, *stated):
                search = Members(cast(Context, scope.owner)._within(scope), self.convex.X, using)
                if found := search.mixture(self.convex.chords, value.args[1]):
                    yield from conjuncts(rewrite(found, _totals(scope, found, value, using)))


def _totals(scope: Scope, jensen: Theorem, value: Term, using: Facts) -> list[Theorem]:
    """The sum of the weights as the average spells it: n*(n + 1)/2 for `2/(n*(n + 1))*sum(...)`."""
    *_, bound = conjuncts(jensen)
    [factor, *others], left = weights_in(value.args[1]).values(), bound.statement.args[0]
    if others or sums_in(factor) or left.op != "mul" or left.args[0].op != "sum":
        return []
    return list(filter(None, [scope.attempt(eq(left.args[0], cancel(1 / factor)), using, 2)]))


@lru_cache(maxsize=32)
def tangents(chords: Chords, derivative: Derivative) -> Theorem:
    """The law that a convex function at x lies above its tangent at y."""
    f, gain = derivative.f, chords.gain(x - y)

    def proof(given: list[Theorem]) -> Theorem:
        def chord(known: list[Theorem]) -> list[Theorem]:
            return chords.between(x, y, t, given + known)[-1:]

        shown = derivative.limit(-1, y, x - y, f(x) - f(y) - gain, gain, chord, given)
        above = tangent(f, x, y) if chords.mu is None else tangent(f, x, y) + gain
        return by_certificate(above <= f(x), [shown])

    conditions = dict.fromkeys([*within(chords.X, x, y), *within(derivative.X, y)])
    return derived([x, y], list(conditions), proof)


def chords_of(S: Context, f: Term) -> Chords:
    """The convexity of a function: as it was declared, or from the tangents of a convex cost."""
    if found := ConvexOn.find(S, f):
        return found.chords
    convex = convex_cost(S, f)
    sign = None if convex.mu is None else S._scope.show(0 <= S[convex.mu])
    gain = Chords(None, None, mu=sign).gain(x - y)
    claim = f(BETWEEN) <= t * f(x) + (1 - t) * f(y) - t * (1 - t) * gain
    facts = [convex.at(S, end, BETWEEN) for end in (x, y)]
    below = derived([x, y, t], ON_A_SEGMENT, lambda given: by_certificate(claim, facts + given))
    return Chords(None, None, f, below, sign)


def convex_function(
    S: Context,
    name: str,
    on: Term | str | None = None,
    strongly_convex: Text | None = None,
    norm: Term | str | None = None,
    differentiable: bool | str = False,
) -> Term:
    """Declare a real function that is convex, but perhaps only `on` a set, under a `name`.

    It need not have a gradient or subgradients. It may be `strongly_convex`, with a constant that
    refers to an abstract `norm` if one is given. If it is `differentiable`, it is so wherever it is
    convex. Give a new name instead, such as "X_o", for the subset where it is: the entropy is
    differentiable only inside the simplex.

    >>> S = sga.Setting()
    >>> f = S.convex_function("f", on=S.convex_set("X", containing="c"))
    >>> a = S.vector("a")
    >>> S.assuming("a in X").prove("3*f((a + 2*c)/3) <= f(a) + 2*f(c)").status
    'proved'
    """
    f, X = S.symbol(name, COST), None if on is None else a_convex_set(S, on).X
    S.assume(ConvexOn(f, X, strongly_convex, a_norm(S, norm)))
    if isinstance(differentiable, str):
        part = S.symbol(differentiable, SET)
        S.assume(DifferentiableOn(f, part))
        if X is not None:
            S.assume(Subset(part, X))
    elif differentiable:
        S.assume(syntax.differentiable(f) if X is None else DifferentiableOn(f, X))
    return f


class Regulariser(ConvexOn):
    """A convex function that is +infinity outside its domain `X`; see `regulariser`."""

    _may_be_infinite = True
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        S._scope.domains += (self._domain,)
        return super().hypotheses(S)

    def _domain(self, call: Term) -> Term | None:
        if call.args[0] in (grad(self.f), syntax.hessian(self.f)):
            return syntax.differentiable(self.f)
        return within(self.X, call.args[1])[0] if call.args[0] is self.f else None

    def _sentence(self) -> str:
        quality = "convex" if self.mu is None else "{mu}-strongly convex"
        return f"{{f}} is {quality}, finite on {{X}} and infinite outside it"

    def samples(self, S: Context) -> Samples:
        return {self.f: ["$a*norm(y)**2/2", "0", CONE], self.X: [WHOLE_SPACE, *SETS]}


def regulariser(S: Context, name: str, strongly_convex: Text | None = None) -> Term:
    """Declare a convex function h that may be +infinity, under a `name`.

    Its domain is the convex set `dom_h`, and `h(x)` is defined only for `x in dom_h`: no result
    has it elsewhere. It may be `strongly_convex`, with a constant that is known not to be negative.

    >>> S = sga.Setting()
    >>> h, a, b = S.regulariser("h"), S.vector("a"), S.vector("b")
    >>> S.prove("a in dom h and b in dom h implies 2*h((a + b)/2) <= h(a) + h(b)").status
    'proved'
    """
    h, domain = S.symbol(name, COST), S.symbol(f"dom_{name}", SET)
    S.assume(NamedSet(domain))
    S.assume(Regulariser(h, domain, strongly_convex))
    return h
