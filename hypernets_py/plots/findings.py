"""The pictures of a finding: the sweep over k, the borders between clusters, and profiles."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from ..findings.selection import HOLDS
from ..findings.surroundings import Border
from ..resampling.jaccard import RECOVERED
from ..runtime.checks import Floats
from . import canvas
from .canvas import GREY, INK, PALE, SMALL
from .inputs import colour_of
from .lettering import literal, shortened

NO_CLUSTER = "#BBBBBB"
_LINE = (-1.0, 2.0)  # The two medians are at 0 and 1.
_LOW_TO_HIGH = LinearSegmentedColormap.from_list("profile", ["#2166AC", "#F7F7F7", "#B2182B"])
_MOST_DIFFERENCE = 2


def draw_sweep(candidates: pd.DataFrame, chosen: pd.DataFrame, *, ax: Axes) -> None:
    """Every cluster's stability against its k, marked by its verdict. `chosen` are in colour."""
    ax = canvas.axes_for(ax)
    table = candidates.merge(chosen[["k", "label", "cluster"]], how="left", on=["k", "label"])
    table = table.sort_values(["k", "jaccard"])
    rank, count = table.groupby("k").cumcount(), table["k"]
    x = table["k"] + np.minimum(0.7, 0.12 * count) * ((rank + 0.5) / count - 0.5)
    holds, is_stable = table["verdict"] == HOLDS, table["jaccard"] >= RECOVERED
    handles: list[Any] = []
    for shown, label, colour, face in (
        (holds, "Holds", INK, INK),
        (is_stable & ~holds, "Only stable", INK, "white"),
        (~is_stable, "Unstable", NO_CLUSTER, NO_CLUSTER),
    ):
        scores = table["jaccard"][shown]
        handles += ax.plot(x[shown], scores, "o", ms=3.7, mew=0.8, c=colour, mfc=face, label=label)
    if (is_chosen := table["cluster"].notna()).any():
        colours = [colour_of(int(number)) for number in table["cluster"][is_chosen]]
        dots: dict[str, Any] = {"s": 48, "edgecolors": "white", "linewidths": 0.6, "zorder": 3}
        ax.scatter(x[is_chosen], table["jaccard"][is_chosen], c=colours, **dots)
        handles += ax.plot([], [], "o", ms=6.5, mew=0, color=colour_of(2), label="Described")
    ax.axhline(RECOVERED, color=GREY, lw=0.8, zorder=1)
    canvas.whole_ticks(ax, sorted(set(table["k"])))
    lowest = min(0.5, math.floor(4 * table["jaccard"].min()) / 4)
    canvas.legend_on_top(ax, handles, lowest - 0.02, 1.03)
    ax.set_yticks(np.arange(lowest, 1.01, 0.25))
    ax.set(xlabel="Number of clusters, k", ylabel="Stability")


def draw_borders(borders: Sequence[Border], columns: int, *, ax: Axes) -> None:
    """A panel for each border, with a histogram of the points along the line that crosses it."""
    ax.set_axis_off()
    n_rows = math.ceil(len(borders) / columns)
    for place, border in enumerate(borders):
        row, column = divmod(place, columns)
        box = column / columns, 1 - (row + 0.92) / n_rows, 0.93 / columns, 0.86 / n_rows
        other = border.other
        draw_border(
            ax.inset_axes(box),
            (border.own_positions, border.other_positions),
            (str(border.cluster), "other" if other is None else str(other)),
            (colour_of(border.cluster), NO_CLUSTER if other is None else colour_of(other)),
        )


def draw_border(
    ax: Axes, positions: Sequence[Floats], names: Sequence[str], colours: Sequence[str]
) -> None:
    """Stacked histograms of two groups whose medians are at 0 and 1."""
    both = np.concatenate(positions)
    low, high = np.clip([both.min(), both.max()], *_LINE)
    edges = np.linspace(low, high, int(np.clip(1.3 * len(both) ** 0.45, 10, 40)) + 1)
    base = np.zeros(len(edges) - 1)
    for own, colour in zip(positions, colours, strict=True):
        top = base + np.histogram(own, edges)[0]
        ax.stairs(top, edges, baseline=base, fill=True, color=colour, lw=0)
        base = top
    for middle, (name, colour) in enumerate(zip(names, colours, strict=True)):
        ax.text(middle, 1.13 * base.max(), name, **canvas.badge(colour), **literal([name]))
    ax.set(xticks=[], yticks=[], ylim=(0, 1.28 * base.max()))
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.spines["bottom"].set_color(GREY)


def draw_profiles(differences: pd.DataFrame, *, ax: Axes) -> None:
    """A cell for each column (a row here) and cluster, in standard deviations from the mean."""
    values = differences.to_numpy(float)
    limits: dict[str, Any] = {"vmin": -_MOST_DIFFERENCE, "vmax": _MOST_DIFFERENCE}
    ax.pcolormesh(values, cmap=_LOW_TO_HIGH, edgecolors="white", lw=1, **limits)
    for (row, column), value in np.ndenumerate(values):
        colour = "white" if abs(value) > 0.65 * _MOST_DIFFERENCE else INK
        text = f"{value:+.1f}".replace("-", "−") if round(value, 1) else "0"
        ax.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=SMALL, color=colour)
    for column, number in enumerate(differences.columns):
        ax.text(column + 0.5, -0.55, str(number), **canvas.badge(colour_of(number)))
    names = [shortened(name) for name in differences.index]
    ax.set_yticks(np.arange(len(names)) + 0.5, names, **literal(names))
    ax.set(xticks=[], ylim=(len(names), -1.1))
    ax.tick_params(length=0, color=PALE)
    ax.spines[:].set_visible(False)
