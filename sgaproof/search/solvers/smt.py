"""Questions put to z3.

Every real point that satisfies the formulas satisfies their encoding, so `unsat` carries over.
A model is only a suggestion, to be evaluated exactly.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import ceil, comb, perm, prod
from typing import Any

import z3

from sgaproof.errors import LimitError
from sgaproof.kernel.facts import definition
from sgaproof.kernel.normal import MAX_GRAM, canonical
from sgaproof.kernel.signature import INT, VECTOR
from sgaproof.kernel.syntax import dot, exp, gram, log, sqrt
from sgaproof.kernel.terms import Term, subterms
from sgaproof.language.limits import within_limits
from sgaproof.search import budget
from sgaproof.semantics.algebraic import Real, Undecided, root_between, to_digits
from sgaproof.semantics.operations import OPERATIONS, PIECEWISE, operands

WORK_PER_RLIMIT = 0.5  # z3 counts its own steps, and stops after `rlimit` of them
OVERRUN = 10  # it hardly counts its work on algebraic numbers, so each call has a backstop too
MAX_MINORS = 600  # products in them; leaving out the larger ones only weakens the encoding
# z3 multiplies a polynomial out first, and cannot be stopped meanwhile.
MAX_MONOMIALS, MAX_DENSE_DEGREE = 10_000, 250


class Question:
    """Whether arithmetic formulas can hold together, with vectors of any dimension."""

    def __init__(self, formulas: Sequence[Term]) -> None:
        self._context = z3.Context()
        self._encoded: dict[Term, Any] = {}
        self._constraints: list[Any] = []
        self._unknowns = 0
        self._integral = False
        self._curve: list[tuple[Any, Any, Any]] = []  # points (x, exp x), and where each is defined
        self._model: Any = None
        self._too_large = _is_too_large(formulas)
        if self._too_large:
            return
        self._constraints += [self._encode(formula) for formula in formulas]
        vectors = [t for t in subterms(*formulas) if t.op == "var" and t.sort == VECTOR]
        for size in range(1, len(vectors) + 1):
            if size > MAX_GRAM or perm(len(vectors), size) > MAX_MINORS:
                break
            for chosen in combinations(vectors, size):
                self._constraints.append(self._encode(canonical(gram(*chosen))) >= 0)

    def possible(self, work: float) -> bool | None:
        """False if z3 finds the formulas impossible, True if it has a model, else None."""
        if self._too_large or work <= 0:
            return None
        # The default solver for a logic would switch between tactics by the wall clock.
        solver = z3.Tactic("smt" if self._integral else "qfnra-nlsat", self._context).solver()
        rlimit = ceil(min(work / WORK_PER_RLIMIT, 2**32 - 1))
        solver.set(ctrl_c=False, max_memory=budget.MEMORY // 2**20, rlimit=rlimit)
        solver.add(self._constraints)

        def check() -> Any:
            with budget.at_backstop(solver.interrupt):
                return solver.check()

        answer = z3.unknown
        with suppress(z3.Z3Exception, budget.OutOfBudget):  # the former when memory runs out
            answer = budget.enforce(1 + OVERRUN * work / budget.WORK_PER_SECOND, check)
        counted = next((n for name, n in solver.statistics() if name == "rlimit count"), 0)
        budget.charge(2000 + int(min(counted, rlimit) * WORK_PER_RLIMIT))
        self._model = solver.model() if answer == z3.sat else None
        return None if answer == z3.unknown else bool(answer == z3.sat)

    def values(self, variables: Iterable[Term]) -> dict[Term, Real] | None:
        """The model's values of scalar variables."""
        try:
            return {
                x: _number(self._model.eval(self._encode(x), model_completion=True))
                for x in variables
            }
        except (Undecided, ValueError):  # the latter for a number too long to read
            return None

    def _unknown(self, integer: bool = False) -> Any:
        self._unknowns += 1
        self._integral |= integer
        name = f"u{self._unknowns}"
        return z3.ToReal(z3.Int(name, self._context)) if integer else z3.Real(name, self._context)

    def _encode(self, term: Term) -> Any:
        if term not in self._encoded:
            budget.charge(50)
            self._encoded[term] = self._translate(term)
        return self._encoded[term]

    def _translate(self, term: Term) -> Any:
        args = term.args
        match term.op:
            case "number":
                return z3.RealVal(to_digits(term.data), self._context)
            case "var":
                return self._unknown(term.sort == INT)
            case "dot":
                return self._unknown() if canonical(term) is term else self._encode(canonical(term))
            case "norm":
                return self._encode(sqrt(dot(args[0], args[0])))
            case "pow" if args[0].op == "norm" and term.data % 2 == 0:
                return self._encode(dot(*args[0].args * 2) ** (term.data // 2))
            case "eq" | "ne" if args[0].sort == VECTOR:
                gap = args[1] - args[0]
                return self._encode(term.with_args([dot(gap, gap), 0 * dot(gap, gap)]))
            case "power":
                value, base = self._encode(exp(args[1] * log(args[0]))), self._encode(args[0])
                return z3.If(base > 0, value, self._unknown())
            case "and" | "or" if not args:
                return z3.BoolVal(term.op == "and", self._context)
        xs = list(map(self._encode, args))
        if translation := OPERATIONS[term.op].z3:
            return translation(z3, *operands(term, xs))
        if term.op == "div" and args[1].op == "number" and args[1].data:
            return xs[0] / xs[1]
        self._encoded[term] = t = self._unknown(term.sort == INT)
        self._constraints.append(self._definition(term, t, xs))
        return t

    def _definition(self, term: Term, t: Any, xs: list[Any]) -> Any:
        """What is known of a term's value t. Outside its domain, nothing is."""
        match term.op, xs:
            case "div", [x, y]:
                return z3.Implies(y != 0, t * y == x)
            case "exp", [x]:
                return self._on_exponential(x, t, z3.BoolVal(True, self._context))
            case "log", [x]:
                return self._on_exponential(t, x, x > 0)
        return self._encode(definition(term))

    def _on_exponential(self, x: Any, y: Any, defined: Any) -> Any:
        """That y = exp(x): y is positive, and the curve lies strictly above its tangents."""
        facts = [z3.Implies(defined, y > 0)]
        for u, v, other in [(0, 1, defined), *self._curve]:
            above = z3.If(x == u, y == v, z3.And(y > v * (1 + x - u), v > y * (1 + u - x)))
            facts.append(z3.Implies(z3.And(defined, other), above))
        self._curve.append((x, y, defined))
        return z3.And(facts)


def _is_too_large(formulas: Sequence[Term]) -> bool:
    @cache
    def size(term: Term) -> tuple[int, int, frozenset[Term]]:
        """Bounds on the monomials and on the degree of a term once multiplied out; its atoms."""
        if term.op not in ("add", "neg", "mul", "dot", "pow", "norm", *PIECEWISE):
            by_number = term.op == "div" and term.args[1].op == "number"
            if term.op == "number" or by_number:
                return size(term.args[0]) if by_number else (1, 0, frozenset())
            return 1, 1, frozenset([term])
        counts, degrees, parts = zip(*map(size, term.args), strict=True)
        count, degree, atoms = sum(counts), max(degrees), frozenset[Term]().union(*parts)
        if term.op in ("mul", "dot"):
            count, degree = prod(counts), sum(degrees)
        elif term.op == "pow":
            count, degree = comb(count + term.data - 1, term.data), degree * term.data
        return min(count, comb(len(atoms) + degree, len(atoms)), MAX_MONOMIALS + 1), degree, atoms

    try:
        sizes = [size(term) for term in subterms(*map(within_limits, formulas))]
    except LimitError:
        return True
    return any(n > MAX_MONOMIALS or min(n, degree) > MAX_DENSE_DEGREE for n, degree, _ in sizes)


def _number(value: Any) -> Real:
    if z3.is_rational_value(value):
        return Fraction(value.as_fraction())
    if not z3.is_algebraic_value(value):
        raise Undecided
    near, error = value.approx(60).as_fraction(), Fraction(1, 10**60)
    return root_between([int(c.as_fraction()) for c in value.poly()], near - error, near + error)
