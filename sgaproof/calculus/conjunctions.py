"""Join results by "and", and take them apart again."""

from sgaproof.calculus.result import Result
from sgaproof.calculus.setting import Setting
from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.syntax import all_of


def together(S: Setting, *results: Result, label: str = "", kind: str = "proved") -> Result:
    """Several results as one."""
    theorem = rules.restate(all_of(r.statement for r in results), *S.adopt(results))
    return S.record(theorem, "taken together", label, kind)


def part(result: Result, position: int) -> Result:
    """One of the statements that a result joins by "and", counted from 0."""
    if result.statement.op != "and":
        raise InputError(f"{result.text(result.statement)} has no parts")
    theorem = rules.restate(result.statement.args[position], result.proof)
    return result.setting.record(theorem, "in particular")
