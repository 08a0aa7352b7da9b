"""Lemmas on real sequences, each proved once from the definition of the limit superior."""

from collections.abc import Sequence
from functools import cache, reduce

from sgaproof.kernel import axioms, rules
from sgaproof.kernel.normal import same
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import INT, REAL
from sgaproof.kernel.syntax import eventually, limsup_le, power, sequence
from sgaproof.kernel.terms import Like, Term, as_term, bind
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof import lemmas
from sgaproof.proof.context import Context, Result
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.engine.logic import conjuncts
from sgaproof.proof.errors import ProofError


def sequences(names: str, *hypotheses: str) -> Context:
    """A setting for a lemma on the real sequences with the given names."""
    return lemmas.setting((INT, REAL), names, *hypotheses, random=False)


def within(S: Context, limsup: Result, margin: Like) -> Result:
    """From limsup u <= c: eventually u <= c + margin, for a margin that is positive."""
    [fact] = S._adopt(limsup)
    meaning, _ = conjuncts(axioms.limsup_means(*fact.statement.args))
    theorem = S._scope.instantiate(rules.modus_ponens(meaning, fact), [as_term(margin)])
    return S._record(theorem, "definition of limsup")


def by_margins(S: Context, u: Term, c: Like, margin: Term, late: Result) -> Result:
    """limsup u <= c, from a branch that assumes margin > 0 and shows eventually u <= c + margin."""
    _, meaning = conjuncts(axioms.limsup_means(u, as_term(c)))
    theorem = rules.modus_ponens(meaning, S.close(late, for_all=[margin]).proof)
    return S._record(theorem, "definition of limsup")


@cache
def geometric(forced: bool) -> Result:
    """u(n) <= r**n u(0) + c/(1 - r) at every index."""
    S = sequences("u", "0 <= r", *(["r < 1", "0 <= c"] if forced else ["c == 0"]))
    step = S.assume("u(n + 1) <= r*u(n) + c", automatic=False)
    transient = power(S.r, S.n) * S.u(0)
    bound = S.induct(S.u(S.n) <= (transient + S["c/(1 - r)"] if forced else transient), using=step)
    return S.close(bound, for_all=["n"])


@cache
def contracting() -> Result:
    """limsup u <= c/(1 - r), if eventually u(n+1) <= r u(n) + d(n) and limsup d <= c."""
    S = sequences("u d", "0 <= r < 1")
    u, d, n = S.u, S.d, S.n
    step = S.assume(eventually(lambda j: u(j + 1) <= S.r * u(j) + d(j)))
    forcing = S.assume(limsup_le(d, S["c"]))
    T = S.assuming("eps > 0")
    level = T["c/(1 - r) + eps/2"]
    small = within(T, forcing, T["(1 - r)*eps/2"])
    shrinks = T.eventually(u(n + 1) - level <= S.r * (u(n) - level), [step, small])
    from_m = T.obtain(shrinks, "m")
    U, excess = from_m.setting.case("m <= n"), from_m.setting["abs(u(m) - c/(1 - r) - eps/2)"]
    # Bernoulli's inequality, in place of r**n -> 0.
    claim = (u(n) - level) * U["1 + (1 - r)*(n - m)"] <= excess
    decay = U.induct(claim, "m", U.instance(from_m, n))
    V, since = from_m.setting, U["m"] + 2 * excess / U["(1 - r)*eps"]
    late = V.eventually("u(n) <= c/(1 - r) + eps", V.eventually(claim, V.close(decay), "m"), since)
    return by_margins(S, u, S["c/(1 - r)"], T.eps, late)


@cache
def weighted_sum() -> Result:
    """limsup (a u + v) <= a b + c, if a >= 0, limsup u <= b and limsup v <= c."""
    S = sequences("u v", "a >= 0")
    first, second = S.assume(limsup_le(S.u, S["b"])), S.assume(limsup_le(S.v, S["c"]))
    T = S.assuming("eps > 0")
    close = [within(T, limit, T["eps/(a + 1)"]) for limit in (first, second)]
    late = T.eventually("a*u(n) + v(n) <= a*b + c + eps", close)
    return by_margins(S, sequence(lambda j: S.a * S.u(j) + S.v(j)), S["a*b + c"], T.eps, late)


@cache
def comparison() -> Result:
    """limsup v <= c, if eventually v <= u, limsup u <= b and b <= c."""
    S = sequences("u v", "b <= c")
    below, limit = S.assume(eventually(lambda j: S.v(j) <= S.u(j))), S.assume(limsup_le(S.u, S.b))
    T = S.assuming("eps > 0")
    late = T.eventually("v(n) <= c + eps", [below, within(T, limit, T.eps)])
    return by_margins(S, S.v, S.c, T.eps, late)


@cache
def constant() -> Result:
    """The limsup of the constant c is at most c."""
    S = sequences("")
    T = S.assuming("eps > 0")
    return by_margins(S, sequence(lambda _: S["c"]), S.c, T.eps, T.eventually("c <= c + eps"))


@cache
def shifted() -> Result:
    """limsup u(n + m) <= c, if limsup u <= c."""
    S = sequences("u")
    m, limit = S.integer("m"), S.assume(limsup_le(S.u, S["c"]))
    T = S.assuming("eps > 0")
    from_j = T.obtain(within(T, limit, T.eps), "j")
    U = from_j.setting
    moved = U.close(U.case("j - m <= n").instance(from_j, "n + m"))
    late = U.eventually("u(n + m) <= c + eps", moved, since="j - m")
    return by_margins(S, sequence(lambda j: S.u(j + m)), S.c, T.eps, late)


@cache
def _raised() -> Result:
    """limsup u <= c, if limsup u <= b and b <= c."""
    S = sequences("u")
    limit, _ = S.assume(limsup_le(S.u, S["b"])), S.assume("b <= c")
    return S.use(comparison(), v=S.u, using=[limit, S.eventually("u(n) <= u(n)")])


def weaken(S: Context, limsup: Theorem, bound: Theorem) -> Theorem:
    """From limsup u <= b and b <= c, that limsup u <= c."""
    (u, b), (_, c) = limsup.statement.args, bound.statement.args
    return lemmas.reuse(S, _raised(), limsup, bound, u=u, b=b, c=c)


def linear_parts(S: Context, term: Term) -> tuple[Expansion, dict[Term, Polynomial]]:
    """A term as a sum of constants times parts: 1, and those that vary with the index."""
    view = Expansion([t for t in S._scope.abbreviations if S.index not in t.variables], S.step)
    groups = view.polynomial(term).split(lambda atom: S.index in view.restore(atom).variables)
    return view, {view.restore(reduce(Term.__mul__, m or [S[1]])): c for m, c in groups.items()}


def bound(S: Context, term: Term, facts: Sequence[Theorem]) -> Theorem:
    """A bound on the limsup of a constant plus multiples of sequences whose limsup is bounded."""
    view, parts = linear_parts(S, term)
    theorem = lemmas.reuse(S, constant(), c=view.term(parts.pop(S[1], Polynomial())))
    for part, weight in parts.items():
        limsup, (v, c) = _limsup_of(S, part, facts), theorem.statement.args
        u, b = limsup.statement.args
        a = view.term(-weight if u(S.index).op == "neg" else weight)  # negated, it is a liminf
        theorem = lemmas.reuse(S, weighted_sum(), limsup, theorem, *facts, a=a, u=u, b=b, v=v, c=c)
    _, level = theorem.statement.args
    return rules.restate(limsup_le(bind("lambda", S.index, term), level), theorem)


def _limsup_of(S: Context, term: Term, facts: Sequence[Theorem]) -> Theorem:
    """A fact that bounds the limsup of a term or of its negative, up to a shift of the index."""
    for fact in facts:
        if fact.statement.op == "limsup_le":
            u, c = fact.statement.args
            for shift in (0, -1, 1):
                value = u(S.index + shift)
                if same(value, -term if value.op == "neg" else term):
                    return lemmas.reuse(S, shifted(), fact, u=u, c=c, m=shift) if shift else fact
    claim = limsup_le(bind("lambda", S.index, term), S._scope.unused(REAL, False, term))
    raise ProofError(claim, hint="give a bound on this limsup in `using`")
