"""The signs of sums and powers, and the tangents of exp and log, which a step tries unasked."""

from collections.abc import Sequence
from functools import cache

from sgaproof.kernel import axioms
from sgaproof.kernel.signature import INT, REAL, SCALARS
from sgaproof.kernel.syntax import forall, implies, total
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.errors import trying
from sgaproof.theories.functions.exponentials import (
    exp_of_log,
    exp_of_sum,
    exp_positive,
    log_bounds,
)

ARGUMENTS = {"exp": ["x"], "log": ["x"], "power": ["x", "p"], "sum": ["u", "start", "stop"]}


def signs(S: Context, goal: Term, using: Sequence[Theorem]) -> list[Theorem]:
    """What is known of each sum, power, exp and log in a goal, by itself."""
    found: list[Theorem] = []
    for term in (
        t for t in subterms(goal) if t.op in ARGUMENTS and t.sort in SCALARS and not t.loose
    ):
        if term.op == "sum" and any(limit.random for limit in term.args[1:]):
            continue
        for law in _laws(term.op):
            values = dict(zip(ARGUMENTS[term.op], term.args, strict=True))
            with trying("bound {}", term):
                found.append(lemmas.reuse(S, law, *using, *found, effort=1, **values))
    return found


@cache
def _laws(operation: str) -> list[Result]:
    """The lemmas on an operation, with the symbols in `ARGUMENTS` for its arguments."""
    if operation == "sum":
        return [_signed_sum(1), _signed_sum(-1)]
    S = lemmas.setting(REAL, "x p")
    if operation == "exp":
        return [exp_positive(S, "x"), S.prove("1 + x <= exp(x)", exp_of_sum(S, "x", 0))]
    S.assume("x > 0")
    if operation == "log":
        return [log_bounds(S, "x")]
    return [S.prove("0 < x**p", [exp_positive(S, "p*log(x)"), exp_of_log(S, "x", "p")])]


def _signed_sum(sign: int) -> Result:
    """A sum of terms of one sign has that sign."""
    S = lemmas.setting((INT, REAL), "u")
    u, n, start, stop = S.u, S.n, S.integer("start"), S.integer("stop")
    S.assume(start <= stop)
    S.assume(forall(INT, lambda j: implies(start <= j, j + 1 <= stop, 0 <= sign * u(j))))
    claim = implies(start + n <= stop, 0 <= sign * total(u, start, start + n))
    T = S.case(start + n + 1 <= stop)
    longer = T.apply(list(conjuncts(axioms.sum_means(u, start, start + n)))[1])
    step = S.close(T.prove(longer.statement & (0 <= sign * u(start + n)), longer))
    return S.prove(0 <= sign * total(u, start, stop), S.induct(claim, using=step).at(stop - start))
