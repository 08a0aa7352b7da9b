"""A norm that need not be the Euclidean one, with its dual."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import dot, eq, norm
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Samples
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.suggestions import Points
from sgaproof.theories.composite.laws import derived, law, t, taken, x, y
from sgaproof.theories.composite.moments import WithMoments, has_second_moment
from sgaproof.theories.composite.norm_laws import NormLaws, direction_of
from sgaproof.theories.composite.sets import named
from sgaproof.theories.declaring import MAP, ORIGIN

MAX_VECTORS = 5  # of one norm, in one step


@dataclass(eq=False)
class Norm(WithMoments):
    """A norm `N` and its `dual`, the least with `dot(g, x) <= dual(g)*N(x)`; see `abstract_norm`.

    That it is the least is said by a map `sharp`, which attains the bound.
    """

    N: Term
    dual: Term
    sharp: Term
    about = COST
    sentence = "{N} is a norm, with the dual norm {dual} and the duality map {sharp}"
    shares_points = False
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        N, dual, sharp = self.N, self.dual, self.sharp
        attained = eq(N(sharp(x)), dual(x)) & eq(dot(x, sharp(x)), dual(x) ** 2)
        for formula in (
            law([x, y], N(x + y) <= N(x) + N(y)),
            law([x, t], eq(N(t * x), abs(t) * N(x))),
            law([x], N(x) <= 0, eq(x, 0)),
            law([x, y], dot(x, y) <= dual(x) * N(y)),
            law([x], attained),
        ):
            yield S.assume(formula, automatic=False)

    @cached_property
    def laws(self) -> NormLaws:
        """Those of N."""
        return NormLaws(self.N, *(result.proof for result in self.assumed[:3]))

    def hoelder(self, g: Term, z: Term) -> list[Theorem]:
        """That `dot(g, z)` and its negative are at most `dual(g)*N(z)`."""
        bound, even = self.assumed[3].proof, taken(self.laws.scaling, [z, -1])
        other = -dot(g, z) <= self.dual(g) * self.N(z)
        return [taken(bound, [g, z]), by_certificate(other, [taken(bound, [g, -z]), even])]

    def other(self, N: Term) -> Term:
        """The dual of either of the two norms."""
        return self.dual if N is self.N else self.N

    def products(self, N: Term, g: Term, z: Term) -> list[Theorem]:
        """Both bounds on `dot(g, z)`, with z measured in N and g in the other norm."""
        return self.hoelder(g, z) if N is self.N else self.hoelder(z, g)

    def of_a_multiple(self, N: Term, vector: Term) -> Iterator[Theorem]:
        """The length of a vector by that of its direction."""
        factor, direction = direction_of(vector)
        yield taken(self.laws_of(N).scaling, [direction, factor])

    def _attained(self, g: Term) -> list[Theorem]:
        return list(conjuncts(taken(self.assumed[4].proof, [g])))

    @cached_property
    def _dual_sign(self) -> Theorem:
        facts = [self._attained(x)[0], taken(self.laws.sign, [self.sharp(x)])]
        return derived([x], [], lambda _: by_certificate(0 <= self.dual(x), facts))

    def _dual_is_least(self, g: Term, c: Term, facts: list[Theorem]) -> Theorem:
        """That `dual(g) <= c`, where the facts give `0 <= c` and bound `dot(g, sharp(g))`."""
        size, product = self._attained(g)
        bound = by_certificate(self.dual(g) ** 2 <= c * self.dual(g), [size, product, *facts])
        return by_certificate(self.dual(g) <= c, [bound, by_certificate(0 <= c, facts)])

    @cached_property
    def dual_laws(self) -> NormLaws:
        """The dual is a norm too."""
        dual, sharp = self.dual, self.sharp
        signs = [taken(self._dual_sign, [g]) for g in (x, y, t * x)]
        parts = [self.hoelder(g, sharp(x + y))[0] for g in (x, y)]
        triangle = self._dual_is_least(x + y, dual(x) + dual(y), parts + signs[:2])
        facts = [*self.hoelder(x, sharp(t * x)), signs[0]]
        below = self._dual_is_least(t * x, abs(t) * dual(x), facts)
        facts = [*self.hoelder(t * x, sharp(x)), *self._attained(x)]
        above = by_certificate(abs(t) * dual(x) ** 2 <= dual(t * x) * dual(x), facts)
        above = by_certificate(abs(t) * dual(x) <= dual(t * x), [above, *signs])
        scaling = by_certificate(eq(dual(t * x), abs(t) * dual(x)), [below, above])
        length = [self.hoelder(x, x)[0], taken(self.laws.sign, [x])]
        return NormLaws(
            dual,
            derived([x, y], [], lambda _: triangle),
            derived([x, t], [], lambda _: scaling),
            derived([x], [dual(x) <= 0], lambda given: by_certificate(eq(x, 0), given + length)),
        )

    def laws_of(self, N: Term) -> NormLaws:
        """Those of the norm, or of its dual."""
        return self.laws if N is self.N else self.dual_laws

    def consequences(self, S: Context) -> list[Theorem]:
        return [self.laws.sign, self._dual_sign]

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """Hoelder's inequality, scaling and the triangle inequality, among the vectors in play."""
        vectors = {}
        for N in (self.N, self.dual, self.sharp):
            arguments = (call.args[1] for call in points.calls if call.args[0] is N)
            vectors[N] = list({canonical(z): z for z in arguments}.values())[:MAX_VECTORS]
        for g in vectors[self.sharp]:
            yield from self._attained(g)
        for g, z in product(vectors[self.dual], vectors[self.N]):
            yield from self.hoelder(g, z)
        equations = (part for part in subterms(points._stated[0]) if part.op in ("eq", "ne"))
        on_vectors = any(equation.args[0].sort == VECTOR for equation in equations)
        for N in (N for N in (self.N, self.dual) if vectors[N]):
            if len(vectors[N]) > 1 or direction_of(vectors[N][0])[1] is ORIGIN:
                yield from self.laws_of(N).among(vectors[N])
            for z in vectors[N] if on_vectors else ():
                yield rules.specialize(self.laws_of(N).definite, z)

    def moments(self, S: Context, call: Term, field: Term) -> Iterator[Theorem]:
        N, vector = call.args
        if N in (self.N, self.dual) and has_second_moment(S, vector, field):
            laws = self.laws_of(N)
            claim, sign = N(x) ** 2 <= t**2 * norm(x) ** 2, taken(laws.sign, [x])
            yield S._scope.detach(laws.compared(claim, [sign], vector, field), effort=0)

    def euclidean_moment(self, N: Term, moment: Theorem) -> Theorem:
        """From a finite mean of `N(z)**2`, that of `norm(z)**2`."""
        (square, field), other = moment.statement.args, self.other(N)
        facts = [self.hoelder(x, x)[0], taken(self.laws_of(N).sign, [x])]
        claim, vector = norm(x) ** 2 <= t**2 * N(x) ** 2, square.args[0].args[1]
        return rules.modus_ponens(self.laws_of(other).compared(claim, facts, vector, field), moment)

    def samples(self, S: Context) -> Samples:
        return {self.N: ["norm(y)"], self.dual: ["norm(y)"], self.sharp: ["y"]}


def abstract_norm(S: Context, name: str, dual: str = "", sharp: str = "") -> Term:
    """Declare a norm `N(x)` under a `name`, and its `dual`, which is `N_dual` by default.

    Steps know the triangle inequality and scaling of both, and `dot(g, x) <= N_dual(g)*N(x)`. A
    map `sharp`, by default `N_sharp`, gives a direction that attains this: `N(sharp(g)) ==
    N_dual(g)` and `dot(g, sharp(g)) == N_dual(g)**2`.

    >>> S = sga.Setting("c > 0")
    >>> N, g, a = S.abstract_norm("N"), S.vector("g"), S.vector("a")
    >>> S.prove("dot(g, a) <= c/2*N(a)**2 + N_dual(g)**2/(2*c)").status
    'proved'
    """
    N, other = S.symbol(name, COST), S.symbol(dual or f"{name}_dual", COST)
    S.assume(Norm(N, other, S.symbol(sharp or f"{name}_sharp", MAP)))
    return N


def norm_of(S: Context, N: Term) -> Norm:
    """The assumption on a norm, or on the norm of which it is the dual."""
    for found in reversed(S._assumptions):
        if isinstance(found, Norm) and N in (found.N, found.dual):
            return found
    raise InputError(f"{N} was not declared by `abstract_norm`")


def a_norm(S: Context, given: Term | str | None) -> Term | None:
    """A norm that is given as an argument. None stands for the Euclidean one."""
    if given is None:
        return None
    norm_of(S, N := named(S, given, "a norm, as `abstract_norm` gives", COST))
    return N


def dual_of(S: Context, N: Term | None) -> Term | None:
    """The dual of a norm."""
    return None if N is None else norm_of(S, N).other(N)


def size(N: Term | None, vector: Term) -> Term:
    """The length of a vector in a norm."""
    return norm(vector) if N is None else N(vector)


def hoelder(S: Context, N: Term | None, g: Term, z: Term) -> list[Theorem]:
    """Both bounds on `dot(g, z)`, with z measured in N. The search needs none for the Euclidean."""
    return [] if N is None else norm_of(S, N).products(N, g, z)


def in_euclidean_norm(S: Context, N: Term | None, moment: Theorem) -> Theorem:
    """From a finite mean of a squared length in a norm, that in the Euclidean norm."""
    return moment if N is None else norm_of(S, N).euclidean_moment(N, moment)
