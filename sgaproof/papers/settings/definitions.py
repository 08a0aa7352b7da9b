"""Which givens name a quantity, and which move a state from one index to the next.

A name is written out wherever it is used. An equation that fixes a number of which other givens
speak, such as a step-size, stays a hypothesis, so that a lemma for any value serves this one too.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sgaproof.kernel.signature import INT, LINEAR, SCALARS, VECTOR, fits
from sgaproof.kernel.syntax import eq, if_else, sqrt
from sgaproof.kernel.terms import Term, bind, rebuild, substitute, subterms
from sgaproof.papers.notation import Vocabulary
from sgaproof.papers.settings.clock import ahead, moved, tidy, values_in
from sgaproof.papers.settings.said import PREVIOUS, STARS, Said, is_plain
from sgaproof.proof.engine.iterates import head, indices

# A function that is written out can have these properties, but no others.
OF_ITS_VALUES = ("minimiser", "minimum value", "bounded below", "closed", "continuous")
DEFINABLE = ("", "least", "helper", "bregman")


class Equation(NamedTuple):
    """`symbol(k + lead, *parameters) == value`; with no `lead`, the symbol has no time."""

    said: Said
    symbol: Term
    lead: int | None
    parameters: tuple[Term, ...]
    value: Term

    @property
    def uses(self) -> frozenset[Term]:
        return self.value.variables.difference(self.parameters)


def value_sort(symbol: Term) -> object:
    """The sort of a symbol at all its indices."""
    sort = symbol.sort
    while isinstance(sort, tuple) and sort[0] == INT:
        sort = sort[1]
    return sort


class Definitions:
    """The givens of a setting, sorted into `meanings`, `updates` and the `rest`."""

    def __init__(
        self, V: Vocabulary, givens: Sequence[Said], claims: Sequence[Said], timed: Collection[Term]
    ) -> None:
        self.V, self.k, self.givens, self.timed = V, V.index, givens, timed
        self.everything = [*givens, *claims]
        self.meanings: dict[Term, Term] = {}
        self.names: dict[Term, Equation] = {}  # the equations of those meanings
        self.updates: dict[Term, Equation] = {}
        self.refused: list[tuple[Said, str]] = []
        self.equations: dict[Term, Equation] = {}
        # To be a subgradient is one more property of what has a value already.
        for new in filter(None, map(self._equation, sorted(givens, key=_is_a_choice))):
            if _is_a_choice(new.said) and new.symbol in self.equations:
                continue
            if (old := self.equations.get(new.symbol)) and old[2:] != new[2:]:
                place = new.said.statement.place
                self.refused.append((old.said, f"{place} gives {new.symbol} another value"))
            self.equations[new.symbol] = old if old and old[2:] == new[2:] else new
        mixed = dict.fromkeys(self._mixes_loops(), "it counts the steps of another loop")
        mixed |= dict.fromkeys(self._compresses_twice(), "a second call may draw afresh")
        self.refused += mixed.items()
        self.equations = {x: e for x, e in self.equations.items() if e.said not in mixed}
        for x, equation in self.equations.items():
            if self._is_update(equation):
                self.updates[x] = equation
        for x, equation in self.equations.items():
            if x not in self.updates and self._is_name(equation):
                self.names[x] = equation
        for x in self.names:
            self._write_out(x)
        done = {e.said.term for e in (*self.names.values(), *self.updates.values())}
        done |= {said.term for said, _ in self.refused}
        self.rest = [said for said in givens if said.term not in done or said.conditions]

    def expand(self, term: Term, keep: Collection[Term] = ()) -> Term:
        """A term with its names written out."""
        names = term.variables & self.meanings.keys()
        if not (values := {x: self.meanings[x] for x in names if x not in keep}):
            return term
        return tidy(_without_squared_roots(substitute(term, values, pathwise=True), values))

    def behind(self, symbols: Collection[Term], through: Collection[Term]) -> set[Term]:
        """Some symbols, and all that the equations of those in `through` lead on to."""
        found, waiting = set(symbols), list(symbols)
        while waiting:
            if (x := waiting.pop()) in through:
                waiting += (new := self.equations[x].uses - found)
                found |= new
        return found

    def literals(self, x: Term) -> list[int]:
        """The numbers at which the paper takes a sequence."""
        terms = (term for said in self.everything if x in said.symbols for term in said.terms)
        return [n for _, time in values_in([x], *terms) if (n := ahead(time)) is not None]

    def initial_values(self, x: Term) -> dict[int, Term]:
        """The equations that give a sequence a value at some number."""
        return {
            n: said.term
            for said in self.givens
            if said.term.op == "eq" and not said.conditions
            for side in said.term.args[: 1 + (head(said.term.args[0]) is x)]
            if head(side) is x and side is not x and (n := ahead(indices(side)[0])) is not None
        }

    def _equation(self, said: Said) -> Equation | None:
        if said.term.op != "eq" or said.conditions or said.property or said.statement.local:
            return None
        left, value = said.term.args
        if left.op == "pow" and left.data == 2 and head(left.args[0]) in self.timed:
            itself = (t for t in subterms(value) if t is left.args[0])
            if said.statement.role == "assumption" or next(itself, None) is not None:
                return None
            said = replace(said, notes=(*said.notes, f"{left.args[0]} >= 0"))
            left, value = left.args[0], sqrt(value)
        x, places, lead = head(left), indices(left), None
        symbol = self.V.symbols.get(x.name) if x.op == "var" else None
        if symbol is None or symbol.role not in DEFINABLE or x in (self.k, *said.variables):
            return None
        if x in self.timed and places:
            if not (found := self._in_time(said, x, places.pop(0), value)):
                return None
            lead, value = found
        if len(places) == 1 and places[0].random and places[0].sort == INT and lead == 1:
            return self._one_entry(said, x, places[0], value)
        if len({*places}) < len(places) or not all(self._is_free(said, y, value) for y in places):
            return None
        if not fits(value.sort, left.sort) or value.variables & self.V.members.keys() - {*places}:
            return None
        return Equation(said, x, lead, tuple(places), value)

    def _mixes_loops(self) -> Iterator[Said]:
        """As x_0 = z_k and z_{k+1} = x_m do: each k then has a sequence x of its own."""
        for said in (said for said in self.givens if said.term.op == "eq" and not said.property):
            left, right = said.term.args
            is_a_start = (
                head(left) in self.timed and indices(left) and not indices(left)[0].variables
            )
            is_a_state = head(right) in self.equations.keys() & self.timed
            if is_a_start and is_a_state and self.k in right.variables and not said.statement.local:
                yield said
        for said, _, lead, _, value in self.equations.values():
            if lead == 1 and self.k not in value.variables and value.variables & {*self.timed}:
                yield said

    def _compresses_twice(self) -> Iterator[Said]:
        """As u_k = Q(v_k) does after v_k = Q(g_k), for a setting has one Q in each step."""
        operators = {s.term for s in self.V.symbols.values() if s.role == "operator" and s.random}
        present = [x for x, equation in self.equations.items() if not equation.lead]
        for said, _, _, _, value in self.equations.values() if operators else ():
            calls = (t for t in subterms(value) if t.sort == VECTOR and head(t) in operators)
            for call in (t for t in calls if t.op == "call"):
                now = (x for x, at in values_in(present, call.args[1]) if at is self.k)
                inner = self.behind([*now], present) | call.args[1].variables
                yield from [said] * (head(call) in inner)

    def _in_time(self, said: Said, x: Term, time: Term, value: Term) -> tuple[int, Term] | None:
        """The lead, and the value in terms of the index. An average up to T is one up to k."""
        for j in (j for j in time.variables if (lead := ahead(time, j)) is not None):
            is_new = said.statement.role == "definition" or any(
                part.op == "sum" and j in part.variables for part in subterms(value)
            )
            is_a_step = said.statement.role == "update" and j.name.islower()
            is_any = j in said.variables or is_a_step or (is_new and x not in self.equations)
            if j is self.k or (is_any and self.k not in value.variables):
                return lead or 0, tidy(substitute(value, {j: self.k}))
        return None

    def _one_entry(self, said: Said, x: Term, picked: Term, value: Term) -> Equation | None:
        for i in list(self.V.members)[:1]:
            notes = (*said.notes, f"the other entries of {x} stay as they are")
            value = if_else(eq(i, picked), value, x(self.k, i))
            return Equation(replace(said, notes=notes), x, 1, (i,), value)
        return None

    def _is_free(self, said: Said, y: Term, value: Term) -> bool:
        """Whether an argument on the left of an equation stands for any value."""
        if y.op != "var" or y in said.variables or y in self.V.members:
            return y.op == "var"
        is_definition = said.statement.role == "definition" and y.sort != INT
        return is_definition and is_plain(y) and y in value.variables and y is not value

    def _is_update(self, equation: Equation) -> bool:
        x, lead, role = equation.symbol, equation.lead, equation.said.statement.role
        if lead is None or any(y.sort != INT for y in equation.parameters):
            return False
        if lead > 0:
            is_kept = role == "update" or x.name.endswith(PREVIOUS)
            is_vector = value_sort(x) == VECTOR and is_kept
            return is_vector or x in self.behind(equation.uses, self.equations)
        present = [y for y, other in self.equations.items() if (other.lead or 0) <= 0]
        if x in self.behind(equation.uses, present):
            values = (other.value for other in self.equations.values())
            leads = (ahead(time, self.k) for _, time in values_in([x], *values))
            return any(n is not None and n < lead for n in leads)
        # As in x_k = prox(y_k) from k = 1 on, where x_0 is the start and no value of the prox.
        first = equation.said.since if equation.said.since is not None else self.V.first
        is_started = first is not None and min(self.literals(x), default=first) < first
        return is_started and role == "update" and value_sort(x) == VECTOR

    def _is_name(self, equation: Equation) -> bool:
        x, said = equation.symbol, equation.said
        through = self.equations.keys() - self.updates.keys()
        behind = self.behind(equation.uses, through)
        if x in behind:
            is_a_fixed_point = x.sort == VECTOR and x.name.endswith(STARS)
            if said.statement.role != "assumption" and not is_a_fixed_point:
                self.refused.append((said, f"{x} is defined by itself"))
            return False
        others = [other for other in self.givens if other is not said and x in other.symbols]
        if value_sort(x) not in (*SCALARS, *LINEAR):
            return all(self._takes_only_values(other, x) for other in self.everything)
        # As AdaGrad's step, which depends on the iterates through a running sum.
        moving = self.behind(behind, self.equations).intersection(self.timed)
        adapts = any(value_sort(y) == VECTOR for y in moving)
        if adapts or any(y.random or value_sort(y) not in SCALARS for y in (x, *behind)):
            return not (x.sort in SCALARS and others and self._is_a_mean(equation))
        is_used = any(other.statement.role != "definition" for other in others)
        if is_used and equation.lead is None and self.k in behind:
            cause = f"{x} may be a constant that {self.k} fixes, or may vary with {self.k}"
            self.refused.append((said, cause))
        return said.statement.role == "definition" and not is_used and x.sort != INT

    def _is_a_mean(self, equation: Equation) -> bool:
        """Whether a constant is a mean over the sample of any step."""
        return self.k in equation.value.variables and equation.value.op == "expect"

    def _takes_only_values(self, said: Said, f: Term) -> bool:
        derived = (self.V.symbols.get(x.name) for x in said.symbols)
        if any(s and f.name in s.of and s.role != "least" for s in derived):
            return False
        if f not in said.symbols or said.says(*OF_ITS_VALUES):
            return True
        slopes = (t for t in subterms(*said.terms) if t.op in ("grad", "hessian"))
        return said.property is None and not any(f in t.variables for t in slopes)

    def _write_out(self, x: Term) -> None:
        if x in self.meanings:
            return
        said, _, lead, parameters, value = self.names[x]
        for y in self.names[x].uses & self.names.keys():
            self._write_out(y)
        if lead is not None and said.since is not None and not parameters:
            first = self.initial_values(x).get(said.since + lead - 1)
            if first is not None and first.args[1].variables.isdisjoint(self.names):
                value = if_else(said.since <= self.k, value, first.args[1])
        value = self.expand(value, parameters)
        for y in reversed(parameters):
            value = bind("lambda", y, value)
        if lead is not None:
            value = bind("lambda", self.k, moved(value, self.k, -lead))
        self.meanings[x] = value

    def places(self, symbols: Collection[Term]) -> Iterator[Said]:
        """The definitions of the names among some symbols, and of those in them."""
        return (self.names[x].said for x in self.behind(symbols, self.names) if x in self.names)


def _is_a_choice(said: Said) -> bool:
    return said.term.op == "eq" and head(said.term.args[1]) in map(head, said.choices)


def _without_squared_roots(term: Term, values: dict[Term, Term]) -> Term:
    """A sequence that was defined by its square has that square again."""
    if not any(t.op == "root" for t in subterms(*values.values())):
        return term

    def visit(part: Term, _: int) -> Term | None:
        if part.op == "pow" and part.data == 2 and part.args[0].op == "root":
            return part.args[0].args[0] if part.args[0].data == 2 else None
        return None

    return rebuild(term, visit)
