"""The lectures' steps as clauses, in groups that can share their drawn cases."""

from collections import defaultdict
from fractions import Fraction
from functools import cache

from sgaproof.kernel.blocks import entries
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.syntax import (
    IDENTITY,
    eq,
    forall,
    hessian,
    implies,
    spectrum,
    trace,
    transpose,
)
from sgaproof.kernel.terms import bind, substitute, subterms
from sgaproof.strategies.checking import lag_of, trials
from sgaproof.strategies.clauses import clauses, is_running_index
from sgaproof.strategies.roles import parts


@cache
def groups(section):
    """For each state of a proof, its clauses, each with the labels that it stands behind."""
    found = defaultdict(lambda: defaultdict(set))
    for label in section.labels:
        for step in section.result(label).derivation:
            if step._theorem is None or step._kind in ("assumption", "definition"):
                continue
            for clause in clauses(step._theorem.statement, step.hypotheses):
                state = step._context, clause.given[len(step.hypotheses) :], lag_of(step)
                found[state][clause].add(label if step.label else f"a step of {label}")
    return found


def cases(state, group):
    """The one thing said here and not read from a statement is how C^M lies in R^2M."""
    formulas = [f for clause in group for f in (*clause.given, clause.goal)]
    names = {var.name: var for f in formulas for var in f.variables}
    hints, slow = [], "u" in names and names["u"].random  # the norm of R - u u^T is irrational
    if "lambda_min_u" in names:  # met in one dimension
        hints += [eq(names[f"lambda_{end}_u"], trace(names["R_u"])) for end in ("min", "max")]
    if "lambda_min_h" in names:
        hints += [eq(names["lambda_min_h"], 0), eq(names["lambda_max_h"], trace(names["R_h"]))]
    if "P" not in names:
        return trials(list(group), (1, 2) if slow else (1, 2, 3), state[2], hints=hints)

    hints += [real for h in dict.fromkeys(formulas) for real in _in_coordinates(h, names)]
    if {"J", "nu", "delta"} <= names.keys():
        bounds = names["nu"], names["delta"]
        hints += [forall(VECTOR, lambda x: spectrum(hessian(names["J"])(x), *bounds))]

    def halves(M):
        def shifted(by):
            places = range(2 * M)
            return tuple(tuple(Fraction(r < M and c == r + by) for c in places) for r in places)

        matrices = {"P": shifted(0), "Q": shifted(M), "I_M": shifted(0)}
        fixed = {names[name]: matrix for name, matrix in matrices.items() if name in names}
        return trials(list(group), (2 * M,), state[2], fixed, hints)

    return halves(1) if slow else halves(1) | halves(2)


def _in_coordinates(hypothesis, names):
    """A complex equation for all k, as the real ones that define its left side."""
    for guards, equation in parts(hypothesis) if hypothesis.op == "forall" else ():
        if equation.op != "block_eq":
            continue
        [[right]] = entries(equation.args[1])
        lifted = [t.args[0] for t in subterms(equation.args[0]) if t.op == "lift"]
        if right.tall and names.get("g") in equation.variables:  # both sides are (P + jQ) x
            plain = substitute(right.re, {names["P"]: IDENTITY, names["Q"]: 0 * IDENTITY})
            real = [eq(lifted[0].args[1], canonical(plain))]
        elif right.tall:
            joined = transpose(names["P"])(right.re) + transpose(names["Q"])(right.im)
            real = [eq(lifted[0].args[1], joined)]
        else:
            real = map(eq, lifted, [right.re, right.im])
        [k] = filter(is_running_index, equation.variables)
        yield from (bind("forall", k, implies(*guards, formula)) for formula in real)
