"""A finite Markov chain, functions of its transitions, and their means under its stationary law."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import INT, REAL, SCALARS, VECTOR, Sort
from sgaproof.kernel.syntax import dot, eq, forall, implies, known, norm, total
from sgaproof.kernel.terms import Term, bind, fresh, substitute, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption, Hypothesis
from sgaproof.proof.boundary import claims
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine import picks
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import at, replace, rewrite, rewrite_goal, tidy_indices
from sgaproof.proof.engine.members import in_range
from sgaproof.proof.engine.scope import Scope
from sgaproof.proof.reading.formulas import read
from sgaproof.theories.declaring import conjoined
from sgaproof.theories.randomness.draws import Y, next_past
from sgaproof.theories.randomness.processes import random_sequence
from sgaproof.theories.sums.exchange import exchanged

LAW, MATRIX = (INT, REAL), (INT, (INT, REAL))


class Kernel(NamedTuple):
    """A transition matrix `p` on the states 1, ..., n, with a stationary law `pi`."""

    p: Term
    pi: Term
    n: Term

    def each(self, claim: Callable[[Term], Term]) -> Term:
        return forall(INT, lambda i: implies(in_range(i, self.n), claim(i)))

    def total(self, term: Callable[[Term], Term]) -> Term:
        return total(term, 1, canonical(self.n + 1))

    def axioms(self) -> list[Term]:
        p, pi, _ = self
        return [
            self.each(lambda i: self.each(lambda j: 0 <= p(i, j))),
            self.each(lambda i: eq(self.total(p(i)), 1)),
            self.each(lambda i: 0 <= pi(i)),
            eq(self.total(pi), 1),
            self.each(lambda j: eq(self.total(lambda i: pi(i) * p(i, j)), pi(j))),
        ]

    def double(self, T: Term) -> Term:
        return self.total(lambda i: self.total(lambda j: self.pi(i) * self.p(i, j) * T(i, j)))

    def mean(self, term: Term, i: Term, j: Term) -> Term:
        """The stationary mean of a term in a state i, in the next state j, or in both."""
        if {i, j} <= term.variables:
            return self.double(bind("lambda", i, bind("lambda", j, term)))
        return self.total(bind("lambda", i, self.pi(i) * substitute(term, {j: i})))


@dataclass(eq=False)
class MarkovChain(Assumption):
    """A chain on finitely many states; see `markov_chain`."""

    s: Term
    p: Term
    pi: Term
    n: Term
    past: Term
    sentence = (
        "{s} is the state, known given {past}, of a Markov chain on 1 to {n} that has the"
        " transition matrix {p} given that past"
    )
    _stated_by = "sentence"

    @property
    def kernel(self) -> Kernel:
        return Kernel(self.p, self.pi, self.n)

    def hypotheses(self, S: Context) -> Iterator[Hypothesis]:
        state, following = self.s(S.now), tidy_indices(self.s(S.now + 1))
        yield in_range(state, self.n)
        yield known(state, S.past)
        chances = self.kernel.each(
            lambda j: eq(S.E(picks.is_picked(following, j)), self.p(state, j))
        )
        yield S.assume(chances, automatic=False)

    def consequences(self, S: Context) -> tuple[()]:
        """Each state but the first is a pick, whose means are sums over the states."""
        k, scope = S.index, S._scope.without_index()
        first = canonical(at(S.now, k, 0) + 1) <= k
        scope.declare(first)
        law = scope.reuse(self.assumed[-1].proof, {k: canonical(2 * k - S.now - 1)})
        S._scope.picks[self.s] = rules.generalize(rules.discharge(law, first), k)
        return ()


def markov_chain(
    S: Context, name: str, states: Term, transition: str = "p", stationary: str = "pi"
) -> Term:
    """Declare a Markov chain `s(k)` under a `name`, on the `states` of an index from `members`.

    It starts anywhere, and moves from i to j with the probability `p(i, j)`, whatever else the past
    knows. `transition` names that matrix, and `stationary` a law `pi(i)` that it leaves unchanged.

    >>> S = sga.Setting()
    >>> i = S.members("i", size="n")
    >>> s, a = S.markov_chain("s", i), S.symbol("a", over=i)
    >>> S.prove("E[a(s(k + 1)) | past] == sum(p(s(k), i)*a(i) for i)").status
    'proved'
    """
    if states not in S._scope.members:
        raise InputError(f"the states are those of an index from `members`; got {states}")
    n, s = S._scope.members[states], random_sequence(S, name, INT)
    others = [j for j, size in S._scope.members.items() if size is n and j is not states]
    letter = next(x for x in ("j", "l", f"{states}_prime") if x not in S._names)
    p = S.symbol(transition, over=(states, others[0] if others else S.members(letter, n)))
    pi = S.symbol(stationary, over=states)
    for axiom in Kernel(p, pi, n).axioms():
        S.assume(axiom)
    S.assume(MarkovChain(s, p, pi, n, S.past))
    return s


def _chain_of(S: Context, term: Term) -> MarkovChain:
    samples = (a for a in S._assumptions if isinstance(a, Sample) and a.g in term.variables)
    symbols = term.variables.union(*(sample.value.variables for sample in samples))
    found = [a for a in S._assumptions if isinstance(a, MarkovChain) and a.s in symbols]
    if len(found) != 1:
        raise InputError(f"expected a term in the states of one `markov_chain`, got {term}")
    return found[0]


def _between(S: Context, chain: MarkovChain, term: Term, i: Term, j: Term) -> Term:
    """A term with the states i and j for the present one and the next."""
    states = (tidy_indices(chain.s(S.now + n)) for n in (0, 1))
    general = replace(term, dict(zip(states, (i, j), strict=True)))
    if chain.s in general.variables:
        raise InputError(f"{term} may have only the present state of {chain.s}, and the next")
    return general


@dataclass(eq=False)
class Sample(Assumption):
    """A function `g` of a chain's transition, with its stationary mean `h`; see `sample`."""

    g: Term
    h: Term
    value: Term

    def hypotheses(self, S: Context) -> Iterator[Hypothesis]:
        chain, i, j = _chain_of(S, self.value), fresh(INT), fresh(INT)
        general = _between(S, chain, self.value, i, j)
        if any(v.random for v in general.variables - {Y}) or S.index in general.variables:
            raise InputError(f"{self.value} depends on more than the states and the point y")
        for call, value in (
            (self.g(S.index, Y), self.value),
            (self.h(Y), chain.kernel.mean(general, i, j)),
        ):
            yield S.assume(bind("forall", Y, eq(call, value)), automatic=False)

    def consequences(self, S: Context) -> Iterator[Theorem]:
        scope, after = S._scope.branch(), next_past(S)
        scope.declare(known(Y, after))
        measurable = scope.show(known(self.g(S.index, Y), after), [self.at(S, Y)])
        yield rules.generalize(rules.discharge(measurable, known(Y, after)), Y)


def sample(S: Context, name: str, value: Text, mean: str) -> Term:
    """Declare `g(k, y)` under a `name`, by its `value` in y, `s(k)` and `s(k + 1)` for a chain s.

    Its `mean` `h(y)` under the stationary law gets a name too. Steps see both as symbols;
    `stationary` proves facts on them from the value.

    >>> S = sga.Setting()
    >>> i = S.members("i", size="n")
    >>> s, b, a = S.markov_chain("s", i), S.vector("b", over=i), S.vector("a")
    >>> g = S.sample("g", "b(s(k)) - y", mean="h")
    >>> S.stationary("dot(g(k, a) - g(k, 0), a) <= -norm(a)**2").status
    'proved'
    """
    formula = read(S, value, [Y])
    if formula.sort not in (*SCALARS, VECTOR):
        raise InputError(f"a sample is a number or a vector, and {formula} is not one")
    sort = (VECTOR, VECTOR if formula.sort == VECTOR else REAL)
    g = S.symbol(name, (INT, sort), random=True)
    S.assume(Sample(g, S.symbol(mean, sort), formula))
    return g


@claims(lambda S, claim, **_: (S, S[claim]))
def stationary(S: Context, claim: Text, using: Using = (), label: str = "") -> Result:
    """Prove a `claim` on a transition of a chain, whatever its two states, and also in the mean.

    The claim is in `s(k)`, `s(k + 1)` and samples `g(k, y)`. It is linear in those samples, or it
    bounds the norm of such a term, or its square. The result says that it holds, and that it holds
    with each part replaced by its stationary mean at the same points y.

    >>> S = sga.Setting()
    >>> i = S.members("i", size="n")
    >>> s, b, a = S.markov_chain("s", i), S.vector("b", over=i), S.vector("a")
    >>> g, short = S.sample("g", "b(s(k)) - y", mean="h"), S.assume("norm(b(i)) <= 1")
    >>> S.stationary("norm(g(k, a)) <= 1 + norm(a)").statement
    norm(g(k, a)) <= 1 + norm(a) and norm(h(a)) <= 1 + norm(a)
    """
    goal = S[claim]
    if goal.op not in ("le", "eq") or goal.args[0].sort not in SCALARS:
        raise InputError(f"expected a bound `a <= b` or an equation of numbers, got {goal}")
    averaging = _Averaging(S, goal, S._adopt(using))
    return S._record(averaging.both(), "in every state, and so in the stationary mean", label)


class _Averaging:
    """A claim at arbitrary states i and j, in which each call of a sample is a variable."""

    def __init__(self, S: Context, goal: Term, using: Sequence[Theorem]) -> None:
        self.S, self.goal, self.using, self.chain = S, goal, using, _chain_of(S, goal)
        stated = [goal, *(t for fact in using for t in (fact.statement, *fact.hypotheses))]
        self.i = i = S._scope.unused(INT, False, *stated)
        self.j = j = S._scope.unused(INT, False, i, *stated)
        self.inner = S._scope.branch()
        self.ranges = [in_range(state, self.chain.n) for state in (i, j)]
        for limits in self.ranges:
            self.inner.suppose(limits)
        self.values: dict[Term, Term] = {}  # of each such variable, at the states i and j
        self.means: dict[Term, Term] = {}
        self.now: list[Theorem] = []  # the definitions of the samples, and of their means
        self.later: list[Theorem] = []
        self.claim = _between(S, self.chain, replace(goal, self._named), i, j)

    def _named(self, call: Term) -> Term | None:
        S = self.S
        for found in (a for a in S._assumptions if isinstance(a, Sample)):
            if call.op == "call" and call.args[0] is found.g(S.index):
                y, var = call.args[1], fresh(call.sort, True)
                if not y.variables.isdisjoint([found.g, self.chain.s]):
                    raise InputError(f"the point {y} of a sample may not speak of the chain")
                self.now.append(found.at(S, y))
                self.later.append(rules.specialize(found.assumed[1].proof, y))
                value = substitute(found.value, {Y: y})
                self.values[var] = _between(S, self.chain, value, self.i, self.j)
                self.means[var] = found.h(y)
                return var
        return None

    def both(self) -> Theorem:
        S, scope = self.S, self.S._scope
        fact = self.inner.show(substitute(self.claim, self.values), self.using)
        here = self._for_all(fact)
        for state in (S.now, S.now + 1):
            here = rules.specialize(here, tidy_indices(self.chain.s(state)))
            here = rules.modus_ponens(here, scope.show(here.statement.args[0]))
        _, back = rewrite_goal(self.goal, self.now)
        return conjoined(back(here), self._in_the_mean(fact))

    def _for_all(self, fact: Theorem) -> Theorem:
        for state, limits in reversed(list(zip((self.i, self.j), self.ranges, strict=True))):
            fact = rules.generalize(rules.discharge(fact, limits), state)
        return fact

    def _in_the_mean(self, fact: Theorem) -> Theorem:
        left, right = self.claim.args
        size = left.args[0] if left.op == "pow" and left.data == 2 else left
        if self.claim.op == "eq" or size.op not in ("norm", "abs"):
            bounds = [self._averaged(left, right, fact)]
            bounds += [self._averaged(right, left, fact)] if self.claim.op == "eq" else []
            return by_certificate(self.claim.with_args(bounds[0].statement.args), bounds)
        # Jensen's inequality: a norm lies above its tangent at the mean u.
        [V], u = size.args, self._mean(size.args[0])
        a, b, c = fresh(V.sort, True), fresh(V.sort, True), fresh(REAL, True)
        times = dot if V.sort == VECTOR else Term.__mul__
        if size is left:
            tangent, bound = times(a, b) <= norm(a) * c, norm(b) <= c
        else:
            tangent, bound = 2 * times(a, b) - norm(a) ** 2 <= c, norm(b) ** 2 <= c
        law = by_certificate(implies(bound, tangent), [])
        sides = substitute(tangent, {a: u, b: V, c: right}).args
        values = (substitute(x, self.values) for x in (V, right))
        law = rules.substitute(law, a, u, b, next(values), c, next(values))
        facts = [self._averaged(*sides, rules.modus_ponens(law, fact))]
        facts.append(
            self._averaged(self.S[0], right, by_certificate(0 <= fact.statement.args[1], [fact]))
        )
        law = by_certificate(
            implies(substitute(tangent, {b: a}), 0 <= c, substitute(bound, {b: a})), []
        )
        law = rules.substitute(law, a, u, c, self._mean(right))
        return by_certificate(law.statement.args[1], [law, *facts])

    def _mean(self, term: Term) -> Term:
        """A term with its stationary means, as it is written wherever that is linear."""
        if term.variables.isdisjoint([self.i, self.j]):
            return substitute(term, self.means)
        moving = [not x.variables.isdisjoint([self.i, self.j, *self.values]) for x in term.args]
        is_scaled = term.op in ("mul", "dot") and sum(moving) == 1
        if term.op in ("add", "neg") or is_scaled or (term.op == "div" and not moving[1]):
            return term.with_args(map(self._mean, term.args))
        if not term.variables.isdisjoint(self.values):
            raise InputError(f"{self.S._scope.text(self.goal)} is not linear in its samples")
        return self.chain.kernel.mean(term, self.i, self.j)

    def _averaged(self, low: Term, high: Term, fact: Theorem) -> Theorem:
        """The stationary mean of low <= high, which a fact gives at the states i and j."""
        parts: dict[Term, Term] = {}

        def skeleton(term: Term) -> Term:
            if term.variables.isdisjoint([self.i, self.j, *self.values]):
                return parts.setdefault(term, fresh(REAL if term.sort == INT else term.sort, True))
            if term in self.values or self._mean(term).op == "sum":
                states = [
                    x for x in (self.i, self.j) if x in substitute(term, self.values).variables
                ]
                sort: Sort = REAL if term.sort == INT else term.sort
                for _ in states:
                    sort = (INT, sort)
                return parts.setdefault(term, fresh(sort, True))(*states)
            return term.with_args(map(skeleton, term.args))

        i, j, bare = self.i, self.j, skeleton(high - low)
        summed = _GENERIC.double(bind("lambda", i, bind("lambda", j, bare)))
        ahead = [
            t.args[0] for t in subterms(bare) if t.op == "call" and t.variables & {i, j} == {j}
        ]
        laws = [rules.substitute(_unchanged(u.sort), variable("u", u.sort, True), u) for u in ahead]
        spread = _generic().show(eq(summed, _spread(bare, i, j)), laws)
        signed = rules.substitute(_monotone(), _T, bind("lambda", i, bind("lambda", j, bare)))
        law = rewrite(signed, [spread])

        chosen = dict(zip(_GENERIC, self.chain.kernel, strict=True))
        for term, var in parts.items():
            value = substitute(term, self.values)
            for state in (x for x in (j, i) if x in value.variables):
                value = bind("lambda", state, value)
            chosen[var] = value
        each = self._for_all(by_certificate(0 <= substitute(high - low, self.values), [fact], 1))
        law = self.S._scope.reuse(law, chosen, [each])
        goal, back = rewrite_goal(self._mean(low) <= self._mean(high), self.later)
        return back(rules.restate(goal, rewrite(law, self.later)))


_GENERIC = Kernel(variable("p", MATRIX), variable("pi", LAW), variable("n", INT))
_T = variable("T", MATRIX, random=True)


def _generic() -> Scope:
    return Context(1 <= _GENERIC.n, *_GENERIC.axioms())._scope


def _spread(term: Term, i: Term, j: Term) -> Term:
    """A linear combination of families at the states i and j, with the mean of each."""
    if term.variables.isdisjoint([i, j]):
        return term
    if term.op == "call":
        return _GENERIC.mean(term, i, j)
    return term.with_args(_spread(part, i, j) for part in term.args)


@cache
def _unchanged(sort: Sort) -> Theorem:
    """The next state has the stationary law too."""
    S, u, (p, pi, _) = _generic(), variable("u", sort, True), _GENERIC
    summed = _GENERIC.total(lambda i: pi(i) * _GENERIC.total(lambda j: p(i, j) * u(j)))
    goal = eq(summed, _GENERIC.total(lambda j: pi(j) * u(j)))
    return S.show(goal, list(exchanged(S, summed, (), ())))


@cache
def _monotone() -> Theorem:
    """What is not negative in any two states has no negative mean."""
    S = _generic()
    S.declare(_GENERIC.each(lambda i: _GENERIC.each(lambda j: 0 <= _T(i, j))))
    return S.show(0 <= _GENERIC.double(_T))
