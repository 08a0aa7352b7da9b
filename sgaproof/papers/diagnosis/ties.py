"""Symbols that a step relates, although nothing that was read does.

A paper never compares two unrelated things. So the reader has passed over what ties them.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import permutations

from sgaproof.instances.model.meanings import signature
from sgaproof.instances.search.noises import is_parameter
from sgaproof.kernel.normal import gap, normal
from sgaproof.kernel.signature import COST, INT, REAL, VECTOR
from sgaproof.kernel.terms import Term, subterms
from sgaproof.language.sets import SET
from sgaproof.papers.diagnosis.symbols import Symbols, is_a_point, on_numbers, relation_of
from sgaproof.papers.diagnosis.unsaid import OPTIMUM
from sgaproof.papers.settings.said import is_plain
from sgaproof.proof.engine.relevance import linked
from sgaproof.theories.composite.convex import Regulariser
from sgaproof.theories.composite.divergences import Bregman
from sgaproof.theories.composite.mirror import MirrorStep
from sgaproof.theories.composite.oracles import LinearOracle
from sgaproof.theories.composite.proximal import Prox
from sgaproof.theories.composite.subgradients import Subgradient
from sgaproof.theories.functions.costs import Minimiser

COSTS = COST, (INT, COST)
TOOLS = Regulariser, Prox, LinearOracle, MirrorStep, Bregman


def missing(symbols: Symbols) -> Iterator[tuple[Term, Term]]:
    """Pairs of functions, of sets, of sequences or of constants, and a solution of nothing."""
    needed, said = [x for x in symbols.needed if x not in symbols.model.meanings], symbols.said
    # An update that takes two functions says nothing of how they are related.
    laws = [clause for clause, x in said.items() if x is None or not is_a_point(x)]
    mappings = {x for clause in said for x in clause.variables if _is_a_mapping(x)}
    functions = [x for x in needed if x.sort != SET and _is_a_mapping(x)]
    functions = [x for x in functions if not _is_a_tool(symbols, x)]
    for values in REAL, VECTOR:
        alike = [x for x in functions if signature(x.sort)[1] == values]
        yield from _apart(alike, laws, mappings | {*symbols.S._drawn})
    yield from _apart([x for x in needed if x.sort == SET], laws, mappings)

    objects = {x for x in symbols.near if not is_parameter(x)}
    yield from _apart([x for x in symbols.states if x in symbols.own], said, objects)
    queried = (y for y in symbols.near if y in symbols.points and y.sort == (INT, VECTOR))
    for y in (y for y in queried if y not in symbols.needed and not symbols.is_defined(y)):
        if all(clause.variables.isdisjoint(symbols.states) for clause in symbols.about(y)):
            yield from ((y, x) for x in symbols.states[:1])
    for x in (x for x in needed if x.sort == VECTOR and re.fullmatch(OPTIMUM, x.name)):
        if not any(y.sort != SET for c in symbols.about(x) for y in c.variables & mappings):
            yield from ((x, f) for f in functions[:1])

    if on_numbers(relation := relation_of(symbols.goal)):
        constants = [x for x in symbols.parameters if x in relation.variables]
        products = [{x for a in m for x in a.variables} for m in normal(gap(relation)).coefficients]
        for x, y in _apart(constants, filter(on_numbers, said), {*symbols.near}):
            compared = not any({x, y} <= product for product in products)
            if compared and x.sort == REAL and all(c.variables == {x} for c in symbols.about(x)):
                yield x, y


def _is_a_mapping(x: Term) -> bool:
    return VECTOR in signature(x.sort)[0]


def _is_a_tool(symbols: Symbols, x: Term) -> bool:
    """Whether a function is one that a method brings along, such as a compressor or a penalty."""
    tools = (a for a in symbols.S._assumptions if isinstance(a, TOOLS))
    named = any(x is part for tool in tools for part in tool.words)
    drawn = x.random and signature(x.sort)[1] == VECTOR
    return named or drawn or Subgradient.find(symbols.S, x) is not None


def _apart(
    some: Collection[Term], clauses: Iterable[Term], through: set[Term]
) -> Iterator[tuple[Term, Term]]:
    """The pairs between which no chain of clauses leads, by way of certain symbols."""
    through, clauses = {*through, *some}, list(clauses)
    for x, y in permutations(some, 2):
        chain = linked(clauses, [x], lambda term: term.variables & through)
        if not any(y in clause.variables for clause in chain):
            yield x, y


def stray_points(symbols: Symbols) -> Iterator[Term]:
    """The plain points at which a function is constrained, to no purpose: a "for all" was lost."""
    optima = {a.point for a in symbols.S._assumptions if isinstance(a, Minimiser)}
    for x in (x for x in symbols.near if x.sort == VECTOR and is_plain(x)):
        calls = (t for t in subterms(*symbols.about(x)) if t.op == "call" and t.args[1] is x)
        is_idle = x not in {*symbols.needed, *optima} and not symbols.is_defined(x)
        if is_idle and any(t.args[0].sort != SET for t in calls):
            yield x


def misattributed(symbols: Symbols) -> Iterator[Term]:
    """The points that are singled out only by a function of which nothing else is said."""

    def costs(*terms: Term) -> set[Term]:
        return {f for t in terms for f in t.variables if f.sort in COSTS}

    for x in (x for x in symbols.needed if x.sort == VECTOR and costs(*symbols.needed)):
        own = costs(*symbols.about(x))
        stray = all(x in clause.variables for clause in symbols.said if own & clause.variables)
        if own and stray and own.isdisjoint(symbols.needed):
            yield x
