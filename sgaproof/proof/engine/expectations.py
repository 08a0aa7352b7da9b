"""Work out a conditional mean: what is known comes out, and independent products factor.

The kernel's rules of linearity ask which parts of a term are known and which have finite means;
these premises are collected from the scope. Means keep order, and a later draw is averaged before
the earlier ones, by the tower rule.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, reduce

from sgaproof.errors import Rejected
from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.expectation import ADDITIVE, BILINEAR, NORMS, Knowledge
from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import FIELD, SCALARS, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, coarser, dot, eq, finite, join, known, norm
from sgaproof.kernel.terms import Term, as_term, fresh, make, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import logic, picks, termwise
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import follows, occurrences, replace, rewrite
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.errors import ProofError, trying


def knowing(S: Scope, using: Facts) -> Scope:
    """The scope, with what some facts say is known or finite."""
    extra = [f for f in using if f.statement.op in ("known", "finite", "independent", "forall")]
    inner = S.branch() if extra else S
    for fact in extra:
        inner.keep(fact)
    return inner


def premises(S: Scope, term: Term, field: Term, moments: bool = True) -> list[Theorem]:
    """All that the scope says is known, and finite, among the parts of a term."""
    found = list(_known_parts(S, term, field))
    if not moments:
        return found + termwise.moments(S, term, field, found, finite=False)
    for fact in [*S.about([term], ["finite"]), *later_moments(S, term, field)]:
        for moment in (fact, *_recentred(fact)):
            subject, source = moment.statement.args
            base = _base(subject)
            if (parts := occurrences(base, term)) and (order := S.attempt(coarser(source, field))):
                if source is not field:
                    moment = rules.modus_ponens(axioms.tower(subject, source, field), order, moment)
                claims = (finite(replace(subject, {base: part}), field) for part in parts)
                found += [rules.restate(claim, moment) for claim in claims]
    if at_vectors := [call for call in calls(term) if call.random and call.args[1].sort == VECTOR]:
        weight = Knowledge(field, [fact.statement for fact in found]).weight
        found += [f for c in at_vectors if weight(c) > 1 for f in S.owner._moments(S, c, field)]
    found += picks.moments(S, term, field, found) if S.picks else []
    return found + termwise.moments(S, term, field, found)


def _base(moment: Term) -> Term:
    """The x of a moment such as norm(x)**4."""
    base = moment.args[0] if moment.op == "pow" else moment
    return base.args[0] if base.op in NORMS else base


@lru_cache(maxsize=1 << 10)
def _recentred(fact: Theorem) -> list[Theorem]:
    """A moment of x, from that of x less a constant."""
    subject, field = fact.statement.args
    base = _base(subject)
    random = [part for part in base.args if part.random] if base.op == "add" else []
    if len(random) != 1:
        return []
    sign, atom = (-1, random[0].args[0]) if random[0].op == "neg" else (1, random[0])
    shifted = sign * make("add", [base, *(-part for part in base.args if not part.random)])
    law = expectation.integrable(replace(subject, {base: shifted}), field, fact)
    return [rules.restate(finite(replace(subject, {base: atom}), field), law)]


def _known_parts(S: Scope, term: Term, field: Term) -> Iterator[Theorem]:
    seen, waiting = set(), [term]
    while waiting:
        part = waiting.pop()
        if part.random and part not in seen:
            seen.add(part)
            if not part.loose and (fact := _known_outright(S, part, field)):
                yield fact
            else:
                waiting += part.args


def _known_outright(S: Scope, term: Term, field: Term) -> Theorem | None:
    """That a term is known because some fact says so of it as a whole."""
    stated = (fact.statement.args[0].op for fact in S.facts if fact.statement.op == "known")
    whole = term.op in ("var", "call", "expect", "sum") or term.op in stated
    if not whole and field.op != "join":
        return None
    facts = [axioms.mean_is_known(*term.args)] if term.op == "expect" else []
    facts += S.about([term], ["known"])
    for inner in subterms(field):
        if inner.op == "join":
            facts.append(list(logic.conjuncts(axioms.joined(*inner.args, inner)))[1])
    for fact in facts:
        subject, source = fact.statement.args
        if subject.op == term.op and same(subject, term):
            if same(source, field):
                return rules.restate(known(term, field), fact)
            if order := S.attempt(coarser(source, field)):
                return rules.modus_ponens(axioms.stays_known(term, source, field), order, fact)
    return None


def knows(S: Scope, term: Term, field: Term) -> bool:
    if not term.random:
        return True
    return Knowledge(field, [fact.statement for fact in _known_parts(S, term, field)]).knows(term)


def knowledge(S: Scope, term: Term, field: Term) -> Knowledge:
    """Which parts of a term a sigma-field knows, and which have finite moments given it."""
    return Knowledge(field, [fact.statement for fact in premises(S, term, field)])


def multiplied_out(
    S: Scope, term: Term, field: Term, keep: Sequence[Term] = ()
) -> tuple[Term, list[Theorem]]:
    """A term as a sum of known factors times monomials, and what is known or finite in that."""
    view = Expansion(keep)
    polynomial = view.polynomial(term)
    knows = knowledge(S, term, field).knows
    spread = view.grouped(polynomial, lambda atom: not knows(view.restore(atom)), term.sort)
    facts = [p for p in premises(S, spread, field) if p.statement.args[0].op != "add"]
    weight = Knowledge(field, [fact.statement for fact in facts]).weight
    for product in subterms(spread):
        if product.op == "mul" and not product.loose and weight(product) > 1:
            laws = factored(S, product, field)[:1] or _times_a_coin(S, product, field)
            facts += [rules.restate(finite(product, field), law) for law in laws]
    return spread, facts


def _times_a_coin(S: Scope, product: Term, field: Term) -> list[Theorem]:
    """A coin times a term has a finite mean if the term has, however the two depend."""
    for flip, two_valued in S.coins.items():
        rest = canonical(replace(product, dict.fromkeys(occurrences(flip, product), as_term(1))))
        if same(flip * rest, product) and (exists := S.attempt(finite(norm(rest), field))):
            t = fresh(rest.sort, True)
            smaller = S.reuse(S.show(norm(flip * t) <= norm(t), [two_valued]), {t: rest})
            law = axioms.dominated(as_term(0), *smaller.statement.args, field)
            return [expectation.integrable(flip * rest, field, S.detach(law, [smaller, exists]))]
    return []


def mean(
    S: Scope, term: Term, field: Term, keep: Sequence[Term] = (), using: Facts = ()
) -> Theorem:
    """E(term | field) as a sum of known factors times expectations of monomials."""
    spread, every = multiplied_out(S, term, field, keep)
    given = Knowledge(field, [fact.statement for fact in every])
    # The kernel leaves whole a product that is said to be finite, though a factor may be known.
    parts = [
        f for f in every if f.statement.op == "known" or not _scaled(f.statement.args[0], given)
    ]
    try:
        law = expectation.linear(spread, field, *parts)
    except Rejected:
        try:
            more = list(_missing(S, spread, field, parts, using))
            law = expectation.linear(spread, field, *parts, *more)
        except ProofError as error:  # the term may have a mean, though its monomials have none
            law = _left_whole([(spread, every), (term, premises(S, term, field))], field, error)
    return rules.restate(eq(E(term, field), law.statement.args[1]), law)


def _left_whole(forms: list[tuple[Term, list[Theorem]]], field: Term, error: ProofError) -> Theorem:
    for term, facts in forms:
        with suppress(Rejected):
            return expectation.linear(term, field, *facts)
    raise error


def _scaled(term: Term, given: Knowledge) -> bool:
    """Whether a term is a known factor times another."""
    factors = term.args if term.op in BILINEAR else term.args[1:] if term.op == "div" else ()
    return any(map(given.knows, factors))


def _missing(S: Scope, term: Term, field: Term, parts: Facts, using: Facts) -> Iterator[Theorem]:
    """The finite means that linearity needs, where Hoelder's inequality does not give them."""
    given, waiting = Knowledge(field, [fact.statement for fact in parts]), [term]
    while waiting:
        part = waiting.pop()
        if part not in given.whole and (part.op in ADDITIVE or _scaled(part, given)):
            waiting += [arg for arg in part.args if not given.knows(arg)]
        elif given.weight(part) > 1:
            if (exists := S.attempt(finite(part, field), using)) is None:
                raise ProofError(finite(part, field))
            yield exists


def factored(S: Scope, product: Term, field: Term) -> list[Theorem]:
    """That a product of two independent parts has a finite mean, and that this mean factors."""
    for fact in S.about([product], ["independent"]):
        x, y, *source = fact.statement.args
        if source and same(source[0], field) and FIELD not in (x.sort, y.sort):
            for one, other in ((x, y), (y, x)):
                if parts := _independent_parts(S, product, one, other, field):
                    with trying("factor the mean of {} by independence", product):
                        return _factored(S, fact, one, other, parts, field)
    return []


def fresh_data(S: Scope, term: Term) -> list[Theorem]:
    """The facts that the sigma-field of some data in a term is independent of another."""
    found = (f for f in S.about([term], ["independent"]) if f.statement.args[0].sort == FIELD)
    return [
        f for f in found if f.statement.args[1].sort == FIELD and f.statement.args[2] is TRIVIAL
    ]


def free_of(S: Scope, term: Term, field: Term) -> Iterator[Theorem]:
    """E[z | G] == E[z], for a function z of data that are independent of G."""
    for fact in fresh_data(S, term) if field is not TRIVIAL and term.random else ():
        data, other, _ = fact.statement.args
        if same(other, field) and knows(S, term, data):
            with trying("use that {} is independent of {}", term, field):
                yield S.detach(axioms.independent_fields(data, field, term), [fact])
                return


def _independent_parts(S: Scope, product: Term, x: Term, y: Term, G: Term) -> list[Term]:
    """A product as a function of x times one of y, if neither has a factor that G knows."""
    monomials = list(normal(product).coefficients.items())
    if len(monomials) != 1 or monomials[0][1] != 1:
        return []
    [(atoms, _)], A, B = monomials, join(G, x), join(G, y)
    factors = atoms[0].args if len(atoms) == 1 and atoms[0].op == "dot" else atoms
    first = [f for f in factors if knowledge(S, f, A).knows(f)]
    second = [f for f in factors if f not in first and knowledge(S, f, B).knows(f)]
    known = any(knowledge(S, f, G).knows(f) for f in factors)
    if known or not first or not second or len(first) + len(second) < len(factors):
        return []
    return [reduce(Term.__mul__, first), reduce(Term.__mul__, second)]


def _factored(S: Scope, law: Theorem, x: Term, y: Term, ab: list[Term], G: Term) -> list[Theorem]:
    """E[a b] is E[E[a b | y]], in which b is known and y tells nothing of a."""
    H, (a, b) = join(G, y), ab

    def given_y(a: Term, b: Term) -> tuple[Term, Theorem, Theorem]:
        times = dot if a.sort == b.sort == VECTOR else Term.__mul__
        either = follows(axioms.independence(x, y, G, a).statement.args[0].args[0], law)
        same_mean = S.detach(axioms.independence(x, y, G, a), [either])
        inner = expectation.linear(times(a, b), H, S.show(known(b, H)), S.show(finite(a, H)))
        inner = rewrite(inner, [same_mean])
        conditions = axioms.mean_is_known(a, G), S.show(finite(b, G))
        return times(a, b), inner, expectation.linear(inner.statement.args[1], G, *conditions)

    product, inner, outer = given_y(a, b)
    try:
        exists = expectation.integrable(product, G, *premises(S, product, G))
    except Rejected:
        if product.sort not in SCALARS or a.sort == VECTOR:
            raise ProofError(finite(product, G)) from None
        size, partial, _ = given_y(abs(a), abs(b))
        bounded = rewrite(S.show(finite(partial.statement.args[1], G)), [logic.reverse(partial)])
        bounded = S.detach(axioms.tonelli(size, G, H), [bounded])
        exists = S.detach(axioms.dominated(-size, product, size, G), [bounded])
    whole = logic.reverse(tower(S, product, G, H, [exists])[-1])
    return [exists, rewrite(whole, [logic.both_sides(lambda t: E(t, G), inner), outer])]


def not_negative(S: Scope, average: Term, using: Facts = ()) -> Theorem:
    """0 <= E[x | G], for an x that is not negative and has that mean."""
    (value, field), zero = average.args, as_term(0)
    conditions = S.show(0 <= value, using), S.show(finite(value, field), using)
    law = axioms.monotone(zero, value, field)
    law = rules.modus_ponens(law, *conditions, expectation.integrable(zero, field))
    return rewrite(law, [expectation.linear(zero, field)])


def finite_in_stages(S: Scope, bound: Theorem, outer: Term, using: Facts = ()) -> list[Theorem]:
    """From E[x | G] <= b, that x, E[x | G] and b have finite means given less than G, if b has."""
    inner, right = bound.statement.args
    (value, field), upper = inner.args, S.show(finite(right, outer), using)
    between = [not_negative(S, inner, using), follows(inner <= right, bound), upper]
    bounded = S.detach(axioms.dominated(as_term(0), inner, right, outer), between)
    return [S.detach(axioms.tonelli(value, outer, field), [bounded, *using]), bounded, upper]


def monotone(S: Scope, fact: Theorem, field: Term, using: Facts = ()) -> Theorem:
    """Take expectations on both sides."""
    if fact.statement.op == "eq":
        return logic.both_sides(lambda side: E(side, field), fact)
    low, high = fact.statement.args
    weak = follows(low <= high, fact)
    upper = S.show(finite(high, field), [fact, *using])
    lower = S.attempt(finite(low, field), [fact, *using])
    if lower is None:
        averaging = any(part.op == "expect" for part in subterms(low))  # which would come back here
        sign = S.attempt(0 <= low, () if averaging else using)
        if sign is None:
            raise ProofError(finite(low, field), hint="it needs a lower bound of finite mean")
        lower = S.detach(axioms.dominated(as_term(0), low, high, field), [sign, weak, upper])
        S.keep(lower)
    return rules.modus_ponens(axioms.monotone(low, high, field), weak, lower, upper)


def later_draws(S: Scope, field: Term, *terms: Term) -> Iterator[tuple[Term, Term]]:
    """The draws in some terms that know more than a sigma-field, each with what it knows."""
    present = [*subterms(*terms)] if S.later else []
    for draw, before in S.later.items():
        of_members = draw.args[1] in S.members
        for own in (
            t for t in present if t is draw or (of_members and t.args[:1] == draw.args[:1])
        ):
            if own.op == "call" and before is not field and S.attempt(coarser(field, before)):
                yield own, before


def _on_a_mean(fact: Theorem, field: Term) -> bool:
    left = fact.statement.args[0] if fact.statement.op in ("le", "eq") else None
    return left is not None and left.op == "expect" and left.args[1] is field


def later_moments(S: Scope, term: Term, field: Term) -> Iterator[Theorem]:
    """The moments of later draws that are finite given a sigma-field, because their bounds are."""
    for draw, before in later_draws(S, field, term):
        for value in (call for call in calls(term) if draw in (call, call.args[0])):
            for bound in S.about([value], ["le"]):
                if _on_a_mean(bound, before) and occurrences(value, bound.statement.args[0]):
                    with trying("show a moment of {} finite from {}", value, bound.statement):
                        yield moment_from_bound(S, value, bound, field)


def moment_from_bound(S: Scope, value: Term, bound: Theorem, field: Term) -> Theorem:
    """A moment of a value, from a bound on that moment about some centre."""
    size = bound.statement.args[0].args[0]
    spread, order = _base(size), size.data if size.op == "pow" else 1
    signed = spread is (size.args[0] if size.op == "pow" else size) and order % 2
    if spread.sort != value.sort or signed:
        raise ProofError(finite(value, field))
    goal, centre = finite(norm(value) ** order, field), canonical(value - spread)
    if goal not in S.shown:
        if occurrences(value, centre, bound.statement.args[1]):
            raise ProofError(goal)
        parts = finite_in_stages(S, bound, field)[0], S.show(finite(norm(centre) ** order, field))
        whole = norm(make("add", [spread, centre])) ** order
        S.shown[goal] = rules.restate(goal, expectation.integrable(whole, field, *parts))
    return S.shown[goal]


def tower(S: Scope, term: Term, field: Term, before: Term, using: Facts = ()) -> list[Theorem]:
    """The kernel's tower rule for a term, with its conditions proved: the equation comes last."""
    return list(logic.conjuncts(S.detach(axioms.tower(term, field, before), using)))


def later_bounds(S: Scope, facts: Facts, field: Term) -> Iterator[Theorem]:
    """E[a | field] <= E[b | field], from each fact E[a | what a later draw knows] <= b."""
    for fact in facts:
        for _, before in later_draws(S, field, fact.statement):
            if _on_a_mean(fact, before) and fact.statement.args[0].sort in SCALARS:
                with trying("average {} by the tower rule", fact.statement):
                    _, exists, law = tower(S, fact.statement.args[0].args[0], field, before)
                    yield rewrite(monotone(S, fact, field, [exists]), [law])
