"""Shorthands, spelled out: terms named by a label, terms added with ±, and conditions in words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from unicodedata import normalize

from sgaproof.papers.source.atoms import Atom

_FONT = r"\\(?:text(?:rm|it|sf|sc)?|math(?:rm|sf))"
_ROMAN = r"(?:[IV]{1,4}|[iv]{1,4})"
_SYMBOL = r"\\(?:star|ast|dagger|ddagger|(?:club|spade|heart|diamond)suit|bigstar|triangle)"
_LABEL = re.compile(
    rf"{_FONT}\{{\((?P<a>{_ROMAN}|[A-Za-e])\)\}}"
    rf"|{_FONT}\{{\(?[Tt]erm[ -]?\(?(?P<b>\w{{1,3}})\)?\}}"
    rf"|\({_FONT}\{{(?P<c>I+|i+|IV|iv)\}}\)"
    rf"|\((?P<d>II+|ii+|IV|iv|\*+|(?:{_SYMBOL} ?)+)\)"
    r"|(?:(?<=[-+[])|(?<=[-+] )|^)(?P<e>\([1-9Ia-eiA-E]\)|II+|IV)(?= ?(?:[-+\]]|$))"
    rf"|\\textcircled\{{(?P<f>\w+)\}}|(?P<h>[①-⑨])|{_FONT}\{{(?P<i>II+|IV)\}}"
    r"|\\(?P<g>(?:club|spade|heart|diamond)suit)"
)

_COUNT, _PERIOD = r"(?P<t>[\w()+\- ]+?)", r"(?P<H>\\?[A-Za-z]+)"
_DIVIDES = [
    re.compile(rf"(?P<if>\\text\{{(?:if|when)\}}) ?{rule} ?(?=[,.]| ?\\\\|$)")
    for rule in (
        rf"{_PERIOD} ?(?:\\text\{{(?:divides|does not divide)\}}|\\n?mid|\|) ?{_COUNT}",
        rf"{_COUNT} ?\\text\{{is (?:not )?(?:a multiple of|divisible by)\}} ?{_PERIOD}",
        rf"{_COUNT} ?(?:=|(?:\\not)?\\equiv) ?0 ?\(?\\(?:[pb]?mod|\w+\{{mod\}})"
        rf" ?\{{?{_PERIOD}[}})]*",
    )
]


def is_a_label(name: str) -> bool:
    """Whether the name under a brace is a mark, which is cited in brackets."""
    return bool(re.fullmatch(rf"(?:{_SYMBOL} ?)+|\*+", name))


def with_terms_named(latex: str) -> str:
    r"""A term that is called (II), (\star) or "Term 1" gets a name that reads as one symbol."""

    def name(found: re.Match[str]) -> str:
        before = latex[: found.start()].rstrip()
        if before.endswith(("^", "_", "^{", "_{")):
            return found[0]
        label = re.sub(r"\W", "", next(filter(None, found.groups())).replace("*", "ast"))
        return rf"\mathrm{{Term{normalize('NFKC', label)}}}"

    return _LABEL.sub(name, latex)


def what_is_given(subscript: str) -> str:
    """Of a mean's subscript with a bar, the side that tells its step: a field, or what is drawn."""
    drawn, *given = (side.strip() for side in re.split(r"(?<!\\)\||\\mid\b", subscript))
    is_a_step = re.fullmatch(r"[\w+ ]*", drawn) and not re.search("[ij]", drawn)
    if len(given) != 1:
        return subscript
    return given[0] if is_a_step or re.match(r"\\math(cal|scr)", given[0]) else drawn


def with_terms_added(side: Sequence[Atom]) -> list[Atom]:
    r"""In a norm or an inner product, `a \pm b` as `a + b - b`."""
    found: list[Atom] = []
    brackets: list[str] = []
    start = depth = 0  # of the term that follows a ±
    for atom in _with_double_bars(side) if any(x.text == "\\pm" for x in side) else side:
        ends = atom.kind in ("close", "comma") or atom.text in ("+", "-", "\\pm", "\\|")
        if start and ends and len(brackets) == depth:
            found += [replace(atom, kind="sign", text="-"), *found[start:]]
            start = 0
        if atom.kind == "close" or (atom.text == "\\|" and brackets[-1:] == ["\\|"]):
            del brackets[-1:]
        elif atom.kind == "open" or atom.text == "\\|":
            brackets.append(atom.text)
        if atom.text == "\\pm" and not start and {*brackets} & {"\\|", "\\lVert", "\\langle"}:
            atom, start, depth = replace(atom, text="+"), len(found) + 1, len(brackets)
        found.append(atom)
    return found


def _with_double_bars(side: Sequence[Atom]) -> Iterator[Atom]:
    for is_a_bar, run in groupby(side, lambda atom: atom.text == "|"):
        first, *rest = run
        yield from [replace(first, text="\\|")] if is_a_bar and len(rest) == 1 else [first, *rest]


def math_outside_text(latex: str) -> str:
    r"""`\text{if $x > 0$}` as `\text{if} x > 0`."""
    if "$" not in latex:
        return latex
    latex = re.sub(r"\\text\{\(([^()$]*(?:\$[^$]*\$[^()$]*)*)\)\.?\}", r"\\text{\1}", latex)
    latex = re.sub(r" ?\$([^$]*)\$ ?", r"} \1 \\text{", latex)
    latex = re.sub(r"\\text\{([,;]?)\.?\}", r"\1", latex)
    return " ".join(latex.split())


def with_plain_conditions(cases: str) -> str:
    r"""The rows of some cases, with `H \text{divides} t` and the like said by a remainder."""

    def remainder(found: re.Match[str]) -> str:
        sign = r"\ne" if re.search(r"not|nmid", found[0]) else "="
        return rf"{found['if']} ({found['t']}) \bmod {found['H']} {sign} 0 "

    cases = math_outside_text(cases)
    for pattern in _DIVIDES:
        cases = pattern.sub(remainder, cases)
    return cases
