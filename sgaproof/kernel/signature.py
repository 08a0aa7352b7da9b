"""The sorts, and the operations that terms are built from."""

from typing import Any, TypeAlias

# A pair (argument, value) is the sort of a function.
Sort: TypeAlias = "str | tuple[Sort, Sort]"

INT, REAL, VECTOR, OPERATOR = "integer", "scalar", "vector", "operator"
FORMULA, FIELD, BLOCK = "formula", "sigma-field", "block"
SCALARS = (INT, REAL)
LINEAR = (REAL, VECTOR, OPERATOR)
COST: Sort = (VECTOR, REAL)
MEMBERS = (*LINEAR, COST, (VECTOR, VECTOR))  # of a family, which is a function of an integer

Shape: TypeAlias = tuple[tuple[Sort, ...], Sort]

# For each operation, the sorts of its arguments and of its value; the first that fits is taken.
SHAPES: dict[str, list[Shape]] = {
    "add": [((s,), s) for s in (INT, *LINEAR)],
    "neg": [((s,), s) for s in (INT, *LINEAR)],
    "mul": [((INT, INT), INT), *(((REAL, s), s) for s in LINEAR)],
    "div": [((s, REAL), s) for s in LINEAR],
    "pow": [((s,), s) for s in SCALARS],
    **{op: [((REAL,), REAL)] for op in ("root", "abs", "exp", "log", "sign")},
    **{op: [((s,), s) for s in SCALARS] for op in ("min", "max")},
    **{op: [((REAL,), INT)] for op in ("ceil", "floor")},
    "power": [((REAL, REAL), REAL)],
    "if": [((FORMULA, s, s), s) for s in (INT, *LINEAR)],
    # Vectors of one arbitrary dimension, and linear operators on them.
    "null": [((), VECTOR)],
    "norm": [((VECTOR,), REAL)],
    "dot": [((VECTOR, VECTOR), REAL)],
    "gram": [((VECTOR,), REAL)],
    "identity": [((), OPERATOR)],
    "matmul": [((OPERATOR, s), s) for s in (VECTOR, OPERATOR)],
    "outer": [((VECTOR, VECTOR), OPERATOR)],
    **{op: [((OPERATOR,), OPERATOR)] for op in ("transpose", "inverse")},
    **{op: [((OPERATOR,), REAL)] for op in ("trace", "opnorm")},
    "spectrum": [((OPERATOR, REAL, REAL), FORMULA)],
    # Logic.
    **{op: [((REAL, REAL), FORMULA)] for op in ("lt", "le")},
    **{op: [((s, s), FORMULA) for s in LINEAR] for op in ("eq", "ne")},
    **{op: [((FORMULA,), FORMULA)] for op in ("and", "or", "not", "always")},
    "implies": [((FORMULA, FORMULA), FORMULA)],
    # Probability.
    "trivial": [((), FIELD)],
    "join": [((FIELD, s), FIELD) for s in LINEAR],
    "coarser": [((FIELD, FIELD), FORMULA)],
    "expect": [((s, FIELD), s) for s in LINEAR],
    "finite": [((s, FIELD), FORMULA) for s in LINEAR],
    "known": [((t, FIELD), FORMULA) for s in MEMBERS for t in (s, (INT, s))],
    "independent": [((s, t, FIELD), FORMULA) for s in (*LINEAR, FIELD) for t in (*LINEAR, FIELD)],
    # Sequences.
    "sum": [(((INT, s), INT, INT), s) for s in LINEAR],
    "tends_to": [(((INT, s), s), FORMULA) for s in (REAL, VECTOR)],
    "limsup_le": [(((INT, REAL), REAL), FORMULA)],
    **{op: [(((INT, REAL),), FORMULA)] for op in ("summable", "converges")},
    # Derivatives.
    "grad": [((COST,), (VECTOR, VECTOR))],
    "hessian": [((COST,), (VECTOR, OPERATOR))],
    "slope": [(((REAL, s), REAL, s), FORMULA) for s in (REAL, VECTOR)],  # f'(t) exists, and is v
    "mean_hessian": [((COST, VECTOR, VECTOR), OPERATOR)],
    **{op: [((COST,), FORMULA)] for op in ("differentiable", "twice_differentiable")},
}

# Complex block matrices, whose meaning blocks.py gives.
_BLOCK_SHAPES: dict[str, list[Shape]] = {
    "imaginary": [((), BLOCK)],
    "lift": [((s,), BLOCK) for s in LINEAR],
    **{op: [((BLOCK,), BLOCK)] for op in ("row", "column", "add", "neg", "transpose", "adjoint")},
    "mul": [((REAL, BLOCK), BLOCK)],
    "div": [((BLOCK, REAL), BLOCK)],
    "matmul": [((BLOCK, BLOCK), BLOCK)],
    "expect": [((BLOCK, FIELD), BLOCK)],
    **{op: [((BLOCK, BLOCK), FORMULA)] for op in ("block_eq", "block_le")},
}
SHAPES |= {op: SHAPES.get(op, []) + shapes for op, shapes in _BLOCK_SHAPES.items()}

# These take any number of arguments of the one sort; "and" and "or" may take none.
VARIADIC = frozenset({"add", "min", "max", "gram", "and", "or", "row", "column"})
BINDERS = frozenset({"lambda", "forall", "exists"})
COMPARISONS = frozenset({"lt", "le", "eq", "ne"})

# These speak of random variables as wholes, so their value is not random.
OF_THE_LAW = frozenset({"always", "known", "finite", "independent", "coarser", "join"})


def pointwise(op: str, data: Any) -> bool:
    """Whether an operation acts on each outcome by itself."""
    if op in ("forall", "exists"):
        return bool(data == (INT, False))  # countably many events
    return op != "expect" and op not in OF_THE_LAW


def fits(sort: Sort, wanted: Sort) -> bool:
    """An integer serves wherever a scalar is wanted."""
    if isinstance(sort, tuple) and isinstance(wanted, tuple):
        return sort[0] == wanted[0] and fits(sort[1], wanted[1])
    return sort == wanted or (sort, wanted) == (INT, REAL)


def is_sort(sort: object) -> bool:
    """Whether a variable may have this sort. None ranges over formulas or takes a function."""
    if isinstance(sort, tuple):
        return len(sort) == 2 and sort[0] in (INT, *LINEAR) and is_sort(sort[1])
    return sort in (INT, *LINEAR, FIELD)


def describe(sort: Sort) -> str:
    return sort if isinstance(sort, str) else f"function of {sort[0]} to {describe(sort[1])}"
