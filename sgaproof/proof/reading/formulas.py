"""Read a formula in a setting's names, and refuse one that could be taken in another sense."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from types import FrameType

from sgaproof.errors import InputError
from sgaproof.kernel import syntax
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import FORMULA, INT, VECTOR, Sort, describe
from sgaproof.kernel.terms import Term, as_term, substitute, subterms
from sgaproof.language.limits import within_limits
from sgaproof.language.reader import parse_statement
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.logic import tidy_indices
from sgaproof.proof.reading.new_names import refuse_unrelated_least_value, with_new_name
from sgaproof.proof.reading.recognition import as_stated, not_in_force
from sgaproof.proof.state import NOTATION, State, Text


def read(S: State, text: Text, bound: Sequence[Term] = (), assumed: bool = False) -> Term:
    """A term, whose new names join the setting. Those of `bound` stand for these variables."""
    if isinstance(text, str):
        term = _read_text(S, text, bound, assumed)
    else:
        term = within_limits(as_term(text))
    for var in sorted(term.variables - {FILTRATION, *bound}, key=by_order):
        refuse_twin(var, S._names.setdefault(var.name, var))
    term = tidy_indices(term)
    return as_stated(S, term) if isinstance(text, str) and term.sort == FORMULA else term


def _read_text(S: State, text: str, bound: Sequence[Term], assumed: bool) -> Term:
    names = _names(S) | {var.name: var for var in bound}
    arguments = dict(_arguments_of_lambdas())
    moved = arguments.pop(S.index.name, None)
    names |= arguments
    conditions, term = _parse(S, text, names)
    term = term.args[0] if term.op == "always" else term  # as every formula here holds
    term = syntax.implies(*not_in_force(S, conditions), term)
    refuse_undeclared_noise(term, names)
    for var in sorted(term.variables - {FILTRATION, *names.values()}, key=by_order):
        if var.name not in names:
            term = with_new_name(S, var, term, assumed)
    if not (assumed or bound or arguments):
        refuse_unrelated_least_value(S, term)
    return term if moved is None else substitute(term, {S.index: moved})


def _names(S: State) -> dict[str, Term]:
    """All that a result of the setting may be printed with."""
    symbols = {var.name: var for hypothesis in S._scope.declared for var in hypothesis.variables}
    return symbols | {name: term for term, name in S._scope.abbreviations.items()} | S._names


def _arguments_of_lambdas() -> Iterator[tuple[str, Term]]:
    """In `total(lambda j: S["x(j)"], 0, N)` the text is to see j. The outermost comes first."""
    found = []
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        caller, code = frame.f_back, frame.f_code
        if caller is not None and caller.f_globals is vars(syntax) and code.co_argcount:
            value = frame.f_locals.get(code.co_varnames[0])
            own = frame.f_globals.get("__name__", "").startswith("sgaproof.")
            if isinstance(value, Term) and not own:
                found.append((code.co_varnames[0], value))
        frame = caller
    return reversed(found)


def _parse(S: State, text: str, names: Mapping[str, Term]) -> tuple[list[Term], Term]:
    """Parse text. If a call in it is ill-formed, say how its functions are called."""
    customary = {name: latex for name, latex in NOTATION.items() if name in names}
    notation = {n: x for n, x in customary.items() if x[1:].removeprefix("var") not in names}
    try:
        conditions, term, fonts = parse_statement(text, names, S.index, notation | S._notation)
    except InputError as error:
        typed = (name for name in dict.fromkeys(re.findall(r"\w+", text)) if name in S._names)
        forms = [form for name in typed if (form := _usage(S, name, S._names[name].sort))]
        if forms and "does not apply" in str(error):
            raise InputError(f"{error}\n  these are written {', '.join(forms)}") from None
        raise
    S._notation.update(fonts)
    return conditions, term


def _usage(S: State, name: str, sort: Sort) -> str:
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
