"""Base R's k-means."""

import hypernets_py as hn

from .data import blobs
from .harness import Row, r_seconds, seconds


def rows():
    for algorithm, goal, shapes in (
        ("Hartigan-Wong", 4, [(20_000, 10, 8), (5_000, 50, 6)]),
        ("Lloyd", 2, [(20_000, 10, 8)]),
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
