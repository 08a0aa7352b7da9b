"""The meanings that a setting's equations give: definitions, updates and probabilities."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction
from functools import partial

from sgaproof.errors import Rejected
from sgaproof.instances.model import loops
from sgaproof.instances.model.loops import Bound, Equation
from sgaproof.instances.model.meanings import (
    MEMBER,
    Body,
    Draw,
    Meaning,
    Model,
    Recursion,
    at_present,
    called,
    may_recur,
    offset,
    sizes_in,
)
from sgaproof.kernel.blocks import entries
from sgaproof.kernel.normal import canonical, same
from sgaproof.kernel.signature import INT, fits
from sgaproof.kernel.syntax import add_up, eq, if_else, transpose
from sgaproof.kernel.terms import (
    Term,
    as_term,
    bind,
    substitute,
    subterms,
    variable,
)
from sgaproof.proof.engine.logic import at, replace
from sgaproof.semantics.coordinates import conjuncts
from sgaproof.semantics.frames import opened


def clauses_of(hypotheses: Iterable[Term], k: Term) -> Iterator[tuple[Bound, Term]]:
    """Those of all the hypotheses, less the conditions on the present index."""
    for hypothesis in hypotheses:
        if k not in hypothesis.variables:
            yield from _clauses(at_present(hypothesis, k), k, {})


def _clauses(formula: Term, index: Term, bound: Bound) -> Iterator[tuple[Bound, Term]]:
    """The parts of a hypothesis that hold at all arguments, each with those arguments."""
    if formula.op in ("and", "always"):
        for part in formula.args:
            yield from _clauses(part, index, bound)
    elif formula.op == "forall":
        var, body = opened(formula)
        yield from _clauses(body, index, bound | {var: None})
    elif formula.op == "implies":
        conditions = {c for c in conjuncts(formula.args[:1]) if c.op != "known"} - {index >= 0}
        for var in bound:
            span, said = loops.range_of(var, conditions)
            if span and (span.first or index in formula.variables):
                bound, conditions = bound | {var: span}, conditions - said
        if not conditions:
            yield from _clauses(formula.args[1], index, bound)
    elif formula.op == "block_eq":
        yield from ((bound, equation) for equation in _real_equations(formula))
    else:
        yield bound, formula


def _real_equations(formula: Term) -> list[Term]:
    """The real and imaginary parts. From P v == a and Q v == b, guess v == P^T a + Q^T b."""
    sides = ([x for line in entries(side) for e in line for x in e[:2]] for side in formula.args)
    try:
        pairs = [(canonical(a), b) for a, b in zip(*sides, strict=True)]
    except (Rejected, ValueError):
        return []
    unknowns = {a.args[1] if a.op == "matmul" else None for a, _ in pairs}
    if len(unknowns) == 1 and (v := unknowns.pop()) is not None:
        return [formula, eq(v, add_up(transpose(a.args[0]) @ b for a, b in pairs))]
    return [formula, *(eq(a, b) for a, b in pairs if a.sort == b.sort)]


def define(model: Model, hypotheses: Iterable[Term], states: Collection[Term] = ()) -> None:
    """Give each symbol that has no meaning the one that an equation dictates.

    An equation with the symbol on both sides is its recursion. So is one for the next value of
    one of the `states`.
    """
    k, equations = model.index, list[Equation]()
    said = clauses_of(hypotheses, k)
    stated = [Equation(c.args[0], c.args[1], bound) for bound, c in said if c.op == "eq"]
    looping = loops.states_in(model, stated)
    for left, right, bound in stated:
        if _is_chance(right):
            left, right = right, left
        # An update such as m(k + 1) == g(k) does not define g.
        is_known = (x := called(left)[0]) in model.recursions and model.recursions[x][1] is right
        if x not in looping and not is_known:
            equations += (both := [Equation(left, right, bound), Equation(right, left, bound)])
            _ = any(_solve(model, *one, states) for one in both if not _is_chance(one.value))
    loops.write_out(model, [one for one in stated if called(one.side)[0] in looping])
    for equation in equations:  # last, since the number of members may be defined too
        _ = _pick(model, *equation) or (_is_chance(equation.value) and _solve(model, *equation, ()))
    for x in [x for x in model.recursions if x not in model.meanings]:
        start = None
        for side, value, bound in equations:
            symbol, arguments = called(side)
            if symbol is not x or arguments[1:] != [*bound] or arguments[0].op != "number":
                continue
            value = replace(value, partial(_start_of, model))
            needed = model.in_one_step().symbols_needed(value)
            fixed = not value.random and needed.isdisjoint([k, *model.recursions])
            if fixed and arguments[0].data < model.recursions[x].shift:
                value = substitute(value, dict.fromkeys(bound, MEMBER))
                start = value if start is None else if_else(eq(k, arguments[0]), value, start)
                model.meanings[x] = Meaning((k, *[MEMBER] * len(bound)), start)


def _start_of(model: Model, term: Term) -> Term | None:
    """The first value of a process, as a term that is not random: another may start from it."""
    if term.op != "call" or term.args[1].op != "number":
        return None
    x, index = term.args
    if (
        x not in model.recursions
        or x not in model.meanings
        or index.data >= model.recursions[x].shift
    ):
        return None
    model.meanings[start := variable(f"_start_of_{x.name}", x.sort)] = model.meanings[x]
    return start(index)


def _is_chance(term: Term) -> bool:
    """Whether a term is the probability that two things are equal."""
    if term.op != "expect" or term.args[0].op != "if":
        return False
    event = term.args[0].args[0]
    return event.op == "eq" and term.args[0] is if_else(event, 1, 0)


def _pick(model: Model, side: Term, chance: Term, bound: Bound) -> bool:
    """Draw a member, if an equation gives the probability of each."""
    if not _is_chance(side):
        return False
    event = side.args[0].args[0]
    for pick, i in (event.args, event.args[::-1]):
        j, arguments = called(pick)
        span, others = bound.get(i), bound.keys() - {i}
        plain = arguments[:1] == [model.index] and others == {*arguments[1:]}
        free = j.op == "var" and j.random and j not in (*model.meanings, *model.recursions)
        if span and plain and free:
            members = tuple(map(as_term, span.within(model)))
            weights = tuple(substitute(chance, {i: member}) for member in members)
            model.meanings[j] = Meaning((*arguments,), Draw((*arguments,), members, weights))
            return True
    return False


def defined_by(model: Model, hypothesis: Term) -> Term | None:
    """The symbol whose meaning or recursion a hypothesis only repeats, if it does."""
    bound, conditions = list[Term](), list[Term]()
    while hypothesis.op in ("forall", "implies"):
        if hypothesis.op == "forall":
            var, hypothesis = opened(hypothesis)
            bound.append(var)
        else:
            conditions.append(hypothesis.args[0])
            hypothesis = hypothesis.args[1]
    if hypothesis.op != "eq":
        return None
    for side, value in (hypothesis.args, hypothesis.args[::-1]):
        symbol, arguments = called(side)
        if any(x.random for x in arguments) or not fits(value.sort, side.sort):
            continue
        body: Body | None = None
        if symbol in model.recursions:
            # It gives the values after the start alone.
            shift, body = model.recursions[symbol]
            if (size := model.recursions[symbol].size) is not None:
                if sizes_in(conditions).get(arguments[-1]) is not size:
                    continue
                row, cases = opened(body)
                body = bind("lambda", row, cases.args[1])
            steps = (j for j in bound if j.sort == INT and (j >= 0) in conditions)
            now = next((j for j in steps if offset(arguments[0], j) == shift), None)
            body, values = (None, {}) if now is None else (body, {model.index: now})
        elif symbol in model.meanings:
            parameters, body = model.meanings[symbol]
            values = dict(zip(parameters, arguments, strict=True))
        if isinstance(body, Term) and (symbol.random or not body.random):
            body = substitute(body, values)
            body = body(arguments[-1]) if isinstance(body.sort, tuple) else body
            if fits(body.sort, side.sort) and same(body, value):
                return symbol
    return None


def _solve(model: Model, side: Term, value: Term, bound: Bound, states: Collection[Term]) -> bool:
    """Give the symbol on one side of an equation its meaning, if that side defines one."""
    k, is_power = model.index, side.op == "pow"
    if is_power and side.data:
        side, value = side.args[0], value ** Fraction(1, side.data)
    side, arguments = called(side)
    if side.op != "var" or side in (k, *bound, *model.recursions):
        return False
    if side.random and is_power:
        return False  # the sign of a root may be what is drawn
    shift = offset(arguments[0], k) if arguments else None
    rest = arguments[shift is not None :]
    if len({*rest}) < len(rest) or not {*bound} & value.variables <= {*rest} <= {*bound}:
        return False
    if side in value.variables or (side in states and shift == 1 - model.lag and rest):
        if shift is None or not may_recur(side) or any(row.random for row in rest):
            return False
        calls = (t for t in subterms(value) if t.op == "call" and t.args[0] is side)
        steps = (offset(call.args[1], k) for call in calls)
        if looks_back := all(step is not None and step < shift for step in steps):
            body = bind("lambda", rest[0], value) if rest else value
            model.recursions[side] = Recursion(shift, body)
            if rest and (span := bound[rest[0]]) and span.first == 1:
                model.recursions[side] = Recursion.of_rows(shift, rest[0], span.last, value)
        return looks_back
    if side in model.meanings or side in model.in_one_step().symbols_needed(value):
        return False
    if shift is None:
        model.meanings[side] = Meaning(tuple(rest), at(value, k, 0))
    else:
        model.meanings[side] = Meaning((k, *rest), at(value, k, k - shift))
    return True
