"""The one way that loops are compiled."""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

from ..errors import log
from .kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy"}

# Casts for kernels, which mypy takes for int. An unsigned index needs no check for negatives, and
# a constant passed as `int64` does not make numba compile the callee once more for that value.
uint32: Callable[[Any], int] = cast(Any, np.uint32)
uint64: Callable[[Any], int] = cast(Any, np.uint64)
int64: Callable[[Any], int] = cast(Any, np.int64)


def kernel(function: Function) -> Function:
    """Compile `function` on first use, cached on disk and free of the GIL.

    There is no ``fastmath``: it reorders sums, and the last bit decides ties. Division by zero
    gives inf or NaN, as in R. The cache notices edits only to the kernel's own file, so delete
    the ``*.nbi`` files after editing a kernel that another module's kernels call.
    """
    options: dict[str, Any] = _OPTIONS | {"nogil": True, "no_cfunc_wrapper": True, "_nrt": True}
    compiled: Any = numba.njit(**options)(function)
    with contextlib.suppress(RuntimeError, OSError):  # No folder for the cache is writable.
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def hot_kernel(function: Function) -> Function:
    """A helper for kernels only, which allocates nothing and is pasted into its callers.

    It keeps no reference counts: they are atomic, and would dominate a loop this tight.
    """
    return register_jitable(forceinline=True, _nrt=False, **_OPTIONS)(function)


class _CompileNotice(event.Listener):
    """Say once why the first run waits. Loading from the cache raises no event."""

    said = False

    def on_start(self, started: event.Event) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if not self.said and module.startswith("hypernets_py."):
            self.said = True
            log.warning(
                "hypernets-py is compiling its loops for this machine. Later runs skip this."
            )

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())
