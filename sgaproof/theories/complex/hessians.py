"""The complex Hessian, and how its bounds pass to the real one: H(v) = D* H(w) D."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from sgaproof.kernel import axioms, blocks, cited_derivatives, rules, syntax
from sgaproof.kernel.blocks import block_le, column, row
from sgaproof.kernel.signature import COST, OPERATOR, VECTOR
from sgaproof.kernel.syntax import IDENTITY, ZERO, forall, hessian, iff, norm, transpose
from sgaproof.kernel.terms import Like, Term, open_binder, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.boundary import user_step
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.logic import conjuncts, follows, rewrite
from sgaproof.proof.steps import split
from sgaproof.theories.complex import coordinates
from sgaproof.theories.complex.coordinates import I_2M, I_M, WIRTINGER, P, Q, use_complex_vectors
from sgaproof.theories.complex.matrices import adjoint, block, conjugate, identity, j
from sgaproof.theories.functions import derivatives

_X = variable("x", VECTOR, random=True)
_H = variable("H", OPERATOR, random=True)
_LOW, _HIGH = variable("low"), variable("high")


def complex_hessian(H: Term, W: Term = WIRTINGER) -> Term:
    """The Hessian by w and w*, `col(W, conj W) H col(W, conj W)^H`, from the real Hessian `H`.

    `W` turns a real gradient into `dJ/dw*`. By default it is `(P + j Q)/2`.

    >>> complex_hessian(sga.Setting().symbol("H", sga.OPERATOR))
    col(row((P + j*Q)/2*H*((P + j*Q)/2)^H, ...))
    """
    rows = (row(d @ block(H) @ adjoint(W), d @ block(H) @ transpose(W)) for d in (W, conjugate(W)))
    return column(*rows)


@dataclass(eq=False)
class ComplexHessian(Assumption):
    """A twice differentiable cost `J` with `low*I <= complex Hessian <= high*I` at every point.

    Its real Hessian then lies between `2*low` and `2*high`, which later steps use unasked.

    >>> S = sga.Setting("0 < a <= b")
    >>> bounded = S.assume(ComplexHessian(S.symbol("J", sga.COST), "a", "b"))
    >>> S.split(S.mean_value("J", S.vector("u"), S.vector("v")))[1].statement
    2*a*I <= mean_hessian(J, u, v) <= 2*b*I
    """

    J: Term
    low: Text
    high: Text
    sentence = "the complex Hessian of {J} lies between {low} and {high}"

    def hypotheses(self, S: Context) -> Iterator[Term | Result]:
        use_complex_vectors(S)
        if syntax.twice_differentiable(self.J) not in S._scope.declared:
            yield syntax.twice_differentiable(self.J)

        def between(x: Term) -> Term:
            H = hessian(self.J)(x)
            return _bound(H, S[self.low], False) & _bound(H, S[self.high], True)

        yield S.assume(forall(VECTOR, between, random=True), automatic=False)

    def consequences(self, S: Context) -> Iterator[Result]:
        values = {_H: hessian(self.J)(_X), _LOW: S[self.low], _HIGH: S[self.high]}
        at_x = rules.specialize(self.assumed[-1].proof, _X)
        real = S._scope.reuse(_real_spectrum(), values, [at_x])
        yield S._record(rules.generalize(real, _X), "multiplied by D* and D")


@user_step
def halved_curvature(S: Context, J: Text, c: Text, above: bool = False) -> Result:
    """Prove that `c` is below the curvature of `J` just if `c/2` is below its complex Hessian.

    Both sides of this equivalence are for all points. With `above`, they are upper bounds.

    >>> S = sga.Setting()
    >>> use_complex_vectors(S)
    >>> halved_curvature(S, S.cost("J", hessian=(1, 2)), 1).statement
    ((for all x: for all y: 1*norm(y)**2 <= ...) implies (for all x: 1/2*col(...
    """
    coordinates.require_complex_vectors(S)
    return S.use(_halved_curvature(above), J=J, c=c)


def _congruent(order: Theorem, L: Term, low: Term, high: Term) -> Theorem:
    """low <= high, if high - low is L* (B - A) L, from A <= B."""
    law = blocks.congruent(*order.statement.args, L, low, high)
    return rules.modus_ponens(law, order, identity(*law.statement.args[0].args[1].args))


def _stacked(A: Term) -> Term:
    return column(A, conjugate(A))


def _ordered(a: Term, b: Term, above: bool) -> tuple[Term, Term]:
    return (b, a) if above else (a, b)


def _bound(H: Term, c: Like, above: bool) -> Term:
    """c I <= the complex Hessian or, if `above`, the reverse."""
    return block_le(*_ordered(c * I_2M, complex_hessian(H), above))


@cache
def _to_real(above: bool) -> Theorem:
    """A bound c on the complex Hessian is a bound 2 c on the real one."""
    whole, _ = coordinates.half_products()
    unit, L = whole.statement.args[0], _stacked(block(P) + j @ block(Q))
    padded = 2 * _LOW * (transpose(P) @ (I_M @ P) + transpose(Q) @ (I_M @ Q))
    order = rules.assume(_bound(_H, _LOW, above))
    real = _congruent(order, L, *_ordered(padded, unit @ _H @ unit, above))
    goal = block_le(*_ordered(2 * _LOW * IDENTITY, _H, above))
    return rules.restate(goal, rewrite(real, [*coordinates.padded_halves(), whole]))


@cache
def _to_complex(above: bool) -> Theorem:
    """A bound 2 c on the real Hessian is a bound c on the complex one."""
    _, products = coordinates.half_products()
    (PP, PQ, QP, QQ), L = (p.statement.args[0] for p in products), adjoint(_stacked(WIRTINGER))
    same_kind, mixed = block(PP + QQ) + j @ block(QP - PQ), block(PP - QQ) + j @ block(QP + PQ)
    metric = column(row(same_kind, mixed), row(conjugate(mixed), conjugate(same_kind))) / 2
    order = rules.assume(block_le(*_ordered(2 * _LOW * IDENTITY, _H, above)))
    bound = _congruent(order, L, *_ordered(_LOW * metric, complex_hessian(_H), above))
    bound = rewrite(bound, products)
    unit = column(row(IDENTITY, ZERO[OPERATOR]), row(ZERO[OPERATOR], IDENTITY))
    return _congruent(bound, unit, *_bound(_H, _LOW, above).args)


@cache
def _real_spectrum() -> Theorem:
    """Bounds on both sides of the complex Hessian, as a real spectrum."""
    orders = [_to_real(False), rules.substitute(_to_real(True), _LOW, _HIGH)]
    laws = (blocks.order_means(*(side.args[0] for side in o.statement.args)) for o in orders)
    meanings = [next(conjuncts(law)) for law in laws]
    (symmetric, low), (_, high) = map(conjuncts, map(rules.modus_ponens, meanings, orders))
    _, meaning = conjuncts(axioms.spectrum_means(_H, 2 * _LOW, 2 * _HIGH))
    between = open_binder(meaning.statement.args[0].args[1], _X)
    forms = rules.restate(between, *(rules.specialize(form, _X) for form in (low, high)))
    return rules.modus_ponens(meaning, symmetric, rules.generalize(forms, _X))


@lemmas.on(COST, "J", random=False)
def _halved_curvature(S: Context, above: bool) -> Result:
    use_complex_vectors(S)
    J, c, x, Y = S.J, S["c"], S.vector("x"), S.vector("Y", random=True)
    S.assume(syntax.twice_differentiable(J))
    H, y = hessian(J)(x), S.vector("y")

    def curved(x: Term, y: Term) -> Term:
        low, high = _ordered(c * norm(y) ** 2, cited_derivatives.curvature(J, x, y), above)
        return low <= high

    real = forall(VECTOR, lambda x: forall(VECTOR, lambda y: curved(x, y)))
    halved = forall(VECTOR, lambda x: _bound(hessian(J)(x), c / 2, above))
    to_form, from_form = split(S, S.apply(blocks.order_means(*_ordered(c * IDENTITY, H, above))))

    def carried(T: Context, law: Theorem, order: Result) -> Result:
        theorem = T._scope.reuse(law, {_H: H, _LOW: c / 2}, [order.proof])
        return T._record(theorem, "multiplied by D* and D")

    T = S.branch()
    form = T.close(derivatives.pathwise(T, T.assume(real), x, Y), for_all=[Y])
    order = T.apply(from_form, [form, T.apply(cited_derivatives.schwarz(J, x))])
    there = S.close(T.close(carried(T, _to_complex(above), order), for_all=[x]))

    U = S.branch()
    order = carried(U, _to_real(above), U.assume(halved)(x))
    _, form = split(U, U.apply(to_form, order))
    back = S.close(U.close(form(y), for_all=[x, y]))
    both = [follows(way, there.proof, back.proof) for way in iff(real, halved).args]
    return S._record(rules.restate(iff(real, halved), *both), "both directions")
