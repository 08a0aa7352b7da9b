"""From complex vectors to real ones, and back.

The vectors of a setting are taken to have 2M real coordinates v = col{x, y}. The operators P and Q
give the halves x and y, each padded with M zeros, so that v stands for w = P v + j Q v.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.blocks import column, entries, row
from sgaproof.kernel.signature import OPERATOR, SCALARS, VECTOR
from sgaproof.kernel.syntax import IDENTITY, ZERO, dot, eq, implies, transpose
from sgaproof.kernel.terms import Term, as_term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.boundary import user_step
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.conventions import Convention
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import conjuncts, follows, replace, rewrite, rewrite_goal
from sgaproof.proof.state import Record
from sgaproof.theories.complex import matrices
from sgaproof.theories.complex.matrices import block, block_eq, j, name_block, real_parts
from sgaproof.theories.declaring import conjoined, parts_of

P, Q, I_M = (variable(name, OPERATOR) for name in ("P", "Q", "I_M"))
I_2M = column(row(I_M, ZERO[OPERATOR]), row(ZERO[OPERATOR], I_M))
# Both hold, for every M, with P = I_M = [[I, 0], [0, 0]] and Q = [[0, I], [0, 0]].
HALVES = (
    block_eq(transpose(column(P, Q)) @ column(P, Q), IDENTITY),
    block_eq(column(P, Q) @ transpose(column(P, Q)), I_2M),
)
COMPLEX = as_term(2)  # the data type h; that of real data is 1
_X, _Y = (variable(name, VECTOR, random=True) for name in "xy")
_RE, _IM = (variable(name, random=True) for name in ("re", "im"))


@dataclass(eq=False)
class Parts(Assumption):
    """The operators `P` and `Q` give the parts of a vector, for the data type `h`."""

    P: Term
    Q: Term
    h: Term
    notation: Mapping[str, str]

    def hypotheses(self, S: Context) -> Iterator[Term | Result]:
        (whole, square), h = HALVES, self.h
        if h is COMPLEX:
            yield from HALVES
            return
        # Steps do without these cases, which would double each search.
        real = implies(eq(h, 1), block_eq(row(P, Q), row(IDENTITY, ZERO[OPERATOR])))
        for formula in (eq(h, 1) | eq(h, 2), whole, real, implies(eq(h, 2), square)):
            yield S.assume(formula, automatic=False)

    def consequences(self, S: Context) -> Iterator[Result]:
        if self.h is not COMPLEX:
            yield S.prove((1 <= self.h) & (self.h <= 2), self.assumed[0])

    def _convention(
        self, result: Record, hypotheses: Sequence[Term], alone: bool
    ) -> Convention | None:
        from sgaproof.theories.complex.wording import convention  # it knows the whole theory

        return convention(self, result, hypotheses, alone)


@user_step
def use_complex_vectors(
    S: Context, h: Text = 2, label: str = "", notation: Mapping[str, str] = {}
) -> Result:
    """Assume that vectors are the coordinates of complex ones, whose parts `P` and `Q` give.

    If the data type `h` is a symbol, it is 2 for such vectors, and 1 for real ones, with `P == I`
    and `Q == 0`. A result then holds for both types. A `theorem` speaks of the complex vectors
    themselves where it can, and `notation` gives the LaTeX that a symbol has then.

    >>> S = sga.Setting()
    >>> use_complex_vectors(S)
    assumption: col(P, Q)^T*col(P, Q) == I and col(P, Q)*col(P, Q)^T == I_2M
      where I_2M == col(row(I_M, 0*I), row(0*I, I_M))
    """
    if (h := S[h]) is not COMPLEX and (h.op != "var" or h.sort not in SCALARS or h.random):
        raise InputError(f"the data type is 2, or a parameter that may also be 1; got {h}")
    if parts := Parts.find(S, P):
        if parts.h is not h:
            raise InputError(f"the data type of this setting is {parts.h}, and not {h}")
        return S.bundle(parts.assumed, label)
    for operator in (P, Q, I_M):
        if operator.name in S._names:
            raise InputError(f"complex vectors need the name {operator}; give your symbol another")
        S.name(operator.name, operator)
    name_block(S, "I_2M", I_2M, "I_{2M}")
    S._halves = P, Q, I_M, h
    return S.assume(Parts(P, Q, h, notation), label)


def require_complex_vectors(S: Context) -> None:
    if not Parts.find(S, P):
        raise InputError("the vectors of this setting are real; call use_complex_vectors(S) first")


def complex_vector(v: Term) -> Term:
    """The complex vector `P v + j Q v` with the real coordinates `v`. It is as long as `v`.

    >>> complex_vector(sga.Setting().vector("v"))
    P(v) + j*Q(v)
    """
    return block(P @ v) + j @ block(Q @ v)


def times_j(v: Term) -> Term:
    """The coordinates of `j w`, where `v` has those of w. `a*v + b*times_j(v)` is `(a + j b) w`.

    >>> times_j(sga.Setting().vector("v"))
    (Q^T*P - P^T*Q)*v
    """
    return (transpose(Q) @ P - transpose(P) @ Q) @ v


def _expanded(a: Term, b: Term, equations: Sequence[Theorem], goal: Term) -> Theorem:
    """The goal, which is the identity a == b once the equations have rewritten it."""
    return follows(goal, rewrite(follows(eq(a, b)), equations))


@cache
def half_products() -> tuple[Theorem, list[Theorem]]:
    """P^T P + Q^T Q == I, and the values of P P^T, P Q^T, Q P^T and Q Q^T."""
    whole, square = ([*real_parts(rules.assume(hypothesis))] for hypothesis in HALVES)
    values = [(P, P, I_M), (P, Q, ZERO[OPERATOR]), (Q, P, ZERO[OPERATOR]), (Q, Q, I_M)]
    products = [follows(eq(A @ transpose(B), value), *square) for A, B, value in values]
    return follows(eq(transpose(P) @ P + transpose(Q) @ Q, IDENTITY), *whole), products


def _through_halves(A: Term, x: Term, y: Term) -> Term:
    """A (P^T x + Q^T y), bracketed so that the products of the halves show."""
    return (A @ transpose(P)) @ x + (A @ transpose(Q)) @ y


@cache
def padded_halves() -> list[Theorem]:
    """I_M P == P and I_M Q == Q."""
    whole, products = half_products()
    (unit, _), facts = whole.statement.args, [whole, *products]
    return [_expanded(A @ unit, _through_halves(A, P, Q), facts, eq(I_M @ A, A)) for A in (P, Q)]


@cache
def _same_coordinates() -> Theorem:
    """Complex vectors that are equal have the same coordinates."""
    whole, _ = half_products()
    parts = real_parts(rules.assume(block_eq(complex_vector(_X), complex_vector(_Y))))
    halves = [follows(eq(A @ (_X - _Y), 0), *parts) for A in (P, Q)]
    apart = transpose(P) @ (P @ (_X - _Y)) + transpose(Q) @ (Q @ (_X - _Y))
    return _expanded(whole.statement.args[0] @ (_X - _Y), apart, [whole, *halves], eq(_X, _Y))


@user_step
def real_form(S: Context, equation: Result, scale: Text = 1, label: str = "") -> Result:
    """From an `equation` between complex vectors, prove it, times `scale`, of their coordinates.

    Its coefficients are real. Of stacked vectors, the first is taken.

    >>> S = sga.Setting()
    >>> parts = use_complex_vectors(S)
    >>> half = block_eq(complex_vector(S.vector("g")) / 2, complex_vector(S.vector("s")))
    >>> real_form(S, S.assume(half), scale=2).statement
    g == 2*s
    """
    require_complex_vectors(S)
    sides = parts_of(equation, "an equation between block matrices", "block_eq")
    view = Expansion(by=S.step)

    def coordinates(side: Term) -> Term:
        first_half = view.term(view.polynomial(entries(S[scale] * side)[0][0].re), VECTOR)
        return replace(first_half, lambda t: t.args[1] if t.args[:1] == (P,) else None)

    x, y = map(coordinates, sides)
    equal = matrices.blockwise(S, block_eq(complex_vector(x), complex_vector(y)), equation).proof
    theorem = S._scope.reuse(_same_coordinates(), {_X: x, _Y: y}, [equal])
    return S._record(theorem, "in real coordinates", label)


@cache
def _scaled() -> Theorem:
    """The halves of (p + j q) x."""
    whole, (_, products) = _RE * _X + _IM * times_j(_X), half_products()
    x, y = ((I_M @ A) @ _X for A in (P, Q))
    halves = []
    for A, turned in [(P, -y), (Q, x)]:
        spread = _RE * (A @ _X) + _IM * (_through_halves(A, -Q, P) @ _X)
        goal = eq(A @ whole, _RE * (A @ _X) + _IM * turned)
        halves.append(_expanded(A @ whole, spread, products, goal))
    return rewrite(conjoined(*halves), padded_halves())


@user_step
def scalar_product(S: Context, re: Text, im: Text, v: Text) -> Result:
    """Prove that `re*v + im*times_j(v)` has the parts `re*P v - im*Q v` and `re*Q v + im*P v`.

    >>> S = sga.Setting()
    >>> parts = use_complex_vectors(S)
    >>> S.split(scalar_product(S, "a", "b", S.vector("v")))[1].rhs
    a*Q(v) + b*P(v)
    """
    require_complex_vectors(S)
    theorem = S._scope.reuse(_scaled(), {_RE: S[re], _IM: S[im], _X: S[v]})
    return S._record(theorem, "a complex multiple")


@cache
def _isometric() -> Theorem:
    """The inner products of the halves add up to dot(x, y)."""
    whole, _ = half_products()
    laws = [axioms.adjoint(A, _X, A @ _Y) for A in (P, Q)]
    apart = dot(P @ _X, P @ _Y) + dot(Q @ _X, Q @ _Y)
    joined = dot(_X, whole.statement.args[0] @ _Y)
    goal, back = rewrite_goal(eq(joined, apart), laws)
    return rules.restate(eq(dot(_X, _Y), apart), rewrite(back(follows(goal)), [whole]))


@cache
def _hermitian() -> Theorem:
    """The real and the imaginary part of the Hermitian product."""
    turned = 0 * _X + 1 * times_j(_X)
    halves = conjuncts(rules.substitute(_scaled(), _RE, as_term(0), _IM, as_term(1)))
    imaginary = rewrite(rules.substitute(_isometric(), _X, turned), [*halves])
    goal = eq(dot(times_j(_X), _Y), dot(P @ _X, Q @ _Y) - dot(Q @ _X, P @ _Y))
    return conjoined(_isometric(), rules.restate(goal, imaginary))


@user_step
def hermitian_product(S: Context, u: Text, v: Text) -> Result:
    """Prove that `a^H b == dot(u, v) + j dot(times_j(u), v)`, for the coordinates `u` and `v`.

    >>> S = sga.Setting()
    >>> parts = use_complex_vectors(S)
    >>> S.split(hermitian_product(S, S.vector("u"), S.vector("v")))[0].statement
    dot(u, v) == dot(P(u), P(v)) + dot(Q(u), Q(v))
    """
    require_complex_vectors(S)
    return S._record(S._scope.reuse(_hermitian(), {_X: S[u], _Y: S[v]}), "the Hermitian product")
