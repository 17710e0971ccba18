"""The plain kinds of data that analyses take: numbers, texts and other tables."""

import functools
import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from ...analysis.calls import Call, defaults
from ...analysis.declaration import Alternative, DataKind
from ...runtime.checks import Floats, Ints
from .agglomerate import agglomerate

NOISE = 1e-13
# For the `choices` of declarations.
USUAL_LINKAGES = "linkage", ("ward.D2", "average", "complete")
USUAL_METRICS = "distance", ("euclidean", "manhattan")


def with_noise(values: Floats, seed: int, sign: int = 1) -> Floats:
    """A copy of `values`, each changed in about its 13th digit."""
    noisy = np.random.default_rng(seed).uniform(-NOISE, NOISE, values.shape)
    noisy *= sign
    noisy *= values
    noisy += values
    return noisy


def says_distances(call: Call) -> bool:
    """Whether a call declares its table to be one of distances."""
    own = defaults(call.function)  # To clusterboot, `diss` is short for `dissolution`.
    return any(name in own and call.arguments.get(name) for name in ("distances", "diss"))


def repeats(count: int, n: int, noun: str) -> Iterator[str]:
    """The caution that `count` of `n` rows are copies, if any are."""
    if count:
        yield (
            f"{count:,} of {n:,} {noun} repeat another. Copies always fall together, which "
            "flatters stability and makes ties."
        )


def repeated_counts(counts: csr_array) -> Iterator[str]:
    """`repeats` for the rows of a sparse table. Empty ones are skipped."""
    marks = counts @ np.random.default_rng(0).random(counts.shape[1])
    marks = marks[marks != 0]
    return repeats(len(marks) - len(np.unique(marks)), counts.shape[0], "documents")


def tied_merges(distances: Floats, linkage: str) -> Iterator[str]:
    """The merges of a tree that change when rounding breaks its ties one way or the other."""
    n = (1 + math.isqrt(1 + 8 * len(distances))) // 2
    up, down = (
        _members(agglomerate(with_noise(distances, 0, sign), n, linkage, overwrite=True)[0])
        for sign in (1, -1)
    )
    if (changed := np.flatnonzero(up != down)).size:
        yield (
            f"Tied merges: rounding decides {changed.size:,} of the tree's {n - 1:,} steps, and "
            f"can change its cuts into {n - changed[-1]:,} or more clusters."
        )


def _members(merge: Ints) -> Ints:
    """For each step, a number that stands for the set of rows that it joins."""
    rows = np.random.default_rng(0).integers(2**62, size=len(merge) + 1).tolist()
    steps: list[int] = []
    for pair in merge.tolist():
        left, right = (rows[-part - 1] if part < 0 else steps[part - 1] for part in pair)
        steps.append(left ^ right)
    return np.array(steps)


def _shuffled(call: Call, order: Ints) -> Call:
    data = pd.DataFrame(call.data) if isinstance(call.data, dict) else call.data
    if says_distances(call):
        return call.on(np.asarray(data)[np.ix_(order, order)])
    if isinstance(data, pd.DataFrame | pd.Series):
        return call.on(data.take(order))
    return call.on(csr_array(data)[order] if issparse(data) else np.asarray(data)[order])


def _noisy(call: Call, seed: int) -> Call | None:
    if issparse(data := call.data):
        cells = csr_array(data, dtype=float, copy=True)
        cells.data = with_noise(cells.data, seed)
        return call.on(cells)
    table = pd.DataFrame(data)
    if any(dtype.kind not in "biuf" for dtype in table.dtypes):
        return None
    points = table.to_numpy(float, na_value=np.nan)
    # Scaling would blow the noise in a constant column up to the size of the others.
    points = np.where((points == points[0]).all(axis=0), points, with_noise(points, seed))
    if isinstance(data, pd.DataFrame):
        return call.on(pd.DataFrame(points, data.index, data.columns))
    return call.on(points[:, 0] if np.ndim(data) == 1 else points)


def _repeated_rows(call: Call) -> Iterator[str]:
    if issparse(call.data):
        return repeated_counts(call.data)
    table = pd.DataFrame(call.data)
    return repeats(int(table.duplicated().sum()), len(table), "rows")


def _other_units(call: Call) -> Iterator[Alternative]:
    if issparse(call.data) or says_distances(call):
        return
    table = pd.DataFrame(call.data)
    if table.shape[1] > 1 and all(dtype.kind in "iuf" for dtype in table.dtypes):
        spreads = {"standardised": table.std(), "ranges of 1": table.max() - table.min()}
        for name, spread in spreads.items():
            scaled = (table - table.mean()) / spread.replace(0, 1)
            data = scaled if isinstance(call.data, pd.DataFrame) else scaled.to_numpy()
            yield Alternative("scaling", name, functools.partial(call.on, data))


POINTS = DataKind(
    "data",
    "numbers",
    shuffled=_shuffled,
    noisy=_noisy,
    cautions=_repeated_rows,
    alternatives=_other_units,
)
TABLE = DataKind("data", "table")
TEXTS = DataKind("data", "texts")
