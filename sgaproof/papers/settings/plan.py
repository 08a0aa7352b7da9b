"""The declarations that some givens call for, each with the given that it comes from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import COST, INT, SCALARS, VECTOR
from sgaproof.kernel.syntax import TRUE, eq, if_else
from sgaproof.kernel.terms import Term, substitute, subterms
from sgaproof.language.sets import SET
from sgaproof.papers.notation import Vocabulary
from sgaproof.papers.settings import declaring
from sgaproof.papers.settings.cast import Cast
from sgaproof.papers.settings.clock import ahead, moved, tidy, values_in
from sgaproof.papers.settings.declaring import Declaration, Stage, keywords
from sgaproof.papers.settings.definitions import Equation, value_sort
from sgaproof.papers.settings.reading import Missed
from sgaproof.papers.settings.recognition import points_in
from sgaproof.papers.settings.said import Said, is_plain
from sgaproof.papers.settings.translation import Translation
from sgaproof.papers.statements import Statement
from sgaproof.proof.engine.iterates import head
from sgaproof.proof.engine.members import in_range


class Entry(NamedTuple):
    """A declaration for a given, or else by a convention, which has `words`."""

    declaration: Declaration
    statement: Statement | None
    words: str = ""


class Plan:
    """`nearby` has all that is said in the same theorem and proof, in force or not."""

    def __init__(
        self,
        V: Vocabulary,
        givens: Sequence[Said],
        claims: Sequence[Said],
        missed: Sequence[Missed],
        nearby: Sequence[Said],
    ) -> None:
        self.k, self.missed, self.nearby = V.index, [*missed], nearby
        self.entries: list[Entry] = []
        self.notes: list[tuple[Statement | None, str]] = []  # conventions that declare nothing
        self.unknown: set[Term] = set()  # symbols of which the paper may mean more than is read
        self.understood: set[str] = set()  # opaque symbols that a declaration does describe
        self.on_the_index = [said for said in givens if self._is_on_the_index(said)]
        self.givens = [said for said in givens if said not in self.on_the_index]
        self.claims, self.current = claims, None
        self.cast = Cast(V, self.givens, claims, missed)
        self.translation = Translation(self.cast, dict(self._horizons()), {})
        for said, cause in self.cast.definitions.refused:
            self.miss(said, cause)

    current: Said | None  # the given that is being declared

    def add(self, stage: Stage, declare: Callable[..., object], *arguments: Any) -> None:
        statement = self.current.statement if self.current else None
        self.entries.append(Entry(Declaration(stage, declare, arguments), statement))

    def call(self, stage: Stage, name: str, *arguments: Any, **named: Any) -> None:
        self.add(stage, declaring.method, name, *arguments, *keywords(**named))

    def convention(
        self, words: str, stage: Stage, declare: Callable[..., object], *arguments: Any
    ) -> None:
        """Declare what the paper leaves unsaid. It is listed if it adds a hypothesis."""
        self.entries.append(Entry(Declaration(stage, declare, arguments), None, words))

    def sign(self, formula: Term, weaker: Term | None = None) -> None:
        words = self.translation.text(formula)
        self.convention(words, Stage.SIGNS, declaring.unless_evident, formula, weaker)

    def note(self, words: str) -> None:
        self.notes.append((self.current.statement if self.current else None, words))

    def miss(self, said: Said, cause: str) -> None:
        symbols = self.cast.definitions.behind(said.symbols, self.cast.definitions.names)
        self.missed.append(Missed(said.statement, cause, frozenset(x.name for x in symbols)))

    @contextmanager
    def reading(self, said: Said | None) -> Iterator[None]:
        """What is added in here comes from one given. If that fails, the rest goes on."""
        outer, self.current = self.current, said
        try:
            yield
        except (InputError, Rejected) as error:
            if said is not None:
                self.miss(said, str(error).splitlines()[0])
        finally:
            self.current = outer

    def member(self, x: Term) -> Term:
        """A symbol of the setting at the present index, and at the arbitrary member."""
        own = self.cast.twins.get(x, x)
        return own(*[self.k] * (x in self.cast.timed), *self.cast.over(x))

    def _is_on_the_index(self, said: Said) -> bool:
        """Whether a given, such as k >= 1, only says which steps are claimed."""
        is_plain_number = all(x.sort in SCALARS and not x.random for x in said.symbols)
        is_a_bound = said.term.op in ("le", "lt", "ne") or said.term.op == "eq" and (
            said.term.args[0].sort == INT and self.k in said.term.args[0].variables
        )  # fmt: skip
        is_general = said.statement.local or self.k in said.variables and said.conditions
        return is_plain_number and is_a_bound and self.k in said.term.variables and not is_general

    def restricted(self, claim: Said) -> Said:
        """A claim, for the indices that the givens allow."""
        for said in self.on_the_index if self.k in claim.term.variables else ():
            low, high = said.term.args
            first = ahead(low) if high is self.k and said.term.op in ("le", "lt") else None
            if first is not None:
                first += said.term.op == "lt"
                claim = replace(claim, since=max(first, claim.since or first))
            elif low is self.k and said.term.op in ("le", "lt") and high.sort == INT:
                claim = replace(claim, until=(*claim.until, said.term))
            else:
                claim = replace(claim, conditions=(*claim.conditions, said.term))
        return claim

    def _horizons(self) -> Iterator[tuple[Term, int]]:
        """The least value of each number of steps or members, which is 1 unless it is given."""
        divisors = [t.args[1] for t in subterms(*self.cast.terms) if t.op == "div"]
        for n in (x for x in self.cast.symbols if x.sort == INT and x not in self.cast.V.members):
            bounds = [
                first + (said.term.op == "lt")
                for said in self.givens
                if said.term.op in ("le", "lt") and said.term.args[1] is n and not said.conditions
                if (first := ahead(said.term.args[0])) is not None
            ]
            if bounds:
                yield n, max(bounds)
            elif n.name[0].isupper() or n in divisors or n in self.cast.sizes.values():
                self.convention(f"{n} >= 1", Stage.SIGNS, declaring.unless_evident, n >= 1)
                yield n, 1

    # The symbols, the states and the formulas

    def declare_symbols(self) -> None:
        cast = self.cast
        for i, n in cast.sizes.items():
            self.call(Stage.MEMBERS, "members", i.name, n)
        for x in (x for x in cast.symbols if x not in cast.twins and x not in cast.V.members):
            if x not in self.translation.values and cast.role(x) != "subdifferential":
                over = tuple(cast.over(x))
                sort = declaring.member_sort(x, len(over))
                self.call(Stage.SYMBOLS, "symbol", x.name, sort, x.random, over=over)
        for x in cast.states:
            with self.reading(None):
                self._state(x)

    def _state(self, x: Term) -> None:
        cast, own, over = self.cast, self.cast.twins[x], tuple(self.cast.over(x))
        start = self.translation.text(own(0, *over))
        given = cast.definitions.initial_values(x).get(cast.clock.offsets[own])
        drawn = given is not None and self.translation.term(given).variables & {
            *self.translation.draws
        }
        named = keywords(over=over, start=2 if drawn else None)
        sort = declaring.member_sort(x, 1 + len(over))
        words = f"{start} is not random" if cast.draws and not drawn else ""
        self.convention(words, Stage.STATES, declaring.method, "process", x.name, sort, *named)
        if x in cast.updates and (depth := cast.looks_back(x)):
            self.call(Stage.STATES, "history", own, depth)
        if drawn:
            self.unknown.add(x)  # the law of a draw before the first step is not known

    def declare_updates(self) -> None:
        for equation in self.cast.updates.values():
            with self.reading(equation.said):
                self._update(equation)

    def _update(self, equation: Equation) -> None:
        said, x, lead, parameters, value = equation
        cast, k, T = self.cast, self.k, self.translation
        over, own = cast.over(x), cast.twins.get(x, x)
        value = T.term(substitute(value, dict(zip(parameters, over, strict=True))))
        following, late = own(k + 1, *over), (cast.begins[x] or 0) - cast.clock.first
        late = 0 if cast.begins[x] is None else late
        first = cast.definitions.initial_values(x).get(cast.clock.offsets[own] + 1)
        if late == 1 and first is not None and head(first.args[0]) is x and not over:
            value, late = if_else(1 <= k, value, T.term(first.args[1])), 0
        formula = tidy(eq(following, value))
        if late > 0:
            self.add(Stage.UPDATES, declaring.assume, moved(formula, k, late))
            return
        self.add(Stage.UPDATES, declaring.update, own, formula.args[1], formula)
        for n in range(late, 0):
            self.add(Stage.FORMULAS, declaring.assume, tidy(substitute(formula, {k: 0 * k + n})))
        for draw, time in values_in(T.draws, value):
            if (ahead(time, k) or 0) < 0:
                self.unknown.add(cast.draws[T.draws.index(draw)])

    def declare_formula(self, said: Said) -> None:
        """A given that is no standard assumption, as it stands."""
        ranges = (in_range(i, n).args for i, n in self.cast.sizes.items())
        if said.term is TRUE or any(said.term in ends for ends in ranges):
            return
        for g, f in said.every.items():
            rest = replace(said, every={h: e for h, e in said.every.items() if h is not g})
            for choice in (c for c, of in self.cast.choices.items() if head(of) is head(f)):
                self.declare_formula(rest.changed({head(g): head(choice)}))
            return
        for equation in self.cast.definitions.equations.values():
            if equation.said.term is said.term:  # a function is defined at every point
                said = replace(
                    said, variables=tuple(dict.fromkeys([*said.variables, *equation.parameters]))
                )
        said = self._generalised(said)
        formula = self.translation.hypothesis(said)
        if said.statement.local:
            self.add(Stage.LOCAL, declaring.case, formula)
        elif formula.op != "eq" or formula.args[0] is not formula.args[1]:
            is_on_numbers = all(
                value_sort(x) in SCALARS and not x.random for x in formula.variables
            )
            self.add(Stage.NUMBERS if is_on_numbers else Stage.FORMULAS, declaring.assume, formula)

    def _generalised(self, said: Said) -> Said:
        """An assumption on a function is for all points, if nothing says which point is meant."""
        named = {x for other in self.givens if other is not said for x in other.symbols}
        named = {x for x in named if x in self.cast.definitions.names or self._is_fixed(x, said)}
        calls = (t for t in subterms(said.term) if t.op == "call" and t.args[1].sort == VECTOR)
        points = [call.args[1] for call in calls if call.args[0].sort != SET]
        free = [x for x in points_in(*points) if is_plain(x) and x not in (*said.variables, *named)]
        if not free or said.statement.local or said.statement.role != "assumption":
            return said
        is_a_law = any(t.op == "expect" for t in subterms(said.term))
        is_drawn = not said.term.variables.isdisjoint(self.cast.draws)
        if (is_a_law and is_drawn) or in_an_assumption(said.statement):
            self.note(f"it holds for all {', '.join(map(str, free))}")
            return replace(said, variables=(*said.variables, *free))
        self.miss(said, f"it may be meant for one {free[0]} or for all; it is taken for one")
        return said

    def _is_fixed(self, x: Term, said: Said) -> bool:
        """Whether another given makes a point a particular one."""
        others = (other for other in self.givens if other is not said and x in other.symbols)
        return any(
            other.property or other.term.op == "eq" and x in other.term.args for other in others
        )

    def declare_facts(self) -> None:
        for said in (*self.givens, *self.claims):
            for fact in said.facts:
                with self.reading(None):
                    formula = self.translation.hypothesis(Said(said.statement, fact))
                    self.add(Stage.FORMULAS, declaring.assume, formula)

    def ordered(self) -> list[Entry]:
        return sorted(dict.fromkeys(self.entries), key=lambda entry: entry.declaration.stage)

    def costs(self) -> list[Term]:
        found = (x for x in self.cast.symbols if value_sort(x) == COST and not self.cast.role(x))
        return sorted(found, key=by_order)


def in_an_assumption(statement: Statement) -> bool:
    region = statement.region
    while region.kind == "item" and region.parent:
        region = region.parent
    return region.kind == "assumption"
