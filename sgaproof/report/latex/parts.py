"""Names for the parts that recur in a long formula."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sgaproof.kernel.signature import FIELD, FORMULA, INT, REAL, VECTOR, Sort
from sgaproof.kernel.terms import Term
from sgaproof.language import latex_width
from sgaproof.proof.wording.phrases import Phrases

LONG = 1.5  # lines: the parts of a shorter formula keep their form
WORTH_A_NAME = 0.45  # lines that a name must save
NAME = 1.5  # ems
MOST = 3  # names in one result
LETTERS: dict[Sort, str] = {VECTOR: "zyqp", REAL: "TUXYZ"}  # and for matrices "BKNS"


def name_parts(words: Phrases, terms: Sequence[Term], names: dict[Term, str]) -> None:
    """Abbreviate what recurs in the long `terms`. `names` has those of the section so far."""
    for _ in range(MOST):
        long = [t for t in terms if latex_width(words.latex(t)) > LONG * words.width]
        counts = Counter(part for term in long for part in _occurrences(term, words))
        saved = {
            part: (n - (part not in names)) * (latex_width(words.latex(part)) - NAME) - n * NAME
            for part, n in counts.items()
            if n > 1
        }
        best = max(saved, key=saved.__getitem__, default=None)
        if best is None or saved[best] < WORTH_A_NAME * words.width:
            return
        if not (name := _name(best, words, terms, names)):
            return
        words.names[best] = names[best] = name


def _occurrences(term: Term, words: Phrases) -> Iterator[Term]:
    """The parts that show in a term and could be named, as often as each shows."""
    if term.args and term not in words.names:
        is_value = term.sort not in (FORMULA, FIELD, INT) and term.op not in ("row", "lambda")
        # A name for a square or a norm would hide what is bounded.
        if is_value and not term.loose and term.op not in ("pow", "norm", "opnorm", "expect"):
            yield from [term] if term.op not in ("call", "grad", "hessian") else ()
        for arg in term.args:
            yield from _occurrences(arg, words)


def _name(part: Term, words: Phrases, terms: Sequence[Term], names: dict[Term, str]) -> str:
    """A letter that stands for nothing else here, with the index if the part changes with it."""
    shown = [*map(words.latex, terms), *words.naming.notation.values(), *words.naming.taken]
    shown += [name for other, name in names.items() if other is not part]
    taken = set(re.sub(r"\\[A-Za-z]+", "", " ".join(shown)))
    letters = names.get(part, "")[:1] + LETTERS.get(part.sort, "BKNS")
    letter = next((letter for letter in letters if letter not in taken), "")
    return letter and letter + f"_{words.index.name}" * (words.index in part.variables)
