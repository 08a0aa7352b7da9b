"""Monotone operators that may be set-valued, and their resolvents."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations, permutations

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import dot, eq, norm
from sgaproof.kernel.terms import Term, fresh
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.sets import SET_VALUED, inside, membership_in
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.errors import trying
from sgaproof.proof.suggestions import Points
from sgaproof.theories.composite.backward import BackwardStep
from sgaproof.theories.composite.hypotheses import OnMembers, on_members
from sgaproof.theories.composite.laws import derived, law, s, shown_at, t, taken, u, v, x, y
from sgaproof.theories.composite.sets import a_point, named
from sgaproof.theories.declaring import MAP, ORIGIN, declared, needs

Pair = tuple[Term, Term, Theorem]  # a point, a value there, and the fact that it is one
MAX_PAIRS = 4  # of a graph, in one step


@dataclass(eq=False)
class MonotoneOperator(Assumption):
    """An operator `A` with `dot(u - v, x - y) >= mu |x - y|^2` for all u in A(x) and v in A(y).

    The constant `mu` may be left out. It must be known not to be negative.
    """

    A: Term
    mu: Text | None = None
    about = SET_VALUED
    sentence = "{A} is a monotone operator, which may be set-valued"
    shares_points = False
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        gain, self.sign = S[0], None
        if self.mu is not None:
            self.sentence = self.sentence.replace("monotone", "{mu}-strongly monotone")
            needs(S, S[self.mu] >= 0)
            gain, self.sign = S[self.mu] * norm(x - y) ** 2, S._scope.show(0 <= S[self.mu])
        graph = inside(u, self.A(x)), inside(v, self.A(y))
        yield S.assume(law([x, u, y, v], *graph, gain <= dot(u - v, x - y)), automatic=False)

    def graph(self, S: Context, points: Points) -> list[Pair]:
        """The points with a value there that a result or a hypothesis names."""
        found = {}
        for fact in (part for f in [*points._using, *S._scope.facts] for part in conjuncts(f)):
            if (member := membership_in(fact.statement)) and member[1].args[:1] == (self.A,):
                found[fact.statement] = member[1].args[1], member[0], fact
        return list(found.values())[:MAX_PAIRS]

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """Monotonicity, and any other hypothesis on the whole graph, at the pairs in play."""
        pairs = self.graph(S, points)
        for (p, g, first), (q, h, second) in combinations(pairs, 2):
            yield taken(self.assumed[0].proof, [p, g, q, h], [first, second])
        for J in S._assumptions:
            pairs += J.pairs(S, points) if isinstance(J, Resolvent) and J.operator is self else []
        for hypothesis in on_members(S, self.A):
            yield from self._at_pairs(S, hypothesis, pairs)
        if (wanted := membership_in(points._stated[0])) and wanted[1].args[:1] == (self.A,):
            for p, g, member in pairs:
                equal = eq(p, wanted[1].args[1]) & eq(g, wanted[0])
                if shown := S._scope.attempt(equal, points._using):
                    yield _moved(member, *conjuncts(shown))

    def _at_pairs(self, S: Context, hypothesis: OnMembers, pairs: list[Pair]) -> Iterator[Theorem]:
        places = [(X.args[1], g) for g, X in hypothesis.places if X.args[:1] == (self.A,)]
        if {*chain(*places)} != {*hypothesis.variables}:
            return
        for chosen in permutations(pairs, len(places)):
            values = dict(zip(chain(*places), chain(*(pair[:2] for pair in chosen)), strict=True))
            with trying("take {} on the graph", hypothesis.fact.statement):
                yield hypothesis.at(S, values, [member for *_, member in chosen])

    def samples(self, S: Context) -> Samples:
        return {self.A: ["z == $a*y", "z == $a*y + $m*unit1"]}


def _moved(member: Theorem, point: Theorem, value: Theorem) -> Theorem:
    """From `g in A(p)`, `p == q` and `g == h`, that `h in A(q)`."""
    (p, q), (g, h), hole = point.statement.args, value.statement.args, fresh(VECTOR, True)
    A = member.statement.args[0].args[0].args[0]
    member = rules.modus_ponens(axioms.leibniz(hole, inside(g, A(hole)), p, q), point, member)
    return rules.modus_ponens(axioms.leibniz(hole, inside(hole, A(q)), g, h), value, member)


def monotone_operator(
    S: Context, name: str, strongly_monotone: Text | None = None, zero: Text | None = None
) -> Term:
    """Declare a monotone operator A that may be set-valued, under a `name`. Text reads `v in A(x)`.

    `strongly_monotone` is a mu with `dot(u - v, x - y) >= mu |x - y|^2` for u in A(x) and v in
    A(y). `zero` is a point with `0 in A(zero)`; a new name makes a new vector. The operator is
    maximal if it has a `resolvent`.

    >>> S = sga.Setting()
    >>> A, a, g = S.monotone_operator("A", zero="z"), S.vector("a"), S.vector("g")
    >>> S.assuming("g in A(a)").prove("dot(g, a - z) >= 0").status
    'proved'
    """
    S.assume(MonotoneOperator(A := S.symbol(name, SET_VALUED), strongly_monotone))
    if zero is not None:
        S.assume(inside(ORIGIN, A(a_point(S, zero))))
    return A


@dataclass(eq=False)
class Resolvent(BackwardStep):
    """The map `J(t, v)` to the p with `(v - p)/t in A(p)`; see `resolvent`."""

    J: Term
    operator: MonotoneOperator
    sentence = "{J} is the resolvent of {operator.A}, which is taken to exist"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        self.mu, p = self.operator.sign, self.J(t, v)
        S._scope.domains += (self._domain,)
        member = inside((v - p) / t, self.operator.A(p))
        yield S.assume(law([v, t], 0 < t, member), automatic=False)

    def _pair(self, step: Term, vector: Term, given: list[Theorem]) -> tuple[list[Term], Theorem]:
        p = self.J(step, vector)
        return [p, (vector - p) / step], taken(self.assumed[0].proof, [vector, step], given)

    def _monotone(self, given: list[Theorem]) -> list[Theorem]:
        (first, one), (second, other) = self._pair(t, x, given), self._pair(s, y, given)
        return [taken(self.operator.assumed[0].proof, first + second, [one, other])]

    @cached_property
    def _fixed(self) -> Theorem:
        def proof(given: list[Theorem]) -> Theorem:
            pair, member = self._pair(t, v, given)
            monotone = taken(self.operator.assumed[0].proof, [*pair, x, u], [member, *given])
            return by_certificate(self.firmly(t, v, x + t * u, x), [monotone, given[0]])

        return derived([v, t, x, u], [0 < t, inside(u, self.operator.A(x))], proof)

    def fixed_points(
        self, S: Context, step: Term, vector: Term, points: Points
    ) -> Iterator[Theorem]:
        """Each p with a value g is the image of p + t*g."""
        for p, g, member in self.operator.graph(S, points):
            yield shown_at(S, self._fixed, [vector, step, p, g], [member, *points._using])

    def pairs(self, S: Context, points: Points) -> Iterator[Pair]:
        """The pairs of the graph that its values in play give."""
        for step, vector in self.values_in(points):
            if positive := S._scope.attempt(0 < step, points._using):
                (p, g), member = self._pair(step, vector, [positive])
                yield p, g, member

    def samples(self, S: Context) -> Samples:
        return {self.J: ["y/(1 + $a*t)", "(y - $m*t*unit1)/(1 + $a*t)"]}


@dataclass(eq=False)
class ImplicitStep(Assumption):
    """The map `J(t, v)` to a p with `p + t*F(p) == v`, for a vector field `F`; see `resolvent`."""

    J: Term
    F: Term
    sentence = "{J} is the resolvent of {F}, which is taken to exist"
    shares_points = False

    def hypotheses(self, S: Context) -> Iterator[Term]:
        S._scope.domains += (self._domain,)
        yield law([v, t], 0 < t, eq(self.J(t, v) + t * self.F(self.J(t, v)), v))

    def _domain(self, call: Term) -> Term | None:
        return 0 < call.args[1] if call.args[0] is self.J else None

    def samples(self, S: Context) -> Samples:
        return {self.J: ["y/(1 + $a*t)"]}


def resolvent(S: Context, name: str, of: Term | str) -> Term:
    """Declare `J = (I + t A)^-1` under a `name`, for a monotone operator, a field or a gradient.

    For each step t > 0, `p = J(t, v)` has `(v - p)/t in A(p)`. That there is such a p is taken for
    granted: by Minty's theorem, it says that A is maximal. Steps know that J is firmly
    nonexpansive, and that `J(t, x + t*g) == x` for `g in A(x)`. If it is `of` a vector field F, or
    of `sga.grad(f)`, then `p + t*F(p) == v`.

    >>> S = sga.Setting("gamma > 0")
    >>> J, a = S.resolvent("J", of=S.monotone_operator("A", zero="z")), S.vector("a")
    >>> S.prove("norm(2*J(gamma, a) - a - z) <= norm(a - z)").status
    'proved'
    """
    A = named(S, of, "a monotone operator, a vector field or a gradient", SET_VALUED, MAP)
    operator = None if A.sort == MAP else declared(S, MonotoneOperator, A, "to be monotone")
    J = S.symbol(name, (REAL, MAP))
    S.assume(Resolvent(J, operator) if operator else ImplicitStep(J, A))
    return J
