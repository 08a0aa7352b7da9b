"""What holds of any vectors: squares, Young, Jensen, Cauchy-Schwarz and the triangle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations, permutations

from sgaproof.kernel import rules
from sgaproof.kernel.certificate import Certificate, Summand
from sgaproof.kernel.facts import definition
from sgaproof.kernel.normal import canonical, gap, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import SCALARS, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, dot, norm
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import fractions
from sgaproof.papers.tactics.forms import Forms
from sgaproof.papers.tactics.fractions import Factored
from sgaproof.papers.tactics.laws import Candidate
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.papers.tactics.written import Item, cancelled, fields_in, is_size, items, vectors_in
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import both_sides, follows
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.sum_laws import square, sums_in, triangle
from sgaproof.proof.engine.sums.squares import jensen
from sgaproof.proof.engine.termwise import Member, scaled_by
from sgaproof.proof.errors import ProofError
from sgaproof.search import budget
from sgaproof.theories.composite.norms import Norm
from sgaproof.theories.declaring import U, V

PLAIN, MIXED = 0.2, 0.6  # what it costs to use one
MAX_PAIRED, MAX_CROSSED = 6, 3
ONE = Fraction(1)


def signs(
    forms: Forms, stated: Sequence[Term], beside: Sequence[Term], used: Sequence[Term]
) -> Iterator[Candidate]:
    """Those on the vectors of a line and of some terms `beside` it; of the `used`, mere squares."""
    own, atoms = vectors_in(*stated), forms.atoms(*stated)
    plain, fields = [*own, *vectors_in(*beside)], fields_in(*stated, *beside)
    summands = [v for whole in own or plain for _, v in items(whole) if v is not whole]
    paired = list({canonical(v): v for v in (*own, *summands)}.values())[:MAX_PAIRED]
    mixed = [v for a, b in combinations(paired, 2) for v in (a + b, a - b)]
    crossed = [t.args for t in subterms(*atoms) if t.op == "dot" and not t.loose]
    crossed = [(a, b) for a, b in crossed if a is not b]
    mixed += [v for a, b in crossed for v in (a + b, a - b) if len(crossed) <= MAX_CROSSED]
    mixed += [v for term in (*stated, *beside) for v in _completed_squares(term)]
    sizes = [t.args[0] for t in expectations_in(*stated) if t.args[0].op in ("norm", "abs", "root")]
    for v in [*plain, *sizes]:
        mixed += [
            v - E(v, G)
            for G in fields
            if not forms.knows(v, G)
            and (G is not TRIVIAL or v in sizes or E(v) in subterms(*stated))
        ]
    if forms.parent:  # a variance, about an average that the line has or that telescopes
        member, averaged = forms.parent[1], any(s.sort == VECTOR for s in sums_in(*beside))
        for v in (v for v in (plain if averaged else own) if member.index in v.variables):
            if averaged or not sums_in(*forms.atoms(member.total(v))):
                mixed.append(v - member.total(v) / (member.stop - member.start))
        for q in (q for term in stated for _, q in items(term) if is_size(q)):
            size = q.args[0] if q.op == "expect" else q
            mixed.append(size - member.total(q) / (member.stop - member.start))
    costs = dict.fromkeys(mixed, MIXED) | dict.fromkeys([*vectors_in(*atoms, *used), *plain], PLAIN)
    distinct = {to_term(forms.polynomial(v), v.sort): v for v in costs}
    yield from (_square(v, costs[v]) for x, v in distinct.items() if normal(x).coefficients)
    yield from _of_atoms(forms, [*stated, *(mean.args[0] for mean in expectations_in(*stated))])
    yield from _of_sums(forms, own)
    if any(t.op == "norm" for t in subterms(*atoms)):
        yield from _of_lengths(forms, stated, beside)


def _square(v: Term, cost: float) -> Candidate:
    summands = Summand(ONE, (square(v),)), Summand(ONE, (square(v) < 0,))
    prove = partial(follows, 0 <= square(v), certificate=Certificate((), summands))
    return Candidate(0 <= square(v), prove, cost)


def _of_sums(forms: Forms, vectors: Sequence[Term]) -> Iterator[Candidate]:
    """Jensen's inequality where no variance gives it: with weights, or if a sum may be empty."""

    def prove(claim: Term, member: Member, w: Term, v: Term) -> Theorem:
        for law in jensen(member, w, v):
            return law
        raise ProofError(claim)

    sums = (q for v in vectors for _, q in items(v) if q.op == "sum")
    for summed in (s for s in sums if not any(end.random for end in s.args[1:])):
        member, _ = forms.member(*summed.args[1:])
        (w, v), *others = items(term := member.term(summed))
        if others or member.index not in w.variables:
            w, v = as_term(1), term
            if forms.scope.attempt(member.start < member.stop, effort=0) and not forms.parent:
                continue
        total = member.total
        claim = square(total(w * v)) <= total(w) * total(w * square(v))
        yield Candidate(claim, partial(prove, claim, member, w, v), MIXED)


def _of_atoms(forms: Forms, terms: Sequence[Term]) -> Iterator[Candidate]:
    """That a product of sizes is not negative, and the bounds that define a max or a min."""
    for monomial in (
        m for t in terms if t.sort in SCALARS for m in forms.polynomial(t).coefficients
    ):
        atoms = [atom for atom in monomial if not on_numbers(atom)]
        if atoms and all(atom.op in ("norm", "abs", "root") for atom in atoms):
            claim = 0 <= to_term(Polynomial.of(*atoms))
            yield Candidate(claim, partial(forms.scope.show, claim, (), 1), PLAIN)
    for t in subterms(*terms):
        if t.op in ("max", "min", "abs") and not t.loose and not on_numbers(t):
            bounds = (part for part in definition(t).args if part.op == "le")
            yield from (Candidate(bound, partial(follows, bound), PLAIN) for bound in bounds)


def _of_lengths(
    forms: Forms, stated: Sequence[Term], beside: Sequence[Term]
) -> Iterator[Candidate]:
    """The inequalities of Cauchy-Schwarz and of the triangle."""

    def instance(law: Term, a: Term, b: Term) -> Candidate:
        claim = rules.substitute(lemma(law), U, a, V, b).statement
        return Candidate(claim, lambda: applied(lemma(law), {U: a, V: b}), MIXED)

    parts = [t for t in subterms(*stated, *beside) if not t.loose]
    for a, b in (t.args for t in parts if t.op == "dot"):
        yield from (instance(x <= norm(U) * norm(V), a, b) for x in (dot(U, V), -dot(U, V)))
    squared = {t.args[0] for t in parts if t.op == "pow"}
    lengths = [t.args[0] for t in parts if t.op == "norm" and t not in squared]
    for a, b in permutations(lengths[:MAX_PAIRED], 2):
        yield from (instance(norm(U) <= norm(V) + norm(U - V), a, x) for x in (b, -b))
    for v in lengths:
        if len(summands := [c * x for c, x in items(v)]) == 2:
            yield instance(norm(U + V) <= norm(U) + norm(V), *summands)
    for summed in (s for s in sums_in(*lengths) if s.sort == VECTOR):
        law = triangle(summed)
        yield Candidate(law.statement.args[1], partial(forms.scope.detach, law), MIXED)


def from_bounds(
    forms: Forms, found: Sequence[Candidate], stated: Sequence[Term]
) -> Iterator[Candidate]:
    """A fact on lengths alone, times each length at hand; and a bound on one, squared."""
    lengths = [t for t in subterms(*forms.atoms(*stated)) if _is_length(forms, t)]
    for c in (c for c in found if any(_is_length(forms, t) for t in _unsquared(c.formula))):
        low, high = c.formula.args
        if c.formula.op == "le" and _is_length(forms, low):
            yield Candidate(low**2 <= high**2, partial(_squared, forms, c), c.cost)
        own = [atom for atom in forms.atoms(gap(c.formula)) if not on_numbers(atom)]
        if c.formula.op != "lt" and all(_is_length(forms, atom) for atom in own):
            for x in list(dict.fromkeys([*lengths, *own]))[:MAX_PAIRED]:
                scaled = c.formula.with_args([x * low, x * high])
                yield Candidate(scaled, partial(_scaled, forms, x, c), c.cost)


def _unsquared(formula: Term) -> set[Term]:
    return normal(gap(formula)).atoms()


def _is_length(forms: Forms, term: Term) -> bool:
    """Whether a term is the size of a vector, in the Euclidean norm or in a declared one."""
    norms = (N for a in forms.S._assumptions if isinstance(a, Norm) for N in (a.N, a.dual))
    is_norm = term.op in ("norm", "abs") or (term.op == "call" and term.args[0] in norms)
    return is_norm and not term.loose and not on_numbers(term)


def _scaled(forms: Forms, x: Term, c: Candidate) -> Theorem:
    if c.formula.op == "eq":
        return both_sides(partial(Term.__mul__, x), c.prove())
    return scaled_by(forms.scope.show(0 <= x, (), 1), c.prove())


def _squared(forms: Forms, c: Candidate) -> Theorem:
    (low, high), bound = c.formula.args, c.formula
    factors = [(bound, bound), (bound, 0 <= low), (bound, 0 <= low), (high**2 < low**2,)]
    certificate = Certificate((), tuple(Summand(ONE, some) for some in factors))
    return follows(
        low**2 <= high**2, c.prove(), forms.scope.show(0 <= low), certificate=certificate
    )


@lru_cache(maxsize=1 << 12)
def _completed_squares(term: Term) -> list[Term]:
    """The vectors whose squares make Young's inequality with the weights that a term has."""
    with budget.uncharged():
        return list(_by_young(cancelled(term, inside_means=True) if term.sort in SCALARS else []))


def _by_young(kept: Sequence[Item]) -> Iterator[Term]:
    """The square is completed in each vector a, against one other product in which it stands."""
    squares = [(c, q.args[0].args[0]) for c, q in kept if q.op == "pow" and q.args[0].op == "norm"]
    for d, a in squares[:MAX_PAIRED]:
        for c, v in (item for item in squares[:MAX_PAIRED] if item[1] is not a):
            yield from (_mixed(d, a, c * share, v) for share in _shares(a, v))
        for c, product in (item for item in kept if item[1].op == "dot"):
            for v, other in (product.args, product.args[::-1]):
                yield from (_mixed(2 * d, a, c * share, other) for share in _shares(a, v))


def _shares(a: Term, whole: Term) -> list[Term]:
    """The multiples of a vector that may be a part of another."""
    own, theirs = (normal(v).split(lambda atom: atom.sort == VECTOR) for v in (a, whole))
    shared = [
        m for m in own if m in theirs and not any(map(fractions.vanishes, (own[m], theirs[m])))
    ]
    shared.sort(key=lambda m: m[0].order)
    ratios = (fractions.factored(theirs[m] * normal(1 / to_term(own[m]))) for m in shared)
    return [ratio.term for ratio in dict.fromkeys(ratios)][:2]


def _mixed(c: Term, a: Term, d: Term, b: Term) -> Term:
    """A multiple of c*a + d*b whose coefficients have no common factor and no denominator."""
    number, above, below = fractions.factored(normal(d / c))
    return Factored(ONE, below, ()).term * a + Factored(number, above, ()).term * b
