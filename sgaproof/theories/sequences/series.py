"""Limits and series of real sequences: what arguments with decaying step-sizes are made of."""

from __future__ import annotations

from functools import cache

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, cited_limits, rules
from sgaproof.kernel.signature import INT, Sort
from sgaproof.kernel.syntax import FALSE, all_of, eventually, norm, summable, tends_to
from sgaproof.kernel.terms import Term, bind, fresh, open_binder
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context, Text, Using
from sgaproof.proof.engine.logic import conjuncts, follows, tidy_indices
from sgaproof.proof.result import Result
from sgaproof.theories.sequences import limits


def over_time(S: Context, term: Text) -> Term:
    """The sequence whose value at the present index is the term."""
    return bind("lambda", S.index, S[term])


def late(S: Context, claim: Text) -> Term:
    """The formula that a claim about the index holds from some index on."""
    return eventually(lambda k: open_binder(bind("forall", S.index, S[claim]), k))


def invoke(S: Context, law: Theorem, using: Using = (), since: Text = 0, label: str = "") -> Result:
    """Like `S.apply`, for a law with a condition that is to hold from some index on."""
    condition = law.statement.args[0]
    onsets = [
        S.eventually(open_binder(open_binder(part, S.index), S.index).args[1], using, since)
        for part in (condition.args if condition.op == "and" else [condition])
        if part.op == "exists" and part.data[0] == INT
    ]
    return S.apply(law, [*onsets, *listed(using)], label)


# Limits


def distance(S: Context, limit: Result) -> Result:
    """From u -> c: limsup norm(u - c)**2 <= 0."""
    [fact] = S._adopt(limit)
    if fact.statement.op != "tends_to":
        raise InputError(f"expected a limit, got {fact.statement}")
    meaning, _ = conjuncts(axioms.limit_means(*fact.statement.args))
    return S._record(rules.modus_ponens(meaning, fact), "definition of the limit")


def near(S: Context, limit: Result, margin: Text) -> Result:
    """From u -> c, for real numbers: eventually c - margin <= u <= c + margin."""
    return S.use(_near(), using=limit, u=limit.lhs, c=limit.rhs, eps=margin)


def by_margins(S: Context, u: Term, c: Text, margin: Term, *facts: Result) -> Result:
    """u -> c, if eventually norm(u - c)**2 <= margin by facts from a branch with margin > 0."""
    close = facts[-1].setting.eventually(norm(u(S.index) - S[c]) ** 2 <= margin, facts)
    _, meaning = conjuncts(axioms.limit_means(u, S[c]))
    squares, zero = meaning.statement.args[0].args
    return S.apply(meaning, limits.by_margins(S, squares, zero, margin, close))


def squeeze(S: Context, u: Text, factor: Text, limit: Result, using: Using = ()) -> Result:
    """u -> 0, from v -> 0, if eventually u**2 <= factor * v**2."""
    v = limit.lhs(S.index)
    below = S.eventually(S[u] ** 2 <= S[factor] * v**2, using, since=1)
    return S.use(_squeezed(), using=[below, limit], u=over_time(S, u), v=limit.lhs, a=factor)


def root(S: Context, x: Term, c: Text, squares: Result, using: Using = ()) -> Result:
    """x -> c, from norm(x - c)**2 -> 0; these may be random, and then so is the limit's speed."""
    return pathwise(S, _root(x.sort), [squares, *listed(using)], x=x, c=c, u=squares.lhs)


def advanced(S: Context, limit: Result) -> Result:
    """From u(k) -> c to u(k + 1) -> c, for a constant c."""
    return pathwise(S, _advanced(), limit, u=limit.lhs, c=limit.rhs)


def limit_of(S: Context, convergent: Result, name: str) -> Result:
    """From "u converges": u -> c for a new name c, in a new branch as with `S.obtain`."""
    [fact] = S._adopt(convergent)
    laws = list(conjuncts(axioms.convergence_means(*fact.statement.args)))
    if fact.statement.op == "summable":
        return limit_of(S, S.apply(laws[2], convergent), name)
    return S.obtain(S.apply(laws[0], convergent), name)


def pathwise(S: Context, lemma: Result, using: Using = (), **values: Text) -> Result:
    """Use a lemma on sequences at each outcome: `S.use`, where the values may be random."""
    home, theorem = lemma.setting, lemma.proof
    chosen = {home._symbol_named(name): S[value] for name, value in values.items()}
    random = {var: value for var, value in chosen.items() if value.random}
    if not random:
        return S.use(lemma, chosen, using)
    owed = [h for h in lemma.hypotheses if not h.variables.isdisjoint(random)]
    whole = rules.assume(all_of(owed))
    theorem = rules.cut(theorem, *(rules.restate(h, whole) for h in owed))
    theorem = rules.discharge(theorem, whole.statement)
    stand_ins = {var: fresh(var.sort) for var in random}
    theorem = S._scope.reuse(theorem, chosen | stand_ins, S._adopt(using))
    pairs = [term for var in random for term in (stand_ins[var], random[var])]
    conclusion = S._scope.detach(rules.pathwise(theorem, *pairs), S._adopt(using))
    return S._record(
        rules.restate(tidy_indices(conclusion.statement), conclusion), "at each outcome"
    )


# Series


def p_series(S: Context, p: Text, using: Using = ()) -> Result:
    """That the sum of 1/(k + 1)**p converges, if p > 1, or that it does not, if p <= 1."""
    law = cited_limits.p_series(S[p])
    series, above = law.statement.args[0].args
    if side := S._scope.attempt(above, S._adopt(using)):
        return S._record(follows(series, law, side), "p-series")
    return S._record(follows(~series, law, S._scope.show(S[p] <= 1, S._adopt(using))), "p-series")


def converging(S: Context, u: Text, factor: Text, larger: Result, using: Using = ()) -> Result:
    """The sum of u converges, if that of v does and eventually 0 <= u <= factor * v."""
    law = cited_limits.comparison_test(over_time(S, u), S[factor], larger.statement.args[0])
    return invoke(S, law, [larger, *listed(using)])


def diverging(S: Context, v: Text, factor: Text, smaller: Result, using: Using = ()) -> Result:
    """The sum of v diverges, if that of u does and eventually 0 <= u <= factor * v."""
    T = S.branch()
    supposed = T.assume(summable(over_time(S, v)))
    u = smaller.statement.args[0].args[0](S.index)
    absurd = S.close(converging(T, u, factor, supposed, using))
    return S._record(follows(~supposed.statement, *S._adopt([absurd, smaller])), "comparison test")


def terms_vanish(S: Context, convergent: Result) -> Result:
    """The terms of a convergent series tend to 0."""
    return pathwise(S, _terms_vanish(), convergent, u=convergent.statement.args[0])


def no_floor(S: Context, a: Text, z: Text, floor: Text, using: Using) -> Result:
    """A contradiction, if eventually z >= floor > 0, yet a z is summable and a >= 0 is not."""
    a, z = S[a], S[z]
    law = cited_limits.comparison_test(over_time(S, a), 1 / S[floor], over_time(S, a * z))
    return S.prove(FALSE, [invoke(S, law, using), *listed(using)])


def listed(using: Using) -> list[Result]:
    return [using] if isinstance(using, Result) else list(using)


@cache
def _near() -> Result:
    S = limits.sequences("u", "eps > 0")
    squares = limits.within(S, distance(S, S.assume(tends_to(S.u, S["c"]))), S.eps**2)
    return S.eventually("c - eps <= u(n) <= c + eps", squares)


@cache
def _squeezed() -> Result:
    S = limits.sequences("u v", "a >= 0")
    below, limit = S.assume(late(S, "u(n)**2 <= a*v(n)**2")), S.assume(tends_to(S.v, 0))
    T = S.assuming("eps > 0")
    small = limits.within(T, distance(T, limit), T["eps/(a + 1)"])
    return by_margins(S, S.u, 0, T.eps, below, small)


@cache
def _root(sort: tuple[Sort, Sort]) -> Result:
    S = limits.sequences("u")
    x, c = S.symbol("x", sort), S.symbol("c", sort[1])
    size, limit = norm(x(S.n) - c) ** 2, S.assume(tends_to(S.u, 0))
    S.assume(size <= S.u(S.n))
    T = S.assuming("eps > 0")
    return by_margins(S, x, c, T.eps, near(T, limit, T.eps))


@cache
def _advanced() -> Result:
    S = limits.sequences("u")
    squares = distance(S, S.assume(tends_to(S.u, S["c"])))
    _, meaning = conjuncts(axioms.limit_means(over_time(S, "u(n + 1)"), S.c))
    return S.apply(meaning, S.use(limits.shifted(), using=squares, u=squares.lhs, c=0, m=1))


@cache
def _terms_vanish() -> Result:
    S = limits.sequences("u")
    sums = limit_of(S, S.assume(summable(S.u)), "c")
    U = sums.setting
    T = U.assuming("eps > 0")
    margin = T["eps/(1 + eps)"]
    close = [near(T, limit, margin / 2) for limit in (sums, advanced(U, sums))]
    small = T.eventually(abs(S.u(S.n)) <= margin, close)
    return S.close(by_margins(U, S.u, 0, T.eps, small))
