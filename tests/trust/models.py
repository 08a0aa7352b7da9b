"""The meaning of a term on a small finite probability space, in exact arithmetic.

This owes nothing to the kernel but the shape of a term: it reads de Bruijn indices from a stack,
and never asks whether a compound term is random. Where the kernel leaves a value arbitrary, each
model makes a choice of its own. None stands for a value that is not computed: an irrational
number, a limit, a derivative, or a quantifier that no sample settles.
"""

from fractions import Fraction
from functools import cache, reduce
from operator import add
from random import Random

from flint import fmpq, fmpq_mat
from listed_space import FiniteSpace

from sgaproof.kernel.signature import FIELD, INT, OPERATOR, REAL, VECTOR
from sgaproof.semantics.algebraic import Undecided

NUMBERS = [0, 0, 1, 1, -1, 2, -2, 3, 4, Fraction(1, 2), Fraction(-1, 4)]
SAMPLES = 5  # of a quantifier's range


def exact(meaning):
    """A meaning as FLINT holds it; a vector is a column."""
    if callable(meaning):
        return lambda argument: exact(meaning(Fraction(int(argument.p), int(argument.q))))
    if isinstance(meaning, tuple):
        rows = (row if isinstance(row, tuple) else (row,) for row in meaning)
        return fmpq_mat([list(map(exact, row)) for row in rows])
    return meaning if isinstance(meaning, str) else fmpq(*meaning.as_integer_ratio())


def every(truths):
    truths = list(truths)
    return False if any(t is False for t in truths) else None if None in truths else True


def negation(truth):
    return None if truth is None else not truth


def some(truths):
    return negation(every(map(negation, truths)))


def inner(u, v):
    return (u.transpose() * v)[0, 0]


def root(x, n):
    top, bottom = x.p.root(n), x.q.root(n)
    return fmpq(top, bottom) if fmpq(top, bottom) ** n == x else None


def semidefinite(A):
    """For a matrix of at most two rows."""
    return A == A.transpose() and A.det() >= 0 and all(A[i, i] >= 0 for i in range(A.nrows()))


class Model:
    """Up to four outcomes, one or two dimensions, and a value for every variable."""

    def __init__(self, seed):
        self.seed, choose = seed, Random(seed).choice
        self.weights = [choose([1, 1, 2, 3]) for _ in range(choose([1, 2, 3, 3, 4, 4]))]
        self.outcomes, self.dimension = range(len(self.weights)), choose([1, 2])
        self.identity = exact(((1,),) if self.dimension == 1 else ((1, 0), (0, 1)))
        self.values, self._meaning = cache(self._values), cache(self._draw)

    def _draw(self, sort, *key):
        """The meaning that a key gets, in the form that `FiniteSpace` takes."""
        choose, size = Random(repr((self.seed, sort, key))).choice, range(self.dimension)
        if isinstance(sort, tuple):

            def function(argument):
                if not isinstance(argument, Fraction):
                    raise Undecided("a table is called at a symbol")
                return self._meaning(sort[1], *key, str(argument))

            return function
        if sort == FIELD:
            return "".join(choose("aab") for _ in self.outcomes)
        if sort == OPERATOR:
            return tuple(tuple(choose(NUMBERS) for _ in size) for _ in size)
        if sort == VECTOR:
            return tuple(choose(NUMBERS) for _ in size)
        return choose(NUMBERS) if sort == REAL else choose([-2, -1, 0, 0, 1, 2, 3])

    def _variable(self, sort, random, name):
        return [self._meaning(sort, name, o if random else 0) for o in self.outcomes]

    def _arbitrary(self, *key):
        return exact(self._meaning(REAL, "arbitrary", *map(str, key)))

    def as_space(self, *terms):
        """The same model for the product's evaluator, which decides more quantifiers."""
        meanings = {}
        for var in {var for term in terms for var in term.variables}:
            values = self._variable(var.sort, var.random, var.name)
            meanings[var] = values if var.random else values[0]
        return FiniteSpace(self.weights, meanings, self.dimension)

    def holds(self, formula):
        return every(self.values(formula))

    def _values(self, term):
        return self._at(term, ())

    def _of(self, term, stack):
        return self._at(term, stack) if term.loose else self.values(term)

    def _at(self, term, stack):
        """The value at each outcome. The stack has the bound variables', innermost first."""
        op, size = term.op, len(self.weights)
        if op == "var":
            name, sort, random = term.data
            return list(map(exact, self._variable(sort, random, name)))
        if op == "bound":
            return stack[term.data[0]]
        if op == "lambda":
            [body] = term.args
            return [lambda x, o=o: self._of(body, ([x] * size, *stack))[o] for o in self.outcomes]
        if op in ("forall", "exists"):
            samples = (list(map(exact, self._variable(*term.data, n))) for n in range(SAMPLES))
            found = [self._of(term.args[0], (sample, *stack)) for sample in samples]
            vacuous = all(index for index, _, _ in term.args[0].loose)
            settle = every if op == "forall" else some
            return [settle([*(f[o] for f in found), *[None][vacuous:]]) for o in self.outcomes]
        args = [self._of(arg, stack) for arg in term.args]
        if op == "always":
            return [every(args[0])] * size
        if op in ("expect", "finite", "known", "coarser", "join", "independent"):
            if op == "known" and term.args[0].sort == (INT, REAL) and None not in args[1]:
                return [self._family_known(args[0], args[1][0])] * size
            if any(x is None or callable(x) for arg in args for x in arg):
                return [True if op == "finite" else None] * size
            labels = [
                [x[o] if term.args[n].sort == FIELD else str(x) for o, x in enumerate(arg)]
                for n, arg in enumerate(args)
            ]
            return self._of_the_law(op, args[0], *labels)
        return [self._pointwise(term, [arg[o] for arg in args]) for o in self.outcomes]

    def _family_known(self, family, field):
        """A few members can show that it is not."""
        members = ([f(fmpq(i)) for f in family] for i in range(-2, 4))
        labelled = ([*map(str, member)] for member in members if None not in member)
        return every([*(self._of_the_law("known", None, x, field)[0] for x in labelled), None])

    def _chance(self, outcome, *partitions):
        """The weight of the outcomes that no partition tells from this one."""
        return sum(self.weights[o] for o in self._cell(outcome, *partitions))

    def _cell(self, outcome, *partitions):
        return [o for o in self.outcomes if all(p[o] == p[outcome] for p in partitions)]

    def _of_the_law(self, op, values, A, B, G=None):
        chance, outcomes = self._chance, self.outcomes
        if op == "expect":
            return [
                reduce(add, (values[n] * self.weights[n] for n in self._cell(o, B))) / chance(o, B)
                for o in outcomes
            ]
        if op == "join":
            found = "".join(str(self._cell(o, A, B)[0]) for o in outcomes)
        elif op == "independent":
            found = all(
                chance(o, A, B, G) * chance(o, G) == chance(o, A, G) * chance(o, B, G)
                for o in outcomes
            )
        else:
            found = op == "finite" or all(chance(o, B) == chance(o, A, B) for o in outcomes)
        return [found] * len(outcomes)

    def _pointwise(self, term, xs):
        match term.op, xs:
            case "and", _:
                return every(xs)
            case "or", _:
                return some(xs)
            case "not", [p]:
                return negation(p)
            case "implies", [p, q]:
                return some([negation(p), q])
            case _ if any(x is None for x in xs):
                return None
            case "number", _:
                return exact(term.data)
            case "trivial", _:
                return "a" * len(self.weights)
            case "null", _:
                return fmpq_mat(self.dimension, 1)
            case "identity", _:
                return self.identity
            case "lt" | "le" | "eq" | "ne", [x, y]:
                return getattr(x, f"__{term.op}__")(y)
            case "if", [condition, x, y]:
                return x if condition else y
            case "call", [f, x]:
                return f(x) if isinstance(x, fmpq) else None
            case "sum", [f, start, stop] if stop - start < 10:
                zero = fmpq(0) if term.sort == REAL else None
                parts = [f(fmpq(j)) for j in range(int(start.p), int(stop.p))]
                if stop < start:
                    return None if zero is None else self._arbitrary("sum", start, stop)
                return None if None in parts else reduce(add, parts) if parts else zero
        return self._arithmetic(term, xs)

    def _arithmetic(self, term, xs):
        match term.op, xs:
            case "add", _:
                return reduce(add, xs)
            case "neg", [x]:
                return -x
            case "mul" | "matmul", [x, y]:
                return x * y
            case "div", [x, y]:
                return x / y if y else x * self._arbitrary("1/0")
            case "pow", [x]:
                return x**term.data
            case "root", [x]:
                return root(x, term.data) if x >= 0 else self._arbitrary("root", x, term.data)
            case "power", [x, n] if n.q == 1 and abs(n) < 20 and (n >= 0 or x > 0):
                return x ** int(n.p)
            case "power", [x, n] if x <= 0 and (n < 0 or n.q > 1):
                return self._arbitrary("power", x, n)
            case "log", [x] if x <= 0:
                return self._arbitrary("log", x)
            case "exp", [x] if x == 0:
                return fmpq(1)
            case "abs", [x]:
                return abs(x)
            case "min" | "max", _:
                return min(xs) if term.op == "min" else max(xs)
            case "ceil", [x]:
                return fmpq(x.ceil())
            case "floor", [x]:
                return fmpq(x.floor())
            case "sign", [x]:
                return fmpq((x > 0) - (x < 0))
            case "norm", [v]:
                return root(inner(v, v), 2)
            case "opnorm", [A] if self.dimension == 1 or A[0, 1] == A[1, 0] == 0:
                return max(map(abs, A.entries()))
            case "dot", [u, v]:
                return inner(u, v)
            case "gram", _:
                return fmpq_mat([[inner(u, v) for v in xs] for u in xs]).det()
            case "outer", [u, v]:
                return u * v.transpose()
            case "transpose", [A]:
                return A.transpose()
            case "trace", [A]:
                return sum(A[i, i] for i in range(self.dimension))
            case "inverse", [A]:
                return A.inv() if A.det() else self.identity * self._arbitrary("inverse", A)
            case "spectrum", [H, low, high]:
                one = self.identity
                return semidefinite(H - one * low) and semidefinite(one * high - H)
        return None

    def refutes(self, theorem):
        """True if the hypotheses hold and the statement fails, False if both hold, else None."""
        if every(map(self.holds, theorem.hypotheses)):
            return negation(self.holds(theorem.statement))
        return None

    def misjudges(self, term):
        """Whether a term that the kernel calls constant differs between two outcomes."""
        if term.random or term.loose or isinstance(term.sort, tuple):
            return False
        return len({str(x) for x in self.values(term) if x is not None}) > 1
