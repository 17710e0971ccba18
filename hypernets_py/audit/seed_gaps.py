"""How far a table lies from that of each rerun, whatever its rounding and its clusters' labels."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from ..analysis.tables import Tables, field_of, matches
from ..ports.base.coerce import as_text
from ..runtime.checks import Bools, Floats
from .compare import Tolerance
from .pairing import Pair

# For each part of a table, such as a field at one k: a row for each table, a column for each rerun.
Gaps = dict[str, Floats]
_USUAL_DECIMALS = range(2, 9)


class _Stack(NamedTuple):
    """Tables with their rows in one order. Each array has a row for each table."""

    fits: Bools  # Whether it has the rows of the saved table.
    cells: dict[str, Floats]


def rounding_of(pair: Pair, tolerance: Tolerance) -> dict[str, int]:
    """The decimals to which each of a saved table's columns seems to have been rounded."""
    decimals = {}
    for name in pair.ours.select_dtypes("floating").columns.intersection(pair.theirs.columns):
        cells = _numbers(pair.theirs[name])
        seen = (n for n in _USUAL_DECIMALS if np.allclose(cells.round(n), cells, 1e-14, 0))
        if (n := tolerance.decimals or next(seen, None)) is not None:
            decimals[name] = n
    return decimals


class Ruler:
    """Measures tables that have the rows, the columns and the rounding of one saved table."""

    def __init__(
        self, pair: Pair, runs: Sequence[Tables], tolerance: Tolerance, decimals: Mapping[str, int]
    ) -> None:
        self._pair, self._tolerance, self._decimals = pair, tolerance, decimals
        self._keys = sorted(map(str, pair.ours.index.names), key=["cluster"].count)
        self._n_runs = len(runs)
        self._frames = [run.get(pair.name, pair.ours[:0]).reset_index() for run in runs]

    def gaps(self, table: pd.DataFrame) -> Gaps:
        """From a saved table, in the first row, and from each rerun if it were rounded alike."""
        if not (self._has_shape(table) and self._reruns.fits.any()):
            return {"the rows": np.full((self._n_runs + 1, self._n_runs), np.inf)}
        first = self._measured(self._stacked([table]))
        return {name: np.vstack([gaps, self._among[name]]) for name, gaps in first.items()}

    @functools.cached_property
    def _reruns(self) -> _Stack:
        return self._stacked(self._frames)

    @functools.cached_property
    def _among(self) -> Gaps:
        cells = self._reruns.cells
        rounded = {name: cells[name].round(n) for name, n in self._decimals.items()}
        return self._measured(self._reruns._replace(cells=cells | rounded))

    def _has_shape(self, table: pd.DataFrame) -> bool:
        return len(table) == len(self._pair.theirs) and {*self._keys, *self._pair.ours} <= {*table}

    def _stacked(self, tables: list[pd.DataFrame]) -> _Stack:
        fits = np.array([self._has_shape(table) for table in tables])
        saved = self._pair.theirs
        whole = pd.concat([t if fit else saved for t, fit in zip(tables, fits, strict=True)])
        shape = len(tables), len(saved)
        keys = {key: _texts(whole[key]).reshape(shape) for key in self._keys}
        order = np.lexsort(list(keys.values()) if "k" not in keys else [*keys.values(), keys["k"]])
        # Within a cluster at one k, the other keys may go with its label.
        for key in ["k"] if {"k", "cluster"} <= set(keys) else set(keys) - {"cluster"}:
            fits &= (np.sort(keys[key]) == np.sort(_texts(saved[key]))).all(axis=1)
        cells = {}
        for name in self._pair.ours:
            values = _codes(whole[name]) if self._is_text(name) else _numbers(whole[name])
            values = np.abs(values) if matches(self._tolerance.columns.signless, name) else values
            cells[str(name)] = np.take_along_axis(values.reshape(shape), order, 1)
        return _Stack(fits, cells)

    def _is_text(self, name: str) -> bool:
        is_label = matches(self._tolerance.columns.labels, name)
        return is_label or self._pair.ours[name].dtype.kind not in "biuf"

    def _fits(self) -> Iterator[tuple[str, Bools, int]]:
        """Each k, its rows in a stack, and the number of clusters that share them equally."""
        saved = self._pair.theirs
        ks = _texts(saved["k"]) if "k" in self._keys else np.full(len(saved), "")
        for k in np.unique(ks):
            n_clusters = saved["cluster"][ks == k].nunique() if "cluster" in self._keys else 1
            is_even = n_clusters and np.sum(ks == k) % n_clusters == 0
            yield k, np.sort(ks) == k, n_clusters if is_even else 1

    def _measured(self, stack: _Stack) -> Gaps:
        gaps = {"the rows": np.where(stack.fits[:, None] & self._reruns.fits, 0.0, np.inf)}
        fields: dict[str, list[str]] = {}
        for name in stack.cells:
            is_label = matches(self._tolerance.columns.labels, name)
            fields.setdefault(name if is_label else field_of(name), []).append(name)
        for k, rows, n_clusters in self._fits():
            by_cluster = {
                field: self._between_clusters(stack, names, rows, n_clusters)
                for field, names in fields.items()
            }
            for field, found in _matched(by_cluster, n_clusters).items():
                gaps[f"{field} at k = {k}" if k else field] = found
        return gaps

    def _between_clusters(
        self, stack: _Stack, names: list[str], rows: Bools, n_clusters: int
    ) -> Floats:
        """The gaps in one field, by table, rerun, the table's cluster and the rerun's."""
        a, b = (
            np.hstack([s.cells[n][:, rows].reshape(len(s.fits) * n_clusters, -1) for n in names])
            for s in (stack, self._reruns)
        )
        if n_clusters == 1 and matches(self._tolerance.columns.labels, names[0]):
            gaps = _moved(a, b)
        elif self._is_text(names[0]):
            gaps = cdist(a, b, "hamming")
        else:
            gaps = (cdist(a, b, "chebyshev") - max(map(self._slack, names))).clip(0)
        return gaps.reshape(-1, n_clusters, self._n_runs, n_clusters).swapaxes(1, 2)

    def _slack(self, name: str) -> float:
        tolerance = self._tolerance._replace(decimals=self._decimals.get(name))
        return float(tolerance.of(self._pair.ours[name]).max(initial=0))


def _matched(by_cluster: dict[str, Floats], n_clusters: int) -> Gaps:
    """Each field's largest gap, once the clusters are paired as well as all the fields allow."""
    if n_clusters == 1:
        return {field: gaps[..., 0, 0] for field, gaps in by_cluster.items()}
    costs = np.sum([np.square(g / max(g.mean(), 1e-100)) for g in by_cluster.values()], axis=0)
    twins = [linear_sum_assignment(cost)[1] for cost in costs.reshape(-1, n_clusters, n_clusters)]
    places = np.reshape(twins, (*costs.shape[:3], 1))
    return {f: np.take_along_axis(g, places, 3).max(axis=(2, 3)) for f, g in by_cluster.items()}


def _moved(labellings: Floats, others: Floats) -> Floats:
    """How many rows change cluster between each two labellings, whatever the labels."""
    (a, which_a), (b, which_b) = (
        np.unique([pd.factorize(row)[0] for row in side], axis=0, return_inverse=True)
        for side in (labellings, others)
    )
    moved, n_a, n_b = np.zeros((len(a), len(b))), a.max() + 1, b.max() + 1
    for i, j in np.ndindex(moved.shape):
        counts = np.bincount(a[i] * n_b + b[j], minlength=n_a * n_b).reshape(n_a, n_b)
        moved[i, j] = a.shape[1] - counts[linear_sum_assignment(counts, True)].sum()
    return moved[np.ix_(which_a.ravel(), which_b.ravel())]


def _texts(column: pd.Series) -> np.ndarray:
    codes, distinct = column.factorize(use_na_sentinel=False)
    return np.array(as_text(distinct), str)[codes]


def _codes(column: pd.Series) -> Floats:
    """A number for each text, the same in every table."""
    return (pd.util.hash_array(_texts(column).astype(object)) >> 12).astype(float)


def _numbers(column: pd.Series) -> Floats:
    cells = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
    return np.nan_to_num(cells, nan=-1e30, posinf=1e30, neginf=-2e30)
