"""What a report says of a result: its standing, its statement, and the theorems that it cites."""

import inspect
from collections.abc import Sequence
from typing import get_args

from sgaproof.kernel.terms import Term, variable
from sgaproof.kernel.theorem import RULES
from sgaproof.proof.result import Result
from sgaproof.proof.state import Record
from sgaproof.proof.statements.statement import Statement
from sgaproof.screen import Screen

OWN = "our own: not stated in the lectures"

# How a sentence names a cited theorem, unless its name in the kernel will do, as "descent lemma".
_THEOREMS = {name: f"{name.title()}'s theorem" for name in ("fermat", "schwarz")}
_THEOREMS |= {"chung": "Chung's lemma", "gronwall": "Grönwall's inequality"}
_THEOREMS |= {"robbins_siegmund": "the Robbins–Siegmund theorem", "p_series": "the p-series test"}
_THEOREMS |= {
    name: f"the {name.replace('_', ' ')} theorem" for name in ("mean_value", "extreme_value")
}
_THEOREMS |= {"along_curve": "the chain rule", "exponential": "the laws of the exponential"}
_THEOREMS |= {"damped_recursion": "Polyak's lemma", "smoothness": "the Hessian test of smoothness"}
_THEOREMS |= {"differentiation_of_means": "differentiation under the expectation"}
_THEOREMS |= {"strong_convexity": "the Hessian test of strong convexity"}


def hypothesis_text(result: Result, hypothesis: Term) -> str:
    return Statement(result, hypothesis).hypothesis(hypothesis)


def standing(result: Result) -> str:
    """The status of a result that holds, but for an erratum that of its corrected form."""
    return "proved" if result._kind == "derived" else result._kind


def is_argued(result: Result) -> bool:
    """Whether a result has a proof to show."""
    return result._theorem is not None and result._kind not in ("assumption", "definition")


def hypotheses(result: Record) -> list[Term]:
    """Those that the proof uses, without the admitted steps and the range of the index."""
    omitted = {result._setting.index >= 0, *result.admitted}
    return [hypothesis for hypothesis in result.hypotheses if hypothesis not in omitted]


def add_statement(
    screen: Screen, result: Result, *head: str | tuple[str, str], remarks: Sequence[str] = ()
) -> None:
    """A result's formula after a `head`, and under it all that qualifies it."""
    statement = Statement(result)
    indent = screen.add(*head, body=statement.formula())
    screen.add_list(indent, "if", statement.given(), statement.under)
    screen.add_list(indent, "where", statement.where(), "; ".join(remarks), style="dim")
    for warning in statement.warnings():
        screen.add(indent, body=warning)


def provenance(result: Result) -> list[str]:
    """How a result of the lectures stands to what they print."""
    return ([result.erratum.mention] if result.erratum else []) + [OWN] * result.own


class Citation:
    """An outside theorem, as the kernel states it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.title = name.replace("robbins_siegmund", "Robbins-Siegmund").replace("_", " ")
        self.phrase = _THEOREMS.get(name, f"the {self.title}")
        self.summary = " ".join((inspect.getdoc(RULES[name]) or "").partition("\n\n")[0].split())

    @property
    def statement(self) -> Term:
        """The theorem at variables that are named after its parameters."""
        rule, variables = RULES[self.name], []
        for name, parameter in inspect.signature(rule).parameters.items():
            _, sorts, random = get_args(parameter.annotation)
            variables.append(variable(name, sorts[0], random))
        return rule(*variables).statement
