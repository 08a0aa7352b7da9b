"""Prove or refute a claim in a worker process, or many claims on several cores."""

import json
import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from difflib import get_close_matches
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any

from sgaproof.errors import InputError
from sgaproof.files import read_text
from sgaproof.search.budget import LONGEST, Budget, OutOfBudget, enforce
from sgaproof.search.claims.statement import Statement
from sgaproof.search.claims.verdict import Verdict
from sgaproof.search.worker import Stopped, stream, warm_up

MAX_WORKERS = 8  # by default; each may use 2 GB
AHEAD = 512  # claims that may be decided while an earlier one is still open
KEYS = ("claim", "given", "vectors")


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
        for better in stream(decide_lazily, statement, allowed=allowed, cancel=cancel):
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


def decide_lazily(statement: Statement) -> Iterator[Verdict]:
    from sgaproof.search.decide.decision import decide  # only the worker loads the solvers

    return decide(statement)


def prove_many(
    claims: Iterable[Mapping[str, Any] | InputError], timeout: float = 5, workers: int | None = None
) -> Iterator[Verdict]:
    """Decide many claims on several cores, and yield their verdicts in order.

    Each of the `claims` is a record with a "claim" and, optionally, "given", "vectors" and an "id",
    which by default is its position from 1. Each has `timeout` seconds. There is one of the
    `workers` for each core, up to eight. An unfit record gets the status "error" and a `message`.

    >>> [v.status for v in sga.prove_many({"claim": c} for c in ["x**2 >= 0", "x >", "x > 0"])]
    ['proved', 'error', 'refuted']
    """
    return _verdicts(enumerate(claims, 1), timeout, _workers(timeout, workers))


def prove_file(
    path: str | os.PathLike[str], timeout: float = 5, workers: int | None = None
) -> "ClaimFile":
    """Decide the claims in a file, with `timeout` and `workers` as for `prove_many`.

    The file at `path` has a JSON record on each line that is not blank, or one array of records.
    The default "id" is the line number. The answer yields the verdicts, and has a `len`.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "claims.jsonl")
    ...     _ = path.write_text('{"claim": "x < 1", "given": ["2*x < 1"]}')
    ...     [(v.id, v.status) for v in sga.prove_file(path)]
    [(1, 'proved')]
    """
    workers, text = _workers(timeout, workers), read_text(path)
    if text.lstrip().startswith("[") and isinstance(whole := _record(text, 1), list):
        records = list(enumerate(whole, 1))
    else:
        lines = enumerate(text.split("\n"), 1)
        records = [(n, _record(line, n)) for n, line in lines if line.strip()]
    if not records:
        raise InputError(f"{path} holds no claims")
    return ClaimFile(records, timeout, workers)


@dataclass(repr=False)
class ClaimFile:
    """The verdicts on the numbered records of a file, which are decided as they are asked for."""

    records: list[tuple[int, Any]]
    timeout: float
    workers: int

    def __len__(self) -> int:
        return len(self.records)

    def __iter__(self) -> Iterator[Verdict]:
        return _verdicts(self.records, self.timeout, self.workers)


def _workers(timeout: float, workers: int | None) -> int:
    """The number of workers, once both options are seen to be valid."""
    Budget.of(timeout)
    if workers is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, MAX_WORKERS)
    if not isinstance(workers, int) or workers < 1:
        raise InputError(f"the number of workers must be a positive integer, not {workers!r}")
    return workers


def _record(line: str, number: int) -> Any:
    try:
        return json.loads(line, object_pairs_hook=_without_repeats, parse_constant=str)
    except json.JSONDecodeError as error:
        hint = "; write each backslash twice" if "escape" in error.msg else ""
        return InputError(
            f"line {number}, column {error.colno}: not JSON ({error.msg}){hint}; "
            'each line is one object, such as {"claim": "x < 1", "given": ["2*x < 1"]}'
        )
    except (ValueError, RecursionError) as error:
        return InputError(f"line {number}: {error}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        raise ValueError("a key occurs twice")
    return record


def _statement(record: Any) -> Statement:
    if isinstance(record, InputError):
        raise record
    if not isinstance(record, Mapping):
        raise InputError(f'expected an object with a "claim", got {type(record).__name__}')
    for key in map(str, record):
        # A misspelt "given" would drop the hypotheses without a word.
        near = ["given"] if key.lower() in ("hypotheses", "assumptions", "assume") else []
        near += get_close_matches(key.strip().lower(), KEYS, cutoff=0.75)
        if near and near[0] not in record:
            raise InputError(f'unknown key {json.dumps(key)}: write "{near[0]}"')
    if record.get("claim") is None:
        raise InputError('there is no "claim"')
    return Statement.read(*(record.get(key) for key in KEYS))


def _verdicts(
    records: Iterable[tuple[int, Any]], seconds: float, workers: int
) -> Iterator[Verdict]:
    def serve() -> None:
        while (task := tasks.get()) and not cancel.is_set():
            future, position, record = task
            name = record.get("id", position) if isinstance(record, Mapping) else position
            try:
                allowed = Budget.of(seconds)
                future.set_result(replace(judge(_statement(record), allowed, cancel), id=name))
            except (InputError, RuntimeError) as error:
                future.set_result(Verdict("error", message=str(error), id=name))
            except BaseException as error:
                future.set_exception(error)

    def first() -> Verdict:
        while not pending[0].done():
            wait([pending[0]], timeout=0.1)  # on Windows, Ctrl-C cannot end an endless wait
        return pending.popleft().result()

    cancel, pending = Event(), deque[Future[Verdict]]()
    tasks: SimpleQueue[tuple[Future[Verdict], int, Any] | None] = SimpleQueue()
    # Not an executor, which would finish every waiting claim before Python could exit.
    threads = [Thread(target=serve, daemon=True) for _ in range(workers)]
    for thread in threads:
        thread.start()
    try:
        for position, record in records:
            pending.append(Future())
            tasks.put((pending[-1], position, record))
            while pending and (pending[0].done() or len(pending) > AHEAD):
                yield first()
        while pending:
            yield first()
    finally:
        cancel.set()
        for _ in threads:
            tasks.put(None)
        for thread in [] if sys.is_finalizing() else threads:
            thread.join()
