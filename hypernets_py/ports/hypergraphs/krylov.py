"""An orthonormal Krylov basis of a walk: what the eigensolver and the stationary solver share."""

import math

import numpy as np

from ...runtime import simd
from ...runtime.checks import Floats
from ...runtime.kernels import hot_kernel, kernel
from ...runtime.simd import WIDTH
from ...runtime.threads import checkpoint
from .walk_operator import Walk, multiply

_EXHAUSTED = 1e-14  # A new direction this short is rounding noise: the walks have norm about 1.
_MOST_UNBROKEN_CELLS = 30_000_000


class Krylov:
    """Arnoldi's process, kept orthogonal to the `locked` rows.

    ``vectors[:size]`` is the basis, ``vectors[size]`` the next direction, and
    ``projected[: size + 1, :size]`` the walk in those coordinates.
    """

    def __init__(self, walk: Walk, room: int, locked: Floats | None = None) -> None:
        n, self._n_locked = len(walk.left), 0 if locked is None else len(locked)
        rows = self._n_locked + room + 1
        self._walk, self._sums = walk, np.empty(2 * len(walk.edge))
        self._rows = simd.aligned_zeros(rows * simd.padded(n)).reshape(rows, -1)
        self._weights = np.zeros((rows, rows))  # Row j expresses the walk times row j.
        if locked is not None:
            self._rows[: self._n_locked, :n] = locked
        self.room, self.size = room, 0
        self.vectors = self._rows[self._n_locked :, :n]
        self.projected = self._weights[self._n_locked :, self._n_locked :].T

    def aim(self, direction: Floats) -> float:
        """Make `direction` the next one. Returns the length of the part of it that is new."""
        self.vectors[self.size] = direction
        row = self._n_locked + self.size
        return _orthonormalise(self._rows, row, np.zeros(row))

    def grow(self, size: int) -> bool:
        """Extend the basis to `size`. False means it stopped where the directions ran out."""
        steps = 1 + _MOST_UNBROKEN_CELLS // (len(self._walk.indices) + self._rows.size)
        while self.size < min(size, self.room):
            checkpoint()
            start = self._n_locked + self.size
            stop = self._n_locked + min(size, self.room, self.size + steps)
            reached = _extend(self._walk, self._rows, self._weights, start, stop, self._sums)
            self.size = reached - self._n_locked
            if self.projected[self.size, self.size - 1] == 0:
                return False
        return True

    def shrink(self, mixtures: Floats, values: Floats) -> None:
        """Keep only these Ritz vectors, and the next direction (Wu and Simon's thick restart)."""
        kept = len(values)
        self.vectors[:kept] = mixtures.T @ self.vectors[: self.size]
        self.vectors[kept] = self.vectors[self.size]
        self.projected[:] = 0.0
        self.projected[:kept, :kept] = np.diag(values)
        self.size = kept


@kernel
def _extend(walk: Walk, rows: Floats, weights: Floats, start: int, stop: int, sums: Floats) -> int:
    for row in range(start, stop):
        multiply(walk, rows[row], rows[row + 1], sums)
        length = weights[row, row + 1] = _orthonormalise(rows, row + 1, weights[row])
        if length == 0:
            return row + 1
    return stop


@hot_kernel
def _dot(rows: Floats, a: int, b: int) -> float:
    total, n = simd.spread(0.0), rows.shape[1]
    for at in range(0, n, WIDTH):
        total += simd.load(rows, a * n + at) * simd.load(rows, b * n + at)
    return simd.total(total)


@hot_kernel
def _project_out(rows: Floats, new: int, first: int, weights: Floats) -> float:
    """Remove rows `first` to `new` from row `new`. Returns the squared length removed."""
    removed, n = 0.0, rows.shape[1]
    weight = _dot(rows, new - 1, new) if new > first else 0.0
    for old in range(new - 1, first - 1, -1):
        weights[old] += weight
        removed += weight * weight
        # One sweep subtracts this row and measures the next.
        scale, total, following = simd.spread(weight), simd.spread(0.0), old - (old > first)
        for at in range(0, n, WIDTH):
            rest = simd.load(rows, new * n + at) - scale * simd.load(rows, old * n + at)
            simd.store(rows, new * n + at, rest)
            total += rest * simd.load(rows, following * n + at)
        weight = simd.total(total)
    return removed


@kernel
def _orthonormalise(rows: Floats, new: int, weights: Floats) -> float:
    # For a symmetric walk nearly everything lies along the last two rows. A sweep that removes
    # much leaves rounding errors that are large beside the rest, so it is repeated.
    square = 0.0
    for sweep in range(4):
        removed = _project_out(rows, new, new - 2 if sweep == 0 and new > 2 else 0, weights)
        square = _dot(rows, new, new)
        if sweep > 0 and removed < square:
            break
    length = math.sqrt(square) if square > _EXHAUSTED**2 else 0.0
    scale = 1 / length if length else 0.0
    for at in range(rows.shape[1]):
        rows[new, at] *= scale
    return length
