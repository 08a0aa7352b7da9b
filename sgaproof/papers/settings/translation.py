"""From a formula as the paper writes it to a term of the setting, and back."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property

from sgaproof.errors import InputError
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import COMPARISONS, FIELD, INT, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, all_of, implies, known
from sgaproof.kernel.terms import Term, bind, rebuild, substitute, subterms, variable
from sgaproof.language import to_text
from sgaproof.papers.settings.cast import FRESH, Cast, outside_means
from sgaproof.papers.settings.clock import Range, ahead, moved, range_of, tidy, upwards, values_in
from sgaproof.papers.settings.said import Said
from sgaproof.papers.statements import Phrase
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.iterates import head

WITH_A_FIELD = ("expect", "known", "independent", "finite")
NAMED = {"conditional expectation": "past", "filtration": "filtration"}


class Translation:
    """`least` has the first value of each horizon, and `values` what a symbol stands for."""

    def __init__(self, cast: Cast, least: dict[Term, int], values: dict[Term, Term]) -> None:
        self.cast, self.clock, self.k = cast, cast.clock, cast.k
        self.least, self.values = least, values
        self.draws = [cast.twins[x] for x in cast.draws]
        self.random = {*self.draws, *(cast.twins[x] for x in cast.states)}
        self.starts = cast.starts()
        self.has_conditional_means = any(mean.args[1] is not TRIVIAL for mean in cast.means)

    def term(self, term: Term, keep: Collection[Term] = ()) -> Term:
        """A term of the paper. The symbols in `keep` are bound there, and have no other meaning."""
        return self._with_fields(self._plain(term, keep))

    def _plain(self, term: Term, keep: Collection[Term] = ()) -> Term:
        term = self.cast.definitions.expand(term, keep)
        for values in (self.values, self.cast.twins):
            used = {x: values[x] for x in term.variables if x in values and x not in keep}
            term = substitute(term, used, pathwise=True)
        return self.clock.inward(term)

    def hypothesis(self, said: Said) -> Term:
        """A given, for all its variables. Its range of indices is moved to begin at 0."""
        parts = [self.term(t, said.variables) for t in (*said.conditions, said.term)]
        parts[-1] = self._given_the_past(parts[-1], said)
        # An update goes on for ever, unless the horizon is part of it.
        limits = (c for c in said.until if not c.args[1].variables.isdisjoint(said.term.variables))
        conditions = [*map(self.term, limits), *parts[:-1]]
        for mean in (t for t in subterms(parts[-1]) if t.op == "expect" and not t.loose):
            if self._is_idle(mean):
                raise InputError(f"as it is read, nothing is left to average in {self.text(mean)}")
        since, more, _ = self.range(said, all_of([*conditions, parts[-1]]))
        bound = [x for x in said.variables if x is not self.k and x not in self.cast.sizes]
        more = [c for c in more if not c.variables.isdisjoint(bound)]
        formula = for_all(bound, implies(*more, *conditions, parts[-1]))
        if said.statement.local:
            return formula
        return moved(formula, self.k, since)

    def goal(self, said: Said) -> tuple[Term, set[Term]]:
        """A claim where it makes sense, and the sequences that it takes before their start."""
        ends = [end for end in said.until if self._may_need(said.term, end)]
        parts = [self.term(t, said.variables) for t in (*ends, *said.conditions, said.term)]
        if not self.has_conditional_means:
            parts[-1] = self._beside_states(parts[-1])
        since, more, early = self.range(said, all_of(parts))
        if since < 0 and said.since is not None:
            parts, since = [moved(t, self.k, since) for t in parts], 0
        points = [x for x in self.cast.twins.values() if x.sort == VECTOR]
        more += [c for x in points for c in _knowing(x, parts[-1])]
        return implies(*[since <= self.k] * (since > 0), *more, *parts), early

    def _may_need(self, claim: Term, end: Term) -> bool:
        """Whether the end of its range can matter to a claim, which it cannot to one step."""

        def hidden(part: Term, _: int) -> Term | None:
            is_timed = part.op == "call" and part.args[1].sort == INT and not part.args[1].random
            return variable("value", part.sort) if is_timed else None

        bare = rebuild(claim, hidden).variables
        return self.k in bare or not end.args[1].variables.isdisjoint(claim.variables)

    def range(self, said: Said, formula: Term) -> Range:
        """Where a statement is made, as far as it makes sense there."""
        since, conditions, early = range_of(formula, self.k, self.starts, self.least)
        if self.k not in formula.variables:
            return Range(0, conditions, early)
        first, names = self.clock.first, self.cast.definitions.names
        stated = self.cast.V.first if said.since is None else said.since
        bounds = [min(stated or 0, first) - first if said.since is None else said.since - first]
        bounds += [bounds[0] if since is None else since]
        bounds += [0] * (said.since is None and since is None)
        for x, time in values_in(names, said.term):
            begins, lead = names[x].said.since, ahead(time, self.k)
            if begins is not None and lead is not None and not self._has_a_start(x):
                bounds.append(begins + (names[x].lead or 0) - lead - first)
        return Range(max(bounds), conditions, early)

    def _has_a_start(self, x: Term) -> bool:
        return bool(self.cast.definitions.initial_values(x))

    # Sigma-fields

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

    def _with_fields(self, term: Term) -> Term:
        def resolved(part: Term) -> Term:
            return part.with_args([*part.args[:-1], self._field(part.args[-1], part.args[0])])

        return upwards(term, resolved, lambda t: t.op in WITH_A_FIELD and t.args[-1] is not TRIVIAL)

    def _field(self, field: Term, body: Term) -> Term:
        if field.op == "join":
            return self._generated(field, body)
        if field.op != "call" or field.args[0].op != "var":
            raise InputError(f"it is not known what {field} stands for")
        name, time = field.args[0].name, field.args[1]
        if name in NAMED.values():
            return FILTRATION(canonical(time - self.shifts[name]))
        kind, _, of = name.partition("_")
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
        assert isinstance(said.statement.says, Phrase)
        name, given = said.statement.says.arguments
        last = given.split(",")[-1]
        if (own := self._lead_in(name)) is None or (lead := self._lead_in(last)) is None:
            return None
        named = (symbol.term for symbol in self.cast.V.names(last))
        if values := [x(self.k + lead) for x in named if x in self.cast.timed]:
            time = self._known_at(*map(self._plain, values))
        elif self.draws and "mathcal" not in last:  # a sample, which is no term by itself
            time = self.k + self.clock.first + lead - self.clock.offsets[self.draws[0]] + 1
        else:
            return None
        later = None if time is None else ahead(time, self.k)
        return None if later is None else self.clock.first + own - later

    def _lead_in(self, latex: str) -> int | None:
        index = rf"(<\s*)?(?<![A-Za-z\\]){self.k.name}(?![A-Za-z])\s*([+-]\s*\d+)?"
        found = re.findall(index, latex)[-1:]
        return next((int(n.replace(" ", "") or 0) - bool(less) for less, n in found), None)

    def _shown(self, name: str, terms: list[Term]) -> Iterator[int]:
        """The shifts with which each mean leaves out just the last step of what it averages."""
        placed = {x for step in (*self.cast.updates, *self.cast.steps) for x in step.variables}
        placed = {self.cast.twins.get(x, x) for x in placed}
        for mean in (t for t in subterms(*terms) if t.op == "expect" and not t.loose):
            field = mean.args[1]
            if field.op == "call" and field.args[0].op == "var" and field.args[0].name == name:
                body = self._plain(mean.args[0])
                is_placed = terms is self.cast.assumed or body.variables & self.random <= placed
                time = self._known_at(body) if is_placed else None
                shift = None if time is None else ahead(self._plain(field.args[1]), time - 1)
                yield from [] if shift is None else [shift]

    def _is_idle(self, mean: Term) -> bool:
        """Whether the past knows all of what a mean averages, so that it must be misread."""
        time, field = self._known_at(mean.args[0]), mean.args[1]
        if time is None or head(field) is not FILTRATION:
            return False
        return (lead := ahead(time, field.args[1])) is not None and lead <= 0

    def _given_the_past(self, formula: Term, said: Said) -> Term:
        """An assumption on the mean of what is drawn afresh holds given what came before."""

        def is_fresh(x: Term) -> bool:
            own = self.cast.draws[self.draws.index(x)] if x in self.draws else None
            is_a_map = own is not None and any(y.sort == VECTOR for y in said.variables)
            return is_a_map or own is not None and bool(self.cast.said_of(own, *FRESH))

        def conditional(mean: Term) -> Term:
            drawn = [x for x in mean.variables if x.random]
            if drawn and all(map(is_fresh, drawn)):
                return E(mean.args[0], self.before_last(mean.args[0]))
            return mean

        plain = upwards(formula, conditional, lambda t: t.op == "expect" and t.args[1] is TRIVIAL)
        return self._beside_states(plain)

    def _beside_states(self, formula: Term) -> Term:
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
        if any(part.op == "sum" and self._over_time(part) for part in outside_means(formula)):
            return formula
        past = FILTRATION(canonical(time))
        return upwards(formula, lambda mean: E(mean.args[0], past), lambda t: t.op == "expect")

    def _over_time(self, total: Term) -> bool:
        return not any(ahead(total.args[2], n) == 1 for n in self.cast.sizes.values())

    # Back to the paper

    def text(self, term: Term) -> str:
        return to_text(self._outward(term), self._abbreviations, self.k.name, self.cast.sizes)

    def as_written(self, term: Term) -> str:
        """A term of the paper, with its own names."""
        return to_text(term, {}, self.k.name, self.cast.sizes)

    def as_claimed(self, said: Said) -> str:
        """A claim with its own names, and its means given what they were read to be given."""

        def shown(mean: Term) -> Term:
            return E(mean.args[0], self._outward(self.term(mean).args[1]))

        plain = self.term(said.term)
        if not self.has_conditional_means and (read := self._beside_states(plain)) is not plain:
            return self.text(read)
        return self.as_written(upwards(said.term, shown, lambda t: t.op == "expect"))

    def condition(self, formula: Term) -> str:
        """A bound on the index is one on the paper's index."""
        if formula.op == "le" and formula.args[1] is self.k and not formula.args[0].variables:
            return self.as_written(canonical(formula.args[0] + self.clock.first) <= self.k)
        return self.text(formula)

    def _outward(self, term: Term) -> Term:
        fields = (x for x in term.variables if x.sort == (INT, FIELD))
        by = self.clock.first
        later = {x: bind("lambda", self.k, x(self.k + by)) for x in fields} if by else {}
        return self.clock.outward(substitute(term, later))

    @cached_property
    def _abbreviations(self) -> dict[Term, str]:
        found: dict[Term, str] = {}
        for x, (_, _, lead, parameters, _) in self.cast.definitions.names.items():
            values = [x] if lead is None else [x(self.k + n) for n in (0, 1, -1)]
            for value in (tidy(v) for v in values if not parameters):
                if (meaning := self._outward(self.term(value))).args:
                    found.setdefault(meaning, to_text(value, index=self.k.name))
        return found


def _knowing(x: Term, formula: Term) -> list[Term]:
    """That each sigma-field knows a point, if the point lies beneath a mean given it."""
    means = (t for t in subterms(formula) if t.op in ("expect", "finite") and x in t.variables)
    return [known(x, G) for G in dict.fromkeys(t.args[1] for t in means) if not G.loose]


def for_all(variables: Collection[Term], formula: Term) -> Term:
    """A formula for all values of some variables. Points may be random, as in `Setting.for_all`."""
    for x in reversed([x for x in variables if x in formula.variables]):
        if x.sort == VECTOR:
            point = variable(x.name, VECTOR, random=True)
            formula = substitute(formula, {x: point}, pathwise=True)
            x, formula = point, implies(*_knowing(point, formula), formula)
        formula = bind("forall", x, formula)
    return formula
