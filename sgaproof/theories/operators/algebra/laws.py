"""What bounds on a spectrum give, proved once from the definitions.

Each lemma is an implication between constants, so it holds of random terms outcome by outcome.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, wraps

from sgaproof.kernel import axioms, blocks, expectation, rules
from sgaproof.kernel.signature import FIELD, INT, OPERATOR, VECTOR
from sgaproof.kernel.syntax import (
    IDENTITY,
    E,
    all_of,
    ceil,
    dot,
    eq,
    finite,
    implies,
    inverse,
    norm,
    outer,
    spectrum,
    trace,
    transpose,
)
from sgaproof.kernel.terms import Term, as_term, bind, fresh, substitute, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine.certificates import by_certificate, not_certified
from sgaproof.proof.engine.logic import conjuncts, follows, rewrite
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.theories.operators.algebra.claims import Claim, on_operators
from sgaproof.theories.operators.algebra.words import Words

DIMENSION = trace(IDENTITY)
_P, _Q = (variable(name, OPERATOR) for name in "PQ")
_u, _v = (variable(name, VECTOR) for name in "uv")
_a, _b, _c, _d = map(variable, "abcd")


def symmetric(bounded: Theorem) -> Theorem:
    """P^T == P, from `spectrum(P, low, high)`."""
    return next(conjuncts(_meaning(bounded)))


def form(bounded: Theorem, x: Term) -> list[Theorem]:
    """low |x|^2 <= dot(x, P x), and dot(x, P x) <= high |x|^2."""
    _, between = conjuncts(_meaning(bounded))
    return list(conjuncts(rules.specialize(between, x)))


def sector(bounded: Theorem, x: Term) -> list[Theorem]:
    """low <= high, and dot(P x - low x, high x - P x) >= 0."""
    return list(conjuncts(rules.modus_ponens(axioms.sector(*bounded.statement.args, x), bounded)))


@lru_cache(maxsize=1 << 8)
def _meaning(bounded: Theorem) -> Theorem:
    forward, _ = conjuncts(axioms.spectrum_means(*bounded.statement.args))
    return rules.modus_ponens(forward, bounded)


def by_definition(goal: Term) -> Theorem:
    """The implication from what a `spectrum`, or an order between operators, means to itself."""
    means = axioms.spectrum_means if goal.op == "spectrum" else blocks.order_means
    _, backward = conjuncts(means(*(t.args[0] if t.op == "lift" else t for t in goal.args)))
    return backward


def _show(goal: Term, *facts: Theorem) -> Theorem:
    """A step of a lemma. An equation on operators, or a spectrum's symmetry, rewrites it."""
    parts = [part for fact in facts for part in conjuncts(fact)]
    bounded = [part for part in parts if part.statement.op == "spectrum"]
    equations = [part for part in parts if on_operators(part.statement)]
    words = Words(_scope(), [*map(symmetric, bounded), *equations])
    claim = Claim(words, goal, [part for part in parts if part not in bounded])
    if (found := claim.quickly() or claim.thoroughly(2)) is None:
        raise not_certified(goal)
    return found


@cache
def _scope() -> Scope:
    return Context()._scope


def with_spectrum(goal: Term, at: Callable[[Term], Facts], *facts: Theorem) -> Theorem:
    """A `spectrum`, from some facts and from those that `at` gives at any vector."""
    law, x = by_definition(goal), fresh(VECTOR, True)
    P, low, high = goal.args
    given = [*facts, *at(x)]
    sides = low * norm(x) ** 2 <= dot(x, P @ x), dot(x, P @ x) <= high * norm(x) ** 2
    between = rules.restate(all_of(sides), *(_show(side, *given) for side in sides))
    return rules.modus_ponens(law, _show(eq(transpose(P), P), *facts), rules.generalize(between, x))


def _trace_sign(P: Term, at: Callable[[Term], Theorem]) -> Theorem:
    """0 <= trace(P), from 0 <= dot(x, P x) as `at` gives it at any x."""
    x = fresh(VECTOR, True)
    law = next(p for p in conjuncts(axioms.trace_means(P, P)) if p.statement.op == "implies")
    return rules.modus_ponens(law, rules.generalize(rules.restate(0 <= dot(x, P @ x), at(x)), x))


def dimension() -> list[Theorem]:
    """The trace of the identity is an integer, and at least 1."""
    return list(conjuncts(axioms.trace_means(IDENTITY, IDENTITY)))[-2:]


Lemma = Callable[..., Theorem]


def _lemma(*conditions: Term, free: Iterable[Term] = ()) -> Callable[[Lemma], Lemma]:
    """Prove a lemma once, from the theorems that assume its `conditions`.

    It is then called with facts of those shapes, and with terms for the `free` symbols.
    """

    def decorate(proof: Lemma) -> Lemma:
        @cache
        def general() -> Theorem:
            theorem, whole = proof(*map(rules.assume, conditions)), all_of(conditions)
            parts = (rules.restate(condition, rules.assume(whole)) for condition in conditions)
            return rules.discharge(rules.cut(theorem, *parts), whole)

        @wraps(proof)
        def use(*given: Theorem | Term) -> Theorem:
            facts = [fact for fact in given if isinstance(fact, Theorem)]
            values = dict(zip(free, (t for t in given if isinstance(t, Term)), strict=True))
            for condition, fact in zip(conditions, facts, strict=True):
                values |= _matched(condition, fact.statement)
            pairs = (x for pair in values.items() for x in pair)
            return rules.modus_ponens(rules.pathwise(general(), *pairs), *facts)

        return use

    return decorate


def _matched(shape: Term, term: Term) -> dict[Term, Term]:
    """What stands in a term where a shape has its symbols."""
    if shape.op == "var":
        return {shape: term}
    pairs = zip(shape.args, term.args, strict=False)
    return {symbol: x for pair in pairs for symbol, x in _matched(*pair).items()}


@_lemma(blocks.block_le(_P, _Q), free=[_c])
def from_order(ordered: Theorem) -> Theorem:
    """If P <= Q, the spectrum of D = Q - P + c I lies between c and the norm of D."""
    forward, _ = conjuncts(blocks.order_means(_P, _Q))
    turned, below = conjuncts(rules.modus_ponens(forward, ordered))
    D = _Q - _P + _c * IDENTITY

    def at(x: Term) -> Facts:
        return [rules.specialize(below, x), _form_within_norm(D, x)[0]]

    return with_spectrum(spectrum(D, _c, norm(D)), at, turned)


def symmetric_part(A: Term) -> Theorem:
    """The spectrum of A + A^T lies within twice the norm of A."""
    return rules.pathwise(_symmetric_part(), _P, A)


@cache
def _symmetric_part() -> Theorem:
    goal = spectrum(_P + transpose(_P), -2 * norm(_P), 2 * norm(_P))
    return with_spectrum(goal, lambda x: _form_within_norm(_P, x))


def _form_within_norm(A: Term, x: Term) -> Facts:
    """dot(x, A x) and its negative are at most |A| |x|^2."""
    y, size = fresh(VECTOR, True), norm(A)
    short = rules.assume(norm(y) ** 2 <= size**2 * norm(x) ** 2)
    bounds = (by_certificate(c * dot(x, y) <= size * norm(x) ** 2, [short]) for c in (1, -1))
    return [rules.cut(rules.substitute(b, y, A @ x), axioms.norm_bounds(A, x)) for b in bounds]


@_lemma(spectrum(_P, _a, _b), 0 < _a)
def of_inverse(bounded: Theorem, positive: Theorem) -> Theorem:
    """The spectrum of the inverse lies between 1/high and 1/low."""
    undone = rules.modus_ponens(axioms.inverse_means(_P, _a, _b), bounded, positive)
    facts = [positive, *form(bounded, _u), *sector(bounded, _u)]
    size, inner = norm(_P @ _u) ** 2, dot(_u, _P @ _u)
    sides = [by_certificate(side, facts) for side in (size / _b <= inner, inner <= size / _a)]

    def at(x: Term) -> Facts:
        return [rules.pathwise(side, _u, inverse(_P) @ x) for side in sides]

    return with_spectrum(spectrum(inverse(_P), 1 / _b, 1 / _a), at, bounded, undone)


@_lemma(spectrum(_P, _a, _b), 0 < _a, eq(_P @ _Q, _Q @ _P))
def commutes_with_inverse(bounded: Theorem, positive: Theorem, commutes: Theorem) -> Theorem:
    """What commutes with P commutes with its inverse."""
    undone = rules.modus_ponens(axioms.inverse_means(_P, _a, _b), bounded, positive)
    return _show(eq(inverse(_P) @ _Q, _Q @ inverse(_P)), undone, commutes)


@_lemma(spectrum(_P, 0, _b), free=[_u, _v])
def cauchy_schwarz(bounded: Theorem) -> Theorem:
    """dot(u, P v)^2 <= dot(u, P u) dot(v, P v), for a P that is not negative."""
    p, q, r = dot(_u, _P @ _u), dot(_u, _P @ _v), dot(_v, _P @ _v)

    def positive(*points: Term) -> Iterator[Theorem]:
        return (form(bounded, x)[0] for x in points)

    # At r u - q v and q u - p v, the form is r and p times the determinant. Both may be 0.
    scaled = _show(
        0 <= (p + r) * (p * r - q**2), bounded, *positive(r * _u - q * _v, q * _u - p * _v)
    )
    flat = _show(abs(2 * q) <= p + r, bounded, *positive(_u + _v, _u - _v))
    x, y, z = map(variable, "xyz")
    signs = [0 <= x, 0 <= z, 0 <= (x + z) * (x * z - y**2), abs(2 * y) <= x + z]
    law = by_certificate(implies(*signs, y**2 <= x * z), [])
    return rules.modus_ponens(
        rules.substitute(law, x, p, y, q, z, r), *positive(_u, _v), scaled, flat
    )


@_lemma(spectrum(_P, _a, _b))
def negated(bounded: Theorem) -> Theorem:
    """The spectrum of -P."""
    return with_spectrum(spectrum(-_P, -_b, -_a), lambda x: form(bounded, x), bounded)


@_lemma(spectrum(_P, _a, _b), 0 <= _a)
def nonnegative(bounded: Theorem, sign: Theorem) -> Theorem:
    """A lower bound that is not negative may be replaced by 0."""
    return with_spectrum(spectrum(_P, 0, _b), lambda x: form(bounded, x), bounded, sign)


def trace_of_square(bounded: Theorem | None, B: Term) -> Theorem:
    """0 <= trace(B^T (P - low I) B); with no P, 0 <= trace(B^T B)."""
    if bounded is None:
        return rules.pathwise(_trace_of_square(), _Q, B)
    return _trace_of_congruent(bounded, B)


@cache
def _trace_of_square() -> Theorem:
    square = transpose(_Q) @ _Q

    def at(x: Term) -> Theorem:
        return _show(0 <= dot(x, square @ x))

    return _trace_sign(square, at)


@_lemma(spectrum(_P, _a, _b), free=[_Q])
def _trace_of_congruent(bounded: Theorem) -> Theorem:
    D = transpose(_Q) @ (_P - _a * IDENTITY) @ _Q
    return _trace_sign(D, lambda x: _show(0 <= dot(x, D @ x), form(bounded, _Q @ x)[0]))


@_lemma(spectrum(_P, _a, _b))
def of_sector(bounded: Theorem) -> Theorem:
    """The spectrum of (P - low I)(high I - P)."""
    goal = spectrum((_P - _a * IDENTITY) @ (_b * IDENTITY - _P), 0, (_b - _a) ** 2 / 4)
    return with_spectrum(goal, lambda x: sector(bounded, x)[1:], bounded)


@_lemma(spectrum(_P, _a, _b), spectrum(_Q, _c, _d))
def trace_of_product(first: Theorem, second: Theorem) -> Theorem:
    """0 <= trace((P - a I)(Q - c I)), where a and c are lower bounds on the two spectra."""
    sign = _trace_of_units(_in_unit_range(first), _in_unit_range(second))
    ranges = (sector(bounded, _u)[0] for bounded in (first, second))
    return _show(0 <= trace((_P - _a * IDENTITY) @ (_Q - _c * IDENTITY)), sign, *ranges)


@_lemma(spectrum(_P, _a, _b), spectrum(_Q, _c, _d), eq(_P @ _Q, _Q @ _P), free=[_u])
def form_of_product(first: Theorem, second: Theorem, commutes: Theorem) -> Theorem:
    """0 <= dot(u, (P - a I)(Q - c I) u) likewise, if P and Q commute."""
    units = _in_unit_range(first), _in_unit_range(second)
    A, B = (unit.statement.args[0] for unit in units)
    sign = _form_of_units(*units, _show(eq(A @ B, B @ A), commutes), _u)
    ranges = (sector(bounded, _u)[0] for bounded in (first, second))
    return _show(0 <= dot(_u, (_P - _a * IDENTITY) @ (_Q - _c * IDENTITY) @ _u), sign, *ranges)


@_lemma(spectrum(_P, _a, _b))
def _in_unit_range(bounded: Theorem) -> Theorem:
    goal = spectrum((_P - _a * IDENTITY) / (_b - _a + 1), 0, 1)
    return with_spectrum(goal, lambda x: [*form(bounded, x), sector(bounded, x)[0]], bounded)


@_lemma(spectrum(_P, 0, 1), spectrum(_Q, 0, 1))
def _trace_of_units(first: Theorem, second: Theorem) -> Theorem:
    crude = _trace_sign(_P @ _Q + IDENTITY, lambda x: _crude_bound(first, second, x))
    square = _trace_of_congruent(second, _P)
    return _without_a_root(trace(_P @ _Q), DIMENSION, [crude, square, *dimension()], first)


@_lemma(spectrum(_P, 0, 1), spectrum(_Q, 0, 1), eq(_P @ _Q, _Q @ _P), free=[_u])
def _form_of_units(first: Theorem, second: Theorem, commutes: Theorem) -> Theorem:
    facts = [_crude_bound(first, second, _u), form(second, _P @ _u)[0]]
    return _without_a_root(dot(_u, _P @ _Q @ _u), norm(_u) ** 2, facts, first, commutes)


def _crude_bound(first: Theorem, second: Theorem, x: Term) -> Theorem:
    """0 <= dot(x, (P Q + I) x), for P and Q between 0 and I."""
    facts = (fact for P in (first, second) for fact in (*form(P, x), sector(P, x)[1]))
    return _show(0 <= dot(x, (_P @ _Q + IDENTITY) @ x), first, *facts)


def _without_a_root(t: Term, size: Term, facts: Facts, *on_P: Theorem) -> Theorem:
    """0 <= t, for a t that is linear in a P between 0 and I, which has no square root here.

    The facts say that -size <= t, and that t is not negative at P^2. Now P is P^2 + P'/4, where
    P' = 4 (P - P^2) is as P is. So a lower bound that holds for all such P improves itself, to 0.
    """
    n, condition = variable("n", INT), all_of(fact.statement for fact in on_P)

    def for_all(bound: Term, *more: Theorem) -> Theorem:
        parts = (rules.restate(fact.statement, rules.assume(condition)) for fact in on_P)
        theorem = rules.cut(_show(bound, *facts, *on_P, *more), *parts)
        return rules.generalize(rules.discharge(theorem, condition), _P)

    claim = bind("forall", _P, implies(condition, -size <= (n + 1) * t))
    bounded, *others = on_P
    rest = 4 * (_P - _P @ _P)
    alike = [with_spectrum(spectrum(rest, 0, 1), lambda x: sector(bounded, x)[1:], bounded)]
    alike += [_show(substitute(fact.statement, {_P: rest}), fact) for fact in others]
    earlier = rules.modus_ponens(rules.specialize(rules.assume(claim), rest), *alike)
    step = for_all(-size <= (n + 2) * t, earlier, rules.assume(0 <= n))
    always = rules.induct(claim, n, as_term(0), for_all(-size <= t), step)

    negative, late = rules.assume(t < 0), ceil(abs(size / t))
    law = rules.modus_ponens(rules.specialize(always, late), by_certificate(0 <= late, []))
    law = rules.modus_ponens(rules.specialize(law, _P), *on_P)
    enough = by_certificate(-size / t <= late, [])
    absurd = by_certificate((late + 1) * t < -size, [enough, negative])
    return follows(0 <= t, rules.discharge(follows(0 <= t, law, absurd), t < 0))


def of_covariance(S: Scope, given: Theorem, exists: Theorem) -> Theorem:
    """From E[outer(s, s) | G] == R with a constant R, that 0 <= R <= trace(R) I."""
    (average, R), (lemma, symbols) = given.statement.args, _of_covariance()
    values = average.args[0].args[0], average.args[1], R
    return S.reuse(lemma, dict(zip(symbols, values, strict=True)), [given, exists], effort=1)


@cache
def _of_covariance() -> tuple[Theorem, tuple[Term, ...]]:
    s, G = variable("s", VECTOR, True), variable("G", FIELD)
    X = outer(s, s)
    exists, given = rules.assume(finite(X, G)), rules.assume(eq(E(X, G), _P))

    def mean(term: Term) -> Theorem:
        return rewrite(expectation.linear(term, G, exists), [given]) if term is not X else given

    def averaged(low: Term, high: Term) -> Theorem:
        finites = (expectation.integrable(side, G, exists) for side in (low, high))
        law = axioms.monotone(low, high, G)
        law = rules.modus_ponens(law, by_certificate(low <= high, []), *finites)
        return rewrite(law, [expectation.linear(side, G, exists) for side in (low, high)] + [given])

    inner = dot(_u, X @ _u)
    sides = [averaged(as_term(0), inner), averaged(inner, norm(_u) ** 2 * trace(X))]
    turned = rewrite(
        rules.restate(eq(E(X, G), transpose(E(X, G))), expectation.linear(transpose(X), G, exists)),
        [given],
    )
    goal = spectrum(_P, 0, trace(_P))
    bounded = with_spectrum(goal, lambda x: [rules.pathwise(f, _u, x) for f in sides], turned)
    return bounded, (s, G, _P)
