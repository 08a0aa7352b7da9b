"""What is applied one step after it was drawn is kept meanwhile, in a state of its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sgaproof.kernel.signature import INT, VECTOR
from sgaproof.kernel.syntax import eq
from sgaproof.kernel.terms import Term, rebuild
from sgaproof.papers.notation import Vocabulary
from sgaproof.papers.settings.clock import ahead, tidy, values_in
from sgaproof.papers.settings.said import PREVIOUS, Said
from sgaproof.proof.engine.iterates import head, indices


class Delays:
    """If x_{k+1} takes g_{k-1}, and g_{-1} is given, then g_previous(k) stands for g_{k-1}."""

    def __init__(self, V: Vocabulary, saids: Sequence[Said]) -> None:
        self.k, self.start = V.index, (V.first or 0) - 1
        rules = [s for s in saids if s.term.op == "eq" and s.statement.role != "claim"]
        self.kept: dict[Term, tuple[Term, Said]] = {}  # the state, and the rule that calls for it
        for symbol in [s for s in V.symbols.values() if s.indices == ("time",)]:
            g = symbol.term
            own = [said.term.args for said in rules if head(said.term.args[0]) is g]
            is_started = any(ahead(at) == self.start for left, _ in own for at in indices(left))
            is_recursive = any(n != 0 for sides in own for n in self._leads(V, *sides))
            late = (s for s in rules if -1 in self._leads(V, s.term.args[1], of=g))
            rule = next((said for said in late if not said.conditions), None)
            if g.sort == (INT, VECTOR) and is_started and not is_recursive and rule:
                state = replace(symbol, name=g.name + PREVIOUS, latex="", random=True)
                self.kept[g] = V.symbols.setdefault(state.name, state).term, rule

    def _leads(self, V: Vocabulary, *terms: Term, of: Term | None = None) -> Iterator[int]:
        timed = {s.term for s in V.symbols.values() if s.indices[:1] == ("time",)}
        leads = (
            ahead(time, self.k) for _, time in values_in(timed if of is None else [of], *terms)
        )
        return (lead for lead in leads if lead is not None)

    def of(self, said: Said) -> list[Said]:
        if said.symbols.isdisjoint(self.kept):
            return [said]
        found = [said.mapped(self._from_the_states)]
        for g, (state, rule) in self.kept.items():
            if said.statement is rule.statement and said.term is rule.term:
                note = f"{state(self.k)} is {g(self.k - 1)}"
                link = eq(state(self.k + 1), g(self.k))
                found.append(Said(said.statement, link, since=self.start + 1, notes=(note,)))
        return found

    def _from_the_states(self, term: Term) -> Term:
        def visit(part: Term, _: int) -> Term | None:
            if part.op != "call" or part.args[0] not in self.kept or part.loose:
                return None
            g, time = part.args
            is_kept = ahead(time, self.k) == -1 or ahead(time) == self.start
            return tidy(self.kept[g][0](time + 1)) if is_kept else None

        return rebuild(term, visit)
