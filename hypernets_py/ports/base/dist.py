"""R's ``dist`` and ``as.dist``."""

import dataclasses
import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, DataKind, declare
from ...analysis.results import Packed, Result
from ...analysis.tables import Columns
from ...errors import BadInput
from ...runtime.arithmetic import X86_64, computing_as
from ...runtime.checks import Floats, Ints, flag, number, numeric_matrix
from ...runtime.threads import worker_count
from .arguments import full_name
from .coerce import as_text
from .kinds import POINTS, USUAL_METRICS, with_noise
from .metrics import METRICS, empty_distances, pair_at, pair_distances, take_rows, to_square
from .platform_ties import noting_points, noting_step
from .point_trees import suits_points


class Unmeasured(NamedTuple):
    """Points whose Euclidean distances nothing has asked for yet."""

    points: Floats
    n_jobs: int | None

    def distances(self, rows: Ints | slice = slice(None)) -> Floats:
        with computing_as(X86_64):  # As when `dist` was called.
            return pair_distances(self.points[rows], n_jobs=self.n_jobs)


def _arithmetic(operation: Callable[[Any, Any], Floats]) -> Callable[["Dist", Any], "Dist"]:
    def method(self: "Dist", other: Any) -> "Dist":
        if not isinstance(other, Dist):
            new = dataclasses.replace(self, values=operation(self.values, other))
            return noting_step(new, self, operation, other)
        own, theirs = self.labels, other.labels
        if other.Size != self.Size or not (own is None or theirs is None or own.equals(theirs)):
            raise BadInput("The two distances are not of the same rows; line them up with `take`.")
        return method(self, other.values)

    return method


@dataclass(frozen=True, repr=False, eq=False)
class Dist(Result):
    """The distances between all pairs of rows. ``np.asarray(d)`` gives `values`.

    As in R, arithmetic with a number or another `Dist`, such as ``1 - d`` or ``d ** 2``, gives a
    `Dist` of the same rows.

    Attributes
    ----------
    values : ndarray of shape (Size * (Size - 1) / 2,)
        The pairs (1,2), (1,3), ..., (2,3), ...: R's order, and SciPy's condensed form. For a long
        table, `dist` leaves Euclidean distances to be computed when this is first read.
    Size : int
        The number of rows.
    labels : pandas.Index or None
        The row names.
    method : str or None
        The metric, if known.
    """

    values: Floats
    Size: int
    labels: pd.Index | None = None
    method: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", np.asarray(self.values, float))
        # The kernels do not check their bounds.
        if self.values.shape != (self.Size * (self.Size - 1) // 2,):
            raise BadInput(f"A Dist of {self.Size} rows needs one value a pair; use `as_dist`.")

    @classmethod
    def _deferred(cls, unmeasured: Unmeasured, labels: pd.Index | None) -> "Dist":
        d, size = object.__new__(cls), len(unmeasured.points)
        vars(d).update(_unmeasured=unmeasured, Size=size, labels=labels, method="euclidean")
        return d

    @property
    def _pending(self) -> Unmeasured | None:
        """The points, until `values` is read. From then on it counts, as it can be edited."""
        return vars(self).get("_unmeasured")

    if not TYPE_CHECKING:  # A type checker would allow any attribute.

        def __getattr__(self, name: str) -> Floats:
            if name == "values" and (pending := self._pending):
                vars(self).setdefault("values", pending.distances())
                vars(self).pop("_unmeasured", None)
            return object.__getattribute__(self, name)

    def _fields_shown(self) -> dict[str, Any]:
        if not (pending := self._pending):
            return super()._fields_shown()
        head = " ".join(f"{value:.7g}" for value in pending.distances(slice(9))[:8])
        values = f"{head} ... ({len(self):,} values)"
        return {"values": values, "Size": self.Size, "labels": self.labels, "method": self.method}

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return self.Size * (self.Size - 1) // 2

    __array_priority__ = 1  # So that a NumPy number on the left also gives a Dist.
    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __sub__ = _arithmetic(operator.sub)
    __rsub__ = _arithmetic(lambda values, other: other - values)
    __truediv__ = _arithmetic(operator.truediv)
    __rtruediv__ = _arithmetic(lambda values, other: other / values)
    __pow__ = _arithmetic(operator.pow)

    def as_r(self) -> dict[str, Any]:
        return {"values": self.values, "Size": self.Size, "Labels": self.labels}

    def for_r(self) -> Packed:
        labels = None if self.labels is None else as_text(self.labels)
        unpack = 'structure({0}$values, Size = {0}$Size, Labels = {0}$labels, class = "dist")'
        return Packed({"values": self.values, "Size": self.Size, "labels": labels}, unpack)

    def as_matrix(self) -> pd.DataFrame:
        """The square table, as R's ``as.matrix``."""
        square = to_square(self.values, self.Size)
        return pd.DataFrame(square, index=self.labels, columns=self.labels, copy=False)

    def take(self, rows: Any) -> "Dist":
        """The distances between `rows`: positions from 0, in any order, repeats allowed."""
        try:
            positions = np.arange(self.Size)[np.ravel(rows)]
        except IndexError:
            raise BadInput(f"`rows` must be positions from 0 to {self.Size - 1}.") from None
        labels = None if self.labels is None else self.labels[positions]
        if (pending := self._pending) and len(positions):
            values = pending.distances(positions)
        else:
            values = take_rows(self.values, self.Size, positions)
        return Dist(values, len(positions), labels, self.method)

    def require_finite(self, name: str) -> None:
        """Refuse a missing or infinite distance, naming its rows and the argument `name`."""
        if math.isfinite(self.values.min(initial=0)) and math.isfinite(self.values.max(initial=0)):
            return
        position = int(np.argmin(np.isfinite(self.values)))
        a, b = (
            f"{row + 1}" + ("" if self.labels is None else f" ({str(self.labels[row])!r})")
            for row in pair_at(self.Size, position)
        )
        kind = "missing" if math.isnan(self.values[position]) else "infinite"
        raise BadInput(
            f"In `{name}`, the distance between rows {a} and {b} is {kind}; "
            "fill in their cells or drop one of them."
        )


def dist(
    x: Any,
    method: str = "euclidean",
    diag: bool = False,
    upper: bool = False,
    p: float = 2,
    *,
    n_jobs: int | None = None,
) -> Dist:
    """Compute the distances between the rows of a table, as R's ``dist`` does, bit for bit.

    A column that is missing in either row is left out, and sums are scaled up in proportion.
    Rows with no column in common are NaN apart. The result takes 4 n² bytes for n rows. For a
    long table, Euclidean distances are computed only when read, as `hclust` can do without them.

    Parameters
    ----------
    x : DataFrame or array-like of shape (n_rows, n_columns)
        Numbers. A vector is one column.
    method : {"euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski"}
        The metric, or the start of its name.
    diag, upper : bool
        Accepted for translated calls. In R they change only how the result prints.
    p : float
        The power of the Minkowski distance.
    n_jobs : int, optional
        The number of threads; all cores by default.

    Returns
    -------
    Dist

    Examples
    --------
    >>> dist([[0, 0], [3, 4], [6, 8]]).values.tolist()
    [5.0, 10.0, 5.0]
    """
    method = full_name("method", "euclidean" if method == "euclidian" else method, METRICS)
    flag("diag", diag)
    flag("upper", upper)
    power = number("p", p, 0, ends="()") if method == "minkowski" else 2.0
    points = numeric_matrix("x", x, allow_missing=True)
    if method == "euclidean" and suits_points(points):
        worker_count(n_jobs)  # A bad one is refused now, not when the values are read.
        d = Dist._deferred(Unmeasured(points.copy(), n_jobs), row_labels(x))
    else:
        d = Dist(pair_distances(points, method, power, n_jobs), len(points), row_labels(x), method)
    return noting_points(d, points, power)


def as_dist(m: Any) -> Dist:
    """Take distances that were computed elsewhere, as R's ``as.dist`` does.

    Parameters
    ----------
    m : DataFrame, array-like or Dist
        A square matrix, of which only the part below the diagonal is read, or a condensed vector
        such as ``scipy.spatial.distance.pdist`` returns.

    Returns
    -------
    Dist

    Examples
    --------
    >>> as_dist([[0, 1, 4], [1, 0, 3], [4, 3, 0]]).values.tolist()
    [1.0, 4.0, 3.0]
    """
    if isinstance(m, Dist):
        return m
    cells = numeric_matrix("m", m, allow_missing=True)
    n, n_columns = cells.shape
    if np.ndim(m) == 1:
        size = (1 + math.isqrt(1 + 8 * n)) // 2
        if size * (size - 1) // 2 != n:
            raise BadInput(
                f"{n:,} values are not one for each pair of some rows. "
                "If they are observations, pass them to `dist`."
            )
        return Dist(cells.ravel(), size)
    if n != n_columns:
        raise BadInput(
            f"A distance matrix is square, not {n:,} by {n_columns:,}. "
            "If its rows are observations, pass it to `dist`."
        )
    values = np.concatenate([cells[row + 1 :, row] for row in range(n)], out=empty_distances(n))
    return Dist(values, n, row_labels(m))


def row_labels(data: Any) -> pd.Index | None:
    """The index of a table or series, unless it merely counts the rows."""
    if not isinstance(data, pd.DataFrame | pd.Series):
        return None
    return None if data.index.equals(pd.RangeIndex(len(data))) else data.index


def holds_distances(data: Any, claim: bool | None, argument: str) -> bool:
    """Settle an argument such as `distances`, which by default says whether `data` is a Dist."""
    if claim is None:
        return isinstance(data, Dist)
    if not flag(argument, claim) and isinstance(data, Dist):
        raise BadInput(
            f"`{argument}` is False, but the data are distances. To treat them as coordinates, "
            "pass `data.as_matrix()`."
        )
    return bool(claim)


def _noisy(call: Call, seed: int) -> Call:
    d = as_dist(call.data)
    return call.on(dataclasses.replace(d, values=with_noise(d.values, seed)))


def _zero_distances(call: Call) -> Iterator[str]:
    if n_pairs := np.count_nonzero(as_dist(call.data).values == 0):
        yield f"Rows are repeated: {n_pairs:,} of the distances are 0."


DISTANCES = DataKind(
    "d",
    dist,
    Dist,
    nearest=lambda call: (call if isinstance(call.data, Dist) else call.on(as_dist(call.data)), []),
    shuffled=lambda call, order: call.on(as_dist(call.data).take(order)),
    noisy=_noisy,
    cautions=_zero_distances,
)
DIST_COLUMNS = Columns(incidental="Size|Labels", unshared="Labels|Diag|Upper|method|p")
declare(Analysis(dist, POINTS, columns=DIST_COLUMNS, choices={"method": USUAL_METRICS}))
declare(Analysis(as_dist, POINTS, columns=DIST_COLUMNS))
