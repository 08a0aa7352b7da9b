"""What was not read or not explained. A step on which such a thing could bear is not accused."""

import re
from collections.abc import Collection, Iterator
from enum import IntEnum
from operator import mul
from typing import NamedTuple

from sgaproof.instances.model.meanings import signature
from sgaproof.instances.search.noises import is_parameter
from sgaproof.kernel.normal import canonical, gap, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import COST, INT, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import ZERO
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.language import cancel
from sgaproof.language.sets import SET
from sgaproof.papers.diagnosis import ties
from sgaproof.papers.diagnosis.symbols import Symbols, is_a_point, on_numbers, relation_of
from sgaproof.papers.document import Formula, Region
from sgaproof.papers.settings import Missed, Reading
from sgaproof.proof.engine.logic import replace
from sgaproof.setting import Setting
from sgaproof.theories.functions.costs import Minimiser

# A letter in some font, with its scripts and its arguments.
NAME = r"(?!\()(\\[a-zA-Z]+\s*\{?)*\s*\w?\}*([_^](\{[^{}]*\}|\\[a-zA-Z]+|.)|\([^()]*\))*"
# Words that a plain instance meets only by chance: a value, a shape of the cost, or no noise.
NOT_PLAIN = (
    r"\b(the origin|(from|at|to|with) (the )?zero\b(?![- ]mean)|concave|linear\b|affine|interpolat"
    r"|over-?param|homogeneous|identical\b|noise-?(less|free)|exact\b|unit\b|ball\b|skew|common"
    r"|perfect|normali[sz]ed|bilinear)"
)
IN_THE_LIMIT = r"[-+ ]*\\infty|\\lim.*"  # a side that says nothing of any one step
A_MEAN = r"\\(mathbb|mathbf|mathsf|mathrm|operatorname)\{(E|Var)\}"
EQUALS = "=", ":=", "=:", r"\gets", r"\equiv"
# Words that lead to a step and change what it says, with the steps that they can change.
RECASTING = {
    r"(omit|ignor|neglect|disregard)\w* (the |all )?(noise|error|higher|lower|const)": "any",
    r"\bnow (stand|denot|mean)\w*|\bredefin\w+|\babus\w+ (of )?(the )?notation": "any",
    r"\b(in|on) (expectation|average)\b|with high probability": "pathwise",
    r"base case|(first|initial|last|final) (iteration|round)\b|the index (at|for) which": "indexed",
    r"(from|to|by|of|on) both sides": "continued",
    r"(exchang|swapp|interchang|switch)\w* (the roles of )?\$[^$]*\$ and \$[^$]*\$": "abbreviated",
}
SPECIAL_CASE = r"interpolat\w+|over-?param\w+|homogeneous|noise-?(less|free)|realizable"


class Reach(IntEnum):
    """How a gap could save a step, apart from its constants."""

    NONE = 0
    QUALITY = 1  # as a quality or a bound, which the plainest instance has for some constants
    REMOTE = 2  # through the updates
    SYMBOL = 3  # by what it says of a function or a vector in the step
    DIRECT = 4  # in any way


class Gap(NamedTuple):
    text: str
    reach: Reach
    constants: frozenset[Term] = frozenset()  # that it may fix or bound
    moves: bool = False  # whether it only says how points move, which at a solution they do not


def gaps(reading: Reading, symbols: Symbols) -> Iterator[Gap]:
    """Each that could bear on the goal of some symbols."""
    own, updates = symbols.own, (one for one in reading.missed if one.statement.role == "update")
    updated = {name for one in updates for name in one.defines}
    timed = (x for x in symbols.near if is_a_point(x) and x.sort != VECTOR)
    moving = {x for x in timed if x.name in updated or x in symbols.points}

    def about(text: str, subjects: Collection[Term], least: Reach = Reach.NONE) -> Gap:
        bound = {*subjects} | _tied(symbols, {x for x in subjects if _is_constant(x)})
        free = frozenset(x for x in bound if _is_constant(x))
        others = bound - free
        direct = Reach.DIRECT if any(map(is_parameter, others & own)) else Reach.SYMBOL
        reach = direct if others & own else Reach.REMOTE if others else Reach.NONE
        return Gap(text, max(reach, least), free, others <= moving and least < Reach.REMOTE)

    for missed in (one for one in reading.missed if _bears(one, reading, symbols)):
        text = f"what {missed.statement.place} assumes was not read"
        cited = any(one.place == missed.statement.place for one in reading.statement.cites)
        subjects, least = _subjects(missed, symbols)
        yield about(text, subjects, Reach.DIRECT if cited else least)
    for guess, constants in reading.guesses:
        if constants is None or not constants.isdisjoint(symbols.near):
            yield about(guess, constants) if constants else Gap(guess, Reach.DIRECT)
    unknown = (x for x in symbols.needed if x in reading.unknown)
    for x in dict.fromkeys([*unknown, *symbols.undetermined()]):
        yield about(f"too little was found about {reading.text(x)}", [x])
    for x in filter(_is_a_shape, symbols.near):
        yield Gap(f"too little was found about {reading.text(x)}", Reach.DIRECT)
    for x in ties.misattributed(symbols):
        text = f"what is said of {reading.text(x)} may be meant of another function"
        yield Gap(text, Reach.DIRECT)
    for x in ties.stray_points(symbols):
        yield Gap(f"what is said of {reading.text(x)} may be meant of every point", Reach.DIRECT)
    for x, y in ties.missing(symbols):
        text = f"nothing that was read ties {reading.text(x)} to {reading.text(y)}"
        yield about(text, [x], Reach.NONE if _is_constant(x) else Reach.SYMBOL)
    for words in _recastings(reading, symbols):
        yield Gap(f'the words "{words}" may change its sense', Reach.DIRECT)
    for x in symbols.parameters:
        if symbols.is_loose(x) and _may_be_tuned(symbols, x):
            yield about(f"no value was found for {reading.text(x)}", [x])


def _is_constant(x: Term) -> bool:
    return x.sort == REAL and not x.random


def _is_a_shape(x: Term) -> bool:
    """Whether a symbol is a set with arguments, as a ball B(x, r) is."""
    arguments, sort = signature(x.sort)
    return sort == INT and VECTOR in arguments and len(arguments) > 1


def _tied(symbols: Symbols, constants: set[Term]) -> set[Term]:
    """The choices that are compared with some constants, as gamma is by gamma <= 1/L."""
    bounds = (c for c in symbols.said if on_numbers(c) and not constants.isdisjoint(c.variables))
    others = {x for c in bounds for x in c.variables} - {symbols.k}
    return {x for x in others if symbols.is_a_choice(x) and not symbols.is_defined(x)}


def _subjects(missed: Missed, symbols: Symbols) -> tuple[list[Term], Reach]:
    """The symbols on which an unread given may put a condition that a plain instance lacks."""
    statement, says = missed.statement, missed.statement.says
    # Words in a theorem or a proof are put there for its sake, and often name a special case.
    least = Reach.DIRECT if says is None and _is_in_an_argument(statement.region) else Reach.QUALITY
    if not missed.names:
        return [], Reach.DIRECT
    named = [x for x in symbols.near if x.name in (missed.defines or missed.names)]
    named = [x for x in named if x.name in missed.constants or not _is_derived(x, symbols, missed)]
    if len(missed.defines) > 1:  # it defines no index, and an update no fixed point such as x_star
        others = (INT, VECTOR) if statement.role == "update" else (INT,)
        named = [x for x in named if not any(x.sort == sort for sort in others)]
    constants = [*filter(_is_constant, named)]
    formula = says if isinstance(says, Formula) else None
    if formula and re.search(A_MEAN, formula.left) and not has_a_mean(symbols):
        return constants, Reach.QUALITY  # what is said of a mean says nothing of one outcome
    if statement.role == "update" or statement.local or (formula and formula.relation in EQUALS):
        return named, Reach.NONE
    if _is_unplain(missed):
        return named, Reach.DIRECT
    known = (symbols.S._names.get(name) for name in missed.names)
    if formula and all(x is None or is_parameter(x) for x in known):
        choices = [x for x in named if not _is_constant(x) or symbols.is_a_choice(x)]
        return choices or named, Reach.NONE
    if missed.constants - {x.name for x in symbols.gains}:
        # A bound by a constant of its own is met by a generous value, whatever it bounds.
        return [x for x in named if is_parameter(x) and x.sort != INT], Reach.QUALITY
    if formula is None:
        optima = (a.point for a in symbols.S._assumptions if isinstance(a, Minimiser))
        plain = {*symbols.states, *(x for x in named if x.sort == COST)}
        plain |= {*optima} if len(symbols.costs) == 1 else set()
    elif any(x.sort == SET for x in named) and missed.names.isdisjoint("ijknst"):
        plain = {x for x in named if x.sort in (SET, VECTOR, (INT, VECTOR))}  # a point is feasible
    else:
        plain = set()
    return [x for x in named if x not in plain], least


def _is_in_an_argument(region: Region | None) -> bool:
    if region is None or region.kind in ("theorem", "proof"):
        return region is not None
    return _is_in_an_argument(region.parent)


def _is_derived(x: Term, symbols: Symbols, missed: Missed) -> bool:
    """Whether a constant such as f(x_star) is named only since it shares a letter."""
    return _is_constant(x) and symbols.is_defined(x) and x.name not in missed.defines


def _is_unplain(missed: Missed) -> bool:
    statement = missed.statement
    return not isinstance(statement.says, Formula) and bool(re.search(NOT_PLAIN, statement.words))


def has_a_mean(symbols: Symbols) -> bool:
    terms = symbols.model.in_one_step().terms_needed(symbols.goal)
    return any(t.op == "expect" for t in subterms(*terms))


def only_moves_a_mean(relation: Term) -> bool:
    """Whether an equation would be an identity if nothing were random."""

    def certain(term: Term) -> Term:
        return replace(term, lambda part: certain(part.args[0]) if part.op == "expect" else None)

    if relation.op != "eq" or relation.args[0].sort not in SCALARS:
        return False
    sides = map(certain, relation.args)
    squares = (x.args[0] if x.op == "root" and x.data == 2 else x**2 for x in sides)
    return certain(relation) is not relation and same(*squares)


def _recastings(reading: Reading, symbols: Symbols) -> Iterator[str]:
    """Words before a step, or in the title of a bare lemma, that no given stands for."""
    step, relation = reading.statement, relation_of(symbols.goal)
    if not isinstance(step.says, Formula):
        return
    theorem = step.region.proves or step.region
    own = [given for given in step.givens if given.region in (step.region, theorem)]
    kinds = {
        "any": True,
        "pathwise": relation.random and not has_a_mean(symbols),
        "indexed": symbols.k in relation.variables and not any(given.local for given in own),
        "continued": step.says.previous is not None and step.says.reason != "",
        "abbreviated": any(given.role == "definition" for given in own),
    }
    places = [(words, step.reason) for words, kind in RECASTING.items() if kinds[kind]]
    if theorem.kind == "theorem" and not own and not step.cites:
        places.append((SPECIAL_CASE, theorem.title))
    yield from (found[0] for one in places if (found := re.search(*one, re.IGNORECASE)))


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
    updated = {x.name for x in symbols.needed if symbols.is_defined(x) and symbols.is_in_time(x)}
    updates = (missed for missed in reading.missed if missed.statement.role == "update")
    rivals = (one for one in updates if not one.defines or one.defines & updated)
    return any(_bears(missed, reading, symbols) for missed in rivals)


def may_define(reading: Reading, relation: Term) -> bool:
    """Whether an equation outside the proofs gives one symbol a value, as another method would."""
    says, region = reading.statement.says, reading.statement.region
    if relation.op != "eq" or not isinstance(says, Formula) or says.previous is not None:
        return False
    while region.kind != "proof" and region.parent is not None:
        region = region.parent
    return region.kind != "proof" and re.fullmatch(NAME, says.left.strip()) is not None


def _bears(missed: Missed, reading: Reading, symbols: Symbols) -> bool:
    says = missed.statement.says
    sides = (says.left, says.right) if isinstance(says, Formula) and not missed.defines else ()
    if any(re.fullmatch(IN_THE_LIMIT, side.strip()) for side in sides):
        return False
    if missed.names is None or (says is not None and not missed.names):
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
