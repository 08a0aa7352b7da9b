"""Two integers are equal or at least 1 apart, which a certificate does not know."""

from collections.abc import Callable, Sequence
from itertools import islice

from sgaproof.kernel import rules
from sgaproof.kernel.normal import normal
from sgaproof.kernel.signature import COMPARISONS, INT
from sgaproof.kernel.syntax import any_of
from sgaproof.kernel.terms import Term, as_term, substitute, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import ARITHMETIC, by_certificate, certified
from sgaproof.proof.engine.logic import follows, tidy_indices
from sgaproof.proof.engine.relevance import linked, objects
from sgaproof.proof.engine.scope import Facts, Scope

MAX_GAPS = 6
_N = variable("n", INT)


def gaps(S: Scope, goal: Term, using: Facts) -> list[Theorem]:
    """Two integers are equal or at least 1 apart: of those in a goal, and in strict bounds."""
    stated = (fact.statement for fact in (*using, *S.facts))
    strict = [f for f in stated if f.op in ("lt", "ne", "not") and f.variables & goal.variables]
    compared = (t for t in subterms(goal, *strict) if t.op in COMPARISONS and not t.loose)
    pairs = (t.args for t in compared if t.args[0].sort == t.args[1].sort == INT)
    both_ways = (d for a, b in pairs for d in (a - b, b - a))
    differences = dict.fromkeys(d for d in both_ways if d.variables or normal(d).atoms())
    return [gap_at(d) for d in islice(differences, MAX_GAPS)]


def gap_at(n: Term) -> Theorem:
    """n <= 0 or 1 <= n."""
    return rules.specialize(_gap(), tidy_indices(n))


@once
def _gap() -> Theorem:
    """For n >= 0 this takes induction."""
    claim, zero = (_N <= 0) | (1 <= _N), as_term(0)
    base = by_certificate(substitute(claim, {_N: zero}), [])
    step = by_certificate(substitute(claim, {_N: _N + 1}), [rules.assume(zero <= _N)])
    general = rules.induct(claim, _N, zero, base, step)
    return rules.generalize(by_certificate(claim, [rules.specialize(general, _N)]), _N)


def in_order(S: Scope, earlier: Term, later: Term) -> Theorem | None:
    """That one index is at most another, if that is quickly seen."""
    goal = earlier <= later
    if (lead := normal(later - earlier).constant()) is not None:
        return follows(goal) if lead >= 0 else None
    if objects(goal):
        return S.attempt(goal, effort=0) or S.attempt(goal, gaps(S, goal, []), effort=0)
    numbers = {f.statement: f for f in S.about([], ARITHMETIC) if not objects(f.statement)}
    near = linked(list(numbers), [goal, *S.supposed])
    facts = [fact for formula, fact in numbers.items() if formula in near]
    if any(t.op in ("floor", "ceil", "min", "max") for t in subterms(goal, *near)):
        return S.attempt(goal) or S.attempt(goal, gaps(S, goal, []))
    strict = any(_on_integers(formula) and formula.op != "le" for formula in near)
    return certified(goal, facts, 0) or (
        certified(goal, facts + gaps(S, goal, []), 1) if strict else None
    )


def _on_integers(formula: Term) -> bool:
    compared = formula.args[0] if formula.op == "not" else formula
    return compared.op in COMPARISONS and all(side.sort == INT for side in compared.args)


def by_cases(
    S: Scope, goal: Term, cases: Sequence[Term], prove: Callable[[Scope, Term], Theorem | None]
) -> Theorem | None:
    """A goal from its proof in each of some cases that are not random, and leave none out."""
    either = any_of(cases)
    laws = [S.attempt(either, gaps(S, either, []))]
    if laws[0] is None:
        return None
    for case in cases:
        if (excluded := S.attempt(~case, effort=0)) is None:
            inner = S.branch()
            inner.suppose(case)
            if (found := prove(inner, case)) is None:
                return None
            excluded = rules.discharge(rules.restate(goal, found), case)
        laws.append(excluded)
    return follows(goal, *filter(None, laws))
