"""Readers and whole commands."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import rdata

import hypernets_py as hn

from .data import corpus
from .harness import (
    ALSO_TESTS,
    REFERENCE,
    Row,
    command_seconds,
    live_r,
    process_seconds,
    seconds,
)

CHECKS = (
    "`read_table` gives a plain CSV file to `pandas.read_csv`, after finding its encoding and "
    "checking its quotes and first rows, so it cannot be the faster of the two."
)
R_SCRIPT = """
    arguments <- commandArgs(TRUE)
    for (file in Sys.glob(file.path(arguments[1], "hypergraphs*.R"))) source(file)
    hg <- text_hypergraph(
      read.csv(arguments[2]), column = "text", id = "doc", stop_words = stop_words_en(),
      min_count = 3
    )
"""
ANALYSES = {
    "stability": (["--k", "2:8", "--n-boot", "20"], "hg_stability(hg, k = 2:8, n_boot = 20)"),
}


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _readers(Path(folder), corpus(20_000))
        for table in (hn.demo_corpus(), corpus(2_000)):
            yield from _commands(Path(folder), table)


def _readers(folder: Path, texts: pd.DataFrame) -> Iterator[Row]:
    size, table, saved = f"{len(texts):,} texts", folder / "texts.csv", folder / "texts.rds"
    texts.to_csv(table, index=False)
    ours, theirs = seconds(lambda: hn.read_table(table)), seconds(lambda: pd.read_csv(table))
    yield Row("`read_table`, CSV", size, ours, "pandas", theirs, floor=CHECKS)
    live_r().run("saveRDS(x, f)", x=texts, f=str(saved))
    ours, theirs = seconds(lambda: hn.read_r(saved)), seconds(lambda: rdata.read_rds(saved))
    yield Row("`read_r`", size, ours, "rdata", theirs)


def _commands(folder: Path, table: pd.DataFrame) -> Iterator[Row]:
    path, script = folder / "corpus.csv", folder / "script.R"
    table.to_csv(path, index=False)
    options = ["--column", "text", "--id", "doc", "--stop-words", "en", "--min-count", "3"]
    rscript = Path(live_r().run('R.home("bin")')[0], "Rscript")
    for name, (arguments, r_call) in ANALYSES.items():
        script.write_text(f"{R_SCRIPT}\nprint({r_call})\n")
        ours = command_seconds(name, path, *options, *arguments)
        theirs = process_seconds(rscript, script, REFERENCE, path)
        size = f"{len(table):,} texts"
        yield Row(f"`hypernets-py {name}`", size, ours, "Rscript", theirs, floor=ALSO_TESTS)
