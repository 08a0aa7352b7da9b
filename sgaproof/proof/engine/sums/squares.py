"""Sums of squares and products: Jensen, Cauchy-Schwarz, and sums of uncorrelated terms."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations
from operator import and_
from typing import NamedTuple

from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order, canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import REAL, SCALARS, VECTOR, Sort
from sgaproof.kernel.syntax import E, add_up, all_of, dot, eq, norm
from sgaproof.kernel.terms import Term, as_term, fresh, open_binder, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import budget, expectations, searching, sum_laws
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import conjuncts, replace
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.engine.sum_laws import product, square, sums_in
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.proof.engine.sums.gathering import Gathered, by_range, folded
from sgaproof.proof.engine.termwise import Member
from sgaproof.proof.errors import trying
from sgaproof.search.budget import limit

ONE = as_term(1)
MAX_VECTORS = 8  # in one search by the Gram matrix
WORK = 1_600_000  # for that search


def _sizes(*formulas: Term) -> Iterator[tuple[Term, bool, Term | None]]:
    """What has a sum and stands in a norm or a square: whether squared, and the mean it is in."""
    seen = set()

    def visit(term: Term, field: Term | None) -> Iterator[tuple[Term, bool, Term | None]]:
        if (term, field) in seen or term.loose or term.op == "sum" or not sums_in(term):
            return
        seen.add((term, field))
        squared = term.op == "pow" and term.data % 2 == 0
        base = term.args[0] if squared else term
        if base.op in ("norm", "abs"):
            yield base.args[0], squared, field
        elif squared or (term.op == "dot" and term.args[0] is term.args[1]):
            yield term.args[0], True, field
        else:
            for part in term.args:
                yield from visit(part, term.args[1] if term.op == "expect" else field)

    for formula in formulas:
        yield from visit(formula, None)


def _averaged(member: Member, fact: Theorem, field: Term | None) -> Iterator[Theorem]:
    if field is None:
        yield fact
    else:
        with trying("take the mean of {}", fact.statement):
            yield expectations.monotone(member.outer, fact, field)


def _cauchy_schwarz(member: Member, z: Term, u: Term, v: Term) -> Iterator[Theorem]:
    """|sum z|**2 <= (sum u)*(sum v), if the terms allow it."""
    if termwise := member.scope.attempt((0 <= u) & (0 <= v) & (square(z) <= u * v), member.own):
        law = sum_laws.cauchy_schwarz(*map(member.total, (z, u, v)))
        *_, bound = conjuncts(member.by(law, termwise))
        yield bound


def correlation(member: Member, a: Term, b: Term) -> Theorem:
    """(sum dot(a, b))**2 <= (sum |a|**2)*(sum |b|**2), for two vectors at a member."""
    x, y = fresh(VECTOR, True), fresh(VECTOR, True)
    z, u, v = dot(x, y), square(x), square(y)
    parts = 0 <= u, 0 <= v, square(z) <= u * v
    general = rules.restate(all_of(parts), *(by_certificate(part, []) for part in parts))
    law = sum_laws.cauchy_schwarz(*map(member.total, (dot(a, b), square(a), square(b))))
    *_, bound = conjuncts(member.by(law, rules.substitute(general, x, a, y, b)))
    return bound


def jensen(member: Member, weight: Term, x: Term, field: Term | None = None) -> Iterator[Theorem]:
    """|sum w*x|**2 <= (sum w)*(sum w*|x|**2) for weights w >= 0, averaged if there is a field."""
    for bound in _cauchy_schwarz(member, weight * x, weight, weight * square(x)):
        yield from _averaged(member, bound, field)


def inequalities(problem: Gathered) -> Iterator[Theorem]:
    """The inequalities of Jensen and Cauchy-Schwarz and the triangle's, on the sums in play."""
    forms, in_play = problem.forms, {canonical(summed) for summed in problem.sums}
    for inside, squared, field in dict.fromkeys(_sizes(*problem.central)):
        for member, z, _ in folded(forms, inside):
            with trying("bound the size of {}", inside):
                weight, x = _common_weight(z, member.index)
                if squared:
                    yield from jensen(member, ONE, z, field)
                if squared and weight is not ONE:
                    yield from jensen(member, weight, x, field)
                if not squared or canonical(member.total(norm(z))) in in_play:
                    yield from _triangle(member, z, field)
    for sums in by_range(problem.sums) if any(map(_is_nonlinear, problem.central)) else ():
        member, _ = forms.member(sums[0])
        terms = [member.term(summed) for summed in sums]
        scalars = [ONE, *(term for term in terms if term.sort in SCALARS)]
        for mean in (term for term in terms if term.op == "expect"):
            if (found := _as_product(member, mean)) is None:
                continue
            x, other = found[1]
            if x is other and canonical(member.total(x)) in in_play:
                with trying("bound the sum of {}", x):
                    yield from jensen(member, ONE, x, found[0].field)
        for z in (term for term in (ONE, *terms) if term.sort in (*SCALARS, VECTOR)):
            with trying("bound the sum of {}", z):
                for u, v in combinations(scalars, 2):
                    if z is not u and z is not v and _dominates(u * v, z):
                        yield from _cauchy_schwarz(member, z, u, v)
                if any(same(norm(z), term) for term in scalars):
                    yield from _triangle(member, z, None)


def _is_nonlinear(formula: Term) -> bool:
    """Whether a sum stands in a norm, a root, a power or a divisor, or multiplies another."""
    for term in (t for t in subterms(formula) if not t.loose):
        summed = [bool(sums_in(part)) for part in term.args]
        if term.op in ("norm", "abs", "root", "pow", "mul", "dot") and all(summed):
            return True
        if term.op == "div" and summed[1]:
            return True
    return False


def _triangle(member: Member, z: Term, field: Term | None) -> Iterator[Theorem]:
    """Constant factors stay outside, and a weight that is not negative leaves its norm."""
    law = sum_laws.triangle(member.total(z))
    yield from _averaged(member, member.outer.detach(law, effort=1), field)
    common = common_factor(z, lambda atom: atom.sort in SCALARS)
    if z.sort == VECTOR and common[0] is not ONE:
        weight, x = common
        factor = weight if member.scope.attempt(0 <= weight, member.own) else abs(weight)
        if termwise := member.scope.attempt(norm(z) <= factor * norm(x), member.own):
            yield from _averaged(member, member.summed(termwise), field)


def _dominates(bound: Term, z: Term) -> bool:
    """Whether a product of monomials is z**2 once it is cancelled, or is that by Cauchy-Schwarz."""

    def powers(term: Term, times: Fraction) -> Iterator[tuple[Term, Fraction]]:
        monomials = list(normal(term).coefficients)
        for atom in monomials[0] if len(monomials) == 1 else [canonical(term)]:
            if atom.op in ("dot", "norm", "abs"):
                yield from ((x, times) for x in atom.args)
            elif atom.op in ("div", "root", "expect"):
                factor = Fraction(-1 if atom.op == "div" else 1, atom.data or 1)
                yield from powers(atom.args[atom.op == "div"], times * factor)
            else:
                yield atom, times

    balance: dict[Term, Fraction] = defaultdict(Fraction)
    for atom, times in (*powers(bound, Fraction(1)), *powers(z, Fraction(-2))):
        balance[atom] += times
    return not any(balance.values())


def common_factor(term: Term, chosen: Callable[[Term], bool]) -> tuple[Term, Term]:
    """A term as the chosen factors that all its monomials have, and the rest."""
    monomials = normal(term).coefficients
    shared = (
        reduce(and_, (Counter(filter(chosen, m)) for m in monomials)) if monomials else Counter()
    )
    rests = (
        Polynomial.of(*(Counter(m) - shared).elements(), times=c) for m, c in monomials.items()
    )
    return to_term(Polynomial.of(*shared.elements())), to_term(Polynomial.sum(rests), term.sort)


def _common_weight(term: Term, j: Term) -> tuple[Term, Term]:
    """A term as a weight at the index j and the rest."""
    vectors = normal(term).split(lambda atom: atom.sort not in SCALARS)
    if term.sort == VECTOR and len(vectors) == 1:
        [((x,), c)] = vectors.items()
        return (to_term(c), x) if j in to_term(c).variables else (ONE, term)
    weight, rest = common_factor(term, lambda atom: atom.sort in SCALARS and j in atom.variables)
    return (weight, rest) if j in rest.variables else (ONE, term)


def uncorrelated(problem: Gathered) -> Iterator[Theorem]:
    """The mean square of each sum in play whose terms are uncorrelated."""
    forms = problem.forms
    for inside, squared, field in dict.fromkeys(_sizes(*problem.central, problem.goal)):
        if not squared or field is None:
            continue
        for member, z, _ in folded(forms, inside):
            _, z = common_factor(z, partial(_is_constant, member.index))
            law = sum_laws.uncorrelated(member.total(z), field)
            exists, crossed = open_binder(law.statement.args[0].args[1], member.index).args[1].args
            shown = z.random and member.scope.attempt(exists, member.using)
            centred = shown and member.scope.attempt(eq(E(z, field), 0), member.using, 0)
            effort = 1 if centred else 0
            if shown and (apart := member.scope.attempt(crossed, [shown, *member.using], effort)):
                with trying("add up the mean squares of {}", z):
                    termwise = rules.restate(exists & crossed, shown, apart)
                    yield list(conjuncts(member.by(law, termwise)))[1]


def _is_constant(j: Term, atom: Term) -> bool:
    return atom.sort in SCALARS and j not in atom.variables and not atom.random


class Products(NamedTuple):
    """Some sums of the same kind: those of weight*dot(a, b), or of its mean given a field."""

    member: Member
    weight: Term
    field: Term | None
    sort: Sort


def by_gram(forms: Forms, goal: Term, facts: Facts) -> Iterator[Theorem]:
    """The instances of Jensen's inequality that a goal needs.

    About their averages, the sums of the products of some vectors form a Gram matrix. So each may
    be read as a product of averages plus dot(A, B), for new vectors A and B. Each square of these
    in a certificate names a combination of the terms, whose variance the real proof needs.
    """
    formulas = [fact.statement for fact in facts]
    sums = sums_in(goal, *formulas)
    in_play = {canonical(t) for t in subterms(goal, *formulas) if t.op in ("sum", "expect")}
    groups: dict[Products, dict[Term, tuple[Term, Term]]] = {}
    for summed in sums:
        member, _ = forms.member(summed)
        if found := _as_product(member, member.term(summed)):
            groups.setdefault(found[0], {})[summed] = found[1]

    reading, meaning = dict[Term, Term](), dict[Term, tuple[Products, Term]]()
    for group, pairs in groups.items():
        member, weight, field, _ = group
        spread = {x: fresh(VECTOR, True) for pair in pairs.values() for x in pair}
        meaning |= {stand_in: (group, x) for x, stand_in in spread.items()}
        mass = canonical(member.stop - member.start) if weight is ONE else member.total(weight)

        def centre(a: Term, b: Term, group: Products = group) -> Term:
            both = product(*(group.member.total(group.weight * x) for x in (a, b)))
            return both if group.field is None else E(both, group.field)

        linear = (member.total(weight * x) if field is None else centre(x, x) for x in spread)
        centred = any(canonical(t) in in_play for t in linear) and forms.S.attempt(
            0 < mass, forms.using
        )
        formulas += [0 < mass] if centred else []
        for summed, (a, b) in pairs.items():
            reading[summed] = dot(spread[a], spread[b])
            reading[summed] += centre(a, b) / mass if centred else 0
    if not 2 <= len(meaning) <= MAX_VECTORS:
        return
    with limit(WORK):
        read = [replace(formula, reading) for formula in formulas]
        certificate = budget.search(read, replace(goal, reading), 1)
    found_squares = searching.combinations_in(certificate, meaning) if certificate else ()
    for combination in dict.fromkeys(found_squares):
        parts: dict[Products, list[Term]] = {}
        for (stand_in,), c in normal(combination).split(meaning.__contains__).items():
            group, x = meaning[stand_in]
            parts.setdefault(group, []).append(to_term(c) * x)
        for (member, weight, field, _), terms in parts.items():
            if all(meaning.keys().isdisjoint(term.variables) for term in terms):
                with trying("use the variance of {}", mixture := add_up(terms)):
                    yield from jensen(member, weight, mixture, field)
                    sign = member.scope.show(0 <= weight * square(mixture), member.own, 1)
                    yield from _averaged(member, member.summed(sign), field)


def _as_product(member: Member, term: Term) -> tuple[Products, tuple[Term, Term]] | None:
    """A monomial as a weight that is not negative, times a product of two terms or its mean."""
    monomials = list(normal(term).coefficients)
    if len(monomials) != 1 or term.sort not in SCALARS:
        return None
    atoms, field = sorted(monomials[0], key=by_order), None
    if means := [atom for atom in atoms if atom.op == "expect"]:
        inside, field = means[0].args
        atoms.remove(means[0])
        splits = [
            (atoms, pair)
            for pair in normal(inside).coefficients
            if same(inside, to_term(Polynomial.of(*pair)))
        ]
    elif dots := [atom for atom in atoms if atom.op == "dot"]:
        splits = [([atom for atom in atoms if atom is not dots[0]], (dots[0],))] * (len(dots) == 1)
    else:
        splits = [
            ([*(Counter(atoms) - Counter(pair)).elements()], pair)
            for pair in combinations(atoms, 2)
        ]
    for others, factors in splits:
        pair = factors[0].args if len(factors) == 1 and factors[0].op == "dot" else factors
        weight = to_term(Polynomial.of(*others))
        if len(pair) == 2 and member.scope.attempt(0 <= weight, member.own, 0):
            sort = VECTOR if pair[0].sort == VECTOR else REAL
            return Products(member, weight, field, sort), (pair[0], pair[1])
    return None
