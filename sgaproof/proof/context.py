"""A setting without the theories: its names, its hypotheses, and the steps of any proof."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from difflib import get_close_matches
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

from sgaproof import language, search
from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.signature import FORMULA, INT, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import E, all_of, eq, forall, implies, known, limsup_le
from sgaproof.kernel.terms import Term, bind, open_binder, substitute, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import branches, checks, suggestions
from sgaproof.proof.assumptions import Assumption, put_in_force
from sgaproof.proof.boundary import claims, user_steps, users_line
from sgaproof.proof.engine import gathering, members
from sgaproof.proof.engine.budget import SECONDS
from sgaproof.proof.engine.definedness import defined, needs_of_witnesses
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.gathering import related
from sgaproof.proof.engine.logic import at, conjuncts, follows, suppose, tidy_indices
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import ProofError
from sgaproof.proof.families import new_family, over_members
from sgaproof.proof.forms import for_every_index, on_parameters
from sgaproof.proof.reading.formulas import read
from sgaproof.proof.reading.recognition import note_stated
from sgaproof.proof.result import Result, Using
from sgaproof.proof.state import Book, State, Text

__all__ = ["Arguments", "Context", "Result", "Text", "Using", "declaration"]

ADMITTED = "admitted without proof"
# It is told of each result that is labelled or admitted, so that none is lost when its setting is.
READER: ContextVar[Callable[[Result], None] | None] = ContextVar("reader", default=None)
AnyContext = TypeVar("AnyContext", bound="Context")
Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")


def declaration(
    method: Callable[Concatenate[AnyContext, Arguments], Made],
) -> Callable[Concatenate[AnyContext, Arguments], Made]:
    """Note that the hypotheses which a method adds describe the model."""

    @wraps(method)
    def declare(S: AnyContext, /, *args: Arguments.args, **named: Arguments.kwargs) -> Made:
        before, outer, S._declaring = len(S._scope.declared), S._declaring, True
        try:
            made = method(S, *args, **named)
        finally:
            S._declaring = outer
        S._model.update(list(S._scope.declared)[before:])
        return made

    parameters = list(inspect.signature(method).parameters)
    return over_members(declare) if parameters[1:2] == ["name"] else declare


@user_steps
class Context(State):
    """What a theory works in. `Setting` adds the theories to it, as methods."""

    _assumptions: list[Assumption]
    _book: Book[Result]
    _definitions: dict[Term, tuple[Term, Result]]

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
        for hypothesis in hypotheses:
            self.assume(hypothesis)

    def __repr__(self) -> str:
        return "Setting(" + ", ".join(repr(str(h)) for h in list(self._scope.declared)[1:]) + ")"

    # Names and terms

    def __getitem__(self, text: Text) -> Term:
        """Read `text` in this setting's names. A new name is a real parameter.

        >>> sga.Setting()["1/mu"] + 1
        1/mu + 1
        """
        return read(self, text)

    def __getattr__(self, name: str) -> Term:
        names: dict[str, Term] = vars(self).get("_names", {})
        if name.startswith("__"):  # `copy` asks for these, and has no use for advice
            raise AttributeError(name)
        if name not in names:
            nearest = get_close_matches(name, [*names, *dir(type(self))], 1)
            hint = f"; did you mean {nearest[0]}?" if nearest else ""
            raise AttributeError(f"the setting has no {name}{hint}")
        return names[name]

    def _formula(self, text: Text, role: str) -> Term:
        formula = read(self, text, assumed=role == "a hypothesis")
        if formula.sort != FORMULA:
            raise InputError(f"{role} is a formula, such as a comparison; got {formula}")
        checks.refuse_mean_of_constant(formula)
        return formula

    def name(self, name: str, term: Term) -> Term:
        """Let later text call a `term` by a `name`. Unlike `define`, results do not print by it.

        >>> S = sga.Setting()
        >>> rate = S.name("rate", "1 - mu*L")
        >>> S["rate**2"]
        (1 - mu*L)**2
        """
        if self._names.setdefault(name, term) is not term:
            raise InputError(f"the name {name} is taken, by {self._names[name]}")
        return term

    @over_members
    def symbol(
        self, name: str, sort: Sort = REAL, random: bool = False, default: Text | None = None
    ) -> Term:
        """Declare a symbol `name`, which is `random` or a constant, and assume nothing of it.

        Its `sort` is `sga.REAL`, `INT`, `VECTOR`, `OPERATOR` or `COST`, or a pair for a function.
        A parameter may have a `default`, which `evaluate` takes unless it is told another value.

        >>> sga.Setting().symbol("u", (sga.INT, sga.REAL))(1)
        u(1)
        """
        if random and default is not None:
            raise InputError(f"only a parameter has a default value, and {name} is not one")
        if self._over is not None or self._loop is not None:
            family, member = new_family(self, name, sort, random)
            self._families[self.name(name, family)] = member
            return member
        symbol = self.name(name, variable(name, sort, random))
        if default is not None:
            self._defaults[symbol] = self[default]
        return symbol

    @over_members
    def vector(self, name: str, random: bool = False) -> Term:
        """Declare a vector `name` of the one arbitrary dimension: a constant, unless `random`.

        >>> sga.norm(2 * sga.Setting().vector("a"))
        norm(2*a)
        """
        return self.symbol(name, VECTOR, random)

    @over_members
    def integer(self, name: str) -> Term:
        """Declare a constant integer `name`, such as a horizon. Its range must be assumed.

        >>> S = sga.Setting()
        >>> S.assuming(S.integer("N") > 0).prove("N >= 1").status
        'proved'
        """
        return self.symbol(name, INT)

    def members(self, name: str, size: Text = "n") -> Term:
        """Declare an index `name` that runs over the members 1, ..., n of families of some `size`.

        The size is a number, or an integer that is assumed to be at least 1. A hypothesis, an
        update or a result in which the index is free holds for every member, and `sum(... for i)`
        and `mean(... for i)` run over them. To declare a family, give a declaration `over=i`.

        >>> S = sga.Setting()
        >>> i = S.members("i", size="n")
        >>> a, positive = S.symbol("a", over=i), S.assume("a(i) > 0")
        >>> S.prove("a(1) + a(n) > 0").status, S["mean(a(i) for i)"].op
        ('proved', 'div')
        """
        n = self._size(name, size)
        self._scope.members[i := self.integer(name)] = n
        self._scope.declare(members.in_range(i, n))
        return i

    def _size(self, index: str, size: Text) -> Term:
        """The number of values of a new index, which is assumed to be at least 1."""
        if index in self._names or not index.isidentifier():
            raise InputError(f"an index needs a new name, and {index!r} is not one")
        is_new = isinstance(size, str) and size.isidentifier() and size not in self._names
        n = self.integer(cast("str", size)) if is_new else self[size]
        varies = not n.variables.isdisjoint([self.index, *self._scope.running])
        if n.sort != INT or n.random or varies:
            raise InputError(f"the size {n} is not a constant integer; declare it by `integer`")
        if not self._scope.attempt(n >= 1):
            self.assume(n >= 1)
        return n

    def E(self, term: Text) -> Term:
        """Write the mean of a `term` given the past. In text, `E(term)` is the plain mean.

        >>> S = sga.Setting()
        >>> S.E(S.noise("s")(S.index))
        E[s(k) | past(k)]
        """
        return E(self[term], self.past)

    def for_all(self, names: str, formula: Text, sort: Sort = VECTOR) -> Term:
        """Write a `formula` for all vectors with some `names`, random ones too, or another `sort`.

        A variable beneath an expectation ranges over what is known where that mean is taken.

        >>> S = sga.Setting()
        >>> S.prove(S.for_all("x y", "2*dot(x, y) <= norm(x)**2 + norm(y)**2")).status
        'proved'
        """
        variables = [variable(name, sort, True) for name in names.replace(",", " ").split()]
        body = read(self, formula, variables)
        if body.sort != FORMULA:
            raise InputError(f"expected a formula to hold for all {names}, got {body}")
        averages = [t for t in subterms(body) if t.op in ("expect", "finite")]
        for var in reversed(variables):
            fields = dict.fromkeys(t.args[1] for t in averages if var in t.variables)
            body = implies(all_of(known(var, G) for G in fields), body) if fields else body
            body = bind("forall", var, body)
        return body

    def tidy(self, term: Text, cancel: bool = False) -> Term:
        """Group a `term` by powers of the step-size; with `cancel`, in lowest terms.

        >>> sga.Setting().tidy("(mu*a + mu**2*b)/mu", cancel=True)
        a + mu*b
        """
        return language.tidy(language.cancel(self[term]) if cancel else self[term], self.step)

    def by_order(self, term: Text) -> dict[int, Term]:
        """Give the coefficient of each power of the step-size in a `term` that is a polynomial.

        >>> sga.Setting("mu > 0").by_order("(1 - mu*L)**2")
        {0: 1, 1: -2*L, 2: L**2}
        """
        view = Expansion(by=self.step)
        groups = view.polynomial(self[term]).split(lambda atom: view.restore(atom) is self.step)
        return {len(power): view.term(groups[power]) for power in sorted(groups, key=len)}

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
        statement = eq(variable(name, value.sort, value.random), value)
        theorem = rules.restate(source.proof.statement, *self._adopt(source)) if source else None
        self._file(Result(self, statement, theorem, "definition", label, "definition", value))
        return value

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

    # Hypotheses

    def assume(
        self, formula: Text | Assumption, label: str = "", automatic: bool = True
    ) -> Result[Self]:
        """Add a `formula` as a hypothesis, or an `Assumption`.

        It is assumed at every index if it has the index, and of every member if it has a member
        index. Unless `automatic` is off, later steps use it unasked.

        >>> S = sga.Setting()
        >>> positive = S.assume(S.symbol("u", (sga.INT, sga.REAL))(S.index) > 0)
        >>> S.prove("u(0) + u(1) > 0").status
        'proved'
        """
        if isinstance(formula, Assumption):
            return put_in_force(self, formula, label)
        if isinstance(formula, type) and issubclass(formula, Assumption):
            raise InputError(f"assume an object of the class, as {formula.__name__}(...)")
        formula, k = self._formula(formula, "a hypothesis"), self.index
        hypothesis = for_every_index(members.for_every_member(self._scope.running, formula), k)
        if self._declaring:
            checks.refuse_stray_member(self, formula)
        checks.refuse_bare_member(self, formula)
        checks.refuse_mean_of_state(self, formula)
        checks.refuse_constant_from_draw(self, formula)
        checks.refuse_contradiction(self, hypothesis)
        in_parts = formula.op == "and" and members.free_members(self._scope.running, formula)
        theorem = self._scope.declare(hypothesis, automatic and not in_parts)
        for index in (x for x in (k, *self._scope.running) if x in formula.variables):
            theorem = self._scope.detach(rules.specialize(theorem, index))
        if members.free_members(self._scope.running, formula):
            self._scope.shown[formula] = theorem
        if automatic and hypothesis is not formula:
            (self._keep if in_parts else self._scope.keep)(theorem)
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

    def case(self, formula: Text) -> Self:
        """Start a branch in which a `formula` holds of the present index, and not of every one.

        >>> sga.Setting().case("k >= 2").prove("k**2 >= 2*k")
        proved: 2*k <= k**2, if k >= 2 and k is an integer
        """
        inner = self.branch()
        inner._scope.declare(inner[formula])
        return inner

    @declaration
    def update(self, x: Term, value: Text, label: str = "") -> Result[Self]:
        """Assume `x(now + 1) == value` of a process `x`. Later goals have it unfolded.

        The `value` may use neither itself, a later state nor a later draw. That of a table is a
        function of the row, such as `i -> if(i == j(k), x(k), T(k, i))`. That of a family is the
        value of its arbitrary member. In an inner loop it is `x(k, t + 1)`.

        >>> S = sga.Setting()
        >>> update = S.update(S.process("x"), "x(k)/2")
        >>> S.prove("norm(x(k + 1))**2 <= norm(x(k))**2").status
        'proved'
        """
        following, value = checks.next_value(self, x), self._for_the_member(x, self[value])
        checks.refuse_update(self, following, value)
        result = self._give(x, following, value, label)
        for t in members.free_members(self._scope.loops, following):
            loop, own = self._scope.loops[t], members.free_members(self._scope.members, following)
            sizes = {**loop.sizes, x: self._scope.members[own[0]]} if own else loop.sizes
            steps = {**loop.steps, x: self._as_assumed(result)}
            self._scope.loops[t] = loop._replace(steps=steps, sizes=sizes)
        return result

    def _start_of_loop(self, t: Term, state: Term, value: Term) -> None:
        """Assume the value that a state x(k, t) has when its loop begins."""
        x, loop = members.family_of(state), self._scope.loops[t]
        known_first = self._scope.attempt(known(value, at(loop.field, t, 0)))
        if not known_first or not value.variables.isdisjoint([t, x]):
            raise InputError(f"the initial value {value} of {x} is not known before its loop")
        first = self._as_assumed(self._give(None, at(state, t, 0), value))
        self._scope.loops[t] = loop._replace(starts={**loop.starts, x: first})

    def _for_the_member(self, x: Term, value: Term) -> Term:
        """The value of a family of states, in the member index over which that was declared."""
        sizes = self._scope.members
        own = members.free_members(sizes, self._families.get(x, x))
        for i in own if len(own) == 1 else ():
            if isinstance(value.sort, tuple) and value.sort[0] == INT:
                return value(i)
            if len(free := members.free_members(sizes, value)) == 1 and sizes[free[0]] is sizes[i]:
                return substitute(value, {free[0]: i})
        return value

    def _give(self, x: Term | None, state: Term, value: Term, label: str = "") -> Result[Self]:
        """Assume the value of a state. If it is the next value of `x`, note it as its update."""
        if isinstance(state.sort, tuple):  # no equation rewrites it: each row is a fact
            result = self.assume(forall(INT, lambda i: eq(state(i), value(i))), label)
        else:
            result = self.assume(eq(state, value), label, automatic=False)
            self._scope.unfoldings.append(result.proof)
        for i in reversed(members.free_members(self._scope.running, state)):
            value = bind("lambda", i, value)
        if x is not None:
            self._book.updates[self._as_assumed(result).statement] = x, value
        return result

    def _as_assumed(self, result: Result) -> Theorem:
        """What `assume` gave, as the hypothesis for all indices."""
        [hypothesis] = result.proof.hypotheses - self._scope.ranges
        return self._scope.shown[hypothesis]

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
        term, k = self[term], self.index
        if k in term.variables:
            raise InputError(f"{term} varies with {k}, and may have no bound; `assume` one")
        symbol = self.symbol(name, default=term)
        self.assume(term <= symbol)
        return symbol

    # Steps

    @claims(lambda S, goal, **_: (S, S[goal]))
    def prove(self, goal: Text, using: Using = (), label: str = "") -> Result[Self]:
        """Prove a `goal` from the hypotheses and the results in `using`, or raise `ProofError`.

        Updates are unfolded. If the goal has expectations, they are expanded by linearity, and the
        results in `using` are averaged. Failing that, the inequalities of each declared function
        are tried at the points in play.

        >>> sga.Setting("0 < mu < 2/L", "L > 0").prove("(1 - mu*L)**2 < 1")
        proved: (1 - mu*L)**2 < 1, if 0 < mu < 2/L and L > 0
        """
        goal, facts = self._formula(goal, "a goal"), self._adopt(using)
        if self._scope.members:
            unfolded, *_ = gathering.unfold(self._scope, goal, facts)
            facts += [f for fact in facts for f in self._scope.at_members(fact, unfolded)]
        theorem = defined(self._scope, self._scope.show(goal, facts), facts)
        return self._record(theorem, "by certificate", label)

    def apply(self, law: Theorem | Result, using: Using = (), label: str = "") -> Result[Self]:
        """Prove the conditions of an implication `law`, and give its conclusion.

        >>> S = sga.Setting("a >= 2")
        >>> S.apply(S.prove("a > 1 implies a < a**2")).statement
        a < a**2
        """
        [theorem] = self._adopt(law) if isinstance(law, Result) else [law]
        reason = "modus ponens" if isinstance(law, Result) else law.rule.replace("_", " ")
        return self._record(self._scope.detach(theorem, self._adopt(using)), reason, label)

    def chain(self, term: Text, keep: Sequence[Term] = ()) -> Result[Self]:
        """Start a chain of bounds at `term == term`. The parts in `keep` are never multiplied out.

        >>> sga.Setting().chain("(a + b)**2").expand().at_most("2*a**2 + 2*b**2")
        proved: (a + b)**2 <= 2*a**2 + 2*b**2
        """
        start = follows(eq(self[term], self[term]))
        return Result(self, start.statement, start, "start", kind="assumption", keep=tuple(keep))

    def ceiling(self, goal: Text, label: str = "") -> Result[Self]:
        """Find a `c`, the result's `term`, such that `step < c` gives the `goal`.

        >>> sga.Setting("mu > 0", "L > 0").ceiling("(1 - mu*L)**2 < 1").term
        2/L
        """
        step, goal = self[self._step], self[goal]
        facts = (f.statement for f in related(self._scope, self._scope.facts, goal & (0 < step)))
        bound = search.ceiling(list(filter(on_parameters, facts)), goal, step)
        if bound is None:
            raise ProofError(goal, hint=f"no ceiling on {step} was found under which it holds")
        return self.below(bound, goal, label)

    @claims(lambda S, ceiling, goal, **_: (S, implies(S[S._step] < S[ceiling], S[goal])))
    def below(self, ceiling: Text, goal: Text, label: str = "") -> Result[Self]:
        """Prove that `step < ceiling` gives the `goal`, for a `ceiling` of your own.

        >>> sga.Setting("mu > 0", "L > 0").below("1/L", "(1 - mu*L)**2 < 1").term
        1/L
        """
        theorem = self._scope.show(implies(self[self._step] < self[ceiling], self[goal]))
        return self._record(theorem, "a range for the step-size", label, value=self[ceiling])

    def instance(
        self, fact: Result, *values: Text, using: Using = (), label: str = ""
    ) -> Result[Self]:
        """Take a `fact` for all arguments at some `values`. Calling the fact does the same.

        A fact with a free member index first takes a member, which may be random.

        >>> S = sga.Setting()
        >>> S.instance(S.prove(S.for_all("t", "0 <= t**2", sga.REAL)), "a - b")
        proved: (a - b)**2 >= 0
        """
        [law], points = self._adopt(fact), [self[value] for value in values]
        for i in members.free_members(self._scope.running, law.statement):
            if points and points[0].sort == INT and law.statement.data != (INT, False):
                law = self._scope.at_member(law, i, points.pop(0), self._adopt(using))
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
        chosen = {home._symbol_named(key): self[text] for key, text in {**values, **named}.items()}
        for symbol, (meaning, _) in home._definitions.items():
            # A defined symbol stays only where it means the same here; else it is written out.
            meaning = substitute(meaning, chosen)
            if symbol not in self._definitions or self._definitions[symbol][0] is not meaning:
                chosen.setdefault(symbol, meaning)
        facts = self._adopt(using)
        picked = {i: chosen.pop(i) for i in self._scope.running if chosen.get(i, i).random}
        theorem = self._scope.reuse(lemma.proof, chosen, facts, lemma.admitted)
        for i, member in picked.items():
            theorem = self._scope.at_member(theorem, i, member, facts)
        if hidden := [*needs_of_witnesses(lemma.statement, chosen)]:
            theorem = defined(self._scope, theorem, facts, hidden)
        value = None if lemma._value is None else substitute(lemma._value, chosen)
        return self._record(theorem, "by substitution", label, value=value)

    def _symbol_named(self, name: str | Term) -> Term:
        symbol = self._names.get(name) if isinstance(name, str) else name
        if symbol is None or (symbol is not name and symbol.op != "var"):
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
                self._keep(theorem)

    def close(self, result: Result, for_all: Sequence[Text] = (), label: str = "") -> Result[Self]:
        """Bring back a `result` from a branch: what the branch assumed becomes a condition.

        Witnesses that it obtained are dropped, and the variables in `for_all` are quantified.

        >>> S = sga.Setting()
        >>> S.close(S.assuming("a > 1").prove("a < a**2"))
        proved: a > 1 implies a < a**2
        """
        theorem, inner = result.proof, result._setting
        for hypothesis in reversed([h for h in result._context if h not in self._scope.declared]):
            if hypothesis in inner._witnesses:
                theorem = rules.obtain(*inner._witnesses[hypothesis], theorem)
            else:
                theorem = suppose(theorem, hypothesis)
        for var in reversed([result.setting[name] for name in for_all]):
            if var is self.index:
                theorem = self._at_every_index(theorem)
            else:
                theorem = rules.generalize(theorem, var)
        return self._record(theorem, "discharged", label)

    def obtain(self, existence: Result, name: str) -> Result[Self]:
        """Give a new `name` to the witness of an `existence`, in a branch: the result's `setting`.

        >>> S = sga.Setting()
        >>> S.obtain(S.exhibit("for some t: t > a", "a + 1"), "b").statement
        a < b
        """
        [theorem], inner = self._adopt(existence), self.branch()
        if theorem.statement.op != "exists":
            raise InputError(f"{theorem.statement} does not say that something exists")
        var = inner.symbol(name, *theorem.statement.data)
        if any(var in formula.variables for formula in (theorem.statement, *self._scope.declared)):
            raise InputError(f"the name {name} is taken, and a witness needs a new one")
        hypothesis = open_binder(theorem.statement, var)
        inner._witnesses[hypothesis] = theorem, var
        return inner._record(inner._scope.declare(hypothesis), "a witness", kind="assumption")

    @claims(lambda S, claim, start, **_: (S._from(S[start]), S[claim]))
    def induct(
        self, claim: Text, start: Text = 0, using: Using = (), label: str = ""
    ) -> Result[Self]:
        """Prove a `claim` at every index from `start` on, by induction.

        The results in `using` serve at the present index for the step, and at `start` for the base.
        Unless `start` is 0, the result has the hypothesis `index >= start`.

        A claim that has the index of an inner loop is proved at each of its stages instead.

        >>> sga.Setting("a >= 0").induct("1 + k*a <= (1 + a)**k")
        proved: 1 + k*a <= (1 + a)**k, if a >= 0 and k >= 0 and k is an integer
        """
        claim, first = self[claim], self[start]
        if stages := members.free_members(self._scope.loops, claim):
            theorem = branches.along_a_loop(
                self._scope, claim, stages[0], first, self._adopt(using)
            )
            return self._record(theorem, "by induction", label)
        inner = self._from(first)
        law = branches.induction(inner, claim, first, inner._adopt(using))
        theorem = inner._scope.detach(rules.specialize(law, self.index))
        return inner._record(theorem, "by induction", label)

    def _from(self, start: Term) -> Self:
        in_range = start <= self.index
        return self if in_range in self._scope.declared else self.case(in_range)

    @claims(lambda S, claim, **_: (S, branches.from_some_index_on(S.index, S[claim])))
    def eventually(
        self, claim: Text, using: Using = (), since: Text = 0, label: str = ""
    ) -> Result[Self]:
        """Prove that a `claim` holds from some index on, which is at least `since`.

        Each result in `using` that holds eventually is at hand at the present index.

        >>> sga.Setting("eps > 0").eventually("1 <= eps*k", since="1/eps").status
        'proved'
        """
        claim, facts = self[claim], self._adopt(using)
        theorem = branches.eventually(self._scope, claim, self[since], facts)
        return self._record(theorem, "for all large indices", label)

    # Results

    @property
    def results(self) -> dict[str, Result[Self]]:
        """The labelled results, of this setting and its branches."""
        return self._book.labelled

    def _record(
        self, theorem: Theorem, reason: str, label: str = "", kind: str = "proved", **details: Any
    ) -> Result[Self]:
        """Make a kernel theorem a step of this proof, once its statement is shown to be defined."""
        checked = defined(self._scope, theorem) if kind == "proved" else theorem
        for i, among in self._scope.running.items():  # it may only have shown that n >= 1
            idle = among in checked.hypotheses and kind != "assumption"
            if idle and i not in checked.statement.variables:
                checked = self._scope.for_some(checked, i)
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
        note_stated(self, result)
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

    def _keep(self, theorem: Theorem) -> None:
        """Use a theorem from now on: as it stands, and at every index and member."""
        running = self._scope.running
        # Each part of a conjunction is to be found by the calls of its own members.
        parts = (
            conjuncts(theorem) if members.free_members(running, theorem.statement) else [theorem]
        )
        of_all = [members.of_every_member(running, part) for part in parts]
        timeless = [part for part in of_all if (self.index >= 0) not in part.hypotheses]
        for form in dict.fromkeys([theorem, *timeless, *map(self._at_every_index, of_all)]):
            self._scope.keep(form)

    def _at_every_index(self, theorem: Theorem) -> Theorem:
        """A fact about the present index, stated for all indices in its range."""
        k, local = self.index, self._scope.on_the_index(theorem)
        if k not in theorem.statement.variables or any(h.random for h in local):
            return theorem
        condition = all_of(local or [k >= 0])
        parts = (rules.restate(h, rules.assume(condition)) for h in local)
        return rules.generalize(rules.discharge(rules.cut(theorem, *parts), condition), k)

    # `Setting` extends these with the theories and the search for instances. The setting of a
    # general lemma does without: its steps are never refuted, and do not pass as proved alone.

    def _offers(self, scope: Scope, goal: Term, using: Facts) -> Iterator[Facts]:
        yield suggestions.in_play(self._within(scope), goal, using)

    def _growth(self, scope: Scope, call: Term) -> Iterator[Facts]:
        return suggestions.growth(self._within(scope), call)

    def _advice(self, scope: Scope, goal: Term, using: Facts) -> str:
        return checks.likely_slip(self._within(scope), goal, using)

    def _raise_limsup(self, limsup: Theorem, bound: Theorem) -> Theorem:
        """From `limsup u <= b` and `b <= c`, that `limsup u <= c`."""
        raise ProofError(limsup_le(limsup.statement.args[0], bound.statement.args[1]))

    def _instance_of(self, result: Result, /) -> object:
        """An exact instance of a result's hypotheses, or None."""
        return None

    def _doubt(self, result: Result, /) -> str:
        """Why a result may be vacuous, or "" if an instance shows that it is not."""
        return "it is a step of a general lemma, for whose hypotheses no instance is sought"
