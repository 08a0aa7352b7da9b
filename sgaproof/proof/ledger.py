"""Turn the kernel's theorems into results, and put earlier results to use."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, Self

from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.syntax import all_of, limsup_le
from sgaproof.kernel.terms import Term, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.books import Book
from sgaproof.proof.boundary import checked_arguments, user_steps, users_line
from sgaproof.proof.engine.definedness import defined, needs_of_witnesses
from sgaproof.proof.engine.logic import tidy_indices
from sgaproof.proof.errors import ProofError, Refutation
from sgaproof.proof.names import Names
from sgaproof.proof.result import Result, Using
from sgaproof.proof.state import Text

ADMITTED = "admitted without proof"
# It is told of each result that is labelled or admitted, so that none is lost when its setting is.
READER: ContextVar[Callable[[Result], None] | None] = ContextVar("reader", default=None)


@user_steps
@checked_arguments
class Ledger(Names):
    """The part of a setting that records results and reuses them."""

    _book: Book[Result]
    _definitions: dict[Term, tuple[Term, Result]]

    # These five take a theory or an instance, and so `Setting` overrides them. The setting of a
    # general lemma does without: its steps are never refuted, and do not pass as proved alone.

    def _signs(self, goal: Term, using: Sequence[Theorem]) -> list[Theorem]:
        """What is known of each sum, power, exp and log in a goal, by itself."""
        return []

    def _raise_limsup(self, limsup: Theorem, bound: Theorem) -> Theorem:
        """From `limsup u <= b` and `b <= c`, that `limsup u <= c`."""
        raise ProofError(limsup_le(limsup.statement.args[0], bound.statement.args[1]))

    def _instance_of(self, result: Result, /) -> object:
        """An exact instance of a result's hypotheses, or None."""
        return None

    def _doubt(self, result: Result, /) -> str:
        """Why a result may be vacuous, or "" if an instance shows that it is not."""
        return "it is a step of a general lemma, for whose hypotheses no instance is sought"

    def _refute(self, formula: Term) -> Refutation | None:
        """An exact instance of the hypotheses on which a formula is false."""
        return None

    def _record(
        self, theorem: Theorem, reason: str, label: str = "", kind: str = "proved", **details: Any
    ) -> Result[Self]:
        """Make a kernel theorem a step of this proof, once its statement is shown to be defined."""
        checked = defined(self._scope, theorem) if kind == "proved" else theorem
        # A step gets a theorem of its own, except a hypothesis, whose every use should point to it.
        own = theorem if kind == "assumption" else rules.restate(theorem.statement, checked)
        if self._scope.shown.get(own.statement) is theorem:
            self._scope.shown[own.statement] = own
        return self._file(Result(self, own.statement, own, reason, label, kind, **details))

    def _file(self, result: Result[Self]) -> Result[Self]:
        """Enter a result in the book, under its label if it has one."""
        result._place = users_line()
        if result.label and self._book.labelled.setdefault(result.label, result) is not result:
            raise InputError(f"the label {result.label} is used twice")
        self._book.steps.append(result)
        if (reader := READER.get()) and (result.label or result._reason == ADMITTED):
            reader(result)
        return result

    def _adopt(self, results: Using) -> list[Theorem]:
        """The theorems of some results, with any hypothesis that is not in force here proved."""
        theorems = []
        for result in [results] if isinstance(results, Result) else results:
            if not isinstance(result, Result):
                raise InputError(f"expected a result to use, got {result!r}")
            theorems.append(self._scope.reuse(result.proof, {}, admitted=result.admitted))
        return theorems

    @property
    def results(self) -> dict[str, Result[Self]]:
        """The labelled results, of this setting and its branches."""
        return self._book.labelled

    def instance(
        self, fact: Result, *values: Text, using: Using = (), label: str = ""
    ) -> Result[Self]:
        """Take a `fact` for all arguments at some `values`. Calling the fact does the same.

        >>> S = sga.Setting()
        >>> S.instance(S.prove(S.for_all("t", "0 <= t**2", sga.REAL)), "a - b")
        proved: (a - b)**2 >= 0
        """
        [law], points = self._adopt(fact), [self[value] for value in values]
        theorem = self._scope.instantiate(law, points, self._adopt(using))
        theorem = rules.restate(tidy_indices(theorem.statement), theorem)
        return self._record(theorem, "instance", label)

    def use(
        self,
        lemma: Result,
        values: Mapping[Any, Text] = {},
        using: Using = (),
        label: str = "",
        **named: Text,
    ) -> Result[Self]:
        """Reuse a `lemma` of any setting, with other terms for its symbols.

        Give them as `named` arguments, or in the mapping `values`. Its hypotheses are proved here.

        >>> lemma = sga.Setting("a > 0").prove("2 <= a + 1/a")
        >>> sga.Setting("L >= 1").use(lemma, a="L")
        proved: L + 1/L >= 2, if L >= 1
        """
        home = lemma._setting
        chosen = {
            home._symbol_named(key) if isinstance(key, str) else key: self[value]
            for key, value in {**values, **named}.items()
        }
        for symbol, (meaning, _) in home._definitions.items():
            # A defined symbol stays only where it means the same here; else it is written out.
            meaning = substitute(meaning, chosen)
            if symbol not in self._definitions or self._definitions[symbol][0] is not meaning:
                chosen.setdefault(symbol, meaning)
        facts = self._adopt(using)
        theorem = self._scope.reuse(lemma.proof, chosen, facts, lemma.admitted)
        if hidden := [*needs_of_witnesses(lemma.statement, chosen)]:
            theorem = defined(self._scope, theorem, facts, hidden)
        value = None if lemma._value is None else substitute(lemma._value, chosen)
        return self._record(theorem, "by substitution", label, value=value)

    def _symbol_named(self, name: str) -> Term:
        """The symbol of this setting that a name stands for, if `use` can replace it."""
        symbol = self._names.get(name)
        if symbol is None or symbol.op != "var":
            raise InputError(f"the lemma has no symbol {name} to replace")
        return symbol

    def remember(self, *results: Result, unfold: bool = False) -> None:
        """Let later steps use some `results` unasked or, with `unfold`, rewrite every goal by them.

        >>> S = sga.Setting()
        >>> S.remember(S.admit("a >= 1"))
        >>> S.prove("a > 0").admitted
        [a >= 1]
        """
        for theorem in self._adopt(results):
            if unfold:
                self._scope.unfoldings.insert(0, theorem)
            else:
                self._scope.keep(theorem)
                self._scope.keep(self._at_every_index(theorem))

    def _at_every_index(self, theorem: Theorem) -> Theorem:
        """A fact about the present index, stated for all indices in its range."""
        k = self.index
        local = [h for h in self._scope.declared if h in theorem.hypotheses and k in h.variables]
        if k not in theorem.statement.variables or any(h.random for h in local):
            return theorem
        condition = all_of(local or [k >= 0])
        parts = (rules.restate(h, rules.assume(condition)) for h in local)
        return rules.generalize(rules.discharge(rules.cut(theorem, *parts), condition), k)
