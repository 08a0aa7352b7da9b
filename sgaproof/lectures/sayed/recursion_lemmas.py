"""Lemmas F.5 and F.6 of the appendix, on recursions with fading damping."""

from sgaproof import INT, REAL, Result, Setting, Term, all_of, eq
from sgaproof.lectures.catalogue import section
from sgaproof.theories.functions import exp_of_sum, log_above, power_monotone
from sgaproof.theories.sequences import chung, dies_out


def identified(S: Setting, **values: Term) -> Term:
    """The formula that gives the lemmas' sequences these values at the present index."""
    T = S.branch()
    return all_of(eq(T.symbol(name, (INT, REAL))(S.i), value) for name, value in values.items())


def outweighed(S: Setting) -> list[Result]:
    """What F.50 and F.54 share. The ratio b/a presumes that in the end a is not 0."""
    return [
        S.assume("0 <= a(i) < 1 and b(i) >= 0"),
        S.assume("for some m: for all j: m <= j implies a(j) > 0"),
        S.assume("sum_i a(i) diverges"),
        S.assume("b(i)/a(i) -> 0 as i -> oo"),
    ]


@section("""
    55  Lemma F.5: a deterministic recursion
    F.49         damping and forcing
    F.50         the damping outweighs the forcing; for b/a to exist, it is positive in the end
    lemma-F.5a   the sequence dies out
    F.51         harmonic damping, power-law forcing
    F.52         three rates of decay
    lemma-F.5b   the rates under harmonic damping
    F.52-remark  the first rate is the fastest
""")
def deterministic() -> Setting:
    S = Setting("u_i >= 0", index="i")
    step = S.assume("u_{i+1} <= (1 - a_i)*u_i + b_i", "F.49", automatic=False)
    T = S.branch()
    conditions = T.together(*outweighed(T), label="F.50", kind="assumption")
    limit = dies_out(T, "u(i)", "a(i)", "b(i)", [step, conditions])
    T.together(limit, label="lemma-F.5a", kind="cited")

    T = S.branch()
    signs = T.assume("c > 0 and d > 0 and p > 0")
    forms = T.assume("a(i) == c/(i + 1) and b(i) == d/(i + 1)**(p + 1)", automatic=False)
    T.together(forms, signs, label="F.51", kind="assumption")
    U = T.case("i >= 1")
    growing = power_monotone(U, "i", "p + 1", "i + 1", "p + 1")
    forcing = T.close(U.prove("b(i) <= d/i**(p + 1)", [forms, growing]))
    growing = T.close(growing)
    rates = chung(T, "u(i)", "c", 1, "d", "p", [step, forms, forcing, growing])
    T.together(T.together(*rates, label="F.52", kind="cited"), label="lemma-F.5b", kind="cited")
    fastest(T).named("F.52-remark")
    return S


def fastest(S: Setting) -> Result:
    """In the end 1/i**p lies below log(i)/i**p, and below 1/i**c if c < p."""
    T = S.assuming("c < p")
    U = T.case("i >= exp(1)")
    large = U.prove("i >= 1", exp_of_sum(U, 1, 0))
    powers = power_monotone(U, "i", "c", "i", "p", large)
    claim = U["1/i**p <= log(i)/i**p and 1/i**p <= 1/i**c"]
    ordered = U.prove(claim, [large, powers, log_above(U, 1, "i")])
    return S.close(T.eventually(claim, [T.close(r) for r in (ordered, large, powers)], "exp(1)"))


@section("""
    56  Lemma F.6: a stochastic recursion
    F.53       damping and forcing, given the past
    F.54       the forcing is summable, and outweighed as in F.50
    lemma-F.6  the sequence dies out, almost surely and in the mean
""")
def stochastic() -> Setting:
    S = Setting(index="i")
    S.process("u", REAL, start=1)
    S.assume("u(i) >= 0")
    S.assume("E[abs(u(i + 1)) | past] < oo")
    step = S.assume("E(u(i + 1) | past) <= (1 - a_i)*u_i + b_i", "F.53", automatic=False)
    conditions = S.together(
        *outweighed(S), S.assume("sum_i b(i) converges"), label="F.54", kind="assumption"
    )
    surely = dies_out(S, "u(i)", "a(i)", "b(i)", [step, conditions])
    averaged = [S.average(step), S.prove("E(u(i)) >= 0", S.prove("u(i) >= 0"))]
    in_mean = dies_out(S, "E(u(i))", "a(i)", "b(i)", [*averaged, conditions])
    S.together(surely, in_mean, label="lemma-F.6")
    return S
