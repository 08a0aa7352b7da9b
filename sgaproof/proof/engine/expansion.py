"""Multiply out a term as one does on paper: some parts are left whole, and stay as written."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import groupby

from sgaproof.kernel.normal import by_order, canonical, normal, to_term
from sgaproof.kernel.polynomials import Monomial, Polynomial
from sgaproof.kernel.signature import REAL, SCALARS, Sort
from sgaproof.kernel.syntax import add_up, norm
from sgaproof.kernel.terms import Term, as_term, variable
from sgaproof.language import tidy
from sgaproof.proof.engine.logic import replace

ALGEBRAIC = frozenset(
    {"number", "var", "null", "identity", "add", "neg", "mul", "div", "pow", "gram"}
    | {"dot", "norm", "outer", "matmul", "transpose", "trace"}
)


class Expansion:
    """Turns terms into polynomials and back, with a variable for each part that is kept whole.

    Those are the terms in `keep`, and all that is not algebraic. Coefficients are grouped by the
    powers of `by`.
    """

    def __init__(self, keep: Sequence[Term] = (), by: Term | None = None) -> None:
        self.keep, self.by = frozenset(keep), by
        self.stand_ins: dict[Term, Term] = {}
        self.parts: dict[Term, Term] = {}

    def _stand_in(self, part: Term) -> Term | None:
        if part.op in ALGEBRAIC and part not in self.keep:
            return None
        if (key := canonical(part)) not in self.stand_ins:
            name = variable(f"_part{len(self.parts):03}", part.sort, part.random)
            self.stand_ins[key], self.parts[name] = name, part
        return self.stand_ins[key]

    def polynomial(self, term: Term) -> Polynomial:
        return normal(replace(term, self._stand_in))

    def restore(self, term: Term) -> Term:
        return replace(term, self.parts)

    def is_parameter(self, atom: Term) -> bool:
        """Whether an atom belongs in a coefficient: a constant scalar that is no moment or norm."""
        whole = self.parts.get(atom, atom)
        constant = atom.sort in SCALARS and not atom.random
        return constant and whole.op not in ("expect", "dot", "norm")

    def term(self, polynomial: Polynomial, sort: Sort = REAL) -> Term:
        """Grouped by moments and vectors, with coefficients in ascending powers of the step."""
        return self.grouped(polynomial, lambda atom: not self.is_parameter(atom), sort, neat=True)

    def grouped(
        self, polynomial: Polynomial, chosen: Callable[[Term], bool], sort: Sort, neat: bool = False
    ) -> Term:
        """A sum of coefficients times monomials in the chosen atoms, highest degree first."""
        groups = polynomial.split(lambda atom: atom.sort not in SCALARS or chosen(atom))
        summands = []
        for monomial in sorted(groups, key=lambda m: (-len(m), sorted(map(by_order, m)))):
            coefficient = to_term(groups[monomial])
            coefficient = tidy(coefficient, self.by) if neat else coefficient
            if monomial:
                summands.append(scaled(coefficient, _product(monomial)))
            else:
                summands += coefficient.args if coefficient.op == "add" else [coefficient]
        return self.restore(add_up(summands, sort))


def _product(monomial: Monomial) -> Term:
    factors = []
    for atom, repeats in groupby(sorted(monomial, key=lambda a: (a.sort not in SCALARS, a.order))):
        n = len(list(repeats))
        squared_norm = atom.op == "dot" and atom.args[0] is atom.args[1]
        factors.append(norm(atom.args[0]) ** (2 * n) if squared_norm else atom**n)
    return reduce(Term.__mul__, factors)


def scaled(coefficient: Term, product: Term) -> Term:
    """A product with its sign in front, and with no factor 1."""
    if coefficient.op == "neg":
        return -scaled(coefficient.args[0], product)
    if coefficient.op == "number" and coefficient.data < 0:
        return -scaled(as_term(-coefficient.data), product)
    return product if coefficient is as_term(1) else coefficient * product
