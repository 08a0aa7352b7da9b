"""Damage saved proofs at random, and replay them under the caps on time and memory.

Each must end in a verdict or a readable error, and no model may refute what is called proved.
"""

import json
from functools import lru_cache
from pathlib import Path
from random import Random

from trust.models import Model
from trust.random_proofs import Proof

import sgaproof as sga
from sgaproof.kernel import saved
from sgaproof.kernel.signature import SHAPES
from sgaproof.kernel.theorem import RULES

SAVED = Path(__file__).parent / "saved"
KEPT = ["claim-1", "claim-2", "proof-2", "evidence-2"]
SECONDS = 20
CODE = "__import__('os')._exit(1)"  # run, it would end the worker, and the verdict be "unknown"
ODD = [None, True, False, -1, 2.0, 10**30, float("nan"), "", [], {}, [[]], {"step": 0}, CODE]
ODD += ["\x1b[2J", "\ud800", "0x0", "-0x1", "1/0", "scalar", "integer", "formula", "block"]
WORDS = [[*SHAPES, "var", "bound", "call", "lambda", "forall", "exists"], [*RULES]]


@lru_cache(maxsize=8)
def original(number):
    if number % 6 < len(KEPT):
        return (SAVED / f"{KEPT[number % 6]}.json").read_text("utf-8")
    # Here every step is a named theorem, so that no damage goes unseen.
    pool = Proof(number).grow(12).pool
    return saved.dump({str(n): theorem for n, theorem in enumerate(pool)})


def places(tree):
    for key, item in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(item, dict | list):
            yield from places(item)


def damaged(text, chance):
    if chance.random() < 0.1:
        start, stop = sorted(chance.choices(range(len(text)), k=2))
        return text[:start] + chance.choice(["", text[stop:], chance.choice('0-"[') + text[start:]])
    proof = json.loads(text)
    for note in ("statements", "claim", "given", "vectors") if chance.random() < 0.5 else ():
        proof.pop(note, None)
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        found = list(places(proof))
        (tree, key), (other, position) = chance.choices(found, k=2)
        item, luck = tree[key], chance.random()
        words = [word for group in WORDS if item in group for word in group]
        if luck < 0.1:
            del tree[key]
        elif luck < 0.25:
            tree[key] = json.loads(json.dumps(chance.choice([other[position], *ODD])))
        elif isinstance(item, bool):
            tree[key] = not item
        elif isinstance(item, int):
            tree[key] = chance.choice([item - 1, item + 1, chance.randrange(abs(item) + 1)])
        elif isinstance(item, list):
            chance.shuffle(item)
        elif isinstance(item, str):
            tree[key] = chance.choice(words or ["0x2", "x", "s", "scalar", "integer", "vector"])
    return json.dumps(proof)


def examine(seed):
    """What became of one damaged file."""
    text = damaged(original(seed // 25), Random(seed))
    try:
        verdict = sga.recheck(text, SECONDS)
    except sga.InputError as error:
        assert str(error) and str(error).isprintable(), (seed, ascii(error))
        return "refused"
    assert repr(verdict).replace("\n", "").isprintable() and json.dumps(verdict.to_dict()), seed
    assert verdict or "it replays, but" in verdict.message, (seed, verdict.message)
    models = [Model(seed + n) for n in range(4)]
    for theorem in saved.load(text)[0].values():
        assert not any(model.refutes(theorem) for model in models), (seed, theorem)
    return verdict.status
