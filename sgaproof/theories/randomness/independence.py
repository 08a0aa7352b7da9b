"""Expectations of fresh data: independence, and the tower rule."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.syntax import TRIVIAL, E, eq, finite, independent, join
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine import expectations, logic
from sgaproof.theories.declaring import listed, parts_of


def fresh(S: Context, *data: Text, of: Term | None = None, label: str = "") -> Result:
    """Assume that some `data`, taken together, are independent of the past or `of` a sigma-field.

    >>> S = sga.Setting()
    >>> u, v = S.draw("u"), S.draw("v")
    >>> S.fresh("u(k)", "v(k)").statement
    sigma(u(k), v(k)) is independent of past(k)
    """
    field = TRIVIAL
    for datum in map(S.__getitem__, data):
        S._scope.keep(next(logic.conjuncts(axioms.joined(field, datum, field))))
        field = join(field, datum)
    return S.assume(independent(field, S.past if of is None else of), label, automatic=False)


def by_independence(
    S: Context, fresh: Result, mean: Result | Term, label: str = "", using: Using = ()
) -> Result:
    """Prove `E[z | past] == E[z]`, for a function z of the data that a result `fresh` speaks of.

    `mean` is the term z, or a result `E[z] == m`; the conclusion then has m on its right.

    >>> S = sga.Setting()
    >>> u = S.draw("u", bound=1)
    >>> S.by_independence(S.fresh("u(k)"), S["norm(u(k))**2"]).statement
    E[norm(u(k))**2 | past(k)] == E[norm(u(k))**2]
    """
    data, field, *_ = parts_of(fresh, "independence, as `fresh` assumes it", "independent")
    value = [] if isinstance(mean, Term) else S._adopt(mean)
    if not isinstance(mean, Term) and (mean.statement.op != "eq" or mean.lhs.op != "expect"):
        raise InputError(f"expected the value of a mean, got {value[0].statement}")
    z, facts = mean if isinstance(mean, Term) else mean.lhs.args[0], [fresh, *listed(using)]
    law = S._scope.detach(axioms.independent_fields(data, field, z), S._adopt(facts))
    return S._record(reduce(logic.transitive, value, law), "by independence", label)


def expectation(
    S: Context,
    term: Text,
    given: Term | None = None,
    using: Using = (),
    first: Term | None = None,
    keep: Sequence[Term] = (),
    label: str = "",
) -> Result:
    """Work out the mean of a `term` by linearity, given the past or `given` a sigma-field.

    The means in `using` are put in, and the parts in `keep` are not multiplied out. With `first`, a
    finer sigma-field, it is averaged in two stages; a term that is not negative is then shown, and
    remembered, to have a finite mean.

    >>> S = sga.Setting()
    >>> s, x = S.noise("s", variance="sigma**2"), S.process("x")
    >>> S.expectation("2*s(k) + x(k)").rhs
    2*E[s(k) | past(k)] + x(k)
    """
    term, field, means = S[term], S.past if given is None else given, S._adopt(using)

    def mean(x: Term, G: Term) -> Theorem:
        spread = expectations.mean(S._scope, x, G, keep)
        return logic.transitive(spread, logic.rewritten(spread.statement.args[1], means))

    if first is None:
        return S._record(mean(term, field), "expectation taken", label)
    inner = mean(term, first)
    partial = inner.statement.args[1]
    if not S._scope.attempt(finite(term, field)):
        bounded = logic.rewrite(S._scope.show(finite(partial, field)), [logic.reverse(inner)])
        S._scope.keep(S._scope.detach(axioms.tonelli(term, field, first), [bounded]))
    *_, tower = logic.conjuncts(S._scope.detach(axioms.tower(term, field, first)))
    stages = [logic.both_sides(lambda side: E(side, field), inner), mean(partial, field)]
    theorem = reduce(logic.transitive, stages, logic.reverse(tower))
    value = S.tidy(theorem.statement.args[1])
    return S._record(rules.restate(eq(E(term, field), value), theorem), "by the tower rule", label)


def tower(
    S: Context, term: Text, given: Term = TRIVIAL, first: Term | None = None, using: Using = ()
) -> Result:
    """Prove the tower rule `E[E[term | first] | given] == E[term | given]`, and that these exist.

    By default `first` is the past, and nothing is `given`. The `term` has a finite mean. If it is
    not negative, `using` may instead say that the iterated mean is finite (Tonelli's theorem);
    later steps then know that it has one.

    >>> S = sga.Setting()
    >>> u = S.draw("u", sga.REAL, bound=1)
    >>> S.split(S.tower("u(k)"))[-1].statement
    E[E[u(k) | past(k)]] == E[u(k)]
    """
    x, inner, facts = S[term], S.past if first is None else first, S._adopt(using)
    if any(fact.statement is finite(E(x, inner), given) for fact in facts):
        S._scope.keep(S._scope.detach(axioms.tonelli(x, given, inner), facts))
    return S.apply(axioms.tower(x, given, inner), using)


def dominated(
    S: Context, term: Text, low: Text, high: Text, given: Term = TRIVIAL, using: Using = ()
) -> Result:
    """Prove that a random number `term` has a finite mean, plain or `given` a sigma-field.

    It lies between `low` and `high`, which have finite means.

    >>> S = sga.Setting()
    >>> t = S.symbol("t", random=True)
    >>> S.dominated("1/(1 + t**2)", 0, 1)
    proved: E[abs(1/(1 + t**2))] < oo
    """
    return S.apply(axioms.dominated(S[low], S[term], S[high], given), using)
