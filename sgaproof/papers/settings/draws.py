"""Declare what is drawn at each step, and the moments that a paper takes for granted."""

from __future__ import annotations

import re
from collections.abc import Iterator

from sgaproof.errors import InputError
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import COST, INT, LINEAR, REAL, VECTOR
from sgaproof.kernel.syntax import E, eq, finite, grad, norm
from sgaproof.kernel.terms import Term, substitute, subterms
from sgaproof.papers.settings import declaring
from sgaproof.papers.settings.cast import FRESH
from sgaproof.papers.settings.caveats import APART
from sgaproof.papers.settings.clock import ahead, moved, values_in
from sgaproof.papers.settings.coordinates import RANGE
from sgaproof.papers.settings.declaring import Stage
from sgaproof.papers.settings.definitions import value_sort
from sgaproof.papers.settings.independence import (
    across_members,
    doubt_the_past,
    has_iid_samples,
    shared_calls,
    strangers,
)
from sgaproof.papers.settings.plan import Plan, x
from sgaproof.papers.settings.recognition import points_in
from sgaproof.papers.settings.said import Maybe, Said, is_plain, symbol_of
from sgaproof.proof.engine.iterates import head
from sgaproof.theories.declaring import MAP

LAWS = (
    "unbiased", "zero mean", "bounded variance", "bounded second moment", "compressor",
    "contractive compressor", "variance",
)  # fmt: skip
FINITE = "the iterates and what is drawn have finite second moments"


def declare(P: Plan) -> None:
    for draw in P.cast.draws:
        P.unknown.add(draw)
        is_unsaid = P.cast.role(draw) and not P.cast.said_of(draw, *FRESH)
        with P.because(f"{draw} is drawn afresh in each step" if is_unsaid else ""):
            if _draw(P, draw) and not _is_called_again(P, draw):
                P.unknown.discard(draw)
            if P.cast.over(draw):
                _across_members(P, draw)
    single = (y for y in P.cast.symbols if y.random and y not in P.cast.timed)
    P.unknown.update(y for y in single if P.cast.said_of(y, *FRESH, "uniform index"))
    if any(mean.args[1].op == "join" for mean in P.cast.means) and P.cast.states:
        P.note("to be given an iterate is to be given all that came before it")
    if P.cast.draws or P.cast.means:
        with P.because(FINITE):
            for formula in _moments(P):
                P.assume(formula, Stage.MOMENTS)
                if "heavy tails" in P.cast.caveats:
                    P.doubt(FINITE)


def _draw(P: Plan, draw: Term) -> bool:
    """Declare a draw, and tell whether anything is known of its law."""
    cast = P.cast
    over, role, sort = tuple(cast.over(draw)), cast.role(draw), value_sort(draw)
    after = () if (earlier := cast.earlier(draw)) is None else cast.twins[earlier]
    named = {"over": over, "after": after}
    if role in ("pick", "sample") and cast.reuses_samples:
        raise InputError(f"{draw} may not be drawn afresh")
    if role == "pick":
        if cast.among(draw) is None:
            raise InputError(f"it is not known from what {draw} is chosen")
        P.call(Stage.DRAWS, "pick", draw.name, cast.among(draw), _chances(P, draw), **named)
        if not (cast.said_of(draw, "uniform index", "probabilities") or "uniform" in cast.caveats):
            P.doubt(f"{draw} is uniform", "expect")
    elif role == "coin":
        P.call(Stage.DRAWS, "coin", draw.name, _chance(P, draw), **named)
    elif laws := _sample_laws(P, draw) or _usual_law(P, draw):
        for reason, cost in laws:
            with P.because(reason):
                P.call(Stage.DRAWS, "sampled_cost", draw.name, cost, **named)
        if isinstance(reason, str) and not any(" unbiased" in s.statement.words for s in P.givens):
            P.doubt(reason, "expect")
    elif sort in (COST, MAP):
        P.add(Stage.DRAWS, declaring.drawn_function, draw.name, sort, over, after)
    elif sort in LINEAR:
        P.call(Stage.DRAWS, "draw", draw.name, sort, moments=2, **named)
    else:
        return False
    if earlier is not None:
        _after_others(P, draw, earlier)
    if role in ("pick", "coin"):
        return True
    if laws:
        with P.because(laws[0][0]):
            P.note(f"both the values and the gradients of {draw} are unbiased")
            if P.about(draw, "smooth", "convex", "strongly convex"):
                P.add(Stage.SAMPLES, declaring.like_its_sample, cast.twins[draw])
        return True
    means = (t for t in subterms(*cast.assumed) if t.op == "expect")
    phrases = (cast.definitions.expand(s.terms[0]) for s in P.givens if s.says(*LAWS) and s.terms)
    bounds = cast.assumed if role == "operator" else ()  # a compressor need have no mean
    return any(draw in t.variables for t in (*means, *phrases, *bounds))


def _is_called_again(P: Plan, draw: Term) -> bool:
    """A setting has one compressor in each step, where each call may draw its own."""
    cast = P.cast
    if cast.role(draw) != "operator":
        return False
    calls = {t for t in subterms(*cast.steps) if t.sort == VECTOR and head(t) is draw}
    has_several = len({call for call in calls if not call.loose}) > 1 and not cast.over(draw)
    return has_several or bool(shared_calls(cast))


def _chances(P: Plan, pick: Term) -> Maybe:
    """The probability of each member, unless they are all alike."""
    cast, member = P.cast, P.cast.among(pick)
    for _, i, chance in (said.terms for said in cast.said_of(pick, "probabilities")):
        assert member is not None
        chance = P.translation.term(substitute(chance, {i: member}))
        return None if same(chance, 1 / cast.sizes[member]) else chance
    size = None if member is None else cast.sizes.get(member)
    for said in cast.said_of(pick, "uniform index"):
        last = re.fullmatch(RANGE, said.written[1])
        if last and size is not None and size.op == "var" and last[1] != size.name:
            raise InputError(f"{pick} is drawn from {last[1]} members, and there are {size}")
    if not cast.said_of(pick, "uniform index"):
        has_a_law = cast.said_of(pick, "distributed") or "own law" in cast.caveats
        if has_a_law or cast.is_missed(pick) or not cast.has_usual_laws:
            raise InputError(f"the law of {pick} is not known")
        P.note(f"{pick} is uniform")
    return None


def _chance(P: Plan, coin: Term) -> Term:
    facts = (fact for said in (*P.givens, *P.cast.claims) for fact in said.facts)
    laws = (t.args for t in (*P.cast.assumed, *facts) if t.op == "eq" and t.args[0].op == "expect")
    chances = [p for mean, p in laws if head(mean.args[0]) is coin]
    chances += [p for said in P.cast.said_of(coin, "coin") for p in said.terms[1:]]
    if not chances:
        raise InputError(f"the probability of {coin} is not named")
    P.sign(0 <= (p := P.translation.term(chances[0])))
    P.sign(p <= 1)
    return p


def _sample_laws(P: Plan, draw: Term) -> list[tuple[Said, Term]]:
    """The givens that make a drawn cost an unbiased sample, each with the cost of which it is."""
    found = []
    for said in P.givens if value_sort(draw) == COST else ():
        subjects = map(P.cast.definitions.expand, said.terms[:1])
        if said.says("sample of", "unbiased") and draw in map(symbol_of, subjects):
            costs = [symbol_of(of) for of in said.terms[1:]] or P.cast.of(draw)
            found += [(said, f) for f in costs if f in P.costs() and not f.random]
    return [(said, f) for said, f in found if f is found[0][1]]


def _usual_law(P: Plan, draw: Term) -> list[tuple[str, Term]]:
    """f(x, xi) is a sample of f, unless the paper may say something else of its mean."""
    means = (t for t in subterms(*P.cast.assumed) if t.op == "expect" and draw in t.variables)
    is_described = P.cast.is_missed(draw) or any(mean.args[0].op != "pow" for mean in means)
    if is_described or not P.cast.has_usual_laws:
        return []
    costs = (f for f in P.cast.of(draw) if f in P.costs() and value_sort(draw) == COST)
    return [(f"{draw} is an unbiased sample of {f}", f) for f in costs if not f.random]


def _across_members(P: Plan, draw: Term) -> None:
    """The draws of different members are independent if the paper says so. Samples usually are."""
    cast, words = P.cast, f"the draws {draw} of different members are independent"
    role, may_be = cast.role(draw), "correlated" not in cast.caveats
    given = across_members(cast, draw)
    is_said = may_be and bool(
        given or APART in cast.caveats or (role in ("pick", "sample") and has_iid_samples(cast))
    )
    if role != "pick":  # whose declaration has it already
        if not (is_said or (may_be and role == "sample")):
            return
        with P.because(given or words):
            P.call(Stage.FORMULAS, "independent", cast.twins[draw])
    if not is_said:
        P.doubt(words, "independent")


def _after_others(P: Plan, draw: Term, earlier: Term) -> None:
    """A law is taken to hold given the earlier draws of its step, which makes it independent.

    That goes without saying for a coin, for a map given its argument, and for a sample given the
    member whose it is.
    """
    cast, role = P.cast, P.cast.role(draw)
    fields = (
        t.args[1] for t in subterms(*cast.assumed) if t.op == "expect" and draw in t.variables
    )
    given = {y for field in fields for y in field.variables} | cast.inside[draw]
    for other in strangers(cast, draw) if role != "coin" and "half" not in draw.name else ():
        is_before = cast.draws.index(other) < cast.draws.index(draw)
        if is_before and other not in given and (not role or cast.role(other) in ("", role)):
            words = f"{draw} is independent of {other}"
            P.doubt(words, *[earlier.name] * (other is earlier), f"before_{earlier.name}")


def declare_law(P: Plan, said: Said, name: str) -> None:
    """A phrase on the mean or the moments of a draw, given all that came before it."""
    g, other, *_ = (*P.arguments(said), None)
    if g is None:
        raise InputError(f"it does not say what is {name}")
    laws = [law for y in P.cast.draws if y.name == str(symbol_of(g)) for law in _sample_laws(P, y)]
    if name == "unbiased" and any(reason is said or other is None for reason, _ in laws):
        return None
    g = grad(g) if g.sort == COST else g
    g = g(x) if g.sort == MAP else substitute(g, dict.fromkeys(_free_points(g), x))
    is_a_summand = any(s.says("mean of") and symbol_of(g) in s.symbols for s in P.givens)
    if name == "unbiased" and is_a_summand and not g.random:
        return None  # as it is at a uniform index
    if not g.random and name != "contractive compressor":
        raise InputError(f"{g} is not known to be random")
    if g.random and x in g.variables and g.variables.isdisjoint(P.translation.fields.draws):
        raise InputError(f"{g} is not known to be drawn afresh in each step")
    field = P.translation.fields.before_last(g)

    def mean(term: Term) -> Term:
        return E(term, field) if g.random else term

    if name in ("zero mean", "compressor"):
        P.assume(eq(mean(g), x if name == "compressor" else 0))
        doubt_the_past(P, said)
    if other is None:
        stated = (t for t in subterms(*P.cast.assumed) if t.op == "expect")
        stated = (t for t in stated if (t.sort == VECTOR) == (name == "unbiased"))
        drawn = {y.name for y in g.variables if y in P.translation.fields.draws}
        if name == "zero mean" or any(drawn & set(map(str, t.variables)) for t in stated):
            return None
        if name != "unbiased" or len(costs := [*filter(P.has_a_gradient, P.costs())]) != 1:
            raise InputError(f"no formula says what `{name}` means for {P.translation.text(g)}")
        other = P.member(costs[0])
        P.note(f"it estimates the gradient of {costs[0]}")
    if name == "unbiased":
        return P.assume(eq(mean(g), _estimated(P, g, other)))
    if name == "variance":
        if g.sort != REAL:
            raise InputError("the variance of a vector may be that of each entry, or their sum")
        if not any(s.says(*FRESH) and s.is_about(symbol_of(g)) for s in P.givens):
            raise InputError("it is not known whether this variance is one given the past")
        return P.assume(eq(mean((g - _centre(P, mean(g))) ** 2), other))
    if name.startswith("bounded"):
        spread = g - _centre(P, E(g, field)) if name == "bounded variance" else g
        return P.assume(mean(P.size(spread, dual=True) ** 2) <= other)
    P.sign(0 <= (share := other if name == "compressor" else 1 - other))
    return P.assume(mean(norm(g - x) ** 2) <= share * norm(x) ** 2)


def declare_batch(P: Plan, said: Said) -> None:
    """Of a batch that is a set, only its size and the mean count of each member are known."""
    size, cast = P.arguments(said)[1], P.cast
    counts = [y for y in cast.with_role("count") if y in cast.draws]
    for count in counts:
        if len(counts) > 1 or size is None or not cast.over(count):
            raise InputError("it is not known how this batch is drawn")
        P.sign(1 <= size)
        for own in cast.with_role("size"):
            P.assume(eq(P.member(own), size), Stage.NUMBERS)
        member = P.member(count)
        share = size / cast.sizes[cast.over(count)[-1]]
        P.assume(eq(E(member, P.translation.fields.before_last(member)), share))
        P.note("each member is as likely to be in the batch as any other")


def _estimated(P: Plan, g: Term, of: Term) -> Term:
    """What g estimates. A gradient that is named without its point is taken at that of g."""
    of = grad(of) if of.sort == COST and g.sort == VECTOR else of
    if not isinstance(of.sort, tuple):
        return substitute(of, dict.fromkeys(_free_points(of) if x in g.variables else (), x))
    if g.op == "call" and g.args[1].sort == VECTOR:
        return of(g.args[1])
    states = [y for y in P.cast.updates if y.sort == (INT, VECTOR)]
    names = P.cast.definitions.names  # a step may start from another point, as with momentum
    starts = (y for state in states for y in P.cast.definitions.updates[state].uses if y in names)
    if len(states) != 1 or any(
        y.sort == (INT, VECTOR) and not names[y].uses & {*P.cast.draws} for y in starts
    ):
        raise InputError(f"it does not say at which point {P.translation.text(g)} is unbiased")
    return of(P.member(states[0]))


def _centre(P: Plan, mean: Term) -> Term:
    """The mean of a draw, as a given states it."""
    g = mean.args[0]
    for draw in (y for y in P.cast.draws if y.name == str(symbol_of(g)) and head(g).op == "grad"):
        for _, cost in _sample_laws(P, draw) or _usual_law(P, draw):
            return grad(P.member(cost))(g.args[1])
    laws = (entry.declaration for entry in P.entries)
    formulas: list[Term] = [law.arguments[0] for law in laws if law.declare is declaring.assume]
    return next((t.args[1] for t in formulas if t.op == "eq" and t.args[0] is mean), mean)


def _moments(P: Plan) -> Iterator[Term]:
    cast, T = P.cast, P.translation
    single = (y for y in cast.symbols if y.random and y not in cast.timed)
    for y in (*cast.states, *cast.draws, *single):
        if (value := P.member(y)).sort in (REAL, VECTOR) and cast.role(y) != "coin":
            yield finite(norm(value) ** 2)
    averaged = (t for t in cast.claimed if any(part.op == "expect" for part in subterms(t)))
    for call in dict.fromkeys(c for term in (*cast.steps, *averaged) for c in _calls(P, term)):
        if not _free_points(call) and (call := T.term(call)).random:
            leads = [ahead(time, P.k) for _, time in values_in(T.fields.random, call)]
            call = moved(call, P.k, -min((n for n in leads if n is not None), default=0))
            yield finite(norm(call) ** 2 if call.sort == VECTOR else call)


def _calls(P: Plan, term: Term) -> Iterator[Term]:
    """The values of functions in a term, but for those whose moments need no convention."""
    for part in (t for t in subterms(term) if not t.loose):
        if part.op == "sum":
            members = [i for i, n in P.cast.sizes.items() if ahead(part.args[2], n) == 1]
            yield from _calls(P, part.args[0]([*members, P.k][0]))
        elif part.op == "call" and part.args[1].sort == VECTOR and part.sort in (REAL, VECTOR):
            f = part.args[0]
            means = (s.terms[1] for s in P.givens if s.says("mean of") and s.is_about(symbol_of(f)))
            is_smooth = not f.random and any(P.about(g, "smooth") for g in (f, *means))
            if not is_smooth and all(P.cast.role(y) != "pick" for y in part.variables):
                yield part


def _free_points(term: Term) -> list[Term]:
    return list(filter(is_plain, points_in(term)))
