"""What a search for an instance can choose: a family for each symbol, and where to look."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any

from sgaproof.instances.deciding import without_quantifiers
from sgaproof.instances.instance import Instance, model_of
from sgaproof.instances.model.meanings import Model, at_present, each_index, offset
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.model.valuation import ANY
from sgaproof.instances.search.coefficients import Conflict, Point, Solver
from sgaproof.instances.search.families import Families
from sgaproof.instances.search.filling import least_dimension, number
from sgaproof.instances.search.noises import Noise, somewhere
from sgaproof.instances.search.requirements import Requirements
from sgaproof.kernel.facts import obligations
from sgaproof.kernel.signature import BLOCK, FORMULA, INT, SCALARS
from sgaproof.kernel.syntax import FALSE, TRUE, all_of
from sgaproof.kernel.terms import Term, subterms, variable
from sgaproof.proof.assumptions import samples_of
from sgaproof.proof.one_of import one_of
from sgaproof.semantics import scalars
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.frames import Frame
from sgaproof.semantics.scalars import symbolic

PATH = variable("_path")  # a choice: do the hypotheses hold in every state, or along the path?


class Choices:
    """The options for an instance that meets some requirements, and breaks a claim.

    Attributes:
        bare: The model that the equations give, before any symbol has a value.
        defined: The constants that an equation fixes.
        parameters: Values of the other constants that meet the conditions on them alone.
        options: For each symbol its families, where None leaves it to its equation; for the
            index, the places where the conditions may hold; and both ways of `PATH`.
        helpers: The values of the names that an example adds to those of the setting.
        demands: What each hypothesis was found to ask, under the families that it depends on.
        wider: The dimension that the samples which were left out would need.
    """

    def __init__(
        self,
        needs: Requirements,
        claim: Term = FALSE,
        hints: Mapping[Term, Any] = {},
        dimension: int = 1,
        example: Instance | None = None,
    ) -> None:
        """The values of an `example` come first, and so do the options among the `hints`."""
        self.needs, self.claim, self.S, self.k = needs, claim, needs.S.branch(), needs.S.index
        self.refuting = claim is not FALSE
        terms = (*needs.assumed, *needs.subject, claim)
        is_complex = any(t.sort == BLOCK for t in subterms(*terms))
        self.dimension = self.wider = 2 if is_complex else dimension
        self.bare = model_of(self.S, {}, needs.equations, self.dimension)
        missing = self.bare.missing(*terms)
        self.defined = [x for x in subterms(*terms) if _is_number(x) and x in self.bare.meanings]
        self.S._names |= {x.name: x for x in (*missing, *self.defined)}
        self.parameters = self._parameters([x for x in missing if _is_number(x)], example)
        self.options = self._options(missing)
        self.demands: dict[tuple[Term, str], list[tuple[Term, Term]]] = {}
        given = example.values if example else {}
        self.helpers = {name: value for name, value in given.items() if name not in self.S._names}
        for x, options in self.options.items():
            first = [given[x.name]] if x.name in given else []
            first += [hints[x]] if x in hints and hints[x] in options else []
            self.options[x] = _distinct([*first, *options])

    def tree(self, model: Model) -> Tree:
        return Tree(model, [at_present(h, self.k) for h in self.needs.assumed])

    def _parameters(self, numbers: list[Term], example: Instance | None) -> Point:
        needs, tree = self.needs, self.tree(self.bare)
        steps = {x for gain in needs.nonzero for x in gain.variables}
        wanted: Point = {
            x: Fraction(2 if x.sort == INT else "1/2" if x in steps else 1) for x in numbers
        }
        if example:
            wanted |= {x: example.value(x) for x in numbers if x.name in example.values}
        wanted[self.k] = scalars.ZERO
        loud = (0 < bound for noise in needs.noises for bound in noise.bounds)
        demands = []
        for formula in (*needs.assumed, *needs.nonzero, *loud):
            index = self.k if formula in needs.conditions else ANY
            for part in conjuncts([each_index(formula, self.k)]):
                if all(map(_is_number, self.bare.missing(part))) and not part.random:
                    truth = demand_of(tree, part, index)
                    demands += [] if truth is None else [(formula, truth)]
        with suppress(Conflict):
            return Solver(wanted, thorough=True).require([*demands, *self.domains(tree)])
        return wanted

    def _options(self, missing: list[Term]) -> dict[Term, list[Any]]:
        tree, first = self.tree(self.bare), scalars.integer(self.parameters[self.k])
        general = Families(self.needs, self.bare, missing, self.refuting)
        options: dict[Term, list[Any]] = {}
        powers = (t for t in subterms(*self.needs.assumed, self.claim) if t.op == "power")
        exponents = {x for power in powers for x in power.args[1].variables}
        for x in missing:
            if x.random and (coin := Noise(self.S, x, self.needs.said)).is_coin:
                options[x] = list(self._coins(tree, coin))
            elif x not in self.parameters:
                starts = sum(slot is x for slot, _ in tree.slots)
                options[x] = [*self._samples(x), *general.of(x, starts)]
            elif x.sort == INT or x in exponents:
                # A sum needs its number of terms, and a polynomial its degree.
                options[x] = [number(self.parameters[x]), 1, 2, 3, 0, -1]
        windows = [[first + 2 * n, first + 2 * n + 1] for n in range(3)]
        late = [[10**n] for n in (2, 3, 6) if not self.refuting]
        timed = self.k in self.claim.variables or self.needs.conditions[1:]
        options[self.k] = windows + late if timed else [[first]]
        bodies = ((x, self.bare.meanings[x].body) for x in self.defined)
        roots = (x for x, body in bodies if isinstance(body, Term) and body.op == "root")
        return options | {PATH: [False, True]} | {x: [None, "$x"] for x in roots}  # of either sign

    def _samples(self, symbol: Term) -> list[Any]:
        """The families that the assumptions in force give, and that fit the dimension."""
        samples = samples_of(self.S, symbol)
        self.wider = max([self.wider, *map(least_dimension, samples)])
        return [family for family in samples if least_dimension(family) <= self.dimension]

    def _coins(self, tree: Tree, coin: Noise) -> Iterator[Any]:
        """The weights of a draw are numbers, unless they are left to the coin's own mean."""
        if coin.mean is not None and self.k in coin.mean.variables:
            yield None
        with suppress(*scalars.OPEN):
            chance = symbolic(Frame(tree, None)(coin.mean)) if coin.mean is not None else TRUE
            p = Frame(tree, None, self.parameters)(chance)
            if isinstance(p, Fraction) and 0 < p < 1:
                yield one_of(0, 1, weights=[p.denominator - p.numerator, p.numerator])
        yield from (one_of(0, 1), one_of(0, 1, weights=[9, 1]), 1, 0, None)

    def domains(self, tree: Tree) -> Iterator[tuple[Term, Term]]:
        """Each constant that an equation fixes, with the condition under which it has a value."""
        for x in self.defined:
            with suppress(*scalars.OPEN):
                yield x, all_of(obligations(symbolic(Frame(tree, None)(x))))

    @cached_property
    def stages(self) -> list[list[Term]]:
        """The hypotheses in groups. Those on few symbols come first, so a conflict names few."""
        sizes = {
            h: len(self.options.keys() & self.affecting([h]) - {*self.defined})
            for h in (*self.needs.hypotheses, *self.needs.nonzero)
        }
        return [[h for h in sizes if sizes[h] == size] for size in sorted({*sizes.values()})]

    def affecting(self, requirements: Sequence[Term], along_the_path: bool = False) -> set[Term]:
        """The choices that some requirements depend on."""
        found = set()
        for source in requirements:
            stepwise = source in self.needs.hypotheses and not along_the_path
            model = self.bare.in_one_step() if stepwise else self.bare
            ahead = [source, *self._updates_in(source)] if stepwise else [source]
            variables = model.symbols_needed(*ahead)
            found |= variables - {self.k}
            if self.k in source.variables and source.sort == FORMULA:
                found.add(self.k)
            elif stepwise and not variables.isdisjoint(self.bare.recursions):
                found.add(PATH)
        return found

    def _updates_in(self, hypothesis: Term) -> Iterator[Term]:
        """The updates that give the next values in a hypothesis."""
        for call in subterms(*self.bare.in_one_step().terms_needed(at_present(hypothesis, self.k))):
            match call.op, call.args:
                case "call", [process, index] if process in self.bare.recursions:
                    shift, body = self.bare.recursions[process]
                    if call.loose or (offset(index, self.k) or 0) >= shift:
                        yield body


def demand_of(tree: Tree, formula: Term, index: scalars.Scalar) -> Term | None:
    """What a formula asks of the unknowns on every outcome; None if that is not known."""
    with suppress(*scalars.OPEN):
        frame = Frame(tree, None, {**somewhere(tree), tree.model.index: index})
        return without_quantifiers(symbolic(scalars.every(tree.values(frame.observable(formula)))))
    return None


def _is_number(x: Term) -> bool:
    return x.op == "var" and x.sort in SCALARS and not x.random


def _distinct(families: list[Any]) -> list[Any]:
    return list({repr(family): family for family in families}.values())
