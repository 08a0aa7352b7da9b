"""Replay a saved certificate or proof through the kernel. No solver is loaded."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from time import monotonic
from typing import Any

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.normal import same
from sgaproof.kernel.saved import load
from sgaproof.kernel.signature import REAL, describe
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.search.proof import Proof, saved_instance
from sgaproof.search.prover import seconds_of
from sgaproof.search.statement import Statement
from sgaproof.search.verdict import Replayed, Verdict
from sgaproof.search.worker import Stopped, stream

MAX_CHARACTERS = 200_000_000
MAX_PRINTED = 2_000_000  # characters of one formula
READABLE = ("claim", "given", "vectors")


def recheck(text: str, timeout: float = 60) -> Verdict:
    """Replay what `certificate.to_json()` gave, or a whole saved proof, and show what it proves.

    It raises `InputError` if the text is damaged, if a step fails, or if the readable statement is
    not the one that was proved. Past `timeout` seconds or the memory cap, the status is "unknown".

    >>> from sgaproof.search import prove
    >>> recheck(prove("2*x*y <= x**2 + y**2").certificate.to_json()).status
    'proved'
    """
    deadline = monotonic() + seconds_of(timeout)
    if not isinstance(text, str):
        raise InputError(f"expected the text of a saved proof, got {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the saved proof is past the limit of {MAX_CHARACTERS:,} characters")
    try:
        [verdict] = stream(_replay, text.removeprefix("\ufeff"), deadline=deadline)
    except Stopped as reason:
        return Verdict("unknown", message=str(reason), replayed=True)
    except Rejected as reason:
        raise InputError(f"the saved proof does not replay: {reason}") from None
    return verdict


def _replay(text: str) -> Iterator[Verdict]:
    theorems, notes = load(text)
    if not theorems:
        raise InputError("the saved proof names no theorem")
    shown = tuple(_shown(name, theorem) for name, theorem in theorems.items())
    if any(key in notes for key in READABLE):
        proof = _proof_of_claim(theorems, notes)
        verdict = Verdict(
            "proved", "certificate", proof.statement, proof, instance=proof.instance, replayed=True
        )
        # A few shared terms can print without end; that must happen here, under the caps.
        repr(verdict)
        yield verdict
        return
    if notes.get("statements", None) not in (None, {t.name: t.statement for t in shown}):
        raise InputError("the readable statements are not those that the saved proof proves")
    if admitted := notes.get("assumed"):  # to the kernel, these steps are hypotheses like any other
        message = f"it replays, but rests on steps admitted without proof: {json.dumps(admitted)}"
        yield Verdict("unknown", theorems=shown, message=message, replayed=True)
        return
    yield Verdict("proved", "certificate", theorems=shown, replayed=True)


def _shown(name: str, theorem: Theorem) -> Replayed:
    formulas = [theorem.statement, *theorem.hypotheses]
    variables = sorted({x for f in formulas for x in f.variables}, key=lambda x: x.name)
    constants = [t for t in subterms(*formulas) if t.op in ("identity", "imaginary")]
    for twin, count in Counter(map(str, variables + constants)).items():
        if count > 1:
            raise InputError(f"in theorem {name!r}, two different variables are named {twin}")
    statement, *hypotheses = map(str, formulas)
    if max(map(len, [statement, *hypotheses])) > MAX_PRINTED:
        raise InputError(f"a statement is past the limit of {MAX_PRINTED:,} characters")
    kinds = tuple(
        f"{x}: {'random ' * x.random}{describe(x.sort)}"
        for x in variables
        if x.random or x.sort != REAL
    )
    name = name if name.isprintable() else ascii(name)
    return Replayed(name, statement, tuple(sorted(hypotheses)), tuple(sorted(theorem.cites)), kinds)


def _proof_of_claim(theorems: Mapping[str, Theorem], notes: Mapping[str, Any]) -> Proof:
    """The proof, if the readable statement is what it proves, both as printed and as read."""
    readable = {key: notes.get(key) for key in READABLE}
    theorem, *others = theorems.values()
    if theorem.rule == "certify" and not others:
        for statement in _readings(theorem.statement):
            if statement.formula is theorem.statement and statement.to_dict() == readable:
                given, claim = statement.checked()
                read = Statement.read(*readable.values())
                if all(map(same, [*read.given, read.claim], [*given, claim])):
                    instance = saved_instance(statement, notes.get("instance"))
                    return Proof(statement, theorem.inputs[1], instance)
    raise InputError("the readable statement is not the one that the certificate proves")


def _readings(formula: Term) -> Iterator[Statement]:
    """The statements that may have this formula."""
    splits: list[tuple[tuple[Term, ...], Term]] = [((), formula)]
    if formula.op == "implies":
        condition, body = formula.args
        splits += [((condition,), body)] + [(condition.args, body)] * (condition.op == "and")
    for given, body in splits:
        yield Statement(given, body)
        if body.op == "and" and body.args:
            yield Statement(given, body.args[-1])
