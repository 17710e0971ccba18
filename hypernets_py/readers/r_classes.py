"""R's objects as pandas' types and this package's results."""

from typing import Any

import numpy as np
import pandas as pd

from ..errors import BadInput
from .r_nodes import Node

_KIND_OF_CLASS = {
    "data.frame": "data.frame",
    "dgCMatrix": "dgCMatrix",
    "dist": "dist",
    "hclust": "hclust",
    "clboot": "clusterboot",
}
_KIND_OF_TYPE = {
    **dict.fromkeys(("LGL", "INT", "REAL", "CPLX"), "vector"),
    **dict.fromkeys(("CLO", "BUILTIN", "SPECIAL"), "function"),
    "STR": "character",
    "VEC": "list",
    "S4": "S4 object",
    "ENV": "environment",
    "NILVALUE": "NULL",
}
# The Mersenne-Twister with Inversion, under the Rounding and the Rejection sampler.
_SEED_LENGTH, _SEED_CODES = 626, (403, 10403)


def kind_of(node: Node) -> str:
    """What a user would call the object."""
    for r_class in node.classes:
        if r_class in _KIND_OF_CLASS:
            return _KIND_OF_CLASS[r_class]
    if "dim" in node.attributes and len(node.attribute("dim")) == 2 and node.type != "VEC":
        return "matrix"
    is_bare_integer = node.type == "INT" and not node.attributes
    if is_bare_integer and len(node.values) == _SEED_LENGTH and node.values[0] in _SEED_CODES:
        return ".Random.seed"
    return _KIND_OF_TYPE.get(node.type, "call")


def convert(node: Node) -> Any:
    """The Python value. Functions, calls and environments inside a list become None."""
    kind = kind_of(node)
    if kind in _CONVERTERS:
        return _CONVERTERS[kind](node)
    if kind == "S4 object":
        return {name: convert(slot) for name, slot in node.attributes.items()}
    if node.values is None:
        return None
    names = node.attribute("names")
    if kind == "list":
        items = [convert(item) for item in node.values]
        if names is None:
            return items
        if len(set(names)) < len(names):  # A dict would keep only the last of each name.
            return pd.Series(items, names, dtype=object)
        return dict(zip(names, items, strict=True))
    if "dim" in node.attributes:
        return _array(node)
    values = _vector(node)
    return values if names is None else pd.Series(values, index=names)


def _vector(node: Node) -> Any:
    """Flat values. Integers and logicals with an NA become floats, as in pandas."""
    values, classes = node.values, node.classes
    if node.type == "STR":
        return np.array(values, dtype=object)
    if "factor" in classes:
        codes, levels = np.ma.filled(values, 0) - 1, node.attribute("levels")
        labels = np.array([*levels, None], dtype=object)[codes]
        known = [level for level in levels if level is not None]
        return pd.Categorical(labels, known, ordered="ordered" in classes)
    if "integer64" in classes:  # bit64 keeps long integers in the bits of doubles.
        integers = values.view(np.int64)
        return pd.arrays.IntegerArray(integers, integers == np.iinfo(np.int64).min)
    if np.ma.is_masked(values):
        values = values.astype(float).filled(np.nan)
    if "Date" in classes or "POSIXct" in classes:
        return pd.to_datetime(values, unit="D" if "Date" in classes else "s").to_numpy()
    if values.dtype.kind == "f":  # R's NA is a signalling NaN, which NumPy warns of in sums.
        return np.where(np.isnan(values), np.nan, values)
    return np.asarray(values, np.int64 if values.dtype.kind == "i" else None)


def _names(dimnames: list[Node] | None, axis: int) -> Any:
    return None if dimnames is None else dimnames[axis].values


def _array(node: Node) -> Any:
    values = np.asarray(_vector(node)).reshape(node.attribute("dim"), order="F")
    dimnames = node.attribute("dimnames")
    if dimnames is None or values.ndim > 2:
        return values
    if values.ndim == 1:
        return pd.Series(values, _names(dimnames, 0))
    return pd.DataFrame(values, _names(dimnames, 0), _names(dimnames, 1))


def _data_frame(node: Node) -> pd.DataFrame:
    names, columns = [], []
    for name, column in zip(node.attribute("names") or (), node.values, strict=True):
        if kind_of(column) in ("matrix", "data.frame"):
            for part, values in pd.DataFrame(convert(column)).items():
                names.append(f"{name}.{part + 1 if isinstance(part, int) else part}")
                columns.append(values.array)
        else:
            names.append(name)
            columns.append(_column(column))
    table = pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis=1)
    row_names = node.attribute("row.names")
    # R writes the default row names, 1 to n, as NA and the count.
    if row_names is None or np.ma.is_masked(row_names) or not names:
        return table
    return table.set_axis([str(row_name) for row_name in row_names])


def _column(node: Node) -> Any:
    if "POSIXlt" in node.classes:  # A list of seconds, minutes and so on, not of cells.
        time = _fields(node)
        day = {"year": time["year"] + 1900, "month": time["mon"] + 1, "day": time["mday"]}
        seconds = pd.to_timedelta(3600 * time["hour"] + 60 * time["min"] + time["sec"], "s")
        return (pd.to_datetime(pd.DataFrame(day), errors="coerce") + seconds).array
    if node.type == "VEC":
        return pd.Series(map(convert, node.values), dtype=object).array
    return _vector(node)


def _sparse(node: Node) -> pd.DataFrame:
    from scipy import sparse

    x, i, p, shape, dimnames = map(node.attribute, ("x", "i", "p", "Dim", "Dimnames"))
    matrix = sparse.csc_array((x, i, p), shape=tuple(shape))
    matrix.check_format()
    return pd.DataFrame.sparse.from_spmatrix(matrix, _names(dimnames, 0), _names(dimnames, 1))


def _index(labels: Any) -> pd.Index | None:
    return None if labels is None else pd.Index(labels)


def _first(values: Any) -> Any:
    return None if values is None else np.asarray(values).item(0)


def _dist(node: Node) -> Any:
    from ..ports.base.dist import Dist

    values, size = _vector(node).astype(float, copy=False), int(node.attribute("Size")[0])
    if len(values) != size * (size - 1) // 2:
        raise BadInput(f"its dist has {len(values)} values, which does not fit {size} rows.")
    return Dist(values, size, _index(node.attribute("Labels")), _first(node.attribute("method")))


def _fields(node: Node) -> dict[str, Any]:
    return dict(zip(node.attribute("names"), map(convert, node.values), strict=True))


def _hclust(node: Node) -> Any:
    from ..ports.base.hclust import Hclust

    fields = _fields(node)
    return Hclust(
        merge=np.ascontiguousarray(fields["merge"], np.int64),
        height=np.asarray(fields["height"], float),
        order=np.asarray(fields["order"], np.int64),
        labels=_index(fields.get("labels")),
        method=_first(fields.get("method")),
        dist_method=_first(fields.get("dist.method")),
    )


def _clusterboot(node: Node) -> Any:
    from ..ports.fpc.method import CBIResult
    from ..ports.fpc.result import Clusterboot

    saved = _fields(node)
    partition = np.asarray(saved["partition"], np.int64)
    nc, nccl = int(_first(saved["nc"])), int(_first(saved["nccl"]))
    method, schemes = _first(saved["clustermethod"]), list(saved["bootmethod"])
    settings = ("noisemethod", "multipleboot", "dissolution", "recover")
    scores = {
        scheme + score: saved[scheme + score]
        for scheme in schemes
        for score in ("result", "mean", "brd", "recover")
    }
    return Clusterboot(
        result=CBIResult(saved["result"].get("result"), nc, nccl, partition, method),
        partition=partition,
        nc=nc,
        nccl=nccl,
        clustermethod=method,
        B=int(_first(saved["B"])),
        bootmethod=schemes,
        **{name: _first(saved[name]) for name in settings},
        **scores,
    )


def _generator(node: Node) -> Any:
    from ..ports.base.random import RRandom

    # One word in four billion has the bits of R's NA, and is masked.
    return RRandom.from_random_seed(np.ma.filled(node.values, np.iinfo(np.int32).min))


_CONVERTERS = {
    "data.frame": _data_frame,
    "matrix": _array,
    "dgCMatrix": _sparse,
    "dist": _dist,
    "hclust": _hclust,
    "clusterboot": _clusterboot,
    ".Random.seed": _generator,
}
