"""Which columns are the texts, the ids and the measurements."""

import io
from pathlib import Path

import pandas as pd
import pytest

import hypernets_py as hn
from hypernets_py.readers.numeric import read_numbers
from hypernets_py.readers.roles import text_roles

R_FILES = Path(__file__).parent / "r_files"
XY = {"x": [1.5, 3.0], "y": [2.0, 4.0]}


@pytest.mark.parametrize(
    ("content", "index"),
    [
        ("x,y\n1.5,2\n3,4\n", [0, 1]),
        ('"","x","y"\n"1",1.5,2\n"2",3,4\n', ["1", "2"]),
        ('"";"x";"y"\n"007";1,5;2\n"008";3;4\n', ["007", "008"]),
        ("X,x,y\n1,1.5,2\n2,3,4\n", [1, 2]),
        ("x,y,Sample ID\n1.5,2,31\n3,4,17\n", ["31", "17"]),
        ("code,x,y\n007,1.5,2\n008,3,4\n", ["007", "008"]),
        ("x,y,species,blank\n1.5,2,oak,\n3,4,oak,\n", [0, 1]),
        ('{"x": "1.5", "y": 2}\n{"x": "3", "y": 4}\n', [0, 1]),
    ],
)
def test_labels_are_never_features(content, index):
    table = read_numbers(io.StringIO(content))
    assert table.to_dict("list") == XY
    assert table.index.tolist() == index


def test_chosen_columns_and_id():
    table = read_numbers(io.StringIO("No,X,Y,Z\n1.10,1,2,3\n1.1,4,5,6\n"), "no", ["z", "x"])
    assert table.to_dict() == {"Z": {"1.10": 3, "1.1": 6}, "X": {"1.10": 1, "1.1": 4}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,y\n1,2\n3,4\n5,oops\n", "column 'y' has 'oops' in row 3"),
        ("x,y\n1,2%\n3,4%\n", "column 'y' has '2%' in row 1"),
        ("x;y\n1;2,5\n3;4.5\n", "mixes decimal marks"),
        ("site,x\na,1\nb,2\nTotal,3\n", "'Total', looks like a summary"),
        ("a,b\ntin,ore\n", "no column of numbers"),
    ],
)
def test_a_bad_cell_never_costs_a_column(content, message):
    with pytest.raises(hn.BadInput, match=message):
        read_numbers(io.StringIO(content))


def test_distances_from_r_stay_distances():
    assert read_numbers(R_FILES / "dist.rds").Size == 8


def test_the_obvious_text_column_is_used_and_named(caplog):
    with caplog.at_level("INFO"):
        assert text_roles(hn.demo_corpus())[1] == {"column": "text"}
    assert "Using column 'text'" in caplog.text


def test_rival_text_columns_are_listed():
    corpus = hn.demo_corpus()
    with pytest.raises(hn.BadInput, match=r"'text' \(\d+ words a row\), 'summary'"):
        text_roles(corpus.assign(summary=corpus["text"].str[:100]))
    with pytest.raises(hn.BadInput, match="`actor` and `group`"):
        text_roles(corpus[["doc", "theme"]])


def test_names_match_in_any_case_unless_that_is_ambiguous():
    table = pd.DataFrame({"Doc ID": ["a"], "TEXT": ["tin"]})
    assert text_roles(table, "text", "doc_id")[1] == {"column": "TEXT", "id": "Doc ID"}
    with pytest.raises(hn.BadInput, match="names no column"):
        text_roles(table.assign(Text="ore"), "text")


def test_row_names_are_ids_and_row_numbers_are_not():
    table, roles = text_roles(pd.DataFrame({"text": ["tin", "ore"]}, index=["b", "007"]))
    assert table[roles["id"]].tolist() == ["b", "007"]
    assert "id" not in text_roles(pd.DataFrame({"text": ["tin", "ore"]}, index=["1", "2"]))[1]


def numbers(**columns):
    return read_numbers(io.StringIO(pd.DataFrame(columns).to_csv(index=False)))


SIZES = [4.5, 1.0, 2.5, 7.0, 3.5, 6.0]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Befragter", range(1, 7)),
        ("n", range(6)),
        ("n", range(6, 0, -1)),
        ("Ref", range(1001, 1007)),
        ("Participant no.", [3, 1, 4, 15, 9, 2]),
    ],
)
def test_a_column_that_counts_the_rows_names_them(name, values):
    with pytest.warns(hn.HypernetsWarning, match=f"'{name}' counts the rows"):
        table = numbers(**{name: values, "size": SIZES})
    assert table.to_dict("list") == {"size": SIZES}
    assert table.index.tolist() == list(values)


def test_a_measurement_that_rises_is_used_and_named(caplog):
    with caplog.at_level("INFO"):
        assert list(numbers(dose=[1, 2, 4, 8, 9, 12], size=SIZES)) == ["dose", "size"]
    assert "Using 2 column(s): 'dose', 'size'" in caplog.text
    with pytest.warns(hn.HypernetsWarning, match="'age' holds consecutive"):
        assert list(numbers(age=range(18, 24), size=SIZES)) == ["age", "size"]


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        (["<LOD"] * 5 + ["0.4"], "'<LOD' in row 1"),
        (["2", *["n.d."] * 5], "'n.d.' in row 2"),
        ([f"USD {n}" for n in range(5, 11)], "'USD 5' in row 1"),
        ([f"{n}kg" for n in range(5, 11)], "'5kg' in row 1"),
        (["1,2", "1,10", "2", "3", "4", "5"], "'1,2', which may be a list"),
    ],
)
def test_numbers_with_words_are_refused(cells, named):
    with pytest.raises(hn.BadInput, match=f"column 'lead' has {named}"):
        numbers(lead=cells, size=SIZES)


def test_empty_rows_go_only_where_that_renumbers_nothing():
    with pytest.warns(hn.HypernetsWarning, match="1 empty row.*'4'"):
        table = read_numbers(io.StringIO("x,y\n1.5,2\n,\n3,4\n,\n"))
    assert table["x"].isna().tolist() == [False, True, False]
    texts = hn.read_table(io.StringIO("doc,text\na,tin ore\n,\nb,ore rye\n"))
    assert len(text_roles(texts)[0]) == 3
    with pytest.warns(hn.HypernetsWarning, match="1 empty row.*'2'"):
        assert text_roles(texts, id="doc")[0]["doc"].tolist() == ["a", "b"]


def test_the_suggested_id_never_repeats(caplog):
    table = pd.DataFrame({"Author ID": ["1", "1"], "text": ["a b", "b c"], "EID": ["e1", "e2"]})
    with caplog.at_level("INFO"):
        text_roles(table)
    assert 'id="EID"' in caplog.text


def test_text_without_spaces_is_running_text():
    table = pd.DataFrame({"topic": ["a", "b"], "title": ["银行的利率影响股票", "我喜欢吃苹果"]})
    assert text_roles(table)[1] == {"column": "title"}
