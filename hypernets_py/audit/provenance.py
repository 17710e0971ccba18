"""What an audit was run on: the input's hash, every setting and all versions."""

import hashlib
import json
import platform
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import icu
import numba
import numpy as np
import pandas as pd
import scipy
from scipy.sparse import csr_array, issparse

from .. import __version__
from ..analysis.calls import Call
from ..ports.base.coerce import as_text
from ..ports.base.dist import Dist
from ..ports.base.random import RRandom
from ..ports.hypergraphs.structure import Hypergraph
from ..ports.temis.matrix import DocumentTermMatrix
from ..runtime.checks import as_list
from . import chain


def provenance(call: Call) -> dict[str, Any]:
    """The record of a call, in JSON's types. ``files`` is for whoever read some."""
    calls = chain.chain(call)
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
            "NumPy": np.__version__,
            "SciPy": scipy.__version__,
            "pandas": pd.__version__,
            "numba": numba.__version__,
            "ICU": icu.ICU_VERSION,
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


def _parts(data: Any) -> Iterator[Any]:
    if isinstance(data, Hypergraph):
        yield from (*_parts(data.incidence), data.nodes, data.hyperedges)
    elif isinstance(data, DocumentTermMatrix):
        yield from (*_parts(data.counts), data.docs, data.terms)
    elif issparse(data):
        cells = csr_array(data)
        yield from (cells.indptr, cells.indices, cells.data)
    elif isinstance(data, Dist):
        yield data.values
    else:
        table = pd.DataFrame(data)
        yield from (table.columns, table.index, *(column for _, column in table.items()))


def _settings(call: Call) -> dict[str, Any]:
    usual = chain.defaults(call.function)
    settings = {name: None for name in call.arguments if name not in usual} | usual
    settings |= call.arguments
    method = settings.get("clustermethod")
    if getattr(method, "__module__", "").startswith("hypernets_py.") and hasattr(
        method, "__code__"
    ):
        settings |= {k: v for k, v in chain.defaults(method).items() if k not in settings}
    if sample_kind := chain.sample_kind_of(call):
        settings["sample_kind"] = sample_kind
    return {name: _setting(value) for name, value in settings.items()}


def _setting(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, RRandom):
        return value.random_seed.tolist()
    if isinstance(value, pd.DataFrame) or getattr(value, "ndim", 1) > 1:
        return f"a table with SHA-256 {fingerprint(value)}"
    if isinstance(value, Mapping):
        return {str(key): _setting(item) for key, item in value.items()}
    if isinstance(value, Iterable):
        return [_setting(item) for item in as_list(value)]
    return getattr(value, "__name__", None) or repr(value)
