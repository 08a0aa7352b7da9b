"""Anything follows from hypotheses that nothing meets, so that must not pass as a proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from sgaproof import language
from sgaproof.errors import InputError
from sgaproof.kernel.signature import FIELD, INT, REAL, SCALARS
from sgaproof.kernel.syntax import FALSE, ceil, maximum
from sgaproof.kernel.terms import Term, as_term, open_binder, subterms, variable
from sgaproof.proof.conditions import at_index
from sgaproof.proof.engine.logic import replace, tidy_indices
from sgaproof.proof.engine.prover import ARITHMETIC
from sgaproof.proof.engine.relevance import linked
from sgaproof.proof.updates import behind
from sgaproof.search.certify import find_certificate, used_facts
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.operations import NUMERIC

if TYPE_CHECKING:
    from sgaproof.proof.context import Context
    from sgaproof.proof.result import Result

CONTRADICTION = "the hypotheses contradict each other"
INDICES = tuple(map(as_term, (0, 1, 2, 10**30)))  # the last is past any bound that is meant
WORK = 2_000_000  # for one certificate


def refuse_contradiction(S: Context, hypothesis: Term) -> None:
    """A quick look at whether a new hypothesis on numbers clashes with those in force."""
    if _on_numbers(hypothesis):
        others = [h for h in S._scope.declared if _on_numbers(h)]
        near = linked(others, [hypothesis])
        if clash := _clash(S.index, [*filter(near.__contains__, others), hypothesis], INDICES, 0):
            raise InputError(clash)


def refuse_mean_of_constant(formula: Term) -> None:
    """A quantity that lacks `random=True` has no variance, and too much is true of it."""
    for part in subterms(formula):
        for x in part.args[: {"expect": 1, "independent": 2}.get(part.op, 0)]:
            names = sorted(var.name for var in x.variables if var.sort not in (INT, (INT, FIELD)))
            if names and not x.random and not any(var.random for var in x.variables):
                raise InputError(
                    f"nothing is random in {', '.join(names)}, of which the formula takes a mean "
                    "or asks independence. Declare what is random by `noise`, `draw` or `process`, "
                    "or with `random=True`"
                )


def refuse_mean_of_state(S: Context, hypothesis: Term) -> None:
    """The past knows a state, so a noise that is declared as one equals its own mean."""
    for mean in subterms(hypothesis):
        if mean.op == "expect" and mean.args[1] is S.past and not mean.loose:
            x = mean.args[0]
            present = {
                tidy_indices(state(S.now)): variable("_", state.sort[1]) for state in S._states
            }
            if x.random and not replace(x, present).random:
                raise InputError(
                    f"the past knows {x}, so that a hypothesis on {mean} leaves it no noise. "
                    "Declare what is drawn by `noise` or `draw`, and not by `process`"
                )


def refuse_constant_from_draw(S: Context, hypothesis: Term) -> None:
    """A step-size that is computed from a draw is random. As a constant, it fixes the draw."""
    for equation in (link for link in conjuncts([hypothesis]) if link.op == "eq"):
        left = equation.args[0]
        if left.random and sum(x.random for x in equation.variables) > 1:
            continue  # it may define one random quantity by another
        whole = left.args[0] if left.op == "call" and left.args[1].sort == INT else left
        symbols = (x for x in left.variables if x is whole or x.sort == (INT, REAL))
        fixed = sorted(x.name for x in symbols if not x.random and x not in S._definitions)
        draws = (call for call in behind(S, equation) if call.args[0] in S._drawn)
        if fixed and (draw := next(draws, None)) is not None:
            raise InputError(
                f"{draw} is drawn, and {fixed[0]} is not random. Introduce {fixed[0]} by `let` or "
                f"`process`; if it is the draw that must obey this, put {fixed[0]} on the right"
            )


def doubt(result: Result) -> str:
    """Why a theorem may be empty. It is not, once an instance meets its hypotheses."""
    from sgaproof.instances.search.results import why_none

    k, context = result.setting.index, result.context
    if instance := result.instance:
        # It need not speak of hypotheses that have nothing to do with this result.
        return _clash(k, tuple(h for h in context if not instance.meets(h)), INDICES, 1)
    constants = {x for h in context if k in at_index(h, k).variables for x in h.variables}
    late = (ceil(maximum(x, 0)) + 1 for x in constants - {k} if x.sort in SCALARS and not x.random)
    return (
        _clash(k, context, (k,), 1)
        or _clash(k, context, (*INDICES, *sorted(late, key=str)), 1)
        or _clash_beneath(result)
        or why_none(result)
    )


def _clash_beneath(result: Result) -> str:
    """What follows from the hypotheses may bring out a clash that lies beneath an expectation."""
    k, conclusion = result.setting.index, result.proof.statement
    facts = (*(at_index(h, k) for h in result.context), conclusion)
    found = _core(tuple(filter(_is_arithmetic, facts)), 0)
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
    found = [sources[fact] for fact in _core(tuple(sources), effort)]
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


@lru_cache(maxsize=1 << 8)
def _core(facts: tuple[Term, ...], effort: int) -> list[Term]:
    """Some of the facts that cannot all hold; none if no such are found."""
    if not facts or (certificate := find_certificate(facts, FALSE, WORK, effort)) is None:
        return []
    used = list(used_facts(list(facts), FALSE, certificate))
    # Where one fact is false on its face, the certificate is empty and singles out none.
    return next(([fact] for fact in used if find_certificate([fact], FALSE, WORK, 0)), used)
