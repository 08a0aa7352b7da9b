"""What each command means at a point of the source, and TeX's conditions on that."""

import operator
import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from sgaproof.errors import LimitError
from sgaproof.papers.document import Document
from sgaproof.papers.source import commands
from sgaproof.papers.source.macros import Macro, texts
from sgaproof.papers.source.signs import ARITY
from sgaproof.papers.source.tokens import DOUBT, END, Stream, Token, tokenize, written

MOST_STEPS = 20_000  # macros expanded for one call in the source
LONGEST_NOTE = 2_000  # in tokens, for both sides of the page
MOST_TOKENS = 6_000_000  # that all macros together stand for


class Condition(NamedTuple):
    test: Callable[[], bool | None]  # None if only a run of TeX could tell


# A string is a command that the later stages read. A function acts on the tokens that follow.
Meaning = Macro | Condition | str | Callable[[Token], None]

_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_ROMAN = dict(
    zip("123456789", ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"), strict=True)
)
_DISPLAY = re.compile(r"(?<!\\)\\\[|\$\$|\\begin\{(equation|align|eqnarray|gather|multline)")


class Meanings(Stream):
    """A stream in which macros and conditions can be expanded."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.steps: Counter[tuple[str, int]] = Counter()
        self.produced, self.allowance = 0, MOST_TOKENS
        self.guessed: Token | None = None  # the last call that only TeX could be sure of
        self.in_math = self.in_style = False
        tests: dict[str, Callable[[], bool | None]] = {
            "iftrue": lambda: True,
            "iffalse": lambda: False,
            "ifmmode": lambda: self.in_math,
            "ifx": lambda: self.meaning(self.single()) == self.meaning(self.single()),
            "if": lambda: self.character() == self.character(),
            "ifdefined": lambda: written(self.single()) in self.meanings,
            "ifcsname": lambda: self.command_name() in self.meanings,
            "ifnum": self.comparison,
            "ifoddpage": self.on_either_page,
        }
        self.meanings: dict[str, Meaning] = {
            **commands.macros(""),
            **{name + "@": name for name in ARITY},
            **{"\\" + name: Condition(test) for name, test in tests.items()},
        }
        self.expandable: dict[str, Callable[[Token], None]] = {
            "\\else": self.otherwise,
            "\\fi": lambda call: None,
            "\\@then": self.then,
            "\\csname": lambda call: self.push([call.saying(self.command_name())]),
            "\\expandafter": self.expand_after,
            "\\aftergroup": self.after_group,
            "\\detokenize": lambda call: self.push(self.argument()),
            "\\@ifsame": lambda call: self.choose(self.name() == self.name()),
            "\\@ifnextchar": self.if_next,
            "\\ifthenelse": self.if_then_else,
            "\\ding": self.dingbat,
            "\\romannumeral": self.roman,
            "\\uppercase": self.upper_case,
            "\\MakeUppercase": self.upper_case,
        }

    def expand(self, call: Token) -> bool:
        """Put what `call` stands for in front of the stream, if it stands for anything."""
        meaning = self.meanings.get(call.text)
        if isinstance(meaning, Macro):
            if "@" in call.text and call.text not in commands.macros(""):
                self.guessed = call  # it is the inside of a class
            arguments = meaning.arguments(self, call)
            self.produce(call, meaning.expansion(arguments, call))
            for index, argument in enumerate(arguments):
                if len(argument) > 20 and index not in meaning.body:
                    self.passed_over(call, argument)
        elif isinstance(meaning, Condition):
            self.branch(call, meaning.test())
        elif meaning is not None:
            return False
        elif call.text in self.expandable:
            self.expandable[call.text](call)
        elif self.is_condition(call.text):
            self.branch(call, None)
        else:
            return False
        return True

    def produce(self, call: Token, tokens: list[Token]) -> None:
        site = call.place.file, call.at
        self.steps[site] += 1
        self.produced += len(tokens)
        if self.produced > self.allowance:
            limit = f"the macros stand for more than {MOST_TOKENS:,} tokens"
            raise LimitError(f"{call.place}: {call.text} never ends, or {limit}")
        if self.steps[site] <= MOST_STEPS:
            self.push(tokens)
        elif self.steps[site] == MOST_STEPS + 1:
            message = f"{call.text} never ends: it is not done after {MOST_STEPS:,} steps"
            if self.in_style:
                self.document.notes.append((call.place, message))
            elif self.guessed and self.guessed[1:] == call[1:]:  # then TeX itself might end
                self.document.gaps.append((call.place, message))
                self.push([call.saying(DOUBT + message)])
            else:
                raise LimitError(f"{call.place}: {message}")

    def passed_over(self, call: Token, tokens: list[Token]) -> None:
        if not self.in_style and _DISPLAY.search(written(tokens)):
            note = f"{call.text} hides displayed formulas, which are not checked"
            self.document.notes.append((call.place, note))

    def expanded(self, tokens: list[Token]) -> list[Token]:
        """`tokens` with every macro and condition expanded."""
        rest, self.stack, out = self.stack, tokens[::-1], []
        while self.stack:
            token = self.stack.pop()
            if token.text == "\\noexpand":
                out += self.single()
            elif token.text == "\\unexpanded":
                out += self.argument()
            elif not self.expand(token):
                out.append(token)
        self.stack = rest
        return out

    def expanded_name(self) -> str:
        return written(self.expanded(self.argument()))

    def command_name(self) -> str:
        name = []
        while self.peek() != END and (token := self.stack.pop()).text != "\\endcsname":
            if not self.expand(token):
                name.append(token)
        return "\\" + written(name)

    def expand_after(self, call: Token) -> None:
        first, second = self.single(), self.single()
        if second and not self.expand(second[0]):
            self.push(second)
        self.push(first)

    def after_group(self, call: Token) -> None:
        r"""In `\aftergroup\egroup\right)`, the group that ends is that of the bracket."""
        later, closing = self.single(), self.single()
        if "\\right" in (written(closing), self.meanings.get(written(closing))):
            self.push([*closing, *self.single(), *later])
        else:
            self.push([*later, *closing])
            self.guess(call)

    def dingbat(self, call: Token) -> None:
        """Those from 172 to 211 are four sets of the numbers 1 to 10 in circles."""
        if (code := self.name()).isdecimal() and 172 <= int(code[:4]) <= 211:
            marks = "\\textcircled", "{", *str((int(code) - 172) % 10 + 1), "}"
            self.push([*map(call.saying, marks)])
        elif self.in_math:
            self.push([call.saying("\\dingbat")])

    def roman(self, call: Token) -> None:
        if self.peek() in _ROMAN:
            self.push([call.saying(_ROMAN[written(self.single())])])
        else:
            self.guess(call)

    def upper_case(self, call: Token) -> None:
        self.take("\\expandafter")
        tokens = self.expanded(self.argument())
        self.push([x.saying(x.text.upper()) if x.text.isalpha() else x for x in tokens])

    def meaning(self, token: list[Token]) -> Meaning | None:
        """What `\\ifx` compares. Commands of which nothing is known count as undefined."""
        text = written(token)
        return self.meanings.get(text, None if text.startswith("\\") else text)

    def character(self) -> str:
        while (token := self.single()) and token[0].text != "\\relax" and self.expand(token[0]):
            pass
        return "\\" if written(token).startswith("\\") else written(token)

    def comparison(self) -> bool | None:
        read = ""
        while self.peek() != END:
            token = self.stack.pop()
            done = re.fullmatch(r"(-?\d{1,9})([<=>])(-?\d{1,9})", read)
            if token.text in "-<=>0123456789":
                read += token.text
            elif done:
                self.push([token])
                return bool(_COMPARISONS[done[2]](int(done[1]), int(done[3])))
            elif token.text != " " and not self.expand(token):
                break
        return None

    def on_either_page(self) -> bool | None:
        """The side of the page is not known, but it does not matter if both print the same."""
        ahead = Stream(self.stack[:-LONGEST_NOTE:-1])
        odd, even = ahead.until("\\else"), ahead.until("\\fi")
        if odd is None or even is None or any(self.is_condition(x.text) for x in odd + even):
            return None
        return written(self.expanded(odd)) == written(self.expanded(even)) or None

    def is_condition(self, text: str) -> bool:
        if text in self.meanings or text in self.expandable:
            return isinstance(self.meanings.get(text), Condition)
        # The conditions of etoolbox and its like take arguments, and have no \fi.
        return text.startswith("\\if") and text != "\\iff" and self.peek() != "{"

    def branch(self, call: Token, holds: bool | None) -> None:
        if not holds:
            self.skip(call, "\\else")
        if holds is None:
            self.guess(call)

    def guess(self, call: Token) -> None:
        self.guessed = call
        if self.in_math:
            self.push([call.saying(f"{DOUBT}it depends on {call.text}, which only TeX can decide")])

    def otherwise(self, call: Token) -> None:
        self.skip(call, "\\fi")

    def then(self, call: Token) -> None:
        """Leave the condition, so that the chosen branch can take arguments from beyond it."""
        chosen = self.argument()
        self.skip(call, "\\fi")
        self.push(chosen)

    def skip(self, call: Token, stop: str) -> None:
        depth = 0
        skipped: list[Token] = []
        while self.stack and self.stack[-1].text != END:
            token = self.stack.pop()
            if depth == 0 and token.text in (stop, "\\fi"):
                self.passed_over(call, skipped)
                return
            if not skipped or skipped[-1].text != "\\newif":
                depth += self.is_condition(token.text) - (token.text == "\\fi")
            skipped.append(token)
        if not self.in_style and call.text not in self.meanings and stop == "\\else":
            self.meanings[call.text] = call.text  # it only began like a condition
            self.push([call, *skipped])
        elif not self.in_style:
            message = f"{call.text} has no \\fi, so the rest of the file is not read"
            self.document.gaps.append((call.place, message))

    def choose(self, holds: bool) -> None:
        yes, no = self.argument(), self.argument()
        self.push(yes if holds else no)

    def if_next(self, call: Token) -> None:
        mark, yes, no = self.name(), self.argument(), self.argument()
        self.push(yes if self.peek() == {"\\bgroup": "{"}.get(mark, mark) else no)

    def if_then_else(self, call: Token) -> None:
        test = Stream(self.argument())
        negated = test.take("\\NOT") or test.take("\\not")
        kind, rest = test.name(), texts(self.expanded(test.stack[::-1]))
        first, second = (written(self.expanded(test.argument())) for _ in range(2))
        flag = self.meanings.get("\\if" + first)
        holds = {
            "\\equal": first == second,
            "\\isempty": rest == ("{", "}"),
            "\\boolean": flag.test()
            if kind == "\\boolean" and isinstance(flag, Condition)
            else None,
        }.get(kind)
        self.choose(holds is not None and holds != negated)
        if holds is None or test.peek() != END:
            self.guess(call)

    def loop(self, call: Token) -> None:
        """A loop over a list with commas, as papers use to define a whole alphabet."""
        if call.text == "\\forcsvlist":
            variable, body = "\\@item", self.argument()
            items = self.argument()
            body += [call.saying(text) for text in ("{", variable, "}")]
        else:
            variable = self.name()
            listed = self.until("\\do") if call.text == "\\@for" else self.until("in")
            items = (listed or [])[2:] if call.text == "\\@for" else self.argument()
            body = self.argument()
        values = [value.strip() for value in written(self.expanded(items)).split(",")]
        if len(values) == 3 and values[1] == "..." and len(values[0]) == len(values[2]) == 1:
            values = [*map(chr, range(ord(values[0]), ord(values[2]) + 1))]
        for value in reversed(values):
            item = [call.saying(token.text) for token in tokenize(value, "")]
            each = Macro((), tuple(0 if text == variable else text for text in texts(body)))
            self.produce(call, each.expansion([item], call))

    def overlay(self, call: Token) -> None:
        """What the last slide of a frame shows. Another slide may show another formula."""
        slides, shown = written(self.between("<", ">")), self.argument()
        if call.text == "\\alt":
            self.argument()
        self.push(shown)
        if not slides.endswith("-"):
            self.push([call.saying(DOUBT + "it changes from slide to slide")])

    def picture(self, call: Token) -> None:
        """In a formula it may be a number in a circle, which names a term or a step."""
        drawn = written(self.optional()) + written(self.argument())
        if found := re.search(r"circle.*\{(\w+)\} ?;$", drawn):
            self.push([call.saying(text) for text in ("\\textcircled", "{", found[1], "}")])
        elif self.in_math and "overlay" not in drawn:
            self.push([call.saying(DOUBT + "it holds a picture")])
