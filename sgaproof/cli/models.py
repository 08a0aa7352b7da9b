"""The command that holds the bounds against a model of the user's choice."""

from pathlib import Path
from typing import Annotated, Any

import typer

from sgaproof.cli.output import Force, Json, complain, write_json, write_screen
from sgaproof.cli.results import check_text_output, option
from sgaproof.errors import InputError
from sgaproof.files import check_outputs
from sgaproof.statuses import UNKNOWN, exit_status

# For each model without data: its class, and its options with their defaults.
BUILT_IN: dict[str, tuple[str, dict[str, Any]]] = {
    "lms": ("LMS", {"R_u": 1, "w_o": 1, "sigma_v2": 0.01, "field": "real"}),
    "complex-lms": ("LMS", {"R_u": 1, "w_o": 1, "sigma_v2": 0.01, "field": "complex"}),
    "quadratic": ("Quadratic", {"H": 1, "w_o": 1, "sigma_s": 1, "beta": 0}),
    "fixed-point": ("FixedPoint", {"A": 0.5, "b": 1, "sigma": 1}),
}
MODELS = f"{', '.join(BUILT_IN)} or logistic"
LAWS = {"LMS": ("regressors", "noise"), "Quadratic": ("noise",), "FixedPoint": ("noise",)}
ARRAYS = ("R_u", "w_o", "H", "A", "b", "start")
IN_ORDER = "Make one pass over the rows as they stand."
Many = list[str] | None  # an option that may be repeated


def confirm(
    model: Annotated[str, typer.Argument(metavar="MODEL", help=f"{MODELS}.")],
    mu: Annotated[Many, option("X,Y", "Step-sizes. By default, one that the bounds cover.")] = None,
    tau: Annotated[Many, option("X,Y", "Use the steps tau/(i + 1).")] = None,
    runs: Annotated[float, option("N", "Runs to average.")] = 10_000,
    steps: Annotated[float | None, option("N", "Updates in each run, 2000 by default.")] = None,
    seed: Annotated[int, option("N", "One seed gives one result.")] = 0,
    workers: Annotated[int, option("N", "Threads.")] = 1,
    false_alarm: Annotated[float, option("P", "The chance of a false verdict.")] = 1e-6,
    plot: Annotated[Path | None, option("F.png", "Draw the MSD and the excess risk.")] = None,
    csv: Annotated[Path | None, option("F.csv", "Save the curves, step by step.")] = None,
    force: Force = False,
    as_json: Json = False,
    data: Annotated[Path | None, option("F.csv", "Rows of data, for LMS or logistic.")] = None,
    target: Annotated[str | None, option("COLUMN", "The column to predict.")] = None,
    features: Annotated[str | None, option("A,B", "By default, the other columns.")] = None,
    intercept: Annotated[bool, typer.Option("--intercept", help="Add a column of ones.")] = False,
    taps: Annotated[int | None, option("M", "Build a delay line from one column.")] = None,
    in_order: Annotated[bool, typer.Option("--in-order", help=IN_ORDER)] = False,
    delimiter: Annotated[str | None, option("CHAR", "Between cells: , ; or tab.")] = None,
    decimal: Annotated[str | None, option("CHAR", "The decimal mark.")] = None,
    rho: Annotated[float | None, option("X", "logistic: the regulariser, 0.1 by default.")] = None,
    R_u: Annotated[str | None, option("MATRIX", "lms: the covariance.", "--R-u")] = None,
    w_o: Annotated[str | None, option("X,Y", "lms, quadratic: the minimiser.")] = None,
    sigma_v2: Annotated[float | None, option("X", "lms: the noise power.")] = None,
    field: Annotated[str | None, option("NAME", "lms: real or complex.")] = None,
    regressors: Annotated[str | None, option("LAW", "lms: gaussian, uniform or sign.")] = None,
    noise: Annotated[str | None, option("LAW", "gaussian, uniform or sign.")] = None,
    H: Annotated[str | None, option("MATRIX", "quadratic: the Hessian.", "--H")] = None,
    sigma_s: Annotated[float | None, option("X", "quadratic: the additive noise.")] = None,
    beta: Annotated[float | None, option("X", "quadratic: the multiplicative noise.")] = None,
    A: Annotated[str | None, option("MATRIX", "fixed-point: the map is A x + b.", "--A")] = None,
    b: Annotated[str | None, option("X,Y", "fixed-point: its offset.")] = None,
    sigma: Annotated[float | None, option("X", "fixed-point: the noise.")] = None,
    start: Annotated[str | None, option("X,Y", "The first iterate, 0 by default.")] = None,
) -> None:
    """Simulate a model, and hold the derived bounds against it.

    A MATRIX is one number, a diagonal such as 1,2, or rows such as "2,1;1,2".
    """
    from sgaproof import numeric
    from sgaproof.lectures import confirmation
    from sgaproof.numeric.engine import plots

    model = model.lower()
    of_data = {"target": target, "features": features and features.split(","), "rho": rho}
    of_data |= {"intercept": intercept or None, "delimiter": delimiter, "decimal": decimal}
    of_data |= {"taps": taps, "in_order": in_order or None}
    own = {"R_u": R_u, "w_o": w_o, "sigma_v2": sigma_v2, "field": field, "regressors": regressors}
    own |= {"noise": noise, "H": H, "sigma_s": sigma_s, "beta": beta, "A": A, "b": b}
    own |= {"sigma": sigma, "start": start}
    options: dict[str, Any] = {k: v for k, v in (of_data | own).items() if v is not None}
    options |= {name: _array(name, options[name]) for name in ARRAYS if name in options}
    check_outputs(plot, csv, inputs=[data], force=force)
    check_text_output(csv, ".csv", force)
    if plot:
        plots.format_of(plot)
    if data is None:
        kind, arguments = _built_in(model, options)
        built = getattr(confirmation, kind)(**arguments)
    else:
        _allow(f"{model} with --data", options, {*of_data, "start"})
        if target is None:
            raise InputError("--data needs --target, the column to predict")
        defaults: dict[str, Any] = {"rho": 0.1} if model == "logistic" else {}
        built = confirmation.model_from_csv(model, data, **defaults | options)

    each: list[Any] = [x for text in mu or [] for x in _numbers("mu", text, float)]
    each += [numeric.Harmonic(x) for text in tau or [] for x in _numbers("tau", text, float)]
    job: Any = each if len(each) > 1 else next(iter(each), None), runs, steps, seed, workers
    found = numeric.confirm(built, *job, false_alarm=false_alarm)
    if as_json:
        for line in found.to_dicts():
            write_json(line)
        for note in found.notes():
            complain(note)
    else:
        write_screen(found.screen)
    if csv:
        found.run.to_csv(csv, force)
    if plot:
        found.run.plot(plot, force)
    # Where no bound applies, nothing has been confirmed.
    tested = {comparison.status for comparison in found} - {"not_applicable"}
    raise typer.Exit(exit_status(tested) if tested else UNKNOWN)


def _built_in(model: str, options: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The name of the model's class, and its arguments."""
    if model == "logistic":
        raise InputError("logistic needs data: --data F.csv --target COLUMN")
    if model not in BUILT_IN:
        raise InputError(f"there is no model {model!r}; choose {MODELS}")
    kind, defaults = BUILT_IN[model]
    _allow(f"{model} without --data", options, {*defaults, *LAWS[kind], "start"})
    # The second option is the model's vector; by default it has a 1 for each dimension.
    size = max((len(x) for x in options.values() if isinstance(x, list)), default=1)
    vector = {list(defaults)[1]: [1] * size}
    return kind, defaults | vector | options


def _allow(subject: str, options: dict[str, Any], allowed: set[str]) -> None:
    if others := [f"--{name.replace('_', '-')}" for name in options if name not in allowed]:
        raise InputError(f"{subject} takes no {', '.join(others)}")


def _numbers(name: str, text: str, kind: type) -> list[Any]:
    try:
        return [kind(cell) for cell in text.split(",")]
    except ValueError:
        flag = name.replace("_", "-")
        raise InputError(f"--{flag} takes numbers, separated by commas; got {text!r}") from None


def _array(name: str, text: str) -> Any:
    rows = [_numbers(name, row, complex if "j" in text else float) for row in text.split(";")]
    return rows if len(rows) > 1 else rows[0] if len(rows[0]) > 1 else rows[0][0]
