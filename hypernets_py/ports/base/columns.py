"""Tables whose columns are what is clustered, as in pvclust and ConsensusClusterPlus."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...analysis.declaration import DataKind
from ...errors import BadInput, log
from ...runtime.checks import Floats, Ints, as_pandas, listing, numeric_matrix
from .cor import PAIRWISE, constant_columns, usable_rows
from .dist import Dist, as_dist
from .kinds import repeats, with_noise
from .metrics import pair_at


def column_table(name: str, data: Any) -> tuple[Floats, pd.Index | None]:
    """The cells of a table, and its columns' names unless they merely count."""
    if isinstance(data, Dist):
        raise BadInput(f"`{name}` holds distances; give the table that they are of.")
    data = pd.DataFrame(data) if isinstance(data, dict) else as_pandas(data)
    values = numeric_matrix(name, data, allow_missing=True)
    is_named = isinstance(data, pd.DataFrame) and not data.columns.equals(
        pd.RangeIndex(data.shape[1])
    )
    return values, data.columns if is_named else None


def names_or_numbers(labels: pd.Index | None, n: int) -> pd.Index:
    """`labels`, or else 1 to `n`."""
    return pd.RangeIndex(1, n + 1) if labels is None else labels


def users_distances(answer: object, n: int, argument: str) -> Floats:
    """A copy of what the user's function gave as the distances between `n` columns."""
    expected = f"`{argument}` must return the distances between the {n:,} columns of the data"
    try:
        found = as_dist(answer)
    except BadInput as error:
        raise BadInput(f"{expected}, as `dist` or `as_dist` gives them. {error}") from None
    if found.Size != n:
        raise BadInput(f"{expected}, not between {found.Size:,} things; transpose its input.")
    return found.values.copy()


def require_finite(
    distances: Floats, values: Floats, names: pd.Index, use: str | None, argument: str
) -> None:
    """Refuse a distance that is missing, and say why it is.

    `use` is None unless the distances are correlations. It is the argument called `argument`.
    """
    if math.isfinite(distances.max()) and math.isfinite(distances.min()):
        return
    if use is not None and (constant := constant_columns(usable_rows(values, use))):
        raise BadInput(
            f"Column {listing(names[constant])} is constant, so it has no correlation. Drop it, "
            "or use a distance such as 'euclidean'."
        )
    pair = list(pair_at(len(names), int(np.isfinite(distances).argmin())))
    remedy = "Fill in or rescale their cells, or drop one of them."
    if np.isnan(values[:, pair]).any():
        remedy = "They have too few rows in common that vary; fill in cells, or drop one of them."
        if use not in (None, PAIRWISE):
            remedy = f"Fill in their missing cells, or set `{argument}` to {PAIRWISE!r}."
    raise BadInput(f"There is no distance between the columns {listing(names[pair])}. {remedy}")


def say_which_way(call: Call) -> Call:
    """Tell the user of a command that it clusters columns."""
    if isinstance(data := call.chain[0].data, pd.DataFrame):
        n_rows, n_columns = data.shape
        log.info(
            "Clustering the %s columns, each described by %s rows. To cluster the rows, add "
            "--transpose.",
            f"{n_columns:,}",
            f"{n_rows:,}",
        )
    return call


def without_unseeded_source(call: Call) -> tuple[Call, list[str]]:
    """A call on a resampling's result. R is given that result, unless a seed lets it repeat it."""
    arguments = {} if call.source is None else call.source.arguments
    is_seeded = any(np.isscalar(arguments.get(name)) for name in ("seed", "iseed"))
    return call if is_seeded else call.on(call.data), []


def _shuffled(call: Call, order: Ints) -> Call:
    return call.on(pd.DataFrame(call.data).iloc[:, order])


def _noisy(call: Call, seed: int) -> Call:
    table = pd.DataFrame(call.data)
    cells = with_noise(table.to_numpy(float, na_value=np.nan), seed)
    return call.on(pd.DataFrame(cells, table.index, table.columns))


def _repeated_columns(call: Call) -> Iterator[str]:
    cells = np.nan_to_num(column_table("data", call.data)[0].T, nan=np.inf) + 0.0
    n_distinct = len({column.tobytes() for column in cells})
    return repeats(len(cells) - n_distinct, len(cells), "columns")


COLUMNS = DataKind("data", "numbers", shuffled=_shuffled, noisy=_noisy, cautions=_repeated_columns)
