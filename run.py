#!/usr/bin/env python3
"""Run the demo, the tests or the benchmarks from a fresh clone.

Each command first installs what it needs under .envs/, without root, a compiler or conda.

  python run.py demo
  python run.py test                      lint, types and every test, with live R and coverage
  python run.py test --r-version 4.4      the same on another R
  python run.py test --without-r          fetch no R, and leave out the tests that need it
  python run.py test --no-lint -k kmeans  other arguments go to pytest
  python run.py benchmark [FAMILY]        time this package against its peers
"""

import argparse
import hashlib
import os
import runpy
import shutil
import subprocess
import sys
import types
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVS = ROOT / ".envs"
# For the parity tests, which embed R in a Python of the same environment.
PYTHON = ("python=3.11", "pip", "rpy2")
# For the test that opens the HTML report. conda-forge's Firefox does not list its libraries.
BROWSER = ("firefox", "geckodriver", "gtk3", "alsa-lib", "dbus")
LINTERS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",))

# Loaded by path, since importing the package needs its dependencies.
r_install = types.SimpleNamespace(**runpy.run_path(str(ROOT / "hypernets_py/r/install.py")))


class Environment:
    """A folder under .envs/ with a Python, this checkout and, unless `r_version` is None, R."""

    def __init__(self, name, extras="", r_version=None, without=()):
        self.prefix = ENVS / name
        self.variables = {
            variable: value
            for variable, value in os.environ.items()
            if variable not in ("PYTHONPATH", "PYTHONHOME") and not variable.startswith("R_")
        }
        self.variables.update(PYTHONNOUSERSITE="1", PIP_ROOT_USER_ACTION="ignore")
        self._forget_if_moved()
        if r_version:
            is_new = r_install.install_r(self.prefix, r_version, without, also=PYTHON + BROWSER)
            self.variables["R_HOME"] = str(self.prefix / "lib" / "R")
        else:
            is_new = self._create_venv()
        self.python = r_install.python_in(self.prefix)
        self.variables["PATH"] = os.pathsep.join([str(self.python.parent), *os.get_exec_path()])
        self._install(extras, is_new)

    def run(self, *arguments, cwd=ROOT):
        """Run a module of this environment, and return its exit status."""
        return subprocess.call([self.python, "-m", *arguments], env=self.variables, cwd=cwd)

    def _forget_if_moved(self):
        # Environments have their own path built in.
        home = self.prefix.with_name(f"{self.prefix.name}.path")
        if home.exists() and home.read_bytes() != bytes(self.prefix):
            shutil.rmtree(self.prefix, ignore_errors=True)
        ENVS.mkdir(exist_ok=True)
        home.write_bytes(bytes(self.prefix))

    def _create_venv(self):
        if (self.prefix / "installed.txt").exists() and r_install.python_in(self.prefix).exists():
            return False
        if sys.version_info < (3, 11):  # noqa: UP036
            sys.exit("hypernets-py needs Python 3.11 or later.")
        subprocess.run([sys.executable, "-m", "venv", "--clear", self.prefix], check=True)
        return True

    def _install(self, extras, is_new):
        stamp, wanted = self.prefix / "installed.txt", digest([ROOT / "pyproject.toml"])
        if is_new or not stamp.exists() or stamp.read_text() != wanted:
            say(f"Installing hypernets-py{extras} into {self.prefix}")
            stamp.unlink(missing_ok=True)
            if status := self.run("pip", "install", "--quiet", "--editable", f".{extras}"):
                raise subprocess.CalledProcessError(status, "pip")
            stamp.write_text(wanted)
        # numba misses an edit to a kernel that is called from another file, so start anew.
        sources = sorted(ROOT.glob("hypernets_py/**/*.py"))
        kernels = [file for file in sources if b"kernel" in file.read_bytes()]
        cache = self.prefix / "compiled" / digest(kernels)
        if not cache.exists():
            shutil.rmtree(cache.parent, ignore_errors=True)
            cache.mkdir(parents=True)
        self.variables["NUMBA_CACHE_DIR"] = str(cache)


def digest(files):
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def say(message):
    print(f"==> {message}", file=sys.stderr, flush=True)


def with_r(options):
    version = options.r_version
    return Environment(f"r-{version}", "[dev]", version, options.without_package)


def demo(options, arguments):
    return Environment("demo").run("hypernets_py", "demo", *arguments, cwd=None)


def test(options, arguments):
    arguments = arguments or ["--cov"]  # The coverage of some of the tests says little.
    if options.without_r:
        environment, arguments = Environment("no-r", "[dev]"), ["--without-r", *arguments]
    else:
        environment = with_r(options)
        arguments += [f"--without-package={name}" for name in options.without_package]
    pytest = ("pytest", "-n", "auto", "--maxprocesses=4", "--dist=worksteal", *arguments)
    failed = []
    for step in [pytest] if options.no_lint else [*LINTERS, pytest]:
        say(" ".join(step))
        if environment.run(*step):
            failed.append(" ".join(step[:2]).removesuffix(" -n"))
    say(f"Failed: {', '.join(failed)}" if failed else "All passed")
    return int(bool(failed))


def benchmark(options, arguments):
    return with_r(options).run("benchmarks", *arguments)


def main():
    commands = {command.__name__: command for command in (demo, test, benchmark)}
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("command", choices=commands)
    r_install.add_options(parser)
    parser.add_argument("--without-r", action="store_true", help="test without R")
    parser.add_argument("--no-lint", action="store_true", help="leave out ruff and mypy")
    options, arguments = parser.parse_known_args()
    try:
        return commands[options.command](options, arguments)
    except subprocess.CalledProcessError:
        sys.exit("Setting up failed; see the message above. It needs PyPI, and conda-forge for R.")
    except OSError as error:
        sys.exit(f"Setting up failed: {error}")
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
