"""The user's own clustering methods: plain functions, and scikit-learn's estimators."""

import contextlib
import functools
import inspect
import zlib
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from ...errors import BadInput, warn
from ...resampling.backends import chosen_backend
from ...resampling.user_randomness import reaches_generator, watch_global_generators
from ...runtime.checks import Floats, Ints, as_pandas, numeric_matrix
from ...runtime.threads import worker_count
from ..base.dist import Dist
from ..base.metrics import to_square
from ..base.random import LARGEST_SEED, RRandom
from .method import CBIResult, Fit, Method, checked_distances, checked_points
from .overlaps import Masks
from .processes import Processes

# Processes take a second or two to start, so they pay where the runs would take twice that.
_WORTH_PROCESSES = 4.0
_FIRST_CALL = 0.05  # The seconds that even a quick estimator may spend on setting up.


class _UserMethod(Method):
    """What both kinds share. Unless `datatomatrix`, the data may be anything that has rows.

    Code that draws from a generator of its own would get other numbers on threads. So fits go
    one by one, unless the code holds no generator and its first fit leaves the global ones alone.
    """

    one_by_one = True
    draws = False  # Whether it is given the shared stream.
    quick_rows = 1_000  # Python code holds the GIL, so threads pay later than for our kernels.

    def __init__(self, datatomatrix: bool, centroidname: str | None) -> None:
        self.datatomatrix, self.centroid_field = datatomatrix, centroidname
        self.on_distances = self.has_fitted = False

    def prepare(self, data: Any, distances: bool) -> Any:
        if hasattr(type(data), "hyperedges"):  # Importing Hypergraph would slow every start-up.
            raise BadInput(
                "A hypergraph is clustered by hypergraphCBI. To give your own method its rows, "
                "pass `hg.incidence`."
            )
        data, self.on_distances = as_pandas(data), distances
        if distances:
            return checked_distances(data)
        if hasattr(data, "tocsr"):
            return data.tocsr()
        if self.datatomatrix:
            try:
                return checked_points(data)
            except BadInput as error:
                raise BadInput(
                    f"{error} If the method can take the data as they are, pass "
                    "`datatomatrix=False`."
                ) from None
        if isinstance(data, pd.DataFrame | pd.Series | np.ndarray):
            return data
        if (rows := np.array(data, dtype=object)).ndim == 0:
            raise BadInput(f"`data` must be a table or a sequence, not {type(data).__name__}.")
        return rows

    def fit(self, data: Any, rows: Ints, drawn: Any, n_jobs: int | None = 1) -> Fit:
        if self.has_fitted:
            return self.call(data, rows, drawn)
        has_drawn = watch_global_generators()
        fit = self.call(data, rows, drawn)
        self.has_fitted = True
        self.one_by_one = self.draws or has_drawn() or reaches_generator(self, RRandom)
        return fit

    @abstractmethod
    def call(self, data: Any, rows: Ints, drawn: Any) -> Fit:
        """Run the user's code on `rows`."""

    def bytes_per_fit(self, n_rows: int) -> int:
        return 12 * n_rows**2 * self.on_distances

    def sample(self, data: Any, rows: Ints) -> Any:
        """A copy of `rows`, which the user's code is free to change."""
        if isinstance(data, Dist):
            return to_square(data.take(rows).values, len(rows))
        return data.take(rows) if isinstance(data, pd.DataFrame | pd.Series) else data[rows]

    def centroids(self, data: Floats, rows: Ints, fit: Fit) -> tuple[Floats, Floats] | None:
        if (name := self.centroid_field) is None:
            return None
        found = (
            fit.model.get(name)
            if isinstance(fit.model, Mapping)
            else getattr(fit.model, name, None)
        )
        if found is None or np.shape(found) != (fit.nc, data.shape[1]):
            raise BadInput(
                f"`centroidname` must name a {fit.nc} by {data.shape[1]} matrix in the method's "
                f"result, and {name!r} does not. Leave it out to use the clusters' means."
            )
        return data, numeric_matrix("centroidname", found)


class FunctionMethod(_UserMethod):
    """A function from data to labels.

    If it has a `seed` argument without a default, it is given the shared stream, as a function
    in R would be. Its fits then run one after another, in `draw`.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        options: dict[str, Any],
        datatomatrix: bool,
        centroidname: str | None,
    ) -> None:
        super().__init__(datatomatrix, centroidname)
        self.function, self.options = function, options
        self.name = getattr(function, "__name__", type(function).__name__)
        signature = inspect.signature(function)
        seed = signature.parameters.get("seed")
        self.draws = seed is not None and seed.default is seed.empty and "seed" not in options
        self.takes_diss = "diss" in signature.parameters and "diss" not in options
        try:
            given = options | dict.fromkeys(["seed"] * self.draws + ["diss"] * self.takes_diss)
            signature.bind(None, **given)
        except TypeError as error:
            raise BadInput(f"The options do not suit {self.name}{signature}: {error}.") from None

    def draw(self, data: Any, rows: Ints, generator: RRandom) -> Fit | None:
        return self._call(data, rows, seed=generator) if self.draws else None

    def call(self, data: Any, rows: Ints, drawn: Fit | None) -> Fit:
        return self._call(data, rows) if drawn is None else drawn

    def _call(self, data: Any, rows: Ints, **extra: object) -> Fit:
        if self.takes_diss:
            extra["diss"] = isinstance(data, Dist)
        answer = self.function(self.sample(data, rows), **self.options, **extra)
        if isinstance(answer, CBIResult):
            extra = {"clusterlist": answer.clusterlist} if answer.overlapping else {}
            answer = vars(answer) | extra
        if not isinstance(answer, Mapping):
            return _fit_from_labels(answer, len(rows), answer)
        return _fit_of_interface(answer, len(rows))._replace(name=answer.get("clustermethod"))


class EstimatorMethod(_UserMethod):
    """A scikit-learn clusterer or pipeline. Each fit has a clone, so the original is untouched."""

    quick_rows = 5_000
    processes: Processes | None = None

    def __init__(
        self,
        estimator: Any,
        options: dict[str, Any],
        k: int | None,
        columns: pd.Index | None,
        *,
        datatomatrix: bool,
        centroidname: str | None,
    ) -> None:
        from sklearn.base import clone

        super().__init__(datatomatrix, centroidname)
        self.estimator = last = clone(estimator() if isinstance(estimator, type) else estimator)
        while hasattr(last, "steps"):
            last = last.steps[-1][1]
        self.name, self.module = type(last).__name__, type(last).__module__
        # A pipeline may pick columns by name.
        self.columns = columns if last is not self.estimator else None
        if not hasattr(self.estimator, "fit_predict"):
            raise BadInput(f"{self.name} has no `fit_predict`; pass a clusterer.")
        if k is None and "k" in options:
            k = options.pop("k")
        try:
            self.estimator.set_params(**options)
        except ValueError as error:
            raise BadInput(str(error)) from None
        if k is not None:
            counts = [name for name in ("n_clusters", "n_components") if name in last.get_params()]
            if not counts:
                raise BadInput(f"{self.name} takes no number of clusters; use a method that does.")
            last.set_params(**{counts[0]: k})
        settings = self.estimator.get_params()
        self.unseeded = [
            name for name in settings if name.endswith("random_state") and settings[name] is None
        ]
        self.precomputed = any(
            isinstance(value, str) and value.startswith("precomputed")
            for value in settings.values()
        )

    def prepare(self, data: Any, distances: bool) -> Any:
        if self.precomputed and not distances:
            raise BadInput(
                f"{self.name} expects a precomputed matrix; pass `distances=True`, so that its "
                "columns are resampled with its rows."
            )
        if distances and not self.precomputed:
            warn(
                f"{self.name} will read each row of the distance matrix as coordinates. Give it "
                '`metric="precomputed"`, or use a method that takes distances.'
            )
        return super().prepare(data, distances)

    @contextlib.contextmanager
    def before_runs(
        self, original: Any, data: Any, generator: RRandom, n_runs: int, n_jobs: int | None
    ) -> Iterator[tuple[CBIResult, int | None]]:
        n_workers = min(worker_count(n_jobs), n_runs)
        if n_workers == 1 or chosen_backend():
            yield self.cluster(original, data, generator, n_jobs), self.plan_jobs(data, n_jobs)
            return
        _openmp()  # Its search is no part of the fit that is timed.
        patience = _FIRST_CALL + _WORTH_PROCESSES / n_runs
        with Processes(n_workers, patience, self.module) as processes:
            full = self.cluster(original, data, generator, n_jobs)
            if processes.are_wanted() and not self.one_by_one:
                self.processes = processes  # Each of the runs' threads then feeds one.
            yield full, n_workers if self.processes else self.plan_jobs(data, n_jobs)

    def draw(self, data: Any, rows: Ints, generator: RRandom) -> int:
        # A seed that follows from the stream without moving it: every method sees the same rows.
        return zlib.crc32(generator.state.tobytes()) % LARGEST_SEED

    def call(self, data: Any, rows: Ints, drawn: int) -> Fit:
        from sklearn.base import clone

        estimator, sample = clone(self.estimator), self.sample(data, rows)
        if self.unseeded:
            estimator.set_params(**dict.fromkeys(self.unseeded, drawn))
        if (
            self.columns is not None
            and isinstance(sample, np.ndarray)
            and not isinstance(data, Dist)
        ):
            sample = pd.DataFrame(sample, columns=self.columns, copy=False)
        if self.processes and (labels := self.processes.fit(estimator, sample)) is not None:
            return _fit_from_labels(labels, len(rows), None)
        # OpenMP's idle threads spin, and their number would change the last bits.
        with _openmp().limit(limits=1):
            labels = estimator.fit_predict(sample)
        return _fit_from_labels(labels, len(rows), estimator)


@functools.cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")


def _fit_of_interface(answer: Mapping[str, Any], n: int) -> Fit:
    """The fit in a result that has the fields of fpc's interface."""
    model, nccl = answer.get("result"), answer.get("nccl")
    if "clusterlist" in answer:
        masks = np.array(answer["clusterlist"], dtype=bool, ndmin=2)
        if masks.shape[1:] != (n,):
            raise BadInput(f"`clusterlist` must have a mask of the {n} rows for each cluster.")
        partition = np.where(masks.any(axis=0), masks.argmax(axis=0) + 1, 0)
        if (masks.sum(axis=0) != 1).any():
            if "partition" in answer:
                partition = _fit_from_labels(answer["partition"], n, None).labels + 1
            nccl = len(masks) if nccl is None else int(nccl)
            return Fit(partition - 1, len(masks), nccl, model, overlapping=Masks(masks))
    elif "partition" in answer:
        partition = np.asarray(answer["partition"])
    else:
        raise BadInput("`clustermethod` must return labels, or a dict that has `partition`.")
    labels = partition if nccl is None else np.where(partition > nccl, -1, partition)
    return _fit_from_labels(labels, n, model)


def _fit_from_labels(labels: Any, n: int, model: Any) -> Fit:
    """Number the clusters in the order of their labels. Negative labels are noise."""
    values = np.asarray(labels)
    if values.shape != (n,):
        found = f"shape {values.shape}" if values.ndim else f"a {type(labels).__name__}"
        raise BadInput(f"`clustermethod` must return a label for each of {n} rows, not {found}.")
    is_noise = values < 0 if values.dtype.kind in "if" else np.zeros(n, bool)
    codes, clusters = pd.factorize(values[~is_noise], sort=True)
    if (codes < 0).any():
        raise BadInput("`clustermethod` returned a missing label; label noise with -1.")
    numbered = np.full(n, len(clusters))
    numbered[~is_noise] = codes
    return Fit(numbered, len(clusters) + bool(is_noise.any()), len(clusters), model)
