"""What the theories share."""

from collections.abc import Callable
from typing import TypeVar

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.signature import COST, INT, VECTOR
from sgaproof.kernel.syntax import ZERO, all_of, forall
from sgaproof.kernel.terms import Term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.errors import ProofError

Kind = TypeVar("Kind", bound=Assumption)

ORIGIN = ZERO[VECTOR]
MAP = (VECTOR, VECTOR)  # the sort of a vector field
U, V = (variable(name, VECTOR, random=True) for name in ("_u", "_v"))  # two bare points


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
    f = S._families.get(f, f)
    f = f(S.index) if f.sort == (INT, COST) and kind.about == COST else f  # a sampled cost
    if (found := kind.find(S, f)) is None:
        raise InputError(f"{f} was not declared {how or 'to be ' + kind.__name__.lower()}")
    return found


def at_points(S: Context, claim: Term, facts: list[Theorem], x: Text, y: Text) -> Theorem:
    """Prove a claim at the bare points U and V, which is quick, and then put in `x` and `y`."""
    return S._scope.reuse(S._scope.show(claim, facts), {U: S[x], V: S[y]})


def conjoined(*theorems: Theorem) -> Theorem:
    return rules.restate(all_of(theorem.statement for theorem in theorems), *theorems)


def differentiated(formula: Term) -> Term:
    """The J of a formula that begins "J is twice differentiable and ..."."""
    is_twice_differentiable, *_ = formula.args
    return is_twice_differentiable.args[0]


def listed(using: Using) -> list[Result]:
    return [using] if isinstance(using, Result) else list(using)


def parts_of(result: Result, expected: str, *kinds: str) -> tuple[Term, ...]:
    """The arguments of a result's statement, which must be of one of some kinds."""
    if not isinstance(result, Result) or result.statement.op not in kinds:
        got = result.text(result.statement) if isinstance(result, Result) else repr(result)
        raise InputError(f"expected {expected}, got {got}")
    return result.statement.args
