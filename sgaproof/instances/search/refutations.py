"""The one route to "this is false": an exact instance of all the hypotheses that breaks a claim.

Values are guessed for each group of hypotheses by itself, and then verified together.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from sgaproof.errors import InputError
from sgaproof.instances.checking import STEPS
from sgaproof.instances.checking.findings import Finding
from sgaproof.instances.instance import Instance
from sgaproof.instances.model.meanings import eventual_part
from sgaproof.instances.search.backtracking import Refutation, Search, refutes
from sgaproof.instances.search.requirements import Requirements
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import FIELD, INT, OPERATOR, REAL, VECTOR
from sgaproof.kernel.syntax import FALSE, TRUE, all_of, always, implies
from sgaproof.kernel.terms import Term, bind, subterms
from sgaproof.language.claims import PI, PI_BOUNDS
from sgaproof.proof.context import Context
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.logic import at
from sgaproof.proof.engine.relevance import Symbols, groups_of, linked, symbols
from sgaproof.search import counterexample
from sgaproof.search.claims.statement import Statement
from sgaproof.search.domains import needs
from sgaproof.semantics import scalars

FAR = 100  # the index from which a claim on late indices is to fail
REFUTING = 30, 4_000_000  # attempts and work
BRIEFLY = 6, 300_000


class Guess(NamedTuple):
    values: dict[str, Any]  # a tuple is a vector that zeros extend to any dimension
    dimension: int
    indices: Sequence[int]  # at which the claim may fail


def refute(S: Context, assumed: Sequence[Term], claim: Term) -> Refutation | None:
    """An instance that meets every hypothesis, and at which the claim is defined and false."""
    if (late := eventual_part(claim, S.index)) is not None:
        # No one index refutes what holds in the end: it must fail at each from some one on.
        fails = all_of([*_domain(late), ~late])
        never = bind("forall", S.index, implies(S.index >= FAR, fails))
        found = refute(S, [*assumed, never, at(fails, S.index, FAR)], FALSE)
        finding = Finding(claim, "violated", reason=f"at every {S.index} >= {FAR}")
        return found and Refutation(found.instance, finding)
    S, k = S.branch(), S.index
    free = claim.variables.union(*(hypothesis.variables for hypothesis in assumed))
    S._names |= {x.name: x for x in free if x is not k and x.sort != (INT, FIELD)}
    defined = _domain(claim)
    near = linked(assumed, [claim, *(h for h in assumed if k in h.variables)], _valued(S))
    rest = [h for h in assumed if h not in near]
    others = None
    for guess in _guesses(S, [h for h in assumed if h in near], claim, defined):
        others = list(_group_by_group(S, rest)) if others is None else others
        with suppress(InputError):
            instance = _joined(S, assumed, [*others, guess])
            if found := verified(instance, claim, guess.indices):
                return found
    return None


def _valued(S: Context) -> Symbols:
    """The symbols of a term that take a value. One in an index counts, as a delay or a pick."""
    return lambda term: term.variables - {S.index, FILTRATION}


def _domain(claim: Term) -> list[Term]:
    return [need.condition for need in needs(claim) if not need.is_mean]


def verified(instance: Instance, claim: Term, indices: Sequence[int]) -> Refutation | None:
    """The refutation, if an instance meets its hypotheses and the claim is defined and false."""
    assumed, k, defined = instance.assumed, instance.setting.index, _domain(claim)
    if not instance._realises([h for h in assumed if k not in h.variables]):
        return None
    finding = instance._judge(claim, assumed, indices)
    there = indices if finding.index is None else [finding.index]
    # In a conjunction, a condition whose guard fails counts as met.
    if finding.status == "violated" and instance._judge(all_of([TRUE, *defined]), assumed, there):
        return Refutation(instance, finding)
    return None


def _guesses(
    S: Context, assumed: Sequence[Term], claim: Term, defined: Sequence[Term] = ()
) -> Iterator[Guess]:
    """Plain numbers and vectors are solved for at once, in any dimension and at any index."""
    free = sorted(symbols(claim).union(*map(symbols, assumed)) - {S.index}, key=by_order)
    if all(x.sort in (INT, REAL, VECTOR) for x in free):
        with suppress(*scalars.OPEN):
            point = counterexample(given := (*assumed, *defined), claim)
            if point is not None and Statement(given, claim).at_pi(point) is not None:
                values = {x.name: _as_term(point.get(x, Fraction(0))) for x in free}
                sizes = (len(value) for value in values.values() if isinstance(value, tuple))
                there = scalars.integer(_as_term(point.get(S.index, Fraction(0))))
                yield Guess(values, max(sizes, default=1), [there])
    others = (formula for formula in (claim, *assumed) if formula is not PI_BOUNDS)
    if PI_BOUNDS in assumed and any(PI in formula.variables for formula in others):
        return  # an instance has a number near pi, at which a true claim may fail
    surely = (always(condition) if condition.random else condition for condition in defined)
    for formula in dict.fromkeys([claim, implies(*surely, claim)]):
        if not (found := refutation(S, assumed, formula)):
            return
        instance, index = found.instance, found.finding.index
        indices = range(instance.steps + 1) if index is None else [index]
        yield Guess(instance.values, instance.tree.dimension, indices)


def refutation(S: Context, assumed: Sequence[Term], claim: Term) -> Refutation | None:
    """One of the examples, or an instance from the families, on which the claim fails."""
    required = Requirements(S, tuple(assumed), (claim,))
    for example in S._book.examples:
        if found := refutes(example, required, claim):
            return found
    search = Search(required, claim)
    if search.dimension == 1 and any(t.sort == OPERATOR for t in subterms(claim)):
        # On a line all matrices commute, so a false claim on them may well hold there.
        found = search.run(*BRIEFLY) or Search(required, claim, dimension=2).run(*REFUTING)
        if found:
            return found
    return search.run(*REFUTING)


def _as_term(value: Any) -> Any:
    return tuple(map(_as_term, value)) if isinstance(value, tuple) else scalars.symbolic(value)


def _group_by_group(S: Context, assumed: Sequence[Term]) -> Iterator[Guess]:
    shared = [h for h in S._scope.declared if not _valued(S)(h)]
    for group in groups_of(assumed, _valued(S)):
        members = [*shared, *(h for h in assumed if h in group)]
        if not (guess := next(_guesses(S, members, FALSE), None)):
            return
        yield guess


def _joined(S: Context, assumed: Sequence[Term], guesses: Sequence[Guess]) -> Instance:
    size = max(guess.dimension for guess in guesses)

    def extended(value: Any) -> Any:
        if not isinstance(value, tuple):
            return value
        return [*value, *[0] * (size - len(value))] if size > 1 else value[0]

    values = {name: extended(value) for guess in guesses for name, value in guess.values.items()}
    return Instance(S, values, STEPS, assumed, size)
