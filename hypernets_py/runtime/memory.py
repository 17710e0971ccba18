"""Refuse work that cannot fit in memory, before it starts."""

import contextlib
from pathlib import Path

from ..errors import TooLarge

_ALWAYS_FITS = 64 << 20
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def require_memory(n_bytes: float, what: str, instead: str) -> None:
    """Raise `TooLarge` unless `n_bytes` are free. `instead` is a sentence with the alternative."""
    if n_bytes > _ALWAYS_FITS and n_bytes > (free := available_memory()):
        raise TooLarge(f"{what} needs {_size(n_bytes)}, and {_size(free)} is available. {instead}")


def available_memory() -> int:
    """The bytes that this process can still take, under any `ulimit -v` or container cap."""
    import psutil

    process = psutil.Process()
    used = process.memory_info()
    room = [psutil.virtual_memory().available]
    if hasattr(process, "rlimit"):
        for resource, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (cap := process.rlimit(resource)[0]) != psutil.RLIM_INFINITY:
                room.append(cap - taken)
    for path in _CGROUP_LIMITS:
        with contextlib.suppress(OSError, ValueError):  # No such file, or it says "max".
            room.append(int(Path(path).read_text()) - used.rss)
    return max(0, min(room))


def _size(n_bytes: float) -> str:
    return f"{n_bytes / 1e9:,.1f} GB" if n_bytes >= 1e9 else f"{n_bytes / 1e6:,.0f} MB"
