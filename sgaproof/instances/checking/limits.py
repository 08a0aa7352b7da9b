"""Claims on late indices that no value at an outcome expresses, decided by the growth of means.

They are claims that something holds in the end, that it is bounded, or that it converges almost
surely. The last is shown by moments: if some power of the distance has summable means, the distance
tends to 0 on almost every path.
"""

from collections.abc import Mapping
from fractions import Fraction

from sgaproof.instances.model.growth import HARMONIC, STEADY, Growth, raised
from sgaproof.instances.model.meanings import eventual_part
from sgaproof.instances.model.tree import LATE, Tree
from sgaproof.kernel.normal import gap
from sgaproof.kernel.signature import COMPARISONS, REAL, SCALARS
from sgaproof.kernel.syntax import ZERO, E, norm
from sgaproof.kernel.terms import Term, bind
from sgaproof.semantics import scalars
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.frames import opened

ORDERS = (2, 4, 6)  # of the moments that may show convergence


def holds_late(tree: Tree, comparison: Term, bindings: Mapping[Term, Value] = {}) -> bool:
    """Whether it holds at every large index. If not, it fails at every large index."""
    if comparison.op not in COMPARISONS or comparison.args[0].sort not in SCALARS:
        raise Undecided
    sign = tree.growth_of(bind("lambda", tree.model.index, gap(comparison)), bindings).sign
    return scalars.compare(comparison.op, scalars.ZERO, Fraction(sign)) is True


def fault(tree: Tree, claim: Term, bindings: Mapping[Term, Value]) -> str:
    """Why such a claim fails, or "" if it holds. Any other claim is `Undecided`."""
    k = tree.model.index

    def growth(term: Term) -> Growth:
        return tree.growth_of(bind("lambda", LATE, term), bindings)

    def of_paths(distance: Term) -> str:
        sizes = []
        for order in ORDERS:
            sizes.append(growth(E(distance**order)))
            if sizes[-1].speed < HARMONIC:
                return ""
            # Under a bounded fourth moment, the mean square would follow the paths to 0.
            if order == 4 and sizes[0].speed == sizes[1].speed == STEADY and sizes[0].sign:
                return "the mean square of the distance has a positive limit"
        raise Undecided("no moment shows whether the paths converge")

    if not claim.random and (late := eventual_part(claim, k)) is not None:
        failing = (part for part in conjuncts([late]) if not holds_late(tree, part, bindings))
        return next((f"{part} fails at every large {k}" for part in failing), "")
    match claim.op, claim.args:
        case "exists", _ if claim.data == (REAL, False) and not claim.random:
            bound, body = opened(claim)
            if body.op == "limsup_le" and body.args[1] is bound not in body.args[0].variables:
                bounded = growth(body.args[0](LATE)).is_bounded_above
                return "" if bounded else "it grows without bound"
        case "tends_to", [x, limit] if x.random and not limit.random:
            error = x(LATE) if limit is ZERO[limit.sort] else x(LATE) - limit
            return of_paths(error if error.sort in SCALARS else norm(error))
        case "converges", [x] if x.random:
            if not of_paths(x(LATE) - scalars.symbolic(growth(E(x(LATE))).limit)):
                return ""
        case "summable", [x] if x.random:
            if raised(growth(E(x(LATE) ** 2)), Fraction(1, 2)).speed < HARMONIC:
                return ""
    raise Undecided
