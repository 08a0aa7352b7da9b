"""The laws of exp and log that a certificate may start from, at the arguments in a claim."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from sgaproof.kernel import axioms, cited
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem

RULES = {rule.__name__: rule for rule in (cited.exponential, axioms.real_power_means)}
WORDING = {
    "exponential": "exp(x + y) == exp(x)*exp(y), 1 + x <= exp(x) and exp(0) == 1 (cited)",
    "real_power_means": "exp(log(x)) == x and x**y == exp(y*log(x)), if x > 0",
}
MAX_ARGUMENTS = 4  # of exp, for the laws that relate two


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
    arguments = [term.args[0] if term.op == "exp" else term for term in parts]
    inverses = [Law("real_power_means", t.args[0], as_term(1)) for t in parts if t.op == "log"]
    if not parts:
        return
    yield [*inverses, *(_product(x, as_term(0)) for x in arguments)]
    reciprocals = [*inverses, *(law for x in arguments for law in _reciprocal(x))]
    positive = [*reciprocals, *(_product(x / 2, x / 2) for x in arguments)]
    yield positive
    if 1 < len(arguments) <= MAX_ARGUMENTS:
        yield [*positive, *(_product(x - y, y) for x, y in permutations(arguments, 2))]
    if not any(x.variables for x in arguments):  # (1 + x/8)**8 <= exp(x) <= (1 - x/8)**-8
        halves = [_product(x / n, x / n) for x in arguments for n in (2, 4, 8)]
        yield [*inverses, *halves, *(law for x in arguments for law in _reciprocal(x / 8))]


def _product(x: Term, y: Term) -> Law:
    return Law("exponential", canonical(x), canonical(y))


def _reciprocal(x: Term) -> list[Law]:
    return [_product(x, -x), _product(-x, x)]
