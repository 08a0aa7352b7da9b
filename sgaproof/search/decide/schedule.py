"""The order in which proofs and counterexamples are sought: cheap methods first, in turns."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from sgaproof.errors import LimitError, Rejected
from sgaproof.kernel.certificate import Certificate, check
from sgaproof.kernel.syntax import FALSE, implies
from sgaproof.kernel.terms import Term
from sgaproof.search import budget
from sgaproof.search.certify import find_certificate
from sgaproof.search.refute.finder import Finder
from sgaproof.semantics.exact import Point


@dataclass
class Attempt:
    """The search for a proof that the facts imply the goal, or for a point that `finder` wants."""

    facts: Sequence[Term]
    goal: Term
    finder: Finder
    certificate: Certificate | None = None
    point: Point | None = None
    by_z3: bool = False
    tried: list[str] = field(default_factory=list)

    @property
    def settled(self) -> bool:
        return self.certificate is not None or self.point is not None

    @property
    def proved(self) -> bool:
        return self.certificate is not None or self.by_z3

    def stages(self) -> Iterator[None]:
        """Pause after each stage, until the question is settled or the budget is spent."""
        whole = budget.left()
        # Each stage has a share of the whole work, and the early ones also a cap. z3 does not count
        # its arithmetic on long numbers and may run into the backstop, so its long turns come last.
        plan: list[tuple[Callable[[float], None], float, float]] = [
            (partial(self.certify, effort=0), 0.3, 2_000_000),
            (partial(self.descend, rounds=1), 0.15, 1_000_000),
            (self.certify, 0.3, whole),
            (self.ask_z3, 0.02, 50_000),
            (self.descend, 0.08, whole),
            (self.solve, 0.06, 100_000),
            (partial(self.certify, effort=2), 0.45, whole),
            (partial(self.descend, rounds=200), 0.1, whole),
            (self.ask_z3, 0.1, whole),
            (self.solve, 0.2, whole),
            (self.ask_z3, 1, whole),
        ]
        for stage, share, cap in plan:
            if self.settled or budget.spent():
                return
            try:
                stage(min(share * whole, cap))
            except LimitError as limit:
                self.tried.append(str(limit))
            yield

    def sample(self) -> None:
        self.tried.append("small numbers at random")
        self.point = self.finder.sample()

    def descend(self, work: float, rounds: int = 6) -> None:
        if not self.by_z3:
            self.tried.append("a numeric search along the boundaries of the hypotheses")
            self.point = self.finder.descend(work, rounds)

    def solve(self, work: float) -> None:
        if not self.by_z3:
            self.tried.append("z3")
            self.point = self.finder.solve(work)

    def certify(self, work: float, effort: int = 1) -> None:
        self.tried.append("sums of squares" if effort == 2 else "products of the hypotheses")
        with suppress(Rejected, RecursionError):
            if (found := find_certificate(self.facts, self.goal, work, effort)) is not None:
                check(implies(*self.facts, self.goal), found)
                self.certificate = found

    def ask_z3(self, work: float) -> None:
        from sgaproof.search.solvers.smt import Question

        if not self.by_z3:
            self.tried.append("z3")
            possible = Question([*self.facts, ~self.goal]).possible(min(work, budget.left()))
            self.by_z3 = possible is False
            if possible:
                self.solve(max(2 * work, 200_000))


def contradictory(facts: Sequence[Term], work: float) -> bool:
    """Whether a certificate, or z3, quickly shows that the facts cannot all hold."""
    from sgaproof.search.solvers.smt import Question

    with suppress(LimitError, RecursionError):
        if (possible := Question(facts).possible(min(work / 2, budget.left()))) is not None:
            return not possible
        return find_certificate(facts, FALSE, work / 2, 1) is not None
    return False
