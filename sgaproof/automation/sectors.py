"""How far a direction points along the error, and how long it is, from those of its parts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from sgaproof.errors import InputError
from sgaproof.kernel import cited, rules
from sgaproof.kernel.normal import by_order, same
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import dot, norm
from sgaproof.kernel.terms import Term, as_term, open_binder, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.assumptions import offered
from sgaproof.proof.engine.logic import conjuncts, reverse, rewrite
from sgaproof.proof.errors import ProofError
from sgaproof.theories.operators.spectra import quadratic_form

if TYPE_CHECKING:
    from sgaproof.proof.context import Context
    from sgaproof.proof.result import Result

ZERO, ONE = as_term(0), as_term(1)


def _between(e: Term, v: Term, low: Term, high: Term) -> Term:
    return (
        (low * norm(e) ** 2 <= dot(v, e)) & (norm(v) ** 2 <= high**2 * norm(e) ** 2) & (0 <= high)
    )


@dataclass(frozen=True)
class Sector:
    """low |e|^2 <= dot(v, e) and |v| <= high |e|, for the error e."""

    e: Term
    v: Term
    low: Term
    high: Term
    proof: Theorem

    def by(self, S: Context, rule: str, *facts: Theorem, **values: Term) -> Theorem:
        """One of the rules below, at this sector and some further terms."""
        values |= {"e": self.e, "v": self.v, "low": self.low, "high": self.high}
        return lemmas.reuse(S._scope, _rule(rule), values, [self.proof, *facts])

    def _becomes(self, S: Context, v: Term, low: Term, high: Term, proof: Theorem) -> Sector:
        low, high = S.tidy(low), S.tidy(high)
        return Sector(self.e, v, low, high, rules.restate(_between(self.e, v, low, high), proof))

    def times(self, S: Context, c: Term) -> Sector:
        if c is ONE:
            return self
        if S._scope.attempt(0 <= c):
            return self._becomes(
                S, c * self.v, c * self.low, c * self.high, self.by(S, "scaled", c=c)
            )
        if not S._scope.attempt(c <= 0):
            raise ProofError(0 <= c, hint="assume the sign of this factor of the update")
        return self._becomes(
            S, c * self.v, c * self.high, -c * self.high, self.by(S, "turned", c=c)
        )

    def plus(self, S: Context, other: Sector) -> Sector:
        proof = self.by(S, "sum", other.proof, u=other.v, a=other.low, b=other.high)
        return self._becomes(
            S, self.v + other.v, self.low + other.low, self.high + other.high, proof
        )

    def through(self, S: Context, bounded: Theorem) -> Sector:
        """After a preconditioner, taken as a multiple of the identity and a perturbation."""
        P, a, b = bounded.statement.args
        u = P @ self.v
        proof = self.by(S, "mapped", quadratic_form(bounded, self.v), u=u, a=a, b=b)
        low = (a + b) * self.low / 2 - (b - a) * self.high / 2
        return self._becomes(S, u, low, b * self.high, proof)


@cache
def _rule(name: str) -> Result:
    """What follows for c v, v + u, P v, and a step along -v, with or without an offset u."""
    S = lemmas.setting(VECTOR, "e v u")
    e, v, u, low, high, a, b, c = S.e, S.v, S.u, S["low"], S["high"], S["a"], S["b"], S["c"]
    S.assume(_between(e, v, low, high))
    rate = 1 - 2 * c * low + c**2 * high**2
    match name:
        case "scaled":
            return S.assuming(0 <= c).prove(_between(e, c * v, c * low, c * high))
        case "turned":
            along = S.prove(dot(v, e) <= high * norm(e) ** 2)
            return S.assuming(c <= 0).prove(_between(e, c * v, c * high, -c * high), along)
        case "sum":
            T = S.assuming(_between(e, u, a, b))
            return T.prove(
                _between(e, v + u, low + a, high + b), T.use(_product(), x=v, y=u, p=high, q=b, e=e)
            )
        case "mapped":
            T = S.assuming(0 <= a, a <= b, 0 <= dot(u - a * v, b * v - u))
            rest, spread = u - (a + b) / 2 * v, (b - a) / 2
            small = T.prove(norm(rest) ** 2 <= spread**2 * norm(v) ** 2).using(
                T.prove(norm(v) ** 2 <= high**2 * norm(e) ** 2)
            )
            near = T.use(_product(), using=small, x=rest, y=-e, p=spread * high, q=1, e=e)
            short = T.prove(norm(u) ** 2 <= b**2 * norm(v) ** 2).at_most(
                b**2 * high**2 * norm(e) ** 2
            )
            return T.prove(
                _between(e, u, (a + b) * low / 2 - spread * high, b * high), [near, short]
            )
        case "step":
            return S.assuming(0 <= c).prove(norm(e - c * v) ** 2 <= rate * norm(e) ** 2)
    T = S.assuming(0 < c, 0 < low)
    weight = c * low
    split = T.prove(
        norm(e - c * v - c * u) ** 2
        <= (1 + weight) * norm(e - c * v) ** 2 + (c**2 + c / low) * norm(u) ** 2
    )
    return split.at_most(
        (1 + weight) * rate * norm(e) ** 2 + (c**2 + c / low) * norm(u) ** 2, T.use(_rule("step"))
    )


@cache
def _product() -> Result:
    S = lemmas.setting(VECTOR, "e x y", "p >= 0", "q >= 0")
    S.assume("norm(x)**2 <= p**2*norm(e)**2, norm(y)**2 <= q**2*norm(e)**2")
    return S.prove("dot(x, y) <= p*q*norm(e)**2")


def sector(S: Context, v: Term, x: Term, target: Term, given: Sequence[Theorem]) -> Sector:
    """The sector of a vector that vanishes when the iterate x is at the target."""
    e = x - target

    def shown(low: Term, high: Term, facts: Sequence[Theorem]) -> Sector:
        return Sector(e, v, low, high, S._scope.show(_between(e, v, low, high), facts))

    if same(v, e):
        return shown(ONE, ONE, [])
    for fact in (f for f in [*given, *S._scope.facts] if f.statement.op == "spectrum"):
        if same(v, fact.statement.args[0] @ e):
            _, low, high = fact.statement.args
            return shown(low, high, [quadratic_form(fact, e)])
    facts = [*given, *_at_the_points(S, v, x, target)]
    low, curved = _best(S, lambda c: c * norm(e) ** 2 <= dot(v, e), facts, larger=True)
    high, smooth = _best(S, lambda c: norm(v) ** 2 <= c**2 * norm(e) ** 2, facts, larger=False)
    return shown(low, high, [curved, smooth])


def _best(
    S: Context, claim: Callable[[Term], Term], facts: Sequence[Theorem], larger: bool
) -> tuple[Term, Theorem]:
    """The best of the facts' constants, or 0, for which the claim is proved."""
    names = {v for fact in facts for v in fact.statement.variables if v.sort == REAL}
    declared = [c for a in S._assumptions if a._offers for c in a.constants]
    declared = [c for c in declared if c is not ZERO]
    best = None
    for effort in (0, 1):
        for c in dict.fromkeys([*declared, *sorted(names, key=by_order)]):
            better = best is None or S._scope.attempt(
                best[0] <= c if larger else c <= best[0], effort=0
            )
            if better and (theorem := S._scope.attempt(claim(c), facts, effort)):
                best = c, theorem
        if best is not None:
            return best
    if theorem := S._scope.attempt(claim(ZERO), facts):
        return ZERO, theorem
    hint = "assume such a bound, or give norm(next mean error)**2 <= r*norm(error)**2 in `using`"
    raise ProofError(claim(variable("bound")), hint=hint)


def _at_the_points(S: Context, v: Term, x: Term, target: Term) -> Iterator[Theorem]:
    """What the hypotheses say of the functions in a vector, at the iterate and the target."""
    for assumption in [a for a in S._assumptions if a.subject in v.variables]:
        yield from offered(S, assumption, "between", x, target)
    for fact in list(S._scope.facts):
        body = fact.statement
        if body.op == "forall" and body.data == (VECTOR, True) and body.variables & v.variables:
            bounds = open_binder(body, x)
            if bounds.op == "spectrum" and bounds.args[0].op == "call":
                yield from _mean_value(S, bounds, x, target)
            elif bounds.op in ("le", "forall", "and"):
                for pair in [(x, target), (target, x)]:
                    with suppress(ProofError, InputError):
                        yield from conjuncts(
                            S._scope.instantiate(fact, pair[: 1 + (bounds.op == "forall")])
                        )


def _mean_value(S: Context, bounds: Term, x: Term, target: Term) -> Iterator[Theorem]:
    """Bounds on a Hessian, as a sector condition on the gradient."""
    curvature, low, high = bounds.args
    if curvature.args[0].op == "hessian":
        J = curvature.args[0].args[0]
        relation, bounded = conjuncts(S._scope.detach(cited.mean_value(J, low, high, x, target)))
        difference = sector(S, relation.statement.args[1], x, target, [bounded])
        yield from conjuncts(rewrite(difference.proof, [reverse(relation)]))
        with suppress(ProofError):
            yield S._scope.detach(cited.fermat(J, target))
