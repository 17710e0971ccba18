"""Partitioning around medoids as a clustering method: ``claraCBI``."""

from typing import Literal

from ...analysis.declaration import Analysis, declare
from ...errors import BadInput
from ...runtime.checks import Floats, Ints, flag, whole
from ..base.arguments import full_name, refuse_unported
from ..base.dist import DISTANCES, Dist, holds_distances
from ..base.kinds import POINTS
from ..base.random import RRandom
from ..cluster.pam import PAM_METRICS, fit_medoids, pam_result, square_distances
from .declarations import METHOD_COLUMNS, method_outcome
from .method import CBIResult, Data, Fit, Method, checked_distances, checked_points, interface_of


class PamMethod(Method):
    """See `claraCBI`."""

    name = "clara/pam"
    has_medoids = True
    centroid_field = "medoids"

    def __init__(self, k: int, usepam: bool, metric: str, stand: bool, do_swap: bool) -> None:
        if not flag("usepam", usepam):
            raise BadInput("`usepam=False`, which runs `clara`, is not ported; leave it True.")
        self.k, self.metric = whole("k", k), full_name("metric", metric, PAM_METRICS)
        self.stand, self.do_swap = flag("stand", stand), flag("do_swap", do_swap)

    def prepare(self, data: Data, distances: bool) -> Floats | Dist:
        return checked_distances(data) if distances else checked_points(data, allow_missing=True)

    def fit(self, data: Floats | Dist, rows: Ints, drawn: None, n_jobs: int | None = 1) -> Fit:
        sample = data.take(rows) if isinstance(data, Dist) else data.take(rows, axis=0)
        distances = square_distances(sample, self.metric, self.stand, n_jobs)
        fit = fit_medoids(distances, self.k, do_swap=self.do_swap)
        return Fit(fit.labels, self.k, self.k, fit.medoids)

    def fit_all(
        self, original: Data, data: Floats | Dist, generator: RRandom, n_jobs: int | None
    ) -> tuple[Fit, object]:
        # The description needs the distances again, and a run should not keep them.
        distances = square_distances(data, self.metric, self.stand, n_jobs)
        fit = fit_medoids(distances, self.k, do_swap=self.do_swap)
        return Fit(fit.labels, self.k, self.k), pam_result(original, data, distances, fit)

    def centroids(self, data: Floats, rows: Ints, fit: Fit) -> tuple[Floats, Floats]:
        return data, data[rows[fit.model]]

    def bytes_per_fit(self, n_rows: int) -> int:
        return 12 * n_rows**2


@interface_of(PamMethod)
def claraCBI(
    data: Data,
    k: int,
    usepam: bool = True,
    diss: bool | None = None,
    *,
    metric: Literal["euclidean", "manhattan"] = "euclidean",
    stand: bool = False,
    do_swap: bool = True,
    **unported: object,
) -> CBIResult:
    """Partition around medoids, as a `clustermethod` or on its own.

    Parameters
    ----------
    data : DataFrame, array-like or Dist
    usepam : bool
        Only True, R's default, is ported.
    k, diss, metric, stand, do_swap
        As for `pam`.

    Returns
    -------
    CBIResult
        Its ``result`` is that of `pam`.

    Examples
    --------
    >>> claraCBI([0, 1, 2, 10, 11, 15], k=2).result.id_med.tolist()
    [2, 5]
    """
    refuse_unported("claraCBI", unported)
    method = PamMethod(k, usepam, metric, stand, do_swap)
    return method.cluster(data, method.prepare(data, holds_distances(data, diss, "diss")))


declare(Analysis(claraCBI, (POINTS, DISTANCES), columns=METHOD_COLUMNS, outcome=method_outcome))
