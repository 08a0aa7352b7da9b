"""Refuse a formula that would be proved in one sense and read in another."""

from collections.abc import Mapping

from sgaproof.errors import InputError
from sgaproof.kernel.signature import describe
from sgaproof.kernel.terms import Term, subterms


def kind(var: Term) -> str:
    """What a symbol ranges over, which its name does not show."""
    return f"{'random' if var.random else 'constant'} {describe(var.sort)}"


def refuse_twin(var: Term, namesake: Term) -> None:
    if namesake.op == "var" and namesake is not var and namesake.name == var.name:
        raise InputError(f"{var} is a {kind(namesake)} here, and cannot also be a {kind(var)}")


def refuse_undeclared_noise(term: Term, names: Mapping[str, Term]) -> None:
    """A new name is a constant, so a misspelt noise would have no variance."""
    if term.variables <= {*names.values()}:
        return
    for part in subterms(term):
        if part.op == "expect" and not part.args[0].random:
            named = {var for other in names.values() for var in other.variables}
            if new := sorted(var.name for var in part.args[0].variables - named):
                raise InputError(
                    f"nothing is random in {part}: a new name, such as {new[0]}, is a constant. "
                    "Declare it first, by `noise`, `process` or `symbol`"
                )
