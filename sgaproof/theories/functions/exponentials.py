"""Inequalities for exp, log and real powers, and the laws that a step tries unasked."""

from collections.abc import Callable, Iterator
from functools import wraps
from inspect import signature
from typing import Any, cast

from sgaproof.kernel import axioms, cited
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.terms import Term, subterms
from sgaproof.proof.boundary import Step, user_step
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine import gathering
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import is_arithmetic
from sgaproof.proof.engine.means import expectations_in
from sgaproof.proof.engine.scope import Facts, Scope
from sgaproof.search.claims.values import has_transcendentals
from sgaproof.search.domains import needs
from sgaproof.semantics.operations import TRANSCENDENTAL


def lemma(*hypotheses: str) -> Callable[[Step], Step]:
    """Make a step of a proof on real numbers and an integer m, under some `hypotheses` on them.

    The proof runs once, in a setting with a symbol for each argument. The step takes that result at
    the caller's terms, and proves the hypotheses there with the help of `using`.
    """

    def decorate(proof: Step) -> Step:
        arguments = signature(proof)

        @once
        def general() -> Result:
            S = Context(index="m")
            names = [name for name in arguments.parameters if name not in ("S", "using")]
            symbols = [S.index if name == "m" else S.symbol(name, random=True) for name in names]
            return cast("Result", proof(S.assuming(*hypotheses), *symbols))

        @wraps(proof)
        def step(S: Context, *values: Any, **named: Any) -> Result:
            _, *given = arguments.bind(S, *values, **named).arguments.items()
            return S.use(general(), **dict(given))

        return cast("Step", user_step(step))

    return decorate


def exp_of_sum(S: Context, x: Text, y: Text) -> Result:
    """Prove `exp(x + y) == exp(x)*exp(y)`, `1 + x <= exp(x)` and `exp(0) == 1`, for any x and y.

    >>> S = sga.Setting()
    >>> S.prove("exp(t)*exp(-t) == 1", exp_of_sum(S, "t", "-t")).status
    'proved'
    """
    return S.apply(cited.exponential(S[x], S[y]))


def exp_of_log(S: Context, x: Text, p: Text = 1) -> Result:
    """Prove `x**p == exp(p*log(x))` and `exp(log(x)) == x`, for `x > 0` and any p.

    >>> S = sga.Setting("t > 0")
    >>> S.prove("exp(log(t)) == t", exp_of_log(S, "t")).status
    'proved'
    """
    return S.apply(axioms.real_power_means(S[x], S[p]))


@lemma()
def exp_positive(S: Context, x: Text) -> Result:
    """Prove `exp(x) > 0`, for any `x`.

    >>> sga.exp_positive(sga.Setting(), "2*t").statement
    exp(2*t) > 0
    """
    signed = S.prove("exp(x) >= 0", exp_of_sum(S, "x/2", "x/2"))
    return S.prove("exp(x) > 0", [signed, exp_of_sum(S, x, "-x")])


@lemma("x <= y")
def exp_monotone(S: Context, x: Text, y: Text, using: Using = ()) -> Result:
    """Prove `exp(x) <= exp(y)`, if `x` is at most `y`.

    >>> sga.exp_monotone(sga.Setting("t >= 0"), "t", "2*t").statement
    exp(t) <= exp(2*t)
    """
    return S.prove("exp(x) <= exp(y)", [exp_of_sum(S, "y - x", x), exp_positive(S, x)])


@lemma("x <= 1")
def power_below_exp(S: Context, x: Text, m: Text, using: Using = ()) -> Result:
    """Prove `0 <= (1 - x)**m <= exp(-m*x)`, if `x` is at most 1 and the integer `m` at least 0.

    >>> sga.power_below_exp(sga.Setting("t <= 1"), "t", "k").statement
    0 <= (1 - t)**k <= exp(-k*t)
    """
    facts = [exp_of_sum(S, "-x", "(-m)*x"), exp_positive(S, "(-m)*x")]
    return S.induct("0 <= (1 - x)**m <= exp((-m)*x)", using=facts)


@lemma("x > 0")
def log_bounds(S: Context, x: Text, using: Using = ()) -> Result:
    """Prove `1 - 1/x <= log(x) <= x - 1`, if `x` is positive.

    >>> sga.log_bounds(sga.Setting("t > 0"), "t").statement
    1 - 1/t <= log(t) <= t - 1
    """
    facts = [exp_of_log(S, x), exp_of_sum(S, "log(x)", 0), exp_of_sum(S, "-log(x)", "log(x)")]
    return S.prove("1 - 1/x <= log(x) <= x - 1", facts)


@lemma("0 < x <= y")
def log_monotone(S: Context, x: Text, y: Text, using: Using = ()) -> Result:
    """Prove `log(x) <= log(y)`, if `x` is positive and at most `y`.

    >>> sga.log_monotone(sga.Setting("t > 0"), "t", "2*t").statement
    log(t) <= log(2*t)
    """
    return S.prove("log(x) <= log(y)", log_tangent(S, y, x))


@lemma("x > 0", "y > 0")
def log_tangent(S: Context, x: Text, y: Text, using: Using = ()) -> Result:
    """Prove the tangent bound `log(y) <= log(x) + (y - x)/x`, if `x` and `y` are positive.

    >>> log_tangent(sga.Setting("s > 0", "t > 0"), "s", "t").statement
    log(t) <= log(s) + (t - s)/s
    """
    facts = [exp_of_log(S, x), exp_of_log(S, y), exp_of_sum(S, "log(y) - log(x)", "log(x)")]
    return S.prove("log(y) <= log(x) + (y - x)/x", facts)


@lemma("exp(c) <= x")
def log_above(S: Context, c: Text, x: Text, using: Using = ()) -> Result:
    """Prove `c <= log(x)`, if `x` is at least the exponential of `c`.

    >>> log_above(sga.Setting("exp(2) <= t"), 2, "t").statement
    log(t) >= 2
    """
    S.remember(S.prove("x > 0", exp_positive(S, c)))
    return S.prove("c <= log(x)", [exp_of_log(S, x), exp_of_sum(S, "c - log(x)", "log(x)")])


@lemma("1 <= x <= y", "p <= q", "0 <= q")
def power_monotone(S: Context, x: Text, p: Text, y: Text, q: Text, using: Using = ()) -> Result:
    """Prove `0 < x**p <= y**q` for real powers, if `1 <= x <= y`, `p <= q` and `0 <= q`.

    >>> power_monotone(sga.Setting("t >= 1", "r >= 0"), "t", "r", "t + 1", "r").statement
    0 < t**r <= (t + 1)**r
    """
    signed = S.prove("0 <= log(x)", log_bounds(S, x))
    ordered = exp_monotone(S, "p*log(x)", "q*log(y)", [signed, log_monotone(S, x, y)])
    facts = [ordered, exp_positive(S, "p*log(x)"), exp_of_log(S, x, p), exp_of_log(S, y, q)]
    return S.prove("0 < x**p <= y**q", facts)


@lemma("x > 0", "p >= 0")
def power_step(S: Context, x: Text, p: Text, using: Using = ()) -> Result:
    """Prove `0 < x**p` and `(1 + p/(x + 1))*x**p <= (x + 1)**p`, if `x > 0` and `p >= 0`.

    >>> power_step(sga.Setting("t > 0", "r >= 0"), "t", "r").statement
    t**r > 0 and (1 + r/(t + 1))*t**r <= (t + 1)**r
    """
    rise, start = S["p*log(x + 1) - p*log(x)"], S["p*log(x)"]
    steep = S.prove(S["p/(x + 1)"] <= rise, log_tangent(S, "x + 1", x))
    facts = [steep, exp_of_sum(S, rise, start), exp_positive(S, start), exp_of_log(S, x, p)]
    claim = "0 < x**p and (1 + p/(x + 1))*x**p <= (x + 1)**p"
    return S.prove(claim, [*facts, exp_of_log(S, "x + 1", p)])


def laws(scope: Scope, goal: Term, using: Facts, beneath: bool = True) -> Iterator[Facts]:
    """The laws of exp, log and powers, at the terms that bear on a goal.

    Terms that stand `beneath` a mean may be left out.
    """
    stated = (goal, *(fact.statement for fact in (*using, *scope.facts, *scope.unfoldings)))
    if not has_transcendentals(*stated):
        return
    from sgaproof.search import elementary

    unfolded, _, facts = gathering.gather(scope, goal, using)
    # That the arguments are positive may itself have taken further facts.
    domains = (need.condition for need in needs(unfolded) if need.part.op in ("log", "power"))
    facts += filter(None, (scope.attempt(c, using, 2) for c in domains if c.op in ("lt", "or")))
    inside = subterms(*(t for t in subterms(unfolded) if t.op in TRANSCENDENTAL))
    sums = (t for t in inside if t.op == "sum" and t.sort in SCALARS and not t.loose)
    facts += filter(None, (scope.attempt(0 <= total, using) for total in sums))
    facts = [fact for fact in facts if is_arithmetic(fact.statement)]
    yield from elementary.laws(unfolded, facts, beneath and bool(expectations_in(unfolded)))
