"""Fetch R and the R packages from conda-forge, without root, a compiler or conda.

This file uses only the standard library, because ``run.py`` loads it before anything is
installed. It also runs as a script, in a throwaway environment that has py-rattler.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

R_VERSION = "4.5"
R_PACKAGES = (
    "ca",
    "cluster",
    "fpc",
    "jsonlite",
    "Matrix",
    "pvclust",
    "RSpectra",
    "SnowballC",
    "tm",
)
_RECEIPT = "hypernets-py-packages.txt"


def add_options(parser: argparse.ArgumentParser) -> None:
    """The options that choose an R, on ``run.py`` and on ``hypernets-py install-r``."""
    parser.add_argument(
        "--r-version",
        metavar="VERSION",
        default=R_VERSION,
        help="4.1 or later (default: %(default)s)",
    )
    parser.add_argument(
        "--without-package",
        action="append",
        choices=R_PACKAGES,
        default=[],
        help="leave out an R package that has no build for that version",
    )


def default_prefix() -> Path:
    """Where ``hypernets-py install-r`` puts R, and where `rscripts` looks for it."""
    if chosen := os.environ.get("HYPERNETS_PY_R"):
        return Path(chosen).expanduser().absolute()
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share"
    return Path(data) / "hypernets-py" / "r"


def python_in(prefix: Path) -> Path:
    """The interpreter of a virtual or conda environment."""
    if os.name != "nt":
        return prefix / "bin" / "python"
    return prefix / ("python.exe" if (prefix / "conda-meta").exists() else "Scripts/python.exe")


def is_installed(prefix: Path) -> bool:
    """Whether an installation in `prefix` ran to its end."""
    receipt = prefix / _RECEIPT
    return receipt.is_file() and bool(receipt.read_text())


def install_r(
    prefix: Path, r_version: str = R_VERSION, without: Sequence[str] = (), also: Sequence[str] = ()
) -> bool:
    """Install R in `prefix`, and return False if it was there already.

    `without` names R packages to leave out, and `also` further conda-forge packages. Raises
    `FileExistsError` if the folder holds something else, and `CalledProcessError` if a step fails.
    """
    specs = [f"r-base={r_version}"]
    specs += [*(f"r-{package.lower()}" for package in R_PACKAGES if package not in without), *also]
    receipt, wanted = prefix / _RECEIPT, "\n".join(specs)
    if receipt.is_file():
        if receipt.read_text() == wanted:
            return False
    elif prefix.exists() and any(prefix.iterdir()):
        raise FileExistsError(f"{prefix} is in use; choose a new or empty folder.")
    prefix.mkdir(parents=True, exist_ok=True)
    receipt.touch()  # Marks the folder as ours, so that an interrupted run can resume.
    print(f"Fetching R {r_version} from conda-forge into {prefix} (about 2 GB).", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        python = python_in(Path(folder))
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "py-rattler>=0.20"], check=True)
        subprocess.run([python, "-I", __file__, prefix.absolute(), *specs], check=True)
    receipt.write_text(wanted)
    return True


async def _solve_and_install(prefix: str, specs: list[str]) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect()
    )
    Path(prefix, _RECEIPT).write_text("")  # Until here, an earlier installation is intact.
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    import asyncio

    status = 0
    try:
        asyncio.run(_solve_and_install(sys.argv[1], sys.argv[2:]))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        status = 1
    os._exit(status)  # py-rattler's threads can crash an ordinary shutdown.
