"""The comparisons that may serve a line: facts and squares, with their means and their sums."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations
from typing import NamedTuple

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.certificate import Certificate, Summand
from sgaproof.kernel.normal import by_order, canonical, gap, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import SCALARS, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, dot, eq, norm
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import fractions, written
from sgaproof.papers.tactics.equations import joined
from sgaproof.papers.tactics.forms import Forms
from sgaproof.papers.tactics.fractions import Factored
from sgaproof.papers.tactics.laws import Candidate, InPlay, Law, values_in
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.papers.tactics.written import Item, cancelled, fields_in, vectors_in
from sgaproof.proof import suggestions
from sgaproof.proof.engine.certificates import combine
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import both_sides, follows, reverse
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import calls
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.engine.sums.gathering import mention
from sgaproof.proof.engine.termwise import Member, scaled_by
from sgaproof.proof.errors import trying
from sgaproof.search import budget
from sgaproof.theories.declaring import U, V

ZERO, ONE = as_term(0), as_term(1)
SQUARE, ASSUMED = 0.2, 1.0  # what it costs to use one
MAX_PAIRED, MAX_WEIGHTS, MAX_RANGES, MAX_OTHERS = 6, 4, 3, 10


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
    play = InPlay(forms, [*stated, *beside])
    found = [c for law in stock.results for c in law.instances(play, stock.allowed, plainly=True)]
    found += [c for law in stock.others for c in law.instances(play, 0)][:MAX_OTHERS]
    if stock.allowed:
        play = InPlay(forms, [*stated, *beside, *(gap(c.formula) for c in found[:4])])
    allowed = max(
        stock.allowed - is_over_time(forms), 0
    )  # a sum over time is mostly of the author's lines
    found += [c for law in stock.laws for c in law.instances(play, allowed)]
    if stock.offers:
        found += _offered(forms, [*stated, *beside])
    found += list(_squared_bounds(forms, found))
    used = [gap(c.formula) for c in found if c.cost >= ASSUMED]
    found += _signs(forms, stated, [*beside, *used] if allowed else beside)
    j = forms.parent[1].index if forms.parent else None
    found = [c for c in found if j is None or j in c.formula.variables]
    if depth < 1 + stock.offers:
        for member, inner, own, others in _ranges(forms, stated, beside):
            termwise = candidates(inner, own, others, stock, depth + 1)
            found += _added_up(member, inner, termwise, [*own, *others])
    fields = [G for G in fields_in(*stated, *beside) if j is None or j in G.variables]
    found += [mean for G in fields for c in found for mean in _averaged(forms, c, G)]
    found += _products(forms, found, play) if stated[0].sort in SCALARS else []
    return list({c.formula: c for c in sorted(found, key=lambda c: -c.cost)}.values())


def is_over_time(forms: Forms) -> bool:
    members = {canonical(n + 1) for n in forms.scope.members.values()}
    return forms.parent is not None and forms.parent[1].stop not in members


def _offered(forms: Forms, terms: Sequence[Term]) -> Iterator[Candidate]:
    stated, simple = mention(terms), mention(forms.atoms(*terms))
    facts: list[Theorem] = []
    with trying("ask the assumptions"), budget.limit(budget.left() / 2):
        facts += suggestions.in_play(forms.S, simple)
        facts += [f for rule in forms.scope.rules for f in rule.facts(forms.scope, stated, (), 2)]
        if any(not on_numbers(summed) for summed in sums_in(stated)):
            groups = forms.S._on_sums(forms.scope, stated, ())
            facts += [f for group in groups for f in group]
    return (c for fact in facts for c in Candidate.of(fact, ASSUMED))


# Signs


def _square(v: Term, cost: float) -> Candidate:
    square = norm(v) ** 2
    summands = Summand(Fraction(1), (square,)), Summand(Fraction(1), (square < 0,))
    prove = partial(follows, 0 <= square, certificate=Certificate((), summands))
    return Candidate(0 <= square, prove, cost)


def _signs(forms: Forms, stated: Sequence[Term], beside: Sequence[Term]) -> Iterator[Candidate]:
    """Squares, among them those behind Young's and Jensen's inequalities, and plain signs."""
    own, simple = vectors_in(*stated), [to_term(forms.polynomial(t), t.sort) for t in stated]
    fields, plain = fields_in(*stated, *beside), [*own, *vectors_in(*beside)]
    summands = [v for whole in own for _, v in written.items(whole) if v is not whole]
    paired = list({canonical(v): v for v in (*own, *summands)}.values())[:MAX_PAIRED]
    mixed = [v for a, b in combinations(paired, 2) for v in (a + b, a - b)]
    mixed += [v for term in (*stated, *beside) for v in _completed_squares(term)]
    for v in plain:
        mixed += [v - E(v, G) for G in fields if G is not TRIVIAL and not forms.knows(v, G)]
        if forms.parent and (member := forms.parent[1]).index in v.variables:
            averages = any(s.sort == VECTOR for s in sums_in(*beside))
            mixed += [v - member.total(v) / (member.stop - member.start)] * averages
    costs = dict.fromkeys(mixed, 3 * SQUARE) | dict.fromkeys([*vectors_in(*simple), *plain], SQUARE)
    distinct = {canonical(forms.simple(v)): v for v in costs}
    yield from (_square(v, costs[v]) for x, v in distinct.items() if normal(x).coefficients)
    lengths = [t for t in subterms(*simple) if t.op == "norm" and not t.loose]
    for product in (t for t in subterms(*stated) if t.op == "dot" and lengths and not t.loose):
        for signed in (product, -product):
            claim = signed <= norm(product.args[0]) * norm(product.args[1])
            law = (dot(U, V) if signed is product else -dot(U, V)) <= norm(U) * norm(V)
            values = {U: product.args[0], V: product.args[1]}
            yield Candidate(claim, partial(_from_lemma, claim, law, values), SQUARE)
    for term in simple:
        inside = [term, *(mean.args[0] for mean in expectations_in(term))]
        for monomial in (m for t in inside if t.sort in SCALARS for m in normal(t).coefficients):
            atoms = [atom for atom in monomial if not on_numbers(atom)]
            if atoms and all(atom.op in ("norm", "abs", "root") for atom in atoms):
                claim = 0 <= to_term(Polynomial.of(*atoms))
                yield Candidate(claim, partial(forms.scope.show, claim, (), 1), SQUARE)


def _from_lemma(claim: Term, law: Term, values: dict[Term, Term]) -> Theorem:
    return rules.restate(claim, applied(lemma(law), values))


@lru_cache(maxsize=1 << 12)
def _completed_squares(term: Term) -> list[Term]:
    """The vectors whose squares make Young's inequality with the weights that a term has."""
    with budget.uncharged():
        return list(_by_young(cancelled(term, inside_means=True) if term.sort in SCALARS else []))


def _by_young(kept: Sequence[Item]) -> Iterator[Term]:
    squares = [(c, q.args[0].args[0]) for c, q in kept if q.op == "pow" and q.args[0].op == "norm"]
    lengths = {canonical(sign * v): d for d, v in squares for sign in (1, -1)}
    for c, product in ((c, q) for c, q in kept if q.op == "dot"):
        for a, b in (product.args, product.args[::-1]):
            if (d := lengths.get(canonical(a))) is not None:
                yield _mixed(2 * d, a, c, b)
    for (c, a), (d, b) in combinations(squares[:MAX_PAIRED], 2):
        for v in (v for _, v in squares if v is not a and v is not b):
            if shares := _shares(a, b, v):
                yield _mixed(c * shares[1], a, -d * shares[0], b)


def _mixed(c: Term, a: Term, d: Term, b: Term) -> Term:
    """A multiple of c*a + d*b whose coefficients have no common factor and no denominator."""
    number, above, below = fractions.factored(normal(d / c))
    return Factored(Fraction(1), below, ()).term * a + Factored(number, above, ()).term * b


def _shares(a: Term, b: Term, whole: Term) -> list[Term] | None:
    """The s and t, neither of them 0, for which a vector is s*a + t*b."""
    parts = [normal(v).split(lambda atom: atom.sort == VECTOR) for v in (a, b, whole)]
    basis = sorted({*parts[0], *parts[1]}, key=lambda m: m[0].order)
    for pair in combinations(basis, 2) if parts[2].keys() <= {*basis} else ():
        if found := fractions.solution([[p.get(m, Polynomial()) for p in parts] for m in pair]):
            s, t = (share.term for share in found)
            exact = fractions.vanishes(normal(whole - s * a - t * b))
            return [s, t] if exact and all(share.number for share in found) else None
    return None


def _squared_bounds(forms: Forms, found: Sequence[Candidate]) -> Iterator[Candidate]:
    """A bound on a norm, squared."""
    for c in found:
        low, high = c.formula.args
        if c.formula.op == "le" and low.op == "norm":
            yield Candidate(low**2 <= high**2, partial(_squared, c), c.cost)


def _squared(c: Candidate) -> Theorem:
    low, high = c.formula.args
    fact = c.prove()
    factors = [
        (c.formula, c.formula),
        (c.formula, 0 <= low),
        (c.formula, 0 <= low),
        (high**2 < low**2,),
    ]
    summands = tuple(Summand(Fraction(1), f) for f in factors)
    return follows(low**2 <= high**2, fact, certificate=Certificate((), summands))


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
                near = (
                    k
                    for k in groups
                    if all(
                        normal(a - b).constant() is not None for a, b in zip(k, key, strict=True)
                    )
                )
                key = next(near, key)
            if (j is None or j in summed.variables) and not any(end.random for end in key):
                groups.setdefault(key, ([], []))[side].append(summed)
    for key, sums in list(groups.items())[:MAX_RANGES]:
        member, inner = forms.member(*key)
        own, others = ([member.term(summed) for summed in side] for side in sums)
        outside = [call for t in stated for call in sorted(values_in(t), key=by_order)]
        fixed = [t for t in outside if t.args[1].sort == VECTOR]
        fixed += [t for t in calls(*stated) if t.sort in SCALARS and on_numbers(t)]
        fixed += [s for s in sums_in(*stated, *simple) if s.sort == VECTOR]
        yield member, inner, own or others, [*others, *fixed]


def _added_up(
    member: Member, forms: Forms, termwise: Sequence[Candidate], terms: Sequence[Term]
) -> Iterator[Candidate]:
    j = member.index
    wanted = [item for t in terms for item in _coefficients(forms, t, j)]
    weighted = any(j in c.variables for _, c in wanted)
    for c in termwise:
        weights = {ONE: None}
        own = _coefficients(forms, gap(c.formula), j)
        if weighted or any(j in a.variables for _, a in own):
            ratios = (b / a for q, a in own for other, b in wanted if q is other)
            weights |= dict.fromkeys(_weight(member, ratio) for ratio in ratios)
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
