"""Models from data say how they take their rows, and can pass over them in file order."""

import csv
import tracemalloc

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


@pytest.mark.parametrize("in_order", [False, True])
def test_a_plot_shows_the_pass_beside_the_ceiling(in_order):
    pytest.importorskip("matplotlib")
    figure = sga.simulate(sga.LMS.from_data(U, D, in_order=in_order), 0.01, runs=8).plot()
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


def from_file(tmp_path, text, kind="lms", target="d", **options):
    (tmp_path / "signal.csv").write_text(text)
    return sga.model_from_csv(kind, tmp_path / "signal.csv", target, **options)


def as_lines(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


@pytest.mark.parametrize("x", [SIGNAL[:60], SIGNAL[:60] + 1j * SIGNAL[100:160]])
def test_the_delay_line_starts_where_it_is_full(x, tmp_path):
    d, gain = D[:60], 1 if np.iscomplexobj(x) else 2
    rows = np.array([[x[i], x[i - 1], x[i - 2]] for i in range(2, 60)])
    models = (
        sga.LMS.from_data(x, d, taps=3, in_order=True),
        from_file(tmp_path, as_lines("x,d", x, d), taps=3, in_order=True),
    )
    for model in models:
        assert sga.simulate(model, 0.01).m2 == pytest.approx(by_hand(rows, d[2:], 0.01, gain))


def test_taps_do_not_guess_their_column(tmp_path):
    x, z = SIGNAL[:50], D[:50]
    text = as_lines("z,x,d", z, x, x + 2 * np.roll(x, 1) + 3 * np.roll(z, 1))
    with pytest.raises(InputError, match="one signal, and there are the columns z, x; name it"):
        from_file(tmp_path, text, taps=2)
    assert from_file(tmp_path, text, taps=2, features=["x"]).columns == "d from x, with 2 taps"
    both = from_file(tmp_path, text, taps=2, features=["x", "z"], intercept=True)
    assert both.w_o == pytest.approx([0, 1, 2, 0, 3])
    with pytest.raises(InputError, match="'x' delayed by 1 is a combination of 'x'"):
        from_file(tmp_path, as_lines("x,d", [1] * 50, z), taps=2)


def test_a_signal_is_predicted_from_its_past(tmp_path):
    wave = np.cos(0.3 * np.arange(40))
    text = as_lines("d", wave)
    named = from_file(tmp_path, as_lines("n,d", range(40), wave), taps=2, features="d")
    titled = from_file(tmp_path, f"A wave\n\n{text}", taps=2)
    for model in from_file(tmp_path, text, taps=2), named, titled:
        assert model.w_o == pytest.approx([2 * np.cos(0.3), -1])
        assert model.columns == "d from its past, with 2 taps" and "38 rows" in model.name
    with pytest.raises(InputError, match="line 3: a sample is missing"):
        from_file(tmp_path, "d\n1\n\n3\n4\n7\n", taps=1)
    with pytest.raises(InputError, match="need more rows"):
        from_file(tmp_path, text, taps=40)


@pytest.mark.parametrize(
    "cell", ["1.5-2j", "(1.5-2j)", " (1.5e+00+-2.0e0j)", "1.5 - 2i", "1.5−2j", '"1,5-2i"']
)
def test_complex_cells_in_the_usual_spellings(cell, tmp_path):
    model = from_file(tmp_path, f"x,d\n2j,{cell}\n1+i,0\n1,0")
    assert model.h == 2 and model.w_o == pytest.approx([-2j * (1.5 - 2j) / 7])


def test_the_field_of_data_may_be_chosen(tmp_path):
    assert from_file(tmp_path, "x,d\n1,2\n2,3", "complex-lms").h == 2
    with pytest.raises(InputError, match="cannot be"):
        sga.LMS.from_data([1j, 2], [1, 1], field="real")
    with pytest.raises(InputError, match="features is complex"):
        from_file(tmp_path, "x,d\n1j,1\n2,0", "logistic", rho=1)
    with pytest.raises(InputError, match="line 3, column 'x': '5J' is not a number"):
        from_file(tmp_path, "x,d\n1j,1\n5J,0")


def test_a_long_delay_line_is_held_once():
    x = np.random.default_rng(1).normal(size=100_000)
    d = np.convolve(x, [1, 2])[:-1]
    sga.simulate(sga.LMS.from_data(x[:99], d[:99], taps=2, in_order=True), 0.001)
    tracemalloc.start()
    model = sga.LMS.from_data(x, d, taps=40)
    assert sga.simulate(model, 0.005, runs=1, steps=1).in_order.m2[-1] < 1e-20
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.w_o[:3] == pytest.approx([1, 2, 0]) and peak < 1.8 * 8 * 40 * len(x)


def test_a_pass_in_order_has_its_ensemble():
    run = sga.simulate(sga.LMS.from_data(U[:99], D[:99], in_order=True), 0.01, runs=50)
    drawn = sga.simulate(sga.LMS.from_data(U[:99], D[:99]), 0.01, runs=50, steps=99)
    assert np.array_equal(run.ensemble.m2, drawn.m2) and drawn.ensemble is drawn
    assert np.array_equal(drawn.in_order.excess, run.excess)
    confirmed = sga.confirm(run.model, 0.01, runs=50).run
    assert confirmed.runs == 1 and np.array_equal(confirmed.ensemble.m2, drawn.m2)
