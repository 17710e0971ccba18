"""Trees: dist, hclust, helda and temis.

helda and temis cannot be installed here, so their side is ``r_reference``, which does the same work
on R's own dist, hclust and phyper, and on tm and ca.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

import hypernets_py as hn

from .data import blobs, corpus
from .harness import (
    REFERENCE,
    START_UP,
    Row,
    command_seconds,
    live_r,
    process_seconds,
    r_seconds,
    seconds,
)

PANDAS = "Well under a millisecond, most of it pandas reading the table or building the result."
TINY = "150 rows take about a tenth of a millisecond, too little to share between two threads."
SCIPY_METHODS = {
    "ward.D2": "ward",
    "average": "average",
    "complete": "complete",
    "single": "single",
}
SCIPY_METRICS = {
    "euclidean": "euclidean",
    "maximum": "chebyshev",
    "manhattan": "cityblock",
    "canberra": "canberra",
}


def rows() -> Iterator[Row]:
    for package in ("helda", "temis"):
        live_r().load(package, real=False)
    for n_rows in (150, 6_000):
        yield from _trees(blobs(n_rows, 10))
    for n_rows in (150, 3_000):
        yield from _helda(pd.DataFrame(blobs(n_rows, 10)).add_prefix("x"))
    for n_documents in (100, 1_200):
        yield from _temis(corpus(n_documents))
    with tempfile.TemporaryDirectory() as folder:
        for n_rows, n_documents in ((150, 100), (6_000, 1_200)):
            yield from _commands(Path(folder), n_rows, n_documents)


def _trees(x: np.ndarray) -> Iterator[Row]:
    size, large = f"{len(x):,} rows", len(x) > 1000
    for metric, name in SCIPY_METRICS.items():
        ours, theirs = seconds(partial(hn.dist, x, metric)), seconds(partial(pdist, x, name))
        yield Row(f"`dist`, {metric}", size, ours, "SciPy", theirs, floor=TINY)
    for method, name in SCIPY_METHODS.items():
        work = f"`dist` and `hclust`, {method}"
        ours = seconds(lambda method=method: hn.hclust(hn.dist(x), method))
        yield Row(
            work, size, ours, "SciPy", seconds(partial(hierarchy.linkage, x, name)), floor=TINY
        )
        if method == "ward.D2":
            theirs = r_seconds("hclust(dist(x), method)", x=x, method=method)
            yield Row(work, size, ours, "R", theirs, 4 if large else 2)
    rounded = x.round(1)
    ours = seconds(lambda: hn.hclust(hn.dist(rounded), "single"))
    theirs = seconds(partial(hierarchy.linkage, rounded, "single"))
    yield Row("`dist` and `hclust`, single with ties", size, ours, "SciPy", theirs, floor=TINY)
    ours = seconds(partial(hn.cutree, hn.hclust(hn.dist(x)), 5))
    theirs = seconds(partial(hierarchy.fcluster, hierarchy.linkage(x, "complete"), 5, "maxclust"))
    yield Row("`cutree`", size, ours, "SciPy", theirs, floor=PANDAS)
    theirs = r_seconds("cutree(tree, 5)", "tree <- hclust(dist(x))", x=x)
    yield Row("`cutree`", size, ours, "R", theirs, floor=PANDAS)


def _helda(data: pd.DataFrame) -> Iterator[Row]:
    size = f"{len(data):,} rows"
    for name in ("compute_inertia_ahc", "inertia_table", "compute_global_inertia"):
        ours, theirs = seconds(partial(getattr(hn, name), data)), r_seconds(f"{name}(x)", x=data)
        yield Row(f"`{name}`", size, ours, "R", theirs, floor=PANDAS if "global" in name else "")
    data = data.assign(group=np.arange(len(data)) % 5)
    ours = seconds(partial(hn.cluster_centroid, 1, data, "group"))
    theirs = r_seconds("cluster_centroid(1, x, 'group')", x=data)
    yield Row("`cluster_centroid`", size, ours, "R", theirs, floor=PANDAS)


def _temis(table: pd.DataFrame) -> Iterator[Row]:
    n, texts = len(table), table["text"].tolist()
    size, large = f"{n:,} documents", n > 1000
    theirs = r_seconds("dtm <<- corpus_dtm(texts)", "loadNamespace('tm')", texts=texts)
    yield Row("`corpus_dtm`", size, seconds(partial(hn.corpus_dtm, texts)), "tm", theirs, 5)

    dtm = hn.corpus_dtm(texts)
    tree = hn.corpus_clust(dtm)
    meta = pd.DataFrame({"x": np.arange(n) % 5, "y": np.arange(n) % 7})
    x, y = meta["x"].to_numpy(), meta["y"].to_numpy()
    live_r().run("counts <<- as.matrix(dtm); NULL")
    for work, ours, code in (
        ("`corpus_clust`", partial(hn.corpus_clust, dtm), "tree <<- corpus_clust(counts)"),
        (
            "`corpus_clust`, 10 axes",
            partial(hn.corpus_clust, dtm, ca_dims=10),
            "corpus_clust(counts, ca_dims = 10)",
        ),
        (
            "`create_clusters`",
            partial(hn.create_clusters, tree, meta=meta),
            "create_clusters(tree, meta = meta, corrected = TRUE)",
        ),
        (
            "`describe_clusters`",
            partial(hn.describe_clusters, dtm, x),
            "describe_clusters(counts, meta$x, corrected = TRUE)",
        ),
        (
            "`specific_terms`",
            partial(hn.specific_terms, dtm, x),
            "specific_terms(counts, meta$x, corrected = TRUE)",
        ),
        (
            "`corpus_dissimilarity`",
            partial(hn.corpus_dissimilarity, dtm, x, y),
            "corpus_dissimilarity(counts, meta$x, meta$y)",
        ),
    ):
        goal = 20 if large and work == "`corpus_clust`" else 2
        yield Row(work, size, seconds(ours), "R", r_seconds(code, meta=meta), goal)


def _commands(folder: Path, n_rows: int, n_documents: int) -> Iterator[Row]:
    numbers, texts = folder / "numbers.csv", folder / "texts.csv"
    pd.DataFrame(blobs(n_rows, 10)).add_prefix("x").to_csv(numbers, index=False)
    corpus(n_documents).to_csv(texts, index=False)
    ours = command_seconds("inertia", numbers)
    theirs = _script_seconds("helda", "compute_inertia_ahc(x)", numbers)
    yield Row("`hypernets-py inertia`", f"{n_rows:,} rows", ours, "Rscript", theirs, floor=START_UP)
    ours = command_seconds("tree", texts, "--column", "text", "--id", "doc")
    code = "create_clusters(corpus_clust(corpus_dtm(x$text)), corrected = TRUE)"
    theirs = _script_seconds("temis", code, texts)
    size = f"{n_documents:,} documents"
    yield Row("`hypernets-py tree`", size, ours, "Rscript", theirs, floor=START_UP)


def _script_seconds(package: str, code: str, file: Path) -> float:
    script = f"files <- commandArgs(TRUE); source(files[1]); x <- read.csv(files[2]); {code}"
    return process_seconds("Rscript", "-e", script, REFERENCE / f"{package}.R", file)
