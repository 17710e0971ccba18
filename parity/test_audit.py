"""`verify` and `r_script` with live R."""

import functools
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypernets_py as hn
from hypernets_py.cli.main import main
from hypernets_py.r.literals import r_literal
from hypernets_py.r.rscript import RError, RTimeout, reference_folder, rscripts

pytestmark = pytest.mark.tier3

INPUTS = Path(__file__).parent / "recordings" / "inputs"
TEXTS = pd.read_csv(INPUTS / "hg_ids60.csv", dtype=str)
ARRESTS = pd.read_csv(INPUTS / "tr_usarrests.csv")
GROUPS = pd.read_csv(INPUTS / "hg_groups.csv")
VECTORS = np.random.default_rng(0).random((60, 4))
ODD = [
    '"); stop("ran',
    "a\\b\\",
    "it's",
    "`x`",
    "Émile",
    "東京 😀",
    "NA",
    "two\nlines",
    "007",
    "{x}",
]
ODD_TEXTS = pd.DataFrame(
    {
        'the "id"\\': [*ODD, *TEXTS["doc"][len(ODD) :]],
        "téxt": [f"{text} {ODD[row % 7]} ΣΟΦΟΣ\r\n" for row, text in enumerate(TEXTS["text"])],
        "kind": np.resize([*ODD[:4], None], 60),
    }
)
ODD_COLUMNS = {"column": "téxt", "id": 'the "id"\\'}


def texts(**arguments):
    return hn.text_hypergraph(TEXTS, "text", "doc", **arguments)


def tree(**arguments):
    return hn.corpus_clust(hn.corpus_dtm(ODD_TEXTS, **ODD_COLUMNS, stopwords=ODD), **arguments)


def study(hg, **arguments):
    return functools.partial(hn.hg_stability, hg, **{"k": [2, 4], "n_boot": 3} | arguments)


def clustering(hg, **arguments):
    return functools.partial(hn.hg_cluster, hg, **{"k": 3, "seed": 1} | arguments)


def boot(data=ARRESTS, clustermethod=hn.kmeansCBI, **arguments):
    arguments = {"B": 3, "k": 3, "seed": 1, "clustermethod": clustermethod} | arguments
    arguments = {name: value for name, value in arguments.items() if value is not None}
    return functools.partial(hn.clusterboot, data, **arguments)


def audit(tool, analysis, **options):
    return tool(analysis.func, *analysis.args, **analysis.keywords, **options)


MAIN = {
    "stability": lambda: study(hn.text_hypergraph(ODD_TEXTS, **ODD_COLUMNS, stop_words=ODD)),
    "cluster": lambda: clustering(
        hn.text_hypergraph(ODD_TEXTS, **ODD_COLUMNS, collation="C"),
        what="embedding",
        seed=hn.RRandom(5, "Rounding"),
    ),
    "clusterboot": lambda: boot(
        ARRESTS[:20].set_axis(ODD + [name * 2 for name in ODD]), bootmethod=["subset", "noise"]
    ),
    "inertia": lambda: functools.partial(hn.compute_inertia_ahc, ARRESTS, "average", 4),
    "temis": lambda: functools.partial(hn.create_clusters, tree(), 3),
    "matrix": lambda: study(hn.Hypergraph(texts().incidence), what="nodes"),
    "distances": lambda: boot(hn.dist(ARRESTS), hn.claraCBI),
    "counts": lambda: functools.partial(hn.corpus_clust, tree().dtm.counts),
}
MORE = {
    "sparse walk": lambda: study(texts(sparse=True, weight="tfidf"), type="random_walk"),
    "old R": lambda: study(texts(collation="C"), sample_kind="Rounding", what="clusters"),
    "two seeds": lambda: study(texts(collation="da_DK"), resample="seeds"),
    "words": lambda: clustering(texts(nodes="word", max_words=30, stop_words=TEXTS["doc"])),
    "windows": lambda: clustering(texts(construction="window", min_count=4), seed=None),
    "sentences": lambda: clustering(
        texts(construction="sentence", min_count=4), what="eigenvalues"
    ),
    "neighbours": lambda: clustering(texts(construction="knn", embeddings=VECTORS, k=8)),
    "vectors": lambda: clustering(hn.knn_hypergraph(pd.DataFrame(VECTORS, TEXTS["doc"]), 8)),
    "other scripts": lambda: clustering(
        hn.text_hypergraph([f"{t} स्कूल 股票" for t in TEXTS["text"]])
    ),
    "a list": lambda: clustering(hn.text_hypergraph(list(TEXTS["text"]))),
    "groups": lambda: study(hn.group_hypergraph(GROUPS, *GROUPS.columns[:2])),
    "edges": lambda: clustering(hn.group_hypergraph(pd.read_csv(INPUTS / "hg_edges.csv")), k=2),
    "idf": lambda: clustering(texts(weight="tfidf"), edge_weights="idf"),
    "weights": lambda: clustering(
        hg := texts(), edge_weights=1 + np.arange(len(hg.hyperedges)) / 7
    ),
    "subset": lambda: clustering(
        hn.hg_subset(texts(weight="tfidf"), size=range(2, 30)), edge_weights="idf"
    ),
    "symnmf": lambda: clustering(
        texts(sparse=True), algorithm="symnmf", nstart=2, max_iter=20, what="membership"
    ),
    "every scheme": lambda: boot(
        ARRESTS.to_numpy(), bootmethod=["jitter", "boot", "bojit"], multipleboot=True, iter_max=50
    ),
    "a stream": lambda: boot(seed=hn.RRandom(3), k=None, krange=range(2, 5), keep_runs=False),
    "partial": lambda: boot(clustermethod=functools.partial(hn.hclustCBI, method="average")),
    "one column": lambda: boot(ARRESTS["Murder"]),
    "square": lambda: boot(
        hn.dist(ARRESTS).as_matrix(), hn.disthclustCBI, distances=True, method="single"
    ),
    "dbscan": lambda: boot(
        clustermethod=hn.dbscanCBI, k=None, eps=25 / 1.1, MinPts=2, noisemethod=True
    ),
    "textbook": lambda: functools.partial(hn.inertia_table, VECTORS, max_clusters=5),
    "ordination": lambda: functools.partial(hn.create_clusters, tree(ca_dims=3), n_docs=0),
}


@pytest.fixture
def plant(tmp_path, monkeypatch):
    """Mask an R function, in R's profile, with one that returns `change` of what it `found`."""

    def plant(name, change):
        (profile := tmp_path / "profile.R").write_text(
            f"""{name} <- function(...) {{
              what <- c(list(...)$what, "")[1]
              original <- get("{name}", parent.env(globalenv()))
              found <- original(...)
              {change}
            }}
            """
        )
        monkeypatch.setenv("R_PROFILE_USER", str(profile))

    return plant


@pytest.mark.parametrize("name", MAIN | MORE)
def test_agreement(name):
    check = audit(hn.assert_matches_r, (MAIN | MORE)[name]())
    assert check.provenance["versions"]["R"] in check.witness


@pytest.mark.parametrize(
    ("analysis", "stage", "item", "function", "change"),
    [
        (
            "stability",
            "tokens and vocabulary",
            "word 'brafais'",
            "text_hypergraph",
            "original(..., lowercase = FALSE)",
        ),
        (
            "stability",
            "node order",
            "position",
            "text_hypergraph",
            'options(r_reference.order = "locale"); original(...)',
        ),
        (
            "stability",
            "incidence",
            "weight",
            "hg_get",
            'if (what == "weights") found$weight[5] <- 9; found',
        ),
        (
            "stability",
            "Laplacian",
            "row_product",
            "hg_laplacian",
            "found[7, 40] <- found[7, 40] + 1e-8; found",
        ),
        (
            "stability",
            "spectrum",
            "index 2",
            "hg_cluster",
            'if (what == "eigenvalues") found$value[2] <- found$value[2] + 1e-7; found',
        ),
        ("stability", "draws", "run 1, draw 1", "sample", "rev(found)"),
        (
            "stability",
            "partitions",
            "cluster",
            "hg_cluster",
            'if (what == "") found$cluster[1] <- "Cluster 2"; found',
        ),
        ("stability", "scores", "k 4", "hg_stability", "found$min_jaccard[2] <- 0; found"),
        ("cluster", "partitions", "dim2", "hg_cluster", "found$dim2[1] <- 2; found"),
        (
            "clusterboot",
            "draws",
            "'subset', run 1",
            "clusterboot",
            'RNGkind(sample.kind = "Rounding"); '
            'assign("seen", list(), environment(list(...)$clustermethod)); original(...)',
        ),
        (
            "clusterboot",
            "partitions",
            "row 3",
            "clusterboot",
            "found$partition[3] <- found$partition[3] %% 3 + 1; found",
        ),
        ("clusterboot", "scores", "noisebrd", "clusterboot", "found$noisebrd[2] <- 9; found"),
        ("inertia", "tree", "step 1", "dist", "found * 1.001"),
        ("inertia", "partitions", "row 1", "cutree", "found + 1"),
        ("inertia", "scores", "k 2", "compute_inertia_ahc", "found * 49 / 50"),
        ("temis", "tokens and vocabulary", "term", "corpus_dtm", "found[, -1]"),
        ("temis", "term order", "position 1", "corpus_dtm", "found[, ncol(found):1]"),
        ("temis", "tree", "step 9", "corpus_clust", "found$height[9] <- 0; found"),
        (
            "temis",
            "partitions",
            "cluster",
            "create_clusters",
            "found$clusters$cluster[2] <- NA; found",
        ),
        ("temis", "scores", "t value", "create_clusters", "found$terms$`t value`[1] <- Inf; found"),
    ],
)
def test_a_planted_difference_is_found_at_its_stage(plant, analysis, stage, item, function, change):
    plant(function, change)
    check = audit(hn.verify, MAIN[analysis]())
    assert (check.agrees, check.first_failure.name) == (False, stage), check
    assert item in check.first_failure.difference.item
    assert check.causes


def test_a_large_laplacian_is_compared_through_pi(plant, monkeypatch):
    monkeypatch.setattr("hypernets_py.ports.hypergraphs.stages.MOST_NODES_FOR_THE_MATRIX", 10)
    plant("hg_laplacian", 'stop("Too large.")')
    check = audit(hn.assert_matches_r, clustering(texts()))
    assert "not asked for the Laplacian's cells" in check.notes[0]


def test_an_error_in_r_is_no_agreement(plant):
    check = hn.verify(hn.compute_inertia_ahc, ARRESTS[["Murder"]])
    assert [stage.status for stage in check.stages] == ["agrees", "agrees", "failed in R"]
    assert "single column" in check.causes[0]
    plant("hg_laplacian", 'stop("Not today.")')
    check = audit(hn.verify, study(texts()))
    assert (check.first_failure.name, check.stages[-1].status) == ("Laplacian", "not reached")
    assert "Not today." in repr(check)


def test_a_fault_of_fpc_is_explained():
    check = audit(hn.verify, boot(multipleboot=True, bscompare=False))
    assert check.first_failure.name == "scores"
    assert "only two rows" in check.causes[0]


def test_the_time_limit():
    with pytest.raises(RTimeout, match="at the stage 'draws'"):
        audit(hn.verify, boot(runs=3000, B=100), timeout=5)


@pytest.mark.parametrize(
    "death", ["tools::pskill(Sys.getpid(), tools::SIGKILL)", "quit(status = 0)", "numeric(2^50)"]
)
def test_a_killed_or_crashed_r_is_an_error_and_no_difference(plant, death, capsys):
    plant("cutree", death)
    with pytest.raises(RError, match="no verdict"):
        hn.verify(hn.inertia_table, ARRESTS)
    assert main(["verify", "inertia", str(INPUTS / "tr_usarrests.csv")]) == 2
    assert "DIFFERS" not in capsys.readouterr().out


def test_the_command(capsys):
    assert main(["verify", "inertia", str(INPUTS / "tr_usarrests.csv")]) == 0
    assert "AGREES: inertia_table gives" in capsys.readouterr().out


def r_program(*arguments, **environment):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | environment
    program, *rest = map(str, arguments)
    command = [rscripts()[0].with_name(program), *rest]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


def test_an_installed_package_is_preferred_and_only_its_functions_are_used(tmp_path, monkeypatch):
    """This package has the stand-in's functions, on hypergraphs that cannot be looked into."""
    source = tmp_path / "source"
    (source / "R").mkdir(parents=True)
    code = "".join(file.read_text("utf-8") for file in reference_folder().glob("hypergraphs*.R"))
    (source / "R" / "all.R").write_text(
        f"""hidden <- local({{ {code}; environment() }})
        text_hypergraph <- function(...) {{ hg <- hidden$text_hypergraph(...); function() hg }}
        opened <- function(verb) function(hg, ...) verb(hg(), ...)
        hg_laplacian <- opened(hidden$hg_laplacian)
        hg_cluster <- opened(hidden$hg_cluster)
        hg_stability <- opened(hidden$hg_stability)
        hg_get <- opened(hidden$hg_get)""",
        "utf-8",
    )
    (source / "NAMESPACE").write_text('exportPattern("^hg_|^text_")\n')
    (source / "DESCRIPTION").write_text("Package: hypergraphs\nVersion: 0.7.99\nEncoding: UTF-8\n")
    done = r_program("R", "CMD", "INSTALL", "--no-byte-compile", "-l", tmp_path, source)
    assert done.returncode == 0, done.stderr
    monkeypatch.setenv("R_LIBS", str(tmp_path))
    assert audit(hn.assert_matches_r, study(texts())).witness.startswith("hypergraphs 0.7.99 in R")


@pytest.mark.parametrize("name", MAIN)
def test_a_script_reproduces_the_result_in_any_locale(r, name, tmp_path):
    # A missing package then raises what it does in the other tests.
    needed = {"clusterboot": "fpc", "distances": "fpc", "temis": "tm"}.get(name, "Matrix")
    r.run("loadNamespace(package); NULL", package=needed)
    script, *_ = audit(hn.r_script, MAIN[name](), out=tmp_path / "my 'first' audit.R")
    assert script.read_bytes().isascii()
    done = r_program("Rscript", script, LC_ALL="C")
    assert done.returncode == 0, done.stderr
    assert done.stdout.endswith("R reproduces the Python result.\n")


def test_a_script_stops_if_its_result_differs(r, tmp_path):
    script, *_ = hn.r_script(hn.inertia_table, ARRESTS, "average", out=tmp_path / "a.R")
    run = "capture.output(source(script, local = TRUE)); detach('r_reference'); result"
    assert len(r.run(run, script=str(script))) == 10
    code = script.read_text()
    as_factor = "result$between <- factor(result$between + 1)\n# The check"
    for old, new in (('"average"', '"single"'), ("# The check", as_factor)):
        script.write_text(code.replace(old, new))
        assert "differ from Python's" in r_program("Rscript", script).stderr


@given(
    st.lists(st.text(st.characters(exclude_categories=["Cs"], min_codepoint=1)), min_size=1)
    | st.lists(st.floats(allow_nan=False, allow_subnormal=False), min_size=1)
    | st.lists(st.integers(0, 4), min_size=1)
)
def test_literals_come_back_unchanged(r, values):
    assert list(r.run(r_literal(values))) == values
