"""Find which variances a step needs, by a search in which covariances are inner products.

The covariances of some random vectors form a Gram matrix. So E[dot(a, b)] may be read as the
product of the means plus dot(A, B), for new vectors A and B. Each square of these in a certificate
for that reading names a combination of the random vectors, whose variance the real proof needs.
"""

from collections import Counter
from collections.abc import Iterator

from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.normal import canonical, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import FORMULA, VECTOR
from sgaproof.kernel.syntax import E, dot
from sgaproof.kernel.terms import Term, fresh, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import budget, means
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.expectations import knowing, knowledge
from sgaproof.proof.engine.logic import replace, rewrite, rewrite_goal
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import trying
from sgaproof.search.certify import used_facts

MAX_VECTORS = 6


def prove(S: Scope, goal: Term, facts: Facts) -> Theorem | None:
    """A goal on means given one sigma-field, from the facts and the right variances."""
    fields = {average.args[1] for average in means.expectations_in(goal)}
    if len(fields) != 1:
        return None
    [field], S = fields, knowing(S, facts)
    values = [f for f in facts if f.statement.op == "eq" and f.statement.args[0].op == "expect"]
    aim, back = rewrite_goal(goal, values)
    others = [
        f for f in facts if f not in values and knowledge(S, f.statement, field).knows(f.statement)
    ]
    given = _relevant(aim, {f.statement: f for f in (rewrite(other, values) for other in others)})
    products = _products(aim, *given)
    vectors = list(dict.fromkeys(v for pair in products.values() for v in pair))
    if not 2 <= len(vectors) <= MAX_VECTORS:
        return None
    centre = {v: means.value_of(S, E(v, field), facts) for v in vectors}
    spread = {v: fresh(VECTOR, True) for v in vectors}
    reading = {
        average: dot(centre[a], centre[b]) + dot(spread[a], spread[b])
        for average, (a, b) in products.items()
    }
    read = {replace(formula, reading): fact for formula, fact in given.items()}
    if (certificate := budget.search(list(read), replace(aim, reading), 1)) is None:
        return None
    used = [read[formula] for formula in used_facts(list(read), replace(aim, reading), certificate)]
    drawn = {stand_in: v for v, stand_in in spread.items()}
    with trying("use the covariances of the random vectors"):
        mixtures = (substitute(c, drawn) for c in dict.fromkeys(_combinations(certificate, drawn)))
        signs = [sign for mixture in mixtures for sign in means.variance(S, mixture, field)]
        signs = [rewrite(sign, values) for sign in means.with_values(S, signs, facts)]
        return back(by_certificate(aim, [*used, *signs]))
    return None


def _products(*formulas: Term) -> dict[Term, tuple[Term, Term]]:
    averages = means.expectations_in(*formulas)
    return {average: pair for average in averages if (pair := _factors(average.args[0]))}


def _relevant(goal: Term, facts: dict[Term, Theorem]) -> dict[Term, Theorem]:
    """Without the facts on a random vector that nothing else speaks of."""
    inside = {f: {v for pair in _products(f).values() for v in pair} for f in [goal, *facts]}
    count = Counter(v for vectors in inside.values() for v in vectors)
    return {f: fact for f, fact in facts.items() if all(count[v] > 1 for v in inside[f])}


def _factors(product: Term) -> tuple[Term, Term] | None:
    """The two vectors, neither of them a sum, whose inner product a term is."""
    monomials = list(normal(product).coefficients.items()) if product.sort != VECTOR else []
    if len(monomials) == 1 and monomials[0][1] == 1 and len(atoms := monomials[0][0]) == 1:
        return (atoms[0].args[0], atoms[0].args[1]) if atoms[0].op == "dot" else None
    return None


def _combinations(certificate: Certificate, stand_ins: dict[Term, Term]) -> Iterator[Term]:
    """Of each vector that a certificate squares, the part that is made of the new vectors."""
    for _, lemma in certificate.lemmas:
        yield from _combinations(lemma, stand_ins)
    squares = (f for summand in certificate.summands for f in summand.factors if f.sort != FORMULA)
    for length in (t for t in subterms(*squares) if t.op == "norm"):
        terms = normal(length.args[0]).coefficients.items()
        part = Polynomial(term for term in terms if not stand_ins.keys().isdisjoint(term[0]))
        if part.coefficients:
            yield canonical(to_term(part, VECTOR))
