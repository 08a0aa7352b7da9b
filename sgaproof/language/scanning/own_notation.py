"""A setting's own notation, recognised in text so that what is printed can be read."""

import re
from collections.abc import Mapping
from functools import lru_cache

from sgaproof.kernel.signature import INT, Sort
from sgaproof.kernel.terms import Term
from sgaproof.language.notation import indexed, without_arguments
from sgaproof.language.scanning.fonts import is_own_name
from sgaproof.language.scanning.lexemes import DEEP
from sgaproof.language.scanning.tokens import SIZE

_PIECE = re.compile(r"[_^]\{#\d\}|[_^]?\{(?:\w|\\[A-Za-z]+)\}|#\d|\\[A-Za-z]+|\\.|\S")
_ARGUMENT = rf"(?:[^{{}}()]|\((?:[^()]|\([^()]*\))*\)|{DEEP}){{1,200}}?"
_BRACKET = re.compile(rf"(?:{SIZE})?\(")


def is_sequence(term: object) -> bool:
    return isinstance(term, Term) and isinstance(term.sort, tuple) and term.sort[0] == INT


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


def _is_taken(form: str, names: Mapping[str, Term], notation: Mapping[str, str]) -> bool:
    """Whether some LaTeX is already how a name is written that has no notation."""
    name = re.sub(r"[\\{}]", "", form)
    return name in names and name not in notation


class OwnNotation:
    """The LaTeX that `notation` gives to names, and names in plain text such as `w(i - 1)`."""

    def __init__(self, names: Mapping[str, Term], notation: Mapping[str, str]) -> None:
        self.names = names
        self.plain = [(name, name) for name in names if not name.isidentifier()]
        self.latex = list(self.plain)
        for name, form in notation.items():
            if (name not in names and not name.isidentifier()) or _is_taken(form, names, notation):
                continue
            if is_own_name(name, form):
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
        if not found:
            return None

        def fitness(spelled: tuple[re.Match[str], str]) -> tuple[int, bool, bool]:
            match, name = spelled
            wants_more = name in self.names and _arity(self.names[name].sort) > match.re.groups
            return (
                match.end(),
                name in self.names,
                wants_more == bool(_BRACKET.match(text, match.end())),
            )

        match, name = max(found, key=fitness)
        return name, match.end(), [match.span(group) for group in sorted(match.re.groupindex)]
