"""Split the next error into its mean and a centred noise, and bound each by the present error."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sgaproof.calculus import expectations
from sgaproof.calculus.errors import ProofError
from sgaproof.calculus.expansion import Expansion
from sgaproof.calculus.logic import at, conjuncts, replace, rewrite_goal
from sgaproof.calculus.operators import quadratic_form
from sgaproof.calculus.patterns import calls
from sgaproof.errors import InputError
from sgaproof.kernel import cited, rules
from sgaproof.kernel.normal import by_order, normal, same
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import ZERO, add_up, dot, eq, norm
from sgaproof.kernel.terms import Term, as_term, open_binder
from sgaproof.kernel.theorem import Theorem

if TYPE_CHECKING:
    from sgaproof.calculus.result import Result
    from sgaproof.calculus.setting import Setting, Using


@dataclass(frozen=True)
class Split:
    """The next error is mean + gain * noise, where noise is `drawn` less its own mean."""

    mean: Term
    gain: Term
    noise: Term
    drawn: Term


def split(S: Setting, error: Term) -> Split:
    if error.sort != VECTOR or S.index not in error.variables:
        raise InputError(f"the error must be a vector at the present index, not {error}")
    following, _ = rewrite_goal(eq(at(error, S.index, S.index + 1), 0), S.unfoldings)
    view, knows = Expansion(by=S.step), expectations.knowledge(S, following, S.past).knows
    whole = view.polynomial(following.args[0])
    groups = whole.split(lambda atom: not knows(view.restore(atom)))
    known = groups.pop((), Polynomial())
    if len(groups) == 1 and len(only := next(iter(groups))) == 1 and only[0].sort == VECTOR:
        gain, drawn = view.term(groups[only]), view.restore(only[0])
    else:
        gain, drawn = _without_step(S, view, whole - known)
    mean = S.chain(drawn).expect().rhs
    if any(part.op == "expect" for part in normal(mean).atoms()):
        raise ProofError(eq(S.E(drawn), mean), hint="assume the mean of what is drawn at each step")
    centred = drawn if same(mean, ZERO[VECTOR]) else add_up([drawn, -mean])
    return Split(view.term(known + view.polynomial(gain * mean), VECTOR), gain, centred, drawn)


def _without_step(S: Setting, view: Expansion, unknown: Polynomial) -> tuple[Term, Term]:
    groups = unknown.split(lambda atom: view.restore(atom) is S.step)
    if [len(power) for power in groups] != [1] or S.step is None:
        return as_term(1), view.term(unknown, VECTOR)
    return S.step, view.term(Polynomial.sum(groups.values()), VECTOR)


def noise_moment(S: Setting, parts: Split, order: int, error: Term, using: Using) -> Result:
    """The hypothesis on a moment of the noise, written in norm(error)."""
    moment, given = S.E(norm(parts.noise) ** order), S.adopt(using)
    # A variance is at most the second moment.
    sources = [moment, S.E(norm(parts.drawn) ** 2)] if order == 2 else [moment]
    for source in sources:
        for fact in [*given, *S.about([source], ["le", "eq"])]:
            if fact.statement.op in ("le", "eq") and same(fact.statement.args[0], source):
                bound = _in_norm_of(error, fact.statement.args[1])
                return S.record(S.show(moment <= bound, [fact]), "the noise hypothesis")
    raise ProofError(
        moment <= S.unused(REAL, False), hint="assume such a bound, or give it in `using`"
    )


def _in_norm_of(error: Term, term: Term) -> Term:
    size = norm(error)
    return replace(term, lambda t: size if t.op == "norm" and same(t**2, size**2) else None)


def contraction(S: Setting, mean: Term, error: Term, using: Using) -> Result:
    """norm(mean)**2 <= r * norm(error)**2: given in `using`, or from curvature and smoothness."""
    given, size = S.adopt(using), norm(mean) ** 2
    for fact in given:
        if fact.statement.op == "le" and same(fact.statement.args[0], size):
            bound = _in_norm_of(error, fact.statement.args[1])
            return S.record(rules.restate(size <= bound, fact), "given")

    view = Expansion(by=S.step)
    step, direction = _without_step(S, view, view.polynomial(error - mean))
    # A multiple of the error in the direction, such as a leak, is taken exactly.
    [lead, *_] = sorted((a for a in view.polynomial(error).atoms() if a.random), key=by_order)
    sign = view.polynomial(error).coefficients[lead,]
    along = view.polynomial(direction).split({lead}.__contains__).get((lead,), Polynomial())
    leak = view.term(along * Polynomial.of(times=1 / sign))
    rest = view.term(view.polynomial(direction - leak * error), VECTOR)

    facts = [*given, *_at_the_points(S, rest, error, view.restore(lead))]
    square = norm(error) ** 2
    low, curved = _best(S, lambda c: c * square <= dot(rest, error), facts, larger=True)
    high, smooth = _best(S, lambda c: norm(rest) ** 2 <= c**2 * square, facts, larger=False)
    rate = S.tidy(1 - 2 * step * (leak + low) + step**2 * (leak + high) ** 2)
    bounds = [curved, smooth]
    if normal(leak).coefficients:
        bounds.append(S.show(dot(rest, error) <= high * square, [smooth]))
    return S.record(S.show(size <= rate * square, bounds), "curvature and smoothness")


def _best(
    S: Setting, claim: Callable[[Term], Term], facts: Sequence[Theorem], larger: bool
) -> tuple[Term, Theorem]:
    """The best of the facts' parameters, or 0, for which the claim is proved."""
    from sgaproof.search import counterexample

    known = [fact.statement for fact in (*facts, *S.about([], ["lt", "le", "eq"]))]
    names = {v for fact in facts for v in fact.statement.variables if v.sort == REAL}
    best = None
    for c in [*sorted(names, key=by_order), as_term(0)]:
        better = best is None or S.attempt(best[0] <= c if larger else c <= best[0], effort=0)
        hopeful = better and counterexample(known, claim(c), 0.1) is None
        if hopeful and (theorem := S.attempt(claim(c), facts, effort=2)):
            best = c, theorem
    if best is None:
        hint = "give in `using` a bound norm(mean of the next error)**2 <= r*norm(error)**2"
        raise ProofError(claim(S.unused(REAL, False)), hint=hint)
    return best


def _at_the_points(S: Setting, direction: Term, error: Term, iterate: Term) -> Iterator[Theorem]:
    """What the hypotheses say of the iterate, the target and the operators in the direction."""
    target = Expansion().term(normal(iterate) - normal(error * _sign_in(error, iterate)), VECTOR)
    for fact in list(S.facts):
        body = fact.statement
        if body.op == "spectrum":
            yield from conjuncts(quadratic_form(fact, error))
        elif body.op == "forall" and body.data == (VECTOR, True):
            for pair in [(iterate, target), (target, iterate)]:
                with suppress(ProofError, InputError):
                    yield from conjuncts(
                        S.instantiate(fact, pair[: 2 if body.args[0].op == "forall" else 1])
                    )
            if (bounds := open_binder(body, iterate)).op == "spectrum":
                yield from _mean_value(S, bounds, iterate, target)
    yield from S.about([direction], ["eq", "le"])


def _sign_in(error: Term, iterate: Term) -> int:
    return 1 if all(c > 0 for m, c in normal(error).coefficients.items() if m[0].random) else -1


def _mean_value(S: Setting, bounds: Term, iterate: Term, target: Term) -> Iterator[Theorem]:
    """Bounds on a Hessian, as a sector condition on the gradient."""
    hessian, low, high = bounds.args
    for call in calls(hessian):
        if call.args[0].op == "hessian":
            J = call.args[0].args[0]
            relation, bounded = conjuncts(S.detach(cited.mean_value(J, low, high, iterate, target)))
            yield from conjuncts(quadratic_form(bounded, iterate - target))
            yield relation
            with suppress(ProofError):
                yield S.detach(cited.fermat(J, target))
