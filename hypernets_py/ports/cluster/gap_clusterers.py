"""What ``clusGap`` may be given as its ``FUNcluster``."""

import functools
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.calls import defaults
from ...analysis.declaration import declaration
from ...errors import BadInput, NotConverged, withheld
from ...resampling.engine import Note
from ...resampling.user_randomness import reaches_generator, watch_global_generators
from ...runtime.checks import Floats, Ints, whole
from ..base.kmeans import algorithm_name, check_iter_max, checked_fit, kmeans
from ..base.kmeans.starts import draw_starts
from ..base.random import RRandom
from .clara import clara
from .pam import pam
from .partitions import labels_of

_Fitted = tuple[Any, Iterable[Note]]  # Labels, and what there is to say about the fit.


class Clusterer(ABC):
    """A ``FUNcluster``, split into the draws that it takes and the fit that can run anywhere."""

    one_by_one = False
    bytes_per_pair = 0  # Of rows, in the working memory of a fit.
    draws_per_cluster = 0

    @abstractmethod
    def draw(self, points: Floats, k: int, generator: RRandom) -> Any:
        """Take the random numbers of one fit."""

    @abstractmethod
    def fit(self, points: Floats, k: int, drawn: Any) -> _Fitted:
        """Cluster `points`."""


class _KMeans(Clusterer):
    def __init__(self, iter_max: int, nstart: int, algorithm: str) -> None:
        self.iter_max, self.algorithm = check_iter_max(iter_max), algorithm_name(algorithm)
        self.draws_per_cluster = whole("nstart", nstart)

    def draw(self, points: Floats, k: int, generator: RRandom) -> Ints:
        return draw_starts(points, k, self.draws_per_cluster, generator)

    def fit(self, points: Floats, k: int, drawn: Ints) -> _Fitted:
        fit = checked_fit(points, points[drawn], self.iter_max, self.algorithm, 1)
        message = f"k-means did not converge in {self.iter_max} iterations from some start."
        return fit.labels, [(NotConverged, message)] if fit.faults.any() else []


class _Function(Clusterer):
    """``function(x, k)``. One that draws from the shared stream is fitted in `draw`.

    One that may draw from a generator of its own would get other numbers on threads. So its fits
    go one by one, unless it holds none and its first fit leaves the global ones alone.
    """

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        signature = inspect.signature(function)
        seed = signature.parameters.get("seed")
        self.function, self.options = function, options
        self.is_trusted = declaration(function) is not None
        self.one_by_one = not self.is_trusted
        self.draws = seed is not None and (self.is_trusted or seed.default is seed.empty)
        self.draws &= "seed" not in options
        if function in (pam, clara):
            self.options = options | {"cluster_only": True}
            self.draws &= not options.keys().isdisjoint(["rngR", "medoids", "nstart", "variant"])
        self.bytes_per_pair = 0 if function is clara else 12
        try:
            signature.bind(None, None, **options, **({"seed": None} if self.draws else {}))
        except TypeError as error:
            raise BadInput(f"`FUNcluster` must take x, k and the options given: {error}.") from None

    def draw(self, points: Floats, k: int, generator: RRandom) -> _Fitted | None:
        return self._call(points, k, seed=generator) if self.draws else None

    def fit(self, points: Floats, k: int, drawn: _Fitted | None) -> _Fitted:
        if drawn is not None:
            return drawn
        if self.is_trusted:
            return self._call(points, k)
        has_drawn = watch_global_generators()
        fitted = self._call(points, k)
        self.one_by_one, self.is_trusted = has_drawn() or reaches_generator(self, RRandom), True
        return fitted

    def _call(self, points: Floats, k: int, **more: RRandom) -> _Fitted:
        with withheld() as said:
            fit = self.function(points.copy(), k, **self.options, **more)
        notes: list[Note] = [(type(w), str(w)) for w in said]
        return getattr(fit, "labels_", labels_of(fit)), notes


class _Estimator(Clusterer):
    """A scikit-learn clusterer, which is cloned and seeded as it is for ``clusterboot``."""

    def __init__(self, estimator: object, options: dict[str, Any], ks: range, x: object) -> None:
        from ..fpc.user_methods import EstimatorMethod

        columns = x.columns if isinstance(x, pd.DataFrame) else None
        self.methods = {
            k: EstimatorMethod(
                estimator, dict(options), k, columns, datatomatrix=True, centroidname=None
            )
            for k in ks
        }
        if self.methods[2].precomputed:
            raise BadInput("The gap statistic clusters coordinates; leave out 'precomputed'.")
        self.one_by_one = True

    def draw(self, points: Floats, k: int, generator: RRandom) -> int:
        return self.methods[k].draw(points, np.arange(len(points)), generator)

    def fit(self, points: Floats, k: int, drawn: int) -> _Fitted:
        fit = self.methods[k].fit(points, np.arange(len(points)), drawn)
        self.one_by_one = self.methods[2].one_by_one
        return fit.labels, ()


def clusterer_for(function: Any, options: dict[str, Any], ks: range, x: object) -> Clusterer:
    """The `Clusterer` that a ``FUNcluster`` and its options stand for."""
    if isinstance(function, functools.partial) and not function.args:
        function, options = function.func, function.keywords | options
    if hasattr(function, "get_params"):
        return _Estimator(function, options, ks, x)
    if not callable(function):
        raise BadInput(
            "`FUNcluster` must be kmeans, pam, clara, a function of x and k, or a scikit-learn "
            f"clusterer, not {function!r}."
        )
    settings = {name: defaults(kmeans)[name] for name in ("iter_max", "nstart", "algorithm")}
    if function is kmeans and options.keys() <= settings.keys():
        return _KMeans(**settings | options)
    return _Function(function, options)
