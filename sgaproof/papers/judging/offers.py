"""The facts that are on offer to one claim, as they stand in its setting."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.terms import Term, make
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.document import Place
from sgaproof.papers.judging.claims import Claim
from sgaproof.papers.judging.findings import BEST_FIRST, HOLDS, PENDING, Finding, Findings
from sgaproof.papers.judging.order import concludes
from sgaproof.papers.judging.questions import Kind, Question
from sgaproof.papers.judging.store import digest
from sgaproof.setting import Result

Support = dict[Claim, Finding]  # the facts of a proof


class Offer:
    def __init__(self, findings: Findings, claim: Claim) -> None:
        self.findings, self.evidence, self.claim = findings, findings.evidence, claim
        self.declared = claim.reading.setting._scope.declared
        self.givens = {digest(h): h for h in self.declared}
        self.used: dict[Claim, Finding | None] = {}  # by some proof; None if it may not serve

    @cached_property
    def facts(self) -> dict[str, list[Claim]]:
        """By the key of their formula."""
        facts = defaultdict[str, list[Claim]](list)
        for other in (*self.claim.cited, *self.claim.earlier):
            facts[digest(other.fact.formula)].append(other)
        return dict(facts)

    @property
    def is_spoilt(self) -> bool:
        """Whether a proof has used a fact that may not serve."""
        return None in self.used.values()

    def for_search(self, kind: Kind, proved: bool) -> tuple[list[Claim], list[Claim]] | None:
        """The cited facts and the others; None while it is pending which those are.

        A fact is withdrawn once a proof has used it in vain, or, if only `proved` ones are wanted,
        has leaned on it. So is each chain through a link that is to blame for that.
        """

        def fits(found: Finding | None) -> bool:
            return bool(found and (found.theorem if proved else found.status != "suspect"))

        blamed = [link for c, found in self.used.items() if not fits(found) for link in c.links]
        if PENDING in [self.findings[link] for link in blamed]:
            return None
        spoilt = {link for link in blamed if not fits(self.findings[link])}
        cited, earlier = (
            [c for c in some if (fits(self.used[c]) if c in self.used else not c.links & spoilt)]
            for some in (self.claim.cited, self.claim.earlier)
        )
        # The less a failed search has seen, the fewer edits call for it again. A link is of little
        # use to the later links of its chain, and a long search needs only the ends of each chain.
        claim, inner = self.claim, set[Claim]()
        if kind == "step":
            inner = {part for other in (*cited, *earlier) for part in other.parts}
        elif not claim.parts and claim.whole.parts:
            before = claim.whole.parts[0]
            inner = {c for c in earlier if c.links < before.links} - {*before.parts[1:]}
        return cited, [other for other in earlier if other not in inner]

    def support(self, rests: Sequence[str]) -> Support | None:
        """The facts behind the hypotheses of a proof; None unless each has one that may serve."""
        sources = [self.facts.get(key, []) for key in rests if key not in self.givens]
        if not all(sources):
            return None
        support = {}
        for others in sources:
            self.used |= {other: self._usable(other) for other in others}
            if usable := {other: found for other in others if (found := self.used[other])}:
                best = min(usable, key=lambda other: BEST_FIRST.index(usable[other].status))
                support[best] = usable[best]
        return support if len(support) == len(sources) else None

    def _usable(self, other: Claim) -> Finding | None:
        status = self.findings[other].status
        if status in ("proved", "pending") or self.claim.may_lean_on(other):
            return self.carried(other)
        return None

    def carried(self, other: Claim) -> Finding | None:
        """The finding on another claim, brought into this setting; None if it is no fact here."""
        found = self.findings[other]
        if found.status in ("suspect", "unread", "pending"):
            return found if found is PENDING else None
        own, uses, theorem = self.claim.statement, found.uses, found.theorem
        dropped = {*other.statement.givens}.difference(own.givens)
        if theorem:  # what it needs is now owed to the givens here
            needed, uses = theorem.hypotheses, uses - {given.place for given in dropped}
        else:  # there is no telling what it needs, so all that it was stated under must hold
            if any(missed.statement in dropped for missed in other.stated.missed):
                return None
            if {*other.statement.doubtful}.difference(own.givens, own.doubtful):
                return None
            stated = other.stated.setting._scope.declared if dropped else {}
            needed = frozenset(stated).difference(other.fact.prefix)
        shown = self._shown(needed.difference(self.declared))
        if shown is None or shown is PENDING:
            return shown
        uses |= shown.uses
        if theorem and shown.theorem:
            parts = shown.theorem.statement.args
            theorem = rules.cut(theorem, *(rules.restate(h, shown.theorem) for h in parts))
        if found.status in HOLDS:
            return replace(found, theorem=theorem, uses=uses)
        if concludes(other.statement):  # it stands for a proof that has gaps
            gaps = self.findings.gaps(other)
            if PENDING in [self.findings[s] for s in gaps or self.findings.gaps_before(other)]:
                return PENDING
            uses |= {step.statement.place for step in gaps}
        return Finding("follows", None, uses, frozenset([other]))

    def _shown(self, hypotheses: Collection[Term]) -> Finding | None:
        """That some hypotheses of another setting hold in this one."""
        if not hypotheses:
            return Finding("proved")
        goal = make("and", sorted(hypotheses, key=by_order))
        for rests, replay in self.evidence.proofs(goal):
            if self.givens.keys() >= {*rests} and (theorem := replay()):
                return Finding("proved", theorem, self.uses(theorem, {}))
        if self.evidence.failures(self.claim, "hypotheses", goal):
            return None
        question = Question("hypotheses", self.claim.position, goal)
        return None if self.evidence.outcome(self.claim, question) else PENDING

    def uses(self, theorem: Theorem, support: Support) -> frozenset[Place]:
        S = self.claim.reading.setting
        places = self.claim.reading.places(
            Result(S, theorem.statement, theorem, "a step of a paper")
        )
        steps = (other.statement.place for other in support if not other.parts)
        return frozenset(places).union(steps, *(found.uses for found in support.values()))
