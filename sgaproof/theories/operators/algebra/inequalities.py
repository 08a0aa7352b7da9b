"""The inequalities that the spectra in play give, at the vectors and under the traces of a step.

Many could be stated. One is offered only if its longest products are in play already.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import combinations, product
from typing import TypeAlias

from sgaproof.kernel import axioms
from sgaproof.kernel.normal import canonical, normal
from sgaproof.kernel.signature import OPERATOR, VECTOR
from sgaproof.kernel.syntax import IDENTITY, dot, norm, trace, transpose
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.scope import Facts
from sgaproof.theories.operators.algebra import laws
from sgaproof.theories.operators.algebra.equations import Equal
from sgaproof.theories.operators.algebra.in_play import Operators
from sgaproof.theories.operators.algebra.words import (
    has_operator,
    length,
    letters,
    products,
    spelled,
)

# The quantities that an inequality speaks of, and how to prove it.
Offer: TypeAlias = tuple[list[Term], Callable[[], Facts]]
MAX_POINTS, MAX_PAIRED = 16, 5


class Inequalities:
    """Groups of facts for some terms, from those most likely to be needed to the least."""

    def __init__(self, operators: Operators, written: list[Term], facts: Facts) -> None:
        self.operators, self.words = operators, operators.words
        self.written, self.spectra = written, operators.every_spectrum()
        lows = ((bounded, bounded.statement.args[1]) for bounded in self.spectra)
        signs = ((bounded, operators.sign(0 <= low)) for bounded, low in lows)
        # For each that is not negative, its spectrum with the lower bound 0.
        self.weights = {b: laws.nonnegative(b, sign) for b, sign in signs if sign}
        self.centred = list(operators.centred(facts))
        self.atoms = dict.fromkeys(self._atoms(*written, *(fact.statement for fact in facts)))
        self.seen: set[Term] = set()

    def __iter__(self) -> Iterator[list[Theorem]]:
        written = [*self.centred, *_points(*self.written)]
        yield self._closure(lambda: [*self._forms(written), *self._traces()])
        yield self._closure(lambda: self._forms(self._every_point()))
        yield self._closure(self._pairs) + self._take(self._across())
        yield self._take(self._commuting())

    def _atoms(self, *terms: Term) -> list[Term]:
        """The inner products and traces of some terms, in normal form. A norm counts as one."""
        squares = (t**2 for t in subterms(*terms) if t.op == "norm" and not t.loose)
        return [atom for t in (*products(*terms), *squares) for atom in self.words.products(t)]

    def _in_play(self, quantity: Term) -> bool:
        atoms = self.words.products(quantity)
        longest = max(map(length, atoms), default=0)
        return all(atom in self.atoms for atom in atoms if length(atom) == longest)

    def _take(self, offers: Iterable[Offer]) -> list[Theorem]:
        found = []
        for quantities, prove in offers:
            if all(map(self._in_play, quantities)):
                for fact in prove():
                    key = canonical(self.words.within(fact.statement).after)
                    if key not in self.seen:
                        self.seen.add(key)
                        found.append(fact)
        self.atoms |= dict.fromkeys(self._atoms(*(fact.statement for fact in found)))
        return found

    def _closure(self, offers: Callable[[], Iterable[Offer]]) -> list[Theorem]:
        """An inequality brings shorter products into play, and those bring their own."""
        found: list[Theorem] = []
        for _ in range(3):
            found += (more := self._take(offers()))
            if not more:
                break
        return found

    def _every_point(self) -> list[Term]:
        return _points(*self.written, *self.atoms)

    def _forms(self, points: list[Term]) -> Iterator[Offer]:
        """The bounds on a quadratic form, the sector inequality, and the norm of an operator."""
        for bounded, x in product(self.spectra, points):
            P = bounded.statement.args[0]
            yield [dot(x, P @ x)], partial(self._form, bounded, x)
            if _is_closed(bounded):
                yield [norm(P @ x) ** 2], partial(laws.sector, bounded, x)
        for A, x in product(self.operators.measured, points):
            yield [norm(A @ x) ** 2], partial(_stretch, A, x)

    def _form(self, bounded: Theorem, x: Term) -> Facts:
        bounds = laws.form(bounded, x)[: 2 if _is_closed(bounded) else 1]
        return bounds + (laws.form(self.weights[bounded], x)[:1] if bounded in self.weights else [])

    def _pairs(self) -> Iterator[Offer]:
        """Cauchy-Schwarz in a weighted norm, and its two linear cases, which can be averaged."""
        for weight in self.weights.values():
            P = weight.statement.args[0]
            points = [x for x in self._every_point() if self._in_play(dot(x, P @ x))]
            for u, v in combinations(points[:MAX_PAIRED], 2):
                if self._is_product(dot(u, P @ v)):
                    yield [dot(u, P @ v)], partial(_cauchy_schwarz, weight, u, v)

    def _is_product(self, quantity: Term) -> bool:
        return len(normal(self.words.reduced(quantity).right).coefficients) == 1

    def _across(self) -> Iterator[Offer]:
        """All that is known at each v for which P v is in play, and at each noise."""
        sides = {side for atom in self.atoms if atom.op == "dot" for side in atom.args}
        for x in [*self._every_point(), *self.operators.noises]:
            for bounded in self.spectra:
                image = self.words.reduced(bounded.statement.args[0] @ x).right
                if x in self.operators.noises or image in sides:
                    yield [], partial(self._form, bounded, x)
                if image in sides and _is_closed(bounded):
                    yield [], partial(laws.sector, bounded, x)
            for A in self.operators.measured:
                if self.words.reduced(A @ x).right in sides:
                    yield [], partial(_stretch, A, x)

    @cached_property
    def _ends(self) -> list[Theorem]:
        """Spectra whose lower bounds give all the operators that are known not to be negative."""
        closed = list(filter(_is_closed, self.spectra))
        parts = list(map(laws.symmetric_part, self.operators.measured))
        derived = *self.weights.values(), *map(laws.negated, closed), *map(laws.of_sector, closed)
        ends = *self.spectra, *derived, *parts, *map(laws.negated, parts)
        return list({end.statement: end for end in ends}.values())

    def _commuting(self) -> Iterator[Offer]:
        """A product of two operators that commute, and are not negative, is not negative."""
        points = [x for x in self._every_point() if not has_operator(x)]
        for first, second in combinations(self._ends, 2):
            P, Q = first.statement.args[0], second.statement.args[0]
            if commutes := self.operators.equal(P @ Q, Q @ P):
                for x in [*self.centred, *points]:
                    yield [dot(x, P @ Q @ x)], partial(_of_product, first, second, commutes, x)

    def _traces(self) -> Iterator[Offer]:
        """The signs of trace(B^T P B) and trace(P Q), with P and Q measured from their bounds."""
        if not (traces := [atom for atom in self.atoms if atom.op == "trace"]):
            return
        yield [laws.DIMENSION], laws.dimension
        ends = self._ends
        wholes = (
            t.args[0] for t in subterms(*self.written, *traces) if t.op == "trace" and not t.loose
        )
        words = dict.fromkeys(letters(whole) for whole in wholes)
        runs = ((*w, *w)[i : i + len(w) // 2] for w in words for i in range(len(w)))
        for B in dict.fromkeys([IDENTITY, *map(spelled, runs)]):
            yield [trace(transpose(B) @ B)], partial(_one, laws.trace_of_square, None, B)
            for end in ends:
                square = transpose(B) @ end.statement.args[0] @ B
                yield [trace(square)], partial(_one, laws.trace_of_square, end, B)
        for first, second in combinations(ends, 2):
            both = first.statement.args[0] @ second.statement.args[0]
            yield [trace(both)], partial(_one, laws.trace_of_product, first, second)


def _points(*terms: Term) -> list[Term]:
    """The vectors in some inner products and norms, and those that their operators act on."""
    parts = [t for t in subterms(*terms) if not t.loose]
    sides = [v for t in parts if t.op in ("dot", "norm") for v in t.args]
    images = (t for t in subterms(*sides) if t.op == "matmul" and t.sort == VECTOR and not t.loose)
    points = [*(x for image in images for x in _acted_on(*image.args)), *sides]
    return list({canonical(x): x for x in points}.values())[:MAX_POINTS]


def _acted_on(A: Term, x: Term) -> Iterator[Term]:
    """The vectors that the factors of A meet in A x, as they are written."""
    yield x
    if A.op == "matmul":
        yield from _acted_on(A.args[1], x)
        yield from _acted_on(A.args[0], A.args[1] @ x)
    elif A.op in ("add", "neg", "mul", "div"):
        yield from (y for part in A.args if part.sort == OPERATOR for y in _acted_on(part, x))


def _is_closed(bounded: Theorem) -> bool:
    """Whether the upper bound on a spectrum says more than that it is at most the norm."""
    P, _, high = bounded.statement.args
    return high is not norm(P)


def _stretch(A: Term, x: Term) -> Facts:
    return [axioms.norm_bounds(A, x)]


def _cauchy_schwarz(weight: Theorem, u: Term, v: Term) -> Facts:
    linear = (laws.form(weight, x)[0] for x in (u + v, u - v, u, v))
    return [laws.cauchy_schwarz(weight, u, v), *linear]


def _of_product(first: Theorem, second: Theorem, commutes: Equal, x: Term) -> Facts:
    return [laws.form_of_product(first, second, commutes.proof, x)]


def _one(law: Callable[..., Theorem], *arguments: Theorem | Term | None) -> Facts:
    return [law(*arguments)]
