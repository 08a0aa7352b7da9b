"""A step of a proof, or its conclusion, as the user sees it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, Self, TypeAlias, TypeVar, cast

from sgaproof.kernel.terms import Term
from sgaproof.proof import evaluation
from sgaproof.proof.books import AUTHORING, Value, holding
from sgaproof.proof.boundary import user_steps
from sgaproof.proof.chains import Chain
from sgaproof.proof.engine.budget import seconds_for_instance
from sgaproof.proof.state import Text
from sgaproof.proof.statements import statement
from sgaproof.search.budget import OutOfBudget, enforce

# A result is typed by its setting, whose class is defined far above this one: the steps of a
# `Setting` give a `Result[Setting]`, and a bare `Result` is one of any setting.
if TYPE_CHECKING:
    import typing_extensions

    from sgaproof.proof.ledger import Ledger

    Home = typing_extensions.TypeVar("Home", covariant=True, default=Any)
else:
    Home = TypeVar("Home", covariant=True)
Instance = TypeVar("Instance", covariant=True)
Assumption = TypeVar("Assumption", covariant=True)
Using: TypeAlias = "Sequence[Result] | Result"


class _Types(Protocol[Instance, Assumption]):
    """The types of a result's instance and assumptions are read off its setting."""

    @property
    def _assumptions(self) -> Sequence[Assumption]: ...
    def _instance_of(self, result: Result, /) -> Instance | None: ...


class _Resources(NamedTuple):
    """What the search for an instance has to work with. With more, it is worth another try."""

    examples: int
    seconds: float


@user_steps
class Result(Chain, Generic[Home]):
    """A statement, with the kernel's theorem behind it unless it is a mere definition.

    Each step of a `Setting` gives one. A result that is a bound can be carried on as a chain.

    >>> bound = sga.Setting("0 < mu < 1").prove("mu**2 < mu")
    >>> bound.status, bound.rhs, bound.hypotheses
    ('proved', mu, [0 < mu < 1])
    """

    @property
    def setting(self) -> Home:
        """Its branch. A published result gives a new copy to work in each time."""
        return cast("Home", self._home)

    @property
    def assumptions(self: Result[_Types[object, Assumption]]) -> list[Assumption]:
        """The classes of functions and kinds of draws that gave some of its `hypotheses`."""
        used = set(self.hypotheses).intersection(self._context)
        found = [a for a in self._setting._assumptions if not used.isdisjoint(a.formulas)]
        return cast("list[Assumption]", found)

    @property
    def instance(self: Result[_Types[Instance, object]]) -> Instance | None:
        """Numbers, functions and laws that meet its hypotheses, or None if none are found."""
        if (resources := self._resources) not in self._instances:
            with suppress(OutOfBudget):
                self._instances[resources] = self._search(self._searcher._instance_of)
        return cast("Instance | None", self._instances.setdefault(resources, None))

    @property
    def doubt(self) -> str:
        """Why a theorem of the kernel is "unknown", and how to give it an instance; else ""."""
        if self._vouched or AUTHORING.get() or self._status_of_proof != "proved":
            return ""
        if (resources := self._resources) not in self._doubts:
            try:
                self._doubts[resources] = self._search(self._searcher._doubt)
            except OutOfBudget as reason:
                self._instances.setdefault(resources, None)
                self._doubts[resources] = (
                    f"no instance of the hypotheses was found before {reason}; "
                    "give one with S.example(...), or raise S.seconds"
                )
        return self._doubts[resources]

    @cached_property
    def _searcher(self) -> Ledger:
        return self._setting

    def _ancestors(self, seen: set[Self]) -> Iterator[Self]:
        """The setting of a general lemma seeks no instance, so this one does that for its steps."""
        for premise in self._premises:
            vars(premise).setdefault("_searcher", self._searcher)
        return super()._ancestors(seen)

    def _search(self, search: Callable[[Result], Value]) -> Value:
        with holding(AUTHORING, self._published):  # in its own setting, and not in a copy
            return enforce(self._resources.seconds, partial(search, self))

    @property
    def _resources(self) -> _Resources:
        S = self._setting
        return _Resources(len(S._book.examples), seconds_for_instance(S.seconds))

    @cached_property
    def _instances(self) -> dict[_Resources, object]:
        return {}

    @cached_property
    def _doubts(self) -> dict[_Resources, str]:
        return {}

    def evaluate(self, **values: object) -> Any:
        """Put exact `values`, such as `mu="1e-12"`, in `expr`, and give an mpmath number.

        Values outside the hypotheses are refused, with the hypothesis that fails.

        >>> float(sga.Setting("mu > 0").prove("2 <= mu + 1/mu").evaluate(mu="0.1"))
        10.1
        """
        return evaluation.evaluate(self, values)

    def text(self, term: Term | None = None) -> str:
        """Print the statement with its conditions on one line, or another `term` in its names.

        >>> sga.Setting("mu > 0").prove("mu**2 > 0").text()
        'mu**2 > 0, if mu > 0'
        """
        return statement.text(self, term)

    def latex(self, term: Term | None = None) -> str:
        r"""Typeset the statement with its conditions, or another `term` in its notation.

        >>> print(sga.Setting("mu > 0").prove("mu**2 > 0").latex())
        \mu^{2} > 0 \quad \text{if } \mu > 0
        """
        return statement.latex(self, term)

    def __repr__(self) -> str:
        return statement.display(self)

    def _repr_latex_(self) -> str:
        return statement.display_latex(self)

    def __call__(self, *values: Text, using: Using = (), label: str = "") -> Result[Home]:
        """Take a fact for all arguments at some `values`, as `Setting.instance` does.

        >>> S = sga.Setting()
        >>> S.prove(S.for_all("t", "0 <= t**2", sga.REAL))("a - b")
        proved: (a - b)**2 >= 0
        """
        return cast("Self", self._home.instance(self, *values, using=using, label=label))

    def at(self, index: Text, label: str = "") -> Result[Home]:
        """Take the same fact at another `index`, at which its conditions are proved.

        >>> sga.Setting().prove("k < 2*k + 1").at("k + 1")
        proved: k + 1 < 2*(k + 1) + 1, if k >= 0 and k is an integer
        """
        return cast("Self", self._home.use(self, {self._setting.index: index}, label=label))

    def named(self, label: str) -> Result[Home]:
        """Restate the same fact under a label.

        >>> sga.Setting("a > 0").prove("a >= 0").named("1.2")
        (1.2) proved: a >= 0, if a > 0
        """
        named = self._home._record(
            self.proof, "restated", label, keep=self._keep, value=self._value
        )
        return cast("Self", named)
