"""The searches. Each question stands alone, so any process may answer it, and at any time."""

from collections.abc import Callable, Iterator, Sequence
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
Kind = Literal["step", "shortcut", "hypotheses", "instance"]
NOT_FOUND: Entry = {"status": "unknown"}


class Question(NamedTuple):
    """What is to be found in the setting of the statement at a `position` of the outline.

    - "step": a proof of the goal, or else a diagnosis.
    - "shortcut": a proof of a goal that has one already, but from facts that are not proved.
    - "hypotheses": a proof of each part of the goal, which a fact from another setting needs.
    - "instance": one that meets the goal, which is of two parts: givens, and unproved steps.
    """

    kind: Kind
    position: int
    goal: Term
    cited: tuple[Fact, ...] = ()
    earlier: tuple[Fact, ...] = ()


def answers(questions: Sequence[Question], at: Callable[[int], Reading]) -> Iterator[Entry]:
    """The answer to each of some questions in one setting, whatever was asked of it before."""
    S = _alone(at(questions[0].position).setting)
    for question in questions:
        try:
            job = partial(_ANSWERS[question.kind], S, at(question.position), question)
            yield budget.enforce(SECONDS, job)
        except budget.OutOfBudget as reason:
            yield NOT_FOUND | {"message": str(reason)}
        except Exception as error:
            yield NOT_FOUND | {"message": f"the search failed ({fault(error)})"}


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
    inner = S.branch()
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
    result = tactics.establish(inner, goal, cited, earlier, statement.reason, work)
    # That a mean exists is slow to show, and the next step needs it too.
    S._scope.shown |= {g: t for g, t in scope.shown.items() if t.hypotheses <= givens.keys()}
    S._scope.defined |= {g: hs for g, hs in scope.defined.items() if hs <= givens.keys()}
    return result


def _step(S: Setting, reading: Reading, question: Question) -> Entry:
    goal, prove = question.goal, partial(_prove_afresh, reading, question)
    brief = not is_step(reading.statement)
    diagnose = partial(diagnosis.diagnose, reading, goal, prove, brief=brief)
    found = diagnose() if diagnosis.fails(reading, goal) else None
    if not (found and found.status == "suspect"):
        if result := _prove(reading, question, tactics.THOROUGH, S, goal):
            return written(result.proof)
        found = found or diagnose()
    entry = described(found) | {"unbroken": not found.broken}
    if found.status == "suspect":
        entry["instance"] = found.stored()
    elif found.proof is not None:
        entry["rests"] = sorted(map(digest, found.proof.proof.hypotheses))
    return entry


def _prove_afresh(reading: Reading, question: Question, S: Setting, goal: Term) -> Result | None:
    return _prove(reading, question, 2 * tactics.CHEAP, _alone(S), goal)


def described(found: diagnosis.Diagnosis) -> Entry:
    """What a diagnosis says of a step."""
    fields = ("status", "message", "needs", "residual", "counterexample", "mend")
    return {name: getattr(found, name) for name in fields}


def _shortcut(S: Setting, reading: Reading, question: Question) -> Entry:
    result = _prove(reading, question, 2 * tactics.CHEAP, S, question.goal)
    return written(result.proof) if result else NOT_FOUND


def _hypotheses(S: Setting, reading: Reading, question: Question) -> Entry:
    def show(goal: Term) -> Theorem | None:
        inner = S.branch()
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


def _instance(S: Setting, reading: Reading, question: Question) -> Entry:
    givens, unproved = question.goal.args
    found = diagnosis.witness(reading.setting, givens.args, unproved.args)
    return NOT_FOUND if found is None else {"instance": found}


_ANSWERS = {"step": _step, "shortcut": _shortcut, "hypotheses": _hypotheses, "instance": _instance}
