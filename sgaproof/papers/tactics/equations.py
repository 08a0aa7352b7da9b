"""Equations and signs that need no plan: congruence, cleared denominators, facts on parameters."""

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from typing import TypeVar
from weakref import WeakKeyDictionary

from sgaproof.errors import InputError, LimitError, Rejected
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.certificate import Certificate, Multiple, Summand
from sgaproof.kernel.normal import by_order, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import REAL, SCALARS
from sgaproof.kernel.syntax import add_up, eq, ne
from sgaproof.kernel.terms import Term, as_term, fresh, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics.fractions import atoms_in, by_roots, vanishes
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.proof.context import Context
from sgaproof.proof.engine.logic import follows, replace, transitive
from sgaproof.proof.engine.relevance import symbols
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.engine.termwise import sign_of_power
from sgaproof.proof.errors import ProofError, trying
from sgaproof.search import budget

T = TypeVar("T")
ZERO, ONE = as_term(0), Fraction(1)
_shown: WeakKeyDictionary[object, dict[Hashable, list[Theorem]]] = WeakKeyDictionary()
QUICK = 40_000  # the work for a search that lacks the laws of exp, log and powers
SPECIAL = frozenset({"exp", "log", "power", "sum", "ceil", "floor"})


def attempt(S: Context, work: float, job: Callable[[], T]) -> T | None:
    """What a job gives within some work, or None if it fails."""
    scope = S._scope
    try:
        return budget.within(min(work, budget.left()), job)
    except (ProofError, InputError, Rejected, LimitError, RecursionError) as error:
        if isinstance(error, budget.OutOfBudget):  # what was under way has not failed
            scope.failed.clear()
            scope._instances = {key: facts for key, facts in scope._instances.items() if facts}
        return None


def remembered(S: Context, goal: Hashable, prove: Callable[[], Theorem]) -> Theorem:
    """A theorem that is proved once for a setting and all its branches."""
    found = _shown.setdefault(S._book, {}).setdefault(goal, [])
    if not any(theorem.hypotheses <= S._scope.declared.keys() for theorem in found):
        found.append(theorem := prove())
        return theorem
    return next(theorem for theorem in found if theorem.hypotheses <= S._scope.declared.keys())


def congruent(term: Term, parts: Mapping[Term, Theorem]) -> Theorem:
    """That a term equals itself with some parts replaced, all at once, by what they equal."""
    holes = {
        part: fresh(REAL if law.statement.args[1].sort == REAL else part.sort, law.statement.random)
        for part, law in parts.items()
    }
    frame, theorem = replace(term, holes), follows(eq(term, term))
    values = {hole: part for part, hole in holes.items()}
    for part, law in parts.items():
        del values[hole := holes[part]]
        budget.charge(100 + 10 * len(parts))
        step = axioms.leibniz(
            hole, eq(term, substitute(frame, values)), part, law.statement.args[1]
        )
        theorem, values[hole] = rules.modus_ponens(step, law, theorem), law.statement.args[1]
    return theorem


def joined(first: Theorem, second: Theorem) -> Theorem:
    """From a == b and b == c, that a == c."""
    budget.charge(100)
    return transitive(first, second)


def by_hypotheses(scope: Scope, goal: Term, signs: Facts, most: int = 2) -> Theorem:
    """A claim on numbers: from the hypotheses, or else with some earlier facts on its symbols."""
    near = [f for f in signs if symbols(f.statement) & symbols(goal) and not sums_in(f.statement)]
    parts = [t for t in subterms(goal) if t.op in SPECIAL and not t.loose]
    plain = [sign for t in parts if t.op in ("power", "exp") for sign in sign_of_power(scope, t)]
    special = parts or any(t.op in SPECIAL for t in subterms(*(f.statement for f in near)))
    ways = [(plain, 0), ([*plain, *near], 0), ((), 1), ([*plain, *near], 1)]
    for using, effort in dict.fromkeys(((*using,), effort) for using, effort in ways):
        if effort <= most and (using or not effort or not parts):
            with trying("prove {}", goal), budget.limit(QUICK if special else budget.left() / 2):
                return scope.show(goal, using, effort)
    if most < 2:
        raise ProofError(goal)
    return scope.show(goal, near)


def identical(a: Term, b: Term, show: Callable[[Term], Theorem]) -> Theorem:
    """a == b, where each coefficient of their difference is 0 as a function of the parameters."""
    groups = normal(a - b).split(lambda atom: not on_numbers(atom))
    rest = {to_term(Polynomial.of(*m), a.sort): c for m, c in groups.items() if not vanishes(c)}
    coefficients = {unit: to_term(rest[unit]) for unit in sorted(rest, key=by_order)}
    law = _cleared(
        a, add_up([b, *(c * unit for unit, c in coefficients.items())], a.sort), {}, show
    )
    for unit, c in coefficients.items():
        roots, hole = by_roots(rest[unit]), fresh(REAL, c.random)
        zero = _cleared(c, ZERO, roots, show) if roots else show(eq(c, 0))
        others = law.statement.args[1] - c * unit
        law = rules.modus_ponens(
            axioms.leibniz(hole, eq(a, others + hole * unit), c, ZERO), zero, law
        )
    return rules.restate(eq(a, b), law)


def _cleared(
    a: Term, b: Term, roots: Mapping[Term, Term], show: Callable[[Term], Theorem]
) -> Theorem:
    """a == b, by clearing the denominators, and by some multiples of the definitions of roots."""
    parts = [normal(a - b), *map(normal, roots.values()), *(normal(r.args[0]) for r in roots)]
    denominators = dict.fromkeys(x.args[1] for p in parts for x in atoms_in(p) if x.op == "div")
    facts = [show(ne(d, 0)) for d in denominators]
    laws = {follows(eq(r**r.data, r.args[0]), show(0 <= r.args[0])): c for r, c in roots.items()}
    budget.charge(300 + 60 * len(parts[0].coefficients))

    def refuted(goal: Term, denial: Term, times: int) -> Theorem:
        multiples = tuple(Multiple(law.statement, times * c) for law, c in laws.items())
        certificate = Certificate((), (Summand(ONE, (denial,)),), multiples)
        return follows(goal, *facts, *laws, certificate=certificate)

    if a.sort not in SCALARS:
        return refuted(eq(a, b), ne(a, b), 0)
    return follows(eq(a, b), refuted(a <= b, b < a, -1), refuted(b <= a, a < b, 1))
