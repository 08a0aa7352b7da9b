"""Join results by "and", and take them apart again."""

from __future__ import annotations

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.syntax import all_of
from sgaproof.proof.context import Context
from sgaproof.proof.result import Result


def together(S: Context, *results: Result, label: str = "", kind: str = "proved") -> Result:
    """Join several results into one: from `A` and `B`, conclude `A and B`.

    Args:
        results: The results to join.
        kind: The status to report. Where the whole only repeats what a source states, this may be
            "assumption", "definition" or, if it rests on an outside theorem, "cited".

    Examples:
        >>> S = sga.Setting("0 < mu < 1")
        >>> S.together(S.prove("0 < mu**2"), S.prove("mu**2 < mu"))
        proved: 0 < mu**2 < mu, if 0 < mu < 1
    """
    if not (facts := S._adopt(results)):
        raise InputError("give at least one result")
    theorem = rules.restate(all_of(result.statement for result in results), *facts)
    kinds = ["proved", "assumption", "definition", *["cited"] * bool(theorem.cites)]
    if kind not in kinds:
        raise InputError(f"the kind of these results is one of {', '.join(kinds)}; got {kind!r}")
    return S._record(theorem, "taken together", label, kind)


def split(S: Context, result: Result) -> list[Result]:
    """Take a result `A and B and ...` apart. An equivalence splits into its two implications.

    Args:
        result: A result whose statement is a conjunction.

    Examples:
        >>> S = sga.Setting("0 < mu < 1")
        >>> positive, smaller = S.split(S.prove("0 < mu**2 < mu"))
        >>> smaller
        proved: mu**2 < mu, if 0 < mu < 1
    """
    [whole] = S._adopt(result)
    if whole.statement.op != "and":
        raise InputError(f"{result.text(result.statement)} has no parts")
    return [S._record(rules.restate(each, whole), "in particular") for each in whole.statement.args]
