"""The signs of sums and powers, and the tangents of exp and log, which a step tries unasked."""

from collections.abc import Iterator, Sequence
from functools import cache

from sgaproof.kernel import axioms
from sgaproof.kernel.signature import INT, REAL, SCALARS
from sgaproof.kernel.syntax import forall, implies, total
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.context import Context
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.errors import trying
from sgaproof.proof.result import Result
from sgaproof.theories.functions import exponentials


def signs(S: Context, goal: Term, using: Sequence[Theorem]) -> list[Theorem]:
    """What is known of each sum, power, exp and log in a goal, by itself."""
    found: list[Theorem] = []
    for term in (t for t in subterms(goal) if not t.loose):
        for lemma, values in _laws(term):
            with trying("bound {}", term):
                found.append(lemmas.reuse(S._scope, lemma, values, [*using, *found], effort=1))
    return found


def _laws(term: Term) -> Iterator[tuple[Result, dict[str, Term]]]:
    """Lemmas that may apply to a term, each with the values of its symbols."""
    match term.op, term.args:
        case "exp", [x]:
            yield exponentials.positive_exp(), {"x": x}
            yield exponentials.tangent_of_exp(), {"x": x}
        case "log", [x]:
            yield exponentials.bounded_log(), {"x": x}
        case "power", [x, p]:
            yield exponentials.positive_power(), {"x": x, "p": p}
        case "sum", [terms, start, stop] if term.sort in SCALARS and not (start + stop).random:
            for sign in (1, -1):
                yield _signed_sum(sign), {"u": terms, "start": start, "stop": stop}


@cache
def _signed_sum(sign: int) -> Result:
    """A sum of terms of one sign has that sign."""
    S = lemmas.setting((INT, REAL), "u")
    u, start, stop = S.u, S.integer("start"), S.integer("stop")
    S.assume(start <= stop)
    S.assume(forall(INT, lambda j: implies(start <= j, j + 1 <= stop, 0 <= sign * u(j))))
    n = S.n
    claim = implies(start + n <= stop, 0 <= sign * total(u, start, start + n))
    T = S.case(start + n + 1 <= stop)
    longer = T.apply(list(conjuncts(axioms.sum_means(u, start, start + n)))[1])
    step = S.close(T.prove(longer.statement & (0 <= sign * u(start + n)), longer))
    return S.prove(0 <= sign * total(u, start, stop), S.induct(claim, using=step).at(stop - start))
