"""Prove a step on operators that a certificate alone does not reach.

To a certificate, `A x` is just some vector and `trace(A B)` some number. Here the goal and its
facts are put in a normal form (`words`), under what is known of their operators (`in_play`), and
bounds on spectra are taken at the vectors that occur (`inequalities`).
"""

from __future__ import annotations

from itertools import chain

from sgaproof.kernel import axioms
from sgaproof.kernel.signature import OPERATOR
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import gathering, means
from sgaproof.proof.engine.certificates import ARITHMETIC
from sgaproof.proof.engine.logic import occurrences
from sgaproof.proof.engine.relevance import objects
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import note, trying
from sgaproof.theories.operators import laws
from sgaproof.theories.operators.in_play import Operators
from sgaproof.theories.operators.inequalities import Inequalities
from sgaproof.theories.operators.words import has_operator


def by_algebra(S: Scope, goal: Term, using: Facts) -> Theorem | None:
    """A goal from the hypotheses and some facts, or None."""
    if not any(
        map(has_operator, [goal, *(f.statement for f in chain(using, S.facts, S.unfoldings))])
    ):
        return None
    with trying("prove it by the algebra of operators"):
        if goal.op == "spectrum" or _is_order(goal):
            return S.detach(laws.by_definition(goal), using)
        return _rewritten(S, goal, using) or _by_its_stretch(S, goal, using)
    return None


def _is_order(goal: Term) -> bool:
    sides = goal.args if goal.op == "block_le" else ()
    return bool(sides) and all(s.op == "lift" and s.args[0].sort == OPERATOR for s in sides)


def _by_its_stretch(S: Scope, goal: Term, using: Facts) -> Theorem | None:
    """A bound on the norm of an operator, or on its square, from that on each norm(A x)."""
    size, bound = goal.args if goal.op == "le" else (goal, goal)
    base = size.args[0] if size.op == "pow" and size.data == 2 else size
    if base.op != "opnorm" or occurrences(base, bound):
        return None
    least = S.detach(axioms.norm_is_least(base.args[0], bound**2 if base is size else bound), using)
    return S.attempt(goal, [least, *using])


def _rewritten(S: Scope, goal: Term, using: Facts) -> Theorem | None:
    unfolded, fold, facts = gathering.gather(S, goal, using)
    facts, _ = gathering.set_aside(S, facts, unfolded, *facts[: len(using)])
    written = [unfolded, *(fact.statement for fact in facts[: len(using)])]
    if not any(has_operator(term) for term in (unfolded, *(f.statement for f in facts))):
        return None
    operators = Operators(S, unfolded, facts, using)
    words = operators.words
    note("in normal form: {}", words.within(unfolded).after)
    facts = [fact for fact in facts if not _on_operators(fact.statement)]
    if found := laws.in_words(words, unfolded, facts, 0):
        return fold(found)
    attempts = [facts]
    numbers = [f for f in S.about([], ARITHMETIC) if not objects(f.statement)]
    facts = facts + gathering.related(S, numbers, unfolded, *operators.spectra)
    for group in filter(None, Inequalities(operators, written, [f.statement for f in facts])):
        for fact in group:
            note("further fact: {}", fact.statement)
        averaged = means.consequences(S, unfolded, [*group, *facts], chosen=len(group))
        attempts.append(
            facts := list({f.statement: f for f in (*facts, *group, *averaged)}.values())
        )
        if found := laws.in_words(words, unfolded, facts, 0):
            return fold(found)
    found = next(filter(None, (laws.in_words(words, unfolded, some, 1) for some in attempts)), None)
    return found and fold(found)


def _on_operators(formula: Term) -> bool:
    return formula.op == "eq" and formula.args[0].sort == OPERATOR
