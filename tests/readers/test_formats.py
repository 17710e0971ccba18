"""The files of reference managers and statistics programs, and those that are refused by name."""

import io
import pickle
import sys

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import hypernets_py as hn
from tests.readers.test_table import read, zipped

RIS = """Provider: A publisher

TY  - JOUR
AU  - Ng, Jo
AU  - Wu, Al
AB  - Tin and
ore.
AB  - Rye.
ER  -

TY  - BOOK
AB  - Oats.
ER  -
"""
PUBMED = """PMID- 1
AB  - Tin and
      ore. Rye.
AU  - Ng, Jo
AU  - Wu, Al

PMID- 2
AB  - Oats.
"""
WEB_OF_SCIENCE = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Ng, Jo
   Wu, Al
AB Tin and
   ore. Rye.
ER

PT J
AB Oats.
ER

EF"""


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("text", [RIS, PUBMED, WEB_OF_SCIENCE], ids=["RIS", "PubMed", "WoS"])
def test_tagged_records(text, end):
    table = read(text.replace("\n", end)).fillna("")
    assert table["AB"].tolist() == ["Tin and ore. Rye.", "Oats."]
    assert table["AU"].tolist() == ["Ng, Jo; Wu, Al", ""]
    assert read(f"{text}\n{text}")["AB"].tolist() == table["AB"].tolist() * 2


def test_bibtex():
    table = read(
        '% Saved today\n@string{j = "Ores"}\n'
        '@Article{ng, Title = {{DNA} of M{\\"u}ller: 5% of\n R&D}, journal = j}\n'
        "@book{ng, title = {Oats}, journal = j}\n"
    )
    assert table["title"].tolist() == ["DNA of Müller: 5% of R&D", "Oats"]
    assert table[["ID", "journal"]].values.tolist() == [["ng", "Ores"]] * 2


def test_alceste():
    table = read(
        "\n**** *age_30 *town_le_mans\nTin, ore.\n-*work\nRye.\n\n**** *age_41\n\n****\nOat"
    )
    assert table.fillna("").to_dict("list") == {
        "text": ["Tin, ore.\nRye.", "", "Oat"],
        "age": ["30", "41", ""],
        "town": ["le_mans", "", ""],
        "themes": ["work", "", ""],
    }


@pytest.mark.parametrize("writer", ["write_sav", "write_por", "write_dta", "write_xport"])
def test_spss_stata_and_sas(tmp_path, writer):
    table = pd.DataFrame({"WHO": ["007", None, "tin"], "X": [1.5, np.nan, 3.0]})
    getattr(pyreadstat, writer)(table.fillna({"WHO": ""}), tmp_path / "data")
    pd.testing.assert_frame_equal(hn.read_table(tmp_path / "data"), table)


def test_spss_missing_codes_are_missing(tmp_path):
    table = pd.DataFrame({"x": [1.0, 99.0]})
    pyreadstat.write_sav(table, tmp_path / "data", missing_ranges={"x": [99]}, compress=True)
    assert hn.read_table(tmp_path / "data")["x"].isna().tolist() == [False, True]


def npy(array):
    data = io.BytesIO()
    np.save(data, array)
    return data.getvalue()


def test_npy():
    assert read(npy(np.eye(2))).to_dict("list") == {"V1": [1, 0], "V2": [0, 1]}


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"%PDF-1.7", "PDF"),
        (b"\x89HDF\r\n\x1a\n\0", "HDF5"),
        (pickle.dumps([1]), "pickle"),
        (zipped(**{"[Content_Types].xml": "", "word/document.xml": ""}), "Word"),
        (b"<?xml version='1.0'?>", "XML"),
        (bytes(range(256)) + bytes(256), "binary file"),
        (npy(np.array([{}])), "NumPy file .* Python objects"),
        (b"$FL2@(#) SPSS DATA FILE\0", "SPSS file cannot be read"),
        (RIS.removesuffix("ER  -\n"), "RIS file .* cut short"),
        ("@book{a, title = {Tin}}\n@book{b, title = {Ore", "BibTeX entry on line 2"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_format(content, name):
    with pytest.raises(hn.BadInput, match=name) as refusal:
        read(content)
    assert "encoding" not in str(refusal.value)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "rispy", None)
    with pytest.raises(hn.BadInput, match=r"RIS needs .*hypernets-py\[references\]"):
        read(RIS)
