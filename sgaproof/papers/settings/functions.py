"""Declare what a paper says of its functions, operators and sets."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from sgaproof.errors import InputError
from sgaproof.kernel.signature import COST, SCALARS, VECTOR
from sgaproof.kernel.syntax import dot, eq, grad, implies, norm, transpose
from sgaproof.kernel.terms import Term, as_term, substitute, subterms, variable
from sgaproof.language.sets import SET
from sgaproof.papers.settings import declaring
from sgaproof.papers.settings.cast import subject_of
from sgaproof.papers.settings.clock import ahead, moved, values_in
from sgaproof.papers.settings.declaring import Descent, Stage
from sgaproof.papers.settings.definitions import Equation, value_sort
from sgaproof.papers.settings.gradients import gradient
from sgaproof.papers.settings.plan import Plan
from sgaproof.papers.settings.said import Said
from sgaproof.papers.settings.translation import for_all
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.theories.composite.convex import ConvexOn
from sgaproof.theories.composite.geometry import Diameter, NamedSet
from sgaproof.theories.composite.laws import within
from sgaproof.theories.composite.smooth import SmoothInNorm
from sgaproof.theories.composite.subgradients import Subgradient
from sgaproof.theories.declaring import MAP
from sgaproof.theories.functions.convex import Convex
from sgaproof.theories.functions.curvature import tangent
from sgaproof.theories.functions.smooth import Smooth
from sgaproof.theories.operators.cocoercive import Cocoercive
from sgaproof.theories.operators.fields import Lipschitz, Monotone

x, y = variable("_x", VECTOR), variable("_y", VECTOR)
Maybe = Term | None
WITH_A_GRADIENT = ("smooth", "descent", "differentiable", "twice differentiable", "PL", "Bregman")
# What a formula says as well as a class would, of the arguments of a phrase.
FORMULAS: dict[str, Callable[..., Term]] = {
    "concave": lambda f, on: implies(*within(on, x, y), f(x) <= tangent(f, x, y)),
    "strongly concave": lambda f, mu, on: implies(
        *within(on, x, y), f(x) <= tangent(f, x, y) - mu / 2 * norm(x - y) ** 2
    ),
    "weakly convex": lambda f, rho: tangent(f, x, y) - rho / 2 * norm(x - y) ** 2 <= f(x),
    "zero": lambda point, F: eq(F(point), 0),
    "fixed point": lambda point, T: eq(T(point), point),
    "symmetric": lambda A: eq(transpose(A), A),
    "positive semidefinite": lambda A: eq(transpose(A), A) & for_all([x], 0 <= dot(x, A @ x)),
    "positive definite": lambda A: (
        eq(transpose(A), A) & for_all([x], implies(0 < norm(x), 0 < dot(x, A @ x)))
    ),
}


class Functions:
    """A method with the name of a phrase takes its arguments, as terms of the setting."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.cast, self.k = plan, plan.cast, plan.k

    def arguments(self, said: Said) -> list[Maybe]:
        """The arguments of a property, said of the present index and the arbitrary member."""
        assert said.property is not None
        found, own = list(said.property.arguments), subject_of(said)
        if own is not None and found[0] is not None and own.op == "var":
            members = [i for i in indices(found[0]) if i in self.cast.sizes]
            renamed = dict(zip(members, self.cast.over(own), strict=False))
            found = [t if t is None else substitute(t, renamed) for t in found]
        found = [t if t is None else self.plan.translation.term(t) for t in found]
        sequences = self.cast.clock.offsets
        for _, time in values_in(sequences, *(t for t in found[:1] if t is not None)):
            if lead := ahead(time, self.k):
                return [t if t is None else moved(t, self.k, -lead) for t in found]
        return found

    def assume(self, stage: Stage, kind: Callable[..., Assumption], *arguments: object) -> None:
        self.plan.add(stage, declaring.of_class, kind, *arguments)

    def everywhere(self, formula: Term) -> None:
        self.plan.add(Stage.FORMULAS, declaring.assume, for_all([x, y], formula))

    def about(self, f: Term, *names: str) -> list[Said]:
        """The givens that say one of some things of a function."""
        found = (said for said in self.plan.givens if said.says(*names))
        return [said for said in found if self._name(subject_of(said)) == self._name(f)]

    def has(self, f: Term, *names: str, constant: bool = False) -> bool:
        found = (said.property.arguments for said in self.about(f, *names) if said.property)
        return any(not constant or arguments[1] is not None for arguments in found)

    @staticmethod
    def _name(f: Maybe) -> str | None:
        f = None if f is None else head(f)
        return None if f is None else head(f.args[0]).name if f.op == "grad" else str(f)

    def unnamed(self, f: Term, *names: str) -> None:
        """A class without its constant says little, unless another given names that."""
        if not self.has(f, *names, constant=True):
            raise InputError(f"the constant with which {f} is {names[0]} is not named")

    @cached_property
    def _with_gradients(self) -> set[str | None]:
        """The functions that are differentiated nearby, with those that they are the means of."""
        nearby = [*self.plan.nearby, *self.plan.givens]
        terms = [t for said in nearby for t in said.terms]
        found = {self._name(t) for t in subterms(*terms) if t.op == "grad"}
        found |= {self._name(subject_of(said)) for said in nearby if said.says(*WITH_A_GRADIENT)}
        found |= {self._name(f) for B in self.cast.with_role("bregman") for f in self.cast.of(B)}
        for f, equation in self.cast.definitions.equations.items():
            found |= {str(g) for g in equation.uses if str(f) in found and value_sort(g) == COST}
        for said in (said for said in nearby if said.says("mean of", "Bregman") and said.property):
            pair = {self._name(f) for f in said.terms[:2]}
            found |= pair if pair & found else set()
        return found

    @cached_property
    def norms(self) -> tuple[Maybe, Maybe]:
        """The norm that is not Euclidean and its dual, if the paper has a general one."""
        for dual in self.cast.with_role("dual"):
            return self.cast.of(dual)[0], dual
        own = (N for N in self.cast.with_role("norm") if N.name.endswith("any"))
        return next(((N, variable(f"{N.name}_dual", COST)) for N in own), (None, None))

    def size(self, vector: Term, dual: bool = False) -> Term:
        N = self.norms[dual]
        return norm(vector) if N is None else N(vector)

    # The phrases

    def differentiable(self, f: Term) -> None:
        if not f.random and f.sort == COST:
            self.plan.add(Stage.GRADIENTS, declaring.with_a_gradient, f)

    twice_differentiable = differentiable

    def convex(self, f: Term, on: Maybe, mu: Maybe = None) -> None:
        if f.sort == SET:
            return self.convex_set(f)
        stronger = (self.arguments(said) for said in self.about(f, "strongly convex"))
        if mu is None and any(c is not None and X is on for _, c, X in stronger):
            return None
        N = None if mu is None else self.norms[0]
        if on is not None:
            self.a_set(on)
        if self._name(f) in self._with_gradients and on is None and N is None:
            return self.assume(Stage.CONVEX, Convex, f, mu)
        return self.assume(Stage.CONVEX, ConvexOn, f, on, mu, N)

    def strictly_convex(self, f: Term, on: Maybe) -> None:
        self.convex(f, on)
        raise InputError(f"of strict convexity, only that {f} is convex is used")

    def strongly_convex(self, f: Term, mu: Maybe, on: Maybe) -> None:
        if mu is None:
            self.convex(f, on)
            return self.unnamed(f, "strongly convex")
        self.plan.sign(0 < mu, 0 <= mu)
        return self.convex(f, on, mu)

    def smooth(self, f: Term, L: Maybe, on: Maybe) -> None:
        if L is None:
            self.differentiable(f)
            return self.unnamed(f, "smooth", "descent")
        if f.sort == MAP:
            return self.lipschitz(f, L, on)
        self.plan.sign(0 < L)
        if (N := self.norms[0]) is not None:
            return self.assume(Stage.LEAST, SmoothInNorm, f, L, N, on)
        if on is None:
            return self.assume(Stage.SMOOTH, Smooth, f, L)
        self.a_set(on)
        change, there = grad(f)(x) - grad(f)(y), within(on, x, y)
        self.everywhere(implies(*there, norm(change) ** 2 <= L**2 * norm(x - y) ** 2))
        return self.descent(f, L, on)

    def descent(self, f: Term, L: Term, on: Maybe) -> None:
        """With convexity this is smoothness. Without, the gradient need not be Lipschitz."""
        self.plan.sign(0 < L)
        if on is not None:
            above = f(x) <= tangent(f, x, y) + L / 2 * norm(x - y) ** 2
            return self.everywhere(implies(*within(on, x, y), above))
        is_smooth = any(self.arguments(said) == [f, L, None] for said in self.about(f, "smooth"))
        is_convex = self.has(f, "convex", "strongly convex") and self._domain(f) is None
        return self.assume(Stage.SMOOTH, Smooth if is_smooth or is_convex else Descent, f, L)

    def lipschitz(self, f: Term, G: Maybe, on: Maybe) -> None:
        if f.op == "grad":
            return self.smooth(f.args[0], G, on)
        if G is None:
            return self.unnamed(f, "Lipschitz", "bounded gradients")
        self.plan.sign(0 < G, 0 <= G)
        if f.sort == MAP and on is None:
            return self.assume(Stage.SMOOTH, Lipschitz, f, G)
        there = within(on, x, y)
        if f.sort == MAP:
            return self.everywhere(
                implies(*there, norm(f(x) - f(y)) ** 2 <= G**2 * norm(x - y) ** 2)
            )
        self.everywhere(implies(*there, f(x) - f(y) <= G * self.size(x - y)))
        if on is not None:
            self.plan.note(
                f"{f} is Lipschitz around {on}, so that its subgradients there are bounded"
            )
        return self.bounded_gradients(f, G, on)

    def bounded_gradients(self, f: Term, G: Maybe, on: Maybe) -> None:
        if G is None:
            return self.unnamed(f, "bounded gradients", "Lipschitz")
        self.plan.sign(0 < G, 0 <= G)
        slopes = [grad(f)] if self._name(f) in self._with_gradients else []
        for g, of in self.cast.choices.items():
            slopes += [head(g)(*indices(f))] if self._name(of) == self._name(f) else []
        for g in slopes:
            self.everywhere(implies(*within(on, x), self.size(g(x), dual=True) ** 2 <= G**2))
        return None

    def convex_set(self, X: Term) -> None:
        self.assume(Stage.SETS, NamedSet, X)

    def a_set(self, X: Term) -> None:
        """A set on which a function is convex, or onto which a method projects, is convex."""
        if not self.has(X, "convex", "convex set"):
            self.plan.convention(f"{X} is convex", Stage.SETS, declaring.of_class, NamedSet, X)

    def diameter(self, X: Term, D: Maybe) -> None:
        if D is None:
            return self.unnamed(X, "diameter")
        self.plan.sign(0 <= D)
        return self.assume(Stage.CONVEX, Diameter, X, D, self.norms[0])

    def bounded_set(self, X: Term) -> None:
        self.unnamed(X, "diameter")

    def monotone(self, F: Term, on: Maybe = None) -> None:
        if not self.has(F, "strongly monotone", constant=True) or on is not None:
            self.strongly_monotone(F, as_term(0), on)

    def strongly_monotone(self, F: Term, mu: Maybe, on: Maybe = None) -> None:
        if mu is None:
            self.monotone(F)
            return self.unnamed(F, "strongly monotone")
        self.plan.sign(0 < mu, 0 <= mu)
        if on is None and F.sort == MAP:
            return self.assume(Stage.CONVEX, Monotone, F, mu)
        return self.everywhere(
            implies(*within(on, x, y), mu * norm(x - y) ** 2 <= dot(F(x) - F(y), x - y))
        )

    def cocoercive(self, F: Term, beta: Maybe) -> None:
        if not self.has(F, "beta-cocoercive"):
            raise InputError(f"its constant may stand on either side of the inequality for {F}")

    def beta_cocoercive(self, F: Term, beta: Term, on: Maybe) -> None:
        self.plan.sign(
            0 < (beta.args[1] if beta.op == "div" and not beta.args[0].variables else beta)
        )
        if on is None:
            return self.assume(Stage.SMOOTH, Cocoercive, F, beta)
        change = F(x) - F(y)
        return self.everywhere(
            implies(*within(on, x, y), beta * norm(change) ** 2 <= dot(change, x - y))
        )

    def nonexpansive(self, T: Term) -> None:
        self.lipschitz(T, as_term(1), None)

    def firmly_nonexpansive(self, T: Term) -> None:
        self.beta_cocoercive(T, as_term(1), None)

    def contraction(self, T: Term, q: Maybe) -> None:
        self.lipschitz(T, q, None)
        if q is not None:
            self.plan.add(Stage.NUMBERS, declaring.assume, q < 1)

    def mean_of(self, f: Term, member: Term, weights: Maybe) -> None:
        over = dict(zip(indices(member), self.cast.over(head(member)), strict=False))
        weights = None if weights is None else substitute(weights, over)
        self.plan.add(Stage.MEANS, declaring.mean_of, f, head(member), weights)

    def nonincreasing(self, a: Term) -> None:
        self.plan.add(Stage.NUMBERS, declaring.assume, self._next(a) <= self._now(a))

    def nondecreasing(self, a: Term) -> None:
        self.plan.add(Stage.NUMBERS, declaring.assume, self._now(a) <= self._next(a))

    def _now(self, a: Term) -> Term:
        if self.k not in a.variables and a.sort in SCALARS:
            raise InputError(f"{a} is not a sequence")
        return a if a.sort in SCALARS else a(self.k)

    def _next(self, a: Term) -> Term:
        return moved(self._now(a), self.k, 1)

    # The symbols that stand for a construction

    def constructions(self) -> None:
        plan, cast = self.plan, self.cast
        if (N := self.norms[0]) is not None:
            plan.call(Stage.SETS, "abstract_norm", N.name, dual=str(self.norms[1]))
            plan.understood |= {str(norm) for norm in self.norms if "any" in N.name}
        maps = {
            P: (cast.role(P), tuple(cast.of(P)))
            for P in cast.with_role("projection", "prox", "bregman")
        }
        for said in plan.givens:
            if (
                said.says("projection", "prox", "Bregman")
                and said.property
                and len(said.terms) == 2
            ):
                maps[head(said.terms[0])] = said.property.name.lower(), (said.terms[1],)
        made = {P: (role, of) for P, (_, role, of) in cast.maps.items()}
        for P, (role, of) in (maps | made).items():
            with plan.reading(None):
                plan.unknown.add(P)
                self._construction(P, role, *of)
                plan.unknown.discard(P)
        for g, f in cast.choices.items():
            with plan.reading(None):
                over = dict(
                    zip(
                        [i for i in indices(f) if i in cast.sizes], cast.over(head(f)), strict=False
                    )
                )
                places = [self.k if i not in cast.sizes else over.get(i, i) for i in indices(f)]
                g, f = head(g)(*places), head(f)(*places)
                self._a_convex_function(f)
                self.assume(Stage.MAPS, Subgradient, g, f, self._domain(f))
        for f in plan.costs():
            if f in cast.definitions.equations and self._name(f) in self._with_gradients:
                with plan.reading(cast.definitions.equations[f].said):
                    self._gradient_of(cast.definitions.equations[f])
            is_smooth = self.has(f, "smooth", "differentiable", "twice differentiable")
            has_subgradients = any(self._name(of) == self._name(f) for of in cast.choices.values())
            if self._name(f) in self._with_gradients and not (
                is_smooth or has_subgradients or f.random
            ):
                words = f"{f} is differentiable"
                plan.convention(words, Stage.GRADIENTS, declaring.with_a_gradient, plan.member(f))
            elif self.has(f, "smooth") and not f.random:
                plan.add(Stage.GRADIENTS, declaring.with_a_gradient, plan.member(f))

    def _gradient_of(self, definition: Equation) -> None:
        """The kernel does not differentiate a formula, so its gradient is a hypothesis."""
        f, (*members, point) = definition.symbol, definition.parameters
        at = [self.k + (definition.lead or 0)] * (definition.lead is not None) + members
        value = self.cast.definitions.expand(definition.value, definition.parameters)
        law = eq(grad(f(*at))(point), gradient(value, point))
        formula = self.plan.translation.hypothesis(
            Said(definition.said.statement, law, None, (point,))
        )
        self.plan.add(Stage.FORMULAS, declaring.assume, formula)
        self.plan.note(self.plan.translation.as_written(law))

    def _construction(self, P: Term, role: str, of: Maybe = None, over: Maybe = None) -> None:
        if of is None or of.op != "var" or isinstance(value_sort(P), str):
            raise InputError(f"it is not known what {P} is made of")
        if role in ("projection", "linear_oracle"):
            self.a_set(of)
            self.plan.call(
                Stage.MAPS, role, P.name, **{"onto" if role == "projection" else "over": of}
            )
        elif role == "mirror_step":
            if over is not None:
                self.a_set(over)
            self.plan.call(Stage.STEPS, role, P.name, of=of, over=over)
        else:
            if role == "prox":
                self._a_convex_function(of)
            self.plan.call(Stage.MAPS, role, P.name, of=of)

    def _domain(self, f: Term) -> Maybe:
        """The set on which a function is convex, unless it is so everywhere."""
        sets = [self.arguments(said)[-1] for said in self.about(f, "convex", "strongly convex")]
        return None if None in sets else next(iter(sets), None)

    def _a_convex_function(self, f: Term) -> None:
        """A function that has subgradients or a proximal map is taken to be convex."""
        if not self.has(f, "convex", "strongly convex", "strictly convex"):
            if self.has(f, "weakly convex") or self.cast.is_missed(head(f)):
                raise InputError(f"{f} is not known to be convex")
            self.plan.convention(
                f"{head(f)} is convex", Stage.CONVEX, declaring.of_class, ConvexOn, f
            )

    def declare(self, said: Said) -> bool:
        """Declare a property, if it is one of these."""
        assert said.property is not None
        name = said.property.name
        method = getattr(self, name.lower().replace(" ", "_").replace("-", "_"), None)
        if method is None and name not in FORMULAS:
            return False
        found = self.arguments(said)
        if found[0] is None or method is None and None in found[: len(found) - ("concave" in name)]:
            raise InputError(f"it does not name all that is {name}")
        if method is None:
            self.everywhere(FORMULAS[name](*found))
        else:
            method(*found)
        return True
