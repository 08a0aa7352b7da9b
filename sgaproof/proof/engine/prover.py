"""Prove a goal: take it apart, unfold, gather the facts in play, and search for a certificate."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import COMPARISONS, FORMULA, INT, OPERATOR, VECTOR
from sgaproof.kernel.terms import Term, as_term, fresh, open_binder, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import special_terms
from sgaproof.proof.engine import budget, covariances, expectations, means
from sgaproof.proof.engine.definedness import meeting
from sgaproof.proof.engine.logic import (
    conjuncts,
    follows,
    replace,
    rewrite,
    rewrite_goal,
    spellings,
)
from sgaproof.proof.engine.relevance import linked, objects, outlying
from sgaproof.proof.errors import ProofError
from sgaproof.search.certify import used_facts
from sgaproof.search.domains import Need, needs

if TYPE_CHECKING:
    from sgaproof.proof.engine.scope import Scope

Back = Callable[[Theorem], Theorem]
ARITHMETIC = COMPARISONS | {"or", "not", "implies"}
MAX_GROUPS = 8


def establish(S: Scope, goal: Term, using: Sequence[Theorem], effort: int) -> Theorem:
    using = [part for fact in using for part in conjuncts(fact)]
    if goal.op in ("and", "always"):
        return rules.restate(goal, *(S.show(part, using, effort) for part in goal.args))
    for fact in [*using, *S.facts]:
        if fact.statement.op == goal.op and _alike(fact.statement, goal):
            return rules.restate(goal, fact)
    if goal.op == "forall":
        return _for_all(S, goal, using, effort)
    if goal.op == "implies" and not goal.args[0].random:
        inner = S.branch()
        inner._suppose(goal.args[0])
        return rules.discharge(inner.show(goal.args[1], using, effort), goal.args[0])
    if goal.op in ("known", "finite", "coarser"):
        return _side_condition(S, goal, using)
    if goal.op == "or":  # a certificate divides only after it has read the guard
        guards_first = sorted(goal.args, key=lambda part: any(map(_is_arithmetic, needs(part))))
        if (ordered := goal.with_args(guards_first)) is not goal:
            with suppress(ProofError):
                return by_certificate(goal, [S.show(ordered, using, min(effort, 1))], 1)

    on_numbers = [fact for fact in using if not objects(fact.statement)]
    if not objects(goal) and len(on_numbers) < len(using):  # the others are slow to expand
        with suppress(ProofError):
            return S.show(goal, on_numbers, 0)
    if not goal.random and (following := _updated(S, goal)):
        # A recursion on means needs no update, which would only hide what is known to be finite.
        folded = S.branch()
        folded.unfoldings = []
        recursions = [fact.statement for fact in using if not fact.statement.random]
        if any(spellings(x, *recursions) for x in following):
            return establish(folded, goal, using, effort)
        with suppress(ProofError):
            return establish(folded, goal, using, 0)
    unfolded, back, facts = gather(S, goal, using)
    defined = [_met(S, need, using, effort) for need in needs(goal) if _is_arithmetic(need)]
    facts += defined
    facts, aside = set_aside(S, facts, unfolded, *facts[: len(using)])
    try:
        theorem = back(_search(S, unfolded, facts, len(using), min(effort, 1)))
    except ProofError:
        if not objects(unfolded) and (found := _with_each(unfolded, facts, aside, effort)):
            return back(found)
        if effort < 2:
            raise
        more: list[Theorem] = []
        special = special_terms.signs, type(S).suggested, special_terms.congruences
        for source in (*special, special_terms.gaps):
            if new := source(S, goal, using):
                more += new
                if found := S.attempt(goal, [*using, *more]):
                    return found
        try:
            theorem = back(by_certificate(unfolded, facts))
        except ProofError as error:
            if objects(unfolded) and (found := _with_each(unfolded, facts, aside, 0)):
                return back(found)
            error.facts += tuple(fact.statement for fact in more)
            error.advice = S.owner._advice(S, unfolded, using)
            raise
    return rules.restate(goal, theorem, *defined) if defined else theorem


def _with_each(
    goal: Term, facts: Sequence[Theorem], groups: Sequence[Sequence[Theorem]], effort: int
) -> Theorem | None:
    """The goal with the help of one of the groups that were set aside, or of all of a few."""
    for group in groups:
        with suppress(ProofError):
            return by_certificate(goal, [*facts, *group], min(effort, 1))
    if 1 < len(groups) <= MAX_GROUPS:
        with suppress(ProofError):
            return by_certificate(goal, [*facts, *chain(*groups)], min(effort, 1))
    return None


def _updated(S: Scope, goal: Term) -> list[Term]:
    """The random states in a goal that an update would unfold."""
    following = (update.statement.args[0] for update in S.unfoldings)
    return [x for x in following if x.random and spellings(x, goal)]


def gather(S: Scope, goal: Term, using: Sequence[Theorem]) -> tuple[Term, Back, list[Theorem]]:
    """The goal unfolded, the way back from a proof of that, and the facts that bear on it."""
    unfolded, back, equations = unfold(S, goal, using)
    facts = [rewrite(fact, equations) for fact in using]
    defining = [fact for fact in using if _defines(fact.statement)]  # their calls are in play too
    facts += [rewrite(fact, equations) for fact in _in_play(S, unfolded, [*facts, *defining])]
    # A fact that was brought in, such as H(y) == E[...], may have calls of its own.
    averaged = means.expectations_in(*(fact.statement for fact in facts[len(using) :]))
    laws = (fact for fact in S.about(averaged, ["eq"]) if fact.statement.args[0].op == "expect")
    facts += [rewrite(fact, equations) for fact in laws] if averaged else []
    facts[len(using) :] = related(S, facts[len(using) :], unfolded, *facts[: len(using)])
    return unfolded, back, facts + means.consequences(S, unfolded, facts, chosen=len(using))


def related(S: Scope, facts: Sequence[Theorem], goal: Term, *chosen: Theorem) -> list[Theorem]:
    """The facts that shared symbols tie to a goal, to the chosen ones, or to the present case."""
    seeds = [goal, *(fact.statement for fact in chosen), *S.supposed]
    near = linked([fact.statement for fact in facts], seeds)
    return [fact for fact in facts if fact.statement in near]


def set_aside(
    S: Scope, facts: Sequence[Theorem], goal: Term, *chosen: Theorem
) -> tuple[list[Theorem], list[list[Theorem]]]:
    """The facts that are central to a goal, and the groups of those that are not."""
    seeds = [goal, *(fact.statement for fact in chosen), *S.supposed]
    groups = outlying([fact.statement for fact in facts], seeds)
    far = set().union(*groups)
    aside = [[fact for fact in facts if fact.statement in group] for group in groups]
    return [fact for fact in facts if fact.statement not in far], aside


def unfold(S: Scope, goal: Term, using: Sequence[Theorem]) -> tuple[Term, Back, list[Theorem]]:
    """The goal with updates and definitions put in, the way back, and the equations used."""
    given = [fact for fact in using if _defines(fact.statement)]
    atoms = list(subterms(goal, *(fact.statement for fact in using)))
    sums = [atom for atom in atoms if atom.op == "sum" and atom.random and not atom.loose]
    equations = [
        *given,
        *(law for s in sums for law in unrolled(S, s, atoms)),
        *_in_turn(S.unfoldings),
        *given,
    ]
    unfolded, back = rewrite_goal(goal, equations)
    if S.coins:
        rewritten = (rewrite(fact, equations).statement for fact in using)
        equations += means.coin_cases(S, unfolded, *rewritten)
        unfolded, back = rewrite_goal(goal, equations)
    return unfolded, back, equations


def _in_turn(updates: Sequence[Theorem]) -> list[Theorem]:
    """The updates, and again each one that a later one brings back."""
    again = [
        update
        for position, update in enumerate(updates, 1)
        if spellings(update.statement.args[0], *(u.statement.args[1] for u in updates[position:]))
    ]
    return [*updates, *reversed(again)]


def _side_condition(S: Scope, goal: Term, using: Sequence[Theorem]) -> Theorem:
    try:
        return expectations.side_condition(S, goal, using)
    except ProofError:
        unfolded, back, equations = unfold(S, goal, using)
        if unfolded is goal:
            raise
    facts = [*using, *(rewrite(fact, equations) for fact in using)]
    return back(expectations.side_condition(S, unfolded, facts))


def _search(S: Scope, goal: Term, facts: list[Theorem], chosen: int, effort: int) -> Theorem:
    """From the quick to the slow: names left whole make a search smaller, and variances larger."""
    if effort:
        with suppress(ProofError):
            return by_certificate(goal, facts, 0)
        if names := _repeated_names(S, goal, facts[:chosen]):
            with suppress(ProofError):
                return _by_names(goal, facts, names)
        if more := means.spreads(S, goal, facts):
            for extra, level in ((more, 0), ([], 1)):
                with suppress(ProofError):
                    return by_certificate(goal, facts + extra, level)
            with suppress(ProofError):
                return by_certificate(goal, facts + more, effort)
            if theorem := covariances.prove(S, goal, facts):
                return theorem
            raise ProofError(goal, [fact.statement for fact in facts + more])
    return by_certificate(goal, facts, effort)


def _repeated_names(S: Scope, goal: Term, using: Sequence[Theorem]) -> list[Term]:
    """The named quantities that occur twice, if every expectation in the goal lies in one."""
    terms = subterms(goal, *(fact.statement for fact in using))
    parts = Counter(arg for term in terms for arg in set(term.args))
    quantities = (t for t in S.abbreviations if t.random or t.sort in (VECTOR, OPERATOR))
    names = [term for term in quantities if parts[term] > 1]
    bare = replace(goal, {term: fresh(term.sort) for term in names})
    return [] if bare is goal or means.expectations_in(bare) else names


def _by_names(goal: Term, facts: Sequence[Theorem], names: Sequence[Term]) -> Theorem:
    """Prove the goal with a variable for each named term, and then put the terms back."""
    stand_ins = {term: fresh(term.sort, term.random) for term in names}
    supposed = [rules.assume(replace(fact.statement, stand_ins)) for fact in facts]
    theorem = by_certificate(replace(goal, stand_ins), supposed, 1)
    theorem = rules.substitute(
        theorem, *(x for term, var in stand_ins.items() for x in (var, term))
    )
    return rules.cut(theorem, *(fact for fact in facts if fact.statement in theorem.hypotheses))


def by_certificate(goal: Term, facts: Sequence[Theorem], effort: int = 2) -> Theorem:
    """The goal from just these facts, resting only on those that the certificate uses."""
    sources = {fact.statement: fact for fact in facts}
    certificate = budget.search(list(sources), goal, effort)
    if certificate is None:
        plain = goal.op in ARITHMETIC or goal.op == "and"
        raise ProofError(goal, list(sources), "" if plain else "no hypothesis or result says so")
    used = used_facts(list(sources), goal, certificate)
    return follows(goal, *(sources[fact] for fact in used), certificate=certificate)


def _alike(a: Term, b: Term) -> bool:
    return a is b or (a.variables == b.variables and same(a, b))


def _is_arithmetic(need: Need) -> bool:
    """Whether a certificate could use a need. The others are met when a result is recorded."""
    return need.part.op not in ("expect", "inverse") and need.condition.op != "forall"


def _met(S: Scope, need: Need, using: Sequence[Theorem], effort: int) -> Theorem:
    with meeting(S, need):
        return S.show(need.condition, using, effort)


def _for_all(S: Scope, goal: Term, using: Sequence[Theorem], effort: int) -> Theorem:
    var = S.unused(*goal.data, goal, *(f for u in using for f in (u.statement, *u.hypotheses)))
    body, inner = open_binder(goal, var), S.branch()
    conditional = body.op == "implies" and not body.args[0].random
    if conditional:
        inner._suppose(body.args[0])

    def moved(facts: Sequence[Theorem]) -> Iterator[Theorem]:
        for fact in facts:
            with suppress(ProofError):
                if fact.statement.op == "forall" and fact.statement.data == goal.data:
                    yield inner.instantiate(fact, [var])
                elif var.sort == INT and S.index in fact.statement.variables:
                    local = (h for h in fact.hypotheses if S.index in h.variables)
                    if all(inner.attempt(substitute(h, {S.index: var}), effort=0) for h in local):
                        admitted = fact.hypotheses - S.declared.keys()
                        yield inner.reuse(fact, {S.index: var}, admitted=admitted or None)

    inner.unfoldings += list(moved(S.unfoldings))
    theorem = inner.show(body.args[1] if conditional else body, [*using, *moved(using)], effort)
    return rules.generalize(rules.discharge(theorem, body.args[0]) if conditional else theorem, var)


def _defines(formula: Term) -> bool:
    """Whether an equation gives the value of a variable or a call."""
    if formula.op != "eq" or formula.args[0].op not in ("var", "call"):
        return False
    return not spellings(formula.args[0], formula.args[1])


def _in_play(S: Scope, goal: Term, facts: Sequence[Theorem]) -> Iterator[Theorem]:
    terms = [goal, *(fact.statement for fact in facts)]
    yield from S.about(terms, ARITHMETIC)
    atoms = [term for term in subterms(*terms) if not term.loose]
    for atom in atoms:
        yield from unrolled(S, atom, atoms)
    predicates = {t.op for t in atoms if t.sort == FORMULA} - ARITHMETIC - {"and", "forall"}
    yield from S.about(terms, predicates)


def unrolled(S: Scope, atom: Term, atoms: Sequence[Term]) -> Iterator[Theorem]:
    """What a sum or a power is at its first index, or from its predecessor if that is in play."""
    if atom.op != "sum" and (atom.op != "power" or atom.args[1].sort != INT):
        return
    *fixed, last = atom.args
    first = fixed[1] if atom.op == "sum" else as_term(0)
    law = axioms.sum_means if atom.op == "sum" else axioms.power_means
    before = atom.with_args([*fixed, last - 1])
    single = atom.op == "sum" and same(last - 1, first)
    if single or same(last, first) or any(t.op == atom.op and same(t, before) for t in atoms):
        start, step = conjuncts(law(*fixed, last - 1))
        yield start
        if in_range := S.attempt(step.statement.args[0]):
            following = rules.modus_ponens(step, in_range)
            yield rewrite(following, [start]) if single else following
