"""A case that a sigma-field decides may be split beneath a mean that is given it.

The indicator of such a case is known, and so it passes through the mean.
"""

from collections.abc import Iterator

from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import OPERATOR, REAL, SCALARS
from sgaproof.kernel.syntax import E, eq, finite, function, if_else, implies, known
from sgaproof.kernel.terms import Term, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.expectations import knows, monotone
from sgaproof.proof.engine.lemmas import applied, lemma
from sgaproof.proof.engine.logic import both_sides, follows, occurrences, replace, rewrite
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import trying

W = variable("w", REAL, True)


def in_known_cases(S: Scope, averages: list[Term], using: Facts) -> Iterator[Theorem]:
    """What holds of some means in each known case: of an `if`, or of a result in `using`."""
    conditional = [part for fact in using for part in _conditional(fact)]
    for field in dict.fromkeys(average.args[1] for average in averages) if conditional else ():
        for fact in conditional:
            case, claim = fact.statement.args
            if knows(S, claim, field):
                continue
            with trying("take the mean of {}", fact.statement):
                if knows(S, case, field):
                    yield _in_case(S, fact, field, using)
                elif sure := S.attempt(case, [f for f in using if f.statement.op != "implies"]):
                    yield monotone(S, rules.modus_ponens(fact, sure), field, using)
    for term, field in (average.args for average in averages):
        choices = (t for t in subterms(term) if t.op == "if" and not t.loose and t.args[0].random)
        decided = [t for t in choices if knows(S, t.args[0], field) and not knows(S, t, field)]
        for fact in [*conditional, *(f for t in decided[-1:] for f in _branches(t))]:
            case, claim = fact.statement.args
            if claim.op == "eq" and stands_in(claim.args[0], term) and knows(S, case, field):
                with trying("take the mean of {} in the case {}", term, case):
                    yield _in_case(S, _put_in(term, fact), field, using)


def stands_in(part: Term, term: Term) -> bool:
    """Whether a term is a function of a part, outcome by outcome: no mean lies above the part."""
    averages = (t for t in subterms(term) if t.op == "expect")
    return bool(occurrences(part, term)) and not occurrences(part, *averages)


def _conditional(fact: Theorem) -> Iterator[Theorem]:
    """Each comparison that a fact gives in a random case."""
    if fact.statement.op == "implies" and fact.statement.args[0].random:
        case, claim = fact.statement.args
        for part in claim.args if claim.op == "and" else [claim]:
            if part.op in ("le", "lt", "eq") and part.args[0].sort != OPERATOR:
                yield follows(implies(case, part), fact)


def _branches(choice: Term) -> list[Theorem]:
    case, a, b = choice.args
    return [by_certificate(implies(c, eq(choice, x)), []) for c, x in ((case, a), (~case, b))]


def _put_in(term: Term, fact: Theorem) -> Theorem:
    """From `case implies a == b`, that in this case a term equals itself with b for a."""
    case, (a, b) = fact.statement.args[0], fact.statement.args[1].args
    places = occurrences(a, term)
    sort = REAL if a.sort in SCALARS else a.sort
    whole = function(sort, lambda hole: replace(term, dict.fromkeys(places, hole)))
    return follows(implies(case, eq(term, whole(b))), fact, axioms.congruence(whole, a, b))


def _in_case(S: Scope, fact: Theorem, field: Term, using: Facts) -> Theorem:
    """From `case implies a <= b`, that `case implies E[a] <= E[b]`; and so for an equation."""
    case, claim = fact.statement.args
    sort = REAL if claim.args[0].sort in SCALARS else claim.args[0].sort
    u, v = (variable(name, sort, True) for name in "uv")
    (a, b), w = claim.args, if_else(case, 1, 0)
    relation = eq if claim.op == "eq" else Term.__le__
    off_or_on = eq(W, 0) | (eq(W, 1) & relation(u, v))
    either = by_certificate(eq(w, 0) | (eq(w, 1) & relation(a, b)), [fact])
    weighted = applied(lemma(off_or_on, relation(W * u, W * v)), {W: w, u: a, v: b}, either)
    decided = S.show(known(w, field))
    exist = [
        S.show(known(x, field) if knows(S, x, field) else finite(x, field), using) for x in (a, b)
    ]
    if claim.op == "eq":
        averaged = both_sides(lambda side: E(side, field), weighted)
    else:
        products = (expectation.integrable(w * x, field, decided, *exist) for x in (a, b))
        averaged = rules.modus_ponens(axioms.monotone(w * a, w * b, field), weighted, *products)
    pulled = [expectation.linear(w * x, field, decided, *exist) for x in (a, b)]
    averaged = rewrite(averaged, pulled[:1] if same(a, b) else pulled)
    left, right = (law.statement.args[1].args[1] for law in pulled)
    law = lemma(relation(W * u, W * v), implies(eq(W, 1), relation(u, v)))
    within = applied(law, {W: w, u: left, v: right}, averaged)
    return by_certificate(implies(case, relation(left, right)), [within])
