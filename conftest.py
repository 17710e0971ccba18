"""Options and settings for the whole suite. The fixtures for R are in parity/conftest.py."""

import gc
import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from hypernets_py.errors import BadInput, RNotFound


def pytest_addoption(parser):
    group = parser.getgroup("hypernets-py")
    group.addoption(
        "--without-r", action="store_true", help="leave out tiers 2 to 4, which need live R"
    )
    group.addoption(
        "--without-package",
        action="append",
        default=[],
        metavar="NAME",
        help="skip the tests that need this R package",
    )
    group.addoption(
        "--sweep",
        action="store_true",
        help="add the long sweep of random fits, and draw ten times the examples",
    )
    group.addoption(
        "--corpora",
        type=Path,
        metavar="FOLDER",
        default=os.environ.get("HYPERNETS_PY_CORPORA"),
        help="also replay the recordings in this folder, which lie beside their corpora",
    )


def pytest_configure(config):
    # Examples are the same on every run. Compiling and calling R make deadlines meaningless.
    settings.register_profile(
        "seeded",
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=400 if config.getoption("sweep") else 40,
        suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
    )
    settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """A missing R or R package fails a test, unless an option says that it is meant."""
    try:
        return (yield)
    except RNotFound as error:
        excused = item.config.getoption("without_package")
        if item.config.getoption("without_r") or any(f"‘{name}’" in str(error) for name in excused):
            pytest.skip(str(error))
        raise
    except BadInput as error:
        if sys.platform == "darwin" and "needs PyICU" in str(error):  # It is an extra there.
            pytest.skip(str(error))
        raise


@pytest.fixture(autouse=True)
def _close_figures():
    """The examples in docstrings and in the manual leave theirs open."""
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture(scope="session")
def _example_files(tmp_path_factory):
    from tests.examples import write_files

    write_files(folder := tmp_path_factory.mktemp("examples"))
    return folder


@pytest.fixture
def in_examples(_example_files, tmp_path, monkeypatch):
    """Work in a folder that has the files which the lines of tests/examples name."""
    # Not the default `copy2`, which calls a function that Wine lacks.
    shutil.copytree(_example_files, tmp_path, copy_function=shutil.copyfile, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def interruptible():
    """Take out hypothesis's collector hook, which would swallow a Ctrl-C that lands in it."""
    hooks, gc.callbacks[:] = gc.callbacks[:], []
    yield
    gc.callbacks[:] = hooks
