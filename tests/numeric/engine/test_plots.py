import numpy as np
import pytest

import sgaproof as sga
from sgaproof.errors import InputError

pytest.importorskip("matplotlib")


def labels(panel):
    return [text.get_text() for text in panel.get_legend().get_texts()]


def test_a_plot_shows_the_curve_the_exact_moments_both_bounds_and_the_ceilings(tmp_path):
    run = sga.simulate(sga.LMS([0.5, 1, 2], [1, -1, 0.5], 0.01), 0.005, runs=200, steps=300)
    curves, steady, _, _ = run.plot(tmp_path / "run.png").axes
    assert (tmp_path / "run.png").read_bytes().startswith(b"\x89PNG")
    assert {"μ = 0.005", "exact", "bound (3.46)", "bound (sharper-a)"} < set(labels(curves))
    simulated, exact, printed, sharper = (line.get_ydata() for line in curves.lines[:4])
    assert np.allclose(simulated, 10 * np.log10(run.m2))
    assert (exact < sharper).all() and (sharper < printed).all()
    assert "exact, ceiling 0.146" in labels(steady) and "not yet settled" in labels(steady)


@pytest.mark.filterwarnings("ignore:a run with")
@pytest.mark.parametrize(
    ("model", "mu"),
    [
        (sga.LMS(1, 1j, 0.01, "complex"), [0.1, 50]),
        (sga.Quadratic(1, 0, 0), 0.1),
        (sga.FixedPoint(0.5, 1), [sga.Harmonic(2), 0.1]),
        (sga.Gradient(lambda w, x: w + x, 0, sga.Gaussian()), 0.1),
        (sga.Update(lambda w, x, mu: w + mu * x, 0, sga.Gaussian()), 0.1),
    ],
)
def test_every_kind_of_run_can_be_drawn(model, mu):
    panel = sga.simulate(model, mu, runs=3, steps=200).plot().axes[0]
    assert labels(panel)[0].startswith("μ = ")


def test_an_unknown_format_writes_nothing(tmp_path):
    with pytest.raises(InputError, match="cannot save a plot"):
        sga.simulate(sga.Quadratic(1, 1), 0.1, runs=3, steps=3).plot(tmp_path / "run.docx")
    assert not list(tmp_path.iterdir())
