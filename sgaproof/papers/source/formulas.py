"""Cutting a display into formulas. Where it has two readings, its formulas carry the doubt."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from sgaproof.papers.document import Formula
from sgaproof.papers.source.atoms import NOTES, Atom, latex, visible
from sgaproof.papers.source.chains import Chain, Cutter
from sgaproof.papers.source.margins import QUALIFIES
from sgaproof.papers.source.pieces import is_balanced, rows
from sgaproof.papers.source.shorthands import math_outside_text, with_terms_added, with_terms_named

MOST_ATOMS = 20_000  # in one display
_RELATED = re.compile(r"\$.*([=<>]|\\(le|ge|in)(?![a-z]))")


class Link(NamedTuple):
    formula: Formula
    first: int  # its rows
    last: int


def cut(
    atoms: list[Atom],
    displayed: bool,
    numbered_rows: bool = False,
    label_of: Callable[[str], str] = lambda tag: "",
) -> list[Formula]:
    """The formulas of a display, or of one pair of dollars. A chain may start with no left side."""
    if len(atoms) > MOST_ATOMS:
        token, doubt = atoms[0].token, f"its display has more than {MOST_ATOMS:,} signs"
        return [Formula("\\dots", "=", "\\dots", token.place, displayed, doubt=doubt, at=token.at)]
    row, labels = 0, []
    for atom in atoms:
        atom.row = row
        if atom.kind == "label":
            labels.append(atom)
        elif atom.kind == "row":
            row, labels = row + 1, labels if atom.note else []
            for label in labels:  # it waits for the next number
                label.row = row
    notes = [atom for atom in atoms if atom.kind in NOTES]
    pieces = rows([atom for atom in atoms if atom.kind not in NOTES])
    chains = Cutter(notes, displayed).read(pieces)
    links = [link for chain in chains for link in _links(chain, displayed)]
    for note in notes:
        _attach(note, links, numbered_rows)
        if note.kind == "tag" and (name := label_of(note.text)):
            _attach(replace(note, kind="label", text=name), links, numbered_rows)
    for formula, _, _ in links:
        formula.beside = math_outside_text(formula.beside)
    return [link.formula for link in links]


def _links(chain: Chain, displayed: bool) -> list[Link]:
    body = chain.body
    if body.signs and any(atom.text in (":", "\\colon") for atom in body.sides()[0]):
        body.signs = [index for index in body.signs if body.atoms[index].text != "\\to"]  # a type
    signs, sides = [body.atoms[index] for index in body.signs], body.sides()
    start = visible(body.atoms)[0]
    links: list[Link] = []
    if not signs:
        formula = Formula(latex(body.atoms), "", "", start.token.place, displayed)
        formula.at = start.token.at
        links.append(Link(formula, start.row, body.atoms[-1].row))
    left, skipped = sides[0], "="
    for index, (sign, right) in enumerate(zip(signs, sides[1:], strict=True)):
        relation = skipped if sign.text == "=" else sign.text
        following = signs[index + 1].text if index + 1 < len(signs) else ""
        if latex(right) == "\\dots" and following and len({relation, following} - {"="}) < 2:
            skipped = relation  # a \le \dots \le b is one step
            continue
        if relation == "=" and "\\pm" not in latex(left):  # or else it stands for either sign
            right = with_terms_added(right)
        texts = [with_terms_named(latex(side)) for side in (left, right)]
        formula = Formula(texts[0], relation, texts[1], sign.token.place, displayed)
        formula.at, formula.reason = sign.token.at, sign.note
        formula.previous = links[-1].formula if links else None
        if not (is_balanced(left) and is_balanced(right)):
            formula.doubt = "its brackets do not match"
        elif not (formula.right or not displayed) or (links and not formula.left):
            formula.doubt = "one of its sides is empty"
        elif _is_two(right, relation, following) or (
            links and _is_two(left, links[-1].formula.relation, relation)
        ):
            formula.doubt = "a space in its side may part two formulas"
        last = max((atom.row for atom in visible(right)), default=sign.row)
        links.append(Link(formula, sign.row if links else start.row, last))
        left, skipped = right, "="
    head = links[0].formula
    head.lead = chain.lead
    if chain.arrow:
        head.arrow, head.reason = chain.arrow.text, f"{chain.arrow.note} {head.reason}".strip()
    for formula, _, last in links:
        held = (text for row, text in chain.beside if row <= last or row >= links[-1].first)
        formula.beside = ", ".join(dict.fromkeys(held))
    for row, doubt in chain.doubts:
        _attach(Atom("doubt", doubt, start.token, row=row), links, True)
    return links


def _is_two(side: list[Atom], before: str, after: str) -> bool:
    r"""Whether the middle of `a \le b \ k \ge 0` is more likely two sides than a product."""
    turns = {before, after} in ({"\\le", "\\ge"}, {"\\le", ">"}, {"=", "\\ge"}, {"=", ">"})
    if not (after == "\\in" or (turns and after != "=")):
        return False
    seen = [atom for atom in side if atom.kind != "space" or atom.note][-3:]
    kinds = [atom.kind for atom in seen]
    return kinds in (["term", "space", "term"], ["close", "space", "term"])


def _attach(note: Atom, links: list[Link], numbered_rows: bool) -> None:
    """Give a label, a reason, a name or a doubt to the formulas of its row."""
    found = [link.formula for link in links if link.first <= note.row <= link.last]
    if note.kind == "label" and not numbered_rows:
        found = [link.formula for link in links]
    if not found:  # a reason on a row of its own announces the next step
        before = [link.formula for link in links if link.last < note.row][-1:]
        after = [link.formula for link in links if link.first > note.row][:1]
        announces = note.kind == "tag" and not note.text.startswith(("(", "["))
        found = (after or before) if announces else (before or after)
    inner = {id(formula.previous) for formula in found}
    for formula in found:
        sides = formula.left + formula.right
        if note.kind == "tag" and QUALIFIES.match(note.text) and _RELATED.search(note.text):
            condition = f"\\text{{{note.text.removeprefix('(').removesuffix(')')}}}"
            formula.beside = ", ".join(filter(None, (formula.beside, condition)))
        elif note.kind == "tag":
            formula.reason = f"{formula.reason} {note.text}".strip()
        elif note.kind == "label" and id(formula) not in inner:
            formula.labels.append(note.text)
        elif note.kind == "name" and (term := with_terms_named(note.note)) in sides:
            formula.names.append((note.text, term))
    if note.kind == "doubt":  # a right side in doubt is also the left side of the next link
        doubted = {id(formula) for formula in found}
        for formula, _, _ in links:
            if {id(formula), id(formula.previous)} & doubted:
                formula.doubt = formula.doubt or note.text
