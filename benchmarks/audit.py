"""Audit tools."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import hypernets_py as hn

from .data import blobs, corpus
from .harness import Row, live_r, process_seconds, r_seconds, seconds

STUDY = {"k": range(2, 6), "n_boot": 10}
R_BOUND = "`verify` in live R waits for R to do the analysis, and to start, so it cannot beat R."
BUILD = 'hg <- text_hypergraph(texts, "text", "doc", stop_words = stop_words_en(), min_count = 2)'
RERUN_STUDY = "hg_stability(hg, 2:5, n_boot = 10)"
# The R side of `fragility` only reruns the analysis: it compares nothing.
RERUNS = """
    for (rerun in seq_len(n_reruns)) {{
        shuffled <- x[sample(nrow(x)), ]
        {analysis}
    }}
"""
BOOT = (
    "fpc::clusterboot(shuffled, B = 50, clustermethod = fpc::kmeansCBI, k = 4, seed = rerun, "
    "count = FALSE)"
)


def rows() -> Iterator[Row]:
    live_r().load("hypergraphs", real=False)
    with tempfile.TemporaryDirectory() as folder:
        yield from _on_texts(Path(folder), corpus(600))
    yield _on_numbers(pd.DataFrame(blobs(1_500)).add_prefix("x"))


def _n_reruns(found: hn.Fragility) -> int:
    """With the original, and with an analyst's other choices."""
    return found.matches["rerun"].nunique() + 1


def _on_texts(folder: Path, texts: pd.DataFrame) -> Iterator[Row]:
    def build() -> hn.Hypergraph:
        words = hn.stop_words_en()
        return hn.text_hypergraph(texts, "text", "doc", stop_words=words, min_count=2)

    hg, size = build(), f"{len(texts):,} documents"
    saved = folder / "saved.rds"
    live_r().run(f"{BUILD}; saveRDS({RERUN_STUDY}, file)", texts=texts, file=str(saved))
    code = f"{BUILD}; all.equal({RERUN_STUDY}, readRDS(file))"
    in_r = r_seconds(code, texts=texts, file=str(saved))
    ours = seconds(lambda: hn.assert_matches_r(hn.hg_stability, build(), **STUDY, against=saved))
    yield Row("`verify` against a saved result", size, ours, "R, with `all.equal`", in_r)

    def script() -> Path:
        return hn.r_script(hn.hg_stability, build(), **STUDY, out=folder / "analysis.R")[0]

    whole = process_seconds(Path(live_r().run("R.home()")[0], "bin", "Rscript"), script())
    ours = seconds(lambda: hn.assert_matches_r(hn.hg_stability, hg, **STUDY))
    yield Row("`verify` in live R", size, ours, "`Rscript` alone", whole, floor=R_BOUND)


def _on_numbers(x: pd.DataFrame) -> Row:
    def fragility() -> hn.Fragility:
        return hn.fragility(hn.clusterboot, x, B=50, clustermethod=hn.kmeansCBI, k=4, seed=1)

    theirs = r_seconds(RERUNS.format(analysis=BOOT), x=x, n_reruns=_n_reruns(fragility()))
    work, size = "`fragility` of `clusterboot`", f"{len(x):,} rows"
    return Row(work, size, seconds(fragility), "the reruns alone, in R", theirs)
