"""The items that are clustered, and the forms in which a subsample of them is wanted."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...errors import BadInput
from ...runtime.checks import Floats, Ints, listing
from ..base.dist import Dist
from ..base.kmeans.starts import distinct_rows
from ..base.metrics import to_square
from .distances import Distances, Metric
from .gram_kmeans import Gram, gram_of

# k-means is quicker on the items' products if they have many features for their number.
_FEWEST_FEATURES, _MOST_ITEMS_PER_FEATURE = 32, 25


class Sample(NamedTuple):
    """The positions that one repetition drew, rising."""

    items: Ints
    features: Ints | None  # None if features are not drawn.


class Items:
    """The columns of a table or the rows of a `Dist`, with what all their subsamples share."""

    def __init__(
        self, data: Floats | Dist, names: pd.Index, metric: Metric, draws_features: bool
    ) -> None:
        self.names, self.metric, self.draws_features = names, metric, draws_features
        self.table = None if isinstance(data, Dist) else data
        self.shared = Distances(data.values, data.Size) if isinstance(data, Dist) else None
        self._gram: Gram | None = None
        self._identities: Floats | None = None

    def share_distances(self, is_rough: bool, n_jobs: int | None) -> None:
        """Compute the distances between all items, unless each subsample has its own."""
        is_lacking = self.shared is None or (self.shared.error > 0 and not is_rough)
        if is_lacking and self.table is not None and not self.draws_features:
            measure = self.metric.quick if is_rough else self.metric.exact
            self.shared = measure(self.table, self.names, n_jobs)

    def distances(self, sample: Sample, is_rough: bool) -> Distances:
        """The distances within a subsample, which the caller may overwrite."""
        if self.shared is not None:
            return self.shared.take(sample.items)
        measure = self.metric.quick if is_rough else self.metric.exact
        return measure(self._block(sample), self.names[sample.items])

    def share_points(self, n_jobs: int | None) -> None:
        """Get ready for k-means."""
        if self.table is None:
            return
        if (is_missing := np.isnan(self.table).any(axis=0)).any():
            raise BadInput(
                f"Column {listing(self.names[is_missing])} has a missing cell, which k-means "
                "cannot take. Fill it in, or use 'hc' or 'pam' as `clusterAlg`."
            )
        if not self.draws_features:
            points = np.ascontiguousarray(self.table.T)
            self._identities = _identities(points)
            self._gram = gram_of(points, n_jobs) if _suits_gram(*points.shape) else None

    def point_bytes_per_pair(self) -> int:
        """The memory of one subsample's `points` and `gram`, by the square of its size."""
        if self.table is None:
            return 24
        n_features, n_items = self.table.shape
        return 8 * self.draws_features + 32 * n_features // n_items + 1

    def points(self, sample: Sample) -> Floats:
        """The subsample with its items as rows. Those of distances are read as coordinates."""
        if self.table is None:
            return to_square(*self.distances(sample, is_rough=False)[:2])
        return np.ascontiguousarray(self._block(sample).T)

    def identities(self, sample: Sample) -> Floats:
        """Rows that are equal where those of `points` are."""
        return self.points(sample) if self._identities is None else self._identities[sample.items]

    def gram(self, sample: Sample) -> tuple[Gram, Ints] | None:
        """Products that cover the subsample, and its places in them; None if they would not pay."""
        if self._gram is not None:
            return self._gram, sample.items
        n = len(sample.items)
        if self.table is None or (
            sample.features is not None and _suits_gram(n, len(sample.features))
        ):
            return gram_of(self.points(sample)), np.arange(n)
        return None

    def _block(self, sample: Sample) -> Floats:
        assert self.table is not None
        rows = self.table if sample.features is None else self.table[sample.features]
        return rows.take(sample.items, axis=1)


def _suits_gram(n_items: int, n_features: int) -> bool:
    return n_features >= max(_FEWEST_FEATURES, n_items / _MOST_ITEMS_PER_FEATURE)


def _identities(points: Floats) -> Floats:
    """One column that stands in for all, so that starts are drawn without reading the data."""
    if len(distinct_rows(points)) == len(points):
        return np.arange(len(points), dtype=float)[:, None]
    codes = pd.factorize(np.array([row.tobytes() for row in points + 0.0], object))[0]
    return codes.astype(float)[:, None]
