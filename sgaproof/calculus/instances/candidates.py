"""Simple values to try for a symbol, by its sort. The more telling ones come first."""

from typing import Any

from sgaproof.calculus.instances.meanings import Model
from sgaproof.calculus.instances.reading import one_of, signature
from sgaproof.kernel.signature import COST, FIELD, INT, OPERATOR, REAL, VECTOR
from sgaproof.kernel.terms import Term

SQUARE = "norm(y)**2"
COINS = [one_of(0, 1), one_of(0, 1, weights=[9, 1]), 1, 0]


def candidates(symbol: Term, model: Model, others: list[Term]) -> list[Any]:
    """`others` are the symbols that a formula may mention."""
    arguments, sort = signature(symbol.sort)
    k, point = model.index.name, arguments[-1] if arguments and arguments[-1] != INT else None
    if sort == FIELD:
        return [k] if arguments else [0, 1]
    if symbol.sort == INT:
        return [1, 2, 3, 0, -1]
    if symbol in model.recursions:
        return [1, 0]
    if point == VECTOR:
        return _random_maps(sort, model, others) if symbol.random else _maps(sort)
    if point == REAL:
        return ["exp(-y/2)", "exp(-y)", 0, 1] if model.dimension == 1 else [0, 1]
    if point is not None:
        return [0, 1]
    if sort == OPERATOR and model.dimension == 2:
        return [[[1, 0], [0, 0]], [[0, 1], [0, 0]], 1, 0]
    if sort == OPERATOR:
        return [1, 0, "1/2", *([one_of(0, 2)] if symbol.random else [])]
    decaying = [f"1/({k} + 2)", "1/2", f"1/({k} + 2)**2"] if arguments and sort != INT else []
    decaying = decaying if sort == REAL or model.dimension == 1 else []
    if not symbol.random:
        return [*decaying, 0, 1]
    draws: list[Any] = [one_of(-1, 1), 0, 1, one_of(0, 1), one_of("1/2", 1), one_of(0, 2)]
    for x in others:
        if x in model.recursions and x.sort[1] == sort and arguments:
            state = f"{x.name}({k} - {model.lag})" if model.lag else f"{x.name}({k})"
            draws += [_noisy(f"-{state}", model), _noisy(state, model), one_of(state, f"-{state}")]
    return draws + decaying


def _maps(sort: Any) -> list[Any]:
    if sort == REAL:
        return [f"{SQUARE}/2", SQUARE, 0]
    return ["y/2", "y", 0, "-y"] if sort == VECTOR else [1, 0]


def _random_maps(sort: Any, model: Model, others: list[Term]) -> list[Any]:
    if sort == REAL:
        return [one_of(f"{SQUARE}/4", f"3*{SQUARE}/4"), f"{SQUARE}/2", one_of(0, f"2*{SQUARE}"), 0]
    if sort != VECTOR:
        return [1, 0]
    means = [f"grad({f.name})(y)" for f in others if f.sort == COST and not f.random]
    scaled = [one_of(0, f"2*{mean}") for mean in [*means, "y"]]
    return [_noisy("y", model), one_of(-1, 1), *scaled, _noisy("2*y", model), *means, "y", 0]


def _noisy(mean: str, model: Model) -> Any:
    unit = "1" if model.dimension == 1 else "unit1"
    return one_of(f"{mean} - {unit}", f"{mean} + {unit}")
