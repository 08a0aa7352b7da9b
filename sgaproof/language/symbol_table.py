"""What each name stands for. The formulas of one claim share one table, so that they agree."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, pairwise

from sgaproof.kernel.signature import FIELD, INT, LINEAR, REAL, Sort
from sgaproof.kernel.syntax import add_up
from sgaproof.kernel.terms import Term, as_term, variable
from sgaproof.language.fonts import notation_of
from sgaproof.language.names import ACCENTS, MARKS, SIGNS
from sgaproof.language.notation import is_sequence
from sgaproof.language.tokens import ReadError, Token, ambiguous

_FIELDS = (FIELD, (INT, FIELD))


class SymbolTable:
    """The declared names, and those that a sum, a limit or a quantifier binds for a while.

    A proof has functions and expectations. If it has an `index`, a name with that as its
    subscript is a sequence.
    """

    def __init__(
        self,
        names: Mapping[str, Term],
        in_proof: bool,
        index: Term | None = None,
        notation: Mapping[str, str] = {},
        members: Mapping[Term, Term] = {},
        loops: Mapping[Term, Term] = {},
    ) -> None:
        self.terms = dict(names)
        self.in_proof, self.index, self.notation = in_proof, index, notation
        self.declared = names
        # The first value of each index of members or of a loop, and the number of its values.
        self.spans = {i: (1, n) for i, n in members.items()} | {t: (0, m) for t, m in loops.items()}
        self.fonts: dict[str, str] = {}  # the notation that parameters get from how they are typed
        self.bound: dict[str, Term] = {}
        self.plain = set(self.terms)  # names that are declared, or seen with no bracket after them
        self.alone: set[str] = set()  # names that are seen with no exponent either

    def __contains__(self, name: str) -> bool:
        return name in self.bound or name in self.terms

    def get(self, name: str) -> Term | None:
        return self.bound.get(name, self.terms.get(name))

    @contextmanager
    def binding(self, variables: Mapping[str, Term]) -> Iterator[None]:
        outer, self.bound = self.bound, self.bound | dict(variables)
        try:
            yield
        finally:
            self.bound = outer

    def running_indices(self) -> set[Term]:
        """The running indices: that of the proof, those of members, and the bound integers."""
        bound = {var for var in self.bound.values() if var.sort == INT}.union(self.spans)
        return bound if self.index is None else bound | {self.index}

    def span(self, name: object) -> tuple[int, Term] | None:
        """The span of the index of this name, if it is one of members or of a loop."""
        return next((span for i, span in self.spans.items() if i.name == str(name)), None)

    def sequence(self, name: str) -> Term | None:
        """The sequence of a name. `past` is a sigma-field, and `past(k + 1)` is the next."""
        term = self.get(name)
        if term is not None and term.sort == FIELD and term.op == "call":
            while term.op == "call":
                term = term.args[0]
            return term
        return term if is_sequence(term) else None

    def term(self, name: str, token: Token) -> Term:
        if (term := self.get(name)) is not None:
            self._refuse_frozen_index(term, token)
            return term
        if "_" not in name:
            return variable(name)
        letter = name.partition("_")[0]
        if name.startswith(f"{letter}_cal") and getattr(self.get(letter), "sort", "") in _FIELDS:
            return self.term(name.replace("_cal", "", 1), token)
        splits = _splits(name)
        for stem, subscripts in splits:
            sequence = self.sequence(stem)
            if sequence is not None and (indices := self._indices(subscripts)):
                return sequence(*indices)
        for stem, subscripts in reversed(splits):
            if self._moves(subscripts[0]):
                return self._new_value(stem, subscripts, token)
        self._refuse_lost_index(name, token)
        return variable(name)

    def note_font(self, term: Term, token: Token) -> None:
        var = term.args[0] if term.op == "call" else term
        parameter = var.op == "var" and not var.random and var.sort in (REAL, (INT, REAL))
        if parameter and token.value.typeset:
            earlier = self.fonts.get(var.name, self.notation.get(var.name))
            if latex := notation_of(var.name, token, earlier, var.name in self.declared):
                self.fonts[var.name] = latex

    def is_value(self, name: str) -> bool:
        """Whether a name is the value of a sequence at some index, as x_k or x_0 is."""
        return any(
            self._moves(subscripts[0]) or self.sequence(stem) is not None
            for stem, subscripts in _splits(name)
            if subscripts[0][0] not in ACCENTS
        )

    def new_sequence(self, name: str, arity: int, token: Token) -> Term:
        """A name that first comes with an index is a sequence of real numbers."""
        if name in self or name in self.alone:
            index = "k" if self.index is None else self.index.name
            constant = f"{name}, which is not a sequence here,"
            renamed = f"a sequence with a name of its own, {name}_seq_{index}"
            raise ambiguous(token, constant, renamed)
        sort: Sort = REAL
        for _ in range(arity):
            sort = (INT, sort)
        return self.terms.setdefault(name, variable(name, sort))

    def _new_value(self, stem: str, subscripts: list[list[str]], token: Token) -> Term:
        indices = self._indices(subscripts)
        if not indices or not all(map(self._moves, subscripts)):
            message = "an index comes last among the subscripts, and is made of declared integers"
            raise ReadError(message, token)
        return self.new_sequence(stem, len(indices), token)(*indices)

    def _moves(self, subscript: list[str]) -> bool:
        times = self.running_indices()
        return any(self.get(part.lstrip("0123456789")) in times for part in subscript)

    def _indices(self, subscripts: list[list[str]]) -> list[Term]:
        """Subscripts as integers, such as 2k + 1; nothing, unless all of them are."""
        indices = []
        for parts in subscripts:
            summands = []
            for sign, part in pairwise(["plus", *parts]):
                if part not in SIGNS and (term := self._integer(part)) is not None:
                    summands.append(-term if sign == "minus" else term)
                elif part not in SIGNS or sign == "minus" or parts[-1] in SIGNS:
                    return []
            indices.append(add_up(summands))
        return indices

    def _integer(self, part: str) -> Term | None:
        name = part.lstrip("0123456789")
        digits, term = part.removesuffix(name), self.get(name)
        if digits and not name:
            return as_term(int(digits))
        if term is None or term.sort != INT:
            return None
        return int(digits) * term if digits else term

    def _refuse_frozen_index(self, term: Term, token: Token) -> None:
        """A constant that was declared as x_k would stay the same from step to step."""
        if self.index is None or term.op != "var" or term.sort not in LINEAR:
            return
        stem = term.name.removesuffix(f"_{self.index.name}")
        if stem != term.name and any(map(is_sequence, self.terms.values())):
            sequence = f"{term}, with {stem} declared a sequence,"
            raise ambiguous(token, sequence, "a constant under a name without the index")

    def _refuse_lost_index(self, name: str, token: Token) -> None:
        """Refuse a new name whose subscript is more likely an index, or an operation."""
        stem, _, subscript = name.partition("_")
        sequence, index = self.sequence(stem), self.index
        step = "k" if index is None else index
        word = subscript.isalpha() and len(subscript) > 1 and subscript not in SIGNS
        if sequence is not None and not (sequence.sort == (INT, REAL) and word):
            advice = f"write the index of {stem} in brackets, as in {stem}({step} + 1)"
            raise ReadError(f"{name} is not declared: declare it, or {advice}", token)
        if index is not None and re.search(rf"._(plus|minus)_.|^{index}[pm]?\d+$", subscript):
            advice = f"the index here is {index}, as in {stem}_{{{index}+1}}"
            raise ReadError(f"this subscript looks like an index, but {advice}", token)
        if token.value.font == "signed" and (stem in self.alone or stem in self):
            part = f"max({'-' * (subscript == 'minus')}{stem}, 0)"
            raise ambiguous(token, part, f"a name, {name}")


def _splits(name: str) -> list[tuple[str, list[list[str]]]]:
    """Each way to read the end of a name as subscripts, from the longest stem to the shortest.

    One of those of s_R_k_plus_1 is the stem s_R with the one subscript k, plus, 1.
    """
    base, *parts = name.split("_")
    marks: list[str] = []
    while parts and parts[-1] in MARKS:
        marks.insert(0, parts.pop())
    subscripts: list[list[str]] = []
    for last, part in pairwise(["", *parts]):
        if last in SIGNS or (part in SIGNS and last and last not in ACCENTS):
            subscripts[-1].append(part)
        else:
            subscripts.append([part])
    return [
        ("_".join([base, *chain(*subscripts[:n]), *marks]), subscripts[n:])
        for n in reversed(range(len(subscripts)))
    ]
