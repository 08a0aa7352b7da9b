"""Shorthands of proofs, spelled out: terms with a label for a name, and terms added with ±."""

import re
from collections.abc import Sequence
from dataclasses import replace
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


def with_terms_added(side: Sequence[Atom]) -> list[Atom]:
    r"""In a norm or an inner product, `a \pm b` as `a + b - b`."""
    found: list[Atom] = []
    brackets: list[str] = []
    start = depth = 0  # of the term that follows a ±
    for atom in side:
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
