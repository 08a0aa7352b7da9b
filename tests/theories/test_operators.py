"""Transposes, spectra, inverses and traces: each law is one step, and its false twin is none."""

import random

import pytest

import sgaproof as sga
from sgaproof.kernel import saved

COMMUTES = "W H == H W"
COVARIANCE = "E[norm(z)**2] < oo, E[z z^T] == R"


def setting(*hypotheses):
    S = sga.Setting("0 < nu <= delta", "0 < mu", "mu*delta <= 1")
    S.matrix("H", spectrum=("nu", "delta"))
    S.matrix("W", spectrum=(0, 1))
    for name in "ABCR":
        S.matrix(name)
    for name in "xyz":
        S.vector(name, random=name == "z")
    S.define("G", "I - mu H")
    return S.assuming(*filter(None, hypotheses))


# A hypothesis, a law, and a false claim that is much like it.
LAWS = [
    ("", "dot(A x, y) == dot(x, A^T y)", "dot(A x, y) == dot(x, A y)"),
    ("", "dot(H x, y) == dot(x, H y)", "dot(H W x, y) == dot(x, H W y)"),
    ("A^T == A", "dot(A x, y) == dot(x, A y)", "A H == H A"),
    ("A^T == -A", "dot(x, A x) == 0", "dot(x, A y) == 0"),
    ("A^T A == I", "‖A x‖ == ‖x‖", "A x == x"),
    ("", "‖G x‖²_A == ‖x‖²_{G A G}", "‖G x‖²_A == ‖x‖²_{G G A}"),
    ("A H == H A", "B A H H x == B H H A x", "A B H == B H A"),
    ("A H == H A", "Tr(H B A) == Tr(B H A)", "Tr(H B A C) == Tr(B H A C)"),
    ("H x == y", "x == H^-1 y", "y == H^-1 x"),
    ("", "‖G x‖ <= (1 - mu*nu)*‖x‖", "‖G x‖ <= (1 - mu*delta)*‖x‖"),
    ("", "‖H‖ <= delta", "‖H‖ <= nu"),
    ("‖A‖ <= 1", "0 <= A^T W A <= I", "0 <= A W A <= I"),
    ("", "0 <= G W G <= (1 - mu*nu)**2*I", "G W G <= (1 - mu*nu)**2*W"),
    (COMMUTES, "0 <= W H", "W H <= nu*W"),
    ("", "H H^-1 x == x and A H^-1 H B == A B", "H A H^-1 == A"),
    ("A H == H A", "A H^-1 == H^-1 A and (H^-1)^T == H^-1", "B H^-1 == H^-1 B"),
    ("", "I/delta <= H^-1 <= I/nu", "H^-1 <= I/delta"),
    ("", "(mu H)^-1 == H^-1/mu and (H^-1)^-1 == H", "(mu H)^-1 == mu H^-1"),
    ("A H == H A", "A (H + mu I)^-1 == (H + mu I)^-1 A", "(H + mu I)^-1 == H^-1 + I/mu"),
    ("", "(mu I + x x^T)^-1 x == x/(mu + ‖x‖²)", "(mu I + x x^T)^-1 y == y/(mu + ‖x‖²)"),
    ("", "Tr(A B C) == Tr(C A B) == Tr(A^T C^T B^T)", "Tr(A B C) == Tr(B A C)"),
    ("", "Tr(I) >= 1 and Tr(A^T A) >= 0", "Tr(A A) >= 0"),
    ("", "nu*Tr(I) <= Tr(H) <= delta*Tr(I)", "Tr(H) <= delta"),
    ("0 <= R", "0 <= Tr(H^-1 R) <= Tr(R)/nu", "Tr(H^-1 R) <= Tr(R)/delta"),
    (COVARIANCE, "E[dot(A z, B z)] == Tr(A^T B R)", "E[dot(A z, B z)] == Tr(A B R)"),
    ("E[‖z‖²] < oo", "E[‖z‖²_A] == Tr(A E[z z^T])", "E[‖z‖²_A] == Tr(A E[z] E[z]^T)"),
    ("E[‖z‖²] < oo", "0 <= Tr(H E[z z^T]) <= delta*E[‖z‖²]", "Tr(H E[z z^T]) <= delta*‖E[z]‖²"),
    ("E[‖z‖²] < oo", "E[z (A z)^T]^T == E[A z z^T]", "E[z (A z)^T] == E[A z z^T]"),
    (COVARIANCE, "abs(Tr(A R)) <= ‖A‖*Tr(R)", "abs(Tr(A R)) <= abs(Tr(A))*Tr(R)"),
    ("‖A‖ <= m", "Tr(A) <= m*Tr(I)", "Tr(A) <= m"),
    ("‖A‖ <= m", "abs(dot(A z, z)) <= m*‖z‖²", "abs(dot(A z, z)) <= m**2*‖z‖²"),
    (COVARIANCE, "nu*E[‖z‖²] <= Tr(H R) <= delta*Tr(R)", "Tr(H R) <= nu*Tr(R)"),
    ("", "dot(x, W y)**2 <= ‖x‖²_W*‖y‖²_W", "dot(x, y)**2 <= ‖x‖²_W*‖y‖²_W"),
    ("t > 0", "2*dot(x, H y) <= t*‖x‖²_H + ‖y‖²_H/t", "2*dot(x, H y) <= t*‖x‖²_H + ‖y‖²_H"),
    ("", "2*dot(x, y) <= ‖x‖²_H + ‖y‖²_{H^-1}", "2*dot(x, y) <= ‖x‖²_H + ‖y‖²_H"),
]
FURTHER = [
    ("", "‖G x‖²_H <= (1 - mu*nu)**2*‖x‖²_H"),
    ("", "‖G x‖²_{H^-1} <= (1 - mu*nu)**2*‖x‖²_{H^-1}"),
    ("", "‖x + y‖_H <= ‖x‖_H + ‖y‖_H"),
    ("", "‖x - H y dot(x, y)/(mu + ‖y‖²_H)‖²_{H^-1} <= ‖x‖²_{H^-1}"),
    ("", "(H^-1 + x x^T)^-1 == H - H x x^T H/(1 + ‖x‖²_H)"),
    ("", "(A^T A + mu I)^-1 A^T A == I - mu (A^T A + mu I)^-1"),
    ("", "Tr(G W G) <= Tr(W) and ‖A B‖ <= ‖A‖*‖B‖"),
    ("A A == A, A^T == A", "‖A x‖ <= ‖x‖"),
    ("H <= B", "Tr(H) <= Tr(B) and A^T H A <= A^T B A"),
    (f"{COMMUTES}, mu*nu < 1", "0 <= G W G/(1 - mu*nu) <= I"),
    (f"{COMMUTES}, mu*delta**2 < 2*nu", "(W - G W G)(2 H - mu H^2)^-1 == mu W"),
]


@pytest.mark.parametrize("hypothesis, law", [row[:2] for row in LAWS])
def test_a_law_is_one_step(hypothesis, law):
    assert setting(hypothesis).prove(law).proof.cites == frozenset()


@pytest.mark.long
@pytest.mark.parametrize("hypothesis, law", [*(row[:2] for row in LAWS), *FURTHER])
def test_a_law_has_an_instance_and_replays(hypothesis, law):
    result = setting(hypothesis).prove(law)
    assert result.status == "proved"
    assert saved.load(saved.dump({"law": result.proof}))[0]["law"].statement is result.statement


@pytest.mark.long
@pytest.mark.parametrize("hypothesis, twin", [row[::2] for row in LAWS])
def test_a_false_twin_is_not_proved(hypothesis, twin):
    with pytest.raises(sga.ProofError):
        setting(hypothesis).prove(twin)


@pytest.mark.parametrize(
    "hypothesis, claim",
    [
        ("", "dot(A x, z) == dot(x, A z)"),
        ("", "dot(A x, y) == dot(x, A y)"),
        ("", "H W == W H"),
        ("", "Tr(A B C) == Tr(B A C)"),
        ("", "Tr(I) == 1"),
        ("", "Tr(H^-1)*Tr(H) == 1"),
        ("A B == 0", "B A == 0"),
        ("0 <= A <= B", "A A <= B B"),
    ],
)
def test_what_holds_only_on_a_line_is_refuted_in_the_plane(hypothesis, claim):
    with pytest.raises(sga.ProofError, match=r"(?s)this is false.*dimension 2"):
        setting(hypothesis).prove(claim)


@pytest.mark.long
@pytest.mark.parametrize("hypothesis, law", [row[:2] for row in LAWS])
def test_no_instance_breaks_a_law(hypothesis, law):
    S = setting(hypothesis)
    S.seconds = 1
    assert S._scope.refute(S[law]) is None


@pytest.mark.parametrize("claim", ["W W^-1 x == x", "A A^-1 == I"])
def test_an_inverse_needs_a_positive_spectrum(claim):
    with pytest.raises(sga.ProofError, match="undefined"):
        setting().prove(claim)


def test_a_covariance_has_to_exist():
    with pytest.raises(sga.ProofError, match="may not exist"):
        setting("E[‖z‖] < oo").prove("E[z z^T]^T == E[z z^T]")


def test_a_step_rests_only_on_what_it_uses():
    S = setting(COMMUTES, COVARIANCE)
    assert S.prove("dot(H x, y) == dot(x, H y)").hypotheses == [S["nu*I <= H <= delta*I"]]


@pytest.mark.parametrize("seed", range(8))
def test_products_that_the_rules_make_equal_are_proved_equal(seed):
    chance, S = random.Random(seed), setting(COMMUTES)
    word = chance.choices(["H", "W", "A", "A^T", "H^-1"], k=5)
    other = list(word)
    other.insert(chance.randrange(6), chance.choice(["H H^-1", "H^-1 W H - W + I"]))
    other = [f"({letter})" for letter in other]
    cut = chance.randrange(1, 6)
    left, right = "*".join(other[:cut]), "*".join(other[cut:])
    whole = "*".join(word)
    both = f"dot(x, {whole}*y) == dot(({left})^T*x, {right}*y), Tr({whole}) == Tr({right}*{left})"
    assert S.prove(both).statement.op == "and"


def linear_recursion(**covariance):
    S = setting()
    S.noise("s", **covariance)
    S.update(S.process("e"), "G e(k) + mu s(k)")
    return S


def test_the_weighted_variance_relation():
    S = linear_recursion(covariance="R")
    relation = S.average(S.prove("E[‖e(k + 1)‖²_A | past] == ‖e(k)‖²_{G A G} + mu**2*Tr(A R)"))
    assert relation.statement is S["E[‖e(k + 1)‖²_A] == E[‖e(k)‖²_{G A G}] + mu**2*Tr(A R)"]
    assert relation.status == "proved"


@pytest.mark.parametrize(
    "declared, claim",
    [
        ({"covariance": "Q"}, "E[‖s(k)‖²] == Tr(Q) and 0 <= Q"),
        ({"covariance": "sigma**2*I"}, "E[‖s(k)‖²_A | past] == sigma**2*Tr(A)"),
        ({"covariance": "R", "mean": "x"}, "E[‖s(k)‖²_A | past] == Tr(A R) + ‖x‖²_A"),
        ({"covariance": "R"}, "E[e(k + 1) e(k + 1)^T | past] == G e(k) e(k)^T G + mu**2*R"),
    ],
)
def test_what_a_covariance_gives(declared, claim):
    assert linear_recursion(**declared).prove(claim).status == "proved"


def test_the_mean_step_of_lms():
    S = sga.Setting()
    S.draw("u", moments=4, covariance="R")
    S.update(S.process("e"), "(I - mu u(k) u(k)^T) e(k)")
    claim = "E[e(k + 1) | past] == (I - mu R) e(k), E[dot(u(k), e(k))**2 | past] == ‖e(k)‖²_R"
    assert S.prove(claim).status == "proved"


def test_a_newton_step():
    S = sga.Setting("0 < nu <= delta")
    S.cost("J", hessian=("nu", "delta"))
    S.define("g", sga.grad(S.J)(S.vector("w")))
    S.define("d", "hessian(J)(w)^-1 g")
    assert S.prove("hessian(J)(w) d == g and dot(g, d) >= ‖g‖²/delta").status == "proved"


@pytest.mark.parametrize(
    "declared, hypothesis, words",
    [
        ({"symmetric": True}, "A^T == A", "A is symmetric"),
        ({"spectrum": ("a", "b")}, "a*I <= A <= b*I", "between a and b"),
        ({"spectrum": (0, None)}, "0 <= A", "no eigenvalue below 0"),
        ({"spectrum": (None, "b")}, "A <= b*I", "no eigenvalue above b"),
    ],
)
def test_what_a_matrix_is_declared_to_be(declared, hypothesis, words):
    S = sga.Setting("a <= b")
    S.matrix("A", **declared)
    result = S.prove("Tr(A^T A) == Tr(A^2)")
    assert S[hypothesis] in result.hypotheses and result.status == "proved"
    assert words in "".join(map(str, result.assumptions[0].words))


@pytest.mark.parametrize(
    "declare, error, message",
    [
        (lambda S: S.matrix("A", spectrum="a"), sga.InputError, "two bounds"),
        (lambda S: S.matrix("A", spectrum=("a", "b")), sga.ProofError, "a <= b"),
        (lambda S: S.noise("s", covariance="sigma**2"), sga.InputError, "is a matrix"),
        (lambda S: S.noise("s", mean=None, covariance="R"), sga.InputError, "needs its mean"),
        (lambda S: S.draw("u", sga.REAL, covariance="R"), sga.InputError, "only a vector"),
    ],
)
def test_a_wrong_declaration_is_refused(declare, error, message):
    with pytest.raises(error, match=message):
        declare(sga.Setting())
