"""How a theory may change the way in which a whole theorem is written."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sgaproof.kernel.terms import Term


class Convention(NamedTuple):
    """A sentence that opens a theorem, such as that vectors are complex, and what follows from it.

    In its LaTeX, # stands for the dimension.
    """

    latex: str = ""
    states: Collection[Term] = ()  # the hypotheses that it implies
    explains: Collection[Term | str] = ()  # the symbols, names and operations that it introduces
    scalars: str = r"\mathbb{R}"  # the entries of a vector
    dimension: str = "#"
    formulas: Mapping[Term, Term] = {}  # the form that a formula takes under it
    notation: Mapping[str, str] = {}
    spellings: Mapping[str, str] = {}  # of operations, in LaTeX
    spelt: Collection[Term] = ()  # hypotheses to give as formulas, and not by their class's name
    is_random: bool = True  # else the theorem is stated for one outcome
