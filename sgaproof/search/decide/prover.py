"""Prove or refute a claim, in a worker process."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from threading import Event
from typing import Any

from sgaproof.search.budget import LONGEST, Budget, OutOfBudget, enforce
from sgaproof.search.claims.statement import Statement
from sgaproof.search.claims.verdict import Verdict
from sgaproof.search.worker import Stopped, stream, warm_up


def prove(claim: Any, given: Any = (), vectors: Iterable[str] = (), timeout: float = 5) -> Verdict:
    """Prove a claim with a certificate, or refute it with an exact counterexample.

    The claim must hold for all values that meet the hypotheses. It is proved only if such values
    are found too, and only if every denominator and root is defined wherever the hypotheses hold.

    Args:
        claim: A formula, as text, LaTeX or SymPy.
        given: One hypothesis or several, in the same forms.
        vectors: The names that are vectors, of any one dimension. All others are real numbers.
        timeout: The seconds to allow. The call ends within a second of them.

    Raises:
        InputError: For bad syntax, for hypotheses that contradict each other, and for a point
            that they allow at which something is undefined.

    Examples:
        >>> sga.prove("(1 - mu*L)**2 < 1", given=["L > 0", "0 < mu < 2/L"]).status
        'proved'
        >>> sga.prove("(1 - mu*L)**2 < 1", given=["L > 0", "0 < mu <= 2/L"]).counterexample
        {'L': 1, 'mu': 2}
    """
    allowed = Budget.of(timeout)
    warm_up()
    return judge(Statement.read(claim, given, vectors), allowed)


def judge(statement: Statement, allowed: Budget, cancel: Event | None = None) -> Verdict:
    """The best verdict that a worker reaches in time."""
    verdict = Verdict("unknown", statement=statement)
    try:
        for better in stream(_decide, statement, allowed=allowed, cancel=cancel):
            verdict = better
    except Stopped as reason:
        if verdict.status == "unknown":
            return replace(verdict, message=verdict.message or str(reason))
    return rechecked(verdict, statement, allowed.seconds_left())


def rechecked(verdict: Verdict, statement: Statement, seconds: float = LONGEST) -> Verdict:
    """The worker is not trusted: this process's kernel checks this process's statement."""
    if verdict.certificate is None:
        return verdict
    proof = replace(verdict.certificate, statement=statement, instance=verdict.instance)
    try:
        return replace(verdict, certificate=enforce(max(seconds, 0), proof.checked))
    except OutOfBudget:
        late = "a certificate was found, too late to be checked"
        return Verdict("unknown", statement=statement, message=late)


def _decide(statement: Statement) -> Iterator[Verdict]:
    from sgaproof.search.decide.decision import decide  # only the worker loads the solvers

    return decide(statement)
