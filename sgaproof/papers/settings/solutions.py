"""Declare minimisers and least values, and what is said relative to them."""

from __future__ import annotations

from sgaproof.errors import InputError
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import eq, grad, implies, norm
from sgaproof.kernel.terms import Term, substitute, variable
from sgaproof.language.sets import SET, inside
from sgaproof.papers.settings import declaring
from sgaproof.papers.settings.declaring import Stage
from sgaproof.papers.settings.functions import Functions, Maybe, x
from sgaproof.papers.settings.said import STARS, Said
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.theories.composite.laws import within
from sgaproof.theories.composite.minimisers import CompositeMinimiser
from sgaproof.theories.declaring import MAP
from sgaproof.theories.functions.costs import BoundedBelow, Minimiser
from sgaproof.theories.functions.curvature import tangent
from sgaproof.theories.functions.polyak_lojasiewicz import PolyakLojasiewicz

PHRASES = ("minimiser", "solution", "minimum value", "bounded below")


class Solutions:
    """The terms here are the paper's own, since a least value may yet be given a meaning."""

    def __init__(self, functions: Functions) -> None:
        self.functions, self.plan, self.cast = functions, functions.plan, functions.cast
        self.expand, self.term = self.cast.definitions.expand, self.plan.translation.term
        self.points: dict[Term, Term] = {}  # by the value of the function at any point
        self.bounds: dict[Term, Term] = {}
        self.sets = [X for X in self.cast.symbols if X.sort == SET]

    def declare(self) -> None:
        plan = self.plan
        for said in (said for said in plan.givens if said.says(*PHRASES[:2]) and said.property):
            with plan.reading(said):
                point, f, over = (*said.property.arguments, None, None)[:3]  # type: ignore[union-attr]
                others = (s for s in (*plan.givens, *plan.nearby) if s is not said)
                is_idle = f is not None and all(f.variables.isdisjoint(s.symbols) for s in others)
                self._minimiser(point, None if is_idle and not self._has_costs(f) else f, over)
        self._unintroduced_solution()
        values = {v: (f, None, None) for v in self.cast.with_role("least") for f in self.cast.of(v)}
        found: dict[Term, tuple[Term, Maybe, Said | None]] = {**values}
        for said in (said for said in plan.givens if said.says("minimum value") and said.property):
            with plan.reading(said):
                value, f, over = said.property.arguments  # type: ignore[union-attr]
                if value is not None:
                    found[value] = self._objective() if f is None else f, over, said
        for value, (f, over, given) in found.items():
            with plan.reading(given):
                self._least_value(value, f, over)
        for said in (said for said in plan.givens if said.says("bounded below") and said.property):
            with plan.reading(said):
                self._bounded_below(*said.property.arguments)  # type: ignore[union-attr]

    def _has_costs(self, f: Maybe) -> bool:
        return f is not None and not any(F.sort == MAP for F in self.cast.symbols)

    def _objective(self) -> Term:
        """The function that the paper minimises, if only one can be meant."""
        D = self.cast.definitions
        costs = [f for f in (*D.names, *self.plan.costs()) if f.sort == COST and not f.random]
        parts = {y for f in costs if f in D.equations for y in D.equations[f].uses}
        parts |= {f for P in self.cast.with_role("bregman", "prox") for f in self.cast.of(P)}
        found = [f for v in self.cast.with_role("least") for f in self.cast.of(v) if f.sort == COST]
        found = found or [f for f in costs if f not in parts]
        is_composite = bool(self.cast.with_role("prox")) and not any(
            f in D.equations for f in found
        )
        if len({*found}) != 1 or (is_composite and len(costs) > 1):
            raise InputError("it is not clear which function is minimised")
        return found[0]

    def _starred(self) -> list[Term]:
        """The points that are marked as solutions, of which no given says what they are."""
        points = (p for p in self.cast.symbols if p.sort == VECTOR and p.name.endswith(STARS))
        said = [
            s for s in self.plan.givens if s.property or s.term.op == "eq" or s.term.op == "forall"
        ]
        about = {t for s in said for t in (s.terms[:1] if s.property else s.symbols)}
        return [p for p in points if p not in about and not self.cast.is_missed(p)]

    def _unintroduced_solution(self) -> None:
        has_operators = any(F.sort == MAP and not self.cast.role(F) for F in self.cast.symbols)
        if not self.points and len(points := self._starred()) == 1 and not has_operators:
            with self.plan.reading(None):
                f, before = self._objective(), len(self.plan.entries)
                self._minimiser(points[0], f, None)
                words = f"{points[0]} is a minimiser of {f}"
                added = self.plan.entries[before:]
                self.plan.entries[before:] = [e._replace(words=e.words or words) for e in added]

    def _minimiser(self, point: Maybe, f: Maybe, over: Maybe) -> None:
        if point is None:
            named = (said for said in self.plan.givens if said.says(*PHRASES[:2]) and said.property)
            if any(said.property.arguments[0] is not None for said in named):  # type: ignore[union-attr]
                return
            point = next(iter(self._starred()), variable("minimiser", VECTOR))
        if f is None:
            equations = (
                s for s in self.plan.givens if point in s.symbols and s.term.op in ("eq", "le")
            )
            if not self.plan.costs() and (
                any(equations) or any(s.says("zero", "fixed point") for s in self.plan.givens)
            ):
                return  # the next formula says of what
            f = self._objective()
        if over is None and len(self.sets) == 1 and self._is_constrained(self.sets[0]):
            over = self.sets[0]
            self.plan.note(f"{point} is a minimiser over {over}")
        self.points[self.expand(f(x))] = point
        best, value = self.term(point), self.term(f(x))
        whole = self.cast.definitions.equations.get(f)
        if whole and f not in self.cast.definitions.names and len(whole.parameters) == 1:
            self._least_at(
                best, self.term(whole.value, whole.parameters), whole.parameters[0], over
            )
        self._least_at(best, value, x, over)

    def _is_constrained(self, X: Term) -> bool:
        maps = (*self.cast.with_role("projection"), *self.cast.maps)
        return any(
            X in (self.cast.maps[P].of if P in self.cast.maps else self.cast.of(P)) for P in maps
        )

    def _least_at(self, best: Term, value: Term, at: Term, over: Maybe) -> None:
        parts = value.args if value.op == "add" else (value,)
        costs = tuple(part.args[0] for part in parts if part.op == "call" and part.args[1] is at)
        if over is not None:
            self.functions.a_set(over)
        if len(costs) < len(parts) or any(at in f.variables for f in costs):
            least = substitute(value, {at: best}, pathwise=True) <= substitute(value, {at: x})
            self.functions.everywhere(implies(*within(over, x), least))
            if over is not None:
                self.plan.add(Stage.FORMULAS, declaring.assume, inside(best, over))
        elif len(costs) == 1 and over is None:
            self.functions.assume(Stage.LEAST, Minimiser, costs[0], best)
        else:
            self.functions.assume(Stage.LEAST, CompositeMinimiser, best, costs, over)

    def _least_value(self, value: Term, f: Term, over: Maybe) -> None:
        """f^* is the value at the minimiser if there is one, and else a lower bound."""
        f = f if f.sort == COST else self.plan.member(f)
        value = value if not isinstance(value.sort, tuple) else self.plan.member(value)
        bounds = (said.terms[1:] for said in self.plan.givens if said.says("bounded below"))
        is_a_bound = [value] in bounds
        point = self.points.get(self.expand(f(x)))
        if point is not None and not (is_a_bound and not head(value).name.endswith(STARS)):
            if value.op == "var":
                self.plan.translation.values[value] = self.expand(f(point))
            else:
                self.plan.add(Stage.FORMULAS, declaring.assume, self.term(eq(value, f(point))))
        elif not is_a_bound:
            over = self.sets[0] if over is None and len(self.sets) == 1 else over
            before = len(self.plan.entries)
            self._bounded_below(f, value, over)
            if self.plan.current is None:
                words = f"{value} is a lower bound of {head(f)}"
                self.plan.entries[before:] = [
                    e._replace(words=words) for e in self.plan.entries[before:]
                ]

    def _bounded_below(self, f: Maybe, bound: Maybe, over: Maybe = None) -> None:
        if f is None or bound is None:
            return  # no formula can speak of a bound that has no name
        f, bound = self.term(f), self.term(bound)
        self.bounds[f(x)] = bound
        if bound.op == "call" and bound.args[0] is f:
            return
        if over is None and f.op != "lambda":
            self.functions.assume(Stage.LEAST, BoundedBelow, f, bound)
        else:
            self.functions.everywhere(implies(*within(over, x), bound <= f(x)))

    def relative(self, said: Said) -> None:
        """A property that compares a function with its least value, or with its minimiser."""
        assert said.property is not None
        f, mu, *more = (*self.functions.arguments(said), None)
        if f is None or said.says("PL", "quasi strongly convex") and mu is None:
            if f is None or not self.functions.has(f, said.property.name, constant=True):
                raise InputError("its constant is not named")
            return
        point = self.points.get(f(x))
        best = None if point is None else self.term(point)
        if mu is not None:
            self.plan.sign(0 < mu)
        if not said.says("PL"):
            if best is None:
                raise InputError(f"no minimiser of {f} is named")
            gain = 0 if mu is None else mu / 2 * norm(x - best) ** 2
            return self.functions.everywhere(tangent(f, best, x) + gain <= f(best))
        assert mu is not None
        usual = self.bounds.get(f(x)) if best is None else f(best)
        on, least = more[:2] if len(more) > 2 else (None, usual)
        if least is None:
            raise InputError(f"no least value of {f} is named")
        if least is usual and on is None and not indices(f) and not self.sets:
            return self.functions.assume(Stage.MAPS, PolyakLojasiewicz, f, mu)
        steep = 2 * mu * (f(x) - least) <= norm(grad(f)(x)) ** 2
        return self.functions.everywhere(implies(*within(on, x), steep))
