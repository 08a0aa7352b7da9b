"""Prove a goal: take it apart, unfold, gather the facts in play, and search for a certificate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from sgaproof.calculus import expectations
from sgaproof.calculus.errors import ProofError
from sgaproof.calculus.logic import conjuncts, follows, rewrite, rewrite_goal, spellings
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.facts import obligations
from sgaproof.kernel.normal import normal, same
from sgaproof.kernel.signature import COMPARISONS, FORMULA, INT
from sgaproof.kernel.terms import Term, as_term, open_binder, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.search.certify import find_certificate, used_facts

if TYPE_CHECKING:
    from sgaproof.calculus.scope import Scope

ARITHMETIC = COMPARISONS | {"or", "not", "implies"}
SECONDS = 30  # for one step; the search gives up sooner by its own counts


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
        inner.declare(goal.args[0])
        return rules.discharge(inner.show(goal.args[1], using, effort), goal.args[0])
    if goal.op in ("known", "finite", "coarser"):
        return expectations.side_condition(S, goal, using)

    equations = [fact for fact in using if _defines(fact.statement)]
    equations = [*equations, *S.unfoldings, *equations]
    unfolded, back = rewrite_goal(goal, equations)
    facts = [rewrite(fact, equations) for fact in using]
    facts += [rewrite(fact, equations) for fact in _in_play(S, unfolded, facts)]
    facts += expectations.consequences(S, unfolded, facts, chosen=len(using))
    defined = [
        S.show(need, using, effort)
        for need in obligations(goal)
        if goal.op in COMPARISONS and not _trivial(need)
    ]
    theorem = back(by_certificate(unfolded, facts + defined, effort))
    return rules.restate(goal, theorem, *defined) if defined else theorem


def by_certificate(goal: Term, facts: Sequence[Theorem], effort: int = 2) -> Theorem:
    """The goal from just these facts, resting only on those that the certificate uses."""
    sources = {fact.statement: fact for fact in facts}
    certificate = find_certificate(list(sources), goal, SECONDS, effort)
    if certificate is None:
        plain = goal.op in ARITHMETIC or goal.op == "and"
        raise ProofError(goal, list(sources), "" if plain else "no hypothesis or result says so")
    used = used_facts(list(sources), goal, certificate)
    return follows(goal, *(sources[fact] for fact in used), certificate=certificate)


def _alike(a: Term, b: Term) -> bool:
    return a is b or (a.variables == b.variables and same(a, b))


def _trivial(need: Term) -> bool:
    return need.op == "ne" and bool(normal(need.args[0]).constant())


def _for_all(S: Scope, goal: Term, using: Sequence[Theorem], effort: int) -> Theorem:
    var = S.unused(*goal.data, goal, *(f for u in using for f in (u.statement, *u.hypotheses)))
    body, inner = open_binder(goal, var), S.branch()
    conditional = body.op == "implies" and not body.args[0].random
    if conditional:
        inner.declare(body.args[0])

    def moved(facts: Sequence[Theorem]) -> Iterator[Theorem]:
        for fact in facts:
            with suppress(ProofError):
                if fact.statement.op == "forall" and fact.statement.data == goal.data:
                    yield inner.instantiate(fact, [var])
                elif var.sort == INT and S.index in fact.statement.variables:
                    yield inner.reuse(fact, {S.index: var})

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
        if atom.op == "sum":
            yield from _unrolled(S, atom, atoms, atom.args[1])
        elif atom.op == "power" and atom.args[1].sort == INT:
            yield from _unrolled(S, atom, atoms, as_term(0))
    predicates = {t.op for t in atoms if t.sort == FORMULA} - ARITHMETIC - {"and", "forall"}
    yield from S.about(terms, predicates)


def _unrolled(S: Scope, atom: Term, atoms: Sequence[Term], first: Term) -> Iterator[Theorem]:
    """What a sum or a power is at its first index, or from its predecessor if that is in play."""
    *fixed, last = atom.args
    law = axioms.sum_means if atom.op == "sum" else axioms.power_means
    before = atom.with_args([*fixed, last - 1])
    if same(last, first) or any(t.op == atom.op and same(t, before) for t in atoms):
        start, step = conjuncts(law(*fixed, last - 1))
        yield start
        if in_range := S.attempt(step.statement.args[0]):
            yield rules.modus_ponens(step, in_range)
