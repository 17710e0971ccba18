"""Trees: dist, hclust, helda and temis.

helda and temis cannot be installed here, so their side is ``r_reference``, which does the same work
on R's own dist, hclust and phyper, and on tm and ca.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import fastcluster
import pandas as pd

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

PEER_METHODS = {"ward.D2": "ward", "single": "single", "average": "average", "complete": "complete"}
CACHE_MISSES = "R's order of merges reads two columns of the matrix at each step, on one core."


def rows() -> Iterator[Row]:
    for package in ("helda", "temis"):
        live_r().load(package, real=False)
    yield _tree("ward.D2", 6_000)
    yield _tree("ward.D2", 20_000)
    yield _tree("single", 20_000)
    yield _tree("average", 6_000, CACHE_MISSES)
    yield _tree("average", 15_000)
    yield _tree("complete", 15_000)
    data = pd.DataFrame(blobs(6_000, 10)).add_prefix("x")
    ours = seconds(partial(hn.compute_inertia_ahc, data))
    theirs = r_seconds("compute_inertia_ahc(x)", x=data)
    yield Row("`compute_inertia_ahc`", "6,000 rows", ours, "R", theirs)
    yield _temis(corpus(1_200)["text"].tolist())
    with tempfile.TemporaryDirectory() as folder:
        yield from _commands(Path(folder), 6_000, 1_200)


def _tree(method: str, n_rows: int, floor: str = "") -> Row:
    x = blobs(n_rows, 10)
    peer = fastcluster.linkage_vector if method in ("ward.D2", "single") else fastcluster.linkage
    ours = seconds(lambda: hn.hclust(hn.dist(x), method))
    theirs = seconds(partial(peer, x, PEER_METHODS[method]), least_runs=1)
    work = f"`dist` and `hclust`, {method}"
    return Row(work, f"{n_rows:,} rows", ours, "fastcluster", theirs, floor=floor)


def _temis(texts: list[str]) -> Row:
    ours = seconds(lambda: hn.create_clusters(hn.corpus_clust(hn.corpus_dtm(texts))))
    code = "create_clusters(corpus_clust(corpus_dtm(texts)), corrected = TRUE)"
    theirs = r_seconds(code, "loadNamespace('tm')", texts=texts)
    return Row("`corpus_dtm` to `create_clusters`", f"{len(texts):,} documents", ours, "R", theirs)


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
