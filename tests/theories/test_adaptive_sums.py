"""The sums of adaptive step-sizes, each by one step."""

import pytest

import sgaproof as sga

P, A = "(b + sum(a(i) for 0 <= i <= j))", "sum(a(j) for 0 <= j < T)"
V, ONE = "(b + sum(norm(u(i))**2 for 0 <= i <= j))", "sum(a(i) for 1 <= i <= j)"
SUMS = [
    (f"sum(a(j)/{P} for 0 <= j < T) <= log(1 + {A}/b)", ""),
    (f"sum(a(j)/sqrt{P} for 0 <= j < T) <= 2*sqrt(b + {A}) - 2*sqrt(b)", ""),
    (f"sum(a(j)/sqrt{P} for 0 <= j < T) <= 2*sqrt(b + {A})", ""),
    (f"sqrt(b + {A}) - sqrt(b) <= sum(a(j)/sqrt{P} for 0 <= j < T)", ""),
    (f"sum(a(j)/{P}**2 for 0 <= j < T) <= 1/b", ""),
    (f"sum(a(j)/{P}**(1/3) for 0 <= j < T) <= 3/2*(b + {A})**(2/3)", ""),
    (f"sum(a(j)/{P}**p for 0 <= j < T) <= (b + {A})**(1 - p)/(1 - p)", "0 < p < 1"),
    ("sum(a(j)/v(j + 1) for 0 <= j < T) <= log(v(T)/v(0))", "v(k + 1) == v(k) + a(k); v(k) > 0"),
    (
        "sum(a(j)/sqrt(v(j + 1)) for 0 <= j < T) <= 2*sqrt(v(T))",
        "v(k + 1) == v(k) + a(k); v(k) > 0",
    ),
    (
        "sum(a(j)/v(j + 1)**2 for 0 <= j < T) <= 2*log(v(T)/v(0))",
        "v(k + 1) == sqrt(v(k)**2 + a(k)); v(k) > 0",
    ),
    (f"{A} <= v(T)*sum(a(j)/v(j) for 0 <= j < T)", "v(k) <= v(k + 1); v(k) > 0"),
    (f"v(T)*{A} <= sum(a(j)*v(j) for 0 <= j < T)", "v(k) >= v(k + 1); v(k) > 0"),
    (f"sum(a(j)/sqrt({ONE}) for 1 <= j <= T) <= 2*sqrt(sum(a(j) for 1 <= j <= T))", "a(k) > 0"),
    (f"sum(norm(u(j))**2/{V} for 0 <= j < T) <= log(1 + sum(norm(u(j))**2 for 0 <= j < T)/b)", ""),
]


def setting(given):
    S = sga.Setting("b > 0")
    S.integer("T"), S.symbol("u", (sga.INT, sga.VECTOR), random=True)
    for name in "av":
        S.symbol(name, (sga.INT, sga.REAL), random=True)
    return S.assuming("T >= 1", "a(k) >= 0", *filter(None, given.split(";")))


@pytest.mark.long
@pytest.mark.parametrize(("claim", "given"), SUMS)
def test_a_sum_is_bounded(claim, given):
    S = setting(given)
    assert S.prove(claim).statement is S[claim]


@pytest.mark.long
@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (f"sum(a(j)/sqrt{P} for 0 <= j < T) <= sqrt(b + {A}) - sqrt(b)", ""),
        (f"{A} <= v(0)*sum(a(j)/v(j) for 0 <= j < T)", "v(k) <= v(k + 1); v(k) > 0"),
    ],
)
def test_a_bound_that_is_too_small_is_not_proved(claim, given):
    with pytest.raises(sga.ProofError):
        setting(given).prove(claim)
