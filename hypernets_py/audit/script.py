"""Write an R script, with its data, that reproduces a result."""

from importlib import resources
from pathlib import Path
from typing import Any

import pandas as pd

from .. import __version__
from ..errors import BadInput
from ..r.data import r_table, rds_bytes
from ..r.literals import r_string
from ..r.process import reference_folder
from ..runtime.files import FilePath, check_output, write_file
from .analyses import describe
from .analyses.base import Analysis
from .chain import chain
from .compare import Tolerance
from .live import MOST_SPELLED
from .provenance import fingerprint
from .r_code import r_code

_LOADING = {
    "never": "{real}",
    "fallback": "if ({is_installed}) {{\n  {real}\n}} else {{\n  {stand_in}\n}}",
    "beside": "{stand_in}\nif ({is_installed}) {real}",
    "only": "{stand_in}",
}


def r_script(
    function: Any, /, *values: Any, out: FilePath = "analysis.R", **arguments: Any
) -> list[Path]:
    """Write an R script that repeats an analysis and checks that R gets Python's result.

    Your ids and texts go into an .rds file beside the script, so they are never read as code.
    Run it with ``Rscript``, from any folder: it prints the result, and stops with an error if
    that differs. R is not needed to write it.

    Parameters
    ----------
    function, *values, **arguments
        The analysis and its arguments, as for `verify`.
    out : path
        The script, which must end in ``.R``. ``analysis.R`` comes with ``analysis-data.rds``
        and, for when the real package is missing, ``analysis-reference.R``. Only the files of an
        earlier script are written over.

    Returns
    -------
    list of Path
        The files written, the script first.

    Examples
    --------
    >>> import tempfile
    >>> import hypernets_py as hn
    >>> folder = tempfile.TemporaryDirectory()
    >>> out = Path(folder.name, "inertia.R")
    >>> files = r_script(hn.inertia_table, [[0, 1], [2, 1]], max_clusters=2, out=out)
    >>> [file.name for file in files]
    ['inertia.R', 'inertia-data.rds', 'inertia-reference.R']
    >>> folder.cleanup()
    """
    return write_script(describe(function, values, arguments), out)


def write_script(analysis: Analysis, out: FilePath, inputs: Any = ()) -> list[Path]:
    """`r_script`, which writes over none of the files in `inputs`."""
    script = check_output(out, inputs)
    if script.suffix.lower() != ".r":
        raise BadInput(f"`out` must end in .R, not {script.name!r}.")
    data, reference = (script.with_name(script.stem + end) for end in ("-data.rds", "-reference.R"))
    template = resources.files(__package__).joinpath("script_template.R").read_text("utf-8")
    taken = [path for path in (script, data, reference) if check_output(path, inputs).exists()]
    opening = template.partition("{")[0].encode()
    if taken and not (script.is_file() and script.read_bytes().startswith(opening)):
        raise BadInput(f"{taken[0]} is not from an earlier script and would be lost; change `out`.")
    analysis = analysis.for_r()
    code, stage = r_code(analysis.call, MOST_SPELLED), analysis.result_stage()
    tolerance = Tolerance(is_iterative=analysis.is_iterative)
    saved = {
        "inputs": code.values,
        "python": {name: r_table(table.reset_index()) for name, table in stage.ours.items()},
        "allowed": {name: _allowed(table, tolerance) for name, table in stage.ours.items()},
    }
    text = template.format(
        analysis=analysis.name,
        version=__version__,
        digest=fingerprint(chain(analysis.call)[0].data),
        notes="".join(f"\n# {note}" for note in analysis.notes),
        loading=_LOADING[analysis.stand_in].format(
            real=f"library({analysis.package})",
            is_installed=f'requireNamespace("{analysis.package}", quietly = TRUE)',
            stand_in=f"attach_stand_in(beside({r_string(reference.name)}))",
        ),
        data_file=r_string(data.name),
        inputs="\n".join(f"{name} <- saved$inputs${name}" for name in code.values),
        code=code,
        tables=",\n".join(f"  {r_string(name)} = {in_r}" for name, in_r in stage.r.items()),
    )
    files: dict[Path, str | bytes] = {script: text, data: rds_bytes(saved)}
    if analysis.stand_in != "never":
        sources = sorted(reference_folder().glob(f"{analysis.package}*.R"))
        files[reference] = b"\n".join(map(Path.read_bytes, sources))
    for path in reversed(files):  # The script last, so that it never lacks its data.
        write_file(path, files[path], inputs)
    return list(files)


def _allowed(table: pd.DataFrame, tolerance: Tolerance) -> dict[str, Any]:
    return {
        str(name): tolerance.of(cells) for name, cells in table.items() if cells.dtype.kind == "f"
    }
