"""The commands. Each imports what it needs only when it runs."""

import typer

from sgaproof.cli import claims, models, results

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    epilog="Exit status: 0 all hold, 1 refuted or violated, 2 bad input, 3 unknown.",
)
# A claim may begin with a minus sign.
_TAKES_A_CLAIM = {
    "ignore_unknown_options": True,
    "allow_extra_args": True,
    "help_option_names": ["--help"],
}

app.command()(results.check)
app.command(context_settings=_TAKES_A_CLAIM)(claims.prove)
app.command("range", context_settings=_TAKES_A_CLAIM)(claims.step_range)
app.command()(results.show)
app.command()(results.errata)
app.command()(results.latex)
app.command()(models.confirm)
app.command()(claims.recheck)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("sgaproof", version("sgaproof"))
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(False, "--version", callback=_version, help="Show the version."),
) -> None:
    """Check the convergence proofs of stochastic gradient algorithms."""
