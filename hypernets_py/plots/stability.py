"""Stability against k, and the scores behind it."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..errors import BadInput
from ..ports.fpc.result import Clusterboot
from ..resampling.jaccard import DISSOLVED, RECOVERED
from ..resampling.verdicts import verdict
from . import canvas
from .canvas import ACCENT, GREY, INK, SECOND
from .inputs import clusters_of, has_columns, one_of, table_from
from .lettering import literal

_RUNS = "hg_stability(..., what='runs')"
_CURVES: dict[str, dict[str, Any]] = {
    "min": {"label": "Weakest cluster", "color": ACCENT, "fmt": "o-", "lw": 2, "zorder": 4},
    "mean": {"label": "Average", "color": SECOND, "fmt": "s--", "lw": 1.2, "ms": 4, "zorder": 3},
}
_GOLDEN = (5**0.5 - 1) / 2  # Its multiples scatter evenly, so no random stream is needed.


def plot_stability(
    stability: pd.DataFrame, k: int | None = None, *, ax: Axes | None = None
) -> Axes:
    """Plot the stability of the weakest cluster, and the average, against k.

    Parameters
    ----------
    stability : DataFrame
        From `hg_stability`. With ``what="runs"``, bars show 95% intervals: how far other
        subsamples could move each mean. The tables "k" and "clusters" give no bars.
    k : int, optional
        The k to highlight.
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import hypernets_py as hn
    >>> hg = hn.text_hypergraph(hn.demo_corpus(), "text", "doc")
    >>> plot_stability(hn.hg_stability(hg, k=[2, 3], n_boot=10, what="runs")).get_xlabel()
    'Number of clusters, k'
    """
    if has_columns(stability, "k", "min_jaccard", "mean_jaccard"):
        by_k = table_from(_RUNS, stability).sort_values("k").assign(min_margin=0, mean_margin=0)
        by_cluster = None
    else:
        runs = table_from(_RUNS, stability, "k", "cluster", "jaccard")
        by_k, by_cluster = with_intervals(runs), runs.groupby(["k", "cluster"])["jaccard"].mean()
    _require_scores(by_k["min_jaccard"])
    ks = by_k["k"].tolist()
    k = None if k is None else one_of("k", k, ks)

    ax = canvas.axes_for(ax)
    handles: list[Any] = []
    for name, style in _CURVES.items():
        means, margins = by_k[f"{name}_jaccard"], by_k[f"{name}_margin"].fillna(0)
        reach = [np.minimum(margins, means), np.minimum(margins, (1 - means).clip(0))]
        errors = reach if margins.any() else None
        handles.append(ax.errorbar(ks, means, errors, capsize=3, elinewidth=1, **style))
    if by_cluster is not None:
        beside = by_cluster.index.get_level_values("k") + 0.17
        handles += ax.plot(beside, by_cluster, ".", color=GREY, ms=4, label="Each cluster")
    for level, word, dashes in ((RECOVERED, "stable", "-"), (DISSOLVED, "dissolved", ":")):
        ax.axhline(level, color=GREY, lw=0.8, ls=dashes)
        canvas.note(ax, word, (1, level), (3, 0), color=GREY, **_in_right_margin(ax))
    if k is not None:
        canvas.highlight(ax, k)
    canvas.whole_ticks(ax, ks)
    canvas.legend_on_top(ax, handles, -0.02, 1.03)
    ax.set(xlabel="Number of clusters, k", ylabel="Mean Jaccard index")
    ax.set_yticks(np.linspace(0, 1, 5))
    return ax


def with_intervals(runs: pd.DataFrame) -> pd.DataFrame:
    """For each k, the weakest and the average cluster's mean, each with its 95% margin."""
    rows = []
    for k, part in runs.groupby("k"):
        by_cluster = part.groupby("cluster")["jaccard"]
        means = by_cluster.mean().dropna()
        weakest = by_cluster.get_group(means.idxmin()) if len(means) else part["jaccard"]
        # One subsample scores every cluster, so it is the runs that are independent.
        average = part["jaccard"].groupby(part.get("run", np.zeros(len(part)))).mean()
        rows.append((k, weakest.mean(), _margin(weakest), average.mean(), _margin(average)))
    columns = ["k", "min_jaccard", "min_margin", "mean_jaccard", "mean_margin"]
    return pd.DataFrame(rows, columns=columns)


def _margin(scores: pd.Series) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(scores.count() - 1, 0.975) * scores.sem())


def plot_jaccard(
    result: pd.DataFrame | Clusterboot,
    k: int | None = None,
    bootmethod: str | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Plot each cluster's Jaccard index in every run, with its mean and the two thresholds.

    Parameters
    ----------
    result : DataFrame or Clusterboot
        From ``hg_stability(..., what="runs")``, or from `clusterboot`.
    k : int, optional
        Which k to show, if the table has several.
    bootmethod : str, optional
        Which of `clusterboot`'s schemes to show; the first by default.
    ax : matplotlib.axes.Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> runs = pd.DataFrame({"k": 2, "cluster": [1, 2], "run": 1, "jaccard": [0.9, 0.4]})
    >>> [label.get_text() for label in plot_jaccard(runs).get_yticklabels()]
    ['Cluster 1', 'Cluster 2']
    """
    thresholds, has_noise = (DISSOLVED, RECOVERED), False
    if isinstance(result, Clusterboot):
        scheme = one_of("bootmethod", bootmethod or result.bootmethod[0], result.bootmethod)
        scores = result.jaccard[scheme].ravel()
        clusters = clusters_of(np.arange(1, result.nc + 1).repeat(len(scores) // result.nc))
        thresholds, has_noise = (result.dissolution, result.recover), result.nccl < result.nc
    else:
        runs = table_from(f"clusterboot or {_RUNS}", result, "k", "cluster", "run", "jaccard")
        runs = runs[runs["k"] == one_of("k", k, runs["k"].unique().tolist())]
        scores, clusters = runs["jaccard"].to_numpy(float), clusters_of(runs["cluster"])
    _require_scores(scores)
    names = [*clusters.names[:-1], "Noise"] if has_noise else clusters.names

    ax = canvas.axes_for(ax, height=max(3, 1.2 + 0.27 * len(names)))
    for row, colour in enumerate(clusters.colours):
        own = scores[(clusters.codes == row) & ~np.isnan(scores)]
        if own.size:
            heights = row + 0.55 * ((np.arange(own.size) * _GOLDEN + 0.5) % 1 - 0.5)
            style: dict[str, Any] = {
                "ms": 3.5,
                "mew": 0,
                "alpha": min(0.8, max(0.1, 7 / own.size**0.5)),
            }
            is_many = scores.size > canvas.MOST_VECTOR_MARKS
            ax.plot(own, heights, "o", color=colour, rasterized=is_many, **style)
            ax.plot(own.mean(), row, "D", color="white", mec=INK, mew=1.2, ms=6, zorder=4)
            canvas.note(ax, score_text(own.mean()), (1, row), (4, 0), **_in_right_margin(ax))

    bottom = len(names) - 0.5
    top = -0.5 - len(names) * 16 / canvas.size_in_points(ax)[1]
    for level, word, dashes in zip(thresholds, ("dissolved", "stable"), ":-", strict=True):
        ax.vlines(level, -0.5, bottom, color=GREY, lw=0.8, ls=dashes)
        canvas.note(ax, word, (level, -0.5), (0, 7), ha="center", va="center", color=GREY)
    canvas.note(ax, "mean", (1, -0.5), (1, 7), color=GREY, **_in_right_margin(ax))
    ax.set_yticks(range(len(names)), names, **literal(names))
    ax.set_xticks(np.linspace(0, 1, 5))
    ax.set(xlabel="Jaccard index in each run", xlim=(-0.02, 1.02), ylim=(bottom, top))
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    return ax


def score_text(score: float, decimals: int = 2) -> str:
    """A mean Jaccard index, with more digits if rounding would carry it over a threshold."""
    while decimals < 8 and verdict(round(score, decimals)) != verdict(score):
        decimals += 1
    return "–" if np.isnan(score) else f"{score:.{decimals}f}"


def _in_right_margin(ax: Axes) -> dict[str, Any]:
    return {"xycoords": ax.get_yaxis_transform(), "va": "center"}


def _require_scores(scores: Any) -> None:
    if pd.isna(scores).all():
        raise BadInput("There is nothing to plot: no run was scored. Raise `fraction`.")
