"""Equations between complex block matrices, proved on their real and imaginary parts."""

from collections.abc import Mapping, Sequence

from sgaproof.kernel import blocks, expectation, rules
from sgaproof.kernel.blocks import adjoint, block, block_eq, column, entries, j, row
from sgaproof.kernel.normal import canonical, gap, normal
from sgaproof.kernel.signature import BLOCK
from sgaproof.kernel.syntax import (
    TRIVIAL,
    E,
    all_of,
    eq,
    finite,
    transpose,
)
from sgaproof.kernel.terms import Like, Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context, Using
from sgaproof.proof.engine.logic import (
    both_sides,
    conjuncts,
    follows,
    replace,
    rewrite,
    rewrite_goal,
)
from sgaproof.proof.result import Result


def complex_of(re: Like, im: Like) -> Term:
    return block(re) + j @ block(im)


def conjugate(A: Term) -> Term:
    return transpose(adjoint(A))


def stacked(w: Term) -> Term:
    return column(w, conjugate(w))


def abbreviate(S: Context, name: str, A: Term, latex: str = "") -> Term:
    """Print a block matrix by a name."""
    A = S[A]
    S._scope.abbreviations[A] = name
    if latex:
        S._notation[name] = latex
    return A


def define_blocks(S: Context, label: str, values: Mapping[str, Term]) -> Result:
    """Record the definitions of some block matrices, each under its name."""
    # A row of one block is that block, and lets the name stand on the left side only.
    result = S.notion(all_of(block_eq(row(A), A) for A in values.values()), label)
    others = {term: name for term, name in S._scope.abbreviations.items() if name not in values}
    result.abbreviations = others | {row(A): name for name, A in values.items()}
    return result


def real_parts(fact: Theorem) -> list[Theorem]:
    """The real equations in a block equation."""
    meaning, _ = conjuncts(blocks.equality_means(*fact.statement.args))
    return list(conjuncts(rules.modus_ponens(meaning, fact)))


def identity(A: Term, B: Term) -> Theorem:
    """A == B, where the two sides expand alike."""
    return follows(block_eq(A, B), blocks.equality_means(A, B))


def _equations(fact: Theorem) -> list[Theorem]:
    """A fact as real equations, each with the fact's own left side on its left."""
    if fact.statement.op != "block_eq":
        return [fact]
    parts, sides = real_parts(fact), zip(*map(_parts, fact.statement.args), strict=True)
    return [rules.restate(eq(a, b), *parts) for a, b in sides if a is not b]


def _parts(A: Term) -> list[Term]:
    return [x for line in entries(A) for entry in line for x in entry[:2]]


def blockwise(S: Context, goal: Term, using: Using = (), label: str = "") -> Result:
    """Prove block equations part by part, or draw real facts from them.

    Each equation in `using`, in turn, rewrites its left side in the goal.
    """
    facts = [e for fact in S._adopt(using) for part in conjuncts(fact) for e in _equations(part)]
    shown = [_blockwise(S, part, facts) for part in (goal.args if goal.op == "and" else [goal])]
    return S._record(rules.restate(goal, *shown), "block by block", label)


def _blockwise(S: Context, goal: Term, facts: Sequence[Theorem]) -> Theorem:
    rewriting = [f for f in facts if f.statement.op == "eq" and f.statement.args[0].variables]
    if goal.op != "block_eq":
        rewritten, back = rewrite_goal(goal, rewriting)
        return back(S._scope.show(rewritten, facts))
    _, meaning = conjuncts(blocks.equality_means(*goal.args))
    parts, back = rewrite_goal(meaning.statement.args[0], rewriting)
    shown = [
        S._scope.show(canonical(part), facts) if normal(gap(part)).coefficients else follows(part)
        for part in parts.args
    ]
    return rules.modus_ponens(meaning, back(rules.restate(parts, *shown)))


def expected(
    S: Context, equation: Result, means: Sequence[Term], using: Using = (), label: str = ""
) -> Result:
    """Average a block equation that is linear in some random terms; `using` gives real means."""
    [fact] = S._adopt(equation)
    goal = replace(fact.statement, {term: E(term) for term in means})
    wholes = [x for term in means for x in (_parts(term) if term.sort == BLOCK else [term])]
    defined = [S._scope.show(finite(x)) for x in wholes]
    shown = []
    for part in real_parts(fact):
        laws = [expectation.linear(side, TRIVIAL, *defined) for side in part.statement.args]
        shown.append(rewrite(both_sides(E, part), laws))
    _, meaning = conjuncts(blocks.equality_means(*goal.args))
    return S._record(
        rewrite(rules.modus_ponens(meaning, *shown), S._adopt(using)), "expectation taken", label
    )
