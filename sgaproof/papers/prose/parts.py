"""The parts of a theorem, as in "If A then B. If moreover C then D", each with its hypotheses."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field

from sgaproof.papers.document import Region
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import Clause, Parse
from sgaproof.papers.prose.ledger import Taken
from sgaproof.papers.prose.moods import HYPOTHETICAL
from sgaproof.papers.prose.scope import Given
from sgaproof.papers.prose.wording import has
from sgaproof.papers.statements import Statement

FURTHER = (
    r"\b(moreover|further\w*|addition\w*|also|even|particular|consequen\w+|hence|thus|therefore"
    r"|this (gives|becomes|yields|is))\b"
)
# A conclusion after these words is not under the hypotheses of the one before it.
APART = (
    r"\b(otherwise|in general|without|regardless|(while|whereas|but),? (for|if|when|in)"
    r"|for (an? )?(arbitrary|general|larger|smaller|other) (?!§))\b"
)


@dataclass
class Part:
    region: Region
    further: bool = False  # it adds to the hypotheses of the part before it
    givens: list[Given] = field(default_factory=list)
    claims: list[Statement] = field(default_factory=list)


def divide(
    takens: list[Taken], invoked: dict[Parse, list[Given]], theorem: Region
) -> tuple[list[Given], list[Part]]:
    """The hypotheses of the whole theorem, and its parts with those that they have besides."""
    items = {taken.parse.sentence.region for taken in takens if taken.claims} - {theorem}
    common: list[Given] = []
    parts: list[Part] = []
    parted = False
    for taken in takens:
        region, text = taken.parse.sentence.region, taken.parse.line.text
        explains = bool(parts) and has(r"^(here|where|with)\b", text)
        if region not in items and not taken.claims and (not parts or explains):
            common += [*invoked[taken.parse], *(given for _, given in taken.givens)]
            continue
        start = 0
        for clause, said in _events(taken, invoked[taken.parse]):
            if parts and parts[-1].claims and has(APART, text[start : max(clause.at, 0)]):
                parts, parted = [*parts, Part(region)], True
            start = max(clause.at, 0)
            # "Moreover, if c < 1, ..." is a condition, although c < 1 alone would only declare c.
            is_condition = (
                clause.mood == "if" and clause.asserts and not sy.is_type(clause.chain[0])
            )
            declares = isinstance(said, Given) and said.declares and not is_condition
            supposes = isinstance(said, Given) and clause.mood in HYPOTHETICAL and not declares
            if not parts or parts[-1].region is not region or (supposes and parts[-1].claims):
                parts.append(Part(region, has(FURTHER, text) and "instead" not in text))
            if isinstance(said, Statement):
                parts[-1].claims.append(said)
            else:
                (common if declares and region not in items else parts[-1].givens).append(said)
    for before, part in itertools.pairwise(parts):
        # A value for a parameter that the part before it bounds is a special case of that.
        bounded = {key for given in before.givens if not given.defines for key in given.subjects}
        special = part.givens and all(given.defines in bounded for given in part.givens)
        part.further = part.further or (bool(special) and part.region is before.region)
    if parts and parts[0].region not in items:
        rivalled = parted or any(part.givens and not part.further for part in parts[1:])
        shared = [g for g in parts[0].givens if not rivalled or g not in _conditions(takens)]
        common += shared
        parts[0].givens = [given for given in parts[0].givens if given not in shared]
    for before, part in itertools.pairwise(parts):
        part.givens = [*before.givens, *part.givens] if part.further else part.givens
    return common, parts


def _events(taken: Taken, invoked: list[Given]) -> list[tuple[Clause, Given | Statement]]:
    events: list[tuple[Clause, Given | Statement]] = [
        (Clause(-1, None, "assume"), g) for g in invoked
    ]
    return sorted([*events, *taken.givens, *taken.claims], key=lambda event: event[0].at)


def _conditions(takens: list[Taken]) -> set[Given]:
    """The hypotheses that follow "if" or "with", and not "let"."""
    return {
        g for taken in takens for c, g in taken.givens if c.mood in ("if", "choose", "provided")
    }
