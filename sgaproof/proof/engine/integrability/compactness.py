"""Iterates that take bounded steps stay bounded, and so does a continuous function of them."""

from collections.abc import Iterator
from functools import reduce

from sgaproof.kernel import axioms, cited, expectation, rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, known
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import iterates
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.integrability import sizes
from sgaproof.proof.engine.integrability.norm_laws import (
    ONE,
    itself,
    of_equal,
    sides,
    within,
)
from sgaproof.proof.engine.integrability.witnesses import obtained, released
from sgaproof.proof.engine.logic import conjuncts, follows
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import trying


class Bounded(sizes.Sizes):
    """Bounds that may hold unnamed constants: on a state at one index, or a function on a ball."""

    def _by_form(self, term: Term) -> Theorem:
        near = self.S.owner._confined(self.S, term) if term.sort == VECTOR else ()
        if near and (bound := self._stated_constant(term, near)):
            return bound
        if term.op != "call":
            return super()._by_form(term)
        ways = self._at_a_point(term) if term.args[1].sort == VECTOR else self._of_state(term)
        return next(ways, itself(term))

    def _of_state(self, term: Term) -> Iterator[Theorem]:
        S, law = self.S, iterates.recursions(self.S).get(iterates.head(term))
        if not law or not law.gives(term):
            return
        if law.defines or law.is_near(S, term):
            with trying("unfold {}", term):
                equation = law.unfolded(S, term)
                if bound := self.constant(equation.statement.args[1]):
                    yield of_equal(equation, bound)
        scope = S.branch()
        if not law.defines and (
            every := iterates.at_every_index(S, law.state, iterates.BOUNDED, self.using, _bounded)
        ):
            scope.keep(every)
        for fact in scope.about([term], ["exists"]):
            if same(fact.statement, iterates.is_bounded(term)):
                bound = obtained(rules.restate(iterates.is_bounded(term), fact))
                yield _with_sign(next(conjuncts(bound)))

    def _at_a_point(self, term: Term) -> Iterator[Theorem]:
        if not (radius := self.constant(term.args[1])):
            return
        for facts in self.S.owner._growth(self.S, term):
            yield from filter(None, [self._stated_constant(term, facts)])
        for existence in _on_balls(self.S, term.args[0]):
            [law] = conjuncts(obtained(existence))
            law = reduce(rules.specialize, [term.args[1], sides(radius)[1]], law)
            yield _with_sign(rules.modus_ponens(law, radius))


def _with_sign(bound: Theorem) -> Theorem:
    return follows(within(*bound.statement.args), bound)


def _on_balls(S: Scope, h: Term) -> Iterator[Theorem]:
    """That a cost, or its gradient, is bounded on each ball."""
    f = h.args[0] if h.op == "grad" else h
    if f.sort != COST or f.random:
        return
    values, slopes = conjuncts(cited.bounded_on_balls(f, f, ONE))
    law = values if f is h else slopes
    either, claim = law.statement.args
    yield from (fact for fact in S.facts if fact.statement is claim)
    stated = [S.shown[h] for h in S.declared if f.variables <= h.variables and h in S.shown]
    for condition in either.args[:3]:
        if condition.op != "and" and (shown := S.attempt(condition, stated, effort=0)):
            yield rules.modus_ponens(law, follows(either, shown))


def _bounded(S: Scope, claim: Term, using: Facts) -> Theorem | None:
    """That some constant bounds one value of a state."""
    [value] = claim.args[0].args[0].args[0].args
    if (bound := Bounded(S, TRIVIAL, using).constant(value)) is None:
        return None
    size, high = sides(bound)
    if high.random:  # it is almost surely equal to its mean, which is a constant
        equal = expectation.linear(high, TRIVIAL, S.show(known(high, TRIVIAL)))
        bound, high = by_certificate(size <= E(high), [*conjuncts(bound), equal]), E(high)
    return released(rules.modus_ponens(axioms.witness(claim, high), bound))
