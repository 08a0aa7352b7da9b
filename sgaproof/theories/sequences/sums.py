"""Sums over time and over a batch. Each fact about them is an induction on the number of terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import INT, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, add_up, dot, eq, finite, grad, implies, total
from sgaproof.kernel.terms import Term, as_term, bind, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.boundary import Claim, claims
from sgaproof.proof.branches import BASE, STEP, induction
from sgaproof.proof.context import Context, Text, Using
from sgaproof.proof.engine import expectations, gathering
from sgaproof.proof.engine.certificates import ARITHMETIC, by_certificate
from sgaproof.proof.engine.expansion import Expansion, scaled
from sgaproof.proof.engine.logic import at, conjuncts, occurrences, replace, rewrite
from sgaproof.proof.errors import needed_as
from sgaproof.proof.result import Result
from sgaproof.theories.declaring import ORIGIN, declared
from sgaproof.theories.functions.convex import Convex

Prove = Callable[[Context, Term, Sequence[Theorem]], Theorem]


def _in_full(S: Context, goal: Term, facts: Sequence[Theorem]) -> Theorem:
    return S._scope.show(goal, facts)


def prove_with_means_whole(S: Context, goal: Term, facts: Sequence[Theorem]) -> Theorem:
    """Prove a goal with its expectations left whole; only sums and powers are unrolled."""
    atoms = [t for t in subterms(goal, *(fact.statement for fact in facts)) if not t.loose]
    steps = [law for atom in atoms for law in gathering.recurrence(S._scope, atom, atoms)]
    signs = [fact for fact in S._scope.about([], ARITHMETIC) if not fact.statement.random]
    return by_certificate(goal, [*facts, *steps, *gathering.related(S._scope, signs, goal, *facts)])


def by_induction(
    S: Context,
    claim: Term,
    start: Term,
    stop: Term,
    given: Callable[[Context], Sequence[Theorem]],
    prove: Prove = _in_full,
) -> Theorem:
    """A claim at `stop`, by induction. The step has what `given` finds for start <= k < stop."""
    k, T = S.index, S._within(S._scope.without_index())
    bounded = k not in stop.variables
    whole = implies(k <= stop, claim) if bounded else claim
    with needed_as(BASE):
        first = prove(T, at(claim, k, start), [])
    T._scope.shown[at(whole, k, start)] = by_certificate(at(whole, k, start), [first])
    T._scope.declare(start <= k)
    T._scope.declare(k >= 0)

    def step(U: Context) -> Theorem:
        if bounded:
            U._scope.declare(k + 1 <= stop)
        facts = [
            U._scope.detach(U._scope.shown[whole]) if bounded else U._scope.shown[claim],
            *given(U),
        ]
        with needed_as(STEP):
            following = prove(U, at(claim, k, k + 1), facts)
        return rules.discharge(following, k + 1 <= stop) if bounded else following

    law = S._scope.instantiate(induction(T, whole, start, [], step), [stop])
    return rules.restate(at(claim, k, stop), S._scope.detach(law) if bounded else law)


@claims(lambda S, claim, stop, **_: Claim(S, at(S[claim], S.index, S[stop])))
def induct_to(
    S: Context, claim: Text, stop: Text, start: Text = 0, using: Using = (), label: str = ""
) -> Result:
    """Prove a `claim` at the index `stop`, by induction from `start` on steps before `stop`.

    >>> S = sga.Setting("u_{k+1} <= u_k + 1", "u(0) <= 0")
    >>> S.induct_to("u_k <= k", stop=5).statement
    u(5) <= 5
    """
    theorem = by_induction(S, S[claim], S[start], S[stop], lambda U: U._adopt(using))
    return S._record(theorem, "by induction", label)


def _summed(S: Context, term: Term, start: Term) -> Term:
    """The sum of a term from `start` up to the index, with constant factors outside."""
    k = S.index
    view = Expansion([t for t in S._scope.abbreviations if k not in t.variables], S.step)
    groups = view.polynomial(term).split(lambda atom: k in view.restore(atom).variables)
    count, parts = k if start is as_term(0) else k - start, []
    for monomial, weight in groups.items():
        summand = view.restore(reduce(Term.__mul__, monomial)) if monomial else None
        amount = count if summand is None else total(bind("lambda", k, summand), start, k)
        parts.append(scaled(view.term(weight), amount))
    return add_up(parts)


def _at_stop(S: Context, claim: Term, start: Term, stop: Text | None, fact: Result) -> Theorem:
    last = S.index if stop is None else S[stop]
    return by_induction(S, claim, start, last, lambda U: U._adopt(fact), prove_with_means_whole)


def _inequality(fact: Result) -> tuple[Term, ...]:
    if fact.statement.op not in ("le", "lt", "eq") or fact.lhs.sort == VECTOR:
        raise InputError(f"expected a bound on a number, got {fact.text(fact.statement)}")
    return fact.statement.args


def telescope(
    S: Context, recursion: Result, start: Text = 0, stop: Text | None = None, label: str = ""
) -> Result:
    """From a `recursion` `u(k + 1) <= u(k) + c(k)`, prove `u(stop) <= u(start) + the sum of c`.

    u is the whole left side, weights and all. `stop` is the present index unless it is given.

    >>> S = sga.Setting()
    >>> S.telescope(S.assume("u_{k+1} <= u_k - g_k + c"), stop=10).statement
    u(10) <= u(0) - sum(g(k) for 0 <= k <= 9) + c*10
    """
    (following, right), k, first = _inequality(recursion), S.index, S[start]
    u = at(following, k, k - 1)
    u = replace(u, lambda t: canonical(t) if t.op == "add" and t.sort == INT else None)
    u = next(iter(occurrences(u, right)), u)
    claim = u <= add_up([at(u, k, first), *_summands(_summed(S, right - u, first))])
    return S._record(_at_stop(S, claim, first, stop, recursion), "telescoped", label)


def sum_over(
    S: Context, fact: Result, start: Text = 0, stop: Text | None = None, label: str = ""
) -> Result:
    """Add up a `fact` `a(k) <= b(k)` over `start <= k < stop`; by default up to the index.

    >>> S = sga.Setting()
    >>> S.sum_over(S.assume("a_k <= 2*b_k"), stop=10).statement
    sum(a(k) for 0 <= k <= 9) <= 2*sum(b(k) for 0 <= k <= 9)
    """
    sides = [_summed(S, side, S[start]) for side in _inequality(fact)]
    claim = eq(*sides) if fact.statement.op == "eq" else sides[0] <= sides[1]
    return S._record(_at_stop(S, claim, S[start], stop, fact), "added up", label)


def _summands(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "add" else (term,)


def _mean_of_sum(S: Context, terms: Term, count: Term) -> Theorem:
    """A sum of terms with finite means has a finite mean, which is the sum of theirs."""
    k = S.index
    partial, means = total(terms, 0, k), total(lambda j: E(terms(j)), 0, k)
    return by_induction(S, finite(partial) & eq(E(partial), means), as_term(0), count, lambda _: [])


def jensen(S: Context, f: Term, x: Term, count: Text, less: Text = 0, label: str = "") -> Result:
    """Prove that `E[f]` at the average of `count` iterates `x` is at most the average of `E[f(x)]`.

    `f` is convex, and both `x` and `f(x)` have finite means. The constant `less`, such as the least
    value, is taken off each value of `f`.

    >>> S = sga.Setting()
    >>> f, x = S.cost("f", convex=True), S.process("x")
    >>> means = S.assume("finite(x(k)) and finite(f(x(k)))")
    >>> S.jensen(f, x, 4).statement
    E[f(sum(x(k) for 0 <= k <= 3)/4)] <= sum(E[f(x(k))] for 0 <= k <= 3)/4
    """
    k, n, offset, point = S.index, S[count], S[less], fresh(VECTOR, True)

    def value(y: Term) -> Term:
        return f(y) if offset is as_term(0) else f(y) - offset

    values, average = bind("lambda", k, value(x(k))), total(x, 0, n) / n
    tangents = k * value(point) + dot(grad(f)(point), total(x, 0, k) - k * point)

    # The tangents at any one point add up to at most the sum of the values. Take the average.
    def convexity(U: Context) -> list[Theorem]:
        return [declared(U, Convex, f).at(U, x(k), point)]

    claim, mean_value = tangents <= total(values, 0, k), total(values, 0, n) / n
    above = by_induction(S, claim, as_term(0), n, convexity, prove_with_means_whole)
    at_average = rules.substitute(above, point, average)
    pathwise = prove_with_means_whole(S, value(average) <= mean_value, [at_average])

    # Then take means. That of f at the average exists, since f lies above its tangent at 0.
    exists, mean = conjuncts(_mean_of_sum(S, values, n))
    x_has_a_mean, _ = conjuncts(_mean_of_sum(S, x, n))
    facts = [exists, x_has_a_mean, declared(S, Convex, f).at(S, average, ORIGIN)]
    averaged = expectations.monotone(S._scope, pathwise, TRIVIAL, facts)
    linear = expectations.mean(expectations.knowing(S._scope, facts), mean_value, TRIVIAL)
    _, means = mean.statement.args
    goal, facts = E(value(average)) <= means / n, [averaged, rewrite(linear, [mean])]
    return S._record(prove_with_means_whole(S, goal, facts), "Jensen's inequality", label)
