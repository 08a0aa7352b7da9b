"""The last term of a telescoped sum, which a paper drops because it is not negative."""

from collections.abc import Iterator

from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.expectations import not_negative
from sgaproof.proof.engine.logic import alike, occurrences
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.errors import trying
from sgaproof.search.budget import limit

SIGN_WORK = 100_000  # for a sign that the goal may not need


def signs_of_last_terms(S: Scope, goal: Term, using: Facts) -> Iterator[Theorem]:
    """0 <= E[V(T)], where a telescoped result bounds that mean and the goal has dropped it."""
    plain = [fact for fact in using if not expectations_in(fact.statement)]
    for bound in (fact.statement for fact in using):
        if bound.op != "le" or bound.random or not sums_in(bound):
            continue
        for average in expectations_in(bound.args[0]):
            value = average.args[0]
            compound = value.sort in SCALARS and value.op != "call"  # stage 3 bounds a bare call
            if not compound or occurrences(average, goal, bound.args[1]):
                continue
            if any(alike(0 <= average, fact.statement) for fact in using):
                continue
            with limit(SIGN_WORK):
                sign = S.branch().attempt(0 <= value, plain)
            if sign:
                with trying("take the mean of {}", sign.statement):
                    yield not_negative(S, average, [sign, *plain])
