"""R's sums and means, which it accumulates in 80 bits. Use them where the last bit decides."""

import math

import numpy as np

from .checks import Floats
from .kernels import hot_kernel, kernel


@hot_kernel
def add_extended(high: float, low: float, term: float) -> tuple[float, float]:
    """Add `term` to the 80-bit number ``high + low``, rounding as x86 does, on any processor."""
    rounded = high + term
    if not abs(rounded) < math.inf:
        return rounded, 0.0
    kept = rounded - high
    lost = (high - (rounded - kept)) + (term - kept) + low  # Knuth's two-sum.
    high = rounded + lost
    low = lost - (high - rounded)
    # Adding 1.5 * 2^-11 of the leading bit pushes out whatever lies past 64 bits.
    inner = high * (1 - 2.0**-53) if low * math.copysign(1.0, high) < 0 else high
    leading = np.int64(np.float64(inner).view(np.int64) & 0x7FF0000000000000).view(np.float64)
    return high, (low + leading * (1.5 * 2.0**-11)) - leading * (1.5 * 2.0**-11)


@kernel
def r_sum(values: Floats) -> float:
    """R's ``sum`` of a vector, bit for bit."""
    high = low = 0.0
    for value in values:
        high, low = add_extended(high, low, value)
    return high + low


def r_mean(values: Floats) -> float:
    """The mean, rounded once, after the division; NaN if there are no values."""
    terms, n = values.tolist(), len(values)
    if n == 0:
        return math.nan
    rough = math.fsum(terms) / n
    return rough + math.fsum(terms + [-rough] * n) / n
