"""To which draws an assumption applies that names another sample, or none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import Term, bind
from sgaproof.papers.notation import Vocabulary, fields
from sgaproof.papers.settings.definitions import value_sort
from sgaproof.papers.settings.recognition import Property
from sgaproof.papers.settings.said import Said, symbol_of

OF_ESTIMATES = ("unbiased", "bounded variance", "bounded second moment")


def with_subjects(V: Vocabulary, givens: Sequence[Said], claims: Sequence[Said]) -> list[Said]:
    """What is said of "the stochastic gradients" is said of each of them."""
    found = []
    for said in givens:
        is_blank = said.says(*OF_ESTIMATES) and said.arguments[0] is None
        subjects = _estimates(V, givens, claims) if is_blank else []
        name, rest = said.property.name if said.property else "", said.arguments[1:]
        found += [replace(said, property=Property(name, (g, *rest))) for g in subjects] or [said]
    return found


def _estimates(V: Vocabulary, givens: Sequence[Said], claims: Sequence[Said]) -> list[Term]:
    """The sampled functions, or else the one vector of the updates that nothing defines."""
    names = sorted({x.name for said in (*givens, *claims) for x in said.symbols} & V.symbols.keys())
    timed = [V.symbols[name] for name in names if "time" in V.symbols[name].indices]
    if not (found := [symbol for symbol in timed if symbol.role == "sample"]):
        rules = [s for s in givens if s.term.op == "eq" and s.statement.role != "assumption"]
        free = {x for said in rules for x in said.term.args[1].variables}
        free -= {symbol_of(said.term.args[0]) for said in rules}
        found = [s for s in timed if s.term in free and value_sort(s.term) == VECTOR]
        found = found if len(found) == 1 else []
    return [s.term(V.index, *list(V.members)[: len(s.indices) - 1]) for s in found]


def for_each_sample(V: Vocabulary, givens: Sequence[Said], claims: Sequence[Said]) -> list[Said]:
    """What is assumed of f(x, xi) holds of f(x, xi_k), whatever that sample is called."""
    names = sorted({y.name for said in (*givens, *claims) for y in said.symbols} & V.symbols.keys())
    timed = {V.symbols[name].term for name in names if "time" in V.symbols[name].indices}
    samples = [V.symbols[name] for name in names if V.symbols[name].role == "sample"]
    general = {said for said in givens if len(said.symbols & timed) == 1}
    used = {y for s in (*givens, *claims) if s not in general for y in s.symbols - s.named}
    found = []
    for said in givens:
        own = next((s for s in samples if said in general and s.term in said.symbols), None)
        others = [s for s in samples if own and s is not own and s.of[0] == own.of[0]]
        found += [said] * (own is None or not others or own.term in used)
        for other in others if own else ():
            assert own is not None
            members = list(V.members)[: len(other.indices) - len(own.indices)]
            value = bind("lambda", V.index, other.term(V.index, *members))
            if value.sort == own.sort:
                over = {fields(f"over_{own.name}"): fields(f"over_{other.name}")}
                found.append(said.changed({own.term: value, **over}))
    return found
