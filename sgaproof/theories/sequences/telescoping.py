"""Add up a bound over a range of indices: as it stands, or so that it telescopes; and average."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from sgaproof.errors import InputError
from sgaproof.kernel.facts import obligations
from sgaproof.kernel.normal import canonical, normal
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, SCALARS
from sgaproof.kernel.syntax import E, add_up, eq, total
from sgaproof.kernel.terms import Term, as_term, bind, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine import logic
from sgaproof.proof.engine.expansion import Expansion, scaled
from sgaproof.proof.engine.logic import at, occurrences
from sgaproof.proof.engine.termwise import Member, scaled_by
from sgaproof.theories.declaring import listed
from sgaproof.theories.sequences import limits
from sgaproof.theories.sequences.averaging import from_the_start, summands
from sgaproof.theories.sequences.induction import by_induction, with_means_whole

ONE = as_term(1)


def _times(weight: Term, term: Term) -> Term:
    """A product, in lowest terms if that is shorter."""
    if weight is ONE or term is ONE:
        return term if weight is ONE else weight
    if term.sort not in SCALARS:
        return weight * term
    return min(weight * term, cancel(weight * term), key=_size)


def _size(term: Term) -> int:
    return len(list(subterms(term)))


def _with_numbers(term: Term) -> Term:
    """A term with its arithmetic on mere numbers carried out."""

    def value(part: Term) -> Term | None:
        plain = part.sort in SCALARS and not part.variables
        return canonical(part) if plain and normal(part).constant() is not None else None

    return logic.replace(term, value)


def _summed(S: Context, term: Term, start: Term, weight: Term = ONE) -> Iterator[Term]:
    """The summands of the sum of a term from `start` up to the index, with constants outside."""
    k, (view, parts) = S.index, limits.linear_parts(S, term)
    count = k if start is S[0] else k - start
    for part, c in parts.items():
        part = _times(weight, part)
        if weight is not ONE and len(c.coefficients) == 1:  # a number may cancel inside
            number = abs(*c.coefficients.values())
            if _size(shorter := _times(view.term(Polynomial.of(times=number)), part)) < _size(part):
                part, c = shorter, c * Polynomial.of(times=1 / number)
        yield scaled(
            view.term(c), count if part is ONE else total(bind("lambda", k, part), start, k)
        )


def _sides(fact: Result) -> tuple[Term, ...]:
    if fact.statement.op not in ("le", "lt", "eq") or fact.lhs.sort not in SCALARS:
        raise InputError(f"expected a bound on a number, got {fact.text(fact.statement)}")
    return fact.statement.args


def _weighted(S: Context, fact: Theorem, weight: Term, using: Sequence[Theorem]) -> list[Theorem]:
    """A fact times a weight, which for a bound must not be negative; then what lets them cancel."""
    if weight is ONE:
        return [fact]
    if fact.statement.op == "eq":
        product = logic.both_sides(lambda side: weight * side, fact)
    else:
        product = scaled_by(S._scope.show(0 <= weight, using), fact)
    divisors = (S._scope.attempt(c, using) for c in obligations(product.statement) if c.op == "ne")
    return [product, *filter(None, divisors)]


def _earlier(S: Context, term: Term) -> Term:
    """A term one index sooner."""
    before = at(term, S.index, S.index - 1)
    return logic.replace(
        before, lambda t: canonical(t) if t.op == "add" and t.sort == INT else None
    )


def _states(S: Context, term: Term, right: Term) -> Iterator[Term]:
    """The parts of a term, less their coefficients, that a right side has one index sooner."""
    if term.op in ("add", "neg", "mul", "div") and not occurrences(_earlier(S, term), right):
        for part in term.args:
            yield from _states(S, part, right)
    elif S.index in term.variables and any(t.op == "call" for t in subterms(term)):
        before = normal(_earlier(S, term)).atoms() - normal(term).atoms()
        yield from [term] if before & normal(right).atoms() else []


def telescope(
    S: Context,
    recursion: Result,
    start: Text = 0,
    stop: Text | None = None,
    label: str = "",
    weight: Text = 1,
    using: Using = (),
) -> Result:
    """From a `recursion` `u(k + 1) <= u(k) + c(k)`, prove `u(stop) <= u(start) + the sum of c`.

    u is the part of the left side that the right has one index sooner, coefficients and all. The
    rest of the left is added up. `stop` is the present index unless it is given.

    The recursion is first multiplied by the `weight` w(k) >= 0. With a rate r(k) before u(k), the
    sum of `(w(k)*r(k) - w(k - 1))*u(k)` remains, unless its coefficients are 0. `using` may help
    to show that, or the sign of w.

    >>> S = sga.Setting()
    >>> S.telescope(S.assume("u_{k+1} <= u_k - g_k + c"), stop=10).statement
    u(10) <= u(0) - sum(g(k) for 0 <= k <= 9) + c*10
    >>> S.telescope(S.assume("v_{k+1} + g_k <= k/(k + 1)*v_k"), stop=10, weight="k + 1").statement
    10*v(10) + sum((k + 1)*g(k) for 0 <= k <= 9) <= 0
    """
    (left, right), k, first, w = _sides(recursion), S.index, S[start], S[weight]
    last, parts = k if stop is None else S[stop], list(summands(S, left, S[0]))
    losses = [part for part in parts if not list(_states(S, part, right))]
    losses = losses if len(losses) < len(parts) else []
    u = _earlier(S, add_up(part for part in parts if part not in losses) if losses else left)
    u, lost = next(iter(occurrences(u, right)), u), list(_summed(S, add_up(losses), first, w))
    if w is ONE:
        claim = add_up([u, *lost]) <= add_up([at(u, k, first), *_summed(S, right - u, first)])
        theorem = by_induction(S, claim, first, last, recursion, with_means_whole)
    else:
        theorem = _by_parts(S, [recursion, *listed(using)], u, lost, w, first, last)
    return S._record(from_the_start(S, theorem), "telescoped", label)


def _by_parts(
    S: Context, results: list[Result], u: Term, lost: list[Term], w: Term, first: Term, last: Term
) -> Theorem:
    """Summation by parts of the first result, which bounds u(k + 1), times the weights w."""
    k, right = S.index, results[0].statement.args[1]
    states = [_earlier(S, x) for x in _states(S, at(u, k, k + 1), right)]
    view = Expansion([x for state in states for x in (state, *occurrences(state, right))], S.step)
    is_state = {atom for state in states for atom in view.polynomial(state).atoms()}.__contains__
    rates, own = (view.polynomial(side).split(is_state) for side in (right, u))
    forcing = view.term(rates.pop((), Polynomial()))

    # The first step is taken by itself, if there is one, since w(first - 1) may have no meaning.
    filled, before = S._scope.attempt(first < last), _earlier(S, w)
    since, late = canonical(first + 1) if filled else first, S._within(S._scope.without_index())
    for bound in (k >= 0, since <= k, *([] if k in last.variables else [k + 1 <= last])):
        late._scope.declare(bound)
    initial, remainders, links = [] if filled else [before * u], [], []
    for monomial in dict.fromkeys([*rates, *own]):
        new, old = (view.term(side.get(monomial, Polynomial())) for side in (rates, own))
        new, state = _times(w, new), view.term(Polynomial.of(*monomial))
        initial += [new * state] if filled and monomial in rates else []
        change = new - _times(before, old)
        if link := late._scope.attempt(eq(change, 0), late._adopt(results[1:]), 2):
            links.append(logic.both_sides(partial(Term.__mul__, state), link))
        else:
            remainders.append(total(bind("lambda", k, change * state), since, k))
    initial = [_with_numbers(at(term, k, first)) for term in initial]
    initial = [term for term in initial if normal(term).coefficients]
    claim = add_up([min(before, cancel(before), key=_size) * u, *lost]) <= add_up(
        [*initial, *remainders, *_summed(S, forcing, first, w)]
    )

    def prove(T: Context, goal: Term, given: Sequence[Theorem]) -> Theorem:
        if given:
            so_far, step, *facts = given
            linked = [T._scope.reuse(link, {}) for link in links]
            return with_means_whole(T, goal, [so_far, *_weighted(T, step, w, facts), *linked])
        if not filled:
            return with_means_whole(T, goal, [])
        step, *facts = (T._scope.reuse(r.proof, {k: first}, admitted=r.admitted) for r in results)
        return with_means_whole(T, goal, _weighted(T, step, at(w, k, first), facts))

    return by_induction(S, claim, since, last, results, prove)


def sum_over(
    S: Context,
    fact: Result,
    start: Text = 0,
    stop: Text | None = None,
    label: str = "",
    weight: Text = 1,
) -> Result:
    """Add up a `fact` `a(k) <= b(k)` over `start <= k < stop`; by default up to the index.

    It is first multiplied by the `weight` w(k) >= 0. An equation, of vectors too, gives one.

    >>> S = sga.Setting()
    >>> S.sum_over(S.assume("a_k <= 2*b_k"), stop=10).statement
    sum(a(k) for 0 <= k <= 9) <= 2*sum(b(k) for 0 <= k <= 9)
    """
    k, first, last, w = S.index, S[start], S.index if stop is None else S[stop], S[weight]
    if fact.statement.op == "eq" and fact.lhs.sort not in SCALARS:
        member = Member(S._scope, first, last, (), fact.statement, w)
        here = member.scope.reuse(fact.proof, {k: member.index}, admitted=fact.admitted)
        theorem = member.summed(_weighted(S, here, at(w, k, member.index), [])[0])
        return S._record(theorem, "added up", label)
    left, right = (add_up(_summed(S, side, first, w)) for side in _sides(fact))

    def prove(T: Context, goal: Term, given: Sequence[Theorem]) -> Theorem:
        return with_means_whole(
            T, goal, [*given[:1], *(y for x in given[1:] for y in _weighted(T, x, w, []))]
        )

    claim = eq(left, right) if fact.statement.op == "eq" else left <= right
    return S._record(by_induction(S, claim, first, last, fact, prove), "added up", label)


def jensen(
    S: Context,
    f: Term,
    x: Text,
    count: Text,
    less: Text = 0,
    label: str = "",
    weight: Text = 1,
    start: Text = 0,
) -> Result:
    """Prove that `E[f]` at the average of `count` iterates `x` is at most the average of `E[f(x)]`.

    `f` is convex, and `x` is a process or a point at the present index. The iterates are those from
    `start` on, each with its `weight` w(k) >= 0. The constant `less`, such as the least value, is
    taken off each value of `f`.

    >>> S = sga.Setting()
    >>> f, x = S.cost("f", convex=True), S.process("x")
    >>> means = S.assume("finite(x(k)) and finite(f(x(k)))")
    >>> S.jensen(f, x, 4).statement
    E[f(sum(x(k) for 0 <= k <= 3)/4)] <= sum(E[f(x(k))] for 0 <= k <= 3)/4
    """
    k, first, n, offset, w = S.index, S[start], S[count], S[less], S[weight]
    point = S[x](k) if isinstance(S[x].sort, tuple) else S[x]

    def average(term: Term) -> Term:
        def added(summand: Term) -> Term:
            return total(bind("lambda", k, summand), first, n if first is S[0] else first + n)

        return added(_times(w, term)) / (n if w is ONE else added(w))

    def value(y: Term) -> Term:
        return E(f(y) if offset is S[0] else f(y) - offset)

    theorem = S._scope.show(value(average(point)) <= average(value(point)))
    return S._record(theorem, "Jensen's inequality", label)
