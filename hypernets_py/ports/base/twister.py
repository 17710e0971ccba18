"""R's Mersenne Twister, and the uniform, normal and index draws made from it.

A state is 625 unsigned 32-bit words: the position, then the 624 words of the generator.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ...runtime.checks import Floats, Ints
from ...runtime.kernels import hot_kernel, kernel

State = NDArray[np.uint32]
N_WORDS = 624

# Wichura (1988), algorithm AS 241: numerator and denominator, highest power first.
# fmt: off
_CENTRE = (
    (2.5090809287301226727e3, 3.3430575583588128105e4, 6.7265770927008700853e4,
     4.5921953931549871457e4, 1.3731693765509461125e4, 1.9715909503065514427e3,
     1.3314166789178437745e2, 3.3871328727963666080e0),
    (5.2264952788528545610e3, 2.8729085735721942674e4, 3.9307895800092710610e4,
     2.1213794301586595867e4, 5.3941960214247511077e3, 6.8718700749205790830e2,
     4.2313330701600911252e1, 1.0),
)
_TAIL = (
    (7.7454501427834140764e-4, 2.2723844989269184583e-2, 2.4178072517745061177e-1,
     1.2704582524523683826e0, 3.6478483247632046050e0, 5.7694972214606914055e0,
     4.6303378461565452959e0, 1.4234371107496835773e0),
    (1.0507500716444168432e-9, 5.4759380849953449460e-4, 1.5198666563616457197e-2,
     1.4810397642748007459e-1, 6.8976733498510000455e-1, 1.6763848301838038494e0,
     2.0531916266377588219e0, 1.0),
)
_FAR_TAIL = (
    (2.0103343992922881327e-7, 2.7115555687434875782e-5, 1.2426609473880784386e-3,
     2.6532189526576123093e-2, 2.9656057182850489123e-1, 1.7848265399172913358e0,
     5.4637849111641143699e0, 6.6579046435011037772e0),
    (2.0442631033899397856e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5,
     7.8686913114561325910e-4, 1.4875361290850614853e-2, 1.3692988092273580531e-1,
     5.9983220655588793769e-1, 1.0),
)
# fmt: on


@kernel
def seed_state(seed: int, state: State) -> None:
    """Fill `state` as ``set.seed`` does."""
    word = seed & 0xFFFFFFFF
    for step in range(-50, N_WORDS + 1):
        word = (69069 * word + 1) & 0xFFFFFFFF
        if step > 0:
            state[step] = word
    state[0] = N_WORDS


@hot_kernel
def _twisted(high: int, low: int, far: int) -> int:
    mixed = (high & 0x80000000) | (low & 0x7FFFFFFF)
    return far ^ (mixed >> 1) ^ (-(mixed & 1) & 0x9908B0DF)


@kernel
def _refill(state: State) -> None:
    for i in range(1, 228):
        state[i] = _twisted(state[i], state[i + 1], state[i + 397])
    for i in range(228, N_WORDS):
        state[i] = _twisted(state[i], state[i + 1], state[i - 227])
    state[N_WORDS] = _twisted(state[N_WORDS], state[1], state[397])
    state[0] = 0


@hot_kernel
def next_uniform(state: State) -> float:
    """One uniform on (0, 1). For use inside kernels."""
    if state[0] >= N_WORDS:
        _refill(state)
    state[0] += 1
    word = np.int64(state[state[0]])
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    word ^= word >> 18
    return float(word) * 2.3283064365386963e-10 if word else 0.5 * 2.328306437080797e-10


@hot_kernel
def next_index(state: State, n: int, rounding: bool) -> int:
    """One index below `n`, by the Rounding or the Rejection sampler. For use inside kernels."""
    if rounding:
        fraction = next_uniform(state)
        if n > 2**31 - 1:  # One uniform has too few bits.
            fraction = (int(33554432 * fraction) + next_uniform(state)) / 33554432
        return int(n * fraction)
    mask = n - 1
    for shift in (1, 2, 4, 8, 16, 32):
        mask |= mask >> shift
    while True:
        index, needed = 0, 2 * mask + 1
        while needed:
            index = ((index << 16) | int(65536 * next_uniform(state))) & mask
            needed >>= 16
        if index < n:
            return index


@kernel
def fill_uniform(state: State, out: Floats) -> None:
    for i in range(out.size):
        out[i] = next_uniform(state)


@kernel
def fill_indices(state: State, n: int, rounding: bool, out: Ints) -> None:
    """Draw below `n` with replacement."""
    for i in range(out.size):
        out[i] = next_index(state, n, rounding)


@kernel
def fill_subsets(state: State, pool: Ints, rounding: bool, out: Ints) -> None:
    """Draw each row of `out` without replacement. `pool` starts as ``arange(n)``."""
    n = pool.size
    for row in range(out.shape[0]):
        # Swap each draw to the end of the pool and note where it came from, so that the pool
        # can be put back in time proportional to the draws.
        for i in range(out.shape[1]):
            out[row, i] = next_index(state, n - i, rounding)
        for i in range(out.shape[1]):  # On its own, this loop overlaps its cache misses.
            place = out[row, i]
            pool[place], pool[n - 1 - i] = pool[n - 1 - i], pool[place]
        for i in range(out.shape[1] - 1, -1, -1):
            place, out[row, i] = out[row, i], pool[n - 1 - i]
            if row + 1 < out.shape[0]:
                pool[place], pool[n - 1 - i] = pool[n - 1 - i], pool[place]


@hot_kernel
def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    total = 0.0
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


@hot_kernel
def _normal_quantile(p: float) -> float:
    q = p - 0.5
    if abs(q) <= 0.425:
        r = 0.180625 - q * q
        return q * _polynomial(_CENTRE[0], r) / _polynomial(_CENTRE[1], r)
    r = math.sqrt(-math.log(min(p, 1.0 - p)))
    if r <= 5.0:
        size = _polynomial(_TAIL[0], r - 1.6) / _polynomial(_TAIL[1], r - 1.6)
    else:
        size = _polynomial(_FAR_TAIL[0], r - 5.0) / _polynomial(_FAR_TAIL[1], r - 5.0)
    return -size if q < 0 else size


@kernel
def fill_normal(state: State, out: Floats) -> None:
    """Standard normals by inversion, each from two uniforms."""
    for i in range(out.size):
        coarse = int(134217728 * next_uniform(state))
        out[i] = (coarse + next_uniform(state)) / 134217728
    for i in range(out.size):
        out[i] = _normal_quantile(out[i])
