"""Expectations of fresh data: independence, and the tower rule."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.syntax import TRIVIAL, E, eq, finite, independent, join
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context, Text, Using
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.logic import (
    both_sides,
    conjuncts,
    reverse,
    rewrite,
    rewritten,
    transitive,
)
from sgaproof.proof.result import Result


def fresh(S: Context, *data: Text, of: Term | None = None, label: str = "") -> Result:
    """Assume that some data, taken together, are independent of the past.

    Args:
        data: Random terms, such as `"u(k)"`.
        of: Another sigma-field, in place of the past.

    Examples:
        >>> S = sga.Setting()
        >>> u, v = S.draw("u"), S.draw("v")
        >>> S.fresh("u(k)", "v(k)").statement
        sigma(u(k), v(k)) is independent of past(k)
    """
    field = TRIVIAL
    for datum in map(S.__getitem__, data):
        S._scope.keep(next(conjuncts(axioms.joined(field, datum, field))))
        field = join(field, datum)
    return S.assume(independent(field, S.past if of is None else of), label, automatic=False)


def by_independence(
    S: Context, fresh: Result, mean: Result | Term, label: str = "", using: Using = ()
) -> Result:
    """Prove `E[z | past] == E[z]`, for a function z of data that are independent of the past.

    Args:
        fresh: That independence, as `fresh` assumes it.
        mean: The term z, or a result `E[z] == m`; the conclusion then has m on its right.

    Examples:
        >>> S = sga.Setting()
        >>> u = S.draw("u", bound=1)
        >>> S.by_independence(S.fresh("u(k)"), S["norm(u(k))**2"]).statement
        E[norm(u(k))**2 | past(k)] == E[norm(u(k))**2]
    """
    [fact] = S._adopt(fresh)
    if fact.statement.op != "independent":
        raise InputError(f"expected independence, as `fresh` assumes it; got {fact.statement}")
    value = [] if isinstance(mean, Term) else S._adopt(mean)
    if not isinstance(mean, Term) and (mean.statement.op != "eq" or mean.lhs.op != "expect"):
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
    """Work out a mean by linearity, with the means in `using` put in.

    Args:
        term: What is averaged.
        given: A sigma-field, in place of the past.
        first: A finer sigma-field, to average in two stages by the tower rule. A term that is not
            negative is then shown, and remembered, to have a finite mean.
        keep: Parts of the term that are not multiplied out.

    Examples:
        >>> S = sga.Setting()
        >>> s, x = S.noise("s", variance="sigma**2"), S.process("x")
        >>> S.expectation("2*s(k) + x(k)").rhs
        2*E[s(k) | past(k)] + x(k)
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
