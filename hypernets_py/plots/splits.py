"""How clusters split as k grows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from ..errors import BadInput
from ..runtime.checks import Floats, Ints, unique_names
from . import canvas
from .canvas import INK
from .inputs import clusters_of, has_columns, one_of, table_from
from .lettering import literal

_MAKERS = "hg_stability(..., what='nodes'), cutree for several k, or {k: hg_cluster(hg, k), ...}"
_HALF_BLOCK = 0.04
_LABEL_POINTS = 10


def plot_splits(partitions: Any, k: int | None = None, *, ax: Axes | None = None) -> Axes:
    """Plot how the nodes flow from the clusters of each k to those of the next.

    A clean split is a band that forks. Bands that cross are clusters being dealt out anew.

    Parameters
    ----------
    partitions : DataFrame or dict
        From ``hg_stability(..., what="nodes")`` or from `cutree` with several k; or a dict from
        each k to its `hg_cluster` table. Nodes without a cluster at some k are left out.
    k : int, optional
        The k whose clusters colour the nodes; the largest by default.
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> ax = plot_splits(pd.DataFrame({2: [1, 1, 2, 2], 3: [1, 3, 2, 2]}))
    >>> [text.get_text() for text in ax.texts]
    ['1', '2', '1', '3', '2']
    """
    table = _by_node(partitions).dropna()
    ks = table.columns.tolist()
    if len(ks) < 2:
        raise BadInput("Splits need at least two values of k.")
    columns = [clusters_of(table[each]) for each in ks]
    coloured = columns[ks.index(ks[-1] if k is None else one_of("k", k, ks))]
    most = max(len(column.names) for column in columns)

    ax = canvas.axes_for(ax, max(6, 0.55 * len(ks)), max(4, 0.35 * most))
    # The gaps leave room for the label of a cluster of any size.
    gap = min(_LABEL_POINTS / canvas.size_in_points(ax)[1], 0.6 / most)
    per_node = (1 - gap * (most - 1)) / len(table)
    lettering = literal(name for column in columns for name in column.brief)
    before = None
    for x, column in enumerate(columns):
        sizes = np.bincount(column.codes) * per_node
        tops = _stack(column.codes, sizes, gap, before)
        ax.bar(x, sizes, 2 * _HALF_BLOCK, tops, color=INK, zorder=3)
        for code in np.argsort(tops):
            style: dict[str, Any] = {"fontsize": "x-small", "va": "center", "color": INK}
            style["in_layout"] = False  # It lies within the axes, and measuring it is slow.
            style["bbox"] = {"boxstyle": "round,pad=0.1", "fc": "white", "lw": 0, "alpha": 0.8}
            middle = tops[code] + sizes[code] / 2
            ax.text(x + 2.5 * _HALF_BLOCK, middle, column.brief[code], **style, **lettering)
        starts = tops[column.codes]
        if before is not None:
            outlines, codes = _bands(before, starts, coloured.codes, per_node)
            colours = [coloured.colours[code] for code in codes]
            outlines[..., 0] += x - 1
            bands = PolyCollection(list(outlines), fc=colours, lw=0, alpha=0.85)
            bands.set_rasterized(outlines[..., 0].size > canvas.MOST_VECTOR_MARKS)
            ax.add_collection(bands)
        before = starts
    ax.set_xticks(range(len(ks)), [str(each) for each in ks], **literal(map(str, ks)))
    ax.set(xlabel="Number of clusters, k", yticks=[], ylim=(1.02, -0.02))
    ax.set_xlim(-0.15, len(ks) - 0.6)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax


def _by_node(partitions: Any) -> pd.DataFrame:
    """A row for each node and a column for each k."""
    if has_columns(partitions, "k", "node", "cluster"):
        partitions = dict(iter(partitions.drop_duplicates(["k", "node"]).groupby("k")))
    if isinstance(partitions, Mapping):
        columns = {}
        for k, table in partitions.items():
            columns[k] = table_from(_MAKERS, table, "node", "cluster").set_index("node")["cluster"]
            if not columns[k].index.is_unique:
                unique_names("Nodes", table["node"])
        return pd.DataFrame(columns)
    is_wide = isinstance(partitions, pd.DataFrame) and partitions.columns.dtype.kind in "iuf"
    return table_from(_MAKERS, partitions, *([] if is_wide else ["k", "node", "cluster"]))


def _stack(codes: Ints, sizes: Floats, gap: float, before: Floats | None) -> Floats:
    """The top of each block. A block lies near where its nodes were, so that few bands cross."""
    pull = np.bincount(codes, before) / sizes if before is not None else np.arange(len(sizes))
    order = np.argsort(pull.round(6), kind="stable")
    tops = np.empty(len(sizes))
    tops[order] = np.cumsum(sizes[order] + gap) - sizes[order] - gap
    return tops + (1 - sizes.sum() - gap * (len(sizes) - 1)) / 2


def _bands(left: Floats, right: Floats, colours: Ints, per_node: float) -> tuple[Floats, Ints]:
    """The outline and colour of each band, from the top of each node's block on either side."""
    nodes = pd.DataFrame({"left": left, "right": right, "colour": colours})
    flows = (nodes.groupby(["left", "right", "colour"]).size() * per_node).reset_index(name="size")
    # Sorted by both ends, the bands leave and enter each block without crossing.
    start, end = (
        (flows[side] + flows.groupby(side)["size"].cumsum() - flows["size"]).to_numpy()[:, None]
        for side in ("left", "right")
    )
    along = np.linspace(0, 1, 16)
    upper = start + (end - start) * along**2 * (3 - 2 * along)
    heights = np.hstack([upper, (upper + flows[["size"]].to_numpy())[:, ::-1]])
    across = _HALF_BLOCK + (1 - 2 * _HALF_BLOCK) * np.append(along, along[::-1])
    return np.stack(np.broadcast_arrays(across, heights), axis=-1), flows["colour"].to_numpy()
