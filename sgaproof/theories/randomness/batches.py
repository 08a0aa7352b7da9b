"""A batch of any size: independent draws, whose mean has a smaller variance."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

from sgaproof.errors import InputError
from sgaproof.kernel.signature import FIELD, INT, VECTOR
from sgaproof.kernel.syntax import (
    E,
    all_of,
    dot,
    eq,
    finite,
    forall,
    implies,
    independent,
    known,
    norm,
    total,
)
from sgaproof.kernel.terms import Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.theories.randomness import processes, sampling
from sgaproof.theories.sequences import sums
from sgaproof.theories.sequences.sums import induct_to

if TYPE_CHECKING:
    from sgaproof.proof.context import Context, Text
    from sgaproof.proof.result import Result


def _members(X: Term, B: Term, m: Term, v: Term, G: Term, later: Term) -> list[Term]:
    """X(0), ..., X(B - 1) are independent in pairs given G, with mean m and variance at most v."""

    def each(j: Term) -> Term:
        moments = eq(E(X(j), G), m) & (E(norm(X(j) - m) ** 2, G) <= v)
        return implies(0 <= j, j < B, moments & finite(norm(X(j)) ** 2, G) & known(X(j), later))

    def pair(i: Term, j: Term) -> Term:
        return implies(0 <= i, i < j, j < B, independent(X(i), X(j), G))

    return [forall(INT, each), forall(INT, lambda i: forall(INT, lambda j: pair(i, j)))]


def _each_moment(X: Term, B: Term, m: Term, c: Term, G: Term, order: int) -> Term:
    def each(j: Term) -> Term:
        size = norm(X(j) - m) ** order
        return implies(0 <= j, j < B, finite(size, G) & (E(size, G) <= c))

    return forall(INT, each)


def batch(
    S: Context,
    name: str,
    size: Text,
    variance: Text,
    mean: Text = 0,
    moments: Mapping[int, Text] = {},
) -> Term:
    """Vectors s(k, 0), ..., s(k, size - 1), drawn at index k and independent given the past.

    Each has the mean, and at most the variance, given; `moments={4: bound}` bounds a higher
    moment about the mean. `size` is an integer, such as "B".
    """
    if isinstance(size, str) and size.isidentifier() and size not in S._names:
        S.assume(S.integer(size) >= 1)
    if S[size].sort != INT:
        raise InputError(f"the size {S[size]} of a batch is not an integer; see `integer`")
    family = processes.drawn_symbol(S, name, (INT, VECTOR))
    centre = eq(family(S.index, 0), S[mean]).args[1]
    terms = family(S.index), S[size], centre, S[variance], S.past, sampling.next_past(S)
    S._laws[family, "a batch"] = S.assume(all_of(_members(*terms)), automatic=False), terms
    for order, bound in moments.items():
        if order % 2 or order < 4:
            raise InputError(f"the order of a higher moment is even and at least 4, not {order}")
        each = _each_moment(family(S.index), S[size], centre, S[bound], S.past, order)
        S._laws[family, f"moment {order}"] = S.assume(each, automatic=False), (order, S[bound])
    return family


def batch_mean(S: Context, name: str, family: Term, label: str = "") -> Result:
    """Name the mean of a batch, as a sequence. The result gives its mean and its variance."""
    if (family, "a batch") not in S._laws:
        raise InputError(f"{family} was not declared by `batch`")
    hypotheses, terms = S._laws[family, "a batch"]
    lemma, (_, B, m, v, G, later) = _mean_of_batch(), terms
    summed = S.use(lemma, dict(zip(("X", "B", "m", "v", "G", "H"), terms, strict=True)), hypotheses)
    meaning = processes.let(S, name, lambda k: total(family(k), 0, B) / B)(S.index)
    s = meaning.lhs
    S.remember(S.prove(finite(norm(s) ** 2, G) & known(s, later), [meaning, summed]))
    spread = s - m if m.op != "null" else s
    moments = eq(E(s, G), m) & (E(norm(spread) ** 2, G) <= v / B)
    result = S.prove(moments, [meaning, summed], label)
    S.remember(result)
    for (symbol, kind), (each, higher) in list(S._laws.items()):
        if symbol is family and kind.startswith("moment"):
            order, c = higher
            bounded = S.use(_moment_of_batch(order), using=each, X=terms[0], B=B, m=m, c=c, G=G)
            size = norm(spread) ** order
            S.remember(S.prove(finite(norm(s) ** order, G) & (E(size, G) <= c), [meaning, bounded]))
    return result


@cache
def split_power(order: int) -> Result:
    """A bound on |u + v|**order by the same powers of |u| and |v|, for any weight n > 0."""
    from sgaproof.proof.context import Context

    S, p = Context("n > 0"), order // 2
    u, v, n = S.vector("u", random=True), S.vector("v", random=True), S.n
    x, y, z = (S.symbol(name, random=True) for name in "xyz")
    T = S.assuming(0 <= x, 0 <= y, 0 <= z, z <= (n + 1) * (n * x + y))
    line = T.prove(z <= (n + 1) * (n * x + y))
    for j in range(2, p + 1):
        ordered = T.prove(
            (n * x + y) * (n * x ** (j - 1) + y ** (j - 1)) <= (n + 1) * (n * x**j + y**j)
        )
        raised = T.prove(z**j <= (n + 1) * (n * x + y) * line.rhs, line)
        line = raised.at_most((n + 1) ** (2 * j - 1) * (n * x**j + y**j), ordered)
    law = S.use(line, x=norm(u) ** 2 / n**2, y=norm(v) ** 2, z=norm(u + v) ** 2)
    bound = (1 + 1 / n) ** (order - 1) * norm(u) ** order + (1 + n) ** (order - 1) * norm(
        v
    ) ** order
    return S.prove(norm(u + v) ** order <= bound, law)


@cache
def _moment_of_batch(order: int) -> Result:
    """A moment of the mean of a batch is at most that of each member, by convexity."""
    from sgaproof.proof.context import Context

    S = Context(index="n")
    X, n, B = S.symbol("X", (INT, VECTOR), random=True), S.n, S.integer("B")
    m, c, G = S.vector("m", random=True), S.symbol("c", random=True), S.symbol("G", FIELD)
    for hypothesis in (B >= 1, known(m, G), known(c, G), _each_moment(X, B, m, c, G, order)):
        S.assume(hypothesis)
    centred = total(X, 0, n) - n * m
    size = norm(centred) ** order
    claim = finite(size, G) & (E(size, G) <= n**order * c)
    values = {"u": centred, "v": X(n) - m, "n": n, "c": c, "G": G}

    def prove(T: Context, goal: Term, so_far: Sequence[Theorem]) -> Theorem:
        step = [lemmas.reuse(T._scope, _moment_of_sum(order), values, so_far)] if so_far else []
        return T._scope.show(goal, step)

    return S._record(sums.through(S, claim, as_term(1), B, lambda _: [], prove), "by induction")


@cache
def _moment_of_sum(order: int) -> Result:
    from sgaproof.proof.context import Context

    S = Context("n > 0")
    u, v, n = S.vector("u", random=True), S.vector("v", random=True), S.n
    c, G = S.symbol("c", random=True), S.symbol("G", FIELD)
    for x, bound in ((u, n**order * c), (v, c)):
        S.assume(finite(norm(x) ** order, G))
        S.assume(E(norm(x) ** order, G) <= bound)
    line = S.use(split_power(order)).expect(G).at_most((n + 1) ** order * c)
    return S.prove(finite(norm(u + v) ** order, G) & line.statement, line)


@cache
def _mean_of_batch() -> Result:
    """The sum of a batch has the mean B m, and at most the variance B v."""
    from sgaproof.proof.context import Context

    S = Context(index="n")
    X, n, B = S.symbol("X", (INT, VECTOR), random=True), S.n, S.integer("B")
    m, v = S.vector("m", random=True), S.symbol("v", random=True)
    G, H = S.symbol("G", FIELD), S.symbol("H", FIELD)
    *_, pairs = map(S.assume, (B >= 1, known(m, G), *_members(X, B, m, v, G, H)))
    partial, j = total(X, 0, n), S.integer("j")

    # Up to the member j, the sum has its mean, and is uncorrelated with that member.
    T = S.assuming(0 <= j, j <= B)
    exists = finite(norm(partial) ** 2, G) & known(partial, H) & eq(E(partial, G), n * m)
    so_far = induct_to(T, exists, j)
    U = T.assuming(j < B)
    earlier = U.case(n < j)
    pair = earlier.prove(eq(E(dot(X(n), X(j)), G), norm(m) ** 2), earlier.instance(pairs, n, j))
    product = finite(norm(partial) ** 2, G) & eq(E(dot(partial, X(j)), G), n * norm(m) ** 2)
    crossed = induct_to(U, product, j, using=pair)

    V = S.case(n < B)
    steps = [V.use(so_far, j=n), V.use(crossed, j=n)]
    spread = induct_to(S, E(norm(partial - n * m) ** 2, G) <= n * v, B, using=steps)
    whole = S.use(so_far, j=B)
    return S.prove(whole.statement & spread.statement, [whole, spread])
