"""The outside theorems, as the kernel states them."""

import inspect
from typing import NamedTuple, get_args

from sgaproof.kernel.terms import Term, variable
from sgaproof.kernel.theorem import RULES


class Citation(NamedTuple):
    name: str
    summary: str

    @property
    def title(self) -> str:
        return self.name.replace("robbins_siegmund", "Robbins-Siegmund").replace("_", " ")

    @property
    def statement(self) -> Term:
        """The theorem at variables that are named after its parameters."""
        rule, variables = RULES[self.name], []
        for name, parameter in inspect.signature(rule).parameters.items():
            _, sorts, random = get_args(parameter.annotation)
            variables.append(variable(name, sorts[0], random))
        return rule(*variables).statement


def citation(name: str) -> Citation:
    summary = (inspect.getdoc(RULES[name]) or "").partition("\n\n")[0]
    return Citation(name, " ".join(summary.split()))
