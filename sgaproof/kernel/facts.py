"""What is established at one point of a certificate, at an arbitrary outcome."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import lru_cache

from sgaproof.kernel.normal import canonical, gap, normal
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import TRUE, all_of, any_of, eq, implies, ne
from sgaproof.kernel.terms import Term, subterms

# The signs that a comparison allows to its right side minus its left.
SIGNS = {"lt": {1}, "le": {0, 1}, "eq": {0}, "ne": {-1, 1}}
ANY_SIGN = frozenset({-1, 0, 1})


def definition(t: Term) -> Term:
    """All that a certificate may know of an atom that is not polynomial."""
    match t.op, t.args:
        case "abs", [x]:
            return (0 <= t) & (x <= t) & (-x <= t) & eq(t**2, x**2) & (eq(t, x) | eq(t, -x))
        case "min" | "max", xs:
            bounds = all_of(t <= x if t.op == "min" else x <= t for x in xs)
            return bounds & any_of(eq(t, x) for x in xs)
        case "root", [x]:
            return implies(0 <= x, (0 <= t) & eq(t**t.data, x))
        case "norm" | "opnorm", _:
            return 0 <= t
        case "ceil", [x]:
            return (x <= t) & (t < x + 1)
        case "floor", [x]:
            return (t <= x) & (x < t + 1)
        case "sign", [x]:
            cases = [(0 < x) & eq(t, 1), eq(x, 0) & eq(t, 0), (x < 0) & eq(t, -1)]
            return (-1 <= t) & (t <= 1) & any_of(cases)
        case "if", [condition, a, b]:
            return implies(condition, eq(t, a)) & implies(~condition, eq(t, b))
    return TRUE


def obligations(*terms: Term) -> list[Term]:
    """What makes the terms defined, innermost first."""
    needs = []
    for t in subterms(*terms):
        if t.op == "div":
            needs.append(ne(t.args[1], 0))
        elif t.op == "power" and t.args[1].sort == INT:
            needs.append((t.args[1] >= 0) | (t.args[0] > 0))
        elif t.op in ("root", "log", "power"):
            needs.append(t.args[0] >= 0 if t.op == "root" else t.args[0] > 0)
    return list(dict.fromkeys(need for need in needs if not need.loose))


@lru_cache(maxsize=1 << 14)
def _definitions(formula: Term) -> Term:
    facts = (definition(t) for t in subterms(formula) if not t.loose)
    return all_of(fact for fact in facts if fact is not TRUE)


@lru_cache(maxsize=1 << 14)
def subject(atom: Term) -> tuple[Hashable, Hashable, frozenset[int]]:
    """Keys for the quantity whose sign an atomic formula tells and for its negative; its signs."""
    if atom.op not in SIGNS:
        return canonical(atom), ~canonical(atom), frozenset({-1, 1})
    p = normal(gap(atom))
    value = p.constant()
    signs = ANY_SIGN if value is None else frozenset({(value > 0) - (value < 0)})
    return frozenset(p.coefficients.items()), frozenset((-p).coefficients.items()), signs


def _parts(formula: Term, truth: bool) -> Iterator[tuple[Term, bool]]:
    for position, part in enumerate(formula.args):
        negated = formula.op == "not" or (formula.op == "implies" and position == 0)
        yield part, truth != negated


class Facts:
    """Signs of polynomials, and disjunctions that wait until a single case is left."""

    def __init__(self) -> None:
        self.signs: dict[Hashable, frozenset[int]] = {}
        self.disjunctions: list[tuple[Term, bool]] = []
        self.contradictory = False

    def given(self, formula: Term, truth: bool = True) -> Facts:
        """These facts and one more, with the definitions of its atoms."""
        facts = Facts()
        facts.signs, facts.disjunctions = dict(self.signs), list(self.disjunctions)
        facts.contradictory = self.contradictory
        facts._add(_definitions(formula), True)
        facts._add(formula, truth)
        while facts._narrow():
            pass
        return facts

    def says(self, formula: Term, truth: bool = True) -> bool:
        """Whether the formula is established to be true, or to be false."""
        if formula.op in ("and", "or", "not", "implies"):
            quantifier = all if (formula.op == "and") == truth else any
            return quantifier(self.says(*part) for part in _parts(formula, truth))
        key, _, signs = subject(formula)
        return self.signs.get(key, signs) <= self._allowed(formula, truth)

    @staticmethod
    def _allowed(atom: Term, truth: bool) -> frozenset[int]:
        signs = frozenset(SIGNS.get(atom.op, {1}))
        return signs if truth else ANY_SIGN - signs

    def _add(self, formula: Term, truth: bool) -> None:
        if formula.op not in ("and", "or", "not", "implies"):
            key, opposite, signs = subject(formula)
            signs = self.signs.get(key, signs) & self._allowed(formula, truth)
            self.signs[key], self.signs[opposite] = signs, frozenset(-sign for sign in signs)
            self.contradictory |= not signs
        elif formula.op == "not" or (formula.op == "and") == truth:
            for part in _parts(formula, truth):
                self._add(*part)
        elif (formula, truth) not in self.disjunctions:
            self.disjunctions.append((formula, truth))

    def cases(self, formula: Term, truth: bool) -> list[tuple[Term, bool]]:
        """The cases of a disjunction that are not yet ruled out."""
        return [(part, t) for part, t in _parts(formula, truth) if not self.says(part, not t)]

    def _narrow(self) -> bool:
        waiting, self.disjunctions, changed = self.disjunctions, [], False
        for disjunction in waiting:
            cases = self.cases(*disjunction)
            self.contradictory |= not cases
            if len(cases) == 1:
                self._add(*cases[0])
                changed = True
            elif not self.says(*disjunction):
                self.disjunctions.append(disjunction)
        return changed and not self.contradictory
