"""Tables of mixed types in the commands."""

import io
import shlex

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import hypernets_py as hn
from hypernets_py.cli.main import main
from hypernets_py.readers.numeric import read_numbers
from tests.examples import call_of


@pytest.fixture
def survey(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    columns = {
        "age": rng.integers(18, 80, 30),
        "job": rng.choice(["cook", "nurse", "clerk"], 30),
        "income": rng.normal(30, 5, 30).round(1),
        "town": rng.choice(["Ayr", "Bath", None], 30),
    }
    table = pd.DataFrame(columns, pd.Index([f"p{row}" for row in range(30)], name="person"))
    table.to_csv("survey.csv")
    return table


@pytest.mark.parametrize(
    "line", ["pam --k 2", "hclust", "cutree --k 2", "clusterboot --clustermethod pam --k 2"]
)
def test_gower_uses_every_column(survey, line):
    chain = call_of(f"{line} survey.csv --metric gower").chain
    assert chain[0].function is hn.daisy
    assert_array_equal(chain[1].data.values, hn.daisy(survey).values)
    assert chain[1].data.labels.tolist() == survey.index.tolist()


def test_gower_on_chosen_columns(survey):
    found = call_of("pam survey.csv --k 2 --metric gower --columns job,age").data
    assert_array_equal(found.values, hn.daisy(survey[["job", "age"]]).values)


def test_silhouette_pairs_two_files_by_name(survey):
    labels = pd.Series(hn.pam(d := hn.daisy(survey), 3).clustering, survey.index, name="cluster")
    labels[::-1].to_csv("labels.csv")
    found = call_of("silhouette labels.csv --dist survey.csv --metric gower").result
    assert_allclose(found, hn.silhouette(labels, d))


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("pam --k 2", 2, "'job', 'town' holds categories"),
        ("kmeans --centers 2", 2, "--columns age,income"),
        ("pam --k 2 --columns age,income", 0, "Using 2 column(s)"),
        ("clara --k 2 --metric gower", 2, "clara needs measurements"),
        ("hclust --metric gower --dist-method maximum", 2, "replaces dist"),
    ],
)
def test_several_categories_are_not_left_out_on_a_guess(survey, capsys, line, status, said):
    assert main(shlex.split(f"{line} survey.csv")) == status
    assert said in capsys.readouterr().err


def test_a_lone_grouping_is_left_out_with_both_remedies(survey, capsys):
    survey.drop(columns="town").to_csv("grouped.csv")
    assert main(["pam", "grouped.csv", "--k", "2"]) == 0
    assert "column 'job'. To use categories too, give --metric gower" in capsys.readouterr().err


def test_categories_are_read_as_r_reads_them():
    content = "job,smokes,n\ncook,TRUE,1.5\n cook ,NA,2\nNA,FALSE,7\nnurse,TRUE,3\n,TRUE,3\n"
    table = read_numbers(io.StringIO(content), categories="keep")
    assert table["job"].fillna("-").tolist() == ["cook", "cook", "-", "nurse", "-"]
    assert table["smokes"].tolist() == [True, pd.NA, False, True, True]


def test_transpose(survey):
    found = call_of("dist survey.csv --columns age,income --transpose").result
    assert found.labels.tolist() == ["age", "income"]
    assert_allclose(found.values, np.linalg.norm(survey["age"] - survey["income"]))


def test_two_spellings_of_a_category_are_named():
    content = "job,n\ncaf\u00e9,1.5\ncafe\u0301,2\nCook,7\ncook,3\ncook,3\n"
    with pytest.warns(hn.HypernetsWarning, match="has 'Cook', 'cook', which"):
        assert read_numbers(io.StringIO(content), categories="keep")["job"].nunique() == 3
