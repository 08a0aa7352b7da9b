"""Which facts can matter to a goal, and which disjunction to split next."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from sgaproof.kernel.facts import Facts, definition
from sgaproof.kernel.normal import gap, normal
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.terms import Term, subterms
from sgaproof.search.certify.problem import atoms_of
from sgaproof.search.logic import atomic_parts, comparisons_in, is_comparison, subjects, undecided


class Urgency(IntEnum):
    SURE = 0
    POSSIBLE = 1
    UNLIKELY = 2


class Split(NamedTuple):
    urgency: Urgency
    formula: Term


def relevant(comparisons: list[Term], denial: Term | None) -> list[Term]:
    """Drop each comparison that can be met by choosing an atom that occurs nowhere else."""
    while True:
        counts = Counter(atom for comparison in comparisons for atom in atoms_of(comparison))
        counts.update(() if denial is None else atoms_of(denial))
        kept = [c for c in comparisons if all(counts[atom] > 1 for atom in _free_choices(c))]
        if len(kept) == len(comparisons):
            return kept
        comparisons = kept


def nearby(comparisons: list[Term], denial: Term) -> list[Term]:
    """The comparisons that speak only of the goal's own atoms and of plain parameters."""
    own = atoms_of(denial)
    own = own.union(*(atom.args for atom in own if atom.op == "dot"))
    return relevant([c for c in comparisons if _compound_atoms(c) <= own], denial)


@lru_cache(maxsize=1 << 14)
def _compound_atoms(comparison: Term) -> frozenset[Term]:
    return frozenset(a for a in atoms_of(comparison) if a.op != "var" or a.sort not in SCALARS)


@lru_cache(maxsize=1 << 14)
def _free_choices(comparison: Term) -> list[Term]:
    """The scalars that stand alone in a term of the comparison, and in no other term."""
    monomials = normal(gap(comparison)).coefficients
    counts = Counter(atom for monomial in monomials for atom in monomial)
    alone = [m[0] for m in monomials if len(m) == 1 and counts[m[0]] == 1]
    if comparison.op == "le" and len(monomials) == 1 and [a.op for a in alone] == ["norm"]:
        return alone if min(monomials.values()) > 0 else []
    inside = frozenset().union(*(atoms_of(atom) - {atom} for atom in counts))
    free = [a for a in alone if a.op not in ("div", "root", "dot", "norm")]
    return [a for a in free if a not in inside and a.sort in SCALARS]


def next_split(known: Facts, formulas: Sequence[Term], holding: Sequence[Term]) -> Split | None:
    """An atomic formula of the open disjunction that matters most. The goal comes first."""
    if not known.disjunctions:
        return None
    wanted = frozenset().union(*map(atoms_of, comparisons_in(formulas[0])))
    owners = {part: term for formula in formulas for part, term in _defined(formula).items()}
    options = []
    for disjunction, _ in known.disjunctions:
        owner, parts = owners.get(disjunction), list(undecided(known, disjunction))
        if not parts or (owner is not None and owner.op == "root"):
            continue
        atoms = frozenset().union(*map(atoms_of, filter(is_comparison, parts)))
        urgency = Urgency.POSSIBLE
        if owner is not None and owner.op != "if":
            urgency = _urgency(owner, holding, wanted)
        rank = urgency, wanted.isdisjoint(atoms), -disjunction.depth, disjunction.order
        options.append((rank, Split(urgency, parts[0])))
    return min(options, key=lambda option: option[0])[1] if options else None


@lru_cache(maxsize=1 << 14)
def _defined(formula: Term) -> dict[Term, Term]:
    """For each part of a definition that the formula brings, the term that it defines."""
    parts = ((definition(t), t) for t in subterms(formula) if not t.loose)
    return {p: t for whole, t in parts for p in (whole.args if whole.op == "and" else [whole])}


def _urgency(extremum: Term, holding: Sequence[Term], wanted: frozenset[Term]) -> Urgency:
    """Bounds say how large a maximum is at least. Only its cases say how large it is at most."""
    [atom] = normal(extremum).atoms()
    own = {subject for part in atomic_parts(definition(extremum)) for subject in subjects(part)}
    urgency = Urgency.UNLIKELY
    for comparison in holding:
        if atom in atoms_of(comparison) and subjects(comparison)[0] not in own:
            monomials = normal(gap(comparison)).coefficients
            signs = [c > 0 for monomial, c in monomials.items() if atom in monomial]
            if comparison.op in ("eq", "ne") or set(signs) == {extremum.op != "min"}:
                if not wanted.isdisjoint(atoms_of(comparison)):
                    return Urgency.SURE
                urgency = Urgency.POSSIBLE
            elif len(set(signs)) != 1:
                urgency = Urgency.POSSIBLE
    return urgency
