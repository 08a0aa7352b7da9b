"""Lines that no linear combination gives: what both sides share is cancelled, the rest searched."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations_with_replacement, islice

from sgaproof.kernel.normal import canonical, gap, normal, same
from sgaproof.kernel.signature import COST, SCALARS
from sgaproof.kernel.syntax import TRIVIAL, E, add_up
from sgaproof.kernel.terms import Term, make, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics import written
from sgaproof.papers.tactics.candidates import ZERO, averaged
from sgaproof.papers.tactics.combination import combined, in_terms_of
from sgaproof.papers.tactics.laws import values_in
from sgaproof.papers.tactics.problem import AS_CITED, CITED, FAR, NEAREST, Line
from sgaproof.papers.tactics.rewriting import FOLDED, UNFOLDED
from sgaproof.papers.tactics.samples import on_numbers
from sgaproof.papers.tactics.textbook import A, B
from sgaproof.papers.tactics.written import ONE, Item, cancelled, total_of
from sgaproof.proof.engine import gathering, integers
from sgaproof.proof.engine.certificates import ARITHMETIC
from sgaproof.proof.engine.iterates import head
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import occurrences
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.engine.searching import leaving_whole
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.errors import note, trying
from sgaproof.theories.functions.jensen import of_products
from sgaproof.theories.sums import convexity

Prove = Callable[[Line], Theorem]
MAX_FACTS = 8
PRODUCTS = "mul", "div"
NONLINEAR = frozenset({"div", "root", "abs", "min", "max", "if", "exp", "log", "power", "norm"})


def _compared(op: str, some: list[Item]) -> Term:
    """That some items add up to 0 or more, with those that are subtracted on the left."""
    minus = [item for item in some if all(n < 0 for n in normal(item[0]).coefficients.values())]
    left = total_of((canonical(-c), q) for c, q in minus)
    return make(op, [left, total_of(item for item in some if item not in minus)])


def beneath(
    line: Line, unaveraged: Prove, termwise: Prove
) -> Iterator[Callable[[], Theorem | None]]:
    """The goal from the same comparison without its outermost mean, or without its sum."""
    table, goal = line.table(FOLDED), line.goal
    if table is None or goal.args[0].sort not in SCALARS:
        return
    forms, items = table.forms, cancelled(gap(goal))

    def finished(fact: Theorem) -> Theorem | None:
        last = Line(line.S, goal, [fact], line.signs)
        return last.by_combination(FOLDED, AS_CITED)

    def by_its_mean(inside: Term, field: Term) -> Theorem | None:
        note("without its mean: {}", inside)
        return finished(averaged(forms, unaveraged(line.asking(inside)), field))

    def by_its_terms(summed: Term) -> Theorem | None:
        member, inner = forms.member(*summed.args[1:])
        count = member.stop - member.start
        terms = (c * (q / count if q is ONE or q not in sums else member.term(q)) for c, q in items)
        each = _compared(goal.op, cancelled(add_up(terms)))
        note("term by term: {}", each)
        return finished(member.summed(termwise(line.asking(each, S=inner.S))))

    fields = {canonical(q.args[1]) for _, q in items if q.op == "expect"}
    others = [q for _, q in items if q.op != "expect"]
    if len(fields) == 1 and all(forms.knows(q, *fields) and not expectations_in(q) for q in others):
        [field], past = fields, line.S.past
        inside = cancelled(add_up(c * (q.args[0] if q.op == "expect" else q) for c, q in items))
        drawn = field is TRIVIAL and not all(forms.knows(q, past) for _, q in inside)
        if drawn and line.S.index in goal.variables:
            given = [(c, q if forms.knows(q, past) else E(q, past)) for c, q in inside]
            yield partial(by_its_mean, _compared(goal.op, given), field)
        yield partial(by_its_mean, _compared(goal.op, inside), field)
    sums = [q for _, q in items if q.op == "sum"]
    ends = {(canonical(q.args[1]), canonical(q.args[2])) for q in sums}
    loose = {x for _, q in items if q not in sums for x in q.variables}
    if len(ends) == 1 and loose.isdisjoint(sums[0].args[2].variables):
        yield partial(by_its_terms, sums[0])


def by_cases(line: Line, prove: Prove) -> Theorem | None:
    """A goal in both cases of a condition that it has, or that the update of its states has."""
    S, goal, table = line.S, line.goal, line.table(UNFOLDED)
    updates = (u.statement for u in S._scope.unfoldings)
    used = [u for u in updates if any(occurrences(x, goal) for x in calls(u.args[0]))]
    cases = [c for term in (goal, *used) for c in table.forms.open_cases(term)] if table else []

    def within(inner: Scope, _: Term) -> Theorem:
        return prove(line.asking(goal, S=S._within(inner)))

    return integers.by_cases(S._scope, goal, [cases[0], ~cases[0]], within) if cases else None


def at_averages(line: Line) -> Theorem | None:
    """The goal from Jensen's inequality for each convex function that it takes at an average."""
    S, scope, facts = line.S, line.S._scope, list[Theorem]()
    values = [t for t in calls(line.goal) if t.args[0].sort == COST and sums_in(t.args[1])]
    summed = [t for t in sums_in(line.goal) if t.sort in SCALARS]
    for value in (v for v in values if any(head(v) in t.variables for t in summed)):
        with trying("use Jensen's inequality on {}", value):
            facts += convexity.at_averages(S, value, sums_in(line.goal), ())
            facts += [f for rule in scope.rules for f in rule.facts(scope, 0 <= value, (), 2)]
    if not facts:
        return None
    return Line(S, line.goal, facts, line.signs).by_combination(FOLDED, AS_CITED)


def nearest(line: Line) -> list[Theorem]:
    """The cited facts, and a few earlier ones that speak of nothing which the goal does not."""
    own = values_in(line.goal).union(*(values_in(f.statement) for f in line.cited))
    inside = (
        f for f in line.related if values_in(f.statement) <= own and f.statement.op != "forall"
    )
    return [*line.cited, *islice(inside, 2), *line.signs]


def by_the_engine(line: Line) -> Theorem | None:
    """What is left once both sides are rid of what they share, by the steps of `prove`."""
    goal, scope = line.goal, line.S._scope
    using = nearest(line)
    if goal.op in ("le", "eq") and goal.args[0].sort in SCALARS:
        items = cancelled(gap(goal))
        if len(items) < len({canonical(q) for _, q in written.items(gap(goal))}) and not on_numbers(
            goal
        ):
            rest = scope.show(_compared(goal.op, items), using)
            return Line(line.S, goal, [rest], line.signs).by_combination(FOLDED, AS_CITED)
    return scope.show(goal, using)


def is_nonlinear(line: Line) -> bool:
    """Whether a goal is of a kind that combinations seldom reach."""
    if not line.table(FOLDED):
        return True
    parts = (t for t in subterms(canonical(line.goal)) if not on_numbers(t))
    return any(
        t.op in NONLINEAR - {"div"} or t.op == "matmul" or (t.op == "sum" and t.loose)
        for t in parts
    )


def squared(goal: Term) -> Term | None:
    """A comparison of two products of lengths and roots, with both sides squared."""

    def factors(term: Term) -> list[Term]:
        return [x for part in term.args for x in factors(part)] if term.op in PRODUCTS else [term]

    def square(term: Term) -> Term:
        if term.op in PRODUCTS:
            return term.with_args(map(square, term.args))
        return term.args[0] if term.op == "root" and term.data == 2 else term**2

    sizes = [x for side in goal.args for x in factors(side) if not on_numbers(x)]
    plain = goal.op == "le" and sizes and all(x.op in ("norm", "root", "abs") for x in sizes)
    return goal.with_args(map(square, goal.args)) if plain and ZERO not in goal.args else None


def by_squares(line: Line, prove: Prove, squares: Term) -> Theorem | None:
    """A goal from the same comparison of the `squares` of its sides."""
    fact, (low, high) = prove(line.asking(squares)), line.goal.args
    if same(squares, low**2 <= high**2) and (sign := line.S._scope.attempt(0 <= high)):
        return applied(lemma(0 <= B, A**2 <= B**2, A <= B), {A: low, B: high}, fact, sign)
    return by_certificate(Line(line.S, line.goal, [fact], line.signs), FOLDED)


def _blocks(term: Term) -> Iterator[Term]:
    """The quantities of a term, beneath all that is done to them as mere numbers."""
    is_square = term.op == "pow" and term.args[0].op == "norm"
    if term.op in (*NONLINEAR, "add", "neg", "mul", "pow") and term.op != "norm" and not is_square:
        yield from (block for part in term.args for block in _blocks(part))
    elif not on_numbers(term):
        yield term


def _on_blocks(blocks: Sequence[Term], facts: Facts) -> list[Theorem]:
    """The facts on just these quantities that are strict or not linear, as no candidate is."""
    keys, found = {*map(canonical, blocks)}, []
    for fact in (f for f in facts if f.statement.op in ("le", "lt")):
        own = {*map(canonical, _blocks(difference := gap(fact.statement)))}
        linear = all(canonical(q) in own or on_numbers(q) for _, q in written.items(difference))
        found += [fact] if own and own <= keys and (fact.statement.op == "lt" or not linear) else []
    return found


def by_certificate(line: Line, back: int | None) -> Theorem | None:
    """A goal with products, roots or quotients of quantities, from the linear facts on those."""
    goal, table = line.goal, line.table(back)
    if not table or goal.args[0].sort not in SCALARS:
        return None
    monomials = table.forms.polynomial(gap(goal)).split(table.is_quantity)
    bent = any(x.op in NONLINEAR or written.is_size(x) for m in monomials for x in m)
    if not bent and all(len(m) < 2 for m in monomials):
        return None
    blocks = list({canonical(x): x for x in _blocks(gap(goal))}.values())
    sizes = list(filter(written.is_size, blocks))
    blocks += [E(x.args[0] ** 2, x.args[1]) for x in sizes if x.op == "expect"]
    shared = {*_blocks(gap(goal))}.difference(_blocks(total_of(cancelled(gap(goal)))))
    basis = [
        *(x for x in blocks if x not in shared),
        *(a * b for a, b in combinations_with_replacement(sizes, 2)),
    ]
    facts: dict[Term, Theorem] = {}
    for c in sorted(line.candidates(table, NEAREST), key=lambda c: (c.cost != CITED, c.cost)):
        claim = in_terms_of(table, c, basis) if len(facts) < MAX_FACTS else None
        if claim is not None and (key := canonical(claim)) not in facts:
            facts |= {key: found} if (found := combined(table, claim, [c])) else {}
    scope = line.S._scope
    means = [x for x in expectations_in(goal) if x in blocks]
    has_root = any(x.op == "root" and not on_numbers(x) for x in subterms(goal))
    assumed = list(scope.about([goal], ARITHMETIC))
    numbers = [f for f in assumed if on_numbers(f.statement)]
    given = [
        *facts.values(),
        *(of_products(line.S, (), means, ()) if len(means) == 3 and has_root else ()),
        *_on_blocks(blocks, [*line.cited, *assumed, *line.related[:FAR]])[:MAX_FACTS],
        *gathering.related(scope, [*numbers, *line.signs], goal, *facts.values()),
    ]
    whole = [x for x in blocks if not (x.op == "pow" and x.args[0] in blocks)]
    keys = {(x.op, canonical(x)) for x in whole}
    spelt = [t for t in subterms(goal, *whole) if (t.op, canonical(t)) in keys]
    return leaving_whole(spelt, goal, given)
