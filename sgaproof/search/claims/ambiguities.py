"""Keep a counterexample from resting on a name that could be misread, such as pi, e or `ab`."""

from collections.abc import Iterator
from fractions import Fraction

from sgaproof.errors import InputError
from sgaproof.kernel.signature import REAL
from sgaproof.kernel.terms import Term
from sgaproof.language.constants import PI, PI_BOUNDS
from sgaproof.language.names import as_product
from sgaproof.search.claims.named_values import inline_names
from sgaproof.search.claims.statement import Statement
from sgaproof.semantics.algebraic import Irrational
from sgaproof.semantics.exact import Evaluation, Point, satisfies

_DIGITS = Fraction("3.141592653589793238462643383279502884197")
PI_ENCLOSED = Irrational(_DIGITS, _DIGITS + Fraction(1, 10**39))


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
