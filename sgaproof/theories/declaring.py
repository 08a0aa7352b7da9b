"""What the classes of functions and the kinds of draws share."""

from collections.abc import Callable
from typing import TypeVar

from sgaproof.errors import InputError
from sgaproof.kernel.signature import COST, INT, VECTOR
from sgaproof.kernel.syntax import ZERO, forall
from sgaproof.kernel.terms import Term, fresh
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.context import Context, Text
from sgaproof.proof.errors import ProofError

Kind = TypeVar("Kind", bound=Assumption)
Argument = Callable[[Term, Term], tuple[Term, list[Theorem]]]  # a claim, and facts that give it

ORIGIN = ZERO[VECTOR]
MAP = (VECTOR, VECTOR)  # the sort of a vector field


def everywhere(claim: Callable[[Term], Term]) -> Term:
    """A claim for all vectors, random ones too."""
    return forall(VECTOR, claim, random=True)


def for_pairs(claim: Callable[[Term, Term], Term]) -> Term:
    """A claim for all pairs of vectors, random ones too."""
    return everywhere(lambda x: everywhere(lambda y: claim(x, y)))


def needs(S: Context, sign: Term) -> None:
    """Refuse a declaration whose constant is not known to have its sign."""
    if not S._scope.attempt(sign, effort=2):
        raise ProofError(sign, hint="assume this of the constant before this declaration")


def declared(S: Context, kind: type[Kind], f: Term, how: str = "") -> Kind:
    """The assumption of some kind on a symbol, which a step cannot do without."""
    f = f(S.index) if f.sort == (INT, COST) and kind.about == COST else f  # a sampled cost
    if (found := kind.find(S, f)) is None:
        raise InputError(f"{f} was not declared {how or 'to be ' + kind.__name__.lower()}")
    return found


def derived(S: Context, argument: Argument, x: Text, y: Text) -> Theorem:
    """Prove a claim at two bare points, which is quick, and then put in the points given."""
    u, v = fresh(VECTOR, True), fresh(VECTOR, True)
    return S._scope.reuse(S._scope.show(*argument(u, v)), {u: S[x], v: S[y]})
