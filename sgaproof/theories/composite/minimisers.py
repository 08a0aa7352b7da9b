"""A minimiser of a sum of functions, perhaps over a set, and its optimality condition."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from sgaproof.errors import InputError
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import add_up, dot, eq, grad
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.sets import inside
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.definedness import defined
from sgaproof.proof.engine.gathering import unfold
from sgaproof.proof.engine.logic import reverse, rewrite
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.suggestions import Points
from sgaproof.theories.composite.chords import Chords
from sgaproof.theories.composite.convex import ConvexOn, Regulariser, chords_of
from sgaproof.theories.composite.first_order import Derivative, of_a_parabola
from sgaproof.theories.composite.laws import derived, law, shown_at, t, taken, u
from sgaproof.theories.composite.membership import MAX_MEMBERS, in_play, members
from sgaproof.theories.composite.sets import ConvexSet, a_convex_set, named
from sgaproof.theories.declaring import ORIGIN, declared
from sgaproof.theories.functions.convex import Convex


class Argmin(Assumption):
    """An assumption that defines points as minimisers, which `optimality` speaks of."""

    def condition(self, S: Context, point: Term, other: Term, using: Facts) -> Theorem | None:
        """The optimality condition of a `point`, at an `other`; None if it is not its own."""
        return None


def optimality(S: Context, point: Text, other: Text, using: Using = (), label: str = "") -> Result:
    """Prove the optimality condition of a `point` that is defined as a minimiser, at an `other`.

    For the minimiser of f + h it is `h(x_star) <= h(u) + dot(grad f(x_star), u - x_star)`. For `p =
    prox(t, v)` it is `t*h(p) + dot(v - p, u - p) <= t*h(u)`, and likewise for a projection, a
    linear oracle and a mirror step. `using` may help to show that u is feasible.

    >>> S = sga.Setting()
    >>> X, f = S.convex_set("X", containing="u"), S.cost("f")
    >>> S.optimality(S.minimiser("x_star", of=f, over=X), "u")
    proved: dot(grad(f)(x_star), u - x_star) >= 0
    """
    facts = S._adopt(using)
    unfolded, _, equations = unfold(S._scope, eq(S[point], ORIGIN), facts)
    back = [reverse(e) for e in equations if e.statement.args[0] is S[point]]
    for assumption in (a for a in reversed(S._assumptions) if isinstance(a, Argmin)):
        if found := assumption.condition(S, unfolded.args[0], S[other], facts):
            return S._record(defined(S._scope, rewrite(found, back), facts), "optimality", label)
    raise InputError(f"{S[point]} is not a declared minimiser, nor a value of a prox or the like")


@dataclass(eq=False)
class CompositeMinimiser(Argmin):
    """A `point` at which the sum of some `functions` is least, over a set `X` if one is given."""

    point: Term
    functions: Sequence[Term]
    X: Term | None = None
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        best, self.solution = self.point, self.point
        domains = (h.X for f in self.functions if (h := Regulariser.find(S, f)))
        self.sets = [X for X in dict.fromkeys([self.X, *domains]) if X is not None]
        names = " + ".join(f"{{functions[{n}]}}" for n in range(len(self.functions)))
        self.sentence = f"{{point}} is a minimiser of {names}" + " over {X}" * (self.X is not None)
        self._laws: dict[tuple[Derivative, ...], Theorem] = {}
        yield law([u], *self._feasible(u), self._value(best) <= self._value(u))
        yield from self._feasible(best)

    def _feasible(self, point: Term) -> list[Term]:
        return [inside(point, X) for X in self.sets]

    def _value(self, point: Term) -> Term:
        return add_up(f(point) for f in self.functions)

    def _least_point(self, cost: Term) -> Term | None:
        return self.point if [cost] == list(self.functions) else None

    def smooth_part(self, S: Context) -> list[Derivative]:
        """The functions that the condition linearises: the smooth ones, and one that is less."""
        derivatives = filter(None, (Derivative.of(S, f) for f in self.functions))
        found = [d for d in derivatives if d.X in (None, *self.sets)]
        return [d for d in found if d.smooth] + [d for d in found if not d.smooth][:1]

    def slope(self, S: Context) -> Term:
        """The gradient of that part."""
        return add_up((grad(d.f)(self.point) for d in self.smooth_part(S)), VECTOR)

    def convex_part(self, S: Context) -> list[Term]:
        """The other functions."""
        return [f for f in self.functions if all(d.f is not f for d in self.smooth_part(S))]

    def first_order(self, S: Context) -> Theorem | None:
        """The optimality condition, as a law in u. The other functions must be convex."""
        key = tuple(self.smooth_part(S))
        if key not in self._laws:
            rest = self.convex_part(S)
            if not all(ConvexOn.find(S, f) or Convex.find(S, f) for f in rest):
                return None
            convex = [chords_of(S, f) for f in rest]
            if any(c.X is not None and c.X not in self.sets for c in convex):
                return None
            sets = [declared(S, ConvexSet, X).chords for X in self.sets]
            proof = partial(self._at_first_order, S, [*sets, *convex])
            self._laws[key] = derived([u], self._feasible(u), proof)
        return self._laws[key]

    def _at_first_order(self, S: Context, convex: list[Chords], given: list[Theorem]) -> Theorem:
        best, (least, *feasible) = self.point, (result.proof for result in self.assumed)
        linearised = self.smooth_part(S)
        smooth = linearised[:-1]
        d, moved, given = u - best, t * u + (1 - t) * best, given + feasible
        gain = add_up(c.gain(d) for c in convex if c.mu)
        rise = add_up(c.value(u) - c.value(best) for c in convex) - gain
        rise += add_up(dot(grad(part.f)(best), d) for part in smooth)
        parabolas = [part.smooth for part in smooth if part.smooth]
        bend = gain + add_up(S[parabola.L] / 2 * dot(d, d) for parabola in parabolas)

        def facts(known: list[Theorem]) -> list[Theorem]:
            chords = [fact for c in convex for fact in c.between(u, best, t, given + known)]
            above = (parabola.at(S, moved, best) for parabola in parabolas)
            return [taken(least, [moved], chords), *chords, *above]

        if linearised:
            shown = linearised[-1].limit(1, best, d, rise, bend, facts, given)
        else:
            shown = of_a_parabola(rise, bend, facts)
        valued = [c for c in convex if c.f is not None]
        left = add_up([*(c.value(best) for c in valued), *(c.gain(d) for c in valued if c.mu)])
        right = add_up([c.value(u) for c in valued] + [dot(self.slope(S), d)] * bool(linearised))
        return by_certificate(left <= right, [shown])

    def condition(self, S: Context, point: Term, other: Term, using: Facts) -> Theorem | None:
        if point is not self.point:
            return None
        if (condition := self.first_order(S)) is None:
            why = "all its functions but a differentiable one must be smooth, or convex on its set"
            raise InputError(f"{point} has no optimality condition: {why}")
        return shown_at(S, condition, [other], using, effort=2)

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """The optimality condition, at the feasible points in play."""
        if not (condition := self.first_order(S)):
            return
        found = {p: list[Theorem]() for p in in_play(points) if p is not self.point}
        for X in self.sets:
            shown = members(S, X, found, points._using)
            found = {p: found[p] + shown[p] for p in shown}
        for p, facts in islice(found.items(), MAX_MEMBERS):
            yield taken(condition, [p], facts)


def minimiser(
    S: Context, name: str, of: Term | str | Sequence[Term | str], over: Term | str | None = None
) -> Term:
    """Declare a vector at which a function is least, under a `name`.

    It is a minimiser `of` one function or of the sum of a list, such as `[f, h]`, perhaps only
    `over` a convex set. It lies in that set, and in the domain of each regulariser. Its optimality
    condition is derived; see `optimality`.

    >>> S = sga.Setting("L > 0")
    >>> f, h = S.cost("f", smooth="L"), S.regulariser("h")
    >>> best, prox = S.minimiser("x_star", of=[f, h]), S.prox("prox", of=h)
    >>> S.prove("prox(1/L, x_star - grad(f)(x_star)/L) == x_star").status
    'proved'
    """
    parts = of if isinstance(of, Sequence) and not isinstance(of, str) else [of]
    role = "a declared function of a vector, or a list of them such as [f, h]"
    functions = [named(S, f, role, COST) for f in parts]
    if not functions or any(f.op != "var" for f in functions):
        raise InputError(f"a minimiser is of {role}")
    X = None if over is None else a_convex_set(S, over).X
    S.assume(CompositeMinimiser(best := S.vector(name), functions, X))
    return best
