"""The status of each claim, from the evidence so far.

A claim is searched for with the claims before it as hypotheses, so that all can be searched for at
once. Here the kernel puts the proofs together. One that used a suspect step, or a lemma that does
not apply, is of no use, and the claim is wanted again without that fact.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.terms import Term, make, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.document import Place
from sgaproof.papers.judging.claims import Claim, Paper
from sgaproof.papers.judging.evidence import Evidence
from sgaproof.papers.judging.facts import chained
from sgaproof.papers.judging.order import argument, concludes
from sgaproof.papers.judging.questions import Kind, fault
from sgaproof.papers.judging.store import Entry, digest
from sgaproof.papers.verdicts import Status
from sgaproof.proof.checks import CONTRADICTION
from sgaproof.proof.forms import at_index, on_parameters
from sgaproof.setting import Result

HOLDS = ("proved", "follows")
BEST_FIRST = ("proved", "pending", "follows", "conditional", "unknown")
VACUOUS = (
    "the kernel derives it, but no instance was found that meets {}, so it may hold only because "
    "they contradict each other"
)


@dataclass(frozen=True)
class Finding:
    status: Status | Literal["pending"]
    theorem: Theorem | None = None  # of the claim's fact, from givens alone, if it is proved
    uses: frozenset[Place] = frozenset()
    unproved: frozenset[Claim] = frozenset()  # the claims at the bottom of what it leans on
    details: Entry = field(default_factory=dict)
    givens: frozenset[Term] = frozenset()  # the hypotheses that it rests on, its facts' too


PENDING, NO_FACT = Finding("pending"), Finding("unread")
Support = dict[Claim, Finding]  # the facts of a proof, as they stand in its setting


class Findings:
    """One pass over the claims. A claim is judged only if it is asked for, or another uses it."""

    def __init__(self, paper: Paper, evidence: Evidence) -> None:
        self.paper, self.evidence = paper, evidence
        self.found: dict[Claim, Finding] = {}

    def __getitem__(self, claim: Claim) -> Finding:
        if claim not in self.found:
            try:
                self.found[claim] = self._judged(claim)
            except Exception as error:  # a fault is to cost one step, and not the run
                if self.paper.failure:
                    raise self.paper.failure from None
                message = f"it could not be judged ({fault(error)})"
                failed = Finding("unknown", details={"message": message})
                self.found[claim] = NO_FACT if claim.parts else failed
        return self.found[claim]

    def _judged(self, claim: Claim) -> Finding:
        if claim.goal is None:
            return Finding("unread", details={"message": claim.stated.unread})
        trial = Trial(self, claim, claim.goal)
        return trial.of_chain() if claim.parts else trial.of_statement()

    def so_far(self, claim: Claim) -> set[str]:
        """The statuses of a claim's links, as far as they are known."""
        statuses = set[str]()
        while claim.parts and self.found.get(claim, PENDING).status not in HOLDS:
            claim, last = claim.parts
            statuses.add(self.found.get(last, PENDING).status)
        return statuses | {self.found.get(claim, PENDING).status}

    def gaps(self, conclusion: Claim) -> list[Claim]:
        """The steps that are not proved in the proof of a theorem, unless it is proved anyway."""
        if not concludes(conclusion.statement) or self[conclusion].status == "proved":
            return []
        steps = self.paper.proofs.get(argument(conclusion.statement), ())
        return [step for step in steps if step.displayed and self[step].status != "proved"]

    def gaps_before(self, conclusion: Claim) -> list[Claim]:
        """Those of earlier theorems, on which a proof in words alone may rest unseen."""
        return [step for other in conclusion.earlier for step in self.gaps(other)]


class Trial:
    """One claim, against the facts that are on offer to it."""

    def __init__(self, findings: Findings, claim: Claim, goal: Term) -> None:
        self.findings, self.evidence = findings, findings.evidence
        self.claim, self.goal, self.reading = claim, goal, claim.reading
        self.declared = self.reading.setting._scope.declared
        self.givens = {digest(h): h for h in self.declared}
        self.offered = defaultdict[str, list[Claim]](list)  # by the key of their formula
        self.barred: set[Claim] = set()

    def of_statement(self) -> Finding:
        if accusation := self.evidence.counterexample(self.claim):
            return Finding("suspect", details=accusation)
        if (best := self._best_proof()) is None:
            self.evidence.instance(self.claim, list(self.declared))  # sought along with the proof
            return self._without_proof()
        if best.unproved and self._failure("shortcut", {"proved"}.issuperset) is None:
            return PENDING
        return best

    def of_chain(self) -> Finding:
        first, last = parts = self.claim.parts
        links = [self.findings[link] for link in (first.parts[-1] if first.parts else first, last)]
        if any(link.status == "suspect" for link in links):
            return self._bridged()
        if PENDING in links:
            self._carried(first)  # so that all the links are sought at once
            return PENDING
        support = {part: found for part in parts if (found := self._carried(part))}
        if len(support) < len(parts):
            return NO_FACT
        if PENDING in support.values():
            return PENDING
        assert first.link and last.link and self.claim.link
        opened = (part.fact.opening(self.declared) for part in parts)
        return self._composed(chained(first.link, last.link, self.claim.link, *opened), support)

    def _bridged(self) -> Finding:
        """A chain through a slip is no fact. But it may recover, and have a proof of its own."""
        if best := self._best_proof():
            return best if best.status in (*HOLDS, "pending") else NO_FACT
        return NO_FACT if self._failure("shortcut", {"suspect"}.isdisjoint) else PENDING

    def _best_proof(self) -> Finding | None:
        for other in (*self.claim.cited, *self.claim.earlier):
            self.offered[digest(other.fact.formula)].append(other)
        proofs = []
        for rests, replay in self.evidence.proofs(self.goal):
            if (support := self._support(rests)) is None:
                continue
            if PENDING in support.values():
                proofs.append(PENDING)
            elif theorem := replay():
                proofs.append(self._gated(theorem, support))
                if proofs[-1].status == "proved":
                    break
        return min(proofs, key=lambda finding: BEST_FIRST.index(finding.status), default=None)

    def _without_proof(self) -> Finding:
        if (entry := self._failure("step", {"suspect"}.isdisjoint)) is None:
            return PENDING
        support = self._support(rests := self._known(entry.get("rests", []))) or {}
        if PENDING in support.values():
            return PENDING
        uses = frozenset[Place]()
        if entry["status"] == "conditional":
            used = (rules.assume(self.givens[key]) for key in rests if key in self.givens)
            uses = self._uses(rules.restate(self.goal, rules.assume(self.goal), *used), support)
        return Finding(entry["status"], uses=uses, details=entry)

    def _known(self, rests: Sequence[str]) -> list[str]:
        """What the proof of a conditional step used, apart from its needs."""
        return [key for key in rests if key in self.givens or key in self.offered]

    def _failure(self, kind: Kind, keep: Callable[[set[str]], bool]) -> Entry | None:
        """What came of a search with those facts whose statuses are to be kept."""

        def still_stands(entry: Entry) -> bool:
            facts = {*entry["rests"]}.intersection(entry["offered"])
            return self._support(sorted(facts)) is not None

        def kept(facts: Sequence[Claim]) -> list[Claim]:
            return [c for c in facts if c not in self.barred and keep(self.findings.so_far(c))]

        claim = self.claim
        failures = list(filter(still_stands, self.evidence.failures(claim, kind, self.goal)))
        if failures and kind == "step":
            # After an edit. A new fact inside a chain adds little, and any may prove suspect.
            tried = {*failures[0]["offered"]}
            ends = (*claim.cited, *(other for other in claim.earlier if not other.inner))
            new = [other for other in ends if digest(other.fact.formula) not in tried]
            if PENDING in [self.findings[other] for other in kept(new)]:
                return None
            if not kept(new):
                return failures[0]
        facts = kept(claim.cited), kept(claim.earlier)
        return self.evidence.outcome(claim, kind, self.goal, failures, *facts)

    # Facts

    def _support(self, rests: Sequence[str]) -> Support | None:
        """The facts behind the hypotheses of a proof; None unless each has one that may serve."""
        sources = [self.offered.get(key, []) for key in rests if key not in self.givens]
        if not all(sources):
            return None
        support = {}
        for others in sources:
            usable = {other: found for other in others if (found := self._usable(other))}
            self.barred.update(other for other in others if other not in usable)
            if usable:
                best = min(usable, key=lambda other: BEST_FIRST.index(usable[other].status))
                support[best] = usable[best]
        return support if len(support) == len(sources) else None

    def _usable(self, other: Claim) -> Finding | None:
        status = self.findings[other].status
        if status in ("proved", "pending") or self.claim.may_lean_on(other):
            return self._carried(other)
        return None

    def _carried(self, other: Claim) -> Finding | None:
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
                return Finding("proved", theorem, self._uses(theorem, {}))
        failures = self.evidence.failures(self.claim, "hypotheses", goal)
        return None if self.evidence.outcome(self.claim, "hypotheses", goal, failures) else PENDING

    # Proofs

    def _composed(self, theorem: Theorem, support: Support) -> Finding:
        """The finding on a proof, once the proofs of its facts are put in."""
        whole = rules.cut(theorem, *(found.theorem for found in support.values() if found.theorem))
        uses = self._uses(whole, support)
        unproved = frozenset[Claim]().union(*(found.unproved for found in support.values()))
        givens = whole.hypotheses.union(*(found.givens for found in support.values()))
        if unproved:
            places = ", ".join(map(str, sorted({other.statement.place for other in unproved})))
            details = {"message": f"it rests on what is not proved at {places}"}
            return Finding("follows", None, uses, unproved, details, givens)
        return Finding("proved", self.claim.closing(whole), uses, givens=givens)

    def _gated(self, theorem: Theorem, support: Support) -> Finding:
        """The same, if an instance meets all that the proof takes for granted."""
        found = self._composed(theorem, support)
        leaned = [other.fact.formula for other, fact in support.items() if not fact.theorem]
        proved = (fact.theorem for fact in support.values() if fact.theorem)
        used = theorem.hypotheses.union(*(fact.hypotheses for fact in proved))
        supposed = [h for h in self.claim.suppositions if h in used]
        for missed in self.reading.missed:  # a given is left out if it contradicts the others
            names = {x.name for h in used - self.reading.setting._scope.ranges for x in h.variables}
            if CONTRADICTION in missed.cause and not names.isdisjoint(missed.names or names):
                return Finding("unknown", details={"message": missed.cause})
        # If the search is too weak for all the givens, those that were used will do. But what a
        # proof supposes may well be meant to contradict the others.
        fewer = [h for h in self.declared if h in used or supposed or on_parameters(h)]
        for givens in (list(self.declared), fewer):
            met = self.evidence.instance(self.claim, givens)
            if (met := met and self.evidence.instance(self.claim, givens, leaned)) is None:
                return PENDING
            if met:
                return self._with_needs(found, supposed)
        what = "the assumptions in force" + " and the unproved steps that it uses" * bool(leaned)
        details = {"message": VACUOUS.format(what)}
        return replace(found, status="unknown", theorem=None, details=details)

    def _with_needs(self, found: Finding, supposed: Sequence[Term]) -> Finding:
        """Some proofs take more for granted than earlier steps, and so are only conditional."""
        needs = {}
        for remark in sorted(found.unproved, key=self.findings.paper.rank.__getitem__):
            if not self._counts_as_step(remark):
                needs[remark.stated.as_read] = f"what the text claims at {remark.statement.place}"
        # To the kernel a hypothesis holds at every outcome. A case on a random term does not.
        averages = any(part.op == "expect" for part in subterms(self.goal))
        for case in (h for h in supposed if averages and h.random):
            text = self.reading.text(at_index(case, self.reading.setting.index))
            place = self.claim.suppositions[case].place
            needs[f"{text} at every outcome"] = f"a mean that is taken within the case at {place}"
        needs |= self.reading.needs(found.givens)
        if not needs:
            return found
        message = f"it rests on {' and on '.join(dict.fromkeys(needs.values()))}"
        details = {"needs": list(needs), "message": message}
        return replace(found, status="conditional", theorem=None, details=details)

    def _counts_as_step(self, other: Claim) -> bool:
        """Whether the report would point to a fault in a claim that is not proved."""
        unbroken = self.findings[other].details.get("unbroken", False)
        if concludes(other.statement):
            quoted = unbroken and not self.findings.gaps_before(other)
            return bool(self.findings.gaps(other) or quoted)
        # A false remark on parameters alone is all but sure to be broken.
        plain = unbroken and other.goal is not None and on_parameters(other.goal)
        return other.displayed or bool(plain)

    def _uses(self, theorem: Theorem, support: Support) -> frozenset[Place]:
        S = self.reading.setting
        places = self.reading.places(Result(S, theorem.statement, theorem, "a step of a paper"))
        steps = (other.statement.place for other in support if not other.parts)
        return frozenset(places).union(steps, *(found.uses for found in support.values()))
