"""A step on the members of a family, read in their averages so that their number drops out.

Each sum over the n members is n times an average, for which a new symbol stands. An average of
inner products is the product of two averages plus a covariance, and these form a Gram matrix.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from sgaproof.kernel import rules
from sgaproof.kernel.normal import canonical, gap, normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import COMPARISONS, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import ZERO, dot, norm
from sgaproof.kernel.terms import Term, as_term, fresh, substitute, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine import budget, searching
from sgaproof.proof.engine.certificates import by_certificate, certified
from sgaproof.proof.engine.expansion import ALGEBRAIC
from sgaproof.proof.engine.logic import replace
from sgaproof.proof.engine.relevance import linked, objects
from sgaproof.proof.engine.scope import Facts
from sgaproof.proof.engine.sums.forms import Forms
from sgaproof.proof.errors import note
from sgaproof.search.certify import used_facts

MAX_FAMILIES = 8  # in one search by the covariances


class Averages:
    """Reads formulas whose sums over `n` members are in normal form."""

    def __init__(self, forms: Forms, n: Term, filled: Theorem) -> None:
        self.forms, self.n, self.filled = forms, n, filled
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

    def variances(self, goal: Term, facts: Facts) -> Iterator[Theorem]:
        """That the variances which a goal needs are not negative. A certificate names them."""
        aim, given = self.read(goal), [self.read(fact.statement) for fact in facts]
        if not self.symbols:
            return
        member, _ = self.forms.member(next(iter(self.symbols)))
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
        certificate = budget.search(given, aim, 1)
        for mixture in dict.fromkeys(
            searching.combinations_in(certificate, meaning) if certificate else ()
        ):
            z = substitute(mixture, meaning)
            sign = by_certificate(0 <= norm(z - member.total(z) / self.n) ** 2, [])
            yield self.forms.fact(member.summed(sign))


def _quantities(formula: Term) -> frozenset[Term]:
    """The atoms of a comparison that are not mere numbers, but vectors in place of their products."""
    if formula.op not in COMPARISONS:
        return frozenset()
    atoms = (
        x
        for atom in normal(gap(formula)).atoms()
        for x in (atom.args if atom.op in ("dot", "norm") else [atom])
    )
    return frozenset(x for x in atoms if x.random or objects(x))


def _shared(goal: Term, formulas: Iterable[Term], alike: Mapping[Term, Term] = {}) -> list[Term]:
    """The formulas that bear on a goal, less those on a quantity that nothing else speaks of."""

    def parts(formula: Term) -> frozenset[Term]:
        return frozenset(alike.get(x, x) for x in _quantities(formula))

    inside, wanted = {formula: parts(formula) for formula in formulas}, parts(goal)
    while True:
        count = Counter(x for own in inside.values() for x in own)
        idle = [
            f for f, own in inside.items() if any(count[x] == 1 and x not in wanted for x in own)
        ]
        if not idle:
            break
        for formula in idle:
            del inside[formula]
    near = linked([*inside], [goal], parts)
    return [formula for formula in inside if formula in near]


def by_averages(forms: Forms, goal: Term, facts: Facts) -> Theorem | None:
    """A goal from some facts, all in normal form, if they have sums over the members of a family."""
    S = forms.S
    stops = {
        canonical(t.args[2]) for t in subterms(goal, *(f.statement for f in facts)) if t.op == "sum"
    }
    sizes = [
        n for n in dict.fromkeys(S.members.values()) if n.op == "var" and canonical(n + 1) in stops
    ]
    if len(sizes) != 1 or goal.op not in COMPARISONS or not (filled := S.attempt(1 <= sizes[0])):
        return None
    apart = S.members.keys() - goal.variables
    facts = [fact for fact in facts if apart.isdisjoint(fact.statement.variables)]
    averages = Averages(forms, sizes[0], filled)
    if found := averages.search(goal, facts):
        return found
    variances = list(averages.variances(goal, facts))
    return averages.search(goal, [*facts, *variances]) if variances else None
