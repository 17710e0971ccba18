"""R's sums and means, which it accumulates in 80 bits. Use them where the last bit decides."""

import math

from ..checks import Floats


def r_sum(values: Floats) -> float:
    """The sum, rounded once."""
    return math.fsum(values.tolist())


def r_mean(values: Floats) -> float:
    """The mean, rounded once, after the division; NaN if there are no values."""
    terms, n = values.tolist(), len(values)
    if n == 0:
        return math.nan
    rough = math.fsum(terms) / n
    return rough + math.fsum(terms + [-rough] * n) / n
