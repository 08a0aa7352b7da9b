"""A second opinion on claims in Python syntax. It shares no code with the product."""

import ast
import operator
from functools import reduce
from itertools import combinations, pairwise

import sympy
import z3

OPERATORS = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


class Reader:
    """Walks a formula. A vector is a dict from the members of a basis to coefficients."""

    def read(self, text):
        return self.walk(ast.parse(text, mode="eval").body)

    def walk(self, node):
        match node:
            case ast.Constant(value):
                return self.number(sympy.Rational(str(value)))
            case ast.Name(name):
                return self.variable(name)
            case ast.UnaryOp(ast.USub(), x):
                return self.times(self.number(-1), self.walk(x))
            case ast.BinOp(ast.Call(ast.Name("norm"), [v]), ast.Pow(), ast.Constant(n)) if (
                n % 2 == 0
            ):
                v = self.walk(v)
                return reduce(operator.mul, [self.dot(v, v)] * (n // 2))
            case ast.BinOp(x, ast.Pow(), n):
                top, bottom = sympy.Rational(ast.unparse(n)).as_numer_denom()
                base = self.walk(x) if bottom == 1 else self.root(self.walk(x), int(bottom))
                return reduce(operator.mul, [base] * int(top))
            case ast.BinOp(x, op, y):
                return self.arithmetic(self.walk(x), op, self.walk(y))
            case ast.Call(ast.Name(name), arguments):
                return self.call(name, *map(self.walk, arguments))
            case ast.Compare(first, ops, rest):
                pairs = zip(ops, pairwise(map(self.walk, [first, *rest])), strict=True)
                return self.every([self.comparison(OPERATORS[type(op)], *xs) for op, xs in pairs])
            case ast.BoolOp(op, parts):
                gather = self.every if isinstance(op, ast.And) else self.some
                return gather(list(map(self.walk, parts)))
        raise ValueError(ast.dump(node))

    def arithmetic(self, x, op, y):
        match op:
            case ast.Add() if isinstance(x, dict):
                return {k: x[k] + y[k] if k in x and k in y else (x | y)[k] for k in x | y}
            case ast.Add():
                return x + y
            case ast.Sub():
                return self.arithmetic(x, ast.Add(), self.times(self.number(-1), y))
            case ast.Mult():
                return self.times(x, y)
        if isinstance(x, dict):
            return {k: self.divide(c, y) for k, c in x.items()}
        return self.divide(x, y)

    def times(self, x, y):
        x, y = (y, x) if isinstance(x, dict) else (x, y)
        return {k: x * c for k, c in y.items()} if isinstance(y, dict) else x * y

    def comparison(self, relation, x, y):
        if isinstance(x, dict):
            gap = self.arithmetic(x, ast.Sub(), y)
            x, y = self.dot(gap, gap), self.number(0)
        return self.compare(relation, x, y)

    def call(self, name, x, *rest):
        match name:
            case "dot":
                return self.dot(x, *rest)
            case "norm":
                return self.root(self.dot(x, x), 2)
            case "sqrt":
                return self.root(x, 2)
            case "abs":
                return self.call("max", x, -x)
        relation = operator.le if name == "min" else operator.ge
        return reduce(lambda a, b: self.choose(self.compare(relation, a, b), a, b), rest, x)

    def dot(self, u, v):
        return sum(a * b * self.inner(i, j) for i, a in u.items() for j, b in v.items())


class Encoding(Reader):
    """For z3: a variable for each inner product, and each principal Gram minor nonnegative."""

    every, some, choose = map(staticmethod, (z3.And, z3.Or, z3.If))

    def __init__(self, vectors):
        self.vectors, self.defined, self.roots = list(vectors), [], {}
        sets = (s for n in range(len(self.vectors)) for s in combinations(self.vectors, n + 1))
        self.axioms = [self.minor(chosen, chosen) >= 0 for chosen in sets]

    def minor(self, rows, columns):
        if len(rows) == 1:
            return self.inner(rows[0], columns[0])
        return sum(
            (-1) ** k
            * self.inner(rows[0], c)
            * self.minor(rows[1:], columns[:k] + columns[k + 1 :])
            for k, c in enumerate(columns)
        )

    def number(self, value):
        return z3.RealVal(str(value))

    def variable(self, name):
        return {name: self.number(1)} if name in self.vectors else z3.Real(f"v_{name}")

    def inner(self, i, j):
        return z3.Real("dot." + ".".join(sorted([i, j])))

    def compare(self, relation, x, y):
        return relation(x, y)

    def divide(self, x, y):
        self.defined.append(y != 0)
        return x / y

    def root(self, x, n):
        self.defined.append(x >= 0)
        if (x, n) not in self.roots:
            t = self.roots[x, n] = z3.Real(f"root.{len(self.roots)}")
            power = reduce(operator.mul, [t] * n)
            self.axioms.append(z3.Implies(x >= 0, z3.And(t >= 0, power == x)))
        return self.roots[x, n]

    def guarded(self, text):
        """A formula, and that it is defined."""
        self.defined = []
        return self.read(text), z3.And(self.defined)

    def solver(self, *formulas):
        solver = z3.SolverFor("QF_NRA")
        solver.add(*self.axioms, *formulas)
        return solver


class AtPoint(Reader):
    """Exact truth at a point, in SymPy. It raises ArithmeticError where something is undefined."""

    every, some = all, any

    def __init__(self, point):
        self.point = point

    def number(self, value):
        return sympy.Rational(value)

    def variable(self, name):
        value = self.point[name]
        return dict(enumerate(value)) if isinstance(value, list) else value

    def inner(self, i, j):
        return int(i == j)

    def sign(self, x):
        near = x if x.is_Rational else sympy.re(x.evalf(80, maxn=400))
        if not x.is_Rational and abs(near) < 1e-60:
            assert sympy.minimal_polynomial(x).is_Symbol
            return 0
        return int(sympy.sign(near))

    def compare(self, relation, x, y):
        return relation(self.sign(x - y), 0)

    def choose(self, condition, x, y):
        return x if condition else y

    def divide(self, x, y):
        if not self.sign(y):
            raise ZeroDivisionError
        return x / y

    def root(self, x, n):
        if (sign := self.sign(x)) < 0:
            raise ArithmeticError
        return sympy.root(x, n) if sign else sympy.S.Zero


def refutes(point, record):
    """Whether the hypotheses hold and the claim fails at a point."""
    at = AtPoint(point)
    return all(map(at.read, record["given"])) and not at.read(record["claim"])


def ask_peer(name, record, seconds):
    """Yield the verdict of z3 or cvc5 on a claim that is known to be defined."""
    encoding = Encoding(record["vectors"])
    solver = encoding.solver(*map(encoding.read, record["given"]), ~encoding.read(record["claim"]))
    if name == "z3":
        solver.set(timeout=int(1000 * seconds))
        answer = str(solver.check())
    else:
        answer = _ask_cvc5(solver.sexpr(), seconds)
    yield {"unsat": "proved", "sat": "refuted"}.get(answer, "unknown")


def _ask_cvc5(script, seconds):
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(int(1000 * seconds)))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic QF_NRA){script}", "claim")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    return str(solver.checkSat())
