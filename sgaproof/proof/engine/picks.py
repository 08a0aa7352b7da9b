"""The mean of a term over a member j that is picked at random.

At each outcome, u(j) is the sum over i of [j == i] u(i). So it has each moment that all u(i) have,
and if these are known, its mean is the sum of P(j == i) u(i).
"""

from collections.abc import Iterator
from functools import cache, lru_cache

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.expectation import ADDITIVE, BILINEAR, NORMS, Knowledge
from sgaproof.kernel.normal import canonical, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, LINEAR, REAL, SCALARS, Sort, pointwise
from sgaproof.kernel.syntax import ZERO, E, coarser, eq, finite, if_else, implies, known, ne, total
from sgaproof.kernel.terms import Term, as_term, bind, fresh, make, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.certificates import by_certificate, certified
from sgaproof.proof.engine.logic import both_sides, conjuncts, follows, reverse, rewrite, transitive
from sgaproof.proof.engine.members import family_of, span_of
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.sum_laws import END, GIVEN, PLACE, START, STOP, each, family, within
from sgaproof.proof.errors import trying

ORDERS = (1, 2, 4, 8)  # the moments that are tried in turn, of members that are not known
EVERY_ORDER = 16
J = variable("_picked", INT, random=True)


def is_picked(j: Term, i: Term) -> Term:
    return if_else(eq(j, i), 1, 0)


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
        self.probability = chance.statement.args[1]
        self.among = S.show(within(first, j, self.stop), effort=0)

    def for_each(self, fact: Theorem) -> Theorem:
        return rules.generalize(rules.discharge(fact, self.condition), self.i)

    def at_member(self, term: Term) -> Term:
        """A term with the arbitrary member for the pick, except beneath a mean."""
        if term is self.j or not term.random or not pointwise(term.op, term.data):
            return self.i if term is self.j else term
        return term.with_args(map(self.at_member, term.args))

    def use(self, law: Theorem, member: Term, field: Term, *facts: Theorem) -> Theorem:
        u, terms = family("u", member.sort, True), bind("lambda", self.i, member)
        p = family("p", REAL, True), bind("lambda", self.i, self.probability)
        ends = START, self.start, STOP, self.stop
        law = rules.substitute(law, u, terms, *p, J, self.j, *ends, GIVEN, field)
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


def moments(S: Scope, term: Term, field: Term, found: Facts) -> list[Theorem]:
    """The finite moments of the parts of a term that have a pick, beyond what is `found`."""
    facts: list[Theorem] = []

    def knowledge() -> Knowledge:
        return Knowledge(field, [fact.statement for fact in (*found, *facts)])

    parts = [x for x in dict.fromkeys(_factors(term, knowledge())) if _random_members(x)]
    for order in (EVERY_ORDER, *ORDERS):
        for part in parts if knowledge().weight(term) > 1 else ():
            if knowledge().weight(part) * order > 1:
                facts += filter(None, [_moment(S, part, order, field)])
    return facts


def _moment(S: Scope, term: Term, order: int, field: Term) -> Theorem | None:
    goal = sum_laws.moment(term, order, field)
    for pick in _picks_in(S, term) if goal not in S.shown else ():
        size = pick.at_member(goal.args[0])
        if order != EVERY_ORDER:
            exists = pick.scope.attempt(finite(size, field))
        else:
            sure = pick.scope.attempt(known(pick.at_member(term), field))
            exists = sure and expectation.integrable(size, field, sure)
        if exists:
            law = pick.use(_selected(size.sort), size, field, pick.for_each(exists))
            S.shown[goal] = next(conjuncts(law))
            break
    return S.shown.get(goal)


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
        law = pick.use(_weighted(term.sort), member, before, pick.for_each(sure), pick.law)
        if same(field, before):
            return _cancelled(pick, rules.restate(eq(average, law.statement.args[1]), law))
        with trying("work out {} by the tower rule", average):
            *_, tower = conjuncts(S.detach(axioms.tower(term, field, before)))
            law = next(fact for fact in _cancelled(pick, law) if fact.statement.op == "eq")
            return [transitive(reverse(tower), both_sides(lambda t: E(t, field), law))]
    return []


def add_up_to_one(S: Scope, j: Term) -> list[Theorem]:
    """That the probabilities of a pick add up to the mean of 1, which is 1."""
    pick, one = _Pick(S, j), as_term(1)
    sure = pick.for_each(expectation.measurable(one, pick.field))
    law = pick.use(_weighted(REAL), one, pick.field, sure, pick.law)
    return [rewrite(law, [expectation.linear(one, pick.field)])]


def _cancelled(pick: _Pick, law: Theorem) -> list[Theorem]:
    """E == sum(p(i)*u(i)), with the denominators of u cancelled against p.

    Members that are never picked add nothing to the mean. So unless the cancelled term is 0 at
    them, its sum is only a bound.
    """
    _, summed = law.statement.args
    T, product = pick.scope, summed.args[0](pick.i)
    p, u = product.args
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
    ordered = by_certificate(pick.start <= pick.stop, [pick.among])
    for termwise in _termwise(T, p, u, simple):
        op, sides = termwise.statement.op, termwise.statement.args
        left, right = (summed, whole) if sides[0] is product else (whole, summed)
        fact = rules.modus_ponens(
            sum_laws.compared(op, left, right), ordered, pick.for_each(termwise)
        )
        fact = rewrite(fact, [reverse(law)])
        return [fact] if op == "eq" else [fact, law]
    return [law]


def _termwise(S: Scope, p: Term, u: Term, simple: Term) -> Iterator[Theorem]:
    """How p*u compares with a term that equals it wherever p > 0."""
    below = dict.fromkeys(t.args[1] for t in subterms(p * u) if t.op == "div" and not t.loose)
    signs = [fact for d in below if (fact := S.attempt(0 < d) or S.attempt(0 <= d))]
    drawn, sign = certified(implies(0 < p, eq(p * u, simple)), signs, 1), S.attempt(0 <= p)
    for op, order in [("eq", 1)] + [("le", 1), ("le", -1)] * (u.sort in SCALARS):
        claim = make(op, [ZERO[u.sort], simple][::order])
        if drawn and sign and (never := certified(implies(p <= 0, claim), signs, 1)):
            law, symbols = _by_cases(op, order, REAL if u.sort in SCALARS else u.sort)
            values = (x for pair in zip(symbols, (p, u, simple), strict=True) for x in pair)
            yield rules.modus_ponens(rules.substitute(law, *values), drawn, sign, never)


@cache
def _by_cases(op: str, order: int, sort: Sort) -> tuple[Theorem, tuple[Term, ...]]:
    p, u, v = variable("p", REAL, True), variable("u", sort, True), variable("v", sort, True)
    never = implies(p <= 0, make(op, [ZERO[sort], v][::order]))
    claim = implies(implies(0 < p, eq(p * u, v)), 0 <= p, never, make(op, [p * u, v][::order]))
    return by_certificate(claim, []), (p, u, v)


def _selects(v: Term) -> Theorem:
    """The sum of [PLACE == i] v(i) is v(PLACE), if PLACE is in its range, and else 0."""
    here, inside = is_picked(PLACE, END), if_else(within(START, PLACE, END), 1, 0)
    last, cases = eq(here * v(END), here * v(PLACE)), []
    for case, equation in (eq(PLACE, END), eq(PLACE, END)), (ne(PLACE, END), eq(here, 0)):
        value = by_certificate(equation, [rules.assume(case)])
        cases.append(rules.discharge(sum_laws.by_rewriting(last, [value]), case))
    gaps = [sum_laws.integer_gap(n) for n in (END - PLACE, PLACE - END)]

    def finish(goal: Term, given: Facts) -> Theorem:
        chance = goal.args[1].args[0]
        value = eq(chance, inside + here if given else 0)
        counted = by_certificate(value, [*given[1:], *gaps])
        return sum_laws.by_rewriting(goal, [counted, follows(last, *cases), *given[:1]])

    summed = total(lambda i: is_picked(PLACE, i) * v(i), START, END)
    return sum_laws.inductive(eq(summed, inside * v(PLACE)), finish=finish)


@cache
def _selected(sort: Sort) -> Theorem:
    """If each u(i) has a finite mean, then so has u(j): the sum of the means of [j == i] u(i)."""
    u, v, i = family("u", sort, True), family("v", sort), fresh(INT)
    selects = sum_laws.instance(_selects(v), {v: u, PLACE: J})
    supposed = within(START, J, STOP), each(START, STOP, lambda i: finite(u(i), GIVEN))
    among, exist = map(rules.assume, supposed)
    ordered, member = by_certificate(START <= STOP, [among]), rules.assume(within(START, i, STOP))
    summed = total(lambda i: is_picked(J, i) * u(i), START, STOP)
    surely = by_certificate(eq(if_else(among.statement, 1, 0), 1), [among])
    value = rules.restate(eq(summed, u(J)), rewrite(rules.modus_ponens(selects, ordered), [surely]))
    exists = rules.modus_ponens(rules.specialize(exist, i), member)
    exists = expectation.integrable(summed.args[0](i), GIVEN, exists)
    exist = rules.generalize(rules.discharge(exists, member.statement), i)
    law = rules.modus_ponens(sum_laws.mean_of(summed, GIVEN), ordered, exist)
    return _supposing(rewrite(law, [value]), *supposed)


@cache
def _weighted(sort: Sort) -> Theorem:
    """If each u(i) is known, the mean of u(j) is the sum of p(i) u(i)."""
    u, p, i = family("u", sort, True), family("p", REAL, True), fresh(INT)
    on_each = (lambda i: known(u(i), GIVEN)), (lambda i: eq(E(is_picked(J, i), GIVEN), p(i)))
    supposed = within(START, J, STOP), *(each(START, STOP, claim) for claim in on_each)
    (among, *laws), member = map(rules.assume, supposed), rules.assume(within(START, i, STOP))
    sure, chance = (rules.modus_ponens(rules.specialize(law, i), member) for law in laws)

    def for_each(fact: Theorem) -> Theorem:
        return rules.generalize(rules.discharge(fact, member.statement), i)

    exist = for_each(expectation.integrable(u(i), GIVEN, sure))
    _, selected = conjuncts(rules.modus_ponens(_selected(sort), among, exist))
    termwise = rewrite(expectation.linear(is_picked(J, i) * u(i), GIVEN, sure), [chance])
    law = sum_laws.compared(
        "eq", selected.statement.args[1], total(lambda i: p(i) * u(i), START, STOP)
    )
    law = rules.modus_ponens(law, by_certificate(START <= STOP, [among]), for_each(termwise))
    return _supposing(transitive(selected, law), *supposed)


def _supposing(theorem: Theorem, *hypotheses: Term) -> Theorem:
    """Turn hypotheses into conditions. A random one is to hold almost surely."""
    whole = make("and", [make("always", [h]) if h.random else h for h in hypotheses])
    parts = (rules.restate(h, rules.assume(whole)) for h in hypotheses)
    return rules.discharge(rules.cut(theorem, *parts), whole)
