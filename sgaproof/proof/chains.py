"""Carry a bound on, line by line. Each step computes the next right side, and then proves it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self, cast

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import gap
from sgaproof.kernel.polynomials import Monomial, Polynomial
from sgaproof.kernel.signature import COMPARISONS, VECTOR
from sgaproof.kernel.syntax import add_up, dot, eq, finite, norm
from sgaproof.kernel.terms import Like, Term, as_term, make, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.books import AUTHORING
from sgaproof.proof.boundary import Claim, claims, user_steps
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.certificates import by_certificate, combine, nonnegative, squared
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import rewritten, transitive
from sgaproof.proof.record import Record
from sgaproof.proof.state import Text

if TYPE_CHECKING:
    from sgaproof.proof.ledger import Ledger
    from sgaproof.proof.result import Result, Using

_U, _V = variable("u", VECTOR, random=True), variable("v", VECTOR, random=True)
_WEIGHT = variable("weight", random=True)


@user_steps
class Chain(Record):
    """The steps that a result `lhs <= rhs` or `lhs == rhs` can take. Each gives a new result."""

    _setting: Ledger

    @property
    def _home(self) -> Ledger:
        """The setting in which to go on: a copy, if the result is published."""
        if not self._published or AUTHORING.get():
            return self._setting
        copy = self._setting.branch()
        copy._book = copy._book.copy(copy._scope.declared)
        return copy

    def _expansion(self) -> Expansion:
        return Expansion(self._keep, self._setting.step)

    def _next(self, theorem: Theorem, reason: str, label: str) -> Self:
        return cast("Self", self._home._record(theorem, reason, label, keep=self._keep))

    def _then(self, bound: Theorem, reason: str, label: str) -> Self:
        """Join this line to a bound on its right side."""
        new = bound.statement.args[1]
        if self.statement.op == "limsup_le":
            return self._next(self._home._raise_limsup(self.proof, bound), reason, label)
        ops = {self.statement.op, bound.statement.op}
        goal = make("lt" if "lt" in ops else "le" if "le" in ops else "eq", [self.lhs, new])
        if goal.op == "eq":
            return self._next(transitive(self.proof, bound), reason, label)
        return self._next(combine(goal, [(None, self.proof), (None, bound)]), reason, label)

    @claims(lambda r, term, **_: Claim(r.setting, eq(r.rhs, r.setting[term])))
    def equals(self, term: Text, using: Using = (), label: str = "") -> Self:
        """Write the right side as a `term` of your own, which is proved equal.

        >>> sga.Setting().chain("a**2 - 1").equals("(a - 1)*(a + 1)")
        proved: a**2 - 1 == (a - 1)*(a + 1)
        """
        S = self._home
        goal = eq(self.rhs, S[term])
        return self._then(S._scope.show(goal, S._adopt(using)), "rearranged", label)

    @claims(lambda r, term, **_: Claim(r.setting, r.rhs <= r.setting[term]))
    def at_most(self, term: Text, using: Using = (), label: str = "") -> Self:
        """Relax the right side to a `term` of your own, which is proved to be no smaller.

        >>> sga.Setting().chain("2*a").at_most("a**2 + 1")
        proved: 2*a <= a**2 + 1
        """
        S = self._home
        bound = S._scope.show(self.rhs <= S[term], S._adopt(using))
        return self._then(bound, "a choice, proved sufficient", label)

    def expand(self, label: str = "") -> Self:
        """Multiply out the right side, all but the parts that the chain keeps whole.

        >>> sga.Setting("mu > 0").chain("(1 - mu*L)**2").expand().rhs
        1 - 2*mu*L + mu**2*L**2
        """
        view = self._expansion()
        new = view.term(view.polynomial(self.rhs), self.rhs.sort)
        theorem = rules.restate(self.statement.with_args([self.lhs, new]), self.proof)
        return self._next(theorem, "expanded", label)

    def cancel(self, label: str = "") -> Self:
        """Write the right side in lowest terms.

        >>> sga.Setting("mu > 0").chain("mu**2*c/(2*mu)").cancel().rhs
        mu*c/2
        """
        return self.equals(self._home.tidy(self.rhs, cancel=True), label=label)

    def where(self, keep: Sequence[Term] = (), label: str = "", **values: Text) -> Self:
        """Put `values` for symbols. Later steps leave the parts in `keep` whole.

        >>> sga.Setting().prove("2*a <= a**2 + 1").where(a="mu*L")
        proved: 2*mu*L <= (mu*L)**2 + 1
        """
        S = self._home
        theorem = S._scope.reuse(self.proof, {S[name]: S[value] for name, value in values.items()})
        return cast("Self", S._record(theorem, "substituted", label, keep=(*self._keep, *keep)))

    def unfold(self, *equations: Result, label: str = "") -> Self:
        """Rewrite the right side by some `equations`, or else by the updates.

        >>> S = sga.Setting()
        >>> update = S.update(S.process("x"), "x(k)/2")
        >>> S.chain("norm(x(k + 1))").unfold().rhs
        norm(x(k)/2)
        """
        S = self._home
        step = rewritten(self.rhs, S._adopt(equations) or S._scope.unfoldings)
        return self._then(step, "unfolded", label)

    def using(
        self, *facts: Result, on: Term | None = None, within: Like = 1, label: str = ""
    ) -> Self:
        """Bound the right side by some `facts`, where their left sides or the product `on` occur.

        With `within`, they are used only in the products that have that factor too.

        >>> S = sga.Setting()
        >>> S.chain("3*a + c").using(S.assume("a <= b")).rhs
        3*b + c
        """
        return self._bound(
            self._home._adopt(facts), on, as_term(within), "substituted bounds", label
        )

    def cauchy_schwarz(self, u: Term, v: Term, within: Like = 1, label: str = "") -> Self:
        """Bound `dot(u, v)**2` by `norm(u)**2*norm(v)**2`, in products with the factor `within`.

        >>> S = sga.Setting()
        >>> a, b = S.vector("a"), S.vector("b")
        >>> S.chain("3*dot(a, b)**2").cauchy_schwarz(a, b).rhs
        3*norm(a)**2*norm(b)**2
        """
        law = by_certificate(dot(_U, _V) ** 2 <= norm(_U) ** 2 * norm(_V) ** 2, [])
        fact = rules.substitute(law, _U, u, _V, v)
        return self._bound([fact], None, as_term(within), "Cauchy-Schwarz", label)

    def young(self, u: Term, v: Term, weight: Like = 1, within: Like = 1, label: str = "") -> Self:
        """Bound `2*dot(u, v)` by `weight*norm(u)**2 + norm(v)**2/weight`.

        With `within`, it is bounded only in the products that have that factor too.

        >>> S = sga.Setting()
        >>> a, b = S.vector("a"), S.vector("b")
        >>> S.chain("norm(a + b)**2").expand().young(a, b).rhs
        2*norm(a)**2 + 2*norm(b)**2
        """
        bound = 2 * dot(_U, _V) <= _WEIGHT * norm(_U) ** 2 + norm(_V) ** 2 / _WEIGHT
        law = by_certificate(bound, [rules.assume(_WEIGHT > 0)])
        fact = self._home._scope.reuse(law, {_U: u, _V: v, _WEIGHT: as_term(weight)})
        return self._bound([fact], dot(u, v), as_term(within), "Young's inequality", label)

    def _bound(
        self, facts: Sequence[Theorem], on: Term | None, within: Term, reason: str, label: str
    ) -> Self:
        view = self._expansion()
        S, polynomial = self._home, view.polynomial(self.rhs)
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
                exact = fact.statement.op == "eq"
                uses.append((factor if exact else nonnegative(S._scope, factor, self._keep), fact))
                applied += 1
                rest = slack - Polynomial.of(*monomial, times=slope)
                if _cofactor(rest, monomial, ()).coefficients:  # it would bring the target back
                    break
            if not applied:
                raise InputError(f"{target} does not occur in {self.text(self.rhs)}")
        exact = all(fact.statement.op == "eq" for fact in facts)
        goal = make("eq" if exact else "le", [self.rhs, view.term(polynomial)])
        return self._then(combine(goal, uses), reason, label)

    def drop_negative(self, order: int | None = None, label: str = "") -> Self:
        """Drop the terms with a minus sign: all, or those of one `order` in the step-size.

        >>> sga.Setting("mu > 0").chain("1 - mu - mu**2").drop_negative(2).rhs
        1 - mu
        """
        S, view = self._home, self._expansion()
        kept = Polynomial(
            (monomial, c)
            for monomial, c in view.polynomial(self.rhs).coefficients.items()
            if c > 0 or order not in (None, sum(atom is S.step for atom in monomial))
        )
        new = view.term(kept)
        bound = S._scope.attempt(self.rhs < new) or S._scope.show(self.rhs <= new)
        return self._then(bound, "negative terms dropped", label)

    def squared(self, label: str = "") -> Self:
        """Square both sides. The left must not be negative.

        >>> sga.Setting("0 <= a <= b").prove("a <= b").squared().statement
        a**2 <= b**2
        """
        left = self.lhs
        square = left.args[0] ** (2 * left.data) if left.op == "pow" else left**2
        theorem = squared(self._home._scope, left, self.rhs, [self.proof])
        return self._next(rules.restate(square <= self.rhs**2, theorem), "squared", label)

    def expect(self, given: Term | None = None, label: str = "") -> Self:
        """Take means, `given` the past by default: known factors come out, and known means go in.

        >>> S = sga.Setting()
        >>> s, a = S.noise("s", variance="sigma**2"), S.vector("a")
        >>> S.chain("norm(a + s(k))**2").expect().rhs
        E[norm(s(k))**2 | past(k)] + norm(a)**2
        """
        S, view = self._home, self._expansion()
        field = S.past if given is None else given
        averaged = expectations.monotone(S._scope, self.proof, field)
        spread = expectations.mean(S._scope, self.rhs, field, self._keep)
        means = [
            f for f in S._scope.about([self.rhs], ["eq"]) if f.statement.args[0].op == "expect"
        ]
        spread = transitive(spread, rewritten(spread.statement.args[1], means))
        right = spread.statement.args[1]
        new = view.term(view.polynomial(right), right.sort)
        spread = rules.restate(eq(averaged.statement.args[1], new), spread)
        if averaged.statement.op == "eq":
            # Without this, the result is refused as undefined.
            exists = S._scope.attempt(finite(self.lhs, field), [self.proof])
            theorem = transitive(averaged, spread)
            theorem = rules.restate(theorem.statement, theorem, *filter(None, [exists]))
        else:
            theorem = combine(averaged.statement.args[0] <= new, [(None, averaged), (None, spread)])
        return self._next(theorem, "expectation taken", label)

    def by_coefficients(
        self, products: Sequence[Term], bounds: Sequence[Result], label: str = ""
    ) -> Self:
        """Raise the coefficients of some `products`, which are not negative, by their `bounds`.

        >>> S = sga.Setting()
        >>> S.chain("a*t**2").by_coefficients([S["t**2"]], [S.assume("a <= b")]).rhs
        b*t**2
        """
        S = self._home
        uses = [(S._scope.show(0 <= p), b) for p, b in zip(products, S._adopt(bounds), strict=True)]
        raised = [
            b.rhs if p.op == "number" else b.rhs * p for p, b in zip(products, bounds, strict=True)
        ]
        bound = combine(self.rhs <= add_up(reversed(raised)), uses)
        return self._then(bound, "coefficients raised", label)

    def coefficients(self, *products: Like) -> list[Term]:
        """Read the coefficients of some `products` off the right side; 1 gives the constant term.

        >>> S = sga.Setting()
        >>> square = sga.norm(S.vector("a")) ** 2
        >>> S.chain("c*(norm(a)**2 + 2)").coefficients(square, 1)
        [c, 2*c]
        """
        view = self._expansion()
        groups = view.polynomial(self.rhs).split(lambda atom: not view.is_parameter(atom))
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
