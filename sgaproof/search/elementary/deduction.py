"""Chains of small certificates: general lemmas, and what follows from them for one goal."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache, wraps
from inspect import signature
from itertools import chain
from typing import NamedTuple

from sgaproof.errors import LimitError
from sgaproof.kernel import rules
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.facts import Facts
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import INT, REAL, fits
from sgaproof.kernel.syntax import implies
from sgaproof.kernel.terms import Like, Term, as_term, substitute, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.search import budget
from sgaproof.search.certify import find_certificate, used_facts
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.operations import NUMERIC, TRANSCENDENTAL

WORK = (40_000, 200_000)  # for one condition, at each effort


def shown(goal: Term, *facts: Theorem) -> Theorem:
    """One step in the proof of a lemma."""
    formulas = [fact.statement for fact in facts]
    if (certificate := find_certificate(formulas, goal)) is None:
        raise LimitError(f"no certificate was found for the lemma {goal}")
    return _checked(goal, facts, certificate)


def _checked(goal: Term, facts: Sequence[Theorem], certificate: Certificate) -> Theorem:
    law = rules.certify(implies(*(fact.statement for fact in facts), goal), certificate)
    return rules.modus_ponens(law, *facts) if facts else law


def by_induction(claim: Term, n: Term, base: Sequence[Theorem], step: Sequence[Theorem]) -> Theorem:
    """That 0 <= n implies a claim, from some facts for 0 and some for the step to n + 1."""
    zero = as_term(0)
    first = shown(substitute(claim, {n: zero}), *base)
    supposed = map(rules.assume, (zero <= n, claim))
    following = shown(substitute(claim, {n: n + 1}), *supposed, *step)
    return rules.specialize(rules.induct(claim, n, zero, first, following), n)


def lemma(proof: Callable[..., Theorem]) -> Callable[..., Theorem]:
    """Prove a formula once, for real numbers and the integers m and n. Then take it at any terms.

    It has no hypotheses, so it holds outcome by outcome for random terms.
    """
    names = signature(proof).parameters
    variables = [variable(name, INT if name in ("m", "n") else REAL) for name in names]

    @cache
    def general() -> Theorem:
        with budget.uncharged():
            return proof(*variables)

    @wraps(proof)
    def instance(*values: Like) -> Theorem:
        pairs = zip(variables, map(as_term, values), strict=True)
        return rules.pathwise(general(), *chain.from_iterable(pairs))

    return instance


@lru_cache(maxsize=1 << 12)
def _is_transcendental(formula: Term) -> bool:
    return any(t.op in TRANSCENDENTAL for t in subterms(formula))


def _bounds(fact: Term) -> Iterator[tuple[Term, Term]]:
    if fact.op in ("le", "lt", "eq"):
        for x, c in (fact.args, fact.args[::-1]):
            if x.op == "var" and not c.variables:
                yield x, c


class _Reason(NamedTuple):
    formula: Term
    premises: Sequence[Term]
    certificate: Certificate


class Deduction:
    """What has been found to follow from some facts and `guards`, which are a goal's conditions.

    The kernel checks a finding only when its theorem is asked for.
    """

    def __init__(self, facts: Iterable[Theorem], guards: Sequence[Term]) -> None:
        self.guards, self.effort = guards, 0
        self.usable: dict[Term, None] = {}  # what a search may start from
        self._reasons: dict[Term, Theorem | _Reason] = {}
        self._learnt: dict[Term, None] = {}
        self._failed: dict[Term, tuple[int, int]] = {}
        for fact in facts:
            self.usable[self.take(fact)] = None
        for guard in conjuncts(guards):
            self.usable[self._enter(guard, [])] = None
        self._given = set(self.usable)
        self.given = set(subterms(*self.usable))
        self._given_laws = any(map(_is_transcendental, self.usable))
        self._bounds = [bound for fact in self.usable for bound in _bounds(fact)]

    def at_bounds(self, term: Term) -> list[Term]:
        """The numbers that a term is where a given bound on its one variable is met."""
        fitting = ((x, c) for x, c in self._bounds if term.variables == {x})
        ends = (substitute(term, {x: c}) for x, c in fitting if fits(c.sort, x.sort))
        return [end for end in ends if all(t.op in NUMERIC for t in subterms(end))]

    def take(self, theorem: Theorem) -> Term:
        """Enter a theorem, and give its statement."""
        self._reasons.setdefault(canonical(theorem.statement), theorem)
        return theorem.statement

    def _enter(
        self, formula: Term, premises: Sequence[Term], proof: Certificate | None = None
    ) -> Term:
        reason = _Reason(formula, premises, proof or Certificate())
        self._reasons.setdefault(canonical(formula), reason)
        return formula

    def holds(self, formula: Term) -> bool:
        """Whether a formula has been found, or follows quickly from the usable ones."""
        if canonical(formula) in self._reasons:
            return True
        if Facts().says(formula):
            self._enter(formula, [])
            return True
        state = len(self.usable), self.effort
        if self._failed.get(formula) == state or Facts().says(formula, False):
            return False
        facts = self._near(formula)
        if (found := find_certificate(facts, formula, WORK[self.effort], self.effort)) is None:
            self._failed[formula] = state
            return False
        self._enter(formula, used_facts(facts, formula, found), found)
        return True

    def _near(self, goal: Term) -> list[Term]:
        """The usable facts that shared variables tie to a goal, and those with no variable."""
        names, before = goal.variables, None
        while names != before:
            before = names
            names = names.union(*(f.variables for f in self.usable if f.variables & names))
        near = [fact for fact in self.usable if fact.variables <= names]
        if self._given_laws or _is_transcendental(goal):
            return near
        return [fact for fact in near if not _is_transcendental(fact)]  # these would add nothing

    def apply(self, law: Theorem) -> list[Term]:
        """The conclusions of a lemma, if its conditions hold; or else none."""
        premises, conclusion = [self.take(law)], law.statement
        if conclusion.op == "implies":
            condition, conclusion = conclusion.args
            premises += conjuncts([condition])
            if not all(map(self.holds, premises)):
                return []
        return [self._enter(part, premises) for part in conjuncts([conclusion])]

    def conclude(self, formula: Term, *premises: Term) -> bool:
        """Whether a formula follows from just these findings."""
        if (found := find_certificate(premises, formula, WORK[1], 1)) is not None:
            self._enter(formula, premises, found)
        return found is not None

    def learn(self, *formulas: Term) -> None:
        """Make findings usable, here and for the goal."""
        for formula in formulas:
            if formula not in self._given and not Facts().says(formula):
                self.usable[formula] = None
                self._learnt[formula] = None

    def use(self, law: Theorem) -> bool:
        """Learn the conclusions of a lemma, and tell whether its conditions hold."""
        self.learn(*(conclusions := self.apply(law)))
        return bool(conclusions)

    def learnt(self) -> list[Theorem]:
        return [self.theorem(formula) for formula in self._learnt]

    @contextmanager
    def for_now(self) -> Iterator[None]:
        """Learn afresh in this block, and forget that after it."""
        usable, learnt, self._learnt = dict(self.usable), self._learnt, {}
        yield
        self.usable, self._learnt = usable, learnt

    def theorem(self, formula: Term) -> Theorem:
        """The kernel's theorem that a finding holds, under the guards if it may need them."""
        reason = self._reasons[key := canonical(formula)]
        if isinstance(reason, _Reason):
            premises = [self.theorem(premise) for premise in reason.premises]
            goal = implies(*self.guards, reason.formula)
            reason = self._reasons[key] = _checked(goal, premises, reason.certificate)
        return reason
