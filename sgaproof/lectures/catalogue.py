"""Which section derives which label. A section runs when one of its labels is first asked for."""

import pkgutil
import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, wraps
from importlib import import_module
from inspect import cleandoc
from itertools import groupby
from operator import attrgetter

from sgaproof import InputError, Result, Setting, publish


@dataclass(frozen=True, eq=False)
class Section:
    """A part of a lecture whose results are derived together.

    Attributes:
        position: Its place in the order of the lectures.
        title: Its heading.
        labels: The label of each of its results, with a line that says what it is.
        aliases: Other names for some labels, such as "a1".
        improves: For each sharper bound, the label of the printed one.
        derive: The function that gives its setting. The proof runs at the first call.

    >>> [part.title for part in sections() if "3.47" in part.labels]
    ['Lemma 3.1: mean-square stability']
    """

    position: float
    title: str
    labels: Mapping[str, str]
    aliases: Mapping[str, str]
    improves: Mapping[str, str]
    derive: Callable[[], Setting]

    def result(self, label: str) -> Result:
        """The result with one of its labels."""
        return self.derive().results[label]


_SECTIONS: list[Section] = []
ERRATUM_AT: dict[str, object] = {}  # for each label that has an erratum or a remark
SCALED = {"nu", "delta", "beta"}  # for complex data, these are h times those of the real form


def section(contents: str) -> Callable[[Callable[[], Setting]], Callable[[], Setting]]:
    """Declare a function that returns a setting, with a table of the results in it.

    The first row has the section's position and title. Each other has a label, with any alias after
    a comma, what the result is, and perhaps a note; two spaces or an indented line start a column.
    The note is "printed: FORMULA", which the derived formula must equal, "sharpens: LABEL", or
    "our own" if neither lecture states the result, as "sharper-" and "sa-ode" imply.
    """
    (position, title), *rows = (
        re.split(r"\s{2,}", row) for row in re.split(r"\n(?=\S)", cleandoc(contents))
    )
    labels, aliases = dict[str, str](), dict[str, str]()
    notes = defaultdict[str, dict[str, str]](dict)
    for names, line, *note in rows:
        label, *others = names.split(", ")
        kind, _, value = " ".join(note).partition(": ")
        labels[label], notes[kind][label] = line, value
        aliases |= dict.fromkeys(others, label)
    if unknown := notes.keys() - {"", "printed", "sharpens", "our own"}:
        raise InputError(f"the table of {title!r} has an unknown note: {min(unknown)!r}")

    def register(derive: Callable[[], Setting]) -> Callable[[], Setting]:
        def titled() -> Setting:
            S = derive()
            S.compare(notes["printed"])
            real = not hasattr(S, "h")
            for label, line in labels.items():
                found = S.results[label]
                found.title, found.erratum = line, ERRATUM_AT.get(label)
                found.own = label in notes["our own"] or label.startswith(("sharper-", "sa-ode"))
                if real and not SCALED.isdisjoint(x.name for x in found.term.variables):
                    found.fixed = {"h": 1}
            return S

        @cache
        @wraps(derive)
        def published() -> Setting:
            return publish(titled, {label for part in sections() for label in part.labels})

        part = Section(float(position), title, labels, aliases, notes["sharpens"], published)
        _SECTIONS.append(part)
        return published

    return register


@cache
def sections() -> list[Section]:
    """All the sections, in the order of the lectures. None is derived until it is asked for.

    >>> sections()[0].title
    'Assumption 3.1: conditions on the cost'
    """
    package = import_module("sgaproof.lectures")
    for module in pkgutil.walk_packages(package.__path__, "sgaproof.lectures."):
        if ".confirmation." not in module.name:  # it has no section, and needs NumPy
            import_module(module.name)
    return sorted(_SECTIONS, key=lambda part: part.position)


class Labels(list[str]):
    """A list of labels that prints by section, and with titles if it is short."""

    FEW = 60

    def __repr__(self) -> str:
        lines, wanted = [], set(self)
        for title, parts in groupby(sections(), attrgetter("title")):
            rows = {
                ", ".join([label, *(a for a, to in part.aliases.items() if to == label)]): line
                for part in parts
                for label, line in part.labels.items()
                if label in wanted
            }
            lines += [title] * bool(rows)
            if len(self) <= self.FEW:
                width = max(map(len, rows), default=0)
                lines += [f"  {names:{width}}  {line}" for names, line in rows.items()]
            else:
                names = "  ".join(row.replace(", ", "=") for row in rows)
                lines += [f"  {row}" for row in textwrap.wrap(names, 78, break_on_hyphens=False)]
        return "\n".join(lines) or "[]"


def labels(words: str = "") -> list[str]:
    """Every label of the lectures, in their order. Nothing is derived.

    With some `words`, only the labels that have each of them: in their own name, in their title or
    in that of their section.

    >>> "3.47" in sga.labels()
    True
    >>> sga.labels("lemma 3.1 rate alpha")
    Lemma 3.1: mean-square stability
      3.38, alpha  ...
    """
    if not isinstance(words, str):
        raise InputError(f'give the words to look for as text, such as "step"; got {words!r}')
    # The number 3.1 is not found in 3.14.
    found, patterns = Labels(), [re.escape(word) + r"(?!\d)" for word in words.casefold().split()]
    for part in sections():
        for label, line in part.labels.items():
            aliases = (alias for alias, target in part.aliases.items() if target == label)
            text = " ".join([label, *aliases, line, part.title]).casefold()
            found += [label] * all(re.search(pattern, text) for pattern in patterns)
    return found


def locate(label: str) -> tuple[Section, str]:
    """The section of a label as a user might type it, and the label's own spelling."""
    names = {
        name.lower(): (part, target)
        for part in sections()
        for name, target in ({own: own for own in part.labels} | dict(part.aliases)).items()
    }
    typed = "-".join(str(label).strip().strip("()").lower().split())
    if typed not in names:
        nearest = " or ".join(get_close_matches(typed, names, 3, cutoff=0.4))
        raise InputError(f"no result has the label {label!r}" + (nearest and f"; try {nearest}"))
    return names[typed]


def result(label: str) -> Result:
    """The result of the lectures with a `label` such as "3.77" or "a1", derived on demand.

    >>> sga.result("3.36").expr
    2*nu/(beta**2 + delta**2)
    """
    if not isinstance(label, str):
        raise InputError(f'a label is text, such as "3.90" (the number 3.90 is 3.9); got {label!r}')
    part, own = locate(label)
    return part.result(own)
