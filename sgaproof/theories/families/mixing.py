"""A doubly stochastic matrix, by which the agents of a network average with their neighbours."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import ZERO, eq, sequence
from sgaproof.kernel.terms import Term, as_term, bind, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption, Hypothesis, Samples
from sgaproof.proof.context import Context, Text
from sgaproof.proof.engine.certificates import by_certificate, certified
from sgaproof.proof.engine.logic import both_sides, conjuncts, replace
from sgaproof.proof.engine.members import family_of
from sgaproof.proof.engine.scope import Facts, Rule, Scope
from sgaproof.proof.engine.sum_laws import square, sums_in
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.proof.errors import trying
from sgaproof.theories.declaring import needs
from sgaproof.theories.families import mixing_laws as laws


@dataclass(eq=False)
class DoublyStochastic(Assumption):
    """A matrix of order n with no negative entry, whose rows and columns each add up to 1."""

    W: Term
    n: Term
    sentence = "{W} is doubly stochastic"
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Hypothesis]:
        A = _present(S, self.W)
        yield laws.not_negative(A, self.n)
        for B in A, laws.transposed(A):
            yield S.assume(laws.rows_add_up(B, self.n), automatic=False)

    def samples(self, S: Context) -> Samples:
        return {self.W: [f"1/({self.n})"]}


@dataclass(eq=False)
class SymmetricWeights(Assumption):
    """A matrix of order n that is its own transpose."""

    W: Term
    n: Term
    sentence = "{W} is symmetric"
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Hypothesis]:
        A, n = _present(S, self.W), self.n
        yield laws.each(lambda i: laws.each(lambda j: eq(A(i, j), A(j, i)), n), n)


@dataclass(eq=False)
class SpectralGap(Assumption):
    """A matrix of order n that differs from exact averaging by at most `rho`, in norm."""

    W: Term
    n: Term
    rho: Term
    sentence = "{W} is as far from the average of {n} as {rho} at most, in the spectral norm"
    _in_latex = r" is such that $\lVert #1 - \mathbf{1}\mathbf{1}^{\top}/#2 \rVert_{2} \le #3$"
    _stated_by = "sentence"

    def hypotheses(self, S: Context) -> Iterator[Hypothesis]:
        deviation = laws.less_averaging(_present(S, self.W), self.n)
        yield S.assume(laws.norm_at_most(deviation, self.rho, self.n), automatic=False)


def _present(S: Context, W: Term) -> Term:
    return W if W.sort == laws.MATRIX else W(S.index)


@dataclass(eq=False)
class Mixing(Rule):
    """What every step knows of a mixing matrix, from the hypotheses that are `given`."""

    W: Term
    n: Term
    rho: Term
    given: Facts
    gap: Theorem | None
    bounds: bool = True  # once in a step

    def _entry(self, term: Term, j: Term) -> tuple[Term, Term, Term] | None:
        """A monomial as A(p, j)*z, where A is the matrix or its transpose: A, p and z."""
        monomials = list(normal(term).coefficients.items())
        if len(monomials) != 1:
            return None
        [(atoms, c)] = monomials
        for atom in atoms:
            if atom.op == "call" and atom.sort == REAL and family_of(atom) is self.W:
                (A, row), column = atom.args[0].args, atom.args[1]
                if row is j:
                    A, row, column = laws.transposed(A), column, row
                if column is j and j not in A(row).variables:
                    rest = [*atoms]
                    rest.remove(atom)
                    return A, row, to_term(Polynomial.of(*rest, times=c), term.sort)
        return None

    def _has_the_range(self, term: Term) -> bool:
        return same(term.args[1], as_term(1)) and same(term.args[2], self.n + 1)

    def _is_over_agents(self, term: Term) -> bool:
        is_sum = term.op == "sum" and term.sort in (*SCALARS, VECTOR) and self.W in term.variables
        return is_sum and self._has_the_range(term)

    def _at(self, S: Scope, A: Term, fact: Theorem) -> Theorem:
        """A hypothesis at the index at which a matrix that varies is taken."""
        if self.W.sort == laws.MATRIX:
            return fact
        [time] = (t.args[1] for t in subterms(A) if t.op == "call" and t.args[0] is self.W)
        return S.reuse(fact, {S.index: time}, effort=0)

    def _law(self, S: Scope, law: Theorem, A: Term, *facts: Theorem, **at: Term) -> Theorem:
        """A law at a matrix A, and perhaps `at` a family z and a constant c."""
        values = {laws.W: A, laws.N: self.n, laws.RHO: self.rho}
        values |= {x: at[x.name] for x in law.statement.variables if x.name in at}
        return S.reuse(law, values, [*(self._at(S, A, f) for f in self.given), *facts], effort=1)

    def value(self, scope: Scope, term: Term, using: Facts) -> Theorem | None:
        """A row or a column adds up to 1, and mixing keeps the sum of a family."""
        if not self._is_over_agents(term):
            return None
        i, j = fresh(INT), fresh(INT)
        inner = term.args[0](i)
        with trying("add up {}", term):
            if (found := self._entry(inner, i)) and found[2] is as_term(1):
                A, row, _ = found
                law = self._law(scope, rules.assume(laws.rows_add_up(laws.W)), A)
                return rules.restate(eq(term, 1), scope.instantiate(law, [row], effort=1))
            if self._is_over_agents(inner) and (found := self._entry(inner.args[0](j), j)):
                A, row, z = found
                if row is i and i not in A.variables | z.variables:
                    z = bind("lambda", j, z)
                    law = self._law(scope, laws.keeps_the_sum(_sort_of(z)), A, z=z)
                    return rules.restate(eq(term, law.statement.args[1]), law)
        return None

    def prove(self, scope: Scope, goal: Term, using: Facts, effort: int) -> Theorem | None:
        """Bound each sum of squares of a mixed family on the lesser side, and go on from there."""
        if not self.bounds or effort < 2 or goal.op not in ("le", "lt"):
            return None
        (left, right), given = goal.args, {*subterms(*(fact.statement for fact in using))}
        inner, forms = scope.branch(), Forms(scope, using, goal)
        inner.rules[inner.rules.index(self)] = dataclasses.replace(self, bounds=False)
        bounds, others = dict[Term, Theorem](), list[Theorem]()
        for summed in (
            t for t in sums_in(left) if not _is_given(t, given) and self._may_mix(scope, t)
        ):
            with trying("bound {} by mixing", summed):
                exact, general = self._bounds(forms, summed)
                bounds |= {summed: exact} if exact else {}
                others += [] if self.W in right.variables else general
        if not (bounds or others):
            return None
        with trying("prove it with the bounds on mixing"):
            larger = replace(
                left, {summed: law.statement.args[1] for summed, law in bounds.items()}
            )
            rest = inner.show(goal.with_args([larger, right]), [*using, *others])
            inner.unfoldings = []
            return by_certificate(goal, [inner.show(left <= larger, [*bounds.values()], 1), rest])
        return None

    def _may_mix(self, S: Scope, summed: Term) -> bool:
        """Whether a sum of squares over the agents has the matrix, or a state that it updates."""
        if not self._has_the_range(summed) or not _is_square(summed.args[0](fresh(INT))):
            return False
        mixed = (
            x.args[0]
            for x, value in (u.statement.args for u in S.unfoldings)
            if self.W in value.variables
        )
        return self.W in summed.variables or not {*mixed}.isdisjoint(subterms(summed))

    def _bounds(self, forms: Forms, summed: Term) -> tuple[Theorem | None, list[Theorem]]:
        """A bound on a sum of squares of W z, less z or plus a constant; or else the laws of z."""
        (member, inner), j, S = forms.member(summed), fresh(INT), forms.S
        i, v = member.index, _squared(member.term(summed))
        unfolded, general = inner.term(v), list[Theorem]()
        images, rest = self._images(unfolded.statement.args[1], i, j)
        for A, terms in images.items():
            z = bind("lambda", j, to_term(terms, v.sort))
            c, sort = ZERO[v.sort] if i in rest.variables else rest, _sort_of(z)
            law = self._law(S, laws.mixes(sort), A, self._bound(S, A, sort), z=z, c=c)
            closer, near, shifted = conjuncts(law)
            general.append(closer)
            for bound in [near] if i in rest.variables else [closer, shifted]:
                w = _squared(bound.statement.args[0].args[0](i))
                if equal := certified(eq(v, w), [unfolded, inner.term(w), S.show(1 <= self.n)], 0):
                    squares = rules.restate(eq(square(v), square(w)), both_sides(square, equal))
                    squares = by_certificate(eq(member.term(summed), square(w)), [squares])
                    claim = summed <= bound.statement.args[1]
                    return by_certificate(claim, [member.summed(squares), bound]), []
        return None, general

    def _images(self, term: Term, i: Term, j: Term) -> tuple[dict[Term, Polynomial], Term]:
        """A term at the member i as some A z, each with z at the member j, and the rest."""
        images, others = dict[Term, Polynomial](), list[Polynomial]()
        for atoms, c in normal(term).coefficients.items():
            moving = [atom for atom in atoms if i in atom.variables]
            is_image = len(moving) == 1 and self._is_over_agents(moving[0])
            entry = self._entry(moving[0].args[0](j), j) if is_image else None
            if entry and entry[1] is i and i not in entry[2].variables:
                factor = Polynomial.of(*(x for x in atoms if x is not moving[0]), times=c)
                images[entry[0]] = images.get(entry[0], Polynomial()) + factor * normal(entry[2])
            else:
                others.append(Polynomial.of(*atoms, times=c))
        return images, to_term(Polynomial.sum(others), term.sort)

    def _bound(self, S: Scope, A: Term, sort: str) -> Theorem:
        """The norm of A less the average is at most rho, on families of some sort."""
        if self.gap is None:
            bound = self._law(S, laws.norm_without_a_gap(), A)
        else:
            bound = self._at(S, A, self.gap)
            if A.op == "lambda":
                deviation = laws.less_averaging(laws.transposed(A), self.n)
                bound = self._law(S, laws.norm_of_the_transpose(), deviation, bound)
        if sort == VECTOR:
            return self._law(S, laws.norm_on_vectors(), laws.less_averaging(A, self.n), bound)
        return bound


def _sort_of(z: Term) -> str:
    return VECTOR if z.sort[1] == VECTOR else REAL


def _is_given(summed: Term, given: set[Term]) -> bool:
    """Whether the user's results speak of a sum, or of its term at some member."""
    members = (x for x in given if x.op == "var" and x.sort == INT)
    return summed in given or any(summed.args[0](i) in given for i in members)


def _is_square(term: Term) -> bool:
    is_product = term.op in ("dot", "mul") and term.args[0] is term.args[1]
    return is_product or (term.op == "pow" and term.data == 2)


def _squared(term: Term) -> Term:
    """The vector or the number whose square a term is."""
    base = term.args[0]
    return base.args[0] if base.op in ("norm", "abs") else base


def mixing_matrix(
    S: Context,
    name: str,
    over: Term,
    gap: Text | None = None,
    rho: Text | None = None,
    symmetric: bool = False,
    varying: bool = False,
) -> Term:
    """Declare a doubly stochastic matrix `W(i, j)` under a `name`, on the members `over` an index.

    With `rho`, the spectral norm of W - 11^T/n is at most that; a spectral `gap` p is rho = 1 - p.
    It may be `symmetric`. If it is `varying`, it is `W(k, i, j)`, and all this holds at each index.
    If the members have only one index, a second is declared, which is called j.

    Steps then know that mixing, `sum(W(i, j)*z(j) for j)`, keeps the average of any family z,
    shrinks its distance from that by the factor rho, and makes it no larger; and that W - I has
    at most the norm 1 + rho. They know the same of the transpose.

    >>> S = sga.Setting("0 < p <= 1")
    >>> i = S.members("i", size="n")
    >>> W, x = S.mixing_matrix("W", over=i, gap="p"), S.process("x", over=i)
    >>> update = S.update(x, "sum(W(i, j)*x(k, j) for j)")
    >>> X = S.sequence("X", "mean(norm(x(k, i) - mean(x(k, j) for j))**2 for i)")
    >>> S.prove("X(k + 1) <= (1 - p)**2*X(k)").status
    'proved'
    """
    members, i = S._scope.members, S._names.get(over, over) if isinstance(over, str) else over
    if i not in members:
        raise InputError(f"`over` is an index from `members`; got {over}")
    if gap is not None and rho is not None:
        raise InputError("give a mixing matrix either a gap or rho")
    n, bound = members[i], S[rho] if rho is not None else S[1] if gap is None else 1 - S[gap]
    if bound.random or not bound.variables.isdisjoint([S.index, *members]):
        raise InputError(f"the bound {bound} on a mixing matrix is not a constant")
    needs(S, (0 <= bound) & (bound <= 1))
    if (j := next((j for j in members if j is not i and members[j] is n), None)) is None:
        j = S.members(next(x for x in ("j", "l", "m", f"{i}_prime") if x not in S._names), n)
    W = S.symbol(name, (INT, laws.MATRIX) if varying else laws.MATRIX)
    before = len(S._scope.declared)
    given = list(conjuncts(S.assume(DoublyStochastic(W, n)).proof))
    if symmetric:
        S.assume(SymmetricWeights(W, n))
    spectral = None if gap is None and rho is None else S.assume(SpectralGap(W, n, bound)).proof
    S._model.update(list(S._scope.declared)[before:])
    S._families[W] = sequence(lambda k: W(k, i, j)) if varying else W(i, j)
    S._scope.rules.append(Mixing(W, n, bound, given, spectral))
    return W
