"""Functions that build terms in Python, for those who prefer them to text.

Terms also take Python's arithmetic, `<`, `<=`, `&`, `|`, `~` and `@`. An equation is `eq(a, b)`.
"""

from collections.abc import Callable, Iterable, Mapping

from sgaproof.kernel import signature, syntax
from sgaproof.kernel.signature import Sort
from sgaproof.kernel.terms import Like, Term, as_term, make
from sgaproof.kernel.terms import substitute as _substitute

INT = signature.INT
"""The sort of an integer. The pair `(INT, REAL)` is the sort of a sequence of numbers."""
REAL = signature.REAL
"""The sort of a real number."""
VECTOR = signature.VECTOR
"""The sort of a vector. All vectors have the same dimension, which is arbitrary."""
OPERATOR = signature.OPERATOR
"""The sort of a square matrix that acts on vectors."""
COST = signature.COST
"""The sort of a function from vectors to numbers."""
FIELD = signature.FIELD
"""The sort of a sigma-field."""
TRIVIAL = syntax.TRIVIAL
"""The sigma-field that knows nothing. A mean given it is the plain mean."""
IDENTITY = syntax.IDENTITY
"""The identity operator."""


def substitute(term: Term, values: Mapping[Term, Like]) -> Term:
    """The `term` with each of the symbols in `values` replaced by its value, all at once.

    >>> S = sga.Setting("mu > 0")
    >>> sga.substitute(S["1 - mu*L"], {S.mu: S["1/delta"]})
    1 - 1/delta*L
    """
    return _substitute(term, {symbol: as_term(value) for symbol, value in values.items()})


# Numbers


def sqrt(x: Like) -> Term:
    """The square root of a number `x >= 0`.

    >>> sga.prove(sga.sqrt(2) < 1.5).status
    'proved'
    """
    return syntax.sqrt(x)


def exp(x: Like) -> Term:
    """The exponential of a number `x`.

    >>> sga.exp(-sga.Setting()["gamma*mu"])
    exp(-gamma*mu)
    """
    return make("exp", [x])


def log(x: Like) -> Term:
    """The natural logarithm of a number `x > 0`.

    >>> sga.log(sga.Setting().index + 1)
    log(k + 1)
    """
    return make("log", [x])


def power(x: Like, p: Like) -> Term:
    """`x**p`, which is defined if `x > 0`, or if `p` is an integer that is not negative.

    >>> S = sga.Setting()
    >>> sga.power(S["1 - gamma*mu"], S.index)
    (1 - gamma*mu)**k
    """
    return make("power", [x, p])


def ceil(x: Like) -> Term:
    """The least integer that is at least `x`.

    >>> sga.ceil(sga.Setting()["L/mu"])
    ceil(L/mu)
    """
    return make("ceil", [x])


def floor(x: Like) -> Term:
    """The greatest integer that is at most `x`.

    >>> sga.floor(sga.Setting().index / 2)
    floor(k/2)
    """
    return make("floor", [x])


def sign(x: Like) -> Term:
    """The sign of a number `x`: -1, 0 or 1.

    >>> sga.prove(sga.sign(-3) < 0).status
    'proved'
    """
    return make("sign", [x])


def minimum(*numbers: Like) -> Term:
    """The least of some `numbers`.

    >>> sga.minimum(1, sga.Setting()["1/L"])
    min(1, 1/L)
    """
    return make("min", numbers)


def maximum(*numbers: Like) -> Term:
    """The greatest of some `numbers`.

    >>> sga.maximum(0, sga.Setting()["1 - gamma*L"])
    max(0, 1 - gamma*L)
    """
    return make("max", numbers)


def if_else(condition: Term, a: Like, b: Like) -> Term:
    """The value `a` where the `condition` holds, and `b` elsewhere.

    >>> d = sga.Setting()["d"]
    >>> sga.if_else(d > 0, 1 / d, 1)
    1/d if d > 0 else 1
    """
    return make("if", [condition, a, b])


def total(terms: Term | Callable[[Term], Like], start: Like, stop: Like) -> Term:
    """The sum of `terms(j)` over the integers `start <= j < stop`.

    >>> sga.total(lambda j: j**2, 0, sga.Setting().integer("N"))
    sum(k**2 for 0 <= k <= N - 1)
    """
    return syntax.total(terms, start, stop)


# Vectors and operators


def norm(x: Term) -> Term:
    """The size of `x`: its absolute value, its Euclidean norm, or for an operator the induced norm.

    >>> sga.norm(sga.Setting().vector("x")) ** 2
    norm(x)**2
    """
    return syntax.norm(x)


def dot(u: Term, v: Term) -> Term:
    """The inner product of the vectors `u` and `v`.

    >>> u, v = map(sga.Setting().vector, "uv")
    >>> sga.prove(sga.dot(u, v) <= sga.norm(u) * sga.norm(v)).status
    'proved'
    """
    return make("dot", [u, v])


def outer(u: Term, v: Term) -> Term:
    """The outer product of the vectors `u` and `v`: the operator that takes `x` to `dot(v, x)*u`.

    >>> S = sga.Setting()
    >>> u, v, x = map(S.vector, "uvx")
    >>> S.prove(sga.eq(sga.outer(u, v) @ x, sga.dot(v, x) * u)).status
    'proved'
    """
    return make("outer", [u, v])


def grad(f: Term) -> Term:
    """The gradient of the cost `f`, as a function from vectors to vectors.

    >>> S = sga.Setting()
    >>> sga.grad(S.cost("f"))(S.vector("x"))
    grad(f)(x)
    """
    return make("grad", [f])


def hessian(f: Term) -> Term:
    """The Hessian of a cost `f`: a function from vectors to operators.

    >>> S = sga.Setting()
    >>> sga.hessian(S.cost("f"))(S.vector("x"))
    hessian(f)(x)
    """
    return make("hessian", [f])


def transpose(A: Term) -> Term:
    """The transpose of the operator `A`.

    >>> sga.transpose(sga.Setting().symbol("A", sga.OPERATOR))
    A^T
    """
    return make("transpose", [A])


def inverse(A: Term) -> Term:
    """The inverse of the operator `A`. It is known to be defined if `A` has a positive `spectrum`.

    >>> sga.inverse(sga.Setting().symbol("H", sga.OPERATOR))
    H**-1
    """
    return make("inverse", [A])


def trace(A: Term) -> Term:
    """The trace of the operator `A`.

    >>> sga.trace(sga.Setting().symbol("R", sga.OPERATOR))
    trace(R)
    """
    return make("trace", [A])


def spectrum(H: Term, low: Like, high: Like) -> Term:
    """The formula that says that `H` is symmetric, with `low*I <= H <= high*I`.

    >>> S = sga.Setting()
    >>> sga.spectrum(S.symbol("H", sga.OPERATOR), S["nu"], S["delta"])
    nu*I <= H <= delta*I
    """
    return make("spectrum", [H, low, high])


# Formulas


def eq(a: Like, b: Like) -> Term:
    """The equation `a == b`. The number 0 also serves as the zero vector or operator.

    >>> sga.eq(sga.Setting().vector("x"), 0)
    x == 0
    """
    return syntax.eq(a, b)


def ne(a: Like, b: Like) -> Term:
    """The formula `a != b`.

    >>> sga.ne(sga.Setting()["d"], 0)
    d != 0
    """
    return syntax.ne(a, b)


def implies(*formulas: Term) -> Term:
    """The formula that says that all the `formulas` but the last, together, imply the last.

    >>> t = sga.Setting()["t"]
    >>> sga.prove(sga.implies(0 <= t, t <= 1, t**2 <= t)).status
    'proved'
    """
    return syntax.implies(*formulas)


def add_up(terms: Iterable[Term]) -> Term:
    """The sum of some `terms`. Unlike `+`, it keeps whole a term that is itself a sum.

    >>> S = sga.Setting()
    >>> sga.add_up([S["a + b"], S["c"]]).args
    (a + b, c)
    """
    return syntax.add_up(terms)


def all_of(formulas: Iterable[Term]) -> Term:
    """The formula that all the `formulas` hold.

    >>> sga.all_of(sga.Setting()[name] > 0 for name in "ab")
    a > 0 and b > 0
    """
    return syntax.all_of(formulas)


def forall(sort: Sort, body: Callable[[Term], Term], random: bool = False) -> Term:
    """The formula that says that `body(x)` holds for every constant x of a `sort`.

    With `random`, x ranges over random variables too.

    >>> sga.Setting().prove(sga.forall(sga.REAL, lambda t: 2 * t <= 1 + t**2)).status
    'proved'
    """
    return syntax.forall(sort, body, random)


# Probability


def always(formula: Term) -> Term:
    """That a `formula` holds almost surely. Use it for a condition inside another formula.

    >>> S = sga.Setting()
    >>> t = S.symbol("t", random=True)
    >>> S.prove(sga.implies(sga.always(t > 1), t > 0)).statement.args[0].random
    False
    """
    return make("always", [formula])


def join(G: Term, x: Term) -> Term:
    """The least sigma-field that knows all that `G` does, and also `x`.

    >>> S = sga.Setting()
    >>> sga.join(S.past, S.draw("u")(S.index))
    sigma(past(k), u(k))
    """
    return make("join", [G, x])


def coarser(G: Term, H: Term) -> Term:
    """The formula that the sigma-field `G` is a part of `H`.

    >>> S = sga.Setting()
    >>> S.prove(sga.coarser(sga.TRIVIAL, S.past)).status
    'proved'
    """
    return make("coarser", [G, H])


def E(x: Like, given: Term = TRIVIAL) -> Term:
    """The mean of `x`, `given` a sigma-field such as `S.past`. With none, it is the plain mean.

    >>> S = sga.Setting()
    >>> sga.E(S.noise("s")(S.index), S.past)
    E[s(k) | past(k)]
    """
    return syntax.E(x, given)


def finite(x: Like, given: Term = TRIVIAL) -> Term:
    """The formula that says that the mean of the size of `x`, `given` a sigma-field, is finite.

    >>> sga.finite(sga.Setting().symbol("x", random=True) ** 2)
    E[x**2] < oo
    """
    return syntax.finite(x, given)


def known(x: Like, given: Term) -> Term:
    """The formula that says that `x` is measurable, `given` a sigma-field.

    `x` may be a family, such as the rows of a table. Then each of its members is known.

    >>> S = sga.Setting()
    >>> S.prove(sga.known(2 * S.process("x")(S.index), S.past)).status
    'proved'
    """
    return make("known", [x, given])


def independent(x: Term, y: Term, given: Term = TRIVIAL) -> Term:
    """The formula that says that `x` and `y` are independent, `given` a sigma-field.

    >>> S = sga.Setting()
    >>> sga.independent(S.noise("u")(S.index), S.noise("v")(S.index), S.past)
    u(k) is independent of v(k) given past(k)
    """
    return syntax.independent(x, y, given)
