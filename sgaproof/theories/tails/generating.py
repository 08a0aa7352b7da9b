"""Bounds on a moment generating function, E[exp(Y) | G] <= exp(psi), from the facts at hand.

Y is linear in one noise and in its square, or is a sum over time of such terms.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from sgaproof.kernel import rules
from sgaproof.kernel.expectation import NORMS
from sgaproof.kernel.normal import canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, REAL, VECTOR
from sgaproof.kernel.syntax import E, add_up, coarser, dot, exp, finite, log, norm
from sgaproof.kernel.terms import Like, Term, as_term, fresh, open_binder, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel
from sgaproof.proof.assumptions import arity
from sgaproof.proof.context import Result
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import at, conclusion, conjuncts, follows, replace, rewrite
from sgaproof.proof.engine.means import means_in
from sgaproof.proof.engine.scope import calls
from sgaproof.proof.errors import trying
from sgaproof.search.elementary.lemmas import of_log, origin
from sgaproof.theories.declaring import conjoined
from sgaproof.theories.tails import hoeffding, supermartingales
from sgaproof.theories.tails.exponents import (
    ONE,
    ZERO,
    Exponent,
    bound_on,
    cumulant,
    exponent,
    exponent_of,
    weakened,
)
from sgaproof.theories.tails.horizons import Step, by_linearity
from sgaproof.theories.tails.indicators import outer_means
from sgaproof.theories.tails.outcomes import LEFT_ALONE

NOT_FINITE = "assume `finite(exp(...), past)` beside a bound on its mean, as `sub_gaussian` does"


class Generating(Exponent):
    """Finds bounds on E[exp(Y) | G], the sharper kinds first."""

    def __iter__(self) -> Iterator[Theorem]:
        if any(atom.op == "sum" for monomial in self.parts for atom in monomial):
            yield from self._each(self._over_time)
        for law in self._laws():
            yield from self._each(partial(self._by_law, law))
        for source in (self._by_size, self._by_range, self._by_variance, self._given_more):
            yield from self._each(source)

    def _each(self, source: Callable[[], Iterator[Theorem]]) -> Iterator[Theorem]:
        found = source()
        while True:
            bound = None
            with trying("bound {}", E(exp(self.Y), self.G)):
                bound = next(found, None)
            if bound is None:
                return
            yield bound

    def advice(self) -> str:
        """The slip that may be why nothing was found, or ""."""
        stated = subterms(*(fact.statement for fact in (*self.using, *self.scope.facts)))
        exist = {t.args[0].variables for t in stated if t.op == "finite" and t.args[0].op == "exp"}
        laws = (exponent(law.statement) for law in self._laws())
        return NOT_FINITE if any(Z is not None and Z.variables not in exist for Z in laws) else ""

    def _lemma(self, lemma: Result, *facts: Theorem, **values: Like) -> Theorem:
        parts = (part for fact in facts for part in conjuncts(fact))
        given = (fact for fact in self.using if fact.statement.op in ("known", "finite", "eq"))
        chosen = {lemma.setting[name]: as_term(x) for name, x in (values | {"G": self.G}).items()}
        owed = (substitute(h, chosen) for h in lemma.proof.hypotheses)
        evident = [follows(h) for h in owed if h.op == "le" and same(*h.args)]
        return self.scope.reuse(lemma.proof, chosen, [*parts, *evident, *given], effort=1)

    def _moved(self, bound: Theorem) -> Theorem:
        """From a bound for Y less a known term, that for Y."""
        Z, psi = exponent_of(bound), cumulant(bound)
        if not same(Z, self.Y):
            K, _ = self.split(self.Y - Z)
            bound = self._lemma(hoeffding.shifted(), bound, Y=self.Y, Z=Z, K=K, psi=psi)
            psi = psi + K
        return rules.restate(bound_on(self.Y, self.G, psi), bound)

    def _centred(self, bound: Theorem, X: Term) -> Theorem:
        """A bound whose psi is E[X | G] plus a rest, with what is known of that mean put in."""
        mean, rest = E(X, self.G), canonical(cumulant(bound) - E(X, self.G))
        facts = [next(conjuncts(bound)), *self.using]
        law = expectations.mean(expectations.knowing(self.scope, facts), X, self.G)
        given = rewrite(bound, [law, *means_in([*self.using, *self.scope.about([X], ["eq"])])])
        is_open = len(outer_means(cumulant(given))) > len(outer_means(rest))
        if is_open and (sign := self.scope.attempt(mean <= 0, facts)):
            return self._moved(weakened(self.S, bound, rest, [sign]))
        return self._moved(given)

    # From a bound on another exponential

    def _laws(self) -> Iterator[Theorem]:
        on_pairs = (rules.assume(h) for h in self.scope.declared if arity(h) == 2)
        for fact in (*self.using, *self.scope.facts, *on_pairs):
            Z = exponent(fact.statement)
            if Z is not None and any(v.random and v in Z.variables for v in self.Y.variables):
                yield fact

    def _by_law(self, law: Theorem) -> Iterator[Theorem]:
        if law.statement.op == "forall":
            for value in self._values(law.statement):
                with trying("take {} at {}", law.statement, value):
                    yield from self._by_law(self.scope.instantiate(law, [value]))
            return
        *others, bound = sorted(conjuncts(law), key=lambda f: exponent(f.statement) is not None)
        mean, value = bound.statement.args
        if bound.statement.op == "implies" or not same(mean.args[1], self.G):
            return
        Z = mean.args[0].args[0]
        wanted = finite(exp(Z), self.G)
        effort = 0 if wanted in LEFT_ALONE.get() else 2  # it may be the very goal at hand
        exists = self.scope.show(wanted, [*others, *self.using], effort)
        psi = value.args[0] if value.op == "exp" else ZERO if value is ONE else log(value)
        links = (
            [origin()] if value.op == "exp" or value is ONE else [self.scope.detach(of_log(value))]
        )
        law = conjoined(exists, by_certificate(mean <= exp(psi), [bound, *links]))
        yield from self._each(partial(self._by_jensen, law, Z))
        yield from self._each(partial(self._by_light_tail, law, Z))

    def _values(self, every: Term) -> list[Term]:
        """Where to take a law: at the arguments in Y, or at Y's coefficient of its noise."""
        var = fresh(*every.data)
        body = open_binder(every, var)
        if places := [call for call in calls(conclusion(body)) if var in call.args[1].variables]:
            shifts = {(_head(call), canonical(call.args[1] - var)) for call in places}
            near = ((c.args[1], s) for c in calls(self.Y) for f, s in shifts if _head(c) == f)
            return [*dict.fromkeys(canonical(x - s) if x.sort == INT else x for x, s in near)]
        Z = exponent(body)
        for part in subterms(*([] if Z is None or Z.loose else [Z])):
            if part.op in ("dot", "mul") and var in part.args:
                noise = part.args[part.args[0] is var]
                return [v for v in [self.coefficient(noise)] if v is not None]
        return []

    def _by_jensen(self, law: Theorem, Z: Term) -> Iterator[Theorem]:
        if (share := self.coefficient(Z)) is not None:
            yield self._moved(self._scaled(law, Z, share))

    def _scaled(self, law: Theorem, Z: Term, share: Term) -> Theorem:
        if same(share, ONE):
            return law
        return self._lemma(hoeffding.scaled(), law, Z=Z, t=share, psi=cumulant(law))

    def _by_light_tail(self, law: Theorem, Z: Term) -> Iterator[Theorem]:
        """Z is a multiple of the square of a noise. Y is linear in that, plus a share of Z."""
        for square in (t for t in subterms(Z) if t.op == "pow" and t.data == 2 and t.random):
            noise, whole = _base(square), replace(Z, {square: ONE})
            if not same(whole * square, Z):
                continue
            share = self.coefficient(Z)
            linear = self if share is None else self._without(share * Z)
            if (v := linear.coefficient(noise)) is None or self.split(v)[1]:
                continue
            v = v if share is None else 2 * v
            values = {"X": _times(v, noise), "Z": Z, "c": cancel(1 / whole) * _square(v)}
            facts = weakened(self.S, law, ONE), _cauchy_schwarz(v, noise)
            bound = self._lemma(hoeffding.light_tailed(), *facts, **values)
            if share is not None:
                other = self._scaled(law, Z, 2 * share)
                values = {"A": values["X"], "B": 2 * share * Z}
                values |= {"a": cumulant(bound), "b": cumulant(other)}
                bound = self._lemma(hoeffding.halves(), bound, other, **values)
            yield self._moved(bound)

    def _without(self, part: Term) -> Generating:
        parts = self.split(self.Y - part)[1].items()
        rest = (normal(cancel(to_term(c))) * Polynomial.of(*m) for m, c in parts)
        return Generating(self.S, to_term(Polynomial.sum(rest)), self.G, self.using)

    # From bounds on the noise

    def _inequalities(self) -> Iterator[tuple[Theorem, Term, Term, bool]]:
        """Each fact that bounds an unknown term by a known one; and whether from above."""
        for fact in (*self.using, *self.scope.about([self.Y], ["le", "lt"])):
            if fact.statement.op in ("le", "lt") and fact.statement.random:
                low, high = fact.statement.args
                unknown = [bool(self.split(side)[1]) for side in (low, high)]
                if unknown[0] != unknown[1]:
                    yield (fact, low, high, True) if unknown[0] else (fact, high, low, False)

    def _by_size(self) -> Iterator[Theorem]:
        for fact, size, high, above in self._inequalities():
            squared = size.op == "pow" and size.data == 2
            if above and (squared or size.op in NORMS):
                noise, high = _base(size), high if squared else high**2
                if (v := self.coefficient(noise)) is not None and not self.split(v)[1]:
                    X, c = _times(v, noise), _square(v) * high
                    facts = [self.scope.show(_square(noise) <= high, [fact])]
                    small = by_certificate(X**2 <= c, [*facts, _cauchy_schwarz(v, noise)])
                    bound = self._lemma(hoeffding.bounded_in_size(), small, X=X, c=c)
                    yield self._centred(bound, X)

    def _by_range(self) -> Iterator[Theorem]:
        facts = list(self._inequalities())
        ranges = [
            (noise, a, b, [below, above])
            for below, noise, a, is_upper in facts
            for above, other, b, is_also_upper in facts
            if is_also_upper and not is_upper and same(noise, other)
        ]
        for noise in (m[0] for m in self.parts if len(m) == 1):
            if noise.op == "if" and {*noise.args[1:]} == {ZERO, ONE}:
                ranges.append((noise, ZERO, ONE, []))
            for flip, fact in self.scope.coins.items():
                if noise.op == "call" and noise.args[0] is flip.args[0]:
                    two_valued = self.scope.reuse(fact, {self.S.index: noise.args[1]})
                    ranges.append((noise, ZERO, ONE, [two_valued]))
        for noise, a, b, given in ranges:
            if (t := self.coefficient(noise)) is not None:
                bound = self._lemma(hoeffding.in_a_range(), *given, U=noise, t=t, a=a, b=b)
                yield self._centred(bound, t * noise)

    def _by_variance(self) -> Iterator[Theorem]:
        X, tops = canonical(self.Y - self.fixed), []
        for fact, size, high, above in self._inequalities():
            noise = _base(size) if size.op in NORMS else size
            if above and (v := self.coefficient(noise)) is not None and not self.split(v)[1]:
                signed = v.sort != VECTOR and self.scope.attempt(0 <= v)
                tops.append(((v if signed else norm(v)) * high, [fact]))
        for b, facts in [*tops, (ONE, list(self.using))]:
            if all(small := [self.scope.attempt(c, facts) for c in (b < 3, X <= b)]):
                given = [*filter(None, small), self.scope.show(finite(X**2, self.G), self.using)]
                yield self._centred(self._lemma(hoeffding.bounded_above(), *given, X=X, b=b), X)

    # By the tower rule

    def _given_more(self) -> Iterator[Theorem]:
        """A bound given the past of the noise serves for a coarser field that knows its psi."""
        times = [c.args[1] for c in calls(self.Y) if c.random and c.args[1].sort == INT]
        pasts = (at(self.S.past, self.S.index, t) for t in times if not t.random)
        for H in dict.fromkeys([*self.scope.later.values(), *pasts]):
            if not same(H, self.G) and self.scope.attempt(coarser(self.G, H)):
                finer = Generating(self.S, self.Y, H, self.using)
                for bound in finer if finer.parts else ():
                    if not self.split(psi := cumulant(bound))[1]:
                        yield self._lemma(hoeffding.towered(), bound, Y=self.Y, H=H, psi=psi)

    def _over_time(self) -> Iterator[Theorem]:
        """Azuma's argument, for a Y whose unknown parts are sums over one range."""
        sums = {m[0]: to_term(c) for m, c in self.parts.items() if len(m) == 1 and m[0].op == "sum"}
        if len(sums) < len(self.parts) or len({s.args[1:] for s in sums}) > 1:
            return
        first, stop = next(iter(sums)).args[1:]
        step = Step(self.S, first, stop, self.using, self.Y)
        term = add_up(c * step.term(s) for s, c in sums.items())
        for bound in Generating(step.S, term, step.past, step.using):
            # A random part of psi may go, if it is not positive.
            parts = normal(cumulant(bound)).split(lambda atom: atom.random)
            psi = to_term(parts.pop((), Polynomial()))
            if parts and not step.S._scope.attempt(cumulant(bound) <= psi):
                continue
            bound = weakened(step.S, bound, psi) if parts else bound
            law = step.law(supermartingales.mean_of_product(), bound, self.G)
            Z, K = exponent_of(law), self.fixed + step.total(psi)
            law = by_certificate(bound_on(Z, self.G, ZERO), [*conjuncts(law), origin()])
            parted = by_linearity(self.scope, self.Y <= Z + K)
            yield self._lemma(hoeffding.shifted(), law, parted, Y=self.Y, Z=Z, K=K, psi=0)


def _head(call: Term) -> tuple[Term, int]:
    """The symbol that is called, and which of its arguments this is."""
    head, position = call.args[0], 0
    while head.op == "call":
        head, position = head.args[0], position + 1
    return head, position


def _base(size: Term) -> Term:
    base = size.args[0] if size.op == "pow" else size
    return base.args[0] if base.op in NORMS else base


def _square(x: Term) -> Term:
    return norm(x) ** 2 if x.sort == VECTOR else x**2


def _times(v: Term, noise: Term) -> Term:
    return dot(v, noise) if noise.sort == VECTOR else v * noise


def _cauchy_schwarz(v: Term, noise: Term) -> Theorem:
    a, b = (fresh(VECTOR if noise.sort == VECTOR else REAL, True) for _ in range(2))
    law = by_certificate(_times(a, b) ** 2 <= _square(a) * _square(b), [])
    return rules.substitute(law, a, v, b, noise)
