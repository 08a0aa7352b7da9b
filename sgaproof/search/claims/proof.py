"""A certificate with the statement that it proves, and the laws of exp that it starts from."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import permutations
from typing import Any, NamedTuple

from flint import fmpq

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, cited
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.rules import certify, modus_ponens
from sgaproof.kernel.saved import dump
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import implies
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.search.claims.identities import explained
from sgaproof.search.claims.lines import Line, Shown, as_latex, as_text
from sgaproof.search.claims.statement import Statement, without_transcendental_names
from sgaproof.search.domains import definedness
from sgaproof.semantics.algebraic import Real, Undecided, fraction, root_between, to_digits
from sgaproof.semantics.exact import Point, Value, satisfies

RULES = {rule.__name__: rule for rule in (cited.exponential, axioms.real_power_means)}
WORDING = {
    "exponential": "exp(x + y) == exp(x)*exp(y), 1 + x <= exp(x) and exp(0) == 1 (cited)",
    "real_power_means": "exp(log(x)) == x and x**y == exp(y*log(x)), if x > 0",
}
MAX_ARGUMENTS = 4  # of exp, for the laws that relate two
MAX_SHOWN = 1500  # characters
SEARCHING = 5_000_000  # work, for an instance that was not saved


class Law(NamedTuple):
    """One use of a rule of the kernel. Unlike its theorem, it can pass between processes."""

    rule: str
    x: Term
    y: Term

    @property
    def theorem(self) -> Theorem:
        return RULES[self.rule](self.x, self.y)


def laws_for(formulas: Sequence[Term]) -> Iterator[list[Law]]:
    """Sets of laws to try, the plainest first; none if there is no exp or log."""
    parts = [term for term in subterms(*formulas) if term.op in ("exp", "log")]
    if not parts:
        return
    arguments = [term.args[0] if term.op == "exp" else term for term in parts]
    inverses = [Law("real_power_means", t.args[0], as_term(1)) for t in parts if t.op == "log"]
    yield [*inverses, *(_product(x, as_term(0)) for x in arguments)]
    positive = [*inverses, *_reciprocals(arguments), *(_product(x / 2, x / 2) for x in arguments)]
    yield positive
    if 1 < len(arguments) <= MAX_ARGUMENTS:
        yield [*positive, *(_product(x - y, y) for x, y in permutations(arguments, 2))]
    if not any(x.variables for x in arguments):  # (1 + x/8)**8 <= exp(x) <= (1 - x/8)**-8
        halves = [_product(x / n, x / n) for x in arguments for n in (2, 4, 8)]
        yield [*inverses, *halves, *_reciprocals(x / 8 for x in arguments)]


def _product(x: Term, y: Term) -> Law:
    return Law("exponential", canonical(x), canonical(y))


def _reciprocals(arguments: Iterable[Term]) -> list[Law]:
    return [law for x in arguments for law in (_product(x, -x), _product(-x, x))]


@dataclass(frozen=True, eq=False, repr=False)
class Proof(Shown):
    """A certificate with its statement. It prints as identities that can be checked by hand."""

    statement: Statement
    certificate: Certificate
    instance: Point | None = None  # values that meet the hypotheses
    laws: tuple[Law, ...] = ()  # of exp and log, which the certificate starts from

    @cached_property
    def theorem(self) -> Theorem:
        """The kernel's theorem: under the hypotheses, all is defined and the claim holds."""
        laws = [law.theorem for law in self.laws]
        formula = implies(*(law.statement for law in laws), self.statement.formula)
        certified = certify(formula, self.certificate)
        return modus_ponens(certified, *laws) if laws else certified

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
        given = (*(law.theorem.statement for law in self.laws), *self.statement.given)
        claim, defined = explained(self.statement._replace(given=given), self.certificate)
        rules = dict.fromkeys(law.rule for law in self.laws)
        return [*(Line(0, f"from {WORDING[rule]}") for rule in rules), *claim], defined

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
        return Proof, (self.statement, self.certificate, self.instance, self.laws)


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
