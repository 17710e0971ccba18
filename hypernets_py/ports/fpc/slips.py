"""Calls that R accepts, and that were probably not meant. They give R's figures, with a warning."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...errors import BadInput, warn, withheld
from ...runtime.checks import Floats, Ints, flag, listing, numeric_matrix
from ..base.dist import Dist, as_dist
from ..base.labels import coded
from ..base.metrics import to_square
from ..base.random import RRandom
from .method import LOOKS_LIKE_DISTANCES, Fit, Method, checked_distances


@contextlib.contextmanager
def one_warning() -> Iterator[None]:
    """Give the warnings of a block as one, since a slip often trips several checks."""
    with withheld() as found:
        yield
    if found:
        particular = [text for text in map(str, found) if text != LOOKS_LIKE_DISTANCES]
        warn(" ".join(particular) or LOOKS_LIKE_DISTANCES)


def warn_of_coordinates(function: str, instead: str) -> None:
    """Say that `function` does not treat distances as distances."""
    warn(f"As in fpc, {function} reads each row of the distance matrix as coordinates. {instead}")


def dissolution_from(diss: object) -> float:
    """What R makes of ``clusterboot(diss = TRUE)``."""
    value = float(flag("diss", diss))
    warn(
        f"As in R, `diss={diss}` is taken as short for `dissolution={value:g}`, and the method "
        f"never gets it. You probably meant `distances={diss}`."
    )
    return value


def coordinates(data: Floats | Dist, rows: Ints) -> Floats:
    """`rows` of a table, or the square matrix of the distances between them."""
    if isinstance(data, Dist):
        return to_square(data.take(rows).values, len(rows))
    return data.take(rows, axis=0)


def as_table(distances: Dist, function: str, instead: str) -> Floats:
    """The square matrix of `distances`, which `function` is about to read as coordinates."""
    warn_of_coordinates(function, instead)
    return to_square(checked_distances(distances).values, distances.Size)


def as_codes(table: pd.DataFrame, function: str) -> tuple[pd.DataFrame, list[int]]:
    """R's ``data.matrix`` of a table with categories, and the places of its columns of text.

    R numbers the texts anew in each sample, and a factor's levels once.
    """
    numbers, texts, names = table.copy(), [], []
    for place, (name, column) in enumerate(table.items()):
        if isinstance(column.dtype, pd.CategoricalDtype):
            codes = column.cat.codes.to_numpy()
        elif pd.api.types.infer_dtype(column) == "string":
            codes = coded(column, "icu", natural=False)[0]
            texts.append(place)
        else:
            continue
        numbers.isetitem(place, np.where(codes < 0, np.nan, codes + 1))
        names.append(name)
    if names:
        warn(
            f"As in R, {function} numbers the categories of {listing(names)} and reads those as "
            "measurements. You probably meant Gower's distances, `daisy(data)`."
        )
    return numbers, texts


def renumbered(sample: Floats, columns: list[int]) -> Floats:
    """`sample`, with the codes that it has in `columns` numbered from 1 in place."""
    for column in columns:
        codes = pd.factorize(sample[:, column], sort=True)[0]
        sample[:, column] = np.where(codes < 0, np.nan, codes + 1)
    return sample


class RowsAsDistances(Method):
    """A method for distances, under a resampler that takes their square matrix for a table.

    The rows are then drawn and the columns are not. Of a sample of m rows, R's ``as.dist`` reads
    the first m columns.
    """

    def __init__(self, method: Method) -> None:
        self.method, self.name = method, method.name

    def prepare(self, data: Any, distances: bool) -> Floats:
        square = numeric_matrix("data", data)
        if square.shape[0] != square.shape[1]:
            raise BadInput(
                "This method takes distances. Pass `dist(data)`, or a square matrix with "
                "`distances=True`, or use a method for tables, such as hclustCBI."
            )
        self.method.prepare(square, True)
        warn(
            "As in fpc, the rows of the distance matrix are resampled without its columns, so the "
            "figures mean nothing. You probably meant `distances=True`."
        )
        return square

    def draw(self, data: Floats, rows: Ints, generator: RRandom) -> Any:
        return self.method.draw(*self._sample(data, rows), generator)

    def fit(self, data: Floats, rows: Ints, drawn: Any, n_jobs: int | None = 1) -> Fit:
        return self.method.fit(*self._sample(data, rows), drawn, n_jobs)

    def fit_all(
        self, original: Any, data: Floats, generator: RRandom, n_jobs: int | None
    ) -> tuple[Fit, Any]:
        return self.method.fit_all(original, as_dist(original), generator, n_jobs)

    def bytes_per_fit(self, n_rows: int) -> int:
        return 12 * n_rows**2 + self.method.bytes_per_fit(n_rows)

    @staticmethod
    def _sample(data: Floats, rows: Ints) -> tuple[Dist, Ints]:
        return as_dist(data[rows, : len(rows)]), np.arange(len(rows))
