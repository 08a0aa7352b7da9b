"""Mathematics without its layout: a flat list of the things at which it could be cut."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from pylatexenc.latex2text import LatexNodes2Text

from sgaproof.papers.source.environments import LAYOUTS
from sgaproof.papers.source.tokens import DOUBT, Stream, Token, joined, written


@dataclass(slots=True)
class Atom:
    """Its kind is one of: term, sign (a binary operator), relation, arrow, open, close, comma,
    space, gap, column, row, words, label, tag, name and doubt."""

    kind: str
    text: str  # LaTeX
    token: Token
    note: str = ""  # a relation's reason, the words of a text, or the term that a name stands for
    row: int = 0


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {each: name for name, others in table.items() for each in (name, *others.split())}


RELATIONS = _spellings({
    "=": "", "<": r"\lt", ">": r"\gt", r"\le": r"\leq \leqslant \leqq ≤ ⩽",
    r"\ge": r"\geq \geqslant \geqq ≥ ⩾", r"\ne": r"\neq ≠", r"\in": "∈", r"\gets": r"\leftarrow ←",
    ":=": r"\coloneqq \coloneq \Coloneqq \triangleq \doteq \defeq \eqdef ≔ ≜",
    "=:": r"\eqqcolon \eqcolon", r"\preceq": r"\preccurlyeq ⪯", r"\succeq": r"\succcurlyeq ⪰",
    r"\to": r"\rightarrow \longrightarrow →", r"\approx": r"\simeq \approxeq ≈",
    r"\subseteq": "⊆", r"\sim": "∼",
}) | _spellings(dict.fromkeys(
    [r"\prec", r"\succ", r"\equiv", r"\subset", r"\supset", r"\supseteq", r"\notin", r"\ni", r"\lesssim", r"\gtrsim", r"\ll", r"\gg", r"\propto", r"\asymp", r"\cong", r"\nleq", r"\ngeq", r"\lessapprox", r"\gtrapprox", r"\subsetneq"], ""
))  # fmt: skip
ARROWS = _spellings({
    r"\implies": r"\Rightarrow \Longrightarrow \therefore ⇒ ⟹",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺",
    r"\impliedby": r"\Leftarrow \Longleftarrow ⇐",
})  # fmt: skip
_KINDS = {
    text: kind
    for kind, texts in {
        "open": r"( [ \{ \langle \lVert \lvert \lfloor \lceil ⟨",
        "close": r") ] \} \rangle \rVert \rvert \rfloor \rceil ⟩",
        "sign": r"+ - − / \cdot \times \pm \mp \circ \otimes \odot \cup \cap \setminus",
        "comma": ", ;",
        "column": "&",
        "gap": r"\quad",
    }.items()
    for text in texts.split()
} | dict.fromkeys((" ", "~", "\\ ", "\\par", "\xa0"), "space")

_SIZE = re.compile(r"\\(?:(l)eft|(r)ight|(m)iddle|[bB]igg?([lrm]?))")
_SIDED = {
    ("l", "|"): r"\lvert", ("r", "|"): r"\rvert", ("m", "|"): r"\mid", ("l", "\\|"): r"\lVert",
    ("r", "\\|"): r"\rVert", ("l", "<"): r"\langle", ("r", ">"): r"\rangle", ("", "<"): r"\langle",
    ("", ">"): r"\rangle", ("l", "]"): "(", ("r", "["): ")",
}  # fmt: skip
_FONTS = {
    r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\cal": r"\mathcal", r"\it": r"\mathit",
    r"\sf": r"\mathsf", r"\tt": r"\mathtt", r"\sc": r"\mathrm",
}  # fmt: skip
_TEXTS = frozenset(
    [
        r"\text",
        r"\mbox",
        r"\textrm",
        r"\textit",
        r"\textbf",
        r"\textsf",
        r"\texttt",
        r"\textsc",
        r"\emph",
    ]
)
_ARITY = dict.fromkeys(
    [
        r"^",
        r"_",
        r"\sqrt",
        r"\mathbb",
        r"\mathbf",
        r"\mathcal",
        r"\mathrm",
        r"\mathit",
        r"\mathsf",
        r"\mathtt",
        r"\mathscr",
        r"\mathfrak",
        r"\bar",
        r"\boldsymbol",
        r"\hat",
        r"\tilde",
        r"\widehat",
        r"\widetilde",
        r"\overline",
        r"\underline",
        r"\vec",
        r"\dot",
        r"\ddot",
        r"\check",
        r"\breve",
        r"\substack",
    ],
    1,
) | {r"\frac": 2, r"\binom": 2}
_DEFINES = re.compile(r"\W*(def|defn|\\Delta|\\triangle|\\vartriangle)\W*", re.IGNORECASE)
_FONT = re.compile(r"\\(?:text|math)(?:rm|sf|it)?\b|[{}]")
NOTES = ("label", "tag", "name", "doubt")


def latex(atoms: list[Atom]) -> str:
    pieces = (
        " " if a.kind in ("gap", "column", "row") else a.text for a in atoms if a.kind not in NOTES
    )
    return re.sub(" +", " ", joined(pieces)).strip()


@cache
def symbol(command: str) -> str:
    """The character that a command such as `\\ss` or `\\"o` prints, if any."""
    try:
        return unicodedata.normalize("NFC", LatexNodes2Text().latex_to_text(command))
    except (ValueError, TypeError, IndexError, KeyError, AttributeError):  # it wants arguments
        return ""


def words(tokens: list[Token] | None) -> str:
    """A title or a reason in plain words, with $mathematics$ and ⟪references⟫."""
    stream, out = Stream(tokens or ()), []
    while stream.stack:
        token = stream.stack.pop()
        if token.text in ("$", "\\(", "\\ensuremath"):
            closing = {"$": "$", "\\(": "\\)"}.get(token.text)
            inside = atoms((stream.until(closing) or []) if closing else stream.argument())
            out.append(f"${latex(inside)}$" if inside else "")
        elif token.text in ("\\label", "\\footnote"):
            stream.argument()
        else:
            out.append(printed(token, stream))
    return " ".join("".join(out).split())


def printed(token: Token, stream: Stream) -> str:
    """What a token of running text prints."""
    text = token.text
    if text[0] != "\\":
        return {"{": "", "}": "", "~": " ", "&": " ", "⟦": "[", "⟧": "]", "⟪": "<", "⟫": ">"}.get(
            text, text
        )
    if text == "\\@ref":
        return ", ".join(f"⟪{label.strip()}⟫" for label in stream.name().split(","))
    if text in ("\\ ", "\\quad", "\\\\", "\\par"):
        return " "
    if len(text) == 2 and text[1] in "'`\"^~=.cvuH":
        return symbol(f"{text}{{{stream.name()}}}")
    return symbol(text) if text[1:].isalpha() or len(text) == 2 else ""


def atoms(tokens: list[Token]) -> list[Atom]:
    return _Mathematics(tokens).read()


class _Mathematics(Stream):
    def __init__(self, tokens: list[Token]) -> None:
        super().__init__(tokens)
        self.out: list[Atom] = []

    def add(self, kind: str, text: str, token: Token, note: str = "") -> None:
        self.out.append(Atom(kind, text, token, note))

    def last(self) -> Atom | None:
        unseen = ("space", "gap", "column", *NOTES)
        return next((atom for atom in reversed(self.out) if atom.kind not in unseen), None)

    def inner(self, tokens: list[Token]) -> str:
        """The LaTeX of a part that is never cut. Its labels and doubts are the formula's."""
        if len(tokens) == 1 and tokens[0].text.isalnum():
            return tokens[0].text
        found = atoms(tokens)
        self.out += [atom for atom in found if atom.kind in NOTES]
        return latex([Atom("term", a.text, a.token) if a.kind == "row" else a for a in found])

    def operand(self) -> str:
        r"""An argument, which may be a command with arguments of its own, as in `x_\mathrm{a}`."""
        if (count := _ARITY.get(self.peek(), self.peek() in _TEXTS)) and self.peek()[0] == "\\":
            tokens = self.single()
            for _ in range(count):
                tokens += [tokens[0].saying("{"), *self.argument(), tokens[0].saying("}")]
            return self.inner(tokens)
        return self.inner(self.argument())

    def read(self) -> list[Atom]:
        while self.stack:
            token = self.stack.pop()
            text = token.text
            if text.isalnum():
                self.add("term", text, token)
            elif text in _KINDS:
                self.add(_KINDS[text], " " if _KINDS[text] == "space" else text, token)
            elif text in RELATIONS:
                self.relation(token)
            elif text in ARROWS:
                self.add("arrow", ARROWS[text], token)
            elif text in _ARITY:
                self.command(token)
            elif text == "{":
                self.group(token)
            elif size := _SIZE.fullmatch(text):
                self.bracket(token, "".join(filter(None, size.groups())))
            elif text in _TEXTS:
                self.text(token)
            elif text.startswith("\\begin{"):
                self.environment(token)
            elif text.startswith(DOUBT):
                self.add("doubt", text.removeprefix(DOUBT), token)
            else:
                self.other(token)
        return self.out

    def relation(self, token: Token) -> None:
        text, last = RELATIONS[token.text], self.last()
        if text == "=" and last and last.text in (":", "\\colon"):
            last.kind, last.text = "relation", ":="
        elif text == "=" and last and self.out[-1] is last and last.text in ("<", ">"):
            last.text = {"<": r"\le", ">": r"\ge"}[last.text]
        elif last and last.text == "\\not":
            last.kind, last.text = (
                "relation",
                {"=": r"\ne", r"\in": r"\notin"}.get(text, "\\not" + text),
            )
        else:
            defines = text == "=" and (self.take(":") or self.take("\\colon"))
            self.add("relation", "=:" if defines else text, token)

    def command(self, token: Token) -> None:
        text, last = token.text, self.last()
        if text in "^_" and last and last.kind in ("relation", "arrow"):
            self.annotate(last, self.argument())
            return
        if text == "\\sqrt" and (index := self.optional()) is not None:
            text += f"[{self.inner(index)}]"
        braced = self.peek() == "{"
        parts = [self.operand() for _ in range(_ARITY[token.text])]
        if text in "^_" and not braced and "{" not in parts[0]:
            self.add("term", joined([text, parts[0]]), token)
        elif text == "\\mathit" and len(parts[0]) == 1:
            self.add("term", parts[0], token)
        elif text in "^_" and not parts[0]:
            pass  # an optional argument that was left empty
        elif text == "\\mathrm" and _CONNECTIVE.fullmatch(parts[0]):
            self.add("words", f"\\text{{{parts[0]}}}", token, parts[0])
        else:
            self.add("term", text + "".join(f"{{{part}}}" for part in parts), token)

    def group(self, token: Token) -> None:
        """Braces print nothing, so they are kept only where a command or a script needs them."""
        tokens = self.until("}")
        if tokens is None:
            self.add("doubt", "a brace is never closed", token)
            return
        inside, last = Stream(tokens), self.out[-1] if self.out else None
        if (above := inside.until("\\over")) is not None:
            below = self.inner(inside.stack[::-1])
            self.add("term", f"\\frac{{{self.inner(above)}}}{{{below}}}", token)
        elif inside.peek() in _FONTS:
            font = token.saying(_FONTS[inside.name()])
            self.push([font, token, *inside.stack[::-1], token.saying("}")])
        elif written(tokens) == ",":  # as in 1{,}000
            self.add("term", "{,}", token)
        elif last and last.note == "unknown":
            self.add("term", f"{{{self.inner(tokens)}}}", token, "unknown")
        elif self.peek() in ("^", "_", "'") and _ends_in_script(found := atoms(tokens)):
            self.out += [atom for atom in found if atom.kind in NOTES]
            self.add("term", f"{{{latex(found)}}}", token)
        else:
            self.push(tokens)

    def bracket(self, token: Token, side: str) -> None:
        mark = self.name()
        if mark in ARROWS or (mark in RELATIONS and mark not in "<>"):
            self.push([token.saying(mark)])
        elif mark not in (".", ""):
            text = _SIDED.get((side, mark), mark)
            self.add(_KINDS.get(text, "term"), text, token)

    def text(self, token: Token) -> None:
        tokens = self.argument()
        said, inside = words(tokens), Stream(tokens)
        if inside.take("$") and (math := inside.until("$")) is not None and not inside.stack:
            self.push(math)
        elif said in (",", ".", ";"):
            self.push([token.saying(said)])
        elif not said:
            self.add("space", " ", token)
        else:
            is_name = said.isalnum() and not _CONNECTIVE.fullmatch(said)
            command = "\\mathbf" if is_name and token.text == "\\textbf" else "\\text"
            self.add("term" if is_name else "words", f"{command}{{{said}}}", token, said)

    def annotate(self, sign: Atom, tokens: list[Token]) -> None:
        """Take what stands over or under a relation sign as its reason."""
        found = atoms(tokens)
        self.out += [atom for atom in found if atom.kind == "label"]
        said = "".join(
            a.note if a.text.startswith("\\text{") else a.text for a in found if a.kind not in NOTES
        )
        said = _FONT.sub("", said).strip() if _FONT.match(said.lstrip("(")) else said.strip()
        if sign.text == "=" and _DEFINES.fullmatch(said):
            sign.text = ":="
        elif said in ("?", "!"):
            self.add("doubt", f"its sign is marked with '{said}'", sign.token)
        else:
            sign.note = f"{sign.note} {said}".strip()

    def environment(self, token: Token) -> None:
        name = token.text[7:-1]
        body = _Mathematics(self.until(f"\\end{{{name}}}", opening=token.text) or [])
        name, last = name.rstrip("*"), self.last()
        if name in LAYOUTS and (name != "split" and written(body.optional())) not in (
            False,
            "",
            "t",
            "b",
            "c",
        ):
            self.add("doubt", f"\\begin{{{name}}} takes the bracket after it as an option", token)
        for _ in range(LAYOUTS.get(name, 0)):
            body.argument()
        braced = bool(last and last.text == "\\{" and self.peek() == "\\right")
        if braced and last and self.stack[-2].text == ".":
            self.out.remove(last)
            name, last = "cases", self.last()
        starts = not last or last.kind in ("row", "comma", "words", "arrow") or last.text == ":"
        is_matrix = name == "array" and last and last.kind == "open"
        if not name or (name in LAYOUTS and not is_matrix) or (name.endswith("cases") and starts):
            self.out += body.read()
            return
        found = body.read()
        self.out += [atom for atom in found if atom.kind in NOTES]
        name = "cases" if name.endswith("cases") else "matrix" if is_matrix else name
        rows = latex(
            [Atom("term", a.text, a.token) if a.kind in ("row", "column") else a for a in found]
        )
        self.add("term", f"\\begin{{{name}}} {rows} \\end{{{name}}}", token)

    def brace(self, token: Token) -> None:
        r"""`\underbrace{term}_{name}`. The brace may or may not group its term."""
        last, inside = self.last(), atoms(self.argument())
        remark = atoms(self.argument()) if self.take("_") or self.take("^") else []
        name = re.sub(r"^(:=|=:|=)|(:=|=:)$", "", latex(remark)).strip()
        if re.fullmatch(r"[(\\\w{}^)]+", name) and not name.isdigit():
            self.add("name", name, token, latex(inside))
        depth, is_sum = 0, False
        for atom in inside[1:] if inside and inside[0].kind == "sign" else inside:
            depth += (atom.kind == "open") - (atom.kind == "close")
            depth += atom.text == "\\|" and (-1 if depth else 1)
            is_sum |= depth == 0 and atom.text in ("+", "-")
        before = last and (
            last.kind in ("term", "close") or (last.kind == "sign" and last.text != "+")
        )
        after = self.peek() in ("(", "\\left", "\\cdot", "\\frac") or self.peek().isalnum()
        if is_sum and (after or (before and last and last.text not in ("\\|", "|"))):
            self.add("doubt", "a brace under a sum may or may not stand for brackets", token)
        self.out += inside

    def other(self, token: Token) -> None:
        match token.text:
            case "\\\\":
                self.take("*")
                if self.stack and self.stack[-1].text == "[":
                    self.optional()
                self.add("row", "\\\\", token)
            case "\\label":
                self.optional()
                self.add("label", self.name(), token)
            case "\\tag":
                self.take("*")
                self.add("tag", words(self.argument()), token)
            case "\\eqno" | "\\leqno":
                self.add("tag", self.inner(self.stack[::-1]), token)
                self.stack.clear()
            case "\\@ref":
                said = printed(token, self)
                self.add("words", f"\\text{{{said}}}", token, said)
            case "\\overset" | "\\underset":
                remark, base = self.argument(), atoms(self.argument())
                seen = [atom for atom in base if atom.kind not in ("space", *NOTES)]
                self.out += base
                if len(seen) == 1 and seen[0].kind in ("relation", "arrow"):
                    seen[0].token = token
                    self.annotate(seen[0], remark)
                elif token.text == "\\underset":  # as in \underset{x}{\min}
                    self.add("term", f"_{{{self.inner(remark)}}}", token)
                else:
                    self.add("doubt", f"{self.inner(remark)} is set over {latex(base)}", token)
            case "\\xrightarrow" | "\\xRightarrow" | "\\xLeftrightarrow":
                self.optional()
                plain = token.saying("\\" + token.text[2:])
                self.push(
                    [
                        token.saying("\\overset"),
                        token.saying("{"),
                        *self.argument(),
                        token.saying("}"),
                        plain,
                    ]
                )
            case "\\underbrace" | "\\overbrace" | "\\underbracket" | "\\overbracket":
                self.brace(token)
            case "\\operatorname" | "\\mathop":
                self.take("*")
                name = self.operand()
                plain = re.sub(
                    r"\\(?:mathrm|text|operatorname)\b|[{} ]|\\(?=arg|min|max)", "", name
                )
                is_word = plain.isalnum() and (len(plain) > 1 or token.text != "\\mathop")
                self.add("term", f"\\operatorname{{{plain}}}" if is_word else name, token)
            case "\\ensuremath" | "\\mathrel":
                self.push([token.saying("{"), *self.argument(), token.saying("}")])
            case "\\footnote":
                self.add("tag", words(self.argument()), token)
            case "}" | "\\over" | "\\choose" | "\\atop":
                self.add("doubt", f"it has a stray {token.text}", token)
            case "$" | "\\qed" | "\\begingroup" | "\\endgroup" | "\\vdots":
                pass
            case font if font in _FONTS:
                self.push([token.saying(_FONTS[font])])
            case text:
                unknown = text[0] == "\\" and self.peek() == "{" and not symbol(text)
                self.add("term", text, token, "unknown" if unknown else "")


_CONNECTIVE = re.compile(
    r"and|or|where|with|for|if|when|whenever|then|so|hence|thus|since|because|by|as|otherwise"
    r"|provided|s\.t\.|a\.s\.|i\.e\.",
    re.IGNORECASE,
)


def _ends_in_script(found: list[Atom]) -> bool:
    """Whether a further script would clash with the last one, as in `{x^k}^T`."""
    seen = [atom for atom in found if atom.kind != "space"]
    return bool(seen) and seen[-1].text[:1] in ("^", "_", "'")
