"""What follows from the triangle inequality and scaling, for a norm or for its dual."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations

from sgaproof.kernel import axioms, cited_limits, expectation, rules
from sgaproof.kernel.normal import canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import finite
from sgaproof.kernel.terms import Term, as_term, open_binder
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.theories.composite.laws import derived, s, t, taken, weights_in, x, y
from sgaproof.theories.declaring import ORIGIN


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
