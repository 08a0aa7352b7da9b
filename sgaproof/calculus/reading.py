"""Read a formula in a setting's names, and refuse one that could be taken in another sense."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from sgaproof.calculus.logic import tidy_indices
from sgaproof.calculus.scope import FILTRATION
from sgaproof.errors import InputError
from sgaproof.kernel.signature import INT, VECTOR, Sort, describe
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.language import parse

if TYPE_CHECKING:
    from sgaproof.calculus.setting import Setting, Text


def read(S: Setting, text: Text) -> Term:
    term = _parse(S, text) if isinstance(text, str) else as_term(text)
    if isinstance(text, str):
        refuse_undeclared_noise(term, S.names)
    for var in sorted(term.variables - {FILTRATION}, key=lambda v: v.order):
        refuse_twin(var, S.names.setdefault(var.name, var))
    return tidy_indices(term)


def _parse(S: Setting, text: str) -> Term:
    """Parse text. If a call in it is ill-formed, say how its functions are called."""
    try:
        return parse(text, S.names)
    except InputError as error:
        names = (name for name in dict.fromkeys(re.findall(r"\w+", text)) if name in S.names)
        forms = [form for name in names if (form := _usage(S, name, S.names[name].sort))]
        if forms and "does not apply" in str(error):
            raise InputError(f"{error}\n  these are written {', '.join(forms)}") from None
        raise


def _usage(S: Setting, name: str, sort: Sort) -> str:
    places: list[str] = []
    while isinstance(sort, tuple):
        places.append({INT: "j" if places else S.index.name, VECTOR: "y"}.get(str(sort[0]), "t"))
        sort = sort[1]
    return f"{name}({', '.join(places)})" if places else ""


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
