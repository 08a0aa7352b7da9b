"""An argmin as a projection, a proximal map, a mirror step or a linear oracle."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from sgaproof.errors import InputError
from sgaproof.kernel.normal import by_order, normal, to_term
from sgaproof.kernel.signature import COST, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import add_up, dot
from sgaproof.kernel.terms import Term, as_term, bind, open_binder, variable
from sgaproof.language import cancel
from sgaproof.language.sets import membership_in
from sgaproof.papers.notation import Vocabulary
from sgaproof.papers.settings.gradients import gradient
from sgaproof.proof.engine.iterates import head
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.theories.declaring import MAP

U = variable("_u", VECTOR)
SORTS: dict[str, Sort] = {
    "projection": MAP, "prox": (REAL, MAP), "mirror_step": (VECTOR, MAP), "linear_oracle": MAP,
}  # fmt: skip


class Map(NamedTuple):
    """A symbol, the declaration that it takes, and the set or function that it is made of."""

    symbol: Term
    role: str
    of: tuple[Term | None, ...]


def problem_in(formula: Term, point: Term) -> tuple[Term, Term | None] | None:
    """The objective and the set, if a formula says that a point is an argmin."""
    *_, least = conjuncts([formula])
    if least.op != "forall" or least.data[0] != VECTOR or point.sort != VECTOR:
        return None
    body, where = open_binder(least, U), None
    if body.op == "implies":
        if not (found := membership_in(body.args[0])) or found[0] is not U:
            return None
        body, where = body.args[1], found[1]
    if body.op != "le" or U in body.args[0].variables:
        return None
    return bind("lambda", U, body.args[1]), where


def solution(V: Vocabulary, objective: Term, X: Term | None) -> tuple[Term, tuple[Map, ...]] | None:
    """Where a function is least on a set, and the map that says so."""
    value = objective(U)
    weights = normal(value**2 if value.op == "norm" else value).split(lambda a: U in a.variables)
    slopes, others = {}, {}
    for monomial, weight in ((m, to_term(c)) for m, c in weights.items() if m):
        rest = [x for x in monomial[0].args if U not in x.variables]
        if len(monomial) > 1:
            return None
        if monomial[0].op == "dot" and U in monomial[0].args and rest:
            slopes[rest[0]] = weight
        elif (vectors := _sum_of_slopes(monomial[0])) is not None:
            slopes[vectors] = weight
        else:
            others[monomial[0]] = weight

    def slope(over: Term) -> Term:
        return add_up((_times(slopes[v] / over, v) for v in sorted(slopes, key=by_order)), VECTOR)

    def by(role: str, of: tuple[Term | None, ...], *arguments: Term) -> tuple[Term, tuple[Map]]:
        made = Map(_symbol(V, role, [x for x in of if x is not None]), role, of)
        return made.symbol(*arguments), (made,)

    square = others.pop(dot(U, U), None)
    if len(others) > 1 or (X is not None and X.op != "var"):
        return None
    if not others:
        if square is None:
            return None if X is None else by("linear_oracle", (X,), slope(as_term(1)))
        return (slope(-2 * square), ()) if X is None else by("projection", (X,), slope(-2 * square))
    [(part, weight)] = others.items()
    if part.op != "call" or head(part).op != "var":
        return None
    if square is not None and head(part).sort == COST and part.args[1] is U:
        of = (head(part),) if X is None else (head(part), X)
        return by("prox", of, cancel(weight / (2 * square)), slope(-2 * square))
    is_divergence = head(part).sort == (VECTOR, COST) and part.args[0] is head(part)(U)
    if square is None and is_divergence and U not in part.args[1].variables:
        return by("mirror_step", (head(part), X), part.args[1], slope(weight))
    return None


def _sum_of_slopes(atom: Term) -> Term | None:
    """The sum of the g_j, of a sum of inner products of g_j with the point."""
    with suppress(InputError):
        if atom.op == "sum" and U not in (slope := gradient(atom, U)).variables:
            return slope
    return None


def _times(weight: Term, vector: Term) -> Term:
    weight = cancel(weight)
    return vector if weight is as_term(1) else weight * vector


def _symbol(V: Vocabulary, role: str, of: list[Term]) -> Term:
    """The paper's own symbol for a map, if it has one."""
    names = tuple(x.name for x in of)
    own = (s.term for s in V.symbols.values() if s.role == role and tuple(s.of) == names)
    return next(own, variable("_".join([role, *names]), SORTS[role]))
