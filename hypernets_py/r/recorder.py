"""Run an R script under the recorder. Nothing here loads NumPy, so R starts at once."""

import json
import os
import re
import shutil
import tempfile
import textwrap
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import IO

from ..analysis.packages import RPackage, package_of, ported_names
from ..errors import BadInput
from ..runtime.files import FilePath, check_output
from .rscript import RError, RTimeout, rscripts, run_rscript, stand_in_files

FORMAT = "hypernets-py recording"
TIMEOUT = 600
_GAP = "  # hypernets-py puts the ported functions and the recorder's parts here.\n"
_PARTS = ("journal", "places", "calls", "wrappers")


def record(
    script: FilePath,
    out: FilePath = "calls.rds",
    *,
    args: Sequence[str] = (),
    timeout: float = TIMEOUT,
) -> Path:
    """Run an R script, unchanged, and save each outermost call that it makes to a ported function.

    This runs the script as ``Rscript script`` would, so it does whatever the script does. `verify`
    and `translate` read the recording, and need no R.

    Parameters
    ----------
    script : path
    out : path
        The recording. Only an earlier recording is written over.
    args : sequence of str
        The script's own command-line arguments.
    timeout : float
        The seconds that the script may take.

    Returns
    -------
    pathlib.Path
        The recording.

    Raises
    ------
    HypernetsError
        If the script fails or passes its time limit. The calls so far are saved first.
    """
    if failure := run_recorded(script, out, args, timeout):
        raise type(failure)(f"{failure} The calls so far are in {out}.")
    return Path(out).expanduser()


def run_recorded(
    script: FilePath,
    out: FilePath,
    args: Sequence[str],
    timeout: float,
    output: IO[bytes] | None = None,
) -> RError | RTimeout | None:
    """Record a script, and return what cut it short. What it prints goes to `output`."""
    source = _script_path(script)
    if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not timeout > 0:
        raise BadInput(f"`timeout` must be a number of seconds above 0, not {timeout!r}.")
    target = check_output(out, [source])
    if target.exists() and not is_recording(target):
        raise BadInput(f"{target} is not a recording and would be lost; write to another file.")
    program = rscripts()[0]
    failure: RError | RTimeout | None = None
    with tempfile.TemporaryDirectory(prefix="hypernets-r-") as name:
        journal = Path(name, "calls.rds")
        env = _prepare(Path(name), journal, source)
        words = [args] if isinstance(args, str) else list(map(str, args))
        try:
            if status := run_rscript(program, [source, *words], timeout, env, output):
                how = f"failed with status {status}" if status > 0 else "was killed"
                failure = RError(f"{script} {how}.")
        except RTimeout as error:
            failure = RTimeout(f"{error}; raise `timeout`.")
        finally:  # An interrupted script keeps its calls too.
            if is_recorded := journal.exists():
                shutil.move(journal, target.resolve())
    if not is_recorded:
        raise failure or RError(
            "R did not start the recorder, as happens when .Renviron sets R_PROFILE_USER. Write it "
            "with `hypernets-py record --recorder recorder.R`, and source() that in the script."
        )
    return failure


def is_recording(path: Path) -> bool:
    """Whether a file begins as the recorder's do."""
    with path.open("rb") as file:
        return FORMAT.encode() in (head := file.read(200)) and head.startswith(b"X\n")


def recorder_source() -> str:
    """The recorder, as one file of base R that knows every ported function."""
    ports = [
        f"    list(\n      packages = c({', '.join(map(json.dumps, package.names))}),\n"
        f"      view = {json.dumps(package.view)},\n      functions = c(\n"
        + ",\n".join(f'        "{name}" = "{package.r_name(name)}"' for name in names)
        + "\n      )\n    )"
        for package, names in _ports().items()
    ]
    filled = ",\n".join(ports)
    parts = textwrap.indent("\n".join(_r_file(f"recorder_{part}.R") for part in _PARTS), "  ")
    return _r_file("recorder.R").replace(_GAP, f"  ports <- list(\n{filled}\n  )\n\n{parts}")


def _r_file(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _ports() -> dict[RPackage, list[str]]:
    ports: dict[RPackage, list[str]] = {}
    for name, module in ported_names().items():
        if (package := package_of(module)).names:
            ports.setdefault(package, []).append(name)
    return ports


def _script_path(script: FilePath) -> Path:
    source = Path(script).expanduser()
    if not source.is_file():
        raise BadInput(f"There is no script {source}.")
    if source.suffix.lower() in (".rmd", ".qmd", ".rnw"):
        raise BadInput(f"{source} is a document. In R, knitr::purl() makes a script of it.")
    if source.suffix.lower() in (".rds", ".rdata", ".rda"):
        raise BadInput(f"{source} holds R's data. Name the script that is to be run.")
    return source.absolute() if str(source).startswith("-") else source


def _prepare(folder: Path, journal: Path, script: Path) -> dict[str, str]:
    """Write R's profile and the stand-ins, and return the environment that makes R use them."""
    naming = 'options(hypernets_py.recording = Sys.getenv("HYPERNETS_PY_RECORDING"))\n'
    (folder / "profile.R").write_text(_r_file("profile.R") + naming + recorder_source(), "utf-8")
    (library := folder / "library").mkdir()
    words = set(re.findall(r"[\w.]+", script.read_text("utf-8", errors="replace")))
    for package, names in _ports().items():
        for name in words.intersection(package.names) if package.stand_in else ():
            _write_stand_in(library / name, package, names)
    return {
        "R_PROFILE_USER": str(folder / "profile.R"),
        "HYPERNETS_PY_PROFILE": os.environ.get("R_PROFILE_USER", ""),
        "HYPERNETS_PY_RECORDING": str(journal),
        "HYPERNETS_PY_STAND_INS": str(library),
        "HYPERNETS_PY_ELSEWHERE": "",
    }


def _write_stand_in(folder: Path, package: RPackage, names: list[str]) -> None:
    (folder / "R").mkdir(parents=True)
    code = [file.read_text("utf-8") for file in stand_in_files(package.stand_in)]
    (folder / "R" / folder.name).write_text("\n".join([*code, ".is_stand_in <- TRUE\n"]), "utf-8")
    exports = "|".join(map(package.r_name, names))
    (folder / "NAMESPACE").write_text(f'exportPattern("^({exports})$")\nimport(stats, utils)\n')
    (folder / "DESCRIPTION").write_text(f"Package: {folder.name}\nVersion: 0.0\nEncoding: UTF-8\n")
