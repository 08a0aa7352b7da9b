"""The propositional side of the search: what is known, what is open, and what a proof uses."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial, reduce

from sgaproof.errors import Rejected
from sgaproof.kernel.certificate import Certificate, Multiple, Summand, refute
from sgaproof.kernel.facts import Facts, definition, subject
from sgaproof.kernel.signature import COMPARISONS, FORMULA, OPERATOR
from sgaproof.kernel.syntax import TRUE, ne
from sgaproof.kernel.terms import Term, make, substitute, subterms
from sgaproof.semantics.coordinates import conjuncts

CONNECTIVES = ("and", "or", "not", "implies")
# For the signs left to b - a: the comparison that holds, and whether a and b change places.
STRONGEST = {
    frozenset({1}): ("lt", False),
    frozenset({-1}): ("lt", True),
    frozenset({0, 1}): ("le", False),
    frozenset({-1, 0}): ("le", True),
    frozenset({0}): ("eq", False),
    frozenset({-1, 1}): ("ne", False),
}


@lru_cache(maxsize=1 << 14)
def atomic_parts(formula: Term) -> tuple[Term, ...]:
    if formula.op not in CONNECTIVES:
        return (formula,)
    return tuple(dict.fromkeys(part for arg in formula.args for part in atomic_parts(arg)))


def subjects(atom: Term) -> tuple[Hashable, Hashable]:
    """The kernel's names for the quantity whose sign a formula tells, and for its negative."""
    return subject(atom)[:2]


def is_comparison(formula: Term) -> bool:
    return formula.op in COMPARISONS and formula.args[0].sort != OPERATOR


@lru_cache(maxsize=1 << 14)
def definitions(formula: Term) -> tuple[Term, ...]:
    found = (definition(t) for t in subterms(formula) if not t.loose)
    return tuple(fact for fact in found if fact is not TRUE)


@lru_cache(maxsize=1 << 14)
def comparisons_in(formula: Term) -> tuple[Term, ...]:
    """Those of the formula, and of the definitions that come with it."""
    parts = (part for whole in (formula, *definitions(formula)) for part in atomic_parts(whole))
    return tuple(filter(is_comparison, parts))


def established(facts: Facts, comparisons: Iterable[Term]) -> dict[object, Term]:
    """The strongest known comparison of each pair of sides, by their difference."""
    found: dict[object, Term] = {}
    for comparison in comparisons:
        name, negative = subjects(comparison)
        signs = facts.signs.get(name)
        if name not in found and negative not in found and signs in STRONGEST:
            op, swapped = STRONGEST[signs]
            found[name] = make(op, comparison.args[::-1] if swapped else comparison.args)
    return found


def undecided(facts: Facts, formula: Term) -> Iterator[Term]:
    """The atomic formulas on which the truth of a formula still hangs."""
    if not facts.says(formula) and not facts.says(formula, False):
        if formula.op in CONNECTIVES:
            for part in formula.args:
                yield from undecided(facts, part)
        else:
            yield formula


def by_logic(known: Facts, goal: Term) -> Certificate | None:
    """The kernel sees a disjunction clash with its denial only once their atoms are decided."""
    if known.contradictory:
        return Certificate()
    if (on := next(undecided(known, goal), None)) is None:
        return None
    first, second = (by_logic(known.given(on, truth), goal) for truth in (True, False))
    return first and second and replace(second, lemmas=((~on, first), *second.lemmas))


def cited_in(certificate: Certificate) -> Iterator[Term]:
    for lemma, proof in certificate.lemmas:
        yield lemma
        yield from cited_in(proof)
    for summand in certificate.summands:
        yield from summand.factors
    for multiple in certificate.multiples:
        yield from (multiple.equation, multiple.by)


def applies(facts: Facts, certificate: Certificate) -> bool:
    """Whether all that a certificate cites is established. Its arithmetic is not looked at."""
    for lemma, proof in certificate.lemmas:
        if not applies(facts.given(lemma, False), proof):
            return False
        facts = facts.given(lemma)
    if facts.contradictory:
        return True
    cited = [f for summand in certificate.summands for f in summand.factors if f.op in COMPARISONS]
    cited += [multiple.equation for multiple in certificate.multiples]
    return bool(certificate.summands) and all(map(facts.says, cited))


def suffices(known: Facts, certificate: Certificate) -> bool:
    """Whether a certificate that was found with more facts needs only these."""
    if not applies(known, certificate):
        return False
    try:
        refute(known, certificate)
    except Rejected:
        return False
    return True


def renamed(certificate: Certificate, names: Mapping[Term, Term]) -> Certificate:
    new = partial(substitute, values=names)
    return Certificate(
        tuple((new(lemma), renamed(proof, names)) for lemma, proof in certificate.lemmas),
        tuple(Summand(s.coefficient, tuple(map(new, s.factors))) for s in certificate.summands),
        tuple(Multiple(new(m.equation), new(m.by)) for m in certificate.multiples),
    )


def used_facts(facts: Sequence[Term], goal: Term, certificate: Certificate) -> list[Term]:
    """Some of the facts, in their order, with which the same certificate proves the goal."""
    terms = list(dict.fromkeys(cited_in(certificate)))
    cited = [t for t in terms if t.sort == FORMULA]
    divisors = [need for t in terms for need in _divisors(t)]
    wanted = set().union(*map(_subjects, [*cited, *divisors]))
    owners = {part: fact for fact in reversed(facts) for part in definitions(fact)}
    needed = _touching([*facts, *owners, goal, *definitions(goal)], wanted, goal)
    kept = {fact for fact in facts if fact in needed}
    supplied = {part for formula in [goal, *kept] for part in definitions(formula)}
    kept |= {fact for part, fact in owners.items() if part in needed and part not in supplied}
    chosen = [fact for fact in facts if fact in kept]
    if len(chosen) == len(facts):
        return chosen
    known = reduce(Facts.given, chosen, Facts()).given(goal, False)
    return chosen if applies(known, certificate) else list(facts)


@lru_cache(maxsize=1 << 14)
def _divisors(term: Term) -> list[Term]:
    """What lets the kernel clear the term's denominators."""
    return [ne(t.args[1], 0) for t in subterms(term) if t.op == "div" and not t.loose]


@lru_cache(maxsize=1 << 14)
def _subjects(formula: Term) -> frozenset[Hashable]:
    """The quantities whose signs a formula speaks of."""
    return frozenset(name for part in atomic_parts(formula) for name in subjects(part))


def _touching(formulas: Sequence[Term], wanted: set[Hashable], goal: Term) -> set[Term]:
    """The formulas that bear on the wanted quantities, directly or through a disjunction."""
    found: set[Term] = set()
    wanted = wanted | _subjects(goal)
    waiting = [(formula, part) for formula in formulas for part in conjuncts([formula])]
    while touched := [item for item in waiting if not wanted.isdisjoint(_subjects(item[1]))]:
        waiting = [item for item in waiting if wanted.isdisjoint(_subjects(item[1]))]
        for formula, part in touched:
            found.add(formula)
            wanted |= _subjects(part)
    return found
