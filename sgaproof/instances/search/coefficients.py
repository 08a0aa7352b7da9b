"""Solve for parameters and coefficients, so that some formulas hold at all points.

Each formula is taken at a few points and far out along a few rays. Where the solution still fails,
that point is added. All this only guides: the instance is verified afterwards.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import prod

from flint import fmpq

from sgaproof.instances.model.valuation import ANY
from sgaproof.kernel.normal import gap, normal, same, to_term
from sgaproof.kernel.polynomials import Monomial, Polynomial
from sgaproof.kernel.signature import COMPARISONS, INT, REAL
from sgaproof.kernel.syntax import FALSE, TRUE
from sgaproof.kernel.terms import Term, as_term, make, substitute, subterms, variable
from sgaproof.proof.engine.logic import replace
from sgaproof.search import budget, counterexample
from sgaproof.search.certify import find_certificate, used_facts
from sgaproof.search.refute.local_search import LocalSearch, as_ratio, piece
from sgaproof.semantics import scalars
from sgaproof.semantics.algebraic import Real, Undecided
from sgaproof.semantics.coordinates import conjuncts, variables_of
from sgaproof.semantics.exact import Evaluation

RAYS = ((1, 0), (0, 1), (-1, 0, 1), (3, -2, 5), (-2, -3, -1))  # coordinates, taken in turn
FAR = 10**6
COSTLY = 60  # roots times operations, in a condition that only guides a test
ROUNDS = 5  # of adding the points at which a solution failed
SOLVING = 500_000  # work for descent and z3
PLAINLY = 100_000  # for a certificate of a clash, which only narrows the conflict
T = variable("_t", INT)

Point = dict[Term, Real]


class Conflict(Exception):
    """No coefficients were found for these requirements, with the present families."""

    def __init__(self, *sources: Term) -> None:
        self.sources = tuple(dict.fromkeys(sources))


class GaveUp(Conflict):
    """The local search gave up, though no certificate says that it had to."""


class Solver:
    """`wanted` has each unknown at its best value. If `thorough`, descent and z3 are tried too."""

    def __init__(self, wanted: Point, thorough: bool = False) -> None:
        self.wanted, self.point, self.thorough = wanted, wanted, thorough
        self._facts: dict[Term, Term] = {}  # each with its source
        self._general: dict[Term, Term] = {}

    def note(self, demands: Iterable[tuple[Term, Term]]) -> None:
        """Take more demands, each with its source, for all values of their other symbols."""
        for source, demand in demands:
            for part in conjuncts([demand]):
                part, others = _standard(part, part.variables.difference(self.wanted))
                if others:
                    self._general.setdefault(part, source)
                self._add(source, _consequences(part, others))

    def require(self, demands: Iterable[tuple[Term, Term]]) -> Point:
        """Meet them, and the earlier ones."""
        self.note(demands)
        for _ in range(ROUNDS):
            self.point = self._solve()
            if not (failures := dict(self._failures(self.point))):
                return self.point
            for part, place in failures.items():
                self._add(self._general[part], [_at(part, place)])
        raise Conflict(*(self._general[part] for part in failures))

    def _failures(self, point: Point) -> Iterator[tuple[Term, Point]]:
        for part in self._general:
            if (place := _failing_place(_at(part, point))) is not None:
                yield part, place

    def broken_at(self, point: Point) -> Term | None:
        """The source of a demand that a quick look finds to fail somewhere."""
        return next((self._general[part] for part, _ in self._failures(point)), None)

    def conditions(self) -> list[Term]:
        """What the demands so far ask of the unknowns: at the points tried, and along each axis."""
        found = list(self._facts)
        for demand in self._general:
            found += _on_axes(demand, demand.variables.difference(self.wanted))
        facts = dict.fromkeys(_plain(fact) for fact in conjuncts(found) if fact.variables)
        return [fact for fact in facts if not _is_costly(fact)]

    def _add(self, source: Term, facts: Sequence[Term]) -> None:
        for fact in conjuncts(facts):
            if fact is FALSE:
                raise Conflict(source)
            self._facts.setdefault(fact, source)

    def _solve(self) -> Point:
        facts = list(self._facts)
        search = LocalSearch(facts, self.wanted, self.point)
        if search.run(3):
            return search.point
        signs = [fact for fact, source in self._facts.items() if source.op == "var"]
        for few in ([*signs, *search.strain, *search.failing()], facts):
            if clash := _clash(tuple(dict.fromkeys(few))):
                raise Conflict(*(self._facts[fact] for fact in clash))
        if search.run(6 + 2 * len(variables_of(facts))):
            return search.point
        if self.thorough and (point := counterexample(facts[:-1], ~facts[-1], SOLVING)):
            return self.point | {x: v for x, v in point.items() if not isinstance(v, tuple)}
        raise GaveUp(*(self._facts[fact] for fact in (*search.strain, *search.failing())))


def _is_costly(fact: Term) -> bool:
    """Long formulas with roots take seconds to evaluate exactly."""
    parts = list(subterms(fact))
    return len(parts) * sum(part.op == "root" for part in parts) > COSTLY


@budget.remembered
def _clash(facts: tuple[Term, ...]) -> list[Term]:
    """A few of the facts that contradict each other, if that is plain."""
    certificate = find_certificate(facts, FALSE, PLAINLY, 0)
    core = used_facts(facts, FALSE, certificate) if certificate else []
    with budget.limit(2 * PLAINLY):
        for fact in list(core) if core[3:] else ():
            rest = [other for other in core if other is not fact]
            if fact in core and (certificate := find_certificate(rest, FALSE, PLAINLY, 0)):
                core = used_facts(rest, FALSE, certificate)
    return core


@lru_cache(maxsize=1 << 12)
def _standard(demand: Term, free: frozenset[Term]) -> tuple[Term, tuple[Term, ...]]:
    """A demand multiplied out, with standard names for the symbols that are no unknowns."""
    others = [x for x in variables_of([demand]) if x in free]
    names = {x: variable(f"_{i}th", x.sort) for i, x in enumerate(others)} | {ANY: ANY}
    demand = substitute(demand, names)
    with suppress(*scalars.OPEN):
        if others:
            plain, centred = normalised(demand), _centred(demand, {names[x] for x in others})
            fewer = centred is not demand and normalised(centred).variables < plain.variables
            demand = normalised(centred) if fewer else plain
    return demand, tuple(names[x] for x in others if names[x] in demand.variables)


def _centred(demand: Term, free: set[Term]) -> Term:
    """With y + m for y, where y - m occurs. So the points are taken around a minimiser."""
    shifts: dict[Term, Term] = {}
    for part in (t for t in subterms(demand) if t.op == "add" and len(t.variables) == 2):
        m, y = sorted(part.variables, key=free.__contains__)
        if y in free and m not in free and y.sort == REAL and same(part * part, (y - m) ** 2):
            shifts.setdefault(y, y + m)
    return substitute(demand, shifts)


@lru_cache(maxsize=1 << 12)
def _on_axes(demand: Term, free: frozenset[Term]) -> list[Term]:
    others = [x for x in variables_of([demand]) if x in free]
    rays = ({x: Fraction(x is axis) for x in others} for axis in others)
    return [fact for ray in rays for fact in _along(demand, ray)]


@lru_cache(maxsize=1 << 12)
def _plain(fact: Term) -> Term:
    return replace(fact, _radicand)


@lru_cache(maxsize=1 << 12)
def _consequences(demand: Term, others: tuple[Term, ...]) -> list[Term]:
    found = [_at(demand, dict.fromkeys(others, scalars.ZERO))]
    steps = ([ray[i % len(ray)] for i in range(len(others))] for ray in RAYS)
    for ray in dict.fromkeys(tuple(step) for step in steps if any(step)):
        pairs = zip(others, ray, strict=True)
        found += _along(demand, {x: Fraction(abs(n) if x.sort == INT else n) for x, n in pairs})
    return list(dict.fromkeys(found))


def _radicand(term: Term) -> Term | None:
    """The value of sqrt(u)**2 and the like, which is computed with no irrational number."""
    match term.op, term.args:
        case "pow", [root] if root.op == "root" and term.data % root.data == 0:
            power: int = term.data // root.data
            return replace(root.args[0], _radicand) ** power
    return None


def _along(demand: Term, ray: Mapping[Term, Fraction]) -> Iterator[Term]:
    """What a demand asks at a point, and far out along the ray through it."""
    if (parts := _by_monomial(demand, frozenset(ray))) is None:
        yield _at(demand, ray)
        with suppress(*scalars.OPEN):
            yield from _leading(demand, ray)
        return
    sums = defaultdict[int, Polynomial](Polynomial)
    for monomial, part in parts.items():
        if weight := prod(int(ray[x]) for x in monomial):
            sums[len(monomial)] += part * Polynomial.of(times=weight)
    by_degree = [sums[n] for n in sorted(sums) if sums[n].coefficients]
    yield _signed(demand.op, Polynomial.sum(by_degree))
    for lead in by_degree if demand.op == "eq" else by_degree[-1:]:
        yield _signed("eq" if demand.op == "eq" else "le", lead)


@lru_cache(maxsize=1 << 10)
def _by_monomial(demand: Term, others: frozenset[Term]) -> dict[Monomial, Polynomial] | None:
    """The coefficients of a comparison's gap, if that is a polynomial in the other symbols."""
    if demand.op in ("le", "lt", "eq"):
        with suppress(*scalars.OPEN):
            parts = normal(gap(demand)).split(lambda atom: not others.isdisjoint(atom.variables))
            if all(atom.op == "var" for monomial in parts for atom in monomial):
                return parts
    return None


def _signed(op: str, polynomial: Polynomial) -> Term:
    """The comparison of 0 with a polynomial, in one spelling for all its positive multiples."""
    size = max(map(abs, polynomial.coefficients.values()), default=fmpq(1))
    value = to_term(polynomial * Polynomial.of(times=1 / size))
    fact = make(op, [as_term(0), value])
    return scalars.symbolic(Evaluation({})(fact)) if value.op == "number" else fact


def _leading(demand: Term, ray: Mapping[Term, Fraction]) -> Iterator[Term]:
    """Far out along a ray, a rational function has the sign of its leading coefficients."""
    far = {x: FAR * n for x, n in ray.items()}
    there = Evaluation(dict.fromkeys(demand.variables, scalars.ONE) | far)
    if demand.op == "and":
        for part in demand.args:
            yield from _leading(part, ray)
    elif demand.op == "implies" and demand.args[0].variables <= ray.keys():
        yield from _leading(demand.args[1], ray) if there.holds(demand.args[0]) else ()
    elif demand.op in ("le", "lt", "eq"):
        line = substitute(piece(gap(demand), there), {x: int(n) * T for x, n in ray.items()})
        try:
            top, bottom = as_ratio(line, T, normal)
        except Undecided:
            yield _at(demand, far)
            return
        op, (tops, bottoms) = demand.op, (p.split(lambda atom: atom is T) for p in (top, bottom))
        if op != "eq" and tops and bottoms:
            op, tops = "le", {(): tops[max(tops, key=len)] * bottoms[max(bottoms, key=len)]}
        for lead in tops.values() if op == "eq" or bottoms else ():
            yield normalised(scalars.symbolic(scalars.compare(op, scalars.ZERO, to_term(lead))))
    else:
        yield _at(demand, far)


def _at(demand: Term, place: Mapping[Term, Real]) -> Term:
    """What a demand asks of the unknowns at one place."""
    with suppress(*scalars.OPEN):
        there = Evaluation({x: place.get(x, x) for x in demand.variables})
        return normalised(scalars.symbolic(there(demand)))
    return TRUE


def normalised(fact: Term) -> Term:
    """One spelling for the comparisons that differ by a positive factor."""
    if fact.op in ("and", "or", "not", "implies"):
        return fact.with_args(map(normalised, fact.args))
    if fact.op not in COMPARISONS:
        return fact
    return _signed(fact.op, normal(gap(fact)))


@budget.remembered
def _failing_place(formula: Term) -> Point | None:
    if any(part.op == "root" and part.variables for part in subterms(formula)):
        return None  # sums of roots are costly
    search = LocalSearch([~formula, *([0 <= ANY] * (ANY in formula.variables))], {})
    return search.point if formula.variables and search.run(3) else None
