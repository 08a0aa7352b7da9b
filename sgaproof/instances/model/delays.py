"""An update that uses an earlier draw, as one that uses the state alone.

What it takes from an earlier index, such as g(k - 2, x(k - 2)), is stored when it is drawn, in a
process of its own. So is a sum over all the indices so far.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from sgaproof.instances.model.meanings import (
    MAX_MEMBERS,
    Meaning,
    Model,
    Recursion,
    at_present,
    called,
    offset,
)
from sgaproof.kernel.normal import by_order, canonical
from sgaproof.kernel.signature import BINDERS, INT, LINEAR, Sort, pointwise
from sgaproof.kernel.syntax import add_up, total
from sgaproof.kernel.terms import Term, as_term, bind, fresh, substitute, subterms, variable
from sgaproof.proof.engine import logic
from sgaproof.proof.engine.logic import at
from sgaproof.semantics.frames import opened

MAX_DEPTH = 200  # earlier values of one process that a state holds
STORED, RUNNING = "_stored", "_running"


def with_stored_draws(model: Model) -> Model:
    """The same model, with a process for each draw that an update takes from an earlier index."""
    k, stores = model.index, dict[Recursion | Term, Term]()
    meanings, recursions = dict(model.meanings), dict(model.recursions)

    def unused(kind: str, sort: Sort) -> Term:
        names = (variable(f"{kind}{n}", sort, True) for n in count())
        return next(x for x in names if x not in meanings)

    def store(value: Term, rows: Mapping[Term, Term]) -> Term:
        """The process whose value at k + 1 is one at k. With a row and its size, it is a table."""
        tables = (Recursion.of_rows(1, row, size, value) for row, size in rows.items())
        recursion = next(tables, Recursion(1, value))
        if recursion not in stores:
            stores[recursion] = x = unused(STORED, (INT, recursion.body.sort))
            meanings[x], recursions[x] = Meaning((k, *rows), at(value, k, k - 1)), recursion
        return stores[recursion]

    def running(summand: Term) -> Term:
        """The process whose value at k is the sum of the terms before k."""
        if summand not in stores:
            stores[summand] = x = unused(RUNNING, summand.sort)
            meanings[x] = Meaning((k,), total(summand, 0, k))
            recursions[x] = Recursion(1, x(k) + walk(summand(k), {}))
        return stores[summand]

    def of_time(term: Term) -> Term | None:
        """A sum up to the present index, from its process, or term by term if they are few."""
        summand, start, stop = term.args
        if (few := model.whole(canonical(stop - start))) is not None and 0 < few <= MAX_MEMBERS:
            return add_up(walk(summand(canonical(start + j)), {}) for j in range(few))
        fixed = summand.variables <= model.meanings.keys() - {k} and summand.sort[1] in LINEAR
        if fixed and start is as_term(0) and offset(stop, k) is not None:
            return running(summand)(stop)
        return None

    def walk(term: Term, sizes: Mapping[Term, Term]) -> Term:
        if not term.random or term.op in BINDERS or not pointwise(term.op, term.data):
            return term
        members = [i for i in sizes if i in term.variables]
        if (earlier := _as_drawn(model, term)) and not members[1:]:
            value, then = earlier
            rows = {i: sizes[i] for i in members if i in value.variables}
            # The rows must be the same wherever and whenever the table is read.
            if all(model.whole(size) is not None for size in rows.values()):
                return store(value, rows)(canonical(then + 1), *rows)
        if term.op == "sum" and k in term.args[2].variables:
            return term if members or (found := of_time(term)) is None else found
        if term.op == "sum" and term.args[1] is as_term(1):
            (summand, start, stop), i = term.args, fresh(INT)
            each = walk(summand(i), {**sizes, i: canonical(stop - 1)})
            return term.with_args([bind("lambda", i, each), start, stop])
        return term.with_args(walk(arg, sizes) for arg in term.args)

    for x, recursion in model.recursions.items():
        if x.random and (size := recursion.size) is not None:
            row, cases = opened(recursion.body)
            value = walk(cases.args[1], {row: size})
            recursions[x] = Recursion.of_rows(recursion.shift, row, size, value)
        elif x.random:
            recursions[x] = recursion._replace(body=walk(recursion.body, {}))
    for x in sorted(model.symbols_needed(*model.recursions) - {*model.recursions}, key=by_order):
        parameters, body = model.meanings.get(x, ((), None))
        if not (x.random and parameters == (k,) and isinstance(body, Term)):
            continue
        if any(t.op == "sum" and k in t.args[2].variables for t in subterms(body)):  # from `let`
            meanings[x] = Meaning(parameters, walk(body, {}))
    return replace(model, meanings=meanings, recursions=recursions) if stores else model


def _as_drawn(model: Model, term: Term) -> tuple[Term, Term] | None:
    """A call of a draw of an earlier index: the same at the present one, and that index."""
    if term.op != "call" or term.sort not in (INT, *LINEAR):
        return None
    k, (symbol, arguments) = model.index, called(term)
    if symbol.op in ("grad", "hessian"):
        symbol, arguments = called(symbol.args[0])
    drawn = symbol.random and symbol in model.meanings and symbol not in model.recursions
    if not drawn or model.meanings[symbol].parameters[:1] != (k,):
        return None
    if (delay := model.whole(canonical(k - (then := arguments[0])))) is not None:
        return (at(term, k, k + delay), k - delay) if delay > 0 else None
    value = logic.replace(term, {then: (now := fresh(INT))})  # the delay varies
    laws = (t for t in subterms(value) if not pointwise(t.op, t.data) and now in t.variables)
    plain = k in then.variables and k not in value.variables and not (then.random and [*laws])
    return (substitute(value, {now: k}), then) if plain else None


def depths(model: Model, known: Sequence[Term]) -> dict[Term, int]:
    """How many values of each recursion the updates and some hypotheses look at."""
    k, found = model.index, dict.fromkeys(model.recursions, 1)
    terms = model.terms_needed(*(at_present(h, k) for h in known), *model.recursions)
    for term in (term for term in terms if not term.variables.isdisjoint(found)):
        for x, index in (t.args for t in subterms(term) if t.op == "call" and t.args[0] in found):
            if k in index.variables:
                depth = model.recursions[x].shift + _lag(model, index, term)
                found[x] = min(max(found[x], depth), MAX_DEPTH)
    return found


def _lag(model: Model, index: Term, whole: Term) -> int:
    """How far an index looks back. If that varies, by at most all the integers near it."""
    if not index.loose and (steps := model.whole(canonical(model.index - index))) is not None:
        return steps
    near = model.in_one_step().terms_needed(index)
    integers = (x for x in subterms(whole, *near) if x.op == "var" and x.sort == INT)
    numbers = (int(x.data) for x in subterms(*near) if x.op == "number")
    return sum(map(abs, [*(model.whole(x) or 0 for x in integers), *numbers]))
