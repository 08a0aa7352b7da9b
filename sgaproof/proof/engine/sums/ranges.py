"""Bring sums of one sequence over different ranges to a common start.

Each sum is first shifted or reversed, so that its term is u(j). It is then a difference of two
sums from the least start, and of two such sums that end close together the longer is peeled.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import eq, total
from sgaproof.kernel.terms import Term, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import follows, rewrite, rewritten, transitive
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.sum_laws import (
    END,
    PLACE,
    START,
    STOP,
    by_rewriting,
    family,
    inductive,
    instance,
    split,
    written_out,
)
from sgaproof.proof.errors import trying

FEW = 12  # so many terms are written out


def few(start: Term, stop: Term) -> int | None:
    """The number of terms in a range, if that is a small number."""
    count = normal(stop - start).constant()
    return int(count) if count is not None and 0 <= count <= FEW else None


def shifts(S: Scope, sums: Sequence[Term]) -> Iterator[Theorem]:
    """Each sum with an index that makes its first sequence u(j).

    One with no sequence is moved only if it then meets another.
    """
    laws = {summed: shift(summed) for summed in sums}
    forms: dict[Term, set[Term]] = {}
    for summed, law in laws.items():
        forms.setdefault(_moved(summed, law), set()).add(canonical(summed.args[0]))
    for summed, law in laws.items():
        explicit = not any(t.op == "call" and t.loose for t in subterms(summed))
        explicit &= summed.args[0].op == "lambda"
        if law and not (explicit and len(forms[_moved(summed, law)]) == 1):
            with trying("shift the index of {}", summed):
                moved = S.detach(law, effort=1)
                yield rules.restate(eq(summed, canonical(moved.statement.args[1])), moved)


def _moved(summed: Term, law: Theorem | None) -> Term:
    return canonical((law.statement.args[1].args[1] if law else summed).args[0])


@lru_cache(maxsize=1 << 12)
def shift(summed: Term) -> Theorem | None:
    """The law that makes the first sequence of a sum u(j), or None if it is so already."""
    j = fresh(INT)
    if (argument := _leading(summed.args[0](j), j)) is None or same(argument, j):
        return None
    if j in canonical(argument - j).variables:
        return reflected(summed, canonical(argument + j))
    return shifted(summed, canonical(j - argument))


def _leading(term: Term, j: Term) -> Term | None:
    """The argument c + j or c - j of the first sequence in a term; or else a divisor or a power."""
    parts = [t for t in subterms(term) if j in t.variables and not t.loose]
    places = [(t.args[0].order, t.args[1]) for t in parts if t.op == "call"]
    places = [place for place in places if _moves_by_one(place[1], j)]
    if not any(t.op in ("call", "sum") for t in parts):
        inner = (x for t in parts if t.op in ("div", "power", "root", "log") for x in t.args)
        places = [((), x) for x in inner if _moves_by_one(x, j)]
    if not places:
        ends = (x for t in parts if t.op == "sum" for x in t.args[1:])
        places = [((), x) for x in ends if _moves_by_one(x, j)]

    def rank(place: tuple[object, Term]) -> tuple[object, ...]:
        return place[0], normal(place[1]).coefficients.get((), 0), canonical(place[1]).order

    return min(places, key=rank)[1] if places else None


def _moves_by_one(argument: Term, j: Term) -> bool:
    return argument.sort == INT and any(j not in canonical(argument + s).variables for s in (j, -j))


def aligned(S: Scope, sums: Sequence[Term]) -> list[Theorem]:
    """Equations that leave the sums of each sequence with one start, and with ends far apart."""
    groups: dict[Term, list[Term]] = {}
    for summed in dict.fromkeys(map(canonical, sums)):
        groups.setdefault(summed.args[0], []).append(summed)
    found = []
    for group in groups.values():
        while group:
            first = group[0].args[1]
            for start in (summed.args[1] for summed in group):
                first = start if start is not first and S.attempt(start <= first) else first
            later = [s for s in group if s.args[1] is first or S.attempt(first <= s.args[1])]
            group = [s for s in group if s not in later]
            with trying("compare the ranges of {}", later[0]):
                found += _from_one_start(S, later, first)
    return found


def _from_one_start(S: Scope, sums: Sequence[Term], first: Term) -> list[Theorem]:
    counts = {summed: few(*summed.args[1:]) for summed in sums}
    found = [written_out(s, count) for s, count in counts.items() if count is not None]
    sums, terms = [summed for summed in sums if counts[summed] is None], sums[0].args[0]
    for summed in (summed for summed in sums if summed.args[1] is not first):
        _, start, stop = summed.args
        parts = S.detach(split(total(terms, first, stop), start), effort=1)
        found.append(
            follows(eq(summed, total(terms, first, stop) - total(terms, first, start)), parts)
        )
    ends = list(dict.fromkeys([first, *(end for summed in sums for end in summed.args[1:])]))
    for end in ends[1:]:
        counts = {other: few(other, end) for other in ends}
        count, before = max(((n or 0, other) for other, n in counts.items()), key=lambda x: x[0])
        if count and before is first:
            found.append(written_out(total(terms, first, end), count))
        elif count:
            parts = S.detach(split(total(terms, first, end), before), effort=1)
            found.append(rewrite(parts, [written_out(total(terms, before, end), count)]))
    return found


def peeled(S: Scope, sums: Sequence[Term]) -> Iterator[Theorem]:
    """Sums whose ranges differ by a few terms, cut to the range that they share."""
    for summed in sums:
        terms, first, last = _, start, stop = summed.args
        for _, a, b in (other.args for other in sums):
            if _is_near(a, first) and _is_near(b, last):
                start, stop = (a if few(start, a) else start), (b if few(b, stop) else stop)
        if (start is not first or stop is not last) and S.attempt(start <= stop):
            law = follows(eq(summed, summed))
            for a, b, rest in ((first, start, (first, last)), (stop, last, (start, last))):
                if count := few(a, b):
                    parts = split(total(terms, *rest), b if a is first else a)
                    steps = [
                        S.detach(parts, effort=1),
                        written_out(total(terms, a, b), count),
                    ]
                    law = transitive(law, rewritten(law.statement.args[1], steps))
            yield law


def _is_near(a: Term, b: Term) -> bool:
    return few(a, b) is not None or few(b, a) is not None


def shifted(summed: Term, by: Term) -> Theorem:
    """The sum of u(j) is that of u(j + by), over a range that starts `by` sooner."""
    terms, start, stop = summed.args
    u = family("u", summed.sort)
    return instance(_shifted(u), {u: terms, START: start - by, STOP: stop - by, PLACE: by})


@once
def _shifted(u: Term) -> Theorem:
    moved = total(lambda j: u(j + PLACE), START, END)
    return inductive(eq(total(u, START + PLACE, END + PLACE), moved), finish=by_rewriting)


def reflected(summed: Term, about: Term) -> Theorem:
    """The sum of u(j) is that of u(about - j), taken in the other order."""
    terms, start, stop = summed.args
    u = family("u", summed.sort)
    ends = {START: about + 1 - stop, STOP: about + 1 - start}
    return instance(_reflected(u), {u: terms, PLACE: about, **ends})


@once
def _reflected(u: Term) -> Theorem:
    first, stop = PLACE + 1 - END, PLACE + 1 - START
    longer = total(u, first - 1, stop)

    def finish(goal: Term, facts: Facts) -> Theorem:
        if not facts:
            return follows(goal)
        law = split(longer, first)
        parts = rules.modus_ponens(law, by_certificate(law.statement.args[0], facts[1:]))
        return by_rewriting(goal, [parts, written_out(total(u, first - 1, first), 1), *facts])

    backwards = total(lambda j: u(PLACE - j), START, END)
    return inductive(eq(total(u, first, stop), backwards), finish=finish)
