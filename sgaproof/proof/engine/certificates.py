"""Have the kernel check a certificate: one that the search finds, or one that a step knows."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from sgaproof.kernel import rules
from sgaproof.kernel.certificate import Certificate, Multiple, Summand
from sgaproof.kernel.normal import by_order, gap
from sgaproof.kernel.signature import COMPARISONS
from sgaproof.kernel.terms import Term, as_term, make, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import budget
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import follows
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import ProofError
from sgaproof.search.certify import used_facts

_X, _Y = variable("x", random=True), variable("y", random=True)
ARITHMETIC = COMPARISONS | {"or", "not", "implies"}  # the formulas that a certificate can use


def certified(goal: Term, facts: Facts, effort: int) -> Theorem | None:
    """The goal from just these facts, resting only on those that the certificate uses; or None."""
    sources = {fact.statement: fact for fact in facts}
    if (certificate := budget.search(list(sources), goal, effort)) is None:
        return None
    used = used_facts(list(sources), goal, certificate)
    return follows(goal, *(sources[fact] for fact in used), certificate=certificate)


def by_certificate(goal: Term, facts: Facts, effort: int = 2) -> Theorem:
    """The same, where the caller cannot go without it."""
    if (theorem := certified(goal, facts, effort)) is None:
        raise not_certified(goal)
    return theorem


def is_arithmetic(formula: Term) -> bool:
    return formula.op in ARITHMETIC or formula.op == "and"


def not_certified(goal: Term) -> ProofError:
    return ProofError(goal, hint="" if is_arithmetic(goal) else "no hypothesis or result says so")


def nonnegative(S: Scope, term: Term, keep: Sequence[Term] = ()) -> Theorem:
    """0 <= term: product by product if none has a minus sign, and otherwise by search."""
    view, signs = Expansion(keep), {}
    summands = [Summand(Fraction(1), (term < 0,))]
    for monomial, c in view.polynomial(term).coefficients.items():
        factors = []
        for atom, n in Counter(map(view.restore, sorted(monomial, key=by_order))).items():
            factors += [atom ** (n - n % 2)] if n > 1 else []
            if n % 2:
                signs[atom] = S.attempt(0 <= atom, effort=0)
                factors.append(0 <= atom)
        if c < 0 or not all(signs.values()):
            return S.show(0 <= term)
        summands.append(Summand(Fraction(int(c.p), int(c.q)), tuple(factors)))
    certificate = Certificate((), tuple(summands))
    return follows(0 <= term, *filter(None, signs.values()), certificate=certificate)


def combine(goal: Term, uses: Sequence[tuple[Theorem | Term | None, Theorem]]) -> Theorem:
    """A goal whose gap is a sum of gaps of facts, each times 1, a term, or a term shown >= 0."""
    one, (left, right) = Fraction(1), goal.args
    summands, multiples = [], []
    for factor, fact in uses:
        if fact.statement.op == "eq":
            times = factor if isinstance(factor, Term) else as_term(1)
            multiples.append(Multiple(fact.statement, times))
        else:
            signs = [factor.statement] if isinstance(factor, Theorem) else []
            summands.append(Summand(one, (fact.statement, *signs)))
    if goal.op == "eq":
        summands = [Summand(one, (make("ne", goal.args),))]
        multiples = [Multiple(m.equation, -m.by * gap(goal)) for m in multiples]
    else:
        summands.append(Summand(one, (right <= left if goal.op == "lt" else right < left,)))
    facts = [item for use in uses for item in use if isinstance(item, Theorem)]
    return follows(goal, *facts, certificate=Certificate((), tuple(summands), tuple(multiples)))


def squared(S: Scope, x: Term, y: Term, using: Facts, effort: int = 2) -> Theorem:
    """x**2 <= y**2, once 0 <= x and x <= y are shown."""
    return S.reuse(_squares_keep_order(), {_X: x, _Y: y}, using, effort=effort)


@once
def _squares_keep_order() -> Theorem:
    return by_certificate(_X**2 <= _Y**2, [rules.assume(0 <= _X), rules.assume(_X <= _Y)])
