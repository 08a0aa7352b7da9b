"""Step ceilings in the parameters alone, for claims that also speak of iterates and gradients.

At the worst case some hypotheses are active. Each choice of an active set is solved and put into
the claim, which eliminates the other variables and suggests a ceiling.
"""

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from sgaproof.kernel.normal import by_order, gap, normal, to_term
from sgaproof.kernel.signature import COMPARISONS, SCALARS, VECTOR
from sgaproof.kernel.syntax import add_up
from sgaproof.kernel.terms import Term, variable
from sgaproof.search.ranges.ceilings import NoCeiling, below_roots, boundary, by_powers, critical
from sgaproof.semantics.coordinates import conjuncts, variables_of

MAX_CHOICES = 40


def quantities(facts: Sequence[Term], goal: Term, var: Term) -> set[Term]:
    """The variables that are not parameters: vectors, and what the step-size or they bound."""
    moving = {var, *(x for x in variables_of([*facts, goal]) if x.sort == VECTOR)}
    parts = list(conjuncts(facts))
    fixed = {x for part in parts if not part.variables & moving for x in part.variables}
    bounded = {
        x
        for part in parts
        if part.op in COMPARISONS and part.args[0].sort in SCALARS and part.variables & moving
        for x, *others in filter(None, normal(gap(part)).coefficients)
        if x.op == "var" and not others
    }
    return (moving | (bounded - fixed)) - {var}


def extreme_candidates(
    facts: Sequence[Term], goal: Term, var: Term, unwanted: Set[Term]
) -> Iterator[list[Term]]:
    """Lists of bounds that do not mention the unwanted variables."""
    views = [(facts, goal, unwanted)]
    if any(x.sort == VECTOR for x in unwanted):
        views.insert(
            0, (list(map(_on_a_line, facts)), _on_a_line(goal), set(map(_on_a_line, unwanted)))
        )
    for hypotheses, aim, gone in views:
        tight = [p for fact in hypotheses for p in boundary(fact, gone)]
        choices = _eliminated(boundary(aim, {var, *gone}), tight, var, gone)
        found = [_coefficients(choice, var, gone) for choice in islice(choices, MAX_CHOICES)]
        together = tuple(dict.fromkeys(p for polynomials in found[1:] for p in polynomials))
        for polynomials in dict.fromkeys([*found, together]):
            with suppress(NoCeiling):
                yield from filter(None, below_roots(facts, polynomials, var))


def _eliminated(
    goal: Sequence[Term], tight: Sequence[Term], var: Term, gone: Set[Term]
) -> Iterator[Sequence[Term]]:
    """The goal's polynomials, with each choice of the tight ones solved and put in."""
    yield goal
    for k, polynomial in enumerate(tight):
        for atom in sorted(normal(polynomial).atoms(), key=by_order):
            parts = by_powers(polynomial, atom)
            if not atom.variables & gone or parts.keys() != {0, 1} or parts[1].variables & gone:
                continue
            if any(atom in normal(p).atoms() for p in goal):
                value, rest = -parts[0] / parts[1], [*tight[:k], *tight[k + 1 :]]
                after = [_put(ps, atom, value, {var, *gone}) for ps in (goal, rest)]
                yield from _eliminated(after[0], after[1], var, gone)


def _put(polynomials: Sequence[Term], atom: Term, value: Term, varying: Set[Term]) -> list[Term]:
    sums = (add_up(c * value**k for k, c in by_powers(p, atom).items()) for p in polynomials)
    return list(dict.fromkeys(factor for total in sums for factor in critical(total, varying)))


def _coefficients(polynomials: Sequence[Term], var: Term, gone: Set[Term]) -> tuple[Term, ...]:
    groups = (normal(p).split(lambda atom: bool(atom.variables & gone)) for p in polynomials)
    factors = (f for group in groups for c in group.values() for f in critical(to_term(c), {var}))
    return tuple(dict.fromkeys(factors))


@lru_cache(maxsize=1 << 10)
def _on_a_line(term: Term) -> Term:
    """The term in dimension one, where vectors are numbers."""
    args = list(map(_on_a_line, term.args))
    match term.op:
        case "pow" if term.args[0].op == "norm" and term.data % 2 == 0:
            return args[0].args[0] ** int(term.data)
        case "var":
            return variable(term.name)
        case "null":
            return add_up([])
        case "dot":
            return args[0] * args[1]
        case "norm":
            return abs(args[0])
    return term.with_args(args)
