"""Sector bounds: how far a direction points along the error, and how long it is.

The gradient of a smooth, strongly convex cost has such a bound. So have sums and multiples of
directions that have one, and their images under a preconditioner.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import permutations

from sgaproof.kernel import rules
from sgaproof.kernel.cited import fermat, mean_value
from sgaproof.kernel.normal import by_order, same
from sgaproof.kernel.signature import COST, REAL, VECTOR
from sgaproof.kernel.syntax import dot, norm
from sgaproof.kernel.terms import Term, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.assumptions import ANY_VECTOR, arity, instances, offered
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.logic import conjuncts, reverse, rewrite
from sgaproof.proof.errors import ProofError, trying
from sgaproof.theories.functions.derivatives import hessian_bounds
from sgaproof.theories.operators.spectra import quadratic_form

Facts = Sequence[Theorem]


def _in_sector(e: Term, v: Term, low: Term, high: Term) -> Term:
    size = norm(e) ** 2
    return (low * size <= dot(v, e)) & (norm(v) ** 2 <= high**2 * size) & (0 <= high)


@dataclass(frozen=True)
class Sector:
    """The proved bounds `low |e|^2 <= dot(v, e)` and `|v| <= high |e|`, for the error e."""

    e: Term
    v: Term
    low: Term
    high: Term
    proof: Theorem

    def times(self, S: Context, c: Term) -> Sector:
        """The sector of c v, for a factor c of known sign."""
        if c is S[1]:
            return self
        if S._scope.attempt(0 <= c):
            return self._then(S, _positive_multiple(), c=c)
        if not S._scope.attempt(c <= 0):
            raise ProofError(0 <= c, hint="assume the sign of this factor of the update")
        return self._then(S, _negative_multiple(), c=c)

    def plus(self, S: Context, other: Sector) -> Sector:
        """The sector of the sum of two directions."""
        return self._then(S, _sum(), other.proof, u=other.v, a=other.low, b=other.high)

    def preconditioned(self, S: Context, spectrum: Theorem) -> Sector:
        """The sector of P v, given `a I <= P <= b I`."""
        (P, a, b), form = spectrum.statement.args, quadratic_form(spectrum, self.v)
        return self._then(S, _preconditioned(), form, u=P @ self.v, a=a, b=b)

    def step(self, S: Context, c: Term, bias: Term | None) -> Theorem:
        """Bound the squared error after a step of size c against v, or against v + bias."""
        if bias is None:
            return self._use(S, _step(), c=c)
        return self._use(S, _biased_step(), c=c, u=bias)

    def _use(self, S: Context, lemma: Result, *facts: Theorem, **values: Term) -> Theorem:
        values |= {"e": self.e, "v": self.v, "low": self.low, "high": self.high}
        return lemmas.reuse(S, lemma, self.proof, *facts, **values)

    def _then(self, S: Context, lemma: Result, *facts: Theorem, **values: Term) -> Sector:
        """The sector that a lemma concludes from this one, with its bounds tidied."""
        proof = self._use(S, lemma, *facts, **values)
        (least, along), _, (_, high) = (bound.args for bound in proof.statement.args)
        (low, _), (v, _) = least.args, along.args
        low, high = S.tidy(low), S.tidy(high)
        return Sector(self.e, v, low, high, rules.restate(_in_sector(self.e, v, low, high), proof))


# The lemmas behind those methods. Each is proved once, for a v in the sector from low to high.

RATE = "(1 - 2*c*low + c**2*high**2)"
IN_SECTOR = "low*norm(e)**2 <= dot(v, e) and norm(v)**2 <= high**2*norm(e)**2 and 0 <= high"
in_sector = partial(lemmas.on, VECTOR, "e v u", IN_SECTOR)


def _bounds(S: Context, v: str, low: str, high: str) -> Term:
    return _in_sector(S.e, S[v], S[low], S[high])


@in_sector("0 <= c")
def _positive_multiple(S: Context) -> Result:
    return S.prove(_bounds(S, "c*v", "c*low", "c*high"))


@in_sector("c <= 0")
def _negative_multiple(S: Context) -> Result:
    along = S.prove("dot(v, e) <= high*norm(e)**2")
    return S.prove(_bounds(S, "c*v", "c*high", "-c*high"), along)


@in_sector()
def _sum(S: Context) -> Result:
    S.assume(_bounds(S, "u", "a", "b"))
    cross = S.use(_cauchy_schwarz(), x="v", y="u", p="high", q="b")
    return S.prove(_bounds(S, "v + u", "low + a", "high + b"), cross)


@in_sector("0 <= a", "a <= b", "0 <= dot(u - a*v, b*v - u)")
def _preconditioned(S: Context) -> Result:
    """Here u is P v, and P is taken as (a + b)/2 times the identity, and a perturbation."""
    rest, spread = S["u - (a + b)/2*v"], S["(b - a)/2"]
    small = S.prove(norm(rest) ** 2 <= spread**2 * norm(S.v) ** 2)
    small = small.using(S.prove("norm(v)**2 <= high**2*norm(e)**2"))
    cross = S.use(_cauchy_schwarz(), using=small, x=rest, y="-e", p=spread * S.high, q=1)
    short = S.prove("norm(u)**2 <= b**2*norm(v)**2").at_most("b**2*high**2*norm(e)**2")
    return S.prove(_bounds(S, "u", "(a + b)*low/2 - (b - a)/2*high", "b*high"), [cross, short])


@in_sector("0 <= c")
def _step(S: Context) -> Result:
    return S.prove(f"norm(e - c*v)**2 <= {RATE}*norm(e)**2")


@in_sector("0 < c", "0 < low")
def _biased_step(S: Context) -> Result:
    """Young's inequality with the weight c*low splits off the bias u."""
    bias = "(c**2 + c/low)*norm(u)**2"
    split = S.prove(f"norm(e - c*v - c*u)**2 <= (1 + c*low)*norm(e - c*v)**2 + {bias}")
    return split.at_most(f"(1 + c*low)*{RATE}*norm(e)**2 + {bias}", S.use(_step()))


@lemmas.on(VECTOR, "e x y", "p >= 0", "q >= 0")
def _cauchy_schwarz(S: Context) -> Result:
    S.assume("norm(x)**2 <= p**2*norm(e)**2, norm(y)**2 <= q**2*norm(e)**2")
    return S.prove("dot(x, y) <= p*q*norm(e)**2")


def sector(S: Context, v: Term, x: Term, target: Term, given: Facts) -> Sector:
    """Find the sector of a vector that vanishes when the iterate x is at the target."""
    e = x - target

    def shown(low: Term, high: Term, facts: Facts) -> Sector:
        return Sector(e, v, low, high, S._scope.show(_in_sector(e, v, low, high), facts))

    if same(v, e):
        return shown(S[1], S[1], [])
    for fact in (f for f in [*given, *S._scope.facts] if f.statement.op == "spectrum"):
        H, low, high = fact.statement.args
        if same(v, H @ e):
            return shown(low, high, [quadratic_form(fact, e)])
    facts = [*given, *_inequalities(S, v, x, target)]
    low, curved = _best(S, lambda c: c * norm(e) ** 2 <= dot(v, e), facts, beats=Term.__ge__)
    high, smooth = _best(S, lambda c: norm(v) ** 2 <= c**2 * norm(e) ** 2, facts, beats=Term.__le__)
    return shown(low, high, [curved, smooth])


def _best(
    S: Context, claim: Callable[[Term], Term], facts: Facts, beats: Callable[[Term, Term], Term]
) -> tuple[Term, Theorem]:
    """Among the constants of the hypotheses, and 0, the best for which a claim is proved."""
    names = {v for fact in facts for v in fact.statement.variables if v.sort == REAL}
    declared = [c for a in S._assumptions if a._offers for c in a.constants if c is not S[0]]
    best = None
    for effort in (0, 1):
        for c in dict.fromkeys([*declared, *sorted(names, key=by_order)]):
            better = best is None or S._scope.attempt(beats(c, best[0]), effort=0)
            if better and (theorem := S._scope.attempt(claim(c), facts, effort)):
                best = c, theorem
        if best is not None:
            return best
    if theorem := S._scope.attempt(claim(S[0]), facts):
        return S[0], theorem
    hint = "assume such a bound, or give norm(next mean error)**2 <= r*norm(error)**2 in `using`"
    raise ProofError(claim(variable("bound")), hint=hint)


def _inequalities(S: Context, v: Term, x: Term, target: Term) -> Iterator[Theorem]:
    """What the hypotheses say of the functions in a vector, at the iterate and the target."""
    for assumption in [a for a in S._assumptions if a.subject in v.variables]:
        yield from offered(S, assumption, "between", x, target)
    for J in sorted((var for var in v.variables if var.sort == COST), key=by_order):
        for low, high in hessian_bounds(S, J):
            equation, spectrum = conjuncts(S._scope.detach(mean_value(J, low, high, x, target)))
            linear = sector(S, equation.statement.args[-1], x, target, [spectrum])
            yield from conjuncts(rewrite(linear.proof, [reverse(equation)]))
            with trying("show that the gradient vanishes at {}", target):
                yield S._scope.detach(fermat(J, target))
    for fact in list(S._scope.facts):  # hypotheses for all points that were given as bare formulas
        law = fact.statement
        bare = law.op == "forall" and law.data == ANY_VECTOR and law.variables & v.variables
        if bare and law.args[0].op in ("le", "forall", "and"):
            for instance in instances(S, fact, permutations((x, target), arity(law))):
                yield from conjuncts(instance)
