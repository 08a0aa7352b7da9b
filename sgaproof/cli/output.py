"""Standard output carries the answer; standard error carries progress and complaints."""

from __future__ import annotations

import errno
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from sgaproof.errors import InputError

if TYPE_CHECKING:
    from sgaproof.screen import Screen

CLOSED_PIPE = 141  # what a shell reports of a program that SIGPIPE ended

Json = Annotated[bool, typer.Option("--json", help="Write JSON Lines.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace a file that sgaproof did not write, or was edited.")
]


def write(text: str) -> None:
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        _give_up(sys.stdout)
        if error.errno in (errno.EPIPE, errno.EINVAL):  # Windows gives a closed pipe the second
            sys.exit(CLOSED_PIPE)
        raise InputError(f"cannot write the output: {error.strerror}") from None


def _give_up(stream: TextIO) -> None:
    """Python would try the stream again on its way out, and change the exit status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def write_json(data: Any) -> None:
    write(json.dumps(data) + "\n")


def write_screen(draw: Callable[[int | None], Screen]) -> None:
    """Draw at the terminal's width. Elsewhere a formula stays on one line, to be searched."""
    from rich.console import Console

    console = Console()
    screen = draw(console.width if console.is_terminal else None)
    with console.capture() as capture:
        for line in screen.lines:
            console.print(line, soft_wrap=True)
    # An old Windows console would show the codes for colour as text.
    write(f"{screen}\n" if console.legacy_windows else capture.get())


def write_text(text: str) -> None:
    from sgaproof.screen import printable

    write(printable(text) + "\n")


def complain(text: str) -> None:
    from sgaproof.screen import printable

    try:
        print(printable(text), file=sys.stderr)
    except OSError:
        _give_up(sys.stderr)


def working(message: str) -> AbstractContextManager[object]:
    """A spinner, on a terminal only."""
    from rich.console import Console

    if not sys.stderr.isatty():
        return nullcontext()
    return Console(stderr=True).status(message, spinner="line")


@contextmanager
def counting(total: int | None, what: str = "claims") -> Iterator[Callable[..., None]]:
    """A progress bar, on a terminal only, and a function that advances it or takes done, total."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True, soft_wrap=True)
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # answers that go to a file must get there
    ) as progress:
        task = progress.add_task(what, total=total)

        def report(done: int | None = None, total: int | None = None) -> None:
            progress.update(task, advance=done is None, completed=done, total=total)

        yield report
