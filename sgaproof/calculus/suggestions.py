"""The inequalities of each function's class, at the points that a goal speaks of."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product
from typing import TYPE_CHECKING

from sgaproof.calculus import expectations, functions, prover
from sgaproof.calculus.patterns import calls
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem

if TYPE_CHECKING:
    from sgaproof.calculus.setting import Setting

MAX_POINTS = 4  # the pairs of more would swamp the search


def in_play(S: Setting, goal: Term) -> list[Theorem]:
    if not any(kind in ("smooth", "convex") for _, kind in S.laws):
        return []
    unfolded, _, facts = prover.gather(S, goal, [])
    called = list(calls(unfolded, *(fact.statement for fact in facts)))
    optimal = [best for (_, kind), (_, best) in S.laws.items() if kind == "minimised"]
    points = [call.args[1] for call in called if call.args[1].sort == VECTOR]
    if not points:
        return []
    points = list(dict.fromkeys([*points, *optimal]))
    present = [x for x in points if expectations.knowledge(S, x, S.past).knows(x)][:MAX_POINTS]
    iterates = [x for x in present if x not in optimal]

    def of(f: Term, kind: str) -> Iterator[Theorem]:
        if kind == "convex" and not f.random:
            yield from (functions.law_at(S, f, kind, *pair) for pair in permutations(present, 2))
        elif kind == "minimised" and (f, "smooth") in S.laws:
            yield from (functions.gradient_bound(S, f, x).proof for x in iterates)
        elif kind == "smooth" and f.random and (f, "convex") in S.laws:
            yield from (functions.cocoercivity(S, f, *p).proof for p in product(iterates, optimal))
        elif kind == "smooth":
            ahead = [x for x in points if f(x) in called and x not in present]
            ahead += [
                x for x in present if f(x) in called and x.op == "add"
            ]  # a step with no noise
            pairs = (pair for pair in product(ahead, iterates) if pair[0] is not pair[1])
            yield from (functions.law_at(S, f, kind, *pair) for pair in pairs)

    return [fact for f, kind in list(S.laws) for fact in of(f, kind)]
