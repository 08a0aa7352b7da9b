"""The symbols of undeclared formulas, and the keys that tell one from another."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from sgaproof.kernel.signature import Sort
from sgaproof.kernel.terms import Term, variable
from sgaproof.language.inference.scripts import Stem
from sgaproof.language.names import name_to_latex

_COMMANDS = {"cal": "mathcal", "scr": "mathscr", "frak": "mathfrak", "bb": "mathbb"}


class Key(NamedTuple):
    """A stem with its numbers of indices and of arguments. So x, x_k, x^k and x(y) are four."""

    stem: Stem
    below: int = 0
    above: int = 0
    arguments: int = 0
    role: str = ""
    of: Key | None = None  # the set of a projection, the function of a proximal map, and so on
    drawn: Stem | None = None  # the letter of a sample

    @property
    def indices(self) -> int:
        return self.below + self.above

    def __str__(self) -> str:
        named = self.role in ("sample", "bregman", "dual", "least")
        parts = self.stem, self.drawn, None if named or not self.of else self.of.stem
        return "_".join(str(x) for x in parts if x)

    @property
    def latex(self) -> str:
        """As it is written without its indices."""
        letter, font, labels = self.stem
        latex = name_to_latex(letter).replace("\\", "\\var" if "var" in font else "\\")
        latex = rf"\boldsymbol{{{latex}}}" if "bold" in font else latex
        for accent in (label for label in labels if label[0] not in "_^"):
            latex = rf"\{_COMMANDS.get(accent, accent)}{{{latex}}}"
        for place in "_^":
            words = ",".join(x[1:].replace("star", "*") for x in labels if x[0] == place)
            latex += rf"{place}{{\mathrm{{{words}}}}}" * bool(words)
        return latex


@dataclass(frozen=True)
class Symbol:
    """What a name is. It takes the time, its other indices and then its arguments, one by one."""

    name: str
    latex: str
    sort: Sort
    random: bool = False
    indices: tuple[str, ...] = ()  # each is "time", "loop" or "member"
    role: str = ""  # such as "sample", "projection" or "least"
    of: tuple[str, ...] = ()  # the names that its role refers to
    opaque: bool = False  # it may mean more to its author than the formulas say
    order: tuple[int, ...] = ()  # the place of each index among those that are written

    @property
    def term(self) -> Term:
        return variable(self.name, self.sort, self.random)
