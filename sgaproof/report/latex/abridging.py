"""Which steps of a proof a lecturer would write down.

A step that is left out hands its reasons to the steps that use it, so no reference is lost.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from typing import TypeVar

from sgaproof.kernel.signature import REAL
from sgaproof.kernel.syntax import all_of
from sgaproof.kernel.terms import Term, substitute, subterms, variable
from sgaproof.proof.context import ADMITTED
from sgaproof.proof.engine.logic import conclusion
from sgaproof.proof.forms import on_parameters
from sgaproof.proof.result import Result
from sgaproof.proof.statements.conditions import ORDERS, is_chain
from sgaproof.report.outline import ROUTINE, Line
from sgaproof.semantics.coordinates import conjuncts

# The reasons of steps that only repeat, join or specialise what was known.
BOOKKEEPING = {"discharged", "taken together", "restated", "substituted", "rewritten", "given"}
BOOKKEEPING |= {"the noise hypothesis", "the noise hypotheses", "witness", "both directions"}
BOOKKEEPING |= {ADMITTED}  # such a step is written out with the claim
CHORES = (*ROUTINE, "differentiable", "twice_differentiable")
LOGICAL = ("and", "or", "implies", "forall", "exists")
# In lines of the page: the longest statement with logic in it, the longest bound, a whole proof.
LONGEST_CLAUSE, LONGEST_BOUND, LONGEST_PROOF = 0.8, 1.7, 8
SLIGHT = 0.3  # of a line
Item = TypeVar("Item")


@dataclass(eq=False)
class Step:
    """A step, with all that it takes from the steps that were left out before it."""

    result: Result
    relation: str  # to the right side of the step `above` it in a chain
    above: Step | None
    premises: list[Step]
    reasons: list[str]
    labels: list[str]
    proofs: list[str]  # the labels of other proofs, which have shown a step that it uses
    hypotheses: list[Term]
    supposed: list[Term] = field(default_factory=list)
    values: Mapping[Term, Term] = field(default_factory=dict)  # of letters that it leaves free

    @cached_property
    def formula(self) -> Term:
        """The statement, less its remarks that terms are measurable, finite or differentiable."""
        whole = substitute(self.result.statement, self.values)
        parts = [part for part in _parts(whole) if conclusion(part).op not in CHORES]
        return all_of(parts) if parts and len(parts) < len(_parts(whole)) else whole

    @property
    def shown(self) -> Term:
        return substitute(self.result.rhs, self.values) if self.above else self.formula


class Argument:
    """The `steps` that are worth writing before the `last`, which gives the claim."""

    def __init__(self, claim: Result, chains: Sequence[Sequence[Line]]) -> None:
        *self.steps, self.last = _linked(chains)
        self.abridged = False  # whether more than bookkeeping is left to the kernel
        self.labels = {
            x for chain in chains for line in chain for x in line.uses + line.shown_elsewhere
        }
        known = set(_claimed(claim.statement))
        for step in list(self.steps):
            if _is_bookkeeping(step) or step.formula in known:
                self._omit(step)
            known.add(step.formula)
        self._omit_all(self._is_redone)
        self._omit_all(self._is_inner)

    def shorten(self, lines: Callable[[Step], float]) -> None:
        """Leave out each step that is too long, and then those furthest from the claim."""
        self._omit_all(lambda step: _is_clause(step.formula) and lines(step) > LONGEST_CLAUSE)
        if self.last.above and lines(self.last.above) > LONGEST_CLAUSE:  # it is much like the claim
            self._omit(self.last.above)
        self._omit_all(lambda step: _is_a_sign(step) and lines(step) < SLIGHT)
        before = len(self.steps)
        while long := [step for step in self.steps if lines(step) > LONGEST_BOUND]:
            self._omit_with_support(long[-1])
        while sum(ceil(lines(x)) for x in self.steps) > LONGEST_PROOF:
            depth = self._depths()
            self._omit(max(self.steps, key=lambda step: (depth[step], not step.premises)))
        self.abridged = len(self.steps) < before

    def _omit_all(self, needless: Callable[[Step], bool]) -> None:
        for step in filter(needless, list(self.steps)):
            self._omit(step)

    def _users(self, step: Step) -> list[Step]:
        return [user for user in (*self.steps, self.last) if step in (user.above, *user.premises)]

    def _is_redone(self, step: Step) -> bool:
        """Whether the next step says the same, or the part of it that is needed."""
        users = self._users(step)
        if len(users) != 1:
            return False
        if users[0].above is step:
            return step.result._reason == "by substitution" and users[0].relation == "eq"
        parts, next_parts = _parts(step.formula), _parts(users[0].formula)
        is_generalised = users[0].reasons[-1] == "discharged" and users[0].premises == [step]
        is_generalised &= not step.above
        return len(parts) > 2 or is_generalised or not {*parts}.isdisjoint(next_parts)

    def _is_inner(self, step: Step) -> bool:
        """Whether it is inside a lemma: on letters that the claim lacks, or made by one line."""
        claim = self.last.result
        spare = {x for h in step.supposed for x in h.variables} - _letters(claim)
        is_general = any(part.op == "forall" for part in subterms(claim.statement))
        if any(x.random or not is_general for x in spare):
            return True
        beside = (x for x in (*self.steps, self.last) if x.result._place == step.result._place)
        return any({*other.supposed} < {*step.supposed} for other in beside)

    def _omit(self, step: Step) -> None:
        for user in self._users(step):
            if user.above is step:
                user.above = step.above
                user.relation = max(user.relation, step.relation or "le")  # "eq" < "le" < "lt"
            elif step.above:
                user.premises.append(step.above)
            user.premises = [x for x in _merged(step.premises, user.premises) if x is not step]
            user.reasons = _merged(step.reasons, user.reasons)
            user.labels = _merged(step.labels, user.labels)
            user.proofs = _merged(step.proofs, user.proofs)
            user.hypotheses = _merged(step.hypotheses, user.hypotheses)
        self.steps.remove(step)

    def _omit_with_support(self, step: Step) -> None:
        """Leave out a step, and the steps that only lead to it."""
        while own := [each for each in step.premises if self._users(each) == [step]]:
            self._omit(own[-1])
        self._omit(step)

    def _depths(self) -> dict[Step, int]:
        """How far each step is from the claim. A chain counts as one step."""
        depths = {self.last: 0}
        for step in reversed(self.steps):
            users = self._users(step)
            depths[step] = min((depths[x] + (x.above is not step) for x in users), default=0)
        return depths


def _linked(chains: Sequence[Sequence[Line]]) -> Iterator[Step]:
    claim, by_statement = chains[-1][-1].step, dict[Term, Step]()
    granted = {*claim.hypotheses, *claim._setting._scope.ranges}
    used = {h for chain in chains for line in chain for h in line.step.hypotheses} - granted
    # What holds for any b holds for the constant that the claim calls b.
    own, constants = _letters(claim), claim._abbreviations.items()
    named = {variable(name, REAL): x for x, name in constants if x.sort == REAL and not x.random}
    values = {letter: value for letter, value in named.items() if letter not in own}
    for chain in chains:
        above = None
        for result, relation, labels, proofs, premises, assumed in chain:
            earlier = [by_statement[each] for each in premises if each in by_statement]
            earlier = [each for each in earlier if each is not above]
            reasons, assumed = [result._reason], [h for h in assumed if not on_parameters(h)]
            if above and result.statement.op == "lt" != above.result.statement.op:
                relation = "lt"
            above = Step(result, relation, above, earlier, reasons, labels, proofs, assumed)
            above.supposed = [substitute(h, values) for h in result._context if h in used]
            above.values = values
            by_statement[result.statement] = above
            yield above


def _letters(claim: Result) -> Set[Term]:
    return claim.statement.variables.union(*(h.variables for h in claim.hypotheses))


def _is_bookkeeping(step: Step) -> bool:
    formula = step.formula
    if not formula.variables:  # a fact about numbers, unless it is the end of a contradiction
        return not (step.supposed and is_absurd(formula))
    trivial = len(formula.args) == 2 and formula.args[0] is formula.args[1]
    chore = conclusion(formula).op in CHORES
    trivial |= formula in conjuncts(step.supposed)
    untidy = any(map(_is_untidy, subterms(formula)))
    return step.result._reason in BOOKKEEPING or trivial or chore or untidy


def _is_a_sign(step: Step) -> bool:
    """Whether a step only compares parameters, or gives a sign, from no labelled result."""
    links = conjuncts([step.formula])
    signs = any(x.op in ORDERS and "number" in (side.op for side in x.args) for x in links)
    is_plain = (signs or on_parameters(step.formula)) and not is_absurd(step.formula)
    return (
        is_plain
        and not (step.labels or step.above)
        and all(t.op != "expect" for t in subterms(step.formula))
    )


def is_absurd(formula: Term) -> bool:
    """Whether a formula is a false comparison of two numbers, such as 1 < 0."""
    if formula.op not in ("lt", "le") or any(side.op != "number" for side in formula.args):
        return False
    left, right = (side.data for side in formula.args)
    return bool(left > right or (left == right and formula.op == "lt"))


def _is_untidy(term: Term) -> bool:
    """Whether some arithmetic is left undone, as substitution leaves 2**2 and 0*x."""
    numbers = [arg.data for arg in term.args if arg.op == "number"]
    if term.op == "add":
        numbers += [
            x.data for arg in term.args if arg.op == "add" for x in arg.args if x.op == "number"
        ]
    if term.op == "mul" and _is_untidy_product(*term.args):
        return True
    if term.op in ("norm", "expect"):  # of -x, or of a conditional mean
        return term.args[0].op == {"norm": "neg", "expect": "expect"}[term.op]
    if term.op == "matmul":
        return term.args[0].op == "identity"
    if term.op in ("neg", "lambda"):
        return 0 in numbers
    if term.op in ("add", "mul", "div"):
        is_zero = 0 in numbers or any(arg.op == "null" for arg in term.args)
        return is_zero or (term.op != "div" and len(numbers) > 1)
    return term.op == "pow" and bool(numbers)


def _is_untidy_product(left: Term, right: Term) -> bool:
    """Whether it is like h*(a/h), (a/h)*(1/h) or a*(-1)."""
    if right.op == "div":
        top, bottom = right.args
        return bottom is left or (top.op == "number" and left.op in ("div", "mul"))
    return right.op == "number" and right.data < 0


def _is_clause(formula: Term) -> bool:
    return formula.op in LOGICAL and not is_chain(formula)


def _parts(formula: Term) -> list[Term]:
    if formula.op != "and" or is_chain(formula):
        return [formula]
    return [part for each in formula.args for part in _parts(each)]


def _claimed(formula: Term) -> Iterator[Term]:
    """A claim and its conclusions, which need not be written again in its proof."""
    yield formula
    for part in {"and": formula.args, "implies": formula.args[1:]}.get(formula.op, ()):
        yield from _claimed(part)


def _merged(first: Sequence[Item], second: Sequence[Item]) -> list[Item]:
    return list(dict.fromkeys([*first, *second]))
