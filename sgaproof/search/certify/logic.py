"""The propositional side of the search: which comparisons are known, and which are still open."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import lru_cache

from sgaproof.kernel.certificate import Certificate, Multiple, Summand
from sgaproof.kernel.facts import Facts, definition, subject
from sgaproof.kernel.signature import COMPARISONS, OPERATOR
from sgaproof.kernel.syntax import TRUE
from sgaproof.kernel.terms import Term, make, substitute, subterms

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
        if name not in found and negative not in found:
            signs = facts.signs.get(name)
            if signs in STRONGEST:
                op, swapped = STRONGEST[signs]
                same = op == comparison.op and not swapped
                found[name] = comparison if same else make(op, comparison.args[:: 1 - 2 * swapped])
    return found


def undecided(facts: Facts, formula: Term) -> Iterator[Term]:
    """The atomic formulas on which the truth of a formula still hangs."""
    if not facts.says(formula) and not facts.says(formula, False):
        if formula.op in CONNECTIVES:
            for part in formula.args:
                yield from undecided(facts, part)
        else:
            yield formula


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


def renamed(certificate: Certificate, names: Mapping[Term, Term]) -> Certificate:
    return Certificate(
        tuple((substitute(lemma, names), renamed(p, names)) for lemma, p in certificate.lemmas),
        tuple(
            Summand(s.coefficient, tuple(substitute(factor, names) for factor in s.factors))
            for s in certificate.summands
        ),
        tuple(
            Multiple(substitute(m.equation, names), substitute(m.by, names))
            for m in certificate.multiples
        ),
    )
