"""Guess the slip behind a step that failed."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import INT, OPERATOR, REAL, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, finite
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import to_text
from sgaproof.proof.engine import expectations, means
from sgaproof.proof.engine.patterns import calls
from sgaproof.proof.errors import ProofError
from sgaproof.proof.state import State

LIKENESS = 0.75  # "gama" is like "gamma", and "nu" is not like "mu"


def on_failure(S: State, goal: Term, using: Sequence[Theorem]) -> str:
    """The likeliest slip behind a goal, with its updates unfolded, that was not proved."""
    for guesses in (_no_update(S, goal, using), _misspelt(S, goal), _no_mean(S, goal, using)):
        for guess in guesses:
            return guess
    return ""


def _no_update(S: State, goal: Term, using: Sequence[Theorem]) -> Iterator[str]:
    spoken_of = {*calls(*(fact.statement for fact in using))}
    for call in calls(goal):
        x, index = call.args
        free = x in S._states and x not in S._updates and call not in spoken_of
        if free and same(index, S.now + 1):
            yield f"nothing says what {call} is; give {x} its `update`"


def _misspelt(S: State, goal: Term) -> Iterator[str]:
    """A parameter that is in no hypothesis but an update, and is spelt almost like one that is."""
    updates = {h for update in S._scope.unfoldings for h in update.hypotheses}
    stated = {
        v.name for h in S._scope.declared if h not in updates for v in h.variables if v.sort == REAL
    }
    for name in sorted({v.name for v in goal.variables if v.sort == REAL} - stated):
        for other in get_close_matches(name, stated, 1, LIKENESS):
            if name.rstrip("_0123456789") != other.rstrip("_0123456789"):
                yield f"nothing is assumed of {name}; did you mean {other}?"


def _no_mean(S: State, goal: Term, using: Sequence[Theorem]) -> Iterator[str]:
    T = expectations.knowing(S._scope, using)
    for term, field in (average.args for average in means.expectations_in(goal)):
        try:
            expectations.mean(T, term, field)
        except ProofError:
            if T.attempt(finite(term, field), using):
                continue
            weight = expectations.knowledge(T, term, field).weight
            parts = (t for t in subterms(term) if t.sort in (INT, REAL, VECTOR, OPERATOR))
            for part in (t for t in parts if not t.loose and weight(t) > 1):
                remedy = "assume more moments, or give a bound on the term in `using`"
                if field is TRIVIAL and S._states:
                    remedy = "prove the step given the past, and then `average` it"
                yield f"{to_text(E(part, field), S._scope.abbreviations)} may not exist; {remedy}"
