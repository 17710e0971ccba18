"""The words that mark each cluster."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from ..ports.temis.description import ClusterDescription
from ..runtime.checks import whole
from . import canvas
from .canvas import GREY, SMALL
from .inputs import clusters_of, has_columns, one_of, table_from
from .lettering import literal, shortened

_MAKERS = "hg_keywords, specific_terms, create_clusters or describe_clusters"
_PANEL_INCHES, _LINE_INCHES = 1.9, 0.19
_FILLED, _LONGEST_BAR = 0.92, 0.76  # Shares of a panel's width.
_LETTER_POINTS = 5.4


def plot_keywords(
    keywords: pd.DataFrame | ClusterDescription,
    n: int = 8,
    type: str | None = None,
    columns: int | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Plot each cluster's leading words on bars, in a panel of its own.

    Bars are in proportion to the longest in their panel. Their values stand on the right.

    Parameters
    ----------
    keywords : DataFrame or ClusterDescription
        From `hg_keywords`, whose bars are scores; or from `specific_terms`, `create_clusters` or
        `describe_clusters`, whose bars are the t values of the terms that a cluster favours.
    n : int
        The most words for a cluster.
    type : str, optional
        Which of `hg_keywords`'s scores to show, if the table has several.
    columns : int, optional
        The number of panels side by side.
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure that is large enough for the words.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> terms = pd.DataFrame({"group": [1, 2], "term": ["ore", "rye"], "t value": [3.1, 2.5]})
    >>> [text.get_text() for text in plot_keywords(terms).texts]
    ['Cluster 1', 'ore', '3.1', 'Cluster 2', 'rye', '2.5']
    """
    table, measure = _scored_words(keywords, type)
    clusters = clusters_of(table["cluster"])
    table = table.assign(cluster=clusters.codes)[table["score"] > 0]
    table = table.groupby("cluster").head(whole("n", n))
    count = len(clusters.names)
    if columns is None:
        columns = count if count <= 4 else min(5, math.ceil(count**0.5 * 1.2))
    columns = min(whole("columns", columns), count)
    lines = 1.8 + max(table["cluster"].value_counts(), default=1)
    height = lines * math.ceil(count / columns)

    ax = canvas.axes_for(ax, _PANEL_INCHES * columns, 0.4 + _LINE_INCHES * height)
    room = max(8, int(canvas.size_in_points(ax)[0] * _LONGEST_BAR / columns / _LETTER_POINTS))
    table = table.assign(word=[shortened(word, room) for word in table["word"]])
    # The texts lie within the axes, and measuring them for the layout is slow.
    style: dict[str, Any] = {"va": "center_baseline", "in_layout": False}
    heading, entry = literal(clusters.names) | style, literal(table["word"]) | style
    are_counts = (table["score"] % 1 == 0).all()
    bars, colours = [], []
    for code, (name, colour) in enumerate(zip(clusters.names, clusters.colours, strict=True)):
        left, top = code % columns, code // columns * lines
        ax.text(left, top + 0.4, name, weight="bold", **heading)
        ax.plot([left, left + _FILLED], [top + 1] * 2, color=colour, lw=2)
        own = table[table["cluster"] == code]
        ends = left + _LONGEST_BAR * own["score"] / own["score"].max()
        for y, word, score, end in zip(
            top + 1.65 + np.arange(len(own)), own["word"], own["score"], ends, strict=True
        ):
            bars.append([(left, y - 0.44), (end, y - 0.44), (end, y + 0.44), (left, y + 0.44)])
            colours.append(colour)
            ax.text(left + 0.015, y, word, fontsize=SMALL, **entry)
            value = f"{score:,.0f}" if are_counts or score >= 9.95 else f"{score:#.2g}"
            ax.text(left + _FILLED, y, value, ha="right", size="x-small", **style)
    ax.add_collection(PolyCollection(bars, fc=colours, lw=0, alpha=0.35))
    ax.set(xlim=(0, columns - 1 + _FILLED), ylim=(height - 0.5, -0.2), xticks=[], yticks=[])
    ax.set_xlabel(f"Bars: {measure}", fontsize=SMALL, color=GREY, **literal([measure]))
    ax.spines[:].set_visible(False)
    return ax


def _scored_words(keywords: Any, type: str | None) -> tuple[pd.DataFrame, str]:
    """The columns ``cluster``, ``word`` and ``score``, best first, and what the score is."""
    if isinstance(keywords, ClusterDescription):
        keywords = keywords.terms
    if has_columns(keywords, "group", "term", "t value"):
        names = {"group": "cluster", "term": "word", "t value": "score"}
        return table_from(_MAKERS, keywords)[list(names)].rename(columns=names), "t value"
    table = table_from(_MAKERS, keywords, "type", "cluster", "word", "score")
    type = one_of("type", type, table["type"])
    return table[table["type"] == type], f"{type} score"
