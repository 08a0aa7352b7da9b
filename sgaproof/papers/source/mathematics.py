"""From the tokens of a formula to its atoms. Sizes, spaces and invisible braces are dropped."""

import re
from collections.abc import Sequence

from sgaproof.papers.source.atoms import (
    BLANKS,
    NOTES,
    Atom,
    awaits_operand,
    ends_bound,
    in_latex,
    is_sum,
    is_wide,
    last_of,
    latex,
    pair_angles,
    pair_bars,
    printed,
    symbol,
    visible,
)  # fmt: skip
from sgaproof.papers.source.environments import LAYOUTS
from sgaproof.papers.source.shorthands import (
    is_a_label,
    what_is_given,
    with_plain_conditions,
    with_terms_named,
)
from sgaproof.papers.source.signs import (
    ARITY,
    ARROWS,
    FONTS,
    KINDS,
    RELATIONS,
    SIDED,
    SPACES,
    TEXTS,
)
from sgaproof.papers.source.tokens import DOUBT, END, Stream, Token, joined, written

_SIZE = re.compile(r"\\(?:(l)eft|(r)ight|(m)iddle|[bB]igg?([lrm]?))")
_DEFINES = re.compile(r"\W*(def|defn|Delta|triangle|vartriangle)\W*", re.IGNORECASE)
_OTHER_SENSE = re.compile(r"[?!dD]|\\mathcal\{[DL]\}|dist|law|st")
_NUMBER_OF_A_ROW = re.compile(r"\(\d+(\.\d+)*\) ?($|\\\\)")
_A_DEFINITION = re.compile(r"(?:where|with|and) ?\$[^$]*=[^$]*\$[.,]?")
_OPENERS = {"by", "if", "for", "since", "because", "where", "when", "with", "and"}
_WORD = re.compile(r"[A-Za-z]{3,}")
_CONNECTIVE = re.compile(
    r"and|or|where|with|for|if|when|whenever|then|so|hence|thus|since|because|by|otherwise"
    r"|provided|s\.t\.|a\.s\.|i\.e\.",
    re.IGNORECASE,
)


def atoms(tokens: Sequence[Token]) -> list[Atom]:
    found = _Mathematics(tokens).read()
    pair_bars(found)
    pair_angles(found)
    return found


def words(tokens: Sequence[Token] | None) -> str:
    """A title or a reason in plain words, with $mathematics$ and ⟪references⟫."""
    stream, out = Stream(tokens or ()), []
    while stream.stack:
        token = stream.stack.pop()
        if token.text in ("$", "\\(", "\\ensuremath"):
            closing = {"$": "$", "\\(": "\\)"}.get(token.text)
            inside = latex(atoms((stream.until(closing) or []) if closing else stream.argument()))
            out.append(f"${inside}$" if inside else "")
        elif token.text in ("\\label", "\\footnote"):
            stream.argument()
        else:
            out.append(printed(token, stream))
    return " ".join("".join(out).split())


class _Mathematics(Stream):
    def __init__(self, tokens: Sequence[Token]) -> None:
        super().__init__(tokens)
        self.out: list[Atom] = []
        self.is_numbered = True  # of this row

    def add(self, kind: str, text: str, token: Token, note: str = "") -> Atom:
        self.out.append(atom := Atom(kind, text, token, note))
        return atom

    def whole(self, found: list[Atom]) -> str:
        """The LaTeX of a part that is never cut. Its labels and doubts are the formula's."""
        self.out += [atom for atom in found if atom.kind in NOTES]
        return latex(found, layout=True)

    def operand(self) -> str:
        r"""An argument, which may be a command with arguments of its own, as in `x_\mathrm{a}`."""
        count = ARITY.get(self.peek(), int(self.peek() in TEXTS or self.peek() == "\\operatorname"))
        tokens = self.argument()
        for _ in range(count):
            tokens += self.braced(tokens[0])
        if len(tokens) == 1 and tokens[0].text.isalnum():
            return tokens[0].text
        if written(tokens) == "(" and (rest := self.until(")", opening="(")) is not None:
            tokens += [*rest, tokens[0].saying(")")]  # as in \sqrt(t) and x^(k + 1)
        return self.whole(atoms(tokens))

    def braced(self, token: Token) -> list[Token]:
        return [token.saying("{"), *self.argument(), token.saying("}")]

    def read(self) -> list[Atom]:
        while self.stack:
            token = self.stack.pop()
            text = token.text
            if not text.isascii() and (command := in_latex(text)):
                self.push([token.saying(each) for each in command])
            elif text in _OPENERS and (said := self.bare_words(token)):
                self.add("gap", " ", token)
                self.add("words", f"\\text{{{said}}}", token, said)
            elif text.isalnum():
                self.add("term", text, token)
            elif text == "*" and self.is_a_star():
                self.add("term", "^*", token)
            elif text in SPACES:
                self.space(token)
            elif text in KINDS:
                self.add(KINDS[text], text, token)
            elif text in ("^", "_"):
                self.script(token)
            elif text in RELATIONS:
                self.relation(token)
            elif text in ARROWS:
                self.add("arrow", ARROWS[text], token)
            elif text in ARITY:
                self.command(token)
            elif text == "{":
                self.group(token)
            elif size := _SIZE.fullmatch(text):
                mark = self.name()
                mark = SIDED.get(("".join(filter(None, size.groups())), mark), mark)
                self.push([token.saying(mark)] * (mark not in (".", "")))
            elif text in TEXTS:
                self.text(token)
            elif text.startswith("\\begin{"):
                self.environment(token)
            elif text.startswith(DOUBT):
                self.add("doubt", text.removeprefix(DOUBT), token)
            else:
                self.other(token)
        return self.out

    def bare_words(self, token: Token) -> str:
        """Take the words of a remark that is typed as mathematics, between spaces that show."""
        is_apart = any(x.kind == "gap" or x.note == "typed" for x in self.out[-2:])
        shows = any(x.text in ("\\ ", "\\;", "~", "\\quad") for x in self.stack[-2:])
        if not (is_apart and self.out[-1].kind in BLANKS and (shows or len(token.text) > 2)):
            return ""
        said = [token.text]
        while self.stack and (self.stack[-1].text in SPACES or _WORD.fullmatch(self.peek())):
            said.append(self.stack.pop().text)
        return " ".join(filter(str.isalpha, said))

    def is_a_star(self) -> bool:
        """Whether a * after a letter has lost its caret, as in f(x*): no factor follows it."""
        after = self.peek()
        ends = after in (
            END,
            "+",
            "-",
            ")",
            ",",
            ".",
            "\\\\",
            "\\right",
            "\\rangle",
            "&",
            *RELATIONS,
        )
        is_open = sum(atom.text == "\\|" for atom in self.out[-200:]) % 2
        ends = ends or after == "\\rVert" or (after == "\\|" and bool(is_open))
        return ends and bool(self.out) and self.out[-1].text in (*"fFxyzwu", "\\theta")

    def space(self, token: Token) -> None:
        """Two typed spaces part formulas as a quad does, and so does one before a remark."""
        is_typed = token.text not in (" ", "\\par")
        is_remark = is_typed and written(self.stack[:-4:-1]).startswith("(\\text")
        is_gap = is_remark or (is_typed and self.peek() in SPACES)
        if self.peek() == "(" and self.out and self.out[-1].kind == "space":
            is_gap |= bool(_NUMBER_OF_A_ROW.match(written(self.stack[:-12:-1])))
        self.add("gap" if is_gap else "space", " ", token, "typed" * is_typed)

    def relation(self, token: Token) -> None:
        text, last = RELATIONS[token.text], last_of(self.out)
        if text == "=" and last and last.text in (":", "\\colon"):
            last.kind, last.text = "relation", ":="
        elif text == "=" and last and self.out[-1] is last and last.text in ("<", ">"):
            last.text = {"<": r"\le", ">": r"\ge"}[last.text]
        elif text == "=" and last and self.out[-1] is last and last.text == "=":
            pass
        elif text == ">" and last and self.out[-1] is last and last.text == "=":
            last.kind, last.text = "arrow", "\\implies"
        elif last and last.text in ("\\not", "\\centernot"):
            last.kind = "relation"
            last.text = {"=": r"\ne", r"\in": r"\notin"}.get(text, "\\not" + text)
        else:
            if (
                text == "\\gets"
                and self.out
                and self.out[-1].kind == "gap"
                and self.peek() in TEXTS
            ):
                return  # it points at a remark
            defines = text == "=" and (self.take(":") or self.take("\\colon"))
            self.add("relation", "=:" if defines else text, token)

    def script(self, token: Token) -> None:
        last, braced = last_of(self.out), self.peek() == "{"
        if last and last.kind in ("relation", "arrow"):
            self.annotate(last, self.argument())
            if last.note and not re.search(r"[(⟪]|^i\.?i\.?d|[A-Z][a-z]{3}", last.note):
                self.add("doubt", f"its sign has the script {last.note}", token)
        elif part := self.operand():  # an optional argument may have left it empty
            if last and last.text == "\\mathbb{E}" and token.text == "_":
                part = what_is_given(part)
            part = f"{{{part}}}" if braced or "{" in part or "(" in part else part
            self.add("term", joined([token.text, part]), token)

    def command(self, token: Token) -> None:
        text = token.text
        if text == "\\sqrt" and (index := self.optional()) is not None:
            text += f"[{self.whole(atoms(index))}]"
        parts = [self.operand() for _ in range(ARITY[token.text])]
        if text == "\\mathit" and re.fullmatch(r"\w|\\\w+(\{.*\})?", parts[0]):
            self.add("term", parts[0], token)
        elif text == "\\mathrm" and (_CONNECTIVE.fullmatch(parts[0]) or "for all" in parts[0]):
            self.add("words", f"\\text{{{parts[0]}}}", token, parts[0])
        else:
            self.add("term", text + "".join(f"{{{part}}}" for part in parts), token)

    def group(self, token: Token) -> None:
        """Braces print nothing, so they are kept only where a command or a script needs them."""
        tokens = self.until("}")
        if tokens is None:
            self.add("doubt", "a brace is never closed", token)
            return
        inside, before = Stream(tokens), self.out[-1] if self.out else None
        if (above := inside.until("\\over")) is not None:
            parts = self.whole(atoms(above)), self.whole(atoms(inside.rest()))
            self.add("term", "\\frac{{{}}}{{{}}}".format(*parts), token)
            return
        found = _Mathematics(tokens).read()
        last = last_of(found)
        clashes = last and last.text[0] in "^_'" and self.peek() in ("^", "_", "'")
        if before and before.note == "takes arguments":
            self.add("term", f"{{{self.whole(found)}}}", token, before.note)
        elif doubled := re.fullmatch(r"\\rm I *([EPRN])", written(tokens)):
            self.add("term", f"\\mathbb{{{doubled[1]}}}", token)
        elif clashes or written(tokens) == ",":  # as in {x^k}^T and 1{,}000
            self.add("term", f"{{{self.whole(found)}}}", token)
        elif awaits_operand(self.out) and is_sum(found):
            if not ends_bound(self.out[-6:], found):
                self.add("doubt", "braces, which print nothing, may stand for brackets", token)
            self.add("term", f"{{{self.whole(found)}}}", token)
        else:
            self.out += found

    def text(self, token: Token) -> None:
        tokens = self.argument()
        inside = Stream(tokens)
        bold = inside.take("\\boldmath")
        math = inside.between("$", "$") or inside.between("\\(", "\\)")
        math = math or (inside.argument() if inside.take("\\ensuremath") else None)
        if math and not written(inside.rest()):
            marks = [token.saying(text) for text in ("\\boldsymbol", "{", "}")]
            self.push([*marks[:2], *math, marks[2]] if bold else math)
        elif _A_DEFINITION.fullmatch(written(tokens)) and not bold:
            self.text_and_formula(token, tokens)
        elif written(tokens).startswith("\\textcircled{") and written(tokens).endswith("}"):
            self.push(tokens)
        elif (said := words(tokens)) in (",", ".", ";", "+", ""):
            self.push([token.saying(said or " ")])
        else:
            is_name = re.fullmatch(r"\w+(-\w+)?", said) and not _CONNECTIVE.fullmatch(said)
            is_name = is_name and not (tokens[0].text in SPACES and tokens[-1].text in SPACES)
            is_name = is_name or (self.peek() in ("_", "^") and not _CONNECTIVE.fullmatch(said))
            is_a_title = self.peek() == ":" and not re.search(
                r"^: ?=|\\to", written(self.stack[:-30:-1])
            )
            if is_a_title and said[0].isupper() and not last_of(self.out) and self.take(":"):
                is_name, said = False, f"{said}:"  # as in GD: x = ...
            if is_name and tokens[0].text in SPACES and self.peek() in ("\\\\", END, ".", ","):
                self.add("gap", " ", token)
            if said.isdigit() and re.search(r"\\[A-Za-z]", written(tokens)):
                self.add("doubt", f"{written(tokens)} may be a number or a label", token)
            command = "\\mathbf" if is_name and token.text == "\\textbf" else "\\text"
            atom = self.add("term" if is_name else "words", f"{command}{{{said}}}", token, said)
            atom.tokens = tokens

    def text_and_formula(self, token: Token, tokens: list[Token]) -> None:
        """Take the formula out of the words that lead to it."""
        inside = Stream(tokens)
        said, formula = inside.until("$") or [], inside.until("$") or []
        self.push([token, token.saying("{"), *said, token.saying("}"), *formula, *inside.rest()])

    def annotate(self, sign: Atom, tokens: list[Token]) -> None:
        """Take what stands over or under a relation sign as its reason."""
        found = atoms(tokens)
        self.out += [atom for atom in found if atom.kind == "label"]
        said = re.sub(r"\\(?:text|mathrm|mathsf)\{([^{}]*)\}", r"\1", latex(found))
        if sign.text == "=" and _DEFINES.fullmatch(said):
            sign.text = ":="
        elif _OTHER_SENSE.fullmatch(said):
            self.add("doubt", f"its sign is marked with '{said}'", sign.token)
        else:
            sign.note = f"{sign.note} {said}".strip()

    def environment(self, token: Token) -> None:
        name = token.text[7:-1]
        body = _Mathematics(self.until(f"\\end{{{name}}}", opening=token.text) or [])
        name, last = name.rstrip("*"), last_of(self.out)
        if name in LAYOUTS and re.match(r"\[[tbc]?\]", written(body.stack[:-6:-1])):
            body.optional()
        for _ in range(LAYOUTS.get(name, 0)):
            body.argument()
        ending = written(each for each in self.stack[:-5:-1] if each.text != " ")
        is_braced = last is not None and last.text in ("\\{", "\\lfloor")
        if ending.startswith("\\right." if is_braced else "\\right\\}"):  # a brace on one side
            self.take("\\right")
            self.single()
            if last and is_braced:
                self.out.remove(last)
            name, last = "cases", last_of(self.out)
        stands_alone = (
            not last or last.kind in ("row", "comma", "words", "arrow") or last.text == ":"
        )
        if name.endswith("cases"):
            name = "aligned" if stands_alone else "cases"
        elif name == "array" and last and last.kind == "open":
            name = "matrix"
        if not name or name in LAYOUTS:
            for atom in body.read():
                atom.note = "no number" if name and atom.kind == "row" else atom.note
                self.out.append(atom)
        else:
            rows = with_plain_conditions(self.whole(body.read()))
            self.add("term", f"\\begin{{{name}}} {rows} \\end{{{name}}}", token)

    def brace(self, token: Token) -> None:
        r"""`\underbrace{term}_{name}`. The brace may or may not group its term."""
        last, inside = last_of(self.out), atoms(self.argument())
        remark = latex(atoms(self.argument())) if self.take("_") or self.take("^") else ""
        name = re.sub(r"^(:=|=:|=)|(:=|=:)$", "", remark).strip()
        name = with_terms_named(f"({name})" if is_a_label(name) else name)
        if re.fullmatch(r"[(\\\w{}^,)]+|\\text.*(convex|smooth).*", name) and not name.isdigit():
            self.add("name", name, token, latex(inside))
        apart = last is None or last.kind not in ("term", "close", "sign") or last.text in "+\\|"
        factor = self.peek() in ("(", "\\left", "\\cdot", "\\frac") or self.peek().isalnum()
        if is_sum(inside) and (factor or not apart):
            self.add("doubt", "a brace under a sum may or may not stand for brackets", token)
        self.out += inside

    def stacked(self, token: Token) -> None:
        remark, base = self.argument(), atoms(self.argument())
        seen = visible(base)
        self.out += base
        if len(seen) == 1 and seen[0].kind in ("relation", "arrow"):
            seen[0].token = token
            self.annotate(seen[0], remark)
        elif token.text == "\\underset":  # as in \underset{x}{\min}
            self.add("term", f"_{{{self.whole(atoms(remark))}}}", token)
        else:
            self.add("doubt", f"{latex(atoms(remark))} is set over {latex(base)}", token)

    def other(self, token: Token) -> None:
        match token.text:
            case "\\\\":
                self.line_break()
                self.add("row", "\\\\", token, "" if self.is_numbered else "no number")
                self.is_numbered = True
            case "\\nonumber":
                self.is_numbered = False
            case "\\hspace":
                self.take("*")
                self.add("gap" if is_wide(self.name()) else "space", " ", token)
            case "\\intertext":
                self.add("aside", " ", token).tokens = self.argument()
            case "\\label":
                self.optional()
                self.add("label", self.name(), token)
            case "\\tag" | "\\footnote":
                self.take("*")
                self.add("tag", words(self.argument()), token)
            case "\\eqno" | "\\leqno":
                self.add("tag", self.whole(atoms(self.rest())), token)
            case "\\@ref":
                said = printed(token, self)
                self.add("words", f"\\text{{{said}}}", token, said)
            case "\\overset" | "\\underset":
                self.stacked(token)
            case "\\underbrace" | "\\overbrace" | "\\underbracket" | "\\overbracket":
                self.brace(token)
            case "\\mathop" if written(self.stack[:-4:-1]).strip("{} ") in RELATIONS:
                self.push(self.argument())
            case "\\operatorname" | "\\mathop":
                self.take("*")
                name = self.operand()
                plain = re.sub(
                    r"\\(?:mathrm|text|operatorname)\b|[{} ]|\\(?=arg|min|max)", "", name
                )
                is_word = plain.isalnum() and (len(plain) > 1 or token.text != "\\mathop")
                self.add("term", f"\\operatorname{{{plain}}}" if is_word else name or " ", token)
            case "\\ensuremath" | "\\mathrel":
                self.push(self.braced(token))
            case "}" | "\\over" | "\\choose" | "\\atop":
                self.add("doubt", f"it has a stray {token.text}", token)
            case "$" | "\\qed" | "\\vdots" | "\\boldmath":
                pass
            case "\\&":
                self.add("words", "\\text{and}", token, "and")
            case font if font in FONTS:
                letters = self.argument()
                while self.stack and (
                    self.stack[-1].text.isalnum() or self.peek() in ("\\ ", "\\;")
                ):
                    letters.append(self.stack.pop())
                self.push([*map(token.saying, (FONTS[font], "{")), *letters, token.saying("}")])
            case text:
                unknown = text[0] == "\\" and self.peek() == "{" and len(symbol(text)) != 1
                self.add("term", text, token, "takes arguments" * unknown)
