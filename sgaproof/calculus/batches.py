"""A batch of any size: independent draws, whose mean has a smaller variance."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from sgaproof.calculus import processes, sampling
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
from sgaproof.kernel.terms import Term

if TYPE_CHECKING:
    from sgaproof.calculus.result import Result
    from sgaproof.calculus.setting import Setting, Text


def _members(X: Term, B: Term, m: Term, v: Term, G: Term, later: Term) -> list[Term]:
    """X(0), ..., X(B - 1) are independent in pairs given G, with mean m and variance at most v."""

    def each(j: Term) -> Term:
        moments = eq(E(X(j), G), m) & (E(norm(X(j) - m) ** 2, G) <= v)
        return implies(0 <= j, j < B, moments & finite(norm(X(j)) ** 2, G) & known(X(j), later))

    def pair(i: Term, j: Term) -> Term:
        return implies(0 <= i, i < j, j < B, independent(X(i), X(j), G))

    return [forall(INT, each), forall(INT, lambda i: forall(INT, lambda j: pair(i, j)))]


def batch(S: Setting, name: str, size: Text, variance: Text, mean: Text = 0) -> Term:
    """Vectors s(k, 0), ..., s(k, size - 1), drawn at index k and independent given the past.

    Each has the mean, and at most the variance, given. `size` is an integer, such as "B".
    """
    if isinstance(size, str) and size.isidentifier() and size not in S.names:
        S.assume(S.integer(size) >= 1)
    if S[size].sort != INT:
        raise InputError(f"the size {S[size]} of a batch is not an integer; see `integer`")
    family = processes._timed(S, name, (INT, VECTOR))
    centre = eq(family(S.index, 0), S[mean]).args[1]
    terms = family(S.index), S[size], centre, S[variance], S.past, sampling.next_past(S)
    S.laws[family, "a batch"] = S.assume(all_of(_members(*terms)), automatic=False), terms
    return family


def batch_mean(S: Setting, name: str, family: Term, label: str = "") -> Result:
    """Name the mean of a batch, as a sequence. The result gives its mean and its variance."""
    if (family, "a batch") not in S.laws:
        raise InputError(f"{family} was not declared by `batch`")
    hypotheses, terms = S.laws[family, "a batch"]
    lemma, (_, B, m, v, G, later) = _mean_of_batch(), terms
    summed = S.use(lemma, dict(zip(("X", "B", "m", "v", "G", "H"), terms, strict=True)), hypotheses)
    meaning = S.let(name, lambda k: total(family(k), 0, B) / B)(S.index)
    s = meaning.lhs
    S.remember(S.prove(finite(norm(s) ** 2, G) & known(s, later), [meaning, summed]))
    spread = s - m if m.op != "null" else s
    moments = eq(E(s, G), m) & (E(norm(spread) ** 2, G) <= v / B)
    result = S.prove(moments, [meaning, summed], label)
    S.remember(result)
    return result


@cache
def _mean_of_batch() -> Result:
    """The sum of a batch has the mean B m, and at most the variance B v."""
    from sgaproof.calculus.setting import Setting

    S = Setting(index="n")
    X, n, B = S.symbol("X", (INT, VECTOR), random=True), S.n, S.integer("B")
    m, v = S.vector("m", random=True), S.symbol("v", random=True)
    G, H = S.symbol("G", FIELD), S.symbol("H", FIELD)
    *_, pairs = map(S.assume, (B >= 1, known(m, G), *_members(X, B, m, v, G, H)))
    partial, j = total(X, 0, n), S.integer("j")

    # Up to the member j, the sum has its mean, and is uncorrelated with that member.
    T = S.assuming(0 <= j, j <= B)
    exists = finite(norm(partial) ** 2, G) & known(partial, H) & eq(E(partial, G), n * m)
    so_far = T.induct_to(exists, j)
    U = T.assuming(j < B)
    earlier = U.case(n < j)
    pair = earlier.prove(eq(E(dot(X(n), X(j)), G), norm(m) ** 2), earlier.instance(pairs, n, j))
    product = finite(norm(partial) ** 2, G) & eq(E(dot(partial, X(j)), G), n * norm(m) ** 2)
    crossed = U.induct_to(product, j, using=pair)

    V = S.case(n < B)
    steps = [V.use(so_far, j=n), V.use(crossed, j=n)]
    spread = S.induct_to(E(norm(partial - n * m) ** 2, G) <= n * v, B, using=steps)
    whole = S.use(so_far, j=B)
    return S.prove(whole.statement & spread.statement, [whole, spread])
