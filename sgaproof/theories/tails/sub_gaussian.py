"""Sub-Gaussian noise, and the concentration of its sums."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import INT, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import (
    TRIVIAL,
    dot,
    eq,
    exp,
    finite,
    forall,
    implies,
    known,
    log,
    norm,
    total,
)
from sgaproof.kernel.terms import Term, bind, open_binder
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.notation import probability
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.context import Context, Result, Text
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import at
from sgaproof.proof.engine.scope import Scope
from sgaproof.proof.errors import ProofError
from sgaproof.proof.reading.formulas import read
from sgaproof.theories.declaring import needs, parts_of
from sgaproof.theories.randomness.draws import Draw, Y
from sgaproof.theories.tails import supermartingales
from sgaproof.theories.tails.exponents import bound_on, cumulant, exponent
from sgaproof.theories.tails.generating import Generating
from sgaproof.theories.tails.horizons import Step, by_linearity
from sgaproof.theories.tails.indicators import at_most_as_likely
from sgaproof.theories.tails.outcomes import by_logic, generalised, instance


@dataclass(eq=False)
class SubGaussian(Assumption):
    """A bound on an exponential moment of a noise, given the past; see `sub_gaussian`."""

    noise: Text
    scale: Text | None = None
    proxy: Text | None = None
    _stated_by = "formulas"

    def hypotheses(self, S: Context) -> Iterator[Term]:
        at_a_point = [] if "y" in S._names else [Y]
        value = read(S, self.noise, at_a_point)
        value = value(S.index) if isinstance(value.sort, tuple) and value.sort[0] == INT else value
        if value.sort not in (*SCALARS, VECTOR) or not value.random:
            raise InputError(f"a noise is a random number or vector, and {value} is not one")
        if S._scope.attempt(known(value, S.past)):
            raise InputError(f"the past knows {value}, so that it is no noise")
        draws = (a for a in S._assumptions if isinstance(a, Draw) and a.symbol in value.variables)
        field = [S.past, *(draw.field for draw in draws)][-1]

        def along(v: Term) -> Term:
            Z, size = (dot(v, value), norm(v)) if value.sort == VECTOR else (v * value, v)
            return implies(known(v, field), bound_on(Z, field, spread * size**2 / 2))

        if self.scale is not None:
            scale = read(S, self.scale, at_a_point)
            needs(S, scale > 0)
            size = norm(value) if value.sort == VECTOR else value
            law = bound_on(size**2 / scale**2, field, S[1])
        elif self.proxy is not None:
            spread = read(S, self.proxy, at_a_point)
            law = forall(VECTOR if value.sort == VECTOR else REAL, along, random=True)
        yield bind("forall", Y, implies(known(Y, field), law)) if Y in law.variables else law

    def between(self, S: Context, x: Term, y: Term) -> tuple[()]:
        """Its two vectors are a point and a direction, which only a mean of exp decides."""
        return ()


def sub_gaussian(
    S: Context, noise: Text, scale: Text | None = None, proxy: Text | None = None, label: str = ""
) -> Result:
    """Assume that a `noise` is sub-Gaussian given the past, in one of two senses.

    With a `scale` sigma, `E[exp(|noise|^2/sigma^2) | past] <= exp(1)`. With a variance `proxy` c,
    `E[exp(dot(v, noise)) | past] <= exp(c |v|^2/2)` for each v that the past knows. The noise is a
    declared sequence, or a term such as `g(k, y) - grad(f)(y)`, which may speak of a point y.

    >>> S = sga.Setting("sigma > 0")
    >>> s, v = S.noise("s"), S.vector("v")
    >>> light = S.sub_gaussian(s, scale="sigma")
    >>> S.prove("E[exp(dot(v, s(k))) | past] <= exp(sigma**2*norm(v)**2)").status
    'proved'
    """
    if (scale is None) == (proxy is None):
        raise InputError("give a sub-Gaussian noise either a scale or a variance proxy")
    return S.assume(SubGaussian(noise, scale, proxy), label)


def chernoff(
    S: Context,
    step: Result,
    delta: Text,
    stop: Text,
    start: Text = 0,
    throughout: bool = False,
    label: str = "",
) -> Result:
    """From a `step` `E[exp(Y(k)) | past] <= exp(psi(k))`, bound the sum of Y with high probability.

    With probability at least 1 - `delta`, the sum of Y over `start <= k < stop` is at most that of
    psi, plus `log(1/delta)`. The past knows psi, which may be random. With `throughout`, the bound
    holds for all the partial sums at once (Ville's inequality).

    >>> S = sga.Setting("delta > 0")
    >>> u = S.noise("u", sort=sga.REAL)
    >>> light = S.sub_gaussian(u, proxy=2)
    >>> S.chernoff(S.prove("E[exp(u(k)) | past] <= exp(1)"), "delta", stop=10).statement
    Pr[sum(u(k) for 0 <= k <= 9) <= 10 + log(1/delta)] >= 1 - delta
    """
    expected = "a bound E[exp(Y) | past] <= exp(psi)"
    mean, _ = parts_of(step, expected, "le", "lt", "eq")
    if (Z := exponent(step.statement)) is None or not same(mean.args[1], S.past):
        raise InputError(f"expected {expected}, got {step.text(step.statement)}")
    risk, first, last, k = S[delta], S[start], S[stop], S.index
    if risk.random or any(end.sort != INT or end.random for end in (first, last)):
        raise InputError("delta is a constant, and the start and the stop are constant integers")
    level = log(risk.args[1] / risk.args[0] if risk.op == "div" else 1 / risk)
    scope = S._scope.branch()
    scope.keep(scope.show(0 < risk))
    each = Step(S._within(scope), first, last, [step.proof], risk)
    here = each.S._scope.reuse(step.proof, {k: each.j}, admitted=step.admitted)
    term = at(Z, k, each.j)
    bound = next(iter(Generating(each.S, term, each.past, [here])), None)
    if bound is None:
        raise ProofError(finite(exp(Z), S.past))
    lemma = supermartingales.ville() if throughout else supermartingales.at_the_end()
    law, psi = each.law(lemma, bound, TRIVIAL, level), cumulant(bound)
    _, chance = law.statement.args
    proved = chance.args[0].args[0]

    # The event of the law, with Y on its left and psi on its right.
    def tidied(where: Scope, event: Term) -> Theorem:
        excess, end = event.args[0], canonical(event.args[0].args[2])
        left, right = total(bind("lambda", k, Z), first, end), each.total(psi, end)
        same_sums = by_linearity(where, eq(excess, left - right))
        return by_certificate(implies(event, left <= right + level), [same_sums])

    if throughout:
        n, inner = each.j, each.S._scope
        limits, event = open_binder(proved, n).args
        one = rules.discharge(tidied(inner, event), limits)
        body = implies(limits, one.statement.args[1].args[1])
        fact = by_logic(implies(proved, body), [event, body], one, instance(proved, n))
        fact = generalised(proved, bind("forall", n, body), fact, n)
    else:
        fact = tidied(scope, proved)
    facts = [law, at_most_as_likely(scope, fact, TRIVIAL), scope.show(eq(exp(-level), risk))]
    theorem = by_certificate(1 - risk <= probability(fact.statement.args[1]), facts)
    return S._record(theorem, "by Chernoff's bound", label)
