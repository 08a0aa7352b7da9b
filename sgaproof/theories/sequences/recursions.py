"""Solve a linear recursion: unroll it, or take its limit."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from sgaproof.errors import InputError
from sgaproof.kernel import rules, syntax
from sgaproof.kernel.normal import normal, same, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import eq
from sgaproof.kernel.terms import Term, bind
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel, to_text
from sgaproof.proof import lemmas
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine import logic
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import at, occurrences, rewrite
from sgaproof.proof.engine.termwise import Member
from sgaproof.theories.sequences import limits
from sgaproof.theories.sequences.averaging import from_the_start, summands
from sgaproof.theories.sequences.induction import by_induction, with_means_whole
from sgaproof.theories.sums.recursions import unrolled


def _linear_recursion(S: Context, step: Theorem, general: bool = False) -> tuple[Term, Term, Term]:
    """u(k), the rate and the forcing in u(k+1) <= rate * u(k) + forcing.

    Only a `general` one may hold outcome by outcome, or have a rate that varies.
    """
    compares = step.statement.op in ("le", "lt", "eq")
    if not compares or (
        step.statement.random and (not general or step.statement.args[0].op == "expect")
    ):
        got = to_text(step.statement, S._scope.abbreviations)
        raise InputError(f"expected a recursion on means, as `average` gives; got {got}")
    following, right = step.statement.args
    present = at(following, S.index, S.index - 1)
    named = [t for t in S._scope.abbreviations if not t.random and S.index not in t.variables]
    view = Expansion([present, *occurrences(present, right), *named], S.step)
    groups = view.polynomial(right).split(view.polynomial(present).atoms().__contains__)
    forcing = groups.pop((), Polynomial())
    rate = view.term(Polynomial.sum(groups.values()))
    if any(len(monomial) > 1 for monomial in groups) or (S.index in rate.variables and not general):
        kind = "" if general else ", with a constant rate"
        raise InputError(f"{step.statement} is not linear in {present}{kind}")
    products = (part.args for part in summands(S, right, present) if part.op == "mul")
    written = (c for c, u in products if same(u, present) and same(c, rate))
    return present, next(written, rate), view.term(forcing, present.sort)


def _one_minus(S: Context, rate: Term) -> Term:
    """1 - rate, and just a for the rate 1 - a."""
    view = Expansion(list(S._scope.abbreviations), S.step)
    return view.term(view.polynomial(1 - rate))


def unroll(
    S: Context,
    recursion: Result,
    using: Using = (),
    label: str = "",
    until: Text | None = None,
    start: Text = 0,
) -> Result:
    """From a `recursion` `u(k + 1) <= r*u(k) + c`, prove `u(k) <= r**k*u(0) + c/(1 - r)`.

    It is on means or holds at each outcome, and has constants `0 <= r < 1` and `c >= 0`. It need
    hold only from `start` on and, with `until=m`, before the index m: the bound is then on `u(m)`.
    If c is 0 and u is a mean that is not negative, then r may be any number.

    If c varies, the floor is the sum of `r**(k - 1 - j)*c(j)`, for any r >= 0; an equation, of
    vectors too, then gives an equation. If r(k) varies, u must not be negative, and each product
    of rates is bounded by `exp(-sum(1 - r))`.

    >>> S = sga.Setting("0 < a < 1", "c >= 0")
    >>> S.unroll(S.assume("u_{k+1} <= (1 - a)*u_k + c")).statement
    u(k) <= (1 - a)**k*u(0) + c/a
    >>> S.unroll(S.assume("v_{k+1} <= a*v_k + b_k")).statement
    v(k) <= a**k*v(0) + sum(a**(k - 1 - j)*b(j) for 0 <= j <= k - 1)
    """
    facts, k, first = S._adopt(using), S.index, S[start]
    u, rate, forcing = _linear_recursion(S, recursion.proof, general=True)
    if until is None and first is not S[0]:
        S = S._from(first)
    last = k if until is None else S[until]
    if k in forcing.variables | rate.variables or u.sort not in SCALARS:
        member = Member(S._scope, first, last, facts, recursion.statement)
        j = member.index
        member.take(at(recursion.statement, k, j))
        step = member.scope.reuse(recursion.proof, {k: j}, admitted=recursion.admitted)
        damping = at(_one_minus(S, rate), k, j)
        theorem = unrolled(member, step, at(u, k, j), at(rate, k, j), at(forcing, k, j), damping)
        return S._record(from_the_start(S, theorem), "unrolled by induction", label)
    forced = bool(normal(forcing).coefficients)
    initial, floor = at(u, k, first), forcing / _one_minus(S, rate)
    conditions = (0 <= rate, rate < 1, 0 <= forcing) if forced else (0 <= rate,)
    if until is not None or first is not S[0] or recursion.statement.random:
        signs = [S._scope.show(sign, facts) for sign in conditions]
        bound = syntax.power(rate, k if first is S[0] else k - first) * initial
        claim, prove = (
            u <= (bound + floor if forced else bound),
            partial(with_means_whole, also=signs),
        )
        theorem = _cancelled(S, by_induction(S, claim, first, last, recursion, prove), floor, signs)
        return S._record(from_the_start(S, theorem), "unrolled by induction", label)
    path, [step] = bind("lambda", k, u), S._adopt(recursion)
    signs = [f for c in conditions if (f := S._scope.attempt(c, facts))]
    if not (forced or signs) and (sign := S._scope.attempt(0 <= u, facts, effort=2)):
        law = lemmas.reuse(S, _of_any_rate(), step, sign, u=path, r=rate)
    else:
        law = lemmas.reuse(S, _geometric(forced), step, *signs, *facts, u=path, r=rate, c=forcing)
    # With a lag the sequence starts before index 0, and the bound is stated for the updated value.
    steps = k if S.now is k else k + 1
    bound = syntax.power(rate, steps) * initial
    bound = bound + floor if forced else bound
    theorem = rules.restate(at(u, k, steps) <= bound, S._scope.instantiate(law, [steps]))
    if forced:
        theorem = _cancelled(S, theorem, floor, [S._scope.show(rate < 1, facts)])
    return S._record(from_the_start(S, theorem), "unrolled by induction", label)


def _cancelled(S: Context, bound: Theorem, floor: Term, signs: Sequence[Theorem]) -> Theorem:
    """Take a common factor out of the floor, if its denominator is a product. Names stay whole."""
    view = Expansion([t for t in S._scope.abbreviations if S.index not in t.variables], S.step)
    if floor.op != "div":
        return bound
    above, below = (view.polynomial(side) for side in floor.args)
    product, *others = below.coefficients or [()]
    if others or not any(all(atom in m for m in above.coefficients) for atom in product):
        return bound
    lowest = view.restore(cancel(to_term(above) / to_term(below)))
    equation = S._scope.attempt(eq(floor, lowest), signs)
    return rewrite(bound, [equation]) if equation else bound


def limit(S: Context, recursion: Result, using: Using = (), label: str = "") -> Result:
    """From a `recursion` `u(k + 1) <= r*u(k) + c` on means, prove `limsup u <= c/(1 - r)`.

    It needs `0 <= r < 1`. c may have terms `a*v(k)`, with `a >= 0` and `limsup v` in `using`.

    >>> S = sga.Setting("0 < a < 1")
    >>> S.limit(S.assume("u_{k+1} <= (1 - a)*u_k + c")).statement
    limsup_k u(k) <= c/a
    """
    [step], facts, k = S._adopt(recursion), S._adopt(using), S.index
    u, rate, forcing = _linear_recursion(S, step)
    ceiling = limits.limsup_bound(S, forcing, facts)
    path, (d, c) = bind("lambda", k, u), ceiling.statement.args
    late = S.eventually(recursion.lhs <= recursion.rhs, recursion).proof
    law = lemmas.reuse(S, _contracting(), late, ceiling, *facts, u=path, d=d, r=rate, c=c)
    if S.now is not k:  # with a lag, the limit is stated for the updated value
        law = lemmas.reuse(S, limits.shifted_limsup(), law, u=path, m=1, c=law.statement.args[1])
    path, _ = law.statement.args
    goal = law.statement.with_args([logic.tidy_indices(path), c / _one_minus(S, rate)])
    return S._record(rules.restate(goal, law), "limit of the recursion", label)


@limits.on_sequences("u", "0 <= r")
def _geometric(S: Context, forced: bool) -> Result:
    """u(n) <= r**n u(0) + c/(1 - r) at every index."""
    S = S.assuming("r < 1", "0 <= c") if forced else S.assuming("c == 0")
    step = S.assume("u(n + 1) <= r*u(n) + c", automatic=False)
    bound = S.induct("u(n) <= r**n*u(0)" + " + c/(1 - r)" * forced, using=step)
    return S.close(bound, for_all=["n"])


@limits.on_sequences("u")
def _of_any_rate(S: Context) -> Result:
    """u(n) <= r**n u(0) for a u that is not negative. If r is, then u stays at 0."""
    step, sign = (S.assume(f, automatic=False) for f in ("u(n + 1) <= r*u(n)", "0 <= u(n)"))
    zero = S.prove("r < 0 implies u(n) == 0", [step, sign, sign.at("n + 1")])
    facts = [step, zero.at(0), zero.at("n + 1")]
    return S.close(S.induct("u(n) <= r**n*u(0)", using=facts), for_all=["n"])


@limits.on_sequences("u d", "0 <= r < 1")
def _contracting(S: Context) -> Result:
    """limsup u <= c/(1 - r), if eventually u(n+1) <= r u(n) + d(n) and limsup d <= c."""
    step = S.assume(syntax.eventually(lambda j: S.u(j + 1) <= S.r * S.u(j) + S.d(j)))
    forcing, level = S.assume(syntax.limsup_le(S.d, S["c"])), "(c/(1 - r) + eps/2)"
    T = S.assuming("eps > 0")
    small = limits.near(T, forcing, "(1 - r)*eps/2")
    from_m = T.obtain(T.eventually(f"u(n + 1) - {level} <= r*(u(n) - {level})", [step, small]), "m")
    V, excess = from_m.setting, "abs(u(m) - c/(1 - r) - eps/2)"
    # Bernoulli's inequality, in place of r**n -> 0.
    U, claim = V.case("m <= n"), f"(u(n) - {level})*(1 + (1 - r)*(n - m)) <= {excess}"
    decay = V.eventually(claim, V.close(U.induct(claim, "m", U.instance(from_m, "n"))), "m")
    late = V.eventually("u(n) <= c/(1 - r) + eps", decay, f"m + 2*{excess}/((1 - r)*eps)")
    return limits.by_epsilon(S, syntax.limsup_le(S.u, S["c/(1 - r)"]), "eps", T.close(late))
