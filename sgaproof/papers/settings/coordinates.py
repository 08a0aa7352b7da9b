"""A partial derivative is an inner product of the gradient with a vector of the standard basis."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import COST, INT, VECTOR
from sgaproof.kernel.syntax import dot, eq, grad, norm, total
from sgaproof.kernel.terms import Term, as_term, bind, substitute, variable
from sgaproof.papers.notation import Symbol, Vocabulary
from sgaproof.papers.settings.said import Said
from sgaproof.papers.settings.translation import for_all

BASIS = Symbol("e", "e", (INT, VECTOR), False, ("member",))
CALLED = r"(standard|canonical|unit|coordinate) (basis|vector)"
RANGE = r"\W*1,.*dots\W*(\w)\W*"
e, x = BASIS.term, variable("_x", VECTOR)


class Coordinates:
    def __init__(self, V: Vocabulary, saids: Sequence[Said]) -> None:
        _add_members(V, saids)
        words = " ".join(said.statement.words for said in saids)
        self.dimensions = {*re.findall(r"\{R\}\^\{?(\w)\b", words)}
        families = (s for s in V.symbols.values() if s.indices == ("member",) and not s.role)
        self.has_summands = any(s.sort == (INT, COST) for s in families)
        partials = [s for s in V.symbols.values() if s.role == "partial"]
        self.partials = {symbol.term for symbol in partials}
        self.values, self.laws = dict[Term, Term](), tuple[Term, ...]()
        partials = [s for s in partials if s.sort == (INT, COST) and s.of[0] in V.symbols]
        is_used = partials or ("e" in V.symbols and re.search(CALLED, words))
        if not is_used or len(sizes := {*V.members.values()}) != 1:
            return
        if (n := sizes.pop()) is None or not self._is_the_dimension(n):
            return
        if (own := V.symbols.setdefault("e", BASIS)).term is not e or own.indices != BASIS.indices:
            return
        i = next(iter(V.members))
        for symbol in partials:
            if (f := V.symbols[symbol.of[0]].term).sort == COST:
                entry = bind("lambda", x, dot(e(i), grad(f)(x)))
                self.values[symbol.term] = bind("lambda", i, entry)

        def summed(term: Term) -> Term:
            return total(bind("lambda", i, term), as_term(1), canonical(n + 1))

        whole = [eq(summed(dot(e(i), x) * e(i)), x), eq(summed(dot(e(i), x) ** 2), norm(x) ** 2)]
        self.laws = (eq(norm(e(i)) ** 2, 1), *(for_all([x], law) for law in whole))

    def _is_the_dimension(self, n: Term) -> bool:
        """Whether a number counts the coordinates, and not the workers or the summands."""
        return str(n) in self.dimensions if self.dimensions else not self.has_summands

    def of(self, said: Said) -> list[Said]:
        if not (self.partials or self.laws):
            return [said]
        facts = tuple(substitute(fact, self.values, pathwise=True) for fact in said.facts)
        said = replace(said.changed(self.values), facts=facts)
        if not self.laws or e not in said.symbols:
            return [said]
        notes = (*said.notes, "e is the standard basis")
        return [replace(said, facts=(*said.facts, *self.laws), notes=notes)]


def _add_members(V: Vocabulary, saids: Sequence[Said]) -> None:
    """The range of a uniform index may be all that gives the number of members."""
    ranges = (said.written[1] for said in saids if said.says("uniform index"))
    for found in filter(None, (re.fullmatch(RANGE, among) for among in ranges)):
        n, is_unknown = V.symbols.get(found[1]), all(n is None for n in V.members.values())
        if n is None and is_unknown and found[1].isalpha():  # no formula has it
            n = V.symbols[found[1]] = Symbol(found[1], found[1], INT)
        for pick in (s for s in V.symbols.values() if s.role == "pick"):
            if n and n.sort == INT and is_unknown and pick.of[0] != V.index.name:
                V.members[variable(pick.of[0], INT)] = n.term
