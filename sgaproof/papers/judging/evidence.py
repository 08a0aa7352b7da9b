"""What the searches have found, in this run or an earlier one, once it has been verified."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from sgaproof.kernel.terms import Term, make
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers import diagnosis
from sgaproof.papers.judging.claims import Claim
from sgaproof.papers.judging.questions import NOT_FOUND, SECONDS, Kind, Question, described
from sgaproof.papers.judging.replay import Replay
from sgaproof.papers.judging.store import Entry, Store, digest, product
from sgaproof.search import budget

T = TypeVar("T")
TRIES = 8  # searches for the proof of one claim, as facts are withdrawn from it
DETAILS = {"message": str, "needs": list, "residual": str, "counterexample": dict, "mend": str}


class Evidence:
    """It notes each question that it cannot answer as `wanted`."""

    def __init__(self, store: Store) -> None:
        self.store, self.replay = store, Replay()
        self.wanted: dict[Question, Claim] = {}
        self.asked: dict[Claim, set[Question]] = {}
        self.verified: dict[tuple[int, str], object] = {}  # by an entry, and what it is to show

    def _verified(self, entry: Entry, key: str, verify: Callable[[], T]) -> T | None:
        if (id(entry), key) not in self.verified:
            try:
                self.verified[id(entry), key] = budget.enforce(SECONDS, verify)
            except Exception:  # whatever is wrong with it, it is no evidence
                self.verified[id(entry), key] = None
        return self.verified[id(entry), key]  # type: ignore[return-value]

    def proofs(self, goal: Term) -> Iterator[tuple[list[str], Callable[[], Theorem | None]]]:
        """Each proof of a goal: the keys of what it is said to rest on, and its replay."""
        for entry in self.store[key := digest("proof", goal)]:
            rests = _keys(entry, "rests")
            replay = partial(_replayed, self.replay, entry, goal, rests)
            yield rests, partial(self._verified, entry, key, replay)

    def counterexample(self, claim: Claim) -> Entry | None:
        """What is to be said of a claim that an exact instance breaks."""
        for entry in self.store[key := _accusation(claim)]:
            if found := self._verified(entry, key, partial(_accuse, claim, entry)):
                return found
        return None

    def instance(
        self, claim: Claim, givens: Sequence[Term], unproved: Sequence[Term] = ()
    ) -> bool | None:
        """Whether an instance is known to meet some formulas; None while it is being sought."""
        S, goal = claim.reading.setting, make("and", [make("and", givens), make("and", unproved)])
        for entry in self.store[key := digest("instance", goal)]:
            meets = partial(diagnosis.meets, S, givens, entry.get("instance", {}), unproved)
            if self._verified(entry, key, meets):
                return True
        failure = self.outcome(claim, "instance", goal, self.failures(claim, "instance", goal))
        return None if failure is None else False

    def failures(self, claim: Claim, kind: Kind, goal: Term) -> list[Entry]:
        """The searches that found no proof, by this version of the code, latest first."""
        return [
            entry | {name: _keys(entry, name) for name in ("rests", "offered")}
            for entry in reversed(self.store[_failure(claim, kind, goal)])
            if entry.get("status") in ("unknown", "conditional")
            and all(isinstance(entry.get(name, form()), form) for name, form in DETAILS.items())
        ]

    def outcome(
        self, claim: Claim, kind: Kind, goal: Term, failures: list[Entry], *facts: Sequence[Claim]
    ) -> Entry | None:
        """A failure that had these facts or more. Without one, the question is wanted."""
        offer = (tuple(other.fact for other in some) for some in facts)
        question = Question(kind, claim.paper.position[claim.statement], goal, *offer)
        offered = set(_offered(question))
        for entry in failures:
            if offered.issubset(entry["offered"]):
                return entry
        asked = self.asked.get(claim, set())
        if question in asked or sum(q.kind == kind and q.goal is goal for q in asked) >= TRIES:
            return NOT_FOUND | {"message": "no proof was found from the facts in force"}
        self.wanted.setdefault(question, claim)
        return None

    def questions(self) -> list[Question]:
        """Those that are wanted. Of those that would get one answer, one is enough."""
        keys = {
            q: (_failure(claim, q.kind, q.goal), *_offered(q)) for q, claim in self.wanted.items()
        }
        return list({key: question for question, key in reversed(keys.items())}.values())[::-1]

    def note(self, question: Question, entry: Entry) -> None:
        """Keep an answer. An instance that this run has just found needs no second look."""
        claim = self.wanted[question]
        self.asked.setdefault(claim, set()).add(question)
        if "proof" in entry:
            self.store.add(digest("proof", question.goal), entry)
        elif "instance" in entry:
            accuses = question.kind == "step"
            key = _accusation(claim) if accuses else digest("instance", question.goal)
            self.verified[id(entry), key] = entry
            self.store.add(key, entry)
        else:
            key = _failure(claim, question.kind, question.goal)
            self.store.add(key, entry | {"offered": _offered(question)})


def _keys(entry: Entry, name: str) -> list[str]:
    keys = entry.get(name)
    return [key for key in keys if isinstance(key, str)] if isinstance(keys, list) else []


def _offered(question: Question) -> list[str]:
    return [digest(fact.formula) for fact in (*question.cited, *question.earlier)]


def _replayed(replay: Replay, entry: Entry, goal: Term, rests: list[str]) -> Theorem | None:
    theorem = replay(entry)
    fits = theorem.statement is goal and {*map(digest, theorem.hypotheses)} == {*rests}
    return theorem if fits else None


def _accuse(claim: Claim, entry: Entry) -> Entry | None:
    assert claim.goal is not None
    found = diagnosis.recheck(claim.reading, claim.goal, entry["instance"])
    return described(found) if found and found.status == "suspect" else None


def _as_read(claim: Claim) -> list[object]:
    """All that a diagnosis may depend on, or quote."""
    reading = claim.reading
    left_out = [*(missed.statement for missed in reading.missed), *reading.doubtful]
    return [
        list(reading.setting._scope.declared),
        reading.as_read,
        claim.displayed,
        sorted(x.name for x in reading.unknown),
        [f"{statement.place} {statement.words}" for statement in left_out],
    ]


def _accusation(claim: Claim) -> str:
    return digest(product(), "counterexample", claim.goal, _as_read(claim))


def _failure(claim: Claim, kind: Kind, goal: Term) -> str:
    statement, declared = claim.statement, list(claim.reading.setting._scope.declared)
    if kind in ("instance", "hypotheses"):
        return digest(product(), kind, goal, declared if kind == "hypotheses" else [])
    reasons = [statement.reason, *(cited.words for cited in statement.cites)]
    return digest(product(), kind, goal, _as_read(claim), reasons)
