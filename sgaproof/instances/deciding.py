"""The truth of what an evaluation leaves over: a formula on scalars, perhaps with quantifiers.

Certificates and counterexamples are found by search, or read from a file. Whatever their source,
the kernel checks each certificate, and exact arithmetic each point.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, islice
from math import ceil, floor

from sgaproof.kernel.certificate import Certificate, check
from sgaproof.kernel.normal import gap, normal
from sgaproof.kernel.signature import BINDERS, COMPARISONS, INT, REAL
from sgaproof.kernel.syntax import FALSE, TRUE, add_up, any_of, eq, implies, ne
from sgaproof.kernel.terms import Term, as_term, open_binder, substitute, subterms, variable
from sgaproof.proof.engine.logic import replace
from sgaproof.search import budget
from sgaproof.semantics import scalars
from sgaproof.semantics.algebraic import Undecided, enclosure, fraction
from sgaproof.semantics.coordinates import variables_of
from sgaproof.semantics.definedness import surely
from sgaproof.semantics.exact import Evaluation, Point, Undefined, satisfies
from sgaproof.semantics.frames import opened
from sgaproof.semantics.operations import OPERATIONS, PIECEWISE, TRANSCENDENTAL, cases_of, operands
from sgaproof.semantics.scalars import NORMAL, STATE, Truth, symbols_in

CERTIFYING = 3_000_000  # work for one certificate
GLANCE = 200_000  # work for one counterexample
MAX_PIECES = 400  # regions of a formula that goes by cases
PRECISION = 10**6  # to which a certificate is told a constant such as log(3)


@dataclass
class Evidence:
    """What decided some formulas. Whatever is found is added, unless it is `complete`."""

    certificates: dict[Term, Certificate] = field(default_factory=dict)
    points: dict[Term, tuple[Term, ...]] = field(default_factory=dict)  # a value for each variable
    complete: bool = False


EVIDENCE: ContextVar[Evidence | None] = ContextVar("evidence", default=None)  # that is in use


def without_quantifiers(formula: Term, outer: Sequence[Term] = ()) -> Term:
    """A formula that implies this one if it holds for all values of its variables.

    The two are equivalent, unless a witness had to be guessed for "for some".
    """
    match formula.op:
        case "forall":
            var, body = opened(formula)
            return without_quantifiers(body, [*outer, var])
        case "exists":
            size = 1 + add_up(x * x for x in outer)
            guesses = [as_term(0), as_term(1), as_term(1000)]
            guesses += [1000 * size] if formula.data[0] == REAL else []
            return any_of(without_quantifiers(open_binder(formula, x), outer) for x in guesses)
        case "and" | "or":
            return formula.with_args(without_quantifiers(part, outer) for part in formula.args)
        case "implies":
            condition, conclusion = formula.args
            return implies(_settled(condition), without_quantifiers(conclusion, outer))
    return _settled(formula)


def _settled(formula: Term) -> Term:
    if not any(part.op in BINDERS for part in subterms(formula)):
        return formula
    if formula.op not in BINDERS:
        return formula.with_args(map(_settled, formula.args))
    if formula.variables:
        raise Undecided("a quantifier stands in a condition")
    return TRUE if decide(formula) else FALSE


def decide(truth: Truth) -> bool:
    """True by a certificate, for all values of the variables; false by an exact counterexample.

    Of the values of a normal draw, those in a set of measure zero do not count.
    """
    if isinstance(truth, bool):
        return truth
    if truth.op == "not" and not truth.variables and truth.args[0].op in BINDERS:
        return not decide(truth.args[0])
    if truth.op == "exists" and not truth.variables:
        _, body = opened(truth)
        if not any(part.op in BINDERS for part in subterms(body)):
            return not decide(~body)
    if proves(truth, 0):
        return True
    if failure(truth) is not None:
        return False
    if proves(truth, 2):
        return True
    raise Undecided("neither a certificate nor a counterexample was found")


def shown(truth: Truth) -> bool:
    """Whether `decide` finds a formula true."""
    with suppress(Undecided):
        return decide(truth)
    return False


def settle(truth: Truth) -> bool:
    """As `decide`, but a state that may never be reached is no counterexample."""
    if not symbols_in(truth, STATE):
        return decide(truth)
    if proves(truth, 0) or proves(truth, 2):
        return True
    raise Undecided("it was not shown in every state")


def proves(truth: Truth, effort: int = 1) -> bool:
    """Whether a certificate shows that a formula is defined and true."""
    if isinstance(truth, bool):
        return truth
    generic = [ne(x, 0) for x in _edges(truth) if _is_rarely_zero(x)]
    formula = implies(*generic, replace(surely(without_quantifiers(truth)), _if_plain))
    means = [fact for part in subterms(formula) for fact in _of_exponentials(part)]
    if means and _certified(means, formula, effort):
        return True
    if effort < 2 or _first_piece(formula) is None:
        return _certified((), formula, effort)
    cases = list(islice(_cases((), formula), MAX_PIECES + 1))
    return len(cases) <= MAX_PIECES and all(_certified(*case, effort) for case in cases)


def _if_plain(part: Term) -> Term | None:
    """True, for what only stood for the need to be defined, so that its pieces are not split."""
    if part.op == "lt" and part.args[1] is as_term(1) and part.args[0].op == "add":
        return TRUE if normal(part.args[0]).constant() == 0 else None
    return None


def failure(truth: Term) -> Point | None:
    """Values at which a formula is false, and stays so if the normal draws move a little."""
    if any(part.op == "exists" for part in subterms(truth)):
        return None  # a guessed witness may fail where another would do
    formula = without_quantifiers(truth)
    formula = implies(*(ne(x, 0) for x in _edges(formula)), formula)
    names, evidence = _standard_names(formula), EVIDENCE.get() or Evidence()
    standard = substitute(formula, names)
    values = evidence.points.get(standard) if evidence.complete else _counterexample(standard)
    if values is None or len(values) != len(names):
        return None
    with suppress(Undecided, Undefined):
        point: Point = {x: Evaluation({}).value(v) for x, v in zip(names, values, strict=True)}
        whole = all(v.sort == INT for x, v in zip(names, values, strict=True) if x.sort == INT)
        if whole and satisfies(point, [~formula]):
            evidence.points[standard] = values
            return point
    return None


def _edges(formula: Term) -> Iterator[Term]:
    """Functions of the normal draws, at whose zeros alone the truth of a formula can change."""
    if not symbols_in(formula, NORMAL):
        return
    for term in subterms(formula):
        edges = [gap(term)] if term.op in COMPARISONS else []
        if term.op in OPERATIONS and (edge := OPERATIONS[term.op].edge):
            edges = [edge(term, *operands(term, [*term.args]))]
        yield from (x for x in edges if not x.loose and symbols_in(x, NORMAL))


def _is_rarely_zero(x: Term) -> bool:
    """A polynomial in normal draws is almost never zero, unless all its coefficients are."""
    with suppress(Undecided):
        parts = scalars.coefficients(x, symbols_in(x, NORMAL))
        return any(not isinstance(c, Term) and c != 0 for c in parts.values())
    return False


def _certified(facts: Sequence[Term], goal: Term, effort: int) -> bool:
    """Whether a certificate shows that the goal follows from the facts."""
    elementary = (fact for term in subterms(*facts, goal) for fact in _elementary_facts(term))
    names = _standard_names(*(facts := [*dict.fromkeys([*facts, *elementary])]), goal)
    *facts, goal = (substitute(formula, names) for formula in (*facts, goal))
    formula, evidence = implies(*facts, goal), EVIDENCE.get() or Evidence()
    if not evidence.complete and (found := _certificate(tuple(facts), goal, effort)) is not None:
        evidence.certificates[formula] = found
    elif formula in evidence.certificates:
        check(formula, evidence.certificates[formula])
    return formula in evidence.certificates


def _standard_names(*formulas: Term) -> dict[Term, Term]:
    """Names by first appearance, so that a formula is the same in every run."""
    return {x: variable(f"x{i:04}", x.sort) for i, x in enumerate(variables_of(formulas))}


@budget.remembered
def _certificate(facts: tuple[Term, ...], goal: Term, effort: int) -> Certificate | None:
    from sgaproof.search.certify import find_certificate  # a replay loads no solver

    if (certificate := find_certificate(facts, goal, CERTIFYING, effort)) is not None:
        check(implies(*facts, goal), certificate)
    return certificate


@budget.remembered
def _counterexample(formula: Term) -> tuple[Term, ...] | None:
    from sgaproof.search import counterexample

    if (point := counterexample([], formula, GLANCE)) is not None:
        with suppress(Undecided):
            values = (point.get(x, Fraction(0)) for x in variables_of([formula]))
            return tuple(map(scalars.symbolic, values))  # type: ignore[arg-type]
    return None


def _elementary_facts(term: Term) -> list[Term]:
    """Bounds on exp, log and powers, and gaps between integers, which certificates lack."""
    if term.op in TRANSCENDENTAL and not term.variables:
        with suppress(*scalars.OPEN):
            low, high = enclosure(Evaluation({}).scalar(term))
            ends = floor(low * PRECISION), ceil(high * PRECISION)
            return [Fraction(ends[0], PRECISION) <= term, term <= Fraction(ends[1], PRECISION)]
    match term.op, term.args:
        case "lt" | "le" | "eq" | "ne", [a, b] if a.sort == b.sort == INT and term.variables:
            if term.op == "le":
                return [] if a is as_term(0) else [term | (b + 1 <= a)]
            return [(a + 1 <= b) | (b <= a if term.op == "lt" else eq(a, b) | (b + 1 <= a))]
        case "exp", [x]:
            return [0 < term, implies(x <= 0, term <= 1), 1 + x <= term]
        case "log", [x]:
            return [implies(0 < x, term <= x - 1), implies(0 < x, x - 1 <= x * term)]
        case "power", [x, y]:
            sizes = implies(0 < x, x <= 1, 0 <= y, term <= 1), implies(1 <= x, 0 <= y, 1 <= term)
            return [implies(0 < x, 0 < term), *sizes]
    return []


def _of_exponentials(comparison: Term) -> list[Term]:
    """When a mean of some exp(a) is at most exp(b): if each a <= b, or by Hoeffding's lemma."""
    if comparison.op != "le" or not any(
        t.op == "exp" and t.variables for t in subterms(comparison)
    ):
        return []
    parts = normal(gap(comparison)).coefficients.items()
    if any(monomial[1:] or any(atom.op != "exp" for atom in monomial) for monomial, _ in parts):
        return []
    signed = [(m[0].args[0] if m else as_term(0), fraction(c)) for m, c in parts]
    above, below = [x for x in signed if x[1] > 0], [(a, -c) for a, c in signed if c < 0]
    if len(above) != 1 or not 0 < (total := sum(c for _, c in below)) <= above[0][1]:
        return []
    b, mean = above[0][0], add_up(a * (c / total) for a, c in below)
    ranges = [(x - y) ** 2 <= 8 * (b - mean) for (x, _), (y, _) in combinations(below, 2)]
    return [implies(*way, comparison) for way in ([a <= b for a, _ in below], ranges) if way]


def _first_piece(formula: Term) -> Term | None:
    """An innermost term that goes by cases."""
    return next((term for term in subterms(formula) if term.op in PIECEWISE), None)


def _cases(facts: tuple[Term, ...], goal: Term) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """The goal on each region where it has one formula. Regions that are empty are left out."""
    if (term := _first_piece(goal)) is None:
        yield facts, goal
        return
    condition, *values = cases_of(term)
    near = [fact for fact in facts if fact.variables & condition.variables]
    sides = [
        (side, value)
        for side, value in zip((condition, ~condition), values, strict=True)
        if not _certified([*near, side], FALSE, 0)
    ]
    for side, value in sides:
        yield from _cases((*facts, side) if sides[1:] else facts, replace(goal, {term: value}))
