"""A set of polynomial facts, and the signs that follow from them with no search."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from math import prod
from typing import Any, NamedTuple, TypeVar, TypeVarTuple, cast

from sgaproof.search import budget
from sgaproof.search.algebra.facts import Fact, Product, product, square, squared_norm, total
from sgaproof.search.algebra.ring import Exhausted, Monomial, Poly, Powers, Ring, members

Arguments = TypeVarTuple("Arguments")
Value = TypeVar("Value")


class RewriteRule(NamedTuple):
    """An equation that lowers the degree in a variable; `lead` is its leading coefficient."""

    variable: int
    equation: Fact
    lead: Fact


class Context:
    """The facts never change. All the other attributes are caches of what they imply."""

    def __init__(
        self,
        ring: Ring,
        facts: Iterable[Fact],
        solved: tuple[RewriteRule, ...] = (),
        parent: Context | None = None,
    ) -> None:
        """All that holds in `parent` must hold here."""
        self.ring, self.facts, self.solved = ring, list(facts), solved
        budget.charge(10 + 12 * len(self.facts))
        if budget.spent():
            raise Exhausted
        self.proved: dict[str, Fact] = parent.proved.copy() if parent else {}
        self.failed: dict[tuple[str, bool], int] = {}
        self.cache: dict[Any, Any] = {}
        self.wider: Context | None = None  # the context of which this is a projection
        self.points: dict[bool, Any] = {}
        self.signs: dict[int, Fact] = parent.signs.copy() if parent else {}  # of x or of -x
        self.nonzero: dict[int, Fact] = parent.nonzero.copy() if parent else {}
        self.signed: int = parent.signed if parent else ring.squared_norms
        self.negative: int = parent.negative if parent else 0
        self.never_zero: int = parent.never_zero if parent else 0
        # Where inner products count as mere numbers, the context in which they did not.
        self.as_scalars: Context | None = parent.as_scalars if parent else None
        self._find_signs()

    def needs_gram(self, p: Poly) -> bool:
        """Whether p may owe its sign to the limits that inner products put on each other."""
        variables = self.ring.variables(p) | self.variables
        return not self.as_scalars and bool(variables & self.ring.off_diagonal)

    @cached_property
    def variables(self) -> int:
        return self.ring.variables_of(fact.poly for fact in self.facts)

    @cached_property
    def known(self) -> dict[str, Fact]:
        inequalities = sorted((f for f in self.facts if f.is_inequality), key=lambda f: f.strict)
        return {self.ring.key(fact.poly): fact for fact in inequalities}

    @cached_property
    def inequalities(self) -> list[Fact]:
        """The facts that are inequalities, and each equation as two."""
        halves = [half for f in self.facts if f.relation == "==" for half in f.halves()]
        return [f for f in self.facts if f.is_inequality] + halves

    @cached_property
    def contradiction(self) -> Fact | None:
        for fact in self.inequalities:
            if (reverse := self.evident(-fact.poly)) and (reverse.strict or fact.strict):
                return fact.plus(reverse)
        for fact in self.facts:
            if fact.relation == "!=" and not fact.poly:
                return total(fact.poly, [(1, (fact.squared(),))])
        return None

    def about(self, x: int) -> list[Fact]:
        return [f for f in self.inequalities if self.ring.variables(f.poly) >> x & 1]

    def sign(self, m: Monomial) -> int:
        """1 if the term cannot be negative, -1 if it cannot be positive, and otherwise 0."""
        if m.odd & ~self.signed:
            return 0
        return 1 if (m.coefficient > 0) != (m.odd & self.negative).bit_count() & 1 else -1

    def sign_of(self, x: int) -> Fact:
        if x not in self.signs:
            self.signs[x] = squared_norm(self.ring, {self.ring.atoms[x].args[0]: self.ring.one})
        return self.signs[x]

    def size(self, powers: Powers) -> tuple[Fact, ...]:
        """Factors that multiply to the absolute value of a monomial whose sign is known."""
        factors: list[Fact] = []
        for x, exponent in powers:
            if self.signed >> x & 1 and (exponent == 1 or self.sign_of(x).strict):
                factors += [self.sign_of(x)] * exponent
            elif x in self.nonzero:
                factors += [self.nonzero[x].squared()] * (exponent // 2)
            else:
                factors.append(square(self.ring.gens[x] ** (exponent // 2)))
                factors += [self.sign_of(x)] if exponent % 2 else []
        return tuple(factors)

    def termwise(self, monomials: Iterable[Monomial]) -> list[Product]:
        return [(abs(m.coefficient), self.size(m.powers)) for m in monomials]

    def evident(self, p: Poly) -> Fact | None:
        """p >= 0 or p > 0, if that is on record or no term of p can be negative."""
        name = self.ring.key(p)
        record, proved = self.known.get(name), self.proved.get(name)
        if proved and not (record and record.strict >= proved.strict):
            record = proved
        if record is None or not record.strict:
            monomials = self.ring.monomials(p)
            if all(self.sign(m) > 0 for m in monomials):
                fact = total(p, self.termwise(monomials))
                if record is None or fact.strict:
                    return fact
        return record and record.rescaled(p)

    def either_sign(self, p: Poly) -> Fact | None:
        """An evident fact about p or about -p, by its factors if need be."""
        return self.evident(p) or self.evident(-p) or self.by_factors(p)

    def by_factors(self, p: Poly) -> Fact | None:
        """A fact about p or about -p, if it has several factors, each of an evident sign."""
        factors = self.ring.factor(p)
        if len(factors) == 1 and factors[0][1] == 1:
            return None
        parts: list[Fact] = []
        for factor, exponent in factors:
            sign = self.evident(factor) or self.evident(-factor)
            if sign is None and exponent % 2:
                return None
            parts += [sign] * exponent if sign else [square(factor ** (exponent // 2))]
        flips = sum(part.poly.leading_coefficient() < 0 for part in parts)
        return product(p if (p.leading_coefficient() > 0) != flips % 2 else -p, parts)

    def nonnegative(self, p: Poly) -> Fact | None:
        """Like `evident`, but by its factors if need be."""
        fact = self.either_sign(p)
        return fact if fact and fact.poly == p else None

    def with_facts(self, *facts: Fact) -> Context:
        return Context(self.ring, [*self.facts, *facts], self.solved, self)

    def _find_signs(self) -> None:
        """In a sum that is not negative, the only term that may be positive has a sign."""
        for fact in self.facts:
            if fact.relation == "!=" and len(fact.poly) == 1:
                self._note_nonzero(fact)
        before = None
        while before != (before := (self.signed, self.never_zero)):
            for fact in self.inequalities:
                own = self.ring.variables(fact.poly)
                state = own & self.signed, own & self.negative, own & self.never_zero
                if state != fact.signs_when_read and own & ~(self.signed & self.never_zero):
                    self._read_sign(fact)
                    if state == (own & self.signed, own & self.negative, own & self.never_zero):
                        fact.signs_when_read = state

    def _read_sign(self, fact: Fact) -> None:
        monomials = self.ring.monomials(fact.poly)
        hopeful = [m for m in monomials if self.sign(m) >= 0]
        if len(hopeful) != 1:
            return
        [m] = hopeful
        others = [other for other in monomials if other is not m]
        strict = fact.strict or any(not other.variables & ~self.never_zero for other in others)
        unsigned = m.odd & ~self.signed
        others_nonzero = strict or not m.variables & ~unsigned & ~self.never_zero
        gives_sign = unsigned.bit_count() == 1 and others_nonzero
        if not gives_sign and not (strict and m.variables & ~self.never_zero):
            return
        if others:
            p = self.ring.power_product(m.powers) * m.coefficient
            fact = total(p, [(1, (fact,)), *self.termwise(others)])
        if gives_sign:
            x, sign = unsigned.bit_length() - 1, fact
            if rest := self.size(tuple((y, e - (y == x)) for y, e in m.powers if (y, e) != (x, 1))):
                if not strict and not all(factor.strict for factor in rest):
                    return
                size = prod((factor.poly for factor in rest), start=self.ring.one)
                sign = fact.divided_by(product(size, rest))
            self._note_sign(x, product(sign.poly / abs(m.coefficient), [sign]))
        if strict:
            self._note_nonzero(fact)

    def _note_sign(self, x: int, fact: Fact) -> None:
        if not fact.strict and x in self.nonzero:
            fact = Fact(fact.poly, ">", (fact, self.nonzero[x]))
        self.signs[x] = fact
        self.signed |= 1 << x
        self.negative |= (fact.poly.leading_coefficient() < 0) << x
        self.never_zero |= fact.strict << x

    def _note_nonzero(self, monomial: Fact) -> None:
        for x in members(self.ring.variables(monomial.poly) & ~self.never_zero):
            self.nonzero[x] = monomial.nonzero_factor(self.ring.gens[x])
            self.never_zero |= 1 << x
            if self.signed >> x & 1:
                self._note_sign(x, self.sign_of(x))

    def sign_facts(self, variables: int) -> list[Fact]:
        """What is known of each variable alone."""
        signs = [self.sign_of(x) for x in members(self.signed & variables)]
        return signs + [f for x, f in self.nonzero.items() if (variables & ~self.signed) >> x & 1]


def cached_on_context(
    function: Callable[[Context, *Arguments], Value],
) -> Callable[[Context, *Arguments], Value]:
    """Keep a function's values for as long as the context lives."""

    def recall(context: Context, *arguments: *Arguments) -> Value:
        if (name := (function, arguments)) not in context.cache:
            context.cache[name] = function(context, *arguments)
        return cast(Value, context.cache[name])

    return recall


def meets(fact: Fact | None, strict: bool) -> bool:
    return fact is not None and fact.relation in (">", ">" if strict else ">=")
