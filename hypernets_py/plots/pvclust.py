"""A tree of columns with the p-values of its clusters."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from ..errors import BadInput
from ..ports.pvclust.edges import edges_of
from ..ports.pvclust.result import Pvclust, passing_edges
from ..runtime.checks import as_list, choice
from . import canvas
from .canvas import GREY, PALETTE
from .trees import links, plot_dendrogram

_COLOURS = {"si": PALETTE[0], "au": PALETTE[5], "bp": PALETTE[6], "edge": GREY}
_PICKED = PALETTE[4]
_LEAF_INCHES, _NUMBER_POINTS = 0.24, 11


def plot_pvclust(
    result: Pvclust,
    alpha: float | None = 0.95,
    pv: Literal["au", "si", "bp"] | None = None,
    type: Literal["geq", "leq", "gt", "lt"] = "geq",
    max_only: bool = True,
    *,
    show: str | Sequence[str] = ("au", "bp"),
    ax: Axes | None = None,
) -> Axes:
    """Plot the tree of `pvclust`, with p-values in percent and the picked clusters shaded.

    This is R's ``plot`` followed by ``pvrect``. Where the leaves are too close for every merge to
    have its numbers, only the picked clusters get them.

    Parameters
    ----------
    result : Pvclust
    alpha, pv, type, max_only
        Which clusters to shade, as for `pvpick`; none if `alpha` is None. `pv` is "au" by default,
        or "bp" if there was one scale.
    show : sequence of {"si", "au", "bp", "edge"}
        The numbers to write at each merge.
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from hypernets_py import pvclust
    >>> rng = np.random.default_rng(0)
    >>> table = rng.normal(size=(60, 2)).repeat(2, axis=1) + rng.normal(size=(60, 4)) / 2
    >>> len(plot_pvclust(pvclust(table, nboot=100, iseed=1)).patches)
    2
    """
    if not isinstance(result, Pvclust):
        raise BadInput(f"This plot needs the result of pvclust, not {result.__class__.__name__}.")
    shown = [choice("show", name, _COLOURS) for name in as_list(show)]
    if len(result.r) == 1:
        pv, shown = pv or "bp", [name for name in shown if name in ("bp", "edge")]
    pv, tree, n = pv or "au", result.hclust, len(result.names)
    picked = [] if alpha is None else passing_edges(result, alpha, pv, type, max_only).tolist()

    ax = plot_dendrogram(tree, ax=canvas.axes_for(ax, min(max(7, 1 + _LEAF_INCHES * n), 24), 5.5))
    ends, top = edges_of(tree).ends, ax.get_ylim()[1]
    rise = top * 11 / canvas.size_in_points(ax)[1]  # Room for a line of numbers.
    for edge in picked:
        (low, high), height = ends[edge], tree.height[edge] + rise
        box = Rectangle((low - 0.42, 0), high - low + 0.84, height, zorder=0)
        box.set(facecolor=_PICKED, edgecolor=_PICKED, alpha=0.3)
        ax.add_patch(box)
    has_room = n * _NUMBER_POINTS <= canvas.size_in_points(ax)[0]
    _write_numbers(ax, result, range(n - 2) if has_room else picked, shown)

    handles: list[Line2D | Patch] = [
        Line2D([], [], color=_COLOURS[name], marker="s", ls="", label=name) for name in shown
    ]
    if alpha is not None:
        sign = {"geq": "≥", "leq": "≤", "gt": ">", "lt": "<"}.get(type, type)
        label = f"{pv} {sign} {alpha:g}" + ("" if picked else ": none")
        handles.append(Patch(color=_PICKED, alpha=0.3, label=label))
    if handles:
        canvas.legend_on_top(ax, handles, 0, top)
    return ax


def _write_numbers(ax: Axes, result: Pvclust, edges: Sequence[int], shown: list[str]) -> None:
    """The first two stand above a merge, either side of its stem, and any others below it."""
    middles = links(result.hclust)[0][:, 1:3].mean(axis=1)
    size = 7.5 if len(middles) < 30 else 6
    for place, name in enumerate(shown):
        values = np.arange(1, len(middles) + 1) if name == "edge" else 100 * result.edges[name]
        is_left, is_above = place % 2 == 0, place < 2
        for edge, value in zip(edges, np.asarray(values)[list(edges)], strict=True):
            ax.annotate(
                f"{value:.0f}",
                (middles[edge], result.hclust.height[edge]),
                (-1.5 if is_left else 1.5, 0.5 if is_above else -1.5),
                textcoords="offset points",
                ha="right" if is_left else "left",
                va="bottom" if is_above else "top",
                color=_COLOURS[name],
                fontsize=size,
            )
