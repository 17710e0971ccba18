import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypernets_py as hn

seeds = st.integers(-(2**31) + 1, 2**31 - 1)


def test_draws_that_r_gives():
    assert hn.RRandom(2027).sample(8, 8, True).tolist() == [8, 7, 8, 3, 8, 7, 3, 6]
    assert hn.RRandom(2027).sample(10).tolist() == [8, 7, 10, 3, 9, 6, 2, 1, 4, 5]
    assert hn.RRandom(2027, "Rounding").sample(10).tolist() == [2, 4, 10, 5, 8, 6, 9, 7, 3, 1]


@given(seeds)
def test_the_words_are_those_of_the_mersenne_twister(seed):
    ours, theirs = hn.RRandom(seed), np.random.MT19937()
    theirs.state = {"bit_generator": "MT19937", "state": {"key": ours.state[1:], "pos": 624}}
    assert (ours.runif(1500) == theirs.random_raw(1500) * 2.3283064365386963e-10).all()


@given(seeds, st.integers(2, 40), st.sampled_from(["Rejection", "Rounding"]), st.data())
def test_many_draws_at_once_are_the_draws_one_by_one(seed, n, kind, data):
    size = data.draw(st.integers(0, n))
    at_once, one_by_one = hn.RRandom(seed, kind), hn.RRandom(seed, kind)
    expected = [(one_by_one.sample(n, size) - 1).tolist() for _ in range(5)]
    assert at_once.draw_many(n, size, 5).tolist() == expected
    assert at_once.runif(1) == one_by_one.runif(1)


def test_a_copy_and_a_saved_state_continue_alone():
    generator = hn.RRandom(3, "Rounding")
    generator.runif(700)
    twins = copy.copy(generator), hn.RRandom.from_random_seed(generator.random_seed.tolist())
    expected = generator.sample(50).tolist()
    assert [twin.sample(50).tolist() for twin in twins] == [expected, expected]


def test_values_are_sampled_like_their_positions():
    letters = np.array(list("abcde"))
    assert hn.RRandom(1).sample(letters).tolist() == letters[hn.RRandom(1).sample(5) - 1].tolist()


def test_no_draw_is_spent_where_nothing_varies():
    assert hn.RRandom(1).rnorm(2, [5, 0], [0, 1]).tolist() == [5, hn.RRandom(1).rnorm(1)[0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hn.RRandom(1.5), "whole number"),
        (lambda: hn.RRandom(2**31), "from -2147483647"),
        (lambda: hn.RRandom(1, "rounding"), "'Rounding'"),
        (lambda: hn.RRandom(1).sample(3, 4), "replace=True"),
        (lambda: hn.RRandom(1).sample(3, 3, prob=[1, 1, 0]), "from 2 values"),
        (lambda: hn.RRandom(1).sample(3, prob=[1, -1, 1]), "none negative"),
        (lambda: hn.RRandom(1).runif(2, 3, 1), "must not be negative"),
        (lambda: hn.RRandom(1).runif(10**13), "is available"),
        (lambda: hn.RRandom.from_random_seed([10407, 1, 2]), "626 integers"),
        (lambda: hn.kmeans([1, 2, 3], 2, seed=hn.RRandom(1), sample_kind="Rounding"), "one place"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(hn.BadInput, match=message):
        call()
