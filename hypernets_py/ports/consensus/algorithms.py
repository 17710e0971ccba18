"""The ways to cluster one subsample of the items into every k."""

import functools
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...errors import BadInput
from ...resampling.user_randomness import Watched
from ...runtime.checks import Floats, Ints, choice
from ..base.agglomerate import agglomerate
from ..base.close_calls import clear_merges
from ..base.cuts import cut
from ..base.dist import Dist
from ..base.kmeans import checked_fit
from ..base.kmeans.starts import draw_starts
from ..base.metrics import to_square
from ..base.random import RRandom
from ..cluster.pam import fit_medoids
from .distances import Distances
from .gram_kmeans import CLOSE_CALL, gram_kmeans
from .items import Items, Sample
from .medoids import clear_medoid_labels

ITER_MAX = 10


class Fits(NamedTuple):
    """The labels of the drawn items for each k, from 0."""

    labels: Sequence[Ints]
    faults: Sequence[int] = ()  # k-means' ``ifault`` for each k.


class Algorithm(ABC):
    """A `clusterAlg`, for k from 2 to `most_clusters`."""

    one_by_one = False
    bytes_per_pair = 12  # Of the working memory of a fit, by the square of the items drawn.

    def __init__(self, most_clusters: int) -> None:
        self.ks = range(2, most_clusters + 1)

    def prepare(self, items: Items, n_jobs: int | None) -> None:
        """Compute what all subsamples share."""
        items.share_distances(is_rough=False, n_jobs=n_jobs)

    def draw(self, items: Items, sample: Sample, generator: RRandom) -> Any:
        """The random numbers of one subsample's fits."""
        return None

    @abstractmethod
    def fit(self, items: Items, sample: Sample, drawn: Any) -> Fits | None:
        """None if it takes exact distances between all items to settle a close call."""


class _OnRoughDistances(Algorithm):
    def prepare(self, items: Items, n_jobs: int | None) -> None:
        items.share_distances(is_rough=True, n_jobs=n_jobs)

    def fit(self, items: Items, sample: Sample, drawn: None) -> Fits | None:
        labels = self.labels(items.distances(sample, is_rough=True))
        if labels is None and sample.features is not None:
            labels = self.labels(items.distances(sample, is_rough=False))
        return None if labels is None else Fits(labels)

    @abstractmethod
    def labels(self, d: Distances) -> list[Ints] | None:
        """The clusters for each k, or None if the error in `d` could change them."""


class Hierarchical(_OnRoughDistances):
    """One tree, cut at each k."""

    bytes_per_pair = 4

    def __init__(self, most_clusters: int, linkage: str) -> None:
        super().__init__(most_clusters)
        self.linkage = linkage

    def labels(self, d: Distances) -> list[Ints] | None:
        merge: Ints | None
        if d.error:
            merge = clear_merges(d.values, d.n, self.linkage, d.error, self.ks[-1])
        else:
            merge = agglomerate(d.values, d.n, self.linkage, overwrite=True, n_jobs=1)[0]
        return None if merge is None else [cut(merge, k) for k in self.ks]


class Medoids(_OnRoughDistances):
    """``pam`` with its defaults."""

    def labels(self, d: Distances) -> list[Ints] | None:
        square = to_square(d.values, d.n)
        if d.error:
            return clear_medoid_labels(square, self.ks[-1], d.error)
        return [fit_medoids(square, k).labels for k in self.ks]


class KMeans(Algorithm):
    """``kmeans`` with one start."""

    def prepare(self, items: Items, n_jobs: int | None) -> None:
        items.share_points(n_jobs)
        self.bytes_per_pair = items.point_bytes_per_pair()

    def draw(self, items: Items, sample: Sample, generator: RRandom) -> list[Ints]:
        identities = items.identities(sample)
        try:
            return [draw_starts(identities, k, 1, generator)[0] for k in self.ks]
        except BadInput:
            raise BadInput(
                f"Fewer than {self.ks[-1]} of the drawn items are distinct; lower `maxK`."
            ) from None

    def fit(self, items: Items, sample: Sample, drawn: list[Ints]) -> Fits:
        products, points, found = items.gram(sample), None, []
        for starts in drawn:
            fault = CLOSE_CALL
            if products is not None:
                labels, fault = gram_kmeans(*products, starts, ITER_MAX)
            if fault == CLOSE_CALL:
                points = items.points(sample) if points is None else points
                fit = checked_fit(points, points[starts][None], ITER_MAX, "Hartigan-Wong", 1)
                labels, fault = fit.labels, fit.fault
            found.append((labels, fault))
        return Fits(*zip(*found, strict=True))


class Function(Algorithm):
    """The user's function of a `Dist` and k.

    If it has a `seed` argument without a default, it is given the shared stream, as a function in
    R would be. Its fits then run one after another.
    """

    def __init__(self, most_clusters: int, function: Callable[..., Any], stream: RRandom) -> None:
        super().__init__(most_clusters)
        seed = inspect.signature(function).parameters.get("seed")
        if seed is not None and seed.default is seed.empty:
            function = functools.partial(function, seed=stream)
        self.function = Watched(function, RRandom)

    @property
    def one_by_one(self) -> bool:  # type: ignore[override]
        return self.function.one_by_one

    def fit(self, items: Items, sample: Sample, drawn: None) -> Fits:
        d, names = items.distances(sample, is_rough=False), items.names[sample.items]
        answers = (self.function(Dist(d.values.copy(), d.n, names), k) for k in self.ks)
        return Fits([_codes(answer, d.n) for answer in answers])


def _codes(answer: Any, n: int) -> Ints:
    labels = np.asarray(answer)
    if labels.shape != (n,):
        found = f"shape {labels.shape}" if labels.ndim else f"a {type(answer).__name__}"
        raise BadInput(f"`clusterAlg` must return a label for each of {n:,} items, not {found}.")
    if ((codes := pd.factorize(labels)[0]) < 0).any():
        raise BadInput("`clusterAlg` returned a missing label; give every item a cluster.")
    return codes


class Estimator(Algorithm):
    """A scikit-learn clusterer, on the items as rows, or on their distances if it wants them."""

    def __init__(self, most_clusters: int, estimator: Any) -> None:
        from ..fpc.lookup import find_method

        super().__init__(most_clusters)
        self.methods: list[Any] = [find_method(estimator, None, {}, k) for k in self.ks]

    @property
    def one_by_one(self) -> bool:  # type: ignore[override]
        return any(method.one_by_one for method in self.methods)

    def prepare(self, items: Items, n_jobs: int | None) -> None:
        if self.methods[0].precomputed:
            super().prepare(items, n_jobs)
        elif items.table is None:
            raise BadInput(
                f'`d` holds distances, so give {self.methods[0].name} `metric="precomputed"`.'
            )

    def draw(self, items: Items, sample: Sample, generator: RRandom) -> int:
        return int(self.methods[0].draw(None, sample.items, generator))

    def fit(self, items: Items, sample: Sample, drawn: int) -> Fits:
        data: Floats | Dist
        if self.methods[0].precomputed:
            data = Dist(*items.distances(sample, is_rough=False)[:2])
        else:
            data = items.points(sample)
        rows = np.arange(len(sample.items))
        return Fits([method.fit(data, rows, drawn).labels for method in self.methods])


def find_algorithm(given: Any, most_clusters: int, linkage: str, stream: RRandom) -> Algorithm:
    """The algorithm that `clusterAlg` stands for."""
    if hasattr(given, "get_params"):
        return Estimator(most_clusters, given)
    if callable(given):
        return Function(most_clusters, given, stream)
    if choice("clusterAlg", given, ("hc", "pam", "km")) == "hc":
        return Hierarchical(most_clusters, linkage)
    return Medoids(most_clusters) if given == "pam" else KMeans(most_clusters)
