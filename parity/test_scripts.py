"""R scripts in many styles verify, run as they do unrecorded, and have twins with R's figures."""

import runpy
import subprocess

import pytest

import hypernets_py as hn
from hypernets_py.cli.main import main
from hypernets_py.r.recorder import run_recorded
from hypernets_py.r.rscript import rscripts

pytestmark = pytest.mark.tier3

# Each script, after a line that sets `x` and the seed, with the number of its calls.
SCRIPTS = {
    "one seed": (2, "a <- kmeans(x, 3)\nb <- kmeans(x, 4)\nprint(b$size)"),
    "loop": (3, "for (k in 2:4) print(kmeans(x, k)$size)"),
    "function": (2, "f <- function(d, k = 2) kmeans(d, k)\na <- f(x)\nb <- f(x * rnorm(600), 3)"),
    "pipe": (3, 'x |> dist() |> hclust("ave") |> cutree(k = 3) -> lambda\nprint(lambda)'),
    "nested": (2, "print(hclust(dist(x)))"),
    "lapply": (2, "fits <- lapply(2:3, kmeans, x = x)"),
    "do.call": (1, "fit <- do.call(kmeans, list(x, centers = 3))"),
    "partial names": (1, "fit <- kmeans(x, cent = 3, nst = 2, iter = 20)"),
    "random arguments": (1, "print(cor(rnorm(30), rnorm(30) + 1:30))"),
    "old sampler": (1, 'RNGkind(sample.kind = "Rounding")\nset.seed(5)\nfit <- kmeans(x, 3)'),
    "fields": (
        4,
        "z <- scale(x)\nkm <- kmeans(z, 3)\ns <- cluster::silhouette(km$cluster, dist(z))",
    ),
    "own seed": (1, "fpc::clusterboot(x, 3, clustermethod = fpc::kmeansCBI, k = 3, seed = 2)$B"),
    "texts": (1, 'library(hypergraphs)\nhg <- text_hypergraph(c("a b c", "b c d", "d e a"))'),
}


def written(folder, code):
    (script := folder / "analysis.R").write_text(f"x <- iris[, 1:4]; set.seed(1)\n{code}\n")
    return script


@pytest.mark.parametrize("style", SCRIPTS)
def test_a_script_verifies_and_so_does_its_twin(style, tmp_path):
    n_calls, code = SCRIPTS[style]
    recording = hn.record(written(tmp_path, code), tmp_path / "calls.rds")
    assert len(hn.assert_matches_r(recording).calls) == n_calls
    twin = hn.translate(recording, tmp_path / "twin.py", pytest=True)
    runpy.run_path(str(twin))["test_same_as_r"]()
    runpy.run_path(str(hn.translate(recording, twin)))


def test_recording_changes_no_output(tmp_path):
    styles = ("function", "nested", "random arguments", "own seed")
    script = written(tmp_path, "\n".join([*(SCRIPTS[style][1] for style in styles), "runif(1)"]))
    with open(tmp_path / "output", "wb") as output:
        assert run_recorded(script, tmp_path / "calls.rds", [], 60, output) is None
    plain = subprocess.run([rscripts()[0], script], capture_output=True, check=True)
    assert (tmp_path / "output").read_bytes() == plain.stdout


def test_what_cannot_be_checked_is_listed_and_never_passes(tmp_path, capsys):
    code = 'kmeans(x, 2)\ntry(kmeans(x, 999))\nRNGkind("Wich")\nkmeans(x, 2)\nstop("half-way")'
    assert main(["verify", str(written(tmp_path, code))]) == 2
    shown = " ".join(capsys.readouterr().out.split())
    assert all(part in shown for part in ("agrees: 1", "did not return", "generator", "half-way"))
    assert main(["verify", str(written(tmp_path, ""))]) == 2
