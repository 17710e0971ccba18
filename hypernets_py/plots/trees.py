"""A tree of merges, and the inertia that its cuts explain."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ..errors import BadInput
from ..ports.base.cuts import clusters_at, cut
from ..ports.base.hclust import Hclust
from ..ports.temis.clusters import cut_left_to_right
from ..ports.temis.description import ClusterDescription
from ..runtime.checks import Floats, Ints, number, whole
from . import canvas
from .canvas import ACCENT, GREY, INK, PALETTE
from .inputs import check_cluster_count, colour_of, one_of, table_from
from .lettering import literal, shortened

_LEAF_POINTS, _BADGE_POINTS = 6.5, 20


def plot_inertia(inertia: pd.DataFrame, k: int | None = None, *, ax: Axes | None = None) -> Axes:
    """Plot the share of the inertia that lies between clusters, and what each further cut adds.

    Parameters
    ----------
    inertia : DataFrame
        From `inertia_table`.
    k : int, optional
        The k to highlight.
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from hypernets_py import inertia_table
    >>> plot_inertia(inertia_table([0, 2, 10], max_clusters=3)).lines[0].get_ydata().round(2)
    array([0.  , 0.96, 1.  ])
    """
    table = table_from("inertia_table", inertia, "k", "explained").sort_values("k")
    ks, explained = table["k"].to_numpy(), table["explained"].to_numpy(float)
    k = None if k is None else one_of("k", k, ks.tolist())

    ax = canvas.axes_for(ax)
    curve = ax.plot(ks, explained, "o-", color=ACCENT, lw=2, ms=5, label="Between clusters")
    gains = ax.bar(ks[1:], np.diff(explained), 0.5, color=PALETTE[4], label="Added by this cut")
    if k is not None:
        canvas.highlight(ax, k)
        share = explained[ks == k][0]
        canvas.note(ax, f"{share:.0%}", (k, share), (0, 7), weight="bold", ha="center")
    canvas.whole_ticks(ax, ks.tolist())
    canvas.legend_on_top(ax, [*curve, gains], 0, 1.06)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel="Number of clusters, k", ylabel="Share of the total inertia")
    return ax


def plot_dendrogram(
    tree: Hclust | ClusterDescription,
    k: int | None = None,
    h: float | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Plot a tree with its leaves in R's order, and the clusters of a cut in colour.

    The leaves are named if there is room. Clusters have the numbers that `cutree` gives them,
    or those of `create_clusters` if that is where the tree comes from.

    Parameters
    ----------
    tree : Hclust or ClusterDescription
        From `hclust` or `corpus_clust`; or from `create_clusters`, with its cut.
    k : int, optional
        The number of clusters. It overrides `h`.
    h : float, optional
        The height of the cut.
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from hypernets_py import dist, hclust
    >>> ax = plot_dendrogram(hclust(dist([0, 1, 4, 9])), k=2)
    >>> [label.get_text() for label in ax.get_xticklabels()]
    ['4', '3', '1', '2']
    """
    tree, codes, level = _cut_tree(tree, k, h)
    n = len(tree.order)
    ax = canvas.axes_for(ax, 7, 4.2)
    width = canvas.size_in_points(ax)[0]

    xs, ys, leaf_of_merge = links(tree)
    n_below = 0 if codes is None else n - 1 - codes.max()
    groups = np.full(n - 1, -1)
    if codes is not None:
        groups[:n_below] = codes[leaf_of_merge[:n_below]]
    for group in np.unique(groups):
        ax.plot(
            xs[groups == group].ravel(),
            ys[groups == group].ravel(),
            color=INK if group < 0 else colour_of(group + 1),
            lw=1.2 if n < 200 else 0.7,
            rasterized=n > 5 * canvas.MOST_VECTOR_MARKS,
        )
    top = max(tree.height.max(), level or 0) or 1.0
    ax.set(xlim=(-0.5 - 0.01 * n, 1.01 * n - 0.5), ylim=(0, 1.04 * top), ylabel="Height")
    if level is not None:
        ax.axhline(level, color=GREY, lw=0.9, ls="--")
    if codes is not None:
        _name_clusters(ax, codes[tree.order - 1], _BADGE_POINTS * n / width, top)

    if n * _LEAF_POINTS <= width:
        leaves = tree.order if tree.labels is None else tree.labels[tree.order - 1]
        names = [shortened(leaf, 18) for leaf in leaves]
        size = min(9, width / n)
        ax.set_xticks(range(n), names, rotation=90, fontsize=size, **literal(names))
    else:
        ax.set(xticks=[], xlabel=f"{n:,} leaves")
    ax.tick_params(axis="x", length=0)
    ax.spines["bottom"].set_visible(False)
    ax.spines["left"].set_bounds(0, top)
    ax.set_yticks([tick for tick in ax.get_yticks() if 0 <= tick <= top])
    return ax


def _cut_tree(given: Any, k: Any, h: Any) -> tuple[Hclust, Ints | None, float | None]:
    """The tree, each row's cluster from 0, and the height of the line that parts them."""
    is_described = isinstance(given, ClusterDescription)
    tree: Any = given.tree if is_described else given
    if not isinstance(tree, Hclust):
        raise BadInput(
            "`tree` must come from hclust, corpus_clust or create_clusters, "
            f"not be a {type(given).__name__}."
        )
    n, level = len(tree.order), None
    if k is None and h is not None:
        k = clusters_at(tree.height, level := number("h", h))
    elif k is None and is_described:
        k = len(given.summary)
    elif k is None:
        return tree, None, None
    check_cluster_count(k := whole("k", k, 1, n))
    if level is None and k > 1:
        below, above = tree.height[: n - k].max(initial=0), tree.height[n - k :].min()
        level = (below + above) / 2 if below <= above else None  # Centroid heights can fall.
    codes = cut_left_to_right(given.tree, k)[0] if is_described else cut(tree.merge, k)
    return tree, codes, level


def links(tree: Hclust) -> tuple[Floats, Floats, Ints]:
    """The four corners of each merge's link, then a NaN to lift the pen; and a leaf below it."""
    n = len(tree.order)
    children = np.where(tree.merge < 0, -tree.merge - 1, tree.merge + n - 1)
    places, leaves = np.argsort(tree.order).astype(float).tolist(), list(range(n))
    for left, right in children.tolist():
        places.append((places[left] + places[right]) / 2)
        leaves.append(leaves[left])
    feet, lifted = np.append(np.zeros(n), tree.height)[children], np.full(n - 1, np.nan)
    xs = np.column_stack([np.array(places)[children].repeat(2, axis=1), lifted])
    ys = np.column_stack([feet[:, 0], tree.height, tree.height, feet[:, 1], lifted])
    return xs, ys, np.array(leaves[n:])


def _name_clusters(ax: Axes, along: Ints, gap: float, top: float) -> None:
    """A strip of colour under the leaves, and each cluster's number as near as there is room."""
    firsts = np.flatnonzero(np.diff(along, prepend=-1))
    sizes = np.diff(firsts, append=len(along))
    middles = firsts + (sizes - 1) / 2
    colours = [colour_of(code + 1) for code in along[firsts]]
    ax.bar(middles, -0.02 * top, sizes, -0.008 * top, color=colours, lw=0)
    places = canvas.spread(middles, gap, gap / 2 - 0.5, len(along) - 0.5 - gap / 2)
    for code, colour, middle, place in zip(along[firsts], colours, middles, places, strict=True):
        ax.plot([middle, place], [-0.025 * top, -0.075 * top], color=colour, lw=0.8)
        ax.text(place, -0.095 * top, str(code + 1), **canvas.badge(colour))
    ax.set_ylim(bottom=-0.14 * top)
