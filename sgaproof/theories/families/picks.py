"""A member that is picked at random at each index."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.errors import InputError
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import E, eq, total
from sgaproof.kernel.terms import Term, bind, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Hypothesis
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine import expectations, picks
from sgaproof.proof.engine.certificates import certified, combine
from sgaproof.proof.engine.logic import occurrences, replace, rewrite
from sgaproof.proof.engine.members import family_of, for_every_member
from sgaproof.proof.engine.pick_laws import is_picked
from sgaproof.proof.engine.scope import Facts, Rule, Scope
from sgaproof.proof.errors import ProofError, trying
from sgaproof.theories.families.workers import independent
from sgaproof.theories.randomness.draws import After, Draw, drawn
from sgaproof.theories.randomness.processes import random_sequence


@dataclass(eq=False)
class Pick(Draw):
    """A draw that is each `member` with some `probability`, or uniform; see `pick`."""

    member: Term
    probability: Term | None = None

    def law(self, S: Context) -> Iterator[Hypothesis]:
        j, i, p = self.value, self.member, self.probability
        among, (start, stop) = S._scope.running[i], _ends(S, i)
        n = canonical(stop - start)
        yield _where_called(S, (start <= j) & (j <= (n - 1 if i in S._scope.loops else n)))
        chance = eq(E(is_picked(j, i), self.field), 1 / n if p is None else p)
        self._chances = S.assume(for_every_member({i: among}, chance), automatic=False)
        S._scope.picks[family_of(j)] = S._as_assumed(self._chances)
        yield self._chances
        if _BOUND_FIRST not in S._scope.rules:
            S._scope.rules.append(_BOUND_FIRST)
            S._scope.equations.append(picks.later_laws)
        if p is not None and not S._scope.attempt(0 < p):
            yield _where_called(S, 0 < substitute(p, {i: j}, pathwise=True))

    def consequences(self, S: Context) -> Iterator[Theorem]:
        """Probabilities that are mere symbols are not negative, and add up to 1."""
        p, i, scope = self.probability, self.member, S._scope
        if p is None or p.op != "call":
            return
        chance = scope.instantiate(self._chances.proof, [i])
        facts = [rewrite(expectations.not_negative(scope, chance.statement.args[0]), [chance])]
        facts.append(scope.show(_add_up_to_one(S, i, p), picks.add_up_to_one(scope, self.value)))
        timeless = S.index not in p.variables
        yield from (scope.reuse(fact, {S.index: S[0]} if timeless else {}) for fact in facts)


class _BoundFirst(Rule):
    """The mean of a next value that results bound at each outcome is that of their bound.

    Unfolded, a sum over the members would become a double sum, over the picked one too.
    """

    def prove(self, scope: Scope, goal: Term, using: Facts, effort: int) -> Theorem | None:
        if goal.op != "le" or goal.args[0].op != "expect" or effort < 2:
            return None
        (value, field), states = goal.args[0].args, [u.statement.args[0] for u in scope.unfoldings]

        def is_next(term: Term) -> bool:
            return any(occurrences(x, term) for x in states)

        sides = {f: f.statement.args for f in using if f.statement.op in ("le", "eq")}
        bounds = {f: (a, b) for f, (a, b) in sides.items() if is_next(a) and not is_next(b)}
        bound = replace(value, dict(bounds.values()))
        if (
            bound is value
            or is_next(bound)
            or not (below := certified(value <= bound, [*bounds], 1))
        ):
            return None
        with trying("bound {} by the mean of {}", goal.args[0], bound):
            rest = scope.show(
                E(bound, field) <= goal.args[1], [f for f in using if f not in bounds]
            )
            return combine(goal, [(None, expectations.monotone(scope, below, field)), (None, rest)])
        return None


_BOUND_FIRST = _BoundFirst()


def _ends(S: Context, i: Term) -> tuple[Term, Term]:
    """The first value of an index, and the one after its last."""
    loop = S._scope.loops.get(i)
    return (S[0], loop.length) if loop else (S[1], canonical(S._scope.members[i] + 1))


def _add_up_to_one(S: Context, i: Term, p: Term) -> Term:
    return eq(total(bind("lambda", i, p), *_ends(S, i)), 1)


def _where_called(S: Context, formula: Term) -> Result:
    """Assume a formula on a pick, which only the steps that have this pick are to see."""
    result = S.assume(formula, automatic=False)
    S._scope.keep(S._as_assumed(result))
    return result


def pick(
    S: Context, name: str, member: Term, probability: Text | None = None, after: After = ()
) -> Term:
    """Declare a random member `j(k)` under a `name`, from those over which `member` runs.

    If that is the index of a `loop`, it is a random stage, which is picked after the loop.

    It is uniform, or it is the member i with a `probability` such as `p(i)`, which the past may
    decide. A member of probability 0 is never picked, so `1/p(j(k))` is defined. `prove` writes
    the mean of a term in `j(k)` as a sum over the members. The picks of a batch, `j(k, b)`, are
    independent. It comes `after` some draws of its index, as in `draw`.

    >>> S = sga.Setting()
    >>> i = S.members("i", size="n")
    >>> a, j = S.vector("a", over=i), S.pick("j", i)
    >>> S.prove("E[norm(a(j(k)))**2 | past] == mean(norm(a(i))**2 for i)").status
    'proved'
    """
    scope, batch = S._scope, S._over
    if member not in scope.running or member in (batch, S._loop):
        wanted = "a pick is among the values of an index from `members` or `loop`"
        raise InputError(f"{wanted}, other than its own; got {member}")
    if member in scope.loops:
        after = [*([after] if isinstance(after, Term) else after), member]
    p = None if probability is None else S[probability]
    if p is not None and p.op != "call":  # a formula, which might not be a law at all
        for claim in (0 <= p, _add_up_to_one(S, member, p)):
            if not scope.attempt(claim, effort=2):
                raise ProofError(claim, hint="probabilities are not negative, and add up to 1")
    j = drawn(S, Pick(random_sequence(S, name, INT), member, p, after=after))
    if batch is not None:
        independent(S, family_of(j))
    return j
