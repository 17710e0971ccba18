"""Each way of saving a table gives the clean file's table, or a message that names the cause."""

import bz2
import csv
import gzip
import io
import json
import lzma
import warnings
import zipfile
from pathlib import Path
from unittest import mock

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

import hypernets_py as hn
from hypernets_py.readers import plain, source
from hypernets_py.readers.formulas import guard, unguard

R_FILES = Path(__file__).parent / "r_files"
TABLE = pd.DataFrame(
    {
        "doc": ["007", "008", "010", "011"],
        "text": ['Café, "crème"; €5', "null", "None", "it’s two\nlines"],
        "score": [1.5, -0.25, 1234.125, 3.0],
        "count": [1, 20, 3000, 4],
    }
)
CLEAN = TABLE.to_csv(index=False, lineterminator="\n")
SEMICOLONS = TABLE.to_csv(index=False, sep=";", decimal=",", lineterminator="\n")


def read(content, **arguments):
    data = content.encode() if isinstance(content, str) else content
    return hn.read_table(io.BytesIO(data), **arguments)


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


ROWS = [list(TABLE.columns), *TABLE.values.tolist()]
FORMS = {
    "clean": CLEAN,
    "tabs": TABLE.to_csv(index=False, sep="\t"),
    "bars": TABLE.to_csv(index=False, sep="|"),
    "decimal commas": SEMICOLONS,
    "tabs and decimal commas": TABLE.to_csv(index=False, sep="\t", decimal=","),
    "thousands commas": CLEAN.replace("1234.125", '"1,234.125"').replace("3000", '"3,000"'),
    "thousands points": SEMICOLONS.replace("1234,", "1.234,").replace("3000", "3.000"),
    "thousands spaces": SEMICOLONS.replace("1234,", "1\u202f234,"),
    "minus sign": CLEAN.replace("-", "−"),
    "all quoted": TABLE.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "CRLF": TABLE.to_csv(index=False, lineterminator="\r\n"),
    "CR": TABLE.to_csv(index=False, lineterminator="\r\n").replace("\r\n", "\r"),
    "doubled CR": TABLE.to_csv(index=False, lineterminator="\r\r\n"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16": TABLE.to_csv(index=False, sep="\t").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped(**{"a.csv": CLEAN, "__MACOSX/._a.csv": "x"}),
    "title": "Survey of 2026\n" + CLEAN,
    "padded title": "Survey, final;;;\n;;;\n" + SEMICOLONS,
    "export details": "Exported,2026-01-05\nRows,4\n\n" + CLEAN,
    "comments": "# one, two, three, four\n" + CLEAN,
    "sep line": "sep=;\n" + SEMICOLONS,
    "footnote": CLEAN + "\nSource: a survey\n",
    "blank lines": "\n" + CLEAN.replace("\n008", "\n\n  \n008") + "\n\n",
    "empty last column": TABLE.assign(**{"": None}).to_csv(index=False),
    "spaces": CLEAN.replace("doc,text", " doc , text").replace("007,", "007, "),
    "repeated header": CLEAN.replace("\n010", "\ndoc,text,score,count\n010"),
    "NUL": CLEAN.replace("null", "null\0"),
    "JSON Lines": TABLE.to_json(orient="records", lines=True),
    "JSON array": TABLE.to_json(orient="records", indent=2),
    "Parquet": TABLE.to_parquet(),
    "Parquet with an index": TABLE.set_index("doc").to_parquet(),
    "Excel": workbook(data=ROWS),
    "Excel with a title and notes": workbook(
        notes=[["Read me"]], data=[["Survey"], [], *([None, *row] for row in ROWS)]
    ),
}


@pytest.mark.filterwarnings("ignore:Skipped", "ignore:Using the sheet")
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(form):
    pd.testing.assert_frame_equal(read(FORMS[form]), TABLE, check_exact=True)


@pytest.mark.parametrize(
    "name", ["write_csv.csv", "write_csv2.csv", "write_table.txt", "write_table.tsv", "texts.rds"]
)
def test_what_r_writes(name):
    table = hn.read_table(R_FILES / name)
    assert list(table) == ["doc", "text", "score", "count", "flag", "level", "day"]
    assert table["doc"].tolist() == ["007", "NA", "null", "é"]
    assert table["text"].fillna("?").tolist() == [
        'a "quoted", word',
        "back\\slash",
        "?",
        "café crème",
    ]
    np.testing.assert_array_equal(table["score"], [1.5, np.nan, -2, 1234.5])
    assert table["flag"].tolist() == [True, False, True, True]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('"x"\n1,5\n2,25\n3\n', {"x": [1.5, 2.25, 3]}),
        ("x;y\n1,500;2,250\n", {"x": [1.5], "y": [2.25]}),
        ("x,y\n1.500,2.250\n", {"x": [1.5], "y": [2.25]}),
        ("x y\n1 2\n3  4\n", {"x": [1, 3], "y": [2, 4]}),
        ("text\nthe first one\nthe second\n", {"text": ["the first one", "the second"]}),
        ('a,b\nx,"1,2"\ny,"1,10"\n', {"a": ["x", "y"], "b": ["1,2", "1,10"]}),
        ("a\tb\nx\t1,2\ny\t1,10\n", {"a": ["x", "y"], "b": ["1,2", "1,10"]}),
        (workbook(a=[["x", "y"], [1.234, "1,5"]]), {"x": [1.234], "y": ["1,5"]}),
        (r'{"a": "\ud83d\ude00 \\ud83d \ud83d"}', {"a": ["😀 \\ud83d \ufffd"]}),
        ("id,x\n1.10,1\n1.1,2\n", {"id": ["1.10", "1.1"], "x": [1, 2]}),
        ("key,x\n12345678901234567,1\n", {"key": ["12345678901234567"], "x": [1]}),
        ("land,x\nNA,1_0\nnan,2\n", {"land": ["NA", "nan"], "x": ["1_0", "2"]}),
        ("land,2020,2021\na,5,6\nb,7,8\n", {"land": ["a", "b"], "2020": [5, 7], "2021": [6, 8]}),
        ("0,1,2\n5,6,7\n", {"0": [5], "1": [6], "2": [7]}),
        (",10,20\na,5,6\n", {"10": [5], "20": [6]}),
        ('a\tb\nx\t"open\ny\tsix" wide\n', {"a": ["x", "y"], "b": ['"open', 'six" wide']}),
        ('a\tb\nx\t"No," he said\n', {"a": ["x"], "b": ['"No," he said']}),
        ("size, cm;mass, g\n1,5;2,5\n3,5;4,5\n", {"size, cm": [1.5, 3.5], "mass, g": [2.5, 4.5]}),
        ("text\ntin; ore\nrye\noat\n", {"text": ["tin; ore", "rye", "oat"]}),
        ("full name\nJo Ng\nAl Wu\n", {"full name": ["Jo Ng", "Al Wu"]}),
        ("# of legs,kind\nsix,ant\n", {"# of legs": ["six"], "kind": ["ant"]}),
        ('a,b\n"x, y" ,z\n', {"a": ["x, y"], "b": ["z"]}),
        ("a,b\nx;y,z\nu;v,w\n", {"a": ["x;y", "u;v"], "b": ["z", "w"]}),
        ("a,b\nx," + "word" * 50_000, {"a": ["x"], "b": ["word" * 50_000]}),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else str(value)[:20],
)
def test_cells(content, expected):
    assert read(content).to_dict("list") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ('x,y\n"1,234",2\n', "'1,234' in column 'x' may be 1.234 or 1234; give `decimal`"),
        ("x;y\n1.234;2\n", "may be 1.234 or 1234"),
        ("Survey\n\ntext\ntin ore\nore rye\n", "line 1 .* may be a title"),
        ("# tag,text\ntin,ore\nrye,oat\n", "line 1 .* may be a title"),
        ("Your answer\ntin, ore\nrye, oat\n", "line 1 .* one column of texts"),
        ("0,1\n3,4\n5,6\n", "line 1 .* looks like data"),
        ("d1,tin ore\nd2,ore rye\n", "line 1 .* looks like data"),
        (("tin," + "a long text " * 6 + "\n") * 2, "line 1 .* looks like data"),
        (TABLE.to_json(), "one object for each row"),
        ("doc,text\na,tin\nb,ore, rye\nc,oat\n", "line 3 has 3 cells"),
        ('doc,text\na,"tin, ore\nb,"ore, rye"\n', "line 2 is not closed"),
        ('doc,text\na,"tin, ore"\nb,"ore', "line 3 is not closed"),
        ('"doc","text"\n"a","say "hi" now"\n', "line 2 is not closed"),
        ("text\ntin, ore\nrye, oat\n", "line 1 .* one column of texts"),
        ("doc,text,,\na,tin,x,y\nb,ore,x,z\n", "line 1 .* leaves columns unnamed"),
        ("text\ncafé\n".encode() + "thé\n".encode("cp1252"), "some lines are UTF-8"),
        (gzip.compress(CLEAN.encode())[:-20], "damaged or cut short"),
        (zipped(a="x", b="y"), "holds 'a', 'b'"),
        (workbook(a=ROWS, b=ROWS), "sheets 'a', 'b'"),
        (workbook(a=ROWS)[:-200], "damaged"),
        (TABLE.to_parquet()[:-9], "Parquet"),
        ('{"a": 1}\n{"a": \n', "not valid JSON .*line 3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_what_is_ambiguous_or_broken_is_named(content, message):
    with pytest.raises(hn.BadInput, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "arguments", "expected"),
    [
        ('x\n"1,234"\n', {"decimal": "."}, {"x": [1234]}),
        ('x\n"1,234"\n', {"decimal": ","}, {"x": [1.234]}),
        (workbook(a=[["x"], [1.234], ["1,5"]]), {"decimal": ","}, {"x": [1.234, 1.5]}),
        ('x,y\n"1,5",2\n', {"decimal": ","}, {"x": [1.5], "y": [2]}),
        ("1,2\n3,4\n", {"header": False}, {"V1": [1, 3], "V2": [2, 4]}),
        ("1,2\n3,4\n", {"header": True}, {"1": [3], "2": [4]}),
        ("a,b\nx,y\n1,2\n", {"skip": 1}, {"x": [1], "y": [2]}),
        ("text\ntin, ore\n", {"delimiter": "none"}, {"text": ["tin, ore"]}),
        ('t\n"Tin\nore"\n', {"delimiter": "none"}, {"t": ['"Tin', 'ore"']}),
        ("a,,,\nb,c,d,e\n", {"skip": 0}, {"a": ["b"], "V2": ["c"], "V3": ["d"], "V4": ["e"]}),
        ("text\nтест\n".encode("cp1251"), {"encoding": "cp1251"}, {"text": ["тест"]}),
        ("x\n1.50\n", {"as_text": True}, {"x": ["1.50"]}),
        (workbook(a=[["x"], [1]], Two=[["y"], [2]]), {"sheet": "two"}, {"y": [2]}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_arguments_settle_it(content, arguments, expected):
    assert read(content, **arguments).to_dict("list") == expected


def long_table(last_row):
    rows = [f'd{i},"tin, ore",{i}.5,{i}\n' for i in range(40)]
    return "doc,text,score,count\n" + "".join(rows) + last_row


def outcome(content, **arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            table = read(content, **arguments)
        except hn.BadInput as error:
            return str(error)
    return table.to_csv(), table.dtypes.tolist(), [str(warning.message) for warning in caught]


CELLS = ["", " x ", "007", "NA", "null", "1,5", "1e3", "0.30000000000000004", "'=a"]
CELLS += ['"a""b"', '"a', 'a"', '"a"b', "doc", "é\u00a0", "TRUE", "-inf", "1" * 17, "\n"]


@pytest.mark.parametrize("as_text", [False, True])
def test_large_plain_files_take_a_shortcut_to_the_same_table(monkeypatch, as_text):
    plain_row = ["z", "rye", "2.5", "3"]
    rows = [
        ",".join([*plain_row[:j], cell, *plain_row[j + 1 :]]) for j in range(4) for cell in CELLS
    ]
    files = [
        long_table(row + "\n") for row in (*rows, "\nA footnote", ",,,", "doc,text,score,count")
    ]
    files += [files[1].removeprefix("doc"), files[1].replace(",", ";").replace(".", ",")]
    expected = [outcome(file, as_text=as_text) for file in files]
    monkeypatch.setattr(plain, "LEAST_SIZE", 0)
    assert [outcome(file, as_text=as_text) for file in files] == expected


def test_the_shortcut_is_taken(monkeypatch):
    monkeypatch.setattr(plain, "LEAST_SIZE", 0)
    with mock.patch("pandas.read_csv", wraps=pd.read_csv) as read_csv:
        assert len(read(long_table(""))) == 40
    assert read_csv.call_count == 1


def test_a_long_cell_leaves_the_limit_of_the_csv_module_alone():
    before = csv.field_size_limit(1000)
    try:
        assert len(read("a,b\nx," + "y" * 200_000)["b"][0]) == 200_000
    finally:
        assert csv.field_size_limit(before) == 1000


def test_long_ids_keep_their_digits_beside_a_missing_one():
    ids, saved = [2**53 + 1, 2**53, None], io.BytesIO()
    parquet.write_table(pa.table({"who": ids, "n": [1, None, 2]}), saved)
    lines = "".join(json.dumps({"who": who, "n": 1.5}) + "\n" for who in ids)
    for table in read(saved.getvalue()), read(lines):
        assert table["who"].dropna().tolist() == ["9007199254740993", "9007199254740992"]
        assert table["n"].dtype == float


def test_unnamed_first_column_is_row_names():
    table = read(",x\n007,1\nb,2\n")
    assert table.index.tolist() == ["007", "b"]
    assert list(table) == ["x"]


def test_a_short_row_is_reported():
    with pytest.warns(hn.HypernetsWarning, match="line 3"):
        read("doc,text\na,tin\nore\nb,rye\nc,oat\n")


def test_a_cell_merged_downwards_fills_its_rows():
    rows = [["team", "person"], ["red", "a"], [None, "b"], ["blue", "c"]]
    assert read(workbook("A2:A3", data=rows))["team"].tolist() == ["red", "red", "blue"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Příliš žluťoučký kůň"),
        ("cp1251", "Цены на хлеб выросли"),
        ("cp1252", "Größe der Straße"),
        ("gbk", "我喜欢吃苹果和香蕉"),
        ("shift_jis", "日本語の、テキスト"),
    ],
)
def test_encodings(encoding, text):
    content = "text\n" + "plain words\n" * 20_000 + text
    assert read(content.encode(encoding))["text"].iloc[-1] == text


def test_folder(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "007.txt").write_bytes("café\r\nnoir".encode("cp1252"))
    (tmp_path / "old" / "b.TXT").write_text("tin ore", "utf-16")
    (tmp_path / "._007.txt").write_bytes(b"\0\5")
    (tmp_path / "notes.md").write_text("not a document")
    expected = {"doc": ["007", "old/b"], "text": ["café\nnoir", "tin ore"]}
    assert hn.read_table(tmp_path).to_dict("list") == expected


def test_missing_file_and_empty_folder(tmp_path):
    with pytest.raises(hn.BadInput, match=r"absent\.csv: there is no such file"):
        hn.read_table(tmp_path / "absent.csv")
    with pytest.raises(hn.BadInput, match=r"no \.txt files"):
        hn.read_table(tmp_path)


def test_size_limit_counts_decompressed_bytes(monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 1000)
    with pytest.raises(hn.TooLarge):
        read(gzip.compress(b"a,b\n" * 1000))


@given(st.lists(st.floats(allow_nan=False), min_size=1, max_size=20), st.sampled_from(".,"))
def test_every_digit_is_kept(values, decimal):
    text = pd.DataFrame({"x": values, "y": 0.5}).to_csv(sep=";", decimal=decimal, index=False)
    assert read(text)["x"].tolist() == values


@given(st.text("'=+-@ \t1.a", max_size=5))
def test_guarded_text_comes_back(text):
    assert unguard(guard(text)) == text
    assert not guard(text).lstrip().startswith(("=", "@"))


@given(st.text('ab1,;"\\\n\t .#', max_size=30))
@pytest.mark.filterwarnings("ignore::hypernets_py.HypernetsWarning")
def test_any_text_is_read_or_refused(text):
    try:
        assert len(read(text)) > 0
    except hn.BadInput as error:
        assert str(error).startswith("The file: ")


@pytest.mark.parametrize("mark", [";", "\t"])
def test_a_title_that_could_be_a_header_is_not_guessed_at(mark):
    text = "Weights, 2020\nname;mass, kg\na;1,5\nb;2,5\n".replace(";", mark)
    with pytest.raises(hn.BadInput, match="give `delimiter`"):
        hn.read_table(io.StringIO(text))
    assert hn.read_table(io.StringIO(text), delimiter=mark)["mass, kg"].tolist() == [1.5, 2.5]
    lists = hn.read_table(io.StringIO("paper,authors\np1,a; b\np2,c; d\np3,a; d\n"))
    assert lists["authors"].tolist() == ["a; b", "c; d", "a; d"]
