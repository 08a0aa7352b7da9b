"""The complex Hessian, and how its bounds pass to the real one: H(v) = D* H(w) D."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from sgaproof.kernel import axioms, blocks, cited_derivatives, rules, syntax
from sgaproof.kernel.blocks import block_le, column, row
from sgaproof.kernel.signature import COST, OPERATOR, VECTOR
from sgaproof.kernel.syntax import (
    IDENTITY,
    ZERO,
    eq,
    forall,
    hessian,
    iff,
    implies,
    norm,
    spectrum,
    transpose,
)
from sgaproof.kernel.terms import Like, Term, open_binder, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.boundary import user_step
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.logic import conjuncts, follows, rewrite, rewrite_goal
from sgaproof.proof.steps import split
from sgaproof.theories.complex import coordinates
from sgaproof.theories.complex.coordinates import (
    COMPLEX,
    HALVES,
    I_2M,
    I_M,
    P,
    Q,
    use_complex_vectors,
)
from sgaproof.theories.complex.derivatives import complex_hessian
from sgaproof.theories.complex.matrices import adjoint, block, conjugate, identity, j
from sgaproof.theories.functions import derivatives

_X, _Y = (variable(name, VECTOR, random=True) for name in "xy")
_J = variable("J", COST)
_H = hessian(_J)(_X)
_LOW, _HIGH, _TYPE = map(variable, ["low", "high", "h"])
_D = column(block(P) + j @ block(Q), block(P) - j @ block(Q))  # the matrix D, acting on col{x, y}


@dataclass(eq=False)
class ComplexHessian(Assumption):
    """A twice differentiable cost `J` with `low*I <= complex Hessian <= high*I` at every point.

    Its real Hessian then lies between `2*low` and `2*high`, which later steps use unasked. If the
    data type `h` is a symbol, as for `use_complex_vectors`, the bounds are on the real Hessian
    where it is 1, and that Hessian lies between `h*low` and `h*high` in both cases.

    >>> S = sga.Setting("0 < a <= b")
    >>> bounded = S.assume(ComplexHessian(S.symbol("J", sga.COST), "a", "b"))
    >>> S.split(S.mean_value("J", S.vector("u"), S.vector("v")))[1].statement
    2*a*I <= mean_hessian(J, u, v) <= 2*b*I
    """

    J: Term
    low: Text
    high: Text
    h: Text = 2
    sentence = (
        "{J} is twice differentiable, with the eigenvalues of its complex Hessian (for real data,"
        " its Hessian) between {low} and {high} at every point"
    )
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Term | Result]:
        use_complex_vectors(S, h := S[self.h])
        if syntax.twice_differentiable(self.J) not in S._scope.declared:
            yield syntax.twice_differentiable(self.J)

        def between(x: Term) -> Term:
            J, low, high = self.J, S[self.low], S[self.high]
            bounds = _bound(J, x, low, False, h) & _bound(J, x, high, True, h)
            real = implies(eq(h, 1), spectrum(hessian(J)(x), low, high))
            return bounds if h is COMPLEX else real & implies(eq(h, 2), bounds)

        yield S.assume(forall(VECTOR, between, random=True), automatic=False)

    def consequences(self, S: Context) -> Iterator[Result]:
        values = {_J: self.J, _LOW: S[self.low], _HIGH: S[self.high], _TYPE: S[self.h]}
        law = _real_spectrum() if S[self.h] is COMPLEX else _spectrum_by_type()
        at_x = conjuncts(rules.specialize(self.assumed[-1].proof, _X))
        real = S._scope.reuse(law, values, [*at_x])
        yield S._record(rules.generalize(real, _X), "multiplied by D* and D")


@user_step
def halved_curvature(S: Context, J: Text, c: Text, above: bool = False) -> Result:
    """Prove that `c` is below the curvature of `J` just if `c/2` is below its complex Hessian.

    Both sides of this equivalence are for all points. With `above`, they are upper bounds.

    >>> S = sga.Setting()
    >>> parts = use_complex_vectors(S)
    >>> halved_curvature(S, S.cost("J", hessian=(1, 2)), 1).statement
    ((for all x: for all y: 1*norm(y)**2 <= ...) implies (for all x: 1/2*col(...
    """
    coordinates.require_complex_vectors(S)
    return S.use(_halved_curvature(above), J=J, c=c)


@user_step
def mixed_partials(S: Context, J: Text, v: Text) -> Result:
    """Prove that the real Hessian of a twice differentiable `J` is symmetric at `v`.

    >>> S = sga.Setting()
    >>> mixed_partials(S, S.cost("J", hessian=(1, 2)), S.vector("v")).statement
    hessian(J)(v)^T == hessian(J)(v)
    """
    return S.apply(cited_derivatives.schwarz(S[J], S[v]))


def _congruent(order: Theorem, L: Term, low: Term, high: Term) -> Theorem:
    """low <= high, if high - low is L* (B - A) L, from A <= B."""
    law = blocks.congruent(*order.statement.args, L, low, high)
    return rules.modus_ponens(law, order, identity(*law.statement.args[0].args[1].args))


def _ordered(a: Term, b: Term, above: bool) -> tuple[Term, Term]:
    return (b, a) if above else (a, b)


def _bound(J: Term, x: Term, c: Like, above: bool, h: Like = 2) -> Term:
    """c I <= the complex Hessian or, if `above`, the reverse."""
    return block_le(*_ordered(c * I_2M, complex_hessian(J, x, h), above))


@cache
def _to_real(above: bool) -> Theorem:
    """A bound c on the complex Hessian is a bound 2 c on the real one."""
    whole, _ = coordinates.half_products()
    unit, L = whole.statement.args[0], _D
    padded = 2 * _LOW * (transpose(P) @ (I_M @ P) + transpose(Q) @ (I_M @ Q))
    order = rules.assume(_bound(_J, _X, _LOW, above))
    real = _congruent(order, L, *_ordered(padded, unit @ _H @ unit, above))
    goal = block_le(*_ordered(2 * _LOW * IDENTITY, _H, above))
    return rules.restate(goal, rewrite(real, [*coordinates.padded_halves(), whole]))


@cache
def _to_complex(above: bool) -> Theorem:
    """A bound 2 c on the real Hessian is a bound c on the complex one."""
    _, products = coordinates.half_products()
    (PP, PQ, QP, QQ), L = (p.statement.args[0] for p in products), adjoint(_D) / 2
    same_kind, mixed = block(PP + QQ) + j @ block(QP - PQ), block(PP - QQ) + j @ block(QP + PQ)
    metric = column(row(same_kind, mixed), row(conjugate(mixed), conjugate(same_kind))) / 2
    order = rules.assume(block_le(*_ordered(2 * _LOW * IDENTITY, _H, above)))
    bound = _congruent(order, L, *_ordered(_LOW * metric, complex_hessian(_J, _X), above))
    bound = rewrite(bound, products)
    unit = column(row(IDENTITY, ZERO[OPERATOR]), row(ZERO[OPERATOR], IDENTITY))
    return _congruent(bound, unit, *_bound(_J, _X, _LOW, above).args)


@cache
def _real_spectrum() -> Theorem:
    """Bounds on both sides of the complex Hessian, as a real spectrum."""
    orders = [_to_real(False), rules.substitute(_to_real(True), _LOW, _HIGH)]
    laws = (blocks.order_means(*(side.args[0] for side in o.statement.args)) for o in orders)
    meanings = [next(conjuncts(law)) for law in laws]
    (symmetric, low), (_, high) = map(conjuncts, map(rules.modus_ponens, meanings, orders))
    _, meaning = conjuncts(axioms.spectrum_means(_H, 2 * _LOW, 2 * _HIGH))
    between = open_binder(meaning.statement.args[0].args[1], _Y)
    forms = rules.restate(between, *(rules.specialize(form, _Y) for form in (low, high)))
    return rules.modus_ponens(meaning, symmetric, rules.generalize(forms, _Y))


@cache
def _spectrum_by_type() -> Theorem:
    """For either data type h, the real Hessian has h times the bounds."""
    goal, is_real, is_complex = (
        spectrum(_H, _TYPE * _LOW, _TYPE * _HIGH),
        eq(_TYPE, 1),
        eq(_TYPE, 2),
    )

    def given(case: Term, formula: Term) -> Theorem:
        return rules.modus_ponens(rules.assume(implies(case, formula)), rules.assume(case))

    def shown(case: Term, bounded: Theorem) -> Theorem:
        value = rules.assume(case)
        written, back = rewrite_goal(goal, [value])
        return rules.discharge(back(rules.restate(written, bounded)), case)

    between = _bound(_J, _X, _LOW, False, _TYPE) & _bound(_J, _X, _HIGH, True, _TYPE)
    bounds = rewrite(given(is_complex, between), [rules.assume(is_complex)])
    doubled = rules.cut(_real_spectrum(), *conjuncts(bounds), given(is_complex, HALVES[1]))
    cases = shown(is_real, given(is_real, spectrum(_H, _LOW, _HIGH))), shown(is_complex, doubled)
    return follows(goal, rules.assume(is_real | is_complex), *cases)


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
    halved = forall(VECTOR, lambda x: _bound(J, x, c / 2, above))
    to_form, from_form = split(S, S.apply(blocks.order_means(*_ordered(c * IDENTITY, H, above))))

    def carried(T: Context, law: Theorem, order: Result) -> Result:
        theorem = T._scope.reuse(law, {_J: J, _X: x, _LOW: c / 2}, [order.proof])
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
