"""The complex Hessian, and how its bounds pass to the real one: H(v) = D* H(w) D."""

from functools import cache

from sgaproof.kernel import axioms, blocks, rules
from sgaproof.kernel.blocks import adjoint, block, block_le, column, row
from sgaproof.kernel.signature import OPERATOR, VECTOR
from sgaproof.kernel.syntax import IDENTITY, ZERO, transpose
from sgaproof.kernel.terms import Like, Term, open_binder, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context, Using
from sgaproof.proof.engine.logic import (
    conjuncts,
    rewrite,
    suppose,
)
from sgaproof.proof.result import Result
from sgaproof.theories.complex.matrices import complex_of, conjugate, identity, stacked
from sgaproof.theories.complex.real_form import (
    I_2M,
    I_M,
    P,
    Q,
    half_products,
    padded_halves,
    wirtinger,
)

_X = variable("x", VECTOR, random=True)
_H = variable("H", OPERATOR, random=True)
_LOW, _HIGH = variable("low"), variable("high")


def complex_hessian(H: Term, W: Term | None = None) -> Term:
    """The Wirtinger derivatives d/dw* and d/dw of those by w and w*, from the real Hessian H."""
    W = wirtinger() if W is None else W
    rows = (row(d @ block(H) @ adjoint(W), d @ block(H) @ transpose(W)) for d in (W, conjugate(W)))
    return column(*rows)


def _congruent(order: Theorem, L: Term, low: Term, high: Term) -> Theorem:
    """low <= high, if high - low is L* (B - A) L, from A <= B."""
    law = blocks.congruent(*order.statement.args, L, low, high)
    return rules.modus_ponens(law, order, identity(*law.statement.args[0].args[1].args))


def _ordered(a: Term, b: Term, above: bool) -> tuple[Term, Term]:
    return (b, a) if above else (a, b)


def hessian_bound(H: Term, c: Like, above: bool) -> Term:
    """c I <= the complex Hessian or, if `above`, the reverse."""
    return block_le(*_ordered(c * I_2M, complex_hessian(H), above))


@cache
def _to_real(above: bool) -> Theorem:
    """A bound c on the complex Hessian is a bound 2 c on the real one."""
    whole, _ = half_products()
    unit, L = whole.statement.args[0], stacked(complex_of(P, Q))
    padded = 2 * _LOW * (transpose(P) @ (I_M @ P) + transpose(Q) @ (I_M @ Q))
    order = rules.assume(hessian_bound(_H, _LOW, above))
    real = _congruent(order, L, *_ordered(padded, unit @ _H @ unit, above))
    goal = block_le(*_ordered(2 * _LOW * IDENTITY, _H, above))
    return rules.restate(goal, rewrite(real, [*padded_halves(), whole]))


@cache
def _to_complex(above: bool) -> Theorem:
    """A bound 2 c on the real Hessian is a bound c on the complex one."""
    _, products = half_products()
    (PP, PQ, QP, QQ), L = (p.statement.args[0] for p in products), adjoint(stacked(wirtinger()))
    same_kind, mixed = complex_of(PP + QQ, QP - PQ), complex_of(PP - QQ, QP + PQ)
    metric = column(row(same_kind, mixed), row(conjugate(mixed), conjugate(same_kind))) / 2
    order = rules.assume(block_le(*_ordered(2 * _LOW * IDENTITY, _H, above)))
    bound = _congruent(order, L, *_ordered(_LOW * metric, complex_hessian(_H), above))
    bound = rewrite(bound, products)
    unit = column(row(IDENTITY, ZERO[OPERATOR]), row(ZERO[OPERATOR], IDENTITY))
    return _congruent(bound, unit, *hessian_bound(_H, _LOW, above).args)


@cache
def _spectrum() -> Theorem:
    """Bounds on both sides of the complex Hessian, as a real spectrum."""
    orders = [_to_real(False), rules.substitute(_to_real(True), _LOW, _HIGH)]
    laws = (blocks.order_means(*(side.args[0] for side in o.statement.args)) for o in orders)
    meanings = [next(conjuncts(law)) for law in laws]
    (symmetric, low), (_, high) = map(conjuncts, map(rules.modus_ponens, meanings, orders))
    _, meaning = conjuncts(axioms.spectrum_means(_H, 2 * _LOW, 2 * _HIGH))
    between = open_binder(meaning.statement.args[0].args[1], _X)
    forms = rules.restate(between, *(rules.specialize(form, _X) for form in (low, high)))
    return rules.modus_ponens(meaning, symmetric, rules.generalize(forms, _X))


def real_spectrum(S: Context, H: Term, low: Term, high: Term, using: Using = ()) -> Result:
    """Bounds on the complex Hessian, which `using` gives, are doubled for the real one H."""
    theorem = S._scope.reuse(_spectrum(), {_H: H, _LOW: low, _HIGH: high}, S._adopt(using))
    return S._record(theorem, "multiplied by D* and D")


def equivalent_bounds(S: Context, H: Term, c: Term, above: bool) -> Result:
    """A bound c on the complex Hessian is the same as a bound 2 c on the real one H."""
    there, back = _to_real(above), _to_complex(above)
    laws = [suppose(there, back.statement), suppose(back, there.statement)]
    both = rules.restate(laws[0].statement & laws[1].statement, *laws)
    return S._record(S._scope.reuse(both, {_H: H, _LOW: c}), "multiplied by D* and D")
