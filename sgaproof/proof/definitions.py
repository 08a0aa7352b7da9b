"""Abbreviations: names that keep their values in proofs, and by which results are printed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Self

from sgaproof.errors import InputError
from sgaproof.kernel import rules, syntax
from sgaproof.kernel.signature import FORMULA, VECTOR
from sgaproof.kernel.terms import Term, bind, variable
from sgaproof.proof.boundary import checked_arguments, user_steps
from sgaproof.proof.engine.logic import at
from sgaproof.proof.ledger import Ledger
from sgaproof.proof.reading.formulas import read
from sgaproof.proof.result import Result
from sgaproof.proof.state import Text


@user_steps
@checked_arguments
class Definitions(Ledger):
    """The part of a setting that records what a paper defines."""

    def define(self, name: str, term: Text, label: str = "", source: Result | None = None) -> Term:
        """Abbreviate a `term`. It keeps its value in proofs, and prints by its `name`.

        A constant that was read off a result names it as its `source`, and carries its hypotheses.

        >>> S = sga.Setting("0 < mu < 1")
        >>> S.prove(S.define("rho", "1 - mu") < 1)
        proved: rho < 1, if 0 < mu < 1
          where rho == 1 - mu
        """
        value = self.name(name, self[term])
        if value.sort == FORMULA or isinstance(value.sort, tuple):
            return value
        if value.args:
            self._scope.abbreviations[value] = name
        statement = syntax.eq(variable(name, value.sort, value.random), value)
        theorem = rules.restate(source.proof.statement, *self._adopt(source)) if source else None
        self._file(Result(self, statement, theorem, "definition", label, "definition", value))
        return value

    def sequence(self, name: str, value: Text, label: str = "") -> Term:
        """Abbreviate a `value` at every index. With the `name` V, `V(k + 1)` prints as `V_{k+1}`.

        >>> S = sga.Setting()
        >>> V = S.sequence("V", "k**2")
        >>> S.prove("V(k) < V(k + 1)").statement
        k**2 < (k + 1)**2
        """
        k, present = self.index, self[value]
        whole = self.name(name, bind("lambda", k, present))
        self.define(f"{name}_{k.name}", present, label)
        for suffix, index in ((f"{k.name}_plus_1", k + 1), (f"{k.name}_minus_1", k - 1), ("0", 0)):
            self._scope.abbreviations.setdefault(at(present, k, index), f"{name}_{suffix}")
        return whole

    def function(self, name: str, value: Text | Callable[[Term], Term], label: str = "") -> Term:
        """Give a `name` to a function of a vector, whose `value` is text in y or a Python function.

        >>> S = sga.Setting()
        >>> S.function("h", "norm(y)**2/2")(S.vector("a"))
        norm(a)**2/2
        """
        if isinstance(value, str | Term) or not callable(value):
            y = variable("y", VECTOR)
            value = bind("lambda", y, read(self, value, [y]))
        f = self.name(name, syntax.function(VECTOR, value))
        symbol = variable(name, f.sort, f.random)
        self.notion(syntax.forall(VECTOR, lambda x: syntax.eq(symbol(x), f(x))), label)
        self._scope.abbreviations[f] = name
        return f

    def notion(self, formula: Text, label: str, term: Text | None = None) -> Result[Self]:
        """Record the `formula` that gives a notion its meaning. Nothing is assumed or proved by it.

        If it defines a constant, give that as the `term` for `expr` and `evaluate`.

        >>> sga.Setting().notion("abs(rho) < 1", "stable")
        (stable) definition: abs(rho) < 1
        """
        formula, value = self[formula], None if term is None else self[term]
        if formula.sort != FORMULA:
            raise InputError(f"{formula} is not a formula; `define` names a term")
        return self._file(Result(self, formula, None, "definition", label, "definition", value))
