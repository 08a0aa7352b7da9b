"""From a formula as the paper writes it to a term of the setting, and back."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property

from sgaproof.errors import InputError
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import FIELD, INT, REAL, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, add_up, all_of, implies, known
from sgaproof.kernel.terms import Term, bind, rebuild, substitute, subterms, variable
from sgaproof.language import to_text
from sgaproof.papers.settings.cast import Cast
from sgaproof.papers.settings.clock import ahead, moved, range_of, tidy, upwards, values_in
from sgaproof.papers.settings.conditions import with_conditions
from sgaproof.papers.settings.fields import Fields
from sgaproof.papers.settings.said import Said, symbol_of
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.logic import replace


class Translation:
    def __init__(self, cast: Cast) -> None:
        self.cast, self.clock, self.k, self.starts = cast, cast.clock, cast.k, cast.starts()
        self.fields = Fields(cast, self._plain)
        self.values: dict[Term, Term] = {}  # such as f(x_star), for f_star

    def term(self, term: Term, keep: Collection[Term] = ()) -> Term:
        """A term of the paper. The symbols in `keep` are bound there, and have no other meaning."""
        return self.from_the_starts(self.fields.resolved(self._plain(term, keep)))

    @cached_property
    def first_draws(self) -> dict[Term, Term]:
        """Each value that is drawn before the first step, with the start that is equal to it."""
        equations = (
            self._plain(eq) for x in self.cast.states if (eq := self.cast.start(x)) is not None
        )
        found = {value: start for start, value in (equation.args for equation in equations)}
        early = (
            t for t in found for _, time in values_in(self.fields.draws, t) if ahead(time) == -1
        )
        return {t: found[t] for t in early if symbol_of(t) in self.fields.draws}

    def starts_from_a_draw(self, x: Term) -> bool:
        start = self.cast.start(x)
        return start is not None and not self._plain(start).variables.isdisjoint(self.fields.draws)

    def from_the_starts(self, term: Term) -> Term:
        """An instance has no draw before the first step, so its start stands for it."""
        return replace(term, self.first_draws) if self.first_draws else term

    def _plain(self, term: Term, keep: Collection[Term] = ()) -> Term:
        term = self.cast.definitions.expand(term, keep)
        for values in (self.values, self.cast.twins):
            used = {x: values[x] for x in term.variables if values.get(x, x) is not x}
            term = substitute(term, used, pathwise=True) if used else term
        return self.clock.inward(term)

    def hypothesis(self, said: Said) -> Term:
        """A given, for all its variables. Its range of indices is moved to begin at 0."""
        parts = [self.term(t, said.variables) for t in (*said.conditions, said.term)]
        parts[-1] = self.fields.given_the_past(parts[-1], said)
        # A method and its assumptions go on for ever, unless the horizon is part of them.
        in_a_proof = said.statement.region.kind == "proof" and said.term.op != "eq"
        limits = (c for c in said.until if in_a_proof or c.args[1].variables & said.term.variables)
        conditions = [*map(self.term, limits), *parts[:-1]]
        for mean in (t for t in subterms(parts[-1]) if t.op == "expect" and not t.loose):
            if self.fields.is_idle(mean):
                raise InputError(f"as it is read, nothing is left to average in {self.text(mean)}")
        since, more, _ = self._range(said, all_of([*conditions, parts[-1]]))
        bound = [x for x in said.variables if x is not self.k and x not in self.cast.sizes]
        more = [c for c in more if not c.variables.isdisjoint(bound)]
        bound = [self.cast.twins.get(x, x) for x in bound]
        formula = for_all(bound, implies(*more, *conditions, parts[-1]))
        if said.statement.local:
            return formula
        return moved(formula, self.k, since)

    def goal(self, said: Said) -> tuple[Term, set[Term]]:
        """A claim where it makes sense, and the sequences that it takes before their start."""
        ends = [end for end in said.until if self._may_need(said.term, end)]
        parts = [self.term(t, said.variables) for t in (*ends, *said.conditions, said.term)]
        if not self.fields.are_used:
            parts[-1] = self.fields.beside_states(parts[-1])
        since, more, early = self._range(said, all_of(parts))
        is_in_a_case = any(given.statement.local for given in self.cast.givens)
        if since < 0 and said.since is not None and not is_in_a_case:
            parts, since = [moved(t, self.k, since) for t in parts], 0
        points = [x for x in self.cast.twins.values() if x.sort == VECTOR]
        more += [c for x in points for c in _knowing(x, parts[-1])]
        return implies(*[since <= self.k] * (since > 0), *more, *parts), early

    def restricted(self, claim: Said) -> Said:
        """A claim, for the indices that the givens allow."""
        limits = [said.term for said in self.cast.on_the_index if self.k in claim.term.variables]
        return with_conditions(self.cast.V, claim, limits, given=False)

    def _may_need(self, claim: Term, end: Term) -> bool:
        """Whether the end of its range can matter to a claim, which it cannot to one step."""

        def hidden(part: Term, _: int) -> Term | None:
            is_timed = part.op == "call" and part.args[1].sort == INT and not part.args[1].random
            return variable("value", part.sort) if is_timed else None

        bare = rebuild(claim, hidden).variables
        return self.k in bare or not end.args[1].variables.isdisjoint(claim.variables)

    def _range(self, said: Said, formula: Term) -> tuple[int, list[Term], set[Term]]:
        """Where a statement is made, as far as it makes sense there."""
        since, conditions, early = range_of(formula, self.k, self.starts, self.cast.least)
        if self.k not in formula.variables:
            return 0, conditions, early
        first, names = self.clock.first, self.cast.definitions.names
        stated = self.cast.V.first if said.since is None else said.since
        bounds = [min(stated or 0, first) - first if said.since is None else said.since - first]
        bounds += [bounds[0] if since is None else since]
        bounds += [0] * (said.since is None and since is None)
        for x, time in values_in(names, said.term):
            begins, lead = names[x].said.since, ahead(time, self.k)
            if begins is not None and lead is not None and not self._has_a_start(x):
                bounds.append(begins + (names[x].lead or 0) - lead - first)
        return max(bounds), conditions, early

    def _has_a_start(self, x: Term) -> bool:
        return bool(self.cast.definitions.initial_values(x))

    # Back to the paper

    def text(self, term: Term) -> str:
        if term.op == "var" and term is not self.k:
            return term.name
        return to_text(
            _numbers_last(self._outward(term)), self._abbreviations, self.k.name, self.cast.sizes
        )

    def as_written(self, term: Term) -> str:
        """A term of the paper, with its own names."""
        over = (x for x in term.variables if x.sort == (INT, FIELD) and x.name.startswith("over_"))
        term = (
            substitute(term, dict.fromkeys(over, FILTRATION)) if len(self.cast.draws) < 2 else term
        )
        return to_text(_numbers_last(term), {}, self.k.name, self.cast.sizes)

    def as_claimed(self, said: Said) -> str:
        """A claim with its own names, and its means given what they were read to be given."""

        def shown(mean: Term) -> Term:
            return E(mean.args[0], self._outward(self.term(mean).args[1]))

        if not self.fields.are_used and self.cast.means:
            plain = self.term(said.term)
            if (read := self.fields.beside_states(plain)) is not plain:
                return self.text(read)
        given = upwards(said.term, shown, lambda t: t.op == "expect" and t.args[1] is not TRIVIAL)
        return self.as_written(given)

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
                    found.setdefault(_numbers_last(meaning), to_text(value, index=self.k.name))
        return found


def _numbers_last(term: Term) -> Term:
    """A term with K - 1 for -1 + K."""

    def visit(part: Term, _: int) -> Term | None:
        if part.op == "sum" or (part.op == "call" and part.args[1].sort == INT):
            return part.with_args([_numbers_last(part.args[0]), *part.args[1:]])
        if part.sort != INT or part.op != "add" or part.args[0].op != "number":
            return None
        rest, number = add_up(part.args[1:]), int(part.args[0].data)
        return rest - -number if number < 0 else part if rest.op == "neg" else rest + number

    return rebuild(term, visit)


def _knowing(x: Term, formula: Term) -> list[Term]:
    """That each sigma-field knows a point, if the point lies beneath a mean given it."""
    means = (t for t in subterms(formula) if t.op in ("expect", "finite") and x in t.variables)
    return [known(x, G) for G in dict.fromkeys(t.args[1] for t in means) if not G.loose]


def for_all(variables: Collection[Term], formula: Term) -> Term:
    """A formula for all values of some variables. Points may be random, and numbers with them."""
    is_pathwise = any(x.sort == VECTOR for x in variables) and not formula.random
    for x in reversed([x for x in variables if x in formula.variables]):
        if x.sort == VECTOR or (x.sort == REAL and is_pathwise):
            point = variable(x.name, x.sort, random=True)
            formula = substitute(formula, {x: point}, pathwise=True)
            x, formula = point, implies(*_knowing(point, formula), formula)
        formula = bind("forall", x, formula)
    return formula
