"""What a method chooses, written out: a batch with replacement, compressors, an output."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sgaproof.errors import InputError
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import INT, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, total
from sgaproof.kernel.terms import Term, as_term, bind, fresh, substitute, subterms, variable
from sgaproof.papers.notation import Symbol, Vocabulary
from sgaproof.papers.settings.cast import FRESH
from sgaproof.papers.settings.caveats import APART, caveats_in
from sgaproof.papers.settings.clock import outside, upwards
from sgaproof.papers.settings.independence import only_in_time
from sgaproof.papers.settings.recognition import Property
from sgaproof.papers.settings.said import Said
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.proof.engine.logic import replace as replace_terms
from sgaproof.theories.declaring import MAP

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


class Compressors:
    """Workers that compress independently each have a compressor, though one letter names all."""

    def __init__(self, V: Vocabulary, saids: Sequence[Said], caveats: set[str]) -> None:
        self.V, self.own = V, dict[Term, Term]()
        sentences = [said.statement.words for said in saids if said.says(*FRESH)]
        is_shared = all(map(only_in_time, sentences)) and APART not in caveats
        if is_shared or len({*V.members.values()}) != 1:
            return
        rules = [t for said in saids if said.statement.role != "assumption" for t in said.terms]
        for symbol in [s for s in V.symbols.values() if s.role == "operator"]:
            calls = [t for t in subterms(*rules) if t.sort == VECTOR and head(t) is symbol.term]
            if symbol.sort == (INT, MAP) and calls and all(map(self._workers, calls)):
                own = replace(symbol, sort=(INT, symbol.sort), indices=("time", "member"))
                self.own[symbol.term], V.symbols[own.name] = own.term, own

    def _workers(self, call: Term) -> set[Term]:
        """The members of which a compressed vector speaks, but for those that it sums over."""
        found = set[Term]()
        for part in outside("sum", call.args[1]):
            symbol = self.V.symbols.get(str(head(part))) if part.op == "call" else None
            kinds = zip(symbol.indices, indices(part), strict=False) if symbol else ()
            found |= {i for kind, i in kinds if kind == "member"}
        return found

    def of(self, said: Said) -> list[Said]:
        if said.symbols.isdisjoint(self.own):
            return [said]

        def by_its_worker(call: Term) -> Term:
            if len(workers := self._workers(call)) != 1:
                return call
            return self.own[head(call)](call.args[0].args[1], *workers, call.args[1])

        def is_a_call(part: Term) -> bool:
            return part.sort == VECTOR and head(part) in self.own

        k, i = self.V.index, next(iter(self.V.members))
        said = said.mapped(lambda term: upwards(term, by_its_worker, is_a_call))
        said = said.changed({Q: bind("lambda", k, own(k, i)) for Q, own in self.own.items()})
        return [replace(said, named=frozenset(self.own.get(x, x) for x in said.named))]


class Output:
    """The mean of a value at an iterate that is chosen uniformly is the average of such means."""

    def __init__(self, V: Vocabulary, saids: Sequence[Said]) -> None:
        self.V, self.j = V, fresh(INT)
        self.values: dict[Term, Term] = {}  # of the symbols for that iterate, at the index j
        self.equations = [
            said.term.args
            for said in saids
            if said.term.op == "eq" and said.statement.role != "claim"
        ]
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
        # The names that stand for terms in that iterate
        hidden = {head(x) for x in self.values}
        for left, right in self.equations:
            hidden |= {head(left)} if hidden.intersection(outside("expect", right)) else set()
        if not hidden.isdisjoint(chosen.variables):
            return mean
        start, stop = self.ends
        return total(bind("lambda", self.j, E(chosen)), start, stop) / canonical(stop - start)
