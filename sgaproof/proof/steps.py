"""The plain steps of a proof: prove, apply, reuse, remember, and solve for the step-size."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.syntax import all_of, eq, implies
from sgaproof.kernel.terms import Term, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.definedness import beneath_a_witness, defined
from sgaproof.proof.engine.logic import follows, tidy_indices
from sgaproof.proof.engine.prover import related
from sgaproof.proof.errors import Claim, ProofError, claims
from sgaproof.proof.evaluation import on_parameters
from sgaproof.proof.result import Result

if TYPE_CHECKING:
    from sgaproof.proof.context import Context, Text, Using


@claims(lambda S, goal, **_: Claim(S, S[goal]))
def prove(S: Context, goal: Text, using: Using = (), label: str = "") -> Result:
    """Prove a formula from the hypotheses and the results in `using`.

    Updates are unfolded. If the goal has expectations, they are expanded by linearity, and the
    results in `using` are averaged. Failing that, the inequalities of each declared function are
    tried at the points in play. A `label` makes the result one that `sgaproof check` reports.

    Raises `ProofError` if no certificate is found within `S.seconds`.
    """
    goal, facts = S._formula(goal, "a goal"), S._adopt(using)
    return S._record(defined(S._scope, S._scope.show(goal, facts), facts), "by certificate", label)


def chain(S: Context, term: Text, keep: Sequence[Term] = ()) -> Result:
    """Start a chain of bounds at a term. Its steps do not multiply out the parts in `keep`."""
    start = follows(eq(S[term], S[term]))
    return Result(S, start.statement, start, "start", kind="assumption", keep=tuple(keep))


def apply(S: Context, law: Theorem | Result, using: Using = (), label: str = "") -> Result:
    """The conclusion of an implication, such as an axiom or a cited theorem at some terms."""
    [theorem] = S._adopt(law) if isinstance(law, Result) else [law]
    reason = "modus ponens" if isinstance(law, Result) else law.rule.replace("_", " ")
    return S._record(S._scope.detach(theorem, S._adopt(using)), reason, label)


def instance(S: Context, fact: Result, *values: Text, using: Using = (), label: str = "") -> Result:
    """A fact for all arguments, at these arguments."""
    theorem = S._scope.instantiate(
        S._adopt(fact)[0], [*map(S.__getitem__, values)], S._adopt(using)
    )
    return S._record(rules.restate(tidy_indices(theorem.statement), theorem), "instance", label)


def use(
    S: Context,
    lemma: Result,
    values: Mapping[Any, Text] = {},
    using: Using = (),
    label: str = "",
    **named: Text,
) -> Result:
    """Reuse a result with other terms for its symbols; its hypotheses must be proved here."""
    home = lemma.setting
    chosen = {
        home._symbol_named(key) if isinstance(key, str) else key: S[value]
        for key, value in {**values, **named}.items()
    }
    for symbol, (meaning, _) in home._definitions.items():
        # A defined symbol stays only where it means the same here; else it is written out.
        meaning = substitute(meaning, chosen)
        if symbol not in S._definitions or S._definitions[symbol][0] is not meaning:
            chosen.setdefault(symbol, meaning)
    facts = S._adopt(using)
    theorem = S._scope.reuse(lemma.proof, chosen, facts, lemma.admitted)
    if hidden := [*beneath_a_witness(lemma.statement, chosen)]:
        theorem = defined(S._scope, theorem, facts, hidden)
    value = None if lemma.value is None else substitute(lemma.value, chosen)
    return S._record(theorem, "by substitution", label, value=value)


def symbol_named(S: Context, name: str) -> Term:
    """The symbol of this setting that a name stands for, if `use` can replace it."""
    symbol = S._names.get(name)
    if symbol is None or symbol.op != "var":
        raise InputError(f"the lemma has no symbol {name} to replace")
    return symbol


def remember(S: Context, *results: Result, unfold: bool = False) -> None:
    """Let later steps use these results unasked; with `unfold`, as equations to rewrite by."""
    for theorem in S._adopt(results):
        if unfold:
            S._scope.unfoldings.insert(0, theorem)
        else:
            S._scope.keep(theorem)
            S._scope.keep(S._at_every_index(theorem))


def at_every_index(S: Context, theorem: Theorem) -> Theorem:
    """A fact about the present index, stated for all indices in its range."""
    local = [h for h in S._scope.declared if h in theorem.hypotheses and S.index in h.variables]
    if S.index not in theorem.statement.variables or any(h.random for h in local):
        return theorem
    condition = all_of(local or [S.index >= 0])
    parts = (rules.restate(h, rules.assume(condition)) for h in local)
    return rules.generalize(rules.discharge(rules.cut(theorem, *parts), condition), S.index)


def ceiling(S: Context, goal: Text, label: str = "") -> Result:
    """Solve for the step-size: the result's `term` is a c such that step < c gives the goal."""
    from sgaproof.search import ceiling

    step, goal = S[S._step], S[goal]
    facts = [f.statement for f in related(S._scope, S._scope.facts, goal & (0 < step))]
    facts = list(filter(on_parameters, facts))
    bound = ceiling(facts, goal, step)
    if bound is None:
        raise ProofError(goal, hint=f"no ceiling on {step} was found under which it holds")
    return S.below(bound, goal, label)


@claims(lambda S, ceiling, goal, **_: Claim(S, implies(S[S._step] < S[ceiling], S[goal])))
def below(S: Context, ceiling: Text, goal: Text, label: str = "") -> Result:
    """Prove that a goal holds for every step-size under a ceiling."""
    theorem = S._scope.show(implies(S[S._step] < S[ceiling], S[goal]))
    return S._record(theorem, "a range for the step-size", label, value=S[ceiling])


def _first_mismatch(S: Context, printed: Mapping[str, Text]) -> Claim:
    forms = ((S.results[label], S.results[label].setting[text]) for label, text in printed.items())
    result, form = next(pair for pair in forms if pair[0].printed is not pair[1])
    return Claim(result.setting, eq(result.term, form))


@claims(_first_mismatch)
def compare(S: Context, printed: Mapping[str, Text]) -> None:
    """Check that each labelled result's derived formula equals the one in print."""
    for label, text in printed.items():
        result = S.results[label]
        form = result.setting[text]
        defined(result.setting._scope, result.setting._scope.show(eq(result.term, form)))
        result.printed = form
