"""Read a formula in a setting's names, and refuse one that could be taken in another sense.

A name that the setting meets for the first time is a parameter, pi, or the least value of a cost.
"""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from types import FrameType

from sgaproof.errors import InputError
from sgaproof.kernel import syntax
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import (
    COST,
    FORMULA,
    INT,
    LINEAR,
    OPERATOR,
    REAL,
    SCALARS,
    VECTOR,
    Sort,
    describe,
)
from sgaproof.kernel.terms import Term, as_term, substitute, subterms
from sgaproof.language import parse
from sgaproof.language.claims import PI, PI_BOUNDS, makes_pi_a_variable
from sgaproof.language.lexer.scanner import is_latex
from sgaproof.language.limits import within_limits
from sgaproof.language.names import as_product
from sgaproof.language.reader import parse_statement
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.iterates import indices
from sgaproof.proof.engine.logic import tidy_indices
from sgaproof.proof.forms import minimiser_in
from sgaproof.proof.reading.recognition import as_stated, not_in_force
from sgaproof.proof.state import NOTATION, State, Text

LEAST = ("star", "min", "inf", "opt")  # as subscripts of a cost
LOWER = ("low", "lb", "lower")
TRANSPOSED = ("prime", "star")  # as marks on a matrix
_LEAST_VALUE = re.compile(rf"(.+?)_?(?:{'|'.join(LEAST)})")


def read(S: State, text: Text, bound: Sequence[Term] = (), assumed: bool = False) -> Term:
    """A term, whose new names join the setting. Those of `bound` stand for these variables."""
    if isinstance(text, str):
        term = _read_text(S, text, bound, assumed)
    else:
        term = within_limits(as_term(text))
    for var in sorted(term.variables - {FILTRATION, *bound}, key=by_order):
        twin = S._names.setdefault(var.name, var)
        if twin.op == "var" and twin is not var and twin.name == var.name:
            raise InputError(f"{var} is a {kind(twin)} here, and cannot also be a {kind(var)}")
    term = tidy_indices(term)
    return as_stated(S, term) if isinstance(text, str) else term


def _read_text(S: State, text: str, bound: Sequence[Term], assumed: bool) -> Term:
    names = {var.name: var for hypothesis in S._scope.declared for var in hypothesis.variables}
    names |= {name: term for term, name in S._scope.abbreviations.items()}
    names |= S._names | {var.name: var for var in bound}
    arguments = dict(_arguments_of_lambdas())
    moved = arguments.pop(S.index.name, None)
    names |= arguments
    conditions, term = _parse(S, text, names)
    term = term.args[0] if term.op == "always" else term  # as every formula here holds
    term = syntax.implies(*not_in_force(S, conditions, assumed or moved is not None), term)
    _refuse_undeclared_noise(term, names)
    for var in sorted(term.variables - {FILTRATION, *names.values()}, key=by_order):
        if var.name not in names:
            term = _with_new_name(S, var, term, assumed)
    if not (assumed or bound or arguments):
        _refuse_unrelated_least_value(S, term)
    return term if moved is None else substitute(term, {S.index: moved})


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
    lengths = {t: loop.length for t, loop in S._scope.loops.items()}
    try:
        conditions, term, fonts = parse_statement(
            text, names, S.index, notation | S._notation, S._scope.members, lengths
        )
    except InputError as error:
        if ("^" in text or is_latex(text)) and (
            as_typeset := _as_typeset(S, text, names)
        ) is not None:
            return [], as_typeset
        typed = (name for name in dict.fromkeys(re.findall(r"\w+", text)) if name in S._names)
        forms = [form for name in typed if (form := _usage(S, name, S._names[name].sort))]
        if forms and "does not apply" in str(error):
            raise InputError(f"{error}\n  these are written {', '.join(forms)}") from None
        raise
    S._notation.update(fonts)
    return conditions, term


def _as_typeset(S: State, text: str, names: Mapping[str, Term]) -> Term | None:
    """Read LaTeX as a paper's. A mean over a sample is given the past, if nothing else is drawn."""
    from sgaproof.language.inference.declared import in_a_setting  # few settings need it

    fields = {"past": FILTRATION, "filtration": FILTRATION}
    if len(S._drawn) == 1 and S.now is S.index and not S._scope.running:
        fields |= {"over": FILTRATION, "after": syntax.sequence(lambda k: FILTRATION(k + 1))}
    return in_a_setting(text, names, S.index, S._scope.members, fields)


def _usage(S: State, name: str, sort: Sort) -> str:
    places: list[str] = []
    if (member := S._families.get(S._names[name])) is not None:
        member = member(S.index) if member.op == "lambda" else member
        places, sort = [str(i) for i in indices(member)], member.sort
    while isinstance(sort, tuple):
        places.append({INT: "j" if places else S.index.name, VECTOR: "y"}.get(str(sort[0]), "t"))
        sort = sort[1]
    return f"{name}({', '.join(places)})" if places else ""


def kind(var: Term) -> str:
    """What a symbol ranges over, which its name does not show."""
    return f"{'random' if var.random else 'constant'} {describe(var.sort)}"


def _refuse_undeclared_noise(term: Term, names: Mapping[str, Term]) -> None:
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


def _with_new_name(S: State, var: Term, term: Term, assumed: bool) -> Term:
    """A new name is a parameter, unless it is pi or it is made of the names that there are."""
    if (cost := _cost_of(S, var)) is not None:
        return _with_least_value(S, cost, var, term)
    if not assumed and term is not var:
        _refuse_lookalike(S, var, term)
    if var is PI and not (assumed and makes_pi_a_variable([term])):
        S._scope.declare(PI_BOUNDS)
    if var.sort != REAL:
        _note_family(S, var, term)
        _tie_to_sequence(S, var, [*S._names.values(), *term.variables])
    scalars = {name for name, other in S._names.items() if other.sort in SCALARS}
    if term is not var and (factors := as_product(var.name, scalars - {S.index.name})):
        raise _ambiguous(var, "*".join(factors) + ",")
    if term is not var and _values(var) == REAL:
        _refuse_linear_algebra(S, var, term, assumed)
    return term


def _note_family(S: State, var: Term, term: Term) -> None:
    """A new name that comes with a member index, as in `L(i)`, is a family."""
    for i in S._scope.members if var.sort == (INT, REAL) else ():
        if var(i) in subterms(term):
            S._families[var] = var(i)


def _values(term: Term) -> Sort:
    """The sort of a term, or of its members if it is a sequence."""
    return term.sort[1] if term.sort[0] == INT else term.sort


def _refuse_linear_algebra(S: State, var: Term, term: Term, assumed: bool) -> None:
    """`AB`, `A'`, `I_M` and `(x^T y)^T` would each bring a new number, where none is meant.

    A hypothesis is the place for a new parameter, so there only the names of matrices count.
    """
    sorts = {name: _values(x) for name, x in S._names.items() if x is not S.index}
    sorts = {"I": OPERATOR} | sorts if OPERATOR in sorts.values() else sorts
    telling = {OPERATOR} if assumed else {OPERATOR, VECTOR}
    factors = as_product(var.name, {name for name in sorts if sorts[name] in (INT, *LINEAR)})
    kinds = [sorts[name] for name in factors if sorts[name] not in SCALARS]
    stem, _, mark = var.name.rpartition("_")
    bases = (t.args[0] for t in subterms(term) if t.op == "power" and t.args[1] is var)
    if telling.intersection(kinds) and VECTOR not in kinds[:-1]:
        raise _ambiguous(var, "*".join(factors) + ",")
    if (stem == "I" or var.name == "Id") and sorts.get("I") == OPERATOR:
        raise _ambiguous(var, "I for the identity,")
    if mark in TRANSPOSED and sorts.get(stem) in telling:
        raise _ambiguous(var, f"{stem}^T for the transpose,")
    if mark.isdigit() and sorts.get(stem) in telling and S._names[stem].sort in LINEAR:
        raise _ambiguous(var, f"an entry of {stem} as an inner product,")
    if var.name == "T" and any(t.op in ("dot", "trace") for t in subterms(*bases)):
        raise _ambiguous(var, "the number without its transpose,")
    if var.name == "M" and not assumed and any(t.op == "trace" for t in subterms(term)):
        raise _ambiguous(var, "trace(I) for the dimension,")


def _refuse_lookalike(S: State, var: Term, term: Term) -> None:
    """A name that is new in a claim is free, which it is not if it was meant as one of these."""
    stem, _, subscript = var.name.rpartition("_")
    named, twin, meant = S._names.get(stem), S._names.get(stem.swapcase()), ""
    operations = (part.op for h in (term, *S._scope.declared) for part in subterms(h))
    if var.name == "e" and (term.variables == {var} or "exp" in operations):
        meant = "exp(1)"
    elif named is None and twin in term.variables and twin.sort == COST and subscript in LEAST:
        meant = f"{twin}_{subscript}"
    elif named in term.variables and named.sort == COST and subscript.isdigit():
        meant = f"the value of {stem} at an iterate"
    elif named in term.variables and named.sort == COST and subscript in LOWER:
        meant = f"a lower bound, declared with at_least={var.name!r},"
    elif named is not None and subscript.isdigit() and S.index in named.variables - {named}:
        meant = f"{stem}({subscript}), with {stem} named by `sequence`,"
    if meant and var.sort == REAL:
        raise _ambiguous(var, meant)


def _ambiguous(var: Term, meant: str) -> InputError:
    declare = f"for a new parameter declare it by S.symbol({var.name!r})"
    return InputError(f"{var} is ambiguous: write either {meant} or {declare}")


def _cost_of(S: State, var: Term) -> Term | None:
    """The cost of which a name such as f_star looks like the least value."""
    least = _LEAST_VALUE.fullmatch(var.name)
    cost = S._names.get(least[1]) if least and var.sort == REAL else None
    return cost if cost is not None and cost.sort in (COST, (INT, COST)) else None


def _with_least_value(S: State, cost: Term, var: Term, term: Term) -> Term:
    """f^* is the value of f at its minimiser, unless it is being declared a lower bound."""
    found = (minimiser_in(hypothesis) for hypothesis in S._scope.declared)
    points = [point for point, f in filter(None, found) if f is cost]
    points += [x for a in S._assumptions if (x := a._least_point(cost)) is not None]
    if points:
        return substitute(term, {var: cost(points[0])})
    points = [y for y in term.variables if (y.sort, REAL) == cost.sort]
    if term is var or any(term is (var <= cost(y)) for y in points):
        return term
    raise InputError(
        f"{var} is ambiguous: for the least value of {cost}, declare {cost} with a `minimiser`; "
        f"for a lower bound, with at_least={var.name!r}"
    )


def _refuse_unrelated_least_value(S: State, formula: Term) -> None:
    """An f_star that is older than f has nothing to do with it, until a hypothesis says so."""
    for var in formula.variables if formula.sort == FORMULA else ():
        pair = {var, cost := _cost_of(S, var)}
        if pair <= formula.variables and not any(pair <= h.variables for h in S._scope.declared):
            raise InputError(
                f"{var} is ambiguous: no hypothesis relates it to {cost}. For the least value, "
                f"assume that it is {cost} at the minimiser; else give it another name"
            )


def _tie_to_sequence(S: State, sequence: Term, earlier: Sequence[Term]) -> None:
    """Once gamma_k has made gamma a sequence, an earlier gamma_0 is its first value."""
    integers = {name: var for name, var in S._names.items() if var.sort == INT}
    for var in dict.fromkeys(earlier):
        if var.op == "var" and var.sort == REAL and var.name.startswith(f"{sequence.name}_"):
            with suppress(InputError):
                if (value := parse(var.name, integers | {sequence.name: sequence})).op == "call":
                    S._scope.declare(syntax.eq(value, var))
