"""What an author does without saying so, for a goal that has failed as it stands.

That is to clear a denominator, to unfold more updates, to take the cases of an `if` one by one, and
to compare means by comparing what they are the means of.
"""

from collections.abc import Iterator
from itertools import combinations

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import COMPARISONS, FIELD, INT, SCALARS, VECTOR
from sgaproof.kernel.syntax import eq, implies, ne
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import unfolding
from sgaproof.proof.engine.certificates import is_arithmetic
from sgaproof.proof.engine.dimension import by_a_nonzero_vector
from sgaproof.proof.engine.expectations import knowing, knows, not_negative
from sgaproof.proof.engine.integers import by_cases, in_order
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.proof.engine.logic import alike, conclusion, conjuncts, follows, occurrences, replace
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.errors import ProofError, note, trying
from sgaproof.search.budget import left, limit
from sgaproof.search.domains import needs


def detached(S: Scope, using: Facts) -> list[Theorem]:
    """Some facts in their parts. A conclusion that no certificate could use is drawn here."""
    parts, found = [part for fact in using for part in conjuncts(fact)], []
    for fact in parts:
        if fact.statement.op == "implies" and not fact.statement.args[0].random:
            condition, conclusion = fact.statement.args
            pieces = conclusion.args if conclusion.op == "and" else [conclusion]
            if conclusion.random or not all(map(is_arithmetic, pieces)):
                others = [other for other in parts if other.statement.op != "implies"]
                if shown := S.attempt(condition) or (others and S.attempt(condition, others, 0)):
                    found += detached(S, [follows(conclusion, fact, shown)])
                    continue
        found.append(fact)
    return found


def by_a_detour(S: Scope, goal: Term, unfolded: Term, facts: Facts, using: Facts) -> Theorem | None:
    """The goal by the first detour that leads to it. The `facts` are those that were in play."""
    stated = [unfolded, *(fact.statement for fact in facts[: len(using)])]
    if (sums := _sums_of_members(S, stated, facts)) and (found := S.attempt(goal, [*using, *sums])):
        return found
    return next(filter(None, _detours(S, goal, stated, using)), None)


def _sums_of_members(S: Scope, stated: list[Term], facts: Facts) -> list[Theorem]:
    """The mean over a pick is a sum over the members: write f beneath a mean as such a sum too."""
    averages = expectations_in(*stated)
    if not any(S.picks.keys() & average.variables for average in averages):
        return []
    sides = {fact: fact.statement.args for fact in facts if fact.statement.op == "eq"}
    return [
        fact
        for fact, (value, summed) in sides.items()
        if value.op == "call" and sums_in(summed) and occurrences(value, *averages)
    ]


def _detours(S: Scope, goal: Term, stated: list[Term], using: Facts) -> Iterator[Theorem | None]:
    if goal.op == "independent":
        yield next(_of_functions(S, goal, using), None)
    yield by_a_nonzero_vector(S, goal, using)
    yield _with_steps_left_whole(S, goal, stated[0], using)
    if cleared := _denominators(S, goal, stated, using):
        using = [*using, *cleared]
        yield S.attempt(goal, using)
    for updates, effort in unfolding.further(S, goal, *(fact.statement for fact in using)):
        inner = S.branch()
        inner.unfoldings = [*updates, *S.unfoldings]
        inner.failed.clear()
        with trying("prove it with more updates unfolded, down to {}", updates[-1].statement):
            yield inner.show(goal, using, effort)
    if independence := _independence(S, goal):
        inner = S.branch()
        for fact in independence:
            inner.keep(fact)
        yield inner.attempt(goal, using)
    yield _in_each_case(S, goal, stated, using)
    yield _in_each_order(S, goal, stated[0], using)
    yield _outcome_by_outcome(S, goal, using)
    if signs := list(_signs_of_means(S, stated, using)):
        yield S.attempt(goal, [*using, *signs])


def _with_steps_left_whole(S: Scope, goal: Term, unfolded: Term, using: Facts) -> Theorem | None:
    """An adaptive step-size within a map, such as a projection, is simpler without its update."""
    points = [t.args[1] for t in calls(unfolded) if t.sort == t.args[1].sort == VECTOR]

    def is_step(value: Term) -> bool:
        return value.op == "root" and bool(occurrences(value, *points))

    inner = S.branch()
    inner.unfoldings = [law for law in S.unfoldings if not is_step(law.statement.args[1])]
    if len(inner.unfoldings) == len(S.unfoldings):
        return None
    inner.failed.clear()
    with limit(left() / 4), trying("prove {} with its step-size left whole", goal):
        return inner.show(goal, using)
    return None


def _of_functions(S: Scope, goal: Term, using: Facts) -> Iterator[Theorem]:
    """Functions of independent terms are independent."""
    a, b, field = goal.args
    S = knowing(S, [*using, *_independence(S, goal)])
    for fact in S.about([goal], ["independent"]):
        x, y, given = fact.statement.args
        for sides in ((x, y), (y, x)) if same(given, field) else ():
            with trying("see {} as a function of {}, and {} of {}", a, sides[0], b, sides[1]):
                law = fact
                for old, other, new in ((*sides, a), (sides[1], a, b)):
                    if new.sort == FIELD and not same(old, new):
                        raise ProofError(goal)
                    if not same(old, new):
                        step = axioms.stays_independent(old, other, field, new)
                        either, is_function = step.statement.args[0].args
                        law = rules.modus_ponens(step, follows(either, law), S.show(is_function))
                if FIELD not in (a.sort, b.sort) and law is fact:  # only their order differs
                    step = axioms.stays_independent(a, b, field, a)
                    either, is_function = step.statement.args[0].args
                    law = rules.modus_ponens(step, follows(either, law), S.show(is_function))
                if any(same(part.statement, goal) for part in conjuncts(law)):
                    yield rules.restate(goal, law)


def _denominators(S: Scope, goal: Term, stated: list[Term], using: Facts) -> list[Theorem]:
    """That the denominators of the results and of the updates are not 0, where that is so."""
    had = {need.condition for need in needs(goal)} | {fact.statement for fact in using}
    wanted = (need for formula in stated for need in needs(formula) if need.part.op == "div")
    conditions = dict.fromkeys(n.condition for n in wanted if n.condition.op != "forall")
    found = (S.attempt(c) or S.attempt(c, using, 0) for c in conditions if c not in had)
    return list(filter(None, found))


def _on_laws(goal: Term) -> bool:
    return goal.op == "independent" or bool(expectations_in(goal))


def _signs_of_means(S: Scope, stated: list[Term], using: Facts) -> Iterator[Theorem]:
    """The mean of what is not negative is not negative. Of a square, the variances say so."""
    facts = [fact for fact in using if not expectations_in(fact.statement)]
    for average in expectations_in(*stated):
        value = average.args[0]
        plain = value.sort in SCALARS and not (value.op == "pow" and value.data == 2)
        if plain and not expectations_in(value) and (sign := S.attempt(0 <= value, facts, 0)):
            with trying("take the mean of {}", sign.statement):
                yield not_negative(S, average, [sign, *facts])


def _independence(S: Scope, goal: Term) -> list[Theorem]:
    """The hypotheses of independence that a step does not use until it has failed without them."""
    stated = (h for h in S.declared if conclusion(h).op == "independent" and h in S.shown)
    used = {fact.statement for fact in S.facts}
    return [S.shown[h] for h in stated if h not in used] if _on_laws(goal) else []


def _in_each_case(S: Scope, goal: Term, stated: list[Term], using: Facts) -> Theorem | None:
    """Split on the condition of an `if` that is not random, and chooses between random terms."""
    choices = [t for t in subterms(*stated) if t.op == "if" and t.random and not t.loose]
    conditions = [t.args[0] for t in choices if not t.args[0].random]
    if not conditions:
        return None
    condition = conditions[-1]

    def prove(inner: Scope, case: Term) -> Theorem | None:
        branch = 1 if case is condition else 2
        decided = (t for t in reversed(choices) if t.args[0] is condition)
        inner.unfoldings += [follows(eq(t, t.args[branch]), inner.shown[case]) for t in decided]
        with trying("prove it in the case {}", case):
            return inner.show(goal, using)
        return None

    return by_cases(S, goal, [condition, ~condition], prove)


def _in_each_order(S: Scope, goal: Term, unfolded: Term, using: Facts) -> Theorem | None:
    """Two draws at indices that differ: either may be the earlier."""
    times = dict.fromkeys(
        indices(call)[0]
        for call in calls(*expectations_in(unfolded))
        if call.random and head(call).op == "var" and indices(call)[0].sort == INT
    )
    for a, b in combinations((t for t in times if not t.random), 2):
        unordered = not in_order(S, a, b) and not in_order(S, b, a)
        if unordered and S.attempt(ne(a, b), effort=0):
            return by_cases(S, goal, [a < b, b < a], lambda inner, _: inner.attempt(goal, using))
    return None


def _outcome_by_outcome(S: Scope, goal: Term, using: Facts) -> Theorem | None:
    """A comparison of means, from the same comparison without them."""
    *conditions, claim = goal.args if goal.op == "implies" else [goal]
    averages = [t for t in expectations_in(claim) if not expectations_in(t.args[0])]
    fields = {average.args[1] for average in averages}
    if claim.op not in COMPARISONS or len(fields) != 1:
        return None
    if not knows(S, goal, *fields):
        return None
    sure = implies(*conditions, replace(claim, {t: t.args[0] for t in averages}))
    facts = [fact for fact in using if not expectations_in(fact.statement)]
    if expectations_in(sure) or any(alike(sure, fact.statement) for fact in facts):
        return None
    if not (found := S.attempt(sure, facts)):
        return None
    note("holds at each outcome: {}", sure)
    return S.attempt(goal, [found, *using])
