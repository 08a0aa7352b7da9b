"""What is to be found. Each question stands alone, so any process may answer it at any time."""

from typing import Literal, NamedTuple

from sgaproof.kernel.terms import Term
from sgaproof.papers.judging.facts import Fact
from sgaproof.papers.judging.store import Entry, digest

SECONDS = 20  # of processor time for one question. It is a backstop: the searches count their work
Kind = Literal["glance", "shortcut", "step", "hypotheses", "instance", "accusation"]
NOT_FOUND: Entry = {"status": "unknown"}
# What an answer may say of a step, beside its status.
DETAILS = {"message": str, "needs": list, "residual": str, "counterexample": dict, "mend": str}


class Question(NamedTuple):
    """What is to be found in the setting of the statement at a `position` of the outline.

    - "glance": a short proof of the goal. Most steps have one, and need no other search.
    - "shortcut": the same, unless an instance breaks it; as of a goal that so far only follows.
    - "step": any proof, or else a diagnosis.
    - "hypotheses": a proof of each part of the goal, which a fact from another setting needs.
    - "instance": one that meets the goal, which is of two parts: givens, and unproved steps.
    - "accusation": an instance that breaks the goal. It is only looked for in what is `stored`.
    """

    kind: Kind
    position: int
    goal: Term
    cited: tuple[Fact, ...] = ()
    earlier: tuple[Fact, ...] = ()
    stored: tuple[str, ...] = ()  # the answers of earlier runs as JSON, which are verified first
    first: "Question | None" = None  # whose proof makes this one needless
    brief: bool = False  # whether little would come of a proof, which then gets half the work
    unbroken: bool = False  # whether an earlier search has found no instance that breaks the goal

    @property
    def offered(self) -> list[str]:
        """The keys of its facts."""
        return [digest(fact.formula) for fact in (*self.cited, *self.earlier)]

    def fails_like(self, failure: Entry) -> bool:
        """Whether a search that failed had as much work and all these facts, or had no chance."""
        as_long = self.brief or not failure.get("brief")
        return bool(failure.get("hopeless")) or (
            as_long and {*self.offered} <= {*failure["offered"]}
        )


def failed(error: BaseException) -> Entry:
    return NOT_FOUND | {"message": f"the search failed ({fault(error)})"}


def fault(error: BaseException) -> str:
    error = error.__cause__ or error
    return f"{type(error).__name__}: {error}"[:300]
