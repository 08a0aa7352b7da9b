"""Limits of sequences, from the definition of the limit superior.

That u tends to c means `limsup norm(u - c)**2 <= 0`. Each lemma is proved once.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from itertools import product

from sgaproof.errors import InputError
from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import (
    add_up,
    all_of,
    dot,
    eventually,
    limsup_le,
    norm,
    sequence,
    tends_to,
)
from sgaproof.kernel.terms import Term, bind, fresh, subterms
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.boundary import claims, user_step
from sgaproof.proof.context import Context, Result, Text, Using
from sgaproof.proof.engine.expansion import Expansion, scaled
from sgaproof.proof.engine.logic import conjuncts, tidy_indices
from sgaproof.proof.errors import ProofError
from sgaproof.theories.declaring import listed, parts_of

on_sequences = partial(lemmas.on, (INT, REAL), random=False)


@user_step
def over_time(S: Context, u: Text) -> Term:
    """The whole sequence whose value at the present index is `u`, as `S.use` takes a sequence.

    >>> S = sga.Setting()
    >>> over_time(S, "1/(k + 1)")(3)
    1/(3 + 1)
    """
    return bind("lambda", S.index, S[u])


@user_step
def near(S: Context, limit: Result, margin: Text) -> Result:
    """From a `limit` `u -> c`, prove `c - margin <= u <= c + margin` for all large indices.

    The `margin` is a positive constant. From `limsup u <= c` it gives the upper bound alone.

    >>> S = sga.Setting("L > 0")
    >>> late = near(S, S.assume("mu_k -> 0 as k -> oo"), "1/L")
    >>> S.eventually("mu(k)*L <= 1", late).statement
    for some k: for all j: k <= j implies mu(j)*L <= 1
    """
    u, c = parts_of(limit, "a limit", "tends_to", "limsup_le")
    if limit.statement.op == "tends_to":
        return S.use(_near(), using=limit, u=u, c=c, eps=margin)
    meaning, _ = conjuncts(axioms.limsup_means(u, c))
    theorem = S._scope.instantiate(rules.modus_ponens(meaning, *S._adopt(limit)), [S[margin]])
    return S._record(theorem, "definition of limsup")


@user_step
def by_epsilon(S: Context, claim: Text, eps: Text, using: Using) -> Result:
    """Prove a `claim` `u -> c` or `limsup u <= c` from its definition.

    For all large indices, `using` must give `norm(u - c)**2 <= eps` or `u <= c + eps`. Its last
    result comes from a branch whose one further hypothesis is `eps > 0`.

    >>> S = sga.Setting()
    >>> late = S.assuming("eps > 0").eventually("1/(k + 1) <= eps", since="1/eps")
    >>> by_epsilon(S, "limsup_k 1/(k + 1) <= 0", "eps", late).statement
    limsup_k 1/(k + 1) <= 0
    """
    goal, facts = S[claim], listed(using)
    if goal.op not in ("tends_to", "limsup_le") or not facts:
        raise InputError(f"expected a limit, and a result from a branch with a margin; got {goal}")
    (u, c), T = goal.args, facts[-1].setting
    if [h for h in T._scope.declared if h not in S._scope.declared] != [T[eps] > 0]:
        raise InputError(f"expected a last result from a branch that assumes only {eps} > 0")
    if goal.op == "tends_to":
        _, meaning = conjuncts(axioms.limit_means(u, c))
        return S.apply(meaning, by_epsilon(S, meaning.statement.args[0], eps, facts))
    _, meaning = conjuncts(axioms.limsup_means(u, c))
    late = S.close(T.eventually(u(S.index) <= c + T[eps], facts), for_all=[eps])
    return S._record(rules.modus_ponens(meaning, late.proof), "definition of limsup")


@user_step
def squeeze(S: Context, u: Text, factor: Text, limit: Result, using: Using = ()) -> Result:
    """From a `limit` `v -> 0`, prove `u -> 0`, if `u**2 <= factor*v**2` for all large indices.

    >>> S = sga.Setting()
    >>> squeeze(S, "3*mu_k", 9, S.assume("mu_k -> 0 as k -> oo")).statement
    3*mu(k) -> 0 as k -> oo
    """
    v, _ = parts_of(limit, "a limit", "tends_to")
    below = S.eventually(S[u] ** 2 <= S[factor] * v(S.index) ** 2, using, since=1)
    return S.use(_squeezed(), using=[below, limit], u=over_time(S, u), v=v, a=factor)


@user_step
def from_squares(S: Context, x: Text, c: Text, squares: Result, using: Using = ()) -> Result:
    """Prove `x -> c`, from `squares`: that `norm(x - c)**2`, or a larger sequence, tends to 0.

    `x` is a sequence of numbers or vectors. If it is random, both limits hold almost surely.

    >>> S = sga.Setting()
    >>> from_squares(S, "mu_k", 0, S.assume("mu_k**2 -> 0 as k -> oo")).statement
    mu(k) -> 0 as k -> oo
    """
    (u, _), path = parts_of(squares, "a limit", "tends_to"), over_time(S, x)
    lemma = _from_squares(path(S.index).sort)
    return at_each_outcome(S, lemma, [squares, *listed(using)], x=path, c=c, u=u)


@user_step
def shift(S: Context, limit: Result) -> Result:
    """From the `limit` `u(k) -> c` of a real sequence, random or not, prove `u(k + 1) -> c`.

    >>> S = sga.Setting()
    >>> shift(S, S.assume("u_k -> c as k -> oo")).statement
    u(k + 1) -> c as k -> oo
    """
    u, c = parts_of(limit, "a limit", "tends_to")
    return at_each_outcome(S, _shifted(), limit, u=u, c=c)


@user_step
def limit_of(S: Context, convergent: Result, name: str) -> Result:
    """Give a new `name` to the limit of a `convergent` sequence or series, as `S.obtain` does.

    >>> S = sga.Setting()
    >>> limit_of(S, S.assume("u_k converges as k -> oo"), "c").statement
    u(k) -> c as k -> oo
    """
    [u] = parts_of(convergent, "convergence", "converges", "summable")
    has_a_limit, _, sums_converge, _ = conjuncts(axioms.convergence_means(u))
    if convergent.statement.op == "summable":
        return limit_of(S, S.apply(sums_converge, convergent), name)
    return S.obtain(S.apply(has_a_limit, convergent), name)


@user_step
def at_each_outcome(S: Context, lemma: Result, using: Using = (), **values: Text) -> Result:
    """Like `S.use`, but a `lemma` without means may be given random `values` for its sequences.

    >>> lemma = sga.Setting("u_k >= 1").prove("u(0) > 0")
    >>> S = sga.Setting()
    >>> x = S.process("x", sga.REAL)
    >>> at_each_outcome(S, lemma, u=over_time(S, "1 + x(k)**2")).statement
    1 + x(0)**2 > 0
    """
    chosen = {lemma.setting._symbol_named(name): S[value] for name, value in values.items()}
    random = {var: value for var, value in chosen.items() if value.random}
    if not random:
        return S.use(lemma, chosen, using)
    # The kernel's rule wants no hypothesis on these symbols, so those become a condition.
    owed = [h for h in lemma.hypotheses if not h.variables.isdisjoint(random)]
    whole = rules.assume(all_of(owed))
    theorem = rules.cut(lemma.proof, *(rules.restate(h, whole) for h in owed))
    theorem = rules.discharge(theorem, whole.statement)
    stand_ins = {var: fresh(var.sort) for var in random}
    theorem = S._scope.reuse(theorem, chosen | stand_ins, S._adopt(using))
    pairs = [term for var in random for term in (stand_ins[var], random[var])]
    conclusion = S._scope.detach(rules.pathwise(theorem, *pairs), S._adopt(using))
    conclusion = rules.restate(tidy_indices(conclusion.statement), conclusion)
    return S._record(conclusion, "at each outcome")


@claims(lambda S, u, limit, **_: (S, tends_to(over_time(S, u), S[limit])))
def converges(S: Context, u: Text, limit: Text, distance: Result, label: str = "") -> Result:
    """Prove `u -> limit`, for numbers or vectors that are not random, such as means.

    `distance` says that the limsup of `norm(u - limit)**2`, or of a larger sequence, is at most 0.

    >>> S = sga.Setting()
    >>> S.converges("u_k", 1, S.assume("limsup_k (u_k - 1)**2 <= 0")).statement
    u(k) -> 1 as k -> oo
    """
    parts_of(distance, "a bound on a limsup", "limsup_le")
    _, meaning = conjuncts(axioms.limit_means(over_time(S, u), S[limit]))
    [ceiling], (squares, _) = S._adopt(distance), meaning.statement.args[0].args
    below = S.prove(squares(S.index) <= distance.lhs(S.index))
    theorem = S._scope.detach(meaning, [_beneath(S, below, ceiling, S[0])])
    return S._record(theorem, "definition of a limit", label)


def limsup(S: Context, bound: Result, using: Using = (), label: str = "") -> Result:
    """From a `bound` `u(k) <= c + a*v(k) + ...` with constants `a >= 0`, bound `limsup u`.

    `using` bounds the limsup of each v. For `v = dot(b, x(k))` it may give the limit of x.

    >>> S = sga.Setting()
    >>> S.limsup(S.assume("u_k <= 1 + 2*v_k"), S.assume("limsup_k v_k <= b")).statement
    limsup_k u(k) <= 2*b + 1
    """
    if bound.statement.op not in ("le", "lt", "eq") or bound.statement.random:
        got = bound.text(bound.statement)
        raise InputError(f"expected a bound on means, at every index; got {got}")
    k, facts = S.index, S._adopt(using)
    pairs = [pair for t in subterms(bound.rhs) if t.op == "dot" for pair in (t.args, t.args[::-1])]
    for fact, (b, other) in product([f for f in facts if f.statement.op == "tends_to"], pairs):
        x, c = fact.statement.args
        if k not in b.variables and same(other, x(k)):
            facts.append(lemmas.reuse(S, _inner_product(), fact, x=x, c=c, b=b))
    ceiling = limsup_bound(S, bound.rhs, facts)
    return S._record(_beneath(S, bound, ceiling, ceiling.statement.args[1]), "in the limit", label)


def _beneath(S: Context, bound: Result, ceiling: Theorem, c: Term) -> Theorem:
    """From v <= u at every index and limsup u <= b, that limsup v <= c; it needs b <= c."""
    v, (u, b) = over_time(S, bound.lhs), ceiling.statement.args
    below = S.eventually(bound.lhs <= bound.rhs, bound).proof
    theorem = lemmas.reuse(S, _comparison(), ceiling, below, u=u, v=v, b=b, c=c)
    return rules.restate(limsup_le(v, c), theorem)


# The lemmas behind these steps, each proved once


def _distance(S: Context, u: Term, c: Text) -> Result:
    """Assume u -> c, and conclude limsup norm(u - c)**2 <= 0."""
    meaning, _ = conjuncts(axioms.limit_means(u, S[c]))
    return S.apply(meaning, S.assume(tends_to(u, S[c])))


@on_sequences("u", "eps > 0")
def _near(S: Context) -> Result:
    return S.eventually("c - eps <= u(n) <= c + eps", near(S, _distance(S, S.u, "c"), "eps**2"))


@on_sequences("u v", "a >= 0")
def _squeezed(S: Context) -> Result:
    below = S.assume("for some m: for all j: m <= j implies u(j)**2 <= a*v(j)**2")
    squares, T = _distance(S, S.v, 0), S.assuming("eps > 0")
    return by_epsilon(S, tends_to(S.u, 0), "eps", [below, near(T, squares, "eps/(a + 1)")])


@on_sequences("u")
def _from_squares(S: Context, sort: Sort) -> Result:
    x, c = S.symbol("x", (INT, sort)), S.symbol("c", sort)
    limit = S.assume(tends_to(S.u, 0))
    S.assume(norm(x(S.n) - c) ** 2 <= S.u(S.n))
    return by_epsilon(S, tends_to(x, c), "eps", near(S.assuming("eps > 0"), limit, "eps"))


@on_sequences("u")
def _shifted(S: Context) -> Result:
    squares = _distance(S, S.u, "c")
    _, meaning = conjuncts(axioms.limit_means(over_time(S, "u(n + 1)"), S.c))
    return S.apply(meaning, S.use(shifted_limsup(), using=squares, u=squares.lhs, c=0, m=1))


@on_sequences("")
def _inner_product(S: Context) -> Result:
    """limsup dot(b, x(n)) <= dot(b, c), if x tends to c."""
    x, b, c, n = S.symbol("x", (INT, VECTOR)), S.vector("b"), S.vector("c"), S.n
    squares, T = _distance(S, x, c), S.assuming("eps > 0")
    weight = T.eps / (norm(b) ** 2 + 1)
    close = near(T, squares, weight * T.eps)
    young = T.chain(2 * dot(b, x(n) - c), keep=[x(n) - c]).young(b, x(n) - c, weight)
    claim = limsup_le(sequence(lambda j: dot(b, x(j))), dot(b, c))
    return by_epsilon(S, claim, "eps", [close, young])


@on_sequences("u v", "a >= 0")
def _weighted_sum(S: Context) -> Result:
    """limsup (a u + v) <= a b + c, if a >= 0, limsup u <= b and limsup v <= c."""
    bounds = S.assume(limsup_le(S.u, S["b"])), S.assume(limsup_le(S.v, S["c"]))
    T = S.assuming("eps > 0")
    close = [near(T, bound, "eps/(a + 1)") for bound in bounds]
    return by_epsilon(S, "limsup_n (a*u(n) + v(n)) <= a*b + c", "eps", close)


@on_sequences("u v", "b <= c")
def _comparison(S: Context) -> Result:
    """limsup v <= c, if eventually v <= u, limsup u <= b and b <= c."""
    below, limit = S.assume(eventually(lambda j: S.v(j) <= S.u(j))), S.assume(limsup_le(S.u, S.b))
    close = near(S.assuming("eps > 0"), limit, "eps")
    return by_epsilon(S, limsup_le(S.v, S.c), "eps", [below, close])


@on_sequences("")
def _constant(S: Context) -> Result:
    claim = limsup_le(over_time(S, "c"), S.c)
    return by_epsilon(S, claim, "eps", S.assuming("eps > 0").prove("c <= c + eps"))


@on_sequences("u")
def shifted_limsup(S: Context) -> Result:
    """limsup u(n + m) <= c, if limsup u <= c."""
    m, limit = S.integer("m"), S.assume(limsup_le(S.u, S["c"]))
    T = S.assuming("eps > 0")
    from_j = T.obtain(near(T, limit, "eps"), "j")
    U = from_j.setting
    moved = U.close(U.case("j - m <= n").instance(from_j, "n + m"))
    late = T.close(U.eventually("u(n + m) <= c + eps", moved, since="j - m"))
    return by_epsilon(S, limsup_le(sequence(lambda j: S.u(j + m)), S.c), "eps", late)


@on_sequences("u", "b <= c")
def _raised(S: Context) -> Result:
    limit = S.assume(limsup_le(S.u, S.b))
    return S.use(_comparison(), v=S.u, using=[limit, S.eventually("u(n) <= u(n)")])


def weaken(S: Context, limsup: Theorem, bound: Theorem) -> Theorem:
    """From limsup u <= b and b <= c, that limsup u <= c."""
    (u, b), (_, c) = limsup.statement.args, bound.statement.args
    return lemmas.reuse(S, _raised(), limsup, bound, u=u, b=b, c=c)


def linear_parts(S: Context, term: Term) -> tuple[Expansion, dict[Term, Polynomial]]:
    """A term as a sum of constants times parts: 1, and those that vary with the index."""
    view = Expansion([t for t in S._scope.abbreviations if S.index not in t.variables], S.step)
    groups = view.polynomial(term).split(lambda atom: S.index in view.restore(atom).variables)
    return view, {view.restore(reduce(Term.__mul__, m or [S[1]])): c for m, c in groups.items()}


def limsup_bound(S: Context, term: Term, facts: Sequence[Theorem]) -> Theorem:
    """A bound on the limsup of a constant plus multiples of sequences whose limsup is bounded."""
    view, parts = linear_parts(S, term)
    theorem = lemmas.reuse(S, _constant(), c=view.term(parts.pop(S[1], Polynomial())))
    _, constant = theorem.statement.args
    summands = [constant] * (constant is not S[0] or not parts)
    for part, weight in parts.items():
        limsup, (v, c) = _limsup_of(S, part, facts), theorem.statement.args
        u, b = limsup.statement.args
        a = view.term(-weight if u(S.index).op == "neg" else weight)  # negated, it is a liminf
        theorem = lemmas.reuse(S, _weighted_sum(), limsup, theorem, *facts, a=a, u=u, b=b, v=v, c=c)
        summands.insert(0, scaled(a, b))
    return rules.restate(limsup_le(bind("lambda", S.index, term), add_up(summands)), theorem)


def _limsup_of(S: Context, term: Term, facts: Sequence[Theorem]) -> Theorem:
    """A fact that bounds the limsup of a term or of its negative, up to a shift of the index."""
    for fact, m in product((f for f in facts if f.statement.op == "limsup_le"), (0, -1, 1)):
        u, c = fact.statement.args
        if same(value := u(S.index + m), -term if value.op == "neg" else term):
            return lemmas.reuse(S, shifted_limsup(), fact, u=u, c=c, m=m) if m else fact
    claim = limsup_le(bind("lambda", S.index, term), S._scope.unused(REAL, False, term))
    raise ProofError(claim, hint="give a bound on this limsup in `using`")
