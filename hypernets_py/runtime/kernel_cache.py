"""Numba's cache on disk, made so that a damaged or unwritable file costs only a compilation."""

import contextlib
import pickle
import zlib
from collections.abc import Callable

from numba.core.caching import FunctionCache, IndexDataCacheFile


class _CheckedFiles(IndexDataCacheFile):
    def _load_index(self) -> dict[object, str]:
        try:
            return dict(super()._load_index())
        except Exception:  # Unpickling damaged bytes can raise anything.
            return {}

    def save(self, key: object, data: object) -> None:
        # zlib is here for its checksum: damaged machine code would load, and then crash.
        super().save(key, zlib.compress(self._dump(data), level=0))

    def load(self, key: object) -> object:
        stored = super().load(key)
        return stored and pickle.loads(zlib.decompress(stored))


class KernelCache(FunctionCache):
    """Takes what cannot be read for missing, and does without what cannot be written."""

    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: object, target_context: object) -> object:
        try:
            return super().load_overload(sig, target_context)
        except Exception:
            return None

    def save_overload(self, sig: object, data: object) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(sig, data)
