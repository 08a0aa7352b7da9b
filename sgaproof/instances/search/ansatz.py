"""An instance with open coefficients, and the conditions that the hypotheses put on them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from sgaproof.errors import InputError
from sgaproof.instances.checking import STEPS
from sgaproof.instances.instance import Instance, model_of
from sgaproof.instances.model.meanings import each_index
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.model.valuation import ANY
from sgaproof.instances.search.choices import PATH, Choices, demand_of
from sgaproof.instances.search.coefficients import Conflict, Point, Solver, normalised
from sgaproof.instances.search.filling import (
    best_value,
    filled,
    is_positive,
    least_dimension,
    number,
    tidied,
)
from sgaproof.instances.search.noises import EARLY
from sgaproof.kernel.syntax import FALSE, TRUE, all_of
from sgaproof.kernel.terms import Term, variable
from sgaproof.proof.assumptions import samples_of
from sgaproof.semantics import scalars
from sgaproof.semantics.coordinates import conjuncts, variables_of
from sgaproof.semantics.scalars import Truth, symbolic, symbols_in


class BadSample(InputError):
    """A family from an assumption cannot be read."""


class Ansatz:
    """One option for each choice. Its unknowns are the real parameters and the coefficients.

    Attributes:
        positive: The coefficients that must be positive, each with its symbol.
        solver: The conditions on the unknowns, and a point that meets them, after `solve`.
    """

    def __init__(self, choices: Choices, chosen: Mapping[Term, Any]) -> None:
        self.choices, self.chosen, self.needs = choices, chosen, choices.needs
        self._parameters = {x: v for x, v in choices.parameters.items() if x not in chosen}
        self._unknowns: dict[tuple[Term, str], Term] = {}
        self._open = self._families(None)
        coefficients = self._unknowns.items()
        self.positive = {x: symbol for (symbol, name), x in coefficients if is_positive(name)}
        wanted = self._parameters | {x: best_value(name) for (_, name), x in coefficients}
        self.solver = Solver(wanted)

    def _families(self, point: Point | None) -> dict[str, Any]:
        """The chosen families, with numbers or else with the names of unknowns."""

        def coefficient(symbol: Term, name: str) -> str:
            place = list(self.chosen).index(symbol)
            x = self._unknowns.setdefault((symbol, name), variable(f"unknown{place}{name}"))
            return x.name if point is None else str(number(point[x]))

        return self.choices.helpers | {
            x.name: filled(family, partial(coefficient, x))
            for x, family in self.chosen.items()
            if family is not None and x not in (self.choices.k, PATH)
        }

    def values(self, point: Point) -> dict[str, Any]:
        """The arguments of `S.example`, at some values of the unknowns."""
        families = self._families(point).items()
        numbers = {x.name: number(point[x]) for x in self._parameters}
        return numbers | {name: tidied(value, self.choices.S._names) for name, value in families}

    def instance(self, point: Point) -> Instance:
        """The instance at some values of the unknowns. Its hypotheses are yet to be checked."""
        S, dimension = self.choices.S, self.choices.dimension
        return Instance(S, self.values(point), STEPS, self.needs.assumed, dimension)

    def solve(self, thorough: bool = False, noisy: bool = True) -> Point:
        """Values of the unknowns, or a `Conflict`.

        If `thorough`, descent and z3 are tried too. If `noisy`, no value may hide a noise.
        """
        choices, solver, tree = self.choices, self.solver, self._tree()
        solver.thorough = thorough
        signs = ((symbol, 0 < x) for x, symbol in self.positive.items())
        solver.require([*signs, *choices.domains(tree)])
        for stage in choices.stages:
            solver.require(demand for h in stage for demand in self._demands(tree, h))
        solver.require(self._noisy(tree) if noisy else ())
        goal = symbolic(scalars.some(self._failing(tree, i) for i in self.chosen[choices.k]))
        if choices.refuting:  # a claim is to fail for some values of its bound variables
            solver.wanted = dict.fromkeys(variables_of([goal]), scalars.ONE) | solver.wanted
        return solver.require([(self.goal, goal)])

    @property
    def goal(self) -> Term:
        """The source of a conflict, if the conditions on the index fail or the claim does not."""
        return all_of([*self.needs.conditions, self.choices.claim])

    def _tree(self) -> Tree:
        S, equations = self.choices.S.branch(), self.needs.equations
        S._names |= {x.name: x for x in self._unknowns.values()}
        with suppress(InputError):
            return self.choices.tree(model_of(S, self._open, equations, self.choices.dimension))
        for name in (name for name in self._open if name in S._names):
            try:
                model_of(S, {name: self._open[name]}, equations, self.choices.dimension)
            except InputError as error:
                self._refuse_sample(S._names[name], error)
                raise Conflict(S._names[name]) from None
        raise Conflict(*self.needs.assumed)

    def _refuse_sample(self, symbol: Term, error: InputError) -> None:
        """A family that does not read is passed over, unless an assumption meant it for here."""
        family, choices = self.chosen[symbol], self.choices
        meant = family in samples_of(choices.S, symbol) and str(error).startswith("in the value")
        if meant and least_dimension(family) == choices.dimension:
            raise BadSample(f"the sample {family!r} for {symbol} cannot be read: {error}") from None

    def _demands(self, tree: Tree, h: Term) -> list[tuple[Term, Term]]:
        """What a hypothesis asks of the unknowns. Attempts that share its families share this."""
        needed = {PATH, *tree.model.symbols_needed(h)}
        key = h, repr({x.name: family for x, family in self.chosen.items() if x in needed})
        if key not in self.choices.demands:
            self.choices.demands[key] = [(h, demand) for demand in self._evaluated(tree, h)]
        return self.choices.demands[key]

    def _evaluated(self, tree: Tree, h: Term) -> Iterator[Term]:
        if h not in tree.model.defining:
            for part in conjuncts([each_index(h, self.choices.k)]):
                truths = [truth := demand_of(tree, part, ANY)]
                along = self.chosen[PATH] and not h.variables.isdisjoint(tree.model.recursions)
                if along and (truth is None or symbols_in(normalised(truth), scalars.STATE)):
                    truths = [demand_of(tree, part, Fraction(index)) for index in EARLY]
                yield from (truth for truth in truths if truth is not None)

    def _noisy(self, tree: Tree) -> Iterator[tuple[Term, Term]]:
        """What it takes for each noise to be random wherever it is used."""
        unknowns = list(self.solver.wanted)
        for noise in self.needs.noises:
            for use in noise.uses:
                with suppress(*scalars.OPEN):
                    later, by_state = noise.varies_at_any_index(tree, use, unknowns)
                    if later is False:
                        raise Conflict(use)
                    for index in EARLY[:2] if by_state or later is not True else ():
                        truth = demand_of(tree, noise.varies(use, index), Fraction(index))
                        yield use, TRUE if truth is None else truth

    def _failing(self, tree: Tree, index: int) -> Truth:
        """That the conditions hold at an index, and the claim fails there."""
        claim, parts = self.choices.claim, list[Truth]()
        for formula in (*self.needs.conditions, claim):
            far = index > STEPS and any(x.random for x in formula.variables)
            if not far and (truth := demand_of(tree, formula, Fraction(index))) is not None:
                part: Truth = truth is TRUE if truth in (TRUE, FALSE) else truth
                parts.append(scalars.negation(part) if formula is claim else part)
        return scalars.every(parts)
