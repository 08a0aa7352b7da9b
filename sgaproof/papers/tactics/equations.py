"""Equations and signs that need no plan: congruence, cleared denominators, facts on parameters."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from weakref import WeakKeyDictionary

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.certificate import Certificate, Summand
from sgaproof.kernel.normal import normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import REAL, SCALARS
from sgaproof.kernel.syntax import add_up, eq, ne
from sgaproof.kernel.terms import Term, as_term, fresh, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics.fractions import atoms_in, vanishes
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.proof.context import Context
from sgaproof.proof.engine.logic import follows, replace, transitive
from sgaproof.proof.engine.relevance import symbols
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import ProofError, trying
from sgaproof.search import budget

ONE = Fraction(1)
_shown: WeakKeyDictionary[object, dict[Term, list[Theorem]]] = WeakKeyDictionary()
SPECIAL = frozenset({"exp", "log", "power", "sum", "ceil", "floor"})


def remembered(S: Context, goal: Term, prove: Callable[[], Theorem]) -> Theorem:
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
        step = axioms.leibniz(hole, eq(term, substitute(frame, values)), part, law.statement.args[1])
        theorem, values[hole] = rules.modus_ponens(step, law, theorem), law.statement.args[1]
    return theorem


def joined(first: Theorem, second: Theorem) -> Theorem:
    """From a == b and b == c, that a == c."""
    budget.charge(100)
    return transitive(first, second)


def on_parameters(scope: Scope, goal: Term, signs: Facts) -> Theorem:
    """A claim on numbers: from the hypotheses, or else with some earlier facts on its symbols."""
    near = [fact for fact in signs if symbols(fact.statement) & symbols(goal)]
    special = any(t.op in SPECIAL for t in subterms(goal))
    for using, effort in [((), 0), (near, 0), ((), 1), (near, 1), (near, 2)]:
        if (near or not using or effort == 2) and (effort != 1 or not special):
            with trying("prove {}", goal), budget.limit(budget.left() / 2):
                return scope.show(goal, using, effort)
    raise ProofError(goal)


def identical(scope: Scope, a: Term, b: Term, signs: Facts) -> Theorem:
    """a == b, where each coefficient of their difference is 0 as a function of the parameters."""
    difference = normal(a - b)
    groups = difference.split(lambda atom: not on_numbers(atom))
    rest = {m: to_term(c) for m, c in groups.items() if not vanishes(c)}
    zeros = {c: on_parameters(scope, eq(c, 0), signs) for c in rest.values()}
    left = add_up([b, *(c * to_term(Polynomial.of(*m), a.sort) for m, c in rest.items())], a.sort)
    denominators = (x.args[1] for x in atoms_in(normal(a - left)) if x.op == "div")
    facts = [on_parameters(scope, ne(d, 0), signs) for d in dict.fromkeys(denominators)]
    budget.charge(200 + 30 * len(difference.coefficients))

    def refuted(goal: Term, denial: Term) -> Theorem:
        return follows(goal, *facts, certificate=Certificate((), (Summand(ONE, (denial,)),)))

    if a.sort in SCALARS:
        law = follows(eq(a, left), refuted(a <= left, left < a), refuted(left <= a, a < left))
    else:
        law = refuted(eq(a, left), ne(a, left))
    for m, c in rest.items():
        unit, hole = to_term(Polynomial.of(*m), a.sort), fresh(REAL, c.random)
        others = law.statement.args[1] - c * unit
        step = axioms.leibniz(hole, eq(a, others + hole * unit), c, as_term(0))
        law = rules.modus_ponens(step, zeros[c], law)
    return rules.restate(eq(a, b), law)
