"""The stationary distribution of a walk, with every entry accurate relative to its own size."""

import numpy as np

from ...errors import HypernetsError
from ...runtime.checks import Floats
from .krylov import Krylov
from .walk_operator import TRANSPOSED, Walk, factors, times

_TOLERANCE = 1e-14
_KRYLOV_ROUNDS, _ROUNDS, _ROOM = 8, 60, 48


def stationary(transition: Walk, guess: Floats) -> Floats:
    """Solve πP = π for the connected walk P, from a positive `guess`.

    Each round solves for the factor by which every entry is off, so that nodes which are rarely
    visited come out as accurately as the rest.
    """
    backward = transition._replace(form=TRANSPOSED)
    pi, last_error = times(backward, guess / guess.sum()), np.inf
    for attempt in range(_ROUNDS):
        relative = backward._replace(left=backward.left * pi, right=1 / pi)
        residual = times(relative, np.ones(len(pi))) - 1
        error = float(np.abs(residual).max())
        if not np.isfinite(error):
            break
        # Long rows round too much to reach the tolerance; they stop when the progress does.
        if error < _TOLERANCE or last_error / 2 < error < 1e-11:
            return pi
        solve = _by_gmres if attempt < _KRYLOV_ROUNDS else _by_elimination
        pi = times(backward, pi * np.maximum(1 + solve(relative, residual), 1e-10))
        last_error = error
        pi /= pi.sum()
    raise HypernetsError(
        "The random walk's stationary distribution spans too many orders of magnitude to "
        "compute. Even out the weights, or set `type` to 'zhou'."
    )


def _by_gmres(relative: Walk, residual: Floats) -> Floats:
    """Solve (I - A)z = residual in a Krylov space."""
    basis = Krylov(relative, min(_ROOM, len(residual) - 1))
    length = float(np.linalg.norm(residual))
    basis.aim(residual / length)
    # The tolerance is for each entry. Rounding keeps the length of a long vector well above it.
    enough = max(_TOLERANCE * max(1, len(residual) ** 0.5 / 4), 1e-14 * length)
    while True:
        open_ended = basis.grow(max(20, basis.size + 6))
        size = basis.size
        system = np.eye(size + 1, size) - basis.projected[: size + 1, :size]
        target = np.eye(1, size + 1)[0] * length
        mixture = np.linalg.lstsq(system, target, rcond=1e-13)[0]
        left_over = np.linalg.norm(system @ mixture - target)
        if not open_ended or size == basis.room or left_over < enough:
            return mixture @ basis.vectors[:size]


def _by_elimination(relative: Walk, residual: Floats) -> Floats:
    """Solve the same system directly. Slowly mixing walks are thin, so the factors are sparse."""
    from scipy import sparse
    from scipy.sparse.linalg import spsolve

    u, v = factors(relative)
    n, n_edges = u.shape
    # The scale of pi is arbitrary, so I - A is singular. The shift makes it inverse iteration.
    nodes = (1 + 1e-12) * sparse.eye_array(n)
    system = sparse.block_array([[nodes, -v], [-u.T, sparse.eye_array(n_edges)]], format="csc")
    return spsolve(system, np.pad(residual, (0, n_edges)))[:n]
