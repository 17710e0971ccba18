"""One random fit, made here and in R. The quick tests and the sweep both run these."""

import warnings

import numpy as np
import pytest

import hypernets_py as hn
from hypernets_py.errors import TiedSpectrum
from parity import generate
from parity import hypernets_in_r as in_r
from parity.compare import assert_same, is_same
from parity.generate import pick
from parity.r_process import RError

EQUAL = "equal to R"
REFUSED = "refused by both"
TIED = "with tied eigenvalues, and a warning that says so"
UNSETTLED = "where R's answer changes with its order of summation, and one answer is ours"


def use_sampler(r, rng):
    """Put R on one of its two samplers, and return that one's name."""
    kind = pick(rng, "Rejection", "Rejection", "Rounding")
    r.run("RNGkind(sample.kind = kind)", kind=kind)
    return kind


def compare_kmeans(r, rng, most_rows=200):
    x, seed, kind = generate.points(rng, most_rows), generate.seed(rng), use_sampler(r, rng)
    k = int(rng.integers(1, 13))
    given = x[:k] + 0.01 * x.std(axis=0) * rng.random((k, 1))
    arguments = {
        "centers": pick(rng, k, k, k, given if given.size > 1 else k),  # R reads one cell as k.
        "iter_max": pick(rng, 2, 10, 100),
        "nstart": pick(rng, 1, 1, 3, 25),
        "algorithm": pick(rng, *["Hartigan-Wong"] * 4, "Lloyd", "MacQueen"),
    }
    generator = hn.RRandom(seed, kind)
    code = """set.seed(seed)
    c(kmeans(x, centers, iter_max, nstart, algorithm), list(state = .Random.seed))"""
    try:
        theirs = r.run(code, x=x, seed=seed, **arguments)
    except RError:
        with pytest.raises(hn.BadInput):
            hn.kmeans(x, **arguments, seed=generator)
        return REFUSED
    with warnings.catch_warnings(record=True, action="always") as caught:
        ours = hn.kmeans(x, **arguments, seed=generator)
    # R also warns of an empty cluster in a start that then loses.
    unfinished = any("empty" not in warning.message for warning in r.warnings)
    assert bool(caught) == (unfinished or 0 in theirs["size"])
    for field in ("cluster", "size", "iter", "centers", "withinss", "tot_withinss"):
        np.testing.assert_array_equal(getattr(ours, field), theirs[field.replace("_", ".")], field)
    assert ours.totss == pytest.approx(theirs["totss"].item(), rel=1e-9)
    np.testing.assert_array_equal(generator.random_seed, theirs["state"])
    return EQUAL


def build(r, constructor, data, arguments):
    """The same hypergraph here and, as `hg`, in R."""
    in_r.construct(r, constructor, data, arguments)
    with warnings.catch_warnings(action="ignore"):
        return getattr(hn, constructor)(data, **arguments)


def compare_verb(r, hg, function, arguments, **ours_only):
    """Call `function` on both sides, and say how the results relate. Fail if they differ."""
    try:
        theirs = in_r.apply(r, function, arguments)
    except RError as error:
        if error.r_class != hn.Disconnected.r_class:
            raise
        with pytest.raises(hn.Disconnected):
            getattr(hn, function)(hg, **arguments, **ours_only)
        return REFUSED
    warned = in_r.warned(r)
    with warnings.catch_warnings(record=True, action="always") as caught:
        ours = getattr(hn, function)(hg, **arguments, **ours_only)
    assert warned <= {getattr(warning.message, "r_class", None) for warning in caught}
    if not is_same(ours, theirs, hg.sparse):
        if any(w.category is TiedSpectrum for w in caught):
            return TIED
        if any(is_same(ours, other, True) for other in in_r.rearranged(r, function, arguments)):
            return UNSETTLED
    assert_same(ours, theirs, f"{function}({arguments})", hg.sparse)
    return EQUAL


def laplacian_arguments(rng, hg, building):
    choices = [None, None, 2.5, rng.gamma(2, size=len(hg.hyperedges))]
    if building.get("weight") == "tfidf":
        choices.append("idf")
    return {"type": pick(rng, "zhou", "random_walk"), "edge_weights": pick(rng, *choices)}


def compare_spectral(r, rng, **inputs):
    constructor, data, building = generate.construction(rng, **inputs)
    hg = build(r, constructor, data, building)
    arguments = laplacian_arguments(rng, hg, building) | {
        "k": int(rng.integers(2, 9)),
        "seed": generate.seed(rng),
        "nstart": pick(rng, 1, 3, 25),
        "what": pick(rng, "clusters", "embedding"),
    }
    return compare_verb(r, hg, "hg_cluster", arguments, sample_kind=use_sampler(r, rng))


def compare_repeated_documents(r, rng):
    return compare_spectral(r, rng, kinds=["bag"], repeats=0.08)


def compare_symnmf(r, rng):
    constructor, data, building = generate.construction(rng)
    hg = build(r, constructor, data, building)
    arguments = laplacian_arguments(rng, hg, building) | {
        "algorithm": "symnmf",
        "k": int(rng.integers(2, 6)),
        "seed": generate.seed(rng),
        "nstart": pick(rng, 1, 3),
        "max_iter": pick(rng, 3, 40, 500),
        "tol": pick(rng, 1e-6, 1e-4),
        "what": pick(rng, "clusters", "embedding", "membership"),
    }
    return compare_verb(r, hg, "hg_cluster", arguments)


def compare_stability(r, rng):
    hg = build(r, *generate.construction(rng))
    arguments = {
        "k": rng.integers(2, 6, size=rng.integers(1, 3)).tolist(),
        "type": pick(rng, "zhou", "random_walk"),
        "nstart": pick(rng, 1, 3, 25),
    }
    if rng.random() < 0.15:
        arguments |= {"resample": "seeds", "seeds": [generate.seed(rng), generate.seed(rng)]}
    else:
        arguments |= {
            "n_boot": pick(rng, 1, 2, 4, 7),
            "fraction": pick(rng, 0.5, 0.58, 0.7, 0.9),
            "seed": generate.seed(rng),
            "what": pick(rng, "k", "clusters"),
        }
    return compare_verb(r, hg, "hg_stability", arguments, sample_kind=use_sampler(r, rng))
