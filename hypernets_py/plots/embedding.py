"""The nodes in the space in which they were clustered."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..errors import BadInput
from ..findings.separation import positions
from ..findings.space import centres_of
from ..runtime.checks import Floats, Ints, flag, numeric_matrix, wholes
from . import canvas
from .canvas import GREY, INK, PALE
from .findings import NO_CLUSTER, draw_border
from .inputs import Clusters, clusters_of, table_from
from .lettering import literal

MOST_IN_ONE_VIEW = 8
_LAYERS = 4


def plot_embedding(
    embedding: pd.DataFrame,
    dims: Sequence[int] | None = None,
    panels: bool | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Plot the nodes in the space in which they were clustered.

    That space has k dimensions, and any two of them hide most clusters. So by default it is
    turned to face the plane in which the clusters' centres come closest to a ring. The view is
    chosen to part the clusters, but stretches nothing: no two points look further apart than
    they are.

    The two dimensions of two clusters put any data on one arc. The plot is then a histogram along
    that arc, which has a valley if there is a gap, and none on a gradient.

    Parameters
    ----------
    embedding : DataFrame
        From ``hg_cluster(..., what="embedding")``. In one view, rows with no cluster are grey.
    dims : pair of int, optional
        Show these two dimensions instead, counted from 1.
    panels : bool, optional
        Give each cluster a panel, in the plane through its centre and the two nearest ones. This
        is the default for over 8 clusters, which no single view can part.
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
    table = table[table["dim1"].notna()]
    clusters = clusters_of(table["cluster"])
    points = numeric_matrix("embedding", table.filter(regex=r"^dim\d+$"))
    if dims is not None:
        if len(dims := wholes("dims", dims, 1, points.shape[1])) != 2:
            raise BadInput(f"`dims` must be two dimensions, such as (2, 3), not {dims}.")
        points = points[:, [dims[0] - 1, dims[1] - 1]]
    count = len(clusters.names)
    if dims is None and not panels and count == points.shape[1] == 2 and _is_arc(points):
        ax = canvas.axes_for(ax, 5.5, 4)
        first, second = (points[clusters.codes == code] for code in (0, 1))
        draw_border(ax, positions(first, second, True), clusters.brief, clusters.colours)
        ax.set_xlabel("Position between the two clusters")
        return ax
    if dims is None and count > MOST_IN_ONE_VIEW if panels is None else flag("panels", panels):
        columns = math.ceil(count**0.5)
        ax = canvas.axes_for(ax, 1.7 * columns, 1.7 * math.ceil(count / columns))
        _draw_panels(ax, points, clusters, columns)
    else:
        ax = canvas.axes_for(ax, 5.5, 5)
        if dims is None:
            points = points @ _best_view(points, clusters.codes)
        _draw_view(ax, points, clusters)
        if dims is not None:
            ax.set(xlabel=f"Dimension {dims[0]}", ylabel=f"Dimension {dims[1]}")
    if dims is None or panels:
        ax.set_axis_off()  # The axes of a turned space mean nothing.
    return ax


def _is_arc(points: Floats) -> bool:
    return np.allclose(np.linalg.norm(points, axis=1), 1)


def _best_view(points: Floats, codes: Ints) -> Floats:
    """The ring view; or for under three clusters their line, and the widest spread across it."""
    if codes.max() > 1:
        return ring_view(centres_of(points, codes))
    centred = points - points.mean(axis=0)
    across = centred[codes == 0].mean(axis=0) if codes.any() else np.zeros(points.shape[1])
    across = -across / (np.linalg.norm(across) or 1)
    rest = centred - np.outer(centred @ across, across)
    axes = np.linalg.eigh(rest.T @ rest)[1][:, ::-1]
    return np.column_stack([across, axes[:, 0]]) if across.any() else axes[:, :2]


def _dots(n_points: int, n_panels: int = 1) -> dict[str, Any]:
    """Marks that shrink and fade as they crowd."""
    return {
        "marker": "o",
        "linestyle": "none",
        "ms": np.clip(170 / n_points**0.5, 1.7, 5) / n_panels**0.15,
        "alpha": np.clip(60 / n_points**0.5, 0.55, 0.8),
        "mew": 0,
        "rasterized": n_points > canvas.MOST_VECTOR_MARKS,
    }


def _draw_view(ax: Axes, points: Floats, clusters: Clusters) -> None:
    members = [points[clusters.codes == code] for code in range(len(clusters.names))]
    if (clusters.codes < 0).any():
        ax.plot(*points[clusters.codes < 0].T, color=NO_CLUSTER, **_dots(len(points)))
    for code in np.argsort([-len(own) for own in members], kind="stable"):  # Small ones on top.
        ax.plot(*members[code].T, color=clusters.colours[code], **_dots(len(points)))
    lettering = literal(clusters.brief)
    middles = np.array([np.median(own, axis=0) for own in members])
    places = _label_places(middles, np.ptp(points, axis=0).max(), canvas.size_in_points(ax).min())
    leader: dict[str, Any] = {"arrowstyle": "-", "color": INK, "lw": 0.6, "shrinkB": 0}
    for name, colour, middle, place in zip(*clusters[2:], middles, places, strict=True):
        badge = canvas.badge(colour)
        badge["bbox"]["lw"] = 2  # It may lie among dots of its own colour.
        ax.annotate(name, middle, place, arrowprops=leader, **badge, **lettering)
    ax.update_datalim(places)
    ax.margins(0.06)
    ax.set_aspect("equal", "datalim")


def _draw_panels(ax: Axes, points: Floats, clusters: Clusters, columns: int) -> None:
    centres, lettering = centres_of(points, clusters.codes), literal(clusters.brief)
    dots = _dots(len(points), len(centres))
    for code, centre in enumerate(centres):
        distances = np.linalg.norm(centres - centre, axis=1)
        trio = [code, *(near for near in np.argsort(distances)[:3] if near != code)][:3]
        shown = np.isin(clusters.codes, trio)
        view, codes = points[shown] @ ring_view(centres[trio]), clusters.codes[shown]
        view -= (view.min(axis=0) + view.max(axis=0)) / 2
        middle = np.array([code % columns, -(code // columns)])
        view = middle + 0.43 * view / (np.abs(view).max() or 1)
        frame = middle + 0.48 * np.array([(-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)])
        ax.plot(*frame.T, color=PALE, lw=0.8)
        ax.plot(*view[codes != code].T, color=NO_CLUSTER, zorder=1, **dots)
        ax.plot(*view[codes == code].T, color=clusters.colours[code], zorder=1, **dots)
        for each in trio[::-1]:
            style = canvas.badge(clusters.colours[code] if each == code else "white")
            style["color"] = style["color"] if each == code else GREY
            place = np.median(view[codes == each], axis=0)
            ax.text(place[0], place[1], clusters.brief[each], **style, **lettering)
    ax.margins(0.01)
    ax.set_aspect("equal")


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
