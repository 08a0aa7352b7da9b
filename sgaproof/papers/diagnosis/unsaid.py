"""What authors leave unsaid. A step is accused only if it fails even so.

Each supposition is also a candidate for what a conditional step needs.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from sgaproof.errors import InputError
from sgaproof.instances.instance import Instance
from sgaproof.instances.model.meanings import offset
from sgaproof.instances.search.noises import is_parameter
from sgaproof.kernel.signature import COST, INT, SCALARS, VECTOR
from sgaproof.kernel.syntax import ZERO, E, differentiable, dot, eq, grad, norm
from sgaproof.kernel.terms import Term, open_binder, subterms
from sgaproof.language.sets import SET, inside
from sgaproof.papers.diagnosis.symbols import Symbols, relation_of, with_relation
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.engine.logic import at, replace
from sgaproof.proof.errors import ProofError
from sgaproof.semantics import scalars
from sgaproof.setting import Setting
from sgaproof.theories.composite.convex import ConvexOn
from sgaproof.theories.composite.mirror import MirrorStep
from sgaproof.theories.composite.oracles import LinearOracle
from sgaproof.theories.composite.proximal import NearestPoint, Prox
from sgaproof.theories.composite.subgradients import Subgradient
from sgaproof.theories.declaring import everywhere
from sgaproof.theories.functions.convex import Convex
from sgaproof.theories.functions.costs import BoundedBelow, Minimiser
from sgaproof.theories.functions.smooth import Smooth

EXTREME = Fraction(1000)  # times smaller or larger than in an instance
# The field's names, for a constant or a point of which the paper says nothing.
SMOOTHNESS, CURVATURE, VARIANCE = "L|beta|L_f", "mu|alpha|m|lam|lambda_?|mu_f", "sigma"
SLOPE, OPTIMUM = "G|B", r"\w+_(star|opt|ast|o|circ)"


class Supposition(NamedTuple):
    """A formula or an assumption. A `local` one is about the present index, and not every one."""

    says: Term | Assumption
    local: bool = False


class Supposed(NamedTuple):
    """A branch of a setting, and the hypotheses that each supposition has added to it."""

    setting: Setting
    added: dict[Supposition, set[Term]]

    def also(self, more: Iterable[Supposition]) -> "Supposed":
        """With further suppositions, less those that are in force or plainly cannot be."""
        S, added = self.setting, dict(self.added)
        for one in more:
            T = S.branch()
            with suppress(InputError, ProofError):
                if isinstance(one.says, Term) and _is_plain(S, one):
                    continue
                if one.local:
                    T._scope.declare(T[one.says])  # type: ignore[index]
                else:
                    T.assume(one.says)
                if new := T._scope.declared.keys() - S._scope.declared.keys():
                    worded = one if isinstance(one.says, Term) else Supposition(T._assumptions[-1])
                    S, added[worded] = T, new
        return Supposed(S, added)


def _is_plain(S: Setting, one: Supposition) -> bool:
    """Whether a condition on numbers is settled by the hypotheses, one way or the other."""
    formula = one.says
    assert isinstance(formula, Term)
    if not all(map(is_parameter, formula.variables)):
        return False
    return any(S._scope.attempt(claim, effort=0) for claim in (formula, ~formula))


def conventions(symbols: Symbols) -> Iterator[Supposition]:
    """Signs, ranges of indices, and starts."""
    S, k, goal = symbols.S, symbols.k, symbols.goal
    bounded = [a for a in S._assumptions if isinstance(a, BoundedBelow)]
    levels = [S[a.bound] for a in bounded]
    for x in symbols.parameters:
        if x not in levels:
            yield Supposition(0 < symbols.now(x))
            if x in symbols.gains and x.sort != symbols.now(x).sort and not symbols.is_defined(x):
                yield Supposition(x(k + 1) <= x(k))
    yield from (Supposition(1 <= n) for n in symbols.horizons)
    numbers = {k, *filter(is_parameter, symbols.needed)}
    parts = [t for t in subterms(*symbols.model.terms_needed(goal)) if not t.loose]
    for part in parts:
        below = part.args[part.op == "div"] if part.op in ("div", "power") else None
        if below is not None and below.variables and below.variables <= numbers:
            yield Supposition(0 < below if part.op == "div" else 0 <= below, True)
    for index in _earliest_indices(symbols):
        n, *others = index.variables
        lag = None if others else offset(index, n)
        yield Supposition(0 <= index if lag is None else -lag <= n, True)
    if k in goal.variables:
        yield from (Supposition(k < n, True) for n in symbols.horizons if n in goal.variables)
    for x in symbols.states:
        if symbols.model.recursions[x].shift == 1 and _looks_back(symbols, x):
            yield Supposition(eq(x(-1), x(0)))
    yield from _memberships(symbols)


def _earliest_indices(symbols: Symbols) -> Iterator[Term]:
    """The indices of sequences in a goal, and in a sum those of its first term."""
    waiting = [relation_of(symbols.goal)]
    for term in waiting:
        for part in (t for t in subterms(term) if not t.loose):
            if part.op == "sum" and part.args[0].op == "lambda":
                waiting.append(open_binder(part.args[0], part.args[1]))
            elif part.op == "call" and part.args[0] in symbols.needed:
                x, index = part.args
                if symbols.is_in_time(x) and index.variables and not index.random:
                    yield index


def _looks_back(symbols: Symbols, x: Term) -> bool:
    """Whether an update needs a value before the start, of which nothing is said."""
    updates = [r.body for r in symbols.model.recursions.values()]
    lags = (offset(t.args[1], symbols.k) for t in subterms(*updates) if t.args[:1] == (x,))
    said = any(c.op == "eq" and at(x(-1), symbols.k, 0) in c.args for c in symbols.said)
    return -1 in lags and not said


def _memberships(symbols: Symbols) -> Iterator[Supposition]:
    """The start and the points of comparison are feasible. What is projected need not be."""
    maps = (t for t in subterms(symbols.goal) if t.op == "call" and t.sort == VECTOR)
    projected = {x for t in maps if t.args[0].op != "grad" for x in t.args[1].variables}
    free = [x for x in symbols.needed if x.sort == VECTOR and not symbols.is_defined(x)]
    points = [*(x(0) for x in symbols.states[:1]), *(x for x in free if x not in projected)]
    for X in (X for X in symbols.near if X.sort == SET and not re.fullmatch(OPTIMUM, X.name)):
        yield from (Supposition(inside(x, X)) for x in points if not x.random or x.args)


def standard(symbols: Symbols) -> Iterator[Supposition]:
    """The usual assumptions, on the cost and on what the step names without explaining it."""
    S, k = symbols.S, symbols.k
    # A method that heeds no constraint is meant for none, whatever an earlier section has said.
    heeded = any(isinstance(a, Prox | LinearOracle | MirrorStep) for a in S._assumptions)
    free = not heeded and len(symbols.costs) == 1
    points = (x for x in symbols.needed if x.sort == VECTOR and (free or symbols.is_loose(x)))
    loose = [*filter(symbols.is_unanchored, symbols.near), *points]

    def named(pattern: str, sorts: Iterable[object] = SCALARS) -> list[Term]:
        return [x for x in loose if x.sort in sorts and re.fullmatch(pattern, x.name)][:1]

    graded = {
        t.args[0] for t in subterms(*symbols.required.assumed, symbols.goal) if t.op == "grad"
    }
    members = (S._families.get(x) for x in symbols.needed if x.sort == (INT, COST))
    for f in (f for f in members if f is not None and f.sort == COST and not Smooth.find(S, f)):
        yield from (Supposition(Smooth(f, L)) for L in named(SMOOTHNESS))
    for f in [f for f in symbols.costs if f in graded or f.name == "f"][:1]:
        if not Smooth.find(S, f):
            yield from (Supposition(Smooth(f, L)) for L in named(SMOOTHNESS))
        if not (curved := named(CURVATURE)):
            yield from (Supposition(everywhere_below(f, G)) for G in named(SLOPE))
        if curved or not (Convex.find(S, f) or ConvexOn.find(S, f)):
            yield Supposition(Convex(f, *curved))
        yield from (Supposition(Minimiser(f, x)) for x in named(OPTIMUM, [VECTOR]))
        for x in symbols.states[:1]:
            slope = grad(f)(x(k))
            added = any(t.op == "grad" for t in subterms(symbols.model.recursions[x].body))
            for g in (g for g in symbols.needed if g in S._drawn and g.sort == (INT, VECTOR)):
                mean = ZERO[VECTOR] if added else slope
                if not any(E(g(k), S.past) in subterms(c) for c in symbols.about(g)):
                    yield Supposition(eq(E(g(k), S.past), mean))
                spread = E(norm(g(k) - mean) ** 2, S.past)
                yield from (Supposition(spread <= sigma**2) for sigma in named(VARIANCE))


def everywhere_below(f: Term, bound: Term) -> Term:
    return everywhere(lambda y: norm(grad(f)(y)) <= bound)


def unambiguous(symbols: Symbols) -> Iterator[Supposition]:
    """What no proof may need, but under which it does not matter how a paper meant its words.

    A lower bound may be meant as the least value, and "a subgradient" as a suitable one.
    """
    S = symbols.S
    for slope in (a for a in S._assumptions if isinstance(a, Subgradient)):
        if slope.g in symbols.needed and _may_be_chosen(symbols, slope):
            yield Supposition(differentiable(slope.f))
    for a in (a for a in S._assumptions if isinstance(a, BoundedBelow) and a.f in symbols.costs):
        if (bound := S[a.bound]) in symbols.parameters and bound in symbols.needed:
            least = Minimiser.find(S, a.f)
            yield Supposition(eq(bound, a.f(least.point if least else ZERO[VECTOR])))


def _may_be_chosen(symbols: Symbols, slope: Subgradient) -> bool:
    """Whether a condition of optimality could single out a subgradient in the goal."""
    terms = symbols.model.in_one_step().terms_needed(symbols.goal)
    points = [t.args[1] for t in subterms(*terms) if t.op == "call" and t.args[0] is slope.g]
    implicit = any(
        isinstance(a, Prox) and not isinstance(a, NearestPoint) for a in symbols.S._assumptions
    )
    return implicit or any(not point.random and not point.loose for point in points)


def past_the_first(symbols: Symbols) -> Iterator[Supposition]:
    """A formula in the index or the horizon is often meant for all its values but the least."""
    terms = symbols.model.in_one_step().terms_needed(relation_of(symbols.goal))
    for n in (symbols.k, *symbols.horizons):
        if n in symbols.goal.variables and any(_counts(n, term) for term in terms):
            yield Supposition(1 <= n, True) if n is symbols.k else Supposition(2 <= n)


def _counts(n: Term, term: Term) -> bool:
    """Whether an integer serves as a number in a term, and not only as an index."""
    if term.op == "call" and term.args[1].sort == INT:
        return _counts(n, term.args[0])
    return term is n or any(_counts(n, arg) for arg in term.args if n in arg.variables)


class Choice(NamedTuple):
    suppositions: list[Supposition]
    parameter: Term | None = None  # that it is about
    factor: Fraction | None = None  # by which that is changed


def choices(symbols: Symbols, instance: Instance) -> Iterator[Choice]:
    """Values that a paper may intend for what it leaves open, each in place of the instance's."""
    values = {}
    for x in symbols.parameters:
        with suppress(InputError):
            values[x] = scalars.symbolic(instance.value(symbols.now(x), 0))
    for x in (x for x in values if x in symbols.needed and symbols.is_loose(x)):
        others = [Supposition(eq(y, values[y])) for y in values if y is not x and y.sort in SCALARS]
        now, value = symbols.now(x), values[x]
        yield Choice([*others, Supposition(now <= value / EXTREME)], x, 1 / EXTREME)
        if x not in symbols.gains:
            yield Choice([*others, Supposition(value * EXTREME <= now)], x, EXTREME)
        else:
            yield from (Choice([Supposition(eq(now, 1 / L))], x) for L in smoothness(symbols))
    yield from map(Choice, starts(symbols))


def starts(symbols: Symbols) -> Iterator[list[Supposition]]:
    """Where further states begin, if that is not said: at zero, the iterate or its gradient.

    The iterate itself may begin at a fixed point that its update names, such as a snapshot.
    """
    parts = subterms(*symbols.model.terms_needed(symbols.goal))
    values = (t.args for t in parts if t.op == "call" and t.args[0] in symbols.states)
    early = {x for x, index in values if offset(index, symbols.k) != 1}  # the others need no start
    free = [x for x in symbols.states if x not in symbols.model.meanings and x in early]
    given = {t for c in symbols.said if c.op == "eq" for t in subterms(c)}
    free[1:] = [x for x in free[1:] if at(x(0), symbols.k, 0) not in given]
    for x in (x for x in free[:1] if at(x(0), symbols.k, 0) not in given):
        used = symbols.model.in_one_step().symbols_needed(symbols.model.recursions[x].body)
        fixed = (y for y in symbols.needed if y in used and y.sort == VECTOR and not y.random)
        yield from ([Supposition(eq(x(0), y))] for y in fixed if not re.fullmatch(OPTIMUM, y.name))
    if free[1:]:
        first = free[0](0)
        others = [ZERO[VECTOR], first, *(grad(f)(first) for f in symbols.costs[:1])]
        for start in [first] if symbols.points.issuperset(free) else others:
            yield [
                Supposition(eq(x(n), first if x in symbols.points else start))
                for x in free[1:]
                for n in range(max(1, symbols.model.recursions[x].shift))
            ]


def directions(symbols: Symbols) -> Iterator[list[Supposition]]:
    """That a direction g of which nothing is said is a subgradient at the iterate."""
    loose = (g for g in symbols.needed if g.sort == (INT, VECTOR) and symbols.is_loose(g))
    for g in (g for g in loose if g.name == "g"):
        for f, x in product(symbols.costs[:1], symbols.states[:1]):
            yield [Supposition(_supports(g(symbols.k), f, x(symbols.k)))]


def _supports(slope: Term, f: Term, point: Term) -> Term:
    return everywhere(lambda y: f(point) + dot(slope, y - point) <= f(y))


def smoothness(symbols: Symbols) -> list[Term]:
    """The constant whose reciprocal is the natural step-size, if there is one."""
    smooth = (a for a in symbols.S._assumptions if isinstance(a, Smooth))
    return [L for a in smooth if not (L := symbols.S[a.L]).variables - {*symbols.near}][:1]


def other_senses(S: Setting, goal: Term) -> Iterator[tuple[str, Term]]:
    """What a goal may be short for, with the words for that."""
    relation = relation_of(goal)
    if relation.op == "lt":
        yield "with <= for <", with_relation(goal, relation.args[0] <= relation.args[1])

    def given_the_past(part: Term) -> Term | None:
        plain = part.op == "expect" and part is E(part.args[0]) and S.index in part.variables
        return E(part.args[0], S.past) if plain else None

    if relation.random and (conditional := replace(relation, given_the_past)) is not relation:
        yield "if its means are given the past", with_relation(goal, conditional)
