"""Settles the sorts that use leaves open: by the field's customs, or else as the more general."""

from collections.abc import Iterable, Mapping, Sequence

from sgaproof.language.inference import usage
from sgaproof.language.inference.sorts import MATRIX, NUMBER, SET, VECTOR, Sorts
from sgaproof.language.inference.symbols import Key
from sgaproof.language.names import LETTER_NAMES


def settle(sorts: Sorts, keys: Sequence[Key], elsewhere: Mapping[Key, int]) -> set[Key]:
    """Give each key one sort, and return those whose sort is a mere guess."""

    def usual_in(place: str, mask: int) -> None:
        for unknown in (x for where, x, _ in sorts.hints if where == place):
            sorts.prefer(unknown, mask)

    def usual_for(chosen: Iterable[Key], mask: int) -> set[Key]:
        return {key for key in chosen if sorts.prefer(sorts.slot(key), mask)}

    bold = [key for key in keys if "bold" in key.stem.font]
    points = [key for key in keys if key.stem.letter in usage.POINTS and not key.arguments]
    usual_in("index", NUMBER)
    usual_for((key for key in bold if key.stem.letter[0].isupper()), MATRIX)
    usual_for(bold, VECTOR)
    usual_for((key for key in keys if key.stem.letter.lower() == "diag"), MATRIX)
    usual_for((key for key in keys if key.role in ("partial", "entry")), NUMBER)
    usual_for((key for key in keys if elsewhere[key] == MATRIX), MATRIX)
    for key in (key for key in keys if key.stem.letter in ("norm_F", "norm_op")):
        sorts.prefer(sorts.slot((key, 0)), MATRIX)
    usual_in("norm", VECTOR)
    for key in keys:
        sorts.prefer(sorts.slot(key), elsewhere[key])
    usual_in("size", NUMBER)
    usual_for(filter(_is_usually_a_number, keys), NUMBER)
    usual_in("turned", VECTOR)
    usual_for(points, VECTOR)
    # A capital before a vector may be a matrix, and what holds of those holds of numbers.
    acting = {x for where, x, on in sorts.hints if where == "before" and sorts.masks[on] == VECTOR}
    pairs = [{x, y} for where, x, y in sorts.hints if where == "before"]
    has_matrices = MATRIX in map(sorts.masks.__getitem__, sorts.slots.values())
    acting.update(
        *(pair for pair in pairs if has_matrices and all(sorts.masks[x] & MATRIX for x in pair))
    )
    factors = [key for key in keys if sorts.slot(key) in acting]
    usual_for((key for key in factors if key.stem.letter.islower()), NUMBER)
    guessed = usual_for((key for key in factors if not sorts.mask(key) & VECTOR), MATRIX)
    usual_for((key for key in keys if key.role == "matrix"), MATRIX)
    for key in (key for key in keys if key.arguments == 1):
        sorts.prefer(sorts.slot((key, key.indices)), VECTOR)
    usual_for(keys, NUMBER)
    guessed |= usual_for(keys, VECTOR) | usual_for(keys, MATRIX) | usual_for(keys, SET)
    for key in keys:
        for unknown in (sorts.slot((key, n)) for n in range(key.indices + key.arguments)):
            sorts.prefer(unknown, sorts.masks[unknown] & -sorts.masks[unknown])
    sorts.hints = []
    return guessed


def _is_usually_a_number(key: Key) -> bool:
    letter = key.stem.letter
    greek = letter in LETTER_NAMES - usage.DRAWS - usage.POINTS and letter.islower()
    return greek or letter in usage.INDICES or letter in ("L", "f")
