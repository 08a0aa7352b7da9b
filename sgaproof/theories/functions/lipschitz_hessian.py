"""Costs whose Hessian is Lipschitz at one point, and Taylor's theorem there.

The proof needs no integral. Near the point, the cost differs from its quadratic model by a function
whose curvature a quartic outweighs. So the quartic plus or minus that function is convex, and lies
above its tangents.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, cited_derivatives, syntax
from sgaproof.kernel.terms import Term
from sgaproof.language.builders import (
    COST,
    OPERATOR,
    REAL,
    VECTOR,
    dot,
    eq,
    exp,
    forall,
    grad,
    hessian,
    implies,
    log,
    norm,
    spectrum,
)
from sgaproof.proof import lemmas, steps
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.boundary import user_step
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.suggestions import Points
from sgaproof.theories.declaring import declared, everywhere, needs
from sgaproof.theories.functions import derivatives
from sgaproof.theories.functions.curvature import ABOVE, BELOW, Curvature, tangent
from sgaproof.theories.functions.exponentials import exp_of_log, exp_of_sum
from sgaproof.theories.samples import BOWL, SHIFTED_BOWL


@dataclass(eq=False)
class LipschitzHessian(Assumption):
    """A cost `f` with `|hessian(f)(x) - hessian(f)(point)| <= kappa |x - point|` at every x.

    Declare f with bounds on its `hessian`. The constant `kappa` must be known not to be negative.

    >>> S = sga.Setting("0 < nu <= delta", "kappa >= 0")
    >>> J, a = S.cost("J", hessian=("nu", "delta"), minimiser="c"), S.vector("a")
    >>> near = S.assume(LipschitzHessian(J, S.c, "kappa"))
    >>> S.prove("norm(grad(J)(a) - hessian(J)(c) @ (a - c)) <= 2*kappa*norm(a - c)**2").status
    'proved'
    """

    f: Term
    point: Text
    kappa: Text
    about = COST
    sentence = "the Hessian of {f} is {kappa}-Lipschitz at {point}"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        H, c, kappa = hessian(self.f), S[self.point], S[self.kappa]
        needs(S, kappa >= 0)
        near = everywhere(lambda x: norm(H(x) - H(c)) <= kappa * norm(x - c))
        yield S.assume(near, automatic=False)

    def inequalities(self, S: Context, points: Points) -> Iterator[Result]:
        return (taylor(S, self.f, x) for x in points.every if x is not S[self.point])

    def samples(self, S: Context) -> Samples:
        return {self.f: [BOWL, SHIFTED_BOWL]}


@user_step
def taylor(S: Context, f: Term, x: Text, label: str = "") -> Result:
    """Prove Taylor's theorem at `x`, for a cost `f` with a `LipschitzHessian` at c.

    With d = x - c and the Hessian H at c, the quadratic model misses `f(x)` by at most
    `3/8 kappa |d|^3`, and `grad(f)(c) + H d` misses the gradient by at most `11/8 kappa |d|^2`.

    >>> S = sga.Setting("kappa >= 0")
    >>> J, c = S.cost("J", hessian=(1, 2)), S.vector("c")
    >>> near = S.assume(LipschitzHessian(J, c, "kappa"))
    >>> S.split(taylor(S, J, S.vector("a")))[1].statement
    norm(grad(J)(a) - grad(J)(c) - hessian(J)(c)(a - c)) <= 11*kappa/8*norm(a - c)**2
    """
    near = declared(S, LipschitzHessian, f, "to have a Lipschitz Hessian")
    if (bounds := Curvature.of(S, f)) is None:
        raise InputError(f"the Hessian of {f} has no bounds; declare them by `cost(..., hessian=)`")
    c = S[near.point]
    values = {"f": f, "c": c, "H": hessian(f)(c), "kappa": near.kappa}
    symmetric = S.apply(cited_derivatives.schwarz(f, c))
    law = S.use(_taylor(), values, symmetric, low=bounds.low, high=bounds.high)
    return derivatives.pathwise(S, law, x, label=label)


@lemmas.on(VECTOR, "c u h", "kappa >= 0", random=False)
def _taylor(S: Context) -> Result:
    f, H, c, u, kappa = S.symbol("f", COST), S.symbol("H", OPERATOR), S.c, S.u, S.kappa
    S.assume(syntax.twice_differentiable(f))
    S.assume(everywhere(lambda x: spectrum(hessian(f)(x), S["low"], S["high"])))
    symmetric = S.assume(eq(syntax.transpose(H), H), automatic=False)
    bregman = _bregman(S, S.assume(everywhere(lambda x: _near(S, x)), automatic=False))

    def remainders(x: Term) -> tuple[Term, Term]:
        value = f(x) - tangent(f, x, c) - dot(x - c, H @ (x - c)) / 2
        return value, grad(f)(x) - grad(f)(c) - H @ (x - c)

    def bounds(x: Term) -> tuple[Term, Term]:
        (value, slope), distance = remainders(x), norm(x - c)
        return abs(value) <= 3 * kappa / 8 * distance**3, norm(
            slope
        ) <= 11 * kappa / 8 * distance**2

    # Away from c, take the quartic at the scale r = |u|.
    (_, slope), (of_value, of_slope), r = remainders(c + u), bounds(c + u), norm(u)
    T, v = S.assuming(r > 0), S.vector("v")

    def between(U: Context, start: Term, end: Term, side: int) -> Result:
        return U.use(bregman, u=start, h=end - start, r=r, side=side)

    value = T.prove(of_value, [between(T, 0 * u, u, side) for side in (1, -1)])
    U = T.assuming(eq(norm(v) ** 2, r**2))
    around = [between(U, u, v, 1), between(U, u, -v, -1)]
    around += [between(U, 0 * u, v, -1), between(U, 0 * u, -v, 1)]
    swapped = S.apply(axioms.adjoint(H, u, v)).unfold(symmetric)
    along = U.prove(dot(slope, v) <= 11 * kappa / 8 * r**3, [*around, swapped])
    gradient = T.use(_by_direction(), p=slope, r=r, b=of_slope.args[1], using=T.close(along, [v]))

    V = S.assuming(r <= 0)
    at_c = V.prove(of_value & of_slope, V.prove(eq(u, 0 * c)))
    both, x = steps.cases(S, steps.together(T, value, gradient), at_c), S.vector("x")
    return S.close(S.prove(syntax.all_of(bounds(x)), S.use(both, u=x - c)), for_all=[x])


def _near(S: Context, x: Term) -> Term:
    return norm(hessian(S.f)(x) - S.H) <= S.kappa * norm(x - S.c)


def _bregman(S: Context, near: Result) -> Result:
    """From c + u to c + u + h, f leaves its model by less than the quartic leaves its tangent."""
    S = S.assuming("r > 0", "-1 <= side <= 1")
    f, H, c, u, h, side, r = S.f, S.H, S.c, S.u, S.h, S.side, S.r
    weight, x, t = S.kappa / (8 * r), S.vector("x"), S["t"]

    def size(y: Term) -> Term:
        return r**2 + norm(y - c) ** 2

    def total(y: Term) -> Term:  # the rules of differentiation know a square as exp(2 log)
        return weight * exp(2 * log(size(y))) + side * (f(y) - dot(y, H @ y) / 2)

    # The sum has no negative curvature, so it lies below its chords.
    K = syntax.function(VECTOR, total)
    regular, _, second = steps.split(S, derivatives.differentiate(S, K)(x))
    change = hessian(f)(x) - H
    small = S.use(_form(), B=change, h=h, m=S.kappa * norm(x - c), using=near(x))
    parts = {"d": dot(h, change @ h), "l": norm(x - c), "s": norm(h) ** 2, "p": dot(x - c, h)}
    facts = [second, S.use(_outweighed(), parts, small), S.apply(axioms.adjoint(H, h, h))]
    curved = S.close(S.prove(0 * norm(h) ** 2 <= dot(h, hessian(K)(x) @ h), facts), [x, h])
    _, to_chords = steps.split(S, S.apply(derivatives.convexity_by_hessian(S, K, 0), regular))
    chords = S.apply(to_chords, curved)

    def gaps(t: Term) -> tuple[Term, Term]:
        """How far f and the quartic are above their tangents, after the share t of the way."""
        y = c + u + t * h
        quartic = size(y) ** 2 - size(c + u) ** 2 - 4 * t * size(c + u) * dot(u, h)
        return f(y) - tangent(f, y, c + u), quartic

    def gap(t: Term) -> Term:
        of_f, quartic = gaps(t)
        return side * (of_f - t**2 * dot(h, H @ h) / 2) + weight * quartic

    # A short chord is close to the tangent.
    T, whole = S.assuming(0 < t, t <= 1), gap(S[1])
    ends = c + u + h, c + u
    squares = (T.use(_square(), q=size(y)) for y in (*ends, t * ends[0] + (1 - t) * ends[1]))
    chord = T.prove(gap(t) <= t * whole, steps.rewrite(T, T.instance(chords, *ends, t), *squares))
    (b, g), cost = gaps(t), Curvature(f, S.low, S.high)
    parabolas = (cost.parabola(T, way, c + u + t * h, c + u) for way in (BELOW, ABOVE))
    known = [chord.proof, lemmas.reuse(T, _quartic(), h=t * h), *parabolas]
    parts = {"a": weight, "b": b, "g": g, "s": norm(h) ** 2, "z": dot(h, H @ h), "whole": whole}
    short = T._record(lemmas.reuse(T, _short_chord(), *known, **parts), "a short chord")
    slack = sum(abs(end * parts["s"] - parts["z"]) for end in (S.low, S.high))
    return S.use(_in_the_limit(), b=whole, m=slack, using=S.close(short, for_all=[t]))


# The algebra, on plain symbols


@lemmas.on(REAL, "q", "q > 0", random=False)
def _square(S: Context) -> Result:
    return S.prove("exp(2*log(q)) == q**2", [exp_of_log(S, "q"), exp_of_sum(S, "log(q)", "log(q)")])


@lemmas.on(VECTOR, "h", random=False)
def _form(S: Context) -> Result:
    S.assume(norm(B := S.symbol("B", OPERATOR)) <= S["m"])
    short = S.prove("norm(B @ h)**2 <= m**2*norm(h)**2", S.apply(axioms.norm_bounds(B, S.h)))
    return S.prove("abs(dot(h, B @ h)) <= m*norm(h)**2", [short, S.prove("m >= 0")])


@lemmas.on(REAL, "s", "r > 0", "kappa >= 0", "-1 <= side <= 1", random=False)
def _outweighed(S: Context) -> Result:
    S = S.assuming("s >= 0", "abs(d) <= kappa*l*s")
    q, weight, square = S["r**2 + l**2"], S["kappa/(8*r)"], S["p**2"]
    written = S.chain(exp(2 * log(q)) * (4 * S.s / q + 8 * square * (1 / q) ** 2))
    curvature = written.unfold(S.use(_square(), q=q)).equals(4 * q * S.s + 8 * square)
    parts = S["-kappa*l*s <= side*d"], S["kappa*l*s"] <= 4 * weight * q * S.s, 0 <= weight * square
    positive = S.prove(0 <= S["side*d"] + weight * curvature.rhs, [*map(S.prove, parts)])
    return steps.rewrite(S, positive, curvature, backwards=True)


@lemmas.on(VECTOR, "u h", random=False)
def _quartic(S: Context) -> Result:
    size = "(r**2 + norm(u)**2)"
    return S.prove(f"{size}**2 + 4*{size}*dot(u, h) <= (r**2 + norm(u + h)**2)**2")


@lemmas.on(REAL, "t", "0 < t", "-1 <= side <= 1", "a >= 0", "g >= 0", random=False)
def _short_chord(S: Context) -> Result:
    S = S.assuming("low*s*t**2/2 <= b <= high*s*t**2/2", "side*(b - t**2*z/2) + a*g <= t*whole")
    bounded = S.prove("abs(b - t**2*z/2) <= t**2*(abs(low*s - z) + abs(high*s - z))")
    return S.prove("0 <= whole + t*(abs(low*s - z) + abs(high*s - z))", bounded)


@lemmas.on(REAL, "b", "m >= 0", random=False)
def _in_the_limit(S: Context) -> Result:
    """If b + t m is not negative for any t in (0, 1], then neither is b."""
    every = S.assume(forall(REAL, lambda t: implies(0 < t, t <= 1, 0 <= S.b + t * S.m)))
    T = S.assuming("b < 0")
    there = T.instance(every, "b/(b - m)")
    return S.prove("0 <= b", S.close(T.prove("0 <= b", [there, T.prove(there.rhs < 0)])))


@lemmas.on(VECTOR, "p", "r > 0", "b >= 0", random=False)
def _by_direction(S: Context) -> Result:
    """A vector is no longer than b, if its product with each vector of length r is at most b r."""
    p, r, b = S.p, S.r, S.b
    every = S.assume(forall(VECTOR, lambda v: implies(eq(norm(v) ** 2, r**2), dot(p, v) <= b * r)))
    T = S.assuming(norm(p) > 0)
    there = T.instance(every, r / norm(p) * p)
    along = T.prove(eq(there.lhs, r * norm(p)))
    long = T.prove(norm(p) <= b, steps.rewrite(T, there, along))
    return steps.cases(S, long, S.assuming(norm(p) <= 0).prove(norm(p) <= b))
