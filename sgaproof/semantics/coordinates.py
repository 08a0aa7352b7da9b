"""Formulas rewritten over scalar variables alone, for numeric search and for z3."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import count
from math import log10

from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import FORMULA, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import ZERO, all_of, any_of, dot
from sgaproof.kernel.terms import Term, fresh, make, subterms, variable
from sgaproof.semantics import arrays
from sgaproof.semantics.algebraic import Real
from sgaproof.semantics.exact import Point
from sgaproof.semantics.operations import NUMERIC, apply
from sgaproof.semantics.scalars import symbolic

INTERPRETED = NUMERIC | {"var", "null", "norm", "dot"}


def height(x: Fraction) -> float:
    """The logarithmic height of a rational, which tells how hard it is to read."""
    return log10(abs(x.numerator) + x.denominator) + 0.01 * (x < 0)


def is_interpreted(term: Term) -> bool:
    """Whether the term's outermost operation is one of arithmetic or logic."""
    sorts = (t.sort for t in (term, *term.args))
    return term.op in INTERPRETED and all(s in (*SCALARS, VECTOR, FORMULA) for s in sorts)


def abstracted(formulas: Iterable[Term]) -> tuple[list[Term], dict[Term, Term]]:
    """The formulas with a new variable for each other atom, and what each new one stands for."""
    stand_ins: dict[Term, Term] = {}

    @cache
    def walk(term: Term) -> Term:
        if is_interpreted(term):
            return term.with_args(map(walk, term.args))
        if term.sort == FORMULA:
            return 0 < stand_ins.setdefault(canonical(term), fresh(REAL))
        if canonical(term) is not term:
            return walk(canonical(term))
        return stand_ins.setdefault(term, fresh(term.sort))

    plain = list(map(walk, formulas))
    return plain, {var: atom for atom, var in stand_ins.items() if atom.sort != FORMULA}


def variables_of(formulas: Iterable[Term]) -> list[Term]:
    """The variables in order of first appearance, which does not depend on their names."""
    return [term for term in subterms(*formulas) if term.op == "var"]


def conjuncts(formulas: Iterable[Term]) -> Iterator[Term]:
    for formula in formulas:
        yield from conjuncts(formula.args) if formula.op == "and" else [formula]


def positive_form(formula: Term, truth: bool = True) -> Term:
    """The negation normal form of a formula or of its negation: it has no "not" or "implies"."""
    args = formula.args
    match formula.op:
        case "not":
            return positive_form(args[0], not truth)
        case "implies":
            return positive_form(~args[0] | args[1], truth)
        case "and" | "or":
            gather = all_of if (formula.op == "and") == truth else any_of
            return gather(positive_form(part, truth) for part in args)
    opposite = {"lt": "le", "le": "lt", "eq": "ne", "ne": "eq"}[formula.op]
    return formula if truth else make(opposite, args[::-1])


class Coordinates:
    """Formulas in a given dimension. By a rotation, the k-th vector has k nonzero coordinates."""

    def __init__(self, formulas: Sequence[Term], dimension: int, variables: Sequence[Term]) -> None:
        self.dimension, self._originals, self._expand = dimension, variables, cache(self._expanded)
        self._entries: dict[Term, arrays.Value] = {ZERO[VECTOR]: (Fraction(0),) * dimension}
        self.groups: list[list[Term]] = []  # the coordinates of each variable
        names, vectors = (f"x{k}" for k in count()), 0
        for var in variables:
            vectors += var.sort == VECTOR
            size, sort = (min(vectors, dimension), REAL) if var.sort == VECTOR else (1, var.sort)
            self.groups.append(group := [variable(next(names), sort) for _ in range(size)])
            padded = (*group, *[Fraction(0)] * (dimension - size))
            self._entries[var] = padded if var.sort == VECTOR else group[0]
        self.variables = [x for group in self.groups for x in group]
        self.formulas = list(conjuncts(positive_form(self._expand(f)) for f in formulas))

    def point(self, values: Mapping[Term, Real]) -> Point:
        """The values of the original variables, from those of their coordinates."""
        known = defaultdict(Fraction, values)
        return {x: arrays.entrywise(known.__getitem__, self._entries[x]) for x in self._originals}

    def _expanded(self, term: Term) -> arrays.Value:
        if term in self._entries:
            return self._entries[term]
        if term.op == "pow" and term.data % 2 == 0 and (norm := term.args[0]).op == "norm":
            return self._expand(dot(*norm.args * 2)) ** (term.data // 2)
        values = map(self._expand, term.args)
        if any(arg.sort == VECTOR for arg in term.args):
            return arrays.entrywise(symbolic, apply(term.op, *values))
        return term.with_args(values)
