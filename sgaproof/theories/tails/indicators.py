"""A probability is the mean of an indicator, which always exists."""

from __future__ import annotations

from functools import lru_cache

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.syntax import E
from sgaproof.kernel.terms import Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.notation import event_of
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.expectations import premises
from sgaproof.proof.engine.logic import replace, rewrite
from sgaproof.proof.engine.scope import Scope
from sgaproof.theories.tails.outcomes import by_logic, indicator


@lru_cache(maxsize=1 << 14)
def outer_means(term: Term) -> tuple[Term, ...]:
    """The means in a term that lie in no other mean, and have no bound variable."""
    if term.op == "expect":
        return () if term.loose else (term,)
    return tuple(dict.fromkeys(mean for part in term.args for mean in outer_means(part)))


def chances(term: Term) -> list[Term]:
    """Those of them that are probabilities."""
    return [mean for mean in outer_means(term) if event_of(mean) is not None]


def bounded(event: Term, field: Term) -> list[Theorem]:
    """An event has a probability, and that lies between 0 and 1."""
    one, ends = indicator(event), [as_term(0), as_term(1)]
    sides = [by_logic(side, [event]) for side in (0 <= one, one <= 1)]
    sure = [expectation.integrable(end, field) for end in ends]
    exists = rules.modus_ponens(axioms.dominated(ends[0], one, ends[1], field), *sides, *sure)
    means = [expectation.linear(end, field) for end in ends]
    laws = (axioms.monotone(*side.statement.args, field) for side in sides)
    return [
        exists,
        *(rewrite(rules.modus_ponens(law, *sides, *sure, exists), means) for law in laws),
    ]


def averaged(S: Scope, bound: Theorem, field: Term, *wholes: Theorem) -> Theorem:
    """The mean of a bound that is linear in indicators, and in some `wholes` with finite means."""
    sides = bound.statement.args
    ones = (one for side in sides for one in _indicators(side))
    wholes += tuple(bounded(one.args[0], field)[0] for one in dict.fromkeys(ones))
    means = {fact.statement.args[0]: E(*fact.statement.args) for fact in wholes}
    kept = {mean: mean for mean in outer_means(bound.statement)}
    rest = (replace(side, kept | dict.fromkeys(means, as_term(1))) for side in sides)
    given = [*wholes, *(fact for side in rest for fact in premises(S, side, field, False))]
    exist = (expectation.integrable(side, field, *given) for side in sides)
    facts = [rules.modus_ponens(axioms.monotone(*sides, field), bound, *exist)]
    facts += (expectation.linear(term, field, *given) for term in (*sides, *means))
    return by_certificate(replace(bound.statement, kept | means), facts)


def _indicators(term: Term) -> list[Term]:
    if term.op in ("add", "neg", "mul"):
        return [one for part in term.args for one in _indicators(part)]
    return [term] if term.op == "if" and term is indicator(term.args[0]) else []


def at_most_as_likely(S: Scope, fact: Theorem, field: Term) -> Theorem:
    """Pr[A] <= Pr[B], from the `fact` that A implies B."""
    events = fact.statement.args
    low, high = map(indicator, events)
    given = [by_logic(low <= high, events, fact), *(bounded(e, field)[0] for e in events)]
    return rules.modus_ponens(axioms.monotone(low, high, field), *given)
