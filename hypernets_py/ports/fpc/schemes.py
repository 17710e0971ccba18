"""The five ways in which ``clusterboot`` disturbs the data (Hennig 2007)."""

from functools import cached_property
from typing import Literal, NamedTuple, get_args

import numpy as np

from ...errors import ArbitraryResult, warn
from ...runtime.checks import Floats, Ints
from ...runtime.kernels import kernel
from ..base.random import RRandom
from ..base.scale import column_means, covariance

Scheme = Literal["boot", "subset", "noise", "jitter", "bojit"]
BOOTMETHODS = get_args(Scheme)
MOVES_POINTS = ("noise", "jitter", "bojit")
_MOST_COLUMNS_AS_IN_R = 32


class Sample(NamedTuple):
    """What one run clusters: `rows` of the data, or else `points` that stand for those rows."""

    rows: Ints
    points: Floats | None = None
    scored: Ints | None = None  # The positions among `rows` that are scored, if not all.


class Sampler:
    """Draws samples of `n` rows. `points` is needed only by the schemes that move them."""

    def __init__(
        self,
        n: int,
        points: Floats,
        *,
        multipleboot: bool,
        bscompare: bool,
        subtuning: int,
        jittertuning: float,
        noisetuning: tuple[float, float],
    ) -> None:
        self.n, self.points, self.every_row = n, points, np.arange(n)
        self.multipleboot, self.bscompare = multipleboot, bscompare
        self.subtuning, self.jittertuning = subtuning, jittertuning
        self.noise_rate, self.noise_reach = noisetuning

    def draw(self, bootmethod: str, generator: RRandom) -> Sample:
        """The next sample of a scheme."""
        if bootmethod == "subset":
            return Sample(generator.draw(self.n, self.subtuning))
        if bootmethod == "noise":
            return self._with_noise(generator)
        if bootmethod == "jitter":
            return Sample(self.every_row, self.points + self._jitter(generator))
        rows = generator.draw(self.n, self.n, replace=True)
        if bootmethod == "boot" and not self.multipleboot:
            return Sample(rows[first_copies(rows, self.n)])
        scored = first_copies(rows, self.n) if self.multipleboot and not self.bscompare else None
        if bootmethod == "boot":
            return Sample(rows, scored=scored)
        return Sample(rows, self.points[rows] + self._jitter(generator), scored)

    def _jitter(self, generator: RRandom) -> Floats:
        axes, spreads = self._jitter_shape
        varying = np.flatnonzero(spreads)  # R spends no draws on a spread of 0.
        normals = generator.rnorm(self.n * len(varying)).reshape(-1, self.n)
        return (normals.T * spreads[varying]) @ axes[:, varying].T

    def _with_noise(self, generator: RRandom) -> Sample:
        rate = self.noise_rate
        if 0 < rate < 1:
            uniforms = generator.runif(self.n)
            replaced = uniforms >= 1 - rate if rate <= 0.5 else uniforms < rate
        else:
            replaced = np.full(self.n, rate == 1)
        count, (variances, axes) = int(replaced.sum()), self._principal_axes
        reach = self.noise_reach * np.sqrt(variances)
        varying = np.flatnonzero(reach)
        uniforms = generator.runif(count * len(varying)).reshape(len(varying), count)
        offsets = -reach[varying] + 2 * reach[varying] * uniforms.T
        points = self.points.copy()
        points[replaced] = self._centre + offsets @ axes[:, varying].T
        return Sample(self.every_row, points, np.flatnonzero(~replaced))

    @cached_property
    def _centre(self) -> Floats:
        return column_means(self.points)

    @cached_property
    def _principal_axes(self) -> tuple[Floats, Floats]:
        """The variances, falling, and their directions as columns."""
        from scipy.linalg import eigh

        if (n_columns := self.points.shape[1]) <= _MOST_COLUMNS_AS_IN_R:
            matrix = covariance(self.points)  # With R's LAPACK driver, this gives R's signs.
        else:
            centred = self.points - self._centre
            matrix = centred.T @ centred / (self.n - 1)
            warn(
                f"With {n_columns} columns, the signs of the principal axes hang on rounding. "
                "Jitter and noise are as valid as R's, and repeatable, but may not be the same.",
                ArbitraryResult,
            )
        variances, axes = eigh(matrix, driver="evr")
        return np.maximum(variances[::-1], 0), axes[:, ::-1].copy()

    @cached_property
    def _jitter_shape(self) -> tuple[Floats, Floats]:
        """The directions of the jitter as columns, and its standard deviation along each."""
        axes = self._principal_axes[1]
        # The inverse is the transpose but for rounding, which decides which gaps are 0. This form
        # and layout round as R does.
        projected = np.linalg.inv(axes.T).T.copy() @ self.points.T.copy()
        spreads = np.zeros(len(axes))
        for axis, gaps in enumerate(np.diff(np.sort(projected))):
            if gaps.any():
                spreads[axis] = np.quantile(gaps[gaps > 0], self.jittertuning)
        # Rounding must not leak into a constant column, where scaling would magnify it.
        return axes * (np.ptp(self.points, axis=0) > 0)[:, None], spreads


@kernel
def first_copies(rows: Ints, n: int) -> Ints:
    """The positions at which each of `rows`, all below `n`, first appears."""
    is_new = np.ones(n, np.bool_)
    positions, count = np.empty(rows.size, np.int64), 0
    for position in range(rows.size):
        positions[count] = position
        count += is_new[rows[position]]
        is_new[rows[position]] = False
    return positions[:count]
