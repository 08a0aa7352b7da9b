"""What is known, what is finite, and what an expectation comes to: found here, then checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from typing import TYPE_CHECKING

from sgaproof.errors import Rejected
from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.expectation import NORMS, Knowledge
from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import SCALARS, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, coarser, dot, eq, finite, join, known, norm
from sgaproof.kernel.terms import Term, as_term, fresh, make, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import domination, stages
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import (
    both_sides,
    conjuncts,
    follows,
    replace,
    reverse,
    rewrite,
    spellings,
)
from sgaproof.proof.errors import ProofError

if TYPE_CHECKING:
    from sgaproof.proof.engine.scope import Scope

Facts = Sequence[Theorem]


def side_condition(S: Scope, goal: Term, using: Facts) -> Theorem:
    """Prove `coarser`, `known` or `finite` of a term as it stands, or multiplied out."""
    if goal.op == "coarser":
        return _coarser(S, *goal.args)
    outer, S, (term, field) = S, knowing(S, using), goal.args
    rule = expectation.measurable if goal.op == "known" else expectation.integrable
    with suppress(Rejected):
        return rule(term, field, *premises(S, term, field, goal.op == "finite"))
    if goal.op == "known":
        term = term if isinstance(term.sort, tuple) else canonical(term)
        return _by_rule(goal, term, premises(S, term, field, moments=False))
    domination.by_bounds(S, term, field, using)
    try:
        return _finite(S, goal)
    except ProofError:
        if found := domination.by_equation(S, term, field, using):
            return found
        if not (moments := list(domination.by_sizes(S, term, field, using))):
            raise
    found = _finite(knowing(S, moments), goal)
    outer.keep(found)
    return found


def _finite(S: Scope, goal: Term) -> Theorem:
    term, field = goal.args
    with suppress(Rejected):
        return expectation.integrable(term, field, *premises(S, term, field))
    return _by_rule(goal, *_multiplied_out(S, canonical(term), field))


def _by_rule(goal: Term, term: Term, facts: Facts) -> Theorem:
    rule = expectation.measurable if goal.op == "known" else expectation.integrable
    try:
        return rules.restate(goal, rule(term, goal.args[1], *facts))
    except Rejected as error:
        raise ProofError(goal, hint=str(error)) from None


def knowing(S: Scope, using: Facts) -> Scope:
    """The scope, with what some facts say is known or finite."""
    extra = [f for f in using if f.statement.op in ("known", "finite", "independent", "forall")]
    inner = S.branch() if extra else S
    for fact in extra:
        inner.keep(fact)
    return inner


def _coarser(S: Scope, G: Term, H: Term) -> Theorem:
    goal = coarser(G, H)
    if G is TRIVIAL or same(G, H):
        return rules.restate(goal, axioms.field_order(H, H, H))
    if H.op == "join" and (G.op != "join" or S.attempt(coarser(G, H.args[0]))):
        inner = axioms.joined(*H.args, H)
        return S.detach(list(conjuncts(axioms.field_order(G, H.args[0], H)))[-1], [inner])
    if G.op == "join":
        return S.detach(list(conjuncts(axioms.joined(*G.args, H)))[-1])
    one_filtration = G.op == H.op == "call" and G.args[0] is H.args[0]
    if one_filtration and (normal(H.args[1] - G.args[1]).constant() or 0) >= 0:
        for law in S.facts:
            body = law.statement
            while body.op in ("forall", "implies"):
                body = body.args[-1]
            if (
                law.statement.op == "forall"
                and body.op == "coarser"
                and body.variables == {G.args[0]}
            ):
                return rules.restate(goal, S.instantiate(law, [G.args[1], H.args[1]], effort=0))
    raise ProofError(goal, hint="the first sigma-field may know more than the second")


def premises(S: Scope, term: Term, field: Term, moments: bool = True) -> list[Theorem]:
    """All that the scope says is known, and finite, among the parts of a term."""
    found = list(_known_parts(S, term, field))
    if not moments:
        return found
    for fact in [
        *S.about([term], ["finite"]),
        *(stages.moments(S, term, field) if S.later else ()),
    ]:
        for moment in (fact, *_recentred(fact)):
            subject, source = moment.statement.args
            base = _base(subject)
            if (parts := spellings(base, term)) and (order := S.attempt(coarser(source, field))):
                if source is not field:
                    moment = rules.modus_ponens(axioms.tower(subject, source, field), order, moment)
                found += [
                    rules.restate(finite(replace(subject, {base: p}), field), moment) for p in parts
                ]
    return found


def _base(moment: Term) -> Term:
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
    stated = (fact.statement for fact in S.facts if fact.statement.op == "known")
    whole = term.op in ("var", "call", "expect", "sum") or any(
        k.args[0].op == term.op for k in stated
    )
    if not whole and field.op != "join":
        return None
    facts = [axioms.mean_is_known(*term.args)] if term.op == "expect" else []
    facts += S.about([term], ["known"])
    for inner in subterms(field):
        if inner.op == "join":
            facts.append(list(conjuncts(axioms.joined(*inner.args, inner)))[1])
    for fact in facts:
        subject, source = fact.statement.args
        if subject.op == term.op and same(subject, term):
            if same(source, field):
                return rules.restate(known(term, field), fact)
            if order := S.attempt(coarser(source, field)):
                return rules.modus_ponens(axioms.stays_known(term, source, field), order, fact)
    return None


def knowledge(S: Scope, term: Term, field: Term) -> Knowledge:
    return Knowledge(field, [fact.statement for fact in premises(S, term, field)])


def _multiplied_out(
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
            laws = factored(S, product, field)[:1] or _switched(S, product, field)
            facts += [rules.restate(finite(product, field), law) for law in laws]
    return spread, facts


def _switched(S: Scope, product: Term, field: Term) -> list[Theorem]:
    """A coin times a term has a finite mean if the term has, however the two depend."""
    for flip, two_valued in S.coins.items():
        rest = canonical(replace(product, dict.fromkeys(spellings(flip, product), as_term(1))))
        if same(flip * rest, product) and (exists := S.attempt(finite(norm(rest), field))):
            t = fresh(rest.sort, True)
            smaller = S.reuse(S.show(norm(flip * t) <= norm(t), [two_valued]), {t: rest})
            law = axioms.dominated(as_term(0), *smaller.statement.args, field)
            return [expectation.integrable(flip * rest, field, S.detach(law, [smaller, exists]))]
    return []


def mean(S: Scope, term: Term, field: Term, keep: Sequence[Term] = ()) -> Theorem:
    """E(term | field) as a sum of known factors times expectations of monomials."""
    spread, parts = _multiplied_out(S, term, field, keep)
    try:
        law = expectation.linear(spread, field, *parts)
    except Rejected:
        try:
            law = expectation.linear(term, field, *premises(S, term, field))
        except Rejected as error:
            raise ProofError(finite(term, field), hint=str(error)) from None
    return rules.restate(eq(E(term, field), law.statement.args[1]), law)


def factored(S: Scope, product: Term, field: Term) -> list[Theorem]:
    """That a product of two independent parts has a finite mean, and that this mean factors."""
    for fact in S.about([product], ["independent"]):
        x, y, *source = fact.statement.args
        if source and same(source[0], field):
            for one, other in ((x, y), (y, x)):
                if parts := _apart(S, product, join(field, one), join(field, other), field):
                    with suppress(ProofError):
                        return _factored(S, fact, one, other, *parts, field)
    return []


def _apart(S: Scope, product: Term, A: Term, B: Term, field: Term) -> tuple[Term, Term] | None:
    """A product as a part that A knows, times one that B knows. Neither has a known factor."""
    monomials = list(normal(product).coefficients.items())
    if len(monomials) != 1 or monomials[0][1] != 1:
        return None
    [(atoms, _)] = monomials
    factors = atoms[0].args if len(atoms) == 1 and atoms[0].op == "dot" else atoms
    first = [f for f in factors if knowledge(S, f, A).knows(f)]
    second = [f for f in factors if f not in first and knowledge(S, f, B).knows(f)]
    known = any(knowledge(S, f, field).knows(f) for f in factors)
    if known or not first or not second or len(first) + len(second) < len(factors):
        return None
    return reduce(Term.__mul__, first), reduce(Term.__mul__, second)


def _factored(
    S: Scope, independent: Theorem, x: Term, y: Term, a: Term, b: Term, G: Term
) -> list[Theorem]:
    """E[a b] is E[E[a b | y]], in which b is known and y tells nothing of a."""
    H = join(G, y)

    def stages(a: Term, b: Term) -> tuple[Term, Theorem, Theorem]:
        times = dot if a.sort == b.sort == VECTOR else Term.__mul__
        either = follows(axioms.independence(x, y, G, a).statement.args[0].args[0], independent)
        same_mean = S.detach(axioms.independence(x, y, G, a), [either])
        inner = expectation.linear(times(a, b), H, S.show(known(b, H)), S.show(finite(a, H)))
        inner = rewrite(inner, [same_mean])
        conditions = axioms.mean_is_known(a, G), S.show(finite(b, G))
        return times(a, b), inner, expectation.linear(inner.statement.args[1], G, *conditions)

    product, inner, outer = stages(a, b)
    try:
        exists = expectation.integrable(product, G, *premises(S, product, G))
    except Rejected:
        if product.sort not in SCALARS or a.sort == VECTOR:
            raise ProofError(finite(product, G)) from None
        size, partial, _ = stages(abs(a), abs(b))
        bounded = rewrite(S.show(finite(partial.statement.args[1], G)), [reverse(partial)])
        bounded = S.detach(axioms.tonelli(size, G, H), [bounded])
        exists = S.detach(axioms.dominated(-size, product, size, G), [bounded])
    *_, tower = conjuncts(S.detach(axioms.tower(product, G, H), [exists]))
    return [exists, rewrite(reverse(tower), [both_sides(lambda t: E(t, G), inner), outer])]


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
        return both_sides(lambda side: E(side, field), fact)
    low, high = fact.statement.args
    weak = follows(low <= high, fact)
    upper = S.show(finite(high, field), [fact, *using])
    lower = S.attempt(finite(low, field), [fact, *using])
    if lower is None:
        sign = S.attempt(0 <= low, using)
        if sign is None:
            raise ProofError(finite(low, field), hint="it needs a lower bound of finite mean")
        lower = S.detach(axioms.dominated(as_term(0), low, high, field), [sign, weak, upper])
        S.keep(lower)
    return rules.modus_ponens(axioms.monotone(low, high, field), weak, lower, upper)
