"""Fast polynomials in the atoms of one problem, and their way back to terms."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, reduce
from itertools import combinations_with_replacement
from operator import or_
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from sgaproof.kernel.normal import by_order, normal
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import add_up, dot, norm
from sgaproof.kernel.terms import Term, as_term
from sgaproof.search import budget
from sgaproof.semantics.algebraic import fraction

Poly: TypeAlias = fmpq_mpoly
Powers: TypeAlias = tuple[tuple[int, int], ...]  # (variable, exponent)
Vector: TypeAlias = dict[Term, Poly]  # the coefficient of each vector atom

MAX_VECTORS = 12  # with more, only the inner products that occur are variables


class Exhausted(Exception):
    """A stage has used up its steps, or the search its work."""


class Exchange(NamedTuple):
    """A vector takes a place in the basis. The pivot, its coordinate there, must not be zero."""

    place: int
    vector: Term
    pivot: Term


class Monomial(NamedTuple):
    """A set of variables is an integer, with one bit for each."""

    coefficient: fmpq
    powers: Powers
    variables: int
    odd: int


def members(variables: int) -> Iterator[int]:
    while variables:
        lowest = variables & -variables
        yield lowest.bit_length() - 1
        variables ^= lowest


def mask(variables: Iterable[int]) -> int:
    return sum({1 << x for x in variables})


class Analysis:
    """The variables, terms and factors of one polynomial, each computed once."""

    def __init__(self, p: Poly) -> None:
        self.poly = p
        self.present = [x for x, degree in enumerate(p.degrees()) if degree > 0]
        self.variables = mask(self.present)

    @cached_property
    def monomials(self) -> list[Monomial]:
        budget.charge(3 * len(self.poly))
        found = []
        for exponents, c in zip(self.poly.monoms(), self.poly.coeffs(), strict=True):
            powers = tuple([(x, int(exponents[x])) for x in self.present if exponents[x]])
            variables = odd = 0
            for x, exponent in powers:
                variables |= 1 << x
                odd |= (exponent & 1) << x
            found.append(Monomial(c, powers, variables, odd))
        return found

    @cached_property
    def monic(self) -> str:
        """The same for all nonzero multiples."""
        return str(self.poly / self.poly.leading_coefficient()) if self.poly else ""

    @cached_property
    def key(self) -> str:
        return self.monic + ("+" if self.poly and self.poly.leading_coefficient() > 0 else "-")

    @cached_property
    def factors(self) -> list[tuple[Poly, int]]:
        """The irreducible factors, the smallest first."""
        lone = others = 0
        for m in self.monomials:
            if len(m.powers) == 1 and m.powers[0][1] == 1:
                lone |= m.variables
            else:
                others |= m.variables
        if lone & ~others:  # a variable whose coefficient is a number
            return [(self.poly, 1)]
        budget.charge(50 + 20 * len(self.poly))
        factors = [(f, int(k)) for f, k in self.poly.factor()[1]]
        return sorted(factors, key=lambda item: (len(item[0]), str(item[0])))


@lru_cache(maxsize=1 << 12)
def inner_atom(u: Term, v: Term) -> Term:
    return dot(*sorted([u, v], key=by_order))


class Ring:
    """Variables are numbered in the order of their atoms, so every run is the same."""

    def __init__(self, atoms: set[Term], exchanges: Sequence[Exchange] = ()) -> None:
        found = {v for atom in atoms if atom.op == "dot" for v in atom.args}
        originals = sorted(found | {atom for atom in atoms if atom.sort == VECTOR}, key=by_order)
        exchanged = {exchange.place: exchange.vector for exchange in exchanges}
        self.vectors = [exchanged.get(k, v) for k, v in enumerate(originals)]
        scalars = {atom for atom in atoms if atom.sort != VECTOR}
        self.has_gram = len(self.vectors) <= MAX_VECTORS
        if self.has_gram:
            scalars = {atom for atom in scalars if atom.op != "dot"}
            scalars.update(inner_atom(*uv) for uv in combinations_with_replacement(self.vectors, 2))
            scalars.update(map(norm, self.vectors))
        self.atoms = sorted(scalars, key=by_order)
        self.index = {atom: x for x, atom in enumerate(self.atoms)}
        self.context = fmpq_mpoly_ctx.get(("x", max(len(self.atoms), 1)), "lex")
        self.gens = self.context.gens()
        self.zero, self.one = self.context.constant(0), self.context.constant(1)
        self.inner_products = self._where(lambda a: a.op == "dot")
        self.squared_norms = self._where(lambda a: a.op == "dot" and a.args[0] is a.args[1])
        self.off_diagonal = self.inner_products & ~self.squared_norms
        self.lengths = self._where(lambda a: a.op == "norm")
        self.basis_lengths = self._where(lambda a: a.op == "norm" and a.args[0] in self.vectors)
        self._by_identity: dict[int, tuple[Poly, Analysis]] = {}
        self._by_text: dict[str, Analysis] = {}
        self._values = dict(zip(self.atoms, self.gens, strict=False))
        self._coordinates = {v: {k: self.one} for k, v in enumerate(originals)}
        self._cancelling: list[Poly] = []
        for exchange in exchanges:
            self._exchange(exchange)

    def _where(self, chosen: Callable[[Term], bool]) -> int:
        return mask(x for x, atom in enumerate(self.atoms) if chosen(atom))

    def _exchange(self, exchange: Exchange) -> None:
        k, new = exchange.place, self._position(exchange.vector)
        inverse = self.poly(normal(1 / exchange.pivot))
        if unit := inverse * new[k] - 1:
            self._cancelling.append(unit)
        for old in self._coordinates.values():
            if share := old.pop(k, self.zero) * inverse:
                old.update({j: old.get(j, 0) - share * c for j, c in new.items()} | {k: share})

    def _position(self, term: Term) -> dict[int, Poly]:
        position: dict[int, Poly] = {}
        for (v,), part in normal(term).split(lambda atom: atom.sort == VECTOR).items():
            for k, c in self._coordinates[v].items():
                position[k] = position.get(k, 0) + c * self.poly(part)
        return {k: self._cancelled(c) for k, c in position.items()}

    def vector(self, term: Term) -> Vector:
        return {self.vectors[k]: c for k, c in sorted(self._position(term).items()) if c}

    def poly(self, polynomial: Polynomial) -> Poly:
        budget.charge(2 + 3 * len(polynomial.coefficients))
        total = self.zero
        for monomial, c in polynomial.coefficients.items():
            product = self.one * c
            for atom in monomial:
                if atom not in self._values:
                    self._values[atom] = self.inner(*map(self.vector, atom.args))
                product = product * self._values[atom]
            total = total + product
        return self._cancelled(total)

    def _cancelled(self, p: Poly) -> Poly:
        return reduce(Poly.__mod__, self._cancelling, p)

    def inner(self, u: Vector, v: Vector) -> Poly:
        return sum((u[a] * v[b] * self.dot(a, b) for a in u for b in v), self.zero)

    def dot(self, u: Term, v: Term) -> Poly:
        """The inner product of two vectors of the basis."""
        return self.gens[self.index[inner_atom(u, v)]]

    def analysis(self, p: Poly) -> Analysis:
        """Polynomials are not hashable: they are looked up by identity, and then by their text."""
        if (known := self._by_identity.get(id(p))) is None:
            budget.charge(15 + 4 * len(p))
            text = str(p)
            analysis = self._by_text.get(text) or self._by_text.setdefault(text, Analysis(p))
            known = self._by_identity[id(p)] = p, analysis
        return known[1]

    def monomials(self, p: Poly) -> list[Monomial]:
        return self.analysis(p).monomials

    def variables(self, p: Poly) -> int:
        return self.analysis(p).variables

    def variables_of(self, polys: Iterable[Poly]) -> int:
        return reduce(or_, map(self.variables, polys), 0)

    def key(self, p: Poly) -> str:
        """The same for all positive multiples of p."""
        return self.analysis(p).key

    def factor(self, p: Poly) -> list[tuple[Poly, int]]:
        return self.analysis(p).factors

    def power_product(self, powers: Iterable[tuple[int, int]]) -> Poly:
        return reduce(Poly.__mul__, (self.gens[x] ** e for x, e in powers), self.one)

    def coefficients(self, p: Poly, x: int) -> list[Poly]:
        """Those of 1, x, x^2 and so on."""
        found = []
        while p:
            budget.charge(2 + len(p) // 4)
            found.append(p.subs({x: 0}))
            p = (p - found[-1]) / self.gens[x]
        return found or [self.zero]

    def divide(self, p: Poly, divisor: Poly, x: int) -> tuple[int, Poly, Poly]:
        """Pseudo-division: k, q, r with lead^k p = q divisor + r, and r of lower degree in x."""
        *lower, lead = self.coefficients(divisor, x)
        k, quotient = 0, self.zero
        while p and (excess := int(p.degrees()[x]) - len(lower)) >= 0:
            top = self.coefficients(p, x)[-1]
            step, rest = divmod(top, lead)
            if rest:
                k, p, quotient, step = k + 1, p * lead, quotient * lead, top
            step = step * self.gens[x] ** excess
            p, quotient = p - step * divisor, quotient + step
        return k, quotient, p

    def term(self, p: Poly) -> Term:
        def product(m: Monomial) -> Term:
            size = abs(m.coefficient)
            factors = [self.atoms[x] if e == 1 else self.atoms[x] ** e for x, e in m.powers]
            number = [] if size == 1 and factors else [as_term(fraction(size))]
            value = reduce(Term.__mul__, number + factors)
            return value if m.coefficient > 0 else -value

        return add_up(map(product, sorted(self.monomials(p), key=lambda m: m.coefficient < 0)))

    def sides(self, p: Poly) -> tuple[Term, Term]:
        """Left and right, with no minus sign, such that p is right - left."""
        right = self.context.from_dict({m: c for m, c in p.terms() if c > 0})
        return self.term(right - p), self.term(right)

    def vector_term(self, vector: Vector) -> Term:
        def times(c: Poly, v: Term) -> Term:
            return v if c.is_one() else -v if (-c).is_one() else self.term(c) * v

        return add_up((times(c, v) for v, c in vector.items() if c), VECTOR)
