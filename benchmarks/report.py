"""The report."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from .data import corpus
from .harness import Row, command_seconds, live_r, r_seconds

SUBSAMPLES = 50  # The report's default.
R_ANALYSIS = """
    hg <- text_hypergraph(read.csv(file), column = "text", id = "doc")
    hg_stability(hg, k = 2:8, n_boot = n_boot)
"""


def rows() -> Iterator[Row]:
    """A report with its defaults, against R's table of stability alone."""
    table = corpus(8_000)
    with tempfile.TemporaryDirectory() as folder:
        file, out = Path(folder, "corpus.csv"), Path(folder, "report.html")
        table.to_csv(file, index=False)
        live_r().load("hypergraphs")
        theirs = r_seconds(R_ANALYSIS, file=str(file), n_boot=5) * (SUBSAMPLES + 1) / 6
        ours = command_seconds("report", file, "--column", "text", "--id", "doc", "--out", out)
    peer = "R, the table of stability alone (scaled from 5 subsamples)"
    yield Row("`hypernets-py report`", f"{len(table):,} texts", ours, peer, theirs)
