import csv
from pathlib import Path

import pytest

SMALL = ["--runs", "64", "--steps", "50"]
ROWS = [(1, 0.5, 1), (-1, 2, 0), (0.5, -1, 1), (2, 1, 0), (0, 1, 1)]


def write_data(delimiter=",", decimal="."):
    lines = [("a", "b", "y"), *([str(x).replace(".", decimal) for x in row] for row in ROWS)]
    Path("data.csv").write_text("\n".join(map(delimiter.join, lines)))
    return ["--data", "data.csv", "--target", "y"]


@pytest.mark.parametrize("model", ["lms", "complex-lms", "quadratic", "fixed-point"])
@pytest.mark.long
def test_each_model_runs_with_its_defaults(run, model):
    outcome = run("confirm", model, *SMALL, "--json")
    assert outcome.status == 0 and "confirmed" in {line["status"] for line in outcome.lines}


@pytest.mark.long
def test_the_options_reach_the_model(run):
    options = ["--R-u", "2,0;0,2", "--sigma-v2", "0.5", "--mu", "0.001,0.002"]
    limits = [
        x for x in run("confirm", "lms", *options, *SMALL, "--json").lines if x["label"] == "3.47"
    ]
    # The steady state of Gaussian LMS with R = r I in dimension M.
    exact = [mu * 0.5 * 2 / (1 - mu * 2 * (2 + 2)) for mu in (0.001, 0.002)]
    assert [line["observed"] for line in limits] == pytest.approx(exact)


@pytest.mark.parametrize("model", ["lms", "logistic"])
def test_a_spreadsheet_gives_the_same_answer(run, model):
    plain = run("confirm", model, *write_data(), *SMALL)
    options = [*write_data(";", ","), "--delimiter", ";", "--decimal", ","]
    assert plain.status == 0 and run("confirm", model, *options, *SMALL) == plain


def test_plot_and_csv_are_written(run):
    assert run("confirm", "lms", *SMALL, "--plot", "run.png", "--csv", "run.csv").status == 0
    assert Path("run.png").read_bytes().startswith(b"\x89PNG")
    assert len(Path("run.csv").read_text().splitlines()) == 51


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["lsm"], "choose lms"),
        (["logistic"], "--data"),
        (["lms", "--data", "data.csv"], "--target"),
        (["lms", "--target", "y"], "takes no --target"),
        (["lms", "--data", "data.csv", "--target", "y", "--R-u", "2"], "takes no --R-u"),
        (["lms", "--data", "data.csv", "--target", "y", "--csv", "data.csv"], "over the data"),
        (["quadratic", "--data", "data.csv", "--target", "y"], "lms and logistic"),
        (["lms", "--mu", "fast"], "--mu takes numbers"),
        (["lms", "--mu", "-1"], "mu"),
        (["lms", "--R-u", "1,2;3"], "R_u"),
        (["lms", "--R-u", "1,2", "--w-o", "1,2,3"], "R_u"),
        (["lms", "--runs", "0"], "runs"),
    ],
)
def test_bad_options_are_named(run, arguments, words):
    write_data()
    outcome = run("confirm", *arguments)
    assert (outcome.status, outcome.out) == (2, "") and words in outcome.err


@pytest.mark.parametrize(
    "outputs",
    [
        ["--csv", "keep.py"],
        ["--csv", "keep.csv"],
        ["--plot", "keep.png"],
        ["--csv", "a.png", "--plot", "a.png"],
        ["--csv", "new.csv", "--plot", "nowhere/a.png"],
        ["--csv", "new.csv", "--plot", "a.docx"],
    ],
)
def test_outputs_are_checked_before_the_work(run, outputs):
    kept = [Path(f"keep.{suffix}") for suffix in ("csv", "png", "py")]
    for path in kept:
        path.write_text("mine")
    outcome = run("confirm", "lms", *SMALL, *outputs)
    assert (outcome.status, outcome.out) == (2, "")
    assert sorted(Path().iterdir()) == kept and {path.read_text() for path in kept} == {"mine"}


def test_its_own_table_is_replaced_and_another_only_by_force(run):
    Path("keep.csv").write_text("mine")
    command = ["confirm", "lms", *write_data(), *SMALL, "--csv", "keep.csv"]
    assert [run(*command, *more).status for more in ([], ["--force"], [])] == [2, 0, 0]


def test_on_data_the_output_says_how_rows_are_taken(run):
    command = ["confirm", "lms", *write_data(), "--mu", "0.01"]
    screen = run(*command, *SMALL).out
    assert "drawn independently" in screen and "One pass over 5 rows in file order" in screen
    drawn, ordered = run(*command, *SMALL, "--json"), run(*command, "--in-order", "--json")
    assert {line["rows"] for line in drawn.lines} == {"drawn independently"}
    assert {line["rows"] for line in ordered.lines} == {"in file order"} and ordered.status == 3
    assert drawn.lines[0]["in_order"] == ordered.lines[0]["in_order"]


@pytest.mark.parametrize("model", ["lms", "complex-lms", "logistic"])
def test_a_delay_line_in_order_gives_both_curves(run, model):
    command = ["confirm", model, *write_data(), "--taps", "2", "--in-order", "--mu", "0.1"]
    assert "name it with --features" in run(*command).err
    line = run(*command, "--features", "a", "--json", "--csv", "run.csv").lines[0]
    *_, last = csv.DictReader(Path("run.csv").read_text().splitlines())
    assert last["step"] == "4" and line["in_order"]["excess"] == line["end"]["excess"] > 0
    assert {name: float(last[name]) for name in line["end"]} == line["end"]
    screen = run(*command, "--features", "a").out
    name = "excess risk" if model == "logistic" else "EMSE"
    assert f"{name} {line['end']['excess']:.4g} (" in screen and "y from a, with 2 taps" in screen
    assert screen.count("not applicable") == 1


def test_a_default_run_that_is_too_short_says_so(run):
    assert "steps to be sure to settle" in run("confirm", "lms", *SMALL).out
    assert "settle" in run("confirm", "lms", *SMALL, "--json").lines[0]["advice"]
