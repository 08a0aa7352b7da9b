"""Which of a result's hypotheses stand beside its formula, and in what order.

All of them do, except the description of the model: what a declaration such as `cost` or `noise`
assumed of functions and random quantities, and what a source assumes under a number. An update is
part of the model unless another branch has a different one.
"""

from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from itertools import pairwise

from sgaproof.kernel.signature import FIELD, INT, SCALARS, VECTOR
from sgaproof.kernel.syntax import all_of, ceil, eq, forall
from sgaproof.kernel.terms import Term, subterms
from sgaproof.proof.forms import at_index, minimiser_in, on_parameters
from sgaproof.proof.state import Record, State
from sgaproof.semantics.coordinates import conjuncts

ORDERS = ("lt", "le")
NUMBERS = (*SCALARS, *((INT, sort) for sort in (*SCALARS, FIELD)))  # with the past, to take means


def conditions_of(result: Record) -> list[Term]:
    """The conditions of a result, in chains, without those that the others plainly imply."""
    index = result._setting.index
    shown = tightest([*conjuncts(_written_out(result))])
    others = [result.statement, *(link for link in shown if link is not (index >= 0))]
    if not any(index in term.variables for term in others):
        shown = others[1:]
    if result._kind not in ("assumption", "definition"):
        claimed = result.term if result._kind == "derived" else result.statement
        shown += map(_is_integer, _unmarked_integers(claimed, *shown))

    def rank(condition: Term) -> int:
        """The parameters, the index, the steps, and then the rest."""
        if on_parameters(condition):
            return index in condition.variables
        return 2 if _is_scalar(condition) else 3

    return sorted(chained(shown), key=rank)


def model_of(result: Record) -> list[Term]:
    """The hypotheses that a result rests on, and that are not among its conditions."""
    omitted = {*_written_out(result), *result.admitted}
    return [hypothesis for hypothesis in result.hypotheses if hypothesis not in omitted]


def vector_definitions(S: State) -> dict[Term, Term]:
    """The equation of each sequence from `let` that is not one of numbers, with its symbol."""
    return {f.statement: x for x, (_, f) in S._definitions.items() if x.sort[1] not in SCALARS}


def _written_out(result: Record) -> list[Term]:
    """The hypotheses that are printed beside a result, and not left to the model."""
    S, admitted = result._setting, result.admitted
    used = [hypothesis for hypothesis in result.hypotheses if hypothesis not in admitted]
    if result._kind in ("assumption", "definition"):  # it is its own hypothesis
        return [hypothesis for hypothesis in used if hypothesis in S._scope.ranges]
    vectors = vector_definitions(S)
    described = {*S._model, *S._book.citations, *vectors}.difference(
        _unconstrained_solutions(result),
        result.erratum._repairs(result) if result.erratum else (),
        () if result._vouched else S._book.rival_updates(),
    )
    noises = S._drawn.difference(() if S.step is None else S.step.variables)

    def on_numbers(hypothesis: Term) -> bool:
        """Whether a part has no draw, or bounds each outcome, as a drawn step's ceiling does."""
        if not hypothesis.variables.isdisjoint(S._scope.picks):  # its range is part of its law
            return False
        parts = [*filter(_is_scalar, conjuncts([at_index(hypothesis, S.index)]))]
        sure = any(p.op in ORDERS and all(t.op != "expect" for t in subterms(p)) for p in parts)
        return sure or any(noises.isdisjoint(part.variables) for part in parts)

    shown = {h for h in used if h not in described or on_numbers(h)}
    # A sequence of vectors from `let` is defined where it is mentioned, perhaps by a later one.
    for hypothesis in reversed([h for h in used if h in vectors]):
        if any(vectors[hypothesis] in term.variables for term in (result.statement, *shown)):
            shown.add(hypothesis)
    if result._kind != "derived" and not _names_the_model(result.statement, shown, {*used} - shown):
        return used
    return [hypothesis for hypothesis in used if hypothesis in shown]


def _names_the_model(formula: Term, conditions: Set[Term], model: Set[Term]) -> bool:
    """Whether a reader can tell that a statement is about a model: it names one of its objects."""

    def objects(terms: Iterable[Term]) -> set[Term]:
        return {x for term in terms for x in term.variables if x.random or x.sort not in NUMBERS}

    return bool(objects([formula]) and objects([formula, *conditions]) & objects(model))


@lru_cache(maxsize=1 << 12)
def _is_scalar(formula: Term) -> bool:
    """Whether a formula speaks only of numbers and their sequences, and not of measurability."""
    if any(part.op in ("known", "finite", "coarser", "independent") for part in subterms(formula)):
        return False
    return all(var.sort in NUMBERS for var in formula.variables)


def _unmarked_integers(*terms: Term) -> list[Term]:
    """The integer symbols that index no sequence or sum, and so might be taken for reals."""
    indexed = (t for t in subterms(*terms) if t.op in ("call", "sum"))
    places = [x for t in indexed for x in t.args[1:] if x.sort == INT]
    marked = {part for place in places for part in (place.args if place.op == "add" else [place])}
    marked |= {part.args[0] for part in marked if part.op == "call"}
    symbols = {var for term in terms for var in term.variables} - marked
    integers = (x for x in symbols if x.sort == INT or (x.random and x.sort == (INT, INT)))
    return sorted(integers, key=lambda var: var.name)


def _is_integer(n: Term) -> Term:
    return eq(ceil(n), n) if n.sort == INT else forall(INT, lambda k: _is_integer(n(k)))


@lru_cache(maxsize=1 << 12)
def integer_in(formula: Term) -> Term | None:
    """The symbol, or the draw, of which a formula says that it is an integer."""
    n = formula.args[-1] if formula.op == "eq" else formula
    return n if n.op in ("var", "call") and n.sort == INT and formula is _is_integer(n) else None


def _unconstrained_solutions(result: Record) -> list[Term]:
    """The hypotheses that keep a solution from being read as one over a projection's set."""
    used = result.hypotheses
    symbols = result.statement.variables.union(*(hypothesis.variables for hypothesis in used))
    maps = [x for x in symbols if x.sort == (VECTOR, VECTOR)]
    points = [x for x in symbols if x.sort == VECTOR]
    solved = {h: found[0] for h in used if maps and (found := minimiser_in(h))}
    if len(maps) > 1:
        solved |= {eq(F(z), 0): z for F in maps for z in points if eq(F(z), 0) in used}
    return [*solved, *(eq(P(z), z) for P in maps for z in solved.values())]


def tightest(links: Sequence[Term]) -> list[Term]:
    """Some formulas, each once, without the bounds that others make needless."""
    return [link for link in dict.fromkeys(links) if not any(_weaker(link, o) for o in links)]


def _weaker(link: Term, other: Term) -> bool:
    """Whether another bound on the same term is tighter, as k >= 1 is than k >= 0."""
    if link.op == "or":
        return other in link.args
    if link is other or link.op not in ORDERS or other.op not in ORDERS:
        return False
    gains = []
    for own, theirs, sign in zip(link.args, other.args, (1, -1), strict=True):
        if own is not theirs and (own.op, theirs.op) != ("number", "number"):
            return False
        gains.append(0 if own is theirs else sign * (theirs.data - own.data))
    return min(gains) >= 0 and (max(gains) > 0 or other.op == "lt")


def chained(formulas: Iterable[Term]) -> list[Term]:
    """Join 0 < a and a <= b as 0 < a <= b."""
    chains: list[list[Term]] = []
    for link in formulas:
        for chain in reversed(chains):
            if _share_a_side(chain[-1], link) or _share_a_side(link, chain[0]):
                chain.insert(len(chain) if _share_a_side(chain[-1], link) else 0, link)
                break
        else:
            chains.append([link])
    return [all_of(chain) for chain in chains]


def _share_a_side(first: Term, second: Term) -> bool:
    bounds = first.op in ORDERS and second.op in ORDERS
    return bounds and first.args[1] is second.args[0] and first.args[1].op != "number"


def is_chain(formula: Term) -> bool:
    """Whether a conjunction is written as one run of comparisons, rising or falling."""
    parts = formula.args
    if formula.op != "and" or not all(part.op in (*ORDERS, "eq") for part in parts):
        return False
    falling = all(a.args[0] is b.args[1] and "eq" not in (a.op, b.op) for a, b in pairwise(parts))
    return falling or all(a.args[1] is b.args[0] for a, b in pairwise(parts))
