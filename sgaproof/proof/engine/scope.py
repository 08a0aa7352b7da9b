"""The hypotheses in force at one place in a proof, and the facts that follow from them.

A fact for all arguments is put to use at the points in play, which are found by matching one call.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import chain, count
from math import inf
from typing import Self, TypeVar

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import rules
from sgaproof.kernel.normal import by_order, canonical, normal, same
from sgaproof.kernel.signature import INT, REAL, VECTOR, Sort, fits
from sgaproof.kernel.terms import Term, fresh, open_binder, substitute, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import to_text
from sgaproof.language.sets import SET
from sgaproof.proof import errors
from sgaproof.proof.engine import members
from sgaproof.proof.engine.logic import applications, conclusion, conjuncts, tidy_indices
from sgaproof.proof.engine.relevance import objects
from sgaproof.proof.errors import Goal, ProofError, Refutation
from sgaproof.search import budget

Facts = Sequence[Theorem]
Thing = TypeVar("Thing")


class Owner:
    """The setting above a scope. It knows the names and the theories, which the engine does not."""

    def _offers(self, scope: Scope, goal: Term, using: Facts) -> Iterator[Facts]:
        """Groups of further facts, for a goal that has failed without them."""
        return iter(())

    def _on_sums(self, scope: Scope, goal: Term, using: Facts) -> Iterator[Facts]:
        """Groups of facts on the sums in a goal, which has those of the facts in play as well."""
        return iter(())

    def _by_algebra(self, scope: Scope, goal: Term, using: Facts, effort: int) -> Theorem | None:
        """A goal by the algebra of operators, which a certificate does not know; or None."""
        return None

    def _at_once(self, scope: Scope, goal: Term, using: Facts, effort: int) -> Theorem | None:
        """A goal that a theory knows by its form, such as a bound on a probability; or None."""
        return None

    def _membership(self, scope: Scope, goal: Term, using: Facts) -> Theorem | None:
        """A goal `x in X`, by what is known of the set; or None."""
        return None

    def _moments(self, scope: Scope, call: Term, field: Term) -> Facts:
        """The finite moments of a call that a theory proves only when they are missing."""
        return ()

    def _growth(self, scope: Scope, call: Term) -> Iterator[Facts]:
        """Groups of facts that compare the value of a call with one at a constant point."""
        return iter(())

    def _confined(self, scope: Scope, point: Term) -> Facts:
        """Constant bounds on the distance of a point to a constant one, as in a bounded set."""
        return ()

    def _advice(self, scope: Scope, goal: Term, using: Facts) -> str:
        """The slip that may have made a goal fail, or ""."""
        return ""

    def _refutation(self, scope: Scope, formula: Term) -> Refutation | None:
        """An exact instance of the scope's hypotheses on which a formula is false."""
        return None


class Rule:
    """What a theory adds to every step, from the declaration that brings it on."""

    def prove(self, scope: Scope, goal: Term, using: Facts, effort: int) -> Theorem | None:
        """A goal by a way of the theory's own, which is tried first; or None."""
        return None

    def facts(self, scope: Scope, goal: Term, using: Facts, effort: int) -> Iterator[Theorem]:
        """Facts on a goal, which are then treated like the results in `using`."""
        return iter(())

    def value(self, scope: Scope, term: Term, using: Facts) -> Theorem | None:
        """That a sum in normal form, or a mean of such sums, equals something simpler; or None."""
        return None


def copied(thing: Thing) -> Thing:
    """A copy with lists, dictionaries and sets of its own."""
    twin = copy(thing)
    for name, value in vars(thing).items():
        if isinstance(value, list | dict | set):
            setattr(twin, name, copy(value))
    return twin


class _Shared:
    """What any branch has shown to be known or finite, of a family. The others need it too."""

    def __init__(self) -> None:
        self._theorems: dict[Term, list[Theorem]] = {}

    def of(self, goal: Term) -> Facts:
        return self._theorems.get(goal, ())

    def add(self, goal: Term, theorem: Theorem) -> None:
        if goal.op == "forall" and conclusion(goal).op in ("known", "finite"):
            self._theorems.setdefault(goal, []).append(theorem)


class Scope:
    """Hypotheses and the kernel's bare theorems. A setting adds names, text and results.

    The `prover` proves one goal, and calls back here for the goals that this leads to.
    """

    def __init__(
        self, index: Term, owner: Owner, prover: Callable[[Scope, Term, Facts, int], Theorem]
    ) -> None:
        self.index, self.owner, self.prover = index, owner, prover
        self.declared: dict[Term, None] = {}  # the hypotheses, in order
        self.members: dict[Term, Term] = {}  # each member index, with the number of members
        self.loops: dict[Term, members.Loop] = {}  # by their indices
        self.stages: set[Term] = set()  # the variables of the inductions over loops under way
        self.supposed: list[Term] = []  # those that are conditions of the goal at hand
        self.facts: list[Theorem] = []  # those that a step uses unasked
        self.patterns: list[Pattern] = []  # the quantified ones among them
        self.unfoldings: list[Theorem] = []  # equations that rewrite every goal
        self.abbreviations: dict[Term, str] = {}
        self.shown: dict[Term, Theorem] = {}  # the goals that followed from the facts alone
        self._on_laws = _Shared()
        self.failed: set[Term] = set()  # and those that did not, until a new fact comes
        self.patience = inf  # the work for an `attempt` at a goal on mere numbers
        self.defined: dict[Term, frozenset[Term]] = {}  # each need that is met, and by what
        # Each gives what a call needs to be defined, such as `x in dom_h` for h(x), or None.
        self.domains: tuple[Callable[[Term], Term | None], ...] = ()
        self.rules: list[Rule] = []
        self.coins: dict[Term, Theorem] = {}  # each with the fact that it is 0 or 1
        self.picks: dict[Term, Theorem] = {}  # each with its chance of being each member
        # Each gives the equations of a theory on some terms, where no one call calls for them.
        self.equations: list[Callable[[Scope, Sequence[Term]], Iterator[Theorem]]] = []
        self.later: dict[Term, Term] = {}  # each draw after another, with what it knows
        self._instances: dict[tuple[Pattern, tuple[Term, ...]], list[Theorem]] = {}
        self._unmet: dict[tuple[Pattern, tuple[Term, ...]], Term] = {}  # the condition that failed

    def branch(self) -> Self:
        """A copy that can gain hypotheses of its own."""
        return copied(self)

    @property
    def running(self) -> dict[Term, Term]:
        """The indices of loops and then those of members, each with its range."""
        stages = {t: members.in_loop(t, loop.length) for t, loop in self.loops.items()}
        return stages | {i: members.in_range(i, n) for i, n in self.members.items()}

    @property
    def ranges(self) -> set[Term]:
        """The hypotheses that give the index, and those of members and loops, their ranges."""
        return {self.index >= 0, *self.running.values()}

    def at_member(self, theorem: Theorem, i: Term, value: Term, using: Facts = ()) -> Theorem:
        """A theorem on an arbitrary member i, at another member, which may be random."""
        if value is i:
            return theorem
        if not members.is_arbitrary(self.running, i, theorem):
            raise InputError(f"{theorem.statement} is shown for a special {i}, and not for {value}")
        return self.instantiate(members.of_every(self.running, i, theorem), [value], using)

    def for_some(self, theorem: Theorem, i: Term) -> Theorem:
        """A theorem that does not speak of a member or a stage i, without the range of i."""
        if not members.is_arbitrary(self.running, i, theorem):
            return theorem
        among, outer = self.running[i], Scope(self.index, Owner(), self.prover)
        least = among.args[0].args[0]
        outer.facts = [fact for fact in self.facts if self.ranges.isdisjoint(fact.hypotheses)]
        return rules.cut(
            rules.substitute(theorem, i, least), outer.show(substitute(among, {i: least}))
        )

    def at_members(self, theorem: Theorem, *terms: Term) -> list[Theorem]:
        """A theorem with free member indices, at the other members that some terms speak of."""
        found = [theorem]
        for i in members.free_members(self.members, theorem.statement):
            for fact in [f for f in found if members.is_arbitrary(self.running, i, f)]:
                for value in members.members_like(i, fact.statement, *terms):
                    with errors.trying("take {} at the member {}", fact.statement, value):
                        found += [] if value is i else [self.at_member(fact, i, value)]
        return found[1:]

    def on_the_index(self, theorem: Theorem) -> list[Term]:
        """The hypotheses of a theorem that speak of the present index."""
        return [h for h in self.declared if self.index in h.variables and h in theorem.hypotheses]

    def without_index(self) -> Self:
        """A copy in which nothing is assumed of the index."""
        local = {h for h in self.declared if self.index in h.variables}
        outer = self.branch()
        outer.declared = {h: None for h in self.declared if h not in local}
        outer.facts = [fact for fact in self.facts if local.isdisjoint(fact.hypotheses)]
        outer.patterns = [p for p in self.patterns if local.isdisjoint(p.theorem.hypotheses)]
        outer.shown = {g: t for g, t in self.shown.items() if local.isdisjoint(t.hypotheses)}
        outer.defined = {need: hs for need, hs in self.defined.items() if local.isdisjoint(hs)}
        outer.unfoldings = [law for law in self.unfoldings if local.isdisjoint(law.hypotheses)]
        outer.coins, outer._instances = {}, {}
        return outer

    def declare(self, hypothesis: Term, automatic: bool = True) -> Theorem:
        """Put a hypothesis in force, as it stands; `assume` is the form for a proof file."""
        self.declared[hypothesis] = None
        theorem = self.shown[hypothesis] = rules.assume(hypothesis)
        if automatic:
            self.keep(theorem)
        return theorem

    def suppose(self, condition: Term) -> None:
        """Declare a goal's condition. It may be impossible, and so it bears on every goal."""
        self.supposed.append(condition)
        self.declare(condition)

    def keep(self, theorem: Theorem) -> None:
        """Use a theorem from now on, without being told to."""
        self.failed.clear()
        self._unmet.clear()
        for part in conjuncts(theorem):
            self.facts.append(part)
            if part.statement.op == "forall" and (pattern := Pattern.of(part)):
                self.patterns.append(pattern)

    def show(self, goal: Term, using: Facts = (), effort: int = 2) -> Theorem:
        """Prove a goal, or raise `ProofError`."""
        if goal in self.shown:
            return self.shown[goal]
        for theorem in self._on_laws.of(goal):
            if theorem.hypotheses <= self.declared.keys():
                return theorem
        record = errors.current_trace()
        start = len(record.notes)
        errors.note("to prove: {}", goal)
        record.depth += 1
        try:
            theorem = self.prover(self, goal, using, effort)
        except ProofError as error:
            error._attempted = Goal(self, goal)
            raise
        finally:
            record.depth -= 1
        del record.notes[start:]
        if not using:
            self.shown[goal] = theorem
        self._on_laws.add(goal, theorem)
        return theorem

    def attempt(self, goal: Term, using: Facts = (), effort: int = 1) -> Theorem | None:
        """Prove a goal with less effort, or give None."""
        if goal in self.failed and not using and goal not in self.shown:
            return None
        if not using:
            self.failed.add(goal)  # at once, which also ends a search that comes back to the goal
        notes = errors.current_trace().notes
        start = len(notes)
        try:
            with budget.limit(inf if using or objects(goal) else self.patience):
                return self.show(goal, using, effort)
        except ProofError:
            del notes[start:]  # the caller is only asking
            return None

    def detach(self, law: Theorem, using: Facts = (), effort: int = 2) -> Theorem:
        """Prove the conditions of an implication, and give its conclusion."""
        if law.statement.op != "implies":
            return law
        return rules.modus_ponens(law, self.show(law.statement.args[0], using, effort))

    def instantiate(
        self, law: Theorem, values: Sequence[Term], using: Facts = (), effort: int = 2
    ) -> Theorem:
        """A quantified fact at some values. Conditions that are not random are proved.

        So is a random one that puts the points in a set, where that can be done.
        """
        for value in values:
            law = self.detach(law, using, effort)
            if law.statement.op != "forall":
                raise InputError(f"too many arguments: {law.statement} has no place for {value}")
            if value.random and (self.members or self.loops) and members.span_of(law.statement):
                law = self._at_a_random_member(law, value, using, effort)
            else:
                law = rules.specialize(law, value)
        if law.statement.op == "implies" and not law.statement.args[0].random:
            law = self.detach(law, using, effort)
        if law.statement.op == "implies" and _places_points(condition := law.statement.args[0]):
            met = self.attempt(condition, using, min(effort, 1))
            law = rules.modus_ponens(law, met) if met else law
        return law

    def _at_a_random_member(self, law: Theorem, j: Term, using: Facts, effort: int) -> Theorem:
        try:
            return members.at_a_member(law, j, lambda goal: self.show(goal, using, effort))
        except Rejected:
            hint = f"a fact on the law of each member need not hold of the random member {j}"
            raise ProofError(law.statement, hint=hint) from None

    def reuse(
        self,
        theorem: Theorem,
        values: Mapping[Term, Term],
        using: Facts = (),
        admitted: Collection[Term] | None = None,
        effort: int = 2,
    ) -> Theorem:
        """Substitute into a theorem, and prove those of its hypotheses that are not in force.

        A user's result, unlike a lemma of the library, comes with its `admitted` steps, if any.
        """
        if values:
            theorem = rules.substitute(theorem, *chain.from_iterable(values.items()))
        waived = {substitute(hypothesis, values) for hypothesis in admitted or ()}
        owed = sorted(theorem.hypotheses - self.declared.keys() - waived, key=by_order)
        if owed:
            with errors.needed_as("" if admitted is None else errors.HYPOTHESIS):
                theorem = rules.cut(theorem, *(self.show(h, using, effort) for h in owed))
        return rules.restate(tidy_indices(theorem.statement), theorem) if values else theorem

    def unused(self, sort: Sort, random: bool, *terms: Term) -> Term:
        """A variable with a short name that no hypothesis and none of the terms has."""
        taken = {v.name for term in (self.index, *self.declared, *terms) for v in term.variables}
        letters = {INT: "jnm", REAL: "tuv"}.get(sort, "xyz") if isinstance(sort, str) else "fgh"
        names = (f"{letter}{serial or ''}" for serial in count() for letter in letters)
        return variable(next(name for name in names if name not in taken), sort, random)

    def text(self, term: Term) -> str:
        """A term in the user's names."""
        return to_text(term, self.abbreviations, self.index.name, self.members)

    def refute(self, formula: Term) -> Refutation | None:
        """An exact instance of the hypotheses on which a formula is false, if one is found."""
        return self.owner._refutation(self, formula)

    def about(self, terms: Sequence[Term], kinds: Collection[str]) -> Iterator[Theorem]:
        """The facts of some kinds, with the quantified ones taken at the calls in the terms."""
        budget.charge(20 + len(self.facts))
        yield from [fact for fact in self.facts if fact.statement.op in kinds]
        patterns = [pattern for pattern in self.patterns if not pattern.kinds.isdisjoint(kinds)]
        found = calls(*terms) if patterns else ()
        matches = [(p, values) for call in found for p in patterns for values in p.matches(call)]
        matches += [(p, (y,)) for p in patterns if p.summed for y in p.common_points(*terms)]
        for equations in self.equations if "eq" in kinds else ():
            laws = {canonical(law.statement): law for law in equations(self, terms)}
            yield from (law for law in laws.values() if not same(*law.statement.args))
        for match in dict.fromkeys(matches):
            yield from (fact for fact in self._at(*match) if fact.statement.op in kinds)

    def on_families(self, *terms: Term) -> Iterator[Theorem]:
        """The bounds on sums over a family, at the points that its members share in some terms."""
        for pattern in (p for p in self.patterns if p.summed):
            for y in dict.fromkeys(pattern.common_points(*terms)):
                yield from self._at(pattern, (y,))

    def _at(self, pattern: Pattern, values: tuple[Term, ...]) -> list[Theorem]:
        """A quantified fact at some values, or nothing if its conditions do not plainly hold."""
        key, notes = (pattern, values), errors.current_trace().notes
        if key not in self._instances and key not in self._unmet:
            self._instances[key] = []  # a condition may mention the call again
            start = len(notes)
            try:
                instance = self.instantiate(pattern.theorem, values, effort=0)
                self._instances[key] = list(conjuncts(instance))
            except ProofError as error:
                del self._instances[key], notes[start:]
                self._unmet[key] = error._outermost
        if key in self._unmet:
            words = f"dropped at {', '.join('{}' for _ in values)}, since {{}} was not proved: {{}}"
            errors.note(words, *values, self._unmet[key], pattern.theorem.statement)
        return self._instances.get(key, [])


@dataclass(frozen=True, eq=False)
class Pattern:
    """A quantified fact, with the calls in it that hold all its variables."""

    theorem: Theorem
    variables: tuple[Term, ...]
    triggers: tuple[Term, ...]
    constants: frozenset[Term]  # the variables that take no random value
    kinds: frozenset[str]  # the operations at the head of its conclusions
    summed: frozenset[tuple[str, Term]]  # the families that it bounds in a sum, at its one point
    _matches: dict[Term, list[tuple[Term, ...]]] = field(default_factory=dict)

    @staticmethod
    def of(theorem: Theorem) -> Pattern | None:
        """The pattern of a quantified fact, or None if no call holds all its variables."""
        body, variables, constants = theorem.statement, [], set()
        while body.op in ("forall", "implies"):
            if body.op == "forall":
                variables.append(var := fresh(*body.data))
                by_outcome = var.sort == INT and (0, INT, False) not in body.args[0].pinned
                by_outcome |= members.span_of(body) is not None
                constants |= set() if var.random or by_outcome else {var}
            body = open_binder(body, variables[-1]) if body.op == "forall" else body.args[1]
        kinds = frozenset(part.op for part in (body.args if body.op == "and" else [body]))
        bound = frozenset(variables)
        triggers = [t for t in calls(body) if t.variables >= bound and _can_match(t, bound)]
        # Every sequence is called at the index, so a fact about time alone follows its first call.
        if all(var.sort == INT for var in variables):
            triggers = triggers[:1]
        summed = frozenset(
            family
            for family, member, y in (_on_members(body) if kinds <= {"le", "lt"} else ())
            if member.loose and [y] == variables
        )
        if not triggers and not summed:
            return None
        return Pattern(
            theorem, tuple(variables), tuple(triggers), frozenset(constants), kinds, summed
        )

    def common_points(self, *terms: Term) -> Iterator[Term]:
        """The points at which some terms call a summed family, unless each member has its own."""
        for family, member, y in _on_members(*terms):
            is_common = not y.loose and (member.op != "var" or member not in y.variables)
            if family in self.summed and is_common and not (y.random and self.constants):
                yield y

    def matches(self, call: Term) -> list[tuple[Term, ...]]:
        """The values of the variables that turn a trigger into the call."""
        if call not in self._matches:
            found = self._matches[call] = []
            for trigger in self.triggers:
                values: dict[Term, Term] = {}
                if self._match(trigger, call, values):
                    found.append(tuple(values[var] for var in self.variables))
        return self._matches[call]

    def _match(self, pattern: Term, target: Term, values: dict[Term, Term]) -> bool:
        match [var for var in self.variables if var in pattern.variables]:
            case []:
                return pattern.sort == target.sort and same(pattern, target)
            case [var] if var is pattern:
                value = target
            case [var] if pattern.sort == target.sort == var.sort == INT and pattern.op != "call":
                if var in normal(pattern - var).atoms():
                    return False
                value = canonical(target - pattern + var)
            case _:
                alike = pattern.op == target.op and pattern.sort == target.sort
                alike &= pattern.sort != INT or pattern.op == "call"
                pairs = zip(pattern.args, target.args, strict=False)
                return alike and all(self._match(*pair, values) for pair in pairs)
        usable = fits(value.sort, var.sort) and not (value.random and var in self.constants)
        return usable and same(values.setdefault(var, value), value)


def _on_members(*terms: Term) -> Iterator[tuple[tuple[str, Term], Term, Term]]:
    """Each f(i)(y) or derivative of it, beneath sums too: which of them it is, i, and y."""
    for call in (t for t in subterms(*terms) if t.op == "call" and t.args[1].sort == VECTOR):
        head, y = call.args
        f = head.args[0] if head.op in ("grad", "hessian") else head
        if f.op == "call" and f.args[1].sort == INT:
            yield (head.op, f.args[0]), f.args[1], y


def _places_points(condition: Term) -> bool:
    """Whether a condition says, perhaps among other things, that a point lies in a set."""
    return any(map(_asks_a_set, calls(condition)))


def _asks_a_set(term: Term) -> bool:
    return term.op == "call" and term.args[0].sort == SET


def _can_match(term: Term, bound: frozenset[Term]) -> bool:
    """Whether the variables stand in a call as whole arguments, or in an index."""
    if term in bound or (term.sort == INT and not _asks_a_set(term)):
        return True
    if term.variables.isdisjoint(bound):
        return True
    return term.op in ("call", "grad", "hessian") and all(_can_match(a, bound) for a in term.args)


def calls(*terms: Term) -> Iterator[Term]:
    """The calls of functions and sequences in some terms, other than at a bound variable."""
    return iter(applications("call", *terms))
