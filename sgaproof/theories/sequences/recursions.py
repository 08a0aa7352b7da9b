"""Solve a recursion: telescope it, add it up, unroll it, or take its limit.

Each bound at a finite index is an induction on the number of steps.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from sgaproof.errors import InputError
from sgaproof.kernel import rules, syntax
from sgaproof.kernel.normal import canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, add_up, dot, eq, finite, grad, implies, total
from sgaproof.kernel.terms import Term, bind, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel, to_text
from sgaproof.proof import lemmas
from sgaproof.proof.boundary import claims
from sgaproof.proof.branches import BASE, STEP, induction
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine import expectations, gathering, logic
from sgaproof.proof.engine.certificates import ARITHMETIC, by_certificate
from sgaproof.proof.engine.expansion import Expansion, scaled
from sgaproof.proof.engine.logic import at, conjuncts, occurrences, rewrite
from sgaproof.proof.errors import needed_as
from sgaproof.theories.declaring import ORIGIN
from sgaproof.theories.functions.convex import convex_cost
from sgaproof.theories.sequences import limits
from sgaproof.theories.sequences.averaging import from_the_start, summands

Prove = Callable[[Context, Term, Sequence[Theorem]], Theorem]


def _means_whole(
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


@claims(lambda S, claim, stop, **_: (S, at(S[claim], S.index, S[stop])))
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
    k, (view, parts) = S.index, limits.linear_parts(S, term)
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
    u = logic.replace(u, lambda t: canonical(t) if t.op == "add" and t.sort == INT else None)
    u = next(iter(occurrences(u, right)), u)
    claim = u <= add_up([at(u, k, first), *_summed(S, right - u, first)])
    theorem = by_induction(S, claim, first, k if stop is None else S[stop], recursion, _means_whole)
    return S._record(from_the_start(S, theorem), "telescoped", label)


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
    return S._record(by_induction(S, claim, first, last, fact, _means_whole), "added up", label)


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
    convex = convex_cost(S, f)
    claim, mean_value = tangents <= total(values, 0, k), total(values, 0, n) / n
    prove = partial(_means_whole, also=[convex.at(S, x(k), point)])
    above = by_induction(S, claim, S[0], n, prove=prove)
    at_average = rules.substitute(above, point, average)
    pathwise = _means_whole(S, value(average) <= mean_value, [at_average])

    def mean_of_sum(terms: Term) -> Iterator[Theorem]:
        summed, means = total(terms, 0, k), total(lambda j: E(terms(j)), 0, k)
        return conjuncts(by_induction(S, finite(summed) & eq(E(summed), means), S[0], n))

    # Then take means. That of f at the average exists, since f lies above its tangent at 0.
    (exists, mean), (x_has_a_mean, _) = mean_of_sum(values), mean_of_sum(x)
    facts = [exists, x_has_a_mean, convex.at(S, average, ORIGIN)]
    averaged = expectations.monotone(S._scope, pathwise, TRIVIAL, facts)
    linear = expectations.mean(expectations.knowing(S._scope, facts), mean_value, TRIVIAL)
    _, means = mean.statement.args
    goal, facts = E(value(average)) <= means / n, [averaged, rewrite(linear, [mean])]
    return S._record(_means_whole(S, goal, facts), "Jensen's inequality", label)


def _linear_recursion(S: Context, step: Theorem) -> tuple[Term, Term, Term]:
    """u(k), the rate and the forcing in u(k+1) <= rate * u(k) + forcing."""
    if step.statement.op not in ("le", "lt", "eq") or step.statement.random:
        got = to_text(step.statement, S._scope.abbreviations)
        raise InputError(f"expected a recursion on means, as `average` gives; got {got}")
    following, right = step.statement.args
    present = at(following, S.index, S.index - 1)
    named = [t for t in S._scope.abbreviations if not t.random and S.index not in t.variables]
    view = Expansion([present, *occurrences(present, right), *named], S.step)
    groups = view.polynomial(right).split(view.polynomial(present).atoms().__contains__)
    forcing = groups.pop((), Polynomial())
    rate = view.term(Polynomial.sum(groups.values()))
    if any(len(monomial) > 1 for monomial in groups) or S.index in rate.variables:
        raise InputError(f"{step.statement} is not linear in {present}, with a constant rate")
    products = (part.args for part in summands(S, right, present) if part.op == "mul")
    written = (c for c, u in products if same(u, present) and same(c, rate))
    return present, next(written, rate), view.term(forcing)


def _one_minus(S: Context, rate: Term) -> Term:
    """1 - rate, and just a for the rate 1 - a."""
    view = Expansion(list(S._scope.abbreviations), S.step)
    return view.term(view.polynomial(1 - rate))


def unroll(
    S: Context, recursion: Result, using: Using = (), label: str = "", until: Text | None = None
) -> Result:
    """From a `recursion` `u(k + 1) <= r*u(k) + c`, prove `u(k) <= r**k*u(0) + c/(1 - r)`.

    It is not random, and has constants `0 <= r < 1` and `c >= 0`. With `until=m`, it need hold only
    before the index m, and the bound is on `u(m)`.

    >>> S = sga.Setting("0 < a < 1", "c >= 0")
    >>> S.unroll(S.assume("u_{k+1} <= (1 - a)*u_k + c")).statement
    u(k) <= (1 - a)**k*u(0) + c/a
    """
    facts, k = S._adopt(using), S.index
    u, rate, forcing = _linear_recursion(S, recursion.proof)
    if k in forcing.variables:
        raise InputError(f"the forcing term {forcing} varies with the index; use `induct`")
    forced = bool(normal(forcing).coefficients)
    start, floor = at(u, k, 0), forcing / _one_minus(S, rate)
    if until is not None:
        signs = [S._scope.show(sign, facts) for sign in (0 <= rate, rate < 1, 0 <= forcing)]
        claim, prove = u <= syntax.power(rate, k) * start + floor, partial(_means_whole, also=signs)
        theorem = by_induction(S, claim, S[0], S[until], recursion, prove)
        theorem = _cancelled(S, theorem, floor, signs)
        return S._record(from_the_start(S, theorem), "unrolled by induction", label)
    path, [step] = bind("lambda", k, u), S._adopt(recursion)
    law = lemmas.reuse(S, _geometric(forced), step, *facts, u=path, r=rate, c=forcing)
    # With a lag the sequence starts before index 0, and the bound is stated for the updated value.
    steps = k if S.now is k else k + 1
    bound = syntax.power(rate, steps) * start
    bound = bound + floor if forced else bound
    theorem = rules.restate(at(u, k, steps) <= bound, S._scope.instantiate(law, [steps]))
    if forced:
        theorem = _cancelled(S, theorem, floor, [S._scope.show(rate < 1, facts)])
    return S._record(from_the_start(S, theorem), "unrolled by induction", label)


def _cancelled(S: Context, bound: Theorem, floor: Term, signs: Sequence[Theorem]) -> Theorem:
    """Take a common factor out of the floor, if its denominator is a product. Names stay whole."""
    view = Expansion([t for t in S._scope.abbreviations if S.index not in t.variables], S.step)
    if floor.op != "div":
        return bound
    above, below = (view.polynomial(side) for side in floor.args)
    product, *others = below.coefficients or [()]
    if others or not any(all(atom in m for m in above.coefficients) for atom in product):
        return bound
    lowest = view.restore(cancel(to_term(above) / to_term(below)))
    equation = S._scope.attempt(eq(floor, lowest), signs)
    return rewrite(bound, [equation]) if equation else bound


def limit(S: Context, recursion: Result, using: Using = (), label: str = "") -> Result:
    """From a `recursion` `u(k + 1) <= r*u(k) + c` on means, prove `limsup u <= c/(1 - r)`.

    It needs `0 <= r < 1`. c may have terms `a*v(k)`, with `a >= 0` and `limsup v` in `using`.

    >>> S = sga.Setting("0 < a < 1")
    >>> S.limit(S.assume("u_{k+1} <= (1 - a)*u_k + c")).statement
    limsup_k u(k) <= c/a
    """
    [step], facts, k = S._adopt(recursion), S._adopt(using), S.index
    u, rate, forcing = _linear_recursion(S, step)
    ceiling = limits.limsup_bound(S, forcing, facts)
    path, (d, c) = bind("lambda", k, u), ceiling.statement.args
    late = S.eventually(recursion.lhs <= recursion.rhs, recursion).proof
    law = lemmas.reuse(S, _contracting(), late, ceiling, *facts, u=path, d=d, r=rate, c=c)
    if S.now is not k:  # with a lag, the limit is stated for the updated value
        law = lemmas.reuse(S, limits.shifted_limsup(), law, u=path, m=1, c=law.statement.args[1])
    path, _ = law.statement.args
    goal = law.statement.with_args([logic.tidy_indices(path), c / _one_minus(S, rate)])
    return S._record(rules.restate(goal, law), "limit of the recursion", label)


@limits.on_sequences("u", "0 <= r")
def _geometric(S: Context, forced: bool) -> Result:
    """u(n) <= r**n u(0) + c/(1 - r) at every index."""
    S = S.assuming("r < 1", "0 <= c") if forced else S.assuming("c == 0")
    step = S.assume("u(n + 1) <= r*u(n) + c", automatic=False)
    bound = S.induct("u(n) <= r**n*u(0)" + " + c/(1 - r)" * forced, using=step)
    return S.close(bound, for_all=["n"])


@limits.on_sequences("u d", "0 <= r < 1")
def _contracting(S: Context) -> Result:
    """limsup u <= c/(1 - r), if eventually u(n+1) <= r u(n) + d(n) and limsup d <= c."""
    step = S.assume(syntax.eventually(lambda j: S.u(j + 1) <= S.r * S.u(j) + S.d(j)))
    forcing, level = S.assume(syntax.limsup_le(S.d, S["c"])), "(c/(1 - r) + eps/2)"
    T = S.assuming("eps > 0")
    small = limits.near(T, forcing, "(1 - r)*eps/2")
    from_m = T.obtain(T.eventually(f"u(n + 1) - {level} <= r*(u(n) - {level})", [step, small]), "m")
    V, excess = from_m.setting, "abs(u(m) - c/(1 - r) - eps/2)"
    # Bernoulli's inequality, in place of r**n -> 0.
    U, claim = V.case("m <= n"), f"(u(n) - {level})*(1 + (1 - r)*(n - m)) <= {excess}"
    decay = V.eventually(claim, V.close(U.induct(claim, "m", U.instance(from_m, "n"))), "m")
    late = V.eventually("u(n) <= c/(1 - r) + eps", decay, f"m + 2*{excess}/((1 - r)*eps)")
    return limits.by_epsilon(S, syntax.limsup_le(S.u, S["c/(1 - r)"]), "eps", T.close(late))
