"""A few strays are set aside and named; many stop the command."""

from pathlib import Path

import pandas as pd
import pytest

import hypernets_py as hn

RUN = "--stop-words en --weight tfidf --type random_walk --k 4 --seed 1 --format csv"


def add_texts(texts):
    extra = pd.DataFrame({"doc": list(texts), "text": list(texts.values())})
    pd.concat([extra, hn.demo_corpus()]).to_csv("strays.csv", index=False)


def test_the_result_is_the_clean_files_followed_by_the_strays(command):
    add_texts({"x1": "zyzzyva quokka", "x2": "quokka", "blank": None, "digits": "123"})
    clean = command(f"cluster texts.csv --id doc {RUN} --what embedding")
    outcome = command(f"cluster strays.csv --id doc {RUN} --what embedding")
    rows = "".join(f"{doc},,,,,,\n" for doc in ("blank", "digits", "x1", "x2"))
    assert outcome.out == clean.out + rows
    assert "Set aside 2 of 102 documents" in outcome.err
    assert [outcome.err.count(f"'{doc}'") for doc in ("x1", "x2", "blank", "digits")] == [1] * 4


def test_documents_without_ids_keep_their_numbers(command):
    add_texts({"x1": "quokka"})
    clusters = command(f"cluster strays.csv {RUN}").table.set_index("node")["cluster"]
    assert clusters[clusters.isna()].index.tolist() == ["doc_1"]
    assert set(clusters.index) == {f"doc_{row}" for row in range(1, 102)}


def test_strays_are_listed_under_each_k(command):
    add_texts({"x1": "quokka"})
    table = command(
        "stability strays.csv --id doc --k 2:3 --n-boot 3 --what nodes --format csv"
    ).table
    assert table.loc[table["cluster"].isna(), ["k", "node"]].values.tolist() == [
        [2, "x1"],
        [3, "x1"],
    ]


@pytest.mark.parametrize("words", ["--nodes word", "--construction sentence"])
def test_stray_words(command, words):
    add_texts({"x1": "zyzzyva quokka"})
    table = command(f"cluster strays.csv {words} --k 2 --seed 1 --format csv").table
    assert {"quokka", "zyzzyva"} <= set(table.loc[table["cluster"].isna(), "node"])


@pytest.mark.parametrize(("n_strays", "status"), [(11, 0), (12, 2)])
def test_the_largest_part_must_have_nine_tenths(command, n_strays, status):
    add_texts({f"x{row}": "quokka" for row in range(n_strays)})
    outcome = command(f"cluster strays.csv --id doc {RUN}")
    assert outcome.status == status
    assert ("sizes 100, 12" in outcome.err and "--min-count" in outcome.err) == bool(status)


MEETINGS = [range(9), range(1, 10), range(8, 13), range(11, 20), range(12, 21), range(30, 32)]


@pytest.mark.filterwarnings("ignore:.*repeat another")
@pytest.mark.parametrize("in_one_cell", [False, True])
def test_memberships(command, in_one_cell):
    rows = [
        (f"{person:03}", f"m{m}", 1.5) for m, people in enumerate(MEETINGS) for person in people
    ]
    table = pd.DataFrame(rows, columns=["Person", "Meeting", "Hours"])
    hg = hn.group_hypergraph(table[:-2], actor="Person", group="Meeting", weight="Hours")
    expected = hn.hg_cluster(hg, 2, seed=1).to_csv(index=False, lineterminator="\n")
    if in_one_cell:
        table = table.groupby(["Meeting", "Hours"], as_index=False).agg(" / ".join)
    table.to_csv("members.csv", sep=";", decimal=",", index=False)
    outcome = command(
        "cluster members.csv --actor person --group meeting --weight hours --k 2 --seed 1 "
        "--format csv" + " --separator /" * in_one_cell
    )
    assert outcome.out == expected + "030,\n031,\n"


def test_na_links_nobody_in_a_csv_file_and_is_a_name_elsewhere(command):
    rows = [(f"p{person}", f"m{m}") for m, people in enumerate(MEETINGS) for person in people]
    table = pd.DataFrame([*rows, ("p0", "NA"), ("p30", "NA")], columns=["who", "where"])
    table.to_csv("members.csv", index=False)
    table.to_parquet("members.parquet")
    options = "--actor who --group where --k 2 --seed 1 --format csv"
    assert command(f"cluster members.csv {options}").table["cluster"].isna().sum() == 2
    assert command(f"cluster members.parquet {options}").table["cluster"].notna().all()


def test_edge_list(command):
    edges = [(a, b) for people in MEETINGS for a in people for b in people if a < b]
    Path("edges.csv").write_text("a,b\n" + "".join(f"{a},{b}\n" for a, b in edges))
    table = command("cluster edges.csv --from a --to b --k 2 --seed 1 --format csv").table
    assert table.loc[table["cluster"].isna(), "node"].tolist() == ["30", "31"]
