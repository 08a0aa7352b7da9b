"""The inequalities of each function's class, and the hypotheses that no call brings in, at the
points that a goal speaks of."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, permutations, product
from typing import TYPE_CHECKING

from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import expectations, prover
from sgaproof.proof.engine.patterns import calls
from sgaproof.proof.engine.relevance import linked, objects
from sgaproof.proof.errors import ProofError
from sgaproof.theories.functions import costs as functions

if TYPE_CHECKING:
    from sgaproof.proof.context import Context

MAX_POINTS = 4  # the pairs of more would swamp the search
CLASSES = {"smooth", "convex", "a projection", "monotone", "Lipschitz"}
ANY_VECTOR = (VECTOR, True)


def in_play(S: Context, goal: Term, using: Sequence[Theorem] = ()) -> list[Theorem]:
    """Facts that may help with a goal, and are tried only when it fails without them."""
    matched = {pattern.theorem for pattern in S._scope.patterns}
    general = [f for f in S._scope.facts if f.statement.data == ANY_VECTOR and f not in matched]
    general = [fact for fact in general if fact.statement.op == "forall"]
    if not general and CLASSES.isdisjoint(kind for _, kind in S._laws):
        return []
    unfolded, _, facts = prover.gather(S._scope, goal, using)
    terms = [unfolded, *(fact.statement for fact in facts)]
    called = [call for call in calls(*terms) if call.args[1].sort == VECTOR]
    stated = terms[: 1 + len(using)]
    near = linked([hypothesis.statement for hypothesis in general], terms, objects)
    near &= linked([hypothesis.statement for hypothesis in general], terms)
    general = [hypothesis for hypothesis in general if hypothesis.statement in near]
    own = (fact for hypothesis in general for fact in _instances(S, hypothesis, called, stated))
    return [*_of_classes(S, terms, called), *own]


def _is_known(S: Context, x: Term, field: Term) -> bool:
    return expectations.knowledge(S._scope, x, field).knows(x)


def _known(S: Context, points: Sequence[Term]) -> list[Term]:
    return [x for x in points if _is_known(S, x, S.past)][:MAX_POINTS]


def _distinct(points: Sequence[Term]) -> list[Term]:
    return list({canonical(x): x for x in points}.values())


def _arguments(f: Term, called: Sequence[Term]) -> list[Term]:
    return _distinct([call.args[1] for call in called if call.args[0] is f])[:MAX_POINTS]


def _of_classes(S: Context, terms: Sequence[Term], called: Sequence[Term]) -> list[Theorem]:
    if not called:
        return []
    in_use = frozenset().union(*map(objects, terms))
    subjects = {key: objects(law.statement) for key, (law, _) in S._laws.items()}
    named = {f for (f, _), own in subjects.items() if own & in_use}  # or its minimiser is
    laws = {key: law for key, law in S._laws.items() if key[0] in named}
    optimal = [best for (_, kind), (_, best) in laws.items() if kind == "minimised"]
    maps = {f for f, kind in S._laws if kind == "a projection"}
    points = [call.args[1] for call in called if call.args[0] not in maps]
    points = list(dict.fromkeys([*points, *optimal]))
    # A later draw takes its gradient at a point that the earlier draws have moved.
    slopes = [call.args[1] for call in called if call.args[0].op == "grad"]
    moved = [x for x in slopes if any(_is_known(S, x, field) for field in S._scope.later.values())]
    present = list(dict.fromkeys([*_known(S, points), *moved]))[:MAX_POINTS]
    iterates = [x for x in present if x not in optimal]

    def of(f: Term, kind: str) -> Iterator[Theorem]:
        if kind == "convex" and not f.random:
            yield from (functions.law_at(S, f, kind, *pair) for pair in permutations(present, 2))
        elif kind == "minimised" and (f, "smooth") in S._laws:
            yield from (functions.gradient_bound(S, f, x).proof for x in iterates)
        elif kind == "smooth" and f.random and (f, "convex") in S._laws:
            yield from (functions.cocoercivity(S, f, *p).proof for p in product(iterates, optimal))
        elif kind == "smooth":
            # A point that is a sum, and yet known, is a step with no noise.
            ahead = [x for x in points if f(x) in called and (x not in present or x.op == "add")]
            pairs = (pair for pair in product(ahead, iterates) if pair[0] is not pair[1])
            yield from (functions.law_at(S, f, kind, *pair) for pair in pairs)
            if (f, "convex") in S._laws and (f, "minimised") not in S._laws:
                both = combinations(present, 2)
                yield from (functions.cocoercivity(S, f, *pair).proof for pair in both)
        elif kind in ("monotone", "Lipschitz"):
            both = combinations(_arguments(f, called), 2)
            yield from (functions.law_at(S, f, kind, *pair) for pair in both)
        elif kind == "a projection":
            both = combinations(_arguments(f, called), 2)
            yield from (functions.nonexpansive(S, f, *pair).proof for pair in both)

    return [fact for f, kind in laws for fact in of(f, kind)]


def _instances(
    S: Context, hypothesis: Theorem, called: Sequence[Term], stated: Sequence[Term]
) -> Iterator[Theorem]:
    """A hypothesis at the arguments of its functions or, if it has none, at the known vectors."""
    body, count = hypothesis.statement, 0
    while body.op in ("forall", "implies"):
        body, count = body.args[-1], count + (body.op == "forall" and body.data == ANY_VECTOR)
    heads = [t.args[0] for t in subterms(body) if t.op == "call" and t.args[1].sort == VECTOR]
    points = [x for f in dict.fromkeys(heads) for x in _arguments(f, called)]
    if not heads:
        products = (t for t in subterms(*stated) if t.op in ("dot", "norm") and not t.loose)
        points = _known(S, [v for t in products for v in t.args if v.sort == VECTOR])
    for values in permutations(_distinct(points)[:MAX_POINTS], count):
        with suppress(ProofError):
            yield S._scope.detach(S._scope.instantiate(hypothesis, values, effort=0), effort=0)
