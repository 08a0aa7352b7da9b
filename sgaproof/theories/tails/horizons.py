"""Argue about one step of a horizon, and conclude on the sum over all its steps."""

from __future__ import annotations

from sgaproof.kernel.normal import normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.syntax import E, add_up, exp, total
from sgaproof.kernel.terms import Term, bind
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel, tidy
from sgaproof.proof import lemmas
from sgaproof.proof.context import Context
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.expansion import scaled
from sgaproof.proof.engine.logic import at, conjuncts, follows
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.search.elementary.lemmas import origin
from sgaproof.theories.tails import hoeffding
from sgaproof.theories.tails.exponents import ZERO, cumulant, exponent_of
from sgaproof.theories.tails.outcomes import arbitrary, facts_at
from sgaproof.theories.tails.supermartingales import SYMBOLS, increment


class Step:
    """One arbitrary step j of a horizon, with the facts on the present step taken there."""

    def __init__(self, S: Context, first: Term, stop: Term, using: Facts, *terms: Term) -> None:
        self.member = member = arbitrary(S._scope, first, stop, using, *terms)
        self.outer, self.S, self.j = S, S._within(member.scope), member.index
        self.past, self.term = at(S.past, S.index, self.j), member.term
        timeless = [fact for fact in using if S.index not in fact.statement.variables]
        self.using = [*timeless, *facts_at(member.scope, S._scope, using, self.j)]

    def total(self, term: Term, stop: Term | None = None) -> Term:
        """The sum of a term over the horizon, or up to some `stop`, with the constants outside."""
        j, first, stop = self.j, self.member.start, self.member.stop if stop is None else stop
        sums = []
        for monomial, c in normal(term).split(lambda atom: j in atom.variables).items():
            terms = bind("lambda", j, tidy(to_term(Polynomial.of(*monomial))))
            amount = total(terms, first, stop) if monomial else tidy(stop - first)
            sums.append(scaled(cancel(to_term(c)), amount))
        return add_up(sums)

    def law(self, lemma: Theorem, bound: Theorem, G: Term, level: Term = ZERO) -> Theorem:
        """A lemma of `supermartingales`, for the increment Y - psi of a bound at this step."""
        Y, psi, j, past = exponent_of(bound), cumulant(bound), self.j, self.past
        values = {"G": past, "Y": Y - psi, "Z": Y, "K": -psi, "psi": psi}
        given = [*conjuncts(bound), follows(Y - psi <= Y + -psi)]
        exists, mean = conjuncts(lemmas.reuse(self.S, hoeffding.shifted(), *given, **values))
        facts = [exists, by_certificate(E(exp(Y - psi), past) <= 1, [mean, origin()])]
        one = self.S._scope.show(increment(Y - psi, past, at(past, j, j + 1), G), facts)
        D, F = (bind("lambda", j, term) for term in (Y - psi, past))
        chosen = zip(SYMBOLS, (D, F, G, level, self.member.start, self.member.stop), strict=True)
        return self.outer._scope.reuse(lemma, dict(chosen), [self.member.for_each(one)])


def by_linearity(S: Scope, goal: Term) -> Theorem:
    """A comparison of sums whose sides agree once they are multiplied out."""
    aim, back = Forms(S, (), goal).goal(goal)
    return back(follows(aim) if same(*aim.args) else S.show(aim, (), 1))
