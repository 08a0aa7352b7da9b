"""The symbols of a formula, as far as they show without its meaning."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sgaproof.papers.document import Formula, Place
from sgaproof.papers.statements import Phrase, Statement

GREEK = re.compile(
    r"\\(var)?(alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho"
    r"|sigma|tau|upsilon|phi|chi|psi|omega|ell)$",
    re.I,
)
TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\S")
FONT = re.compile(r"\\(math(bf|cal|scr|frak|sf|it|bb)|boldsymbol|bm|vec)$")
ACCENT = re.compile(r"\\((wide)?(hat|tilde)|bar|overline|underline|check|breve|dot)$")
UPRIGHT = re.compile(r"\\(mathrm|operatorname|text\w*|mbox)$")
MARK = re.compile(
    r"[*+-]|\\(star|ast|prime|inf|min|max|infty|dagger|circ|math|text|oper).*|[a-z]{3,}|[a-hu-z]"
)
POWER = re.compile(
    r"[2-9]|-[12]|-1/2|\d/\d|\\top|\\intercal|\\t?frac\{?\d\}?\{?\d\}?|\\math\w+\{T\}"
)
MEAN = re.compile(r"\\(math(rm|bf|sf)|operatorname\*?)\{(E|\\mathbb\{E\})\}|(?<![\\\w{])E(?=\[)")
DOTS = re.compile(r"\\[lc]?dots\w?|\.\.\.")
RELATIONS = {
    "=": "=", "<": "<", ">": ">", r"\le": r"\le", r"\leq": r"\le", r"\leqslant": r"\le",
    r"\ge": r"\ge", r"\geq": r"\ge", r"\geqslant": r"\ge", r"\in": r"\in", r"\ne": r"\ne",
    r"\neq": r"\ne", r"\notin": r"\notin", r"\sim": r"\sim", r"\subset": r"\subset",
    r"\subseteq": r"\subseteq", r"\coloneqq": ":=", r"\triangleq": ":=", ":=": ":=",
}  # fmt: skip
ORDERS = ("<", ">", r"\le", r"\ge")
EQUATIONS = ("=", ":=", "=:", r"\gets", r"\equiv")


class Symbol(NamedTuple):
    name: str  # with its accents and marks, such as `\bar x` or `x^*`
    indices: tuple[str, ...]

    @property
    def family(self) -> str:
        """The same for all terms of one sequence."""
        return self.name + "_" * len(self.indices)

    @property
    def is_start(self) -> bool:
        """Whether it is one fixed term of a sequence."""
        return any(not re.search("[a-zA-Z]", index.replace("frac", "")) for index in self.indices)

    @property
    def key(self) -> str:
        """What one definition gives: a start and a half step are apart from the other terms."""
        halves = any(re.search(r"/2|frac", index) for index in self.indices)
        fixed = "".join(i for i in self.indices if Symbol("", (i,)).is_start)
        return self.family + fixed + "½" * halves


def _group(tokens: list[str], at: int) -> tuple[list[str], int]:
    """The argument that starts at `at`, and where it ends."""
    if at >= len(tokens) or tokens[at] != "{":
        wraps = at < len(tokens) and (FONT.match(tokens[at]) or UPRIGHT.match(tokens[at]))
        end = _closing(tokens, at + 1) if wraps else at + 1
        return tokens[at:end], end
    end = _closing(tokens, at)
    return tokens[at + 1 : end - 1], end


def _depth(token: str) -> int:
    opens, closes = ("{", "(", "[", r"\{", r"\langle"), ("}", ")", "]", r"\}", r"\rangle")
    return (token in opens) - (token in closes)


def _closing(tokens: list[str], at: int) -> int:
    depth = 0
    for end in range(at, len(tokens)):
        depth += _depth(tokens[end])
        if depth <= 0:
            return end + 1
    return len(tokens)


def up_to_closing(latex: str) -> str:
    """Up to the first bracket that it closes and has not opened."""
    depth = 0
    for token in TOKEN.finditer(latex):
        if (depth := depth + _depth(token[0])) < 0:
            return latex[: token.start()]
    return latex


def _symbol(tokens: list[str], at: int, depth: int = 0) -> tuple[Symbol | None, int]:
    """The symbol that starts at `at`, if one does, and where it ends."""
    token, end = tokens[at], at + 1
    name, indices = token, []
    if UPRIGHT.match(token):
        word, end = _group(tokens, end + (tokens[end : end + 1] == ["*"]))
        name = "".join(word)
    elif depth < 9 and (token == "{" or FONT.match(token) or ACCENT.match(token)):
        inner, after = _group(tokens, at + (token != "{"))
        found, used = _symbol(inner, 0, depth + 1) if inner else (None, 0)
        if found is None or used < len(inner):
            return None, end
        style = token.replace("wide", "").replace("overline", "bar").strip("{")
        name, indices, end = f"{style} {found.name}".strip(), list(found.indices), after
    elif not (token.isalpha() or GREEK.match(token) or tokens[at : at + 2] == [r"\nabla", "_"]):
        return None, end
    while end < len(tokens) and tokens[end] in "_^'":
        if tokens[end] == "'":
            name, end = name + "'", end + 1
            continue
        raised = tokens[end] == "^"
        group, end = _group(tokens, end + 1)
        script = "".join(group)
        if raised and POWER.fullmatch(script):
            continue
        if MARK.fullmatch(script):
            name += "^" + re.sub(r"\\(star|ast)", "*", script)
        else:
            indices += [index.strip("()") for index in script.split(",")]
    return Symbol(name, tuple(indices)), end


@lru_cache(maxsize=1 << 16)
def symbols(latex: str) -> tuple[Symbol, ...]:
    """In their order, each before those in its indices. The reals and means are none."""

    def walk(tokens: list[str], depth: int) -> Iterator[Symbol]:
        at = 0
        while at < len(tokens):
            found, at = _symbol(tokens, at)
            if found and not re.match(r"\\mathbb [ERNZP]|(\\math[bs]f )?E$|arg", found.name):
                yield found
            for index in found.indices if found and depth < 4 else ():
                yield from walk(TOKEN.findall(index), depth + 1)

    return tuple(walk(TOKEN.findall(latex), 0))


@lru_cache(maxsize=1 << 16)
def lone(latex: str) -> Symbol | None:
    r"""The symbol that a side consists of, as in `x^{k+1}`, `\sigma^2` or `D(x, y)`."""
    tokens = TOKEN.findall(latex)
    found, end = _symbol(tokens, 0) if tokens else (None, 0)
    rest = "".join(tokens[end:])
    if found is None or re.match(r"\\mathbb [EP]|E$|Var$|Pr$", found.name):
        return None
    if rest.startswith("(") and _closing(tokens, end) == len(tokens):
        variables = [lone(part) for part in re.split("[,;]", " ".join(tokens[end + 1 : -1]))]
        plain = all(v and not v.indices and "^" not in v.name for v in variables)
        return found if plain else None
    return None if rest else found


def split(latex: str, at: tuple[str, ...] = (",",)) -> list[str]:
    """The parts between the given signs, outside brackets, with the signs between them."""
    if not any(sign in latex for sign in at):
        return [latex.strip()]
    parts, depth, start = [], 0, 0
    for token in re.finditer(":=|" + TOKEN.pattern, latex):
        depth += _depth(token[0])
        if depth == 0 and token[0] in at:
            parts += [latex[start : token.start()].strip(), token[0]]
            start = token.end()
    return [*parts, latex[start:].strip()]


def listed(latex: str) -> list[str]:
    return [part for part in split(latex)[::2] if part]


def relations(latex: str, place: Place) -> list[Formula]:
    """A chain in LaTeX that has not been cut yet."""
    parts = split(latex, tuple(RELATIONS))
    chain: list[Formula] = []
    for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        chain.append(
            Formula(left, RELATIONS[sign], right, place, False, chain[-1] if chain else None)
        )
    return chain or [Formula(latex.strip(), "", "", place, False)]


def latex_of(chain: list[Formula]) -> str:
    """With one spelling of the mean."""
    whole = " ".join([chain[0].left, *(f"{f.relation} {f.right}" for f in chain)])
    return _with_one_mean(whole.strip())


@lru_cache(maxsize=1 << 16)
def _with_one_mean(latex: str) -> str:
    return MEAN.sub(r"\\mathbb{E}", latex)


def pieces(statement: Statement) -> tuple[str, ...]:
    says = statement.says
    if isinstance(says, Formula):
        return says.left, says.right
    return says.arguments if isinstance(says, Phrase) else statement.mentions


def keys(*latex: str) -> set[str]:
    return set().union(*map(_keys, latex))


@lru_cache(maxsize=1 << 16)
def _keys(latex: str) -> frozenset[str]:
    return frozenset(symbol.key for symbol in symbols(latex))


def free(latex: str) -> set[str]:
    """The keys of its symbols, without the variables of its sums and minima."""
    return keys(latex) - set(
        re.findall(r"\\(?:sum|prod|min|max|inf|sup)\s*_\s*\{?\s*([a-z])\b(?![_^(])", latex)
    )


def named(formula: Formula) -> Symbol | None:
    """The symbol that the formula would define, were it a definition."""
    if formula.relation == "=:":
        return lone(formula.right)
    chosen = formula.relation == r"\in" and re.match(r"\\partial|.{0,20}arg", formula.right)
    symbol = lone(formula.left) if chosen or formula.relation in EQUATIONS else None
    if symbol and formula.left.endswith(")") and not symbol.indices:  # f(y) = f(x) + ...
        return None if symbol in symbols(formula.right) and "xi" not in formula.right else symbol
    return symbol


def bounded(formula: Formula) -> list[Symbol]:
    r"""The symbols that stand alone on a side, as in `0 < \gamma` and `L, \mu > 0`."""
    sides = [formula.left, formula.right] if formula.relation in ORDERS else [formula.left]
    return [symbol for side in sides for part in listed(side) if (symbol := lone(part))]


def is_bound(chain: list[Formula]) -> bool:
    """Whether it is on parameters alone: it has no mean, norm or value of a function."""
    values = r"\\mathbb\s*\{?[EP]|\\\||Vert|\\nabla|\\langle|\\top|(?<![\\\w])[fFghJ](_\S+?)?\s*\("
    return not re.search(values, latex_of(chain))


def is_type(formula: Formula) -> bool:
    r"""Whether it only says what kind of thing a symbol is: `x \in \mathbb{R}^d`, `f : A \to B`."""
    if formula.relation in (r"\in", r"\subset", r"\subseteq"):
        return bool(re.fullmatch(r"\\mathbb\s*\{?[RNZ]\}?(\^.*)?", formula.right))
    whole = f"{formula.left} {formula.relation} {formula.right}"
    return bool(re.match(r"[^=<>]{1,40}(:|\\colon).*\\(to|(long)?rightarrow|mapsto)\b", whole))


def is_recursion(formula: Formula) -> bool:
    """Whether it gives a term of a sequence from another term, or gives the next term."""
    symbol = named(formula)
    if symbol is None or formula.relation == "=:":
        return False
    ahead = any(re.fullmatch(r"[a-z]\+.+", index) for index in symbol.indices)
    terms = [s for s in symbols(formula.right) if s.family == symbol.family]
    assigns = formula.relation == r"\gets" and (terms or not symbol.indices)
    steps = ahead or assigns or "^+" in symbol.name or any(term != symbol for term in terms)
    return bool(steps) and not symbol.is_start
