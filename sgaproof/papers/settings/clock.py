"""A paper starts each sequence where it likes. In a setting, all of them count from 0."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from sgaproof.kernel.normal import canonical, normal
from sgaproof.kernel.signature import BINDERS, INT
from sgaproof.kernel.syntax import sequence, total
from sgaproof.kernel.terms import (
    Term,
    as_term,
    bind,
    fresh,
    open_binder,
    rebuild,
    substitute,
    subterms,
)


def ahead(index: Term, of: Term | int = 0) -> int | None:
    """By how much one integer exceeds another, if that is a plain number."""
    lead = normal(index - of).constant() if index.sort == as_term(of).sort == INT else None
    return None if lead is None else int(lead)


def lower_bound(formula: Term, n: Term) -> int | None:
    """The c of `c <= n`, if it is a number."""
    is_a_bound = formula.op in ("le", "lt") and formula.args[1] is n
    first = ahead(formula.args[0]) if is_a_bound else None
    return None if first is None else first + (formula.op == "lt")


def lead_in(latex: str, k: Term) -> int | None:
    """The n of the last `k + n` in some LaTeX that is no term, such as a list of samples."""
    index = rf"(<\s*)?(?<![A-Za-z\\]){k.name}(?![A-Za-z])\s*([+-]\s*\d+)?"
    found = re.findall(index, latex)[-1:]
    return next((int(n.replace(" ", "") or 0) - bool(less) for less, n in found), None)


@lru_cache(maxsize=1 << 12)
def tidy(term: Term) -> Term:
    """A term with its indices in one canonical form, and with k + 1 - 1 as k everywhere."""

    def visit(part: Term, _: int) -> Term | None:
        if part.op == "sum" or (part.op == "call" and part.args[1].sort == INT):
            return part.with_args([tidy(part.args[0]), *map(canonical, part.args[1:])])
        if part.sort != INT or part.op != "add":
            return None
        if sum(not x.variables and not x.loose for x in _summands(part)) < 2:
            return None
        number = int(normal(part).coefficients.get((), 0))
        rest = canonical(part - number)
        if not (rest.variables or rest.loose):
            return as_term(number)
        return rest + number if number > 0 else rest - -number if number else rest

    return rebuild(term, visit)


def moved(term: Term, k: Term, by: int) -> Term:
    """A term at a later index, or an earlier one."""
    return tidy(substitute(term, {k: k + by if by > 0 else k - -by})) if by else term


def _summands(term: Term) -> Iterator[Term]:
    for part in term.args:
        yield from _summands(part) if part.op in ("add", "neg") else [part]


def upwards(term: Term, change: Callable[[Term], Term], wanted: Callable[[Term], bool]) -> Term:
    """Change the parts that are `wanted`, innermost first, with their binders opened."""
    if not any(map(wanted, subterms(term))):
        return term
    if term.op in BINDERS:
        var = fresh(*term.data)
        return bind(term.op, var, upwards(open_binder(term, var), change, wanted))
    term = term.with_args(upwards(arg, change, wanted) for arg in term.args)
    return change(term) if wanted(term) else term


def outside(op: str, term: Term) -> Iterator[Term]:
    """The parts of a term that lie beneath no mean, or no sum."""
    if term.op != op:
        yield term
        for part in term.args:
            yield from outside(op, part)


def values_in(sequences: Collection[Term], *terms: Term) -> Iterator[tuple[Term, Term]]:
    """Each sequence in some terms with its time. In a sum, that is the time of the first term."""
    for part in subterms(*terms):
        if part.op == "call" and part.args[0] in sequences and not part.loose:
            yield part.args[0], part.args[1]
        elif part.op == "sum" and not part.loose:
            yield from values_in(sequences, part.args[0](part.args[1]))


@dataclass(frozen=True)
class Clock:
    """The paper's index is that of the setting plus `first`; likewise for each sequence."""

    index: Term
    first: int
    offsets: Mapping[Term, int]
    sizes: Collection[Term]  # of families, whose sums are not over time

    def inward(self, term: Term) -> Term:
        return self._moved(term, 1)

    def outward(self, term: Term) -> Term:
        return self._moved(term, -1)

    def _moved(self, term: Term, sign: int) -> Term:
        if by := sign * self.first:
            term = substitute(term, {self.index: self.index + by})
            term = upwards(term, lambda part: self._rebound(part, by), self._is_over_time)
        used = (x for x in term.variables if self.offsets.get(x))
        values = {x: _later(x, -sign * self.offsets[x]) for x in used}
        return tidy(substitute(term, values) if values else term)

    def _is_over_time(self, part: Term) -> bool:
        if part.op != "sum":
            return part.op in ("forall", "exists") and part.data == (INT, False)
        return not any(ahead(part.args[2], n) == 1 for n in self.sizes)

    def _rebound(self, part: Term, by: int) -> Term:
        """A sum or a quantifier whose variable counts as the index does."""
        j = fresh(INT)
        body = part.args[0](j) if part.op == "sum" else open_binder(part, j)
        calls = (t for t in subterms(body) if t.op == "call" and t.args[1].sort == INT)
        timed = [t.args[0] in self.offsets for t in calls if j in t.args[1].variables]
        if part.op != "sum":
            return bind(part.op, j, substitute(body, {j: j + by})) if any(timed) else part
        start, stop = part.args[1:]
        if (timed and not any(timed)) or (ahead(start, max(by, 0)) or 0) < 0:
            return part  # it is not over time, or it would then start before 0
        return total(bind("lambda", j, substitute(body, {j: j + by})), start - by, stop - by)


def _later(x: Term, by: int) -> Term:
    return sequence(lambda j: x(j + by))


class Range(NamedTuple):
    """Where a formula makes sense."""

    since: int | None  # the least index, if anything bounds it
    conditions: list[Term]  # on other integers
    early: set[Term]  # the sequences that it takes before their start


def range_of(term: Term, k: Term, starts: Mapping[Term, int], least: Mapping[Term, int]) -> Range:
    """The indices at which each sequence has begun, no sum is reversed and nothing is 1/0.

    Some integers are known to have a `least` value.
    """
    needs = [(x, time - starts[x]) for x, time in _unguarded(term, starts)]
    for part in (t for t in subterms(term) if not t.loose):
        if part.op == "sum":
            needs.append((part, part.args[2] - part.args[1]))
        elif part.op in ("div", "log") and k in part.variables and vanishes(part.args[-1], k):
            needs.append((part, k - 1))
    bounds, conditions, early = [], [], set()
    for x, need in needs:
        lowest = ahead(
            substitute(need, {n: 0 * n + least[n] for n in need.variables & least.keys()})
        )
        if (lead := ahead(need, k)) is not None:
            bounds.append(-lead)
        elif not need.variables:
            early |= {x} if lowest is not None and lowest < 0 else set()
        elif not need.random and (lowest is None or lowest < 0 or not _grows(need)):
            conditions.append(0 <= canonical(need))
    return Range(max(bounds, default=None), list(dict.fromkeys(conditions)), early)


def _unguarded(term: Term, sequences: Collection[Term]) -> Iterator[tuple[Term, Term]]:
    def without_cases(part: Term, _: int) -> Term | None:
        is_timed = part.op == "if" and not part.args[0].random and not part.loose
        return fresh(part.sort, part.random) if is_timed else None

    return values_in(sequences, rebuild(term, without_cases))


def _grows(term: Term) -> bool:
    return all(c > 0 for monomial, c in normal(term).coefficients.items() if monomial)


def vanishes(term: Term, k: Term) -> bool:
    """Whether a term is plainly 0 where an integer is."""
    if term.op in ("mul", "div", "root", "pow", "abs", "neg"):
        return any(vanishes(x, k) for x in term.args[: 1 + (term.op == "mul")])
    term = term.args[2] - term.args[1] if term.op == "sum" else term
    return normal(substitute(term, {k: 0 * k})).constant() == 0
