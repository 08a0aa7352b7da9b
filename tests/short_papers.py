r"""Statements in one line each, for tests of what comes after the prose.

A line is `[role:] formula [@ names] [? condition]...`, or `[role:] phrase(argument; ...)`.
"""

import re

from sgaproof.papers.document import Formula, Place, Region
from sgaproof.papers.prose.phrases import PHRASES, phrase
from sgaproof.papers.settings import Settings
from sgaproof.papers.statements import Outline, Statement

ROLES = {"def": "definition", "step": "update", "claim": "claim", "case": "assumption"}
RELATION = r" (:=|=|<|>|\\le|\\ge|\\ne|\\in|\\sim|\\preceq|\\gets) "


def formula(latex, place):
    depth = 0
    for at, sign in enumerate(latex):
        depth += (sign in "{") - (sign in "}")
        if not depth and (found := re.match(RELATION, latex[at:])):
            return Formula(latex[:at], found[1], latex[at + found.end() :], place, True)
    return Formula(latex, "", "", place, True)


def statement(line, number, region, givens=()):
    place, (kind, _, rest) = Place("main.tex", number), line.partition(": ")
    role, line = (ROLES[kind], rest) if kind in ROLES else ("assumption", line)
    line, *conditions = line.split(" ? ")
    line, _, names = line.partition(" @ ")
    name, _, arguments = line.removesuffix(")").partition("(")
    says = phrase(name, *arguments.split("; ")) if name in PHRASES else formula(line, place)
    limits = tuple(formula(condition, place) for condition in conditions)
    found = Statement(place, region, role, says, line, tuple(names.split()), limits, givens=givens)
    found.local = kind == "case"
    return found


def outline_of(givens, claims):
    """Some lines of givens, numbered from 1, and claims under all of them."""
    region = Region("section", Place("main.tex", 0))
    given = tuple(statement(line, n, region) for n, line in enumerate(givens, 1))
    numbered = enumerate(claims, len(given) + 1)
    return Outline([*given, *(statement(f"claim: {c}", n, region, given) for n, c in numbered)])


def readings(givens, *claims, extend=None):
    outline = outline_of(givens, claims)
    settings = Settings(outline, extend)
    return [settings.at(claim) for claim in outline.statements[len(givens) :]]
