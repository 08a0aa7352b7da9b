"""Running text and its mathematics, gathered into sentences."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from sgaproof.papers.document import Document, Formula, Place, Region, Sentence
from sgaproof.papers.source.atoms import Atom, last_of, printed, visible
from sgaproof.papers.source.citations import Citations
from sgaproof.papers.source.environments import DISPLAYS
from sgaproof.papers.source.formulas import cut
from sgaproof.papers.source.mathematics import atoms, words
from sgaproof.papers.source.numbering import Numbering
from sgaproof.papers.source.regions import Regions
from sgaproof.papers.source.tokens import Stream, Token, written

_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|cf|resp|vs|al|eqs?|eqn|ineq|thm|lem|prop|cor|def|ass|alg|sec|fig|ch|app|pp?"
    r"|w\.r\.t|s\.t|w\.p|w\.l\.o\.g|i\.i\.d|viz|no)|\.\.)\.$",
    re.I,
)
_ONE_NUMBER = ("equation", "displaymath", "multline", "dmath", "")
# No formula reaches past one of these, however damaged it is.
_BOUNDARY = re.compile(
    r"\\(?:(?:sub)*section|chapter|item|\[|end\{(?:proof|document|theorem|lemma|frame)\}"
    r"|begin\{(?:proof|theorem|lemma|(?:equation|align|eqnarray|gather|multline)\*?)\})"
)
_ABOUT_A_PART = re.compile(
    r"\b(term|summand|part|factor|left.hand side|LHS)s? (\S+ ){0,4}?"
    r"(is|are|equals|becomes|can be)\b(?! (non|neg|pos|zero|drop))|⟦\d+⟧ (is|equals)?$"
)


class Sentences(Stream):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.regions = document, Regions(document)
        self.numbering, self.citations = Numbering(), Citations()
        self.text: list[str] = []
        self.math: list[list[Formula]] = []
        self.place: Place | None = None
        self.may_end = False  # the sentence ends here if a capital or a formula follows
        self.after_display = False
        self.footnotes: list[list[Token]] = []
        self.last: tuple[Formula, Region] | None = None  # the last displayed link
        self.since: list[str] = []  # the words after it
        self.shared_labels: list[str] = []  # those of subequations

    def say(self, text: str, token: Token) -> None:
        if not text or (text == " " and (not self.text or self.text[-1] == " ")):
            return
        if text != " ":
            starts = text[0].isupper() or (text[0] in "⟦⟪" and not self.after_display)
            if self.may_end and starts and self.text[-1] == " ":
                self.finish()
                text = "⟦0⟧" if text[0] == "⟦" else text
            stops = text in ".?!" and not _ABBREVIATION.search("".join(self.text[-9:]) + text)
            self.may_end = stops or (self.may_end and text in ")'\"")
            self.after_display = False
            if text in ".,;" and self.text and self.text[-1] == " ":
                self.text.pop()
        self.place = self.place or token.place
        self.text.append(text)
        self.since.append(text)

    def finish(self) -> None:
        text = self.linked(" ".join("".join(self.text).split()))
        if self.place and (self.math or re.search(r"\w", text)):
            sentence = Sentence(text, self.math, self.place, self.regions.current)
            self.document.sentences.append(sentence)
        self.text, self.math, self.place = [], [], None
        self.may_end = self.after_display = False
        notes, self.footnotes = self.footnotes, []
        for note in notes:
            self.aside(note)
            self.finish()

    def linked(self, text: str) -> str:
        return self.citations.linked(text, in_a_proof=bool(self.regions.enclosing("proof")))

    def aside(self, tokens: Sequence[Token]) -> None:
        """Read words that stand apart from the text: in a footnote, or between two rows."""
        rest, self.stack = self.stack, list(reversed(tokens))
        while self.stack:
            self.running(self.stack.pop())
        self.stack = rest

    def running(self, token: Token) -> None:
        """Read a token that opens no region."""
        match token.text:
            case "$" if self.stack and self.stack[-1].text == "$":
                self.stack.pop()
                self.display(token, "", "$", "$")
            case "$":
                self.inline(self.before("$"), token)
            case "\\(":
                self.inline(self.before("\\)"), token)
            case "\\begin{math}":
                self.inline(self.before("\\end{math}"), token)
            case "\\ensuremath":
                self.inline(self.argument(), token)
            case "\\[":
                self.display(token, "", "\\]")
            case "\\footnote":
                self.optional()
                self.footnotes.append(self.argument())
            case text if text.startswith("\\begin{") and text[7:-1].rstrip("*") in DISPLAYS:
                self.display(token, text[7:-1].rstrip("*"), f"\\end{text[6:]}")
            case _:
                self.say(printed(token, self), token)

    def before(self, *closing: str) -> list[Token] | None:
        """The mathematics that `closing` ends, if it does so in time."""
        stack, depth = self.stack, 0
        for index in range(len(stack) - 1, len(closing) - 2, -1):
            text, last = stack[index].text, index - len(closing) + 1
            depth += (text == "{") - (text == "}")
            is_inner = depth > 0 and text in ("$", "\\)")  # as in \text{if $x$}
            if text == closing[0] and stack[last].text == closing[-1] and not is_inner:
                found = stack[:index:-1]
                del stack[last:]
                return found
            if _BOUNDARY.fullmatch(text) or (text == "\\par" and closing[0] in ("$", "\\)")):
                break
            if text == "\\(" and closing[0] == "\\)" and depth <= 0:
                break
        return None

    def end_of_proof(self) -> None:
        self.finish()
        self.regions.end_heading()

    def inline(self, tokens: list[Token] | None, token: Token) -> None:
        if tokens is None:
            self.document.gaps.append((token.place, "a formula is never closed"))
            self.push([token.saying(" ")])
            self.say(f"⟦{len(self.math)}⟧", token)
            self.math.append([Formula("?", "", "", token.place, False, doubt="it is never closed")])
        elif len(tokens) < 4 and written(tokens) in ("\\square", "\\blacksquare", "\\Box"):
            self.end_of_proof()
        else:
            found = atoms(tokens)
            self.formulas(cut(found, displayed=False), found, token)

    def formulas(self, formulas: list[Formula], found: list[Atom], token: Token) -> None:
        if formulas:
            self.say(f"⟦{len(self.math)}⟧", token)
            self.math.append(formulas)
        elif arrows := [atom.text for atom in found if atom.kind == "arrow"]:
            self.say(" if and only if " if arrows[0] == "\\iff" else " implies ", token)
        for formula in formulas:
            formula.reason = self.linked(formula.reason)
            formula.cites = re.findall("⟪(.*?)⟫", formula.reason)
            for label in formula.labels:
                self.document.labels.setdefault(label, formula)
                self.regions.homes.setdefault(label, self.regions.current)
        last = last_of([atom for atom in found[-40:] if atom.kind != "row"])
        if last and (last.kind == "comma" or last.note.endswith((".", ","))):
            self.say((last.note or last.text)[-1], token)

    def display(self, token: Token, name: str, *closing: str) -> None:
        if DISPLAYS.get(name):
            self.optional()
            self.argument()
        tokens, damage = self.before(*closing), ""
        if tokens is None:
            tokens, damage = [], "its display is never closed"
            self.document.gaps.append((token.place, "a display is never closed"))
            while self.stack and self.peek() != "\\par" and not _BOUNDARY.fullmatch(self.peek()):
                tokens.append(self.stack.pop())
        is_counted = closing[0] == f"\\end{{{name}}}" and name != "displaymath"
        count = partial(self.numbering.step, "equation") if is_counted else None
        found = atoms(tokens)
        is_numbered = "\\nonumber" not in written(tokens).rpartition("\\\\")[2]
        found.append(Atom("row", "", token, "" if is_numbered else "no number"))
        for row in found[:-1] if name in _ONE_NUMBER else ():
            row.note = "no number" if row.kind == "row" else row.note
        for said, rows in _stretches(self.citations.with_labels(found, count)[:-1]):
            self.say(" ", token)
            self.aside(said)
            formulas = cut(rows, True, name not in _ONE_NUMBER, self.citations.label_of)
            if not formulas:
                continue
            self.go_on(formulas[0], words(said))
            links = {id(formula.previous) for formula in formulas}
            for formula in formulas:
                formula.doubt = damage or formula.doubt
                formula.labels += self.shared_labels * (id(formula) not in links)
            self.say(" ", token)
            self.formulas(formulas, rows, rows[0].token if said else token)
            self.may_end = self.after_display = True
            self.say(" ", token)
            self.last, self.since = (formulas[-1], self.regions.current), []

    def go_on(self, first: Formula, reason: str) -> None:
        """Join a formula that starts with a sign to the display before it."""
        before = None
        if self.last and self.last[1] is self.regions.current and len(self.since) < 150:
            before = self.last[0]
        if reason:
            first.reason = f"{reason} {first.reason}".strip()
        if first.relation and first.left in ("", "\\dots"):
            if before is None:
                first.doubt = first.doubt or "it has no left side"
                return
            first.left = before.right or before.left
            first.previous = before if before.relation else None
            first.beside = first.beside or before.beside
            if _ABOUT_A_PART.search("".join(self.since).strip()):
                first.doubt = "its left side may be all of the display before, or a part of it"
            first.doubt = first.doubt or before.doubt
        elif before and before.relation and re.match(r"\+|\\times|\\cdot\b|-", first.left):
            if reason and not (first.relation and first.left.startswith("-")):
                first.left = before.right = f"{before.right} {first.left}"
                first.previous = before if first.relation else None
            elif not first.left.startswith("-") or not (first.relation or self.since):
                first.doubt = before.doubt = "its side may go on in the next display"


def _stretches(found: list[Atom]) -> Iterator[tuple[list[Token], list[Atom]]]:
    r"""The rows between the asides of a display: `\intertext`, and rows that hold only words."""
    said: list[Token] = []
    start = row = 0
    for index, atom in enumerate([*found, None]):
        if atom and atom.kind not in ("row", "aside"):
            continue
        seen = visible(found[row:index])
        if len(seen) == 1 and seen[0].kind == "words" and re.match("[a-zA-Z]+ ", seen[0].note):
            yield said, found[start:row]
            said, start = list(seen[0].tokens), index + 1
        if atom and atom.kind == "aside":
            yield said, found[start:index]
            said, start = list(atom.tokens), index + 1
        row = index + 1
    yield said, found[start:]
