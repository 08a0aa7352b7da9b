"""Choose a family for each symbol, solve for the coefficients, and verify the instance.

A requirement that fails blames the symbols behind it, and only those are given their next family.
The search is counted in attempts, so that a busy machine finds what an idle one does.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from heapq import heappop, heappush
from typing import TYPE_CHECKING, Any, NamedTuple

from sgaproof.errors import InputError
from sgaproof.instances import STEPS
from sgaproof.instances.checking.findings import Finding
from sgaproof.instances.deciding import without_quantifiers
from sgaproof.instances.instance import Instance, model_of
from sgaproof.instances.model.meanings import Model, at_index, from_the_start, offset
from sgaproof.instances.model.tree import ANY, Tree
from sgaproof.instances.search.coefficients import Blame, Point, Solver, Stuck, normalised
from sgaproof.instances.search.families import POSITIVE, WANTED, Candidates, filled, number
from sgaproof.instances.search.noises import EARLY, POINT, Noise, clauses, somewhere
from sgaproof.instances.search.requirements import Requirements
from sgaproof.kernel.facts import obligations
from sgaproof.kernel.signature import BLOCK, FORMULA, INT, SCALARS
from sgaproof.kernel.syntax import FALSE, TRUE, all_of
from sgaproof.kernel.terms import Term, subterms, variable
from sgaproof.proof.one_of import one_of
from sgaproof.search import budget
from sgaproof.semantics import scalars
from sgaproof.semantics.coordinates import conjuncts, variables_of
from sgaproof.semantics.frames import Frame
from sgaproof.semantics.scalars import Truth, symbolic, symbols_in

if TYPE_CHECKING:
    from sgaproof.proof.context import Context

ATTEMPTS = 60
SECONDS = 15.0  # of processor time: a backstop, for the attempts as a rule run out long before
ALONG_THE_PATH = 3  # instances for which an invariant is sought, which is costly
CHOICES = 5000  # that are looked at, most of which an earlier failure rules out
ANGULAR = ("dot", "matmul", "trace", "outer")
PATH = variable("_path")  # a choice: do the hypotheses hold in every state, or along the path?


class Unverified(Blame):
    """The coefficients were found, and the exact evaluator did not accept the instance."""


class Refutation(NamedTuple):
    """An instance that meets every hypothesis always, and on which a claim fails."""

    instance: Instance
    finding: Finding


def refutes(
    instance: Instance, needs: Requirements, claim: Term, indices: Sequence[int] = ()
) -> Refutation | None:
    if needs.unmet(instance) is None:
        first = needs.index(instance) or 0
        indices = sorted({*range(instance.steps + 1), first, first + 1, *indices})
        finding = instance.judge(claim, needs.assumed, indices)
        if finding.status == "violated":
            return Refutation(instance, finding)
    return None


class Search:
    """For an instance that meets some requirements, and breaks a claim unless that is FALSE."""

    def __init__(
        self,
        needs: Requirements,
        claim: Term = FALSE,
        hints: Mapping[Term, Any] = {},
        dimension: int = 1,
    ) -> None:
        """`hints` are families that served before."""
        self.needs, self.claim, self.S, self.k = needs, claim, needs.S.branch(), needs.S.index
        terms = (*needs.assumed, *needs.subject, claim)
        self.dimension = 2 if any(t.sort == BLOCK for t in subterms(*terms)) else dimension
        self.bare = model_of(self.S, {}, needs.equations, self.dimension)
        missing = self.bare.missing(*terms)
        self.defined = [x for x in subterms(*terms) if _is_number(x) and x in self.bare.meanings]
        self.S._names |= {x.name: x for x in (*missing, *self.defined)}
        self.blamed = Counter[Term]()
        self.chosen: dict[Term, Any] = {}
        self.refuting = claim is not FALSE
        self.parameters = self._parameters([x for x in missing if _is_number(x)])
        self.options = self._options(missing)
        for symbol, family in hints.items():
            if family in self.options.get(symbol, ()):
                others = (other for other in self.options[symbol] if other != family)
                self.options[symbol] = [family, *others]

    def _tree(self, model: Model) -> Tree:
        return Tree(model, [at_index(h, self.k) for h in self.needs.assumed])

    def _parameters(self, numbers: list[Term]) -> Point:
        """Values that meet the conditions on the parameters alone, and an index for them."""
        needs, tree = self.needs, self._tree(self.bare)
        steps = {x for gain in needs.nonzero for x in gain.variables}
        wanted: Point = {
            x: Fraction(2 if x.sort == INT else "1/2" if x in steps else 1) for x in numbers
        }
        wanted[self.k] = scalars.ZERO
        loud = (0 < bound for noise in needs.noises for bound in noise.bounds)
        demands = []
        for formula in (*needs.assumed, *needs.nonzero, *loud):
            index = self.k if formula in needs.conditions else ANY
            for part in conjuncts([each_index(formula, self.k)]):
                if all(map(_is_number, self.bare.missing(part))) and not part.random:
                    truth = _truth(tree, part, index)
                    demands += [] if truth is None else [(formula, truth)]
        with suppress(Blame):
            return Solver(wanted, thorough=True).require([*demands, *self._defined(tree)])
        return wanted

    def _options(self, missing: list[Term]) -> dict[Term, list[Any]]:
        """For each symbol its families; for the index, the places where the conditions may hold."""
        tree, first = self._tree(self.bare), scalars.integer(self.parameters[self.k])
        candidates = Candidates(self.needs, self.bare, missing, self.refuting)
        options: dict[Term, list[Any]] = {}
        powers = (t for t in subterms(*self.needs.assumed, self.claim) if t.op == "power")
        exponents = {x for power in powers for x in power.args[1].variables}
        for x in missing:
            # A sum needs its number of terms, and a polynomial its degree.
            if x in self.parameters and (x.sort == INT or x in exponents):
                options[x] = list(dict.fromkeys([number(self.parameters[x]), 1, 2, 3, 0, -1]))
            elif x not in self.parameters:
                options[x] = candidates.of(x, sum(slot is x for slot, _ in tree.slots))
            if x.random and (coin := Noise(self.S, x, self.needs.said)).is_coin:
                options[x] = [
                    *self._coin(tree, coin),
                    one_of(0, 1),
                    one_of(0, 1, weights=[9, 1]),
                    1,
                    0,
                ]
        windows = [[first + 2 * n, first + 2 * n + 1] for n in range(3)]
        late = [[10**n] for n in (2, 3, 6) if not self.refuting]
        timed = self.k in self.claim.variables or self.needs.conditions[1:]
        options[self.k] = windows + late if timed else [[first]]
        bodies = ((x, self.bare.meanings[x].body) for x in self.defined)
        roots = (x for x, body in bodies if isinstance(body, Term) and body.op == "root")
        return options | {PATH: [False, True]} | {x: [None, "$x"] for x in roots}  # of either sign

    def _coin(self, tree: Tree, coin: Noise) -> Iterator[Any]:
        """The weights of a draw come from the parameters alone, or else from the coin's mean."""
        if coin.mean is not None and self.k in coin.mean.variables:
            yield None
        with suppress(*scalars.OPEN):
            chance = symbolic(Frame(tree, None)(coin.mean)) if coin.mean is not None else TRUE
            p = Frame(tree, None, self.parameters)(chance)
            if isinstance(p, Fraction) and 0 < p < 1:
                yield one_of(0, 1, weights=[p.denominator - p.numerator, p.numerator])

    def run(self, attempts: int = ATTEMPTS, seconds: float = SECONDS) -> Refutation | None:
        """Try the families in order of simplicity."""
        with suppress(budget.OutOfBudget):
            return budget.enforce(seconds, lambda: self._run(attempts, seconds / 2))
        return None

    def _run(self, attempts: int, seconds_each: float) -> Refutation | None:
        symbols, first = list(self.options), (0,) * len(self.options)
        waiting, seen, failures = [(0, first)], {first}, list[dict[int, int]]()
        stuck, hopes = [], ALONG_THE_PATH
        while waiting and len(seen) < CHOICES:
            _, choice = heappop(waiting)
            alike = (f for f in failures if all(choice[i] == c for i, c in f.items()))
            if (failure := min(alike, key=len, default=None)) is None:
                if len(failures) == attempts:
                    break
                self.chosen = {x: self.options[x][i] for x, i in zip(symbols, choice, strict=True)}
                try:
                    return budget.enforce(seconds_each, partial(self._attempt, self.refuting))
                except Blame as blame:
                    self.blamed.update(blame.sources)
                    behind = self._behind(blame.sources)
                    if isinstance(blame, Unverified):
                        hopes -= self.chosen[PATH]
                        behind = behind - {PATH} if hopes or not self.chosen[PATH] else {PATH}
                    stuck += [self.chosen] * (isinstance(blame, Stuck) and not self.refuting)
                except budget.OutOfBudget:
                    behind = set(symbols)
                failure = {i: choice[i] for i, x in enumerate(symbols) if x in behind}
                failures.append(failure)
            for i in failure:
                other = (*choice[:i], choice[i] + 1, *choice[i + 1 :])
                if other[i] < len(self.options[symbols[i]]) and other not in seen:
                    seen.add(other)
                    heappush(waiting, (sum(other) + 2 * other[symbols.index(PATH)], other))
        for self.chosen in stuck[: attempts // 20]:
            with suppress(Blame):
                return self._attempt(thorough=True)
        return None

    @property
    def needs_angles(self) -> bool:
        """Whether what failed speaks of inner products in a way that a line may not meet."""
        said = (clause for source in self.blamed for clause in clauses(source, self.k))
        exacting = (c for c in said if c.op == "eq" or POINT not in c.variables)
        return self.dimension == 1 and any(t.op in ANGULAR for t in subterms(*exacting))

    def _behind(self, sources: Sequence[Term]) -> set[Term]:
        """The choices that some requirements depend on."""
        found = set()
        for source in sources:
            stepwise = source in self.needs.hypotheses and not self.chosen[PATH]
            model = self.bare.in_one_step() if stepwise else self.bare
            ahead = [source, *self._updates_in(source)] if stepwise else [source]
            variables = {x for term in model.terms_behind(*ahead) for x in term.variables}
            found |= variables - {self.k}
            if self.k in source.variables and source.sort == FORMULA:
                found.add(self.k)
            elif stepwise and not variables.isdisjoint(self.bare.recursions):
                found.add(PATH)
        return found

    def _updates_in(self, hypothesis: Term) -> Iterator[Term]:
        """The updates that give the next values in a hypothesis."""
        for call in subterms(*self.bare.in_one_step().terms_behind(at_index(hypothesis, self.k))):
            if call.op == "call" and call.args[0] in self.bare.recursions:
                shift, body = self.bare.recursions[call.args[0]]
                if call.loose or (offset(call.args[1], self.k) or 0) >= shift:
                    yield body

    def _attempt(self, thorough: bool) -> Refutation:
        unknowns: dict[tuple[Term, str], Term] = {}

        def values(point: Point | None) -> dict[str, Any]:
            def coefficient(symbol: Term, letter: str) -> str:
                x = unknowns.setdefault((symbol, letter), variable(f"unknown{len(unknowns)}"))
                return x.name if point is None else str(number(point[x]))

            return {
                x.name: filled(family, partial(coefficient, x))
                for x, family in self.chosen.items()
                if family is not None and x not in (self.k, PATH)
            }

        families, inner = values(None), self.S.branch()
        inner._names |= {x.name: x for x in unknowns.values()}
        reals = {x: value for x, value in self.parameters.items() if x not in self.options}
        wanted = reals | {x: WANTED[letter] for (_, letter), x in unknowns.items()}
        try:
            tree = self._tree(model_of(inner, families, self.needs.equations, self.dimension))
        except InputError:
            raise Blame(*self._unreadable(inner, families)) from None
        solver = Solver(wanted, thorough)
        signs = ((symbol, x) for (symbol, letter), x in unknowns.items() if letter in POSITIVE)
        try:
            solver.require([*((symbol, 0 < x) for symbol, x in signs), *self._defined(tree)])
            for stage in self._stages:
                solver.require(d for h in stage for d in self._demands(tree, h))
            solver.require(self._noisy(tree, list(wanted)))
            goal = symbolic(scalars.some(self._failing(tree, i) for i in self.chosen[self.k]))
            if self.refuting:  # a claim is to fail for some values of its bound variables
                solver.wanted = dict.fromkeys(variables_of([goal]), scalars.ONE) | wanted
            point = solver.require([(self._goal, goal)])
            return self._verified({x.name: number(point[x]) for x in reals} | values(point))
        except (InputError, *scalars.OPEN):
            raise Blame(*self.needs.assumed, self.claim) from None

    @cached_property
    def _stages(self) -> list[list[Term]]:
        """The hypotheses on few symbols come first, so that a failure blames few."""
        sizes = {
            h: len(self.options.keys() & self._behind([h]) - {*self.defined})
            for h in (*self.needs.hypotheses, *self.needs.nonzero)
        }
        return [[h for h in sizes if sizes[h] == size] for size in sorted({*sizes.values()})]

    def _unreadable(self, S: Context, families: Mapping[str, Any]) -> Iterator[Term]:
        for name, family in families.items():
            try:
                model_of(S, {name: family}, self.needs.equations, self.dimension)
            except InputError:
                yield S._names[name]
                return
        yield from self.needs.assumed

    def _defined(self, tree: Tree) -> Iterator[tuple[Term, Term]]:
        for x in self.defined:
            with suppress(*scalars.OPEN):
                yield x, all_of(obligations(symbolic(Frame(tree, None)(x))))

    def _demands(self, tree: Tree, h: Term) -> Iterator[tuple[Term, Term]]:
        """What a hypothesis asks of the unknowns, where that can be said of symbols."""
        if h not in tree.model.defining:
            for part in conjuncts([each_index(h, self.k)]):
                truths = [truth := _truth(tree, part, ANY)]
                along = self.chosen[PATH] and not h.variables.isdisjoint(tree.model.recursions)
                if along and (truth is None or symbols_in(normalised(truth), scalars.STATE)):
                    truths = [_truth(tree, part, Fraction(index)) for index in EARLY]
                yield from ((h, truth) for truth in truths if truth is not None)

    def _noisy(self, tree: Tree, unknowns: list[Term]) -> Iterator[tuple[Term, Term]]:
        for noise in self.needs.noises:
            for use in noise.uses:
                with suppress(*scalars.OPEN):
                    later, by_state = noise.varies_later(tree, use, unknowns)
                    if later is False:
                        raise Blame(use)
                    for index in EARLY[:2] if by_state or later is not True else ():
                        truth = _truth(tree, noise.varies(use, index), Fraction(index))
                        yield use, TRUE if truth is None else truth

    @property
    def _goal(self) -> Term:
        """What is blamed if the conditions on the index fail, or the claim does not."""
        return all_of([*self.needs.conditions, self.claim])

    def _failing(self, tree: Tree, index: int) -> Truth:
        """That the conditions hold at an index, and the claim fails there."""
        parts: list[Truth] = []
        for formula in (*self.needs.conditions, self.claim):
            far = index > STEPS and any(x.random for x in formula.variables)
            if not far and (truth := _truth(tree, formula, Fraction(index))) is not None:
                part: Truth = truth is TRUE if truth in (TRUE, FALSE) else truth
                parts.append(scalars.negation(part) if formula is self.claim else part)
        return scalars.every(parts)

    def _verified(self, values: dict[str, Any]) -> Refutation:
        needs = self.needs
        instance = Instance(self.S, values, STEPS, needs.assumed, self.dimension)
        unmet = needs.unmet(instance, [h for h, _ in self.blamed.most_common()])
        if unmet is not None:
            raise Unverified(*(unmet.uses if isinstance(unmet, Noise) else [unmet]))
        if not self.refuting:
            return Refutation(instance, Finding(FALSE, "violated"))
        if found := refutes(instance, needs, self.claim, self.chosen[self.k]):
            return found
        raise Blame(self._goal)


def _is_number(x: Term) -> bool:
    return x.op == "var" and x.sort in SCALARS and not x.random


def each_index(hypothesis: Term, k: Term) -> Term:
    formula = at_index(from_the_start(hypothesis), k)
    return formula.args[1] if formula.op == "implies" and formula.args[0] is (k >= 0) else formula


def _truth(tree: Tree, formula: Term, index: scalars.Scalar) -> Term | None:
    """What a formula asks of the symbols on every outcome; None if that is not known."""
    with suppress(*scalars.OPEN):
        frame = Frame(tree, None, {**somewhere(tree), tree.model.index: index})
        return without_quantifiers(symbolic(scalars.every(tree.values(frame.observable(formula)))))
    return None
