"""The code printed in a report gives the report's table and clusters, in Python and in R."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import hypernets_py as hn
from hypernets_py.reporting import page
from parity.compare import assert_same

INPUTS = Path(__file__).parent / "recordings/inputs"
TEXTS = {"id": "doc", "stop_words": "en"}
MEMBERS = {"actor": "person", "group": "meeting"}
pytestmark = pytest.mark.filterwarnings("ignore::hypernets_py.HypernetsWarning")


def corpus(*extra):
    table = hn.demo_corpus()
    table.loc[:5, "doc"] = ["007", "NA", "Zoë", 'say "a"', "back\\slash", "B b"]
    rows = pd.DataFrame(list(extra), columns=["doc", "text"])
    return pd.concat([table, rows], ignore_index=True) if extra else table


def saved(table, name="my 'data'.csv", **options):
    table.to_csv(name, **{"index": False} | options)
    return name


def members(*extra):
    table = pd.read_csv(INPUTS / "hg_groups.csv")
    return pd.concat([table, pd.DataFrame(list(extra))], ignore_index=True)


def edges():
    ends = np.random.default_rng(0).integers(30, size=(200, 2))
    return saved(pd.DataFrame(ends, columns=["a", "b"]).query("a != b"))


def folder():
    Path("letters").mkdir()
    for row in hn.demo_corpus().itertuples():
        Path("letters", f"{row.doc}.txt").write_text(row.text, encoding="utf-8")
    return "letters", {"stop_words": "en"}


def neighbours():
    vectors = pd.DataFrame(np.random.default_rng(0).random((100, 4)), hn.demo_corpus()["doc"])
    saved(vectors.add_prefix("x").rename_axis(None), "vectors.csv", index=True)
    return saved(hn.demo_corpus()), {
        "id": "doc",
        "embeddings": "vectors.csv",
        "neighbors": 12,
        "n_clusters": 3,
    }


def matrix():
    cells = np.random.default_rng(0).poisson(0.4, (40, 30))
    return hn.Hypergraph(cells, nodes=[f"n{40 - i}" for i in range(40)]), {
        "type": "random_walk",
        "n_clusters": 3,
    }


def mixed():
    table = pd.read_csv(INPUTS / "tr_iris.csv").select_dtypes("number").round()
    return saved(table.assign(site=np.resize(["a", "b", "c"], len(table)))), {"n_clusters": 3}


STRAYS = ('x"); stop("\'', "zxq"), ("blank", None), ("copy", hn.demo_corpus()["text"][0])
CASES = {
    "texts": lambda: (saved(corpus(*STRAYS)), {"id": "doc"}),
    "other settings": lambda: (
        saved(corpus(), sep=";", encoding="cp1252"),
        {"id": "DOC", "stop_words": "en,i,it's", "min_count": 2, "seed": -7, "fraction": 2 / 3}
        | {"nstart": 3, "sample_kind": "Rounding"},
    ),
    "folder": folder,
    "table": lambda: (corpus().set_index("doc"), {"column": "text", "n_clusters": 5}),
    "spectral": lambda: (saved(corpus(*STRAYS)), TEXTS | {"type": "zhou", "weight": "tfidf"}),
    "members": lambda: (saved(members({"person": "x", "meeting": "y"})), MEMBERS),
    "edge list": lambda: (edges(), {"from_": "a", "to": "b"}),
    "neighbours": neighbours,
    "matrix": matrix,
    "mixed": mixed,
    "distances": lambda: (hn.dist(np.random.default_rng(0).random((40, 3)), "manhattan"), {}),
}


@pytest.fixture(params=CASES)
def case(request, tmp_path, monkeypatch):
    """The report's result, what its Python script leaves behind, and its R script."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(page, "pictures_of", lambda *_: {})
    x, arguments = CASES[request.param]()
    found = hn.report(x, k=[2, 3, 4, 5], n_boot=4, **arguments)
    html = BeautifulSoup(found.path.read_text(encoding="utf-8"), "html.parser")
    python, r = (html.find(id=f"{name}-code").get_text() for name in ("python", "r"))
    exec(python, variables := {"data": x})
    return found, variables, r


def test_the_code_gives_the_tables_again(case, witness, tmp_path):
    found, variables, script = case
    pd.testing.assert_frame_equal(variables["stability"], found.stability)
    pd.testing.assert_frame_equal(variables["clusters"], found.clusters)

    # The witness has its package attached already.
    script = script if script.startswith("library(fpc)") else script.partition("\n")[2]
    before = witness.run("setwd(folder)", folder=str(tmp_path))[0]
    try:
        theirs = witness.run(
            script.removesuffix("print(stability)")
            + "list(stability = stability, node = clusters$node, cluster = clusters$cluster)"
        )
    finally:
        witness.run("setwd(folder)", folder=before)
    assert_same(found.stability[list(theirs["stability"])], theirs["stability"])
    ours = found.clusters.set_index("node")["cluster"].fillna("")
    assert ours[theirs["node"]].tolist() == [cluster or "" for cluster in theirs["cluster"]]
