"""Fetch R and the R packages from conda-forge, without root, a compiler or conda.

This file uses only the standard library, because ``run.py`` loads it before anything is
installed. It also runs as a script, in a throwaway environment that has py-rattler.
"""

from __future__ import annotations

import argparse
import contextlib
import functools
import os
import subprocess
import sys
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TypeVar

Solution = TypeVar("Solution")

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
_LEFT_OUT = "hypernets-py-left-out.txt"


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
        help="leave out an R package",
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
    return receipt.is_file() and bool(receipt.read_bytes())


def program_folders(prefix: Path) -> list[Path]:
    """What an environment needs on the PATH. Windows looks for its libraries there too."""
    if os.name != "nt":
        return [prefix / "bin"]
    inside = ("", "Library/mingw-w64/bin", "Library/usr/bin", "Library/bin", "Scripts", "bin")
    return [prefix / folder for folder in inside]


def conda_name(r_package: str) -> str:
    """What conda-forge calls an R package."""
    return f"r-{r_package.lower()}"


def left_out(prefix: Path) -> list[str]:
    """The optional packages that conda-forge had no build of, by its names."""
    listed = prefix / _LEFT_OUT
    return listed.read_text("utf-8").split() if listed.is_file() else []


def missing_r_packages(prefix: Path) -> list[str]:
    """The R packages among those that were `left_out`."""
    return [package for package in R_PACKAGES if conda_name(package) in left_out(prefix)]


def install_r(
    prefix: Path,
    r_version: str = R_VERSION,
    without: Sequence[str] = (),
    also: Sequence[str] = (),
    optional: Sequence[str] = (),
) -> bool:
    """Install R in `prefix`, and return False if it was there already.

    `without` names R packages to leave out. `also` and `optional` are further conda-forge packages.
    The R packages are optional too: see `left_out`.
    """
    packages = [conda_name(package) for package in R_PACKAGES if package not in without]
    title = f"R {r_version} (about 2 GB)"
    return install(prefix, title, [f"r-base={r_version}", *also], [*packages, *optional])


def install(
    prefix: Path,
    title: str,
    required: Sequence[str],
    optional: Sequence[str] = (),
    platform: str = "",
) -> bool:
    """Install packages of conda-forge, for this machine or for a `platform` such as "win-64".

    Raises `FileExistsError` if the folder holds something else, and `CalledProcessError` if a step
    fails.
    """
    receipt, wanted = prefix / _RECEIPT, "\n".join([*required, *optional])
    if receipt.is_file():
        if sorted(receipt.read_text("utf-8").split()) == sorted(wanted.split()):
            return False
    elif prefix.exists() and any(prefix.iterdir()):
        raise FileExistsError(f"{prefix} is in use; choose a new or empty folder.")
    prefix.mkdir(parents=True, exist_ok=True)
    receipt.touch()  # Marks the folder as ours, so that an interrupted run can resume.
    print(f"Fetching {title} from conda-forge into {prefix}.", file=sys.stderr)
    job = [str(prefix.absolute()), platform, " ".join(required), " ".join(optional)]
    with tempfile.TemporaryDirectory() as folder:
        python = python_in(Path(folder))
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "py-rattler>=0.20"], check=True)
        subprocess.run([python, "-I", __file__, *job], check=True)
    receipt.write_text(wanted, "utf-8")
    return True


async def solve_most(
    solve: Callable[[list[str]], Awaitable[Solution]],
    unsolvable: type[Exception],
    required: list[str],
    optional: list[str],
) -> tuple[Solution, list[str]]:
    """The solution with each optional package that can be had, and the names of the others."""
    with contextlib.suppress(unsolvable):
        return await solve(required + optional), []
    solution, kept = await solve(required), list[str]()
    for package in optional:
        with contextlib.suppress(unsolvable):
            solution = await solve([*required, *kept, package])
            kept.append(package)
    return solution, [package for package in optional if package not in kept]


async def _solve_and_install(prefix: str, platform: str, required: str, optional: str) -> None:
    import rattler
    from rattler.exceptions import SolverError

    target = rattler.Platform(platform) if platform else rattler.Platform.current()
    solve = functools.partial(
        rattler.solve,
        ["conda-forge"],
        gateway=rattler.Gateway(),
        platforms=[target, "noarch"],
        virtual_packages=[] if platform else rattler.VirtualPackage.detect(),
    )
    records, missing = await solve_most(solve, SolverError, required.split(), optional.split())
    Path(prefix, _RECEIPT).write_bytes(b"")  # Until here, an earlier installation is intact.
    await rattler.install(records, prefix, platform=target, show_progress=sys.stderr.isatty())
    Path(prefix, _LEFT_OUT).write_text("\n".join(missing), "utf-8")


if __name__ == "__main__":
    import asyncio

    status = 0
    try:
        asyncio.run(_solve_and_install(*sys.argv[1:]))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        status = 1
    os._exit(status)  # py-rattler's threads can crash an ordinary shutdown.
