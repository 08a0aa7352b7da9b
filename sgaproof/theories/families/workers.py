"""The draws of n workers, which are uncorrelated or independent from one worker to another.

The mean of a product of two sums over the workers is then the product of their means, plus the
covariance of each worker with itself. So an average has 1/n of the variance.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement, permutations
from typing import cast

from sgaproof.errors import InputError
from sgaproof.kernel import rules, syntax
from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import COST, INT, SCALARS, VECTOR
from sgaproof.kernel.syntax import ZERO, E, eq, grad, implies, known, ne, total
from sgaproof.kernel.terms import Term, bind, open_binder, substitute, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption, Hypothesis
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine import expectations, gathering, logic, means, sum_laws
from sgaproof.proof.engine.logic import conjuncts, follows, rewritten, transitive
from sgaproof.proof.engine.members import family_of, free_members, in_range
from sgaproof.proof.engine.scope import Facts, Rule, Scope, calls
from sgaproof.proof.engine.sum_laws import product
from sgaproof.proof.engine.sum_linearity import expanded
from sgaproof.proof.engine.termwise import Member, in_order
from sgaproof.proof.errors import trying
from sgaproof.theories.randomness.draws import Draw, Y

Z = variable("z", VECTOR, random=True)  # the point of the other worker
OTHER = variable("_other", INT)


@dataclass(eq=False)
class _AcrossMembers(Assumption):
    """A relation between a draw of one member and the same, or some `others`, of any other."""

    family: Term
    others: Sequence[Term]

    def relation(self, first: Draw, second: Draw, moved: dict[Term, Term]) -> Term:
        """What is assumed of two draws, the second of which is `moved` to the other member."""
        raise NotImplementedError

    def hypotheses(self, S: Context) -> Iterator[Hypothesis]:
        draws = [_draw_of(S, family) for family in (self.family, *self.others)]
        if len({draw.field for draw in draws}) > 1:
            raise InputError("a draw that comes `after` another is declared apart from that one")
        members = S._scope.members
        for first, second in combinations_with_replacement(draws, 2):
            [i], [own] = (free_members(members, draw.value) for draw in (first, second))
            if members[i] is not members[own]:
                raise InputError(f"{first.value} and {second.value} are not of the same members")
            law = self.relation(first, second, {own: OTHER, Y: Z})
            for point in (x for x in (Z, Y) if x in law.variables):
                law = bind("forall", point, implies(known(point, first.field), law))
            law = implies(in_range(OTHER, members[i]), implies(ne(i, OTHER), law))
            yield (result := S.assume(bind("forall", OTHER, law), automatic=False))
            [whole] = result.proof.hypotheses - S._scope.ranges
            pair = family_of(first.value), family_of(second.value)
            S._scope.rules.append(Pairs(*pair, members[i], rules.assume(whole)))


def _draw_of(S: Context, family: Term) -> Draw:
    draw = Draw.find(S, family) if isinstance(family, Term) else None
    if draw is None or len(free_members(S._scope.members, draw.value)) != 1:
        raise InputError(f"{family} is not drawn by each member; declare a draw with `over`")
    return draw


class Uncorrelated(_AcrossMembers):
    """The draws of two members have no covariance; see `uncorrelated`."""

    def relation(self, first: Draw, second: Draw, moved: dict[Term, Term]) -> Term:
        if not _can_multiply(_drawn(first), _drawn(second)):
            raise InputError("uncorrelated draws are all numbers or all vectors; see `independent`")
        return eq(E(product(_centred(first), substitute(_centred(second), moved)), first.field), 0)


def _drawn(draw: Draw) -> Term:
    """What an algorithm uses of a draw: its value, or the gradient of a cost."""
    return grad(draw.value.args[0])(Y) if draw.symbol.sort[1] == COST else draw.value


def _can_multiply(a: Term, b: Term) -> bool:
    return a.sort == b.sort == VECTOR or {a.sort, b.sort} <= {*SCALARS}


def _centred(draw: Draw) -> Term:
    """A draw less its mean, as that was declared."""
    value = _drawn(draw)
    for law in (result.statement for result in draw.assumed):
        if law.op == "forall" and law.data == (VECTOR, True):
            law = open_binder(law, Y).args[1]
        for part in law.args if law.op == "and" else [law]:
            if part.op == "eq" and part.args[0] is E(value, draw.field):
                return value if part.args[1] in ZERO.values() else value - part.args[1]
    return value - E(value, draw.field)


class Independent(_AcrossMembers):
    """The draws of two members are independent; see `independent`."""

    def relation(self, first: Draw, second: Draw, moved: dict[Term, Term]) -> Term:
        return syntax.independent(_drawn(first), substitute(_drawn(second), moved), first.field)


def uncorrelated(S: Context, family: Term, *others: Term) -> Result:
    """Assume that the draws of a `family` by two different members are uncorrelated.

    That is `E[dot(s(k, i) - m_i, s(k, j) - m_j) | past] == 0` for i != j, where m is the mean; for
    a drawn map, at any two points that the past knows; and for a `sampled_cost`, of its gradient.
    Draws of some `others` of the same members
    are uncorrelated with it and each other in the same way. Steps then work out the mean square
    of an average, and of a sum with any known weights.

    >>> S = sga.Setting()
    >>> s = S.noise("s", variance="sigma**2", over=S.members("i", size="n"))
    >>> across = S.uncorrelated(s)
    >>> S.prove("E[norm(mean(s(k, i) for i))**2 | past] <= sigma**2/n").status
    'proved'
    """
    return S.assume(Uncorrelated(family, others))


def independent(S: Context, family: Term, *others: Term) -> Result:
    """Assume that the draws of a `family` by two different members are independent, given the past.

    So is each from the draws of some `others` by the other member. Any functions of them are then
    `uncorrelated`. For a draw Q that comes after others, this is given `before_Q`.

    >>> S = sga.Setting()
    >>> i = S.members("i", size="n")
    >>> Q, a = S.compressor("Q", variance="omega", over=i), S.vector("a")
    >>> across = S.independent(Q)
    >>> S.prove("E[norm(mean(Q(k, i, a) for i) - a)**2 | past] <= omega/n*norm(a)**2").status
    'proved'
    """
    return S.assume(Independent(family, others))


def _arguments(call: Term) -> list[Term]:
    """The index, the member, and the point if there is one."""
    return [*_arguments(call.args[0]), *call.args[1:]] if call.args else []


def _draws_in(term: Term, family: Term) -> list[Term]:
    values = (call for call in calls(term) if not isinstance(call.sort, tuple))
    if family.sort == (INT, (INT, COST)):
        return [
            x for x in values if x.args[0].op == "grad" and family_of(*x.args[0].args) is family
        ]
    return [call for call in values if family_of(call) is family]


def _mean_of(S: Scope, term: Term, field: Term) -> Theorem:
    """E[term | field], with all that is known of it put in."""
    average = E(term, field)
    *_, facts = gathering.gather(S, eq(average, average), ())
    known_means = means.means_in(facts)
    return rewritten(average, [*known_means, *known_means])


@dataclass(eq=False)
class Pairs(Rule):
    """What every step knows of two families of draws by n members, from the `law` on a pair."""

    first: Term
    second: Term
    n: Term
    law: Theorem

    def facts(self, scope: Scope, goal: Term, using: Facts, effort: int) -> Iterator[Theorem]:
        """The law on each two draws of one index, by different members, in a mean in the goal."""
        if (
            not {self.first, self.second} <= goal.variables
            or not self.law.hypotheses <= scope.declared.keys()
        ):
            return
        for average in means.expectations_in(goal):
            for a in _draws_in(average, self.first):
                for b in _draws_in(average, self.second):
                    (k, i, *y), (time, j, *z) = _arguments(a), _arguments(b)
                    is_new = self.first is not self.second or a.order < b.order
                    if (
                        is_new
                        and same(k, time)
                        and not same(i, j)
                        and scope.attempt(ne(i, j), using)
                    ):
                        with trying("relate {} to {}", a, b):
                            yield from self._on(scope, a, b, [k, i, j], [*y, *z], using)

    def _on(
        self, S: Scope, a: Term, b: Term, indices: list[Term], points: list[Term], using: Facts
    ) -> Iterator[Theorem]:
        """The law on two draws, and the mean of their product."""
        law = S.detach(S.instantiate(self.law, indices, using, 1), using, 1)
        law = S.instantiate(law, points, using, 1)
        field = (
            law.statement.args[2]
            if law.statement.op == "independent"
            else law.statement.args[0].args[1]
        )
        if law.statement.op == "independent":
            yield law
        if _can_multiply(a, b):
            centres = (_mean_of(S, x, field).statement.args[1] for x in (a, b))
            inner = S.branch()
            inner.rules = []
            yield inner.show(eq(E(product(a, b), field), product(*centres)), [law], 1)

    def value(self, scope: Scope, term: Term, using: Facts) -> Theorem | None:
        """The mean of a product with a sum over the members, by the one term that is correlated."""
        if term.op != "expect" or self.second not in term.variables:
            return None
        inside, field = term.args
        for a, b in _two_factors(inside):
            is_over_members = b.op == "sum" and same(b.args[2] - b.args[1], self.n)
            is_pair = is_over_members and self.second in b.variables and self.first in a.variables
            if (
                is_pair
                and self._at_one_time(inside)
                and not any(expectations.knows(scope, x, field) for x in (a, b))
            ):
                with trying("work out {} member by member", term):
                    law = self._by_members(scope, a, b, field, using)
                    return law and rules.restate(eq(term, law.statement.args[1]), law)
        return None

    def _at_one_time(self, term: Term) -> bool:
        """The law is on draws of one index, and not on their means."""
        families, parts = (self.first, self.second), list(subterms(term))
        times = {canonical(t.args[1]) for t in parts if t.op == "call" and t.args[0] in families}
        averaged = (t for t in parts if t.op == "expect" and not t.variables.isdisjoint(families))
        return len(times) == 1 and next(averaged, None) is None

    def _by_members(self, S: Scope, a: Term, b: Term, field: Term, using: Facts) -> Theorem | None:
        if a.op == "sum":  # each of its terms is then of one member
            member = Member(S, a.args[1], a.args[2], using, a, b)
            each = self._by_members(member.scope, member.term(a), b, field, member.using)
            return each and transitive(_term_by_term(S, b, a, field, using), member.summed(each))
        places = {_arguments(x)[1] for f in (self.first, self.second) for x in _draws_in(a, f)}
        if len(places) != 1 or (place := places.pop()).random:
            return None
        member = Member(S, b.args[1], b.args[2], using, a, b)
        scope, term = member.scope.branch(), member.term(b)
        scope.suppose(apart := ne(member.index, place))
        centres = (_mean_of(scope, x, field).statement.args[1] for x in (a, term))
        claim = eq(E(product(a, term), field), product(*centres))
        sides = [member.total(side) for side in claim.args]
        elsewhere = rules.discharge(scope.show(claim, (), 1), apart)
        termwise = member.for_each(follows(eq(member.index, place) | claim, elsewhere))
        law = sum_laws.apart_from(place, *sides)
        law = rules.modus_ponens(law, in_order(S, *b.args[1:]), termwise)
        own = expectations.mean(S, product(a, b.args[0](place)), field)
        return transitive(_term_by_term(S, a, b, field, using), logic.rewrite(law, [own]))


def _two_factors(term: Term) -> Iterator[tuple[Term, ...]]:
    """The two vectors or numbers whose product a term is, in both orders."""
    for atoms, c in (
        normal(term).coefficients.items() if len(normal(term).coefficients) == 1 else ()
    ):
        factors = atoms[0].args if len(atoms) == 1 and atoms[0].op == "dot" else atoms
        if c == 1 and len(factors) == 2 and _can_multiply(*factors):
            yield from permutations(factors)


def _term_by_term(S: Scope, a: Term, b: Term, field: Term, using: Facts) -> Theorem:
    """The mean of a times a sum b is the sum of the means of a times each term."""
    terms, start, stop = b.args
    whole, ordered = total(lambda j: product(a, terms(j)), start, stop), in_order(S, start, stop)
    _, law = conjuncts(S.detach(sum_laws.mean_of(whole, field), [ordered], 1))
    linear = rules.modus_ponens(cast("Theorem", expanded(whole)), ordered)  # a comes out
    return rules.restate(
        eq(E(product(a, b), field), law.statement.args[1]), logic.rewrite(law, [linear])
    )
