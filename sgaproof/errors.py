"""The errors that users see."""


class InputError(ValueError):
    """The input cannot be used; the message names the cause."""


class LimitError(InputError):
    """The input is past a stated limit of size or nesting."""


class Rejected(Exception):
    """The kernel refused a step; the message names the rule that stopped it."""
