"""The parts of run.py that can go wrong unnoticed."""

import subprocess

from runner import wheels
from runner.numba_cache import drop_stale_code


def test_an_edited_kernel_drops_the_code_of_its_callers_only(tmp_path):
    (package := tmp_path / "package" / "ports").mkdir(parents=True)
    sources = {
        "../sums.py": "# kernel",
        "passing_on.py": "from ..sums import add",
        "caller.py": "from .passing_on import add  # kernel",
        "other.py": "# kernel",
    }
    for name, text in sources.items():
        (package / name).write_text(text, "utf-8")
    drop_stale_code(cache := tmp_path / "cache", package.parent)
    for module in ("sums", "caller", "other"):
        (cache / f"{module}.loop-1.py311.nbi").touch()
    drop_stale_code(cache, package.parent)
    assert len(list(cache.glob("*.nbi"))) == 3
    (package / "../sums.py").write_text("# kernel, edited", "utf-8")
    drop_stale_code(cache, package.parent)
    assert [file.name for file in cache.glob("*.nbi")] == ["other.loop-1.py311.nbi"]


def test_uv_gets_the_index_that_pip_would_use(monkeypatch):
    listed = ":env:.index-url='file:///mine'\nglobal.index-url='file:///theirs'\n"
    monkeypatch.setattr(subprocess, "check_output", lambda *_, **__: listed)
    assert wheels.uv_variables.__wrapped__()["UV_DEFAULT_INDEX"] == "file:///mine"
