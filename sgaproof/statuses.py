"""What each verdict means to a calling program."""

from collections.abc import Iterable

HOLDS, REFUTED, BAD_INPUT, UNKNOWN = 0, 1, 2, 3

_EXITS = {
    **dict.fromkeys(["proved", "definition", "assumption", "cited", "erratum", "remark"], HOLDS),
    **dict.fromkeys(["follows", "confirmed", "consistent", "not_applicable", "passed"], HOLDS),
    **dict.fromkeys(["refuted", "suspect", "violated", "failed"], REFUTED),
    "error": BAD_INPUT,
}


def exit_status(verdicts: Iterable[str]) -> int:
    """The gravest of some verdicts. One that is not known to hold counts as unknown."""
    found = {_EXITS.get(verdict, UNKNOWN) for verdict in verdicts}
    return next((status for status in (BAD_INPUT, REFUTED, UNKNOWN) if status in found), HOLDS)
