"""The laws by which a whole power is written as a product of the simplest ones."""

from collections.abc import Iterator

from sgaproof.kernel import axioms, cited, rules
from sgaproof.kernel.normal import by_order, canonical, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import eq, exp, log, power
from sgaproof.kernel.terms import Term, as_term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.lemmas import applied
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.engine.scope import Scope

MAX_EXPONENT = 8
R, M, N = variable("_r", random=True), variable("_m", INT), variable("_n", INT)
X = variable("_x", random=True)


def split(scope: Scope, outer: Scope, r: Term, n: Term, lower: bool) -> Iterator[Theorem]:
    """r**n as a product. If r may be 0, just one factor comes off, and only if told to `lower`.

    The `outer` scope is that of r, where its sign is sought just once.
    """
    summands = normal(n).coefficients
    if n.sort != INT or n.random or any(abs(c) > MAX_EXPONENT for c in summands.values()):
        return
    start, step = conjuncts(axioms.power_means(r, canonical(n - 1)))
    if not summands:
        yield start
    elif n is as_term(1) or not (positive := outer.attempt(0 < r)):
        if lower and (sign := scope.attempt(step.statement.args[0], effort=0)):
            yield rules.modus_ponens(step, sign)
    elif [*summands.values()] != [1]:
        first = min(summands, key=lambda m: [*map(by_order, m)])
        one = to_term(Polynomial.of(*first, times=1 if summands[first] > 0 else -1))
        if one is n:
            yield applied(_inverse(), {R: r, N: canonical(-n)}, positive)
        else:
            yield applied(_product(), {R: r, M: one, N: canonical(n - one)}, positive)


def _by_exponentials(claim: Term, a: Term, b: Term) -> Theorem:
    positive = rules.assume(0 < R)
    values = [rules.modus_ponens(axioms.real_power_means(R, x), positive) for x in (a, b, a + b)]
    return by_certificate(claim, [*values, cited.exponential(a * log(R), b * log(R))])


@once
def at_most_one() -> Theorem:
    """R**N <= 1, if 0 <= R <= 1 and 0 <= N."""
    S = Context(0 <= R, R <= 1, index=N.name)
    return S.induct(power(R, N) <= 1).proof


@once
def small_enough() -> Theorem:
    """R*exp(-X) <= 1, if 0 < R and log(R) <= X: so many steps bring an error down by R."""
    positive, spare = rules.assume(0 < R), X - log(R)
    _, value = conjuncts(rules.modus_ponens(axioms.real_power_means(R, X), positive))
    laws = cited.exponential(spare, log(R)), cited.exponential(X, -X)
    facts = [positive, value, rules.assume(log(R) <= X), *(x for f in laws for x in conjuncts(f))]
    below = by_certificate(R <= exp(X), facts)
    return by_certificate(R * exp(-X) <= 1, [below, positive, *conjuncts(laws[1])])


@once
def _product() -> Theorem:
    return _by_exponentials(eq(power(R, M + N), power(R, M) * power(R, N)), M, N)


@once
def _inverse() -> Theorem:
    inverts = _by_exponentials(eq(power(R, -N) * power(R, N), 1), -N, N)
    return by_certificate(eq(power(R, -N), 1 / power(R, N)), [inverts])
