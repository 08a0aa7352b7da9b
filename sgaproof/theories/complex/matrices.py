"""Equations between complex block matrices, proved on their real and imaginary parts."""

from collections.abc import Mapping, Sequence
from math import lcm
from typing import TypeAlias

from sgaproof.errors import InputError
from sgaproof.kernel import blocks, expectation, rules
from sgaproof.kernel.blocks import entries
from sgaproof.kernel.normal import canonical, gap, normal
from sgaproof.kernel.signature import BLOCK
from sgaproof.kernel.syntax import TRIVIAL, E, all_of, eq, finite, transpose
from sgaproof.kernel.terms import Like, Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import tidy
from sgaproof.proof.boundary import user_step
from sgaproof.proof.context import Context, Result, Using
from sgaproof.proof.engine import logic
from sgaproof.proof.engine.logic import conjuncts, follows, rewrite, rewrite_goal
from sgaproof.theories.declaring import parts_of

Blocks: TypeAlias = "Like | Sequence[Blocks]"

j = blocks.j
"""The imaginary unit. It multiplies by `@`, as in `block(x) + j @ block(y)`."""


def block(parts: Blocks) -> Term:
    """A block matrix of numbers, vectors or operators, whose `parts` nest as for `numpy.block`.

    >>> block([[sga.IDENTITY, j @ block(sga.IDENTITY)]])
    row(I, j*I)
    """
    if isinstance(parts, str):
        raise InputError(f"a block is a term, such as S[{parts!r}], and not text")
    if not isinstance(parts, Sequence):
        return blocks.block(parts)
    stack = blocks.column if any(isinstance(part, Sequence) for part in parts) else blocks.row
    return block(parts[0]) if len(parts) == 1 else stack(*map(block, parts))


def adjoint(A: Like) -> Term:
    """The conjugate transpose of a block matrix `A`.

    >>> blockwise(sga.Setting(), block_eq(adjoint(j) @ j, 1)).statement
    j^H*j == 1
    """
    return blocks.adjoint(A)


def conjugate(A: Like) -> Term:
    """The complex conjugate of a block matrix `A`.

    >>> blockwise(sga.Setting(), block_eq(conjugate(j), -j)).statement
    (j^H)^T == -j
    """
    return transpose(adjoint(A))


def block_eq(A: Like, B: Like) -> Term:
    """The formula that two block matrices `A` and `B` have the same real and imaginary parts.

    >>> block_eq(j @ j, -1)
    j*j == -1
    """
    return blocks.block_eq(A, B)


def re_im(A: Term) -> tuple[Term, Term]:
    """The real and the imaginary part of `A`, which is one complex number, column or operator.

    >>> re_im(j @ block(sga.Setting().vector("x")) - block(sga.Setting().vector("y")))
    (-y, x)
    """
    match entries(block(A)):
        case [[entry]] if entry.tall or not entry.wide:
            return tidy(entry.re), tidy(entry.im)
    raise InputError(f"expected one complex number, column or operator, got {A}")


def multiplied_out(A: Term) -> Term:
    """A block matrix `A` with each block as its real part plus j times its imaginary part.

    >>> z = block(sga.Setting()["a"]) + j
    >>> multiplied_out(block([z @ z, adjoint(z) @ z]))
    row(a**2 - 1 + j*2*a, 1 + a**2)
    """

    def written(entry: blocks.Entry) -> Term:
        real, imaginary = (normal(part).coefficients.values() for part in entry[:2])
        below = lcm(*(int(c.q) for c in (*real, *imaginary)))
        value = block(tidy(below * entry.re))
        if any(c > 0 for c in imaginary):
            value += j @ block(tidy(below * entry.im))
        elif imaginary:
            value -= j @ block(tidy(-below * entry.im))
        value = value / below if below > 1 else value
        return transpose(value) if entry.wide and not entry.tall else value

    return block([[written(entry) for entry in line] for line in entries(block(A))])


@user_step
def name_block(S: Context, name: str, A: Term, latex: str = "") -> Term:
    """Let results print a block matrix `A` by a `name`, such as "w(k)", or by its `latex`.

    `+` merges a matrix that is a sum into the larger sum; `sga.add_up` keeps it, and its name.

    >>> S = sga.Setting()
    >>> z = name_block(S, "z", block(1) + j)
    >>> print(blockwise(S, block_eq(adjoint(z) @ z, 2)).text())
    z^H*z == 2, where z == 1 + j
    """
    A = S[A]
    S._scope.abbreviations[A] = name
    if latex:
        S._notation[name] = latex
    return A


@user_step
def define_blocks(S: Context, values: Mapping[str, Term], label: str) -> Result:
    """Record a paper's definition of some block matrices, each by its name in `values`.

    >>> define_blocks(sga.Setting(), {"z": block(1) + j}, "1")
    (1) definition: z == 1 + j...
    """
    # A row of one block is that block, and lets the name stand on the left side only.
    result = S.notion(all_of(block_eq(blocks.row(A), A) for A in values.values()), label)
    others = {term: name for term, name in S._scope.abbreviations.items() if name not in values}
    result._abbreviations = others | {blocks.row(A): name for name, A in values.items()}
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


@user_step
def blockwise(S: Context, goal: Term, using: Using = (), label: str = "") -> Result:
    """Prove a `goal` of block equations by real and imaginary parts, or a real fact from some.

    Each equation in `using`, in turn, rewrites its left side in the goal. The result has the
    hypotheses of all that is in `using`.

    >>> S = sga.Setting()
    >>> z = block(S["a"]) + j @ block(S["b"])
    >>> blockwise(S, block_eq(adjoint(z) @ z, S["a**2 + b**2"])).statement
    (a + j*b)^H*(a + j*b) == a**2 + b**2
    """
    goal = S._formula(goal, "a goal")
    given = S._adopt(using)
    facts = [e for fact in given for part in conjuncts(fact) for e in _equations(part)]
    shown = [_blockwise(S, part, facts) for part in (goal.args if goal.op == "and" else [goal])]
    return S._record(rules.restate(goal, *shown, *given), "block by block", label)


def _blockwise(S: Context, goal: Term, facts: Sequence[Theorem]) -> Theorem:
    rewriting = [f for f in facts if f.statement.op == "eq" and f.statement.args[0].variables]
    if goal.op != "block_eq":
        rewritten, back = rewrite_goal(goal, rewriting)
        return back(S._scope.show(rewritten, facts))
    _, meaning = conjuncts(blocks.equality_means(*goal.args))
    parts, back = rewrite_goal(meaning.statement.args[0], rewriting)

    def multiplied(part: Term) -> Theorem:
        if not normal(gap(part)).coefficients:
            return follows(part)
        # A left side, such as a transpose, may show only once the products are multiplied out.
        again, undo = rewrite_goal(canonical(part), rewriting)
        return undo(S._scope.show(canonical(again), facts))

    shown = map(multiplied, parts.args)
    return rules.modus_ponens(meaning, back(rules.restate(parts, *shown)))


@user_step
def block_mean(
    S: Context, equation: Result, means: Sequence[Term], using: Using = (), label: str = ""
) -> Result:
    """From a block `equation` that is linear in each random X in `means`, prove it for `E[X]`.

    These means must be finite. Equations in `using` then put in the values of real means.

    >>> S = sga.Setting()
    >>> u = S.draw("u", sga.REAL, bound=1)(S.k)
    >>> block_mean(S, blockwise(S, block_eq(j @ j @ block(u), -u)), [u]).statement
    j*j*E[u(k)] == -E[u(k)]
    """
    parts_of(equation, "an equation between block matrices", "block_eq")
    [fact] = S._adopt(equation)
    goal = logic.replace(fact.statement, {term: E(term) for term in means})
    wholes = [x for term in means for x in (_parts(term) if term.sort == BLOCK else [term])]
    defined = [S._scope.show(finite(x)) for x in wholes]
    shown = []
    for part in real_parts(fact):
        laws = [expectation.linear(side, TRIVIAL, *defined) for side in part.statement.args]
        shown.append(rewrite(logic.both_sides(E, part), laws))
    _, meaning = conjuncts(blocks.equality_means(*goal.args))
    theorem = rewrite(rules.modus_ponens(meaning, *shown), S._adopt(using))
    return S._record(theorem, "expectation taken", label)
