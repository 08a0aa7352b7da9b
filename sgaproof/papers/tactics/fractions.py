"""Rational functions of the parameters: linear systems in them, lowest terms, partial fractions.

Nothing here is trusted. The kernel checks an identity by clearing its denominators.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import combinations
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from sgaproof.errors import InputError
from sgaproof.kernel.normal import by_order, canonical, normal, to_term
from sgaproof.kernel.polynomials import Monomial, Polynomial
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.search import budget

Ratio = tuple[fmpq_mpoly, fmpq_mpoly]
MAX_REDUCTIONS = 200


class Factored(NamedTuple):
    """A number, times some irreducible factors, over some others."""

    number: Fraction
    above: tuple[Term, ...]
    below: tuple[Term, ...]

    @property
    def term(self) -> Term:
        top = reduce(Term.__mul__, self.above, as_term(self.number))
        return reduce(Term.__truediv__, self.below, top)


def atoms_in(polynomial: Polynomial) -> Iterator[Term]:
    """The atoms of a polynomial, and those of its denominators."""
    for atom in sorted(polynomial.atoms(), key=by_order):
        if atom.op == "div":
            yield from atoms_in(normal(atom.args[1]))
        yield atom


class Ring:
    """The rational functions in the atoms of some polynomials."""

    def __init__(self, polynomials: Iterable[Polynomial]) -> None:
        found = {atom for p in polynomials for atom in atoms_in(p) if atom.op != "div"}
        self.atoms = sorted(found, key=by_order, reverse=True)
        self.ring = fmpq_mpoly_ctx.get([f"x{n}" for n in range(len(found) or 1)], "lex")
        self.generators = dict(zip(self.atoms, self.ring.gens(), strict=False))
        self.zero, self.one = self.ring.constant(0), self.ring.constant(1)

    def ratio(self, polynomial: Polynomial) -> Ratio:
        budget.charge(10 * len(polynomial.coefficients))
        top, bottom = self.zero, self.one
        for inverses, part in polynomial.split(lambda atom: atom.op == "div").items():
            p, q = self.zero, self.one
            for monomial, c in part.coefficients.items():
                p += reduce(
                    fmpq_mpoly.__mul__, map(self.generators.__getitem__, monomial), self.one * c
                )
            for inverse in inverses:
                above, below = self.ratio(normal(inverse.args[1]))
                if above.is_zero():
                    raise InputError(f"a denominator is zero: {inverse.args[1]}")
                p, q = p * below, q * above
            top, bottom = _lowest(top * q + p * bottom, bottom * q)
        return top, bottom

    def term(self, p: fmpq_mpoly) -> Term:
        products = (
            Polynomial.of(
                *(x for x, n in zip(self.atoms, e, strict=False) for _ in range(n)), times=c
            )
            for e, c in p.terms()
        )
        return to_term(Polynomial.sum(products))

    def factored(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> Factored:
        (a, above), (b, below) = (side.factor() for side in _lowest(top, bottom))
        sides = (tuple(self.term(p) for p, n in side for _ in range(n)) for side in (above, below))
        return Factored(Fraction(int((a / b).p), int((a / b).q)), *sides)


def _lowest(top: fmpq_mpoly, bottom: fmpq_mpoly) -> Ratio:
    budget.charge(5 + len(top) + len(bottom))
    shared = top.gcd(bottom)
    return top / shared, bottom / shared


def factored(polynomial: Polynomial) -> Factored:
    ring = Ring([polynomial])
    return ring.factored(*ring.ratio(polynomial))


def vanishes(polynomial: Polynomial) -> bool:
    """Whether it is 0 once its denominators are cleared."""
    return bool(Ring([polynomial]).ratio(polynomial)[0].is_zero())


def by_roots(polynomial: Polynomial) -> dict[Term, Term] | None:
    """For each root r of some x, a multiple of x - r**n, such that these add up to a polynomial."""
    roots = [t for t in subterms(to_term(polynomial)) if t.op == "root" and not t.loose]
    laws = {r: normal(r.args[0]) - Polynomial.of(*[r] * r.data) for r in map(canonical, roots)}
    ring, found = Ring([polynomial, *laws.values()]), {}
    top, bottom = ring.ratio(polynomial)
    for root in sorted(laws, key=by_order, reverse=True):
        law, below = ring.ratio(laws[root])
        for _ in range(top.degrees()[ring.atoms.index(root)] // root.data):
            top, bottom = top * below, bottom * below
        quotient, top = divmod(top, law)
        if not quotient.is_zero():
            found[root] = ring.factored(quotient * below, bottom).term
    return found if top.is_zero() else None


def solution(rows: Sequence[Sequence[Polynomial]]) -> list[Factored] | None:
    """The solution of a square system, each of whose rows ends with its right side."""
    ring = Ring(entry for row in rows for entry in row)
    table = []
    for given in rows:
        ratios = [ring.ratio(entry) for entry in given]
        common = reduce(lambda a, b: a * _lowest(b, a)[0], (q for _, q in ratios))
        table.append([p * (common / q) for p, q in ratios])
    pivots: dict[int, int] = {}
    while len(pivots) < len(table):
        entries = (
            (sum(map(len, row)), len(row[j]), i, j)
            for i, row in enumerate(table)
            for j in range(len(table))
            if i not in pivots.values() and not row[j].is_zero()
        )
        if (best := min(entries, default=None)) is None:
            return None
        _, _, i, j = best
        pivots[j] = i
        for n, row in enumerate(table):
            if n != i and not row[j].is_zero():
                budget.charge(20 + sum(map(len, row)) * len(table[i][j]) // 4)
                new = [a * table[i][j] - b * row[j] for a, b in zip(row, table[i], strict=True)]
                shared = reduce(fmpq_mpoly.gcd, new)
                table[n] = new if shared.is_zero() else [a / shared for a in new]
    return [ring.factored(table[pivots[j]][-1], table[pivots[j]][j]) for j in range(len(table))]


@lru_cache(maxsize=1 << 12)
def in_lowest_terms(vector: Term) -> Term:
    """A vector with each coefficient as one fraction, so that equal points are written alike."""
    polynomial = normal(vector)
    if all(atom.op != "div" for atom in polynomial.atoms()):
        return vector
    with budget.uncharged():
        parts = polynomial.split(lambda atom: atom.sort not in SCALARS).items()
        products = (normal(factored(c).term) * Polynomial.of(*x) for x, c in parts)
        return to_term(Polynomial.sum(products), vector.sort)


@lru_cache(maxsize=1 << 12)
def in_partial_fractions(term: Term, j: Term) -> Term:
    """A term with its quotients in an index j split and cancelled, so that its sum splits too."""
    polynomial = normal(term)
    with budget.uncharged():
        for atom in [a for a in atoms_in(polynomial) if a.op == "div" and _moves(a, j)]:
            value = normal(factored(Polynomial.of(atom)).term)
            parts = polynomial.split({atom}.__contains__).items()
            polynomial = Polynomial.sum(c * value ** len(m) for m, c in parts)
    for _ in range(MAX_REDUCTIONS):
        steps = ((m, c, _reduced(m, j)) for m, c in polynomial.coefficients.items())
        if not (changes := [(m, c, new) for m, c, new in steps if new is not None]):
            break
        differences = (Polynomial.of(times=c) * (new - Polynomial.of(*m)) for m, c, new in changes)
        polynomial += Polynomial.sum(differences)
    return to_term(polynomial, term.sort)


def _moves(atom: Term, j: Term) -> bool:
    return j in atom.variables and on_numbers(atom)


def _reduced(monomial: Monomial, j: Term) -> Polynomial | None:
    """One step of long division, or of partial fractions; None if there is none to take."""
    powers = Counter(monomial)

    def without(*atoms: Term) -> Polynomial:
        return Polynomial.of(*(powers - Counter(atoms)).elements())

    moving = sorted((atom for atom in powers if _moves(atom, j)), key=by_order)
    for root in (atom for atom in moving if atom.op == "root" and powers[atom] >= atom.data):
        return without(*[root] * root.data) * normal(root.args[0])
    inverses = [atom for atom in moving if atom.op == "div"]
    for inverse in inverses:
        below = normal(inverse.args[1])
        if (root := inverse.args[1]).op == "root":
            radicand = normal(factored(normal(1 / root.args[0])).term)
            return without(inverse) * Polynomial.of(*[root] * (root.data - 1)) * radicand
        groups = below.split(lambda atom: j in atom.variables)
        top = max(groups, key=lambda m: (len(m), sorted(map(by_order, m))))
        if Counter(top) <= powers:
            rest = (below - groups[top] * Polynomial.of(*top)) * Polynomial.of(inverse)
            share = normal(1 / to_term(groups[top]))
            return without(inverse, *top) * share * (Polynomial.of(times=fmpq(1)) - rest)
    for a, b in combinations(inverses, 2):
        if j not in (apart := canonical(b.args[1] - a.args[1])).variables:
            return without(a, b) * normal((a - b) / apart)
    return None
