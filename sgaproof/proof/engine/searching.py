"""Stages 4 and 5 of a step: search for a certificate, and then again with further facts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.normal import canonical, gap, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import FIELD, FORMULA, LINEAR, OPERATOR, SCALARS, VECTOR
from sgaproof.kernel.syntax import E, dot, eq
from sgaproof.kernel.terms import Term, fresh, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import budget, logic, means
from sgaproof.proof.engine.certificates import by_certificate, certified
from sgaproof.proof.engine.expectations import knowing, knowledge
from sgaproof.proof.engine.integers import gaps
from sgaproof.proof.engine.logic import replace, rewrite, rewritten
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import note, trying
from sgaproof.search.budget import left, limit
from sgaproof.search.certify import used_facts
from sgaproof.semantics.operations import TRANSCENDENTAL

APPLICATIONS = TRANSCENDENTAL | {"call", "expect", "sum", "matmul"}
MAX_GROUPS, MAX_PAIRS, MAX_VECTORS = 8, 40, 6


def search(S: Scope, goal: Term, facts: list[Theorem], chosen: int, effort: int) -> Theorem | None:
    """The goal from the facts, of which the user gave the first `chosen`.

    Abbreviations that are left whole make a search smaller, and variances make it larger.
    """
    note("searched for a certificate")
    if (found := certified(goal, facts, 0)) or not effort:
        return found
    if names := _repeated_abbreviations(S, goal, facts[:chosen]):
        note("searched with these left whole: " + ", ".join(["{}"] * len(names)), *names)
        if found := leaving_whole(names, goal, facts):
            return found
    if not (variances := means.variances(S, goal, facts)):
        return certified(goal, facts, 1)
    for variance in variances:
        note("searched with the variance: {}", variance.statement)
    with limit(left() / 4):  # the searches with the variances are the likelier to end well
        found = certified(goal, facts + variances, 0) or certified(goal, facts, 1)
    with limit(left() * 2 / 3):
        found = found or certified(goal, facts + variances, 1)
    return found or by_covariances(S, goal, facts)


def with_groups(goal: Term, facts: Facts, groups: Sequence[Facts], effort: int) -> Theorem | None:
    """The goal with the help of one of the groups that were set aside, or of all of a few."""
    together = [[*chain(*groups)]] if 1 < len(groups) <= MAX_GROUPS else []
    for group in [*groups, *together]:
        note("searched with what was set aside")
        if found := certified(goal, [*facts, *group], min(effort, 1)):
            return found
    return None


def _repeated_abbreviations(S: Scope, goal: Term, using: Facts) -> list[Term]:
    """The named quantities that occur twice, if every expectation in the goal lies in one."""
    terms = subterms(goal, *(fact.statement for fact in using))
    parts = Counter(arg for term in terms for arg in set(term.args))
    quantities = (t for t in S.abbreviations if t.random or t.sort in (VECTOR, OPERATOR))
    names = [term for term in quantities if parts[term] > 1]
    bare = replace(goal, {term: fresh(term.sort) for term in names})
    return [] if bare is goal or means.expectations_in(bare) else names


def leaving_whole(terms: Sequence[Term], goal: Term, facts: Facts) -> Theorem | None:
    """Prove the goal with a variable for each of some terms, and then put the terms back."""
    stand_ins = {term: fresh(term.sort, term.random) for term in terms}
    supposed = [rules.assume(replace(fact.statement, stand_ins)) for fact in facts]
    if (general := certified(replace(goal, stand_ins), supposed, 1)) is None:
        return None
    theorem = rules.substitute(general, *(x for t, var in stand_ins.items() for x in (var, t)))
    return rules.cut(theorem, *(fact for fact in facts if fact.statement in theorem.hypotheses))


def with_further_facts(S: Scope, goal: Term, using: Facts) -> Theorem | None:
    """Stage 5: add one group of facts after another, until the goal follows.

    The setting offers the first: the signs of sums, powers and exp, and what its assumptions say
    at the points in play. Then come two of logic, `congruences` and `gaps`. The algebra of
    operators is tried before all these, and again with what the setting has offered.
    """
    facts = list(using)

    def attempt(group: Facts) -> Theorem | None:
        for fact in group:
            note("further fact: {}", fact.statement)
        facts.extend(group)
        return S.attempt(goal, facts) if group else None

    if found := S.owner._by_algebra(S, goal, using, 2):
        return found
    for group in filter(None, S.owner._offers(S, goal, using)):
        if found := attempt(group) or S.owner._by_algebra(S, goal, facts, 2):
            return found
    return attempt(congruences(S, goal, using)) or attempt(gaps(S, goal, using))


def congruences(S: Scope, goal: Term, using: Facts) -> list[Theorem]:
    """Equations between the applications in play, innermost first."""
    stated = _applications(goal, *(fact.statement for fact in using))
    assumed = [t for t in _applications(*(fact.statement for fact in S.facts)) if t not in stated]
    pairs = ((a, b) for position, b in enumerate(stated) for a in [*stated[:position], *assumed])
    found: list[Theorem] = []
    for a, b in islice((pair for pair in pairs if _may_be_equal(*pair)), MAX_PAIRS):
        found += _congruence(S, goal, a, b, [*using, *found])
    return found


def _applications(*formulas: Term) -> list[Term]:
    terms = subterms(*(f for f in formulas if f.op not in ("forall", "known", "finite")))
    return [t for t in terms if t.op in APPLICATIONS and t.sort in LINEAR and not t.loose]


def _differences(a: Term, b: Term) -> list[tuple[Term, Term]]:
    """The arguments in which two applications differ, those of g(k, y) among them."""
    found = []
    for x, y in zip(a.args, b.args, strict=True):
        if x.op == y.op == "call" and (isinstance(x.sort, tuple) or x.sort == FIELD):
            found += _differences(x, y)
        elif not same(x, y):
            found.append((x, y))
    return found


def _may_be_equal(a: Term, b: Term) -> bool:
    if a.op != b.op or a.sort != b.sort or not (differences := _differences(a, b)):
        return False
    sorts = ({x.sort, y.sort} for x, y in differences)
    comparable = all(pair <= {*SCALARS} or (len(pair) == 1 and pair <= {*LINEAR}) for pair in sorts)
    return comparable and not any(normal(gap(eq(x, y))).constant() for x, y in differences)


def _congruence(S: Scope, goal: Term, a: Term, b: Term, using: Facts) -> list[Theorem]:
    """That a == b; or, for a goal with cases, that it is so where their arguments are equal."""
    differences = _differences(a, b)
    equations = [S.attempt(eq(x, y), using) for x, y in differences]
    if all(equations):
        steps = list(filter(None, equations))
        first, second = rewritten(a, steps), rewritten(b, steps)
        # They may part again, where one argument lies within the other.
        meet = same(first.statement.args[1], second.statement.args[1])
        return [logic.transitive(first, logic.reverse(second))] if meet else []
    if a.op == "call" and same(a.args[0], b.args[0]) and goal.op in ("implies", "or", "not", "ne"):
        return [axioms.congruence(a.args[0], a.args[1], b.args[1])]
    return []


def by_covariances(S: Scope, goal: Term, facts: Facts) -> Theorem | None:
    """A goal on means given one sigma-field, from the facts and the right variances.

    The covariances of some random vectors form a Gram matrix. So E[dot(a, b)] may be read as the
    product of the means plus dot(A, B), for new vectors A and B. Each square of these in a
    certificate names a combination of the random vectors, whose variance the real proof needs.
    """
    fields = {average.args[1] for average in means.expectations_in(goal)}
    if len(fields) != 1:
        return None
    [field], S = fields, knowing(S, facts)
    values = means.means_in(facts)
    aim, back = logic.rewrite_goal(goal, values)
    rest = (fact for fact in facts if fact not in values)
    others = [f for f in rest if knowledge(S, f.statement, field).knows(f.statement)]
    given = _relevant(aim, {f.statement: f for f in (rewrite(other, values) for other in others)})
    products = _products(aim, *given)
    vectors = list(dict.fromkeys(v for pair in products.values() for v in pair))
    if not 2 <= len(vectors) <= MAX_VECTORS:
        return None
    centre = {v: means.value_of(S, E(v, field), facts) for v in vectors}
    spread = {v: fresh(VECTOR, True) for v in vectors}
    pairs = products.items()
    reading = {m: dot(centre[a], centre[b]) + dot(spread[a], spread[b]) for m, (a, b) in pairs}
    read = {replace(formula, reading): fact for formula, fact in given.items()}
    if (certificate := budget.search(list(read), replace(aim, reading), 1)) is None:
        return None
    used = [read[formula] for formula in used_facts(list(read), replace(aim, reading), certificate)]
    drawn = {stand_in: v for v, stand_in in spread.items()}
    with trying("use the covariances of the random vectors"):
        mixtures = (
            substitute(c, drawn) for c in dict.fromkeys(combinations_in(certificate, drawn))
        )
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


def pairs_in(certificate: Certificate, stand_ins: dict[Term, Term]) -> Iterator[tuple[Term, ...]]:
    """The pairs of new vectors, or of their combinations, that it takes Cauchy-Schwarz for."""
    for _, lemma in certificate.lemmas:
        yield from pairs_in(lemma, stand_ins)
    for factor in (f for summand in certificate.summands for f in summand.factors):
        if factor.op == "gram" and len(factor.args) == 2:
            parts = [normal(v).split(lambda atom: atom.sort == VECTOR) for v in factor.args]
            if all(x in stand_ins for part in parts for (x,) in part):
                pairs = zip(parts, factor.args, strict=True)  # a mere multiple says no more
                yield tuple(next(iter(part))[0] if len(part) == 1 else v for part, v in pairs)


def combinations_in(certificate: Certificate, stand_ins: Mapping[Term, object]) -> Iterator[Term]:
    """Of each vector that a certificate squares, the part that is made of the new vectors."""
    for _, lemma in certificate.lemmas:
        yield from combinations_in(lemma, stand_ins)
    squares = (f for summand in certificate.summands for f in summand.factors if f.sort != FORMULA)
    for length in (t for t in subterms(*squares) if t.op == "norm"):
        terms = normal(length.args[0]).coefficients.items()
        part = Polynomial(term for term in terms if not stand_ins.keys().isdisjoint(term[0]))
        if part.coefficients:
            yield canonical(to_term(part, VECTOR))
