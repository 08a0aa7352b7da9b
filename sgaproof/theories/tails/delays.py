"""Samples that forget the distant past, and how far an iterate moves in the meantime."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from sgaproof.errors import InputError
from sgaproof.kernel import expectation, rules
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import COST, INT, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import (
    TRIVIAL,
    E,
    dot,
    eq,
    finite,
    implies,
    known,
    norm,
    sequence,
    total,
)
from sgaproof.kernel.terms import Term, bind, fresh, substitute, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import at, follows, reverse, rewrite, tidy_indices
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import trying
from sgaproof.proof.reading.formulas import read
from sgaproof.theories.declaring import MAP, conjoined, declared, needs, parts_of
from sgaproof.theories.randomness.draws import Y, as_value_of
from sgaproof.theories.tails.chains import envelope
from sgaproof.theories.tails.horizons import Step
from sgaproof.theories.tails.indicators import averaged


def _delay(S: Context, text: Text) -> Term:
    delay = S[text]
    if delay.sort != INT or delay.random:
        raise InputError(f"the delay {delay} is not a constant integer; declare it by `integer`")
    needs(S, 0 <= delay)
    return delay


def _after(S: Context, delay: Term) -> Context:
    """The setting itself if the index is at least the delay there, and else that case of it."""
    return S if S._scope.attempt(delay <= S.index) else S.case(delay <= S.index)


@dataclass(eq=False)
class Mixing(Assumption):
    """That a sample is nearly unbiased, given the past of some steps ago; see `mixes`."""

    g: Term
    mean: Term
    delay: Term
    bias: Term
    where: Term | None = None

    def earlier(self, S: Context) -> Term:
        return at(S.past, S.index, S.index - self.delay)

    def value(self, S: Context, y: Term) -> Term:
        now = self.g(S.index)
        return now(y) if isinstance(now.sort, tuple) else now

    def hypotheses(self, S: Context) -> Iterator[Result]:
        value, field = self.value(S, Y), self.earlier(S)
        law = norm(E(value, field) - self.mean) <= self.bias
        law = law if self.where is None else implies(self.where, law)
        law = bind("forall", Y, implies(known(Y, field), law)) if Y in law.variables else law
        yield S.assume(implies(self.delay <= S.index, law), automatic=False)


def mixes(
    S: Context,
    g: Term,
    mean: Text,
    delay: Text,
    bias: Text,
    where: Text | None = None,
    label: str = "",
) -> Result:
    """Assume `|E[g(k, y) | past(k - delay)] - mean| <= bias`, from the index `delay` on.

    `g` is a `sample` of a chain, a `random_map`, or a `draw` with no point. The `mean` and the
    `bias` may speak of the point as y. It holds at each y that the earlier past knows, `where` some
    condition on y holds. The step `mixing_bound` puts it to use.

    >>> S = sga.Setting()
    >>> late = S.assume(S.integer("tau") >= 0)
    >>> S.mixes(S.draw("u"), mean=0, delay="tau", bias="eps").statement
    tau <= k implies norm(E[u(k) | past(k - tau)] - 0) <= eps
    """
    if not (
        g.op == "var" and g.random and g.sort[0] == INT and g.sort[1] in (REAL, VECTOR, MAP, COST)
    ):
        raise InputError(f"expected a sequence of random numbers, vectors or maps, got {g}")
    centre, size = read(S, mean, [Y]), read(S, bias, [Y])
    condition = None if where is None else read(S, where, [Y])
    assumption = Mixing(g, centre, _delay(S, delay), size, condition)
    assumption.mean = as_value_of(assumption.value(S, Y), centre)
    return S.assume(assumption, label)


def mixing_bound(
    S: Context, g: Term, along: Text, point: Text | None = None, using: Using = (), label: str = ""
) -> Result:
    """Prove `|E[dot(g(k, y) - mean, along) | past(k - delay)]| <= bias*|along|`, if `g` `mixes`.

    That past knows the vector `along`, and the `point` y at which the sample is taken. `using` may
    show that the sample has a mean and that the point is where mixing holds, and a bound there on
    `|along|` takes its place. The result is also stated for the plain mean, if that exists. It has
    the hypothesis `k >= delay`.

    >>> S = sga.Setting()
    >>> late, u, x = S.assume(S.integer("tau") >= 0), S.draw("u", bound=1), S.process("x")
    >>> forgets = S.mixes(u, mean=0, delay="tau", bias="eps")
    >>> S.mixing_bound(u, along="x(k - tau)").statement
    abs(E[dot(u(k) - 0, x(k - tau)) | past(k - tau)]) <= eps*norm(x(k - tau))
    """
    found = declared(S, Mixing, g, "to mix, by `mixes`")
    if (point is None) == isinstance(g.sort[1], tuple):
        raise InputError(f"give the `point` at which {g} is taken if, and only if, it is a map")
    S, y, v = _after(S, found.delay), Y if point is None else S[point], S[along]
    scope, facts, field = S._scope, S._adopt(using), found.earlier(S)
    law = scope.detach(found.assumed[0].proof)
    law = scope.detach(law if point is None else scope.instantiate(law, [y], facts), facts)
    value, centre, bias = (
        found.value(S, y),
        *(substitute(t, {Y: y}) for t in (found.mean, found.bias)),
    )
    if (v.sort == VECTOR) != (value.sort == VECTOR):
        raise InputError(f"{v} and {value} are not two vectors, or two numbers")
    if not scope.attempt(finite(value, field), facts):
        facts += envelope(S, g, y)
    claims = known(v, field), known(centre, field), finite(value, field)
    given, times = [scope.show(c, facts) for c in claims], dot if v.sort == VECTOR else Term.__mul__
    product = times(value - centre, v)

    # By Cauchy and Schwarz, with the length of v or else a bound on it.
    lengths = (f for f in facts if f.statement.op == "le" and same(f.statement.args[0], norm(v)))
    short = next(lengths, follows(norm(v) <= norm(v)))
    length, sort = short.statement.args[1], VECTOR if v.sort == VECTOR else REAL
    a, b, c, d = (fresh(each, True) for each in (sort, sort, REAL, REAL))
    small = by_certificate(implies(norm(a) <= c, norm(b) <= d, abs(times(a, b)) <= c * d), [])
    small = rules.substitute(small, a, E(value, field) - centre, b, v, c, bias, d, length)
    linear = expectation.linear(product, field, *given)
    small = rewrite(rules.modus_ponens(small, law, short), [reverse(linear)])
    exists = expectation.integrable(product, field, *given)
    theorem = rules.restate(abs(E(product, field)) <= bias * length, small, exists)
    with trying("average {}", theorem.statement):
        theorem = conjoined(theorem, _averaged(scope, theorem, facts))
    return S._record(theorem, "by mixing", label)


def _averaged(S: Scope, bound: Theorem, using: Facts) -> Theorem:
    """|E[X]| <= E[c], from |E[X | G]| <= c."""
    size, c = bound.statement.args
    [inner], exist = size.args, [S.show(finite(x), using) for x in (size.args[0].args[0], c)]
    _, whole, tower = expectations.tower(S, inner.args[0], TRIVIAL, inner.args[1], exist)
    sides = (by_certificate(side <= c, [bound]) for side in (inner, -inner))
    facts = [averaged(S, side, TRIVIAL, whole, *exist[1 : 1 + c.random]) for side in sides]
    goal = abs(tower.statement.args[1]) <= (E(c) if c.random else c)
    return rules.restate(goal, by_certificate(goal, [tower, *facts]), *exist)


def drift(S: Context, step: Result, delay: Text, label: str = "") -> Result:
    """From a `step` `|x(k + 1) - x(k)| <= c(k)`, bound `|x(k) - x(k - delay)|` by the sum of c.

    From a bound on the square, it bounds the square by `delay` times that sum. The result has the
    hypothesis `k >= delay`.

    >>> S = sga.Setting()
    >>> late, x = S.assume(S.integer("tau") >= 0), S.process("x")
    >>> S.drift(S.assume("norm(x(k + 1) - x(k)) <= c"), "tau").statement
    norm(x(k) - x(k - tau)) <= c*tau
    """
    expected = "a bound on norm(x(k + 1) - x(k)), or on its square"
    left, right = parts_of(step, expected, "le", "lt")
    size, k = left.args[0] if left.op == "pow" and left.data == 2 else left, S.index
    ends = size.args[0].args if size.op in ("norm", "abs") and size.args[0].op == "add" else ()
    if len(ends) != 2 or ends[1].op != "neg":
        raise InputError(f"expected {expected}, got {step.text(step.statement)}")
    ordered = [ends[0], ends[1].args[0]]
    later = next((a for a, b in (ordered, ordered[::-1]) if same(a, at(b, k, k + 1))), None)
    if later is None:
        raise InputError(f"expected {expected}, got {step.text(step.statement)}")
    lag = _delay(S, delay)
    S = _after(S, lag)
    each = Step(S, canonical(k - lag), k, [step.proof], step.statement)
    here = each.S._scope.reuse(step.proof, {k: each.j}, admitted=step.admitted)
    u, c = bind("lambda", k, at(later, k, k - 1)), at(right, k, each.j)
    order, scope, first = 1 if size is left else 2, S._scope, each.member.start
    one = each.S._scope.show(norm(u(each.j + 1) - u(each.j)) ** order <= c, [here], 1)
    summed, whole = each.member.summed(one), each.total(c)
    sort = VECTOR if later.sort == VECTOR else REAL
    law = scope.reuse(
        _path(sort, order), {variable("u", (INT, sort), True): u, _FIRST: first, _STOP: k}
    )
    facts = [law, summed, scope.show(eq(summed.statement.args[1], whole)), scope.show(0 <= lag)]
    goal = tidy_indices(norm(u(k) - u(first)) ** order <= (whole if order == 1 else lag * whole))
    return S._record(by_certificate(goal, facts), "by the triangle inequality", label)


_FIRST, _STOP = variable("first", INT), variable("stop", INT)


@cache
def _path(sort: Sort, order: int) -> Theorem:
    """A path is no shorter than the line between its ends; in squares, by Jensen's inequality."""
    S, u = Context(_FIRST <= _STOP)._scope, variable("u", (INT, sort), True)
    d = variable("d", (INT, sort), True)
    sizes = total(lambda j: norm(d(j)) ** order, _FIRST, _STOP)
    law = S.show(norm(total(d, _FIRST, _STOP)) ** order <= (_STOP - _FIRST) ** (order - 1) * sizes)
    steps = sequence(lambda j: u(j + 1) - u(j))
    ends = S.show(eq(total(steps, _FIRST, _STOP), u(_STOP) - u(_FIRST)))
    return rewrite(rules.substitute(law, d, steps), [ends])
