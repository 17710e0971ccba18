"""The rows at which R starts k-means."""

import numpy as np
from numpy.typing import NDArray

from ....errors import BadInput
from ....runtime.checks import Floats, Ints
from ....runtime.kernels import kernel
from ..random import RRandom


def draw_starts(x: Floats, k: int, nstart: int, generator: RRandom) -> Ints:
    """The rows of each start, drawn as ``kmeans(x, k, nstart = nstart)`` draws them."""
    if nstart == 1 and k <= len(x):
        rows = generator.draw_many(len(x), k, 1)
        if len(distinct_rows(x[rows[0]])) == k:
            return rows
    distinct = distinct_rows(x)
    if len(distinct) < k:
        raise BadInput(
            f"{k} clusters were asked for, but the data have only {len(distinct)} distinct "
            "rows; ask for fewer clusters."
        )
    return distinct[generator.draw_many(len(distinct), k, nstart)]


def distinct_rows(x: Floats) -> Ints:
    """The first row of each set of equal rows, in order."""
    bits = (x + 0.0).view(np.uint64)  # Adding zero turns -0 into 0.
    slots = np.full(2 << len(x).bit_length(), -1)
    rows = np.empty(len(x), np.int64)
    return rows[: _first_occurrences(bits, slots, rows)]


@kernel
def _first_occurrences(bits: NDArray[np.uint64], slots: Ints, rows: Ints) -> int:
    n_distinct, mask = 0, slots.size - 1
    for i in range(bits.shape[0]):
        code = np.uint64(0)
        for j in range(bits.shape[1]):
            code = (code ^ bits[i, j] ^ (bits[i, j] >> np.uint64(32))) * np.uint64(
                0x9E3779B97F4A7C15
            )
        slot, is_new = np.int64(code >> np.uint64(32)) & mask, True
        while is_new and slots[slot] >= 0:
            is_new = False
            for j in range(bits.shape[1]):
                is_new |= bits[i, j] != bits[slots[slot], j]
            slot = (slot + 1) & mask
        if is_new:
            slots[slot] = rows[n_distinct] = i
            n_distinct += 1
    return n_distinct
