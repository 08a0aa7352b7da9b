"""Powers with a whole exponent, whose base may be zero or negative. Their laws are inductions."""

from collections.abc import Iterable, Iterator
from itertools import combinations, permutations

from sgaproof.kernel import axioms
from sgaproof.kernel.normal import canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import eq, exp, implies, power
from sgaproof.kernel.terms import Like, Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.search.elementary.deduction import Deduction, by_induction, lemma, shown
from sgaproof.search.elementary.lemmas import above_one_plus, addition, origin, positive

MAX_POWERS = 24


@lemma
def _first(r: Term) -> Theorem:
    return shown(eq(power(r, 0), 1) & eq(power(r, 1), r), axioms.power_means(r, as_term(0)))


@lemma
def _next(r: Term, n: Term) -> Theorem:
    return shown(implies(0 <= n, eq(power(r, n + 1), r * power(r, n))), axioms.power_means(r, n))


@lemma
def of_one(n: Term) -> Theorem:
    return by_induction(eq(power(1, n), 1), n, [_first(1)], [_next(1, n)])


@lemma
def of_zero(r: Term, n: Term) -> Theorem:
    return shown(implies(eq(r, 0), 1 <= n, eq(r**n, 0)), _next(r, n - 1))


@lemma
def of_sum(r: Term, m: Term, n: Term) -> Theorem:
    claim = eq(r ** (m + n), r**m * r**n)
    law = by_induction(implies(0 <= m, claim), n, [_first(r)], [_next(r, n), _next(r, m + n)])
    return shown(implies(0 <= m, 0 <= n, claim), law)


@lemma
def of_product(t: Term, r: Term, s: Term, n: Term) -> Theorem:
    claim, bases = eq(t**n, r**n * s**n), (r, s, t)
    first, step = [*map(_first, bases)], [_next(base, n) for base in bases]
    law = by_induction(implies(eq(t, r * s), claim), n, first, step)
    return shown(implies(0 <= n, eq(t, r * s), claim), law)


@lemma
def of_power(r: Term, m: Term, n: Term) -> Theorem:
    claim, step = eq((r**m) ** n, r ** (m * n)), [_next(r**m, n), of_sum(r, m * n, m)]
    step.append(shown(implies(0 <= m, 0 <= n, 0 <= m * n)))
    law = by_induction(implies(0 <= m, claim), n, [_first(r), _first(r**m)], step)
    return shown(implies(0 <= m, 0 <= n, claim), law)


@lemma
def signed(r: Term, n: Term) -> Theorem:
    law = by_induction(implies(0 <= r, 0 <= r**n), n, [_first(r)], [_next(r, n)])
    return shown(implies(0 <= n, 0 <= r, 0 <= r**n), law)


@lemma
def in_base(r: Term, s: Term, n: Term) -> Theorem:
    within, claim = (r <= s) & (-s <= r), (r**n <= s**n) & (-(s**n) <= r**n)
    first, step = [_first(r), _first(s)], [_next(r, n), _next(s, n)]
    law = by_induction(implies(within, claim), n, first, step)
    return shown(implies(0 <= n, within, claim), law)


@lemma
def bernoulli(r: Term, n: Term) -> Theorem:
    claim = 1 + n * (r - 1) <= r**n
    law = by_induction(implies(0 <= r, claim), n, [_first(r)], [_next(r, n)])
    return shown(implies(0 <= n, 0 <= r, claim), law)


@lemma
def below_exp(r: Term, n: Term) -> Theorem:
    claim, x = r**n <= exp(n * (r - 1)), r - 1
    step = [_next(r, n), addition(n * x, x), above_one_plus(x), positive(n * x)]
    law = by_induction(implies(0 <= r, claim), n, [_first(r), origin()], step)
    return shown(implies(0 <= n, 0 <= r, claim), law)


@lemma
def falling(r: Term, m: Term, n: Term) -> Theorem:
    facts = of_sum(r, m, n - m), signed(r, m), in_base(r, 1, n - m), of_one(n - m)
    small = shown(implies(0 <= r, r <= 1, m <= n, r ** (n - m) <= 1), *facts[2:])
    return shown(implies(0 <= m, m <= n, 0 <= r, r <= 1, r**n <= r**m), *facts[:2], small)


class WholePowers:
    """The powers in play, and those into which their laws split them."""

    def __init__(self, found: Deduction, powers: Iterable[Term]) -> None:
        self.found = found
        self.powers: dict[Term, tuple[Term, Term]] = {}
        for term in powers:
            self._add(*term.args)

    def _add(self, r: Like, n: Like) -> None:
        r, n, use = as_term(r), canonical(as_term(n)), self.found.use
        if (key := canonical(power(r, n))) in self.powers or len(self.powers) == MAX_POWERS:
            return
        self.powers[key] = r, n
        if same(n, as_term(0)) or same(n, as_term(1)):
            use(_first(r))
        elif same(r, as_term(1)):
            use(of_one(n))
        elif not self._split_exponent(r, n):
            self._split_base(r, n)

    def _split_exponent(self, r: Term, n: Term) -> bool:
        for a, b in _sums(n):
            if self.found.use(of_sum(r, a, b)):
                for exponent in (a, b, a + b):
                    self._add(r, exponent)
                return True
        if n.op == "mul" and self.found.use(of_power(r, *n.args)):
            self.found.use(of_power(r, *n.args[::-1]))
            self._add(r ** n.args[0], n.args[1])
            return True
        return False

    def _split_base(self, r: Term, n: Term) -> None:
        if r.op == "power" and r.args[1].sort == INT:
            if self.found.use(of_power(*r.args, n)):
                self._add(r.args[0], r.args[1] * n)
            return
        for product in _products(r):
            if self.found.use(of_product(*product, n)):
                for base in product:
                    self._add(base, n)

    def bound(self) -> None:
        """The sign of each power, and whether it is at most 1."""
        for r, n in list(self.powers.values()):
            if n.variables:
                self.found.use(signed(r, n))
                self.found.use(of_zero(r, n))
                if not same(r, as_term(1)) and self.found.use(in_base(r, 1, n)):
                    self.found.use(of_one(n))

    def compare(self) -> None:
        """The order of two powers with the same exponent, or the same base."""
        for r, n in list(self.powers.values()):  # r**(2*n) is also (r**2)**n
            if n.op == "mul" and (c := n.args[0]).op == "number" and c.data > 1:
                self._add(r**c, n.args[1])
        varying = [(r, n) for r, n in self.powers.values() if n.variables]
        for (r, m), (s, n) in permutations(varying, 2):
            if m is n:
                self.found.use(in_base(r, s, n))
            elif same(r, s):
                self.found.use(falling(r, m, n))
        for (r, m), (s, n) in combinations(varying, 2):
            if m is n and same(r * s, as_term(1)):
                self.found.use(of_product(1, r, s, n))


def _sums(n: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs of exponents whose sum is n, or of which n is one and their sum is simpler."""
    terms = normal(n).coefficients
    if taken := Polynomial((m, -c) for m, c in terms.items() if c < 0).coefficients:
        yield n, to_term(Polynomial(taken.items()), INT)
    elif n.op == "add":
        yield n.args[0], n - n.args[0]
    else:
        for monomial, c in terms.items():
            if c > 1:
                half = to_term(Polynomial([(monomial, (c / 2).floor() * c / c)]), INT)
                yield half, n - half


def _products(r: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Equations t == a*b that lead from a base to simpler ones."""
    match r.op, r.args:
        case "mul", [a, b]:
            yield r, a, b
        case "div", [a, b]:
            yield a, r, b
        case "pow", [a] if r.data > 1:
            yield r, a, a ** (r.data - 1)
        case "abs", [a]:
            yield a**2, r, r
        case "root", [a] if r.data == 2:
            yield a, r, r
        case "neg", [a]:
            yield r, as_term(-1), a
        case "number", _ if r.data == -1:
            yield as_term(1), r, r
