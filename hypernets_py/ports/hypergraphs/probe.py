"""Show in a few Lanczos steps that the eigensolver has missed no copy of an eigenvalue."""

from typing import NamedTuple

import numpy as np

from ...runtime.checks import Floats
from .krylov import Krylov
from .walk_operator import Walk

_MISS_CHANCE = 1e-5
_FIRST_STEPS, _FURTHER_STEPS = 8, 3


class RitzPairs(NamedTuple):
    """Approximate eigenpairs from one Krylov space, largest first."""

    values: Floats
    residuals: Floats
    rows: Floats


def nothing_reaches(
    walk: Walk, floor: float, found: Floats, runners_up: RitzPairs, noise: Floats, steps: int
) -> bool:
    """Whether every eigenvalue away from the rows `found` is shown to be below `floor`.

    The probe starts from `noise`. It is the shorter the further the rest of the spectrum lies
    below the floor, so it also keeps away from the best of the `runners_up`.
    """
    if len(runners_up.values) and runners_up.values[0] >= floor:
        return False
    count, floor = _worth_avoiding(runners_up, floor)
    avoided = np.concatenate([found, runners_up.rows[:count]])
    basis = Krylov(walk, min(steps, len(noise) - len(avoided)), avoided)
    basis.aim(noise)
    while basis.size < basis.room:
        is_open = basis.grow(max(_FIRST_STEPS, basis.size + _FURTHER_STEPS))
        verdict = _verdict(floor, basis, len(noise))
        if verdict is not None or not is_open:
            return bool(verdict)
    return False


def _worth_avoiding(pairs: RitzPairs, floor: float) -> tuple[int, float]:
    """How many pairs leave the widest gap below the floor, and the floor that then applies.

    An eigenvector whose value reaches the floor has a part of at most r/g along a Ritz vector
    with residual r, whose value is g below the floor. Without those parts, its Rayleigh quotient
    is lower by at most Σ(r²/g) / (1 - Σ(r/g)²).
    """
    if len(pairs.values) < 2:
        return 0, floor
    gaps = floor - pairs.values
    parts = np.append(0, (pairs.residuals / gaps)[:-1] ** 2)
    kept = 1 - np.cumsum(parts)
    losses = np.cumsum(parts * np.append(0, gaps[:-1]))[kept > 0.5] / kept[kept > 0.5]
    count = int(np.argmax(gaps[: len(losses)] - losses))
    return count, floor - losses[count]


def _verdict(floor: float, basis: Krylov, n: int) -> bool | None:
    """True if an eigenvalue that reaches `floor` would have shown by now; False if one has.

    The j-th basis vector is p(T) times the start, for a polynomial p that keeps growing beyond
    its last root. As that vector has length 1, the start's part along any eigenvector above
    `floor` is under 1/p(floor), whereas a random start's part is about 1/√n.
    """
    diagonal = basis.projected.diagonal()[: basis.size].tolist()
    lengths = basis.projected.diagonal(-1)[: basis.size].tolist()
    before, value, last_length = 0.0, 1.0, 0.0
    for middle, length in zip(diagonal, lengths, strict=True):
        scaled = (floor - middle) * value - last_length * before
        if scaled <= 0:
            return False
        if scaled * _MISS_CHANCE > length * n**0.5:
            return True
        before, value, last_length = value, scaled / length, length
    return None
