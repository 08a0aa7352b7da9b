"""Jensen's inequality and Cauchy-Schwarz for means, each by one step."""

import pytest

import sgaproof as sga

MEANS = [
    ("exp(E[X]) <= E[exp(X)]", "finite(X); finite(exp(X))"),
    ("exp(t*E[X|past]) <= E[exp(t*X)|past]", "finite(X); finite(exp(t*X))"),
    ("E[log(X)] <= log(E[X])", "X > 0; finite(X); finite(log(X))"),
    ("E[log(X)] <= log(E[X])", "X >= 1; finite(X)"),
    ("E[log(1 + X**2/b)] <= log(1 + c/b)", "b > 0; c>=0; finite(X**2); E[X**2] <= c"),
    ("E[sqrt(X)] <= sqrt(E[X])", "X >= 0; finite(X)"),
    (
        "E[sqrt(b**2 + X)] <= sqrt(b**2 + c)",
        "X >= 0; c>=0; finite(X); E[X] <= c; finite(sqrt(b**2+X))",
    ),
    ("E[X**(2/3)] <= E[X]**(2/3)", "X >= 0; finite(X); finite(X**(2/3))"),
    ("E[X]**(3/2) <= E[X**(3/2)]", "X >= 0; finite(X); finite(X**(3/2))"),
    ("E[X**p] <= E[X]**p", "X >= 1; 0<=p<=1; finite(X); finite(X**p)"),
    ("E[X**p] >= E[X]**p", "X >= 1; p>=1; finite(X); finite(X**p)"),
    ("E[X*Y]**2 <= E[X**2]*E[Y**2]", "finite(X**2); finite(Y**2)"),
    (
        "E[dot(u,v)|past]**2 <= E[norm(u)**2|past]*E[norm(v)**2|past]",
        "finite(norm(u)**2); finite(norm(v)**2)",
    ),
    (
        "E[dot(u,v)] <= a*b",
        "a >= 0; b >= 0; finite(norm(u)**2); finite(norm(v)**2);"
        "E[norm(u)**2] <= a**2; E[norm(v)**2] <= b**2",
    ),
    ("E[abs(X*Y)] <= sqrt(E[X**2])*sqrt(E[Y**2])", "finite(X**2); finite(Y**2)"),
    ("E[norm(u)] <= s", "s>=0; finite(norm(u)**2); E[norm(u)**2] <= s**2"),
    ("E[norm(u)**3] <= E[norm(u)**4]**(3/4)", "finite(norm(u)**4)"),
    ("1/E[X] <= E[1/X]", "X >= 1; finite(X); finite(1/X)"),
    (
        "E[sqrt(X)]**2 <= E[X/Y]*E[Y]",
        "X >= 0; Y>=1; finite(X); finite(Y); finite(X/Y); finite(sqrt(X))",
    ),
    (
        "E[exp(t*X)] <= exp(t)",
        "0<=t<=1; X>=0; finite(exp(X)); finite(exp(t*X)); E[exp(X)] <= exp(1)",
    ),
    (
        "E[exp(l**2*norm(u)**2)] <= exp(l**2*s**2)",
        "s > 0; l**2*s**2 <= 1; finite(exp(norm(u)**2/s**2));"
        "E[exp(norm(u)**2/s**2)] <= exp(1); finite(exp(l**2*norm(u)**2))",
    ),
    ("E[exp(X)] >= 1", "finite(X); finite(exp(X)); E[X] == 0"),
]


def setting(given):
    S = sga.Setting()
    for scalar, vector in ("Xu", "Yv"):
        S.symbol(scalar, random=True), S.vector(vector, random=True)
    return S.assuming(*given.split(";"))


@pytest.mark.parametrize(
    ("claim", "given"),
    [pytest.param(*case, marks=pytest.mark.long if n % 5 else []) for n, case in enumerate(MEANS)],
)
def test_an_inequality_on_means_takes_one_step(claim, given):
    assert set(setting(given).prove(claim).cites) <= {"exponential"}


@pytest.mark.long
@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("E[log(X)] >= log(E[X])", "X >= 1; finite(X)"),
        ("E[sqrt(X)] >= sqrt(E[X])", "X >= 0; finite(X)"),
    ],
)
def test_the_wrong_way_round_is_refuted(claim, given):
    with pytest.raises(sga.ProofError) as error:
        setting(given).prove(claim)
    assert error.value.refutation is not None


def test_two_spellings_of_a_quotient_have_one_mean():
    S = setting("X >= 1; finite(X); finite(Y**2)")
    for claim in ["E[(Y/X)**2] == E[Y**2/X**2]", "E[sqrt(X + Y**2)**2] == E[X] + E[Y**2]"]:
        assert S.prove(claim).statement is S[claim]
