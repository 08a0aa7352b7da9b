"""The names in a claim: those that stand for a value, and those that could be misread.

The search sees only standard names, so that the user's choice of them cannot sway it.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from sgaproof.errors import InputError
from sgaproof.kernel.signature import REAL
from sgaproof.kernel.syntax import TRUE
from sgaproof.kernel.terms import Term, substitute, subterms, variable
from sgaproof.language.claims import PI, PI_BOUNDS
from sgaproof.language.names import as_product
from sgaproof.search.claims.statement import Statement
from sgaproof.search.claims.values import has_transcendentals
from sgaproof.semantics.algebraic import Irrational
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.exact import Evaluation, Point, satisfies

_DIGITS = Fraction("3.141592653589793238462643383279502884197")
PI_ENCLOSED = Irrational(_DIGITS, _DIGITS + Fraction(1, 10**39))


def standard_names(given: Sequence[Term], claim: Term) -> dict[Term, Term]:
    """Number the variables: first those of the claim, then by the shapes of the hypotheses."""
    numbers: dict[Term, int] = {}
    parts = {formula: list(subterms(formula)) for formula in (claim, *given)}

    def shape(formula: Term) -> tuple[object, ...]:
        place = {term: k for k, term in enumerate(parts[formula])}
        linked = not formula.variables.isdisjoint(numbers)
        rows = [
            (t.op, t.sort, [numbers.get(t, -1)])
            if t.op == "var"
            else (t.op, str(t.data), [place[arg] for arg in t.args])
            for t in parts[formula]
        ]
        return linked, len(rows), rows

    waiting = [claim]
    while waiting:
        for term in parts[max(waiting, key=shape)]:
            if term.op == "var":
                numbers.setdefault(term, len(numbers))
        waiting = [formula for formula in given if not formula.variables <= numbers.keys()]
    return {var: variable(f"v{k:03}", var.sort, var.random) for var, k in numbers.items()}


def inline_names(
    given: Sequence[Term], goal: Term, chosen: Callable[[Term, Term], bool]
) -> tuple[list[Term], Term]:
    """The facts and the goal, with the value in place of each chosen name."""
    given = list(conjuncts(given))
    for fact in given:
        for name, value in [fact.args, fact.args[::-1]] if fact.op == "eq" else []:
            if name.op == "var" and name not in value.variables and chosen(name, value):
                rest = [substitute(other, {name: value}) for other in given if other is not fact]
                return inline_names(rest, substitute(goal, {name: value}), chosen)
    return given, goal


def without_transcendental_names(given: Sequence[Term]) -> list[Term]:
    """The facts, without names that can have no exact value, as in `y == exp(1)`."""
    facts, _ = inline_names(
        given,
        TRUE,
        lambda name, value: name.sort == REAL and has_transcendentals(value),
    )
    return facts


def at_pi(statement: Statement, point: Point) -> Point | None:
    """A counterexample with pi itself in place of a number near it, if it still is one."""
    if PI_BOUNDS not in statement.given:
        return point

    def names_pi(name: Term, value: Term) -> bool:
        return name is not PI and name.sort == REAL and PI in value.variables

    given, claim = inline_names(statement.given, statement.claim, names_pi)
    exact = point | {PI: PI_ENCLOSED}
    if not satisfies(exact, [*given, ~claim]):
        return None
    return {
        x: Evaluation(exact).value(inline_names(statement.given, x, names_pi)[1]) for x in exact
    }


def caveats(statement: Statement) -> Iterator[str]:
    """The names that a reader may take in another sense. Raise if nothing tells which is meant."""
    scalars = {x.name: x for x in statement.variables if x.sort == REAL}
    for name, x in scalars.items():
        constrained = any(x in hypothesis.variables for hypothesis in statement.given)
        if factors := as_product(name, scalars):
            product, own = "*".join(factors), "_".join(factors)
            if not constrained:
                raise InputError(f"{name} is ambiguous: write either {product} or one name, {own}")
            yield f"{name} is read as one variable, and not as {product}"
        elif name == "e" and len(statement.variables) == 1 and not constrained:
            raise InputError("e is ambiguous: write either exp(1) or a variable, such as x")
        elif name == "e":
            yield "e is read as a variable; Euler's number is exp(1)"
        elif x is PI and PI_BOUNDS not in statement.given:
            yield "pi is read as a variable, since it is a symbol or has a hypothesis of its own"
