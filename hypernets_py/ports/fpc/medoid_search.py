"""``pam`` or ``clara`` behind one face, for the methods that have `usepam`."""

import dataclasses
from typing import Literal

import numpy as np

from ...errors import BadInput
from ...runtime.checks import Floats, flag, whole
from ..base.arguments import full_name
from ..base.random import RRandom
from ..cluster.clara import CLARA_METRICS, ClaraResult, clara_points, clara_result
from ..cluster.clara_search import ClaraFit, ClaraSettings, fit_clara
from ..cluster.pam import (
    PAM_METRICS,
    MedoidFit,
    PamResult,
    fit_medoids,
    pam_result,
    square_distances,
)
from ..cluster.partitions import medoid_rows
from ..cluster.row_distances import row_distances, standardised
from ..cluster.silhouette_widths import condensed_silhouette, silhouette
from .method import Data, Prepared, checked_points

Metric = Literal["euclidean", "manhattan", "jaccard"]
Medoids = MedoidFit | ClaraFit


class MedoidSearch:
    """The options of `pam` or of `clara`, checked. The fits for several k share one `space`."""

    def __init__(
        self,
        *,
        usepam: bool,
        metric: Metric,
        stand: bool,
        do_swap: bool,
        pamonce: int,
        samples: int | None,
        sampsize: int | None,
        rngR: bool,
        pamLike: bool,
    ) -> None:
        self.usepam, self.stand = flag("usepam", usepam), flag("stand", stand)
        self.metric = full_name("metric", metric, PAM_METRICS if usepam else CLARA_METRICS)
        self.do_swap, self.draws = flag("do_swap", do_swap), flag("rngR", rngR)
        self.variant = (
            int(pamonce) if isinstance(pamonce, bool) else whole("pamonce", pamonce, 0, 6)
        )
        self.settings = ClaraSettings(self.metric, pamLike=flag("pamLike", pamLike))
        if samples is not None:
            self.settings = self.settings._replace(samples=whole("samples", samples))
        if sampsize is not None:
            self.settings = self.settings._replace(sampsize=whole("sampsize", sampsize))
        if usepam and (samples or sampsize or rngR or pamLike):
            raise BadInput(
                "`samples`, `sampsize`, `rngR` and `pamLike` are for clara; pass `usepam=False`."
            )
        if not usepam and (pamonce or not do_swap):
            raise BadInput("`do_swap` and `pamonce` are for pam; leave `usepam` True.")
        if self.stand and self.metric == "jaccard":
            raise BadInput("Jaccard's distance needs zeros and ones; leave out `stand`.")

    def points(self, data: Data) -> Floats:
        """The user's table, checked."""
        points = checked_points(data, allow_missing=True)
        return points if self.usepam else clara_points(points, self.metric)

    def space(self, data: Prepared, n_jobs: int | None) -> Floats:
        """What is searched: the square matrix of distances for pam, and points for clara."""
        if self.usepam:
            return square_distances(data, self.metric, self.stand, n_jobs)
        points = clara_points(data, self.metric)
        return standardised(points) if self.stand else points

    def fit(self, space: Floats, k: int, generator: RRandom | None, n_jobs: int | None) -> Medoids:
        """Find `k` medoids. The `generator` is used only if the search `draws`."""
        if self.usepam:
            return fit_medoids(space, k, None, self.do_swap, self.variant)
        return fit_clara(space, k, self.settings, generator if self.draws else None, n_jobs)

    def mean_width(self, space: Floats, fit: Medoids) -> float:
        """The fit's own mean silhouette width. That of clara covers only its sample."""
        labels = fit.labels
        if isinstance(fit, ClaraFit):
            space, labels = row_distances(space[fit.sample], self.metric), labels[fit.sample]
        widths = silhouette if self.usepam else condensed_silhouette
        return float(widths(space, labels, len(fit.medoids))[0].mean())

    def describe(
        self, original: Data, data: Prepared, space: Floats, fit: Medoids
    ) -> PamResult | ClaraResult:
        """The result of `pam` or `clara`, with the names that `original` has."""
        if isinstance(fit, ClaraFit):
            result = clara_result(original, space, fit, self.settings)
            unscaled = medoid_rows(original, np.asarray(data), fit.medoids)
            return dataclasses.replace(result, medoids=unscaled)
        return pam_result(original, data, space, fit)

    def bytes_per_fit(self, n_rows: int) -> int:
        """The memory that grows faster than the data."""
        return 12 * n_rows**2 if self.usepam else 0
