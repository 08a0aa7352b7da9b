"""Stages 1 to 3 again, for a step with sums: gather the facts on their terms, and add them up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from sgaproof.kernel.normal import canonical, gap, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import LINEAR, SCALARS
from sgaproof.kernel.syntax import all_of, dot, eq
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import gathering, logic
from sgaproof.proof.engine.logic import rewrite, rewrite_goal
from sgaproof.proof.engine.relevance import linked
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.engine.sums import averaging, ranges
from sgaproof.proof.engine.sums.forms import Fold, Forms
from sgaproof.proof.engine.termwise import Member, open_indices, scaled_by
from sgaproof.proof.errors import trying
from sgaproof.semantics.operations import TRANSCENDENTAL

ROUNDS = 4  # each may uncover sums and means that have facts of their own
ADDITIVE = ("le", "lt", "eq")
MAX_WEIGHTS = 3


class Gathered:
    """A goal and the facts that bear on it, with their sums in normal form."""

    def __init__(self, forms: Forms, goal: Term, facts: Facts) -> None:
        self.forms, self.facts = forms, dict[Term, Theorem]()
        facts = in_reach(forms.S, goal, facts)
        self._stated = set[Term]()
        self.written = [goal, *(fact.statement for fact in facts)]
        self._seen = _asked_of(goal, *(fact.statement for fact in facts))
        self.goal, self.fold = forms.goal(goal)
        self.add(facts, unfolded=True)

    @property
    def sums(self) -> list[Term]:
        return _sums(self.forms, self.goal, *self.facts)

    def add(self, facts: Iterable[Theorem], unfolded: bool = False) -> None:
        """Take in some facts, and those on the calls, means and sums that they bring into play."""
        self._enter(facts, unfolded)
        for _ in range(ROUNDS):
            parts = (t for t in subterms(self.goal, *self.facts) if not t.loose)
            new = [t for t in parts if _has_facts(t) and canonical(t) not in self._seen]
            if not new:
                break
            self._seen.update(map(canonical, new))
            self._enter(self._on_atoms([t for t in new if t.op != "sum" and self._is_own(t)]), True)
            self._enter(
                law for t in new if self._is_own(t) for law in averaging.passed(self.forms, t)
            )
            for sums in by_range([t for t in new if t.op == "sum" and self._is_own(t)]):
                self._on_terms(sums)

    def aligned(self) -> tuple[Term, Fold, list[Theorem]]:
        """The goal, the way back from it and the facts, with the ranges brought together."""
        goal, ways, facts, forms = self.goal, [self.fold], list(self.facts.values()), self.forms
        for align in (ranges.shifts, ranges.aligned):
            laws = list(align(forms.S, _sums(forms, goal, *(fact.statement for fact in facts))))
            if laws:
                goal, back = rewrite_goal(goal, laws)
                goal, unformed = forms.goal(goal)
                ways += [back, unformed]
                moved = ((fact, rewrite(fact, laws)) for fact in facts)
                facts = [fact if new is fact else forms.fact(new) for fact, new in moved]
        parts = (t for t in subterms(goal, *(fact.statement for fact in facts)) if not t.loose)
        peeled = [t for t in parts if t.op != "sum" and _has_facts(t)]
        facts += map(
            forms.fact, self._on_atoms([t for t in peeled if canonical(t) not in self._seen], False)
        )
        return goal, lambda theorem: reduce(lambda t, back: back(t), reversed(ways), theorem), facts

    def _is_own(self, term: Term) -> bool:
        return self.forms.parent is None or self.forms.parent[1].index in term.variables

    def _enter(self, facts: Iterable[Theorem], unfolded: bool = False) -> None:
        for fact in list(facts):
            if not unfolded or sums_in(fact.statement):
                fact = self.forms.fact(fact)
            trivial = fact.statement.op in ("eq", "le") and same(*fact.statement.args)
            if not trivial and (key := canonical(fact.statement)) not in self._stated:
                self._stated.add(key)
                self.facts[fact.statement] = fact

    def _on_atoms(self, atoms: Sequence[Term], once: bool = True) -> list[Theorem]:
        if not atoms:
            return []
        using = [fact for fact in self.forms.using if not _is_comparison(fact)]
        _, _, facts = gathering.gather(self.forms.S, mention(atoms), using)
        facts = in_reach(self.forms.S, mention(atoms) & self.goal, facts)
        if once:
            self._seen |= _asked_of(*(fact.statement for fact in facts))
        return facts

    def _on_terms(self, sums: Sequence[Term]) -> None:
        """Add up the facts on the terms of some sums over one range."""
        member, inner = self.forms.member(sums[0])
        terms = [member.term(summed) for summed in sums]
        found = at_member(member, inner, terms)
        before = set(self.sums)
        self._enter(added_up(member, terms, found))
        on_range = (s for s in self.sums if s not in before and _range(s) == _range(sums[0]))
        self._seen.update(map(canonical, on_range))


def in_reach(S: Scope, goal: Term, facts: Facts) -> list[Theorem]:
    """The facts, less those whose own sums would lead from member to member without end.

    At a member, such a sum must depend on it. At a member within a member, it is left alone.
    """
    if not (indices := open_indices(S)):
        return list(facts)
    stated = {canonical(summed) for summed in sums_in(goal)}

    def is_near(summed: Term) -> bool:
        return canonical(summed) in stated or (len(indices) == 1 and indices[0] in summed.variables)

    return [fact for fact in facts if all(map(is_near, sums_in(fact.statement)))]


def at_member(
    member: Member, forms: Forms, terms: Sequence[Term], more: Facts = ()
) -> list[Theorem]:
    """The facts on some terms at an arbitrary member."""
    j = member.index
    using = [f for f in member.using if j in f.statement.variables or not _is_comparison(f)]
    goal, _, facts = gathering.gather(member.scope, mention(terms), [*using, *more])
    facts += member.updates
    if not _sums(forms, goal, *(fact.statement for fact in facts)):
        return facts
    inner = Gathered(forms, goal, facts)
    laws = [*ranges.shifts(forms.S, inner.sums), *ranges.aligned(forms.S, inner.sums)]
    return [*inner.facts.values(), *map(forms.fact, laws)]


def added_up(member: Member, terms: Sequence[Term], facts: Facts) -> Iterator[Theorem]:
    """The sums of those facts at a member that bear on some terms, also with their weights."""
    j = member.index

    def moving(term: Term) -> frozenset[Term]:
        if j not in term.variables or term.loose:
            return frozenset()
        if _has_facts(term):
            return frozenset([canonical(term)])
        own = [canonical(term)] if term.op in TRANSCENDENTAL else []
        return frozenset(own).union(*map(moving, term.args))

    usable = {f.statement: f for f in facts if f.statement.op in ADDITIVE and moving(f.statement)}
    usable = {
        f: fact
        for f, fact in usable.items()
        if f.args[1].op not in ("power", "exp") or f.args[0].op != "number"
    }
    near = linked(list(usable), terms, moving)
    for fact in (fact for formula, fact in usable.items() if formula in near):
        with trying("add up {}", fact.statement):
            yield member.summed(fact)
            for weight in _weights(fact.statement, terms, j):
                if scaled := _times(member, weight, fact):
                    yield member.summed(scaled)


def _weights(formula: Term, terms: Sequence[Term], j: Term) -> list[Term]:
    """The scalars w(j) such that one of the terms is w(j) times a monomial of a comparison."""
    own = [Counter(a for a in m if j in a.variables) for m in normal(gap(formula)).coefficients]
    found = []
    for term in (Counter(m) for t in terms for m in normal(t).coefficients):
        if term not in own:
            quotients = ([*(term - part).elements()] for part in own if part and part < term)
            found += [q for q in quotients if all(atom.sort in SCALARS for atom in q)]
    return list(dict.fromkeys(to_term(Polynomial.of(*q)) for q in found))[:MAX_WEIGHTS]


def _times(member: Member, weight: Term, fact: Theorem) -> Theorem | None:
    if fact.statement.op == "eq":
        return logic.both_sides(lambda side: weight * side, fact)
    sign = member.scope.attempt(0 <= weight, member.own)
    return sign and scaled_by(sign, fact)


def folded(forms: Forms, term: Term) -> Iterator[tuple[Member, Term, Polynomial]]:
    """A term as one sum and a rest, for each range: a member, the sum's term there, the rest."""
    parts = [(_factor(m), m, c) for m, c in normal(term).coefficients.items()]
    for sums in by_range(dict.fromkeys(summed for summed, _, _ in parts if summed is not None)):
        member, _ = forms.member(sums[0])
        own = ((_at(m, s, member.term(s)), c) for s, m, c in parts if s is not None and s in sums)
        inside = Polynomial.sum(product * Polynomial.of(times=c) for product, c in own)
        rest = Polynomial((m, c) for s, m, c in parts if s not in sums)
        yield member, to_term(inside, term.sort), rest


def _factor(monomial: Sequence[Term]) -> Term | None:
    """The one sum in which a monomial is linear."""
    factors = (x for atom in monomial for x in (atom.args if atom.op == "dot" else [atom]))
    sums = [factor for factor in factors if factor.op == "sum"]
    return sums[0] if len(sums) == 1 else None


def _at(monomial: Sequence[Term], summed: Term, term: Term) -> Polynomial:
    product = Polynomial.of()
    for atom in monomial:
        if atom.op == "dot" and summed in atom.args:
            atom = dot(*(term if side is summed else side for side in atom.args))
        product *= normal(term if atom is summed else atom)
    return product


def mention(terms: Iterable[Term]) -> Term:
    """A formula that puts some terms in play, and says nothing."""
    return all_of(eq(term, term) for term in terms)


def by_range(sums: Iterable[Term]) -> Iterable[list[Term]]:
    groups: dict[tuple[Term, Term], list[Term]] = {}
    for summed in sums:
        groups.setdefault(_range(summed), []).append(summed)
    return groups.values()


def _range(summed: Term) -> tuple[Term, Term]:
    return canonical(summed.args[1]), canonical(summed.args[2])


def _sums(forms: Forms, *formulas: Term) -> list[Term]:
    """The sums in some formulas; beneath a sum, only those that depend on its index."""
    found = sums_in(*formulas)
    return (
        found
        if forms.parent is None
        else [s for s in found if forms.parent[1].index in s.variables]
    )


def _is_comparison(fact: Theorem) -> bool:
    return fact.statement.op in ADDITIVE and not gathering.is_definition(fact.statement)


def _has_facts(term: Term) -> bool:
    return term.op in ("call", "expect", "sum", "power") and term.sort in LINEAR


def _asked_of(*formulas: Term) -> set[Term]:
    """The calls and means in some formulas, whose facts an ordinary step has gathered."""
    parts = (t for t in subterms(*formulas) if t.op in ("call", "expect") and not t.loose)
    return {canonical(t) for t in parts if _has_facts(t) and (t.op == "call" or not sums_in(t))}
