"""The smallest eigenvalues of a Laplacian and their vectors, repeated eigenvalues included."""

from typing import NamedTuple

import numpy as np

from ...errors import HypernetsError
from ...runtime.checks import Floats
from ...runtime.memory import require_memory
from .krylov import Krylov
from .probe import RitzPairs, nothing_reaches
from .transition import Similarity
from .walk_operator import Walk, dense, rearranged, times

TIE = 2.0**-26  # Eigenvalues this close count as equal, as in R.
_RESIDUAL = 1e-12
_VALUE_RESIDUAL = 1e-8  # An eigenvalue is off by the square of this, over its gap.
_RUNNERS_UP = 12
_CELLS_PER_CHECK = 400_000
_DENSE_UP_TO = 120
_DENSE_SHARE = 6  # LAPACK is also the quicker for one in this many eigenvalues, or more.
_DENSE_RESCUE_UP_TO = 3_000
_MOST_STEPS = 300_000


class Spectrum(NamedTuple):
    values: Floats  # Of L, ascending.
    vectors: Floats  # One per column. The first node's entries are not negative.
    last_is_tied: bool  # Whether the next eigenvalue equals the last one here.

    def is_tied(self, k: int) -> bool:
        """Whether eigenvalues `k` and `k` + 1 are equal, which makes k clusters arbitrary."""
        if k == len(self.values):
            return self.last_is_tied
        return bool(self.values[k] - self.values[k - 1] < TIE * max(1, self.values[k - 1]))


class _TooSlow(Exception):
    """The iteration has used up its steps."""


def smallest(similarity: Similarity, count: int, and_next: bool = False) -> Spectrum:
    """The `count` smallest eigenpairs of L = I - T, by whichever method is quicker.

    `and_next` adds one more eigenvalue. Its vector would often cost more than all the others.
    """
    n = len(similarity.pi)
    if n <= max(_DENSE_UP_TO, _DENSE_SHARE * count):
        return dense_spectrum(similarity, count, and_next)
    # After about n steps, the dense method would have been the quicker one.
    steps = 2 * n if n <= _DENSE_RESCUE_UP_TO else _MOST_STEPS
    try:
        return iterative_spectrum(similarity, count, and_next, steps)
    except _TooSlow:
        if n <= _DENSE_RESCUE_UP_TO:
            return dense_spectrum(similarity, count, and_next)
        raise HypernetsError(
            f"The eigenvalues are too close together to separate in {_MOST_STEPS:,} steps. The "
            "hypergraph is close to a long chain; add hyperedges, or cluster its parts."
        ) from None


def smallest_values(similarity: Similarity, count: int) -> Floats:
    """The `count` smallest eigenvalues of L, from two up to all of them, without vectors."""
    if _DENSE_SHARE * count < len(similarity.pi):
        return smallest(similarity, count - 1, and_next=True).values
    return 1 - np.linalg.eigvalsh(_affordable_matrix(similarity.walk, copies=2))[::-1][:count]


def dense_spectrum(similarity: Similarity, count: int, and_next: bool) -> Spectrum:
    """`smallest`, by LAPACK."""
    values, vectors = np.linalg.eigh(_affordable_matrix(similarity.walk, copies=5))
    return _as_spectrum(values[::-1], vectors.T[::-1], count, and_next)


def _affordable_matrix(walk: Walk, copies: int) -> Floats:
    n = len(walk.left)
    require_memory(
        8 * copies * n * n,
        f"The whole spectrum of {n:,} nodes",
        "Ask for fewer eigenvalues with `n`, or for fewer clusters with `k`.",
    )
    return dense(walk)


def _as_spectrum(values: Floats, rows: Floats, count: int, and_next: bool) -> Spectrum:
    """From eigenvalues of T, descending, with a vector per row. Any tie with the last is there."""
    tied = len(values) > count and values[count - 1] - values[count] < TIE
    vectors = np.ascontiguousarray(rows[:count].T * np.where(rows[:count, 0] < 0, -1.0, 1.0))
    return Spectrum(1 - values[: count + and_next], vectors, bool(tied))


def iterative_spectrum(
    similarity: Similarity, count: int, and_next: bool = False, steps: int = _MOST_STEPS
) -> Spectrum:
    """`smallest`, by Lanczos' method.

    One Krylov space holds only one vector for each distinct eigenvalue. So fresh spaces are
    searched, away from the vectors found, until one shows that nothing as large is left.
    """
    search = _Search(similarity.walk, steps)
    values, rows = np.ones(1), np.sqrt(similarity.pi)[None, search.nodes]
    while True:
        floor = values[count - 1] - TIE if len(values) >= count else None
        if floor is not None and not and_next and search.rules_out(floor, rows):
            break
        new_values, new_rows = search.largest(rows, max(1, count - len(values)), floor)
        if not len(new_values):
            break
        values, rows = np.concatenate([values, new_values]), np.concatenate([rows, new_rows])
        order = np.argsort(-values, kind="stable")
        values, rows = values[order], rows[order]
        if floor is not None and new_values[0] < floor + 2 * TIE:
            break
    vectors = np.empty_like(rows)
    vectors[:, search.nodes] = rows
    return _as_spectrum(values, vectors, count, and_next)


class _Search:
    """Thick-restart Lanczos from fixed pseudo-random starts, within a budget of steps."""

    def __init__(self, walk: Walk, steps: int) -> None:
        self.walk, self.nodes = rearranged(walk)  # Every vector here is in the order of `nodes`.
        self.steps, self.n = steps, len(walk.left)
        self.random, self.probe_random = np.random.default_rng(0), np.random.default_rng(1)
        self.runners_up = RitzPairs(np.empty(0), np.empty(0), np.empty((0, self.n)))
        # More vectors mean fewer restarts. On a large hypergraph, they may take as much memory
        # as its cells do.
        self.spare = 80 if self.n < 50_000 else min(80, max(24, len(walk.indices) // self.n))
        # On a small one, a check for convergence costs as much as many steps, so it can wait.
        self.overshoot = min(16, _CELLS_PER_CHECK // len(walk.indices))

    def rules_out(self, floor: float, locked: Floats) -> bool:
        """Whether a short probe shows that no eigenvalue away from `locked` reaches `floor`."""
        noise = self.probe_random.standard_normal(self.n)
        return nothing_reaches(self.walk, floor, locked, self.runners_up, noise, self.spare)

    def largest(self, locked: Floats, wanted: int, floor: float | None) -> tuple[Floats, Floats]:
        """The largest eigenpairs away from `locked`. Below `floor`, the vector is only rough."""
        free = self.n - len(locked)
        if free == 0:
            return np.empty(0), locked[:0]
        room = min(free, 2 * wanted + self.spare)
        require_memory(
            8 * self.n * (room + 4 * wanted + 2 * _RUNNERS_UP), "The eigensolver", "Lower `k`."
        )
        basis = Krylov(self.walk, room, locked)
        noise = self.random.standard_normal(self.n)[self.nodes]
        # One product makes the entries of repeated nodes equal, in every vector that follows.
        if floor is not None or not basis.aim(times(self.walk, noise)):
            basis.aim(noise)
        size = self.overshoot + (20 if floor is not None else 24 + 3 * wanted)
        while True:
            self.steps -= min(size, room) - basis.size
            if self.steps < 0:
                raise _TooSlow
            exhausted = not basis.grow(size) or basis.size == free
            projected = basis.projected[: basis.size + 1, : basis.size]
            values, mixtures = np.linalg.eigh(projected[:-1], UPLO="U")
            values, mixtures = values[::-1], mixtures[:, ::-1]
            residuals = np.abs(projected[-1, -1] * mixtures[-1])
            residual = residuals[:wanted].max()
            is_rough = floor is not None and values[0] + residual < floor
            tolerance = _VALUE_RESIDUAL if is_rough else _RESIDUAL
            if exhausted or residual < tolerance:
                rows = mixtures[:, : wanted + _RUNNERS_UP].T @ basis.vectors[: basis.size]
                rest = slice(wanted, len(rows))
                self.runners_up = RitzPairs(values[rest], residuals[rest], rows[rest])
                return values[:wanted], rows[:wanted]
            # Near the end, a step gains about half a digit.
            size = basis.size + 2 + self.overshoot // 2 + int(2 * np.log10(residual / tolerance))
            if basis.size == room:
                kept = min(room - 1, wanted + (room - wanted) // 3)
                basis.shrink(mixtures[:, :kept], values[:kept])
                size = min(room, kept + size - room)
