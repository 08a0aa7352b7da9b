"""Closed forms for how large a positive step-size may be before a claim fails.

A claim that holds for small steps holds up to the first positive root of one of its critical
polynomials. The formulas here are suggestions: whoever uses one proves it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from functools import cache, reduce
from math import gcd

from flint import fmpq

from sgaproof.kernel.facts import obligations
from sgaproof.kernel.normal import by_order, canonical, gap, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import COMPARISONS, SCALARS
from sgaproof.kernel.syntax import add_up, minimum, sqrt
from sgaproof.kernel.terms import Term, as_term, make, subterms
from sgaproof.search.algebra.ring import Ring

SIGN_WORK = 2_000_000  # for each small question about a sign


class NoCeiling(Exception):
    """No closed form was found; `missing` is a fact that would have given one."""

    def __init__(self, missing: Term | None = None) -> None:
        self.missing = missing


def ceiling(facts: Sequence[Term], goal: Term, var: Term) -> Term | None:
    """Suggest, without proof, a bound such that the `facts` and `0 < var < bound` give `goal`.

    >>> from sgaproof.language import parse
    >>> ceiling([parse("L > 0")], parse("mu*L < 2"), parse("mu"))
    2/L
    """
    with suppress(NoCeiling):
        if sharpest := below_roots(facts, boundary(goal, {var}), var)[0]:
            return least(sharpest)
    return None


def least(bounds: Sequence[Term]) -> Term:
    return bounds[0] if len(bounds) == 1 else minimum(*bounds)


def below_roots(facts: Sequence[Term], polynomials: Iterable[Term], var: Term) -> list[list[Term]]:
    """Lists of bounds on a positive `var` below which no polynomial vanishes; sharpest first."""
    from sgaproof.search.certify import find_certificate

    @cache
    def shown(formula: Term) -> bool:
        known = [*facts, 0 < var, *obligations(formula)]
        return find_certificate(known, formula, SIGN_WORK, 0) is not None

    roots = [_first_root(p, var, shown) for p in polynomials if p is not var]
    options = [
        _without_larger([forms[min(k, len(forms) - 1)] for forms in roots if forms], shown)
        for k in range(max([1, *map(len, roots)]))
    ]
    return [list(bounds) for bounds in dict.fromkeys(map(tuple, options))]


def boundary(formula: Term, varying: Set[Term]) -> list[Term]:
    """Irreducible polynomials, of which one vanishes wherever the formula changes its truth."""
    comparisons = [t for t in subterms(formula, *obligations(formula)) if t.op in COMPARISONS]
    scalar = (t for t in comparisons if t.args[0].sort in SCALARS)
    return list(dict.fromkeys(p for t in scalar for p in critical(gap(t), varying, t.op != "le")))


def by_powers(polynomial: Term, atom: Term) -> dict[int, Term]:
    """The coefficient of each power of an atom."""
    parts = normal(polynomial).split({atom}.__contains__)
    return {len(monomial): to_term(c) for monomial, c in parts.items()}


def _without_larger(bounds: list[Term], shown: Callable[[Term], bool]) -> list[Term]:
    parts = (part for bound in bounds for part in (bound.args if bound.op == "min" else [bound]))
    kept = list(dict.fromkeys(parts))
    for bound in list(kept):
        if any(other is not bound and shown(other <= bound) for other in kept):
            kept.remove(bound)
    return kept


def critical(expression: Term, varying: Set[Term], strict: bool = True) -> Iterator[Term]:
    """Irreducible polynomials; the expression changes its sign only where one of them vanishes.

    Unless `strict`, those at which it only touches zero are left out.
    """
    p = normal(expression)
    compound = (atom for atom in p.atoms() if atom.op not in ("var", "dot"))
    awkward = [atom for atom in compound if atom.op == "div" or atom.variables & varying]
    if not awkward:
        for factor, multiplicity in _factors(p):
            if factor.variables & varying and (strict or multiplicity % 2):
                yield factor
        return
    atom = max(awkward, key=by_order)
    parts = by_powers(expression, atom)

    def at(value: Term, parity: int | None = None) -> Term:
        if parity is None:
            return add_up(c * value**k for k, c in parts.items())
        return add_up(c * value ** (k // 2) for k, c in parts.items() if k % 2 == parity)

    match atom.op:
        case "div":
            branches = [add_up(c * atom.args[1] ** (max(parts) - k) for k, c in parts.items())]
        case "abs":
            branches = [at(atom.args[0]), at(-atom.args[0])]
        case "min" | "max":
            branches = [at(branch) for branch in atom.args]
        case "root" | "norm" if atom.data in (2, None):
            square = atom**2 if atom.op == "norm" else atom.args[0]
            branches = [at(square, 0) ** 2 - square * at(square, 1) ** 2]
        case _:
            raise NoCeiling
    for branch in branches:
        yield from critical(branch, varying, strict)


def _factors(p: Polynomial) -> Iterator[tuple[Term, int]]:
    ring = Ring(p.atoms())
    for factor, multiplicity in ring.poly(p).factor()[1]:
        yield canonical(ring.term(factor / reduce(fmpq.gcd, factor.coeffs()))), multiplicity


def _first_root(p: Term, var: Term, shown: Callable[[Term], bool]) -> list[Term]:
    """Forms of the least positive root, and of bounds below it; none if there is no such root."""
    parts = by_powers(p, var)
    stride = reduce(gcd, parts)
    start = parts.pop(0)
    if shown(start < 0):
        start = canonical(-start)
    elif shown(0 < start):
        parts = {k: canonical(-c) for k, c in parts.items()}
    else:
        negative = all(c < 0 for c in normal(start).coefficients.values())
        raise NoCeiling(0 < (canonical(-start) if negative else start))
    # Now p is, up to its sign, start - sum of drag[k] * x**k, where x = var**stride.
    drag = {k // stride: c for k, c in sorted(parts.items())}
    if all(shown(c <= 0) for c in drag.values()):
        return []
    forms = []
    if max(drag) == 2:
        discriminant = canonical(drag[1] ** 2 + 4 * start * drag[2])
        if shown(discriminant < 0):
            return []
        if shown(0 < drag[2]) or (shown(0 < drag[1]) and shown(0 <= discriminant)):
            forms.append(canonical(2 * start) / (drag[1] + sqrt(discriminant)))
    forms += _below_root(start, {k: _above(c, shown) for k, c in drag.items()}, shown, bool(forms))
    return [_root(form, stride) for form in forms]


def _below_root(
    start: Term, drag: dict[int, Term], shown: Callable[[Term], bool], optional: bool
) -> list[Term]:
    """Bounds on x that keep the sum of drag[k] * x**k at most `start`. No drag is negative."""
    drag = {k: c for k, c in drag.items() if normal(c).coefficients}
    unsure = [c for c in drag.values() if not shown(0 < c)]
    forms = []
    if not unsure:
        shares = [_root(_quotient(start, len(drag) * c), k) for k, c in drag.items()]
        forms.append(least(shares))
    if len(drag) > 1 and 1 in drag and shown(0 < drag[1]):
        # x is at most start / drag[1], which bounds each higher power by a multiple of x.
        top = max(drag) - 1
        total = add_up(c * start ** (k - 1) * drag[1] ** (top + 1 - k) for k, c in drag.items())
        forms.append(_quotient(start * drag[1] ** top, total))
    if not forms and not optional:
        raise NoCeiling(0 < unsure[0].args[0] if unsure[0].op == "abs" else 0 < unsure[0])
    return forms


def _above(c: Term, shown: Callable[[Term], bool]) -> Term:
    """A simple upper bound that is not negative."""
    if shown(0 <= c):
        return c
    if shown(c <= 0):
        return as_term(0)
    summands = c.args if c.op == "add" else [c]
    return canonical(add_up(s if shown(0 <= s) else abs(s) for s in summands if not shown(s <= 0)))


def _quotient(top: Term, bottom: Term) -> Term:
    """With whole coefficients that share no factor."""
    numbers = [c for side in (top, bottom) for c in normal(side).coefficients.values()]
    scale = Polynomial.of(times=1 / reduce(fmpq.gcd, numbers))
    top, bottom = (to_term(normal(side) * scale) for side in (top, bottom))
    if bottom.op == "number" and (top.op == "number" or bottom.data == 1):
        return canonical(top / bottom)
    return top / bottom


def _root(x: Term, degree: int) -> Term:
    if x.op == "min":
        return minimum(*(_root(part, degree) for part in x.args))
    return x if degree == 1 else make("root", [x], degree)
