"""Means of one quotient in two spellings, such as `(v/b)**2` and `v**2/b**2` for a random b.

A normal form cancels nothing, so to a certificate these are unrelated numbers.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import mul

from sgaproof.kernel import expectation
from sgaproof.kernel.normal import canonical, normal
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import E, eq, finite, known
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.expectations import knowledge
from sgaproof.proof.engine.logic import both_sides, transitive
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.proof.errors import trying
from sgaproof.search.factors import factors


def proportional(S: Scope, means: Sequence[Term], facts: Facts) -> Iterator[Theorem]:
    """`E[a] == c*E[b]`, for products that differ by a known factor c once they are cancelled."""
    products = [m for m in means if m.sort in SCALARS and len(normal(m.args[0]).coefficients) == 1]
    if not any(t.op in ("div", "root") and t.args[-1].random for t in subterms(*products)):
        return
    first: dict[object, Term] = {}
    for a, G in (mean.args for mean in dict.fromkeys(map(canonical, products))):
        knows = knowledge(S, a, G).knows
        if any(map(knows, normal(a).atoms())):  # it has been expanded already
            continue
        unknown = frozenset(item for item in factors(a).items() if not knows(item[0]))
        if unknown and (b := first.setdefault((unknown, G), a)) is not a:
            c = reduce(mul, (x**n for x, n in factors(a / b).items()), as_term(1))
            with trying("compare the means of {} and {}", a, b):
                equal = both_sides(lambda side: E(side, G), S.show(eq(a, c * b), facts, 1))  # noqa: B023
                conditions = S.show(known(c, G)), S.show(finite(b, G))
                yield transitive(equal, expectation.linear(c * b, G, *conditions))
