"""Results to build on: general lemmas, in settings of their own, and published proofs."""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from typing import TypeVar

from sgaproof.errors import InputError
from sgaproof.kernel.signature import Sort
from sgaproof.kernel.terms import Like, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context, Result
from sgaproof.proof.errors import holding
from sgaproof.proof.state import AUTHORING
from sgaproof.search.budget import collecting_seldom

Proof = TypeVar("Proof", bound=Context)

Made = TypeVar("Made")


def on(
    sort: Sort, names: str, *hypotheses: str, random: bool = True
) -> Callable[[Callable[..., Made]], Callable[..., Made]]:
    """Run a proof once, in a setting with the index n, symbols of one sort and `hypotheses`."""

    def prove(proof: Callable[..., Made], *options: object) -> Made:
        S = Context(index="n")
        for name in names.split():
            S.symbol(name, sort, random)
        return proof(S.assuming(*hypotheses), *options)

    return lambda proof: cache(partial(prove, proof))


def reuse(S: Context, lemma: Result, *facts: Theorem, **values: Like) -> Theorem:
    """Like `S.use`, but with theorems for its hypotheses, and not recorded as a step."""
    chosen = {lemma.setting[name]: as_term(value) for name, value in values.items()}
    return S._scope.reuse(lemma.proof, chosen, facts)


def publish(derive: Callable[[], Proof], numbered: Collection[str] = ()) -> Proof:
    """Run a function `derive` that gives a setting, and make its results read-only.

    Each result then gives a new copy of its `setting` to whoever builds on it. A constant that
    was defined with a `source` has the status "proved", if that source or a later theorem under
    the same hypotheses states it; otherwise it stays a "definition". Results cite the assumptions
    whose labels are `numbered`, and do not spell them out.

    >>> def lemma():
    ...     S = sga.Setting("0 < mu < 1")
    ...     S.define("rate", "1 - mu", "rate", source=S.prove("1 - mu < 1"))
    ...     return S
    >>> sga.publish(lemma).results["rate"]
    (rate) proved: rate == 1 - mu, if 0 < mu < 1
    """
    # The package's tests find an instance for each result of its own lectures, which spares their
    # readers the search. Those lectures also continue each other's settings in place.
    bundled = str(getattr(derive, "__module__", "")).startswith("sgaproof.lectures.")
    with holding(AUTHORING, bundled), collecting_seldom():
        if not isinstance(S := derive() if callable(derive) else None, Context):
            raise InputError("`publish` takes a function that returns the setting of its proof")
        steps = [step for step in S._book.steps if not step._published]
        for position, step in enumerate(steps):
            if step._kind == "definition" and _is_stated(step, steps[position:]):
                step._kind = step._reason = "derived"
            if step.label in numbered and step._kind in ("assumption", "definition"):
                for hypothesis in step.hypotheses:
                    S._book.citations.setdefault(hypothesis, step.label)
            step._vouched = bundled
            step._published = True
    return S


def _is_stated(constant: Result, later: Sequence[Result]) -> bool:
    """Whether a constant occurs in its source, or in a later theorem with those hypotheses."""
    if constant._value is None or (source := constant._theorem) is None:
        return False
    theorems = [source, *(step.proof for step in later if step._kind == "proved" and step._theorem)]
    stated = (theorem.statement for theorem in theorems if source.hypotheses <= theorem.hypotheses)
    return any(constant._value in subterms(statement) for statement in stated)
