"""Hypergeometric tails in log space, which stay finite where the probability underflows."""

import math

import numpy as np

from ...runtime.checks import Floats
from ...runtime.kernels import kernel

_SERIES_FROM = 32  # From here, four terms of Stirling's series are exact to the last bit.
_REMAINDERS = np.array(
    [0.0] + [math.log(math.factorial(k) / k**k) + k for k in range(1, _SERIES_FROM)]
)


@kernel
def log_tails(x: Floats, n: Floats, c: Floats, total: float) -> Floats:
    """For `x` marked among `c` drawn from `total`, of which `n` are marked: log P(X ≥ x) where
    `x` is above its expected value, and log P(X ≤ x) elsewhere."""
    out = np.empty(x.size)
    for at in range(x.size):
        out[at] = _log_tail(x[at], n[at], c[at], total)
    return out


@kernel
def _log_tail(x: float, n: float, c: float, total: float) -> float:
    if n == total or c == total:
        return 0.0
    # The two-by-two table, by its diagonals. Moving outward empties one and fills the other.
    a, d, b, e = x, total - n - c + x, n - x, c - x
    excess = x * total - n * c

    # Each log k! is split into k log k - k and a small remainder, and the large parts are combined
    # before they are rounded (Loader 2000, "Fast and accurate computation of binomial
    # probabilities"). Plain lgamma loses half the digits on a corpus of a million words.
    log_mass = -_remainder(total)
    for margin in (n, total - n, c, total - c):
        log_mass += _remainder(margin)
    for cell, shift in (
        (a, excess / (n * c)),
        (d, excess / ((total - n) * (total - c))),
        (b, -excess / (n * (total - c))),
        (e, -excess / ((total - n) * c)),
    ):
        if cell > 0:
            log_mass -= _remainder(cell) + cell * math.log1p(shift)

    if excess > 0:
        a, d, b, e = b, e, a, d
    term = tail = 1.0
    while term > 1e-17 * tail:
        b, e = b + 1, e + 1
        term *= a * d / (b * e)
        a, d = a - 1, d - 1
        tail += term
    return min(0.0, log_mass + math.log(tail))


@kernel
def _remainder(k: float) -> float:
    """log k! - (k log k - k)."""
    if k < _SERIES_FROM:
        return float(_REMAINDERS[int(k)])
    s = 1 / (k * k)
    series = (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s / 1680))) / k
    return 0.5 * math.log(2 * math.pi * k) + series
