"""Lipschitz maps, and the finite moments of any map that grows at most linearly."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.signature import FIELD, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, finite, norm
from sgaproof.kernel.terms import Term, as_term, fresh
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.assumptions import Assumption, Samples, offered
from sgaproof.proof.context import Context, Text
from sgaproof.proof.result import Result
from sgaproof.theories.declaring import MAP, ORIGIN, everywhere, for_pairs, needs
from sgaproof.theories.operators.monotone import Monotone
from sgaproof.theories.samples import AFFINE, ROTATION, SATURATION, SCALING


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
    return given_each_field(S, linear_growth_lemma(), {"h": F, "L": rate}, growth)


def given_each_field(
    S: Context, lemma: Result, values: Mapping[str, Term], *facts: Theorem
) -> list[Theorem]:
    """A lemma on moments given G, for plain means and for means given the past."""
    return [lemmas.reuse(S._scope, lemma, {**values, "G": G}, facts) for G in (TRIVIAL, S.past)]


def _grows_linearly(h: Term, L: Term, y: Term) -> Term:
    return norm(h(y) - h(ORIGIN)) ** 2 <= L**2 * norm(y - ORIGIN) ** 2


@cache
def linear_growth_lemma() -> Result:
    """If y has a second moment given G, so has h(y), for an h that grows at most linearly."""
    S = Context()
    h, G, L = S.symbol("h", MAP), S.symbol("G", FIELD), S["L"]
    linear = S.assume(everywhere(lambda y: _grows_linearly(h, L, y)), automatic=False)
    y = S.vector("y", random=True)
    T = S.assuming(finite(norm(y) ** 2, G))
    high = 2 * norm(h(ORIGIN)) ** 2 + 2 * L**2 * norm(y) ** 2
    bounded = T.apply(axioms.dominated(as_term(0), norm(h(y)) ** 2, high, G), linear(y))
    return S.close(bounded, for_all=[y])
