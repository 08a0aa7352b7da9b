"""A setting without the theories: its hypotheses, and with them all the steps of any proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial, wraps
from typing import Concatenate, ParamSpec, Self, TypeVar

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import all_of, eq, forall, implies
from sgaproof.kernel.terms import Term, bind
from sgaproof.proof import suggestions
from sgaproof.proof.assumptions import Assumption, put_in_force
from sgaproof.proof.boundary import checked_arguments, user_steps
from sgaproof.proof.branches import Branches
from sgaproof.proof.checks import advice, contradictions, refusals
from sgaproof.proof.definitions import Definitions
from sgaproof.proof.engine.budget import SECONDS
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import Refutation
from sgaproof.proof.result import Result, Using
from sgaproof.proof.state import Text
from sgaproof.proof.steps import Steps
from sgaproof.search import budget

__all__ = ["Arguments", "Context", "Result", "Text", "Using", "declaration"]

AnyContext = TypeVar("AnyContext", bound="Context")
Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")


def declaration(
    method: Callable[Concatenate[AnyContext, Arguments], Made],
) -> Callable[Concatenate[AnyContext, Arguments], Made]:
    """Note that the hypotheses which a method adds describe the model."""

    @wraps(method)
    def declare(S: AnyContext, /, *args: Arguments.args, **named: Arguments.kwargs) -> Made:
        before = len(S._scope.declared)
        made = method(S, *args, **named)
        S._model.update(list(S._scope.declared)[before:])
        return made

    return declare


@user_steps
@checked_arguments
class Context(Definitions, Steps, Branches):
    """What a theory works in. `Setting` adds the theories to it, as methods."""

    _assumptions: list[Assumption]

    def __init__(
        self,
        *hypotheses: Text,
        index: str = "k",
        lag: int = 0,
        step: str = "mu",
        notation: Mapping[str, str] = {},
        seconds: float = SECONDS,
    ) -> None:
        super().__init__(index, lag, step, notation, seconds)
        self._witnesses = {}
        for hypothesis in hypotheses:
            self.assume(hypothesis)

    def __repr__(self) -> str:
        return "Setting(" + ", ".join(repr(str(h)) for h in list(self._scope.declared)[1:]) + ")"

    def assume(
        self, formula: Text | Assumption, label: str = "", automatic: bool = True
    ) -> Result[Self]:
        """Add a `formula` as a hypothesis, at every index if it has the index, or an `Assumption`.

        Unless `automatic` is off, later steps use it unasked.

        >>> S = sga.Setting()
        >>> u = S.symbol("u", (sga.INT, sga.REAL))
        >>> positive = S.assume("u(k) > 0")
        >>> S.prove("u(0) + u(1) > 0").status
        'proved'
        """
        if isinstance(formula, Assumption):
            return put_in_force(self, formula, label)
        if isinstance(formula, type) and issubclass(formula, Assumption):
            raise InputError(f"assume an object of the class, as {formula.__name__}(...)")
        formula, k = self._formula(formula, "a hypothesis"), self.index
        hypothesis = formula
        if k in formula.variables:
            hypothesis = bind("forall", k, implies(k >= 0, formula))
        refusals.refuse_mean_of_state(self, formula)
        refusals.refuse_constant_from_draw(self, formula)
        contradictions.refuse_contradiction(self, hypothesis)
        theorem = self._scope.declare(hypothesis, automatic)
        if hypothesis is not formula:
            theorem = self._scope.detach(rules.specialize(theorem, k))
            if automatic:
                self._scope.keep(theorem)
        return self._record(theorem, "assumed", label, "assumption")

    def assuming(self, *formulas: Text, label: str = "") -> Self:
        """Start a branch with some `formulas` as hypotheses, which `close` turns into conditions.

        >>> sga.Setting("a > 0").assuming("a < 1").prove("a**2 < a")
        proved: a**2 < a, if 0 < a < 1
        """
        inner = self.branch()
        for formula in formulas:
            inner.assume(formula, label if len(formulas) == 1 else "")
        return inner

    @declaration
    def update(self, x: Term, value: Text, label: str = "") -> Result[Self]:
        """Assume `x(now + 1) == value` of a process `x`. Later goals have it unfolded.

        The `value` may use neither itself, a later state nor a later draw. That of a table is a
        function of the row, such as `i -> if(i == j(k), x(k), T(k, i))`.

        >>> S = sga.Setting()
        >>> update = S.update(S.process("x"), "x(k)/2")
        >>> S.prove("norm(x(k + 1))**2 <= norm(x(k))**2").status
        'proved'
        """
        following = refusals.next_value(self, x)
        refusals.refuse_update(self, following, value := self[value])
        if isinstance(following.sort, tuple):  # no equation rewrites it: each row is a fact
            result = self.assume(forall(INT, lambda i: eq(following(i), value(i))), label)
        else:
            result = self.assume(eq(following, value), label, automatic=False)
            self._scope.unfoldings.append(result.proof)
        for hypothesis in result.proof.hypotheses - {self.index >= 0}:
            self._book.updates[hypothesis] = x, value
        return result

    def stipulate(self, formula: Text, label: str = "") -> Result[Self]:
        """Assume a `formula` that defines a symbol. A step uses it only when it is in `using`.

        >>> sga.Setting().stipulate("kappa*mu == L").status
        'definition'
        """
        result = self.assume(formula, label, automatic=False)
        result._kind, result._reason = "definition", "defined"
        return result

    def bundle(self, assumptions: Sequence[Result], label: str) -> Result[Self]:
        """Put several `assumptions`, as `assume` gave them, under one label.

        >>> S = sga.Setting()
        >>> S.bundle([S.assume("a > 0"), S.assume("b > 0")], "A1")
        (A1) assumption: a > 0 and b > 0
        """
        if any(result._kind != "assumption" for result in assumptions):
            raise InputError("only assumptions can be bundled")
        facts = self._adopt(assumptions)
        theorem = rules.restate(all_of(fact.statement for fact in facts), *facts)
        return self._record(theorem, "assumed", label, "assumption")

    def above(self, name: str, term: Text) -> Term:
        """Declare a parameter `name` that is at least a constant `term`, its default in `evaluate`.

        >>> S = sga.Setting()
        >>> S.prove(0 <= S.above("c", "sigma**2"))
        proved: c >= 0, if sigma**2 <= c
        """
        term = self[term]
        if self.index in term.variables:
            raise InputError(
                f"{term} varies with {self.index}, and may have no bound; `assume` one"
            )
        symbol = self.symbol(name)
        self._defaults[symbol] = term
        self.assume(term <= symbol)
        return symbol

    def denote(self, power: Text, value: Text, label: str = "") -> Result[Self]:
        """Declare a parameter by the constant `value` of a `power` of it, which must be possible.

        >>> sga.Setting("c > 0").denote("beta**2", "2*c")
        definition: beta**2 == 2*c
        """
        power, value = self[power], self[value]
        symbol, order = (power.args[0], power.data) if power.op == "pow" else (power, 1)
        taken = value.variables.union(*(h.variables for h in self._scope.declared))
        if symbol.op != "var" or symbol in taken or not order:
            raise InputError(f"{power} is not a power of a new parameter")
        if value.random or self.index in value.variables:
            raise InputError(f"{value} is not a constant")
        if order > 1:
            self._scope.show(value >= 0)
        result = self.stipulate(eq(power, value), label)
        self.remember(result)
        return result

    # What the engine asks of the setting that owns a scope

    def _offers(self, scope: Scope, goal: Term, using: Facts) -> Iterator[Facts]:
        yield self._within(scope)._signs(goal, using)
        yield suggestions.in_play(self._within(scope), goal, using)

    def _advice(self, scope: Scope, goal: Term, using: Facts) -> str:
        return advice.on_failure(self._within(scope), goal, using)

    def _refutation(self, scope: Scope, formula: Term) -> Refutation | None:
        with suppress(budget.OutOfBudget):
            return budget.enforce(self.seconds, partial(self._within(scope)._refute, formula))
        return None
