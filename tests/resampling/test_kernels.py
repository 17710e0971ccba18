"""Kernels with a damaged cache, with none, and on a processor without AVX2."""

import os
import platform
import runpy
import subprocess
import sys

import numba
import pytest
from numba.core.caching import CacheImpl

DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "garbage": lambda data: bytes(reversed(data)),
    "holed": lambda data: data[:200] + bytes(len(data) // 4) + data[200 + len(data) // 4 :],
}


@pytest.fixture
def cache_hits(tmp_path, monkeypatch):
    """Define a kernel anew, as a new process would, call it, and count its loads from disk."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    source = tmp_path / "doubling.py"
    source.write_text(
        "from hypernets_py.runtime.kernels import kernel\n@kernel\ndef double(x): return 2 * x"
    )

    def call():
        double = runpy.run_path(str(source), run_name=__name__)["double"]
        assert double(21) == 42
        return double.stats.cache_hits.total()

    return call


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_rebuilt(cache_hits, tmp_path, suffix, damage):
    assert [cache_hits(), cache_hits()] == [0, 1]
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [cache_hits(), cache_hits()] == [0, 1]


def test_a_cache_file_that_cannot_be_replaced_is_done_without(cache_hits, tmp_path):
    cache_hits()
    (file,) = tmp_path.rglob("*.nbi")
    file.unlink()
    file.mkdir()  # Unlike a permission, this also stops root.
    assert [cache_hits(), cache_hits()] == [0, 0]


def test_kernels_run_where_no_folder_is_writable(cache_hits, monkeypatch):
    monkeypatch.setattr(CacheImpl, "_locator_classes", [])
    assert [cache_hits(), cache_hits()] == [0, 0]


def test_compiling_is_announced_once(tmp_path):
    code = "import hypernets_py as hn; print(hn.RRandom(1).runif(1)[0].round(7))"
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert (done.stdout, done.stderr.count("compiling")) == ("0.2655087\n", 1)


PICK = """
import numba, numpy as np
from hypernets_py.runtime import simd

@numba.njit
def pick(table, places, out):
    simd.store(out, 0, simd.pick(simd.load(table, 0), simd.load(places, 0)))

table, places, out = np.float32([range(10, 18), [7, 0, 3, 3, 9, 16, 2, 5], [0] * 8])
pick(table, places, out)
print(*out.astype(int), "permps" in pick.inspect_llvm(pick.signatures[0]))
"""


def test_lanes_are_picked_without_avx2():
    cpu = "x86-64" if platform.machine() in ("x86_64", "AMD64") else "generic"
    env = os.environ | {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": ""}
    done = subprocess.run([sys.executable, "-c", PICK], env=env, capture_output=True, text=True)
    assert done.stdout == "17 10 13 13 11 10 12 15 False\n", done.stderr
