"""Integrals over an interval. The kernel has none, so each is worked out as far as it can be."""

from collections.abc import Callable
from fractions import Fraction

from sgaproof.kernel import syntax
from sgaproof.kernel.normal import canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Monomial, Polynomial
from sgaproof.kernel.terms import Term, as_term, make, rebuild, substitute, subterms


def integral(body: Term, t: Term, ends: tuple[Term, Term], unknown: Callable[[Term], Term]) -> Term:
    """Powers of t and slopes along a line have a formula. Each other product is `unknown`."""
    parts: list[Term] = []
    for value, slope in _slopes(body, t):
        first, last = (canonical(substitute(value, {t: end}, pathwise=True)) for end in ends)
        for rest, change in (body - slope, last - first), (body + slope, first - last):
            if slope.args[0] not in subterms(canonical(rest)):
                body, parts = rest, [*parts, change]
                break
    # Only a whole power that is not negative is taken through 0.
    first, last = map(canonical, ends)
    is_positive = first.op == "number" and first.data > 0
    is_positive &= any(c > 0 for c in normal(last).coefficients.values())
    products = normal(body).split(lambda atom: t in atom.variables)
    if sum(_degree(monomial, t) is None for monomial in products) > 4:  # nobody splits so many
        return syntax.add_up([*parts, unknown(canonical(body))])
    for monomial, factor in products.items():
        degree = _degree(monomial, t)
        if degree is None or not (is_positive or {*monomial} <= {t}):
            value = unknown(to_term(Polynomial.of(*monomial)))
        else:
            value = _primitive(ends[1], degree) - _primitive(ends[0], degree)
        parts.append(to_term(factor * normal(value)))
    return rebuild(syntax.add_up(parts), _with_a_minus)


def _with_a_minus(part: Term, _: int) -> Term | None:
    """-a for the -1*a of a normal form."""
    is_negated = part.op == "mul" and part.args[0] is as_term(-1)
    return -rebuild(part.args[1], _with_a_minus) if is_negated else None


def _primitive(t: Term, degree: Fraction) -> Term:
    if t is as_term(1):
        return as_term(0 if degree == -1 else 1 / (degree + 1))
    return make("log", [t]) if degree == -1 else t ** (degree + 1) / (degree + 1)


def _slopes(body: Term, t: Term) -> list[tuple[Term, Term]]:
    """Each f(a + t b) whose gradient is in a term, with its derivative by t."""
    found = []
    for gradient in (x for x in subterms(body) if x.op == "call" and x.args[0].op == "grad"):
        f, point = gradient.args[0].args[0], gradient.args[1]
        if not gradient.loose and t in point.variables and t not in f.variables:
            start, end = (substitute(point, {t: as_term(n)}) for n in (0, 1))
            if same(point, start + t * (end - start)):
                found.append((f(point), syntax.dot(canonical(gradient), end - start)))
    return found


def _degree(monomial: Monomial, t: Term) -> Fraction | None:
    root = syntax.sqrt(t)
    doubled = {
        canonical(x): n for x, n in {t: 2, root: 1, 1 / root: -1, 1 / t: -2, 1 / t**2: -4}.items()
    }
    return Fraction(sum(doubled[x] for x in monomial), 2) if {*monomial} <= {*doubled} else None
