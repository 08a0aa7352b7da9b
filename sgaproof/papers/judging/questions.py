"""The searches. Each question stands alone, so any process may answer it, and at any time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple

from sgaproof.kernel import rules
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers import diagnosis, tactics
from sgaproof.papers.judging.facts import Fact
from sgaproof.papers.judging.order import is_step
from sgaproof.papers.judging.replay import written
from sgaproof.papers.judging.store import Entry, digest
from sgaproof.papers.settings import Reading
from sgaproof.search import budget
from sgaproof.setting import Result, Setting

SECONDS = 20  # of processor time for one question. It is a backstop: the searches count their work
DIAGNOSING = 10  # of those seconds
AT_A_GLANCE = 40_000  # work
BRIEFLY = 2 * tactics.CHEAP  # work for a proof that is not a step's first
Kind = Literal["step", "shortcut", "hypotheses", "instance"]
NOT_FOUND: Entry = {"status": "unknown"}


class Question(NamedTuple):
    """What is to be found in the setting of the statement at a `position` of the outline.

    - "step": a proof of the goal, or else a diagnosis.
    - "shortcut": a short proof, with no diagnosis; as of a goal that so far only follows.
    - "hypotheses": a proof of each part of the goal, which a fact from another setting needs.
    - "instance": one that meets the goal, which is of two parts: givens, and unproved steps.
    """

    kind: Kind
    position: int
    goal: Term
    cited: tuple[Fact, ...] = ()
    earlier: tuple[Fact, ...] = ()


def answer(reading: Reading, question: Question) -> Entry:
    try:
        return budget.enforce(SECONDS, partial(_ANSWERS[question.kind], reading, question))
    except budget.OutOfBudget as reason:
        return NOT_FOUND | {"message": str(reason)}
    except Exception as error:
        return NOT_FOUND | {"message": f"the search failed ({fault(error)})"}


def fault(error: BaseException) -> str:
    error = error.__cause__ or error
    return f"{type(error).__name__}: {error}"[:300]


def _alone(S: Setting) -> Setting:
    """A branch that shares no memory with the others, whose work would sway its own."""
    twin = S.branch()
    twin._book = S._book.copy(S._scope.declared)
    twin._scope._on_laws = type(S._scope._on_laws)()
    return twin


def _prove(
    reading: Reading, question: Question, work: float, S: Setting, goal: Term
) -> Result | None:
    """A proof in a branch that has the question's facts as hypotheses."""
    inner = _alone(S)
    scope, givens = inner._scope, S._scope.declared

    def at_hand(facts: Sequence[Fact]) -> Iterator[Result]:
        for fact in facts:
            scope.declare(fact.formula, automatic=False)
            theorem = fact.opening(givens)
            yield (result := Result(inner, theorem.statement, theorem, "an earlier step"))
            if any(part.op == "var" and part.sort == VECTOR for part in fact.prefix):
                yield reading.general(result)

    statement = reading.statement
    cited = [
        r for given in statement.cites if given in statement.givens for r in reading.given(given)
    ]
    cited += at_hand(question.cited)
    earlier = list(at_hand(question.earlier))
    return tactics.establish(inner, goal, cited, earlier, statement.reason, work)


def _fails(reading: Reading, goal: Term) -> bool:
    with suppress(budget.OutOfBudget):
        return budget.enforce(DIAGNOSING / 2, partial(diagnosis.fails, reading, goal))
    return False


def _diagnose(reading: Reading, question: Question) -> diagnosis.Diagnosis:
    """Under a limit of its own, so that a search for an instance never costs a proof."""
    prove, brief = partial(_prove, reading, question, BRIEFLY), not is_step(reading.statement)
    job = partial(diagnosis.diagnose, reading, question.goal, prove, brief=brief)
    with suppress(budget.OutOfBudget):
        return budget.enforce(DIAGNOSING, job)
    message = "no proof was found, and the search for an instance that breaks it was cut short"
    return diagnosis.Diagnosis("unknown", message, broken=True)  # for all that is known


def _step(reading: Reading, question: Question) -> Entry:
    # Half of all steps are plain algebra, which is shown sooner than an instance is found.
    alone = question._replace(cited=(), earlier=())
    if result := _prove(reading, alone, AT_A_GLANCE, reading.setting, question.goal):
        return written(result.proof)
    found = _diagnose(reading, question) if _fails(reading, question.goal) else None
    # What fails as read may yet follow from an earlier step that does so too.
    if found is None or (found.status != "suspect" and (question.cited or question.earlier)):
        work = tactics.THOROUGH if found is None else 2 * BRIEFLY
        if result := _prove(reading, question, work, reading.setting, question.goal):
            return written(result.proof)
    found = found or _diagnose(reading, question)
    entry = described(found) | {"unbroken": not found.broken}
    if found.status == "suspect":
        entry["instance"] = found.stored()
    elif found.proof is not None:
        entry["rests"] = sorted(map(digest, found.proof.proof.hypotheses))
    return entry


def described(found: diagnosis.Diagnosis) -> Entry:
    """What a diagnosis says of a step."""
    fields = ("status", "message", "needs", "residual", "counterexample", "mend")
    return {name: getattr(found, name) for name in fields}


def _shortcut(reading: Reading, question: Question) -> Entry:
    if _fails(reading, question.goal):
        return NOT_FOUND
    result = _prove(reading, question, BRIEFLY, reading.setting, question.goal)
    return written(result.proof) if result else NOT_FOUND


def _hypotheses(reading: Reading, question: Question) -> Entry:
    def show(goal: Term) -> Theorem | None:
        inner = _alone(reading.setting)
        if theorem := inner._scope.attempt(goal):
            return theorem
        result = tactics.establish(inner, goal, work=tactics.CHEAP)
        return result.proof if result else None

    theorems = []
    for goal in question.goal.args:
        if (theorem := budget.within(3 * tactics.CHEAP, partial(show, goal))) is None:
            return NOT_FOUND
        theorems.append(theorem)
    return written(rules.restate(question.goal, *theorems))


def _instance(reading: Reading, question: Question) -> Entry:
    givens, unproved = question.goal.args
    found = diagnosis.witness(reading.setting, givens.args, unproved.args)
    return NOT_FOUND if found is None else {"instance": found}


_ANSWERS = {"step": _step, "shortcut": _shortcut, "hypotheses": _hypotheses, "instance": _instance}
