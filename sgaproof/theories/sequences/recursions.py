"""From one conditional step to a recursion on means, a bound at every index, and a limit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, expectation, rules
from sgaproof.kernel.normal import normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import TRIVIAL, E, add_up, eq, finite, known, power
from sgaproof.kernel.terms import Term, as_term, bind
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel, to_text
from sgaproof.proof import lemmas
from sgaproof.proof.branches import induction
from sgaproof.proof.engine import domination, monotonicity
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import (
    at,
    conjuncts,
    occurrences,
    reverse,
    rewrite,
    tidy_indices,
)
from sgaproof.proof.errors import ProofError
from sgaproof.theories.sequences import limsups, sums

if TYPE_CHECKING:
    from sgaproof.proof.context import Context, Text, Using
    from sgaproof.proof.result import Result


def average(S: Context, step: Result, using: Using = (), label: str = "") -> Result:
    """From `E[V(k + 1) | past] <= R`, prove `E[V(k + 1)] <= E[R]`.

    V must have a constant lower bound, or a mean that is known to be finite. That the means are
    finite is proved, by induction if need be, and remembered. `using` may help with signs.

    Args:
        step: The bound given the past, or `V(k + 1) <= R` itself. An equation, of vectors too,
            gives an equation. A bound given `before_Q`, for a later draw Q, gives one that is
            given the past.

    Examples:
        >>> S = sga.Setting()
        >>> x, s = S.process("x", sga.REAL), S.noise("s", variance=1, sort=sga.REAL)
        >>> update = S.update(x, "x(k)/2 + s(k)")
        >>> S.average(S.prove("E[x(k + 1)**2 | past] <= x(k)**2/4 + 1"))
        proved: E[x(k + 1)**2] <= E[x(k)**2]/4 + 1, if k >= 0
    """
    [theorem], facts = S._adopt(step), S._adopt(using)
    if theorem.statement.op in ("le", "lt") and _is_pathwise(S, theorem.statement):
        following, right = theorem.statement.args
        theorem = S._scope.show(S.E(following) <= right, [theorem, *facts])
    left = theorem.statement.args[0]
    if theorem.statement.op == "eq" and left.op == "expect":
        return S._record(_averaged_equation(S, theorem, facts), "averaged over the past", label)
    if theorem.statement.op not in ("le", "lt") or left.op != "expect":
        raise InputError(
            f"expected a bound on a conditional expectation, got {step.text(step.statement)}"
        )
    if left.args[1] in S._scope.later.values():
        exists, bound = _averaged(S, theorem, facts, S.past)
        S._scope.keep(exists)
        return S._record(bound, "averaged over the earlier draws", label)
    present = at(left.args[0], S.index, S.index - 1)
    if not S._scope.attempt(finite(theorem.statement.args[1]), facts):

        def next_is_finite(T: Context) -> Theorem:
            return _averaged(T, theorem, facts)[0]

        S._scope.keep(induction(S, finite(present), as_term(0), facts, next_is_finite))
        _finite_parts(S, present, facts)
    return S._record(_averaged(S, theorem, facts)[1], "averaged over the past", label)


def _is_pathwise(S: Context, bound: Term) -> bool:
    """Whether a bound on the next state holds at each outcome, as for a method with no noise."""
    left, right = bound.args
    return left.random and left.op != "expect" and bool(S._scope.attempt(known(right, S.past)))


def _averaged_equation(S: Context, step: Theorem, facts: Sequence[Theorem]) -> Theorem:
    inner, right = step.statement.args
    value, field = inner.args
    exists = S._scope.attempt(finite(value), facts)
    if not exists and value.sort in SCALARS:
        with suppress(ProofError):
            exists, _ = _averaged(S, by_certificate(inner <= right, [step]), facts)
    if not exists:
        present = finite(at(value, S.index, S.index - 1))
        if not S._scope.attempt(present, facts):
            S._scope.keep(
                induction(
                    S, present, as_term(0), facts, lambda T: T._scope.show(finite(value), facts)
                )
            )
        exists = S._scope.reuse(S._scope.show(present, facts), {S.index: S.index + 1})
    *_, tower = conjuncts(S._scope.detach(axioms.tower(value, TRIVIAL, field), [exists]))
    sides = monotonicity.monotone(S._scope, step, TRIVIAL)
    return rewrite(reverse(tower), [sides, _spread(S, right, list(_summands(S, right, value)))])


def _averaged(
    S: Context, step: Theorem, facts: Sequence[Theorem], outer: Term = TRIVIAL
) -> tuple[Theorem, Theorem]:
    """That the mean of V, given the `outer` sigma-field, is finite; and its bound."""
    inner, right = step.statement.args
    value, field = inner.args
    parts = list(_summands(S, right, at(value, S.index, S.index - 1)))
    if whole := _signed(S, step, facts, outer):
        _, bounded, _ = conjuncts(S._scope.detach(axioms.tower(value, outer, field), [whole]))
        if outer is TRIVIAL and not S._scope.attempt(finite(right), facts):
            sign = by_certificate(0 <= right - inner, [step])
            _finite_losses(S, [*parts, -inner], sign, [bounded, *facts])
        upper = S._scope.show(finite(right, outer), facts)
    else:
        if outer is TRIVIAL:
            floor = monotonicity.not_negative(S._scope, inner, facts)
            _finite_losses(S, parts, by_certificate(0 <= right, [floor, step]), facts)
        whole, bounded, upper = monotonicity.finite_in_stages(S._scope, step, outer, facts)
    *_, tower = conjuncts(S._scope.detach(axioms.tower(value, outer, field), [whole]))
    ordered = monotonicity.monotone(S._scope, step, outer, [bounded, upper])
    spread = _spread(S, right, parts, outer)
    bound = by_certificate(E(value, outer) <= spread.statement.args[1], [tower, ordered, spread])
    return whole, bound


def _signed(S: Context, step: Theorem, facts: Sequence[Theorem], outer: Term) -> Theorem | None:
    """That a V of either sign has a finite mean. None if V is not negative, which is enough."""
    inner, right = step.statement.args
    value, field = inner.args
    if S._scope.attempt(0 <= value, facts):
        return None
    if whole := S._scope.attempt(finite(value, outer), facts):
        return whole
    low = add_up(_constant_floors(S, value, facts))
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


def _constant_floors(S: Context, term: Term, facts: Sequence[Theorem]) -> Iterator[Term]:
    """For each summand, a constant that a fact puts beneath it, if there is one."""
    for part in term.args if term.op == "add" else [term]:
        c, rest = _random_factor(part)
        above = (normal(c).constant() or 0) < 0
        floors = (c * b for b, _ in domination.bounds(S._scope, rest, facts, above) if not b.random)
        yield next(floors, as_term(0)) if part.random else part


def _summands(S: Context, term: Term, whole: Term) -> Iterator[Term]:
    """The terms of a sum, with their signs. What has a name, and `whole`, is not taken apart."""
    if term.op not in ("add", "neg") or term in S._scope.abbreviations or same(term, whole):
        yield term
    else:
        parts = (part for arg in term.args for part in _summands(S, arg, whole))
        yield from (-part for part in parts) if term.op == "neg" else parts


def _random_factor(term: Term) -> tuple[Term, Term]:
    """A product as a constant times the rest."""
    if term.op == "neg":
        c, rest = _random_factor(term.args[0])
        return -c, rest
    if term.op == "div" and not term.args[1].random:
        c, rest = _random_factor(term.args[0])
        return c / term.args[1], rest
    if term.op == "mul" and not all(arg.random for arg in term.args):
        constant, other = term.args[:: -1 if term.args[0].random else 1]
        c, rest = _random_factor(other)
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
        law = axioms.dominated(-add_up(gains), loss, as_term(0), TRIVIAL)
        _keep_unscaled(S, S._scope.detach(law, [sign, *filter(None, signs), *facts]), facts)


def _finite_parts(S: Context, whole: Term, facts: Sequence[Theorem]) -> None:
    """A sum with a finite mean passes that on to its terms, if none of them is negative."""
    for part in whole.args if whole.op == "add" else ():
        if part.random and (between := S._scope.attempt((0 <= part) & (part <= whole), facts)):
            law = axioms.dominated(as_term(0), part, whole, TRIVIAL)
            _keep_unscaled(S, S._scope.detach(law, [between]), facts)


def _keep_unscaled(S: Context, bounded: Theorem, facts: Sequence[Theorem]) -> None:
    """Remember that c * x has a finite mean, and so has x unless c may be 0."""
    product = bounded.statement.args[0]
    c, rest = _random_factor(product)
    if rest is not product and (
        unscaled := S._scope.attempt(eq(product / c, rest), facts, effort=2)
    ):
        hole = S._scope.unused(rest.sort, True, product)
        law = axioms.leibniz(hole, finite(hole), product / c, rest)
        bounded = rules.modus_ponens(
            law, unscaled, expectation.integrable(product / c, TRIVIAL, bounded)
        )
    S._scope.keep(bounded)
    S._scope.keep(S._at_every_index(bounded))


def _spread(S: Context, term: Term, parts: list[Term], field: Term = TRIVIAL) -> Theorem:
    """E of a sum of constants times random terms, with those terms left as they are written."""
    units = [_random_factor(part)[1] for part in parts if part.random]
    units = [u.args[1] if u.op == "matmul" and not u.args[0].random else u for u in units]
    sure = [None if field is TRIVIAL else S._scope.attempt(known(unit, field)) for unit in units]
    given = (
        fact or S._scope.show(finite(unit, field)) for unit, fact in zip(units, sure, strict=True)
    )
    return expectation.linear(term, field, *given)


def _linear_recursion(S: Context, step: Theorem) -> tuple[Term, Term, Term]:
    """u(k), the rate and the forcing in u(k+1) <= rate * u(k) + forcing."""
    if step.statement.op not in ("le", "lt", "eq") or step.statement.random:
        got = to_text(step.statement, S._scope.abbreviations)
        raise InputError(f"expected a recursion on means, as `average` gives; got {got}")
    following, right = step.statement.args
    present = at(following, S.index, S.index - 1)
    named = [t for t in S._scope.abbreviations if not t.random and S.index not in t.variables]
    view = Expansion([present, *occurrences(present, right), *named], S.step)
    groups = view.polynomial(right).split(view.polynomial(present).atoms().__contains__)
    forcing = groups.pop((), Polynomial())
    rate = view.term(Polynomial.sum(groups.values()))
    if any(len(monomial) > 1 for monomial in groups) or S.index in rate.variables:
        raise InputError(f"{step.statement} is not linear in {present}, with a constant rate")
    summands = (_factor_of(present, part) for part in _summands(S, right, present))
    written = (c for c in summands if c is not None and same(c, rate))
    return present, next(written, rate), view.term(forcing)


def _factor_of(u: Term, product: Term) -> Term | None:
    return product.args[0] if product.op == "mul" and same(product.args[1], u) else None


def _shortfall(S: Context, rate: Term) -> Term:
    """1 - rate, and just a for the rate 1 - a."""
    view = Expansion(list(S._scope.abbreviations), S.step)
    return view.term(view.polynomial(1 - rate))


def unroll(
    S: Context, recursion: Result, using: Using = (), label: str = "", until: Text | None = None
) -> Result:
    """From `u(k + 1) <= r*u(k) + c`, prove `u(k) <= r**k*u(0) + c/(1 - r)`.

    Args:
        recursion: A bound that is not random, as `average` gives, with constants `0 <= r < 1`
            and `c >= 0`.
        until: An index m. The recursion then need hold only before m, and the bound is on `u(m)`.

    Examples:
        >>> S = sga.Setting("0 < a < 1", "c >= 0")
        >>> S.unroll(S.assume("u_{k+1} <= (1 - a)*u_k + c")).statement
        u(k) <= (1 - a)**k*u(0) + c/a
    """
    facts, k = S._adopt(using), S.index
    u, rate, forcing = _linear_recursion(S, recursion.proof)
    if k in forcing.variables:
        raise InputError(f"the forcing term {forcing} varies with the index; use `induct`")
    values = {"u": bind("lambda", k, u), "r": rate, "c": forcing}
    forced = bool(normal(forcing).coefficients)
    start, floor = at(u, k, 0), forcing / _shortfall(S, rate)
    if until is not None:
        signs = [S._scope.show(sign, facts) for sign in (0 <= rate, rate < 1, 0 <= forcing)]
        claim = u <= power(rate, k) * start + floor

        def prove(T: Context, goal: Term, given: Sequence[Theorem]) -> Theorem:
            return sums.arithmetic(T, goal, [*given, *signs])

        theorem = sums.through(S, claim, as_term(0), S[until], lambda T: T._adopt(recursion), prove)
        return S._record(_cancelled(S, theorem, floor, signs), "unrolled by induction", label)
    law = lemmas.reuse(S._scope, limsups.geometric(forced), values, [*S._adopt(recursion), *facts])
    # With a lag the sequence starts before index 0, and the bound is stated for the updated value.
    steps = k if S.now is k else k + 1
    bound = power(rate, steps) * start
    bound = bound + floor if forced else bound
    theorem = rules.restate(at(u, k, steps) <= bound, S._scope.instantiate(law, [steps]))
    if forced:
        theorem = _cancelled(S, theorem, floor, [S._scope.show(rate < 1, facts)])
    return S._record(theorem, "unrolled by induction", label)


def _cancelled(S: Context, bound: Theorem, floor: Term, signs: Sequence[Theorem]) -> Theorem:
    """Take a common factor out of the floor, if its denominator is a product. Names stay whole."""
    view = Expansion([t for t in S._scope.abbreviations if S.index not in t.variables], S.step)
    parts = [view.polynomial(part) for part in floor.args]
    if floor.op != "div" or len(parts[1].coefficients) != 1:
        return bound
    [below] = parts[1].coefficients
    if not any(all(atom in above for above in parts[0].coefficients) for atom in below):
        return bound
    lowest = view.restore(cancel(to_term(parts[0]) / to_term(parts[1])))
    equation = S._scope.attempt(eq(floor, lowest), signs)
    return rewrite(bound, [equation]) if equation else bound


def limit(S: Context, recursion: Result, using: Using = (), label: str = "") -> Result:
    """From `u(k + 1) <= r*u(k) + c`, prove `limsup u <= c/(1 - r)`.

    Args:
        recursion: A bound that is not random, with a constant `0 <= r < 1`. The forcing c may
            have terms `a*v(k)`, with `a >= 0` and a bound on `limsup v` in `using`.

    Examples:
        >>> S = sga.Setting("0 < a < 1")
        >>> S.limit(S.assume("u_{k+1} <= (1 - a)*u_k + c")).statement
        limsup_k u(k) <= c/a
    """
    [step], facts, k = S._adopt(recursion), S._adopt(using), S.index
    u, rate, forcing = _linear_recursion(S, step)
    ceiling = limsups.bound(S, forcing, facts)
    values = {"u": bind("lambda", k, u), "d": bind("lambda", k, forcing), "r": rate}
    late = S.eventually(step.statement, recursion).proof
    law = lemmas.reuse(
        S._scope,
        limsups.contracting(),
        values | {"c": ceiling.statement.args[1]},
        [late, ceiling, *facts],
    )
    if S.now is not k:
        law = lemmas.reuse(
            S._scope,
            limsups.shifted(),
            {"u": values["u"], "m": as_term(1), "c": law.statement.args[1]},
            [law],
        )
    goal = law.statement.with_args(
        [tidy_indices(law.statement.args[0]), ceiling.statement.args[1] / _shortfall(S, rate)]
    )
    return S._record(rules.restate(goal, law), "limit of the recursion", label)
