"""Keep track of the least of many values as they change. Of equal ones, the first wins."""

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import hot_kernel, kernel

_BYE = -1


@kernel
def tournament(values: Floats) -> Ints:
    """A binary tree of places, in which entry 1 is the first place of the least value."""
    width = 1
    while width < values.size:
        width *= 2
    winners = np.empty(2 * width, np.int64)
    for place in range(width):
        winners[width + place] = place if place < values.size else _BYE
    for match in range(width - 1, 0, -1):
        _play(winners, values, match)
    return winners


@hot_kernel
def replay(winners: Ints, values: Floats, changed: int) -> None:
    """Bring `winners` up to date with the value at the place `changed`."""
    match = (winners.size // 2 + changed) // 2
    while match:
        _play(winners, values, match)
        match //= 2


@hot_kernel
def _play(winners: Ints, values: Floats, match: int) -> None:
    left, right = winners[2 * match], winners[2 * match + 1]
    winners[match] = right if right != _BYE and values[right] < values[left] else left
