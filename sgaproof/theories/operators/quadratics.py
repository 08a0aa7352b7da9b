"""What bounds on a symmetric operator give: an inverse, and a quadratic cost."""

from __future__ import annotations

from functools import cache

from sgaproof.kernel import axioms, cited_derivatives
from sgaproof.kernel.signature import OPERATOR
from sgaproof.kernel.syntax import eq, hessian, inverse, norm, spectrum, transpose
from sgaproof.kernel.terms import Term, as_term, substitute
from sgaproof.proof.context import Context, Text
from sgaproof.proof.result import Result
from sgaproof.theories.operators.spectra import parts_of, spectral


def solve(S: Context, name: str, bounded: Result, y: Text, label: str = "") -> Result:
    """Name `x = inverse(H) @ y`, and prove `H @ x == y` and `|x| <= |y|/low`.

    Args:
        name: The name of x.
        bounded: A result `spectrum(H, low, high)`, where low is positive.
        y: A vector.

    Examples:
        >>> S = sga.Setting("0 < a <= b")
        >>> bounded = S.assume(sga.spectrum(S.symbol("H", sga.OPERATOR), S.a, S.b))
        >>> S.solve("x", bounded, S.vector("y"))
        proved: H(x) == y and norm(x) <= norm(y)/a, if 0 < a <= b and a*I <= H <= b*I
          where x == H**-1*y
    """
    operator = parts_of(bounded)
    S.define(name, inverse(operator["H"]) @ S[y])
    return S.use(_solution(), operator, bounded, label, y=y)


def quadratic(S: Context, name: str, bounded: Result, minimiser: Text, label: str = "") -> Result:
    """Name the quadratic cost with a Hessian H and a minimiser, and prove its gradient.

    The result holds at every point. Later steps know the cost's class and its minimiser.

    Args:
        name: The name of the cost.
        bounded: A result `spectrum(H, low, high)`, where low is positive.
        minimiser: A constant vector.

    Examples:
        >>> S = sga.Setting("0 < a <= b")
        >>> bounded = S.assume(sga.spectrum(S.symbol("H", sga.OPERATOR), S.a, S.b))
        >>> gradient, w = S.quadratic("J", bounded, S.vector("c")), S.vector("w")
        >>> S.prove("grad(J)(w) == H @ (w - c)", gradient(w)).status
        'proved'
    """
    gradient, regular = _quadratic()
    values = {regular.setting[n]: x for n, x in (parts_of(bounded) | {"c": S[minimiser]}).items()}
    J = substitute(_cost_in(regular.statement), values)
    S._scope.abbreviations[S.name(name, J)] = name
    S.remember(S.use(regular, values, bounded))
    return S.use(gradient, values, bounded, label)


def _cost_in(formula: Term) -> Term:
    """The J of a formula that begins "J is twice differentiable and ..."."""
    is_twice_differentiable, *_ = formula.args
    return is_twice_differentiable.args[0]


def _bounded() -> tuple[Context, Term, Result]:
    S = Context("0 < low")
    H = S.symbol("H", OPERATOR)
    return S, H, S.assume(spectrum(H, S.low, S["high"]))


@cache
def _solution() -> Result:
    S, H, bounded = _bounded()
    y, x = S.vector("y", random=True), S.vector("x", random=True)
    undone = S.apply(axioms.inverse_means(*bounded.statement.args))
    solved = S.chain(H @ (inverse(H) @ y)).equals((H @ inverse(H)) @ y)
    solved = solved.unfold(S.prove(undone.statement.args[0], undone)).equals(y)
    short = S.prove(norm(x) <= norm(H @ x) / S.low, spectral(S, bounded, x))
    short = S.use(short, x=inverse(H) @ y).unfold(solved)
    return S.prove(solved.statement & short.statement, [solved, short])


@cache
def _quadratic() -> tuple[Result, Result]:
    S, H, bounded = _bounded()
    c, x = S.vector("c"), S.vector("x", random=True)
    meaning = S.apply(axioms.spectrum_means(*bounded.statement.args))
    symmetric = S.prove(eq(transpose(H), H), S.apply(S.prove(meaning.statement.args[0], meaning)))
    law = cited_derivatives.quadratic_rule(as_term(0), -(H @ c), H / 2, x)
    rule, J = S.apply(law), _cost_in(law.statement)
    first, second = (
        S.prove(part, rule).expand().unfold(symmetric) for part in rule.statement.args[1:]
    )
    curved = S.prove(spectrum(hessian(J)(x), S.low, S.high), second.equals(H))
    swapped = S.apply(axioms.adjoint(H, c, x)).unfold(symmetric)
    least = S.prove(J(c) <= J(x), [swapped, spectral(S, bounded, x - c)])
    facts = [S.close(fact, for_all=[x]) for fact in (curved, least)]
    regular = rule.statement.args[0] & facts[0].statement & facts[1].statement
    return S.close(first.equals(H @ (x - c)), for_all=[x]), S.prove(regular, [rule, *facts])
