"""What is known of each claim so far."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.document import Place
from sgaproof.papers.judging.claims import Claim, Paper
from sgaproof.papers.judging.evidence import Evidence
from sgaproof.papers.judging.order import argument, concludes
from sgaproof.papers.judging.questions import Question, fault
from sgaproof.papers.judging.store import Entry
from sgaproof.papers.verdicts import Status

HOLDS = ("proved", "follows")
BEST_FIRST = ("proved", "pending", "follows", "conditional", "unknown")  # of what is a fact


@dataclass(frozen=True, eq=False)
class Finding:
    status: Status | Literal["pending"]
    theorem: Theorem | None = None  # of the claim's fact, from givens alone, if it is proved
    uses: frozenset[Place] = frozenset()
    unproved: frozenset[Claim] = frozenset()  # the claims at the bottom of what it leans on
    details: Entry = field(default_factory=dict)
    givens: frozenset[Term] = frozenset()  # the hypotheses that it rests on, its facts' too


PENDING, NO_FACT = Finding("pending"), Finding("unread")
Judge = Callable[["Findings", Claim], Finding]


class Findings:
    """A claim is judged only if it is asked for, or if another uses it."""

    def __init__(self, paper: Paper, evidence: Evidence, judge: Judge) -> None:
        self.paper, self.evidence, self.judge = paper, evidence, judge
        self.found: dict[Claim, Finding] = {}
        self.scouting = False

    def scout(self, claims: Sequence[Claim]) -> None:
        """Ask what is plainly missing, so that the workers search while proofs are replayed."""
        self.scouting = True
        self.settle(claims)
        self.scouting = False

    def settle(self, claims: Sequence[Claim]) -> bool:
        """Judge again what was pending, and say whether each of some claims now has its status."""
        self.found = {claim: found for claim, found in self.found.items() if found is not PENDING}
        self.evidence.wanted.clear()
        return PENDING not in [self[claim] for claim in claims]

    def note(self, question: Question, entry: Entry) -> None:
        self.evidence.note(question, entry)
        if "proof" in entry:  # it may serve another claim that says the same, and was given up
            twins = (found for claim, found in self.found.items() if claim.goal is question.goal)
            if any(found.status not in ("proved", "pending") for found in twins):
                self.found.clear()

    def __getitem__(self, claim: Claim) -> Finding:
        if claim not in self.found:
            try:
                self.found[claim] = self.judge(self, claim)
            except Exception as error:  # a fault is to cost one step, and not the run
                if self.paper.failure:
                    raise self.paper.failure from None
                message = f"it could not be judged ({fault(error)})"
                failed = Finding("unknown", details={"message": message})
                self.found[claim] = NO_FACT if claim.parts else failed
        return self.found[claim]

    def gaps(self, conclusion: Claim) -> list[Claim]:
        """The steps that are not proved in the proof of a theorem, unless it is proved anyway."""
        if not concludes(conclusion.statement) or self[conclusion].status == "proved":
            return []
        steps = self.paper.steps(argument(conclusion.statement))
        return [step for step in steps if self[step].status != "proved"]

    def gaps_before(self, conclusion: Claim) -> list[Claim]:
        """Those of earlier theorems, on which a proof in words alone may rest unseen."""
        return [step for other in conclusion.earlier for step in self.gaps(other)]
