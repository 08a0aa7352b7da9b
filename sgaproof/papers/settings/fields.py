"""What each mean of a paper is given: E_k, F_k, an iterate, or all but one draw."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from sgaproof.errors import InputError
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import COMPARISONS, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E
from sgaproof.kernel.terms import Term, rebuild, subterms, variable
from sgaproof.papers.settings.cast import FRESH, Cast
from sgaproof.papers.settings.clock import ahead, lead_in, outside, upwards, values_in
from sgaproof.papers.settings.said import Said
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.iterates import head

WITH_A_FIELD = ("expect", "known", "independent", "finite")
NAMED = {"conditional expectation": "past", "filtration": "filtration"}


class Fields:
    """`plain` takes a term of the paper to the setting, and leaves its sigma-fields as written."""

    def __init__(self, cast: Cast, plain: Callable[[Term], Term]) -> None:
        self.cast, self.clock, self.k, self.plain = cast, cast.clock, cast.k, plain
        self.draws = [cast.twins[x] for x in cast.draws]
        self.random = {*self.draws, *(cast.twins[x] for x in cast.states)}
        is_named = any(said.says(*NAMED) for said in cast.givens)
        self.are_used = is_named or any(mean.args[1] is not TRIVIAL for mean in cast.means)

    def before(self, draw: Term, time: Term) -> Term:
        """What is known just before a draw."""
        is_first = self.cast.earlier(self.cast.draws[self.draws.index(draw)]) is None
        field = FILTRATION if is_first else variable(f"before_{draw.name}", FILTRATION.sort)
        return field(canonical(time))

    def before_last(self, term: Term) -> Term:
        """What is known just before the latest draw in a term; if it has none, the past."""
        found = [(ahead(time, self.k), x, time) for x, time in values_in(self.draws, term)]
        found = [(lead, x, time) for lead, x, time in found if lead is not None]
        if not found:
            return FILTRATION(self.k)
        _, x, time = max(found, key=lambda item: (item[0], self.draws.index(item[1])))
        return self.before(x, time)

    def _known_at(self, *terms: Term) -> Term | None:
        """The first index whose past knows all of some terms; None if they are not random."""
        times = [t + 1 if x in self.draws else t for x, t in values_in(self.random, *terms)]
        times = [time for time in times if time.variables] or times
        return max(times, key=lambda time: ahead(time, times[0]) or 0, default=None)

    def resolved(self, term: Term) -> Term:
        def with_field(part: Term) -> Term:
            return part.with_args([*part.args[:-1], self._field(part.args[-1], part.args[0])])

        return upwards(
            term, with_field, lambda t: t.op in WITH_A_FIELD and t.args[-1] is not TRIVIAL
        )

    def _field(self, field: Term, body: Term) -> Term:
        if field.op == "join":
            return self._generated(field, body)
        if field.op != "call" or field.args[0].op != "var":
            raise InputError(f"it is not known what {field} stands for")
        name, time = field.args[0].name, field.args[1]
        if name in NAMED.values():
            return FILTRATION(canonical(time - self.shifts[name]))
        kind, _, of = name.partition("_")
        if kind == "given":  # nothing is known of it
            return field
        if kind == "over" and self.cast.reuses_samples:
            raise InputError(
                "a mean over one sample is not read if samples may depend on each other"
            )
        draws = [x for x in self.draws if x.name == of] or [
            x for x, at in values_in(self.draws, body) if self._is_at(x, at, time)
        ]
        if not draws:
            return FILTRATION(canonical(time - self._offset_of_states(kind)))
        draw = min(draws, key=self.draws.index)
        time -= self.clock.offsets[draw]
        return self._after(draw, time) if kind == "after" else self.before(draw, time)

    def _is_at(self, x: Term, time: Term, in_the_paper: Term) -> bool:
        return ahead(in_the_paper, time) == self.clock.offsets[x]

    def _offset_of_states(self, kind: str) -> int:
        states = (self.cast.twins.get(x, x) for x in self.cast.updates)
        offset = max((self.clock.offsets[x] for x in states), default=self.clock.first)
        return offset - (kind == "after")

    def _after(self, draw: Term, time: Term) -> Term:
        """What is known after a draw: within the present step, that is short of the later ones."""
        later = self.draws[self.draws.index(draw) + 1 :]
        if (
            later
            and ahead(time, self.k) == 0
            and self.before(later[0], time) is not FILTRATION(time)
        ):
            return self.before(later[0], time)
        return FILTRATION(canonical(time + 1))

    def _generated(self, field: Term, body: Term) -> Term:
        """To be given the present iterate is to be given the past."""
        if (time := self._known_at(field)) is None:
            if any(x.random for x in field.variables):
                return field
            return TRIVIAL if self._known_at(body) is None else FILTRATION(self.k)
        last = [x for x, at in values_in(self.draws, field) if ahead(time, at) == 1]
        if last:
            return self._after(max(last, key=self.draws.index), canonical(time - 1))
        return FILTRATION(canonical(time))

    @cached_property
    def shifts(self) -> dict[str, int]:
        """By how much the paper's numbers of E_k and of F_k exceed that of the past they mean."""
        found = {}
        for phrase, name in NAMED.items():
            defined = (self._defined(said) for said in self.cast.givens if said.says(phrase))
            shifts = [shift for shift in defined if shift is not None][-1:]
            for terms in (self.cast.assumed, self.cast.claimed):
                shifts = shifts or [*self._shown(name, terms)]
            found[name] = Counter(shifts or [self.clock.first]).most_common(1)[0][0]
        return found

    def _defined(self, said: Said) -> int | None:
        """The shift that a definition gives, such as "given the samples up to k - 1"."""
        name, given = said.written
        last = given.split(",")[-1]
        if (own := lead_in(name, self.k)) is None or (lead := lead_in(last, self.k)) is None:
            return None
        named = (symbol.term for symbol in self.cast.V.names(last))
        if values := [x(self.k + lead) for x in named if x in self.cast.timed]:
            time = self._known_at(*map(self.plain, values))
        elif self.draws and "mathcal" not in last:  # a sample, which is no term by itself
            time = self.k + self.clock.first + lead - self.clock.offsets[self.draws[0]] + 1
        else:
            return None
        later = None if time is None else ahead(time, self.k)
        return None if later is None else self.clock.first + own - later

    def _shown(self, name: str, terms: list[Term]) -> Iterator[int]:
        """The shifts with which each mean leaves out just the last step of what it averages."""
        placed = {x for step in (*self.cast.updates, *self.cast.steps) for x in step.variables}
        # What has a start but no update that was read may be a state, and so shows nothing.
        placed -= {x for x in self.cast.draws if self.cast.definitions.initial_values(x)}
        placed = {self.cast.twins.get(x, x) for x in placed}
        for mean in (t for t in subterms(*terms) if t.op == "expect" and not t.loose):
            field = mean.args[1]
            if field.op == "call" and field.args[0].op == "var" and field.args[0].name == name:
                body = self.plain(mean.args[0])
                is_placed = terms is self.cast.assumed or body.variables & self.random <= placed
                time = self._known_at(body) if is_placed else None
                shift = None if time is None else ahead(self.plain(field.args[1]), time - 1)
                yield from [] if shift is None else [shift]

    def is_idle(self, mean: Term) -> bool:
        """Whether the past knows all of what a mean averages, so that it must be misread."""
        time, field = self._known_at(mean.args[0]), mean.args[1]
        if time is None or head(field) is not FILTRATION:
            return False
        return (lead := ahead(time, field.args[1])) is not None and lead <= 0

    def given_the_past(self, formula: Term, said: Said) -> Term:
        """An assumption on the mean of what is drawn afresh holds given what came before."""

        of_a_map = any(y.sort == VECTOR for y in said.variables)
        # Beside conditional means of a draw, a plain one is meant as it stands.
        means = (t for t in subterms(*self.cast.assumed) if t.op == "expect")
        given = {x.name for t in means if t.args[1] is not TRIVIAL for x in t.args[0].variables}
        stated = (x for x in self.draws if self.cast.said_of(x, *FRESH) and x.name not in given)
        fresh = {*(self.draws if of_a_map else stated)}

        def conditional(mean: Term) -> Term:
            drawn = [x for x in mean.variables if x.random]
            if drawn and fresh.issuperset(drawn):
                return E(mean.args[0], self.before_last(mean.args[0]))
            return mean

        plain = upwards(formula, conditional, lambda t: t.op == "expect" and t.args[1] is TRIVIAL)
        return self.beside_states(plain)

    def beside_states(self, formula: Term) -> Term:
        """In `E g_k = ∇f(x_k)` the right side is random, so the mean is one given the past."""
        if formula.op not in COMPARISONS:
            return formula

        def hidden(part: Term, _: int) -> Term | None:
            return variable("mean", part.sort) if part.op == "expect" else None

        means = [t for t in subterms(formula) if t.op == "expect"]
        if not means or any(mean.args[1] is not TRIVIAL for mean in means):
            return formula
        time, later = self._known_at(rebuild(formula, hidden)), self._known_at(*means)
        if time is None or later is None or ahead(time, self.k) is None or ahead(later, time) != 1:
            return formula
        if any(part.op == "sum" and self._over_time(part) for part in outside("expect", formula)):
            return formula
        past = FILTRATION(canonical(time))
        return upwards(formula, lambda mean: E(mean.args[0], past), lambda t: t.op == "expect")

    def _over_time(self, total: Term) -> bool:
        return not any(ahead(total.args[2], n) == 1 for n in self.cast.sizes.values())
