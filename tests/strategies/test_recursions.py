"""The derived bounds against the recursion itself, over every path and in exact arithmetic.

The noise is s = beta xi e + n, with a fair sign xi and a drawn law n.
"""

from fractions import Fraction
from functools import cache
from itertools import pairwise, product

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import sgaproof as sga
from sgaproof.proof.evaluation import quantities
from sgaproof.semantics.exact import Evaluation
from sgaproof.strategies import matrices, noise_laws, parameters, vectors

STEPS = 2
M2, M4 = "E[norm(e(i - 1))**2]", "E[norm(e(i - 1))**4]"


@cache
def domain(label):
    """The result's own range of steps, with fourth-order constants that the noise below meets."""
    fourth = "beta_4**4 == 8*beta**4", "sigma_s4**4 >= 8*sigma_s**4"
    return parameters(sga.result(label), list(fourth) if label == "3.76" else [])


@st.composite
def problems(draw, label):
    values, size = draw(domain(label)), draw(st.integers(1, 3))
    bounds = {2: values["sigma_s"] ** 2}
    if "sigma_s4" in values:
        bounds[4] = values["sigma_s4"] ** 4 / 8
    law, H = draw(noise_laws(bounds, size)), draw(matrices(values["nu"], values["delta"], size))
    return values, H, law, draw(vectors(size))


def moments(values, H, law, start):
    """E|e|^2 and E|e|^4 after 0, 1, ... steps."""
    mu, beta, paths = values["mu"], values["beta"], [(Fraction(1), start)]
    noise = list(zip(law.probabilities, map(np.array, law.values), strict=True))
    for step in range(STEPS + 1):
        yield [sum(p * (e @ e) ** power for p, e in paths) for power in (1, 2)]
        paths = [
            (p * q / 2, e - mu * (H @ e) + mu * (beta * xi * e + n))
            for (p, e), (q, n), xi in product(paths if step < STEPS else [], noise, (1, -1))
        ]


def bound(label, values):
    """The derived term, exactly. Only a rational power of an irrational constant occurs."""
    term, point = sga.result(label).term, {}
    for name, part in quantities(term).items():
        if isinstance(value := values[name], int | Fraction):
            point[part] = Fraction(value)
        else:
            point |= {part**n: Fraction(str(value**n)) for n in (2, 4) if (value**n).is_Rational}
    return Evaluation(point).value(term)


def check(label, problem, factor=1):
    values, history = problem[0], list(moments(*problem))
    for i, ((m2, m4), after) in enumerate(pairwise(history)):
        known = {"i": i, M2: m2, M4: m4, "E[norm(e(-1))**2]": history[0][0]}
        assert after[label == "3.76"] <= factor * bound(label, values | known)


def check_limit(label, problem, factor=1):
    """The covariance C = A C A + mu^2 (beta^2 C + N) has the trace of (I - A^2 - ...)^-1 mu^2 N."""
    values, H, law, _ = problem
    mu, unit = values["mu"], np.eye(len(H), dtype=object)
    A, N = unit - mu * H, law.mean(lambda n: np.outer(n, n))
    damping = sympy.Matrix((1 - (mu * values["beta"]) ** 2) * unit - A @ A)
    limit = damping.solve(sympy.Matrix(mu**2 * N)).trace()
    assert 0 <= limit <= factor * bound(label, values)


STEP_BOUNDS = [(check, label) for label in ("3.37", "3.46", "3.76", "sharper-a-step")]
LIMIT_BOUNDS = [(check_limit, label) for label in ("3.47", "3.39", "sharper-a")]


@pytest.mark.parametrize(("holds", "label"), STEP_BOUNDS + LIMIT_BOUNDS)
@settings(max_examples=20)
@given(data=st.data())
def test_the_recursion_obeys_its_bound(holds, label, data):
    holds(label, data.draw(problems(label)))


@pytest.mark.parametrize(("holds", "label"), STEP_BOUNDS + LIMIT_BOUNDS[::2])
def test_the_draws_come_within_one_percent_of_the_bound(holds, label):
    @settings(max_examples=300, phases=["generate"])
    @given(problems(label))
    def too_good(problem):
        holds(label, problem, factor=Fraction(99, 100))

    with pytest.raises(AssertionError):
        too_good()
