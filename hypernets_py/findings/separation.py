"""How clearly two groups of points are two, seen along the line between them."""

import math

import numpy as np
from scipy.special import bdtr

from ..ports.base.dist import Dist
from ..ports.base.metrics import to_square
from ..runtime.checks import Floats
from ..runtime.kernels import kernel

_REACH, _WINDOW = 3, 1.3  # On a line where the groups' medians are at -1 and 1.
_BLUR = 0.4  # Of a discrete column's step. Two of its levels then no longer look like two groups.
_SHRINKAGE = 5
_LEAST_HEIGHT = 0.1  # Below this, two directions are nearly opposite.
_END, _FEWEST_AT_END = 0.1, 3
_MOST_MIDWAY, _MIDWAY_P = 1 / 3, 0.05


def valley(first: Floats, second: Floats, steps: Floats | None = None) -> float:
    """The evidence for a valley between two groups, in standard errors.

    Cut data with one mode anywhere, and on one side the density does not rise away from the cut.
    There the distance from the cut has a standard deviation of at least 1/√3 of its mean
    (Khinchine's theorem), and within any window a mean of at most half the width. This finds the
    cut at which both sides go furthest against that, on the line between the centres or on
    Fisher's discriminant.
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


def valley_by_distances(first: Floats, second: Floats, distances: Dist) -> float:
    """`valley`, measured by the `distances` between these points and not by their coordinates.

    Coordinates for Manhattan or Gower distances pile evenly spread rows up at the ends of an axis.
    A row's distance from one end, less its distance from the other, does not.
    """
    order = np.argsort(np.concatenate([first, second]) @ _directions(first, second)[0])
    n_low, n_high = (max(_FEWEST_AT_END, round(_END * len(each))) for each in (first, second))
    square = to_square(distances.values, distances.Size)
    along = square[order[:n_low]].mean(axis=0) - square[order[-n_high:]].mean(axis=0)
    return _best_cut(along, len(first))


def positions(first: Floats, second: Floats, by_direction: bool) -> tuple[Floats, Floats]:
    """Both groups on the line between them, with their medians at 0 and 1.

    Directions are seen from the centre of their sphere. An even gradient then looks even, where
    on the chord of its arc it would be denser at the ends.
    """
    both, middle = np.concatenate([first, second]), (first.mean(axis=0) + second.mean(axis=0)) / 2
    along = (both - middle) @ _directions(first, second)[-1]
    if by_direction and (height := middle @ middle) > _LEAST_HEIGHT:
        along /= np.maximum(both @ middle, height / 2)
    low, high = np.median(along[: len(first)]), np.median(along[len(first) :])
    along = (along - low) / ((high - low) or 1)
    return along[: len(first)], along[len(first) :]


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
    for i in range(n):
        line[i] = min(max((2 * line[i] - low - high) / (high - low), -_REACH), _REACH)
    below, above = _side_evidence(line), _side_evidence(-line[::-1])
    best = lowest
    for i in range(2, n - 1):
        if -1 < (line[i - 1] + line[i]) / 2 < 1:
            best = max(best, min(below[i], above[n - i]))
    return best


@kernel
def _side_evidence(line: Floats) -> Floats:
    """For a cut before each of the ascending points, the evidence that density rises below it.

    Both measures are 0 for uniform data, and are in its standard errors. The first suits a small,
    tight group. The second looks no further than just past the median, so tails do not dull it.
    """
    evidence = np.zeros(line.size)
    total = squares = near_total = 0.0
    n_near = 0
    for n in range(1, line.size):
        point, cut = line[n - 1], (line[n - 1] + line[n]) / 2
        total += point
        squares += point * point
        if point >= -_WINDOW:
            n_near += 1
            near_total += point
        if n > 1 and cut > -1:
            spread = math.sqrt(max(squares - total * total / n, 0.0) / (n - 1))
            variation = spread / max(cut - total / n, 1e-12)
            tight = (1 / math.sqrt(3) - variation) / math.sqrt(8 / 45 / (n - 1))
            depth = (cut - near_total / n_near) / (cut + _WINDOW) if n_near else 0.5
            evidence[n] = max(tight, (depth - 0.5) * math.sqrt(12 * n_near))
    return evidence
