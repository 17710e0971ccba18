"""The spectrum of a Laplacian."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..errors import BadInput
from ..runtime.checks import whole
from . import canvas
from .canvas import ACCENT, GREY, INK, PALETTE
from .inputs import one_of, table_from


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
    ['0.500', '0.100']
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
        if at == k or has_room or gap == gaps.max():
            weight = "bold" if at == k else "normal"
            canvas.note(ax, f"{gap:.3f}", (at, top), (0, 4), weight=weight, ha="center")
    canvas.whole_ticks(ax, index.tolist())
    margin = 0.08 * max(np.ptp(values), 1e-3)
    canvas.legend_on_top(ax, [*dots, bars], values[0] - margin, values[-1] + margin)
    ax.set(xlabel="Index, k", ylabel="Eigenvalue")
    return ax
