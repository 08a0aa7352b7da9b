"""The norm of an operator, and what bounds on its spectrum give: an inverse, a quadratic cost."""

from __future__ import annotations

from sgaproof.kernel import axioms, cited_derivatives, rules
from sgaproof.kernel.terms import Term, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.builders import OPERATOR, eq, hessian, inverse, norm, spectrum, transpose
from sgaproof.proof import lemmas
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.theories.declaring import conjoined, differentiated, parts_of


def _operator_in(bounded: Result) -> dict[str, Term]:
    H, low, high = parts_of(bounded, "bounds on a spectrum", "spectrum")
    return {"H": H, "low": low, "high": high}


def operator_norm(S: Context, A: Text, x: Text, label: str = "") -> Result:
    """Prove `|A x|^2 <= |A|^2 |x|^2`, for an operator `A` and a vector `x`.

    >>> S = sga.Setting()
    >>> S.operator_norm(S.symbol("A", sga.OPERATOR), S.vector("x"))
    proved: norm(A(x))**2 <= norm(A)**2*norm(x)**2
    """
    return S.apply(axioms.norm_bounds(S[A], S[x]), label=label)


def bound_norm(S: Context, A: Text, c: Text, using: Using = (), label: str = "") -> Result:
    """Prove `|A|^2 <= c` of an operator `A` and a number `c`, from `|A x|^2 <= c |x|^2` for all x.

    >>> sga.Setting().bound_norm(2 * sga.IDENTITY, 4)
    proved: norm(2*I)**2 <= 4
    """
    return S.apply(axioms.norm_is_least(S[A], S[c]), using, label)


def spectral(S: Context, bounded: Result, x: Text) -> Result:
    """Prove `low |x|^2 <= dot(x, H x) <= high |x|^2` at a vector `x`, and the sector bound.

    The result `bounded` says `spectrum(H, low, high)`.

    >>> S = sga.Setting("0 < a <= b")
    >>> bounded = S.assume(sga.spectrum(S.symbol("H", sga.OPERATOR), S.a, S.b))
    >>> S.spectral(bounded, S.vector("x")).statement
    a*norm(x)**2 <= dot(x, H(x)) and dot(x, H(x)) <= b*norm(x)**2 and a <= b
      and dot(H(x) - a*x, b*x - H(x)) >= 0
    """
    _operator_in(bounded)
    return S._record(quadratic_form(S._adopt(bounded)[0], S[x]), "bounds on the spectrum")


def quadratic_form(fact: Theorem, x: Term) -> Theorem:
    meaning, _ = conjuncts(axioms.spectrum_means(*fact.statement.args))
    _, between = conjuncts(rules.modus_ponens(meaning, fact))
    sector = rules.modus_ponens(axioms.sector(*fact.statement.args, x), fact)
    return conjoined(*conjuncts(rules.specialize(between, x)), *conjuncts(sector))


def solve(S: Context, name: str, bounded: Result, y: Text, label: str = "") -> Result:
    """Give a `name` to `x = inverse(H) @ y`, and prove `H @ x == y` and `|x| <= |y|/low`.

    The result `bounded` says `spectrum(H, low, high)` with a positive low, and `y` is a vector.

    >>> S = sga.Setting("0 < a <= b")
    >>> bounded = S.assume(sga.spectrum(S.symbol("H", sga.OPERATOR), S.a, S.b))
    >>> S.solve("x", bounded, S.vector("y"))
    proved: H(x) == y and norm(x) <= norm(y)/a, if 0 < a <= b and a*I <= H <= b*I
      where x == H**-1*y
    """
    operator = _operator_in(bounded)
    S.define(name, inverse(operator["H"]) @ S[y])
    return S.use(_solution(), operator, bounded, label, y=y)


def quadratic(S: Context, name: str, bounded: Result, minimiser: Text, label: str = "") -> Result:
    """Give a `name` to the quadratic cost with a Hessian H and a `minimiser`; prove its gradient.

    The result `bounded` says `spectrum(H, low, high)` with a positive low. The gradient holds at
    every point. Later steps know the cost's class and its minimiser.

    >>> S = sga.Setting("0 < a <= b")
    >>> bounded = S.assume(sga.spectrum(S.symbol("H", sga.OPERATOR), S.a, S.b))
    >>> gradient, w = S.quadratic("J", bounded, S.vector("c")), S.vector("w")
    >>> S.prove("grad(J)(w) == H @ (w - c)", gradient(w)).status
    'proved'
    """
    gradient, regular = _quadratic()
    chosen = _operator_in(bounded) | {"c": S[minimiser]}
    values = {regular.setting[symbol]: value for symbol, value in chosen.items()}
    J = substitute(differentiated(regular.statement), values)
    S._scope.abbreviations[S.name(name, J)] = name
    S.remember(S.use(regular, values, bounded))
    return S.use(gradient, values, bounded, label)


@lemmas.on(OPERATOR, "H", "0 < low", random=False)
def _solution(S: Context) -> Result:
    H, bounded = S.H, S.assume(spectrum(S.H, S.low, S["high"]))
    y, x = S.vector("y", random=True), S.vector("x", random=True)
    undone = S.apply(axioms.inverse_means(*bounded.statement.args))
    solved = S.chain(H @ (inverse(H) @ y)).equals((H @ inverse(H)) @ y)
    solved = solved.unfold(S.prove(undone.statement.args[0], undone)).equals(y)
    short = S.prove(norm(x) <= norm(H @ x) / S.low, spectral(S, bounded, x))
    short = S.use(short, x=inverse(H) @ y).unfold(solved)
    return S.prove(solved.statement & short.statement, [solved, short])


@lemmas.on(OPERATOR, "H", "0 < low", random=False)
def _quadratic(S: Context) -> tuple[Result, Result]:
    H, bounded = S.H, S.assume(spectrum(S.H, S.low, S["high"]))
    c, x = S.vector("c"), S.vector("x", random=True)
    meaning = S.apply(axioms.spectrum_means(*bounded.statement.args))
    symmetric = S.prove(eq(transpose(H), H), S.apply(S.prove(meaning.statement.args[0], meaning)))
    law = cited_derivatives.quadratic_rule(S[0], -(H @ c), H / 2, x)
    rule, J = S.apply(law), differentiated(law.statement)
    _, *equations = rule.statement.args
    first, second = (S.prove(part, rule).expand().unfold(symmetric) for part in equations)
    curved = S.prove(spectrum(hessian(J)(x), S.low, S.high), second.equals(H))
    swapped = S.apply(axioms.adjoint(H, c, x)).unfold(symmetric)
    least = S.prove(J(c) <= J(x), [swapped, spectral(S, bounded, x - c)])
    facts = [S.close(fact, for_all=[x]) for fact in (curved, least)]
    regular = rule.statement.args[0] & facts[0].statement & facts[1].statement
    return S.close(first.equals(H @ (x - c)), for_all=[x]), S.prove(regular, [rule, *facts])
