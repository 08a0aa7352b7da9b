"""What the searches have found, in this run or an earlier one, once it has been verified."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import inf

from sgaproof.kernel.terms import Term, make
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.judging.claims import Claim
from sgaproof.papers.judging.questions import DETAILS, NOT_FOUND, Kind, Question
from sgaproof.papers.judging.replay import Replay
from sgaproof.papers.judging.store import Entry, Store, digest, product
from sgaproof.papers.statements import Statement

TRIES = {"glance": 6, "step": 6, "shortcut": 2}  # for one claim, as facts are withdrawn from it
EXHAUSTED = NOT_FOUND | {"message": "no proof was found from the facts in force"}


class Evidence:
    """Each question that it cannot answer is `wanted`, and is passed on to `ask`."""

    def __init__(self, store: Store, ask: Callable[[Question], object]) -> None:
        self.store, self.ask, self.replay = store, ask, Replay()
        self.wanted: set[Question] = set()
        self.questions: dict[tuple[str, ...], Question] = {}  # by all that decides the answer
        self.askers: dict[Question, Claim] = {}
        self.answered: set[Question] = set()
        self.tries = Counter[tuple[Claim, Kind]]()
        self.met: set[Term] = set()  # the goals of the questions for an instance that has been seen
        self.accused: dict[str, Entry] = {}
        self.texts: dict[str, tuple[str, ...]] = {}

    def proofs(self, goal: Term) -> Iterator[tuple[list[str], Callable[[], Theorem | None]]]:
        """Each proof of a goal, latest first: what it is said to rest on, and its replay."""
        for entry in reversed(self.store[digest("proof", goal)]):
            yield _texts(entry, "rests"), partial(self.replay.of_goal, entry, goal)

    def accusation(self, claim: Claim) -> Entry | None:
        """What is to be said of a claim that an exact instance breaks, which is nothing if none is
        known. None while a stored one is being verified."""
        assert claim.goal is not None
        if (key := _key(claim, "accusation", claim.goal)) in self.accused:
            return _moved(self.accused[key], claim)
        question = Question("accusation", claim.position, claim.goal, stored=self._stored(key))
        return None if question.stored and self._want(claim, question) else {}

    def instance(
        self, claim: Claim, givens: Sequence[Term], unproved: Sequence[Term] = ()
    ) -> bool | None:
        """Whether an instance is known to meet some formulas; None while it is being sought."""
        if (goal := make("and", [make("and", givens), make("and", unproved)])) in self.met:
            return True
        if self.failures(claim, "instance", goal):
            return False
        stored = self._stored(digest("instance", goal))
        question = Question("instance", claim.position, goal, stored=stored)
        return None if self._want(claim, question) else False

    def _stored(self, key: str) -> tuple[str, ...]:
        if key not in self.texts:  # this run's own answers need no second look
            self.texts[key] = tuple(map(json.dumps, reversed(self.store[key])))
        return self.texts[key]

    def failures(self, claim: Claim, kind: Kind, goal: Term) -> list[Entry]:
        """The searches that found no proof, by this version of the code, latest first."""
        return [
            _moved(entry, claim) | {name: _texts(entry, name) for name in ("rests", "offered")}
            for entry in reversed(self.store[_key(claim, kind, goal)])
            if entry.get("status") in ("unknown", "conditional") and _is_well_formed(entry)
        ]

    def outcome(self, claim: Claim, question: Question) -> Entry | None:
        """None while a search is wanted; a failure if it has been made, or too many like it."""
        is_allowed = self.tries[claim, question.kind] < TRIES.get(question.kind, inf)
        if is_allowed and self._want(claim, question):
            return None
        self._keep_failure(claim, question, EXHAUSTED)  # or the next run would go on from here
        return EXHAUSTED

    def _want(self, claim: Claim, question: Question) -> bool:
        """Ask a question, or one that gets the same answer, unless that answer was of no use."""
        offers = (digest(one.offered) for one in (question, question.first) if one)
        key = _key(claim, question.kind, question.goal), *offers
        if (question := self.questions.setdefault(key, question)) in self.answered:
            return False
        self.askers.setdefault(question, claim)
        self.wanted.add(question)
        self.ask(question)
        return True

    def note(self, question: Question, entry: Entry) -> None:
        """Keep an answer. An instance in it has just been found or verified."""
        claim, goal = self.askers[question], question.goal
        self.answered.add(question)
        self.tries[claim, question.kind] += 1
        if "proof" in entry:
            self.store.add(digest("proof", goal), entry)
            return
        if question.first:
            self._keep_failure(claim, question.first, NOT_FOUND | {"passing": "passing" in entry})
        if entry.get("met"):
            self.met.add(goal)
            if "instance" in entry:
                self.store.add(digest("instance", goal), entry)
        elif entry["status"] == "suspect" and _is_well_formed(entry):
            key = _key(claim, "accusation", goal)
            self.accused[key] = entry = {"places": _places(claim)} | entry
            if "instance" in entry:
                self.store.add(key, entry)
        elif question.kind != "accusation":
            self._keep_failure(claim, question, entry)

    def _keep_failure(self, claim: Claim, question: Question, entry: Entry) -> None:
        circumstances = {
            "offered": question.offered,
            "brief": question.brief,
            "places": _places(claim),
        }
        self.store.add(_key(claim, question.kind, question.goal), entry | circumstances)


def _texts(entry: Entry, name: str) -> list[str]:
    texts = entry.get(name)
    return [text for text in texts if isinstance(text, str)] if isinstance(texts, list) else []


def _is_well_formed(entry: Entry) -> bool:
    return all(isinstance(entry.get(name, form()), form) for name, form in DETAILS.items())


# Keys. They hold no line numbers, so that an answer outlives a sentence that is added above it.


def _left_out(claim: Claim) -> list[Statement]:
    return [*(missed.statement for missed in claim.reading.missed), *claim.reading.doubtful]


def _places(claim: Claim) -> list[str]:
    """Those that a diagnosis may quote."""
    return [str(given.place) for given in (*_left_out(claim), *claim.statement.givens)]


def _moved(entry: Entry, claim: Claim) -> Entry:
    """An answer, with the places that it quotes as they are now."""
    pairs = zip(_texts(entry, "places"), _places(claim), strict=False)
    if not (moves := {old: new for old, new in pairs if old != new}):
        return entry
    place = re.compile(rf"(?<![\w./-])({'|'.join(map(re.escape, moves))})(?!\d)")
    move = partial(place.sub, lambda old: moves[old[0]])
    needs = [move(need) for need in _texts(entry, "needs")]
    return entry | {"message": move(entry.get("message", "")), "needs": needs}


def _as_read(claim: Claim) -> list[object]:
    """All that a diagnosis may depend on."""
    reading, places = claim.reading, _places(claim)
    return [
        list(reading.setting._scope.declared),
        reading.as_read,
        claim.displayed,
        sorted(x.name for x in reading.unknown),
        [guess for guess, _ in reading.guesses],
        [given.words for given in _left_out(claim)],
        len(reading.missed),
        [places.index(place) for place in places],
        [given.words for given in claim.statement.cites if given.role != "claim"],
    ]


def _key(claim: Claim, kind: Kind, goal: Term) -> str:
    """For what holds only of this version of the code."""
    if kind == "instance":
        return digest(product(), kind, goal)
    if kind == "hypotheses":
        return digest(product(), kind, goal, list(claim.reading.setting._scope.declared))
    reason = "" if kind == "accusation" else claim.statement.reason
    return digest(product(), kind, goal, _as_read(claim), reason)
