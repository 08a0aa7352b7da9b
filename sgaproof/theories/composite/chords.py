"""From two points to many: convex combinations and weighted averages, with Jensen's inequality."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache, cached_property

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.signature import INT, REAL, VECTOR
from sgaproof.kernel.syntax import add_up, all_of, eq, exists, forall, if_else, implies, norm, total
from sgaproof.kernel.terms import Like, Term, as_term, bind, fresh, open_binder, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import conjuncts, rewrite, rewrite_goal
from sgaproof.theories.composite.laws import derived, exhibited, s, t, taken, within, x, y
from sgaproof.theories.declaring import ORIGIN, conjoined

BETWEEN = t * x + (1 - t) * y
ON_A_SEGMENT = [0 <= t, t <= 1]


@dataclass(eq=False)
class Chords:
    """What convexity says of two points: of a set, of a function on it, or of both.

    Attributes:
        X: The set, or None for the whole space.
        closed: The law in x, y and t that X holds the point between two of its members.
        f: The function, if there is one.
        strictly: The law that it lies below its chords there, by t (1 - t) times the gain.
        mu: The constant of strong convexity, with its sign, if there is one.
        N: The norm in which that is measured, or None for the Euclidean.
    """

    X: Term | None
    closed: Theorem | None
    f: Term | None = None
    strictly: Theorem | None = None
    mu: Theorem | None = None
    N: Term | None = None
    _combinations: dict[int, Theorem] = field(default_factory=dict)

    def value(self, point: Term) -> Term:
        return as_term(0) if self.f is None else self.f(point)

    @property
    def modulus(self) -> Term:
        return as_term(0) if self.mu is None else self.mu.statement.args[1]

    @property
    def signs(self) -> list[Theorem]:
        return [] if self.mu is None else [self.mu]

    def gain(self, difference: Term) -> Term:
        """What strong convexity gives for the difference of two points."""
        size = norm(difference) if self.N is None else self.N(difference)
        return as_term(0) if self.mu is None else self.modulus / 2 * size**2

    def between(self, p: Term, q: Term, share: Term, facts: list[Theorem]) -> list[Theorem]:
        """What the two laws say of `share*p + (1 - share)*q`."""
        return [taken(law, [p, q, share], facts) for law in (self.closed, self.strictly) if law]

    @cached_property
    def _plain(self) -> Chords:
        """The same without strong convexity."""
        if self.mu is None:
            return self
        claim, sign = self.value(BETWEEN) <= t * self.value(x) + (1 - t) * self.value(y), self.mu

        def proof(given: list[Theorem]) -> Theorem:
            return by_certificate(claim, [self.between(x, y, t, given)[-1], sign, *given[-2:]])

        below = derived([x, y, t], [*within(self.X, x, y), *ON_A_SEGMENT], proof)
        return Chords(self.X, self.closed, self.f, below)

    def combination(self, count: int) -> Theorem:
        """The law in `count` weights, as many members and z: if z is their mixture, it is in X.

        And f(z) is at most the same mixture of the values.
        """
        if count not in self._combinations:
            weights = [fresh(REAL) for _ in range(count)]
            points, z = [fresh(VECTOR) for _ in weights], fresh(VECTOR)
            pairs = list(zip(weights, points, strict=True))

            def proof(given: list[Theorem]) -> Theorem:
                sums = [as_term(0), ORIGIN, as_term(0)]
                so_far = self._empty(points[0], given)
                for c, p in pairs:
                    so_far = self._joined(so_far, sums, c, p, given)
                    sums = [a + b for a, b in zip(sums, self._parts(c, p), strict=True)]
                return self._located(so_far, z, as_term(1), sums[2], given)

            mixed = eq(add_up(weights), 1), eq(z, add_up(c * p for c, p in pairs))
            conditions = [*within(self.X, *points), *(0 <= c for c in weights), *mixed]
            self._combinations[count] = derived([*weights, *points, z], conditions, proof)
        return self._combinations[count]

    @cached_property
    def average(self) -> Theorem:
        """The law in weights w, members p, a start, a stop and z, their weighted average."""
        w, p = variable("_w", (INT, REAL)), variable("_p", (INT, VECTOR))
        start, stop, n, z = fresh(INT), fresh(INT), fresh(INT), fresh(VECTOR)
        terms = [bind("lambda", n, part) for part in self._parts(w(n), p(n))]

        def sums(end: Term) -> list[Term]:
            return [total(summand, start, end) for summand in terms]

        def each(j: Term) -> Term:
            return implies(start <= j, j + 1 <= stop, all_of([0 <= w(j), *within(self.X, p(j))]))

        def proof(given: list[Theorem]) -> Theorem:
            members, claim = given[0], implies(n <= stop, self._mixed(*sums(n)))
            laws = [list(conjuncts(axioms.sum_means(summand, start, n))) for summand in terms]
            first = list(conjuncts(taken(members, [start], given[1:2])))
            _, back = rewrite_goal(self._mixed(*sums(start)), [empty for empty, _ in laws])
            base = rules.discharge(back(self._empty(p(start), first)), start <= stop)

            bounds = [rules.assume(start <= n), rules.assume(n + 1 <= stop)]
            so_far, member = taken(rules.assume(claim), [], bounds), taken(members, [n], bounds)
            longer = self._joined(so_far, sums(n), w(n), p(n), list(conjuncts(member)))
            steps = [taken(step, [], bounds) for _, step in laws]
            goal, back = rewrite_goal(self._mixed(*sums(n + 1)), steps)
            step = rules.discharge(back(rules.restate(goal, longer)), n + 1 <= stop)
            whole = taken(taken(rules.induct(claim, n, start, base, step), [stop], given[1:2]), [])
            return self._located(whole, z, sums(stop)[0], sums(stop)[2], given[2:])

        weight, moment, _ = sums(stop)
        conditions = [forall(INT, each), start + 1 <= stop, 0 < weight, eq(weight * z, moment)]
        return derived([w, p, start, stop, z], conditions, proof)

    # Weights may vanish, so the sums are carried undivided, with a point that stands for them.

    def _parts(self, weight: Term, point: Term) -> list[Term]:
        return [weight, weight * point, weight * self.value(point)]

    def _mixed(self, weight: Like, moment: Term, values: Like) -> Term:
        """Some member m has `weight*m == moment` and `weight*f(m) <= values`."""

        def stands_for(m: Term) -> Term:
            sums = [eq(weight * m, moment), weight * self.value(m) <= values, 0 <= as_term(weight)]
            return all_of([*sums, *within(self.X, m)])

        return exists(VECTOR, stands_for)

    def _empty(self, member: Term, facts: list[Theorem]) -> Theorem:
        return taken(axioms.witness(self._mixed(0, ORIGIN, 0), member), [], facts)

    def _joined(
        self, mixed: Theorem, sums: list[Term], c: Term, p: Term, facts: list[Theorem]
    ) -> Theorem:
        """A mixture, and the member p with the weight c, make a mixture."""
        m, part, weight = fresh(VECTOR), fresh(REAL), sums[0] + c
        moment, values, sign, *member = conjuncts(rules.assume(open_binder(mixed.statement, m)))
        signs = [sign, by_certificate(0 <= c, facts)]
        has_share = taken(_share(), [c, sums[0]], signs)
        *bounds, share = conjuncts(rules.assume(open_binder(has_share.statement, part)))
        point, new = (
            part * p + (1 - part) * m,
            [a + b for a, b in zip(sums, self._parts(c, p), strict=True)],
        )
        chord = self._plain.between(p, m, part, [*facts, *member, *bounds])
        found = [by_certificate(eq(weight * point, new[1]), [moment, share])]
        found += [by_certificate(0 <= weight, signs), *chord]
        bound = [*chord, values, share, found[1]]
        found.append(by_certificate(weight * self.value(point) <= new[2], bound))
        joined = rules.obtain(has_share, part, exhibited(self._mixed(*new), point, *found))
        return rules.obtain(mixed, m, joined)

    def _located(
        self, mixed: Theorem, z: Term, weight: Term, values: Term, facts: list[Theorem]
    ) -> Theorem:
        """With a positive weight, the point that stands for a mixture is its mean z."""
        m = fresh(VECTOR)
        given = list(conjuncts(rules.assume(open_binder(mixed.statement, m))))
        is_z = by_certificate(eq(m, z), [given[0], *facts])
        bound = by_certificate(weight * self.value(m) <= values, [given[1], *facts])
        found = [*given[3:], *([bound] if self.f is not None else [])]
        return rules.obtain(mixed, m, rewrite(conjoined(*found), [is_z]))


@cache
def _share() -> Theorem:
    """For t, s >= 0, some number between 0 and 1 is the share of t in their sum."""

    def is_share(part: Term) -> Term:
        return (0 <= part) & (part <= 1) & eq((t + s) * part, t)

    signs, part = [0 <= t, 0 <= s], if_else(0 < t + s, t / (t + s), 0)
    witness = axioms.witness(exists(REAL, is_share), part)
    shown = rules.discharge(
        taken(witness, [], list(conjuncts(rules.assume(all_of(signs))))), all_of(signs)
    )
    return rules.generalize(rules.generalize(shown, s), t)
