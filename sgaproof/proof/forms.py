"""Recognise the hypotheses that have a special form."""

from functools import lru_cache

from sgaproof.kernel.signature import COST, INT, SCALARS, VECTOR
from sgaproof.kernel.syntax import forall, implies
from sgaproof.kernel.terms import Term, bind, open_binder, subterms
from sgaproof.proof.engine.logic import tidy_indices
from sgaproof.semantics.operations import NUMERIC


@lru_cache(maxsize=1 << 12)
def on_parameters(formula: Term) -> bool:
    """Whether a formula speaks of scalar parameters alone."""
    return all(t.op in NUMERIC or (t.op == "var" and t.sort in SCALARS) for t in subterms(formula))


@lru_cache(maxsize=1 << 12)
def minimiser_in(formula: Term) -> tuple[Term, Term] | None:
    """The point and the cost, if a formula says that the one minimises the other everywhere."""
    if formula.op != "forall" or formula.args[0].op != "le":
        return None
    least = formula.args[0].args[0]
    if least.op != "call" or least.loose or least.args[0].sort != COST:
        return None
    f, best = least.args
    return (best, f) if formula is forall(VECTOR, lambda x: least <= f(x), random=True) else None


def for_every_index(formula: Term, k: Term) -> Term:
    """A formula that has the index, as a hypothesis for every index from 0 on."""
    return bind("forall", k, implies(k >= 0, formula)) if k in formula.variables else formula


@lru_cache(maxsize=1 << 12)
def at_index(hypothesis: Term, index: Term) -> Term:
    """A hypothesis for every index from 0 on, as it reads at the present index."""
    over_integers = hypothesis.op == "forall" and hypothesis.data == (INT, False)
    if not over_integers or index in hypothesis.variables:
        return hypothesis
    body = open_binder(hypothesis, index)
    in_range = body.op == "implies" and body.args[0] is (index >= 0)
    return tidy_indices(body.args[1]) if in_range else hypothesis
