"""Linear oracles on a set, and the curvature constant that measures their steps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import COST, INT, VECTOR
from sgaproof.kernel.syntax import dot, grad
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.sets import SET, inside
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.errors import trying
from sgaproof.proof.suggestions import Points, called
from sgaproof.theories.composite.chords import ON_A_SEGMENT
from sgaproof.theories.composite.laws import law, shown_at, t, u, v, weights_in, within, x, y
from sgaproof.theories.composite.membership import in_play, members
from sgaproof.theories.composite.minimisers import Argmin
from sgaproof.theories.composite.sets import a_convex_set, named
from sgaproof.theories.declaring import MAP


@dataclass(eq=False)
class LinearOracle(Argmin):
    """A map to a member of `X` at which a linear function is least; see `linear_oracle`."""

    oracle: Term
    X: Term
    error: Term | None = None
    sentence = "{oracle} is a linear minimisation oracle on {X}, which is taken to exist"
    shares_points = False

    def hypotheses(self, S: Context) -> Iterator[Result]:
        k, timed = S.index, self.oracle.sort != MAP
        if self.error is not None:
            self.sentence = self.sentence.replace("a linear", "an inexact linear")
        best = self.oracle(k, v) if timed else self.oracle(v)
        least = dot(v, best) <= (dot(v, u) if self.error is None else dot(v, u) + self.error)
        for formula, automatic in (
            (law([v, u], inside(u, self.X), least), False),
            (law([v], inside(best, self.X)), True),
        ):
            yield S.assume(formula, automatic=automatic)

    def _at(self, S: Context, call: Term, other: Term, using: Facts, effort: int) -> Theorem:
        least, (head, slope) = self.assumed[0].proof, call.args
        if head is not self.oracle:
            least = S._scope.instantiate(S._at_every_index(least), [head.args[1]], using)
        return shown_at(S, least, [slope, other], using, effort)

    def _is_value(self, call: Term) -> bool:
        return call.sort == VECTOR and call.op == "call" and called(call) is self.oracle

    def condition(self, S: Context, point: Term, other: Term, using: Facts) -> Theorem | None:
        return self._at(S, point, other, using, 2) if self._is_value(point) else None

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """That each of its values beats the members in play."""
        plain = (p for p in in_play(points) if len(weights_in(p)) == 1)
        found = members(S, self.X, [*points.solutions, *plain], points._using)
        for call in filter(self._is_value, points.calls):
            for other in (other for other in found if not same(other, call)):
                with trying("compare {} with {}", call, other):
                    yield self._at(S, call, other, found[other], 1)

    def samples(self, S: Context) -> Samples:
        return {self.oracle: ["if(y1 > 0, -1, 1)*unit1", "if(y1 > 0, $m - $a, $m + $a)*unit1"]}


def linear_oracle(S: Context, name: str, over: Term | str, error: Text | None = None) -> Term:
    """Declare a map `s(g)` under a `name`, to a member of a set that minimises `dot(g, s)`.

    It is `over` a convex set, and that the minimum is attained is taken for granted, as it is for
    a compact set. With an `error`, which may vary with the index, it is called as `s(k, g)` and is
    any member with `dot(g, s) <= dot(g, u) + error` for all members u.

    >>> S = sga.Setting()
    >>> s, g = S.linear_oracle("s", over=S.convex_set("X", containing="u")), S.vector("g")
    >>> S.prove("s(g) in X and dot(g, s(g) - u) <= 0").status
    'proved'
    """
    X, slack = a_convex_set(S, over).X, None if error is None else S[error]
    oracle = S.symbol(name, MAP if slack is None else (INT, MAP))
    S.assume(LinearOracle(oracle, X, slack))
    return oracle


@dataclass(eq=False)
class CurvatureConstant(Assumption):
    """A cost `f` that rises at most `C*t**2/2` above its tangent at x, at `x + t*(s - x)`.

    Here x and s are any members of the set `X`, and `0 <= t <= 1`.

    >>> S = sga.Setting()
    >>> f, X, a = S.cost("f"), S.convex_set("X", containing="c"), S.vector("a")
    >>> curved = S.assume(sga.CurvatureConstant(f, X, "C"))
    >>> S.assuming("a in X").prove("f((a + c)/2) <= f(c) + dot(grad(f)(c), a - c)/2 + C/8").status
    'proved'
    """

    f: Term
    X: Term
    C: Text
    about = COST
    sentence = "{f} has a curvature constant of at most {C} on {X}"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        f, moved, self.X = self.f, x + t * (y - x), named(S, self.X, "a set", SET)
        bound = f(moved) <= f(x) + t * dot(grad(f)(x), y - x) + S[self.C] * t**2 / 2
        yield S.assume(law([x, y, t], *within(self.X, x, y), *ON_A_SEGMENT, bound), automatic=False)

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """The bound at those `points` that lie between a point with a gradient and another."""
        for moved in points.of(self.f):
            for start in (p for p in points.of(grad(self.f)) if not same(p, moved)):
                ahead = {p: c for p, c in weights_in(moved).items() if p not in weights_in(start)}
                for end, share in [*ahead.items()][: len(ahead) == 1]:
                    with trying("use the curvature constant at {}", moved):
                        yield shown_at(S, self.assumed[0].proof, [start, end, share], points._using)
