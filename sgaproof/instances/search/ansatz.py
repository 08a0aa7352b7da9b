"""An instance with open coefficients, and the conditions that the hypotheses put on them.

`Choices` lists the families that each symbol may take, and an `Ansatz` takes one for each.
"""

import re
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain, combinations_with_replacement
from math import inf
from typing import Any

from sgaproof.errors import InputError
from sgaproof.instances.checking import STEPS
from sgaproof.instances.deciding import without_quantifiers
from sgaproof.instances.instance import Instance, model_of
from sgaproof.instances.model import meanings
from sgaproof.instances.model.equations import defined_by
from sgaproof.instances.model.meanings import Meaning, at_present, each_index
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.model.valuation import ANY
from sgaproof.instances.search import families
from sgaproof.instances.search.coefficients import Conflict, Point, Solver, normalised
from sgaproof.instances.search.families import each_text, least_dimension, number
from sgaproof.instances.search.noises import EARLY, Noise, last_of, somewhere
from sgaproof.instances.search.requirements import Requirements
from sgaproof.kernel.facts import obligations
from sgaproof.kernel.signature import FORMULA, INT, OPERATOR, SCALARS
from sgaproof.kernel.syntax import FALSE, TRUE, all_of
from sgaproof.kernel.terms import Term, subterms, variable
from sgaproof.proof.assumptions import samples_of
from sgaproof.proof.engine.members import free_members
from sgaproof.proof.errors import holding
from sgaproof.proof.forms import on_parameters
from sgaproof.proof.one_of import one_of
from sgaproof.search import budget
from sgaproof.semantics import scalars
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.coordinates import conjuncts, variables_of
from sgaproof.semantics.frames import Frame, opened
from sgaproof.semantics.scalars import Truth, symbolic, symbols_in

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
        general: The families that need no assumption's samples.
        wider: The dimension that the samples which were left out would need.
        allowance: The work that is left for breaking the claim, apart from that on the hypotheses.
    """

    allowance = inf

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
        self.dimension = self.wider = dimension + dimension % 2 * needs.is_complex(claim)
        self.bare = model_of(self.S, {}, needs.equations, self.dimension)
        missing = self.bare.missing(*terms)
        self.defined = [x for x in subterms(*terms) if _is_number(x) and x in self.bare.meanings]
        self.S._names |= {x.name: x for x in (*missing, *self.defined)}
        self.parameters = self._parameters([x for x in missing if _is_number(x)], example)
        self.general = families.Families(needs, self.bare, missing, self.refuting)
        self.options = self._options(missing)
        given = example.values if example else {}
        self.helpers = {name: value for name, value in given.items() if name not in self.S._names}
        for x, options in self.options.items():
            first = [given[x.name]] if x.name in given else []
            first += [hints[x]] if x in hints and hints[x] in options else []
            self.options[x] = list({repr(family): family for family in [*first, *options]}.values())

    def preferred(self, unknown: Term, simplest: Fraction) -> Fraction:
        """The value that a parameter or a coefficient is to have, if the hypotheses allow it."""
        return simplest

    def _parameters(self, numbers: list[Term], example: Instance | None) -> Point:
        needs, tree = self.needs, Tree(self.bare, self.needs.assumed)
        steps = {x for gain in needs.nonzero for x in gain.variables}
        parts = subterms(*(recursion.body for recursion in self.bare.recursions.values()))
        if self.S.step is not None and any(t.op == "div" and t.args[1].random for t in parts):
            steps.add(self.S.step)  # a whole step would end where the gradient, a divisor, is 0
        wanted: Point = {
            x: self.preferred(x, Fraction(2 if x.sort == INT else "1/2" if x in steps else 1))
            for x in numbers
        }
        if example:
            wanted |= {x: example.value(x) for x in numbers if x.name in example.values}
        wanted[self.k] = scalars.ZERO
        loud = (0 < bound for noise in needs.noises for bound in noise.bounds)
        demands = []
        derived = (f for f in self.S._scope.facts if f.hypotheses <= {*needs.hypotheses})
        ordered = (f.statement for f in derived if on_parameters(f.statement))  # as mu <= L is
        implied = [f for f in ordered if f.variables <= {*numbers} and f not in needs.assumed]
        for formula in (*needs.assumed, *needs.nonzero, *loud, *implied):
            index = self.k if formula in needs.conditions else ANY
            for part in conjuncts([each_index(meanings.from_the_start(formula), self.k)]):
                if all(map(_is_number, self.bare.missing(part))) and not part.random:
                    truth = _demand_of(tree, part, index)
                    demands += [] if truth is None else [(formula, truth)]
        with suppress(Conflict):
            return Solver(wanted, thorough=True).require([*demands, *self.domains(tree)])
        return wanted

    def _options(self, missing: list[Term]) -> dict[Term, list[Any]]:
        tree, first = Tree(self.bare, self.needs.assumed), scalars.integer(self.parameters[self.k])
        options: dict[Term, list[Any]] = {}
        powers = (t for t in subterms(*self.needs.assumed, self.claim) if t.op == "power")
        exponents = {x for power in powers for x in power.args[1].variables}
        for x in missing:
            if x.random and (coin := Noise(self.S, x, self.needs.said)).is_coin:
                options[x] = list(self._coins(tree, coin))
            elif x not in self.parameters:
                starts = sum(slot is x for slot, _ in tree.slots)
                sizes = [(family, least_dimension(family)) for family in samples_of(self.S, x)]
                self.wider = max([self.wider, *(size for _, size in sizes)])
                samples = (family for family, size in sizes if size <= self.dimension)
                options[x] = [*samples, *self.general.of(x, starts)]
            elif x.sort == INT or x in exponents:
                # A sum needs its number of terms, and a polynomial its degree.
                others = [] if x in self.S._scope.members.values() else [0, -1, 16]
                options[x] = [number(self.parameters[x]), 1, 2, 3, *others]
        # A state is a polynomial in the unknowns whose length soon explodes with the index.
        moves = any(
            x.random for x in self.bare.symbols_needed(self.claim) & {*self.bare.recursions}
        )
        windows = [[first + 2 * n, first + 2 * n + 1] for n in range(2 if moves else 3)]
        late = [[10**n] for n in (2, 3, 6) if not self.refuting]
        timed = self.k in self.claim.variables or self.needs.conditions[1:]
        options[self.k] = windows + late if timed else [[first]]
        bodies = ((x, self.bare.meanings[x].body) for x in self.defined)
        roots = (x for x, body in bodies if isinstance(body, Term) and body.op == "root")
        said = {self.claim, *self.needs.subject, *self.needs.assumed} - self.S._scope.ranges
        for i in free_members(self.S._scope.running, *said):
            options[i] = [None, str(last_of(self.S, i))]  # the first member or stage, or the last
        return options | {PATH: [False, True]} | {x: [None, "$x"] for x in roots}  # of either sign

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

    @cached_property
    def recurring(self) -> set[Term]:
        """The symbols that have a recursion, or that a family may give one."""
        steps = (
            (x, one) for x, own in self.options.items() for one in own if isinstance(one, dict)
        )
        return {*self.bare.recursions, *(x for x, one in steps if str in map(type, one))}

    def affecting(self, requirements: Sequence[Term], along_the_path: bool = False) -> set[Term]:
        """The choices that some requirements depend on."""
        found = set()
        for source in requirements:
            stepwise = source in self.needs.hypotheses and not along_the_path
            model = self.bare.in_one_step() if stepwise else self.bare
            ahead = [source, *self.updates_in(source)] if stepwise else [source]
            variables = model.symbols_needed(*ahead)
            # A draw depends on the state through its mean.
            means = (n.mean for n in self.needs.noises_in(source) if n.mean is not None)
            moving = variables | model.symbols_needed(*means)
            found |= variables - {self.k}
            if self.k in source.variables and source.sort == FORMULA:
                found.add(self.k)
            elif stepwise and not moving.isdisjoint(self.recurring):
                found.add(PATH)
        return found

    def updates_in(self, hypothesis: Term) -> Iterator[Term]:
        """The updates that give the next values in a hypothesis."""
        for call in subterms(*self.bare.in_one_step().terms_needed(at_present(hypothesis, self.k))):
            match call.op, call.args:
                case "call", [process, index] if process in self.bare.recursions:
                    shift, body = self.bare.recursions[process]
                    if call.loose or (meanings.offset(index, self.k) or 0) >= shift:
                        yield body


def _demand_of(
    tree: Tree, formula: Term, index: scalars.Scalar, values: Mapping[Term, Value] = {}
) -> Term | None:
    """What a formula asks of the unknowns on every outcome; None if that is not known."""
    with suppress(*scalars.OPEN):
        place = somewhere(tree, index).items()  # a setting may have a vector y of its own
        own = tree.model.meanings.keys() - {tree.model.index}
        frame = Frame(tree, None, {**{x: v for x, v in place if x not in own}, **values})
        return without_quantifiers(symbolic(scalars.every(tree.values(frame.observable(formula)))))
    return None


def _is_number(x: Term) -> bool:
    return x.op == "var" and x.sort in SCALARS and not x.random


@dataclass(frozen=True)
class _Question:
    """A hypothesis, with all of a tree that its demands depend on."""

    hypothesis: Term
    along_the_path: bool
    shape: Hashable
    meanings: Hashable
    tree: Tree = field(compare=False)


@budget.remembered
def _demands(question: _Question) -> list[Term | None]:
    tree, h, found = question.tree, question.hypothesis, list[Term | None]()
    if defined_by(tree.stated, h) is None:
        for part in conjuncts([each_index(meanings.from_the_start(h), tree.model.index)]):
            truths = [truth := _demand_of(tree, part, ANY)]
            along = question.along_the_path
            if along and (truth is None or symbols_in(normalised(truth), scalars.STATE)):
                truths = [_demand_of(tree, part, Fraction(index)) for index in EARLY]
            found += [*truths, *_at_projections(tree, part)]
    return found


def _at_projections(tree: Tree, formula: Term) -> Iterator[Term]:
    """What is said of all matrices, at some projections that span the symmetric ones.

    The solver tries points entry by entry, and so would seldom meet a condition on the spectrum.
    """
    if formula.op == "forall" and formula.data[0] == OPERATOR and tree.dimension > 1:
        (A, body), axes = opened(formula), range(tree.dimension)
        for line in map(set, combinations_with_replacement(axes, 2)):
            P = tuple(tuple(Fraction({i, j} <= line, len(line)) for j in axes) for i in axes)
            if (demand := _demand_of(tree, body, ANY, {A: P})) is not None:
                yield demand


def coefficient(symbol: Term, letter: str) -> Term:
    """The unknown for a letter in a symbol's family. It is the same in every search."""
    return variable(f"unknown{symbol.name.encode().hex()}x{letter}")


class BadSample(InputError):
    """A family from an assumption cannot be read."""


class Ansatz:
    """One option for each choice. Its unknowns are the real parameters and the coefficients.

    Attributes:
        parameters: The real parameters, at the values that suit the conditions on them alone.
        positive: The coefficients that must be positive, each with its symbol.
        unread: The hypotheses whose demands on the unknowns are not all known, such as limits.
        solver: The conditions on the unknowns, and a point that meets them, after `solve`.
    """

    def __init__(self, choices: Choices, chosen: Mapping[Term, Any]) -> None:
        self.choices, self.chosen, self.needs = choices, chosen, choices.needs
        self.parameters = {x: v for x, v in choices.parameters.items() if x not in chosen}
        self._unknowns: dict[tuple[Term, str], Term] = {}
        self._open = self._families(None)
        coefficients = self._unknowns.items()
        self.positive = {x: symbol for (symbol, name), x in coefficients if name[0] in "abc"}
        simplest = ((x, Fraction(name[0] not in "mn")) for (_, name), x in coefficients)
        best = {x: choices.preferred(x, value) for x, value in simplest}
        self.unread: list[Term] = []
        self.solver = Solver(self.parameters | best)

    def _families(self, point: Point | None) -> dict[str, Any]:
        """The chosen families, with numbers or else with the names of unknowns."""

        def filled(symbol: Term, found: re.Match[str]) -> str:
            x = self._unknowns.setdefault((symbol, found[1]), coefficient(symbol, found[1]))
            return f"({x.name if point is None else number(point[x])})"

        return self.choices.helpers | {
            x.name: each_text(family, partial(families.COEFFICIENT.sub, partial(filled, x)))
            for x, family in self.chosen.items()
            if family is not None and x not in (self.choices.k, PATH)
        }

    def values(self, point: Point) -> dict[str, Any]:
        """The arguments of `S.example`, at some values of the unknowns."""
        filled, names = self._families(point).items(), self.choices.S._names
        numbers = {x.name: number(point[x]) for x in self.parameters}
        return numbers | {name: families.tidied(value, names) for name, value in filled}

    def instance(self, point: Point) -> Instance:
        """The instance at some values of the unknowns. Its hypotheses are yet to be checked."""
        S, dimension = self.choices.S, self.choices.dimension
        return Instance(S, self.values(point), STEPS, self.needs.assumed, dimension)

    def tree_at(self, point: Point) -> Tree:
        """The outcomes of that instance, had more quickly: no value is written down and read."""
        numbers = {x: Meaning((), symbolic(value)) for x, value in point.items()}
        model = self._tree.stated
        return Tree(replace(model, meanings=model.meanings | numbers), self.needs.assumed)

    def sketch(self, tolerated: Collection[Term]) -> list[Term]:
        """What the hypotheses ask of the unknowns, or a `Conflict` if that is plainly too much.

        One whose demands are not known is a conflict too, unless it is `tolerated`.
        """
        choices, solver, tree = self.choices, self.solver, self._tree
        solver.note((symbol, 0 < x) for x, symbol in self.positive.items())
        solver.note(choices.domains(tree))
        for h in chain(*choices.stages):
            solver.note(self._demands(tree, h))
            if h in self.unread and h not in tolerated:
                raise Conflict(h)
        solver.note([(self.goal, self._goal(tree))])
        return solver.conditions()

    def solve(self, thorough: bool = False) -> Point:
        """Values of the unknowns, or a `Conflict`. If `thorough`, descent and z3 are tried too."""
        choices, solver, tree = self.choices, self.solver, self._tree
        solver.thorough = thorough
        signs = ((symbol, 0 < x) for x, symbol in self.positive.items())
        solver.require([*signs, *choices.domains(tree)])
        for stage in choices.stages:
            solver.require(demand for h in stage for demand in self._demands(tree, h))
        solver.require(self._noisy(tree))
        before = budget.used()
        try:
            return budget.within(choices.allowance, self._reach_goal)
        finally:
            choices.allowance -= budget.used() - before

    def _reach_goal(self) -> Point:
        goal, solver = self._goal(self._tree), self.solver
        if self.choices.refuting:  # a claim is to fail for some values of its bound variables
            solver.wanted = dict.fromkeys(variables_of([goal]), scalars.ONE) | solver.wanted
        return solver.require([(self.goal, goal)])

    @property
    def goal(self) -> Term:
        """The source of a conflict, if the conditions on the index fail or the claim does not."""
        return all_of([*self.needs.conditions, self.choices.claim])

    @cached_property
    def _tree(self) -> Tree:
        S, dimension = self.choices.S.branch(), self.choices.dimension
        S._names |= {x.name: x for x in self._unknowns.values()}
        with suppress(InputError):
            model = model_of(S, self._open, self.needs.equations, dimension)
            tree = Tree(model, self.needs.assumed)
            tree.is_sketch = True
            return tree
        for name in (name for name in self._open if name in S._names):
            try:
                model_of(S, {name: self._open[name]}, self.needs.equations, dimension)
            except InputError as error:
                # A family that does not read is passed over, unless it is a sample meant for here.
                family = self.chosen[x := S._names[name]]
                meant = family in samples_of(S, x) and least_dimension(family) == dimension
                if meant and str(error).startswith("in the value"):
                    why = f"the sample {family!r} for {x} cannot be read: {error}"
                    raise BadSample(why) from None
                raise Conflict(x) from None
        raise Conflict(*self.needs.assumed)

    def _demands(self, tree: Tree, h: Term) -> list[tuple[Term, Term]]:
        """What a hypothesis asks of the unknowns. Searches that agree on its symbols share this."""
        model = tree.model
        moves = not model.in_one_step().symbols_needed(h).isdisjoint(model.recursions)
        along = self.chosen[PATH] and moves
        within = model if self.chosen[PATH] else model.in_one_step()
        symbols = within.symbols_needed(h, *self.choices.updates_in(h))
        meant = frozenset((x, model.description(x)) for x in symbols)
        shape = model.index, model.lag, model.dimension, *tree.slots
        found = _demands(_Question(h, along, shape, meant, tree))
        self.unread += [h] * (None in found)
        return [(h, demand) for demand in found if demand is not None]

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
                        truth = _demand_of(tree, noise.varies(use, index), Fraction(index))
                        yield use, TRUE if truth is None else truth

    def _goal(self, tree: Tree) -> Term:
        k = self.choices.k
        with holding(scalars.BRIEF, True):
            return symbolic(scalars.some(map(partial(self._failing, tree), self.chosen[k])))

    def _failing(self, tree: Tree, index: int) -> Truth:
        """That the conditions hold at an index, and the claim fails there."""
        claim, parts = self.choices.claim, list[Truth]()
        for formula in (*self.needs.conditions, claim):
            far = index > STEPS and any(x.random for x in formula.variables)
            if not far and (truth := _demand_of(tree, formula, Fraction(index))) is not None:
                part: Truth = truth is TRUE if truth in (TRUE, FALSE) else truth
                parts.append(scalars.negation(part) if formula is claim else part)
            elif formula is claim and index != self.chosen[self.choices.k][0]:
                return False  # an earlier index is the better guide
        return scalars.every(parts)
