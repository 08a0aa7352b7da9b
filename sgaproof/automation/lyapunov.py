"""Find the weights of a Lyapunov function, its rate and a ceiling on the step, and prove them.

With V the sum of w[i] T[i], the search is for an identity
    sum of w[i] (T[i] - E[next T[i] | past]) + forcing == sum of margin[i] T[i] + facts and squares,
whose multipliers are not negative for small steps. The rate is the largest 1 - margin[i]/w[i].
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations

from sgaproof.errors import InputError
from sgaproof.kernel import expectation
from sgaproof.kernel.certificate import Certificate, Multiple, Summand
from sgaproof.kernel.facts import obligations
from sgaproof.kernel.normal import by_order, canonical, gap, normal
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import add_up, finite, maximum, minimum, norm
from sgaproof.kernel.terms import Term, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import cancel
from sgaproof.proof import suggestions
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine import expectations, gathering, means
from sgaproof.proof.engine.certificates import combine
from sgaproof.proof.engine.expansion import scaled
from sgaproof.proof.engine.logic import at, conjuncts, follows, rewrite
from sgaproof.proof.errors import ProofError, trying
from sgaproof.proof.forms import on_parameters
from sgaproof.theories.sequences.averaging import average
from sgaproof.theories.sequences.recursions import unroll


@dataclass(frozen=True)
class Lyapunov:
    """What `Setting.lyapunov` finds.

    Attributes:
        function: The Lyapunov function V, the sum of the terms with their weights.
        weights: The weight of each term. The first is 1.
        rate: The factor, below 1, by which V contracts.
        ceiling: The step-size must be below this; None if the setting needs no further condition.
        step: The result `E[V(k + 1) | past] <= rate*V(k) + c`.
        bound: The bound on the mean of V at every index.
    """

    function: Term
    weights: tuple[Term, ...]
    rate: Term
    ceiling: Term | None
    step: Result
    bound: Result


@dataclass(frozen=True)
class _Identity:
    """A solution of the identity above, as the linear program suggests it."""

    weights: list[Term]
    gains: list[Term]  # margin[i]/w[i]
    forcing: Term
    uses: list[tuple[Term, Theorem | Term]]  # a multiplier, with a fact or a square


def lyapunov(S: Context, terms: Sequence[Text], using: Using = (), label: str = "") -> Lyapunov:
    """Find weights that make V, a sum of `terms` that are not negative, contract in the mean.

    The search combines the results in `using` or, if there are none, each cost's inequalities at
    the points in play. It adds variances, and the squared lengths of the vectors in play and of
    small combinations of them. A square with other weights, such as Young's inequality with a
    parameter, must come in `using`. The step-size is constant, and the coefficients are rational
    in the parameters. What is found is proved, but need not be the best possible. The two results
    get the labels `label`-step and `label`-bound.

    >>> S = sga.Setting("0 < mu <= L", "gamma > 0", step="gamma")
    >>> f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
    >>> update = S.update(S.process("x"), "x(k) - gamma*grad(f)(x(k))")
    >>> found = S.lyapunov(["norm(x(k) - x_star)**2"])
    >>> found.rate, found.ceiling
    (1 - gamma*mu*(2 - L*gamma), 1/L)
    """
    step, parts = S.step, [] if isinstance(terms, str) else [S[term] for term in terms]
    if step is None or step.op != "var":
        raise InputError('name a constant step-size, as in Setting(..., step="gamma")')
    if not parts or any(part.sort not in SCALARS for part in parts):
        raise InputError('give a list of scalar terms, such as ["norm(x(k) - x_star)**2"]')
    given = [part for fact in S._adopt(using) for part in conjuncts(fact)]
    for part in parts:
        S._scope.keep(S._scope.show(0 <= part, given))
    following = [S.E(at(part, S.index, S.index + 1)) for part in parts]
    goal = add_up(following) <= add_up(parts)
    facts = _facts(S, goal, given or suggestions.in_play(S, goal))
    unfolded = (gathering.unfold(S._scope, mean <= 0, given)[0] for mean in following)
    drifts = [part - bound.args[0] for part, bound in zip(parts, unfolded, strict=True)]

    for squares in _squares(S, drifts, facts):
        for found in _identities(S, parts, drifts, [*squares, *facts]):
            with trying("certify the weights that were found"):
                return _certify(S, parts, found, given, label)
    hint = "no weights were found; add a term, or a bound on a second moment in `using`"
    raise ProofError(goal, hint=hint)


def _identities(
    S: Context, parts: Sequence[Term], drifts: Sequence[Term], facts: Sequence[Theorem | Term]
) -> Iterator[_Identity]:
    """Ask the linear program for solutions of the identity.

    With m terms, the unknowns are m margins, the forcing, the m - 1 weights after the first, and a
    multiplier for each fact. An equation has two multipliers, one of each sign.
    """
    from sgaproof.search.weights import is_parametric, suggestions

    equations = [f for f in facts if isinstance(f, Theorem) and f.statement.op == "eq"]
    sources = [(1, fact) for fact in facts] + [(-1, fact) for fact in equations]
    gaps = [sign * (x if isinstance(x, Term) else gap(x.statement)) for sign, x in sources]
    columns, m = [*parts, S[-1], *(-drift for drift in drifts[1:]), *gaps], len(parts)
    signs = [fact for fact in S._scope.facts if fact.statement.op in ("lt", "le", "ne")]
    limits = [f.statement for f in gathering.related(S._scope, signs, add_up([*columns, *drifts]))]
    limits = [limit for limit in limits if all(map(is_parametric, limit.args))]
    for x in suggestions(columns, drifts[0], range(m), m, limits, S[S._step]):
        if all(m + i in x.formulas for i in range(1, m)):
            used = [(j, *source) for j, source in enumerate(sources, 2 * m) if j in x.formulas]
            weights = [S[1], *(x.quotient(m + i) for i in range(1, m))]
            gains = [x.quotient(i, m + i if i else None) for i in range(m)]
            uses = [(x.quotient(j) if s > 0 else -x.quotient(j), fact) for j, s, fact in used]
            yield _Identity(weights, gains, x.quotient(m), uses)


def _facts(S: Context, goal: Term, given: Sequence[Theorem]) -> list[Theorem]:
    """The scalar facts in play, with the values of means and of vectors put in."""
    unfolded, _, facts = gathering.gather(S._scope, goal, given)
    facts, _ = gathering.set_aside(S._scope, facts, unfolded, *facts[: len(given)])
    facts += means.variances(S._scope, unfolded, facts)

    def is_value(left: Term, right: Term) -> bool:
        return left.op in ("call", "expect") and (left.sort not in SCALARS or on_parameters(right))

    values = [f for f in facts if f.statement.op == "eq" and is_value(*f.statement.args)]
    values = [f for f in values if not means.expectations_in(f.statement.args[1])]
    facts += [rewrite(fact, values) for fact in facts]
    bounds = {f.statement: f for f in facts if f.statement.op in ("le", "lt", "eq")}
    return [f for b, f in bounds.items() if gap(b).sort in SCALARS and not on_parameters(b)]


def _squares(S: Context, drifts: Sequence[Term], facts: Sequence[Theorem]) -> Iterator[list[Term]]:
    """Squared lengths of known vectors, and of their sums and differences: a few, then more."""
    terms = [*drifts, *(gap(fact.statement) for fact in facts)]
    products = (atom for term in terms for atom in normal(term).atoms() if atom.op == "dot")

    def known(vectors: Iterable[Term]) -> list[Term]:
        distinct = {canonical(v): v for v in sorted(vectors, key=by_order)}.values()
        return [v for v in distinct if expectations.knowledge(S._scope, v, S.past).knows(v)]

    def mixed(vectors: Sequence[Term]) -> list[Term]:
        return [*vectors, *(x for u, v in combinations(vectors, 2) for x in (u - v, u + v))]

    atoms = known(v for product in products for v in product.args)
    yield [norm(v) ** 2 for v in mixed(atoms)]
    written = known(t.args[0] for t in subterms(*terms) if t.op == "norm" and not t.loose)
    mirrored = (2 * u - s * v for u, v in permutations(written, 2) for s in (1, -1))
    yield [norm(v) ** 2 for v in known([*mixed(known([*atoms, *written])), *mirrored])]


def _ceiling(S: Context, conditions: Sequence[Term]) -> tuple[Term | None, list[Result]]:
    """A ceiling under which all the conditions hold, and the ranges that it is the least of."""
    ranges = [S.ceiling(c) for c in dict.fromkeys(conditions) if not S._scope.attempt(c)]
    bounds = [b for r in ranges for b in (r.term.args if r.term.op == "min" else [r.term])]
    least = [cancel(bound) for bound in _extremes(S, bounds, Term.__le__)]
    return (minimum(*least) if least[1:] else least[0] if least else None), ranges


def _extremes(S: Context, terms: Sequence[Term], beats: Callable[[Term, Term], Term]) -> list[Term]:
    """The terms that no other is shown to beat: the least ones, or the greatest."""
    kept = list(dict.fromkeys(terms))
    for term in kept[::-1]:
        if any(other is not term and S._scope.attempt(beats(other, term)) for other in kept):
            kept.remove(term)
    return kept


def _certify(
    S: Context, parts: Sequence[Term], found: _Identity, given: Sequence[Theorem], label: str
) -> Lyapunov:
    """Find the ceiling under which a suggested identity has the right signs, and prove it there."""
    rates = [1 - gain for gain in found.gains]
    signs = [0 <= x for x, use in found.uses if isinstance(use, Term) or use.statement.op != "eq"]
    conditions = [*(0 < x for x in (*found.weights, *found.gains)), 0 <= rates[0], *signs]
    ceiling, ranges = _ceiling(S, [*conditions, 0 <= found.forcing])
    T = S.branch() if ceiling is None else S.assuming(S[S._step] < ceiling)
    for in_range in ranges:
        T.remember(T.apply(in_range))
    slowest = _extremes(T, rates, Term.__ge__)
    rate = maximum(*slowest) if slowest[1:] else slowest[0]

    V = add_up(map(scaled, found.weights, parts))
    exist = (T._scope.show(finite(at(x, S.index, S.index + 1), S.past), given) for x in parts)
    spread = expectation.linear(at(V, S.index, S.index + 1), S.past, *exist)
    right = rate * V if found.forcing is S[0] else add_up([rate * V, found.forcing])
    mean, expanded = spread.statement.args
    goal, back, _ = gathering.unfold(T._scope, expanded <= right, given)
    spare = (w * (rate - own) for w, own in zip(found.weights, rates, strict=True))
    slack = zip(spare, (T._scope.show(0 <= part) for part in parts), strict=True)
    bound = back(_by_identity(T, goal, [*found.uses, *slack]))
    theorem = combine(mean <= right, [(None, spread), (None, bound)])
    step = T._record(theorem, "weights found by linear programming")
    stable = T.prove((0 <= rate) & (rate < 1))
    unrolled = unroll(T, average(T, step), stable)
    if label:  # only now, since a suggestion that fails must leave the labels free
        step, unrolled = step.named(f"{label}-step"), unrolled.named(f"{label}-bound")
    return Lyapunov(V, tuple(found.weights), rate, ceiling, step, unrolled)


def _by_identity(S: Context, goal: Term, uses: Sequence[tuple[Term, Theorem | Term]]) -> Theorem:
    """Prove a bound whose two sides differ by a sum of multiples of facts and squares."""
    facts = [source for _, source in uses if isinstance(source, Theorem)]
    left, right = goal.args
    summands, multiples = [Summand(Fraction(1), (right < left,))], []
    for times, source in uses:
        formula = source if isinstance(source, Term) else source.statement
        if formula.op == "eq":
            multiples.append(Multiple(formula, times))
        else:
            facts.append(S._scope.show(0 <= times))
            summands.append(Summand(Fraction(1), (0 <= times, formula)))
    terms = [goal, *(times for times, _ in uses), *(fact.statement for fact in facts)]
    facts += [S._scope.show(need) for need in obligations(*terms) if on_parameters(need)]
    return follows(goal, *facts, certificate=Certificate((), tuple(summands), tuple(multiples)))
