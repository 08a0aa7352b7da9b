"""A method with an outer loop is read one epoch at a time, given the start of that epoch."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sgaproof.errors import InputError
from sgaproof.kernel.signature import INT, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, finite, known, norm
from sgaproof.kernel.terms import Term, rebuild, subterms
from sgaproof.papers.notation import Symbol, Vocabulary
from sgaproof.papers.settings.clock import ahead, outside
from sgaproof.papers.settings.declaring import member_sort
from sgaproof.papers.settings.said import Said
from sgaproof.proof.engine.iterates import head, indices

NOTE = "one epoch is analysed, and its start is taken as given"


class Epoch:
    """In it, x(t, s) is a sequence x_s(t), and z(s) and z(s + 1) are two single values."""

    def __init__(self, V: Vocabulary, saids: Iterable[Said]) -> None:
        self.V, terms = V, [term for said in saids for term in said.terms]
        places = [(symbol, indices(call)) for symbol, call in self._calls(*terms)]
        loops = (at[x.indices.index("loop")] for x, at in places if "loop" in x.indices)
        outer = Counter(s for index in loops for s in index.variables)
        outer = outer or Counter(self._counters(places))
        self.s = max(sorted(outer, key=str), key=outer.__getitem__, default=V.index)
        looped = (n for x, at in places if "loop" in x.indices for n in self._leads(at).values())
        self.own = next((n for n, _ in Counter(looped).most_common(1)), 0)  # of the present epoch
        self.outer = {symbol.name for symbol, at in places if self._leads(at)}
        self.outer -= {symbol.name for symbol, at in places if V.index in at[0].variables}
        self.start = min((n for _, at in places for n in self._leads(at).values()), default=0)

    def _counters(self, places: list[tuple[Symbol, list[Term]]]) -> set[Term]:
        """The letters that step through some sequences, and through none that the time does."""
        times: dict[Symbol, set[Term]] = {}
        for symbol, at in places:
            if symbol.indices[0] == "time" and at[0].variables:
                times.setdefault(symbol, set()).add(at[0])
        letters = {
            x: {j for t in at for j in t.variables if j.name.islower()} for x, at in times.items()
        }
        inner = {j for own in letters.values() if self.V.index in own for j in own}
        stepped = (letters[x] for x, at in times.items() if len(at) > 1 == len(letters[x]))
        return {s for own in stepped for s in own - inner if inner}

    def _calls(self, *terms: Term) -> Iterator[tuple[Symbol, Term]]:
        """The symbols with indices in some terms, each at all of them."""
        for call in (t for t in subterms(*terms) if t.op == "call" and head(t).op == "var"):
            symbol = self.V.symbols.get(head(call).name)
            if symbol and symbol.indices and len(indices(call)) == len(symbol.indices):
                yield symbol, call

    def _leads(self, places: list[Term]) -> dict[int, int]:
        found = ((n, ahead(at, self.s)) for n, at in enumerate(places))
        return {n: lead for n, lead in found if lead is not None}

    def of(self, said: Said) -> list[Said]:
        """Raises `InputError` if it speaks of the steps of other epochs."""
        if self.s is self.V.index:
            return [said]
        subjects = (self.V.symbols[x.name] for x in said.named)
        looped = [(s, s.indices.index("loop"), self.own) for s in subjects if "loop" in s.indices]
        said = replace(said, named=said.named.union(*(self._single(*x) for x in looped)))
        conditions = tuple(c for c in said.conditions if self.s not in c.variables)
        try:
            found = replace(said, conditions=conditions).mapped(self._within)
        except InputError:
            names = {x.name for x in said.symbols}
            is_inner = (
                x for x in names if x in self.V.symbols and "loop" in self.V.symbols[x].indices
            )
            if said.statement.role != "claim" or any(is_inner) or self.V.index in said.symbols:
                raise
            return [self._across(said)]
        if found.terms == said.terms:
            return [said]
        starts = {x for x in found.symbols - said.symbols if not x.random and x.sort == VECTOR}
        means = (t for t in subterms(found.term) if t.op == "expect" and t.args[1] is TRIVIAL)
        averaged = {x for mean in means if not mean.args[0].random for x in mean.variables & starts}
        if not averaged.isdisjoint(outside("expect", found.term)):
            raise InputError("the start of the epoch is both averaged and taken as given")
        variables = tuple(x for x in said.variables if x is not self.s)
        notes = [NOTE] * self.s.name.islower()  # or else it is a horizon, as in weights p(t, T)
        return [replace(found, variables=variables, notes=(*said.notes, *notes))]

    def _across(self, said: Said) -> Said:
        """A claim on the outer sequences alone. Nothing is known of them but their moments."""
        values, facts = {}, [*said.facts]
        for x in sorted(said.symbols, key=str):
            if x.name in self.outer:
                symbol = replace(self.V.symbols[x.name], name=f"{x.name}_outer", indices=())
                own = self.V.symbols.setdefault(symbol.name, replace(symbol, opaque=True))
                values[x] = own.term
                if x.random and x.sort == (INT, VECTOR):
                    facts += [
                        finite(norm(own.term(self.V.index)) ** 2),
                        known(own.term(0), TRIVIAL),
                    ]
        notes = (*said.notes, "the first epoch starts from a point that is not random")
        return replace(said.changed(values), facts=tuple(facts), notes=notes)

    def _within(self, term: Term) -> Term:
        def visit(call: Term, _: int) -> Term | None:
            is_indexed = call.op == "call" and head(call).op == "var"
            symbol = self.V.symbols.get(head(call).name) if is_indexed else None
            if symbol is None or not ("loop" in symbol.indices or symbol.name in self.outer):
                return None
            *places, epoch = indices(call)
            position = symbol.indices.index("loop") if "loop" in symbol.indices else 0
            if len(places) != position:
                return None
            lead = None if epoch.loose else ahead(epoch, self.s)
            if lead is not None and (single := self._single(symbol, position, lead)):
                return single[0](*map(self._within, places))
            raise InputError(f"only one epoch is followed, and {symbol.latex} is taken in another")

        return rebuild(term, visit)

    def _single(self, symbol: Symbol, position: int, lead: int) -> list[Term]:
        """The symbol for the values in one epoch. What comes after its start may be random."""
        kinds = symbol.indices[:position] + symbol.indices[position + 1 :]
        if abs(lead) > 1 or (lead != self.own and "time" in kinds):
            return []
        name = f"{symbol.name}_{self.s}" + {0: "", 1: "_plus_1", -1: "_minus_1"}[lead]
        random = symbol.random and ("time" in kinds or lead > self.start)
        own = replace(
            symbol, name=name, sort=member_sort(symbol.term, 1), random=random, indices=kinds
        )
        return [self.V.symbols.setdefault(name, own).term]
