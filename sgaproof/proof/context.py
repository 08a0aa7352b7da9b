"""A setting without the theories: its names, its hypotheses, and the steps of any proof."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from difflib import get_close_matches
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from sgaproof import language
from sgaproof.errors import InputError
from sgaproof.instances import vacuity
from sgaproof.kernel import rules
from sgaproof.kernel.signature import FORMULA, INT, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import E, eq, implies
from sgaproof.kernel.terms import Like, Term, bind, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import advice, definitions, reading, shorthands, steps, suggestions, updates
from sgaproof.proof import branches as blocks
from sgaproof.proof.arguments import checked_arguments
from sgaproof.proof.assumptions import Assumption, put_in_force
from sgaproof.proof.books import ADMITTED, Book
from sgaproof.proof.engine.budget import SECONDS
from sgaproof.proof.engine.definedness import defined
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import tidy_indices
from sgaproof.proof.engine.scope import FILTRATION, Scope
from sgaproof.proof.errors import plain_errors, users_line
from sgaproof.proof.result import Result

Text = Like | str
Using = Sequence[Result] | Result
Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")


def declaration(
    method: Callable[Concatenate[Context, Arguments], Made],
) -> Callable[Concatenate[Context, Arguments], Made]:
    """Note that the hypotheses which a method adds describe the model."""

    @wraps(method)
    def declare(S: Context, /, *args: Arguments.args, **named: Arguments.kwargs) -> Made:
        before = len(S._scope.declared)
        made = method(S, *args, **named)
        S._model.update(list(S._scope.declared)[before:])
        return made

    return declare


@plain_errors
@checked_arguments
class Context:
    """What a theory works in. `Setting` adds the theories to it, as methods."""

    def __init__(
        self,
        *hypotheses: Text,
        index: str = "k",
        lag: int = 0,
        step: str = "mu",
        notation: Mapping[str, str] = {},
        seconds: float = SECONDS,
    ) -> None:
        self.index, self.seconds = variable(index, INT), seconds
        self._scope = Scope(self.index, self)
        self.now = self.index - lag if lag else self.index
        self.past = tidy_indices(FILTRATION(self.now))
        self._names: dict[str, Term] = {index: self.index, "past": self.past}
        self._notation = {"past": r"\mathcal{F}_{#1}", **notation}
        self._definitions: dict[Term, tuple[Term, Result]] = {}  # of the symbols from `let`
        self._states: dict[Term, bool] = {}  # each process, and whether it has its update
        self._updates: dict[Term, Term] = {}  # the next value of each sequence that has one
        self._model: set[Term] = set()  # the hypotheses that declarations made
        self._assumptions: list[Assumption] = []
        self._drawn: set[Term] = set()
        self._defaults: dict[Term, Term] = {}  # for `evaluate`
        self._witnesses: dict[Term, tuple[Theorem, Term]] = {}
        self._book, self._step = Book(), step
        self._scope.declare(self.index >= 0)
        for hypothesis in hypotheses:
            self.assume(hypothesis)

    # Names and terms

    def __getitem__(self, text: Text) -> Term:
        """Read a formula in this setting's names. A new name is a real parameter."""
        return reading.read(self, text)

    def _formula(self, text: Text, role: str) -> Term:
        formula = reading.read(self, text, assumed=role == "a hypothesis")
        if formula.sort != FORMULA:
            raise InputError(f"{role} is a formula, such as a comparison; got {formula}")
        vacuity.refuse_mean_of_constant(formula)
        return formula

    def __getattr__(self, name: str) -> Term:
        names = vars(self).get("_names", {})
        if name not in names:
            nearest = get_close_matches(name, [*names, *dir(type(self))], 1)
            raise AttributeError(
                f"the setting has no {name}" + "".join(f"; did you mean {n}?" for n in nearest)
            )
        return names[name]  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        return "Setting(" + ", ".join(repr(str(h)) for h in list(self._scope.declared)[1:]) + ")"

    @property
    def step(self) -> Term | None:
        """The step-size, at the present index if it varies."""
        step = self._names.get(self._step)
        return step(self.index) if step is not None and isinstance(step.sort, tuple) else step

    @property
    def results(self) -> dict[str, Result]:
        """The labelled results, of this setting and its branches."""
        return self._book.labelled

    def name(self, name: str, term: Term) -> Term:
        """Let later text call a term by a name. Unlike `define`, results do not print by it."""
        if self._names.setdefault(name, term) is not term:
            raise InputError(f"the name {name} is taken, by {self._names[name]}")
        return term

    def symbol(self, name: str, sort: Sort = REAL, random: bool = False) -> Term:
        """A symbol of any sort, of which nothing is assumed."""
        return self.name(name, variable(name, sort, random))

    def vector(self, name: str, random: bool = False) -> Term:
        """A vector, of the one arbitrary dimension. It is a constant unless `random` is on."""
        return self.symbol(name, VECTOR, random)

    def integer(self, name: str) -> Term:
        """A constant integer, such as a horizon or a batch size; assume its range."""
        return self.symbol(name, INT)

    def define(self, name: str, term: Text, label: str = "", source: Result | None = None) -> Term:
        """Abbreviate a term. It keeps its value in proofs, and prints by its name.

        A constant that was read off a result gives that result as its `source`, and then carries
        its hypotheses. It is a definition all the same.
        """
        value = self.name(name, self[term])
        if value.sort == FORMULA or isinstance(value.sort, tuple):
            return value
        if value.args:
            self._scope.abbreviations[value] = name
        statement = eq(variable(name, value.sort, value.random), value)
        theorem = rules.restate(source.proof.statement, *self._adopt(source)) if source else None
        named = Result(self, statement, theorem, "definition", label, "", "definition", value)
        self._file(named)
        return value

    def by_order(self, term: Text) -> dict[int, Term]:
        """The coefficient of each power of the step-size in a polynomial."""
        view = Expansion(by=self.step)
        groups = view.polynomial(self[term]).split(lambda atom: view.restore(atom) is self.step)
        return {len(power): view.term(groups[power]) for power in sorted(groups, key=len)}

    def tidy(self, term: Text, cancel: bool = False) -> Term:
        """A term grouped by powers of the step-size; with `cancel`, in lowest terms."""
        return language.tidy(language.cancel(self[term]) if cancel else self[term], self.step)

    def above(self, name: str, term: Text) -> Term:
        """A new parameter that is at least a term; `evaluate` takes the term unless told more."""
        term = self[term]
        if self.index in term.variables:
            raise InputError(
                f"{term} varies with {self.index}, and may have no bound; `assume` one"
            )
        symbol = self.symbol(name)
        self._defaults[symbol] = term
        self.assume(term <= symbol)
        return symbol

    def E(self, term: Text) -> Term:
        """The expectation given the past."""
        return E(self[term], self.past)

    # Hypotheses

    def assume(self, formula: Text | Assumption, label: str = "", automatic: bool = True) -> Result:
        """Add a hypothesis; one that mentions the index is assumed at every index.

        Unless `automatic` is off, every later step may use it without being told to.
        An `Assumption` in place of the formula adds all its hypotheses.
        """
        if isinstance(formula, Assumption):
            return put_in_force(self, formula, label)
        formula = self._formula(formula, "a hypothesis")
        vacuity.refuse_mean_of_state(self, formula)
        vacuity.refuse_constant_from_draw(self, formula)
        if self.index not in formula.variables:
            vacuity.refuse_contradiction(self, formula)
            return self._record(
                self._scope.declare(formula, automatic), "assumed", label, "assumption"
            )
        general = bind("forall", self.index, implies(self.index >= 0, formula))
        vacuity.refuse_contradiction(self, general)
        theorem = rules.specialize(self._scope.declare(general, automatic), self.index)
        theorem = self._scope.detach(theorem)
        if automatic:
            self._scope.keep(theorem)
        return self._record(theorem, "assumed", label, "assumption")

    def branch(self) -> Self:
        """A copy that can gain hypotheses of its own."""
        twin = self._within(self._scope.branch())
        twin._scope.owner = twin
        for name, value in vars(self).items():
            if isinstance(value, list | dict | set):
                setattr(twin, name, copy(value))
        return twin

    def _within(self, scope: Scope) -> Self:
        """These names, under the hypotheses of a scope that the engine has branched off."""
        twin = copy(self)
        twin._scope = scope
        return twin

    def _suggested(self, scope: Scope, goal: Term, using: Sequence[Theorem]) -> list[Theorem]:
        return suggestions.in_play(self._within(scope), goal, using)

    def _advice(self, scope: Scope, goal: Term, using: Sequence[Theorem]) -> str:
        return advice.on_failure(self._within(scope), goal, using)

    def assuming(self, *formulas: Text, label: str = "") -> Self:
        """A branch of this setting with further hypotheses, which `close` can discharge."""
        inner = self.branch()
        for formula in formulas:
            inner.assume(formula, label if len(formulas) == 1 else "")
        return inner

    def case(self, formula: Text) -> Self:
        """A branch in which a condition holds of the present index, such as "k >= m"."""
        inner = self.branch()
        inner._scope.declare(inner[formula])
        return inner

    def admit(self, formula: Text, label: str = "") -> Result:
        """Leave a step without proof. It, and all that rests on it, has the status "assumed"."""
        formula = self._formula(formula, "a step")
        if self.index not in formula.variables:
            return self._record(rules.assume(formula), ADMITTED, label)
        local = [h for h in self._scope.declared if self.index in h.variables]
        general = rules.assume(bind("forall", self.index, implies(*local, formula)))
        theorem = rules.modus_ponens(
            rules.specialize(general, self.index), *map(rules.assume, local)
        )
        return self._record(theorem, ADMITTED, label)

    update = declaration(updates.update)
    for_all = shorthands.for_all
    function = shorthands.function
    sequence = shorthands.sequence

    # Steps

    prove = steps.prove
    chain = steps.chain
    apply = steps.apply
    instance = steps.instance
    use = steps.use
    _symbol_named = steps.symbol_named
    remember = steps.remember
    _at_every_index = steps.at_every_index
    ceiling = steps.ceiling
    below = steps.below
    compare = steps.compare
    notion = definitions.notion
    stipulate = definitions.stipulate
    bundle = definitions.bundle
    denote = definitions.denote
    close = blocks.close
    obtain = blocks.obtain
    exhibit = blocks.exhibit
    cases = blocks.cases
    induct = blocks.induct
    eventually = blocks.eventually

    # Results

    def _adopt(self, results: Using) -> list[Theorem]:
        """The theorems of some results, with any hypothesis that is not in force here proved."""
        theorems = []
        for result in [results] if isinstance(results, Result) else results:
            if not isinstance(result, Result):
                raise InputError(f"expected a result to use, got {result!r}")
            theorems.append(self._scope.reuse(result.proof, {}, admitted=result.admitted))
        return theorems

    def _record(
        self, theorem: Theorem, reason: str, label: str = "", kind: str = "proved", **details: Any
    ) -> Result:
        """Make a kernel theorem a step of this proof."""
        checked = defined(self._scope, theorem) if kind == "proved" else theorem
        # A step gets a theorem of its own, except a hypothesis, whose every use should point to it.
        own = theorem if kind == "assumption" else rules.restate(theorem.statement, checked)
        if self._scope.shown.get(own.statement) is theorem:
            self._scope.shown[own.statement] = own
        return self._file(Result(self, own.statement, own, reason, label, kind=kind, **details))

    def _file(self, result: Result) -> Result:
        """Enter a result in the book, under its label if it has one."""
        result.place = users_line()
        self._book.enter(result)
        return result
