"""What was not read or not explained. A step on which such a thing could bear is not accused."""

import re
from collections.abc import Iterator
from operator import mul
from typing import NamedTuple

from sgaproof.instances.search.noises import is_parameter
from sgaproof.kernel.normal import canonical, gap, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import COST, INT, SCALARS, VECTOR
from sgaproof.kernel.syntax import ZERO
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.language import cancel
from sgaproof.papers.diagnosis.symbols import Symbols, relation_of
from sgaproof.papers.document import Formula
from sgaproof.papers.settings import Missed, Reading
from sgaproof.setting import Setting

# A letter in some font, with its scripts and its arguments.
NAME = r"(?!\()(\\[a-zA-Z]+\s*\{?)*\s*\w?\}*([_^](\{[^{}]*\}|\\[a-zA-Z]+|.)|\([^()]*\))*"
# Words that give a point a value, which a plain instance has only by chance.
A_VALUE = r"\b(the origin|(from|at|to|with) (the )?zero(?![- ]mean))\b"


class Gap(NamedTuple):
    """Evidence may outweigh a gap, unless it is `direct`: about a symbol of the step itself."""

    text: str
    direct: bool
    in_words: bool = False  # a given with no formula


def gaps(reading: Reading, symbols: Symbols) -> Iterator[Gap]:
    """Each that could bear on the goal of some symbols."""
    own = symbols.model.in_one_step().symbols_needed(relation_of(symbols.goal)) - {symbols.k}
    for missed in (one for one in reading.missed if _bears(one, reading, symbols)):
        statement = missed.statement
        words = statement.says is None
        # Words on the function or the iterates state a quality, which a plain instance has.
        named = {x.name for x in own if not (words and (x.sort == COST or x in symbols.states))}
        unbounded = not missed.names and not words
        direct = unbounded or not named.isdisjoint(missed.names or ())
        direct = direct or (words and bool(re.search(A_VALUE, statement.words)))
        cited = any(one.place == statement.place for one in reading.statement.cites)
        yield Gap(f"what {statement.place} assumes was not read", direct or cited, words)
    unknown = (x for x in symbols.needed if x in reading.unknown)
    for x in dict.fromkeys([*unknown, *symbols.undetermined()]):
        yield Gap(f"too little was found about {reading.text(x)}", x in own)
    for x in _misattributed(symbols):
        yield Gap(f"what is said of {reading.text(x)} may be meant of another function", True)
    for x in symbols.parameters:
        if symbols.is_loose(x) and _may_be_tuned(symbols, x):
            yield Gap(f"no value was found for {reading.text(x)}", True)


def _misattributed(symbols: Symbols) -> Iterator[Term]:
    """The points that are singled out only by a function of which nothing else is said."""

    def costs(*terms: Term) -> set[Term]:
        return {f for t in terms for f in t.variables if f.sort in (COST, (INT, COST))}

    for x in (x for x in symbols.needed if x.sort == VECTOR and costs(*symbols.needed)):
        own = costs(*symbols.about(x))
        stray = all(x in clause.variables for clause in symbols.said if own & clause.variables)
        if own and stray and own.isdisjoint(symbols.needed):
            yield x


def _may_be_tuned(symbols: Symbols, x: Term) -> bool:
    """Whether a goal could hold for one choice of a parameter, such as balances two terms."""
    relation = relation_of(symbols.goal)

    def is_factor(atom: Term) -> bool:
        within = atom.op in ("expect", "call", "dot", "norm") and atom.args[0] is not x
        return x in atom.variables and not within

    powers = normal(gap(relation)).split(is_factor)
    varies = any(t.random and symbols.k in t.variables for t in subterms(relation))
    below = any(t.op == "div" and x in t.args[1].variables for t in subterms(relation))
    return len(powers) > 1 and (relation.op == "eq" or (below and not varies))


def crux(S: Setting, relation: Term) -> Term:
    """What a relation comes down to, once its sides are cancelled.

    If that is a bracket of parameters times a quantity with a sign, it is about the bracket: no
    author gathers the coefficient of a term that is always zero.
    """
    left, right = relation.args
    difference = normal(right - left)
    parts = difference.split(lambda atom: not all(map(is_parameter, atom.variables)))
    # A coefficient such as 1/L - L/L**2 is zero, although its normal form is not.
    parts = {m: c for m, c in parts.items() if normal(cancel(to_term(c))).coefficients}
    bracket = next(iter(parts.values()), Polynomial.sum([]))
    gathered = len(bracket.coefficients) > 1 and left.sort in SCALARS and len(parts) <= 6
    ratios = [cancel(to_term(c) / to_term(bracket)) for c in parts.values() if gathered]
    if gathered and not any(ratio.variables for ratio in ratios):
        sizes = (Polynomial.of(*monomial) for monomial in parts)
        quantity = to_term(Polynomial.sum(map(mul, map(normal, ratios), sizes)))
        if any(S._scope.attempt(sign, effort=0) for sign in (0 <= quantity, quantity <= 0)):
            return relation.with_args([as_term(0), to_term(bracket)])
    return relation.with_args([ZERO[(right - left).sort], canonical(right - left)])


def has_rival_update(reading: Reading, symbols: Symbols) -> bool:
    """Whether an update that was not read may replace one that was."""
    updates = (missed for missed in reading.missed if missed.statement.role == "update")
    return any(_bears(missed, reading, symbols) for missed in updates)


def may_define(reading: Reading, relation: Term) -> bool:
    """Whether an equation outside the proofs gives one symbol a value, as another method would."""
    says, region = reading.statement.says, reading.statement.region
    if relation.op != "eq" or not isinstance(says, Formula) or says.previous is not None:
        return False
    while region.kind != "proof" and region.parent is not None:
        region = region.parent
    return region.kind != "proof" and re.fullmatch(NAME, says.left.strip()) is not None


def _bears(missed: Missed, reading: Reading, symbols: Symbols) -> bool:
    if not missed.names:
        return True
    near = {x.name for x in symbols.near}
    others = {name for one in reading.missed if one is not missed for name in one.names or ()}
    others.discard(symbols.k.name)
    others |= {x.name for h in symbols.required.assumed for x in h.variables if x is not symbols.k}
    if missed.defines and missed.defines.isdisjoint(near | others):
        return False  # to name something says nothing of anything else
    if missed.statement.says is None and missed.names.isdisjoint(symbols.S._names):
        return not all(map(is_parameter, symbols.near))  # words may speak of what they do not name
    return not near.isdisjoint(missed.names)
