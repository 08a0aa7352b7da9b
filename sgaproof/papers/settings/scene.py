"""The givens of some statements, as one setting."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.signature import COST, SCALARS
from sgaproof.kernel.terms import Term
from sgaproof.language.sets import SET
from sgaproof.papers.document import Formula, Place
from sgaproof.papers.settings.building import Built, Made, completed
from sgaproof.papers.settings.cast import Cast
from sgaproof.papers.settings.definitions import value_sort
from sgaproof.papers.settings.passage import Passage
from sgaproof.papers.settings.plan import Entry, Plan
from sgaproof.papers.settings.recognition import points_in
from sgaproof.papers.settings.said import Missed, Said
from sgaproof.papers.settings.samples import for_each_sample, over_members, with_subjects
from sgaproof.papers.settings.saying import with_objectives
from sgaproof.papers.settings.signs import step_sizes
from sgaproof.papers.settings.solutions import Solutions
from sgaproof.papers.settings.translation import Translation
from sgaproof.papers.settings.wording import bearing, sentence
from sgaproof.papers.statements import Statement
from sgaproof.proof.engine.iterates import head
from sgaproof.proof.forms import at_index
from sgaproof.setting import Result, Setting
from sgaproof.theories.declaring import MAP

Extension = Callable[[Setting, "Scene"], Sequence[tuple[Term, Place]]]
OF_A_CLASS = ("convex", "strongly convex", "smooth", "monotone", "strongly monotone")


class Scene:
    """Nothing is declared until the setting is asked for."""

    def __init__(
        self,
        passage: Passage,
        givens: Sequence[Statement],
        roots: dict[tuple[str, str], Built],
        extend: Extension | None,
    ) -> None:
        self.passage, self.givens, self.roots, self.extend = passage, givens, roots, extend
        self.added: dict[Term, Place] = {}  # by the user's own setting

    @cached_property
    def _solutions(self) -> Solutions:
        passage, givens, missed = self.passage, list[Said](), list[Missed]()
        overwritten: dict[str, Place] = {}  # by a later rule that was not read
        for statement in reversed(self.givens):
            target = _target(statement)
            try:
                if target in overwritten:
                    raise InputError(f"{overwritten[target]} may give it another value")
                givens[:0] = passage.said(statement, given=True)
            except InputError as error:
                missed.insert(0, passage.missed(statement, str(error)))
                overwritten |= {target: statement.place} if target else {}
        claims = list(passage.claims(self.givens))
        for spread in (with_subjects, for_each_sample, over_members, with_objectives):
            givens = spread(passage.V, givens, claims)
        cast = Cast(passage.V, givens, claims, missed, passage.caveats(self.givens))
        solutions = Solutions(Plan(cast, [*passage.claims()]))
        solutions.declare()
        return solutions

    @property
    def translation(self) -> Translation:
        """All that it takes to read a claim."""
        return self._solutions.P.translation

    @cached_property
    def plan(self) -> Plan:
        return completed(self._solutions)

    @cached_property
    def _built(self) -> tuple[Setting, list[tuple[Entry, Made]]]:
        index, step = self.plan.k.name, next((x.name for x in step_sizes(self.plan.cast)), "gamma")
        if (index, step) not in self.roots:
            self.roots[index, step] = Built(Setting(index=index, step=step))
        built, made = self.roots[index, step], {}
        for entry in self.plan.ordered():
            if entry.declaration not in made:
                built = built.then(entry.declaration)
                made[entry.declaration] = built.made
        S = built.setting.branch()
        S._book = S._book.copy(S._scope.declared)
        return S, [(entry, made[entry.declaration]) for entry in self.plan.ordered()]

    @cached_property
    def setting(self) -> Setting:
        S = self._built[0]
        if self.extend is not None:
            S = S.branch()
            self.added = dict(self.extend(S, self))
        return S

    @cached_property
    def missed(self) -> list[Missed]:
        found = list(self.plan.missed)
        for entry, made in self._built[1]:
            if made.fault and entry.statement is not None:
                found.append(self.passage.missed(entry.statement, made.fault))
        return [missed._replace(names=self._in_the_setting(missed.names)) for missed in found]

    def _in_the_setting(self, names: frozenset[str] | None) -> frozenset[str] | None:
        """Some names, and those in the terms that they stand for."""
        if names is None:
            return None
        cast = self.plan.cast
        meanings = cast.definitions.meanings | self.translation.values
        behind = (meaning.variables for x, meaning in meanings.items() if x.name in names)
        return names.union(*({y.name for y in symbols if y is not cast.k} for symbols in behind))

    @cached_property
    def unknown(self) -> set[str]:
        """The names of which the setting may lack what the paper means."""
        plan, V = self.plan, self.passage.V
        names = {x.name for x in plan.unknown}
        names |= {s.name for s in V.symbols.values() if s.opaque} - {
            str(N) for N in plan.norms if "any" in str(plan.norms[0])
        }.union(plan.described, self._described())
        for entry, made in self._built[1]:
            if made.fault and entry.statement is None:
                for x in entry.declaration.arguments:
                    names |= {y.name for y in x.variables} if isinstance(x, Term) else {str(x)}
        return names

    def _described(self) -> Iterator[str]:
        """The convex sets, and the functions of one letter of which a given speaks everywhere."""
        for said in self.plan.givens:
            if said.says("convex", "convex set") and said.terms and said.terms[0].sort == SET:
                yield str(said.terms[0])
            elif said.says(*OF_A_CLASS) or (
                said.statement.role == "assumption" and points_in(*said.variables)
            ):
                maps = (x for x in said.symbols if value_sort(x) in (MAP, COST))
                yield from (
                    x.name
                    for x in maps
                    if len(x.name.split("_")[0]) == 1 and not self.plan.cast.role(x)
                )

    @cached_property
    def introduced(self) -> set[str]:
        """The names of which a given, or a convention, speaks."""
        plan = self.plan
        given = {x.name for said in (*plan.givens, *plan.cast.on_the_index) for x in said.symbols}
        given |= {x.name for said in (*plan.nearby, *plan.givens) for x in said.variables}
        made = (m for e, m in self._built[1] if e.words or e.statement or m.hypotheses)
        described = (h for m in made for h in m.hypotheses if not _only_shapes(h))
        return given | {x.name for h in (*described, *self.added) for x in h.variables}

    @cached_property
    def sources(self) -> dict[Term, list[Statement]]:
        """The givens behind each hypothesis."""
        found: dict[Term, list[Statement]] = {}
        for entry, made in self._built[1]:
            for hypothesis in made.hypotheses if entry.statement else ():
                found.setdefault(hypothesis, []).append(entry.statement)  # type: ignore[arg-type]
        return found

    @cached_property
    def conventions(self) -> dict[str, set[Term]]:
        found: dict[str, set[Term]] = {}
        for entry, made in self._built[1]:
            if entry.words and made.hypotheses:
                found.setdefault(f"{entry.words} (by convention)", set()).update(made.hypotheses)
        return found

    @cached_property
    def doubts(self) -> list[tuple[Term, str]]:
        """The hypotheses that the paper may well mean but does not state, each in words."""
        made = {entry.declaration: made.hypotheses for entry, made in self._built[1]}
        doubts = self.plan.doubts
        return [(h, one.words) for one in doubts for h in made[one.declaration] if one.covers(h)]

    def result(self, hypothesis: Term) -> Result:
        """A hypothesis, at the present index and member if it is one for all of them."""
        S = self.setting
        theorem = rules.assume(hypothesis)
        if at_index(hypothesis, S.index) is not hypothesis:
            theorem = S._scope.detach(rules.specialize(theorem, S.index))
        return Result(S, theorem.statement, theorem, "assumed", kind="assumption")

    @cached_property
    def equations(self) -> list[Result]:
        def gives_a_number(formula: Term) -> bool:
            x = head(formula.args[0]) if formula.op == "eq" else formula
            return x.op == "var" and value_sort(x) in SCALARS and not formula.random

        k = self.setting.index
        return [self.result(h) for h in self.sources if gives_a_number(at_index(h, k))]

    @cached_property
    def assumptions(self) -> list[tuple[Place, str]]:
        lost = {missed.statement for missed in self.missed}
        parts = (self.passage.said(s, given=True) for s in self.givens if s not in lost)
        stated = bearing(self.plan, [said for saids in parts for said in saids])
        found = [(said.statement.place, sentence(self.plan, said)) for said in stated]
        read = [*self.plan.givens, *(e.said for e in self.plan.cast.definitions.equations.values())]
        notes = [*self.plan.notes, *((said.statement, n) for said in read for n in said.notes)]
        unsaid = [(s, f"{words} (by convention)") for s, words in notes]
        unsaid += [(None, words) for words in self.conventions]
        said = {f"{words} (by convention)" for _, words in found}
        here = self.passage.statements[0].place
        found += [(s.place if s else here, words) for s, words in unsaid if words not in said]
        found += [(place, self.translation.text(h)) for h, place in self.added.items()]
        return [item for item in dict.fromkeys(found) if item[1]]


def _target(statement: Statement) -> str:
    """What an update or a definition gives a value, as it is written."""
    says, is_a_rule = statement.says, statement.role in ("update", "definition")
    if not (is_a_rule and isinstance(says, Formula) and says.relation in ("=", ":=", r"\gets")):
        return ""
    has_one_name = not re.search(r"\\(ne|neq|notin)\b", statement.words)  # or else other members
    return re.sub(r"[\s{}]", "", says.left) * has_one_name


def _only_shapes(hypothesis: Term) -> bool:
    """Whether a hypothesis only says what is known when, or what is finite."""
    while hypothesis.op in ("forall", "implies", "and") and hypothesis.args:
        hypothesis = hypothesis.args[-1]
    return hypothesis.op in ("known", "finite", "coarser", "differentiable")
