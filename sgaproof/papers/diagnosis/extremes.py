"""The least or the greatest of finitely many values, which an instance must compute.

A paper's minimum over a range is a symbol that bounds each value and is one of them. Such a symbol
always exists, so its hypotheses ask nothing of an instance. Where its value is needed, the range is
kept short, and is written out.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from sgaproof.instances.model.meanings import called
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import FALSE, eq, if_else
from sgaproof.kernel.terms import Term, bind, make, substitute, subterms
from sgaproof.proof.engine.logic import at, tidy_indices
from sgaproof.semantics.frames import opened

LONGEST = 3  # values in a range


class _Extreme(NamedTuple):
    symbol: Term
    arguments: list[Term]
    definition: Term  # right wherever the range is short
    short: Term


def spelt_out(formulas: Iterable[Term], *claims: Term) -> tuple[Term, ...]:
    """Hypotheses whose instances meet the `formulas`, and give the `claims` their true values."""
    kept = list(formulas)
    for one in [x for x in map(_extreme, kept) if x is not None]:
        own = [h for h in kept if (found := _extreme(h)) and found.symbol is one.symbol]
        others = [h for h in kept if h not in own and not _is_attained(h, one.symbol)]
        if len(own) == 1:
            uses = _uses(one, [*others, *claims])
            kept = [*others, *uses, *[one.definition] * bool(uses)]
    return tuple(dict.fromkeys(kept))


def _uses(one: _Extreme, formulas: Sequence[Term]) -> list[Term]:
    """That the range is short wherever the symbol is used."""
    parts = (t for t in subterms(*formulas) if not isinstance(t.sort, tuple))
    calls = [t for t in parts if called(t)[0] is one.symbol]
    values = (dict(zip(one.arguments, called(t)[1], strict=True)) for t in calls if not t.loose)
    found = [tidy_indices(substitute(one.short, there)) for there in values]
    return found + [FALSE] * any(t.loose for t in calls)


def _opened(formula: Term) -> tuple[list[Term], Term]:
    variables = []
    while formula.op == "forall":
        var, formula = opened(formula)
        variables.append(var)
    return variables, formula


@lru_cache(maxsize=1 << 12)
def _extreme(formula: Term) -> _Extreme | None:
    """The symbol that a formula calls a bound on the values in a range, if it is named so."""
    variables, body = _opened(formula)
    if not variables or variables[-1].sort != INT or body.op != "implies":
        return None
    (*arguments, j), (span, bound) = variables, body.args
    if span.op != "and" or [part.op for part in (*span.args, bound)] != ["le"] * 3:
        return None
    (first, low), (high, last) = (part.args for part in span.args)
    for op, (value, each) in (("min", bound.args), ("max", bound.args[::-1])):
        symbol, own = called(value)
        named = symbol.op == "var" and symbol.name.startswith(f"{op}_") and own == arguments
        if named and low is high is j and symbol not in (each + first + last).variables:
            head, later = at(each, j, first), (first + n for n in range(1, LONGEST))
            rest = (if_else(i <= last, at(each, j, i), head) for i in later)
            equation = eq(value, make(op, [head, *rest]))
            closed = reduce(lambda inner, x: bind("forall", x, inner), arguments[::-1], equation)
            return _Extreme(symbol, arguments, closed, (first <= last) & (last < first + LONGEST))
    return None


def _is_attained(formula: Term, symbol: Term) -> bool:
    """Whether a formula is the one that says so of the range of an extreme."""
    _, body = _opened(formula)
    body = body.args[1] if body.op == "implies" else body
    if body.op != "exists":
        return False
    *_, equation = opened(body)[1].args
    return equation.op == "eq" and called(equation.args[0])[0] is symbol
