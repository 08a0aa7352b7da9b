"""A transition matrix with a stationary law. Means under that law keep order, and are linear."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import cache
from itertools import chain
from typing import NamedTuple

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import INT, REAL
from sgaproof.kernel.syntax import ZERO, add_up, eq, forall, implies, sequence, total
from sgaproof.kernel.terms import Term, bind, fresh, substitute, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import rewrite
from sgaproof.proof.engine.members import in_range
from sgaproof.proof.engine.scope import Scope
from sgaproof.theories.sums.exchange import exchanged
from sgaproof.theories.tails.horizons import by_linearity

LAW, MATRIX = (INT, REAL), (INT, (INT, REAL))


class Kernel(NamedTuple):
    """A transition matrix `p` on the states 1, ..., n, with a stationary law `pi`."""

    p: Term
    pi: Term
    n: Term

    def each(self, claim: Callable[[Term], Term]) -> Term:
        return forall(INT, lambda i: implies(in_range(i, self.n), claim(i)))

    def total(self, term: Callable[[Term], Term]) -> Term:
        return total(term, 1, canonical(self.n + 1))

    def axioms(self) -> list[Term]:
        p, pi, _ = self
        return [
            self.each(lambda i: self.each(lambda j: 0 <= p(i, j))),
            self.each(lambda i: eq(self.total(p(i)), 1)),
            self.each(lambda i: 0 <= pi(i)),
            eq(self.total(pi), 1),
            self.each(lambda j: eq(self.total(lambda i: pi(i) * p(i, j)), pi(j))),
        ]

    def double(self, T: Term) -> Term:
        return self.total(lambda i: self.total(lambda j: self.pi(i) * self.p(i, j) * T(i, j)))

    def mean(self, term: Term, i: Term, j: Term) -> Term:
        """The stationary mean of a term in a state i, in the next state j, or in both."""
        if {i, j} <= term.variables:
            return self.double(bind("lambda", i, bind("lambda", j, term)))
        return self.total(bind("lambda", i, self.pi(i) * substitute(term, {j: i})))

    def keeps_sign(
        self, S: Scope, term: Term, values: Mapping[Term, Term], i: Term, j: Term, fact: Theorem
    ) -> Theorem:
        """The mean of a `term`, part by part, is not negative if by a `fact` the term never is.

        Some of its parts are variables, which have `values` at the states i and j.
        """
        chosen = dict(zip(_GENERIC, self, strict=True))

        def bare(part: Term) -> Term:
            """A new family for a part, over the states that it has."""
            value = substitute(part, values)
            states = [state for state in (i, j) if state in value.variables]
            sort = REAL if part.sort == INT else part.sort
            for state in reversed(states):
                value, sort = bind("lambda", state, value), (INT, sort)
            chosen[family := fresh(sort, True)] = value
            return family(*states)

        def share(*states: Term) -> Term:
            """The parts that have just some states, as a function of those."""

            def kept(part: Term) -> Term:
                return part if part.variables & {i, j} == {*states} else ZERO[part.sort]

            found = linearly(kept, shape, {i, j})
            for state in reversed(states):
                found = bind("lambda", state, found)
            return found

        def mean(part: Term) -> Term:
            return part if part.variables.isdisjoint([i, j]) else _GENERIC.mean(part, i, j)

        shape = linearly(bare, term, {i, j, *values})
        shares = share(), share(i), share(j), share(i, j)
        law = rules.substitute(_signed(), *chain(*zip(_SHARES, shares, strict=True)))
        spread = eq(law.statement.args[1], linearly(mean, shape, {i, j}))
        law = by_certificate(0 <= spread.args[1], [law, by_linearity(_generic(), spread)])
        return S.reuse(law, chosen, [fact])


def linearly(image: Callable[[Term], Term], term: Term, moving: Collection[Term]) -> Term:
    """A linear combination, with an image of each part. Factors that do not move are left alone."""
    moves = [not part.variables.isdisjoint(moving) for part in term.args]
    if any(moves) and term.op in ("add", "neg"):
        return term.with_args(linearly(image, part, moving) for part in term.args)
    if sum(moves) == 1 and (term.op in ("mul", "dot") or (term.op == "div" and moves[0])):
        pairs = zip(term.args, moves, strict=True)
        return term.with_args(linearly(image, x, moving) if move else x for x, move in pairs)
    return image(term)


_GENERIC = Kernel(variable("_p", MATRIX), variable("_pi", LAW), variable("_n", INT))
_SHARES = fresh(REAL, True), fresh(LAW, True), fresh(LAW, True), fresh(MATRIX, True)


def _generic(*hypotheses: Term) -> Scope:
    S = Context(index="_k")._scope.without_index()
    for hypothesis in (1 <= _GENERIC.n, *hypotheses):
        S.declare(hypothesis)
    return S


@cache
def _signed() -> Theorem:
    """If c + A(i) + B(j) + C(i, j) is never negative, nor is its mean, with the law pi for j."""
    (c, A, B, C), (p, pi, _), total = _SHARES, _GENERIC, _GENERIC.total
    whole = sequence(lambda i: sequence(lambda j: c + A(i) + B(j) + C(i, j)))
    signs = _GENERIC.each(lambda i: _GENERIC.each(lambda j: 0 <= whole(i, j)))
    S, ahead = (
        _generic(*_GENERIC.axioms()),
        total(lambda i: pi(i) * total(lambda j: p(i, j) * B(j))),
    )
    means = [total(lambda i: pi(i) * A(i)), total(lambda j: pi(j) * B(j))]
    unchanged = S.show(eq(ahead, means[1]), list(exchanged(S, ahead, (), ())))
    spread = S.show(
        eq(_GENERIC.double(whole), add_up([c, *means, _GENERIC.double(C)])), [unchanged]
    )
    T, U = _generic(*_GENERIC.axioms()), variable("_table", MATRIX, random=True)
    T.declare(_GENERIC.each(lambda i: _GENERIC.each(lambda j: 0 <= U(i, j))))
    S.declare(signs)
    return rewrite(S.reuse(T.show(0 <= _GENERIC.double(U)), {U: whole}), [spread])
