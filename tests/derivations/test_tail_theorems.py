"""The theorems on high probability and on Markov sampling, and the slips beside them."""

from fractions import Fraction

import pytest
from derivation_files import run

import sgaproof as sga
from sgaproof.kernel.normal import same

pytestmark = pytest.mark.long

HIGH_PROBABILITY = (
    "P(sum(norm(grad(f)(x(k)))**2 for 0 <= k < T)/T <= 2*(f(x(0)) - f_inf)/(gamma*T)"
    " + gamma*L*sigma**2 + 4*sigma**2*log(2/delta)/T) >= 1 - delta"
)
TD = (
    "E[norm(theta(k) - theta_star)**2] <= (1 - 2*alpha*m)**(k - tau)"
    "*(norm(theta_0 - theta_star) + alpha*G*tau)**2 + alpha*G**2*(3 + 12*tau)/(2*m)"
)


@pytest.mark.parametrize(
    ("name", "statement"), [("sgd_high_probability", HIGH_PROBABILITY), ("td_markov", TD)]
)
def test_the_theorem_is_the_published_one(name, statement):
    theorem = run(name)["S"].results["theorem"]
    assert theorem.status == "proved" and same(theorem.statement, theorem.setting[statement])


def test_a_bounded_variance_does_not_give_the_high_probability():
    S = sga.Setting("L > 0", "sigma > 0", "0 < delta < 1", "0 < gamma <= 1/L", step="gamma")
    S.cost("f", smooth="L", at_least="f_inf")
    S.noise("xi", variance="sigma**2")
    S.update(S.process("x"), "x(k) - gamma*(grad(f)(x(k)) + xi(k))")
    S.assume(S.integer("T") >= 1)
    rare = sga.one_of(-10, 0, 10, weights=[1, 198, 1])
    example = S.example(
        L=1, sigma=1, gamma=1, delta="1/200", T=2, f="y**2/2", f_inf=0, x=0, xi=rare
    )
    finding = example.check(HIGH_PROBABILITY)
    assert (finding.status, finding.right) == ("violated", Fraction(99, 100))


def test_td_needs_the_delay_on_a_slow_chain():
    S = sga.Setting("0 < alpha <= 1/2", step="alpha")
    i = S.members("i", size=2)
    S.markov_chain("s", i)
    S.vector("a")
    S.sample("g", "(3 - 2*s(k))*a - y", mean="h")
    S.projection("P", containing="theta_star")
    theta = S.process("theta", initial="theta_0")
    S.assume(S.for_all("y", "norm(P(y)) <= 1 and (norm(y) <= 1 implies P(y) == y)"))
    S.assume("h(theta_star) == 0 and norm(a) == 1")
    S.update(theta, "P(theta(k) + alpha*g(k, theta(k)))")
    switch = sga.one_of("s(k)", "3 - s(k)", weights=[99, 1])
    chain = {"s": {0: 1, "k + 1": switch}, "p": "if(i == j, 99/100, 1/100)", "pi": "1/2"}
    start = {"theta_0": 0, "theta_star": 0}
    example = S.example(**chain, **start, a=1, alpha="1/50", P="max(-1, min(y, 1))")
    assert example.limit("E[norm(theta(k))**2]") == Fraction(4901, 9801)
    # The theorem's bound at tau = 0, with m = 1 and G = 3.
    assert example.check("E[norm(theta(k))**2] <= alpha*9*3/2").status == "violated"
