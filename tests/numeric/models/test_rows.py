"""Models from data say how they take their rows, and can pass over them in file order."""

import csv

import numpy as np
import pytest

import sgaproof as sga
from sgaproof.errors import InputError

RNG = np.random.default_rng(0)
SIGNAL = np.convolve(RNG.normal(size=3000), 0.97 ** np.arange(200))[:3000] / 4
U = np.lib.stride_tricks.sliding_window_view(SIGNAL, 8)[:, ::-1]
D = U @ RNG.normal(size=8) + RNG.normal(size=len(U)) / 10
MODEL = sga.LMS.from_data(U, D)


def by_hand(u, d, mu, gain):
    w, w_o, errors = np.zeros(u.shape[1], u.dtype), np.linalg.lstsq(u, d)[0], []
    for row, target in zip(u, d, strict=True):
        w = w + gain * mu * row.conj() * (target - row @ w)
        errors.append(np.linalg.norm(w - w_o) ** 2)
    return errors


@pytest.mark.parametrize(("u", "gain"), [(U, 2), (U + 1j * U[::-1], 1)])
def test_a_pass_in_order_is_the_plain_loop(u, gain):
    model = sga.LMS.from_data(u, D, in_order=True)
    run = sga.simulate(model, 0.005)
    assert run.m2 == pytest.approx(by_hand(u, D, 0.005, gain)) and not run.se2.any()
    assert np.array_equal(model.exact_moments(0.005, 10**4), run.m2)
    assert model.steady_state(0.005) is None and model.stability_limit() is None


def test_logistic_regression_passes_in_order_too():
    model, w = sga.Logistic(U[:50], D[:50] > 0, rho=1, in_order=True), np.zeros(8)
    for x in U[:50] * np.where(D[:50] > 0, 1, -1)[:, None]:
        w = 0.9 * w + 0.1 * x / (1 + np.exp(x @ w))
    assert sga.simulate(model, 0.1).m2[-1] == pytest.approx(((w - model.w_o) ** 2).sum())


def test_no_bound_applies_in_order_and_the_pass_ends_with_the_rows():
    model = sga.LMS.from_data(U, D, in_order=True)
    assert all("independent rows" in one.reason for one in sga.confirm(model, 1e-6))
    with pytest.raises(InputError, match="2,993 steps"):
        sga.simulate(model, 0.01, steps=3000)
    with pytest.raises(InputError, match="probabilities"):
        sga.LMS.from_data([1, 2], [1, 1], probabilities=[0.2, 0.8], in_order=True)


def test_every_output_shows_the_pass_that_blows_up_below_the_ceiling(tmp_path):
    mu = 0.9 * MODEL.stability_limit()
    found = sga.confirm(MODEL, mu, runs=32, steps=50, labels=["3.37"])
    peak = max(by_hand(U, D, mu, 2))
    assert peak > 1e20 and found.run.in_order.m2.max() == pytest.approx(peak, rel=1e-4)
    for text in repr(found), found._repr_markdown_(), repr(found.run):
        assert "drawn independently" in text and "in file order" in text
    assert f"peaks at {peak:.4g}" in repr(found)
    assert "drawn independently" in repr(MODEL) and "drawn independently" in repr(found[0])
    found.run.to_csv(tmp_path / "run.csv")
    rows = list(csv.DictReader((tmp_path / "run.csv").read_text().splitlines()))
    assert {row["rows"] for row in rows} == {"drawn independently"}
    assert [float(row["in_order_m2"]) for row in rows] == found.run.in_order.m2[:50].tolist()


def test_a_plot_shows_the_pass_beside_the_ceiling():
    pytest.importorskip("matplotlib")
    figure = sga.simulate(MODEL, 0.01, runs=8, steps=50).plot()
    assert "drawn independently" in figure.get_suptitle()
    for panel in figure.axes:
        legend = " ".join(text.get_text() for text in panel.get_legend().get_texts())
        assert "exact for independent rows" in legend and "in file order" in legend
    assert "blows up at" in legend


def test_taps_make_a_delay_line(tmp_path):
    lines = (f"{u},{d}" for u, d in zip(SIGNAL, [0] * 7 + D.tolist(), strict=True))
    (tmp_path / "signal.csv").write_text("\n".join(["u,y", *lines]))
    model = sga.model_from_csv("lms", tmp_path / "signal.csv", "y", taps=8)
    assert model.w_o == pytest.approx(MODEL.w_o) and model.columns == "y from u, with 8 taps"
    with pytest.raises(InputError, match="as many rows"):
        sga.model_from_csv("lms", tmp_path / "signal.csv", "y", taps=4000)
