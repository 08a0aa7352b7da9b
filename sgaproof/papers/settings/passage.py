"""The statements that share a vocabulary, each read once."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.signature import REAL
from sgaproof.papers.document import Formula, Region
from sgaproof.papers.notation import Vocabulary, infer
from sgaproof.papers.settings.coordinates import Coordinates
from sgaproof.papers.settings.delays import Delays
from sgaproof.papers.settings.epochs import Epoch
from sgaproof.papers.settings.said import Missed, Said, latex_in
from sgaproof.papers.settings.saying import said_by
from sgaproof.papers.settings.selections import Batch, Compressors, Output
from sgaproof.papers.statements import Statement


def section_of(region: Region) -> Region:
    is_whole = region.kind in ("section", "frame")
    return region if is_whole or region.parent is None else section_of(region.parent)


def is_written(name: str, latex: str, alone: bool = False) -> bool:
    name, latex = (re.sub(r"[\s{}]", "", text) for text in (name, latex))
    return name == latex if alone else name in latex


class Passage:
    """A theorem with its proof, or other statements in which each letter has one meaning."""

    def __init__(self, whole: Sequence[Statement], caveats: Mapping[Region, set[str]]) -> None:
        self.statements, self.whole, self._caveats = list[Statement](), whole, caveats
        self._said: dict[tuple[Statement, bool], list[Said] | str] = {}
        self._rewritten: dict[tuple[Statement, bool], list[Said]] = {}

    @cached_property
    def everything(self) -> list[Statement]:
        lists = {id(s.givens): s.givens for s in self.statements}.values()
        givens = dict.fromkeys(given for givens in lists for given in givens)
        return [*dict.fromkeys([*givens, *self.statements])]

    @cached_property
    def V(self) -> Vocabulary:
        return infer(self.everything, self.whole)

    @cached_property
    def _rewritings(self) -> list[Epoch | Batch | Compressors | Coordinates | Output | Delays]:
        read = (self._read(s, given=s.role != "claim") for s in self.everything)
        saids = [said for parts in read if isinstance(parts, list) for said in parts]
        V, caveats = self.V, self.caveats(self.everything)
        return [
            Batch(V, saids),
            Compressors(V, saids, caveats),
            Coordinates(V, saids),
            Output(V, saids),
            Epoch(V, saids),
            Delays(V, saids),
        ]

    def _read(self, statement: Statement, given: bool) -> list[Said] | str:
        if (statement, given) not in self._said:
            try:
                self._said[statement, given] = said_by(self.V, statement, given)
            except (InputError, Rejected) as error:
                self._said[statement, given] = str(error)
        return self._said[statement, given]

    def said(self, statement: Statement, given: bool) -> list[Said]:
        """Raises `InputError` if it cannot be read."""
        if (statement, given) not in self._rewritten:
            rewritings = self._rewritings
            if isinstance(found := self._read(statement, given), str):
                raise InputError(found)
            for rewriting in rewritings:
                found = [new for said in found for new in rewriting.of(said)]
            self._rewritten[statement, given] = found if given else found[:1]  # one goal
        return self._rewritten[statement, given]

    def claims(self, givens: Sequence[Statement] | None = None) -> Iterator[Said]:
        """Those that can be read, of all the claims or of those that need no more than `givens`."""
        available, fits = {*(givens or ())}, dict[int, bool]()
        for statement in (
            s for s in self.statements if s.role == "claim" and isinstance(s.says, Formula)
        ):
            if (key := id(statement.givens)) not in fits:
                fits[key] = givens is None or available.issuperset(statement.givens)
            with suppress(InputError):
                yield from self.said(statement, False) if fits[key] else ()

    def caveats(self, givens: Sequence[Statement]) -> set[str]:
        """What speaks against a convention, here or where the method is set out."""
        rules = (given for given in givens if given.role == "update")
        sections = {section_of(s.region) for s in (self.statements[0], *rules)}
        return {name for section in sections for name in self._caveats.get(section, ())}

    def anywhere(self, caveat: str) -> bool:
        return any(caveat in found for found in self._caveats.values())

    def missed(self, statement: Statement, cause: str) -> Missed:
        pieces = list(latex_in(statement))
        letters = {symbol.latex for latex in pieces for symbol in self.V.names(latex)}
        names = frozenset(name for name, s in self.V.symbols.items() if s.latex in letters)
        says, defined = statement.says, frozenset[str]()
        if statement.role in ("definition", "update") and isinstance(says, Formula):
            side = {"=": says.left, ":=": says.left, "=:": says.right}.get(says.relation, "")
            defined = frozenset(symbol.name for symbol in self.V.names(side))
            with suppress(InputError):  # `f^*` alone says nothing of f
                if (one := self.V.symbol(side)).sort == REAL and is_written(one.latex, side, True):
                    defined = frozenset([one.name])
        real = (s for s in self.V.symbols.values() if s.sort == REAL and not s.random)
        written = (
            s.name for s in real if s.name in names and is_written(s.latex, " ".join(pieces))
        )
        cause = cause.splitlines()[0]
        return Missed(statement, cause, names if pieces else None, defined, frozenset(written))
