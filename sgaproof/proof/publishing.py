"""Turn a finished proof into a library of results that others can build on and cannot change."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from sgaproof.errors import InputError
from sgaproof.kernel.terms import subterms
from sgaproof.proof.context import Context
from sgaproof.proof.result import Result
from sgaproof.proof.state import AUTHORING, holding

Proof = TypeVar("Proof", bound=Context)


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
    with holding(AUTHORING, bundled):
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
    return any(
        source.hypotheses <= theorem.hypotheses and constant._value in subterms(theorem.statement)
        for theorem in theorems
    )
