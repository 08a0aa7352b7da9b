"""The status of one claim, from the evidence so far.

A claim is searched for with the claims before it as hypotheses, so that all can be searched for at
once. Here the kernel puts the proofs together. One that used a suspect step, or a lemma that does
not apply, is of no use, and the claim is wanted again without that fact.
"""

from collections.abc import Sequence
from dataclasses import replace

from sgaproof.kernel import rules
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.judging.claims import Claim
from sgaproof.papers.judging.facts import chained
from sgaproof.papers.judging.findings import BEST_FIRST, HOLDS, NO_FACT, PENDING, Finding, Findings
from sgaproof.papers.judging.offers import Offer, Support
from sgaproof.papers.judging.order import concludes
from sgaproof.papers.judging.questions import Kind, Question
from sgaproof.papers.judging.store import Entry, digest
from sgaproof.proof.checks import CONTRADICTION
from sgaproof.proof.forms import at_index, on_parameters

VACUOUS = (
    "the kernel derives it, but no instance was found that meets {}, so it may hold only because "
    "they contradict each other"
)
# One that is yet to be made, or the failure of one with as many facts; None while they are pending.
Search = Question | Entry | None


def tried(findings: Findings, claim: Claim) -> Finding:
    if claim.goal is None:
        return Finding("unread", details={"message": claim.stated.unread})
    trial = Trial(findings, claim, claim.goal)
    return trial.of_chain() if claim.parts else trial.of_statement()


def _inherits(found: Finding) -> bool:
    """Whether a step that fails does so with earlier steps, whose own verdicts say why."""
    steps = (other.displayed and not concludes(other.statement) for other in found.unproved)
    return found.status == "follows" and all(steps)


class Trial:
    def __init__(self, findings: Findings, claim: Claim, goal: Term) -> None:
        self.findings, self.evidence = findings, findings.evidence
        self.claim, self.goal, self.reading = claim, goal, claim.reading
        self.offer, self.declared = Offer(findings, claim), claim.reading.setting._scope.declared

    def of_statement(self) -> Finding:
        if (accusation := self.evidence.accusation(self.claim)) is None:
            return PENDING
        if not accusation:
            self.evidence.instance(self.claim, list(self.declared))  # sought along with the proof
        if (best := self._best_proof()) is None:
            if self._failure(self._first_search(bool(accusation))) is None:
                return PENDING
        elif not best.unproved:
            return best
        elif (shortcut := self._failure(self._search("shortcut", best))) is None:
            return PENDING
        elif not shortcut.get("hopeless") or _inherits(best):
            return best
        if accusation:
            return Finding("suspect", details=accusation)
        if (entry := self._failure(self._search("step"))) is None:
            return PENDING
        return best or self._without_proof(entry)

    def of_chain(self) -> Finding:
        first, last = parts = self.claim.parts
        if PENDING in [self.findings[link] for link in self.claim.links]:
            return PENDING
        slips = [link for link in self.claim.links if self.findings[link].status == "suspect"]
        if last in slips or (first.parts[-1] if first.parts else first) in slips:
            return self._bridged(slips)
        support = {part: found for part in parts if (found := self.offer.carried(part))}
        if len(support) < len(parts):
            return NO_FACT
        if PENDING in support.values():
            return PENDING
        assert first.link and last.link and self.claim.link
        opened = (part.fact.opening(self.declared) for part in parts)
        return self._composed(chained(first.link, last.link, self.claim.link, *opened), support)

    def _bridged(self, slips: Sequence[Claim]) -> Finding:
        """A chain through a slip is no fact. But it may recover, and have a proof of its own."""
        self.offer.used |= dict.fromkeys(slips)
        if best := self._best_proof():
            return best if best.status in (*HOLDS, "pending") else NO_FACT
        return NO_FACT if self._failure(self._search("shortcut")) else PENDING

    def _best_proof(self) -> Finding | None:
        proofs = []
        for rests, replay in self.evidence.proofs(self.goal):
            if (support := self.offer.support(rests)) is None:
                continue
            if self.findings.scouting:
                return PENDING
            if theorem := replay():
                found = PENDING if PENDING in support.values() else self._gated(theorem, support)
                if found.status in ("proved", "pending"):
                    return found
                proofs.append(found)
        return min(proofs, key=lambda finding: BEST_FIRST.index(finding.status), default=None)

    def _without_proof(self, entry: Entry) -> Finding:
        if entry["status"] != "conditional":
            return Finding("unknown", details=entry)
        givens, facts = self.offer.givens, self.offer.facts
        support = self.offer.support([key for key in entry["rests"] if key in facts]) or {}
        if PENDING in support.values():
            return PENDING
        used = (rules.assume(givens[key]) for key in entry["rests"] if key in givens)
        uses = self.offer.uses(rules.restate(self.goal, rules.assume(self.goal), *used), support)
        return Finding("conditional", uses=uses, details=entry)

    # Searches

    def _first_search(self, accused: bool) -> Search:
        """A glance. The long search is asked along with it, and so need not wait for its turn."""
        glance = self._search("glance", accused=accused)
        if isinstance(glance, Question) and not accused:
            step = self._search("step")
            return step._replace(first=glance) if isinstance(step, Question) else glance
        return glance

    def _failure(self, search: Search) -> Entry | None:
        """What a search has ended with; None until it has."""
        return self.evidence.outcome(self.claim, search) if isinstance(search, Question) else search

    def _search(self, kind: Kind, known: Finding | None = None, accused: bool = False) -> Search:
        """A search with the facts on offer. To better a `known` proof, it takes the proved ones."""

        def still_stands(entry: Entry) -> bool:
            facts = {*entry["rests"]}.intersection(entry["offered"])
            return self.offer.support(sorted(facts)) is not None

        failures = list(filter(still_stands, self.evidence.failures(self.claim, kind, self.goal)))
        if (facts := self.offer.for_search(kind, proved=known is not None)) is None:
            return None
        if accused and failures:  # it can now follow only from something new that is open
            seen = {*failures[0]["offered"]}
            new = (c for some in facts for c in some if digest(c.fact.formula) not in seen)
            statuses = {self.findings[link].status for other in new for link in other.links}
            if statuses <= {"proved", "suspect", "pending"}:
                return None if "pending" in statuses else failures[0]
        # What follows holds already, and the theorem of a proof with a slip stays in doubt.
        in_doubt = kind == "step" and concludes(self.claim.statement) and self.offer.is_spoilt
        brief = in_doubt or (known is not None and known.status == "follows")
        cited, earlier = (tuple(other.fact for other in some) for some in facts)
        question = Question(kind, self.claim.position, self.goal, cited, earlier, brief=brief)
        unbroken = any(entry.get("unbroken") for entry in failures)
        return next(filter(question.fails_like, failures), question._replace(unbroken=unbroken))

    # Proofs

    def _composed(self, theorem: Theorem, support: Support) -> Finding:
        """The finding on a proof, once the proofs of its facts are put in."""
        whole = rules.cut(theorem, *(found.theorem for found in support.values() if found.theorem))
        uses = self.offer.uses(whole, support)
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
