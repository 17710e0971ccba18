"""The one way that loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from ..errors import log

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile `function` on first use, cached on disk and free of the GIL.

    There is no ``fastmath``: it reorders sums, and the last bit decides ties. Division by zero
    gives inf or NaN, as in R. The cache notices edits only to the kernel's own file, so delete
    the ``*.nbi`` files after editing a kernel that another module's kernels call.
    """
    options = _OPTIONS | {"nogil": True, "no_cfunc_wrapper": True, "_nrt": True}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the package nor the user's cache folder is writable.
        return cast(Function, numba.njit(**options)(function))


def hot_kernel(function: Function) -> Function:
    """A helper for kernels only, which allocates nothing and is pasted into its callers.

    It keeps no reference counts: they are atomic, and would dominate a loop this tight.
    """
    return cast(Function, register_jitable(forceinline=True, _nrt=False, **_OPTIONS)(function))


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
