"""The facts on the sums in a goal, in groups from the plainest on."""

from collections.abc import Iterator

from sgaproof.kernel.normal import canonical
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.errors import trying
from sgaproof.theories.sums import adaptive, closed_forms, convexity, exchange, parts, windows


def on_sums(S: Context, goal: Term, using: Facts) -> Iterator[Facts]:
    """Closed forms and harmonic bounds, Jensen's inequality, windows, and exchanges of order."""
    sums = list(dict.fromkeys(map(canonical, sums_in(goal))))
    yield list(convexity.at_averages(S, goal, sums, using))
    yield [fact for summed in sums_in(goal) for fact in parts.bounds(S, summed, using)]
    yield [fact for summed in sums for fact in adaptive.bounds(S._scope, summed, goal, using)]
    for law in (closed_forms.geometric, closed_forms.harmonic, windows.window, exchange.exchanged):
        facts = list[Theorem]()
        for summed in sums:
            with trying("work out {}", summed):
                facts += law(S._scope, summed, sums, using)
        yield facts
