"""Sums over time and over a batch. Each fact about them is an induction on the number of terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import INT, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, add_up, dot, eq, finite, grad, implies, total
from sgaproof.kernel.terms import Term, bind, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.boundary import Claim, claims
from sgaproof.proof.branches import BASE, STEP, induction
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine import expectations, gathering
from sgaproof.proof.engine.certificates import ARITHMETIC, by_certificate
from sgaproof.proof.engine.expansion import scaled
from sgaproof.proof.engine.logic import at, conjuncts, occurrences, replace, rewrite
from sgaproof.proof.errors import needed_as
from sgaproof.theories.declaring import ORIGIN, declared
from sgaproof.theories.functions.convex import Convex
from sgaproof.theories.sequences.limits import linear_parts

Prove = Callable[[Context, Term, Sequence[Theorem]], Theorem]


def means_whole(
    S: Context, goal: Term, facts: Sequence[Theorem], also: Sequence[Theorem] = ()
) -> Theorem:
    """Prove a goal with its expectations left whole; only sums and powers are unrolled."""
    facts = [*facts, *also]
    atoms = [t for t in subterms(goal, *(fact.statement for fact in facts)) if not t.loose]
    steps = [law for atom in atoms for law in gathering.recurrence(S._scope, atom, atoms)]
    signs = [fact for fact in S._scope.about([], ARITHMETIC) if not fact.statement.random]
    return by_certificate(goal, [*facts, *steps, *gathering.related(S._scope, signs, goal, *facts)])


def by_induction(
    S: Context, claim: Term, start: Term, stop: Term, using: Using = (), prove: Prove | None = None
) -> Theorem:
    """A claim at `stop`, by induction. The results in `using` need hold for start <= k < stop."""
    prove = prove or (lambda T, goal, facts: T._scope.show(goal, facts))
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
        so_far = U._scope.detach(U._scope.shown[whole]) if bounded else U._scope.shown[claim]
        facts = [so_far, *U._adopt(using)]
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
    return S._record(by_induction(S, S[claim], S[start], S[stop], using), "by induction", label)


def _summed(S: Context, term: Term, start: Term) -> Iterator[Term]:
    """The summands of the sum of a term from `start` up to the index, with constants outside."""
    k, (view, parts) = S.index, linear_parts(S, term)
    count = k if start is S[0] else k - start
    for part, weight in parts.items():
        amount = count if part is S[1] else total(bind("lambda", k, part), start, k)
        yield scaled(view.term(weight), amount)


def _sides(fact: Result) -> tuple[Term, ...]:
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
    (following, right), k, first = _sides(recursion), S.index, S[start]
    u = at(following, k, k - 1)
    u = replace(u, lambda t: canonical(t) if t.op == "add" and t.sort == INT else None)
    u = next(iter(occurrences(u, right)), u)
    claim = u <= add_up([at(u, k, first), *_summed(S, right - u, first)])
    theorem = by_induction(S, claim, first, k if stop is None else S[stop], recursion, means_whole)
    return S._record(theorem, "telescoped", label)


def sum_over(
    S: Context, fact: Result, start: Text = 0, stop: Text | None = None, label: str = ""
) -> Result:
    """Add up a `fact` `a(k) <= b(k)` over `start <= k < stop`; by default up to the index.

    >>> S = sga.Setting()
    >>> S.sum_over(S.assume("a_k <= 2*b_k"), stop=10).statement
    sum(a(k) for 0 <= k <= 9) <= 2*sum(b(k) for 0 <= k <= 9)
    """
    first, last = S[start], S.index if stop is None else S[stop]
    left, right = (add_up(_summed(S, side, first)) for side in _sides(fact))
    claim = eq(left, right) if fact.statement.op == "eq" else left <= right
    return S._record(by_induction(S, claim, first, last, fact, means_whole), "added up", label)


def _mean_of_sum(S: Context, terms: Term, count: Term) -> Theorem:
    """A sum of terms with finite means has a finite mean, which is the sum of theirs."""
    summed, means = total(terms, 0, S.index), total(lambda j: E(terms(j)), 0, S.index)
    return by_induction(S, finite(summed) & eq(E(summed), means), S[0], count)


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
        return f(y) if offset is S[0] else f(y) - offset

    values, average = bind("lambda", k, value(x(k))), total(x, 0, n) / n
    tangents = k * value(point) + dot(grad(f)(point), total(x, 0, k) - k * point)

    # The tangents at any one point add up to at most the sum of the values. Take the average.
    convex = declared(S, Convex, f)
    claim, mean_value = tangents <= total(values, 0, k), total(values, 0, n) / n
    prove = partial(means_whole, also=[convex.at(S, x(k), point)])
    above = by_induction(S, claim, S[0], n, prove=prove)
    at_average = rules.substitute(above, point, average)
    pathwise = means_whole(S, value(average) <= mean_value, [at_average])

    # Then take means. That of f at the average exists, since f lies above its tangent at 0.
    exists, mean = conjuncts(_mean_of_sum(S, values, n))
    x_has_a_mean, _ = conjuncts(_mean_of_sum(S, x, n))
    facts = [exists, x_has_a_mean, convex.at(S, average, ORIGIN)]
    averaged = expectations.monotone(S._scope, pathwise, TRIVIAL, facts)
    linear = expectations.mean(expectations.knowing(S._scope, facts), mean_value, TRIVIAL)
    _, means = mean.statement.args
    goal, facts = E(value(average)) <= means / n, [averaged, rewrite(linear, [mean])]
    return S._record(means_whole(S, goal, facts), "Jensen's inequality", label)
