"""Files saved by R; r_files/make.R wrote them."""

import gzip
import io
import struct
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hypernets_py as hn
from hypernets_py.readers.r_parser import parse
from hypernets_py.readers.source import read_bytes

R_FILES = Path(__file__).parent / "r_files"
WORKSPACE = R_FILES / "workspace.RData"
X8 = pd.DataFrame(
    {"a": [0, 1, 2, 6, 7, 8, 13, 20], "b": [0, 2, 1, 5, 7, 5, 1, 2]},
    index=[f"p{row}" for row in range(1, 9)],
    dtype=float,
)


@pytest.mark.parametrize("name", ["texts.rds", "texts_version2.rds", "texts_ascii.rds"])
def test_data_frame(name):
    table = hn.read_r(R_FILES / name)
    assert table["doc"].tolist() == ["007", "NA", "null", "é"]
    assert table["text"][3] == "café crème"
    assert table.isna().sum().tolist() == [0, 1, 1, 1, 0, 1, 0]
    assert table["level"].cat.codes.tolist() == [0, 1, -1, 0]
    assert table["day"][1] == pd.Timestamp("2024-02-01")


def test_matrix_keeps_its_names():
    pd.testing.assert_frame_equal(hn.read_r(R_FILES / "matrix.rds"), X8)


def test_sparse_matrix_stays_sparse_and_keeps_its_names():
    table = hn.read_r(R_FILES / "sparse.rds")
    assert table.sparse.to_coo().nnz == 2
    assert table.to_dict() == {"s": {"u": 2, "v": 0, "w": 0}, "t": {"u": 0, "v": 0, "w": 5}}


def test_dist_and_hclust_work_like_our_own():
    distances = hn.read_r(R_FILES / "dist.rds")
    assert distances.method == "manhattan"
    pd.testing.assert_frame_equal(distances.as_matrix(), hn.dist(X8, "manhattan").as_matrix())
    tree, ours = hn.read_r(R_FILES / "hclust.rds"), hn.hclust(hn.dist(X8), "average")
    np.testing.assert_array_equal(tree.to_linkage(), ours.to_linkage())
    pd.testing.assert_series_equal(hn.cutree(tree, 3), hn.cutree(ours, 3))


def test_clusterboot_result():
    result = hn.read_r(WORKSPACE, "boot")
    assert result.bootmean == pytest.approx([0.9, 0.9333333])
    assert (result.B, result.nc, result.subsetmean) == (5, 2, None)
    ours = hn.clusterboot(X8, B=5, clustermethod=hn.hclustCBI, method="average", k=2, seed=7)
    assert repr(result) == repr(ours)


def test_seed_continues_rs_stream():
    generator = hn.read_r(WORKSPACE, ".Random.seed")
    assert generator.sample(10).tolist() == [8, 7, 10, 3, 9, 6, 2, 1, 4, 5]


def test_a_name_is_needed_only_if_several_objects_fit():
    with pytest.raises(hn.BadInput, match=r"table \(data.frame\), helper \(function\), boot"):
        hn.read_r(WORKSPACE)
    pd.testing.assert_frame_equal(hn.read_r(WORKSPACE, kind="data.frame"), X8)
    pd.testing.assert_frame_equal(hn.read_table(WORKSPACE), X8)
    with pytest.raises(hn.BadInput, match="'table', 'other' with `name`"):
        hn.read_table(R_FILES / "two_tables.RData")
    assert len(hn.read_table(R_FILES / "two_tables.RData", name="other")) == 3


def test_named_texts_are_a_table():
    table = hn.read_table(R_FILES / "named_texts.rds")
    assert table.to_dict() == {"text": {"first": "tin ore", "second": "ore rye"}}


@pytest.mark.parametrize(
    ("path", "arguments", "message"),
    [
        (WORKSPACE, {"name": "absent"}, "names no object"),
        (WORKSPACE, {"name": "helper"}, "'helper' is no data"),
        (WORKSPACE, {"kind": "dist"}, "is no dist"),
        (R_FILES / "write_csv.csv", {}, "not an .rds or .RData file"),
    ],
)
def test_refusals(path, arguments, message):
    with pytest.raises(hn.BadInput, match=message):
        hn.read_r(path, **arguments)


def test_a_file_that_is_cut_short_is_refused():
    data = gzip.decompress((R_FILES / "texts.rds").read_bytes())
    for end in range(10, len(data), 37):
        with pytest.raises(hn.BadInput):
            hn.read_r(io.BytesIO(data[:end]))


def test_repeated_names_lose_nothing_and_times_may_be_lists():
    saved = hn.read_r(R_FILES / "repeated_names.rds")
    assert saved.index.tolist() == ["a", "a", ""]
    assert [item[0] for item in saved["a"]] == [1, 2]
    assert saved[""]["at"].tolist() == [pd.Timestamp("2020-03-02 10:30:05"), pd.NaT]


def test_as_character_is_written_as_r_writes_it():
    integers, doubles, *_ = hn.read_r(R_FILES / "short.rds")
    assert integers.tolist() == ["7", None, "100000"]
    assert doubles.tolist() == [
        *("0.3", "0.333333333333333", "1e+05", "110000", "1e-04", "1e+15", "9007199254740992"),
        *("0", "4.94065645841247e-324", None, "NaN", "-Inf"),
    ]


@pytest.mark.parametrize("form", ["", "_ascii", "_hexadecimal", "_zstd", "_little_endian"])
def test_short_forms_expand_as_in_r(form):
    path = R_FILES / f"short{form}.rds"
    assert b"deferred_string" in read_bytes(path)
    for ours, rs in zip(hn.read_r(path), hn.read_r(R_FILES / "short_version2.rds"), strict=True):
        assert type(ours) is type(rs)
        np.testing.assert_array_equal(ours, rs, strict=True)


def test_times_show_rs_clock(monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Kolkata")
    table = hn.read_r(R_FILES / "zones.rds")
    assert {name: table[name][:2].dt.strftime("%H:%M%z").tolist() for name in table} == {
        "york": ["01:30-0400", "01:30-0500"],
        "parts": ["01:30-0400", "01:30-0500"],
        "tokyo": ["14:30+0900", "15:30+0900"],
        "posix": ["02:30-0300", "03:30-0300"],
        "local": ["11:00+0530", "12:00+0530"],
        "utc": ["05:30", "06:30"],
    }
    assert {time.microsecond for time in table.iloc[0]} == {250_000}
    assert table.iloc[2].isna().all()


def test_infinite_dates_are_not_missing():
    with pytest.warns(hn.HypernetsWarning, match="position 2 is inf"):
        table = hn.read_r(R_FILES / "infinite.rds")
    first, last = pd.Timestamp("2022-01-08"), pd.Timestamp("9999-12-31")
    assert table["day"].tolist() == [first, np.inf, pd.NaT, -np.inf, last]
    epoch = pd.Timestamp("1970-01-01 09:00", tz="Asia/Tokyo")
    assert table["at"].tolist() == [epoch, np.inf, pd.NaT, -np.inf, 253402300799]


def test_declared_missing_codes_are_missing():
    table = hn.read_r(R_FILES / "missing_codes.rds")
    assert {name: table[name].dropna().to_dict() for name in table} == {
        "listed": {0: 1, 2: 4},
        "range": {0: 2},
        "text": {1: "a", 2: "b"},
        "labelled": {0: 1, 1: 99},
    }


@pytest.mark.parametrize("name", ["dfm", "dtm", "tdm"])
def test_counts_go_into_the_text_functions(name):
    saved = hn.read_r(R_FILES / "counts.RData", name)
    assert (saved.docs, saved.terms) == (["a", "b", "c"], ["ash", "elm", "oak"])
    assert saved.counts.toarray().tolist() == [[1, 2, 0], [0, 1, 1], [1, 0, 3]]
    assert list(hn.corpus_clust(saved, sparsity=1).labels) == ["a", "b", "c"]


def test_a_dfm_keeps_its_variables_and_is_a_sparse_matrix_too():
    path = R_FILES / "counts.RData"
    assert hn.read_r(path, "dfm").meta.to_dict("list") == {"year": [1, 2, 3]}
    assert hn.read_r(path, "dfm", kind="dgCMatrix").loc["c"].tolist() == [1, 0, 3]


def test_weights_are_read_but_do_not_pass_for_counts():
    weighted = hn.read_r(R_FILES / "counts.RData", "weighted")
    assert weighted.loc["c"].tolist() == [0.25, 0, 0.75]
    with pytest.raises(hn.BadInput, match="raw counts"):
        hn.corpus_clust(weighted)


def test_every_layout_of_matrix():
    layouts = hn.read_r(R_FILES / "layouts.rds")
    assert {name: np.asarray(matrix).tolist() for name, matrix in layouts.items()} == {
        **{name: [[2, 5], [0, 0]] for name in ("triplets", "rows", "dense")},
        "pattern": [[1, 1], [0, 0]],
        "symmetric": [[2, 5], [5, 0]],
        "unit": [[1, 5], [0, 1]],
    }


@pytest.mark.parametrize("name", ["raw.RData", "clutter.RData"])
def test_other_objects_do_not_hide_the_table(name):
    pd.testing.assert_frame_equal(hn.read_r(R_FILES / name), X8)


def test_opaque_nodes_say_what_they_are():
    saved = parse(read_bytes(R_FILES / "clutter.RData"))
    nodes = [saved["closure"], saved["loop"], saved["formula"], *saved["others"].values]
    assert [(node.type, node.name) for node in nodes] == [
        ("closure", None),
        ("environment", None),
        ("language", "~"),
        ("builtin", "sum"),
        ("special", "if"),
        ("environment", "namespace:stats"),
        ("symbol", "a"),
        ("expression", None),
        ("externalptr", None),
    ]
    assert saved["box"].attributes["lid"].type == "NULL"


def rds(*words, text=b""):
    return io.BytesIO(b"X\n" + struct.pack(f">{3 + len(words)}i", 2, 0, 0, *words) + text)


def test_a_string_without_a_recorded_encoding():
    text = "привет".encode("cp1251")
    assert hn.read_r(rds(16, 1, 9, len(text), text=text), encoding="cp1251").tolist() == ["привет"]


def test_absurd_nesting_and_lengths_are_refused():
    with pytest.raises(hn.TooLarge, match="nest hundreds deep"):
        hn.read_r(R_FILES / "clutter.RData", "nested")
    with pytest.raises(hn.TooLarge, match="nest over 50,000 deep"):
        hn.read_r(rds(*[19, 1] * 60_000, 254))
    for r_type in (13, 16, 19):
        with pytest.raises(hn.BadInput, match="cut short"):
            hn.read_r(rds(r_type, 2**31 - 1))


@pytest.mark.parametrize("name", ["texts_ascii.rds", "zones.rds", "layouts.rds", "workspace.RData"])
def test_damage_gives_no_error_but_ours(name):
    data, random = read_bytes(R_FILES / name), np.random.default_rng(1)
    n_refused = 0
    for at in random.integers(len(data), size=60):
        broken = io.BytesIO(data[:at] + random.bytes(1) + data[at + 1 :])
        try:
            with warnings.catch_warnings(action="ignore"):
                hn.read_r(broken, "boot")
        except hn.BadInput:
            n_refused += 1
    assert n_refused > 10
