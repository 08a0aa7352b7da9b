"""Multiply out the terms of a sum, and take outside whatever is free of its index."""

from functools import lru_cache

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, REAL, SCALARS, Sort
from sgaproof.kernel.syntax import add_up, eq, implies, total
from sgaproof.kernel.terms import Term, as_term, bind, fresh, make, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.logic import follows
from sgaproof.proof.engine.scope import Scope
from sgaproof.proof.engine.sum_laws import END, START, STOP

BILINEAR = ("dot", "matmul", "outer")
ONE = as_term(1)
# The constant factors around a sum, outermost first: each with its operation, and its side.
Factors = tuple[tuple[str, int, Term], ...]


@lru_cache(maxsize=1 << 12)
def expanded(summed: Term) -> Theorem | None:
    """That a sum over a proper range is a combination of sums of monomials; None if it is one."""
    (terms, start, stop), j = summed.args, fresh(INT)
    groups = normal(terms(j)).split(lambda atom: j in atom.variables or atom.sort not in SCALARS)
    parts = [(to_term(c), *_pulled_out(list(monomial), j)) for monomial, c in groups.items()]
    if len(parts) == 1 and parts[0][:2] == (ONE, ()) and parts[0][2] is not ONE:
        return None
    parts.sort(key=lambda part: (repr(_shape(*part[1:])), part[2].order))

    values = {START: start, STOP: stop}
    summands, results = [], []
    for position, (c, factors, core) in enumerate(parts):
        term, result = ONE, END - START
        if core is not ONE:
            u = sum_laws.family(f"u{position}", core.sort)
            values[u] = canonical(bind("lambda", j, core))
            term, result = u(END), total(u, START, END)
        for depth, (op, side, factor) in enumerate([*reversed(factors), ("mul", 0, c)]):
            stand_in = variable(f"_c{position}_{depth}", _linear_sort(factor.sort))
            values[stand_in] = factor
            term, result = (make(op, [stand_in, x][:: 1 - 2 * side]) for x in (term, result))
        summands.append(term)
        results.append(result)
    body, value = (add_up(side, summed.sort) for side in (summands, results))
    law = sum_laws.instance(sum_laws.linear(body, value), values)
    condition, equation = law.statement.args
    return rules.restate(implies(condition, eq(summed, _tidied(equation.args[1]))), law)


def multiplied_out(S: Scope, summed: Term) -> Theorem:
    """The same as an equation, once the range is shown to be proper."""
    law = expanded(summed)
    return S.detach(law, effort=1) if law else follows(eq(summed, summed))


def _linear_sort(sort: Sort) -> Sort:
    return REAL if sort in SCALARS else sort


def _shape(factors: Factors, core: Term) -> object:
    return [(op, side, x.sort) for op, side, x in factors], core is ONE, core.sort


def _pulled_out(atoms: list[Term], j: Term) -> tuple[Factors, Term]:
    """A monomial as constant factors around a core, which is 1 if the index is not in it."""
    scalars = [atom for atom in atoms if atom.sort in SCALARS]
    if len(scalars) < len(atoms):
        [carrier] = (atom for atom in atoms if atom.sort not in SCALARS)
        if j not in carrier.variables:
            factors, core = _pulled_out(scalars, j)
            if factors:  # as in dot(w, x(j))*v, whose sum is that of the x(j)
                return (("mul", 1, carrier), *factors), core
            return (("mul", 1, carrier),), core
        carriers = [carrier]
    else:
        carriers = [atom for atom in scalars if _constant_side(atom, j) is not None]
    if len(carriers) == 1 and (side := _constant_side(carriers[0], j)) is not None:
        [carrier] = carriers
        rest = [atom for atom in atoms if atom is not carrier]
        factors, core = _pulled_out([*rest, carrier.args[1 - side]], j)
        return ((carrier.op, side, carrier.args[side]), *factors), core
    sort = next((atom.sort for atom in atoms if atom.sort not in SCALARS), REAL)
    return (), to_term(Polynomial.of(*atoms), sort)


def _constant_side(atom: Term, j: Term) -> int | None:
    free = [side for side, x in enumerate(atom.args) if j not in x.variables]
    return free[0] if atom.op in BILINEAR and len(free) == 1 else None


def _tidied(value: Term) -> Term:
    """Without factors of 1."""
    parts = value.args if value.op == "add" else [value]
    return add_up(
        [p.args[1] if p.op == "mul" and p.args[0] is ONE else p for p in parts], value.sort
    )
