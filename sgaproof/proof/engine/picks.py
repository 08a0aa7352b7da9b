"""The moments and the mean of a term in which a member is picked at random."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.expectation import ADDITIVE, BILINEAR, NORMS, Knowledge
from sgaproof.kernel.normal import canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, LINEAR, REAL, SCALARS, Sort, pointwise
from sgaproof.kernel.syntax import (
    TRIVIAL,
    ZERO,
    E,
    coarser,
    eq,
    finite,
    implies,
    known,
    total,
)
from sgaproof.kernel.terms import Term, as_term, bind, fresh, make, open_binder, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel
from sgaproof.proof.engine import iterates, pick_laws, sum_laws
from sgaproof.proof.engine.certificates import by_certificate, certified
from sgaproof.proof.engine.logic import (
    at,
    both_sides,
    conjuncts,
    occurrences,
    replace,
    reverse,
    rewrite,
    rewrite_goal,
    transitive,
)
from sgaproof.proof.engine.members import family_of, span_of
from sgaproof.proof.engine.pick_laws import is_picked
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.engine.sum_laws import GIVEN, START, STOP, family, within
from sgaproof.proof.engine.sum_linearity import expanded
from sgaproof.proof.errors import ProofError, trying

__all__ = ["add_up_to_one", "is_picked", "later_laws", "mean", "moments"]

ORDERS = (1, 2, 4, 8)  # of the moments that are asked of members that are not known
EVERY_ORDER = 8


class _Pick:
    """A pick `j` at some index, and a `scope` with an arbitrary member `i` that it may be."""

    def __init__(self, S: Scope, j: Term) -> None:
        arguments, head = list[Term](), j
        while head.op == "call":
            head, arguments = head.args[0], [head.args[1], *arguments]
        law = S.instantiate(S.picks[head], arguments, effort=0)
        first, n = span_of(law.statement) or (1, j)
        self.j, self.i, self.start, self.stop = j, fresh(INT), as_term(first), canonical(n + first)
        self.condition, self.scope = within(first, self.i, self.stop), S.branch()
        self.scope.suppose(self.condition)
        chance = self.scope.instantiate(law, [self.i], effort=0)
        if (p := chance.statement.args[1]).op == "call":  # a branch may say what it is
            values = self.scope.about([p], ["eq"])
            chance = rewrite(chance, [fact for fact in values if fact.statement.args[0] is p][:1])
        self.law, self.field = self.for_each(chance), chance.statement.args[0].args[1]
        self.chance, self.probability, self.outer = chance, chance.statement.args[1], S
        self.among = S.show(within(first, j, self.stop), effort=0)

    def for_each(self, fact: Theorem) -> Theorem:
        return rules.generalize(rules.discharge(fact, self.condition), self.i)

    def sign(self) -> Theorem:
        """The probability of the arbitrary member is not negative."""
        value, zero = is_picked(self.j, self.i), as_term(0)
        exist = (expectation.integrable(x, self.field) for x in (zero, value))
        law = axioms.monotone(zero, value, self.field)
        law = rules.modus_ponens(law, by_certificate(0 <= value, []), *exist)
        return rewrite(law, [self.chance, expectation.linear(zero, self.field)])

    def at_member(self, term: Term) -> Term:
        """A term with the arbitrary member for the pick, except beneath a mean."""
        if term is self.j or not term.random or not pointwise(term.op, term.data):
            return self.i if term is self.j else term
        return term.with_args(map(self.at_member, term.args))

    def use(self, law: Theorem, member: Term, field: Term, *facts: Theorem) -> Theorem:
        u, terms = family("u", member.sort, True), bind("lambda", self.i, member)
        p = family("p", REAL, True), bind("lambda", self.i, self.probability)
        ends = START, self.start, STOP, self.stop
        law = rules.substitute(law, u, terms, *p, pick_laws.J, self.j, *ends, GIVEN, field)
        return rules.modus_ponens(law, self.among, *facts)


@lru_cache(maxsize=1 << 12)
def _random_members(term: Term) -> list[Term]:
    """The calls of random sequences of integers in a term, other than beneath a mean."""
    if not term.random or not pointwise(term.op, term.data):
        return []
    if term.op == "call" and term.sort == INT and not term.loose:
        return [term]
    return list(dict.fromkeys(j for arg in term.args for j in _random_members(arg)))


def _picks_in(S: Scope, term: Term) -> Iterator[_Pick]:
    for j in (j for j in _random_members(term) if family_of(j) in S.picks):
        with trying("take the law of {}", j):
            yield _Pick(S, j)


def _factors(term: Term, found: Knowledge) -> Iterator[Term]:
    """The parts of a term that Hoelder's inequality does not take apart, and that are not known."""
    quotient = term.op == "div" and found.knows(term.args[1])
    if term.op in ADDITIVE | BILINEAR | NORMS | {"pow", "min", "max"} or quotient:
        yield from (part for arg in term.args for part in _factors(arg, found))
    elif not found.knows(term) and term.sort in (INT, *LINEAR):
        yield term


def _order_needed(term: Term, field: Term, found: Facts) -> int:
    """The least order of moments that would give a term a mean, if all its parts had them; or 0."""
    stated = [fact.statement for fact in found]
    parts = list(_factors(term, Knowledge(field, stated)))
    for order in ORDERS:
        hoped = (sum_laws.moment(part, order, field) for part in parts)
        if Knowledge(field, [*stated, *hoped]).weight(term) <= 1:
            return order
    return 0


def moments(S: Scope, term: Term, field: Term, found: Facts) -> list[Theorem]:
    """The finite moments that picks give the parts of a term, beyond what is `found`."""
    facts: list[Theorem] = []

    def weight(part: Term) -> Fraction:
        return Knowledge(field, [fact.statement for fact in (*found, *facts)]).weight(part)

    parts = list(dict.fromkeys(_factors(term, Knowledge(field, [f.statement for f in found]))))
    for part in parts if weight(term) > 1 else ():
        size = sum_laws.moment(part, EVERY_ORDER, field).args[0]
        facts += filter(None, [_of_finitely_many_values(S, size, field)])

    def by_any_means(T: Scope, size: Term) -> Theorem | None:
        return T.attempt(finite(size, field))

    picked = [part for part in parts if _random_members(part)] if weight(term) > 1 else []
    if picked and (order := _order_needed(term, field, [*found, *facts])):
        sizes = (sum_laws.moment(x, order, field).args[0] for x in picked if weight(x) * order > 1)
        facts += filter(None, [_from_the_members(S, size, field, by_any_means) for size in sizes])
    return facts


def _from_the_members(
    S: Scope, term: Term, field: Term, of_one: Callable[[Scope, Term], Theorem | None]
) -> Theorem | None:
    """That a term has a finite mean, since it has one whichever member is picked."""
    for pick in _picks_in(S, term) if finite(term, field) not in S.shown else ():
        if exists := of_one(pick.scope, member := pick.at_member(term)):
            law = pick.use(pick_laws.selected(member.sort), member, field, pick.for_each(exists))
            S.shown[finite(term, field)] = next(conjuncts(law))
            break
    return S.shown.get(finite(term, field))


def _of_finitely_many_values(S: Scope, term: Term, field: Term) -> Theorem | None:
    """That a power of a norm has a finite mean, if nothing but picks makes it random."""
    if _random_members(term):
        return _from_the_members(S, term, field, partial(_of_finitely_many_values, field=field))
    if sure := S.attempt(known(term.args[0].args[0], field), effort=0):
        return expectation.integrable(term, field, sure)
    laws = iterates.recursions(S)
    states = [c for c in calls(term) if iterates.head(c) in laws and c.random]
    if not states or not (group := _moved_by_picks(S, iterates.head(states[0]))):
        return None
    with trying("show that {} takes finitely many values", term):
        if (law := _any_function_has_a_mean(S, group)) is not None:
            exists = _at_the_states(S.instantiate(law, [states[0].args[1]], effort=0), term)
            if exists and field is not TRIVIAL:
                return next(conjuncts(S.detach(axioms.tower(term, TRIVIAL, field), [exists])))
            return exists
    return None


def _moved_by_picks(S: Scope, x: Term) -> list[iterates.Recursion]:
    """The updates of all the states, if x is one and only picks are random behind them."""
    laws = iterates.recursions(S)
    plain = {y for y, law in laws.items() if law.lead == 1 and not (law.members or law.defines)}
    group = [y for y in laws if y in plain and iterates.behind(laws, y) <= {*plain, *S.picks}]
    return [laws[y] for y in group] if x in group else []


def _at_the_states(law: Theorem, term: Term) -> Theorem | None:
    """From "each function of the states has a mean", that a term in these states has one."""
    h = fresh(*law.statement.data)
    states = iterates.indices(open_binder(law.statement, h).args[0])
    places = [fresh(REAL if x.sort in SCALARS else x.sort) for x in states]
    written = {t: v for x, v in zip(states, places, strict=True) for t in occurrences(x, term)}
    function = replace(term, written)
    if function.random:
        return None
    for place in reversed(places):
        function = bind("lambda", place, function)
        if function.args[0].pinned:  # a mean depends on the law of a state, and not on its value
            return None
    return rules.restate(finite(term), rules.specialize(law, function))


@lru_cache(maxsize=1 << 6)
def _proved(*updates: Theorem) -> list[Theorem]:
    return []


def _any_function_has_a_mean(S: Scope, group: Sequence[iterates.Recursion]) -> Theorem | None:
    """At every index, by induction: h at the next states is one of n functions of the present."""
    proved, k = _proved(*(S.shown[law.hypothesis] for law in group)), S.index
    if found := next((law for law in proved if law.hypotheses <= S.declared.keys()), None):
        return found
    sort: Sort = REAL
    for law in reversed(group):
        sort = REAL if law.value.sort in SCALARS else law.value.sort, sort
    h, T = fresh(sort), S.without_index()
    value = h(*(law.state(k) for law in group))
    if (fixed := T.attempt(known(at(value, k, 0), TRIVIAL), effort=0)) is None:
        return None
    base = rules.generalize(expectation.integrable(at(value, k, 0), TRIVIAL, fixed), h)
    T.declare(k >= 0)
    so_far = rules.assume(bind("forall", h, finite(value)))

    def of_the_present(U: Scope, term: Term) -> Theorem | None:
        if _random_members(term):
            return _from_the_members(U, term, TRIVIAL, of_the_present)
        return _at_the_states(so_far, term)

    updates = [law.unfolded(T, at(law.state(k), k, k + 1)) for law in group]
    goal, back = rewrite_goal(finite(at(value, k, k + 1)), updates)
    if (step := of_the_present(T, goal.args[0])) is None:
        return None
    proved.append(
        rules.induct(so_far.statement, k, as_term(0), base, rules.generalize(back(step), h))
    )
    return proved[-1]


def mean(S: Scope, average: Term) -> list[Theorem]:
    """A mean as a sum over the members, if a pick is the last draw in it."""
    term, field = average.args
    is_product = _random_members(term) and len(normal(term).coefficients) == 1  # else it expands
    for pick in _picks_in(S, term) if is_product else ():
        member, before = pick.at_member(term), pick.field
        if not S.attempt(coarser(field, before)):
            continue
        if (sure := pick.scope.attempt(known(member, before))) is None:
            continue
        law = pick.use(pick_laws.weighted(term.sort), member, before, pick.for_each(sure), pick.law)
        if same(field, before):
            return _cancelled(pick, rules.restate(eq(average, law.statement.args[1]), law))
        with trying("work out {} by the tower rule", average):
            *_, tower = conjuncts(S.detach(axioms.tower(term, field, before)))
            law = next(fact for fact in _cancelled(pick, law) if fact.statement.op == "eq")
            return [transitive(reverse(tower), both_sides(lambda t: E(t, field), law))]
    return []


def later_laws(S: Scope, terms: Sequence[Term]) -> Iterator[Theorem]:
    """What is assumed of a draw of each member holds of the picked one, if it is drawn later."""
    drawn = {family_of(draw) for draw in S.later} - S.picks.keys()
    for call in (c for c in calls(*terms) if family_of(c) in drawn and c.sort in LINEAR):
        for pick in _picks_in(S, call):
            for law in list(pick.scope.about([pick.at_member(call)], ["eq", "le"])):
                average, bound = law.statement.args
                if average.op == "expect" and pick.i in average.variables:
                    with trying("take {} at the member {}", law.statement, pick.j):
                        yield _at_the_pick(pick, law, average, bound)


def _at_the_pick(pick: _Pick, law: Theorem, average: Term, bound: Term) -> Theorem:
    """Where the pick is known, E[u(j)] is the sum of [j == i] E[u(i)]."""
    (value, field), here, op = average.args, is_picked(pick.j, pick.i), law.statement.op
    given = pick.outer.show(known(pick.j, field), effort=1), pick.scope.show(finite(value, field))
    if bind("lambda", pick.i, bound).args[0].pinned:
        raise ProofError(law.statement, hint=f"{bound} is itself a mean")
    _, summed = conjuncts(
        pick.use(pick_laws.selected(value.sort), value, field, pick.for_each(given[1]))
    )
    outside = expectation.linear(here * value, field, *given)
    termwise = by_certificate(make(op, [E(here * value, field), here * bound]), [outside, law])
    picked = pick.use(pick_laws.picked_out(bound.sort), bound, field)
    compared = sum_laws.compared(op, summed.statement.args[1], picked.statement.args[0])
    ordered = by_certificate(pick.start <= pick.stop, [pick.among])
    compared = rules.modus_ponens(compared, ordered, pick.for_each(termwise))
    return rewrite(compared, [reverse(summed), picked])


def add_up_to_one(S: Scope, j: Term) -> list[Theorem]:
    """That the probabilities of a pick add up to the mean of 1, which is 1."""
    pick, one = _Pick(S, j), as_term(1)
    sure = pick.for_each(expectation.measurable(one, pick.field))
    law = pick.use(pick_laws.weighted(REAL), one, pick.field, sure, pick.law)
    return [rewrite(law, [expectation.linear(one, pick.field)])]


def _cancelled(pick: _Pick, law: Theorem) -> list[Theorem]:
    """E == sum(p(i)*u(i)), with the denominators of u cancelled against p.

    Members that are never picked add nothing to the mean. So unless the cancelled term is 0 at
    them, its sum is only a bound.
    """
    _, summed = law.statement.args
    product = summed.args[0](pick.i)
    p, u = product.args
    ordered = by_certificate(pick.start <= pick.stop, [pick.among])
    if pick.i not in p.variables and (outside := expanded(summed)):
        return [transitive(law, rules.modus_ponens(outside, ordered))]
    if not any(t.op == "div" and pick.i in t.args[1].variables for t in subterms(u)):
        return [law]
    try:
        parts = normal(product).split(lambda atom: atom.sort not in SCALARS).items()
        lowest = (normal(cancel(to_term(c))) * Polynomial.of(*m) for m, c in parts)
        simple = to_term(Polynomial.sum(lowest), product.sort)
    except InputError:
        return [law]
    if same(simple, product):
        return [law]
    whole = total(bind("lambda", pick.i, simple), pick.start, pick.stop)
    for termwise in _termwise(pick, p, u, simple):
        op, sides = termwise.statement.op, termwise.statement.args
        left, right = (summed, whole) if sides[0] is product else (whole, summed)
        fact = rules.modus_ponens(
            sum_laws.compared(op, left, right), ordered, pick.for_each(termwise)
        )
        fact = rewrite(fact, [reverse(law)])
        return [fact] if op == "eq" else [fact, law]
    return [law]


def _termwise(pick: _Pick, p: Term, u: Term, simple: Term) -> Iterator[Theorem]:
    """How p*u compares with a term that equals it wherever p > 0."""
    below = dict.fromkeys(t.args[1] for t in subterms(p * u) if t.op == "div" and not t.loose)
    shown = (
        pick.scope.attempt(0 < d, effort=0) if pick.i in d.variables else pick.outer.attempt(0 < d)
        for d in below
    )
    signs = list(filter(None, shown))
    drawn, sign = certified(implies(0 < p, eq(p * u, simple)), signs, 1), pick.sign()
    for op, order in [("eq", 1)] + [("le", 1), ("le", -1)] * (u.sort in SCALARS):
        claim = make(op, [ZERO[u.sort], simple][::order])
        if drawn and (never := certified(implies(p <= 0, claim), signs, 1)):
            law, symbols = pick_laws.by_cases(op, order, REAL if u.sort in SCALARS else u.sort)
            values = (x for pair in zip(symbols, (p, u, simple), strict=True) for x in pair)
            yield rules.modus_ponens(rules.substitute(law, *values), drawn, sign, never)
