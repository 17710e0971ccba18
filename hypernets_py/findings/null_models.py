"""Data with one cluster, and with the mean and covariance of given points."""

from collections.abc import Callable, Iterable

import numpy as np

from ..errors import BadInput
from ..runtime.checks import Floats, choice, whole

NullModel = Callable[[Floats, np.random.Generator], Floats]
Nulls = str | NullModel | Iterable[str | NullModel]
# The flattest shapes that still have one cluster. A Gaussian is easier to beat than either.
FLAT = ("uniform", "triangle")


class _Shape:
    """Draws in the principal axes of some points, which are found once for all draws."""

    def __init__(self, points: Floats) -> None:
        self.mean = points.mean(axis=0)
        scores, spreads, axes = np.linalg.svd(points - self.mean, full_matrices=False)
        rank = max(1, np.count_nonzero(spreads > 1e-9 * spreads[0]))
        self.scores, self.axes = scores[:, :rank], spreads[:rank, None] * axes[:rank]

    def matched(self, draws: Floats) -> Floats:
        """The draws, stretched to exactly the mean and covariance of the points."""
        basis, triangle = np.linalg.qr(draws - draws.mean(axis=0))
        return (basis * np.sign(np.diag(triangle))) @ self.axes + self.mean


def _gaussian(shape: _Shape, random: np.random.Generator) -> Floats:
    return shape.matched(random.standard_normal(shape.scores.shape))


def _uniform(shape: _Shape, random: np.random.Generator) -> Floats:
    return shape.matched(random.random(shape.scores.shape))


def _triangle(shape: _Shape, random: np.random.Generator) -> Floats:
    """A gradient between three poles on the first two axes, turned as the points' skew is."""
    draws = random.random(shape.scores.shape)
    if draws.shape[1] > 1:
        turn = np.angle(np.sum((shape.scores[:, 0] + 1j * shape.scores[:, 1]) ** 3)) / 3
        poles = np.exp(1j * (turn + 2 * np.pi * np.arange(3) / 3))
        mixtures = random.dirichlet(np.ones(3), len(draws)) @ poles
        draws[:, 0], draws[:, 1] = mixtures.real, mixtures.imag
    return shape.matched(draws)


_BY_NAME = {"gaussian": _gaussian, "uniform": _uniform, "triangle": _triangle}


def checked_nulls(null: Nulls) -> tuple[str | NullModel, ...]:
    """Check a `null` argument and return its models."""
    models = tuple(null) if isinstance(null, Iterable) and not isinstance(null, str) else (null,)
    if not models:
        raise BadInput("`null` needs at least one null model, such as 'uniform'.")
    return tuple(model if callable(model) else choice("null", model, _BY_NAME) for model in models)


def checked_n_ref(n_ref: int) -> int:
    """Check the number of data sets from each null model. Their spread needs several."""
    return whole("n_ref", n_ref, 5, 1_000)


def references(
    points: Floats, model: str | NullModel, count: int, random: np.random.Generator
) -> list[Floats]:
    """`count` data sets from one null model."""
    if isinstance(model, str):
        shape = _Shape(points)
        return [_BY_NAME[model](shape, random) for _ in range(count)]
    drawn = [np.array(model(points.copy(), random), float, order="C") for _ in range(count)]
    if any(each.shape != points.shape or not np.isfinite(each).all() for each in drawn):
        raise BadInput("A `null` function must return finite numbers in the shape of its points.")
    return drawn
