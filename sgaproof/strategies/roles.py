"""What hypotheses say of each symbol, in the forms that tell how to draw it.

Nothing here is trusted: a drawn case counts only once its hypotheses have been evaluated.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property

from sgaproof.kernel.signature import INT, REAL, SCALARS, VECTOR, Sort
from sgaproof.kernel.syntax import FALSE, ZERO
from sgaproof.kernel.terms import Term, as_term, fresh, substitute, subterms, variable
from sgaproof.proof.engine.logic import replace
from sgaproof.search.certify import find_certificate
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.coordinates import is_interpreted, variables_of
from sgaproof.semantics.exact import Evaluation, Undefined
from sgaproof.semantics.scalars import integer
from sgaproof.strategies.clauses import EACH, Clause, is_bound, is_running_index, taken_apart
from sgaproof.strategies.ordering import slope_in

MAX_INDEX = 4
DRAWN = (*SCALARS, VECTOR)
STARTED = [(INT, REAL), (INT, VECTOR)]  # the sequences that a recurrence may define


@dataclass(frozen=True)
class Rule:
    """A formula for a symbol's value, or its moment, at `arguments`, where `guards` hold."""

    arguments: tuple[Term, ...]
    guards: tuple[Term, ...]
    value: Term
    order: int = 1  # the formula is for this power of the symbol or its norm
    exact: bool = True  # not only a bound


def head(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """f and (k, x) for f(k)(x)."""
    if term.op != "call":
        return term, ()
    function, arguments = head(term.args[0])
    return function, (*arguments, term.args[1])


def unfolded(sort: Sort) -> tuple[list[Sort], Sort]:
    """The sorts of all the arguments, and of the value."""
    if isinstance(sort, str):
        return [], sort
    arguments, value = unfolded(sort[1])
    return [sort[0], *arguments], value


def is_plain(formula: Term) -> bool:
    return all(map(is_interpreted, subterms(formula)))


def is_steady(var: Term) -> bool:
    """A sequence of constants, such as a step-size. It is drawn as a multiple of 1/(k + 1)."""
    return var.sort == (INT, REAL) and not var.random


def present_value(var: Term) -> Term:
    return variable(f"{var.name}_now")


@cache
def parts(hypothesis: Term) -> list[Clause]:
    return list(taken_apart(hypothesis, EACH))


class Roles:
    def __init__(self, hypotheses: Sequence[Term], goals: Sequence[Term], fixed: set[Term]) -> None:
        self.definitions: dict[Term, Rule] = {}
        self.moments: dict[Term, list[Rule]] = defaultdict(list)
        self.spectra: dict[Term, tuple[Term, Term]] = {}  # of an operator, or of a derivative
        self.centres: dict[Term, Term] = {}  # a minimiser, or a fixed point
        self.centred: set[Term] = set()
        self.signs: set[Term] = set()
        self.known: set[Term] = set()
        self.apart: set[Term] = set()  # those with random draws of their own
        self.fixed = fixed

        facts = [part for hypothesis in hypotheses for part in parts(hypothesis)]
        self.symbols = variables_of([*(t for given, goal in facts for t in (*given, goal)), *goals])
        # A random number or vector of which no mean is taken may as well be a constant.
        everything = subterms(*hypotheses, *goals)
        averaged = (t.variables for t in everything if t.op in ("expect", "independent"))
        self.varying = {var for variables in averaged for var in variables if var.random}
        calls = (t for t in subterms(*goals) if t.op == "call" and t.random)
        self.reach = max([0, *(_shift(t.args[1]) for t in calls if t.args[1].sort == INT)])
        for fact in facts:
            self._note(*fact)
        self.apart |= self.signs
        noises = self.centred | self.signs | self.moments.keys()
        self.known -= {x for x in noises if x.sort not in DRAWN}  # known only once it is drawn
        self.varying = {
            var
            for var in self.symbols
            if var.random and (var.sort not in DRAWN or var in self.varying - self.known)
        }
        equations = [fact for fact in facts if fact.goal.op == "eq"]
        for _ in range(2):  # a constant may be named after one that a later equation names
            equations = [fact for fact in equations if not self._defines(*fact)]
        self.starts = {
            var: variable(f"{var.name}_start", var.sort[1])
            for var, rule in self.definitions.items()
            if rule.guards and var.sort in STARTED
        }
        stated = [goal for given, goal in facts if _only_on_the_index(given)]
        steady = map(self._at_present, stated + [a <= b for a, b in self.spectra.values()])
        self.conditions = [c for c in steady if is_plain(c) and self._all_drawn(c)]
        self.parameters = [
            present_value(var) if is_steady(var) else var
            for var in self.symbols
            if (is_steady(var) or var.sort in DRAWN) and self._is_drawn(var)
            if not is_running_index(var)
        ] + list(self.starts.values())

    def is_map(self, var: Term) -> bool:
        """Whether a symbol is a cost or a map of vectors, and no noise that depends on a point."""
        takes_vectors = VECTOR in unfolded(var.sort)[0]
        return takes_vectors and var not in self.centred and var not in self.moments

    def _all_drawn(self, formula: Term) -> bool:
        return all(self._is_drawn(x) and not is_bound(x) for x in formula.variables)

    def _is_drawn(self, var: Term) -> bool:
        return self._is_open(var) and var not in self.varying

    @cached_property
    def least_index(self) -> int:
        """The first index that the conditions might allow."""
        indices = [x for x in self.parameters if x.sort == INT]
        for n in range(MAX_INDEX):
            early = [*self.conditions, *(x <= n for x in indices)]
            if not indices or find_certificate(early, FALSE, effort=1) is None:
                return n
        return MAX_INDEX

    def _at_present(self, formula: Term) -> Term:
        def value(term: Term) -> Term | None:
            var, arguments = head(term)
            free = arguments and var.op == "var" and var not in self.definitions
            return present_value(var) if free and is_steady(var) else None

        return replace(formula, value)

    def _note(self, given: tuple[Term, ...], fact: Term) -> None:
        left, right = (*fact.args, fact, fact)[:2]
        symbol, arguments = head(left)
        match fact.op, left.op:
            case "known", "var" | "call":
                self.known.add(symbol)
            case "independent", _:
                self.apart.update(var for var in left.variables if var.random)
            case "spectrum", _:
                subject = symbol.args[0] if symbol.op == "hessian" else symbol
                self.spectra.setdefault(subject, (right, fact.args[2]))
            case "eq", "pow" if left.data == 2 and right is as_term(1) and left.random:
                self.signs.add(head(left.args[0])[0])
            case "eq", "expect" if right is ZERO.get(left.sort):
                self.centred.add(head(left.args[0])[0])
            case "le" | "eq", "expect" if left.args[0].op == "pow":
                [power], exact = left.args[0].args, fact.op == "eq"
                symbol, arguments = head(power.args[0] if power.op in ("norm", "abs") else power)
                if left.args[1].op != "trivial" or not exact:
                    self.moments[symbol].append(
                        Rule(arguments, (), right, left.args[0].data, exact)
                    )
                if left.args[1].op != "trivial" and exact:  # a sign has a rational scale
                    self.signs.add(symbol)
            case "le", "call" if head(right)[0] is symbol and arguments[0].sort == VECTOR:
                self.centres.setdefault(symbol, arguments[0])
            case "eq", "call" if symbol.op == "grad" and right is ZERO[VECTOR]:
                self.centres.setdefault(symbol.args[0], arguments[0])
            case "eq", "call" if arguments == (right,):
                self.centres.setdefault(symbol, right)
            case "le", "norm" if right.op == "mul" and right.args[1].op == "norm":
                self._note_lipschitz(left.args[0], right.args[0])

    def _note_lipschitz(self, difference: Term, constant: Term) -> None:
        function, arguments = head(difference.args[0] if difference.op == "add" else difference)
        if arguments and function.op == "grad":
            self.spectra.setdefault(function.args[0], (as_term(0), constant))
        elif arguments:
            self.spectra.setdefault(function, (-constant, constant))

    def _defines(self, given: tuple[Term, ...], equation: Term) -> bool:
        """Whether the equation has been taken as the definition of a symbol."""
        if is_plain(equation) and self._all_drawn(equation):
            return False
        guards = tuple(g for g in given if g.op != "known")
        for side, value in equation.args, equation.args[::-1]:
            order = side.data if side.op == "pow" and not side.random else 1
            symbol, arguments = head(side.args[0] if order > 1 else side)
            if symbol.op != "var" or is_bound(symbol):
                continue
            if symbol in self.centred or symbol in self.moments:
                return self._defines_cause(side, value, guards)
            general = all(a.variables and not self._all_drawn(a) for a in arguments)
            if general and self._is_open(symbol) and (symbol.random or not value.random):
                if not arguments and symbol in value.variables:
                    continue
                # Where the symbol has no index, any index will do.
                indices = filter(is_running_index, value.variables - side.variables)
                first = dict.fromkeys(indices, as_term(0))
                value, guards = (
                    substitute(value, first),
                    tuple(substitute(g, first) for g in guards),
                )
                self.definitions[symbol] = Rule(arguments, guards, value, order)
                return True
        return False

    def _is_open(self, symbol: Term) -> bool:
        return symbol not in self.definitions and symbol not in self.fixed

    def _defines_cause(self, noise: Term, value: Term, guards: tuple[Term, ...]) -> bool:
        """In noise(k) == g(k) - grad(J)(w(k - 1)), it is g that follows from the noise."""
        for call in reversed(list(subterms(value))):
            symbol, arguments = head(call)
            if symbol.op != "var" or not symbol.random or call.sort != noise.sort:
                continue
            unknown = fresh(call.sort, random=True)
            gap = replace(value, {call: unknown}) - noise
            slope = slope_in(gap, unknown)
            if slope is not None and self._is_open(symbol) and symbol not in self.centred:
                solution = -substitute(gap, {unknown: ZERO[call.sort]}) / slope
                self.definitions[symbol] = Rule(arguments, guards, solution)
                return True
        return False


def _only_on_the_index(guards: tuple[Term, ...]) -> bool:
    return all(is_plain(g) and all(map(is_running_index, g.variables)) for g in guards)


@cache
def offset(argument: Term) -> tuple[Term, Fraction] | None:
    """k and 1 for the argument k + 1; None if it is not a bound variable plus a number."""
    bound = [var for var in argument.variables if is_bound(var)]
    if len(bound) != 1 or argument.variables != set(bound):
        return None
    if argument.op == "var":
        return argument, Fraction(0)
    if argument.sort != INT:
        return None
    return bound[0], Fraction(_shift(argument))


def _shift(index: Term) -> int:
    """The value of an index when its variables are zero."""
    try:
        return integer(Evaluation(dict.fromkeys(index.variables, Fraction(0))).scalar(index))
    except (Undecided, Undefined):
        return 0
