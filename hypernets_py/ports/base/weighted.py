"""Draws with unequal probabilities, as R's ``sample(prob = )`` makes them."""

import numpy as np

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import hot_kernel, int64, kernel
from .twister import State, fill_uniform, next_index, next_uniform


def weighted_draws(state: State, weights: Floats, size: int, replace: bool, rounding: bool) -> Ints:
    """Draw `size` positions of `weights`, from 0."""
    shares = weights / np.cumsum(weights)[-1]  # cumsum adds left to right; sum does not.
    if replace and np.count_nonzero(shares.size * shares > 0.1) > 200:
        return _by_alias(state, shares * shares.size, size, rounding)
    items, uniforms = np.arange(shares.size), np.empty(size)
    fill_uniform(state, uniforms)
    _heap_sort_descending(shares, items)
    if replace:
        return items[np.searchsorted(np.cumsum(shares)[:-1], uniforms)]
    return _without_replacement(shares, items, uniforms)


@hot_kernel
def _sink(shares: Floats, items: Ints, parent: int, end: int) -> None:
    while 2 * parent + 1 < end:
        child = 2 * parent + 1
        if child + 1 < end and shares[child] > shares[child + 1]:
            child += 1
        if shares[parent] <= shares[child]:
            return
        shares[parent], shares[child] = shares[child], shares[parent]
        items[parent], items[child] = items[child], items[parent]
        parent = child


@kernel
def _heap_sort_descending(shares: Floats, items: Ints) -> None:
    # A stable sort would order equal weights differently from R, and so change the draws.
    for parent in range(shares.size // 2 - 1, -1, -1):
        _sink(shares, items, parent, shares.size)
    for end in range(shares.size - 1, 0, -1):
        shares[0], shares[end] = shares[end], shares[0]
        items[0], items[end] = items[end], items[0]
        _sink(shares, items, int64(0), end)


@kernel
def _without_replacement(shares: Floats, items: Ints, uniforms: Floats) -> Ints:
    drawn = np.empty(uniforms.size, np.int64)
    left = 1.0
    for first in range(uniforms.size):
        # Entries before `first` are spent. Closing the gap from the front moves only the
        # entries that the search has just passed.
        target, place = left * uniforms[first], first
        share, item = shares[first], items[first]
        reached = share
        while reached < target and place + 1 < shares.size:
            place += 1
            share, shares[place] = shares[place], share
            item, items[place] = items[place], item
            reached += share
        drawn[first] = item
        left -= share
    return drawn


@kernel
def _by_alias(state: State, heights: Floats, size: int, rounding: bool) -> Ints:
    """Walker's (1977) alias method: top up each short column from a tall one."""
    n = heights.size
    queue, alias = np.empty(n, np.int64), np.empty(n, np.int64)
    n_short, tall = 0, n
    for item in range(n):
        alias[item] = item
        if heights[item] < 1.0:
            queue[n_short] = item
            n_short += 1
        else:
            tall -= 1
            queue[tall] = item
    short = 0
    while short < tall < n:
        giver = alias[queue[short]] = queue[tall]
        heights[giver] += heights[queue[short]] - 1.0
        tall += heights[giver] < 1.0
        short += 1
    drawn, spots = np.empty(size, np.int64), np.empty(size)
    for i in range(size):
        if rounding:
            spots[i] = next_uniform(state) * n
            drawn[i] = int(spots[i])
        else:
            drawn[i] = next_index(state, n, rounding)
            spots[i] = next_uniform(state)
    for i, column in enumerate(drawn):  # On its own, this loop overlaps its cache misses.
        other = alias[column]
        drawn[i] = column if spots[i] < heights[column] + column * rounding else other
    return drawn
