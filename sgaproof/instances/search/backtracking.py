"""The one search for instances: choose families, solve for their coefficients, and verify.

It is conflict-directed backjumping. A requirement that fails names the symbols that it depends on,
and only those are given their next family.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from heapq import heappop, heappush
from typing import NamedTuple

from sgaproof.errors import InputError
from sgaproof.instances.checking.findings import Finding
from sgaproof.instances.instance import Instance
from sgaproof.instances.search.ansatz import PATH, Ansatz, BadSample, Choices
from sgaproof.instances.search.coefficients import Conflict, GaveUp
from sgaproof.instances.search.noises import POINT, Noise, clauses
from sgaproof.instances.search.requirements import Requirements
from sgaproof.kernel.syntax import FALSE
from sgaproof.kernel.terms import Term, subterms
from sgaproof.proof.errors import holding
from sgaproof.search import budget
from sgaproof.semantics import scalars

ATTEMPTS = 60
WORK = 15_000_000  # as a rule, the attempts run out long before
IN_THE_PLANE = 12, 6_000_000  # attempts and work, once dimension 1 has failed
ALONG_THE_PATH = 3  # instances for which an invariant is sought, which is costly
CHOICES = 5000  # that are looked at, most of which an earlier failure rules out
ANGULAR = ("dot", "matmul", "trace", "outer")


class Unverified(Conflict):
    """The coefficients were found, and the exact evaluator did not accept the instance."""


class Refutation(NamedTuple):
    """An instance that meets every hypothesis always, and on which a claim fails."""

    instance: Instance
    finding: Finding

    @property
    def values(self) -> dict[Term, object]:
        """Each constant with its exact value, each other symbol with its text, and the index."""
        instance, S = self.instance, self.instance.setting
        values: dict[Term, object] = {}
        for name, text in instance._written.items():
            if (x := S._names.get(name)) is not None:
                values[x] = text
                if not x.random and not isinstance(x.sort, tuple):
                    with suppress(InputError):
                        values[x] = instance.value(x)
        return values if self.finding.index is None else values | {S.index: self.finding.index}


def refutes(
    instance: Instance, needs: Requirements, claim: Term, indices: Sequence[int] = ()
) -> Refutation | None:
    """The refutation, if an instance meets the requirements and breaks the claim."""
    if needs.unmet(instance) is None:
        first = instance._index_meeting(needs.conditions) or 0
        indices = sorted({*range(instance.steps + 1), first, first + 1, *indices})
        finding = instance._judge(claim, needs.assumed, indices)
        if finding.status == "violated":
            return Refutation(instance, finding)
    return None


class Search(Choices):
    """A search for an instance that meets some requirements, and breaks a claim unless FALSE."""

    ansatz: Ansatz  # the last one that was tried; after a success, it gave the instance
    began: int  # the work that had been done when that attempt began
    conflicts: Counter[Term]  # how often each requirement failed
    thorough = True  # whether descent and z3 help to break a claim; z3 may overrun its budget
    reason = ""  # why it failed, once that is asked

    def run(self, attempts: int = ATTEMPTS, work: float = WORK) -> Refutation | None:
        """Try the families in order of simplicity."""
        self.conflicts = Counter()
        with suppress(budget.OutOfBudget):
            return budget.within(work, lambda: self._run(attempts, work / 2))
        return None

    def _run(self, attempts: int, work_each: float) -> Refutation | None:
        symbols, first = list(self.options), (0,) * len(self.options)
        waiting, seen, failures = [(0, first)], {first}, list[dict[int, int]]()
        unfinished, hopes = [], ALONG_THE_PATH
        while waiting and len(seen) < CHOICES:
            _, choice = heappop(waiting)
            alike = (f for f in failures if all(choice[i] == c for i, c in f.items()))
            if (failure := min(alike, key=len, default=None)) is None:
                if len(failures) == attempts or self.allowance <= 0:
                    break
                chosen = {x: self.options[x][i] for x, i in zip(symbols, choice, strict=True)}
                try:
                    job = partial(
                        self._attempt, Ansatz(self, chosen), self.refuting and self.thorough
                    )
                    with holding(scalars.BRIEF, not self.thorough):
                        return budget.within(work_each, job)
                except Conflict as conflict:
                    self.conflicts.update(conflict.sources)
                    culprits = self.affecting(conflict.sources, chosen[PATH])
                    unread = not chosen[PATH] and {*conflict.sources} <= {*self.ansatz.unread}
                    if isinstance(conflict, Unverified) and not unread:
                        hopes -= chosen[PATH]
                        culprits = culprits - {PATH} if hopes or not chosen[PATH] else {PATH}
                    if isinstance(conflict, GaveUp) and not self.refuting:
                        unfinished.append(chosen)
                except budget.OutOfBudget:
                    culprits = set(symbols)
                failure = {i: choice[i] for i, x in enumerate(symbols) if x in culprits}
                failures.append(failure)
            for i in failure:
                other = (*choice[:i], choice[i] + 1, *choice[i + 1 :])
                if other[i] < len(self.options[symbols[i]]) and other not in seen:
                    seen.add(other)
                    heappush(waiting, (sum(other) + 2 * other[symbols.index(PATH)], other))
        for chosen in unfinished[: attempts // 20]:
            with suppress(Conflict):
                return self._attempt(Ansatz(self, chosen), thorough=True)
        return None

    def _attempt(self, ansatz: Ansatz, thorough: bool) -> Refutation:
        self.ansatz, self.began, needs = ansatz, budget.used(), self.needs
        try:
            instance = ansatz.instance(ansatz.solve(thorough))
            unmet = needs.unmet(instance, [h for h, _ in self.conflicts.most_common()])
            if unmet is not None:
                raise Unverified(*(unmet.uses if isinstance(unmet, Noise) else [unmet]))
            if not self.refuting:
                return Refutation(instance, Finding(FALSE, "violated"))
            if found := refutes(instance, needs, self.claim, ansatz.chosen[self.k]):
                return found
        except BadSample:
            raise
        except (InputError, *scalars.OPEN):
            raise Conflict(*needs.assumed, self.claim) from None
        raise Conflict(ansatz.goal)

    @property
    def next_dimension(self) -> int | None:
        """After a failure: a larger dimension, if samples or inner products seem to need one."""
        said = (clause for source in self.conflicts for clause in clauses(source, self.S))
        exacting = (c for c in said if c.op == "eq" or POINT not in c.variables)
        angles = any(t.op in ANGULAR for t in subterms(*exacting))
        dimension = max(self.wider, 2 if angles else 1)
        return dimension if dimension > self.dimension else None
