"""Sums of sliding windows, in which each term serves only so many windows."""

from collections.abc import Iterator, Sequence
from itertools import islice

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import INT, REAL, SCALARS
from sgaproof.kernel.syntax import (
    all_of,
    eq,
    maximum,
    minimum,
    sequence,
    total,
)
from sgaproof.kernel.terms import Term, bind, open_binder, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.integers import gap_at
from sgaproof.proof.engine.logic import (
    at,
    both_sides,
    conjuncts,
    occurrences,
    rewrite,
)
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.engine.sum_laws import each
from sgaproof.proof.engine.sum_linearity import expanded
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.proof.engine.sums.order import not_negative
from sgaproof.proof.engine.termwise import Member
from sgaproof.theories.sums.exchange import is_nested, plain

_A, _B, _P, _Q, _WIDTH, _LEAD = (variable(f"_{x}", INT) for x in ("a", "b", "p", "q", "w", "c"))
_LOW, _TERMS = variable("_low", (INT, INT)), sum_laws.family("t", REAL)


def window(S: Scope, summed: Term, sums: Sequence[Term], using: Facts) -> Iterator[Theorem]:
    """Windows of at most w terms a(j) >= 0, which end at i + c, add up to at most w*sum(a).

    For each j then serves at most w values of i.
    """
    if summed.sort not in SCALARS or not is_nested(summed):
        return
    rows = Member(S, summed.args[1], summed.args[2], using, summed)
    i, inner = rows.index, canonical(rows.term(summed))
    if inner.op != "sum" or i in inner.args[0].variables:
        return
    (terms, low, high), (_, a, b) = inner.args, summed.args
    if i in (lead := canonical(high - i)).variables or i not in low.variables:
        return
    ranges = [s.args[1:] for s in sums if s.args[0] is terms]
    ranges += [(plain(S, at(low, i, a)), canonical(b + lead - n)) for n in (1, 0)]
    for width, short in _widths(rows, high - low, low):
        for first, last in ranges:
            ends = {_A: a, _B: b, _P: first, _Q: last, _WIDTH: width, _LEAD: lead}
            law = sum_laws.instance(
                _windows(), {_TERMS: terms, _LOW: bind("lambda", i, low), **ends}
            )
            *others, on_rows, _ = law.statement.args[0].args
            fits = rows.scope.attempt(open_binder(on_rows, i).args[1], [short, *_gaps_in(low)])
            if fits and (rest := S.attempt(all_of(others))):
                member, inner_forms = Forms(S, using, summed).member(total(terms, first, last))
                sign = not_negative(inner_forms, member.term(total(terms, first, last)), 1)
                if sign is None:
                    continue
                yield rules.modus_ponens(law, rows.for_each(fits), member.for_each(sign), rest)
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


@once
def _windows() -> Theorem:
    """Each window is at most a difference B(i) - B(i - w) of partial sums, and those telescope."""

    def fits(i: Term) -> Term:
        low, high = _LOW(i), i + _LEAD
        return (_P <= low) & (high - _WIDTH <= low) & (low <= high) & (high <= _Q)

    a, signed = _TERMS, each(_P, _Q, lambda j: 0 <= _TERMS(j))
    conditions = [_A <= _B, _P <= _Q, 0 <= _WIDTH, each(_A, _B, fits), signed]
    S, whole = Context()._scope, all_of(conditions)
    *ends, on_rows, signs = conjuncts(S.declare(whole, automatic=False))
    for fact in ends:
        S.keep(fact)

    def split(T: Scope, terms: Term, start: Term, place: Term, stop: Term) -> Theorem:
        return T.detach(sum_laws.split(total(terms, start, stop), place), effort=1)

    def summed(member: Member, fact: Theorem) -> Theorem:
        added = member.summed(fact)
        laws = filter(None, map(expanded, added.statement.args))
        return rewrite(added, [member.outer.detach(law, effort=1) for law in laws])

    def sign(T: Scope, start: Term, stop: Term) -> Theorem:
        member = Member(T, start, stop)
        return summed(member, member.scope.instantiate(signs, [member.index], effort=1))

    def end(x: Term) -> Term:
        return maximum(_P, minimum(x + _LEAD, _Q))

    B, top = sequence(lambda x: total(a, _P, end(x))), total(a, _P, _Q)
    rows = Member(S, _A, _B)
    T, i = rows.scope, rows.index
    T.keep(T.instantiate(on_rows, [i]))
    low, high, early, before = _LOW(i), i + _LEAD, end(i - _WIDTH), i - _WIDTH
    facts = [split(T, a, _P, low, high), split(T, a, _P, early, low), sign(T, early, low)]
    facts.append(both_sides(lambda x: total(a, _P, x), T.show(eq(end(i), high), (), 1)))
    facts += [split(T, B, before, place, i + 1) for place in (i, before + 1)]
    facts += [sum_laws.written_out(total(B, x, x + 1), 1) for x in (i, before)]
    recent, one = sequence(lambda x: total(B, x - _WIDTH, x)), total(a, low, high)
    step = by_certificate(one <= recent(i + 1) - recent(i), facts, 0)
    facts = [rows.by(sum_laws.telescoped("le", rows.total(one), recent), step)]

    first, last = (Member(S, x - _WIDTH, x) for x in (_A, _B))
    facts.append(summed(first, sign(first.scope, _P, end(first.index))))
    rest = split(last.scope, a, _P, end(last.index), _Q), sign(last.scope, end(last.index), _Q)
    facts.append(summed(last, by_certificate(B(last.index) <= top, rest, 0)))
    return rules.discharge(by_certificate(rows.total(one) <= _WIDTH * top, facts, 0), whole)
