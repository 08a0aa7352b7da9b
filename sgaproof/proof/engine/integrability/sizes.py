"""Bound the size of a random term, so that what is bounded in it gives way to a known constant.

Each bound is a theorem `0 <= |t| <= M`. A quotient is bounded if its denominator is bounded away
from 0, or is at least a multiple of its numerator, as in a clipped or a normalised step.
"""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import islice, product

from sgaproof.kernel import rules
from sgaproof.kernel.normal import gap, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import OPERATOR, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import add_up, eq, norm, power
from sgaproof.kernel.terms import Term, as_term, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.expectations import knows
from sgaproof.proof.engine.integrability.norm_laws import (
    ONE,
    PRODUCTS,
    A,
    B,
    X,
    Y,
    about_centre,
    added_powers,
    below_power,
    below_size,
    by_parts,
    chained,
    exp_below,
    factored,
    itself,
    log_between,
    operands,
    quotient,
    root_of,
    same_size,
    sides,
    spread_of,
    stretch,
    times,
    within,
)
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import conjuncts, follows, occurrences, replace
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.search.elementary import lemmas as elementary

Minorant = tuple[Term, tuple[Term, ...]]  # a known coefficient, times the sizes of some terms
PIECEWISE = ("min", "max", "if")
MAX_TRIED = 4  # of the bounds on one term


def bounds(S: Scope, term: Term, using: Facts, above: bool) -> Iterator[tuple[Term, Theorem]]:
    """What the facts put above a term, or below it, each with its fact."""
    whole = len(normal(term).coefficients) > 1  # as the square of a distance, which stays whole
    unknown = fresh(REAL, True) if whole else term
    for fact in inequalities(S, term, using):
        difference = replace(gap(fact.statement), {term: unknown} if whole else {})
        parts = normal(difference).split(normal(unknown).atoms().__contains__)
        rest = parts.pop((), Polynomial())
        if parts.keys() == normal(unknown).coefficients.keys() and len(parts) == 1:
            [(monomial, factor)] = parts.items()
            c = (factor.constant() or 0) / normal(unknown).coefficients[monomial]
            if c and (c < 0) == above:
                alone = fact.statement.args[not above] is term
                solved = to_term(rest * Polynomial.of(times=-1 / c))
                yield fact.statement.args[above] if alone else solved, fact


def inequalities(S: Scope, term: Term, using: Facts) -> list[Theorem]:
    facts = (f for f in [*using, *S.about([term], ["le", "lt"])] if f.statement.op in ("le", "lt"))
    return [fact for fact in facts if term.variables <= fact.statement.variables]


class Sizes:
    """Bounds on terms, in what one sigma-field knows and in the parts that are not bounded."""

    def __init__(self, S: Scope, field: Term, using: Facts) -> None:
        self.S, self.field = S, field
        # A fact on a mean would lead back here, to show that the mean exists.
        self.using = [fact for fact in using if not expectations_in(fact.statement)]
        self._bounds: dict[Term, Theorem] = {}

    def knows(self, term: Term) -> bool:
        return knows(self.S, term, self.field)

    def bound(self, term: Term) -> Theorem:
        """The best bound that is found; at worst, the size itself."""
        if term not in self._bounds:
            self._bounds[term] = itself(term)  # a stated bound may lead back to the term
            if not self.knows(term) and term.sort != OPERATOR:
                self._bounds[term] = self._stated_constant(term) or self._by_form(term)
        return self._bounds[term]

    def constant(self, term: Term) -> Theorem | None:
        """A bound that the sigma-field knows."""
        return bound if self.knows(sides(bound := self.bound(term))[1]) else None

    def _stated_constant(self, term: Term, more: Facts = ()) -> Theorem | None:
        for bound in self.stated(term, more):
            high = sides(bound)[1]
            if self.knows(high):
                return bound
            if outer := self.constant(high):
                return chained(chained(bound, below_size(bound)), outer)
        return None

    def stated(self, term: Term, more: Facts = ()) -> Iterator[Theorem]:
        """The bounds that facts put on a term as a whole, or on its distance to a centre."""
        S, given = self.S, [*more, *self.using]
        if term.op not in ("call", "var", "sum", "expect"):
            given = [fact for fact in given if occurrences(term, fact.statement)]
            if not given and not any(occurrences(term, f.statement) for f in S.about([], ["le"])):
                return
        for flip, two_valued in S.coins.items():
            if term.op == "call" and term.args[0] is flip.args[0] and S.attempt(0 <= term.args[1]):
                law = lemma(eq(X, 0) | eq(X, 1), within(abs(X), ONE))
                yield applied(law, {X: term}, S.reuse(two_valued, {S.index: term.args[1]}))
        facts = inequalities(S, term, given)
        for size in (t for t in subterms(*(fact.statement for fact in facts)) if not t.loose):
            if found := spread_of(size, term):
                spread, centre, n = found
                for high, fact in bounds(S, size, facts, True):
                    if not occurrences(term, high):
                        near = root_of(fact, size, high, spread, n)
                        yield about_centre(term, spread, centre, near)
        if term.sort in SCALARS:
            lows, highs = ([*bounds(S, term, facts, above)][::-1] for above in (False, True))
            if highs and not lows and (sign := S.attempt(0 <= term, given, effort=0)):
                lows = [(as_term(0), sign)]
            law = lemma(A <= X, X <= B, within(abs(X), abs(A) + abs(B)))
            for (low, below), (high, above) in islice(product(lows, highs), MAX_TRIED**2):
                if not occurrences(term, low, high):
                    between = (
                        by_certificate(low <= term, [below]),
                        by_certificate(term <= high, [above]),
                    )
                    yield applied(law, {A: low, X: term, B: high}, *between)

    def _by_form(self, term: Term) -> Theorem:
        if term.op in ("neg", "abs", "norm"):
            return same_size(term, self.bound(term.args[0]))
        if term.op in PRODUCTS:
            return self._product(term)
        if term.op in PIECEWISE and (found := self._piecewise(term)):
            return found
        if term.op in ("add", "min", "max") and len(term.args) > 1:
            *others, last = term.args
            parts = [term.with_args(others) if others[1:] else others[0], last]
            total = by_parts(term.op, parts, [self.bound(part) for part in parts])
            if term.op == "add" or len(others) == 1:
                return rules.restate(within(norm(term), sides(total)[1]), total)
        if term.op == "matmul" and all(map(self.constant, term.args)):
            (H, x), values = operands(OPERATOR, VECTOR), term.args
            image = applied(stretch(), dict(zip((H, x), values, strict=True)))
            return chained(image, times(*map(self.bound, values)))
        return self._function_of_number(term) or itself(term)

    def _function_of_number(self, term: Term) -> Theorem | None:
        x = term.args[0] if term.args else term
        if term.op == "sign":
            return applied(lemma(within(abs(term.with_args([X])), ONE)), {X: x})
        if term.op in ("floor", "ceil"):
            law = lemma(within(abs(X), A), within(abs(term.with_args([X])), A + 1))
            return applied(law, {X: x, A: sides(self.bound(x))[1]}, self.bound(x))
        if term.op == "exp" and (below := self.S.attempt(x <= 0, self.using, effort=0)):
            return applied(exp_below(), {X: x, A: as_term(0)}, below)
        if term.op == "exp" and (bound := self.constant(x)):
            values = {X: x, A: sides(bound)[1]}
            return applied(exp_below(), values, applied(lemma(abs(X) <= A, X <= A), values, bound))
        if term.op == "log" and (sign := self.shown(0 < x)):
            first = applied(log_between(), {X: x}, sign)
            return chained(chained(first, below_size(first)), self.bound(sides(first)[1]))
        if term.op == "power" and (found := self._power(term)):
            return found
        if term.op == "root" and (found := self._root_of_sum(term)):
            return found
        if term.op == "root" and (bound := self.constant(x)) and (sign := self.sign(x)):
            law = lemma(0 <= X, within(abs(X), A), within(abs(term.with_args([X])), A + 1))
            return applied(law, {X: x, A: sides(bound)[1]}, sign, bound)
        return None

    def _root_of_sum(self, term: Term) -> Theorem | None:
        """A root is at most the sum of the roots of its terms, which may be powers."""
        n, parts = term.data, term.args[0].args
        if term.args[0].op != "add" or not (sign := self.sign(term.args[0])):
            return None
        roots = []
        for part in parts:
            whole, factors = factored(part, self.knows)
            counts = Counter(t for t in factors if not self.knows(t))
            if any(count % n for count in counts.values()):
                return None
            c = reduce(Term.__mul__, (norm(t) for t in factors if t not in counts), ONE)
            v = reduce(Term.__mul__, (norm(t) ** (m // n) for t, m in counts.items()), ONE)
            signs = [by_certificate(0 <= t, []) for t in (c, v)]
            law = lemma(0 <= Y, 0 <= A, abs(X) <= A * Y**n, X <= (A + 1) * Y**n)
            law = applied(law, {X: part, A: c, Y: v}, whole, *signs)
            roots.append(applied(below_power(n), {X: part, A: c, Y: v}, law, *signs))
        both = reduce(lambda a, b: added_powers(a, b, n), roots)
        x, top = both.statement.args[1].args[0], both.statement.args[0].args[1]
        law = lemma(0 <= X, 0 <= A, X <= A**n, within(abs(term.with_args([X])), A))
        found = applied(law, {X: x, A: top}, sign, both)
        return rules.restate(within(norm(term), top), found)

    def _power(self, term: Term) -> Theorem | None:
        """x**p lies between 0 and the larger of 1 and a whole power of x that is at least p."""
        x, p = term.args
        if not self.knows(p) or not self.shown(0 < x):
            return None
        claims = [
            within(term, (1 + x) ** n) for n in (1, 2, 4) if self.S.attempt(within(p, as_term(n)))
        ]
        if bound := self.constant(x):
            claims.insert(0, within(term, power(sides(bound)[1], p)))
        facts = [*self.using, *(conjuncts(bound) if bound else ())]
        for claim in claims[:2]:
            if shown := self.S.attempt(claim, facts, effort=2):
                law = lemma(within(X, A), within(abs(X), A))
                return applied(law, {X: term, A: sides(shown)[1]}, shown)
        return None

    def sign(self, term: Term) -> Theorem | None:
        return self.shown(0 <= term)

    def shown(self, claim: Term) -> Theorem | None:
        """A claim on numbers, by the hypotheses alone if they suffice."""
        powers = (t.args[0] for t in subterms(claim) if t.op == "exp" and not t.loose)
        facts = [*self.using, *map(elementary.positive, powers)]
        return self.S.attempt(claim) or (self.S.attempt(claim, facts) if facts else None)

    def _piecewise(self, term: Term, factor: Term | None = None) -> Theorem | None:
        """A clipped term, perhaps times the factor that it clips: the constants in it bound it."""
        facts, parts = list[Theorem](), []
        for piece in _pieces(term):
            scaled = piece if factor is None or self.knows(piece) else piece * norm(factor)
            if bound := self.constant(scaled):
                facts += conjuncts(bound)
                parts.append(sides(bound)[1])
        size = norm(term) if factor is None else norm(term) * norm(factor)
        claim = within(size, add_up(dict.fromkeys(parts)))
        return self.S.attempt(claim, [*facts, *self.using]) if parts else None

    def _product(self, term: Term) -> Theorem:
        whole, factors = factored(term, self.knows)
        found = []
        for factor in [f for f in factors if not self.knows(f) and f.op in ("div", *PIECEWISE)]:
            if factor in factors:
                factors.remove(factor)
                if bound := self._with_partners(factor, factors):
                    found.append(bound)
                else:
                    found.append(itself(factor) if factor is term else self.bound(factor))
        found += [itself(factor) if factor is term else self.bound(factor) for factor in factors]
        return chained(whole, reduce(times, found))

    def _with_partners(self, factor: Term, others: list[Term]) -> Theorem | None:
        """A constant bound on 1/d or a clipping factor, times some others, which are taken out."""
        free = [t for t in others if not self.constant(t)]
        if factor.op != "div":
            for partner in (t for t in free if occurrences(t, factor)):
                if bound := self._piecewise(factor, partner):
                    others.remove(partner)
                    return bound
            return None
        d = factor.args[1]
        for c, sizes in islice(sorted(self._minorants(d), key=lambda m: -len(m[1])), MAX_TRIED**2):
            rest = [t for t in others if not self.knows(t)]
            partners = [_taken(rest, size) for size in sizes]
            if all(t is not None for t in partners):
                chosen = [t for t in partners if t is not None]
                n = reduce(times, map(itself, chosen), follows(within(ONE, ONE)))
                claim = (0 < c) & (c * sides(n)[0] <= d)
                if shown := self.shown(claim):
                    for partner in chosen:
                        others.remove(partner)
                    return applied(quotient(), {X: sides(n)[0], A: c, Y: d}, n, shown)
        return None

    def _minorants(self, d: Term) -> Iterator[Minorant]:
        """Guesses at what lies beneath a denominator."""
        if self.knows(d):
            yield d, ()
            return
        yield from ((low, ()) for low, _ in bounds(self.S, d, self.using, False) if self.knows(low))
        match d.op, d.args:
            case "add" | "max", parts:
                yield from (found for part in parts for found in self._minorants(part))
            case "mul", [a, b]:
                pairs = product(self._minorants(a), self._minorants(b))
                yield from ((c * e, u + v) for (c, u), (e, v) in pairs)
            case "div", [a, b] if self.knows(b):
                yield from ((c / b, u) for c, u in self._minorants(a))
            case "pow", [a]:
                yield from ((c**d.data, u * d.data) for c, u in self._minorants(a))
            case "root", [a]:
                for c, u in self._minorants(a):
                    if not len(u) % d.data and len(set(u)) <= 1:
                        yield c if same(c, ONE) else d.with_args([c]), u[:: d.data]
            case "dot", [u, v] if same(u, v):
                yield ONE, (u, v)
            case "norm" | "abs", [v]:
                yield ONE, (v,)
            case _:
                yield ONE, (d,)


def _taken(terms: list[Term], wanted: Term) -> Term | None:
    found = next((t for t in terms if t.sort == wanted.sort and same(t, wanted)), None)
    if found is not None:
        terms.remove(found)
    return found


def _pieces(term: Term) -> Iterator[Term]:
    """The values that a term chooses between, and what it compares in order to choose."""
    if term.op in PIECEWISE or term.sort not in (*SCALARS, VECTOR):
        yield from (piece for part in term.args for piece in _pieces(part))
    else:
        yield term
