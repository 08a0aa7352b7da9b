"""A setting's own notation, recognised in text so that what is printed can be read."""

import re
from collections.abc import Mapping
from functools import lru_cache

from sgaproof.kernel.signature import Sort
from sgaproof.kernel.terms import Term
from sgaproof.language.fonts import is_own_name
from sgaproof.language.lexer.spellings import DEEP
from sgaproof.language.notation import indexed, is_sequence, without_arguments
from sgaproof.language.tokens import SIZE

_PIECE = re.compile(r"[_^]\{#\d\}|[_^]?\{(?:\w|\\[A-Za-z]+)\}|#\d|\\[A-Za-z]+|\\.|\S")
_ARGUMENT = rf"(?:[^{{}}()]|\((?:[^()]|\([^()]*\))*\)|{DEEP}){{1,200}}?"
_BRACKET = re.compile(rf"(?:{SIZE})?\(")


@lru_cache(maxsize=1 << 10)
def _pattern(form: str) -> re.Pattern[str]:
    """A format, whatever its spaces and needless braces; #1 is the group `argument1`."""
    pieces, seen = [], set()
    for piece in _PIECE.findall(form):
        braced = re.fullmatch(r"([_^]?)\{(.+)\}", piece)
        script, inside = braced.groups() if braced else ("", piece)
        if re.fullmatch(r"#\d", inside):
            group = f"argument{inside[1]}"
            anything = rf"{DEEP}|\\[A-Za-z]+|\d+|\w" if script else _ARGUMENT
            rule = f"(?P={group})" if group in seen else f"(?P<{group}>{anything})"
            seen.add(group)
        else:
            rule = re.escape(inside) + r"(?![A-Za-z])" * bool(re.match(r"\\[A-Za-z]", inside))
            rule = rf"(?:\{{\s*{rule}\s*\}}|{rule}(?![A-Za-z0-9]))" if braced else rule
        pieces.append(re.escape(script) + rule)
    return re.compile(r"\s*".join(pieces) + r"(?![A-Za-z0-9])" * form[-1].isalnum() + "(?!_)")


def _arity(sort: Sort) -> int:
    return 1 + _arity(sort[1]) if isinstance(sort, tuple) else 0


class OwnNotation:
    """The LaTeX that `notation` gives to names, and names in plain text such as `w(i - 1)`."""

    def __init__(self, names: Mapping[str, Term], notation: Mapping[str, str]) -> None:
        self.names = names
        self.plain = [(name, name) for name in names if not name.isidentifier()]
        self.latex = list(self.plain)
        for name, form in notation.items():
            plain = re.sub(r"[\\{}]", "", form)
            taken = plain in names and plain not in notation  # another name is written so
            if taken or not (name in names or name.isidentifier()) or is_own_name(name, form):
                continue
            if "#" not in form and is_sequence(names.get(name)):
                self.latex.append((indexed(form), name))
            if _arity(names[name].sort) if "#" in form and name in names else "#" not in form:
                self.latex += [(form, name), (without_arguments(form), name)]

    def __bool__(self) -> bool:
        return bool(self.latex)

    def match(
        self, text: str, start: int, limit: int, latex: bool
    ) -> tuple[str, int, list[tuple[int, int]]] | None:
        """The longest spelling that starts here: its name, its end, and where its arguments are."""
        found = [
            (match, name)
            for form, name in (self.latex if latex else self.plain)
            if text.startswith(form.lstrip()[:2].strip() or "#", start)
            and (match := _pattern(form).match(text, start, limit))
        ]

        def fitness(spelled: tuple[re.Match[str], str]) -> tuple[int, bool, bool]:
            match, name = spelled
            wants_more = name in self.names and _arity(self.names[name].sort) > match.re.groups
            is_called = bool(_BRACKET.match(text, match.end()))
            return match.end(), name in self.names, wants_more == is_called

        if not found:
            return None
        match, name = max(found, key=fitness)
        return name, match.end(), [match.span(group) for group in sorted(match.re.groupindex)]
