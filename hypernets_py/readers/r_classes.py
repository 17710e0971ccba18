"""R's objects as pandas' types and this package's results."""

from typing import Any

import numpy as np
import pandas as pd

from ..errors import BadInput
from . import r_sparse, r_times
from .r_nodes import Node
from .r_streams import NA_INTEGER

_KIND_OF_CLASS = {
    "data.frame": "data.frame",
    **dict.fromkeys(("dfm", "DocumentTermMatrix", "TermDocumentMatrix"), "DocumentTermMatrix"),
    "dgeMatrix": "matrix",
    "POSIXlt": "vector",
    "dist": "dist",
    "hclust": "hclust",
    "clboot": "clusterboot",
}
_KIND_OF_TYPE = {
    **dict.fromkeys(("logical", "integer", "double", "complex", "raw"), "vector"),
    **dict.fromkeys(("closure", "builtin", "special"), "function"),
    **dict.fromkeys(("list", "pairlist"), "list"),
    **dict.fromkeys(("externalptr", "weakref"), "pointer"),
    "character": "character",
    "S4": "S4 object",
    "environment": "environment",
    "NULL": "NULL",
}
# The kinds that hold no data.
OPAQUE = frozenset({"function", "environment", "pointer", "call"})
# The Mersenne-Twister with Inversion, under the Rounding and the Rejection sampler.
_SEED_LENGTH, _SEED_CODES = 626, (403, 10403)


def kind_of(node: Node) -> str:
    """What a user would call the object."""
    for r_class in node.classes:
        if r_class in _KIND_OF_CLASS:
            return _KIND_OF_CLASS[r_class]
    if r_sparse.is_sparse(node):
        return "dgCMatrix"
    if ".xData" in node.attributes:  # An object of a reference class.
        return "environment"
    kind = _KIND_OF_TYPE.get(node.type, "call")
    if kind in ("vector", "character") and np.size(node.attribute("dim")) == 2:
        return "matrix"
    is_bare_integer = node.type == "integer" and not node.attributes and not node.is_deferred
    if is_bare_integer and len(node.values) == _SEED_LENGTH and node.values[0] in _SEED_CODES:
        return ".Random.seed"
    return kind


def convert(node: Node) -> Any:
    """The Python value of any node. NULL, functions, calls and environments become None."""
    kind = kind_of(node)
    if kind in _CONVERTERS:
        return _CONVERTERS[kind](node)
    if kind == "S4 object":
        return {name: convert(slot) for name, slot in node.attributes.items()}
    if kind in OPAQUE or kind == "NULL":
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
    if "POSIXlt" in node.classes:  # Its own names are those of its parts.
        names = node.values[names.index("year")].attribute("names")
    values = vector(node)
    return values if names is None else pd.Series(values, index=names)


def vector(node: Node) -> Any:
    """Flat values, without names. Integers and logicals with an NA become floats, as in pandas."""
    values, classes = node.values, node.classes
    if "POSIXlt" in classes:
        return r_times.clock_times(_fields(node), node)
    if node.type == "list":
        return pd.Series(map(convert, values), dtype=object).array
    if node.type == "character":
        return _without_missing_codes(np.array(values, dtype=object), node)
    if "factor" in classes:
        return _factor(node)
    if "integer64" in classes:  # bit64 keeps long integers in the bits of doubles.
        integers = values.view(np.int64)
        return pd.arrays.IntegerArray(integers, integers == np.iinfo(np.int64).min)
    if np.ma.is_masked(values):
        values = values.astype(float).filled(np.nan)
    elif values.dtype.kind in "fc" and np.isnan(values).any():
        # R's NA is a signalling NaN, which NumPy warns of in sums.
        values = np.where(np.isnan(values), np.nan, values)
    elif values.dtype.kind == "i":
        values = values.astype(np.int64)
    if "Date" in classes:
        return r_times.dates(values)
    if "POSIXct" in classes:
        return r_times.times(values, node)
    return _without_missing_codes(values, node)


def _factor(node: Node) -> pd.Categorical:
    # A level may be NA, or repeat. Code 0 stands for NA here.
    codes, levels = pd.factorize(np.array([None, *node.attribute("levels")], dtype=object))
    saved = np.ma.filled(node.values, 0)
    if ((saved < 0) | (saved >= len(codes))).any():
        raise BadInput("a factor in it has a code without a level; make it again with factor().")
    return pd.Categorical.from_codes(codes[saved], list(levels), "ordered" in node.classes)


def _without_missing_codes(values: Any, node: Node) -> Any:
    """haven keeps the codes that SPSS declares missing, and ``is.na`` is true of them."""
    if "haven_labelled_spss" not in node.classes:
        return values
    cells, codes = pd.Series(values), node.attribute("na_values")
    missing = cells.isin([] if codes is None else codes)
    if (limits := node.attribute("na_range")) is not None:
        missing |= cells.between(*limits)
    blank: Any = None if node.type == "character" else np.nan
    return np.where(missing, blank, values) if missing.any() else values


def _names(dimnames: list[Node] | None, axis: int) -> Any:
    return None if dimnames is None else dimnames[axis].values


def _array(node: Node) -> Any:
    if node.type == "S4":  # Matrix's dense form.
        cells, shape, dimnames = node.attributes["x"], *map(node.attribute, ("Dim", "Dimnames"))
    else:
        cells, shape, dimnames = node, *map(node.attribute, ("dim", "dimnames"))
    values = np.asarray(vector(cells)).reshape(shape, order="F")
    if dimnames is None or values.ndim > 2:
        return values
    if values.ndim == 1:
        return pd.Series(values, _names(dimnames, 0))
    return pd.DataFrame(values, _names(dimnames, 0), _names(dimnames, 1))


def _data_frame(node: Node) -> pd.DataFrame:
    names, columns = [], []
    for name, column in zip(node.attribute("names") or (), node.values, strict=True):
        if kind_of(column) in ("matrix", "data.frame", "dgCMatrix"):
            for part, values in pd.DataFrame(convert(column)).items():
                names.append(f"{name}.{part + 1 if isinstance(part, int) else part}")
                columns.append(values.array)
        else:
            names.append(name)
            columns.append(vector(column))
    table = pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis=1)
    row_names = node.attribute("row.names")
    # R writes the default row names, 1 to n, as NA and the count.
    if row_names is None or np.ma.is_masked(row_names):
        return table if names or row_names is None else table.reindex(range(abs(row_names[1])))
    if isinstance(row_names, np.ndarray) and np.array_equal(row_names, table.index + 1):
        return table
    labels = [str(row_name) for row_name in row_names]
    return table.set_axis(labels) if names else pd.DataFrame(index=labels)


def _counts(node: Node) -> Any:
    meta = None
    if "docvars" in node.attributes:  # quanteda's own three come before the user's.
        docvars = _data_frame(node.attributes["docvars"])
        meta = docvars.drop(columns=["docname_", "docid_", "segid_"], errors="ignore")
    return r_sparse.counts(node, None if meta is None or meta.empty else meta)


def _index(labels: Any) -> pd.Index | None:
    return None if labels is None else pd.Index(labels)


def _first(values: Any) -> Any:
    return None if values is None else np.asarray(values).item(0)


def _dist(node: Node) -> Any:
    from ..ports.base.dist import Dist

    values, size = vector(node).astype(float, copy=False), int(node.attribute("Size")[0])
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
    from ..ports.fpc.overlaps import Masks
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
    masks = np.array(saved["result"]["clusterlist"], dtype=bool)
    overlapping = Masks(masks) if (masks.sum(axis=0) > 1).any() else None  # A tree's branches.
    fit = saved["result"].get("result")
    return Clusterboot(
        result=CBIResult(fit, nc, nccl, partition, method, overlapping=overlapping),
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
    return RRandom.from_random_seed(np.ma.filled(node.values, NA_INTEGER))


_CONVERTERS = {
    "data.frame": _data_frame,
    "matrix": _array,
    "dgCMatrix": r_sparse.sparse_frame,
    "DocumentTermMatrix": _counts,
    "dist": _dist,
    "hclust": _hclust,
    "clusterboot": _clusterboot,
    ".Random.seed": _generator,
}
