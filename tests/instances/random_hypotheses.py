"""Draw hypotheses at random, and hold each finding on them against a list of all paths."""

from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

from listed_space import FiniteSpace

from sgaproof.instances.checking import always, findings
from sgaproof.instances.model.meanings import Draw, Meaning, Model, Recursion
from sgaproof.instances.model.tree import Tree
from sgaproof.kernel import syntax as s
from sgaproof.kernel.signature import INT, REAL
from sgaproof.kernel.terms import as_term, bind, variable
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.search import budget
from sgaproof.semantics import scalars
from sgaproof.semantics.frames import Frame, holds

k, u = variable("k", INT), variable("u", (INT, REAL))
a, x = (variable(name, (INT, REAL), random=True) for name in "ax")
LAST, DRAWS = 3, 6  # the last index that is compared, and the draws that it may need
PATHS = list(product([0, 1], repeat=DRAWS))
UPDATES = [
    x(k) + a(k),
    (x(k) + a(k)) / 2,
    x(k) * a(k),
    s.maximum(x(k) + a(k), 0),
    x(k - 1) + a(k),
    u(k) * x(k) / 2,
    a(k),
    x(k) + a(k + 1),
]
SEQUENCES = [u(k) + 1, u(k) / 2, -u(k), u(k), u(k) + k]


class Case:
    def __init__(self, seed):
        self.pick = pick = Random(seed)
        self.options = pick.choice([(-1, 1), (0, 1), (1, 2), (1, 1)])
        self.starts = {x: pick.choice([0, 1]), u: pick.choice([0, 1])}
        self.updates = {x: pick.choice(UPDATES), u: pick.choice(SEQUENCES)}
        self.formula = self.any_formula(2)
        self.first = pick.choice([0, 0, 0, 1])

    def index(self):
        return self.pick.choice([k, k, k, k, k + 1, k + 1, k - 1, as_term(0), as_term(2)])

    def field(self):
        past = FILTRATION(self.index())
        return self.pick.choice([past, past, past, s.TRIVIAL, s.join(past, a(self.index()))])

    def term(self, depth):
        if not depth or self.pick.random() < 0.35:
            calls = [f(self.index()) for f in (x, x, a, a, u)]
            return self.pick.choice([*calls, k, as_term(self.pick.randrange(-1, 4))])
        p, q = self.term(depth - 1), self.term(depth - 1)
        mean = s.E(p, self.field())
        return self.pick.choice([p + q, p - q, p * q, p**2, abs(p), mean, mean, p / (q + 1)])

    def any_formula(self, depth):
        p, q, G = self.term(2), self.term(1), self.field()
        atoms = [p <= q, p < q, s.eq(p, q), s.known(p, G), s.independent(p, q, G)]
        atom = self.pick.choice([*atoms, s.coarser(self.field(), G)])
        if not depth or self.pick.random() < 0.5:
            return atom
        other = self.any_formula(depth - 1)
        return self.pick.choice([~other, s.always(other), atom | other, s.implies(atom, other)])

    def tree(self):
        draw = Draw((k,), tuple(map(as_term, self.options)), (as_term(1),) * 2)
        meanings = {y: Meaning((k,), as_term(start)) for y, start in self.starts.items()}
        recursions = {y: Recursion(1, update) for y, update in self.updates.items()}
        model = Model(k, 0, 1, meanings | {a: Meaning((k,), draw)}, recursions)
        return Tree(model, [self.formula])

    def is_always(self, thorough):
        hypothesis = bind("forall", k, s.implies(k >= self.first, self.formula))
        with budget.limit(300_000):
            return always.holds_always(self.tree(), hypothesis, thorough)

    def listed(self):
        """Nothing is drawn before the start, so any value will do there."""
        known = {}

        def along(y, outcome):
            def value(n):
                if y is a:
                    return self.options[PATHS[outcome][int(n)]] if n >= 0 else 7
                if n > 0 and (y, outcome, n) not in known:
                    known[y, outcome, n] = Frame(space, outcome, {k: n - 1})(self.updates[y])
                return known[y, outcome, n] if n > 0 else self.starts[y]

            return value

        meanings = {y: [along(y, outcome) for outcome in range(len(PATHS))] for y in (a, x)}
        meanings |= {u: along(u, 0), FILTRATION: lambda n: [p[: max(int(n), 0)] for p in PATHS]}
        space = FiniteSpace([1] * len(PATHS), meanings)
        return space


def examine(seed):
    case = Case(seed)
    index = seed % (LAST + 1)
    found = findings.along(case.tree(), case.formula, [index])
    if found.status != "unknown":
        with suppress(*scalars.OPEN):
            truth = holds(case.listed(), case.formula, {k: Fraction(index)})
            assert truth is bool(found), (seed, found, case.updates, case.options)
    if not case.is_always(thorough=seed % 4 == 0):
        return "not shown"
    space = case.listed()
    for index in range(case.first, LAST + 1):
        try:
            truth = holds(space, case.formula, {k: Fraction(index)})
        except scalars.OPEN:
            return "undefined"
        assert truth, (seed, index, case.formula, case.updates, case.options)
    return "always"
