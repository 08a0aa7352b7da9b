"""Prove the sign of one polynomial, by its factors and then by a list of tactics."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from sgaproof.search import budget
from sgaproof.search.algebra.context import Context, meets
from sgaproof.search.algebra.facts import Branch, Fact, opposite, product, square, total, vanishing
from sgaproof.search.algebra.projection import restricted, roots
from sgaproof.search.algebra.rewriting import Reduction, assuming
from sgaproof.search.algebra.ring import Exhausted, Poly
from sgaproof.search.algebra.samples import points, signs_taken

Tactic: TypeAlias = Callable[["Prover", Context, Poly, bool], Fact | None]
Found = TypeVar("Found")

MAX_NESTING = 40
MAX_TERMS = 5000
RESERVE = 0.15
FEW_STEPS = 12


@dataclass
class Prover:
    """One stage of the search. What fails in it is tried again only at a higher `level`."""

    level: int
    tactics: Sequence[Tactic]
    steps: int
    sampling: bool = True
    splits: int = 0  # how deep cases on a sign may nest
    reversals: int = 1
    nesting: int = 0

    def spend(self, steps: int = 1) -> None:
        self.steps -= steps
        budget.charge(40 * steps)
        if self.steps < 0 or budget.spent():
            raise Exhausted

    def attempt(
        self, argument: Callable[..., Found | None], *arguments: object, steps: int | None = None
    ) -> Found | None:
        """Keep some steps back, or all but `steps`, so that one dead end does not use them all."""
        reserve = int(self.steps * RESERVE) if steps is None else max(self.steps - steps, 0)
        self.steps -= reserve
        try:
            return argument(*arguments)
        except Exhausted:
            if steps is None and (self.steps + reserve <= 0 or budget.spent()):
                raise
            return None
        finally:
            self.steps += reserve

    def prove(self, context: Context, p: Poly, strict: bool = False) -> Fact | None:
        """p > 0; or if not `strict`, at least p >= 0."""
        if meets(fact := context.evident(p), strict):
            return fact
        if (reduction := Reduction(context.ring, p, context.solved)).steps:
            fact = self.prove(context, reduction.poly, strict)
            return fact and reduction.undo(fact)
        if context.contradiction:
            return opposite(p, True).refuted_by(context.contradiction)
        reverse = None if context.needs_gram(p) else context.evident(-p)
        if reverse and (strict or reverse.strict):
            return None
        if p.is_constant() or len(p) > MAX_TERMS or self.nesting > MAX_NESTING:
            return None
        name = context.ring.key(p)
        if (before := context.failed.get((name, strict), -1)) >= self.level:
            return None
        self.spend(1 + len(p) // 20)
        context.failed[name, strict] = self.level  # also stops a circular argument
        self.nesting += 1
        try:
            fact = self._by_factors(context, p, strict)
        except Exhausted:
            context.failed[name, strict] = before
            raise
        finally:
            self.nesting -= 1
        if fact:
            context.proved[name] = fact
        return fact

    def cheaply(self, context: Context, p: Poly) -> Fact | None:
        """Try to prove p > 0 in a few steps, where p >= 0 may also do."""
        return self.attempt(self.prove, context, p, True, steps=FEW_STEPS)

    def may_hold(self, context: Context, *polys: Poly) -> bool:
        """False if a sample shows that one of them can be negative."""
        return all(-1 not in self.signs(context, p) for p in polys)

    def signs(self, context: Context, p: Poly) -> set[int]:
        """Signs that p is seen to take. Samples ignore how inner products limit each other."""
        if not self.sampling:
            return set()
        p = Reduction(context.ring, p, context.solved).poly
        context = restricted(context, context.ring.variables(p))
        return set() if context.needs_gram(p) else signs_taken(context, p)

    def either_sign(self, context: Context, p: Poly, strict: bool = False) -> Fact | None:
        """A fact about p or about -p."""
        if meets(fact := context.either_sign(p), strict):
            return fact
        if fact:
            return self.prove(context, fact.poly, strict)
        return self.prove(context, p, strict) or self.prove(context, -p, strict)

    def nonzero(self, context: Context, p: Poly) -> Fact | None:
        reduction = Reduction(context.ring, p, context.solved)
        p = reduction.poly
        for fact in [*context.facts, *context.nonzero.values()]:
            if p and fact.relation in ("!=", ">") and not fact.poly % p:
                return reduction.undo(fact.nonzero_factor(p))
        factors = context.ring.factor(p) if p else []
        if sum(exponent for _, exponent in factors) > 1:
            squares: list[Fact] = []
            for factor, exponent in factors:
                if not (part := self.nonzero(context, factor)):
                    return None
                squares += [part.squared()] * exponent
            return reduction.undo(product(p * p, squares).nonzero_factor(p))
        sign = self.either_sign(context, p, strict=True)
        return sign and reduction.undo(Fact(p, "!=", (sign,)))

    def contradict(self, context: Context, fact: Fact) -> Fact | None:
        """Prove the opposite of a fact."""
        p = fact.poly
        if fact.is_inequality:
            reverse = self.prove(context, -p, strict=not fact.strict)
            return reverse and fact.plus(reverse)
        if fact.relation == "==":
            nonzero = self.nonzero(context, p)
            return nonzero and total(p * 0, [(1, (nonzero.squared(),))], [(fact, -p)])
        reduction = Reduction(context.ring, p, [*context.solved, *roots(context).values()])
        if not reduction.poly:
            zero = reduction.undo(vanishing(reduction.poly, []))
        elif (above := self.prove(context, p)) and (below := self.prove(context, -p)):
            zero = Fact(p, "==", (above, below))
        else:
            return None
        return total(p * 0, [(1, (fact.squared(),))], [(zero, -p)])

    def _by_factors(self, context: Context, p: Poly, strict: bool) -> Fact | None:
        if (reduction := Reduction(context.ring, p, roots(context).values())).steps:
            fact = self.prove(context, reduction.poly, strict)
            return fact and reduction.undo(fact)
        factors = context.ring.factor(p)
        parts: list[Fact] = []
        rest = p
        for position, (factor, exponent) in enumerate(factors):
            if exponent > 1:
                base = factor ** (exponent // 2)
                nonzero = self.nonzero(context, base) if strict else None
                if strict and not nonzero:
                    return None
                parts.append(nonzero.squared() if nonzero else square(base))
                rest = rest / base**2
            if exponent % 2 and len(factors) > 1:
                last = position == len(factors) - 1 and rest.total_degree() == factor.total_degree()
                if not last and (sign := self._factor_sign(context, factor, strict)):
                    parts.append(sign)
                    rest = rest / sign.poly
                elif strict and not last and context.either_sign(factor):
                    return None
        if parts:
            fact = self.prove(context, rest, strict)
            return fact and product(p, [*parts, fact])
        if not self.may_hold(context, p):
            return None
        context = restricted(context, context.ring.variables(p)) if self.sampling else context
        if meets(fact := context.evident(p), strict):
            return fact
        for tactic in self.tactics:
            if meets(fact := self.attempt(tactic, self, context, p, strict), strict):
                return fact
        return None

    def _factor_sign(self, context: Context, factor: Poly, strict: bool) -> Fact | None:
        """With no sample to tell which sign to try, only an evident one is taken."""
        if self.sampling and not context.either_sign(factor):
            smaller = restricted(context, context.ring.variables(factor))
            if not smaller.needs_gram(factor) and not points(smaller).size:
                return None
        return self.either_sign(context, factor, strict)

    def unless_zero(
        self,
        context: Context,
        p: Poly,
        strict: bool,
        weak: Fact,
        argument: Branch,
        otherwise: Branch | None = None,
    ) -> Fact | None:
        """Prove p by an argument that needs `weak` to be strict, and apart where it is zero."""
        if positive := weak if weak.strict else self.cheaply(context, weak.poly):
            return argument(positive)

        def vanishes(reverse: Fact) -> Fact | None:
            zero = Fact(weak.poly, "==", (weak, reverse))
            return otherwise(zero) if otherwise else self.where_zero(context, zero, p, strict)

        return Fact(weak.poly, ">").by_cases(p, strict, argument, vanishes)

    def where_zero(
        self, context: Context, zero: Fact, p: Poly, strict: bool, *hints: Fact
    ) -> Fact | None:
        """Prove p given an equation, by cases on which of its factors vanishes."""
        factors = context.ring.factor(zero.poly)
        unsure = [(f, n) for f, n in factors if not meets(context.either_sign(f), True)]
        if len(unsure) < 2:
            return self.given(context, p, strict, zero, *hints)
        factor, n = unsure[0]

        def vanishes(case: Fact) -> Fact | None:
            return self.given(context, p, strict, case, *hints)

        def cancels(nonzero: Fact) -> Fact | None:
            rest = vanishing(zero.poly / factor**n, [(zero, factor**n)], *[nonzero.squared()] * n)
            return self.where_zero(context, rest, p, strict, *hints)

        return Fact(factor, "==").by_cases(p, strict, vanishes, cancels)

    def given(self, context: Context, p: Poly, strict: bool, *facts: Fact) -> Fact | None:
        """Prove p from more facts."""
        self.spend(3)
        return self.prove(assuming(context, *facts), p, strict)
