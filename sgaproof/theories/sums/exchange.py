"""Exchange the order of a double sum, over a rectangle, a triangle or a band; and bound windows."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import INT, REAL, SCALARS, Sort
from sgaproof.kernel.syntax import (
    ZERO,
    all_of,
    eq,
    forall,
    if_else,
    maximum,
    minimum,
    sequence,
    total,
)
from sgaproof.kernel.terms import Term, bind, open_binder, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.integers import gap_at, gaps
from sgaproof.proof.engine.logic import (
    at,
    conjuncts,
    follows,
    occurrences,
    reverse,
    rewrite_goal,
    transitive,
)
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.engine.sum_laws import each, within
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.proof.engine.sums.linearity import expanded
from sgaproof.proof.engine.termwise import Member

_A, _B, _P, _Q, _WIDTH, _LEAD = (variable(f"_{x}", INT) for x in ("a", "b", "p", "q", "w", "c"))
_LOW, _HIGH = (variable(f"_{name}", (INT, INT)) for name in ("low", "high"))


def _inner(member: Member, term: Term) -> Term | None:
    """The one sum that depends on the member, if a term is linear in it."""
    monomials = list(normal(term).coefficients)
    atoms = monomials[0] if len(monomials) == 1 else ()
    factors = (x for atom in atoms for x in (atom.args if atom.op == "dot" else [atom]))
    sums = [x for x in factors if x.op == "sum" and member.index in x.variables]
    return sums[0] if len(sums) == 1 else None


def _is_nested(summed: Term) -> bool:
    return any(t.op == "sum" and t.loose for t in subterms(summed.args[0]))


def exchanged(S: Scope, summed: Term, _: Sequence[Term], using: Facts) -> Iterator[Theorem]:
    """A double sum in the other order. Each inner end is fixed, or moves with the outer index."""
    if not _is_nested(summed):
        return
    _, a, b = summed.args
    rows = Member(S, a, b, using, summed)
    i, term = rows.index, canonical(rows.term(summed))
    if (inner := _inner(rows, term)) is None or any(end.random for end in (a, b, *inner.args[1:])):
        return
    terms, low, high = inner.args
    leads = _lead(low, i, "max"), _lead(high, i, "min")
    if any(
        lead is None and i in end.variables for lead, end in zip(leads, (low, high), strict=True)
    ):
        return
    first, last = _plain(S, at(low, i, a)), _plain(S, at(high, i, b - 1))
    if same(at(high, i, b), b) or not S.attempt(first <= last):  # its last column is then empty
        last = _plain(S, at(high, i, b))
    columns = Member(S, first, last, using, summed, i)
    j = columns.index
    entry = _with(term, inner, terms(j))
    since = a if leads[1] is None else _plain(columns.scope, maximum(a, j + 1 - leads[1]))
    until = b if leads[0] is None else _plain(columns.scope, minimum(b, j + 1 - leads[0]))
    table = bind("lambda", i, bind("lambda", j, entry))
    by_rows, by_columns = total(table(i), low, high), total(bind("lambda", i, entry), since, until)

    whole = _equal(rows.scope, term, by_rows)
    if leads == (None, None):
        law = _over_a_rectangle(S, table, a, b, first, last)
        yield rules.restate(eq(summed, law.statement.args[1]), transitive(rows.summed(whole), law))
        return
    # Outside the band the entries are taken as 0, which makes it a rectangle.
    padded = if_else(within(low, j, high), entry, ZERO[entry.sort])
    row = _padded(rows.scope, by_rows, total(bind("lambda", j, padded), first, last))
    column = _padded(columns.scope, by_columns, total(bind("lambda", i, padded), a, b))
    law = _over_a_rectangle(S, bind("lambda", i, bind("lambda", j, padded)), a, b, first, last)
    law = transitive(
        transitive(rows.summed(transitive(whole, row)), law), columns.summed(reverse(column))
    )
    yield rules.restate(eq(summed, law.statement.args[1]), law)


def _equal(S: Scope, term: Term, summed: Term) -> Theorem:
    """That a multiple of a sum is the sum of the multiples."""
    forms = Forms(S, (), term, summed)
    aim, back = forms.goal(eq(term, summed))
    return back(S.show(aim, (), 0))


def _with(product: Term, summed: Term, term: Term) -> Term:
    if product is summed or product.op not in ("mul", "dot"):
        return term if product is summed else product
    return product.with_args(_with(factor, summed, term) for factor in product.args)


def _lead(end: Term, i: Term, bound: str) -> Term | None:
    """The c of an end i + c, which may be held back by a `bound`, max or min, free of i."""
    moving = [x for x in end.args if i in x.variables] if end.op == bound else [end]
    lead = canonical(moving[0] - i) if len(moving) == 1 else i
    return None if i in lead.variables else lead


def _plain(S: Scope, end: Term) -> Term:
    """An end, without a max or a min that is plainly one of its arguments."""
    for x in end.args if end.op in ("max", "min") else ():
        if S.attempt(all_of(y <= x if end.op == "max" else x <= y for y in end.args)):
            return canonical(x)
    return canonical(end)


def _padded(S: Scope, short: Term, long: Term) -> Theorem:
    """That a sum is one over a longer range, whose further terms are 0."""
    (terms, start, stop), (padded, first, last) = short.args, long.args
    laws = [sum_laws.split(long, start), sum_laws.split(total(padded, start, last), stop)]
    facts = [S.detach(law, effort=1) for law in laws]
    for a, b, values in ((first, start, None), (start, stop, terms), (stop, last, None)):
        member = Member(S, a, b, (), short, long)
        j = member.index
        choice, value = padded(j), ZERO[short.sort] if values is None else values(j)
        case = ~choice.args[0] if values is None else choice.args[0]
        shown = member.scope.show(case, gaps(member.scope, case, []), 1)
        part = member.summed(follows(eq(choice, value), shown))
        if values is None:
            part = transitive(part, S.detach(expanded(part.statement.args[1]), effort=1))
        facts.append(part)
    return by_certificate(eq(short, long), facts)


def _over_a_rectangle(S: Scope, table: Term, *ends: Term) -> Theorem:
    u, law = _rectangle(REAL if table(_A)(_P).sort in SCALARS else table(_A)(_P).sort)
    values = dict(zip((sum_laws.START, sum_laws.STOP, _P, _Q), ends, strict=True))
    return S.detach(sum_laws.instance(law, {u: table, **values}), effort=1)


@cache
def _rectangle(sort: Sort) -> tuple[Term, Theorem]:
    u, start, end = variable("_u", (INT, (INT, sort))), sum_laws.START, sum_laws.END

    def column(j: Term, stop: Term) -> Term:
        return total(lambda i: u(i)(j), start, stop)

    def finish(goal: Term, facts: Facts) -> Theorem:
        S = Context()._scope
        for fact in facts:
            S.keep(fact)
        member = Member(S, _P, _Q, (), goal)
        stepping = end in goal.variables
        empty, step = conjuncts(axioms.sum_means(column(member.index, end).args[0], start, end))
        peeled = member.summed(S.detach(step) if stepping else empty)
        linear = S.detach(expanded(peeled.statement.args[1]))
        return sum_laws.by_rewriting(goal, [transitive(peeled, linear), *facts])

    claim = eq(
        total(lambda i: total(u(i), _P, _Q), start, end), total(lambda j: column(j, end), _P, _Q)
    )
    return u, sum_laws.inductive(claim, finish=finish, conditions=[_P <= _Q])


def window(S: Scope, summed: Term, sums: Sequence[Term], using: Facts) -> Iterator[Theorem]:
    """Windows of at most w terms a(j) >= 0, which end at i + c, add up to at most w*sum(a).

    For each j then serves at most w values of i.
    """
    if summed.sort not in SCALARS or not _is_nested(summed):
        return
    rows = Member(S, *summed.args[1:], using, summed)
    i, inner = rows.index, canonical(rows.term(summed))
    if inner.op != "sum" or i in inner.args[0].variables:
        return
    (terms, low, high), (_, a, b) = inner.args, summed.args
    if i in (lead := canonical(high - i)).variables or i not in low.variables:
        return
    ranges = [s.args[1:] for s in sums if s.args[0] is terms]
    ranges += [(_plain(S, at(low, i, a)), canonical(b + lead - n)) for n in (1, 0)]
    for width, short in _widths(rows, high - low, low):
        for first, last in ranges:
            ends = {_A: a, _B: b, _P: first, _Q: last, _WIDTH: width, _LEAD: lead}
            law = sum_laws.instance(
                _windows(), {_TERMS: terms, _LOW: bind("lambda", i, low), **ends}
            )
            *others, on_rows, signs = law.statement.args[0].args
            fits = rows.scope.attempt(open_binder(on_rows, i).args[1], [short, *_gaps_in(low)])
            if fits and (rest := S.attempt(all_of([*others, signs]), using)):
                yield rules.modus_ponens(law, rows.for_each(fits), rest)
                break


def _widths(rows: Member, length: Term, low: Term) -> Iterator[tuple[Term, Theorem]]:
    """Integers that no window is longer than: by its form, or near a parameter that it has."""
    i, S = rows.index, rows.scope
    stated = (canonical(length + low - x) for x in (low.args if low.op == "max" else [low]))
    if not (choices := [[width] for width in stated if i not in width.variables]):
        facts = [f.statement for f in S.about([low], ["le", "lt"])]
        parts = subterms(low, *(f for f in facts if any(occurrences(c, f) for c in calls(low))))
        named = (t for t in parts if t.op in ("var", "number") and t.sort == INT and not t.random)
        sizes = (x for x in named if x not in (i, S.index) and (x.variables or x.data > 1))
        choices = [[canonical(x + n) for n in (-1, 0, 1)] for x in sizes]
    for widths in choices:
        bounds = ((w, S.attempt(length <= w, [gap_at(length - w)])) for w in widths)
        yield from islice(((width, bound) for width, bound in bounds if bound), 1)


def _gaps_in(end: Term) -> list[Theorem]:
    """A whole part is not negative if it exceeds -1."""
    return [gap_at(t + 1) for t in subterms(end) if t.op == "floor" and not t.loose]


_TERMS = sum_laws.family("t", REAL)


@cache
def _windows() -> Theorem:
    """Each window is a difference of two partial sums, and those telescope."""
    S, a = Context(index="n"), _TERMS

    def fits(i: Term) -> Term:
        return (
            (_P <= _LOW(i))
            & (i + _LEAD - _WIDTH <= _LOW(i))
            & (_LOW(i) <= i + _LEAD)
            & (i + _LEAD <= _Q)
        )

    conditions = [
        _A <= _B,
        _P <= _Q,
        0 <= _WIDTH,
        each(_A, _B, fits),
        each(_P, _Q, lambda j: 0 <= a(j)),
    ]
    scope, whole = S._scope, all_of(conditions)
    given = [rules.restate(part, rules.assume(whole)) for part in conditions]
    scope.declared[whole] = None
    for fact in given:
        scope.keep(fact)

    def so_far(x: Term) -> Term:
        return total(a, _P, maximum(_P, minimum(x + _LEAD, _Q)))

    B, top = sum_laws.family("B", REAL), total(a, _P, _Q)
    rows = Member(scope, _A, _B, (), whole)
    i = rows.index
    bounds = rows.scope.instantiate(given[3], [i])
    rows.scope.keep(bounds)
    inside = rows.scope.show(eq(so_far(i).args[2], i + _LEAD))
    one, back = rewrite_goal(
        total(a, _LOW(i), i + _LEAD) <= so_far(i) - so_far(i - _WIDTH), [inside]
    )
    one = back(rows.scope.show(one, (), 1))
    general = Context(index="n")._scope
    ceiling = variable("_top")
    for hypothesis in (
        _A <= _B,
        0 <= _WIDTH,
        forall(INT, lambda j: (0 <= B(j)) & (B(j) <= ceiling)),
    ):
        general.declare(hypothesis)
    spread = total(lambda j: B(j) - B(j - _WIDTH), _A, _B)
    ends = total(B, _B - _WIDTH, _B) - total(B, _A - _WIDTH, _A)
    lemma = general.show(spread <= _WIDTH * ceiling, [general.show(eq(spread, ends), (), 1)], 1)
    lemma = scope.reuse(lemma, {B: sequence(so_far), ceiling: top}, effort=1)
    added = rows.summed(one)
    return rules.discharge(
        by_certificate(added.statement.args[0] <= _WIDTH * top, [added, lemma]), whole
    )
