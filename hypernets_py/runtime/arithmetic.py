"""Whose rounding to reproduce. It is that of R on x86-64, except while another is being tried."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import NamedTuple

from .checks import Floats


class Arithmetic(NamedTuple):
    """How R rounds on one kind of machine, as far as that bears on trees."""

    name: str
    fuses: bool = False  # Whether ``a * b + c`` is rounded once, not twice.
    sums_in_doubles: bool = False  # Whether it has no wider type for sums.
    # Given our distances, the ones to grow a tree on in their place.
    own_distances: Callable[[Floats], Floats] = lambda ours: ours


X86_64 = Arithmetic("x86-64")
# Its sums have 113 bits, which rarely round to another double than x86's 64 do.
ARM_LINUX = Arithmetic("Arm Linux", fuses=True)
APPLE_SILICON = Arithmetic("Apple Silicon", fuses=True, sums_in_doubles=True)
OTHER_PLATFORMS = (ARM_LINUX, APPLE_SILICON)

_current = ContextVar("arithmetic", default=X86_64)


def arithmetic() -> Arithmetic:
    """The rounding that this thread is to reproduce."""
    return _current.get()


@contextlib.contextmanager
def computing_as(platform: Arithmetic) -> Iterator[None]:
    """Round as R does on `platform`, in this thread and in those that `thread_map` starts."""
    token = _current.set(platform)
    try:
        yield
    finally:
        _current.reset(token)
