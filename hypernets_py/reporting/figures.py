"""The report's plots, as SVG images that a page can hold."""

import base64
import io
import math
import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import matplotlib.style
import pandas as pd
from matplotlib.figure import Figure

from ..findings.clusters import Clusters
from ..findings.surroundings import borders_of, nearest_miss
from ..plots.embedding import MOST_IN_ONE_VIEW, plot_embedding
from ..plots.findings import draw_borders, draw_profiles, draw_sweep
from ..plots.stability import plot_jaccard

# Text stays text, so the reader's browser finds fonts for any script. The salt fixes the ids.
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "hypernets-py",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Helvetica", "Arial"],
    "font.size": 9.5,
}
_drawing = threading.Lock()  # Matplotlib has one style for a whole process.
_HALF, _FULL, _HEIGHT = 4.7, 9.4, 3.5  # Inches.
_MOST_DOTS, _MOST_PROFILE_ROWS = 10_000, 24

Plan = tuple[str, Callable[..., Any], tuple[float, float]]  # A name, how to draw, and a size.


class Picture(NamedTuple):
    """An image's data address, and whether it needs the whole width of the page."""

    address: str
    is_wide: bool


def pictures_of(shown: Clusters) -> dict[str, Picture]:
    """Each plot that there are the data for, by name."""
    return drawn(list(_plans(shown)))


def drawn(plans: list[Plan]) -> dict[str, Picture]:
    """Draw each plan in the page's own style."""
    with _drawing, matplotlib.style.context(["default", _STYLE]):
        return {name: _picture(draw, *size) for name, draw, size in plans}


def _plans(shown: Clusters) -> Iterator[Plan]:
    usual = _HALF, _HEIGHT
    if shown.candidates["jaccard"].notna().any():
        yield "sweep", partial(draw_sweep, shown.candidates, shown.table), usual
    if (runs := shown.runs())["jaccard"].notna().any():
        height = max(_HEIGHT, 0.8 + 0.22 * len(shown.table))
        yield "jaccard", partial(plot_jaccard, runs.assign(k=0)), (_HALF, height)

    if shown.table.empty:
        shown = nearest_miss(shown)
    elif len(differences := _differences(shown.profiles())):
        size = _FULL if len(shown.table) > 7 else _HALF, max(2, 0.6 + 0.24 * len(differences))
        yield "profiles", partial(draw_profiles, differences), size
    count = len(shown.table)
    if borders := borders_of(shown):
        columns = 1 if len(borders) <= 3 else 2 if len(borders) <= 8 else 3
        height = max(_HEIGHT, 0.95 * math.ceil(len(borders) / columns))
        yield "borders", partial(draw_borders, borders, columns), (_HALF, height)
    points = shown.points.assign(cluster=pd.array(shown.point_labels + 1, "Int64"))
    points = points.assign(cluster=points["cluster"].mask(points["cluster"] == 0))
    if "dim2" in points:
        some = points.iloc[:: math.ceil(len(points) / _MOST_DOTS)]
        size = _HALF, _HALF if count > MOST_IN_ONE_VIEW else _HEIGHT
        yield "embedding", partial(plot_embedding, some), size


def _differences(profiles: pd.DataFrame) -> pd.DataFrame:
    """Clusters across, and down the columns and levels in which they differ most."""
    names = profiles["column"].astype(str) + (": " + profiles["level"].astype(object)).fillna("")
    table = profiles.assign(name=names).pivot_table("difference", "name", "cluster", sort=False)
    return table[
        table.abs().max(axis=1).rank(ascending=False, method="first") <= _MOST_PROFILE_ROWS
    ]


def _picture(draw: Callable[..., Any], width: float, height: float) -> Picture:
    figure, image = Figure((width, height), layout="constrained"), io.BytesIO()
    draw(ax=figure.add_subplot())
    figure.savefig(image, format="svg", dpi=200, metadata={"Date": None, "Creator": None})
    address = "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
    return Picture(address, width > _HALF)
