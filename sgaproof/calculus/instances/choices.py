"""Choose a family for each symbol, solve for the coefficients, and verify the instance.

A requirement that fails blames the symbols behind it, and only those are given their next family.
The search is counted in attempts, so that a busy machine finds what an idle one does.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from heapq import heappop, heappush
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from sgaproof.calculus.instances import STEPS, scalars
from sgaproof.calculus.instances.candidates import POSITIVE, WANTED, Candidates, filled, number
from sgaproof.calculus.instances.coefficients import Blame, Point, Solver
from sgaproof.calculus.instances.deciding import without_quantifiers
from sgaproof.calculus.instances.findings import Finding
from sgaproof.calculus.instances.frames import Frame
from sgaproof.calculus.instances.instance import Instance, model_of
from sgaproof.calculus.instances.meanings import Model, at_index, from_the_start, offset
from sgaproof.calculus.instances.noises import EARLY, Noise, somewhere
from sgaproof.calculus.instances.reading import one_of
from sgaproof.calculus.instances.requirements import Requirements
from sgaproof.calculus.instances.scalars import Truth, symbolic
from sgaproof.calculus.instances.tree import ANY, Tree
from sgaproof.errors import InputError
from sgaproof.kernel.facts import obligations
from sgaproof.kernel.signature import BLOCK, FORMULA, INT, SCALARS
from sgaproof.kernel.syntax import FALSE, TRUE, all_of
from sgaproof.kernel.terms import Term, subterms, variable
from sgaproof.search import budget
from sgaproof.search.points.scalars import variables_of

if TYPE_CHECKING:
    from sgaproof.calculus.setting import Setting

ATTEMPTS = 60
SECONDS = 15.0  # of processor time: a backstop, for the attempts as a rule run out long before
CHOICES = 5000  # that are looked at, most of which an earlier failure rules out
PATH = variable("_path")  # a choice: do the hypotheses hold in every state, or along the path?


class Refutation(NamedTuple):
    """An instance that meets every hypothesis always, and on which a claim fails."""

    instance: Instance
    finding: Finding


def refutes(
    instance: Instance, needs: Requirements, claim: Term, indices: Sequence[int] = ()
) -> Refutation | None:
    if needs.unmet(instance) is None:
        finding = instance.judge(claim, needs.assumed, [*range(instance.steps + 1), *indices])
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
        self.S.names |= {x.name: x for x in (*missing, *self.defined)}
        self.blamed = Counter[Term]()
        self.chosen: dict[Term, Any] = {}
        self.thorough = 2 if claim is FALSE else 8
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
            if all(map(_is_number, self.bare.missing(formula))) and not formula.random:
                if formula in needs.conditions:
                    truth = _truth(tree, formula, self.k)
                else:
                    truth = _truth(tree, each_index(formula, self.k), ANY)
                demands += [] if truth is None else [(formula, truth)]
        with suppress(Blame):
            return Solver(wanted, 1).solve([*demands, *self._defined(tree)])
        return wanted

    def _options(self, missing: list[Term]) -> dict[Term, list[Any]]:
        """For each symbol its families; for the index, the places where the conditions may hold."""
        tree, first = self._tree(self.bare), scalars.integer(self.parameters[self.k])
        candidates = Candidates(self.needs, self.bare, missing, self.claim is not FALSE)
        options: dict[Term, list[Any]] = {}
        for x in missing:
            if x.sort == INT and x in self.parameters:  # a sum needs its number of terms
                options[x] = list(dict.fromkeys([int(self.parameters[x]), 1, 2, 3, 0, -1, 10]))  # type: ignore[arg-type]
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
        late = [[10**n] for n in (2, 3, 6) if self.claim is FALSE]
        timed = self.k in self.claim.variables or self.needs.conditions[1:]
        options[self.k] = windows + late if timed else [[first]]
        return options | {PATH: [False, True]} | {x: [None, "$x"] for x in self.defined}

    def _coin(self, tree: Tree, coin: Noise) -> Iterator[Any]:
        """The weights of a draw must be numbers, so they come from the parameters alone."""
        with suppress(*scalars.OPEN):
            p = coin.mean is not None and Frame(tree, None, self.parameters)(coin.mean)
            if isinstance(p, Fraction) and 0 < p < 1:
                yield one_of(0, 1, weights=[p.denominator - p.numerator, p.numerator])

    def run(self, attempts: int = ATTEMPTS, seconds: float = SECONDS) -> Refutation | None:
        """Try the families in order of simplicity."""
        with suppress(budget.OutOfBudget):
            return budget.enforce(seconds, lambda: self._run(attempts, seconds / 3))
        return None

    def _run(self, attempts: int, seconds_each: float) -> Refutation | None:
        symbols, first = list(self.options), (0,) * len(self.options)
        waiting, seen, failures = [(0, first)], {first}, list[dict[int, int]]()
        while waiting and len(seen) < CHOICES:
            _, choice = heappop(waiting)
            alike = (f for f in failures if all(choice[i] == c for i, c in f.items()))
            if (failure := min(alike, key=len, default=None)) is None:
                if len(failures) == attempts:
                    break
                self.chosen = {x: self.options[x][i] for x, i in zip(symbols, choice, strict=True)}
                try:
                    return budget.enforce(seconds_each, self._attempt)
                except Blame as blame:
                    self.blamed.update(blame.sources)
                    behind = self._behind(blame.sources)
                except budget.OutOfBudget:
                    behind = set(symbols)
                failure = {i: choice[i] for i, x in enumerate(symbols) if x in behind}
                failures.append(failure)
            for i in failure:
                other = (*choice[:i], choice[i] + 1, *choice[i + 1 :])
                if other[i] < len(self.options[symbols[i]]) and other not in seen:
                    seen.add(other)
                    heappush(waiting, (sum(other), other))
        return None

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

    def _attempt(self) -> Refutation:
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
        inner.names |= {x.name: x for x in unknowns.values()}
        reals = {x: value for x, value in self.parameters.items() if x not in self.options}
        wanted = reals | {x: WANTED[letter] for (_, letter), x in unknowns.items()}
        try:
            tree = self._tree(model_of(inner, families, self.needs.equations, self.dimension))
        except InputError:
            raise Blame(*self._unreadable(inner, families)) from None
        demands = [
            (symbol, 0 < x) for (symbol, letter), x in unknowns.items() if letter in POSITIVE
        ]
        demands += self._demands(tree, open_symbols := list(wanted))
        solver = Solver(dict.fromkeys(open_symbols, scalars.ONE) | wanted, self.thorough)
        try:
            point = solver.solve(demands)
            numbers = {x.name: number(point[x]) for x in reals}
            return self._verified(numbers | values(point), [source for source, _ in demands])
        except (InputError, *scalars.OPEN):
            raise Blame(*self.needs.assumed, self.claim) from None
        finally:
            self.thorough = solver.thorough

    def _unreadable(self, S: Setting, families: Mapping[str, Any]) -> Iterator[Term]:
        for name, family in families.items():
            try:
                model_of(S, {name: family}, self.needs.equations, self.dimension)
            except InputError:
                yield S.names[name]
                return
        yield from self.needs.assumed

    def _demands(self, tree: Tree, unknowns: list[Term]) -> Iterator[tuple[Term, Term]]:
        """What each requirement asks of the unknowns, where that can be said of symbols."""
        for source, truth in chain(self._defined(tree), self._truths(tree, unknowns)):
            if truth is FALSE:
                raise Blame(source)
            if truth is not None:
                yield source, truth

    def _defined(self, tree: Tree) -> Iterator[tuple[Term, Term]]:
        for x in self.defined:
            with suppress(*scalars.OPEN):
                yield x, all_of(obligations(symbolic(Frame(tree, None)(x))))

    def _truths(self, tree: Tree, unknowns: list[Term]) -> Iterator[tuple[Term, Term | None]]:
        needs, k = self.needs, self.k
        for h in needs.hypotheses:
            if h not in tree.model.defining:
                formula = each_index(h, k)
                along = self.chosen[PATH] and not h.variables.isdisjoint(tree.model.recursions)
                for index in map(Fraction, EARLY) if along else [ANY]:
                    yield h, _truth(tree, formula, index)
        for formula in needs.nonzero:
            yield formula, _truth(tree, formula, ANY)
        for noise in needs.noises:
            for use in noise.uses:
                with suppress(*scalars.OPEN):
                    later, by_state = noise.varies_later(tree, use, unknowns)
                    if later is False:
                        yield use, FALSE
                    for index in EARLY[:2] if by_state or later is not True else ():
                        yield use, _truth(tree, noise.varies(use, index), Fraction(index))
        cases = [self._failing(tree, index) for index in self.chosen[k]]
        goal = symbolic(scalars.some(cases))
        if self.claim is not FALSE:  # it is to fail for some values of its bound variables
            unknowns += [x for x in variables_of([goal]) if x not in unknowns]
        yield self._goal, goal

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
                truth = truth is TRUE if truth in (TRUE, FALSE) else truth
                parts.append(scalars.negation(truth) if formula is self.claim else truth)
        return scalars.every(parts)

    def _verified(self, values: dict[str, Any], solved: Sequence[Term]) -> Refutation:
        needs = self.needs
        instance = Instance(self.S, values, STEPS, needs.assumed, self.dimension)
        unmet = needs.unmet(instance, [h for h in needs.hypotheses if h not in solved])
        if unmet is not None:
            raise Blame(*(unmet.uses if isinstance(unmet, Noise) else [unmet]))
        if self.claim is FALSE:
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
