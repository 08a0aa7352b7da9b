"""Statements from short texts: `!` marks an update, `@` a phrase, and two spaces a relation."""

from sgaproof.papers.document import Formula, Place, Region
from sgaproof.papers.notation import infer
from sgaproof.papers.prose.phrases import phrase
from sgaproof.papers.statements import Statement

PLACE = Place("main.tex", 1)
REGION = Region("document", PLACE)


def statement(text, **more):
    if text.startswith("@"):
        return Statement(PLACE, REGION, "assumption", phrase(*text[1:].split("|")))
    says = Formula(*text.removeprefix("!").split("  "), PLACE, displayed=True)
    return Statement(PLACE, REGION, "update" if text[0] == "!" else "claim", says, **more)


def vocabulary(*texts, elsewhere=()):
    return infer([*map(statement, texts)], [*map(statement, elsewhere)])


def last(*texts):
    """The last of some statements, read with the others."""
    statements = [*map(statement, texts)]
    return infer(statements).read(statements[-1])
