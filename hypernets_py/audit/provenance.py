"""What an audit was run on: the input's hash, every setting and all versions."""

import hashlib
import json
import platform
import sys
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from .. import __version__
from ..analysis.calls import Call, defaults
from ..analysis.declaration import declaration
from ..analysis.results import Result
from ..analysis.settings import setting_of
from ..analysis.tables import leaves
from ..ports.base.coerce import as_text
from ..ports.base.random import RRandom
from ..runtime.checks import as_list

# Those that are loaded are on record. The last three sort, cut and stem words.
_LIBRARIES = {"numpy": "NumPy", "scipy": "SciPy", "pandas": "pandas", "numba": "numba"}
_LIBRARIES |= {"icu": "PyICU", "icu4py": "icu4py", "snowballstemmer": "snowballstemmer"}


def provenance(call: Call) -> dict[str, Any]:
    """The record of a call, in JSON's types. ``files`` is for whoever read some."""
    calls = call.chain
    return {
        "input_sha256": fingerprint(calls[0].data),
        "files": {},
        "calls": [
            {"function": link.function.__name__, "settings": _settings(link)} for link in calls
        ],
        "set_aside": dict(call.set_aside),
        "versions": {
            "hypernets-py": __version__,
            "Python": platform.python_version(),
            **dict(_versions()),
            "platform": f"{platform.system()} {platform.machine()}",
        },
    }


def file_hashes(paths: Iterable[Any]) -> dict[str, str]:
    """The SHA-256 of each of `paths` that is a plain file, as ``sha256sum`` prints it."""
    hashes = {}
    for path in paths:
        if isinstance(path, str | Path) and (found := Path(path).expanduser()).is_file():
            with found.open("rb") as file:
                hashes[str(path)] = hashlib.file_digest(file, "sha256").hexdigest()
    return hashes


def fingerprint(data: Any) -> str:
    """The SHA-256 of the values and names in `data`, whichever file they were read from."""
    digest = hashlib.sha256()
    for part in _parts(data):
        if getattr(part, "dtype", np.dtype(object)).kind in "biuf":
            numbers = pd.array(part, copy=False).to_numpy("<f8", na_value=np.nan)
            digest.update(b"[%d]" % len(numbers))
            digest.update(np.ascontiguousarray(numbers).data)
        else:
            digest.update(json.dumps(as_text(part)).encode())
    return digest.hexdigest()


def _versions() -> Iterator[tuple[str, str]]:
    for module, name in _LIBRARIES.items():
        if module in sys.modules:
            yield name, getattr(sys.modules[module], "__version__", None) or metadata.version(name)


def _parts(data: Any) -> Iterator[Any]:
    if isinstance(data, Result):
        for _, leaf in leaves(data):
            yield from _parts(leaf) if isinstance(leaf, pd.DataFrame) else [np.ravel(leaf)]
    elif issparse(data):
        cells = csr_array(data)
        yield from (cells.indptr, cells.indices, cells.data)
    else:
        is_named_vector = isinstance(data, Mapping) and all(map(np.isscalar, data.values()))
        table = pd.DataFrame(pd.Series(data) if is_named_vector or np.isscalar(data) else data)
        yield from (table.columns, table.index, *(column for _, column in table.items()))


def _settings(call: Call) -> dict[str, Any]:
    settings = dict.fromkeys(n for n in call.arguments if n not in defaults(call.function))
    settings |= call.settings
    for method in filter(declaration, call.arguments.values()):
        settings |= {k: v for k, v in defaults(method).items() if k not in settings}
    if "sample_kind" in settings:
        settings["sample_kind"] = setting_of(call, "sample_kind")
    return {name: _setting(value) for name, value in settings.items()}


def _setting(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, RRandom):
        return value.random_seed.tolist()
    if isinstance(value, Result) or getattr(value, "ndim", 1) > 1:
        return f"a table with SHA-256 {fingerprint(value)}"
    if isinstance(value, Mapping):
        return {str(key): _setting(item) for key, item in value.items()}
    if isinstance(value, Iterable):
        return [_setting(item) for item in as_list(value)]
    return getattr(value, "__name__", None) or repr(value)
