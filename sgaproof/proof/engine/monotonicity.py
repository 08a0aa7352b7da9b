"""Expectation keeps order: take the means of both sides of a bound, where they exist."""

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.syntax import E, finite
from sgaproof.kernel.terms import Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.logic import (
    both_sides,
    follows,
    rewrite,
)
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import ProofError


def not_negative(S: Scope, average: Term, using: Facts = ()) -> Theorem:
    """0 <= E[x | G], for an x that is not negative and has that mean."""
    (value, field), zero = average.args, as_term(0)
    conditions = S.show(0 <= value, using), S.show(finite(value, field), using)
    law = axioms.monotone(zero, value, field)
    law = rules.modus_ponens(law, *conditions, expectation.integrable(zero, field))
    return rewrite(law, [expectation.linear(zero, field)])


def finite_in_stages(S: Scope, bound: Theorem, outer: Term, using: Facts = ()) -> list[Theorem]:
    """From E[x | G] <= b, that x, E[x | G] and b have finite means given less than G, if b has."""
    inner, right = bound.statement.args
    (value, field), upper = inner.args, S.show(finite(right, outer), using)
    between = [not_negative(S, inner, using), follows(inner <= right, bound), upper]
    bounded = S.detach(axioms.dominated(as_term(0), inner, right, outer), between)
    return [S.detach(axioms.tonelli(value, outer, field), [bounded, *using]), bounded, upper]


def monotone(S: Scope, fact: Theorem, field: Term, using: Facts = ()) -> Theorem:
    """Take expectations on both sides."""
    if fact.statement.op == "eq":
        return both_sides(lambda side: E(side, field), fact)
    low, high = fact.statement.args
    weak = follows(low <= high, fact)
    upper = S.show(finite(high, field), [fact, *using])
    lower = S.attempt(finite(low, field), [fact, *using])
    if lower is None:
        sign = S.attempt(0 <= low, using)
        if sign is None:
            raise ProofError(finite(low, field), hint="it needs a lower bound of finite mean")
        lower = S.detach(axioms.dominated(as_term(0), low, high, field), [sign, weak, upper])
        S.keep(lower)
    return rules.modus_ponens(axioms.monotone(low, high, field), weak, lower, upper)
