"""pam and the fpc family, against the real packages."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

import hypernets_py as hn

from .data import blobs, corpus
from .harness import Row, command_seconds, live_r, peer_seconds, process_seconds, r_seconds, seconds

ALL_SCHEMES = ["boot", "subset", "noise", "jitter", "bojit"]
KMEANS = {"clustermethod": "kmeansCBI", "k": 6}
AVERAGE = {"k": 6, "method": "average"}
ESTIMATOR = "The time is that of scikit-learn's own fits, which hold the GIL for much of it."
START_UP = "A small command's time is Python loading NumPy, pandas and numba."
CALL = """
    suppressMessages(library(fpc))
    if (on_distances) x <- dist(x)
    if (!is.null(arguments$clustermethod)) arguments$clustermethod <- get(arguments$clustermethod)
    f <- if (name == "pam") cluster::pam else get(name)
"""
SCRIPT = """
    x <- read.csv(commandArgs(TRUE)[1])
    print(fpc::clusterboot(x, clustermethod = fpc::{}, count = FALSE, seed = 1, {}))
"""
COMMANDS = {
    "kmeansCBI": {"k": 6, "runs": 10, "B": 100},
    "hclustCBI": {**AVERAGE, "B": 100},
}
OWN_METHOD = """
    suppressMessages(library(fpc))
    own <- function(data) {
      labels <- cutree(hclust(dist(data), "average"), 6)
      list(nc = 6, partition = labels, clusterlist = lapply(1:6, `==`, labels))
    }
"""


def rows() -> Iterator[Row]:
    for n_rows in (150, 2_500):
        x = blobs(n_rows)
        yield from _clusterboot(x)
        yield from _single_fits(x)
        yield from _choosing_k(x)
        yield from _own_methods(x)
        yield from _commands(x)
    yield from _hypergraphs()


def _against_r(
    work: str, name: str, x: Any, on_distances: bool = False, goal: float = 2.0, **arguments: Any
) -> Row:
    """Time the same call in both languages."""
    ours, data = dict(arguments), hn.dist(x) if on_distances else x
    if "clustermethod" in ours:
        ours["clustermethod"] = getattr(hn, ours["clustermethod"])
    if name in ("clusterboot", "kmeansCBI", "kmeansruns", "nselectboot", "prediction_strength"):
        ours["seed"] = 1
    theirs = r_seconds(
        "set.seed(1); do.call(f, c(list(x), arguments))",
        CALL,
        x=x,
        name=name.replace("_", "."),
        on_distances=on_distances,
        arguments=arguments,
    )
    peer = "R cluster" if name == "pam" else "R fpc"
    function = getattr(hn, name)
    return Row(work, _size(x), seconds(lambda: function(data, **ours)), peer, theirs, goal)


def _density(x: Any) -> dict[str, float]:
    """A radius that leaves some clusters and some noise."""
    return {"eps": 2.5 if len(x) < 1_000 else 1.5, "MinPts": 5}


def _size(x: Any) -> str:
    return f"{len(x):,} rows"


def _clusterboot(x: Any) -> Iterator[Row]:
    def row(label: str, **arguments: Any) -> Row:
        return _against_r(
            f"`clusterboot`, {label}", "clusterboot", x, B=30, count=False, **arguments
        )

    yield row("`kmeansCBI`, 10 runs", goal=5, runs=10, **KMEANS)
    yield row("`kmeansCBI`, 1 run", goal=5, **KMEANS)
    yield row("`kmeansCBI`, all five schemes", goal=5, bootmethod=ALL_SCHEMES, **KMEANS)
    yield row("`hclustCBI`", goal=4, clustermethod="hclustCBI", **AVERAGE)
    yield row("`disthclustCBI`", on_distances=True, clustermethod="disthclustCBI", **AVERAGE)
    yield row("`claraCBI`", goal=3, clustermethod="claraCBI", k=6)
    yield row("`dbscanCBI`", clustermethod="dbscanCBI", noisemethod=True, **_density(x))


def _single_fits(x: Any) -> Iterator[Row]:
    yield _against_r("`pam`", "pam", x, k=6)
    yield _against_r("`kmeansruns`", "kmeansruns", x, runs=20)
    yield _against_r("`kmeansruns`, silhouette", "kmeansruns", x, runs=2, criterion="asw")
    yield _against_r("`kmeansCBI`", "kmeansCBI", x, k=6)
    yield _against_r("`hclustCBI`", "hclustCBI", x, **AVERAGE)
    yield _against_r("`disthclustCBI`", "disthclustCBI", x, on_distances=True, **AVERAGE)
    yield _against_r("`claraCBI`", "claraCBI", x, k=6)
    yield _against_r("`dbscanCBI`", "dbscanCBI", x, **_density(x))


def _choosing_k(x: Any) -> Iterator[Row]:
    means = {"clustermethod": "kmeansCBI", "classification": "centroid"}
    tree = {"clustermethod": "hclustCBI", "method": "average", "classification": "averagedist"}
    for label, method in (("k-means", means), ("a tree", tree)):
        name = "nselectboot"
        yield _against_r(f"`{name}`, {label}", name, x, B=3, krange=[2, 4, 6], **method)
        name = "prediction_strength"
        yield _against_r(f"`{name}`, {label}", name, x, M=3, Gmax=6, **method)


def _own_methods(x: Any) -> Iterator[Row]:
    def ours(method: Any) -> float:
        return seconds(lambda: hn.clusterboot(x, 30, clustermethod=method, seed=1))

    own = ours(lambda data: hn.cutree(hn.hclust(hn.dist(data), "average"), 6))
    theirs = r_seconds("clusterboot(x, 30, clustermethod = own, count = FALSE)", OWN_METHOD, x=x)
    yield Row("`clusterboot`, your own function", _size(x), own, "R fpc", theirs)

    estimator, random = KMeans(6, n_init=10), np.random.default_rng(0)
    samples = [x, *(x[np.unique(random.integers(len(x), size=len(x)))] for _ in range(30))]
    theirs = peer_seconds(lambda: [estimator.fit_predict(sample) for sample in samples])
    work, peer = "`clusterboot`, scikit-learn's `KMeans`", "the same fits in a loop"
    yield Row(work, _size(x), ours(estimator), peer, theirs, floor=ESTIMATOR)


def _commands(x: Any) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        table, script = Path(folder, "table.csv"), Path(folder, "script.R")
        pd.DataFrame(x).add_prefix("x").to_csv(table, index=False)
        for method, options in COMMANDS.items():
            script.write_text(
                SCRIPT.format(method, ", ".join(f"{k} = {v!r}" for k, v in options.items()))
            )
            flags = [word for name, value in options.items() for word in (f"--{name}", value)]
            ours = command_seconds("clusterboot", table, "--clustermethod", method, *flags)
            theirs = process_seconds("Rscript", script, table)
            work = f"`hypernets-py clusterboot`, `{method}`"
            yield Row(work, _size(x), ours, "Rscript with fpc", theirs, floor=START_UP)


def _hypergraphs() -> Iterator[Row]:
    found = live_r().load("hypergraphs")
    build = 'hg <- text_hypergraph(texts, column = "text", id = "doc", min_count = 3)'
    for texts in (corpus(150), corpus(2_500)):
        hg = hn.text_hypergraph(texts, "text", "doc", min_count=3)
        options = {"clustermethod": hn.hypergraphCBI, "k": 4, "bootmethod": "subset", "seed": 1}
        ours = seconds(partial(hn.clusterboot, hg, 10, **options))
        theirs = r_seconds("hg_stability(hg, k = 4, n_boot = 10)", build, texts=texts)
        work = "`clusterboot`, `hypergraphCBI`"
        yield Row(work, f"{len(texts):,} documents", ours, f"R hg_stability ({found})", theirs)
