"""Division with a remainder, for what an algorithm does at every H-th step.

`mod(a, b)` is a - b*floor(a/b). From a to a + 1 it grows by 1, or else a new period begins.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial
from math import lcm

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import eq, implies
from sgaproof.kernel.terms import Term, as_term, make, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.notation import remainder
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate, certified
from sgaproof.proof.engine.integers import by_cases, gap_at
from sgaproof.proof.engine.logic import conjuncts, follows, rewrite, rewrite_goal
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import trying

A, B, M = (variable(f"_{name}", INT) for name in "abm")


def quotient(a: Term, b: Term) -> Term:
    return make("floor", [a / b])


@lru_cache(maxsize=1 << 14)
def _divisions(term: Term) -> tuple[tuple[Term, Term], ...]:
    """The integers a and b of each floor(a/b) in a term, however that is written."""
    found = [pair for arg in term.args for pair in _divisions(arg)]
    if term.op == "floor" and not (term.random or term.loose):
        ratio = normal(term.args[0])
        inverses = [atom for atom in ratio.atoms() if atom.op == "div"]
        groups = ratio.split(inverses.__contains__)
        if len(inverses) == 1 and [*groups] == [(*inverses,)]:
            found.append((to_term(groups[(*inverses,)]), inverses[0].args[1]))
        elif not inverses:
            b = as_term(lcm(*(int(c.q) for c in ratio.coefficients.values())))
            found.append((canonical(term.args[0] * b), b))
    return tuple(dict.fromkeys(pair for pair in found if pair[0].sort == pair[1].sort == INT))


def _at(S: Scope, law: Theorem, a: Term, b: Term, m: Term = M) -> Theorem:
    return S.reuse(law, {A: a, B: b, M: m}, effort=1)


def remainders(S: Scope, *terms: Term) -> Iterator[Theorem]:
    """The range of each remainder in some terms, and the sign of its quotient."""
    for a, b in dict.fromkeys(pair for term in terms for pair in _divisions(term)):
        with trying("bound {}", remainder(a, b)):
            *bounds, sign = conjuncts(_at(S, _in_range(), a, b))
            yield from bounds
            if signed := S.attempt(0 <= a, effort=0):
                yield from conjuncts(rules.modus_ponens(sign, signed))


@once
def _in_range() -> Theorem:
    r, q, given = remainder(A, B), quotient(A, B), rules.assume(1 <= B)
    low, strict = (by_certificate(claim, [given]) for claim in (0 <= r, r < B))
    high = by_certificate(r <= B - 1, [strict, gap_at(B - r)])
    above = by_certificate(implies(0 <= A, -1 < q), [given])
    sign = by_certificate(implies(0 <= A, (0 <= q) & (0 <= B * q)), [above, gap_at(q + 1), given])
    return rules.restate(low.statement & high.statement & sign.statement, low, high, sign)


@once
def _unique() -> Theorem:
    """The quotient is the one m for which a - b*m is a remainder."""
    q, rest = quotient(A, B), A - B * M
    facts = [*map(rules.assume, (1 <= B, 0 <= rest, rest <= B - 1))]
    near = [by_certificate(claim, facts) for claim in (q < M + 1, M < q + 1)]
    return by_certificate(eq(q, M), [*near, gap_at(q - M), gap_at(M - q)])


@once
def _next() -> Theorem:
    """The quotient stays as it is, unless the remainder is back at 0."""
    r, following = remainder(A + 1, B), quotient(A + 1, B)
    low, high, _ = conjuncts(rules.substitute(_in_range(), A, A + 1))
    facts, cases = [low, high, rules.assume(1 <= B), gap_at(r)], []
    for case, m in (eq(r, 0), following - 1), (~eq(r, 0), following):
        law, given = rules.substitute(_unique(), M, m), [*facts, rules.assume(case)]
        law = rules.cut(law, *(by_certificate(h, given) for h in law.hypotheses))
        cases.append(rules.discharge(law, case))
    return rules.restate(cases[0].statement & cases[1].statement, *cases)


def by_periods(S: Scope, goal: Term, using: Facts, effort: int) -> Theorem | None:
    """A goal with the value of an evident quotient put in; or at a period's end, and within one."""
    stated = [pair for term in (goal, *(f.statement for f in using)) for pair in _divisions(term)]
    if not (stated or any(_divisions(update.statement) for update in S.unfoldings)):
        return None
    for a, b in _divisions(goal):
        if value := _evident(S, a, b):
            floors = (t for t in subterms(goal) if t.op == "floor" and same(t, quotient(a, b)))
            equations = [rules.restate(eq(t, value.statement.args[1]), value) for t in floors]
            return _rewritten(S, goal, using, effort, equations)
    # A next state that the results speak of may well need no unfolding.
    present = {*subterms(goal)}.difference(subterms(*(fact.statement for fact in using)))
    updates = (update.statement.args for update in S.unfoldings if effort > 1)
    in_force = (value for x, value in updates if not present.isdisjoint([x, *x.args[:1]]))
    switches = [
        pair for value in in_force if goal.op in ("le", "lt", "eq") for pair in _divisions(value)
    ]
    for a, b in [*switches, *(stated if effort > 1 else _divisions(goal))]:
        ends = eq(remainder(a, b), 0)
        is_settled = any(same(case, c) for case in S.supposed for c in (ends, ~ends))
        if ((a, b) in switches or (canonical(a - 1), b) in stated) and not is_settled:
            with trying("prove it where {}, and elsewhere", ends):
                laws = conjuncts(_at(S, _next(), a - 1, b))
                cases = dict(zip((ends, ~ends), laws, strict=True))
                prove = partial(_in_case, goal, using, effort, cases, a, b)
                return by_cases(S, goal, [*cases], prove)
    return None


def _in_case(
    goal: Term,
    using: Facts,
    effort: int,
    laws: dict[Term, Theorem],
    a: Term,
    b: Term,
    S: Scope,
    case: Term,
) -> Theorem | None:
    """At a period's end, b*floor(a/b) is a. Within a period, the quotient is that of a - 1."""
    step = rules.modus_ponens(laws[case], S.shown[case])
    for fact in (step, *remainders(S, step.statement)):
        S.keep(fact)
    q, equations = canonical(quotient(a, b)), [follows(eq(*step.statement.args[::-1]), step)]
    if case.op == "eq":
        indexed = (
            t for t in subterms(goal, *(f.statement for f in using)) if t.op in ("call", "sum")
        )
        places = (x for t in indexed for x in t.args[1:] if x.sort == INT and not x.loose)
        multiples = ((x, canonical(x + remainder(a, b))) for x in dict.fromkeys(places))
        equations = [
            follows(eq(x, y), S.shown[case])
            for x, y in multiples
            if q in normal(x).atoms() - normal(y).atoms()
        ]
    return _rewritten(S, goal, using, effort, equations)


def _evident(S: Scope, a: Term, b: Term) -> Theorem | None:
    """The quotient of m*b + r is m, if r is plainly a remainder."""
    [(divisor, c), *more] = normal(b).coefficients.items() or [((), 0)]
    multiples = Polynomial()
    for atoms, times in normal(a).coefficients.items() if c and not more else ():
        others = Counter(atoms) - Counter(divisor)
        if others.total() == len(atoms) - len(divisor) and (times / c).q == 1:
            multiples += Polynomial.of(*others.elements(), times=times / c)
    m = to_term(multiples)
    rest = canonical(a - b * m)
    numbers = [f for f in S.facts if f.statement.op in ("le", "lt") and _on_integers(f.statement)]
    bounds = (certified(claim, numbers, 0) for claim in (rest <= b - 1, 0 <= rest, 1 <= b))
    return _at(S, _unique(), a, b, m) if not _divisions(rest) and all(bounds) else None


def _on_integers(bound: Term) -> bool:
    return bound.args[0].sort == bound.args[1].sort == INT and not _divisions(bound)


def _rewritten(S: Scope, goal: Term, using: Facts, effort: int, equations: Facts) -> Theorem:
    aim, back = rewrite_goal(goal, equations)
    return back(S.show(aim, [rewrite(fact, equations) for fact in using], effort))
