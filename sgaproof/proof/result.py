"""A step of a proof, or its conclusion. A bound can be carried on from it, line by line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeAlias, TypeVar, cast

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import gap
from sgaproof.kernel.polynomials import Monomial, Polynomial
from sgaproof.kernel.signature import COMPARISONS, VECTOR
from sgaproof.kernel.syntax import add_up, dot, eq, finite, norm
from sgaproof.kernel.terms import Like, Term, as_term, make, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.assumptions import Assumption
from sgaproof.proof.boundary import claims, user_steps
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.budget import seconds_for_instance
from sgaproof.proof.engine.certificates import by_certificate, combine, nonnegative, squared
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import rewritten, transitive
from sgaproof.proof.engine.means import means_in
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.errors import Held, holding
from sgaproof.proof.state import AUTHORING, Record, Text
from sgaproof.proof.statements.naming import LATEX, Naming
from sgaproof.proof.statements.statement import Statement
from sgaproof.proof.values.numbers import evaluate
from sgaproof.proof.values.special_cases import special_case
from sgaproof.search.budget import OutOfBudget, enforce

# The steps of a `Setting` give a `Result[Setting]`, and a bare `Result` is one of any setting.
if TYPE_CHECKING:
    import typing_extensions

    from sgaproof.proof.context import Context

    Home = typing_extensions.TypeVar("Home", covariant=True, default=Any)
else:
    Home = TypeVar("Home", covariant=True)
Instance = TypeVar("Instance", covariant=True)
Using: TypeAlias = "Sequence[Result] | Result"
_U, _V = variable("u", VECTOR, random=True), variable("v", VECTOR, random=True)
_WEIGHT = variable("weight", random=True)


class _Searcher(Protocol[Instance]):
    """The type of a result's instance is defined far above, and is read off its setting."""

    def _instance_of(self, result: Result, /) -> Instance | None: ...


@user_steps
class Result(Record, Generic[Home]):
    """A statement, with the kernel's theorem behind it unless it is a mere definition.

    Each step of a `Setting` gives one. A result that is a bound can be carried on as a chain.

    >>> bound = sga.Setting("0 < mu < 1").prove("mu**2 < mu")
    >>> bound.status, bound.rhs, bound.hypotheses
    ('proved', mu, [0 < mu < 1])
    """

    _setting: Context
    _searcher: Context

    @property
    def setting(self) -> Home:
        """Its branch. A published result gives a new copy to work in each time."""
        return cast("Home", self._home)

    @property
    def _home(self) -> Context:
        if not self._published or AUTHORING.get():
            return self._setting
        copy = self._setting.branch()
        copy._book = copy._book.copy(copy._scope.declared)
        return copy

    @property
    def assumptions(self) -> list[Assumption]:
        """The classes of functions and kinds of draws that gave some of its `hypotheses`."""
        used = set(self.hypotheses).intersection(self._context)
        return [a for a in self._setting._assumptions if not used.isdisjoint(a.formulas)]

    @property
    def instance(self: Result[_Searcher[Instance]]) -> Instance | None:
        """Numbers, functions and laws that meet its hypotheses, or None if none are found."""
        if (resources := self._resources) not in self._instances:
            with suppress(OutOfBudget):
                self._instances[resources] = self._search(self._searcher._instance_of)
        return cast("Instance | None", self._instances.setdefault(resources, None))

    @property
    def doubt(self) -> str:
        """Why a theorem of the kernel is "unknown", and how to give it an instance; else ""."""
        inferred = self._status_of_proof in ("proved", "cited") and self._reason != "cited"
        if self._vouched or AUTHORING.get() or not inferred:
            return ""
        if (resources := self._resources) not in self._doubts:
            try:
                self._doubts[resources] = self._search(self._searcher._doubt)
            except OutOfBudget as reason:
                self._instances.setdefault(resources, None)
                missing = f"no instance of the hypotheses was found before {reason}"
                remedy = "give one with S.example(...), or raise S.seconds"
                self._doubts[resources] = f"{missing}; {remedy}"
        return self._doubts[resources]

    def _search(self, search: Callable[[Result], Held]) -> Held:
        with holding(AUTHORING, self._published):  # in its own setting, and not in a copy
            return enforce(seconds_for_instance(self._setting.seconds), partial(search, self))

    @property
    def _resources(self) -> tuple[int, float]:
        """With more examples or more time, the search for an instance is worth another try."""
        return len(self._setting._book.examples), seconds_for_instance(self._setting.seconds)

    def evaluate(self, /, **values: object) -> Any:
        """Put `values` in `expr`. If they fail a hypothesis, the error names it.

        Numbers are exact as typed, such as `mu="1e-12"`, and give an mpmath number. Arrays and
        lists broadcast, and give a float array. With a symbol left out, the answer is a SymPy
        expression in it. An operator takes a matrix, and a quantity such as `"norm(x)**2"` goes by
        its text. Names that the result does not use are ignored, unless they garble one.

        >>> bound = sga.Setting("mu > 0", "c > 0").prove("2*c <= mu + c**2/mu")
        >>> float(bound.evaluate(mu="0.1", c=1))
        10.1
        >>> bound.evaluate(mu=[1, 2], c=2), bound.evaluate(c=2)
        (array([5., 4.]), mu + 4/mu)
        """
        return evaluate(self, values)

    def text(self, term: Term | None = None) -> str:
        """Print the statement with its conditions on one line, or another `term` in its names.

        >>> sga.Setting("mu > 0").prove("mu**2 > 0").text()
        'mu**2 > 0, if mu > 0'
        """
        return Statement(self).text() if term is None else Naming(self, term).show(term)

    def latex(self, term: Term | None = None) -> str:
        r"""Typeset the statement with its conditions, or another `term` in its notation.

        >>> print(sga.Setting("mu > 0").prove("mu**2 > 0").latex())
        \mu^{2} > 0 \quad \text{if } \mu > 0
        """
        return Statement(self).latex() if term is None else Naming(self, term).show(term, LATEX)

    def theorem(self, title: str | None = None) -> str:
        r"""Write a `theorem` environment that stands alone, for amsmath and amssymb.

        It states every hypothesis in words and formulas, and introduces each symbol. What is not
        proved is a paragraph that says what it is. A `title` replaces the result's own.

        >>> print(sga.Setting("0 < mu < 1").prove("mu**2 < mu").theorem("Squares shrink"))
        \begin{theorem}[Squares shrink]\sloppy
        Let $\mu$ be a real number.
        If $0 < \mu < 1$, then
        \[ \mu^{2} < \mu. \]
        \end{theorem}
        """
        from sgaproof.proof.wording.theorem import theorem  # only a writer pays for the import

        return theorem(self, title)

    def __repr__(self) -> str:
        return Statement(self).display()

    def _repr_latex_(self) -> str:
        return Statement(self).display_latex()

    def __call__(self, *values: Text, using: Using = (), label: str = "") -> Self:
        """Take a fact for all arguments at some `values`, as `Setting.instance` does."""
        return cast("Self", self._home.instance(self, *values, using=using, label=label))

    def at(self, index: Text, label: str = "") -> Self:
        """Take the same fact at another `index`, at which its conditions are proved.

        >>> sga.Setting().prove("k < 2*k + 1").at("k + 1")
        proved: k + 1 < 2*(k + 1) + 1, if k >= 0 and k is an integer
        """
        return cast("Self", self._home.use(self, {self._setting.index: index}, label=label))

    def named(self, label: str) -> Self:
        """Restate the same fact under a label.

        >>> sga.Setting("a > 0").prove("a >= 0").named("1.2")
        (1.2) proved: a >= 0, if a > 0
        """
        return self._next(self.proof, "restated", label, value=self._value)

    # The steps of a chain. Each computes the next right side, and then proves it.

    def _expansion(self) -> Expansion:
        return Expansion(self._keep, self._setting.step)

    def _next(self, theorem: Theorem, reason: str, label: str, **details: Any) -> Self:
        return cast("Self", self._home._record(theorem, reason, label, keep=self._keep, **details))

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

    @claims(lambda r, term, **_: (r.setting, eq(r.rhs, r.setting[term])))
    def equals(self, term: Text, using: Using = (), label: str = "") -> Self:
        """Write the right side as a `term` of your own, which is proved equal.

        >>> sga.Setting().chain("a**2 - 1").equals("(a - 1)*(a + 1)")
        proved: a**2 - 1 == (a - 1)*(a + 1)
        """
        S = self._home
        goal = eq(self.rhs, S[term])
        return self._then(S._scope.show(goal, S._adopt(using)), "rearranged", label)

    @claims(lambda r, term, **_: (r.setting, r.rhs <= r.setting[term]))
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

    def where(self, keep: Sequence[Term] = (), label: str = "", **values: Any) -> Self:
        """Put `values` for symbols, in the statement and in the hypotheses, and tidy up.

        If the setting does not give the new hypotheses, the result has a copy of it that assumes
        them. Values that break a hypothesis, or leave the formula undefined, are refused. Later
        steps leave the parts in `keep` whole.

        >>> sga.Setting().prove("2*a <= a**2 + 1").where(a="mu*L")
        proved: 2*mu*L <= (mu*L)**2 + 1
        >>> sga.Setting("0 < mu < 1/L", "L > 0").prove("mu**2*L < mu").where(L=1)
        proved: mu**2 < mu, if 0 < mu < 1
        """
        S = self._home
        special = cast("Result", special_case(self, S, values, label, (*self._keep, *keep)))
        special._setting._file(special)
        if label:  # the branches of a proof share their labels
            S._book.labelled[label] = special
        return cast("Self", special)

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
        return self._bound(self._home._adopt(facts), on, within, "substituted bounds", label)

    def cauchy_schwarz(self, u: Term, v: Term, within: Like = 1, label: str = "") -> Self:
        """Bound `dot(u, v)**2` by `norm(u)**2*norm(v)**2`, in products with the factor `within`.

        >>> S = sga.Setting()
        >>> a, b = S.vector("a"), S.vector("b")
        >>> S.chain("3*dot(a, b)**2").cauchy_schwarz(a, b).rhs
        3*norm(a)**2*norm(b)**2
        """
        law = by_certificate(dot(_U, _V) ** 2 <= norm(_U) ** 2 * norm(_V) ** 2, [])
        fact = rules.substitute(law, _U, u, _V, v)
        return self._bound([fact], None, within, "Cauchy-Schwarz", label)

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
        return self._bound([fact], dot(u, v), within, "Young's inequality", label)

    def _bound(self, facts: Facts, on: Term | None, within: Like, reason: str, label: str) -> Self:
        view = self._expansion()
        S, polynomial = self._home, view.polynomial(self.rhs)
        uses: list[tuple[Theorem | Term | None, Theorem]] = []
        for fact in facts:
            if fact.statement.op not in COMPARISONS - {"ne"}:
                raise InputError(f"{fact.statement} is not a bound")
            target = fact.statement.args[0] if on is None else on
            monomial, required = _single(view, target), _single(view, within)
            slack = view.polynomial(gap(fact.statement))
            slope = slack.coefficients.get(monomial)
            if slope is None:
                raise InputError(f"{fact.statement} does not bound {target}")
            before = len(uses)
            # A power of the target is lowered one factor at a time.
            while cofactor := _cofactor(polynomial, monomial, required).coefficients:
                times = Polynomial(cofactor.items()) * Polynomial.of(times=-1 / slope)
                polynomial += times * slack
                factor = view.term(times)
                exact = fact.statement.op == "eq"
                uses.append((factor if exact else nonnegative(S._scope, factor, self._keep), fact))
                rest = slack - Polynomial.of(*monomial, times=slope)
                if _cofactor(rest, monomial, ()).coefficients:  # it would bring the target back
                    break
            if len(uses) == before:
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
        means = means_in(S._scope.about([self.rhs], ["eq"]))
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
        pairs = zip(products, bounds, strict=True)
        raised = [b.rhs if p.op == "number" else b.rhs * p for p, b in pairs]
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
        monomials = [_single(view, product) for product in products]
        return [view.term(groups.get(monomial, Polynomial())) for monomial in monomials]


def _single(view: Expansion, product: Like) -> Monomial:
    if len(monomials := view.polynomial(term := as_term(product)).coefficients) != 1:
        raise InputError(f"{term} is not a single product: name its parts in the chain's `keep`")
    return next(iter(monomials))


def _cofactor(polynomial: Polynomial, monomial: Monomial, required: Monomial) -> Polynomial:
    """The products that have both monomials as factors, each divided by the first."""
    divisor, both = Counter(monomial), Counter((*monomial, *required))
    products = ((Counter(m), c) for m, c in polynomial.coefficients.items())
    return Polynomial((tuple((m - divisor).elements()), c) for m, c in products if both <= m)
