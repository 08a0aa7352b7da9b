"""Terms in exact arithmetic, in three dimensions, owing nothing to the kernel's normal forms."""

import operator
import random
from fractions import Fraction
from functools import cache
from itertools import permutations
from math import ceil, floor, prod

import numpy as np

from sgaproof.kernel.terms import as_term, open_binder

UNIT = np.eye(3, dtype=int).astype(object)
SHAPES = {"scalar": (), "vector": (3,), "operator": (3, 3)}


def determinant(rows):
    def sign(order):
        return (-1) ** sum(i > j for place, i in enumerate(order) for j in order[place:])

    orders = permutations(range(len(rows)))
    return sum(sign(order) * prod(map(operator.getitem, rows, order)) for order in orders)


MEANINGS = {
    "add": lambda *parts: sum(parts),
    "neg": operator.neg,
    "mul": operator.mul,
    "div": lambda top, bottom: top * (1 / Fraction(bottom) if bottom else 7),
    "abs": abs,
    "min": lambda *parts: min(parts),
    "max": lambda *parts: max(parts),
    "ceil": ceil,
    "floor": floor,
    "sign": lambda x: (x > 0) - (x < 0),
    "power": lambda base, exponent: Fraction(base) ** exponent,
    "if": lambda condition, yes, no: yes if condition else no,
    "null": lambda: 0 * UNIT[0],
    "identity": lambda: UNIT,
    "dot": np.dot,
    "matmul": np.dot,
    "outer": np.outer,
    "transpose": np.transpose,
    "trace": np.trace,
    "gram": lambda *vectors: determinant([[u.dot(v) for v in vectors] for u in vectors]),
    "lt": operator.lt,
    "le": operator.le,
    "eq": np.array_equal,
    "ne": lambda left, right: not np.array_equal(left, right),
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
    "not": operator.not_,
    "implies": lambda condition, conclusion: conclusion or not condition,
}


def outcome(seed, size=9, **values):
    """A function from terms to values. Variables not given are drawn, with entries up to `size`."""

    def draw(var):
        rng = random.Random(f"{seed} {var.name}")
        shape = SHAPES.get(var.sort, ())
        entries = [rng.randint(-size, size) for _ in range(prod(shape))]
        return np.array(entries, dtype=object).reshape(shape) if shape else entries[0]

    @cache
    def value(term):
        match term.op:
            case "number":
                return term.data
            case "var":
                return values[term.name] if term.name in values else draw(term)
            case "pow":
                return value(term.args[0]) ** term.data
            case "sum":
                indices = range(*(int(value(end)) for end in term.args[1:]))
                return sum(value(open_binder(term.args[0], as_term(i))) for i in indices)
        return MEANINGS[term.op](*map(value, term.args))

    return value
