"""How well each cluster comes back under each change."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm, ListedColormap

from ..audit.fragility_result import Fragility
from ..errors import BadInput
from ..resampling.jaccard import DISSOLVED, RECOVERED
from . import canvas

_COLOURS = ("#E5A3AE", "#F3EBC8", "#A8D8CF")  # Lost, changed, found again.
_MOST_ROWS = 40


def plot_fragility(found: Fragility, *, ax: Axes | None = None) -> Axes:
    """Show each cluster's best Jaccard index under each change, and whether it is beyond chance.

    On the left are the changes that should not matter, each by its worst rerun. On the right are
    an analyst's other choices. Of many partitions, the first that fit in 40 rows are shown.

    Parameters
    ----------
    found : Fragility
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import hypernets_py as hn
    >>> ax = plot_fragility(hn.fragility(hn.pam, [0, 1, 2, 10, 11, 12], 2, repeats=1))
    """
    if not isinstance(found, Fragility):
        raise BadInput(f"`found` must come from `fragility`, not be a {type(found).__name__}.")
    if found.matches.empty:
        raise BadInput(f"{found.analysis} only chooses k, so there are no clusters to draw.")
    matches = found.matches
    label = matches["rerun"].where(matches["is_choice"], matches["change"])
    grid = (
        matches.groupby(["group", "cluster", label], sort=False)["jaccard"]
        .min()
        .unstack(sort=False)
    )
    rows = pd.MultiIndex.from_frame(matches[["group", "cluster"]].drop_duplicates())
    sizes = rows.to_frame(index=False).groupby("group", sort=False).size()
    shown = sizes.index[(sizes.cumsum() <= _MOST_ROWS) | (np.arange(len(sizes)) == 0)]
    grid = grid.reindex(index=rows[rows.isin(shown, level=0)], columns=label.unique())

    ax = canvas.axes_for(ax, 3.2 + 0.55 * grid.shape[1], 1.7 + 0.27 * len(grid))
    edges = [0, np.nextafter(DISSOLVED, 1), np.nextafter(RECOVERED, 1), 2]
    ax.pcolormesh(
        np.ma.masked_invalid(grid.to_numpy()),
        cmap=ListedColormap(_COLOURS),
        norm=BoundaryNorm(edges, 3),
        edgecolors="white",
        linewidth=1,
    )
    for (row, column), score in np.ndenumerate(grid.to_numpy()):
        text = "–" if np.isnan(score) else f"{score:.2f}".removeprefix("0").replace("1.00", "1")
        ax.text(column + 0.5, row + 0.5, text, ha="center", va="center", fontsize=canvas.SMALL)
    ax.set_xticks(np.arange(grid.shape[1]) + 0.5, grid.columns, rotation=40, ha="right")
    names = [f"{f'{group}, ' if len(sizes) > 1 else ''}cluster {c}" for group, c in grid.index]
    ax.set_yticks(np.arange(len(grid)) + 0.5, names)
    ax.set_ylim(len(grid), 0)
    ax.tick_params(length=0, labelsize=canvas.SMALL)
    ax.spines[:].set_visible(False)
    for end in sizes[shown].cumsum()[:-1]:
        ax.axhline(end, color="white", linewidth=5)
    _name_the_sides(ax, label[~matches["is_choice"]].nunique(), grid.shape[1])
    _mark_chance(ax, found.clusters, grid.index)
    return ax


def _name_the_sides(ax: Axes, n_reruns: int, n_columns: int) -> None:
    canvas.note(ax, "Should not matter", (0, 0), (2, 4), color=canvas.GREY)
    if n_columns > n_reruns:
        ax.axvline(n_reruns, color="white", linewidth=7)
        canvas.note(ax, "Other choices", (n_columns, 0), (-2, 4), color=canvas.GREY, ha="right")


def _mark_chance(ax: Axes, clusters: pd.DataFrame, rows: pd.Index) -> None:
    beyond = clusters.set_index(["group", "cluster"])["beyond_chance"].reindex(rows)
    words = beyond.map({True: "beyond chance", False: "could be chance"}).fillna("not tested")
    side = ax.secondary_yaxis("right")
    side.set_ticks(np.arange(len(rows)) + 0.5, words.tolist())
    side.tick_params(length=0, labelsize=canvas.SMALL)
    side.spines[:].set_visible(False)
