"""Tier 2: the generator, collation, letters, sums and k-means against live base R."""

import unicodedata

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import hypernets_py as hn
from hypernets_py.ports.base.collation import sort_order
from hypernets_py.ports.base.letters import is_letter, to_lower
from hypernets_py.runtime.sums import r_sum
from parity.fits import compare_kmeans
from parity.generate import GENERATORS, SAMPLE_KINDS, SEEDS, pick
from parity.r_process import RProcess

# The index sampler changes its number of bits at these sizes, and its method above 10^7.
POPULATIONS = [1, 2, 3, 255, 256, 257, 32768, 32769, 65536, 65537, 10**7 + 1, 2**31 - 1, 2**40]


def assert_same_draws(r, seed, kind, code, draw, **values):
    """The draws are equal bit for bit, and so is the state that they leave."""
    theirs, state = r.run(
        f"set.seed(seed, sample.kind = kind); list({code}, .Random.seed)",
        seed=seed,
        kind=kind,
        **values,
    )
    generator = hn.RRandom(seed, kind)
    assert_array_equal(draw(generator), theirs)
    assert_array_equal(generator.random_seed, np.nan_to_num(state, nan=-(2**31)))


@given(SEEDS, st.integers(0, 2000), st.floats(-1e3, 1e3), st.floats(0, 1e3))
def test_runif(r, seed, n, low, width):
    values = {"n": n, "min": low, "max": low + width}
    code = "runif(n, min, max)"
    assert_same_draws(r, seed, "Rejection", code, lambda ours: ours.runif(**values), **values)


@given(SEEDS, st.integers(0, 2000), st.floats(-1e3, 1e3), st.floats(0, 1e3))
@example(1, 500_000, 0.0, 1.0)  # Enough to reach far into the tails.
def test_rnorm(r, seed, n, mean, sd):
    values = {"n": n, "mean": mean, "sd": sd}
    code = "rnorm(n, mean, sd)"
    assert_same_draws(r, seed, "Rejection", code, lambda ours: ours.rnorm(**values), **values)


@given(SEEDS, SAMPLE_KINDS, st.integers(1, 3000), st.floats(0, 1), st.booleans())
def test_sample(r, seed, kind, n, share, replace):
    values = {"x": n, "size": round(share * n), "replace": replace}
    code = "sample(x, size, replace)"
    assert_same_draws(r, seed, kind, code, lambda ours: ours.sample(**values), **values)


@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("n", POPULATIONS)
def test_sample_at_the_edges(r, n, replace, kind):
    values = {"x": n, "size": min(n, 20_000), "replace": replace}
    code = "sample(x, size, replace)"
    assert_same_draws(r, 7, kind, code, lambda ours: ours.sample(**values), **values)


@given(SEEDS, SAMPLE_KINDS, GENERATORS, st.booleans())
def test_weighted_sample(r, seed, kind, rng, replace):
    n = pick(rng, 2, 7, 40, 200, 201, 230, 700)  # Walker's method starts above 200.
    tied, smooth = rng.integers(0, 4, n) + (np.arange(n) == 0), rng.random(n)
    prob = pick(rng, tied, tied / 10, smooth, smooth**6, np.ones(n))
    size = int(rng.integers(1, np.count_nonzero(prob) + 1))
    values = {"x": n, "size": size, "replace": replace, "prob": prob}
    code = "sample(x, size, replace, prob)"
    assert_same_draws(r, seed, kind, code, lambda ours: ours.sample(**values), **values)


@given(SEEDS, SAMPLE_KINDS, st.integers(0, 1500))
def test_a_stream_passes_from_r_and_back(r, seed, kind, spent):
    code = (
        "set.seed(seed, sample.kind = kind); runif(spent); list(.Random.seed, sample(50), rnorm(5))"
    )
    state, drawn, normals = r.run(code, seed=seed, kind=kind, spent=spent)
    generator = hn.RRandom.from_random_seed(state)
    assert_array_equal(generator.sample(50), drawn)
    code = 'assign(".Random.seed", state, globalenv()); rnorm(5)'
    assert_array_equal(r.run(code, state=generator.random_seed), normals)


@given(GENERATORS)
def test_sums_keep_the_bits_that_r_keeps(r, rng):
    values = rng.normal(size=rng.integers(1, 300)) * 10.0 ** rng.integers(-3, 4)
    assert r_sum(values) == r.call("sum", values).item()


@pytest.mark.parametrize("collation", ["icu", "C", "da_DK", "de_DE", "sv_SE", "tr_TR", "cs_CZ"])
def test_collation(r, collation):
    rng = np.random.default_rng(1)
    signs = list("aAaabBcChHiIıİzZ019 _-#.'éÉèñåÅäöøßœæΩωжЖё語本あアक्ि🙂\u0301")
    names = ["".join(rng.choice(signs, rng.integers(1, 6))) for _ in range(5000)]
    r.set_collation(collation)
    assert_array_equal(sort_order(names, collation) + 1, r.run("order(x)", x=names))


@pytest.mark.tier2
def test_the_default_collation_is_that_of_a_fresh_r():
    names = ["_x", "#n", "10", "9", "ana", "Ben", "cy", "Émile", "b", "A", "a", "B", "doc_10"]
    with RProcess() as fresh:
        assert_array_equal(sort_order(names) + 1, fresh.run("order(x)", x=names))


@pytest.fixture(scope="module")
def code_points():
    """Every character that Python knows and R can hold. R's C library may know later ones."""
    points = range(1, 0x110000)
    return np.array([n for n in points if unicodedata.category(chr(n)) not in ("Cn", "Cs", "Co")])


def test_every_letter(r, code_points):
    theirs = r.run('grepl("[[:alpha:]]", intToUtf8(x, multiple = TRUE))', x=code_points)
    assert [hex(n) for n in code_points[is_letter()[code_points] != theirs]] == []


def test_every_lower_case(r, code_points):
    theirs = r.run("tolower(intToUtf8(x, multiple = TRUE))", x=code_points)
    ours = to_lower("".join(map(chr, code_points)))
    assert [(a, b) for a, b in zip(ours, theirs, strict=True) if a != b] == []
    assert r.call("tolower", "ΟΔΟΣ İZ") == [to_lower("ΟΔΟΣ İZ")]


@pytest.mark.parametrize("batch", range(4))
def test_kmeans(r, batch):
    for case in range(100):
        compare_kmeans(r, np.random.default_rng([batch, case]))


@given(GENERATORS)
def test_kmeans_on_thousands_of_rows(r, rng):
    compare_kmeans(r, rng, most_rows=3000)


@pytest.mark.parametrize("algorithm", ["Hartigan-Wong", "Lloyd", "MacQueen"])
@pytest.mark.filterwarnings("ignore::hypernets_py.errors.HypernetsWarning")
def test_the_first_of_equally_good_starts_wins(r, algorithm):
    square = np.indices((4, 4)).reshape(2, -1).T * 1.0  # Its halves tie, across and down.
    code = "set.seed(seed); kmeans(x, 2, nstart = 25, algorithm = algorithm)$cluster"
    for seed in range(20):
        ours = hn.kmeans(square, 2, nstart=25, algorithm=algorithm, seed=seed)
        assert_array_equal(ours.cluster, r.run(code, x=square, seed=seed, algorithm=algorithm))


@pytest.mark.filterwarnings("ignore::hypernets_py.errors.NotConverged")
def test_the_quick_transfer_stage_gives_up_at_the_same_step(r):
    x = np.random.default_rng(0).random((20_000, 2))
    code = "set.seed(seed); kmeans(x, 12)[c('cluster', 'ifault')]"
    faults = []
    for seed in range(8):
        ours, theirs = hn.kmeans(x, 12, seed=seed), r.run(code, x=x, seed=seed)
        assert_array_equal(ours.cluster, theirs["cluster"])
        assert ours.ifault == theirs["ifault"].item()
        faults.append(ours.ifault)
    assert 4 in faults
