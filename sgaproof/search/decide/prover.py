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

    The `claim` and the hypotheses `given` are text, LaTeX or SymPy. The names in `vectors` are
    vectors of any one dimension, and all others are real numbers. The call ends within a second of
    `timeout` seconds. A claim is proved only if values are found that meet the hypotheses.
    `InputError` is raised for bad syntax, for hypotheses that contradict each other, and for a
    point that they allow at which a denominator or a root is undefined.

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
