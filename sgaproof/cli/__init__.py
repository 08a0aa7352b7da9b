"""The command line. Exit status 1 says "refuted", so only a verdict may give it."""

import atexit
import gc
import io
import sys

from sgaproof.errors import InputError
from sgaproof.statuses import BAD_INPUT, UNKNOWN

INTERRUPTED = 130  # what a shell reports of a program that Ctrl-C ended


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        # Proofs are many small objects that live to the end. Looking among them for garbage took a
        # quarter of a check, most of it on the way out.
        gc.set_threshold(50_000, 50, 100)
        atexit.register(gc.freeze)
    status = UNKNOWN
    try:
        status = _run(arguments)
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
    finally:
        sys.exit(status)


def _run(arguments: list[str] | None) -> int:
    import typer

    from sgaproof.cli.commands import app
    from sgaproof.cli.output import CLOSED_PIPE, complain

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="sgaproof")
    except InputError as error:
        complain(f"error: {error}")
        return BAD_INPUT
    except SystemExit as stop:
        # Typer exits while it handles the reason, and with 1 for several that are no verdict.
        reason = stop.__context__
        if isinstance(reason, typer.Exit):
            return reason.exit_code
        if isinstance(reason, BrokenPipeError) or stop.code == CLOSED_PIPE:
            return CLOSED_PIPE
        if stop.code == BAD_INPUT:
            return BAD_INPUT
        if isinstance(reason, typer.Abort) and reason.__cause__:
            raise reason.__cause__ from None
        raise
    return UNKNOWN
