"""Edit a saved proof as a forger would."""

import json
from fractions import Fraction
from functools import lru_cache

from sgaproof.kernel.rules import assume
from sgaproof.kernel.saved import dump
from sgaproof.kernel.terms import make


def frozen(data):
    return tuple(map(frozen, data)) if isinstance(data, list) else data


@lru_cache(maxsize=4)
def row_numbers(text):
    terms = []
    for op, args, data in json.loads(text)["terms"]:
        data = Fraction(*(int(part, 16) for part in data)) if op == "number" else frozen(data)
        terms.append(make(op, [terms[arg] for arg in args], data))
    return {term: number for number, term in enumerate(terms)}


def shifted(item, by):
    if isinstance(item, dict):
        return item if "step" in item else {key: shifted(x, by) for key, x in item.items()}
    if isinstance(item, list):
        return [shifted(x, by) for x in item]
    return item + by if isinstance(item, int) else item


def with_row_replaced(text, old, new, formula):
    """The proof with `new`, a part of the formula, wherever it had `old`."""
    proof, source = json.loads(text), dump({"": assume(formula)})
    rows = json.loads(source)["terms"]
    replacement, by = rows[row_numbers(source)[new]], len(rows)
    rows += [[op, shifted(args, by), data] for op, args, data in proof["terms"]]
    if (number := row_numbers(text).get(old)) is not None:
        rows[by + number] = replacement
    return json.dumps(proof | {"terms": rows, "steps": shifted(proof["steps"], by)})
