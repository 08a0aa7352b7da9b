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
    """A goal and the facts that bear on it, with their sums in normal form.

    Until it is made `wide`, it adds up only those facts on the terms that bring in no other sums.
    """

    def __init__(self, forms: Forms, goal: Term, facts: Facts, wide: bool = False) -> None:
        self.forms, self.facts, self.wide = forms, dict[Term, Theorem](), wide
        self._opened: list[Sequence[Term]] = []
        self._aligned: dict[int, tuple[Term, Fold, list[Theorem]]] = {}
        facts = in_reach(forms.S, goal, facts)
        self._stated = set[Term]()
        self.written = [goal, *(fact.statement for fact in facts)]
        self._chosen = 1 + len(forms.using)
        self._seen = _asked_of(goal, *(fact.statement for fact in facts))
        self.goal, self.fold = forms.goal(goal)
        for term in (t for t in subterms(*self.written) if t.op in ("call", "expect")):
            if not term.loose and canonical(term) in self._seen and sums_in(term):
                self._seen.add(canonical(forms.term(term).statement.args[1]))
        self.add(facts, unfolded=True)

    @property
    def sums(self) -> list[Term]:
        return _sums(self.forms, self.goal, *self.facts)

    @property
    def central(self) -> list[Term]:
        """The goal and the user's results as they were written; once it is wide, all the facts."""
        return self.written if self.wide else self.written[: self._chosen]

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

    def widen(self) -> None:
        """Add up every fact that bears on the terms."""
        self.wide = True
        for sums in list(self._opened):
            self._on_terms(sums)
        self.add([])

    def aligned(self) -> tuple[Term, Fold, list[Theorem]]:
        """The goal, the way back from it and the facts, with the ranges brought together."""
        if len(self.facts) not in self._aligned:
            self._aligned = {len(self.facts): self._align()}
        return self._aligned[len(self.facts)]

    def _align(self) -> tuple[Term, Fold, list[Theorem]]:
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
        found = at_member(member, inner, terms, (), self.wide)
        if not self.wide:
            self._opened.append(sums)
            found = _closest(member, terms, found)
        before = set(self.sums)
        self._enter(added_up(member, terms, found))
        if not open_indices(self.forms.S):  # a mean may have brought the members' costs into play
            self._enter(self.forms.S.on_families(*(s for s in self.sums if s not in before)))
        on_range = (s for s in self.sums if s not in before and _range(s) == _range(sums[0]))
        self._seen.update(map(canonical, on_range))


class Results(Gathered):
    """A goal with the user's results alone. They are added up, and no mean is expanded."""

    def add(self, facts: Iterable[Theorem], unfolded: bool = False) -> None:
        self._enter(facts, unfolded)
        new = [summed for summed in self.sums if canonical(summed) not in self._seen]
        for sums in by_range(new):
            member, _ = self.forms.member(sums[0])
            terms = [member.term(summed) for summed in sums]
            self._enter(added_up(member, terms, member.own))
        self._seen.update(map(canonical, self.sums))

    def _on_atoms(self, atoms: Sequence[Term], once: bool = True) -> list[Theorem]:
        return super()._on_atoms([atom for atom in atoms if not sums_in(atom)], once)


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
    member: Member, forms: Forms, terms: Sequence[Term], more: Facts = (), wide: bool = True
) -> list[Theorem]:
    """The facts on some terms at an arbitrary member."""
    j = member.index
    using = [f for f in member.using if j in f.statement.variables or not _is_comparison(f)]
    goal, _, facts = gathering.gather(member.scope, mention(terms), [*using, *more])
    facts += member.updates
    if not _sums(forms, goal, *(fact.statement for fact in facts)):
        return facts
    inner = Gathered(forms, goal, facts, wide)
    laws = [*ranges.shifts(forms.S, inner.sums), *ranges.aligned(forms.S, inner.sums)]
    return [*inner.facts.values(), *map(forms.fact, laws)]


def _closest(member: Member, terms: Sequence[Term], facts: Facts) -> list[Theorem]:
    """The user's results, the facts on means, and those with no other monomial than these have."""
    j = member.index

    def atoms(term: Term) -> set[Term]:
        found = {atom for atom in normal(term).atoms() if j in atom.variables}
        inner = {a: [x for x in a.args if j in x.variables] for a in found if a.op == "dot"}
        return {inner[a][0] if len(inner.get(a, ())) == 1 else a for a in found}

    comparisons = {f: atoms(gap(f.statement)) for f in facts if f.statement.op in ADDITIVE}
    results = [atoms(gap(f.statement)) for f in member.own if f.statement.op in ADDITIVE]
    chosen = [f for f, own in comparisons.items() if own in results]
    chosen += [f for f, own in comparisons.items() if any(a.op == "sum" for a in own)]
    in_play = set[Term]().union(*map(atoms, terms), *(comparisons[f] for f in chosen))
    while means := [
        f
        for f, own in comparisons.items()
        if f not in chosen and any(a.op == "expect" for a in own & in_play)
    ]:
        chosen += means
        in_play.update(*(comparisons[f] for f in means))
    return [f for f, own in comparisons.items() if f in chosen or own <= in_play]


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

    # The sign of a power is kept at the member for its own use, and is not worth a sum.
    signs = {sign.statement for sign in member.signs}
    comparisons = (f for f in facts if f.statement.op in ADDITIVE and f.statement not in signs)
    usable = {f.statement: f for f in comparisons if moving(f.statement)}
    near = linked(list(usable), terms, moving)
    means = (f for f in usable if f in near and f.op == "eq" and f.args[0].op == "expect")
    terms = [*terms, *(f.args[1] for f in means)]  # a weight may have come out of a mean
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
    return {
        canonical(t) for t in parts if _has_facts(t) and (t.op == "call" or not _has_bare_sum(t))
    }


def _has_bare_sum(term: Term) -> bool:
    """Whether a term has a sum that is no part of a function's argument."""
    return term.op == "sum" or (term.op != "call" and any(map(_has_bare_sum, term.args)))
