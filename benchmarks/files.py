"""Readers, start-up and whole commands."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import rdata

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

LIBRARY = (
    "Parquet is parsed by pyarrow and .rds by rdata, which are the peers' parsers too. JSON is "
    "parsed by the standard library, which keeps ids as text."
)
CHECKS = (
    "`read_table` gives a large plain CSV file to `pandas.read_csv`, after decoding it and "
    "checking its quotes and first rows, so it cannot be the faster of the two. A small file has "
    "every cell checked, and the time is that of building its columns in pandas."
)
R_SCRIPT = """
    arguments <- commandArgs(TRUE)
    for (file in Sys.glob(file.path(arguments[1], "hypernets*.R"))) source(file)
    hg <- text_hypergraph(
      read.csv(arguments[2]), column = "text", id = "doc", stop_words = stop_words_en(),
      min_count = 3
    )
"""
ANALYSES = {
    "stability": (["--k", "2:8", "--n-boot", "20"], "hg_stability(hg, k = 2:8, n_boot = 20)"),
    "cluster": (["--k", "4", "--seed", "1"], "hg_cluster(hg, k = 4, seed = 1)"),
}


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for n_rows in (100, 8_000):
            yield from _readers(Path(folder), n_rows)
        yield from _start_up()
        for table in (hn.demo_corpus(), corpus(2_000)):
            yield from _commands(Path(folder), table)


def _readers(folder: Path, n_rows: int) -> Iterator[Row]:
    texts = corpus(n_rows)
    numbers = pd.DataFrame(blobs(n_rows, 50)).add_prefix("x")
    for kind, table in (("texts", texts), ("numbers", numbers)):
        path, size = folder / f"{kind}.csv", f"{len(table):,} rows of {kind}"
        table.to_csv(path, index=False)
        ours = seconds(lambda path=path: hn.read_table(path))
        theirs = r_seconds("read.csv(f)", f=str(path))
        yield Row("`read_table`, CSV", size, ours, "R", theirs, floor=CHECKS)
        theirs = seconds(lambda path=path: pd.read_csv(path))
        yield Row("`read_table`, CSV", size, ours, "pandas", theirs, floor=CHECKS)

    size, path = f"{len(texts):,} texts", folder / "texts"
    texts.to_excel(path.with_suffix(".xlsx"), index=False)
    texts.to_parquet(path.with_suffix(".parquet"))
    texts.to_json(path.with_suffix(".jsonl"), orient="records", lines=True)
    live_r().run("saveRDS(x, f)", x=texts, f=str(path.with_suffix(".rds")))
    for suffix, reader, peer_name, peer in (
        (".xlsx", hn.read_table, "pandas", pd.read_excel),
        (".parquet", hn.read_table, "pandas", pd.read_parquet),
        (".jsonl", hn.read_table, "pandas", lambda file: pd.read_json(file, lines=True)),
        (".rds", hn.read_r, "rdata", rdata.read_rds),
    ):
        file = path.with_suffix(suffix)
        ours, theirs = (seconds(lambda read=read, file=file: read(file)) for read in (reader, peer))
        yield Row(f"`{reader.__name__}`, {suffix}", size, ours, peer_name, theirs, floor=LIBRARY)


def _start_up() -> Iterator[Row]:
    def importing(name: str) -> float:
        return process_seconds(sys.executable, "-c", f"import {name}")

    theirs, peer = importing("sklearn.cluster"), "`import sklearn.cluster`"
    yield Row("`import hypernets_py`", "", importing("hypernets_py"), peer, theirs)
    yield Row("`--help`", "", command_seconds("stability", "--help"), peer, theirs)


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
        yield Row(f"`hypernets-py {name}`", size, ours, "Rscript", theirs, floor=START_UP)
