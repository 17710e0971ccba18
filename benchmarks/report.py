"""Plots and the report."""

import io
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import dendrogram

import hypernets_py as hn

from .data import corpus
from .harness import Row, command_seconds, live_r, r_seconds, seconds

START_UP = "A small report is mostly Python loading its libraries, and Matplotlib drawing."
DRAWING = (
    "A plot's time is Matplotlib setting text and writing the PNG file. pandas draws the same "
    "numbers through Matplotlib, with fewer labels."
)
R_ANALYSIS = """
    hg <- text_hypergraph(read.csv(file), column = "text", id = "doc")
    hg_stability(hg, k = 2:8, n_boot = n_boot)
"""


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _reports(Path(folder), hn.demo_corpus(), r_subsamples=100)
        yield from _reports(Path(folder), corpus(8_000), r_subsamples=20)
    yield from _plots(hn.demo_corpus(), k=4)
    yield from _plots(corpus(8_000), k=15)


def _reports(folder: Path, table: pd.DataFrame, r_subsamples: int) -> Iterator[Row]:
    """A report with its defaults, against R's table of stability alone."""
    file, out, size = folder / "corpus.csv", folder / "report.html", f"{len(table):,} texts"
    table.to_csv(file, index=False)
    live_r().load("hypergraphs")
    theirs = r_seconds(R_ANALYSIS, file=str(file), n_boot=r_subsamples)
    peer = f"R, the table alone with {r_subsamples} subsamples"
    ours = seconds(lambda: hn.report(file, out, column="text", id="doc"))
    yield Row("`report`", size, ours, peer, theirs)
    ours = command_seconds("report", file, "--column", "text", "--id", "doc", "--out", out)
    yield Row("`hypernets-py report`", size, ours, peer, theirs, floor=START_UP)


def _plots(table: pd.DataFrame, k: int) -> Iterator[Row]:
    with warnings.catch_warnings(action="ignore"):
        hg = hn.text_hypergraph(table, "text", "doc", stop_words=hn.stop_words_en())
        study = partial(hn.hg_stability, hg, range(2, k + 1), nstart=3)
        runs, nodes = study(n_boot=10, what="runs"), study(n_boot=1, what="nodes")
        embedding = hn.hg_cluster(hg, k, seed=1, what="embedding")
        spectrum = hn.hg_cluster(hg, k, seed=1, what="eigenvalues", n=k + 1)
    last, keywords = runs[runs["k"] == k], hn.hg_keywords(hg, embedding, n=8)
    points = embedding.filter(like="dim")
    tree, inertia = hn.hclust(hn.dist(points), "ward.D2"), hn.inertia_table(points, "ward.D2", k)
    linkage, labels = tree.to_linkage(), embedding["cluster"].factorize()[0]

    size = f"{len(table):,} texts, {k} clusters"
    for plot, data, plain in (
        (hn.plot_stability, runs, partial(runs.plot.box, column="jaccard", by="k")),
        (hn.plot_jaccard, last, partial(last.boxplot, "jaccard", by="cluster")),
        (hn.plot_spectrum, spectrum, partial(spectrum.plot.bar, "index", ["value", "gap"])),
        (hn.plot_embedding, embedding, partial(embedding.plot.scatter, "dim1", "dim2", c=labels)),
        (hn.plot_splits, nodes, pd.crosstab(nodes["k"], nodes["cluster"]).plot.area),
        (hn.plot_keywords, keywords, partial(keywords.plot.barh, "word", "score")),
        (hn.plot_inertia, inertia, partial(inertia.plot, "k", "explained")),
    ):
        ours, theirs = _png_seconds(partial(plot, data)), _png_seconds(plain)
        yield Row(f"`{plot.__name__}`", size, ours, "pandas", theirs, floor=DRAWING)
    ours = _png_seconds(partial(hn.plot_dendrogram, tree, k))
    theirs = _png_seconds(partial(dendrogram, linkage, no_labels=len(table) > 60))
    yield Row("`plot_dendrogram`", size, ours, "SciPy", theirs, floor=DRAWING)


def _png_seconds(draw: Callable[..., Any]) -> float:
    def work() -> None:
        figure = Figure((8, 6), layout="constrained")
        draw(ax=figure.add_subplot())
        figure.savefig(io.BytesIO(), format="png")

    return seconds(work)
