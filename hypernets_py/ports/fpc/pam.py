"""Partitioning around medoids as a clustering method: ``claraCBI``."""

from typing import Any

import pandas as pd

from ...analysis.declaration import Analysis, declare
from ...errors import BadInput
from ...runtime.checks import Floats, Ints, as_pandas, whole
from ..base.arguments import refuse_unported
from ..base.dist import DISTANCES, Dist, holds_distances
from ..base.kinds import POINTS, USUAL_METRICS
from ..base.random import RRandom, Seed, as_generator
from ..cluster.partitions import named_like
from .declarations import METHOD_COLUMNS, method_outcome
from .medoid_search import MedoidSearch, Metric
from .method import CBIResult, Data, Fit, Method, Prepared, checked_distances, interface_of
from .slips import as_codes, renumbered


class PamMethod(Method):
    """See `claraCBI`. If the search draws, each fit is made in `draw`, in its turn."""

    name = "clara/pam"
    has_medoids = True
    centroid_field = "medoids"

    def __init__(self, k: int, **search: Any) -> None:
        self.k, self.search = whole("k", k), MedoidSearch(**search)
        self.text_columns: list[int] = []

    def prepare(self, data: Data, distances: bool) -> Prepared:
        if distances and not self.search.usepam:
            raise BadInput("clara needs a table; for distances, leave `usepam` True.")
        if not self.datatomatrix and isinstance(table := as_pandas(data), pd.DataFrame):
            data, self.text_columns = as_codes(table, "claraCBI")
        return checked_distances(data) if distances else self.search.points(data)

    def draw(self, data: Prepared, rows: Ints, generator: RRandom) -> Fit | None:
        return self._fit(data, rows, generator, None) if self.search.draws else None

    def fit(self, data: Prepared, rows: Ints, drawn: Fit | None, n_jobs: int | None = 1) -> Fit:
        return drawn or self._fit(data, rows, None, n_jobs)

    def _fit(
        self, data: Prepared, rows: Ints, generator: RRandom | None, n_jobs: int | None
    ) -> Fit:
        sample = (
            data.take(rows) if isinstance(data, Dist) else renumbered(data[rows], self.text_columns)
        )
        fit = self.search.fit(self.search.space(sample, n_jobs), self.k, generator, n_jobs)
        return Fit(fit.labels, self.k, self.k, fit.medoids)

    def fit_all(
        self, original: Data, data: Prepared, generator: RRandom, n_jobs: int | None
    ) -> tuple[Fit, object]:
        # The description needs the distances again, and a run should not keep them.
        space = self.search.space(data, n_jobs)
        if not (self.datatomatrix or isinstance(data, Dist)):
            original = named_like(original, data)  # The medoids show the numbered categories.
        fit = self.search.fit(space, self.k, generator, n_jobs)
        return Fit(fit.labels, self.k, self.k), self.search.describe(original, data, space, fit)

    def centroids(self, data: Floats, rows: Ints, fit: Fit) -> tuple[Floats, Floats]:
        return data, data[rows[fit.model]]

    def bytes_per_fit(self, n_rows: int) -> int:
        return self.search.bytes_per_fit(n_rows)


@interface_of(PamMethod)
def claraCBI(
    data: Data,
    k: int,
    usepam: bool = True,
    diss: bool | None = None,
    *,
    metric: Metric = "euclidean",
    stand: bool = False,
    do_swap: bool = True,
    pamonce: int = 0,
    samples: int | None = None,
    sampsize: int | None = None,
    rngR: bool = False,
    pamLike: bool = False,
    seed: Seed = None,
    **unported: object,
) -> CBIResult:
    """Partition around medoids, as a `clustermethod` or on its own.

    Parameters
    ----------
    data : DataFrame, array-like or Dist
    usepam : bool
        True runs `pam`. False runs `clara`, which needs a table and suits a long one.
    k, diss, metric, stand, do_swap, pamonce
        As for `pam`.
    samples, sampsize, rngR, pamLike, seed
        As for `clara`.

    Returns
    -------
    CBIResult
        Its ``result`` is that of `pam` or `clara`.

    Examples
    --------
    >>> claraCBI([0, 1, 2, 10, 11, 15], k=2).result.id_med.tolist()
    [2, 5]
    """
    refuse_unported("claraCBI", unported)
    method = PamMethod(
        k,
        usepam=usepam,
        metric=metric,
        stand=stand,
        do_swap=do_swap,
        pamonce=pamonce,
        samples=samples,
        sampsize=sampsize,
        rngR=rngR,
        pamLike=pamLike,
    )
    prepared = method.prepare(data, holds_distances(data, diss, "diss"))
    return method.cluster(data, prepared, as_generator(seed))


declare(
    Analysis(
        claraCBI,
        (POINTS, DISTANCES),
        columns=METHOD_COLUMNS,
        outcome=method_outcome,
        choices={"metric": USUAL_METRICS},
    )
)
