"""Ask the processor for memory ahead of its use. It changes no result, and no address faults."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


@intrinsic
def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Begin to load ``array[index]`` into the cache."""

    def emit(context: Any, code: Any, signature: Any, values: Any) -> Any:
        start = context.make_array(array)(context, code, values[0]).data
        byte, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, flag, flag, flag])
        address = code.bitcast(code.gep(start, [values[1]]), byte)
        # The flags say: to be read, kept close, and data.
        function = code.module.declare_intrinsic("llvm.prefetch", [byte], kind)
        code.call(function, [address, flag(0), flag(3), flag(1)])
        return context.get_dummy_value()

    return types.void(array, index), emit


prefetch: Any = _prefetch
