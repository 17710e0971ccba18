"""scikit-learn estimators over the code of `hg_cluster` and `kmeans`. Labels start at 0."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from .errors import BadInput, Disconnected, DroppedDocuments, warn
from .ports.base.kmeans import kmeans
from .ports.base.random import LARGEST_SEED, RRandom, Seed, as_generator
from .ports.hypergraphs.cluster import spectral_clusters
from .ports.hypergraphs.connectivity import component_labels
from .ports.hypergraphs.laplacian import checked_similarity
from .ports.hypergraphs.spectral import by_first_appearance, draw_starts
from .ports.hypergraphs.structure import Hypergraph, as_incidence
from .ports.hypergraphs.symnmf import restart_streams, symnmf
from .ports.hypergraphs.transition import Similarity
from .runtime.blas import single_threaded_blas
from .runtime.checks import Bools, Floats, Ints, choice, listing, number, numeric_matrix, whole
from .runtime.threads import worker_count

RandomState = Seed | np.random.RandomState | np.random.Generator

_DERIVED_SEEDS = 2**30  # This leaves room for SymNMF, which counts up from its seed.


class _HypergraphClusterer(ClusterMixin, BaseEstimator):
    """Reads the rows of a matrix as nodes, and its columns as hyperedges."""

    n_clusters: int
    type: str
    edge_weights: Any
    component: str
    n_init: int
    n_jobs: int | None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags

    def _prepare(self, X: Any) -> tuple[Similarity, Bools, int, int]:
        """The Laplacian of the rows that get a label; which those are; k; and the starts."""
        k, n_init = whole("n_clusters", self.n_clusters), whole("n_init", self.n_init)
        choice("component", self.component, ("all", "largest"))
        worker_count(self.n_jobs)
        matrix = validate_data(self, X, accept_sparse="csr", ensure_min_samples=2)
        check_non_negative(matrix, type(self).__name__)
        incidence = as_incidence(matrix)
        kept = _rows_to_label(incidence, self.component)
        if k >= kept.sum():
            raise BadInput(
                f"`n_clusters` must be less than the {kept.sum():,} rows that can be clustered, "
                f"not {k:,}."
            )
        columns = getattr(self, "feature_names_in_", None)
        hg = Hypergraph(incidence if kept.all() else incidence[kept], hyperedges=columns)
        return checked_similarity(hg, self.type, self.edge_weights), kept, k, n_init


class HypergraphSpectralClustering(_HypergraphClusterer):
    """Spectral clustering of the rows of an incidence matrix, as in `hg_cluster`.

    Parameters
    ----------
    n_clusters : int
    type : {"zhou", "random_walk"}
        The Laplacian. Only "random_walk" uses the cell values, such as tf-idf weights.
    edge_weights : float or array-like of shape (n_features,), optional
    component : {"all", "largest"}
        Whether rows that fall into unconnected parts are refused, or the largest part is
        clustered and the rest labelled -1. An all-zero row is labelled -1 either way.
    n_init : int
        Random starts of k-means.
    random_state : int, RRandom, RandomState, Generator or None
        An integer is R's seed.
    sample_kind : {"Rejection", "Rounding"}, optional
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Numbered from 0 as they first appear.
    embedding_ : ndarray of shape (n_samples, n_clusters)
        The leading eigenvectors, with rows of length 1; NaN where the label is -1.

    Examples
    --------
    >>> X = [[1, 0, 0], [1, 1, 0], [0, 1, 1], [0, 0, 1]]
    >>> HypergraphSpectralClustering(2, random_state=1).fit_predict(X).tolist()
    [0, 0, 1, 1]
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        type: str = "zhou",
        edge_weights: Any = None,
        component: str = "all",
        n_init: int = 25,
        random_state: RandomState = None,
        sample_kind: str | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.type = type
        self.edge_weights = edge_weights
        self.component = component
        self.n_init = n_init
        self.random_state = random_state
        self.sample_kind = sample_kind
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the rows of `X`, a sparse or dense matrix with no negative cell."""
        similarity, kept, k, n_init = self._prepare(X)
        generator = as_generator(_as_seed(self.random_state), self.sample_kind)
        starts = draw_starts(len(similarity.pi), k, n_init, generator)
        with single_threaded_blas():
            labels, embedding = spectral_clusters(similarity, starts, self.n_jobs)
        self.labels_ = _for_every_row(labels, kept, -1)
        self.embedding_ = _for_every_row(embedding, kept, np.nan)
        return self


class HypergraphSymNMF(_HypergraphClusterer):
    """Soft clustering of the rows of an incidence matrix, as in ``hg_cluster(algorithm="symnmf")``.

    Parameters
    ----------
    n_clusters, type, edge_weights, component, random_state, n_jobs
        As in `HypergraphSpectralClustering`.
    n_init : int
        Restarts of the factorisation.
    max_iter, tol
        The step limit, and the relative change in the objective at which to stop.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
    embedding_ : ndarray of shape (n_samples, n_clusters)
        The factor F, with column j for label j; NaN where the label is -1.
    membership_ : ndarray of shape (n_samples, n_clusters)
        The rows of F, scaled to sum to 1.
    reconstruction_err_ : float
        The Frobenius norm of I - L - FFᵀ.
    n_iter_ : int
        The steps that the best restart took.

    Examples
    --------
    >>> X = [[1, 0, 0], [1, 1, 0], [0, 1, 1], [0, 0, 1]]
    >>> HypergraphSymNMF(2, random_state=1).fit(X).membership_.argmax(axis=1).tolist()
    [0, 0, 1, 1]
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        type: str = "zhou",
        edge_weights: Any = None,
        component: str = "all",
        n_init: int = 25,
        max_iter: int = 500,
        tol: float = 1e-6,
        random_state: RandomState = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.type = type
        self.edge_weights = edge_weights
        self.component = component
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the rows of `X`, a sparse or dense matrix with no negative cell."""
        max_iter, tol = whole("max_iter", self.max_iter), number("tol", self.tol, 0)
        similarity, kept, k, n_init = self._prepare(X)
        streams = list(restart_streams(len(similarity.pi), k, n_init, _as_seed(self.random_state)))
        with single_threaded_blas():
            fit = symnmf(similarity.walk, k, streams, max_iter, tol, self.n_jobs)
        labels, columns = by_first_appearance(fit.factor.argmax(axis=1), k)
        self.labels_ = _for_every_row(labels, kept, -1)
        self.embedding_ = _for_every_row(fit.factor[:, columns], kept, np.nan)
        self.membership_ = self.embedding_ / self.embedding_.sum(axis=1, keepdims=True)
        self.reconstruction_err_, self.n_iter_ = max(fit.objective, 0) ** 0.5, fit.iterations
        return self


class HartiganWongKMeans(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator
):
    """R's ``kmeans``, with R's defaults.

    Parameters
    ----------
    n_clusters : int
    init : "random" or array-like of shape (n_clusters, n_features)
        Start from rows drawn as R draws them, or from these centres.
    n_init : int
        R's ``nstart``.
    max_iter : int
        R's ``iter.max``.
    random_state, sample_kind, n_jobs
        As in `HypergraphSpectralClustering`.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        R's ``cluster`` less 1.
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
    inertia_ : float
        R's ``tot.withinss``.
    n_iter_ : int

    Examples
    --------
    >>> model = HartiganWongKMeans(2, init=[[1], [3.2]]).fit([[0], [2], [3.2]])
    >>> model.labels_.tolist(), model.predict([[0.5]]).tolist()
    ([0, 1, 1], [0])
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | ArrayLike = "random",
        n_init: int = 1,
        max_iter: int = 10,
        random_state: RandomState = None,
        sample_kind: str | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state
        self.sample_kind = sample_kind
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Cluster the rows of the dense matrix `X`."""
        k = whole("n_clusters", self.n_clusters)
        points, centres = validate_data(self, X, dtype=np.float64), None
        if isinstance(self.init, str):
            choice("init", self.init, ("random",))
        elif (centres := numeric_matrix("init", self.init)).shape != (k, points.shape[1]):
            raise BadInput(f"`init` must have shape {(k, points.shape[1])}, not {centres.shape}.")
        fit = kmeans(
            points,
            k if centres is None or k == 1 else centres,  # R reads a lone number as k.
            whole("max_iter", self.max_iter),
            whole("n_init", self.n_init),
            seed=_as_seed(self.random_state),
            sample_kind=self.sample_kind,
            n_jobs=self.n_jobs,
        )
        self.labels_, self.cluster_centers_ = fit.cluster - 1, fit.centers
        self.inertia_, self.n_iter_, self._n_features_out = fit.tot_withinss, fit.iter, k
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """The nearest centre to each row."""
        return self._squared_distances(X).argmin(axis=1)

    def transform(self, X: ArrayLike) -> Floats:
        """The distance from each row to each centre."""
        return np.sqrt(self._squared_distances(X))

    def score(self, X: ArrayLike, y: Any = None) -> float:
        """Minus the sum of squared distances to the nearest centres."""
        return -float(self._squared_distances(X).min(axis=1).sum())

    def _squared_distances(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        # From differences: the usual expansion of the square fails far from the origin.
        return cdist(points, self.cluster_centers_, "sqeuclidean")


def _as_seed(random_state: Any) -> Seed:
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(_DERIVED_SEEDS))
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(_DERIVED_SEEDS))
    if random_state is None or isinstance(random_state, RRandom):
        return random_state
    seed = whole("random_state", random_state, -LARGEST_SEED, 2**32 - 1)
    return seed if seed <= LARGEST_SEED else seed % _DERIVED_SEEDS  # NumPy's go higher than R's.


def _rows_to_label(incidence: Any, component: str) -> Bools:
    kept = np.diff(incidence.indptr) > 0
    if not kept.any():
        raise BadInput("`X` is all zero; check the step that made it.")
    parts = component_labels(incidence if kept.all() else incidence[kept])
    if parts.any() and component == "all":
        raise Disconnected(
            f"The rows fall into {parts.max() + 1:,} parts that share no column. The largest has "
            f"{(parts == 0).sum():,} rows, and leaves out row "
            f"{listing(np.flatnonzero(kept)[parts > 0])} (from 0). Set `component` to 'largest' to "
            "label those -1, or keep more columns."
        )
    if len(empty := np.flatnonzero(~kept)) and component == "all":
        warn(
            f"These rows (from 0) are all zero, and are labelled -1: {listing(empty)}.",
            DroppedDocuments,
        )
    kept[kept] = parts == 0
    return kept


def _for_every_row(values: Any, kept: Bools, filler: float) -> Any:
    full = np.full((len(kept), *values.shape[1:]), filler)
    full[kept] = values
    return full
