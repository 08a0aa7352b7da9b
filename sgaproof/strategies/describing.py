"""A drawn case in words."""

from collections.abc import Iterator
from fractions import Fraction

from sgaproof.kernel.signature import OPERATOR, VECTOR
from sgaproof.kernel.terms import Term
from sgaproof.search.claims.values import value_to_text
from sgaproof.semantics.algebraic import Undecided, to_float
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.exact import Undefined
from sgaproof.strategies.cases import Case, Path
from sgaproof.strategies.clauses import is_bound
from sgaproof.strategies.roles import unfolded

LONG = 24  # characters, past which a number is rounded


def shown(value: Value) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(shown, value))}]"
    text = value_to_text(value)
    return text if len(text) <= LONG else f"about {to_float(value):.15g}"


def describe(case: Case, path: Path | None = None) -> Iterator[str]:
    """The parameters, then each drawn symbol, and then the outcome if one is given."""
    named = {x: v for x, v in case.point.items() if not is_bound(x) and x not in case.unused}
    if named:
        yield ", ".join(f"{x.name} = {shown(value)}" for x, value in named.items())
    for var, table in case.tables.items():
        try:
            yield from _symbol(case, var) if table else ()
        except (Undecided, Undefined):
            continue
    for time in range(len(path or ())):
        taken = (
            f"{var} takes its value no. {case.atom(var, time, path) + 1}" for var in case.source
        )
        yield f"at step {time}, {', '.join(taken)}"


def _symbol(case: Case, var: Term) -> Iterator[str]:
    _, sort = unfolded(var.sort)
    values, weights = [], case.chances(var)
    for entry in case.tables[var]:
        if sort == OPERATOR:
            values.append(shown(case.between(var, entry[0])))
        elif case.roles.is_map(var):
            A, c = shown(case.between(var, entry[0])), shown(case.centre(var, entry[1]))
            formula = "c + A(x - c)" if sort == VECTOR else "dot(x - c, A(x - c))/2"
            values.append(f"(x -> {formula}) with A = {A}, c = {c}")
        else:
            values.append(shown(entry))
    if len(values) == 1:
        yield f"{var} = {values[0]}"
        return
    chances = ", ".join(str(Fraction(w, sum(weights))) for w in weights)
    scale = ", scaled up to its moment bound" if var in case.roles.moments else ""
    yield f"{var} is {' or '.join(values)} with chances {chances}{scale}"
