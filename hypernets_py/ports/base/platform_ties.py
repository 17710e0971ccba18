"""Warn when R on Arm would cut a tree into other clusters, as it rounds tied distances otherwise.

Data without ties cost only a glance at a few distances. Otherwise a small tree is grown again with
each platform's rounding, so the warning comes only if the clusters do change. That would double
the wait for a large tree, which is judged by its heights.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from ...errors import ArbitraryResult, warn
from ...runtime.arithmetic import ARM_LINUX, OTHER_PLATFORMS, X86_64, arithmetic, computing_as
from ...runtime.checks import Floats, Ints
from .agglomerate import agglomerate
from .cuts import cut
from .lance_williams import FUSING_METHODS
from .metrics import pair_distances

if TYPE_CHECKING:
    from .dist import Dist
    from .hclust import Hclust

Made = TypeVar("Made")

MOST_PAIRS = 500_000  # Those of 1,000 rows, which take some milliseconds.
_GLANCE_ROWS = 90
_SAME = 1e-13  # Rounding stays below this share of a distance, and chance rarely comes within it.
_MANY_TIED = 0.1  # In trials on 1,200 rows, no cut changed below this share of tied heights.

_ADVICE = "These are the clusters of R on x86-64. `fragility` shows how much hangs on such ties."
DIFFERS = (
    "Distances tie, and rounding decides the clusters{}: R on Arm (Apple Silicon or Linux) "
    f"can give others. {_ADVICE}"
)
MAY_DIFFER = (
    "Many merges tie, so rounding may decide the clusters{}: R on Arm (Apple Silicon or Linux) "
    f"may give others. {_ADVICE}"
)


class Measure(NamedTuple):
    """How distances come about."""

    between: Callable[[Ints], Floats]  # Those of some rows, rounded as on the platform being tried.
    is_scaled: bool = False  # Whether they hang on the sums of `scale`.


class _Doubt(NamedTuple):
    """Which cuts of a tree the platform decides."""

    message: str
    at_count: Callable[[int], bool]
    at_height: Callable[[float], bool]


# Kept beside the results, as they are no part of R's, and gone when those are.
_measures: weakref.WeakKeyDictionary[Dist, Measure] = weakref.WeakKeyDictionary()
_doubts: weakref.WeakKeyDictionary[Hclust, _Doubt] = weakref.WeakKeyDictionary()


def noting_points(d: Dist, points: Floats, power: float) -> Dist:
    """Return `d`. If it has ties, remember the `points` that it was measured on."""
    if _is_watching() and _has_ties(_some(d)):
        points, metric = points.copy(), str(d.method)

        def between(rows: Ints) -> Floats:
            # Apple Silicon's `scale` has other last bits. The table before it is not known here.
            nudge = 1 + 2.0**-52 if arithmetic().sums_in_doubles else 1.0
            return pair_distances(points[rows] * nudge, metric, power)

        _measures[d] = Measure(between, _is_standardised(points))
    return d


def noting_step(new: Dist, d: Dist, operation: Callable[[Floats, Any], Floats], by: Any) -> Dist:
    """Return `new`, which has the values ``operation(d.values, by)``, such as their squares."""
    if np.ndim(by) == 0 and (old := _measures.get(d)):
        _measures[new] = old._replace(between=lambda rows: operation(old.between(rows), by))
    return new


def noting_ties(tree: Hclust, d: Dist, members: Floats | None) -> Hclust:
    """Return `tree`, and remember which of its cuts `warn_of_ties` must warn of."""
    if not _is_watching() or not (d in _measures or _has_ties(_some(d))):
        return tree
    n, linkage, measure = d.Size, tree.method, measure_of(d)
    if not _rounding_matters(measure, n, linkage):
        return tree
    if len(d) > MOST_PAIRS:
        _doubts[tree] = _from_heights(tree.height, linkage)
        return tree

    def grow() -> tuple[Ints, Floats]:
        return agglomerate(measure.between(np.arange(n)), n, linkage, members, overwrite=True)

    _doubts[tree] = _from_trees((tree.merge, tree.height), list(elsewhere(grow, measure.is_scaled)))
    return tree


def warn_of_ties(tree: Hclust, cuts: Sequence[Any], by_height: bool) -> None:
    """Warn if the platform decides one of the `cuts` of `tree`: counts of clusters, or heights."""
    if doubt := _doubts.get(tree):
        changes = doubt.at_height if by_height else doubt.at_count
        if changing := [f"{at:g}" for at in dict.fromkeys(cuts) if changes(at)]:
            more = ", ..." if len(changing) > 5 else ""
            which = f" for {'h' if by_height else 'k'} = {', '.join(changing[:5])}{more}"
            warn(doubt.message.format(which), ArbitraryResult)


def is_worth_trying(measure: Measure, n: int, linkage: str) -> bool:
    """Whether the distances between `n` rows have ties that some platform may round otherwise."""
    has_ties = _is_watching() and _has_ties(measure.between(_few(n)))
    return has_ties and _rounding_matters(measure, n, linkage)


def elsewhere(make: Callable[[], Made], is_scaled: bool) -> Iterator[Made]:
    """What `make` gives on the other platforms, which differ from each other only in `scale`."""
    for platform in OTHER_PLATFORMS if is_scaled else [ARM_LINUX]:
        with computing_as(platform):
            made = make()
        yield made


def may_change(height: Floats, k: int, linkage: str) -> bool:
    """Whether a tree's heights suggest that ties decide its cut into `k` clusters."""
    if not 1 < k <= len(height) or height[len(height) - k + 1] == 0:
        return False
    if linkage == "single":  # No order of merges changes its clusters, unless the cut is in a tie.
        return _has_ties(height[len(height) - k :][:2])
    return _tied_share(height) > _MANY_TIED


def _from_trees(ours: tuple[Ints, Floats], others: list[tuple[Ints, Floats]]) -> _Doubt:
    def differs(count: Callable[[Floats], int]) -> bool:
        first, *rest = (cut(merge, count(height)) for merge, height in [ours, *others])
        return any((labels != first).any() for labels in rest)

    return _Doubt(
        DIFFERS,
        at_count=lambda k: differs(lambda height: k),
        at_height=lambda h: differs(lambda height: _count_at(height, h)),
    )


def _from_heights(height: Floats, linkage: str) -> _Doubt:
    def at_height(h: float) -> bool:
        is_on_a_merge = h > 0 and np.isclose(height, h, rtol=_SAME, atol=0).any()
        return bool(is_on_a_merge) or may_change(height, _count_at(height, h), linkage)

    return _Doubt(MAY_DIFFER, lambda k: may_change(height, k, linkage), at_height)


def _count_at(height: Floats, h: float) -> int:
    return 1 + int(np.count_nonzero(height > h))


def measure_of(d: Dist) -> Measure:
    """How `d` came about, as far as that is known."""
    given = Measure(lambda rows: d.take(rows).values)
    noted, few = _measures.get(d), _few(d.Size)
    # The values may have been edited in place since.
    return noted if noted and np.array_equal(noted.between(few), given.between(few)) else given


def _rounding_matters(measure: Measure, n: int, linkage: str) -> bool:
    if linkage in FUSING_METHODS or measure.is_scaled:
        return True
    ours = measure.between(few := _few(n))
    return any(elsewhere(lambda: (measure.between(few) != ours).any(), is_scaled=False))


def _is_watching() -> bool:
    return arithmetic() is X86_64


def _few(n: int) -> Ints:
    return np.arange(0, n, -(-n // _GLANCE_ROWS))


def _some(d: Dist) -> Floats:
    return d.take(_few(d.Size)).values if d._pending else d.values[:: 1 + len(d) // 5000]


def _has_ties(values: Floats) -> bool:
    return _tied_share(values) > 0


def _tied_share(values: Floats) -> float:
    """The share of values that tie with the next. Zeros are the same everywhere, so none count."""
    ascending = np.sort(values[(values > 0) & (values < np.inf)])
    return np.count_nonzero(np.diff(ascending) <= _SAME * ascending[1:]) / max(1, len(ascending))


def _is_standardised(points: Floats) -> bool:
    squares = np.nansum(np.square(points.clip(-1e100, 1e100)), axis=0)
    return bool(np.allclose(squares, (~np.isnan(points)).sum(axis=0) - 1, rtol=1e-12, atol=0))
