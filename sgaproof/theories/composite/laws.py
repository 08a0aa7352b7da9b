"""Laws of the form "for all points and numbers, these conditions give this claim".

A law is derived once, at constant points and from the hypotheses alone. It then holds at random
points too, outcome by outcome.
"""

from collections.abc import Callable, Sequence
from itertools import chain

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import normal, to_term
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import all_of, implies
from sgaproof.kernel.terms import Like, Term, as_term, bind, substitute, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.language.sets import inside
from sgaproof.proof.context import Context
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import alike, conjuncts
from sgaproof.proof.engine.scope import Facts

# The points and numbers that laws speak of.
x, y, u, v = (variable(f"_{name}", VECTOR) for name in "xyuv")
t, s = (variable(f"_{name}", REAL) for name in "ts")


def within(X: Term | None, *points: Term) -> list[Term]:
    """That some points lie in a set. None stands for the whole space, where nothing is asked."""
    return [] if X is None else [inside(point, X) for point in points]


def weights_in(point: Term) -> dict[Term, Term]:
    """The coefficient of each vector in a linear combination."""
    groups = normal(point).split(lambda atom: atom.sort == VECTOR)
    return {vector: to_term(c) for (vector,), c in groups.items()}


def _random(variables: Sequence[Term]) -> dict[Term, Term]:
    return {var: variable(var.name, var.sort, True) for var in variables}


def law(variables: Sequence[Term], *formulas: Term) -> Term:
    """For all values of some variables, random ones too, the other formulas imply the last."""
    twins = _random(variables)
    formula = substitute(implies(*formulas), twins, pathwise=True)
    for var in reversed(twins.values()):
        formula = bind("forall", var, formula)
    return formula


def supposing(conditions: Sequence[Term], proof: Callable[[list[Theorem]], Theorem]) -> Theorem:
    """That some conditions imply what a `proof` draws from them."""
    conditions = list(dict.fromkeys(conditions))
    if not conditions:
        return proof([])
    given = list(conjuncts(rules.assume(all_of(conditions))))
    return rules.discharge(rules.cut(proof(given), *given), all_of(conditions))


def derived(
    variables: Sequence[Term], conditions: Sequence[Term], proof: Callable[[list[Theorem]], Theorem]
) -> Theorem:
    """The law whose claim a `proof` draws from its conditions."""
    twins = _random(variables)
    theorem = rules.pathwise(supposing(conditions, proof), *chain(*twins.items()))
    for var in reversed(twins.values()):
        theorem = rules.generalize(theorem, var)
    return theorem


def certified_law(
    variables: Sequence[Term],
    *formulas: Term,
    by: Callable[[list[Theorem]], list[Theorem]] = lambda _: [],
) -> Theorem:
    """The `law` of some formulas, by a certificate from its conditions and what they lead to."""
    *conditions, claim = formulas
    return derived(variables, conditions, lambda given: by_certificate(claim, by(given) + given))


def _specialised(theorem: Theorem, values: Sequence[Like]) -> Theorem:
    for value in values:
        theorem = rules.specialize(theorem, as_term(value))
    return theorem


def taken(theorem: Theorem, values: Sequence[Like], facts: Facts = ()) -> Theorem:
    """A law's claim at some values. Its conditions are among the `facts`, or follow from them."""
    instance = _specialised(theorem, values)
    if instance.statement.op != "implies":
        return instance
    met = [
        next((f for f in facts if alike(f.statement, part)), None) or by_certificate(part, facts)
        for part in (fact.statement for fact in conjuncts(rules.assume(instance.statement.args[0])))
    ]
    return rules.modus_ponens(instance, *met)


def shown_at(
    S: Context, theorem: Theorem, values: Sequence[Like], using: Facts = (), effort: int = 1
) -> Theorem:
    """A law's claim at some values, with its conditions proved in a setting."""
    return S._scope.detach(_specialised(theorem, values), using, effort)


def exhibited(existence: Term, value: Term, *facts: Theorem) -> Theorem:
    """That something exists, from facts on a value."""
    return rules.modus_ponens(axioms.witness(existence, value), *facts)
