"""Build the setting of some givens. Settings that begin alike share the work."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel.terms import Term
from sgaproof.papers.settings import classes, constructions, draws, formulas, signs, starts
from sgaproof.papers.settings.declaring import Declaration
from sgaproof.papers.settings.plan import Plan
from sgaproof.papers.settings.solutions import PHRASES, RELATIVE, Solutions
from sgaproof.proof.errors import ProofError
from sgaproof.search import budget
from sgaproof.setting import Setting

SECONDS = 2  # of work, for one declaration
# The phrases that shape the symbols, or that another part declares.
SHAPING = {
    "continuous", "closed", "norm", "random", "deterministic", "independent", "iid", "distributed",
    "uniform index", "probabilities", "coin", "conditional expectation", "filtration", "known",
    "integer", "constant", "vector", "matrix", "index", "sample of", "subgradient",
    *constructions.PHRASES, *PHRASES,
}  # fmt: skip


VARIANCES = ("variance", "bounded variance")


def completed(solutions: Solutions) -> Plan:
    """All the declarations. Those of solutions have been made, since they decide what f^* is."""
    P, cast = solutions.P, solutions.cast
    formulas.declare_symbols(P)
    # A variance is taken about the mean that another given states.
    for said in sorted(cast.definitions.rest, key=lambda said: said.says(*VARIANCES)):
        with P.because(said):
            if said.property is None:
                formulas.declare_formula(P, said)
            elif (name := said.property.name) in draws.LAWS:
                draws.declare_law(P, said, name)
            elif name == "minibatch":
                draws.declare_batch(P, said)
            elif name in RELATIVE:
                solutions.relative(said, name)
            elif name not in SHAPING:
                classes.declare(P, said, name)
    for declare in (constructions.declare, draws.declare, starts.declare, signs.declare):
        with P.because(""):
            declare(P)
    return P


class Made(NamedTuple):
    """What one declaration has done."""

    hypotheses: tuple[Term, ...]
    fault: str


NOTHING = Made((), "")


@dataclass
class Built:
    """A setting, and those that further declarations lead to."""

    setting: Setting
    made: Made = NOTHING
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
