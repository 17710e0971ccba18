"""The thresholds of stability, the words for them, and the rule for the best k.

Hennig's two lines are 0.5, at or below which a cluster is dissolved, and 0.75, from which it is
stable. What lies between them is doubtful.
"""

from collections.abc import Collection, Mapping

import numpy as np

from ..analysis.outcome import Choice, Figure
from ..errors import Disconnected
from ..runtime.checks import Floats
from .jaccard import DISSOLVED, RECOVERED, summarise

# A mean over fewer scored runs than this says nothing, unless no more were asked for.
FEWEST_RUNS = 10
LINES = (
    f"Each cluster gets its mean Jaccard index over the runs: {RECOVERED} or more is stable, "
    f"{DISSOLVED} or less is dissolved, and what lies between is doubtful."
)


def verdict(score: float, dissolved: float = DISSOLVED, stable: float = RECOVERED) -> str:
    """The word for a mean Jaccard index."""
    if np.isnan(score):
        return "unscored"
    return "stable" if score >= stable else "dissolved" if score <= dissolved else "doubtful"


def is_measured(jaccard: Floats) -> bool:
    """Whether enough runs of a clusters-by-runs matrix were scored for a verdict."""
    return bool(np.count_nonzero(~np.isnan(jaccard[0])) >= min(FEWEST_RUNS, jaccard.shape[1]))


def stable_ks(jaccard: Mapping[int, Floats], tied: Collection[int] = ()) -> list[int]:
    """The k at which every cluster is stable, rising. A `tied` split is arbitrary, and is not."""
    return [
        k
        for k, runs in sorted(jaccard.items())
        if is_measured(runs) and k not in tied and verdict(summarise(runs).mean.min()) == "stable"
    ]


def best_k(jaccard: Mapping[int, Floats], tied: Collection[int] = ()) -> Choice:
    """The largest of `stable_ks`."""
    rule = "the largest k whose clusters are all stable"
    if stable := stable_ks(jaccard, tied):
        return Choice(f"k = {stable[-1]}", rule)
    return Choice("none" if any(map(is_measured, jaccard.values())) else "not measured", rule)


def jaccard_figures(
    group: str, name: str, jaccard: Floats, dissolved: float = DISSOLVED, stable: float = RECOVERED
) -> list[Figure]:
    """The mean index of each cluster and of them all, from a clusters-by-runs matrix."""
    scored = jaccard[:, ~np.isnan(jaccard[0])]
    if not is_measured(jaccard):
        n_runs, n_scored = jaccard.shape[1], scored.shape[1]
        which = (
            f"{n_runs - n_scored} of {n_runs} subsamples are" if n_scored else "Every subsample is"
        )
        raise Disconnected(
            f"{which} disconnected, so stability cannot be measured. Larger subsamples hold "
            "together better."
        )
    means, errors = summarise(jaccard).mean.tolist(), [np.nan] * (len(jaccard) + 1)
    if scored.shape[1] > 1:
        spread = np.vstack([scored, scored.mean(axis=0)]).std(axis=1, ddof=1)
        errors = (spread / np.sqrt(scored.shape[1])).tolist()
    figures = [
        Figure(group, cluster, name, mean, errors[cluster - 1], verdict(mean, dissolved, stable))
        for cluster, mean in enumerate(means, 1)
    ]
    return [*figures, Figure(group, None, f"mean {name}", float(np.mean(means)), errors[-1])]
