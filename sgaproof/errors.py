"""The errors that users see."""


class InputError(ValueError):
    """The input cannot be used. The message names the cause and the place.

    >>> sga.Setting("mu > 0", "mu < 0")
    Traceback (most recent call last):
    sgaproof.errors.InputError: the hypotheses contradict each other: mu > 0; mu < 0
    """


class LimitError(InputError):
    """The input is past a stated limit of size or nesting."""


class Rejected(Exception):
    """The kernel refused a step, or a saved proof. The message says which rule stopped it.

    >>> lemma = sga.Setting().prove("c**2 >= 0")
    >>> S = sga.Setting()
    >>> S.use(lemma, c=S.symbol("x", random=True))
    Traceback (most recent call last):
    sgaproof.errors.Rejected: x is random, and cannot stand for the constant c
    """
