"""Set clusters against data with one cluster: as a whole, and each against its nearest other."""

import functools
import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..ports.base.kmeans import total_squares
from ..ports.base.kmeans.best import Fit, best_fit
from ..ports.base.kmeans.starts import distinct_rows
from ..runtime.checks import Floats, Ints
from ..runtime.threads import thread_map
from .cooccurrence import cooccurrence_z
from .null_models import NullModel, references
from .separation import midway, valley, valley_by_distances
from .space import Space, centres_of, generator_for, some_rows, squared_distances, unit_rows

FEWEST_ROWS = 5
# A cluster needs CLEAR_Z. The evidence of the data as a whole may make up all but LEAST_Z of it,
# if the points at least thin out between the cluster and the others.
CLEAR_Z, LEAST_Z, WHOLE_WEIGHT, MOST_MIDWAY = 4.5, 1.0, 2 / 3, 0.75
SHUFFLED_Z = 3.0
# No null model is exact, and enough rows would reject any. Those for directions, and for
# distances that the points distort, are the rougher.
MOST_ROWS, MOST_ROUGH_ROWS = 3_000, 1_000
_LEAST_WHOLE_SPREAD, _LEAST_PAIR_SPREAD = 0.004, 0.5
_SMALL_NEIGHBOUR = 0.1
_WHOLE_STARTS, _PAIR_STARTS, _ITERATIONS = 4, 2, 50


class Judgement(NamedTuple):
    """One cluster against the other that it is least distinct from."""

    neighbour: int = -1
    z: float = math.nan
    beyond_chance: bool = False
    midway: float = math.nan
    is_apart: bool = False

    @property
    def separation(self) -> str | None:
        """In words, for a cluster that is beyond chance."""
        if not self.beyond_chance:
            return None
        return "apart" if self.is_apart else "shades"


@dataclass(frozen=True, eq=False)
class Chance:
    """Tests on one space. What several partitions have in common is computed once."""

    space: Space
    nulls: Sequence[str | NullModel]
    n_ref: int
    seed: int
    n_jobs: int | None
    _whole: dict[int, float] = field(default_factory=dict)

    @property
    def most_rows(self) -> int:
        """The size of the sample that a test on more points takes."""
        is_rough = self.space.by_direction or self.space.distances is not None
        return MOST_ROUGH_ROWS if is_rough else MOST_ROWS

    @functools.cached_property
    def cooccurrence(self) -> float:
        """The z of `cooccurrence_z`, or NaN where the points do not come from counts."""
        if self.space.choices.representation != "lsa" or self.space.features is None:
            return math.nan
        return cooccurrence_z(self.space.features.counts, self.seed, self.n_jobs)

    def whole(self, ks: Iterable[int]) -> list[float]:
        """For each k, how much tighter k-means clusters are than on the toughest null model.

        It is NaN for points that distort their distances, which can make them tight by itself.
        """
        ks = list(ks)
        if self.space.distances is not None:
            return [math.nan] * len(ks)
        if new := [k for k in ks if k not in self._whole]:
            sample, drawn = self._whole_references
            each_k = functools.partial(self._whole_z, sample, drawn)
            self._whole.update(zip(new, thread_map(each_k, new, self.n_jobs), strict=True))
        return [self._whole[k] for k in ks]

    def judge(self, labels: Ints, wanted: Iterable[int]) -> list[Judgement]:
        """Judge the `wanted` clusters of the points. Labels run from 0, and -1 is no cluster."""
        wanted, points = list(wanted), self.space.points
        members = _members(points, labels)
        pairs = [pair for pair in itertools.combinations(members, 2) if set(pair) & set(wanted)]

        def rows_of(pair: tuple[int, int]) -> tuple[Ints, Ints]:
            return _sampled(members[pair[0]], members[pair[1]], self.most_rows, self.seed)

        def valley_of(pair: tuple[int, int]) -> float:
            first, second = rows_of(pair)
            found = valley(points[first], points[second], self.space.steps)
            if self.space.distances is None:
                return found
            between = self.space.distances.take(np.concatenate([first, second]))
            return min(found, valley_by_distances(points[first], points[second], between))

        valleys = dict(zip(pairs, thread_map(valley_of, pairs, self.n_jobs), strict=True))
        rivals = {own: _rivals(own, members) for own in wanted if own in members and pairs}
        nearest = {own: min(among, key=valleys.__getitem__) for own, among in rivals.items()}
        tested = sorted(set(nearest.values()))
        found = thread_map(lambda p: self._pair_z(*rows_of(p), valleys[p]), tested, self.n_jobs)
        pair_z = dict(zip(tested, found, strict=True))

        judgements = dict.fromkeys(wanted, Judgement())
        for own, pair in nearest.items():
            z = pair_z[pair]
            gaps = [midway(*(points[rows] for rows in rows_of(each))) for each in rivals[own]]
            share = max(share for share, _ in gaps)
            is_beyond = z >= CLEAR_Z or (
                z >= LEAST_Z
                and share <= MOST_MIDWAY
                and z + WHOLE_WEIGHT * self.whole([len(members)])[0] >= CLEAR_Z
            )
            judgements[own] = Judgement(
                pair[0] if pair[1] == own else pair[1],
                z,
                is_beyond and not self.cooccurrence < SHUFFLED_Z,
                share,
                all(is_gap for _, is_gap in gaps),
            )
        return list(judgements.values())

    @functools.cached_property
    def _whole_references(self) -> tuple[Floats, list[list[Floats]]]:
        random = generator_for(self.seed)
        rows = some_rows(len(self.space.vectors), self.most_rows, random)
        drawn = thread_map(lambda null: self._draw(rows, null), self.nulls, self.n_jobs)
        return self.space.points[rows], drawn

    def _draw(self, rows: Ints, null: str | NullModel) -> list[Floats]:
        # Scaling to length 1 bends a gradient into an arc that is denser at its ends. So the
        # references are drawn around the vectors, and then bent in the same way.
        drawn = references(self.space.vectors[rows], null, self.n_ref, generator_for(self.seed))
        return [unit_rows(each) for each in drawn] if self.space.by_direction else drawn

    def _whole_z(self, sample: Floats, drawn: list[list[Floats]], k: int) -> float:
        random = generator_for(self.seed)

        def tightness(points: Floats) -> float:
            if (fit := quick_kmeans(points, k, _WHOLE_STARTS, random)) is None:
                return math.nan
            return -math.log(max(fit.total / total_squares(points), 1e-12))

        own = tightness(sample)
        return min(_z(own, [tightness(each) for each in one], _LEAST_WHOLE_SPREAD) for one in drawn)

    def _pair_z(self, first: Ints, second: Ints, own: float) -> float:
        random, rows = generator_for(self.seed), np.concatenate([first, second])

        def best_valley(points: Floats) -> float:
            if (fit := quick_kmeans(points, 2, _PAIR_STARTS, random)) is None:
                return math.nan
            return valley(points[fit.labels == 0], points[fit.labels == 1])

        return min(
            _z(own, [best_valley(each) for each in self._draw(rows, null)], _LEAST_PAIR_SPREAD)
            for null in self.nulls
        )


def quick_kmeans(points: Floats, k: int, n_starts: int, random: np.random.Generator) -> Fit | None:
    """The best of a few starts, or None if there are too few distinct points."""
    distinct = distinct_rows(points)
    if len(distinct) < k or len(points) <= k:
        return None
    starts = np.array([random.choice(distinct, k, replace=False) for _ in range(n_starts)])
    fit = best_fit(points, points[starts], _ITERATIONS)
    return fit if math.isfinite(fit.total) else None


def _z(own: float, by_chance: list[float], least_spread: float) -> float:
    return float((own - np.mean(by_chance)) / max(np.std(by_chance, ddof=1), least_spread))


def _members(points: Floats, labels: Ints) -> dict[int, Ints]:
    """The points of each cluster that is large enough to test.

    The others join the nearest cluster: a method that leaves out the points between two clusters
    would otherwise make the very gap that is looked for. With one cluster they are its rival, -1.
    """
    large = np.flatnonzero(np.bincount(labels + 1)[1:] >= FEWEST_ROWS)
    is_loose = ~np.isin(labels, large)
    groups = np.where(is_loose, -1, np.searchsorted(large, labels))
    if len(large) > 1 and is_loose.any():
        centres = centres_of(points, groups)
        groups[is_loose] = squared_distances(points[is_loose], centres).argmin(axis=1)
    members = {int(label): np.flatnonzero(groups == group) for group, label in enumerate(large)}
    rest = np.flatnonzero(groups < 0)
    return {-1: rest} | members if len(rest) >= FEWEST_ROWS else members


def _rivals(own: int, members: dict[int, Ints]) -> list[tuple[int, int]]:
    """The pairs that a cluster must hold its own in. A much smaller cluster may be its tail."""
    others = [other for other in members if other != own]
    large = [each for each in others if len(members[each]) >= _SMALL_NEIGHBOUR * len(members[own])]
    return [(min(own, other), max(own, other)) for other in large or others]


def _sampled(first: Ints, second: Ints, most: int, seed: int) -> tuple[Ints, Ints]:
    """About `most` points of two clusters, in proportion, unless that leaves too few of one."""
    random, smaller = generator_for(seed), min(len(first), len(second))
    share = max(most / (len(first) + len(second)), 10 * FEWEST_ROWS / smaller)
    first, second = (
        rows[some_rows(len(rows), min(round(share * len(rows)), 2 * most), random)]
        for rows in (first, second)
    )
    return first, second
