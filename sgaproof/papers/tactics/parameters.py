"""Claims on the parameters alone: the sign of a multiplier, and what is left of a line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product

from sgaproof.kernel import rules
from sgaproof.kernel.certificate import Certificate, Summand
from sgaproof.kernel.normal import canonical, gap, normal
from sgaproof.kernel.signature import INT, REAL
from sgaproof.kernel.syntax import eq
from sgaproof.kernel.terms import Term, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.papers.tactics.equations import attempt, by_hypotheses
from sgaproof.papers.tactics.forms import Forms
from sgaproof.papers.tactics.fractions import Factored, factored
from sgaproof.papers.tactics.powers import N, R, X, at_most_one, small_enough
from sgaproof.papers.tactics.samples import Samples
from sgaproof.proof.engine.lemmas import applied
from sgaproof.proof.engine.logic import applications, conjuncts, follows, replace, rewrite
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.errors import ProofError, trying
from sgaproof.theories.functions.exponentials import power_below_exp
from sgaproof.theories.sums import closed_forms

WORK = 500_000  # for one claim
MAX_LOGARITHMS = 2


def on_parameters(forms: Forms, goal: Term) -> Theorem:
    """A claim in normal form, in which sums with a formula are known by their values and bounds."""
    if goal in forms.proved:
        return forms.proved[goal]
    if goal not in forms.unproved and (
        found := attempt(forms.S, WORK, partial(_prove, forms, goal))
    ):
        return forms.proved.setdefault(goal, found)
    forms.unproved.add(goal)
    raise ProofError(goal)


def _prove(forms: Forms, goal: Term) -> Theorem:
    scope, sums = forms.scope, sums_in(goal)
    if not sums:
        return by_hypotheses(scope, goal, [*forms.signs, *_on_powers(forms, goal)])
    facts = [*forms.signs, *(fact for summed in sums for fact in sign_of_sum(forms, summed))]

    def attempts() -> Iterator[int]:
        yield 0
        for law in (closed_forms.geometric, closed_forms.harmonic):
            before = len(facts)
            for summed in sums:
                with trying("work out {}", summed):
                    facts.extend(in_normal_form(forms, f) for f in law(scope, summed, sums, ()))
            yield from [2] * (len(facts) > before)

    for effort in attempts():
        with trying("prove {} with its sums left whole", goal):
            more = _on_powers(forms, goal, *(fact.statement for fact in facts))
            return _with_sums_whole(scope, goal, [*facts, *more], effort)
    return scope.show(goal, forms.signs)


def in_normal_form(forms: Forms, fact: Theorem) -> Theorem:
    """A comparison, as the sign of the normal form of its gap."""
    difference = gap(fact.statement)
    zero = eq(0, difference).args[0]
    sign = follows(fact.statement.with_args([zero, difference]), fact)
    return rewrite(sign, [forms.proof(difference)])


def sign_of_sum(forms: Forms, summed: Term) -> Iterator[Theorem]:
    """The sign of a sum whose terms are positive, or not negative."""
    member, _ = forms.member(*summed.args[1:])
    term = member.term(summed)
    if sign := member.scope.attempt(0 < term) or member.scope.attempt(0 <= term, effort=0):
        with trying("add up {}", sign.statement):
            yield in_normal_form(forms, member.summed(sign))


def _on_powers(forms: Forms, *formulas: Term) -> Iterator[Theorem]:
    """0 <= (1 - x)**n <= exp(-n*x), of which the second is wanted only beside an exp or log."""
    parts = [t for t in subterms(*formulas) if not t.loose]
    exponents = [t.args[0] for t in parts if t.op == "exp"]
    logarithms = applications("log", *(f.statement for f in (*forms.scope.facts, *forms.signs)))
    yield from _by_logarithms(forms, [-x for x in exponents], logarithms)
    for r, own in (t.args for t in parts if t.op == "power" and t.args[1].sort == INT):
        others = (canonical(factored(normal(x / (r - 1))).term) for x in exponents)
        for n in (own, canonical(own - 1)):
            if all(met := [forms.scope.attempt(h, effort=0) for h in (0 <= n, r <= 1)]):
                with trying("bound the power {} of {} by 1", n, r):
                    given = [by_hypotheses(forms.scope, 0 <= r, forms.signs, 1), *filter(None, met)]
                    yield in_normal_form(forms, applied(at_most_one(), {R: r, N: n}, *given))
        for n in dict.fromkeys([own, *(x for x in others if x.sort == INT)]):
            with trying("bound the power {} of {}", n, r):
                signs = [by_hypotheses(forms.scope, 0 <= x, forms.signs, 1) for x in (r, n)]
                law = power_below_exp(forms.S, canonical(1 - r), n, [*map(forms.result, signs)])
                bounds = list(conjuncts(law.proof))[: 1 + bool(exponents or logarithms)]
                yield from (in_normal_form(forms, bound) for bound in bounds)
                yield from _by_logarithms(forms, [(1 - r) * n], logarithms)


def _by_logarithms(
    forms: Forms, rates: Sequence[Term], logarithms: Sequence[Term]
) -> Iterator[Theorem]:
    """y*exp(-x) <= 1, where a hypothesis such as T >= log(y)/r makes x that large."""
    for x, logarithm in product(rates, logarithms[:MAX_LOGARITHMS]):
        [y] = logarithm.args
        with trying("compare {} with {}", x, logarithm):
            met = [by_hypotheses(forms.scope, h, forms.signs, 1) for h in (logarithm <= x, 0 < y)]
            yield in_normal_form(forms, applied(small_enough(), {R: y, X: x}, *met))


def _with_sums_whole(scope: Scope, goal: Term, facts: Facts, effort: int) -> Theorem:
    names = {
        canonical(s): fresh(REAL, s.random) for s in sums_in(goal, *(f.statement for f in facts))
    }

    def whole(formula: Term) -> Term:
        return replace(formula, lambda t: names[canonical(t)] if t.op == "sum" else None)

    inner = scope.branch()
    supposed = [inner.declare(whole(fact.statement), automatic=False) for fact in facts]
    general = by_hypotheses(inner, whole(goal), supposed, effort)
    theorem = rules.substitute(general, *(x for s, name in names.items() for x in (name, s)))
    owed = theorem.hypotheses - scope.declared.keys()
    return rules.restate(goal, rules.cut(theorem, *(rules.restate(h, *facts) for h in owed)))


def sign(forms: Forms, samples: Samples, multiplier: Factored) -> Theorem:
    """That a multiplier is not negative: factor by factor, if each keeps its sign."""
    goal, facts, above, below = 0 <= multiplier.term, [], list[Term](), list[Term]()
    for factors, strict in ((multiplier.above, False), (multiplier.below, True)):
        for factor in dict.fromkeys(factors):
            times, values = factors.count(factor), samples.value(normal(factor))
            signed = -factor if (values < 0).any() else factor
            if not strict and times % 2 == 0:
                above.append(factor**times)
            elif (values < 0).any() and (values > 0).any():
                return on_parameters(forms, goal)
            else:
                facts.append(on_parameters(forms, 0 < signed if strict else 0 <= signed))
                (below if strict else above).extend([facts[-1].statement] * times)
    denial = Summand(Fraction(1), (multiplier.term < 0, *below))
    summands = denial, Summand(abs(multiplier.number), tuple(above))
    return follows(goal, *facts, certificate=Certificate((), summands))
