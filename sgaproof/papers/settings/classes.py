"""Declare the classes of functions, operators and sets that a paper names.

Each function here takes the arguments of a phrase, as terms of the setting.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from sgaproof.errors import InputError
from sgaproof.kernel.signature import COST, SCALARS
from sgaproof.kernel.syntax import dot, eq, grad, implies, norm, transpose
from sgaproof.kernel.terms import Term, as_term, substitute
from sgaproof.language.sets import SET, inside
from sgaproof.papers.settings import declaring
from sgaproof.papers.settings.clock import moved
from sgaproof.papers.settings.declaring import Descent, Stage
from sgaproof.papers.settings.gradients import gradient
from sgaproof.papers.settings.plan import Plan, x, y
from sgaproof.papers.settings.recognition import recognise
from sgaproof.papers.settings.said import Maybe, Said
from sgaproof.papers.settings.translation import for_all
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.theories.composite.convex import ConvexOn
from sgaproof.theories.composite.geometry import Diameter, NamedSet
from sgaproof.theories.composite.laws import within
from sgaproof.theories.composite.smooth import SmoothInNorm
from sgaproof.theories.declaring import MAP
from sgaproof.theories.functions.convex import Convex
from sgaproof.theories.functions.curvature import tangent
from sgaproof.theories.functions.finite_sums import assume_mean
from sgaproof.theories.functions.smooth import Smooth
from sgaproof.theories.operators.cocoercive import Cocoercive
from sgaproof.theories.operators.fields import Lipschitz, Monotone

ZERO, ONE, APART = as_term(0), as_term(1), norm(x - y) ** 2

ANOTHER_NORM = (
    r"\b(respect to|w\.r\.t\.?|in) (the )?"
    r"((dual|Euclidean) norm|(norm )?\$(\\ell|[^$]*\\cdot[^$]*)_\{?[2*])"
)


def declare(P: Plan, said: Said, name: str) -> None:
    found = P.arguments(said)
    if name in ("zero", "fixed point") and found[1] is None:
        found[1] = _map_meant(P, said)
    if name not in CLASSES | FORMULAS:
        raise InputError(f"nothing is known of what it is to be {name}")
    if None in found[: len(found) - ("concave" in name) if name in FORMULAS else 1]:
        raise InputError(f"it does not name all that is {name}")
    is_in_any_norm = name in ("smooth", "strongly convex") and P.norms[0] is not None
    if is_in_any_norm and re.search(ANOTHER_NORM, said.statement.words):
        raise InputError("it is not clear in which norm this is meant")
    if name in FORMULAS:
        P.assume(FORMULAS[name](*found))
    else:
        CLASSES[name](P, *found)


def _map_meant(P: Plan, said: Said) -> Maybe:
    """The one map of its sentence, or else the one that the givens have spoken of by then."""
    V, words = P.cast.V, said.statement.words
    named = {s.term for latex in re.findall(r"\$(.*?)\$", words) for s in V.names(latex)}
    last = max((n for n, s in enumerate(P.givens) if s.statement.words == words), default=-1)
    earlier = {F for s in P.givens[: last + 1] for F in s.symbols}
    for symbols in (named, earlier):
        if maps := [F for F in symbols if F.sort == MAP and not P.cast.role(F)]:
            return maps[0] if len(maps) == 1 else None
    return None


def unnamed(P: Plan, f: Term, *names: str) -> None:
    """A class says little without its constant, unless another given names that."""
    if all(arguments[1] is None for arguments in P.about(f, *names)):
        raise InputError(f"no constant is named with `{names[0]}` for {f}")


def convex_set(P: Plan, X: Term) -> None:
    P.of_class(Stage.SETS, NamedSet, X)


def as_a_convex_set(P: Plan, X: Maybe) -> None:
    """A set on which a function is convex, or onto which a method projects, is convex."""
    if X is not None and not P.about(X, "convex", "convex set"):
        if "nonconvex" in P.cast.caveats:
            raise InputError(f"{X} is not known to be convex")
        with P.because(f"{X} is convex"):
            convex_set(P, X)


def diameter(P: Plan, X: Term, D: Maybe = None) -> None:
    if D is None:
        return None  # what an instance shows at a few points, it shows within some bound
    as_a_convex_set(P, X)
    P.sign(0 <= D)
    return P.of_class(Stage.CONVEX, Diameter, X, D, P.norms[0])


def differentiable(P: Plan, f: Term) -> None:
    if not f.random and f.sort == COST:
        P.add(Stage.GRADIENTS, declaring.with_a_gradient, f)


def convex(P: Plan, f: Term, on: Maybe, mu: Maybe = None) -> None:
    if f.sort == SET:
        return convex_set(P, f)
    as_a_convex_set(P, on)
    if f.op == "lambda":
        return _convex_sum(P, f, on, mu)
    N = None if mu is None else P.norms[0]
    by_tangents = P.has_a_gradient(f) and on is None and N is None
    arguments = (Convex, f, mu) if by_tangents else (ConvexOn, f, on, mu, N)
    stronger = P.about(f, "strongly convex")
    is_weak = mu is None and any(c is not None and X is on for _, c, X in stronger)
    return P.add(Stage.CONVEX, declaring.in_reserve if is_weak else declaring.of_class, *arguments)


def _convex_sum(P: Plan, f: Term, on: Maybe, mu: Maybe) -> None:
    """A sum such as L h - f lies above its tangents, if its terms have them."""
    if (
        not all(P.has_a_gradient(g) for g in f.variables if g.sort == COST)
        or P.norms[0] is not None
    ):
        raise InputError(f"it is not known that all of {f(x)} has a gradient")
    gain = 0 if mu is None else mu / 2 * APART
    above = f(y) + dot(gradient(f(y), y), x - y) + gain <= f(x)
    if (found := recognise(above, [x, y], on)) and found.name in CLASSES:
        return CLASSES[found.name](P, *found.arguments)
    return P.assume(implies(*within(on, x, y), above))


def strictly_convex(P: Plan, f: Term, on: Maybe) -> None:
    convex(P, f, on)
    raise InputError(f"of strict convexity, only that {f} is convex is used")


def strongly_convex(P: Plan, f: Term, mu: Maybe, on: Maybe) -> None:
    convex(P, f, on, mu)
    return unnamed(P, f, "strongly convex") if mu is None else P.sign(0 < mu, 0 <= mu)


def slopes(P: Plan, f: Term) -> list[Term]:
    """The gradient of a function, and each choice of its subgradients."""
    choices = (g for g, of in P.cast.choices.items() if head(of).name == head(f).name)
    return [grad(f)] * P.has_a_gradient(f) + [head(g)(*indices(f)) for g in choices]


def weakly_convex(P: Plan, f: Term, rho: Maybe) -> None:
    if rho is None or not slopes(P, f):
        raise InputError(f"a weakly convex {f} is only read with its constant and a subgradient")
    for g in slopes(P, f):
        P.assume(f(y) + dot(g(y), x - y) - rho / 2 * APART <= f(x))


def smooth(P: Plan, f: Term, L: Maybe, on: Maybe) -> None:
    if f.sort == MAP:
        return lipschitz(P, f, L, on)
    differentiable(P, f)
    if L is None:
        return unnamed(P, f, "smooth", "descent")
    as_a_convex_set(P, on)
    P.sign(0 < L)
    if (N := P.norms[0]) is not None:
        return P.of_class(Stage.LEAST, SmoothInNorm, f, L, N, on)
    if on is None:
        return P.of_class(Stage.SMOOTH, Smooth, f, L)
    P.assume(implies(*within(on, x, y), norm(grad(f)(x) - grad(f)(y)) ** 2 <= L**2 * APART))
    return descent(P, f, L, on)


def descent(P: Plan, f: Term, L: Term, on: Maybe) -> None:
    """With convexity this is smoothness. Without, the gradient need not be Lipschitz."""
    P.sign(0 < L)
    if on is not None:
        return P.assume(implies(*within(on, x, y), f(x) <= tangent(f, x, y) + L / 2 * APART))
    is_convex = P.about(f, "convex", "strongly convex") and P.domain(f) is None
    is_smooth = is_convex or [f, L, None] in P.about(f, "smooth")
    return P.of_class(Stage.SMOOTH, Smooth if is_smooth else Descent, f, L)


def lipschitz(P: Plan, f: Term, G: Maybe, on: Maybe = None) -> None:
    if f.op == "grad":
        return smooth(P, f.args[0], G, on)
    if G is None:
        return unnamed(P, f, "Lipschitz", "bounded gradients")
    P.sign(0 < G, 0 <= G)
    if f.sort == MAP and on is None:
        return P.of_class(Stage.SMOOTH, Lipschitz, f, G)
    if f.sort == MAP:
        return P.assume(implies(*within(on, x, y), norm(f(x) - f(y)) ** 2 <= G**2 * APART))
    P.assume(implies(*within(on, x, y), f(x) - f(y) <= G * P.size(x - y)))
    if on is not None:
        P.note(f"{f} is Lipschitz around {on}, so that its subgradients there are bounded")
    return bounded_gradients(P, f, G, on)


def bounded_gradients(P: Plan, f: Term, G: Maybe, on: Maybe) -> None:
    if G is None:
        return unnamed(P, f, "bounded gradients", "Lipschitz")
    P.sign(0 < G, 0 <= G)
    for g in slopes(P, f):
        P.assume(implies(*within(on, x), P.size(g(x), dual=True) ** 2 <= G**2))
    return None


def monotone(P: Plan, F: Term, on: Maybe = None) -> None:
    if on is None and any(mu is not None for _, mu, *_ in P.about(F, "strongly monotone")):
        return P.add(Stage.CONVEX, declaring.in_reserve, Monotone, F, ZERO)
    return strongly_monotone(P, F, ZERO, on)


def strongly_monotone(P: Plan, F: Term, mu: Maybe, on: Maybe = None) -> None:
    if mu is None:
        monotone(P, F)
        return unnamed(P, F, "strongly monotone")
    P.sign(0 < mu, 0 <= mu)
    if on is None:
        return P.of_class(Stage.CONVEX, Monotone, F, mu)
    return P.assume(implies(*within(on, x, y), mu * APART <= dot(F(x) - F(y), x - y)))


def cocoercive(P: Plan, F: Term, beta: Term, on: Maybe = None) -> None:
    P.sign(0 < (beta.args[1] if beta.op == "div" and beta.args[0] is ONE else beta))
    if on is None:
        return P.of_class(Stage.SMOOTH, Cocoercive, F, beta)
    change = F(x) - F(y)
    return P.assume(implies(*within(on, x, y), beta * norm(change) ** 2 <= dot(change, x - y)))


def cocoercive_in_words(P: Plan, F: Term, _: Maybe) -> None:
    if not P.about(F, "beta-cocoercive"):
        raise InputError(f"the constant of a cocoercive {F} may stand on either side")


def contraction(P: Plan, T: Term, q: Maybe) -> None:
    lipschitz(P, T, q)
    if q is not None:
        P.assume(q < 1, Stage.NUMBERS)


def mean_of(P: Plan, f: Term, member: Term, weights: Maybe) -> None:
    over = dict(zip(indices(member), P.cast.over(head(member)), strict=False))
    weights = None if weights is None else substitute(weights, over)
    P.add(Stage.MEANS, assume_mean, f, head(member), weights)


def in_order(P: Plan, a: Term, lesser: int, greater: int) -> None:
    now = a if a.sort in SCALARS else a(P.k)
    if P.k not in now.variables:
        raise InputError(f"{a} is not a sequence")
    P.assume(moved(now, P.k, lesser) <= moved(now, P.k, greater), Stage.NUMBERS)


CLASSES: dict[str, Callable[..., None]] = {
    "convex set": convex_set,
    "bounded set": diameter,
    "diameter": diameter,
    "differentiable": differentiable,
    "twice differentiable": differentiable,
    "convex": convex,
    "strictly convex": strictly_convex,
    "strongly convex": strongly_convex,
    "weakly convex": weakly_convex,
    "smooth": smooth,
    "descent": descent,
    "Lipschitz": lipschitz,
    "bounded gradients": bounded_gradients,
    "monotone": monotone,
    "strongly monotone": strongly_monotone,
    "cocoercive": cocoercive_in_words,
    "beta-cocoercive": cocoercive,
    "nonexpansive": lambda P, T: lipschitz(P, T, ONE),
    "firmly nonexpansive": lambda P, T: cocoercive(P, T, ONE),
    "contraction": contraction,
    "mean of": mean_of,
    "nonincreasing": lambda P, a: in_order(P, a, 1, 0),
    "nondecreasing": lambda P, a: in_order(P, a, 0, 1),
}
# Of these, a formula says as much as a class would.
FORMULAS: dict[str, Callable[..., Term]] = {
    "concave": lambda f, on: implies(*within(on, x, y), f(x) <= tangent(f, x, y)),
    "strongly concave": lambda f, mu, on: implies(
        *within(on, x, y), f(x) <= tangent(f, x, y) - mu / 2 * APART
    ),
    "the whole space": lambda X: inside(x, X),
    "zero": lambda point, F: eq(F(point), 0),
    "fixed point": lambda point, T: eq(T(point), point),
    "symmetric": lambda A: eq(transpose(A), A),
    "positive semidefinite": lambda A: eq(transpose(A), A) & for_all([x], 0 <= dot(x, A @ x)),
    "positive definite": lambda A: (
        eq(transpose(A), A) & for_all([x], implies(0 < norm(x), 0 < dot(x, A @ x)))
    ),
}
