"""Which section derives which label. A section runs when one of its labels is first asked for."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, wraps
from importlib import import_module

from sgaproof import Result, Setting
from sgaproof.errors import InputError
from sgaproof.lectures.additions import is_own
from sgaproof.proof.books import AUTHORING, holding


@dataclass(frozen=True, eq=False)
class Section:
    position: float
    title: str
    labels: Mapping[str, str]  # each with a line that says what it is
    aliases: Mapping[str, str]
    improves: Mapping[str, str]  # for a sharper bound, the label of the printed one
    derive: Callable[[], Setting]

    def result(self, label: str) -> Result:
        return self.derive().results[label]


_SECTIONS: list[Section] = []
ERRATUM_AT: dict[str, object] = {}  # for each label that has an erratum or a remark


def section(
    position: float,
    title: str,
    labels: Mapping[str, str],
    aliases: Mapping[str, str] = {},
    improves: Mapping[str, str] = {},
) -> Callable[[Callable[[], Setting]], Callable[[], Setting]]:
    """Declare a function that returns a setting with these labels among its results."""

    def register(derive: Callable[[], Setting]) -> Callable[[], Setting]:
        @cache
        @wraps(derive)
        def published() -> Setting:
            sections()  # which also loads the errata
            with holding(AUTHORING, True):
                S = derive()
                for label, line in labels.items():
                    found = S.results[label]
                    found.title, found.own = line, is_own(label)
                    found.erratum = ERRATUM_AT.get(label)
                _publish(S)
            return S

        _SECTIONS.append(Section(position, title, labels, aliases, improves, published))
        return published

    return register


def _publish(S: Setting) -> None:
    numbered = {label for part in sections() for label in part.labels}
    for step in S._book.steps:
        if step._value is not None and step._kind == "definition" and step._theorem:
            # A section computes such a constant from the theorem that it gives as its source.
            step.kind = step.reason = "derived"
        if step.label in numbered and step._kind in ("assumption", "definition"):
            for hypothesis in step.hypotheses:
                S._book.citations.setdefault(hypothesis, step.label)
        step.published = step._vouched = True


@cache
def sections() -> list[Section]:
    """All the sections, in the order of the lectures."""
    package = import_module("sgaproof.lectures")
    for module in pkgutil.walk_packages(package.__path__, "sgaproof.lectures."):
        if ".confirmation." not in module.name:  # it has no section, and needs NumPy
            import_module(module.name)
    return sorted(_SECTIONS, key=lambda part: part.position)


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
    """A result of the lectures, derived on demand: `result("3.77")`, or `result("a1")`."""
    if not isinstance(label, str):
        raise InputError(f'a label is text, such as "3.90" (the number 3.90 is 3.9); got {label!r}')
    part, own = locate(label)
    return part.result(own)
