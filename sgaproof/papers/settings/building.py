"""Build the setting of some givens. Settings that begin alike share the work."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.terms import Term, subterms
from sgaproof.papers.notation import Vocabulary
from sgaproof.papers.settings.declaring import Declaration
from sgaproof.papers.settings.definitions import value_sort
from sgaproof.papers.settings.draws import LAWS, Draws, for_each_sample
from sgaproof.papers.settings.functions import Functions
from sgaproof.papers.settings.plan import Plan
from sgaproof.papers.settings.reading import Missed
from sgaproof.papers.settings.said import Said
from sgaproof.papers.settings.solutions import PHRASES, Solutions
from sgaproof.proof.engine.iterates import head
from sgaproof.proof.errors import ProofError
from sgaproof.search import budget
from sgaproof.setting import Setting

SECONDS = 2  # of work, for one declaration
# The phrases that shape the symbols, and add no hypothesis of their own.
SHAPING = {
    "continuous", "closed", "norm", "random", "deterministic", "independent", "iid", "distributed",
    "uniform index", "coin", "conditional expectation", "filtration", "known", "integer",
    "constant", "vector", "matrix", "index", "projection", "prox", "Bregman", "sample of",
    "subgradient", "probabilities", *PHRASES,
}  # fmt: skip


def planned(
    V: Vocabulary,
    givens: Sequence[Said],
    claims: Sequence[Said],
    missed: Sequence[Missed],
    nearby: Sequence[Said],
) -> Plan:
    plan = Plan(V, for_each_sample(V, givens, claims), claims, missed, nearby)
    functions = Functions(plan)
    solutions, draws = Solutions(functions), Draws(functions)
    solutions.declare()
    plan.declare_symbols()
    plan.declare_updates()
    rest = plan.cast.definitions.rest
    for said in sorted(rest, key=lambda said: said.says("bounded variance")):
        with plan.reading(said):
            if said.property is None:
                plan.declare_formula(said)
            elif said.says(*LAWS):
                draws.law(said)
            elif said.says("PL", "star convex", "quasi strongly convex"):
                solutions.relative(said)
            elif not said.says(*SHAPING) and not functions.declare(said):
                raise InputError(f"nothing is known of what it is to be {said.property.name}")
    plan.declare_facts()
    functions.constructions()
    draws.declare()
    _signs(plan)
    return plan


def step_sizes(plan: Plan) -> Iterator[Term]:
    """The symbols by which the updates multiply what they subtract."""
    for part in subterms(*plan.cast.steps):
        if part.op == "neg" and part.sort == VECTOR and part.args[0].op == "mul":
            size = part.args[0].args[0]
            size = head(size.args[0] if size.op == "div" else size)
            if size.op == "var" and value_sort(size) == REAL and size not in plan.cast.twins:
                yield size


def _signs(plan: Plan) -> None:
    """Step-sizes are positive, and the sigma of a bound sigma^2 is not negative."""
    for size in dict.fromkeys(step_sizes(plan)):
        plan.sign(0 < plan.member(size), 0 <= plan.member(size))
    parts = list(subterms(*plan.cast.assumed))
    squared = {t.args[0] for t in parts if t.op == "pow" and t.data == 2}
    plain = {x for t in parts if t.op != "pow" for x in t.args}
    for x in plan.cast.symbols:
        if x.sort == REAL and not x.random and x in squared - plain:
            plan.sign(0 <= x)


class Made(NamedTuple):
    """What one declaration has done."""

    hypotheses: tuple[Term, ...]
    fault: str


@dataclass
class Built:
    """A setting, and those that further declarations lead to."""

    setting: Setting
    made: Made = Made((), "")
    following: dict[Declaration, Built] = field(default_factory=dict)

    def then(self, declaration: Declaration) -> Built:
        if declaration not in self.following:
            S, fault = self.setting.branch(), ""
            try:
                job = partial(declaration.declare, S, *declaration.arguments)
                budget.within(budget.work_for(SECONDS), job)
            except ProofError as error:
                fault = f"it needs {error.goal}"
            except (InputError, Rejected) as error:
                fault = str(error).splitlines()[0]
            old = self.setting._scope.declared
            self.following[declaration] = Built(
                S, Made(tuple(h for h in S._scope.declared if h not in old), fault)
            )
        return self.following[declaration]
