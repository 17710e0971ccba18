"""pvclust, consensus clustering and cor.

R's pvclust takes ten minutes at this size, and pam and km take minutes. So those are timed at 1 and
at 7 replicates, and the line through the two gives their time; ours is timed whole.
ConsensusClusterPlus cannot be installed here, so its side is ``r_reference``, which does the same
fits and draws no plots.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

import hypernets_py as hn

from .harness import Row, live_r, r_seconds, seconds

NBOOT, REPS, FEW, MORE = 1000, 100, 1, 7
EIGHTY_BITS = "R adds in the processor's 80 bits; `cor` builds each such step from many in doubles."


def expression(n_rows: int, n_columns: int, missing: float = 0) -> np.ndarray:
    """Columns in five groups, under noise twice as large as what a group shares."""
    rng = np.random.default_rng(n_rows)
    x = rng.normal(size=(n_rows, 5))[:, rng.integers(0, 5, n_columns)]
    x += 2 * rng.normal(size=x.shape)
    return np.where(rng.random(x.shape) < missing, np.nan, x)


def rows() -> Iterator[Row]:
    yield from pvclust_rows()
    yield from consensus_rows()
    x = expression(1000, 500)
    ours, theirs = seconds(partial(hn.cor, x)), r_seconds("cor(x)", x=x)
    yield Row("`cor`", "1,000 x 500", ours, "R", theirs, floor=EIGHTY_BITS)


def scaled_up(code: str, replicates: int, **variables: object) -> float:
    """The time of R code when its variable `n` is `replicates`."""
    few, more = (r_seconds(code, n=n, **variables) for n in (FEW, MORE))
    return few + (more - few) / (MORE - FEW) * (replicates - FEW)


def pvclust_rows() -> Iterator[Row]:
    for work, missing in (("`pvclust`", 0), ("`pvclust`, 2.5% of cells missing", 0.025)):
        x = expression(900, 73, missing)
        theirs = scaled_up("pvclust::pvclust(x, nboot = n, iseed = 1, quiet = TRUE)", NBOOT, x=x)
        ours = seconds(partial(hn.pvclust, x, nboot=NBOOT, iseed=1))
        yield Row(work, "900 x 73, 10,000 runs", ours, "pvclust, scaled up", theirs, 200)


def consensus_rows() -> Iterator[Row]:
    live_r().load("consensus", real=False)
    x, size = expression(2000, 1000), "1,000 items x 2,000, k to 8, 100 runs"
    for algorithm, goal in (("hc", 30), ("pam", 30), ("km", 150)):
        ours = seconds(partial(hn.ConsensusClusterPlus, x, 8, REPS, clusterAlg=algorithm, seed=1))
        code = f'ConsensusClusterPlus(x, 8, n, clusterAlg = "{algorithm}", seed = 1)'
        if algorithm == "hc":
            peer, theirs = "r_reference", r_seconds(code, x=x, n=REPS)
        else:
            peer, theirs = "r_reference, scaled up", scaled_up(code, REPS, x=x)
        yield Row(f"`ConsensusClusterPlus`, {algorithm}", size, ours, peer, theirs, goal)
