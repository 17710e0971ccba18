"""R scripts in many styles verify, run as they do unrecorded, and have twins with R's figures."""

import runpy
import subprocess
from pathlib import Path

import pytest

import hypernets_py as hn
from hypernets_py.cli.main import main
from hypernets_py.r.recorder import recorder_source, run_recorded
from hypernets_py.r.rscript import RError, rscripts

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
# The scripts in the folder, with the number of calls and some code that the twin must have.
WORKFLOWS = {
    "choose_k": (16, ['hn.maxSE(gap.Tab["gap"]', "hn.pam(pca.x.iloc[:, :2]", "hn.hclust(d_2)"]),
    "validate": (10, ["clustering=best.pamobject.clustering"]),
    "support": (7, ["hn.pvpick(fit", "hn.calcICL(results)"]),
    "topics": (14, ["clusters=clusters", "topics=model"]),
}
ODD_NAMES = r"""unrecorded <- cor(x)
source("recorder.R")
names(x) <- c('a"b', "c\nraise SystemExit", "{d}", "e\\")
`class` <- kmeans(x, 2)
`my fit\nraise SystemExit` <- kmeans(x, class$centers)
hn <- cor(x[, 'a"b'], x$`c\nraise SystemExit`)
`2nd` <- scale(`my fit\nraise SystemExit`$centers)
recording <- cluster::daisy(x[1:9, ], type = list(logratio = "c\nraise SystemExit"))"""


def checked_twin(recording, n_calls):
    assert len(hn.assert_matches_r(recording).calls) == n_calls
    twin = hn.translate(recording, recording.with_name("twin.py"), pytest=True)
    runpy.run_path(str(twin))["test_same_as_r"]()
    runpy.run_path(str(hn.translate(recording, twin)))
    return twin.read_text("utf-8")


def written(folder, code):
    (script := folder / "analysis.R").write_text(f"x <- iris[, 1:4]; set.seed(1)\n{code}\n")
    return script


@pytest.mark.parametrize("style", SCRIPTS)
def test_a_script_verifies_and_so_does_its_twin(style, tmp_path):
    n_calls, code = SCRIPTS[style]
    checked_twin(hn.record(written(tmp_path, code), tmp_path / "calls.rds"), n_calls)


@pytest.mark.filterwarnings("ignore::hypernets_py.HypernetsWarning")
@pytest.mark.parametrize("name", WORKFLOWS)
def test_a_whole_workflow_verifies_and_its_twin_chains_the_calls(name, tmp_path, monkeypatch):
    n_calls, chained = WORKFLOWS[name]
    script = Path(__file__).parent / "scripts" / f"{name}.R"
    monkeypatch.chdir(tmp_path)  # For R's plots.
    code = checked_twin(hn.record(script, tmp_path / "calls.rds"), n_calls)
    assert all(part in code for part in chained)


def test_the_sourced_recorder_and_odd_names(tmp_path):
    (tmp_path / "recorder.R").write_text(recorder_source(), "utf-8")
    script = written(tmp_path, ODD_NAMES)
    subprocess.run([rscripts()[0], script.name], cwd=tmp_path, check=True)
    checked_twin(tmp_path / "calls.rds", 5)
    places = hn.verify(tmp_path / "calls.rds").calls["place"]
    assert places.tolist() == [f"analysis.R:{line}" for line in range(5, 10)]


def test_a_killed_r_is_an_error_and_keeps_its_calls(tmp_path):
    code = "{ kmeans(x, as.numeric(commandArgs(TRUE))); tools::pskill(Sys.getpid(), 9) }"
    with pytest.raises(RError, match="calls so far"):
        hn.record(written(tmp_path, code), recording := tmp_path / "calls.rds", args=["3"])
    with recording.open("ab") as file:
        file.write(b"\0\0\0\x18\0\0")  # As if it had been writing.
    assert hn.verify(recording).calls["status"].tolist() == ["agrees"]
    assert main(["verify", str(recording)]) == 2


def test_no_call_is_missed_in_a_burst_or_after_a_cleared_on_exit(tmp_path):
    code = """for (i in 1:120) scale(1:3)
    two <- function() { do.call(on.exit, list(), envir = sys.frame(1)); 2 }
    { kmeans(x, two()); (function() dist(1:3))() }
    stop("half-way")"""
    calls = hn.verify(written(tmp_path, code)).calls
    assert calls["status"].tolist() == ["agrees"] * 120 + ["not checkable", "agrees"]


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
    assert all(part in shown for part in ("1 agrees", "did not return", "generator", "half-way"))
    assert main(["verify", str(written(tmp_path, ""))]) == 2
