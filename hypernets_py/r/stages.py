"""Have R compute the stages of an analysis, in one run of ``Rscript``."""

import sys
import tempfile
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from ..analysis.calls import Call
from ..analysis.declaration import analysis_of
from ..analysis.packages import RPackage
from ..analysis.tables import WHOLE, Stage
from ..errors import RNotFound
from ..ports.hypergraphs import PACKAGE as HYPERGRAPHS
from ..ports.hypergraphs.releases import release_of
from ..readers.r_parser import parse
from ..readers.r_results import plain
from .code import RCode, r_code
from .literals import r_literal
from .rds import rds_bytes
from .rscript import RError, RTimeout, rscripts, run_rscript, stand_in_files

# Which characters are letters depends on the locale. Windows takes its own, and has UTF-8.
_LOCALE = {"linux": {"LC_ALL": "C.UTF-8"}, "darwin": {"LC_ALL": "en_US.UTF-8"}}
_OUT_OF_MEMORY = ("cannot allocate", "memory exhausted", "memory limit", "bad_alloc")


class Computed(NamedTuple):
    """What R had to say."""

    witness: str  # The package and R, with their versions.
    versions: dict[str, str]
    stages: list[dict[str, Any]]  # The values of each stage that R finished, by table.
    error: str = ""  # Why R refused the next one.
    timed_out: bool = False


def r_source(name: str) -> str:
    """One of this folder's files of R code."""
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def attaching(package: RPackage, stand_in: str) -> str:
    """The R call that attaches a package. `stand_in` is R code for the files of its stand-in."""
    return f"attach_port({r_literal(package.names)}{f', {stand_in}' if package.stand_in else ''})"


def compute_in_r(call: Call, stages: Sequence[Stage], timeout: float) -> Computed:
    """Run the first R that has the packages. A killed or crashed R raises `RError`."""
    job = rds_bytes(_job(call, stages))
    *others, last = rscripts()
    for program in others:
        try:
            return _run(program, call, job, len(stages), timeout)
        except RNotFound:
            continue
    return _run(last, call, job, len(stages), timeout)


def _job(call: Call, stages: Sequence[Stage]) -> dict[str, Any]:
    code, analysis = r_code(call), analysis_of(call)
    whole = {WHOLE: f"({analysis.package.view})(result)"}
    in_r = [whole if stage.r is None else _spelled(code, stage.r) for stage in stages]
    for stage in stages:
        code.steps |= _spelled(code, stage.variables)
    files = {p: r_literal(map(str, stand_in_files(p.stand_in))) for p in code.packages}
    return {
        "name": analysis.package.r_name(analysis.name),
        "attach": [r_source("attach.R"), *(attaching(p, files[p]) for p in code.packages)],
        "values": code.values,
        "steps": code.steps,
        "setup": ["NULL", *code.session, *(stage.setup for stage in stages)],
        "stages": in_r,
    }


def _spelled(code: RCode, parts: Any) -> dict[str, str]:
    return {k: code.expression(v) if isinstance(v, Call) else v for k, v in parts.items()}


def _run(program: Path, call: Call, job: bytes, n_stages: int, timeout: float) -> Computed:
    with tempfile.TemporaryDirectory(prefix="hypernets-r-") as name:
        folder, timed_out = Path(name), False
        (folder / "job.rds").write_bytes(job)
        (folder / "stages.R").write_text(r_source("stages.R"), "utf-8")
        # A killed R cannot remove its own temporary files.
        env = {"HYPERNETS_PY_JOB": name, "TMPDIR": name, "LANGUAGE": "en"}
        with open(folder / "output.txt", "wb") as output:
            try:
                env |= _LOCALE.get(sys.platform, {})
                run_rscript(program, [folder / "stages.R"], timeout, env, output)
            except RTimeout:
                timed_out = True
        said = (folder / "output.txt").read_text(errors="replace").splitlines()[-3:]
        files = {file.stem: file for file in folder.glob("*.rds") if file.stem != "job"}
        kept = {stem: plain(parse(file.read_bytes())[""]) for stem, file in files.items()}

    error, *classes = kept.get("error", [""])
    if "packageNotFoundError" in classes:
        raise RNotFound(
            f"R says: {error}. Install it with R's install.packages(), or run "
            "`hypernets-py install-r`."
        )
    stages = [kept[str(place)] for place in range(1, n_stages + 1) if str(place) in kept]
    if any(sign in error for sign in _OUT_OF_MEMORY):
        raise RError(f"R ran out of memory, so there is no verdict. R says: {error}")
    if not timed_out and ("about" not in kept or not (classes or len(stages) == n_stages)):
        lines = ["R's process ended early, so there is no verdict.", *filter(None, [error, *said])]
        raise RError("\n".join(lines))
    if "about" not in kept:
        return Computed("R", {}, [], timed_out=True)
    versions = dict(kept.get("loaded", kept["about"])["versions"])
    witness = f"{_package(call, kept['about']['package'][0], versions)} in R {versions['R']}"
    return Computed(witness, versions, stages, f"R says: {error}" if classes else "", timed_out)


def _package(call: Call, name: str, versions: dict[str, str]) -> str:
    if not name:
        package = analysis_of(call).package
        original = release_of(call) if package is HYPERGRAPHS else package.stand_in
        return f"r_reference (standing in for {original})"
    return f"{name} {versions[name]}" if name in versions else name
