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


@pytest.mark.parametrize(("field", "gain"), [("real", 1), ("complex", 1 / 2)])
def test_both_curves_are_named_and_have_their_first_order_terms(field, gain):
    run = sga.simulate(sga.LMS([0.5, 1, 2], [1, -1, 0.5], 0.01, field), 0.005, runs=20, steps=30)
    panels = np.reshape(run.plot().axes, (2, 2))
    wanted = ("MSD, mean-square deviation", run.m2, 3), ("EMSE, excess mean", run.excess, 3.5)
    for (curves, steady), (name, values, size) in zip(panels, wanted, strict=True):
        assert curves.get_ylabel().startswith(name) and curves.get_ylabel().endswith("(dB)")
        assert np.allclose(curves.lines[0].get_ydata(), 10 * np.log10(values))
        (level,) = (x for x in curves.lines if x.get_linestyle() == ":" and len(x.get_ydata()))
        assert np.allclose(level.get_ydata(), 10 * np.log10(gain * 0.005 * 0.01 * size))
        (line,) = (x for x in steady.lines if x.get_label().startswith("first-order term"))
        assert np.allclose(line.get_ydata(), 10 * np.log10(gain * line.get_xdata() * 0.01 * size))


def test_an_error_of_your_own_is_not_called_the_msd():
    model = sga.Update(lambda w, x, mu: w / 2, 1, sga.Signs(), error=lambda w: abs(w[0]))
    names = {panel.get_ylabel() for panel in sga.simulate(model, 0.1, 1, 3).plot().axes}
    assert names == {"mean of the error function (dB)"}


@pytest.mark.filterwarnings("ignore:a run with")
@pytest.mark.parametrize(
    ("model", "mu"),
    [
        (sga.LMS(1, 1j, 0.01, "complex"), [0.1, 50]),
        (sga.Quadratic(1, 0, 0), 0.1),
        (sga.Logistic(np.sin(range(200)), np.arange(200) % 2, 1, in_order=True), [0.1, 50]),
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
