"""What an algorithm draws at each index, and in which order.

The hypotheses on a draw are given the past, and the next past knows it. A draw Q that comes `after`
others of its index has them given `before_Q`, a sigma-field that knows those others too.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, expectation, syntax
from sgaproof.kernel.signature import COST, INT, OPERATOR, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import (
    IDENTITY,
    TRIVIAL,
    E,
    all_of,
    eq,
    finite,
    grad,
    known,
    norm,
    outer,
    trace,
)
from sgaproof.kernel.terms import Term, bind, substitute, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import name_to_latex
from sgaproof.proof import checks
from sgaproof.proof.assumptions import Assumption, Hypothesis, each
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.engine.iterates import indices
from sgaproof.proof.engine.logic import at, reverse, rewrite
from sgaproof.proof.engine.members import family_of
from sgaproof.proof.reading.formulas import read
from sgaproof.theories.declaring import ORIGIN, declared
from sgaproof.theories.randomness.processes import random_sequence, start_the_filtration

After = Term | Sequence[Term]
Y = variable("y", VECTOR, random=True)  # the point at which a drawn function is taken


@dataclass(eq=False)
class Draw(Assumption):
    """A random sequence `symbol` that is drawn at each index. A subclass gives its `law`.

    Its values are numbers, vectors, operators, or functions of a vector: a drawn map has the sort
    `(INT, (VECTOR, VECTOR))`. It comes `after` some draws of its index, as in `draw`. To bound a
    mean by a law that holds at each outcome, give that law in `using`.

    >>> class WithMean(sga.Draw):
    ...     def law(self, S):
    ...         yield sga.finite(self.value, self.field)
    ...         yield sga.eq(sga.E(self.value, self.field), self.read(S, "m"))
    >>> S = sga.Setting()
    >>> law = S.assume(WithMean(S.symbol("u", (sga.INT, sga.REAL), random=True)))
    >>> S.prove("E[2*u(k) + 1 | past] == 2*m + 1").status
    'proved'
    """

    symbol: Term
    _: KW_ONLY
    after: After = ()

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
        if not hasattr(self, "symbol"):
            raise InputError("the draw has no symbol; call `super().__init__(symbol)`")
        now = note_as_drawn(S, self.symbol)(S.index)
        self.after = earlier = [self.after] if isinstance(self.after, Term) else list(self.after)
        field = S.past
        if earlier:
            name = f"before_{family_of(self.symbol)}"
            letter = name_to_latex(family_of(self.symbol).name)
            S._notation.setdefault(name, rf"\mathcal{{F}}_{{#1}}^{{{letter}}}")
            when = indices(S.past) if S._loop is not None else [S.index]
            field = variable(name, family_of(S.past).sort)(*when)
            S._scope.later[now] = S.name(name, field)
            yield syntax.coarser(S.past, field) & syntax.coarser(field, next_past(S))
        self.value, self.field = now(Y) if isinstance(now.sort, tuple) else now, field
        for other in earlier:
            yield from _known_to(S, other, field)
        before = set(_all_before(S, earlier))
        for t in before.intersection(S._scope.loops):
            S._after_loop[t] = {*S._after_loop.get(t, ()), family_of(self.symbol)}
        yield self._known_to(next_past(S))
        for hypothesis in each(self.law(S)):
            if isinstance(hypothesis, str | Term):
                hypothesis = self._at_each_point(self.read(S, hypothesis))
            if before.isdisjoint(S._scope.loops):
                self._refuse_unseen(S, hypothesis, before)
            yield hypothesis

    def _refuse_unseen(self, S: Context, law: Hypothesis, before: set[Term]) -> None:
        """A mean given the past is known. To make it a term in another draw would fix that draw."""
        formula = law.statement if isinstance(law, Result) else law
        equations = subterms(formula) if isinstance(formula, Term) else ()
        for left, right in (part.args for part in equations if part.op == "eq"):
            for call in checks.draws_beneath(S, right) if left.op == "expect" else ():
                if (other := family_of(call)) not in {family_of(self.symbol), *before}:
                    name = family_of(self.symbol)
                    raise InputError(f"the law of {name} rests on {call}; give it after={other}")

    def _known_to(self, field: Term) -> Term:
        values = [self.value]
        if self.symbol.sort == (INT, COST):
            values.append(grad(self.value.args[0])(Y))
        return self._at_each_point(all_of(known(value, field) for value in values))

    def _at_each_point(self, formula: Term) -> Term:
        if Y not in formula.variables & self.value.variables:
            return formula
        return bind("forall", Y, syntax.implies(known(Y, self.field), formula))


def _known_to(S: Context, other: Term, field: Term) -> Iterator[Term]:
    """That a sigma-field knows an earlier draw, and all that was known before that one."""
    if loop := S._scope.loops.get(other):
        yield syntax.coarser(at(loop.field, other, loop.length), field)
        return
    if other.sort == (INT, VECTOR) and not Draw.find(S, other):
        yield known(other(S.index), field)
        return
    first = declared(S, Draw, other, "to be drawn")
    yield first._known_to(field)
    if first.field is not S.past:
        yield syntax.coarser(first.field, field)


def _all_before(S: Context, earlier: Iterable[Term]) -> Iterator[Term]:
    """Some draws or loops, and those after which they come in turn."""
    for other in earlier:
        yield family_of(other)
        if other not in S._scope.loops and (draw := Draw.find(S, other)):
            yield from _all_before(S, [draw.after] if isinstance(draw.after, Term) else draw.after)


def note_as_drawn(S: Context, symbol: Term) -> Term:
    """Mark a random sequence as one that is drawn, and so takes no update."""
    whole = family_of(symbol) if symbol in S._families.values() else symbol
    is_sequence = isinstance(whole, Term) and whole.op == "var" and whole.sort[0] == INT
    if not (is_sequence and whole.random) or whole in S._states:
        raise InputError(f"a draw is a random sequence that is not a state; got {symbol}")
    start_the_filtration(S)
    S._drawn.add(whole)
    return symbol


def as_value_of(value: Term, centre: Term) -> Term:
    """A term as it is meant beside a value: beside a vector, 0 stands for the zero vector."""
    _, meant = eq(value, centre).args
    return meant


def drawn(S: Context, draw: Draw) -> Term:
    """Put a draw in force, and give its symbol."""
    S.assume(draw)
    return draw.symbol


def next_past(S: Context) -> Term:
    if S._loop is not None:
        return at(S.past, S._loop, S._loop + 1)
    return at(FILTRATION(S.now), S.index, S.index + 1)


@dataclass(eq=False)
class Covariance(Assumption):
    """That a drawn vector, less a `centre`, has the mean outer product `R` given a sigma-field."""

    s: Term
    R: Text
    field: Term
    centre: Term = ORIGIN
    sentence = "{s} has the covariance {R}"
    _stated_by = "formulas"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        value, self.R = self.s(S.index), _as_matrix(S, self.R)
        if value.sort != VECTOR:
            raise InputError(f"only a vector has a covariance, and {value} is not one")
        spread = value if self.centre is ORIGIN else value - self.centre
        yield finite(norm(value) ** 2, self.field)
        yield eq(E(outer(spread, spread), self.field), self.R)

    def consequences(self, S: Context) -> Iterator[Theorem]:
        """A constant covariance about 0 is also the plain mean of the outer product."""
        exists, given = (result.proof for result in self.assumed)
        average, R = given.statement.args
        if self.centre is ORIGIN and not R.random:
            size, X, scope = exists.statement.args[0], average.args[0], S._scope
            bound = scope.show(E(size, self.field) <= trace(R))
            yield (finite_size := expectations.finite_in_stages(scope, bound, TRIVIAL)[0])
            *_, tower = expectations.tower(scope, X, TRIVIAL, self.field, [finite_size])
            yield rewrite(reverse(tower), [given, expectation.linear(R, TRIVIAL)])


def _as_matrix(S: Context, text: Text) -> Term:
    """Read a matrix. A new name is declared as one, and I is the identity."""
    if isinstance(text, str) and text.isidentifier() and text not in ("I", *S._names):
        return S.symbol(text, OPERATOR)
    unit = variable("I", OPERATOR)
    term = substitute(read(S, text, [] if "I" in S._names else [unit]), {unit: IDENTITY})
    if term.sort != OPERATOR:
        raise InputError(f"a covariance is a matrix, such as R or sigma**2*I; got {term}")
    return term


@dataclass(eq=False)
class Data(Draw):
    """A draw with a bounded norm or with finite moments; see `draw`."""

    bound: Text | None = None
    moments: int = 0
    covariance: Text | None = None

    def law(self, S: Context) -> Iterator[Hypothesis]:
        if self.covariance is not None:
            yield Covariance(self.symbol, self.covariance, self.field)
        if self.moments:
            yield finite(norm(self.value) ** self.moments, self.field)
        if self.bound is not None:
            yield norm(self.value) ** 2 <= S[self.bound] ** 2

    def consequences(self, S: Context) -> Iterator[Result]:
        if self.bound is not None:
            power = self.assumed[-1].squared().squared().squared()  # its moments up to order 16
            yield S.apply(axioms.dominated(S[0], power.lhs, power.rhs, TRIVIAL), power)


def draw(
    S: Context,
    name: str,
    sort: Sort = VECTOR,
    bound: Text | None = None,
    moments: int = 0,
    after: After = (),
    covariance: Text | None = None,
) -> Term:
    """Declare data `u(k)` of some `sort` under a `name`, drawn at each index with any mean.

    Its `moments` are finite up to that order, given the past; a `bound` on its norm gives them up
    to order 16. Two draws of one index may depend on each other in any way. If they do not, assume
    `independent(u(k), v(k), past)`, or declare u `after` the others. Its hypotheses are then given
    `before_u`, a sigma-field that knows them, and `prove` averages over u first.

    As in adaptive filtering, its `covariance` is `E[u u^T | past]`, with no mean taken off. It is a
    matrix, or a name for a new one.

    >>> S = sga.Setting()
    >>> u = S.draw("u", bound="R")
    >>> S.prove("norm(u(k))**2 <= R**2 and finite(norm(u(k))**4)").status
    'proved'
    """
    return drawn(S, Data(random_sequence(S, name, sort), bound, moments, covariance, after=after))


@dataclass(eq=False)
class Coin(Draw):
    """A draw that is 1 with some probability, and else 0; see `coin`."""

    probability: Text

    def law(self, S: Context) -> Iterator[Hypothesis]:
        self._two_valued = S.assume(eq(self.value, 0) | eq(self.value, 1), automatic=False)
        S._scope.coins[self.value] = self._two_valued.proof
        yield self._two_valued
        yield eq(E(self.value, self.field), S[self.probability])

    def consequences(self, S: Context) -> Iterator[Result]:
        yield S.apply(axioms.dominated(S[0], self.value, S[1], TRIVIAL), self._two_valued)


def coin(S: Context, name: str, probability: Text, after: After = ()) -> Term:
    """Declare a sequence under a `name` that is 1 with a `probability`, given the past, or else 0.

    Write a branch as `xi(k)*a + (1 - xi(k))*b`; expectations are split by cases on the coin. It
    comes `after` some draws of its index, as in `draw`.

    >>> S = sga.Setting("0 <= p <= 1")
    >>> xi = S.coin("xi", "p")
    >>> S.prove("E[(xi(k) - p)**2 | past] == p*(1 - p)").status
    'proved'
    """
    chance = S[probability]
    S._scope.show((0 <= chance) & (chance <= 1))  # no coin has any other
    return drawn(S, Coin(random_sequence(S, name, REAL), chance, after=after))


@dataclass(eq=False)
class MomentBound(Assumption):
    """A bound on a moment of a noise about 0, given the past; see `moment`."""

    s: Term
    order: int
    bound: Text

    def hypotheses(self, S: Context) -> Iterator[Term]:
        size = norm(self.s(S.index)) ** self.order
        yield finite(size, S.past)
        yield S.E(size) <= S[self.bound]


@dataclass(eq=False)
class Noise(Draw):
    """A draw with a mean, a variance and other moments, given the past; see `noise`."""

    mean: Text | None
    moments: Mapping[int, Text]
    variance: Text | None
    covariance: Text | None = None
    _role = "noise"

    def law(self, S: Context) -> Iterator[Hypothesis]:
        if not self.moments:
            yield finite(norm(self.value), S.past)
        yield from (MomentBound(self.symbol, order, c) for order, c in self.moments.items())
        if self.mean is None:
            return
        yield eq(S.E(self.value), S[self.mean])
        if self.covariance is not None:
            centre = as_value_of(self.value, S[self.mean])
            yield Covariance(self.symbol, self.covariance, S.past, centre)
        if self.variance is not None:
            yield finite(norm(self.value) ** 2, S.past)
            spread = norm(self.value - as_value_of(self.value, S[self.mean]))
            yield S.E(spread**2) <= S[self.variance]


def noise(
    S: Context,
    name: str,
    mean: Text | None = 0,
    moments: Mapping[int, Text] = {},
    sort: Sort = VECTOR,
    variance: Text | None = None,
    covariance: Text | None = None,
) -> Term:
    """Declare a sequence `s(k)` of some `sort` under a `name`, drawn at each index.

    Given the past, it has a `mean` (None if that is not known), and `variance` bounds `E|s(k) -
    mean|^2`. Its `moments` are about 0: `{4: c}` says `E[|s(k)|^4 | past] <= c`. Its `covariance`
    is `E[(s(k) - mean)(s(k) - mean)^T | past]`: a matrix, or a name for a new one.

    >>> S = sga.Setting()
    >>> s, a = S.noise("s", variance="sigma**2"), S.vector("a")
    >>> S.prove("E[norm(a + s(k))**2 | past] <= norm(a)**2 + sigma**2").status
    'proved'
    """
    if mean is None and (variance is not None or covariance is not None):
        raise InputError(f"a variance of {name} needs its mean")
    if variance is not None and mean == 0:
        moments, variance = {2: variance, **moments}, None
    return drawn(S, Noise(random_sequence(S, name, sort), mean, moments, variance, covariance))


def moment(S: Context, s: Term, order: int, bound: Text | None = None) -> Result:
    """The hypothesis that bounds the moment of some `order` of a noise `s`, as a result.

    With a `bound`, it is assumed now.

    >>> S = sga.Setting()
    >>> S.moment(S.noise("s", moments={4: "kappa**4"}), 4)
    assumption: E[norm(s(k))**4 | past(k)] <= kappa**4 almost surely, if k >= 0
    """
    if bound is not None:
        S.assume(MomentBound(s, order, bound))
    for given in reversed(S._assumptions):
        if isinstance(given, MomentBound) and given.s is s and given.order == order:
            return given.assumed[-1]
    raise InputError(f"no bound is assumed on {S.E(norm(s(S.index)) ** order)}")
