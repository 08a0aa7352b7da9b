"""Exchange the order of a double sum, over a rectangle, a triangle or a band."""

from collections.abc import Iterator, Sequence

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import INT, REAL, SCALARS, Sort
from sgaproof.kernel.syntax import (
    ZERO,
    all_of,
    eq,
    if_else,
    maximum,
    minimum,
    total,
)
from sgaproof.kernel.terms import Term, bind, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.integers import gaps
from sgaproof.proof.engine.logic import (
    at,
    conjuncts,
    follows,
    reverse,
    transitive,
)
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.sum_laws import within
from sgaproof.proof.engine.sum_linearity import multiplied_out
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.proof.engine.termwise import Member

_P, _Q = variable("_p", INT), variable("_q", INT)


def _inner(member: Member, term: Term) -> Term | None:
    """The one sum that depends on the member, if a term is linear in it."""
    monomials = list(normal(term).coefficients)
    atoms = monomials[0] if len(monomials) == 1 else ()
    factors = (x for atom in atoms for x in (atom.args if atom.op == "dot" else [atom]))
    sums = [x for x in factors if x.op == "sum" and member.index in x.variables]
    return sums[0] if len(sums) == 1 else None


def is_nested(summed: Term) -> bool:
    return any(t.op == "sum" and t.loose for t in subterms(summed.args[0]))


def exchanged(S: Scope, summed: Term, _: Sequence[Term], using: Facts) -> Iterator[Theorem]:
    """A double sum in the other order. Each inner end is fixed, or moves with the outer index."""
    if not is_nested(summed):
        return
    a, b = summed.args[1:]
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
    first, last = plain(S, at(low, i, a)), plain(S, at(high, i, b - 1))
    if same(at(high, i, b), b) or not S.attempt(first <= last):  # its last column is then empty
        last = plain(S, at(high, i, b))
    columns = Member(S, first, last, using, summed, i)
    j = columns.index
    entry = _with(term, inner, terms(j))
    since = a if leads[1] is None else plain(columns.scope, maximum(a, j + 1 - leads[1]))
    until = b if leads[0] is None else plain(columns.scope, minimum(b, j + 1 - leads[0]))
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


def plain(S: Scope, end: Term) -> Term:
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
            part = transitive(part, multiplied_out(S, part.statement.args[1]))
        facts.append(part)
    return by_certificate(eq(short, long), facts)


def _over_a_rectangle(S: Scope, table: Term, *ends: Term) -> Theorem:
    u, law = _rectangle(REAL if table(_P)(_P).sort in SCALARS else table(_P)(_P).sort)
    values = dict(zip((sum_laws.START, sum_laws.STOP, _P, _Q), ends, strict=True))
    return S.detach(sum_laws.instance(law, {u: table, **values}), effort=1)


@once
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
        linear = multiplied_out(S, peeled.statement.args[1])
        return sum_laws.by_rewriting(goal, [transitive(peeled, linear), *facts])

    claim = eq(
        total(lambda i: total(u(i), _P, _Q), start, end), total(lambda j: column(j, end), _P, _Q)
    )
    return u, sum_laws.inductive(claim, finish=finish, conditions=[_P <= _Q])
