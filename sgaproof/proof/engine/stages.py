"""Average over a later draw first, and then over the earlier ones, by the tower rule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from typing import TYPE_CHECKING

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.expectation import NORMS
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import E, coarser, finite, norm
from sgaproof.kernel.terms import Term, make, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.logic import (
    both_sides,
    conjuncts,
    reverse,
    rewrite,
    rewritten,
    spellings,
    transitive,
)
from sgaproof.proof.engine.patterns import calls
from sgaproof.proof.errors import ProofError

if TYPE_CHECKING:
    from sgaproof.proof.engine.scope import Scope


def _finer(S: Scope, field: Term, *terms: Term) -> Iterator[tuple[Term, Term]]:
    """The draws in some terms that know more than a sigma-field, each with what it knows."""
    present = {*subterms(*terms)}
    for draw, before in S.later.items():
        if draw in present and before is not field and S.attempt(coarser(field, before)):
            yield draw, before


def _on_a_mean(fact: Theorem, field: Term) -> bool:
    left = fact.statement.args[0] if fact.statement.op in ("le", "eq") else None
    return left is not None and left.op == "expect" and left.args[1] is field


def moments(S: Scope, term: Term, field: Term) -> Iterator[Theorem]:
    """The moments of later draws that are finite given a sigma-field, because their bounds are."""
    for draw, before in _finer(S, field, term):
        for value in (call for call in calls(term) if draw in (call, call.args[0])):
            for bound in S.about([value], ["le"]):
                if _on_a_mean(bound, before) and spellings(value, bound.statement.args[0]):
                    with suppress(ProofError):
                        yield moment(S, value, bound, field)


def moment(S: Scope, value: Term, bound: Theorem, field: Term) -> Theorem:
    """A moment of a value, from a bound on that moment about some centre."""
    size = bound.statement.args[0].args[0]
    base, order = (size.args[0], size.data) if size.op == "pow" else (size, 1)
    spread = base.args[0] if base.op in NORMS else base
    if spread.sort != value.sort or (spread is base and order % 2):
        raise ProofError(finite(value, field))
    goal, centre = finite(norm(value) ** order, field), canonical(value - spread)
    if goal not in S.shown:
        if spellings(value, centre, bound.statement.args[1]):
            raise ProofError(goal)
        parts = (
            expectations.finite_in_stages(S, bound, field)[0],
            S.show(finite(norm(centre) ** order, field)),
        )
        whole = norm(make("add", [spread, centre])) ** order
        S.shown[goal] = rules.restate(goal, expectation.integrable(whole, field, *parts))
    return S.shown[goal]


def _tower(S: Scope, term: Term, field: Term, before: Term) -> list[Theorem]:
    return list(conjuncts(S.detach(axioms.tower(term, field, before))))


def bounds(S: Scope, facts: Sequence[Theorem], field: Term) -> Iterator[Theorem]:
    """E[a | field] <= E[b | field], from each fact E[a | what a later draw knows] <= b."""
    for fact in facts:
        for _, before in _finer(S, field, fact.statement):
            if _on_a_mean(fact, before) and fact.statement.args[0].sort in SCALARS:
                with suppress(ProofError):
                    _, exists, law = _tower(S, fact.statement.args[0].args[0], field, before)
                    yield rewrite(expectations.monotone(S, fact, field, [exists]), [law])


def value(S: Scope, average: Term, means: Sequence[Theorem]) -> Theorem | None:
    """The mean of a term, if the known means take its last draw out of it."""
    term, field = average.args
    for _, before in list(_finer(S, field, term))[-1:]:
        with suppress(ProofError):
            inner = expectations.mean(S, term, before)
            inner = transitive(inner, rewritten(inner.statement.args[1], means))
            partial = inner.statement.args[1]
            if not any(t.op == "expect" and t.args[1] is before for t in subterms(partial)):
                steps = (
                    both_sides(lambda t: E(t, field), inner),
                    expectations.mean(S, partial, field),
                )
                return reduce(transitive, steps, reverse(_tower(S, term, field, before)[-1]))
    return None
