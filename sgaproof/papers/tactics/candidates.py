"""The comparisons that may serve a line: facts and squares, with their means and their sums."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.normal import by_order, canonical, gap, normal, to_term
from sgaproof.kernel.signature import SCALARS, VECTOR
from sgaproof.kernel.syntax import E, dot, eq, total
from sgaproof.kernel.terms import Term, as_term, bind
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import fractions, signs, written
from sgaproof.papers.tactics.equations import joined
from sgaproof.papers.tactics.forms import Forms
from sgaproof.papers.tactics.laws import Candidate, InPlay, Law, values_in
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.papers.tactics.written import fields_in, vectors_in
from sgaproof.proof import suggestions
from sgaproof.proof.engine.certificates import combine
from sgaproof.proof.engine.iterates import head
from sgaproof.proof.engine.logic import at, both_sides, follows, reverse
from sgaproof.proof.engine.scope import calls
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.engine.sums.gathering import mention
from sgaproof.proof.engine.termwise import Member, scaled_by
from sgaproof.proof.errors import ProofError, trying
from sgaproof.search import budget
from sgaproof.theories.composite.minimisers import Argmin, optimality

ZERO, ONE = as_term(0), as_term(1)
ASSUMED = 1.0  # what it costs to use one
MAX_WEIGHTS, MAX_RANGES, MAX_OTHERS, MAX_ENDS = 4, 3, 10, 4


class Stock(NamedTuple):
    """What to choose from."""

    results: Sequence[Law]  # the author's lines that are likeliest to serve
    others: Sequence[Law]  # further ones, which may bring in no new value
    laws: Sequence[Law]  # the hypotheses, and what follows from them at all points
    allowed: int  # how many new values of functions an instance may bring in
    offers: bool  # whether to ask the theories, which prove all that they offer at once


def candidates(
    forms: Forms, stated: Sequence[Term], beside: Sequence[Term], stock: Stock, depth: int = 0
) -> list[Candidate]:
    """What bears on the `stated` terms, which are a line's own, and on some terms `beside` them."""
    j, summed = forms.parent[1].index if forms.parent else None, list[Candidate]()
    given = len(beside)
    for member, inner, own, others in (
        _ranges(forms, stated, beside) if depth < 1 + stock.offers else ()
    ):
        termwise = candidates(inner, own, others, stock, depth + 1)
        summed += _added_up(member, inner, termwise, [*own, *others])
        if is_over_time(inner):
            lines = (gap(c.formula) for c in sorted(termwise, key=_rank) if c.cost > ASSUMED)
            beside = [*beside, *_at_the_ends(member, [*own, *islice(lines, MAX_ENDS)])]
    # A sum over time, and what stands beside it, is mostly made of the author's own lines.
    allowed = max(stock.allowed - (is_over_time(forms) or len(beside) > given), 0)
    play, plainly = InPlay(forms, [*stated, *beside]), len(beside) == given or stock.offers
    found = [c for law in stock.results for c in law.instances(play, allowed, plainly)]
    found += [c for law in stock.others for c in law.instances(play, 0)][:MAX_OTHERS]
    if stock.allowed:
        play = InPlay(forms, [*stated, *beside, *(gap(c.formula) for c in found[:MAX_ENDS])])
    found += [c for law in stock.laws for c in law.instances(play, allowed)]
    found += _offered(forms, [*stated, *beside]) if stock.offers else ()
    found += list(signs.from_bounds(forms, found, stated))
    used = [gap(c.formula) for c in found]
    found += signs.signs(forms, stated, [*beside, *used] if allowed else beside, used)
    found = [c for c in found if j is None or j in c.formula.variables] + summed
    if stated[0].sort in SCALARS and (j is None or stock.offers):
        found += list(_products(forms, found, play))
    fields = [G for G in fields_in(*stated, *beside) if j is None or j in G.variables]
    found += [mean for G in fields for c in found for mean in _averaged(forms, c, G)]
    return list({c.formula: c for c in sorted(found, key=lambda c: -c.cost)}.values())


def _rank(c: Candidate) -> tuple[bool, float]:
    return c.formula.args[0] is ZERO, c.cost  # a mean comes after what it is the mean of


def _at_the_ends(member: Member, terms: Sequence[Term]) -> Iterator[Term]:
    """What may be left at either end, of the quantities in some terms that telescope."""
    j = member.index
    found = {canonical(q): q for t in terms for _, q in written.items(t, True) if q.sort in SCALARS}
    for q in (
        q for q in found.values() if j in q.variables and canonical(at(q, j, j + 1)) in found
    ):
        yield from (at(q, j, end) for end in (member.start, member.stop))


def is_over_time(forms: Forms) -> bool:
    members = {canonical(n + 1) for n in forms.scope.members.values()}
    return forms.parent is not None and forms.parent[1].stop not in members


def _offered(forms: Forms, terms: Sequence[Term]) -> Iterator[Candidate]:
    stated, simple = mention(terms), mention(forms.atoms(*terms))
    facts: list[Theorem] = []
    with trying("ask the assumptions"), budget.limit(budget.left() / 2):
        facts += suggestions.in_play(forms.S, simple)
        facts += [f for rule in forms.scope.rules for f in rule.facts(forms.scope, stated, (), 2)]
        facts += _optimality(forms, terms)
        if any(not on_numbers(summed) for summed in sums_in(stated)):
            groups = forms.S._on_sums(forms.scope, stated, ())
            facts += [f for group in groups for f in group]
    return (c for fact in facts for c in Candidate.of(fact, ASSUMED))


def _optimality(forms: Forms, terms: Sequence[Term]) -> Iterator[Theorem]:
    """The condition at each value of a prox or the like, against the other points."""
    play, S = InPlay(forms, terms), forms.S
    maps = {a.subject for a in S._assumptions if isinstance(a, Argmin)}
    values = [t for t in calls(*play.terms) if t.sort == VECTOR and head(t) in maps]
    for value, other in islice(product(values, play.vectors), MAX_OTHERS):
        with suppress(ProofError, InputError):
            yield optimality(S, value, other).proof


def _products(forms: Forms, found: Sequence[Candidate], play: InPlay) -> Iterator[Candidate]:
    """An equation of vectors that the normal form does not know, times each vector in play."""
    basis = {x for v in vectors_in(*play.terms) for x in normal(forms.simple(v)).atoms()}
    for c in (c for c in found if c.formula.args[0].sort == VECTOR):
        difference = forms.polynomial(gap(c.formula))
        if not fractions.vanishes(difference):
            for v in sorted(
                (x for x in basis | difference.atoms() if x.sort == VECTOR), key=by_order
            ):
                formula = eq(*(dot(v, side) for side in c.formula.args))
                yield Candidate(formula, partial(_times_a_vector, v, c), c.cost)


def _times_a_vector(v: Term, c: Candidate) -> Theorem:
    return both_sides(partial(dot, v), c.prove())


# Means


def _averaged(forms: Forms, c: Candidate, field: Term) -> Iterator[Candidate]:
    difference = gap(c.formula)
    if not all(forms.knows(atom, field) for atom in forms.polynomial(difference).atoms()):
        mean = E(difference, field)
        yield Candidate(
            eq(0, mean) if c.formula.op == "eq" else 0 <= mean,
            partial(_mean, forms, c, field),
            c.cost,
        )


def _mean(forms: Forms, c: Candidate, field: Term) -> Theorem:
    return averaged(forms, c.prove(), field)


def averaged(forms: Forms, fact: Theorem, field: Term) -> Theorem:
    """From a <= b, that 0 <= E[b - a]; likewise for an equation."""
    difference = gap(fact.statement)
    zero = eq(0, difference).args[0]
    nothing = expectation.linear(zero, field)
    if fact.statement.op == "eq":
        law = both_sides(lambda t: E(t, field), follows(eq(difference, zero), fact))
        return reverse(joined(law, nothing))
    simple, equation = forms.simple(difference), forms.proof(difference)
    sign = combine(0 <= simple, [(None, follows(0 <= difference, fact)), (None, equation)])
    exist = expectation.integrable(zero, field), forms.exists(simple, field)
    law = rules.modus_ponens(axioms.monotone(zero, simple, field), sign, *exist)
    back = both_sides(lambda t: E(t, field), equation)
    return combine(0 <= E(difference, field), [(None, law), (-ONE, back), (-ONE, nothing)])


# Sums


def _ranges(
    forms: Forms, stated: Sequence[Term], beside: Sequence[Term]
) -> Iterator[tuple[Member, Forms, list[Term], list[Term]]]:
    """For each range that is summed over, a member and the terms there."""
    j = forms.parent[1].index if forms.parent else None
    groups: dict[tuple[Term, Term], tuple[list[Term], list[Term]]] = {}
    simple = forms.atoms(*stated)
    for side, terms in ((0, stated), (1, beside), (1, simple)):
        for summed in sums_in(*terms):
            key = canonical(summed.args[1]), canonical(summed.args[2])
            if terms is simple:  # its range may have been shifted
                key = next((other for other in groups if _is_near(other, key)), key)
            if (j is None or j in summed.variables) and not any(end.random for end in key):
                groups.setdefault(key, ([], []))[side].append(summed)
    for summed in _by_parts(forms, stated) if j is None else ():
        groups.setdefault((summed.args[1], summed.args[2]), ([], []))[0].append(summed)
    for key, sums in list(groups.items())[:MAX_RANGES]:
        member, inner = forms.member(*key)
        own, others = ([member.term(summed) for summed in side] for side in sums)
        outside = [call for t in stated for call in sorted(values_in(t), key=by_order)]
        fixed = [t for t in outside if t.args[1].sort == VECTOR]
        fixed += [t for t in calls(*stated) if t.sort in SCALARS and on_numbers(t)]
        fixed += [s for s in sums_in(*stated, *simple) if s.sort == VECTOR]
        yield member, inner, own or others, [*others, *fixed]


def _is_near(ends: Sequence[Term], others: Sequence[Term]) -> bool:
    return all(normal(a - b).constant() is not None for a, b in zip(ends, others, strict=True))


def _by_parts(forms: Forms, stated: Sequence[Term]) -> Iterator[Term]:
    """A sum of w(j)*(q(j) - q(j + 1)) leaves that of (w(j) - w(j - 1))*q(j), from one index on."""
    for summed in sums_in(*stated):
        member, _ = forms.member(*summed.args[1:])
        j, start, stop = member.index, canonical(member.start + 1), member.stop
        parts = {canonical(q): (c, q) for c, q in written.cancelled(member.term(summed), True)}
        for c, q in parts.values():
            if j in q.variables and (following := parts.get(canonical(at(q, j, j + 1)))):
                change = c + at(following[0], j, j - 1)
                if j in c.variables and forms.scope.attempt(start <= stop, effort=0):
                    yield total(bind("lambda", j, change * q), start, stop)


def _added_up(
    member: Member, forms: Forms, termwise: Sequence[Candidate], terms: Sequence[Term]
) -> Iterator[Candidate]:
    j = member.index
    wanted = [item for t in terms for item in _coefficients(forms, t, j)]
    weighted = any(j in c.variables for _, c in wanted)
    seen = {ONE: None}
    for c in sorted(termwise, key=lambda c: c.cost < ASSUMED):
        weights = {ONE: None}
        own = _coefficients(forms, gap(c.formula), j)
        if weighted or any(j in a.variables for _, a in own):
            ratios = (b / a for q, a in own for other, b in wanted if q is other)
            weights |= dict.fromkeys(_weight(member, ratio) for ratio in ratios)
        seen |= weights
        if c.cost == signs.PLAIN:  # a square that a weighted fact brings in has that weight
            weights |= seen
        for w in list(weights)[:MAX_WEIGHTS]:
            sides = (member.total(side if w is ONE else w * side) for side in c.formula.args)
            formula = eq(*sides) if c.formula.op == "eq" else Term.__le__(*sides)
            yield Candidate(formula, partial(_sum, member, forms, c, w), c.cost)


def _coefficients(forms: Forms, term: Term, j: Term) -> list[tuple[Term, Term]]:
    """Each quantity of a term that moves with j, without its mean, and its coefficient."""
    found = []
    for m, c in forms.polynomial(term).split(lambda atom: not on_numbers(atom)).items():
        if len(m) == 1 and j in m[0].variables and not fractions.vanishes(c):
            found.append((m[0].args[0] if m[0].op == "expect" else m[0], to_term(c)))
    return sorted(found, key=lambda item: item[0].order)


def _weight(member: Member, ratio: Term) -> Term:
    """The part of a ratio that moves with the member, with the sign that makes it positive."""
    j = member.index
    if j not in ratio.variables:
        return ONE
    _, above, below = fractions.factored(normal(ratio))
    parts = (tuple(x for x in side if j in x.variables) for side in (above, below))
    w = fractions.Factored(Fraction(1), *parts).term
    return next((s for s in (w, -w) if w is ONE or member.scope.attempt(0 <= s)), ONE)


def _sum(member: Member, forms: Forms, c: Candidate, w: Term) -> Theorem:
    fact = c.prove()
    if fact.statement.op == "eq":
        return member.summed(fact if w is ONE else both_sides(partial(Term.__mul__, w), fact))
    fact = follows(Term.__le__(*fact.statement.args), fact)
    return member.summed(fact if w is ONE else scaled_by(member.scope.show(0 <= w), fact))
