"""Sums of explicit terms: powers of the index, geometric sums, and harmonic sums.

Each telescopes, exactly or between the two integrals of a monotone term.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, SCALARS
from sgaproof.kernel.syntax import add_up, eq, implies, log, ne
from sgaproof.kernel.terms import Term, as_term, bind, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate, certified
from sgaproof.proof.engine.logic import at, replace
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.termwise import Member
from sgaproof.proof.errors import ProofError, trying
from sgaproof.search import elementary
from sgaproof.search.elementary import lemmas

ONE = as_term(1)
_X, _A, _P = (variable(f"_{name}") for name in "xap")


def _explicit(S: Scope, summed: Term, using: Facts) -> tuple[Member, list[Term]] | None:
    """A member and the factors of its term, for a sum of one product with no sequence in it."""
    terms, start, stop = summed.args
    if summed.sort not in SCALARS or terms.op != "lambda":
        return None
    if any(t.op in ("call", "sum", "if") and t.loose for t in subterms(terms)):
        return None
    member = Member(S, start, stop, using, summed)
    monomials = list(normal(member.term(summed)).coefficients)
    if (
        len(monomials) != 1
        or not monomials[0]
        or not all(member.index in atom.variables for atom in monomials[0])
    ):
        return None
    return member, list(monomials[0])


def telescoping(member: Member, op: str, term: Term, F: Term, *facts: Theorem) -> Iterator[Theorem]:
    """The sum of a term against F(stop) - F(start), if the term is so against F(j + 1) - F(j)."""
    j = member.index
    step = at(F, j, j + 1) - F
    claim = {"le": term <= step, "ge": step <= term, "eq": eq(term, step)}[op]
    if shown := member.scope.attempt(claim, facts):
        yield member.by(sum_laws.telescoped(op, member.total(term), bind("lambda", j, F)), shown)


def geometric(S: Scope, summed: Term, _: Sequence[Term], using: Facts) -> Iterator[Theorem]:
    """The sum of j**d*t(j), where t is 1 or has a constant ratio, from those with a lower d.

    The differences of j**d*t(j) telescope, and in normal form they are made of such terms.
    """
    if not (found := _explicit(S, summed, using)):
        return
    member, atoms = found
    j, others = member.index, [atom for atom in atoms if atom is not member.index]
    degree, t = len(atoms) - len(others), to_term(Polynomial.of(*others))
    powers = [x for x in subterms(t) if x.op in ("power", "exp") and j in x.args[-1].variables]
    if j in replace(t, dict.fromkeys(powers, ONE)).variables:
        return
    # A falling power is taken one index back, where its exponent is still not negative.
    slopes = (normal(x.args[1]).coefficients.get((j,), 0) for x in powers if x.op == "power")
    t = at(t, j, j - 1) if any(slope < 0 for slope in slopes) else t
    for d in range(degree + 1) if others else range(2, degree + 2):
        F = j**d * t if d else t
        yield from telescoping(member, "eq", at(F, j, j + 1) - F, F)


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
            yield from telescoping(member, op, term, -scale / (slope * (x - slope / 2)))
    if not (rising := S.attempt(0 <= p)) and not S.attempt(p <= 0):
        return
    if S.attempt(start < stop):
        last = at(term, j, stop - 1)
        if lesser := member.scope.attempt(term <= last if rising else last <= term):
            yield member.summed(lesser)
    # One integral starts at the term's own index, and the other one index sooner. That may be
    # where the term is undefined, and so the first term is also left out.
    later = (
        [Member(S, canonical(start + 1), stop, using, summed)] if S.attempt(start < stop) else []
    )
    for m, ahead in [(member, True), (member, False), *((m, False) for m in later)]:
        line, own = at(x, j, m.index), at(term, j, m.index)
        left = line if ahead else canonical(line - slope)
        law = _integral(p if p.op == "number" else _P, bool(rising), ahead)
        with trying("compare {} with an integral", summed):
            bound = m.scope.reuse(law, {_X: left, _A: slope, _P: p}, effort=1)
            op = "le" if ahead == bool(rising) else "ge"
            link = [] if p.op == "number" else [m.scope.show(eq(own, line**p))]
            yield from telescoping(m, op, own, scale * _primitive(left, p) / slope, bound, *link)


def _primitive(x: Term, p: Term) -> Term:
    return log(x) if p is as_term(-1) else x ** canonical(p + 1) / canonical(p + 1)


@once
def _integral(p: Term, rising: bool, ahead: bool) -> Theorem:
    """The integral of x**p over a step a, against a times its value at the start or at the end."""
    closed = p.op == "number" and (rising or (p.data > -1 and not ahead))  # whether x may be 0
    conditions = [0 < _A, 0 <= _X if closed else 0 < _X]
    area, strip = _primitive(_X + _A, p) - _primitive(_X, p), _A * (_X if ahead else _X + _A) ** p
    goal = strip <= area if ahead == rising else area <= strip
    if p.op != "number":
        conditions += [0 <= p] if rising else [p <= 0, ne(p, -1)]
    facts = [rules.assume(condition) for condition in conditions]
    if p.op != "number":
        return by_certificate(goal, [*facts, *_tangents(ahead, facts)])
    for group in chain([[]], elementary.laws(goal, facts)):
        facts += group
        if found := certified(goal, facts, 1):
            return found
    raise ProofError(goal)


def _tangents(ahead: bool, signs: Facts) -> Iterator[Theorem]:
    """x**(p + 1) against its tangent at one end of a step, whether it is concave or convex."""
    (u, v), q = (_X, _X + _A)[:: 1 if ahead else -1], canonical(_P + 1)
    laws = [axioms.real_power_means(x, e) for x, e in ((u, q), (v, q), (u, _P))]
    values = [rules.modus_ponens(law, by_certificate(law.statement.args[0], signs)) for law in laws]
    lower = by_certificate(eq(u**q, u * u**_P), [*values, lemmas.addition(_P * log(u), log(u))])
    line = u**q + q * u**_P * (v - u)
    for law, claim in ((lemmas.concave_power, v**q <= line), (lemmas.convex_power, line <= v**q)):
        tangent = law(log(u), u, log(v), v, q, u**q, v**q)
        exponents = (0 <= q) & (q <= 1) if law is lemmas.concave_power else (q <= 0) | (1 <= q)
        yield by_certificate(implies(exponents, claim), [tangent, lower, *values, *signs])


def _power_of_a_line(member: Member, atoms: Sequence[Term]) -> tuple[Term, Term] | None:
    """The x = a*j + b and the p, if a product may be c*x**p and is no polynomial."""
    j, powers = member.index, list[tuple[Term, Term]]()

    def visit(term: Term, times: Term) -> None:
        monomials = list(normal(term).coefficients)
        if len(monomials) == 1 and (len(monomials[0]) != 1 or monomials[0][0].op in _POWERS):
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
    if not powers:
        return None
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
