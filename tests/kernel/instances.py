"""The check that axioms and cited theorems share."""

import pytest

from sgaproof.errors import Rejected
from sgaproof.kernel.signature import COST, FIELD, INT, REAL, VECTOR
from sgaproof.kernel.terms import variable

STRANGER = variable("stranger", (VECTOR, (INT, COST)))


def check_instance(schema, arguments, formula, cites, unlimited=()):
    """At the most general arguments it gives the formula, and it takes none more general."""
    theorem = schema(*arguments)
    assert theorem.statement is formula
    assert (theorem.hypotheses, theorem.cites) == (set(), cites)
    for place, argument in enumerate(arguments):
        if place in unlimited:
            continue
        refused = {STRANGER: "wrong sort"}
        if argument.sort == INT:
            refused[variable("real", REAL)] = "wrong sort"
        if argument.op == "var" and not argument.random and argument.sort != FIELD:
            refused[variable("drawn", argument.sort, random=True)] = "is random"
        for other, reason in refused.items():
            with pytest.raises(Rejected, match=reason):
                schema(*arguments[:place], other, *arguments[place + 1 :])
