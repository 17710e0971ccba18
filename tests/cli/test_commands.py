"""The commands give the functions' results, and end well whatever they are given."""

import io
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hypernets_py as hn
from hypernets_py.cli import main, options
from hypernets_py.cli.analysis import AnalysisCommand

TEXTS = "--id doc --stop-words en --format csv"


def demo_hypergraph(**arguments):
    return hn.text_hypergraph(
        hn.demo_corpus(), column="text", id="doc", stop_words=hn.stop_words_en(), **arguments
    )


def assert_same(table, expected):
    pd.testing.assert_frame_equal(table, expected, check_exact=True, check_dtype=False)


def test_stability_prints_every_digit_of_the_functions_table(command):
    outcome = command(
        f"stability texts.csv {TEXTS} --min-count 2 --weight tfidf --k 2:3,5 --n-boot 5 "
        "--seed 3 --sample-kind Rounding --type random_walk --what clusters"
    )
    expected = hn.hg_stability(
        demo_hypergraph(min_count=2, weight="tfidf"),
        k=[2, 3, 5],
        n_boot=5,
        seed=3,
        sample_kind="Rounding",
        type="random_walk",
        what="clusters",
    )
    assert_same(outcome.table, expected)
    assert "note: Using column 'text'" in outcome.err


def test_cluster_reads_standard_input(command, monkeypatch):
    piped = io.TextIOWrapper(io.BytesIO(Path("texts.csv").read_text().encode("utf-16")))
    monkeypatch.setattr(sys, "stdin", piped)
    outcome = command(f"cluster - {TEXTS} --column TEXT --k 4 --seed 1 --what embedding")
    assert_same(outcome.table, hn.hg_cluster(demo_hypergraph(), 4, seed=1, what="embedding"))


def test_cluster_reads_a_folder(command):
    Path("folder").mkdir()
    for doc, _, text in hn.demo_corpus().itertuples(index=False):
        Path("folder", f"{doc}.txt").write_text(text)
    outcome = command("cluster folder --stop-words en --k 4 --seed 1 --format json")
    assert_same(outcome.table, hn.hg_cluster(demo_hypergraph(), 4, seed=1))


def test_stop_words_from_a_file_or_a_list(command):
    Path("stop.txt").write_text("\n".join(["# English", *hn.stop_words_en(), "bike"]))
    line = "cluster texts.csv --k 3 --seed 1 --what embedding --stop-words"
    assert command(f"{line} stop.txt").out == command(f"{line} en,bike").out
    assert command(f"{line} stop.txt").out != command(f"{line} en").out


def test_embeddings_are_matched_by_id(command):
    corpus = hn.demo_corpus()
    points = pd.DataFrame(np.random.default_rng(1).random((100, 3)), corpus["doc"], list("xyz"))
    points[::-1].to_csv("points.csv")
    outcome = command(
        "cluster texts.csv --id doc --embeddings points.csv --neighbors 8 "
        "--k 3 --seed 1 --format csv"
    )
    hg = hn.text_hypergraph(corpus, "text", "doc", construction="knn", embeddings=points, k=8)
    assert_same(outcome.table, hn.hg_cluster(hg, 3, seed=1))


def test_demo_finds_the_four_themes(command):
    outcome = command("demo --save-corpus demo.csv")
    assert "The evidence supports 4 clusters." in outcome.out
    assert "warning" not in outcome.err
    assert_same(hn.read_table("demo.csv"), hn.demo_corpus())


def test_stability_alone_is_never_called_real(command):
    cloud = np.random.default_rng(0).normal(size=(200, 2)) * [5, 1]
    pd.DataFrame(cloud, columns=["a", "b"]).to_csv("cloud.csv", index=False)
    line = "clusterboot cloud.csv --clustermethod kmeans --k 2 --B 10 --seed 1"
    assert "No cluster is shown to be stable and beyond chance" in command(line).err
    saved = command(f"{line} --format csv")
    assert (saved.table["jaccard"] > 0.8).all()
    assert "Stable is not the same as real" in saved.err
    assert (
        "4 of 4 in k = 4"
        in command(f"stability texts.csv {TEXTS} --k 4 --n-boot 10 --format aligned").err
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("stability absent.csv --k 2", "absent.csv: there is no such file"),
        ("stability texts.csv --column txt --k 2", "--column names no column: 'txt'"),
        ("stability texts.csv --id theme --k 2", "unique"),
        ("stability texts.csv --k 2.5", "--k must be one whole number"),
        ("stability texts.csv --k 2-8", "write 2:8 or 2,4,6"),
        ("stability texts.csv --k 2:99999999999", "over 100,000 values"),
        ("stability texts.csv --k 2 --n-boot 0", "--n-boot must be"),
        ("stability texts.csv --k 2 --stop-words xx", "neither a language"),
        ("stability texts.csv --k 2 --encoding nonsense", "--encoding"),
        ("cluster texts.csv --k 100", "--k"),
        ("cluster texts.csv --k 2 --actor doc", "--actor and --group"),
        ("cluster texts.csv --k 2 --actor doc --group theme --min-count 2", "is for texts"),
        ("cluster texts.csv", "required: --k"),
        ("", "usage:"),
    ],
)
def test_bad_input_is_a_message_and_status_2(command, line, message):
    outcome = command(line)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.parametrize(
    ("error", "status"), [(KeyboardInterrupt, 130), (hn.RNotFound("No R."), 3), (MemoryError, 2)]
)
def test_other_endings(command, monkeypatch, error, status):
    def fail(*_):
        raise error

    monkeypatch.setattr(AnalysisCommand, "prepare", fail)
    outcome = command("stability texts.csv --k 2")
    assert (outcome.status, outcome.err.count("\n")) == (status, 1)


def test_a_closed_pipe_ends_quietly():
    line = [sys.executable, "-m", "hypernets_py", "demo"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from hypernets_py.cli.main import main; "
        "main(['--help']); main(['verify', '--help']); "
        "sys.exit(' '.join({'numpy', 'pandas'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


@pytest.mark.parametrize("name", [*main.COMMANDS, *hn.SHORT_COMMANDS, "nselectboot"])
def test_each_command_shows_examples_that_parse(command, name):
    shown = command(f"{name} --help").out.partition("examples:\n")[2].splitlines()
    assert shown
    for line in shown:
        assert "command" in main.build_parser().parse_args(shlex.split(line)[1:])


def test_a_fault_of_our_own_never_exits_with_1(command, monkeypatch):
    monkeypatch.setattr(AnalysisCommand, "prepare", lambda *_: 1 / 0)
    outcome = command("verify stability texts.csv --k 2")
    assert (outcome.status, "ZeroDivisionError" in outcome.err) == (2, True)


def test_ranges_are_spelled_as_in_r():
    assert options.numbers("2:4, 9,7:6") == [2, 3, 4, 9, 7, 6]
