"""The sums of adaptive step-sizes: terms over their running totals, and monotone weights."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import chain

from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order, canonical, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import all_of, eq, log
from sgaproof.kernel.terms import Term, as_term, bind, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate, certified
from sgaproof.proof.engine.logic import at, both_sides, conjuncts, occurrences
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.termwise import Member
from sgaproof.proof.errors import ProofError, trying
from sgaproof.search import elementary
from sgaproof.search.elementary import lemmas
from sgaproof.search.factors import factors

ONE = as_term(1)
_X, _Y, _Q = (variable(f"_{name}", random=True) for name in "xyq")


def bounds(S: Scope, summed: Term, goal: Term, using: Facts) -> Iterator[Theorem]:
    with trying("bound {} by its running totals", summed):
        yield from over_totals(S, summed, using)
    with trying("bound {} by the ends of its weights", summed):
        yield from with_monotone_weights(S, summed, goal, using)


def _product(S: Scope, summed: Term, using: Facts) -> tuple[Member, list[Term]] | None:
    """A member and the factors of its term, for a sum of one product that has a sequence in it."""
    if summed.sort not in SCALARS or not any(t.op == "call" for t in subterms(summed.args[0])):
        return None
    member = Member(S, summed.args[1], summed.args[2], using, summed)
    match list(normal(member.term(summed)).coefficients.items()):
        case [(atoms, c)] if c == 1 and len(atoms) > 1:
            return member, sorted(atoms, key=lambda atom: atom.order)
    return None


def _without(atoms: Sequence[Term], atom: Term) -> Term:
    return to_term(Polynomial.of(*(other for other in atoms if other is not atom)))


def over_totals(S: Scope, summed: Term, using: Facts) -> Iterator[Theorem]:
    """The sum of a(j)/y(j)**q, where y grows by a(j) at step j, beside the integral of 1/y**q."""
    if not any(t.op == "div" and t.loose for t in subterms(summed)):
        return
    if not (found := _product(S, summed, using)):
        return
    member, atoms = found
    j, facts = member.index, [*member.using, *member.updates]
    for inverse in dict.fromkeys(atom for atom in atoms if atom.op == "div"):
        a = _without(atoms, inverse)
        for y, q in _as_powers(inverse.args[1], as_term(atoms.count(inverse))):
            for x in (at(y, j, j - 1), y - a):  # the total before this step
                equations = eq(y - x, a), eq(y, at(x, j, j + 1))
                if grows := member.scope.attempt(all_of(equations), facts, 0):
                    yield from _beside_the_integral(member, summed, (x, y, q), *conjuncts(grows))
                    return


def _as_powers(term: Term, q: Term) -> Iterator[tuple[Term, Term]]:
    """The bases and exponents with which term**q is a power."""
    if term.op != "root":
        yield term, canonical(q)
    if term.op in ("pow", "root", "power"):
        by = (
            term.args[1]
            if term.op == "power"
            else Fraction(term.data) ** (1 - 2 * (term.op == "root"))
        )
        yield from _as_powers(term.args[0], q * by)
    elif len(parts := [(x, n) for x, n in factors(term).items() if x.op != "number"]) == 1:
        yield from ((x, canonical(q * n)) for x, n in parts if n > 1)  # it was multiplied out


def _beside_the_integral(
    member: Member, summed: Term, shape: Sequence[Term], grows: Theorem, following: Theorem
) -> Iterator[Theorem]:
    (x, y, q), j, term, scope = shape, member.index, member.term(summed), member.scope
    a, exponent = grows.statement.args[1], q if q.op == "number" else _Q
    start = scope.attempt(0 < x, member.using) or scope.show(0 <= x, member.using, 1)
    facts = [
        grows,
        start,
        scope.attempt(0 < a, member.using, 0) or scope.show(0 <= a, member.using, 1),
    ]
    facts += [certified(0 < y, facts, 0) or scope.show(0 < y, member.using, 1)]
    facts += [by_certificate(x <= y, facts)]
    small = bool(scope.attempt(q < 1))
    if q.op != "number":
        facts += [
            rules.modus_ponens(lemmas.positive_power(y, q), facts[3]),
            scope.show(0 < q, (), 1),
        ]
        facts += [scope.show(q < 1 if small else 1 < q, (), 1)]
    laws: dict[str, Callable[[Term], Term]] = {"le": lambda t: _primitive(t, q)}
    if q.op == "number" and small:
        laws["ge"] = lambda t: t ** canonical(1 - q)
    for op, F in laws.items():
        law = rules.substitute(_strip(op, exponent, small), _X, x, _Y, y, _Q, q)
        bound = rules.cut(
            law, *(by_certificate(h, facts) for h in sorted(law.hypotheses, key=by_order))
        )
        step = F(following.statement.args[1]) - F(x)
        claim = term <= step if op == "le" else step <= term
        shown = by_certificate(claim, [bound, both_sides(F, following), *facts])
        yield member.by(sum_laws.telescoped(op, summed, bind("lambda", j, F(x))), shown)


def _primitive(x: Term, q: Term) -> Term:
    return log(x) if q is ONE else x ** canonical(1 - q) / canonical(1 - q)


@once
def _strip(op: str, q: Term, small: bool) -> Theorem:
    """(y - x)/y**q is at most the integral from x to y, and at least y**(1 - q) - x**(1 - q)."""
    x, y, number = _X, _Y, q.op == "number"
    conditions = [0 <= x if number and small else 0 < x, x <= y, 0 < y]
    strip, rise = (y - x) / y**q, y ** canonical(1 - q) - x ** canonical(1 - q)
    goal = strip <= _primitive(y, q) - _primitive(x, q) if op == "le" else rise <= strip
    conditions += [] if number else [0 < q, q < 1 if small else 1 < q]
    facts = [*map(rules.assume, conditions)]
    for group in chain([[]], elementary.laws(goal, facts)):
        if found := certified(goal, [*facts, *group], 1):
            return found
    raise ProofError(goal)


def with_monotone_weights(S: Scope, summed: Term, goal: Term, using: Facts) -> Iterator[Theorem]:
    """A weight that only grows, or only falls, is replaced by a value of it that a goal has."""
    if not (found := _product(S, summed, using)):
        return
    member, atoms = found
    j, (start, stop) = member.index, summed.args[1:]
    for weight in dict.fromkeys(atoms):
        w, rest = weight.args[1] if weight.op == "div" else weight, _without(atoms, weight)
        ends = map(canonical, (stop - 1, stop, start))
        for end in (end for end in ends if j in w.variables and occurrences(at(w, j, end), goal)):
            whole = weight ** atoms.count(weight)
            for order in _by_steps(member, w, (end, j) if end is canonical(start) else (j, end)):
                sides = rest * whole, rest * at(whole, j, end)
                facts = [order, *member.using]
                for low, high in (sides, sides[::-1]):
                    if shown := member.scope.attempt(low <= high, facts):
                        yield member.summed(shown)
                        break


def _by_steps(outer: Member, w: Term, ends: tuple[Term, Term]) -> Iterator[Theorem]:
    """The order of a sequence at two indices, if each step between them goes the same way."""
    member = Member(outer.scope, *ends, outer.using, w)
    here = at(w, outer.index, member.index)
    member.take(here)
    step, facts = at(here, member.index, member.index + 1) - here, [*member.using, *member.updates]
    for op, claim in (("le", 0 <= step), ("ge", step <= 0)):
        if shown := member.scope.attempt(claim, facts):
            zeros = member.total(as_term(0))
            yield member.by(
                sum_laws.telescoped(op, zeros, bind("lambda", member.index, here)), shown
            )
            return
