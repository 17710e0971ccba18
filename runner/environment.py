"""Folders under .envs/ that hold a Python with this checkout, and perhaps R."""

import hashlib
import os
import runpy
import shutil
import subprocess
import sys
import types
from pathlib import Path

from .numba_cache import drop_stale_code

ROOT = Path(__file__).resolve().parents[1]
ENVS = ROOT / ".envs"
PROJECT = ROOT / "pyproject.toml"

# Loaded by path, since importing the package needs its dependencies.
r_install = types.SimpleNamespace(**runpy.run_path(str(ROOT / "hypernets_py/r/install.py")))


class Environment:
    """What every environment has: a folder, variables for its programs and a numba cache."""

    def __init__(self, name):
        self.prefix = ENVS / name
        self.variables = {
            variable: value
            for variable, value in os.environ.items()
            if variable not in ("PYTHONPATH", "PYTHONHOME") and not variable.startswith("R_")
        }
        self.variables.update(PYTHONNOUSERSITE="1", PIP_ROOT_USER_ACTION="ignore")
        self.pytest_options = []  # What the tests must leave out here.
        self._forget_if_moved()

    @property
    def python(self):
        return r_install.python_in(self.prefix)

    def run(self, *arguments, cwd=ROOT):
        """Run a module of this environment, and return its exit status."""
        return subprocess.call([self.python, "-m", *arguments], env=self.variables, cwd=cwd)

    def put_on_path(self, *folders):
        self.variables["PATH"] = os.pathsep.join([*map(str, folders), self.variables["PATH"]])

    def once(self, step, wanted, make):
        """Call `make`, unless it ran to its end when this `step` last wanted the same."""
        stamp = self.prefix / f"{step}.txt"
        if not stamp.exists() or stamp.read_text() != wanted:
            stamp.unlink(missing_ok=True)
            make()
            stamp.write_text(wanted)

    def numba_cache(self):
        """The folder for compiled code, rid of what is stale."""
        drop_stale_code(cache := self.prefix / "compiled", ROOT / "hypernets_py")
        return cache

    def _forget_if_moved(self):
        # Environments have their own path built in.
        home = self.prefix.with_name(f"{self.prefix.name}.path")
        if home.exists() and home.read_bytes() != bytes(self.prefix):
            shutil.rmtree(self.prefix, ignore_errors=True)
        ENVS.mkdir(exist_ok=True)
        home.write_bytes(bytes(self.prefix))


def digest(files):
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def say(message):
    print(f"==> {message}", file=sys.stderr, flush=True)
