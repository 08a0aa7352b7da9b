"""Declare the symbols of a setting, its states with their updates, and its bare formulas."""

from __future__ import annotations

from dataclasses import replace

from sgaproof.errors import InputError
from sgaproof.kernel.signature import INT, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, TRUE, eq, if_else
from sgaproof.kernel.terms import Term, as_term, substitute, subterms
from sgaproof.language.sets import SET
from sgaproof.papers.settings import declaring
from sgaproof.papers.settings.clock import ahead, moved, tidy, values_in
from sgaproof.papers.settings.declaring import Stage, member_sort
from sgaproof.papers.settings.definitions import Equation, value_sort
from sgaproof.papers.settings.independence import doubt_the_past
from sgaproof.papers.settings.plan import Plan
from sgaproof.papers.settings.recognition import points_in
from sgaproof.papers.settings.said import Said, is_plain, names_a_point
from sgaproof.papers.statements import Statement
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.proof.engine.members import in_range


def declare_symbols(P: Plan) -> None:
    cast = P.cast
    for i, n in cast.sizes.items():
        P.call(Stage.MEMBERS, "members", i.name, n)
    for n, least in cast.least.items():
        P.sign(n >= least)
    for x in cast.symbols:
        is_plain_symbol = x not in {*cast.twins, *cast.V.members, *P.translation.values}
        if is_plain_symbol and cast.role(x) != "subdifferential":
            over = tuple(cast.over(x))
            P.call(Stage.SYMBOLS, "symbol", x.name, member_sort(x, len(over)), x.random, over=over)
    for x in cast.states:
        with P.because(""):
            _state(P, x)
    for equation in cast.updates.values():
        with P.because(equation.said):
            _update(P, equation)
    for x in (x for x in cast.symbols if x in cast.timed and x not in {*cast.twins, *cast.updates}):
        if x.sort == (INT, REAL) and cast.definitions.initial_values(x):
            P.add(Stage.BOUNDS, declaring.with_its_sign, P.member(x))
    for said in (*P.givens, *cast.claims):
        for fact in said.facts_in_use:
            with P.because(""):
                P.assume(P.translation.hypothesis(Said(said.statement, fact)))


def _state(P: Plan, x: Term) -> None:
    cast, T, own, over = P.cast, P.translation, P.cast.twins[x], tuple(P.cast.over(x))
    given, is_drawn = cast.start(x), T.starts_from_a_draw(x)
    named = (indices(said.terms[0]) for said in cast.said_of(x, "random") if said.terms)
    is_random = is_drawn or any(at and not at[0].variables for at in named)
    is_random = is_random or "random start" in cast.caveats or _may_start_at_random(P, x, given)
    words = f"{T.text(own(0, *over))} is not random" if cast.draws and not is_random else ""
    with P.because(words):
        sort = member_sort(x, 1 + len(over))
        P.call(Stage.STATES, "process", x.name, sort, over=over, start=2 if is_random else None)
    if x in cast.updates and (depth := cast.looks_back(x)):
        P.call(Stage.STATES, "history", own, depth)


def _may_start_at_random(P: Plan, x: Term, given: Term | None) -> bool:
    """Whether a start is computed from a random variable, or is set where that was not read."""
    if given is not None:
        return any(y.random and y not in P.cast.timed for y in given.variables)
    return any(x.name in missed.defines for missed in P.cast.missed)


def _update(P: Plan, equation: Equation) -> None:
    """An update may begin before the others, or after a first step of its own."""
    cast, k, T, x = P.cast, P.k, P.translation, equation.symbol
    over, own, late = cast.over(x), cast.twins.get(x, x), cast.lateness(x)
    coins = (y for y in equation.value.variables if cast.role(y) == "coin" and not cast.over(y))
    if over and "own coins" in cast.caveats and list(coins):
        raise InputError("each member may toss a coin of its own")
    value = T.term(substitute(equation.value, dict(zip(equation.parameters, over, strict=False))))
    first = cast.definitions.initial_values(x).get(cast.clock.offsets[own] + 1)
    if late == 1 and first is not None and head(first.args[0]) is x and not over:
        value, late = if_else(1 <= k, value, T.term(first.args[1])), 0
    formula = tidy(eq(own(k + 1, *over), value))
    if late > 0:
        P.assume(moved(formula, k, late), Stage.UPDATES)
        return
    P.add(Stage.UPDATES, declaring.update, own, formula.args[1], formula)
    if value_sort(x) in SCALARS:
        with P.because(""):
            P.add(Stage.BOUNDS, declaring.with_its_sign, P.member(x))
    for n in range(late, 0):
        P.assume(tidy(substitute(formula, {k: as_term(n)})))
    earlier = (y for y, time in values_in(T.fields.draws, value) if (ahead(time, k) or 0) < 0)
    P.unknown.update(earlier)


def declare_formula(P: Plan, said: Said) -> None:
    """A given that is no standard assumption, as it stands."""
    ranges = (in_range(i, n).args for i, n in P.cast.sizes.items())
    if said.term is TRUE or any(said.term in ends for ends in ranges):
        return
    for g, f in said.every.items():
        rest = replace(said, every={h: of for h, of in said.every.items() if h is not g})
        for choice in (c for c, of in P.cast.choices.items() if head(of) is head(f)):
            declare_formula(P, rest.changed({head(g): head(choice)}))
        return
    if said.term.op == "eq" and said.statement.role != "assumption" and not said.statement.local:
        left, right = (side.variables for side in said.term.args)
        is_a_rule = head(said.term.args[0]) in P.cast.timed
        if is_a_rule and (own := (right & P.cast.V.members.keys()) - left - {*said.variables}):
            raise InputError(f"it is not known which member {min(map(str, own))} is")
    variables = (*said.variables, *_points_for_all(P, said))
    if any(_confines(other, said, variables) for other in P.givens):
        raise InputError("the bound on the point beside it may tell where it holds")
    formula = P.translation.hypothesis(replace(said, variables=variables))
    is_on_numbers = all(value_sort(x) in SCALARS and not x.random for x in formula.variables)
    if said.statement.local:
        P.add(Stage.LOCAL, declaring.case, formula)
    elif formula.op != "eq" or formula.args[0] is not formula.args[1]:
        P.assume(formula, Stage.NUMBERS if is_on_numbers else Stage.FORMULAS)
        if _plain_means(said.term) and not _plain_means(formula):
            P.note("its means are given the past")
            doubt_the_past(P, said)


def _confines(bound: Said, said: Said, variables: tuple[Term, ...]) -> bool:
    """As `|x| <= R` does, in the sentence of a formula for all x."""
    if bound is said or bound.statement.words != said.statement.words or bound.conditions:
        return False
    is_plain_bound = bound.term.op in ("le", "lt") and all(
        t.op != "call" for t in subterms(bound.term)
    )
    return is_plain_bound and not {*points_in(bound.term)}.isdisjoint(variables)


def _plain_means(formula: Term) -> bool:
    return any(t.op == "expect" and t.args[1] is TRIVIAL for t in subterms(formula))


def _points_for_all(P: Plan, said: Said) -> list[Term]:
    """An assumption on a function is for all points, if nothing says that one point is meant."""
    definitions = P.cast.definitions
    for equation in definitions.equations.values():
        if equation.said.term is said.term:
            return [x for x in equation.parameters if x not in said.variables]
    others = (s for s in P.givens if s is not said and (s.property or s.term.op == "eq"))
    fixed = {*said.variables, *definitions.names, *(x for s in others for x in s.terms)}
    calls = (t for t in subterms(said.term) if t.op == "call" and t.args[1].sort == VECTOR)
    points = points_in(*(call.args[1] for call in calls if call.args[0].sort != SET))
    free = [x for x in points if is_plain(x) and x not in fixed]
    if not free or said.statement.local or said.statement.role != "assumption":
        return []
    if not said.term.variables.isdisjoint(P.cast.draws) and P.k in said.term.variables:
        is_general = any(t.op == "expect" for t in subterms(said.term))
    elif said.term.op == "eq" or names_a_point(said.statement):
        return []
    else:
        is_general = _is_in_an_assumption(said.statement) and not points_in(*said.variables)
    if is_general:
        P.note(f"it holds for all {', '.join(map(str, free))}")
    else:
        P.miss(said, f"it may be meant for one {free[0]} or for all; it is taken for one")
    return free if is_general else []


def _is_in_an_assumption(statement: Statement) -> bool:
    region = statement.region
    while region.kind == "item" and region.parent:
        region = region.parent
    return region.kind == "assumption"
