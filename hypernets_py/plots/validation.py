"""Silhouettes and the gap statistic."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..analysis.results import Result
from ..errors import BadInput
from ..ports.cluster.max_se import Rule, gap_table, maxSE
from ..ports.cluster.partitions import part_of
from ..ports.cluster.silhouette import silhouette
from . import canvas
from .canvas import ACCENT, GREY, INK, SMALL
from .inputs import clusters_of, table_from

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
    clusters, values = clusters_of(table["cluster"]), table["sil_width"].to_numpy(float)
    k = len(clusters.names)
    ax = canvas.axes_for(ax, height=min(max(4.0, 0.28 * k), 12.0))
    gap, tops, sorted_widths = len(values) * 0.15 / k, [0.0], []
    for code, colour in enumerate(clusters.colours):
        own = np.sort(values[clusters.codes == code])[::-1]
        shown = np.linspace(0, len(own) - 1, min(len(own), _MOST_STEPS)).round().astype(int)
        edges = tops[-1] + np.append(shown, len(own))
        ax.stairs(own[shown], edges, orientation="horizontal", fill=True, color=colour)
        sorted_widths.append(own)
        tops.append(edges[-1] + gap)
    bottom, height = tops[-1] - gap, canvas.size_in_points(ax)[1]
    middles = (np.array(tops[:-1]) + tops[1:] - gap) / 2
    beside = ax.get_yaxis_transform()
    if 11 * k <= height * 1.15:  # Otherwise the names would hide each other.
        places = canvas.spread(middles, bottom * 15 / height, 0, bottom)
        for name, colour, own, at in zip(
            clusters.brief, clusters.colours, sorted_widths, places, strict=True
        ):
            ax.text(-0.02, at, name, transform=beside, **canvas.badge(colour) | {"ha": "right"})
            size = "1 row" if len(own) == 1 else f"{len(own):,} rows"
            figures = f"{own.mean():.2f} ({size})"
            ax.text(1.02, at, figures, transform=beside, fontsize=SMALL, va="center")
    mean = float(values.mean())
    ax.axvline(0, color=GREY, lw=0.8)
    ax.axvline(mean, color=INK, lw=1, ls="--")
    canvas.note(ax, f"Mean {mean:.2f}", (mean, -gap), (0, 3), ha="center", annotation_clip=False)
    ax.spines["left"].set_visible(False)
    ax.set(xlim=(min(values.min(), 0) - 0.02, 1), ylim=(bottom + gap, -gap), yticks=[])
    ax.set_xlabel("Silhouette width")
    return ax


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
