"""What each symbol of a setting is: a constant, a state that the past knows, or a draw."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from math import inf

from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import COMPARISONS, FIELD, INT, LINEAR, SCALARS, VECTOR
from sgaproof.kernel.terms import Term, subterms, variable
from sgaproof.papers.document import Formula
from sgaproof.papers.notation import Vocabulary
from sgaproof.papers.settings.caveats import caveats_in
from sgaproof.papers.settings.clock import (
    Clock,
    ahead,
    lead_in,
    lower_bound,
    outside,
    values_in,
    vanishes,
)
from sgaproof.papers.settings.definitions import Definitions, Equation, value_sort
from sgaproof.papers.settings.said import Missed, Said, is_plain, symbol_of
from sgaproof.proof.engine.iterates import head, indices

DRAWN = (
    "",
    "count",
    "pick",
    "sample",
    "operator",
    "coin",
)  # the roles of draws, in their order in a step
POINTED = ("", "sample", "bregman")  # the roles of the functions that are taken at iterates
FRESH = ("independent", "iid")
OF_DRAWS = (
    *FRESH, "random", "unbiased", "zero mean", "bounded variance", "bounded second moment",
    "variance", "distributed", "uniform index", "coin", "compressor", "contractive compressor",
)  # fmt: skip


class Cast:
    """The symbols here are the paper's own. `twins` has those that a setting makes random."""

    def __init__(
        self,
        V: Vocabulary,
        givens: Sequence[Said],
        claims: Sequence[Said],
        missed: Sequence[Missed],
        caveats: set[str],
    ) -> None:
        self.V, self.k, self.missed, self.claims = V, V.index, missed, claims
        self.caveats = caveats
        self.has_usual_laws = caveats.isdisjoint(("dependent", "biased"))
        self.on_the_index = [said for said in givens if _is_on_the_index(said, self.k)]
        self.givens = givens = [said for said in givens if said not in self.on_the_index]
        everything = [*givens, *claims]
        symbols = {x for said in everything for x in said.symbols}
        self.choices = {g: f for said in everything for g, f in said.choices.items()}
        self.timed = {x for x in symbols if self._indices(x)[:1] == ("time",)}
        self.timed |= {head(g) for g, f in self.choices.items() if head(f) in self.timed}
        self.definitions = D = Definitions(V, givens, claims, self.timed)
        self.updates = {x: e._replace(value=D.expand(e.value)) for x, e in D.updates.items()}
        self.steps = [equation.value for equation in self.updates.values()]
        self.assumed = [D.expand(t, said.variables) for said in D.rest for t in said.terms]
        self.claimed = [D.expand(t) for said in claims for t in said.terms]
        self.terms = [*self.steps, *self.assumed, *self.claimed]
        self.means = [t for t in subterms(*self.terms) if t.op == "expect"]
        self.maps = {made.symbol: made for said in everything for made in said.maps}
        used = {x for term in self.terms for x in term.variables if x in symbols}
        used |= {*self.updates, *(y for x in used for y in self.of(x))}
        used |= {y for made in self.maps.values() for y in made.of if y is not None}
        used |= {head(f) for g, f in self.choices.items() if head(g) in used}
        self.choices = {g: f for g, f in self.choices.items() if head(g) in used}
        used = {x for x in used if x.sort != (INT, FIELD)}
        self.symbols = sorted(used - D.names.keys() - {self.k}, key=by_order)
        self.inside = self._arguments([x for x in self.symbols if self._is_drawn(x)])
        self.draws = self._in_order(self.inside)
        self.states = self._states()
        self.twins = {x: variable(x.name, x.sort, True) for x in (*self.states, *self.draws)}
        self.twins |= {x: variable(x.name, x.sort, True) for x in self._points_in_means()}
        self.sizes = self._sizes()
        self.least = dict(self._horizons())
        self.begins = {x: self._begins(equation) for x, equation in self.updates.items()}
        self.clock = self._clock()

    def role(self, x: Term) -> str:
        """What the notation, or a phrase, makes of a symbol."""
        if self.said_of(x, "uniform index"):
            return "pick" if value_sort(x) == INT else self._role(x)
        return "coin" if self.said_of(x, "coin") else self._role(x)

    def _role(self, x: Term) -> str:
        return symbol.role if x.op == "var" and (symbol := self.V.symbols.get(x.name)) else ""

    def _indices(self, x: Term) -> tuple[str, ...]:
        symbol = self.V.symbols.get(x.name) if x.op == "var" else None
        return tuple(symbol.indices) if symbol and symbol.sort == x.sort else ()

    def of(self, x: Term) -> list[Term]:
        """The symbol, if any, from which one is made, such as the set of a projection."""
        names = symbol.of[:1] if (symbol := self.V.symbols.get(x.name)) else ()
        return [self.V.symbols[name].term for name in names if name in self.V.symbols]

    def with_role(self, *roles: str) -> list[Term]:
        return [x for x in self.symbols if self._role(x) in roles]

    def said_of(self, x: Term, *names: str) -> list[Said]:
        """The givens that give a symbol one of some properties."""
        found = (said for said in self.givens if said.says(*names))
        return [said for said in found if said.is_about(x)]

    @cached_property
    def reuses_samples(self) -> bool:
        """Whether the text speaks of samples that depend on each other, and not of fresh ones."""
        own = (said.statement.words for said in self.givens if said.symbols & {*self.draws})
        words = [*own, *(missed.statement.words for missed in self.missed)]
        is_uniform = any(said.says("uniform index") for said in self.givens)
        caveats = set[str]().union(*map(caveats_in, words), () if is_uniform else self.caveats)
        is_fresh = any(said.says(*FRESH) for said in self.givens)
        letters = {s.of[-1] for s in self.V.symbols.values() if s.role == "sample"}
        equations = (said.term.args for said in self.givens if said.term.op == "eq")
        is_tied = any({str(head(side)) for side in sides} <= letters for sides in equations)
        return is_tied or (not is_fresh and "dependent" in caveats)

    def is_missed(self, x: Term) -> bool:
        """Whether an assumption that was not read speaks of a symbol."""
        lost = (missed for missed in self.missed if missed.statement.role != "update")
        return any(x.name in (missed.names or ()) for missed in lost)

    # States and draws

    def _is_drawn(self, x: Term) -> bool:
        if x not in self.timed or x in self.updates or self._is_fixed(x):
            return False
        if stated := self.said_of(x, "known"):
            return not all(map(self._is_known_now, stated))
        if x in map(head, self.choices) or self._role(x) == "helper":
            return False
        if self._is_only_a_start(x):
            return False
        if self.said_of(x, *OF_DRAWS) or (x.random and self._role(x) in DRAWN[1:]):
            return True
        if self.means and any(self._ties(said, x) for said in self.definitions.rest):
            return True
        if not self.means or not (x.random or value_sort(x) == VECTOR):
            return False
        # With no update, an iterate shows by being the point of a function, or by standing
        # outside the means of an assumption. The past is not taken to know anything else.
        for says in (m.statement.says for m in self.missed if m.statement.role != "assumption"):
            if isinstance(says, Formula) and x.name in {s.name for s in self.V.names(says.left)}:
                return "+1" not in says.left.replace(" ", "")
        averaged = (t.args[0] for t in subterms(*self.assumed) if t.op == "expect")
        if any(head(t) is x and t.sort == VECTOR and t.op == "call" for t in averaged):
            times = (time for _, time in values_in([x], *self.assumed))
            return len({*times}) == 1  # and not as in E_k x_{k+1} = x_k - ...
        calls = (t for t in subterms(*self.terms) if t.op == "call" and head(t.args[1]) is x)
        if any(t.args[1].sort == VECTOR and self._role(symbol_of(t)) in POINTED for t in calls):
            return False
        if any(x in t.variables and t.args[1].op != "trivial" for t in self.means):
            laws = (t for t in self.assumed if any(p.op == "expect" for p in subterms(t)))
            return not any(x is y for law in laws for y in outside("expect", law))
        return value_sort(x) == VECTOR

    def _is_only_a_start(self, x: Term) -> bool:
        """As x_0 is, beside the iterates x^m_k of the members."""
        uses = [t for t in subterms(*self.terms) if x in t.args]
        is_at_a_number = (t.op == "call" and t.args[1].op == "number" for t in uses)
        return not self._role(x) and not self.said_of(x, *OF_DRAWS) and all(is_at_a_number)

    def _ties(self, said: Said, x: Term) -> bool:
        """Whether a rule makes a number depend on vectors, without saying what it is."""
        is_a_rule = said.statement.role != "assumption" and said.term.op in COMPARISONS
        if not is_a_rule or value_sort(x) not in SCALARS or x not in said.term.args[0].variables:
            return False
        sequences = self.definitions.expand(said.term).variables & self.timed
        return any(value_sort(y) == VECTOR for y in sequences)

    def _is_fixed(self, x: Term) -> bool:
        """Whether a whole sequence is said not to be random, and not just its start."""
        stated = (said.terms for said in self.said_of(x, "deterministic"))
        return any(not indices(t[0]) or self.k in t[0].variables for t in stated if t)

    def _is_known_now(self, said: Said) -> bool:
        """Whether b_k is said to be known before step k, and not only after it."""
        own, given = said.written
        last = given.split(",")[-1]
        if (lead := lead_in(last, self.k)) is None:
            return True
        lead -= lead_in(own, self.k) or 0
        if "mathcal" not in last:
            return lead < 0 or (
                lead == 0 and any(s.term in self.updates for s in self.V.names(last))
            )
        fields = (mean.args[1] for mean in self.means if mean.args[1].op == "call")
        leads = (ahead(G.args[1], self.k) for G in fields if G.args[0].name == "filtration")
        return lead <= min((n for n in leads if n is not None), default=0)

    def _states(self) -> list[Term]:
        """The random sequences that are not drawn: those of vectors, and what depends on them."""
        others = [x for x in self.symbols if x in self.timed and x not in self.draws]
        others = [x for x in others if value_sort(x) in (*SCALARS, *LINEAR)]
        found = {x for x in others if value_sort(x) == VECTOR or x.random}
        found -= {x for x in others if self._is_fixed(x) and x not in self.updates}
        while new := {
            x
            for x, equation in self.updates.items()
            if x not in found and any(y.random or y in found for y in equation.value.variables)
        }:
            found |= new
        return [x for x in others if x in found and self._role(x) != "helper"]

    def _points_in_means(self) -> Iterator[Term]:
        """Free vectors beneath a conditional mean. What holds of them is to serve at iterates."""
        fixed = {x for said in self.givens for x in said.symbols}
        conditional = (mean for mean in self.means if mean.args[1].op != "trivial")
        for x in {x for mean in conditional for x in mean.variables} - fixed:
            if x.sort == VECTOR and is_plain(x):
                yield x

    def _arguments(self, draws: list[Term]) -> dict[Term, set[Term]]:
        """Each draw, with those to which it is applied."""
        draws.sort(key=lambda x: DRAWN.index(self.role(x)) if self.role(x) in DRAWN else 0)
        inside: dict[Term, set[Term]] = {x: set() for x in draws}
        for call in subterms(*self.terms) if len(draws) > 1 else ():
            if call.op == "call" and call.args[1].sort == VECTOR:
                for x in call.args[0].variables & inside.keys():
                    inside[x] |= call.args[1].variables & inside.keys() - call.args[0].variables
        return inside

    def _in_order(self, inside: dict[Term, set[Term]]) -> list[Term]:
        """A map is drawn after what it is applied to."""
        depth = dict.fromkeys(inside, 0)
        with suppress(CycleError):
            for x in TopologicalSorter(inside).static_order():
                depth[x] = max((depth[y] + 1 for y in inside[x]), default=0)
        return sorted(inside, key=lambda x: (self.role(x) == "coin", depth[x], "half" in x.name))

    def earlier(self, draw: Term) -> Term | None:
        """The draw after which one comes. Of a bare noise, only what the paper says is known."""
        position = self.draws.index(draw)
        is_later = position and (
            self.role(draw) or "half" in draw.name or self.said_of(draw, *FRESH)
        )
        return self.draws[position - 1] if is_later else None

    # Families

    def _sizes(self) -> dict[Term, Term]:
        """The number of values of each member index."""
        known = [n for n in self.V.members.values() if n is not None]
        any_size = known[0] if len({*known}) == 1 else variable("members", INT)
        is_needed = any("member" in self._indices(x) or x in self.V.members for x in self.symbols)
        members = self.V.members.items() if is_needed or self.with_role("pick") else ()
        return {i: any_size if n is None else n for i, n in members if n not in self.V.members}

    def over(self, x: Term) -> list[Term]:
        """The member indices of a family."""
        chosen: list[Term] = []
        for position, kind in enumerate(self._indices(x)):
            if kind == "member":
                calls = (t for t in subterms(*self.terms) if head(t) is x)
                used = (indices(t)[position] for t in calls if len(indices(t)) > position)
                size = self._size_at(list(used), x, position)
                free = [i for i in self.sizes if i not in chosen]
                chosen += ([i for i in free if self.sizes[i] is size] or free)[:1]
        return chosen

    def _size_at(self, used: list[Term], x: Term, position: int) -> Term | None:
        if len({*self.sizes.values()}) < 2:
            return next(iter(self.sizes.values()), None)
        for part in (t for t in subterms(*self.terms) if t.op == "sum" and x in t.variables):
            for i in (i for i, n in self.sizes.items() if ahead(part.args[2], n) == 1):
                calls = (t for t in subterms(part.args[0](i)) if head(t) is x)
                used += [i for t in calls if indices(t)[position : position + 1] == [i]]
        sizes = Counter(self.sizes[i] for i in used if i in self.sizes)
        return max(sizes, key=sizes.__getitem__, default=None)

    def among(self, pick: Term) -> Term | None:
        """The member index of the families from which a pick chooses."""
        for call in subterms(*self.terms):
            if call.op == "call" and head(call.args[1]) is pick and self.over(head(call)):
                return self.over(head(call))[-1]
        return next(iter(self.sizes), None)

    # Time

    def _begins(self, update: Equation) -> int | None:
        """The first index at which an update is made, if the paper shows it."""
        x, lead, D = update.symbol, update.lead or 0, self.definitions
        if update.said.since is not None:
            return update.said.since
        if given := [n for n in D.initial_values(x) if n <= 2]:
            return max(given) + 1 - lead
        named = [n + 1 - lead for n in D.literals(x)]
        if named and (lead <= 0 or self.V.first is None) and min(named) <= 1:
            return max(min(named), self.V.first or 0)
        return self.V.first if lead > 0 else None

    def start(self, x: Term) -> Term | None:
        """The equation that gives a state its first value."""
        return self.definitions.initial_values(x).get(self.clock.offsets[self.twins[x]])

    def leads(self, x: Term) -> list[int]:
        """How far ahead of the index the updates take a sequence."""
        times = (ahead(time, self.k) for _, time in values_in([x], *self.steps))
        return [lead for lead in times if lead is not None]

    def _clock(self) -> Clock:
        begins = {x: n for x, n in self.begins.items() if n is not None}
        main = [n for x, n in begins.items() if value_sort(x) == VECTOR] or [*begins.values()]
        # With no word on it, a method written as x_k = x_{k-1} - ... starts from x_0.
        leads = [update.lead or 0 for x, update in self.updates.items() if value_sort(x) == VECTOR]
        usual = max(self.V.first or 0, int(max(leads, default=1) == 0))
        first, offsets = min(main, default=usual), {}
        for x in self.timed.difference(self.definitions.names):
            if x in self.updates:
                lead = (self.updates[x].lead or 0) - 1
            elif x in self.draws or x in self.states:
                lead = max(self.leads(x), default=0)
            else:
                lead = min([0, *self.leads(x)])
            offsets[self.twins.get(x, x)] = first + lead
        return Clock(self.k, first, offsets, {*self.sizes.values()})

    def lateness(self, x: Term) -> int:
        """By how many steps an update begins after those of the iterates."""
        return 0 if (begins := self.begins[x]) is None else begins - self.clock.first

    def looks_back(self, x: Term) -> int:
        """How many values of a state come before its present one, in the first update."""
        present = self.clock.offsets[self.twins.get(x, x)] - self.clock.first
        return max([0, *(present - lead for lead in self.leads(x))])

    def starts(self) -> dict[Term, int]:
        """The first index of each sequence, as the setting counts."""
        found = dict.fromkeys(self.clock.offsets, 0)
        for x in self.updates:
            own, late = self.twins.get(x, x), self.lateness(x)
            found[own] = late if late > 0 else late - self.looks_back(x)
            # As y_0 in y_{k+1} = x_k - g_k, x_{k+1} = P(y_{k+1}), which has no value.
            used = [*self.definitions.literals(x), *(n + self.clock.first for n in self.leads(x))]
            if not late and min(used, default=inf) > self.clock.offsets[own]:
                found[own] = 1
        return found

    def _horizons(self) -> Iterator[tuple[Term, int]]:
        """The least value of each number of steps or members, which is 1 unless it is given."""
        divisors = [t.args[1] for t in subterms(*self.terms) if t.op == "div"]
        for n in (x for x in self.symbols if x.sort == INT and x not in self.V.members):
            stated = (said.term for said in self.givens if not said.conditions)
            if bounds := [first for term in stated if (first := lower_bound(term, n)) is not None]:
                yield n, max(bounds)
            elif (
                n.name[0].isupper()
                or n in self.sizes.values()
                or any(vanishes(t, n) for t in divisors if n in t.variables)
            ):
                yield n, 1


def _is_on_the_index(said: Said, k: Term) -> bool:
    """Whether a given, such as k >= 1, only says which steps are claimed."""
    term = said.term
    if term.op not in COMPARISONS or k not in term.variables or said.statement.local:
        return False
    is_a_condition = term.op != "eq" or k in term.args[0].variables
    on_numbers = all(x.sort in SCALARS and not x.random for x in said.symbols)
    return is_a_condition and on_numbers and not (k in said.variables and said.conditions)
