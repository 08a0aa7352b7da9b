"""Replay a saved certificate or proof through the kernel, and verify its instances.

No solver is loaded, unless a file of format 1 lacks an instance and one must be looked for.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sgaproof.errors import InputError, Rejected
from sgaproof.instances.deciding import EVIDENCE
from sgaproof.instances.saved import witnesses as saved
from sgaproof.instances.saved.witnesses import Witness
from sgaproof.kernel.normal import same
from sgaproof.kernel.saved import load
from sgaproof.kernel.signature import REAL, describe
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import parse
from sgaproof.proof.engine.logic import conclusion
from sgaproof.proof.errors import holding
from sgaproof.search import budget
from sgaproof.search.claims.proof import Proof, found_instance, meets, saved_instance
from sgaproof.search.claims.statement import Statement
from sgaproof.search.claims.verdict import Replayed, Verdict
from sgaproof.search.worker import Stopped, stream

MAX_CHARACTERS = 200_000_000
MAX_PRINTED = 2_000_000  # characters of one formula
READABLE = ("claim", "given", "vectors")
NONE_SAVED = "no instance of its hypotheses was saved, so it may hold vacuously"
NONE_FOUND = (
    "no instance of its hypotheses is in this file of format 1, and none was found, so it may hold "
    "vacuously; save the proof again"
)


def recheck(text: str, timeout: float = 60) -> Verdict:
    """Replay what `certificate.to_json()` gave, or a whole saved proof, and show what it proves.

    It is "proved" only if an instance meets the hypotheses of each theorem. It raises `InputError`
    if the `text` is damaged, a step or an instance fails, or the readable statement is not the
    one that was proved. Past `timeout` seconds or the memory cap, the status is "unknown".

    >>> sga.recheck(sga.prove("2*x*y <= x**2 + y**2").certificate.to_json()).status
    'proved'
    """
    allowed = budget.Budget.of(timeout)
    if not isinstance(text, str):
        raise InputError(f"expected the text of a saved proof, got {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the saved proof is past the limit of {MAX_CHARACTERS:,} characters")
    verdict = None
    try:
        for better in stream(_replay, text.removeprefix("\ufeff"), allowed=allowed):
            verdict = better
    except Stopped as reason:
        if verdict is None:
            return Verdict("unknown", message=str(reason), replayed=True)
        return replace(verdict, message=f"{verdict.message} ({reason})")
    except Rejected as reason:
        raise InputError(f"the saved proof does not replay: {reason}") from None
    assert verdict is not None
    return verdict


def _replay(text: str) -> Iterator[Verdict]:
    theorems, notes = load(text)
    if not theorems:
        raise InputError("the saved proof names no theorem")
    shown = [_shown(name, theorem) for name, theorem in theorems.items()]
    if any(key in notes for key in READABLE):
        verdict = _of_claim(theorems, notes)
        repr(verdict)  # a few shared terms can print without end, so print here, under the caps
        yield verdict
    else:
        yield from _of_proof(theorems, notes, shown)


def _of_proof(
    theorems: Mapping[str, Theorem], notes: Mapping[str, Any], shown: list[Replayed]
) -> Iterator[Verdict]:
    """The verdict on the file as it stands; then, for format 1, that with the instances found."""
    statements, admitted, doubts = (
        _by_name(notes, key, theorems) for key in ("statements", "assumed", "doubts")
    )
    readable = (_is_written_as(t.statement, statements.get(name)) for name, t in theorems.items())
    if "statements" in notes and not all(readable):
        raise InputError("the readable statements are not those that the saved proof proves")
    for name, steps in admitted.items():  # to the kernel, they are hypotheses like any other
        doubts[name] = f"it rests on steps admitted without proof: {json.dumps(steps)}"
    witnesses, evidence = saved.read(notes)
    if not witnesses.keys() <= theorems.keys():
        raise InputError("an instance is saved for a theorem that is not")
    with holding(EVIDENCE, evidence):
        failures = saved.unmet(theorems, witnesses)
    if failures and budget.spent():
        yield Verdict("unknown", message="the time limit was reached", replayed=True)
        return
    for name, hypothesis in failures.items():
        raise InputError(f"the saved instance of {name!r} is not seen to meet {hypothesis}")
    bare = {n: t for n, t in theorems.items() if n not in witnesses | doubts and saved.demands(t)}
    earlier = notes.get("version") == 1
    doubts |= dict.fromkeys(bare, NONE_FOUND if earlier else NONE_SAVED)
    yield _verdict(theorems, shown, witnesses, doubts)
    if bare and earlier:
        found = _searched(bare)
        doubts = {name: doubt for name, doubt in doubts.items() if name not in found}
        yield _verdict(theorems, shown, witnesses | found, doubts)


def _verdict(
    theorems: Mapping[str, Theorem],
    shown: list[Replayed],
    witnesses: Mapping[str, Witness],
    doubts: Mapping[str, object],
) -> Verdict:
    shown = [
        line._replace(
            instance=saved.in_words(theorem, witnesses[name]) if name in witnesses else "",
            doubt=_printable(" ".join(str(doubts[name]).split()) or "?") if name in doubts else "",
        )
        for line, (name, theorem) in zip(shown, theorems.items(), strict=True)
    ]
    if not (doubted := [line for line in shown if line.doubt]):
        return Verdict("proved", "certificate", theorems=tuple(shown), replayed=True)
    others = f" (and {len(doubted) - 1} more, below)" * (len(doubted) > 1)
    message = f"it replays, but {doubted[0].name} does not pass{others}: {doubted[0].doubt}"
    return Verdict("unknown", theorems=tuple(shown), message=message, replayed=True)


def _by_name(notes: Mapping[str, Any], key: str, theorems: Mapping[str, Theorem]) -> dict[str, Any]:
    found = notes.get(key, {})
    if not isinstance(found, dict) or not found.keys() <= theorems.keys():
        raise InputError(f"the note on {key!r} does not fit the theorems of the saved proof")
    return found


def _searched(theorems: Mapping[str, Theorem]) -> dict[str, Witness]:
    try:
        from sgaproof.instances.saved.format1 import witnesses_of
    except ImportError:  # a replay is to work where no solver is installed
        return {}
    with budget.limit(budget.left() / 2):
        witnesses = witnesses_of(theorems)
    return saved.gather(theorems, witnesses)[0]


def _printable(text: str) -> str:
    return text if text.isprintable() else ascii(text)


def _stated(formula: Term) -> str:
    """With "almost surely" if it is an event, as is that a conditional mean is finite."""
    inner = conclusion(formula)
    if not (formula.random or (inner.op == "finite" and inner.args[1].op != "trivial")):
        return str(formula)
    bare = formula.op not in ("and", "or", "implies", "exists")
    return f"{formula} almost surely" if bare else f"({formula}) almost surely"


def _shown(name: str, theorem: Theorem) -> Replayed:
    formulas = [theorem.statement, *theorem.hypotheses]
    variables = sorted({x for f in formulas for x in f.variables}, key=lambda x: x.name)
    constants = [t for t in subterms(*formulas) if t.op in ("identity", "imaginary")]
    for twin, count in Counter(map(str, variables + constants)).items():
        if count > 1:
            raise InputError(f"in theorem {name!r}, two different variables are named {twin}")
    statement, *hypotheses = map(_stated, formulas)
    if max(map(len, [statement, *hypotheses])) > MAX_PRINTED:
        raise InputError(f"a statement is past the limit of {MAX_PRINTED:,} characters")
    kinds = tuple(
        f"{x}: {'random ' * x.random}{describe(x.sort)}"
        for x in variables
        if x.random or x.sort != REAL
    )
    cites = tuple(sorted(theorem.cites))
    return Replayed(_printable(name), statement, tuple(sorted(hypotheses)), cites, kinds)


def _is_written_as(statement: Term, text: object) -> bool:
    """An earlier release may have printed the same statement in another way."""
    with suppress(InputError):
        names = {x.name: x for x in statement.variables}
        if isinstance(text, str):
            return text == str(statement) or same(parse(text, names), statement)
    return False


def _of_claim(theorems: Mapping[str, Theorem], notes: Mapping[str, Any]) -> Verdict:
    proof, earlier = _proof_of_claim(theorems, notes), notes.get("version") == 1
    statement = proof.statement
    instance = saved_instance(statement, notes.get("instance"), earlier)
    if instance is None and meets({}, statement):
        instance = {}
    if instance is None and earlier:
        with suppress(ImportError):
            instance = found_instance(statement)
    if instance is None:
        message = f"it replays, but {NONE_FOUND if earlier else NONE_SAVED}"
        return Verdict("unknown", statement=statement, message=message, replayed=True)
    proof = replace(proof, instance=instance)
    return Verdict("proved", "certificate", statement, proof, instance=instance, replayed=True)


def _proof_of_claim(theorems: Mapping[str, Theorem], notes: Mapping[str, Any]) -> Proof:
    """The proof, if the readable statement is what it proves."""
    theorem, *others = theorems.values()
    certified, *laws = theorem.inputs if theorem.rule == "modus_ponens" else [theorem]
    if certified.rule == "certify" and not theorem.hypotheses and not others:
        for statement in _readings(theorem.statement):
            if statement.follows_from(theorem.statement) and statement.is_written_as(notes):
                return Proof(statement.checked(), certified.inputs[1], laws=tuple(laws))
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
