"""Eight floats handled as one value inside kernels, which LLVM maps to any processor's SIMD.

Numba vectorises only long, simple loops, and ours are short or indirect. Lanes support
``+ - * /``, and ``|`` if they hold integers. A comparison (``< > ==``) gives an integer with one
bit per lane. Offsets count elements from the start of a contiguous array, and are not checked.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

WIDTH = 8
ALL_LANES = (1 << WIDTH) - 1
Lanes = Any  # For annotations: these values exist only in compiled code.

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


class _LanesType(types.Type):
    def __init__(self, dtype: types.Float, width: int = WIDTH) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Lanes({dtype} x {width})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.width))


def _binary(operation: Any, emit: Callable[..., Any], result: Any = None) -> None:
    @type_callable(operation)
    def infer(context: Any) -> Any:
        return lambda a, b: (result or a) if isinstance(a, _LanesType) and a == b else None

    lower_builtin(operation, _LanesType, _LanesType)(lambda _, code, __, args: emit(code, *args))


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda code, a, b: code.zext(
        code.bitcast(code.fcmp_ordered(sign, a, b), ir.IntType(WIDTH)), _INT64
    )


_binary(operator.add, ir.IRBuilder.fadd)
_binary(operator.iadd, ir.IRBuilder.fadd)
_binary(operator.sub, ir.IRBuilder.fsub)
_binary(operator.mul, ir.IRBuilder.fmul)
_binary(operator.truediv, ir.IRBuilder.fdiv)
_binary(operator.or_, ir.IRBuilder.or_)
_binary(operator.lt, _comparison("<"), types.int64)
_binary(operator.gt, _comparison(">"), types.int64)
_binary(operator.eq, _comparison("=="), types.int64)


def _operation(infer: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Register ``emit(context, code, signature, *values)``; `infer` gives its result type."""

    def register(emit: Callable[..., Any]) -> Any:
        @intrinsic
        def typed(typing_context: Any, *given: Any) -> Any:
            def generate(context: Any, code: Any, signature: Any, args: Any) -> Any:
                return emit(context, code, given, *cgutils.unpack_tuple(code, args[0]))

            return infer(*given)(types.StarArgTuple.from_types(given)), generate

        return typed

    return register


def _address(context: Any, code: Any, kinds: Any, array: Any, offset: Any) -> Any:
    start = context.make_array(kinds[0])(context, code, array).data
    return code.gep(start, [context.cast(code, offset, kinds[1], types.intp)])


def _pointer(context: Any, code: Any, kinds: Any, array: Any, offset: Any, width: int) -> Any:
    vector = context.get_value_type(_LanesType(kinds[0].dtype, width))
    return code.bitcast(_address(context, code, kinds, array, offset), vector.as_pointer())


def _shuffle(code: Any, lanes: Any, order: list[int]) -> Any:
    return code.shuffle_vector(lanes, lanes, ir.Constant(ir.VectorType(_INT32, WIDTH), order))


def _spread(code: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, WIDTH), ir.Undefined)
    return _shuffle(code, code.insert_element(empty, value, _INT32(0)), [0] * WIDTH)


def _call(code: Any, name: str, *args: Any) -> Any:
    bits = 32 if isinstance(args[0].type.element, ir.FloatType) else 64
    shape = ir.FunctionType(args[0].type, [arg.type for arg in args])
    function = cgutils.get_or_insert_function(code.module, shape, f"llvm.{name}.v{WIDTH}f{bits}")
    return code.call(function, args)


def _smaller(code: Any, a: Any, b: Any) -> Any:
    return code.select(code.fcmp_ordered("<", a, b), a, b)


def _fold(code: Any, combine: Callable[..., Any], lanes: Any) -> Any:
    for step in (4, 2, 1):
        lanes = combine(code, lanes, _shuffle(code, lanes, [i ^ step for i in range(WIDTH)]))
    return code.extract_element(lanes, _INT32(0))


@_operation(lambda array, offset: _LanesType(array.dtype))
def load(context: Any, code: Any, kinds: Any, array: Any, offset: Any) -> Any:
    """Eight elements from `offset` on."""
    return code.load(_pointer(context, code, kinds, array, offset, WIDTH), align=4)


@_operation(lambda array, offset: _LanesType(array.dtype, 2))
def load_pair(context: Any, code: Any, kinds: Any, array: Any, offset: Any) -> Any:
    """Two elements from `offset` on. Pairs support arithmetic, `store` and `lane`."""
    return code.load(_pointer(context, code, kinds, array, offset, 2), align=4)


@_operation(lambda first, second: _LanesType(first, 2))
def pair(context: Any, code: Any, kinds: Any, first: Any, second: Any) -> Any:
    """Two floats as a pair."""
    empty = ir.Constant(ir.VectorType(first.type, 2), ir.Undefined)
    return code.insert_element(code.insert_element(empty, first, _INT32(0)), second, _INT32(1))


@_operation(lambda array, offset: _LanesType(array.dtype))
def load_one(context: Any, code: Any, kinds: Any, array: Any, offset: Any) -> Any:
    """The element at `offset`, in every lane."""
    return _spread(code, code.load(_address(context, code, kinds, array, offset)))


@_operation(lambda array, offset, lanes: types.none)
def store(context: Any, code: Any, kinds: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write the lanes from `offset` on."""
    code.store(lanes, _pointer(context, code, kinds, array, offset, kinds[2].width), align=4)
    return context.get_dummy_value()


@_operation(_LanesType)
def spread(context: Any, code: Any, kinds: Any, value: Any) -> Any:
    """A float in every lane."""
    return _spread(code, value)


@_operation(lambda lanes, index: lanes.dtype)
def lane(context: Any, code: Any, kinds: Any, lanes: Any, index: Any) -> Any:
    """The value in one lane."""
    return code.extract_element(lanes, index)


@_operation(lambda table, places: table)
def pick(context: Any, code: Any, kinds: Any, table: Any, places: Any) -> Any:
    """In each lane, the lane of the singles `table` that `places` names, modulo eight."""
    whole = code.fptosi(places, ir.VectorType(_INT32, WIDTH))
    if "+avx2" in context.codegen().magic_tuple()[2]:  # LLVM does not find this one by itself.
        shape = ir.FunctionType(table.type, [table.type, whole.type])
        permute = cgutils.get_or_insert_function(code.module, shape, "llvm.x86.avx2.permps")
        return code.call(permute, [table, whole])
    whole = code.and_(whole, ir.Constant(whole.type, [WIDTH - 1] * WIDTH))
    picked = ir.Constant(table.type, ir.Undefined)
    for i in map(_INT32, range(WIDTH)):
        value = code.extract_element(table, code.extract_element(whole, i))
        picked = code.insert_element(picked, value, i)
    return picked


@_operation(lambda bits, a, b: a)
def where(context: Any, code: Any, kinds: Any, bits: Any, a: Any, b: Any) -> Any:
    """`a` in the lanes whose bit is set, and `b` in the others."""
    mask = code.bitcast(code.trunc(bits, ir.IntType(WIDTH)), ir.VectorType(ir.IntType(1), WIDTH))
    return code.select(mask, a, b)


@_operation(lambda a, b: a)
def smaller(context: Any, code: Any, kinds: Any, a: Any, b: Any) -> Any:
    """The minimum in each lane; `b` where either is NaN."""
    return _smaller(code, a, b)


@_operation(lambda a, b: a)
def larger(context: Any, code: Any, kinds: Any, a: Any, b: Any) -> Any:
    """The maximum in each lane; `b` where either is NaN."""
    return code.select(code.fcmp_ordered(">", a, b), a, b)


@_operation(lambda a: a)
def root(context: Any, code: Any, kinds: Any, a: Any) -> Any:
    """The square root in each lane."""
    return _call(code, "sqrt", a)


@_operation(lambda a, b, c: a)
def multiply_add(context: Any, code: Any, kinds: Any, a: Any, b: Any, c: Any) -> Any:
    """``a * b + c``, fused where the processor can. Not for sums that must round as R's do."""
    return _call(code, "fmuladd", a, b, c)


@_operation(lambda lanes: lanes.dtype)
def lowest(context: Any, code: Any, kinds: Any, lanes: Any) -> Any:
    """The minimum over the lanes."""
    return _fold(code, _smaller, lanes)


@_operation(lambda lanes: lanes.dtype)
def total(context: Any, code: Any, kinds: Any, lanes: Any) -> Any:
    """The sum over the lanes."""
    return _fold(code, ir.IRBuilder.fadd, lanes)


@_operation(lambda bits: types.int64)
def first_lane(context: Any, code: Any, kinds: Any, bits: Any) -> Any:
    """The lowest lane whose bit is set, or `WIDTH` if none is."""
    return code.cttz(code.or_(bits, _INT64(1 << WIDTH)), ir.IntType(1)(1))


def padded(size: int) -> int:
    """`size`, rounded up to whole sets of lanes."""
    return -(-size // WIDTH) * WIDTH


def aligned_zeros(size: int) -> NDArray[np.float64]:
    """Doubles that start on a cache line, so that no set of lanes straddles two."""
    room = np.zeros(size + WIDTH)
    start = -room.ctypes.data % 64 // 8
    return room[start : start + size]
