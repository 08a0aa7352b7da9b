"""Stage 3 of a step: average the given results, expand the means, and split on coins.

The variances that stage 4 may ask for are here too.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import combinations

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.certificate import Certificate, Summand
from sgaproof.kernel.normal import canonical, gap, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import OPERATOR, REAL, SCALARS, VECTOR, Sort
from sgaproof.kernel.syntax import (
    IDENTITY,
    E,
    dot,
    eq,
    finite,
    function,
    implies,
    known,
    norm,
    trace,
    transpose,
)
from sgaproof.kernel.terms import Term, as_term, make, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import events, expectations, logic, picks, quotients
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.expectations import knowing, knowledge, knows, mean, monotone
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import both_sides, rewrite, rewritten, transitive
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.errors import ProofError, trying
from sgaproof.search.certify import find_certificate

ONE, (_X, _Y) = as_term(1), (variable(name, REAL, True) for name in "xy")
MAX_PAIRED = 4  # how many random quantities are compared in pairs


def expectations_in(*terms: Term) -> list[Term]:
    """The expectations in some terms, other than those of a bound variable."""
    return logic.applications("expect", *terms)


def consequences(S: Scope, goal: Term, facts: Facts, chosen: int) -> list[Theorem]:
    """The expectations of the first `chosen` facts, and each expectation in play expanded."""
    # After H(y) == E[...], a goal that has H has an expectation.
    equations = [fact.statement.args for fact in facts if fact.statement.op == "eq"]
    named = [b for a, b in equations if a.op == "call" and logic.occurrences(a, goal)]
    fields = dict.fromkeys(t.args[1] for t in expectations_in(goal, *named))
    if not fields and not expectations_in(*(fact.statement for fact in facts[:chosen])):
        return []
    S, found = knowing(S, facts[:chosen]), []
    for field in fields:
        for fact in facts[:chosen]:
            formula = fact.statement
            if formula.op in ("le", "lt", "eq"):
                difference = gap(formula)
                if not knowledge(S, difference, field).knows(difference):
                    with trying("take the mean of {}", formula):
                        found.append(monotone(S, fact, field, facts[:chosen]))
        found += expectations.later_bounds(S, facts[chosen:], field)
    found += events.in_known_cases(S, expectations_in(goal), facts[:chosen])
    found += _mean_squares(S, expectations_in(goal), facts, chosen)
    found += _constant_bounds(S, goal, facts, chosen)
    found += _pulled_in(S, goal, *(fact.statement for fact in facts))
    for atom in expectations_in(goal, *(fact.statement for fact in [*facts, *found])):
        found += _expansions(S, atom.args[0], atom.args[1], facts[:chosen])
    averages = expectations_in(goal, *(fact.statement for fact in [*facts, *found]))
    found += quotients.proportional(S, averages, facts[:chosen])
    return with_values(S, found, facts, goal)


def with_values(S: Scope, found: Facts, facts: Facts, *goal: Term) -> list[Theorem]:
    """Some facts, with the means that are known, or can be worked out, put in."""
    atoms = expectations_in(*goal, *(fact.statement for fact in found))
    values = [law for atom in atoms for law in laws_of(S, atom, facts, atoms)]
    factors = (atom for law in values for atom in expectations_in(law.statement.args[1]))
    values += [law for atom in dict.fromkeys(factors) for law in laws_of(S, atom, facts, atoms)]
    equations = means_in(values)
    return with_means([*(rewrite(fact, equations) for fact in found), *values], facts)


def value_of(S: Scope, average: Term, facts: Facts) -> Term:
    """What the facts make of a mean."""
    laws = means_in(with_values(S, [], facts, average))
    return rewritten(average, [*laws, *means_in(facts)]).statement.args[1]


def _mean_squares(S: Scope, averages: list[Term], facts: Facts, chosen: int) -> Iterator[Theorem]:
    """A sure bound on the size of a draw also bounds its mean square."""
    for position, fact in enumerate(facts):
        size, bound = fact.statement.args if fact.statement.op == "le" else (ONE, ONE)
        squared = size.op == "pow" and size.data == 2 and position >= chosen
        length = size.args[0] if squared else size
        if length.op not in ("norm", "abs") or not length.random or bound.random:
            continue
        draws = [call for call in calls(length) if call.random]
        for field in dict.fromkeys(average.args[1] for average in averages):
            inside = [average.args[0] for average in averages if average.args[1] is field]
            if any(logic.occurrences(d, *inside) and not knows(S, d, field) for d in draws):
                square = fact
                if not squared:
                    law = lemma(0 <= _X, _X <= _Y, _X**2 <= _Y**2)
                    square = applied(law, {_X: size, _Y: bound}, fact, logic.follows(0 <= size))
                with trying("take the mean of {}", square.statement):
                    yield monotone(S, square, field, facts[:chosen])


def _constant_bounds(S: Scope, goal: Term, facts: Facts, chosen: int) -> Iterator[Theorem]:
    """A hypothesis that puts a constant above a term, or below it, does so to its mean."""
    averages = expectations_in(goal, *(fact.statement for fact in facts[:chosen]))
    for fact in facts[chosen:]:
        sides = fact.statement.args if fact.statement.op in ("le", "lt") else ()
        random = [side for side in sides if side.random]
        if len(random) == 1 and random[0].op == "call":
            inside = [t for t in averages if normal(random[0]).atoms() <= normal(t.args[0]).atoms()]
            for field in dict.fromkeys(t.args[1] for t in inside if t.sort in SCALARS):
                if not knows(S, random[0], field):
                    with trying("take the mean of {}", fact.statement):
                        yield monotone(S, fact, field, facts[:chosen])


def _pulled_in(S: Scope, *terms: Term) -> Iterator[Theorem]:
    """dot(v, E[t]) == E[dot(v, t)], for a known v: only the right side can be multiplied out."""
    products = (t for t in subterms(*terms) if t.op == "dot" and not t.loose)
    for v, average in (pair for t in products for pair in (t.args, t.args[::-1])):
        if average.op == "expect" and average.args[0].op not in ("var", "call"):
            inside, field = average.args
            with trying("move {} inside {}", v, average):
                conditions = S.show(known(v, field)), S.show(finite(inside, field))
                yield expectation.linear(dot(v, inside), field, *conditions)


def _expansions(S: Scope, term: Term, field: Term, using: Facts = ()) -> Iterator[Theorem]:
    if term.op == "expect":
        with trying("use the tower rule on {}", E(term, field)):
            yield S.detach(axioms.tower(term.args[0], field, term.args[1]), using)
            yield from _expansions(S, term.args[0], field, using)
    if signed := list(without_abs(S, term)):
        equation = rewritten(term, signed)
        yield both_sides(lambda side: E(side, field), equation)
        term = equation.statement.args[1]
    with trying("expand {}", E(term, field)):
        law = mean(S, term, field, using=using)
        if not same(*law.statement.args):
            yield law


def without_abs(S: Scope, term: Term) -> Iterator[Theorem]:
    """|t|**2 == t**2, for each even power of a size: only the latter is multiplied out."""
    for power in subterms(term):
        even = power.op == "pow" and power.data % 2 == 0 and not power.loose
        if even and power.args[0].op == "abs":
            yield S.show(eq(power, power.args[0].args[0] ** power.data))


def laws_of(S: Scope, atom: Term, facts: Facts, others: Sequence[Term]) -> list[Theorem]:
    """The mean of a product, by independence or from a mean E[outer(u, v)] that is in play."""
    product, field = atom.args
    if S.picks and (laws := picks.mean(S, atom)):
        return laws
    if fresh := list(expectations.free_of(S, product, field)):
        return fresh
    if S.later and product.op != "add" and (law := _in_stages(S, atom, means_in(facts))):
        return [law]
    if product.op in ("mul", "dot", "pow", "outer"):
        for average in expectations_in(*(fact.statement for fact in facts), *others):
            X = average.args[0]
            if X.op == "outer" and average.args[1] is field and not same(X, product):
                form = next((f for f in _linear_in(S, X, product, field) if same(f, product)), None)
                if form is not None and (exists := S.attempt(finite(X, field))):
                    given = expectations.premises(S, form, field, moments=False)
                    law = expectation.linear(form, field, exists, *given)
                    return [rules.restate(eq(E(product, field), law.statement.args[1]), law)]
    return (
        expectations.factored(S, product, field)[1:] if product.op in ("mul", "dot", "pow") else []
    )


def _linear_in(S: Scope, X: Term, product: Term, field: Term) -> Iterator[Term]:
    """Terms that are linear in X = outer(u, v), of which one may be a product of A u and B v."""
    knows, parts = knowledge(S, product, field).knows, list(subterms(canonical(product)))
    vectors = [t for t in parts if t.sort == VECTOR and not t.loose and knows(t)]

    def operators_on(u: Term) -> Iterator[Term]:
        for A in (_operator_on(u, image) for image in parts if image.sort == VECTOR):
            if A is not None and knows(A):
                yield A

    for A in operators_on(X.args[0]):
        for B in operators_on(X.args[1]):
            Y = X if A is IDENTITY else A @ X
            Y = Y if B is IDENTITY else Y @ transpose(B)
            images = [Y @ v for v in vectors]
            forms = Y, trace(Y), *images, *(dot(v, y) for v in vectors for y in images)
            yield from (form for form in forms if form.sort == product.sort)


def _operator_on(u: Term, image: Term) -> Term | None:
    """The A of an image A u."""
    if same(image, u):
        return IDENTITY
    inner = _operator_on(u, image.args[1]) if image.op == "matmul" else None
    return None if inner is None else canonical(image.args[0] @ inner)


def _in_stages(S: Scope, average: Term, means: Facts) -> Theorem | None:
    """The mean of a term, if the known means take its last draw out of it."""
    term, field = average.args
    for _, before in list(expectations.later_draws(S, field, term))[-1:]:
        with trying("work out {} by the tower rule", average):
            inner = mean(S, term, before)
            inner = transitive(inner, rewritten(inner.statement.args[1], means))
            partial = inner.statement.args[1]
            if not any(t.op == "expect" and t.args[1] is before for t in subterms(partial)):
                steps = both_sides(lambda t: E(t, field), inner), mean(S, partial, field)
                *_, tower = expectations.tower(S, term, field, before)
                return reduce(transitive, steps, logic.reverse(tower))
    return None


def with_means(found: Facts, facts: Facts) -> list[Theorem]:
    """E(s) = 0 must also be put into E(s) beneath an operator, where no certificate reaches."""
    sides = {law: law.statement.args for law in means_in(facts)}
    means = [law for law, (a, b) in sides.items() if a.sort not in SCALARS or b is as_term(0)]
    return [rewrite(fact, means) for fact in found]


def means_in(facts: Iterable[Theorem]) -> list[Theorem]:
    """The equations that give the value of a mean."""
    return [f for f in facts if f.statement.op == "eq" and f.statement.args[0].op == "expect"]


def variances(S: Scope, goal: Term, facts: Facts) -> list[Theorem]:
    """That variances are not negative, from which Jensen's and Young's inequalities follow.

    They are those of the quantities whose mean squares are in play, their sums and differences.
    """
    quantities: dict[Term, dict[Term, None]] = {}
    # Of an expansion, only the expectation that it expands is in play.
    expansions = {law for law in means_in(facts) if law.statement.args[1].op != "expect"}
    stated = (f.statement.args[0] if f in expansions else f.statement for f in facts)
    for atom in expectations_in(goal, *stated):
        square, field = atom.args
        if square.op == "pow" and square.data == 2 and square.args[0].op != "opnorm":
            [base] = square.args[0].args if square.args[0].op in ("norm", "abs") else square.args
            if (part := _unknown_part(S, base, field)) is not None:
                quantities.setdefault(field, {})[part] = None
    S, found = knowing(S, facts), []
    for field, parts in quantities.items():
        pairs = combinations(list(parts)[:MAX_PAIRED], 2)
        mixed = [c for a, b in pairs if a.sort == b.sort for c in (a + b, a - b)]
        for quantity in dict.fromkeys(map(canonical, [*parts, *mixed])):
            with trying("use the variance of {}", quantity):
                found += variance(S, quantity, field)
    return with_values(S, found, facts) if S.later else with_means(found, facts)


def _unknown_part(S: Scope, term: Term, field: Term) -> Term | None:
    """The term less what is known in it, with any common known factor taken out."""
    knows = knowledge(S, canonical(term), field).knows
    groups = normal(term).split(lambda atom: atom.sort not in SCALARS or not knows(atom))
    groups = {m: c for m, c in groups.items() if not all(map(knows, m))}
    if len(groups) == 1:
        return to_term(Polynomial.of(*next(iter(groups))), term.sort)
    parts = (c * Polynomial.of(*m) for m, c in groups.items())
    return to_term(Polynomial.sum(parts), term.sort) if groups else None


def variance(S: Scope, quantity: Term, field: Term) -> list[Theorem]:
    """That the variance of a quantity is not negative, multiplied out."""
    if quantity.sort not in SCALARS:
        square = norm(quantity - mean(S, quantity, field).statement.args[1]) ** 2
    elif any(part.op == "dot" for part in subterms(quantity)):
        square = quantity**2  # the square of its mean would be of the fourth degree
    else:
        square = (quantity - mean(S, quantity, field).statement.args[1]) ** 2
    summands = (Summand(as_term(1).data, (square,)), Summand(as_term(1).data, (square < 0,)))
    sign = logic.follows(0 <= square, certificate=Certificate((), summands))
    laws = [mean(S, square, field), expectation.linear(as_term(0), field)]
    return [rewrite(monotone(S, sign, field), laws)]


def coin_cases(S: Scope, *terms: Term) -> list[Theorem]:
    """Beneath each expectation, t(coin) == coin * t(1) + (1 - coin) * t(0)."""
    inside = [t.args[0] for t in subterms(*terms) if t.op in ("expect", "finite") and not t.loose]
    return [
        by_a_coin(term, flip, two_valued)
        for flip, two_valued in S.coins.items()
        for term in inside
        if term is not flip and term.sort != OPERATOR and events.stands_in(flip, term)
    ]


def by_a_coin(term: Term, flip: Term, two_valued: Theorem) -> Theorem:
    """t(coin) == coin*t(1) + (1 - coin)*t(0)."""
    outcome = function(REAL, lambda side: logic.replace(term, {flip: side}))
    tails, heads = (axioms.congruence(outcome, flip, as_term(side)) for side in (0, 1))
    law, symbols = _mixture(term.sort)
    values = flip, term, canonical(outcome(0)), canonical(outcome(1))
    law = rules.substitute(law, *(x for pair in zip(symbols, values, strict=True) for x in pair))
    return rules.modus_ponens(law, two_valued, tails, heads)


@once
def _mixture(sort: Sort) -> tuple[Theorem, tuple[Term, ...]]:
    """The lemma t == c*t1 + (1 - c)*t0 for a coin c, with its variables c, t, t0 and t1."""
    c, (t, t0, t1) = variable("c", REAL, True), (variable(n, sort, True) for n in ("t", "t0", "t1"))
    cases = [eq(c, 0) | eq(c, 1), implies(eq(c, 0), eq(t, t0)), implies(eq(c, 1), eq(t, t1))]
    goal = eq(t, make("add", [c * t1, (1 - c) * t0]))
    certificate = find_certificate(cases, goal)
    if certificate is None:
        raise ProofError(goal)
    return rules.certify(implies(*cases, goal), certificate), (c, t, t0, t1)
