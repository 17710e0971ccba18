"""Silhouettes and the gap statistic."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..analysis.results import Result
from ..errors import BadInput
from ..ports.cluster.max_se import Rule, gap_table, maxSE
from ..ports.cluster.partitions import part_of
from ..ports.cluster.silhouette import silhouette
from ..runtime.checks import Floats, Ints
from . import canvas
from .canvas import ACCENT, GREY, INK, SMALL
from .inputs import clusters_of, table_from

_LINE = 13  # Points.
_MOST_STEPS = 400  # In one cluster's outline. More would not show.


def plot_silhouette(widths: pd.DataFrame | Result, *, ax: Axes | None = None) -> Axes:
    """Plot each row's silhouette width, by cluster and from the widest down.

    A row below 0 is nearer to another cluster than to its own.

    Parameters
    ----------
    widths : DataFrame, PamResult or ClaraResult
        From `silhouette`, or a fit that has its own.
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from hypernets_py import pam
    >>> [text.get_text() for text in plot_silhouette(pam([0, 1, 4, 6], 2)).texts]
    ['1', '0.78 (2 rows)', '2', '0.53 (2 rows)', 'Mean 0.65']
    """
    given = widths if part_of(widths, "objective") is None else silhouette(widths)
    table = table_from("silhouette", given, "cluster", "sil_width")
    table = table.dropna(subset=["cluster", "sil_width"])
    clusters, values = clusters_of(table["cluster"]), table["sil_width"].to_numpy(float)
    k = len(clusters.names)
    ax = canvas.axes_for(ax, height=min(max(4.0, 0.35 * k), 12.0))
    height, beside = canvas.size_in_points(ax)[1], ax.get_yaxis_transform()
    has_names = _LINE * k <= height
    bands = _bands(np.bincount(clusters.codes), _LINE / height if has_names else 0.0)
    for code, middle in enumerate(np.cumsum(bands) - bands / 2):
        own, colour = np.sort(values[clusters.codes == code])[::-1], clusters.colours[code]
        shown = np.linspace(0, len(own) - 1, min(len(own), _MOST_STEPS)).round().astype(int)
        edges = middle - len(own) / 2 + np.append(shown, len(own))
        ax.stairs(own[shown], edges, orientation="horizontal", fill=True, color=colour)
        if has_names:
            chip: dict[str, Any] = canvas.badge(colour) | {"ha": "right"}
            ax.text(-0.02, middle, clusters.brief[code], transform=beside, **chip)
            size = "1 row" if len(own) == 1 else f"{len(own):,} rows"
            figures = f"{own.mean():.2f} ({size})"
            ax.text(1.02, middle, figures, transform=beside, fontsize=SMALL, va="center")
    mean = float(values.mean())
    ax.axvline(0, color=GREY, lw=0.8)
    ax.axvline(mean, color=INK, lw=1, ls="--")
    canvas.note(ax, f"Mean {mean:.2f}", (mean, 0), (0, 3), ha="center", annotation_clip=False)
    ax.spines["left"].set_visible(False)
    ax.set(xlim=(min(values.min(), 0) - 0.02, 1), ylim=(bands.sum(), 0), yticks=[])
    ax.set_xlabel("Silhouette width")
    return ax


def _bands(sizes: Ints, least_share: float) -> Floats:
    """The height, in rows, of each cluster's band. Each has room for its name, and a margin."""
    bands = sizes + 0.15 * sizes.mean()
    for _ in range(50):  # Raising the lowest bands raises the total, by less each time.
        bands = np.maximum(bands, least_share * bands.sum())
    return bands


def plot_gap(
    gap: Result | pd.DataFrame,
    method: Rule = "firstSEmax",
    SE_factor: float = 1,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Plot the gap statistic with its standard errors, and mark the k that `maxSE` chooses.

    Parameters
    ----------
    gap : ClusGap or DataFrame
        The result of `clusGap`, or its table.
    method, SE_factor
        As for `maxSE`.
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> ax = plot_gap(pd.DataFrame({"gap": [0.1, 0.5, 0.4], "SE_sim": 0.05}))
    >>> ax.texts[0].get_text()
    'k = 2 (firstSEmax)'
    """
    if (table := gap_table(gap)) is None:
        raise BadInput(f"This plot needs the result of clusGap, not {type(gap).__name__}.")
    best, ks = maxSE(table, None, method, SE_factor), list(range(1, len(table) + 1))
    ax = canvas.axes_for(ax)
    gaps = table["gap"].where(np.isfinite(table["gap"]))
    ax.errorbar(ks, gaps, SE_factor * table["SE_sim"], fmt="o-", color=ACCENT, ms=5, capsize=3)
    canvas.highlight(ax, best)
    chosen, above = f"k = {best} ({method})", ax.get_xaxis_transform()
    canvas.note(ax, chosen, (best, 1), (0, 3), xycoords=above, weight="bold", ha="center")
    canvas.whole_ticks(ax, ks)
    errors = "standard error" if SE_factor == 1 else f"{SE_factor:g} standard errors"
    ax.set(xlabel="Number of clusters, k", ylabel=f"Gap ± {errors}")
    return ax
