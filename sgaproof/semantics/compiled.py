"""Scalar terms as straight-line Python. It holds numbers and fixed words, and no user's text."""

from collections.abc import Callable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from sgaproof.errors import InputError, LimitError
from sgaproof.kernel.terms import Term, subterms

MAX_OPERATIONS = 200_000

_JOINED = {"add": " + ", "mul": " * ", "div": " / ", "power": " ** ", "and": " and ", "or": " or "}
_JOINED |= {"lt": " < ", "le": " <= ", "eq": " == ", "ne": " != "}
_FORMS = {
    "neg": "-{0}",
    "not": "not {0}",
    "implies": "not {0} or {1}",
    **{op: f"np.{op}({{0}})" for op in ("abs", "exp", "log", "ceil")},
}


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
                names[term] = f"({_ratio(term) if precise else repr(_float(term))})"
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
        space: dict[str, Any] = {"np": np}
        if self.precise:
            from mpmath import mp

            known = {name: getattr(mp, name) for name in ("exp", "log", "ceil", "mpf", "nan")}
            space["np"] = SimpleNamespace(abs=abs, **known)
        exec(self.source, space)
        return space["generated"]  # type: ignore[no-any-return]


def _ratio(number: Term) -> str:
    return f"np.mpf({number.data.numerator:#x}) / {number.data.denominator:#x}"


def _float(number: Term) -> float:
    try:
        return float(number.data)
    except OverflowError:
        raise InputError("a number in the example is too large to simulate") from None


def _unless_nan(choice: str, compared: list[str]) -> str:
    """A comparison with NaN is false, so a choice that rests on one would hide it."""
    numbers = " and ".join(f"{name} == {name}" for name in compared if not name.startswith("("))
    return f"({choice}) if {numbers} else np.nan" if numbers else choice


def _compared(condition: Term) -> list[Term]:
    """The numbers that a condition compares, whatever the outcome of its first comparison."""
    if condition.op in ("lt", "le", "eq", "ne"):
        return list(condition.args)
    return _compared(condition.args[0]) if condition.args else []


def _operation(term: Term, names: Mapping[Term, str]) -> str:
    operands = [names[arg] for arg in term.args]
    match term.op:
        case "and" | "or" if not operands:
            return repr(term.op == "and")
        case "pow" | "root":
            return f"{operands[0]} ** {int(term.data) if term.op == 'pow' else 1 / term.data}"
        case "min" | "max":
            listed = ", ".join(operands * (1 if operands[1:] else 2))
            return _unless_nan(f"{term.op}({listed})", operands)
        case "if":
            compared = [names[side] for side in _compared(term.args[0])]
            return _unless_nan("{1} if {0} else {2}".format(*operands), compared)
        case op if op in _JOINED:
            return _JOINED[op].join(operands)
        case op if op in _FORMS:
            return _FORMS[op].format(*operands)
    raise InputError(f"{term} cannot be simulated")
