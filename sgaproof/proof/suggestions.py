"""Facts for a step that has failed without them: general inequalities at the points in play.

Each assumption that bears on the goal is asked what it offers there. A hypothesis for all vectors
that was given as a bare formula, and that no single call matches, is taken at those points too.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import TYPE_CHECKING

from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import ZERO
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.sets import SET
from sgaproof.proof.assumptions import ANY_VECTOR, ASKED, Assumption, arity, instances, offered
from sgaproof.proof.engine import expectations, gathering
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.engine.relevance import linked, objects
from sgaproof.proof.engine.scope import calls
from sgaproof.proof.errors import trying

if TYPE_CHECKING:
    from sgaproof.proof.context import Context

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
    _setting: Context
    _stated: Sequence[Term]  # the goal, and the results in `using`
    _using: Sequence[Theorem] = ()

    @cached_property
    def every(self) -> list[Term]:
        """The arguments of all functions but projections, and then the solutions."""
        unshared = {a.subject for a in self._setting._assumptions if not a.shares_points}
        calls = (call.args for call in self.calls)
        shared = (x for f, x in calls if called(f) not in unshared)
        return list(dict.fromkeys([*shared, *self.solutions]))

    @cached_property
    def known(self) -> list[Term]:
        """Up to four of those, which are known before a draw of this index."""
        # A later draw takes its gradient at a point that the earlier draws have moved.
        slopes = [x for f, x in (call.args for call in self.calls) if f.op == "grad"]
        later = self._setting._scope.later.values()
        moved = [x for x in slopes if any(self._known(x, G) for G in later)]
        present = filter(self._known, self.every)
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
        return _distinct(list(filter(self._known, vectors))[:MAX_POINTS])

    def _known(self, x: Term, field: Term | None = None) -> bool:
        S = self._setting
        if all(var.sort == VECTOR for var in x.variables if var.random):
            return True  # the arbitrary points of a lemma, which no draw has moved
        return expectations.knowledge(S._scope, x, S.past if field is None else field).knows(x)


def called(f: Term) -> Term:
    """The symbol at the head of a call, such as the prox of prox(gamma, v)."""
    return called(f.args[0]) if f.op == "call" else f


def _distinct(points: Iterable[Term]) -> list[Term]:
    return list({canonical(x): x for x in points}.values())[:MAX_POINTS]


def in_play(S: Context, goal: Term, using: Sequence[Theorem] = ()) -> list[Theorem]:
    """What the assumptions in force, and the other hypotheses for all vectors, say near a goal."""
    stated = {formula for assumption in S._assumptions for formula in assumption.formulas}
    # A class's law on both f(x) and grad f(x) brings in a call that other laws may need.
    joint = (p for p in S._scope.patterns if sum(t.args[1] in p.variables for t in p.triggers) > 1)
    matched = {p.theorem for p in S._scope.patterns}
    matched -= {p.theorem for p in joint if p.theorem.statement in stated}
    general = [f for f in S._scope.facts if f.statement.data == ANY_VECTOR and f not in matched]
    general = [fact for fact in general if fact.statement.op == "forall"]
    if not general and not any(assumption._offers for assumption in S._assumptions):
        return []
    unfolded, _, gathered = gathering.gather(S._scope, goal, using)
    terms = [unfolded, *(fact.statement for fact in gathered)]
    in_use = frozenset().union(*map(objects, terms))
    named = {a.subject for a in S._assumptions if any(objects(h) & in_use for h in a.formulas)}
    relevant = [a for a in S._assumptions if a.subject in named]
    relevant = [member for a in relevant for member in a._for_members_in(S, terms)]
    # A hypothesis on all members of a set, such as a variational inequality, brings its own calls.
    sets = {x for x in in_use if x.sort == SET}
    on_sets = [h for h in S._scope.declared if sets & h.variables and h.op == "forall"]
    own = [h for h in on_sets if h not in stated and h not in S._model]
    at_vectors = [call for call in calls(*terms, *own) if call.args[1].sort == VECTOR]
    solutions = [a.solution for a in relevant if a.solution is not None]
    points = Points(at_vectors, solutions, S, terms[: 1 + len(using)], using)
    facts = []
    for assumption in (a for a in relevant if a._offers):
        if id(assumption) in ASKED.get():  # this step is in the proof of one of its own offers
            general += assumption._on_pairs()
        else:
            facts += offered(S, assumption, "inequalities", points)
    formulas = [law.statement for law in general]
    near = linked(formulas, terms, objects) & linked(formulas, terms)
    for law in (law for law in general if law.statement in near):
        facts += instances(S, law, permutations(points.of(law.statement), arity(law.statement)))
    return facts


def growth(S: Context, call: Term) -> Iterator[list[Theorem]]:
    """What is assumed of a function, between the point of a call and each of some constant ones."""
    function, y = call.args
    symbols = objects(function)
    about = [a for a in S._assumptions if a.subject is not None and objects(a.subject) & symbols]
    about = [member for a in about for member in a._for_members_in(S, [call])]
    solutions = (a.solution for a in S._assumptions if a.solution is not None)
    stated = {formula for assumption in S._assumptions for formula in assumption.formulas}
    bare = [f for f in S._scope.facts if arity(f.statement) == 2 and f.statement not in stated]
    laws = [law for a in about for law in a._on_pairs()]
    laws += [law for law in bare if symbols <= law.statement.variables]
    # What holds only between points that are near each other says nothing of growth.
    laws = [law for law in laws if not _is_local(law.statement)]
    deriving = [a for a in about if type(a).between is not Assumption.between]
    for anchor in dict.fromkeys([ZERO[VECTOR], *solutions]):
        facts = [fact for law in laws for fact in instances(S, law, permutations([y, anchor]))]
        for assumption in (a for a in deriving if id(a) not in ASKED.get()):
            with trying("compare {} with the value at {}", call, anchor):
                facts += offered(S, assumption, "between", y, anchor)
        yield [part for fact in facts for part in conjuncts(fact)]


def _is_local(formula: Term) -> bool:
    """Whether a formula for all points has a condition on their values."""
    if formula.op == "implies" and formula.args[0].random:
        return True
    return formula.op in ("forall", "implies") and _is_local(formula.args[-1])
