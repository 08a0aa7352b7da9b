"""Prove a step on operators that a certificate alone does not reach.

To a certificate, `A x` is just some vector and `trace(A B)` some number. Here the goal and its
facts are put in a normal form (`words`), under what is known of their operators (`in_play`), and
bounds on spectra are taken at the vectors that occur (`inequalities`).
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice

from sgaproof.kernel import axioms
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import OPERATOR, VECTOR
from sgaproof.kernel.syntax import IDENTITY, eq, norm
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import gathering, means
from sgaproof.proof.engine.certificates import ARITHMETIC
from sgaproof.proof.engine.logic import occurrences, replace, rewrite, rewrite_goal
from sgaproof.proof.engine.relevance import objects
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import note, trying
from sgaproof.search import budget
from sgaproof.theories.operators.algebra import laws
from sgaproof.theories.operators.algebra.claims import Claim, on_operators
from sgaproof.theories.operators.algebra.equations import Equal
from sgaproof.theories.operators.algebra.in_play import Operators
from sgaproof.theories.operators.algebra.inequalities import Inequalities
from sgaproof.theories.operators.algebra.words import has_operator

MAX_REMAINDERS = 2  # for each group of inequalities
SLOW_SEARCH = budget.work_for(1.5)  # so that a step has time left for what else it may try


def by_algebra(S: Scope, goal: Term, using: Facts, effort: int) -> Theorem | None:
    """A goal from the hypotheses and some facts, or None. An `effort` of 1 is only a quick try."""
    stated = (fact.statement for fact in chain(using, S.facts, S.unfoldings))
    if not any(map(has_operator, chain([goal], stated))):
        return None
    with trying("prove it by the algebra of operators"):
        if goal.op == "spectrum" or _is_order(goal):
            return S.detach(laws.by_definition(goal), using)
        return (
            _as_the_only_inverse(S, goal, using)
            or _in_normal_form(S, goal, using, effort)
            or _by_its_stretch(S, goal, using)
        )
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


def _as_the_only_inverse(S: Scope, goal: Term, using: Facts) -> Theorem | None:
    """A^-1 == B follows from A B == I, as in the matrix inversion lemma."""
    for X, B in (goal.args, goal.args[::-1]) if on_operators(goal) else ():
        if X.op == "inverse" and not occurrences(X, B):
            [A] = X.args
            with trying("show that {} undoes {}", B, A):
                right, left = (Equal.of(S.show(eq(P, IDENTITY), using)) for P in (A @ B, X @ A))
                equal = right.under(X.__matmul__).reversed().then(left.after(B))
                return (equal if X is goal.args[0] else equal.reversed()).stating(goal)
    return None


def _in_normal_form(S: Scope, goal: Term, using: Facts, effort: int) -> Theorem | None:
    """Search quickly after each group of inequalities, and only then at length."""
    unfolded, fold, facts = gathering.gather(S, goal, using)
    facts, _ = gathering.set_aside(S, facts, unfolded, *facts[: len(using)])
    usable = (fact.statement for fact in facts if not on_operators(fact.statement))
    if not any(map(has_operator, [unfolded, *usable])):
        return None
    operators = Operators(S, unfolded, facts, using)
    written = [unfolded, *(fact.statement for fact in facts[: len(using)])]
    aim, back = rewrite_goal(unfolded, _values(facts))
    note("in normal form: {}", operators.words.within(aim).after)
    claims, tried = list[Claim](), set[Term]()
    plain = [fact for fact in using if not has_operator(fact.statement)]

    def finish(rest: Term) -> Theorem | None:
        if rest in tried or len(tried) >= MAX_REMAINDERS * (len(claims) - 1):
            return None
        tried.add(rest)
        note("left without the operators: {}", rest)
        return S.branch().attempt(replace(rest, _as_a_norm), plain, effort=2)

    brief = effort < 2 or unfolded.op == "eq"  # an identity needs no more than some signs
    for known in islice(_growing(S, operators, written, facts), 2 if brief else None):
        values = _values(known)
        others = (rewrite(fact, values) for fact in known if fact not in values)
        claims.append(claim := Claim(operators.words, aim, list(others)))
        if not (found := claim.quickly()) and effort > 1 and _has_more(claim.goal):
            with budget.limit(SLOW_SEARCH / 2):
                found = claim.by_division(finish)
        if found:
            return fold(back(found))
    for claim in claims if effort > 1 else ():
        with budget.limit(SLOW_SEARCH / len(claims)):
            found = found or claim.thoroughly()
    return found and fold(back(found))


def _has_more(goal: Term) -> bool:
    """Whether a goal has, beside operators, functions or means of which other theories know."""
    called = any(t.op == "call" and t.args[1].sort == VECTOR for t in subterms(goal))
    return has_operator(goal) and (called or bool(means.expectations_in(goal)))


def _growing(S: Scope, operators: Operators, written: list[Term], facts: Facts) -> Iterator[Facts]:
    """The facts of a step, and then with one more group of inequalities and their means."""
    yield facts
    goal, numbers = written[0], [f for f in S.about([], ARITHMETIC) if not objects(f.statement)]
    facts = [*facts, *gathering.related(S, numbers, goal, *operators.spectra)]
    for group in filter(None, Inequalities(operators, written, facts)):
        for fact in group:
            note("further fact: {}", fact.statement)
        averaged = means.consequences(S, goal, [*group, *facts], chosen=len(group))
        facts = list({fact.statement: fact for fact in (*facts, *group, *averaged)}.values())
        yield facts


def _values(facts: Facts) -> list[Theorem]:
    """The equations that work out a mean. Those between operators are rules already."""
    return [fact for fact in means.means_in(facts) if not on_operators(fact.statement)]


def _as_a_norm(term: Term) -> Term | None:
    """The prover takes the variance of v where it meets the mean of norm(v)**2."""
    return norm(term.args[0]) ** 2 if term.op == "dot" and same(*term.args) else None
