"""Split the factors of a sum's term, so that those free of its index can come outside."""

from collections import Counter
from collections.abc import Iterator

from sgaproof.kernel import axioms, cited, rules
from sgaproof.kernel.normal import by_order, canonical, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import eq, exp, log, ne, power
from sgaproof.kernel.terms import Term, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate, certified
from sgaproof.proof.engine.logic import conjuncts, rewritten, transitive
from sgaproof.proof.engine.scope import Scope

MAX_STEPS = 4  # how far an exponent is moved


def of_powers(S: Scope, formula: Term, j: Term) -> Iterator[Theorem]:
    """r**(j + 1) == r*r**j, and exp(a + b(j)) == exp(a)*exp(b(j))."""
    for term in (t for t in subterms(formula) if t.op in ("power", "exp") and not t.loose):
        parts = normal(term.args[-1]).split(lambda atom: j in atom.variables)
        fixed = parts.pop((), Polynomial())
        if parts and term.op == "exp" and fixed.coefficients:
            a, b = to_term(fixed), canonical(term.args[0] - to_term(fixed))
            law = next(conjuncts(cited.exponential(a, b)))
            yield rules.restate(eq(term, exp(a) * exp(b)), law)
        elif parts and term.op == "power" and j not in term.args[0].variables:
            whole = term.args[1].sort == INT and not term.args[1].random
            yield from filter(None, [_lowered(S, term) if whole else None])


def _lowered(S: Scope, term: Term) -> Theorem | None:
    """A whole power with no number in its exponent; if the base may be 0, with the least one."""
    r, n = term.args
    if S.attempt(0 < r):
        c = int(normal(n).coefficients.get((), 0))
        if not 0 < abs(c) <= MAX_STEPS:
            return None
        return S.reuse(_moved(c), {_BASE: r, _EXPONENT: canonical(n - c)})
    law = None
    for _ in range(MAX_STEPS):
        if not (sign := S.attempt(0 <= canonical(n - 1), effort=0)):
            return law
        _, step = conjuncts(axioms.power_means(r, n := canonical(n - 1)))
        step = rules.modus_ponens(step, sign)
        law = (
            rules.restate(eq(term, step.statement.args[1]), step)
            if law is None
            else _continued(law, step)
        )
    return None  # the exponent is large all over the range, and no least one is in sight


def _continued(law: Theorem, step: Theorem) -> Theorem:
    return transitive(law, rewritten(law.statement.args[1], [step]))


_BASE, _EXPONENT = variable("_r", random=True), variable("_n", INT)


@once
def _moved(c: int) -> Theorem:
    """r**(n + c) == r**c*r**n for r > 0, and any integer n."""
    r, n, positive = _BASE, _EXPONENT, rules.assume(0 < _BASE)
    exponents = [n + step for step in range(min(c, 0), max(c, 0) + 1)]
    facts = [rules.modus_ponens(axioms.real_power_means(r, x), positive) for x in exponents]
    facts += [cited.exponential(x * log(r), log(r)) for x in exponents[:-1]]
    factor = r**c if c > 0 else (1 / r) ** -c
    return by_certificate(eq(power(r, n + c), factor * power(r, n)), [*facts, positive])


def cancelled(S: Scope, term: Term, index: Term | None = None) -> Theorem | None:
    """A term with common factors cancelled, and a quotient by a product split at the index."""
    polynomial, signs = normal(term), list[Theorem]()
    for inverse in sorted((atom for atom in polynomial.atoms() if atom.op == "div"), key=by_order):
        below = normal(inverse.args[1]).coefficients
        if len(below) == 1:
            [(factors, c)] = below.items()
            mixed = index in inverse.variables and (len(factors) > 1 or c != 1)
            shared = any(inverse in m and {*m} & {*factors} for m in polynomial.coefficients)
            if (mixed or shared) and all(shown := [S.attempt(ne(x, 0)) for x in factors]):
                signs += filter(None, shown)
                polynomial = _divided(polynomial, inverse, factors, Polynomial.of(times=1 / c))
    return certified(eq(term, to_term(polynomial, term.sort)), signs, 1) if signs else None


def _divided(
    polynomial: Polynomial, inverse: Term, factors: tuple[Term, ...], number: Polynomial
) -> Polynomial:
    """With 1/(a*b) written as (1/a)*(1/b), and each of these cancelled where it can be."""
    products = []
    for monomial, c in polynomial.coefficients.items():
        powers = Counter(monomial)
        times = powers.pop(inverse, 0)
        for factor in factors * times:
            atom, change = (factor, -1) if powers[factor] else (canonical(1 / factor), 1)
            powers[atom] += change
        products.append(Polynomial.of(*powers.elements(), times=c) * number**times)
    return Polynomial.sum(products)
