"""The 80-bit arithmetic, against exact fractions."""

import itertools
import math
import operator
from fractions import Fraction
from importlib import resources

import numpy as np
import pytest

from hypernets_py.ports.base.scale import column_means, covariance
from hypernets_py.runtime import sums


def to_64_bits(value):
    if value == 0:
        return value
    exponent = value.numerator.bit_length() - value.denominator.bit_length()
    unit = Fraction(2) ** (exponent - 63 - (abs(value) < Fraction(2) ** exponent))
    return round(value / unit) * unit


def exact(pair):
    return Fraction(pair[0]) + Fraction(pair[1])


def operands(count):
    """Differences of short decimals, which tie often, and of numbers of any size."""
    rng = np.random.default_rng(0)
    short = rng.normal(size=(count, 2)).round(1)
    wide = rng.normal(size=(count, 2)) * 2.0 ** rng.integers(-20, 20, (count, 2))
    return [sums.add_extended(a, 0.0, b) for a, b in np.vstack([short, wide]) if a != -b]


@pytest.mark.parametrize(
    ("ours", "truth"),
    [
        (sums.add_two_extended, operator.add),
        (sums.multiply_extended, operator.mul),
        (sums.divide_extended, operator.truediv),
    ],
)
def test_each_operation_rounds_once_to_64_bits(ours, truth):
    values = operands(500)
    for a, b in itertools.pairwise(values):
        assert exact(ours(*a, *b)) == to_64_bits(truth(exact(a), exact(b)))


def test_the_root_rounds_once_to_64_bits():
    for value in filter(lambda pair: pair[0] > 0, operands(300)):
        root = Fraction(math.isqrt(int(exact(value) * 4**200)), 2**200)
        assert exact(sums.sqrt_extended(*value)) == to_64_bits(root)


def test_a_mean_is_rounded_to_64_bits_and_then_to_a_double():
    values = np.random.default_rng(1).normal(size=(7, 3000))
    for column, mean in zip(values.T, column_means(values), strict=True):
        total = Fraction(0)
        for cell in column:
            total = to_64_bits(total + Fraction(cell))
        assert mean == float(to_64_bits(total / 7))


def test_what_is_not_finite_passes_through():
    values = np.array([[np.inf, np.nan, 1e305], [1.0, np.nan, 1e305]])
    np.testing.assert_array_equal(column_means(values), [np.inf, np.nan, 1e305])
    assert np.isnan(covariance(np.ones((1, 1)))).all()


def test_no_module_uses_the_long_type_of_the_platform():
    modules = resources.files("hypernets_py").rglob("*.py")
    assert [path.name for path in modules if "longdouble" in path.read_text("utf-8")] == []
