"""The signs that a paper takes for granted."""

from __future__ import annotations

from collections.abc import Iterator

from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.terms import Term, subterms
from sgaproof.papers.settings.cast import Cast
from sgaproof.papers.settings.definitions import value_sort
from sgaproof.papers.settings.plan import Plan
from sgaproof.papers.settings.recognition import points_in
from sgaproof.proof.engine.iterates import head


def step_sizes(cast: Cast) -> Iterator[Term]:
    """The symbols by which the updates multiply what they subtract, or step along."""
    steps = {*cast.with_role("prox"), *cast.maps}
    for part in subterms(*cast.steps):
        is_a_move = part.op == "add" and len(part.args) == 2 and head(part.args[0]) in cast.updates
        is_along = part.sort == VECTOR and (part.op == "neg" or (is_a_move and part in cast.steps))
        if is_along or (part.args and head(part) in steps):
            size = part.args[-1].args[0] if part.args[-1].op == "mul" else part.args[-1]
            size = head(size.args[0] if size.op == "div" else size)
            if size.op == "var" and value_sort(size) == REAL and size not in cast.twins:
                yield size


def declare(P: Plan) -> None:
    """Step-sizes and divisors are positive, and the constants in bounds are not negative."""
    cast, equations = P.cast, P.cast.definitions.equations
    parts = list(subterms(*cast.steps, *cast.assumed))
    positive = {x for t in parts if t.op == "div" for x in _powers(t.args[1])}
    for size in step_sizes(cast):
        if size in equations:
            positive |= {*_powers(equations[size].value)}
        else:
            P.sign(0 < P.member(size), 0 <= P.member(size))
    squared = {t.args[0] for t in parts if t.op == "pow" and t.data == 2}
    squared -= {x for t in parts if t.op != "pow" for x in t.args}
    natural = set[Term]()
    for low, high in (t.args for t in cast.assumed if t.op in ("le", "lt", "eq")):
        for size, bound in (low, high), (high, low):
            if _is_a_size(size):
                natural |= squared & bound.variables
    for bound in (t.args[1] for t in cast.assumed if t.op == "le" and _is_a_size(t.args[0])):
        natural |= set(_factors(bound))
    for x in (x for x in cast.symbols if x.sort == REAL and not x.random and not cast.role(x)):
        if x in positive or x in natural:
            P.sign(0 < x if x in positive else 0 <= x)
    for said in (said for said in cast.definitions.rest if points_in(*said.variables)):
        size, bound = said.term.args if said.term.op == "le" else (said.term, said.term)
        if bound.op == "mul" and _is_a_size(size) and _is_a_size(bound) and not said.conditions:
            share = cast.definitions.expand(bound.args[0])  # as the 1 - alpha of a compressor
            if share.op == "add" and all(x.sort == REAL and not x.random for x in share.variables):
                P.sign(0 <= share)
    for divisor in _divisors(*cast.steps):
        with P.because(f"{P.translation.as_written(divisor)} > 0"):
            P.assume(0 < P.translation.term(divisor))


def _powers(term: Term) -> Iterator[Term]:
    """The factors of a product or a quotient, less their exponents."""
    is_open = term.op in ("mul", "div", "pow", "root", "min")
    yield from (x for part in term.args for x in _powers(part)) if is_open else [term]


def _is_a_size(term: Term) -> bool:
    inner = term.args[0] if term.op in ("expect", "pow", "sum", "lambda") else None
    inner = term.args[1] if term.op == "mul" else term.args[0] if term.op == "div" else inner
    is_a_square = term.op == "pow" and term.data == 2 and term.random
    return term.op in ("norm", "abs") or is_a_square or (inner is not None and _is_a_size(inner))


def _factors(term: Term) -> Iterator[Term]:
    """What a term adds or multiplies, short of what it subtracts."""
    is_open = term.op == "mul" or (term.op == "add" and all(t.op != "neg" for t in term.args))
    yield from (x for part in term.args for x in _factors(part)) if is_open else [term]


def _divisors(*terms: Term) -> Iterator[Term]:
    """The norms by which some terms divide, outside their cases."""
    for term in (t for t in terms if t.op != "if" and not t.loose):
        divisor = term.args[1] if term.op == "div" else term
        divisor = divisor.args[0] if divisor.op == "pow" else divisor
        yield from [divisor] if term.op == "div" and divisor.op == "norm" else []
        yield from _divisors(*term.args)
