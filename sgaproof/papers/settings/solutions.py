"""Declare minimisers and least values, and what is said relative to them."""

from __future__ import annotations

import re

from sgaproof.errors import InputError
from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import dot, eq, grad, implies, norm
from sgaproof.kernel.terms import Term, substitute, variable
from sgaproof.language.sets import SET
from sgaproof.papers.settings.classes import as_a_convex_set, unnamed
from sgaproof.papers.settings.declaring import Stage
from sgaproof.papers.settings.plan import Plan, x
from sgaproof.papers.settings.recognition import infimum_in
from sgaproof.papers.settings.said import STARS, Maybe, Said, latex_in
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.theories.composite.laws import within
from sgaproof.theories.composite.minimisers import CompositeMinimiser
from sgaproof.theories.declaring import MAP
from sgaproof.theories.functions.costs import BoundedBelow, Minimiser
from sgaproof.theories.functions.curvature import tangent
from sgaproof.theories.functions.polyak_lojasiewicz import PolyakLojasiewicz

POINTS = ("minimiser", "solution")
PHRASES = (*POINTS, "minimum value", "bounded below")
ANY_POINT = (
    r"(\*|star|ast)[^$]*\$ (be|is) (an? |the )?(arbitrary|any|true|ground.truth|planted|unknown)"
    r"(?! (\w+ )?(minim|solu|optim))"
)
RELATIVE = ("PL", "star convex", "quasi strongly convex")


class Solutions:
    """The terms here are the paper's own, since a least value may yet be given a meaning."""

    def __init__(self, P: Plan) -> None:
        self.P, self.cast = P, P.cast
        self.expand, self.term = P.cast.definitions.expand, P.translation.term
        self.points: dict[Term, Term] = {}  # by the value of the function at x
        self.bounds: dict[Term, Term] = {}
        self.sets = [X for X in P.cast.symbols if X.sort == SET]
        self.has_operators = any(F.sort == MAP and not P.cast.role(F) for F in P.cast.symbols)

    def declare(self) -> None:
        P, cast = self.P, self.cast
        for said in self._saying(*POINTS):
            with P.because(said):
                is_global = said.term.op == "le" or "mathbb" in "".join(latex_in(said.statement))
                point, f, over = (*said.arguments, None, None)[:3]
                letters = re.findall(r"(?<=[$ }])\w(?=[$(])", said.statement.words)
                is_named = is_global or str(f) in letters
                self._minimiser(point, f, over, is_global, is_named)
        if not self.points and len(points := self._starred()) == 1:
            with P.because(f"{points[0]} is a {'solution' if self.has_operators else 'minimiser'}"):
                self._minimiser(points[0])
        for said in self._saying("minimum value"):
            with P.because(said):
                self._least_value(*said.arguments)
        stated = {said.arguments[0] for said in self._saying("minimum value")}
        for value in (value for value in cast.with_role("least") if value not in stated):
            for f in cast.of(value):
                with P.because(f"{value} is a lower bound of {f}"):
                    self._least_value(value, f, None)
        facts = (fact for said in (*P.givens, *cast.claims) for fact in said.facts_in_use)
        for helper, f, over in filter(None, map(infimum_in, dict.fromkeys(facts))):
            is_attained = self.expand(f(x)) in self.points
            if (helper.op == "var" or is_attained) and (over is None) != bool(self.sets):
                with P.because(""):
                    self._least_value(helper, f, over)
                    P.described |= {head(helper).name} if is_attained else set()
        for said in self._saying("bounded below"):
            with P.because(said):
                self._bounded_below(*said.arguments)

    def _refuse_a_maximum(self) -> None:
        """A star, or the word "optimal", marks a minimum unless the paper maximises."""
        words = (said.statement.words for said in self.P.givens)
        if "maximised" in self.cast.caveats and not any(re.search("minim|inf", w) for w in words):
            raise InputError("the optimum may be a maximum")

    def _saying(self, *names: str) -> list[Said]:
        return [said for said in self.P.givens if said.says(*names)]

    def _objective(self) -> Term:
        """The function that the paper minimises, if only one can be meant."""
        cast, equations = self.cast, self.cast.definitions.equations
        named = (*cast.definitions.names, *self.P.costs())
        costs = {f for f in named if f.sort == COST and not f.random}
        parts = {g for f in costs & equations.keys() for g in equations[f].uses}
        parts |= {f for J in cast.with_role("bregman", "prox") for f in cast.of(J)}
        found = {f for value in cast.with_role("least") for f in cast.of(value)} & costs
        found = found or costs - parts or costs
        may_be_a_sum = cast.with_role("prox") and len(costs) > 1 and found.isdisjoint(equations)
        if len(found) != 1 or may_be_a_sum:
            raise InputError("it is not clear which function is minimised")
        return found.pop()

    def _starred(self) -> list[Term]:
        """The points that are marked as solutions, of which no given says what they are."""
        points = (p for p in self.cast.symbols if p.sort == VECTOR and p.name.endswith(STARS))
        rest = (said for said in self.cast.definitions.rest if said.term.op in ("eq", "forall"))
        described = {p for said in rest if not said.property for p in said.term.variables}
        described -= {p for said in self.P.givens if said.term.random for p in said.symbols}
        described |= {said.terms[0] for said in self.P.givens if said.property and said.terms}
        free = (said for said in self.P.givens if re.search(ANY_POINT, said.statement.words))
        described |= {p for said in free for p in said.symbols}
        return [p for p in points if p not in described and not self.cast.is_missed(p)]

    def _minimiser(
        self,
        point: Maybe,
        f: Maybe = None,
        over: Maybe = None,
        is_global: bool = False,
        is_named: bool = False,
    ) -> None:
        P, definitions = self.P, self.cast.definitions
        if point is None:
            if any(said.arguments[0] is not None for said in self._saying(*POINTS)):
                return
            point = next(iter(self._starred()), variable("minimiser", VECTOR))
        if f is None and self.has_operators:
            if not any(self._describes(said, point) for said in P.givens):
                self._equilibrium(point)
            return
        f = self._objective() if f is None else f
        if over is None and not is_global and (sets := [*filter(self._is_constraint, self.sets)]):
            if len(sets) > 1:
                raise InputError(f"it is not known over which set {point} is a minimiser")
            over = sets[0]
            P.note(f"{point} is a minimiser over {over}")
        self._refuse_a_maximum()
        if over is None and ("constrained" in self.cast.caveats or (self.sets and not is_named)):
            raise InputError(f"it is not known over which set {point} is a minimiser")
        if not is_named and f not in definitions.equations and self._may_be_a_part(f):
            raise InputError(f"{point} may minimise the sum of {f} and another function")
        as_a_convex_set(P, over)
        self.points[self.expand(f(x))] = point
        if (whole := definitions.equations.get(f)) and f not in definitions.names:
            at = dict.fromkeys(whole.parameters[-1:], x)
            self._least_at(self.term(point), self.term(substitute(whole.value, at)), over)
        self._least_at(self.term(point), self.term(f(x)), over)

    def _describes(self, said: Said, point: Term) -> bool:
        """Whether a given may say what a point solves, as a bound on its distance does not."""
        if point not in said.symbols or said.says(*POINTS):
            return False
        is_a_name = said.statement.role == "definition" and said.term.op == "eq"
        if is_a_name and head(said.term.args[0]).sort != MAP and said.term.args[0] is not point:
            return False
        return bool(said.property) or any(F.sort == MAP for F in said.symbols)

    def _may_be_a_part(self, f: Term) -> bool:
        proximal = (made.of for made in self.cast.maps.values() if made.role == "prox")
        return "composite" in self.cast.caveats or any(f not in of for of in proximal)

    def _equilibrium(self, point: Term) -> None:
        """The solution for a monotone operator is its zero, or that of an inequality on a set."""
        P, monotone = self.P, self._saying("monotone", "strongly monotone", "beta-cocoercive")
        operators, sets = {said.terms[0] for said in monotone}, self.sets
        is_composite = self.cast.with_role("prox") or not all(map(self._is_constraint, sets))
        if (
            len(operators) != 1
            or len(sets) > 1
            or is_composite
            or (F := operators.pop()).sort != MAP
        ):
            raise InputError(f"it does not say what {point} solves")
        own = (s for s in P.givens if s.says(*POINTS) or point in s.symbols)
        words = " ".join(said.statement.words for said in own)
        is_stated = re.search(r"variational ineq|\bVIP?\b", words) and "Minty" not in words
        laws = [eq(F(point), 0)]
        for X in sets:
            laws = [*within(X, point), implies(*within(X, x), 0 <= dot(F(point), x - point))]
        for law in laws:
            P.assume(self.term(law))
            if not is_stated:
                P.unknown.add(point)
                P.doubt(f"{point} solves the inequality of {F}" if sets else f"{F}({point}) == 0")

    def _is_constraint(self, X: Term) -> bool:
        """Whether the method keeps to a set, by a map or by a rule in any other form."""
        cast = self.cast
        rules = [said.symbols for said in cast.givens if said.statement.role == "update"]
        rules += [frozenset(cast.of(J)) for J in cast.with_role("projection")]
        rules += [frozenset(said.terms) for said in self._saying("projection")]
        lost = (missed.names or () for missed in cast.missed if missed.statement.role == "update")
        is_in_a_map = any(X in made.of for made in cast.maps.values())
        return is_in_a_map or any(X in rule for rule in rules) or any(X.name in at for at in lost)

    def _least_at(self, best: Term, value: Term, over: Maybe) -> None:
        parts = value.args if value.op == "add" else (value,)
        costs = tuple(t.args[0] for t in parts if t.op == "call" and t.args[1] is x)
        if len(costs) < len(parts) or any(x in f.variables for f in costs):
            least = substitute(value, {x: best}, pathwise=True) <= value
            for formula in (implies(*within(over, x), least), *within(over, best)):
                self.P.assume(formula)
        elif len(costs) == 1 and over is None:
            self.P.of_class(Stage.LEAST, Minimiser, costs[0], best)
        else:
            self.P.of_class(Stage.LEAST, CompositeMinimiser, best, costs, over)

    def _least_value(self, value: Maybe, f: Maybe, over: Maybe) -> None:
        """f^* is the value at the minimiser if there is one, and else a lower bound."""
        if value is None:
            return
        self._refuse_a_maximum()
        f = self._objective() if f is None else f if f.sort == COST else self.P.member(f)
        value = self.P.member(value) if isinstance(value.sort, tuple) else value
        is_a_bound = any(said.arguments[1] is value for said in self._saying("bounded below"))
        point = self.points.get(self.expand(f(x)))
        if point is None or (is_a_bound and not head(value).name.endswith(STARS)):
            if not is_a_bound:
                if over is None and not self.sets and "constrained" in self.cast.caveats:
                    raise InputError(f"it is not known over which set {value} is the least value")
                self._bounded_below(f, value, self.sets[0] if len(self.sets) == 1 else over)
        elif value.op == "var":
            self.P.translation.values[value] = self.expand(f(point))
        else:
            self.P.assume(self.term(eq(value, f(point))))

    def _bounded_below(self, f: Maybe, bound: Maybe, over: Maybe = None) -> None:
        if f is None or bound is None:
            return  # no formula can speak of a bound that has no name
        f, bound = self.term(f), self.term(bound)
        if bound.variables:  # a sign does not name the least value
            self.bounds[f(x)] = bound
        if f(x) in self.points and bound is f(self.points[f(x)]) and not self.sets:
            return
        if over is None and f.op != "lambda":
            self.P.of_class(Stage.LEAST, BoundedBelow, f, bound)
        else:
            self.P.assume(implies(*within(over, x), bound <= f(x)))

    def relative(self, said: Said, name: str) -> None:
        """A property that compares a function with its least value, or with its minimiser."""
        P = self.P
        f, mu, on, least, *_ = (*P.arguments(said), None, None, None)
        if f is None:
            raise InputError(f"it does not say what is {name}")
        if mu is None and name != "star convex":
            return unnamed(P, f, name)
        best = self.points.get(f(x))
        usual = self.bounds.get(f(x)) if best is None else f(best)
        if mu is not None:
            P.sign(0 < mu)
        if name != "PL" or mu is None:
            if best is None:
                raise InputError(f"no minimiser of {f} is named")
            gain = 0 if mu is None else mu / 2 * norm(x - best) ** 2
            return P.assume(tangent(f, best, x) + gain <= f(best))
        if (least := usual if least is None else least) is None:
            raise InputError(f"no least value of {f} is named")
        if least is usual and not indices(f) and not self.sets:
            return P.of_class(Stage.MAPS, PolyakLojasiewicz, f, mu)
        return P.assume(implies(*within(on, x), 2 * mu * (f(x) - least) <= norm(grad(f)(x)) ** 2))
