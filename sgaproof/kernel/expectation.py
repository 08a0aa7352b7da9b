"""The rules that compute what a term depends on, and what its expectation is.

E(x | G) means something wherever E(|x| | G) is finite almost surely, and is arbitrary elsewhere.
The premises say `known(t, G)`, or `finite(t, G)` with t perhaps a power of a norm.
"""

from fractions import Fraction

from sgaproof.errors import Rejected
from sgaproof.kernel.signature import pointwise
from sgaproof.kernel.syntax import E, eq, finite, known
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Conclusion, Theorem, _rule

ADDITIVE = frozenset({"add", "neg", "transpose", "trace"})
BILINEAR = frozenset({"mul", "dot", "outer", "matmul"})
NORMS = frozenset({"abs", "norm", "opnorm"})
NO_MOMENT = Fraction(2)  # any weight above 1 says nothing, and no operation lowers one


class Knowledge:
    """What some formulas tell about terms, given one sigma-field."""

    def __init__(self, field: Term, formulas: list[Term]) -> None:
        self.field = field
        self.known: set[Term] = set()
        self.whole: set[Term] = set()  # finite by a premise, though their parts may not be
        self.orders: dict[Term, int] = {}
        for formula in formulas:
            if formula.op not in ("known", "finite") or formula.args[1] is not field:
                raise Rejected(f"{formula} does not say what is known or finite given {field}")
            term = formula.args[0]
            if formula.op == "known":
                self.known.add(term)
                continue
            self.whole.add(term)
            base, order = (term.args[0], term.data) if term.op == "pow" else (term, 1)
            base = base.args[0] if base.op in NORMS else base
            self.orders[base] = max(order, self.orders.get(base, 0))
        self._knows: dict[Term, bool] = {}
        self._weights: dict[Term, Fraction] = {}

    def knows(self, term: Term) -> bool:
        if not term.random or term in self.known:
            return True
        if term not in self._knows:
            by_parts = bool(term.args) and pointwise(term.op, term.data)
            self._knows[term] = by_parts and all(map(self.knows, term.args))
        return self._knows[term]

    def weight(self, term: Term) -> Fraction:
        """1/p, for a p such that the p-th moment is finite. Hoelder's inequality adds weights."""
        if term not in self._weights:
            self._weights[term] = self._weight(term)
        return self._weights[term]

    def _weight(self, term: Term) -> Fraction:
        if self.knows(term):
            return Fraction(0)
        weight = NO_MOMENT
        if term.op in ADDITIVE | NORMS | {"min", "max"}:
            weight = max(map(self.weight, term.args))
        elif term.op in BILINEAR:
            weight = self.weight(term.args[0]) + self.weight(term.args[1])
        elif term.op == "pow" and term.data:
            weight = term.data * self.weight(term.args[0])
        elif term.op == "div" and self.knows(term.args[1]):
            weight = self.weight(term.args[0])
        elif term.op == "if":
            weight = max(map(self.weight, term.args[1:]))
        return min(weight, Fraction(1, self.orders[term])) if self.orders.get(term) else weight

    def require_finite(self, term: Term) -> None:
        if self.weight(term) > 1:
            raise Rejected(f"{E(term, self.field)} is not shown finite by Hoelder's inequality")

    def mean(self, term: Term) -> Term:
        """Take the expectation inside sums, and known factors outside it."""
        if self.knows(term):
            return term
        if term in self.whole:
            return E(term, self.field)
        factor_known = term.op in BILINEAR and any(map(self.knows, term.args))
        if term.op in ADDITIVE or factor_known or (term.op == "div" and self.knows(term.args[1])):
            return term.with_args(map(self.mean, term.args))
        self.require_finite(term)
        return E(term, self.field)


@_rule
def measurable(term: Term, field: Term, *premises: Theorem) -> Conclusion:
    if not Knowledge(field, [p.statement for p in premises]).knows(term):
        raise Rejected(f"{term} depends on something that is not known given {field}")
    return known(term, field)


@_rule
def integrable(term: Term, field: Term, *premises: Theorem) -> Conclusion:
    Knowledge(field, [p.statement for p in premises]).require_finite(term)
    return finite(term, field)


@_rule
def linear(term: Term, field: Term, *premises: Theorem) -> Conclusion:
    return eq(E(term, field), Knowledge(field, [p.statement for p in premises]).mean(term))
