"""Seeded random terms of a proof, rich in the signs and the factors of 1 that trip a printer."""

from fractions import Fraction

import sgaproof as sga
from sgaproof.kernel import syntax as s
from sgaproof.kernel.signature import COST, INT, OPERATOR, REAL, VECTOR
from sgaproof.kernel.terms import as_term, make

NUMBERS = [as_term(Fraction(n)) for n in ("1", "1", "-1", "-1", "0", "2", "-3", "1/2", "-2/3")]


def arithmetic(random, leaf, depth):
    """A rational function of some leaves."""
    if depth == 0:
        return random.choice(NUMBERS) if random.random() < 0.4 else leaf()
    a, b = (arithmetic(random, leaf, random.randrange(depth)) for _ in range(2))
    return random.choice(
        [make("add", [a, b]), make("add", [-a, b]), a - b, a * b, a * b, a / b, -a, 1 * a, a**2]
    )


class Terms:
    """Terms of every sort, in a setting with a notation of its own."""

    def __init__(self, random):
        notation = {"w": r"\tilde{\boldsymbol{w}}_{#1}", "a": r"\alpha^{(#1)}", "c": "c^{o}"}
        self.random, self.S = random, sga.Setting(notation=notation)
        S = self.S
        self.scalars = [*map(S.symbol, ["mu", "c", "h", "e", "x_1"]), S.symbol("Z", random=True)]
        self.integers, self.vectors = [S.index, S.integer("N")], [S.vector("w_star")]
        self.f, self.H = S.symbol("f", COST), S.symbol("H", OPERATOR)
        self.w, self.a = S.symbol("w", (INT, VECTOR), True), S.symbol("a", (INT, REAL), True)
        self.g = S.symbol("g_hat", (INT, (VECTOR, VECTOR)), True)

    def pick(self, depth, leaves, *compounds):
        return self.random.choice(leaves + list(compounds) * (depth > 0))()

    def index(self):
        k = self.random.choice(self.integers)
        return self.random.choice([k, k, k + 1, k - 1, 2 * k, as_term(0), as_term(-1)])

    def field(self):
        return self.random.choice([s.TRIVIAL, self.S.past, s.join(self.S.past, self.w(0))])

    def binding(self, names, body):
        def inside(var):
            names.append(var)
            try:
                return body(var)
            finally:
                names.pop()

        return inside

    def sequence(self, body):
        return s.sequence(self.binding(self.integers, lambda _: body()))

    def scalar(self, depth):
        x, v = lambda: self.scalar(depth - 1), lambda: self.vector(depth - 1)
        return self.pick(
            depth,
            [
                lambda: self.random.choice(self.scalars),
                lambda: self.random.choice(NUMBERS),
                lambda: self.a(self.index()),
            ],
            *[lambda: arithmetic(self.random, x, 2)] * 6,
            lambda: x() * x(),
            lambda: s.E(x(), self.field()),
            lambda: s.E(s.norm(v()) ** 2),
            lambda: self.random.choice([s.exp, s.log, s.sqrt, abs])(x()),
            lambda: x() ** self.random.choice([0, 3, Fraction(2, 3), self.index(), self.S.mu]),
            lambda: s.dot(v(), v()),
            lambda: self.f(v()),
            lambda: s.maximum(x(), x()),
            lambda: s.trace(self.operator(depth - 1)),
            lambda: s.total(self.sequence(x), self.index(), self.index()),
            lambda: s.if_else(x() < x(), x(), x()),
        )

    def vector(self, depth):
        x, v = lambda: self.scalar(depth - 1), lambda: self.vector(depth - 1)
        return self.pick(
            depth,
            [lambda: self.random.choice(self.vectors), lambda: self.w(self.index())],
            lambda: v() - v(),
            lambda: -v(),
            lambda: x() * v(),
            lambda: v() / x(),
            lambda: self.operator(depth - 1) @ v(),
            lambda: s.grad(self.f)(v()),
            lambda: self.g(self.index(), v()),
            lambda: s.E(v(), self.field()),
            lambda: s.total(self.sequence(v), 0, self.index()),
        )

    def operator(self, depth):
        A, v = lambda: self.operator(depth - 1), lambda: self.vector(depth - 1)
        return self.pick(
            depth,
            [lambda: self.H],
            lambda: s.IDENTITY - self.scalar(depth - 1) * A(),
            lambda: self.random.choice([s.transpose, s.inverse, s.E])(A()),
            lambda: -A(),
            lambda: A() @ A(),
            lambda: s.outer(v(), v()),
            lambda: s.hessian(self.f)(v()),
            lambda: s.mean_hessian(self.f, v(), v()),
        )

    def formula(self, depth):
        x, v, P = lambda: self.scalar(2), lambda: self.vector(2), lambda: self.formula(depth - 1)
        moving = lambda value: self.sequence(lambda: self.a(self.integers[-1]) * value())  # noqa: E731
        return self.pick(
            depth,
            [
                lambda: self.scalar(3) <= x(),
                lambda: s.eq(self.vector(3), v()),
                lambda: s.limsup_le(moving(x), x()),
                lambda: s.tends_to(moving(v), v()),
                lambda: self.random.choice([s.summable, s.converges])(moving(x)),
                lambda: self.random.choice([s.finite, s.known])(x(), self.field()),
                lambda: s.independent(v(), x(), self.field()),
                lambda: s.spectrum(self.operator(2), x(), x()),
            ],
            lambda: P() & P(),
            lambda: P() | P(),
            lambda: ~P(),
            lambda: s.implies(P(), P()),
            lambda: s.always(P()),
            lambda: s.forall(VECTOR, self.binding(self.vectors, lambda y: (self.f(y) > 0) & P())),
            lambda: s.exists(REAL, self.binding(self.scalars, lambda t: (t > 0) & P()), True),
            lambda: s.forall(INT, self.binding(self.integers, lambda j: s.implies(j >= 1, P()))),
        )
