"""The rules for a mean: linearity, the tower rule, and what is known of the draws."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, product

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.expectation import Knowledge
from sgaproof.kernel.normal import by_order, canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, REAL, SCALARS
from sgaproof.kernel.syntax import TRIVIAL, E, add_up, coarser, eq, finite, total
from sgaproof.kernel.terms import Term, as_term, make, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics.equations import joined, remembered
from sgaproof.papers.tactics.rewriting import Rewriting, Rule, offset
from sgaproof.proof.engine import events, expectations, means, sum_laws
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.proof.engine.logic import (
    at,
    both_sides,
    conjuncts,
    occurrences,
    replace,
    reverse,
    rewrite,
)
from sgaproof.proof.engine.scope import calls
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.engine.sum_linearity import Factors
from sgaproof.proof.errors import ProofError, trying
from sgaproof.search import budget


class WithMeans(Rewriting):
    """Normal forms in which a mean is taken only of a monomial with no known factor."""

    def _laws(self, atom: Term) -> Iterator[Rule]:
        return self._of_a_mean(atom) if atom.op == "expect" else super()._laws(atom)

    def knows(self, term: Term, field: Term) -> bool:
        if term.random and (term, field) not in self._known:
            budget.charge(100)
            facts = expectations.premises(self.scope, term, field, moments=False)
            self._known[term, field] = Knowledge(field, [f.statement for f in facts]).knows(term)
        return not term.random or self._known[term, field]

    def _spread(self, term: Term, field: Term) -> tuple[Term, Term, list[Term]]:
        """A term as known factors times monomials; its mean; and those monomials."""
        groups = normal(term).split(lambda x: x.sort not in SCALARS or not self.knows(x, field))
        summands, averages, units = [], [], []
        for monomial in sorted(groups, key=lambda m: sorted(map(by_order, m))):
            factors, unit = _pulled_out(list(monomial), lambda x: self.knows(x, field))
            c, sure = to_term(groups[monomial]), unit is as_term(1)
            summands.append(c * _around(factors, unit))
            averages.append(c * _around(factors, unit if sure else E(unit, field)))
            units += [] if sure else [unit]
        return add_up(summands, term.sort), add_up(averages, term.sort), units

    def finite(self, unit: Term, field: Term) -> Theorem:
        """That a monomial has a mean."""
        goal, k = finite(unit, field), self.S.index
        scope = self._owner(goal).scope
        if unit.op == "expect" and (order := scope.attempt(coarser(field, unit.args[1]))):
            law = axioms.tower(unit.args[0], field, unit.args[1])
            return rules.restate(
                goal, rules.modus_ponens(law, order, self.exists(unit.args[0], field))
            )
        times = [n for n in goal.variables if n.sort == INT and n not in scope.members]
        if len(times) == 1 and k is not times[0]:
            # What is shown at the present index is remembered, and serves at every other.
            with trying("show {} at the present index", goal):
                now = self._owner(k).finite(*canonical(substitute(goal, {times[0]: k})).args)
                return rules.restate(goal, scope.reuse(now, {k: times[0]}, effort=0))
        with suppress(ProofError):
            return remembered(self.S, goal, lambda: scope.show(goal, (), 1))
        return rules.restate(goal, self._as_a_mean(unit, field))

    def _as_a_mean(self, unit: Term, field: Term) -> Theorem:
        """What is given as the mean of a draw, such as a subgradient, has the draw's moments."""
        if unit.op == "sum":
            member, inner = self.member(*unit.args[1:])
            termwise = inner.exists(member.term(unit), field)
            return next(conjuncts(member.by(sum_laws.mean_of(unit, field), termwise)))
        for mean, (_, rule) in list(self._rules.items()):
            if mean.op == "expect" and rule and rule.value in calls(unit):
                known = self.scope.show(replace(finite(unit, field), {rule.value: mean}), (), 1)
                return rewrite(known, [rule.prove()])
        raise ProofError(finite(unit, field))

    def _premises(self, spread: Term, units: Sequence[Term], field: Term) -> list[Theorem]:
        known = expectations.premises(self.scope, spread, field, moments=False)
        return [*known, *(self.finite(unit, field) for unit in units)]

    def exists(self, term: Term, field: Term) -> Theorem:
        """That a term has a mean, because its monomials have."""
        spread, _, units = self._spread(term, field)
        law = expectation.integrable(spread, field, *self._premises(spread, units, field))
        return rules.restate(finite(term, field), law)

    def _of_a_mean(self, mean: Term) -> Iterator[Rule]:
        (term, field), scope = mean.args, self.scope
        # An equation on the mean of a sum is a fact to combine, since that mean is taken apart.
        if term.op == "call" or (field is not TRIVIAL and len(normal(term).coefficients) == 1):
            yield from self._by_an_equation(mean)
        spread, value, units = self._spread(term, field)
        if not same(value, mean):
            given = partial(self._premises, spread, units, field)
            yield Rule(value, lambda: expectation.linear(spread, field, *given()))
        if term.op == "expect" and scope.attempt(coarser(field, term.args[1])):
            yield Rule(
                E(term.args[0], field), partial(self._tower, term.args[0], term.args[1], field)
            )
        if term.op == "sum" and not any(end.random for end in term.args[1:]):
            value = total(lambda j: E(term.args[0](j), field), *term.args[1:])
            yield Rule(value, partial(self._termwise, mean))
        yield from self._by_coins(term, field)
        for later in self._later_fields(term, field):
            inner = self.simple(E(term, later))
            if not same(inner, E(term, later)):
                yield Rule(E(inner, field), partial(self._in_stages, term, later, field))
        if field is not TRIVIAL:
            with suppress(ProofError):
                yield Rule.of(remembered(self.S, mean, partial(self._by_the_theories, mean)))

    def _by_the_theories(self, mean: Term) -> Theorem:
        """A mean over a pick, or of a product of independent draws, or of sums of such."""
        values = (rule.value(self.scope, mean, ()) for rule in self.scope.rules if sums_in(mean))
        for law in chain(filter(None, values), means.laws_of(self.scope, mean, [], [])):
            left, *right = law.statement.args
            if law.statement.op == "eq" and same(left, mean) and not occurrences(mean, *right):
                return law
        raise ProofError(eq(mean, mean))

    def _by_coins(self, term: Term, field: Term) -> Iterator[Rule]:
        """What depends on a coin is a mixture of its values at heads and at tails."""
        for (coin, two_valued), flip in product(self.scope.coins.items(), calls(term)):
            if flip.args[0] is coin.args[0] and events.stands_in(flip, term):
                heads, tails = (replace(term, {flip: as_term(side)}) for side in (1, 0))
                if not same(mixture := flip * heads + (1 - flip) * tails, term):

                    def prove(flip: Term = flip, law: Theorem = two_valued) -> Theorem:
                        law = self.scope.reuse(law, {self.S.index: flip.args[1]})
                        return both_sides(lambda t: E(t, field), means.by_a_coin(term, flip, law))

                    yield Rule(E(mixture, field), prove)

    def _later_fields(self, term: Term, field: Term) -> Iterator[Term]:
        """What is known before each draw in a term, if that is more than a field knows."""
        drawn = (t for t in calls(term) if t.random and head(t).op == "var")
        drawn = (t for t in drawn if head(t) not in self.S._states and indices(t)[0].sort == INT)
        times = dict.fromkeys(indices(t)[0] for t in drawn if not indices(t)[0].random)
        for time in sorted(times, key=offset, reverse=True):
            for later in dict.fromkeys([*reversed(self.scope.later.values()), self.S.past]):
                later = canonical(at(later, self.S.index, time))
                if not same(later, field) and self.scope.attempt(coarser(field, later)):
                    yield from [] if self.knows(term, later) else [later]

    def _tower(self, term: Term, later: Term, field: Term) -> Theorem:
        law = axioms.tower(term, field, later)
        order = self.scope.show(coarser(field, later))
        return list(conjuncts(rules.modus_ponens(law, order, self.exists(term, field))))[-1]

    def _in_stages(self, term: Term, later: Term, field: Term) -> Theorem:
        inner = both_sides(lambda t: E(t, field), self.proof(E(term, later)))
        return joined(reverse(self._tower(term, later, field)), inner)

    def _termwise(self, mean: Term) -> Theorem:
        summed, field = mean.args
        member, inner = self.member(*summed.args[1:])
        law = sum_laws.mean_of(summed, field)
        _, equation = conjuncts(member.by(law, inner.exists(member.term(summed), field)))
        return equation


def _pulled_out(atoms: list[Term], is_known: Callable[[Term], bool]) -> tuple[Factors, Term]:
    """A monomial as known factors around a unit, which is 1 if all is known."""
    for atom in sorted(atoms, key=lambda x: (x.sort in SCALARS, x.order)):
        rest = [x for x in atoms if x is not atom] + [atom] * (atoms.count(atom) - 1)
        if atom.sort not in SCALARS and is_known(atom):
            factors, unit = _pulled_out(rest, is_known)
            return (*factors, ("mul", 1, atom)), unit
        alone = atom.sort not in SCALARS or all(x.sort in SCALARS for x in rest)
        if atom.op in ("dot", "matmul") and alone and any(map(is_known, atom.args)):
            side = 0 if is_known(atom.args[0]) else 1
            factors, unit = _pulled_out([*rest, atom.args[1 - side]], is_known)
            return (*factors, (atom.op, side, atom.args[side])), unit
    sort = next((x.sort for x in atoms if x.sort not in SCALARS), REAL)
    return (), to_term(Polynomial.of(*atoms), sort)


def _around(factors: Factors, term: Term) -> Term:
    for op, side, factor in factors:
        term = make(op, [factor, term][:: 1 - 2 * side])
    return term
