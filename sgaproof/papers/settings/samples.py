"""To which draws an assumption applies that names another sample, or none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from sgaproof.kernel.signature import COST, INT, VECTOR
from sgaproof.kernel.terms import Term, bind, subterms
from sgaproof.papers.notation import Vocabulary, fields
from sgaproof.papers.settings.clock import upwards
from sgaproof.papers.settings.definitions import value_sort
from sgaproof.papers.settings.recognition import Property
from sgaproof.papers.settings.said import Said, symbol_of
from sgaproof.proof.engine.iterates import head
from sgaproof.proof.engine.logic import replace as replace_terms
from sgaproof.proof.engine.members import sum_over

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
        calls = (t for said in (*givens, *claims) for t in subterms(*said.terms) if t.op == "call")
        free -= {head(t.args[1]) for t in calls if t.args[0].op == "grad" or t.args[0].sort == COST}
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


def over_members(V: Vocabulary, givens: Sequence[Said], _: Sequence[Said]) -> list[Said]:
    """An assumption on a mean over a uniform index is one on the average of the members."""
    sizes = {i: n for i, n in V.members.items() if n is not None}
    picks = {
        s.term: i for s in V.symbols.values() for i in sizes if s.role == "pick" and i.name in s.of
    }
    if not sizes or any(said.says("probabilities", "distributed") for said in givens):
        return list(givens)

    def averaged(mean: Term) -> Term:
        drawn = {t: picks[head(t)] for t in subterms(mean) if head(t) in picks and t.sort == INT}
        body = replace_terms(mean.args[0], drawn)
        free = [i for i in sizes if i in body.variables and (not drawn or i in drawn.values())]
        return sum_over(sizes, free[0], body) / sizes[free[0]] if len(free) == 1 else mean

    found = []
    for said in givens:
        term = upwards(said.term, averaged, lambda t: t.op == "expect")
        is_timeless = V.index not in term.variables and not any(x.random for x in term.variables)
        is_new = is_timeless and term is not said.term and not said.property
        is_of_a_step = any(x.name in ("past", "filtration") for x in said.symbols)
        found += [said] * (is_of_a_step or not is_new) + [replace(said, term=term)] * is_new
    return found
