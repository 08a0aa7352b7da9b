"""From the expanded tokens to sentences, each in its region."""

import re
from collections.abc import Callable

from sgaproof.papers.document import Document, Formula, Place, Region, Sentence
from sgaproof.papers.source import environments
from sgaproof.papers.source.atoms import atoms, printed, words
from sgaproof.papers.source.environments import DISPLAYS, kind_of
from sgaproof.papers.source.formulas import cut
from sgaproof.papers.source.regions import LEVELS, Regions
from sgaproof.papers.source.tokens import Stream, Token, written

_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|cf|resp|vs|al|eqs?|eqn|ineq|thm|lem|prop|cor|def|ass|alg|sec|fig|ch|app|pp?"
    r"|w\.r\.t|s\.t|w\.p|w\.l\.o\.g|viz|no)|\.\.)\.$",
    re.IGNORECASE,
)
_ONE_NUMBER = ("equation", "displaymath", "multline", "dmath", "")
_STYLES = (r"\textbf", r"\textit", r"\emph", r"\textsc", r"\underline", r"\bf", r"\it", r"\sc")
_BOUNDARY = re.compile(
    r"\\(?:(?:sub)*section|chapter|item|end\{(?:proof|document|theorem|lemma|frame)\}"
    r"|begin\{(?:proof|theorem|lemma|(?:equation|align|eqnarray|gather|multline)\*?)\}|\[)"
)


class Reader(Stream):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.regions = document, Regions(document)
        self.text: list[str] = []
        self.math: list[list[Formula]] = []
        self.place: Place | None = None
        self.may_end = False  # the sentence ends here if a capital or a formula follows
        self.after_display = False
        self.footnotes: list[list[Token]] = []
        self.last: tuple[Formula, Region, int] | None = None  # the last displayed link
        self.declarations: dict[str, Callable[[Token], None]] = {
            **dict.fromkeys(
                (r"\newtheorem", r"\newmdtheoremenv", r"\spnewtheorem", r"\newtcbtheorem"),
                self.new_theorem,
            ),
            r"\declaretheorem": self.declare_theorem,
            r"\numberwithin": self.number_within,
            r"\counterwithin": self.number_within,
            r"\newaliascnt": self.alias_counter,
            r"\setcounter": self.set_counter,
        }
        self.aliases: dict[str, str] = {}
        self.boxed: dict[str, str] = {}  # theorems of tcolorbox, with the prefix of their labels
        self.last_mark = ""
        self.actions: dict[str, Callable[[Token], None]] = {
            **self.declarations,
            **{"\\" + level: self.section for level in LEVELS},
            "$": self.dollar,
            r"\(": lambda token: self.inline(self.until(r"\)") or [], token),
            r"\ensuremath": lambda token: self.inline(self.argument(), token),
            r"\[": lambda token: self.display(token, "", r"\]"),
            r"\par": self.paragraph,
            "\\\\": self.line_break,
            r"\item": self.item,
            r"\label": self.label,
            r"\caption": self.caption,
            r"\footnote": self.footnote,
            r"\frame": self.frame,
            r"\frametitle": self.frame_title,
            r"\appendix": lambda token: self.regions.appendix(),
            r"\qed": self.end_of_proof,
        }

    def read(self, tokens: list[Token]) -> None:
        self.push(tokens)
        if any(token.text == "\\begin{document}" for token in tokens):
            while self.stack and (token := self.stack.pop()).text != "\\begin{document}":
                if token.text in self.declarations:
                    self.declarations[token.text](token)
        while self.stack or self.footnotes:
            if not self.stack:
                self.finish()
                continue
            token = self.stack.pop()
            text = token.text
            if not self.text and (text in _STYLES or text == "Proof") and self.heading(token):
                continue
            if text in self.actions:
                self.actions[text](token)
            elif text.startswith("\\begin{"):
                self.begin(text[7:-1], token)
            elif text.startswith("\\end{"):
                self.end(text[5:-1])
            elif text[1:] in self.regions.restatable and text[0] == "\\":
                self.take("*")
                self.regions.stated = self.regions.restatable[text[1:]]
            else:
                self.say(printed(token, self), token)
        self.finish()
        self.regions.finish()

    # Sentences

    def say(self, text: str, token: Token) -> None:
        if not text or (text == " " and (not self.text or self.text[-1] == " ")):
            return
        if text != " ":
            starts = text[0].isupper() or (text[0] in "⟦⟪" and not self.after_display)
            if self.may_end and starts and (self.after_display or self.text[-1] == " "):
                self.finish()
                text = "⟦0⟧" if text[0] == "⟦" else text
            stops = text in ".?!" and not _ABBREVIATION.search("".join(self.text[-9:]) + text)
            self.may_end = stops or (self.may_end and text in ")'\"")
            self.after_display = False
            if text in ".,;" and self.text and self.text[-1] == " ":
                self.text.pop()
        self.place = self.place or token.place
        self.text.append(text)

    def finish(self) -> None:
        text = "".join(self.text).strip()
        if self.place and (self.math or re.search(r"\w", text)):
            sentence = Sentence(text, self.math, self.place, self.regions.current)
            self.document.sentences.append(sentence)
        self.text, self.math, self.place = [], [], None
        self.may_end = self.after_display = False
        for note in self.footnotes:
            self.say_apart(note)
        self.footnotes = []

    def say_apart(self, tokens: list[Token]) -> None:
        """Read a footnote, without losing the place in the text."""
        reader = Reader(Document(self.document.main, [], [], self.document.labels, []))
        reader.regions.current = self.regions.current
        reader.read(tokens)
        self.document.sentences += reader.document.sentences

    def footnote(self, token: Token) -> None:
        self.optional()
        self.footnotes.append(self.argument())

    def paragraph(self, token: Token) -> None:
        """An empty line before a display does not part it from the words that lead to it."""
        while self.take("\\par"):
            pass
        ahead = self.peek()
        display = ahead == "\\[" or ahead[7:-1].rstrip("*") in DISPLAYS
        display |= ahead == "$" and [t.text for t in self.stack[-2:]] == ["$", "$"]
        goes_on = self.after_display and ahead.isalpha() and ahead[0].islower()
        if self.regions.enclosing("algorithm") or not (goes_on or (display and not self.may_end)):
            self.finish()
        else:
            self.say(" ", token)

    def line_break(self, token: Token) -> None:
        self.take("*")
        if self.stack and self.stack[-1].text == "[":
            self.optional()
        self.say(" ", token)
        if self.regions.enclosing("algorithm"):
            self.finish()

    # Mathematics

    def formulas(self, formulas: list[Formula], tokens: list[Token], token: Token) -> None:
        if formulas:
            self.say(f"⟦{len(self.math)}⟧", token)
            self.math.append(formulas)
        for formula in formulas:
            for label in formula.labels:
                self.document.labels.setdefault(label, formula)
        unseen = (" ", "}", "&", "\\\\", "\\ ", "\\quad", "\\qed", "\\par")
        ending = re.sub(
            r"\\(label|tag\*?)\{.*",
            "",
            written(
                t for t in tokens[-60:] if t.text not in unseen and not t.text.startswith("\\end")
            ),
        )
        if ending.endswith((".", ",", ";")) and not ending.endswith(("\\right.", "..")):
            self.say(ending[-1], token)

    def dollar(self, token: Token) -> None:
        if self.stack and self.stack[-1].text == "$":
            self.stack.pop()
            self.display(token, "", "$", "$")
            return
        tokens = self.before(
            ("$",), lambda text: text == "\\par" or bool(_BOUNDARY.fullmatch(text))
        )
        if tokens is None:
            self.document.notes.append((token.place, "a $ is never closed"))
        else:
            self.inline(tokens, token)

    def inline(self, tokens: list[Token], token: Token) -> None:
        if written(tokens) in ("\\square", "\\blacksquare", "\\Box"):
            self.end_of_proof(token)
        else:
            self.formulas(cut(atoms(tokens), displayed=False), tokens, token)

    def before(self, closing: tuple[str, ...], stops: Callable[[str], bool]) -> list[Token] | None:
        """The tokens before `closing`, unless one that `stops` comes first."""
        stack, depth = self.stack, 0
        for index in range(len(stack) - 1, len(closing) - 2, -1):
            text = stack[index].text
            depth += (text == "{") - (text == "}")
            if text == closing[0] and (depth <= 0 or text != "$"):
                if stack[index - len(closing) + 1].text == closing[-1]:
                    found = stack[:index:-1]
                    del stack[index - len(closing) + 1 :]
                    return found
            elif text[0] == "\\" and stops(text):
                break
        return None

    def display(self, token: Token, name: str, *closing: str) -> None:
        if DISPLAYS.get(name):
            self.optional()
            self.argument()
        tokens, damage = self.before(closing, lambda text: bool(_BOUNDARY.fullmatch(text))), ""
        if tokens is None:
            tokens, damage = [], "its display is never closed"
            self.document.gaps.append((token.place, "a display is never closed"))
            while (
                self.stack
                and self.stack[-1].text != "\\par"
                and not _BOUNDARY.fullmatch(self.stack[-1].text)
            ):
                tokens.append(self.stack.pop())
        rest, reason = Stream(tokens), ""
        while rest.stack:
            rows = rest.until("\\intertext")
            if rows is None:
                rows, rest.stack = rest.stack[::-1], []
            formulas = cut(atoms(rows), displayed=True, numbered_rows=name not in _ONE_NUMBER)
            for formula in formulas:
                formula.doubt = damage or formula.doubt
            if formulas:
                self.go_on(formulas, reason)
                self.may_end &= not self.after_display or "." in self.text[-2:]
                self.say(" ", token)
                self.formulas(formulas, rows, rows[0] if reason else token)
                self.may_end = self.after_display = True
                self.say(" ", token)
            if rest.stack:
                said = rest.argument()
                reason = words(said) or " "
                self.interject(said)

    def interject(self, tokens: list[Token]) -> None:
        rest, self.stack = self.stack, tokens[::-1]
        while self.stack:
            token = self.stack.pop()
            if token.text in ("$", "\\(", "\\ensuremath"):
                self.actions[token.text](token)
            else:
                self.say(printed(token, self), token)
        self.stack = rest

    def go_on(self, formulas: list[Formula], reason: str) -> None:
        """Join a chain that starts with a relation sign to the display before it."""
        first, count = formulas[0], len(self.document.sentences)
        before, region, then = self.last or (None, None, 0)
        near = before if region is self.regions.current and count - then <= 3 else None
        if reason.strip():
            first.reason = f"{reason} {first.reason}".strip()
            first.cites = re.findall("⟪(.*?)⟫", first.reason)
        if first.relation and first.left in ("", "\\dots"):
            between = [s.text for s in self.document.sentences[then:]] + ["".join(self.text)]
            said = " ".join(between).rpartition(self.last_mark)[2]
            if near is None:
                first.doubt = first.doubt or "it has no left side"
            else:
                first.left = near.right or near.left
                first.previous = near if near.relation else None
                first.beside = first.beside or near.beside
                first.doubt = first.doubt or near.doubt
                if not reason and re.search(
                    r"\b(term|summand|part|factor|left.hand side) (\w+ )?(is|are|equals|becomes|can be)",
                    said,
                ):
                    first.doubt = "its left side may be all of the display before, or a part of it"
        elif (
            near
            and near.relation
            and re.match(r"\+|\\times|\\cdot\b" + ("|-" if reason else ""), first.left)
        ):
            if first.relation or not reason:
                first.doubt = near.doubt = "it may go on across the words between two displays"
            else:
                near.right += " " + first.left
                formulas[0].left = near.right
        self.last = formulas[-1], self.regions.current, count
        self.last_mark = f"⟦{len(self.math)}⟧"

    # Regions

    def title(self) -> str:
        """The optional title of an environment. A label may stand inside it."""
        return self.labelled(self.optional())

    def labelled(self, tokens: list[Token] | None) -> str:
        inside = Stream(tokens or ())
        while inside.until("\\label") is not None and tokens:
            self.push(
                [
                    *map(tokens[0].saying, ("\\label", "{")),
                    *inside.argument(),
                    tokens[0].saying("}"),
                ]
            )
        return words(tokens)

    def begin(self, name: str, token: Token) -> None:
        plain, regions = name.rstrip("*"), self.regions
        if plain in DISPLAYS:
            self.display(token, plain, f"\\end{{{name}}}")
            return
        if plain == "math":
            self.inline(self.until("\\end{math}") or [], token)
            return
        if plain in environments.UNREAD:
            self.until(f"\\end{{{name}}}", opening=token.text)
            return
        if plain not in ("", "subequations", "center", "small", "footnotesize"):
            self.finish()
        self.between("<", ">")
        if plain == "restatable":
            title, environment, command = self.optional(), self.name(), self.name()
            environment = environment if environment in regions.theorems else "theorem"
            title = self.optional() or title
            region = regions.theorem(name, environment, self.labelled(title), token.place)
            regions.restatable[command] = region
        elif name in environments.PROOFS:
            title = self.title()
            if self.peek() == "{" and written(self.stack[-2:-3:-1]) == "Proof":
                title = words(self.argument())
            regions.proof(name, title, token.place)
        elif plain in self.boxed:
            self.optional()
            region = regions.theorem(name, name, words(self.argument()), token.place)
            self.name_region(self.boxed[plain] + ":" + self.name(), region)
        elif plain == "algorithm":
            self.optional()
            regions.theorem(name, plain, "", token.place)
        elif name in regions.theorems or plain in regions.theorems:
            regions.theorem(name, name, self.title(), token.place)
        elif plain == "algorithmic" and not regions.enclosing("algorithm"):
            self.optional()
            regions.enter(name, "algorithm", token.place, "Algorithm")
        elif plain == "frame":
            self.optional()
            regions.enter(name, "frame", token.place)
            if self.peek() == "{":
                self.frame_title(token)
        elif plain.endswith("block"):
            title = words(self.argument())
            kind = kind_of(title.partition(" ")[0] if len(title.split()) > 3 else title)
            if kind == "proof":
                regions.proof(name, title, token.place)
            else:
                regions.enter(name, "item" if kind == "remark" else kind, token.place, "", title)
        else:
            if plain in ("appendix", "appendices"):
                regions.appendix()
            while plain and self.optional() is not None:
                pass
            for _ in range(environments.BOXES.get(plain, 0)):
                self.argument()
            regions.push(name)

    def end(self, name: str) -> None:
        if (
            name not in ("", "subequations", "center", "small", "footnotesize")
            or self.regions.open[-1].name != name
        ):
            self.finish()
        self.regions.leave(name)

    def section(self, token: Token) -> None:
        self.finish()
        starred = self.take("*")
        self.optional()
        self.regions.section(token.text[1:], starred, self.labelled(self.argument()), token.place)

    def heading(self, token: Token) -> bool:
        r"""Whether a run-in heading such as `\textbf{Proof.}` starts here."""
        ahead = [token, *self.stack[:-40:-1]]
        ends = ("}",) if token.text != "Proof" else (".", ":")
        depth = 0
        for index, each in enumerate(ahead):
            depth += (each.text == "{") - (each.text == "}")
            if each.text in ends and depth <= 0:
                said = words(ahead[: index + 1])
                is_plain = token.text != "Proof" or re.fullmatch(
                    r"Proof( of \w* ?(⟪.*⟫|\d+))?[.:]", said
                )
                if is_plain and self.regions.heading(said, token.place):
                    del self.stack[len(self.stack) - index :]
                    return True
                break
        return False

    def end_of_proof(self, token: Token) -> None:
        self.finish()
        self.regions.leave("heading", within=("item",))
        if self.regions.current in self.regions.sections:
            self.regions.leave("paragraph", within=())

    def item(self, token: Token) -> None:
        self.finish()
        self.between("<", ">")
        self.regions.leave("item", within=("heading",))
        title = self.title()
        if not self.regions.heading(title, token.place):
            self.regions.enter("item", "item", token.place, "", title)

    def frame(self, token: Token) -> None:
        self.optional()
        self.push(
            [
                token.saying("\\begin{frame}"),
                token.saying("\\par"),
                *self.argument(),
                token.saying("\\end{frame}"),
            ]
        )

    def frame_title(self, token: Token) -> None:
        self.finish()
        self.between("<", ">")
        self.optional()
        self.regions.frame_title(words(self.argument()), token.place)

    def caption(self, token: Token) -> None:
        self.finish()
        self.take("*")
        self.optional()
        title = self.labelled(self.argument())
        if self.regions.current.kind == "algorithm":
            self.regions.current.title = title

    def label(self, token: Token) -> None:
        self.optional()
        label = self.name()
        if self.regions.open[-1].name not in ("figure", "table", "figure*", "table*"):
            self.name_region(label, self.regions.current)

    def name_region(self, label: str, region: Region) -> None:
        region.labels.append(label)
        self.document.labels.setdefault(label, region)

    # Declarations

    def new_theorem(self, token: Token) -> None:
        starred = self.take("*")
        self.optional()
        name, shared, word = self.name(), written(self.optional()), words(self.argument())
        if token.text == "\\newtcbtheorem":
            self.argument()
            self.boxed[name] = self.name()
        self.declare(name, word, "" if starred else shared or name, written(self.optional()))

    def declare_theorem(self, token: Token) -> None:
        listed, name = written(self.optional()), self.name()
        listed += "," + written(self.optional())
        options = dict(re.findall(r"(\w+)\s*=\s*\{?([^,{}]*)", listed))

        def option(*keys: str) -> str:
            return next((options[key].strip() for key in keys if key in options), "")

        word = option("name", "title", "heading") or name.capitalize()
        counter = option("sibling", "numberlike", "sharenumber") or name
        within = option("numberwithin", "parent", "within")
        self.declare(name, word, "" if option("numbered") == "no" else counter, within)

    def declare(self, name: str, word: str, counter: str, within: str) -> None:
        counter = self.aliases.get(counter, counter)
        self.regions.theorems[name] = word or name.capitalize(), counter
        if within:
            self.regions.within[counter] = within

    def number_within(self, token: Token) -> None:
        counter = self.name()
        self.regions.within[counter] = self.name()

    def alias_counter(self, token: Token) -> None:
        alias = self.name()
        self.aliases[alias] = self.name()

    def set_counter(self, token: Token) -> None:
        counter, value = self.name(), self.name()
        if re.fullmatch(r"[0-9]{1,6}", value):
            self.regions.counts[counter] = int(value)
