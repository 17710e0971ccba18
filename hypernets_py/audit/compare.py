"""Compare one of our tables with R's, and say where they first differ."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..analysis.tables import Columns, matches
from ..ports.base.coerce import as_text
from ..runtime.checks import Bools, Floats, Ints

TOLERANCE = 1e-9
ITERATIVE_TOLERANCE = 2e-6
_NO_NUMBER = -np.inf
_NUMBERED_CLUSTER = re.compile(r"^Cluster (?=\d+$)")
_TRUTHS = {"TRUE": "1", "FALSE": "0", "True": "1", "False": "0"}


class Tolerance(NamedTuple):
    """How far R's result may lie from ours. Counts and labels must be equal."""

    relative: float = TOLERANCE
    columns: Columns = Columns()
    decimals: int | None = None  # To which R's numbers were rounded.
    allow_relabelling: bool = False

    def of(self, column: pd.Series) -> Floats:
        """The largest gap that passes, for each of our numbers."""
        sizes = np.nan_to_num(np.abs(column.to_numpy(float, na_value=np.nan)), posinf=0)
        if column.dtype.kind != "f":
            return np.zeros_like(sizes)
        rounding = 0 if self.decimals is None else 0.5 * 10.0**-self.decimals
        if matches(self.columns.iterative, column.name):
            return rounding + max(self.relative, ITERATIVE_TOLERANCE) * sizes.clip(1)
        # A column of tiny numbers is judged on its own scale, or anything would pass.
        least = 1 if matches(self.columns.unit_scale, column.name) else sizes.max(initial=0)
        return rounding + self.relative * sizes.clip(min(1, least))


@dataclass(frozen=True)
class Difference:
    """Where two tables first differ.

    Attributes
    ----------
    kind : {"value", "rows", "order", "relabelled"}
        Other values; rows on one side only; the same rows in another order; or the same
        clusters under other labels.
    table, item : str
        The table, and the first row and column in it that differ.
    python, r
        What each side has there.
    count : int
        How many values or rows differ.
    size : float or None
        The largest gap between two numbers.
    remark : str
        What else is known about the difference.
    """

    kind: str
    table: str
    item: str
    python: Any
    r: Any
    count: int
    size: float | None = None
    remark: str = ""

    def __str__(self) -> str:
        noun = "row" if self.kind in ("rows", "order") else "value"
        extent = f"1 {noun} differs" if self.count == 1 else f"{self.count:,} {noun}s differ"
        extent += "" if self.size is None else f", by up to {self.size:.3g}"
        sides = f"Python has {_shown(self.python)} and R has {_shown(self.r)}"
        return f"In {self.table}, at {self.item}: {sides}. {extent}. {self.remark}".rstrip()


def n_values(ours: pd.DataFrame) -> int:
    """How many values a comparison covers. In a table of names alone, these are the names."""
    return len(ours) * max(1, ours.shape[1])


def compare(
    name: str, ours: pd.DataFrame, theirs: pd.DataFrame, tolerance: Tolerance, ordered: bool
) -> Difference | None:
    """The first difference, if any. `theirs` has our index as columns, and our columns."""
    if absent := [column for column in [*ours.index.names, *ours] if column not in theirs]:
        return Difference("value", name, f"column {absent[0]!r}", "the column", None, len(ours))
    our_rows, their_rows = _row_codes(ours, theirs)
    places = pd.Index(their_rows).get_indexer(our_rows)
    their_keys = theirs[ours.index.names]
    if (places < 0).any() or len(theirs) > len(ours):
        extra = np.flatnonzero(~np.isin(their_rows, our_rows))
        count = int((places < 0).sum()) + len(extra)
        if (places < 0).any():
            return Difference("rows", name, _key(ours, np.argmin(places)), "a row", None, count)
        item = _key(their_keys.set_index(ours.index.names), extra[0])
        return Difference("rows", name, item, None, "a row", count)
    if ordered and (moved := np.flatnonzero(places != np.arange(len(ours)))).size:
        first, keys = moved[0], their_keys.set_index(ours.index.names)
        sides = _key(ours, first), _key(keys, first)
        return Difference("order", name, f"position {first + 1}", *sides, len(moved))
    return _in_values(name, ours, theirs[list(ours)].iloc[places], tolerance)


def _comparable(ours: pd.Series, theirs: pd.Series) -> tuple[Any, Any]:
    """Two columns as floats, or else as text with "" for a missing value."""
    if ours.dtype.kind in "biuf":
        if theirs.dtype.kind not in "biuf":
            texts = pd.Series(_texts(theirs))
            texts = texts.replace(_TRUTHS) if ours.dtype.kind == "b" else texts
            theirs = pd.to_numeric(texts, errors="coerce")
            # A word must not pass for a missing number.
            theirs = theirs.mask(theirs.isna() & ~texts.isin(["", "NA", "NaN"]), _NO_NUMBER)
        return ours.to_numpy(float, na_value=np.nan), theirs.to_numpy(float, na_value=np.nan)
    return _texts(ours), _texts(theirs)


def _texts(column: pd.Series) -> Any:
    codes, distinct = (
        column.map(_hashable).factorize() if column.dtype == object else column.factorize()
    )
    # For "Cluster 1", people save the bare number too.
    texts = [_NUMBERED_CLUSTER.sub("", str(text)) for text in as_text(distinct)]
    return np.array([*texts, ""], dtype=object)[codes]


def _hashable(cell: object) -> object:
    return cell if pd.api.types.is_scalar(cell) else str(cell)


def _row_codes(ours: pd.DataFrame, theirs: pd.DataFrame) -> list[Ints]:
    """A number for each row of both tables. Rows with one key are told apart by their order."""
    codes = np.zeros(len(ours) + len(theirs), np.int64)
    for key, column in ours.index.to_frame(index=False).items():
        both = np.concatenate(_comparable(column, theirs[key]))
        part, distinct = pd.factorize(both, use_na_sentinel=False)
        codes = pd.factorize(codes * len(distinct) + part)[0]
    sides = np.split(codes, [len(ours)])
    return [
        side + len(codes) * pd.Series(side).groupby(side).cumcount().to_numpy() for side in sides
    ]


def _unequal(ours: pd.Series, theirs: pd.Series, tolerance: Tolerance) -> tuple[Bools, Any, Any]:
    """Where two columns differ, and the two as they were compared."""
    a, b = _comparable(ours, theirs)
    if a.dtype == object:
        return a != b, a, b
    if matches(tolerance.columns.signless, ours.name) and np.nansum(a * b) < 0:
        b = -b
    with np.errstate(invalid="ignore"):
        same = (a == b) | (np.abs(a - b) <= tolerance.of(ours)) | (np.isnan(a) & np.isnan(b))
    return ~same, a, b


def _in_values(
    name: str, ours: pd.DataFrame, theirs: pd.DataFrame, tolerance: Tolerance
) -> Difference | None:
    """The first difference between tables with the same rows."""
    columns = {column: _unequal(ours[column], theirs[column], tolerance) for column in ours}
    differing = {column: parts for column, parts in columns.items() if parts[0].any()}
    if not differing:
        return None
    column = min(differing, key=lambda column: differing[column][0].argmax())
    unequal, a, b = differing[column]
    row, size, kind, remark = int(unequal.argmax()), None, "value", ""
    labels = [name for name in differing if matches(tolerance.columns.labels, name)]
    if labels:
        about = [_about_labels(ours, *differing[name][1:]) for name in labels]
        is_renamed, remark = min(about)
        kind = "relabelled" if is_renamed and len(differing) == len(labels) else kind
    elif "cluster" in ours.index.names and _are_permuted(ours, theirs, tolerance):
        kind, remark = "relabelled", "The clusters have the same figures, under other labels."
    if column not in labels and a.dtype != object:
        size = float(np.fmax.reduce(np.abs(a - b)[unequal]))
        size = size if np.isfinite(size) else None
    count = sum(int(parts[0].sum()) for parts in differing.values())
    python, r = (_plain(table[column].iloc[row]) for table in (ours, theirs))
    return Difference(kind, name, f"{_key(ours, row)}, {column}", python, r, count, size, remark)


def _about_labels(ours: pd.DataFrame, a: Any, b: Any) -> tuple[bool, str]:
    """Whether two labellings are one partition, and a sentence about them."""
    fits = [key for key in ours.index.names if key in ("k", "bootmethod", "run")]
    pairs = ours.index.to_frame(index=False)[fits].assign(a=a, b=b)
    counts = pairs.value_counts(dropna=False).reset_index()
    is_one_to_one = not any(counts.duplicated([*fits, side]).any() for side in "ab")
    if is_one_to_one and np.array_equal(*(pd.isna(side) | (side == "") for side in (a, b))):
        return True, "The clusters are the same, under other labels."
    kept = counts.drop_duplicates([*fits, "a"]).drop_duplicates([*fits, "b"])["count"].sum()
    moved = max(1, len(ours) - kept)
    return False, f"The clusters differ, not only their labels: {moved:,} of {len(ours):,} moved."


def _are_permuted(ours: pd.DataFrame, theirs: pd.DataFrame, tolerance: Tolerance) -> bool:
    """Whether, for each k, each of our clusters has the figures of another one of theirs."""

    def are_equal(our_rows: Ints, their_rows: Ints) -> bool:
        a, b = ours.iloc[our_rows], theirs.iloc[their_rows]
        return len(a) == len(b) and not any(_unequal(a[c], b[c], tolerance)[0].any() for c in a)

    keys = ours.index.to_frame(index=False)
    for _, fit in keys.groupby(keys["k"] if "k" in keys else np.zeros(len(keys))):
        clusters = [rows.index.to_numpy() for _, rows in fit.groupby("cluster")]
        free = list(range(len(clusters)))
        for rows in clusters:
            twins = (at for at in free if are_equal(rows, clusters[at]))
            if (twin := next(twins, None)) is None:
                return False
            free.remove(twin)
    return True


def _key(table: pd.DataFrame, row: Any) -> str:
    keys = table.index[[row]].to_frame(index=False)
    return ", ".join(f"{name} {_shown(_plain(column[0]), repr)}" for name, column in keys.items())


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if pd.isna(value) is True:
        return None
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _shown(value: Any, text: Any = str) -> str:
    if value is None:
        return "none"
    return f"{value:.12g}" if isinstance(value, float) else text(value)
