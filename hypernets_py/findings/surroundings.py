"""What lies around each cluster of a finding: its nearest other, and its finer parts."""

from typing import NamedTuple

import numpy as np

from ..runtime.blas import single_threaded_blas
from ..runtime.checks import Floats
from .clusters import Clusters
from .selection import HOLDS
from .separation import positions

_MOSTLY = 0.8


class Border(NamedTuple):
    """A cluster's points, and those of its nearest other, on the line between the two."""

    cluster: int
    other: int | None  # The cluster of the finding that has most of those points, if any.
    own_positions: Floats
    other_positions: Floats


def borders_of(found: Clusters) -> list[Border]:
    """The border at which each tested cluster was judged. Two clusters may share one."""
    space, labels, borders, seen = found.space, found.point_labels, [], set()
    for row in found.table.itertuples():
        split = found.splits[row.k].labels
        candidate = found.by_k[row.k][row.label - 1]
        if (neighbour := found.neighbours[row.cluster - 1]) < 0:
            continue
        is_other = split == neighbour
        counts = np.bincount(labels[is_other] + 1)
        is_shown = (
            counts.argmax() not in (0, row.cluster) and counts.max() >= _MOSTLY * counts.sum()
        )
        other = int(counts.argmax()) if is_shown else None
        if (other, row.cluster) not in seen:
            seen.add((row.cluster, other))
            with single_threaded_blas():
                points = space.points[candidate.inside], space.points[is_other]
                borders.append(Border(row.cluster, other, *positions(*points, space.by_direction)))
    return borders


def divisible(found: Clusters) -> list[int]:
    """The clusters that, at some k, fall into two or more parts that hold."""
    labels, numbers = found.point_labels + 1, set()
    for split in found.by_k.values():
        homes = []
        for each in split:
            counts = np.bincount(labels[each.inside], minlength=1)
            if each.verdict == HOLDS and counts.max() >= _MOSTLY * counts.sum():
                homes.append(int(counts.argmax()))
        numbers |= {home for home in homes if home and homes.count(home) > 1}
    return sorted(numbers)


def nearest_miss(found: Clusters) -> Clusters:
    """The split to show when nothing holds: the one whose clusters are most stable on average."""
    means = found.candidates.groupby("k")["jaccard"].mean().fillna(0)
    return found.at(int(means.idxmax()))
