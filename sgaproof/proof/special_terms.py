"""What a certificate cannot see in the terms that it treats as unknown numbers.

These facts are tried last: the signs of sums, powers and exp, bounds on log, that no integer lies
between two neighbours, and that equal arguments give equal values.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import gap, normal, same
from sgaproof.kernel.signature import COMPARISONS, INT, LINEAR, REAL, SCALARS
from sgaproof.kernel.syntax import eq, forall, implies, total
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.engine.logic import conjuncts, reverse, rewritten, transitive
from sgaproof.proof.errors import ProofError
from sgaproof.semantics.operations import TRANSCENDENTAL

if TYPE_CHECKING:
    from sgaproof.proof.engine.scope import Scope
    from sgaproof.proof.result import Result

APPLICATIONS = TRANSCENDENTAL | {"call", "expect", "sum", "matmul"}
MAX_PAIRS, MAX_GAPS = 40, 6


def signs(S: Scope, goal: Term, using: Sequence[Theorem]) -> list[Theorem]:
    """What is known of each sum, power, exp and log in a goal, by itself."""
    found: list[Theorem] = []
    for term in (t for t in subterms(goal) if not t.loose):
        for lemma, values in _laws(term):
            with suppress(ProofError):
                found.append(lemmas.reuse(S, lemma, values, [*using, *found], effort=1))
    return found


def gaps(S: Scope, goal: Term, using: Sequence[Theorem]) -> list[Theorem]:
    """Two integers are equal or at least 1 apart: of those in a goal, and in strict bounds."""
    stated = (fact.statement for fact in (*using, *S.facts))
    strict = [f for f in stated if f.op in ("lt", "ne") and f.variables & goal.variables]
    compared = (t for t in (*subterms(goal), *strict) if t.op in COMPARISONS and not t.loose)
    pairs = (t.args for t in compared if not t.random and t.args[0].sort == t.args[1].sort == INT)
    both_ways = (d for a, b in pairs for d in (a - b, b - a))
    differences = dict.fromkeys(d for d in both_ways if d.variables or normal(d).atoms())
    return [lemmas.reuse(S, _gap(), {"n": d}, ()) for d in islice(differences, MAX_GAPS)]


@cache
def _gap() -> Result:
    from sgaproof.proof.engine.prover import by_certificate

    S = lemmas.setting(INT, "")
    n = S.n
    general = S._at_every_index(S.induct((n <= 0) | (1 <= n)).proof)
    law = rules.specialize(general, n)
    return S._record(by_certificate((n <= 0) | (1 <= n), [law]), "no integer is between 0 and 1")


def congruences(S: Scope, goal: Term, using: Sequence[Theorem]) -> list[Theorem]:
    """Equations between the applications in play, innermost first."""
    stated = _applications(goal, *(fact.statement for fact in using))
    assumed = [t for t in _applications(*(fact.statement for fact in S.facts)) if t not in stated]
    pairs = ((a, b) for position, b in enumerate(stated) for a in [*stated[:position], *assumed])
    found: list[Theorem] = []
    for a, b in islice((pair for pair in pairs if _may_be_equal(*pair)), MAX_PAIRS):
        found += _congruence(S, goal, a, b, [*using, *found])
    return found


def _laws(term: Term) -> Iterator[tuple[Result, dict[str, Term]]]:
    """Lemmas that may apply to a term, each with the values of its symbols."""
    from sgaproof.theories.functions import exponentials

    match term.op, term.args:
        case "exp", [x]:
            yield exponentials.positive_exp(), {"x": x}
            yield exponentials.tangent_of_exp(), {"x": x}
        case "log", [x]:
            yield exponentials.bounded_log(), {"x": x}
        case "power", [x, p]:
            yield exponentials.positive_power(), {"x": x, "p": p}
        case "sum", [terms, start, stop] if term.sort in SCALARS:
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


def _applications(*formulas: Term) -> list[Term]:
    terms = subterms(*(f for f in formulas if f.op not in ("forall", "known", "finite")))
    return [t for t in terms if t.op in APPLICATIONS and t.sort in LINEAR and not t.loose]


def _differences(a: Term, b: Term) -> list[tuple[Term, Term]]:
    """The arguments in which two applications differ, those of g(k, y) among them."""
    found = []
    for x, y in zip(a.args, b.args, strict=True):
        if x.op == y.op == "call" and isinstance(x.sort, tuple):
            found += _differences(x, y)
        elif not same(x, y):
            found.append((x, y))
    return found


def _may_be_equal(a: Term, b: Term) -> bool:
    if a.op != b.op or a.sort != b.sort or not (differences := _differences(a, b)):
        return False
    return all(
        {x.sort, y.sort} <= {*SCALARS} or (x.sort == y.sort and x.sort in LINEAR)
        for x, y in differences
    ) and not any(normal(gap(eq(x, y))).constant() for x, y in differences)


def _congruence(S: Scope, goal: Term, a: Term, b: Term, using: Sequence[Theorem]) -> list[Theorem]:
    """That a == b; or, for a goal with cases, that it is so where their arguments are equal."""
    differences = _differences(a, b)
    equations = [S.attempt(eq(x, y), using) for x, y in differences]
    if all(equations):
        steps = list(filter(None, equations))
        return [transitive(rewritten(a, steps), reverse(rewritten(b, steps)))]
    if a.op == "call" and same(a.args[0], b.args[0]) and goal.op in ("implies", "or", "not", "ne"):
        return [axioms.congruence(a.args[0], a.args[1], b.args[1])]
    return []
