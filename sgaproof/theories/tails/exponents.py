"""A bound on an exponential moment: E[exp(Y) | G] is finite, and at most exp(psi)."""

from __future__ import annotations

from sgaproof.kernel.normal import canonical, normal, to_term
from sgaproof.kernel.polynomials import Monomial, Polynomial
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import E, add_up, exp, finite
from sgaproof.kernel.terms import Term, as_term
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel
from sgaproof.proof.context import Context
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import conclusion, conjuncts
from sgaproof.proof.engine.scope import Facts
from sgaproof.search.elementary.lemmas import increasing, origin
from sgaproof.theories.declaring import conjoined

ZERO, ONE = as_term(0), as_term(1)


def exponent(formula: Term) -> Term | None:
    """The Z of a formula E[exp(Z) | G] <= ..., perhaps beneath quantifiers and beside others."""
    body = conclusion(formula)
    for part in body.args if body.op == "and" else [body]:
        mean = part.args[0] if part.op in ("le", "lt", "eq") else part
        if mean.op == "expect" and mean.args[0].op == "exp":
            return mean.args[0].args[0]
    return None


def cumulant(bound: Theorem) -> Term:
    """The psi of a bound."""
    return bound.statement.args[1].args[1].args[0]


def exp_at_most(S: Context, psi: Term, value: Term, using: Facts = ()) -> Theorem:
    """exp(psi) <= value."""
    goal = exp(psi) <= value
    if value.op != "exp" and value is not ONE:
        return S._scope.show(goal, using)
    other = ZERO if value is ONE else value.args[0]
    facts = [S._scope.show(psi <= other, using), increasing(psi, other), origin()]
    return by_certificate(goal, facts)


def weakened(S: Context, bound: Theorem, psi: Term, using: Facts = ()) -> Theorem:
    """The same bound, with a psi that is at least its own."""
    exists, old = conjuncts(bound)
    new = old.statement.args[0] <= exp(psi)
    return conjoined(
        exists, by_certificate(new, [old, exp_at_most(S, cumulant(bound), exp(psi), using)])
    )


def bound_on(Y: Term, G: Term, psi: Term) -> Term:
    """The formula of a bound."""
    return finite(exp(Y), G) & (E(exp(Y), G) <= exp(psi))


def exponent_of(bound: Theorem) -> Term:
    """The Y of a bound."""
    return bound.statement.args[0].args[0].args[0]


class Exponent:
    """A term Y, taken apart into what a sigma-field G knows and what it does not."""

    def __init__(self, S: Context, Y: Term, G: Term, using: Facts) -> None:
        self.S, self.scope, self.Y, self.G, self.using = S, S._scope, Y, G, using
        self.fixed, self.parts = self.split(Y)

    def split(self, term: Term) -> tuple[Term, dict[Monomial, Polynomial]]:
        """What G knows of a term, and the coefficient of each product that it does not."""
        knows = expectations.knowledge(self.scope, canonical(term), self.G).knows
        parts = normal(term).split(lambda atom: atom.sort not in SCALARS or not knows(atom))
        rest = [c * Polynomial.of(*m) for m, c in parts.items() if all(map(knows, m))]
        unknown = {m: c for m, c in parts.items() if not all(map(knows, m))}
        return to_term(Polynomial.sum(rest), term.sort), unknown

    def coefficient(self, noise: Term) -> Term | None:
        """The v for which Y may be a known term plus v times the noise, or their inner product."""
        for monomial, c in sorted(self.split(noise)[1].items(), key=lambda pair: -_degree(pair[0])):
            if noise.sort in SCALARS:
                found = self.parts.get(monomial)
                return None if found is None else cancel(to_term(found) / to_term(c))
            partners = [
                to_term(weight) * m[0].args[m[0].args[0] is monomial[-1]]
                for m, weight in self.parts.items()
                if len(m) == len(monomial) == 1 and m[0].op == "dot" and monomial[0] in m[0].args
            ]
            return canonical(add_up(partners) / to_term(c)) if partners else None
        return None


def _degree(monomial: Monomial) -> int:
    """A square counts twice, be it of a number or of a vector."""
    return sum(1 + (atom.op == "dot" and atom.args[0] is atom.args[1]) for atom in monomial)
