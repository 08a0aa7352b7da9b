"""Argue about one arbitrary member of a range, and then add up what was shown of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from operator import or_

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.expectation import ADDITIVE, BILINEAR, NORMS, Knowledge
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import COMPARISONS, INT
from sgaproof.kernel.syntax import implies, known, log, total
from sgaproof.kernel.terms import (
    Like,
    Term,
    as_term,
    bind,
    fresh,
    open_binder,
    substitute,
    subterms,
)
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.certificates import ARITHMETIC, by_certificate, combine
from sgaproof.proof.engine.logic import conjuncts, follows, tidy_indices
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.sum_laws import each, sums_in, within
from sgaproof.proof.errors import ProofError, trying

__all__ = ["Member", "each", "moments", "summed"]

ORDERS = (1, 2, 4, 8)  # of the moments that a sum is asked for
ANY_INTEGER = (INT, False)
# A sequence or a family, and which of its arguments is meant.
Slot = tuple[Term, int]


class Member:
    """An arbitrary `index` with start <= index < stop, and the `scope` that supposes it.

    A fact on all integers, or on a free one such as the time, is taken at the index once `take` is
    told of a term that it bears on. Results then join `using`. Updates at that time go to
    `updates`, and are not unfolded unasked, since a sum over time may telescope.
    """

    def __init__(self, S: Scope, start: Like, stop: Like, using: Facts = (), *terms: Term) -> None:
        self.outer, self.scope = S, S.branch()
        self.start, self.stop = as_term(start), as_term(stop)
        stated = (fact.statement for fact in (*using, *S.facts, *S.unfoldings))
        local = (h for fact in using for h in fact.hypotheses)
        self.index = S.unused(INT, False, self.start, self.stop, *terms, *stated, *local)
        self.condition = within(self.start, self.index, self.stop)
        if not self.condition.random:
            self._suppose()
        self.using: list[Theorem] = list(using)
        self.updates: list[Theorem] = []
        self.signs: list[Theorem] = []  # of the powers in the terms
        self._slots: set[Slot] = set()
        self._signed: set[Term] = set()
        kept = (fact for fact in S.facts if fact.statement.op in ARITHMETIC | {"forall"})
        matched = {pattern.theorem for pattern in S.patterns}
        self._waiting = [(fact, "result") for fact in using]
        self._waiting += [(fact, "update") for fact in S.unfoldings]
        self._waiting += [(fact, "fact") for fact in kept if fact not in matched]
        self.take(*(term(self.index) for term in terms if isinstance(term.sort, tuple)))

    def _suppose(self) -> None:
        """A max or a min at an end is kept as a bound for each argument, which needs no cases."""
        S, j = self.scope, self.index
        S.supposed.append(self.condition)
        inside = S.declare(self.condition, automatic=False)
        lows = self.start.args if self.start.op == "max" else [self.start]
        highs = self.stop.args if self.stop.op == "min" else [self.stop]
        for bound in (*(low <= j for low in lows), *(j + 1 <= high for high in highs)):
            plain = bound in self.condition.args
            S.keep(rules.restate(bound, inside) if plain else by_certificate(bound, [inside]))

    @property
    def own(self) -> list[Theorem]:
        """The results that speak of this member."""
        return [fact for fact in self.using if self.index in fact.statement.variables]

    def term(self, summed: Term) -> Term:
        """The term of a sum at this member."""
        term = tidy_indices(summed.args[0](self.index))
        self.take(term)
        for power in (t for t in subterms(term) if t.op in ("power", "exp") and not t.loose):
            if self.index in power.variables and power not in self._signed and not sums_in(power):
                self._signed.add(power)  # their signs take further facts, and are needed often
                outer = None if self.index in power.args[0].variables else self.outer
                for sign in sign_of_power(self.scope, power, outer):
                    self.scope.keep(sign)
                    self.signs.append(sign)
        return term

    def places(self, *terms: Term) -> list[Term]:
        """The other integers that some terms put where the index stands in the sums' terms."""
        calls = (t for t in subterms(*terms) if t.op == "call" and not t.loose)
        found = (t.args[1] for t in calls if t.args[1].sort == INT and _slot(t) in self._slots)
        return list(dict.fromkeys(map(canonical, found)))

    def take(self, *terms: Term) -> None:
        """Take here each fact on an integer that stands where the index does in some terms."""
        new = {slot for term in terms for slot in _slots(term).get(self.index, ())} - self._slots
        if not new:
            return
        self._slots |= new
        found = []
        for fact, role in list(self._waiting):
            places = _slots(fact.statement).items()
            if variables := [var for var, slots in places if not new.isdisjoint(slots)]:
                self._waiting.remove((fact, role))
                found += [part for var in variables for part in self._place(fact, var, role)]
        self.take(*found)

    def _place(self, fact: Theorem, var: Term, role: str) -> list[Term]:
        if role == "update" and var is not self.outer.index:  # `unfold` finds its own members
            return [substitute(fact.statement, {var: self.index})]
        if (here := taken_at(self.scope, self.outer, fact, var, self.index)) is None:
            return []
        parts = list(conjuncts(here))
        if role == "fact":
            self.scope.keep(here)
        elif role == "result":
            self.using += parts
        else:
            self.updates.append(here)
        return [here.statement]

    def for_each(self, fact: Theorem) -> Theorem:
        """A fact on this member, for all the range."""
        if self.condition.random:
            return rules.generalize(
                follows(implies(self.condition, fact.statement), fact), self.index
            )
        return rules.generalize(rules.discharge(fact, self.condition), self.index)

    def total(self, term: Term) -> Term:
        """The sum of a term over the range."""
        return total(bind("lambda", self.index, term), self.start, self.stop)

    def by(self, law: Theorem, termwise: Theorem) -> Theorem:
        """What a law of sums over this range gives, from a fact on this member."""
        ordered = in_order(self.outer, self.start, self.stop)
        return rules.modus_ponens(law, ordered, self.for_each(termwise))

    def summed(self, fact: Theorem) -> Theorem:
        """A comparison at this member, added up."""
        op, (left, right) = fact.statement.op, map(self.total, fact.statement.args)
        law = self.by(sum_laws.compared(op, left, right), fact)
        if op != "lt":
            return law
        weak, strict = conjuncts(law)
        filled = self.outer.attempt(self.start < self.stop)
        return rules.modus_ponens(strict, filled) if filled else weak


def summed(S: Scope, termwise: Theorem) -> Theorem:
    """Add up a comparison that holds on a range, as `each` writes it."""
    j = fresh(INT)
    (start, _), (_, stop) = (part.args for part in open_binder(termwise.statement, j).args[0].args)
    member = Member(S, start, stop, (), termwise.statement)
    law = rules.specialize(termwise, member.index)
    return member.summed(rules.modus_ponens(law, rules.assume(member.condition)))


def scaled_by(sign: Theorem, fact: Theorem) -> Theorem:
    """A bound times a factor, whose sign `0 <= factor` is given."""
    (_, factor), (left, right) = sign.statement.args, fact.statement.args
    return combine(factor * left <= factor * right, [(sign, follows(left <= right, fact))])


def sign_of_power(S: Scope, term: Term, outer: Scope | None = None) -> Iterator[Theorem]:
    """That an exp or a power is positive, or else not negative, if its base says so.

    The sign of the base may be sought in an `outer` scope, which remembers it for other powers.
    """
    from sgaproof.search.elementary import lemmas, whole_powers

    if term.op == "exp":
        yield lemmas.positive(*term.args)
    elif base := (outer or S).attempt(0 < canonical(term.args[0])):
        r, x = term.args
        value = next(conjuncts(rules.modus_ponens(axioms.real_power_means(r, x), base)))
        yield by_certificate(0 < term, [lemmas.positive(x * log(r)), value], 0)
    elif term.args[1].sort == INT and not term.args[1].random:
        law = whole_powers.signed(*term.args)
        if signs := S.attempt(law.statement.args[0]):
            yield rules.modus_ponens(law, signs)


def open_indices(S: Scope) -> list[Term]:
    """The arbitrary members that a scope argues about, outermost first."""
    ranges = (h.args for h in S.supposed if h.op == "and" and len(h.args) == 2)
    ends = ((*low.args, high.args[-1]) for low, high in ranges if low.op == high.op == "le")
    return [j for start, j, stop in ends if j.op == "var" and within(start, j, stop) in S.supposed]


def in_order(S: Scope, start: Term, stop: Term) -> Theorem:
    """start <= stop, without which a sum means nothing."""
    if (found := S.attempt(start <= stop)) is None:
        raise ProofError(start <= stop)
    return found


_BOUND = fresh(INT)  # stands for the variable of a fact on all integers


@lru_cache(maxsize=1 << 12)
def _slots(formula: Term) -> dict[Term, set[Slot]]:
    """For each integer variable, the arguments of sequences and families in which it stands."""
    if formula.op == "forall" and formula.data == ANY_INTEGER:
        formula = open_binder(formula, _BOUND)
    found: dict[Term, set[Slot]] = {}
    for call in (t for t in subterms(formula) if t.op == "call" and t.args[1].sort == INT):
        nested = (t.variables for t in subterms(call.args[1]) if t.op == "call")  # as in y(j(k))
        for var in call.args[1].variables.difference(*nested):
            if (var.sort, var.random) == ANY_INTEGER:
                found.setdefault(var, set()).add(_slot(call))
    return found


def _slot(call: Term) -> Slot:
    head, position = call.args[0], 0
    while head.op == "call":
        head, position = head.args[0], position + 1
    return head, position


def taken_at(inner: Scope, S: Scope, fact: Theorem, var: Term, value: Term) -> Theorem | None:
    """A fact of S at another value of an integer, if its conditions on that plainly hold there."""
    with trying("take {} at {}", fact.statement, value):
        if var is _BOUND:
            here = inner.instantiate(fact, [value], effort=0)
            return rules.restate(tidy_indices(here.statement), here)
        local = [h for h in fact.hypotheses if var in h.variables]
        if sums_in(*local):  # to prove it there would lead back here
            return None
        plain = all(h.op in COMPARISONS | {"and"} and not h.random for h in local)
        if plain and all(inner.attempt(substitute(h, {var: value}), effort=0) for h in local):
            admitted = fact.hypotheses - S.declared.keys()
            here = inner.reuse(fact, {var: value}, admitted=admitted or None)
            guarded = here.statement.op == "implies" and not here.statement.args[0].random
            guard = inner.attempt(here.statement.args[0], effort=0) if guarded else None
            return rules.modus_ponens(here, guard) if guard else here
    return None


def moments(S: Scope, term: Term, field: Term, found: Facts, finite: bool = True) -> list[Theorem]:
    """That the sums in a term are known, or have as many finite moments as the term needs.

    This is beyond what is `found` already.
    """
    facts: list[Theorem] = []

    def knowledge() -> Knowledge:
        return Knowledge(field, [fact.statement for fact in (*found, *facts)])

    sums = [s for s in _outermost(term) if s.random and not (s.args[1].random or s.args[2].random)]
    for s in sums:
        if not knowledge().knows(s):
            facts += _from_its_terms(S, known(s, field), sum_laws.stays_known(s, field))
    for order in ORDERS if finite else ():
        if not sums or knowledge().weight(term) <= 1:
            break
        needed = _degrees(term, knowledge())
        for s in [s for s in sums if knowledge().weight(s) * order > 1 and order < 2 * needed[s]]:
            goal = sum_laws.moment(s, order, field)
            shown = list(_from_its_terms(S, goal, sum_laws.has_moment(s, order, field)))
            facts += shown
            sums = [other for other in sums if shown or other is not s]
    return facts


def _degrees(term: Term, given: Knowledge) -> Counter[Term]:
    """For each sum, the highest degree in what is not known of a product in which it stands."""

    def degree(t: Term) -> int:
        if given.knows(t):
            return 0
        if t.op in BILINEAR or t.op == "pow":
            return sum(map(degree, t.args)) * (t.data or 1)
        return (
            max(map(degree, t.args))
            if t.op in ADDITIVE | NORMS | {"div", "if", "min", "max"}
            else 1
        )

    parts = [x for x in term.args if not given.knows(x)]
    if term.op in ADDITIVE or (term.op in ("mul", "div") and len(parts) == 1):
        return reduce(or_, (_degrees(part, given) for part in parts), Counter())
    return Counter(dict.fromkeys(_outermost(term), degree(term)))


def _from_its_terms(S: Scope, goal: Term, law: Theorem) -> Iterator[Theorem]:
    if goal in S.shown:
        yield S.shown[goal]
    elif all(shown := [S.attempt(part) for part in law.statement.args[0].args]):
        S.shown[goal] = rules.modus_ponens(law, *filter(None, shown))
        yield S.shown[goal]


@lru_cache(maxsize=1 << 14)
def _outermost(term: Term) -> Sequence[Term]:
    """The sums in a term that lie beneath no other sum and no mean."""
    if term.op in ("sum", "expect"):
        return [term] if term.op == "sum" and not term.loose else []
    return list(dict.fromkeys(s for arg in term.args for s in _outermost(arg)))
