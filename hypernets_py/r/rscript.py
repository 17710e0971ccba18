"""Find the user's own ``Rscript``, and run it with a time limit."""

import contextlib
import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from ..errors import HypernetsError, RNotFound
from . import install

_RSCRIPT = "Rscript.exe" if os.name == "nt" else "Rscript"
# CRAN's, and Homebrew's on each chip.
_MAC_HOMES = (
    Path("/Library/Frameworks/R.framework/Resources"),
    Path("/opt/homebrew/lib/R"),
    Path("/usr/local/lib/R"),
)


class RError(HypernetsError):
    """R signalled an error, or its process died."""

    def __init__(self, message: str, classes: tuple[str, ...] = ("error",)) -> None:
        super().__init__(message)
        self.classes, self.r_class = classes, classes[0]


class RTimeout(HypernetsError):
    """R passed its time limit, and was stopped."""


def rscripts() -> list[Path]:
    """Every ``Rscript`` there is, the preferred one first, or else `RNotFound`.

    They are looked for in ``R_HOME``, on the PATH, where R's installers for Windows and macOS put
    one, in this Python's conda environment, and where ``hypernets-py install-r`` puts one.
    """
    homes = [Path(home) for home in filter(None, [os.environ.get("R_HOME")])]
    others = [*_installed_homes(), Path(sys.prefix, "lib", "R")]
    if install.is_installed(prefix := install.default_prefix()):
        others.append(prefix / "lib" / "R")
    # Not `shutil.which`, which on Windows would first take whatever lies in the working folder.
    on_path = [Path(folder.strip('"')) for folder in os.get_exec_path() if folder]
    folders = [*(home / "bin" for home in homes), *on_path, *(home / "bin" for home in others)]
    found = (folder.absolute() / _RSCRIPT for folder in folders)
    programs: dict[Path, Path] = {}
    for program in found:
        if os.path.isfile(program) and os.access(program, os.X_OK):
            programs.setdefault(program.resolve(), program)
    if programs:
        return list(programs.values())
    raise RNotFound(
        "This needs R, and there is no Rscript on the PATH or in R_HOME. Install R, or run "
        "`hypernets-py install-r`."
    )


def _installed_homes() -> list[Path]:
    """Windows' installer never adds R to the PATH, and a Mac's apps do not get the shell's."""
    homes = list(_MAC_HOMES) if sys.platform == "darwin" else []
    if sys.platform == "win32":
        import winreg

        for root in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with contextlib.suppress(OSError), winreg.OpenKey(root, r"Software\R-core\R") as key:
                homes.append(Path(winreg.QueryValueEx(key, "InstallPath")[0]))
        for variable, pattern in (("ProgramFiles", "R/R-*"), ("LOCALAPPDATA", "Programs/R/R-*")):
            if folder := os.environ.get(variable):
                homes += sorted(Path(folder).glob(pattern), key=_version_in, reverse=True)
    return homes


def _version_in(home: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", home.name)]


def _library_path(program: Path) -> dict[str, str]:
    """The PATH without which conda's R for Windows cannot find its libraries."""
    prefix = next((p for p in program.parents[:4] if (p / "conda-meta").is_dir()), None)
    if os.name != "nt" or prefix is None:
        return {}
    folders = [*map(str, install.program_folders(prefix)), *os.get_exec_path()]
    return {"PATH": os.pathsep.join(folders)}


def run_rscript(
    program: Path,
    arguments: Sequence[str | Path],
    timeout: float,
    env: Mapping[str, str],
    output: IO[bytes] | None = None,
    cwd: Path | None = None,
) -> int:
    """Run R and return its exit status. Past `timeout` seconds, stop it and raise `RTimeout`.

    `env` adds to the environment. What R prints goes to `output`, or else where ours does.
    """
    # R sets its own home, and warns of one that is another R's.
    inherited = {name: value for name, value in os.environ.items() if name != "R_HOME"}
    with subprocess.Popen(
        [program, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        env=inherited | _library_path(program) | dict(env),
        cwd=cwd,
    ) as process:
        try:
            return process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise RTimeout(f"R was stopped after {timeout:g} s") from None
        finally:
            if process.poll() is None:
                _kill_with_children(process.pid)


def _kill_with_children(pid: int) -> None:
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def reference_folder() -> Path:
    """Where ``r_reference`` is: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    inside = package / "r_reference"
    return inside if inside.is_dir() else package.parent / "r_reference"


def stand_in_files(stand_in: str | None) -> list[Path]:
    """The files of ``r_reference`` that stand in for a package."""
    return sorted(reference_folder().glob(f"{stand_in}*.R")) if stand_in else []
