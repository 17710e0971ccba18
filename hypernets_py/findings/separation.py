"""How clearly two groups of points are two, seen along the line between them."""

import math

import numpy as np
from scipy.special import bdtr

from ..runtime.checks import Floats
from ..runtime.kernels import kernel

_REACH = 3  # Of the projection, in which the groups' medians are at -1 and 1.
_BLUR = 0.4  # Of a discrete column's step. Two of its levels then no longer look like two groups.
_SHRINKAGE = 5
_FACING, _EMPTY = 0.25, 0.05
_MOST_MIDWAY, _MIDWAY_P = 1 / 3, 0.05


def valley(first: Floats, second: Floats, steps: Floats | None = None) -> float:
    """The evidence for a valley between two groups, in standard errors.

    Cut data with one mode anywhere. On one side the density falls away from the cut, so there the
    distance from the cut has a standard deviation of at least 1/√3 of its mean (Khinchine's
    theorem; the uniform distribution meets the bound). This finds the cut at which both sides
    fall furthest short of the bound, on the line between the centres or on Fisher's discriminant.
    """
    best = -math.inf
    for direction in _directions(first, second):
        along = np.concatenate([first @ direction, second @ direction])
        if steps is not None and len(steps):
            blur = _BLUR * np.abs(steps @ direction).max()
            along += blur * np.random.default_rng(0).standard_normal(len(along))
        best = max(best, _best_cut(along, len(first)))
    return best


def midway(first: Floats, second: Floats) -> tuple[float, bool]:
    """How many points lie midway for each at the emptier centre, and whether that is a gap.

    Each half of the points is counted in three equal bins on the line that the other half gives.
    """
    counts = np.zeros(3, np.int64)
    for fitted, held_out in ((0, 1), (1, 0)):
        direction = _directions(first[fitted::2], second[fitted::2])[-1]
        low, high = (first[held_out::2] @ direction), (second[held_out::2] @ direction)
        if (width := np.median(high) - np.median(low)) > 0:
            position = (np.concatenate([low, high]) - np.median(low)) / width
            counts += np.histogram(position, [-0.25, 0.25, 0.75, 1.25])[0]
    middle, centre = counts[1], min(counts[0], counts[2])
    if centre == 0:
        return math.inf, False
    is_clear = bdtr(middle, middle + centre, 0.5) < _MIDWAY_P
    return middle / centre, bool(is_clear and middle <= _MOST_MIDWAY * centre)


def is_crowded_between(first: Floats, second: Floats, radii: tuple[Floats, Floats]) -> bool:
    """Whether the points that face the other group have nearer neighbours than their fellows.

    Coordinates for Manhattan or Gower distances pile evenly spread rows up at the ends of an axis.
    The distances themselves then show that the valley between those piles is not there.
    """
    direction = _directions(first, second)[0]
    excess = []
    for along, own in zip((first @ direction, -second @ direction), radii, strict=True):
        facing = along >= np.quantile(along, 1 - _FACING)
        excess.append((own[facing] - own.mean()) / (own.std() or 1))
    pooled = np.concatenate(excess)
    return bool(pooled.sum() < -math.sqrt(len(pooled))) and midway(first, second)[0] > _EMPTY


def _directions(first: Floats, second: Floats) -> list[Floats]:
    """From the first centre to the second; and the same, allowing for the groups' shape."""
    low, high = first.mean(axis=0), second.mean(axis=0)
    residuals = np.concatenate([first - low, second - high])
    (n, d), scatter = residuals.shape, residuals.T @ residuals
    ridge = _SHRINKAGE * np.trace(scatter) / n
    if d == 1 or ridge <= 0:
        return [high - low]
    return [high - low, np.linalg.solve(scatter + ridge * np.eye(d), high - low)]


@kernel
def _best_cut(along: Floats, n_first: int) -> float:
    n = along.size
    first, second = np.sort(along[:n_first]), np.sort(along[n_first:])
    low, high = first[n_first // 2], second[(n - n_first) // 2]
    lowest = -math.sqrt(n)
    if not high > low:
        return lowest
    # A stray point far beyond its group would otherwise hide any valley.
    line = np.sort(along)
    total = total_squares = 0.0
    for i in range(n):
        line[i] = min(max((2 * line[i] - low - high) / (high - low), -_REACH), _REACH)
        total += line[i]
        total_squares += line[i] * line[i]
    best, left, left_squares = lowest, 0.0, 0.0
    for i in range(1, n - 1):
        left += line[i - 1]
        left_squares += line[i - 1] * line[i - 1]
        cut = (line[i - 1] + line[i]) / 2
        if i > 1 and -1 < cut < 1:
            below = _shortfall(cut, i, left, left_squares)
            above = _shortfall(cut, n - i, total - left, total_squares - left_squares)
            best = max(best, min(below, above))
    return best


@kernel
def _shortfall(cut: float, n: int, total: float, squares: float) -> float:
    """How far one side's coefficient of variation is below 1/√3, in standard errors."""
    spread = math.sqrt(max(squares - total * total / n, 0.0) / (n - 1))
    variation = spread / max(abs(total / n - cut), 1e-12)
    return (1 / math.sqrt(3) - variation) / math.sqrt(8 / 45 / (n - 1))
