"""Derived rules that need no search: splitting conjunctions, and rewriting by equations."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import INT, REAL, SCALARS
from sgaproof.kernel.syntax import always, eq, implies
from sgaproof.kernel.terms import (
    Like,
    Term,
    as_term,
    fresh,
    rebuild,
    substitute,
    subterms,
    variable,
)
from sgaproof.kernel.theorem import Theorem

EVIDENT = Certificate()


def follows(goal: Term, *facts: Theorem, certificate: Certificate = EVIDENT) -> Theorem:
    """The goal from the facts, by a certificate; by default, by their logical form alone."""
    law = rules.certify(implies(*(fact.statement for fact in facts), goal), certificate)
    return rules.modus_ponens(law, *facts) if facts else law


def conjuncts(theorem: Theorem) -> Iterator[Theorem]:
    if theorem.statement.op in ("and", "always"):
        for part in theorem.statement.args:
            yield from conjuncts(rules.restate(part, theorem))
    else:
        yield theorem


def conclusion(formula: Term) -> Term:
    """What a formula says, beneath its quantifiers and conditions."""
    return conclusion(formula.args[-1]) if formula.op in ("forall", "implies") else formula


def ancestors(theorem: Theorem, stops: Callable[[Theorem], bool]) -> list[Theorem]:
    """The theorems behind one, on each path as far back as the first that `stops` it."""
    seen, waiting = dict[Theorem, None](), [theorem]
    while waiting:
        for item in waiting.pop().inputs:
            if isinstance(item, Theorem) and item not in seen:
                seen[item] = None
                waiting += [] if stops(item) else [item]
    return list(seen)


def suppose(theorem: Theorem, hypothesis: Term) -> Theorem:
    """Turn a hypothesis into a condition; a random one into its holding almost surely."""
    if not hypothesis.random:
        return rules.discharge(theorem, hypothesis)
    surely = rules.restate(hypothesis, rules.assume(always(hypothesis)))
    return rules.discharge(rules.cut(theorem, surely), always(hypothesis))


def replace(term: Term, replacement: Callable[[Term], Term | None] | Mapping[Term, Term]) -> Term:
    """Replace the outermost subterms that have a replacement."""
    lookup = replacement.get if isinstance(replacement, Mapping) else replacement
    return rebuild(term, lambda part, _: None if part.loose else lookup(part))


def alike(a: Term, b: Term) -> bool:
    """Whether two terms differ only in how they are written, as x(1 + k) and x(k + 1) do."""
    return a is b or (a.op == b.op and a.variables == b.variables and same(a, b))


def applications(op: str, *terms: Term) -> list[Term]:
    """The parts of some terms with an operation, innermost first, that have no bound variable."""
    return list({part: None for term in terms for part in _by_operation(term).get(op, ())})


@lru_cache(maxsize=1 << 14)
def _by_operation(term: Term) -> dict[str, list[Term]]:
    found: dict[str, list[Term]] = {}
    for part in subterms(term):
        if not part.loose:
            found.setdefault(part.op, []).append(part)
    return found


def occurrences(pattern: Term, *terms: Term) -> list[Term]:
    parts = applications(pattern.op, *(t for t in terms if pattern.variables <= t.variables))
    return [t for t in parts if alike(t, pattern)]


def at(term: Term, index: Term, value: Like) -> Term:
    """A term at another value of the index."""
    return tidy_indices(substitute(term, {index: as_term(value)}))


@lru_cache(maxsize=1 << 14)
def tidy_indices(term: Term) -> Term:
    """Write x(k + 1 - 1) as x(k), and each index in one canonical form."""

    def tidied(part: Term) -> Term | None:
        if part.op == "call" and part.args[1].sort == INT:
            return tidy_indices(part.args[0])(canonical(part.args[1]))
        return None

    return replace(term, tidied)


def _template(formula: Term, equation: Theorem) -> tuple[Term, Term] | None:
    left, right = equation.statement.args
    if not (found := occurrences(left, formula)):
        return None
    hole = fresh(REAL if right.sort == REAL else left.sort, left.random or right.random)
    return hole, replace(formula, dict.fromkeys(found, hole))


def rewrite(theorem: Theorem, equations: Sequence[Theorem]) -> Theorem:
    """Replace the left side of each equation by its right side, in turn."""
    for equation in equations:
        if template := _template(theorem.statement, equation):
            law = axioms.leibniz(*template, *equation.statement.args)
            theorem = rules.modus_ponens(law, equation, theorem)
    return theorem


def rewrite_goal(
    goal: Term, equations: Sequence[Theorem]
) -> tuple[Term, Callable[[Theorem], Theorem]]:
    """The goal rewritten, and the way back from a proof of that."""
    original, laws = goal, []
    for equation in equations:
        if template := _template(goal, equation):
            (hole, formula), (left, right) = template, equation.statement.args
            laws.append((axioms.leibniz(hole, formula, right, left), reverse(equation)))
            goal = substitute(formula, {hole: right})

    def back(theorem: Theorem) -> Theorem:
        for law, reversed_equation in reversed(laws):
            theorem = rules.modus_ponens(law, reversed_equation, theorem)
        return rules.restate(original, theorem) if laws else theorem

    return goal, back


def reverse(equation: Theorem) -> Theorem:
    return follows(eq(*reversed(equation.statement.args)), equation)


def both_sides(operation: Callable[[Term], Term], equation: Theorem) -> Theorem:
    """Apply one operation, such as an expectation, to both sides of an equation."""
    left, right = equation.statement.args
    hole = fresh(left.sort, left.random or right.random)
    law = axioms.leibniz(hole, eq(operation(left), operation(hole)), left, right)
    return rules.modus_ponens(law, equation, follows(eq(operation(left), operation(left))))


def rewritten(term: Term, equations: Sequence[Theorem]) -> Theorem:
    """That a term equals itself rewritten."""
    left = variable("_left", REAL if term.sort in SCALARS else term.sort, random=True)
    new = rewrite(rules.assume(eq(left, term)), equations)
    return rules.cut(rules.substitute(new, left, term), follows(eq(term, term)))


def transitive(first: Theorem, second: Theorem) -> Theorem:
    (left, middle), right = first.statement.args, second.statement.args[1]
    hole = variable("_middle", REAL if middle.sort in SCALARS else middle.sort, random=True)
    law = axioms.leibniz(hole, eq(left, hole), middle, right)
    return rules.modus_ponens(law, first, second)
