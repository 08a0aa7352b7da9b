"""A certificate with the statement that it proves, and the laws of exp that it starts from."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.rules import certify, modus_ponens
from sgaproof.kernel.saved import dump, load
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import implies
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.search.claims.identities import explained
from sgaproof.search.claims.lines import Line, Shown, as_latex, as_text
from sgaproof.search.claims.statement import Statement, without_transcendental_names
from sgaproof.search.domains import definedness
from sgaproof.semantics.algebraic import Real, Undecided, fraction, root_between, to_digits
from sgaproof.semantics.exact import Point, Value, satisfies

FROM_LAWS = "from exp(x + y) == exp(x)*exp(y) and 1 + x <= exp(x) (cited), it follows that"
MAX_SHOWN = 1500  # characters
SEARCHING = 5_000_000  # work, for an instance that was not saved


@dataclass(frozen=True, eq=False, repr=False)
class Proof(Shown):
    """A certificate with its statement. It prints as identities that can be checked by hand."""

    statement: Statement
    certificate: Certificate
    instance: Point | None = None  # values that meet the hypotheses
    laws: tuple[Theorem, ...] = ()  # of exp, log and powers, which the certificate starts from

    @cached_property
    def theorem(self) -> Theorem:
        """The kernel's theorem: under the hypotheses, all is defined and the claim holds."""
        if any(law.hypotheses for law in self.laws):
            raise Rejected("a law that a certificate starts from must hold without hypotheses")
        formula = implies(*(law.statement for law in self.laws), self.statement.formula)
        certified = certify(formula, self.certificate)
        return modus_ponens(certified, *self.laws) if self.laws else certified

    def checked(self) -> "Proof":
        """The proof, once the kernel has accepted it; otherwise it raises `Rejected`."""
        _ = self.theorem
        return self

    def to_json(self) -> str:
        """The readable statement and its proof, for `recheck`."""
        point = self.instance
        instance = None if point is None else {x.name: _saved(v) for x, v in point.items()}
        return dump({"claim": self.theorem}, **self.statement.to_dict(), instance=instance)

    def latex(self) -> str:
        """The identities as an `align*` environment."""
        return as_latex(self._lines())

    def _explained(self) -> tuple[list[Line], list[Line]]:
        given = (*(law.statement for law in self.laws), *self.statement.given)
        claim, defined = explained(self.statement._replace(given=given), self.certificate)
        laws = [Line(1, law.statement) for law in self.laws]
        return [*([Line(0, FROM_LAWS), *laws] if laws else []), *claim], defined

    def _lines(self) -> list[Line]:
        claim, defined = self._explained()
        return claim + defined

    def summary(self) -> list[Line]:
        """As much of the identities as fits on a screen."""
        claim, defined = self._explained()
        if (size := len(as_text(claim + defined))) <= MAX_SHOWN:
            return claim + defined
        if len(as_text(claim)) <= MAX_SHOWN:
            return [*claim, Line(0, "all is defined; print the certificate to see why")]
        return [Line(0, f"has {size:,} characters; print it to see them")]

    def __reduce__(self) -> tuple[object, ...]:
        # A theorem is never copied, only proved.
        laws = dump({str(n): law for n, law in enumerate(self.laws)}) if self.laws else ""
        return _replayed, (self.statement, self.certificate, self.instance, laws)


def _replayed(statement: Statement, certificate: Certificate, at: Point | None, laws: str) -> Proof:
    return Proof(statement, certificate, at, tuple(load(laws)[0].values()) if laws else ())


def saved_instance(statement: Statement, saved: Any, format_1: bool = False) -> Point | None:
    """The instance that `to_json` wrote, once it is seen to meet the hypotheses.

    In format 1, it did not have to meet the condition of an implication; then it is None.
    """
    if saved is None:
        return None
    with suppress(ValueError, TypeError, LookupError, ArithmeticError, Undecided):
        point: Point = {
            x: tuple(map(_number, saved[x.name])) if x.sort == VECTOR else _number(saved[x.name])
            for x in statement.variables
            if x.name in saved
        }
        sizes = {len(value) for value in point.values() if isinstance(value, tuple)}
        if len(sizes) <= 1 and 0 not in sizes:
            if meets(point, statement):
                return point
            if format_1 and satisfies(point, statement.given):
                return None
    raise InputError("the saved instance does not meet the hypotheses")


def meets(point: Point, statement: Statement) -> bool:
    """Whether a point meets the hypotheses, and the claim's condition if it is an implication."""
    return satisfies(point, statement.assumed) or satisfies(point, _solvable(statement))


def found_instance(statement: Statement) -> Point | None:
    from sgaproof.search.refute.finder import Finder  # a replay loads no solver unless it must

    point = Finder(_solvable(statement)).search(SEARCHING)
    return point if point is not None and meets(point, statement) else None


def _solvable(statement: Statement) -> list[Term]:
    return without_transcendental_names([*definedness(*statement.assumed), *statement.assumed])


def _saved(value: Value) -> Any:
    if isinstance(value, tuple):
        return list(map(_saved, value))
    if isinstance(value, Fraction):
        return to_digits(value)
    return {"root_of": value.polynomial, "between": [to_digits(value.low), to_digits(value.high)]}


def _number(saved: Any) -> Real:
    if isinstance(saved, dict):
        return root_between(saved["root_of"], *map(Fraction, saved["between"]))
    return fraction(fmpq(saved))
