"""A Numba type for LANES numbers that move together, one for each run.

Code written on it reads like the scalar recursion and compiles to the processor's vector
instructions. Each operation is one IEEE operation, never reordered, so the bits do not depend on
the processor. The same code runs on NumPy arrays, whose last axis then plays the lanes.
"""

import operator
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models, register_default
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global, signature

from sgaproof.numeric.engine.compiled import LANES

_I32, _REAL = ir.IntType(32), types.real_domain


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

# A kernel's signature is read from its annotations. Outside compiled code these are arrays.
Lanes = Annotated[Any, DOUBLES]
Rows = Annotated[Any, Pointer(DOUBLES)]  # consecutive Lanes
Streams = Annotated[Any, Pointer(WORDS)]
Numbers = Annotated[Any, types.CPointer(types.float64)]
Integers = Annotated[Any, types.CPointer(types.int64)]
Emit = Callable[..., Any]


def _compiles(function: Any, returns: Callable[..., Any]) -> Callable[[Emit], Emit]:
    """Teach Numba a function, whose type `returns` gives. What is decorated emits its code."""

    @infer_global(function)
    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, kinds: Any, keywords: Any) -> Any:
            if any(isinstance(kind, Vector | Pointer) for kind in kinds):
                result = returns(*kinds)
                return result and signature(result, *map(types.unliteral, kinds))

    def register(emit: Emit) -> Emit:
        for first in ((Vector,), (Pointer,), (types.Number, Vector), (types.Integer, Pointer)):
            lower_builtin(function, *first, types.VarArg(types.Any))(emit)
        return emit

    return register


def _spread(context: Any, builder: Any, value: Any, kind: Any, wanted: Vector) -> Any:
    """The value as lanes; a plain number goes to every lane."""
    if isinstance(kind, Vector):
        return value
    blank = ir.Constant(context.get_value_type(wanted), ir.Undefined)
    first = builder.insert_element(blank, context.cast(builder, value, kind, wanted.dtype), _I32(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(_I32, LANES)(None))


def _lanewise(function: Any, emit: Emit) -> None:
    def returns(*kinds: Any) -> Vector | None:
        vectors = {kind for kind in kinds if isinstance(kind, Vector)}
        return vectors.pop() if len(vectors) == 1 else None

    @_compiles(function, returns)
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        pairs = zip(values, call.args, strict=True)
        spread = [_spread(context, builder, *pair, call.return_type) for pair in pairs]
        return emit(builder, call.return_type.dtype, *spread)


def _instruction(real: str, integer: str) -> Emit:
    return lambda builder, dtype, *xs: getattr(builder, real if dtype in _REAL else integer)(*xs)


def _llvm(name: str) -> Emit:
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


def choose(a: Lanes, b: Lanes, if_less: Lanes, otherwise: Lanes) -> Lanes:
    """`if_less` where a < b, and `otherwise` elsewhere."""
    return np.where(a < b, if_less, otherwise)


_OPERATIONS: dict[Any, Emit] = {
    operator.add: _instruction("fadd", "add"),
    operator.sub: _instruction("fsub", "sub"),
    operator.mul: _instruction("fmul", "mul"),
    operator.truediv: _instruction("fdiv", ""),
    operator.neg: _instruction("fneg", "neg"),
    operator.and_: _instruction("", "and_"),
    operator.or_: _instruction("", "or_"),
    operator.xor: _instruction("", "xor"),
    operator.lshift: _instruction("", "shl"),
    operator.rshift: _instruction("", "lshr"),
    fma: _llvm("fma"),
    sqrt: _llvm("sqrt"),
    choose: lambda builder, _, a, b, *both: builder.select(builder.fcmp_ordered("<", a, b), *both),
}
for _function, _emit in _OPERATIONS.items():
    _lanewise(_function, _emit)


def convert(a: Lanes, dtype: Any) -> Lanes:
    """The same numbers in another type, as `astype`. Integers go to and from reals as int32."""
    return a.astype(dtype)


def bitcast(a: Lanes, dtype: Any) -> Lanes:
    """The same bits in another type of the same width."""
    return a.view(dtype)


@_compiles(convert, lambda _, to: Vector(to.instance_type))
def _convert(context: Any, builder: Any, call: Any, values: Any) -> Any:
    name = {
        (WORDS, INTEGERS): "trunc",
        (SINGLES, DOUBLES): "fpext",
        (INTEGERS, SINGLES): "sitofp",
        (INTEGERS, DOUBLES): "sitofp",
        (DOUBLES, INTEGERS): "fptosi",
    }[call.args[0], call.return_type]
    return getattr(builder, name)(values[0], context.get_value_type(call.return_type))


@_compiles(bitcast, lambda _, to: Vector(to.instance_type))
def _bitcast(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.bitcast(values[0], context.get_value_type(call.return_type))


def total(a: Lanes) -> Any:
    """The sum over the lanes, by halves."""
    return a.sum()


@_compiles(total, lambda a: a.dtype)
def _total(context: Any, builder: Any, call: Any, values: Any) -> Any:
    (value,) = values
    while (half := value.type.count // 2) > 0:
        low, high = (ir.VectorType(_I32, half)(list(range(k, k + half))) for k in (0, half))
        halves = [builder.shuffle_vector(value, value, part) for part in (low, high)]
        value = builder.fadd(*halves)
    return builder.extract_element(value, _I32(0))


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


@_compiles(take, lambda rows, index: DOUBLES)
def _take(context: Any, builder: Any, call: Any, values: Any) -> Any:
    rows, index = values

    def address(row: Any, lane: int) -> Any:
        first = builder.bitcast(builder.gep(rows, [row]), ir.DoubleType().as_pointer())
        return builder.gep(first, [_I32(lane)])

    return _gather(builder, index, address)


@_compiles(look_up, lambda index, numbers, offset: DOUBLES)
def _look_up(context: Any, builder: Any, call: Any, values: Any) -> Any:
    index, numbers, offset = values
    return _gather(builder, index, lambda k, _: builder.gep(builder.gep(numbers, [k]), [offset]))


@_compiles(operator.getitem, lambda rows, k: rows.item)
def _load(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.load(builder.gep(values[0], [values[1]]), align=8)


@_compiles(operator.setitem, lambda rows, k, value: types.none)
def _store(context: Any, builder: Any, call: Any, values: Any) -> Any:
    value = _spread(context, builder, values[2], call.args[2], call.args[0].item)
    builder.store(value, builder.gep(values[0], [values[1]]), align=8)
    return context.get_dummy_value()


def after(rows: Rows, count: int) -> Rows:
    """The rows that follow the first `count`."""
    return rows[count:]


@_compiles(after, lambda rows, k: rows)
def _after(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.gep(values[0], values[1:])


def call(address: int, rows: Rows, *arguments: Any) -> Lanes:
    """Call the kernel at an address. A kernel on streams gives nothing, any other gives lanes."""
    raise NotImplementedError("only compiled code can call an address")


@_compiles(call, lambda _, rows, *rest: types.none if rows.item == WORDS else DOUBLES)
def _call(context: Any, builder: Any, call: Any, values: Any) -> Any:
    address, *arguments = values
    result = context.get_value_type(call.return_type)
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(builder.inttoptr(address, kind.as_pointer()), arguments)
