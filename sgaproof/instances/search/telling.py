"""Instances with few coincidences, on which a false claim is likely to fail.

The simplest instance hides many errors: its members are alike, no constraint binds at its solution,
and its constants are all 1. The families here keep the solution at 0, so that it need not be found.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import cycle
from typing import Any

from sgaproof.instances.model.meanings import signature
from sgaproof.instances.model.reading import members_of
from sgaproof.instances.search.ansatz import coefficient
from sgaproof.instances.search.backtracking import Search
from sgaproof.instances.search.requirements import Requirements
from sgaproof.kernel.signature import COST, INT, REAL, VECTOR
from sgaproof.kernel.syntax import FALSE
from sgaproof.kernel.terms import Term, subterms
from sgaproof.language.sets import SET
from sgaproof.proof.one_of import one_of
from sgaproof.semantics.coordinates import variables_of
from sgaproof.theories.composite.convex import Regulariser
from sgaproof.theories.composite.mirror import MirrorStep
from sgaproof.theories.composite.oracles import LinearOracle
from sgaproof.theories.composite.proximal import NearestPoint, Prox
from sgaproof.theories.composite.sets import ConvexSet
from sgaproof.theories.composite.subgradients import Subgradient
from sgaproof.theories.randomness.random_maps import RandomMap, SampledCost
from sgaproof.theories.samples import BOWL, HUBER, ROTATION

CONSTANTS = [Fraction(text) for text in ("3", "2", "5/2", "4")]
COEFFICIENTS = [Fraction(text) for text in ("2/3", "3/2", "1/2", "5/4")]
STEP, LONG_STEP, FAINT = Fraction(1, 10), Fraction(4), Fraction(1, 25)
STEEP = Fraction(9, 2)  # above each constant, so that a bound on a cost is attained


class Uneven(Search):
    """Prefers values that differ from each other and from 1."""

    def __init__(self, needs: Requirements, claim: Term = FALSE, **options: Any) -> None:
        self._constants, self._coefficients = cycle(CONSTANTS), cycle(COEFFICIENTS)
        self._taken: dict[Term, Fraction] = {}
        fixed = (x for x in variables_of(needs.assumed) if not x.random)
        self._costs = [f for f in fixed if f.sort in (COST, (INT, COST))]
        super().__init__(needs, claim, **options)

    def preferred(self, unknown: Term, simplest: Fraction) -> Fraction:
        if unknown.sort == INT:
            return simplest
        if unknown.name == self.S._step:
            return STEP
        if any(unknown is coefficient(f, "a") for f in self._costs):
            return STEEP
        if unknown not in self._taken:
            values = self._constants if unknown.name in self.S._names else self._coefficients
            is_a_weight = not {unknown <= 1, unknown < 1}.isdisjoint(self.needs.assumed)
            self._taken[unknown] = (
                simplest / next(values) if is_a_weight else simplest * next(values)
            )
        return self._taken[unknown]


class Telling(Uneven):
    """Also prefers members that differ, constraints that bind, and noise that varies in space."""

    def _options(self, missing: list[Term]) -> dict[Term, list[Any]]:
        options = super()._options(missing)
        for x in missing:
            if x in options and x not in self.bare.recursions:
                options[x][:0] = self._telling(x)
            if x in options and x in self.S._scope.members.values():
                del options[x][1:]  # one member hides every error, and more only cost time
        return options

    def _is_taken_twice(self, sample: Term) -> bool:
        """Whether the updates take one sample at two points, as in variance reduction."""
        calls = subterms(*(recursion.body for recursion in self.bare.recursions.values()))
        slopes = (t for t in calls if t.op == "call" and t.args[0].op == "grad")
        return sum(sample in t.args[0].variables for t in slopes) > 1

    def _telling(self, x: Term) -> Iterator[Any]:
        S, k, flat = self.S, self.k.name, self.dimension == 1
        bowl = BOWL if flat else "($a*y1**2 + $c*y2**2)/2"
        composite = any(isinstance(a, Prox | ConvexSet) for a in S._assumptions)
        if members := members_of(S, x):
            if signature(x.sort) == ([INT, INT], VECTOR) and x in S._states and flat:
                yield f"$x*{members[0]}/({k} + 1)"
            if signature(x.sort) == ([INT, VECTOR], REAL) and not x.random:
                i, n = members[0], S._scope.members[members[0]]
                tilt = f"$b*(2*{i} - ({n}) - 1)*y1"
                yield from (f"{i}*{bowl} + {tilt}", f"{bowl} + {tilt}", f"{i}*{HUBER}")
        elif x.sort == SET and flat:
            domain = any(isinstance(a, Regulariser) and a.X is x for a in S._assumptions)
            yield from ["0 <= y1 and y1 <= 2"] * (not domain)
        elif NearestPoint.find(S, x) and flat:
            yield "max(0, min(y1, 2))*unit1"
        elif LinearOracle.find(S, x) and flat:
            yield "if(y1 > 0, 0, 2)*unit1"
        elif MirrorStep.find(S, x) and flat:
            yield "max(0, min(y1 - z1/$a, 2))*unit1"
        elif Prox.find(S, x) and flat:
            yield "y - max(-$a*t, min(y1, $a*t))*unit1"
        elif Regulariser.find(S, x):
            yield from ["$a*norm(y)"] * flat
        elif slope := Subgradient.find(S, x):
            yield f"grad({slope.f})(y)"
        elif x.sort == COST and not x.random:
            yield from [f"{bowl} + $b*y1"] * (composite and flat)
            yield bowl
        elif x.sort == (INT, COST) and not x.random:
            # A bound on the regret is tight for linear losses that change their sign.
            yield from (f"if({k} < 1, $a, -$a)*y1", f"{bowl} + $b*y1/({k} + 1)")
        elif sampled := SampledCost.find(S, x):
            yield one_of(*(f"(1 {s} 1/2)*{sampled.mean}(y) {s} $b*y1" for s in "-+"))
            if self._is_taken_twice(x):  # the same with a bounded variance, which is dearer
                yield one_of(*(f"{sampled.mean}(y) {s} ({HUBER})" for s in "-+"))
        elif x.sort == (VECTOR, VECTOR) and not flat and not RandomMap.find(S, x):
            yield f"{ROTATION} + $b*y"
        elif x.sort == (INT, REAL) and not x.random:
            yield f"$a/({k} + 1)"


class Settled(Uneven):
    """Starts at 0, where the solution is, so that only the noise counts."""

    def _options(self, missing: list[Term]) -> dict[Term, list[Any]]:
        options = super()._options(missing)
        states = (x for x in self.bare.recursions if signature(x.sort)[1] == VECTOR)
        return options | {x: [0] for x in states if x in options}


class Bold(Search):
    """Takes a long step. The noise is small, since it would keep the step short."""

    def preferred(self, unknown: Term, simplest: Fraction) -> Fraction:
        if unknown.name == self.S._step:
            return LONG_STEP
        means = (h for h in self.needs.said if any(t.op == "expect" for t in subterms(h)))
        is_noise = unknown.sort == REAL and any(unknown in h.variables for h in means)
        return simplest * FAINT if is_noise else simplest
