"""Formulas rewritten over scalar variables alone, for numeric search and for z3."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from math import log10

from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import FORMULA, INT, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import add_up, all_of, any_of, dot, eq, sqrt
from sgaproof.kernel.terms import Term, as_term, fresh, make, subterms, variable
from sgaproof.semantics.algebraic import Real
from sgaproof.semantics.exact import Point
from sgaproof.semantics.operations import NUMERIC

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
        self.dimension = dimension
        self._entries: dict[Term, list[Term]] = {}
        self._originals = variables
        self.variables: list[Term] = []
        vectors = 0
        for var in self._originals:
            vectors += var.sort == VECTOR
            count = min(vectors, dimension) if var.sort == VECTOR else 1
            names = [f"x{len(self.variables) + k}" for k in range(count)]
            self._entries[var] = [variable(n, INT if var.sort == INT else REAL) for n in names]
            self.variables += self._entries[var]
        self.groups = [self._entries[var] for var in self._originals]
        self.formulas = list(conjuncts(positive_form(self._one(f)) for f in formulas))

    def point(self, values: Mapping[Term, Real]) -> Point:
        point: Point = {}
        for var in self._originals:
            entries = [values.get(x, Fraction(0)) for x in self._padded(var)]
            point[var] = tuple(entries) if var.sort == VECTOR else entries[0]
        return point

    def _one(self, term: Term) -> Term:
        return self._padded(term)[0]

    def _padded(self, term: Term) -> list[Term]:
        if term not in self._entries:
            self._entries[term] = self._expand(term)
        entries = self._entries[term]
        return entries + [as_term(0)] * (self.dimension - len(entries))

    def _expand(self, term: Term) -> list[Term]:
        args = term.args
        match term.op:
            case "null":
                return []
            case "dot":
                pairs = zip(*map(self._padded, args), strict=True)
                return [add_up(x**2 if x is y else x * y for x, y in pairs)]
            case "norm":
                if self.dimension == 1:
                    return [abs(self._one(args[0]))]
                return [sqrt(self._one(dot(args[0], args[0])))]
            case "pow" if args[0].op == "norm" and term.data % 2 == 0:
                [v] = args[0].args
                return [self._one(dot(v, v)) ** (term.data // 2)]
            case "eq" | "ne" if args[0].sort == VECTOR:
                equal = all_of(map(eq, *map(self._padded, args)))
                return [equal if term.op == "eq" else ~equal]
        return [
            term.with_args([self._padded(a)[k if a.sort == VECTOR else 0] for a in args])
            for k in range(self.dimension if term.sort == VECTOR else 1)
        ]
