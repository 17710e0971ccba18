"""pvclust, consensus clustering and cor.

R's pvclust takes ten minutes at this size. So it is timed at two small numbers of runs, and the
line through them gives its time at 1,000; ours is timed whole. ConsensusClusterPlus cannot be
installed here, so its side is ``r_reference``, which does the same fits and draws no plots.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

import hypernets_py as hn

from .harness import Row, live_r, r_seconds, seconds

NBOOT, FEW, MORE = 1000, 1, 6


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
    yield Row("`cor`", "1,000 x 500", seconds(partial(hn.cor, x)), "R", r_seconds("cor(x)", x=x))


def pvclust_rows() -> Iterator[Row]:
    for work, missing in (("`pvclust`", 0), ("`pvclust`, 2.5% of cells missing", 0.025)):
        x = expression(900, 73, missing)
        few, more = (
            r_seconds("pvclust::pvclust(x, nboot = n, iseed = 1, quiet = TRUE)", x=x, n=n)
            for n in (FEW, MORE)
        )
        theirs = few + (more - few) / (MORE - FEW) * (NBOOT - FEW)
        ours = seconds(partial(hn.pvclust, x, nboot=NBOOT, iseed=1))
        yield Row(work, "900 x 73, 10,000 runs", ours, "pvclust, scaled up", theirs, 200)


def consensus_rows() -> Iterator[Row]:
    live_r().load("consensus", real=False)
    x = expression(2000, 1000)
    for algorithm, goal in (("hc", 30), ("pam", 30), ("km", 150)):
        arguments = {"maxK": 8, "reps": 100, "clusterAlg": algorithm, "seed": 1}
        ours = seconds(partial(hn.ConsensusClusterPlus, x, **arguments))
        theirs = r_seconds("do.call(ConsensusClusterPlus, c(list(x), a))", x=x, a=arguments)
        size = "1,000 items x 2,000, k to 8, 100 runs"
        yield Row(f"`ConsensusClusterPlus`, {algorithm}", size, ours, "r_reference", theirs, goal)
