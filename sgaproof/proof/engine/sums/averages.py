"""A step on the members of a family, read in their averages so that their number drops out.

Each sum over the n members is n times an average, for which a new symbol stands. An average of
inner products is the product of two averages plus a covariance, and these form a Gram matrix.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical, gap, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import COMPARISONS, INT, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import ZERO, dot, eq, norm
from sgaproof.kernel.terms import Term, as_term, bind, fresh, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import budget, means, searching
from sgaproof.proof.engine.certificates import by_certificate, certified
from sgaproof.proof.engine.expansion import ALGEBRAIC
from sgaproof.proof.engine.logic import follows, replace, rewrite
from sgaproof.proof.engine.members import free_members, is_arbitrary
from sgaproof.proof.engine.relevance import linked, objects
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.engine.sum_laws import sums_in
from sgaproof.proof.engine.sum_linearity import expanded
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.proof.engine.sums.squares import correlation
from sgaproof.proof.engine.termwise import Member
from sgaproof.proof.errors import note, trying
from sgaproof.search import budget as work

WORK = 2_000_000  # for all the searches of one reading
MAX_FAMILIES = 8  # in one search by the covariances


class Averages:
    """Reads formulas whose sums over `n` members are in normal form."""

    def __init__(self, n: Term, filled: Theorem) -> None:
        self.n, self.filled = n, filled
        self.symbols: dict[Term, Term] = {}  # for each sum

    def symbol(self, summed: Term) -> Term:
        sort = REAL if summed.sort in SCALARS else summed.sort
        return self.symbols.setdefault(canonical(summed), fresh(sort, True))

    def read(self, formula: Term) -> Term:
        """A comparison with the symbols of the averages, and divided by what it has of n."""

        def average(t: Term) -> Term | None:
            if t.op == "sum" and same(t.args[1], as_term(1)) and same(t.args[2], self.n + 1):
                return self.n * self.symbol(t)
            return None if t.op in ALGEBRAIC else t

        if formula.op not in COMPARISONS:
            return formula
        if (difference := replace(gap(formula), average)) is gap(formula):
            return formula
        inverse, products = canonical(1 / self.n), []
        for monomial, c in normal(difference).coefficients.items():
            rest = (atom for atom in monomial if atom is not self.n and atom is not inverse)
            products.append((monomial.count(self.n) - monomial.count(inverse), [*rest], c))
        least = min((power for power, _, _ in products), default=0)
        parts = (Polynomial.of(*rest, *[self.n] * (p - least), times=c) for p, rest, c in products)
        return formula.with_args(
            [ZERO[difference.sort], to_term(Polynomial.sum(parts), difference.sort)]
        )

    def search(self, goal: Term, facts: Facts) -> Theorem | None:
        """A goal from the facts, with each average left whole."""
        aim, given = self.read(goal), {self.read(fact.statement): fact for fact in facts}
        chosen = _shared(aim, given)
        note("read in averages: {}", aim)
        if (general := certified(aim, [*map(rules.assume, chosen)], 1)) is None:
            return None
        values = {symbol: summed / self.n for summed, symbol in self.symbols.items()}
        theorem = rules.substitute(general, *(x for pair in values.items() for x in pair))
        used = (f for f in chosen if f in general.hypotheses)
        premises = (by_certificate(substitute(f, values), [given[f], self.filled]) for f in used)
        return by_certificate(goal, [rules.cut(theorem, *premises), self.filled])

    def variances(self, forms: Forms, goal: Term, facts: Facts) -> Iterator[Theorem]:
        """The signs of variances, and the bounds on covariances, that a certificate names."""
        aim, given = self.read(goal), [self.read(fact.statement) for fact in facts]
        if not self.symbols:
            return
        member, _ = forms.member(next(iter(self.symbols)))
        spreads: dict[Term, Term] = {}
        reading = {}
        for summed, symbol in list(self.symbols.items()):
            if (product := canonical(member.term(summed))).op == "dot":
                centres = (self.symbol(member.total(x)) for x in product.args)
                parts = (spreads.setdefault(x, fresh(VECTOR, True)) for x in product.args)
                reading[symbol] = dot(*centres) + dot(*parts)
        aim, given = substitute(aim, reading), [substitute(f, reading) for f in given]
        averages = {x: self.symbol(member.total(family)) for family, x in spreads.items()}
        given = _shared(aim, given, averages)
        meaning = {x: family for family, x in spreads.items()}
        present = {x for formula in (aim, *given) for x in _quantities(formula)}
        if not 0 < len(meaning.keys() & present) <= MAX_FAMILIES:
            return
        if (certificate := budget.search(given, aim, 1)) is None:
            return

        def centred(mixture: Term) -> Term:
            z = substitute(mixture, meaning)
            return z - member.total(z) / self.n

        for mixture in dict.fromkeys(searching.combinations_in(certificate, meaning)):
            yield forms.fact(member.summed(by_certificate(0 <= norm(centred(mixture)) ** 2, [])))
        for pair in dict.fromkeys(searching.pairs_in(certificate, meaning)):
            yield forms.fact(correlation(member, *map(centred, pair)))


def _quantities(formula: Term) -> frozenset[Term]:
    """The atoms of a comparison that are not mere numbers, with vectors for their products."""
    if formula.op not in COMPARISONS:
        return frozenset()
    atoms = (
        x
        for atom in normal(gap(formula)).atoms()
        for x in (atom.args if atom.op in ("dot", "norm") else [atom])
    )
    return frozenset(x for x in atoms if x.random or objects(x))


def _free(formula: Term) -> Iterator[Term]:
    """The quantities by whose choice alone a comparison can be met; of vectors, a long one."""
    for x in _quantities(formula):
        products = normal(gap(formula)).coefficients.items()
        signs = {c > 0 for atoms, c in products if x.sort == VECTOR and dot(x, x) in atoms}
        if x.sort != VECTOR or formula.op == "eq" or signs == {True}:
            yield x


def _shared(goal: Term, formulas: Iterable[Term], alike: Mapping[Term, Term] = {}) -> list[Term]:
    """The formulas that bear on a goal, less those on a quantity that nothing else speaks of."""

    def parts(formula: Term) -> frozenset[Term]:
        return frozenset(alike.get(x, x) for x in _quantities(formula))

    inside, wanted = {formula: parts(formula) for formula in formulas}, parts(goal)
    free = {formula: frozenset(alike.get(x, x) for x in _free(formula)) for formula in inside}
    while True:
        count = Counter(x for own in (wanted, *inside.values()) for x in own)
        if not (idle := [f for f in inside if any(count[x] == 1 for x in free[f])]):
            break
        for formula in idle:
            del inside[formula]
    near = linked([*inside], [goal], parts)
    return [formula for formula in inside if formula in near]


def _averages(S: Scope, goal: Term, facts: Facts) -> tuple[Averages, list[Theorem]] | None:
    """The reading for the one family size in play, and the facts that are not on another member."""
    parts = subterms(goal, *(fact.statement for fact in facts))
    stops = {canonical(t.args[2]) for t in parts if t.op == "sum"}
    sizes = [n for n in dict.fromkeys(S.members.values()) if canonical(n + 1) in stops]
    if [n.op for n in sizes] != ["var"] or goal.op not in COMPARISONS:
        return None
    apart, filled = S.members.keys() - goal.variables, S.show(1 <= sizes[0])
    return Averages(sizes[0], filled), [f for f in facts if apart.isdisjoint(f.statement.variables)]


def as_written(S: Scope, goal: Term, facts: Facts, using: Facts, effort: int) -> Theorem | None:
    """A sign, or a goal that only combines some results: its sums need not be multiplied out."""
    signed = [goal] if goal.op == "le" and goal.args[0] is as_term(0) else []
    if effort < 2 and not signed:
        return None
    totals = [total for fact in using for total in _added_up(S, fact, goal)]
    written, given = sums_in(goal), sums_in(*signed, *(f.statement for f in (*using, *totals)))
    if not written or not {*map(canonical, written)} <= {*map(canonical, given)}:
        return None
    if totals:
        facts = [*facts, *totals, *means.consequences(S, goal, totals, len(totals))]
    if not (found := _averages(S, goal, facts)):
        return None
    averages, facts = found
    for summed in given:
        if (term := summed.args[0](fresh(INT))).op == "pow" and term.data % 2 == 0:
            member = Member(S, summed.args[1], summed.args[2], (), summed)
            with trying("find the sign of {}", summed):
                sign = member.summed(by_certificate(0 <= summed.args[0](member.index), []))
                facts.append(rewrite(sign, [_spread(S, sign.statement.args[0])]))
    with work.limit(WORK):
        return averages.search(goal, facts)
    return None


def _added_up(S: Scope, fact: Theorem, goal: Term) -> Iterator[Theorem]:
    """The sum over the members of a comparison on an arbitrary one, with its terms left whole."""
    free = free_members(S.members, fact.statement)
    if len(free) == 1 and free[0] not in goal.variables and fact.statement.op in ("le", "eq"):
        member = Member(S, 1, canonical(S.members[free[0]] + 1), (), fact.statement, goal)
        with trying("add up {}", fact.statement):
            if is_arbitrary(S.running, free[0], fact):
                total = member.summed(member.scope.at_member(fact, free[0], member.index))
                yield rewrite(total, [_spread(S, side) for side in total.statement.args])


def _spread(S: Scope, summed: Term) -> Theorem:
    """A sum of a linear combination is that combination of sums. No square is multiplied out."""
    j, wholes = fresh(INT), dict[Term, Term]()

    def whole(t: Term) -> Term | None:
        moving = [x for x in t.args if j in x.variables]
        is_linear = t.op in ("add", "neg") or (t.op == "mul" and len(moving) == 1)
        if is_linear or (t.op == "div" and moving == [t.args[0]]):
            return None
        if t.op == "number":
            return t
        stand_in = wholes.setdefault(t, fresh((INT, t.sort) if j in t.variables else t.sort, True))
        return stand_in(j) if j in t.variables else stand_in

    outline = summed.with_args(
        [bind("lambda", j, replace(summed.args[0](j), whole)), *summed.args[1:]]
    )
    law = expanded(outline)
    law = follows(eq(outline, outline)) if law is None else S.detach(law, effort=1)
    values = ((x, bind("lambda", j, t) if j in t.variables else t) for t, x in wholes.items())
    return rules.substitute(law, *chain(*values))


def by_averages(forms: Forms, goal: Term, facts: Facts) -> Theorem | None:
    """A goal from some facts, all in normal form, if they have sums over the members."""
    if not (found := _averages(forms.S, goal, facts)):
        return None
    averages, facts = found
    with work.limit(WORK):
        if theorem := averages.search(goal, facts):
            return theorem
        variances = list(averages.variances(forms, goal, facts))
        return averages.search(goal, [*facts, *variances]) if variances else None
    return None
