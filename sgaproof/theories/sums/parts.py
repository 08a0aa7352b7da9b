"""Summation by parts: the falls of a bounded sequence, under a weight that only grows."""

from collections.abc import Iterator
from itertools import chain

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.terms import Term, as_term, bind, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context
from sgaproof.proof.engine import sum_laws
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import at, conjuncts, replace
from sgaproof.proof.engine.scope import Facts, Scope, calls
from sgaproof.proof.engine.sums.gathering import mention
from sgaproof.proof.engine.termwise import Member, in_order, scaled_by
from sgaproof.proof.errors import ProofError, trying

_V, _W, _A, _B, _C = (variable(f"_{name}", random=True) for name in "vwabc")


def bounds(S: Context, summed: Term, using: Facts) -> Iterator[Theorem]:
    """Bound each sum of w(j)*(a(j) - a(j + 1)) within a sum, as its terms are written."""
    if summed.sort not in SCALARS or summed.args[1].random or summed.args[2].random:
        return
    j = S._scope.unused(summed.args[1].sort, False, summed)
    for w, a in _falls(summed.args[0](j), j):
        with trying("sum {} by parts", summed):
            member = Member(S._scope, summed.args[1], summed.args[2], using, summed)
            member.term(summed)
            yield from _by_parts(S, member, at(w, j, member.index), at(a, j, member.index))


def _falls(term: Term, j: Term) -> Iterator[tuple[Term, Term]]:
    """The weights w(j) and sequences a(j), for the summands w(j)*(a(j) - a(j + 1)) of a term."""
    if term.op == "add":
        yield from (found for part in term.args for found in _falls(part, j))
        return
    for fall in (t for t in subterms(term) if t.op == "add" and t.sort in SCALARS and not t.loose):
        for a in (a for a in fall.args if j in a.variables and same(fall, a - at(a, j, j + 1))):
            if j in (w := replace(term, {fall: as_term(1)})).variables and same(term, w * fall):
                yield w, a


def _ceiling(S: Context, member: Member, a: Term) -> Theorem | None:
    """A bound on a(j) that is the same for each j."""
    offers = chain.from_iterable(S._offers(member.scope, mention([a]), member.using))
    facts = chain(member.using, member.scope.about([a], ["le"]), offers)
    for fact in (fact for fact in facts if fact.statement.op == "le"):
        low, high = fact.statement.args
        if same(low, a) and member.index not in high.variables:
            return rules.restate(a <= high, fact)
    return None


def _taken_at(S: Scope, law: Theorem, index: Term) -> Theorem:
    """A fact on all of a range, at one index."""
    here = rules.specialize(law, index)
    return rules.modus_ponens(here, S.show(here.statement.args[0], (), 1))


def _growing(outer: Member, w: Term) -> Theorem:
    """That w(j) <= w(j + 1). For a weight such as b(j + 1), the facts of the next index say so."""
    j = outer.index
    for shift in (0, 1):
        member = Member(outer.outer, outer.start + shift, outer.stop + shift, outer.using, w)
        claim = at(w, j, member.index - shift) <= at(w, j, member.index - shift + 1)
        member.take(claim)
        facts = [fact for fact in (*member.own, *member.updates) if _is_on(fact.statement, claim)]
        if shown := member.scope.attempt(claim, facts):
            return _taken_at(outer.scope, member.for_each(shown), j + shift)
    raise ProofError(w <= at(w, j, j + 1))


def _is_on(fact: Term, claim: Term) -> bool:
    """Whether one side of a fact has only sequences of a claim. Others would slow the search."""
    wanted = {call.args[0] for call in calls(claim)}
    sides = ({call.args[0] for call in calls(side)} for side in fact.args)
    return any(side and side <= wanted for side in sides)


def _by_parts(S: Context, whole: Member, w: Term, a: Term) -> Iterator[Theorem]:
    """If 0 <= w(j) <= w(j + 1) and a(j) <= c, the sum up to n is at most w(n)*(c - a(n + 1))."""
    j, start, last, outer = whole.index, whole.start, whole.stop - 1, whole.outer
    filled = in_order(outer, start, last)
    if not (ceiling := _ceiling(S, whole, a)):
        return
    c, term = ceiling.statement.args[1], w * (a - at(a, j, j + 1))
    below, sign = whole.for_each(ceiling), whole.for_each(whole.scope.show(0 <= w, whole.using, 1))

    # Each term but the last is at most the rise of w(j)*(c - a(j)).
    member = Member(outer, start, last, whole.using, term)
    summed = whole.total(term).with_args([bind("lambda", j, term), start, last])
    member.term(summed)
    i = member.index
    values = {_V: at(w, j, i), _W: at(w, j, i + 1), _A: at(a, j, i), _B: at(a, j, i + 1), _C: c}
    grows = rules.restate(values[_V] <= values[_W], _growing(member, values[_V]))
    law = lemma(_V <= _W, _B <= _C, _V * (_A - _B) <= _W * (_C - _B) - _V * (_C - _A))
    rise = applied(law, values, grows, _taken_at(member.scope, below, i + 1))
    earlier = member.by(sum_laws.telescoped("le", summed, bind("lambda", j, w * (c - a))), rise)

    first = scaled_by(_taken_at(outer, sign, start), _taken_at(outer, below, start))
    _, peeled = conjuncts(axioms.sum_means(*summed.args))
    final, beyond = at(w, j, last), at(a, j, whole.stop)
    facts = [earlier, first, rules.modus_ponens(peeled, filled)]
    yield by_certificate(whole.total(term) <= final * (c - beyond), facts)
    if rest := outer.attempt(0 <= beyond, whole.using):
        yield scaled_by(_taken_at(outer, sign, last), rest)
