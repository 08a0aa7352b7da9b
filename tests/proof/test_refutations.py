"""Only the user's own claim is refuted, by a verified instance, and alike in each interface."""

import pytest

import sgaproof as sga

PRELUDE = """
import sgaproof as sga
S = sga.Setting(step="t")
u, N = S.symbol("u", (sga.INT, sga.REAL)), S.integer("N")
v, w = S.vector("v"), S.vector("w")
"""


def failure(steps):
    with pytest.raises(sga.ProofError) as caught:
        exec(PRELUDE + steps, {})
    return caught.value


def reported(steps, folder):
    (path := folder / "paper.py").write_text(PRELUDE + steps)
    return sga.check(path)[-1]


@pytest.mark.parametrize(
    ("steps", "claim"),
    [
        ('S.assuming("0 < a < 1").prove("a <= a**2")', "a <= a**2"),
        ('S.prove("a > 0 and 1/a > 0")', "a > 0 and 1/a > 0"),
        ('S.prove("1/a > 0")', "1/a > 0"),
        ('S.prove("k <= 100")', "k <= 100"),
        ('S.assuming("a**2 == 2").prove("a > 0")', "a > 0"),
        ('S.assuming("c > 1").prove("dot(v, w)**2 == norm(v)**2*norm(w)**2")', "dot(v, w)**2 =="),
        ('S.cost("f", smooth=1); S.prove("dot(v, w)**2 == norm(v)**2*norm(w)**2")', "dot(v, w)"),
        ('S.assuming("a > 0").prove("a**3 < a", S.assuming("0 < a < 1").prove("a < 1"))', "a**3"),
        ('S.assuming("L > 0", "t > 0").below("3/L", "(1 - t*L)**2 < 1")', "t < 3/L implies"),
        ('S.chain("a").at_most("a**2")', "a <= a**2"),
        ('S.chain("a").equals("a**2")', "a == a**2"),
        ('S.prove("a <= a + 1", label="x"); S.compare({"x": "a + 2"})', "a + 1 == a + 2"),
        ('S.induct("k >= 1")', "k >= 1"),
        ('S.induct("k <= 5")', "k <= 5"),
        ('S.assuming("u(k + 1) == u(k)/2 + 1", "u(0) == 0").induct("u(k) <= 1")', "u(k) <= 1"),
        ('S.assuming("N >= 0").induct_to("k <= 5", N)', "N <= 5"),
        ('S.assuming("a > 0").eventually("a/(k + 1) >= 1")', "for some"),
        ('S.symbol("f", (sga.REAL, sga.REAL)); S.prove("f(a) == f(b)")', "f(a) == f(b)"),
    ],
)
def test_a_false_claim_is_refuted_as_it_was_stated(steps, claim, tmp_path):
    error, record = failure(steps), reported(steps, tmp_path)
    instance, finding = error.refutation
    assert f"this is false: {claim}" in str(error)
    assert finding.status == "violated"
    assert all(instance.hypotheses)
    assert error.counterexample is not None
    assert record.status == "refuted"
    assert record.failure.goal.startswith(claim)
    assert record.failure.message.splitlines() == error.explanation()


@pytest.mark.parametrize(
    ("steps", "missing"),
    [
        ('S.unroll(S.assume("u(k + 1) <= u(k)/2 + c"))', "a condition of `unroll`: c >= 0"),
        ('S.limit(S.assume("u(k + 1) <= r*u(k)"))', "a condition of `limit`: 0 <= r < 1"),
        ('S.telescope(S.assume("u(k + 1) <= u(k)"), stop=N)', "of `telescope`: N >= 0"),
        ('S.use(sga.Setting("r < 1").prove("r < 2"), r="a")', "premise of `use`: a < 1"),
        ('S.case("k >= 2").prove("k >= 1").at(1)', "premise of `at`: 2 <= 1"),
        ('S.prove("a**2 >= 0", S.assuming("a < 1").prove("a < 2"))', "premise of `prove`: a < 1"),
        ('S.apply(S.prove("a > 1 implies a**2 >= 0"))', "a condition of `apply`: a > 1"),
        ('S.assume("a <= b").squared()', "a condition of `squared`: a >= 0"),
        ('S.chain("a - b").drop_negative()', "a condition of `drop_negative`"),
        ('S.chain("2*dot(v, w)").young(v, w, S["c"])', "a condition of `young`: c > 0"),
        ('S.assuming("t > 0").ceiling("t > 1")', "`ceiling`"),
        ('S.cost("f", smooth="L")', "a condition of `cost`: L > 0"),
        ('S.coin("xi", "p")', "a condition of `coin`"),
        ('S.denote("b**2", "c")', "a condition of `denote`: c >= 0"),
        ('S["t"]; S.lyapunov(["a"])', "a condition of `lyapunov`: a >= 0"),
        ('S.cases(S.assuming("a > 0").prove("1 > 0"))', "a condition of `cases`: a > 0"),
        ('S.exhibit("for some x: x > 1", 0)', "a condition of `exhibit`"),
        ('sga.log_bounds(S, "a")', "a > 0"),
        # Each of these claims is true, though the argument for it fails.
        ('S.assuming("u(k + 1) == -u(k)", "u(0) == 0").induct("u(k) <= 1")', "induction step"),
        ('S.assuming("N >= 1").induct_to("k >= 1", N)', "induction base"),
        ('S.eventually("k >= 5")', "`since`"),
        ('S.eventually("k >= 1000")', "`since`"),
    ],
)
def test_a_condition_that_fails_is_named_and_refutes_nothing(steps, missing, tmp_path):
    error, record = failure(steps), reported(steps, tmp_path)
    assert (error.refutation, error.counterexample) == (None, None)
    assert missing in "\n".join(error.explanation())
    assert "false" not in "\n".join(error.explanation())
    assert (record.status, record.failure.counterexample) == ("unknown", {})


@pytest.mark.parametrize(
    ("steps", "place"),
    [
        ('S.prove("a/a == 1")', "a/a is undefined at a = 0"),
        ('S.prove("1/k >= 0")', "1/k is undefined at k = 0"),
        ('S.assuming("a == 0").prove("1/a > 0 and a > 5")', "1/a is undefined at a = 0"),
        ('S.chain("(a + c)/b").expand()', "/b is undefined at b = 0"),
        ('S.prove("a/b == 0 or a != 0")', "a/b is undefined at a = 0; b = 0"),
        ('S.symbol("z", random=True); S.prove("E[z] == E[z]")', "E[z] may not exist"),
        ('S.assuming("a >= -1").prove("sqrt(a) >= 0")', "sqrt(a) is undefined at a = -"),
    ],
)
def test_where_a_claim_is_undefined_it_is_not_false(steps, place):
    error = failure(steps)
    assert error.refutation is None
    assert place in str(error)


def test_a_refutation_meets_the_hypotheses_that_the_step_did_not_use():
    error = failure('S.assume("a < 1/4", automatic=False); S.prove("a < 1/2")')
    assert error.refutation is None
    assert " = " not in "".join(error.explanation())


def test_a_later_hypothesis_does_not_change_an_earlier_failure():
    S = sga.Setting("c > 3")
    with pytest.raises(sga.ProofError) as caught:
        S.prove("a > 0")
    S.assume("a > 1")
    values = caught.value.counterexample
    assert values[S.a] <= 0 and values[S.c] > 3


@pytest.mark.parametrize(
    "steps",
    [
        'S.prove("pi > 3.14159265358")',
        'S.assuming("c >= 2*pi").prove("c > 6.28318530716")',
        'S.noise("s", variance=1)\nS.prove("3.14159265358*E[norm(s(k))**2 | past] <= pi")',
    ],
)
def test_a_number_near_pi_refutes_nothing(steps):
    assert failure(steps).refutation is None


def test_a_claim_that_fails_at_pi_itself_is_refuted():
    assert failure('S.prove("pi > 3.2")').refutation
