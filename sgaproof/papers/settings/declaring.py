"""The declarations that build a setting. Each is a function of terms, so equal ones are shared."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Any, NamedTuple

from sgaproof.errors import InputError
from sgaproof.kernel.signature import COST, INT, VECTOR, Sort
from sgaproof.kernel.syntax import differentiable, finite, grad, norm
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption, Samples
from sgaproof.proof.checks import CONTRADICTION
from sgaproof.proof.context import Context
from sgaproof.proof.engine.logic import at
from sgaproof.proof.engine.members import for_every_member
from sgaproof.proof.errors import ProofError
from sgaproof.proof.forms import for_every_index
from sgaproof.setting import Setting
from sgaproof.theories.composite.convex import ConvexOn
from sgaproof.theories.declaring import for_pairs
from sgaproof.theories.functions.convex import order_the_constants
from sgaproof.theories.functions.curvature import tangent
from sgaproof.theories.functions.smooth import Descending, Smooth
from sgaproof.theories.randomness.draws import Draw, Y
from sgaproof.theories.randomness.random_maps import inherit_from_sample
from sgaproof.theories.samples import BOWL, SHIFTED_BOWL


class Stage(IntEnum):
    """The order of declarations. Each may rest on those before it."""

    MEMBERS, SYMBOLS, NUMBERS, SIGNS, STATES, DRAWS, SETS = (auto() for _ in range(7))
    SMOOTH, CONVEX, SAMPLES, MEANS, GRADIENTS, LEAST, MAPS, STEPS = (auto() for _ in range(8))
    UPDATES, FORMULAS, BOUNDS, MOMENTS, LOCAL = (auto() for _ in range(5))


class Declaration(NamedTuple):
    stage: Stage
    declare: Callable[..., object]
    arguments: tuple[Any, ...]


def method(S: Setting, name: str, *arguments: Any) -> None:
    """Call a method of the setting. A pair among its arguments is a keyword with its value."""
    named = dict(x for x in arguments if isinstance(x, Keyword))
    getattr(S, name)(*(x for x in arguments if not isinstance(x, Keyword)), **named)


class Keyword(NamedTuple):
    name: str
    value: Any


def keywords(**named: Any) -> list[Keyword]:
    return [Keyword(*item) for item in named.items() if item[1] is not None and item[1] != ()]


def assume(S: Setting, formula: Term) -> None:
    """Assume a formula. One that contradicts the others is kept, so that nothing gets proved."""
    try:
        S.assume(formula)
    except InputError as error:
        if str(error).startswith(CONTRADICTION):
            S._scope.declare(for_every_index(for_every_member(S._scope.running, formula), S.index))
        raise


def unless_evident(S: Setting, formula: Term, weaker: Term | None = None) -> None:
    """Assume a sign, unless it follows or a `weaker` one does."""
    if not (shown := S._scope.attempt(formula if weaker is None else weaker)):
        S.assume(formula)
    elif weaker is None:  # it may follow in a way that a step would not try
        S._scope.keep(shown)


def of_class(S: Setting, kind: Callable[..., Assumption], *arguments: Any) -> None:
    S.assume(kind(*arguments))


def update(S: Setting, x: Term, value: Term, equation: Term) -> None:
    try:
        S.update(x, value)
    except InputError:  # an implicit step
        S.assume(equation)


def with_its_sign(S: Setting, x: Term) -> None:
    """Remember a lower bound on a sequence of numbers, if an induction shows one."""
    for claim in (1 <= x, 0 < x, 0 <= x):
        with suppress(ProofError):
            S._scope.show(at(claim, S.index, 0), effort=1)
            S.remember(S.induct(claim))
            return


def case(S: Setting, formula: Term) -> None:
    S._scope.declare(formula)


def in_reserve(S: Setting, kind: Callable[..., Assumption], *arguments: Any) -> None:
    """A class that a stronger one covers. No step tries it, but a lemma may rest on it."""
    (branch := S.branch()).assume(kind(*arguments))
    for hypothesis in [h for h in branch._scope.declared if h not in S._scope.declared]:
        S._scope.declare(hypothesis, automatic=False)


def like_its_sample(S: Setting, sample: Term) -> None:
    with suppress(ProofError):
        inherit_from_sample(S, sample)


def with_a_gradient(S: Setting, f: Term) -> None:
    order_the_constants(S, f)
    if not Smooth.find(S, f):
        S.assume(differentiable(f))


def prox_over(S: Setting, name: str, h: Term, X: Term) -> None:
    """The proximal map of a function that is convex on a set at least, over that set."""
    convex = ConvexOn.find(S, h)
    if not (convex and convex.X is X):
        S.assume(ConvexOn(h, X))
    S.prox(name, of=h)


def drawn_function(S: Setting, name: str, sort: Sort, over: tuple[Term, ...], after: Any) -> None:
    """A function that is drawn at each index, of whose mean nothing is known."""
    symbol = S.symbol(name, (INT, sort), random=True, **dict(keywords(over=over)))
    S.assume(DrawnFunction(symbol, after=after))


@dataclass(eq=False)
class DrawnFunction(Draw):
    def law(self, S: Context) -> Iterator[Term]:
        is_cost = self.value.args[0].sort == COST
        yield finite(norm(self.value) ** (1 if is_cost else 2), self.field)
        if is_cost:
            yield finite(norm(grad(self.value.args[0])(Y)) ** 2, self.field)


@dataclass(eq=False)
class Descent(Descending):
    """A cost that lies below a parabola at each point. Its gradient need not be Lipschitz."""

    f: Term
    L: Term
    sentence = "{f} lies below its tangents plus {L}/2 times the squared distance"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        f = self.f
        yield for_pairs(lambda x, y: f(x) <= tangent(f, x, y) + self.L / 2 * norm(x - y) ** 2)

    def _descent(self, S: Context, x: Term, y: Term) -> Theorem:
        return self.at(S, x, y)

    def samples(self, S: Context) -> Samples:
        return {self.f: [BOWL, SHIFTED_BOWL]}


def member_sort(x: Term, count: int) -> Sort:
    """The sort of a symbol, less some of its indices."""
    sort = x.sort
    for _ in range(count):
        sort = sort[1] if isinstance(sort, tuple) else VECTOR
    return sort
