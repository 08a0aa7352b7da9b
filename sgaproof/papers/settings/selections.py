"""What a method chooses, written out: a batch with replacement, and a random output."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sgaproof.errors import InputError
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import INT, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, total
from sgaproof.kernel.terms import Term, as_term, bind, fresh, substitute, variable
from sgaproof.papers.notation import Symbol, Vocabulary
from sgaproof.papers.settings.caveats import caveats_in
from sgaproof.papers.settings.clock import upwards
from sgaproof.papers.settings.recognition import Property
from sgaproof.papers.settings.said import Said
from sgaproof.proof.engine.iterates import head
from sgaproof.proof.engine.logic import replace as replace_terms

SLOT = variable("slot", INT)  # of a batch


class Batch:
    """A batch of b members that are drawn with replacement is b picks, each of its own."""

    def __init__(self, V: Vocabulary, saids: Sequence[Said]) -> None:
        self.V, self.values = V, dict[Term, Term]()
        counts = [symbol for symbol in V.symbols.values() if symbol.role == "count"]
        batches = [said for said in saids if said.says("minibatch")]
        sizes = {said.arguments[1] for said in batches} - {None}
        ways = {said.written[2] for said in batches} - {""}
        if len(counts) != 1 or len(sizes) != 1 or ways != {"with"}:
            return
        [count], [size] = counts, sizes
        if size is None or size.op != "var" or count.indices != ("time", "member"):
            return
        if size.name in V.symbols:
            V.symbols[size.name] = replace(V.symbols[size.name], sort=INT)
        self.count, self.size = count.term, variable(size.name, INT)
        name, of = f"{next(iter(V.members))}_{count.of[0]}", (str(next(iter(V.members))),)
        pick = Symbol(name, count.of[0], (INT, (INT, INT)), True, count.indices, "pick", of)
        self.pick, V.members[SLOT] = V.symbols.setdefault(name, pick).term, self.size
        self.values = {size: self.size}
        for symbol in (s for s in V.symbols.values() if s.role == "size" and s.of == count.of):
            self.values[symbol.term] = bind("lambda", V.index, 1 * self.size)

    def of(self, said: Said) -> list[Said]:
        if not self.values:
            return [said]
        if said.says("minibatch"):
            words = said.statement.words
            is_uniform = "uniform" in words and "biased" not in caveats_in(words)
            names = ["uniform index"] * is_uniform + ["independent"]
            laws = (Property(name, (None, None)) for name in names)
            return [replace(said, property=law, named=frozenset([self.pick])) for law in laws]

        def is_over_it(part: Term) -> bool:
            return part.op == "sum" and self.count in part.variables

        said = said.mapped(lambda term: upwards(term, self._over_slots, is_over_it))
        return [said.changed(self.values)]

    def _over_slots(self, whole: Term) -> Term:
        summand = whole.args[0](i := fresh(INT))
        count, value = summand.args if summand.op == "mul" else (summand, summand)
        if head(count) is not self.count or count.args[1] is not i or self.count in value.variables:
            return whole
        value = substitute(value, {i: self.pick(count.args[0].args[1], SLOT)}, pathwise=True)
        return total(bind("lambda", SLOT, value), as_term(1), canonical(self.size + 1))


class Output:
    """The mean of a value at an iterate that is chosen uniformly is the average of such means."""

    def __init__(self, V: Vocabulary, saids: Sequence[Said]) -> None:
        self.V, self.j = V, fresh(INT)
        self.values: dict[Term, Term] = {}  # of the symbols for that iterate, at the index j
        for said in (said for said in saids if said.says("uniform index") and not self.values):
            with suppress(InputError):
                self.name, among = said.written
                self.values = self._chosen(self.name, among)

    def _chosen(self, name: str, among: str) -> dict[Term, Term]:
        V, items = self.V, re.sub(r"^\\\{|\\\}$", "", among.strip()).split(",")
        if len(items) < 3 or "dots" not in items[-2]:
            return {}
        first, last = V.term(items[0]), V.term(items[-1])
        if first.sort == last.sort == VECTOR and head(first) is head(last) is not first:
            self.ends = first.args[1], canonical(last.args[1] + 1)
            point = V.term(name)
            is_plain = point.op == "var" and head(first).sort == (INT, VECTOR)
            return {point: head(first)(self.j)} if is_plain else {}
        self.ends = first, canonical(last + 1)
        found = (
            s for s in V.symbols.values() if s.role == "sample" and s.of[1:] == (name.lstrip("\\"),)
        )
        pairs = [(s, V.symbols.get(s.of[0])) for s in found if first.sort == last.sort == INT]
        return {s.term(V.index): x.term(self.j) for s, x in pairs if x and x.sort == s.sort}

    def of(self, said: Said) -> list[Said]:
        if not self.values:
            return [said]
        if said.says("uniform index", "independent") and said.written[0] == self.name:
            return [replace(said, property=Property("random", (None,)), named=frozenset())]
        return [said.mapped(lambda term: upwards(term, self._averaged, lambda t: t.op == "expect"))]

    def _averaged(self, mean: Term) -> Term:
        body, field = mean.args
        is_plain = field is TRIVIAL or str(head(field)) in {f"over_{head(x)}" for x in self.values}
        if not is_plain or (chosen := replace_terms(body, self.values)) is body:
            return mean
        start, stop = self.ends
        return total(bind("lambda", self.j, E(chosen)), start, stop) / canonical(stop - start)
