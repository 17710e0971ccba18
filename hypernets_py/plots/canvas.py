"""The look that all the plots share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..errors import BadInput
from ..runtime.checks import Floats

# Paul Tol's "muted" scheme, which stays distinct under the common kinds of colour blindness.
# No scheme has more such colours, so every plot also names its clusters.
PALETTE = (
    *("#332288", "#CC6677", "#44AA99", "#DDCC77", "#88CCEE"),
    *("#882255", "#117733", "#999933", "#AA4499"),
)
ACCENT, SECOND, INK, GREY, PALE = PALETTE[0], PALETTE[2], "#222222", "#777777", "#DDDDDD"
SMALL = "small"
# Above this many marks, vector formats embed them as an image, to keep the file light.
MOST_VECTOR_MARKS = 2_000


def axes_for(ax: Any, width: float = 6.0, height: float = 4.0) -> Axes:
    """The caller's axes, or those of a new pyplot figure of this size in inches."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=(width, height), layout="constrained")[1]
    elif not isinstance(ax, Axes):
        hint = " Pass figure.add_subplot()." if isinstance(ax, Figure) else ""
        raise BadInput(f"`ax` must be one Matplotlib Axes, not {type(ax).__name__}.{hint}")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def size_in_points(ax: Axes) -> Floats:
    """The width and height of the axes, before any layout engine has moved them."""
    return np.array(ax.bbox.size) * 72 / ax.figure.dpi


def whole_ticks(ax: Axes, values: Sequence[int]) -> None:
    """Mark each of these whole numbers on the x axis, or round ones if they are many."""
    if len(values) <= 16:
        ax.set_xticks(values)
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlim(min(values) - 0.5, max(values) + 0.5)


def highlight(ax: Axes, k: int) -> None:
    """Shade the column of one k."""
    ax.axvspan(k - 0.4, k + 0.4, color=PALE, alpha=0.5, linewidth=0, zorder=0)


def legend_on_top(ax: Axes, handles: Sequence[Any], low: float, high: float) -> None:
    """Show y from `low` to `high`, and above that a one-line legend, which so hides no data."""
    ax.set_ylim(low, high)
    ax.set_yticks([tick for tick in ax.get_yticks() if low <= tick <= high])
    ax.set_ylim(low, high + (high - low) * 20 / size_in_points(ax)[1])
    ax.spines["left"].set_bounds(low, high)
    spacing: dict[str, Any] = {"borderaxespad": 0, "columnspacing": 0.9, "handletextpad": 0.3}
    legend = ax.legend(
        handles=handles, loc="upper left", ncols=len(handles), fontsize=SMALL, **spacing
    )
    legend.get_frame().set(linewidth=0, alpha=1)


def note(
    ax: Axes, text: str, at: tuple[float, float], shift: tuple[int, int], **style: Any
) -> None:
    """Small text, `shift` points away from a place."""
    ax.annotate(text, at, shift, textcoords="offset points", fontsize=SMALL, **style)


def badge(colour: str) -> dict[str, Any]:
    """The text properties of a cluster's name on a chip of its colour."""
    is_light = np.dot(to_rgb(colour), (0.299, 0.587, 0.114)) > 0.5
    return {
        "bbox": {"boxstyle": "round,pad=0.25", "fc": colour, "ec": "white", "lw": 0.8},
        "color": "black" if is_light else "white",
        "fontsize": SMALL,
        "ha": "center",
        "va": "center",
    }


def spread(places: Floats, gap: float, low: float, high: float) -> Floats:
    """Move ascending `places` apart until neighbours are `gap` apart, from `low` to `high`."""
    steps = min(gap, (high - low) / max(len(places) - 1, 1)) * np.arange(len(places))
    slack = places - steps
    pushed_up, pushed_down = np.maximum.accumulate(slack), np.minimum.accumulate(slack[::-1])[::-1]
    return np.clip((pushed_up + pushed_down) / 2, low, high - steps[-1]) + steps
