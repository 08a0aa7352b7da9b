"""Join results by "and", and take them apart again."""

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.syntax import all_of
from sgaproof.proof.context import Context
from sgaproof.proof.result import Result


def together(S: Context, *results: Result, label: str = "", kind: str = "proved") -> Result:
    """Several results as one."""
    theorem = rules.restate(all_of(r.statement for r in results), *S._adopt(results))
    return S._record(theorem, "taken together", label, kind)


def part(result: Result, position: int) -> Result:
    """One of the statements that a result joins by "and", counted from 0."""
    if result.statement.op != "and":
        raise InputError(f"{result.text(result.statement)} has no parts")
    theorem = rules.restate(result.statement.args[position], result.proof)
    return result.setting._record(theorem, "in particular")
