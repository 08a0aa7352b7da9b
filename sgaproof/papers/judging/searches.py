"""The answer to each kind of question."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from sgaproof.kernel import rules
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers import diagnosis, tactics
from sgaproof.papers.judging.facts import Fact
from sgaproof.papers.judging.order import is_step
from sgaproof.papers.judging.questions import DETAILS, NOT_FOUND, SECONDS, Question, failed
from sgaproof.papers.judging.replay import written
from sgaproof.papers.judging.store import Entry, digest
from sgaproof.papers.settings import Reading
from sgaproof.search import budget
from sgaproof.setting import Result, Setting

DIAGNOSING = SECONDS / 2
ALONE = 40_000  # work for a proof from the givens alone
BRIEFLY = tactics.CHEAP  # and for any other, but the last try at a step itself


def answer(reading: Reading, question: Question) -> Entry:
    if question.first and "proof" in (entry := answer(reading, question.first)):
        return entry
    try:
        return budget.enforce(SECONDS, partial(_ANSWERS[question.kind], reading, question))
    except budget.OutOfBudget as reason:
        return NOT_FOUND | {"message": str(reason)}
    except Exception as error:
        return failed(error)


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
    job = partial(diagnosis.diagnose, reading, question.goal, prove, brief, question.unbroken)
    with suppress(budget.OutOfBudget):
        return budget.enforce(DIAGNOSING, job)
    message = "no proof was found, and the search for an instance that breaks it was cut short"
    return diagnosis.Diagnosis("unknown", message, broken=True)  # for all that is known


def _proof(reading: Reading, question: Question, work: float) -> Entry | None:
    work = work // 2 if question.brief else work
    result = _prove(reading, question, work, reading.setting, question.goal)
    return written(result.proof) if result else None


def _glance(reading: Reading, question: Question) -> Entry:
    # Half of all steps are plain algebra. A proof that uses no other step outlives any edit.
    alone = question._replace(cited=(), earlier=())
    found = _proof(reading, alone, ALONE) if question != alone else None
    return found or _proof(reading, question, BRIEFLY) or NOT_FOUND


def _shortcut(reading: Reading, question: Question) -> Entry:
    if _fails(reading, question.goal):
        return NOT_FOUND | {"hopeless": True}
    return _proof(reading, question, BRIEFLY) or NOT_FOUND


def _step(reading: Reading, question: Question) -> Entry:
    fails = not question.unbroken and _fails(reading, question.goal)
    if not fails and (proof := _proof(reading, question, tactics.THOROUGH)):
        return proof
    found = _diagnose(reading, question)
    # What fails as read may yet follow from an earlier step that does so too.
    may_follow = fails and found.status != "suspect" and (question.cited or question.earlier)
    if may_follow and (proof := _proof(reading, question, 2 * BRIEFLY)):
        return proof
    entry = _described(found) | {"unbroken": not found.broken}
    if found.status == "suspect":
        entry["instance"] = found.stored()
    elif found.proof is not None:
        entry["rests"] = sorted(map(digest, found.proof.proof.hypotheses))
    return entry


def _described(found: diagnosis.Diagnosis) -> Entry:
    return {name: getattr(found, name) for name in ("status", *DETAILS)}


def _accusation(reading: Reading, question: Question) -> Entry:
    for entry in map(json.loads, question.stored):
        with suppress(Exception):  # whatever is wrong with it, it is no evidence
            found = diagnosis.recheck(reading, question.goal, entry["instance"])
            if found and found.status == "suspect":
                return _described(found) | {"places": entry["places"]}
    return NOT_FOUND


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
    S, (givens, unproved) = reading.setting, (part.args for part in question.goal.args)
    for entry in map(json.loads, question.stored):
        with suppress(Exception):  # whatever is wrong with it, it is no evidence
            if diagnosis.meets(S, givens, entry["instance"], unproved):
                return {"met": True}
    found = diagnosis.witness(S, givens, unproved)
    return NOT_FOUND if found is None else {"met": True, "instance": found}


_ANSWERS = {
    "glance": _glance,
    "shortcut": _shortcut,
    "step": _step,
    "hypotheses": _hypotheses,
    "instance": _instance,
    "accusation": _accusation,
}
