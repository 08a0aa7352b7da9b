"""What an algorithm draws at each index, and in which order.

The hypotheses on a draw are given the past, and the next past knows it. A draw Q that comes `after`
others of its index has them given `before_Q`, a sigma-field that knows those others too.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass

from sgaproof.errors import InputError
from sgaproof.kernel import axioms
from sgaproof.kernel.signature import COST, FIELD, INT, VECTOR, Sort
from sgaproof.kernel.syntax import TRIVIAL, all_of, coarser, eq, finite, grad, implies, known, norm
from sgaproof.kernel.terms import Term, as_term, bind, variable
from sgaproof.proof.assumptions import Assumption, Hypothesis
from sgaproof.proof.context import Context, Text
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.logic import at
from sgaproof.proof.reading.formulas import read
from sgaproof.proof.result import Result
from sgaproof.theories.declaring import declared
from sgaproof.theories.randomness.processes import random_sequence, start_the_filtration

After = Term | Sequence[Term]
Y = variable("y", VECTOR, random=True)  # the point at which a drawn function is taken
SQUARINGS = 3  # of its square: a bounded draw is given its moments up to order 16


@dataclass(eq=False)
class Draw(Assumption):
    """A random sequence `symbol` that is drawn at each index. A subclass gives its `law`.

    Its values are numbers, vectors, operators, or functions of a vector. It comes `after` some
    draws of its index, as in `draw`.

    >>> class Centred(sga.Draw):
    ...     def law(self, S):
    ...         yield sga.finite(self.value, self.field)
    ...         yield sga.eq(sga.E(self.value, self.field), 0)
    >>> S = sga.Setting()
    >>> law = S.assume(Centred(S.symbol("u", (sga.INT, sga.REAL), random=True)))
    >>> S.prove("E[2*u(k) + 1 | past] == 1").status
    'proved'
    """

    symbol: Term
    _: KW_ONLY
    after: After = ()
    sentence = "{symbol} is drawn at each index"

    value: Term = dataclasses.field(init=False, repr=False, compare=False)
    """The draw of the present index; for a function, its value at the point `y`."""
    field: Term = dataclasses.field(init=False, repr=False, compare=False)
    """The sigma-field that is known before the draw."""

    def law(self, S: Context) -> Iterable[Hypothesis]:
        """Yield the hypotheses on `value`. One that speaks of `y` holds at each y in `field`."""
        return ()

    def read(self, S: Context, text: Text) -> Term:
        """Read `text` in which y is the point, if the draw is a function."""
        return read(S, text, [Y]) if Y in self.value.variables else S[text]

    def hypotheses(self, S: Context) -> Iterator[Hypothesis]:
        drawn = note_as_drawn(S, self.symbol)(S.index)
        self.after = earlier = [self.after] if isinstance(self.after, Term) else list(self.after)
        field = S.past
        if earlier:
            name = f"before_{self.symbol}"
            field = S._scope.later[drawn] = S.name(name, variable(name, (INT, FIELD))(S.index))
            yield coarser(S.past, field) & coarser(field, next_past(S))
        self.value, self.field = drawn(Y) if isinstance(drawn.sort, tuple) else drawn, field
        for other in earlier:
            yield from _known_to(S, other, field)
        yield self._known_to(next_past(S))
        for hypothesis in self.law(S):
            if isinstance(hypothesis, str | Term):
                hypothesis = self._at_each_point(self.read(S, hypothesis))
            yield hypothesis
        if earlier and self.sentence:
            others = " and ".join(f"{{after[{n}]}}" for n in range(len(earlier)))
            self.sentence += f"; it comes after {others}"

    def _known_to(self, field: Term) -> Term:
        values = [self.value]
        if self.symbol.sort == (INT, COST):
            values.append(grad(self.value.args[0])(Y))
        return self._at_each_point(all_of(known(value, field) for value in values))

    def _at_each_point(self, formula: Term) -> Term:
        if Y not in formula.variables & self.value.variables:
            return formula
        return bind("forall", Y, implies(known(Y, self.field), formula))


def _known_to(S: Context, other: Term, field: Term) -> Iterator[Term]:
    """That a sigma-field knows an earlier draw, and all that was known before that one."""
    if other.sort == (INT, VECTOR) and not Draw.find(S, other):
        yield known(other(S.index), field)
        return
    first = declared(S, Draw, other, "to be drawn")
    yield first._known_to(field)
    if first.field is not S.past:
        yield coarser(first.field, field)


def note_as_drawn(S: Context, symbol: Term) -> Term:
    """Mark a random sequence as one that is drawn, and so takes no update."""
    is_sequence = isinstance(symbol, Term) and symbol.op == "var" and symbol.sort[0] == INT
    if not (is_sequence and symbol.random) or symbol in S._states:
        raise InputError(f"a draw is a random sequence that is not a state; got {symbol}")
    start_the_filtration(S)
    S._drawn.add(symbol)
    return symbol


def next_past(S: Context) -> Term:
    return at(FILTRATION(S.now), S.index, S.index + 1)


@dataclass(eq=False)
class Data(Draw):
    """A draw with a bounded norm or with finite moments; see `draw`."""

    bound: Text | None = None
    moments: int = 0

    def law(self, S: Context) -> Iterator[Term]:
        if self.moments:
            self.sentence += ", with moments up to order {moments}"
            yield finite(norm(self.value) ** self.moments, self.field)
        if self.bound is not None:
            self.sentence += ", with a norm of at most {size}"
            self.size = norm(S[self.bound])  # only its square is assumed to be a bound
            yield norm(self.value) ** 2 <= S[self.bound] ** 2

    def consequences(self, S: Context) -> Iterator[Result]:
        if self.bound is not None:
            power = self.assumed[-1]
            for _ in range(SQUARINGS):
                power = power.squared()
            yield S.apply(axioms.dominated(as_term(0), power.lhs, power.rhs, TRIVIAL), power)


def draw(
    S: Context,
    name: str,
    sort: Sort = VECTOR,
    bound: Text | None = None,
    moments: int = 0,
    after: After = (),
) -> Term:
    """Declare data `u(k)` of some `sort` under a `name`, drawn at each index with any mean.

    Its `moments` are finite up to that order, given the past; a `bound` on its norm gives them up
    to order 16. Two draws of one index may depend on each other in any way. If they do not, assume
    `independent(u(k), v(k), past)`, or declare u `after` the others. Its hypotheses are then given
    `before_u`, a sigma-field that knows them, and `prove` averages over u first.

    >>> S = sga.Setting()
    >>> u = S.draw("u", bound="R")
    >>> S.prove("norm(u(k))**2 <= R**2 and finite(norm(u(k))**4)").status
    'proved'
    """
    u = random_sequence(S, name, sort)
    S.assume(Data(u, bound, moments, after=after))
    return u


def as_value_of(value: Term, centre: Term) -> Term:
    """A term as it is meant beside a value: beside a vector, 0 stands for the zero vector."""
    _, meant = eq(value, centre).args
    return meant
