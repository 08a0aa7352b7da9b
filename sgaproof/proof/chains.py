"""Carry a bound on, line by line. Each step computes the next right side, and then proves it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import gap
from sgaproof.kernel.polynomials import Monomial, Polynomial
from sgaproof.kernel.signature import COMPARISONS, VECTOR
from sgaproof.kernel.syntax import add_up, dot, eq, finite, norm
from sgaproof.kernel.terms import Like, Term, as_term, make, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.combinations import combine, nonnegative
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import rewritten, transitive
from sgaproof.proof.engine.prover import by_certificate
from sgaproof.proof.errors import Claim, claims, plain_errors

if TYPE_CHECKING:
    from sgaproof.proof.context import Using
    from sgaproof.proof.result import Result

_U, _V = variable("u", VECTOR, random=True), variable("v", VECTOR, random=True)
_X, _Y, _WEIGHT = (variable(name, random=True) for name in ("x", "y", "weight"))


@plain_errors
class Chain:
    """The steps that a result `lhs <= rhs` or `lhs == rhs` can take. Each gives a new result."""

    @property
    def _line(self) -> Result:
        return cast("Result", self)

    def _view(self, *keep: Term) -> Expansion:
        return Expansion([*self._line.keep, *keep], self._line.setting.step)

    def _next(self, theorem: Theorem, reason: str, label: str) -> Result:
        return self._line.setting._record(theorem, reason, label, keep=self._line.keep)

    def _on(self, bound: Theorem, reason: str, label: str) -> Result:
        """Join this line to a bound on its right side."""
        line, new = self._line, bound.statement.args[1]
        if line.statement.op == "limsup_le":
            from sgaproof.theories.sequences.limsups import weaken

            return self._next(weaken(line.setting, line.proof, bound), reason, label)
        ops = {line.statement.op, bound.statement.op}
        goal = make("lt" if "lt" in ops else "le" if "le" in ops else "eq", [line.lhs, new])
        if goal.op == "eq":
            return self._next(transitive(line.proof, bound), reason, label)
        return self._next(combine(goal, [(None, line.proof), (None, bound)]), reason, label)

    @claims(lambda self, term, **_: Claim(self.setting, eq(self.rhs, self.setting[term])))
    def equals(self, term: Like | str, using: Using = (), label: str = "") -> Result:
        """Write the right side in another form."""
        S = self._line.setting
        goal = eq(self._line.rhs, S[term])
        return self._on(S._scope.show(goal, S._adopt(using)), "rearranged", label)

    @claims(lambda self, term, **_: Claim(self.setting, self.rhs <= self.setting[term]))
    def at_most(self, term: Like | str, using: Using = (), label: str = "") -> Result:
        """Relax the right side to a form of the author's choice."""
        S = self._line.setting
        bound = S._scope.show(self._line.rhs <= S[term], S._adopt(using))
        return self._on(bound, "a choice, proved sufficient", label)

    def expand(self, label: str = "") -> Result:
        """Multiply out the right side, all but the parts that the chain keeps whole."""
        line, view = self._line, self._view()
        new = view.term(view.polynomial(line.rhs), line.rhs.sort)
        theorem = rules.restate(line.statement.with_args([line.lhs, new]), line.proof)
        return self._next(theorem, "expanded", label)

    def cancel(self, label: str = "") -> Result:
        """Write the right side in lowest terms."""
        return self.equals(self._line.setting.tidy(self._line.rhs, cancel=True), label=label)

    def where(self, keep: Sequence[Term] = (), label: str = "", **values: Like | str) -> Result:
        """Put terms for variables; `keep` names the parts that later steps leave whole."""
        S = self._line.setting
        theorem = S._scope.reuse(
            self._line.proof, {S[name]: S[value] for name, value in values.items()}
        )
        return S._record(theorem, "substituted", label, keep=(*self._line.keep, *keep))

    def unfold(self, *equations: Result, label: str = "") -> Result:
        """Replace, on the right side, the left side of each equation by its right."""
        S = self._line.setting
        step = rewritten(self._line.rhs, S._adopt(equations) or S._scope.unfoldings)
        return self._on(step, "unfolded", label)

    def using(
        self, *facts: Result, on: Term | None = None, within: Like = 1, label: str = ""
    ) -> Result:
        """Bound the right side by each fact in turn.

        A fact is used on its own left side, or on the product `on`, wherever that occurs; with
        `within`, only in the products that also have that factor.
        """
        S = self._line.setting
        return self._bound(S._adopt(facts), on, as_term(within), "substituted bounds", label)

    def cauchy_schwarz(self, u: Term, v: Term, within: Like = 1, label: str = "") -> Result:
        """Bound dot(u, v)**2 by norm(u)**2 * norm(v)**2."""
        law = by_certificate(dot(_U, _V) ** 2 <= norm(_U) ** 2 * norm(_V) ** 2, [])
        fact = rules.substitute(law, _U, u, _V, v)
        return self._bound([fact], None, as_term(within), "Cauchy-Schwarz", label)

    def young(
        self, u: Term, v: Term, weight: Like = 1, within: Like = 1, label: str = ""
    ) -> Result:
        """Bound 2 * dot(u, v) by weight * norm(u)**2 + norm(v)**2 / weight."""
        bound = 2 * dot(_U, _V) <= _WEIGHT * norm(_U) ** 2 + norm(_V) ** 2 / _WEIGHT
        law = by_certificate(bound, [rules.assume(_WEIGHT > 0)])
        fact = self._line.setting._scope.reuse(law, {_U: u, _V: v, _WEIGHT: as_term(weight)})
        return self._bound([fact], dot(u, v), as_term(within), "Young's inequality", label)

    def _bound(
        self, facts: Sequence[Theorem], on: Term | None, within: Term, reason: str, label: str
    ) -> Result:
        line, view = self._line, self._view()
        S, polynomial = line.setting, view.polynomial(line.rhs)
        uses: list[tuple[Theorem | Term | None, Theorem]] = []
        for fact in facts:
            if fact.statement.op not in COMPARISONS - {"ne"}:
                raise InputError(f"{fact.statement} is not a bound")
            target = fact.statement.args[0] if on is None else on
            monomial = _single(view.polynomial(target), target)
            required = _single(view.polynomial(within), within)
            slack = view.polynomial(gap(fact.statement))
            slope = slack.coefficients.get(monomial)
            if slope is None:
                raise InputError(f"{fact.statement} does not bound {target}")
            applied = 0
            # A power of the target is lowered one factor at a time.
            while cofactor := _cofactor(polynomial, monomial, required).coefficients:
                times = Polynomial(cofactor.items()) * Polynomial.of(times=-1 / slope)
                polynomial += times * slack
                factor = view.term(times)
                uses.append(
                    (
                        factor
                        if fact.statement.op == "eq"
                        else nonnegative(S._scope, factor, line.keep),
                        fact,
                    )
                )
                applied += 1
                if _cofactor(
                    slack - Polynomial.of(*monomial, times=slope), monomial, ()
                ).coefficients:
                    break
            if not applied:
                raise InputError(f"{target} does not occur in {line.text(line.rhs)}")
        exact = all(fact.statement.op == "eq" for fact in facts)
        goal = make("eq" if exact else "le", [line.rhs, view.term(polynomial)])
        return self._on(combine(goal, uses), reason, label)

    def drop_negative(self, order: int | None = None, label: str = "") -> Result:
        """Drop the terms with a minus sign: all, or those of one order in the step-size."""
        line, view = self._line, self._view()
        S = line.setting
        kept = Polynomial(
            (monomial, c)
            for monomial, c in view.polynomial(line.rhs).coefficients.items()
            if c > 0 or order not in (None, sum(atom is S.step for atom in monomial))
        )
        new = view.term(kept)
        bound = S._scope.attempt(line.rhs < new) or S._scope.show(line.rhs <= new)
        return self._on(bound, "negative terms dropped", label)

    def squared(self, label: str = "") -> Result:
        """Square both sides; the left must not be negative."""
        line, S = self._line, self._line.setting
        left = line.lhs
        square = left.args[0] ** (2 * left.data) if left.op == "pow" else left**2
        law = by_certificate(_X**2 <= _Y**2, [rules.assume(0 <= _X), rules.assume(_X <= _Y)])
        theorem = S._scope.reuse(law, {_X: left, _Y: line.rhs}, [line.proof])
        return self._next(rules.restate(square <= line.rhs**2, theorem), "squared", label)

    def expect(self, given: Term | None = None, label: str = "") -> Result:
        """Take expectations, given the past: known factors come out, and known means go in."""
        line, view = self._line, self._view()
        S = line.setting
        field = S.past if given is None else given
        averaged = expectations.monotone(S._scope, line.proof, field)
        spread = expectations.mean(S._scope, line.rhs, field, line.keep)
        means = [
            f for f in S._scope.about([line.rhs], ["eq"]) if f.statement.args[0].op == "expect"
        ]
        spread = transitive(spread, rewritten(spread.statement.args[1], means))
        right = spread.statement.args[1]
        new = view.term(view.polynomial(right), right.sort)
        spread = rules.restate(eq(averaged.statement.args[1], new), spread)
        if averaged.statement.op == "eq":
            exists = S._scope.attempt(
                finite(line.lhs, field), [line.proof]
            )  # or the result is refused
            theorem = transitive(averaged, spread)
            theorem = rules.restate(theorem.statement, theorem, *filter(None, [exists]))
        else:
            theorem = combine(averaged.statement.args[0] <= new, [(None, averaged), (None, spread)])
        return self._next(theorem, "expectation taken", label)

    def by_coefficients(
        self, products: Sequence[Term], bounds: Sequence[Result], label: str = ""
    ) -> Result:
        """Raise the coefficient of each product, which must not be negative, by its bound."""
        S = self._line.setting
        uses = [(S._scope.show(0 <= p), b) for p, b in zip(products, S._adopt(bounds), strict=True)]
        raised = [
            b.rhs if p.op == "number" else b.rhs * p for p, b in zip(products, bounds, strict=True)
        ]
        bound = combine(self._line.rhs <= add_up(reversed(raised)), uses)
        return self._on(bound, "coefficients raised", label)

    def coefficients(self, *products: Like) -> list[Term]:
        """Read off the right side the coefficient of each product; 1 gives the constant term."""
        view = self._view()
        groups = view.polynomial(self._line.rhs).split(lambda atom: not view.is_parameter(atom))
        monomials = [_single(view.polynomial(as_term(p)), as_term(p)) for p in products]
        return [view.term(groups.get(monomial, Polynomial())) for monomial in monomials]


def _single(polynomial: Polynomial, term: Term) -> Monomial:
    if len(polynomial.coefficients) != 1:
        raise InputError(f"{term} is not a single product: name its parts in the chain's `keep`")
    return next(iter(polynomial.coefficients))


def _cofactor(polynomial: Polynomial, monomial: Monomial, required: Monomial) -> Polynomial:
    """The part of a polynomial that the monomial divides, divided by it."""

    def quotient(whole: Monomial, part: Monomial) -> Monomial | None:
        left = list(whole)
        for atom in part:
            if atom not in left:
                return None
            left.remove(atom)
        return tuple(left)

    quotients = ((quotient(m, monomial), c) for m, c in polynomial.coefficients.items())
    return Polynomial(
        (q, c) for q, c in quotients if q is not None and quotient(q, required) is not None
    )
