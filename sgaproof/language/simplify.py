"""Expands, collects and cancels terms, so that they print as on paper. Nothing here is trusted."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import groupby
from math import gcd
from operator import itemgetter
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from sgaproof.errors import InputError
from sgaproof.kernel.normal import by_order, normal
from sgaproof.kernel.signature import FIELD, INT, OPERATOR, SCALARS, VECTOR
from sgaproof.kernel.syntax import ZERO, add_up, dot, norm
from sgaproof.kernel.terms import Term, as_term

# A coefficient, and the exponent of each atom.
Product: TypeAlias = tuple[Fraction, Counter[Term]]
# Whether a summand is subtracted, and the summand.
Signed: TypeAlias = tuple[bool, Term]
Levels: TypeAlias = list[Callable[[Term], bool]]


@lru_cache(maxsize=1 << 12)
def tidy(term: Term, by: Term | None = None) -> Term:
    """A `term` multiplied out, in ascending powers of `by` with common factors pulled out.

    Squared norms, inner products and expectations collect their coefficients.

    >>> from sgaproof.language import parse
    >>> tidy(parse("1 - (1 - 2*mu*nu)**2 - 6*mu**2*beta**2"), by=parse("mu"))
    4*mu*nu - 2*mu**2*(3*beta**2 + 2*nu**2)
    """
    if term.sort not in (*SCALARS, VECTOR, OPERATOR):
        return term.with_args(tidy(arg, by) for arg in term.args)
    products = [(_fraction(c), Counter(m)) for m, c in normal(term).coefficients.items()]
    if not products:
        return ZERO[term.sort]
    return _Collector(by).total(products)


def _fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


@lru_cache(maxsize=1 << 12)
def _weight(term: Term) -> int:
    """The degree in what a bound is about: vectors, random variables and sequences."""
    weights = [_weight(arg) for arg in term.args if arg.sort != FIELD]
    if term.op in ("var", "bound", "call"):
        return int(term.op == "call" or term.random or term.sort not in SCALARS)
    if term.op in ("pow", "div"):
        return weights[0] * (term.data or 1)
    return sum(weights) if term.op in ("mul", "dot", "matmul") else max(weights, default=0)


class _Collector:
    """Writes a polynomial as a sum, ordered and grouped by its moments and then by `by`."""

    def __init__(self, by: Term | None) -> None:
        self.by, self.first = by, set() if by is None else normal(by).atoms()

    def is_moment(self, atom: Term) -> bool:
        return atom.sort not in SCALARS or (atom not in self.first and _weight(atom) > 0)

    def rank(self, atom: Term) -> tuple[Any, ...]:
        return atom.sort not in SCALARS, self.is_moment(atom), atom not in self.first, atom.order

    def position(self, product: Product) -> tuple[Any, ...]:
        """Moments come first, highest first; then parameters, by rising degree."""
        c, powers = product
        moments = sum(n * _weight(atom) for atom, n in powers.items() if self.is_moment(atom))
        degree = sum(n for atom, n in powers.items() if atom in self.first)
        atoms = [(atom.order, -powers[atom]) for atom in sorted(powers, key=self.rank)]
        return -moments, degree, powers.total(), atoms, c

    def total(self, products: list[Product], levels: Levels | None = None) -> Term:
        """A sum that starts, if it can, with something that is added."""
        products = sorted(products, key=self.position)
        if all(atom.sort == INT for _, powers in products for atom in powers):
            products.sort(key=lambda product: not product[1])  # k + 1, not 1 + k
        levels = [self.is_moment, self.first.__contains__] if levels is None else levels
        summands = self.collect(products, levels)
        runs = [list(run) for _, run in groupby(summands, key=itemgetter(0))]
        if summands[0][0]:
            runs[:2] = runs[1::-1]
        summands = [summand for run in runs for summand in run]
        return add_up(-term if negative else term for negative, term in summands)

    def collect(self, products: list[Product], levels: Levels) -> list[Signed]:
        """Group by the atoms that the first level chooses, and within a group by the next."""
        if not levels:
            return [self.factored([product], []) for product in products]
        groups: dict[frozenset[tuple[Term, int]], list[Product]] = {}
        for c, powers in products:
            chosen = frozenset(item for item in powers.items() if levels[0](item[0]))
            groups.setdefault(chosen, []).append((c, powers))
        summands, later = [], levels[1:]
        for chosen, group in groups.items():
            summands += [self.factored(group, later)] if chosen else self.collect(group, later)
        return summands

    def factored(self, group: list[Product], levels: Levels) -> Signed:
        common = reduce(Counter.__and__, (powers for _, powers in group))
        numerators, denominators = zip(*(c.as_integer_ratio() for c, _ in group), strict=True)
        size = Fraction(gcd(*numerators), gcd(*denominators))
        negative = all(c < 0 for c, _ in group)
        if len(group) == 1:
            return negative, self.product(size, common, [])
        rest = [(c / (-size if negative else size), powers - common) for c, powers in group]
        return negative, self.product(size, common, [self.total(rest, levels)])

    def product(self, size: Fraction, powers: Counter[Term], bracket: list[Term]) -> Term:
        above, below, moments = list[Term](), list[Term](), list[Term]()
        for atom in sorted(powers, key=self.rank):
            n, shown = powers[atom], atom.with_args(tidy(arg, self.by) for arg in atom.args)
            if atom.op == "div":
                below += [shown.args[1]] * n
            elif atom.op == "dot" and atom.args[0] is atom.args[1]:
                moments.append(norm(shown.args[0]) ** (2 * n + powers[norm(atom.args[0])]))
            elif atom.op == "norm" and powers[dot(atom.args[0], atom.args[0])]:
                continue  # counted with its square
            else:
                (moments if self.is_moment(atom) else above).append(shown**n)
        above += bracket
        top = _times(size.numerator, above)
        if below:
            # One fraction for each denominator: 1/(x*y) would be another atom than 1/x times 1/y.
            factors = [as_term(Fraction(1, size.denominator))] * (size.denominator != 1)
            factors += [top / below[0], *(1 / denominator for denominator in below[1:])]
        elif above:
            factors = [top if size.denominator == 1 else top / size.denominator]
        else:
            factors = [as_term(size)] * (size != 1 or not moments)
        return reduce(Term.__mul__, factors + moments)


def cancel(term: Term) -> Term:
    """A scalar `term` as one fraction in lowest terms: equal to it wherever it is defined.

    >>> from sgaproof.language import parse
    >>> cancel(parse("mu**2*s/(1 - (1 - 2*mu*nu + mu**2*delta))"))
    mu*s/(2*nu - delta*mu)
    """
    if term.sort not in SCALARS:
        raise InputError(f"only a scalar can be cancelled: {term}")
    atoms = sorted(_atoms(term), key=by_order)
    ring = fmpq_mpoly_ctx.get([f"x{n}" for n in range(len(atoms) or 1)], "lex")
    generators = dict(zip(atoms, ring.gens(), strict=False))
    one = ring.constant(1)

    @cache
    def ratio(part: Term) -> tuple[fmpq_mpoly, fmpq_mpoly]:
        top, bottom = ring.constant(0), one
        quotients = normal(part).split(lambda atom: atom.op == "div")
        for reciprocals, polynomial in quotients.items():
            p, q = ring.constant(0), one
            for monomial, c in polynomial.coefficients.items():
                p += reduce(fmpq_mpoly.__mul__, map(generators.__getitem__, monomial), one * c)
            for reciprocal in reciprocals:
                above, below = ratio(reciprocal.args[1])
                if above.is_zero():
                    raise InputError(f"a denominator is zero: {reciprocal.args[1]}")
                p, q = p * below, q * above
            top, bottom = top * q + p * bottom, bottom * q
            shared = top.gcd(bottom)
            top, bottom = top / shared, bottom / shared
        return top, bottom

    def factors(polynomial: fmpq_mpoly) -> tuple[Fraction, list[tuple[list[Product], int]]]:
        """The content, and each irreducible factor with its exponent."""
        content, irreducibles = polynomial.factor()
        found = []
        for factor, n in irreducibles:
            products = [
                (_fraction(c), +Counter(dict(zip(atoms, map(int, e), strict=True))))
                for e, c in factor.terms()
            ]
            if min(products, key=collector.position)[0] < 0:
                products, content = _negated(products), content * (-1) ** n
            found.append((products, n))
        found.sort(key=lambda item: collector.total(item[0], []).order)
        return _fraction(content), found

    collector = _Collector(None)
    (p, above), (q, below) = map(factors, ratio(term))
    size = p / q
    for side in (above, below):  # a minus sign goes into a difference, if there is one
        for at, (products, n) in enumerate(side):
            if size < 0 and n % 2 and any(c < 0 for c, _ in products):
                side[at], size = (_negated(products), n), -size
    if not size or not (above or below):
        return as_term(size)

    tops, bottoms = ([collector.total(x, []) ** n for x, n in side] for side in (above, below))
    top, bottom = _times(abs(size.numerator), tops), _times(size.denominator, bottoms)
    value = top if bottom is as_term(1) else top / bottom
    return value if size > 0 else -value


def _times(number: int, factors: list[Term]) -> Term:
    return reduce(Term.__mul__, [as_term(number)] * (number != 1 or not factors) + factors)


def _negated(products: list[Product]) -> list[Product]:
    return [(-c, powers) for c, powers in products]


def _atoms(term: Term) -> set[Term]:
    """The atoms of a term and of its denominators."""
    parts = (_atoms(a.args[1]) if a.op == "div" else {a} for a in normal(term).atoms())
    return set[Term]().union(*parts)
