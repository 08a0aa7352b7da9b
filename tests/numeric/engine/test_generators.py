import math

import numpy as np
import pytest
from scipy import stats

from sgaproof.numeric.engine.compiled.generators import next_word, normal_pair
from sgaproof.numeric.engine.compiled.kernels import Kernel
from sgaproof.numeric.engine.compiled.lanes import Rows, Streams
from sgaproof.numeric.engine.compiled.updates import exp
from sgaproof.numeric.engine.jobs import LANES, aligned, first_draws, streams
from sgaproof.numeric.laws import Finite, Gaussian, Signs, Uniform


class Uncached(Kernel):
    def _compile(self, cache):
        return super()._compile(cache=False)


def draws(law, steps):
    return first_draws([law], steps)


def numpy_words(state, count):
    generator = np.random.SFC64()
    generator.state = {**generator.state, "state": {"state": state.copy()}}
    return generator.random_raw(count)


@pytest.fixture(scope="module")
def normals():
    return draws(Gaussian(2), 125_000)


def test_each_lane_is_numpys_sfc64_bit_for_bit():
    def fill(stream: Streams, out: Streams, count: int) -> None:
        for k in range(count):
            out[k] = next_word(stream)

    stream, words = streams(7, range(3, 4))[0], aligned(1000).view(np.uint64)
    expected = np.column_stack([numpy_words(state, 1000) for state in stream.T])
    Uncached(fill)(stream, words, 1000)
    assert np.array_equal(words, expected)


def box_muller(words):
    radius = np.sqrt(-2 * np.log(((words >> 24) + 0.5) * 2.0**-40)) * (1 - 2.0 * (words & 1))
    angle = (((words & 0xFFFFFF) | 1) - 2.0**23) * math.pi * 2.0**-24
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=-1)


def test_normals_are_box_muller_on_numpys_words(normals):
    expected = box_muller(numpy_words(streams(0, range(1))[0, :, 5], normals.shape[1]))
    # Rounding the uniform to single precision shows most where the radius is small.
    error = np.abs(normals[5] - expected).max(axis=1)
    assert (error < 2e-6 + 1e-7 / np.linalg.norm(expected, axis=1)).all()


def test_extreme_words_reach_the_far_tail_and_stay_finite():
    def fill(words: Streams, out: Rows) -> None:
        out[0], out[1] = normal_pair(words[0])

    words, out = aligned(1).view(np.uint64), aligned(2)
    words[0] = [0, 2**64 - 1, *(1 << k for k in range(24, 24 + LANES - 2))]
    Uncached(fill)(words, out)
    assert np.allclose(out.T, box_muller(words[0]), atol=5e-6)
    assert np.hypot(*out[:, 0]) > 7.5


@pytest.mark.parametrize("power", range(1, 9))
def test_normal_moments(normals, power):
    mean, mean_square = stats.norm.moment(power), stats.norm.moment(2 * power)
    product = np.prod(np.broadcast_to(normals, (power, *normals.shape)), axis=0)
    assert abs(product.mean() - mean) < 4.5 * math.sqrt((mean_square - mean**2) / normals.size)


def test_normal_tails_and_body(normals):
    edges = np.array([-np.inf, *np.arange(-4.5, 4.6, 0.25), np.inf])
    expected = np.diff(stats.norm.cdf(edges)) * normals.size
    for entry in normals[..., 0], normals[..., 1]:
        assert stats.chisquare(np.histogram(entry, edges)[0], expected / 2).pvalue > 1e-4


def test_pairs_steps_and_lanes_are_uncorrelated(normals):
    for x in normals, normals**2 - 1:
        for a, b in (x[..., 0], x[..., 1]), (x[:, 1:], x[:, :-1]), (x[1:], x[:-1]):
            assert abs((a * b).mean()) < 4.5 * x.var() / math.sqrt(a.size)


def test_a_runs_stream_depends_on_its_number_and_the_seed_alone():
    assert np.array_equal(streams(3, range(10))[6:], streams(3, range(6, 10)))
    words = np.concatenate([streams(seed, range(50))[:, :3] for seed in range(4)])
    assert len(np.unique(words)) == words.size


def test_uniforms_and_signs():
    uniform = draws(Uniform(1, 2.0), 3000).ravel() / (2 * math.sqrt(3))
    assert stats.kstest(uniform, stats.uniform(-1, 2).cdf).pvalue > 1e-4
    values, counts = np.unique(draws(Signs(1, 3.0), 3000), return_counts=True)
    assert values.tolist() == [-3, 3] and stats.chisquare(counts).pvalue > 1e-4


@pytest.mark.parametrize("weights", [[1] * 7, [1000, 1, 0, 30, 500, 2, 467], [0, 1]])
def test_rows_come_whole_and_with_their_probabilities(weights):
    chances, numbers = np.array(weights) / sum(weights), np.arange(len(weights))
    rows = draws(Finite(np.column_stack([numbers, -numbers]), chances), 20_000).reshape(-1, 2)
    counts, expected = np.bincount(rows[:, 0].astype(int)), chances * len(rows)
    assert not rows.sum(axis=1).any()
    assert (abs(counts - expected) <= 4.5 * np.sqrt(expected * (1 - chances))).all()


def test_exponential():
    x = np.linspace(-700, 700, 100_001)
    assert np.allclose(exp(x), np.exp(x), rtol=2e-13, atol=0)
    assert np.allclose(exp(np.array([-1e300, 1e300])), np.exp([-700, 700]), rtol=1e-12, atol=0)
