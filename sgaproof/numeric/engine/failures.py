"""Why a run left the floating-point numbers: it diverged, or one operation failed."""

import re
from dataclasses import dataclass

from sgaproof.numeric.inputs import Array

HUGE = 1e250  # an error that overflows is surely past this, by more than chance could explain
GROWTH = 1e10  # by which an error has grown before an overflow inside a step is divergence
TRANSIENT = "an overflow in its transient"

_INVALID = {"divide": "0/0", "sqrt": "the root of a negative number"}
_INVALID |= {"log": "the log of a negative number", "power": "a power of a negative number"}
_AFTER_OVERFLOW = {"divide": "inf/inf", "multiply": "inf/inf or 0*inf", "add": "inf - inf"}
_AFTER_OVERFLOW["subtract"] = _AFTER_OVERFLOW["add"]


@dataclass(frozen=True)
class Failure:
    step: int
    cause: str = ""  # empty if the run diverged
    reached: float = 0.0  # what the squared error of a run that diverged has surely passed

    def __str__(self) -> str:
        return f"{f'met {self.cause}' if self.cause else 'diverged'} at step {self.step}"


def failure(start: float, before: Array, cause: str) -> Failure:
    """The failure that follows the mean squared errors `before`.

    `cause` is the operation that failed, or empty if it is the squared error that overflowed.
    """
    step, last = len(before) + 1, before[-1] if len(before) else start
    if not cause and (start < HUGE or last > start):
        return Failure(step, reached=HUGE)
    if "overflow" in cause and cause != TRANSIENT and last > GROWTH * max(start, 1):
        return Failure(step, reached=last / GROWTH)
    return Failure(step, cause or "an overflow of the squared error")


def named(log: str) -> str:
    """NumPy's log of floating-point errors in words, such as "0/0" or "an overflow in exp"."""
    events = re.findall(r"(\w+) (?:value |by zero )?encountered in (?:scalar )?(.+)", log)
    first = dict(reversed(events))
    invalid = first.get("invalid")
    if "overflow" in first:
        result = _AFTER_OVERFLOW.get(invalid or "")
        return f"{result} after " * bool(result) + f"an overflow in {first['overflow']}"
    if "divide" in first and invalid == "multiply":
        fault = "0/0"  # as zero times the reciprocal of zero
    elif "divide" in first:
        fault = "the log of zero" if first["divide"].startswith("log") else "a division by zero"
    elif invalid:
        fault = _INVALID.get(invalid, f"an invalid {invalid}")
    else:
        return "a value that is not finite"
    return fault + (f" after an underflow in {first['underflow']}" if "underflow" in first else "")
