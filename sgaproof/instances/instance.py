"""A setting at numbers, formulas and finite laws."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from sgaproof import language
from sgaproof.errors import InputError
from sgaproof.instances.checking import STEPS, always, findings
from sgaproof.instances.checking.findings import Finding
from sgaproof.instances.model import equations, loops, meanings, reading
from sgaproof.instances.model.growth import Unbounded
from sgaproof.instances.model.meanings import Model, Recursion, offset
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.model.valuation import ANY
from sgaproof.kernel import syntax
from sgaproof.kernel.signature import FORMULA, REAL
from sgaproof.kernel.syntax import E, all_of, implies
from sgaproof.kernel.terms import Term, as_term, bind, substitute
from sgaproof.proof.boundary import user_steps
from sgaproof.proof.context import Context, Text
from sgaproof.proof.engine import logic
from sgaproof.proof.engine.members import for_every_member
from sgaproof.proof.one_of import one_of, written
from sgaproof.proof.result import Result
from sgaproof.search import budget
from sgaproof.search.domains import needs
from sgaproof.semantics import scalars
from sgaproof.semantics.algebraic import Irrational, Undecided, to_float
from sgaproof.semantics.arrays import Value
from sgaproof.semantics.exact import Undefined
from sgaproof.semantics.frames import Frame, holds

WORK = 30_000_000  # for one finding


def model_of(
    S: Context, values: Mapping[str, Any], hypotheses: Sequence[Term], dimension: int = 1
) -> Model:
    """The values, with the updates and the other equations among some hypotheses."""
    k = S.index
    model = Model(k, -(offset(S.now, k) or 0), dimension)
    for update in (theorem.statement for theorem in S._scope.unfoldings):
        left, right = update.args
        stated = any(meanings.at_present(h, k).args[-1:] == (update,) for h in hypotheses)
        process = stated and left.op == "call" and left.args[0].op == "var"
        if process and (shift := offset(left.args[1], k)) is not None:
            model.recursions.setdefault(left.args[0], Recursion(shift, right))
    (reader := reading.Reader(S, model, values)).read_all()
    equations.define(model, hypotheses, S._states)
    for symbol, default in S._defaults.items():
        model.meanings.setdefault(symbol, meanings.Meaning((), default))
    model.check()
    reader.finish()
    loops.reveal(model, hypotheses, equations.clauses_of(hypotheses, k), S.past)
    return model


def as_typed(S: Context, formula: Term) -> str:
    """A hypothesis at the present index, in the setting's names."""
    present = meanings.each_index(formula, S.index)
    return language.to_text(present, S._scope.abbreviations, index=S.index.name)


@user_steps
class Instance:
    """Values for the symbols of a setting, on which its terms are computed exactly.

    The updates, and whatever else an equation among the hypotheses fixes, come from the setting.
    `S.example` makes one, and `result.instance` is one that meets a result's hypotheses.

    >>> S = sga.Setting("0 < a < 1")
    >>> x, s = S.process("x"), S.noise("s", variance=1)
    >>> _ = S.update(x, "a*x(k) + s(k)")
    >>> I = S.example(a="1/2", x=0, s=sga.one_of(-1, 1))
    >>> I.value("E(norm(x(k))**2)", at=2), I.limit("E(norm(x(k))**2)")
    (Fraction(5, 4), Fraction(4, 3))
    >>> print(I.watching("norm(x(k))").report())
    example: a = 1/2; x = 0; s = one of {-1, 1}
    ... hypotheses hold always
    """

    def __init__(
        self,
        setting: Context,
        values: Mapping[str, Any],
        steps: int = STEPS,
        assumed: Sequence[Term] | None = None,
        dimension: int = 1,
    ) -> None:
        if type(steps) is not int or steps < 0:
            raise InputError(f"steps must be a whole number, not {steps!r}")
        self.setting, self.values, self.steps = setting, dict(values), steps
        self.assumed = tuple(setting._scope.declared if assumed is None else assumed)
        self._declared = set(setting._scope.declared)
        self.model = model_of(setting, self._with_coins(), self.assumed, dimension)
        if missing := self._missing(*self.assumed):
            raise InputError(f"the example needs a value for {missing}")
        self.tree = Tree(self.model, self.assumed)
        self.watched: Term | None = None
        self._found: dict[Term, Finding] = {}

    def _with_coins(self) -> dict[str, Any]:
        """A coin that is not given takes its law from its probability."""
        S, values = self.setting, dict(self.values)
        for flip in S._scope.coins:
            for fact in (fact.statement for fact in S._scope.facts):
                if fact.op == "eq" and fact.args[0] is E(flip, S.past):
                    law = one_of(0, 1, weights=[1 - fact.args[1], fact.args[1]])
                    if any(flip.args[0] in hypothesis.variables for hypothesis in self.assumed):
                        values.setdefault(flip.args[0].name, law)
        return values

    def _missing(self, *terms: Term) -> str:
        return ", ".join(var.name for var in self.model.missing(*terms))

    def but(self, steps: int | None = None, **values: Any) -> Instance:
        """The same instance with some other `values`, or another number of `steps` to check.

        >>> sga.Setting("0 < a < b").example(a=1, b=2).but(b=3)
        <example: a = 1; b = 3>
        """
        steps, values = self.steps if steps is None else steps, self.values | values
        other = Instance(self.setting, values, steps, self.assumed, self.tree.dimension)
        other.watched = self.watched
        return other

    def watching(self, term: Text) -> Instance:
        """The same instance, with the `term` whose mean a simulation follows, such as "V(k)"."""
        other = self.but()
        other.watched = self._read(term)
        return other

    def value(self, term: Text, at: int | None = None) -> Any:
        """The exact value of a `term` that is the same on every outcome, `at` some index.

        A vector is a tuple. Use `law` for a term that is random.
        """
        values = self.law(term, at)
        if len(values) > 1:
            raise InputError(f"{term} is random here; take its mean, or ask for its `law`")
        return next(iter(values))

    def law(self, term: Text, at: int | None = None) -> dict[Value, Fraction]:
        """Each value that a `term` takes `at` some index, with its probability."""
        term, k = self._read(term), self.setting.index
        if at is None and k in term.variables:
            raise InputError(f"{term} depends on {k}; say where with at=")
        frame = Frame(self.tree, None, {} if at is None else {k: Fraction(_whole(at))})
        law: dict[Value, Fraction] = {}
        try:
            if term.sort == FORMULA:
                return {holds(self.tree, term, frame.bindings): Fraction(1)}
            for chance, value in self.tree.law(frame.observable(term), 0, None):
                law[value] = law.get(value, 0) + chance
        except scalars.OPEN as error:
            raise InputError(f"{term} is not computed: {findings.reason(error)}") from None
        return law

    def limit(self, term: Text) -> Any:
        """The exact limit of a `term` as the index grows. A mean needs a steady affine update."""
        term = self._read(term)
        try:
            if term.random:
                raise Undecided("it is random; take its mean")
            return self.tree.limit_of(bind("lambda", self.setting.index, term))
        except (Undecided, Undefined, Unbounded) as error:
            raise InputError(f"{term} has no known limit: {findings.reason(error)}") from None

    def _in_the_index(self, term: Term) -> Term:
        """A term that is not random, as a formula in the index alone, with its numbers rounded."""
        k = self.setting.index
        frame = Frame(self.tree, None, {k: ANY})

        def rounded(part: Term) -> Term | None:
            fixed = part.sort == REAL and k not in part.variables and not part.random
            irrational = fixed and isinstance(frame(part), Irrational)
            return as_term(Fraction(to_float(frame(part)))) if irrational else None

        return substitute(scalars.symbolic(frame(logic.replace(term, rounded))), {ANY: k})

    def _read(self, text: Text) -> Term:
        term = self.setting.branch()[text]
        if isinstance(term.sort, tuple):
            raise InputError(f"{text} is a function; call it")
        if missing := self._missing(term):
            raise InputError(f"the example has no value for {missing}")
        return term

    def _meets(self, hypothesis: Term) -> Finding:
        """Whether a hypothesis holds, and how far that was checked."""
        if hypothesis not in self._found:
            if missing := self._missing(hypothesis):
                return Finding(hypothesis, "violated", reason=f"there is no value for {missing}")
            with budget.limit(WORK):
                found = findings.hypothesis(self.tree, hypothesis, self.steps)
            if budget.spent():  # with more time, more may be shown
                return found
            self._found[hypothesis] = found
        return self._found[hypothesis]

    def _realises(self, assumed: Sequence[Term]) -> bool:
        """Whether each hypothesis holds always, and the conditions on the index at some index."""
        return self._failing(assumed) is None

    def _failing(self, assumed: Sequence[Term]) -> Term | None:
        """The first of them that is not shown to hold so."""
        conditions = [h for h in assumed if self.setting.index in h.variables]
        for h in assumed:
            if self._missing(h) or not (h in conditions or self._meets(h)._always):
                return h
        return all_of(conditions) if self._index_meeting(conditions) is None else None

    def _index_meeting(self, conditions: Sequence[Term]) -> int | None:
        """An index at which some conditions hold, if one is found."""
        return always.index_meeting(self.tree, conditions, self.steps)

    @cached_property
    def hypotheses(self) -> list[Finding]:
        """The finding on each hypothesis of the setting."""
        return [self._meets(h) for h in self.assumed if self.setting.index not in h.variables]

    def check(self, claim: Result | Text, at: int | None = None) -> Finding:
        """Confirm or refute a `claim`, a result or a formula, up to `steps` or `at` one index.

        Hypotheses come first: a result's own, or for a formula all those of the setting.

        >>> sga.Setting("0 < a < 1").example(a="1/2").check("a**2 <= a")
        a**2 <= a: confirmed, slack 2, 1/4 < 1/2
        """
        k, proved = self.setting.index, False
        if isinstance(claim, Result):
            statement, label, proved = claim.statement, claim.label, not claim.admitted
            assumed = [h for h in claim.hypotheses if h in claim._context]
            if claim.admitted:  # nothing says which hypotheses an admitted step needs
                assumed += self._bearing(claim._context)
            if claim._kind == "derived" and claim._theorem:
                statement = claim._theorem.statement
        else:
            statement, label = self._read(claim), ""
            later = (h for h in self.setting._scope.declared if h not in self._declared)
            assumed = [*self.assumed, *self._bearing(later)]
        if statement.sort != FORMULA:
            raise InputError(f"{statement} is not a formula; `value` computes a term")
        if at is not None:
            return replace(self._judge(statement, assumed, [_whole(at)]), label=label)
        conditions = [*(h for h in assumed if k in h.variables), *always.conditions_of(statement)]
        first = 0 if self._missing(*conditions) else self._index_meeting(conditions) or 0
        indices = range(self.steps + 1) if first <= self.steps else range(first, first + 2)
        return replace(self._judge(statement, assumed, indices, onward=not proved), label=label)

    def _bearing(self, hypotheses: Iterable[Term]) -> list[Term]:
        """Those that speak of a symbol with a value here, unless they only define another."""
        k, given = self.setting.index, self.model.meanings.keys()
        return [
            h
            for h in hypotheses
            if not self._missing(h)
            or (not given.isdisjoint(h.variables) and meanings.at_present(h, k).op != "eq")
        ]

    def _of_every_member(self, claim: Term, assumed: Sequence[Term]) -> tuple[Term, Sequence[Term]]:
        """A claim on an arbitrary member or stage, as one on all; and the other hypotheses."""
        running = self.setting._scope.running.items()
        free = {
            i: span for i, span in running if i in claim.variables and i.name not in self.values
        }
        own = [h for h in assumed if not h.variables.isdisjoint(free)]
        claim = implies(*(syntax.always(h) if h.random else h for h in own), claim)
        return for_every_member(free, claim), [h for h in assumed if h not in own]

    def _within_domains(
        self, found: Finding, conditions: Sequence[Term], indices: Sequence[int]
    ) -> Finding:
        """The finding, unless its formula takes a declared function outside the domain."""
        declared = needs(found.formula, False, self.setting._scope.domains)
        there = indices if found or found.index is None else [found.index]
        for need in (need for need in declared if need.part.op == "call"):
            onward = found.index is None or found.scope == findings.EVERYWHERE
            met = findings.claim(self.tree, need.condition, conditions, there, onward)
            if not met or (found.index is None and not met._always):
                why = f"it is not shown to be defined: it needs {self._text(need.condition)}"
                return Finding(found.formula, "unknown", reason=why)
            if found._always and not met._always:
                found = replace(found, scope=met.scope)
        return found

    def _judge(
        self, statement: Term, assumed: Sequence[Term], indices: Iterable[int], onward: bool = False
    ) -> Finding:
        """A statement at some indices. With `onward`, what can be seen of all later ones counts."""
        k, stated = self.setting.index, statement
        statement, assumed = self._of_every_member(statement, assumed)
        conditions = [h for h in assumed if k in h.variables]
        if missing := self._missing(statement, *conditions):
            return Finding(statement, "not_applicable", reason=f"there is no value for {missing}")
        met = [self._meets(h) for h in assumed if k not in h.variables]
        for found in sorted(met, key=lambda one: one.status != "violated"):
            if not found:
                failed = found.status == "violated"
                verb = "fails" if failed else "was not decided"
                detail = f": {found._detail}" if found._detail else ""
                reason = f"the hypothesis {self._text(found.formula)} {verb}{detail}"
                return Finding(statement, "not_applicable" if failed else "unknown", reason=reason)
        with budget.limit(WORK):
            found = findings.claim(
                self.tree, statement, conditions, indices := list(indices), onward
            )
            if found.status == "violated" or (found and onward):
                found = self._within_domains(found, conditions, indices)
        found = replace(found, formula=stated)
        partial = next((one for one in met if not one._always), None)
        if partial is not None and found.status == "violated":
            doubt = f"the hypothesis {self._text(partial.formula)} was checked only"
            where = partial.scope if partial.scope.startswith("at ") else f"for {partial.scope}"
            return replace(found, status="unknown", reason=f"but {doubt} {where}")
        return found

    def _text(self, formula: Term) -> str:
        """A hypothesis as it was typed: at the present index, in the setting's names."""
        return as_typed(self.setting, formula)

    @property
    def _argued(self) -> list[Result]:
        """The labelled results of the setting and its branches, less what is merely declared."""
        declared = ("assumption", "definition")
        return [r for r in self.setting.results.values() if r._kind not in declared]

    @property
    def results(self) -> dict[str, Finding]:
        """The finding on each labelled result of the setting and its branches, by label."""
        return {result.label: self.check(result) for result in self._argued}

    @property
    def _written(self) -> dict[str, str]:
        """Each value as text."""
        return {name: written(value) for name, value in self.values.items()}

    def __str__(self) -> str:
        given = "; ".join(f"{name} = {text}" for name, text in self._written.items())
        size = self.tree.dimension
        return f"{given} (dimension {size})" if size > 1 and given else given or "any values"

    def __repr__(self) -> str:
        return f"<example: {self}>"

    def report(self) -> str:
        """The hypotheses that are not shown to hold always, and then each result."""
        others, count = [one for one in self.hypotheses if not one._always], len(self.hypotheses)
        lines = [f"example: {self}", f"{count - len(others)} of {count} hypotheses hold always"]
        lines += [f"  {replace(one, label=self._text(one.formula))}" for one in others]
        return "\n".join([*lines, *map(str, self.results.values())])


def _whole(index: object) -> int:
    if type(index) is not int or not 0 <= index <= 10**6:
        raise InputError(f"an index is a whole number up to a million, not {index!r}")
    return index
