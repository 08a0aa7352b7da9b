"""A setting goes on for ever. What a paper assumes up to a horizon is not known beyond it.

A run that ends there can be continued so that the assumption goes on to hold, by a choice of what
is free in it: the draws, the losses or the step-sizes. That cannot harm a claim which does not
reach those choices. An assumption on the iterates alone leaves no such choice.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator

from sgaproof.kernel.terms import Term, substitute, subterms
from sgaproof.language.sets import membership_in
from sgaproof.papers.settings.cast import Cast
from sgaproof.papers.settings.clock import ahead, tidy
from sgaproof.papers.settings.said import Said
from sgaproof.proof.engine.iterates import head


def beyond(cast: Cast, given: Said, claim: Said) -> Term | None:
    """The first index past the range of a given, if a claim may depend on it from there on."""
    if not given.until or given.statement.role == "update" or given.statement.local:
        return None
    if _is_kept(cast, given.term):
        return None
    k, last, expand = cast.k, _last(given.until[0]), cast.definitions.expand
    terms = [expand(term, given.variables) for term in given.terms]
    leads = _leads(cast.timed, k, *terms)
    free = {x: lead for x, lead in leads.items() if x not in cast.updates}
    whole = expand(claim.term)
    if claim.until:
        whole = substitute(whole, {k: _last(claim.until[0])})

    def is_late(time: Term, lead: int) -> bool:
        if (by := ahead(time, last)) is not None:
            return by > lead
        if k in time.variables:
            return _runs_on(cast, given, claim)
        return any(n.name[0].isupper() for n in time.variables)  # another horizon

    values = list(_values(cast.timed, whole))
    reached = [*values, *(v for x, time in values for v in _last_step(cast, x, time))]
    bounded = free or leads
    late = any(is_late(time, bounded[x]) for x, time in reached if x in bounded)
    if not free:  # one state may bound another
        late = late or any(is_late(t, max(leads.values())) for x, t in values if leads)
    elif free == leads and not free.keys().isdisjoint(cast.draws):
        # A bound on a draw alone is one on its mean too, and so on the gradient at the iterate.
        ends = (t.args[0](t.args[2] - 1) for t in subterms(whole) if t.op == "sum" and not t.loose)
        slopes = (t for t in subterms(whole, *ends) if t.op == "call" and t.args[0].op == "grad")
        late = late or any(is_late(t, 0) for _, t in _values(cast.timed, *slopes))
        is_a_rate = _counts(last, whole)
        late = late or (bool(values) and all(is_late(t, 0) for _, t in values) and not is_a_rate)
    return tidy(last + 1) if late else None


def _is_kept(cast: Cast, formula: Term) -> bool:
    """Whether it says that an iterate is in a set, onto which its update maps in any case."""
    point, X = membership_in(formula) or (formula, formula)
    if (update := cast.updates.get(head(point))) is None or (J := head(update.value)).op != "var":
        return False
    named = (said.terms[1:] for said in cast.said_of(J, "projection"))
    sets = cast.maps[J].of if J in cast.maps else cast.of(J) * (cast.role(J) == "projection")
    return X in sets or any(X in onto for onto in named)


def _last(end: Term) -> Term:
    return end.args[1] - 1 if end.op == "lt" else end.args[1]


def _runs_on(cast: Cast, given: Said, claim: Said) -> bool:
    """Whether a claim with no last index is meant for more steps than a given is."""
    ends = given.until[0].args[1].variables
    if any(not ends.isdisjoint(c.variables) for c in claim.conditions):
        return True
    rules = (equation.said for equation in cast.updates.values())
    if any(not ends.isdisjoint(end.variables) for said in rules for end in said.until):
        return False  # the method ends there too
    return claim.since is not None or not any(n.name.isupper() for n in ends)


def _values(sequences: Collection[Term], *terms: Term) -> Iterator[tuple[Term, Term]]:
    """Each sequence in some terms with its time. In a sum, those of the first and the last term."""
    for part in (t for t in subterms(*terms) if not t.loose):
        if part.op == "call" and part.args[0] in sequences:
            yield part.args[0], part.args[1]
        elif part.op == "sum":
            body, start, stop = part.args
            yield from _values(sequences, body(start), body(stop - 1))


def _leads(sequences: Collection[Term], k: Term, *terms: Term) -> dict[Term, int]:
    """How far ahead of the index some terms take each sequence."""
    found = ((x, ahead(time, k)) for x, time in _values(sequences, *terms))
    return dict(sorted(((x, n) for x, n in found if n is not None), key=lambda item: item[1]))


def _last_step(cast: Cast, x: Term, time: Term) -> Iterator[tuple[Term, Term]]:
    """The values from which a state is computed, and those from which they are in that step."""
    seen, waiting = set(), [(x, time)]
    for y, at in waiting:
        if y in cast.updates and y not in seen:
            seen.add(y)
            update = cast.updates[y]
            leads = _leads(cast.timed, cast.k, update.value).items()
            waiting += [(z, at + (lead - (update.lead or 0))) for z, lead in leads]
    return iter(waiting[1:])


def _counts(last: Term, term: Term) -> bool:
    """Whether a horizon serves as a number in a term, and not only as an index."""
    if term.op == "call" and ahead(term.args[1], last) is not None:
        return _counts(last, term.args[0])
    return term in last.variables or any(_counts(last, arg) for arg in term.args)
