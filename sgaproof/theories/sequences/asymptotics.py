"""Carry limits through a bound that holds at every index."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import INT, VECTOR
from sgaproof.kernel.syntax import dot, limsup_le, norm, sequence, tends_to
from sgaproof.kernel.terms import bind, subterms
from sgaproof.proof import lemmas
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.errors import Claim, claims
from sgaproof.theories.sequences import limits

if TYPE_CHECKING:
    from sgaproof.proof.context import Context, Text, Using
    from sgaproof.proof.result import Result


@claims(lambda S, u, limit, **_: Claim(S, tends_to(bind("lambda", S.index, S[u]), S[limit])))
def converges(S: Context, u: Text, limit: Text, distance: Result, label: str = "") -> Result:
    """That u tends to a limit, if norm(u - limit)**2 is at most a sequence with limsup <= 0."""
    below = S.prove(norm(S[u] - S[limit]) ** 2 <= distance.lhs(S.index))
    path = bind("lambda", S.index, S[u])
    _, meaning = conjuncts(axioms.limit_means(path, S[limit]))
    return S._record(
        S._scope.detach(meaning, S._adopt(limsup(S, below, distance))),
        "definition of a limit",
        label,
    )


def limsup(S: Context, bound: Result, using: Using = (), label: str = "") -> Result:
    """From u(k) <= c + a v(k) + ... to a bound on limsup u, for constants a >= 0.

    `using` bounds each limsup v; for v = dot(b, x(k)) it may give the limit of the vectors x.
    """
    if bound.statement.op not in ("le", "lt", "eq") or bound.statement.random:
        raise InputError(
            f"expected a bound on means, at every index; got {bound.text(bound.statement)}"
        )
    k, facts = S.index, S._adopt(using)
    products = [t for t in subterms(bound.rhs) if t.op == "dot"]
    for fact in [fact for fact in facts if fact.statement.op == "tends_to"]:
        x, c = fact.statement.args
        for b, other in (pair for t in products for pair in (t.args, t.args[::-1])):
            if k not in b.variables and same(other, x(k)):
                facts.append(
                    lemmas.reuse(S._scope, _inner_product(), {"x": x, "c": c, "b": b}, [fact])
                )
    ceiling = limits.bound(S, bound.rhs, facts)
    v, (u, level) = bind("lambda", k, bound.lhs), ceiling.statement.args
    below = S.eventually(bound.lhs <= bound.rhs, bound).proof
    values = {"u": u, "v": v, "b": level, "c": level}
    theorem = lemmas.reuse(S._scope, limits.comparison(), values, [ceiling, below])
    return S._record(rules.restate(limsup_le(v, level), theorem), "in the limit", label)


@cache
def _inner_product() -> Result:
    """limsup dot(b, x(n)) <= dot(b, c), if x tends to c."""
    S = limits.sequences("")
    x, b, c, n = S.symbol("x", (INT, VECTOR)), S.vector("b"), S.vector("c"), S.n
    S.assume(tends_to(x, c))
    meaning, _ = conjuncts(axioms.limit_means(x, c))
    T = S.assuming("eps > 0")
    weight = T.eps / (norm(b) ** 2 + 1)
    near = limits.within(T, S.apply(meaning), weight * T.eps)
    young = T.chain(2 * dot(b, x(n) - c), keep=[x(n) - c]).young(b, x(n) - c, weight)
    late = T.eventually(dot(b, x(n)) <= dot(b, c) + T.eps, [near, young])
    return limits.by_margins(S, sequence(lambda j: dot(b, x(j))), dot(b, c), T.eps, late)
