"""A norm that need not be the Euclidean one, with its dual."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations, product

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, cited_limits, expectation, rules
from sgaproof.kernel.normal import canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import dot, eq, finite, norm
from sgaproof.kernel.terms import Term, as_term, open_binder, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Samples
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.suggestions import Points
from sgaproof.theories.composite.laws import derived, law, s, t, taken, weights_in, x, y
from sgaproof.theories.composite.moments import WithMoments, has_second_moment
from sgaproof.theories.composite.sets import named
from sgaproof.theories.declaring import MAP, ORIGIN

MAX_VECTORS = 5  # of one norm, in one step


@dataclass(eq=False)
class NormLaws:
    """What makes `N` a norm, as laws in x, y and t, and what follows from that."""

    N: Term
    triangle: Theorem
    scaling: Theorem
    definite: Theorem

    @cached_property
    def sign(self) -> Theorem:
        """The law `0 <= N(x)`."""
        facts = [taken(self.triangle, [x, -x]), *(taken(self.scaling, [x, c]) for c in (0, -1))]
        return derived([x], [], lambda _: by_certificate(0 <= self.N(x), facts))

    @cached_property
    def _of_two(self) -> Theorem:
        N, scaled = self.N, (taken(self.scaling, pair) for pair in ([x, t], [y, s]))
        facts = [taken(self.triangle, [t * x, s * y]), *scaled]
        claim = N(t * x + s * y) <= abs(t) * N(x) + abs(s) * N(y)
        return derived([x, y, t, s], [], lambda _: by_certificate(claim, facts))

    def among(self, vectors: list[Term]) -> Iterator[Theorem]:
        """Scaling between those of some vectors that are parallel, and the triangle inequality."""
        directions: list[Term] = []
        for vector in vectors:
            factor, direction = direction_of(vector)
            directions += [] if direction in directions or direction is ORIGIN else [direction]
            if not same(vector, direction) or direction is ORIGIN:
                yield taken(self.scaling, [direction, factor])
        for whole, *sides in permutations(directions, 3):
            if sides[0].order < sides[1].order and (factors := _spanned(whole, *sides)):
                yield taken(self._of_two, [*sides, *factors])
        for whole in directions:
            if len(parts := weights_in(whole)) > 2 and parts.keys() <= {*directions}:
                yield from self._term_by_term(parts)

    def _term_by_term(self, parts: dict[Term, Term]) -> Iterator[Theorem]:
        """The triangle inequality, for one more term of a combination at a time."""
        (vector, weight), *others = parts.items()
        for p, c in others:
            yield taken(self._of_two, [vector, p, weight, c])
            vector, weight = weight * vector + c * p, as_term(1)

    def compared(self, claim: Term, facts: list[Theorem], vector: Term, field: Term) -> Theorem:
        """From one second moment of a vector to another, since N is at most a multiple C of norm.

        The `claim` is in x and in C, as t. It bounds the one square by a multiple of the other.
        """
        triangle = rules.generalize(rules.generalize(taken(self.triangle, [x, y]), y), x)
        scaling = rules.generalize(rules.generalize(taken(self.scaling, [x, t]), t), x)
        exists = rules.modus_ponens(cited_limits.equivalent_norms(self.N), triangle, scaling)
        bound = taken(rules.assume(open_binder(exists.statement, t)), [x])
        shown = derived([x], [], lambda _: by_certificate(claim, [bound, *facts]))
        above = taken(shown, [vector])
        square, high = above.statement.args
        given = rules.assume(finite(high.args[1], field))
        means = (expectation.integrable(side, field, given) for side in (as_term(0), high))
        law = axioms.dominated(as_term(0), square, high, field)
        moment = rules.modus_ponens(law, by_certificate(0 <= square, []), above, *means)
        return rules.discharge(rules.obtain(exists, t, moment), given.statement)


def direction_of(vector: Term) -> tuple[Term, Term]:
    """A factor and a direction, which is the same for all multiples of one vector."""
    weights = {
        p: normal(c) for p, c in sorted(weights_in(vector).items(), key=lambda w: w[0].order)
    }
    if not weights:
        return as_term(0), ORIGIN
    monomial, c = next(iter((first := next(iter(weights.values()))).coefficients.items()))
    ratios = {
        p: Polynomial.of(times=w.coefficients.get(monomial, 0) / c) for p, w in weights.items()
    }
    direction = to_term(Polynomial.sum(r * normal(p) for p, r in ratios.items()), VECTOR)
    if same(to_term(first) * direction, vector):
        return to_term(first), canonical(direction)
    return (as_term(1), canonical(vector)) if c > 0 else (as_term(-1), canonical(-vector))


def _spanned(whole: Term, first: Term, second: Term) -> tuple[Term, Term] | None:
    """The t and s with `whole == t*first + s*second`, where no division by a symbol is needed."""
    rows = [weights_in(vector) for vector in (whole, first, second)]
    for p, q in combinations({**rows[1], **rows[2]}, 2):
        (e, f), (a, c), (b, d) = ([row.get(z, as_term(0)) for z in (p, q)] for row in rows)
        if normal(determinant := a * d - b * c).constant():
            factors = (
                canonical((e * d - b * f) / determinant),
                canonical((a * f - e * c) / determinant),
            )
            return factors if same(whole, factors[0] * first + factors[1] * second) else None
    return None


@dataclass(eq=False)
class Norm(WithMoments):
    """A norm `N` and its `dual`, the least with `dot(g, x) <= dual(g)*N(x)`; see `abstract_norm`.

    That it is the least is said by a map `sharp`, which attains the bound.
    """

    N: Term
    dual: Term
    sharp: Term
    about = COST
    sentence = "{N} is a norm, with the dual norm {dual}"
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
        other = by_certificate(
            -dot(g, z) <= self.dual(g) * self.N(z), [taken(bound, [g, -z]), even]
        )
        return [taken(bound, [g, z]), other]

    def _attained(self, g: Term) -> list[Theorem]:
        return list(conjuncts(taken(self.assumed[4].proof, [g])))

    @cached_property
    def _dual_sign(self) -> Theorem:
        facts = [self._attained(x)[0], taken(self.laws.sign, [self.sharp(x)])]
        return derived([x], [], lambda _: by_certificate(0 <= self.dual(x), facts))

    def _dual_is_least(self, g: Term, c: Term, facts: list[Theorem]) -> Theorem:
        """That `dual(g) <= c`, where the facts give `0 <= c` and bound the product with sharp(g)."""
        size, product = self._attained(g)
        bound = by_certificate(self.dual(g) ** 2 <= c * self.dual(g), [size, product, *facts])
        return by_certificate(self.dual(g) <= c, [bound, by_certificate(0 <= c, facts)])

    @cached_property
    def dual_laws(self) -> NormLaws:
        """The dual is a norm too."""
        dual, sharp, signs = (
            self.dual,
            self.sharp,
            [taken(self._dual_sign, [g]) for g in (x, y, t * x)],
        )
        parts = [self.hoelder(g, sharp(x + y))[0] for g in (x, y)]
        triangle = self._dual_is_least(x + y, dual(x) + dual(y), parts + signs[:2])
        below = self._dual_is_least(
            t * x, abs(t) * dual(x), [*self.hoelder(x, sharp(t * x)), signs[0]]
        )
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
        goal = points._stated[0]
        for N in (N for N in (self.N, self.dual) if vectors[N]):
            if len(vectors[N]) > 1 or any(normal(z).atoms() == set() for z in vectors[N]):
                yield from self.laws_of(N).among(vectors[N])
            if any(
                part.op in ("eq", "ne") and part.args[0].sort == VECTOR for part in subterms(goal)
            ):
                yield from (rules.specialize(self.laws_of(N).definite, z) for z in vectors[N])

    def moments(self, S: Context, call: Term, field: Term) -> Iterator[Theorem]:
        N, vector = call.args
        if N in (self.N, self.dual) and has_second_moment(S, vector, field):
            laws = self.laws_of(N)
            claim, sign = N(x) ** 2 <= t**2 * norm(x) ** 2, taken(laws.sign, [x])
            yield S._scope.detach(laws.compared(claim, [sign], vector, field), effort=0)

    def euclidean_moment(self, N: Term, moment: Theorem) -> Theorem:
        """From a finite mean of `N(z)**2`, that of `norm(z)**2`."""
        (square, field), other = moment.statement.args, self.dual if N is self.N else self.N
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
    if N is None:
        return None
    pair = norm_of(S, N)
    return pair.dual if N is pair.N else pair.N


def size(N: Term | None, vector: Term) -> Term:
    """The length of a vector in a norm."""
    return norm(vector) if N is None else N(vector)


def hoelder(S: Context, N: Term | None, g: Term, z: Term) -> list[Theorem]:
    """Both bounds on `dot(g, z)`, with z measured in N. The search needs none for the Euclidean."""
    if N is None:
        return []
    pair = norm_of(S, N)
    return pair.hoelder(g, z) if N is pair.N else pair.hoelder(z, g)
