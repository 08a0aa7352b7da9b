"""The truth of what an evaluation leaves over: a formula on scalars, perhaps with quantifiers."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from sgaproof.calculus.instances.scalars import Truth
from sgaproof.calculus.logic import replace
from sgaproof.kernel.signature import BINDERS, REAL
from sgaproof.kernel.syntax import FALSE, TRUE, add_up, any_of, implies
from sgaproof.kernel.terms import Term, as_term, fresh, open_binder, subterms
from sgaproof.search.algebraic import Undecided
from sgaproof.search.certify import find_certificate

SECONDS = 3.0  # for one certificate
MAX_PIECES = 400  # regions of a formula that goes by cases


@lru_cache(maxsize=1 << 12)
def opened(binder: Term) -> tuple[Term, Term]:
    """A variable for the bound one, and the body at that variable."""
    var = fresh(*binder.data)
    return var, open_binder(binder, var)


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
    """True by a certificate, for all values of the variables; false by an exact counterexample."""
    verdict = truth if isinstance(truth, bool) else _decide(truth)
    if verdict is None:
        raise Undecided("neither a certificate nor a counterexample was found")
    return verdict


def proves(truth: Truth, effort: int = 1) -> bool:
    if isinstance(truth, bool):
        return truth
    return _certified(without_quantifiers(truth), effort)


@lru_cache(maxsize=1 << 12)
def _certified(formula: Term, effort: int) -> bool:
    if effort < 2 or _first_piece(formula) is None:
        signs = [0 < part for part in subterms(formula) if part.op == "exp"]
        return find_certificate(signs, formula, SECONDS, effort) is not None
    cases = list(islice(_cases((), formula), MAX_PIECES + 1))
    return len(cases) <= MAX_PIECES and all(
        find_certificate(facts, goal, SECONDS, effort) is not None for facts, goal in cases
    )


def _first_piece(formula: Term) -> tuple[Term, Term, Term, Term] | None:
    """An innermost term that goes by cases: it, the condition, and its value if so and if not."""
    for term in subterms(formula):
        match term.op, term.args:
            case "if", [condition, a, b]:
                return term, condition, a, b
            case "abs", [a]:
                return term, 0 <= a, a, -a
            case "min" | "max", [a, b, *rest]:
                first, second = (term.with_args([x, *rest]) if rest else x for x in (a, b))
                return term, a <= b if term.op == "min" else b <= a, first, second
    return None


def _cases(facts: tuple[Term, ...], goal: Term) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """The goal on each region where it has one formula. Regions that are empty are left out."""
    if (piece := _first_piece(goal)) is None:
        yield facts, goal
        return
    term, condition, *values = piece
    near = [fact for fact in facts if fact.variables & condition.variables]
    sides = [
        (side, value)
        for side, value in zip((condition, ~condition), values, strict=True)
        if not _certified(implies(*near, side, FALSE), 0)
    ]
    for side, value in sides:
        yield from _cases((*facts, side) if sides[1:] else facts, replace(goal, {term: value}))


@lru_cache(maxsize=1 << 12)
def _decide(formula: Term) -> bool | None:
    from sgaproof.search import counterexample

    if formula.op == "not" and not formula.variables:
        return not decide(formula.args[0])
    if formula.op == "exists" and not formula.variables:
        _, body = opened(formula)
        if not any(part.op in BINDERS for part in subterms(body)):
            return not decide(~body)
    if proves(formula, 0):
        return True
    guessed = any(part.op == "exists" for part in subterms(formula))
    if not guessed and counterexample([], without_quantifiers(formula), 0.2) is not None:
        return False
    return True if proves(formula, 2) else None
