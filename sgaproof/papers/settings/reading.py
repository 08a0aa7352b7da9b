"""Each statement of a paper, as a goal in the setting of its givens."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property, partial

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import FIELD, INT, SCALARS, VECTOR
from sgaproof.kernel.terms import Term, substitute, variable
from sgaproof.papers.document import Formula, Place, Region
from sgaproof.papers.settings.building import Built
from sgaproof.papers.settings.caveats import caveats_of
from sgaproof.papers.settings.clock import tidy
from sgaproof.papers.settings.extension import Paper, extended
from sgaproof.papers.settings.horizons import beyond
from sgaproof.papers.settings.passage import Passage, section_of
from sgaproof.papers.settings.provisos import provisos
from sgaproof.papers.settings.said import Missed, Said, symbol_of
from sgaproof.papers.settings.scene import Scene
from sgaproof.papers.settings.wording import sentence
from sgaproof.papers.statements import Outline, Statement
from sgaproof.setting import Result, Setting


class Settings:
    """`extend(S, paper)` may add to each setting what the reader has missed."""

    def __init__(
        self, outline: Outline, extend: Callable[[Setting, Paper], object] | None = None
    ) -> None:
        whole, self._passages = tuple(outline.statements), dict[Region, Passage]()
        caveats: dict[Region, set[str]] = {}
        for remark in outline.sentences:
            caveats.setdefault(section_of(remark.region), set()).update(caveats_of(remark))
        for statement in whole:
            home = _home(statement.region)
            self._passages.setdefault(home, Passage(whole, caveats)).statements.append(statement)
        self._extend = extend and partial(extended, extend, outline)
        self._roots: dict[tuple[str, str], Built] = {}
        self._scenes: dict[tuple[Passage, tuple[Statement, ...]], Scene] = {}

    def at(self, statement: Statement) -> Reading:
        return Reading(self, statement, statement.givens)

    def _scene(self, statement: Statement, givens: tuple[Statement, ...]) -> Scene:
        passage = self._passages[_home(statement.region)]
        if (passage, givens) not in self._scenes:
            self._scenes[passage, givens] = Scene(passage, givens, self._roots, self._extend)
        return self._scenes[passage, givens]


def _home(region: Region) -> Region:
    """The theorem of a statement, if it has one, or else its frame or its section."""
    found, inner = None, region
    while inner.kind not in ("section", "frame") and inner.parent is not None:
        found = inner.proves or inner if inner.kind in ("proof", "theorem") else found
        inner = inner.parent
    return found or inner


class Reading:
    """In a setting the index and each sequence count from 0; `text` gives the paper's numbers."""

    def __init__(self, settings: Settings, statement: Statement, givens: tuple[Statement, ...]):
        self.statement, self._settings, self._givens = statement, settings, givens
        self._scene = settings._scene(statement, givens)
        # What may or may not be in force; see `assuming`.
        self.doubtful = [other for other in statement.doubtful if other not in givens]

    @property
    def setting(self) -> Setting:
        """The same object for the same givens, within a theorem and its proof."""
        return self._scene.setting

    @property
    def missed(self) -> Sequence[Missed]:
        """The givens that are not in the setting."""
        return self._scene.missed

    @property
    def assumptions(self) -> Sequence[tuple[Place, str]]:
        """The givens as they were read, and the conventions that were added."""
        return self._scene.assumptions

    @property
    def conventions(self) -> dict[str, set[Term]]:
        """The hypotheses behind some of those texts."""
        return self._scene.conventions

    @property
    def equations(self) -> Sequence[Result]:
        """The hypotheses that give a number its value, as `eta(t) == 1/(t + 1)` does."""
        return self._scene.equations

    def _claim(self, statement: Statement) -> Said:
        if not isinstance(statement.says, Formula):
            raise InputError(f"only a formula is checked, and not words: {statement.words}")
        said, *_ = self._scene.passage.said(statement, given=False)  # an update may bring another
        return self._scene.translation.restricted(said)

    @cached_property
    def _goal(self) -> tuple[Term | None, set[Term], str]:
        try:
            return *self._scene.translation.goal(self._claim(self.statement)), ""
        except (InputError, Rejected) as error:
            return None, set(), str(error)

    @property
    def goal(self) -> Term | None:
        """The relation, or `conditions implies relation`; None if it is `unread`."""
        return self._goal[0]

    @property
    def unread(self) -> str:
        return self._goal[2]

    @cached_property
    def as_read(self) -> str:
        """The statement in the paper's own names and indices."""
        if (goal := self.goal) is None:
            return ""
        if self.statement.role != "claim":
            return sentence(self._scene.plan, self._claim(self.statement))
        translation, said = self._scene.translation, self._claim(self.statement)
        text = translation.as_claimed(said)
        is_limited = goal.op == "implies" and said.term.op != "implies"
        parts = (
            (goal.args[0].args if goal.args[0].op == "and" else goal.args[:1]) if is_limited else ()
        )
        conditions = [translation.condition(part) for part in parts if part.op != "known"]
        return f"{text}, if {' and '.join(conditions)}" if conditions else text

    @cached_property
    def unknown(self) -> frozenset[Term]:
        """The symbols of which the paper may mean more than the setting says."""
        if (goal := self.goal) is None:
            return frozenset()
        scene, said, S = self._scene, self._claim(self.statement), self.setting
        known = scene.introduced | {x.name for x in (*said.variables, S.index, *S._scope.members)}
        found = {x for x in goal.variables if x.name not in known and x.sort != (INT, FIELD)}
        behind = {x for h in S._scope.declared for x in h.variables} | goal.variables
        return frozenset(found | self._goal[1] | {x for x in behind if x.name in scene.unknown})

    @cached_property
    def guesses(self) -> list[tuple[str, frozenset[Term] | None]]:
        """What only custom has settled here or in a given; for a bound, with its constants."""
        claim, passage, lost = self._claim(self.statement), self._scene.passage, self.missed
        givens = (s for s in self._givens if all(s is not one.statement for one in lost))
        saids = [said for s in givens for said in passage.said(s, given=True)]
        found: list[tuple[str, frozenset[Term] | None]] = [(x, None) for x in claim.guesses]
        # A formula that is one of a known class can hardly mean anything else.
        for said in (said for said in saids if said.guesses and not said.property):
            others = (x.symbols for x in (claim, *saids) if x is not said)
            is_unused = said.term.op == "eq" and symbol_of(said.term.args[0]) not in set[
                Term
            ]().union(*others)
            is_a_bound = said.term.op != "eq" and all(x.sort in SCALARS for x in said.symbols)
            constants = said.symbols if is_a_bound else None
            found += [(guess, constants) for guess in said.guesses if not is_unused]
        return found

    def read(self, other: Statement) -> Term:
        """Another statement, as a goal here. Raises `InputError` if it cannot be read."""
        try:
            return self._scene.translation.goal(self._claim(other))[0]
        except Rejected as error:
            raise InputError(str(error)) from None

    def given(self, statement: Statement) -> list[Result]:
        """The hypotheses that a given has brought; none if it only names a term."""
        scene = self._scene
        return [scene.result(h) for h, sources in scene.sources.items() if statement in sources]

    def needs(self, hypotheses: Collection[Term]) -> dict[str, str]:
        """What a proof from some hypotheses takes for granted beyond the paper, and why that is."""
        scene, claim, T = self._scene, self._claim(self.statement), self._scene.translation
        found = {
            words: "what the paper does not state" for h, words in scene.doubts if h in hypotheses
        }
        assert self.goal is not None
        for words in provisos(scene.passage, scene.plan.cast, claim, self.goal):
            found[words] = "what the paper's words put in doubt"
        used = {given for h in hypotheses for given in scene.sources.get(h, ())}
        for said in (said for said in scene.plan.givens if said.statement in used):
            if (index := beyond(scene.plan.cast, said, claim)) is not None:
                text = T.as_written(tidy(substitute(said.term, {T.k: index})))
                text = f"{sentence(scene.plan, said)} at {T.k} = {index}" if said.property else text
                place = said.statement.place
                found[text] = f"the assumption at {place}, beyond the steps that it is for"
        return found

    def places(self, result: Result) -> list[Place]:
        """The givens on which a result rests, and the definitions of the names in the goal."""
        scene, used = self._scene, result.proof.hypotheses
        statements = {s for h in used for s in scene.sources.get(h, ())}
        symbols = set[Term]()
        for statement in (self.statement, *statements):
            with suppress(InputError):
                parts = scene.passage.said(statement, statement is not self.statement)
                symbols |= {x for said in parts for x in said.symbols}
        statements |= {said.statement for said in scene.plan.cast.definitions.places(symbols)}
        found = [s.place for s in self._givens if s in statements]
        found += [place for h, place in scene.added.items() if h in used]
        return list(dict.fromkeys(found))

    def general(self, result: Result) -> Result:
        """A result for all values of its free vectors, as far as no hypothesis binds them."""
        theorem = result.proof
        fixed = {
            x for h in (*theorem.hypotheses, *self.setting._scope.declared) for x in h.variables
        }
        points = (x for x in theorem.statement.variables - fixed if x.sort == VECTOR)
        if not (free := sorted(points, key=by_order, reverse=True)):
            return result
        twins = {x: variable(x.name, VECTOR, random=True) for x in free if not x.random}
        with suppress(Rejected):
            theorem = rules.pathwise(theorem, *(y for pair in twins.items() for y in pair))
            free = [twins.get(x, x) for x in free]
        for x in free:
            theorem = rules.generalize(theorem, x)
        return Result(result.setting, theorem.statement, theorem, "for all points")

    def assuming(self, *statements: Statement) -> Reading:
        """The same statement, with further givens."""
        more = (other for other in statements if other not in self._givens)
        return Reading(self._settings, self.statement, (*self._givens, *more))

    def text(self, term: Term) -> str:
        """A term of the setting, in the paper's own names and indices."""
        return self._scene.translation.text(term)

    def first(self, symbol: Term) -> int:
        """The paper's number for the value 0 of a sequence, or of the index."""
        clock = self._scene.plan.cast.clock
        return clock.first if symbol is clock.index else clock.offsets.get(symbol, 0)
