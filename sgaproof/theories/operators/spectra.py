"""Facts on a symmetric operator whose spectrum lies between two bounds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.syntax import all_of
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.logic import conjuncts

if TYPE_CHECKING:
    from sgaproof.proof.context import Context, Text
    from sgaproof.proof.result import Result


def parts_of(bounded: Result) -> dict[str, Term]:
    """The operator H and its bounds, in a result spectrum(H, low, high)."""
    if bounded.statement.op != "spectrum":
        raise InputError(f"expected bounds on a spectrum, got {bounded.text(bounded.statement)}")
    return dict(zip(("H", "low", "high"), bounded.statement.args, strict=True))


def operator_norm(S: Context, A: Text, x: Text, label: str = "") -> Result:
    """Prove |A x|^2 <= |A|^2 |x|^2, for an operator A and a vector x."""
    return S.apply(axioms.norm_bounds(S[A], S[x]), label=label)


def spectral(S: Context, bounded: Result, x: Text) -> Result:
    """What `spectrum(H, low, high)` says of a vector x: bounds on dot(x, H x), and on H x."""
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
