"""pam and the fpc family, against the real packages."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

import hypernets_py as hn

from .data import blobs
from .harness import (
    ALSO_TESTS,
    Row,
    command_seconds,
    process_seconds,
    r_seconds,
    seconds,
)

KMEANS = {"clustermethod": "kmeansCBI", "k": 6}
AVERAGE = {"k": 6, "method": "average"}
CALL = """
    suppressMessages(library(fpc))
    if (!is.null(arguments$clustermethod)) arguments$clustermethod <- get(arguments$clustermethod)
    f <- if (name == "pam") cluster::pam else get(name)
"""
SCRIPT = """
    x <- read.csv(commandArgs(TRUE)[1])
    print(fpc::clusterboot(x, clustermethod = fpc::{}, count = FALSE, seed = 1, {}))
"""
COMMANDS = {
    "kmeansCBI": {"k": 6, "runs": 10, "B": 100},
}


def rows() -> Iterator[Row]:
    x = blobs(2_500)
    yield from _clusterboot(x)
    yield _against_r("`pam`", "pam", x, k=6)
    means = {"clustermethod": "kmeansCBI", "classification": "centroid"}
    yield _against_r("`nselectboot`", "nselectboot", x, B=10, krange=[2, 4, 6], **means)
    yield _against_r("`prediction_strength`", "prediction_strength", x, M=5, Gmax=6, **means)
    yield from _commands(x)


def _against_r(work: str, name: str, x: Any, goal: float = 2.0, **arguments: Any) -> Row:
    """Time the same call in both languages."""
    ours = dict(arguments)
    if "clustermethod" in ours:
        ours["clustermethod"] = getattr(hn, ours["clustermethod"])
    if name in ("clusterboot", "kmeansCBI", "kmeansruns", "nselectboot", "prediction_strength"):
        ours["seed"] = 1
    theirs = r_seconds(
        "set.seed(1); do.call(f, c(list(x), arguments))",
        CALL,
        x=x,
        name=name.replace("_", "."),
        arguments=arguments,
    )
    peer = "R cluster" if name == "pam" else "R fpc"
    function = getattr(hn, name)
    return Row(work, _size(x), seconds(lambda: function(x, **ours)), peer, theirs, goal)


def _density(x: Any) -> dict[str, float]:
    """A radius that leaves some clusters and some noise."""
    return {"eps": 1.5, "MinPts": 5}


def _size(x: Any) -> str:
    return f"{len(x):,} rows"


def _clusterboot(x: Any) -> Iterator[Row]:
    def row(label: str, **arguments: Any) -> Row:
        return _against_r(
            f"`clusterboot`, {label}", "clusterboot", x, B=15, count=False, **arguments
        )

    yield row("`kmeansCBI`, 10 runs", goal=5, runs=10, **KMEANS)
    yield row("`hclustCBI`", goal=4, clustermethod="hclustCBI", **AVERAGE)
    yield row("`claraCBI`", goal=3, clustermethod="claraCBI", k=6)
    yield row("`dbscanCBI`", clustermethod="dbscanCBI", noisemethod=True, **_density(x))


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
            yield Row(work, _size(x), ours, "Rscript with fpc", theirs, floor=ALSO_TESTS)
