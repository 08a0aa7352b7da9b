"""Facts on a symmetric operator whose spectrum lies between two bounds."""

from __future__ import annotations

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.syntax import all_of
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context, Text
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.result import Result


def parts_of(bounded: Result) -> dict[str, Term]:
    """The operator H and its bounds, in a result spectrum(H, low, high)."""
    if bounded.statement.op != "spectrum":
        raise InputError(f"expected bounds on a spectrum, got {bounded.text(bounded.statement)}")
    return dict(zip(("H", "low", "high"), bounded.statement.args, strict=True))


def operator_norm(S: Context, A: Text, x: Text, label: str = "") -> Result:
    """Prove `|A x|^2 <= |A|^2 |x|^2`.

    Args:
        A: An operator.
        x: A vector.

    Examples:
        >>> S = sga.Setting()
        >>> S.operator_norm(S.symbol("A", sga.OPERATOR), S.vector("x"))
        proved: norm(A(x))**2 <= norm(A)**2*norm(x)**2
    """
    return S.apply(axioms.norm_bounds(S[A], S[x]), label=label)


def spectral(S: Context, bounded: Result, x: Text) -> Result:
    """Prove what bounds on a spectrum say of a vector: `low |x|^2 <= dot(x, H x) <= high |x|^2`.

    The result also has the sector bound, `dot(H x - low x, high x - H x) >= 0`.

    Args:
        bounded: A result `spectrum(H, low, high)`.
        x: A vector.

    Examples:
        >>> S = sga.Setting("0 < a <= b")
        >>> bounded = S.assume(sga.spectrum(S.symbol("H", sga.OPERATOR), S.a, S.b))
        >>> S.spectral(bounded, S.vector("x")).statement
        a*norm(x)**2 <= dot(x, H(x)) and dot(x, H(x)) <= b*norm(x)**2 and a <= b
          and dot(H(x) - a*x, b*x - H(x)) >= 0
    """
    parts_of(bounded)
    [fact] = S._adopt(bounded)
    return S._record(quadratic_form(fact, S[x]), "bounds on the spectrum")


def quadratic_form(fact: Theorem, x: Term) -> Theorem:
    meaning, _ = conjuncts(axioms.spectrum_means(*fact.statement.args))
    _, between = conjuncts(rules.modus_ponens(meaning, fact))
    parts = [
        rules.specialize(between, x),
        rules.modus_ponens(axioms.sector(*fact.statement.args, x), fact),
    ]
    statement = all_of(p.statement for part in parts for p in conjuncts(part))
    return rules.restate(statement, *parts)
