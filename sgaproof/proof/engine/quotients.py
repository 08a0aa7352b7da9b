"""Means of one quotient in two spellings, such as `(v/b)**2` and `v**2/b**2` for a random b.

A normal form cancels nothing, and leaves `sqrt(u)**2` as it is. So to a certificate these means
are unrelated numbers.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import mul

from sgaproof.kernel.normal import canonical, normal, same
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import E, eq
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.expectations import knowledge, mean
from sgaproof.proof.engine.logic import both_sides, transitive
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import trying
from sgaproof.search.factors import Factors, factors


def proportional(S: Scope, means: Sequence[Term], facts: Facts) -> Iterator[Theorem]:
    """Each mean of a product that cancels, from that of a polynomial or of an earlier product."""
    products = [m for m in means if m.sort in SCALARS and len(normal(m.args[0]).coefficients) == 1]
    if not any(_has_fractions(product.args[0]) for product in products):
        return
    first: dict[object, Term] = {}
    for a, G in (product.args for product in dict.fromkeys(map(canonical, products))):
        knows = knowledge(S, a, G).knows
        if any(map(knows, normal(a).atoms())):  # it has been expanded already
            continue
        unknown = {x: n for x, n in factors(a).items() if not knows(x)}
        if _has_fractions(a) and not _has_fractions(plain := _product(unknown)):
            b = plain
        else:
            b = first.setdefault((frozenset(unknown.items()), G), a)
        if not same(a, b):
            with trying("compare the means of {} and {}", a, b):
                yield _equal(S, a, _product(factors(a / b)) * b, G, facts)


def _equal(S: Scope, a: Term, b: Term, G: Term, facts: Facts) -> Theorem:
    equal = both_sides(lambda side: E(side, G), S.show(eq(a, b), facts, 1))
    return transitive(equal, mean(S, b, G))


def _has_fractions(term: Term) -> bool:
    """Whether a random term stands in a denominator or beneath a root."""
    return any(t.op in ("div", "root") and t.args[-1].random for t in subterms(term))


def _product(powers: Factors) -> Term:
    return reduce(mul, (x**n for x, n in powers.items()), as_term(1))
