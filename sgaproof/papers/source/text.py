"""The body of a paper: its environments, sections and lists open and close the regions."""

import re
from collections.abc import Callable

from sgaproof.papers.document import Document, Region
from sgaproof.papers.source import environments
from sgaproof.papers.source.environments import DISPLAYS, kind_of
from sgaproof.papers.source.mathematics import words
from sgaproof.papers.source.regions import LEVELS
from sgaproof.papers.source.sentences import Sentences
from sgaproof.papers.source.tokens import Stream, Token, written

_ANNOUNCED = re.compile(
    r"\b(?:(?:now|only|next|finally|[Ll]et us|(?:ready|able|position|remains|proceed) to) prove"
    r"|(?:turn|come|proceed|move)\w* (?:now |on )?to the proof of) (\w+.⟪[^⟫]*⟫)\W*$"
)
_STYLES = (r"\textbf", r"\textit", r"\emph", r"\textsc", r"\underline", r"\bf", r"\it", r"\sc")
# A heading that holds a hypothesis is also a sentence.
_CASE = re.compile(r"(^|\b(case|if|when)\b.*)\$.*([=<>]|\\(le|ge|ne|in)(?![a-z]))", re.I)
_WITHIN_A_SENTENCE = ("", "subequations", "center", "small", "footnotesize", "fleqn")


class Reader(Sentences):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.restatable: dict[str, Region] = {}
        self.lists: list[tuple[str, list[str]]] = []  # how each labels its items, and those so far
        self.actions: dict[str, Callable[[Token], None]] = {
            **{"\\" + level: self.section for level in LEVELS},
            "\\par": self.paragraph,
            "\\\\": self.new_line,
            "\\;": self.new_line,
            "\\item": self.item,
            "\\label": self.label,
            "\\caption": self.caption,
            "\\frame": self.frame,
            "\\frametitle": self.frame_title,
            "\\qed": lambda token: self.end_of_proof(),
        }

    def read(self, tokens: list[Token]) -> None:
        self.push(tokens)
        if any(token.text == "\\begin{document}" for token in tokens):
            while self.stack and (token := self.stack.pop()).text != "\\begin{document}":
                self.numbering.read(token.text, self)
        while self.stack:
            token = self.stack.pop()
            text = token.text
            if not self.text and (text in _STYLES or text == "Proof") and self.heading(token):
                continue
            if text[0] != "\\":
                self.running(token)
            elif text in self.actions:
                self.actions[text](token)
            elif text.startswith("\\begin{") and text[7:-1].rstrip("*") not in (*DISPLAYS, "math"):
                self.begin(text[7:-1], token)
            elif text.startswith("\\end{"):
                self.end(text[5:-1])
            elif text[1:] in self.restatable:
                self.take("*")
                self.regions.state(self.restatable[text[1:]], self.regions.current)
            elif text[1:] in self.numbering.theorems:  # inside an environment of the paper's own
                self.begin(text[1:], token)
            elif not self.numbering.read(text, self):
                self.running(token)
        self.finish()
        self.regions.finish()

    def paragraph(self, token: Token) -> None:
        """An empty line beside a display does not part it from its sentence."""
        while self.take("\\par"):
            pass
        ahead = written(self.stack[:-4:-1])
        display = re.match(r"\\\[|\$\$|\\begin\{(\w+)", ahead)
        leads = display and (display[1] or "equation") in DISPLAYS and not self.may_end
        goes_on = self.after_display and ahead[:1].islower()
        if (leads or goes_on) and not self.regions.enclosing("algorithm"):
            self.say(" ", token)
            return
        # A run-in statement is one paragraph, unless an environment of the paper's own holds it.
        is_held = self.regions.open[-2:][0].by == ""
        ends = self.text and self.regions.current.kind != "proof" and not is_held
        self.finish()
        if ends:
            self.regions.leave("heading", across=())

    def new_line(self, token: Token) -> None:
        if token.text == "\\\\":
            self.line_break()
        self.say(" ", token)
        if self.regions.enclosing("algorithm"):
            self.finish()

    def title(self, tokens: list[Token] | None) -> str:
        """The words of a title. A label inside it is read next, as that of the new region."""
        inside = Stream(tokens or ())
        while tokens and inside.until("\\label") is not None:
            marks = [tokens[0].saying(text) for text in ("\\label", "{", "}")]
            self.push([*marks[:2], *inside.argument(), marks[2]])
        return words(tokens)

    def begin(self, name: str, token: Token) -> None:
        regions, numbering = self.regions, self.numbering
        plain, place = name.rstrip("*"), token.place
        if plain not in _WITHIN_A_SENTENCE:
            self.finish()
        self.between("<", ">")
        if plain == "restatable":
            title, environment, command = self.optional(), self.name(), self.name()
            heading = numbering.name(
                environment if environment in numbering.theorems else "theorem"
            )
            region = regions.theorem(name, heading, self.title(self.optional() or title), place)
            self.restatable[command] = region
        elif "proof" in plain.lower() or plain in environments.PROOFS:
            regions.proof(name, self.title(self.optional()) or self.subject(), place)
        elif plain in numbering.boxed:
            self.optional()
            region = regions.theorem(name, numbering.name(name), words(self.argument()), place)
            self.name_region(f"{numbering.boxed[plain]}:{self.name()}", region)
        elif name in numbering.theorems or plain in numbering.theorems:
            said = self.title(self.optional())
            is_placement = plain == "algorithm" and re.fullmatch("[!htbpH]*", said)
            regions.theorem(name, numbering.name(name), "" if is_placement else said, place)
        elif plain == "algorithmic" and not regions.enclosing("algorithm"):
            self.optional()
            regions.enter(name, "algorithm", place, "Algorithm")
        elif plain == "frame":
            while self.optional() is not None:
                pass
            regions.enter(name, "frame", place)
            if self.peek() == "{":
                self.frame_title(token)
        elif plain in ("block", "alertblock", "exampleblock"):
            self.block(name, words(self.argument()), token)
        else:
            self.box(name)

    def subject(self) -> str:
        """What the first words of a proof say that it proves, or else the last words before it."""
        ahead = words(self.stack[:-25:-1]) if "\\@ref" in written(self.stack[:-16:-1]) else ""
        if found := re.match(r"\W*((Proof )?of (\w+ )?⟪.*?⟫|\(\w+ ⟪.*?⟫\))", ahead):
            return found[1]
        here = self.regions.current
        before = "".join(x.text for x in self.document.sentences[-1:] if x.region is here)
        found = _ANNOUNCED.search(before) if here.kind != "proof" else None
        return f"Proof of {found[1]}" if found else ""

    def block(self, name: str, title: str, token: Token) -> None:
        kind = kind_of(" ".join(title.split()[:3]))
        if kind == "proof":
            self.regions.proof(name, title, token.place)
        else:
            heading = re.split(r" ?[(:]", title)[0] * (kind != "remark")
            self.regions.enter(
                name, "item" if kind == "remark" else kind, token.place, heading, title
            )

    def box(self, name: str) -> None:
        """Begin an environment that is no region."""
        if name in ("appendix", "appendices"):
            self.numbering.appendix()
        options = ""
        while name and (option := self.optional()) is not None:
            options += written(option)
        for _ in range(environments.BOXES.get(name, 0)):
            self.argument()
        if name in environments.LISTS:
            form = re.search(r"label ?= ?([^,]*)", options)
            self.lists.append((form[1] if form else options * ("=" not in options), []))
        self.regions.push(name)

    def end(self, name: str) -> None:
        if name not in _WITHIN_A_SENTENCE or self.regions.open[-1].by != name:
            self.finish()
        if name in environments.LISTS:
            del self.lists[-1:]
        if name == "subequations":
            self.shared_labels = []
        if name != "document":
            self.regions.leave(name)

    def section(self, token: Token) -> None:
        self.finish()
        level, starred = token.text[1:], self.take("*")
        self.optional()
        tokens, name = self.argument(), ""
        if self.regions.is_subheading(level, words(tokens)):
            self.push([*tokens, token.saying("\\par")])
            return
        if not starred and level in LEVELS[1:5]:
            name = f"{'Chapter' if level == 'chapter' else 'Section'} {self.numbering.step(level)}"
        if _CASE.search(words(tokens)):
            self.push([*tokens, token.saying("\\par")])
        self.regions.section(level, name, self.title(tokens), token.place)

    def heading(self, token: Token) -> bool:
        r"""Whether a run-in heading such as `\textbf{Proof.}` starts here."""
        ahead, depth = [token, *self.stack[:-40:-1]], 0
        for index, each in enumerate(ahead):
            depth += (each.text == "{") - (each.text == "}")
            if depth <= 0 and each.text in ((".", ":") if token.text == "Proof" else ("}",)):
                said = words(ahead[: index + 1])
                if token.text == "Proof" and not re.fullmatch(
                    r"Proof( of \w* ?(⟪.*⟫|\d+))?.", said
                ):
                    return False
                following = written(ahead[index + 1 : index + 4])
                if following[:1].islower() and said != "Proof" and said[-1:] not in ".:":
                    return False  # as in "Lemma 2 shows that"
                if found := self.regions.heading(said, token.place):
                    del self.stack[len(self.stack) - index :]
                return found
        return False

    def item(self, token: Token) -> None:
        self.finish()
        self.between("<", ">")
        self.regions.leave("item", across=("heading",))
        tokens = self.optional()
        title, name = self.title(tokens), ""
        if tokens and _CASE.search(title):
            self.push([*tokens, token.saying(" ")])
        if self.lists and not title:
            form, names = self.lists[-1]
            name = re.sub(r"\\arabic ?\*|1", str(len(names) + 1), form)
            names.append(name := re.sub(r"\\\w+ ?|[{}]", "", name) * ("*" not in name))
        if not (title.startswith("Proof") and self.regions.heading(title, token.place)):
            self.regions.enter(
                "item", "item", token.place, name * any(map(str.isdigit, name)), title
            )

    def frame(self, token: Token) -> None:
        self.optional()
        marks = [token.saying(text) for text in ("\\begin{frame}", "\\par", "\\end{frame}")]
        self.push([*marks[:2], *self.argument(), marks[2]])

    def frame_title(self, token: Token) -> None:
        self.finish()
        self.between("<", ">")
        self.optional()
        self.regions.frame_title(words(self.argument()), token.place)

    def caption(self, token: Token) -> None:
        self.finish()
        self.take("*")
        self.optional()
        title = self.title(self.argument())
        if self.regions.current.kind == "algorithm":
            self.regions.current.title = title

    def label(self, token: Token) -> None:
        self.optional()
        label, inside = self.name(), self.regions.open[-1].by.rstrip("*")
        if inside == "subequations":
            self.shared_labels.append(label)
        elif inside not in ("figure", "table", "subfigure", "wrapfigure"):
            self.name_region(label, self.regions.current)

    def name_region(self, label: str, region: Region) -> None:
        region.labels.append(label)
        self.document.labels.setdefault(label, region)
