"""Expectations of fresh data: independence, and the tower rule."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.syntax import TRIVIAL, E, eq, finite, independent, join
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.logic import (
    both_sides,
    conjuncts,
    reverse,
    rewrite,
    rewritten,
    transitive,
)

if TYPE_CHECKING:
    from sgaproof.proof.context import Context, Text, Using
    from sgaproof.proof.result import Result


def fresh(S: Context, *data: Text, of: Term | None = None, label: str = "") -> Result:
    """Assume that some data, taken together, are independent of the past or of a sigma-field."""
    field = TRIVIAL
    for datum in map(S.__getitem__, data):
        S._scope.keep(next(conjuncts(axioms.joined(field, datum, field))))
        field = join(field, datum)
    return S.assume(independent(field, S.past if of is None else of), label, automatic=False)


def by_independence(
    S: Context, fresh: Result, mean: Result | Term, label: str = "", using: Using = ()
) -> Result:
    """A function of fresh data has the same mean, given what those data are independent of.

    `mean` is that function z, or a result E[z] == m; the conclusion then has m on its right.
    """
    [fact] = S._adopt(fresh)
    if fact.statement.op != "independent":
        raise InputError(f"expected independence, as `fresh` assumes it; got {fact.statement}")
    value = [] if isinstance(mean, Term) else S._adopt(mean)
    if value and (value[0].statement.op != "eq" or value[0].statement.args[0].op != "expect"):
        raise InputError(f"expected the value of a mean, got {value[0].statement}")
    z = mean if isinstance(mean, Term) else mean.lhs.args[0]
    law = S._scope.detach(
        axioms.independent_fields(*fact.statement.args[:2], z), [fact, *S._adopt(using)]
    )
    return S._record(reduce(transitive, value, law), "by independence", label)


def _mean(
    S: Context, term: Term, field: Term, means: list[Theorem], keep: Sequence[Term]
) -> Theorem:
    spread = expectations.mean(S._scope, term, field, keep)
    return transitive(spread, rewritten(spread.statement.args[1], means))


def expectation(
    S: Context,
    term: Text,
    given: Term | None = None,
    using: Using = (),
    first: Term | None = None,
    keep: Sequence[Term] = (),
    label: str = "",
) -> Result:
    """Work out a mean, given the past or a sigma-field, with the means in `using` put in.

    With `first`, a finer sigma-field, it is averaged in two stages; a term that is not negative is
    then shown, and remembered, to have a finite mean. The parts in `keep` are not multiplied out.
    """
    term, field, means = S[term], S.past if given is None else given, S._adopt(using)
    if first is None:
        return S._record(_mean(S, term, field, means, keep), "expectation taken", label)
    inner = _mean(S, term, first, means, keep)
    partial = inner.statement.args[1]
    if not S._scope.attempt(finite(term, field)):
        bounded = rewrite(S._scope.show(finite(partial, field)), [reverse(inner)])
        S._scope.keep(S._scope.detach(axioms.tonelli(term, field, first), [bounded]))
    *_, tower = conjuncts(S._scope.detach(axioms.tower(term, field, first)))
    stages = [both_sides(lambda side: E(side, field), inner), _mean(S, partial, field, means, keep)]
    theorem = reduce(transitive, stages, reverse(tower))
    value = S.tidy(theorem.statement.args[1])
    return S._record(rules.restate(eq(E(term, field), value), theorem), "by the tower rule", label)
