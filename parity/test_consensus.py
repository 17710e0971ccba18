"""ConsensusClusterPlus: its recordings here and in ``r_reference``, and then that on new inputs."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import hypernets_py as hn
from hypernets_py.ports.base.lance_williams import METHODS
from hypernets_py.ports.consensus import PACKAGE
from parity.compare import assert_same
from parity.r_process import RError

pytestmark = pytest.mark.filterwarnings("ignore::hypernets_py.HypernetsWarning")
FOLDER = Path(__file__).parent / "recordings" / "consensus"
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))["cases"]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])

_RUN = f"""d <- if (is_dist) dist(t(x)) else as.matrix(x)
res <- do.call(ConsensusClusterPlus, c(list(d), arguments))
next_uniform <- runif(1)
icl <- calcICL(res)
seen <- ({PACKAGE.view})(res)
c(as.list(seen$table[-1]), list(
  k = lapply(head(seen, -1), function(one) with(one, list(
    consensusMatrix = ml[lower.tri(ml, TRUE)], consensusTree = consensusTree[1:3],
    consensusClass = unname(consensusClass)
  ))),
  clusterConsensus = as.list(as.data.frame(icl$clusterConsensus)),
  itemConsensus = with(icl$itemConsensus, list(
    item = head(item, ncol(x)), itemConsensus = itemConsensus
  )),
  next_uniform = next_uniform
))"""


def in_python(x, is_dist, arguments):
    """A run, in the form of a recording."""
    stream = hn.RRandom(int(arguments["seed"]))
    result = hn.ConsensusClusterPlus(hn.dist(x.T) if is_dist else x, **arguments | {"seed": stream})
    icl, n = hn.calcICL(result), x.shape[1]
    by_k = {
        str(k): {
            "consensusMatrix": result[k].consensusMatrix[np.triu_indices(n)],
            "consensusTree": vars(result[k].consensusTree),
            "consensusClass": result[k].consensusClass,
        }
        for k in result
    }
    items = {**icl.itemConsensus, "item": icl.itemConsensus["item"][:n]}
    tables = {"clusterConsensus": icl.clusterConsensus, "itemConsensus": items}
    return {**result.table, "k": by_k, **tables, "next_uniform": stream.runif(1)}


def replay(case, run):
    x = pd.read_csv(FOLDER / case["input"]["file"], float_precision="round_trip")
    is_dist, expected = "constructor" in case["input"], case.get("corrected", case["expected"])
    if "error" in expected:
        with pytest.raises((hn.BadInput, RError), match="missing"):
            run(x, is_dist, case["args"])
    else:
        listed = {
            name: np.ravel(expected[name]) for name in ("area", "delta_area", "pac", "next_uniform")
        }
        assert_same(run(x, is_dist, case["args"]), expected | listed)


@each_case
def test_recordings(case):
    replay(case, in_python)


@each_case
def test_the_plain_r_version_gives_the_recordings(reference, case):
    r = reference("consensus")
    replay(case, lambda x, is_dist, given: r.run(_RUN, x=x, is_dist=is_dist, arguments=given))


@st.composite
def tables(draw, may_lack):
    """Large enough, in most draws, to take the paths through matrix products."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    p, n = rng.choice([6, 70, 150]), rng.integers(20, 90)
    x = rng.normal(size=(p, 3))[:, rng.integers(0, 3, n)] * rng.random() + rng.normal(size=(p, n))
    x = {
        "offset": x + 1e6,
        "repeats": x[:, rng.integers(0, n // 2, n)],
        "binary": (x > 0) + np.eye(p, 1) * 2,
    }.get(draw(st.sampled_from(["continuous", "continuous", "offset", "repeats", "binary"])), x)
    if may_lack and p > 6 and draw(st.booleans()):
        x[rng.random(x.shape) < 0.3 / n] = np.nan
    return pd.DataFrame(x).add_prefix("item")


@pytest.mark.parametrize("algorithm", ["hc", "pam", "km"])
@given(data=st.data())
def test_generated_tables(reference, algorithm, data):
    x = data.draw(tables(may_lack=algorithm != "km"))
    choices = {
        "pItem": [0.8, 0.6, 1],
        "pFeature": [1, 1, 0.9],
        "distance": ["pearson", "pearson", "pearson", "spearman", "euclidean", "canberra"],
        "corUse": ["pairwise.complete.obs", "complete.obs"],
        "innerLinkage": METHODS,
        "finalLinkage": METHODS,
        "weightsItem": [None, None, 1.0 + np.arange(x.shape[1]) % 3],
        "seed": range(1000),
    }
    arguments = {name: data.draw(st.sampled_from(values)) for name, values in choices.items()}
    arguments |= {"clusterAlg": algorithm, "maxK": 5, "reps": 8}
    is_dist = data.draw(st.sampled_from([False, False, False, True]))
    try:
        theirs = reference("consensus").run(_RUN, x=x, is_dist=is_dist, arguments=arguments)
    except RError:
        with pytest.raises(hn.BadInput, match=r"constant|distinct"):
            in_python(x, is_dist, arguments)
    else:
        assert_same(in_python(x, is_dist, arguments), theirs)


def test_functions_that_draw_and_that_measure(reference):
    x = np.random.default_rng(0).normal(size=(12, 25))
    theirs = reference("consensus").run(
        """by_rows <<- function(d, k) kmeans(as.matrix(d), k)$cluster
        cubes <<- function(items) dist(items, "manhattan")^3
        ConsensusClusterPlus(x, 3, 9, pFeature = 0.7, clusterAlg = "by_rows", distance = "cubes",
          seed = 2)[[3]]$consensusMatrix""",
        x=x,
    )
    ours = hn.ConsensusClusterPlus(
        x,
        reps=9,
        pFeature=0.7,
        clusterAlg=lambda d, k, seed: hn.kmeans(d.as_matrix(), k, seed=seed).cluster,
        distance=lambda items: hn.dist(items, "manhattan") ** 3,
        seed=2,
    )
    assert_array_equal(ours[3].consensusMatrix, theirs)
