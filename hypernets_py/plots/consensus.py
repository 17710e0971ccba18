"""The consensus of resampled runs: its heat map, its distributions, and the classes across k."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb

from ..errors import BadInput
from ..ports.consensus.result import AMBIGUOUS, N_BINS, ConsensusClusters
from ..resampling.together import share_matrix
from ..runtime.checks import Ints
from . import canvas
from .canvas import ACCENT, PALE, SMALL
from .inputs import check_cluster_count, colour_of, one_of
from .lettering import literal, shortened

_MOST_PIXELS = 1500
_NAME_POINTS, _BADGE_POINTS = 6.5, 16


def plot_consensus(
    result: ConsensusClusters, k: int | None = None, *, ax: Axes | None = None
) -> Axes:
    """Plot the consensus matrix at one k, with the items in the order of its tree.

    Of more than 1,500 items, that many are shown, evenly spaced along the tree.

    Parameters
    ----------
    result : ConsensusClusters
        From `ConsensusClusterPlus` or `consensus_of`.
    k : int, optional
        By default, the one with the least PAC.
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from hypernets_py import ConsensusClusterPlus
    >>> table = np.random.default_rng(0).normal(size=(20, 12))
    >>> plot_consensus(ConsensusClusterPlus(table, seed=1), 2).images[0].get_array().shape
    (12, 12)
    """
    k = _checked(result).least_pac if k is None else one_of("k", k, _checked(result))
    found, order = result[k], result[k].consensusTree.order - 1
    n = len(order)
    shown = order[np.linspace(0, n - 1, min(n, _MOST_PIXELS)).round().astype(int)]

    ax = canvas.axes_for(ax, 6.4, 5.6)
    image = ax.imshow(
        share_matrix(np.ascontiguousarray(found.labels[:, shown])),
        cmap=LinearSegmentedColormap.from_list("consensus", ["white", ACCENT]),
        vmin=0,
        vmax=1,
        extent=(-0.5, n - 0.5, n - 0.5, -0.5),
        interpolation="nearest" if n < 300 else "antialiased",
    )
    beside = ax.inset_axes((1.04, 0.2, 0.035, 0.6))  # The caller's layout stays as it is.
    bar = ax.figure.colorbar(image, cax=beside, label="Share of runs together")
    bar.outline.set_visible(False)
    along = found.consensusClass.to_numpy()[order]
    firsts = np.flatnonzero(np.diff(along, prepend=0))
    sizes = np.diff(firsts, append=n)
    middles, colours = firsts + (sizes - 1) / 2, [colour_of(label) for label in along[firsts]]
    ax.bar(middles, -0.02 * n, sizes, -0.5 - 0.008 * n, color=colours, lw=0)
    gap = _BADGE_POINTS * n / min(canvas.size_in_points(ax))
    places = canvas.spread(middles, gap, gap / 2 - 0.5, n - 0.5 - gap / 2)
    for label, colour, place in zip(along[firsts], colours, places, strict=True):
        ax.text(place, -0.5 - 0.06 * n, str(label), **canvas.badge(colour))
    ax.set(xlim=(-0.5, n - 0.5), ylim=(n - 0.5, -0.5 - 0.09 * n), yticks=[])
    ax.set_title(f"k = {k}, PAC {found.pac:.2f}", fontsize="medium")
    _name_items(ax, found.consensusClass.index[order].tolist(), min(canvas.size_in_points(ax)))
    return ax


def plot_consensus_cdf(result: ConsensusClusters, *, ax: Axes | None = None) -> Axes:
    """Plot the distribution of the consensus over all pairs, with a curve for each k.

    A curve that is flat across the shaded band has few ambiguous pairs: its rise there is the PAC.

    Parameters
    ----------
    result : ConsensusClusters
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
    """
    ks = list(_checked(result))
    ax = canvas.axes_for(ax, 6.8, 4.2)
    ax.axvspan(*AMBIGUOUS, color=PALE, alpha=0.4, lw=0, zorder=0)
    middles = (np.arange(N_BINS) + 0.5) / N_BINS
    for k, colour in zip(ks, colormaps["viridis"](np.linspace(0, 0.88, len(ks))), strict=True):
        ax.plot(middles, result[k].cdf, color=colour, lw=1.8, label=f"{k}: {result[k].pac:.2f}")
    ax.set(xlim=(0, 1), ylim=(0, 1.02), xlabel="Consensus", ylabel="Share of pairs at or below it")
    ax.legend(
        title="k: PAC",
        loc="center left",
        bbox_to_anchor=(1, 0.5),
        ncols=-(-len(ks) // 15),
        fontsize=SMALL,
        title_fontsize=SMALL,
        frameon=False,
    )
    return ax


def plot_consensus_area(result: ConsensusClusters, *, ax: Axes | None = None) -> Axes:
    """Plot the PAC of each k, and the relative gain in the area under its CDF (the delta area).

    Parameters
    ----------
    result : ConsensusClusters
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
    """
    table = _checked(result).table
    ax = canvas.axes_for(ax)
    curves = ax.plot(table["k"], table["pac"], "o-", color=ACCENT, lw=2, ms=5, label="PAC")
    curves += ax.plot(
        table["k"], table["delta_area"], "s--", color=canvas.SECOND, label="Delta area"
    )
    canvas.whole_ticks(ax, list(result))
    values = table[["pac", "delta_area"]].to_numpy()
    values = values[np.isfinite(values)]
    canvas.legend_on_top(ax, curves, values.min(initial=0) - 0.02, values.max(initial=0.1) + 0.04)
    ax.set(xlabel="Number of clusters, k")
    return ax


def plot_consensus_tracking(result: ConsensusClusters, *, ax: Axes | None = None) -> Axes:
    """Plot each item's class at each k. A class keeps the colour of the one that it continues.

    Parameters
    ----------
    result : ConsensusClusters
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
    """
    classes = _checked(result).classes
    lineages = [classes.iloc[:, 0].to_numpy() - 1]
    for k in classes.columns[1:]:
        lineages.append(_continued(lineages[-1], classes[k].to_numpy() - 1))
    order, colours = np.lexsort(lineages[::-1]), np.array(lineages)
    palette = np.array([to_rgb(colour_of(code + 1)) for code in range(colours.max() + 1)])

    n_ks = len(lineages)
    ax = canvas.axes_for(ax, 7, min(1.8 + 0.3 * n_ks, 9))
    ax.imshow(palette[colours[:, order]], aspect="auto", interpolation="nearest")
    ax.hlines(np.arange(n_ks - 1) + 0.5, -0.5, len(order) - 0.5, color="white", lw=2)
    ax.set_yticks(range(n_ks), [f"k = {k}" for k in classes])
    width = canvas.size_in_points(ax)[0]
    for row, k in enumerate(classes):  # Colours repeat, so each stretch with room has its number.
        along = classes[k].to_numpy()[order]
        firsts = np.flatnonzero(np.diff(along, prepend=0))
        for first, size in zip(firsts, np.diff(firsts, append=len(along)), strict=True):
            if size * width >= _BADGE_POINTS * len(along):
                style = canvas.badge(colour_of(colours[row, order[first]] + 1)) | {"bbox": None}
                ax.text(first + (size - 1) / 2, row, str(along[first]), **style)
    _name_items(ax, classes.index[order].tolist(), width)
    return ax


def _continued(before: Ints, classes: Ints) -> Ints:
    """Number `classes` after those `before` that they overlap most, and the rest anew."""
    shared = np.zeros((before.max() + 1, classes.max() + 1), np.int64)
    np.add.at(shared, (before, classes), 1)
    heirs = np.full(shared.shape[1], -1)
    while shared.any():
        old, new = np.unravel_index(shared.argmax(), shared.shape)
        heirs[new], shared[old], shared[:, new] = old, 0, 0
    is_new = heirs < 0
    heirs[is_new] = np.setdiff1d(np.arange(len(heirs)), heirs)[: is_new.sum()]
    return np.asarray(heirs[classes])


def _name_items(ax: Axes, items: list[object], width: float) -> None:
    if len(items) * _NAME_POINTS <= width:
        names = [shortened(item, 18) for item in items]
        size = min(9, 0.9 * width / len(items))
        ax.set_xticks(range(len(items)), names, rotation=90, fontsize=size, **literal(names))
    else:
        ax.set(xticks=[], xlabel=f"{len(items):,} items")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def _checked(result: object) -> ConsensusClusters:
    if not isinstance(result, ConsensusClusters):
        raise BadInput(
            "This plot needs the result of ConsensusClusterPlus or consensus_of, not "
            f"{type(result).__name__}."
        )
    check_cluster_count(max(result))
    return result
