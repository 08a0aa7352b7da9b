"""Split the next error into its mean and a centred noise, and bound each by the present error."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from sgaproof.automation.sectors import Facts, Sector, sector
from sgaproof.errors import InputError
from sgaproof.kernel import rules
from sgaproof.kernel.normal import normal, same
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import REAL, VECTOR
from sgaproof.kernel.syntax import IDENTITY, ZERO, add_up, eq, finite, norm
from sgaproof.kernel.terms import Term, fresh, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.context import Context, Result, Using
from sgaproof.proof.engine import expectations
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import at, occurrences, replace, rewrite, rewritten
from sgaproof.proof.errors import ProofError
from sgaproof.theories.operators.spectra import quadratic_form
from sgaproof.theories.randomness import batches


@dataclass(frozen=True)
class Split:
    """The next error is mean + gain * noise, where noise is `drawn` less its own mean."""

    mean: Term
    gain: Term
    noise: Term
    drawn: Term


def split(S: Context, error: Term) -> Split:
    """Unfold the next error, and part what the past knows from what is drawn."""
    if error.sort != VECTOR or S.index not in error.variables:
        raise InputError(f"the error must be a vector at the present index, not {error}")
    _, following = rewritten(at(error, S.index, S.index + 1), S._scope.unfoldings).statement.args
    view, knows = Expansion(by=S.step), expectations.knowledge(S._scope, following, S.past).knows
    whole = view.polynomial(following)
    groups = whole.split(lambda atom: not knows(view.restore(atom)))
    known = groups.pop((), Polynomial())
    if len(groups) == 1 and len(only := next(iter(groups))) == 1 and only[0].sort == VECTOR:
        gain, drawn = view.term(groups[only]), view.restore(only[0])
    else:
        gain, drawn = _factor_out_step(S, view, whole - known)
    return _centred(S, view.term(known, VECTOR), gain, drawn)


def _centred(S: Context, known: Term, gain: Term, drawn: Term) -> Split:
    """Move the mean of what is drawn over to the known part."""
    mean, view = S.chain(drawn).expect().rhs, Expansion(by=S.step)
    if any(part.op == "expect" for part in normal(mean).atoms()):
        raise ProofError(eq(S.E(drawn), mean), hint="assume the mean of what is drawn at each step")
    centred = drawn if same(mean, ZERO[VECTOR]) else add_up([drawn, -mean])
    return Split(view.term(view.polynomial(known + gain * mean), VECTOR), gain, centred, drawn)


def _factor_out_step(S: Context, view: Expansion, vector: Polynomial) -> tuple[Term, Term]:
    """Write a vector as the step-size times a direction if that can be done, else as it is."""
    groups = vector.split(lambda atom: view.restore(atom) is S.step)
    if [len(power) for power in groups] != [1] or S.step is None:
        return S[1], view.term(vector, VECTOR)
    return S.step, view.term(Polynomial.sum(groups.values()), VECTOR)


def noise_moment(S: Context, parts: Split, order: int, error: Term, using: Using) -> Result:
    """Bound a moment of the noise, given the past, by a polynomial in norm(error).

    The noise has a hypothesis of its own, or is a preconditioned noise or a weighted sum.
    """
    moment, given = S.E(norm(parts.noise) ** order), S._adopt(using)
    # A variance is at most the second moment.
    sources = [moment, S.E(norm(parts.drawn) ** 2)] if order == 2 else [moment]
    for source in sources:
        for fact in [*given, *S._scope.about([source], ["le", "eq"])]:
            if (bound := _upper_bound(fact, source, error, ("le", "eq"))) is not None:
                line = S._record(S._scope.show(moment <= bound, [fact]), "the noise hypothesis")
                return _bound_other_norms(S, line, error, given)
    for bounded, inner in _preconditioners(S, parts.noise, given):
        raw = noise_moment(S, Split(parts.mean, parts.gain, inner, inner), order, error, using)
        S._scope.keep(S._scope.show(finite(norm(inner) ** order, S.past), given))
        longest = _preconditioned_power(S, bounded, inner, order)
        line = S._record(longest, "bounds on the spectrum", keep=(inner, error)).expect().using(raw)
        return S._record(rules.restate(moment <= line.rhs, line.proof), "the noise hypothesis")
    view = Expansion(by=S.step)
    terms = view.polynomial(parts.drawn).split(lambda atom: not view.is_parameter(atom))
    if len(terms) > 1 or any(c.constant() != 1 for c in terms.values()):
        pieces = [(view.term(c), view.term(Polynomial.of(*m), VECTOR)) for m, c in terms.items()]
        return _moment_of_sum(S, parts.noise, pieces, order, error, using)
    hint = f"assume such a bound, as with moments={{{order}: ...}}, or give it in `using`"
    raise ProofError(moment <= variable("bound"), hint=hint)


def _moment_of_sum(
    S: Context, noise: Term, pieces: list[tuple[Term, Term]], order: int, error: Term, using: Using
) -> Result:
    """A moment of a weighted sum of draws: by independence if that is assumed, else convexity."""
    splits = [_centred(S, ZERO[VECTOR], c, drawn) for c, drawn in pieces]
    bounds = [noise_moment(S, part, order, error, using) for part in splits]
    moment, keep = S.E(norm(noise) ** order), (error, *(part.noise for part in splits))
    if order == 2:
        exact = add_up(p.gain**2 * bound.rhs for p, bound in zip(splits, bounds, strict=True))
        if theorem := S._scope.attempt(moment <= exact, S._adopt(bounds)):
            return S._record(theorem, "the variances add up")
    for part in splits:
        S._scope.keep(S._scope.show(finite(norm(part.noise) ** order, S.past), S._adopt(using)))
    scaled = [part.gain * part.noise for part in splits]
    line = S.chain(norm(add_up(scaled)) ** order, keep)
    for n in range(len(scaled) - 1, 0, -1):
        rest = add_up(scaled[:n])
        law = S.use(batches.split_power(order), u=rest, v=scaled[n], n=n)
        whole = (*keep, rest, add_up(scaled), add_up(scaled[: n + 1]))
        line = S._record(line.proof, "start", keep=whole).using(law)
    line = S._record(line.proof, "by convexity", keep=keep).expand().expect().using(*bounds)
    return S._record(rules.restate(moment <= line.rhs, line.proof), "the noise hypotheses")


def _preconditioned_power(S: Context, bounded: Theorem, v: Term, order: int) -> Theorem:
    """Prove |P v|**order <= high**order |v|**order, for 0 <= P <= high I."""
    (P, _, high), p = bounded.statement.args, order // 2
    x, y, point = fresh(REAL, True), fresh(REAL, True), fresh(VECTOR, True)
    image, bound = norm(P @ point) ** 2, high**2 * norm(point) ** 2
    square = S._scope.show(image <= bound, [quadratic_form(bounded, point)])
    law = by_certificate(x**p <= y**p, [rules.assume((0 <= x) & (x <= y))])
    law = S._scope.reuse(S._scope.reuse(law, {x: image, y: bound}, [square]), {point: v})
    return rules.restate(norm(P @ v) ** order <= high**order * norm(v) ** order, law)


def _preconditioners(S: Context, v: Term, given: Facts) -> Iterator[tuple[Theorem, Term]]:
    """Each way to write v as P u, with bounds on the spectrum of P."""
    for fact in [*given, *S._scope.facts]:
        if fact.statement.op == "spectrum":
            P = fact.statement.args[0]
            bare = replace(v, dict.fromkeys(occurrences(P, v), IDENTITY))
            if bare is not v and same(P @ bare, v):
                view = Expansion()
                yield fact, view.term(view.polynomial(bare), VECTOR)


def _upper_bound(fact: Theorem, term: Term, error: Term, relations: Sequence[str]) -> Term | None:
    """The bound that a fact puts on a term, with one spelling for the norm of the error."""
    if fact.statement.op not in relations:
        return None
    (left, right), size = fact.statement.args, norm(error)
    if not same(left, term):
        return None
    return replace(right, lambda t: size if t.op == "norm" and same(t**2, size**2) else None)


def _bound_other_norms(S: Context, line: Result, error: Term, given: Facts) -> Result:
    """Bound other norms on the right, such as that of the gradient, by the norm of the error."""
    norms = (t for t in subterms(line.rhs) if t.op == "norm" and t.random)
    if not (lengths := [t for t in norms if t is not norm(error)]):
        return line
    line = S._record(line.proof, line._reason, keep=(error, *(t.args[0] for t in lengths)))
    for length in lengths:
        part, offset = _sector(S, length.args[0], error, given)
        bound = S.tidy(part.high**2) * norm(error) ** 2
        bound = bound if offset is None else 2 * bound + 2 * norm(offset) ** 2
        line = line.using(S._record(S._scope.show(length**2 <= bound, [part.proof]), "smoothness"))
    return line


def contraction(S: Context, mean: Term, error: Term, using: Using) -> Result:
    """Prove `norm(mean)**2 <= r*norm(error)**2`, by a result in `using` or by a sector bound.

    If the mean does not vanish with the error, as under a leak, the bound has a constant too.
    """
    given, size = S._adopt(using), norm(mean) ** 2
    for fact in given:
        if (bound := _upper_bound(fact, size, error, ["le"])) is not None:
            return S._record(rules.restate(size <= bound, fact), "given")

    view = Expansion(by=S.step)
    step, direction = _factor_out_step(S, view, view.polynomial(_sign(error) * (error - mean)))
    part, offset = _sector(S, direction, error, given)
    rate = 1 - 2 * step * part.low + step**2 * part.high**2
    bound = S.tidy(rate) * norm(error) ** 2
    if offset is not None:
        bias = (step**2 + step / part.low) * norm(offset) ** 2
        bound = S.tidy((1 + step * part.low) * rate) * norm(error) ** 2 + bias
    theorem = rules.restate(size <= bound, part.step(S, step, offset))
    return S._record(theorem, "curvature and smoothness")


def _sign(error: Term) -> int:
    """1 for the iterate less the target, and -1 for the reverse."""
    return 1 if all(c > 0 for m, c in normal(error).coefficients.items() if m[0].random) else -1


def _sector(S: Context, v: Term, error: Term, given: Facts) -> tuple[Sector, Term | None]:
    """Write a vector as a direction with a sector bound, plus its value at the target.

    That value is the bias of the update. It is given as None if it is shown to be 0.
    """
    view = Expansion(by=S.step)
    whole = view.polynomial(_sign(error) * error)
    x = view.term(Polynomial((m, c) for m, c in whole.coefficients.items() if m[0].random), VECTOR)
    target = view.term(view.polynomial(x) - whole, VECTOR)

    def of_part(u: Term) -> Sector:
        for bounded, inner in _preconditioners(S, u, given):
            if not same(inner, x):
                return of_sum(inner).preconditioned(S, bounded)
        return sector(S, u - replace(u, {x: target}), x, target, given)

    def of_sum(u: Term) -> Sector:
        groups = view.polynomial(u).split(lambda atom: not view.is_parameter(atom))
        moving = {view.term(Polynomial.of(*m), VECTOR): c for m, c in groups.items()}
        parts = [of_part(w).times(S, view.term(c)) for w, c in moving.items() if w.random]
        if not parts:
            raise ProofError(norm(v) < norm(error), hint="the update does not depend on the error")
        return reduce(lambda a, b: a.plus(S, b), parts)

    part = of_sum(v)
    equations = S._scope.about([v - part.v], ["eq"])
    zeros = [fact for fact in equations if fact.statement.args[-1] is ZERO[VECTOR]]
    simplified = rewritten(view.term(view.polynomial(v - part.v), VECTOR), zeros)
    offset = view.term(view.polynomial(simplified.statement.args[-1]), VECTOR)
    if vanishes := S._scope.attempt(eq(offset, 0), given):
        offset = ZERO[VECTOR]
    exact = S._scope.show(eq(part.v, v - offset), [simplified, *filter(None, [vanishes])])
    part = Sector(part.e, v - offset, part.low, part.high, rewrite(part.proof, [exact]))
    return part, None if vanishes else offset
