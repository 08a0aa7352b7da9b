"""Vector fields: monotone ones, Lipschitz ones, and the moments that linear growth gives."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.terms import Term, fresh
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.builders import FIELD, TRIVIAL, VECTOR, dot, eq, finite, norm
from sgaproof.proof import lemmas
from sgaproof.proof.assumptions import Assumption, Samples, offered
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.certificates import combine
from sgaproof.theories.declaring import MAP, ORIGIN, declared, everywhere, for_pairs, needs
from sgaproof.theories.samples import AFFINE, ROTATION, SATURATION, SCALING


@dataclass(eq=False)
class Monotone(Assumption):
    """A map `F` with `dot(F(x) - F(y), x - y) >= mu |x - y|^2`, for a `mu` of at least 0.

    >>> S = sga.Setting("mu > 0")
    >>> F, a = S.vector_field("F", strongly_monotone="mu", zero="z"), S.vector("a")
    >>> S.prove("dot(F(a), a - z) >= mu*norm(a - z)**2").assumptions
    [Monotone(F=F, mu=mu)]
    """

    F: Term
    mu: Text = 0
    about = MAP
    sentence = "{F} is monotone"
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        F, mu = self.F, S[self.mu]
        if mu is not S[0]:
            self.sentence = "{F} is {mu}-strongly monotone"
            needs(S, mu >= 0)
        yield for_pairs(lambda x, y: mu * norm(x - y) ** 2 <= dot(F(x) - F(y), x - y))

    def samples(self, S: Context) -> Samples:
        return {self.F: [ROTATION, SCALING, SATURATION, AFFINE]}


def monotonicity(S: Context, F: Term, x: Text, y: Text, label: str = "") -> Result:
    """Prove `dot(F(x) - F(y), x - y) >= mu |x - y|^2` at `x` and `y`, for a monotone field `F`.

    >>> S = sga.Setting("mu > 0")
    >>> F = S.vector_field("F", strongly_monotone="mu")
    >>> S.monotonicity(F, S.vector("a"), S.vector("b"))
    proved: mu*norm(a - b)**2 <= dot(F(a) - F(b), a - b)
    """
    return S._record(declared(S, Monotone, F).at(S, S[x], S[y]), "monotonicity", label)


@dataclass(eq=False)
class Lipschitz(Assumption):
    """A map `F` with `|F(x) - F(y)| <= L |x - y|`, for an `L` that is known not to be negative.

    >>> S = sga.Setting("0 <= L <= 1")
    >>> F, a, b = S.vector_field("F", lipschitz="L"), S.vector("a"), S.vector("b")
    >>> S.prove("norm(F(a) - F(b))**2 <= norm(a - b)**2").assumptions
    [Lipschitz(F=F, L=L)]
    """

    F: Term
    L: Text
    about = MAP
    sentence = "{F} is {L}-Lipschitz"
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        F, L = self.F, S[self.L]
        needs(S, L >= 0)
        if (strong := Monotone.find(S, F)) and S._scope.attempt(L < S[strong.mu], effort=0):
            raise InputError(f"no map is {L}-Lipschitz and {S[strong.mu]}-strongly monotone")
        yield for_pairs(lambda x, y: norm(F(x) - F(y)) ** 2 <= L**2 * norm(x - y) ** 2)

    def consequences(self, S: Context) -> list[Theorem]:
        return finite_moments(S, self.F, self.L)

    def samples(self, S: Context) -> Samples:
        return {self.F: [ROTATION, SCALING, SATURATION, AFFINE]}


def finite_moments(S: Context, F: Term, L: Text) -> list[Theorem]:
    """Prove that `F(y)` has a second moment whenever y has, for `Assumption.consequences` to give.

    The assumptions on the map `F` must imply `|F(y) - F(0)| <= L |y|`, for the rate `L`.

    >>> S = sga.Setting()
    >>> finite_moments(S, S.projection("P"), 1)[0].statement
    for all random x: E[norm(x)**2] < oo implies E[norm(P(x))**2] < oo
    """
    if F.random:  # a drawn map has hypotheses on its moments
        return []
    y, rate = fresh(VECTOR, True), S[L]
    on_the_map = (a for a in reversed(S._assumptions) if a.subject is F)
    facts = [fact for a in on_the_map for fact in offered(S, a, "between", y, ORIGIN)]
    growth = rules.generalize(S._scope.show(_grows_linearly(F, rate, y), facts), y)
    return [lemmas.reuse(S, linear_growth(), growth, h=F, L=rate, G=G) for G in (TRIVIAL, S.past)]


def _grows_linearly(h: Term, L: Term, y: Term) -> Term:
    return norm(h(y) - h(ORIGIN)) ** 2 <= L**2 * norm(y - ORIGIN) ** 2


@lemmas.on(VECTOR, "y")
def linear_growth(S: Context) -> Result:
    """If y has a second moment given G, so has h(y), for an h that grows at most linearly."""
    y, h, G, L = S.y, S.symbol("h", MAP), S.symbol("G", FIELD), S["L"]
    linear = S.assume(everywhere(lambda y: _grows_linearly(h, L, y)), automatic=False)
    T = S.assuming(finite(norm(y) ** 2, G))
    high = 2 * norm(h(ORIGIN)) ** 2 + 2 * L**2 * norm(y) ** 2
    # Spelt out, since every smooth cost needs this, and a search would load the solver for SDPs.
    parts = [linear(y).proof] * 2 + [T._scope.show(0 <= norm(h(y) - 2 * h(ORIGIN)) ** 2)]
    below = combine(norm(h(y)) ** 2 <= high, [(None, part) for part in parts])
    bounded = T.apply(axioms.dominated(S[0], norm(h(y)) ** 2, high, G), T._record(below, "algebra"))
    return S.close(bounded, for_all=[y])


def vector_field(
    S: Context,
    name: str,
    lipschitz: Text | None = None,
    monotone: bool = False,
    strongly_monotone: Text | None = None,
    zero: str = "",
) -> Term:
    """Declare a map F from vectors to vectors, under a `name`. It need not be a gradient.

    `lipschitz` is an L with `|F(x) - F(y)| <= L |x - y|`; F then has a second moment wherever its
    argument has one. `strongly_monotone` is a mu with `dot(F(x) - F(y), x - y) >= mu |x - y|^2`,
    and `monotone` says that with 0. Assume their signs first. `zero` names a point with `F == 0`.

    >>> S = sga.Setting("L > 0")
    >>> F, a = S.vector_field("F", lipschitz="L", zero="x_star"), S.vector("a")
    >>> S.prove("norm(F(a))**2 <= L**2*norm(a - x_star)**2").status
    'proved'
    """
    F = S.symbol(name, MAP)
    if zero:
        S.assume(eq(F(S.vector(zero)), 0))
    if monotone or strongly_monotone is not None:
        S.assume(Monotone(F, S[0 if strongly_monotone is None else strongly_monotone]))
    if lipschitz is not None:
        S.assume(Lipschitz(F, S[lipschitz]))
    return F
