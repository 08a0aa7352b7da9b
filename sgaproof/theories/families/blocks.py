"""Blocks of coordinates, as orthogonal projectors, and costs that are smooth within each block."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, cited_limits, rules, syntax
from sgaproof.kernel.normal import canonical, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import COST, FORMULA, OPERATOR, SCALARS, VECTOR
from sgaproof.kernel.syntax import IDENTITY, dot, eq, grad, norm, transpose
from sgaproof.kernel.terms import Term, fresh, open_binder, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine import members
from sgaproof.proof.engine.logic import both_sides, conjuncts, follows, rewrite, transitive
from sgaproof.proof.engine.pick_laws import is_picked
from sgaproof.proof.engine.scope import Scope
from sgaproof.proof.errors import trying
from sgaproof.proof.suggestions import Points
from sgaproof.theories.declaring import U, V, declared, for_pairs, needs
from sgaproof.theories.functions.curvature import tangent
from sgaproof.theories.samples import BOWL, SHIFTED_BOWL


@dataclass(eq=False)
class Blocks(Assumption):
    """Symmetric matrices with `P(i) P(l) == [i == l] P(l)`, which add up to I; see `blocks`."""

    P: Term
    sentence = "{P} is the orthogonal projector onto a block of coordinates"

    def hypotheses(self, S: Context) -> Iterator[Result]:
        (P, i), sizes, other = self.P.args, S._scope.members, fresh(self.P.args[1].sort)
        product = eq(P(i) @ P(other), is_picked(i, other) * P(other))
        for formula in (
            eq(transpose(P(i)), P(i)),
            members.for_every_member({other: members.in_range(other, sizes[i])}, product),
            eq(members.sum_over(sizes, i, P(i)), IDENTITY),
        ):
            yield S.assume(formula, automatic=False)
        self._laws: dict[Term, list[Theorem]] = {}
        S._scope.equations.append(self.in_play)

    def samples(self, S: Context) -> Samples:
        return {self.P: ["1"]}

    def _at(self, S: Scope, number: int, *blocks: Term) -> Theorem:
        law = members.of_every_member(S.running, self.assumed[number].proof)
        return S.instantiate(law, [P.args[1] for P in blocks], effort=0)

    def symmetric(self, S: Scope, P: Term) -> Theorem:
        return self._at(S, 0, P)

    def product(self, S: Scope, P: Term, Q: Term) -> Theorem:
        """P Q is Q or 0."""
        law = self._at(S, 1, P, Q)
        chance = law.statement.args[1].args[0]
        return (
            rules.restate(eq(P @ P, P), rewrite(law, [follows(eq(chance, 1))])) if P is Q else law
        )

    def is_block(self, P: Term) -> bool:
        return P.op == "call" and P.args[0] is self.P.args[0]

    def leads(self, term: Term) -> bool:
        """Whether a term is a block of something."""
        return term.op == "matmul" and self.is_block(term.args[0])

    def in_play(self, S: Scope, terms: Sequence[Term]) -> Iterator[Theorem]:
        """Equations that reduce each product with blocks, in some terms, to one with one block."""
        sides = (x for t in subterms(*terms) if t.sort == FORMULA for x in t.args)
        quantities = (x for x in (*terms, *sides) if x.sort != FORMULA)
        for part in subterms(*(canonical(x) for x in quantities if self.P.args[0] in x.variables)):
            laws = self._laws.get(part)
            if laws is None or not all(law.hypotheses <= S.declared.keys() for law in laws):
                with trying("use that {} has blocks", part):
                    self._laws[part] = laws = list(self._on(S, part))
            yield from (law for law in laws or () if law.hypotheses <= S.declared.keys())

    def _on(self, S: Scope, part: Term) -> Iterator[Theorem]:
        if self.leads(part) and not (v := part.args[1]).loose and not self.leads(v):
            yield both_sides(lambda whole: whole @ v, self.assumed[2].proof)
        if part.loose:
            return
        if part.op == "transpose" and self.is_block(part.args[0]):
            yield self.symmetric(S, part.args[0])
        elif self.leads(part) and self.is_block(part.args[1]):
            yield self.product(S, *part.args)
        elif self.leads(part) and self.leads(part.args[1]):
            yield self._reduced(S, part)
        elif part.op == "dot" and any(map(self.leads, part.args)):
            yield from self._inner(S, *part.args)

    def _reduced(self, S: Scope, image: Term) -> Theorem:
        """P Q ... R v == c R v."""
        P, inner = image.args
        if not self.leads(inner):
            return follows(eq(image, image))
        rest = self._reduced(S, inner)
        while self.leads(inner.args[1]):
            inner = inner.args[1]
        Q, v = inner.args
        [c] = normal(rest.statement.args[1]).split(lambda x: x.sort not in SCALARS).values()
        last = both_sides(lambda A: to_term(c) * (A @ v), self.product(S, P, Q))
        return _joined(both_sides(P.__matmul__, rest), last)

    def _on_the_right(self, S: Scope, u: Term, v: Term) -> Theorem:
        """dot(P ... u, Q ... v) == c dot(u, R v)."""
        if not self.leads(u):
            return both_sides(lambda w: dot(u, w), self._reduced(S, v))
        P, w = u.args
        moved = rewrite(axioms.adjoint(P, w, v), [self.symmetric(S, P)])
        return _joined(moved, self._on_the_right(S, w, P @ v))

    def _inner(self, S: Scope, u: Term, v: Term) -> Iterator[Theorem]:
        """An inner product with one block on one side, which adds up; and with it on both."""
        u, v = (u, v) if self.leads(v) else (v, u)
        yield self._on_the_right(S, u, v)
        while self.leads(u):
            u = u.args[1]
        while self.leads(v.args[1]):
            v = v.args[1]
        yield self._on_the_right(S, v.args[0] @ u, v)
        yield self._on_the_right(S, v, v.args[0] @ u)


def _joined(first: Theorem, second: Theorem) -> Theorem:
    middle, last = first.statement.args[1], second.statement.args[1]
    return transitive(first, rules.restate(eq(middle, last), second))


def blocks(S: Context, name: str) -> Term:
    """Declare the blocks of coordinates under a `name`, as the projectors `P(i)` onto them.

    They are symmetric, `P(i) P(i) == P(i)`, `P(i) P(l) == 0` for two members, and their sum is I.
    Single coordinates are the special case of blocks of size one.

    >>> S = sga.Setting()
    >>> P, v = S.blocks("P", over=S.members("i")), S.vector("v")
    >>> S.prove("sum(norm(P(i) v)**2 for i) == norm(v)**2").status
    'proved'
    """
    if S._over is None:
        raise InputError("blocks are declared `over` an index from `members`")
    S.assume(Blocks(P := S.symbol(name, OPERATOR)))
    return P


@dataclass(eq=False)
class BlockSmooth(Assumption):
    """A differentiable cost `f` whose gradient is Lipschitz within each of the blocks `P`.

    It assumes `|P(i) (grad f(x + P(i) h) - grad f(x))| <= L |P(i) h|`, where `L` is positive and
    may have the member index. Steps then have the descent lemma for a move within one block.

    >>> S = sga.Setting()
    >>> i, positive = S.members("i"), S.assume("L(i) > 0")
    >>> f, P, a = S.cost("f"), S.blocks("P", over=i), S.vector("a")
    >>> smooth = S.assume(BlockSmooth(f, P, "L(i)"))
    >>> S.prove("f(a - P(i) grad(f)(a)/L(i)) <= f(a)").status
    'proved'
    """

    f: Term
    P: Term
    L: Text
    about = COST
    sentence = "{f} is {L}-smooth within the block of {P}"
    _differentiable = True

    def hypotheses(self, S: Context) -> Iterator[Result]:
        self._blocks = declared(S, Blocks, self.P, "by `blocks`")
        needs(S, S[self.L] > 0)
        yield S.assume(_lipschitz(self.f, self._blocks.P, S[self.L]), automatic=False)

    def _descent(self, S: Context, member: Term, x: Term, h: Term) -> Theorem:
        """The descent lemma from x to x + P(member) h."""
        P, scope = self._blocks.P, S._scope
        facts = self._blocks.symmetric(scope, P), self._blocks.product(scope, P, P)
        law = lemmas.reuse(S, _descent(), *facts, f=self.f, P=P, L=S[self.L])
        return scope.instantiate(scope.at_member(law, P.args[1], member), [x, h])

    def inequalities(self, S: Context, points: Points) -> Iterator[Theorem]:
        """The descent lemma for each of the `points` that is another plus a move in one block."""
        for y in points.of(self.f):
            groups = normal(y).split(self._blocks.leads)
            for P in dict.fromkeys(image.args[0] for key in groups for image in key):
                moves = ((v.args[1], c) for key, c in groups.items() for v in key if v.args[0] is P)
                h = to_term(Polynomial.sum(c * normal(v) for v, c in moves), VECTOR)
                with trying("take the descent lemma within {}", P):
                    yield self._descent(S, P.args[1], canonical(y - P @ h), h)

    def samples(self, S: Context) -> Samples:
        return {self.f: [BOWL, SHIFTED_BOWL]}


def _lipschitz(f: Term, P: Term, L: Term) -> Term:
    def claim(x: Term, h: Term) -> Term:
        return norm(P @ (grad(f)(x + P @ h) - grad(f)(x))) ** 2 <= L**2 * norm(P @ h) ** 2

    return for_pairs(claim)


@lemmas.on(VECTOR, "x h", "L > 0", random=False)
def _descent(S: Context) -> Result:
    """Along the move, the slope of f grows by at most L |P h|^2 in unit time."""
    f, P, x, h, L, t = S.symbol("f", COST), S.symbol("P", OPERATOR), S.x, S.h, S.L, S.symbol("t")
    S.assume(syntax.differentiable(f))
    symmetric, twice, steep = (
        S.assume(formula, automatic=False).proof
        for formula in (eq(transpose(P), P), eq(P @ P, P), _lipschitz(f, P, L))
    )
    d, scope = P @ h, S._scope
    change = grad(f)(x + t * d) - grad(f)(x)
    within = rewrite(axioms.adjoint(P, change, d), [symmetric, both_sides(lambda A: A @ h, twice)])
    law = cited_limits.mean_value_inequality(f, S[1], x, d, dot(grad(f)(x), d), L * norm(d) ** 2)
    integrated, _ = conjuncts(scope.detach(law))
    slopes = open_binder(integrated.statement.args[0], t)
    T = S.assuming(slopes.args[0])
    shorter = norm(U) ** 2 <= (L * t) ** 2 * norm(V) ** 2
    schwarz = T._scope.show(syntax.implies(shorter, dot(U, V) <= L * t * norm(V) ** 2))
    schwarz = rules.substitute(schwarz, U, P @ change, V, d)
    schwarz = rules.modus_ponens(schwarz, scope.instantiate(steep, [x, t * h]))
    slope = T._scope.show(slopes.args[1], [within, schwarz])
    slope = rules.generalize(rules.discharge(slope, slopes.args[0]), t)
    value = scope.instantiate(rules.modus_ponens(integrated, slope), [S[1]])
    claim = f(x + d) <= tangent(f, x + d, x) + L / 2 * norm(d) ** 2
    descent = rules.pathwise(scope.show(claim, [value]), x, U, h, V)
    return S._record(rules.generalize(rules.generalize(descent, V), U), "the descent lemma")
