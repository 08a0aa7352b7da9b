"""What the symbols mean. Each function gives a formula that holds for all its arguments."""

from sgaproof.errors import Rejected
from sgaproof.kernel import syntax as s
from sgaproof.kernel.schemas import (
    Const,
    Family,
    Field,
    Formula,
    Function,
    Int,
    Linear,
    Operator,
    Path,
    Scalar,
    Sequence,
    Vector,
    _axiom,
)
from sgaproof.kernel.signature import FIELD, INT, REAL, VECTOR
from sgaproof.kernel.syntax import E, always, coarser, dot, eq, finite, iff, implies, known, norm
from sgaproof.kernel.terms import Term, open_binder, substitute

# Equality and existence


@_axiom
def leibniz(hole: Term, formula: Formula, a: Linear, b: Linear) -> Term:
    """Terms that agree almost surely may replace each other anywhere."""
    before, after = (substitute(formula, {hole: value}) for value in (a, b))
    return implies(always(eq(a, b)), before, after)


@_axiom
def congruence(f: Term, a: Linear, b: Linear) -> Term:
    """A function has one value at each point, outcome by outcome."""
    return implies(eq(a, b), eq(f(a), f(b)))


@_axiom
def witness(existence: Formula, value: Term) -> Term:
    if existence.op != "exists":
        raise Rejected(f"{existence} does not say that something exists")
    return implies(open_binder(existence, value), existence)


# Expectation; its linearity is a rule


@_axiom
def monotone(x: Scalar, y: Scalar, G: Field) -> Term:
    return implies(always(x <= y), finite(x, G), finite(y, G), E(x, G) <= E(y, G))


@_axiom
def dominated(low: Scalar, x: Scalar, high: Scalar, G: Field) -> Term:
    return implies(always((low <= x) & (x <= high)), finite(low, G), finite(high, G), finite(x, G))


@_axiom
def tower(x: Linear, G: Field, H: Field) -> Term:
    averaged = finite(x, H) & finite(E(x, H), G) & eq(E(E(x, H), G), E(x, G))
    return implies(coarser(G, H), finite(x, G), averaged)


@_axiom
def tonelli(x: Scalar, G: Field, H: Field) -> Term:
    return implies(coarser(G, H), always(0 <= x), finite(x, H), finite(E(x, H), G), finite(x, G))


@_axiom
def mean_is_known(x: Linear, G: Field) -> Term:
    return known(E(x, G), G)


@_axiom
def stays_known(x: Term, G: Field, H: Field) -> Term:
    return implies(coarser(G, H), known(x, G), known(x, H))


@_axiom
def members_known(f: Term, G: Field) -> Term:
    """A family is known if each of its countably many members is."""
    return implies(s.forall(INT, lambda i: known(f(i), G)), known(f, G))


@_axiom
def field_order(G: Field, H: Field, K: Field) -> Term:
    transitive = implies(coarser(G, H), coarser(H, K), coarser(G, K))
    return coarser(s.TRIVIAL, G) & coarser(G, G) & transitive


@_axiom
def joined(G: Field, x: Linear, H: Field) -> Term:
    """join(G, x) is the least sigma-field that knows both."""
    least = implies(coarser(G, H), known(x, H), coarser(s.join(G, x), H))
    return coarser(G, s.join(G, x)) & known(x, s.join(G, x)) & least


@_axiom
def independence(x: Linear, y: Linear, G: Field, z: Linear) -> Term:
    """If x and y are independent given G, then y tells nothing new about a function z of x."""
    either = s.independent(x, y, G) | s.independent(y, x, G)
    return implies(either, known(z, s.join(G, x)), finite(z, G), eq(E(z, s.join(G, y)), E(z, G)))


@_axiom
def stays_independent(x: Term, y: Term, G: Field, z: Linear) -> Term:
    """A function z of x is independent of whatever x is. Here x and y may be sigma-fields."""
    either = s.independent(x, y, G) | s.independent(y, x, G)
    function_of_x = known(z, x if x.sort == FIELD else s.join(G, x))
    return implies(either, function_of_x, s.independent(z, y, G) & s.independent(y, z, G))


@_axiom
def independent_fields(A: Field, B: Field, z: Linear) -> Term:
    return implies(s.independent(A, B), known(z, A), finite(z), eq(E(z, B), E(z)))


# Operators


@_axiom
def adjoint(A: Operator, x: Vector, y: Vector) -> Term:
    return eq(dot(A @ x, y), dot(x, s.transpose(A) @ y))


@_axiom
def spectrum_means(H: Operator, low: Scalar, high: Scalar) -> Term:
    """low I <= H <= high I, with H symmetric."""

    def between(x: Term) -> Term:
        return (low * norm(x) ** 2 <= dot(x, H @ x)) & (dot(x, H @ x) <= high * norm(x) ** 2)

    meaning = eq(s.transpose(H), H) & s.forall(VECTOR, between, random=True)
    return iff(s.spectrum(H, low, high), meaning)


@_axiom
def sector(H: Operator, low: Scalar, high: Scalar, x: Vector) -> Term:
    inside = dot(H @ x - low * x, high * x - H @ x) >= 0
    return implies(s.spectrum(H, low, high), (low <= high) & inside)


@_axiom
def inverse_means(H: Operator, low: Scalar, high: Scalar) -> Term:
    undoes = eq(H @ s.inverse(H), s.IDENTITY) & eq(s.inverse(H) @ H, s.IDENTITY)
    return implies(s.spectrum(H, low, high), low > 0, undoes)


@_axiom
def trace_means(A: Operator, B: Operator) -> Term:
    """The trace is the sum of dot(e, A e) over an orthonormal basis, which has M >= 1 members."""
    cyclic = eq(s.trace(A @ B), s.trace(B @ A)) & eq(s.trace(s.transpose(A)), s.trace(A))
    form, M = s.forall(VECTOR, lambda x: 0 <= dot(x, A @ x), random=True), s.trace(s.IDENTITY)
    return cyclic & implies(form, 0 <= s.trace(A)) & (1 <= M) & eq(s.ceil(M), M)


@_axiom
def norm_bounds(A: Operator, x: Vector) -> Term:
    return norm(A @ x) ** 2 <= norm(A) ** 2 * norm(x) ** 2


@_axiom
def norm_is_least(A: Operator, c: Scalar) -> Term:
    bound = s.forall(VECTOR, lambda x: norm(A @ x) ** 2 <= c * norm(x) ** 2, random=True)
    return implies(bound, norm(A) ** 2 <= c)


# Sequences


@_axiom
def sum_means(f: Family, m: Int, n: Int) -> Term:
    step = implies(m <= n, eq(s.total(f, m, n + 1), s.total(f, m, n) + f(n)))
    return eq(s.total(f, m, m), 0) & step


@_axiom
def power_means(r: Scalar, n: Int) -> Term:
    return eq(s.power(r, 0), 1) & implies(0 <= n, eq(s.power(r, n + 1), r * s.power(r, n)))


@_axiom
def real_power_means(r: Scalar, x: Scalar) -> Term:
    return implies(r > 0, eq(s.power(r, x), s.exp(x * s.log(r))) & eq(s.exp(s.log(r)), r))


@_axiom
def limsup_means(u: Sequence, c: Const) -> Term:
    close = s.forall(REAL, lambda e: implies(e > 0, s.eventually(lambda k: u(k) <= c + e)))
    return iff(s.limsup_le(u, c), close)


@_axiom
def limit_means(u: Path, c: Linear) -> Term:
    if c.random:
        raise Rejected(f"the limit {c} is random")
    return iff(s.tends_to(u, c), s.limsup_le(s.sequence(lambda k: norm(u(k) - c) ** 2), 0))


@_axiom
def convergence_means(u: Sequence) -> Term:
    limit = iff(s.converges(u), s.exists(REAL, lambda c: s.tends_to(u, c)))
    return limit & iff(s.summable(u), s.converges(s.sequence(lambda n: s.total(u, 0, n))))


# Derivatives


@_axiom
def slope_means(f: Function, t: Const, v: Const) -> Term:
    def within(e: Term, r: Term) -> Term:
        return s.forall(
            REAL, lambda h: implies(abs(h) <= r, abs(f(t + h) - f(t) - h * v) <= e * abs(h))
        )

    close = s.forall(
        REAL, lambda e: implies(e > 0, s.exists(REAL, lambda r: (r > 0) & within(e, r)))
    )
    return iff(s.slope(f, t, v), close)
