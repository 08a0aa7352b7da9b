"""A batch of any size: independent draws, whose mean has a smaller variance."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from sgaproof.errors import InputError
from sgaproof.kernel import syntax
from sgaproof.kernel.signature import FIELD, INT, VECTOR
from sgaproof.kernel.syntax import E, all_of, dot, eq, finite, forall, implies, known, norm, total
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.context import Context, Result, Text
from sgaproof.theories.declaring import declared
from sgaproof.theories.randomness.draws import as_value_of, next_past, note_as_drawn
from sgaproof.theories.randomness.processes import let, random_sequence
from sgaproof.theories.sequences.induction import by_induction, induct_to


def _members(X: Term, B: Term, m: Term, v: Term, G: Term, later: Term) -> list[Term]:
    """X(0), ..., X(B - 1) are independent in pairs given G, with mean m and variance at most v."""

    def each(j: Term) -> Term:
        spread = X(j) if m.op == "null" else X(j) - m
        moments = eq(E(X(j), G), m) & (E(norm(spread) ** 2, G) <= v)
        return implies(0 <= j, j < B, moments & finite(norm(X(j)) ** 2, G) & known(X(j), later))

    def pair(i: Term, j: Term) -> Term:
        return implies(0 <= i, i < j, j < B, syntax.independent(X(i), X(j), G))

    return [forall(INT, each), forall(INT, lambda i: forall(INT, lambda j: pair(i, j)))]


def _each_moment(X: Term, B: Term, m: Term, c: Term, G: Term, order: int) -> Term:
    def each(j: Term) -> Term:
        size = norm(X(j) if m.op == "null" else X(j) - m) ** order
        return implies(0 <= j, j < B, finite(size, G) & (E(size, G) <= c))

    return forall(INT, each)


@dataclass(eq=False)
class Batch(Assumption):
    """Independent vectors with one mean, and bounds on their moments about it; see `batch`."""

    family: Term
    size: Term
    mean: Term
    variance: Term
    moments: Mapping[int, Term]

    def hypotheses(self, S: Context) -> Iterator[Result]:
        X, B, m = note_as_drawn(S, self.family)(S.index), self.size, self.mean
        members = _members(X, B, m, self.variance, S.past, next_past(S))
        higher = (_each_moment(X, B, m, c, S.past, order) for order, c in self.moments.items())
        return (S.assume(formula, automatic=False) for formula in (all_of(members), *higher))


def batch(
    S: Context,
    name: str,
    size: Text,
    variance: Text,
    mean: Text = 0,
    moments: Mapping[int, Text] = {},
) -> Term:
    """Declare vectors `t(k, j)` under a `name`, drawn at index k and independent given the past.

    There are `size` of them, from j = 0; a new name makes a new integer of at least 1. Each has the
    `mean`, at most the `variance`, and bounds on even `moments` about the mean, as `{4: c}`.

    >>> S = sga.Setting()
    >>> t = S.batch("t", size="B", variance="sigma**2")
    >>> t(S.index, 0), S.prove("B >= 1").status
    (t(k, 0), 'proved')
    """
    if isinstance(size, str) and size.isidentifier() and size not in S._names:
        S.assume(S.integer(size) >= 1)
    if S[size].sort != INT or S[size].random:
        raise InputError(f"the size {S[size]} of a batch is not a constant integer; see `integer`")
    for order in moments:
        if order % 2 or order < 4:
            raise InputError(f"the order of a higher moment is even and at least 4, not {order}")
    family = random_sequence(S, name, (INT, VECTOR))
    centre, bounds = as_value_of(family(S.index, 0), S[mean]), {p: S[moments[p]] for p in moments}
    S.assume(Batch(family, S[size], centre, S[variance], bounds))
    return family


def batch_mean(S: Context, name: str, family: Term, label: str = "") -> Result:
    """Give a `name` to the mean of a batch `family`, and prove its mean and its variance `v/B`.

    Its higher moments are at most those of a member. Later steps use all this unasked.

    >>> S = sga.Setting()
    >>> S.batch_mean("s", S.batch("t", size="B", variance="sigma**2")).statement
    E[s(k) | past(k)] == 0 and E[norm(s(k))**2 | past(k)] <= sigma**2/B
    """
    drawn = declared(S, Batch, family, "by `batch`")
    hypotheses, *higher = drawn.assumed
    X, B, m, v, G = family(S.index), drawn.size, drawn.mean, drawn.variance, S.past
    later = next_past(S)
    summed = S.use(_mean_of_batch(), using=hypotheses, X=X, B=B, m=m, v=v, G=G, H=later)
    meaning = let(S, name, lambda k: total(family(k), 0, B) / B)(S.index)
    s = meaning.lhs
    S.remember(S.prove(finite(norm(s) ** 2, G) & known(s, later), [meaning, summed]))
    spread = s - m if m.op != "null" else s
    moments = eq(E(s, G), m) & (E(norm(spread) ** 2, G) <= v / B)
    result = S.prove(moments, [meaning, summed], label)
    S.remember(result)
    for (order, c), each in zip(drawn.moments.items(), higher, strict=True):
        bounded = S.use(_moment_of_batch(order), using=each, X=X, B=B, m=m, c=c, G=G)
        size = norm(spread) ** order
        S.remember(S.prove(finite(norm(s) ** order, G) & (E(size, G) <= c), [meaning, bounded]))
    return result


@cache
def split_power(order: int) -> Result:
    """A bound on |u + v|**order by the same powers of |u| and |v|, for any weight n > 0."""
    S, p = Context("n > 0"), order // 2
    u, v, n = S.vector("u", random=True), S.vector("v", random=True), S.n
    x, y, z = (S.symbol(name, random=True) for name in "xyz")
    T = S.assuming(0 <= x, 0 <= y, 0 <= z, z <= (n + 1) * (n * x + y))
    line = T.prove(z <= (n + 1) * (n * x + y))
    for j in range(2, p + 1):
        lower, higher = (n * x**i + y**i for i in (j - 1, j))
        ordered = T.prove((n * x + y) * lower <= (n + 1) * higher)
        raised = T.prove(z**j <= (n + 1) * (n * x + y) * line.rhs, line)
        line = raised.at_most((n + 1) ** (2 * j - 1) * higher, ordered)
    law = S.use(line, x=norm(u) ** 2 / n**2, y=norm(v) ** 2, z=norm(u + v) ** 2)
    of_u, of_v = (1 + 1 / n) ** (order - 1), (1 + n) ** (order - 1)
    return S.prove(norm(u + v) ** order <= of_u * norm(u) ** order + of_v * norm(v) ** order, law)


@lemmas.on((INT, VECTOR), "X")
def _moment_of_batch(S: Context, order: int) -> Result:
    """A moment of the mean of a batch is at most that of each member, by convexity."""
    X, n, B = S.X, S.n, S.integer("B")
    m, c, G = S.vector("m", random=True), S.symbol("c", random=True), S.symbol("G", FIELD)
    S = S.assuming(B >= 1, known(m, G), known(c, G), _each_moment(X, B, m, c, G, order))
    centred = total(X, 0, n) - n * m
    size = norm(centred) ** order
    claim = finite(size, G) & (E(size, G) <= n**order * c)

    def prove(T: Context, goal: Term, so_far: Sequence[Theorem]) -> Theorem:
        step = partial(lemmas.reuse, T, _moment_of_sum(order), u=centred, v=X(n) - m, n=n, c=c, G=G)
        return T._scope.show(goal, [step(fact) for fact in so_far])

    return S._record(by_induction(S, claim, S[1], B, prove=prove), "by induction")


@cache
def _moment_of_sum(order: int) -> Result:
    S = Context("n > 0")
    u, v, n = S.vector("u", random=True), S.vector("v", random=True), S.n
    c, G = S.symbol("c", random=True), S.symbol("G", FIELD)
    for x, bound in ((u, n**order * c), (v, c)):
        S = S.assuming(finite(norm(x) ** order, G), E(norm(x) ** order, G) <= bound)
    line = S.use(split_power(order)).expect(G).at_most((n + 1) ** order * c)
    return S.prove(finite(norm(u + v) ** order, G) & line.statement, line)


@lemmas.on((INT, VECTOR), "X")
def _mean_of_batch(S: Context) -> Result:
    """The sum of a batch has the mean B m, and at most the variance B v."""
    X, n, B = S.X, S.n, S.integer("B")
    m, v = S.vector("m", random=True), S.symbol("v", random=True)
    G, H = S.symbol("G", FIELD), S.symbol("H", FIELD)
    *_, pairs = map(S.assume, (B >= 1, known(m, G), *_members(X, B, m, v, G, H)))
    summed, j = total(X, 0, n), S.integer("j")

    # Up to the member j, the sum has its mean, and is uncorrelated with that member.
    T = S.assuming(0 <= j, j <= B)
    exists = finite(norm(summed) ** 2, G) & known(summed, H) & eq(E(summed, G), n * m)
    so_far = induct_to(T, exists, j)
    U = T.assuming(j < B)
    earlier = U.case(n < j)
    pair = earlier.prove(eq(E(dot(X(n), X(j)), G), norm(m) ** 2), earlier.instance(pairs, n, j))
    product = finite(norm(summed) ** 2, G) & eq(E(dot(summed, X(j)), G), n * norm(m) ** 2)
    crossed = induct_to(U, product, j, using=pair)

    V = S.case(n < B)
    steps = [V.use(so_far, j=n), V.use(crossed, j=n)]
    spread = induct_to(S, E(norm(summed - n * m) ** 2, G) <= n * v, B, using=steps)
    whole = S.use(so_far, j=B)
    return S.prove(whole.statement & spread.statement, [whole, spread])
