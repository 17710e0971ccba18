"""Base R: random numbers and k-means."""

import numpy as np

import hypernets_py as hn

from .data import blobs
from .harness import Row, r_seconds, seconds

DRAWS = (
    "`sample` must make R's draws one after another, rejections included, and then look each one "
    "up at a random place in memory. R does the same in C."
)


def rows():
    generator = hn.RRandom(1)
    for n in (1_000, 1_000_000):
        weights = np.arange(n) % 7 + 1.0
        for call, ours, theirs in (
            ("runif", lambda n=n: generator.runif(n), "runif(n)"),
            ("rnorm", lambda n=n: generator.rnorm(n), "rnorm(n)"),
            ("sample", lambda n=n: generator.sample(n), "sample(n)"),
            (
                "sample(prob=)",
                lambda n=n, weights=weights: generator.sample(n, n, True, weights),
                "sample(n, n, TRUE, w)",
            ),
        ):
            in_r = r_seconds(theirs, n=n, w=weights)
            yield Row(f"`RRandom.{call}`", f"{n:,} draws", seconds(ours), "R", in_r, floor=DRAWS)

    for algorithm, goal, shapes in (
        ("Hartigan-Wong", 4, [(1_000, 6, k) for k in (2, 5, 20)] + [(1_000, 2, 3)]),
        ("Hartigan-Wong", 4, [(20_000, 10, k) for k in (2, 8, 20)] + [(5_000, 50, 6)]),
        ("Lloyd", 2, [(1_000, 6, 5), (20_000, 10, 8)]),
        ("MacQueen", 2, [(1_000, 6, 5), (20_000, 10, 8)]),
    ):
        for n, d, k in shapes:
            x = blobs(n, d, seed=k)
            yield Row(
                f"`kmeans`, {algorithm}, 25 starts",
                f"{n:,} x {d}, k = {k}",
                seconds(lambda x=x, k=k, name=algorithm: hn.kmeans(x, k, 10, 25, name, seed=1)),
                "R",
                r_seconds("set.seed(1); kmeans(x, k, 10, 25, name)", x=x, k=k, name=algorithm),
                goal,
            )
