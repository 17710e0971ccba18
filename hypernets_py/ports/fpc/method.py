"""What the resampling needs from a clustering method, and what a method reports to the user."""

import contextlib
import functools
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ...analysis.results import Result
from ...errors import BadInput, NotConverged, warn
from ...resampling.backends import chosen_backend
from ...resampling.engine import Note
from ...runtime.checks import Bools, Floats, Ints, flag, numeric_matrix, wholes
from ..base.dist import Dist, as_dist
from ..base.random import RRandom
from ..base.scale import centre_and_spread, column_means
from .overlaps import Overlapping, partition_masks

_MOST_CLUSTERS = 100_000
_NOT_OPTIONS = ("diss", "seed", "sample_kind", "n_jobs")  # In a resampling, these are its own.

Interface = TypeVar("Interface", bound=Callable[..., Any])
Data = ArrayLike | Dist
Prepared = Floats | Dist
LOOKS_LIKE_DISTANCES = (
    "`data` looks like a distance matrix, but is read as coordinates. If it holds distances, "
    "pass `as_dist(data)` to a method that takes them, such as disthclustCBI."
)
UNFINISHED = (
    NotConverged,
    "A k-means start stopped before it converged. As in R, it still competes.",
)


class Estimator(Protocol):
    """A scikit-learn clusterer or pipeline."""

    def fit_predict(self, X: Any) -> ArrayLike:
        """Label the rows of `X`."""


Clusterer = Callable[..., object] | Estimator


@dataclass(frozen=True, repr=False, eq=False)
class CBIResult(Result):
    """A clustering, in the form that fpc's interface functions return.

    Attributes
    ----------
    result : object
        The method's own fit.
    nc, nccl : int
        The number of clusters, with and without any noise class.
    partition : ndarray of shape (n,)
        Each row's cluster, from 1. A noise class comes last. Where clusters overlap, they are
        in `clusterlist`, and this is whatever partition the method gives beside them.
    clustermethod : str
    criterion : str or None
        How `pamkCBI` chose the number of clusters.
    """

    result: Any
    nc: int
    nccl: int
    partition: Ints
    clustermethod: str
    criterion: str | None = field(default=None, repr=False, kw_only=True)
    overlapping: Overlapping | None = field(default=None, repr=False, kw_only=True)

    @property
    def clusters(self) -> Overlapping:
        """The clusters, in the form that allows overlaps."""
        return self.overlapping or partition_masks(self.partition - 1, self.nc)

    @property
    def clusterlist(self) -> list[Bools]:
        """For each cluster, a mask of its rows."""
        return list(self.clusters.masks())

    @property
    def sizes(self) -> Ints:
        """The number of rows in each cluster."""
        if self.overlapping:
            return self.overlapping.sizes(np.arange(len(self.partition)))
        return np.bincount(self.partition, minlength=self.nc + 1)[1:]

    def as_r(self) -> dict[str, Any]:
        more = {"clusterlist": self.clusterlist, "noise": self.noise, "criterion": self.criterion}
        return super().as_r() | more

    @property
    def noise(self) -> bool:
        """Whether there is a noise class."""
        return self.nccl < self.nc


class Fit(NamedTuple):
    """A clustering of some rows. A fit gives no warnings, as it may run in another process."""

    labels: Ints  # From 0. A noise class has the label `nccl`.
    nc: int
    nccl: int
    model: Any = None  # Whatever else the method wants to keep.
    notes: tuple[Note, ...] = ()
    name: str | None = None  # What the user's own function calls its method.
    overlapping: Overlapping | None = None  # The `nc` clusters, if `labels` cannot hold them.


class Method(ABC):
    """A clustering method with its options checked.

    Work is split so that runs can be fitted in parallel and still follow R's one random stream:
    `draw` takes the random numbers, in order, and `fit` needs none.
    """

    name: str
    takes_repeats = True
    needs_distances = False
    datatomatrix = True  # False if the table is to reach the method as it is.
    has_medoids = False  # Whether a fit's model is the positions of its medoids among the rows.
    one_by_one = False  # Whether fits must be made in order, in the caller's thread.
    quick_rows = 200  # With fewer rows, a fit is too short for threads to pay.
    bytes_drawn = 0  # The size of what `draw` returns.
    # What R calls the centroids in the method's own fit, if it has any.
    centroid_field: str | None = None
    criterion_field: str | None = None  # The `criterion` that R's result repeats, if it does.

    @abstractmethod
    def prepare(self, data: Any, distances: bool) -> Any:
        """Check the user's `data`, and return it in the form that the other steps take."""

    def draw(self, data: Any, rows: Ints, generator: RRandom) -> Any:
        """Draw the random numbers for a fit of `rows`."""
        return None

    @abstractmethod
    def fit(self, data: Any, rows: Ints, drawn: Any, n_jobs: int | None = 1) -> Fit:
        """Cluster `rows` (from 0) of the prepared data."""

    def fit_all(
        self, original: Any, data: Any, generator: RRandom, n_jobs: int | None
    ) -> tuple[Fit, Any]:
        """Cluster every row. Returns the fit, and the method's own description of it."""
        rows = np.arange(row_count(data))
        fit = self.fit(data, rows, self.draw(data, rows, generator), n_jobs)
        return fit, self.describe(original, data, fit)

    def describe(self, original: Any, data: Any, fit: Fit) -> Any:
        """The ``result`` of a fit of every row, with the names that `original` has."""
        return fit.model

    def centroids(self, data: Floats, rows: Ints, fit: Fit) -> tuple[Floats, Floats] | None:
        """All rows and the fit's centres, in the same units. None stands for the cluster means."""
        return None

    def is_quick(self, data: Any) -> bool:
        """Whether a fit is too short for threads to pay."""
        return row_count(data) < self.quick_rows

    def plan_jobs(self, data: Any, n_jobs: int | None) -> int | None:
        """The `n_jobs` for the runs on `data`."""
        return 1 if n_jobs is None and self.is_quick(data) and not chosen_backend() else n_jobs

    def bytes_per_fit(self, n_rows: int) -> int:
        """The memory that one fit needs, where that grows faster than the data."""
        return 0

    def cluster(
        self, original: Any, data: Any, generator: RRandom | None = None, n_jobs: int | None = None
    ) -> CBIResult:
        """Cluster every row, for the user."""
        fit, result = self.fit_all(original, data, generator or RRandom(), n_jobs)
        for category, message in fit.notes:
            warn(message, category)
        name, partition = fit.name or self.name, fit.labels + 1
        return CBIResult(
            result,
            fit.nc,
            fit.nccl,
            partition,
            name,
            criterion=self.criterion_field,
            overlapping=fit.overlapping,
        )

    @contextlib.contextmanager
    def before_runs(
        self, original: Any, data: Any, generator: RRandom, n_runs: int, n_jobs: int | None
    ) -> Iterator[tuple[CBIResult, int | None]]:
        """`cluster` and `plan_jobs`, as the context in which `n_runs` more fits are made."""
        yield self.cluster(original, data, generator, n_jobs), self.plan_jobs(data, n_jobs)


# Filled as each method's module is imported, so that a call loads only the method it uses.
BUILT_IN: dict[Callable[..., CBIResult], type[Method]] = {}


def interface_of(method: type[Method]) -> Callable[[Interface], Interface]:
    """Mark a public function as the face of `method`, whose options and defaults it declares."""

    def register(function: Interface) -> Interface:
        BUILT_IN[function] = method
        return function

    return register


def is_interface(function: object) -> bool:
    """Whether `function` is one of our clustering methods, such as `kmeansCBI`."""
    return any(function is known for known in BUILT_IN)


@functools.cache
def options_of(function: Callable[..., CBIResult]) -> Mapping[str, Any]:
    """The arguments of an interface function that are its method's, with their defaults."""
    parameters = list(inspect.signature(function).parameters.values())[1:]
    return {
        parameter.name: parameter.default
        for parameter in parameters
        if parameter.name not in _NOT_OPTIONS and parameter.kind is not parameter.VAR_KEYWORD
    }


def print_criteria(crit: Floats) -> None:
    """What `critout` asks for."""
    for k in np.flatnonzero(crit[1:]) + 2:
        print(f"{k} clusters {crit[k - 1]:.7g}")


def cluster_counts(name: str, values: int | Sequence[int]) -> list[int]:
    """One or more numbers of clusters."""
    return wholes(name, values, 1, _MOST_CLUSTERS)


def row_count(data: Any) -> int:
    """The number of rows of prepared data."""
    return int(data.Size if isinstance(data, Dist) else data.shape[0])


def checked_distances(data: Data) -> Dist:
    """`data` as distances, none of them missing."""
    distances = as_dist(data)
    distances.require_finite("data")
    return distances


def checked_points(data: Data, allow_missing: bool = False, name: str = "data") -> Floats:
    """`data` as coordinates, with a warning if it looks like a distance matrix."""
    points = numeric_matrix(name, data, allow_missing)
    if np.fmax.reduce(np.abs(points), axis=None) > 1e150:
        raise BadInput(f"`{name}` has values past 1e150, whose squares overflow; rescale it.")
    if (
        points.shape[0] == points.shape[1] > 2
        and not points.diagonal().any()
        and points.min() >= 0
        and np.allclose(points, points.T)
    ):
        warn(LOOKS_LIKE_DISTANCES)
    return points


class Scaling:
    """The `scaling` of fpc's methods: none, to unit variance, or by a number for each column."""

    def __init__(self, scaling: bool | Sequence[float], argument: str = "scaling") -> None:
        self.argument = argument
        self.divisors: Floats | None = None
        self.active = flag(argument, scaling) if np.ndim(scaling) == 0 else True
        if np.ndim(scaling) > 0:
            self.divisors = numeric_matrix(argument, scaling).ravel()

    def check(self, points: Floats) -> Floats:
        """Return `points` if the divisors suit them."""
        divisors = self.divisors
        if divisors is not None and (len(divisors) != points.shape[1] or (divisors <= 0).any()):
            raise BadInput(
                f"`{self.argument}` must be True, False or a positive number for each of the "
                f"{points.shape[1]} columns."
            )
        return points

    def apply(self, points: Floats, sample: Floats, constant: float = 0.0) -> Floats:
        """`points` in the units of `sample`. A column without spread is set to `constant`."""
        if not self.active:
            return points
        if self.divisors is not None:
            return (points - column_means(sample)) / self.divisors
        centre, spread = centre_and_spread(sample)
        if spread.all():
            return (points - centre) / spread
        return np.where(spread == 0, constant, (points - centre) / np.where(spread == 0, 1, spread))
