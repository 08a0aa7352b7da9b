"""A Numba type for LANES numbers that move together, one for each run.

Code written on it reads like the scalar recursion and compiles to the processor's vector
instructions. Each operation is one IEEE operation, never reordered, so the bits do not depend on
the processor. The same code runs on NumPy arrays, whose last axis then plays the lanes.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models, register_default
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global, signature

from sgaproof.numeric.engine.streams import LANES

Lanes = Any  # LANES numbers when compiled, an array otherwise
Rows = Any  # a pointer to consecutive Lanes when compiled, a 2-D array otherwise
Numbers = Any  # a pointer to plain numbers when compiled, a 1-D array otherwise

_I32 = ir.IntType(32)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"lanes({dtype})")


class Pointer(types.Type):  # type: ignore[misc]
    def __init__(self, item: Vector) -> None:
        self.item = item
        super().__init__(name=f"rows({item.dtype})")


@register_default(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Vector) -> None:
        scalar = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(scalar, LANES))


@register_default(Pointer)
class _PointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Pointer) -> None:
        item = manager.lookup(kind.item).get_value_type()
        super().__init__(manager, kind, item.as_pointer())


DOUBLES, SINGLES = Vector(types.float64), Vector(types.float32)
WORDS, INTEGERS = Vector(types.uint64), Vector(types.int32)
ROWS, STREAMS = Pointer(DOUBLES), Pointer(WORDS)
INT, INTS, REALS = types.int64, types.CPointer(types.int64), types.CPointer(types.float64)


def _define(function: Any, returns: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Teach Numba a function: `returns` gives its type, or None, and `emit` its instructions."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, kinds: Any, keywords: Any) -> Any:
            if any(isinstance(kind, Vector | Pointer) for kind in kinds):
                result = returns(*kinds)
                return result and signature(result, *map(types.unliteral, kinds))

    infer_global(function)(Template)
    for first in ((Vector,), (Pointer,), (types.Number, Vector), (types.Integer, Pointer)):
        lower_builtin(function, *first, types.VarArg(types.Any))(emit)


def _spread(context: Any, builder: Any, value: Any, kind: Any, wanted: Vector) -> Any:
    """The value as lanes; a plain number goes to every lane."""
    if isinstance(kind, Vector):
        return value
    blank = ir.Constant(context.get_value_type(wanted), ir.Undefined)
    first = builder.insert_element(blank, context.cast(builder, value, kind, wanted.dtype), _I32(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(_I32, LANES)(None))


def _lanewise(function: Any, emit: Callable[..., Any]) -> None:
    def returns(*kinds: Any) -> Vector | None:
        vectors = {kind for kind in kinds if isinstance(kind, Vector)}
        return vectors.pop() if len(vectors) == 1 else None

    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        pairs = zip(values, call.args, strict=True)
        spread = [_spread(context, builder, *pair, call.return_type) for pair in pairs]
        return emit(builder, call.return_type.dtype, *spread)

    _define(function, returns, lower)


def _instruction(real: str | None, integer: str | None) -> Callable[..., Any]:
    return lambda builder, dtype, *values: getattr(
        builder, str(real if isinstance(dtype, types.Float) else integer)
    )(*values)


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, dtype: Any, *values: Any) -> Any:
        kind = ir.FunctionType(values[0].type, [value.type for value in values])
        full_name = f"llvm.{name}.v{LANES}f{dtype.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, full_name), values)

    return emit


def fma(a: Lanes, b: Lanes, c: Lanes) -> Lanes:
    """a b + c; rounded once when compiled."""
    return a * b + c


def sqrt(a: Lanes) -> Lanes:
    return np.sqrt(a)


def larger(a: Lanes, b: Lanes) -> Lanes:
    return choose(a, b, b, a)


def choose(a: Lanes, b: Lanes, if_less: Lanes, otherwise: Lanes) -> Lanes:
    """`if_less` where a < b, and `otherwise` elsewhere."""
    return np.where(a < b, if_less, otherwise)


def _choose(builder: Any, _: Any, a: Any, b: Any, if_less: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), if_less, otherwise)


_OPERATIONS: dict[Any, Callable[..., Any]] = {
    operator.add: _instruction("fadd", "add"),
    operator.sub: _instruction("fsub", "sub"),
    operator.mul: _instruction("fmul", "mul"),
    operator.truediv: _instruction("fdiv", None),
    operator.neg: _instruction("fneg", "neg"),
    operator.and_: _instruction(None, "and_"),
    operator.or_: _instruction(None, "or_"),
    operator.xor: _instruction(None, "xor"),
    operator.lshift: _instruction(None, "shl"),
    operator.rshift: _instruction(None, "lshr"),
    fma: _llvm("fma"),
    sqrt: _llvm("sqrt"),
    choose: _choose,
    larger: lambda builder, dtype, a, b: _choose(builder, dtype, a, b, b, a),
}
for _function, _emit in _OPERATIONS.items():
    _lanewise(_function, _emit)


def convert(a: Lanes, dtype: Any) -> Lanes:
    """The same numbers in another type, as `astype`. Integers go to and from reals as int32."""
    return a.astype(dtype)


def view(a: Lanes, dtype: Any) -> Lanes:
    """The same bits in another type of the same width."""
    return a.view(dtype)


def _convert(context: Any, builder: Any, call: Any, values: Any) -> Any:
    name = {
        (WORDS, INTEGERS): "trunc",
        (SINGLES, DOUBLES): "fpext",
        (INTEGERS, SINGLES): "sitofp",
        (INTEGERS, DOUBLES): "sitofp",
        (DOUBLES, INTEGERS): "fptosi",
    }[call.args[0], call.return_type]
    return getattr(builder, name)(values[0], context.get_value_type(call.return_type))


def _view(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.bitcast(values[0], context.get_value_type(call.return_type))


_define(convert, lambda _, to: Vector(to.instance_type), _convert)
_define(view, lambda _, to: Vector(to.instance_type), _view)


def total(a: Lanes) -> Any:
    """The sum over the lanes, by halves."""
    return a.sum()


def _total(context: Any, builder: Any, call: Any, values: Any) -> Any:
    (value,) = values
    while (half := value.type.count // 2) > 0:
        low, high = (ir.VectorType(_I32, half)(list(range(k, k + half))) for k in (0, half))
        halves = [builder.shuffle_vector(value, value, part) for part in (low, high)]
        value = builder.fadd(*halves)
    return builder.extract_element(value, _I32(0))


_define(total, lambda a: a.dtype, _total)


def take(rows: Rows, index: Lanes) -> Lanes:
    """In each lane, that lane of the row which `index` names."""
    return np.take_along_axis(rows, index[None], axis=0)[0]


def look_up(index: Lanes, numbers: Numbers, offset: int) -> Lanes:
    """In each lane, numbers[index + offset]."""
    return numbers[index + offset]


def _gather(builder: Any, index: Any, address: Callable[[Any, int], Any]) -> Any:
    value = ir.Constant(ir.VectorType(ir.DoubleType(), LANES), ir.Undefined)
    for lane in range(LANES):
        number = builder.load(address(builder.extract_element(index, _I32(lane)), lane))
        value = builder.insert_element(value, number, _I32(lane))
    return value


def _take(context: Any, builder: Any, call: Any, values: Any) -> Any:
    rows, index = values

    def address(row: Any, lane: int) -> Any:
        first = builder.bitcast(builder.gep(rows, [row]), ir.DoubleType().as_pointer())
        return builder.gep(first, [_I32(lane)])

    return _gather(builder, index, address)


def _look_up(context: Any, builder: Any, call: Any, values: Any) -> Any:
    index, numbers, offset = values
    return _gather(builder, index, lambda k, _: builder.gep(builder.gep(numbers, [k]), [offset]))


_define(take, lambda rows, index: DOUBLES, _take)
_define(look_up, lambda index, numbers, offset: DOUBLES, _look_up)


def _load(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.load(builder.gep(values[0], [values[1]]), align=8)


def _store(context: Any, builder: Any, call: Any, values: Any) -> Any:
    value = _spread(context, builder, values[2], call.args[2], call.args[0].item)
    builder.store(value, builder.gep(values[0], [values[1]]), align=8)
    return context.get_dummy_value()


def after(rows: Rows, count: int) -> Rows:
    """The rows that follow the first `count`."""
    return rows[count:]


_define(operator.getitem, lambda rows, k: rows.item, _load)
_define(operator.setitem, lambda rows, k, value: types.none, _store)
_define(
    after, lambda rows, k: rows, lambda _, builder, __, values: builder.gep(values[0], values[1:])
)


def call(address: int, rows: Rows, *arguments: Any) -> Lanes:
    """Call the kernel at an address. A kernel on streams gives nothing, any other gives lanes."""
    raise NotImplementedError("only compiled code can call an address")


def _call(context: Any, builder: Any, call: Any, values: Any) -> Any:
    address, *arguments = values
    result = context.get_value_type(call.return_type)
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(builder.inttoptr(address, kind.as_pointer()), arguments)


_define(call, lambda _, rows, *rest: types.none if rows == STREAMS else DOUBLES, _call)
