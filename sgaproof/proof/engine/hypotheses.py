"""Stage 2 of a step: take the hypotheses at the points in play, and keep those that bear on it."""

from collections.abc import Iterator

from sgaproof.kernel.signature import FORMULA
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import means
from sgaproof.proof.engine.certificates import ARITHMETIC
from sgaproof.proof.engine.logic import rewrite
from sgaproof.proof.engine.relevance import linked, outlying
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.unfolding import is_definition, recurrence


def in_play(S: Scope, goal: Term, using: Facts, equations: Facts) -> list[Theorem]:
    """The results in `using`, and then the hypotheses that bear on a goal, all unfolded."""
    chosen = [rewrite(fact, equations) for fact in using]
    defining = [fact for fact in using if is_definition(fact.statement)]  # their calls count too
    found = [rewrite(fact, equations) for fact in _at_the_calls(S, goal, [*chosen, *defining])]
    # A fact that was brought in, such as H(y) == E[...], may have calls of its own.
    if averages := means.expectations_in(*(fact.statement for fact in found)):
        laws = (f for f in S.about(averages, ["eq"]) if f.statement.args[0].op == "expect")
        found += [rewrite(fact, equations) for fact in laws]
    return chosen + related(S, found, goal, *chosen)


def _at_the_calls(S: Scope, goal: Term, facts: Facts) -> Iterator[Theorem]:
    terms = [goal, *(fact.statement for fact in facts)]
    yield from S.about(terms, ARITHMETIC)
    atoms = [term for term in subterms(*terms) if not term.loose]
    for atom in atoms:
        yield from recurrence(S, atom, atoms)
    predicates = {t.op for t in atoms if t.sort == FORMULA} - ARITHMETIC - {"and", "forall"}
    yield from S.about(terms, predicates)


def related(S: Scope, facts: Facts, goal: Term, *chosen: Theorem) -> list[Theorem]:
    """The facts that shared symbols tie to a goal, to the chosen ones, or to the present case."""
    seeds = [goal, *(fact.statement for fact in chosen), *S.supposed]
    near = linked([fact.statement for fact in facts], seeds)
    return [fact for fact in facts if fact.statement in near]


def set_aside(
    S: Scope, facts: Facts, goal: Term, *chosen: Theorem
) -> tuple[list[Theorem], list[list[Theorem]]]:
    """The facts that are central to a goal, and the groups of those that are not."""
    seeds = [goal, *(fact.statement for fact in chosen), *S.supposed]
    groups = outlying([fact.statement for fact in facts], seeds)
    far = set().union(*groups)
    aside = [[fact for fact in facts if fact.statement in group] for group in groups]
    return [fact for fact in facts if fact.statement not in far], aside
