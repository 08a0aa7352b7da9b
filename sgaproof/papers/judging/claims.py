"""The claims of a paper, each with the facts that are on offer to it."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.document import Formula, Region
from sgaproof.papers.judging.facts import Fact, Link, Naming
from sgaproof.papers.judging.order import (
    argument,
    concludes,
    in_proof,
    is_step,
    ordered,
    theorem_of,
)
from sgaproof.papers.judging.questions import fault
from sgaproof.papers.settings import Reading, Settings
from sgaproof.papers.statements import Outline, Statement

Extend = Callable[..., object]
NEAR = 40  # earlier claims of its own argument that are on offer to a claim
FAR = 24  # and claims from outside it


class Unreadable(Exception):
    """A fault of the reader, which is to cost one step and not the run."""


@dataclass(eq=False)
class Claim:
    """A statement, or the whole of a chain up to it: the first left side and this right side."""

    statement: Statement
    paper: Paper
    parts: tuple[Claim, ...] = ()  # of a whole chain: all before its last link, and that link
    near: list[Claim] = field(default_factory=list)
    far: list[Claim] = field(default_factory=list)

    @cached_property
    def stated(self) -> Reading:
        return self.paper.reading(self.statement)

    @cached_property
    def reading(self) -> Reading:
        """Where it is judged. A theorem also knows the numbers that its proof has named."""
        stated, proof = self.stated, self.paper.proofs.get(argument(self.statement), ())
        if not concludes(self.statement) or stated.goal is None or not proof:
            return stated
        last, own = proof[-1], {*self.statement.givens}
        named = [g for g in last.statement.givens if g.role == "definition" and g not in own]
        named = [g for g in named if last.is_legible and last.stated.given(g)]
        wider = stated.assuming(*named) if named else stated
        harmless = wider.goal is stated.goal and self._names(wider) is not None
        return wider if harmless else stated

    def _names(self, wider: Reading) -> list[Naming] | None:
        """What another reading adds, if it only gives values to new symbols."""
        assert self.stated.goal is not None
        S = self.stated.setting
        taken = self.stated.goal.variables.union(*(h.variables for h in S._scope.declared))
        names = []
        for h in (h for h in wider.setting._scope.declared if h not in S._scope.declared):
            if (name := Naming.of(h, S.index)) is None or name.symbol in taken:
                return None
            names.append(name)
            taken |= h.variables
        return names

    def closing(self, theorem: Theorem) -> Theorem:
        """Its fact under the givens of its statement, from a theorem of its goal."""
        if self.reading is not self.stated:
            for name in reversed(self._names(self.reading) or []):
                theorem = name.undone(theorem)
        if not theorem.hypotheses <= self.stated.setting._scope.declared.keys():
            raise Rejected("its proof rests on what is not in force")
        return self.fact.closing(theorem)

    @cached_property
    def goal(self) -> Term | None:
        if self.parts:
            return self.link and self.link.goal
        return self.stated.goal if self.is_legible else None

    @cached_property
    def is_legible(self) -> bool:
        with suppress(Unreadable):
            return self.stated is not None
        return False

    @cached_property
    def link(self) -> Link | None:
        if self.parts:
            first, last = (part.link for part in self.parts)
            return first and last and first.then(last)
        says = self.statement.says
        if self.goal is None or not isinstance(says, Formula):
            return None
        return Link.of(self.goal, falling=says.relation in (">", r"\ge"))

    @cached_property
    def whole(self) -> Claim:
        """The longest chain that ends here and can be read; without one, the claim itself."""
        says = self.statement.says
        before = self.paper.by_formula.get(says.previous) if isinstance(says, Formula) else None
        if before is None or self.paper.rank[before] >= self.paper.rank[self]:
            return self
        whole = Claim(self.statement, self.paper, (before.whole, self))
        return whole if whole.link else self

    @cached_property
    def fact(self) -> Fact:
        assert self.goal is not None
        reading, statement = self.stated, self.statement
        if any(missed.statement.local for missed in reading.missed):  # a case that is not known
            return Fact(self.goal, ())
        cases = [h for h, given in self.suppositions.items() if given.local]
        # Inside a proof a vector is a fixed one, unless it is said to be arbitrary.
        general = statement.for_all or concludes(statement) or not argument(statement)
        points = sorted(self._free_vectors(self.goal), key=by_order) if general else []
        return Fact.of(reading.setting, self.goal, points, cases)

    @cached_property
    def suppositions(self) -> dict[Term, Statement]:
        """The hypotheses that a proof has made for itself, each with its given."""
        reading, ranges = self.stated, self.stated.setting._scope.ranges
        return {
            h: given
            for given in self.statement.givens
            if given.local or (given.role == "assumption" and in_proof(given))
            for result in reading.given(given)
            for h in result.proof.hypotheses - ranges
        }

    def _free_vectors(self, goal: Term) -> Iterator[Term]:
        bound = {x.name for h in self.stated.setting._scope.declared for x in h.variables}
        for missed in self.stated.missed:
            if missed.names is None:
                return
            bound |= missed.names
        yield from (x for x in goal.variables if x.sort == VECTOR and x.name not in bound)

    @cached_property
    def cited(self) -> list[Claim]:
        """What the author gives as its reason. Of a chain, the whole comes first."""
        if self.parts:
            return []
        named = [self.paper.claims.get(other) for other in self.statement.cites]
        links = [other for other in named if other and self._may_rest_on(other)]
        inner = {link.whole.parts[0].statement for link in links if link.whole.parts}
        return [link.whole for link in links if link.statement not in inner]

    @cached_property
    def earlier(self) -> list[Claim]:
        """All else that is on offer, nearest first."""
        if self.parts:
            last = self.parts[-1]
            return [last, *last.cited, *last.earlier]
        named = [self.paper.claims.get(other) for other in self.statement.cites]
        cited = [other for other in named if other and self._may_rest_on(other)]
        far = [other for other in self.far if self._may_rest_on(other) and self._fits(other)]
        near = [other for other in self.near if self._may_rest_on(other)]
        links = sorted({*cited, *far, *near}, key=self.paper.rank.__getitem__)
        offered = dict.fromkeys(other for link in links for other in (link, link.whole))
        return [other for other in reversed(offered) if other not in self.cited]

    def _may_rest_on(self, other: Claim) -> bool:
        rank = self.paper.rank
        return rank[other] < rank[self] and other.goal is not None

    def _fits(self, other: Claim) -> bool:
        """Whether a claim from elsewhere is about the same method, and the same symbols."""
        assert self.goal is not None
        home, declared = other.stated.setting, self.reading.setting._scope.declared
        names = self.goal.variables.union(*(h.variables for h in declared))
        updates = (h for h in home._book.updates if h in home._scope.declared)
        return other.fact.formula.variables <= names and all(h in declared for h in updates)

    def may_lean_on(self, other: Claim) -> bool:
        """Whether a claim that is not proved may serve. An announcement may not, unless cited."""
        own, theirs = argument(self.statement), argument(other.statement)
        if concludes(other.statement):
            # A theorem may be stated twice, and is no fact in its own proof under either name.
            if any(other.goal is aim.goal for aim in self.paper.conclusions.get(own, ())):
                return False
            if theirs is not own and self.paper.proofs.get(theirs):
                return True
        elif own is theirs:
            return True
        return other.statement in self.statement.cites

    @cached_property
    def links(self) -> frozenset[Claim]:
        """The statements that it is made of."""
        return self.parts[0].links | {self.parts[1]} if self.parts else frozenset([self])

    @property
    def position(self) -> int:
        return self.paper.position[self.statement]

    @property
    def displayed(self) -> bool:
        return is_step(self.statement)


class Paper:
    """The statements of an outline as claims, which are read only when they are needed."""

    def __init__(self, outline: Outline, extend: Extend | None) -> None:
        self.outline, self.extend = outline, extend
        self.settings = Settings(outline, extend and self._extend)
        self.failure: InputError | None = None  # of the user's `extend`, which ends the run
        self.position = {statement: n for n, statement in enumerate(outline.statements)}
        asserted = ordered([s for s in outline.statements if s.role == "claim"])
        self.claims = {statement: Claim(statement, self) for statement in asserted}
        self.rank = {claim: n for n, claim in enumerate(self.claims.values())}
        self.by_formula: dict[object, Claim] = {
            s.says: claim for s, claim in self.claims.items() if isinstance(s.says, Formula)
        }
        self.conclusions = defaultdict[Region | None, list[Claim]](list)  # by their theorem
        self.proofs = defaultdict[Region | None, list[Claim]](list)  # and the claims of its proof
        self.wording = defaultdict[Region, list[Statement]](list)  # all that each theorem states
        for statement in outline.statements:
            if theorem := theorem_of(statement):
                self.wording[theorem].append(statement)
        lemmas = deque[Claim](maxlen=FAR)
        for statement, claim in self.claims.items():
            own = argument(statement)
            claim.near = [*self.proofs[own][-NEAR:], *self.conclusions[own]]
            stated = (c for c in lemmas if self.position[c.statement] < self.position[statement])
            claim.far = list(stated)
            (self.conclusions if concludes(statement) else self.proofs)[own].append(claim)
            if concludes(statement) or own is None:
                lemmas.append(claim)

    def steps(self, theorem: Region | None) -> list[Claim]:
        """The displayed claims in the proof of a theorem."""
        return [claim for claim in self.proofs.get(theorem, ()) if claim.displayed]

    def at(self, position: int) -> Reading:
        """Where the claim at a position of the outline is judged."""
        return self.claims[self.outline.statements[position]].reading

    def reading(self, statement: Statement) -> Reading:
        try:
            reading = self.settings.at(statement)
            if reading.as_read and statement.role == "claim":
                _ = reading.setting  # which is built when it is first asked for
        except Exception as error:
            raise Unreadable(fault(error)) from error
        finally:
            if self.failure:
                raise self.failure
        return reading

    def _extend(self, *arguments: object) -> None:
        assert self.extend
        try:
            self.extend(*arguments)
        except InputError as error:
            self.failure = error
            raise
