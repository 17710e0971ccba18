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


def excel():
    corpus().to_excel("texts.xlsx", sheet_name="Texts", index=False, startrow=2)
    return "texts.xlsx", TEXTS | {"sheet": "Texts"}


def bare_quote():
    with open(name := saved(hn.demo_corpus()), "a") as file:
        file.write('last,baking,A 9" tin of dough\nvery last,baking,More dough\n')
    return name, TEXTS


def members(*extra):
    table = pd.read_csv(INPUTS / "hg_groups.csv")
    return pd.concat([table, pd.DataFrame(list(extra))], ignore_index=True)


def authors():
    papers = members().dropna().groupby("meeting")["person"].agg("; ".join).reset_index()
    return saved(papers), MEMBERS | {"separator": ";"}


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
    return saved(hn.demo_corpus()), {"id": "doc", "embeddings": "vectors.csv", "neighbors": 12}


def matrix():
    cells = np.random.default_rng(0).poisson(0.4, (40, 30))
    return hn.Hypergraph(cells, nodes=[f"n{40 - i}" for i in range(40)]), {"type": "random_walk"}


STRAYS = ('x"); stop("\'', "zxq"), ("blank", None)
# Each makes the input, and says whether R can read the user's own file.
CASES = {
    "plain file": (lambda: (saved(corpus()), TEXTS), True),
    "compressed, no ids": (lambda: (saved(corpus(), "texts.csv.gz"), {}), True),
    "strays": (lambda: (saved(corpus(*STRAYS)), TEXTS), True),
    "strays, no ids": (lambda: (saved(corpus(*STRAYS)), {"stop_words": "en"}), False),
    "other settings": (
        lambda: (
            saved(corpus()),
            {"id": "DOC", "stop_words": "en,i,it's", "min_count": 2, "weight": "tfidf", "seed": 7}
            | {"type": "random_walk", "fraction": 2 / 3, "nstart": 3, "collation": "C"}
            | {"sample_kind": "Rounding"},
        ),
        True,
    ),
    "semicolons": (lambda: (saved(corpus(), sep=";", encoding="cp1252"), TEXTS), False),
    "byte order mark": (lambda: (saved(corpus(), encoding="utf-8-sig"), TEXTS), False),
    "quote inside a cell": (bare_quote, False),
    "accented column": (
        lambda: (saved(corpus().rename(columns={"text": "Résumé"})), TEXTS),
        True,
    ),
    "folder": (folder, False),
    "workbook": (excel, False),
    "one column": (lambda: (corpus(STRAYS[1])[["text"]][::-1], {}), False),
    "row names": (lambda: (corpus().set_index("doc"), {"column": "text"}), False),
    "numbers as ids": (lambda: (corpus().assign(doc=np.arange(100) * 1e4), TEXTS), False),
    "members": (lambda: (saved(members({"person": "x", "meeting": "y"})), MEMBERS), True),
    "weighted members": (
        lambda: (saved(members()), MEMBERS | {"weight": "hours", "type": "random_walk"}),
        False,
    ),
    "several members in a cell": (authors, True),
    "edge list": (lambda: (edges(), {"from_": "a", "to": "b", "fraction": 0.8}), True),
    "neighbours": (neighbours, False),
    "hypergraph": (lambda: (hn.text_hypergraph(corpus(), "text", "doc"), {}), False),
    "hypergraph of a list": (lambda: (hn.text_hypergraph(list(corpus()["text"])), {}), False),
    "subset": (
        lambda: (hn.hg_subset(hn.text_hypergraph(corpus(), "text", "doc"), size=range(2, 99)), {}),
        False,
    ),
    "matrix": (matrix, False),
}


@pytest.fixture(params=CASES)
def case(request, tmp_path, monkeypatch):
    """The report's result, its two scripts, the user's variables, and whether R is on its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(page, "pictures_of", lambda *_: {})
    make, is_direct = CASES[request.param]
    x, arguments = make()
    found = hn.report(x, k=[2, 3, 5], n_boot=4, **arguments)
    html = BeautifulSoup(found.path.read_text(encoding="utf-8"), "html.parser")
    python, r = (html.find(id=f"{name}-code").get_text() for name in ("python", "r"))
    variables = {} if isinstance(x, str) else {"hg" if isinstance(x, hn.Hypergraph) else "data": x}
    return found, python, r, variables, is_direct


def test_the_python_code(case):
    found, python, _, variables, _ = case
    exec(python, variables)
    pd.testing.assert_frame_equal(variables["stability"], found.stability)
    assert_same(variables["clusters"], found.clusters.dropna())


def test_the_r_code(case, witness, tmp_path):
    found, python, r, variables, is_direct = case
    if not is_direct:
        exec(python, variables)
    script = r.removeprefix("library(hypernets)\n").removesuffix("print(stability)")
    before = witness.run("setwd(folder)", folder=str(tmp_path))[0]
    try:
        theirs = witness.run(script + "list(stability = stability, clusters = clusters$cluster)")
    finally:
        witness.run("setwd(folder)", folder=before)
    assert_same(found.stability, theirs["stability"])
    assert found.clusters["cluster"].dropna().tolist() == theirs["clusters"]
