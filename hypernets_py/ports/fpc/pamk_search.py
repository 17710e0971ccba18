"""The search behind ``pamk`` and ``pamkCBI``: medoids for each k, and the best of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from ...analysis.results import Result
from ...errors import BadInput
from ...runtime.checks import Floats, Ints, choice, flag, number, numeric_matrix, whole
from ...runtime.threads import thread_map
from ..base.dist import Dist
from ..base.metrics import pair_distances, require_distances, to_square
from ..base.random import RRandom
from ..cluster.clara import ClaraResult
from ..cluster.pam import PamResult
from ..cluster.partitions import named_like
from ..cluster.silhouette_widths import condensed_silhouette
from .medoid_search import Medoids, MedoidSearch
from .method import (
    Data,
    Fit,
    Method,
    Prepared,
    Scaling,
    checked_distances,
    cluster_counts,
    print_criteria,
    row_count,
)
from .slips import coordinates, warn_of_coordinates
from .variance_ratios import calinski_harabasz, duda_hart, total_and_within

Criterion = Literal["asw", "multiasw", "ch"]


@dataclass(frozen=True, repr=False, eq=False)
class Pamk(Result):
    """The best partition around medoids.

    Attributes
    ----------
    pamobject : PamResult or ClaraResult
    nc : int
        Its number of clusters.
    crit : ndarray
        ``crit[k - 1]`` is the criterion for k clusters, and 0 for a k that was not tried. If
        one cluster was tested, ``crit[0]`` is the p-value.
    """

    pamobject: PamResult | ClaraResult
    nc: int
    crit: Floats


class _Best(NamedTuple):
    fit: Medoids
    crit: Floats
    searched: Prepared
    space: Floats

    def as_fit(self) -> Fit:
        return Fit(self.fit.labels, len(self.fit.medoids), len(self.fit.medoids))


class PamkMethod(Method):
    """See `pamkCBI`. If the search draws, each fit is made in `draw`, in its turn."""

    name = "pam/estimated k"
    quick_rows = 100
    block_seed: int | None = None  # R's own `seed`, which is set anew before each k's blocks.

    def __init__(
        self,
        *,
        krange: int | Sequence[int],
        k: int | None,
        criterion: Criterion,
        scaling: bool | Sequence[float],
        alpha: float,
        critout: bool,
        ns: int,
        **search: Any,
    ) -> None:
        self.krange = cluster_counts("krange", krange) if k is None else cluster_counts("k", k)
        self.fitted_ks = [k for k in self.krange if k > 1]
        self.criterion = choice("criterion", criterion, get_args(Criterion))
        self.scaling, self.search = Scaling(scaling), MedoidSearch(**search)
        self.alpha, self.ns = number("alpha", alpha, 0, 1, "()"), whole("ns", ns)
        self.criterion_field = self.criterion
        self.critout = flag("critout", critout)

    def prepare(self, data: Data, distances: bool) -> Prepared:
        if not distances:
            points = self.scaling.check(self.search.points(data))
            if self.criterion == "ch" or 1 in self.krange:
                numeric_matrix("data", data)  # Sums of squares need every cell; this names a gap.
            return points
        if self.scaling.active:
            raise BadInput("Distances have no columns to standardise; leave `scaling` out.")
        if not self.search.usepam:
            warn_of_coordinates("clara", "You probably meant `usepam=True`.")
        if self.criterion == "multiasw":
            warn_of_coordinates('"multiasw"', 'You probably meant `criterion="asw"`.')
        return checked_distances(data)

    def draw(self, data: Prepared, rows: Ints, generator: RRandom) -> Fit | list[Ints | None]:
        if self.search.draws:
            return self._best(data, rows, generator, None).as_fit()
        return [self._order(len(rows), generator) for _ in self.fitted_ks]

    def fit(
        self, data: Prepared, rows: Ints, drawn: Fit | list[Ints | None], n_jobs: int | None = 1
    ) -> Fit:
        return drawn if isinstance(drawn, Fit) else self._best(data, rows, drawn, n_jobs).as_fit()

    def fit_all(
        self, original: Data, data: Prepared, generator: RRandom, n_jobs: int | None
    ) -> tuple[Fit, Pamk]:
        rows = np.arange(row_count(data))
        orders = (self._order(len(rows), generator) for _ in self.fitted_ks)
        best = self._best(data, rows, generator if self.search.draws else list(orders), n_jobs)
        if self.critout:
            print_criteria(best.crit)
        if isinstance(data, Dist) and not self.search.usepam:
            original = data.as_matrix()
        elif not isinstance(best.searched, Dist):
            original = named_like(original, best.searched)
        described = self.search.describe(original, best.searched, best.space, best.fit)
        return best.as_fit(), Pamk(described, len(best.fit.medoids), best.crit)

    def bytes_per_fit(self, n_rows: int) -> int:
        return self.search.bytes_per_fit(n_rows)

    def _order(self, n: int, generator: RRandom) -> Ints | None:
        """The rows in the order in which "multiasw" cuts them into blocks."""
        if self.criterion != "multiasw":
            return None
        if n < 2 * self.ns:
            raise BadInput(f"{n} rows are too few for {self.ns} blocks; lower `ns`.")
        if self.block_seed is not None:
            generator.state[:] = RRandom(self.block_seed).state
        return generator.draw(n, n)

    def _best(
        self, data: Prepared, rows: Ints, drawn: RRandom | list[Ints | None], n_jobs: int | None
    ) -> _Best:
        sample: Prepared
        if isinstance(data, Dist):
            sample = data.take(rows)
            searched = sample if self.search.usepam else coordinates(data, rows)
        else:
            sample = searched = self.scaling.apply(data[rows], data[rows], np.nan)
        space, crit = self.search.space(searched, n_jobs), np.zeros(max(self.krange))
        generator = drawn if isinstance(drawn, RRandom) else None

        def judged(place: int) -> tuple[Medoids, float]:
            fit = self.search.fit(space, self.krange[place], generator, n_jobs)
            if self.krange[place] == 1:
                return fit, 0.0
            if isinstance(drawn, RRandom):
                return fit, self._criterion(sample, space, fit, self._order(len(rows), drawn))
            order = drawn[place - self.krange[:place].count(1)]
            return fit, self._criterion(sample, space, fit, order)

        n_threads = 1 if generator or len(rows) < self.quick_rows else n_jobs
        found = thread_map(judged, range(len(self.krange)), n_threads)
        fits = {}
        for k, (fit, value) in zip(self.krange, found, strict=True):
            fits[k], crit[k - 1] = fit, value
        best = max(sorted(fits), key=lambda k: crit[k - 1])
        if 1 in fits and len(fits) > 1 and not isinstance(sample, Dist):
            two = fits.get(2) or self.search.fit(space, 2, generator, n_jobs)
            crit[0] = duda_hart(*total_and_within(sample, two.labels), *sample.shape)
            best = 1 if crit[0] >= self.alpha else best
        return _Best(fits[best], crit, searched, space)

    def _criterion(
        self, sample: Prepared, space: Floats, fit: Medoids, order: Ints | None
    ) -> float:
        if order is not None:
            cuts = len(order) // self.ns * np.arange(1, self.ns)
            blocks = np.split(order, cuts)
            points = to_square(sample.values, sample.Size) if isinstance(sample, Dist) else sample
            return sum(_total_width(points, rows, fit.labels[rows]) for rows in blocks) / len(order)
        if self.criterion == "asw":
            return self.search.mean_width(space, fit)
        n, k = len(fit.labels), len(fit.medoids)
        return calinski_harabasz(*total_and_within(sample, fit.labels), n, k)


def _total_width(points: Floats, rows: Ints, labels: Ints) -> float:
    """The sum of the silhouette widths among `rows`. They are 0 if all have one label."""
    present, codes = np.unique(labels, return_inverse=True)
    if len(present) == 1:
        return 0.0
    require_distances(len(rows), "Raise `ns`.")
    distances = pair_distances(points[rows])
    if np.isnan(distances).any():
        raise BadInput("Two rows of `data` have no column in common; fill in their cells.")
    return float(condensed_silhouette(distances, codes, len(present))[0].sum())
