"""Starts that are drawn, and starts that the members share.

A state may start from a draw, as v_0 = g_0 does before v_{k+1} takes g_{k+1}. That draw comes
before the first step. Its laws are those of the others, with nothing given.
"""

from __future__ import annotations

from collections.abc import Iterator

from sgaproof.kernel.signature import COST, INT, VECTOR
from sgaproof.kernel.syntax import E, eq, grad
from sgaproof.kernel.terms import Term, as_term, open_binder, substitute, subterms
from sgaproof.papers.settings import declaring
from sgaproof.papers.settings.clock import ahead, tidy, upwards, values_in
from sgaproof.papers.settings.declaring import Declaration
from sgaproof.papers.settings.plan import Plan, x
from sgaproof.papers.settings.said import Said, symbol_of
from sgaproof.papers.settings.translation import for_all
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.iterates import head


def declare(P: Plan) -> None:
    cast, T = P.cast, P.translation
    drawn = {state for state in cast.states if T.starts_from_a_draw(state)}
    fixed = {cast.twins[state](0) for state in cast.states if state not in drawn}
    _common_start(P)
    for value, start in T.first_draws.items():
        P.unknown.add(head(start))
        for declaration, statement, _ in P.entries[:] if "random start" not in cast.caveats else ():
            for law in _laws_in(declaration, symbol_of(value), P.k):
                law = T.from_the_starts(_before_the_first(law, value, P.k))
                values = {y(at) for y, at in values_in(T.fields.random, law)}
                if statement and law.op in ("le", "eq") and start in values <= {start, *fixed}:
                    with P.because(Said(statement)):
                        P.assume(law)
                    P.unknown.discard(head(start))


def _common_start(P: Plan) -> None:
    """A point x_0 that has no sequence of its own is where each member's x^m begins."""
    cast, symbols = P.cast, P.cast.V.symbols
    bare = [y for y in cast.states if y not in cast.updates and y.sort == (INT, VECTOR)]
    for family in (y for y in cast.updates if cast.over(y) and y in cast.states):
        for point in (y for y in bare if symbols[y.name].latex == symbols[family.name].latex):
            first = cast.clock.offsets[cast.twins[family]]
            times = {ahead(time) for _, time in values_in([point], *cast.terms)}
            if times <= {first} and cast.start(family) is None:
                words = f"all members start from {point(first)}"
                with P.because(words):
                    P.assume(
                        P.translation.term(eq(family(first, *cast.over(family)), point(first)))
                    )
                    if "common start" not in cast.caveats:
                        P.doubt(words)


def _laws_in(declaration: Declaration, draw: Term, k: Term) -> Iterator[Term]:
    """What a declaration says of the means of a draw."""
    arguments = declaration.arguments
    if arguments[:2] == ("sampled_cost", draw.name) and draw.sort == (INT, COST):
        yield for_all([x], eq(E(grad(draw(k))(x), FILTRATION(k)), grad(arguments[2])(x)))
    elif declaration.declare is declaring.assume and draw in arguments[0].variables:
        yield from arguments * any(t.op == "expect" for t in subterms(arguments[0]))


def _before_the_first(law: Term, value: Term, k: Term) -> Term:
    """A law one step before the first, at the point where a value takes the draw."""
    if law.op == "forall" and law.data[0] == value.args[1].sort == VECTOR:
        law = open_binder(law, value.args[1])
        law = law.args[1] if law.op == "implies" and law.args[0].op == "known" else law
    law = tidy(substitute(law, {k: as_term(-1)}))
    return upwards(law, lambda mean: E(mean.args[0]), lambda t: t.op == "expect")
