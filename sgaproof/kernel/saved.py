"""Proofs as JSON. Loading replays every step, so a file cannot prove what the rules do not."""

import json
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.certificate import Certificate, Multiple, Summand
from sgaproof.kernel.terms import Term, as_term, make
from sgaproof.kernel.theorem import RULES, Theorem

FORMAT, VERSION = "sgaproof", 2


def derivation(*theorems: Theorem) -> list[Theorem]:
    """Every step behind the theorems, premises first."""
    steps, waiting = set(), list(theorems)
    while waiting:
        if (step := waiting.pop()) not in steps:
            steps.add(step)
            waiting += [item for item in step.inputs if isinstance(item, Theorem)]
    return sorted(steps, key=lambda step: step.serial)


def dump(theorems: Mapping[str, Theorem], **notes: Any) -> str:
    """Named theorems with their proofs. The notes are kept for the reader, and are not trusted.

    The note `exhibits`, new in version 2, is a list of terms and certificates.
    """
    rows: list[list[Any]] = []
    row_of: dict[Term, int] = {}
    step_of = {step: number for number, step in enumerate(derivation(*theorems.values()))}

    def row(term: Term) -> int:
        if term not in row_of:
            # Hexadecimal, since Python limits the length of decimal integers.
            data = [*map(hex, term.data.as_integer_ratio())] if term.op == "number" else term.data
            rows.append([term.op, [row(arg) for arg in term.args], data])
            row_of[term] = len(rows) - 1
        return row_of[term]

    def encode(item: Term | Theorem | Certificate) -> Any:
        if isinstance(item, Term):
            return row(item)
        if isinstance(item, Theorem):
            return {"step": step_of[item]}
        return {
            "lemmas": [[row(lemma), encode(proof)] for lemma, proof in item.lemmas],
            "summands": [
                [*map(row, (as_term(summand.coefficient), *summand.factors))]
                for summand in item.summands
            ],
            "multiples": [[row(m.equation), row(m.by)] for m in item.multiples],
        }

    steps = [[step.rule, *map(encode, step.inputs)] for step in step_of]
    if "exhibits" in notes:
        notes["exhibits"] = list(map(encode, notes["exhibits"]))
    named = {name: step_of[theorem] for name, theorem in theorems.items()}
    header = {"format": FORMAT, "version": VERSION}
    return json.dumps(header | notes | {"theorems": named, "terms": rows, "steps": steps})


def load(text: str) -> tuple[dict[str, Theorem], dict[str, Any]]:
    """The theorems of a saved file, each proved afresh, and its notes, with an old version."""
    try:
        notes = json.loads(text)
        if notes.pop("format") != FORMAT:
            raise KeyError("format")
        if (version := notes["version"]) not in (1, VERSION):
            raise InputError(f"the file has format version {version!r}; this reads 1 and {VERSION}")
        if version == VERSION:
            del notes["version"]
        steps = _replay(notes.pop("terms"), notes.pop("steps"), notes.get("exhibits", []))
        return {name: steps[number] for name, number in notes.pop("theorems").items()}, notes
    except InputError:
        raise
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as e:
        raise InputError(f"not a whole saved proof ({type(e).__name__}: {e})") from None


def _replay(rows: list[Any], records: list[Any], exhibits: list[Any]) -> list[Theorem]:
    terms: list[Term] = []
    steps: list[Theorem] = []

    def frozen(data: Any) -> Any:
        return tuple(map(frozen, data)) if isinstance(data, list) else data

    def decode(item: Any) -> Any:
        if isinstance(item, int):
            return terms[item]
        if "step" in item:
            return steps[item["step"]]
        return Certificate(
            tuple((terms[lemma], decode(proof)) for lemma, proof in item["lemmas"]),
            tuple(
                Summand(terms[c].data, tuple(terms[f] for f in factors))
                for c, *factors in item["summands"]
            ),
            tuple(Multiple(terms[equation], terms[by]) for equation, by in item["multiples"]),
        )

    for op, args, data in rows:
        if not op.isidentifier():  # it would reach the terminal in a message
            raise KeyError(op)
        data = Fraction(*(int(part, 16) for part in data)) if op == "number" else frozen(data)
        terms.append(make(op, [terms[arg] for arg in args], data))
    for rule, *inputs in records:
        try:
            steps.append(RULES[rule](*map(decode, inputs)))
        except Rejected as error:
            raise Rejected(f"step {len(steps)} ({rule}) fails: {error}") from None
    exhibits[:] = map(decode, exhibits)
    return steps
