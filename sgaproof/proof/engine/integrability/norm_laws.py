"""Bounds `0 <= |t| <= M`, and how those on the parts of a term give one on the whole."""

from collections.abc import Callable, Sequence
from functools import reduce

from sgaproof.kernel import axioms, cited, rules
from sgaproof.kernel.expectation import NORMS
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import OPERATOR, REAL, SCALARS, VECTOR, Sort
from sgaproof.kernel.syntax import eq, exp, implies, log, ne, norm
from sgaproof.kernel.terms import Term, as_term, fresh, make, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import conjuncts, follows, occurrences, reverse
from sgaproof.proof.engine.scope import Facts
from sgaproof.search.elementary import lemmas as elementary

ONE = as_term(1)
X, Y, A, B = (variable(name, REAL, True) for name in "xyAB")
PRODUCTS = ("mul", "div", "dot", "pow")


def within(size: Term, bound: Term) -> Term:
    return (0 <= size) & (size <= bound)


def sides(bound: Theorem) -> tuple[Term, ...]:
    """The size and its bound."""
    return bound.statement.args[1].args


def itself(term: Term) -> Theorem:
    return follows(within(norm(term), norm(term)))


def times(first: Theorem, second: Theorem) -> Theorem:
    (x, a), (y, b) = sides(first), sides(second)
    law = lemma(within(X, A), within(Y, B), within(X * Y, A * B))
    return applied(law, {X: x, A: a, Y: y, B: b}, first, second)


def raised(bound: Theorem, n: int) -> Theorem:
    x, a = sides(bound)
    return rules.restate(within(x**n, a**n), reduce(times, [bound] * n))


def chained(first: Theorem, second: Theorem) -> Theorem:
    (x, y), (_, b) = sides(first), sides(second)
    law = lemma(within(X, Y), Y <= B, within(X, B))
    return applied(law, {X: x, Y: y, B: b}, first, second)


@once
def operands(*sorts: Sort) -> list[Term]:
    pairs = zip("uv", sorts, strict=False)
    return [variable(name, REAL if sort in SCALARS else sort, True) for name, sort in pairs]


def by_parts(op: str, terms: Sequence[Term], bounds: Facts) -> Theorem:
    """The bound on a sum, a product, a minimum or a maximum of two terms, from theirs."""
    u, v = operands(*(term.sort for term in terms))
    join: Callable[[Term, Term], Term] = Term.__mul__ if op in PRODUCTS else Term.__add__
    size, both = norm(make(op, [u, v])), join(norm(u), norm(v))
    (x, a), (y, b) = map(sides, bounds)
    law = lemma(within(X, A), within(Y, B), within(join(X, Y), join(A, B)))
    wider = applied(law, {X: x, A: a, Y: y, B: b}, *bounds)
    return chained(applied(lemma(within(size, both)), {u: terms[0], v: terms[1]}), wider)


def same_size(term: Term, bound: Theorem) -> Theorem:
    """The bound on -t or on |t|, from that on t."""
    [u] = operands(term.args[0].sort)
    law = lemma(within(norm(term.with_args([u])), norm(u)))
    return chained(applied(law, {u: term.args[0]}), bound)


def of_equal(equation: Theorem, bound: Theorem) -> Theorem:
    """The bound on the left side of an equation, from that on its right."""
    (term, value), high = equation.statement.args, sides(bound)[1]
    hole = fresh(REAL if term.sort in SCALARS else term.sort, True)
    law = axioms.leibniz(hole, within(norm(hole), high), value, term)
    return rules.modus_ponens(law, reverse(equation), bound)


def factored(term: Term, whole: Callable[[Term], bool]) -> tuple[Theorem, list[Term]]:
    """A product is at most the product of the sizes of its factors, among them each 1/d."""
    if term.op in ("neg", "abs", "norm") and term.args[0].sort != OPERATOR and not whole(term):
        bound, factors = factored(term.args[0], whole)
        return same_size(term, bound), factors
    if term.op not in PRODUCTS or term.sort == OPERATOR or whole(term):
        return itself(term), [term]
    op, parts = "dot" if term.op == "dot" else "mul", list(term.args)
    if term.op == "div" and parts[0] is not ONE:
        parts = [1 / parts[1], parts[0]]
    elif term.op == "pow" and term.data > 1:
        parts = [parts[0], parts[0] ** (term.data - 1)]
    elif term.op in ("div", "pow"):
        return itself(term), [term]
    (first, some), (second, others) = (factored(part, whole) for part in parts)
    bound = by_parts(op, parts, [first, second])
    return rules.restate(within(norm(term), sides(bound)[1]), bound), some + others


def spread_of(size: Term, term: Term) -> tuple[Term, Term, int] | None:
    """The v, c and n, if a size is |v|**n and v is the term less c, or c less the term."""
    base, order = (size.args[0], size.data) if size.op == "pow" else (size, 1)
    if base.op not in NORMS and (order % 2 or base.sort not in SCALARS):
        return None
    spread = base.args[0] if base.op in NORMS else base
    if order and (spread.sort == term.sort or {spread.sort, term.sort} <= {*SCALARS}):
        for centre in (canonical(term - spread), canonical(term + spread)):
            if not occurrences(term, centre) and occurrences(term, spread):
                return spread, centre, order
    return None


def about_centre(term: Term, spread: Term, centre: Term, bound: Theorem) -> Theorem:
    """The bound on a term, from one on its distance to a centre."""
    if not same(term, spread + centre):
        spread, bound = -spread, same_size(-spread, bound)
    total = by_parts("add", [spread, centre], [bound, itself(centre)])
    return rules.restate(within(norm(term), sides(total)[1]), total)


def below_size(bound: Theorem) -> Theorem:
    """A bound is at most its own size."""
    x, a = sides(bound)
    return applied(lemma(within(X, A), within(A, abs(A))), {X: x, A: a}, bound)


def root_of(fact: Theorem, size: Term, high: Term, spread: Term, n: int) -> Theorem:
    """From a fact that |v|**n is at most some h, that |v| is at most the root of |h|."""
    below = fact if fact.statement is (size <= high) else by_certificate(size <= high, [fact])
    if not same(size, norm(spread) ** n):
        below = applied(lemma(X**n <= A, abs(X) ** n <= A), {X: spread, A: high}, below)
    root = A if n == 1 else make("root", [abs(A)], n)
    law = lemma(0 <= X, X**n <= A, within(X, root))
    return applied(law, {X: norm(spread), A: high}, below, itself(spread))


def below_power(n: int) -> Theorem:
    """(A + 1) y**n is at most the n-th power of (A + 1) y."""
    top = (A + 1) * Y
    return lemma(0 <= Y, 0 <= A, X <= (A + 1) * Y**n, (0 <= top) & (X <= top**n))


def added_powers(first: Theorem, second: Theorem, n: int) -> Theorem:
    """From `0 <= a and x <= a**n`, and the same of b and y, the same of a + b and x + y."""
    (a, x), (b, y) = (
        (f.statement.args[0].args[1], f.statement.args[1].args[0]) for f in (first, second)
    )
    law = lemma(0 <= A, X <= A**n, 0 <= B, Y <= B**n, (0 <= A + B) & (X + Y <= (A + B) ** n))
    return applied(law, {A: a, X: x, B: b, Y: y}, first, second)


@once
def quotient() -> Theorem:
    """x/y <= 1/A, if A x <= y. That holds for y == 0 too, since 0 times anything is 0."""
    given, bounded = [rules.assume(h) for h in (0 <= X, 0 < A, A * X <= Y)], X * abs(1 / Y) <= 1 / A
    cases = [by_certificate(implies(case, bounded), given) for case in (eq(Y, 0), ne(Y, 0))]
    sign = by_certificate(0 <= X * abs(1 / Y), given)
    return rules.restate(within(*bounded.args), sign, follows(bounded, *cases))


@once
def stretch() -> Theorem:
    H, x = operands(OPERATOR, VECTOR)
    law = lemma(0 <= X, 0 <= A, 0 <= B, X**2 <= A**2 * B**2, within(X, A * B))
    values = {X: norm(H @ x), A: norm(H), B: norm(x)}
    return applied(law, values, axioms.norm_bounds(H, x), *map(itself, (H, x, H @ x)))


@once
def exp_below() -> Theorem:
    sign = follows(0 <= exp(X), elementary.positive(X))
    below = follows(exp(X) <= exp(A), elementary.increasing(X, A), rules.assume(X <= A))
    law = lemma(within(Y, B), within(abs(Y), B))
    return applied(law, {Y: exp(X), B: exp(A)}, sign, below)


@once
def log_between() -> Theorem:
    """1 - 1/x <= log(x) <= x - 1."""
    positive = rules.assume(0 < X)
    undone = rules.modus_ponens(axioms.real_power_means(X, ONE), positive)
    laws = undone, cited.exponential(log(X), as_term(0)), cited.exponential(-log(X), log(X))
    facts = [positive, *(part for law in laws for part in conjuncts(law))]
    between = (by_certificate(claim, facts) for claim in (-1 / X <= log(X), log(X) <= X))
    law = lemma(-A <= Y, Y <= B, within(abs(Y), abs(A) + abs(B)))
    return applied(law, {A: 1 / X, Y: log(X), B: X}, *between)
