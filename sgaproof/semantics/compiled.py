"""The compiled evaluator: scalar terms as straight-line Python, which Numba can compile.

The code holds numbers and the fixed words of the records, and never a user's text.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from sgaproof.errors import InputError, LimitError
from sgaproof.kernel.signature import COMPARISONS
from sgaproof.kernel.terms import Term, subterms
from sgaproof.semantics.operations import OPERATIONS, PIECEWISE, operands

MAX_OPERATIONS = 200_000


class Program:
    """A function of some arrays and numbers, whose value is one term or an array of several.

    `inputs` says where each variable is read, such as "state[0]". A `precise` program works on
    mpmath's numbers, which do not overflow.
    """

    def __init__(
        self,
        arguments: str,
        inputs: Mapping[Term, str],
        outputs: Sequence[Term] | Term,
        precise: bool = False,
    ):
        self.precise = precise
        terms = [outputs] if isinstance(outputs, Term) else outputs
        names: dict[Term, str] = {}
        lines = [f"def generated({arguments}):"]
        for term in subterms(*terms):
            if term.op == "number":
                names[term] = _number(term.data, precise)
                continue
            names[term] = f"t{len(lines)}"
            lines.append(f"    {names[term]} = {inputs.get(term) or _operation(term, names)}")
        if len(lines) > MAX_OPERATIONS:
            raise LimitError(f"a step has more than {MAX_OPERATIONS:,} operations")
        if isinstance(outputs, Term):
            lines.append(f"    return {names[outputs]}")
        else:
            # In place, since a new array at each step would cost more than the step.
            lines += [f"    state[{i}] = {names[term]}" for i, term in enumerate(outputs)]
            lines.append("    return state")
        self.source = "\n".join(lines)

    def function(self) -> Callable[..., Any]:
        space: dict[str, Any] = {"np": np, "one": 1.0}
        if self.precise:
            from mpmath import mp

            space = {"np": mp, "one": mp.one}
        exec(self.source, space)
        return space["generated"]  # type: ignore[no-any-return]


def _number(value: Fraction, precise: bool) -> str:
    try:
        top, bottom = value.as_integer_ratio()
        return f"(np.mpf({top:#x}) / {bottom:#x})" if precise else f"({float(value)!r})"
    except OverflowError:
        raise InputError("a number in the example is too large to simulate") from None


def _compared(condition: Term) -> list[Term]:
    """The numbers that a condition compares, whatever the outcome of its first comparison."""
    if condition.op in COMPARISONS:
        return list(condition.args)
    return _compared(condition.args[0]) if condition.args else []


def _operation(term: Term, names: Mapping[Term, str]) -> str:
    if term.op not in OPERATIONS or not (write := OPERATIONS[term.op].code):
        raise InputError(f"{term} cannot be simulated")
    code = write(*operands(term, [names[arg] for arg in term.args]))
    if term.op not in PIECEWISE or len(term.args) == 1:
        return code
    # A comparison with NaN is false, so a choice that rests on one would hide it.
    compared = _compared(term.args[0]) if term.op == "if" else term.args
    numbers = " and ".join(f"{names[x]} == {names[x]}" for x in compared if x.op != "number")
    return f"({code}) if {numbers} else np.nan" if numbers else code
