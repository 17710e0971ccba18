"""The bridge to R itself: if it rounded a number or hid an error, no other tier would tell."""

import subprocess
import sys

import numpy as np
import pandas as pd
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hypernets_py.errors import RNotFound
from parity.r_process import RError, RProcess, RTimeout

pytestmark = pytest.mark.tier2


@given(st.lists(st.floats(allow_nan=False), min_size=1))
def test_doubles_keep_every_bit(r, numbers):
    assert r.run("x", x=numbers).tobytes() == np.array(numbers).tobytes()


@given(st.lists(st.none() | st.text(st.characters(min_codepoint=1, codec="utf-8"))))
def test_text_stays_text(r, texts):
    texts = [*texts, "NA", None, "naïve 語 🙂"]
    assert r.run("x", x=texts) == texts
    assert r.run("nchar(x[!is.na(x)])", x=texts).tolist() == [
        len(text) for text in texts if text is not None
    ]


@pytest.mark.parametrize(
    ("value", "in_r"),
    [
        (None, "NULL"),
        (3, "3L"),
        (2**40, "2^40"),
        ([1, None], "c(1L, NA)"),
        ([0.5, np.nan, np.inf], "c(0.5, NA, Inf)"),
        ([True, None], "c(TRUE, NA)"),
        (range(2, 5), "2:4"),
        (np.array([]), "numeric()"),
        (np.arange(6).reshape(2, 3), "matrix(0:5, 2, byrow = TRUE)"),
        (pd.Series({"é": 1.5}), "c('é' = 1.5)"),
        (pd.Categorical(["b", None], ["b", "a"]), "factor(c('b', NA), c('b', 'a'))"),
        ({"a": [[1], "x"], "b": None}, "list(a = list(1L, 'x'), b = NULL)"),
        (pd.DataFrame({"t": ["u", None], "n": [1, 2]}), "data.frame(t = c('u', NA), n = 1:2)"),
        (pd.DataFrame({"x": [0.5]}, ["row"]), "data.frame(x = 0.5, row.names = 'row')"),
    ],
)
def test_values_arrive_as_r_would_write_them(r, value, in_r):
    assert r.run(f"identical(x, {in_r})", x=value).item()


def test_values_come_back(r):
    back = r.run(
        """list(
          matrix = matrix(1:6, 2), named = c(a = 1, b = NA), flags = c(TRUE, NA), f = sum,
          call = quote(stop()), cross = table(c("x", "y"), c("u", "u")), whole = c(1L, NA),
          table = data.frame(f = factor(c("b", NA)), t = c("é", NA), row.names = c("p", "q")),
          sparse = Matrix::sparseMatrix(2, 1, x = 0.1, dims = 2:3)
        )"""
    )
    assert back["matrix"].tolist() == [[1, 3, 5], [2, 4, 6]]
    pd.testing.assert_series_equal(back["named"], pd.Series({"a": 1, "b": np.nan}))
    assert back["flags"].tolist() == [True, None]
    np.testing.assert_array_equal(back["whole"], [1, np.nan])
    assert back["f"] is back["call"] is None
    assert back["cross"].to_dict() == {"u": {"x": 1, "y": 1}}
    table = pd.DataFrame({"f": pd.Categorical(["b", None]), "t": ["é", None]}, ["p", "q"])
    pd.testing.assert_frame_equal(back["table"], table)
    assert back["sparse"].toarray().tolist() == [[0, 0, 0], [0.1, 0, 0]]


def test_call_passes_arguments_by_position_and_name(r):
    assert r.call("paste", "a", [1, 2], sep="-") == ["a-1", "a-2"]


def test_conditions_keep_their_classes(r):
    code = "print(1); message('hello'); warning(warningCondition('mind', class = 'ours')); 7"
    assert r.run(code).item() == 7
    assert r.warnings == [("mind", ("ours", "warning", "condition"))]
    assert [note.message for note in r.messages] == ["hello\n"]
    with pytest.raises(RError, match="no good") as caught:
        r.run("stop(errorCondition('no good', class = 'theirs'))")
    assert caught.value.r_class == "theirs"
    assert r.warnings == []


def test_a_missing_package_is_named(r):
    with pytest.raises(RNotFound, match="noSuchPackage"):
        r.load("noSuchPackage")
    with pytest.raises(RNotFound, match="noSuchPackage"):
        r.run("noSuchPackage::f()")


@pytest.mark.parametrize(
    ("code", "error"), [("repeat {}", RTimeout), ("tools::pskill(Sys.getpid(), 9)", RError)]
)
def test_r_restarts_with_its_set_up(code, error):
    with RProcess() as r:
        r.prepare("kept <<- value", value=5)
        first = r.run("Sys.getpid()").item()
        with pytest.raises(error):
            r.run(code, timeout=2 if error is RTimeout else None)
        assert not psutil.pid_exists(first)
        assert r.run("kept").item() == 5
        second = r.run("Sys.getpid()").item()
    assert not psutil.pid_exists(second)


def test_a_busy_r_ends_with_a_parent_that_is_killed(tmp_path):
    program = """
import os, threading
from parity.r_process import RProcess
r = RProcess()
print(r.run("Sys.getpid()").item(), flush=True)
threading.Timer(0.5, os._exit, [1]).start()
r.run("repeat {}")
"""
    program = f"import tempfile; tempfile.tempdir = {str(tmp_path)!r}{program}"
    pid = int(subprocess.run([sys.executable, "-c", program], capture_output=True).stdout)
    try:
        child = psutil.Process(pid)
        psutil.wait_procs([child], timeout=3)
        assert child.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        pass


def test_an_r_that_cannot_start_is_not_found(tmp_path):
    with pytest.raises(RNotFound, match="R did not start through rpy2"):
        RProcess(env={"R_HOME": str(tmp_path)}).run("1")
