"""Find hypotheses that contradict each other. Anything would follow from them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from sgaproof import language
from sgaproof.errors import InputError
from sgaproof.kernel.signature import INT, SCALARS
from sgaproof.kernel.syntax import FALSE, ceil, maximum
from sgaproof.kernel.terms import Term, as_term, open_binder, subterms
from sgaproof.proof.engine.certificates import ARITHMETIC
from sgaproof.proof.engine.logic import tidy_indices
from sgaproof.proof.engine.relevance import linked
from sgaproof.proof.forms import at_index
from sgaproof.proof.state import Record, State
from sgaproof.search import budget
from sgaproof.search.certify import find_certificate, used_facts
from sgaproof.semantics.operations import NUMERIC

CONTRADICTION = "the hypotheses contradict each other"
INDICES = tuple(map(as_term, (0, 1, 2, 10**30)))  # the last is past any bound that is meant
WORK = 2_000_000  # for one certificate


def refuse_contradiction(S: State, hypothesis: Term) -> None:
    """A quick look at whether a new hypothesis on numbers clashes with those in force."""
    if _on_numbers(hypothesis):
        others = [h for h in S._scope.declared if _on_numbers(h)]
        near = linked(others, [hypothesis])
        if clash := _clash(S.index, [*filter(near.__contains__, others), hypothesis], INDICES, 0):
            raise InputError(clash)


def among_unmet(result: Record, unmet: Sequence[Term]) -> str:
    """A contradiction among the hypotheses that a result's instance leaves out, or ""."""
    return _clash(result._setting.index, unmet, INDICES, 1)


def among_all(result: Record) -> str:
    """A contradiction among the hypotheses in force at a result, or ""."""
    k, context = result._setting.index, result._context
    constants = {x for h in context if k in at_index(h, k).variables for x in h.variables}
    late = (ceil(maximum(x, 0)) + 1 for x in constants - {k} if x.sort in SCALARS and not x.random)
    return (
        _clash(k, context, (k,), 1)
        or _clash(k, context, (*INDICES, *sorted(late, key=str)), 1)
        or _clash_in_conclusion(result)
    )


def _clash_in_conclusion(result: Record) -> str:
    """What follows from the hypotheses may bring out a clash that lies beneath an expectation."""
    k, conclusion = result._setting.index, result.proof.statement
    facts = (*(at_index(h, k) for h in result._context), conclusion)
    found = _unsatisfiable_core(tuple(filter(_is_arithmetic, facts)), 0)
    causes = [at_index(h, k) for h in result.hypotheses] + [f for f in found if f is not conclusion]
    texts = (language.to_text(h, index=k.name) for h in causes if h is not (k >= 0))
    return f"{CONTRADICTION}: {'; '.join(dict.fromkeys(texts))}" if found else ""


def _clash(k: Term, hypotheses: Sequence[Term], indices: Sequence[Term], effort: int) -> str:
    """The hypotheses that cannot all hold, with those for every index taken at some indices."""
    sources: dict[Term, tuple[Term, Term | None]] = {}
    for h in hypotheses:
        for fact, index in _instances(h, k, indices):
            if _is_arithmetic(fact):
                sources.setdefault(fact, (at_index(h, k), index))
    found = [sources[fact] for fact in _unsatisfiable_core(tuple(sources), effort)]
    if not found:
        return ""
    texts = dict.fromkeys(language.to_text(h, index=k.name) for h, _ in found)
    message = f"{CONTRADICTION}: {'; '.join(texts)}"
    places = dict.fromkeys(index for _, index in found if index is not None and index is not k)
    if not places:
        return message
    at = " and ".join(f"a large {k}" if i is INDICES[-1] else f"{k} = {i}" for i in places)
    return (
        f"{message}\n  A hypothesis with {k} holds at every {k} >= 0, and here that fails at {at}. "
        f"Write what varies as a sequence, such as gamma({k}), and a condition on the present "
        f"index as S.case(...)"
    )


def _instances(h: Term, k: Term, indices: Sequence[Term]) -> Iterator[tuple[Term, Term | None]]:
    if at_index(h, k) is h:
        yield h, None
    else:
        yield from ((tidy_indices(open_binder(h, index).args[1]), index) for index in indices)


@lru_cache(maxsize=1 << 12)
def _on_numbers(formula: Term) -> bool:
    """Whether a formula speaks only of parameters, and of sequences of them."""
    plain = NUMERIC | {"var", "bound", "call", "forall"}
    sorts = (*SCALARS, *((INT, sort) for sort in SCALARS))
    return all(t.op in plain for t in subterms(formula)) and all(
        x.sort in sorts and not x.random for x in formula.variables
    )


def _is_arithmetic(formula: Term) -> bool:
    return formula.op in ARITHMETIC or formula.op == "and"


@budget.remembered
def _unsatisfiable_core(facts: tuple[Term, ...], effort: int) -> list[Term]:
    """Some of the facts that cannot all hold; none if no such are found."""
    if not facts or (certificate := find_certificate(facts, FALSE, WORK, effort)) is None:
        return []
    used = list(used_facts(list(facts), FALSE, certificate))
    # Where one fact is false on its face, the certificate is empty and singles out none.
    return next(([fact] for fact in used if find_certificate([fact], FALSE, WORK, 0)), used)
