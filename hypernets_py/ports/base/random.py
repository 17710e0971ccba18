"""R's random number generator, as an object."""

import contextlib
import math
import numbers
import secrets
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...errors import BadInput, warn
from ...runtime.checks import Floats, Ints, as_list, choice, flag, whole
from ...runtime.memory import require_memory
from . import twister
from .weighted import weighted_draws

LARGEST_SEED = 2**31 - 1
# The first entry of .Random.seed, for the Mersenne Twister with normals by inversion.
_KIND_CODES = {"Rejection": 10403, "Rounding": 403}


class RRandom:
    """A stream of R's random numbers: ``RRandom(1)`` is ``set.seed(1)``.

    Pass one as `seed` to several calls to run them on one stream, as an R script does.

    Parameters
    ----------
    seed : int or None
        R's seed. None starts a fresh random stream.
    sample_kind : {"Rejection", "Rounding"}
        "Rounding" is the sampler of R before 3.6.

    Examples
    --------
    >>> RRandom(2027).sample(10).tolist()
    [8, 7, 10, 3, 9, 6, 2, 1, 4, 5]
    >>> RRandom(1).rnorm(2).round(7).tolist()
    [-0.6264538, 0.1836433]
    """

    def __init__(self, seed: int | None = None, sample_kind: str = "Rejection") -> None:
        self.sample_kind = choice("sample_kind", sample_kind, _KIND_CODES)
        self.state = np.empty(twister.N_WORDS + 1, np.uint32)
        twister.seed_state(fresh_seed() if seed is None else check_seed(seed), self.state)

    def __repr__(self) -> str:
        return f"<RRandom: Mersenne-Twister, Inversion, {self.sample_kind}>"

    def __copy__(self) -> "RRandom":
        return self.from_random_seed(self.random_seed)

    @property
    def _rounding(self) -> bool:
        return self.sample_kind == "Rounding"

    @property
    def random_seed(self) -> NDArray[np.int32]:
        """The state as R's ``.Random.seed``."""
        return np.insert(self.state.view(np.int32), 0, _KIND_CODES[self.sample_kind])

    @classmethod
    def from_random_seed(cls, random_seed: ArrayLike) -> "RRandom":
        """Continue the stream that R's ``.Random.seed`` describes."""
        words = np.asarray(random_seed)
        kinds = {code: kind for kind, code in _KIND_CODES.items()}
        if (
            words.shape != (twister.N_WORDS + 2,)
            or words.dtype.kind not in "iuf"
            or words[0] not in kinds
            or not 1 <= words[1] <= twister.N_WORDS
            or not words[2:].any()
        ):
            raise BadInput(
                "`random_seed` must be the 626 integers of `.Random.seed` under R's default "
                'generator. In R, run RNGkind("Mersenne-Twister", "Inversion") and save it again.'
            )
        generator = cls(0, kinds[words[0]])
        # R prints the word -2^31 as NA.
        generator.state[:] = np.nan_to_num(words[1:], nan=-(2**31)).astype(np.int64)
        return generator

    def runif(self, n: int, min: ArrayLike = 0.0, max: ArrayLike = 1.0) -> Floats:
        """Draw `n` uniforms between `min` and `max`, which are recycled as in R."""
        n = _draw_count("n", n)
        low, high = _recycled("min", min, n), _recycled("max", max, n)
        return self._scaled(twister.fill_uniform, n, low, high - low, "`max` - `min`")

    def rnorm(self, n: int, mean: ArrayLike = 0.0, sd: ArrayLike = 1.0) -> Floats:
        """Draw `n` normals. `mean` and `sd` are recycled as in R."""
        n = _draw_count("n", n)
        centre, spread = _recycled("mean", mean, n), _recycled("sd", sd, n)
        return self._scaled(twister.fill_normal, n, centre, spread, "`sd`")

    def _scaled(self, fill: Any, n: int, shift: Any, scale: Any, name: str) -> Floats:
        least = scale if isinstance(scale, float) else scale.min(initial=1.0)
        if least < 0:
            raise BadInput(f"{name} must not be negative.")
        values = np.empty(n)
        if least > 0:
            fill(self.state, values)
        else:  # R spends no draw where there is nothing to vary.
            varies = np.broadcast_to(scale != 0, n)
            values[:], values[varies] = 0.0, self._scaled(fill, varies.sum(), 0.0, 1.0, name)
        if not (isinstance(shift, float) and isinstance(scale, float) and (shift, scale) == (0, 1)):
            values *= scale
            values += shift
        return values

    def sample(
        self,
        x: int | ArrayLike,
        size: int | None = None,
        replace: bool = False,
        prob: ArrayLike | None = None,
    ) -> NDArray[Any]:
        """Draw `size` of the values `x`, or of 1 to `x` if it is one number.

        Parameters
        ----------
        x : int or array-like
        size : int, optional
            By default, as many as there are.
        replace : bool
        prob : array-like, optional
            A weight for each value.
        """
        values = None if isinstance(x, numbers.Real) else np.asarray(as_list(x))
        n = whole("x", x, 1, 2**52) if values is None else len(values)
        size, replace = _draw_count("size", n if size is None else size), flag("replace", replace)
        weights = None if prob is None else _weights(prob, n)
        available = n if weights is None else np.count_nonzero(weights)
        if size > available and not (replace and available):
            raise BadInput(
                f"Cannot draw {size} from {available} values; lower `size` or pass `replace=True`."
            )
        if weights is None:
            drawn = self.draw(n, size, replace)
        else:
            drawn = weighted_draws(self.state, weights, size, replace, self._rounding)
        return drawn + 1 if values is None else values[drawn]

    def draw(self, n: int, size: int, replace: bool = False) -> Ints:
        """``sample(n, size, replace) - 1``, without the argument checks."""
        return self.draw_many(n, size, 1, replace)[0]

    def draw_many(self, n: int, size: int, times: int, replace: bool = False) -> Ints:
        """`times` calls of `draw`, one per row."""
        drawn = np.empty((times, size), np.int64)
        if replace or size < 2:
            twister.fill_indices(self.state, n, self._rounding, drawn.ravel())
        elif n > 1e7 and size <= n / 2:  # R keeps no pool this large, and redraws repeats.
            for row in drawn:
                distinct: dict[int, None] = {}
                while len(distinct) < size:
                    distinct |= dict.fromkeys(self.draw(n, size - len(distinct), True).tolist())
                row[:] = list(distinct)
        else:
            twister.fill_subsets(self.state, np.arange(n), self._rounding, drawn)
        return drawn


Seed = int | RRandom | None


def check_seed(seed: Any, name: str = "seed") -> int:
    """Return `seed` if ``set.seed`` would take it. A text is read as a number."""
    if isinstance(seed, str):
        text = seed
        with contextlib.suppress(ValueError, OverflowError):
            if text.isascii() and "_" not in text:  # Python reads more as a number than R does.
                seed = int(float.fromhex(text) if "0x" in text.lower() else float(text))
                warn(f"As in R, the text {text!r} is read as a number. Write `{name}={seed}`.")
    return whole(name, seed, -LARGEST_SEED, LARGEST_SEED)


def fresh_seed() -> int:
    """A seed from the operating system."""
    return secrets.randbelow(LARGEST_SEED)


def as_generator(seed: Seed, sample_kind: str | None = None) -> RRandom:
    """The stream that a function's `seed` and `sample_kind` arguments describe."""
    if not isinstance(seed, RRandom):
        return RRandom(seed, "Rejection" if sample_kind is None else sample_kind)
    if sample_kind not in (None, seed.sample_kind):
        raise BadInput(
            f"`sample_kind` is {sample_kind!r}, but the generator passed as `seed` uses "
            f"{seed.sample_kind!r}. Set it in one place: RRandom(seed, sample_kind)."
        )
    return seed


def _draw_count(name: str, value: Any) -> int:
    count = whole(name, value, 0)
    require_memory(16 * count, f"Drawing {count:,} values", "Draw them in several calls.")
    return count


def _finite_numbers(name: str, value: ArrayLike) -> Floats:
    values = np.asarray(value)
    if values.dtype.kind not in "biuf" or values.size == 0 or not np.isfinite(values).all():
        raise BadInput(f"`{name}` must be one or more finite numbers.")
    return values.astype(float).ravel()


def _recycled(name: str, value: ArrayLike, n: int) -> Any:
    if isinstance(value, float) and math.isfinite(value):
        return value
    values = _finite_numbers(name, value)
    return float(values[0]) if values.size == 1 else np.resize(values, n)


def _weights(prob: ArrayLike, n: int) -> Floats:
    weights = _finite_numbers("prob", prob)
    if weights.size != n or (weights < 0).any() or not weights.any():
        raise BadInput(f"`prob` must be {n} weights, none negative and not all zero.")
    return weights
