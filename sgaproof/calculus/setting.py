"""The setting of a proof: its names, its hypotheses, and the results drawn from them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from sgaproof import language
from sgaproof.calculus import (
    advice,
    asymptotics,
    batches,
    blocks,
    definitions,
    derivatives,
    functions,
    independence,
    instances,
    lyapunov,
    moments,
    operators,
    processes,
    quadratics,
    reading,
    recursions,
    sampling,
    shorthands,
    steps,
    suggestions,
    sums,
    updates,
    vacuity,
)
from sgaproof.calculus.arguments import checked_arguments
from sgaproof.calculus.books import ADMITTED, Book
from sgaproof.calculus.budget import SECONDS
from sgaproof.calculus.definedness import defined
from sgaproof.calculus.errors import plain_errors, users_line
from sgaproof.calculus.expansion import Expansion
from sgaproof.calculus.logic import tidy_indices
from sgaproof.calculus.result import Result
from sgaproof.calculus.scope import FILTRATION, Scope
from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.signature import FORMULA, INT, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import E, eq, implies
from sgaproof.kernel.terms import Like, Term, bind, variable
from sgaproof.kernel.theorem import Theorem

Text = Like | str
Using = Sequence[Result] | Result
Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")


def _declaration(
    method: Callable[Concatenate[Setting, Arguments], Made],
) -> Callable[Concatenate[Setting, Arguments], Made]:
    """Note that the hypotheses which a method adds describe the model."""

    @wraps(method)
    def declare(S: Setting, /, *args: Arguments.args, **named: Arguments.kwargs) -> Made:
        before = len(S.declared)
        made = method(S, *args, **named)
        S.model.update(list(S.declared)[before:])
        return made

    return declare


@plain_errors
@checked_arguments
class Setting(Scope):
    """Hypotheses, names and results. Each formula is text or a term, and holds almost surely.

    Time is the integer `index`, from 0 on. The present state of a process x is x(S.now), where
    `now` is the index less `lag`; an update gives x(S.now + 1). Derived coefficients are grouped
    by powers of `step`, and `notation` maps names to LaTeX. A step gives up after `seconds`.
    """

    def __init__(
        self,
        *hypotheses: Text,
        index: str = "k",
        lag: int = 0,
        step: str = "mu",
        notation: Mapping[str, str] = {},
        seconds: float = SECONDS,
    ) -> None:
        super().__init__(variable(index, INT), seconds)
        self.now = self.index - lag if lag else self.index
        self.past = tidy_indices(FILTRATION(self.now))
        self.names: dict[str, Term] = {index: self.index, "past": self.past}
        self.notation = {"past": r"\mathcal{F}_{#1}", **notation}
        self.definitions: dict[Term, tuple[Term, Result]] = {}  # of the symbols from `let`
        self.states: dict[Term, bool] = {}  # each process, and whether it has its update
        self.updates: dict[Term, Term] = {}  # the next value of each sequence that has one
        self.model: set[Term] = set()  # the hypotheses that declarations made
        self.drawn: set[Term] = set()
        self.moment_bounds: dict[tuple[Term, int], Result] = {}
        self.laws: dict[tuple[Term, str], tuple[Result, Any]] = {}  # of classes, with constants
        self.defaults: dict[Term, Term] = {}  # for `evaluate`
        self.witnesses: dict[Term, tuple[Theorem, Term]] = {}
        self.book, self._step = Book(), step
        self.declare(self.index >= 0)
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
        names = vars(self).get("names", {})
        if name not in names:
            nearest = get_close_matches(name, [*names, *dir(type(self))], 1)
            raise AttributeError(
                f"the setting has no {name}" + "".join(f"; did you mean {n}?" for n in nearest)
            )
        return names[name]  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        return "Setting(" + ", ".join(repr(str(h)) for h in list(self.declared)[1:]) + ")"

    @property
    def step(self) -> Term | None:
        """The step-size, at the present index if it varies."""
        step = self.names.get(self._step)
        return step(self.index) if step is not None and isinstance(step.sort, tuple) else step

    @property
    def results(self) -> dict[str, Result]:
        """The labelled results, of this setting and its branches."""
        return self.book.labelled

    def name(self, name: str, term: Term) -> Term:
        """Let later text call a term by a name. Unlike `define`, results do not print by it."""
        if self.names.setdefault(name, term) is not term:
            raise InputError(f"the name {name} is taken, by {self.names[name]}")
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
            self.abbreviations[value] = name
        statement = eq(variable(name, value.sort, value.random), value)
        theorem = rules.restate(source.proof.statement, *self.adopt(source)) if source else None
        named = Result(self, statement, theorem, "definition", label, "", "definition", value)
        self.file(named)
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
        self.defaults[symbol] = term
        self.assume(term <= symbol)
        return symbol

    def E(self, term: Text) -> Term:
        """The expectation given the past."""
        return E(self[term], self.past)

    # Hypotheses

    def assume(self, formula: Text, label: str = "", automatic: bool = True) -> Result:
        """Add a hypothesis; one that mentions the index is assumed at every index.

        Unless `automatic` is off, every later step may use it without being told to.
        """
        formula = self._formula(formula, "a hypothesis")
        vacuity.refuse_mean_of_state(self, formula)
        vacuity.refuse_constant_from_draw(self, formula)
        if self.index not in formula.variables:
            vacuity.refuse_contradiction(self, formula)
            return self.record(self.declare(formula, automatic), "assumed", label, "assumption")
        general = bind("forall", self.index, implies(self.index >= 0, formula))
        vacuity.refuse_contradiction(self, general)
        theorem = rules.specialize(self.declare(general, automatic), self.index)
        theorem = self.detach(theorem)
        if automatic:
            self.keep(theorem)
        return self.record(theorem, "assumed", label, "assumption")

    def assuming(self, *formulas: Text, label: str = "") -> Self:
        """A branch of this setting with further hypotheses, which `close` can discharge."""
        inner = self.branch()
        for formula in formulas:
            inner.assume(formula, label if len(formulas) == 1 else "")
        return inner

    def case(self, formula: Text) -> Self:
        """A branch in which a condition holds of the present index, such as "k >= m"."""
        inner = self.branch()
        inner.declare(inner[formula])
        return inner

    def admit(self, formula: Text, label: str = "") -> Result:
        """Leave a step without proof. It, and all that rests on it, has the status "assumed"."""
        formula = self._formula(formula, "a step")
        if self.index not in formula.variables:
            return self.record(rules.assume(formula), ADMITTED, label)
        local = [h for h in self.declared if self.index in h.variables]
        general = rules.assume(bind("forall", self.index, implies(*local, formula)))
        theorem = rules.modus_ponens(
            rules.specialize(general, self.index), *map(rules.assume, local)
        )
        return self.record(theorem, ADMITTED, label)

    process = _declaration(processes.process)
    noise = _declaration(processes.noise)
    moment = _declaration(processes.moment)
    update = _declaration(updates.update)
    definition = processes.definition
    let = processes.let
    for_all = shorthands.for_all
    function = shorthands.function
    sequence = shorthands.sequence
    cost = _declaration(functions.cost)
    vector_field = _declaration(functions.vector_field)
    projection = _declaration(functions.projection)
    random_map = _declaration(sampling.random_map)
    gradient_estimate = _declaration(sampling.gradient_estimate)
    compressor = _declaration(sampling.compressor)
    sampled_cost = _declaration(sampling.sampled_cost)
    mean_function = _declaration(sampling.mean_function)
    draw = _declaration(sampling.draw)
    coin = _declaration(sampling.coin)
    same_law = _declaration(sampling.same_law)
    history = _declaration(sampling.history)
    batch = _declaration(batches.batch)

    # Steps

    prove = steps.prove
    chain = steps.chain
    apply = steps.apply
    instance = steps.instance
    use = steps.use
    symbol_named = steps.symbol_named
    remember = steps.remember
    at_every_index = steps.at_every_index
    ceiling = steps.ceiling
    below = steps.below
    compare = steps.compare
    spectral = operators.spectral
    notion = definitions.notion
    stipulate = definitions.stipulate
    bundle = definitions.bundle
    denote = definitions.denote
    fresh = _declaration(independence.fresh)
    by_independence = independence.by_independence
    expectation = independence.expectation
    differentiate = derivatives.differentiate
    pathwise = derivatives.pathwise
    bound_hessian = derivatives.bound_hessian
    close = blocks.close
    obtain = blocks.obtain
    exhibit = blocks.exhibit
    cases = blocks.cases
    induct = blocks.induct
    eventually = blocks.eventually
    average = recursions.average
    unroll = recursions.unroll
    limit = recursions.limit
    induct_to = sums.induct_to
    telescope = sums.telescope
    sum_over = sums.sum_over
    jensen = sums.jensen
    _advice = advice.on_failure
    suggested = suggestions.in_play
    lyapunov = lyapunov.lyapunov
    batch_mean = batches.batch_mean
    converges = asymptotics.converges
    limsup = asymptotics.limsup
    operator_norm = operators.operator_norm
    solve = quadratics.solve
    quadratic = quadratics.quadratic
    smoothness = functions.smoothness
    convexity = functions.convexity
    monotonicity = functions.monotonicity
    cocoercivity = functions.cocoercivity
    lipschitz = functions.lipschitz
    gradient_bound = functions.gradient_bound
    nonexpansive = functions.nonexpansive
    moments = moments.moments
    example = instances.example

    # Results

    def adopt(self, results: Using) -> list[Theorem]:
        """The theorems of some results, with any hypothesis that is not in force here proved."""
        theorems = []
        for result in [results] if isinstance(results, Result) else results:
            if not isinstance(result, Result):
                raise InputError(f"expected a result to use, got {result!r}")
            theorems.append(self.reuse(result.proof, {}, admitted=result.admitted))
        return theorems

    def record(
        self, theorem: Theorem, reason: str, label: str = "", kind: str = "proved", **details: Any
    ) -> Result:
        """Make a kernel theorem a step of this proof."""
        checked = defined(self, theorem) if kind == "proved" else theorem
        # A step gets a theorem of its own, except a hypothesis, whose every use should point to it.
        own = theorem if kind == "assumption" else rules.restate(theorem.statement, checked)
        if self.shown.get(own.statement) is theorem:
            self.shown[own.statement] = own
        return self.file(Result(self, own.statement, own, reason, label, kind=kind, **details))

    def file(self, result: Result) -> Result:
        """Enter a result in the book, under its label if it has one."""
        result.place = users_line()
        self.book.enter(result)
        return result
