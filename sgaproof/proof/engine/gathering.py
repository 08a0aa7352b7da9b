"""Stages 1 and 2 of a step: unfold the goal, and gather the hypotheses that bear on it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import FORMULA, INT
from sgaproof.kernel.terms import Term, as_term, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import means, towers
from sgaproof.proof.engine.certificates import ARITHMETIC
from sgaproof.proof.engine.logic import conjuncts, occurrences, rewrite, rewrite_goal
from sgaproof.proof.engine.periods import remainders
from sgaproof.proof.engine.relevance import linked, outlying
from sgaproof.proof.engine.scope import Facts, Scope

Fold = Callable[[Theorem], Theorem]  # from a proof of the unfolded goal to one of the goal


def gather(S: Scope, goal: Term, using: Facts) -> tuple[Term, Fold, list[Theorem]]:
    """Stages 1 to 3: the goal unfolded, the way back from a proof of that, and the facts."""
    unfolded, fold, equations = unfold(S, goal, using)
    facts = in_play(S, unfolded, using, equations)
    facts += means.consequences(S, unfolded, facts, chosen=len(using))
    return unfolded, fold, facts + towers.averaged(S, unfolded, facts, facts[: len(using)])


def unfold(S: Scope, goal: Term, using: Facts) -> tuple[Term, Fold, list[Theorem]]:
    """The goal with updates and definitions put in, the way back, and the equations used."""
    given = [fact for fact in using if is_definition(fact.statement)]
    atoms = list(subterms(goal, *(fact.statement for fact in using)))
    sums = [atom for atom in atoms if atom.op == "sum" and atom.random and not atom.loose]
    steps = [law for atom in sums for law in recurrence(S, atom, atoms)]
    updates = [x for update in S.unfoldings for x in (update, *S.at_members(update, *atoms))]
    equations = [*given, *steps, *_in_turn(updates), *given]
    unfolded, fold = rewrite_goal(goal, equations)
    if starts := first_values(S, [*atoms, *subterms(*(law.statement for law in equations))]):
        equations += starts
        unfolded, fold = rewrite_goal(goal, equations)
    if S.coins:
        rewritten = (rewrite(fact, equations).statement for fact in using)
        equations += means.coin_cases(S, unfolded, *rewritten)
        unfolded, fold = rewrite_goal(goal, equations)
    return unfolded, fold, equations


def first_values(S: Scope, atoms: Sequence[Term]) -> list[Theorem]:
    """The equations that give a state at its start, if some terms have a state at a fixed index."""
    fixed = [t for t in atoms if t.op == "call" and t.random and _at_a_number(t) and not t.loose]
    if not fixed:
        return []
    return _in_turn([fact for fact in S.about(fixed, ["eq"]) if _is_first_value(fact.statement)])


def _is_first_value(formula: Term) -> bool:
    return is_definition(formula) and formula.args[0].random and _at_a_number(formula.args[0])


def _at_a_number(call: Term) -> bool:
    """Whether a term is x(0), or x(0, i) of a family, with any number for 0."""
    if call.op != "call" or call.args[1].sort != INT:
        return False
    return _at_a_number(call.args[0]) if call.args[0].op == "call" else not call.args[1].variables


def is_definition(formula: Term) -> bool:
    """Whether an equation gives the value of a variable or a call."""
    solved = formula.op == "eq" and formula.args[0].op in ("var", "call")
    return solved and not occurrences(*formula.args)


def _in_turn(updates: Facts) -> list[Theorem]:
    """The updates, and again each one that a later one brings back."""
    states, values = ([update.statement.args[side] for update in updates] for side in (0, 1))
    again = [update for n, update in enumerate(updates) if occurrences(states[n], *values[n + 1 :])]
    found, waiting = list(updates), again[::-1]
    for _ in range(len(updates) ** 2):  # equations that are not updates may go round in a circle
        if waiting:
            found.append(last := waiting.pop(0))
            value = last.statement.args[1]
            more = (u for u, x in zip(updates, states, strict=True) if occurrences(x, value))
            waiting += [update for update in more if update not in waiting and update is not last]
    return found


def _at_integers(axiom: Callable[..., Theorem], *arguments: Term) -> Theorem:
    """An axiom on constant integers holds for all of them, and so for random ones."""
    places = [fresh(INT) if x.sort == INT and x.random else x for x in arguments]
    law = axiom(*places)
    for place, x in zip(places, arguments, strict=True):
        law = law if place is x else rules.specialize(rules.generalize(law, place), x)
    return law


def recurrence(S: Scope, atom: Term, atoms: Sequence[Term]) -> Iterator[Theorem]:
    """What a sum or a power is at its first index, or from its predecessor if that is in play."""
    if atom.op != "sum" and (atom.op != "power" or atom.args[1].sort != INT):
        return
    *fixed, last = atom.args
    first = fixed[1] if atom.op == "sum" else as_term(0)
    pathwise = fixed[0].op != "lambda" or not fixed[0].args[0].pinned
    if atom.op == "sum" and (first.random or last.random) and not pathwise:
        return
    law = axioms.sum_means if atom.op == "sum" else axioms.power_means
    before = atom.with_args([*fixed, last - 1])
    single = atom.op == "sum" and same(last - 1, first)
    if single or same(last, first) or any(t.op == atom.op and same(t, before) for t in atoms):
        start, step = conjuncts(_at_integers(law, *fixed, last - 1))
        yield start
        if in_range := S.attempt(step.statement.args[0]):
            following = rules.modus_ponens(step, in_range)
            yield rewrite(following, [start]) if single else following


def in_play(S: Scope, goal: Term, using: Facts, equations: Facts) -> list[Theorem]:
    """The results in `using`, and then the hypotheses that bear on a goal, all unfolded."""
    chosen = [rewrite(fact, equations) for fact in using]
    defining = [fact for fact in using if is_definition(fact.statement)]  # their calls count too
    terms = [goal, *(fact.statement for fact in (*chosen, *defining))]
    atoms = [term for term in subterms(*terms) if not term.loose]
    predicates = {t.op for t in atoms if t.sort == FORMULA} - ARITHMETIC - {"and", "forall"}
    steps = (law for atom in atoms for law in recurrence(S, atom, atoms))
    ranges = remainders(S, *terms, *S.supposed)
    laws = chain(S.about(terms, ARITHMETIC), steps, S.about(terms, predicates), ranges)
    found = [rewrite(law, equations) for law in laws if not _is_first_value(law.statement)]
    # A fact that was brought in, such as H(y) == E[...], may have calls of its own.
    if averages := means.expectations_in(*(fact.statement for fact in found)):
        found += [rewrite(law, equations) for law in means.means_in(S.about(averages, ["eq"]))]
    return chosen + related(S, found, goal, *chosen)


def related(S: Scope, facts: Facts, goal: Term, *chosen: Theorem) -> list[Theorem]:
    """The facts that shared symbols tie to a goal, to the chosen ones, or to the present case."""
    seeds = [goal, *(fact.statement for fact in chosen), *S.supposed]
    near = linked([fact.statement for fact in facts], seeds)
    return [fact for fact in facts if fact.statement in near]


def set_aside(
    S: Scope, facts: Facts, goal: Term, *chosen: Theorem
) -> tuple[list[Theorem], list[list[Theorem]]]:
    """The facts that are central to a goal, and the groups of those that are not."""
    seeds = [goal, *(fact.statement for fact in chosen), *S.supposed]
    groups = outlying([fact.statement for fact in facts], seeds)
    far = set().union(*groups)
    aside = [[fact for fact in facts if fact.statement in group] for group in groups]
    return [fact for fact in facts if fact.statement not in far], aside
