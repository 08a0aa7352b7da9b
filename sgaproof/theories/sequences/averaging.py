"""From a bound given the past to a bound on means, by the tower rule.

Most of the work is to show that the means exist: by induction over the index, by Tonelli's theorem
for what is not negative, and by domination for the terms that a bound subtracts.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.normal import normal, same
from sgaproof.kernel.signature import SCALARS, VECTOR
from sgaproof.kernel.syntax import TRIVIAL, E, add_up, eq, finite, known, norm
from sgaproof.kernel.terms import Term, as_term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.branches import induction
from sgaproof.proof.context import Context, Result, Using
from sgaproof.proof.engine import expectations, gathering, means
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.integrability import sizes
from sgaproof.proof.engine.logic import at, conjuncts, occurrences, reverse, rewrite
from sgaproof.proof.errors import ProofError, trying


def average(S: Context, step: Result, using: Using = (), label: str = "") -> Result:
    """From a `step` `E[V(k + 1) | past] <= R`, or `V(k + 1) <= R`, prove `E[V(k + 1)] <= E[R]`.

    V must have a constant lower bound, or a finite mean. That the means are finite is proved, by
    induction if need be, and remembered; `using` may help with signs. An equation, of vectors too,
    gives an equation. A bound given `before_Q`, for a later draw Q, gives one given the past.

    >>> S = sga.Setting()
    >>> x, s = S.process("x", sga.REAL), S.noise("s", variance=1, sort=sga.REAL)
    >>> update = S.update(x, "x(k)/2 + s(k)")
    >>> S.average(S.prove("E[x(k + 1)**2 | past] <= x(k)**2/4 + 1"))
    proved: E[x(k + 1)**2] <= E[x(k)**2]/4 + 1, if k >= 0
    """
    [theorem], facts = S._adopt(step), S._adopt(using)
    if theorem.statement.op in ("le", "lt"):
        left, right = theorem.statement.args
        # A method with no noise bounds the next state at each outcome.
        if left.random and left.op != "expect" and S._scope.attempt(known(right, S.past)):
            theorem = S._scope.show(S.E(left) <= right, [theorem, *facts])
    kind, sides = theorem.statement.op, theorem.statement.args
    if kind not in ("le", "lt", "eq") or sides[0].op != "expect":
        got = step.text(step.statement)
        raise InputError(f"expected a bound on a conditional expectation, got {got}")
    if kind == "eq":
        return S._record(_averaged_equation(S, theorem, facts), "averaged over the past", label)
    mean, right = sides
    following, field = mean.args
    if field in S._scope.later.values():
        exists, bound = _averaged(S, theorem, facts, S.past)
        S._scope.keep(exists)
        return S._record(bound, "averaged over the earlier draws", label)
    present = at(following, S.index, S.index - 1)
    if not S._scope.attempt(finite(right), facts):
        law = induction(S, finite(present), S[0], facts, lambda T: _averaged(T, theorem, facts)[0])
        S._scope.keep(law)
        _finite_parts(S, present, facts)
    return S._record(_averaged(S, theorem, facts)[1], "averaged over the past", label)


def from_the_start(S: Context, theorem: Theorem) -> Theorem:
    """A theorem with the `initial` values put in, and with no mean of what is then constant."""
    given = gathering.first_values(S._scope, list(subterms(theorem.statement)))
    declared = [fact for fact in given if fact.hypotheses - S._scope.ranges <= S._model]
    if (started := rewrite(theorem, declared)) is theorem:
        return theorem
    constant = (t for t in means.expectations_in(started.statement) if not t.args[0].random)
    return rewrite(started, [expectation.linear(t.args[0], t.args[1]) for t in constant])


def _averaged_equation(S: Context, step: Theorem, facts: Sequence[Theorem]) -> Theorem:
    """From E[V | past] == R, that E V == E R."""
    inner, right = step.statement.args
    value, field = inner.args
    exists = S._scope.attempt(finite(value), facts)
    if not exists and value.sort in SCALARS:
        with trying("show that {} has a mean, as a bound on it would", value):
            exists, _ = _averaged(S, by_certificate(inner <= right, [step]), facts)
    if not exists:
        present = at(value, S.index, S.index - 1)
        try:
            _keep_finite(S, present, facts)
        except ProofError:  # one weighted norm of a state depends on others of the state before
            states = (at(x.statement.args[0], S.index, S.index - 1) for x in S._scope.unfoldings)
            for x in (x for x in states if x.sort == VECTOR and occurrences(x, present)):
                with trying("show by induction that {} has a second moment", x):
                    _keep_finite(S, norm(x) ** 2, facts)
            if not S._scope.attempt(finite(present), facts):
                raise
        exists = S._scope.reuse(S._scope.show(finite(present), facts), {S.index: S.index + 1})
    *_, tower = conjuncts(S._scope.detach(axioms.tower(value, TRIVIAL, field), [exists]))
    sides = expectations.monotone(S._scope, step, TRIVIAL)
    linear = _by_linearity(S, right, list(summands(S, right, value)))
    return rewrite(reverse(tower), [sides, linear])


def _keep_finite(S: Context, term: Term, facts: Sequence[Theorem]) -> None:
    """Remember that a term has a finite mean at every index, if it takes an induction."""
    if not S._scope.attempt(claim := finite(term), facts):
        following = at(claim, S.index, S.index + 1)
        S._scope.keep(induction(S, claim, S[0], facts, lambda T: T._scope.show(following, facts)))


def _averaged(
    S: Context, step: Theorem, facts: Sequence[Theorem], outer: Term = TRIVIAL
) -> tuple[Theorem, Theorem]:
    """That the mean of V, given the `outer` sigma-field, is finite; and its bound."""
    inner, right = step.statement.args
    value, field = inner.args
    parts = list(summands(S, right, at(value, S.index, S.index - 1)))
    if whole := _mean_exists_if_signed(S, step, facts, outer):
        _, bounded, _ = conjuncts(S._scope.detach(axioms.tower(value, outer, field), [whole]))
        if outer is TRIVIAL and not S._scope.attempt(finite(right), facts):
            sign = by_certificate(0 <= right - inner, [step])
            _finite_losses(S, [*parts, -inner], sign, [bounded, *facts])
        upper = S._scope.show(finite(right, outer), facts)
    else:
        if outer is TRIVIAL:
            floor = expectations.not_negative(S._scope, inner, facts)
            _finite_losses(S, parts, by_certificate(0 <= right, [floor, step]), facts)
        whole, bounded, upper = expectations.finite_in_stages(S._scope, step, outer, facts)
    *_, tower = conjuncts(S._scope.detach(axioms.tower(value, outer, field), [whole]))
    ordered = expectations.monotone(S._scope, step, outer, [bounded, upper])
    linear = _by_linearity(S, right, parts, outer)
    _, bound = linear.statement.args
    return whole, by_certificate(E(value, outer) <= bound, [tower, ordered, linear])


def _mean_exists_if_signed(
    S: Context, step: Theorem, facts: Sequence[Theorem], outer: Term
) -> Theorem | None:
    """That a V of either sign has a finite mean. None if V is not negative, which is enough."""
    inner, right = step.statement.args
    value, field = inner.args
    if S._scope.attempt(0 <= value, facts):
        return None
    if whole := S._scope.attempt(finite(value, outer), facts):
        return whole
    low = add_up(_constant_lower_bounds(S, value, facts))
    if normal(low).coefficients and (above := S._scope.attempt(0 <= value - low, facts)):
        exists = S._scope.show(finite(value, field), facts)
        shifted = S._scope.show(E(value - low, field) <= right - low, [step, exists])
        whole, _ = _averaged(S, shifted, [above, *facts], outer)
        return S._scope.show(finite(value, outer), [whole])
    try:
        S._scope.show(0 <= value, facts)
    except ProofError:
        remedy = "bound the term from below, or assume that it has a finite mean"
        raise ProofError(finite(value, outer), hint=remedy) from None
    return None


def _constant_lower_bounds(S: Context, term: Term, facts: Sequence[Theorem]) -> Iterator[Term]:
    """For each summand, a constant that a fact puts beneath it, if there is one."""
    for part in term.args if term.op == "add" else [term]:
        c, rest = _random_factor(part)
        above = (normal(c).constant() or 0) < 0
        bounds = sizes.bounds(S._scope, rest, facts, above)
        floors = (c * b for b, _ in bounds if not b.random)
        yield next(floors, S[0]) if part.random else part


def summands(S: Context, term: Term, whole: Term) -> Iterator[Term]:
    """The terms of a sum, with their signs. What has a name, and `whole`, is not taken apart."""
    if term.op not in ("add", "neg") or term in S._scope.abbreviations or same(term, whole):
        yield term
    else:
        parts = (part for arg in term.args for part in summands(S, arg, whole))
        yield from (-part for part in parts) if term.op == "neg" else parts


def _random_factor(term: Term) -> tuple[Term, Term]:
    """Split a product into a constant and the rest."""
    match term.op, term.args:
        case "neg", [x]:
            c, rest = _random_factor(x)
            return -c, rest
        case "div", [x, divisor] if not divisor.random and x.op != "sum":  # an average stays whole
            c, rest = _random_factor(x)
            return c / divisor, rest
        case "mul", [a, b] if not (a.random and b.random):
            constant, x = (b, a) if a.random else (a, b)
            c, rest = _random_factor(x)
            return constant * c, rest
    return as_term(1), term


def _finite_losses(S: Context, parts: list[Term], sign: Theorem, facts: Sequence[Theorem]) -> None:
    """In 0 <= gains - losses, the losses have finite means if the gains have."""
    gains = [part for part in parts if S._scope.attempt(finite(part), facts)]
    losses = [part for part in parts if part not in gains]
    signs = [S._scope.attempt(loss <= 0, facts) for loss in losses]
    for loss, shown in zip(losses, signs, strict=True):
        if shown is None:
            hint = "give the sign of this term in `using`, or average the recursion that bounds it"
            raise ProofError(finite(loss), hint=hint)
        law = axioms.dominated(-add_up(gains), loss, S[0], TRIVIAL)
        _keep_unscaled(S, S._scope.detach(law, [sign, *filter(None, signs), *facts]), facts)


def _finite_parts(S: Context, whole: Term, facts: Sequence[Theorem]) -> None:
    """A sum with a finite mean passes that on to its terms, if none of them is negative."""
    for part in whole.args if whole.op == "add" else ():
        if part.random and (between := S._scope.attempt((0 <= part) & (part <= whole), facts)):
            law = axioms.dominated(S[0], part, whole, TRIVIAL)
            _keep_unscaled(S, S._scope.detach(law, [between]), facts)


def _keep_unscaled(S: Context, bounded: Theorem, facts: Sequence[Theorem]) -> None:
    """Remember that c * x has a finite mean, and so has x unless c may be 0."""
    product, _ = bounded.statement.args
    c, rest = _random_factor(product)
    unscaled = rest is not product and S._scope.attempt(eq(product / c, rest), facts, effort=2)
    if unscaled:
        hole = S._scope.unused(rest.sort, True, product)
        law = axioms.leibniz(hole, finite(hole), product / c, rest)
        exists = expectation.integrable(product / c, TRIVIAL, bounded)
        bounded = rules.modus_ponens(law, unscaled, exists)
    S._scope.keep(bounded)
    S._scope.keep(S._at_every_index(bounded))


def _by_linearity(S: Context, term: Term, parts: list[Term], field: Term = TRIVIAL) -> Theorem:
    """E of a sum of constants times random terms, with those terms left as they are written."""
    units = [_random_factor(part)[1] for part in parts if part.random]
    units = [u.args[1] if u.op == "matmul" and not u.args[0].random else u for u in units]
    sure = [None if field is TRIVIAL else S._scope.attempt(known(unit, field)) for unit in units]
    given = [f or S._scope.show(finite(u, field)) for u, f in zip(units, sure, strict=True)]
    for fact in given if field is TRIVIAL else ():  # a sum of these means needs them at each index
        general = S._at_every_index(fact)
        if all(general.statement is not kept.statement for kept in S._scope.facts):
            S._scope.keep(general)
    return expectation.linear(term, field, *given)
