"""The spectrum of a Laplacian, and the nodes in its embedding."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..checks import Floats, Ints, numeric_matrix, whole, wholes
from ..errors import BadInput
from . import canvas
from .canvas import ACCENT, GREY, INK, PALETTE, SMALL
from .inputs import clusters_of, one_of, table_from
from .lettering import literal

_MARKERS = "o^sDv"  # One for each round of the palette.
_LAYERS = 4


def plot_spectrum(
    eigenvalues: pd.DataFrame, k: int | None = None, n: int = 16, *, ax: Axes | None = None
) -> Axes:
    """Plot the smallest eigenvalues and the gap that follows each.

    A wide gap after eigenvalue k speaks for k clusters. The first eigenvalue is always 0, and is
    left out so that the other gaps can be seen.

    Parameters
    ----------
    eigenvalues : DataFrame
        From ``hg_cluster(..., what="eigenvalues")``.
    k : int, optional
        The k to highlight; by default the one before the widest gap.
    n : int
        The last eigenvalue to show.
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> ax = plot_spectrum(pd.DataFrame({"index": [1, 2, 3, 4], "value": [0, 0.1, 0.6, 0.7]}))
    >>> [text.get_text() for text in ax.texts]
    ['0.5', '0.1']
    """
    table = table_from("hg_cluster(..., what='eigenvalues')", eigenvalues, "index", "value")
    table = table[table["index"].between(2, whole("n", n, 3))].sort_values("index")
    if len(table) < 2:
        raise BadInput("The plot needs the first 3 eigenvalues; ask hg_cluster for more.")
    index, values = table["index"].to_numpy(), table["value"].to_numpy(float)
    gaps = np.diff(values)
    k = index[gaps.argmax()] if k is None else one_of("k", k, index[:-1].tolist())

    ax = canvas.axes_for(ax)
    colours = [ACCENT if at == k else PALETTE[4] for at in index[:-1]]
    bars = ax.bar(index[:-1], gaps, 0.5, values[:-1], color=colours, label="Gap to the next")
    ax.hlines(values[1:], index[:-1] + 0.25, index[1:], color=GREY, lw=0.6)
    dots = ax.plot(index, values, "o", color=INK, mec="white", ms=5, label="Eigenvalue")
    has_room = canvas.size_in_points(ax)[0] / len(index) > 28
    for at, top, gap in zip(index, values[1:], gaps, strict=False):
        if at == k or has_room:
            label = f"{round(gap, 3):g}"
            above = {"textcoords": "offset points", "ha": "center", "fontsize": SMALL}
            ax.annotate(label, (at, top), (0, 3), weight="bold" if at == k else None, **above)
    canvas.whole_ticks(ax, index.tolist())
    canvas.legend_above(ax, [*dots, bars])
    margin = 0.08 * max(np.ptp(values), 1e-3)
    ax.set(xlabel="Index, k", ylabel="Eigenvalue", ylim=(values[0] - margin, values[-1] + margin))
    return ax


def plot_embedding(
    embedding: pd.DataFrame, dims: Sequence[int] | None = None, *, ax: Axes | None = None
) -> Axes:
    """Plot the nodes in the space in which they were clustered.

    That space has k dimensions, and any two of them hide most clusters. So by default it is
    turned to face the plane in which the clusters' centres come closest to a ring. The view is
    chosen to part the clusters, but stretches nothing: no two points look further apart than
    they are.

    Parameters
    ----------
    embedding : DataFrame
        From ``hg_cluster(..., what="embedding")``.
    dims : pair of int, optional
        Show these two dimensions instead, counted from 1.
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> table = pd.DataFrame({"cluster": [1, 1, 2], "dim1": [1, 0.8, 0], "dim2": [0, 0.6, 1]})
    >>> plot_embedding(table, dims=(1, 2)).get_ylabel()
    'Dimension 2'
    """
    table = table_from("hg_cluster(..., what='embedding')", embedding, "cluster", "dim1", "dim2")
    table = table[table["cluster"].notna()]
    clusters = clusters_of(table["cluster"])
    points = numeric_matrix("embedding", table.filter(regex=r"^dim\d+$"))
    if dims is None:
        points = points @ ring_view(centres_of(points, clusters.codes))
    elif len(dims := wholes("dims", dims, 1, points.shape[1])) == 2:
        points = points[:, [dims[0] - 1, dims[1] - 1]]
    else:
        raise BadInput(f"`dims` must be two dimensions, such as (2, 3), not {dims}.")

    ax = canvas.axes_for(ax, 5.5, 5)
    style = {
        "ms": np.clip(150 / len(points) ** 0.5, 1.6, 5),
        "alpha": np.clip(50 / len(points) ** 0.5, 0.4, 0.8),
        "mew": 0,
        "rasterized": len(points) > canvas.MOST_VECTOR_MARKS,
    }
    members = [points[clusters.codes == code] for code in range(len(clusters.names))]
    for code in np.argsort([-len(own) for own in members], kind="stable"):  # Small ones on top.
        marker = _MARKERS[code // len(PALETTE) % len(_MARKERS)]
        ax.plot(*members[code].T, marker, color=clusters.colours[code], **style)
    ax.margins(0.12)
    ax.set_aspect("equal", "datalim")

    lettering = literal(clusters.brief)
    middles = np.array([np.median(own, axis=0) for own in members])
    places = _label_places(middles, np.ptp(points, axis=0).max(), canvas.size_in_points(ax).min())
    leader: dict[str, Any] = {"arrowstyle": "-", "color": INK, "lw": 0.6, "shrinkB": 0}
    for name, colour, middle, place in zip(*clusters[2:], middles, places, strict=True):
        ax.annotate(name, middle, place, arrowprops=leader, **canvas.badge(colour), **lettering)
    ax.update_datalim(places)
    if dims is None:
        ax.set_axis_off()  # The axes of a turned space mean nothing.
    else:
        ax.set(xlabel=f"Dimension {dims[0]}", ylabel=f"Dimension {dims[1]}")
    return ax


def centres_of(points: Floats, codes: Ints) -> Floats:
    """The mean point of each cluster."""
    return np.array([points[codes == code].mean(axis=0) for code in range(codes.max() + 1)])


def ring_view(centres: Floats) -> Floats:
    """The two orthonormal columns that bring `centres` closest to a ring of near neighbours."""
    tour, left = [0], list(range(1, len(centres)))
    while left:
        tour.append(left.pop(np.linalg.norm(centres[left] - centres[tour[-1]], axis=1).argmin()))
    angles = np.pi - 2 * np.pi * np.argsort(tour) / len(tour)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    # The orthogonal Procrustes problem.
    turn, _, back = np.linalg.svd((centres - centres.mean(axis=0)).T @ ring, full_matrices=False)
    return turn @ back


def _label_places(middles: Floats, extent: float, extent_in_points: float) -> Floats:
    """A place near each middle, outward if there is room, that no other label has."""
    step = 24 * (extent or 1) / extent_in_points
    outward = middles - middles.mean(axis=0)
    turns = np.array([0, 1, -1, 2, -2, 3, -3, 4]) * np.pi / 4
    places: list[Floats] = []
    for middle, (across, up) in zip(middles, outward, strict=True):
        angles = np.arctan2(up, across) + turns
        around = np.column_stack([np.cos(angles), np.sin(angles)])
        options = middle + step * np.concatenate([around * (n + 1) for n in range(_LAYERS)])
        room = np.linalg.norm(options[:, None] - np.vstack([middles, *places]), axis=2).min(axis=1)
        places.append(options[np.minimum(room, 0.95 * step).argmax()])
    return np.array(places)
