"""R's 80-bit arithmetic, on any processor. Use it where the last bit decides.

An 80-bit number is a pair of doubles, ``high`` and ``low``, and ``high + low`` rounds it to a
double. NumPy's own long type is no substitute: on Windows and Apple Silicon it is a plain double.
The range is that of doubles, so what overflows or underflows only there is not reproduced.
"""

import math

import numpy as np

from .checks import Floats
from .kernels import hot_kernel, kernel

Extended = tuple[float, float]


@hot_kernel
def add_extended(high: float, low: float, term: float) -> Extended:
    """Add the double `term` to ``high + low``."""
    rounded, lost = _exact_sum(high, term)
    return _to_64_bits(rounded, lost + low)


@hot_kernel
def add_two_extended(high: float, low: float, other_high: float, other_low: float) -> Extended:
    """The sum of two 80-bit numbers."""
    rounded, lost = _exact_sum(high, other_high)
    return _to_64_bits(rounded, lost + (low + other_low))


@hot_kernel
def multiply_extended(high: float, low: float, other_high: float, other_low: float) -> Extended:
    """The product of two 80-bit numbers."""
    rounded, lost = _exact_product(high, other_high)
    return _to_64_bits(rounded, lost + (high * other_low + low * other_high + low * other_low))


@hot_kernel
def divide_extended(high: float, low: float, by_high: float, by_low: float = 0.0) -> Extended:
    """The quotient of two 80-bit numbers."""
    quotient = high / by_high
    product, lost = _exact_product(quotient, by_high)
    remainder = ((high - product) - lost) + (low - quotient * by_low)
    return _to_64_bits(quotient, remainder / by_high)


@hot_kernel
def sqrt_extended(high: float, low: float) -> Extended:
    """The square root of an 80-bit number."""
    root = math.sqrt(high)
    square, lost = _exact_product(root, root)
    return _to_64_bits(root, (((high - square) - lost) + low) / (2 * root))


@hot_kernel
def _exact_sum(a: float, b: float) -> Extended:
    """Knuth's two-sum: the rounded sum, and what the rounding lost."""
    rounded = a + b
    kept = rounded - a
    return rounded, (a - (rounded - kept)) + (b - kept)


@hot_kernel
def _exact_product(a: float, b: float) -> Extended:
    """Dekker's two-product: the rounded product, and what the rounding lost."""
    (a_top, a_rest), (b_top, b_rest), rounded = _halves(a), _halves(b), a * b
    return rounded, ((a_top * b_top - rounded) + a_top * b_rest + a_rest * b_top) + a_rest * b_rest


@hot_kernel
def _halves(value: float) -> Extended:
    stretched = value * (2.0**27 + 1)
    top = stretched - (stretched - value)
    return top, value - top


@hot_kernel
def _to_64_bits(rounded: float, lost: float) -> Extended:
    """Round ``rounded + lost`` as x86 does. Where `lost` is not finite, `rounded` stands."""
    high = rounded + lost
    low = lost - (high - rounded)
    # Adding 1.5 * 2^-11 of the leading bit pushes out whatever lies past 64 bits.
    inner = high * (1 - 2.0**-53) if low * math.copysign(1.0, high) < 0 else high
    leading = np.int64(np.float64(inner).view(np.int64) & 0x7FF0000000000000).view(np.float64)
    low = (low + leading * (1.5 * 2.0**-11)) - leading * (1.5 * 2.0**-11)
    is_finite = abs(lost) < math.inf
    return (high if is_finite else rounded), (low if is_finite else 0.0)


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
