"""A finite Markov chain, functions of its transitions, and their means under its stationary law."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import INT, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import dot, eq, implies, known, norm
from sgaproof.kernel.terms import Term, bind, fresh, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption, Hypothesis
from sgaproof.proof.boundary import claims
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine import picks
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import at, follows, replace, rewrite, rewrite_goal, tidy_indices
from sgaproof.proof.engine.members import family_of, in_range
from sgaproof.proof.reading.formulas import read
from sgaproof.theories.declaring import conjoined
from sgaproof.theories.randomness.draws import Y, next_past
from sgaproof.theories.randomness.processes import random_sequence
from sgaproof.theories.tails.transitions import Kernel, linearly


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
    family = cast("Callable[..., Term]", S.symbol)  # its type does not show `over`
    p = family(transition, over=(states, others[0] if others else S.members(letter, n)))
    pi = family(stationary, over=states)
    for axiom in Kernel(p, pi, n).axioms():
        S.assume(axiom)
    S.assume(MarkovChain(s, p, pi, n, S.past))
    S._chained[s] = tidy_indices(s(S.now + 1))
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
    S._chained[family_of(g)] = family_of(g)(S.index)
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


def envelope(S: Context, g: Term, y: Term) -> list[Theorem]:
    """A sample at y is no larger than the sum of its sizes in all states."""
    if (found := Sample.find(S, g)) is None:
        return []
    chain, i, j = _chain_of(S, found.value), fresh(INT), fresh(INT)
    size = norm(substitute(_between(S, chain, found.value, i, j), {Y: y}))
    for state in (state for state in (j, i) if state in size.variables):
        size = chain.kernel.total(bind("lambda", state, size))
    averaging = _Averaging(S, norm(g(S.index, y)) <= size, [])
    return [averaging.along_the_chain(averaging.in_every_state())]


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
        fact = self.in_every_state()
        return conjoined(self.along_the_chain(fact), self._in_the_mean(fact))

    def in_every_state(self) -> Theorem:
        return self.inner.show(substitute(self.claim, self.values), self.using)

    def along_the_chain(self, fact: Theorem) -> Theorem:
        S, scope, here = self.S, self.S._scope, self._for_all(fact)
        for state in (S.now, S.now + 1):
            here = rules.specialize(here, tidy_indices(self.chain.s(state)))
            here = rules.modus_ponens(here, scope.show(here.statement.args[0]))
        _, back = rewrite_goal(self.goal, self.now)
        return back(here)

    def _for_all(self, fact: Theorem) -> Theorem:
        for state, limits in reversed(list(zip((self.i, self.j), self.ranges, strict=True))):
            fact = rules.generalize(rules.discharge(fact, limits), state)
        return fact

    def _in_the_mean(self, fact: Theorem) -> Theorem:
        left, right = self.claim.args
        size = left.args[0] if left.op == "pow" and left.data == 2 else left
        if self.claim.op == "eq" or size.op not in ("norm", "abs"):
            bounds = []
            for low, high in [(left, right), (right, left)][: 1 + (self.claim.op == "eq")]:
                ordered = follows(substitute(low <= high, self.values), fact)
                bounds.append(self._averaged(low, high, ordered))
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
        low, high = substitute(tangent, {a: u, b: V, c: right}).args
        values = (substitute(x, self.values) for x in (V, right))
        law = rules.substitute(law, a, u, b, next(values), c, next(values))
        facts = [self._averaged(low, high, rules.modus_ponens(law, fact))]
        sign = by_certificate(0 <= fact.statement.args[1], [fact])
        facts.append(self._averaged(self.S[0], right, sign))
        at_the_mean = (substitute(claim, {b: a}) for claim in (tangent, 0 <= c, bound))
        law = by_certificate(implies(*at_the_mean), [])
        law = rules.substitute(law, a, u, c, self._mean(right))
        return by_certificate(law.statement.args[1], [law, *facts])

    def _mean(self, term: Term) -> Term:
        """A term with its stationary means, as it is written wherever that is linear."""

        def of_part(part: Term) -> Term:
            if part in self.means or part.variables.isdisjoint([self.i, self.j, *self.values]):
                return self.means.get(part, part)
            if not part.variables.isdisjoint(self.values):
                raise InputError(f"{self.S._scope.text(self.goal)} is not linear in its samples")
            return self.chain.kernel.mean(part, self.i, self.j)

        return linearly(of_part, term, {self.i, self.j, *self.values})

    def _averaged(self, low: Term, high: Term, fact: Theorem) -> Theorem:
        """The stationary mean of low <= high, which a fact gives at the states i and j."""
        goal, back = rewrite_goal(self._mean(low) <= self._mean(high), self.later)
        each = self._for_all(rules.restate(0 <= substitute(high - low, self.values), fact))
        law = self.chain.kernel.keeps_sign(
            self.S._scope, high - low, self.values, self.i, self.j, each
        )
        return back(rules.restate(goal, rewrite(law, self.later)))
