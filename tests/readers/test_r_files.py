"""Files saved by R; r_files/make.R wrote them."""

import gzip
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hypernets_py as hn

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
