"""The points in play at a step, at which general inequalities are worth trying."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import Term, subterms
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.scope import Scope

MAX_POINTS = 4  # the pairs of more points would swamp the search


@dataclass(eq=False)
class Points:
    """The points in play at a step, which `Assumption.inequalities` is given.

    Attributes:
        calls: Each call of a function at a vector, in the goal or in a fact that bears on it.
        solutions: The points that assumptions single out, such as minimisers.
    """

    calls: Sequence[Term]
    solutions: Sequence[Term]
    _scope: Scope
    _past: Term
    _stated: Sequence[Term]  # the goal, and the results in `using`
    _unshared: Collection[Term | None]  # maps whose arguments are of no use to other functions

    @cached_property
    def every(self) -> list[Term]:
        """The arguments of all functions but projections, and then the solutions."""
        shared = (x for f, x in (call.args for call in self.calls) if f not in self._unshared)
        return list(dict.fromkeys([*shared, *self.solutions]))

    @cached_property
    def known(self) -> list[Term]:
        """Up to four of those, which are known before a draw of this index."""
        # A later draw takes its gradient at a point that the earlier draws have moved.
        slopes = [x for f, x in (call.args for call in self.calls) if f.op == "grad"]
        moved = [x for x in slopes if any(self._knows(G, x) for G in self._scope.later.values())]
        present = [x for x in self.every if self._knows(self._past, x)]
        return list(dict.fromkeys([*present, *moved]))[:MAX_POINTS]

    @property
    def iterates(self) -> list[Term]:
        """The known points that are not solutions."""
        return [x for x in self.known if x not in self.solutions]

    def of(self, *terms: Term) -> list[Term]:
        """Up to four points for some functions, or for the functions that some formulas call.

        A formula that calls none gets the known vectors in the goal's norms and inner products.
        """
        inner = (t.args for t in subterms(*terms) if t.op == "call")
        functions = [t for t in terms if isinstance(t.sort, tuple)]
        functions += dict.fromkeys(f for f, x in inner if x.sort == VECTOR)
        if functions:
            calls = [call.args for call in self.calls]
            return _distinct(x for f in functions for head, x in calls if head is f)
        products = (t for t in subterms(*self._stated) if t.op in ("dot", "norm") and not t.loose)
        vectors = (v for t in products for v in t.args if v.sort == VECTOR)
        return _distinct([v for v in vectors if self._knows(self._past, v)][:MAX_POINTS])

    def _knows(self, field: Term, x: Term) -> bool:
        return expectations.knowledge(self._scope, x, field).knows(x)


def _distinct(points: Iterable[Term]) -> list[Term]:
    return list({canonical(x): x for x in points}.values())[:MAX_POINTS]
