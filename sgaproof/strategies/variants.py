"""A bound made too good on purpose, to see how small a slip its test would catch."""

from fractions import Fraction

from sgaproof.errors import InputError
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.terms import Term, bind, make
from sgaproof.proof.evaluation import exact
from sgaproof.proof.result import Result
from sgaproof.semantics.exact import Evaluation
from sgaproof.semantics.frames import opened


def tightened(result: Result, factor: float | str | Fraction) -> Result:
    """A `result` with each bound cut by a `factor` between 0 and 1, as a step without proof.

    The greater side b of each inequality becomes `factor*b`, or `b/factor` if b is negative.
    Where the sign of b is not proved, it becomes the smaller of the two. The conditions stay.

    >>> sga.strategies.tightened(sga.result("3.39"), 0.99).statement
    limsup_k E[norm(e(k))**2] <= 99/100*mu*sigma_s**2/nu
    """
    if not isinstance(result, Result):
        raise InputError(f'expected a result, such as sga.result("3.47"); got {result!r}')
    share, S = exact("the factor", factor), result.setting.branch()
    if share.variables or not Evaluation({}).holds((0 < share) & (share < 1)):
        raise InputError(f"the factor must lie between 0 and 1, and {factor} does not")

    def smaller(b: Term) -> Term:
        if S._scope.attempt(0 <= b):
            return share * b
        return b / share if S._scope.attempt(b <= 0) else make("min", [share * b, b / share])

    def cut(formula: Term) -> Term:
        match formula.op, formula.args:
            case "and" | "always", parts:
                return formula.with_args(map(cut, parts))
            case "implies", [condition, conclusion]:
                return formula.with_args([condition, cut(conclusion)])
            case "forall", _:
                var, body = opened(formula)
                return formula if cut(body) is body else bind("forall", var, cut(body))
            case "le" | "lt" | "limsup_le", [left, right] if right.sort in SCALARS:
                return formula.with_args([left, smaller(right)])
        return formula

    statement = result.proof.statement
    if (variant := cut(statement)) is statement:
        raise InputError(f"there is no bound to cut in {result.text(statement)}")
    return S.admit(variant)  # type: ignore[no-any-return]
