"""Audit tools."""

import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import hypernets_py as hn

from .data import blobs, corpus
from .harness import START_UP, Row, command_seconds, live_r, process_seconds, r_seconds, seconds

STUDY = {"k": range(2, 6), "n_boot": 10}
R_BOUND = "Live `verify` waits for R to do the analysis, and to start, so it cannot beat R."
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
    for package in ("hypergraphs", "helda", "temis"):
        live_r().load(package, real=False)
    with tempfile.TemporaryDirectory() as folder:
        for texts in (hn.demo_corpus()[["doc", "text"]], corpus(600)):
            yield from _on_texts(Path(folder), texts)
    for n_rows in (150, 1_500):
        yield from _on_numbers(pd.DataFrame(blobs(n_rows)).add_prefix("x"))


def _n_reruns(found: hn.Fragility) -> int:
    """With the original, and with the one shuffle that measures chance."""
    return found.reruns["rerun"].nunique() + 1 + (found.chance is not None)


def _on_texts(folder: Path, texts: pd.DataFrame) -> Iterator[Row]:
    def build() -> hn.Hypergraph:
        words = hn.stop_words_en()
        return hn.text_hypergraph(texts, "text", "doc", stop_words=words, min_count=2)

    def fragility() -> hn.Fragility:
        return hn.fragility(hn.hg_stability, hg, **STUDY, repeats=1)

    hg, size = build(), f"{len(texts):,} documents"
    code = "for (seed in 1:n) hg_stability(hg, 2:5, n_boot = 10, seed = seed)"
    theirs = r_seconds(code, BUILD, texts=texts, n=_n_reruns(fragility()))
    yield Row("`fragility` of `hg_stability`", size, seconds(fragility), "reruns in R", theirs)

    saved, file = folder / "saved.rds", folder / "texts.csv"
    live_r().run(f"{BUILD}; saveRDS({RERUN_STUDY}, file)", texts=texts, file=str(saved))
    code = f"{BUILD}; all.equal({RERUN_STUDY}, readRDS(file))"
    in_r = r_seconds(code, texts=texts, file=str(saved))
    ours = seconds(lambda: hn.assert_matches_r(hn.hg_stability, build(), **STUDY, against=saved))
    yield Row("`verify` against a saved result", size, ours, "R, with `all.equal`", in_r)

    def script() -> Path:
        return hn.r_script(hn.hg_stability, build(), **STUDY, out=folder / "analysis.R")[0]

    yield Row("`r_script`", size, seconds(script), "R, to get the result", in_r)
    whole = process_seconds(Path(live_r().run("R.home()")[0], "bin", "Rscript"), script())
    ours = seconds(lambda: hn.assert_matches_r(hn.hg_stability, hg, **STUDY))
    yield Row("`verify` in live R", size, ours, "`Rscript` alone", whole, floor=R_BOUND)

    texts.to_csv(file, index=False)
    options = shlex.split("--id doc --stop-words en --min-count 2 --k 2:5 --n-boot 10")
    ours = command_seconds("verify", "--against", saved, "stability", file, *options)
    yield Row("`verify --against`, the command", size, ours, "`Rscript`", whole, floor=START_UP)


def _on_numbers(x: pd.DataFrame) -> Iterator[Row]:
    boot = {"B": 50, "clustermethod": hn.kmeansCBI, "k": 4, "seed": 1}
    analyses = {
        hn.clusterboot: (boot, BOOT),
        hn.compute_inertia_ahc: ({}, "compute_inertia_ahc(shuffled)"),
    }
    for function, (arguments, code) in analyses.items():

        def fragility(function=function, arguments=arguments) -> hn.Fragility:
            return hn.fragility(function, x, **arguments)

        theirs = r_seconds(RERUNS.format(analysis=code), x=x, n_reruns=_n_reruns(fragility()))
        work, size = f"`fragility` of `{function.__name__}`", f"{len(x):,} rows"
        yield Row(work, size, seconds(fragility), "reruns in R", theirs)
