"""The facts that a certificate really uses, which a SAT solver would call an unsat core."""

from collections.abc import Hashable, Sequence
from functools import lru_cache

from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.facts import Facts
from sgaproof.kernel.signature import FORMULA
from sgaproof.kernel.syntax import ne
from sgaproof.kernel.terms import Term, subterms
from sgaproof.search.certify.logic import applies, atomic_parts, cited_in, definitions, subjects
from sgaproof.semantics.coordinates import conjuncts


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

    def suffice(chosen: Sequence[Term]) -> bool:
        known = Facts()
        for fact in chosen:
            known = known.given(fact)
        return applies(known.given(goal, False), certificate)

    chosen = [fact for fact in facts if fact in kept]
    return chosen if len(chosen) == len(facts) or suffice(chosen) else list(facts)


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
