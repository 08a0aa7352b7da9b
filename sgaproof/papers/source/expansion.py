"""The whole paper as one list of tokens: files are included, and macros defined and expanded."""

import posixpath
from collections.abc import Callable

from sgaproof.errors import InputError, LimitError
from sgaproof.papers.document import Document, Place
from sgaproof.papers.source import commands, macros
from sgaproof.papers.source.environments import DISPLAYS, UNREAD, is_standard
from sgaproof.papers.source.files import DEEPEST, Files
from sgaproof.papers.source.macros import Macro, Parameter, template, texts
from sgaproof.papers.source.meanings import Meaning, Meanings
from sgaproof.papers.source.signs import FONTS, KINDS, RELATIONS, TEXTS
from sgaproof.papers.source.tokens import DOUBT, END, Stream, Token, tokenize, written

MOST_STYLE_TOKENS = 300_000
_PICTURES = (".pdf_tex", ".pdf_t", ".pstex_t", ".tikz", ".pgf", ".bbl", "glyphtounicode")
_MATH = {"\\[": True, "\\(": True, "\\]": False, "\\)": False}


class Expander(Meanings):
    r"""In what it gives, `\begin{name}` and `\end{name}` are single tokens."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.files = Files(document.main)
        self.open: list[tuple[str, str]] = []  # files, each with the folder that it imports from
        self.out: list[Token] = []
        self.groups: list[dict[str, Meaning | None]] = []  # the meanings that each will restore
        self.is_global = self.in_body = False
        self.environments: dict[str, tuple[Macro, Macro]] = {}
        self.entered: dict[str, list[list[list[Token]]]] = {}  # their arguments, until they end
        self.hidden = set(UNREAD)
        self.loaded: set[str] = set()
        actions: dict[str, Callable[[Token], None]] = {
            "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd "
            "renewrobustcmd newcommandx renewcommandx": self.new_command,
            "NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand "
            "DeclareDocumentCommand NewExpandableDocumentCommand": self.new_command,
            "newenvironment renewenvironment NewDocumentEnvironment RenewDocumentEnvironment "
            "NewEnviron": self.new_environment,
            "def gdef edef xdef": self.definition,
            "let LetLtxMacro NewCommandCopy": self.let,
            "global": self.make_global,
            "newif": self.new_condition,
            "DeclareMathOperator": self.operator,
            "DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP": self.pair,
            "@for foreach forcsvlist": self.loop,
            "only alt": self.overlay,
            "tikz": self.picture,
            "begin": self.begin,
            "end": self.end,
            "excludecomment": lambda call: self.hidden.add(self.name()),
            "input include subfile import subimport inputfrom subinputfrom includefrom "
            "subincludefrom": self.include,
            "IfFileExists": self.if_file,
            "@ifpackageloaded": lambda call: self.choose(self.name() + ".sty" in self.loaded),
            "begingroup": lambda call: self.groups.append({}),
            "endgroup": lambda call: self.leave_group(),
            "usepackage RequirePackage documentclass LoadClass": self.load,
            "@package": self.package,
            "endinput": self.leave_file,
        }
        for names, action in actions.items():
            self.meanings |= dict.fromkeys(("\\" + name for name in names.split()), action)
        self.known = {*self.meanings, *self.expandable, *RELATIONS, *KINDS, *TEXTS}

    def run(self) -> list[Token]:
        name = self.document.main.name
        self.enter(name, "", Token("", Place(name, 1), 0))
        self.drain()
        return self.out

    def drain(self) -> None:
        out, meanings = self.out, self.meanings
        while self.stack:
            token = self.stack.pop()
            text = token.text
            if text[0] != "\\":
                out.append(token)
                if text == "{":
                    self.groups.append({})
                elif text == "}":
                    self.leave_group()
                elif text == "$" and not (len(out) > 1 and out[-2].text == "$"):
                    self.in_math = not self.in_math
            elif text == END:
                self.open.pop()
            elif not self.expand(token):
                meaning = meanings.get(text, text)
                if isinstance(meaning, str):
                    out.append(token if meaning is text else token.saying(meaning))
                    self.in_math = _MATH.get(text, self.in_math and text != "\\par")
                elif callable(meaning):
                    meaning(token)

    # Definitions

    def define(self, call: Token, name: str, meaning: Meaning) -> None:
        is_global, self.is_global = self.is_global, False
        is_rebuilt = name in (*FONTS, *_MATH) or (name in self.known and not is_plain(meaning))
        if name in commands.FIXED or (self.in_style and is_rebuilt):
            return
        if isinstance(meaning, Macro) and commands.DRAWING & {*meaning.body}:
            meaning = commands.DRAWN.get(name, meaning)
        if isinstance(meaning, Macro) and meaning.is_comment:
            meaning = meaning._replace(body=())
        if self.groups and not is_global:
            self.groups[-1].setdefault(name, self.meanings.get(name))
        self.meanings[name] = meaning

    def leave_group(self) -> None:
        for name, meaning in (self.groups.pop() if self.groups else {}).items():
            if meaning is None:
                self.meanings.pop(name, None)
            else:
                self.meanings[name] = meaning

    def make_global(self, call: Token) -> None:
        self.is_global = self.peek() in ("\\def", "\\edef", "\\let", "\\expandafter", "\\long")

    def parameters(self, call: Token) -> tuple[Parameter, ...]:
        if "Document" in call.text:
            return macros.by_signature(self.argument())
        return macros.by_count(self, keyed=call.text.endswith("x"))

    def new_command(self, call: Token) -> None:
        self.take("*")
        name = self.name()
        macro = Macro(self.parameters(call), template(self.argument()))
        known = name in self.meanings and name not in commands.macros("")
        if not (known and call.text.lower().startswith("\\provide")):
            self.define(call, name, macro)

    def definition(self, call: Token) -> None:
        name, pattern = written(self.single()), []
        while self.peek() not in ("{", "}", END):
            pattern.append(self.stack.pop())
        body = self.argument()
        self.is_global |= call.text in ("\\gdef", "\\xdef")
        body = self.expanded(body) if call.text in ("\\edef", "\\xdef") else body
        self.define(call, name, macros.by_pattern(pattern, body))

    def let(self, call: Token) -> None:
        name = self.name()
        self.take("=")
        other = written(self.single()) if call.text == "\\let" else self.name()
        if other in self.expandable:
            self.define(call, name, Macro((), (other,)))
        elif other:
            self.define(call, name, self.meanings.get(other, other))

    def new_condition(self, call: Token) -> None:
        name = self.name()
        self.meanings[name] = self.meanings["\\iffalse"]
        for value in ("true", "false"):
            self.meanings[f"\\{name[3:]}{value}"] = Macro((), ("\\let", name, "\\if" + value))

    def operator(self, call: Token) -> None:
        self.take("*")
        name = self.name()
        self.define(call, name, Macro((), ("\\operatorname", "{", *texts(self.argument()), "}")))

    def pair(self, call: Token) -> None:
        name = self.name()
        inner = macros.by_count(self) if "X" in call.text else (Parameter("m"),)
        before = template(self.argument()) if "PP" in call.text else ()
        left, right = texts(self.argument()), texts(self.argument())
        after = template(self.argument()) if "PP" in call.text else ()
        inside = template(self.argument()) if "X" in call.text else (0,)
        body = (*before, "\\left", *(left or "."), "{", *inside, "}", "\\right", *(right or "."))
        shifted = (item if isinstance(item, str) else item + 2 for item in (*body, *after))
        sizes = Parameter("t", ("*",)), Parameter("d", ("[", "]"))
        self.define(call, name, Macro((*sizes, *inner), tuple(shifted)))

    # Environments

    def new_environment(self, call: Token) -> None:
        self.take("*")
        name, parameters = self.expanded_name(), self.parameters(call)
        start = template(self.argument())
        if call.text == "\\NewEnviron":
            cut = start.index("\\BODY") if "\\BODY" in start else len(start)
            if cut == len(start):
                self.hidden.add(name)
            start, finish = start[:cut], start[cut + 1 :]
        else:
            finish = template(self.argument())
        if not is_standard(name):
            self.environments[name] = Macro(parameters, start), Macro((), finish)

    def begin(self, call: Token) -> None:
        name = self.expanded_name()
        if name.rstrip("*") in self.hidden:
            hidden = self.until(*texts(tokenize(f"\\end{{{name}}}", "")))
            if hidden is not None:
                self.passed_over(call.saying(name), hidden)
                self.push([call.saying(f"{DOUBT}it holds a {name}")] * self.in_math)
                return
        self.in_body |= name == "document"
        self.groups.append({})
        if name in self.environments:
            start, _ = self.environments[name]
            arguments = start.arguments(self, call)
            self.entered.setdefault(name, []).append(arguments)
            self.out.append(call.saying("\\begin{}"))
            self.produce(call, start.expansion(arguments, call))
            return
        self.out.append(call.saying(f"\\begin{{{name}}}"))
        self.in_math |= name.rstrip("*") in DISPLAYS

    def end(self, call: Token) -> None:
        name = self.expanded_name()
        if self.entered.get(name):
            finish = self.environments[name][1].expansion(self.entered[name].pop(), call)
            self.produce(call, [*finish, *map(call.saying, ("\\end", "{", "}"))])
            return
        self.leave_group()
        self.in_math &= name.rstrip("*") not in DISPLAYS
        if name == "document" and self.is_part():
            self.leave_file(call)
            return
        self.out.append(call.saying(f"\\end{{{name}}}"))
        if name == "document":
            self.stack.clear()

    # Files

    def is_part(self) -> bool:
        """Whether the file being read is a document of its own inside the main one."""
        return len(self.open) > 1 and self.open[-1][0] in self.loaded

    def include(self, call: Token) -> None:
        base = self.open[-1][1]
        if call.text.endswith(("import", "from")):
            self.take("*")
            folder = self.expanded_name()
            base = posixpath.join(base if call.text.startswith("\\sub") else "", folder)
        if self.peek() == "{":
            name = self.expanded_name().strip('"')
        else:  # \input file
            parts = []
            while self.stack and self.stack[-1].text[0] not in " \\}":
                parts.append(self.stack.pop())
            name = written(parts)
        here = posixpath.dirname(call.place.file)
        try:
            if base.startswith(("/", "~")):
                name = posixpath.join(base, name)
            file = self.files.find(name, ".tex", (base, "", here))
        except InputError as error:
            harmless = name.endswith(_PICTURES) or self.in_style
            if not harmless and self.in_body:
                self.document.inclusions[call.place.file, call.at] = ""
            (self.document.notes if harmless else self.document.gaps).append(
                (call.place, str(error))
            )
            return
        self.document.inclusions[call.place.file, call.at] = file
        self.enter(file, posixpath.dirname(file) if call.text == "\\subfile" else base, call)

    def if_file(self, call: Token) -> None:
        try:
            found = self.files.find(self.expanded_name(), ".tex", (self.open[-1][1], ""))
        except InputError:
            found = ""
        self.choose(bool(found))

    def load(self, call: Token) -> None:
        options, names = written(self.optional()), self.expanded_name()
        self.optional()
        if call.text == "\\documentclass":
            if len(self.open) > 1 and "\\documentclass" in self.loaded:
                self.loaded.add(self.open[-1][0])
                if self.until("\\begin", "{", "document", "}") is not None:
                    self.groups.append({})
                return
            if names == "subfiles":
                self.borrow_preamble(options, call)
            self.loaded.add(call.text)
        suffix = ".cls" if call.text.lower().endswith("class") else ".sty"
        for name in reversed([name.strip() for name in names.split(",")]):
            if name + suffix not in self.loaded:
                self.loaded.add(name + suffix)
                self.push([call.saying(text) for text in ("\\@package", "{", name + suffix, "}")])

    def package(self, call: Token) -> None:
        name, suffix = posixpath.splitext(self.name())
        self.meanings |= commands.macros(name) if name else {}
        if name not in commands.STANDARD:
            try:
                file = self.files.find(name + suffix, "", ("",))
            except InputError:
                return  # it comes with TeX
            self.style(file, call)

    def style(self, file: str, call: Token) -> None:
        """Take the definitions of a style file. Much of one is beyond any reader but TeX."""
        outside = self.stack, self.groups, self.open[:], self.in_style, self.in_body, self.allowance
        self.stack, self.groups, self.in_style, start = [], [], True, len(self.out)
        self.enter(file, "", call)
        self.allowance = min(self.allowance, self.produced + MOST_STYLE_TOKENS)
        try:
            self.drain()
        except (LimitError, RecursionError):
            self.document.notes.append((call.place, f"{file} could be read only in part"))
        self.stack, self.groups, self.open, self.in_style, self.in_body, self.allowance = outside
        self.out[start:] = [each for each in self.out[start:] if "{document}" not in each.text]
        self.in_math = False

    def borrow_preamble(self, name: str, call: Token) -> None:
        try:
            file = self.files.find(name, ".tex", ("",))
        except InputError as error:
            self.document.gaps.append((call.place, str(error)))
            return
        self.enter(file, posixpath.dirname(file), call, until=("\\begin", "{", "document", "}"))

    def enter(self, file: str, base: str, call: Token, until: tuple[str, ...] = ()) -> None:
        names = [name for name, _ in self.open]
        if file in names:
            circle = " includes ".join([*names[names.index(file) :], file])
            raise InputError(f"{call.place}: the files include each other: {circle}")
        if len(names) >= DEEPEST:
            raise LimitError(f"{call.place}: files are included more than {DEEPEST} deep")
        try:
            text = self.document.files[file] = self.files.read(file)
        except InputError as error:
            raise type(error)(f"{call.place}: {error}" if names else str(error)) from None
        tokens = tokenize(text, file)
        self.open.append((file, base))
        self.push([Token(END, Place(file, text.count("\n") + 1), len(text))])
        self.push(Stream(tokens).until(*until) or [] if until else tokens)

    def leave_file(self, call: Token) -> None:
        while self.peek() != END:
            self.stack.pop()


def is_plain(meaning: Meaning) -> bool:
    """Whether a style file only respells a command, and does not rebuild it from TeX's parts."""
    if not isinstance(meaning, Macro):
        return isinstance(meaning, str) and "@" not in meaning
    return bool(meaning.body) and not any("@" in str(item) for item in meaning.body)
