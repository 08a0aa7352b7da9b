"""Prove that a term is known, that its mean is finite, or that a sigma-field is the coarser.

A mean is also finite if the term is dominated, at each outcome or in conditional mean.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from sgaproof.errors import Rejected
from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.expectation import NORMS, Knowledge
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import LINEAR, SCALARS
from sgaproof.kernel.syntax import TRIVIAL, coarser, finite, norm
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import expectations, integrability
from sgaproof.proof.engine.certificates import squared
from sgaproof.proof.engine.expectations import knowing, knowledge, premises
from sgaproof.proof.engine.gathering import unfold
from sgaproof.proof.engine.integers import in_order
from sgaproof.proof.engine.logic import conclusion, conjuncts, occurrences, reverse, rewrite
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.sizes import bounds, inequalities
from sgaproof.proof.engine.stages import ordered
from sgaproof.proof.errors import ProofError, note, trying

RULES = {"known": expectation.measurable, "finite": expectation.integrable}
SQUARINGS = 3  # a bounded term is shown to have moments up to the order 2**3


def side_condition(S: Scope, goal: Term, using: Facts, effort: int = 0) -> Theorem:
    """Prove `coarser`, `known` or `finite` of a term: as it stands, or else unfolded."""
    if goal.op == "coarser":
        return _coarser(S, *goal.args)
    try:
        return _as_it_stands(S, goal, using)
    except ProofError as error:
        failure = error
    unfolded, fold, equations = unfold(S, goal, using)
    facts = [*using, *(rewrite(fact, equations) for fact in using)]
    if unfolded is not goal:
        note("unfolded: {}", unfolded)
        try:
            return fold(_as_it_stands(S, unfolded, facts))
        except ProofError as error:
            failure = error
    if effort and goal.op == "finite":
        if found := integrability.has_mean(S, *unfolded.args, list(dict.fromkeys(facts))):
            return fold(found)
        if unfolded is not goal and (found := integrability.has_mean(S, *goal.args, using)):
            return found
    if goal.op == "finite":
        failure._remedy = partial(S.owner._advice, S, unfolded, facts)
    raise failure


def _as_it_stands(S: Scope, goal: Term, using: Facts) -> Theorem:
    outer, S, (term, field) = S, knowing(S, using), goal.args
    with suppress(Rejected):
        return RULES[goal.op](term, field, *premises(S, term, field, goal.op == "finite"))
    if goal.op == "known":
        term = term if isinstance(term.sort, tuple) else canonical(term)
        return _by_rule(goal, term, premises(S, term, field, moments=False))
    _by_bounds(S, term, field, using)
    try:
        return _finite(S, goal)
    except ProofError:
        if found := _by_equation(S, term, field, using):
            return found
        if not (moments := list(_by_sizes(S, term, field, using))):
            raise
    found = _finite(knowing(S, moments), goal)
    outer.keep(found)
    return found


def _finite(S: Scope, goal: Term) -> Theorem:
    term, field = goal.args
    with suppress(Rejected):
        return expectation.integrable(term, field, *premises(S, term, field))
    return _by_rule(goal, *expectations.multiplied_out(S, canonical(term), field))


def _by_rule(goal: Term, term: Term, facts: Facts) -> Theorem:
    try:
        return rules.restate(goal, RULES[goal.op](term, goal.args[1], *facts))
    except Rejected:
        given = Knowledge(goal.args[1], [fact.statement for fact in facts])
        parts = (t for t in _atoms(term) if goal.op == "known" and not given.knows(t))
        hints = (f"nothing says that {goal.args[1]} knows {part}" for part in parts)
        raise ProofError(goal, hint=next(hints, "")) from None


def _coarser(S: Scope, G: Term, H: Term) -> Theorem:
    goal = coarser(G, H)
    if G is TRIVIAL or same(G, H):
        return rules.restate(goal, axioms.field_order(H, H, H))
    if H.op == "join" and (G.op != "join" or S.attempt(coarser(G, H.args[0]))):
        inner = axioms.joined(*H.args, H)
        return S.detach(list(conjuncts(axioms.field_order(G, H.args[0], H)))[-1], [inner])
    if G.op == "join":
        return S.detach(list(conjuncts(axioms.joined(*G.args, H)))[-1])
    one_filtration = G.op == H.op == "call" and G.args[0] is H.args[0]
    if one_filtration and (order := in_order(S, G.args[1], H.args[1])):
        past = G.args[0]
        for law in S.facts:
            body = conclusion(law.statement)
            if law.statement.op == "forall" and body.op == "coarser" and body.variables == {past}:
                return rules.restate(goal, S.instantiate(law, [G.args[1], H.args[1]], [order], 0))
    if S.loops and not (one_filtration and G.args[0].op == "var") and (found := ordered(S, G, H)):
        return found
    hint = "the first sigma-field may know more than the second"
    raise ProofError(goal, hint=f"this needs {G.args[1] <= H.args[1]}" if one_filtration else hint)


def _by_bounds(S: Scope, term: Term, field: Term, using: Facts) -> None:
    """Keep as finite each call or variable, such as f(x), that facts put between finite terms."""
    weights = knowledge(S, term, field)
    for atom in _atoms(term):
        if atom.sort in SCALARS and weights.weight(atom) > 1:
            low, high = (_finite_bound(S, atom, field, using, above) for above in (False, True))
            if low and high:
                S.keep(S.detach(axioms.dominated(low[0], atom, high[0], field), [low[1], high[1]]))


def _by_sizes(S: Scope, term: Term, field: Term, using: Facts) -> Iterator[Theorem]:
    """The moments that follow from bounds on the size of each call or variable in a term."""
    knows = knowledge(S, term, field).knows
    for atom in (atom for atom in _atoms(term) if not knows(atom)):
        for bound in _size_bounds(S, atom, field, using):
            with trying("show a moment of {} finite from {}", atom, bound.statement):
                yield _moment(S, bound, field)
        for fact in inequalities(S, atom, using):
            left, right = fact.statement.args
            averaged = left.op == "expect" and not same(left.args[1], field)
            if averaged and occurrences(atom, left) and not occurrences(atom, right):
                with trying("show a moment of {} finite from {}", atom, fact.statement):
                    if S.attempt(coarser(field, left.args[1])) and S.attempt(finite(right, field)):
                        yield expectations.moment_from_bound(S, atom, fact, field)


def _by_equation(S: Scope, term: Term, field: Term, using: Facts) -> Theorem | None:
    """A term that equals one with a finite mean has one."""
    for fact in (fact for fact in using if fact.statement.op == "eq"):
        for equation in (fact, reverse(fact)):
            other, itself = equation.statement.args
            if same(itself, term) and (exists := S.attempt(finite(other, field))):
                return rules.restate(finite(term, field), rewrite(exists, [equation]))
    return None


def _atoms(term: Term) -> list[Term]:
    parts = (t for t in subterms(term) if t.op in ("call", "var") and t.sort in LINEAR)
    return [t for t in parts if t.random and not t.loose]


def _finite_bound(
    S: Scope, term: Term, field: Term, using: Facts, above: bool
) -> tuple[Term, Theorem] | None:
    for bound, fact in reversed(list(bounds(S, term, using, above))):
        if knowledge(S, bound, field).weight(bound) <= 1:
            return bound, fact
    return None


def _size_bounds(S: Scope, atom: Term, field: Term, using: Facts) -> Iterator[Theorem]:
    """Facts size <= bound, with a finite mean, for the atom's norm or an even power of it."""
    stated = subterms(*(fact.statement for fact in inequalities(S, atom, using)))
    for size in [t for t in stated if not t.loose and _is_size(t, atom)]:
        if high := _finite_bound(S, size, field, using, True):
            yield from filter(None, [S.attempt(size <= high[0], [high[1]], effort=0)])
    if atom.sort in SCALARS:
        low, high = (_finite_bound(S, atom, field, using, above) for above in (False, True))
        if low and high:
            claim = norm(atom) <= abs(low[0]) + abs(high[0])
            yield from filter(None, [S.attempt(claim, [low[1], high[1]])])


def _is_size(term: Term, atom: Term) -> bool:
    base = term.args[0] if term.op == "pow" and term.data % 2 == 0 else term
    base = base.args[0] if base.op in NORMS else base
    return base is not term and base.sort == atom.sort and same(base, atom)


def _moment(S: Scope, bound: Theorem, field: Term) -> Theorem:
    """The moment that a bound on a size gives: a high one, if the bound is known."""
    size, high = bound.statement.args
    if knowledge(S, high, field).knows(high):
        x, y = size, abs(high)
        for _ in range(SQUARINGS):
            bound = squared(S, x, y, [bound], effort=1)
            x, y = bound.statement.args
        order = 2**SQUARINGS * (size.data if size.op == "pow" else 1)
        size, high = (size.args[0] if size.op == "pow" else size) ** order, bound.statement.args[1]
    below = S.show(0 <= size)
    exists = expectation.integrable(high, field, *premises(S, high, field))
    law = axioms.dominated(as_term(0), size, high, field)
    return rules.modus_ponens(law, below, bound, expectation.integrable(as_term(0), field), exists)
