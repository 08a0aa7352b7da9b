"""Sums of explicit terms: powers of the index, geometric sums, and harmonic sums.

Each telescopes, exactly or between the two integrals of a monotone term.
"""


from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

from sgaproof.kernel.normal import canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, SCALARS
from sgaproof.kernel.syntax import add_up, eq, exp, log
from sgaproof.kernel.terms import Term, as_term, bind, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.logic import at, follows
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.termwise import Member
from sgaproof.proof.errors import trying

ONE = as_term(1)


def _explicit(S: Scope, summed: Term, using: Facts) -> tuple[Member, list[Term]] | None:
    """A member and the factors of its term, for a sum of one product with no sequence in it."""
    terms, start, stop = summed.args
    if summed.sort not in SCALARS or terms.op != "lambda":
        return None
    if any(t.op in ("call", "sum", "if") and t.loose for t in subterms(terms)):
        return None
    member = Member(S, start, stop, using, summed)
    monomials = list(normal(member.term(summed)).coefficients)
    if len(monomials) != 1 or not all(member.index in atom.variables for atom in monomials[0]):
        return None
    return member, list(monomials[0])


def telescoping(member: Member, op: str, term: Term, F: Term, *facts: Theorem) -> Iterator[Theorem]:
    """The sum of a term against F(stop) - F(start), if the term is so against F(j + 1) - F(j)."""
    j = member.index
    step = at(F, j, j + 1) - F
    claim = {"le": term <= step, "ge": step <= term, "eq": eq(term, step)}[op]
    if shown := member.scope.attempt(claim, facts, 1 if facts else 2):
        yield member.by(sum_laws.telescoped(op, member.total(term), bind("lambda", j, F)), shown)


def geometric(S: Scope, summed: Term, _: Sequence[Term], using: Facts) -> Iterator[Theorem]:
    """The sum of j**d*t(j), where t has a constant ratio, from those with a lower d."""
    if not (found := _explicit(S, summed, using)):
        return
    member, atoms = found
    j, others = member.index, [atom for atom in atoms if atom is not member.index]
    degree, t = len(atoms) - len(others), to_term(Polynomial.of(*others))
    if not others:
        for d in range(2, degree + 2):
            yield from telescoping(member, "eq", (j + 1) ** d - j**d, j**d)
        return
    ratios = [_ratio(atom, j) for atom in others]
    if None in ratios:
        return
    rises, falls = ([r[side] for r in ratios if r] for side in (0, 1))
    up, down = (to_term(Polynomial.of(*(x for r in side for x in r))) for side in (rises, falls))
    # A falling power is taken one index back, where its exponent is still not negative.
    backwards = not any(rises) or (any(falls) and not member.scope.attempt(0 < down))
    for d in range(degree + 1):
        if backwards:
            term, F = (j + 1) ** d * t - j**d * (t * down / up), j**d * at(t, j, j - 1)
        else:
            term, F = (j + 1) ** d * (t * up / down) - j**d * t, j**d * t
        yield from telescoping(member, "eq", canonical(term), F)


def _ratio(atom: Term, j: Term) -> tuple[list[Term], list[Term]] | None:
    """The factors that a power or an exp gains when j grows by 1, and those that it loses."""
    if atom.op == "div":
        inner = [_ratio(x, j) for m in normal(atom.args[1]).coefficients for x in m]
        return (inner[0][1], inner[0][0]) if len(inner) == 1 and inner[0] else None
    if atom.op not in ("power", "exp") or (atom.op == "power" and j in atom.args[0].variables):
        return None
    slope = canonical(at(atom.args[-1], j, j + 1) - atom.args[-1])
    if j in slope.variables:
        return None
    if atom.op == "exp":
        return [exp(slope)], []
    if slope.op != "number" or slope.sort != INT:
        return [atom.args[0] ** slope], []
    factors = [atom.args[0]] * abs(int(slope.data))
    return (factors, []) if slope.data > 0 else ([], factors)


def harmonic(S: Scope, summed: Term, _: Sequence[Term], using: Facts) -> Iterator[Theorem]:
    """Bounds from both sides on the sum of (a*j + b)**p, which is monotone, by its integrals."""
    if not (found := _explicit(S, summed, using)) or not (shape := _power_of_a_line(*found)):
        return
    (member, atoms), (x, p) = found, shape
    j, term = member.index, to_term(Polynomial.of(*atoms))
    slope, (start, stop) = canonical(at(x, j, j + 1) - x), summed.args[1:]
    scale = _scale(term, x, p, j)
    if p is as_term(-2):  # the midpoint rule, which is exact for 1/(j*(j + 1))
        for op in ("le", "ge"):
            yield from telescoping(member, op, term, -scale / (slope * (x - slope / 2)), *_none())
    if not (rising := S.attempt(0 <= p)) and not S.attempt(p <= 0):
        return
    law = _integral(p if p.op == "number" else None, bool(rising))
    # One integral starts at the term's own index, and the other one index sooner. That may be
    # where the term is undefined, and so the first term is also left out.
    later = [Member(S, canonical(start + 1), stop, using, summed)] if S.attempt(start < stop) else []
    for m, ahead in [(member, True), (member, False), *((m, False) for m in later)]:
        line, own = at(x, j, m.index), at(term, j, m.index)
        left = line if ahead else canonical(line - slope)
        values = {law[0].setting[name]: v for name, v in {"x": left, "a": slope, "p": p}.items()}
        with trying("compare {} with an integral", summed):
            bound = m.scope.reuse(law[not ahead].proof, values, effort=1)
            op = "le" if ahead == bool(rising) else "ge"
            yield from telescoping(m, op, own, scale * _primitive(left, p) / slope, bound)


def _none() -> list[Theorem]:
    return [follows(ONE <= ONE)]


def _primitive(x: Term, p: Term) -> Term:
    return log(x) if p is as_term(-1) else x ** canonical(p + 1) / canonical(p + 1)


@cache
def _integral(p: Term | None, rising: bool) -> tuple[Result, Result]:
    """The integral of x**p over a step a, against a times its value at either end."""
    S = Context("a > 0")
    x, a = S["x"], S["a"]
    if p is None:
        p = S["p"]
        S.assume(0 <= p if rising else (p <= 0) & ~eq(p, -1))
    bounded = p.op == "number" and p.data > -1
    area = _primitive(x + a, p) - _primitive(x, p)
    near, far = S.assuming(x >= 0 if bounded and rising else x > 0), S.assuming(x >= 0 if bounded else x > 0)
    first, second = a * x**p, a * (x + a) ** p
    if rising:
        return near.prove(first <= area), far.prove(area <= second)
    return near.prove(area <= first), far.prove(second <= area)


def _power_of_a_line(member: Member, atoms: Sequence[Term]) -> tuple[Term, Term] | None:
    """The x = a*j + b and the p, if a product may be a constant times x**p with p not whole or < 0."""
    j, powers = member.index, list[tuple[Term, Term]]()

    def visit(term: Term, times: Term) -> None:
        monomials = list(normal(term).coefficients)
        if len(monomials) == 1 and (len(monomials[0]) > 1 or monomials[0][0].op in _POWERS):
            for atom in (atom for atom in monomials[0] if j in atom.variables):
                if atom.op not in _POWERS:
                    powers.append((atom, times))
                elif atom.op == "div":
                    visit(atom.args[1], -times)
                else:
                    by = atom.args[1] if atom.op == "power" else as_term(Fraction(1, atom.data))
                    visit(atom.args[0], times * by)
        else:
            line, degree = _line(term, j)
            powers.append((line, times * degree))

    for atom in atoms:
        visit(atom, ONE)
    x, p = powers[0][0], canonical(add_up(times for _, times in powers))
    if any(not same(line, x) for line, _ in powers) or j in p.variables:
        return None
    slope = canonical(at(x, j, j + 1) - x)
    whole = p.op == "number" and p.sort == INT and p.data >= 0
    return None if whole or j in slope.variables else (x, p)


_POWERS = ("div", "root", "power")


def _line(polynomial: Term, j: Term) -> tuple[Term, int]:
    """The line whose power has the leading terms of a polynomial in j, and that power."""
    parts = {len(m): to_term(c) for m, c in normal(polynomial).split({j}.__contains__).items()}
    degree = max(parts)
    if degree <= 1:
        return canonical(polynomial), 1
    return j + cancel(parts.get(degree - 1, as_term(0)) / (degree * parts[degree])), degree


def _scale(term: Term, x: Term, p: Term, j: Term) -> Term:
    """The constant c for which a term may be c*x**p."""
    quotients = [atom for m in normal(term).coefficients for atom in m if atom.op == "div"]
    if len(quotients) == 1 and p.op == "number" and p.data < -1 and p.sort == INT:
        parts = normal(quotients[0].args[1]).split({j}.__contains__)
        return 1 / to_term(parts[max(parts, key=len)])
    return ONE
