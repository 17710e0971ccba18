"""Every record is a row, in its place, and what is left out is named."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hypernets_py as hn
from tests.readers.test_table import read, workbook
from tests.readers.written_tables import assert_read_back, tables

pytestmark = pytest.mark.filterwarnings("error::hypernets_py.HypernetsWarning")


def cells(table):
    return table.fillna("").values.tolist()


@settings(max_examples=200)
@given(tables(), st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_what_pandas_writes_comes_back(table, delimiter, quoting):
    text = table.to_csv(index=False, sep=delimiter, quoting=quoting)
    assert_read_back(io.StringIO(text), table)


@given(tables())
def test_what_openpyxl_writes_comes_back(table):
    table.iloc[-1, 0] = "last"  # A sheet does not record empty rows at its end.
    data = workbook(data=[list(table), *table.values.tolist()])
    assert_read_back(io.BytesIO(data), table)


@settings(max_examples=200)
@given(tables(), st.sampled_from(["\n", "\t\r\n"]))
def test_an_unquoted_tab_file_has_a_row_on_each_line(table, end):
    # A cell that is wholly in quotes would be a quoted cell.
    table = table.fillna("").replace({"[\t\n]": "_", '^(".*")$': r"\1."}, regex=True)
    table.insert(0, "doc", "d")
    text = "\t".join(table) + "\n" + "".join("\t".join(row) + end for row in table.values)
    assert cells(read(text, as_text=True)) == cells(table)


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize(
    ("header", "row", "empty"),
    [("text,n", "tin ore,x", ","), ('"text"', '"tin ore"', "NA"), ("text", "tin ore", '""')],
)
def test_an_empty_record_keeps_its_number(header, row, empty, place):
    rows = [row] * 3
    rows.insert(place, empty)
    table = read("\n".join([header, *rows, ""]))
    assert table["text"].isna().tolist() == [i == place for i in range(4)]


def test_last_rows_are_no_footnotes():
    rows = [["tin", "a"], ["ore", "b"], ["rye", "c"], ["", ""], ["#oat", ""], ["elm", ""]]
    assert cells(read("text,label\n" + "".join(",".join(row) + "\n" for row in rows))) == rows
    assert cells(read(workbook(data=[["text", "label"], *rows]))) == rows


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("My survey\nx,y\n1,2\n3,4\n", r"above the header: line 1 \('My survey'\)"),
        ("x,y\n1,2\n3,4\n\nSource: us\n", r"below the table: line 5 \('Source: us'\)"),
        ("x,y\n1,2\nx,y\n3,4\n", "repeat of the header: line 3"),
        ("x\n1\n\n3\n", "1 blank line.* line 3"),
        ('x,y\nAge?,Size?\n{"ImportId":"a"},{"ImportId":"b"}\n1,2\n3,4\n', "line 2 .* line 3"),
        (workbook(a=[["Progress", "x"], ["Progress", "Age?"], [9, 1], [9, 3]]), "survey export"),
        (
            "Respondent ID,x,Rate,,,\n,Response,tin,ore,rye,oat\n7,1,5,5,5,5\n8,3,5,5,5,5\n",
            "line 2",
        ),
    ],
    ids=["title", "footnote", "joined", "blank", "Qualtrics", "Qualtrics sheet", "SurveyMonkey"],
)
def test_what_is_skipped_is_named(content, named):
    with pytest.warns(hn.HypernetsWarning, match=named):
        assert read(content)["x"].tolist() == [1, 3]


def test_quotes_that_pair_up_across_lines_join_nothing():
    table = read('id\ttext\n1\t"Fine phone\n2\tpoor\n3\tit is 5"')
    assert table["text"].tolist() == ['"Fine phone', "poor", 'it is 5"']
