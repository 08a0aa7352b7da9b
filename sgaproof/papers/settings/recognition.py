"""Recognise a standard assumption in a formula, however its terms are arranged."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations, product
from typing import NamedTuple

from sgaproof.kernel.normal import by_order, gap, normal, same, to_term
from sgaproof.kernel.polynomials import Monomial, Polynomial
from sgaproof.kernel.signature import COST, INT, REAL, VECTOR
from sgaproof.kernel.syntax import IDENTITY, dot, grad, hessian, norm
from sgaproof.kernel.terms import Term, as_term, bind, fresh, open_binder, subterms
from sgaproof.language import cancel
from sgaproof.language.sets import membership_in
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.proof.engine.logic import replace
from sgaproof.theories.declaring import MAP
from sgaproof.theories.functions.curvature import tangent

ZERO, ONE = as_term(0), as_term(1)


class Property(NamedTuple):
    """A stock phrase, or a formula that says the same, with terms for its arguments."""

    name: str
    arguments: tuple[Term | None, ...]


class Shape(NamedTuple):
    """The inequality `0 <= fixed + c*scaled`, for a constant c."""

    name: str
    subject: Term
    fixed: Term
    scaled: Term
    squared: bool = False  # then the constant of the class is the root of c
    more: tuple[Term, ...] = ()


def recognise(formula: Term, points: Sequence[Term], on: Term | None = None) -> Property | None:
    """The class of functions that a formula defines, if it holds at all points, or on a set."""
    if formula.op == "block_le" and len(points) == 1 and on is None:
        return _curvature(formula, points[0])
    if formula.op != "le" or any(part.op == "expect" for part in subterms(formula)):
        return None
    if len(points) == 1 and on is None and (found := _least(formula, *points)):
        return found
    for chosen in permutations(points):
        if len(points) == 2 and (found := _lipschitz(formula, chosen[0], chosen[1], on)):
            return found
        for shape in _shapes(formula, chosen):
            if (c := _constant(gap(formula), shape, points)) is not None:
                if c is ZERO and shape.name.startswith("strongly "):
                    return Property(shape.name.removeprefix("strongly "), (shape.subject, on))
                if c is not ZERO and (c := root_of(c) if shape.squared else c) is not None:
                    return Property(shape.name, (shape.subject, c, on, *shape.more))
    return None


def _functions(formula: Term, x: Term) -> list[Term]:
    """The costs and the maps that a formula takes at a point."""
    heads = (t.args[0] for t in subterms(formula) if t.op == "call" and t.args[1] is x)
    heads = (f.args[0] if f.op in ("grad", "hessian") else f for f in heads if not f.loose)
    return [f for f in dict.fromkeys(heads) if f.sort in (COST, MAP) and x not in f.variables]


def _shapes(formula: Term, points: Sequence[Term]) -> Iterator[Shape]:
    for f in _functions(formula, points[0]) if len(points) in (1, 2) else ():
        F, x, y = grad(f) if f.sort == COST else f, points[0], points[-1]
        apart, change = norm(x - y) ** 2, F(x) - F(y)
        if x is y and f.sort == COST:
            yield Shape("bounded gradients", f, -(norm(F(x)) ** 2), ONE, squared=True)
            for least in (t for t in subterms(formula) if _may_be_least(t, f, x)):
                yield Shape("PL", f, norm(F(x)) ** 2, -2 * (f(x) - least), more=(least,))
        elif f.sort == COST:
            above = f(x) - f(y) - dot(F(y), x - y)
            yield Shape("strongly convex", f, above, -apart / 2)
            yield Shape("descent", f, -above, apart / 2)
            yield Shape("strongly convex", f, dot(change, x - y), -apart)
            yield Shape("smooth", f, -(norm(change) ** 2), apart, squared=True)
        elif x is not y:
            yield Shape("strongly monotone", f, dot(change, x - y), -apart)
            yield Shape("Lipschitz", f, -(norm(change) ** 2), apart, squared=True)
            yield Shape("beta-cocoercive", f, dot(change, x - y), -(norm(change) ** 2))


def _may_be_least(term: Term, f: Term, x: Term) -> bool:
    is_value = term.op == "call" and term.args[0] is f
    return term.sort == REAL and x not in term.variables and (is_value or term.op == "var")


def _constant(difference: Term, shape: Shape, points: Sequence[Term]) -> Term | None:
    """The c for which a difference is a positive multiple of the shape, if it is plainly one."""

    def varies(atom: Term) -> bool:
        return not atom.variables.isdisjoint(points) or atom in shape.more

    terms = difference, shape.fixed, shape.scaled
    whole, fixed, scaled = (normal(term).split(varies) for term in terms)
    if not whole.keys() <= fixed.keys() | scaled.keys():
        return None

    def share(part: dict[Monomial, Polynomial], other: dict[Monomial, Polynomial]) -> Term:
        for monomial in part.keys() - other.keys():
            if number := part[monomial].constant():
                given = whole.get(monomial, Polynomial())
                return to_term(given * Polynomial.of(times=1 / number))
        return ZERO

    scale, product = share(fixed, scaled), share(scaled, fixed)
    if scale is ZERO or not same(difference, scale * shape.fixed + product * shape.scaled):
        return None
    c = cancel(product / scale)
    # The constant of a class is positive, so a scale that is made of it alone is so too.
    is_positive = normal(scale).constant() is not None or c.op == "var" or c.args[:1] == (ONE,)
    if not (is_positive and scale.variables <= c.variables and _has_plus_signs(scale)):
        return None
    return c if c is ZERO or _has_plus_signs(c) else None


def _has_plus_signs(term: Term) -> bool:
    return all(c > 0 for c in normal(term).coefficients.values())


def root_of(square: Term) -> Term | None:
    """The L of `L**2`."""
    if square.op == "pow" and square.data == 2:
        return square.args[0]
    return square if square is ONE else None


def _lipschitz(formula: Term, x: Term, y: Term, on: Term | None) -> Property | None:
    """`|F(x) - F(y)| <= L |x - y|`, of a gradient, a map or a cost."""
    left, right = formula.args
    if left.op not in ("norm", "abs") or right.op != "mul" or right.args[1].op != "norm":
        return None
    L, apart = right.args
    if not L.variables.isdisjoint([x, y]) or not any(
        same(apart.args[0], d) for d in (x - y, y - x)
    ):
        return None
    for f in _functions(formula, x):
        if f.sort == COST and left.op == "norm" and same(left.args[0], grad(f)(x) - grad(f)(y)):
            return Property("smooth", (f, L, on))
        if f(x).sort == left.args[0].sort and same(left.args[0], f(x) - f(y)):
            return Property("Lipschitz", (f, L, on))
    return None


def _curvature(formula: Term, x: Term) -> Property | None:
    """A multiple of the identity on one side of the Hessian."""
    low, high = (side.args[0] if side.op == "lift" else side for side in formula.args)
    for f, (name, bound, other) in product(
        _functions(formula, x), [("strongly convex", low, high), ("descent", high, low)]
    ):
        is_a_multiple = bound.op == "mul" and bound.args[1] is IDENTITY and x not in bound.variables
        if f.sort == COST and other is hessian(f)(x) and is_a_multiple:
            if (c := bound.args[0]) is ZERO:
                return Property("convex", (f, None)) if bound is low else None
            return Property(name, (f, c, None)) if _has_plus_signs(c) else None
    return None


def _least(formula: Term, x: Term) -> Property | None:
    """`c <= f(x)`, where c may be a value of f."""
    low, high = formula.args
    if x in low.variables or high.op != "call" or high.args[1] is not x:
        return None
    if (f := high.args[0]).sort != COST:
        return None
    if low.op == "call" and low.args[0] is f:
        return Property("minimiser", (low.args[1], f, None))
    return Property("bounded below", (f, low))


def recognise_equation(formula: Term, x: Term, sizes: Mapping[Term, Term]) -> Property | None:
    """That a cost is the mean of a family, or of a sample; `x` is any point."""
    for whole, mean in permutations(formula.args) if formula.op == "eq" else ():
        if whole.op != "call" or whole.args[1] is not x or whole.random:
            continue
        if mean.op == "expect" and (part := mean.args[0]).op == "call" and part.args[1] is x:
            pair = part.args[0], whole.args[0]
            if pair[0].op == pair[1].op == "grad":
                pair = pair[0].args[0], pair[1].args[0]
            if pair[0].sort == pair[1].sort == COST and head(pair[0]).random:
                return Property("sample of", pair)
        for i, n in sizes.items() if whole.args[0].sort == COST else ():
            for total in (t for t in subterms(mean) if t.op == "sum" and not t.loose):
                if found := _mean_of(whole.args[0], mean, total, x, i, n):
                    return found
    return None


def _mean_of(f: Term, mean: Term, total: Term, x: Term, i: Term, n: Term) -> Property | None:
    summand = total.args[0](i)
    members = [g for g in _functions(summand, x) if g.op == "call" and g.args[1] is i]
    if len(members) != 1 or total.args[1] is not ONE or not same(total.args[2], n + 1):
        return None
    value = members[0](x)
    weight = cancel(replace(mean, {total: summand}) / value) if value.sort == REAL else x
    factor = replace(mean, {total: ONE})
    if x in weight.variables or not same(mean, factor * total):
        return None
    return Property("mean of", (f, members[0], None if same(weight, 1 / n) else weight))


def recognise_divergence(formula: Term) -> Property | None:
    """`D(x, y) = h(x) - h(y) - dot(grad h(y), x - y)`."""
    left = formula.args[0] if formula.op == "eq" else ZERO
    if head(left).sort == (VECTOR, COST) and len(points := indices(left)) == 2:
        x, y = points
        for h in _functions(formula.args[1], y) if x.op == y.op == "var" and x is not y else ():
            if h.sort == COST and same(formula.args[1], h(x) - tangent(h, x, y)):
                return Property("Bregman", (head(left), h))
    return None


def recognise_chances(formula: Term) -> Property | None:
    """`Pr[j == i] == p`, of a random member j and any member i."""
    left, chance = formula.args
    event = left.args[0].args[0] if left.op == "expect" and left.args[0].op == "if" else ZERO
    is_a_chance = event.op == "eq" and left.args[0].args[1:] == (ONE, ZERO)
    for j, i in permutations(event.args) if is_a_chance else ():
        if j.random and j.sort == i.sort == INT and i.op == "var" and not chance.random:
            return Property("probabilities", (j, i, chance))
    return None


def infimum_in(fact: Term) -> tuple[Term, Term, Term | None] | None:
    """The helper symbol, the function and the set, if a fact defines an infimum."""
    if fact.op != "forall" or fact.data[0] != VECTOR:
        return None
    body, on = open_binder(fact, x := fresh(VECTOR)), None
    if body.op == "implies" and (found := membership_in(body.args[0])) and found[0] is x:
        body, on = body.args[1], found[1]
    is_a_bound = body.op == "le" and x not in body.args[0].variables
    return (body.args[0], bind("lambda", x, body.args[1]), on) if is_a_bound else None


def recognise_infimum(formula: Term, facts: Sequence[Term]) -> Property | None:
    """That a symbol names an infimum."""
    for fact, (value, helper) in product(facts, permutations(formula.args)):
        for index in indices(helper):
            is_general = fact.op == "forall" and fact.data[0] == index.sort == INT
            fact = open_binder(fact, index) if is_general and not index.random else fact
        if (found := infimum_in(fact)) and found[0] is helper and head(value).op == "var":
            return Property("minimum value", (value, *found[1:]))
    return None


def points_in(*terms: Term) -> list[Term]:
    """The single vectors in some terms, as opposed to the values of sequences."""
    found = {x for term in terms for x in term.variables if x.sort == VECTOR}
    return sorted(found, key=by_order)
