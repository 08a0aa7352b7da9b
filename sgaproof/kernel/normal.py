"""The normal form of a term: a polynomial in atoms, equal to the term at every outcome.

In a vector or an operator, each monomial has exactly one atom that is not a scalar. Nothing is
cancelled here: 1/x is an atom, and x * (1/x) stays as it is.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import groupby
from operator import attrgetter, mul

from flint import fmpq

from sgaproof.errors import LimitError
from sgaproof.kernel.polynomials import ONE, Monomial, Polynomial
from sgaproof.kernel.signature import COMPARISONS, OPERATOR, REAL, SCALARS, VECTOR, Sort
from sgaproof.kernel.syntax import IDENTITY, ZERO, add_up, dot, outer, trace, transpose
from sgaproof.kernel.terms import Term, as_term

MAX_GRAM = 6
by_order = attrgetter("order")


@lru_cache(maxsize=1 << 16)
def normal(term: Term) -> Polynomial:
    """Expand a scalar, a vector or an operator."""
    args = term.args
    match term.op:
        case "number":
            return Polynomial.of(times=fmpq(*term.data.as_integer_ratio()))
        case "null":
            return Polynomial()
        case "add":
            return Polynomial.sum(map(normal, args))
        case "neg":
            return -normal(args[0])
        case "mul":
            return square_norms(normal(args[0]) * normal(args[1]))
        case "pow":
            return square_norms(normal(args[0]) ** term.data)
        case "div":
            value = normal(args[1]).constant()
            inverse = Polynomial.of(times=1 / value) if value else _atom(1 / args[1])
            return normal(args[0]) * inverse
        case "dot" | "outer" | "matmul":
            product = {"dot": _dot, "outer": _outer, "matmul": _matmul}[term.op]
            return _bilinear(product, normal(args[0]), normal(args[1]))
        case "transpose" | "trace":
            return _linear(_transpose if term.op == "transpose" else _trace, normal(args[0]))
        case "gram":
            if len(args) > MAX_GRAM:
                raise LimitError(f"a Gram determinant is past the limit of {MAX_GRAM} vectors")
            return _determinant([[normal(dot(u, v)) for v in args] for u in args])
    return _atom(term)


@lru_cache(maxsize=1 << 16)
def canonical(term: Term) -> Term:
    """One term for all those, of any sort, that have the same normal form."""
    if term.sort in (*SCALARS, VECTOR, OPERATOR):
        return to_term(normal(term), term.sort)
    if term.op in COMPARISONS:
        difference = canonical(gap(term))
        return term.with_args([ZERO[difference.sort], difference])
    return term.with_args(map(canonical, term.args))


def same(a: Term, b: Term) -> bool:
    return a is b or canonical(a) is canonical(b)


def gap(comparison: Term) -> Term:
    """The right side minus the left."""
    return add_up([comparison.args[1], -comparison.args[0]])


def to_term(polynomial: Polynomial, sort: Sort = REAL) -> Term:
    def product(monomial: Monomial, c: fmpq) -> Term:
        atoms = sorted(monomial, key=lambda atom: (atom.sort not in SCALARS, atom.order))
        factors = [atom ** len(list(repeats)) for atom, repeats in groupby(atoms)]
        number = [] if c == 1 and factors else [as_term(Fraction(int(c.p), int(c.q)))]
        return reduce(Term.__mul__, number + factors)

    products = (product(monomial, c) for monomial, c in polynomial.coefficients.items())
    return add_up(sorted(products, key=by_order), sort)


def square_norms(polynomial: Polynomial) -> Polynomial:
    """Write |v| |v| as the inner product of v with itself."""
    if all(atom.op != "norm" for atom in polynomial.atoms()):
        return polynomial
    products = []
    for monomial, product in polynomial.split(lambda atom: atom.op == "norm").items():
        for atom, repeats in groupby(monomial):
            pairs, odd = divmod(len(list(repeats)), 2)
            product *= Polynomial.of(*[atom] * odd)
            if pairs:
                product *= normal(dot(atom.args[0], atom.args[0])) ** pairs
        products.append(product)
    return Polynomial.sum(products)


def _atom(term: Term) -> Polynomial:
    return Polynomial.of(term.with_args(map(canonical, term.args)))


def _linear(image: Callable[[Term], Polynomial], x: Polynomial) -> Polynomial:
    parts = x.split(lambda atom: atom.sort not in SCALARS)
    return Polynomial.sum(c * image(atom) for (atom,), c in parts.items())


def _bilinear(
    image: Callable[[Term, Term], Polynomial], x: Polynomial, y: Polynomial
) -> Polynomial:
    return square_norms(_linear(lambda a: _linear(lambda b: image(a, b), y), x))


def _dot(u: Term, v: Term) -> Polynomial:
    return Polynomial.of(dot(*sorted([u, v], key=by_order)))


def _outer(u: Term, v: Term) -> Polynomial:
    return Polynomial.of(outer(u, v))


def _matmul(a: Term, b: Term) -> Polynomial:
    if a is IDENTITY or b is IDENTITY:
        return Polynomial.of(b if a is IDENTITY else a)
    if a.op == "outer":
        u, v = a.args
        return normal(dot(v, b) * u if b.sort == VECTOR else outer(u, transpose(b) @ v))
    if a.op == "matmul":
        return normal(a.args[0] @ (a.args[1] @ b))
    if b.op == "outer":
        return normal(outer(a @ b.args[0], b.args[1]))
    return Polynomial.of(a @ b)


def _transpose(a: Term) -> Polynomial:
    if a.op == "matmul":
        return normal(transpose(a.args[1]) @ transpose(a.args[0]))
    if a.op == "outer":
        return _outer(*reversed(a.args))
    return Polynomial.of(a if a is IDENTITY else a.args[0] if a.op == "transpose" else transpose(a))


def _trace(a: Term) -> Polynomial:
    return _dot(*a.args) if a.op == "outer" else Polynomial.of(trace(a))


def _determinant(rows: list[list[Polynomial]]) -> Polynomial:
    if not rows:
        return ONE
    minors = ([row[:j] + row[j + 1 :] for row in rows[1:]] for j in range(len(rows)))
    signed = (-entry if j % 2 else entry for j, entry in enumerate(rows[0]))
    return Polynomial.sum(map(mul, signed, map(_determinant, minors)))
