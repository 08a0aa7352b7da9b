"""Random terms of every sort, over so few variables that they often meet."""

from fractions import Fraction

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import blocks
from sgaproof.kernel import syntax as s
from sgaproof.kernel.signature import (
    BLOCK,
    COST,
    FIELD,
    FORMULA,
    INT,
    OPERATOR,
    REAL,
    SHAPES,
    VARIADIC,
    VECTOR,
)
from sgaproof.kernel.terms import as_term, bind, make, variable

_NAMES = {
    INT: ("kn", "j"),
    REAL: ("xy", "st"),
    VECTOR: ("u", "vw"),
    OPERATOR: ("A", "B"),
    FIELD: ("GH", ""),
    (INT, REAL): ("a", "b"),
    (REAL, REAL): ("f", "g"),
    (INT, FIELD): ("F", ""),
}
VARIABLES = {
    sort: [variable(name, sort, random) for random in (False, True) for name in names[random]]
    for sort, names in _NAMES.items()
}
CONSTANTS = {
    INT: list(map(as_term, [0, 1, -1, 2])),
    REAL: list(map(as_term, [0, 1, -1, 2, Fraction(1, 2)])),
    VECTOR: [s.ZERO[VECTOR]],
    OPERATOR: [s.IDENTITY],
    FIELD: [s.TRIVIAL] * 2,
}

# No finite model settles these, so they come only from the axioms that speak of them.
_UNSETTLED = {"tends_to", "limsup_le", "summable", "converges", "slope", "mean_hessian"}
_UNSETTLED |= {"differentiable", "twice_differentiable", "grad", "hessian"}
_OFTEN = {"add": 3, "mul": 3, "expect": 4, "le": 5, "lt": 3, "eq": 2, "matmul": 2}
_WAYS = {}
for _op, _shapes in SHAPES.items():
    for _arguments, _value in _shapes:
        if _op not in _UNSETTLED and BLOCK not in (_value, *_arguments) and COST not in _arguments:
            rare = _op == "independent" and len(set(_arguments[:2])) > 1
            _WAYS.setdefault(_value, []).extend([(_op, _arguments)] * _OFTEN.get(_op, not rare))


class Terms:
    def __init__(self, chance):
        self.chance = chance

    def variable(self, sort=None):
        return self.chance.choice(VARIABLES[sort or self.chance.choice([*VARIABLES, REAL, REAL])])

    def __call__(self, sort, depth=None, random=True):
        depth = self.chance.choice([0, 1, 1, 2, 2, 3]) if depth is None else depth
        while True:
            try:
                term = self._draw(sort, depth)
            except (InputError, Rejected):
                continue
            if random or not term.random:
                return term

    def _draw(self, sort, depth):
        choice, luck = self.chance.choice, self.chance.random()
        if sort == COST:
            return self.cost()
        if isinstance(sort, tuple):
            if sort in VARIABLES and luck < 0.3:
                return self.variable(sort)
            return bind("lambda", VARIABLES[sort[0]][0], self(sort[1], max(depth - 1, 1)))
        if depth <= 0 and sort != FORMULA:
            return choice(VARIABLES[sort] * 3 + CONSTANTS[sort])
        if sort == FORMULA and depth > 1 and luck < 0.15:
            return bind(choice(["forall", "exists"]), self.variable(), self(FORMULA, depth - 1))
        if sort in (REAL, FIELD) and luck < 0.2:
            argument = choice([INT, REAL]) if sort == REAL else INT
            return self((argument, sort), depth)(self(argument, depth - 1))
        if sort == REAL and luck < 0.25:
            return self(INT, depth)
        op, arguments = choice(_WAYS[sort])
        arguments *= choice([1, 2, 2, 3]) if op in VARIADIC else 1
        data = {"pow": choice([0, 2, 2, 3]), "root": choice([2, 2, 3])}.get(op)
        return make(op, [self(part, depth - 1) for part in arguments], data)

    def cost(self):
        """A polynomial, mostly of degree two, whose derivatives can be computed."""
        w, choice = variable("z", VECTOR), self.chance.choice
        shapes = [s.norm(w - self(VECTOR, 0)) ** 2, s.dot(w, self(OPERATOR, 0) @ w)] * 2
        shapes += [s.dot(self(VECTOR, 0), w), s.dot(w, w) ** 2]
        return bind("lambda", w, self(REAL, 0) * choice(shapes) + self(REAL, 0))

    def block(self, sort=None):
        sort = sort or self.chance.choice([REAL, VECTOR, OPERATOR])
        real, imaginary = (blocks.block(self(sort, 0)) for _ in range(2))
        matrix = self.chance.choice([real, real + blocks.j @ imaginary])
        return self.chance.choice([matrix, matrix, blocks.adjoint(matrix)])
