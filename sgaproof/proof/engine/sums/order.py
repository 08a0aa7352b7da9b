"""Sums keep the order of their terms: their signs, and goals that hold term by term."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from sgaproof.errors import Rejected
from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order, canonical, gap, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, SCALARS, Sort
from sgaproof.kernel.syntax import ZERO, eq, finite, total
from sgaproof.kernel.terms import Term, as_term, bind, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import expectations, sum_laws
from sgaproof.proof.engine.certificates import certified
from sgaproof.proof.engine.gathering import in_play
from sgaproof.proof.engine.integers import gaps
from sgaproof.proof.engine.logic import conjuncts, replace, rewrite_goal
from sgaproof.proof.engine.scope import Facts, calls
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.engine.sum_linearity import expanded
from sgaproof.proof.engine.sums import ranges
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.proof.engine.sums.gathering import ADDITIVE, Gathered, folded, mention
from sgaproof.proof.engine.termwise import Member, open_indices, sign_of_power
from sgaproof.proof.errors import trying
from sgaproof.search import budget

MAX_PLACES, MAX_ENDS = 4, 5
WORK = (50_000, 100_000, 800_000)  # for one guess at a claim on the terms, at each effort


def signs(problem: Gathered, effort: int) -> Iterator[Theorem]:
    """The sign of each sum whose terms have one, and that it exceeds its terms that are in play.

    The sums are taken as written and in normal form, and so are the gaps between their ranges.
    """
    forms, zero = problem.forms, as_term(0)
    stated = [problem.written[0], *(fact.statement for fact in forms.using)]
    in_play = [s for s in (*sums_in(*problem.written), *problem.sums) if s.sort in SCALARS]
    if open_indices(forms.S):  # the signs of other sums would lead from member to member
        own = {*map(canonical, sums_in(problem.written[0], problem.goal, *stated))}
        in_play = [summed for summed in in_play if canonical(summed) in own]
    sums = list({canonical(summed): summed for summed in in_play}.values())
    for term in subterms(problem.goal, *problem.facts):
        if term.op in ("power", "exp") and not term.loose and not sums_in(term):
            yield from sign_of_power(forms.S, term)
    for summed in dict.fromkeys([*sums, *_between(forms, sums)]):
        member, inner = forms.member(summed)
        term, show = member.term(summed), member.scope.attempt
        plain = not any(t.op in ("sum", "expect") for t in subterms(term))
        with trying("find the sign of {}", summed):
            if sign := not_negative(inner, term, effort):
                strict = show(zero < term, _about(member.using, term), 0) if plain else None
                yield member.summed(strict or sign)
                for place in member.places(*stated)[:MAX_PLACES]:
                    yield from _above(member, sign, place)
            elif plain and (sign := show(term <= zero, _about(member.using, term), 0)):
                yield member.summed(sign)


def _about(facts: Facts, term: Term) -> list[Theorem]:
    """The facts on the sequences in a term, but for those that would bring in sums of their own."""
    own = {*map(canonical, calls(term))}
    plain = (fact for fact in facts if not sums_in(fact.statement))
    return [f for f in plain if not own.isdisjoint(map(canonical, calls(f.statement)))]


def not_negative(forms: Forms, term: Term, effort: int) -> Theorem | None:
    """0 <= term. A sum or a mean takes its sign from within, and a product from its factors."""
    S, using = forms.S, _about(forms.using, term)
    wholes = [atom for atom in normal(term).atoms() if atom.op in ("sum", "expect")]
    if not wholes or (term.op == "pow" and term.data % 2 == 0):
        sign = certified(0 <= term, [], 0)
        return sign or S.attempt(0 <= term, using, 0 if sums_in(term) else effort)
    found = list(using)
    for whole in sorted((atom for atom in wholes if atom.sort in SCALARS), key=by_order):
        if whole.op == "sum":
            member, inner = forms.member(whole)
            if sign := not_negative(inner, member.term(whole), effort):
                found.append(member.summed(sign))
                found += [
                    S.detach(zero) for zero in [expanded(found[-1].statement.args[0])] if zero
                ]
        elif (sign := not_negative(forms, whole.args[0], effort)) and S.attempt(
            finite(*whole.args)
        ):
            found.append(expectations.not_negative(S, whole, [sign]))
    if len(found) == len(using) and not using:
        return None
    others = [atom for atom in normal(term).atoms() if atom not in wholes]
    return certified(0 <= term, found + in_play(S, mention(others), [], []), effort)


def _between(forms: Forms, sums: list[Term]) -> Iterator[Term]:
    """The sums from one end to a later one, of the ends at which each sequence is summed."""
    ends: dict[Term, dict[Term, None]] = {}
    for terms, start, stop in (canonical(summed).args for summed in sums):
        ends.setdefault(terms, {}).update({start: None, stop: None})
    for terms, points in ends.items():
        for low, high in permutations(points, 2) if 2 < len(points) <= MAX_ENDS else ():
            if forms.S.attempt(low <= high):
                yield total(terms, low, high)


def _above(member: Member, sign: Theorem, place: Term) -> Iterator[Theorem]:
    S, inside = member.outer, sum_laws.within(member.start, place, member.stop)
    if in_range := S.attempt(inside, gaps(S, inside, [])):
        try:
            law = sum_laws.above_a_term(member.total(sign.statement.args[1]), place)
        except Rejected:  # a random place does not reach beneath a mean
            return
        _, bound = conjuncts(member.by(law, sign))
        yield rules.modus_ponens(bound, in_range)


def termwise(forms: Forms, goal: Term, effort: int) -> Iterator[Theorem]:
    """A comparison of sums over one range, from one of their terms.

    The rest of the goal may be shared equally among the terms, or telescope, or be left over.
    """
    if goal.op not in ADDITIVE:
        return
    if cuts := list(ranges.peeled(forms.S, _linear_sums(gap(goal)))):
        yield from cuts
        goal, _ = rewrite_goal(goal, cuts)
    for member, term, rest in folded(forms, gap(goal)):
        with trying("prove {} term by term", goal):
            yield from _with_a_share(member, goal, term, rest, effort)


def _linear_sums(term: Term) -> list[Term]:
    return sorted((a for a in normal(term).atoms() if a.op == "sum"), key=lambda a: a.order)


def _with_a_share(
    member: Member, goal: Term, term: Term, rest: Polynomial, effort: int
) -> Iterator[Theorem]:
    j, sort, count = member.index, term.sort, canonical(member.stop - member.start)

    def shown(claim: Term) -> Theorem | None:
        inner = member.scope.branch()
        inner.unfoldings += member.updates
        with budget.limit(WORK[effort]):
            return inner.attempt(claim, member.using, effort)

    if rest.coefficients:
        if fact := shown(goal.with_args([-to_term(rest, sort) / count, term])):
            yield member.summed(fact)
            return
        for moving, fixed in _partial_sums(member, rest, sort) if effort else ():
            share = fixed / count if normal(fixed).coefficients else fixed
            difference = moving(j) - moving(j + 1)
            claim = eq(term + share, difference) if goal.op == "eq" else difference <= term + share
            if fact := shown(claim):
                op, partial = "eq" if goal.op == "eq" else "ge", bind("lambda", j, -moving(j))
                yield member.by(sum_laws.telescoped(op, member.total(term + share), partial), fact)
                return
    if fact := shown(goal.with_args([ZERO[sort], term])):
        yield member.summed(fact)


def _partial_sums(member: Member, rest: Polynomial, sort: Sort) -> Iterator[tuple[Term, Term]]:
    """The rest of a goal as a function of the end of the range, and a part that is shared.

    The end may vary in all of it, or only in the indices of sequences, as when it is an average.
    """
    ends = [x for x in member.stop.variables - member.start.variables if x.sort == INT]
    if len(ends) != 1 or ends[0] in canonical(member.stop - ends[0]).variables:
        return
    [end], j, whole = ends, member.index, to_term(rest, sort)
    moved = {end: canonical(j - member.stop + end)}

    def in_an_index(part: Term) -> Term | None:
        indexed = part.op == "call" and part.args[1].sort == INT
        return substitute(part, moved) if indexed else None

    parts = rest.split(lambda atom: replace(atom, in_an_index) is not atom)
    fixed = to_term(parts.get((), Polynomial()), sort)
    candidates = {substitute(whole, moved): ZERO[sort]} if end in whole.variables else {}
    if (inside := replace(whole - fixed, in_an_index)) is not whole - fixed:
        candidates[inside] = fixed
    for moving, shared in candidates.items():
        if not any(t.op == "div" and t.args[1] is j for t in subterms(moving)):
            yield bind("lambda", j, moving), shared
